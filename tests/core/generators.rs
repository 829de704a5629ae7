//! Generators that should meet condition (34), and so have a Pinsker-type inequality.

use pinsker::{At, Expression, GeneratorReport, Number, Verdict, check};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::common::{assert_snapshot, options, pair, rough_options, seeded};

/// Makes a module of three tests for each generator.
macro_rules! generators {
    ($($name:ident: $formula:literal,)*) => {$(
        mod $name {
            #[test]
            fn condition_34() {
                super::meets_condition_34($formula);
            }

            #[test]
            fn pinsker_type() {
                super::bounds_total_variation($formula);
            }

            #[test]
            fn snapshot() {
                super::keeps_its_constants(stringify!($name), $formula);
            }
        }
    )*};
}

// Add yours here, as a name and a formula in x.
generators! {
    jeffreys: "(x-1)*log(x)",
    triangular: "(x-1)^2/(x+1)",
}

fn report(formula: &str) -> GeneratorReport {
    check(formula, &options()).unwrap()
}

/// The number itself if it is rational, and otherwise its first 15 digits.
fn written(number: Option<&Number>) -> String {
    let number = number.expect("the generator has three derivatives at 1");
    format!(
        "({})",
        number.exact().map_or_else(|| number.lo(), String::from)
    )
}

/// It is proved, and it holds at random ratios.
fn meets_condition_34(formula: &str) {
    let report = report(formula);
    assert_eq!(report.condition34().verdict(), Verdict::Proved, "{report}");

    let (second, third) = (written(report.f2()), written(report.f3()));
    let definitions = [format!("f(x)={formula}")];
    let holds_at = |percent: u32| {
        // The second derivative of x -> f(r x) at 1 is r² f''(r). The last term allows for the
        // digits that `written` drops.
        let r = format!("({percent}/100)");
        let curvature = format!("f2(f({r}*x)-f({r}))/{r}^2");
        let margin = format!("{curvature}*(1-({r}-1)*{third}/(3*{second}))^3/{second}-1+1e-9");
        let (_, margin) =
            Expression::evaluated(&margin, &definitions, At::Nothing, &rough_options()).unwrap();
        prop_assert!(!margin.hi().starts_with('-'), "(34) fails at {r}");
        Ok(())
    };
    let percents = prop_oneof![1..200u32, 200..10_000u32];
    TestRunner::new(seeded(50))
        .run(&percents, holds_at)
        .unwrap();
}

fn bounds_total_variation(formula: &str) {
    let bound = format!("sqrt(DF({formula})/(2*f2({formula})))");
    let result = TestRunner::new(seeded(100)).run(&pair(), |pair| {
        prop_assert!(!pair.violates("TV", &bound));
        Ok(())
    });
    result.unwrap();
}

fn keeps_its_constants(name: &str, formula: &str) {
    assert_snapshot(&format!("generator-{name}"), &report(formula).to_string());
}
