//! A number that belongs to a generator, such as f''(1).

use pinsker_evaluate::interval::Number;
use pinsker_kernel::language::Expr;

/// A property of a generator: a formula, and its value unless it depends on parameters.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorConstant {
    /// `None` if the value is infinite.
    pub formula: Option<Expr>,
    pub number: Option<Number>,
}
