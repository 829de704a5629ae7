//! Multiplicative arithmetic: a sum of products of powers, whose exponents may be variables.
//!
//! Two such products are compared by their logarithms. In a longer sum, each negative product must be
//! outweighed by a positive one, and which one may depend on a case.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Signs, Step};

use super::board::Board;
use super::sides::{Route, with_logarithms};
use crate::budget::HALF;
use crate::search::numeric::Survey;
use crate::search::prove::forms::is_exponential;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_PRODUCTS: usize = 6;
/// The most products that are outweighed, one after another.
const MAX_PAIRS: usize = 3;

/// Whether the atom is a power with a variable exponent, or an exponential of a product.
pub fn is_compound_power(atom: &Atom) -> bool {
    let is_compound = |inner: &Term| inner.as_variable().is_none() && !inner.variables().is_empty();
    is_exponential(atom) && atom.argument().is_some_and(is_compound)
}

/// Takes logarithms, if the goal compares two sides of which one alone has its longest exponential.
pub fn in_logarithms(goal: &Goal) -> Option<Route> {
    let term = goal.as_sign().ok()?.0;
    let powers = term.powers().map(|(atom, _)| atom);
    let longest = powers
        .filter(|atom| is_compound_power(atom))
        .max_by_key(|atom| atom.argument().map(Term::weight))?;

    let parts = Vec::from_iter(term.collect_by(|atom, _| atom == longest));
    let route = with_logarithms(Route::at(goal), &parts)?;
    let is_gone = (route.goal.as_sign().ok()?.0)
        .find_atom(&|atom| atom == longest)
        .is_none();
    is_gone.then_some(route)
}

pub fn by_outweighing(search: &Search, goal: &Goal, board: &Board) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);

    let (mut positive, mut negative) = (Vec::new(), Vec::new());
    for (product, weight) in term.collect_by(|atom, _| is_exponential(atom)) {
        let product = Term::single(product, Rat::ONE);
        let mut weights = vec![weight.clone()];
        if region.sign(&weight)?.is_mixed() {
            let summands = weight.summands().iter();
            weights = Vec::from_iter(summands.map(|summand| Term::from_iter([summand.clone()])));
        }
        for weight in weights {
            match region.sign(&weight)? {
                signs if signs.is_mixed() => return Err(failure),
                signs if signs.includes(Signs::NEGATIVE) => negative.push(-weight.times(&product)?),
                _ => positive.push(weight.times(&product)?),
            }
        }
    }
    if !(3..=MAX_PRODUCTS).contains(&(positive.len() + negative.len())) {
        return Err(failure);
    }

    for (larger, smaller) in positive
        .iter()
        .flat_map(|a| negative.iter().map(move |b| (a, b)))
    {
        let pair = larger - smaller;
        if board.seems_nonnegative(&pair)? && board.seems_nonnegative(&(term - &pair))? {
            let part = (term - &pair).written();
            let take = || search.by(goal, Step::Sum { part });
            attempt!(failure, HALF, nested(&search.pairings, MAX_PAIRS, take));
        }
    }

    if let [smaller] = &negative[..] {
        let pairs = Vec::from_iter(positive.iter().map(|larger| larger - smaller));
        for first in &pairs {
            let where_first_fails = board.sampled.assuming(first, Signs::NEGATIVE)?;
            for second in pairs.iter().filter(|second| *second != first) {
                let survey = Survey::of(second, &where_first_fails)?;
                if survey.inhabited && survey.negative.is_none() {
                    let cases = || by_either(search, goal, [first, second]);
                    attempt!(failure, HALF, nested(&search.pairings, MAX_PAIRS, cases));
                }
            }
        }
    }
    Err(failure)
}

/// Where the first difference is negative, the second is not.
fn by_either(search: &Search, goal: &Goal, pairs: [&Term; 2]) -> Found {
    let term = pairs[0].written();
    search.by_then(goal, Step::Cases { term }, &|index, case| {
        let part = (case.as_sign()?.0 - pairs[index]).written();
        search.by(case, Step::Sum { part })
    })
}
