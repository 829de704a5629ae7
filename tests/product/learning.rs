//! Bounds that a user might state: on a learning problem, on SGLD, and for every generator.

use pinsker::{At, Problem, Statement, Suite, Theorem, Verdict, eval, prove};

use crate::common::{all, decide, options, refusal};

#[test]
fn bounds_in_the_style_of_the_paper_are_proved_unaided() {
    all(
        Verdict::Proved,
        &[
            "gap <= shift(TV)+mean(info(TV))",
            "gap <= mean(prior(sqrt(KL/2)))",
            "gap <= mean(joint(sqrt(2*JS)))",
            "gap-pp_gap <= sqrt(sample_info(KL)/(2*n))",
            "gap <= sqrt(mean(prior(KL))/2)",
            "gap <= sqrt((sample_info(KL)/n+shift(KL))/2)",
            "gap <= shift(TV)+mean(sqrt(2*loss_info(KL)))",
            "gap <= sqrt(c/2) | c in [0,inf) | mean(joint(KL)) <= c",
            "t*gap-loss_cgf(t) <= mean(joint(KL)) | t in (0,inf)",
            "mean(loss_info(KL)) <= mean(cond_info(KL))",
        ],
    );
}

#[test]
fn fast_rates_and_binary_kl() {
    all(
        Verdict::Proved,
        &[
            "kl(train_loss,test_loss) <= mean(joint(KL))",
            "kl(train_loss,test_loss) <= mean(info(KL)) | | shift(TV) == 0",
            "kl(train_loss,test_loss-pp_gap) <= sample_info(KL)/n",
            "kl(train_loss,(train_loss+test_loss-pp_gap)/2) <= mean(cond_info(KL))",
            "test_loss <= 2*train_loss+2*mean(joint(KL))",
            "(1-exp(-t))*test_loss <= t*train_loss+mean(joint(KL)) | t in (0,inf)",
        ],
    );
}

#[test]
fn near_misses_are_refuted() {
    all(
        Verdict::Refuted,
        &[
            "kl(train_loss,test_loss) <= mean(info(KL))",
            "kl(train_loss,test_loss-pp_gap) <= mean(cond_info(KL))",
            "gap-pp_gap <= mean(loss_info(TV))",
            "gap <= first(joint(TV))",
            "pp_gap <= loss_spread*shift(TV)",
            "n*mean(info(H2)) <= sample_info(H2)",
            "mean(updates(sqrt(snr))) <= mean(sqrt(updates(snr)))",
        ],
    );
}

/// W is the first of two fair bits, and the loss is 1 where a bit differs from W.
#[test]
fn the_values_of_the_names() {
    let text = "n = 2\ntrain = [0.5, 0.5]\ntest = [0.5, 0.5]\nloss = [[0, 1], [1, 0]]\n\
                algorithm = [[1, 0], [1, 0], [0, 1], [0, 1]]";
    let problem = Problem::parse(text).unwrap();
    for (name, expected) in [
        ("train_loss", 0.25),
        ("test_loss", 0.5),
        ("first(sample_loss)", 0.0),
        ("loss_cgf(2)", 1f64.cosh().ln()),
        // The two values of the first pair differ half of the time, and then give its sign away.
        ("mean(loss_info(KL))", 2f64.ln() / 4.0),
    ] {
        let value = eval(name, At::Problem(&problem), &options())
            .unwrap()
            .to_f64();
        assert!((value - expected).abs() < 1e-12, "{name} is {value}");
    }
}

#[test]
fn only_a_proof_about_sgld_trusts_the_gaussian_channel() {
    let trusted = |row| decide(row).trusted().to_vec();
    assert_eq!(
        trusted("gap-pp_gap <= mean(sqrt(updates(snr)))/2"),
        [Theorem::GaussianChannel]
    );
    assert_eq!(
        trusted("mean(updates(1-exp(-snr))) <= mean(updates(snr))"),
        []
    );
}

/// One step from 0, with z = ±1 and the loss 1/2 - Lwz clipped to [0,1]. Here r = ηL/σ and s = σL.
/// The hypothesis is the iterate itself, so this does not rest on rounding it.
#[test]
fn the_theorems_hold_for_one_step_on_a_clipped_loss() {
    for bound in ["min(r/2,sqrt(1-exp(-r^2/2)))", "2*sqrt(1-exp(-r^2/16))"] {
        let verdict = |factor: &str| {
            let statement = Statement::new(format!(
                "ramp(s*r+1/2)-ramp(s*r-1/2)-1/2 <= {factor}*{bound}"
            ))
            .domain("r in [1/100,8], s in [1/10,50]")
            .define("ramp(m)=m*(1+erf(m/(s*sqrt(2))))/2+s*exp(-m^2/(2*s^2))/sqrt(2*pi)");
            prove(statement, &options().steps(10_000_000))
                .unwrap()
                .verdict()
        };
        assert!(matches!(verdict("1"), Verdict::Tested | Verdict::Proved));
        assert_eq!(verdict("0.75"), Verdict::Refuted);
    }
}

#[test]
fn every_generator() {
    all(
        Verdict::Proved,
        &[
            "DF(f) >= 0 | f in generators",
            "x*y-f(x) <= conjugate(f)(y) | x in (0,inf), f in generators, y in R",
            "TV <= sigma(phi)*sqrt(2*DF(phi)) | phi in generators | condition34(phi)",
            "EP(g)-EQ(g) <= (DF(f)+EQ(conjugate(f)(t*(g-EQ(g)))))/t | f in generators, t > 0 | sup(t*(g-EQ(g))) <= recession(f)",
        ],
    );
    all(
        Verdict::Refuted,
        &[
            "TV <= DF(f) | f in generators",
            "f(y) >= 0 | f in generators, y > 0",
            "DF(f) >= 2.1*f2(f)*TV^2 | f in generators | condition34(f)",
            "EP(g) <= DF(f)+EQ(conjugate(f)(g)) | f in generators",
        ],
    );
}

#[test]
fn a_witness_reads_back() {
    for (claim, domain) in [
        ("TV <= DF(f)", "f in generators"),
        ("4*mean(info(KL)) <= mean(updates(snr))", ""),
    ] {
        let outcome = prove(Statement::new(claim).domain(domain), &options()).unwrap();
        let witness = outcome.witness().unwrap();
        assert_eq!(witness.generator().is_some(), !domain.is_empty());
        let fields: serde_json::Map<_, _> = serde_json::from_str(&witness.to_json()).unwrap();
        let fields = Vec::from_iter(
            fields
                .iter()
                .map(|(key, value)| format!("witness.{key} = {value}")),
        );
        let file = format!(
            "[[claim]]\nid = 'a'\nstatement = '{claim}'\nfor = '{domain}'\nexpected = 'refuted'\n{}",
            fields.join("\n")
        );
        let report = Suite::parse(&file).unwrap().verify(&options()).unwrap();
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn errors_name_their_cause() {
    for (row, cause) in [
        (
            "DF(f) >= DF(k) | f in generators, k in generators",
            "at most one generator",
        ),
        ("DF(g) >= 0 | g in generators", "cannot name a generator"),
        ("conjugate(KL)(1) >= 0", "f in generators"),
        ("conjugate(f) >= 0 | f in generators", "a point is missing"),
        ("condition34(f) | f in generators", "is a hypothesis"),
        ("f(1) >= 0 | f in generators, f in [0,1]", "two ranges"),
        (
            "t*y <= f(t)+conjugate(f)(y) | f in generators, t in [-1,1], y in [-5,0]",
            "needs y > 0",
        ),
        (
            "sqrt(loss_spread-pp_gap) <= 1+loss_spread+shift(KL)",
            "undefined",
        ),
        ("mean(snr) >= 0", "only inside `updates(…)`"),
        ("updates(snr) >= 0", "only inside `mean(…)`"),
        (
            "mean(updates(info(KL))) >= 0",
            "only `snr` and real variables",
        ),
    ] {
        let message = refusal(row);
        assert!(message.contains(cause), "{row}: {message}");
    }
}

/// A name that is new must not change what an older statement means.
#[test]
fn a_variable_hides_a_new_name() {
    all(
        Verdict::Proved,
        &[
            "snr+first+conjugate(1+recession) >= train_loss*0 | snr, first, conjugate, recession, train_loss in [0,1]",
        ],
    );
}
