//! Chooses the passage for a goal, by the step that proves it.

use pinsker_kernel::Step;
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{Expr, Object};

use super::summands::listed;
use super::writer::Writer;
use super::{
    binders, calculus, cases, definitions, entropies, facts, generators, identities, induction,
    lemmas, objects, rewriting, sources, sums, two_values,
};
use crate::certificate::ProofNode;
use crate::report::proof::formula::is_long;
use crate::report::proof::goals::{Place, Target};
use crate::report::proof::routine::{Reason, by_machine, is_about_reals, reason};
use crate::report::proof::text::{Math, Phrase, say};

/// The characters in a formula that no journal would print.
const LONGEST: usize = 1000;
/// A passage about real numbers with more formulas than this is left to a machine.
const MOST_FORMULAS: usize = 70;

pub const WRITER: Writer =
    Writer(|writer, place, target| with_room(|| prove(writer, place, target)));

fn prove(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    if !target.is_claim()
        && let Some(source) = sources::source(place)
    {
        return target.holds(say!("by {}", source));
    }

    if !target.is_claim() && is_repeated(place) {
        return target.holds(say!("by {}", lemmas::name_of(writer, place)));
    }

    let mut place = place.settled();
    place.has_drifted = place.has_drifted && !target.is(&place.claim());
    if place.has_drifted
        && target.is_but_for_an_equation(&place)
        && let Some(Reason::Because(words)) = reason(&place)
        && words.starts_with("by ")
    {
        return target.follows(words);
    }
    target.meet(&place);
    let place = target.seen(&place);
    match reason(&place) {
        Some(why @ (Reason::Obvious | Reason::Told)) if place.has_drifted => {
            return target.follows(why.further_words());
        }
        Some(Reason::Told) => return target.follows(Phrase::default()),
        Some(why) if !place.has_drifted => return target.holds(in_full(&place, &target, why)),
        _ => {}
    }

    if place.has_drifted && (reason(&place).is_some() || !facts::keeps_its_goal(&place)) {
        let lead = match target.is_stated() {
            true => "So it is enough to show that".into(),
            false => say!(
                "{}By the above, it is enough to show that",
                target.announce()
            ),
        };
        let mut stated = place.clone();
        stated.has_drifted = false;
        return writer.reduce(lead, &stated, Target::of(&stated));
    }

    let passage = by_step(writer, &place, target.clone());
    let is_past_checking =
        passage.expressions().any(is_long) || passage.formulas().count() > MOST_FORMULAS;
    let is_unreadable = place.is_sign() && passage.formulas().any(|math| math.length() > LONGEST);
    match place.step() {
        _ if is_past_checking && is_about_reals(&place) => target.holds(by_machine(&place)),
        Step::Chords(_) if is_unreadable => target.holds(by_machine(&place)),
        Step::Termwise { letters, .. } if is_unreadable && !letters.is_empty() => {
            let words = "by summing over {} an inequality between the masses at those letters, which is \
                         too long to print and holds {}";
            target.holds(say!(words, listed(letters), by_machine(&place)))
        }
        _ => passage,
    }
}

/// Whether several goals rest on this one claim about a learning problem.
fn is_repeated(place: &Place) -> bool {
    let is_of_problem = place
        .comparison()
        .is_some_and(|claim| claim.setting().has(Object::Problem));
    let nodes = place.proof.nodes;
    let is_user = |node: &&ProofNode| {
        node.children
            .iter()
            .any(|&child| nodes[child].goal == *place.goal())
    };
    let mut users = nodes.iter().filter(is_user);
    is_of_problem
        && matches!(place.step(), Step::Expand(_))
        && users
            .next()
            .is_some_and(|first| users.any(|other| other.goal != first.goal))
}

/// The reader may have seen the user's form of the goal, in which its sign is not obvious.
fn in_full(place: &Place, target: &Target, why: Reason) -> Phrase {
    let term = place.term().scaled(&place.scale());
    match why {
        Reason::Obvious if !target.is_from_kernel && term.vanishes() == Ok(true) => {
            "since its two sides are equal".into()
        }
        Reason::Obvious if !target.is_from_kernel => {
            let form: Expr = place
                .speller
                .showing_sign(&term)
                .unwrap_or_else(|| place.speller.term(&term));
            say!(
                "since the difference between its sides is {}",
                Math::of(&form)
            )
        }
        _ => why.words(),
    }
}

fn by_step(writer: Writer, place: &Place, target: Target) -> Phrase {
    match place.step() {
        Step::Subtract => identities::subtract(writer, place, target),
        Step::Assume { .. } => target.holds("since no point meets the hypotheses".into()),
        Step::Links => objects::links(writer, place, target),
        Step::Maximum => generators::maximum(writer, place, target),
        Step::Pieces { joints } => generators::pieces(writer, place, joints, target),

        Step::Split { .. } if let Some(passage) = calculus::valley(writer, place, &target) => {
            passage
        }
        Step::Split { .. } | Step::Cases { .. } | Step::Trichotomy { .. } => {
            cases::divide(writer, place, target)
        }
        Step::Substitute { var, new, pieces } if place.premises().len() != 1 => {
            rewriting::along_paths(writer, place, [var, new], pieces, target)
        }
        Step::Monotone { .. } | Step::Concave { .. } | Step::Convex { .. } => {
            calculus::differentiate(writer, place, target)
        }

        Step::Absurd { term } => facts::absurd(writer, place, term),
        Step::Lemma { .. } => facts::lemma(writer, place, target),
        Step::Sum { .. } => facts::sum(writer, place, target),
        Step::Squares { parts } => facts::squares(writer, place, parts, target),
        Step::Parameter { binding, .. } => facts::parameter(writer, place, binding, target),
        Step::Member { .. } => facts::member(writer, place, target),
        Step::Obtain { of, letters } => facts::obtain(writer, place, of, letters, target),
        Step::Solve { new: None, .. } => facts::solve(writer, place, target),
        Step::Instance { bindings, .. } if !rewriting::is_renaming(place) => {
            facts::instance(writer, place, bindings, target)
        }
        Step::Take { universal, values } => lemmas::take(writer, place, *universal, values, target),
        Step::Invoke(invocation) => lemmas::invoke(writer, place, invocation, target),

        Step::Factor { .. }
        | Step::Compare { .. }
        | Step::Lambert { .. }
        | Step::Invert { .. }
        | Step::Substitute { .. }
        | Step::Solve { .. }
        | Step::Instance { .. }
        | Step::Perturb { .. } => rewriting::rewrite(writer, place, target),

        Step::Expand(using) => definitions::expand(writer, place, using, target),
        Step::Induct { var, using } => induction::induct(writer, place, var, using, target),
        Step::Termwise { .. } => sums::termwise(writer, place, target),
        Step::TwoLetters { .. } => two_values::two_letters(writer, place, target),
        Step::Chords(step) => two_values::chords(writer, place, step, target),

        Step::Fix { hypothesis, .. } => binders::fix(writer, place, *hypothesis, target),
        Step::Letterwise { .. } => binders::letterwise(writer, place, target),
        Step::Cite(reference) => binders::cite(writer, place, reference, target),
        Step::Deny => binders::deny(writer, place, target),
        Step::Generalise(step) => binders::generalise(writer, place, step, target),

        Step::Entropies(step) => entropies::entropies(writer, place, step, target),
        Step::Combine(step) => objects::combine(writer, place, step, target),
        Step::Pointwise { of } => objects::pointwise(writer, place, *of, target),
        Step::Axiom { .. } => {
            let theorem = sources::as_axiom(place);
            target.holds(say!("by {}", theorem.unwrap_or_default()))
        }

        // These are silent, or routine, or part of another passage.
        Step::Rewrite { .. }
        | Step::Abstract { .. }
        | Step::Differentiate
        | Step::Evident { .. }
        | Step::Enclose { .. }
        | Step::Taylor { .. }
        | Step::Hessian { .. } => target.holds(by_machine(place)),
    }
}
