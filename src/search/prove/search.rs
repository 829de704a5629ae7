//! The recursion that all methods share.
//!
//! A method hands each goal that it leaves to [`Search`], which passes it on through a table of
//! [`Methods`]. So a method imports only the simpler ones that it uses, and this file imports none.

use std::cell::{Cell, RefCell};

use pinsker_kernel::exact::{meter, with_room};
use pinsker_kernel::language::{Comparison, Expr, Name, Parsed};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Rejection, Signs, Step, Subject};

use super::attempt::apply;
use super::memory::Memory;
use super::open_claims::OpenClaims;
use super::stuck::{Found, Stuck};
use crate::search::numeric::{Samples, Survey};

const MAX_DEPTH: usize = 70;
/// A goal that is left open with less work than this may well be easy.
const FAIR_WORK: u64 = 300_000;

/// Returns the steps of the first method that works. Each gets its `share` of the work left.
macro_rules! attempt {
    ($failure:ident, $share:expr, $method:expr) => {
        match $share.of_work(|| -> $crate::search::prove::stuck::Found { $method }) {
            Ok(steps) => return Ok(steps),
            Err(stuck) => {
                $failure.exhausted |= stuck.exhausted;
                $failure.lead = $failure.lead.take().or(stuck.lead);
            }
        }
    };
}
pub(super) use attempt;

/// How a proof goes on, from a goal that has been given more facts.
pub type Then<'a> = &'a dyn Fn(&Goal) -> Found;

/// The jobs that any method may hand back. The methods of `Search` with these names describe them.
pub struct Methods {
    pub prove: fn(&Search, &Goal) -> Found,
    pub supply: fn(&Search, &Goal, &Term, Signs, Then) -> Found,
    pub dissect: fn(&Search, &Goal, &Term, bool) -> Found,
}

/// The state of one search for a proof.
pub struct Search {
    pub methods: &'static Methods,
    depth: Cell<usize>,
    /// The changes of coordinates, the derivatives and the multiples of hypotheses on the way to
    /// the current goal.
    pub cuts: Cell<usize>,
    pub derivatives: Cell<usize>,
    pub hypotheses: Cell<usize>,
    /// The variables that have been solved for, and the cases that hypotheses have been split into.
    pub solved: Cell<usize>,
    pub cases: Cell<usize>,
    /// The variables that the blackboard has removed, the products that it has outweighed, and the
    /// functions that it has bounded.
    pub removals: Cell<usize>,
    pub pairings: Cell<usize>,
    pub function_bounds: Cell<usize>,
    /// The roots and the products that have been taken apart.
    pub squarings: Cell<usize>,
    pub discriminants: Cell<usize>,
    pub rates: Cell<usize>,
    /// The entropies that have been bounded by Gibbs' inequality.
    pub entropies: Cell<usize>,
    /// The functions that the divergences of a pair have been brought out from under.
    pub rewrites: Cell<usize>,
    /// The summands on the way that are known to hold, so that their cases need no samples.
    pub derivations: Cell<usize>,
    /// The claims that have been reduced to others about the same object.
    pub reductions: Cell<usize>,
    /// The claim and the hypotheses of each statement whose names have been expanded on the way.
    pub statements: RefCell<Vec<Vec<Comparison>>>,
    /// The steps about tables on the way to the current goal.
    pub of_tables: Cell<usize>,
    /// The instances of universal facts, and the lemmas, that have been taken on the way.
    pub instances: Cell<usize>,
    pub cited: Cell<usize>,
    pub bounds: Cell<usize>,
    pub comparisons: Cell<usize>,
    /// The summands on the way that were chosen to hold whatever their sums are.
    pub leaves: Cell<usize>,
    /// The cases that are being shown to be empty.
    pub denials: Cell<usize>,

    /// The steps on the way that have left statements with binders.
    pub arguments: Cell<usize>,
    /// The quantities for which bounds have been put.
    pub replaced: RefCell<Vec<Name>>,
    /// What the user offers, and those of its claims that are on the statement's own domain.
    pub offered: Vec<Parsed>,
    pub lemmas: Vec<Comparison>,
    /// The values that the user offers for the variables that a proof must choose.
    pub offered_values: Vec<(Name, Expr)>,
    /// The statement, after those whose proofs cite it.
    pub citing: Vec<Parsed>,
    open: OpenClaims,
    pub memory: Memory,
}

/// Runs `job` with `counter` one higher, unless that passes `limit`.
pub(super) fn nested(counter: &Cell<usize>, limit: usize, job: impl FnOnce() -> Found) -> Found {
    if counter.get() >= limit {
        return Err(Stuck::default());
    }
    counter.set(counter.get() + 1);
    let found = with_room(job);
    counter.set(counter.get() - 1);
    found
}

/// Runs a method that is all but certain to be the right one, on most of the work that is left.
pub(super) fn mostly(job: impl FnOnce() -> Found) -> Found {
    meter::within(meter::remaining() / 8 * 7, None, job)
}

pub(super) fn search_within(
    methods: &'static Methods,
    statement: &Parsed,
    offered: &[Parsed],
    citing: &[Parsed],
    memory: &Memory,
    method: fn(&Search, &Goal) -> Found,
) -> Found {
    let is_alike =
        |lemma: &&Parsed| lemma.domain == statement.domain && lemma.given == statement.given;

    let alike = offered.iter().filter(is_alike);
    let search = Search {
        lemmas: alike
            .flat_map(|lemma| lemma.claim.links().to_vec())
            .collect(),
        offered: offered.to_vec(),
        offered_values: memory.offered_values.to_vec(),
        citing: [citing, std::slice::from_ref(statement)].concat(),

        memory: memory.clone(),
        ..Search::new(methods)
    };
    let found = method(&search, &Goal::root(statement));
    found.map_err(|stuck| Stuck {
        open: search.open.take(),
        ..stuck
    })
}

impl Search {
    pub fn new(methods: &'static Methods) -> Search {
        Search {
            methods,
            depth: Cell::new(0),
            cuts: Cell::new(0),
            derivatives: Cell::new(0),
            hypotheses: Cell::new(0),
            solved: Cell::new(0),
            cases: Cell::new(0),
            removals: Cell::new(0),
            pairings: Cell::new(0),
            function_bounds: Cell::new(0),
            squarings: Cell::new(0),
            discriminants: Cell::new(0),
            rates: Cell::new(0),
            entropies: Cell::new(0),
            rewrites: Cell::new(0),
            derivations: Cell::new(0),
            reductions: Cell::new(0),
            of_tables: Cell::new(0),
            instances: Cell::new(0),
            cited: Cell::new(0),
            statements: RefCell::default(),
            bounds: Cell::new(0),
            comparisons: Cell::new(0),
            leaves: Cell::new(0),
            denials: Cell::new(0),

            arguments: Cell::new(0),
            offered_values: Vec::new(),
            replaced: RefCell::default(),
            offered: Vec::new(),
            lemmas: Vec::new(),
            citing: Vec::new(),
            open: OpenClaims::default(),
            memory: Memory::default(),
        }
    }

    /// Makes it evident that `term` has one of the `wanted` signs, and goes on with `then`.
    pub fn supply(&self, goal: &Goal, term: &Term, wanted: Signs, then: Then) -> Found {
        (self.methods.supply)(self, goal, term, wanted, then)
    }

    /// Divides the region along zeros of `term`, which get pieces of their own if `isolate`.
    pub fn dissect(&self, goal: &Goal, term: &Term, isolate: bool) -> Found {
        (self.methods.dissect)(self, goal, term, isolate)
    }

    pub fn prove(&self, goal: &Goal) -> Found {
        match self.screen(goal)? {
            Some(steps) => Ok(steps),
            None => self.prove_screened(goal),
        }
    }

    /// Settles at once a goal that is evident, or false at a sample point.
    fn screen(&self, goal: &Goal) -> Result<Option<Vec<Step>>, Stuck> {
        let Subject::Sign { term, strict } = &goal.subject else {
            return Ok(None);
        };
        if apply(goal, &Step::EVIDENT).is_ok() {
            return Ok(Some(vec![Step::EVIDENT]));
        }

        if goal.region.has_symbols() {
            let is_false = self.derivations.get() == 0
                && goal.region.universals().is_empty()
                && Samples::of(goal)?.refute(term)?;
            return if is_false {
                Err(Stuck::at(goal))
            } else {
                Ok(None)
            };
        }

        let survey = Survey::of(term, &goal.region)?;
        if let Some(point) = survey.negative {
            return Err(Stuck::false_at(goal, point));
        }
        if *strict && term.vanishes()? && !goal.region.is_conditional() {
            return Err(Stuck::at(goal));
        }
        Ok(None)
    }

    pub fn prove_screened(&self, goal: &Goal) -> Found {
        meter::charge(50)?;
        let had_a_chance = meter::remaining() >= FAIR_WORK;
        let method = || nested(&self.depth, MAX_DEPTH, || (self.methods.prove)(self, goal));
        let found = self.remembering(goal, &method);
        if had_a_chance && found.as_ref().is_err_and(|stuck| stuck.lead.is_none()) {
            self.open.note(goal);
        }

        found.map_err(|stuck| Stuck {
            goal: stuck.goal.or_else(|| Some(Box::new(goal.clone()))),
            ..stuck
        })
    }

    /// The proof of the goal that the memory has, or else the one that `method` finds.
    pub fn remembering(&self, goal: &Goal, method: &dyn Fn() -> Found) -> Found {
        if let Some(steps) = self.memory.proof_of(goal) {
            return Ok(steps);
        }
        let before = meter::spent();
        let steps = method()?;
        self.memory.keep(goal, &steps, meter::spent() - before);
        Ok(steps)
    }

    /// Takes `step`, supplies its side conditions, and proves what it leaves.
    pub fn by(&self, goal: &Goal, step: Step) -> Found {
        self.by_then(goal, step, &|_, subgoal| self.prove_screened(subgoal))
    }

    /// Takes `step`, and leaves each subgoal that is not evident to `next`. None is sampled.
    pub fn by_all(&self, goal: &Goal, step: Step, next: Then) -> Found {
        let subgoals = apply(goal, &step)?;
        let mut steps = vec![step];
        for subgoal in &subgoals {
            match apply(subgoal, &Step::EVIDENT) {
                Ok(_) => steps.push(Step::EVIDENT),
                Err(_) => steps.extend(next(subgoal)?),
            }
        }
        Ok(steps)
    }

    /// As `by`, with `next` for each numbered subgoal that is neither evident nor plainly false.
    pub fn by_then(&self, goal: &Goal, step: Step, next: &dyn Fn(usize, &Goal) -> Found) -> Found {
        let subgoals = match apply(goal, &step) {
            Ok(subgoals) => subgoals,
            Err(Rejection::NeedsSign { term, wanted }) => {
                // The kernel has named the side condition that it lacks. That is supplied, and the
                // step is tried again.
                let retry = |informed: &Goal| self.by_then(informed, step.clone(), next);
                return nested(&self.depth, MAX_DEPTH, || {
                    self.supply(goal, &term, wanted, &retry)
                });
            }
            Err(rejection) => return Err(rejection.into()),
        };

        // All the subgoals are sampled before any is proved, so that a false one costs little.
        let screened: Vec<_> = subgoals
            .iter()
            .map(|subgoal| self.screen(subgoal))
            .collect::<Result<_, _>>()?;
        let mut steps = vec![step];
        for (index, (subgoal, settled)) in subgoals.iter().zip(screened).enumerate() {
            match settled {
                Some(evident) => steps.extend(evident),
                None => steps.extend(next(index, subgoal)?),
            }
        }
        Ok(steps)
    }
}
