//! Makes a counterexample small: fewer letters and nodes first, then shorter fractions.

use rug::Rational;

use crate::algebra::Exhausted;
use crate::numeric::simplifications;
use crate::setting::{Finding, Instance, Judge, Violation};

struct Shrinker<'a> {
    judge: &'a Judge,
    best: Violation,
}

/// The smallest violation found before the work allowed runs out.
pub fn shrink(judge: &Judge, violation: Violation) -> Violation {
    let mut shrinker = Shrinker { judge, best: violation };
    let _ = shrinker.run();
    shrinker.best
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<(), Exhausted> {
        while self.first_of(self.best.instance().smaller_shapes())? {}
        let accuracies = (0..12).chain((12..64).step_by(3)).chain((6..12).map(|k| 1 << k));
        let start = self.best.instance().clone();
        self.first_of((1..=12).chain([16, 20, 25, 50, 100]).filter_map(|parts| on_grid(&start, parts)))?;
        for bits in accuracies.clone() {
            if self.first_of((0..2).filter_map(|kind| simplified(&start, bits, kind, None)))? {
                break;
            }
        }
        for part in 0..start.variables.len() + start.laws.len() {
            let start = self.best.instance().clone();
            let rounded = accuracies.clone().flat_map(|bits| (0..2).map(move |kind| (bits, kind)));
            self.first_of(rounded.filter_map(|(bits, kind)| simplified(&start, bits, kind, Some(part))))?;
        }
        Ok(())
    }

    /// Takes the first candidate that is smaller and still a violation.
    fn first_of(&mut self, candidates: impl IntoIterator<Item = Instance<Rational>>) -> Result<bool, Exhausted> {
        let size = |instance: &Instance<Rational>| (instance.numbers().count(), instance.bits());
        let mut last = None;
        for candidate in candidates {
            if size(&candidate) < size(self.best.instance())
                && last.replace(candidate.clone()).is_none_or(|last| last != candidate)
                && let Finding::Violated { violation, .. } = self.judge.find(&candidate)?
            {
                self.best = violation;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Rounds each mass but the largest, which takes what is left.
fn rounded_law(law: &[Rational], round: impl Fn(&Rational) -> Rational) -> Option<Vec<Rational>> {
    let largest = (0..law.len()).max_by_key(|&i| &law[i])?;
    let mut rounded: Vec<Rational> = law.iter().map(round).collect();
    rounded[largest] = Rational::new();
    rounded[largest] = 1u8 - rounded.iter().sum::<Rational>();
    (!rounded[largest].is_negative()).then_some(rounded)
}

fn on_grid(instance: &Instance<Rational>, parts: u32) -> Option<Instance<Rational>> {
    let round = |value: &Rational| (value.clone() * parts).round() / parts;
    let laws = instance.laws.iter().map(|law| rounded_law(law, round)).collect::<Option<_>>()?;
    Some(Instance { laws, ..instance.map(round) })
}

/// Rounds one variable or law, or all of them.
fn simplified(
    instance: &Instance<Rational>,
    bits: u32,
    kind: usize,
    only: Option<usize>,
) -> Option<Instance<Rational>> {
    let round = |value: &Rational| simplifications(value, bits)[kind].clone();
    // A value next to 1 is told apart from it by its distance.
    let near_one = |value: &Rational| (value.clone() - 1u8).abs() < 0.01;
    let mut result = instance.clone();
    for (index, value) in
        result.variables.iter_mut().enumerate().filter(|(index, _)| only.is_none_or(|part| part == *index))
    {
        *value = if near_one(value) && bits > 0 {
            round(&(instance.variables[index].clone() - 1u8)) + 1u8
        } else {
            round(value)
        };
    }
    for (_, law) in
        (instance.variables.len()..).zip(&mut result.laws).filter(|(index, _)| only.is_none_or(|part| part == *index))
    {
        *law = rounded_law(law, round)?;
    }
    Some(result)
}
