//! What differs from one arithmetic to another: hulls, calls of functions, and optima.

use pinsker_kernel::language::Function;

use super::ascent::{SWEEPS_OF_A_BOUND, SWEEPS_OF_A_GUESS};
use super::machine::{Arithmetic, Machine, Valued};
use super::node::Optimum;
use crate::interval::{Certified, Estimate, Growth, Real, Sloped, Symbolic, Value};

/// A coordinate beyond this is also tried at its closed end, or as a zero mass.
const FAR: f64 = 12.0;

fn move_to_ends(coordinates: &mut [f64], is_law: bool) {
    // The weights of a law are relative to the largest.
    let origin = if is_law {
        coordinates.iter().copied().fold(f64::MIN, f64::max)
    } else {
        0.0
    };
    for coordinate in coordinates {
        if (*coordinate - origin).abs() > FAR {
            *coordinate = (*coordinate - origin) * f64::INFINITY;
        }
    }
}

impl Arithmetic for Estimate {
    const IS_GUESS: bool = true;

    fn hull(&self, other: &Estimate) -> Option<Estimate> {
        Some(Estimate {
            value: f64::midpoint(self.value, other.value),
            error: (self.value - other.value).abs() / 2.0 + self.error.max(other.error),
        })
    }

    /// The best value that is found stands for the supremum.
    fn supremum(machine: &mut Machine<Estimate>, optimum: &Optimum) -> [Value<Estimate>; 2] {
        let value = match machine.ascend(optimum, SWEEPS_OF_A_GUESS) {
            Some((_, value)) if value.is_finite() => Value::Finite(Estimate {
                value,
                error: 1e-4 * value.abs() + 1e-9,
            }),
            Some((_, value)) => Value::Infinite {
                positive: value > 0.0,
            },
            None => return [-Value::INFINITY, Value::INFINITY],
        };
        [value.clone(), value]
    }
}

impl Arithmetic for Certified {
    fn hull(&self, other: &Certified) -> Option<Certified> {
        Some(self.up_to(other))
    }

    fn is_nonnegative(&self) -> bool {
        match self {
            Certified::Exact(value) => *value >= 0,
            Certified::Within(interval) => *interval.lo() >= 0,
        }
    }

    fn supremum(machine: &mut Machine<Certified>, optimum: &Optimum) -> [Value<Certified>; 2] {
        let mut guessing = machine.converted(|number| match number {
            Certified::Exact(value) => Estimate::rational(value),
            Certified::Within(_) => Estimate::rational(&number.nearby()),
        });

        // The point is tried as it was found, and in short numbers, at which it may be exact.
        let mut best = -Value::INFINITY;
        let sweeps = match machine.is_nested {
            true => SWEEPS_OF_A_GUESS,
            false => SWEEPS_OF_A_BOUND,
        };
        if let Some((found, _)) = guessing.ascend(optimum, sweeps) {
            let mut at_ends = found.clone();
            for (unknown, rows) in optimum.unknowns.iter().zip(&mut at_ends) {
                for row in rows {
                    move_to_ends(row, unknown.kind.is_law());
                }
            }

            for (point, bits) in [(&found, 53), (&at_ends, 53), (&at_ends, 6)] {
                let unknowns = optimum.unknowns.iter().zip(point);
                let tables =
                    unknowns.map(|(unknown, coordinates)| unknown.exact(coordinates, bits));
                let Some(tables) = tables.collect::<Option<Vec<_>>>() else {
                    continue;
                };

                for (unknown, rows) in optimum.unknowns.iter().zip(tables) {
                    let certified = |row: Vec<_>| row.into_iter().map(Certified::Exact).collect();
                    machine.assign_unknown(unknown, rows.into_iter().map(certified).collect());
                }
                if let Some(value) = machine.attained(optimum) {
                    best = best.max(value);
                }
            }
        }
        machine.has_skipped |= guessing.has_skipped;
        machine.enclose(optimum, best)
    }
}

impl Arithmetic for Symbolic {
    fn hull(&self, other: &Symbolic) -> Option<Symbolic> {
        Some(Symbolic::of(&self.value.up_to(&other.value)))
    }

    fn is_nonnegative(&self) -> bool {
        self.value.is_nonnegative()
    }

    fn call(
        function: Function,
        count: usize,
        argument: impl FnMut(usize) -> Valued<Symbolic>,
    ) -> Valued<Symbolic> {
        let arguments = (0..count).map(argument).collect::<Result<Vec<_>, _>>()?;
        Ok(Symbolic::call(function, &arguments))
    }

    fn supremum(machine: &mut Machine<Symbolic>, optimum: &Optimum) -> [Value<Symbolic>; 2] {
        let mut enclosing = machine.converted(|number| number.value.clone());
        let bounds = Certified::supremum(&mut enclosing, optimum);
        machine.has_skipped |= enclosing.has_skipped;
        machine.no_law = enclosing.no_law;
        bounds.map(|bound| bound.converted(Symbolic::of))
    }
}

/// A hull may hide a jump, across which slopes say nothing. So there is none.
impl Arithmetic for Sloped {
    fn is_nonnegative(&self) -> bool {
        self.value.is_nonnegative()
    }

    fn call(
        function: Function,
        count: usize,
        argument: impl FnMut(usize) -> Valued<Sloped>,
    ) -> Valued<Sloped> {
        let arguments = (0..count).map(argument).collect::<Result<Vec<_>, _>>()?;
        Ok(Sloped::call(function, &arguments))
    }
}

impl Arithmetic for Growth {}
