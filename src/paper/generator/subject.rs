//! The generator that is being examined, and how claims about it are put.

use pinsker_error::Error;
use pinsker_evaluate::interval::{Certified, Number, Value};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Statement};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Extended, Region};

use super::formula::{alpha_at_one, between_roots_at_one};
use super::quantity::GeneratorConstant;
use crate::budget::{QUARTER, Share};
use crate::decide::{Grounds, Options, Outcome, decide, number_of, try_proof};
use crate::notation;

/// A generator, with what the kernel can work out about it symbolically.
pub struct Examined<'a> {
    pub statement: &'a Statement,
    pub options: &'a Options,
    pub generator: Expr,
    /// The region of its parameters.
    pub region: Region,
    /// A family whose formula is singular for some members, as ALPHA is, has no single term.
    pub term: Option<Term>,
    /// f and its first three derivatives at 1, as far as they exist.
    pub at_one: Vec<Term>,
}

impl<'a> Examined<'a> {
    pub fn new(statement: &'a Statement, options: &'a Options) -> Result<Examined<'a>, Error> {
        let (domain, parser) = notation::parser(statement)?;
        let generator = parser.generator(&statement.claim)?;
        let variables = generator.free_variables();
        let is_formula = generator.as_divergence() != generator;
        if is_formula && !variables.is_empty() && !variables.contains(GENERATOR_VARIABLE) {
            let rule = "the variable of a generator takes no range";
            return Err(Error::new(format!(
                "`{generator}` has only parameters; {rule}"
            )));
        }

        let region = Region::new(&domain);
        // This must not use up the time of the claims that come next.
        let (term, at_one) = QUARTER.of_work_and_time(|| {
            let term = region.generator(&generator).ok();
            let at_one = match &term {
                Some(term) => region
                    .derivatives(term, &Rat::ONE, 3)
                    .ok()
                    .map(|taylor| taylor.coefficients),
                None => alpha_at_one(&region, &generator)
                    .or_else(|| between_roots_at_one(&region, &generator)),
            };
            (term, at_one.unwrap_or_default())
        });

        Ok(Examined {
            statement,
            options,
            generator,
            region,
            term,
            at_one,
        })
    }

    /// Another claim, with the same parameters, hypotheses and abbreviations.
    pub fn about(&self, claim: impl Into<String>) -> Statement {
        self.statement.with_claim(claim)
    }

    /// Decides a claim about the generator, on this share of the work and the time that remain.
    pub fn decide(&self, claim: String, share: Share) -> Result<Outcome, Error> {
        share.of_work_and_time(|| decide(&self.about(claim), None, self.options))
    }

    /// The parameters and hypotheses alone, since an abbreviation might hide a built-in name.
    pub fn without_abbreviations(&self) -> Result<Statement, Error> {
        Ok(notation::parse(&self.about("0 <= 1"))?.text())
    }

    /// The proof of a claim in the plain form, if one is found within this much work.
    pub fn prove(&self, claim: String, work: u64) -> Result<Option<Outcome>, Error> {
        self.prove_statement(&self.without_abbreviations()?.with_claim(claim), work)
    }

    /// As `prove`, for a statement with a domain and hypotheses of its own.
    pub fn prove_statement(
        &self,
        statement: &Statement,
        work: u64,
    ) -> Result<Option<Outcome>, Error> {
        let parsed = notation::parse(statement)?;
        let proved = try_proof(&parsed, work).ok();
        Ok(proved.map(|proved| Outcome::new(statement, &parsed, Grounds::Proved(proved))))
    }

    pub fn quantity(&self, term: &Term) -> GeneratorConstant {
        let is_constant = term.variables().is_empty();
        let number = if is_constant {
            number_of(&term.into(), self.options.value_digits()).ok()
        } else {
            None
        };
        GeneratorConstant {
            formula: Some(notation::factored(term, |factor| {
                self.region.is_nonpositive(factor)
            })),
            number,
        }
    }

    pub fn extended(&self, limit: &Extended) -> GeneratorConstant {
        if let Extended::Finite(value) = limit {
            return self.quantity(value);
        }
        let value: Value<Certified> = Value::Infinite {
            positive: *limit == Extended::Infinity,
        };
        let number = Number::between(&value, &value, self.options.value_digits());
        GeneratorConstant {
            formula: None,
            number: Some(number),
        }
    }
}
