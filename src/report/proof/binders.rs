//! The words for the steps that turn a statement with binders into others.

use pinsker_kernel::language::{Comparison, Expr, Form};
use pinsker_kernel::{Generalisation, Premise, Reference, Stated, Step, Universe};

use super::goals::{Place, Reason};
use super::prose::{Math, Phrase, say};

fn stated(place: &Place) -> Stated {
    Stated::of(place.goal()).expect("the kernel has taken the step")
}

/// A text of a step, as the kernel has read it.
fn read(stated: &Stated, text: &str) -> Expr {
    stated.term(text).expect("the kernel has taken the step")
}

/// The names that a step has declared, and the hypotheses that it has added.
fn novelties(before: &Stated, after: &Stated) -> Phrase {
    let (old, new) = (before.region.domain(), after.region.domain());
    let mut names = Vec::new();
    for (name, set) in new
        .declared
        .iter()
        .filter(|(name, _)| old.set(name).is_none())
    {
        names.push(
            Math::of(&Expr::form(
                Form::Member(name.clone(), Some(set.clone())),
                [],
            ))
            .into(),
        );
    }
    for (name, range) in new
        .ranges
        .iter()
        .filter(|(name, _)| old.range(name).is_none())
    {
        names.push(Math::membership(Math::of(&Expr::var(name)), range).into());
    }

    let mut said = Phrase::listed(names, "and");
    let added = after
        .given
        .iter()
        .filter(|known| !before.given.contains(known));
    let added = Vec::from_iter(added.map(|known| Phrase::from(Math::comparison(known))));
    if !added.is_empty() {
        said.push(say!(" with {}", Phrase::listed(added, "and")));
    }
    said
}

pub fn fix<'a>(place: &Place<'a>, hypothesis: Option<usize>) -> Reason<'a> {
    let next = place.premises().remove(0);
    let (before, Ok(after)) = (stated(place), Stated::of(next.goal())) else {
        return Reason::leaving("Take any values of the bound names.".into(), vec![next]);
    };
    let new = novelties(&before, &after);
    let said = match hypothesis {
        Some(_) => say!("By the hypothesis, there is {}.", new),
        None => say!(
            "Take any {}. It is enough to show that {}.",
            new,
            next.claim()
        ),
    };
    Reason::going_on(said, next)
}

pub fn letterwise<'a>(place: &Place<'a>) -> Reason<'a> {
    let next = place.premises().remove(0);
    let new = novelties(&stated(place), &stated(&next));
    let said = say!(
        "Compare the terms: for {}, it is enough to show that {}.",
        new,
        next.claim()
    );
    Reason::going_on(said, next)
}

pub fn cite<'a>(place: &Place<'a>, reference: &Reference) -> Reason<'a> {
    let stated = stated(place);
    let universe = Universe::of(&reference.of, &stated).expect("the kernel has taken the step");
    let mut values = Vec::new();
    for ((variable, _), text) in universe.variables.iter().zip(&reference.values) {
        if variable.to_string() != *text {
            values.push(
                Math::of(variable)
                    .then(" = ")
                    .and(Math::of(&read(&stated, text)))
                    .into(),
            );
        }
    }

    let mut said = match &reference.of {
        Premise::Lemma(lemma) if lemma.given.is_empty() => say!("This is the lemma below"),
        Premise::Lemma(lemma) => {
            let given = lemma
                .given
                .iter()
                .map(|known: &Comparison| Math::comparison(known).into());
            say!(
                "This is the lemma below, which assumes {}",
                Phrase::listed(given, "and")
            )
        }
        Premise::Hypothesis(_) => say!("This is the hypothesis"),
        Premise::Optimum(_) => say!("The optimum is a bound at each point of its range, and so"),
    };
    if !values.is_empty() {
        said.push(say!(" at {}", Phrase::listed(values, "and")));
    }
    said.push(".".into());
    Reason::leaving(said, place.premises())
}

pub fn generalise<'a>(place: &Place<'a>, step: &Generalisation) -> Reason<'a> {
    let stated = stated(place);
    let mut premises = place.premises();
    let mut cases = premises.split_off(step.lemmas.len());

    // The variables of the cases are the terms, in order.
    let names = stated.names_of_numbers(step.terms.len());
    for case in &mut cases {
        for (name, text) in names.iter().zip(&step.terms) {
            if case.region().range(name).is_ok() {
                case.aliases.push((name.clone(), read(&stated, text)));
            }
        }
    }

    let is_sum_of_facts = |case: &Place| {
        matches!(
            case.step(),
            Step::Squares { .. } | Step::Absurd { .. } | Step::Evident { .. }
        )
    };
    cases.retain(|case| !is_sum_of_facts(case));
    let used = step
        .hypotheses
        .iter()
        .map(|index| Math::comparison(&stated.given[*index]).into());
    let used = Phrase::listed(used, "and");
    let said = match (step.lemmas.is_empty(), used.is_empty()) {
        (true, true) => say!("Write out the sums."),
        (true, false) => say!("This follows from {}.", used),
        (false, true) => say!("This follows by adding what comes next."),
        (false, false) => say!("This follows from {} and what comes next.", used),
    };
    premises.extend(cases);
    Reason::leaving(said, premises)
}
