//! The language of claims: typed syntax trees, the tables of names, and the plain form.
//!
//! Plain text goes in, and a [`Parsed`] statement comes out; printing gives that text back. Both
//! `proved` and `refuted` trust this folder. It imports only `exact` and `error`.

mod builtin;
mod claim;
mod closed_forms;
mod definitions;
mod divergences;
mod domain;
mod functions;
mod generators;
mod generic;
mod grammar;
mod information;
mod laws;
mod literal;
mod meanings;
mod operations;
mod parts;
mod print;
mod quantities;
mod range;
mod samples;
mod scopes;
mod setting;
mod signature;
mod specimens;
mod statement;
#[cfg(test)]
mod tests;
mod tree;

pub use builtin::Builtin;
pub use claim::{CLAIM_WORDS, Claim, Comparison, MAX_LINKS, Relation};
pub use closed_forms::ClosedForm;
pub use definitions::{Definition, parameter};
pub use divergences::{Divergence, GENERATOR_VARIABLE, Generic, Law, OfGenerator, OfPair, Pair};
pub use domain::{Domain, check_variable_name};
pub use functions::{Arguments, Branch, Function, Printed};
pub use generic::is_generator_name;
pub use grammar::Grammar;
pub use information::{Measure, Subset, joint_entropies, subset};
pub use laws::LawTerm;
pub use literal::{MAX_LITERAL_BITS, literal_length, parse_decimal, parse_rational};
pub use meanings::{Laws, Letter, Meaning, TRAINING_LAW};
pub use operations::{Family, OfLaws, is_channel_name, is_law_name, is_random_variable};
pub use quantities::{Binding, Object, Quantity, Sign};
pub use range::{End, Range, Side};
pub use samples::independences;
pub use scopes::{check_call, check_generator, check_scopes, is_whole};
pub use setting::Setting;
pub use signature::{Factor, Signature, free_factors};
pub use specimens::{SPECIMENS, Specimen};
pub use statement::{Parsed, Statement};
pub use tree::{Expr, Kind, MAX_HEIGHT, MAX_SIZE, Name, Operator};
