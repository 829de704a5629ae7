//! Goals that follow from a chain of hypotheses, each linear in the variable that it removes.
//!
//! This is Fourier and Motzkin's elimination, with multipliers that may be functions of the other
//! variables. It is what ends most proofs that combine lemmas, and takes little work.

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Signs, Squares, Step};

use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

const MAX_LINKS: usize = 5;
const WORK: u64 = 40_000;

/// The multiple of a hypothesis that is taken from the goal's term, and the variable that it
/// removes.
struct Link {
    var: Name,
    multiplier: Term,
    slack: Term,
}

/// Adds to `links` until what they leave of `rest` is evidently nonnegative, if that can be done.
fn complete(
    region: &Region,
    slacks: &[Term],
    rest: &Term,
    links: &mut Vec<Link>,
) -> Result<bool, Stuck> {
    if !links.is_empty() && Signs::NONNEGATIVE.includes(region.sign(rest)?) {
        return Ok(true);
    }
    if links.len() == MAX_LINKS {
        return Ok(false);
    }

    for var in rest.variables() {
        let Some((slope, _)) = rest.linear_in(&var) else {
            continue;
        };
        let direction = region.sign(&slope)?;
        if !direction.is_strict() {
            continue;
        }

        for slack in slacks {
            meter::charge(20)?;
            let undoes = links.iter().any(|link| slack.mentions(&link.var));
            let Some((in_slack, _)) = slack.linear_in(&var) else {
                continue;
            };
            if undoes || region.sign(&in_slack)? != direction {
                continue;
            }

            let multiplier = region.quotient(&slope, &in_slack)?;
            let left = (rest - multiplier.times(slack)?).reduced()?;
            let (var, slack) = (var.clone(), slack.clone());
            links.push(Link {
                var,
                multiplier,
                slack,
            });
            if complete(region, slacks, &left, links)? {
                return Ok(true);
            }
            links.pop();
        }
    }
    Ok(false)
}

pub fn by_transitivity(search: &Search, goal: &Goal, term: &Term) -> Found {
    let inequalities =
        conditions(&goal.region).filter(|fact| fact.signs != Signs::ZERO && !fact.signs.is_mixed());
    let mut slacks = Vec::from_iter(inequalities.map(oriented));
    slacks.sort_by_key(Term::weight);

    let found = meter::within(WORK, None, || {
        let mut links = Vec::new();
        if !complete(&goal.region, &slacks, term, &mut links)? {
            return Err(Stuck::default());
        }
        let part = |link: Link| product_of([link.multiplier.written(), link.slack.written()]);
        let parts = links.into_iter().map(part).collect();
        search.by(goal, Step::Squares { parts })
    });
    // The work is fixed, so a larger budget would not help: the failure is not exhaustion.
    found.map_err(|_| Stuck::default())
}

/// A product of factors whose signs are evident, as a part that the rule `squares` takes away.
pub fn product_of(factors: impl IntoIterator<Item = Expr>) -> Squares {
    Squares {
        factors: Vec::from_iter(factors),
        squares: vec![(Rat::ONE, Expr::integer(1))],
    }
}
