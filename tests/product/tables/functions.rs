//! Claims about every real function, and functions that are written with a binder.

use pinsker::{Options, Outcome, Verdict, prove};

use crate::common::statement;

fn decide(row: &str) -> Outcome {
    let options = Options::default().steps(8_000_000).cases(50);
    prove(statement(row), &options).unwrap_or_else(|error| panic!("{row}: {error}"))
}

#[test]
fn a_false_claim_is_refuted_at_a_formula() {
    for row in [
        "psi(1) <= psi(2) | psi in functions(R)",
        "psi(t) > 0 | psi in functions(R,[0,inf)), t in R",
        "psi(2) <= 2*psi(1) | psi in functions([0,inf),[0,inf)) | psi(0) == 0",
    ] {
        let outcome = decide(row);
        let witness = outcome.witness().unwrap_or_else(|| panic!("{outcome}"));
        assert!(witness.to_string().starts_with("psi(x) = "), "{outcome}");
    }
}

/// Each is true wherever it has a value. The formula 0 would give it a value elsewhere.
#[test]
fn a_constant_formula_does_not_hide_an_argument_with_no_value() {
    for row in [
        "forall(t in [0,1]: psi(1/t)+t > 0) | psi in functions(R,[0,inf))",
        "forall(t in [-1,1]: psi(sqrt(t))+t >= 0) | psi in functions(R,[0,inf))",
        "psi(1/c)+c > 0 | psi in functions(R,[0,inf)), c in [0,1], P in laws(X)",
        "c+0*P(y) > 0*psi(1/c) | psi in functions(R), c in [0,1], P in laws(X), y in X",
        "sup(t in [0,1]: 0*psi(log(c))+0*t) < c | psi in functions(R), c in [0,1]",
    ] {
        assert_ne!(decide(row).verdict(), Verdict::Refuted, "{row}");
    }
}

#[test]
fn arithmetic_on_functions_is_letter_by_letter() {
    let claim = "E(x ~ P: (2*function(y in X: u(y)+1))(x)) == 2*E(x ~ P: u(x))+#";
    for (constant, verdict) in [("2", Verdict::Proved), ("1", Verdict::Refuted)] {
        let row = claim.replace('#', constant) + " | P in laws(X), u in functions(X)";
        assert_eq!(decide(&row).verdict(), verdict, "{row}");
    }
}
