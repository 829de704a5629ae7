//! Which goals a reader sees to be true with no proof.

use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Evidence, Signs, Step};

use super::goals::Place;
use super::prose::{Math, Phrase, say};
use crate::notation;

const BY_CASES: &str = "which is clear in each case";
pub const CLEAR: &str = "which is clear";

impl Place<'_> {
    /// What `plainly` says, with the variable of a test for polynomials.
    pub fn because(&self, why: &str) -> Phrase {
        let settled = self.clone().settled();
        match settled.step() {
            Step::Evident { by }
                if why.starts_with("by ")
                    && let Some(
                        Evidence::Basis(var) | Evidence::Discriminant(var) | Evidence::Sturm(var),
                    ) = by.last() =>
            {
                let is_polynomial = settled.term().powers().all(|(atom, power)| {
                    matches!(atom, Atom::Var(_) | Atom::Base(_)) && power.is_integer()
                });
                let held = if is_polynomial {
                    ""
                } else {
                    ", with denominators cleared and each root or logarithm as a coefficient"
                };
                say!(
                    "{} as a polynomial in {}{}",
                    why,
                    settled.variable(var),
                    held
                )
            }
            _ => why.into(),
        }
    }

    /// Whether the goal is a number that is not negative.
    pub fn is_trivial(&self) -> bool {
        let settled = self.clone().settled();
        let is_number = settled.goal().as_sign().is_ok_and(|(term, _)| {
            term.vanishes() == Ok(true) || term.as_rat().is_some_and(|value| value.is_positive())
        });
        (is_number && matches!(settled.step(), Step::Evident { .. })) || self.is_out_of_range()
    }

    /// Whether the case is denied by a bound that one sum or extreme always meets, such as TV <= 1.
    pub fn is_out_of_range(&self) -> bool {
        let (Step::Absurd { .. }, [denial]) = (self.step(), &self.premises()[..]) else {
            return false;
        };
        denial.is_bound_on_sum()
    }

    /// Whether the goal bounds one sum or extreme by a number, term by term.
    pub fn is_bound_on_sum(&self) -> bool {
        let term = self.term();
        let is_bound = match &Vec::from_iter(term.variables())[..] {
            [only] => {
                term.linear_in(only).is_some() && self.region().symbols().role(only).is_some()
            }
            _ => false,
        };
        let is_by_terms = match self.step() {
            Step::Termwise { at: None, .. } => self
                .premises()
                .iter()
                .all(|case| !case.region().letters().is_empty()),
            step => matches!(step, Step::Evident { .. }),
        };
        is_bound && is_by_terms
    }

    /// Whether the case is empty because, at a letter that has mass, a sum that is 0 has a positive
    /// term.
    pub fn has_positive_term(&self) -> bool {
        let (Step::Obtain { .. }, [at_letter]) = (self.step(), &self.premises()[..]) else {
            return false;
        };
        let denial = match (at_letter.step(), &at_letter.premises()[..]) {
            (Step::Lemma { .. }, [positive, informed]) if positive.plainly().is_some() => {
                informed.clone()
            }
            _ => at_letter.clone(),
        };
        matches!(denial.step(), Step::Absurd { .. })
            && matches!(
                denial.premises()[0].step(),
                Step::Termwise { at: Some(_), .. }
            )
    }

    /// Whether the goal is a multiple of a known fact, once the sums are multiplied out.
    pub fn is_known(&self) -> bool {
        let is_normal = |premise: &Place| {
            matches!(premise.step(), Step::Termwise { parts, .. } if parts.is_empty())
                && premise.premises().is_empty()
        };
        match (self.step(), &self.premises()[..]) {
            (Step::Sum { .. }, [part, rest]) => {
                part.plainly().is_some() && (rest.is_trivial() || is_normal(rest))
            }
            _ => self.plainly().is_some(),
        }
    }

    /// Why the sign needs no further step, if it does not.
    pub fn plainly(&self) -> Option<&'static str> {
        let settled = self.clone().settled();
        match settled.step() {
            Step::Evident { by } => Some(match by.last()? {
                Evidence::Fact => "as we know",
                _ if settled.has_simple_factors() => CLEAR,
                Evidence::Sturm(_) => "by Sturm's theorem",
                Evidence::Discriminant(_) => "by its discriminant",
                Evidence::Interval(_) => "by interval arithmetic",
                Evidence::Basis(_) => "by its Bernstein coefficients",
                Evidence::Summands | Evidence::Exponents => CLEAR,
            }),
            Step::Factor { .. }
                if settled
                    .premises()
                    .iter()
                    .all(|premise| premise.plainly() == Some(CLEAR)) =>
            {
                Some(CLEAR)
            }
            Step::Obtain { .. } if settled.has_positive_term() => {
                Some("since at a letter that has mass, a sum that is 0 would have a positive term")
            }
            Step::Cases { .. } | Step::Split { .. } if !settled.region().letters().is_empty() => {
                let is_clear = |case: &Place| {
                    case.is_trivial() || matches!(case.plainly(), Some(CLEAR | BY_CASES))
                };
                settled.premises().iter().all(is_clear).then_some(BY_CASES)
            }
            _ => None,
        }
    }

    /// Whether each factor of the term is a square, or has at most two summands.
    fn has_simple_factors(&self) -> bool {
        let Ok((_, core)) = self.term().cleared() else {
            return false;
        };
        if core.summands().len() <= 2 {
            return true;
        }
        core.factors().is_ok_and(|factors| {
            factors
                .iter()
                .all(|(factor, power)| power % 2 == 0 || factor.summands().len() <= 2)
        })
    }

    /// The term as it stands, unless its sign is plain and shows only when it is a product.
    pub fn plain_form(&self) -> Math {
        let term = self.term();
        let region = self.region();
        if self.plainly().is_none() {
            return self.written(&term);
        }

        let is_plain = |(monomial, coefficient): &(_, _)| {
            let summand = Term::single(Clone::clone(monomial), Clone::clone(coefficient));
            region.require(&summand, Signs::NONNEGATIVE).is_ok()
        };
        match notation::product(&term, &|factor| region.is_nonpositive(factor)) {
            Some((negative, product)) if !term.summands().iter().all(is_plain) => {
                self.math(&if negative { -product } else { product })
            }
            _ => self.written(&term),
        }
    }
}
