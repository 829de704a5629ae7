//! Large instances with structure: uniform laws on many letters, one heavy letter among light ones,
//! learners that memorise, and long samples. Small random instances show none of these.

use pinsker_evaluate::{
    Finding, Instance, ProblemShape, Row, RowKind, Shape, Structure, VariablesShape,
};
use pinsker_kernel::exact::meter;

use rug::Rational;

use super::coordinates::toward_end;
use super::refuter::{Refuter, Stop, settled};

/// In increasing order, so that the first counterexample is a small one.
const SIZES: [usize; 11] = [5, 6, 8, 12, 16, 24, 32, 64, 128, 256, 1024];
const WORK: u64 = 12_000_000;

/// The first variants of each size are fixed, and the others are drawn.
const FIXED_VARIANTS: usize = 4;
/// Only so many of each size are certified, which is slow. The others are estimated first.
const COUNTED_VARIANTS: usize = 3;

const MAX_SAMPLES: usize = 256;
const MAX_MEMORISED: usize = 32;
const MAX_OUTCOMES: usize = 256;

#[derive(Clone, Copy)]
enum Pattern {
    Uniform,
    PointMass,
    OneHeavy,
    OneLight,
    Half,
    Linear,
    Geometric,
}

impl Pattern {
    const ALL: [Pattern; 8] = {
        use Pattern::{Geometric, Half, Linear, OneHeavy, OneLight, PointMass, Uniform};
        [
            Uniform, Uniform, PointMass, OneHeavy, OneLight, Half, Linear, Geometric,
        ]
    };

    /// The law on so many letters, starting from the letter `first`.
    fn law(self, letters: usize, first: usize) -> Vec<Rational> {
        let weight = |place: usize| match self {
            Pattern::Uniform => 1,
            Pattern::PointMass => usize::from(place == 0),
            Pattern::OneHeavy if place == 0 => letters,
            Pattern::OneLight if place > 0 => letters,
            Pattern::OneHeavy | Pattern::OneLight => 1,
            Pattern::Half => usize::from(2 * place < letters),
            Pattern::Linear => place + 1,
            Pattern::Geometric => 1 << (16 - place.min(16)),
        };
        let total: usize = (0..letters).map(weight).sum();
        let mut law = Vec::from_iter((0..letters).map(|place| (weight(place), total).into()));
        law.rotate_right(first % letters);
        law
    }

    /// A row of any kind. A function is large, and an event holds, where the law has its larger masses.
    fn row(self, row: &Row, first: usize) -> Vec<Rational> {
        let law = self.law(row.length, first);
        let most = law.iter().max().cloned().unwrap_or_default();
        let coordinate = |mass: &Rational| {
            let side = (mass.clone() / &most).to_f64() - 0.5;
            match &row.kind {
                RowKind::Values(span) if side.abs() == 0.5 => toward_end(span, side),
                _ => 4.0 * side,
            }
        };

        match row.kind.is_law() {
            true => law,
            false => row
                .kind
                .exact(&Vec::from_iter(law.iter().map(coordinate)), 4),
        }
    }
}

impl Refuter<'_> {
    /// Looks for a violation at each size. Of the `cases` instances that are counted as tested, up
    /// to a tenth are then large ones.
    pub fn try_large(&mut self, cases: u64) -> Result<(), Stop> {
        if !self.can_draw() {
            return Ok(());
        }

        let cases_per_size = (cases as usize / 10 / SIZES.len()).min(COUNTED_VARIANTS);
        // The other searches go on from the same random numbers, however many are drawn here.
        let rng = self.rng.clone();
        // Each instance of a true identity is taken to the highest precision, and shows nothing.
        let work = WORK / if self.evaluator.is_identity() { 8 } else { 1 };

        let searched = meter::within(work, None, || {
            // Many copies of two letters cost less than a few copies of many.
            for size in SIZES {
                self.try_many_copies(size)?;
            }
            for size in SIZES {
                for variant in 0..(256 / size).clamp(6, 18) {
                    if let Some(instance) = self.large_instance(size, variant) {
                        self.examine_large(instance, variant < cases_per_size)?;
                    }
                }
            }
            Ok(())
        });

        self.rng = rng;
        self.tally.held = self.tally.held.min(cases);
        settled(searched)
    }

    /// `P^n` on two letters, with more copies than the other searches take.
    fn try_many_copies(&mut self, copies: usize) -> Result<(), Stop> {
        let evaluator = self.evaluator;
        if !evaluator.has_powers() || evaluator.whole.is_empty() || copies > MAX_SAMPLES {
            return Ok(());
        }

        let Some(mut instance) = self.random_instance() else {
            return Ok(());
        };
        for &place in &evaluator.whole {
            instance.variables[place] = copies.into();
        }
        if let Some(shape) = Shape::large(&evaluator.layout, 2) {
            let draw = |row| Pattern::ALL[self.rng.usize(4..8)].row(row, self.rng.usize(..2));
            instance.rows = shape.rows().iter().map(draw).collect();
            instance.shape = shape;
        }

        // So many copies may be beyond the limit on letters, which is no fault of the claim.
        match evaluator.find(&instance)? {
            Finding::Violated { margin, violation } => self.note(margin, violation),
            _ => Ok(()),
        }
    }

    fn examine_large(&mut self, instance: Instance<Rational>, counts: bool) -> Result<(), Stop> {
        let is_erm =
            matches!(instance.shape.structure(), Some(Structure::Problem(shape)) if shape.is_erm);
        if !counts && !is_erm {
            return self.margin(&instance).map(drop);
        }
        // Floats cannot tell the ties of ERM, so it has no estimate.
        match self.certify(&instance) {
            Ok(Finding::Holds { margin }) if counts => self.count(instance, margin),
            // A sum over all pairs of samples is beyond its limit, which is no fault of the claim.
            Err(Stop::Undefined(_)) if is_erm => {}
            other => drop(other?),
        }
        Ok(())
    }

    fn large_instance(&mut self, size: usize, variant: usize) -> Option<Instance<Rational>> {
        let layout = &self.evaluator.layout;
        let drawn = self.draw().exact(&self.evaluator.domain, 8);

        let instance = match layout.expansion {
            Some("sample") => {
                let (structure, rows) = self.large_problem(size, variant)?;
                drawn.with_structure(structure, rows)
            }
            expansion => {
                let shape = match expansion {
                    Some("variables") => drawn
                        .shape
                        .with_structure(self.functions_of_one_source(size, variant)?),
                    None if size > self.evaluator.most_letters => return None,
                    _ => Shape::large(layout, size)?,
                };
                Instance {
                    rows: self.patterned_rows(&shape, variant),
                    shape,
                    ..drawn
                }
            }
        };
        Some(self.with_whole_numbers(instance))
    }

    fn any_pattern(&mut self) -> Pattern {
        Pattern::ALL[self.rng.usize(..Pattern::ALL.len())]
    }

    /// The fixed variants have channels that keep their input. Their other rows are uniform, or
    /// disjoint, or one half of them has a heavy letter.
    fn patterned_rows(&mut self, shape: &Shape, variant: usize) -> Vec<Vec<Rational>> {
        let is_of_channel = |row: &Row| row.kind == RowKind::ConditionalLaw;
        let count = shape
            .rows()
            .iter()
            .filter(|row| !is_of_channel(row))
            .count();
        let of_channels = match variant {
            ..FIXED_VARIANTS => Pattern::PointMass,
            _ => self.any_pattern(),
        };

        let (mut rows, mut inputs) = (Vec::new(), 0);
        for (index, row) in shape.rows().iter().enumerate() {
            let is_early = 2 * (index - inputs) < count;
            let (pattern, first) = match (variant, is_early) {
                // The rows of a channel are shifts of one law.
                _ if is_of_channel(row) => (of_channels, inputs),
                (1, _) => (Pattern::PointMass, usize::from(is_early)),
                (2, true) | (3, false) => (Pattern::OneHeavy, 0),
                (..FIXED_VARIANTS, _) => (Pattern::Uniform, 0),
                _ => (self.any_pattern(), self.rng.usize(..2) * row.length / 2),
            };
            inputs += usize::from(is_of_channel(row));
            rows.push(pattern.row(row, first));
        }
        rows
    }

    /// ERM for the 0/1 loss, which gives the most frequent value: of a long sample of few values,
    /// or of a short sample of many.
    fn large_problem(
        &mut self,
        size: usize,
        variant: usize,
    ) -> Option<(Structure, Vec<Vec<Rational>>)> {
        let (n, values) = match variant % 3 {
            0 if size <= MAX_SAMPLES => (size, 2),
            1 if size <= MAX_MEMORISED => (1, size),
            2 if size <= MAX_MEMORISED => (size, 3),
            _ => return None,
        };

        // First with no shift, and then with the largest.
        let (of_train, of_test) = match variant / 3 {
            0 => (Pattern::Uniform, None),
            1 => (Pattern::PointMass, Some(Pattern::PointMass)),
            _ => (
                self.any_pattern(),
                self.rng.bool().then(|| self.any_pattern()),
            ),
        };
        let train = of_train.law(values, 0);
        let test = of_test.map_or_else(|| train.clone(), |pattern| pattern.law(values, 1));

        let mut laws = vec![train, test, Pattern::Uniform.law(values, 0)];
        for hypothesis in 0..values {
            laws.push(
                (0..values)
                    .map(|value| u8::from(value != hypothesis).into())
                    .collect(),
            );
        }
        let shape = ProblemShape {
            n,
            values,
            hypotheses: values,
            is_erm: true,
        };
        Some((Structure::Problem(shape), laws))
    }

    /// Each random variable is the source, or a quotient or a remainder of it.
    fn functions_of_one_source(&mut self, size: usize, variant: usize) -> Option<Structure> {
        let (variables, root) = (&self.evaluator.layout.random_variables, size.isqrt() as u32);
        let choices = [(1, u32::MAX), (1, root), (root, u32::MAX), (1, 2), (1, 1)];
        let mut functions = Vec::new();
        for _ in variables.iter() {
            functions.push(choices[self.rng.usize(..choices.len()) * variant.min(1)]);
        }

        let values = |source: &[u32]| {
            let value = |&(divisor, modulus)| source[0] / divisor % modulus;
            functions.iter().map(value).collect()
        };
        if size > MAX_OUTCOMES {
            return None;
        }
        Some(Structure::Variables(VariablesShape::new(
            variables,
            vec![size],
            values,
        )))
    }
}
