//! A hypothesis that is not needed may lead a search astray. A proof without it is one with it, once
//! its hypotheses have their new numbers.

use pinsker_kernel::language::Parsed;
use pinsker_kernel::{Goal, Premise, Reference, Step};

use crate::search::prove::attempt::apply;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::refute::fails_at_once;

const MAX_HYPOTHESES: usize = 8;

/// The statements without some hypotheses that a quick look does not refute: the one with the fewest,
/// and then those that lack only one.
pub fn with_fewer_hypotheses(statement: &Parsed) -> Vec<Parsed> {
    let without = |statement: &Parsed, place: usize| {
        let mut fewer = statement.clone();
        let dropped = fewer.given.remove(place);
        let [claim] = fewer.claim.links() else {
            return None;
        };
        let is_needed =
            dropped.whole_variable().is_some() || fails_at_once(claim, &fewer.given, &fewer.domain);
        (!is_needed).then_some(fewer)
    };

    let mut found: Vec<Parsed> = Vec::new();
    let mut fewest: Option<Parsed> = None;
    for place in (0..statement.given.len()).rev().take(MAX_HYPOTHESES) {
        let Some(fewer) = without(statement, place) else {
            continue;
        };
        fewest = match fewest {
            None => Some(fewer.clone()),
            Some(so_far) => without(&so_far, place).or(Some(so_far)),
        };
        found.push(fewer);
    }
    fewest.take_if(|fewest| found.contains(fewest));
    found.splice(..0, fewest);
    found
}

/// The steps that prove `fewer`, as a proof of the same claim with more hypotheses.
pub fn carried_over(mut steps: Vec<Step>, fewer: &Parsed, statement: &Parsed) -> Found {
    let mut open = vec![(Goal::root(fewer), Goal::root(statement))];
    for step in &mut steps {
        let (old, new) = open.pop().ok_or_else(Stuck::default)?;
        let old_premises = apply(&old, step)?;

        if let (Ok((_, before)), Ok((_, after))) = (old.as_statement(), new.as_statement()) {
            for number in hypotheses_of(step) {
                let place = after
                    .iter()
                    .position(|hypothesis| *hypothesis == before[*number]);
                *number = place.ok_or_else(Stuck::default)?;
            }
        }

        let new_premises = apply(&new, step)?;
        if new_premises.len() != old_premises.len() {
            return Err(Stuck::default());
        }
        open.extend(old_premises.into_iter().zip(new_premises).rev());
    }
    Ok(steps)
}

/// The numbers by which a step names hypotheses.
fn hypotheses_of(step: &mut Step) -> Vec<&mut usize> {
    match step {
        Step::Assume { hypothesis: number }
        | Step::Fix {
            hypothesis: Some(number),
            ..
        }
        | Step::Cite(Reference {
            of: Premise::Hypothesis(number),
            ..
        }) => vec![number],
        Step::Expand(using) | Step::Induct { using, .. } => Vec::from_iter(&mut using.hypotheses),
        Step::Generalise(step) => Vec::from_iter(&mut step.hypotheses),
        Step::Combine(step) => Vec::from_iter(&mut step.hypotheses),
        Step::Entropies(step) => {
            let added = step
                .inequalities
                .iter_mut()
                .flat_map(|inequality| &mut inequality.plus);
            Vec::from_iter(added.map(|(_, number)| number).chain(&mut step.kept))
        }
        _ => Vec::new(),
    }
}
