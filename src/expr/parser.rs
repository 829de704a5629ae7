//! Recursive descent over tokens. Names are resolved here, so that errors can point at them.

use std::ops::Range;

use super::definitions::{Definition, check_arguments, count, parameter};
use super::domain::check_variable_name;
use super::lexer::{Token, tokens};
use super::{Claim, Comparison, Expr, Function, GENERATOR_VARIABLE, Kind, Operator, Setting, SyntaxError};
use crate::algebra::Name;

const MAX_NESTING: usize = 100;
const MAX_HEIGHT: usize = 400;
pub(super) const MAX_SIZE: usize = 200_000;
const CLAIM_WORDS: [&str; 2] = ["convex", "condition34"];

type Parse<T> = Result<T, SyntaxError>;

/// The variables and abbreviations that a text may use.
#[derive(Clone, Debug, Default)]
pub struct Parser {
    variables: Vec<Name>,
    definitions: Vec<Definition>,
    /// The setting, where it is known from outside the text.
    pub setting: Option<Setting>,
}

impl Parser {
    pub fn new(variables: impl IntoIterator<Item = Name>) -> Parser {
        Parser { variables: variables.into_iter().collect(), ..Parser::default() }
    }

    pub fn expression(&self, text: &str) -> Parse<Expr> {
        self.whole(text, |cursor| cursor.sum())
    }

    /// A name from the catalogue, or an expression in `x`.
    pub fn generator(&self, text: &str) -> Parse<Expr> {
        self.whole(text, |cursor| cursor.generator(true))
    }

    pub fn comparison(&self, text: &str) -> Parse<Comparison> {
        self.whole(text, |cursor| cursor.comparison())
    }

    pub fn claim(&self, text: &str) -> Parse<Claim> {
        self.whole(text, |cursor| cursor.claim())
    }

    /// Adds an abbreviation such as `g(x)=x*log(x)` or `c=1/2`.
    pub fn define(&mut self, text: &str) -> Parse<()> {
        let definition = self.whole(text, |cursor| cursor.definition())?;
        self.definitions.push(definition);
        Ok(())
    }

    fn whole<T>(&self, text: &str, read: impl FnOnce(&mut Cursor) -> Parse<T>) -> Parse<T> {
        let mut cursor = Cursor {
            parser: self,
            text,
            tokens: tokens(text)?,
            position: 0,
            nesting: 0,
            bound: Vec::new(),
            parameters: 0,
            is_definition: false,
        };
        let result = read(&mut cursor)?;
        match cursor.peek() {
            Token::End => Ok(result),
            Token::Symbol(')') => Err(cursor.error("this bracket closes nothing")),
            Token::Relation(_) => Err(cursor.error("no further comparison can stand here")),
            _ => Err(cursor.error("an operator is missing before this")),
        }
    }
}

struct Cursor<'a> {
    parser: &'a Parser,
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    position: usize,
    nesting: usize,
    /// The parameters of the enclosing definition, and the `x` of each enclosing generator.
    bound: Vec<Name>,
    /// How many of those are parameters.
    parameters: usize,
    /// An abbreviation is read before the claim that shows its setting.
    is_definition: bool,
}

impl Cursor<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.position].0
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: char) -> Parse<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.error(format!("expected `{symbol}`"))) }
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, self.tokens[self.position].1.clone(), message)
    }

    /// An error about everything read since the token at `start`.
    fn error_since(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        let end = self.tokens[self.position.saturating_sub(1).max(start)].1.end;
        SyntaxError::new(self.text, self.tokens[start].1.start..end, message)
    }

    fn limited(&self, expr: Expr) -> Parse<Expr> {
        if expr.height() > MAX_HEIGHT || expr.size() > MAX_SIZE {
            let limits = format!("{MAX_HEIGHT} operations in a chain, or {MAX_SIZE} in all");
            return Err(self.error(format!("the expression is beyond the limit of {limits}")));
        }
        Ok(expr)
    }

    fn claim(&mut self) -> Parse<Claim> {
        let make = match self.peek() {
            Token::Word(word) if word == CLAIM_WORDS[0] => Claim::Convex,
            Token::Word(word) if word == CLAIM_WORDS[1] => Claim::Condition34,
            _ => return self.comparison().map(Claim::Compare),
        };
        self.position += 1;
        self.expect('(')?;
        let generator = self.generator(true)?;
        self.expect(')')?;
        Ok(make(generator))
    }

    fn comparison(&mut self) -> Parse<Comparison> {
        let left = self.sum()?;
        let relation = match self.peek() {
            Token::Relation(relation) => *relation,
            Token::Symbol('=') => return Err(self.error("an identity is written with `==`")),
            Token::End => return Err(self.error("a claim needs one of `<=`, `>=`, `<`, `>` and `==`")),
            _ => return Err(self.error("an operator is missing before this")),
        };
        self.position += 1;
        Ok(Comparison::new(left, relation, self.sum()?))
    }

    fn definition(&mut self) -> Parse<Definition> {
        let name = self.new_name()?;
        let taken = self.parser.variables.contains(&name) || self.parser.definitions.iter().any(|d| d.name == name);
        if taken || Function::reserved(&name).is_some() || CLAIM_WORDS.contains(&&*name) {
            return Err(self.error_since(0, format!("`{name}` already has a meaning")));
        }
        if self.eat('(') {
            while self.bound.is_empty() || self.eat(',') {
                let parameter = self.new_name()?;
                if self.bound.contains(&parameter) {
                    return Err(self.error_since(self.position - 1, format!("`{parameter}` is a parameter twice")));
                }
                self.bound.push(parameter);
            }
            self.expect(')')?;
        }
        self.expect('=')?;
        (self.parameters, self.is_definition) = (self.bound.len(), true);
        Ok(Definition { name, parameters: (0..self.parameters).map(parameter).collect(), body: self.sum()? })
    }

    fn new_name(&mut self) -> Parse<Name> {
        let Token::Word(word) = self.peek().clone() else {
            return Err(self.error("expected a name, as in `g(x)=x*log(x)`"));
        };
        check_variable_name(&word).map_err(|cause| self.error(cause))?;
        self.position += 1;
        Ok(word.into())
    }

    fn generator(&mut self, may_be_name: bool) -> Parse<Expr> {
        let start = self.position;
        self.bound.push(GENERATOR_VARIABLE.into());
        let generator = self.sum()?;
        self.bound.pop();
        let named = may_be_name && matches!(generator.as_call(), Some((Function::Divergence(_), _)));
        if named && generator.free_variables().contains(GENERATOR_VARIABLE) {
            return Err(self.error_since(start, "`x` is the generator's variable, and cannot be its parameter"));
        }
        if !named && generator.setting() != Setting::Reals {
            return Err(self.error_since(start, "a generator is an expression in `x`, or the name of one divergence"));
        }
        Ok(generator)
    }

    fn sum(&mut self) -> Parse<Expr> {
        self.chain([('+', Operator::Add), ('-', Operator::Sub)], Self::product)
    }

    fn product(&mut self) -> Parse<Expr> {
        self.chain([('*', Operator::Mul), ('/', Operator::Div)], Self::signed)
    }

    fn chain(&mut self, operators: [(char, Operator); 2], operand: fn(&mut Self) -> Parse<Expr>) -> Parse<Expr> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(symbol, _)| self.eat(*symbol)) {
            let right = operand(self)?;
            left = self.limited(Expr::new(Kind::Binary(operator, left, right)))?;
        }
        Ok(left)
    }

    /// Every cycle of the grammar passes through here.
    fn signed(&mut self) -> Parse<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("the nesting is beyond the limit of {MAX_NESTING} levels")));
        }
        self.nesting += 1;
        let expr = if self.eat('-') {
            -self.signed()?
        } else if self.eat('+') {
            self.signed()?
        } else {
            let base = self.primary()?;
            if self.eat('^') { base.pow(self.signed()?) } else { base }
        };
        self.nesting -= 1;
        self.limited(expr)
    }

    fn primary(&mut self) -> Parse<Expr> {
        match self.peek().clone() {
            Token::Number(value) => {
                self.position += 1;
                Ok(Expr::new(Kind::Number(value)))
            }
            Token::Word(word) => self.name(&word),
            Token::Symbol('(') => {
                self.position += 1;
                let inner = self.sum()?;
                self.expect(')')?;
                Ok(inner)
            }
            _ => Err(self.error("expected a number, a name or `(`")),
        }
    }

    fn name(&mut self, word: &str) -> Parse<Expr> {
        let start = self.position;
        let function = Function::named(word);
        let called = self.tokens[start + 1].0 == Token::Symbol('(');
        let definition = self.parser.definitions.iter().find(|d| *d.name == *word);
        let is_variable = self.bound.iter().chain(&self.parser.variables).any(|name| **name == *word);
        if is_variable && !(called && (function.is_some() || definition.is_some())) {
            self.position += 1;
            let index = self.bound.iter().rposition(|name| **name == *word).filter(|index| *index < self.parameters);
            return Ok(Expr::var(&index.map_or(word.into(), parameter)));
        }
        if let Some(definition) = definition {
            self.position += 1;
            let arguments = self.arguments(None)?;
            return self.limited(definition.apply(arguments).map_err(|cause| self.error_since(start, cause))?);
        }
        // A lone `n` or `g` in a claim about nothing else is a variable without its range.
        let is_stray = |function: &Function| {
            word.len() == 1 && function.setting() > Setting::Pair && !self.mentions_setting(function.setting())
        };
        let function = function.filter(|function| !is_stray(function)).ok_or_else(|| self.unknown(word))?;
        self.position += 1;
        let arguments = self.arguments(Some(function))?;
        let arity = function.arity();
        if !arity.contains(&arguments.len()) {
            let bound = if arity.start() == arity.end() {
                ""
            } else if arguments.len() < *arity.start() {
                "at least "
            } else {
                "at most "
            };
            let expected = count(arguments.len().clamp(*arity.start(), *arity.end()));
            return Err(self.error_since(start, format!("`{word}` takes {bound}{expected}, not {}", arguments.len())));
        }
        check_arguments(function, &arguments).map_err(|cause| self.error_since(start, cause))?;
        Ok(Expr::call(function, arguments))
    }

    fn arguments(&mut self, function: Option<Function>) -> Parse<Vec<Expr>> {
        let mut arguments = Vec::new();
        if self.eat('(') {
            while arguments.is_empty() || self.eat(',') {
                arguments.push(match function {
                    Some(f) if f.takes_generator() => self.generator(f.setting() == Setting::Reals)?,
                    _ => self.sum()?,
                });
            }
            self.expect(')')?;
        }
        Ok(arguments)
    }

    fn mentions_setting(&self, setting: Setting) -> bool {
        let belongs = |word: &String| {
            word.len() > 1 && Function::named(word).is_some_and(|function| function.setting() == setting)
        };
        self.parser.setting == Some(setting)
            || self.is_definition
            || self.tokens.iter().any(|(token, _)| matches!(token, Token::Word(word) if belongs(word)))
    }

    fn unknown(&self, word: &str) -> SyntaxError {
        let own =
            self.bound.iter().chain(&self.parser.variables).chain(self.parser.definitions.iter().map(|d| &d.name));
        let known = own
            .map(|name| &**name)
            .chain(Function::all().map(|function| -> &str { function.name() }))
            .chain(CLAIM_WORDS);
        let word: String = word.chars().take(40).collect();
        let distance = |name: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &word.to_lowercase());
        let close =
            |name: &&str| *name != word && distance(name) <= word.chars().count().div_ceil(3).min(word.len() - 1);
        self.error(match known.filter(close).min_by_key(|name| distance(name)) {
            Some(meant) => format!("unknown name `{word}`; did you mean `{meant}`?"),
            None if CLAIM_WORDS.contains(&&*word) => format!("`{word}(…)` is a whole claim, not a number"),
            None => format!("unknown name `{word}`; a variable needs a range, such as `{word} in (0,inf)`"),
        })
    }
}
