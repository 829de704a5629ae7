//! A sign from the facts, each used once to remove a variable in which it is linear. Unlike the
//! blackboard, this sees the sums in their normal form.

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::Expr;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Signs, Squares, Step};

use crate::search::prove::attempt::apply;
use crate::search::prove::forms::oriented;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::shapes::{IN_MOMENTS, in_moments};

/// A fact, as it stands and with its sums in normal form. It is not negative.
struct Known {
    written: Term,
    normal: Term,
    signs: Signs,
}

struct Elimination {
    region: Region,
    facts: Vec<Known>,
    /// Each fact that has been taken from the goal, with its multiplier.
    taken: Vec<(usize, Term)>,
}

pub fn by_combining_facts(goal: &Goal) -> Found {
    let (term, strict) = goal.as_sign()?;
    let mut region = goal.region.clone();
    let mut normalised = |term: &Term| {
        // With a new variable added, the sign is not evident, and so the normal form is returned.
        let spare = region.fresh("spare");
        let wider = region.extended(&spare, Default::default())?;
        let normal = in_moments(&wider, &(term + Term::var(&spare)))?;
        region = normal.region.clone();
        Ok::<_, Stuck>(normal.as_sign()?.0 - Term::var(&spare))
    };

    let mut facts = Vec::new();
    for fact in goal
        .region
        .facts()
        .iter()
        .filter(|fact| !fact.signs.is_mixed())
    {
        let written = oriented(fact);
        if let Ok(normal) = normalised(&written) {
            facts.push(Known {
                written,
                normal,
                signs: fact.signs,
            });
        }
    }
    let rest = normalised(term)?;

    let mut elimination = Elimination {
        region,
        facts,
        taken: Vec::new(),
    };
    if !elimination.settles(&rest, strict)? {
        return Err(Stuck::at(goal));
    }

    let mut parts = Vec::new();
    for (index, multiplier) in &elimination.taken {
        parts.push(Squares {
            factors: vec![
                elimination.facts[*index].written.written(),
                multiplier.written(),
            ],
            squares: vec![(Rat::ONE, Expr::integer(1))],
        });
    }
    let mut steps = Vec::from_iter((!parts.is_empty()).then_some(Step::Squares { parts }));
    let mut left = goal.clone();
    if let Some(step) = steps.first() {
        left = apply(goal, step)?.remove(0);
    }
    if apply(&left, &Step::EVIDENT).is_ok() {
        steps.push(Step::EVIDENT);
    } else if apply(&left, &IN_MOMENTS)?.is_empty() {
        steps.push(IN_MOMENTS);
    } else {
        return Err(Stuck::at(goal));
    }
    Ok(steps)
}

impl Elimination {
    /// Whether taking more facts leaves a term of evident sign.
    fn settles(&mut self, rest: &Term, strict: bool) -> Result<bool, Stuck> {
        meter::charge(50)?;
        let wanted = Signs::above_zero(strict);
        if rest.vanishes()? && !strict || wanted.includes(self.region.sign(rest)?) {
            return Ok(true);
        }

        for index in 0..self.facts.len() {
            if self.taken.iter().any(|(used, _)| *used == index) {
                continue;
            }
            for multiplier in self.multipliers(rest, &self.facts[index])? {
                let fact = &self.facts[index];
                let is_positive =
                    fact.signs.is_strict() && self.region.sign(&multiplier)? == Signs::POSITIVE;
                let smaller = (rest - multiplier.times(&fact.normal)?).reduced()?;
                self.taken.push((index, multiplier));
                if self.settles(&smaller, strict && !is_positive)? {
                    return Ok(true);
                }
                self.taken.pop();
            }
        }
        Ok(false)
    }

    /// The multiples of a fact that remove one of its variables from the term.
    fn multipliers(&self, term: &Term, fact: &Known) -> Result<Vec<Term>, Stuck> {
        let mut found = Vec::new();
        for var in fact.normal.variables() {
            let (Some((wanted, _)), Some((known, _))) =
                (term.linear_in(&var), fact.normal.linear_in(&var))
            else {
                continue;
            };
            let Ok(multiplier) = self.region.quotient(&wanted, &known) else {
                continue;
            };
            let is_plain = |name: &str| self.region.symbols().role(name).is_none();
            let has_sign = fact.signs == Signs::ZERO
                || Signs::NONNEGATIVE.includes(self.region.sign(&multiplier)?);
            if !multiplier.is_empty()
                && has_sign
                && multiplier.variables().iter().all(|name| is_plain(name))
                && !found.contains(&multiplier)
            {
                found.push(multiplier);
            }
        }
        Ok(found)
    }
}
