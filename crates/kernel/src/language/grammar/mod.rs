//! The strict grammar of the plain form. It is the only reader that a verdict trusts.
//!
//! ```text
//! claim      = ("convex" | "condition34") "(" sum ")" | operand
//! hypothesis = "condition34" "(" name ")" | operand
//! comparison = sum relation sum
//! relation   = "<=" | ">=" | "==" | "<" | ">"
//! definition = name ["(" name {"," name} ")"] "=" operand
//! sum        = product {("+" | "-") product}
//! product    = signed {("*" | "/") signed}
//! signed     = "-" signed | applied ["^" signed]
//! generic    = ["conjugate" "("] name [")"] "(" sum ")" | "recession" "(" name ")"
//! primary    = number | "(" sum ")" | binder | measure | generic
//!            | name ["(" sum {"," sum} ")"] [laws]
//! laws       = "(" sum ("||" | ",") sum ")"
//! measure    = ("H" "(" names | "I" ["(" sum ")"] "(" names ";" names) ["|" names] ")"
//! ```
//!
//! `binders.rs` has the other productions. A name without arguments is the first of these that
//! exists: a generator's `x`, a bound name, a parameter, a declared name, an abbreviation, a
//! built-in name. With arguments it is no real variable.

mod binders;
pub mod entries;

use pinsker_error::SyntaxError;

use crate::language::claim::{CLAIM_WORDS, Claim, Comparison};
use crate::language::definitions::{Definition, parameter};
use crate::language::domain::{Domain, check_variable_name};
use crate::language::generic::is_generator_name;
use crate::language::information::Measure;
use crate::language::laws::LawTerm;
use crate::language::literal::{MAX_LITERAL_BITS, literal_length, parse_decimal};
use crate::language::names::builtin::Builtin;
use crate::language::names::divergences::{GENERATOR_VARIABLE, Generic};
use crate::language::names::forms::Relation;
use crate::language::names::operations::{
    Family, OfLaws, is_channel_name, is_law_name, is_random_variable,
};
use crate::language::renaming::BoundNames;
use crate::language::scopes::{check_call, check_generator};
use crate::language::tree::{Expr, Kind, MAX_HEIGHT, Name, Operator};

type PlainParse<T> = Result<T, SyntaxError>;

/// The variables and abbreviations that a text may use.
#[derive(Debug)]
pub struct Grammar {
    /// `None` lets every name that is not reserved be a variable.
    variables: Option<Vec<Name>>,
    /// The tables and letters.
    declared: Vec<Name>,
    definitions: Vec<Definition>,
    /// Whether `P` is a law, and the `X` in `H(X)` a random variable, whatever else they may be.
    prefers_laws: bool,
    /// The variable that is a generator. With no list of variables, any unknown function is one.
    generator: Option<Name>,
}

impl Grammar {
    /// The grammar for the terms in a proof, whose variables the kernel looks up in each goal.
    pub const OPEN: Grammar = Grammar {
        variables: None,
        declared: Vec::new(),
        definitions: Vec::new(),
        prefers_laws: false,
        generator: None,
    };

    /// The grammar for the laws and the information measures in a proof.
    pub const OF_LAWS: Grammar = Grammar {
        variables: None,
        declared: Vec::new(),
        definitions: Vec::new(),
        prefers_laws: true,
        generator: None,
    };

    pub fn new(variables: impl IntoIterator<Item = Name>) -> Grammar {
        Grammar {
            variables: Some(variables.into_iter().collect()),
            declared: Vec::new(),
            definitions: Vec::new(),
            prefers_laws: false,
            generator: None,
        }
    }

    pub fn of(domain: &Domain) -> Grammar {
        Grammar::new(domain.names()).with_declared(domain.declared_names())
    }

    #[must_use]
    pub fn with_declared(self, names: impl IntoIterator<Item = Name>) -> Grammar {
        let declared = names.into_iter().collect();
        Grammar { declared, ..self }
    }

    #[must_use]
    pub fn with_generator(self, generator: Option<Name>) -> Grammar {
        Grammar { generator, ..self }
    }

    pub fn hypothesis(&self, text: &str) -> PlainParse<Comparison> {
        self.whole(text, Reader::hypothesis)
    }

    pub fn expression(&self, text: &str) -> PlainParse<Expr> {
        self.whole(text, Reader::sum)
    }

    pub fn comparison(&self, text: &str) -> PlainParse<Comparison> {
        self.whole(text, Reader::comparison)
    }

    pub fn claim(&self, text: &str) -> PlainParse<Claim> {
        self.whole(text, Reader::claim)
    }

    pub fn define(&mut self, text: &str) -> PlainParse<()> {
        let definition = self.whole(text, Reader::definition)?;
        self.definitions.push(definition);
        Ok(())
    }

    /// Reads the whole text by one production.
    fn whole<'a, T>(
        &'a self,
        text: &'a str,
        read: fn(&mut Reader<'a>) -> PlainParse<T>,
    ) -> PlainParse<T> {
        let mut reader = Reader {
            grammar: self,
            text,
            rest: text,
            parameters: Vec::new(),
            bound: BoundNames::default(),
            in_generator: false,
            depth: 0,
            bits: 0,
        };
        let result = read(&mut reader)?;
        if reader.rest.trim().is_empty() {
            Ok(result)
        } else {
            Err(reader.error("expected an operator, or the end"))
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        match &self.variables {
            Some(variables) => variables.iter().any(|variable| **variable == *name),
            None if self.prefers_laws && is_law_name(name) => false,
            None => check_variable_name(name).is_ok(),
        }
    }

    /// The terms of a proof have no binders.
    fn has_binders(&self) -> bool {
        self.variables.is_some()
    }

    fn is_table_or_letter(&self, name: &str) -> bool {
        self.declared.iter().any(|declared| **declared == *name)
    }

    fn is_declared(&self, name: &str) -> bool {
        self.is_variable(name) || self.is_table_or_letter(name) || self.is_generator(name)
    }

    fn is_generator(&self, name: &str) -> bool {
        self.generator.as_deref() == Some(name)
            || (self.variables.is_none() && is_generator_name(name))
    }

    fn abbreviation(&self, name: &str) -> Option<&Definition> {
        self.definitions
            .iter()
            .find(|definition| *definition.name == *name)
    }
}

/// A recursive descent parser, with one method for each production.
struct Reader<'a> {
    grammar: &'a Grammar,
    text: &'a str,
    rest: &'a str,
    /// The parameters of the definition that is being read.
    parameters: Vec<Name>,
    bound: BoundNames,
    in_generator: bool,
    depth: usize,
    /// The length in bits of the numbers so far.
    bits: u64,
}

impl<'a> Reader<'a> {
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        let at = self.text.len() - self.rest.len();
        SyntaxError::new(self.text, at..at, message)
    }

    /// Consumes `symbol` if it comes next, and says whether it did.
    fn eat(&mut self, symbol: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(symbol);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, symbol: &str) -> PlainParse<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.error(format!("expected `{symbol}`")))
        }
    }

    fn name(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let length = text
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len());
        text.starts_with(char::is_alphabetic).then(|| {
            self.rest = &text[length..];
            &text[..length]
        })
    }

    /// The items of a list in brackets, or none if no bracket follows.
    fn list<T>(&mut self, item: fn(&mut Self) -> PlainParse<T>) -> PlainParse<Vec<T>> {
        let mut items = Vec::new();
        if self.eat("(") {
            while items.is_empty() || self.eat(",") {
                items.push(item(self)?);
            }
            self.expect(")")?;
        }
        Ok(items)
    }

    fn limited(&self, expr: Expr) -> PlainParse<Expr> {
        if expr.is_within_limits() && self.bits <= MAX_LITERAL_BITS {
            Ok(expr)
        } else {
            Err(self.error("the expression is beyond the limit on size"))
        }
    }

    fn claim(&mut self) -> PlainParse<Claim> {
        // One name of lookahead tells a claim about a generator from a comparison.
        let make = match self.name() {
            Some(word) if word == CLAIM_WORDS[0] => Claim::Convex,
            Some(word) if word == CLAIM_WORDS[1] => Claim::Condition34,
            _ => {
                self.rest = self.text;
                return self.links().map(Claim::of_links);
            }
        };

        self.in_generator = true;
        self.expect("(")?;
        let generator = self.sum()?;
        self.expect(")")?;
        check_generator(&generator).map_err(|cause| self.error(cause))?;
        Ok(make(generator))
    }

    fn relation(&mut self) -> Option<Relation> {
        let mut relations = Relation::ALL.into_iter();
        relations.find(|relation| self.eat(relation.symbol()))
    }

    fn comparison(&mut self) -> PlainParse<Comparison> {
        let left = self.sum()?;
        let relation = self.relation();
        let relation = relation.ok_or_else(|| self.error("expected a comparison"))?;
        Ok(Comparison::new(left, relation, self.sum()?))
    }

    fn hypothesis(&mut self) -> PlainParse<Comparison> {
        if self.grammar.generator.is_some() && self.name() == Some(Generic::Condition34.name()) {
            return Ok(Comparison::meets_condition34(
                &self.generator_in_brackets()?,
            ));
        }
        self.rest = self.text;
        match &self.links()?[..] {
            [only] => Ok(only.clone()),
            _ => Err(self.error("expected one comparison")),
        }
    }

    fn generator_in_brackets(&mut self) -> PlainParse<Name> {
        self.expect("(")?;
        let name = self.name().filter(|word| self.grammar.is_generator(word));
        let name = name.ok_or_else(|| self.error("expected a generator variable"))?;
        self.expect(")").map(|()| name.into())
    }

    /// Reads what follows the name of a generator variable: its point, if `generic` takes one.
    fn generic(&mut self, generic: Generic, name: &Name) -> PlainParse<Expr> {
        let point = match generic {
            Generic::Value if self.in_generator && !self.rest.trim_start().starts_with('(') => {
                return Ok(Expr::generic_formula(name));
            }
            _ if generic.takes_point() => self.list(Reader::sum)?,
            _ => Vec::new(),
        };
        self.call(
            Builtin::Generic(generic),
            [vec![Expr::names([name.clone()])], point].concat(),
        )
    }

    fn links(&mut self) -> PlainParse<Vec<Comparison>> {
        let condition = self.operand()?;
        Comparison::links_of(&condition).map_err(|cause| self.error(cause))
    }

    fn definition(&mut self) -> PlainParse<Definition> {
        let name = self.new_name()?;
        let is_taken =
            self.grammar.is_declared(&name) || self.grammar.abbreviation(&name).is_some();
        if is_taken || Builtin::reserved(&name).is_some() || CLAIM_WORDS.contains(&&*name) {
            return Err(self.error(format!("`{name}` already has a meaning")));
        }

        self.parameters = self.list(Reader::new_name)?;
        let spellings = self.parameters.clone();
        if (1..spellings.len()).any(|index| spellings[..index].contains(&spellings[index])) {
            return Err(self.error("a parameter stands twice"));
        }

        self.expect("=")?;
        Ok(Definition::new(name, spellings, self.operand()?))
    }

    fn new_name(&mut self) -> PlainParse<Name> {
        let name = self.name().unwrap_or_default();
        check_variable_name(name).map_err(|cause| self.error(cause))?;
        Ok(name.into())
    }

    fn sum(&mut self) -> PlainParse<Expr> {
        self.chain(
            [("+", Operator::Add), ("-", Operator::Sub)],
            Reader::product,
        )
    }

    fn product(&mut self) -> PlainParse<Expr> {
        self.chain([("*", Operator::Mul), ("/", Operator::Div)], Reader::signed)
    }

    /// Operands that associate to the left.
    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> PlainParse<Expr>,
    ) -> PlainParse<Expr> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(symbol, _)| self.eat(symbol)) {
            let right = operand(self)?;
            left = self.limited(Expr::new(Kind::Binary(operator, left, right)))?;
        }
        Ok(left)
    }

    /// Reads a negation or a power. Every cycle of the grammar passes through here, so this is
    /// where the depth is limited.
    fn signed(&mut self) -> PlainParse<Expr> {
        // Printing spends at most two levels on each level of a tree: a sign or a power, and a
        // bracket.
        if self.depth > 2 * MAX_HEIGHT {
            return Err(self.error("the nesting is beyond the limit"));
        }

        self.depth += 1;
        let expr = if self.eat("-") {
            -self.signed()?
        } else {
            let base = self.applied()?;
            if self.eat("^") {
                // So -x^2 is -(x^2), and x^y^z is x^(y^z).
                base.pow(self.signed()?)
            } else {
                base
            }
        };
        self.depth -= 1;
        self.limited(expr)
    }

    fn primary(&mut self) -> PlainParse<Expr> {
        if self.eat("(") {
            let inside = self.sum()?;
            return self.expect(")").map(|()| inside);
        }
        if let Some(name) = self.name() {
            return self.named(name);
        }

        let text = self.rest.trim_start();
        let (literal, rest) = text.split_at(literal_length(text));
        let value = parse_decimal(literal).map_err(|cause| {
            self.error(if literal.is_empty() {
                "expected a number, a name or `(`"
            } else {
                &cause
            })
        })?;
        (self.rest, self.bits) = (rest, self.bits + value.bits());
        Ok(Expr::new(Kind::Number(value)))
    }

    /// Reads what starts with `name`, trying its meanings in their order of precedence.
    fn named(&mut self, name: &str) -> PlainParse<Expr> {
        let is_called = self.rest.trim_start().starts_with('(');
        if self.in_generator && !is_called && name == GENERATOR_VARIABLE {
            return Ok(Expr::var(name));
        }
        if self.grammar.has_binders()
            && let Some(binder) = self.binder(name)?
        {
            return Ok(binder);
        }
        if let Some(bound) = self.bound.get(name) {
            return Ok(Expr::named(bound));
        }

        // A parameter may be spelt like a function, and a bracket then means the function.
        let is_function =
            Builtin::named(name).is_some() || self.grammar.abbreviation(name).is_some();
        let position = self
            .parameters
            .iter()
            .position(|parameter| **parameter == *name);
        if let Some(index) = position.filter(|_| !(is_called && is_function)) {
            return Ok(Expr::var(&parameter(index)));
        }
        if self.grammar.is_table_or_letter(name) {
            return Ok(Expr::named(name));
        }
        if !is_called && self.grammar.is_variable(name) {
            return Ok(Expr::var(name));
        }

        if let Some(definition) = self.grammar.abbreviation(name) {
            let arguments = match definition.parameters.is_empty() {
                true => Vec::new(),
                false => self.list(Reader::operand)?,
            };
            return definition
                .apply(arguments, |name| self.grammar.is_declared(name))
                .map_err(|cause| self.error(cause));
        }

        if self.grammar.is_generator(name) {
            return self.generic(Generic::Value, &name.into());
        } else if let Some(generic) = Generic::named(name) {
            let name = self.generator_in_brackets()?;
            return self.generic(generic, &name);
        }

        let Some(builtin) = Builtin::named(name) else {
            return self.of_laws(name);
        };
        // `x` is bound inside the arguments of `DF` and its like, and only there.
        let was_in_generator = self.in_generator;
        self.in_generator |= builtin.takes_generator();
        let mut arguments = self.arguments()?;
        self.in_generator = was_in_generator;
        if !builtin.compares_laws() {
            return self.call(builtin, arguments);
        }

        // No such name takes two arguments, so two are its laws.
        let laws = match arguments.len() {
            2 => std::mem::take(&mut arguments),
            _ => self.arguments()?,
        };
        let name = self.call(builtin, arguments)?;
        if laws.is_empty() {
            return Ok(name);
        }
        self.call(OfLaws::Between.into(), [vec![name], laws].concat())
    }

    fn arguments(&mut self) -> PlainParse<Vec<Expr>> {
        let mut arguments = Vec::new();
        if self.eat("(") {
            while arguments.is_empty() || self.eat(",") || self.eat("||") {
                arguments.push(self.sum()?);
            }
            self.expect(")")?;
        }
        Ok(arguments)
    }

    /// Reads what starts with a name that is in no table: a law, a channel, a family or a measure.
    fn of_laws(&mut self, name: &str) -> PlainParse<Expr> {
        let (builtin, named) = match name {
            _ if is_law_name(name) => return Ok(LawTerm::named(name).written()),
            "I" => return self.measure(true),
            "H" if self.at_random_variables() => return self.measure(false),
            "H" => (OfLaws::Entropy, Vec::new()),
            _ if is_channel_name(name) => (OfLaws::Through, vec![Expr::names([name.into()])]),
            _ if let Some(family) = Family::named(name) => (OfLaws::Family(family), Vec::new()),
            _ if let Some(expr) = self.of_prelude(name)? => return Ok(expr),
            _ => return Err(self.error(format!("unknown name `{name}`"))),
        };
        let arguments = self.arguments()?;
        self.call(builtin.into(), [named, arguments].concat())
    }

    /// After `H`: whether random variables follow, and not a law.
    fn at_random_variables(&mut self) -> bool {
        let start = self.rest;
        let names = self
            .eat("(")
            .then(|| self.random_variables().ok())
            .flatten();
        let found = names.is_some_and(|names| {
            self.eat("|") || (self.eat(")") && !matches!(&names[..], [only] if is_law_name(only)))
        });
        self.rest = start;
        found
    }

    fn random_variables(&mut self) -> PlainParse<Vec<Name>> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat(",") {
            let name = self.name().unwrap_or_default();
            let is_taken = (self.grammar.is_variable(name) && !self.grammar.prefers_laws)
                || self.grammar.is_table_or_letter(name)
                || self.bound.get(name).is_some()
                || self.grammar.abbreviation(name).is_some()
                || self.parameters.iter().any(|parameter| **parameter == *name);
            if is_taken || !is_random_variable(name) {
                return Err(self.error("expected a random variable"));
            }
            names.push(name.into());
        }
        Ok(names)
    }

    /// Reads the rest of `I(…;…|…)` if `is_mutual`, and otherwise of `H(…|…)`.
    fn measure(&mut self, is_mutual: bool) -> PlainParse<Expr> {
        let bracket = self.rest.split(')').next().unwrap_or_default();
        let mut divergence = None;
        if is_mutual && !bracket.contains(';') {
            self.expect("(")?;
            divergence = Some(self.sum()?);
            self.expect(")")?;
        }

        self.expect("(")?;
        let (of, mut with, mut given) = (self.random_variables()?, Vec::new(), Vec::new());
        if is_mutual {
            self.expect(";")?;
            with = self.random_variables()?;
        }
        if self.eat("|") {
            given = self.random_variables()?;
        }
        self.expect(")")?;

        let measure = Measure {
            of,
            with,
            given,
            divergence,
        }
        .written();
        self.call(
            Builtin::Information,
            Vec::from_iter(measure.children().into_iter().cloned()),
        )
    }

    fn call(&self, builtin: Builtin, arguments: Vec<Expr>) -> PlainParse<Expr> {
        check_call(builtin, &arguments).map_err(|cause| self.error(cause))?;
        Ok(Expr::call(builtin, arguments))
    }
}
