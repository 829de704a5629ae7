//! The language of claims: typed syntax trees, the tables of names, and the plain form.
//!
//! Plain text goes in, and a [`Parsed`] statement comes out; printing gives that text back. Both
//! `proved` and `refuted` trust this folder.

mod as_text;
pub(crate) mod axioms;
mod brackets;
mod claim;
mod definitions;
mod domain;
mod expansions;
mod generic;
mod grammar;
mod information;
mod laws;
mod literal;
mod names;
mod parts;
pub mod prelude;
mod print;
mod range;
mod renaming;
mod scopes;
mod statement;
mod tree;

pub(crate) use as_text::GoalScope;
pub use brackets::split_outside_brackets;
pub use claim::{CLAIM_WORDS, Claim, Comparison, MAX_LINKS};
pub use definitions::{Definition, parameter};
pub use domain::{Domain, check_variable_name, is_set_of_tables};
pub use generic::is_generator_name;
pub use grammar::Grammar;
pub use grammar::entries::ParameterKind;
pub use information::{
    MAX_RANDOM_VARIABLES, Measure, Subset, joint_entropies, random_variables, subset,
};
pub use laws::LawTerm;
pub use literal::{MAX_LITERAL_BITS, literal_length, parse_decimal, parse_rational};
pub use names::builtin::{Builtin, is_word_of_prelude};
pub use names::divergences::{
    Divergence, GENERATOR_VARIABLE, Generic, Law, OfGenerator, OfPair, Pair,
};
pub use names::forms::{Binder, Form, Link, Mark, PRIMITIVES, Relation};
pub use names::functions::{ArgumentSet, Branch, Function, Printed};
pub use names::operations::{Family, OfLaws, is_channel_name, is_law_name, is_random_variable};
pub use names::quantities::{Binding, Object, Quantity};
pub use names::sets::{SETS_OF_TABLES, Set, alphabet_name};
pub use names::setting::Setting;
pub use names::user::is_name;
pub use range::{End, Range, Side};
pub use renaming::{BoundNames, unused};
pub use scopes::{check_call, check_generator, check_scopes, check_scopes_of_goal, is_whole};
pub use statement::{Parsed, Statement};
pub use tree::{Expr, Kind, MAX_HEIGHT, MAX_SIZE, Name, Operator};
