//! Each rule, on goals that it must accept and on false ones that it must not.
//!
//! A row is a label, a statement (`claim | domain | hypothesis`), and steps. A step is its rule's
//! name with its other fields in JSON. A row of rejection also names the step that fails, and its
//! cause.

/// Expects the step with this number to fail, with this variant of `Rejection`.
macro_rules! at_step {
    ($step:expr, $cause:ident) => {
        |stop| stop.step == $step && matches!(stop.cause, pinsker_kernel::Rejection::$cause { .. })
    };
}

mod algebraic;
mod binders;
mod calculus;
mod combine;
mod entropies;
mod generalise;
mod generators;
mod hypotheses;
mod lambert;
mod misplaced;
mod objects;
mod random;
mod structure;
mod tables;

use pinsker_kernel::language::{Parsed, Statement};
use pinsker_kernel::{
    Evidence, Goal, PRECISIONS, Proof, Proved, Rejection, Step, apply, main_variable,
};

/// The kernel's rejection, and the number of the step that it is of.
#[derive(Debug)]
struct Stop {
    step: usize,
    cause: Rejection,
}

type Expected = fn(&Stop) -> bool;

fn replay(statement: &str, steps: &str) -> Result<Proved, Stop> {
    let (statement, steps) = read(statement, steps);
    let at = |step| move |cause| Stop { step, cause };
    let mut proof = Proof::of(statement).map_err(at(0))?;
    for (number, step) in (1..).zip(&steps) {
        let step = proof.goal().and_then(|goal| with_evidence(goal, step));
        step.and_then(|step| proof.take(step)).map_err(at(number))?;
    }
    proof.finish().map_err(at(steps.len() + 1))
}

/// A bare `evident` is given every kind of evidence that there is.
fn with_evidence(goal: &Goal, step: &Step) -> Result<Step, Rejection> {
    if *step != Step::EVIDENT {
        return Ok(step.clone());
    }
    let (term, _) = goal.as_sign()?;
    let mut by = vec![Evidence::Summands, Evidence::Fact, Evidence::Exponents];
    if let Some(var) = main_variable(&term.cleared()?.1) {
        let kinds = [Evidence::Basis, Evidence::Discriminant, Evidence::Sturm];
        by.extend(kinds.map(|kind| kind(var.clone())));
    }
    let count = if term.variables().is_empty() {
        PRECISIONS.len()
    } else {
        1
    };
    by.extend(PRECISIONS[..count].iter().copied().map(Evidence::Interval));
    Ok(Step::Evident { by })
}

/// The goals that the last step leaves.
fn left_by(statement: &str, steps: &str) -> Vec<Goal> {
    let (statement, steps) = read(statement, steps);
    let mut open = vec![Goal::root(&statement)];
    let mut left = Vec::new();
    for step in &steps {
        let goal = open.pop().unwrap();
        left = apply(&goal, &with_evidence(&goal, step).unwrap()).unwrap();
        open.extend(left.iter().rev().cloned());
    }
    left
}

/// The claims that the last step leaves, as text.
fn claims_left(statement: &str, steps: &str) -> Vec<String> {
    let goals = left_by(statement, steps);
    let claims = goals.iter().map(|goal| goal.as_statement().unwrap());
    let written = claims.map(|(claim, given)| {
        given.iter().fold(claim.to_string(), |text, hypothesis| {
            format!("{text} | {hypothesis}")
        })
    });
    written
        .filter(|claim| !claim.starts_with("convex"))
        .collect()
}

fn read(statement: &str, steps: &str) -> (Parsed, Vec<Step>) {
    let mut parts = statement.split(" |").map(str::trim);
    let statement = Statement::new(parts.next().unwrap()).domain(parts.next().unwrap_or(""));
    let step = |text: &str| -> Step {
        let (rule, fields) = text
            .trim()
            .split_once(' ')
            .map_or((text.trim(), String::new()), |(rule, f)| {
                (rule, format!(",{}", f.replace('\'', "\"")))
            });
        serde_json::from_str(&format!("{{\"rule\":\"{rule}\"{fields}}}")).unwrap()
    };
    let steps = steps
        .replace("CONVEX_TV", CONVEX_TV)
        .replace("SMOOTH", SMOOTH);
    (
        parts
            .fold(statement, Statement::given)
            .parse_plain()
            .unwrap(),
        steps.split("; ").map(step).collect(),
    )
}

const CONVEX_TV: &str =
    "pieces 'joints':['1']; evident; differentiate; evident; differentiate; evident";
const SMOOTH: &str = "pieces 'joints':[]; differentiate; evident";

#[track_caller]
fn accepts(rows: &[(&str, &str)]) {
    for (statement, steps) in rows {
        if let Err(stop) = replay(statement, steps) {
            panic!("{statement}: {stop:?}");
        }
    }
}

/// Each row has a label, a statement, its steps, and how they must fail.
#[track_caller]
fn rejects(rows: &[(&str, &str, &str, Expected)]) {
    let mut faults = Vec::new();
    for (label, statement, steps, is_expected) in rows {
        match replay(statement, steps) {
            Err(stop) if is_expected(&stop) => {}
            Err(stop) => faults.push(format!("{label}: {stop:?}")),
            Ok(_) => faults.push(format!("{label}: it is accepted")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_steps_must_close_every_goal_and_no_more() {
    let cause = |steps| replay("1 <= 2", steps).unwrap_err().cause;
    assert!(matches!(cause("subtract"), Rejection::GoalsOpen(1)));
    assert!(matches!(
        cause("subtract; evident; evident"),
        Rejection::NoGoalLeft
    ));
    assert!(serde_json::from_str::<Step>(r#"{"rule":"trust-me"}"#).is_err());
}
