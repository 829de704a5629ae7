//! The steps that take a sum from the goal: an inequality at each letter, which is then summed.

use pinsker_kernel::language::{Expr, Function};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Chords, NamedLetter, Part, Step, SymbolRole, Theorem, Zeros};

use super::cases::{Case, in_turn, is_empty, without_degenerate};
use super::identities::expansion;
use super::lemmas::cited;
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Sense, Target};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

const ZERO_MASSES: &str = " A term with a zero mass is checked directly, or as a limit.";

fn listed(letters: &[NamedLetter]) -> Phrase {
    Phrase::listed(letters.iter().map(|letter| Math::name(&letter.name)), "and")
}

/// The summand, if no part of it is summed over letters of its own.
fn summand(place: &Place, parts: &[Part]) -> Option<Term> {
    let mut sum = Term::zero();
    for part in parts {
        sum = sum + place.read(&part.term).filter(|_| part.over.is_empty())?;
    }
    Some(sum)
}

/// Whether the term has no value at some zero mass.
fn is_partial(place: &Place, term: &Term) -> bool {
    let is_mass = |name: &str| place.is_symbol(name) && name.contains('_');
    term.powers().any(|(atom, power)| {
        let variables = Term::atom(atom.clone()).variables();
        (power.is_negative() || matches!(atom, Atom::Apply(Function::Log, _)))
            && variables.iter().any(|name| is_mass(name))
    })
}

/// Why a summand has its sign, if the kernel leaves no case of it.
fn in_every_case(at_letter: &Place, term: &Term, place: &Place) -> Phrase {
    let roles = term.variables();
    let mut roles = roles
        .iter()
        .filter_map(|name| place.speller.symbols.role(name));
    let has_hypotheses = place.proof.nodes[..=place.index]
        .iter()
        .rev()
        .find_map(|node| node.goal.as_statement().ok());

    let shown = at_letter
        .speller
        .showing_sign(term)
        .filter(|_| at_letter.twin.is_none());
    if let Some(form) = shown {
        return match at_letter.sides_of(term) == [form.clone(), Expr::integer(0)]
            || at_letter.speller.is_obvious(term)
        {
            true => Phrase::default(),
            false => say!("since the difference is {}", Math::of(&form)),
        };
    }
    if roles.any(SymbolRole::is_zero_or_one) {
        "as one sees for each value of the indicators".into()
    } else if has_hypotheses.is_some_and(|(_, given)| !given.is_empty()) {
        "by hypothesis".into()
    } else {
        Phrase::default()
    }
}

pub fn termwise(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let Step::Termwise {
        letters,
        parts,
        at,
        zeros,
    } = place.step()
    else {
        unreachable!("the step is `termwise`")
    };
    let mut at_letter = place.clone();
    at_letter.speller = place.speller.with_letters(letters);

    let (mut cases, mut rests) = (Vec::new(), Vec::new());
    for (index, premise) in at_letter.premises().into_iter().enumerate() {
        let is_generic = *zeros == Zeros::Limits && index == 0;
        if is_generic || premise.region().letters().len() > place.region().letters().len() {
            cases.push(Case::new(premise, place));
        } else {
            rests.extend(place.premises().into_iter().nth(index));
        }
    }
    let whole = summand(&at_letter, parts);
    if whole.as_ref().is_some_and(Term::is_empty) {
        let said = expansion(&place.speller, &place.term());
        return say!(
            "{}{}",
            said,
            conclusion(writer, place, "Putting these in".into(), rests, target)
        );
    }

    if cases.iter().any(|case| !is_empty(&case.place)) {
        cases.retain(|case| !is_empty(&case.place));
    }
    without_degenerate(&mut cases);
    for case in &mut cases {
        case.place.told.clone_from(&place.told);
        case.conditions
            .retain(|condition| condition.sense != Sense::Positive);
    }

    let is_whole = |case: &Case| match &whole {
        Some(whole) => {
            !has_indicator(place, whole) || (whole - &case.place.term()).vanishes() == Ok(true)
        }
        None => true,
    };
    let (shown, mut pointwise, why) = match (&cases[..], &whole) {
        ([only], _) if is_whole(only) => (
            only.place.term(),
            Target::of(&only.place),
            reason(&only.place).map(Reason::words),
        ),
        (_, Some(whole)) => {
            let term = whole.scaled(&at_letter.speller.scale(whole));
            let why = cases
                .is_empty()
                .then(|| in_every_case(&at_letter, &term, place));
            (
                whole.clone(),
                Target::new(place, at_letter.inequality(&term, false)),
                why,
            )
        }
        (_, None) => return nested(writer, place, letters, cases, rests, target),
    };

    let remark = match is_partial(&at_letter, &shown) {
        true => place.proof.once(ZERO_MASSES),
        false => Phrase::default(),
    };
    let others = at
        .as_ref()
        .map(|at| Phrase::listed(at.iter().map(|name| Math::name(name)), "and"));
    let summing = say!(
        "Summing over {}{}",
        listed(letters),
        others.unwrap_or_default().within(" other than {}")
    );
    if let Some(why) = why {
        target.put_off();
        let said = say!(
            "For each {}, we have {}{}.{} ",
            listed(letters),
            pointwise.state(),
            why.within(", {}"),
            remark
        );
        return say!(
            "{}{}",
            said,
            conclusion(writer, place, summing, rests, target)
        );
    }

    let said = say!(
        "We show that for each {}, {}.{}",
        listed(letters),
        pointwise.state(),
        remark
    );
    let is_last = rests.iter().all(|rest| reason(rest).is_some());
    let proof = |mut pointwise: Target| {
        pointwise.put_off();
        match &cases[..] {
            [only] if is_whole(only) => writer.prove(&only.place, pointwise),
            _ => in_turn(
                writer,
                &at_letter.clone().drifted(),
                cases.clone(),
                pointwise,
            ),
        }
    };
    target.put_off();
    let ending = conclusion(writer, place, summing, rests, target);
    match is_last {
        true => say!("{} {}¶{}", said, ending, proof(pointwise)),
        false => say!("{}¶{}¶{}", said, proof(pointwise), ending),
    }
}

fn has_indicator(place: &Place, term: &Term) -> bool {
    let is_indicator = |name: &pinsker_kernel::language::Name| {
        place
            .speller
            .symbols
            .role(name)
            .is_some_and(SymbolRole::is_zero_or_one)
    };
    term.variables().iter().any(is_indicator)
}

/// For a summand that is itself a sum, and has several cases or none.
fn nested(
    writer: Writer,
    place: &Place,
    letters: &[NamedLetter],
    cases: Vec<Case>,
    rests: Vec<Place>,
    mut target: Target,
) -> Phrase {
    let mut said = target.announce();
    if cases.is_empty() {
        let template = "Exchange the order of summation, so that the outer sum is over {}. {}";
        let summing = say!("Comparing the terms for each {}", listed(letters));
        return say!(
            "{}{}",
            said,
            say!(
                template,
                listed(letters),
                conclusion(writer, place, summing, rests, target)
            )
        );
    }

    said.push(say!("Compare the terms for each {}.¶", listed(letters)));
    for case in &cases {
        let conditions = Phrase::listed(
            case.conditions.iter().map(|known| known.math.clone()),
            "and",
        );
        let lead = say!("{}we need", conditions.within("if {}, ")).capitalised();
        said.push(say!(
            "{}¶",
            writer.reduce(lead, &case.place, Target::of(&case.place))
        ));
    }
    let summing = say!("Summing over {}", listed(letters));
    say!(
        "{}{}",
        said,
        conclusion(writer, place, summing, rests, target)
    )
}

/// "Summing over x gives the claim", or what is left after that.
fn conclusion(
    writer: Writer,
    place: &Place,
    doing: Phrase,
    mut rests: Vec<Place>,
    target: Target,
) -> Phrase {
    rests.retain(|rest| !is_empty(rest) && !reason(rest).is_some_and(|why| why.is_obvious()));
    let mut cases = Vec::from_iter(rests.into_iter().map(|rest| Case::new(rest, place)));
    without_degenerate(&mut cases);
    match &cases[..] {
        [] => say!("{} gives {}.", doing, target.name()),
        [only] if matches!(reason(&only.place), Some(Reason::Told)) => {
            say!("{} gives {}, by the above.", doing, target.name())
        }
        [only] => {
            let lead = say!("{} reduces {} to", doing, target.name());
            writer.reduce(lead, &only.place, Target::of(&only.place))
        }
        _ => say!(
            "{} leaves these cases. {}",
            doing,
            in_turn(writer, &place.clone().drifted(), cases, target)
        ),
    }
}

pub fn two_letters(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let mut premises = place.premises();
    let Some(last) = premises.pop() else {
        return target.holds(say!("by {}", cited(Theorem::HarremoesVajda)));
    };
    let mut said = target.announce();
    let is_affine = premises.iter().all(|side| reason(side).is_some());
    for side in premises.iter().filter(|_| !is_affine) {
        said.push(writer.establish(side, place));
    }

    let lead = say!(
        "{}The difference between the sides is concave in the divergences. So by {} we may take \
         $P = (p,1-p)$ and $Q = (q,1-q)$, and it remains to show that",
        said,
        cited(Theorem::HarremoesVajda)
    );
    writer.reduce(lead, &last, new_target(&last, place))
}

pub fn chords(writer: Writer, place: &Place, step: &Chords, mut target: Target) -> Phrase {
    let is_chord = |premise: &Place| premise.region().range(&step.ends[0]).is_ok();
    let (chords, rests): (Vec<_>, Vec<_>) = place.premises().into_iter().partition(is_chord);
    let mut at_letter = place.clone();
    at_letter.speller = place
        .speller
        .with_letters(std::slice::from_ref(&step.letter));
    let [p, q] = step.laws.each_ref().map(|law| at_letter.variable(law));
    let [below, above] = step.ends.each_ref().map(|end| Math::name(end));

    let mut said = say!(
        "{}The difference between the sides is a mean, under {}, of a function of the ratio {}, \
         whose own mean is 1. So we may take this ratio to have two values, {} and {}.¶",
        target.announce(),
        q.clone(),
        p.then("/").and(q),
        below.then(" < 1"),
        above.then(" > 1"),
    );
    for chord in &chords {
        let lead = "It remains to show that".into();
        said.push(say!(
            "{}¶",
            writer.reduce(lead, chord, new_target(chord, place))
        ));
    }
    for rest in &rests {
        said.push(writer.establish(rest, place));
    }
    said
}
