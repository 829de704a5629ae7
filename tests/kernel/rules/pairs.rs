//! The rules for pairs of distributions.

use pinsker_kernel::language::{Claim, Comparison, Domain, Expr, Function, Parsed, Relation};
use pinsker_kernel::{Goal, Proof, Step, Subject, Theorem};

use super::{accepts, left_by, rejects, replay};
use crate::real::{ParseTerm, is_same};

#[test]
fn pair_and_margin() {
    let plain = "PAIR; CONVEX_TV; subtract; evident";
    let given = |interior: &str| {
        format!(
            "pair 'hypotheses':[0],'interior':{interior}; CONVEX_TV; evident; subtract; evident"
        )
    };
    let margin = |margin: &str, bound: &str| {
        format!(
            "margin 'margin':'{margin}','bounded':'lower','bound':'{bound}'; {plain}; {plain}; {plain}"
        )
    };
    accepts(&[
        ("TV <= 1", plain),
        ("TV < 2", &margin("1", "1")),
        ("TV^2 >= 1/4 | | TV >= 1/2", &given("['9/10','1/10']")),
    ]);
    rejects(&[
        (
            "strictness is lost in the limit",
            "TV < 1",
            plain,
            at_step!(1, StrictAtLimit),
        ),
        (
            "no margin",
            "TV < 1",
            &margin("0", "1"),
            at_step!(1, NoMargin),
        ),
        (
            "f(1) is not 0",
            "DF(x-2) >= 0",
            "PAIR",
            at_step!(1, NotZeroAtOne),
        ),
        (
            "a generator that is not convex",
            "DF(log(x)) >= 0",
            "PAIR; CONVEX_TV; SMOOTH",
            at_step!(10, NeedsSign),
        ),
        (
            "a divergence that can be 0",
            "1/EGAMMA(2) >= 0",
            "PAIR; CONVEX_TV; maximum; SMOOTH; SMOOTH; subtract",
            at_step!(15, NeedsSign),
        ),
        (
            "0^TV jumps at P = Q",
            "0^TV <= 0",
            plain,
            at_step!(1, NeedsSign),
        ),
        (
            "one divergence to the power of another",
            "TV^TV <= 1",
            plain,
            at_step!(1, DiscontinuousPower),
        ),
        (
            "kl(TV,0) jumps at P = Q",
            "kl(TV,0) >= 1",
            plain,
            at_step!(1, NeedsSign),
        ),
        (
            "a hypothesis with no interior",
            "TV >= 1 | | TV <= 0",
            &given("null"),
            at_step!(8, NeedsSign),
        ),
        (
            "the interior point fails the hypothesis",
            "TV <= 0 | | TV >= 1",
            &given("['9/10','1/10']"),
            at_step!(8, NeedsSign),
        ),
        (
            "a hypothesis that is not affine",
            "TV >= 0 | | TV^2 >= 1/4",
            &given("['9/10','1/10']"),
            at_step!(1, HypothesisNotAffine),
        ),
        (
            "a hypothesis with two infinite sides",
            "KL <= 2 | | KL <= KL/2+1",
            &given("null"),
            at_step!(1, HypothesisNotAffine),
        ),
        (
            "a lower bound on RMAX",
            "TV >= 0 | | RMAX >= 2",
            &given("['9/10','1/10']"),
            at_step!(1, NeedsSign),
        ),
        (
            "the rule twice",
            "TV <= 1",
            "PAIR; CONVEX_TV; PAIR",
            at_step!(8, AlreadyApplied),
        ),
        (
            "a new letter changes RMAX",
            "RMAX >= 1 | | TV >= 1/2",
            &given("['9/10','1/10']"),
            at_step!(1, RatioNeedsEqualLaws),
        ),
        (
            "a new letter changes RMIN",
            "0 <= RMIN | | TV >= 1/2",
            &given("['9/10','1/10']"),
            at_step!(1, RatioNeedsEqualLaws),
        ),
        (
            "an interior point with p < q",
            "TV >= 0 | | TV >= 1/2",
            &given("['1/10','9/10']"),
            at_step!(1, InteriorPointOutOfRange),
        ),
        (
            "an interior point with p = 1",
            "TV >= 0 | | TV >= 1/4",
            &given("['1','1/2']"),
            at_step!(1, InteriorPointOutOfRange),
        ),
        (
            "an interior point with q = 0",
            "TV >= 0 | | TV >= 1/4",
            &given("['1/2','0']"),
            at_step!(1, InteriorPointOutOfRange),
        ),
        (
            "kl(TV,1) jumps at TV = 1",
            "kl(TV,1) >= 1",
            plain,
            at_step!(1, NeedsSign),
        ),
        (
            "a net",
            "TV <= families(TV)",
            plain,
            at_step!(1, NotAboutOnePair),
        ),
    ]);
}

#[test]
fn reductions() {
    let start = "PAIR; CONVEX_TV; SMOOTH; subtract";
    let pointwise = |weights: &str, ratio: &str| {
        format!(
            "{start}; pointwise 'weights':[{weights}],'constant':'0','slope':'0','ratio':{ratio}"
        )
    };
    let tangents = |low: &str, high: &str| {
        format!("{start}; tangents 'low':'{low}','high':'{high}'; evident; evident; evident")
    };
    let halves = "split 'var':'x','ranges':['(0,1]','[1,inf)']; evident; evident; evident";
    let gilardoni = format!("{start}; gilardoni 'divergence':'CHI2'; SMOOTH; evident; evident");
    let two_points = "substitute 'var':'q','new':'s','pieces':[{'value':'p*s','range':'(0,1)'},{'value':'p','range':'[0,0]'},{'value':'p+(1-p)*s','range':'(0,1)'}]; evident";
    accepts(&[
        (
            "LC <= TV/2",
            &format!(
                "{}; {halves}",
                pointwise("['TV','1/2'],['LC','-1']", "[null,null]")
            ),
        ),
        ("CHI2 >= 4*TV^2", &gilardoni),
        ("CHI2 >= 4*TV-1", &tangents("0", "2")),
        (
            "CHI2 >= TV^2",
            &format!("{start}; data-processing; evident; {two_points}"),
        ),
        (
            "CHI2 >= TV^2",
            &format!("{start}; convex-hull; evident; {two_points}"),
        ),
    ]);
    for (steps, theorems) in [
        (tangents("1", "1"), &[][..]),
        (gilardoni.clone(), &[Theorem::Gilardoni]),
        (
            format!("{start}; data-processing; evident; {two_points}"),
            &[],
        ),
        (
            format!("{start}; convex-hull; evident; {two_points}"),
            &[Theorem::HarremoesVajda],
        ),
    ] {
        assert_eq!(replay("CHI2 >= 0", &steps).unwrap().trusted(), theorems);
    }
    rejects(&[
        (
            "false at some ratio",
            "LC <= TV/3",
            &format!(
                "{}; {halves}",
                pointwise("['TV','1/3'],['LC','-1']", "[null,null]")
            ),
            at_step!(14, NeedsSign),
        ),
        (
            "the weights are not the claim's",
            "LC <= TV/3",
            &format!(
                "{}; {halves}",
                pointwise("['TV','1/2'],['LC','-1']", "[null,null]")
            ),
            at_step!(16, NeedsSign),
        ),
        (
            "an unproved bound on the ratio",
            "CHI2 <= 2*TV",
            &format!(
                "{}; evident",
                pointwise("['TV','2'],['CHI2','-1']", "[null,'2']")
            ),
            at_step!(13, NeedsSign),
        ),
        (
            "a divergence of another goal",
            "LC <= TV/3",
            &pointwise("['KL','1']", "[null,null]"),
            at_step!(12, NotADivergence),
        ),
        (
            "a constant that is too large",
            "CHI2 >= 4.01*TV^2",
            &gilardoni,
            at_step!(17, NeedsSign),
        ),
        (
            "a decreasing term",
            "CHI2 <= 4*TV^2",
            &gilardoni,
            at_step!(16, NeedsSign),
        ),
        (
            "tangents that do not reach",
            "CHI2 >= 4*TV-0.99",
            &tangents("0", "2"),
            at_step!(14, NeedsSign),
        ),
        (
            "only the far end fails",
            "CHI2 >= 6*TV-1",
            &tangents("0", "3"),
            at_step!(15, NeedsSign),
        ),
        (
            "a negative weight",
            "CHI2 <= 1",
            &tangents("1", "1"),
            at_step!(13, NeedsSign),
        ),
        (
            "a negative ratio",
            "CHI2 >= 0",
            &tangents("-1", "2"),
            at_step!(12, NeedsSign),
        ),
        (
            "a term that is not linear",
            "CHI2^2 >= 1",
            &tangents("1", "1"),
            at_step!(12, NotLinear),
        ),
        (
            "an upper bound is not monotone",
            "H2 <= 2-2*sqrt(1-TV)",
            &format!("{start}; data-processing; evident"),
            at_step!(13, NeedsSign),
        ),
        (
            "true on two letters only",
            "H2 <= 2-2*sqrt(1-TV)",
            &format!("{start}; convex-hull; evident"),
            at_step!(13, NeedsSign),
        ),
        (
            "a product is not concave",
            "H2*TV >= 0",
            &format!("{start}; convex-hull; evident"),
            at_step!(13, NeedsSign),
        ),
        (
            "RMAX is not a divergence",
            "RMAX*CHI2 >= 0",
            &format!("{start}; data-processing"),
            at_step!(12, HasExtremeRatio),
        ),
        (
            "no pair",
            "x >= 1 | x in (0,1)",
            "subtract; data-processing",
            at_step!(2, NotADivergence),
        ),
    ]);
}

fn is_sign_of(goal: &Goal, text: &str) -> bool {
    is_same(goal.as_sign().unwrap().0, &goal.region.parse(text).unwrap())
}

fn variables(goal: &Goal) -> Vec<String> {
    goal.region
        .ranges()
        .iter()
        .map(|(name, range)| format!("{name} in {range}"))
        .collect()
}

#[test]
fn derived_names_mean_what_their_definitions_say() {
    for (name, meaning) in [
        ("RMAX-RMIN", "RMAX-RMIN"),
        ("rev(RMAX)-rev(RMIN)", "1/RMIN-1/RMAX"),
        ("rev(KL+H2)+rev(rev(CHI2))", "rev(KL)+H2+CHI2"),
        ("BC", "1-H2/2"),
        ("RENYI(1)", "KL"),
        ("RENYI(3)", "log(1+3*(3-1)*ALPHA(3))/(3-1)"),
        ("2^TV+kl(TV,1/3)+kl(0,TV)", "2^TV+kl(TV,1/3)+kl(0,TV)"),
    ] {
        let goals = left_by(&format!("{name} >= 0"), "PAIR");
        let Subject::Statement { claim, .. } = &goals[goals.len() - 1].subject else {
            panic!("{name}")
        };
        assert_eq!(claim.to_string(), format!("{meaning} >= 0"));
    }
}

#[test]
fn each_divergence_has_its_generator_and_its_range() {
    let goals = left_by("rev(CHI2)+JS+DF(max(x-2,0)) >= 0", "PAIR");
    let region = &goals[goals.len() - 1].region;
    let reversed = region.generator(&region.members()[1].generator).unwrap();
    assert!(is_same(
        &reversed,
        &region.with_ratio().parse("(x-1)^2/x").unwrap()
    ));
    // log 2 is between 0.693 and 0.694.
    let ranges = [
        "DF(max(x-2,0)) in [0,1)",
        "JS in (0,347/500)",
        "RMAX in (1,inf)",
        "RMIN in (0,1)",
        "TV in (0,1)",
        "rev(CHI2) in (0,inf)",
    ];
    assert_eq!(variables(&goals[goals.len() - 1]), ranges);
}

#[test]
fn pointwise_leaves_the_ratios_bounds_the_letter_and_the_rest() {
    let step =
        "pointwise 'weights':[['CHI2','3']],'constant':'5','slope':'7','ratio':['TV/2','9*CHI2']";
    let goals = left_by(
        "CHI2 >= TV",
        &format!("PAIR; CONVEX_TV; SMOOTH; subtract; {step}"),
    );
    let terms = [
        "RMIN-TV/2",
        "9*CHI2-RMAX",
        "3*(x-1)^2+5-7*(x-1)",
        "CHI2-TV-3*CHI2-5",
    ];
    assert!(
        goals.len() == 4
            && goals
                .iter()
                .zip(terms)
                .all(|(goal, term)| is_sign_of(goal, term))
    );
    let scope = &goals[2].region;
    assert!(
        ["TV/2-x", "x-9*CHI2"]
            .iter()
            .all(|term| scope.is_nonpositive(&scope.parse(term).unwrap()))
    );
}

/// A pair on two letters, or a point of a chord, need not meet the hypotheses of the pair that it
/// came from.
#[test]
fn reductions_forget_what_was_assumed_of_the_pair() {
    let start =
        "pair 'hypotheses':[0,1],'interior':null; CONVEX_TV; SMOOTH; evident; evident; subtract";
    let left = |step: &str| {
        left_by(
            "CHI2 >= TV^2 | | TV <= 1/2 | CHI2 <= 1",
            &format!("{start}; {step}"),
        )
    };
    assert_eq!(
        variables(&left("tangents 'low':'1','high':'1'")[1]),
        ["TV in (0,1/2]"]
    );
    for rule in ["data-processing", "convex-hull"] {
        assert_eq!(
            left(rule).iter().map(variables).collect::<Vec<_>>(),
            [
                ["CHI2 in (0,inf)", "TV in (0,1)"],
                ["p in (0,1)", "q in (0,1)"]
            ]
        );
    }
}

/// No text gives these trees, but the kernel must not rely on that.
#[test]
fn a_tree_that_was_built_by_hand_is_checked() {
    let at_least_one = |expr: Expr, names: &[&str]| Parsed {
        claim: Claim::Compare(Comparison::new(expr, Relation::AtLeast, Expr::integer(1))),
        domain: Domain::positive(names),
        given: Vec::new(),
    };
    let malformed = Expr::call(Function::Log, []);
    for statement in [
        at_least_one(Expr::var("RMAX"), &["RMAX"]),
        at_least_one(Expr::var("RMAX"), &[]),
        at_least_one(Expr::var("y"), &["y", "y"]),
        at_least_one(malformed.clone(), &[]),
    ] {
        assert!(Proof::of(statement).is_err());
    }
    let mut proof = Proof::of(at_least_one(Expr::var("y"), &["y"])).unwrap();
    assert!(proof.take(Step::Cases { term: malformed }).is_err());
}
