//! The goals of a proof as a reader sees them: in the user's names, and with only what is new.

mod conditions;
mod declarations;
mod place;
mod target;

pub use conditions::{Condition, Sense, new_facts, spoken};
pub use declarations::declarations;
pub use place::{Lemma, Place, Proof, are_proportional};
pub use target::Target;
