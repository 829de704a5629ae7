//! Decides a claim about every generator or every real function: by one proof, or at formulas for
//! which it fails.

use pinsker_error::Error;
use pinsker_evaluate::specimens::Specimen;
use pinsker_evaluate::{Choices, StoredWitness};
use pinsker_kernel::language::Expr;

use super::advice;
use super::decision::{Decision, FIRST_ROUND, GROWTH, case_of, try_proof_using};
use super::lemmas::Lemmas;
use super::outcome::Grounds;
use crate::budget::{HALF, Share};
use crate::search::prove::Stuck;
use crate::search::refute::Tally;

/// The rounds of the search for a proof, before the formulas are tried and after.
const ROUNDS: [std::ops::Range<u32>; 2] = [0..2, 2..5];

impl Decision<'_> {
    pub(super) fn for_every_formula(
        &self,
        stored: Option<&StoredWitness>,
        lemmas: &Lemmas,
    ) -> Result<Grounds, Error> {
        if let Some(witness) = stored {
            let (choices, rest) = witness.choices(self.parsed)?;
            let reason = match choices.functions.is_empty() {
                true => "the stored generator does not meet condition (34)",
                false => "the stored formulas are not shown to be in their sets",
            };
            let evidence = self.at_formulas(choices, Some(&rest))?;
            return Ok(evidence.unwrap_or_else(|| Grounds::unknown(reason)));
        }

        let mut tally = Tally::default();
        let mut last = Stuck::default();
        let mut is_worth_more = true;
        for (stage, rounds) in ROUNDS.into_iter().enumerate() {
            for round in rounds {
                if !is_worth_more {
                    break;
                }
                let work = FIRST_ROUND * GROWTH.pow(round);
                let attempt = || try_proof_using(self.parsed, &lemmas.proved, &lemmas.memory, work);
                match HALF.of_work_and_time(attempt) {
                    Ok(proved) => return Ok(Grounds::Proved(proved)),
                    Err(stuck) => {
                        is_worth_more = stuck.exhausted;
                        last = stuck;
                    }
                }
            }

            // The formulas are tried once, between the two stages.
            if stage > 0 {
                continue;
            }
            let all = Choices::all_for(self.parsed);
            for (left, choices) in (1..=all.len()).rev().zip(all) {
                match Share::one_in(left).of_work(|| self.at_formulas(choices, None))? {
                    Some(refuted @ Grounds::Refuted(_)) => return Ok(refuted),
                    Some(Grounds::Open { tally: found, .. }) => tally.absorb(found),
                    _ => {}
                }
            }
        }

        Ok(Grounds::Open {
            tally,
            least_slack: None,
            reason: advice::reason(self.parsed, &last, &lemmas.memory.offered_values),
        })
    }

    /// An undefined term as the user wrote it, and not with the specimen's formulas in it.
    fn in_users_terms(&self, error: Error, specimen: &Specimen) -> Error {
        match error {
            Error::Within { place, cause, .. } => {
                self.in_users_terms(*cause, specimen).within(place)
            }
            Error::Undefined { term, reason, .. } => {
                let parts = self.parsed.expressions().flat_map(Expr::descendants);
                let around = parts.filter(|part| specimen.put_in(part).to_string().contains(&term));
                let written = around.min_by_key(|part| part.size());
                let term = written.map_or(term.clone(), Expr::to_string);
                Error::undefined(term, reason)
            }
            other => other,
        }
    }

    /// Tests the claim at some formulas. `None` if the hypotheses exclude them. A proof for one
    /// formula would say nothing, and none is sought.
    fn at_formulas(
        &self,
        choices: Choices,
        stored: Option<&StoredWitness>,
    ) -> Result<Option<Grounds>, Error> {
        let Some(case) = case_of(self.parsed, choices) else {
            return Ok(None);
        };
        let in_case = |mut error: Error| {
            if let Some(specimen) = case.choices().generator {
                let ranges = "f(y) needs y > 0, and argmax(f)(y) needs y < recession(f)";
                error = self.in_users_terms(error, specimen);
                error = error.within(format!("for f(x) = {} ({ranges})", specimen.formula));
            }
            for (name, formula) in &case.choices().functions {
                error = error.within(format!(
                    "for {name}(x) = {formula}, which has no value outside its domain"
                ));
            }
            error
        };

        let decision = Decision {
            parsed: case.statement(),
            ..*self
        };
        let found = decision
            .links(stored, &Lemmas::default(), Some(String::new()))
            .map_err(in_case)?;

        Ok(match found {
            Grounds::Refuted(refutation) => refutation.in_general(&case).map(Grounds::Refuted),
            Grounds::Open { .. } => Some(found),
            Grounds::Proved(_) | Grounds::NotApplicable(_) => None,
        })
    }
}
