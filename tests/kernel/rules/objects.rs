//! The rules that look inside a name: `rewrite`, `pointwise`, and `induct` on nodes or steps.

use super::{accepts, claims_left, rejects};

fn pointwise(of: &str) -> String {
    format!("pointwise 'of':'{of}'")
}

#[test]
fn rewrite_leaves_the_definitions() {
    for (statement, step, left) in [
        ("gap <= 1", "rewrite", "test_loss-mean(sample_loss) <= 1"),
        (
            "first(sample_loss) <= train_loss | | first(info(TV)) <= 0",
            "rewrite",
            "sample_loss <= mean(sample_loss) | info(TV) <= 0",
        ),
        (
            "shift(sqrt(KL/2)) >= 0",
            "rewrite",
            "sqrt(shift(KL)/2) >= 0",
        ),
        (
            "test_loss <= first(sample_loss)",
            "rewrite 'as_mean':'mean'",
            "mean(test_loss) <= sample_loss",
        ),
    ] {
        assert_eq!(claims_left(statement, step), [left]);
    }
}

#[test]
fn rewrite_rejects() {
    rejects(&[
        (
            "a root does not go through a mean of pairs",
            "super_info(sqrt(KL)) >= sqrt(super_info(KL))",
            "rewrite",
            at_step!(1, AlreadyApplied),
        ),
        (
            "nor through a sum",
            "families(sqrt(KL)) <= sqrt(families(KL))",
            "rewrite",
            at_step!(1, AlreadyApplied),
        ),
        (
            "the first sample is not the one that a mean binds",
            "mean(sample_loss-first(sample_loss)) <= 0",
            "rewrite",
            at_step!(1, AlreadyApplied),
        ),
        (
            "a constant is not its own sum",
            "KL <= families(KL)",
            "rewrite 'as_mean':'nodes'",
            at_step!(1, NotAMeanOrSum),
        ),
        (
            "nor is it inside a pair of laws",
            "gap <= 0",
            "rewrite 'as_mean':'super_info'",
            at_step!(1, NotAMeanOrSum),
        ),
    ]);
}

#[test]
fn pointwise_leaves_the_claim_about_one_term() {
    for (statement, of, left) in [
        (
            "test_loss-mean(sample_loss) <= 2*mean(info(TV))+shift(TV)",
            "mean",
            "test_loss-sample_loss <= 2*info(TV)+shift(TV)",
        ),
        ("families(H2) <= families(KL)", "families", "H2 <= KL"),
        (
            "shift(TV)^2 < loss_var+shift(KL) | | shift(TV) >= 1/2",
            "shift",
            "TV^2 < c+KL | TV >= 1/2",
        ),
        // What is known of a mean is not known of each term.
        (
            "super_info(TV) <= 1/4 | | super_info(KL) <= 1/8",
            "super_info",
            "TV <= 1/4",
        ),
    ] {
        assert_eq!(claims_left(statement, &pointwise(of)), [left]);
    }
}

#[test]
fn pointwise_rejects() {
    let mean = pointwise("mean");
    rejects(&[
        (
            "a square of a mean",
            "mean(info(TV)^2) <= mean(info(TV))^2",
            &mean,
            at_step!(1, NotAffineIn),
        ),
        (
            "a product of means",
            "mean(sample_loss^2) <= mean(sample_loss)*mean(sample_loss)",
            &mean,
            at_step!(1, NotAffineIn),
        ),
        (
            "a constant beside a sum",
            "families(TV) <= 1",
            &pointwise("families"),
            at_step!(1, NotAffineIn),
        ),
        (
            "a coefficient that may be infinite",
            "shift(KL)*mean(sample_loss) >= 0",
            &mean,
            at_step!(1, NotAffineIn),
        ),
        (
            "a strict claim, of which a sum may have no term",
            "first(updates(snr)) < first(updates(snr+1))",
            &format!("rewrite; {}", pointwise("updates")),
            at_step!(2, NotWeak),
        ),
        (
            "the first sample is not each",
            "mean(sample_loss) <= first(sample_loss)",
            &mean,
            at_step!(1, NotConstant),
        ),
        (
            "nor is it once it is written out",
            "mean(sample_loss) <= first(sample_loss)",
            &format!("rewrite; {mean}"),
            at_step!(2, NotConstant),
        ),
        (
            "a maximum",
            "sup(g) <= 1-sup(1-g)",
            &pointwise("sup"),
            at_step!(1, NotAMeanOrSum),
        ),
        (
            "a name that is not there",
            "shift(TV) <= 0",
            &mean,
            at_step!(1, NotAMeanOrSum),
        ),
        (
            "an infinite constant as a real variable",
            "shift(TV)+marginal(KL) < inf",
            &pointwise("shift"),
            at_step!(1, NoRuleFor),
        ),
        (
            "the same, without an infinity in the claim",
            "exp(-marginal(KL)) > -shift(TV)",
            &pointwise("shift"),
            at_step!(1, MayBeInfinite),
        ),
    ]);
}

const INDUCT: &str = "induct 'using':{}";

#[test]
fn induction_on_the_nodes_and_the_steps() {
    accepts(&[("families(TV) >= 0", INDUCT), ("steps(TV) >= 0", INDUCT)]);
    rejects(&[
        (
            "a claim that fails with no node",
            "families(TV) > 0",
            &format!("{INDUCT}; evident"),
            at_step!(2, NeedsSign),
        ),
        (
            "a claim that fails after some nodes",
            "families(TV) <= 5",
            &format!("{INDUCT}; evident"),
            at_step!(2, NeedsSign),
        ),
        (
            "a hypothesis that the smaller net need not meet",
            "families(TV) <= 0 | | TV >= 1",
            "induct 'using':{'hypotheses':[0]}",
            at_step!(1, HypothesisVariesInInduction),
        ),
        (
            "an object that does not grow",
            "shift(TV) <= 0",
            INDUCT,
            at_step!(1, NoScheme),
        ),
        (
            "a term that depends on the whole net",
            "nodes(TV) <= 1",
            INDUCT,
            at_step!(1, NoScheme),
        ),
        (
            "terms that are infinite in both directions",
            "families(KL-RKL) <= families(KL)",
            INDUCT,
            at_step!(1, MayHaveNoValue),
        ),
    ]);
}
