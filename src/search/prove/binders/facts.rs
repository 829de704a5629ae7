//! Takes the terms of a claim for numbers, and joins what the hypotheses and the premises say of
//! them.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Binder, Builtin, Comparison, Expr, Kind, OfLaws, Set};
use pinsker_kernel::{Generalisation, Goal, Premise, Reference, Rejection, Stated, Step};

use super::premises::{Instance, Premises, add_terms};
use crate::budget::{HALF, MOST, QUARTER, THE_REST};
use crate::search::library;
use crate::search::prove::attempt::{apply, with_claim};
use crate::search::prove::citations::prove_lemma;
use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::by_combining_facts;

/// The work of one attempt to do without a fact.
const WORK_TO_DROP: u64 = 300_000;

/// How the cases are proved, once the terms are numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// As sums of the facts.
    Linear,
    Full,
}

/// A claim, with the hypotheses and the instances that may give it.
#[derive(Clone)]
pub struct Facts<'a> {
    stated: &'a Stated,
    hypotheses: Vec<usize>,
    instances: Vec<Instance>,
    /// Whether a sum with no optimum and no divergence in it is written out.
    opens_sums: bool,
}

pub fn is_denial(stated: &Stated, known: &Comparison) -> bool {
    stated
        .claim
        .denials()
        .iter()
        .any(|denial| denial.is_implied_by(known))
}

/// Cites a premise. Its conditions may hold only where the claim fails: a divergence, for one, is
/// finite there.
pub fn by_citing(search: &Search, goal: &Goal, stated: &Stated, reference: &Reference) -> Found {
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
        let next = |index, premise: &Goal| match &reference.of {
            Premise::Lemma(lemma) if index == 0 && !library::steps_of(lemma).is_empty() => {
                prove_lemma(search, lemma)
            }
            _ => search.prove_screened(premise),
        };
        attempt!(failure, MOST, search.by_then(goal, step.clone(), &next));
    }
    if !side_conditions.is_empty() && !is_denied {
        let denied = |denied: &Goal| search.by(denied, step.clone());
        attempt!(failure, THE_REST, search.by_all(goal, Step::Deny, &denied));
    }
    Err(failure)
}

impl<'a> Facts<'a> {
    pub fn about(goal: &Goal, stated: &'a Stated, premises: &mut Premises) -> Facts<'a> {
        let mut of_claim = Vec::new();
        add_terms(&stated.claim, &mut of_claim);

        // A hypothesis bears on the claim through a term or a real variable.
        let (mut hypotheses, mut terms) = (Vec::new(), of_claim.clone());
        for (index, known) in stated.given.iter().enumerate() {
            let is_shared = |part: &Expr| {
                of_claim
                    .iter()
                    .any(|term| term.is_same_up_to_bound_names(part))
            };
            let has_variable = !known.slacks()[0].free_variables().is_empty();
            let is_assumed = known.sides().into_iter().all(Expr::is_number);
            let is_related =
                has_variable || known.is_condition34() || known.parts().into_iter().any(is_shared);
            if is_related && !is_assumed && known.as_condition().is_none() {
                hypotheses.push(index);
                add_terms(known, &mut terms);
            }
        }

        // The last instances are the first to be dropped, so those with the most conditions go
        // there.
        let mut instances = Vec::new();
        for instance in premises.for_terms(terms) {
            let step = Step::Cite(instance.reference.clone());
            if let Ok(goals) = apply(&with_claim(goal, &instance.comparison), &step) {
                let is_lemma = matches!(instance.reference.of, Premise::Lemma(_));
                instances.push((goals.len() - usize::from(is_lemma), instance));
            }
        }
        instances.sort_by_key(|(conditions, _)| *conditions);
        Facts {
            stated,
            hypotheses,
            instances: Vec::from_iter(instances.into_iter().map(|(_, instance)| instance)),
            opens_sums: false,
        }
    }

    pub fn prove(&self, search: &Search, goal: &Goal, effort: Effort) -> Found {
        let mut failure = Stuck::at(goal);
        let opened = Facts {
            opens_sums: true,
            ..self.clone()
        };
        attempt!(
            failure,
            THE_REST,
            mostly(|| self.clone().with_fewest(search, goal, effort))
        );
        if opened.terms() != self.terms() {
            attempt!(failure, THE_REST, opened.with_fewest(search, goal, effort));
        }
        Err(failure)
    }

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
        let is_large = |part: &Expr| match (part.kind(), part.as_binder()) {
            (Kind::Call(Builtin::OfLaws(OfLaws::Between), _), _) => true,
            (_, Some((Binder::Max | Binder::Min | Binder::Sup | Binder::Inf, ..))) => true,
            _ => matches!(
                part.as_named().and_then(|name| domain.set(name)),
                Some(Set::RealFunctions(..))
            ),
        };
        terms.retain(|term| !self.opens_sums || term.descendants().any(is_large));
        terms
    }

    /// The step, and the goals that it leaves. A term that may have no value is written out.
    fn step(&self, goal: &Goal) -> Result<(Step, Vec<Goal>), Stuck> {
        let mut terms = self.terms();
        loop {
            let lemmas = self
                .instances
                .iter()
                .map(|instance| instance.comparison.to_string());
            let step = Step::Generalise(Generalisation {
                terms: Vec::from_iter(terms.iter().map(Expr::to_string)),
                hypotheses: self.hypotheses.clone(),
                lemmas: lemmas.collect(),
            });
            let count = terms.len();
            match apply(goal, &step) {
                Ok(goals) => return Ok((step, goals)),
                Err(Rejection::MayLackValue(term)) => {
                    terms.retain(|other| !other.is_same_up_to_bound_names(&term))
                }
                Err(rejection) => return Err(rejection.into()),
            }
            if terms.len() == count {
                return Err(Stuck::at(goal));
            }
        }
    }

    /// The proofs of the cases, which follow those of the instances.
    fn cases(&self, search: &Search, goal: &Goal, effort: Effort) -> Found {
        let (_, goals) = self.step(goal)?;
        let mut steps = Vec::new();
        for case in goals[self.instances.len()..].iter().rev() {
            steps.splice(..0, of_case(search, case, effort)?);
        }
        Ok(steps)
    }

    /// An instance whose conditions are not shown is given up, and another may do.
    fn with_fewest(mut self, search: &Search, goal: &Goal, effort: Effort) -> Found {
        let mut exhausted = false;
        'again: loop {
            let cases = HALF.of_work(|| self.cases(search, goal, effort));
            let cases = cases.map_err(|stuck| Stuck {
                exhausted: exhausted || stuck.exhausted,
                ..stuck
            })?;
            let (fewest, cases) = self.clone().without_idle_facts(search, goal, cases, effort);

            let (step, goals) = fewest.step(goal)?;
            let mut steps = vec![step];
            for (instance, lemma) in fewest.instances.iter().zip(&goals) {
                let stated = Stated::of(lemma)?;
                match HALF.of_work(|| by_citing(search, lemma, &stated, &instance.reference)) {
                    Ok(proof) => steps.extend(proof),
                    Err(stuck) => {
                        exhausted |= stuck.exhausted;
                        self.instances
                            .retain(|other| other.reference != instance.reference);
                        continue 'again;
                    }
                }
            }
            return Ok([steps, cases].concat());
        }
    }

    /// Drops each instance and each hypothesis that the cases can do without.
    fn without_idle_facts(
        mut self,
        search: &Search,
        goal: &Goal,
        mut cases: Vec<Step>,
        effort: Effort,
    ) -> (Self, Vec<Step>) {
        for place in (0..self.hypotheses.len() + self.instances.len()).rev() {
            let mut fewer = self.clone();
            match place.checked_sub(self.hypotheses.len()) {
                Some(index) => drop(fewer.instances.remove(index)),
                None => drop(fewer.hypotheses.remove(place)),
            }
            let without =
                || meter::within(WORK_TO_DROP, None, || fewer.cases(search, goal, effort));
            if let Ok(shorter) = QUARTER.of_work(without) {
                (self, cases) = (fewer, shorter);
            }
        }
        (self, cases)
    }
}

/// A case is most often a sum of the facts, or contradicts one of them.
fn of_case(search: &Search, case: &Goal, effort: Effort) -> Found {
    let Ok((term, _)) = case.as_sign() else {
        return search.prove(case);
    };
    let mut failure = Stuck::at(case);
    if term.as_rat().is_none() {
        attempt!(failure, HALF, by_combining_facts(case));
    } else {
        for fact in conditions(&case.region) {
            let absurd = Step::Absurd {
                term: oriented(fact).written(),
            };
            attempt!(
                failure,
                HALF,
                search.by_all(case, absurd, &by_combining_facts)
            );
        }
    }
    if effort == Effort::Full {
        attempt!(failure, THE_REST, search.prove(case));
    }
    Err(failure)
}
