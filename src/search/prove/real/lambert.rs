//! Removes Lambert's W by its defining equation.

use pinsker_kernel::language::{Builtin, Comparison, Expr, Function, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Signs, Step};

use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// For a term that is linear in the value `w`, with a coefficient of one sign.
pub fn solve_for_lambert(search: &Search, goal: &Goal, term: &Term, w: &Atom) -> Found {
    let value = Term::atom(w.clone());
    let mut groups = term.collect_by(|atom, _| {
        Term::atom(atom.clone())
            .find_atom(&|inner| inner == w)
            .is_some()
    });
    groups.remove(&Monomial::ONE);
    let coefficient = groups.remove(&Monomial::of(w.clone()));
    let Some(coefficient) = coefficient.filter(|_| groups.is_empty()) else {
        return Err(Stuck::at(goal));
    };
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
    let calls = |expr: &Expr, function: Function| {
        let call = expr
            .as_call()
            .filter(|(name, _)| *name == Builtin::Real(function));
        call.map(|(_, arguments)| arguments[0].clone())
    };
    let parts = claim.left.descendants().chain(claim.right.descendants());
    let z = parts
        .filter_map(|part| calls(part, Function::Exp))
        .find_map(|exponent| {
            let z = exponent
                .descendants()
                .find_map(|part| calls(part, Function::LambertW0))?;
            let z = goal.region.lower(&z).ok()?;
            let signs = goal.region.sign(&z).ok()?;
            (!signs.is_strict() && signs != Signs::ZERO).then_some(z)
        })?;
    search.dissect(goal, &z, true).ok().map(Ok)
}
