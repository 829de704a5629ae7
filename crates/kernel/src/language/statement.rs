//! A claim with its domain, hypotheses and abbreviations: as typed, and as read.

use std::collections::BTreeSet;
use std::fmt;

use pinsker_error::{SyntaxError, printable};

use super::claim::{Claim, Comparison};
use super::domain::{Domain, check_variable_name};
use super::generic::{declaration, split_domain};
use super::grammar::Grammar;
use super::information::random_variables;
use super::laws::LawTerm;
use super::names::divergences::GENERATOR_VARIABLE;
use super::names::setting::Setting;
use super::scopes::{check_call, check_scopes, is_whole};
use super::tree::{Expr, Name};
use crate::exact::Rat;

/// What is to be proved or refuted, as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// The claim, such as `KL >= 2*TV^2`.
    pub claim: String,
    /// Its declarations, such as `P, Q in laws(X), t in [0,1]`.
    pub domain: String,
    /// The hypotheses, such as `RMAX <= 2`.
    pub given: Vec<String>,
    /// The abbreviations, such as `g(x)=x*log(x)`. Each may use those before it.
    pub definitions: Vec<String>,
    /// The definitions of the LaTeX macros that these texts may use.
    pub macros: String,
    /// Whether a range on `g` or `n` declares a real variable even where it hides the built-in
    /// name, as it does in the certificates of earlier releases.
    #[doc(hidden)]
    pub hides_built_in_names: bool,
}

impl Statement {
    /// A claim with no variables and no hypotheses.
    pub fn new(claim: impl Into<String>) -> Statement {
        Statement {
            claim: claim.into(),
            ..Statement::default()
        }
    }

    /// Sets the declarations: the ranges of the variables, and the sets of the tables.
    #[must_use]
    pub fn domain(mut self, domain: impl Into<String>) -> Statement {
        self.domain = domain.into();
        self
    }

    /// Adds a hypothesis.
    #[must_use]
    pub fn given(mut self, hypothesis: impl Into<String>) -> Statement {
        self.given.push(hypothesis.into());
        self
    }

    /// Adds an abbreviation.
    #[must_use]
    pub fn define(mut self, definition: impl Into<String>) -> Statement {
        self.definitions.push(definition.into());
        self
    }

    /// Sets the LaTeX macros: a text with `\newcommand` and its kin, such as a preamble.
    #[must_use]
    pub fn macros(mut self, definitions: impl Into<String>) -> Statement {
        self.macros = definitions.into();
        self
    }

    /// Another claim, under the same ranges, hypotheses and abbreviations.
    #[doc(hidden)]
    pub fn with_claim(&self, claim: impl Into<String>) -> Statement {
        Statement {
            claim: claim.into(),
            ..self.clone()
        }
    }

    /// The generator variable, and the ranges of the others.
    #[doc(hidden)]
    pub fn split_domain(&self) -> Result<(Option<Name>, String), SyntaxError> {
        split_domain(&self.domain)
            .map_err(|cause| SyntaxError::new(&self.domain, 0..self.domain.len(), cause))
    }

    /// Reads a statement that is in the plain form.
    #[doc(hidden)]
    pub fn parse_plain(&self) -> Result<Parsed, SyntaxError> {
        let (generator, ranges) = self.split_domain()?;
        let domain = Domain::parse(&ranges)?;

        // The domain declares the variables, and each abbreviation may use those before it.
        let mut grammar = Grammar::of(&domain).with_generator(generator);
        self.definitions
            .iter()
            .try_for_each(|text| grammar.define(text))?;

        let claim = grammar.claim(&self.claim)?;
        let given = self
            .given
            .iter()
            .map(|text| grammar.hypothesis(text))
            .collect::<Result<_, _>>()?;
        self.checked(Parsed {
            claim,
            domain,
            given,
        })
    }

    /// What these texts were `parsed` as, if it is well formed.
    #[doc(hidden)]
    pub fn checked(&self, parsed: Parsed) -> Result<Parsed, SyntaxError> {
        let Err((part, cause)) = parsed.check() else {
            return Ok(parsed);
        };
        let text = match part {
            StatementPart::Claim => &self.claim,
            StatementPart::Domain => &self.domain,
            StatementPart::Hypothesis(index) => &self.given[index],
        };
        Err(SyntaxError::new(text, 0..text.len(), cause))
    }
}

/// One of the texts of a statement.
#[derive(Clone, Copy, Debug)]
pub enum StatementPart {
    Claim,
    Domain,
    Hypothesis(usize),
}

impl<T: Into<String>> From<T> for Statement {
    fn from(claim: T) -> Statement {
        Statement::new(claim)
    }
}

/// A statement with its names resolved, and its abbreviations expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed {
    pub claim: Claim,
    pub domain: Domain,
    pub given: Vec<Comparison>,
}

impl Parsed {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.claim
            .expressions()
            .into_iter()
            .chain(self.given.iter().flat_map(Comparison::sides))
    }

    /// The variable that stands for any generator, if it has one.
    pub fn generator(&self) -> Option<&Name> {
        self.expressions().flat_map(Expr::generators).next()
    }

    /// What the statement ranges over, besides the variables of its domain.
    pub fn setting(&self) -> Setting {
        match self.claim {
            Claim::Compare(_) | Claim::Chain(_) => {
                let declared = self.domain.declared.iter().map(|_| Setting::DECLARED);
                self.expressions()
                    .map(Expr::setting)
                    .chain(declared)
                    .collect()
            }
            Claim::Convex(_) | Claim::Condition34(_) => Setting::REALS,
        }
    }

    /// Checks that the statement is well formed. The error is the part at fault, and a sentence.
    pub fn check(&self) -> Result<(), (StatementPart, String)> {
        let is_of_generator = self.claim.is_of_generator();
        self.check_names(is_of_generator)
            .map_err(|cause| (StatementPart::Domain, cause))?;
        self.check_generator()
            .map_err(|cause| (StatementPart::Claim, cause))?;

        // A variable `x` would be captured by the generators, named ones included.
        let has_generator =
            |expr: &Expr| expr.calls(|name| name.takes_generator() || !name.setting().is_real());
        if self.domain.range(GENERATOR_VARIABLE).is_some()
            && (is_of_generator || self.expressions().any(has_generator))
        {
            let rule = "it takes no range, and a parameter needs another name";
            return Err((
                StatementPart::Domain,
                format!("`x` is the variable of generators, on (0,inf): {rule}"),
            ));
        }

        let setting = self.setting();
        let check = |part: StatementPart, comparison: &Comparison| {
            if is_of_generator && !comparison.setting().is_real() {
                return Err((
                    part,
                    "a claim about a generator has no distributions".to_owned(),
                ));
            }
            let sides = comparison.sides();
            sides
                .into_iter()
                .try_for_each(|side| check_scopes(side, setting))
                .map_err(|cause| (part, cause))
        };

        for link in self.claim.links() {
            check(StatementPart::Claim, link)?;
        }
        self.given
            .iter()
            .enumerate()
            .try_for_each(|(index, hypothesis)| {
                check(StatementPart::Hypothesis(index), hypothesis)
            })?;

        self.check_laws()
            .map_err(|cause| (StatementPart::Claim, cause))
    }

    fn check_generator(&self) -> Result<(), String> {
        match self.generator() {
            Some(name) if self.claim.is_of_generator() => Err(format!(
                "this claim needs a formula; for every `{name}`, `condition34({name})` is a hypothesis"
            )),
            Some(name) if self.domain.range(name).is_some() => {
                Err(format!("`{name}` has two ranges"))
            }
            Some(name)
                if self
                    .expressions()
                    .flat_map(Expr::generators)
                    .any(|used| used != name) =>
            {
                Err("a statement has at most one generator variable".into())
            }
            _ => Ok(()),
        }
    }

    /// The variables that the domain and the hypotheses make whole numbers from 1.
    pub fn whole_numbers(&self) -> Vec<Name> {
        let is_positive = |name: &&Name| {
            let least = self.domain.range(name).and_then(|range| range.lower());
            least.is_some_and(Rat::is_positive)
        };
        let whole = self.given.iter().filter_map(Comparison::whole_variable);
        whole.filter(is_positive).cloned().collect()
    }

    /// Checks that each power of a law has a whole number of copies, and counts the random
    /// variables.
    fn check_laws(&self) -> Result<(), String> {
        if self.setting().is_declared() {
            return Ok(());
        }

        let whole = self.whole_numbers();
        let whole = Vec::from_iter(&whole);

        for law in self.expressions().flat_map(Expr::laws) {
            if let LawTerm::Power(_, copies) = &law
                && !is_whole(copies, &whole)
            {
                return Err(format!(
                    "in `{law}`, the number of copies must be a whole number from 1, as with `n in N`"
                ));
            }
        }
        random_variables(self.expressions()).map(drop)
    }

    /// Checks the variables and the calls, as the grammar does. A statement may also be built by
    /// hand, and the kernel must not then take a variable for a built-in name.
    fn check_names(&self, is_of_generator: bool) -> Result<(), String> {
        self.domain.check_declared()?;
        if is_of_generator && !self.domain.declared.is_empty() {
            return Err("a claim about a generator has no tables".into());
        }

        let names: BTreeSet<Name> = self.domain.names().collect();
        names
            .iter()
            .try_for_each(|name| check_variable_name(name))?;
        // The set is smaller than the list if a variable stands twice.
        if names.len() < self.domain.ranges.len()
            || self.domain.ranges.iter().any(|(_, range)| range.is_empty())
        {
            return Err("each variable needs one range, which is not empty".into());
        }

        let is_known = |name: &Name| {
            names.contains(name) || (is_of_generator && **name == *GENERATOR_VARIABLE)
        };
        if let Some(name) = self
            .expressions()
            .flat_map(Expr::free_variables)
            .find(|name| !is_known(name))
        {
            return Err(format!("`{name}` has no range"));
        }

        let mut calls = self
            .expressions()
            .flat_map(Expr::descendants)
            .filter_map(Expr::as_call);
        calls.try_for_each(|(builtin, arguments)| check_call(builtin, arguments))
    }

    /// The statement with `value` in place of a variable.
    pub fn with(&self, var: &Name, value: &Expr) -> Parsed {
        let values = [(var.clone(), value.clone())];
        let claim = match &self.claim {
            Claim::Compare(_) | Claim::Chain(_) => {
                let links = self.claim.links().iter();
                Claim::of_links(links.map(|link| link.substitute(&values)).collect())
            }
            Claim::Convex(generator) => Claim::Convex(generator.substitute(&values)),
            Claim::Condition34(generator) => Claim::Condition34(generator.substitute(&values)),
        };

        let mut domain = self.domain.clone();
        domain.ranges.retain(|(name, _)| name != var);

        Parsed {
            claim,
            domain,
            given: self
                .given
                .iter()
                .map(|hypothesis| hypothesis.substitute(&values))
                .collect(),
        }
    }

    /// The plain form, which reads back as this statement.
    pub fn text(&self) -> Statement {
        let ranges = Some(self.domain.to_string()).filter(|ranges| !ranges.is_empty());
        let domain = Vec::from_iter(self.generator().map(declaration).into_iter().chain(ranges));
        let statement = Statement::new(self.claim.to_string()).domain(domain.join(", "));
        self.given.iter().fold(statement, |statement, hypothesis| {
            statement.given(hypothesis.to_string())
        })
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.claim))?;
        if !self.domain.trim().is_empty() {
            write!(f, " for {}", printable(&self.domain))?;
        }
        if !self.given.is_empty() {
            write!(f, ", given {}", printable(&self.given.join(" and ")))?;
        }
        if !self.definitions.is_empty() {
            write!(f, ", where {}", printable(&self.definitions.join(" and ")))?;
        }
        Ok(())
    }
}
