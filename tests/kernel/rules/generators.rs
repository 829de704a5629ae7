//! The rules for convexity and condition (34).

use super::{CONVEX_TV, SMOOTH, accepts, rejects};

#[test]
fn generators() {
    let joint = |at: &str| {
        format!("pieces 'joints':['{at}']; evident; differentiate; evident; differentiate; evident")
    };
    accepts(&[
        ("convex(TV)", CONVEX_TV),
        ("condition34(LC)", SMOOTH),
        (
            "convex(EGAMMA(g)) | g in [1,inf)",
            "maximum; SMOOTH; SMOOTH",
        ),
        ("convex(abs(x-1)^k) | k in (1,4)", &joint("1")),
    ]);
    rejects(&[
        (
            "a power with a cusp",
            "convex(-abs(x-1)^k) | k in (0,1)",
            &joint("1"),
            at_step!(1, InfiniteSlopeAtJoint),
        ),
        (
            "a power beside a concave joint",
            "convex(abs(x-1)^k-abs(x-1)) | k in (1,4)",
            &joint("1"),
            at_step!(2, NeedsSign),
        ),
        (
            "a power with a hidden joint",
            "convex(abs(x-1)^k) | k in (1,4)",
            SMOOTH,
            at_step!(1, NeedsSign),
        ),
        (
            "a power that jumps, since 0^0 is 1",
            "convex(max(x-1,0)^(x+1)+0^abs(x-1))",
            &joint("1"),
            at_step!(1, JumpAtJoint),
        ),
        (
            "a concave joint",
            "convex((x-1)^2-abs(x-2)+1)",
            &joint("2"),
            at_step!(2, NeedsSign),
        ),
        (
            "a hidden joint",
            "convex((x-1)^2-abs(x-2)+1)",
            SMOOTH,
            at_step!(2, NeedsSign),
        ),
        (
            "a joint in the wrong place",
            "convex((x-1)^2-abs(x-2)+1)",
            &joint("1"),
            at_step!(5, NeedsSign),
        ),
        (
            "a joint hidden by a split",
            "convex(-abs(x-2))",
            "pieces 'joints':[]; split 'var':'x','ranges':['(0,2]','[2,inf)']",
            at_step!(2, PieceDivided),
        ),
        (
            "a joint hidden by cases",
            "convex(-abs(x-2))",
            "pieces 'joints':[]; cases 'term':'x-2'",
            at_step!(2, PieceDivided),
        ),
        (
            "joints out of order",
            "convex(-x^2)",
            "pieces 'joints':['2','1']",
            at_step!(1, JointsOutOfOrder),
        ),
        (
            "a joint twice",
            "convex(x^2)",
            "pieces 'joints':['1','1']",
            at_step!(1, JointsOutOfOrder),
        ),
        (
            "a cusp",
            "convex(-sqrt(abs(x-1)))",
            &joint("1"),
            at_step!(1, InfiniteSlopeAtJoint),
        ),
        (
            "a concave function",
            "convex(log(x))",
            SMOOTH,
            at_step!(3, NeedsSign),
        ),
        (
            "a minimum",
            "convex(min(x,1))",
            "maximum",
            at_step!(1, NotAMaximum),
        ),
        (
            "a concave part of a maximum",
            "convex(max(0,log(x)))",
            "maximum; SMOOTH; SMOOTH",
            at_step!(7, NeedsSign),
        ),
        (
            "alpha = 3",
            "condition34(ALPHA(3))",
            SMOOTH,
            at_step!(3, NeedsSign),
        ),
        (
            "f''(1) = 0",
            "condition34(x-1)",
            SMOOTH,
            at_step!(1, NeedsSign),
        ),
        (
            "f''(1) < 0",
            "condition34(-(x-1)^2)",
            SMOOTH,
            at_step!(1, NeedsSign),
        ),
        (
            "no third derivative at 1",
            "condition34((x-1)^2+abs(x-1)^3)",
            "pieces 'joints':['1']",
            at_step!(1, NoThirdDerivative),
        ),
        (
            "f'' jumps",
            "condition34((x-1)^2+max(x-2,0)^2)",
            "pieces 'joints':['2']",
            at_step!(1, NoCurvatureAtJoint),
        ),
        (
            "a parameter out of range",
            "convex(JS(t)) | t in [0,1]",
            SMOOTH,
            at_step!(1, NeedsSign),
        ),
        (
            "the singular members of a family",
            "convex(ALPHA(a)) | a in [0,1]",
            SMOOTH,
            at_step!(1, NeedsSign),
        ),
    ]);
}
