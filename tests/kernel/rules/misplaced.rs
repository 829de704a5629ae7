//! A rule for real variables, at a goal that is not of its kind, or with data that do not fit.

use pinsker_kernel::language::{Claim, Comparison, Domain, Expr, Function, Parsed, Relation};
use pinsker_kernel::{Proof, Step};

use super::rejects;

#[test]
fn a_goal_of_another_kind() {
    let claim = "x >= 0 | x in [0,1]";
    rejects(&[
        (
            "a sign is no statement",
            claim,
            "subtract; subtract",
            at_step!(2, NotAStatement),
        ),
        (
            "no generator",
            claim,
            "pieces 'joints':[]",
            at_step!(1, NotAboutAGenerator),
        ),
        (
            "no piece of one",
            claim,
            "subtract; differentiate",
            at_step!(2, NotAPiece),
        ),
        (
            "no `klinv`",
            claim,
            "invert 'of':'log(x)','var':'q'",
            at_step!(1, NotKlInverse),
        ),
        (
            "a hypothesis about laws",
            "TV <= 1/2 | | KL <= 1/2",
            "assume 'hypothesis':0",
            at_step!(1, HypothesisAboutLaws),
        ),
    ]);
}

#[test]
fn data_that_do_not_fit() {
    rejects(&[
        (
            "a variable with one value",
            "x >= y | x in [1,1], y in [0,1]",
            "subtract; monotone 'var':'x','from':'lower','strictly':false",
            at_step!(2, FixedVariable),
        ),
        (
            "a box for a constant",
            "1 <= 2",
            "subtract; enclose 'order':3,'bits':64",
            at_step!(2, NoVariable),
        ),
        (
            "a series in two variables",
            "x*y >= 0 | x in [0,1], y in [0,1]",
            "subtract; taylor 'var':'x','from':'lower','zeros':1,'order':6,'bits':64",
            at_step!(2, NotOneVariable),
        ),
    ]);
}

/// No text gives these trees, but the kernel must not rely on that.
#[test]
fn a_tree_that_was_built_by_hand_is_checked() {
    let at_least_one = |expr: Expr, names: &[&str]| Parsed {
        claim: Claim::Compare(Comparison::new(expr, Relation::AtLeast, Expr::integer(1))),
        domain: Domain::positive(names),
        given: Vec::new(),
    };
    let malformed = Expr::call(Function::Log, []);
    for statement in [
        at_least_one(Expr::var("RMAX"), &["RMAX"]),
        at_least_one(Expr::var("RMAX"), &[]),
        at_least_one(Expr::var("y"), &["y", "y"]),
        at_least_one(malformed.clone(), &[]),
    ] {
        assert!(Proof::of(statement).is_err());
    }
    let mut proof = Proof::of(at_least_one(Expr::var("y"), &["y"])).unwrap();
    assert!(proof.take(Step::Cases { term: malformed }).is_err());
}
