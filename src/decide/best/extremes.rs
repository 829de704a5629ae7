//! The values of a constant that no search reaches: the very large, and those next to 0 or to an
//! open end. A claim is refuted for every value only if it fails for these too.

use pinsker_evaluate::interval::{Certified, Real, Value, from_rug, to_rug, with_precision};
use pinsker_evaluate::{Formula, Instance};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Comparison, Domain, Expr, Function, Name, Parsed, Range};
use rug::Rational;

use super::trial::ConstantSearch;
use crate::decide::decision::{FIRST_ROUND, try_proof};

impl ConstantSearch<'_> {
    /// Whether the claim certainly fails for every value that is out of reach.
    pub(super) fn fails_out_of_reach(&self, known: &Instance<Rational>) -> bool {
        let [least, most] = self.reach().map(from_rug);
        let tiny = from_rug(&self.tiny());
        // Each range, with the value within reach that is next to it.
        let parts = [
            (Range::open(None, Some(least.clone())), least),
            (Range::open(Some(most.clone()), None), most),
            (Range::open(Some(-&tiny), Some(Rat::ZERO)), -&tiny),
            (Range::open(Some(Rat::ZERO), Some(tiny.clone())), tiny),
        ];

        for (part, nearest) in parts {
            let part = part.meet(&self.range);
            if part.is_empty() || self.fails_on(known, &part) {
                continue;
            }
            match self.counterexample(&to_rug(&nearest)) {
                Some(instance) if self.fails_on(&instance, &part) => {}
                _ => return false,
            }
        }
        true
    }

    fn fails_on(&self, instance: &Instance<Rational>, range: &Range) -> bool {
        let [lower, upper] = [range.lower(), range.upper()].map(|end| end.map(to_rug));
        let ends = [lower.as_ref(), upper.as_ref()];
        self.evaluator.fails_between(instance, ends) == Ok(true)
            || self.is_proved_to_fail(instance, range)
    }

    /// At one instance the claim is about the constant alone, and the prover can deny it.
    fn is_proved_to_fail(&self, instance: &Instance<Rational>, range: &Range) -> bool {
        let is_proved = |comparison: &Comparison| {
            let statement = self.at_instance(comparison, instance, range);
            statement.is_some_and(|statement| try_proof(&statement, FIRST_ROUND).is_ok())
        };
        let mut varying = self.evaluator.hypotheses().iter();
        varying.all(|hypothesis| !self.is_in(hypothesis) || is_proved(hypothesis))
            && self.evaluator.comparison.denials().iter().any(is_proved)
    }

    /// The comparison with each quantity as a variable on its enclosure. `None` if one depends on
    /// the constant.
    fn at_instance(
        &self,
        comparison: &Comparison,
        instance: &Instance<Rational>,
        range: &Range,
    ) -> Option<Parsed> {
        let values = instance.variables.iter();
        let values = values.map(|value| Expr::rational(&from_rug(value)));
        let values = Vec::from_iter(self.evaluator.domain.names().zip(values));
        let exact = instance.map(Certified::rational);
        let mut ranges = vec![(self.name.clone(), range.clone())];

        let mut enclosed = |quantity: &Expr| {
            let tables = Domain {
                ranges: Vec::new(),
                ..(*self.evaluator.domain).clone()
            };
            let formula = Formula::under(quantity, &tables).ok()?;
            Some(match with_precision(128, || formula.at(&exact)).ok()? {
                Value::Finite(Certified::Exact(value)) => Expr::rational(&from_rug(&value)),
                Value::Finite(Certified::Within(interval)) => {
                    let (lo, hi) = (interval.lo().to_rational()?, interval.hi().to_rational()?);
                    let name = Name::from(format!("{}_{}", self.name, ranges.len()));
                    ranges.push((name.clone(), Range::closed(from_rug(&lo), from_rug(&hi))));
                    Expr::var(&name)
                }
                // This is how the kernel knows infinity.
                Value::Infinite { positive: true } => {
                    Expr::call(Function::BinaryKl, [1, 0].map(Expr::integer))
                }
                Value::Infinite { .. } | Value::Fault(_) => return None,
            })
        };

        let mut side = |side: &Expr| {
            let fixed = side.substitute(&values);
            fixed
                .try_map_parts(&mut |part| enclosed(part).ok_or(()))
                .ok()
        };
        let (left, right) = (side(&comparison.left)?, side(&comparison.right)?);
        Some(Parsed {
            claim: Claim::Compare(Comparison::new(left, comparison.relation, right)),
            domain: Domain::of_reals(ranges),
            given: Vec::new(),
        })
    }
}
