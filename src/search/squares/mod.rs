//! Writes a polynomial as a sum of squares, each times a product of its constraints.
//!
//! Polynomials go in, and an exact identity comes out. `semidefinite.rs` finds the matrices of the
//! squares in floats. Where the polynomial touches 0 they are singular, so `gram.rs` removes their
//! kernels and solves again, and then rounds them to fractions. None of this is trusted.

mod elimination;
mod gram;
mod polynomial;
mod problem;
mod semidefinite;

use std::collections::VecDeque;

use pinsker_kernel::exact::{Exhausted, meter};

use gram::GramBlock;
pub use polynomial::RationalPolynomial;
pub use problem::{Identity, SquaresProblem};

/// The most monomials in the identity, and the most entries in its matrices.
const MAX_EQUATIONS: usize = 400;
const MAX_ENTRIES: usize = 2500;

impl SquaresProblem {
    /// An identity in which no summand has a degree above `degree`.
    pub fn identity(&self, degree: usize) -> Result<Option<Identity>, Exhausted> {
        // In a homogeneous problem, only the summands of the target's own degree matter.
        let constraints = self.nonnegative.iter().chain(&self.zero);
        let is_homogeneous = constraints
            .chain([&self.target])
            .all(RationalPolynomial::is_homogeneous);
        if is_homogeneous && degree != self.target.degree() {
            return Ok(None);
        }
        let monomials = |degree: usize| {
            RationalPolynomial::monomials(self.variables, degree, is_homogeneous, MAX_EQUATIONS)
        };
        if monomials(degree).is_none() {
            return Ok(None);
        }

        let mut blocks = Vec::new();
        let mut entries = 0;
        // The products of few factors come first, and are kept if there are too many.
        let mut products = VecDeque::from([(Vec::new(), RationalPolynomial::one(self.variables))]);
        while let Some((factors, product)) = products.pop_front() {
            let room = degree - product.degree();
            let basis = if is_homogeneous && !room.is_multiple_of(2) {
                Vec::new()
            } else {
                monomials(room / 2).unwrap_or_default()
            };
            entries += (basis.len() * (basis.len() + 1) / 2).max(1);
            if entries > MAX_ENTRIES {
                break;
            }

            let later = factors.last().map_or(0, |last: &usize| last + 1);
            for (place, factor) in self.nonnegative.iter().enumerate().skip(later) {
                if factor.degree() <= room {
                    meter::charge(4 * (product.len() * factor.len()) as u64)?;
                    products.push_back(([&factors[..], &[place]].concat(), product.times(factor)));
                }
            }
            blocks.push(GramBlock {
                factors,
                product,
                basis,
            });
        }

        let multiples = |zero: &RationalPolynomial| {
            degree
                .checked_sub(zero.degree())
                .and_then(monomials)
                .unwrap_or_default()
        };
        let multiples: Vec<_> = self.zero.iter().map(multiples).collect();
        gram::solve(self, blocks, &multiples)
    }
}
