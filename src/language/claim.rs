//! Claims: comparisons, and properties of a generator.

use std::cmp::Ordering;
use std::fmt;

use super::setting::Setting;
use super::tree::{Expr, Name};

/// The words that make a claim about a generator.
pub const CLAIM_WORDS: [&str; 2] = ["convex", "condition34"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Below,
    AtLeast,
    Above,
    Equal,
}

impl Relation {
    /// A symbol comes before those that it starts with.
    pub const ALL: [Relation; 5] = [
        Relation::AtMost,
        Relation::AtLeast,
        Relation::Equal,
        Relation::Below,
        Relation::Above,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Relation::AtMost => "<=",
            Relation::Below => "<",
            Relation::AtLeast => ">=",
            Relation::Above => ">",
            Relation::Equal => "==",
        }
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Relation::Below | Relation::Above)
    }

    /// Whether the relation holds when the side that should be larger compares so with the other.
    pub fn allows(self, larger_to_smaller: Ordering) -> bool {
        match larger_to_smaller {
            Ordering::Less => false,
            Ordering::Equal => !self.is_strict(),
            Ordering::Greater => self != Relation::Equal,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

impl Comparison {
    pub fn new(left: Expr, relation: Relation, right: Expr) -> Comparison {
        Comparison {
            left,
            relation,
            right,
        }
    }

    /// The side that is said to be smaller, then the other.
    pub fn ordered(&self) -> (&Expr, &Expr) {
        match self.relation {
            Relation::AtLeast | Relation::Above => (&self.right, &self.left),
            Relation::AtMost | Relation::Below | Relation::Equal => (&self.left, &self.right),
        }
    }

    pub fn setting(&self) -> Setting {
        self.left.setting().union(self.right.setting())
    }

    pub fn substitute(&self, values: &[(Name, Expr)]) -> Comparison {
        Comparison::new(
            self.left.substitute(values),
            self.relation,
            self.right.substitute(values),
        )
    }
}

/// The argument of `Convex` and `Condition34` is a generator: a name, or an expression in `x`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Compare(Comparison),
    Convex(Expr),
    Condition34(Expr),
}

impl Claim {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Claim::Compare(comparison) => vec![&comparison.left, &comparison.right],
            Claim::Convex(generator) | Claim::Condition34(generator) => vec![generator],
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.relation.symbol(), self.right)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Claim::Compare(comparison) => comparison.fmt(f),
            Claim::Convex(generator) => write!(f, "convex({generator})"),
            Claim::Condition34(generator) => write!(f, "condition34({generator})"),
        }
    }
}
