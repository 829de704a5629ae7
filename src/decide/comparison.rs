//! Decides a comparison, by giving the two searches more and more work in turn.

use super::{Evidence, Limit, Options, validate};
use crate::certificate::prove_by;
use crate::error::Error;
use crate::evaluate::interval::{Certified, Real};
use crate::evaluate::{Finding, Formula, Instance, Judge, Refutation, StoredWitness};
use crate::exact::meter;
use crate::kernel::{Proved, Rejection};
use crate::language::{Comparison, Parsed, Relation};
use crate::search::prove::{Stuck, find_proof};
use crate::search::refute::{Hunt, Stop, literals, shrink};

/// The work that each search gets in the first round, and the factor by which it grows.
pub(super) const FIRST_ROUND: u64 = 1_500_000;
pub(super) const GROWTH: u64 = 5;
const BRIEF_ROUND: u64 = 600_000;
const GLANCE: u64 = 60_000;
const SHRINKING: u64 = 3_000_000;
/// Rounds of the search for a counterexample, once the search for a proof has given up.
const ROUNDS: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Decision<'a> {
    pub parsed: &'a Parsed,
    pub options: &'a Options,
}

/// Searches with at most `work`, and has the kernel check what is found.
pub(crate) fn try_proof(parsed: &Parsed, work: u64) -> Result<Proved, Stuck> {
    let steps = meter::within(work.min(meter::remaining() / 4 * 3), None, || find_proof(parsed))?;
    prove_by(parsed.clone(), steps).map_err(|rejection| match rejection {
        Rejection::Exhausted(_) => rejection.into(),
        _ => Stuck {
            reason: Some(format!("the kernel rejected the proof that was found: {rejection}")),
            ..Stuck::default()
        },
    })
}

impl Decision<'_> {
    /// `doubt` is a reason for which the claim must not be called proved.
    pub(super) fn comparison(
        &self,
        comparison: &Comparison,
        stored: Option<&StoredWitness>,
        doubt: Option<String>,
    ) -> Result<Evidence, Error> {
        let judge = Judge::new(comparison, &self.parsed.given, &self.parsed.domain)?;
        if let Some(witness) = stored {
            let instance =
                Instance::read(witness, &judge.domain, judge.setting).map_err(|error| error.within("the witness"))?;
            return Ok(match judge.find(&instance) {
                Ok(Finding::Violated { violation, .. }) => {
                    Evidence::Refuted(Refutation::new(&judge, &violation, self.options.value_digits()))
                }
                Ok(Finding::Undefined(trouble)) => return Err(validate::undefined_at(&judge, &trouble, &instance)),
                _ => Evidence::unknown("the stored witness is not a counterexample"),
            });
        }
        let mut hunt = Hunt::new(&judge, literals(self.parsed.expressions()), self.options.seed);
        let mut stuck = Stuck { exhausted: doubt.is_none(), reason: doubt, ..Stuck::default() };
        let mut stop = meter::within(GLANCE, None, || hunt.glance());
        let (mut last_spent, mut is_futile) = (None, false);
        for round in 0.. {
            let finished =
                meter::remaining() < GLANCE || (round >= ROUNDS && (!stuck.exhausted || is_futile)) || round > 12;
            if finished || !matches!(stop, Ok(()) | Err(Stop::Exhausted)) {
                break;
            }
            // A limit in steps is for suites, where a claim that cannot be proved must not take all of it.
            let is_brief = judge.setting.has_structure() && matches!(self.options.limit, Some(Limit::Steps(_)));
            let work = if is_brief { BRIEF_ROUND } else { FIRST_ROUND * GROWTH.pow(round) };
            if stuck.exhausted && !is_futile {
                let before = meter::spent();
                stuck = match meter::time_share(if round == 0 { 2 } else { 1 }, || try_proof(self.parsed, work)) {
                    Ok(proved) => return validate::hypotheses(self, &judge).map(|()| Evidence::Proved(proved)),
                    Err(next) if next.goal.is_none() && next.reason.is_none() => {
                        Stuck { exhausted: next.exhausted, ..stuck }
                    }
                    Err(next) => next,
                };
                // A search that takes the same work when it is given more has met a limit on size.
                let spent = meter::spent() - before;
                is_futile = last_spent.replace(spent) == Some(spent) && !is_brief;
            }
            stop = stuck.lead.as_ref().map_or(Ok(()), |lead| hunt.follow(lead));
            stop =
                stop.and_then(|()| meter::within((2 * work).min(meter::remaining() / 2), None, || hunt.search(round)));
            if round == 0 && matches!(stop, Ok(()) | Err(Stop::Exhausted)) {
                validate::definedness(self, &judge)?;
                stop = meter::time_share(if is_brief { 1 } else { 2 }, || hunt.sample(self.options.cases));
            }
        }
        match stop {
            Err(Stop::Violated(violation)) => {
                validate::definedness(self, &judge)?;
                let mut violation = meter::within(SHRINKING, None, || shrink(&judge, *violation));
                let is_long = violation.instance().numbers().any(|number| *number.denom() > 1000);
                if judge.setting.has_structure() && is_long && !matches!(self.options.limit, Some(Limit::Steps(_))) {
                    violation = hunt.plainest(violation, 2000, 4 * SHRINKING);
                }
                Ok(Evidence::Refuted(Refutation::new(&judge, &violation, self.options.value_digits())))
            }
            Err(Stop::Undefined(found)) => Err(validate::undefined_at(&judge, &found.0, &found.1)),
            _ => {
                let (smaller, larger) = comparison.ordered();
                let slack = Formula::new(&(larger.clone() - smaller.clone()), &Vec::from_iter(judge.domain.names()))?;
                let tightest = hunt.tally.tightest.as_ref().filter(|_| comparison.relation != Relation::Equal);
                let least_slack = tightest
                    .and_then(|(_, instance)| slack.number(&instance.map(Certified::rational), 3, || true).ok());
                let mut reason = stuck.to_string();
                if judge.setting.has_structure() {
                    reason = "the kernel has no rule for this setting".into();
                }
                Ok(Evidence::Open { tally: hunt.tally, least_slack, reason })
            }
        }
    }
}
