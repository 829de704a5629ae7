//! Learning problems, and claims that are combined from others.

use super::{accepts, left_by, rejects};

/// The claims that the last step leaves, as text.
pub(super) fn claims_left(statement: &str, steps: &str) -> Vec<String> {
    let goals = left_by(statement, steps);
    let claims = goals.iter().map(|goal| goal.as_statement().unwrap());
    let written = claims.map(|(claim, given)| {
        given.iter().fold(claim.to_string(), |text, hypothesis| {
            format!("{text} | {hypothesis}")
        })
    });
    written
        .filter(|claim| !claim.starts_with("convex"))
        .collect()
}

fn view(of: &str, function: &str, conditional: bool) -> String {
    format!("view 'of':'{of}','function':'{function}','conditional':{conditional}")
}

#[test]
fn combine() {
    let terms = |terms: &str| format!("combine 'terms':[{terms}]");
    accepts(&[(
        "gap <= gap+n",
        &format!("{}; subtract; evident", terms("['a','gap'],['b','n']")),
    )]);
    let kl = terms("['a','KL']");
    rejects(&[
        (
            "an infinite term on the smaller side",
            "exp(-KL) > 0",
            &kl,
            at_step!(1, MayBeInfinite),
        ),
        ("inf < inf", "KL < KL+1", &kl, at_step!(1, MayBeInfinite)),
        (
            "a term that may be -inf",
            "exp(-KL) > 0",
            &terms("['a','-KL']"),
            at_step!(1, MayHaveNoValue),
        ),
        (
            "a part with no variable",
            "TV <= KL",
            &kl,
            at_step!(1, NotAbstracted),
        ),
        (
            "a root of a negative gap",
            "sqrt(gap) >= 0",
            &terms("['a','sqrt(gap)']"),
            at_step!(1, MayHaveNoValue),
        ),
        (
            "a name that is taken",
            "gap <= a | a in [0,1]",
            &terms("['a','gap']"),
            at_step!(1, NameTaken),
        ),
        (
            "a lemma that is true for want of a value",
            "TV <= 0",
            "combine 'terms':[['a','TV'],['b','0/(TV-TV)']],'lemmas':['TV <= 0/(TV-TV)']",
            at_step!(1, MayHaveNoValue),
        ),
        (
            "an error where a term is infinite",
            "sqrt(-RMIN) <= RMAX | | exp(-RMAX)*RMIN <= 0",
            "combine 'terms':[['a','RMIN'],['b','RMAX']],'hypotheses':[0]",
            at_step!(1, NeedsSign),
        ),
        (
            "an error in a hypothesis",
            "sqrt(gap) <= 2 | | sqrt(gap) <= 1",
            "combine 'terms':[['a','sqrt(gap)']],'hypotheses':[0]",
            at_step!(1, MayHaveNoValue),
        ),
        (
            "a real claim with no value at 1",
            "0 <= abs(1/f(t)) | f in generators, t in (0,inf)",
            &terms("['a','abs(1/f(t))']"),
            at_step!(1, MayHaveNoValue),
        ),
        (
            "a captured x",
            "x <= 0 | x in [0,1]",
            "combine 'terms':[['a','DF(x-1)']]",
            at_step!(1, GeneratorCapturesRatio),
        ),
    ]);
}

#[test]
fn one_sample_is_not_all() {
    assert_eq!(
        claims_left("gap <= 2*mean(info(TV))+shift(TV)", "each-sample"),
        ["test_loss-sample_loss <= 2*info(TV)+shift(TV)"]
    );
    assert_eq!(
        claims_left(
            "first(sample_loss) <= train_loss | | first(info(TV)) <= 0",
            "any-sample"
        ),
        ["sample_loss <= train_loss | info(TV) <= 0"]
    );
    rejects(&[
        (
            "not affine",
            "mean(info(TV)^2) <= mean(info(TV))^2",
            "each-sample",
            at_step!(1, NotAffineInSampleMeans),
        ),
        (
            "the first sample is not each",
            "train_loss <= first(sample_loss)",
            "each-sample; any-sample",
            at_step!(2, NotAboutFirstSample),
        ),
        (
            "nor is each the first",
            "train_loss <= first(sample_loss)",
            "any-sample; each-sample",
            at_step!(2, NotWeakAboutAllSamples),
        ),
        (
            "nor are their laws the same",
            "gap <= first(joint(TV))",
            &format!("any-sample; {}", view("joint", "plain", false)),
            at_step!(2, LawsOfMixedSamples),
        ),
        (
            "nor their sums",
            "gap <= first(joint(TV))",
            "any-sample; unfold",
            at_step!(2, MixedSamples),
        ),
    ]);
}

#[test]
fn jensen() {
    let concave = "mean(sqrt(info(TV))) <= sqrt(mean(info(TV)))";
    assert!(claims_left(concave, "jensen 'shape':'sqrt(x)'").is_empty());
    rejects(&[
        (
            "another function",
            concave,
            "jensen 'shape':'x'",
            at_step!(1, NotJensen),
        ),
        (
            "a sum",
            "mean(updates(sqrt(snr))) <= mean(sqrt(updates(snr)))",
            "each-sample; jensen 'shape':'sqrt(x)'",
            at_step!(2, NotJensen),
        ),
        (
            "a negative argument",
            "mean(-abs(info(TV)-1)) <= -abs(mean(info(TV)-1))",
            "jensen 'shape':'-abs(x)'",
            at_step!(1, ArgumentOutOfRange),
        ),
        (
            "another argument on each side",
            "mean(-abs(gap)) <= -abs(mean(gap-1))",
            "jensen 'shape':'-abs(x)'",
            at_step!(1, NotJensen),
        ),
        (
            "a convex function",
            "mean(info(KL)^2) <= mean(info(KL))^2",
            "jensen 'shape':'x^2'; SMOOTH; SMOOTH",
            at_step!(7, NeedsSign),
        ),
    ]);
}

#[test]
fn views() {
    assert_eq!(
        claims_left(
            "kl(train_loss,test_loss) <= mean(joint(KL))",
            &view("joint", "plain", false)
        ),
        ["kl(EP(g),EQ(g)) <= KL"]
    );
    assert_eq!(
        claims_left("gap <= mean(prior(TV))", &view("prior", "centred", false)),
        ["2*(EP(g)-EQ(g)) <= TV"]
    );
    rejects(&[
        (
            "the loss under a prior",
            "gap <= mean(prior(TV))",
            &view("prior", "plain", false),
            at_step!(1, WrongRisks),
        ),
        (
            "another pair of laws",
            "gap <= mean(info(TV))",
            &view("joint", "plain", false),
            at_step!(1, NotRestated),
        ),
        (
            "a root under the mean",
            "sqrt(mean(joint(TV))) <= mean(joint(sqrt(TV)))",
            &view("joint", "plain", false),
            at_step!(1, AverageNotAffine),
        ),
        (
            "inf^0 outside the support",
            "2 <= (4+shift(KL))^(loss_spread^2+(1-pp_gap)^2)",
            &view("shift", "on-support", false),
            at_step!(1, UnsettledAtInfiniteKl),
        ),
        (
            "mass outside the support",
            "pp_gap <= loss_spread*shift(TV)",
            &view("shift", "on-support", false),
            at_step!(1, UnsettledAtInfiniteKl),
        ),
        (
            "not affine in the conditional means",
            "super_info(TV^2) <= super_info(TV)^2",
            &view("super_info", "plain", true),
            at_step!(1, NotAffineInConditionalMeans),
        ),
    ]);
    assert_eq!(
        claims_left("mean(joint(TV)) <= shift(TV)+mean(info(TV))", "four-laws"),
        ["TV(P||R) <= TV(Q||R)+TV(P||Q)"]
    );
}

#[test]
fn only_shannon_information_adds_up_over_the_samples() {
    rejects(&[
        (
            "χ²",
            "n*mean(info(CHI2)) <= sample_info(CHI2)",
            "informations",
            at_step!(1, NotRestated),
        ),
        (
            "a square",
            "mean(info(KL)^2) <= sample_info(KL)^2/n",
            "informations",
            at_step!(1, NotAffineInInformations),
        ),
    ]);
}

#[test]
fn updates() {
    assert_eq!(
        claims_left(
            "first(updates(snr^2)) <= first(updates(snr))^2",
            "any-sample; each-update"
        ),
        ["0 <= 0^2", "S+s^2 <= (S1+s)^2"]
    );
    rejects(&[
        (
            "an infinite summand",
            "first(exp(-updates(kl(1,0*snr)))) >= 1",
            "any-sample; each-update",
            at_step!(2, Infinite),
        ),
        (
            "not sums alone",
            "mean(info(KL)) <= mean(updates(0*snr))",
            "each-sample; each-update",
            at_step!(2, NotAboutUpdates),
        ),
    ]);
}
