//! What is said of each step, and which of its premises the reader must still be shown.

use pinsker_kernel::language::Expr;
use pinsker_kernel::{Instantiation, Step};

use super::goals::{CLEAR, Place, Reason};
use super::prose::{Math, Phrase, say};
use super::sentences::{assignment, sentence};
use super::{calculus, objects, sums};
use crate::report::outcome::counted;
use crate::search::shorten::Tangent;

pub fn reason<'a>(place: &Place<'a>) -> Reason<'a> {
    if let Some(count) = boxes(place).filter(|_| place.plainly().is_none()) {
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
        Step::Monotone { var, from, .. } => calculus::monotone(place, var, *from),
        Step::Concave { var } => calculus::concave(place, var),
        Step::Convex { var, at } => calculus::convex(place, var, at),
        Step::Letterwise { .. } => sums::term_by_term(place),
        Step::Split { var, .. } => {
            let (mut said, parts) = (sentence(place), parts_of_range(place, var));
            let trivial = parts
                .iter()
                .filter(|part| part.is_trivial())
                .filter_map(|part| part.region().range(var).ok());
            let trivial = Vec::from_iter(
                trivial.map(|range| Phrase::from(Math::membership(place.variable(var), range))),
            );
            if !trivial.is_empty() {
                said.push(say!(
                    " The claim is immediate for {}.",
                    Phrase::listed(trivial, "and for")
                ));
            }
            Reason::leaving(said, parts)
        }
        Step::Pair { .. } => objects::pair(place),
        Step::Unfold | Step::UnfoldJointly => objects::unfold(place),
        Step::Laws { cites, induct, .. } => objects::laws(place, cites, induct.as_ref()),
        Step::Entropies(step) => objects::entropies(place, step),
        Step::Combine(step) => objects::combine(place, step),
        Step::View(view) => Reason::leaving(
            say!("{}{}", objects::pooled(place), objects::view(view)),
            objects::premises(place),
        ),
        Step::FourLaws => Reason::leaving(
            say!(
                "{}{}",
                objects::pooled(place),
                objects::fixed(place.step()).unwrap_or_default()
            ),
            objects::premises(place),
        ),
        Step::Margin { .. } => {
            // That a side is bounded needs no proof where it is plain from the side's range.
            let is_plain = |premise: &Place| {
                premise.plainly().is_some()
                    || (matches!(premise.step(), Step::Pair { .. })
                        && premise
                            .premises()
                            .last()
                            .is_some_and(|last| last.plainly().is_some()))
            };
            let left = premises
                .into_iter()
                .enumerate()
                .filter(|(index, premise)| *index == 0 || !is_plain(premise));
            Reason::leaving(sentence(place), left.map(|(_, premise)| premise).collect())
        }
        Step::Instance {
            bindings, weight, ..
        } => instance(place, bindings, weight),
        Step::Pointwise { slope, .. } => pointwise(place, slope),
        // A sign that is clear needs no mention, beside the goal that matters.
        Step::Factor { .. } | Step::Compare { .. } | Step::Tangents { .. } => {
            let kept =
                premises
                    .len()
                    .saturating_sub(if matches!(place.step(), Step::Tangents { .. }) {
                        2
                    } else {
                        1
                    });
            let is_needed = |(index, premise): &(usize, Place)| {
                *index >= kept || premise.plainly() != Some(CLEAR)
            };
            let left = premises
                .into_iter()
                .enumerate()
                .filter(is_needed)
                .map(|(_, premise)| premise);
            Reason::leaving(sentence(place), left.collect())
        }
        Step::Jensen { .. } => {
            Reason::leaving(sentence(place), Vec::from_iter(premises.last().cloned()))
        }
        step if let Some(said) = objects::fixed(step) => {
            Reason::leaving(said, objects::premises(place))
        }
        _ => {
            let mut said = sentence(place);
            if let Some(last) = premises
                .iter()
                .max_by_key(|premise| premise.region().indexed().len())
            {
                said.push(sums::with_definitions(place, last));
            }
            Reason::leaving(said, premises)
        }
    }
}

/// The number of boxes, if the step is nothing but a bisection of one term.
fn boxes(place: &Place) -> Option<u64> {
    let is_same = |premise: &Place| matches!((place.goal().as_sign(), premise.goal().as_sign()), (Ok(a), Ok(b)) if a == b);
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

/// A range that is divided, and then divided again, is divided once.
fn parts_of_range<'a>(place: &Place<'a>, var: &str) -> Vec<Place<'a>> {
    let parts = |part: Place<'a>| match part.step() {
        Step::Split { var: again, .. } if **again == *var && boxes(&part).is_none() => {
            parts_of_range(&part, var)
        }
        _ => vec![part],
    };
    place.premises().into_iter().flat_map(parts).collect()
}

fn instance<'a>(place: &Place<'a>, bindings: &[Instantiation], weight: &Expr) -> Reason<'a> {
    let (mut left, is_scaled) = (place.premises(), *weight != Expr::integer(1));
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
            say!(
                if is_whole {
                    "This is {} at {}{}."
                } else {
                    "Use {} at {}{}."
                },
                known,
                values,
                times
            )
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

fn pointwise<'a>(place: &Place<'a>, slope: &Expr) -> Reason<'a> {
    let mut left = place.premises();
    let summand = left.remove(left.len() - 2);
    let rest = left.last().map(Place::term).unwrap_or_default();
    let mean = place.written(&(place.term() - &rest));
    let inside = summand.plain_form();
    let has_slope = place
        .region()
        .read(slope)
        .is_ok_and(|slope| !slope.is_empty());
    let mut said = say!(
        if has_slope {
            "The ratio $x = p/q$ has mean 1 under $Q$, so {}."
        } else {
            "With $x = p/q$, we have {}."
        },
        mean.then(" = ").and(Math::mean_under_q(inside)),
    );
    said.push(match summand.plainly() {
        Some(why) => say!(
            " This is a mean of what is {}{}, {}.",
            summand.sign_in_words(),
            summand.novelties(place),
            summand.because(why)
        ),
        None => say!(
            " We show that {}{}.",
            summand.claim(),
            summand.novelties(place)
        ),
    });
    Reason {
        said,
        left,
        next: summand.plainly().is_none().then_some(summand),
    }
}
