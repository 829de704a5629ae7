//! Reduces a goal to laws on two letters: by data processing, or by the joint range.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Signs, Step, stem};

use super::lemmas::Classical;
use super::members::{Member, Pair};
use super::ranges::natural_range;
use super::tangents::as_multiple_of_last_fact;
use crate::budget::{HALF, THE_REST};
use crate::search::numeric::{Survey, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::oriented;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{in_moments, sums_in};

/// Merging the letters on each side of p = q keeps TV, and raises no divergence. So two letters are
/// the worst case for a term that grows with each divergence. Each member comes with its slope.
pub fn by_data_processing(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    weights: &[(&Member, Term)],
) -> Found {
    if !pair.has_variation(&pair.term) {
        return Err(Stuck::at(goal));
    }
    Classical::Variation.cite(search, goal, pair, &|informed| {
        merged(search, informed, pair, weights)
    })
}

/// Puts its value on two letters for each of these members, and then for TV.
fn merged(search: &Search, goal: &Goal, pair: &Pair, weights: &[(&Member, Term)]) -> Found {
    let Some(((member, weight), others)) = weights.split_first() else {
        return in_two_masses(search, goal, pair);
    };
    let falls = Survey::of(weight, &pair.bounding_box)?.negative.is_some();
    let sign = if falls { -Rat::ONE } else { Rat::ONE };

    Classical::DataProcessing(member, sign.clone()).cite(search, goal, pair, &|case| {
        let (region, term) = (&case.region, case.as_sign()?.0);
        let is_new = |fact: &&_| !goal.region.facts().contains(fact);
        let mut facts = region.facts().iter().filter(is_new).map(oriented);
        let bound = facts.find_map(|slack| {
            let normal = || in_moments(region, &-&slack).ok();
            solve(&slack, &member.name, region)
                .or_else(|| solve(normal()?.as_sign().ok()?.0, &member.name, region))
        });
        let Some(bound) = bound.map(|bound| bound.reduced()).transpose()? else {
            return search.prove(case);
        };

        let part = region.substitute_checked(term, &[(member.name.clone(), bound.clone())])?;
        let part = part.written();
        search.by_then(case, Step::Sum { part }, &|index, subgoal| match index {
            0 => merged(search, subgoal, pair, others),
            _ if term.linear_in(&member.name).is_some() => {
                as_multiple_of_last_fact(search, subgoal)
            }
            _ => by_growth(search, subgoal, term, &member.name, &bound),
        })
    })
}

/// Proves t(D) >= t(d), where 0 <= d <= D and D > 0, since t(sD) grows with s.
fn by_growth(search: &Search, goal: &Goal, term: &Term, var: &Name, bound: &Term) -> Found {
    if goal.region.require(bound, Signs::NONNEGATIVE).is_err() {
        let lemma = Step::Lemma {
            term: bound.written(),
            strict: false,
            everywhere: false,
        };
        return search.by_then(goal, lemma, &|index, subgoal| match index {
            0 => search.by(subgoal, Step::Abstract { kept: Vec::new() }),
            _ => by_growth(search, subgoal, term, var, bound),
        });
    }

    let mut lemma = Lemma::on(goal);
    let unit = Range::closed(Rat::ZERO, Rat::ONE);
    let share = lemma.bind_within("s", unit, bound.written() / Expr::var(var))?;
    let smaller = Term::var(&share).times(&Term::var(var))?;
    let gain = term
        - lemma
            .region
            .substitute_checked(term, &[(var.clone(), smaller)])?;
    let monotone = Step::Monotone {
        var: share,
        from: Side::Upper,
        strictly: false,
    };
    let step = lemma.step(gain.written(), &Term::one());
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => search.by(subgoal, monotone.clone()),
        _ => as_real_numbers(search, subgoal),
    })
}

/// TV is the difference of the two masses of the event {p > q}.
fn in_two_masses(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let var = pair.variation.clone().ok_or_else(Stuck::default)?;
    let mut equations = region
        .facts()
        .iter()
        .filter(|fact| fact.signs == Signs::ZERO);
    let value = equations.find_map(|fact| solve(&fact.term, &var, region));
    let Some(value) = value.filter(|_| term.mentions(&var)) else {
        return as_real_numbers(search, goal);
    };

    let step = Step::Solve {
        var,
        value: value.written(),
        new: None,
    };
    let in_order = Step::Lemma {
        term: value.written(),
        strict: false,
        everywhere: false,
    };
    search.by_then(goal, step, &|_, solved| {
        search.by_then(solved, in_order.clone(), &|index, subgoal| match index {
            0 => search.by(
                subgoal,
                Step::Abstract {
                    kept: sums_in(region, term),
                },
            ),
            _ => in_order_of_masses(search, subgoal, &value),
        })
    })
}

/// Drops every fact but that the difference of the two masses is not negative.
fn in_order_of_masses(search: &Search, goal: &Goal, difference: &Term) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut masses = Vec::from_iter(difference.variables());
    masses.sort_by_key(|mass| {
        difference
            .derivative(mass)
            .is_ok_and(|slope| region.is_nonpositive(&slope))
    });

    // The order of the two often does not matter.
    let plain_box = region.unconditional();
    let is_ordered = Survey::of(term, &plain_box)?.negative.is_some();

    let mut lemma = Lemma::on(goal);
    let mut values: Vec<(Name, Term)> = Vec::new();
    for mass in masses {
        let value = match values.first().filter(|_| is_ordered) {
            None => Term::var(&lemma.bind_within(
                if values.is_empty() { "p" } else { "q" },
                region.range(&mass)?.clone(),
                Expr::var(&mass),
            )?),
            Some((larger, p)) => {
                let shares = Range::closed(Rat::ZERO, Rat::ONE).meet(&Range::positive());
                let share = lemma.bind_within("s", shares, Expr::var(&mass) / Expr::var(larger))?;
                p.times(&Term::var(&share))?
            }
        };
        values.push((mass, value));
    }

    let plain = lemma.region.substitute(term, &values)?.reduced()?.written();
    search.by_then(
        goal,
        lemma.step(plain, &Term::one()),
        &|index, subgoal| match index {
            0 => search.prove_screened(subgoal),
            _ => as_real_numbers(search, subgoal),
        },
    )
}

/// The members of a pair are a mean of those of pairs on two letters, so two letters suffice for a
/// term that is concave in them.
pub fn by_joint_range(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let (mut open, mut closed) = (Vec::new(), Vec::new());
    for member in pair.mentioned(&pair.term) {
        let slope = pair.term.derivative(&member.name)?;
        if !pair.mentioned(&slope).is_empty() {
            let range = natural_range(pair, member)?;
            open.push((member.name.clone(), range.interior()));
            closed.push((member.name.clone(), range));
        }
    }

    // The bounds of a larger box are easier to prove.
    let laws = pair.masses.each_ref().map(|mass| Name::from(stem(mass)));
    for ranges in [Vec::new(), closed, open] {
        let laws = laws.clone();
        let step = Step::TwoLetters { laws, ranges };
        if let Ok(premises) = apply(goal, &step)
            && let [.., concavity, _] = &premises[..]
            && Survey::of(concavity.as_sign()?.0, &concavity.region)?
                .negative
                .is_none()
        {
            // The order of the sums decides how the second derivative is written.
            let mut failure = Stuck::at(goal);
            if let Step::TwoLetters { laws, ranges } = step.clone()
                && ranges.len() > 1
            {
                let ranges = ranges.into_iter().rev().collect();
                attempt!(
                    failure,
                    HALF,
                    search.by(goal, Step::TwoLetters { laws, ranges })
                );
            }
            attempt!(failure, THE_REST, search.by(goal, step));
            return Err(failure);
        }
    }
    Err(Stuck::at(goal))
}
