//! The steps that add a fact, or take one from the goal. The facts are stated in turn, and the goal
//! is stated again only if more than adding them is left to do.

use pinsker_kernel::language::{Expr, Name, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Instantiation, NamedLetter, Signs, Squares, Step, SymbolRole, stem, variable_name,
};

use super::cases::{Case, in_turn};
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Target, are_proportional, new_facts, spoken};
use crate::report::proof::routine::{Reason, reason, sum_of_squares, tangent_at};
use crate::report::proof::text::{Math, Phrase, say};

/// Whether the passage for the step makes sense to a reader who has not seen its goal.
pub fn keeps_its_goal(place: &Place) -> bool {
    matches!(
        place.step(),
        Step::Lemma { .. }
            | Step::Sum { .. }
            | Step::Member { .. }
            | Step::Obtain { .. }
            | Step::Absurd { .. }
            | Step::Take { .. }
            | Step::Invoke(_)
            | Step::Solve { new: None, .. }
    )
}

/// What follows the sentences that have `said` some facts, when these leave the goal in `cases`.
pub fn after(
    writer: Writer,
    place: &Place,
    said: Phrase,
    cases: Vec<Case>,
    mut target: Target,
) -> Phrase {
    if !said.is_empty() {
        target.put_off();
    }
    let rest = match &cases[..] {
        [] => target.follows(Phrase::default()),
        [only] if only.conditions.is_empty() && only.learnt.is_empty() => {
            match reason(&target.seen(&only.place)) {
                Some(why @ (Reason::Obvious | Reason::Told)) => target.follows(why.further_words()),
                Some(Reason::Because(words))
                    if words.starts_with("by ")
                        && matches!(place.step(), Step::Solve { .. })
                        && !place.has_drifted =>
                {
                    target.follows(words)
                }
                Some(why)
                    if are_proportional(&only.place.term(), &place.term())
                        && !place.has_drifted =>
                {
                    match said.is_empty() {
                        true => target.holds(why.words()),
                        false => target.follows(why.further_words()),
                    }
                }
                _ => writer.go_on(&only.place, place, target),
            }
        }
        _ => in_turn(writer, place, cases, target),
    };
    say!("{}{}", said, rest)
}

/// The goals that a step leaves, for a reader who has been told the facts that are `stated`.
fn informed<'a>(
    place: &Place<'a>,
    premises: Vec<Place<'a>>,
    stated: impl Fn(&Term) -> bool,
) -> Vec<Case<'a>> {
    let mut cases = Vec::from_iter(premises.into_iter().map(|next| Case::new(next, place)));
    // A case that a fact contradicts is one that it settles.
    cases.retain(
        |case| match (case.place.step(), &case.place.premises()[..]) {
            (Step::Absurd { .. }, [denial]) => reason(denial).is_none(),
            _ => true,
        },
    );
    if let [only] = &mut cases[..] {
        only.conditions.clear();
        only.place
            .told
            .retain(|term| place.told.contains(term) || stated(term));
    }
    cases
}

pub fn lemma(writer: Writer, place: &Place, target: Target) -> Phrase {
    let mut premises = place.premises();
    let lemma = premises.remove(0);
    // What is plain from one fact is said where it is used.
    let is_plain = matches!(reason(&lemma), Some(Reason::Because(words))
        if words.formulas().count() == 1 && words.starts_with("since ") && !words.starts_with("since the"))
        && premises
            .iter()
            .all(|next| reason(next).is_some() || matches!(next.step(), Step::Lemma { .. }));
    let said = if is_plain {
        Phrase::default()
    } else {
        writer.establish(&lemma, place)
    };
    after(
        writer,
        place,
        said,
        informed(place, premises, |_| !is_plain),
        target,
    )
}

/// The part that takes the longer proof comes last, and is what remains to be shown.
pub fn sum(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let mut premises = place.premises();
    premises.sort_by_key(|part| match reason(part) {
        Some(_) => 0,
        None => part.subproof().len(),
    });
    let said = writer.establish(&premises[0], place);
    if !said.is_empty() {
        target.put_off();
    }

    let last = &premises[1];
    let is_obvious = |part: &Place| matches!(reason(part), Some(Reason::Obvious));
    if premises.iter().all(is_obvious) && !place.has_drifted {
        let form = |part: &Place| {
            let term = part.term().scaled(&target.seen(place).scale());
            Math::of(
                &part
                    .speller
                    .showing_sign(&term)
                    .unwrap_or_else(|| part.speller.term(&term)),
            )
        };
        let parts = Phrase::listed(premises.iter().map(form), "and");
        return target.holds(say!("since the difference is the sum of {}", parts));
    }
    let rest = match (reason(last), reason(&premises[0])) {
        (None, Some(_)) => writer.go_on(last, place, target),
        _ => say!(
            "{}{}",
            writer.establish(last, place),
            target.follows(Phrase::default())
        ),
    };
    say!("{}{}", said, rest)
}

pub fn squares(writer: Writer, place: &Place, parts: &[Squares], mut target: Target) -> Phrase {
    let rest = &place.premises()[0];
    let sum = Math::of(&sum_of_squares(place, parts, &place.scale()));
    let lead = say!(
        "{}Since {}, it is enough to show that",
        target.announce(),
        sum.then(" >= 0")
    );
    writer.reduce(lead, rest, Target::of(rest))
}

/// An equation among the facts is used without a word.
pub fn solve(writer: Writer, place: &Place, target: Target) -> Phrase {
    let Step::Solve { var, value, .. } = place.step() else {
        unreachable!("the step is `solve`")
    };
    let equation = place
        .read(value)
        .map(|value| (Term::var(var) - value).primitive().1);
    let said = match equation.is_some_and(|equation| place.told.contains(&equation)) {
        true => Phrase::default(),
        false => say!("Here {}. ", place.variable(var).equals(place.tidy(value))),
    };
    after(
        writer,
        place,
        said,
        informed(place, place.premises(), |_| true),
        target,
    )
}

pub fn absurd(writer: Writer, place: &Place, term: &Expr) -> Phrase {
    let denial = &place.premises()[0];
    let known = place
        .read(term)
        .map(|term| spoken(place, &term, Signs::NONNEGATIVE));
    let proof = writer.prove(denial, Target::of(denial));
    say!(
        "{} But our assumptions give {}, which is a contradiction.",
        proof,
        known.unwrap_or_else(|| place.math(term).then(" >= 0"))
    )
}

fn values(place: &Place, lemma: &Place, bindings: &[Instantiation]) -> Phrase {
    let value = |binding: &Instantiation| {
        lemma
            .variable(&binding.var)
            .equals(place.tidy(&binding.value))
    };
    Phrase::listed(bindings.iter().map(value), "and")
}

pub fn parameter(writer: Writer, place: &Place, binding: &Instantiation, target: Target) -> Phrase {
    let mut premises = place.premises();
    let lemma = premises.remove(0);
    let said = say!(
        "Let {}. {}¶Take {}. ",
        lemma.variable(&binding.var).within(&binding.range),
        writer.prove(&lemma, Target::of(&lemma)),
        values(place, &lemma, std::slice::from_ref(binding))
    );
    after(
        writer,
        place,
        said,
        informed(place, premises, |_| true),
        target,
    )
}

/// For an `instance` that is not the whole goal.
pub fn instance(
    writer: Writer,
    place: &Place,
    bindings: &[Instantiation],
    mut target: Target,
) -> Phrase {
    let [lemma, rest] = &place.premises()[..] else {
        unreachable!("the rule leaves a lemma and the rest")
    };
    let is_last = matches!(reason(rest), Some(Reason::Obvious | Reason::Told));
    if is_last && tangent_at(place).is_none() {
        target.put_off();
        let at = values(place, lemma, bindings).within(" at {}");
        let proof = writer.prove(lemma, new_target(lemma, place));
        return say!("{} Using this{} gives {}.", proof, at, target.name());
    }

    let mut said = target.announce();
    let used = match tangent_at(place) {
        Some((inequality, point)) => say!("By {} at {}", inequality, point),
        None if let (Some(Reason::Obvious), Step::Instance { lemma: term, .. }) =
            (reason(lemma), place.step()) =>
        {
            let value = |binding: &Instantiation| {
                Some((
                    binding.var.clone(),
                    place.speller.term(&place.read(&binding.value)?),
                ))
            };
            let used = term.substitute(&Vec::from_iter(bindings.iter().filter_map(value)));
            say!("Since {}", place.math(&used).then(" >= 0"))
        }
        None => {
            said.push(say!("{}¶", writer.prove(lemma, new_target(lemma, place))));
            say!("By this{}", values(place, lemma, bindings).within(" at {}"))
        }
    };
    let lead = say!("{}{}, it is enough to show that", said, used);
    writer.reduce(lead, rest, Target::of(rest))
}

/// The condition on which an extreme is taken over the letters `at`, unless it is known to hold.
fn support(place: &Place, of: &Name, at: &[Name]) -> Phrase {
    let Some(applied) = place.speller.symbols.application(of) else {
        return Phrase::default();
    };
    let SymbolRole::Extreme { guard, .. } = &applied.symbol.role else {
        return Phrase::default();
    };
    let letters = [&applied.letters[..], at].concat();
    let formal = pinsker_kernel::numerals(letters.len());
    let guard = place.speller.symbols.relettered(guard, &formal, &letters);
    match guard.as_rat().is_some() {
        true => Phrase::default(),
        false => place.written(&guard).then(" > 0").into(),
    }
}

/// A run of comparisons of sums and extremes with their terms is one sentence.
pub fn member(writer: Writer, place: &Place, target: Target) -> Phrase {
    let (mut last, mut premises) = (place.clone(), Vec::new());
    let (mut facts, mut differences, mut has_sum) = (Vec::new(), Vec::new(), false);
    while let Step::Member { of, at } = last.step() {
        premises = last.premises();
        let is_new = premises
            .iter()
            .all(|next| !new_facts(next, &last).is_empty());
        let role = last.region().symbols().role(of);
        if is_new && let Some(term) = last.speller.term_at(of, at) {
            let is_least = matches!(
                role,
                Some(SymbolRole::Extreme {
                    side: Side::Lower,
                    ..
                })
            );
            has_sum |= !matches!(role, Some(SymbolRole::Extreme { .. }));
            let sign = if is_least { " <= " } else { " >= " };
            let fact = last.variable(of).then(sign).and(last.written(&term));
            facts.push(say!("{}{}", fact, support(&last, of, at).within(" if {}")));
            differences.push(if is_least {
                term - Term::var(of)
            } else {
                Term::var(of) - term
            });
        }
        match &premises[..] {
            [next] if matches!(next.step(), Step::Member { .. }) && reason(next).is_none() => {
                last = next.clone()
            }
            _ => break,
        }
    }

    if let [only] = &differences[..]
        && !place.has_drifted
        && are_proportional(only, &place.term())
        && facts[0].formulas().count() == 1
    {
        return target.holds(
            if has_sum {
                "since no term is negative"
            } else {
                "by definition"
            }
            .into(),
        );
    }

    let template = if has_sum {
        "Since no term is negative, {}. "
    } else {
        "By definition, {}. "
    };
    let said = Phrase::listed(facts, "and").within(template);
    let cases = informed(&last, premises, |_| true).into_iter();
    let cases = cases.map(|case| Case {
        place: case.place.informed(place),
        ..case
    });
    after(writer, place, said, cases.collect(), target)
}

/// The two bounds on a term at a new letter, if the goal is only that they are in order.
fn bounds_at_any_letter(place: &Place, premises: &[Place]) -> Option<Phrase> {
    let [first] = premises else { return None };
    let mut last = first.clone();
    while let (Step::Member { .. }, [next]) = (last.step(), &last.premises()[..]) {
        last = next.clone();
    }

    let mut facts = new_facts(&last, place);
    facts.retain(|fact| fact.term.summands().len() > 1 && fact.signs != Signs::ZERO);
    let [one, other] = facts[..] else { return None };
    let both = [&one.term + &other.term, &one.term - &other.term];
    let is_goal = |sum: &Term| [sum.clone(), -sum].contains(&place.term());
    let spoken = facts
        .iter()
        .map(|fact| spoken(&last, &fact.term, fact.signs));
    both.iter()
        .any(is_goal)
        .then(|| Phrase::listed(spoken, "and"))
}

pub fn obtain(
    writer: Writer,
    place: &Place,
    of: &Name,
    letters: &[NamedLetter],
    target: Target,
) -> Phrase {
    let is_at_letter =
        |next: &Place| next.region().letters().len() > place.region().letters().len();
    let (premises, sides): (Vec<_>, Vec<_>) = place.premises().into_iter().partition(is_at_letter);
    let mut said = Phrase::default();
    for side in &sides {
        said.push(writer.establish(side, place));
    }

    let names = Vec::from_iter(letters.iter().map(|letter| letter.name.clone()));
    if let Some(bounds) = bounds_at_any_letter(place, &premises) {
        let names = Phrase::listed(names.iter().map(|name| Math::name(name)), "and");
        return target.holds(say!("since {} for any {}", bounds, names));
    }

    let speller = place.speller.with_letters(letters);
    let term = speller
        .term_at(of, &names)
        .map(|term| Math::of(&speller.term(&term)));
    let whole = Math::of(&speller.term(&Term::var(of)));
    let property = match (place.region().symbols().role(of), term) {
        (Some(SymbolRole::Extreme { .. }), Some(term)) => whole.equals(term),
        (Some(SymbolRole::Mass { .. }), _) | (_, None) => {
            let at = variable_name(stem(of), &names);
            Math::of(&speller.term(&Term::var(&at))).then(" > 0")
        }
        (_, Some(term)) => term.then(" > 0"),
    };
    let names = Phrase::listed(names.iter().map(|name| Math::name(name)), "and");
    let choice = say!("Choose {} with {}. ", names, property);
    let is_extreme = matches!(
        place.region().symbols().role(of),
        Some(SymbolRole::Extreme { .. })
    );
    let cases = informed(place, premises, |term| !is_extreme || term.mentions(of));

    // The kernel may name a letter only to see that there is one.
    let mut later = place.subproof()[1..].iter();
    let is_used = later.any(|node| match &node.step {
        Step::Member { at, .. } => letters.iter().any(|letter| at.contains(&letter.name)),
        Step::Solve { .. } | Step::Absurd { .. } | Step::Squares { .. } => true,
        _ => node.goal.as_sign().is_ok_and(|(term, _)| {
            node.goal.region.symbols().depends_on(term, letters)
                || (node.children.is_empty() && term.mentions(of))
        }),
    });
    if is_used || place.subproof().len() == 1 {
        said.push(choice);
    }
    after(writer, place, said, cases, target)
}
