//! Infima and suprema over reals, laws and functions.

use pinsker::{At, Number, eval};

use crate::common::options;

fn value(text: &str) -> Number {
    let at = At::Json(r#"{"X": 2, "Q": ["1/4", "3/4"], "u": ["0", "2"]}"#);
    eval(text, at, &options().digits(12)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn ends(number: &Number) -> [f64; 2] {
    [number.lo(), number.hi()].map(|end| end.parse().unwrap())
}

/// The enclosure of the optimum holds that of its closed form, to within the rounding of floats.
fn assert_encloses(optimum: &str, closed_form: &str) -> Number {
    let (found, exact) = (value(optimum), value(closed_form).to_f64());
    let ([lo, hi], slack) = (ends(&found), 1e-14 * exact.abs());
    assert!(
        lo <= exact + slack && exact - slack <= hi,
        "{optimum} is {found}, and not {exact}"
    );
    found
}

#[test]
fn an_optimum_over_one_or_two_reals_is_enclosed() {
    for (optimum, closed_form) in [
        ("inf(t in (0,inf): t+2/t)", "2*sqrt(2)"),
        ("inf(t in (0,inf): (3+5*t^2/2)/t)", "sqrt(30)"),
        ("sup(t in R: 3*t-exp(t)+1)", "3*log(3)-2"),
        ("sup(t in R: t/3-log(3/4+exp(t)/4))", "kl(1/3,1/4)"),
        ("sup(t in (0,inf): log(t)-t/7)", "log(7)-1"),
        ("sup(t in [0,inf): t^3*exp(-t))", "27/exp(3)"),
        ("inf(t in (0,1): t*log(t))", "-1/e"),
        ("sup(t in [0,10]: t*sin(t)-t)+1", "1"),
        ("sup(t in (0,1): t)", "1"),
        ("sup(t in R, t^2 < 2: t)", "sqrt(2)"),
        ("sup(t in R: sqrt(1-t^2)+t)", "sqrt(2)"),
        ("sup(t in [0,1]: h(t))", "log(2)"),
        ("sup(p in [0,1]: p-kl(p,1/4))", "log(3/4+e/4)"),
        ("sup(t in [0,2]: t^(1/3)-t/3)", "2/3"),
        ("inf(n in N: n+10/n)", "19/3"),
        ("inf(c in R: E(x ~ Q: (u(x)-c)^2))", "3/4"),
        ("inf(s in [-3,3], t in [-3,3]: (s-1)^2+(s+t)^2+t^2)", "1/3"),
        ("sum(x in X: sup(t in R: t*u(x)-t^2))", "1"),
    ] {
        let found = assert_encloses(optimum, closed_form);
        assert!(found.is_accurate(), "{optimum} is {found}");
    }
}

#[test]
fn an_optimum_may_be_infinite() {
    for (optimum, expected) in [
        ("sup(t in R: t)", "inf"),
        ("inf(t in (0,1): log(t))", "-inf"),
        ("sup(t in (0,inf): t-log(t)^2)", "inf"),
        ("sup(t in [0,1], t > 2: t)", "-inf"),
        ("inf(t in [-2,-1]: log(t))", "inf"),
    ] {
        assert_eq!(value(optimum).to_string(), expected, "{optimum}");
    }
}

#[test]
fn a_narrow_peak_and_a_pole_are_not_missed() {
    assert_encloses("sup(t in [0,1]: exp(-1e20*(t-1/pi)^2))", "1");
    assert_eq!(value("sup(t in [0,1]: 1/(t-1/pi)^2)").hi(), "inf");
    assert_encloses("sup(t in [0,1]: ind(t == 1/3))", "1");
}

#[test]
fn any_other_optimum_is_bounded_on_one_side() {
    let gibbs = "log(E(x ~ Q: exp(u(x))))";
    let found = assert_encloses("sup(M in laws(X): E(x ~ M: u(x))-KL(M||Q))", gibbs);
    assert_eq!(found.hi(), "inf");
    assert!(ends(&found)[0] > value(gibbs).to_f64() - 1e-9, "{found}");

    let on_a_support = value("sup(M in laws(X): -KL(M||law(x in X: u(x)/2)))");
    assert_eq!(ends(&on_a_support), [0.0, f64::INFINITY]);

    let found = value("1-2*sup(v in functions(X,[0,1]): E(x ~ Q: v(x)*(1-u(x))))");
    assert_eq!(ends(&found), [f64::NEG_INFINITY, 0.5]);
    assert!(!found.is_accurate());
}

#[test]
fn a_supremum_that_is_not_attained_meets_no_condition() {
    let holds = |condition: &str| ends(&value(&format!("ind({condition})")));
    assert_eq!(holds("exists(t in (0,1): t > 0.999)"), [1.0, 1.0]);
    assert_eq!(holds("exists(t in (0,1): t > 1.001)"), [0.0, 0.0]);
    assert_eq!(holds("forall(t in R: exp(t) >= t)"), [1.0, 1.0]);
    assert_eq!(holds("forall(t in [0,1]: t > 0)"), [0.0, 0.0]);
    assert_eq!(holds("exists(t in (0,1): t >= 1)")[0], 0.0);
}

#[test]
fn a_mass_that_may_be_zero_may_make_a_divergence_infinite() {
    assert_encloses(
        "sup(t in [0,1/2]: ind(CHI2(Ber(1/2)||Ber((t-1/7)^2)) == inf))",
        "1",
    );
    assert_eq!(
        value("ind(CHI2(Ber(1/2)||Ber(abs(log(6)-log(2)-log(3)))) < inf)").exact(),
        Some("0")
    );
}

#[test]
fn a_skipped_point_is_reported_and_a_law_that_is_none_is_an_error() {
    assert!(value("sup(t in [-1,1]: log(t))").skips_points());
    assert!(!value("sup(t in [1,2]: log(t))").skips_points());

    let error = eval(
        "sup(t in [1/4,1/2]: H(t*Ber(1/2)+Ber(1/3)))",
        At::Nothing,
        &options(),
    )
    .unwrap_err();
    assert!(
        error.to_string().contains("weights do not sum to 1"),
        "{error}"
    );
}

/// At s = 1/π the inner body has no value at any t, so the supremum, and the infimum, are -inf.
#[test]
fn an_inner_optimum_has_no_lower_bound_where_it_may_be_empty() {
    let inner = "sup(t in [0,1]: kl(t,1/2+exp(-10^12*(s-1/pi)^2)))";
    let [lower, _] = ends(&value(&format!("inf(s in [0,1]: kl(1/2,s)+{inner})")));
    assert_eq!(lower, f64::NEG_INFINITY);
}
