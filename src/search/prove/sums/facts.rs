//! Using a fact about the quantities of laws, by putting the bound that it gives for one of them.

use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step};

use super::abstraction::abstractly;
use crate::budget::HALF;
use crate::search::numeric::{Survey, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::quantities_in;

/// The most quantities that are replaced, one after another.
const MAX_REPLACED: usize = 4;

pub fn by_facts(search: &Search, goal: &Goal, term: &Term) -> Found {
    let (region, mut failure) = (&goal.region, Stuck::at(goal));
    let replaced = search.replaced.borrow().clone();
    if replaced.len() >= MAX_REPLACED {
        return Err(failure);
    }
    let mut quantities = quantities_in(region, term);
    // One that is no sum must go in any case, so the others wait for it.
    let opaque = quantities
        .iter()
        .position(|own| own.as_sum().is_none() && own.bound().is_none());
    if let Some(place) = opaque {
        quantities = vec![quantities[place]];
    }
    let mut ways = Vec::new();
    for var in quantities.iter().map(|own| &own.name) {
        let facts = region.facts().iter().map(|fact| &fact.term);
        for fact in facts.filter(|own| own.mentions(var) && region.letters_of(own).is_empty()) {
            if !replaced.iter().any(|own| fact.mentions(own))
                && let Some(bound) = solve(fact, var, region)
            {
                let new = bound
                    .variables()
                    .iter()
                    .filter(|own| !term.mentions(own))
                    .count();
                ways.extend(
                    (!ways.contains(&(new, var, bound.clone()))).then_some((new, var, bound)),
                );
            }
        }
    }
    // Those that bring in no new quantity come first.
    ways.sort_by_key(|(new, ..)| *new);
    for (_, var, bound) in &ways {
        attempt!(failure, HALF, replacing(search, goal, term, var, bound));
    }
    // As in KL + sqrt(2 KL), the bound may serve only where the quantity is not a summand.
    for (_, var, bound) in &ways {
        let is_bare =
            |own: &&(_, _)| Term::single(Clone::clone(&own.0), 1.into()) == Term::var(var);
        let others = term
            - term
                .summands()
                .iter()
                .filter(is_bare)
                .cloned()
                .collect::<Term>();
        if others != *term && others.mentions(var) {
            attempt!(failure, HALF, replacing(search, goal, &others, var, bound));
        }
    }
    Err(failure)
}

/// Puts `bound` for `var` in this `part` of the term, if the facts show that to lessen it.
pub fn replacing(search: &Search, goal: &Goal, part: &Term, var: &Name, bound: &Term) -> Found {
    let term = goal.as_sign()?.0;
    let lower = term - part
        + goal
            .region
            .substitute_checked(part, &[(var.clone(), bound.clone())])?;
    let step = Step::Sum {
        part: lower.written(),
    };
    let kept = Vec::from_iter(bound.variables().into_iter().chain([var.clone()]));
    let (gain, is_gone) = (apply(goal, &step)?.swap_remove(1), |name: &str| {
        goal.region.indexed_as(name).is_some() && !part.mentions(name) && !bound.mentions(name)
    });
    if Survey::of(gain.as_sign()?.0, &gain.region.without(is_gone))?
        .negative
        .is_some()
    {
        return Err(Stuck::default());
    }
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => {
            search.replaced.borrow_mut().push(var.clone());
            let found = search.prove(subgoal);
            search.replaced.borrow_mut().pop();
            found
        }
        _ => abstractly(search, subgoal, &kept),
    })
}
