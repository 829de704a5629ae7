//! Harremoës and Vajda's reduction to two letters.

use pinsker_kernel::Theorem;

use super::super::{left_by, rejects, replay};
use crate::real::{ParseTerm, is_same};

const STEP: &str = "two-letters 'laws':['P','Q']";

fn after_expanding(ranges: &str) -> String {
    format!("expand; {STEP},'ranges':[{ranges}]")
}

#[test]
fn it_leaves_the_bounds_the_concavity_and_the_goal_on_two_letters() {
    let goals = left_by("TV^2 <= TV", &after_expanding("['S1','[0,2]']"));
    let terms = ["2*(p-q)", "2-2*(p-q)", "1/2", "(p-q)-(p-q)^2"];
    assert_eq!(goals.len(), terms.len());
    for (goal, term) in goals.iter().zip(terms) {
        let (found, is_strict) = goal.as_sign().unwrap();
        assert!(
            is_same(found, &goal.region.parse(term).unwrap()) && !is_strict,
            "{found}"
        );
    }

    let open = left_by("TV^2 <= TV", &after_expanding("['S1','(0,inf)']"));
    assert!(open[0].as_sign().unwrap().1);
}

#[test]
fn its_use_is_reported() {
    let proved = replay("TV^2 <= 1", &format!("expand; {STEP}; evident; evident")).unwrap();
    assert_eq!(proved.trusted(), [Theorem::HarremoesVajda]);
}

#[test]
fn it_is_for_homogeneous_sums_of_two_laws() {
    let step = format!("expand; {STEP}");
    rejects(&[
        (
            "a sum of squares shrinks with more letters",
            "sum(p^2+q^2) >= 1",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "the size of the alphabet",
            "size(X) <= 2+TV | P, Q in laws(X)",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "a function",
            "EP(g)-EQ(g) <= TV^2+1/4",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "a third law",
            "TV(P||R) <= TV",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "an extreme",
            "RMIN <= 1/2+TV",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "a sum that jumps at a zero mass",
            "sum(x, Q(x) == 0: P(x)) <= 0 | P, Q in laws(X)",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "a sum that is finite only because letters are left out",
            "sum(x, Q(x) > 0: P(x)^2/Q(x)) >= 1 | P, Q in laws(X)",
            &step,
            at_step!(2, NotAPerspective),
        ),
        (
            "one law twice",
            "TV <= 0",
            "expand; two-letters 'laws':['P','P']",
            at_step!(2, NotAPerspective),
        ),
        (
            "a function for a law",
            "sum(x: abs(P(x)-u(x))) <= 2 | P in laws(X), u in functions(X,[0,1])",
            "expand; two-letters 'laws':['P','u']",
            at_step!(2, NotAPerspective),
        ),
        (
            "a row of a channel",
            "TV(K(a)||Q) <= 1/2 | K in channels(X,X), Q in laws(X), a in X",
            "expand; two-letters 'laws':['K','Q']",
            at_step!(2, NotAPerspective),
        ),
    ]);
}

#[test]
fn it_needs_a_weak_goal_and_a_concave_term() {
    let evident = |count: usize| "; evident".repeat(count);
    rejects(&[
        (
            "two letters have TV < 1",
            "TV < 1",
            &format!("expand; {STEP}"),
            at_step!(2, StrictAtLimit),
        ),
        (
            "a convex term",
            "TV^2+1/100 >= TV/4",
            &format!("expand; {STEP}{}", evident(2)),
            at_step!(3, NeedsSign),
        ),
        (
            "a box that is too small",
            "TV^3+1/2 >= 3*TV^2",
            &(after_expanding("['S1','[0,1/2]']") + &evident(4)),
            at_step!(4, NeedsSign),
        ),
        (
            "a box with no inside",
            "TV <= 1/2",
            &after_expanding("['S1','[1,1]']"),
            at_step!(2, EmptyNewRange),
        ),
        (
            "a hypothesis does not hold for the pairs on two letters",
            "TV^2 <= 1/4 | | H2 <= 1/4",
            &format!("expand 'hypotheses':[0]; {STEP}{}", evident(2)),
            at_step!(4, NeedsSign),
        ),
    ]);
}
