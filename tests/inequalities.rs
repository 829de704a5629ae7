//! Each inequality on random instances, by certified evaluation alone: a check of the prover from
//! outside.

mod common;

use common::{Pair, law, list, pair, rough_options, seeded};
use num_rational::BigRational;
use pinsker::{At, eval};
use proptest::prelude::*;
use proptest::test_runner::TestError;

macro_rules! on_all_pairs {
    ($($name:ident: $smaller:literal <= $larger:literal,)*) => {
        proptest! {
            #![proptest_config(seeded(150))]
            $(
                #[test]
                fn $name(pair in pair()) {
                    prop_assert!(!pair.violates($smaller, $larger));
                }
            )*
        }
    };
}

on_all_pairs! {
    pinsker_inequality: "2*TV^2" <= "KL",
    pinsker_to_fourth_order: "2*TV^2+4/9*TV^4" <= "KL",
    bretagnolle_huber: "TV" <= "sqrt(1-exp(-KL))",
    eq_36_for_chi2: "TV" <= "sqrt(CHI2/4)",
    eq_36_for_hellinger: "TV" <= "sqrt(H2)",
    eq_36_for_reverse_kl: "TV" <= "sqrt(RKL/2)",
    eq_36_for_le_cam: "TV" <= "sqrt(2*LC)",
    le_cam_is_below_jensen_shannon: "LC" <= "JS",
}

fn is_negative(expression: &str) -> bool {
    eval(expression, At::Nothing, &rough_options())
        .unwrap()
        .hi()
        .starts_with('-')
}

/// A Bayes net of binary nodes: for each node its parents as a bit mask, and the rows of P and of
/// Q.
type Net = Vec<(usize, Vec<[Vec<BigRational>; 2]>)>;

fn net() -> impl Strategy<Value = Net> {
    let node = |index: usize| {
        (
            0..1usize << index,
            prop::collection::vec([law(2), law(2)], 1 << index),
        )
    };
    (2..=5usize).prop_flat_map(move |nodes| (0..nodes).map(node).collect::<Vec<_>>())
}

/// The laws of the nodes in `mask`. This shares no code with the library's nets.
fn marginal(net: &Net, mask: usize) -> Pair {
    let [p, q] = [0, 1].map(|side| {
        let mut masses = vec![BigRational::default(); 1 << net.len()];
        for state in 0..masses.len() {
            let factors = net
                .iter()
                .enumerate()
                .map(|(node, (parents, rows))| &rows[state & parents][side][state >> node & 1]);
            masses[state & mask] += factors.product::<BigRational>();
        }
        list(&masses)
    });
    Pair { p, q }
}

fn breaks_subadditivity(net: &Net, divergence: &str) -> bool {
    let family = |(node, (parents, _)): (usize, &(usize, _))| {
        marginal(net, parents | 1 << node).value(divergence).hi()
    };
    let (whole, parts): (_, Vec<String>) = (
        marginal(net, usize::MAX).value(divergence).lo(),
        net.iter().enumerate().map(family).collect(),
    );
    !parts.contains(&"inf".into())
        && (whole == "inf" || is_negative(&format!("{}-{whole}", parts.join("+"))))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn eq_36_for_every_alpha(pair in pair(), twelfths in -12..=24) {
        let bound = format!("sqrt(ALPHA({twelfths}/12)/2)");
        prop_assert!(!pair.violates("TV", &bound));
    }

    #[test]
    fn eq_36_for_every_jensen_shannon(pair in pair(), t in (1..100).prop_map(|n| format!("({n}/100)"))) {
        let bound = format!("sqrt(JS({t})/(2*{t}*(1-{t})))");
        prop_assert!(!pair.violates("TV", &bound));
    }

    #[test]
    fn the_terms_of_eq_55_cross_at_delta(digit in 1..10, exponent in -14..1, above: bool) {
        let x = if above { format!("(3.18724852008009+{digit}e{exponent})") } else { format!("(3.18724852008008/(1+{digit}e{exponent}))") };
        let difference = format!("sqrt(1-exp(-{x}/2))-sqrt({x})/2");
        prop_assert_eq!(is_negative(&difference), above);
    }

    #[test]
    fn condition_34_for_alpha(twelfths in -12..=24, digit in 1..10, exponent in -30..30, near_one: bool) {
        let (a, x) = (format!("({twelfths}/12)"), format!("({}+{digit}e{exponent})", u8::from(near_one)));
        let margin = format!("{x}^({a}-2)*(3-({x}-1)*({a}-2))^3-27");
        prop_assert!(!is_negative(&margin));
    }

    #[test]
    fn condition_34_for_jensen_shannon(percent in 1..100, digit in 1..10, exponent in -30..30, near_one: bool) {
        let (t, x) = (format!("({percent}/100)"), format!("({}+{digit}e{exponent})", u8::from(near_one)));
        let margin = format!("(3+({x}-1)*(1+{t}))^3/({x}*({t}*{x}+1-{t}))-27");
        prop_assert!(!is_negative(&margin));
    }

    #[test]
    fn hellinger_and_kl_are_subadditive(net in net()) {
        prop_assert!(!breaks_subadditivity(&net, "H2") && !breaks_subadditivity(&net, "KL"));
    }
}

/// The same strategies do find what is false, so the tests above can fail.
#[test]
fn the_strategies_find_false_claims() {
    let runner = || {
        proptest::test_runner::TestRunner::new(proptest::test_runner::Config {
            max_shrink_iters: 20,
            ..seeded(400)
        })
    };
    let verdict = |violated: bool| {
        if violated {
            Err(TestCaseError::fail("violated"))
        } else {
            Ok(())
        }
    };
    // A panic also fails a run, so the reason is looked at.
    fn is_violation<T>(result: Result<(), TestError<T>>) -> bool {
        matches!(result, Err(TestError::Fail(reason, _)) if reason.message() == "violated")
    }
    assert!(is_violation(
        runner().run(&pair(), |pair| verdict(pair.violates("2.1*TV^2", "KL")))
    ));
    assert!(is_violation(runner().run(&pair(), |pair| verdict(
        pair.violates("H2", "2-2*sqrt(1-TV)")
    ))));
    assert!(is_violation(
        runner().run(&pair(), |pair| verdict(pair.violates("KL", "1e100*TV")))
    ));
    assert!(is_violation(
        runner().run(&net(), |net| verdict(breaks_subadditivity(&net, "CHI2")))
    ));
}
