//! The values of a generator that is a variable. Each is a symbol, of which nothing is known but
//! f(1) = 0, that f''(1) > 0 under condition (34), and what the axioms say.

use super::operations::{Valued, binary};
use super::totals::AS_WRITTEN;
use super::workspace::{Missing, Workspace, has_sign};
use crate::exact::Rat;
use crate::language::{Generic, Name, OfGenerator, Operator, Range};
use crate::real::extended::Extended::{Finite, Infinity};
use crate::real::region::Region;
use crate::real::symbols::{SymbolRole, Unknown, numerals};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

impl Workspace {
    /// A name that takes no point is at 0.
    pub(super) fn generic(&mut self, region: &mut Region, name: Generic, point: &Term) -> Valued {
        match name {
            Generic::Value if *point == Term::one() => Ok(Finite(Term::zero())),
            Generic::Value if !has_sign(region, point, Signs::NONNEGATIVE)? => Err(Missing::Error),
            Generic::Value if has_sign(region, point, Signs::POSITIVE)? => {
                Ok(Finite(self.unknown(region, Unknown::Value(name), point)?))
            }
            Generic::Value => self.finite_or_infinite(region, name, &Term::zero()),
            Generic::Conjugate | Generic::Recession => self.finite_or_infinite(region, name, point),

            Generic::Maximiser => {
                let recession = self.generic(region, Generic::Recession, &Term::zero())?;
                if let Finite(bound) = recession
                    && !has_sign(region, &(bound - point), Signs::POSITIVE)?
                {
                    return Err(Missing::Error);
                }
                Ok(Finite(self.unknown(region, Unknown::Value(name), point)?))
            }
            Generic::Condition34 => {
                let holds = self.is_true(region, Unknown::Value(name), point)?;
                Ok(Finite(Rat::from(i64::from(holds)).into()))
            }
        }
    }

    /// f''(1), or σ = 1/(2 sqrt(f''(1))). Without condition (34), neither need exist.
    pub(super) fn curvature(&mut self, region: &mut Region, name: OfGenerator) -> Valued {
        let nowhere = Term::zero();
        if !self.is_true(region, Unknown::Value(Generic::Condition34), &nowhere)? {
            return Err(Missing::Error);
        }

        let second = self.unknown(region, Unknown::Curvature, &nowhere)?;
        Ok(Finite(match name {
            OfGenerator::F2 => second,
            OfGenerator::Sigma => region.power(&second, &-Rat::HALF)?.scaled(&Rat::HALF),
        }))
    }

    /// What a letter adds to the divergence, if it has this mass under one law and none under the
    /// other. The `limit` is f(0+), or f'(inf).
    pub(super) fn at_zero_mass(
        &mut self,
        region: &mut Region,
        mass: Term,
        limit: Generic,
    ) -> Valued {
        let limit = self.generic(region, limit, &Term::zero())?;
        binary(region, Operator::Mul, Finite(mass), limit)
    }

    /// None of these values is -inf, since f is convex and finite on (0,inf).
    fn finite_or_infinite(&mut self, region: &mut Region, name: Generic, point: &Term) -> Valued {
        if self.is_true(region, Unknown::IsInfinite(name), point)? {
            return Ok(Infinity);
        }
        Ok(Finite(self.unknown(region, Unknown::Value(name), point)?))
    }

    fn is_true(
        &mut self,
        region: &mut Region,
        what: Unknown,
        point: &Term,
    ) -> Result<bool, Rejection> {
        let truth = self.unknown(region, what, point)?;
        has_sign(region, &truth, Signs::POSITIVE)
    }

    fn unknown(
        &mut self,
        region: &mut Region,
        what: Unknown,
        point: &Term,
    ) -> Result<Term, Rejection> {
        // A limit is taken in a variable of its own, and would not see that variable in a symbol.
        let is_settled = |name: &str| self.symbols.has_name(name);
        ensure(
            point.variables().iter().all(|name| is_settled(name)),
            Rejection::CapturesRatio,
        )?;

        let natural = match what {
            Unknown::IsInfinite(_) | Unknown::Value(Generic::Condition34) => {
                Range::closed(Rat::ZERO, Rat::ONE)
            }
            Unknown::Value(Generic::Maximiser) => Range::nonnegative(),
            Unknown::Value(_) => Range::default(),
            Unknown::Curvature => Range::positive(),
        };
        let symbol = self.of_generator(what, point, natural)?;
        let is_met = symbol
            .variables()
            .iter()
            .all(|name| region.range(name).is_ok());
        if !is_met && let Some(known) = self.at_same_point(region, what, point)? {
            return self.variable(region, &known);
        }
        self.total(region, &symbol, AS_WRITTEN)
    }

    /// A variable of the region for the same number. Its point may have been written in a larger case.
    fn at_same_point(
        &self,
        region: &Region,
        what: Unknown,
        point: &Term,
    ) -> Result<Option<Name>, Rejection> {
        for variable in region.ranges().keys() {
            if let Some(applied) = self.symbols.application(variable)
                && let SymbolRole::OfGenerator {
                    what: other,
                    point: defined,
                } = &applied.symbol.role
                && *other == what
                && applied.is_at(region.letters())
            {
                let lettering = (&numerals(applied.letters.len())[..], &applied.letters[..]);
                if let Ok(value) = self.total(&mut region.clone(), defined, lettering)
                    && (value - point).vanishes()?
                {
                    return Ok(Some(variable.clone()));
                }
            }
        }
        Ok(None)
    }
}
