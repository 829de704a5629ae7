//! Proofs that leave the large terms of a statement as they are written.
//!
//! They open quantifiers and optima, compare sums term by term, and join what the offered lemmas
//! say of the claim's terms. A claim file can so give a proof as a chain of short claims.
//!
//! | File | Job |
//! |---|---|
//! | `matching.rs` | the values at which one expression is another |
//! | `premises.rs` | the instances of lemmas, hypotheses and optima that bear on a goal |
//! | `facts.rs` | a claim from those instances, with its terms as numbers |
//! | `argue.rs` | the order in which the rules are tried |

mod argue;
mod facts;

mod matching;
mod premises;

pub use argue::{by_argument, needs_argument};
pub use premises::add_terms;
