//! Operators and relations on values, and on the nodes that are constants.

use pinsker_kernel::language::{Operator, Relation};

use super::node::{Condition, Node, NodeKind};
use crate::interval::{Certified, Real, Value};

impl Node {
    /// Its value, if that is a rational or is infinite whatever the instance.
    pub(super) fn as_fixed(&self) -> Option<Value<Certified>> {
        match &self.kind {
            NodeKind::Constant(value) => Some(Value::Finite(Certified::constant(value))),
            NodeKind::Infinity => Some(Value::INFINITY),
            NodeKind::Neg(inner) if matches!(inner.kind, NodeKind::Infinity) => {
                Some(-Value::INFINITY)
            }
            _ => None,
        }
    }
}

impl Condition {
    pub(super) fn as_fixed(&self) -> Option<bool> {
        let Condition::Compare(left, relation, right) = self else {
            return None;
        };
        let [smaller, larger] = ordered([left, right], *relation);
        Some(relation.allows(larger.as_fixed()?.compare(&smaller.as_fixed()?)?))
    }
}

/// The side that the relation says is smaller, and then the other.
pub(super) fn ordered<T>([left, right]: [T; 2], relation: Relation) -> [T; 2] {
    match relation {
        Relation::AtLeast | Relation::Above => [right, left],
        Relation::AtMost | Relation::Below | Relation::Equal => [left, right],
    }
}

pub(super) fn operate<N: Real>(operator: Operator, left: Value<N>, right: Value<N>) -> Value<N> {
    match operator {
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mul => left * right,
        Operator::Div => left / right,
        Operator::Pow => left.pow(right),
    }
}

/// Folds an operation on constants into one constant. Only an exact result is kept, since an
/// enclosure depends on the precision.
pub(super) fn folded(kind: NodeKind) -> NodeKind {
    let value = match &kind {
        NodeKind::Neg(inner) => inner.as_fixed().map(|value| -value),
        NodeKind::Binary(operator, [left, right]) => left
            .as_fixed()
            .zip(right.as_fixed())
            .map(|(left, right)| operate(*operator, left, right)),
        _ => None,
    };
    match value {
        Some(Value::Finite(Certified::Exact(value))) => NodeKind::Constant(value.into()),
        _ => kind,
    }
}
