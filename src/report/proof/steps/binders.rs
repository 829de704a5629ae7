//! The steps that turn a statement with binders into others.

use pinsker_kernel::language::{Binder, Comparison, Expr};
use pinsker_kernel::{Generalisation, Premise, Reference, Stated, Step, Universe};

use super::cases::is_empty;
use super::definitions::in_cases;
use super::lemmas::{declarations, name_of, source};
use super::writer::Writer;
use crate::report::proof::formula::tidied;
use crate::report::proof::goals::{Place, Target};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

fn stated(place: &Place) -> Stated {
    Stated::of(place.goal()).expect("the kernel has taken the step")
}

/// A text of a step, as the kernel has read it.
fn read(stated: &Stated, text: &str) -> Expr {
    stated.term(text).expect("the kernel has taken the step")
}

/// The names that a step has declared, and the hypotheses that it has added.
fn novelties(before: &Place, after: &Place) -> Phrase {
    let old = before.region().domain();
    let names = declarations(&after.region().domain(), |name| {
        old.set(name).is_none() && old.range(name).is_none()
    });

    let given = |place: &Place| {
        place
            .goal()
            .as_statement()
            .map(|(_, given)| given.to_vec())
            .unwrap_or_default()
    };
    let is_old = |new: &Comparison| given(before).iter().any(|known| new.is_implied_by(known));
    let added = Vec::from_iter(
        given(after)
            .iter()
            .filter(|new| !is_old(new))
            .map(Math::comparison),
    );
    say!(
        "{}{}",
        names,
        Phrase::listed(added, "and").within(" with {}")
    )
}

pub fn fix(writer: Writer, place: &Place, hypothesis: Option<usize>, mut target: Target) -> Phrase {
    let next = &place.premises()[0];
    let (said, new) = (target.announce(), novelties(place, next));
    match hypothesis {
        Some(_) => say!(
            "{}Then there is {}. {}",
            said,
            new,
            writer.prove(next, target)
        ),
        None => {
            let lead = say!("{}Fix {}. It is enough to show that", said, new);
            writer.reduce(lead, next, Target::of(next))
        }
    }
}

pub fn letterwise(writer: Writer, place: &Place, target: Target) -> Phrase {
    let next = &place.premises()[0];
    let is_mean = |side: &Expr| {
        side.descendants()
            .any(|part| matches!(part.as_binder(), Some((Binder::Mean, ..))))
    };
    let is_weighted = place
        .comparison()
        .is_some_and(|claim| claim.sides().into_iter().any(is_mean))
        && stated(next).given.len() > stated(place).given.len();
    let old = place.region().domain();
    let letters = next.region().domain();
    let letters = letters
        .declared
        .iter()
        .filter(|(name, _)| old.set(name).is_none());
    say!(
        "Fix {}. {}¶{} over {} gives {}.",
        novelties(place, next),
        writer.prove(next, Target::of(next)),
        if is_weighted { "Averaging" } else { "Summing" },
        Phrase::listed(letters.map(|(name, _)| Math::name(name)), "and"),
        target.name()
    )
}

pub fn deny(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let said = say!("{}Suppose that this fails. ", target.announce());
    let next = &place.premises()[0];
    say!("{}{}", said, writer.prove(next, target))
}

/// Whether a condition of a lemma is one that the reader takes as met: a finite value, a sign or
/// a hypothesis.
fn is_routine(side: &Place) -> bool {
    let is_finite = side.comparison().is_some_and(|claim| {
        claim
            .sides()
            .iter()
            .any(|side| side.to_string().trim_start_matches('-') == "inf")
    });
    let is_plain = |place: &Place| place.is_sign() && (is_empty(place) || reason(place).is_some());
    match side.step() {
        Step::Cite(Reference {
            of: Premise::Hypothesis(_),
            ..
        }) => side.premises().iter().all(is_routine),
        Step::Generalise(step) if step.lemmas.is_empty() => {
            is_finite || side.premises().iter().all(is_plain)
        }
        Step::Expand(_) => side.premises().is_empty(),
        _ => reason(side).is_some(),
    }
}

pub fn cite(writer: Writer, place: &Place, reference: &Reference, mut target: Target) -> Phrase {
    let stated = stated(place);
    let universe = Universe::of(&reference.of, &stated).expect("the kernel has taken the step");
    let mut values = Vec::new();
    for ((variable, _), text) in universe.variables.iter().zip(&reference.values) {
        let name = variable.to_string();
        // The kernel has renamed a bound variable apart.
        let typed = match reference.of {
            Premise::Lemma(_) => &name[..],
            _ => name
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .strip_suffix('_')
                .unwrap_or(&name),
        };
        if typed != text {
            values.push(Math::name(typed).equals(Math::of(&read(&stated, text))));
        }
    }

    let mut sides = place.premises();
    let lemma = matches!(reference.of, Premise::Lemma(_)).then(|| sides.remove(0));
    let mut said = Phrase::default();
    for side in sides.iter().filter(|side| !is_routine(side)) {
        said.push(writer.establish(side, place));
    }
    if !said.is_empty() {
        target.put_off();
    }

    let what = match (&lemma, &reference.of) {
        (Some(lemma), _) if values.is_empty() && source(lemma).is_none() && is_used_once(lemma) => {
            return say!("{}{}", said, writer.prove(lemma, target));
        }
        (Some(lemma), _) => name_of(writer, lemma),
        (_, Premise::Optimum(text)) if text.starts_with("inf") => {
            "the definition of the infimum".into()
        }
        (_, Premise::Optimum(text)) if text.starts_with("sup") => {
            "the definition of the supremum".into()
        }
        (_, Premise::Optimum(_)) => "the definition of the extreme".into(),
        _ => "the hypothesis".into(),
    };
    let values = Phrase::listed(values, "and").within(" with {}");
    say!("{}{}", said, target.holds(say!("by {}{}", what, values)))
}

/// A lemma that is proved again inside another lemma's repeated proof counts once.
fn is_used_once(lemma: &Place) -> bool {
    let nodes = lemma.proof.nodes;
    let mut users = Vec::new();
    for user in nodes {
        let is_user = user
            .children
            .first()
            .is_some_and(|&first| nodes[first].goal == *lemma.goal());
        if is_user && !users.contains(&&user.goal) {
            users.push(&user.goal);
        }
    }
    users.len() == 1
}

pub fn generalise(
    writer: Writer,
    place: &Place,
    step: &Generalisation,
    mut target: Target,
) -> Phrase {
    let stated = stated(place);
    let mut lemmas = place.premises();
    let mut cases = lemmas.split_off(step.lemmas.len());
    cases.retain(Place::is_sign);

    // The variables of the cases are the terms, in order.
    let names = stated.names_of_numbers(step.terms.len());
    for case in &mut cases {
        for (name, text) in names.iter().zip(&step.terms) {
            case.speller
                .aliases
                .push((name.clone(), read(&stated, text)));
        }
    }
    if step.terms.is_empty() && lemmas.is_empty() {
        return in_cases(writer, place, cases, target);
    }

    // A lemma may be the claim again, with a function of letters for its value.
    let tidy = |place: &Place| place.comparison().map(|claim| claim.map(tidied));
    if let [only] = &lemmas[..]
        && let (Some(lemma), Some(claim)) = (tidy(only), tidy(place))
        && claim.is_implied_by(&lemma)
    {
        return writer.prove(only, target);
    }

    let mut said = Phrase::default();
    for lemma in &lemmas {
        said.push(say!("{}¶", writer.prove(lemma, Target::of(lemma))));
    }
    if !said.is_empty() {
        target.put_off();
    }
    let used = step
        .hypotheses
        .iter()
        .map(|index| Math::comparison(&stated.given[*index]));
    let used = Phrase::listed(used, "and").within("since {}");

    // The cases in which a term is infinite are settled by the form of the claim.
    let mut open = Vec::new();
    for case in cases.into_iter().map(|case| case.informed(place)) {
        let is_settled =
            is_empty(&case) || matches!(reason(&case), Some(Reason::Obvious | Reason::Told));
        if !is_settled {
            open.push(case);
        }
    }
    let rest = match (open.is_empty(), said.is_empty()) {
        (true, true) if used.is_empty() => target.holds("by the definitions".into()),
        (true, true) => target.holds(used),
        (true, false) => target.follows(used),
        (false, _) => {
            let known = Phrase::listed(
                step.hypotheses
                    .iter()
                    .map(|index| Math::comparison(&stated.given[*index])),
                "and",
            );
            let main = open
                .into_iter()
                .max_by_key(|case| case.term().variables().len())
                .expect("a case is open");
            say!(
                "{}{}",
                known.within("By hypothesis, {}. "),
                writer.prove(&main.drifted(), target)
            )
        }
    };
    say!("{}{}", said, rest)
}
