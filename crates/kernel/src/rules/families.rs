//! The divergences between members of a family, by their closed forms.

use super::Subgoals;
use super::divergence::NormalisedGenerator;
use super::statement::{comparison, restated};
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Divergence, Expr, Family, Function, LawTerm, OfPair, Range,
};
use crate::real::region::Region;
use crate::rejection::Rejection;
use crate::signs::Signs;

/// Puts its closed form for each divergence or entropy of such laws, in the claim and in the
/// hypotheses. A hypothesis that has none on the whole region is left as it is. The convexity of
/// each `DF` is left as a goal, since without it the statement is in error.
pub fn closed_forms(goal: &Goal) -> Subgoals {
    let region = &goal.region;
    let rewrite = |own: &Comparison| {
        Ok(Comparison::new(
            rewritten(region, &own.left)?,
            own.relation,
            rewritten(region, &own.right)?,
        ))
    };
    let mut given = Vec::new();
    for hypothesis in goal.as_statement()?.1.iter() {
        given.push(match rewrite(hypothesis) {
            Err(exhausted @ Rejection::Exhausted(_)) => return Err(exhausted),
            other => other.unwrap_or_else(|_| hypothesis.clone()),
        });
    }
    let claim = comparison(goal)?;

    let mut goals = Vec::new();
    let stated = goal.as_statement()?.1;
    let changed = stated.iter().zip(&given).filter(|(old, new)| old != new);
    for original in changed.map(|(old, _)| old).chain([claim]) {
        for formula in original.sides().into_iter().flat_map(custom_generators) {
            let convexity = Goal::statement(region, Claim::Convex(formula));
            if !goals.contains(&convexity) {
                goals.push(convexity);
            }
        }
    }
    goals.push(restated(region, &rewrite(claim)?, given.into()));
    Ok(goals)
}

/// The formula of each `DF` that compares two members of a family.
fn custom_generators(expr: &Expr) -> Vec<Expr> {
    let mut formulas = Vec::new();
    for (name, laws) in expr.descendants().filter_map(Expr::as_between) {
        if let Some((Builtin::Divergence(Divergence::Custom), [formula])) = name.as_call()
            && laws.iter().all(|law| matches!(law, LawTerm::Family(..)))
        {
            formulas.push(formula.clone());
        }
    }
    formulas
}

fn rewritten(region: &Region, expr: &Expr) -> Result<Expr, Rejection> {
    let require = |parameters: &[Expr], ranges: Vec<Range>| {
        let mut all = parameters.iter().zip(ranges);
        all.try_for_each(|(value, range)| region.require_within(&region.lower(value)?, &range))
    };
    if let Some(LawTerm::Family(family @ Family::Bernoulli, chance)) = expr.as_entropy() {
        require(&chance, family.ranges())?;
        return Ok(Expr::call(Function::BinaryEntropy, chance));
    }
    let Some((
        name,
        [
            LawTerm::Family(family, first),
            LawTerm::Family(other, second),
        ],
    )) = expr.as_between()
    else {
        return expr.try_map_children(|child| rewritten(region, child));
    };
    if family != other {
        return Err(Rejection::TwoFamilies);
    }
    require(&first, family.ranges())?;
    require(&second, family.ranges())?;
    match name.as_call() {
        // At order 0, Rényi's divergence is not given by the formula where a mass is 0.
        Some((Builtin::OfPair(OfPair::Renyi), order)) => require(order, vec![Range::positive()])?,
        // This checks the range of its parameter.
        _ => drop(region.formula_of(name)?),
    }
    let form = match family.closed_form(name, [&first, &second]) {
        Ok(form) => form,
        Err(_)
            if family == Family::Bernoulli
                && matches!(name.as_call(), Some((Builtin::Divergence(_), _))) =>
        {
            let (p, q, f) = (
                &first[0],
                &second[0],
                NormalisedGenerator::of(region, name, false)?.formula,
            );
            require(&[p.clone(), q.clone()], vec![Range::unit(); 2])?;
            let letter = |p: Expr, q: Expr| q.clone() * f.at(p / q);
            let rest = |chance: &Expr| Expr::integer(1) - chance.clone();
            return Ok(letter(p.clone(), q.clone()) + letter(rest(p), rest(q)));
        }
        Err(cause) => return Err(Rejection::IllFormed(cause)),
    };
    for [condition, value] in form.exceptions {
        let condition = region.lower(&condition)?;
        if region.sign(&condition)? == Signs::ZERO {
            return Ok(value);
        }
        region.require(&condition, Signs::NONZERO)?;
    }
    if let Some(margin) = &form.finite_where {
        region.require(&region.lower(margin)?, Signs::POSITIVE)?;
    }
    // A later rule may pass over an instance at which an operation has no value.
    region.lower_extended(&form.value)?;
    Ok(form.value)
}
