//! The circular, hyperbolic and error functions, on the extended real line.
//!
//! MPFR rounds each of them correctly, so a monotone one takes each end of an interval to an end.

use std::cmp::Ordering::{Equal, Less};

use rug::Float;
use rug::float::Round;

use super::enclosure::{Interval, precision, rounded};
use super::real::{Real, SpecialFunction};
use super::value::{Fault, Value};

/// A monotone function at a finite number. `$exact` is a whole number and its whole value there.
macro_rules! monotone {
    ($x:expr, $mpfr:ident, $float:expr, rises: $rises:expr, exact: $exact:expr) => {
        $x.special(&SpecialFunction {
            whole_point: $exact,
            on_interval: |x| {
                let end = |round: Round| x.end(if $rises { round } else { round.reverse() });
                Interval::from_ends(|round| rounded(end(round).$mpfr(), round))
            },
            on_float: $float,
        })
    };
}

/// An odd increasing function, which is 0 at 0.
macro_rules! odd {
    ($x:expr, $mpfr:ident, $float:expr) => {
        monotone!($x, $mpfr, $float, rises: true, exact: (0, 0))
    };
}

impl<N: Real> Value<N> {
    /// Extends a function to the infinities. `limits` are its values at -inf and at inf.
    fn extended(self, limits: [Value<N>; 2], finite: impl FnOnce(&N) -> N) -> Value<N> {
        match self {
            Value::Finite(x) => Value::Finite(finite(&x)),
            Value::Infinite { positive } => limits[usize::from(positive)].clone(),
            Value::Fault(_) => self,
        }
    }

    /// The value itself, if `margin` is positive. `at_edge` is the fault where that is 0, if any.
    fn provided(
        self,
        margin: Value<N>,
        outside: &'static str,
        at_edge: Option<&'static str>,
    ) -> Value<N> {
        match (margin.sign(), at_edge) {
            _ if matches!(self, Value::Fault(_)) => self,
            (None, _) => Value::Fault(Fault::Undecided),
            (Some(Less), _) => Value::Fault(Fault::OutOfDomain(outside)),
            (Some(Equal), Some(reason)) => Value::Fault(Fault::NoValue(reason)),
            (Some(_), _) => self,
        }
    }

    fn within_one(self, at_edge: Option<&'static str>) -> Value<N> {
        let margin = Value::integer(1) - self.clone().abs();
        self.provided(
            margin,
            "an inverse function of a number outside [-1,1]",
            at_edge,
        )
    }

    pub fn sin(self) -> Value<N> {
        let none = [(); 2].map(|()| Value::Fault(Fault::NoValue("the sine of inf")));
        self.extended(none, |x| x.special(&SINE))
    }

    pub fn cos(self) -> Value<N> {
        let none = [(); 2].map(|()| Value::Fault(Fault::NoValue("the cosine of inf")));
        self.extended(none, |x| x.special(&COSINE))
    }

    pub fn asin(self) -> Value<N> {
        self.within_one(None).map(|x| odd!(x, asin_ref, f64::asin))
    }

    pub fn acos(self) -> Value<N> {
        (self.within_one(None))
            .map(|x| monotone!(x, acos_ref, f64::acos, rises: false, exact: (1, 0)))
    }

    pub fn atan(self) -> Value<N> {
        let limits = [-2, 2].map(|part| Value::Finite(N::pi().div(&N::integer(part))));
        self.extended(limits, |x| odd!(x, atan_ref, f64::atan))
    }

    pub fn sinh(self) -> Value<N> {
        self.map(|x| odd!(x, sinh_ref, f64::sinh))
    }

    /// The hyperbolic cosine, which is even, and increases from 0.
    pub fn cosh(self) -> Value<N> {
        (self.abs()).map(|x| monotone!(x, cosh_ref, f64::cosh, rises: true, exact: (0, 1)))
    }

    pub fn tanh(self) -> Value<N> {
        self.extended([-1, 1].map(Value::integer), |x| {
            odd!(x, tanh_ref, f64::tanh)
        })
    }

    pub fn asinh(self) -> Value<N> {
        self.map(|x| odd!(x, asinh_ref, f64::asinh))
    }

    pub fn atanh(self) -> Value<N> {
        (self.within_one(Some("the logarithm of 0"))).map(|x| odd!(x, atanh_ref, f64::atanh))
    }

    pub fn log1p(self) -> Value<N> {
        let margin = Value::integer(1) + self.clone();
        self.provided(
            margin,
            "the logarithm of a negative number",
            Some("the logarithm of 0"),
        )
        .map(|x| monotone!(x, ln_1p_ref, f64::ln_1p, rises: true, exact: (0, 0)))
    }

    pub fn expm1(self) -> Value<N> {
        let limits = [Value::integer(-1), Value::INFINITY];
        self.extended(
            limits,
            |x| monotone!(x, exp_m1_ref, f64::exp_m1, rises: true, exact: (0, 0)),
        )
    }

    pub fn erf(self) -> Value<N> {
        let float = |x: &N| odd!(x, erf_ref, libm::erf);
        self.extended([-1, 1].map(Value::integer), float)
    }

    pub fn erfc(self) -> Value<N> {
        let limits = [2, 0].map(Value::integer);
        self.extended(
            limits,
            |x| monotone!(x, erfc_ref, libm::erfc, rises: false, exact: (0, 1)),
        )
    }

    pub fn floor(self) -> Value<N> {
        self.map(N::floor)
    }
}

const SINE: SpecialFunction = SpecialFunction {
    whole_point: (0, 0),
    on_interval: |x| wave(x, |end| Interval::around(end.sin_ref())),
    on_float: f64::sin,
};

const COSINE: SpecialFunction = SpecialFunction {
    whole_point: (0, 1),
    on_interval: |x| wave(x, |end| Interval::around(end.cos_ref())),
    on_float: f64::cos,
};

/// The sine or the cosine on an interval, from its value `at` one end. Neither has a slope above 1.
fn wave(x: &Interval, at: fn(&Float) -> Interval) -> Interval {
    let whole = Interval::new(Float::with_val(2, -1), Float::with_val(2, 1));

    // Beyond this size the angle is not known to within a turn, or would take long to reduce.
    let is_modest = |end: &Float| {
        end.is_finite()
            && end
                .get_exp()
                .is_none_or(|size| i64::from(size) < i64::from(precision()))
    };
    if !(is_modest(x.lo()) && is_modest(x.hi())) {
        return whole;
    }

    let near = at(x.lo()).add(&x.sub(x));
    let least = Interval::point(whole.lo());
    near.max(&least).neg().max(&least).neg()
}
