//! Taylor coefficients over a box hold those at each of its points, and a singular box has none.

use pinsker_evaluate::interval::to_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Range;
use pinsker_kernel::real::bounds::Enclosure;
use pinsker_kernel::real::jet::{Jet, Jets};
use pinsker_kernel::terms::Term;
use rug::Float;

use super::{BITS, ParseTerm, float, region, value};

fn jet(term: &Term, range: &Range, order: usize) -> Option<Jet> {
    Jets::new(
        [("x".into(), Enclosure::of_range(range, 60))],
        "x",
        order,
        60,
    )
    .of(term)
    .ok()
}

#[test]
fn coefficients_are_those_of_the_derivatives() {
    let region = region("x in (0,inf)");
    for text in [
        "x^5/3-x^2",
        "log(x^2+3)*x",
        "exp(-x^2)*pi",
        "(x^2+1)^(-2/3)",
        "abs(x-2)^3+abs(x-1/9)",
        "1/x^2+sqrt(x)",
        "x^x",
    ] {
        let mut derivative = region.parse(text).unwrap();
        let [narrow, wide] = ["[3/4,3/4]", "[1/2,1]"]
            .map(|range| jet(&derivative, &Range::parse(range).unwrap(), 4).unwrap());
        for k in 0..=4 {
            let exact = value(
                &(&derivative).into(),
                &[Rat::new(3, 4), Rat::ZERO].map(|coordinate| float(&coordinate)),
            );
            let slack = Float::with_val(BITS, 1) >> 300u32;
            for (enclosure, widest) in [(&narrow[k], 1e-9), (&wide[k], 1e9)] {
                let (Some(lo), Some(hi)) = enclosure.ends() else {
                    panic!("{text} has no bound")
                };
                assert!(
                    float(&lo) - &slack <= exact
                        && exact <= float(&hi) + &slack
                        && to_rug(&(hi - lo)) < widest,
                    "{text}, {k}"
                );
            }
            derivative = derivative
                .derivative("x")
                .unwrap()
                .scaled(&Rat::new(1, k as i64 + 1));
        }
    }
}

#[test]
fn a_singular_point_in_the_box_is_refused() {
    let region = region("x in (0,1)");
    for text in [
        "1/x",
        "sqrt(x)",
        "x^(5/2)",
        "log(x)",
        "sqrt(1-x)",
        "1/(1-x)",
        "abs(x-1/2)",
        "sqrt(1-x)^2",
        "1/log(x+1)",
    ] {
        let term = region.parse(text).unwrap();
        assert!(
            jet(&term, &Range::parse("[0,1]").unwrap(), 1).is_none(),
            "{text}"
        );
        assert!(
            jet(&term, &Range::parse("[0,1]").unwrap(), 0).is_some(),
            "{text}"
        );
    }
    assert!(
        jet(
            &region.parse("sqrt(x)").unwrap(),
            &Range::parse("[-2,-1]").unwrap(),
            1
        )
        .is_none()
    );
}

/// The recurrence for W's coefficients agrees with its formal derivatives.
#[test]
fn lambert_has_the_coefficients_of_its_derivatives() {
    let point = Range::point(Rat::new(-1, 4));
    for text in ["lambertw(x)", "lambertwm1(x)"] {
        let mut derivative = region("x in [-1/3,-1/5]").parse(text).unwrap();
        for (k, coefficient) in (1..).zip(jet(&derivative, &point, 6).unwrap()) {
            let formal = &jet(&derivative, &point, 0).unwrap()[0];
            let relative = coefficient.mul(&formal.power(&-Rat::ONE)).ends();
            let is_one = |end: Option<Rat>| (to_rug(&end.unwrap()) - 1u8).abs() < 1e-9;
            assert!(is_one(relative.0) && is_one(relative.1), "{text}, {k}");
            derivative = derivative.derivative("x").unwrap().scaled(&Rat::new(1, k));
        }
    }
}
