//! The steps that no reader checks by hand. The text says so, and by what methods they are checked.

use pinsker_kernel::{Evidence, Step};

use crate::report::proof::goals::Place;
use crate::report::proof::text::{Phrase, say};

/// Whether the goal is proved by the rules for real numbers, and from lemmas that have been stated.
pub fn is_about_reals(place: &Place) -> bool {
    let is_of_tables = |step: &Step| {
        matches!(
            step,
            Step::Termwise { .. }
                | Step::Member { .. }
                | Step::Obtain { .. }
                | Step::Invoke(_)
                | Step::TwoLetters { .. }
                | Step::Chords(_)
        )
    };
    place.is_sign() && !place.subproof().iter().any(|node| is_of_tables(&node.step))
}

fn is_numerical(step: &Step) -> bool {
    matches!(
        step,
        Step::Enclose { .. } | Step::Taylor { .. } | Step::Hessian { .. }
    )
}

/// Whether the proof only divides the box, and encloses the term on some of the pieces.
pub fn is_bisection(place: &Place) -> bool {
    let steps = || place.subproof().iter().map(|node| &node.step);
    let is_part =
        |step| is_numerical(step) || matches!(step, Step::Split { .. } | Step::Evident { .. });
    steps().any(is_numerical) && steps().all(is_part)
}

pub fn by_machine(place: &Place) -> Phrase {
    let mut methods = Vec::new();
    for node in place.subproof() {
        let method = match &node.step {
            step if is_numerical(step) => "interval arithmetic",
            Step::Evident { by } => match by.last() {
                Some(Evidence::Interval(_)) => "interval arithmetic",
                Some(Evidence::Sturm(_)) => "Sturm's theorem",
                Some(Evidence::Basis(_)) => "Bernstein coefficients",
                _ => continue,
            },
            Step::Squares { .. } => "sums of squares",
            Step::Chords(_) => "likelihood ratios of two values",
            Step::Monotone { .. } | Step::Convex { .. } | Step::Concave { .. } => "derivatives",

            _ => continue,
        };
        if !methods.contains(&method) {
            methods.push(method);
        }
    }
    say!(
        "by a machine check{}",
        Phrase::listed(methods, "and").within(" with {}")
    )
}
