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
        (
            "a strict claim",
            "EP(g) < 2",
            "unfold",
            at_step!(1, StrictAtLimit),
        ),
        ("no laws", "1 <= 2", "unfold", at_step!(1, NoLaws)),
        (
            "twice",
            "KL >= 0",
            "unfold; SMOOTH; unfold",
            at_step!(5, NoLaws),
        ),
        (
            "f(1) is not 0",
            "DF(x^2-2) >= 0",
            "unfold",
            at_step!(1, NotZeroAtOne),
        ),
        (
            "f is not convex",
            "DF(sqrt(x)-1) >= 0",
            "unfold; SMOOTH; subtract; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "false with no node",
            "families(KL) >= 1",
            "unfold; SMOOTH; subtract; evident; subtract; evident",
            at_step!(6, NeedsSign),
        ),
        (
            "false at a step",
            "families(KL) <= 1",
            "unfold; SMOOTH; subtract; evident; subtract; evident",
            at_step!(8, NeedsSign),
        ),
        (
            "an identity that grows",
            "families(KL) == 0",
            "unfold; SMOOTH; subtract; evident; evident; subtract; evident; evident",
            at_step!(9, NeedsSign),
        ),
        (
            "χ² of laws with common zeros",
            "mean(info(CHI2)) >= 0",
            "unfold",
            at_step!(1, MayJumpAtZeroMass),
        ),
        (
            "χ² on a path",
            "path(CHI2) >= 0",
            "unfold",
            at_step!(1, MayJumpAtZeroMass),
        ),
        (
            "fast growth on both sides",
            "CHI2+rev(CHI2) >= 0",
            "unfold",
            at_step!(1, MayJumpAtZeroMass),
        ),
        (
            "χ² under a vanishing weight",
            "nodes(given_parents(CHI2)) >= 0",
            "unfold",
            at_step!(1, MayJumpAtZeroMass),
        ),
        (
            "exp(KL) under a vanishing weight",
            "nodes(given_parents(exp(KL))) >= 0",
            "unfold",
            at_step!(1, ConditionalMeanNotAffine),
        ),
        (
            "a divergence under a vanishing mass",
            "EP(g*KL) >= 0",
            "unfold",
            at_step!(1, NoRuleHere),
        ),
        (
            "a pole where g is 0",
            "EP(1/g) >= 1",
            "unfold",
            at_step!(1, NeedsSign),
        ),
        (
            "true for each sample only",
            "mean(joint(TV))^2 >= mean(joint(TV^2))",
            "unfold",
            at_step!(1, NotAffineInGap),
        ),
        (
            "a product of means",
            "gap*mean(joint(TV)) >= mean(joint(TV))*gap",
            "unfold",
            at_step!(1, NotAffineInGap),
        ),
        (
            "the gap inside a mean",
            "mean(abs(gap)) >= 0",
            "unfold",
            at_step!(1, NotAffineInGap),
        ),
        (
            "the whole net at a node",
            "nodes(KL) <= KL",
            "unfold",
            at_step!(1, NoRuleHere),
        ),
        (
            "a sum inside a step",
            "steps(path(KL)) >= 0",
            "unfold",
            at_step!(1, NoRuleHere),
        ),
        (
            "an extreme of p/q",
            "families(RMAX) >= 0",
            "unfold",
            at_step!(1, NotAnFDivergence),
        ),
        (
            "an infinite constant",
            "kl(1,0)*gap >= kl(1,0)*pp_gap",
            "unfold",
            at_step!(1, HasBinaryKl),
        ),
        (
            "a quantity with no meaning",
            "sup(g) >= 0",
            "unfold",
            at_step!(1, NoRuleFor),
        ),
        (
            "a hypothesis is not used",
            "EP(g) <= 1/2 | | EP(g) <= 1/2",
            "unfold; subtract; evident",
            at_step!(3, NeedsSign),
        ),
    ]);
}
