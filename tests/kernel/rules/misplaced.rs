//! A rule for real variables, at a goal that is not of its kind, or with data that do not fit.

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
