//! Makes a counterexample small: fewer letters and nodes first, then shorter fractions.

use pinsker_evaluate::interval::from_rug;
use pinsker_evaluate::{Evaluator, Finding, Instance, RowKind, Violation};
use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::Domain;
use rug::Rational;
use rug::ops::Pow;

use super::refuter::Refuter;
use crate::search::numeric::simplifications;

/// Two letters can be merged in so many ways that it is tried only up to this many numbers.
const MAX_MERGED: usize = 150;

struct Shrinker<'a> {
    evaluator: &'a Evaluator,
    best: Violation,
}

/// The smallest violation found before the work allowed runs out.
pub fn shrink(evaluator: &Evaluator, violation: Violation) -> Violation {
    let mut shrinker = Shrinker {
        evaluator,
        best: violation,
    };
    let _ = shrinker.run();
    shrinker.best
}

impl Refuter<'_> {
    /// Shrinks `first`, and also the worst violation near `starts` more points, since a gross
    /// violation survives more rounding. Gives the shorter.
    pub fn plainest(self, first: Violation, starts: usize, work: u64) -> Violation {
        let mut refuter = self.exhaustive();
        let _ = meter::within(work / 2, None, || refuter.climb(starts, 120));
        let shrunk = |violation| meter::within(work, None, || shrink(refuter.evaluator, violation));

        let first = shrunk(first);
        let Some((_, worst)) = refuter.worst.clone() else {
            return first;
        };
        let worst = shrunk(worst);
        if worst.instance().bits() <= first.instance().bits() {
            worst
        } else {
            first
        }
    }
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<(), Exhausted> {
        while self.take_smaller_shape()? {}
        for &place in &self.evaluator.whole {
            let start = self.best.instance().clone();
            self.first_of((1..=12).map(|count| {
                let mut fewer = start.clone();
                fewer.variables[place] = count.into();
                fewer
            }))?;
        }

        let start = self.best.instance().clone();
        self.round_together(&start)?;

        // Twice over, since moderating one variable may make room for another.
        for index in (0..start.variables.len()).chain(0..start.variables.len()) {
            self.first_of(moderate(&self.best.instance().clone(), index))?;
        }
        for part in 0..start.variables.len() + start.rows.len() {
            self.round_alone(part)?;
        }

        // Many rows seldom survive rounding together, so each is replaced alone until none can be.
        let mut changed = !start.rows.is_empty() && !self.evaluator.layout.is_pair();
        while changed {
            changed = self.take_smaller_shape()?;
            for index in 0..self.best.instance().rows.len() {
                changed |= self.first_of(with_plain_row(&self.best.instance().clone(), index))?;
            }
        }
        Ok(())
    }

    /// Rounds all the numbers at once: to a coarse grid, or as roughly as the violation survives.
    fn round_together(&mut self, start: &Instance<Rational>) -> Result<(), Exhausted> {
        let domain = &self.evaluator.domain;
        let denominators = (1..=12).chain([16, 20, 25, 50, 100]);
        self.first_of(denominators.filter_map(|parts| on_grid(start, parts, domain)))?;
        self.first_of(apart(start))?;

        for bits in accuracies() {
            if self.first_of((0..2).filter_map(|kind| simplified(start, bits, kind, None)))? {
                break;
            }
        }
        Ok(())
    }

    /// Rounds one variable or row. The parts are numbered with the variables first.
    fn round_alone(&mut self, part: usize) -> Result<(), Exhausted> {
        let start = self.best.instance().clone();
        let roundings = accuracies().flat_map(|bits| [(bits, 0), (bits, 1)]);
        self.first_of(
            roundings.filter_map(|(bits, kind)| simplified(&start, bits, kind, Some(part))),
        )?;
        Ok(())
    }

    fn take_smaller_shape(&mut self) -> Result<bool, Exhausted> {
        let instance = self.best.instance();
        if instance.numbers().count() > MAX_MERGED {
            return Ok(false);
        }
        self.first_of(instance.smaller_shapes())
    }

    /// Takes the first candidate that is smaller and still a violation.
    fn first_of(
        &mut self,
        candidates: impl IntoIterator<Item = Instance<Rational>>,
    ) -> Result<bool, Exhausted> {
        let size = |instance: &Instance<Rational>| (instance.numbers().count(), instance.bits());
        let mut last = None;
        for candidate in candidates {
            meter::charge(1 + candidate.numbers().count() as u64 / 4)?;
            if size(&candidate) >= size(self.best.instance()) || last.as_ref() == Some(&candidate) {
                continue;
            }
            last = Some(candidate.clone());

            if let Finding::Violated { violation, .. } = self.evaluator.find(&candidate)? {
                self.best = violation;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The numbers of bits to which a counterexample is rounded, from the coarsest.
fn accuracies() -> impl Iterator<Item = u32> {
    (0..12)
        .chain((12..64).step_by(3))
        .chain((6..12).map(|k| 1 << k))
}

/// Rounds the values of a function. Of a law, it rounds each mass but the largest, which takes what
/// is left.
fn rounded_row(
    kind: &RowKind,
    row: &[Rational],
    round: impl Fn(&Rational) -> Rational,
) -> Option<Vec<Rational>> {
    match kind {
        RowKind::Event | RowKind::Letter => return Some(row.to_vec()),
        RowKind::Values(_) => {
            // A value that would leave its range stays as it is.
            let within = |value: &Rational| {
                Some(round(value)).filter(|near| kind.admits(std::slice::from_ref(near)))
            };
            return Some(
                row.iter()
                    .map(|value| within(value).unwrap_or(value.clone()))
                    .collect(),
            );
        }
        RowKind::Law | RowKind::ConditionalLaw => {}
    }

    let largest = (0..row.len()).max_by_key(|&i| &row[i])?;
    let mut rounded: Vec<Rational> = row.iter().map(round).collect();
    rounded[largest] = Rational::new();
    rounded[largest] = 1u8 - rounded.iter().sum::<Rational>();
    (!rounded[largest].is_negative()).then_some(rounded)
}

/// The instance with its numbers rounded to multiples of `1/parts`, within the domain.
fn on_grid(
    instance: &Instance<Rational>,
    parts: u32,
    domain: &Domain,
) -> Option<Instance<Rational>> {
    let round = |value: &Rational| (value.clone() * parts).round() / parts;

    let mut variables = Vec::new();
    for (value, (_, range)) in instance.variables.iter().zip(&domain.ranges) {
        let neighbours = [0, 1, -1].map(|step| round(value) + Rational::from((step, parts)));
        variables.push(
            neighbours
                .into_iter()
                .find(|near| range.contains(&from_rug(near)))?,
        );
    }

    let rows = instance.shape.rows().iter().zip(&instance.rows);
    let rows = rows
        .map(|(row, numbers)| rounded_row(&row.kind, numbers, round))
        .collect::<Option<_>>()?;
    Some(Instance {
        variables,
        rows,
        shape: instance.shape.clone(),
    })
}

/// A law replaced by a point mass, by the uniform law, or by itself on a grid, with or without its
/// tiny masses.
fn plain_laws(law: &[Rational]) -> Vec<Vec<Rational>> {
    let mut laws = Vec::new();
    for kept in 0..law.len() {
        laws.push(
            (0..law.len())
                .map(|place| u8::from(place == kept).into())
                .collect(),
        );
    }
    laws.push(vec![Rational::from((1, law.len())); law.len()]);

    for parts in (2..=12u32).chain([16, 20, 50, 100, 1000]) {
        for least in [0u8, 1] {
            let round = |mass: &Rational| {
                (mass.clone() * parts)
                    .round()
                    .max((least * u8::from(*mass > 0)).into())
                    / parts
            };
            laws.extend(rounded_row(&RowKind::Law, law, round));
        }
    }
    laws
}

/// A function with one value replaced by 0, by ±1, or by itself on a grid.
fn plain_functions(values: &[Rational]) -> Vec<Vec<Rational>> {
    let mut functions = Vec::new();
    for (place, value) in values.iter().enumerate() {
        let on_grids =
            [1u32, 2, 3, 4, 5, 10, 100].map(|parts| (value.clone() * parts).round() / parts);
        for plain in [0, 1, -1].map(Rational::from).into_iter().chain(on_grids) {
            functions.push([&values[..place], &[plain], &values[place + 1..]].concat());
        }
    }
    functions
}

/// The instance with one row made plainer.
fn with_plain_row(
    instance: &Instance<Rational>,
    index: usize,
) -> impl Iterator<Item = Instance<Rational>> {
    let (kind, row) = (&instance.shape.rows()[index].kind, &instance.rows[index]);
    let rows = match kind {
        RowKind::Law | RowKind::ConditionalLaw => plain_laws(row),
        RowKind::Values(_) if row.len() <= MAX_MERGED => plain_functions(row),
        _ => Vec::new(),
    };

    rows.into_iter()
        .filter(|row| kind.admits(row))
        .map(move |row| {
            let mut plain = instance.clone();
            plain.rows[index] = row;
            plain
        })
}

/// Powers of ten, ever further from 1.
fn scales() -> impl Iterator<Item = Rational> + Clone {
    (1..=20)
        .chain((25..=100).step_by(5))
        .map(|exponent| Rational::from(10).pow(exponent))
}

/// One variable at less extreme values.
fn moderate(
    instance: &Instance<Rational>,
    index: usize,
) -> impl Iterator<Item = Instance<Rational>> {
    let value = &instance.variables[index];
    let centre = if (value.clone() - 1u8).abs() < 0.1 {
        Rational::from(1)
    } else {
        Rational::new()
    };
    let offset = value.clone() - &centre;
    let side = offset.cmp0() as i8;
    let is_near = offset.abs() < 1;

    scales().map(move |scale| {
        let distance = if is_near { scale.recip() } else { scale };
        let mut moved = instance.clone();
        moved.variables[index] = distance * side + &centre;
        moved
    })
}

/// Simpler forms of a pair on two letters with P next to Q: a simple Q, and P a power of ten away.
fn apart(instance: &Instance<Rational>) -> Vec<Instance<Rational>> {
    let (p, q) = match &instance.rows[..] {
        [p, q] if p.len() == 2 && instance.shape.layout().is_pair() => (p, q),
        _ => return Vec::new(),
    };
    let distance = p[0].clone() - &q[0];
    let side = distance.cmp0() as i8;
    if distance.abs() >= 0.01 {
        return Vec::new();
    }

    let law = |first: Rational| {
        (0..=1)
            .contains(&first)
            .then(|| vec![first.clone(), 1u8 - first])
    };
    let mut pairs = Vec::new();
    for scale in scales().take(12) {
        for bits in [1, 4] {
            let [simple_q, _] = simplifications(&q[0], bits);
            let near_p = scale.clone().recip() * side + &simple_q;
            if let (Some(p), Some(q)) = (law(near_p), law(simple_q)) {
                pairs.push(Instance::pair(instance.variables.clone(), p, q));
            }
        }
    }
    pairs
}

/// Rounds one variable or row, or all of them.
fn simplified(
    instance: &Instance<Rational>,
    bits: u32,
    kind: usize,
    only: Option<usize>,
) -> Option<Instance<Rational>> {
    let round = |value: &Rational| simplifications(value, bits)[kind].clone();
    // A value next to 1 is told apart from it by its distance.
    let near_one = |value: &Rational| (value.clone() - 1u8).abs() < 0.01;
    let is_chosen = |index: usize| only.is_none_or(|part| part == index);

    let mut result = instance.clone();
    for (index, value) in result.variables.iter_mut().enumerate() {
        if !is_chosen(index) {
            continue;
        }
        *value = if near_one(value) && bits > 0 {
            round(&(instance.variables[index].clone() - 1u8)) + 1u8
        } else {
            round(value)
        };
    }
    for (place, row) in result.rows.iter_mut().enumerate() {
        if is_chosen(instance.variables.len() + place) {
            *row = rounded_row(&instance.shape.rows()[place].kind, row, round)?;
        }
    }
    Some(result)
}
