//! Claims, abbreviations and generators.

use pinsker_kernel::language::{
    Builtin, CLAIM_WORDS, Claim, Comparison, Definition, Expr, Form, GENERATOR_VARIABLE, Link,
    MAX_LINKS, Name, Relation, check_generator, check_variable_name,
};

use super::cursor::Cursor;
use super::laws::vanishes;
use super::lexer::Token;
use super::parser::Parse;
use super::spellings::builtin_spelt;

/// How far ahead a generator's variable is sought.
const LOOKAHEAD: usize = 200;

impl Cursor<'_> {
    pub fn claim(&mut self) -> Parse<Claim> {
        let make = match self.peek().word() {
            Some(word) if word == CLAIM_WORDS[0] => Claim::Convex,
            Some(word) if word == CLAIM_WORDS[1] => Claim::Condition34,
            _ if self.at_markov_chain() => {
                let sum = self
                    .markov_chain()?
                    .into_iter()
                    .reduce(|sum, link| sum + link);
                return Ok(Claim::Compare(vanishes(sum.expect("a chain has a link"))));
            }
            _ => return self.links().map(Claim::of_links),
        };
        self.skip(1);
        self.bracketed(|inside| inside.generator(true)).map(make)
    }

    pub fn hypothesis(&mut self) -> Parse<Vec<Comparison>> {
        if let Some(condition) = self.condition_on_generator()? {
            return Ok(vec![condition]);
        }
        if self.at_markov_chain() {
            return Ok(self.markov_chain()?.into_iter().map(vanishes).collect());
        }
        self.links()
    }

    /// One comparison, a chain such as `a <= b < c`, or a quantifier.
    fn links(&mut self) -> Parse<Vec<Comparison>> {
        let start = self.start();
        let condition = self.operand()?;
        if !condition.is_condition() {
            return Err(self.error(match self.peek() {
                Token::End => "a claim needs one of `<=`, `>=`, `<`, `>` and `==`",
                _ => "an operator is missing before this",
            }));
        }
        Comparison::links_of(&condition).map_err(|cause| self.error_since(start, cause))
    }

    /// A sum, or a condition if a relation follows it.
    pub fn operand(&mut self) -> Parse<Expr> {
        let start = self.start();
        let mut sides = vec![self.sum()?];
        let mut links = Vec::new();
        while let Some(link) = self.next_link() {
            if links.len() == MAX_LINKS {
                return Err(self.error(format!("a chain has at most {MAX_LINKS} comparisons")));
            }
            links.push(link);
            self.skip(1);
            sides.push(self.sum()?);
        }
        if links.is_empty() {
            return Ok(sides.remove(0));
        }

        let has = |some: [Relation; 2]| some.iter().any(|one| links.contains(&Link::Is(*one)));
        if has([Relation::AtMost, Relation::Below]) && has([Relation::AtLeast, Relation::Above]) {
            return Err(self.error_since(start, "a chain must not both rise and fall"));
        }
        if links.windows(2).any(|pair| pair == [Link::Differs; 2]) {
            let readings = "this can be read as saying that neighbours differ or that all differ; \
                            write each `!=` as a condition of its own";
            return Err(self.error_since(start, readings));
        }
        Ok(self.placed(start, Expr::form(Form::Chain(links), sides)))
    }

    /// The link that the next token stands for, if it is a sign of comparison.
    fn next_link(&self) -> Option<Link> {
        match self.peek() {
            Token::Relation(relation) => Some(Link::Is(*relation)),
            Token::Differs => Some(Link::Differs),
            Token::Symbol('=') => {
                self.mark_informal();
                Some(Link::Is(Relation::Equal))
            }
            _ => None,
        }
    }

    pub fn definition(&mut self) -> Parse<Definition> {
        let start = self.start();
        let name = self.new_name()?;
        let taken = self.parser.is_declared(&name)
            || self
                .parser
                .definitions
                .iter()
                .any(|definition| definition.name == name);
        if taken || Builtin::reserved(&name).is_some() || CLAIM_WORDS.contains(&&*name) {
            return Err(self.error_since(start, format!("`{name}` already has a meaning")));
        }

        let names = self.parameter_names()?;
        self.expect('=')?;
        self.parameters = Some(names.clone());
        Ok(Definition::new(name, names, self.operand()?))
    }

    /// Reads the `(x,y)` after the name of an abbreviation, if it has parameters.
    fn parameter_names(&mut self) -> Parse<Vec<Name>> {
        let mut names: Vec<Name> = Vec::new();
        if !self.eat('(') {
            return Ok(names);
        }

        while names.is_empty() || self.eat(',') {
            let start = self.start();
            let name = self.new_name()?;
            if names.contains(&name) {
                return Err(self.error_since(start, format!("`{name}` is a parameter twice")));
            }
            if names.len() == 64 {
                return Err(self.error_since(start, "an abbreviation is limited to 64 parameters"));
            }
            names.push(name);
        }
        self.expect(')')?;
        Ok(names)
    }

    pub fn new_name(&mut self) -> Parse<Name> {
        let word = self
            .peek()
            .word()
            .ok_or_else(|| self.error("expected a name, as in `g(x)=x*log(x)`"))?;
        check_variable_name(word).map_err(|cause| self.error(cause))?;
        let name = word.into();
        self.skip(1);
        Ok(name)
    }

    pub fn generator(&mut self, may_be_name: bool) -> Parse<Expr> {
        let start = self.start();
        let variable = self.generator_variable()?;
        let outer = self.ratio.replace(variable);
        let generator = self.sum()?;
        self.ratio = outer;

        if !may_be_name && !generator.setting().is_real() {
            return Err(self.error_since(
                start,
                "a generator is an expression in `x`, or the name of one divergence",
            ));
        }
        check_generator(&generator).map_err(|cause| self.error_since(start, cause))?;
        Ok(generator)
    }

    /// The variable of a generator: the one that a leading `f(t) =` names; else `x`, or in its
    /// absence a `t` or `u` with no other meaning.
    fn generator_variable(&mut self) -> Parse<Name> {
        let is_head = [(1, '('), (3, ')'), (4, '=')]
            .iter()
            .all(|&(at, symbol)| *self.peek_at(at) == Token::Symbol(symbol));
        if is_head && self.peek().word().is_some() && self.peek_at(2).word().is_some() {
            self.mark_informal();
            self.skip(2);
            let start = self.start();
            let name = self.new_name()?;
            if *name != *GENERATOR_VARIABLE && self.is_user_defined(&name) {
                return Err(self.error_since(start, format!("`{name}` already has a meaning")));
            }
            self.skip(2);
            return Ok(name);
        }

        let words = self.words_in_this_bracket();
        let is_plain = words.iter().any(|word| {
            let is_divergence =
                builtin_spelt(word, true).is_some_and(|builtin| !builtin.setting().is_real());
            *word == GENERATOR_VARIABLE || (is_divergence && !self.is_user_defined(word))
        });
        for name in ["t", "u"] {
            if !is_plain && words.contains(&name) && !self.is_user_defined(name) {
                self.mark_informal();
                return Ok(name.into());
            }
        }
        Ok(GENERATOR_VARIABLE.into())
    }

    /// The words from here to the end of the enclosing bracket, or of the text.
    fn words_in_this_bracket(&self) -> Vec<&str> {
        let mut words = Vec::new();
        let mut depth = 0;
        for token in self.upcoming().take(LOOKAHEAD) {
            match token {
                Token::End => break,
                Token::Symbol(')') if depth == 0 => break,
                Token::Symbol(')') => depth -= 1,
                Token::Symbol('(') => depth += 1,
                Token::Word(word) => words.push(word.as_str()),
                _ => {}
            }
        }
        words
    }
}
