//! What ties the divergences of a goal together: proportional generators, and hypotheses.

use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{GENERATOR_VARIABLE, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Signs, Step};
use rug::Rational;

use super::members::{Member, Pair, ratio_variable};
use crate::budget::{HALF, QUARTER};
use crate::search::numeric::{Density, Probe, constraints, decimal_near, from_float, grid, solve};
use crate::search::prove::forms::has_variable;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::IN_MOMENTS;

/// The methods that prove a goal whose pair has this term.
pub type Methods<'a> = &'a dyn Fn(&Goal, &Pair) -> Found;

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

/// Where the term is not linear in a member that is an affine function of another, as ALPHA(1/2) is
/// of H2, puts that function for it.
pub fn identify(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let members = pair.mentioned(&pair.term);
    let is_curved = |member: &&&Member| pair.term.linear_in(&member.name).is_none();
    for curved in members.iter().filter(is_curved) {
        for other in members.iter().filter(|other| other.name != curved.name) {
            let Some(value) = in_terms_of(pair, curved, other) else {
                continue;
            };
            let excess = Term::var(&curved.name) - &value;
            let solve = Step::Solve {
                var: curved.name.clone(),
                value: value.written(),
                new: None,
            };
            let with_sign = |goal: &Goal, half: &Term, then: &dyn Fn(&Goal) -> Found| {
                let lemma = Step::Lemma {
                    term: half.written(),
                    strict: false,
                    everywhere: false,
                };
                search.by_then(goal, lemma, &|index, subgoal| match index {
                    0 => search.by(subgoal, IN_MOMENTS),
                    _ => then(subgoal),
                })
            };
            return with_sign(goal, &excess, &|half| {
                with_sign(half, &-&excess, &|both| search.by(both, solve.clone()))
            });
        }
    }
    Err(Stuck::at(goal))
}

/// The first member as c times the second plus a constant, if their generators have proportional
/// second derivatives.
fn in_terms_of(pair: &Pair, first: &Member, second: &Member) -> Option<Term> {
    let (region, x) = (pair.bounding_box.with_ratio(), ratio_variable());
    let curvature = |member: &Member| {
        region.require_smooth(&member.generator, &x).ok()?;
        member.generator.derivative(&x).ok()?.derivative(&x).ok()
    };
    let scale = region
        .quotient(&curvature(first)?, &curvature(second)?)
        .ok();
    let scale = scale.filter(|scale| !scale.mentions(&x))?;

    let affine = &first.generator - scale.times(&second.generator).ok()?;
    let constant = region.substitute(&affine, &[(x, Term::one())]).ok()?;
    Some(scale.times(&Term::var(&second.name)).ok()? + constant)
}

/// The term is a multiple of a slack, which is nonnegative, plus a rest to be proved.
fn less_multiple(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    part: &Term,
    methods: Methods,
) -> Found {
    let with_rest = Pair {
        term: &pair.term - part,
        ..pair.clone()
    };
    nested(&search.hypotheses, 1, || {
        // The slack of an equation is 0, and only the choice of a summand depends on it.
        if goal.region.read(&part.written())?.is_empty() {
            return methods(goal, &with_rest);
        }
        let rest = with_rest.term.written();
        search.by_then(
            goal,
            Step::Sum { part: rest },
            &|index, subgoal| match index {
                0 => methods(subgoal, &with_rest),
                _ => as_real_numbers(search, subgoal),
            },
        )
    })
}

/// Lagrange's multiplier for a hypothesis, where the term and the hypothesis are linear.
pub fn by_multiplier(search: &Search, goal: &Goal, pair: &Pair, methods: Methods) -> Found {
    let mut failure = Stuck::at(goal);
    for slack in slacks(goal, pair) {
        let multiples = cancelling(goal, pair, &slack).into_iter();
        for multiple in multiples.chain(best_multiplier(pair, &slack)) {
            let part = slack.times(&multiple)?;
            attempt!(
                failure,
                HALF,
                less_multiple(search, goal, pair, &part, methods)
            );
        }
    }
    Err(failure)
}

/// Uses a bound on a divergence that the term does not mention, or a condition that links
/// several.
pub fn through_hypothesis(search: &Search, goal: &Goal, pair: &Pair, methods: Methods) -> Found {
    let mut failure = Stuck::at(goal);
    for slack in slacks(goal, pair) {
        for (numer, denom) in MULTIPLES {
            let part = slack.scaled(&Rat::new(numer, denom));
            attempt!(
                failure,
                QUARTER,
                less_multiple(search, goal, pair, &part, methods)
            );
        }
    }
    Err(failure)
}

/// Terms in the members that the hypotheses make nonnegative, the latest first.
fn slacks(goal: &Goal, pair: &Pair) -> Vec<Term> {
    let mut slacks = Vec::new();
    for (mut term, mut signs) in constraints(&goal.region).into_iter().rev() {
        let members = pair.mentioned(&term);
        let is_of_pair = term
            .variables()
            .iter()
            .all(|name| pair.bounding_box.range(name).is_ok());
        if !is_of_pair || members.iter().all(|member| member.generator.is_empty()) {
            continue;
        }

        // A bound on an increasing function of one member is a bound on that member.
        if let [only] = members[..]
            && term.linear_in(&only.name).is_none()
            && let Some(root) = solve(&term, &only.name, &goal.region)
            && let Ok(slope) = term.derivative(&only.name)
            && let Ok(direction @ (Signs::POSITIVE | Signs::NEGATIVE)) = goal.region.sign(&slope)
        {
            (term, signs) = (Term::var(&only.name) - root, signs.times(direction));
        }

        // A bound that every pair meets says nothing, and neither does one on the term's own sum.
        if let [only] = members[..]
            && term.variables().len() == 1
            && (pair.term.mentions(&only.name)
                || (signs != Signs::ZERO && is_natural(pair, only, &term)))
        {
            continue;
        }
        if Signs::NONNEGATIVE.includes(signs) {
            slacks.push(term.clone());
        }
        if Signs::NONPOSITIVE.includes(signs) {
            slacks.push(-term);
        }
    }
    slacks.dedup();
    slacks
}

/// Whether the bound is at the member's value for equal laws, or is that TV is at most 1.
fn is_natural(pair: &Pair, member: &Member, slack: &Term) -> bool {
    let region = &pair.bounding_box;
    let mut ends =
        Vec::from_iter(region.substitute(&member.generator, &[(ratio_variable(), Term::one())]));
    ends.extend(pair.is_variation(member).then(|| Rat::from(2).into()));
    ends.into_iter().any(|end| {
        let value = region.substitute(slack, &[(member.name.clone(), end)]);
        value.is_ok_and(|value| value.is_empty())
    })
}

/// The positive multiples of the slack that take from the term a logarithm of a divergence, or a
/// function of the parameters.
fn cancelling(goal: &Goal, pair: &Pair, slack: &Term) -> Vec<Term> {
    let is_function = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(..)) && has_variable(atom);
    let by_function = pair.term.collect_by(is_function);

    let mut multiples = Vec::new();
    for (shape, in_slack) in slack.collect_by(is_function) {
        let Some(in_term) = by_function.get(&shape) else {
            continue;
        };
        let Ok(multiple) = goal.region.quotient(in_term, &in_slack) else {
            continue;
        };
        let is_nonnegative = goal.region.require(&multiple, Signs::NONNEGATIVE).is_ok();
        if !shape.is_one() && is_nonnegative && pair.mentioned(&multiple).is_empty() {
            multiples.push(multiple);
        }
    }
    multiples.dedup();
    multiples
}

/// A term that is linear in the divergences is the mean under Q of the same combination of their
/// generators. Returns that combination at each ratio, if it has no parameter.
fn values_at_ratios(pair: &Pair, term: &Term, ratios: &[Rational]) -> Option<Vec<f64>> {
    let x: Name = GENERATOR_VARIABLE.into();
    let mut at_ratio = term.clone();
    for member in pair.mentioned(term) {
        let (weight, rest) = at_ratio.linear_in(&member.name)?;
        if !weight.variables().is_empty() {
            return None;
        }
        at_ratio = rest + weight.times(&member.generator).ok()?;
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
fn best_multiplier(pair: &Pair, slack: &Term) -> Option<Term> {
    let ratios = (-160..=160)
        .filter(|k| *k != 0)
        .map(|k| from_float((f64::from(k) / 16.0).exp()));
    let ratios: Vec<Rational> = ratios
        .chain(grid(&Range::positive(), Density::Sparse, &[]))
        .collect();

    let of_term = values_at_ratios(pair, &pair.term, &ratios)?;
    let of_slack = values_at_ratios(pair, slack, &ratios)?;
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
