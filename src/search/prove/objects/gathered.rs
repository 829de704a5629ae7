//! Claims about a name that is a mean or a sum of its argument: term by term, and by Jensen's
//! inequality.

use pinsker_evaluate::names;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Expr, Function, Kind, Operator, Quantity, Range, Setting,
};
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::{Goal, Instantiation, LemmaAt, Step, gathering};

use super::combining::{
    CombinePlan, at_most, by_arithmetic, by_lemmas, by_lemmas_with, by_lowering, is_plainly_false,
    replaced,
};
use crate::budget::THE_REST;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, Then, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};

/// Proves a claim about one name by the same claim about its arguments.
pub fn by_one_term(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let varying = claim
        .parts()
        .into_iter()
        .filter(|part| !part.setting().is_real());
    let mut names = Vec::from_iter(varying.map(Expr::as_quantity));
    names.retain(|name| name.is_none_or(|name| gathering(name).is_some()));
    names.dedup();
    match names[..] {
        [Some(of)] => pointwise(search, goal, of),
        _ => Err(Stuck::default()),
    }
}

/// The total variation of a net is at most the sum of its conditional ones. Those, unlike it, can
/// be compared with the families one node at a time.
pub fn by_chain_rule(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let (variation, (smaller, larger)) = (Expr::divergence(names::TV, []), claim.ordered());
    let has_families = |part: &&Expr| part.as_quantity() == Some(names::FAMILIES);
    let is_in_variation = larger.parts().iter().any(has_families)
        && larger.descendants().any(|part| *part == variation);
    if !smaller.parts().contains(&&variation) || !is_in_variation {
        return Err(Stuck::default());
    }

    let conditional = names::NODES.of(names::GIVEN_PARENTS.of(variation.clone()));
    let raised = smaller.map_parts(&|part| match *part == variation {
        true => conditional.clone(),
        false => part.clone(),
    });
    let lemmas = vec![at_most(&raised, larger), at_most(&variation, &conditional)];
    by_lemmas(search, goal, &CombinePlan::of(lemmas, [larger.clone()]))
}

/// The names that hide a mean or a sum are written out first.
pub fn pointwise(search: &Search, goal: &Goal, of: Quantity) -> Found {
    pointwise_then(search, goal, of, &|term| search.prove(term))
}

pub fn is_pointwise(goal: &Goal, of: Quantity) -> bool {
    let rewritten = apply(goal, &Step::REWRITE).unwrap_or_default();
    apply(rewritten.first().unwrap_or(goal), &Step::Pointwise { of }).is_ok()
}

/// As `pointwise`, with `then` to prove the claim about one term.
pub fn pointwise_then(search: &Search, goal: &Goal, of: Quantity, then: Then) -> Found {
    let inside = |goal: &Goal| {
        search.by_all(
            goal,
            Step::Pointwise { of },
            &|subgoal| match subgoal.as_statement()?.0 {
                Claim::Compare(_) if is_of_two_laws(subgoal) && is_plainly_false(subgoal) => {
                    Err(Stuck::at(subgoal))
                }
                Claim::Compare(_) => then(subgoal),
                _ => search.prove(subgoal),
            },
        )
    };
    match apply(goal, &Step::REWRITE) {
        Ok(rewritten) => Ok([vec![Step::REWRITE], inside(&rewritten[0])?].concat()),
        Err(_) => inside(goal),
    }
}

fn is_of_two_laws(goal: &Goal) -> bool {
    let claim = goal.as_statement().map(|(claim, _)| claim.links());
    claim.is_ok_and(|links| links.iter().all(|link| link.setting() == Setting::PAIR))
}

fn is_mean(part: &Expr) -> bool {
    part.as_quantity().and_then(gathering) == Some(Gathering::Mean)
}

/// Whether the part stands in nothing but sums, and products with what does not have it.
fn is_affine_in(expr: &Expr, part: &Expr) -> bool {
    let has_it = |inner: &Expr| inner.parts().contains(&part);
    match expr.kind() {
        _ if expr == part || !has_it(expr) => true,
        Kind::Neg(inner) => is_affine_in(inner, part),
        Kind::Binary(Operator::Add | Operator::Sub, left, right) => {
            is_affine_in(left, part) && is_affine_in(right, part)
        }
        Kind::Binary(Operator::Mul, left, right) if !has_it(left) => is_affine_in(right, part),
        Kind::Binary(Operator::Mul | Operator::Div, left, right) => {
            !has_it(right) && is_affine_in(left, part)
        }
        _ => false,
    }
}

pub fn under_root(expr: &Expr) -> Option<&Expr> {
    match expr.as_call()? {
        (Builtin::Real(Function::Sqrt), [inner]) => Some(inner),
        _ => None,
    }
}

/// The function of a mean that goes inside it next: a root of what is affine in it, or else all
/// that is under the innermost root.
fn function_of<'a>(expr: &'a Expr, mean: &Expr) -> &'a Expr {
    let has_root = |inner: &&Expr| {
        let mut roots = inner.descendants().filter_map(under_root);
        inner.is_operation() && roots.any(|root| root.parts().contains(&mean))
    };
    match (expr.children().into_iter().find(has_root), under_root(expr)) {
        (Some(inner), _) => function_of(inner, mean),
        (None, Some(inner)) if !is_affine_in(inner, mean) => inner,
        (None, _) => expr,
    }
}

/// A concave function of a mean, on the larger side, gives way to the mean of that function.
pub fn by_jensen(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let (smaller, larger) = claim.ordered();
    let mut failure = Stuck::default();
    let mut means = larger.parts();
    means.retain(|part| is_mean(part) && !is_affine_in(larger, part));

    for mean in means {
        let (name, argument) = (
            mean.as_quantity().expect("it is a mean"),
            mean.children()[0],
        );
        let function = function_of(larger, mean);
        let inside = name.of(replaced(function, mean, argument));
        if *smaller == inside && larger == function {
            return by_tangent(search, goal, claim, mean);
        }
        let lemma = at_most(&inside, function);
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_lowering(search, goal, claim, &lemma))
        );
    }
    Err(failure)
}

/// Proves N(φ(X)) <= φ(N(X)), for a mean N. Each tangent of φ is affine, and so goes inside N.
fn by_tangent(search: &Search, goal: &Goal, claim: &Comparison, mean: &Expr) -> Found {
    let (of_values, function) = claim.ordered();
    let name = mean.as_quantity().ok_or_else(Stuck::default)?;
    let var = goal.region.fresh("s");
    let (one, two) = (|| Expr::integer(1), || Expr::integer(2));

    // A root has no tangent at 0, so that of its inverse is taken, at the mean of the roots.
    let (tangent, bound, point) = match under_root(function) {
        Some(square) => {
            let s = Expr::var(&var);
            let line = two() * s.clone() * of_values.clone() - s.pow(two());
            (at_most(&line, square), one() + square.clone(), of_values)
        }
        None => {
            let shape = replaced(function, mean, &Expr::var(&var));
            let region = goal.region.extended(&var, Range::nonnegative())?;
            let slope = region.lower(&shape)?.derivative(&var)?.written();
            let line = shape + slope * (mean.clone() - Expr::var(&var));
            let bound = line.substitute(&[(var.clone(), one())]);
            (at_most(of_values, &line), bound, mean)
        }
    };

    // Where a term may be infinite, a plain lemma must bound it.
    let whole = [of_values.clone()]
        .into_iter()
        .chain(under_root(function).cloned());
    let (range, value) = (Range::nonnegative(), point.clone());
    let at = vec![Instantiation { var, range, value }];
    let mut plan = CombinePlan {
        instance: Some(LemmaAt { lemma: tangent, at }),
        ..CombinePlan::of(Vec::new(), whole)
    };
    if !plan.applies(goal) {
        plan.lemmas.push(at_most(of_values, &bound));
    }
    by_lemmas_with(search, goal, &plan, &|_, lemma| {
        pointwise_then(search, lemma, name, &|term| {
            by_arithmetic(search, term).or_else(|_| search.prove(term))
        })
    })
}
