//! Finds where a term is least, one variable at a time: at a stationary point, or at an end.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Step};

use super::ratios::by_convexity;
use super::slopes::by_concavity;
use crate::budget::{HALF, THE_REST};
use crate::search::numeric::{Survey, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// Points at which the slope in `var` may be 0: its root, and the simple ratios of other variables.
fn stationary_points(region: &Region, term: &Term, var: &Name) -> Result<Vec<Term>, Stuck> {
    let slope = term.derivative(var)?;
    let is_positive = |term: &Term| region.require(term, Signs::POSITIVE).is_ok();
    let others = slope
        .variables()
        .into_iter()
        .filter(|name| name != var)
        .map(|name| Term::var(&name));
    let others = Vec::from_iter(others.filter(is_positive));
    let mut guesses = vec![Term::one()];
    guesses.extend(others.iter().cloned());
    for (a, b) in others
        .iter()
        .flat_map(|a| others.iter().map(move |b| (a, b)))
        .filter(|(a, b)| a != b)
    {
        guesses.extend([a.times(b)?, region.quotient(a, b)?]);
        guesses.extend(region.quotient(&(Term::one() - a), &(Term::one() - b)));
    }
    let is_root = |guess: &Term| {
        let value = region.substitute_checked(&slope, &[(var.clone(), guess.clone())]);
        value.is_ok_and(|value| value.vanishes() == Ok(true))
    };
    let solved = solve(&slope, var, region);
    Ok(Vec::from_iter(
        solved.or_else(|| guesses.into_iter().find(is_root)),
    ))
}

/// A term that is convex in a ratio is least where its slope is 0, and one that is linear in a
/// variable is least at an end.
pub fn at_least_point(search: &Search, goal: &Goal, ratios: &[Name]) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let has_kink = term
        .find_atom(&|atom| matches!(atom, Atom::Abs(_)))
        .is_some();
    if has_kink || is_polynomial(term) || term.variables().len() < 2 {
        return search.prove_screened(goal);
    }
    let has_exponential = term
        .find_atom(&|atom| matches!(atom, Atom::Apply(Function::Exp, _)))
        .is_some();
    for var in term
        .variables()
        .into_iter()
        .filter(|name| !ratios.contains(name))
    {
        let is_linear = term.linear_in(&var).is_some() && region.range(&var)?.bounds().is_some();
        if is_linear
            && region.facts().iter().all(|fact| !fact.term.mentions(&var))
            && (!has_exponential || ratios.len() > 1)
        {
            let ends = Step::Concave { var };
            attempt!(
                failure,
                HALF,
                search.by_then(goal, ends, &|_, subgoal| at_least_point(
                    search, subgoal, ratios
                ))
            );
            break;
        }
    }
    for var in ratios.iter().filter(|name| term.mentions(name)) {
        let curvature = term.derivative(var)?.derivative(var)?;
        if Survey::of(&curvature, region)?.negative.is_some() {
            continue;
        }
        for point in stationary_points(region, term, var)? {
            let step = Step::Convex {
                var: var.clone(),
                at: point.written(),
            };
            attempt!(
                failure,
                HALF,
                search.by_then(goal, step, &|_, subgoal| at_least_point(
                    search, subgoal, ratios
                ))
            );
        }
    }
    // The weight of a mixture.
    for var in term
        .variables()
        .into_iter()
        .filter(|name| !ratios.contains(name))
    {
        let vanishes = |end: i64| {
            let value = region.substitute_checked(term, &[(var.clone(), Rat::from(end).into())]);
            value.is_ok_and(|value| value.vanishes() == Ok(true))
        };
        if region.range(&var)?.interior() == Range::unit() && vanishes(0) && vanishes(1) {
            attempt!(failure, HALF, by_concavity(search, goal, term, &var));
        }
    }
    let is_stationary = |var: &Name| {
        apply(
            goal,
            &Step::Convex {
                var: var.clone(),
                at: Expr::integer(1),
            },
        )
        .is_ok()
    };
    if ratios.len() > 1 && ratios.iter().all(is_stationary) {
        attempt!(
            failure,
            HALF,
            by_convexity(search, goal, ratios, ratios.len(), &[])
        );
    }
    attempt!(failure, THE_REST, search.prove_screened(goal));
    Err(failure)
}
