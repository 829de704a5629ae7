//! What remains to be shown.

use std::rc::Rc;

use crate::language::{Claim, Comparison, Parsed};
use crate::real::region::Region;
use crate::rejection::Rejection;
use crate::terms::Term;

/// A proof obligation: that the subject holds at every point of the region.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub subject: Subject,
    pub region: Region,
}

/// What a goal asserts at each point of its region.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The claim is defined and true wherever the hypotheses hold.
    Statement {
        claim: Claim,
        given: Rc<[Comparison]>,
    },
    /// The term is positive, or nonnegative, wherever it is defined. A rule leaves such a goal only
    /// if the term is defined at the points that the rule relies on.
    Sign { term: Term, strict: bool },
    /// The generator is twice differentiable in `x`, and `weight * f'' >= offset`.
    Curvature {
        generator: Term,
        weight: Term,
        offset: Term,
    },
}

impl Goal {
    /// The first goal of a proof: the whole statement, on the box of its domain.
    pub fn root(statement: &Parsed) -> Goal {
        let subject = Subject::Statement {
            claim: statement.claim.clone(),
            given: statement.given.as_slice().into(),
        };
        Goal {
            region: Region::new(&statement.domain),
            subject,
        }
    }

    /// The goal that `claim` holds on the region, with no hypothesis.
    pub fn statement(region: &Region, claim: Claim) -> Goal {
        Goal {
            region: region.clone(),
            subject: Subject::Statement {
                claim,
                given: Rc::default(),
            },
        }
    }

    /// The goal `term > 0` if `strict`, and otherwise `term >= 0`.
    pub fn sign(region: &Region, term: Term, strict: bool) -> Goal {
        Goal {
            region: region.clone(),
            subject: Subject::Sign { term, strict },
        }
    }

    pub fn as_sign(&self) -> Result<(&Term, bool), Rejection> {
        match &self.subject {
            Subject::Sign { term, strict } => Ok((term, *strict)),
            Subject::Statement { .. } | Subject::Curvature { .. } => Err(Rejection::NotASign),
        }
    }

    pub fn as_statement(&self) -> Result<(&Claim, &Rc<[Comparison]>), Rejection> {
        match &self.subject {
            Subject::Statement { claim, given } => Ok((claim, given)),
            Subject::Sign { .. } | Subject::Curvature { .. } => Err(Rejection::NotAStatement),
        }
    }

    /// The rough size of the goal, in machine words.
    pub(super) fn weight(&self) -> u64 {
        let facts = self.region.facts().iter().map(|fact| fact.term.weight());
        let term = self.as_sign().map_or(0, |(term, _)| term.weight());
        4 + term + facts.sum::<u64>() + self.region.ranges().len() as u64
    }

    /// The same subject on a subset of the region, simplified for it.
    pub(super) fn within(&self, region: Region) -> Result<Goal, Rejection> {
        // A variable whose range is one point is replaced by its value.
        let fixed = region
            .ranges()
            .iter()
            .filter_map(|(name, range)| Some((name.clone(), range.as_point()?.clone().into())));
        let fixed: Vec<_> = fixed.collect();
        let simplify = |term| region.substitute(term, &fixed);

        let subject = match &self.subject {
            Subject::Statement { .. } => self.subject.clone(),
            Subject::Sign { term, strict } => Subject::Sign {
                term: simplify(term)?,
                strict: *strict,
            },
            Subject::Curvature {
                generator,
                weight,
                offset,
            } => Subject::Curvature {
                generator: simplify(generator)?,
                weight: weight.clone(),
                offset: offset.clone(),
            },
        };
        Ok(Goal { region, subject })
    }
}
