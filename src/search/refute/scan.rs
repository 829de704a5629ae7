//! Nested searches along exact coordinates, for violations far below the precision of `f64`.

use pinsker_evaluate::Instance;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Range};
use rug::Rational;

use super::refuter::{NO_MARGIN, Refuter, Stop};
use crate::search::numeric::{Density, grid, minimise};

/// Longer coordinates, in bits, are tried only in one dimension.
const LONGEST_NESTED: u32 = 3400;

impl Refuter<'_> {
    /// The ranges of the coordinates: the variables, and then, for a pair on two letters, TV and
    /// q / (1 - TV).
    pub(super) fn axes(&self) -> Vec<Range> {
        let ranges = &self.evaluator.domain.ranges;
        let mut axes: Vec<Range> = ranges.iter().map(|(_, range)| range.clone()).collect();

        if self.evaluator.layout.is_pair() {
            let unit = Range::closed(Rat::ZERO, Rat::ONE);
            let above_zero = End {
                value: Rat::ZERO,
                closed: false,
            };
            let of_tv = Range {
                lo: Some(above_zero),
                ..unit.clone()
            };
            axes.extend([of_tv, unit]);
        } else if !self.evaluator.layout.is_empty() {
            // Too many to scan.
            axes.resize(axes.len() + 8, Range::unit());
        }
        axes
    }

    /// `densities` go from the outermost search to the innermost, which is the last axis unless
    /// `reversed`.
    pub(super) fn scan(&mut self, densities: &[Density], reversed: bool) -> Result<(), Stop> {
        let mut axes = self.axes();
        if reversed {
            axes.reverse();
        }

        let is_nested = axes.len() > 1;
        let mut grids = Vec::new();
        for (axis, &density) in axes.iter().zip(densities) {
            let mut anchors: &[Rational] = &[];
            if density == Density::Dense && self.evaluator.layout.is_empty() {
                anchors = &self.anchors;
            }
            if is_nested {
                anchors = &anchors[..anchors.len().min(3)];
            }

            let mut points = grid(axis, density, anchors);
            if is_nested {
                points.retain(|point| {
                    point.numer().significant_bits() < LONGEST_NESTED
                        && point.denom().significant_bits() < LONGEST_NESTED
                });
            }
            grids.push(points);
        }

        self.least(&grids, &mut Vec::new(), reversed)?;
        Ok(())
    }

    /// The least margin with the outer coordinates `fixed`.
    fn least(
        &mut self,
        grids: &[Vec<Rational>],
        fixed: &mut Vec<Rational>,
        reversed: bool,
    ) -> Result<f64, Stop> {
        let Some(points) = grids.get(fixed.len()) else {
            return self.margin(&self.instance(fixed, reversed));
        };
        let refinements = match (fixed.len(), grids.len()) {
            _ if points.len() <= 3 => 0,
            (0, 1) => 12,
            (0, _) => 3,
            _ => 1,
        };
        let mut at = |value: &Rational| {
            fixed.push(value.clone());
            let margin = self.least(grids, fixed, reversed);
            fixed.pop();
            margin
        };

        // The long numbers cost the most, and come last in case the work runs out.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&i| {
            points[i].numer().significant_bits() + points[i].denom().significant_bits()
        });
        let mut margins = vec![NO_MARGIN; points.len()];
        for i in order {
            margins[i] = at(&points[i])?;
        }

        // The lowest local minima of the grid are refined.
        let is_dip = |&i: &usize| {
            margins[i] < 2.0
                && margins[i] <= margins[i - 1].min(margins[i + 1])
                && margins[i] < margins[i - 1].max(margins[i + 1])
        };
        let mut dips: Vec<usize> = (1..points.len().saturating_sub(1)).filter(is_dip).collect();
        dips.sort_by(|&a, &b| margins[a].total_cmp(&margins[b]));
        let mut least = margins.iter().copied().fold(NO_MARGIN, f64::min);
        for i in dips.into_iter().take(refinements) {
            let bracket = [i - 1, i, i + 1].map(|j| (points[j].clone(), margins[j]));
            let (_, margin) = minimise(bracket, 45, &mut at)?;
            least = least.min(margin);
        }
        Ok(least)
    }

    fn instance(&self, coordinates: &[Rational], reversed: bool) -> Instance<Rational> {
        match coordinates {
            [variables @ .., tv, place] if self.evaluator.layout.is_pair() => {
                let q = (Rational::from(1) - tv) * place;
                let law = |first: Rational| vec![first.clone(), 1u8 - first];
                Instance::pair(variables.to_vec(), law(q.clone() + tv), law(q))
            }
            _ if reversed => Instance::point(coordinates.iter().rev().cloned().collect()),
            _ => Instance::point(coordinates.to_vec()),
        }
    }
}
