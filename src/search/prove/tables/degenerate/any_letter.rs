//! No alphabet is empty, so if a ≤ u(x) ≤ b at every letter, then a ≤ b.

use pinsker_kernel::language::Name;
use pinsker_kernel::{Goal, Signs, Step, SymbolRole, variable_name};

use super::emptiness::{against_a_fact, sums_with};
use crate::budget::HALF;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::bounds::in_turn;
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{
    bound_alphabets, extremes_in, is_extreme, names_of, new_letters, sums_in, witnesses,
};

/// Proves a goal with no sum from the terms, at one letter, of its extremes and of the sums that
/// are 0.
pub fn at_any_letter(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let extremes = extremes_in(region, term);
    let mut known = [&extremes[..], &sums_with(region, Signs::ZERO)].concat();
    let (Some(first), true) = (known.first(), sums_in(region, term).is_empty()) else {
        return Err(Stuck::default());
    };
    let alphabets = bound_alphabets(region, first);
    known.retain(|name| bound_alphabets(region, name) == alphabets);
    if known.len() < 2 || !region.letters().is_empty() {
        return Err(Stuck::default());
    }

    let letters = new_letters(region, &alphabets);
    let names = names_of(&letters);
    let mut of: Option<Name> = extremes.first().cloned();
    for (name, symbol) in region.symbols().iter() {
        if symbol.role == (SymbolRole::Mass { inputs: 0 }) && symbol.alphabets == alphabets {
            of = Some(variable_name(name, &names));
        }
    }

    let of = of.ok_or_else(Stuck::default)?;
    let mut steps = vec![Step::Obtain { of, letters }];
    steps.extend(members_at(known.iter(), &names));
    in_turn(search, goal, &steps, &|case| match term.as_rat() {
        Some(_) => against_a_fact(search, case),
        None => as_real_numbers(search, case),
    })
}

/// Shows that no letter is beyond some bound, since the extremes and the sums that are 0 forbid it.
pub fn against_a_witness(search: &Search, goal: &Goal) -> Found {
    let region = &goal.region;
    let mut known = sums_with(region, Signs::ZERO);
    known.extend(
        region
            .ranges()
            .keys()
            .filter(|name| is_extreme(region, name))
            .cloned(),
    );

    let mut failure = Stuck::at(goal);
    for obtain in witnesses(region) {
        let Step::Obtain { of, letters } = &obtain else {
            continue;
        };
        let is_alike = |name: &&Name| bound_alphabets(region, name) == bound_alphabets(region, of);
        let members = members_at(known.iter().filter(is_alike), &names_of(letters));
        if !members.is_empty() {
            let steps = [vec![obtain], members].concat();
            let deny = |case: &Goal| against_a_fact(search, case);
            attempt!(failure, HALF, in_turn(search, goal, &steps, &deny));
        }
    }
    Err(failure)
}

fn members_at<'a>(known: impl Iterator<Item = &'a Name>, at: &[Name]) -> Vec<Step> {
    let member = |of: &Name| Step::Member {
        of: of.clone(),
        at: at.to_vec(),
    };
    known.map(member).collect()
}
