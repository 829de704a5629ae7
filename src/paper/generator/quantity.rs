//! A number that belongs to a generator, such as f''(1).

use pinsker_evaluate::interval::Number;

/// A property of a generator: a formula, and its value unless it depends on parameters.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorConstant {
    pub formula: String,
    pub number: Option<Number>,
}
