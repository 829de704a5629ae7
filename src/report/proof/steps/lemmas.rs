//! The use of a lemma or a hypothesis at some values. A lemma is cited if the reader knows it, and
//! is otherwise proved once, as a numbered step before the main proof.

use pinsker_evaluate::names;
use pinsker_kernel::language::{Comparison, Expr, Name, Object};
use pinsker_kernel::logic::{Declaration, Item};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Choice, Invocation, Step, elaborated, variable_name};

use super::cases::{Case, is_empty};
use super::facts::after;
use super::sources::source;
use super::writer::Writer;
use crate::report::proof::goals::{Lemma, Place, Sense, Target, declarations, new_facts, spoken};
use crate::report::proof::routine::{by_machine, reason};
use crate::report::proof::text::{Math, Phrase, names_in, say};
use crate::search::library::title_of;

/// The most formulas in a choice of tangents that is worked out for the reader.
const MOST_BY_HAND: usize = 20;

/// The most choices of tangents that are listed.
const MOST_CHOICES: usize = 2;

/// What a lemma is called. One that the reader does not know becomes a step.
pub fn name_of(writer: Writer, lemma: &Place) -> Phrase {
    if let Some(source) = source(lemma) {
        return source;
    }
    let proof = lemma.proof;
    let is_it = |known: &Lemma| proof.nodes[known.index].goal == *lemma.goal();
    let known = proof.lemmas.borrow().iter().position(is_it);
    let number = known.unwrap_or_else(|| {
        let alone = Place::at(proof, lemma.index);
        let new = Lemma {
            index: lemma.index,
            statement: statement(&alone),
            proof: writer.prove(&alone, Target::claim(&alone)),
        };
        proof.lemmas.borrow_mut().push(new);
        proof.lemmas.borrow().len() - 1
    });
    format!("Step {}", number + 1).into()
}

fn statement(lemma: &Place) -> Phrase {
    let (claim, given) = lemma.goal().as_statement().expect("a lemma is a statement");
    let sides = || {
        claim
            .expressions()
            .into_iter()
            .chain(given.iter().flat_map(Comparison::sides))
    };
    let domain = lemma.region().domain();
    let names = declarations(&domain, |name| sides().any(|side| side.mentions(name)));
    let has_pair =
        domain.declared.is_empty() && sides().any(|side| side.setting().has(Object::Laws));
    let pair = if sides().any(|side| side.setting().has(Object::Problem)) {
        say!("Take any sample $Z_i$. ")
    } else if has_pair && sides().any(|side| side.setting().has(Object::Function)) {
        say!("Let $P$ and $Q$ be any laws, and let $g$ have values in $[0,1]$. ")
    } else if has_pair {
        say!("Let $P$ and $Q$ be any laws. ")
    } else {
        Phrase::default()
    };

    let given = Phrase::listed(given.iter().map(Math::comparison), "and");
    let setting = say!(
        "{}{}{}",
        pair,
        names.capitalised().within("{}. "),
        given.within("Suppose that {}. ")
    );
    let template = if setting.is_empty() {
        "{}We have {}."
    } else {
        "{}Then {}."
    };
    say!(template, setting, lemma.claim())
}

/// The cases that are left once a fact has been used, each with what it has learnt.
fn learning<'a>(place: &Place<'a>, premises: Vec<Place<'a>>) -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    for premise in &premises {
        let mut case = Case::new(premise.clone(), place);
        // A condition has its other sign in another case.
        let is_divided = |term: &Term| {
            let signs = |other: &Place| {
                new_facts(other, place)
                    .into_iter()
                    .find(|fact| fact.term == *term)
                    .map(|fact| fact.signs)
            };
            premises
                .iter()
                .any(|other| signs(other).is_some() && signs(other) != signs(premise))
        };
        if let Some(fact) = new_facts(premise, place)
            .pop()
            .filter(|fact| !is_divided(&fact.term))
        {
            let learnt = spoken(premise, &fact.term, fact.signs);
            case.conditions
                .retain(|condition| condition.math.plain() != learnt.plain());
            case.learnt = learnt.into();
        }
        case.conditions.retain(|condition| {
            !matches!(condition.sense, Sense::Finite { .. } | Sense::Hypothesis)
        });
        cases.push(case);
    }
    if cases.iter().any(|case| !is_empty(&case.place)) {
        cases.retain(|case| !is_empty(&case.place));
    }
    cases
}

/// "By …, fact", and what follows.
fn using(
    writer: Writer,
    place: &Place,
    what: Phrase,
    mut cases: Vec<Case>,
    target: Target,
) -> Phrase {
    if let [only] = &mut cases[..] {
        only.conditions.clear();
    }
    match &mut cases[..] {
        [] => target.holds(say!("by {}", what)),
        [only] if only.learnt.is_empty() => match reason(&only.place) {
            Some(_) => target.holds(say!("by {}", what)),
            None => after(
                writer,
                place,
                say!("We shall use {}. ", what),
                cases,
                target,
            ),
        },
        [only] => {
            let said = say!("By {}, {}. ", what, std::mem::take(&mut only.learnt));
            after(writer, place, said, cases, target)
        }
        _ => {
            // A hypothesis may not be meant for the value in each case.
            let is_limited = matches!(place.step(), Step::Take { .. })
                && cases.iter().any(|case| case.learnt.is_empty());
            let said = say!(
                "Use {}{}. ",
                what,
                if is_limited {
                    ", in the cases where that is allowed"
                } else {
                    ""
                }
            );
            after(writer, place, said, cases, target)
        }
    }
}

/// "t = 2", or "2t in place of t" if the name has another meaning here.
fn replacing(name: Math, value: Math) -> Phrase {
    let mut names = value.expressions().into_iter().flat_map(names_in);
    match names.any(|known| *known == name.plain()) {
        true => say!("{} in place of {}", value, name),
        false => name.equals(value).into(),
    }
}

fn value(place: &Place, name: Math, choice: &Choice) -> Phrase {
    let letters = |letters: &[Name]| {
        let each = letters.iter().map(|letter| Math::name(letter));
        each.reduce(|a, b| a.then(",").and(b)).unwrap_or_default()
    };
    match choice {
        Choice::Number(expr) => replacing(name, place.tidy(expr)),
        Choice::Letter(names) => name.equals(letters(names)).into(),
        Choice::Table { letters: at, entry } => {
            let mut inside = place.clone();
            inside.speller.letters.extend(at.iter().cloned());
            name.and(letters(at).bracketed())
                .equals(inside.tidy(entry))
                .into()
        }
        Choice::TwoValues {
            letters: at,
            positive,
            values: [first, second],
        } => say!(
            "{} where {}, and {} elsewhere",
            name.and(letters(at).bracketed())
                .equals(Math::of(&Expr::rational(first))),
            place.read(positive).map_or_else(
                || place.math(positive).then(" > 0"),
                |term| spoken(place, &term, pinsker_kernel::Signs::POSITIVE)
            ),
            Math::of(&Expr::rational(second))
        ),
    }
}

fn values(place: &Place, names: impl Iterator<Item = Name>, choices: &[Choice]) -> Phrase {
    let is_itself = |name: &Name, choice: &Choice| match choice {
        Choice::Number(expr) => *expr == Expr::var(name),
        Choice::Letter(letters) => letters[..] == [name.clone()],
        Choice::Table { letters, entry } => *entry == Expr::var(&variable_name(name, letters)),
        Choice::TwoValues { .. } => false,
    };
    let changed = names
        .zip(choices)
        .filter(|(name, choice)| !is_itself(name, choice));
    let each = changed.map(|(name, choice)| value(place, Math::name(&name), choice));
    Phrase::listed(each, "and").within(" with {}")
}

fn names_of_universal<'a>(
    place: &Place<'a>,
    universal: usize,
) -> impl Iterator<Item = Name> + use<'a> {
    let items = place.region().universals()[universal].items.iter();
    items.filter_map(|item| match item {
        Item::Declare(name, _) => Some(name.clone()),
        Item::Condition(_) => None,
    })
}

/// Adds the points u and v at which the proof of the goal takes tangents, each with its words. The
/// bound grows with the height c, which is the last value.
fn add_choices<'a>(place: &Place<'a>, found: &mut Vec<(&'a [Choice], Phrase)>) {
    if let Step::Take {
        universal,
        values: choices,
    } = place.step()
        && let Some((_, points)) = choices.split_last()
        && found.iter().all(|(known, _)| *known != points)
    {
        let names = names_of_universal(place, *universal);
        found.push((points, values(place, names, points)));
    }
    for premise in place.premises() {
        add_choices(&premise, found);
    }
}

/// The end of a proof by two tangents, whose points a machine has chosen.
fn with_machine_choice(place: &Place, target: &Target) -> Phrase {
    let mut choices = Vec::new();
    add_choices(place, &mut choices);
    if choices.len() > MOST_CHOICES {
        let words = "So {} follows if, for each value of {}, some such $u$, $v$ and $c$ make this \
                     bound at least as strong. That statement about real numbers holds {}, in \
                     which {} choices of $(u,v,c)$ cover the range.";
        let tv = Math::of(&Expr::divergence(names::TV, []));
        return say!(
            words,
            target.name(),
            tv,
            by_machine(place),
            choices.len().to_string()
        );
    }

    let choices = choices.into_iter().map(|(_, words)| words);
    say!(
        "Use this{}, and with the largest such $c$. What is left of {} is an inequality between real numbers, which holds {}.",
        Phrase::listed(choices, "or, on another part of the range,"),
        target.name(),
        by_machine(place)
    )
}

pub fn take(
    writer: Writer,
    place: &Place,
    universal: usize,
    choices: &[Choice],
    mut target: Target,
) -> Phrase {
    let names = names_of_universal(place, universal);

    // The fact is a hypothesis, or a lemma that has been used, or comes from opening the claim.
    let mut ancestors = place.ancestors().into_iter();
    let origin = ancestors.find(|node| node.goal.region.universals().len() <= universal);
    let what = match origin.map(|node| &node.step) {
        Some(Step::Invoke(_)) => "that bound",
        Some(Step::Expand(using)) if using.hypotheses.is_empty() => "our assumption",
        _ => "the hypothesis",
    };
    let what = say!("{}{}", what, values(place, names, choices));
    let cases = learning(place, place.premises());

    // The kernel leaves no goal for a value out of range, if the claim is then evident.
    let items = place.region().universals()[universal].items.iter();
    let sets = items.filter_map(|item| match item {
        Item::Declare(_, set) => Some(set),
        Item::Condition(_) => None,
    });
    let mut said = Phrase::default();
    for (set, choice) in sets.zip(choices).filter(|_| cases.len() <= 1) {
        if let (Declaration::Real(range), Choice::Number(expr)) = (set, choice)
            && let Some(value) = place.read(expr)
            && place.region().require_within(&value, range).is_err()
        {
            let words = "{}We may assume that {}, as otherwise {} is clear. ";
            let opening = target.announce();
            said.push(say!(
                words,
                opening,
                place.written(&value).within(range),
                target.name()
            ));
        }
    }
    say!("{}{}", said, using(writer, place, what, cases, target))
}

/// Whether a lemma bounds divergences by a multiple of TV, for all points u and v and each height
/// c.
fn is_of_two_tangents(lemma: &Comparison) -> bool {
    let text = lemma.to_string();
    text.starts_with("forall(u") && text.contains(" in R, c") && text.ends_with("*TV)")
}

/// Whether the case has a letter at which a function is beyond its known bounds, and so is empty.
fn is_against_bounds(place: &Place) -> bool {
    match place.step() {
        Step::Absurd { .. } => true,
        Step::Obtain { .. } | Step::Member { .. } => {
            let has_letter = |next: &&Place| !next.region().letters().is_empty();
            place
                .premises()
                .iter()
                .filter(has_letter)
                .all(is_against_bounds)
        }
        _ => false,
    }
}

pub fn invoke(
    writer: Writer,
    place: &Place,
    invocation: &Invocation,
    mut target: Target,
) -> Phrase {
    let mut premises = place.premises();
    let lemma = premises.remove(0);
    let claim = &invocation.lemma.claim.links()[0];
    let mut cases = learning(place, premises);
    if !invocation.lemma.given.is_empty() {
        cases.retain(|case| !is_against_bounds(&case.place));
    }
    let values = values(place, names_of(invocation).into_iter(), &invocation.values);

    if is_of_two_tangents(claim)
        && let Some((_, items, bound)) = claim.left.as_binder()
    {
        let said = say!(
            "{}Bound the generator of {} below by its tangent at $v$ where $P(x) > Q(x)$, and by that at \
             $u$ elsewhere. Summing over $x$ gives {}{} for all $u, v > 0$ and every $c$ with {}. ",
            target.announce(),
            Math::of(bound.children()[0]),
            Math::of(bound),
            values,
            Phrase::listed(
                items
                    .iter()
                    .filter(|item| item.is_condition())
                    .map(Math::of),
                "and"
            ),
        );
        let rest = after(
            writer,
            place,
            Phrase::default(),
            cases.clone(),
            target.clone(),
        );
        return match &cases[..] {
            [only] if rest.formulas().count() > MOST_BY_HAND => {
                say!("{}{}", said, with_machine_choice(&only.place, &target))
            }
            _ => say!("{}{}", said, rest),
        };
    }

    let name = name_of(writer, &lemma);
    let is_plain = |choice: &Choice| matches!(choice, Choice::Table { .. } | Choice::Number(_));
    let is_about_functions =
        !invocation.lemma.domain.declared.is_empty() && invocation.values.iter().all(is_plain);
    let is_shown = source(&lemma).is_some() && !values.is_empty();
    let what = match is_shown {
        true if title_of(lemma.goal()).is_some() && is_about_functions => {
            say!("{}{}", name, applied_to(place, invocation))
        }
        true => say!("{} in the form {}{}", name, Math::comparison(claim), values),
        false => say!("{}{}", name, values),
    };
    using(writer, place, what, cases, target)
}

/// The tables and the parameters of a classical inequality. Its own names for the tables are left
/// out, since the goal may have the same.
fn applied_to(place: &Place, invocation: &Invocation) -> Phrase {
    let (mut entries, mut parameters) = (Vec::new(), Vec::new());
    for (name, choice) in names_of(invocation).iter().zip(&invocation.values) {
        match choice {
            Choice::Table { letters, entry } => {
                let mut inside = place.clone();
                inside.speller.letters.extend(letters.iter().cloned());
                entries.push(inside.tidy(entry));
            }
            Choice::Number(number) => parameters.push((name.clone(), number)),
            Choice::Letter(_) | Choice::TwoValues { .. } => {}
        }
    }

    let with = match &parameters[..] {
        [(_, only)] => say!(" with the parameter {}", place.tidy(only)),
        _ => {
            parameters.retain(|(name, number)| **number != Expr::var(name));
            let each = parameters
                .iter()
                .map(|(name, number)| replacing(Math::name(name), place.tidy(number)));
            Phrase::listed(each, "and").within(" with {}")
        }
    };
    say!(
        "{}{}",
        Phrase::listed(entries, "and").within(" for {}"),
        with
    )
}

/// The names for which the step has values: the lemma's reals, and then its tables and letters.
fn names_of(invocation: &Invocation) -> Vec<Name> {
    let lemma = &invocation.lemma;
    let comparisons = Vec::from_iter(lemma.claim.links().iter().chain(&lemma.given));
    let (context, _) = elaborated(&lemma.domain, &comparisons).expect("the kernel has read it");
    context
        .declarations
        .iter()
        .map(|declared| declared.name.clone())
        .collect()
}
