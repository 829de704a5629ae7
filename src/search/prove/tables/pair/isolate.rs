//! Brings the divergences of a goal out from under roots, logarithms and fractions.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Function, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Signs, Step, Through};

use super::members::Pair;
use super::ranges::apart_from_end;
use crate::budget::{HALF, THE_REST};
use crate::search::prove::forms::{has_variable, is_transcendental};
use crate::search::prove::real::algebraic::{compare_sides, factorise};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_REWRITES: usize = 4;

pub fn isolate(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    nested(&search.rewrites, MAX_REWRITES, || {
        rewritten(search, goal, pair)
    })
}

fn rewritten(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let term = goal.as_sign()?.0;
    let mut failure = Stuck::at(goal);
    let hides = |atom: &Atom| hides_divergence(pair, atom);
    if let Some(found) = factorise(search, goal, term)? {
        return found;
    }

    let (unit, _) = term.cleared()?;
    if unit
        .powers()
        .any(|(atom, _)| has_variable(atom) && !matches!(atom, Atom::Apply(Function::Exp, _)))
        && goal.region.sign(&unit)?.is_strict()
    {
        let factor = if goal.region.sign(&unit)? == Signs::POSITIVE {
            unit
        } else {
            -unit
        };
        attempt!(failure, HALF, {
            let factor = factor.written();
            search.by(goal, Step::Factor { factor, power: 1 })
        });
    }

    // A root that stands alone on the larger side is gone once both sides are squared.
    let is_root = |(atom, exponent): &(Atom, Rat)| *exponent == Rat::HALF && hides(atom);
    let roots = term
        .summands()
        .iter()
        .filter(|(monomial, _)| monomial.factors().iter().any(is_root));
    if let [root @ (_, weight)] = Vec::from_iter(roots)[..]
        && weight.is_positive()
        && is_transcendental(term)
    {
        let smaller = (Term::from_iter([root.clone()]) - term).written();
        let square = Step::Compare {
            smaller,
            through: Through::Power(2),
        };
        attempt!(failure, HALF, search.by(goal, square));
    }
    if term.powers().any(|(atom, exponent)| {
        !exponent.is_integer()
            && has_variable(atom)
            && !matches!(atom, Atom::Apply(Function::Exp, _))
    }) {
        attempt!(failure, THE_REST, compare_sides(search, goal, term, false));
    }
    if term
        .atoms()
        .into_iter()
        .any(|atom| matches!(atom, Atom::Apply(Function::Exp, _)) && hides(atom))
    {
        // The other side may be 0 where a bounded divergence is greatest, and has no logarithm there.
        for member in pair.mentioned(term) {
            let again = |inside: &Goal| rewritten(search, inside, pair);
            if let Some(found) = apart_from_end(search, goal, &member.name, Side::Upper, &again) {
                return found;
            }
        }
        attempt!(failure, THE_REST, compare_sides(search, goal, term, true));
    }

    // A logarithm is divided by its weight first, so that exponentiating leaves no power.
    let mut logarithms =
        term.collect_by(|atom, _| matches!(atom, Atom::Apply(Function::Log, _)) && hides(atom));
    logarithms.retain(|monomial, _| !monomial.is_one());
    if let Some(weight) = logarithms.values().next()
        && pair.mentioned(weight).is_empty()
    {
        let size = goal.region.abs(weight)?;
        if size != Term::one() {
            let divide = Step::Factor {
                factor: size.written(),
                power: 1,
            };
            return search.by_then(goal, divide, &|index, subgoal| match index {
                0 => search.prove(subgoal),
                _ => exponentiate(search, subgoal, &hides),
            });
        }
        attempt!(failure, THE_REST, exponentiate(search, goal, &hides));
    }
    Err(failure)
}

/// Whether the argument of an atom mentions a divergence other than TV.
fn hides_divergence(pair: &Pair, atom: &Atom) -> bool {
    let Some(inner) = atom.argument() else {
        return false;
    };
    (pair.mentioned(inner).iter()).any(|member| !pair.is_variation(member))
}

/// Puts the logarithms with a positive sign on one side, or else those with a negative sign.
fn exponentiate(search: &Search, goal: &Goal, hides: &dyn Fn(&Atom) -> bool) -> Found {
    let term = goal.as_sign()?.0;
    let logarithms = |positive: bool| -> Term {
        let wanted = |(monomial, coefficient): &&(Monomial, Rat)| {
            coefficient.is_positive() == positive
                && monomial.factors().iter().any(|(atom, _)| hides(atom))
        };
        term.summands().iter().filter(wanted).cloned().collect()
    };

    let larger = logarithms(true);
    let smaller = if larger.is_empty() {
        -logarithms(false)
    } else {
        larger - term
    };
    search.by(
        goal,
        Step::Compare {
            smaller: smaller.written(),
            through: Through::Exp,
        },
    )
}
