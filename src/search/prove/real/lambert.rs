//! Removes Lambert's W by its defining equation.

use pinsker_kernel::language::{Builtin, Comparison, Expr, Function, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Signs, Step};

use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// Removes the value `w` of W from a term that is linear in it, with a coefficient of one sign.
pub fn solve_for_lambert(search: &Search, goal: &Goal, term: &Term, w: &Atom) -> Found {
    let value = Term::atom(w.clone());
    let mut groups = term.collect_by(|atom, _| {
        Term::atom(atom.clone())
            .find_atom(&|inner| inner == w)
            .is_some()
    });
    groups.remove(&Monomial::ONE);
    let Some(coefficient) = groups.remove(&Monomial::of(w.clone())) else {
        return Err(Stuck::at(goal));
    };
    if !groups.is_empty() {
        return Err(Stuck::at(goal));
    }

    let (size, bound) = match goal.region.sign(&coefficient)? {
        Signs::POSITIVE => (coefficient, Side::Lower),
        Signs::NEGATIVE => (-coefficient, Side::Upper),
        _ => return search.dissect(goal, &coefficient, true),
    };
    let step = Step::Lambert {
        of: value.written(),
        bound,
    };
    if size == Term::one() {
        return search.by(goal, step);
    }

    let divide = Step::Factor {
        factor: size.written(),
        power: 1,
    };
    search.by_then(goal, divide, &|index, subgoal| match index {
        0 => search.prove(subgoal),
        _ => search.by(subgoal, step.clone()),
    })
}

/// exp(W(z)) is z/W(z) only where z is not 0, so a zero of z gets a piece of its own.
pub fn apart_from_zero_of_lambert(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
) -> Option<Found> {
    let parts = claim.left.descendants().chain(claim.right.descendants());
    let z = parts
        .filter_map(|part| argument_of(part, Function::Exp))
        .find_map(|exponent| lambert_argument_with_zero(goal, &exponent))?;
    search.dissect(goal, &z, true).ok().map(Ok)
}

/// The z of the first W(z) in an expression, if z has no one evident sign.
fn lambert_argument_with_zero(goal: &Goal, expr: &Expr) -> Option<Term> {
    let z = expr
        .descendants()
        .find_map(|part| argument_of(part, Function::LambertW0))?;
    let z = goal.region.lower(&z).ok()?;
    let signs = goal.region.sign(&z).ok()?;
    (!signs.is_strict() && signs != Signs::ZERO).then_some(z)
}

/// The u of an expression `function(u)`.
fn argument_of(expr: &Expr, function: Function) -> Option<Expr> {
    let (name, arguments) = expr.as_call()?;
    (name == Builtin::Real(function)).then(|| arguments[0].clone())
}
