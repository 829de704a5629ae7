//! A comparison of sums or means, from the same comparison of their terms: `letterwise`.

use super::stated::{Stated, at_values, bind, has_value};
use crate::goal::Goal;
use crate::language::{Binder, Claim, Expr, Form, Kind, Operator, Set};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;

/// A sum over letters, with positive weights.
struct Gathered<'a> {
    binder: Binder,
    items: &'a [Expr],
    body: &'a Expr,
    /// Whether the weights sum to 1.
    is_mean: bool,
}

impl Gathered<'_> {
    fn of(expr: &Expr) -> Option<Gathered<'_>> {
        // `sum(x in X: e)/size(X)` is a mean too.
        let (sum, over) = match expr.kind() {
            Kind::Binary(Operator::Div, sum, size) => (sum, Some(size.as_size()?)),
            _ => (expr, None),
        };
        let (binder, items, body) = sum.as_binder()?;
        let is_mean = match (binder, items, over) {
            (Binder::Mean, _, None) => !items.iter().any(Expr::is_condition),
            (Binder::Sum, _, None) => false,
            (Binder::Sum, [item], Some(over))
                if let Kind::Form(Form::Member(_, Some(Set::Letters(alphabet))), _) =
                    item.kind()
                    && alphabet == over =>
            {
                true
            }
            _ => return None,
        };
        Some(Gathered {
            binder,
            items,
            body,
            is_mean,
        })
    }

    fn has_weights_of(&self, other: &Gathered) -> bool {
        let range = |sum: &Gathered| bind(sum.binder, sum.items, Expr::integer(0));
        self.is_mean == other.is_mean && range(self).is_same_up_to_bound_names(&range(other))
    }

    fn names(&self) -> Vec<Expr> {
        let mut names = Vec::new();
        for item in self.items {
            if let Kind::Form(form, _) = item.kind() {
                names.extend(form.bound_names().iter().map(|name| Expr::named(name)));
            }
        }
        names
    }
}

/// The sums and means that an expression is made of by arithmetic, from left to right.
fn sums_in<'a>(expr: &'a Expr, found: &mut Vec<Gathered<'a>>) {
    match (Gathered::of(expr), expr.kind()) {
        (Some(sum), _) => found.push(sum),
        (None, Kind::Neg(_) | Kind::Binary(..)) => {
            for operand in expr.children() {
                sums_in(operand, found);
            }
        }
        _ => {}
    }
}

/// A weak claim that is linear in some sums with the same weights is the sum of the same claim
/// about their terms. If the weights sum to 1, it may have constants too.
pub fn letterwise(goal: &Goal, place: usize) -> Subgoals {
    let mut stated = Stated::of(goal)?;
    ensure(!stated.claim.relation.is_strict(), Rejection::NotWeak)?;
    let taken = stated.names();
    let claim = stated.claim.map(|side| side.bound_apart(&taken));

    let mut sums = Vec::new();
    sums_in(&claim.left, &mut sums);
    sums_in(&claim.right, &mut sums);
    let chosen = sums.get(place).ok_or(Rejection::NoSuchBinder)?;
    let condition = has_value(chosen.body);
    stated.ensure_items_in_no_error(chosen.items, &condition)?;

    // Letters with no set may be on other alphabets in another sum with the same items.
    let sets = |sum: &Gathered| {
        let sets = stated.sets_of(sum.items, &has_value(sum.body))?;
        Ok::<_, Rejection>(Vec::from_iter(sets.into_iter().map(|(_, set)| set)))
    };
    for sum in sums.iter().filter(|sum| sum.has_weights_of(chosen)) {
        ensure(sets(sum)? == sets(chosen)?, Rejection::ShiftsAlphabets)?;
    }

    let outside = stated.clone();
    let letters = stated.enter(chosen.items, &condition)?;
    let opening = Opening {
        outside: &outside,
        inside: &stated,
        chosen,
        letters: Vec::from_iter(letters.into_iter().map(|(_, letter)| letter)),
    };
    let terms = claim.try_map(|side| opening.term_of(side))?;
    Ok(vec![stated.leaving(Claim::Compare(terms))?])
}

struct Opening<'a> {
    outside: &'a Stated,
    inside: &'a Stated,
    chosen: &'a Gathered<'a>,
    letters: Vec<Expr>,
}

impl Opening<'_> {
    fn is_constant(&self, expr: &Expr) -> bool {
        let mut sums = Vec::new();
        sums_in(expr, &mut sums);
        !sums.iter().any(|sum| sum.has_weights_of(self.chosen))
    }

    /// The expression with its term at the new letters for each sum, if it is linear in those.
    fn term_of(&self, expr: &Expr) -> Result<Expr, Rejection> {
        let not_linear = Rejection::NotAffineIn(self.chosen.binder.name());
        if self.is_constant(expr) {
            ensure(self.chosen.is_mean || *expr == Expr::integer(0), not_linear)?;
            return Ok(expr.clone());
        }
        if Gathered::of(expr).is_some() {
            let apart = expr.bound_apart(&self.inside.names());
            let sum = Gathered::of(&apart).expect("only the names have changed");
            let values = Vec::from_iter(sum.names().into_iter().zip(self.letters.clone()));
            return Ok(at_values(sum.body, &values));
        }

        let is_factor =
            |factor: &Expr| self.is_constant(factor) && self.outside.is_real_number(factor);
        match expr.kind() {
            Kind::Neg(_) | Kind::Binary(Operator::Add | Operator::Sub, ..) => {
                expr.try_map_children(|operand| self.term_of(operand))
            }
            Kind::Binary(Operator::Mul, left, right) if is_factor(left) => {
                Ok(left.clone() * self.term_of(right)?)
            }
            Kind::Binary(operator @ (Operator::Mul | Operator::Div), left, right)
                if is_factor(right) =>
            {
                Ok(Expr::new(Kind::Binary(
                    *operator,
                    self.term_of(left)?,
                    right.clone(),
                )))
            }
            _ => Err(not_linear),
        }
    }
}
