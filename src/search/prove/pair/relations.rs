//! What ties the divergences of a goal together: equal generators, Rényi's orders, and hypotheses.

use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Builtin, Divergence, GENERATOR_VARIABLE, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Member, Signs, Step};
use rug::Rational;

use crate::budget::{HALF, QUARTER};
use crate::search::numeric::{Density, Probe, decimal_near, from_float, grid};
use crate::search::prove::conditions::with_lemma;
use crate::search::prove::forms::{conditions, has_variable, mentioned, oriented};
use crate::search::prove::real::hypotheses::by_solving;
use crate::search::prove::real::whole_box::on_whole_box;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The multiples of a hypothesis that are tried when nothing suggests one.
const MULTIPLES: [(i64, i64); 9] = [
    (1, 1),
    (1, 2),
    (2, 1),
    (1, 4),
    (4, 1),
    (1, 8),
    (8, 1),
    (1, 32),
    (32, 1),
];

/// Where the term is not linear in a divergence that is a multiple of another, such as
/// ALPHA(1/2) of H2, puts that multiple for it.
pub fn identify(search: &Search, goal: &Goal, term: &Term) -> Found {
    let members = mentioned(goal, term);
    let is_curved = |member: &&&Member| term.linear_in(&member.name).is_none();
    for curved in members.iter().filter(is_curved) {
        for other in members.iter().filter(|other| other.name != curved.name) {
            let Some(scale) = proportion(goal, curved, other) else {
                continue;
            };
            let value = scale.times(&Term::var(&other.name))?;
            let excess = Term::var(&curved.name) - &value;
            let solved = |goal: &Goal| by_solving(search, goal, &curved.name, &value);
            return with_lemma(search, goal, &excess, false, &|half| {
                with_lemma(search, half, &-&excess, false, &solved)
            });
        }
    }
    Err(Stuck::at(goal))
}

/// A term in two of Rényi's divergences may be a multiple of their difference.
pub fn by_orders(search: &Search, goal: &Goal, term: &Term) -> Found {
    let is_renyi = |member: &&Member| {
        matches!(
            member.divergence.as_call(),
            Some((Builtin::Divergence(Divergence::Alpha), _))
        ) && term.linear_in(&member.name).is_none()
    };
    let [first, second] = Vec::from_iter(mentioned(goal, term).into_iter().filter(is_renyi))[..]
    else {
        return Err(Stuck::at(goal));
    };

    let mut failure = Stuck::at(goal);
    let next = |index, subgoal: &Goal| match index {
        0 => search.prove(subgoal),
        _ => by_multiplier(search, subgoal, term),
    };
    for [lower, higher] in [[first, second], [second, first]] {
        for swapped in [false, true] {
            let divergences = [lower.name.clone(), higher.name.clone()];
            let step = Step::Orders {
                divergences,
                swapped,
            };
            attempt!(failure, HALF, search.by_then(goal, step, &next));
        }
    }
    Err(failure)
}

/// The term is a multiple of a slack, which is nonnegative, plus a rest to be proved.
fn less_multiple(search: &Search, goal: &Goal, slack: &Term, multiple: &Term) -> Found {
    let part = slack.times(multiple)?.written();
    let next = |index, subgoal: &Goal| match index {
        0 => on_whole_box(search, subgoal, subgoal.as_sign()?.0),
        _ => search.prove_screened(subgoal),
    };
    nested(&search.hypotheses, 1, || {
        search.by_then(goal, Step::Sum { part }, &next)
    })
}

/// Lagrange's multiplier for a hypothesis, where the term and the hypothesis are linear.
pub fn by_multiplier(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    for slack in slacks(goal, term)? {
        let multiples = cancelling(goal, term, &slack).into_iter();
        for multiple in multiples.chain(best_multiplier(goal, term, &slack)) {
            attempt!(
                failure,
                HALF,
                less_multiple(search, goal, &slack, &multiple)
            );
        }
    }
    Err(failure)
}

/// Uses a bound on a divergence that the term does not mention, or a condition that links
/// several.
pub fn through_hypothesis(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    for slack in slacks(goal, term)? {
        for (numer, denom) in MULTIPLES {
            let multiple = Rat::new(numer, denom).into();
            attempt!(
                failure,
                QUARTER,
                less_multiple(search, goal, &slack, &multiple)
            );
        }
    }
    Err(failure)
}

/// The c for which the first generator is c times the second, up to a linear term.
fn proportion(goal: &Goal, first: &Member, second: &Member) -> Option<Term> {
    let region = goal.region.with_ratio();
    let curvature = |member: &Member| {
        let generator = region.generator(&member.generator).ok()?;
        region.require_smooth(&generator, GENERATOR_VARIABLE).ok()?;
        generator
            .derivative(GENERATOR_VARIABLE)
            .ok()?
            .derivative(GENERATOR_VARIABLE)
            .ok()
    };
    let scale = region
        .quotient(&curvature(first)?, &curvature(second)?)
        .ok()?;
    Some(scale).filter(|scale| !scale.mentions(GENERATOR_VARIABLE))
}

/// Terms in the divergences that the hypotheses make nonnegative, the latest first.
fn slacks(goal: &Goal, term: &Term) -> Result<Vec<Term>, Stuck> {
    let facts = conditions(&goal.region).rev();
    let mut slacks: Vec<Term> = facts
        .filter(|fact| !mentioned(goal, &fact.term).is_empty())
        .map(oriented)
        .collect();

    for member in goal.region.members() {
        if term.mentions(&member.name) {
            continue;
        }
        let range = goal.region.range(&member.name)?;
        let value = Term::var(&member.name);
        if let Some(hi) = range.upper()
            && range.hi != member.natural.hi
        {
            slacks.push(Term::from(hi.clone()) - &value);
        }
        if let Some(lo) = range.lower()
            && range.lo != member.natural.lo
        {
            slacks.push(&value - Term::from(lo.clone()));
        }
    }
    Ok(slacks)
}

/// The positive multiples of the slack that take from the term a logarithm of a divergence, or a
/// function of the parameters.
fn cancelling(goal: &Goal, term: &Term, slack: &Term) -> Vec<Term> {
    let is_function = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(..)) && has_variable(atom);
    let by_function = term.collect_by(is_function);

    let mut multiples = Vec::new();
    for (shape, in_slack) in slack.collect_by(is_function) {
        let Some(in_term) = by_function.get(&shape) else {
            continue;
        };
        let Ok(multiple) = goal.region.quotient(in_term, &in_slack) else {
            continue;
        };
        let is_nonnegative = goal.region.require(&multiple, Signs::NONNEGATIVE).is_ok();
        if !shape.is_one() && is_nonnegative && mentioned(goal, &multiple).is_empty() {
            multiples.push(multiple);
        }
    }
    multiples.dedup();
    multiples
}

/// A term that is linear in the divergences is the mean under Q of the same combination of their
/// generators. Returns that combination at each ratio, if it has no parameter.
fn values_at_ratios(goal: &Goal, term: &Term, ratios: &[Rational]) -> Option<Vec<f64>> {
    let x: Name = GENERATOR_VARIABLE.into();
    let mut at_ratio = term.clone();
    for member in mentioned(goal, term) {
        let (weight, rest) = at_ratio.linear_in(&member.name)?;
        if !weight.variables().is_empty() {
            return None;
        }
        let generator = goal.region.generator(&member.generator).ok()?;
        at_ratio = rest + weight.times(&generator).ok()?;
    }
    if at_ratio.variables().iter().any(|name| *name != x) {
        return None;
    }

    let probe = Probe::new(&at_ratio, std::slice::from_ref(&x));
    let value = |ratio| probe.value(std::slice::from_ref(ratio), 20).ok();
    ratios.iter().map(value).collect()
}

/// The m for which the least value of term - m slack on all pairs is greatest, as far as a grid of
/// ratios shows. Both must be linear in the divergences, with no parameter.
fn best_multiplier(goal: &Goal, term: &Term, slack: &Term) -> Option<Term> {
    let ratios = (-160..=160)
        .filter(|k| *k != 0)
        .map(|k| from_float((f64::from(k) / 16.0).exp()));
    let ratios: Vec<Rational> = ratios
        .chain(grid(&Range::positive(), Density::Sparse, &[]))
        .collect();

    let of_term = values_at_ratios(goal, term, &ratios)?;
    let of_slack = values_at_ratios(goal, slack, &ratios)?;
    let distances: Vec<f64> = ratios.iter().map(|ratio| ratio.to_f64() - 1.0).collect();

    // With the best slope, the least of F(x) - slope (x-1) is the least mean of F.
    let least_value = |multiple: f64, slope: f64| {
        let mut least = f64::INFINITY;
        for ((term, slack), distance) in of_term.iter().zip(&of_slack).zip(&distances) {
            least = least.min(term - multiple * slack - slope * distance);
        }
        least
    };
    let least_mean = |multiple: f64| {
        let slope = peak(|u| least_value(multiple, u.sinh())).sinh();
        least_value(multiple, slope)
    };

    meter::charge(100_000).ok()?;
    let best = peak(|u| least_mean(u.exp())).exp();
    let most = least_mean(best);
    let mut shortened = (1..10).map(|digits| decimal_near(&from_float(best), digits));
    let found =
        shortened.find(|candidate| most > 0.0 && least_mean(candidate.to_f64()) > most / 2.0)?;
    Some(from_rug(&found).into())
}

/// Where a function that rises and then falls is greatest, between -25 and 25.
fn peak(function: impl Fn(f64) -> f64) -> f64 {
    let (mut lo, mut hi) = (-25.0, 25.0);
    for _ in 0..45 {
        let [left, right] = [0.45, 0.55].map(|share| lo + (hi - lo) * share);
        if function(left) < function(right) {
            lo = left;
        } else {
            hi = right;
        }
    }
    f64::midpoint(lo, hi)
}
