//! Rational weights that make a combination of summands nonnegative at all the samples.

use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem, Variable};
use pinsker_kernel::exact::{Exhausted, Rat, meter};

use crate::search::numeric::float;

const DENOMINATORS: [i64; 8] = [1, 2, 3, 4, 6, 8, 12, 24];
/// The rows that are added to the linear program in one round, and the most rounds.
const ROWS_AT_A_TIME: usize = 12;
const MAX_ROUNDS: usize = 10;
const TOLERANCE: f64 = 1e-7;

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

    pub fn solve(&self) -> Result<Option<Vec<Rat>>, Exhausted> {
        let mut chosen: Vec<usize> = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let columns: usize = self.groups.iter().map(|(_, count)| count).sum();
            meter::charge((20 + columns * (chosen.len() + self.rows.len() / 16)) as u64)?;
            let Some(weights) = self.optimum(&chosen) else {
                return Ok(None);
            };

            for denominator in DENOMINATORS {
                let rounded = self.rounded(&weights, denominator);
                if self
                    .violated(&Vec::from_iter(rounded.iter().map(float)))
                    .is_empty()
                {
                    return Ok(Some(rounded));
                }
            }

            let violated = self.violated(&weights);
            if violated.is_empty() {
                break;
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
