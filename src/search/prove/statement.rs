//! The first steps: from a statement to signs of terms.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, End, Expr, Function, GENERATOR_VARIABLE, Name, Object, Range,
};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Evidence, Goal, Region, Rejection, Signs, Step, axioms, singular_where_zero};

use super::attempt::apply;
use super::binders::{by_argument, needs_argument};
use super::entropy::entropies::of_random_variables;
use super::forms::{conditions, oriented};
use super::objects::combining::{by_contradiction, by_reduction};
use super::objects::gathered::{by_chain_rule, by_one_term};
use super::objects::generic::for_every_generator;
use super::objects::learning::of_learning_problem;
use super::polynomial::squares::by_typed_squares;
use super::real::binary_kl::{bound_on_kl, with_bound_on_kl};
use super::real::lambert::apart_from_zero_of_lambert;
use super::restating::by_plainer_sides;
use super::search::{Search, attempt, mostly, nested};
use super::stuck::{Found, Stuck};
use super::tables::{by_expanding, by_growing, has_tables};
use crate::budget::{HALF, MOST, QUARTER, THE_REST};
use crate::search::numeric::rational_roots;

/// The most cases, one inside another, that hypotheses are split into.
const MAX_CASES: usize = 5;
/// The most values of whole variables that are taken one by one.
const MAX_WHOLE_NUMBERS: usize = 10;

/// Assumes the hypotheses about real variables, and then proves the claim.
pub fn of_statement(search: &Search, goal: &Goal, claim: &Claim, given: &[Comparison]) -> Found {
    let mut goal = goal.clone();
    let mut steps = Vec::new();
    let mut failure = Stuck::default();
    for (index, hypothesis) in given.iter().enumerate() {
        if !hypothesis.setting().is_real() {
            continue;
        }

        let step = Step::Assume { hypothesis: index };
        let then = |found: Found| Ok([steps.clone(), found?].concat());
        let mut assumed = match apply(&goal, &step) {
            Ok(assumed) => assumed,
            // The hypothesis may have a formula of its own at an end, as kl(0,q) does.
            Err(Rejection::NeedsSign { term, wanted }) => {
                let prove = |informed: &Goal| search.prove(informed);
                let supply = || search.supply(&goal, &term, wanted, &prove);
                attempt!(
                    failure,
                    HALF,
                    then(nested(&search.cases, MAX_CASES, supply))
                );
                continue;
            }
            // A hypothesis that the kernel cannot read is left unused.
            Err(_) => continue,
        };
        let Some(assumed) = assumed.pop() else {
            return then(Ok(vec![step]));
        };

        // An absolute value in the hypothesis is removed by cases, before it is assumed.
        let mut new_facts = assumed
            .region
            .facts()
            .iter()
            .skip(goal.region.facts().len());
        let is_abs = |atom: &Atom| matches!(atom, Atom::Abs(_));
        let kink = new_facts.find_map(|fact| fact.term.find_atom(&is_abs));
        if let Some(term) = kink.and_then(Atom::argument).map(Term::written) {
            let cases = || search.by(&goal, Step::Cases { term });
            attempt!(failure, HALF, then(nested(&search.cases, MAX_CASES, cases)));
        }

        if !is_known(&goal, hypothesis, &assumed) {
            goal = assumed;
            steps.push(step);
        }
    }

    let last = of_claim(search, &goal, claim, given)
        .or_else(|stuck| by_whole_numbers(search, &goal, given).map_err(|_| stuck));
    let exhausted = failure.exhausted;
    steps.extend(last.map_err(|stuck| Stuck {
        exhausted: exhausted || stuck.exhausted,
        ..stuck
    })?);
    Ok(steps)
}

/// Picks a method by the form of the claim. The hypotheses about real variables have been assumed.
fn of_claim(search: &Search, goal: &Goal, claim: &Claim, given: &[Comparison]) -> Found {
    // A hypothesis may have become a false statement about numbers.
    for fact in goal.region.facts() {
        if let Some(value) = fact.term.as_rat()
            && !fact.signs.includes(Signs::of(value.sign()))
        {
            let term = fact.term.written();
            let by = vec![Evidence::Fact];
            return Ok(vec![Step::Absurd { term }, Step::Evident { by }]);
        }
    }
    if let Some(steps) = by_opposite_facts(goal, claim) {
        return Ok(steps);
    }

    let is_of_problem = |link: &Comparison| link.setting().has(Object::Problem);
    for axiom in axioms() {
        let step = Step::Axiom {
            name: axiom.id.clone(),
        };
        let may_fit = axiom.statement.claim == *claim || claim.links().iter().any(is_of_problem);
        if may_fit && apply(goal, &step).is_ok() {
            return search.by(goal, step);
        }
    }

    let mut failure = Stuck::default();
    if let Claim::Compare(comparison) = claim {
        attempt!(failure, MOST, by_plainer_sides(search, goal, comparison));
    }
    by_setting(search, goal, claim, given).map_err(|stuck| Stuck {
        exhausted: stuck.exhausted || failure.exhausted,
        ..stuck
    })
}

fn by_setting(search: &Search, goal: &Goal, claim: &Claim, given: &[Comparison]) -> Found {
    let has_variables = |comparison: &Comparison| comparison.setting().has(Object::Variables);
    match claim {
        Claim::Compare(comparison)
            if let Some(step) = removal(goal, comparison)
                && apply(goal, &step).is_ok() =>
        {
            search.by(goal, step)
        }
        Claim::Compare(comparison) if has_tables(goal, comparison, given) => {
            of_tables(search, goal, comparison, given)
        }
        Claim::Compare(comparison) if given.iter().chain([comparison]).any(has_variables) => {
            of_random_variables(search, goal, comparison, given)
        }
        Claim::Compare(comparison)
            if let Some(name) = comparison.generator()
                && !comparison.setting().has(Object::Problem) =>
        {
            for_every_generator(search, goal, comparison, given, name)
        }
        Claim::Compare(comparison) if let Some(step) = removal(goal, comparison) => {
            search.by(goal, step)
        }
        Claim::Compare(comparison) if !comparison.setting().is_real() => {
            of_object(search, goal, comparison, given)
        }
        Claim::Compare(comparison) if let Some(bound) = given.iter().find_map(bound_on_kl) => {
            let mut failure = Stuck::at(goal);
            let direct = |subgoal: &Goal| of_comparison(search, subgoal, comparison);
            attempt!(failure, HALF, direct(goal));
            attempt!(
                failure,
                THE_REST,
                with_bound_on_kl(search, goal, bound, &direct)
            );
            Err(failure)
        }
        Claim::Compare(comparison)
            if claim.has_no_name()
                && given
                    .iter()
                    .any(|hypothesis| !hypothesis.parts().is_empty()) =>
        {
            let direct = of_comparison(search, goal, comparison);
            direct.or_else(|_| by_contradiction(search, goal, given))
        }
        Claim::Compare(comparison) => of_comparison(search, goal, comparison),
        Claim::Chain(_) => search.by(goal, Step::Links),
        Claim::Convex(generator) if apply(goal, &Step::Maximum).is_ok() => search
            .by(goal, Step::Maximum)
            .or_else(|_| pieces(search, goal, generator)),
        Claim::Convex(generator) | Claim::Condition34(generator) => pieces(search, goal, generator),
    }
}

/// A claim about a function may follow from simpler ones, before its means are written as sums.
fn of_tables(search: &Search, goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Found {
    let mut failure = Stuck::at(goal);
    if needs_argument(search, goal) {
        attempt!(failure, THE_REST, mostly(|| by_argument(search, goal)));
    }
    if claim.setting().main_object() == Some(Object::Function) && !claim.relation.is_strict() {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_reduction(search, goal, claim, given))
        );
    }
    by_expanding(search, goal, claim, given).map_err(|stuck| Stuck {
        exhausted: stuck.exhausted || failure.exhausted,
        ..stuck
    })
}

fn of_comparison(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    // Each of the user's lemmas becomes a fact, unless it is one already.
    for lemma in &search.lemmas {
        if !lemma.setting().is_real() {
            continue;
        }
        let strict = lemma.relation.is_strict();
        for side in lemma.slacks() {
            if let Ok(term) = goal.region.lower(&side)
                && goal
                    .region
                    .require(&term, Signs::above_zero(strict))
                    .is_ok()
            {
                continue;
            }
            let step = Step::Lemma {
                term: side,
                strict,
                everywhere: false,
            };
            return search.by(goal, step);
        }
    }

    if let Some(found) = apart_from_zero_of_lambert(search, goal, claim) {
        return found;
    }
    search.by_then(goal, Step::Subtract, &|index, subgoal| {
        let mut failure = Stuck::default();
        attempt!(
            failure,
            QUARTER,
            by_typed_squares(search, subgoal, &claim.slacks()[index])
        );
        search.prove_screened(subgoal)
    })
}

/// A claim that is false between whole numbers may hold at the first few, and from there on.
fn by_whole_numbers(search: &Search, goal: &Goal, given: &[Comparison]) -> Found {
    let mut whole = given.iter().filter_map(Comparison::whole_variable);
    let split = whole.find_map(|var| split_off_least(goal, var));
    let split = split.ok_or_else(Stuck::default)?;
    nested(&search.solved, MAX_WHOLE_NUMBERS, || search.by(goal, split))
}

/// The step that gives the lower end of a range a piece of its own.
fn split_off_least(goal: &Goal, var: &Name) -> Option<Step> {
    let range = goal.region.range(var).ok()?;
    if range.as_point().is_some() {
        return None;
    }

    let least = range.lo.clone()?;
    let mut others = range.clone();
    others.lo = Some(End {
        closed: false,
        ..least.clone()
    });
    let ranges = vec![Range::point(least.value), others];
    Some(Step::Split {
        var: var.clone(),
        ranges,
    })
}

/// Proves a claim about the curvature of a generator, on each piece where it is smooth.
fn pieces(search: &Search, goal: &Goal, generator: &Expr) -> Found {
    let region = goal.region.with_ratio();
    let singular = match goal.region.generator(generator) {
        Ok(generator) => singular_where_zero(&generator, GENERATOR_VARIABLE),
        // A power such as abs(x-1)^k is a term only where its base is not 0, or always is.
        Err(Rejection::NeedsSign { term, wanted }) if term.mentions(GENERATOR_VARIABLE) => {
            singularities_of_bases(&region, generator, (term, wanted))
        }
        Err(Rejection::NeedsSign { .. }) => Vec::new(),
        Err(rejection) => return Err(rejection.into()),
    };

    // The joints are the rational points at which the generator may not be smooth.
    let mut joints: Vec<Rat> = Vec::new();
    for (term, wanted) in singular {
        if term.variables().len() == 1 && region.require(&term, wanted).is_err() {
            joints.extend(rational_roots(&term, &GENERATOR_VARIABLE.into(), &region)?);
        }
    }
    joints.sort();
    joints.dedup();
    search.by(goal, Step::Pieces { joints })
}

/// The singularities of those parts of a generator that are terms, and the zeros of a smooth base
/// whose sign is `missing`.
fn singularities_of_bases(
    region: &Region,
    generator: &Expr,
    missing: (Term, Signs),
) -> Vec<(Term, Signs)> {
    let mut singular = Vec::new();
    for part in generator.descendants() {
        if let Ok(term) = region.lower(part) {
            singular.extend(singular_where_zero(&term, GENERATOR_VARIABLE));
        }
    }
    if singular_where_zero(&missing.0, GENERATOR_VARIABLE).is_empty() {
        singular.push(missing);
    }
    singular.sort_by(|(first, _), (second, _)| first.cmp(second));
    singular.dedup();
    singular
}

/// Picks a method for a claim about an object that has no fixed size.
fn of_object(search: &Search, goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Found {
    match claim.setting().main_object() {
        Some(Object::Langevin)
            if claim
                .parts()
                .iter()
                .any(|part| part.as_quantity() == Some(names::PATH_MEAN)) =>
        {
            search.by(
                goal,
                Step::Pointwise {
                    of: names::PATH_MEAN,
                },
            )
        }
        Some(Object::Problem | Object::Langevin) => of_learning_problem(search, goal, claim, given),
        _ => {
            // Induction ties the whole to its parts. Without it, hypotheses and lemmas can be used.
            let mut failure = Stuck::at(goal);
            attempt!(failure, HALF, by_one_term(search, goal, claim));
            attempt!(failure, MOST, by_chain_rule(search, goal, claim));
            attempt!(failure, MOST, by_growing(search, goal, claim));
            attempt!(failure, THE_REST, by_expanding(search, goal, claim, given));
            Err(failure)
        }
    }
}

/// Proves a claim if one fact evidently denies another. That is likely for a claim with no name, such
/// as `1 <= 0`, and at an end of a range.
fn by_opposite_facts(goal: &Goal, claim: &Claim) -> Option<Vec<Step>> {
    let is_at_end = goal
        .region
        .ranges()
        .values()
        .any(|range| range.as_point().is_some());
    if !claim.has_no_name() && !is_at_end {
        return None;
    }
    conditions(&goal.region).find_map(|fact| {
        let term = oriented(fact).written();
        let absurd = Step::Absurd { term };
        let denial = apply(goal, &absurd).ok()?.pop()?;
        apply(&denial, &Step::EVIDENT).ok()?;
        Some(vec![absurd, Step::EVIDENT])
    })
}

/// Whether assuming the hypothesis adds nothing.
fn is_known(goal: &Goal, hypothesis: &Comparison, assumed: &Goal) -> bool {
    let wanted = Signs::above_zero(hypothesis.relation.is_strict());
    let is_evident = |slack: &Expr| {
        let Ok(term) = goal.region.lower(slack) else {
            return false;
        };
        let signs = goal.region.sign(&term);
        signs.is_ok_and(|signs| wanted.includes(signs))
    };
    goal.region.ranges() == assumed.region.ranges()
        && (hypothesis.whole_variable().is_some() || hypothesis.slacks().iter().all(is_evident))
}

/// The step that removes a value of `klinv`.
fn removal(goal: &Goal, claim: &Comparison) -> Option<Step> {
    let mut parts = claim.left.descendants().chain(claim.right.descendants());
    let is_inverse = |part: &&Expr| {
        matches!(
            part.as_call(),
            Some((Builtin::Real(Function::KlInverse), _))
        )
    };
    Some(Step::Invert {
        of: parts.find(is_inverse)?.clone(),
        var: goal.region.fresh("q"),
    })
}
