//! The signs that are *evident*: found with no help from the proof. Every side condition must be.
//!
//! This procedure is part of the format of certificates, since it decides which absolute values a
//! goal keeps. A new way to find signs is a new kind of `Evidence` or a new rule, and is not added
//! here.

use super::functions::Calculus;
use super::polynomial_sign::main_variable;
use super::region::Region;
use crate::exact::{Rat, meter, with_room};
use crate::language::{Function, Range};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Monomial, Term};

/// Precisions tried on a constant. A term with variables gets the first.
pub const PRECISIONS: [u32; 4] = [96, 256, 1024, 4096];

impl Region {
    /// The evident signs: a set that holds every sign that `term` takes at the points of the region
    /// where it is defined.
    pub fn sign(&self, term: &Term) -> Result<Signs, Rejection> {
        if let Some(value) = term.as_rat() {
            return Ok(Signs::of(value.sign()));
        }
        if let Some(signs) = self.memo.borrow().get(term) {
            return Ok(*signs);
        }
        let signs = with_room(|| self.new_sign(term))?;
        self.memo.borrow_mut().insert(term.clone(), signs);
        Ok(signs)
    }

    fn new_sign(&self, term: &Term) -> Result<Signs, Rejection> {
        let recorded = self.recorded_sign(term);
        // Each method gives a set that holds the true signs, so the sets may be intersected.
        let mut signs = if recorded.is_strict() {
            recorded
        } else {
            self.sign_of_summands(term)?
        };

        if !signs.is_strict() && term.summands().len() > 1 {
            // The term is one summand times its core, and their signs multiply.
            let (unit, core) = term.cleared()?;
            let core_signs = if core.summands().len() > 1 {
                self.sign_of_core(&core)?
            } else {
                self.sign(&core)?
            };
            signs = signs.meet(self.sign(&unit)?.times(core_signs));
            if signs.is_mixed() && core.summands().len() > 1 && unit.as_rat().is_none() {
                signs = signs.meet(self.sign_by_enclosure(term)?);
            }
        }

        Ok(signs.meet(recorded))
    }

    /// Whether the term is evidently at most 0.
    pub fn is_nonpositive(&self, term: &Term) -> bool {
        self.sign(term)
            .is_ok_and(|signs| Signs::NONPOSITIVE.includes(signs))
    }

    /// The evident signs, which must be among those `wanted`.
    pub fn require(&self, term: &Term, wanted: Signs) -> Result<Signs, Rejection> {
        let mut signs = self.sign(term)?;
        if !wanted.includes(signs) {
            let (unit, core) = term.cleared()?;
            // Sturm's theorem is the costliest method, so it is kept for signs that are needed.
            let of_core = main_variable(&core)
                .map_or(Ok(Signs::ANY), |var| self.sign_by_sturm(&core, var))?;
            signs = signs.meet(self.sign(&unit)?.times(of_core));
        }

        if wanted.includes(signs) {
            Ok(signs)
        } else {
            Err(Rejection::NeedsSign {
                term: term.clone(),
                wanted,
            })
        }
    }

    /// Requires the values of a term to be evidently in a range.
    pub fn require_within(&self, term: &Term, range: &Range) -> Result<(), Rejection> {
        for (end, direction) in [(&range.lo, 1), (&range.hi, -1)] {
            if let Some(end) = end {
                // The distance inward from an end is positive, or nonnegative if the end is closed.
                let distance = (term - Term::from(end.value.clone())).scaled(&direction.into());
                self.require(&distance, Signs::above_zero(!end.closed))?;
            }
        }
        Ok(())
    }

    /// The signs that the facts allow a term, of which they may be a rational multiple.
    pub(crate) fn recorded_sign(&self, term: &Term) -> Signs {
        if self.facts().is_empty() {
            return Signs::ANY;
        }
        let (content, primitive) = term.primitive();
        let known = self.facts().iter().filter(|fact| fact.term == primitive);
        known
            .fold(Signs::ANY, |signs, fact| signs.meet(fact.signs))
            .times(Signs::of(content.sign()))
    }

    /// The signs of a term, by multiplying those of its atoms and adding those of its summands.
    pub(crate) fn sign_of_summands(&self, term: &Term) -> Result<Signs, Rejection> {
        let mut sum = Signs::ZERO;
        for (monomial, coefficient) in term.summands() {
            meter::charge(2)?;
            let mut product = Signs::of(coefficient.sign());
            for (atom, exponent) in monomial.factors() {
                // Only the points where the term is defined count, so the base is in the domain of
                // its power.
                let base = self
                    .sign_of_atom(atom)?
                    .meet(Signs::required_by(atom, exponent));
                product = product.times(if exponent.is_even() {
                    base.times(base).meet(Signs::NONNEGATIVE)
                } else {
                    base
                });
            }
            sum = sum.plus(product);
            if sum == Signs::ANY {
                break;
            }
        }
        Ok(sum)
    }

    pub(crate) fn sign_of_atom(&self, atom: &Atom) -> Result<Signs, Rejection> {
        let signs = match atom {
            Atom::Pi => return Ok(Signs::POSITIVE),
            Atom::Base(inner) => return Ok(self.sign(inner)?.meet(Signs::NONNEGATIVE)),
            Atom::Abs(inner) => self
                .sign(inner)
                .map(|signs| signs.times(signs).meet(Signs::NONNEGATIVE))?,
            Atom::Apply(function, inner) => (Calculus::of_atom(*function).signs)(self, inner)?,
            Atom::Var(name) => Signs::of_range(self.range(name)?),
        };
        Ok(if signs.is_strict() {
            signs
        } else {
            signs.meet(self.recorded_sign(&Term::atom(atom.clone())))
        })
    }

    /// The signs of a core with several summands, by each method in turn until one sign is left.
    fn sign_of_core(&self, core: &Term) -> Result<Signs, Rejection> {
        let mut signs = self.recorded_sign(core).meet(self.sign_of_summands(core)?);
        if !signs.is_strict() {
            signs = signs.meet(self.sign_of_binomial(core)?);
        }

        for method in [Self::sign_by_coefficients, Self::sign_of_quadratic] {
            if let Some(var) = main_variable(core).filter(|_| !signs.is_strict()) {
                signs = signs.meet(method(self, core, var)?);
            }
        }

        // For a polynomial, the coefficients have already said what plain interval arithmetic
        // would.
        let polynomial = core
            .powers()
            .all(|(atom, e)| matches!(atom, Atom::Var(_)) && e.is_integer());
        if signs.is_strict() || polynomial {
            Ok(signs)
        } else {
            Ok(signs.meet(self.sign_by_enclosure(core)?))
        }
    }

    /// `c exp(a) - exp(b)` has the sign of `a - b + log c`, and `t^r - 1` that of `t - 1` for t ≥ 0
    /// and r > 0.
    pub(crate) fn sign_of_binomial(&self, core: &Term) -> Result<Signs, Rejection> {
        let [(low, minus), (high, plus)] = core.summands() else {
            return Ok(Signs::ANY);
        };
        if !plus.is_positive() || !minus.is_negative() {
            return Ok(Signs::ANY);
        }

        let exponent = |monomial: &Monomial| -> Option<Term> {
            let part = |(atom, e): &(Atom, Rat)| {
                if let Atom::Apply(Function::Exp, inner) = atom {
                    Some(inner.scaled(e))
                } else {
                    None
                }
            };
            monomial.factors().iter().map(part).sum()
        };

        match (exponent(high), exponent(low), high.factors()) {
            (Some(a), Some(b), _) => self.sign(&(a - b + self.log(&(-plus / minus).into())?)),
            (_, _, [(atom, r)]) if low.is_one() && !r.is_integer() && *plus == -minus => {
                self.sign(&(Term::atom(atom.clone()) - Term::one()))
            }
            _ => Ok(Signs::ANY),
        }
    }

    /// The signs of a term, by interval arithmetic on the box.
    fn sign_by_enclosure(&self, term: &Term) -> Result<Signs, Rejection> {
        // With variables, the width comes from the box, and more precision does not help.
        let attempts = if term.variables().is_empty() {
            PRECISIONS.len()
        } else {
            1
        };
        let mut signs = Signs::ANY;
        for bits in PRECISIONS.into_iter().take(attempts) {
            let (lo, hi) = self.enclose(term, bits)?.signs();
            signs = Signs::between(lo, hi);
            if signs.is_strict() {
                break;
            }
        }
        Ok(signs)
    }
}
