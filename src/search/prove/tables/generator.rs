//! Goals about a generator that is a variable. All that is known of it comes from the axioms.

use pinsker_kernel::Zeros;
use pinsker_kernel::language::{Generic, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Choice, Goal, Invocation, NamedLetter, Part, Region, Step, SymbolRole, Unknown, axiom_named,
    numerals,
};

use super::bounds::with_all_terms;
use super::degenerate::emptiness::against_a_fact;
use super::reals::as_real_numbers;
use super::shapes::{
    IN_MOMENTS, bound_alphabets, names_of, new_letters, sums_in, term_at, witnesses,
};
use crate::budget::{HALF, MOST, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

fn depends_on_generator(region: &Region, terms: &[&Term]) -> bool {
    let used = region.symbols().used_by(terms);
    used.iter()
        .any(|(_, symbol)| matches!(symbol.role, SymbolRole::OfGenerator { .. }))
}

pub fn by_axioms(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    attempt!(failure, HALF, with_instances(search, goal));

    // A case in which some letter makes a sum infinite is excluded at that letter.
    if term.as_rat().is_some() {
        for step in witnesses(region) {
            let next = |_, case: &Goal| at_letter(search, case);
            attempt!(failure, HALF, search.by_then(goal, step, &next));
        }
        return Err(failure);
    }

    for step in as_one_sum(region, term)? {
        let next = |_, part: &Goal| match part.region.letters().len() > region.letters().len() {
            true => at_letter(search, part),
            false if depends_on_generator(&part.region, &[part.as_sign()?.0]) => {
                Err(Stuck::at(part))
            }
            false => as_real_numbers(search, part),
        };
        attempt!(failure, HALF, search.by_then(goal, step, &next));
    }
    attempt!(
        failure,
        THE_REST,
        search.by_then(goal, IN_MOMENTS, &|_, normal| as_real_numbers(
            search, normal
        ))
    );
    Err(failure)
}

/// The steps that take a sum from a term that is affine in its sums. First, the sums that have the
/// generator, less what Young's inequality bounds them by. Then all of the term, with its constant
/// shared out among the letters as P is.
fn as_one_sum(region: &Region, term: &Term) -> Result<Vec<Step>, Stuck> {
    let Some(([p, _], scope)) = region.symbols().compared.first() else {
        return of_means(region, term);
    };
    let letters = new_letters(
        region,
        &Vec::from_iter(scope.iter().map(|letter| letter.alphabet.clone())),
    );
    let names = names_of(&letters);
    let p = region.symbols().relettered(p, &names_of(scope), &names);

    let mut opened = Opened::of(region, term, &letters)?;
    let mut summands = Vec::new();
    if let Some((weight, slope)) = opened.conjugate.take() {
        summands.push(&opened.of_generator - weight.times(&p)?.times(&slope)?);
    }
    summands.push(opened.of_generator + opened.others + opened.constant.times(&p)?);
    Ok(Vec::from_iter(
        summands.iter().map(|summand| termwise(&letters, summand)),
    ))
}

/// With no divergence, the term is a mean under one law.
fn of_means(region: &Region, term: &Term) -> Result<Vec<Step>, Stuck> {
    let Some(first) = sums_in(region, term).into_iter().next() else {
        return Ok(Vec::new());
    };
    let letters = new_letters(region, &bound_alphabets(region, &first));
    let opened = Opened::of(region, term, &letters)?;
    let summand = opened.of_generator + opened.others;

    let mut masses = summand.variables();
    masses.retain(|name| region.symbols().role(name) == Some(&SymbolRole::Mass { inputs: 0 }));
    let mut steps = Vec::new();
    for mass in &masses {
        steps.push(termwise(
            &letters,
            &(&summand + opened.constant.times(&Term::var(mass))?),
        ));
    }
    Ok(steps)
}

fn termwise(letters: &[NamedLetter], summand: &Term) -> Step {
    Step::Termwise {
        letters: letters.to_vec(),
        parts: vec![Part {
            over: Vec::new(),
            term: summand.written(),
        }],
        at: None,
        zeros: Zeros::Divided,
    }
}

/// A term that is affine in its sums, with the summand of each sum in place of that sum.
#[derive(Default)]
struct Opened {
    of_generator: Term,
    others: Term,
    constant: Term,
    /// The weight of a mean of the conjugate, and the slope at which that is taken.
    conjugate: Option<(Term, Term)>,
}

impl Opened {
    fn of(region: &Region, term: &Term, letters: &[NamedLetter]) -> Result<Opened, Stuck> {
        let mut opened = Opened {
            constant: term.clone(),
            ..Opened::default()
        };
        for sum in sums_in(region, term) {
            let (weight, rest) = opened.constant.linear_in(&sum).ok_or_else(Stuck::default)?;
            if bound_alphabets(region, &sum).len() != letters.len() {
                return Err(Stuck::default());
            }
            opened.constant = rest;

            let summand = term_at(region, &sum, &names_of(letters));
            for slope in points_in(region, summand.variables(), Generic::Conjugate) {
                opened.conjugate = Some((weight.clone(), slope));
            }
            let part = match depends_on_generator(region, &[&summand]) {
                true => &mut opened.of_generator,
                false => &mut opened.others,
            };
            *part = &*part + weight.times(&summand)?;
        }
        Ok(opened)
    }
}

/// The points at which some variables take `name`, or ask whether it is infinite.
fn points_in(
    region: &Region,
    variables: impl IntoIterator<Item = Name>,
    name: Generic,
) -> Vec<Term> {
    let (symbols, mut points) = (region.symbols(), Vec::new());
    for variable in variables {
        if let Some(applied) = symbols.application(&variable)
            && let SymbolRole::OfGenerator { what, point } = &applied.symbol.role
            && [Unknown::Value(name), Unknown::IsInfinite(name)].contains(what)
        {
            let point =
                symbols.relettered(point, &numerals(applied.letters.len()), &applied.letters);
            if !points.contains(&point) {
                points.push(point);
            }
        }
    }
    points
}

/// The hypotheses bound extremes, and so bound their terms at the letter.
fn at_letter(search: &Search, goal: &Goal) -> Found {
    let informed = |case: &Goal| with_instances(search, case);
    let mut failure = Stuck::at(goal);
    attempt!(failure, MOST, with_all_terms(search, goal, &informed));
    attempt!(failure, THE_REST, informed(goal));
    Err(failure)
}

/// Uses each axiom at the points of the goal, and then takes the symbols for real numbers.
fn with_instances(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let points = |name| points_in(region, region.ranges().keys().cloned(), name);
    let number = |point: &Term| Choice::Number(point.written());

    let mut steps = Vec::new();
    for slope in points(Generic::Maximiser) {
        steps.push(invocation(
            "young/equality",
            Vec::new(),
            vec![number(&slope)],
        ));
    }
    let mut slopes = [points(Generic::Conjugate), points(Generic::Maximiser)].concat();
    slopes.sort();
    slopes.dedup();
    for slope in slopes {
        // Below recession(f), the equality shows that the conjugate is finite.
        if term.as_rat().is_some() {
            steps.push(invocation(
                "young/equality",
                Vec::new(),
                vec![number(&slope)],
            ));
        }
        let mut arguments = points(Generic::Value);
        if arguments.iter().all(Term::is_empty) {
            arguments.push(Term::one());
        }
        for point in &arguments {
            steps.push(invocation(
                "young",
                Vec::new(),
                vec![number(point), number(&slope)],
            ));
        }
    }
    if region.letters().is_empty() && !points(Generic::Condition34).is_empty() {
        steps.extend(gilardoni(region));
    }
    in_turn(search, goal, &steps)
}

/// Gilardoni's inequality, for each two laws that a divergence compares.
fn gilardoni(region: &Region) -> Vec<[Step; 2]> {
    let mut steps = Vec::new();
    for (masses, scope) in &region.symbols().compared {
        let alphabets = Vec::from_iter(scope.iter().map(|letter| letter.alphabet.clone()));
        let table = |mass: &Term| Choice::Table {
            letters: names_of(scope),
            entry: mass.written(),
        };
        steps.push(invocation(
            "gilardoni",
            vec![alphabets],
            Vec::from_iter(masses.iter().map(table)),
        ));
    }
    steps
}

/// The step that uses an axiom at some values, and the one that closes its first premise.
fn invocation(id: &str, alphabets: Vec<Vec<Name>>, values: Vec<Choice>) -> [Step; 2] {
    let lemma = axiom_named(id)
        .expect("the axiom is listed")
        .statement
        .clone();
    let invocation = Invocation {
        lemma,
        alphabets,
        values,
    };
    [Step::Invoke(invocation), Step::Axiom { name: id.into() }]
}

/// Stops at the first instance after which the goal is one about real numbers.
fn in_turn(search: &Search, goal: &Goal, instances: &[[Step; 2]]) -> Found {
    let mut failure = Stuck::at(goal);
    if goal.as_sign()?.0.as_rat().is_none() {
        attempt!(failure, HALF, as_real_numbers(search, goal));
    } else {
        attempt!(failure, HALF, against_a_fact(search, goal));
    }

    for (index, [invoke, axiom]) in instances.iter().enumerate() {
        if apply(goal, invoke).is_ok() {
            let next = |premise, case: &Goal| match premise {
                0 => Ok(vec![axiom.clone()]),
                _ => in_turn(search, case, &instances[index + 1..]),
            };
            attempt!(
                failure,
                THE_REST,
                search.by_then(goal, invoke.clone(), &next)
            );
            break;
        }
    }
    Err(failure)
}
