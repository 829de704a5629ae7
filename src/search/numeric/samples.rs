//! Random tables on a few letters that meet the facts of a goal, and the values of terms at them.

use std::cell::OnceCell;
use std::rc::Rc;

use pinsker_kernel::exact::{Exhausted, Rat, meter};
use pinsker_kernel::language::{Name, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Signs, Symbol, SymbolRole, Symbols, stem};

use super::model::{Compiled, Model, Sample, each_lettering, sign, size_of_table};
use super::simple::float;

const MAX_DRAWS: usize = 400;
const WANTED: usize = 48;
/// The descents in search of a negative value, the moves of each, and a margin that rounding
/// cannot explain.
const DESCENTS: usize = 6;
const MOVES: usize = 50;
const ROUGH: f64 = 1e-5;
/// The most values of a goal's letters that are tried at one draw.
const MAX_LETTERINGS: usize = 81;

pub struct Samples {
    model: Rc<Model>,
    /// What the points meet, at the goal's letters.
    conditions: Rc<[(Compiled, Signs)]>,
    pub points: Vec<Sample>,
    /// The sums that have been given values of their own.
    detached: Vec<usize>,
    /// Whether they may break equations of the region, which random tables do not meet.
    pub is_loose: bool,
}

/// As `sign`, for a term whose sums have already been rounded.
fn rough_sign((value, scale): (f64, f64)) -> Signs {
    if value.is_finite() {
        sign((value, 100.0 * scale + 1e-3))
    } else {
        Signs::NONE
    }
}

/// Whether a law of copies is not like the one copy that a sample has.
fn needs_more_copies(region: &Region, symbol: &Symbol) -> bool {
    symbol.copies.as_ref().is_some_and(|copies| {
        let range = copies
            .count
            .as_variable()
            .and_then(|count| region.range(count).ok());
        copies.alphabets.len() > 1 || !range.is_some_and(|range| range.contains(&Rat::ONE))
    })
}

pub fn has_copies(symbols: &Symbols, term: &Term) -> bool {
    symbols
        .used_by(&[term])
        .iter()
        .any(|(_, symbol)| symbol.copies.is_some())
}

pub fn has_generator(region: &Region) -> bool {
    let mut symbols = region.symbols().iter();
    symbols.any(|(_, symbol)| matches!(symbol.role, SymbolRole::OfGenerator { .. }))
}

/// What a region says beyond the natural ranges of its symbols, as signs of terms.
pub fn constraints(region: &Region) -> Vec<(Term, Signs)> {
    let mut found = Vec::new();
    for (name, range) in region.ranges() {
        let Some(applied) = region.symbols().application(name) else {
            continue;
        };
        if let Some(point) = range.as_point() {
            found.push((Term::var(name) - Term::from(point.clone()), Signs::ZERO));
            continue;
        }
        for (side, direction) in [(Side::Lower, Rat::ONE), (Side::Upper, -Rat::ONE)] {
            if let Some(end) = side.of(range)
                && side.of(&applied.symbol.natural) != Some(end)
            {
                let distance = Term::var(name) - Term::from(end.value.clone());
                found.push((distance.scaled(&direction), Signs::above_zero(!end.closed)));
            }
        }
    }
    found.extend(
        region
            .facts()
            .iter()
            .map(|fact| (fact.term.clone(), fact.signs)),
    );
    found
}

impl Samples {
    /// Points of the goal's region. If there are none, the goal may deny one of its own conditions,
    /// and those about its term are then left out.
    pub fn of(goal: &Goal) -> Result<Samples, Exhausted> {
        let mut conditions = constraints(&goal.region);
        let Ok((term, _)) = goal.as_sign() else {
            return Samples::meeting(&goal.region, &conditions);
        };

        // An equation that only defines a sum over copies does not bear on a term that has none.
        let symbols = goal.region.symbols();
        if !has_copies(symbols, term) {
            conditions
                .retain(|(other, signs)| *signs != Signs::ZERO || !has_copies(symbols, other));
        }
        let needs_copies = conditions
            .iter()
            .map(|(other, _)| other)
            .chain([term])
            .any(|term| has_copies(symbols, term));
        let meeting =
            |conditions: &[(Term, Signs)]| Samples::drawn(&goal.region, conditions, needs_copies);
        let mut samples = meeting(&conditions)?;

        let (count, core) = (conditions.len(), term.primitive().1);
        conditions.retain(|(other, _)| other.primitive().1 != core);
        if samples.points.is_empty() && conditions.len() < count {
            samples = meeting(&conditions)?;
        }

        let count = conditions.len();
        let is_hypothesis = |term: &Term| {
            term.as_variable().is_none() && goal.region.symbols().letters_in(term).is_empty()
        };
        conditions.retain(|(term, signs)| *signs != Signs::ZERO || !is_hypothesis(term));
        if samples.points.is_empty() && conditions.len() < count {
            samples = meeting(&conditions)?;
            samples.is_loose = true;
        }
        Ok(samples)
    }

    /// Whether the conditions have left too few points to tell summands apart.
    pub fn is_scarce(&self) -> bool {
        self.points.len() < WANTED && !self.is_loose
    }

    pub fn meeting(region: &Region, conditions: &[(Term, Signs)]) -> Result<Samples, Exhausted> {
        Samples::drawn(region, conditions, true)
    }

    /// A sample has one copy of a law, so the number of copies is 1 wherever they are needed.
    fn drawn(
        region: &Region,
        conditions: &[(Term, Signs)],
        needs_copies: bool,
    ) -> Result<Samples, Exhausted> {
        let model = Model::of(region, needs_copies);
        let compile = |(term, signs): &(Term, Signs)| (model.compile(term, &model.letters), *signs);
        let (with_letters, without): (Vec<_>, Vec<_>) = conditions
            .iter()
            .cloned()
            .partition(|(term, _)| !region.symbols().letters_in(term).is_empty());
        let [with_letters, without] =
            [with_letters, without].map(|all| Vec::from_iter(all.iter().map(compile)));
        let all_hold = |conditions: &[(Compiled, Signs)], sample: &Sample| {
            conditions.iter().all(|(term, signs)| {
                signs.meet(sign(model.run(term, sample, &sample.letters, false))) != Signs::NONE
            })
        };

        let mut random = fastrand::Rng::with_seed(0);
        let mut points = Vec::new();
        // The model has no values for a generator that is a variable.
        let draws = if has_generator(region) { 0 } else { MAX_DRAWS };
        for round in 0..draws {
            // A region that has given no point so far most likely has none.
            if points.len() == WANTED || (points.is_empty() && round == MAX_DRAWS / 3) {
                break;
            }
            meter::charge(4 + model.symbols.len() as u64 / 2)?;
            let mut sample = model.draw(round, &mut random);
            if !all_hold(&without, &sample) {
                continue;
            }

            let count = model.letters.len();
            let letterings = sample.size.saturating_pow(count as u32);
            let start = random.usize(..letterings);
            for offset in 0..letterings.min(MAX_LETTERINGS) {
                meter::charge(1)?;
                let digit =
                    |place| (start + offset) / size_of_table(sample.size, place) % sample.size;
                sample.letters = (0..count).map(digit).collect();
                if all_hold(&with_letters, &sample) {
                    points.push(sample);
                    break;
                }
            }
        }
        Ok(Samples {
            model: model.into(),
            conditions: without.into_iter().chain(with_letters).collect(),
            points,
            detached: Vec::new(),
            is_loose: needs_copies
                && region
                    .symbols()
                    .iter()
                    .any(|(_, symbol)| needs_more_copies(region, symbol)),
        })
    }

    /// For each point, the values of a total term at all values of some further letters, each with
    /// the sum of the sizes of its summands. The first letter changes most slowly.
    pub fn values(&self, term: &Term, further: &[Name]) -> Result<Vec<Vec<(f64, f64)>>, Exhausted> {
        let compiled = self
            .model
            .compile(term, &[&self.model.letters, further].concat());
        let mut all = Vec::new();
        for sample in &self.points {
            let count = size_of_table(sample.size, further.len());
            meter::charge(1 + (count * term.summands().len() / 4) as u64)?;
            let mut values = Vec::with_capacity(count);
            each_lettering(
                &mut sample.letters.clone(),
                further.len(),
                sample.size,
                &mut |letters| {
                    values.push(self.model.run(&compiled, sample, letters, true));
                },
            );
            all.push(values);
        }
        Ok(all)
    }

    /// The sign of a term at each point. It has none where it overflows.
    pub fn each_sign(&self, term: &Term) -> Result<Vec<Signs>, Exhausted> {
        Ok(self
            .values(term, &[])?
            .iter()
            .map(|values| rough_sign(values[0]))
            .collect())
    }

    /// The signs that a term was seen to have.
    pub fn signs(&self, term: &Term) -> Result<Signs, Exhausted> {
        Ok(self
            .each_sign(term)?
            .into_iter()
            .fold(Signs::NONE, Signs::join))
    }

    /// Whether a total term was never seen to be negative, at any value of the further letters.
    pub fn is_nonnegative(&self, term: &Term, further: &[Name]) -> Result<bool, Exhausted> {
        let values = self.values(term, further)?.into_iter().flatten();
        Ok(values.map(rough_sign).all(|sign| sign != Signs::NEGATIVE))
    }

    /// Whether a term was always seen to sum to 1 over the last `count` of the further letters.
    pub fn sums_to_one(
        &self,
        mass: &Term,
        further: &[Name],
        count: usize,
    ) -> Result<bool, Exhausted> {
        let is_one = |row: &[(f64, f64)]| {
            (row.iter().map(|(value, _)| value).sum::<f64>() - 1.0).abs() < 1e-9
        };
        let mut values = self.values(mass, further)?.into_iter().zip(&self.points);
        Ok(values
            .all(|(values, point)| values.chunks(size_of_table(point.size, count)).all(is_one)))
    }

    pub fn refute(&self, term: &Term) -> Result<bool, Exhausted> {
        Ok(!self.is_loose && self.signs(term)?.includes(Signs::NEGATIVE))
    }

    /// Whether the term is negative at no point, nor on a short descent from those where it is least.
    /// A guess that is nearly true passes the points alone.
    pub fn support(&self, term: &Term) -> Result<bool, Exhausted> {
        if self.is_loose || self.refute(term)? {
            return Ok(self.is_loose);
        }

        Ok(self.descend(term, &[])?.is_none())
    }

    /// One point at which a total term is negative, for some values of the further letters, if a short
    /// descent finds it.
    pub fn descend(&self, term: &Term, further: &[Name]) -> Result<Option<Samples>, Exhausted> {
        let compiled = self
            .model
            .compile(term, &[&self.model.letters, further].concat());
        let margin = |point: &Sample| {
            let mut least = f64::INFINITY;
            each_lettering(
                &mut point.letters.clone(),
                further.len(),
                point.size,
                &mut |letters| {
                    let (value, scale) =
                        self.model
                            .run(&compiled, point, letters, !further.is_empty());
                    least = least.min(value / (scale + 0.01));
                },
            );
            least
        };
        let meets_conditions = |point: &Sample| {
            let value = |condition| self.model.run(condition, point, &point.letters, false);
            self.conditions
                .iter()
                .all(|(condition, signs)| signs.includes(sign(value(condition))))
        };

        let mut starts = Vec::from_iter(
            self.points
                .iter()
                .map(|point| (margin(point), point.clone())),
        );
        starts.retain(|(margin, _)| *margin > ROUGH);
        starts.sort_by(|(first, _), (second, _)| first.total_cmp(second));

        let mut random = fastrand::Rng::with_seed(0);
        for (mut least, mut point) in starts.into_iter().step_by(2).take(DESCENTS) {
            for _ in 0..MOVES {
                let count = size_of_table(point.size, further.len());
                meter::charge(4 + (count * term.summands().len() / 2) as u64)?;
                let moved = self.model.moved(&point, &self.detached, &mut random);
                let lower = margin(&moved);
                if lower < least && meets_conditions(&moved) {
                    (least, point) = (lower, moved);
                }
            }
            if least < -ROUGH {
                return Ok(Some(self.with_points(vec![point])));
            }
        }
        Ok(None)
    }

    fn with_points(&self, points: Vec<Sample>) -> Samples {
        Samples {
            model: self.model.clone(),
            conditions: self.conditions.clone(),
            points,
            detached: self.detached.clone(),
            is_loose: self.is_loose,
        }
    }

    /// The same tables with other values for some sums, so that a summand which holds only by what
    /// those sums are is seen to fail.
    pub fn detached(&self, sums: &[Name], spread: f64, seed: u64) -> Samples {
        let is_chosen = |name: &Name| sums.iter().any(|sum| stem(sum) == &**name);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut points = Vec::new();
        for sample in &self.points {
            let mut detached = sample.clone();
            for (index, (name, symbol)) in self.model.symbols.iter().enumerate() {
                if is_chosen(name) {
                    // A sum that may have either sign is shifted too.
                    let scale = (spread * (2.0 * random.f64() - 1.0)).exp();
                    let [lo, hi] =
                        [symbol.natural.lower(), symbol.natural.upper()].map(|end| end.map(float));
                    let shift = if lo.or(hi).is_none() {
                        spread * (random.f64() - 0.5) / 2.0
                    } else {
                        0.0
                    };
                    let moved = |value: &f64| match value * scale + shift {
                        moved
                            if lo.is_some_and(|lo| moved < lo)
                                || hi.is_some_and(|hi| moved > hi) =>
                        {
                            *value
                        }
                        moved => moved,
                    };
                    let table: Rc<[f64]> =
                        self.model.table(index, sample).iter().map(moved).collect();
                    detached.tables[index] = table.into();
                } else if !symbol.role.terms().is_empty() {
                    detached.tables[index] = OnceCell::new();
                }
            }
            points.push(detached);
        }
        let symbols = self.model.symbols.iter().enumerate();
        let detached = symbols
            .filter(|(_, (name, _))| is_chosen(name))
            .map(|(index, _)| index)
            .collect();
        Samples {
            detached,
            ..self.with_points(points)
        }
    }
}
