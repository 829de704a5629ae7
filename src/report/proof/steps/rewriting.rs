//! The steps that put a goal in another form. A run of them is one sentence.

use std::collections::BTreeSet;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Piece, Signs, Step, Through};

use super::cases::{Case, in_turn};
use super::writer::{Writer, new_target};
use crate::certificate::ProofNode;
use crate::report::proof::goals::{Condition, Place, Sense, Target};
use crate::report::proof::routine::{reason, tangent_at};
use crate::report::proof::text::{Math, Phrase, say};

/// The most changes that a reader makes at once.
const MOST_CHANGES: usize = 3;

/// Whether an `instance` only gives names to parts of its goal, and takes out a factor.
pub fn is_renaming(place: &Place) -> bool {
    let rest = place.premises().pop().map(|rest| rest.term().vanishes());
    tangent_at(place).is_none() && rest == Some(Ok(true))
}

/// One step of a run.
struct Change<'a> {
    /// Such as "squaring". There are none for a rational factor.
    actions: Vec<Phrase>,
    /// The signs that the change rests on.
    conditions: Vec<Place<'a>>,
    next: Place<'a>,
}

fn taking_out(place: &Place, factor: &Term) -> Option<Phrase> {
    if factor.variables().is_empty() {
        return None;
    }
    let form = |term: &Term| {
        Math::of(
            &place
                .speller
                .showing_sign(term)
                .unwrap_or_else(|| place.speller.term(term)),
        )
    };
    let is_divisor =
        factor.summands().len() == 1 && factor.powers().all(|(_, power)| power.is_negative());
    Some(match place.region().require(factor, Signs::POSITIVE) {
        Ok(_) if is_divisor => say!(
            "multiplying by {}",
            form(&factor.integer_power(&-Rat::ONE).ok()?)
        ),
        Ok(_) => say!("dividing by {}", form(factor)),
        Err(_) => say!("taking out the factor {}", form(factor)),
    })
}

fn putting(place: &Place, next: &Place, var: &Name, value: &Expr) -> Math {
    place.variable(var).equals(next.tidy(value))
}

fn change<'a>(place: &Place<'a>) -> Option<Change<'a>> {
    let mut conditions = place.premises();
    let mut next = conditions.pop()?;
    let mut actions = Vec::new();
    match place.step() {
        Step::Factor { factor, power } => {
            let mut factor = place
                .read(factor)?
                .integer_power(&i64::from(*power).into())
                .ok()?;
            // The factor may be what takes a proof.
            if let [sign] = &mut conditions[..]
                && reason(sign).is_none()
                && reason(&next).is_some()
            {
                std::mem::swap(sign, &mut next);
                factor = sign.term();
            }
            actions.extend(taking_out(place, &factor));
        }
        Step::Compare { smaller, through } => {
            let action = match through {
                Through::Power(2) => "squaring".into(),
                Through::Power(n) => format!("raising to the power {n}"),
                Through::Log => "taking logarithms".to_owned(),
                Through::Exp => "exponentiating".into(),
            };
            let smaller = place.read(smaller)?.scaled(&place.scale());
            let [_, shown] = place.sides_of(&place.term().scaled(&place.scale()));
            let side = place.speller.term(&smaller);
            let is_signed = place.region().require(&smaller, Signs::NONNEGATIVE).is_ok();
            if side != shown || (!is_signed && matches!(through, Through::Power(_))) {
                actions.push(say!("isolating {}", Math::of(&side)));
            }
            actions.push(match (through, is_signed) {
                (Through::Power(_), false) => {
                    say!("{} where it is not negative", action)
                }
                _ => action.into(),
            });
        }
        Step::Instance {
            bindings, weight, ..
        } if is_renaming(place) => {
            next = conditions.pop()?;
            actions.extend(taking_out(place, &place.read(weight)?));
            let values = bindings
                .iter()
                .map(|new| next.variable(&new.var).equals(place.tidy(&new.value)));
            actions.extend(
                Some(Phrase::listed(values, "and"))
                    .filter(|all| !all.is_empty())
                    .map(|all| say!("putting {}", all)),
            );
        }
        Step::Substitute { var, new, pieces } if conditions.is_empty() => {
            let piece = pieces
                .iter()
                .find(|piece| leads_to(place, [var, new], piece, &next))?;
            actions.push(say!("putting {}", putting(place, &next, var, &piece.value)));
        }
        Step::Solve {
            var,
            value,
            new: Some(_),
        } => {
            actions.push(say!("putting {}", putting(place, &next, var, value)));
        }
        Step::Lambert { of, .. } => {
            let words = "solving for {} and applying $w e^w$, which is monotone on that branch";
            actions.push(say!(words, place.math(of)));
        }
        _ => return None,
    }

    // The sign of a factor shows in the form that it has been given. That of a side does not.
    conditions.retain(|sign| match place.step() {
        Step::Compare { .. } => !sign.speller.is_obvious(&sign.term()),
        _ => sign.speller.showing_sign(&sign.term()).is_none(),
    });
    Some(Change {
        actions,
        conditions,
        next,
    })
}

/// Whether a run of steps changes the formula by a constant factor that its words do not have.
fn is_rescaled(first: &Place, last: &Place) -> bool {
    let has_constant = |node: &ProofNode| match &node.step {
        Step::Factor { factor, .. } | Step::Instance { weight: factor, .. } => {
            factor.free_variables().is_empty() && *factor != Expr::integer(1)
        }
        _ => false,
    };
    let run = last
        .ancestors()
        .into_iter()
        .take(last.ancestors().len() - first.ancestors().len());
    first.scale() != last.scale() || run.into_iter().any(has_constant)
}

pub fn rewrite(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let mut premises = place.premises();
    if premises.is_empty() {
        return target.holds("since no point meets the conditions".into());
    }
    match place.step() {
        Step::Perturb { var, .. } => {
            let perturbed = premises.remove(0);
            let said = say!(
                "{}{}",
                target.announce(),
                writer.establish(&premises[0], place)
            );
            let lead = say!(
                "{}By continuity, it is enough to show for each {} that",
                said,
                perturbed.variable(var).then(" > 0")
            );
            return writer.reduce(lead, &perturbed, Target::of(&perturbed));
        }
        Step::Invert { of, var } => {
            let name = Math::name(var).equals(place.math(of));
            let given = premises[0]
                .goal()
                .as_statement()
                .map(|(_, given)| given.to_vec());
            let given = given.unwrap_or_default();
            let known = given.iter().rev().take(2).rev().map(Math::comparison);
            let lead = say!(
                "{}Put {}, so that {}. We must show that",
                target.announce(),
                name,
                Phrase::listed(known, "and")
            );
            return writer.reduce(lead, &premises[0], Target::of(&premises[0]));
        }
        _ => {}
    }

    let (mut actions, mut conditions, mut last) = (Vec::new(), Vec::new(), place.clone());
    let (mut has_factor, mut seen) = (false, BTreeSet::new());
    while let Some(change) = change(&last) {
        // One sentence must not use a name in two senses.
        let new = &change.next.term().variables() - &last.term().variables();
        if !new.is_disjoint(&seen) {
            break;
        }
        seen.extend(last.term().variables());

        let is_factor = |action: &Phrase| !action.starts_with("putting");
        has_factor |= matches!(last.step(), Step::Factor { .. } | Step::Instance { .. })
            && change.actions.iter().any(is_factor);
        actions.extend(change.actions);
        conditions.extend(change.conditions);
        last = change.next.settled();
        if actions.len() >= MOST_CHANGES || reason(&last).is_some() {
            break;
        }
    }
    if has_factor && !actions.is_empty() && is_rescaled(place, &last) {
        actions.push("rescaling".into());
    }
    if last.index == place.index {
        return writer.go_on(&premises[premises.len() - 1], place, target);
    }

    let mut said = Phrase::default();
    for condition in &conditions {
        said.push(writer.establish(condition, place));
    }
    if actions.is_empty() && said.is_empty() {
        return writer.prove(&last, target);
    }
    let after = Phrase::listed(actions, "and").within("after {}, ");
    let lead = say!(
        "{}{}{}",
        target.announce(),
        said,
        say!("{}it remains to show that", after).capitalised()
    );
    writer.reduce(lead, &last, new_target(&last, place))
}

/// The kernel leaves no goal for a path that the conditions exclude.
fn leads_to(place: &Place, [var, new]: [&Name; 2], piece: &Piece, premise: &Place) -> bool {
    let region = premise.region();
    let is_within = |range: &Range| piece.range.meet(range) == *range;
    let value = region.read(&piece.value);
    let term = value.and_then(|value| region.substitute(&place.term(), &[(var.clone(), value)]));
    region.range(new).is_ok_and(is_within) && term.is_ok_and(|term| term == premise.term())
}

/// For a `substitute` that leaves several goals, or none.
pub fn along_paths(
    writer: Writer,
    place: &Place,
    [var, new]: [&Name; 2],
    pieces: &[Piece],
    target: Target,
) -> Phrase {
    let mut cases = Vec::new();
    for premise in place.premises() {
        let piece = pieces
            .iter()
            .find(|piece| leads_to(place, [var, new], piece, &premise));
        let mut case = Case::new(premise.clone(), place);
        case.place.told.clone_from(&place.told);
        case.conditions
            .retain(|known| known.variable.as_ref() == Some(new));
        if let Some(piece) = piece {
            let mut math = putting(place, &premise, var, &piece.value);
            for range in case.conditions.drain(..) {
                math = math.and(Math::words(" with ")).and(range.math);
            }
            case.conditions.push(Condition {
                math,
                sense: Sense::Fact,
                variable: None,
            });
        }
        cases.push(case);
    }
    match cases.is_empty() {
        true => target.holds("since no point meets the conditions".into()),
        false => in_turn(writer, place, cases, target),
    }
}
