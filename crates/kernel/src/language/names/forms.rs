//! The syntax of declared names, binders and conditions.

use std::cmp::Ordering;

use super::sets::Set;
use super::user::Name;

/// A node of a syntax tree. Each variant says what its children are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// A name that is bound, or in the prelude, or declared as anything but a real number.
    Named(Name),
    /// A head, and then its arguments, which have these marks between them.
    Apply(Vec<Mark>),
    /// The sides of a condition, which have these links between them.
    Chain(Vec<Link>),
    /// The items, and then the body. An item is a `Member`, a `Drawn` or a condition.
    Bind(Binder),
    /// The item `x in X`. Without a set, it is a letter of the alphabet that its use calls for.
    Member(Name, Option<Set>),
    /// The item `(x,y) ~ J`. The child is the law.
    Drawn(Vec<Name>),
}

/// What stands between two arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Comma,
    /// In `K(y|x)`.
    Given,
    /// In `KL(P||Q)`.
    Against,
}

impl Mark {
    /// A symbol comes before those that it starts with.
    pub const ALL: [Mark; 3] = [Mark::Comma, Mark::Against, Mark::Given];

    pub fn symbol(self) -> &'static str {
        match self {
            Mark::Comma => ",",
            Mark::Given => "|",
            Mark::Against => "||",
        }
    }
}

/// The relation between the two sides of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// What joins two sides of a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    Is(Relation),
    Differs,
}

impl Link {
    pub fn symbol(self) -> &'static str {
        match self {
            Link::Is(relation) => relation.symbol(),
            Link::Differs => "!=",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    Sum,
    Max,
    Min,
    Sup,
    Inf,
    Mean,
    Variance,
    Probability,
    Law,
    Function,
    ForAll,
    Exists,
}

const BINDERS: [(Binder, &str); 12] = [
    (Binder::Sum, "sum"),
    (Binder::Max, "max"),
    (Binder::Min, "min"),
    (Binder::Sup, "sup"),
    (Binder::Inf, "inf"),
    (Binder::Mean, "E"),
    (Binder::Variance, "Var"),
    (Binder::Probability, "Pr"),
    (Binder::Law, "law"),
    (Binder::Function, "function"),
    (Binder::ForAll, "forall"),
    (Binder::Exists, "exists"),
];

impl Binder {
    pub fn named(word: &str) -> Option<Binder> {
        let (binder, _) = BINDERS.iter().find(|(_, name)| *name == word)?;
        Some(*binder)
    }

    pub fn name(self) -> &'static str {
        let row = BINDERS.iter().find(|(binder, _)| *binder == self);
        row.expect("every binder is in the table").1
    }

    pub fn is_quantifier(self) -> bool {
        matches!(self, Binder::ForAll | Binder::Exists)
    }
}

/// The words that are called like functions, and that the prelude is written in.
pub const PRIMITIVES: [&str; 3] = ["if", "size", "perspective"];

impl Form {
    /// The names that an item binds for all that follows it.
    pub fn bound_names(&self) -> &[Name] {
        match self {
            Form::Member(name, _) => std::slice::from_ref(name),
            Form::Drawn(names) => names,
            Form::Named(_) | Form::Apply(_) | Form::Chain(_) | Form::Bind(_) => &[],
        }
    }
}
