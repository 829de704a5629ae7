//! Decides a claim about every generator: by one proof, or at a specimen for which it fails.

use pinsker_error::Error;
use pinsker_evaluate::StoredWitness;
use pinsker_evaluate::specimens::{SPECIMENS, Specimen};
use pinsker_kernel::language::{Expr, Name};

use super::decision::{Decision, FIRST_ROUND, GROWTH, try_proof_using};
use super::lemmas::Lemmas;
use super::outcome::Grounds;
use crate::budget::{HALF, Share};
use crate::search::refute::Tally;

/// The rounds of the search for a proof, before the specimens are tried and after.
const ROUNDS: [std::ops::Range<u32>; 2] = [0..2, 2..5];

impl Decision<'_> {
    pub(super) fn for_every_generator(
        &self,
        generator: &Name,
        stored: Option<&StoredWitness>,
        lemmas: &Lemmas,
    ) -> Result<Grounds, Error> {
        if let Some(witness) = stored {
            let (specimen, rest) = witness.specimen(generator)?;
            return Ok(match self.at_specimen(specimen, Some(&rest))? {
                Some(evidence) => evidence,
                None => Grounds::unknown("the stored generator does not meet condition (34)"),
            });
        }

        let mut tally = Tally::default();
        let mut reason = String::new();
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
                        reason = stuck.to_string();
                    }
                }
            }

            // The specimens are tried once, between the two stages.
            if stage > 0 {
                continue;
            }
            for (index, specimen) in SPECIMENS.iter().enumerate() {
                let share = Share::one_in(SPECIMENS.len() - index);
                match share.of_work(|| self.at_specimen(specimen, None))? {
                    Some(refuted @ Grounds::Refuted(_)) => return Ok(refuted),
                    Some(Grounds::Open { tally: found, .. }) => tally.absorb(found),
                    _ => {}
                }
            }
        }

        Ok(Grounds::Open {
            tally,
            least_slack: None,
            reason,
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

    /// Tests the claim at one generator. `None` if the hypotheses exclude that generator. A proof
    /// for one generator would say nothing, and none is sought.
    fn at_specimen(
        &self,
        specimen: &'static Specimen,
        stored: Option<&StoredWitness>,
    ) -> Result<Option<Grounds>, Error> {
        let Some(case) = specimen.case_of(self.parsed) else {
            return Ok(None);
        };
        let in_case = |error: Error| {
            let ranges = "f(y) needs y > 0, and argmax(f)(y) needs y < recession(f)";
            let error = self.in_users_terms(error, specimen);
            error.within(format!("for f(x) = {} ({ranges})", specimen.formula))
        };

        let decision = Decision {
            parsed: &case,
            ..*self
        };
        let found = decision
            .links(stored, &Lemmas::default(), Some(String::new()))
            .map_err(in_case)?;

        Ok(match found {
            Grounds::Refuted(refutation) => refutation
                .for_every_generator(self.parsed, specimen)
                .map(Grounds::Refuted),
            Grounds::Open { .. } => Some(found),
            Grounds::Proved(_) | Grounds::NotApplicable(_) => None,
        })
    }
}
