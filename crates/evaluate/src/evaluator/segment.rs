//! Violations on a segment, for an equation among the hypotheses that no rational point meets.

use pinsker_kernel::exact::Exhausted;
use pinsker_kernel::language::{Comparison, Expr, Function};
use rug::Rational;

use super::{Evaluator, FIRST_PRECISION, PRECISION_CAP, Test, Violation};
use crate::instance::Instance;
use crate::interval::{Certified, Real, with_precision};
use crate::scope::{Environment, Evaluable};

impl Evaluator {
    /// The difference of the two sides of a hypothesis, if both are finite.
    pub fn residual<N: Real>(
        &self,
        hypothesis: usize,
        instance: &Instance<N>,
    ) -> Result<Option<N>, Exhausted> {
        self.charge(instance, N::LETTER_COST)?;
        let Test {
            smaller, larger, ..
        } = &self.given[hypothesis];
        Ok(instance.enter(|scope| {
            let difference = larger.value(scope).ok()? - smaller.value(scope).ok()?;
            difference.finite().cloned()
        }))
    }

    /// A violation somewhere on the segment between two instances. One equation changes sign from
    /// end to end, and is continuous on the way, so it holds at some point. On a box that holds the
    /// whole segment, the other hypotheses certainly hold and the claim certainly fails.
    pub fn find_between(
        &self,
        ends: [&Instance<Rational>; 2],
    ) -> Result<Option<Violation>, Exhausted> {
        let [first, last] = ends;
        let is_instance =
            |end: &&Instance<Rational>| end.is_in(&self.domain) && end.is_of(&self.signature);
        // With the same zero masses, only `floor` can jump.
        let zeros = |end: &Instance<Rational>| {
            end.laws
                .concat()
                .iter()
                .map(Rational::is_zero)
                .collect::<Vec<_>>()
        };

        if !ends.iter().all(is_instance) || first.shape != last.shape || zeros(first) != zeros(last)
        {
            return Ok(None);
        }

        with_precision(
            2 * FIRST_PRECISION + first.bits().min(PRECISION_CAP / 16),
            || {
                let [first, last] = ends.map(|end| end.map(Certified::rational));
                let mut other_end = last.numbers();
                let hull = first.map(|number| number.up_to(other_end.next().unwrap_or(number)));
                for &equation in &self.equations {
                    let sign = |end| {
                        Ok(self
                            .residual(equation, end)?
                            .and_then(|residual: Certified| residual.sign()))
                    };
                    let crosses = matches!((sign(&first)?, sign(&last)?), (Some(a), Some(b)) if a.is_ne() && a == b.reverse());
                    let Comparison { left, right, .. } = &self.statement.given[equation];
                    let jumps = |side: &Expr| side.calls(|name| name == Function::Floor.into());
                    if !crosses
                        || jumps(left)
                        || jumps(right)
                        || self.residual(equation, &hull)?.is_none()
                    {
                        continue;
                    }

                    let holds = |test: &Test, scope: &Environment<Certified>| {
                        test.run(scope)
                            .ok()?
                            .0
                            .map(|order| test.relation.allows(order))
                    };
                    let is_violated = hull.enter(|scope| {
                        self.hypotheses_without(&[equation])
                            .all(|test| holds(test, scope) == Some(true))
                            && self.others.iter().all(|link| link.run(scope).is_ok())
                            && holds(&self.claim, scope) == Some(false)
                    });
                    return Ok(is_violated.then(|| Violation {
                        statement: self.statement.clone(),
                        instance: ends[0].clone(),
                        other_end: Some(Box::new(ends[1].clone())),
                    }));
                }
                Ok(None)
            },
        )
    }
}
