//! Whether a claim about a pair, proved on finite alphabets, holds on every measurable space.
//!
//! An f-divergence on any space is the supremum over its finite partitions, so a weak inequality
//! between continuous functions of divergences passes to the limit. A strict one need not: on a
//! finite alphabet, χ² is infinite only if KL is. A hypothesis need not survive a partition.

use pinsker_evaluate::names;
use pinsker_kernel::language::{Builtin, Expr, Function, Kind, Operator, Parsed};

/// Why nothing is said beyond finite alphabets, in the words of a result.
pub fn obstacle(statement: &Parsed) -> Option<&'static str> {
    let links = statement.claim.links();
    if !statement.given.is_empty() {
        Some("with hypotheses")
    } else if links.iter().any(|link| link.relation.is_strict()) {
        Some("for a strict inequality")
    } else if statement
        .expressions()
        .flat_map(Expr::descendants)
        .any(may_jump)
    {
        Some("with an operation that may jump")
    } else {
        None
    }
}

/// Whether the outermost operation may be discontinuous in the divergences.
fn may_jump(expr: &Expr) -> bool {
    let varies = |operand: &Expr| !operand.setting().is_real();
    match expr.kind() {
        Kind::Binary(Operator::Pow, base, exponent) => {
            varies(exponent) && !matches!(base.kind(), Kind::Number(value) if value.is_positive())
        }
        Kind::Call(Builtin::Real(function), operands) => {
            use Function::{BinaryKl, Floor, KlInverse, LambertWm1};
            matches!(function, BinaryKl | Floor | KlInverse | LambertWm1)
                && operands.iter().any(varies)
        }
        Kind::Call(Builtin::Divergence(_) | Builtin::OfPair(names::RENYI), parameters) => {
            parameters.iter().any(varies)
        }
        _ => false,
    }
}
