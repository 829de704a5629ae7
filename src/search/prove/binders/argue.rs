//! The order in which the rules for a statement with binders are tried.

use pinsker_kernel::language::{Binder, Builtin, Claim, Comparison, Expr, Kind, OfLaws, Relation, Set};
use pinsker_kernel::{Generalisation, Goal, Premise, Reference, Rejection, Stated, Step, Subject};

use super::linear::by_combining_facts;
use super::premises::{Instance, Premises, add_terms, is_infinite_binder};
use crate::budget::{HALF, MOST, QUARTER, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most steps that leave statements, one after another.
const MAX_NESTED: usize = 10;
/// The most sums, or optima, of one claim that are tried.
const MAX_PLACES: usize = 3;

/// Whether writing out the definitions cannot be the first step, or would ignore what is offered.
pub fn needs_argument(search: &Search, goal: &Goal) -> bool {
    let Ok(stated) = Stated::of(goal) else {
        return false;
    };
    let is_inside = |side: &Expr| side.descendants().skip(1).any(is_infinite_binder);
    let mut sides = stated.comparisons().into_iter().flat_map(Comparison::sides);
    let mut sets = goal.region.domain().declared.into_iter();
    search.arguments.get() > 0
        || search.offered.iter().any(|lemma| lemma.setting().is_declared())
        || !search.offered_values.is_empty()
        || sets.any(|(_, set)| matches!(set, Set::RealFunctions(..)))
        || sides.any(is_inside)
}

pub fn by_argument(search: &Search, goal: &Goal) -> Found {
    let stated = Stated::of(goal)?;
    nested(&search.arguments, MAX_NESTED, || by_each_rule(search, goal, &stated))
}

fn by_each_rule(search: &Search, goal: &Goal, stated: &Stated) -> Found {
    let mut failure = Stuck::at(goal);
    let mut premises = Premises::of(search, stated);
    for reference in premises.for_claim() {
        attempt!(failure, MOST, by_citing(search, goal, stated, &reference));
    }

    // These two steps lose nothing.
    if matches!(stated.claim.left.as_binder(), Some((Binder::ForAll, ..))) {
        return search.by(goal, Step::Fix { hypothesis: None, place: 0 });
    }
    for (index, known) in stated.given.iter().enumerate() {
        let step = Step::Fix { hypothesis: Some(index), place: 0 };
        let is_promise = known.as_condition().is_none() && known.sides().into_iter().any(is_infinite_binder);
        if is_promise && !is_denial(stated, known) && apply(goal, &step).is_ok() {
            return search.by(goal, step);
        }
    }

    attempt!(failure, HALF, by_facts(search, goal, stated, &mut premises));
    if let Some(step) = optimum_to_open(goal, stated, &premises) {
        attempt!(failure, MOST, search.by(goal, step));
    }
    for (index, known) in stated.given.iter().enumerate() {
        if matches!(known.left.as_binder(), Some((Binder::Exists, ..))) {
            attempt!(failure, HALF, search.by(goal, Step::Fix { hypothesis: Some(index), place: 0 }));
            break;
        }
    }

    let mut tried = Vec::new();
    for place in 0..MAX_PLACES {
        let step = Step::Letterwise { place };
        if let Ok(terms) = apply(goal, &step) && !tried.contains(&terms) {
            tried.push(terms);
            attempt!(failure, HALF, search.by(goal, step));
        }
    }

    if stated.claim.relation == Relation::Equal {
        attempt!(failure, MOST, in_both_directions(search, goal, stated));
    }
    Err(failure)
}

/// The first optimum of the claim of which no lemma speaks, or else the first.
fn optimum_to_open(goal: &Goal, stated: &Stated, premises: &Premises) -> Option<Step> {
    let mut steps = Vec::new();
    for place in 0..MAX_PLACES {
        let step = Step::Fix { hypothesis: None, place };
        let Ok(opened) = apply(goal, &step) else { break };
        let kept = opened[0].as_statement().ok()?.0.links()[0].parts();
        let mut lost = stated.claim.parts();
        lost.retain(|term| !kept.iter().any(|other| other.is_same_up_to_bound_names(term)));
        if !lost.into_iter().any(|term| premises.has_lemma_about(term)) {
            return Some(step);
        }
        steps.push(step);
    }
    steps.into_iter().next()
}

fn is_denial(stated: &Stated, known: &Comparison) -> bool {
    stated.claim.denials().iter().any(|denial| denial.is_implied_by(known))
}

/// Cites a premise. Its conditions may hold only where the claim fails: a divergence, for one, is
/// finite there.
fn by_citing(search: &Search, goal: &Goal, stated: &Stated, reference: &Reference) -> Found {
    let step = Step::Cite(reference.clone());
    let goals = apply(goal, &step)?;
    let side_conditions = &goals[usize::from(matches!(reference.of, Premise::Lemma(_)))..];

    let mut has_infinite_value = false;
    for condition in side_conditions {
        let claim = &condition.as_statement()?.0.links()[0];
        if stated.claim.is_implied_by(claim) {
            return Err(Stuck::at(goal));
        }
        has_infinite_value |= claim.right.mentions("inf") && claim.right.size() <= 2;
    }
    let is_denied = stated.given.iter().any(|known| is_denial(stated, known));
    let mut failure = Stuck::at(goal);
    if !has_infinite_value || is_denied {
        attempt!(failure, MOST, search.by(goal, step.clone()));
    }
    if !side_conditions.is_empty() && !is_denied {
        let denied = |denied: &Goal| search.by(denied, step.clone());
        attempt!(failure, THE_REST, search.by_all(goal, Step::Deny, &denied));
    }
    Err(failure)
}

fn in_both_directions(search: &Search, goal: &Goal, stated: &Stated) -> Found {
    let [left, right] = stated.claim.sides();
    let at_most = |smaller: &Expr, larger: &Expr| {
        Comparison::new(smaller.clone(), Relation::AtMost, larger.clone()).to_string()
    };
    let mut terms = Vec::new();
    add_terms(&stated.claim, &mut terms);
    let step = Generalisation {
        terms: Vec::from_iter(terms.iter().map(Expr::to_string)),
        hypotheses: Vec::new(),
        lemmas: vec![at_most(left, right), at_most(right, left)],
    };
    search.by(goal, Step::Generalise(step))
}

/// Which terms become numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opaque {
    All,
    /// The optima, the divergences, and what has them. The other sums are written out.
    Large,
}

/// A claim, with the hypotheses and the instances that may give it.
#[derive(Clone)]
struct Facts<'a> {
    stated: &'a Stated,
    hypotheses: Vec<usize>,
    instances: Vec<Instance>,
    opaque: Opaque,
}

/// Takes the terms for numbers, and joins what the hypotheses and the premises say of them.
fn by_facts(search: &Search, goal: &Goal, stated: &Stated, premises: &mut Premises) -> Found {
    let (mut hypotheses, mut terms) = (Vec::new(), Vec::new());
    add_terms(&stated.claim, &mut terms);
    for (index, known) in stated.given.iter().enumerate() {
        if known.as_condition().is_none() && !known.sides().into_iter().all(Expr::is_number) {
            hypotheses.push(index);
            add_terms(known, &mut terms);
        }
    }
    let mut instances = premises.for_terms(terms);
    instances.retain(|instance| {
        let cited = stated_goal(goal, &instance.comparison);
        cited.is_some_and(|cited| apply(&cited, &Step::Cite(instance.reference.clone())).is_ok())
    });

    let mut failure = Stuck::at(goal);
    for opaque in [Opaque::All, Opaque::Large] {
        let facts = Facts { stated, hypotheses: hypotheses.clone(), instances: instances.clone(), opaque };
        if opaque == Opaque::All || facts.terms() != (Facts { opaque: Opaque::All, ..facts.clone() }).terms() {
            attempt!(failure, MOST, facts.prove(search, goal));
        }
    }
    Err(failure)
}

/// The goal with another claim.
fn stated_goal(goal: &Goal, claim: &Comparison) -> Option<Goal> {
    let mut other = goal.clone();
    let Subject::Statement { claim: stated, .. } = &mut other.subject else {
        return None;
    };
    *stated = Claim::Compare(claim.clone());
    Some(other)
}

impl Facts<'_> {
    fn terms(&self) -> Vec<Expr> {
        let mut terms = Vec::new();
        add_terms(&self.stated.claim, &mut terms);
        for index in &self.hypotheses {
            add_terms(&self.stated.given[*index], &mut terms);
        }
        for instance in &self.instances {
            add_terms(&instance.comparison, &mut terms);
        }

        let domain = self.stated.region.domain();
        let is_large = |part: &Expr| match part.kind() {
            Kind::Call(Builtin::OfLaws(OfLaws::Between), _) => true,
            _ if let Some((Binder::Max | Binder::Min | Binder::Sup | Binder::Inf, ..)) = part.as_binder() => true,
            _ => matches!(part.as_named().and_then(|name| domain.set(name)), Some(Set::RealFunctions(..))),
        };
        terms.retain(|term| self.opaque == Opaque::All || term.descendants().any(is_large));
        terms
    }

    /// The step, and the goals that it leaves. A term that may have no value is written out.
    fn step(&self, goal: &Goal) -> Result<(Step, Vec<Goal>), Stuck> {
        let mut terms = self.terms();
        loop {
            let lemmas = self.instances.iter().map(|instance| instance.comparison.to_string());
            let step = Step::Generalise(Generalisation {
                terms: Vec::from_iter(terms.iter().map(Expr::to_string)),
                hypotheses: self.hypotheses.clone(),
                lemmas: lemmas.collect(),
            });
            match apply(goal, &step) {
                Ok(goals) => return Ok((step, goals)),
                Err(Rejection::MayLackValue(term)) if terms.iter().any(|other| other.is_same_up_to_bound_names(&term)) => {
                    terms.retain(|other| !other.is_same_up_to_bound_names(&term));
                }
                Err(rejection) => return Err(rejection.into()),
            }
        }
    }

    /// The proofs of the cases, which follow those of the instances.
    fn cases(&self, search: &Search, goal: &Goal, is_brief: bool) -> Found {
        let (_, goals) = self.step(goal)?;
        let mut steps = Vec::new();
        for case in goals[self.instances.len()..].iter().rev() {
            steps.splice(..0, of_case(search, case, is_brief)?);
        }
        Ok(steps)
    }

    fn prove(mut self, search: &Search, goal: &Goal) -> Found {
        loop {
            let brief = HALF.of_work(|| self.cases(search, goal, true));
            let is_brief = brief.is_ok();
            let cases = brief.or_else(|_| HALF.of_work(|| self.cases(search, goal, false)))?;
            let (fewest, cases) = self.clone().without_idle_facts(search, goal, cases, is_brief);

            // An instance whose conditions are not shown is given up, and another may do.
            let (step, goals) = fewest.step(goal)?;
            let mut steps = vec![step];
            let mut failed = None;
            for (instance, lemma) in fewest.instances.iter().zip(&goals) {
                let stated = Stated::of(lemma)?;
                match HALF.of_work(|| by_citing(search, lemma, &stated, &instance.reference)) {
                    Ok(proof) => steps.extend(proof),
                    Err(stuck) if stuck.exhausted => return Err(stuck),
                    Err(_) => {
                        failed = Some(instance);
                        break;
                    }
                }
            }
            match failed {
                Some(instance) => self.instances.retain(|other| other.reference != instance.reference),
                None => return Ok([steps, cases].concat()),
            }
        }
    }

    /// Drops each instance and each hypothesis that the cases can do without.
    fn without_idle_facts(mut self, search: &Search, goal: &Goal, mut cases: Vec<Step>, is_brief: bool) -> (Self, Vec<Step>) {
        for place in (0..self.hypotheses.len() + self.instances.len()).rev() {
            let mut fewer = self.clone();
            match place.checked_sub(self.hypotheses.len()) {
                Some(index) => drop(fewer.instances.remove(index)),
                None => drop(fewer.hypotheses.remove(place)),
            }
            let share = if is_brief { HALF } else { QUARTER };
            if let Ok(shorter) = share.of_work(|| fewer.cases(search, goal, is_brief)) {
                (self, cases) = (fewer, shorter);
            }
        }
        (self, cases)
    }
}

/// A case is most often a sum of the facts, or contradicts one of them.
fn of_case(search: &Search, case: &Goal, is_brief: bool) -> Found {
    let Ok((term, _)) = case.as_sign() else {
        return search.prove(case);
    };
    let mut failure = Stuck::at(case);
    if term.as_rat().is_none() {
        attempt!(failure, HALF, by_combining_facts(case));
    } else {
        for fact in conditions(&case.region) {
            let absurd = Step::Absurd { term: oriented(fact).written() };
            attempt!(failure, HALF, search.by_all(case, absurd, &by_combining_facts));
        }
    }
    if !is_brief {
        attempt!(failure, THE_REST, search.prove(case));
    }
    Err(failure)
}
