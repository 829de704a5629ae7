//! The two searches, each without the other, on the paper's claims about learning and generators.

use pinsker_evaluate::specimens::SPECIMENS;
use pinsker_evaluate::{Evaluator, real_functions};
use pinsker_kernel::axioms;
use pinsker_kernel::language::{Expr, Object, Parsed, Statement};
use rayon::prelude::*;

use super::Suite;
use crate::decide::{Verdict, try_proof};
use crate::notation;
use crate::search::refute::{Refuter, literals};

const RANDOM_BOUNDS: u64 = 1000;

/// Those of a suite that are about a function, a learning problem or a generator variable.
fn statements(suite: &Suite, expected: Verdict) -> Vec<(&str, Parsed)> {
    let entries = suite
        .entries()
        .iter()
        .filter(|entry| entry.expected == expected);
    let parsed = entries.map(|entry| (&*entry.id, notation::parse(&entry.statement).unwrap()));
    let is_wanted = |statement: &Parsed| {
        let objects = [Object::Function, Object::Problem, Object::Langevin];
        statement.generator().is_some()
            || objects
                .into_iter()
                .any(|object| statement.setting().has(object))
    };
    parsed.filter(|(_, parsed)| is_wanted(parsed)).collect()
}

/// The number of random instances on which it certainly holds. It must fail on none.
fn sampled(id: &str, statement: &Parsed, cases: u64) -> u64 {
    let evaluator = Evaluator::of_link(statement, 0).unwrap();
    let mut refuter = Refuter::new(&evaluator, literals(statement.expressions()), 0);
    let stop = refuter.try_simplest().and_then(|()| refuter.sample(cases));
    assert!(stop.is_ok(), "`{id}`: {stop:?}");
    refuter.tally.held
}

fn has_optimum(statement: &Parsed) -> bool {
    statement.expressions().any(Expr::has_optimum)
}

/// A random instance seldom meets a hypothesis on tables, and an optimum may have a bound on one
/// side alone. `tests/paper/numerical` tests such results from their formulas.
fn can_be_sampled(statement: &Parsed) -> bool {
    let has_hypothesis = statement.setting().is_declared() && !statement.given.is_empty();
    !has_optimum(statement) && !has_hypothesis && real_functions(statement).is_empty()
}

#[test]
fn each_proved_claim_holds_on_random_instances() {
    let paper = Suite::paper();
    statements(&paper, Verdict::Proved)
        .par_iter()
        .filter(|(_, statement)| can_be_sampled(statement))
        .for_each(|(id, statement)| {
            let held = if statement.generator().is_some() {
                let cases = SPECIMENS
                    .iter()
                    .filter_map(|specimen| specimen.case_of(statement));
                cases.map(|case| sampled(id, &case, 100)).sum()
            } else {
                sampled(id, statement, 300)
            };
            assert!(held >= 300, "`{id}` held on {held} instances");
        });
}

/// The supremum over laws in `duality` gets no upper bound here, so `tests/paper/numerical`
/// tests it.
#[test]
fn no_axiom_is_refuted() {
    for axiom in axioms().iter().filter(|axiom| axiom.id != "duality") {
        let cases = match axiom.statement.generator() {
            Some(_) => Vec::from_iter(
                SPECIMENS
                    .iter()
                    .filter_map(|specimen| specimen.case_of(&axiom.statement)),
            ),
            None => vec![axiom.statement.clone()],
        };
        for case in cases {
            let evaluator = Evaluator::of_link(&case, 0).unwrap();
            let mut refuter = Refuter::new(&evaluator, literals(case.expressions()), 0);
            if has_optimum(&case) {
                // Its sides are equal, so an instance is seldom certain to hold.
                assert!(refuter.sample(10).is_ok(), "`{}`: {}", axiom.id, case.claim);
                continue;
            }
            let stop = refuter
                .try_simplest()
                .and_then(|()| refuter.sample(300))
                .and_then(|()| refuter.climb(8, 60));
            assert!(stop.is_ok(), "`{}`: {stop:?}", axiom.id);
            assert!(refuter.tally.held >= 50, "`{}`: {}", axiom.id, case.claim);
        }
    }
}

/// In a decision, the counterexample comes first, and would hide a proof of these.
#[test]
fn no_false_claim_has_a_proof() {
    for suite in [Suite::paper(), Suite::paper().overstated()] {
        statements(&suite, Verdict::Refuted)
            .par_iter()
            .for_each(|(id, statement)| {
                assert!(try_proof(statement, 2_000_000).is_err(), "`{id}`");
            });
    }
}

#[test]
fn each_specimen_is_what_its_row_says() {
    let claims = [
        ("x*y <= f(x)+conjugate(f)(y)", None),
        (
            "argmax(f)(y)*y == f(argmax(f)(y))+conjugate(f)(y)",
            Some("y < recession(f)"),
        ),
        ("1/conjugate(f)(y) == 0", Some("y > max(recession(f),0)")),
    ];
    for specimen in &SPECIMENS {
        let formula = specimen.formula;
        let is_proved = |claim: String| {
            try_proof(&notation::parse(&Statement::new(claim)).unwrap(), 5_000_000).is_ok()
        };
        assert!(is_proved(format!("DF({formula}) >= 0")), "{formula}");
        assert_eq!(
            is_proved(format!("condition34({formula})")),
            specimen.meets_condition34,
            "{formula}"
        );
        let held = claims.map(|(claim, given)| {
            let statement =
                Statement::new(claim).domain("f in generators, x in (0,9], y in [-3,3]");
            let statement =
                notation::parse(&given.into_iter().fold(statement, Statement::given)).unwrap();
            sampled(formula, &specimen.case_of(&statement).unwrap(), 100)
        });
        assert!(held[0] >= 100 && held[1] >= 100, "{formula}: {held:?}");
    }
}

/// Most of these are false, many only by a factor or by the choice of a law.
#[test]
fn a_random_bound_that_is_proved_holds() {
    let smaller = [
        "gap",
        "-gap",
        "pp_gap",
        "gap-pp_gap",
        "abs(gap)",
        "test_loss-first(sample_loss)",
        "test_loss-2*train_loss",
        "test_loss-pp_gap-2*train_loss",
        "gap^2",
        "mean(info(TV))",
        "mean(cond_info(KL))",
        "first(info(KL))",
        "mean(loss_info(KL))",
        "super_info(KL)/n",
        "sample_info(KL)/n",
    ];
    let names = [
        "mean(joint(_))",
        "first(joint(_))",
        "mean(prior(_))",
        "mean(info(_))",
        "mean(posterior(_))",
        "shift(_)",
        "marginal(_)",
        "mean(cond_info(_))",
        "mean(cond_info_all(_))",
        "mean(loss_info(_))",
        "sample_info(_)/n",
        "super_info(_)",
        "shift(TV)+mean(info(_))",
        "shift(TV)+mean(cond_info(_))",
    ];
    let divergences = ["TV", "KL", "sqrt(KL/2)", "sqrt(H2)", "sqrt(loss_var*CHI2)"];
    let factors = ["0.9", "1", "1", "2", "lip_z", "lip_w", "loss_spread"];
    let is_proved = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut any = |texts: &[&'static str]| texts[rng.usize(..texts.len())];
        let bound = any(&names).replace("(_)", &format!("({})", any(&divergences)));
        let claim = format!("{} <= {}*({bound})", any(&smaller), any(&factors));
        let statement = notation::parse(&Statement::new(&claim)).unwrap();
        try_proof(&statement, 500_000).is_ok_and(|_| sampled(&claim, &statement, 200) > 0)
    };
    let proved = (0..RANDOM_BOUNDS)
        .into_par_iter()
        .filter(|&seed| is_proved(seed))
        .count();
    assert!(proved >= 20, "{proved}");
}
