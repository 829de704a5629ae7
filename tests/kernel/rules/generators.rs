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
    ]);
    rejects(&[
        (
            "a concave joint",
            "convex((x-1)^2-abs(x-2)+1)",
            &joint("2"),
            2,
        ),
        ("a hidden joint", "convex((x-1)^2-abs(x-2)+1)", SMOOTH, 2),
        (
            "a joint in the wrong place",
            "convex((x-1)^2-abs(x-2)+1)",
            &joint("1"),
            5,
        ),
        (
            "a joint hidden by a split",
            "convex(-abs(x-2))",
            "pieces 'joints':[]; split 'var':'x','ranges':['(0,2]','[2,inf)']",
            2,
        ),
        (
            "a joint hidden by cases",
            "convex(-abs(x-2))",
            "pieces 'joints':[]; cases 'term':'x-2'",
            2,
        ),
        (
            "joints out of order",
            "convex(-x^2)",
            "pieces 'joints':['2','1']",
            1,
        ),
        (
            "a joint twice",
            "convex(x^2)",
            "pieces 'joints':['1','1']",
            1,
        ),
        ("a cusp", "convex(-sqrt(abs(x-1)))", &joint("1"), 1),
        ("a concave function", "convex(log(x))", SMOOTH, 3),
        ("a minimum", "convex(min(x,1))", "maximum", 1),
        (
            "a concave part of a maximum",
            "convex(max(0,log(x)))",
            "maximum; SMOOTH; SMOOTH",
            7,
        ),
        ("alpha = 3", "condition34(ALPHA(3))", SMOOTH, 3),
        ("f''(1) = 0", "condition34(x-1)", SMOOTH, 1),
        ("f''(1) < 0", "condition34(-(x-1)^2)", SMOOTH, 1),
        (
            "no third derivative at 1",
            "condition34((x-1)^2+abs(x-1)^3)",
            "pieces 'joints':['1']",
            1,
        ),
        (
            "f'' jumps",
            "condition34((x-1)^2+max(x-2,0)^2)",
            "pieces 'joints':['2']",
            1,
        ),
        (
            "a parameter out of range",
            "convex(JS(t)) | t in [0,1]",
            SMOOTH,
            1,
        ),
        (
            "the singular members of a family",
            "convex(ALPHA(a)) | a in [0,1]",
            SMOOTH,
            1,
        ),
    ]);
}
