//! The trusted kernel of pinsker: it takes the steps of a proof, and only it can construct
//! [`Proved`].
//!
//! A statement in the plain form and typed steps go in. The kernel has no floating point and no
//! search for steps, and does not link GMP or MPFR. `docs/kernel.md` gives each rule with its
//! reason.
//!
//! | Module | Job |
//! |---|---|
//! | `replay`, `step`, `rules`, `goal` | a proof in the making, its steps, and the goals that each rule leaves |
//! | `sums` | what a statement about tables comes to, case by case; the normal form of sums |
//! | [`real`] | regions, and the signs, limits, series and enclosures of terms on them |
//! | [`terms`] | the normal form of terms |
//! | [`logic`] | what a statement means: terms over tables, with the prelude's definitions |
//! | [`language`] | syntax trees, the tables of names, the strict grammar and the printer |
//! | [`exact`] | rationals, and the meter of work |
//!
//! Use it through the crate `pinsker`: the names here change from one release to the next.

// `clippy.toml` lists the types.
#![forbid(clippy::disallowed_types, clippy::float_arithmetic)]

pub mod exact;
mod goal;
pub mod language;
pub mod logic;
pub mod real;
mod rejection;
mod replay;
mod rules;
mod signs;
mod step;
mod sums;
pub mod terms;

pub use goal::{Goal, Subject};
pub use language::axioms::{Axiom, Theorem, axiom_named, axioms};
pub use real::build::singular_where_zero;
pub use real::environment::Universal;
pub use real::evidence::Evidence;
pub use real::extended::Extended;
pub use real::limit::Approach;
pub use real::polynomial_sign::main_variable;
pub use real::region::{Fact, Region};
pub use real::sign::PRECISIONS;
pub use real::symbols::{
    Application, Copies, NamedLetter, Symbol, SymbolRole, Symbols, Unknown, numerals, stem,
    variable_name,
};
pub use rejection::Rejection;
pub use replay::{Proof, Proved};
pub use rules::binders::{Generalisation, Premise, Reference, Stated, Universe};
pub use rules::{
    Abstraction, Chords, Citation, Combination, Expansion, Extension, Inequality, Instantiation,
    Invocation, LemmaAt, OfInformation, Part, Piece, Replica, Squares, Through, Zeros,
    at_any_point, elaborated, gathering,
};
pub use signs::Signs;
pub use step::{MAX_STEP_WORK, Step, apply, charge_for_step};
pub use sums::Choice;
