//! The order in which the methods for tables are tried.

use super::degenerate::any_letter::{against_a_witness, at_any_letter};
use super::degenerate::vanishing::{by_equal_terms, by_vanishing_sum};
use super::gibbs::by_gibbs;
use super::norms::magnitudes::by_magnitudes;
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Fact, Goal, Region, Signs, Step, SymbolRole};

use super::bounds::{by_facts, by_isolating, by_one_term, with_all_terms, without_spare_part};
use super::choices::by_choosing;
use super::citing::{Cited, by_lemmas, order_of_bounds};
use super::comparisons::by_comparisons;
use super::degenerate::emptiness::by_emptiness;
use super::discriminant::by_discriminant;
use super::extremes::{
    extreme_of_facts, extreme_to_attain, side_of_one, where_attained, with_side_of_one,
};
use super::generator::by_axioms;
use super::linear::elimination::by_combining_facts;
use super::linear::termwise::{Sums, is_linear, term_by_term};
use super::means::by_means;
use super::norms::metric::{Summand, by_minkowski};
use super::norms::triangle::by_triangle;
use super::pair::{Pair, by_ratios};
use super::rates::by_free_rate;
use super::reals::as_real_numbers;
use super::roots::{by_squaring, by_tangents_of_roots, without_logarithms, without_roots};
use super::shapes::{
    IN_MOMENTS, extremes_in, has_one_more_copy, is_extreme, is_sum, relates_copies, sums_in,
    witnesses,
};
use super::stationary::by_stationary_summand;
use super::subadditive::by_subadditivity;
use crate::budget::{A_GLANCE, HALF, MOST, THE_REST, THIRD};
use crate::search::numeric::{Samples, constraints, has_generator, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::facts::{
    Alike, Route, by_bounding_function, cancelled, made_linear, with_facts_made_linear,
};
use crate::search::prove::forms::conditions;
use crate::search::prove::search::{Search, attempt, mostly, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most goals about tables, each left by the one before it.
const MAX_NESTED: usize = 12;

pub fn of_tables(search: &Search, goal: &Goal, term: &Term) -> Found {
    nested(&search.of_tables, MAX_NESTED, || {
        by_each_method(search, goal, term)
    })
}

fn by_each_method(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let mut failure = Stuck::at(goal);
    if has_generator(region) {
        return by_axioms(search, goal);
    }
    if search.of_tables.get() == 1 {
        attempt!(failure, MOST, by_arguments_of_sides(search, goal));
    }
    if let Some(route) = in_plainer_form(goal) {
        attempt!(
            failure,
            THE_REST,
            mostly(|| route.ending(search.prove(&route.goal)))
        );
    }
    if let Some(pair) = Pair::of(goal) {
        // The other methods get a pair's goal as it was, and none of its rewritings.
        let has_conditions = conditions(&pair.bounding_box).next().is_some();
        if search.rewrites.get() > 0 && term.as_rat().is_none() && !has_conditions {
            return by_ratios(search, goal, &pair);
        }
        attempt!(failure, THE_REST, mostly(|| by_ratios(search, goal, &pair)));
    }
    attempt!(
        failure,
        MOST,
        by_minkowski(search, goal, Summand::Irrational)
    );
    let samples = Samples::of(goal)?;

    // The samples know nothing of universal facts, so a goal that fails on them needs one.
    if samples.refute(term)? {
        attempt!(failure, HALF, by_choosing(search, goal));
        attempt!(failure, THE_REST, by_free_rate(search, goal));
        return Err(failure);
    }
    if term.as_rat().is_some() {
        attempt!(failure, HALF, by_emptiness(search, goal));
        attempt!(failure, HALF, at_any_letter(search, goal));
        attempt!(failure, HALF, by_choosing(search, goal));
        attempt!(failure, THE_REST, by_lemmas(search, goal, Cited::OfCopies));
        return Err(failure);
    }

    let has_sums = !sums_in(region, term).is_empty();
    let normal = if has_sums {
        apply(goal, &IN_MOMENTS).ok()
    } else {
        None
    };
    if normal.as_ref().is_some_and(Vec::is_empty) {
        return Ok(vec![IN_MOMENTS]);
    }

    // An equation between sums, such as that of an induction, leaves the samples no room.
    let is_equation =
        |fact: &Fact| fact.signs == Signs::ZERO && !sums_in(region, &fact.term).is_empty();
    if has_sums && region.letters().is_empty() && conditions(region).any(is_equation) {
        attempt!(failure, A_GLANCE, by_combining_facts(goal));
    }

    if !region.letters().is_empty() {
        if let Some(step) = value_of_parameter(region, term) {
            attempt!(failure, MOST, search.by(goal, step));
        }
        attempt!(failure, MOST, by_magnitudes(search, goal));
    }

    // With several kinks, cases are quicker than the changes of variable that the other methods
    // make.
    let kinks = Vec::from_iter(
        term.atoms()
            .into_iter()
            .filter(|atom| matches!(atom, Atom::Abs(_))),
    );
    if let [Atom::Abs(inner), _, ..] = kinks[..] {
        attempt!(failure, HALF, by_triangle(search, goal));
        return search.by(
            goal,
            Step::Cases {
                term: inner.written(),
            },
        );
    }
    attempt!(failure, THE_REST, mostly(|| as_real_numbers(search, goal)));
    if normal.is_some_and(|left| left[0].subject != goal.subject) {
        let next = |_, normal: &Goal| as_real_numbers(search, normal);
        attempt!(failure, THIRD, search.by_then(goal, IN_MOMENTS, &next));
    }

    attempt!(failure, THIRD, at_any_letter(search, goal));
    if let Some(inner) = kink_of_sums(goal, term) {
        return search.by(
            goal,
            Step::Cases {
                term: inner.written(),
            },
        );
    }
    if region.letters().is_empty() && !extremes_in(region, term).is_empty() {
        attempt!(failure, THIRD, at_zero_mass(search, goal));
    }
    if let Some(extreme) = extreme_to_attain(goal, &samples)?.or_else(|| extreme_of_facts(goal)) {
        attempt!(failure, THE_REST, where_attained(search, goal, &extreme));
    }

    attempt!(failure, HALF, by_vanishing_sum(search, goal));
    if search.leaves.get() == 0 {
        attempt!(failure, MOST, by_gibbs(search, goal, &samples));
    }
    if samples.points.is_empty() {
        attempt!(failure, HALF, by_equal_terms(search, goal));
        attempt!(failure, HALF, by_emptiness(search, goal));
        attempt!(failure, HALF, by_all_terms(search, goal));
        attempt!(failure, HALF, against_a_witness(search, goal));
        attempt!(failure, HALF, by_lemmas(search, goal, Cited::OfFunctions));
        attempt!(failure, HALF, by_lemmas(search, goal, Cited::OfCopies));
        return Err(failure);
    }

    attempt!(failure, HALF, without_spare_part(search, goal, &samples));
    if let Some(side) = side_of_one(goal, &samples)? {
        attempt!(failure, MOST, with_side_of_one(search, goal, &side));
    }
    attempt!(failure, THIRD, by_one_term(search, goal, &samples));
    if search.leaves.get() > 0 {
        attempt!(failure, THE_REST, by_all_terms(search, goal));
        return Err(failure);
    }

    if let Some(lemma) = order_of_bounds(goal).filter(|_| region.letters().is_empty()) {
        attempt!(failure, THE_REST, mostly(|| search.by(goal, lemma)));
    }
    attempt!(failure, THE_REST, by_opening_sums(search, goal, &samples));
    Err(failure)
}

/// For a claim F(a) ≤ F(b) about named laws, which no rule takes apart before it is expanded.
fn by_arguments_of_sides(search: &Search, goal: &Goal) -> Found {
    let claim = search
        .statements
        .borrow()
        .last()
        .and_then(|stated| stated.last().cloned());
    let alike = claim
        .as_ref()
        .and_then(Alike::of)
        .ok_or_else(Stuck::default)?;
    let in_goal = |part: &Expr| {
        let mut quantities = goal.region.symbols().quantities.iter();
        let known = quantities.find(|(quantity, _)| quantity == part);
        known.map_or(part.clone(), |(_, value)| value.written())
    };
    alike.prove(search, goal, &|argument| argument.map_parts(&in_goal))
}

/// The goal after steps that lose nothing, and bring its sums or those of its facts out from under
/// functions.
fn in_plainer_form(goal: &Goal) -> Option<Route> {
    let is_whole = |name: &Name| is_sum(&goal.region, name) || is_extreme(&goal.region, name);
    if !goal.region.letters().is_empty() {
        return None;
    }
    cancelled(goal)
        .or_else(|| made_linear(goal, &is_whole))
        .or_else(|| with_facts_made_linear(goal, &is_whole))
}

/// The methods that look inside the sums, the quickest first.
fn by_opening_sums(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);

    let by_facts = || by_facts(search, goal, &constraints(region), samples);
    if relates_copies(goal) {
        attempt!(failure, MOST, by_facts());
        attempt!(failure, MOST, by_lemmas(search, goal, Cited::OfCopies));
        // The samples have one copy, and so cannot tell that a summand fails for more.
        attempt!(failure, MOST, by_lemmas(search, goal, Cited::AsBounds));
        if !has_one_more_copy(region, term) {
            attempt!(failure, HALF, by_comparisons(search, goal, samples));
            return Err(failure);
        }
    }
    // A classical inequality about functions is cited where it fits, since that is what a reader
    // expects.
    let has_function = region
        .symbols()
        .iter()
        .any(|(_, symbol)| symbol.role == SymbolRole::Function);
    let is_classical = has_function && region.letters().is_empty() && !is_linear(region, term);
    if is_classical {
        attempt!(failure, HALF, by_lemmas(search, goal, Cited::OfFunctions));
    }
    attempt!(failure, MOST, without_logarithms(search, goal));
    if !search.offered.is_empty() {
        attempt!(failure, HALF, by_lemmas(search, goal, Cited::AsBounds));
    }
    attempt!(failure, HALF, by_subadditivity(search, goal));
    attempt!(failure, HALF, by_squaring(search, goal));
    attempt!(failure, MOST, by_discriminant(search, goal));
    attempt!(failure, HALF, by_free_rate(search, goal));
    attempt!(failure, THIRD, by_tangents_of_roots(search, goal));
    attempt!(
        failure,
        MOST,
        term_by_term(search, goal, samples, Sums::AreAnyNumbers)
    );
    if !relates_copies(goal) {
        attempt!(failure, HALF, by_facts());
    }
    if !is_classical {
        attempt!(failure, HALF, by_lemmas(search, goal, Cited::OfFunctions));
    }
    let holds = |rest: &Term| Ok(samples.support(rest)?);
    let is_a_sum = |name: &Name| is_sum(region, name);
    attempt!(
        failure,
        HALF,
        by_bounding_function(search, goal, &is_a_sum, &holds)
    );
    attempt!(failure, HALF, by_stationary_summand(search, goal));
    attempt!(failure, HALF, by_means(search, goal, samples));
    attempt!(failure, MOST, by_lemmas(search, goal, Cited::AsBounds));
    attempt!(failure, MOST, without_roots(search, goal));
    attempt!(failure, MOST, by_minkowski(search, goal, Summand::Rational));
    attempt!(failure, THIRD, by_comparisons(search, goal, samples));
    attempt!(failure, HALF, by_all_terms(search, goal));

    let as_one_sum =
        |bound: &Goal| term_by_term(search, bound, &Samples::of(bound)?, Sums::AreAnyNumbers);
    attempt!(
        failure,
        HALF,
        by_isolating(search, goal, samples, &as_one_sum)
    );
    attempt!(
        failure,
        HALF,
        term_by_term(search, goal, samples, Sums::HaveTheirValues)
    );
    attempt!(failure, HALF, by_choosing(search, goal));
    attempt!(failure, THE_REST, by_lemmas(search, goal, Cited::AsFacts));
    Err(failure)
}

/// Solves an equation between two parameters of the term, such as 1/a + 1/b = 1, for one of them.
fn value_of_parameter(region: &Region, term: &Term) -> Option<Step> {
    let is_parameter = |name: &Name| term.mentions(name) && region.symbols().role(name).is_none();
    for fact in conditions(region).filter(|fact| fact.signs == Signs::ZERO) {
        let mut parameters = fact.term.variables();
        if parameters.len() > 1
            && parameters.iter().all(is_parameter)
            && let Some(var) = parameters.pop_last()
            && let Some(value) = solve(&fact.term, &var, region)
        {
            let (value, new) = (value.written(), None);
            return Some(Step::Solve { var, value, new });
        }
    }
    None
}

/// Where a divergence is infinite, some letter has a zero mass, and that may settle an extreme.
fn at_zero_mass(search: &Search, goal: &Goal) -> Found {
    let mut failure = Stuck::at(goal);
    for step in witnesses(&goal.region) {
        let next = |_, case: &Goal| by_all_terms(search, case);
        attempt!(failure, HALF, search.by_then(goal, step, &next));
    }
    Err(failure)
}

fn by_all_terms(search: &Search, goal: &Goal) -> Found {
    with_all_terms(search, goal, &|informed| as_real_numbers(search, informed))
}

/// What stands in an absolute value that has a sum or an extreme, or that stands beside a sum.
fn kink_of_sums<'a>(goal: &Goal, term: &'a Term) -> Option<&'a Term> {
    let region = &goal.region;
    let has_sums =
        |inner: &Term| !sums_in(region, inner).is_empty() || !extremes_in(region, inner).is_empty();
    let is_kink = |atom: &Atom| match atom {
        Atom::Abs(inner) => has_sums(inner) || !sums_in(region, term).is_empty(),
        _ => false,
    };
    term.find_atom(&is_kink)?.argument()
}
