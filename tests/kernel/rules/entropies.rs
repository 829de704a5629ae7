//! The rule for random variables.

use super::{accepts, left_by, rejects};

/// With `a` for H(X), `b` for H(X,Y) and `i` for I(X;Y).
fn step(rest: &str) -> String {
    format!(
        "entropies 'measures':[['a','H(X)'],['b','H(X,Y)'],['i','I(Y;X)']]{rest}; subtract; evident"
    )
}

fn sum(sum: &str, by: &str, plus: &str) -> String {
    step(&format!(
        ",'inequalities':[{{'sum':[{sum}],'by':[{by}],'plus':[{plus}]}}]"
    ))
}

#[test]
fn informations_are_added_up() {
    let (rise, fall) = ("['1','b'],['-1','a']", "['-1','b'],['1','a']");
    accepts(&[
        ("H(X) <= H(X,Y)", &sum(rise, "['1','H(Y|X)']", "")),
        (
            "H(X) <= 1 | | H(X,Y) <= 1",
            &sum(rise, "['1','H(Y|X)']", "['1',0]"),
        ),
        (
            "H(X) <= 1 | | 1 == H(X,Y)",
            &sum(rise, "['1','H(Y|X)']", "['-1',0]"),
        ),
    ]);
    rejects(&[
        (
            "another sum",
            "H(X) >= H(X,Y)",
            &sum(fall, "['1','H(Y|X)']", ""),
            at_step!(1, EntropiesDiffer),
        ),
        (
            "nearly the same sum",
            "H(X) <= H(X,Y)",
            &sum(rise, "['999999/1000000','H(Y|X)']", ""),
            at_step!(1, EntropiesDiffer),
        ),
        (
            "a negative weight",
            "H(X) >= H(X,Y)",
            &sum(fall, "['-1','H(Y|X)']", ""),
            at_step!(1, NegativeInformationWeight),
        ),
        (
            "an unknown variable",
            "H(X) <= H(X,Y)",
            &sum(rise, "['1','H(Y|X)'],['0','H(Z)']", ""),
            at_step!(1, NotShannon),
        ),
        (
            "an f-information in the sum",
            "I(X;Y) >= 0",
            &sum("['1','i']", "['1','I(TV)(X;Y)']", ""),
            at_step!(1, NotShannon),
        ),
        (
            "a hypothesis turned round",
            "H(X) <= 1 | | H(X,Y) >= 1",
            &sum(rise, "['1','H(Y|X)']", "['-1',0]"),
            at_step!(1, NegativeWeight),
        ),
        (
            "no such hypothesis",
            "H(X) <= H(X,Y)",
            &sum(rise, "['1','H(Y|X)']", "['1',0]"),
            at_step!(1, NoSuchHypothesis),
        ),
        (
            "a measure with no variable",
            "H(Y) <= H(X,Y)",
            &step(""),
            at_step!(1, NotAbstracted),
        ),
        (
            "a conditional one",
            "I(X;Y|Z) <= I(X;Y)",
            &step(""),
            at_step!(1, NotAbstracted),
        ),
        (
            "no inequality",
            "H(X) <= H(X,Y)",
            &step(""),
            at_step!(3, NeedsSign),
        ),
        (
            "a name that is taken",
            "H(X,Y) >= a | a in [0,1]",
            &step(""),
            at_step!(1, NameTaken),
        ),
        (
            "laws",
            "H(P) >= 0",
            "entropies 'measures':[]",
            at_step!(1, NotOfRandomVariables),
        ),
        (
            "an infinite information",
            "I(RKL)(X;Y) >= 0",
            "entropies 'measures':[['a','I(RKL)(X;Y)']]",
            at_step!(1, MayBeInfinite),
        ),
        (
            "f is not convex",
            "I(DF(sqrt(x)-1))(X;Y) >= 0",
            "entropies 'measures':[['a','I(DF(sqrt(x)-1))(X;Y)']]; SMOOTH",
            at_step!(4, NeedsSign),
        ),
    ]);
}

#[test]
fn copies() {
    let with = |copy: &str, measure: &str, by: &str| {
        sum(measure, by, "").replace(
            ",'inequalities'",
            &format!(",'copies':[{{{copy}}}],'inequalities'"),
        )
    };
    let of_y = "'new':['Z'],'of':['Y'],'over':['X']";
    accepts(&[
        ("I(X;Y) >= 0", &with(of_y, "['1','i']", "['1','I(X;Z)']")),
        (
            "I(X;Y) >= 0",
            &with(of_y, "", "['1','I(Y;Z|X)'],['-1','I(Z;Y|X)']"),
        ),
    ]);
    rejects(&[
        (
            "a copy is not its original",
            "I(X;Y) >= 0",
            &with(of_y, "", "['1','H(Z|Y)']"),
            at_step!(1, EntropiesDiffer),
        ),
        (
            "it is independent only given X",
            "I(X;Y) >= 0",
            &with(of_y, "", "['1','I(Z;Y)'],['-1','I(Z;Y)']"),
            at_step!(1, NegativeInformationWeight),
        ),
        (
            "nor of X",
            "I(X;Y) <= 0",
            &with(of_y, "['-1','i']", "['-1','I(Z;X)']"),
            at_step!(1, NegativeInformationWeight),
        ),
        (
            "a name that is taken",
            "I(X;Y) >= 0",
            &with("'new':['X'],'of':['Y'],'over':[]", "", ""),
            at_step!(1, CopyNameTaken),
        ),
        (
            "a copy of itself",
            "I(X;Y) >= 0",
            &with("'new':['Z'],'of':['Z'],'over':['X']", "", ""),
            at_step!(1, CopyOutOfOrder),
        ),
        (
            "a copy over itself",
            "I(X;Y) >= 0",
            &with("'new':['Z'],'of':['Y'],'over':['Z']", "", ""),
            at_step!(1, CopyOutOfOrder),
        ),
        (
            "two copies of one original",
            "I(X;Y) >= 0",
            &with("'new':['Z','W'],'of':['Y'],'over':[]", "", ""),
            at_step!(1, CopyMismatch),
        ),
    ]);
}

#[test]
fn a_lemma_about_a_pair_is_cited_for_an_information() {
    let cite = |lemma: &str, rest: &str| {
        format!(
            "entropies 'measures':[['a','I(X;Y)'],['b','I(X;Z)']],'cites':[{{'citation':{{'lemma':{{'claim':'{lemma}'}}}},{rest}}}]"
        )
    };
    let (claim, processing) = ("I(X;Z) <= I(X;Y)", "KL(K(P),K(Q)) <= KL");
    let goals = left_by(claim, &cite(processing, "'of':'I(X;Y)','processed':['Z']"));
    let shown = Vec::from_iter(
        goals
            .iter()
            .map(|goal| goal.as_statement().unwrap().0.to_string()),
    );
    assert_eq!(shown, ["KL(K(P)||K(Q)) <= KL", "I(X;Z|Y) <= 0", "b <= a"]);
    rejects(&[
        (
            "no channel is named",
            claim,
            &cite(processing, "'of':'I(X;Y)'"),
            at_step!(1, NotAnInformation),
        ),
        (
            "an entropy",
            claim,
            &cite("KL >= 0", "'of':'H(X)'"),
            at_step!(1, LemmaNotOfAnInformation),
        ),
        (
            "the laws are swapped",
            claim,
            &cite("rev(KL) >= 0", "'of':'I(X;Y)'"),
            at_step!(1, NotAnInformation),
        ),
        (
            "a third law",
            claim,
            &cite("KL(P,R) >= 0", "'of':'I(X;Y)'"),
            at_step!(1, NotAnInformation),
        ),
        (
            "an unknown output",
            claim,
            &cite(processing, "'of':'I(X;Y)','processed':['W']"),
            at_step!(1, OfOtherVariables),
        ),
    ]);
}

#[test]
fn a_divisor_is_positive_only_in_the_parts_that_it_needs() {
    let is_positive = |claim: &str, name: &str| {
        let step = "entropies 'measures':[['a','H(X)'],['b','H(Y)']],'divisors':true";
        let goal = left_by(claim, step).pop().unwrap();
        !goal.region.range(name).unwrap().contains(&0.into())
    };
    for divisor in ["sqrt(H(X)*H(Y))", "min(H(X),H(Y))"] {
        assert!(is_positive(&format!("1/{divisor} >= 0"), "a"), "{divisor}");
    }
    for divisor in [
        "(H(X)+H(Y))",
        "max(H(X),H(Y))",
        "min(H(X),H(Y)-1)",
        "(H(X)-H(Y))",
    ] {
        assert!(!is_positive(&format!("1/{divisor} >= 0"), "a"), "{divisor}");
    }
}

#[test]
fn the_variable_of_a_generator_is_no_divisor_of_informations() {
    rejects(&[(
        "the claim has no value at c = 0",
        "c+0*f2((x-1)^2/(x*c)) > 0 | c in [0,1]",
        "entropies 'measures':[],'divisors':true; subtract; evident",
        at_step!(2, NeedsSign),
    )]);
}
