//! Chooses the point at which a universal fact is used: where it says the most.
//!
//! That is a stationary point for a real variable, and for a table the same at each letter. An
//! event, or a bounded function in which the fact is linear, follows the sign of its coefficient.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Choice, Goal, Region, Step, Symbol, SymbolRole, at_any_point, variable_name};

use super::shapes::{
    bound_alphabets, generic_box, in_moments, names_of, new_letters, sums_in, term_at,
};
use crate::budget::HALF;
use crate::search::numeric::{constraints, quadratic_roots, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::oriented;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most instances of universal facts, one after another.
const MAX_INSTANCES: usize = 2;

pub fn by_choosing(search: &Search, goal: &Goal) -> Found {
    let mut failure = Stuck::at(goal);
    for universal in 0..goal.region.universals().len() {
        for value in choices(goal, universal).unwrap_or_default() {
            let step = Step::Take {
                universal,
                values: vec![value],
            };
            // A value that is outside the range, or that has been taken, tells nothing.
            let is_new = |case: &Goal| constraints(&case.region) != constraints(&goal.region);
            if apply(goal, &step).is_ok_and(|cases| cases.iter().all(is_new)) {
                let take = || search.by(goal, step);
                attempt!(
                    failure,
                    HALF,
                    nested(&search.instances, MAX_INSTANCES, take)
                );
            }
        }
    }
    Err(failure)
}

fn choices(goal: &Goal, universal: usize) -> Result<Vec<Choice>, Stuck> {
    let old = &goal.region;
    let cases = at_any_point(goal, universal)?;
    let is_generic = |case: &&Goal| case.region.facts().len() > old.facts().len();
    let case = cases.iter().rfind(is_generic).ok_or_else(Stuck::default)?;

    // The fact of the instance is the first of the last ones that are multiples of one another.
    let facts = &case.region.facts()[old.facts().len()..];
    let last = facts[facts.len() - 1].term.cleared()?.1;
    let is_it =
        |fact: &&pinsker_kernel::Fact| fact.term.cleared().is_ok_and(|(_, core)| core == last);
    let fact = oriented(facts.iter().find(is_it).ok_or_else(Stuck::default)?);
    let Goal { region, subject } = in_moments(&case.region, &-fact)?;
    let fact = -Goal {
        region: region.clone(),
        subject,
    }
    .as_sign()?
    .0;

    let is_table = |symbol: &Symbol| {
        matches!(
            symbol.role,
            SymbolRole::Mass { .. } | SymbolRole::Function | SymbolRole::Event
        )
    };
    for (name, symbol) in region.symbols().iter() {
        if is_table(symbol) && old.symbols().role(name).is_none() {
            return of_table(goal, &region, &fact, (name, symbol));
        }
    }

    let mut found = Vec::new();
    for var in fact.variables() {
        if old.range(&var).is_err() && region.symbols().role(&var).is_none() {
            for value in of_real(&region, &fact, &var)? {
                found.push(Choice::Number(value.written()));
            }
        }
    }
    // A fact about a sum that depends on the variable has no stationary point in closed form.
    // The rate at which the goal weighs its own sums may serve.
    let term = goal.as_sign()?.0;
    let is_chosen = |var: &Name| old.range(var).is_err() && region.symbols().role(var).is_none();
    let has_chosen = |sum: &Name| {
        let letters = names_of(&new_letters(&region, &bound_alphabets(&region, sum)));
        term_at(&region, sum, &letters)
            .variables()
            .iter()
            .any(is_chosen)
    };
    if sums_in(&region, &fact).iter().any(has_chosen) {
        found.clear();
        let sums = sums_in(old, term);
        for pair in sums.iter().flat_map(|a| sums.iter().map(move |b| [a, b])) {
            let [above, below] = pair.map(|sum| term.derivative(sum));
            if let Ok(rate) = old.quotient(&-above?, &below?)
                && sums_in(old, &rate).is_empty()
                && !rate.variables().is_empty()
            {
                found.push(Choice::Number(rate.written()));
            }
        }
    }
    found.dedup();
    Ok(found)
}

/// The stationary points of the fact, the ends of the range, and points on each side of its root.
fn of_real(region: &Region, fact: &Term, var: &Name) -> Result<Vec<Term>, Stuck> {
    let slope = fact.derivative(var)?;
    let mut values = Vec::new();
    for equation in [slope.cleared()?.1, slope] {
        values.extend(solve(&equation, var, region));
    }
    if values.is_empty() {
        values.extend(quadratic_roots(
            &fact.derivative(var)?.cleared()?.1,
            var,
            region,
        )?);
    }

    let range = region.range(var)?;
    for end in [&range.lo, &range.hi]
        .into_iter()
        .flatten()
        .filter(|end| end.closed)
    {
        values.push(end.value.clone().into());
    }
    if let Some(root) = solve(fact, var, region).filter(|_| values.is_empty()) {
        for end in range.lower().into_iter().chain(range.upper()) {
            values.push((&root + Term::from(end.clone())).scaled(&Rat::HALF));
        }
        values.extend([&root + Term::one(), root - Term::one()]);
    }
    Ok(values)
}

/// The choices for a table, from the slope of the fact in its entry at one letter.
fn of_table(
    goal: &Goal,
    region: &Region,
    fact: &Term,
    (name, symbol): (&Name, &Symbol),
) -> Result<Vec<Choice>, Stuck> {
    let letters = names_of(&new_letters(region, &symbol.alphabets));
    let entry = variable_name(name, &letters);

    // A sum that depends on the table and stands in the slope is a normalising constant.
    let (mut slope, mut constants) = (Term::zero(), Vec::new());
    for sum in sums_in(region, fact) {
        let summand = term_at(region, &sum, &letters);
        if bound_alphabets(region, &sum) == symbol.alphabets && summand.mentions(&entry) {
            slope = slope + fact.derivative(&sum)?.times(&summand.derivative(&entry)?)?;
            constants.push((sum, Term::one()));
        }
    }
    let generic = generic_box(region, &[&slope]);
    let slope = generic.substitute(&slope, &constants)?;

    let table = |entry: Expr| Choice::Table {
        letters: letters.clone(),
        entry,
    };
    let falling = (-&slope).written();
    if !slope.mentions(&entry) {
        let (lo, hi) = symbol.natural.bounds().ok_or_else(Stuck::default)?;
        return Ok(vec![Choice::TwoValues {
            letters,
            positive: falling,
            values: [hi.clone(), lo.clone()],
        }]);
    }

    let root = solve(&slope, &entry, &generic).ok_or_else(Stuck::default)?;
    if symbol.role == SymbolRole::Function {
        return Ok(vec![table(root.written())]);
    }

    // Lagrange's multiplier is a factor, which one of the goal's sums may supply.
    let varying = |atom: &_, _: &Rat| {
        let alone = Term::single(
            pinsker_kernel::terms::Monomial::of(Clone::clone(atom)),
            Rat::ONE,
        );
        !region.symbols().letters_in(&alone).is_empty()
    };
    let shapes = root.collect_by(varying).into_keys();
    let weight: Term = shapes.map(|shape| Term::single(shape, Rat::ONE)).sum();
    let totals = sums_in(&goal.region, goal.as_sign()?.0).into_iter();
    Ok(totals
        .map(|total| table(weight.written() / Expr::var(&total)))
        .collect())
}
