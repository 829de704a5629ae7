//! Claims: comparisons, and properties of a generator.

use std::fmt;

use super::names::forms::{Form, Link, Relation};
use super::names::functions::Function;
use super::names::setting::Setting;
use super::tree::{Expr, Kind, Name};

/// The words that make a claim about a generator.
pub const CLAIM_WORDS: [&str; 2] = ["convex", "condition34"];

/// The most comparisons in one chain.
pub const MAX_LINKS: usize = 64;

/// An inequality or an equation between two expressions.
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

    /// The left side and the right side.
    pub fn sides(&self) -> [&Expr; 2] {
        [&self.left, &self.right]
    }

    /// The side that is said to be smaller, then the other.
    pub fn ordered(&self) -> (&Expr, &Expr) {
        match self.relation {
            Relation::AtLeast | Relation::Above => (&self.right, &self.left),
            Relation::AtMost | Relation::Below | Relation::Equal => (&self.left, &self.right),
        }
    }

    /// The expressions that the comparison says are positive, or nonnegative: the larger side less
    /// the smaller, and for an equation also the reverse.
    pub fn slacks(&self) -> Vec<Expr> {
        let (smaller, larger) = self.ordered();
        let reverse = (self.relation == Relation::Equal).then(|| smaller.clone() - larger.clone());
        [larger.clone() - smaller.clone()]
            .into_iter()
            .chain(reverse)
            .collect()
    }

    /// Comparisons of which each contradicts this one. An equation has two.
    pub fn denials(&self) -> Vec<Comparison> {
        let (smaller, larger) = self.ordered();
        let compare =
            |a: &Expr, relation, b: &Expr| Comparison::new(a.clone(), relation, b.clone());
        match self.relation {
            Relation::Below | Relation::Above => vec![compare(larger, Relation::AtMost, smaller)],
            Relation::AtMost | Relation::AtLeast => vec![compare(larger, Relation::Below, smaller)],
            Relation::Equal => vec![
                compare(smaller, Relation::Below, larger),
                compare(larger, Relation::Below, smaller),
            ],
        }
    }

    /// Whether it is the other comparison but for bound names, or a weaker one of the same sides.
    pub fn is_implied_by(&self, other: &Comparison) -> bool {
        let ((smaller, larger), (first, second)) = (self.ordered(), other.ordered());
        let has_sides = |low: &Expr, high: &Expr| {
            smaller.is_same_up_to_bound_names(low) && larger.is_same_up_to_bound_names(high)
        };
        match (self.relation, other.relation) {
            (wanted, Relation::Equal) => {
                !wanted.is_strict() && (has_sides(first, second) || has_sides(second, first))
            }
            (Relation::Equal, _) => false,
            (wanted, known) => {
                (known.is_strict() || !wanted.is_strict()) && has_sides(first, second)
            }
        }
    }

    pub fn setting(&self) -> Setting {
        self.left.setting().union(self.right.setting())
    }

    /// The claim or hypothesis that a condition holds. It is stored as `condition >= 1`.
    pub fn that(condition: Expr) -> Comparison {
        Comparison::new(condition, Relation::AtLeast, Expr::integer(1))
    }

    /// The quantifier or the `!=` that the comparison stands for, if it is of that kind.
    pub fn as_condition(&self) -> Option<&Expr> {
        (self.left.is_condition() && *self == Comparison::that(self.left.clone()))
            .then_some(&self.left)
    }

    /// The comparisons that make up a condition. The error is a sentence.
    pub fn links_of(condition: &Expr) -> Result<Vec<Comparison>, &'static str> {
        let Kind::Form(Form::Chain(links), sides) = condition.kind() else {
            let claim = condition
                .is_condition()
                .then(|| Comparison::that(condition.clone()));
            return Ok(vec![claim.ok_or("expected a comparison")?]);
        };
        if sides.iter().any(Expr::is_condition) {
            return Err("a condition is not a number; `ind(…)` makes it 1 or 0");
        }

        let link = |(link, sides): (&Link, &[Expr])| match link {
            Link::Is(relation) => Comparison::new(sides[0].clone(), *relation, sides[1].clone()),
            Link::Differs => Comparison::that(Expr::form(Form::Chain(vec![*link]), sides)),
        };
        Ok(links.iter().zip(sides.windows(2)).map(link).collect())
    }

    /// The hypothesis that a variable is a whole number.
    pub fn is_whole(var: &str) -> Comparison {
        let floor = Expr::call(Function::Floor, [Expr::var(var)]);
        Comparison::new(floor, Relation::Equal, Expr::var(var))
    }

    /// The variable x, if this is the hypothesis `floor(x) == x`.
    pub fn whole_variable(&self) -> Option<&Name> {
        match self.right.kind() {
            Kind::Var(name) if *self == Comparison::is_whole(name) => Some(name),
            _ => None,
        }
    }

    pub fn substitute(&self, values: &[(Name, Expr)]) -> Comparison {
        self.map(|side| side.substitute(values))
    }

    pub fn map(&self, change: impl Fn(&Expr) -> Expr) -> Comparison {
        Comparison::new(change(&self.left), self.relation, change(&self.right))
    }

    pub fn try_map<E>(&self, change: impl Fn(&Expr) -> Result<Expr, E>) -> Result<Comparison, E> {
        Ok(Comparison::new(
            change(&self.left)?,
            self.relation,
            change(&self.right)?,
        ))
    }
}

/// What a statement asserts. The argument of `Convex` and `Condition34` is a generator: a name, or
/// an expression in `x`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Compare(Comparison),
    /// Two or more comparisons, each of which starts with the side that the last one ends with.
    Chain(Vec<Comparison>),
    Convex(Expr),
    Condition34(Expr),
}

impl Claim {
    /// The claim that all these comparisons hold. There is at least one.
    pub fn of_links(mut links: Vec<Comparison>) -> Claim {
        match links.len() {
            1 => Claim::Compare(links.remove(0)),
            _ => Claim::Chain(links),
        }
    }

    /// The comparisons of the claim. A claim about a generator has none.
    pub fn links(&self) -> &[Comparison] {
        match self {
            Claim::Compare(comparison) => std::slice::from_ref(comparison),
            Claim::Chain(links) => links,
            Claim::Convex(_) | Claim::Condition34(_) => &[],
        }
    }

    pub fn is_of_generator(&self) -> bool {
        matches!(self, Claim::Convex(_) | Claim::Condition34(_))
    }

    /// Whether the claim is made of numbers alone, as `1 <= 0` is.
    pub fn has_no_name(&self) -> bool {
        let is_constant = |side: &&Expr| side.is_number() && side.free_variables().is_empty();
        !self.is_of_generator() && self.expressions().iter().all(is_constant)
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Claim::Convex(generator) | Claim::Condition34(generator) => vec![generator],
            Claim::Compare(_) | Claim::Chain(_) => {
                let links = self.links().iter();
                links.flat_map(Comparison::sides).collect()
            }
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_condition34() || self.as_condition().is_some() {
            return self.left.fmt(f);
        }
        write!(f, "{} {} {}", self.left, self.relation.symbol(), self.right)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Claim::Compare(comparison) => comparison.fmt(f),
            Claim::Chain(links) => {
                links[0].fmt(f)?;
                for link in &links[1..] {
                    match link.as_condition().map(Expr::children).as_deref() {
                        Some([_, right]) => write!(f, " {} {right}", Link::Differs.symbol())?,
                        _ => write!(f, " {} {}", link.relation.symbol(), link.right)?,
                    }
                }
                Ok(())
            }
            Claim::Convex(generator) => write!(f, "convex({generator})"),
            Claim::Condition34(generator) => write!(f, "condition34({generator})"),
        }
    }
}
