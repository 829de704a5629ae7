//! Polynomials on a cone: homogenising one, multiplying it, and ordering its variables.

use std::collections::BTreeMap;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Signs, Squares, Step};

use super::orthant::in_distances;
use super::squares::{by_squares, without_divisors};
use crate::budget::{HALF, THE_REST, THIRD};
use crate::search::prove::attempt::apply;
use crate::search::prove::conditions::with_lemma;
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// There is a case for each order of the variables.
const MAX_ORDERED: usize = 5;

/// The summands of a polynomial, by their degree in the variables.
fn by_degree(polynomial: &Term) -> BTreeMap<Rat, Term> {
    let mut parts: BTreeMap<Rat, Vec<_>> = BTreeMap::new();
    for (monomial, coefficient) in polynomial.summands() {
        let mut degree = Rat::ZERO;
        for (atom, exponent) in monomial.factors() {
            if matches!(atom, Atom::Var(_)) {
                degree = degree + exponent;
            }
        }
        let summand = (monomial.clone(), coefficient.clone());
        parts.entry(degree).or_default().push(summand);
    }

    let collected = |(degree, summands): (Rat, Vec<_>)| (degree, summands.into_iter().collect());
    parts.into_iter().map(collected).collect()
}

fn is_in_orthant(goal: &Goal, var: &Name) -> bool {
    let range = goal.region.range(var);
    range.is_ok_and(|range| range.interior() == Range::positive())
}

/// An equation says that a form A equals one of lower degree, B. Multiplying the summands of
/// the term by powers of A/B gives them one degree, and the equation is then no longer needed.
pub fn homogenise(search: &Search, goal: &Goal, term: &Term, equation: &Term) -> Found {
    let (unit, core) = term.cleared()?;
    let (_, relation) = equation.cleared()?;
    let parts = by_degree(&core);
    let sides = Vec::from_iter(by_degree(&relation));
    let ([(low, minus_b), (high, a)], Some(top)) = (&sides[..], parts.keys().last()) else {
        return Err(Stuck::at(goal));
    };
    let shortfalls = Vec::from_iter(parts.keys().map(|degree| (top - degree) / (high - low)));
    if parts.len() < 2
        || !is_polynomial(&core)
        || !is_polynomial(&relation)
        || !shortfalls.iter().all(Rat::is_integer)
    {
        return Err(Stuck::at(goal));
    }

    if !unit.variables().is_empty() {
        return without_divisors(search, goal, term, &|subgoal, core| {
            homogenise(search, subgoal, core, equation)
        });
    }

    let (a, b) = match goal.region.sign(minus_b)? {
        Signs::NEGATIVE => (a.clone(), -minus_b),
        Signs::POSITIVE => (-a, minus_b.clone()),
        _ => return Err(Stuck::at(goal)),
    };
    let most = &shortfalls[0];
    let mut form = Term::zero();
    for (part, shortfall) in parts.values().zip(&shortfalls) {
        let scale = a
            .integer_power(shortfall)?
            .times(&b.integer_power(&(most - shortfall))?)?;
        form = form + part.times(&unit)?.times(&scale)?;
    }

    // The form is B^most times the term, less a multiple of the equation.
    let scale = b.integer_power(most)?;
    let excess = term.times(&scale)? - &form;
    let multiplier = excess
        .divide_exactly(&relation)?
        .ok_or_else(|| Stuck::at(goal))?;
    let over_scale = Expr::integer(1) / b.written().pow(Expr::rational(most));
    let part = |factors: Vec<Expr>| Squares {
        factors: [factors, vec![over_scale.clone()]].concat(),
        squares: vec![(Rat::ONE, Expr::integer(1))],
    };
    let parts = vec![
        part(vec![form.written()]),
        part(vec![relation.written(), multiplier.written()]),
    ];

    let squares = Step::Squares { parts };
    let (_, strict) = goal.as_sign()?;
    with_lemma(search, goal, &form, strict, &|informed| {
        search.by(informed, squares.clone())
    })
}

/// A nonnegative polynomial that is no sum of squares may be one after multiplying it by the
/// sum of its variables, as in Pólya's theorem, or by 1 and their squares, as in Artin's.
pub fn with_multiplier(search: &Search, goal: &Goal, term: &Term) -> Found {
    let variables = Vec::from_iter(term.variables().iter().map(Term::var));
    let mut multiplier: Term = variables.iter().cloned().sum();
    if goal.region.sign(&multiplier)? != Signs::POSITIVE {
        let squares = variables.iter().map(|variable| variable.times(variable));
        multiplier = Term::one() + squares.sum::<Result<Term, _>>()?;
    }
    let factor = Expr::integer(1) / multiplier.written();
    search.by_then(goal, Step::Factor { factor, power: 1 }, &|_, subgoal| {
        by_squares(search, subgoal, subgoal.as_sign()?.0, 0)
    })
}

/// The difference substitution: in each order a <= b <= c, put b = a + s and c = b + t. The
/// coefficients are then often positive. If not, it is done again, up to `rounds` times.
pub fn by_differences(search: &Search, goal: &Goal, term: &Term, rounds: usize) -> Found {
    let variables = Vec::from_iter(term.variables());
    if rounds == 0
        || !(3..=MAX_ORDERED).contains(&variables.len())
        || !variables.iter().all(|var| is_in_orthant(goal, var))
        || by_degree(term).len() > 1
    {
        return Err(Stuck::at(goal));
    }
    in_each_order(search, goal, (&[], 0), &variables, rounds)
}

/// Insertion sort, by cases. The first of `others` is known to be above `place` of the
/// `sorted`.
fn in_each_order(
    search: &Search,
    goal: &Goal,
    (sorted, place): (&[Name], usize),
    others: &[Name],
    rounds: usize,
) -> Found {
    let Some((var, later)) = others.split_first() else {
        return in_differences(search, goal, sorted, rounds);
    };
    let inserted = |goal: &Goal| {
        let sorted = [
            &sorted[..place],
            std::slice::from_ref(var),
            &sorted[place..],
        ]
        .concat();
        in_each_order(search, goal, (&sorted, 0), later, rounds)
    };
    let Some(next) = sorted.get(place) else {
        return inserted(goal);
    };
    let term = (Term::var(next) - Term::var(var)).written();
    search.by_then(goal, Step::Cases { term }, &|index, case| match index {
        0 => inserted(case),
        _ => in_each_order(search, case, (sorted, place + 1), others, rounds),
    })
}

/// Writes the greatest variable as the next plus a difference, and so on down.
fn in_differences(search: &Search, goal: &Goal, sorted: &[Name], rounds: usize) -> Found {
    let [.., next, greatest] = sorted else {
        let (term, _) = goal.as_sign()?;
        let mut failure = Stuck::at(goal);
        attempt!(failure, HALF, in_distances(search, goal, term));
        attempt!(failure, THIRD, by_squares(search, goal, term, 0));
        attempt!(
            failure,
            THE_REST,
            by_differences(search, goal, term, rounds - 1)
        );
        return Err(failure);
    };

    let difference = goal.region.fresh("s");
    let step = Step::Solve {
        var: greatest.clone(),
        value: (Term::var(next) + Term::var(&difference)).written(),
        new: Some(Instantiation {
            var: difference,
            range: Range::nonnegative(),
            value: (Term::var(greatest) - Term::var(next)).written(),
        }),
    };
    let rest = &sorted[..sorted.len() - 1];
    if rest.len() == 1 {
        return search.by_then(goal, step, &|_, subgoal| {
            in_differences(search, subgoal, rest, rounds)
        });
    }

    // Until the last substitution there is nothing to see, so the goal is not screened.
    let mut steps = vec![step.clone()];
    for subgoal in apply(goal, &step)? {
        steps.extend(in_differences(search, &subgoal, rest, rounds)?);
    }
    Ok(steps)
}
