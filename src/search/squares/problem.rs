//! What is asked of the search for squares, and what it answers.

use rug::Rational;

use super::polynomial::Polynomial;

/// That `target` is nonnegative where each of `nonnegative` is, and each of `zero` is 0.
pub struct Problem {
    pub variables: usize,
    pub target: Polynomial,
    pub nonnegative: Vec<Polynomial>,
    pub zero: Vec<Polynomial>,
}

/// The target is the sum of the `parts`, and of a multiple of each of the problem's `zero`.
pub struct Identity {
    pub parts: Vec<Part>,
    pub multipliers: Vec<Polynomial>,
}

/// A product of constraints, given by their places, times a sum of weighted squares.
pub struct Part {
    pub factors: Vec<usize>,
    pub squares: Vec<(Rational, Polynomial)>,
}
