//! The sum of squares that a step takes from its goal.

use pinsker_kernel::Squares;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Expr;
use pinsker_kernel::terms::Term;

use crate::report::proof::goals::Place;

/// The sum over the parts of Π factors · Σ weight · root², multiplied by `scale`.
pub fn sum_of_squares(place: &Place, parts: &[Squares], scale: &Rat) -> Expr {
    let read = |expr: &Expr| place.read(expr).unwrap_or_else(Term::one);
    let mut summands = Vec::new();
    for part in parts {
        for (weight, root) in &part.squares {
            let mut powers = Vec::from_iter(part.factors.iter().map(|factor| (read(factor), 1)));
            powers.push((read(root), 2));
            summands.push(place.speller.product(&(weight * scale), &powers));
        }
    }
    summands
        .into_iter()
        .reduce(|a, b| a + b)
        .unwrap_or(Expr::integer(0))
}
