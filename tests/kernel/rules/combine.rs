//! Claims that are combined from others.

use super::{accepts, claims_left, rejects};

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
fn a_lemma_at_a_value() {
    let step = |lemma: &str, var: &str, range: &str| {
        let at = format!("{{'var':'{var}','range':'{range}','value':'a'}}");
        format!("combine 'terms':[['a','gap']],'instances':[{{'lemma':'{lemma}','at':[{at}]}}]")
    };
    assert_eq!(
        claims_left("gap^2 <= 1", &step("2*s*gap-s^2 <= 1", "s", "(-inf,inf)")),
        ["2*s*gap-s^2 <= 1", "a^2 <= 1"]
    );
    rejects(&[
        (
            "a value outside the range",
            "gap >= 0",
            &step("s >= 0", "s", "[0,inf)"),
            at_step!(1, NeedsSign),
        ),
        (
            "a variable of the claim",
            "gap <= s | s in [0,1]",
            &step("s <= s", "s", "(-inf,inf)"),
            at_step!(1, NameTaken),
        ),
        (
            "the name of a term",
            "gap <= 0",
            &step("a <= a", "a", "(-inf,inf)"),
            at_step!(1, NameTaken),
        ),
        (
            "the variable of a generator",
            "gap <= 0",
            &step("x <= x", "x", "(-inf,inf)"),
            at_step!(1, CapturesRatio),
        ),
        (
            "a quantity that is no term",
            "gap <= 0",
            &step("s*shift(KL) <= s*shift(KL)", "s", "(-inf,inf)"),
            at_step!(1, NotAbstracted),
        ),
    ]);
}

#[test]
fn an_infinite_term_may_be_subtracted_on_the_smaller_side() {
    let step = "combine 'terms':[['a','KL']]";
    assert_eq!(claims_left("1-KL <= 1", step).last().unwrap(), "1-a <= 1");
    rejects(&[
        (
            "it is subtracted on the larger side",
            "-1 <= 1-KL",
            step,
            at_step!(1, MayBeInfinite),
        ),
        (
            "it is subtracted twice",
            "1-(1-KL) <= 1",
            step,
            at_step!(1, MayBeInfinite),
        ),
        (
            "-inf < -inf",
            "0-KL < 1-KL",
            step,
            at_step!(1, MayBeInfinite),
        ),
    ]);
}
