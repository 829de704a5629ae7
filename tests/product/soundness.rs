//! No false claim is accepted: not with a doctored certificate, and not by the search.

use std::sync::LazyLock;

use pinsker::{At, Options, Replay, Statement, Verdict, eval, prove, recheck};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::Value;

use crate::common::{options, pair, rough_options, seeded};

/// Each claim is true with C = 1 and false for every C > 1, since it is sharp.
const SHARP: [(&str, &str); 41] = [
    ("KL >= C*2*TV^2", ""),
    ("C*TV <= sqrt(1-exp(-KL))", ""),
    ("C*LC <= JS", ""),
    ("C*KL <= log(1+CHI2)", ""),
    ("C*TV <= sqrt(H2*(1-H2/4))", ""),
    ("C*JS <= log(2)*TV", ""),
    ("H2 >= C*(2-2*sqrt(1-TV^2))", ""),
    ("C*log(x) <= x/e", "x in (0,inf)"),
    ("x*log(x)-x+1 >= C*3*(x-1)^2/(2*(x+2))", "x in (0,inf)"),
    ("h(p) >= C*4*log(2)*p*(1-p)", "p in [0,1]"),
    ("kl(p,q) >= C*2*(p-q)^2", "p in (0,1), q in (0,1)"),
    (
        "C*sqrt(x+y) <= sqrt(x)+sqrt(y)",
        "x in [0,inf), y in [0,inf)",
    ),
    ("C*(exp(x)+exp(-x))/2 <= exp(x^2/2)", "x in (-inf,inf)"),
    ("condition34(ALPHA(2*C))", ""),
    ("C*lambertw(x) <= log(1+x)", "x in [0,inf)"),
    ("C*EP(g)^2 <= EP(g^2)", ""),
    ("C*KL <= families(KL)", ""),
    ("C*TV <= nodes(given_parents(TV))", ""),
    ("C*sqrt(H2) <= nodes(sqrt(given_parents(H2)))", ""),
    ("C*path(KL) <= steps(KL)-starts(KL)", ""),
    ("C*gap <= mean(prior(sqrt(CHI2/4)))", ""),
    ("C*TV(P,R) <= TV+TV(Q,R)", ""),
    ("C*KL(K(P)||K(Q)) <= KL", ""),
    ("C*KL(P^n||Q^n) <= n*KL", "n in N"),
    ("C*KL(Normal(m,1)||Normal(0,1)) <= m^2/2", "m in R"),
    (
        "C*sum(x: u(x)*v(x))^2 <= sum(x: u(x)^2)*sum(x: v(x)^2)",
        "u, v in functions(X)",
    ),
    (
        "C*max(x: u(x)) <= sum(x: u(x))",
        "u in functions(X,[0,inf))",
    ),
    (
        "C*TV(P,Q) <= sup(A in events(X): P(A)-Q(A))",
        "P, Q in laws(X)",
    ),
    ("inf(t in (0,inf): a*t+1/t) <= 2*sqrt(a)/C", "a in (0,inf)"),
    ("C*I(X;Y) <= H(X)", ""),
    (
        "C*r*y <= f(r)+conjugate(f)(y)",
        "f in generators, r in (0,inf), y in R",
    ),
    ("C*EQ(g) <= EQ(conjugate(f)(g))", "f in generators"),
    ("C*path(TV) <= 1/2", ""),
    ("C*(log(2)-H(P)) <= KL(P||Ber(1/2))", ""),
    ("C*(gap-pp_gap) <= mean(info(TV))", ""),
    ("C*LC <= families(LC)", ""),
    ("C*path(H2) <= steps(H2)", ""),
    ("C*mean(sqrt(info(TV))) <= sqrt(mean(info(TV)))", ""),
    ("C*mean(info(TV)) <= sample_info(TV)", ""),
    ("C*first(updates(snr^2)) <= first(updates(snr))^2", ""),
    ("C*shift(H2) <= mean(joint(H2))", ""),
];

static CERTIFICATES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let certify = |(claim, domain): &(&str, &str)| {
        let outcome = prove(
            Statement::new(*claim).domain(*domain).define("C=1"),
            &options(),
        )
        .unwrap();
        bare(
            &outcome
                .certificate()
                .unwrap_or_else(|| panic!("{outcome}"))
                .to_json(),
        )
    };
    SHARP.iter().map(certify).collect()
});

/// The certificate in format 1. It states no conclusions, so only the kernel's rules can reject it.
fn bare(certificate: &str) -> Value {
    let mut certificate: Value = serde_json::from_str(certificate).unwrap();
    certificate["format"] = 1.into();
    certificate.as_object_mut().unwrap().remove("plain");

    // A lemma that stands once is written out wherever it is used.
    let (mut steps, mut pending) = (Vec::new(), vec![1]);
    while let Some(id) = pending.pop() {
        let mut step = certificate["steps"][id - 1].clone();
        let premises = step["premises"].as_array().into_iter().flatten();
        pending.extend(premises.rev().map(|id| id.as_u64().unwrap() as usize));
        let stated = ["id", "shows", "for", "given", "premises", "by"];
        step.as_object_mut()
            .unwrap()
            .retain(|key, _| !stated.contains(&key.as_str()));
        steps.push(step);
    }
    certificate["steps"] = steps.into();
    certificate
}

fn is_valid(certificate: &Value) -> bool {
    matches!(
        recheck(
            &certificate.to_string(),
            &Options::default().steps(3_000_000)
        )
        .unwrap(),
        Replay::Valid(_)
    )
}

#[derive(Clone, Debug)]
enum Damage {
    Drop,
    Repeat,
    Evident,
    /// Puts in a step of another certificate.
    Borrow(usize, usize),
    /// Rewrites the step's JSON.
    Edit(&'static str, &'static str),
}

const EDITS: [(&str, &str); 12] = [
    ("lower", "upper"),
    ("upper", "lower"),
    ("true", "false"),
    ("false", "true"),
    ("[1", "(1"),
    ("1]", "1)"),
    ("inf)", "9]"),
    ("\"power\":1", "\"power\":2"),
    ("\"1\"", "\"C\""),
    ("-", "+"),
    ("2", "3"),
    ("\"0\"", "\"1e-9\""),
];

fn damage() -> impl Strategy<Value = (usize, Damage)> {
    let kind = prop_oneof![
        Just(Damage::Drop),
        Just(Damage::Repeat),
        Just(Damage::Evident),
        (0..SHARP.len(), 0..100usize).prop_map(|(from, step)| Damage::Borrow(from, step)),
        prop::sample::select(&EDITS[..]).prop_map(|(old, new)| Damage::Edit(old, new)),
    ];
    (0..100usize, kind)
}

const QUANTITIES: [&str; 12] = [
    "TV",
    "KL",
    "RKL",
    "CHI2",
    "H2",
    "LC",
    "JS",
    "JS(1/5)",
    "ALPHA(3/2)",
    "ALPHA(-1/2)",
    "EGAMMA(2)",
    "RENYI(1/2)",
];
const SHAPES: [&str; 9] = [
    "#",
    "#",
    "#",
    "#^2",
    "sqrt(#)",
    "log(1+#)",
    "1-exp(-#)",
    "#/(1+#)",
    "min(#,1/2)",
];

fn side() -> impl Strategy<Value = String> {
    let term = (
        prop::sample::select(&["1", "1", "2", "1/2", "4", "1/8"][..]),
        prop::sample::select(&SHAPES[..]),
        prop::sample::select(&QUANTITIES[..]),
    );
    let term =
        term.prop_map(|(weight, shape, name)| format!("{weight}*({})", shape.replace('#', name)));
    prop::collection::vec(term, 1..=2).prop_map(|terms| terms.join("+"))
}

fn real_function() -> impl Strategy<Value = String> {
    let leaf =
        prop::sample::select(&["x", "x", "1", "2", "(1/3)", "(x-1)"][..]).prop_map(String::from);
    leaf.prop_recursive(3, 10, 2, |inner| {
        let forms = [
            "(A+B)",
            "(A-B)",
            "(A*B)",
            "(A/(1+B^2))",
            "log(1+A^2)",
            "exp(-A^2)",
            "sqrt(abs(A))",
            "max(A,B)",
            "(x*log(x)+A)",
        ];
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_false_claim_is_never_accepted(which in 0..SHARP.len(), excess in 0..40u32, damages in prop::collection::vec(damage(), 0..3)) {
        let mut certificate = CERTIFICATES[which].clone();
        certificate["let"][0] = format!("C=1+1e-{excess}").into();
        let steps = certificate["steps"].as_array_mut().unwrap();
        for (place, damage) in damages {
            let Some(place) = place.checked_rem(steps.len()) else { break };
            match damage {
                Damage::Drop => drop(steps.remove(place)),
                Damage::Repeat => steps.insert(place, steps[place].clone()),
                Damage::Evident => steps[place] = serde_json::json!({ "rule": "evident" }),
                Damage::Borrow(from, step) => {
                    let others = CERTIFICATES[from]["steps"].as_array().unwrap();
                    steps.insert(place, others[step % others.len()].clone());
                }
                Damage::Edit(old, new) => steps[place] = serde_json::from_str(&steps[place].to_string().replacen(old, new, 1)).unwrap_or_default(),
            }
        }
        prop_assert!(!is_valid(&certificate));
    }
}

#[test]
fn the_undamaged_certificates_are_accepted() {
    assert!(CERTIFICATES.iter().all(is_valid));
}

#[test]
fn claims_that_are_false_by_a_hair_are_refuted() {
    for (claim, domain) in SHARP {
        let outcome = prove(
            Statement::new(claim).domain(domain).define("C=1+1e-9"),
            &options(),
        )
        .unwrap();
        assert_eq!(outcome.verdict(), Verdict::Refuted, "{outcome}");
    }
}

fn draw<S: Strategy>(strategy: &S, runner: &mut proptest::test_runner::TestRunner) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

#[test]
fn random_claims_about_pairs_get_verdicts_that_evaluation_confirms() {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(0));
    let (mut proved, mut refuted) = (0, 0);
    for _ in 0..400 {
        let (smaller, larger) = (draw(&side(), &mut runner), draw(&side(), &mut runner));
        let outcome = prove(
            format!("{smaller} <= {larger}"),
            &Options::default().steps(3_000_000).cases(1),
        )
        .unwrap();
        if outcome.verdict() == Verdict::Proved {
            proved += 1;
            for pair in (0..40).map(|_| draw(&pair(), &mut runner)) {
                if pair.meets_inf_over_inf(&smaller) || pair.meets_inf_over_inf(&larger) {
                    assert!(
                        outcome.to_string().contains("are left out"),
                        "{outcome}, and {pair:?} is left out"
                    );
                } else {
                    assert!(
                        !pair.violates(&smaller, &larger),
                        "{outcome}, but not at {pair:?}"
                    );
                }
            }
        }
        if let Some(witness) = outcome.witness() {
            refuted += 1;
            let witness: Value = serde_json::from_str(&witness.to_json()).unwrap();
            let [p, q] = ["P", "Q"].map(|key| witness[key].to_string().replace('"', ""));
            assert!(
                crate::common::Pair { p, q }.violates(&smaller, &larger),
                "{outcome}"
            );
        }
    }
    assert!(
        proved >= 20 && refuted >= 20,
        "only {proved} proved and {refuted} refuted"
    );
}

#[test]
fn random_claims_about_reals_hold_wherever_they_are_proved() {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(0));
    let mut proved = 0;
    for _ in 0..150 {
        let (smaller, larger) = (
            draw(&real_function(), &mut runner),
            draw(&real_function(), &mut runner),
        );
        let statement = Statement::new(format!("{smaller} <= {larger}")).domain("x in (0,3]");
        if prove(statement, &Options::default().steps(2_000_000).cases(1))
            .unwrap()
            .verdict()
            == Verdict::Proved
        {
            proved += 1;
            for x in [
                "1e-30", "1e-3", "1/7", "1/3", "0.5", "0.9", "1", "1.000001", "1.4", "2", "2.6",
                "3",
            ] {
                let slack = format!("({larger})-({smaller})")
                    .replace("exp", "EXP")
                    .replace("max", "MAX")
                    .replace('x', &format!("({x})"))
                    .to_lowercase();
                let slack = eval(&slack, At::Nothing, &rough_options())
                    .unwrap_or_else(|error| panic!("{slack}: {error}"));
                assert!(
                    !slack.hi().starts_with('-'),
                    "{smaller} <= {larger} at x = {x}"
                );
            }
        }
    }
    assert!(proved >= 20, "only {proved} proved");
}

fn rejection(certificate: &str) -> String {
    match recheck(certificate, &options()).unwrap() {
        Replay::Invalid(reason) => reason,
        accepted => panic!("{certificate} gave {accepted}"),
    }
}

/// Each of these built-in quantities can be 0 or more, so a proof that it is negative has taken the
/// variable for it.
#[test]
fn a_variable_is_never_taken_for_a_built_in_name() {
    let hidden = [
        "gap",
        "pp_gap",
        "loss_var",
        "loss_drop",
        "loss_spread",
        "lip_z",
        "lip_w",
    ];
    let reserved = [
        "TV", "KL", "RKL", "CHI2", "H2", "LC", "JS", "BC", "RMAX", "RMIN",
    ];
    let spellings = hidden.map(|name| (name, name.to_uppercase()));
    for (name, spelling) in spellings
        .into_iter()
        .chain(reserved.map(|name| (name, name.to_lowercase())))
    {
        let (claim, domain) = (format!("{spelling} < 0"), format!("{name} in (-2,-1)"));
        let steps = [
            serde_json::json!({ "rule": "subtract" }),
            serde_json::json!({ "rule": "evident" }),
        ];
        let certificate =
            serde_json::json!({ "format": 1, "claim": claim, "for": domain, "steps": steps });
        assert!(rejection(&certificate.to_string()).contains(name));
        assert!(
            prove(Statement::new(claim).domain(domain), &options()).is_err(),
            "{name}"
        );
    }
}

#[test]
fn nothing_in_a_certificate_is_passed_over() {
    let steps = r#"[{"rule":"subtract"},{"rule":"compare","smaller":"0","through":"exp"},{"rule":"evident"}]"#;
    let valid = format!(r#"{{"format":1,"claim":"1 > 0","steps":{steps}}}"#);
    assert!(matches!(
        recheck(&valid, &options()).unwrap(),
        Replay::Valid(_)
    ));
    for (old, new, reason) in [
        (
            r#""claim""#,
            r#""claim":"0 > 1","claim""#,
            "duplicate field `claim`",
        ),
        (
            r#""format""#,
            r#""format":2,"format""#,
            "duplicate field `format`",
        ),
        (
            r#""steps""#,
            r#""given":["1 < 0"],"given":[],"steps""#,
            "duplicate field `given`",
        ),
        (
            r#""rule":"evident""#,
            r#""rule":"evident","rule":"evident""#,
            "duplicate field `rule`",
        ),
        (
            r#""smaller""#,
            r#""smaller":"1","smaller""#,
            "duplicate field `smaller`",
        ),
        (
            r#""steps""#,
            r#""proves":"0 > 1","steps""#,
            "unknown field `proves`",
        ),
        (
            r#""rule":"evident""#,
            r#""rule":"evident","by":"magic""#,
            "unknown field `by`",
        ),
        (
            r#""smaller""#,
            r#""larger":"1","smaller""#,
            "unknown field `larger`",
        ),
        (r#"{"rule":"subtract"}"#, r#"["subtract"]"#, "expected"),
        (r#""exp""#, r#"{"exp":null}"#, "expected"),
    ] {
        let found = rejection(&valid.replacen(old, new, 1));
        assert!(found.contains(reason), "{new}: {found}");
    }
}
