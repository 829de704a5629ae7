//! A claim with its domain, hypotheses and abbreviations: as typed, and as read.

use std::fmt;

use super::{Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE, Parser, Setting, SyntaxError, check_scopes};
use crate::language::Name;
use crate::printable::printable;

/// What is to be proved or refuted, as text.
///
/// ```
/// use pinsker::Statement;
///
/// let statement = Statement::new("g(x) <= x-1").domain("x in (0,inf)").define("g(x)=log(x)");
/// assert_eq!(statement.claim, "g(x) <= x-1");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// The claim, such as `KL >= 2*TV^2`.
    pub claim: String,
    /// The ranges of its variables, such as `x in (0,inf), t in [0,1]`.
    pub domain: String,
    /// Its hypotheses, such as `RMAX <= 2`.
    pub given: Vec<String>,
    /// Its abbreviations, such as `g(x)=x*log(x)`. Each may use those before it.
    pub definitions: Vec<String>,
}

impl Statement {
    /// A claim with no variables and no hypotheses.
    pub fn new(claim: impl Into<String>) -> Statement {
        Statement { claim: claim.into(), ..Statement::default() }
    }

    /// Sets the ranges of the variables.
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

    /// The domain, and a parser that knows its variables and the abbreviations.
    pub(crate) fn parser(&self) -> Result<(Domain, Parser), SyntaxError> {
        let domain = Domain::parse(&self.domain)?;
        let mut parser = Parser::new(domain.names());
        self.definitions.iter().try_for_each(|text| parser.define(text))?;
        Ok((domain, parser))
    }

    pub(crate) fn parse(&self) -> Result<Parsed, SyntaxError> {
        let (domain, mut parser) = self.parser()?;
        self.parse_with(domain, &mut parser)
    }

    /// The plain form, with its abbreviations expanded, if the statement was typed in another.
    pub(crate) fn reading(&self) -> Option<Statement> {
        let (domain, mut parser) = self.parser().ok()?;
        let parsed = self.parse_with(domain, &mut parser).ok()?;
        let has_plain_domain = super::parse::plain_domain(&self.domain).is_ok_and(|plain| plain == self.domain);
        (parser.met_informal() || !has_plain_domain).then(|| parsed.text())
    }

    fn parse_with(&self, domain: Domain, parser: &mut Parser) -> Result<Parsed, SyntaxError> {
        let claim = parser.claim(&self.claim)?;
        parser.setting = claim.expressions().into_iter().map(Expr::setting).max();
        let given = self.given.iter().map(|text| parser.comparison(text)).collect::<Result<_, _>>()?;
        let parsed = Parsed { claim, domain, given };
        let of_generator = !matches!(parsed.claim, Claim::Compare(_));
        let has_generator = |e: &Expr| e.calls(|f| f.takes_generator() || f.setting() > Setting::Reals);
        if parsed.domain.range(GENERATOR_VARIABLE).is_some()
            && (of_generator || parsed.expressions().any(has_generator))
        {
            let message =
                "`x` is the variable of generators, on (0,inf): it takes no range, and a parameter needs another name";
            return Err(SyntaxError::new(&self.domain, 0..self.domain.len(), message));
        }
        if let Some(index) = parsed.given.iter().position(|g| of_generator && g.setting() > Setting::Reals) {
            let text = &self.given[index];
            return Err(SyntaxError::new(text, 0..text.len(), "a claim about a generator has no distributions"));
        }
        let texts = [&self.claim; 2].into_iter().chain(self.given.iter().flat_map(|text| [text; 2]));
        for (expr, text) in parsed.expressions().zip(texts).filter(|_| !of_generator) {
            check_scopes(expr, parsed.setting()).map_err(|cause| SyntaxError::new(text, 0..text.len(), cause))?;
        }
        Ok(parsed)
    }
}

impl<T: Into<String>> From<T> for Statement {
    fn from(claim: T) -> Statement {
        Statement::new(claim)
    }
}

/// A statement with its abbreviations expanded.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub claim: Claim,
    pub domain: Domain,
    pub given: Vec<Comparison>,
}

impl Parsed {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.claim.expressions().into_iter().chain(self.given.iter().flat_map(|g| [&g.left, &g.right]))
    }

    pub fn setting(&self) -> Setting {
        match self.claim {
            Claim::Compare(_) => self.expressions().map(Expr::setting).fold(Setting::Reals, Setting::max),
            _ => Setting::Reals,
        }
    }

    /// The statement with `value` in place of a variable.
    pub fn with(&self, var: &Name, value: &Expr) -> Parsed {
        let values = [(var.clone(), value.clone())];
        let claim = match &self.claim {
            Claim::Compare(comparison) => Claim::Compare(comparison.substitute(&values)),
            Claim::Convex(generator) => Claim::Convex(generator.substitute(&values)),
            Claim::Condition34(generator) => Claim::Condition34(generator.substitute(&values)),
        };
        let domain = Domain(self.domain.0.iter().filter(|(name, _)| name != var).cloned().collect());
        Parsed { claim, domain, given: self.given.iter().map(|g| g.substitute(&values)).collect() }
    }

    /// Text that reads back as this statement.
    pub fn text(&self) -> Statement {
        let statement = Statement::new(self.claim.to_string()).domain(self.domain.to_string());
        self.given.iter().fold(statement, |statement, g| statement.given(g.to_string()))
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
