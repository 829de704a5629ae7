//! Claims, and what they range over.

use std::cmp::Ordering;
use std::fmt;

use super::{Expr, Function};
use crate::language::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Below,
    AtLeast,
    Above,
    Equal,
}

impl Relation {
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
        Comparison { left, relation, right }
    }

    /// The side that is said to be smaller, then the other.
    pub fn ordered(&self) -> (&Expr, &Expr) {
        match self.relation {
            Relation::AtLeast | Relation::Above => (&self.right, &self.left),
            _ => (&self.left, &self.right),
        }
    }

    pub fn setting(&self) -> Setting {
        self.left.setting().max(self.right.setting())
    }

    pub fn substitute(&self, values: &[(Name, Expr)]) -> Comparison {
        Comparison::new(self.left.substitute(values), self.relation, self.right.substitute(values))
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

/// What a claim ranges over, besides its variables. No two beyond `Pair` can be mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Reals,
    Pair,
    BayesNet,
    Function,
    Trajectory,
    Learning,
}

impl Expr {
    pub fn setting(&self) -> Setting {
        match self.as_call() {
            Some((Function::F2 | Function::Sigma, _)) => Setting::Reals,
            call => {
                let own = call.map_or(Setting::Reals, |(function, _)| function.setting());
                self.children().into_iter().map(Expr::setting).fold(own, Setting::max)
            }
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
