//! Decides each claim of a suite once, after those that it cites.

use std::collections::HashMap;
use std::time::Instant;

use pinsker_error::Error;
use pinsker_evaluate::processor::parallel::on_own_threads;
use pinsker_kernel::exact::meter::{self, Cancel};
use rayon::prelude::*;

use super::checked::Checked;
use super::file::ClaimEntry;
use crate::decide::{
    EarlierClaim, Grounds, Limit, Options, Outcome, Verdict, decide, decide_with_lemmas,
};
use crate::notation;

/// The work that each claim may take. It reaches the last round that `prove` does in its default time.
const STEPS: u64 = 200_000_000;
/// More for each random instance that is asked for.
const STEPS_PER_CASE: u64 = 100_000;
/// A manuscript has hundreds of lines, so each has this fraction of that work.
const MANUSCRIPT_SHARE: u64 = 4;
/// The work of an attempt without citations, each of which makes a search slower.
const UNAIDED_STEPS: u64 = 5_000_000;

/// A claim that has been decided.
struct Decided<'a> {
    checked: Checked,
    /// What a proof needs in order to cite this claim: the claims offered to it, and then itself.
    needs: Vec<&'a ClaimEntry>,
}

type Done<'a> = HashMap<&'a str, Decided<'a>>;

/// The `entries` with their outcomes, in order. They may cite each other, and the `unselected`.
pub fn decide_all(
    entries: &[ClaimEntry],
    unselected: &[ClaimEntry],
    options: &Options,
) -> Result<Vec<Checked>, Error> {
    // A timeout is for the whole suite, and each claim keeps its own limit in steps.
    let usual = STEPS.saturating_add(options.cases.saturating_mul(STEPS_PER_CASE));
    let (steps, deadline) = match options.limit {
        Some(Limit::Steps(steps)) => (steps, None),
        Some(Limit::Time(timeout)) => (usual, Instant::now().checked_add(timeout)),
        None => (usual, None),
    };
    let run = SuiteRun {
        options,
        steps,
        is_usual: steps == usual,
        deadline,
    };

    on_own_threads(|| {
        let mut waiting = with_those_cited(entries, unselected);
        let mut done = Done::new();
        while !waiting.is_empty() {
            // A claim cites only earlier ones, so some claim is always ready.
            let is_ready =
                |entry: &&ClaimEntry| entry.cited.iter().all(|id| done.contains_key(&**id));
            let ready: Vec<&ClaimEntry>;
            (ready, waiting) = waiting.into_iter().partition(is_ready);

            let each = ready.par_iter().with_max_len(1);
            let results: Vec<_> = each.map(|entry| run.decide(entry, &done)).collect();
            for (entry, result) in ready.into_iter().zip(results) {
                let place = format!("claim `{}`", entry.id);
                done.insert(&entry.id, result.map_err(|error| error.within(place))?);
            }
        }
        let decided = entries.iter().filter_map(|entry| done.remove(&*entry.id));
        Ok(decided.map(|decided| decided.checked).collect())
    })
}

fn with_those_cited<'a>(
    entries: &'a [ClaimEntry],
    unselected: &'a [ClaimEntry],
) -> Vec<&'a ClaimEntry> {
    let mut others: HashMap<_, _> = unselected.iter().map(|entry| (&entry.id, entry)).collect();
    let mut all = Vec::from_iter(entries);
    let mut next = 0;
    while let Some(&entry) = all.get(next) {
        all.extend(entry.cited.iter().filter_map(|id| others.remove(id)));
        next += 1;
    }
    all
}

struct SuiteRun<'a> {
    options: &'a Options,
    steps: u64,
    /// Whether the caller has left the number of steps to us.
    is_usual: bool,
    deadline: Option<Instant>,
}

impl SuiteRun<'_> {
    fn decide<'a>(&self, entry: &'a ClaimEntry, done: &Done<'a>) -> Result<Decided<'a>, Error> {
        let undecided = |reason: &str, refusal| Decided {
            checked: Checked {
                entry: entry.clone(),
                outcome: Outcome::skipped(&entry.statement, reason),
                refusal,
            },
            needs: Vec::new(),
        };
        // However many claims are left when the time is up, they must not hold up those that are
        // done.
        let is_late = (self.deadline).is_some_and(|deadline| Instant::now() >= deadline)
            || (self.options.cancel.as_ref()).is_some_and(Cancel::is_cancelled);
        if is_late {
            return Ok(undecided("the time ran out before the search began", None));
        }
        // A stored file opens whole, so these two faults end only their own claim.
        if let Err(doubt) = notation::parse_question(&entry.statement) {
            let reason = doubt.message().to_owned();
            return Ok(undecided(&reason, Some(doubt.into())));
        }

        let share = if entry.location.is_some() && self.is_usual {
            MANUSCRIPT_SHARE
        } else {
            1
        };
        let steps = entry.steps.unwrap_or(self.steps / share);
        let mut options = self.options.clone().steps(steps);
        options.lemmas.extend(entry.lemmas.iter().cloned());
        options.values.extend(entry.values.iter().cloned());
        options.met = entry.met.clone();
        options.expected_steps = entry.steps.unwrap_or(0);
        let search = || {
            let (outcome, needs) = with_citations(entry, done, &options)?;
            Ok((outcome.with_hypotheses_examined(&options)?, needs))
        };
        match options.run(|| meter::within(steps, self.deadline, search)) {
            Ok((outcome, needs)) => Ok(Decided {
                checked: Checked {
                    entry: entry.clone(),
                    outcome,
                    refusal: None,
                },
                needs,
            }),
            Err(error @ Error::NoInstance { .. }) => Ok(undecided(&error.to_string(), Some(error))),
            Err(error) if entry.location.is_some() => Ok(undecided("it is in error", Some(error))),
            Err(error) => Err(error),
        }
    }
}

/// The outcome, and what a proof needs in order to cite it.
fn with_citations<'a>(
    entry: &'a ClaimEntry,
    done: &Done<'a>,
    options: &Options,
) -> Result<(Outcome, Vec<&'a ClaimEntry>), Error> {
    let (statement, witness) = (&entry.statement, entry.witness.as_ref());
    let has_binders = notation::parse(statement)?.setting().is_declared();
    if !entry.cited.is_empty() && entry.lemmas.is_empty() && !has_binders {
        let unaided = meter::within(UNAIDED_STEPS, None, || decide(statement, witness, options));
        if let Ok(outcome) = unaided
            && outcome.verdict() == Verdict::Proved
        {
            return Ok((outcome, vec![entry]));
        }
    }

    let mut needs: Vec<&ClaimEntry> = Vec::new();
    for needed in entry.cited.iter().flat_map(|id| &done[&**id].needs) {
        if needs.iter().all(|other| other.id != needed.id) {
            needs.push(needed);
        }
    }

    let mut cited = Vec::new();
    for needed in &needs {
        let Grounds::Proved(proof) = done[&*needed.id].checked.outcome.evidence() else {
            continue;
        };
        for claim in &needed.lemmas {
            let lemma = needed.statement.with_claim(claim);
            cited.push(EarlierClaim {
                statement: notation::parse(&lemma)?,
                proof: None,
            });
        }
        cited.push(EarlierClaim {
            statement: proof.statement().clone(),
            proof: if entry.cited.contains(&needed.id) {
                Some(proof.clone())
            } else {
                None
            },
        });
    }

    let outcome = decide_with_lemmas(statement, witness, &cited, options)?;
    needs.push(entry);
    Ok((outcome, needs))
}
