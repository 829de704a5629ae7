//! Exact Gaussian elimination on sparse rows.

use std::collections::BTreeMap;

use pinsker_kernel::exact::{Exhausted, meter};
use rug::Rational;

/// The coefficients of some unknowns, by their numbers, and the right side.
#[derive(Clone, Default)]
pub struct Equation {
    pub coefficients: BTreeMap<usize, Rational>,
    pub constant: Rational,
}

impl Equation {
    /// Takes away the multiple of `other` that clears the coefficient of `pivot`.
    fn eliminate(&mut self, pivot: usize, other: &Equation) -> Result<(), Exhausted> {
        let Some(at_pivot) = self.coefficients.get(&pivot) else {
            return Ok(());
        };
        let scale = at_pivot.clone() / &other.coefficients[&pivot];
        let words = 2 + u64::from(scale.denom().significant_bits()) / 32;
        meter::charge(4 * words * other.coefficients.len() as u64)?;

        for (unknown, coefficient) in &other.coefficients {
            let left =
                self.coefficients.remove(unknown).unwrap_or_default() - scale.clone() * coefficient;
            if !left.is_zero() {
                self.coefficients.insert(*unknown, left);
            }
        }
        self.constant -= scale * &other.constant;
        Ok(())
    }
}

/// Independent equations, each with a pivot that no later one has.
pub struct Echelon(pub Vec<(usize, Equation)>);

impl Echelon {
    /// The unknowns below `first` become pivots before any other. `None` if there is no solution.
    pub fn of(equations: Vec<Equation>, first: usize) -> Result<Option<Echelon>, Exhausted> {
        let mut uses: BTreeMap<usize, usize> = BTreeMap::new();
        for unknown in equations
            .iter()
            .flat_map(|equation| equation.coefficients.keys())
        {
            *uses.entry(*unknown).or_default() += 1;
        }

        let mut rows: Vec<(usize, Equation)> = Vec::new();
        for mut equation in equations {
            for (pivot, row) in &rows {
                equation.eliminate(*pivot, row)?;
            }
            // A rare unknown fills in little, and a large coefficient keeps corrections small.
            let rank = |(unknown, coefficient): &(&usize, &Rational)| {
                (
                    **unknown >= first,
                    uses[*unknown],
                    -(*coefficient).clone().abs(),
                )
            };
            match equation.coefficients.iter().min_by_key(rank) {
                Some((&pivot, _)) => rows.push((pivot, equation)),
                None if equation.constant.is_zero() => {}
                None => return Ok(None),
            }
        }
        Ok(Some(Echelon(rows)))
    }

    /// Changes the pivots so that every equation holds.
    pub fn correct(&self, values: &mut [Rational]) {
        for (pivot, equation) in self.0.iter().rev() {
            let products = equation.coefficients.iter();
            let sum: Rational = products
                .map(|(unknown, coefficient)| coefficient.clone() * &values[*unknown])
                .sum();
            values[*pivot] += (equation.constant.clone() - sum) / &equation.coefficients[pivot];
        }
    }
}
