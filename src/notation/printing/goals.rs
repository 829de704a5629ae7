//! A goal as a reader would write it, with its term factored and only the ranges that matter.

use std::fmt;

use pinsker_kernel::language::{Domain, Expr};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Signs, Subject};

use super::factored;

pub fn goal_text(goal: &Goal) -> String {
    fmt::from_fn(|f| write_goal(goal, f)).to_string()
}

fn write_goal(goal: &Goal, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let shown = |term: &Term| factored::factored(term, |factor| goal.region.is_nonpositive(factor));
    let mut variables = match &goal.subject {
        Subject::Statement { claim, .. } => {
            write!(f, "{claim}")?;
            claim
                .expressions()
                .into_iter()
                .flat_map(Expr::free_variables)
                .collect()
        }
        Subject::Sign { term, strict } => {
            write!(f, "{} {}", shown(term), Signs::above_zero(*strict))?;
            term.variables()
        }
        Subject::Curvature {
            generator,
            weight,
            offset,
        } => {
            let weighted = if *weight == Term::one() {
                String::new()
            } else {
                format!("*({})", shown(weight))
            };
            write!(
                f,
                "f''(x){weighted} >= {}, where f(x) = {},",
                shown(offset),
                shown(generator)
            )?;
            generator.variables()
        }
    };

    // Only the facts about these variables are shown, and they may bring in further variables.
    let mut conditions = Vec::new();
    for fact in goal.region.facts() {
        if !fact.everywhere
            && fact
                .term
                .variables()
                .iter()
                .any(|name| variables.contains(name))
        {
            conditions.push(fact);
        }
    }
    variables.extend(conditions.iter().flat_map(|fact| fact.term.variables()));

    let mut ranges = Vec::new();
    for (name, range) in goal.region.ranges() {
        if variables.contains(name) {
            ranges.push((name.clone(), range.clone()));
        }
    }

    if !ranges.is_empty() {
        write!(f, " for {}", Domain::of_reals(ranges))?;
    }
    for fact in conditions {
        write!(f, ", given {} {}", fact.term, fact.signs)?;
    }
    Ok(())
}
