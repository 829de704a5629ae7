//! The steps that derive a claim about laws, nets or learning problems from simpler claims.

use pinsker_evaluate::names;
use pinsker_kernel::language::{Binding, Claim, Expr, Name, Quantity, Range};
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::{Combination, Instantiation, Step, gathering};

use super::definitions::is_typed;
use super::lemmas::name_of;
use super::sources::source;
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
    for convexity in convexities
        .iter()
        .filter(|convexity| is_typed(place, convexity))
    {
        said.push(writer.establish(convexity, place));
    }
    (said, others)
}

pub fn links(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    say!(
        "{}{}",
        target.announce(),
        writer.prove_each(&place.premises()).0
    )
}

/// The claim about real numbers that is left, once the reader has been told its hypotheses, to
/// which there may be `references`.
pub fn by_arithmetic(
    writer: Writer,
    place: &Place,
    last: &Place,
    references: Option<Phrase>,
    mut target: Target,
) -> Phrase {
    let last = last.settled().informed(place);
    let directions = match last.is_sign() {
        true => vec![last.clone()],
        false => Vec::from_iter(last.premises().into_iter().map(|next| next.informed(place))),
    };
    let is_routine = |next: &Place| matches!(reason(next), Some(Reason::Obvious | Reason::Told));
    target.put_off();
    match (directions.iter().all(is_routine), references) {
        (true, Some(references)) => target.follows_from(references, Phrase::default()),
        (true, None) => target.follows(Phrase::default()),
        (false, _) if last.is_sign() => writer.conclude(&last, target),
        (false, _) => writer.prove(&last, target),
    }
}

pub fn combine(writer: Writer, place: &Place, step: &Combination, target: Target) -> Phrase {
    let (mut said, mut lemmas) = premises(writer, place);
    let mut last = lemmas.pop().expect("the rule leaves the claim");
    last.speller.aliases.clone_from(&step.terms);
    // A quantity without arguments has become a variable of its own name.
    for part in place.comparison().iter().flat_map(|claim| claim.parts()) {
        if let Some((name, [])) = part.as_call() {
            last.speller
                .aliases
                .push((name.name().into(), part.clone()));
        }
    }

    let instances = lemmas.split_off(lemmas.len() - step.instances.len());
    let (proofs, references) = writer.prove_each(&lemmas);
    said.push(proofs);
    for (lemma, instance) in instances.iter().zip(&step.instances) {
        let values = instance
            .at
            .iter()
            .map(|at| Math::name(&at.var).equals(Math::of(&at.value.substitute(&step.terms))));
        let ranges = instance
            .at
            .iter()
            .map(|at| Math::name(&at.var).within(&at.range));
        let (whole, target) = (
            &target,
            new_target(lemma, place).under(say!(" for {}", Phrase::listed(ranges, "and"))),
        );
        let passage = writer.prove(lemma, target.clone());
        let reference = target.reference_in(&passage).unwrap_or("this".into());
        said.push(say!("{}¶", passage));

        // The kernel's choice avoids a division, and is harder to check than the discriminant.
        if instance.at.len() == 2
            && is_quadratic(lemma, &instance.at)
            && instances.len() == 1
            && lemmas.is_empty()
        {
            let names = Phrase::listed(instance.at.iter().map(|at| Math::name(&at.var)), "and");
            return say!(
                "{}As a quadratic in {}, {} has a discriminant that is not positive, which gives {}.",
                said,
                names,
                reference,
                whole.name()
            );
        }
        said.push(say!("Take {}. ", Phrase::listed(values, "and")));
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
        false => say!(
            "{}{}",
            said,
            by_arithmetic(
                writer,
                place,
                &last,
                references.filter(|_| instances.is_empty()),
                target
            )
        ),
    }
}

/// Whether the lemma is about all real values of its variables, and has the square of each.
fn is_quadratic(lemma: &Place, at: &[Instantiation]) -> bool {
    let has_square = |var: &Name| {
        let square = Expr::var(var).pow(Expr::integer(2));
        let sides = lemma
            .comparison()
            .into_iter()
            .flat_map(|claim| claim.sides());
        sides
            .flat_map(Expr::descendants)
            .any(|part| *part == square)
    };
    at.iter()
        .all(|at| at.range == Range::default() && has_square(&at.var))
}

pub fn pointwise(writer: Writer, place: &Place, of: Quantity, mut target: Target) -> Phrase {
    let (said, premises) = premises(writer, place);
    let inner = premises.last().expect("the rule leaves the claim");
    if inner
        .comparison()
        .is_some_and(|claim| claim.left == claim.right)
    {
        return target.holds("by the definitions".into());
    }
    if of.binds() == Binding::Pair {
        let laws = match gathering(of) {
            Some(Gathering::OneValue) => "applied to the two laws that are compared",
            _ => "applied to the two laws of each term",
        };
        let lemma = match source(inner) {
            Some(source) => say!("{} in the form {}", source, inner.claim()),
            None => match only_lemma(inner) {
                Some(lemma) => say!(
                    "{} in the form {}",
                    source(&lemma).unwrap_or_default(),
                    lemma.claim()
                ),
                None => name_of(writer, inner),
            },
        };
        return say!("{}{}", said, target.holds(say!("by {}, {}", lemma, laws)));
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

/// The one known lemma of which the goal is a rearrangement.
fn only_lemma<'a>(place: &Place<'a>) -> Option<Place<'a>> {
    let Step::Combine(step) = place.step() else {
        return None;
    };
    let mut premises = place.premises();
    let last = premises.pop()?.settled().informed(place);
    let is_alone =
        step.lemmas.len() == 1 && step.instances.is_empty() && step.hypotheses.is_empty();
    let is_routine = matches!(reason(&last), Some(Reason::Told));
    premises
        .pop()
        .filter(|lemma| is_alone && is_routine && source(lemma).is_some())
}
