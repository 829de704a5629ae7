//! The recursion that all methods share.

use std::cell::Cell;

use rug::Rational;

use super::attempt::apply;
use crate::exact::{Exhausted, meter};
use crate::kernel::terms::Term;
use crate::kernel::{Goal, Rejection, Step, Subject};
use crate::language::{Name, Parsed};
use crate::search::numeric::Survey;

const MAX_DEPTH: usize = 70;

/// Where a search ended.
#[derive(Clone, Debug, Default)]
pub struct Stuck {
    /// The goal for which no method worked.
    pub goal: Option<Box<Goal>>,
    /// A point at which some goal was false, so that the claim may be too.
    pub lead: Option<Vec<(Name, Rational)>>,
    /// Whether more work might have helped.
    pub exhausted: bool,
    /// The kernel's reason, if it could not read the claim.
    pub reason: Option<String>,
}

impl Stuck {
    pub(super) fn at(goal: &Goal) -> Stuck {
        Stuck { goal: Some(Box::new(goal.clone())), ..Stuck::default() }
    }

    pub(super) fn false_at(goal: &Goal, point: Vec<(Name, Rational)>) -> Stuck {
        Stuck { lead: Some(point), ..Stuck::at(goal) }
    }
}

impl From<Exhausted> for Stuck {
    fn from(_: Exhausted) -> Stuck {
        Stuck { exhausted: true, ..Stuck::default() }
    }
}

impl From<Rejection> for Stuck {
    fn from(rejection: Rejection) -> Stuck {
        match rejection {
            Rejection::Exhausted(exhausted) => exhausted.into(),
            other => Stuck { reason: Some(other.to_string()), ..Stuck::default() },
        }
    }
}

pub(super) type Found = Result<Vec<Step>, Stuck>;

/// Returns the steps of the first method that works. Each gets one `parts`-th of the work that is left.
macro_rules! attempt {
    ($failure:ident, $parts:expr, $method:expr) => {
        match $crate::exact::meter::share($parts, || -> $crate::search::prove::search::Found { $method }) {
            Ok(steps) => return Ok(steps),
            Err(stuck) => {
                $failure.exhausted |= stuck.exhausted;
                $failure.lead = $failure.lead.take().or(stuck.lead);
            }
        }
    };
}
pub(super) use attempt;

#[derive(Default)]
pub(super) struct Search {
    depth: Cell<usize>,
    /// The changes of coordinates, the derivatives and the multiples of hypotheses on the way to the current goal.
    pub cuts: Cell<usize>,
    pub derivatives: Cell<usize>,
    pub hypotheses: Cell<usize>,
}

/// Runs `job` with `counter` one higher, unless that passes `limit`.
pub(super) fn nested(counter: &Cell<usize>, limit: usize, job: impl FnOnce() -> Found) -> Found {
    if counter.get() >= limit {
        return Err(Stuck::default());
    }
    counter.set(counter.get() + 1);
    let found = job();
    counter.set(counter.get() - 1);
    found
}

pub fn find_proof(statement: &Parsed) -> Result<Vec<Step>, Stuck> {
    Search::default().prove(&Goal::root(statement))
}

impl Search {
    pub fn prove(&self, goal: &Goal) -> Found {
        match self.screen(goal)? {
            Some(steps) => Ok(steps),
            None => self.prove_screened(goal),
        }
    }

    /// Settles at once a goal that is evident, or false at a sample point.
    fn screen(&self, goal: &Goal) -> Result<Option<Vec<Step>>, Stuck> {
        let Subject::Sign { term, strict } = &goal.subject else { return Ok(None) };
        if apply(goal, &Step::EVIDENT).is_ok() {
            return Ok(Some(vec![Step::EVIDENT]));
        }
        if !super::pair::is_about_pair(goal, term) {
            let survey = Survey::of(term, &goal.region)?;
            if let Some(point) = survey.negative {
                return Err(Stuck::false_at(goal, point));
            }
            if *strict && term.vanishes()? && !goal.region.is_conditional() {
                return Err(Stuck::at(goal));
            }
        }
        Ok(None)
    }

    fn prove_screened(&self, goal: &Goal) -> Found {
        meter::charge(50)?;
        let found = nested(&self.depth, MAX_DEPTH, || match &goal.subject {
            Subject::Statement { claim, given } => self.statement(goal, claim, given),
            Subject::Curvature { .. } => self.by(goal, Step::Differentiate),
            Subject::Sign { term, .. } => self.sign(goal, term),
        });
        found.map_err(|stuck| Stuck { goal: stuck.goal.or_else(|| Some(Box::new(goal.clone()))), ..stuck })
    }

    fn sign(&self, goal: &Goal, term: &Term) -> Found {
        if let Some(found) = self.resolve_absolute_value(goal, term) {
            return found;
        }
        if super::pair::is_about_pair(goal, term) {
            return self.pair(goal, term);
        }
        let mut failure = Stuck::at(goal);
        if goal.region.facts().iter().any(|fact| !fact.everywhere) {
            attempt!(failure, 1, self.use_conditions(goal, term));
            if Survey::of(term, &goal.region.unconditional())?.negative.is_some() {
                return self.subdivide(goal).map_err(|stuck| Stuck { exhausted: failure.exhausted, ..stuck });
            }
        }
        self.on_box(goal, term).map_err(|stuck| Stuck { exhausted: stuck.exhausted || failure.exhausted, ..stuck })
    }

    /// For a term that has its sign on the whole box.
    pub fn on_box(&self, goal: &Goal, term: &Term) -> Found {
        let variables = Vec::from_iter(term.variables());
        // Clearing the denominators of a large term only makes it harder to enclose.
        let keep_whole = variables.len() == 1
            && term.weight() > super::line::SMALL
            && !super::boxes::is_polynomial(&term.cleared()?.1);
        if let Some(found) = if keep_whole { None } else { self.factorise(goal, term)? } {
            return found;
        }
        match &variables[..] {
            [] => Err(Stuck::at(goal)),
            [var] => self.line(goal, term, var),
            variables => self.space(goal, term, variables),
        }
    }

    /// Takes `step`, supplies its side conditions, and proves what it leaves.
    pub fn by(&self, goal: &Goal, step: Step) -> Found {
        self.by_then(goal, step, &|_, subgoal| self.prove_screened(subgoal))
    }

    /// As `by`, with `next` for each numbered subgoal that is neither evident nor plainly false.
    pub fn by_then(&self, goal: &Goal, step: Step, next: &dyn Fn(usize, &Goal) -> Found) -> Found {
        let subgoals = match apply(goal, &step) {
            Ok(subgoals) => subgoals,
            Err(Rejection::NeedsSign { term, wanted }) => {
                let retry = |informed: &Goal| self.by_then(informed, step.clone(), next);
                return nested(&self.depth, MAX_DEPTH, || self.supply(goal, &term, wanted, &retry));
            }
            Err(rejection) => return Err(rejection.into()),
        };
        let screened: Vec<_> = subgoals.iter().map(|subgoal| self.screen(subgoal)).collect::<Result<_, _>>()?;
        let mut steps = vec![step];
        for (index, (subgoal, settled)) in subgoals.iter().zip(screened).enumerate() {
            steps.extend(settled.map_or_else(|| next(index, subgoal), Ok)?);
        }
        Ok(steps)
    }
}

impl std::fmt::Display for Stuck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const LONGEST: usize = 300;
        let cause = if self.exhausted { "the search ran out of time or work" } else { "no method applies" };
        let goal = self.goal.as_ref().map(|goal| goal.to_string());
        match (&self.reason, goal) {
            (Some(reason), _) if !self.exhausted => f.write_str(reason),
            (_, Some(goal)) if goal.chars().count() > LONGEST => {
                write!(f, "{cause} at {}…", goal.chars().take(LONGEST).collect::<String>())
            }
            (_, Some(goal)) => write!(f, "{cause} at {goal}"),
            (_, None) => f.write_str(cause),
        }
    }
}
