//! That a generator is convex, or meets Gilardoni's condition.

use pinsker_kernel::Subject;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Expr, GENERATOR_VARIABLE, Name, Range};
use pinsker_kernel::terms::Term;

use super::writer::Writer;
use crate::report::proof::goals::{Place, Target};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

pub fn maximum(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let mut said = target.announce();
    for part in place.premises() {
        said.push(writer.establish(&part, place));
    }
    say!("{}A maximum of convex functions is convex.", said)
}

/// The second derivative, from the goal w f'' ≥ c.
fn second_derivative(piece: &Place) -> Option<Term> {
    let Subject::Curvature { generator, .. } = &piece.goal().subject else {
        return None;
    };
    let first = generator.derivative(GENERATOR_VARIABLE).ok()?;
    first.derivative(GENERATOR_VARIABLE).ok()?.reduced().ok()
}

fn on_piece(piece: &Place) -> Phrase {
    let range = piece.region().range(GENERATOR_VARIABLE).ok();
    let range = range.filter(|range| **range != Range::positive());
    range.map_or(Phrase::default(), |range| {
        say!(" for {}", Math::name(GENERATOR_VARIABLE).within(range))
    })
}

pub fn pieces(writer: Writer, place: &Place, joints: &[Rat], target: Target) -> Phrase {
    let (claim, _) = place
        .goal()
        .as_statement()
        .expect("the rule takes a statement");
    let generator = claim.expressions()[0];
    let formula = place
        .region()
        .formula_of(generator)
        .unwrap_or(generator.clone());
    // The formula of a named divergence may have arithmetic left in it.
    let mut with_ratio = place.speller.clone();
    with_ratio.region = place.region().with_ratio();
    let worked_out = place
        .region()
        .generator(generator)
        .map(|term| with_ratio.term(&term));
    let formula = match worked_out {
        Ok(shorter) if formula != *generator && shorter.size() < formula.size() => {
            Math::of(&shorter)
        }
        _ => place.math(&formula),
    };
    let mut said = say!("Let {}. ", Math::symbols("f(x) = ").and(formula));

    let is_slope = |premise: &Place| premise.is_sign();
    let (slopes, pieces): (Vec<_>, Vec<_>) = place.premises().into_iter().partition(is_slope);
    let joints = Vec::from_iter(joints.iter().map(|joint| Math::of(&Expr::rational(joint))));
    if matches!(claim, Claim::Condition34(_)) {
        said.push(Phrase::listed(joints, "and").within("It is twice differentiable at {}. "));
        return say!("{}{}", said, condition(writer, place, generator, &pieces));
    }

    for piece in &pieces {
        let sign = &piece.premises()[0];
        let form = sign.speller.showing_sign(&sign.term());
        let second = Math::symbols("f''(x) = ").and(
            form.as_ref()
                .map_or_else(|| sign.written(&sign.term()), Math::of),
        );
        said.push(match reason(sign) {
            _ if sign.term().is_empty() => say!("Then {}{}. ", second, on_piece(piece)),
            Some(Reason::Because(why)) if form.is_none() => {
                say!(
                    "Then {}{}, {}. ",
                    second.then(" >= 0"),
                    on_piece(piece),
                    why
                )
            }
            Some(_) => say!("Then {}{}. ", second.then(" >= 0"), on_piece(piece)),
            None => {
                let lead = say!("Then {}{}, so we must show that", second, on_piece(piece));
                say!("{}¶", writer.reduce(lead, sign, Target::of(sign)))
            }
        });
    }
    for (joint, slope) in joints.into_iter().zip(&slopes) {
        said.push(match slope.term().is_empty() {
            true => say!("The slope is continuous at {}. ", joint),
            false => say!(
                "The slope rises by {} at {}. {}",
                slope.written(&slope.term()),
                joint,
                writer.establish(slope, place)
            ),
        });
    }
    match target.is_claim() {
        true => say!("{}So $f$ is convex.", said),
        false => say!("{}So this generator is convex.", said),
    }
}

/// Gilardoni's condition, on each piece of the half line.
fn condition(writer: Writer, place: &Place, generator: &Expr, pieces: &[Place]) -> Phrase {
    let region = place.region();
    let at_one = region
        .generator(generator)
        .and_then(|term| region.derivatives(&term, &Rat::ONE, 3));
    let values = at_one.map(|taylor| taylor.coefficients).unwrap_or_default();

    let mut derivatives = Vec::new();
    for piece in pieces {
        let second = second_derivative(piece).map(|term| piece.written(&term));
        derivatives.extend(second.map(|second| {
            say!(
                "{}{}",
                Math::symbols("f''(x) = ").and(second),
                on_piece(piece)
            )
        }));
    }
    for (name, value) in ["f''(1) = ", "f'''(1) = "]
        .into_iter()
        .zip(values.iter().skip(2))
    {
        derivatives.push(Math::symbols(name).and(place.written(value)).into());
    }
    let mut said = say!("Then {}. ", Phrase::listed(derivatives, "and"));

    let general = "We check the condition $f''(x) (3-(x-1) f'''(1)/f''(1))^3 >= 27 f''(1)$. ";
    for piece in pieces {
        let (Subject::Curvature { weight, offset, .. }, sign) =
            (&piece.goal().subject, &piece.premises()[0])
        else {
            continue;
        };
        let x: Name = GENERATOR_VARIABLE.into();
        let second = second_derivative(piece).unwrap_or_else(|| Term::var(&x));
        let left = piece.speller.term(&second) * piece.speller.term(weight);
        let formula = Math::of(&left).then(" >= ").and(piece.written(offset));

        place.proof.introduce(general, Vec::new());
        let mut target = Target::new(piece, formula).under(on_piece(piece));
        said.push(say!("The condition reads {}. ", target.state()));
        said.push(say!("{}¶", writer.prove(sign, target)));
    }
    said
}
