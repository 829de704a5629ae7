//! The words for the steps after which each premise is simply stated.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Expr, Name, Side};
use pinsker_kernel::{Chords, Piece, Signs, Squares, Step, Subject, Theorem, Through};

use super::goals::Place;
use super::prose::{Math, Phrase, say};
use super::tables::{self, cited};

pub fn assignment(place: &Place, var: &str, value: &Expr) -> Math {
    place.variable(var).then(" = ").and(place.tidy(value))
}

/// The sentence for the step at this `place`, or nothing if its words are elsewhere.
pub fn sentence(place: &Place) -> Phrase {
    let math = |expr: &Expr| place.math(expr);
    let tidy = |expr: &Expr| place.tidy(expr);

    match place.step() {
        Step::Split { var, .. } => say!("Divide the range of {}.", place.quantity_of(var)),
        Step::Cases { term } | Step::Trichotomy { term } => {
            say!("Consider the sign of {}.", tidy(term))
        }
        Step::Lemma { term, strict, .. } => say!(
            "First show that {}, and then use that.",
            tidy(term).then(if *strict { " > 0" } else { " >= 0" })
        ),
        Step::Absurd { term } => say!("Such a point would have {}.", tidy(term).then(" >= 0")),
        Step::Assume { .. } => "No point meets the hypotheses.".into(),
        Step::Links => "Take each link of the chain in turn.".into(),
        Step::Invert { of, var } => say!(
            "Put {}, which an equation in kl defines.",
            place.variable(var).then(" = ").and(math(of))
        ),

        Step::Subtract if place.premises().is_empty() => {
            "This holds because a side is infinite.".into()
        }
        Step::Subtract => "Prove an inequality in each direction.".into(),
        Step::Maximum => "A maximum of convex functions is convex.".into(),
        Step::Pieces { joints } => pieces(place, joints),
        Step::Differentiate => say!("Work out $f''(x)$."),

        Step::Sum { part } => say!("Write the difference as {} plus the rest.", tidy(part)),
        Step::Squares { parts } => say!(
            "Take away {}, in which no part is negative.",
            math(&sum_of_squares(parts))
        ),
        Step::Solve {
            var,
            value,
            new: None,
        } => say!("Here {}.", assignment(place, var, value)),
        Step::Solve {
            var,
            value,
            new: Some(new),
        } => say!(
            "Put {}.",
            place
                .variable(var)
                .then(" = ")
                .and(place.tidy_with(&new.var, &new.range, value))
        ),

        Step::Factor { factor, power: 1 } => say!("Take out the factor {}.", tidy(factor)),
        Step::Factor { factor, power } => say!(
            "Take out the factor {}.",
            math(&factor.clone().pow(Expr::integer((*power).into())))
        ),
        Step::Compare { smaller, through } => comparison(place, smaller, through),
        Step::Lambert { of, .. } => say!(
            "Solve for {}, and apply $w e^w$, which is monotone on its branch, to both sides.",
            math(of)
        ),
        Step::Substitute { var, new, pieces } => substitution(place, var, new, pieces),

        Step::Perturb { var, .. } => say!(
            "By continuity, we may perturb this by a small {}.",
            place.variable(var).then(" > 0")
        ),
        Step::Hessian { at, .. } => {
            let point = at
                .iter()
                .map(|(var, value)| assignment(place, var, &Expr::rational(value)).into());
            say!(
                "The difference and its gradient are 0 at {}. By interval arithmetic, its \
                 Hessian is positive definite on this box.",
                Phrase::listed(point, "and")
            )
        }
        Step::Taylor {
            var,
            from,
            zeros,
            order,
            ..
        } => taylor(place, var, *from, *zeros, *order),

        Step::Member { of, at } => tables::member(place, of, at),
        Step::Obtain { of, letters } => tables::obtain(place, of, letters),

        Step::Axiom { .. } => say!(
            "This is {}.",
            place.step().theorem().map(cited).unwrap_or_default()
        ),
        Step::TwoLetters { .. } => say!(
            "The difference is concave in the divergences, so by {} take $P = (p,1-p)$ and \
             $Q = (q,1-q)$.",
            cited(Theorem::HarremoesVajda)
        ),

        Step::Chords(Chords {
            laws: [p, q],
            ends: [below, above],
            ..
        }) => say!(
            "This is a mean under {} of a function of {}, so it is enough that this ratio takes \
             two values, {} and {}.",
            place.variable(q),
            math(&(Expr::var(p) / Expr::var(q))),
            place.variable(below),
            place.variable(above),
        ),

        Step::Parameter { binding, .. } => say!(
            "Prove a lemma for every {}, and use it at {}.",
            Math::membership(place.variable(&binding.var), &binding.range),
            assignment(place, &binding.var, &binding.value),
        ),
        Step::Rewrite { .. } => "Write out the definitions.".into(),

        // These are silent, or `reason` has their words.
        Step::Evident { .. }
        | Step::Enclose { .. }
        | Step::Abstract { .. }
        | Step::Monotone { .. }
        | Step::Concave { .. }
        | Step::Convex { .. }
        | Step::Expand(_)
        | Step::Induct { .. }
        | Step::Termwise { .. }
        | Step::Take { .. }
        | Step::Invoke(_)
        | Step::Entropies(_)
        | Step::Combine(_)
        | Step::Fix { .. }
        | Step::Letterwise { .. }
        | Step::Cite(_)
        | Step::Deny
        | Step::Generalise(_)
        | Step::Instance { .. }
        | Step::Pointwise { .. } => Phrase::default(),
    }
}

fn comparison(place: &Place, smaller: &Expr, through: &Through) -> Phrase {
    let action = match through {
        Through::Power(2) => "square both sides".into(),
        Through::Power(n) => format!("raise both sides to the power {n}"),
        Through::Log => "take logarithms".to_owned(),
        Through::Exp => "exponentiate".into(),
    };
    let region = place.region();
    let needs_caveat = matches!(through, Through::Power(_))
        && region
            .read(smaller)
            .is_ok_and(|term| region.require(&term, Signs::NONNEGATIVE).is_err());
    let caveat = if needs_caveat {
        " If it is negative, there is nothing to show."
    } else {
        ""
    };
    say!(
        "With {} alone on the smaller side, {}.{}",
        place.tidy(smaller),
        action,
        caveat
    )
}

fn substitution(place: &Place, var: &Name, new: &Name, pieces: &[Piece]) -> Phrase {
    let premises = place.premises();
    let leads_to = |piece: &Piece, premise: &Place| {
        let region = premise.region();
        let term = region
            .read(&piece.value)
            .and_then(|value| region.substitute(&place.term(), &[(var.clone(), value)]));
        region
            .range(new)
            .is_ok_and(|range| piece.range.meet(range) == *range)
            && term.is_ok_and(|term| term == premise.term())
    };

    // The kernel leaves no goal for a piece that the conditions exclude.
    let mut kept = Vec::new();
    for piece in pieces {
        if premises.iter().any(|premise| leads_to(piece, premise)) {
            kept.push(piece);
        }
    }
    if kept.len() < premises.len() {
        kept = pieces.iter().collect();
    }

    let ways = kept.iter().map(|piece| {
        let range = Math::membership(Math::of(&Expr::var(new)), &piece.range);
        let equation =
            place
                .variable(var)
                .then(" = ")
                .and(place.tidy_with(new, &piece.range, &piece.value));
        say!("{} with {}", equation, range)
    });
    match premises.len() {
        0 => say!("No value of {} meets the conditions.", place.variable(var)),
        count if count < pieces.len() => say!(
            "By the conditions, we may put {}.",
            Phrase::listed(ways, "or")
        ),
        _ => say!("Put {}.", Phrase::listed(ways, "or")),
    }
}

fn taylor(place: &Place, var: &str, from: Side, zeros: usize, order: usize) -> Phrase {
    let end = place
        .region()
        .range(var)
        .ok()
        .and_then(|range| from.of(range));
    let end = Expr::rational(end.map_or(&Rat::ZERO, |end| &end.value));
    let quotient = format!(
        "Taylor's theorem of order {order}, in interval arithmetic, shows that the quotient is \
         positive"
    );
    say!(
        "The difference has a zero of order {} at {}, and {}.",
        zeros.to_string(),
        assignment(place, var, &end),
        quotient
    )
}

fn pieces(place: &Place, joints: &[Rat]) -> Phrase {
    let Subject::Statement { claim, .. } = &place.goal().subject else {
        return Phrase::default();
    };
    let is_of_34 = matches!(claim, Claim::Condition34(_));
    let formula = place
        .region()
        .generator(claim.expressions()[0])
        .map(|term| place.written(&term));

    let mut said = formula.map_or(say!("Call the generator $f$."), |formula| {
        say!("Let {}.", Math::symbols("f(x) = ").and(formula))
    });
    if is_of_34 {
        said.push(say!(
            " It has $f''(1) > 0$, and the condition is $f''(x) B^3 >= 27 f''(1)$, where \
             $B = 3-(x-1) f'''(1)/f''(1)$."
        ));
    }

    if !joints.is_empty() {
        let joints = joints
            .iter()
            .map(|joint| Math::of(&Expr::rational(joint)).into());
        let template = if is_of_34 {
            " It is twice differentiable at {}."
        } else {
            " Its slope must not drop at {}."
        };
        said.push(say!(template, Phrase::listed(joints, "and")));
    }
    said
}

/// The product of the factors that are not 1.
fn product(factors: Vec<Expr>) -> Expr {
    let one = Expr::integer(1);
    let factors = factors.into_iter().filter(|factor| *factor != one);
    factors.reduce(|a, b| a * b).unwrap_or(one)
}

/// weight · root²
fn weighted_square((weight, root): &(Rat, Expr)) -> Expr {
    let square = root.clone().pow(Expr::integer(2));
    let mut factors = vec![Expr::rational(weight)];
    if *root != Expr::integer(1) {
        factors.push(square);
    }
    product(factors)
}

/// The sum over the parts of Π factors · Σ weight · root².
fn sum_of_squares(parts: &[Squares]) -> Expr {
    let written = |part: &Squares| {
        let sum = part
            .squares
            .iter()
            .map(weighted_square)
            .reduce(|a, b| a + b);
        product(part.factors.iter().cloned().chain(sum).collect())
    };
    parts
        .iter()
        .map(written)
        .reduce(|a, b| a + b)
        .unwrap_or(Expr::integer(0))
}
