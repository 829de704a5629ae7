//! The steps that reduce a claim to laws on two letters, or to a ratio with two values.

use pinsker_kernel::{Chords, Theorem};

use super::sources::cited;
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Target};
use crate::report::proof::routine::reason;
use crate::report::proof::text::{Math, Phrase, say};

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
