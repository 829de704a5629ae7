//! Puts a bound in place of a sum or an extreme: one of its own terms, or what a fact says of it.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Part, Region, Signs, Step, SymbolRole};

use super::comparisons::by_comparisons;
use super::reals::as_real_numbers;
use super::shapes::{
    apart_from_zero, bound_alphabets, extremes_in, generic_box, letterings, names_of, new_letters,
    sums_in, term_at,
};
use crate::budget::{HALF, MOST, THIRD};
use crate::search::numeric::{Samples, constraints, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_transcendental;
use crate::search::prove::search::{Search, Then, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_MEMBERS: usize = 8;
/// The most facts that are put into a goal, one after another.
const MAX_FACTS: usize = 4;

/// The steps that bound a variable by one of its terms, at the letters of the goal.
fn members(region: &Region, var: &Name) -> Vec<(Step, Term)> {
    let has_members = region.symbols().application(var).is_some_and(|applied| {
        applied.symbol.nonnegative_summand().is_some()
            || matches!(applied.symbol.role, SymbolRole::Extreme { .. })
    });
    if !has_members {
        return Vec::new();
    }

    let mut found = Vec::new();
    for at in letterings(region.letters(), &bound_alphabets(region, var))
        .into_iter()
        .rev()
    {
        let (of, term) = (var.clone(), term_at(region, var, &at));
        found.push((Step::Member { of, at }, term));
    }
    found
}

/// If the sum is that of |d|, and d sums to 0, it is at least 2d and -2d at each letter. Each such
/// bound, with the step that proves it.
fn halves(region: &Region, sum: &Name) -> Vec<(Term, Step)> {
    let alphabets = bound_alphabets(region, sum);
    let letters = new_letters(region, &alphabets);
    let summand = term_at(region, sum, &names_of(&letters));
    let [(monomial, _)] = summand.summands() else {
        return Vec::new();
    };
    let [(Atom::Abs(difference), _)] = monomial.factors() else {
        return Vec::new();
    };

    let mut found = Vec::new();
    for at in letterings(region.letters(), &alphabets) {
        for difference in [difference.clone(), -difference] {
            let here = region
                .symbols()
                .relettered(&difference, &names_of(&letters), &at);
            let part = Part {
                over: Vec::new(),
                term: (&summand + difference).written(),
            };
            let (letters, at) = (letters.clone(), Some(at.clone()));
            found.push((
                here.scaled(&Rat::from(2)),
                Step::Termwise {
                    letters,
                    parts: vec![part],
                    at,
                    zeros: Zeros::Divided,
                },
            ));
        }
    }
    found
}

/// Proves the goal with `bound` for the variable in one part of it, and then that this has only
/// made it harder.
pub fn with_bound(search: &Search, goal: &Goal, part: &Term, var: &Name, bound: &Term) -> Found {
    let term = goal.as_sign()?.0;
    let Ok(changed) = goal
        .region
        .substitute_checked(part, &[(var.clone(), bound.clone())])
    else {
        let split = apart_from_zero(&goal.region, bound).ok_or_else(|| Stuck::at(goal))?;
        return search.by(goal, split);
    };
    by_harder_goal(search, goal, &(term - part + changed), Some(var))
}

/// The variable `gone`, and each that the harder goal lacks, is not brought back by a fact.
fn by_harder_goal(search: &Search, goal: &Goal, harder: &Term, gone: Option<&Name>) -> Found {
    let mut lost = goal.as_sign()?.0.variables();
    lost.retain(|var| !harder.mentions(var) && gone.is_none());
    let before = search.replaced.borrow().len();
    search
        .replaced
        .borrow_mut()
        .extend(lost.into_iter().chain(gone.cloned()));

    let part = harder.written();
    let found = search.by_then(goal, Step::Sum { part }, &|index, subgoal| match index {
        0 => search.prove_screened(subgoal),
        _ => as_multiple_of_fact(subgoal)
            .or_else(|_| as_real_numbers(search, subgoal))
            .or_else(|_| by_comparisons(search, subgoal, &Samples::of(subgoal)?)),
    });
    search.replaced.borrow_mut().truncate(before);
    found
}

/// Proves a goal whose term is a fact times a factor of evident sign.
fn as_multiple_of_fact(goal: &Goal) -> Found {
    let term = goal.as_sign()?.0;
    for (factor, _) in term.cleared()?.1.factors()? {
        for factor in [factor.written(), (-factor).written()] {
            let step = Step::Factor { factor, power: 1 };
            if let Ok(goals) = apply(goal, &step)
                && goals.iter().all(|left| apply(left, &Step::EVIDENT).is_ok())
            {
                return Ok([vec![step], vec![Step::EVIDENT; goals.len()]].concat());
            }
        }
    }
    Err(Stuck::default())
}

/// Whether the goal with `bound` for the variable in that part is harder, and yet holds, on the
/// samples.
pub fn may_replace(
    goal: &Goal,
    part: &Term,
    var: &Name,
    bound: &Term,
    samples: &Samples,
) -> Result<bool, Stuck> {
    let Some(changed) = formally_with(part, var, bound, &goal.region) else {
        return Ok(false);
    };
    let loss = part - changed;
    Ok(!samples.refute(&loss)? && samples.support(&(goal.as_sign()?.0 - &loss))?)
}

/// The term with a value that may be undefined in places, or have variables that the region lacks.
fn formally_with(term: &Term, var: &Name, value: &Term, region: &Region) -> Option<Term> {
    let generic = generic_box(region, &[term, value]);
    generic
        .substitute(term, &[(var.clone(), value.clone())])
        .ok()
}

/// Replaces an extreme, or a sum with no negative term, by one of its terms.
pub fn by_one_term(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    for var in [extremes_in(region, term), sums_in(region, term)].concat() {
        for (step, bound) in members(region, &var) {
            if !may_replace(goal, term, &var, &bound, samples)? {
                continue;
            }

            // Each case has its own value of the term, which is in its new fact.
            let known = constraints(region);
            let next = |_, case: &Goal| {
                let mut facts = constraints(&case.region).into_iter().rev();
                let fact = facts.find(|fact| fact.0.mentions(&var) && !known.contains(fact));
                match fact.and_then(|(fact, _)| solve(&fact, &var, &case.region)) {
                    Some(bound) => with_bound(search, case, case.as_sign()?.0, &var, &bound),
                    None if case.region != *region => search.prove_screened(case),
                    None => Err(Stuck::at(case)),
                }
            };
            attempt!(failure, HALF, search.by_then(goal, step, &next));
        }

        for (bound, proof) in halves(region, &var) {
            if may_replace(goal, term, &var, &bound, samples)? {
                let lemma = Step::Lemma {
                    term: (Term::var(&var) - &bound).written(),
                    strict: false,
                    everywhere: false,
                };
                let next = |index, subgoal: &Goal| match index {
                    0 => search.by(subgoal, proof.clone()),
                    _ => with_bound(search, subgoal, term, &var, &bound),
                };
                attempt!(failure, HALF, search.by_then(goal, lemma, &next));
            }
        }
    }
    Err(failure)
}

/// Adds all that the terms at the goal's letters say of its extremes and sums, and goes on.
pub fn with_all_terms(search: &Search, goal: &Goal, then: Then) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut variables = [extremes_in(region, term), sums_in(region, term)].concat();
    for (condition, _) in constraints(region) {
        let extremes = extremes_in(region, &condition);
        variables.extend(
            extremes
                .into_iter()
                .filter(|extreme| !term.mentions(extreme)),
        );
    }

    let mut steps: Vec<Step> = Vec::new();
    for (step, _) in variables.iter().flat_map(|var| members(region, var)) {
        if !steps.contains(&step) && steps.len() < MAX_MEMBERS {
            steps.push(step);
        }
    }
    if steps.is_empty() {
        return Err(Stuck::at(goal));
    }
    in_turn(search, goal, &steps, then)
}

/// Takes each step in every case that the one before it leaves, and goes on.
pub fn in_turn(search: &Search, goal: &Goal, steps: &[Step], then: Then) -> Found {
    match steps.split_first() {
        Some((first, rest)) => search.by_then(goal, first.clone(), &|_, case| {
            in_turn(search, case, rest, then)
        }),
        None => then(goal),
    }
}

/// Replaces a variable by the bound that one of these facts gives: everywhere, or only inside the
/// functions that it stands in.
pub fn by_facts(search: &Search, goal: &Goal, facts: &[(Term, Signs)], samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let mut tried = Vec::new();
    for (fact, _) in facts.iter().filter(|(fact, _)| fact.summands().len() > 1) {
        // A variable that has been replaced does not come back.
        let is_used = search
            .replaced
            .borrow()
            .iter()
            .any(|var| fact.mentions(var) && !term.mentions(var));
        if is_used || (sums_in(region, fact).is_empty() && extremes_in(region, fact).is_empty()) {
            continue;
        }
        if let Some(harder) =
            with_functions_bounded(term, fact)?.or_else(|| with_product_bounded(term, fact))
            && !tried.contains(&Some(&harder - term))
            && !samples.refute(&(term - &harder))?
            && samples.support(&harder)?
        {
            tried.push(Some(&harder - term));
            let replace = || by_harder_goal(search, goal, &harder, None);
            attempt!(failure, MOST, nested(&search.bounds, MAX_FACTS, replace));
        }

        for var in term
            .variables()
            .into_iter()
            .filter(|var| fact.mentions(var))
        {
            let Some(bound) = solve(fact, &var, region) else {
                continue;
            };
            let is_nonlinear = |(monomial, _): &&(Monomial, Rat)| {
                monomial.exponent(&Atom::Var(var.clone())) != Rat::ONE
            };
            let nonlinear: Term = term
                .summands()
                .iter()
                .filter(is_nonlinear)
                .cloned()
                .collect();

            for part in [term, &nonlinear]
                .into_iter()
                .filter(|part| part.mentions(&var))
            {
                let replacement =
                    (formally_with(part, &var, &bound, region)).map(|changed| changed - part);
                if !tried.contains(&replacement) && may_replace(goal, part, &var, &bound, samples)?
                {
                    tried.push(replacement);
                    let replace = || with_bound(search, goal, part, &var, &bound);
                    attempt!(failure, MOST, nested(&search.bounds, MAX_FACTS, replace));
                }
            }
        }
    }
    Err(failure)
}

/// The term with what a fact makes of its one product of functions, such as (1-t)^n, put for that.
fn with_functions_bounded(term: &Term, fact: &Term) -> Result<Option<Term>, Stuck> {
    let is_function = |atom: &Atom, _: &Rat| {
        matches!(atom, Atom::Apply(..)) && !Term::atom(atom.clone()).variables().is_empty()
    };
    let mut of_fact = fact.collect_by(is_function);
    let plain = of_fact.remove(&Monomial::ONE).unwrap_or_default();
    let (Some((product, weight)), true) = (of_fact.pop_first(), of_fact.is_empty()) else {
        return Ok(None);
    };
    let (Some(weight), Some(multiple)) = (
        weight.as_rat(),
        term.collect_by(is_function).remove(&product),
    ) else {
        return Ok(None);
    };
    let gain = Term::single(product, Rat::ONE) + plain.scaled(&weight.recip());
    Ok(Some(term - multiple.times(&gain)?))
}

/// The term less the multiple of a fact that cancels its one product, such as n KL or TV².
fn with_product_bounded(term: &Term, fact: &Term) -> Option<Term> {
    let (mut products, mut squares) = (Vec::new(), Vec::new());
    for summand in fact.summands() {
        match summand.0.factors() {
            [_, _, ..] => products.push(summand),
            [(_, power)] if *power == Rat::from(2) => squares.push(summand),
            _ => {}
        }
    }
    if products.is_empty() {
        products = squares;
    }

    let [(product, weight)] = products[..] else {
        return None;
    };
    let (_, multiple) = term
        .summands()
        .iter()
        .find(|(monomial, _)| monomial == product)?;
    Some(term - fact.scaled(&(multiple / weight)))
}

/// Solves the goal for one of its sums, and proves that bound on the sum.
pub fn by_isolating(search: &Search, goal: &Goal, samples: &Samples, prove: Then) -> Found {
    let (region, (term, strict)) = (&goal.region, goal.as_sign()?);
    let mut failure = Stuck::at(goal);
    for var in sums_in(region, term) {
        let slope = term.linear_in(&var).map(|(slope, _)| slope);
        if slope.is_some_and(|slope| sums_in(region, &slope).is_empty()) {
            continue;
        }
        let Some(root) = solve(term, &var, region) else {
            // The root may need a logarithm or a quotient of the other sums.
            if let Some(split) = apart_from_zero(region, term)
                && search.cases.get() == 0
            {
                attempt!(failure, THIRD, search.by(goal, split));
                return Err(failure);
            }
            continue;
        };

        let excess = Term::var(&var) - root;
        let excess = if samples.refute(&excess)? {
            -excess
        } else {
            excess
        };
        if samples.refute(&excess)? {
            continue;
        }
        let step = Step::Lemma {
            term: excess.written(),
            strict,
            everywhere: false,
        };
        if apply(goal, &step).is_err()
            && let Some(split) = apart_from_zero(region, &excess)
        {
            attempt!(failure, HALF, search.by(goal, split));
            continue;
        }
        let next = |index, subgoal: &Goal| match index {
            0 => prove(subgoal),
            _ => as_real_numbers(search, subgoal),
        };
        attempt!(failure, HALF, search.by_then(goal, step, &next));
    }
    Err(failure)
}

/// Leaves out a nonnegative function of one sum, such as h(TV), that the goal can do without.
pub fn without_spare_part(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    for sum in sums_in(region, term) {
        let mut summands = term.summands().to_vec();
        summands.retain(|summand| {
            let variables = Term::from_iter([summand.clone()]).variables();
            variables.iter().all(|name| *name == sum)
        });
        let spare = Term::from_iter(summands);

        let rest = term - &spare;
        if is_transcendental(&spare) && !samples.refute(&spare)? && samples.support(&rest)? {
            let part = rest.written();
            return search.by(goal, Step::Sum { part });
        }
    }
    Err(Stuck::at(goal))
}
