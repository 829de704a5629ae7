//! The built-in names that have no entry in the prelude, each with one sentence.

/// A name whose meaning is fixed in Rust.
pub struct Primitive {
    /// The name with its parameters, and perhaps ` = ` and a formula.
    pub equation: &'static str,
    /// The sets of its parameters, or nothing.
    pub declarations: &'static str,
    pub about: &'static str,
}

impl Primitive {
    pub fn name(&self) -> &'static str {
        self.equation.split('(').next().unwrap_or_default()
    }
}

const fn row(equation: &'static str, declarations: &'static str, about: &'static str) -> Primitive {
    Primitive {
        equation,
        declarations,
        about,
    }
}

/// Each section's title, with its names. The first is also a section of the prelude.
pub const SECTIONS: [(&str, &[Primitive]); 3] = [
    ("Binders and conditions", BINDERS),
    ("Real functions", FUNCTIONS),
    ("Generators", OF_GENERATORS),
];

/// The symbols that books have for some of the names.
pub const SYMBOLS: [(&str, &str); 3] =
    [("W", "lambertw"), ("W0", "lambertw"), ("W-1", "lambertwm1")];

#[rustfmt::skip]
const BINDERS: &[Primitive] = &[
    row("sum(x in X: e)", "", "The sum over letters or events. An empty sum is 0."),
    row("max(x in X: e)", "", "The largest value over letters or events, or -inf if there is none."),
    row("min(x in X: e)", "", "The least value over letters or events, or inf if there is none."),
    row("sup(s in S: e)", "", "The supremum over letters, reals or tables, attained or not."),
    row("inf(s in S: e)", "", "The infimum over any such set. A bare `inf` is infinity."),
    row("forall(s in S: c)", "", "The condition that c holds for every s."),
    row("exists(s in S: c)", "", "The condition that c holds for some s."),
];

#[rustfmt::skip]
const FUNCTIONS: &[Primitive] = &[
    row("e", "", "The base of the natural logarithm."),
    row("pi", "", "The ratio of a circle's circumference to its diameter."),
    row("log(t)", "t in (0,inf)", "The natural logarithm."),
    row("exp(t)", "t in R", "The exponential function."),
    row("sqrt(t)", "t in [0,inf)", "The nonnegative square root."),
    row("abs(t)", "t in R", "The absolute value."),
    row("min(a,b)", "a, b in R", "The least of two or more numbers."),
    row("max(a,b)", "a, b in R", "The largest of two or more numbers."),
    row("floor(t)", "t in R", "The largest integer that is at most t. A proof needs t to be bounded, and the claim to be about tables."),
    row("h(p) = H(Ber(p))", "p in [0,1]", "The binary entropy -p log p - (1-p) log(1-p), which is 0 at both ends."),
    row("kl(p,q) = KL(Ber(p)||Ber(q))", "p, q in [0,1]", "The binary relative entropy p log(p/q) + (1-p) log((1-p)/(1-q)), with its limits at the ends."),
    row("klinv(p,c)", "p in [0,1], c in [0,inf)", "The largest q with `kl(p,q) <= c`."),
    row("lambertw(t)", "t in [-1/e,inf)", "The principal branch of Lambert's W: the w ≥ -1 with `w*exp(w) == t`."),
    row("lambertwm1(t)", "t in [-1/e,0)", "The lower branch of Lambert's W: the w ≤ -1 with `w*exp(w) == t`."),
    row("log1p(t)", "t in (-1,inf)", "The logarithm of 1+t."),
    row("expm1(t)", "t in R", "The exponential, less 1."),
    row("erf(t)", "t in R", "The error function."),
    row("erfc(t)", "t in R", "The complementary error function: 2/√π times the integral of exp(-s²) over s > t."),
    row("Phi(t)", "t in R", "The distribution function of the standard normal law."),
    row("sin(t)", "t in R", "The sine of an angle in radians."),
    row("cos(t)", "t in R", "The cosine."),
    row("tan(t)", "t in R", "The tangent, where the cosine is not 0."),
    row("asin(t)", "t in [-1,1]", "The inverse sine, in [-π/2,π/2]."),
    row("acos(t)", "t in [-1,1]", "The inverse cosine, in [0,π]."),
    row("atan(t)", "t in R", "The inverse tangent, in (-π/2,π/2)."),
    row("sinh(t)", "t in R", "The hyperbolic sine."),
    row("cosh(t)", "t in R", "The hyperbolic cosine."),
    row("tanh(t)", "t in R", "The hyperbolic tangent."),
    row("asinh(t)", "t in R", "The inverse hyperbolic sine."),
    row("atanh(t)", "t in (-1,1)", "The inverse hyperbolic tangent."),
];

#[rustfmt::skip]
const OF_GENERATORS: &[Primitive] = &[
    row("f2(f)", "f in generators", "The second derivative f''(1)."),
    row("sigma(f)", "f in generators", "The constant σ_f, which is 1/(2 √f''(1))."),
    row("convex(f)", "", "The claim that f is convex on (0,inf)."),
    row("condition34(f)", "", "The claim or hypothesis that f is convex and twice differentiable, f''(1) > 0, and f''(x) (3 - (x-1) f'''(1)/f''(1))³ ≥ 27 f''(1) wherever the bracket is positive."),
    row("conjugate(f)(t)", "f in generators, t in R", "The convex conjugate: the supremum of xt - f(x) over x > 0."),
    row("recession(f)", "f in generators", "The limit f'(∞) of f(x)/x. The conjugate is infinite above it."),
    row("argmax(f)(t)", "f in generators, t in R", "For `t < recession(f)`, the largest x ≥ 0 that attains the conjugate."),
];
