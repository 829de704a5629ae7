//! The steps that derive a claim about laws, nets or learning problems from simpler claims.

use pinsker_evaluate::names;
use pinsker_kernel::language::{Binding, Claim, Quantity};
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::{Combination, gathering};

use super::definitions::is_typed;
use super::lemmas::{name_of, source};
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Target};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

/// The convexity of each generator that the user has typed, and the premises that are of another
/// kind.
pub fn premises<'a>(writer: Writer, place: &Place<'a>) -> (Phrase, Vec<Place<'a>>) {
    let is_convexity =
        |premise: &Place| matches!(premise.goal().as_statement(), Ok((Claim::Convex(_), _)));
    let (convexities, others): (Vec<_>, Vec<_>) =
        place.premises().into_iter().partition(is_convexity);
    let mut said = Phrase::default();
    for convexity in convexities.iter().filter(|convexity| is_typed(convexity)) {
        said.push(writer.establish(convexity, place));
    }
    (said, others)
}

pub fn links(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let mut said = target.announce();
    for link in place.premises() {
        said.push(say!("{}¶", writer.prove(&link, Target::of(&link))));
    }
    said
}

/// The claim about real numbers that is left, once the reader has been told its hypotheses.
pub fn by_arithmetic(writer: Writer, place: &Place, last: &Place, mut target: Target) -> Phrase {
    let last = last.settled().informed(place);
    let directions = match last.is_sign() {
        true => vec![last.clone()],
        false => Vec::from_iter(last.premises().into_iter().map(|next| next.informed(place))),
    };
    let is_routine = |next: &Place| matches!(reason(next), Some(Reason::Obvious | Reason::Told));
    target.put_off();
    match directions.iter().all(is_routine) {
        true => target.follows(Phrase::default()),
        false if last.is_sign() => writer.prove(&last.drifted(), target),
        false => writer.prove(&last, target),
    }
}

pub fn combine(writer: Writer, place: &Place, step: &Combination, target: Target) -> Phrase {
    let (mut said, mut lemmas) = premises(writer, place);
    let mut last = lemmas.pop().expect("the rule leaves the claim");
    last.speller.aliases.clone_from(&step.terms);

    let instances = lemmas.split_off(lemmas.len() - step.instances.len());
    for lemma in &lemmas {
        let ending = if source(lemma).is_some() {
            "{} "
        } else {
            "{}¶"
        };
        said.push(say!(ending, writer.prove(lemma, Target::of(lemma))));
    }
    for (lemma, instance) in instances.iter().zip(&step.instances) {
        let values = instance
            .at
            .iter()
            .map(|at| Math::name(&at.var).equals(Math::of(&at.value.substitute(&step.terms))));
        let ranges = instance
            .at
            .iter()
            .map(|at| Math::name(&at.var).within(&at.range));
        let target = new_target(lemma, place).under(say!(" for {}", Phrase::listed(ranges, "and")));
        said.push(say!(
            "{}¶Take {}. ",
            writer.prove(lemma, target),
            Phrase::listed(values, "and")
        ));
    }

    let given = place
        .goal()
        .as_statement()
        .map(|(_, given)| given.to_vec())
        .unwrap_or_default();
    let used = step
        .hypotheses
        .iter()
        .filter_map(|index| given.get(*index).map(Math::comparison));
    said.push(Phrase::listed(used, "and").within("By hypothesis, {}. "));
    match said.is_empty() {
        true => writer.prove(&last, target),
        false => say!("{}{}", said, by_arithmetic(writer, place, &last, target)),
    }
}

pub fn pointwise(writer: Writer, place: &Place, of: Quantity, mut target: Target) -> Phrase {
    let (said, premises) = premises(writer, place);
    let inner = premises.last().expect("the rule leaves the claim");
    if of.binds() == Binding::Pair {
        let laws = match gathering(of) {
            Some(Gathering::OneValue) => "for these two laws",
            _ => "for the laws of each term",
        };
        let lemma = match source(inner) {
            Some(source) => say!("{}, {},", source, inner.claim()),
            None => name_of(writer, inner),
        };
        return say!("{}{}", said, target.holds(say!("by {} {}", lemma, laws)));
    }

    let lead = match of {
        names::MEAN => {
            "Both sides are means over the samples, so it is enough to show for each sample that"
        }
        names::PATH_MEAN => {
            "Both sides are means over the path, so it is enough to show for each path that"
        }
        _ => "It is enough to show for each term that",
    };
    let lead = say!("{}{}{}", said, target.announce(), lead);
    writer.reduce(lead, inner, Target::of(inner))
}
