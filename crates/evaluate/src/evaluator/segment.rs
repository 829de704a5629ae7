//! Violations on a segment, for an equation among the hypotheses that no rational point meets.

use pinsker_kernel::exact::Exhausted;
use pinsker_kernel::language::{Comparison, Expr, Function};
use rug::Rational;

use super::test::Test;
use super::{Evaluator, FIRST_PRECISION, PRECISION_CAP, Violation};
use crate::interval::{Certified, Real, with_precision};
use crate::program::{Arithmetic, Machine};
use crate::tables::Instance;

impl Evaluator {
    /// The difference of the two sides of a hypothesis, if both are finite and neither is an
    /// optimum or meets an undecided condition, where it might jump.
    pub fn residual<N: Arithmetic>(
        &self,
        hypothesis: usize,
        instance: &Instance<N>,
    ) -> Result<Option<N>, Exhausted> {
        self.charge(instance, N::LETTER_COST)?;
        let Test {
            smaller, larger, ..
        } = &self.given[hypothesis];
        let difference = self.program.run_at(instance, |machine| {
            let difference = machine.value(larger)? - machine.value(smaller)?;
            Ok(difference
                .finite()
                .filter(|_| N::IS_GUESS || !machine.has_hedged)
                .cloned())
        });
        Ok(difference.ok().flatten())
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
            |end: &&Instance<Rational>| end.is_in(&self.domain) && end.is_of(&self.layout);
        // With the same zero masses, only `floor` can jump.
        let zeros = |end: &Instance<Rational>| {
            end.rows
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
                    let Comparison { left, right, .. } = &self.hypotheses()[equation];
                    let jumps = |side: &Expr| side.calls(|name| name == Function::Floor.into());
                    if !crosses
                        || jumps(left)
                        || jumps(right)
                        || self.residual(equation, &hull)?.is_none()
                    {
                        continue;
                    }

                    let is_violated = |machine: &mut Machine<Certified>| {
                        for hypothesis in self.hypotheses_without(&[equation]) {
                            if hypothesis.run(machine)?.0 != Some(true) {
                                return Ok(false);
                            }
                        }
                        for link in &self.others {
                            link.run(machine)?;
                        }
                        Ok(self.claim.run(machine)?.0 == Some(false))
                    };
                    let is_violated = self.program.run_at(&hull, is_violated).unwrap_or(false);
                    return Ok(is_violated.then(|| self.violation(ends[0], Some(ends[1]))));
                }
                Ok(None)
            },
        )
    }
}
