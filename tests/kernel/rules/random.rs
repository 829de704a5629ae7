//! Random steps on random claims about real numbers: whatever a rule accepts holds at every sample.

use pinsker_evaluate::{Evaluator, Finding, Instance};
use pinsker_kernel::language::Claim;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rug::Rational;

use super::replay;

const CASES: usize = 400;

/// In each template, `A`, `B` and `C` are small random numbers. The claim is about `x`.
#[track_caller]
fn is_sound(statement: &str, steps: &str) {
    let numbers = prop::sample::select(&["-2", "-1", "-1/2", "0", "1/2", "1", "2"][..]);
    let (numbers, mut runner) = (
        [numbers.clone(), numbers.clone(), numbers],
        TestRunner::deterministic(),
    );
    let mut accepted = 0;
    for _ in 0..CASES {
        let [a, b, c] = numbers
            .new_tree(&mut runner)
            .unwrap()
            .current()
            .map(|n| format!("({n})"));
        let fill = |text: &str| text.replace('A', &a).replace('B', &b).replace('C', &c);
        let Ok(proved) = replay(&fill(statement), &fill(steps)) else {
            continue;
        };
        accepted += 1;
        let Claim::Compare(claim) = &proved.statement().claim else {
            unreachable!("the claim is a comparison")
        };
        let evaluator = Evaluator::new(claim, &[], &proved.statement().domain).unwrap();
        for x in (-48..=48).map(|n| Rational::from((n, 16))) {
            let finding = evaluator.find(&Instance::point(vec![x])).unwrap();
            let is_wrong = matches!(finding, Finding::Violated { .. } | Finding::Undefined(_));
            assert!(!is_wrong, "{}: {finding:?}", fill(statement));
        }
    }
    assert!(
        (5..CASES - 5).contains(&accepted),
        "{accepted} of {statement}"
    );
}

#[test]
fn convex() {
    is_sound(
        "A*(x-B)^2+C*(x-B)^3 >= C/8 | x in [-1,1]",
        "subtract; convex 'var':'x','at':'B'; evident; evident",
    );
}

#[test]
fn instance() {
    is_sound(
        "x^2+A*x+B >= 0 | x in [-1,3]",
        "subtract; instance 'lemma':'r^2+A*r','weight':'C',\
         'bindings':[{'var':'r','range':'[0,inf)','value':'x+B'}]; evident; evident",
    );
}

#[test]
fn perturb() {
    is_sound(
        "sqrt(x)+A*x+B >= 0 | x in [0,2]",
        "subtract; perturb 'var':'s','term':'sqrt(x+s)+A*x+B+C*s'; evident; evident",
    );
}

#[test]
fn lambert() {
    for (w, domain) in [
        ("lambertw(x)", "[-1/4,1]"),
        ("lambertwm1(x)", "[-5/16,-1/8]"),
    ] {
        for (relation, bound) in [("<=", "upper"), (">=", "lower")] {
            is_sound(
                &format!("{w} {relation} A*x+B+C-1 | x in {domain}"),
                &format!("subtract; lambert 'of':'{w}','bound':'{bound}'; evident; evident"),
            );
        }
    }
}

#[test]
fn squares() {
    is_sound(
        "x^2+A*x+B > 0 | x in [-1,3]",
        "subtract; squares 'parts':[{'factors':['C'],'squares':[['1','x+A/2']]}]; evident",
    );
}

#[test]
fn trichotomy() {
    is_sound(
        "abs(x-A)+B*(x-A) > C | x in [-2,2]",
        "trichotomy 'term':'x-A'; subtract; evident; subtract; evident; subtract; evident",
    );
}
