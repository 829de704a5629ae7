//! Several variables: remove one by monotonicity, after cutting along the curves of equality.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Squares, Step};

use super::algebraic::{by_half_angle, compare_sides, remove_roots_of};
use super::boxes::{around_touching_points, subdivide};

use super::logarithms::by_tangent_of_logarithm;
use super::slopes::{
    Slope, by_concavity, by_monotonicity, from_minimum, slopes, split_at_turning_points,
};
use crate::budget::{EIGHTH, HALF, THE_REST, THIRD};
use crate::search::numeric::{Survey, middle};
use crate::search::prove::cuts::{Closed, cut_at, split_at};
use crate::search::prove::forms::is_exponential;
use crate::search::prove::forms::{SMALL, is_polynomial, is_transcendental};
use crate::search::prove::polynomial::cones::{by_differences, with_multiplier};
use crate::search::prove::polynomial::orthant::in_orthant;
use crate::search::prove::polynomial::squares::by_squares;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_HALVINGS: usize = 7;

pub fn in_several_variables(
    search: &Search,
    goal: &Goal,
    term: &Term,
    variables: &[Name],
) -> Found {
    let mut failure = Stuck::at(goal);
    let ranges: Vec<_> = variables
        .iter()
        .map(|var| goal.region.range(var))
        .collect::<Result<_, _>>()?;

    if !is_transcendental(term)
        && !is_polynomial(term)
        && let Some(found) = variables
            .iter()
            .find_map(|var| remove_roots_of(search, goal, term, var))
    {
        attempt!(failure, THE_REST, found);
    }

    if let Some(found) = variables
        .iter()
        .find_map(|var| by_half_angle(search, goal, term, var))
    {
        attempt!(failure, THE_REST, found);
    }

    if is_polynomial(term) && variables.len() > 2 {
        attempt!(failure, HALF, by_differences(search, goal, term, 2));
        // The other methods have little chance with a long polynomial.
        let share = if term.weight() > 10 * SMALL {
            THE_REST
        } else {
            HALF
        };
        attempt!(failure, share, in_orthant(search, goal, term));
    }
    // On a bounded box, monotonicity and bisection give shorter proofs, so they come first.
    let is_bounded = ranges.iter().all(|range| range.bounds().is_some());
    if is_polynomial(term) && !is_bounded && variables.len() > 2 {
        attempt!(failure, HALF, by_squares(search, goal, term, 1));
    }

    if !is_transcendental(term) || term.weight() <= 8 {
        attempt!(failure, HALF, compare_sides(search, goal, term, false));
    }
    if is_transcendental(term) {
        attempt!(failure, EIGHTH, by_tangent_of_logarithm(search, goal, term));
        for (var, curve) in curves_of_equality(goal, term, variables)? {
            attempt!(
                failure,
                THIRD,
                from_minimum(search, goal, term, &var, &curve)
            );
        }
    }

    let ways = ranked_slopes(goal, term, variables)?;
    for (var, slope) in &ways {
        attempt!(failure, THIRD, by_monotonicity(search, goal, var, slope));
    }

    if is_bounded && !is_polynomial(term) && search.derivatives.get() == 0 {
        attempt!(failure, HALF, around_touching_points(search, goal, term));
    }
    if !is_transcendental(term) && search.cuts.get() == 0 && search.derivatives.get() == 0 {
        attempt!(failure, HALF, by_squares(search, goal, term, 2));
        if is_polynomial(term) && !is_bounded {
            attempt!(failure, HALF, with_multiplier(search, goal, term));
        }
    }

    // Where the term vanishes along a curve, it is often monotone on each side of it.
    for (var, curve) in curves_of_equality(goal, term, variables)? {
        attempt!(
            failure,
            HALF,
            cut_at(search, goal, &var, &curve, Closed::BOTH)
        );
    }
    for (var, slope) in &ways {
        // With a third variable, a cut seldom leaves an easy goal.
        let share = if variables.len() == 2 { HALF } else { THIRD };
        attempt!(
            failure,
            share,
            split_at_turning_points(search, goal, var, slope)
        );
    }

    for var in variables {
        attempt!(failure, THIRD, by_concavity(search, goal, term, var));
    }
    for var in variables {
        attempt!(failure, THIRD, complete_square(search, goal, term, var));
    }

    if term.atoms().into_iter().any(is_exponential) {
        attempt!(failure, THIRD, compare_sides(search, goal, term, true));
    }
    if is_polynomial(term) || is_bounded {
        attempt!(failure, THIRD, subdivide(search, goal));
    }

    // As a last resort a range is halved: a whole line first, and otherwise each in turn.
    let axis = ranges
        .iter()
        .position(|range| range.lo.is_none() && range.hi.is_none())
        .unwrap_or(search.cuts.get() % ranges.len());
    let halve = split_at(
        &variables[axis],
        ranges[axis],
        &[middle(ranges[axis])],
        false,
    );
    attempt!(
        failure,
        THE_REST,
        nested(&search.cuts, MAX_HALVINGS, || search.by(goal, halve))
    );
    Err(failure)
}

/// The two best ways to differentiate in each variable, with the best of each before the second.
fn ranked_slopes<'a>(
    goal: &Goal,
    term: &Term,
    variables: &'a [Name],
) -> Result<Vec<(&'a Name, Slope)>, Stuck> {
    let mut ways = Vec::new();
    for var in variables {
        let best = slopes(term, var, &goal.region)?.into_iter().take(2);
        for (place, slope) in best.enumerate() {
            ways.push((place, var, slope));
        }
    }

    // Rational derivatives are tried first, and small ones before large.
    ways.sort_by_key(|(place, _, slope)| {
        let derivative = &slope.derivative;
        (*place, is_transcendental(derivative), derivative.weight())
    });
    Ok(ways
        .into_iter()
        .map(|(_, var, slope)| (var, slope))
        .collect())
}

/// A quadratic in one variable may be nonnegative on the whole line, whatever its coefficients.
fn complete_square(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Found {
    let slope = term.derivative(var)?;
    let leading = slope.linear_in(var).map(|(twice, _)| twice);
    let Some(twice) = leading.filter(is_transcendental) else {
        return Err(Stuck::at(goal));
    };
    if Survey::of(&twice, &goal.region)?.negative.is_some() {
        return Err(Stuck::at(goal));
    }
    let parts = vec![Squares {
        factors: vec![Expr::integer(1) / twice.written()],
        squares: vec![(Rat::HALF, slope.written())],
    }];
    nested(&search.derivatives, 1, || {
        search.by(goal, Step::Squares { parts })
    })
}

/// Simple values of one variable, inside its range, at which the term is identically 0.
fn curves_of_equality(
    goal: &Goal,
    term: &Term,
    variables: &[Name],
) -> Result<Vec<(Name, Term)>, Stuck> {
    let region = &goal.region;
    let mut curves = Vec::new();
    for var in variables.iter().rev() {
        let others = variables
            .iter()
            .filter(|other| *other != var)
            .map(Term::var);
        let lines = others.flat_map(|other| [-&other, Term::one() - &other, other]);
        let constants = [Rat::ZERO, Rat::ONE, Rat::HALF].map(Term::from);

        for curve in constants.into_iter().chain(lines) {
            let vanishes = region
                .substitute_checked(term, &[(var.clone(), curve.clone())])
                .is_ok_and(|on_curve| on_curve.vanishes() == Ok(true));
            if vanishes && Survey::of(&(Term::var(var) - &curve), region)?.is_mixed() {
                curves.push((var.clone(), curve));
            }
        }
    }
    Ok(curves)
}
