//! Shares one budget between the search for a proof and the search for a counterexample.
//!
//! Most claims are settled early, by one search or the other, and we cannot tell which in advance.
//! So the two take turns, with more work in each round:
//!
//! 1. a glance at the simplest instances, for a clear counterexample;
//! 2. in each round, the search for a proof, and then that for a counterexample, which starts where
//!    the proof failed, and then that for a proof with fewer hypotheses or apart from closed ends.
//!    In the first round, a closer look at the simplest instances goes before the counterexample;
//! 3. once, a check that the claim is defined, and the random and the large instances that make it
//!    `tested` if nothing else comes of it. Under a deadline this follows the first round, or
//!    the second search for a proof if the time is ample. Under a
//!    limit in steps it can safely wait for as long as a proof may come and there is work to spare.

use std::time::{Duration, Instant};

use pinsker_error::Error;
use pinsker_evaluate::{Evaluator, Violation};
use pinsker_kernel::Proved;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Object, Parsed};

use super::decision::{Decision, FIRST_ROUND, GROWTH, try_proof_using, try_search};
use super::lemmas::Lemmas;
use super::options::Limit;
use super::validate;
use crate::budget::{HALF, THE_REST};
use crate::search::prove::{Memory, Stuck, find_proof_nearby};
use crate::search::refute::{QUICK_LOOK, Refuter, Stop};

/// Several times what the second search for a proof takes.
const AMPLE_TIME: Duration = Duration::from_secs(3);
/// What stands for the work of a round in the search for a net or a problem, when its claim is one
/// of many.
const BRIEF_ROUND: u64 = 600_000;
/// The rounds that are run even if the search for a proof has given up, and the most in any case.
const LEAST_ROUNDS: u32 = 4;
const MAX_ROUNDS: u32 = 13;

fn work_of(round: u32) -> u64 {
    FIRST_ROUND * GROWTH.pow(round)
}

pub(super) enum Ending {
    Proved(Proved),
    Violated(Box<Violation>),
    /// Neither search succeeded. The search for a proof was stuck here.
    Open(Stuck),
}

pub(super) struct Rounds<'a, 'b> {
    decision: Decision<'a>,
    evaluator: &'a Evaluator,
    refuter: &'b mut Refuter<'a>,
    lemmas: &'b [Parsed],
    memory: Memory,
    stuck: Stuck,
    /// The work that the last search for a proof took.
    last_work: Option<u64>,
    /// Whether that search has met a limit on size, which more work does not lift.
    is_at_limit: bool,
    /// Whether the proof of a nearby statement may come with more work.
    has_nearby: bool,
    is_tested: bool,
}

impl<'a, 'b> Rounds<'a, 'b> {
    /// If there is an `obstacle`, no proof is sought, and the obstacle is the reason given.
    pub fn new(
        decision: Decision<'a>,
        evaluator: &'a Evaluator,
        refuter: &'b mut Refuter<'a>,
        lemmas: &'b Lemmas,
        obstacle: Option<String>,
    ) -> Self {
        let has_nearby = obstacle.is_none();
        let stuck = Stuck {
            exhausted: obstacle.is_none(),
            reason: obstacle,
            ..Stuck::default()
        };
        Rounds {
            decision,
            evaluator,
            refuter,
            lemmas: &lemmas.proved,
            memory: lemmas.memory.clone(),
            stuck,
            last_work: None,
            is_at_limit: false,
            has_nearby,
            is_tested: false,
        }
    }

    pub fn run(mut self) -> Result<Ending, Error> {
        // A small linear program takes less time than the quick look does.
        if self.decision.parsed.setting().has(Object::Variables)
            && self.may_yet_prove()
            && let Ok(proved) =
                try_proof_using(self.decision.parsed, self.lemmas, &self.memory, QUICK_LOOK)
        {
            return Ok(Ending::Proved(proved));
        }

        let looked = meter::within(QUICK_LOOK, None, || self.refuter.glance());
        if let Some(violation) = self.violation_in(looked)? {
            return Ok(Ending::Violated(violation));
        }

        for round in 0..MAX_ROUNDS {
            let has_work = meter::remaining() >= QUICK_LOOK;
            if has_work && let Some(proved) = self.search_for_proof(round) {
                return Ok(Ending::Proved(proved));
            }
            if round == 0 {
                let looked = meter::within(QUICK_LOOK, None, || self.refuter.try_simplest());
                if let Some(violation) = self.violation_in(looked)? {
                    return Ok(Ending::Violated(violation));
                }
            }
            if !has_work {
                break;
            }

            if round > 0
                && meter::deadline().is_some()
                && let Some(violation) = self.test_once()?
            {
                return Ok(Ending::Violated(violation));
            }
            if let Some(violation) = self.search_for_counterexample(round)? {
                return Ok(Ending::Violated(violation));
            }
            if let Some(proved) = self.search_nearby(round) {
                return Ok(Ending::Proved(proved));
            }
            if !self.can_test_wait(round)
                && let Some(violation) = self.test_once()?
            {
                return Ok(Ending::Violated(violation));
            }
            if round + 1 >= LEAST_ROUNDS && !self.has_hope() {
                break;
            }
        }

        Ok(Ending::Open(self.stuck))
    }

    /// Whether the next round may find a proof, and would leave the most of the work if it did not.
    fn can_test_wait(&self, round: u32) -> bool {
        let has_work_to_spare = meter::remaining() / 3 >= work_of(round + 1);
        let has_time_to_spare = match meter::deadline() {
            Some(deadline) => {
                round == 0 && deadline.saturating_duration_since(Instant::now()) >= AMPLE_TIME
            }
            None => matches!(self.decision.options.limit, Some(Limit::Steps(_))),
        };
        self.may_yet_prove() && has_work_to_spare && has_time_to_spare
    }

    /// A limit in steps is for suites, where a claim that cannot be proved must not take all of it.
    fn is_brief(&self) -> bool {
        self.decision.parsed.setting().has_structure()
            && matches!(self.decision.options.limit, Some(Limit::Steps(_)))
    }

    /// Whether the search for a proof ended for want of work, and not for want of a method.
    fn may_yet_prove(&self) -> bool {
        self.stuck.exhausted && !self.is_at_limit
    }

    fn has_hope(&self) -> bool {
        self.may_yet_prove() || self.has_nearby
    }

    /// A claim that is known to be hard goes from the first round to the last that it can afford.
    fn is_too_brief(&self, round: u32) -> bool {
        round > 0 && GROWTH * work_of(round + 1) <= self.decision.options.expected_steps
    }

    fn search_for_proof(&mut self, round: u32) -> Option<Proved> {
        if !self.may_yet_prove() || self.is_too_brief(round) {
            return None;
        }

        // An early round leaves half of the time, so that a claim can at least be tested.
        let share = if round == 0 || (!self.is_tested && meter::deadline().is_some()) {
            HALF
        } else {
            THE_REST
        };
        let before = meter::spent();
        let parsed = self.decision.parsed;
        let attempt = || try_proof_using(parsed, self.lemmas, &self.memory, work_of(round));
        match share.of_work_and_time(attempt) {
            Ok(proved) => return Some(proved),
            // A search that was cut off before it reached a goal says less than the one before it.
            Err(stuck) if stuck.goal.is_none() && stuck.reason.is_none() => {
                self.stuck.exhausted = stuck.exhausted
            }
            Err(mut stuck) => {
                stuck.open.append(&mut self.stuck.open);
                self.stuck = stuck;
            }
        }

        // A search that takes the same work when it is given more has met a limit on size.
        let work = meter::spent() - before;
        self.is_at_limit = self.last_work == Some(work);
        self.last_work = Some(work);
        None
    }

    fn search_nearby(&mut self, round: u32) -> Option<Proved> {
        if !self.has_nearby || self.is_too_brief(round) {
            return None;
        }
        let (parsed, work) = (self.decision.parsed, work_of(round) / 2);
        let found = try_search(find_proof_nearby, parsed, self.lemmas, &self.memory, work);
        self.has_nearby =
            found.as_ref().is_err_and(|stuck| stuck.exhausted) && round < LEAST_ROUNDS;
        found.ok()
    }

    fn search_for_counterexample(&mut self, round: u32) -> Result<Option<Box<Violation>>, Error> {
        let followed = match &self.stuck.lead {
            Some(lead) => self.refuter.follow(lead),
            None => Ok(()),
        };
        let work = if self.is_brief() {
            BRIEF_ROUND
        } else {
            work_of(round)
        };
        let work = (2 * work).min(meter::remaining() / 2);
        let searched =
            followed.and_then(|()| meter::within(work, None, || self.refuter.search(round)));
        self.violation_in(searched)
    }

    fn test_once(&mut self) -> Result<Option<Box<Violation>>, Error> {
        if std::mem::replace(&mut self.is_tested, true) {
            return Ok(None);
        }

        validate::definedness(&self.decision, self.evaluator)?;
        let share = if self.is_brief() { THE_REST } else { HALF };
        let cases = self.decision.options.cases;
        let sampled = share.of_work_and_time(|| self.refuter.sample(cases));
        if let Some(violation) = self.violation_in(sampled)? {
            return Ok(Some(violation));
        }

        // A proof that may yet come keeps nearly all of the work.
        let work = meter::remaining() / if self.has_hope() { 10 } else { 1 };
        let large =
            HALF.of_work_and_time(|| meter::within(work, None, || self.refuter.try_large(cases)));
        self.violation_in(large)
    }

    /// An instance at which the claim is undefined is an error in the input.
    fn violation_in(&self, searched: Result<(), Stop>) -> Result<Option<Box<Violation>>, Error> {
        match searched {
            Ok(()) | Err(Stop::Exhausted) => Ok(None),
            Err(Stop::Violated(violation)) => Ok(Some(violation)),
            Err(Stop::Undefined(undefined)) => {
                let (located, instance) = *undefined;
                Err(validate::undefined_at(self.evaluator, &located, &instance))
            }
        }
    }
}
