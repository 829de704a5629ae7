//! Keeps a proof from being lost by the way that its statement is written.
//!
//! | File | The statement has |
//! |---|---|
//! | `hypotheses.rs` | a hypothesis that it does not need |
//! | `ends.rs` | a closed end, at which the general argument breaks down |
//! | `sides.rs` | one function on both sides, a term on the wrong side, or two inequalities added up |

mod ends;
mod hypotheses;
mod sides;

pub use ends::{apart_from_ends, has_closed_end};
pub use hypotheses::{carried_over, with_fewer_hypotheses};
pub use sides::{by_plainer_sides, summand_by_summand};
