//! Decides a comparison: from a stored witness, or by both searches.

use pinsker_error::Error;
use pinsker_evaluate::interval::Number;
use pinsker_evaluate::{Evaluator, Finding, Refutation, StoredWitness, Violation};
use pinsker_kernel::Step;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Claim, Parsed};

use super::advice;
use super::decision::Decision;
use super::lemmas::Lemmas;
use super::options::Limit;
use super::outcome::Grounds;
use super::schedule::{Ending, Rounds};
use super::validate;
use crate::budget::Share;
use crate::certificate::prove_by;
use crate::search::refute::{Refuter, Tally, literals, shrink};

/// The work spent on making a counterexample smaller.
const SHRINKING: u64 = 3_000_000;

impl Decision<'_> {
    /// A chain is decided link by link. `obstacle` is a reason for which the claim must not be
    /// called proved.
    pub(super) fn links(
        &self,
        stored: Option<&StoredWitness>,
        lemmas: &Lemmas,
        obstacle: Option<String>,
    ) -> Result<Grounds, Error> {
        let links = self.parsed.claim.links();
        let mut steps = vec![Step::Links];
        let mut least_tested: Option<Grounds> = None;
        for (index, link) in links.iter().enumerate() {
            let parsed = Parsed {
                claim: Claim::Compare(link.clone()),
                ..self.parsed.clone()
            };
            let evaluator = match stored {
                Some(witness) => Evaluator::for_witness(self.parsed, index, witness)?,
                None => Evaluator::of_link(self.parsed, index)?,
            };
            let decision = Decision {
                parsed: &parsed,
                ..*self
            };

            let share = Share::one_in(links.len() - index);
            let evidence = share.of_work_and_time(|| match stored {
                Some(witness) => decision.at_stored_witness(&evaluator, witness),
                None => decision.comparison(evaluator, lemmas, obstacle.clone()),
            })?;
            match evidence {
                Grounds::Proved(proved) if links.len() > 1 => {
                    steps.extend_from_slice(proved.steps())
                }
                Grounds::Proved(_) | Grounds::Refuted(_) => return Ok(evidence),
                // The chain is no better tested than its least tested link.
                Grounds::Open { .. } | Grounds::NotApplicable(_) => {
                    least_tested = match least_tested {
                        Some(earlier) if earlier.instances() <= evidence.instances() => {
                            Some(earlier)
                        }
                        _ => Some(evidence),
                    };
                }
            }
        }

        if let Some(evidence) = least_tested {
            return Ok(evidence);
        }
        Ok(match prove_by(self.parsed.clone(), steps) {
            Ok(proved) => Grounds::Proved(proved),
            Err(rejection) => Grounds::unknown(rejection.to_string()),
        })
    }

    fn comparison(
        &self,
        evaluator: Evaluator,
        lemmas: &Lemmas,
        obstacle: Option<String>,
    ) -> Result<Grounds, Error> {
        let anchors = literals(self.parsed.expressions());
        let mut refuter = Refuter::new(&evaluator, anchors, self.options.seed);
        let ending = Rounds::new(*self, &evaluator, &mut refuter, lemmas, obstacle).run()?;

        match ending {
            Ending::Proved(proved) => {
                validate::hypotheses(self, &evaluator)?;
                Ok(Grounds::Proved(proved))
            }
            Ending::Violated(violation) => {
                // A claim that is undefined somewhere is in error, even if it is false elsewhere.
                validate::definedness(self, &evaluator)?;
                let violation = self.simplest(&evaluator, refuter, *violation);
                let digits = self.options.value_digits();
                let refutation = Refutation::new(&evaluator, &violation, digits);
                Ok(Grounds::Refuted(refutation))
            }
            Ending::Open(stuck) => {
                let mut reason = advice::reason(self.parsed, &stuck, &lemmas.memory.offered_values);
                if refuter.tally.held == 0 && refuter.is_beyond_limit() {
                    reason += "; no instance counts, since on two letters a law or a channel \
                               would be beyond the limit of 65,536 entries";
                }
                let least_slack = least_slack(&evaluator, &refuter.tally);
                Ok(Grounds::Open {
                    tally: refuter.tally,
                    least_slack,
                    reason,
                })
            }
        }
    }

    fn at_stored_witness(
        &self,
        evaluator: &Evaluator,
        witness: &StoredWitness,
    ) -> Result<Grounds, Error> {
        let read = |witness: &StoredWitness| {
            evaluator
                .read(witness)
                .map_err(|error| error.within("the witness"))
        };
        let violation = match witness.ends(&self.parsed.domain) {
            Some([first, last]) => evaluator
                .find_between([&read(&first)?, &read(&last)?])
                .ok()
                .flatten(),
            None => {
                let instance = read(witness)?;
                match evaluator.find(&instance) {
                    Ok(Finding::Violated { violation, .. }) => Some(violation),
                    Ok(Finding::Undefined(located)) => {
                        return Err(validate::undefined_at(evaluator, &located, &instance));
                    }
                    _ => None,
                }
            }
        };

        let Some(violation) = violation else {
            return Ok(Grounds::unknown(
                "the stored witness is not a counterexample",
            ));
        };
        let refutation = Refutation::new(evaluator, &violation, self.options.value_digits());
        Ok(Grounds::Refuted(refutation))
    }

    /// A counterexample with few letters and short fractions.
    fn simplest(&self, evaluator: &Evaluator, refuter: Refuter, violation: Violation) -> Violation {
        let shrunk = meter::within(SHRINKING, None, || shrink(evaluator, violation));
        // For a net or a problem, a fresh start often ends at a plainer one. A suite has no time
        // for that.
        let is_long = shrunk
            .instance()
            .numbers()
            .any(|number| *number.denom() > 1000);
        let is_in_suite = matches!(self.options.limit, Some(Limit::Steps(_)));
        if self.parsed.setting().has_structure() && is_long && !is_in_suite {
            refuter.plainest(shrunk, 2000, 4 * SHRINKING)
        } else {
            shrunk
        }
    }
}

/// The difference of the two sides, at the tested instance where an inequality was tightest.
fn least_slack(evaluator: &Evaluator, tally: &Tally) -> Option<Number> {
    let (_, tightest) = tally
        .tightest
        .as_ref()
        .filter(|_| !evaluator.is_identity())?;
    evaluator.slack_at(tightest, 3)
}
