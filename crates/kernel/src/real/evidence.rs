//! The evidence for a sign: which procedure shows it, with the choice that the procedure needs.

use serde::{Deserialize, Serialize};

use super::region::Region;
use super::sign::PRECISIONS;
use crate::language::Name;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// A procedure that finds the possible signs of a term, as an `evident` step names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// The signs of the summands.
    Summands,
    /// A fact of the region.
    Fact,
    /// The exponents of a difference of two exponentials, or the base of `t^r - 1`.
    Exponents,
    /// The coefficients in a basis of polynomials in this variable that are positive on its range.
    Basis(Name),
    /// The discriminant of a quadratic in this variable.
    Discriminant(Name),
    /// Sturm's theorem, for a polynomial in this variable.
    Sturm(Name),
    /// Interval arithmetic on the box, with this many bits.
    Interval(u32),
}

impl Region {
    /// Requires the evidence to show that `term` has one of the `wanted` signs. Each piece of it
    /// gives a set that holds all the signs of the term, and so does their intersection.
    pub(crate) fn require_by(
        &self,
        term: &Term,
        wanted: Signs,
        evidence: &[Evidence],
    ) -> Result<(), Rejection> {
        let mut signs = Signs::ANY;
        // These two need no clearing of denominators, which can be costly.
        for piece in evidence
            .iter()
            .filter(|piece| matches!(piece, Evidence::Summands | Evidence::Fact))
        {
            signs = signs.meet(self.signs_by(term, piece)?);
        }
        if wanted.includes(signs) {
            return Ok(());
        }

        // The term is one summand times its core, and their signs multiply.
        let (unit, core) = term.cleared()?;
        let mut of_core = Signs::ANY;
        for piece in evidence {
            of_core = of_core.meet(self.signs_by(&core, piece)?);
        }
        signs = signs.meet(self.sign(&unit)?.times(of_core));

        // The term as it stands may enclose more tightly than its core does.
        for piece in evidence
            .iter()
            .filter(|piece| matches!(piece, Evidence::Interval(_)))
        {
            if !wanted.includes(signs) && unit.as_rat().is_none() {
                signs = signs.meet(self.signs_by(term, piece)?);
            }
        }

        if wanted.includes(signs) {
            Ok(())
        } else {
            Err(Rejection::NeedsSign {
                term: term.clone(),
                wanted,
            })
        }
    }

    fn signs_by(&self, term: &Term, evidence: &Evidence) -> Result<Signs, Rejection> {
        match evidence {
            Evidence::Summands => self.sign_of_summands(term),
            Evidence::Fact => Ok(self.recorded_sign(term)),
            Evidence::Exponents => self.sign_of_binomial(term),
            Evidence::Basis(var) => self.sign_by_coefficients(term, var),
            Evidence::Discriminant(var) => self.sign_of_quadratic(term, var),
            Evidence::Sturm(var) => self.sign_by_sturm(term, var),
            Evidence::Interval(bits) => {
                ensure(PRECISIONS.contains(bits), Rejection::UnknownPrecision)?;
                let (lower, upper) = self.enclose(term, *bits)?.signs();
                Ok(Signs::between(lower, upper))
            }
        }
    }
}
