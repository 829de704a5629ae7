//! What is said of each step, and which of its premises the reader must still be shown.

use pinsker_kernel::language::Expr;
use pinsker_kernel::{Instantiation, Step};

use super::goals::{Place, Reason};
use super::plainness::CLEAR;
use super::prose::{Math, Phrase, say};
use super::sentences::{assignment, sentence};
use super::{binders, calculus, objects, tables};
use crate::report::outcome::counted;
use crate::search::shorten::Tangent;

pub fn reason<'a>(place: &Place<'a>) -> Reason<'a> {
    if let Some(count) = boxes(place)
        && place.plainly().is_none()
    {
        let pieces = counted(count, "piece");
        return Reason::closing(say!(
            "This is checked by interval arithmetic with Taylor's theorem, on {} of the range.",
            pieces
        ));
    }
    let premises = place.premises();
    match place.step() {
        _ if let Some(why) = place.plainly() => Reason::closing(match place.term().vanishes() {
            Ok(true) => "The two sides are equal.".into(),
            _ => say!("That is, {}, {}.", place.claim(), place.because(why)),
        }),
        _ if let Some(reason) = tables::take_in_both(place) => reason,
        Step::Monotone { var, from, .. } => calculus::monotone(place, var, *from),
        Step::Concave { var } => calculus::concave(place, var),
        Step::Convex { var, at } => calculus::convex(place, var, at),
        Step::Split { var, .. } => split(place, var),

        Step::Expand(using) | Step::Induct { using, .. } => tables::expand(place, using),
        Step::Termwise {
            letters,
            parts,
            at,
            zeros,
        } => tables::termwise(place, letters, parts, at.as_deref(), *zeros),
        Step::Take { universal, values } => tables::take(place, *universal, values),
        Step::Invoke(invocation) => tables::invoke(place, invocation),

        Step::Fix { hypothesis, .. } => binders::fix(place, *hypothesis),
        Step::Letterwise { .. } => binders::letterwise(place),
        Step::Cite(reference) => binders::cite(place, reference),
        Step::Deny => Reason::going_on("Suppose not.".into(), premises[0].clone()),
        Step::Generalise(step) => binders::generalise(place, step),

        Step::Entropies(step) => objects::entropies(place, step),
        Step::Combine(step) => objects::combine(place, step),
        Step::Pointwise { of } => objects::pointwise(place, *of),
        Step::Axiom { .. } => Reason::leaving(sentence(place), objects::premises(place)),

        Step::Instance {
            bindings, weight, ..
        } => instance(place, bindings, weight),
        Step::Factor { .. } | Step::Compare { .. } => without_clear_signs(place, premises, 1),
        _ => Reason::leaving(sentence(place), premises),
    }
}

fn split<'a>(place: &Place<'a>, var: &str) -> Reason<'a> {
    let mut said = sentence(place);
    let parts = parts_of_range(place, var);
    let range_of = |part: &Place| {
        let range = part.region().range(var).ok()?;
        Some(Phrase::from(place.membership(&var.into(), range)))
    };
    let is_immediate = |part: &&Place| part.is_trivial() && !part.is_out_of_range();
    let trivial = Vec::from_iter(parts.iter().filter(is_immediate).filter_map(range_of));

    // For a mass or a sum, one part is often all that matters.
    if let [main] = Vec::from_iter(parts.iter().filter(|part| !part.is_trivial()))[..]
        && place.region().symbols().role(var).is_some()
    {
        let range = range_of(main).unwrap_or_default();
        let said = match trivial.is_empty() {
            true => say!("As always, {}.", range),
            false => say!(
                "The claim is immediate for {}, so let {}.",
                Phrase::listed(trivial, "and for"),
                range
            ),
        };
        return Reason::going_on(said, main.clone());
    }
    if !trivial.is_empty() {
        said.push(say!(
            " The claim is immediate for {}.",
            Phrase::listed(trivial, "and for")
        ));
    }
    Reason::leaving(said, parts)
}

/// The last `main_goals` premises always stay. Those before them are side conditions on signs,
/// which need no mention if they are clear.
fn without_clear_signs<'a>(
    place: &Place<'a>,
    premises: Vec<Place<'a>>,
    main_goals: usize,
) -> Reason<'a> {
    let said = sentence(place);
    let first_main = premises.len().saturating_sub(main_goals);
    let mut left = Vec::new();
    for (index, premise) in premises.into_iter().enumerate() {
        if index >= first_main || premise.plainly() != Some(CLEAR) {
            left.push(premise);
        }
    }
    Reason::leaving(said, left)
}

/// The number of boxes, if the step is nothing but a bisection of one term.
fn boxes(place: &Place) -> Option<u64> {
    let is_same = |premise: &Place| match (place.goal().as_sign(), premise.goal().as_sign()) {
        (Ok(whole), Ok(part)) => whole == part,
        _ => false,
    };
    let premises = place.premises();
    match place.step() {
        Step::Evident { .. } | Step::Enclose { .. } => Some(1),
        Step::Split { .. }
            if premises.iter().all(is_same)
                && !(premises.len() <= 3
                    && premises.iter().all(|premise| premise.plainly().is_some())) =>
        {
            premises.iter().map(boxes).sum()
        }
        _ => None,
    }
}

/// The parts into which the range of `var` is divided, with nested divisions flattened.
fn parts_of_range<'a>(place: &Place<'a>, var: &str) -> Vec<Place<'a>> {
    let mut parts = Vec::new();
    for part in place.premises() {
        match part.step() {
            Step::Split { var: again, .. } if **again == *var && boxes(&part).is_none() => {
                parts.extend(parts_of_range(&part, var));
            }
            _ => parts.push(part),
        }
    }
    parts
}

fn instance<'a>(place: &Place<'a>, bindings: &[Instantiation], weight: &Expr) -> Reason<'a> {
    let mut left = place.premises();
    let is_scaled = *weight != Expr::integer(1);
    let values = Phrase::listed(
        bindings
            .iter()
            .map(|binding| assignment(place, &binding.var, &binding.value).into()),
        "and",
    );
    let is_whole = left[1].term().vanishes() == Ok(true);

    let said = match Tangent::used_by(place.step()) {
        Some(tangent) => {
            left.remove(0);
            let known = Math::comparison(&tangent.at(Expr::var(&bindings[0].var)));
            let times = if is_scaled {
                say!(", multiplied by {}", place.tidy(weight))
            } else {
                Phrase::default()
            };
            let template = if is_whole {
                "This is {} at {}{}."
            } else {
                "Use {} at {}{}."
            };
            say!(template, known, values, times)
        }
        None if bindings.is_empty() => say!("Take out the factor {}.", place.tidy(weight)),
        None if is_scaled => say!(
            "Take out the factor {}, and put {}.",
            place.tidy(weight),
            values
        ),
        None => say!("Put {}.", values),
    };
    Reason::leaving(said, left)
}
