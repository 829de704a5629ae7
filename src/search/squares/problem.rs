//! What is asked of the search for squares, and what it answers.

use rug::Rational;

use super::polynomial::RationalPolynomial;

/// The claim that `target` is nonnegative where each of `nonnegative` is, and each of `zero` is 0.
pub struct SquaresProblem {
    pub variables: usize,
    pub target: RationalPolynomial,
    pub nonnegative: Vec<RationalPolynomial>,
    pub zero: Vec<RationalPolynomial>,
}

/// The target is the sum of the `parts`, and of a multiple of each of the problem's `zero`.
pub struct Identity {
    pub parts: Vec<SquaresPart>,
    pub multipliers: Vec<RationalPolynomial>,
}

/// A product of constraints, given by their places, times a sum of weighted squares.
pub struct SquaresPart {
    pub factors: Vec<usize>,
    pub squares: Vec<(Rational, RationalPolynomial)>,
}
