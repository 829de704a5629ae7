//! A new name for a point of a quantifier or of an optimum: `fix`.

use super::stated::{Stated, at_values, bind, has_value, links_of};
use crate::goal::Goal;
use crate::language::{Binder, Claim, Comparison, Expr, Form, Kind, Operator, Relation, Set};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;

/// The claim `forall(t: c)` follows from c at a new t, and `exists(t: c)` gives c at one.
///
/// If `a <= b + inf(t: e)` fails, it fails with e at some t in place of the infimum, since a strict
/// inequality is an open condition. The same step takes a point from a strict hypothesis.
pub fn fix(goal: &Goal, hypothesis: Option<usize>, place: usize) -> Subgoals {
    let mut stated = Stated::of(goal)?;
    let taken = stated.names();
    let opened = match hypothesis {
        Some(index) => stated.given.get(index).ok_or(Rejection::NoSuchHypothesis)?,
        None => &stated.claim,
    };
    let opened = opened.map(|side| side.bound_apart(&taken));

    let links = match opened.as_condition().and_then(Expr::as_binder) {
        Some((binder, items, body)) => {
            let wanted = hypothesis.map_or(Binder::ForAll, |_| Binder::Exists);
            ensure(binder == wanted && place == 0, Rejection::NoSuchBinder)?;
            if hypothesis.is_none() {
                stated.ensure_items_in_no_error(items, body)?;
            }
            let values = stated.enter(items, body)?;
            links_of(&at_values(body, &values))?
        }
        None => vec![at_a_point(
            &mut stated,
            &opened,
            hypothesis.is_some(),
            place,
        )?],
    };

    let claim = match hypothesis {
        Some(index) => {
            stated.given.remove(index);
            stated.given.extend(links);
            Claim::Compare(stated.claim.clone())
        }
        None => Claim::of_links(links),
    };
    Ok(vec![stated.leaving(claim)?])
}

/// The comparison with the body of one optimum in place of that optimum.
fn at_a_point(
    stated: &mut Stated,
    comparison: &Comparison,
    is_hypothesis: bool,
    place: usize,
) -> Result<Comparison, Rejection> {
    let relation = comparison.relation;
    let fits = relation != Relation::Equal && relation.is_strict() == is_hypothesis;
    ensure(fits, Rejection::NotWeak)?;
    stated.ensure_no_error(comparison)?;

    // An infimum is opened on the side that is shown to be large, or known to be small.
    let is_left_smaller = matches!(relation, Relation::AtMost | Relation::Below);
    let mut walk = Walk {
        stated,
        to_pass: Some(place),
    };
    let left = walk.opened(&comparison.left, is_left_smaller == is_hypothesis)?;
    let right = walk.opened(&comparison.right, is_left_smaller != is_hypothesis)?;
    ensure(walk.to_pass.is_none(), Rejection::NoSuchBinder)?;
    Ok(Comparison::new(left, relation, right))
}

/// Goes through the optima that can be opened, from left to right.
struct Walk<'a> {
    stated: &'a mut Stated,
    /// How many are still to be passed. `None` once one has been opened.
    to_pass: Option<usize>,
}

fn is_optimum(binder: Binder, is_infimum: bool) -> bool {
    match binder {
        Binder::Inf | Binder::Min => is_infimum,
        Binder::Sup | Binder::Max => !is_infimum,
        _ => false,
    }
}

impl Walk<'_> {
    fn is_the_one(&mut self) -> bool {
        let is_it = self.to_pass == Some(0);
        self.to_pass = self.to_pass.and_then(|count| count.checked_sub(1));
        is_it
    }

    /// Each operation on the way is continuous where it has a value, and keeps or reverses order.
    fn opened(&mut self, expr: &Expr, is_infimum: bool) -> Result<Expr, Rejection> {
        let has_binder = |part: &Expr| part.descendants().any(|inner| inner.as_binder().is_some());
        if self.to_pass.is_none() || !has_binder(expr) {
            return Ok(expr.clone());
        }

        let (operator, left, right) = match expr.kind() {
            Kind::Neg(inner) => return Ok(-self.opened(inner, !is_infimum)?),
            Kind::Binary(operator, left, right) => (*operator, left, right),
            _ => return self.of_binder(expr, is_infimum),
        };
        let [left, right] = match operator {
            Operator::Add | Operator::Sub => [
                self.opened(left, is_infimum)?,
                self.opened(right, is_infimum == (operator == Operator::Add))?,
            ],
            Operator::Mul if self.is_factor(left, Signs::NONNEGATIVE)? => {
                [left.clone(), self.opened(right, is_infimum)?]
            }
            Operator::Mul | Operator::Div if self.is_factor(right, Signs::POSITIVE)? => {
                [self.opened(left, is_infimum)?, right.clone()]
            }
            _ => return Ok(expr.clone()),
        };
        Ok(Expr::new(Kind::Binary(operator, left, right)))
    }

    fn is_factor(&self, expr: &Expr, signs: Signs) -> Result<bool, Rejection> {
        let extent = self.stated.extent(expr)?;
        Ok(extent.is_finite() && signs.includes(extent.signs))
    }

    fn of_binder(&mut self, expr: &Expr, is_infimum: bool) -> Result<Expr, Rejection> {
        let Some((binder, items, body)) = expr.as_binder() else {
            return Ok(expr.clone());
        };
        if is_optimum(binder, is_infimum) && self.is_the_one() {
            let values = self.stated.enter(items, &has_value(body))?;
            return Ok(at_values(body, &values));
        }

        // Under a sum over letters, each letter has a point of its own. Together they are a
        // function.
        if let Binder::Sum | Binder::Mean = binder
            && let Some((inner, [point], value)) = body.as_binder()
            && let Kind::Form(Form::Member(name, Some(Set::Reals(range))), _) = point.kind()
            && is_optimum(inner, is_infimum)
            && self.is_the_one()
        {
            let (mut letters, mut alphabets) = (Vec::new(), Vec::new());
            for (letter, set) in self.stated.sets_of(items, &has_value(body))? {
                ensure(matches!(set, Set::Letters(_)), Rejection::NoSuchBinder)?;
                letters.push(Expr::named(&letter));
                alphabets.extend(set.alphabets());
            }
            let function = self
                .stated
                .declare(name, Set::Functions(alphabets, range.clone()))?;
            let values = [(Expr::named(name), function.applied_to(letters))];
            return Ok(bind(binder, items, at_values(value, &values)));
        }
        Ok(expr.clone())
    }
}

impl Stated {
    /// The items of a binder become hypotheses, in which an error would go unseen.
    pub(super) fn ensure_items_in_no_error(
        &self,
        items: &[Expr],
        condition: &Expr,
    ) -> Result<(), Rejection> {
        // Without the body, a letter needs its alphabet written out.
        let mut sets = self.sets_of(items, condition)?.into_iter();
        let mut written = Vec::new();
        for item in items {
            written.push(match item.kind() {
                Kind::Form(Form::Member(name, _), _) => {
                    let (_, set) = sets.find(|(other, _)| other == name).expect("it is bound");
                    Expr::form(Form::Member(name.clone(), Some(set)), [])
                }
                _ => item.clone(),
            });
        }
        let range = bind(Binder::ForAll, &written, has_value(&Expr::integer(0)));
        self.ensure_no_error(&Comparison::that(range))
    }
}
