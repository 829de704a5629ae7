//! A claim about several laws, or about means: which hypotheses it keeps, and what it cites.

use pinsker_kernel::language::{Builtin, Comparison, Expr, LawTerm, Name, OfLaws, OfPair, Setting};
use pinsker_kernel::{Citation, Goal, Rejection, Step};

use crate::budget::{HALF, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::{as_lemma, citations_for, prove_lemma};
use crate::search::prove::forms::hypotheses_about_object;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most times that a proof is sought again, without a lemma that could not be proved.
const MAX_RETRIES: usize = 3;

#[derive(Clone, Default)]
struct CitationPlan {
    hypotheses: Vec<usize>,
    cites: Vec<Citation>,
    induct: Option<Name>,
}

impl CitationPlan {
    fn step(&self) -> Step {
        let CitationPlan {
            hypotheses,
            cites,
            induct,
        } = self.clone();
        Step::Laws {
            hypotheses,
            cites,
            induct,
        }
    }

    fn citing(&self, cites: Vec<Citation>) -> CitationPlan {
        CitationPlan {
            cites,
            ..self.clone()
        }
    }

    /// What the step leaves: the lemmas and side conditions, and then the claim or its two stages.
    fn goals(&self, goal: &Goal) -> Result<[Vec<Goal>; 2], Rejection> {
        let mut goals = apply(goal, &self.step())?;
        let last = goals.split_off(goals.len() - 1 - usize::from(self.induct.is_some()));
        Ok([goals, last])
    }

    /// With as few of its lemmas as the steps need.
    fn pruned(&self, goal: &Goal, steps: &[Step]) -> CitationPlan {
        let suffices =
            |plan: &CitationPlan| plan.goals(goal).is_ok_and(|[_, last]| replays(last, steps));
        let mut alone = self.cites.iter().map(|citation| vec![citation.clone()]);
        if let Some(plan) = [Vec::new()]
            .into_iter()
            .chain(&mut alone)
            .map(|cites| self.citing(cites))
            .find(suffices)
        {
            return plan;
        }
        (0..self.cites.len())
            .rev()
            .fold(self.clone(), |plan, place| {
                let mut fewer = plan.clone();
                fewer.cites.remove(place);
                if suffices(&fewer) { fewer } else { plan }
            })
    }
}

fn replays(mut open: Vec<Goal>, steps: &[Step]) -> bool {
    open.reverse();
    let mut take = |step: &Step| {
        let subgoals = apply(&open.pop()?, step).ok()?;
        open.extend(subgoals.into_iter().rev());
        Some(())
    };
    steps.iter().all(|step| take(step).is_some()) && open.is_empty()
}

/// The comparison with bare names for those of these two laws, in either order.
fn of_one_pair(comparison: &Comparison, laws: &[LawTerm; 2]) -> Comparison {
    fn bare(expr: &Expr, laws @ [p, q]: &[LawTerm; 2]) -> Expr {
        match expr.as_between() {
            Some((name, between)) if between == *laws => name.clone(),
            Some((name, [first, second])) if (&first, &second) == (q, p) => {
                Expr::call(OfPair::Reverse, [name.clone()])
            }
            Some(_) => expr.clone(),
            None => expr.map_children(|child| bare(child, laws)),
        }
    }
    comparison.map(|side| bare(&side.with_explicit_laws(), laws))
}

/// The comparison as it would be if each channel changed nothing.
fn without_channels(comparison: &Comparison) -> Comparison {
    fn direct(expr: &Expr) -> Expr {
        match expr.as_call() {
            Some((Builtin::OfLaws(OfLaws::Through), [_, input])) => direct(input),
            _ => expr.map_children(direct),
        }
    }
    comparison.map(direct)
}

/// If the claim is about two laws alone, it is a lemma about a pair.
fn as_pair_lemma(goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Option<Citation> {
    let explicit = claim.slacks()[0].with_explicit_laws();
    let (_, laws) = explicit.descendants().find_map(Expr::as_between)?;
    let is_of_pair = |comparison: &Comparison| comparison.setting() == Setting::PAIR;
    let lemma = Some(of_one_pair(claim, &laws)).filter(is_of_pair)?;
    let given = given
        .iter()
        .map(|hypothesis| of_one_pair(hypothesis, &laws))
        .filter(is_of_pair);
    let laws = ["P", "Q"].map(Name::from).into_iter().zip(laws.clone());
    let laws = laws
        .filter(|(name, law)| *law != LawTerm::Named(name.clone()))
        .collect();
    Some(Citation {
        laws,
        ..as_lemma(goal, lemma, given.collect())
    })
}

pub fn of_several_laws(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let has_family = |comparison: &Comparison| {
        comparison.slacks()[0]
            .laws()
            .iter()
            .any(|law| matches!(law, LawTerm::Family(..)))
    };
    if has_family(claim) {
        return nested(&search.closed_forms, 1, || {
            search.by(goal, Step::ClosedForms)
        });
    }
    let mut plan = CitationPlan::default();
    match plan.goals(goal) {
        Err(Rejection::NeedsSign { term, wanted }) => {
            let again = |informed: &Goal| of_several_laws(search, informed, claim, given);
            return nested(&search.cases, 8, || {
                search.supply(goal, &term, wanted, &again)
            });
        }
        other => drop(other?),
    }
    for index in hypotheses_about_object(given) {
        plan.hypotheses.push(index);
        if plan.goals(goal).is_err() {
            plan.hypotheses.pop();
        }
    }
    let kept = Vec::from_iter(plan.hypotheses.iter().map(|&index| given[index].clone()));
    let is_new = |citation: &Citation| {
        !search.citing.contains(&citation.lemma) && claim.setting() != Setting::PAIR
    };
    let mut failure = Stuck::at(goal);
    if let Some(lemma) = as_pair_lemma(goal, claim, &kept).filter(is_new) {
        attempt!(
            failure,
            HALF,
            by_plan(search, goal, plan.citing(vec![lemma]))
        );
    }
    let stated = [std::slice::from_ref(claim), &kept].concat();
    let cites = citations_for(search, goal, &stated);
    attempt!(
        failure,
        if cites.is_empty() { THE_REST } else { HALF },
        by_plan(search, goal, plan.clone())
    );
    if !cites.is_empty() {
        attempt!(
            failure,
            HALF,
            by_plan(search, goal, plan.citing(cites.clone()))
        );
    }
    // After data processing, what is left may be a claim about one pair.
    let direct = without_channels(claim);
    if let Some(lemma) =
        as_pair_lemma(goal, &direct, &kept).filter(|lemma| direct != *claim && is_new(lemma))
    {
        attempt!(
            failure,
            THE_REST,
            by_plan(search, goal, plan.citing([vec![lemma], cites].concat()))
        );
    }
    for var in given.iter().filter_map(Comparison::whole_variable) {
        let next = claim.substitute(&[(var.clone(), Expr::var(var) + Expr::integer(1))]);
        if next.slacks()[0].laws() != claim.slacks()[0].laws() {
            let (induct, cites) = (Some(var.clone()), citations_for(search, goal, &[next]));
            attempt!(
                failure,
                THE_REST,
                by_plan(
                    search,
                    goal,
                    CitationPlan {
                        induct,
                        ..plan.citing(cites)
                    }
                )
            );
        }
    }
    Err(failure)
}

/// The lemmas take longest, so each is proved only once it is known to be needed.
fn by_plan(search: &Search, goal: &Goal, mut plan: CitationPlan) -> Found {
    if plan.goals(goal).is_err() {
        let bare = plan.clone();
        plan.cites
            .retain(|citation| bare.citing(vec![citation.clone()]).goals(goal).is_ok());
    }
    let mut failure = Stuck::at(goal);
    'plans: for _ in 0..MAX_RETRIES {
        let [_, last] = plan.goals(goal)?;
        let mut ending = Vec::new();
        for subgoal in &last {
            ending.extend(search.with_named_laws(true, || search.prove(subgoal))?);
        }
        let needed = if plan.cites.is_empty() {
            plan.clone()
        } else {
            plan.pruned(goal, &ending)
        };
        let ([sides, _], mut steps) = (needed.goals(goal)?, vec![needed.step()]);
        for cited in &needed.cites {
            match prove_lemma(search, &cited.lemma) {
                Ok(proof) => steps.extend(proof),
                Err(stuck) => {
                    failure.exhausted |= stuck.exhausted;
                    plan.cites.retain(|citation| citation.lemma != cited.lemma);
                    if plan.cites.is_empty() {
                        break 'plans;
                    }
                    continue 'plans;
                }
            }
        }
        for side in &sides[needed.cites.len()..] {
            steps.extend(search.with_named_laws(true, || search.prove(side))?);
        }
        return Ok([steps, ending].concat());
    }
    Err(failure)
}
