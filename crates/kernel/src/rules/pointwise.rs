//! Rules that look inside a name, and leave a statement: `rewrite` and `pointwise`.
//!
//! In such a statement a name like `joint` may stand outside `mean`. It is then of the first
//! letter. The letters can be renumbered, so what always holds for the first holds for each.

use super::Subgoals;
use super::extent::{Extents, gathering};
use super::statement::{comparison, restated};
use crate::goal::Goal;
use crate::language::{
    Binding, Builtin, Comparison, Expr, GENERATOR_VARIABLE, Kind, Name, Object, Operator, Quantity,
    Setting,
};
use crate::logic::Gathering;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;

/// Each name whose definition needs no table is that definition. With `as_mean`, each name of the
/// claim that takes no argument, and is the same at each letter, is then its mean.
pub fn rewrite(goal: &Goal, as_mean: Option<Quantity>) -> Subgoals {
    let (mut claim, given) = (spelt_out(comparison(goal)?), goal.as_statement()?.1);
    if let Some(mean) = as_mean {
        let is_of_letters = mean.binds() != Binding::Pair && mean.needs() == Binding::Nothing;
        ensure(
            is_of_letters && gathering(mean) == Some(Gathering::Mean),
            Rejection::NotAMeanOrSum(mean.name()),
        )?;
        let averaged = |part: &Expr| match part.as_call() {
            Some((Builtin::Quantity(name), []))
                if name.object() == mean.object() && !part.depends_on(mean.binds()) =>
            {
                mean.of(part.clone())
            }
            _ => part.clone(),
        };
        claim = claim.map(|side| side.map_parts(&averaged));
    }

    let subgoal = restated(&goal.region, &claim, given.iter().map(spelt_out).collect());
    ensure(subgoal != *goal, Rejection::AlreadyApplied)?;
    Ok(vec![subgoal])
}

/// Under a binder the first letter would be taken for the bound one, so only the parts change.
pub(super) fn spelt_out(comparison: &Comparison) -> Comparison {
    comparison.map(|side| side.map_parts(&definition))
}

fn definition(part: &Expr) -> Expr {
    let body = match part.as_call() {
        Some((Builtin::Quantity(name), [inner])) if name.is_at_first_letter() => inner.clone(),
        // A name that takes its argument at one pair of laws takes each divergence in it at that
        // pair.
        Some((Builtin::Quantity(name), [inner]))
            if name.binds() == Binding::Pair && gathering(name) == Some(Gathering::OneValue) =>
        {
            return inner.map_parts(&|part| match part.depends_on(Binding::Pair) {
                true => name.of(part.clone()),
                false => definition(part),
            });
        }
        Some((Builtin::Quantity(name), [])) => match name.entry().read_definition() {
            Ok((_, body)) if !body.has_forms() => body,
            _ => return part.clone(),
        },
        _ => return part.clone(),
    };
    body.map_parts(&definition)
}

/// A weak claim that is affine in some means is the mean of the same claim about their arguments.
/// One that is linear in some sums is likewise their sum. A name that takes one value allows any
/// claim.
pub fn pointwise(goal: &Goal, of: Quantity) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let is_of_it = |part: &Expr| part.as_quantity() == Some(of);
    let kind = gathering(of).filter(|kind| *kind != Gathering::Maximum);
    let Some(kind) = kind.filter(|_| claim.parts().into_iter().any(is_of_it)) else {
        return Err(Rejection::NotAMeanOrSum(of.name()));
    };
    ensure(
        goal.region.range(GENERATOR_VARIABLE).is_err(),
        Rejection::GeneratorCapturesRatio,
    )?;

    let mut extents = Extents::new(&goal.region, given);
    for side in claim
        .sides()
        .into_iter()
        .filter(|_| kind != Gathering::OneValue)
    {
        ensure(!claim.relation.is_strict(), Rejection::NotWeak)?;
        let is_linear = is_affine(&mut extents, side, &is_of_it, kind == Gathering::Mean)?;
        ensure(is_linear, Rejection::NotAffineIn(of.name()))?;
    }

    let (region, inside, kept) = match of.binds() {
        Binding::Pair => {
            let mut constants = Constants {
                region: goal.region.clone(),
                extents: &mut extents,
                variables: Vec::new(),
            };
            let inside = constants.outside(claim, of)?;

            // A hypothesis about a mean says nothing of its terms.
            let mut kept = Vec::new();
            for stated in given.iter() {
                if stated.setting().is_real() {
                    kept.push(stated.clone());
                } else if kind == Gathering::OneValue && stated.parts().into_iter().any(is_of_it) {
                    kept.extend(constants.outside(stated, of).ok());
                }
            }
            (constants.region, inside, kept)
        }
        letter => {
            ensure(
                !claim.setting().has(Object::Several),
                Rejection::NoObjectToCombine,
            )?;
            let varies =
                |expr: &Expr| expr.depends_on(letter) || expr.varying_outside(of).is_some();
            for part in claim.parts() {
                ensure(!varies(part), Rejection::NotConstant(part.clone()))?;
            }
            let opened = |part: &Expr| match is_of_it(part) {
                true => part.children()[0].clone(),
                false => part.clone(),
            };
            // The premise is about one run, which is no mean of runs.
            let has_rows = of.entry().field("varies").is_some();
            let is_of_all = |side: &Expr| has_rows && side.descendants().any(is_of_it);
            let is_constant = |stated: &&Comparison| {
                !stated
                    .sides()
                    .into_iter()
                    .any(|side| varies(side) || is_of_all(side))
            };
            let inside = claim.map(|side| side.map_parts(&opened));
            ensure(
                !inside.sides().into_iter().any(is_of_all),
                Rejection::NotAffineIn(of.name()),
            )?;
            (
                goal.region.clone(),
                inside,
                given.iter().filter(is_constant).cloned().collect(),
            )
        }
    };

    let mut goals = extents.convexity();
    goals.push(restated(&region, &inside, kept.into()));
    Ok(goals)
}

/// Whether it is a sum of unknowns times finite coefficients, as it is written, and perhaps of
/// constants.
fn is_affine(
    extents: &mut Extents,
    expr: &Expr,
    is_unknown: &dyn Fn(&Expr) -> bool,
    may_have_constants: bool,
) -> Result<bool, Rejection> {
    let is_constant = |expr: &Expr| !expr.parts().into_iter().any(is_unknown);
    let mut again = |inner: &Expr| is_affine(extents, inner, is_unknown, may_have_constants);
    let (factor, coefficient) = match expr.kind() {
        _ if is_unknown(expr) => return Ok(true),
        _ if is_constant(expr) => return Ok(may_have_constants || *expr == Expr::integer(0)),
        Kind::Neg(inner) => return again(inner),
        Kind::Binary(Operator::Add | Operator::Sub, left, right) => {
            return Ok(again(left)? && again(right)?);
        }
        Kind::Binary(Operator::Mul, left, right) if is_constant(left) => (right, left),
        Kind::Binary(Operator::Mul | Operator::Div, left, right) if is_constant(right) => {
            (left, right)
        }
        _ => return Ok(false),
    };
    Ok(again(factor)? && extents.of(coefficient)?.is_finite())
}

/// A claim about any two laws has no place for the rest of the object, which becomes real
/// variables.
struct Constants<'a> {
    region: Region,
    extents: &'a mut Extents,
    variables: Vec<(Expr, Name)>,
}

impl Constants<'_> {
    fn outside(&mut self, stated: &Comparison, of: Quantity) -> Result<Comparison, Rejection> {
        let mut change = |part: &Expr| match part.as_quantity() {
            Some(name) if name == of => self.inside(part.children()[0]),
            _ => self.variable(part),
        };
        let left = stated.left.try_map_parts(&mut change)?;
        let right = stated.right.try_map_parts(&mut change)?;
        Ok(Comparison::new(left, stated.relation, right))
    }

    fn inside(&mut self, argument: &Expr) -> Result<Expr, Rejection> {
        argument.try_map_parts(&mut |part| match part.setting() {
            setting if setting.is_within(Setting::PAIR) => Ok(part.clone()),
            _ if part.depends_on(Binding::Pair) => Err(Rejection::NotConstant(part.clone())),
            _ => self.variable(part),
        })
    }

    fn variable(&mut self, constant: &Expr) -> Result<Expr, Rejection> {
        if constant.setting().is_real() {
            return Ok(constant.clone());
        }
        if let Some((_, name)) = self.variables.iter().find(|(known, _)| known == constant) {
            return Ok(Expr::var(name));
        }

        let extent = self.extents.of(constant)?;
        ensure(
            extent.is_finite() && !extent.has_gaps && !extent.may_err,
            Rejection::MayBeInfinite(constant.clone()),
        )?;
        let name = self.region.fresh("c");
        let range = extent.signs.join(Signs::POSITIVE).range();
        self.region = self.region.extended(&name, range)?;
        self.variables.push((constant.clone(), name.clone()));
        Ok(Expr::var(&name))
    }
}
