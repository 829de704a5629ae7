//! From an object to sums over letters.

use super::{accepts, rejects};

#[test]
fn unfold() {
    accepts(&[
        ("KL >= 0", "unfold; SMOOTH; subtract; evident"),
        (
            "families(CHI2) >= 0",
            "unfold; SMOOTH; subtract; evident; subtract; evident",
        ),
        (
            "mean(prior(ALPHA(-1))) >= 0",
            "unfold; SMOOTH; subtract; evident",
        ),
        ("EP(1+g) >= 1 | t in [0,1]", "unfold; subtract; evident"),
    ]);
    rejects(&[
        ("a strict claim", "EP(g) < 2", "unfold", 1),
        ("no laws", "1 <= 2", "unfold", 1),
        ("twice", "KL >= 0", "unfold; SMOOTH; unfold", 5),
        (
            "after `pair`",
            "KL >= 0",
            "PAIR; CONVEX_TV; SMOOTH; unfold",
            11,
        ),
        ("f(1) is not 0", "DF(x^2-2) >= 0", "unfold", 1),
        (
            "f is not convex",
            "DF(sqrt(x)-1) >= 0",
            "unfold; SMOOTH; subtract; evident",
            4,
        ),
        (
            "false with no node",
            "families(KL) >= 1",
            "unfold; SMOOTH; subtract; evident; subtract; evident",
            6,
        ),
        (
            "false at a step",
            "families(KL) <= 1",
            "unfold; SMOOTH; subtract; evident; subtract; evident",
            8,
        ),
        (
            "an identity that grows",
            "families(KL) == 0",
            "unfold; SMOOTH; subtract; evident; evident; subtract; evident; evident",
            9,
        ),
        (
            "χ² of laws with common zeros",
            "mean(info(CHI2)) >= 0",
            "unfold",
            1,
        ),
        ("χ² on a path", "path(CHI2) >= 0", "unfold", 1),
        (
            "fast growth on both sides",
            "CHI2+rev(CHI2) >= 0",
            "unfold",
            1,
        ),
        (
            "χ² under a vanishing weight",
            "nodes(given_parents(CHI2)) >= 0",
            "unfold",
            1,
        ),
        (
            "exp(KL) under a vanishing weight",
            "nodes(given_parents(exp(KL))) >= 0",
            "unfold",
            1,
        ),
        (
            "a divergence under a vanishing mass",
            "EP(g*KL) >= 0",
            "unfold",
            1,
        ),
        ("a pole where g is 0", "EP(1/g) >= 1", "unfold", 1),
        (
            "true for each sample only",
            "mean(joint(TV))^2 >= mean(joint(TV^2))",
            "unfold",
            1,
        ),
        (
            "a product of means",
            "gap*mean(joint(TV)) >= mean(joint(TV))*gap",
            "unfold",
            1,
        ),
        ("the gap inside a mean", "mean(abs(gap)) >= 0", "unfold", 1),
        ("the whole net at a node", "nodes(KL) <= KL", "unfold", 1),
        ("a sum inside a step", "steps(path(KL)) >= 0", "unfold", 1),
        ("an extreme of p/q", "families(RMAX) >= 0", "unfold", 1),
        (
            "an infinite constant",
            "kl(1,0)*gap >= kl(1,0)*pp_gap",
            "unfold",
            1,
        ),
        ("a quantity with no meaning", "sup(g) >= 0", "unfold", 1),
        (
            "a hypothesis is not used",
            "EP(g) <= 1/2 | | EP(g) <= 1/2",
            "unfold; subtract; evident",
            3,
        ),
    ]);
}
