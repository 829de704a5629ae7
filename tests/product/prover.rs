//! What `prove`, `best` and `check` decide. The expected answers are textbook, or derived beside
//! them.

use pinsker::{At, Number, Options, Statement, Theorem, Verdict, best, check, eval, prove};

use crate::common::options;

/// Reads `claim | domain | hypothesis | …`.
fn statement(row: &str) -> Statement {
    let mut parts = row.split('|').map(str::trim);
    let statement = Statement::new(parts.next().unwrap()).domain(parts.next().unwrap_or(""));
    parts.fold(statement, Statement::given)
}

#[track_caller]
fn all(expected: Verdict, rows: &[&str]) {
    for row in rows {
        let outcome = prove(statement(row), &options()).unwrap();
        assert_eq!(outcome.verdict(), expected, "{outcome}");
    }
}

#[track_caller]
fn encloses(number: Option<&Number>, value: f64, width: f64) {
    let number = number.unwrap();
    let (lo, hi): (f64, f64) = (number.lo().parse().unwrap(), number.hi().parse().unwrap());
    assert!(
        lo <= value + 1e-15 && value - 1e-15 <= hi && hi - lo <= width,
        "{number} for {value}"
    );
}

#[test]
fn goals_that_bisection_cannot_prove() {
    all(
        Verdict::Proved,
        &[
            "kl(p,q) >= 2*(p-q)^2 | p in [0,1], q in [0,1]",
            "kl(p,q) >= -log(1-(p-q)^2) | p in (0,1), q in (0,1)",
            "(x-1)^2/(4*(x+1)) <= x*log(x)/2-(x+1)/2*log((x+1)/2) | x in (0,inf)",
            "condition34((x-1)^2/(s+(1-s)*x)) | s in (0,1)",
            "log(1-p+p*exp(t))-p*t <= t^2/8 | p in [0,1], t in (-inf,inf)",
            "(1+x)*log(1+x)-x >= x^2/(2+2*x/3) | x in [0,inf)",
            "x*y <= x*log(x)-x+exp(y) | x in (0,inf), y in (-inf,inf)",
            "x^t*y^(1-t) <= t*x+(1-t)*y | x, y in (0,inf), t in [0,1]",
            "x^3+y^3+z^3 >= 3*x*y*z | x, y, z in [0,inf)",
            "x^x >= exp(-1/e) | x in (0,inf)",
            "(1+1/x)^x < e | x in (0,inf)",
            "h(p) >= 2*log(2)*min(p,1-p) | p in [0,1]",
            "log(x*y) == log(x)+log(y) | x, y in (0,inf)",
            "x*y <= 1/4 | x, y in [0,1] | x+y <= 1",
        ],
    );
}

#[test]
fn real_claims_that_fail_only_far_away_or_by_a_hair() {
    all(
        Verdict::Refuted,
        &[
            "log(x) <= 1000 | x in [1,inf)",
            "log(x) <= 0.367879441171*x | x in (0,inf)",
            "exp(x) > 1+x | x in (-inf,inf)",
            "sqrt(x+y) <= (1-1e-9)*(sqrt(x)+sqrt(y)) | x, y in (0,inf)",
            "x^2+y^2+z^2+w^2 >= 1.000001*(x*y+y*z+z*w+w*x) | x, y, z, w in (-inf,inf)",
            "convex((x-1)^2-abs(x-2)+1)",
            "convex(x*log(x)-1e-30*(x-1)^2)",
            "condition34(TV)",
        ],
    );
}

#[test]
fn inequalities_between_divergences() {
    all(
        Verdict::Proved,
        &[
            "TV <= 1-0.835905767*exp(-KL)",
            "CHI2 >= TV^2/(max(TV,1/2)*(1-max(TV,1/2)))",
            "KL+RKL >= 2*TV*log((1+TV)/(1-TV))",
            "RENYI(1/2) <= KL",
            "RENYI(2) <= log(RMAX)",
            "TV <= sqrt(1-BC^2)",
            "TV <= 1-RMIN",
            "rev(KL) == RKL",
            "TV < 2",
            "EGAMMA(g) <= TV | g in [1,inf)",
            "ALPHA(a) >= 2*TV^2 | a in [-1,2]",
            "CHI2 >= TV/(1-TV) | | TV >= 1/2",
            "KL <= M*log(M)/(M-1)*TV | M in (1,inf) | RMAX <= M",
        ],
    );
    all(
        Verdict::Refuted,
        &[
            "KL >= (2+1e-12)*TV^2",
            "KL >= 2*TV^2+(4/9+1e-6)*TV^4",
            "TV <= sqrt(1-exp(-0.999*KL))",
            "TV < 1",
            "KL < KL+1",
            "ALPHA(a) >= 2*TV^2 | a in [-1,2.01]",
            "KL <= 1.386294*TV | | RMAX <= 2",
        ],
    );
}

#[test]
fn a_witness_has_as_many_letters_as_the_claim_needs() {
    // Each tent is positive only if some ratio is inside it, and one more letter needs p < q.
    let tent = |g: u32| format!("EGAMMA({g})-2*EGAMMA({})+EGAMMA({})", g + 1, g + 2);
    let tents = format!("min({},{},{}) <= 0", tent(1), tent(3), tent(5));
    for (claim, letters) in [
        ("KL <= CHI2/2", 2),
        ("H2 <= 2*TV-1e-9*TV*(1-TV)", 3),
        (&tents, 4),
    ] {
        let witness: serde_json::Value = serde_json::from_str(
            &prove(claim, &options())
                .unwrap()
                .witness()
                .unwrap()
                .to_json(),
        )
        .unwrap();
        assert_eq!(witness["P"].as_array().unwrap().len(), letters, "{claim}");
    }
}

#[test]
fn a_proof_names_the_theorems_that_it_trusts() {
    assert_eq!(prove("H2 <= KL", &options()).unwrap().trusted(), []);
    assert_eq!(prove("KL >= 2*TV^2", &options()).unwrap().trusted(), []);
    assert_eq!(
        prove("4*TV^2 <= 2*CHI2*rev(CHI2)/(CHI2+rev(CHI2))", &options())
            .unwrap()
            .trusted(),
        [Theorem::HarremoesVajda]
    );
    assert_eq!(
        prove("TV <= sqrt(H2*(1-H2/4))", &options())
            .unwrap()
            .trusted(),
        []
    );
}

#[test]
fn a_search_that_runs_out_says_where() {
    let outcome = prove(
        "KL >= 2*TV^2+4/9*TV^4+32/135*TV^6",
        &Options::default().steps(600_000),
    )
    .unwrap();
    assert_eq!(outcome.verdict(), Verdict::Tested);
    assert!(
        outcome
            .to_string()
            .contains("no proof: the search ran out of time or work"),
        "{outcome}"
    );
}

#[test]
fn best_constants() {
    for (row, proved, value) in [
        ("KL >= c*TV^2", Some("2"), 2.0),
        ("KL <= c*TV | | RMAX <= 2", Some("2*log(2)"), 4f64.ln()),
        ("log(x) <= c*x | x in (0,inf)", Some("1/e"), (-1f64).exp()),
        (
            "ALPHA(3) >= c*TV^2",
            None,
            (11.0 + 5.0 * 5f64.sqrt()) / 12.0,
        ),
        ("TV <= 1-c*exp(-KL)", None, 0.835_905_767_500_852_5),
    ] {
        let best = best(statement(row), "c", &options()).unwrap();
        encloses(Some(best.enclosure()), value, 1e-6 * value);
        assert!(
            proved.is_none_or(|proved| best.proved().unwrap().0 == proved),
            "{best}"
        );
        assert!(best.refuted().unwrap().1.witness().is_some());
    }
    let hopeless = best("RKL <= c*KL", "c", &options()).unwrap();
    assert_eq!(
        (hopeless.verdict(), hopeless.enclosure().hi().as_str()),
        (Verdict::Refuted, "inf")
    );
}

#[test]
fn a_claim_that_is_not_monotone_in_its_constant_gets_both_ends() {
    for (row, ends) in [
        // The two roots of kl(1/10, q) = 1/20, by bisection in floats.
        (
            "kl(0.1,c) <= 0.05 | c in (0,1)",
            [0.031_278_396_272_279, 0.220_078_601_106_925],
        ),
        ("c^2-2*c+1 <= 1e-8 | c in (0,3)", [0.9999, 1.0001]),
        ("(c-1)^2 <= 1/4", [0.5, 1.5]),
        ("(c-500)^2*x <= 9 | x in [0,1]", [497.0, 503.0]),
        ("(c+7)^2*TV <= 1", [-8.0, -6.0]),
        ("kl(1/3,c) <= 0 | c in (0,1)", [1.0 / 3.0; 2]),
    ] {
        let found = best(statement(row), "c", &options()).unwrap();
        let other = found.other_end().unwrap_or_else(|| panic!("{found}"));
        let mut enclosures = [found.enclosure(), other.enclosure()];
        enclosures.sort_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
        for (enclosure, end) in enclosures.into_iter().zip(ends) {
            encloses(Some(enclosure), end, 1e-5 * f64::abs(end));
        }
        assert!(
            found.verdict() == Verdict::Proved && found.to_string().contains("not monotone in c"),
            "{found}"
        );
    }
}

#[test]
fn the_values_beyond_the_best_are_refuted_or_the_result_says_otherwise() {
    let found = |row| best(statement(row), "c", &options()).unwrap();
    for row in [
        "KL >= c*TV^2",
        "TV^2 <= KL/c",
        "TV <= sqrt(c*KL)",
        "kl(0.1,c) <= 0.05 | c in [0.1,1)",
    ] {
        assert!(
            !found(row).to_string().contains("monotone"),
            "{}",
            found(row)
        );
    }
    assert!(
        found("TV^2 <= c^2*KL")
            .to_string()
            .contains("it is proved again for c = -")
    );
    // This holds at sqrt(2) alone, which no search among fractions finds.
    let isolated = found("(c^2-2)^2 <= 0 | c in (1,2)");
    let whole_range = [isolated.enclosure().lo(), isolated.enclosure().hi()] == ["1", "2"];
    assert!(
        isolated.verdict() == Verdict::Unknown && whole_range,
        "{isolated}"
    );
    assert_eq!(found("(c-3)^2+1 <= 0").verdict(), Verdict::Refuted);
}

#[test]
fn condition_34_does_not_give_lemma_3() {
    for (generator, lemma3) in [
        ("LC", Verdict::Refuted),
        ("ALPHA(-1)", Verdict::Refuted),
        ("KL", Verdict::Proved),
        ("H2", Verdict::Proved),
        ("RKL", Verdict::Tested),
    ] {
        let report = check(generator, &options()).unwrap();
        assert_eq!(
            (report.condition34().verdict(), report.lemma3().verdict()),
            (Verdict::Proved, lemma3),
            "{report}"
        );
    }
}

#[test]
fn the_pinsker_constant_can_be_local_where_34_fails() {
    let report = check("(x-1)^2+(x-1)^3/6+(x-1)^4/3", &options()).unwrap();
    assert_eq!(report.condition34().verdict(), Verdict::Refuted);
    encloses(report.pinsker_constant(), 4.0, 4e-6);
}

#[test]
fn generators_that_fail_beyond_the_reach_of_a_grid() {
    // f'' = 1/(x (1+1e-20 x)³) in the first, and 1/x less a dip of width 1e-7 in the second.
    let far = "x*log(x*(1+1e-20)/(1+1e-20*x))+(x-1)/(2*(1+1e-20)*(1+1e-20*x))";
    let narrow = "x*log(x)-2e-8*(sqrt(1e-14+(x-3.14159)^2)-sqrt(1e-14+2.14159^2))";
    all(
        Verdict::Refuted,
        &[
            &format!("condition34({far})"),
            &format!("condition34({narrow})"),
        ],
    );
    all(
        Verdict::Proved,
        &[&format!("convex({far})"), &format!("convex({narrow})")],
    );
}

#[test]
fn derivatives_and_limits_of_a_generator() {
    let report = check("x*log(2*x/(x+1))", &options()).unwrap();
    assert_eq!(
        [report.f2(), report.f3(), report.f_at_0()].map(|number| number.unwrap().exact()),
        ["1/4", "-1/2", "0"].map(Some)
    );
    encloses(report.slope_at_inf(), 2f64.ln(), 1e-14);
    for generator in ["x^2", "x*log(x)^2", "TV", "(x-1)^4", "(x-1)^2+max(x-3,0)^2"] {
        assert_eq!(
            check(generator, &options())
                .unwrap()
                .condition34()
                .verdict(),
            Verdict::NotApplicable,
            "{generator}"
        );
    }
}

#[test]
fn a_family_is_refuted_with_a_parameter_and_a_point() {
    let report = check(Statement::new("ALPHA(a)").domain("a in [-3,5]"), &options()).unwrap();
    let witness = report.condition34().witness().unwrap();
    let a: i32 = witness.variable("a").unwrap().parse().unwrap();
    assert!(!(-1..=2).contains(&a) && witness.variable("x").is_some());
}

#[test]
fn false_generalization_bounds_are_refuted_unaided() {
    for claim in [
        "gap <= mean(prior(sqrt(2*LC)))",
        "gap <= mean(prior(sqrt(ALPHA(-1)/2)))",
        "gap <= mean(info(sqrt(KL/2)))",
    ] {
        let outcome = prove(claim, &options()).unwrap();
        let problem =
            pinsker::Problem::parse(&outcome.witness().unwrap().to_problem_file().unwrap())
                .unwrap();
        let excess = pinsker::eval(
            &claim.replace("<=", "-"),
            pinsker::At::Problem(&problem),
            &options(),
        )
        .unwrap();
        assert!(excess.lo().parse::<f64>().unwrap() > 0.0, "{outcome}");
    }
}

#[test]
fn a_name_outside_its_scope_is_an_error() {
    for (claim, cause) in [
        ("gap <= joint(TV)", "only inside `mean(…)`"),
        (
            "gap <= KL",
            "only inside `shift(…)` or `marginal(…)` or `joint(…)`",
        ),
        ("gap <= families(KL)", "is about a Bayes net"),
        ("g <= EP(g)", "only inside `EP(…)`"),
        ("path(gap) >= 0", "is about a trajectory"),
    ] {
        let error = prove(claim, &options()).unwrap_err().to_string();
        assert!(error.contains(cause), "{claim}: {error}");
    }
    all(Verdict::Proved, &["n*gap >= 0 | n, gap in [0,1]"]);
}

#[test]
fn what_fails_for_one_member_of_a_family_names_that_member() {
    // The parameter is the only one in each range at which this fails, or the range is one where it
    // always does.
    for (generator, domain, reason) in [
        ("a*(x-1)^2", "a in [0,3]", "for a = 0, f''(1) = 0"),
        (
            "(x-1)^2+max(a-1,0)",
            "a in [2,2]",
            "for a = 2, f(1) is not 0",
        ),
        ("a*(x-1)^2", "a in [-1,-1]", "for a = -1, f is not convex"),
        (
            "(x-1)^2+a*abs(x-1)",
            "a in [1,1]",
            "for a = 1, f'(1) does not exist",
        ),
    ] {
        let report = check(Statement::new(generator).domain(domain), &options()).unwrap();
        assert!(
            report
                .condition34()
                .to_string()
                .ends_with(&format!("\n  {reason}")),
            "{report}"
        );
    }
    // f''(1) is 2 at a = 2, and 0 beyond.
    let report = check(
        Statement::new("abs(x-1)^a").domain("a in [2,3]"),
        &options(),
    )
    .unwrap();
    let text = report.condition34().to_string();
    assert!(
        text.contains("\n  for a = ") && !text.contains("for a = 2,") && report.f2().is_none(),
        "{report}"
    );
}

#[test]
fn a_verdict_says_when_pairs_are_left_out() {
    let leaves_out = |side: &str| {
        let outcome = prove(
            format!("{side} == {side}"),
            &Options::default().steps(300_000).cases(1),
        )
        .unwrap();
        let in_json = outcome.to_json(false).contains("undefined_pairs_left_out");
        assert_eq!(
            outcome.to_string().contains("are left out"),
            in_json,
            "{outcome}"
        );
        in_json
    };
    // Each has no value at P = Q, at disjoint laws, or at one of the two pairs with nested
    // supports.
    let pairs = [
        ("1,0", "1,0"),
        ("1,0", "0,1"),
        ("1,0", "1/2,1/2"),
        ("1/2,1/2", "1,0"),
    ];
    let is_undefined_somewhere = |side: &str| {
        pairs.iter().any(|(p, q)| {
            let value = eval(
                side,
                At::Pair(&p.parse().unwrap(), &q.parse().unwrap()),
                &options(),
            );
            value.is_err_and(|error| error.to_string().contains("is undefined"))
        })
    };
    for side in [
        "KL/(1+KL)",
        "TV^(-1/2)",
        "0*KL",
        "KL*(2-2)",
        "KL-CHI2",
        "KL+(-RKL)",
        "1/(1-TV)",
        "log(BC)",
        "1/RMIN",
        "1/exp(-KL)",
        "KL*exp(-KL)",
        "1/(1+max(-1,-2*TV))",
        "log(1/RMAX)",
        "rev(KL)/RMAX",
        "KL*(1-TV)",
        "TV^(TV-1)",
        "kl(1/2,TV)-KL",
        "DF((x-1)^2)-KL",
        "log(1+(-TV))",
        "RENYI(1/2)*BC",
    ] {
        assert!(is_undefined_somewhere(side) && leaves_out(side), "{side}");
    }
    for side in [
        "TV/(1+KL)",
        "TV^(1/2)",
        "2*KL+CHI2/3",
        "KL-TV",
        "1-KL-CHI2",
        "1/(2-TV)",
        "log(1+CHI2)",
        "log(RMAX)",
        "H2*TV",
        "KL*(1+TV)",
        "KL-ALPHA(1/2)",
        "KL-DF(abs(x-1))",
        "(KL-1)^2+CHI2",
        "1/max(TV,1/2)",
        "(log(3)-1)*KL",
        "min(KL,1)-CHI2",
        "kl(TV,1/2)-KL",
        "RMAX^-1",
    ] {
        assert!(!is_undefined_somewhere(side) && !leaves_out(side), "{side}");
    }
}
