//! Textbook steps about a learning problem, written out as steps of the kernel.
//!
//! Each takes the goal that `expand` has left of one inequality about one sample, and knows its
//! summand. So none of them searches.

mod conditional;
mod information;
mod moments;
mod problem;
mod two_laws;
mod variation;

pub use conditional::given_hypothesis;
pub use information::against_mixture;
pub use moments::{by_cumulant, by_variance};
pub use two_laws::{by_marginals, by_pair_lemma};
pub use variation::{Spread, by_variation};
