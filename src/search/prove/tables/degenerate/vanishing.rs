//! Where a sum with no negative term is 0, so are its terms. Random tables seldom fall in that
//! case.

use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, NamedLetter, Region, Signs, Step, Zeros};

use super::emptiness::sums_with;
use crate::budget::HALF;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::shapes::{
    bound_alphabets, names_of, new_letters, one_sum, sums_in, term_at,
};

/// Shows that a sum of the goal is then 0 too.
pub fn by_vanishing_sum(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    if sums_with(region, Signs::ZERO).is_empty() {
        return Err(failure);
    }

    for sum in sums_in(region, term) {
        let letters = new_letters(region, &bound_alphabets(region, &sum));
        let falling = -term_at(region, &sum, &names_of(&letters));
        for summand in [falling.clone(), falling + zero_terms(region, &letters)] {
            let step = one_sum(&letters, &[], &summand, Zeros::Divided);
            let is_evident = |left: &Goal| apply(left, &Step::EVIDENT).is_ok();
            if apply(goal, &step).is_ok_and(|left| left.iter().all(is_evident)) {
                attempt!(failure, HALF, search.by(goal, step));
            }
        }
    }
    Err(failure)
}

/// Compares two sums term by term, as they may be equal in that case.
pub fn by_equal_terms(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let sums = sums_in(region, term);
    let [first, _] = &sums[..] else {
        return Err(Stuck::default());
    };
    let letters = new_letters(region, &bound_alphabets(region, first));
    let mut summand = zero_terms(region, &letters);
    if summand.is_empty() {
        return Err(Stuck::default());
    }

    for sum in &sums {
        let weight = term.derivative(sum)?;
        if weight.as_rat().is_none() || !is_over(region, sum, &letters) {
            return Err(Stuck::default());
        }
        summand = summand + weight.times(&term_at(region, sum, &names_of(&letters)))?;
    }
    let step = one_sum(&letters, &[], &summand, Zeros::Divided);
    nested(&search.leaves, 1, || search.by(goal, step))
}

/// The terms of the sums that are 0. A summand that has them is divided into their cases.
fn zero_terms(region: &Region, letters: &[NamedLetter]) -> Term {
    let mut zeros = sums_with(region, Signs::ZERO);
    zeros.retain(|sum| is_over(region, sum, letters));
    let terms = zeros
        .iter()
        .map(|sum| term_at(region, sum, &names_of(letters)));
    terms.sum()
}

fn is_over(region: &Region, sum: &Name, letters: &[NamedLetter]) -> bool {
    let alphabets = letters.iter().map(|letter| &letter.alphabet);
    bound_alphabets(region, sum).iter().eq(alphabets)
}
