//! What the tests of the five results share.

use pinsker::{At, Statement, eval, prove};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestError, TestRunner};

use crate::common::{options, rough_options, seeded};

/// Whether a constant expression is certainly below 0.
pub fn is_negative(expression: &str) -> bool {
    let value = eval(expression, At::Nothing, &rough_options()).unwrap();
    value.hi().starts_with('-')
}

/// Requires some random instance to be a counterexample. So the test of the true claim can fail.
#[track_caller]
pub fn assert_refuted<S: Strategy>(instances: S, is_counterexample: impl Fn(S::Value) -> bool) {
    let mut runner = TestRunner::new(Config {
        max_shrink_iters: 20,
        ..seeded(400)
    });
    let result = runner.run(&instances, |instance| match is_counterexample(instance) {
        true => Err(TestCaseError::fail("violated")),
        false => Ok(()),
    });
    // A panic also fails a run, so the reason is looked at.
    let is_violation =
        matches!(&result, Err(TestError::Fail(reason, _)) if reason.message() == "violated");
    assert!(is_violation, "{result:?}");
}

/// The verdict on a claim, with its proof in words if it has one.
pub fn explained(claim: impl Into<Statement>) -> String {
    let outcome = prove(claim, &options()).unwrap().shortened(&options());
    match outcome.explanation() {
        Some(proof) => format!("{outcome}\n\n{proof}"),
        None => outcome.to_string(),
    }
}
