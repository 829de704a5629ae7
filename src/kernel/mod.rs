//! The trusted core: it replays certificates, and only it can construct [`Proved`].
//!
//! It uses no floating point and no search. `docs/kernel.md` gives each rule with its reason.

mod bounds;
mod build;
mod certificate;
mod derivative;
mod functions;
mod goal;
mod limit;
mod lower;
mod polynomial_sign;
mod region;
mod rejection;
mod replay;
mod rules;
mod series;
mod sign;
mod step;
pub mod terms;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use bounds::Enclosure;
pub use build::singular_where_zero;
pub use certificate::Certificate;
pub use goal::{Goal, Subject};
pub use limit::{Approach, Extended};
pub use region::{Member, Region};
pub use rejection::Rejection;
pub use replay::{Proved, Theorem, replay, walk};
pub use rules::apply;
pub use sign::Signs;
pub use step::{Piece, Step, Through};
