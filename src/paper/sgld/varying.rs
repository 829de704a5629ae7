//! The mean over the paths when the weights vary, enclosed by two laws that are simple enough to
//! convolve.
//!
//! For the lower bound, each weight is rounded down, and each partial sum is spread onto its two
//! neighbours on a geometric grid; for a concave function that can only lower the mean. For the
//! upper bound, weights are rounded up, and partial sums in one cell are merged into their mean.
//!
//! The convolutions are in `f64`, on nonnegative numbers only. With at most 2^30 steps, fewer than
//! 2^34 roundings lie behind any one number, so its relative error is below `SLACK`.

use std::collections::{BTreeMap, HashMap};

use pinsker_error::Error;
use pinsker_evaluate::files::exact_number;
use pinsker_evaluate::interval::{Certified, Number, Real, Value, precision_for, with_precision};
use pinsker_evaluate::processor::parallel::on_all_cores;
use pinsker_kernel::exact::{Exhausted, meter};
use rayon::prelude::*;
use rug::Rational;

use super::curves::Curve;
use super::run::{Sampling, Sgld};
use super::schedule::StepBlock;
use crate::decide::Options;
use crate::paper::bounds::{BoundValue, Bounds};
use crate::search::numeric::from_float;

const WEIGHT_RATIO: f64 = 1.003;
const GRID_RATIO: f64 = 1.01;
const SLACK: f64 = 1e-5;
/// Smaller probabilities are dropped, and charged at the largest value that the sum can take.
const NEGLIGIBLE: f64 = 1e-40;
/// Up to this many steps, Theorem 4 is summed step by step, to every digit.
const MAX_EXACT_STEPS: u64 = 20_000;

/// Values with their probabilities.
type ValueLaw = Vec<(f64, f64)>;

fn level(value: f64, ratio: f64) -> i32 {
    (value.ln() / ratio.ln()).floor() as i32
}

/// The mass in one cell of the grid, and its first moment.
#[derive(Clone, Copy, Default)]
struct MassInCell {
    mass: f64,
    moment: f64,
}

/// One side of the enclosure, for one kind of summand.
struct EnclosureSide {
    upper: bool,
    law: ValueLaw,
    /// The probability that was dropped.
    lost: f64,
    cells: Vec<MassInCell>,
    /// Increasing from 0 to beyond the largest sum.
    grid: Vec<f64>,
}

impl EnclosureSide {
    fn new(upper: bool, least: f64, most: f64) -> EnclosureSide {
        // A sum is 0 or at least `least`, but a merged one may be rounded to just below that. It
        // must not share the first cell with 0, where the bounds are so steep that merging would
        // cost much.
        let first = if upper { least / GRID_RATIO } else { least };
        let mut grid = vec![0.0, first];
        let mut node = first;
        while node <= most * 1.01 {
            node *= GRID_RATIO;
            grid.push(node);
        }

        EnclosureSide {
            upper,
            law: vec![(0.0, 1.0)],
            lost: 0.0,
            cells: vec![MassInCell::default(); grid.len() + 1],
            grid,
        }
    }

    /// Puts the sum of `law` and an independent `other` on the grid.
    fn add(&mut self, law: &ValueLaw, other: &ValueLaw) -> Result<ValueLaw, Exhausted> {
        meter::charge((law.len() * other.len()) as u64 / 16 + 8)?;

        let (mut first, mut last) = (usize::MAX, 0);
        for &(offset, weight) in other {
            // The law is sorted, so its sums with this offset pass through the cells in order.
            let (least, _) = law[0];
            let mut cell = self.grid.partition_point(|node| *node <= least + offset) - 1;
            first = first.min(cell);
            for &(value, mass) in law {
                let (value, mass) = (value + offset, mass * weight);
                while self.grid.get(cell + 1).is_some_and(|next| *next <= value) {
                    cell += 1;
                }
                match self.grid.get(cell + 1) {
                    Some(next) if !self.upper => {
                        // The lower side splits the mass between the two nodes, so as to keep its
                        // mean.
                        let width = next - self.grid[cell];
                        self.cells[cell].mass += mass * ((next - value) / width);
                        self.cells[cell + 1].mass += mass * ((value - self.grid[cell]) / width);
                    }
                    _ => {
                        // The upper side keeps the mass and the moment, to merge them later.
                        self.cells[cell].mass += mass;
                        self.cells[cell].moment += mass * value;
                    }
                }
            }
            last = last.max(cell + 1);
        }

        let mut sum = ValueLaw::new();
        for cell in first..=last {
            let MassInCell { mass, moment } = std::mem::take(&mut self.cells[cell]);
            if mass < NEGLIGIBLE {
                self.lost += mass;
            } else if self.upper {
                sum.push((moment / mass, mass));
            } else {
                sum.push((self.grid[cell], mass));
            }
        }
        Ok(sum)
    }

    fn include(&mut self, factor: &ValueLaw) -> Result<(), Exhausted> {
        // A long factor is first put on the grid itself, which bounds the work.
        let factor = if factor.len() > 16 {
            self.add(factor, &vec![(0.0, 1.0)])?
        } else {
            factor.clone()
        };
        let law = std::mem::take(&mut self.law);
        self.law = self.add(&law, &factor)?;
        Ok(())
    }

    /// `value` times the number of uses among `steps` draws from `n` samples.
    fn binomial(&mut self, steps: u64, n: u64, value: f64) -> ValueLaw {
        let mode = steps / n;
        // Outward from the mode, the ratios only fall, so a tail is at most `steps` times its first
        // term.
        let mut terms: Vec<(u64, f64)> = vec![(mode, 1.0)];
        let mut mass = 1.0;
        for k in (1..=mode).rev() {
            mass *= k as f64 * (n - 1) as f64 / (steps - k + 1) as f64;
            if mass <= NEGLIGIBLE {
                break;
            }
            terms.push((k - 1, mass));
        }
        terms.reverse();

        let mut mass = 1.0;
        for k in mode..steps {
            mass *= (steps - k) as f64 / ((k + 1) as f64 * (n - 1) as f64);
            if mass <= NEGLIGIBLE {
                break;
            }
            terms.push((k + 1, mass));
        }

        // The walk has given the masses relative to the mode.
        let total: f64 = terms.iter().map(|(_, mass)| mass).sum();
        self.lost += 2.0 * steps as f64 * NEGLIGIBLE;
        terms
            .into_iter()
            .map(|(k, mass)| (k as f64 * value, mass / total))
            .collect()
    }
}

/// The summand of each block, rounded to a power of `WEIGHT_RATIO` in the direction of one side.
fn summands(blocks: &[StepBlock], curve: Curve, upper: bool, floor: f64) -> Vec<(u64, f64)> {
    let mut known: HashMap<i32, f64> = HashMap::new();
    let mut summand = |weight: f64| {
        if weight == 0.0 || (weight < floor && !upper) {
            return 0.0;
        }
        // The logarithm may have been rounded, so the power is corrected until it is on the right
        // side.
        let mut power = level(weight.max(floor), WEIGHT_RATIO) + i32::from(upper);
        while (WEIGHT_RATIO.powi(power) < weight) == upper && WEIGHT_RATIO.powi(power) != weight {
            power += if upper { 1 } else { -1 };
        }
        *known.entry(power).or_insert_with(|| {
            curve
                .summand(&Certified::Exact(from_float(WEIGHT_RATIO.powi(power))))
                .float_bounds()[usize::from(upper)]
        })
    };
    blocks
        .iter()
        .map(|block| (block.steps, summand(block.weight[usize::from(upper)])))
        .collect()
}

/// The law of the sum over the steps that use one sample, and its largest possible value.
fn law_of_sum(
    run: &Sgld,
    summands: &[(u64, f64)],
    upper: bool,
) -> Result<(EnclosureSide, f64), Exhausted> {
    let total: f64 = summands
        .iter()
        .map(|&(steps, value)| steps as f64 * value)
        .sum();
    let least = summands
        .iter()
        .map(|(_, value)| *value)
        .filter(|value| *value > 0.0)
        .fold(total.max(1e-300), f64::min);
    let mut side = EnclosureSide::new(upper, least, total);

    let share = 1.0 / run.n as f64;
    // Nonnegative floats are ordered as their bits are.
    let law = |counts: BTreeMap<u64, u64>| {
        counts
            .into_iter()
            .map(|(bits, count)| (f64::from_bits(bits), count as f64 * share))
            .collect::<ValueLaw>()
    };

    match &run.sampling {
        Sampling::Path(path) => {
            // The path is fixed, and the sample is uniform. One that is never used has the sum 0.
            let mut sums: BTreeMap<u64, f64> = BTreeMap::new();
            let values = summands
                .iter()
                .flat_map(|&(steps, value)| std::iter::repeat_n(value, steps as usize));
            for (sample, value) in path.iter().zip(values) {
                *sums.entry(*sample).or_default() += value;
            }

            let mut counts = BTreeMap::from([(0, run.n - sums.len() as u64)]);
            for sum in sums.values() {
                *counts.entry(sum.to_bits()).or_default() += 1;
            }
            side.include(&law(counts))?;
        }
        Sampling::Replacement if run.n > 1 => {
            // The steps with one value are used a binomial number of times, independently of the
            // others.
            let mut counts: BTreeMap<u64, u64> = BTreeMap::new();
            for &(steps, value) in summands {
                if value > 0.0 {
                    *counts.entry(value.to_bits()).or_default() += steps;
                }
            }

            for (bits, steps) in counts {
                let factor = side.binomial(steps, run.n, f64::from_bits(bits));
                side.include(&factor)?;
            }
        }
        Sampling::Replacement | Sampling::Shuffle => {
            // A pass uses the sample once, at a uniform place. Passes within one block add a
            // constant.
            let mut pass = BTreeMap::new();
            let mut room = run.n;
            let mut certain = 0.0;
            for &(mut steps, value) in summands {
                while steps > 0 {
                    let whole = if room == run.n { steps / run.n } else { 0 };
                    certain += whole as f64 * value;
                    steps -= whole * run.n;

                    let taken = steps.min(room);
                    *pass.entry(value.to_bits()).or_default() += taken;
                    steps -= taken;
                    room -= taken;
                    if room == 0 {
                        side.include(&law(std::mem::take(&mut pass)))?;
                        room = run.n;
                    }
                }
            }

            // The last pass may end before it reaches the sample.
            *pass.entry(0).or_default() += room;
            let mut last_pass = law(pass);
            for (value, _) in &mut last_pass {
                *value += certain;
            }
            side.include(&last_pass)?;
        }
    }
    Ok((side, total))
}

/// One end of the enclosure for each of `curves`, which share their summand.
fn ends(
    run: &Sgld,
    blocks: &[StepBlock],
    curves: &[Curve],
    upper: bool,
) -> Result<Vec<Value<Certified>>, Exhausted> {
    // All the steps below this floor together change no bound by more than a thousandth.
    let largest = blocks
        .iter()
        .map(|block| block.weight[1])
        .fold(0.0, f64::max);
    let spread = if curves == [Curve::Theorem4] {
        run.steps
    } else {
        run.n
    };
    let floor = (largest.min(1.0) * 1e-7 / (run.steps as f64 * spread as f64)).max(1e-280);

    let summands = summands(blocks, curves[0], upper, floor);
    let slack = if upper { 1.0 + SLACK } else { 1.0 - SLACK };
    let loosened = |value: f64| Certified::Exact(from_float(value * slack));

    // Theorem 4 is linear in the sum, so the mean of the sum is enough.
    if curves == [Curve::Theorem4] {
        let total: f64 = summands
            .iter()
            .map(|&(steps, value)| steps as f64 * value)
            .sum();
        return Ok(vec![Value::Finite(
            Curve::Theorem4.of_sum(&loosened(total / run.n as f64)),
        )]);
    }

    let (side, total) = law_of_sum(run, &summands, upper)?;
    // For the upper end, what was dropped counts at the largest sum.
    let mut atoms = side.law;
    if upper {
        atoms.push((total, side.lost + NEGLIGIBLE));
    }

    let mean = |curve: &Curve| {
        atoms
            .iter()
            .map(|&(value, mass)| {
                Value::Finite(loosened(mass).mul(&curve.of_sum(&loosened(value))))
            })
            .sum()
    };
    Ok(curves.iter().map(mean).collect())
}

pub(super) fn expectations(run: &Sgld, options: &Options) -> Result<[BoundValue; 5], Error> {
    let schedule = run.schedule.compiled()?;
    let blocks = schedule.blocks(run.steps, &run.lipschitz)?;
    let groups: [&[Curve]; 3] = [
        &[Curve::Imi, Curve::Theorem3, Curve::Sharp],
        &[Curve::Theorem5],
        &[Curve::Theorem4],
    ];
    let jobs: Vec<(&[Curve], bool)> = groups
        .into_iter()
        .flat_map(|curves| [(curves, false), (curves, true)])
        .collect();

    let cutoff = meter::cutoff();
    let job = |&(curves, upper): &(&[Curve], bool)| {
        meter::start(u64::MAX, &cutoff, || ends(run, &blocks, curves, upper))
    };
    let found: Vec<Vec<Value<Certified>>> = on_all_cores(|| {
        jobs.par_iter()
            .with_max_len(1)
            .map(job)
            .collect::<Result<_, _>>()
    })?;

    let between = |group: usize, place: usize| {
        BoundValue::Between([0, 1].map(|side| found[2 * group + side][place].clone()))
    };
    let mut theorem_4 = between(2, 0);
    if run.steps <= MAX_EXACT_STEPS {
        theorem_4 = with_precision(precision_for(options.value_digits()), || {
            let mut total = Certified::integer(0);
            for step in 1..=run.steps {
                if let Some(weight) = schedule.weight(step, step, &run.lipschitz)? {
                    total = total.add(&Curve::Theorem4.summand(&weight));
                }
            }
            let mean = total.div(&Certified::Exact(Rational::from(run.n)));
            let bound = Curve::Theorem4.of_sum(&mean);
            Ok::<_, Error>(BoundValue::Value(Value::Finite(bound)))
        })?;
    }

    Ok([
        between(0, 0),
        between(0, 1),
        theorem_4,
        between(1, 0),
        between(0, 2),
    ])
}

/// Says how wide the enclosures are. The grids aim at 1%, and the note promises that only where it
/// is met.
pub(super) fn note_on_width(bounds: &Bounds) -> String {
    let is_narrow = |number: &Number| {
        let ends = [number.lo(), number.hi()].map(|end| exact_number(&end));
        matches!(ends, [Ok(lo), Ok(hi)] if hi.clone() * 100u8 <= lo.clone() * 101u8)
    };
    let are_narrow = bounds
        .bounds()
        .iter()
        .filter_map(|bound| bound.value())
        .all(is_narrow);
    let width = if are_narrow {
        "to within 1%"
    } else {
        "between the ends shown"
    };
    format!("the schedule varies, so the mean over the paths is enclosed {width}")
}
