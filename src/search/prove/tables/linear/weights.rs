//! Rational weights that make a combination of summands nonnegative at all the samples.

use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem, Variable};
use pinsker_kernel::exact::{Exhausted, Rat, meter};

use crate::search::numeric::float;

const DENOMINATORS: [i64; 8] = [1, 2, 3, 4, 6, 8, 12, 24];
/// The rows that are added to the linear program in one round, and the most rounds.
const ROWS_AT_A_TIME: usize = 12;
const MAX_ROUNDS: usize = 10;
const TOLERANCE: f64 = 1e-7;
/// A weight this near a whole number is that number, and the most fractions that are raised in each way.
const NEGLIGIBLE: f64 = 1e-4;
const MAX_RAISED: usize = 3;
const MAX_CHOICES: usize = 4000;

/// What the weights of some columns must add up to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Total {
    /// They are the ways to write one part of the goal.
    One,
    /// They are the ways to write one part of this fact, of which any multiple may be used.
    Multiple(usize),
    /// The one column has the sum 0, and so may have any weight.
    Any,
}

pub struct Weighing {
    /// The columns of each group are consecutive.
    pub groups: Vec<(Total, usize)>,
    /// Each row has the values of all the columns at one sample, over their size.
    pub rows: Vec<Vec<f64>>,
}

fn is_fraction(weight: f64) -> bool {
    (weight - weight.round()).abs() > NEGLIGIBLE
}

impl Weighing {
    /// The rows at which the combination is negative, the worst first.
    fn violated(&self, weights: &[f64]) -> Vec<usize> {
        let mut found = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let value: f64 = row
                .iter()
                .zip(weights)
                .map(|(entry, weight)| entry * weight)
                .sum();
            if value < -TOLERANCE {
                found.push((value, index));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, index)| index).collect()
    }

    /// Adds the rows at which these weights fail, each so scaled that the failure is not lost beside its
    /// largest entry.
    pub fn exclude(&mut self, weights: &[Rat], rows: Vec<Vec<f64>>) {
        for row in rows {
            let value: f64 = row
                .iter()
                .zip(weights)
                .map(|(entry, weight)| entry * float(weight))
                .sum();
            if value < 0.0 {
                let scale = (-0.01 / value).max(1.0);
                self.rows.push(Vec::from_iter(
                    row.iter().map(|entry| (entry * scale).clamp(-1e6, 1e6)),
                ));
            }
        }
    }

    pub fn solve(&self) -> Result<Option<Vec<Rat>>, Exhausted> {
        let mut chosen: Vec<usize> = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let columns: usize = self.groups.iter().map(|(_, count)| count).sum();
            meter::charge((20 + columns * (chosen.len() + self.rows.len() / 16)) as u64)?;
            let Some(weights) = self.optimum(&chosen) else {
                return Ok(None);
            };

            let nearest = DENOMINATORS.map(|denominator| self.rounded(&weights, denominator));
            let used = weights
                .iter()
                .filter(|weight| is_fraction(**weight))
                .count();
            let choices =
                (0..1 << used.min(MAX_RAISED)).filter_map(|halves| self.raised(&weights, halves));
            let (coarse, fine) = nearest.split_at(2);
            for rounded in coarse
                .iter()
                .cloned()
                .chain(choices)
                .chain(fine.iter().cloned())
            {
                if self
                    .violated(&Vec::from_iter(rounded.iter().map(float)))
                    .is_empty()
                {
                    return Ok(Some(rounded));
                }
            }

            let violated = self.violated(&weights);
            if violated.is_empty() {
                return self.in_halves();
            }
            chosen.extend(violated.into_iter().take(ROWS_AT_A_TIME));
        }
        Ok(None)
    }

    /// The weights with the least extra terms that satisfy the chosen rows.
    fn optimum(&self, chosen: &[usize]) -> Option<Vec<f64>> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut multiples: Vec<(usize, Variable)> = Vec::new();
        let mut columns: Vec<Vec<(Variable, f64)>> = Vec::new();
        for &(total, count) in &self.groups {
            if total == Total::Any {
                let cost = 1.0 + columns.len() as f64 / 100.0;
                let halves = [1.0, -1.0].map(|sign| (problem.add_var(cost, (0.0, 100.0)), sign));
                columns.push(halves.to_vec());
                continue;
            }

            let mut sum = LinearExpr::empty();
            for place in 0..count {
                let weight = problem.add_var(place as f64 / 100.0, (0.0, 100.0));
                sum.add(weight, 1.0);
                columns.push(vec![(weight, 1.0)]);
            }
            if let Total::Multiple(fact) = total {
                if multiples.iter().all(|(known, _)| *known != fact) {
                    multiples.push((fact, problem.add_var(1.0, (0.0, 100.0))));
                }
                sum.add(multiples.iter().find(|(known, _)| *known == fact)?.1, -1.0);
            }
            problem.add_constraint(sum, ComparisonOp::Eq, f64::from(total == Total::One));
        }

        for &row in chosen {
            let mut value = LinearExpr::empty();
            for (column, entry) in columns.iter().zip(&self.rows[row]) {
                for (variable, sign) in column.iter().filter(|_| entry.abs() > 1e-12) {
                    value.add(*variable, sign * entry);
                }
            }
            problem.add_constraint(value, ComparisonOp::Ge, -TOLERANCE / 10.0);
        }

        let solution = problem.solve().ok()?.into_solution().ok()?;
        let weight = |column: &Vec<(Variable, f64)>| {
            column
                .iter()
                .map(|(variable, sign)| sign * solution[*variable])
                .sum()
        };
        Some(columns.iter().map(weight).collect())
    }

    /// Each fraction moved away from 0: to a whole number, or to a multiple of 1/2 if it has a bit in
    /// `halves`. The program takes as little of each extra term as the samples allow, which is often
    /// less than the summand needs.
    fn raised(&self, weights: &[f64], mut halves: u32) -> Option<Vec<Rat>> {
        let mut doubled = Vec::new();
        for &weight in weights {
            let unit = if halves & 1 == 1 { 1.0 } else { 2.0 };
            let size = ((2.0 * weight.abs() - NEGLIGIBLE) / unit).ceil() * unit;
            doubled.push(size.copysign(weight) as i64);
            halves >>= u32::from(is_fraction(weight));
        }

        // The first way to write a part takes what the others leave.
        let mut start = 0;
        for &(total, count) in &self.groups {
            let group = &mut doubled[start..start + count];
            match total {
                Total::One => {
                    group[0] = Some(2 - group[1..].iter().sum::<i64>()).filter(|rest| *rest >= 0)?
                }
                Total::Multiple(_) if group.iter().any(|weight| *weight != 0) => return None,
                _ => {}
            }
            start += count;
        }
        Some(Vec::from_iter(
            doubled.into_iter().map(|twice| Rat::new(twice, 2)),
        ))
    }

    /// Writes each part in one way, or half and half in two, with no extra term. The program may have
    /// found only a mixture of many ways.
    fn in_halves(&self) -> Result<Option<Vec<Rat>>, Exhausted> {
        // Each choice has the columns of its halves.
        let (mut choices, mut start) = (vec![Vec::new()], 0);
        for &(total, count) in &self.groups {
            if total == Total::One {
                let pairs = (0..count).flat_map(|gap| {
                    (start..start + count - gap).map(move |first| [first, first + gap])
                });
                let longer = pairs.flat_map(|pair| {
                    choices
                        .iter()
                        .map(move |earlier: &Vec<usize>| [earlier, &pair[..]].concat())
                });
                choices = Vec::from_iter(longer.take(MAX_CHOICES));
            }
            start += count;
        }
        meter::charge(choices.len() as u64)?;

        let holds = |halves: &&Vec<usize>| {
            let value = |row: &Vec<f64>| halves.iter().map(|&column| row[column]).sum::<f64>();
            self.rows.iter().all(|row| value(row) >= -TOLERANCE)
        };
        Ok(choices.iter().find(holds).map(|halves| {
            let mut weights = vec![Rat::ZERO; start];
            for &column in halves {
                weights[column] = &weights[column] + Rat::HALF;
            }
            weights
        }))
    }

    /// The nearest multiples of a fraction. The largest weight of a group keeps its total exact.
    fn rounded(&self, mut weights: &[f64], denominator: i64) -> Vec<Rat> {
        let nearest = |weight: f64| (weight * denominator as f64).round() as i64;
        let mut numerators = Vec::new();
        for &(_, count) in &self.groups {
            let (group, rest) = weights.split_at(count);
            let mut rounded = Vec::from_iter(group.iter().copied().map(nearest));
            let excess = rounded.iter().sum::<i64>() - nearest(group.iter().sum());
            if let Some(largest) = rounded.iter_mut().max() {
                *largest -= excess;
            }
            numerators.extend(rounded);
            weights = rest;
        }
        Vec::from_iter(
            numerators
                .into_iter()
                .map(|numerator| Rat::new(numerator, denominator)),
        )
    }
}
