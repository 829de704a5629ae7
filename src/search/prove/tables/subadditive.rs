//! A concave function of a sum, which is 0 at 0, is at most the sum of its values.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step};

use super::shapes::{
    apart_from_zero, bound_alphabets, names_of, new_letters, one_sum, sums_in, term_at,
};
use crate::search::numeric::Samples;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// For Σ φ(s) >= φ(S), where S is the sum of the s. Each φ(s) is above the chord, s φ(S)/S.
pub fn by_subadditivity(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut sums = sums_in(region, term);
    sums.sort_by_key(|sum| term.linear_in(sum).is_none());
    let [of_values, total] = &sums[..] else {
        return Err(Stuck::default());
    };
    let (weight, rest) = term.linear_in(of_values).ok_or_else(Stuck::default)?;
    let alphabets = bound_alphabets(region, total);
    let has_members = (region.symbols().application(total))
        .is_some_and(|applied| applied.symbol.nonnegative_summand().is_some());
    if !has_members
        || rest.linear_in(total).is_some()
        || weight.mentions(total)
        || alphabets != bound_alphabets(region, of_values)
    {
        return Err(Stuck::default());
    }

    let letters = new_letters(region, &alphabets);
    let at = names_of(&letters);
    let share = term_at(region, total, &at).times(&Term::var(total).integer_power(&-Rat::ONE)?)?;
    let summand = weight.times(&term_at(region, of_values, &at))? + share.times(&rest)?;
    if !Samples::of(goal)?.is_nonnegative(&summand, &at)? {
        return Err(Stuck::default());
    }
    if let Some(split) = apart_from_zero(region, &Term::var(total)) {
        return search.by_then(goal, split, &|index, case| match index {
            0 => search.prove_screened(case),
            _ => by_subadditivity(search, case),
        });
    }

    let member = Step::Member {
        of: total.clone(),
        at,
    };
    let below_chord = |known: &Goal| {
        // In this case the goal's last fact is that the term is at most the sum.
        let fact = known
            .region
            .facts()
            .iter()
            .rfind(|fact| fact.term.mentions(total));
        let (slope, less) = fact
            .and_then(|fact| fact.term.linear_in(total))
            .ok_or_else(Stuck::default)?;
        let share = known
            .region
            .quotient(&-less, &slope.times(&Term::var(total))?)?;

        let mut lemma = Lemma::on(known);
        let var = lemma.bind_within("s", Range::closed(Rat::ZERO, Rat::ONE), share.written())?;
        let part = Term::var(&var).times(&Term::var(total))?;
        let of_part = lemma
            .region
            .substitute_checked(&rest, &[(total.clone(), part)])?;
        let height: Expr = (Term::var(&var).times(&rest)? - of_part).written();
        search.by_then(
            known,
            lemma.step(height, &Term::one()),
            &|index, subgoal| match index {
                0 => search.by(subgoal, Step::Concave { var: var.clone() }),
                _ => Err(Stuck::at(subgoal)),
            },
        )
    };
    search.by_all(
        goal,
        one_sum(&letters, &[], &summand, Zeros::Divided),
        &|case| search.by_all(case, member.clone(), &below_chord),
    )
}
