//! The quantities that the paper's bounds are built from, each as a certified [`Number`].
//!
//! A generator is a name or an expression in `x`. A function on the alphabet is a list of its
//! values, such as `0,1/2,1`. The super-sample quantities are names of the learning setting: see
//! [`eval`].
//!
//! ```
//! use pinsker::{Options, measure};
//!
//! let options = Options::default().digits(6);
//! // For KL, Λ(g) = log E exp(g), which here is log((1+e)/2).
//! assert_eq!(measure::cgf("KL", &"1/2,1/2".parse()?, "0,1", &options)?.to_string(), "0.620114…");
//! # Ok::<(), pinsker::Error>(())
//! ```

use pinsker_error::Error;
use pinsker_evaluate::divergence::{self, Distribution, Generator, list};
use pinsker_evaluate::interval::{Certified, Number, Real, Value};
use pinsker_evaluate::{CompiledGenerator, channel};
use pinsker_kernel::exact::meter;

use rug::Rational;

use crate::decide::{At, Options, Verdict, eval, number_of};
use crate::notation::Parser;

pub use pinsker_evaluate::divergence::{Gaussian, Metric};

fn refined(
    options: &Options,
    compute: impl Fn() -> Result<[Value<Certified>; 2], Error>,
) -> Result<Number, Error> {
    let mut rounds = 0..3;
    let found = Number::refine_bounds(
        options.value_digits(),
        || rounds.next().is_some() && meter::remaining() > 0,
        || compute().map(Some),
    )?;
    found.ok_or_else(|| Error::new("the value could not be decided"))
}

fn at_one_point(
    options: &Options,
    compute: impl Fn() -> Result<Value<Certified>, Error> + Sync,
) -> Result<Number, Error> {
    options.run(|| refined(options, || compute().map(|value| [value.clone(), value])))
}

/// The generator, once it is proved convex with f(1) = 0.
fn convex(generator: &str, options: &Options) -> Result<CompiledGenerator, Error> {
    let divergence = Parser::default().generator(generator)?.as_divergence();
    // The kernel's rule `pair` proves both facts on the way to D >= 0.
    let outcome = crate::decide::decide(&format!("{divergence} >= 0").into(), None, options)?;
    if outcome.verdict() != Verdict::Proved {
        return Err(Error::new(format!(
            "it could not be shown that `{generator}` is convex and 0 at 1"
        )));
    }
    CompiledGenerator::new(&divergence)
}

fn function(values: &str, law: &Distribution) -> Result<Vec<Rational>, Error> {
    let values = list(values)?;
    let (count, letters) = (values.len(), law.masses().len());
    if count == letters {
        Ok(values)
    } else {
        Err(Error::new(format!(
            "the function has {count} values, and there are {letters} letters"
        )))
    }
}

/// The conjugate f*(y), the supremum of xy - f(x) over x > 0, at a rational `y`.
pub fn conjugate(generator: &str, y: &str, options: &Options) -> Result<Number, Error> {
    options.run(|| {
        let generator = convex(generator, options)?;
        let y = pinsker_evaluate::files::json_number(&y.into())?;
        refined(options, || Ok(divergence::conjugate(&generator, &y)))
    })
}

/// The generalized CGF Λ(g) of the paper's (6), with λ kept above g - f'(inf) outside the support
/// of Q. With that fix it is the supremum of E_P g - D_f(P‖Q) over every P.
pub fn cgf(generator: &str, q: &Distribution, g: &str, options: &Options) -> Result<Number, Error> {
    options.run(|| {
        let generator = convex(generator, options)?;
        let g = function(g, q)?;
        refined(options, || Ok(divergence::cgf(&generator, q.masses(), &g)))
    })
}

/// What is known of the tail of the centred loss. It gives the ψ of Theorem 1. Each field is an
/// expression.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Tail<'a> {
    /// A sub-Gaussian tail with variance proxy σ², for KL: ψ(t) = σ²t²/2.
    SubGaussian(&'a str),
    /// A sub-gamma lower tail of the loss with σ² and scale c, for KL: ψ(t) = σ²t²/(2(1-ct)) for
    /// t < 1/c.
    SubGamma(&'a str, &'a str),
    /// A variance σ², for χ²: ψ(t) = σ²t²/4.
    Variance(&'a str),
    /// A generator that satisfies (34) and the width b - a of a bounded loss, for Q_W = P_W:
    /// ψ(t) = σ_f²t²/2.
    Bounded(&'a str, &'a str),
}

impl Tail<'_> {
    /// σ² and c of the sub-gamma form, and the argument.
    fn parameters(self, argument: &str, options: &Options) -> Result<[String; 3], Error> {
        let (variance, scale) = match self {
            Tail::SubGaussian(variance) => (variance.to_owned(), "0"),
            Tail::SubGamma(variance, scale) => (variance.to_owned(), scale),
            Tail::Variance(variance) => (format!("({variance})/2"), "0"),
            Tail::Bounded(generator, width) => {
                let outcome = crate::decide::prove(format!("condition34({generator})"), options)?;
                if outcome.verdict() != Verdict::Proved {
                    return Err(Error::new(format!(
                        "condition (34) is not proved for `{generator}`"
                    )));
                }
                (format!("(({width})*sigma({generator}))^2"), "0")
            }
        };

        let parameters = [variance.as_str(), scale, argument].map(|text| format!("({text})"));
        for text in &parameters {
            if eval(text, At::Nothing, options)?.lo().starts_with('-') {
                return Err(Error::new(format!("{text} must not be negative")));
            }
        }
        Ok(parameters)
    }

    /// ψ(t), for t ≥ 0.
    pub fn psi(self, t: &str, options: &Options) -> Result<Number, Error> {
        let [variance, scale, t] = self.parameters(t, options)?;
        // ψ is infinite from t = 1/c on.
        let room = eval(&format!("1-{scale}*{t}"), At::Nothing, options)?;
        if room.hi().starts_with('-') || room.exact() == Some("0") {
            return at_one_point(options, || Ok(Value::INFINITY));
        }
        let psi = format!("{variance}*{t}^2/(2*(1-{scale}*{t}))");
        eval(&psi, At::Nothing, options)
    }

    /// (ψ*)⁻¹(y) = sqrt(2σ²y) + cy, for y ≥ 0: the bound on the gap when the divergence is y.
    pub fn inverse_dual(self, y: &str, options: &Options) -> Result<Number, Error> {
        let [variance, scale, y] = self.parameters(y, options)?;
        options.run(|| {
            let text = format!("sqrt(2*{variance}*{y})+{scale}*{y}");
            let bound = Parser::default().expression(&text)?;
            number_of(&bound, options.value_digits())
        })
    }
}

fn certified(law: &[Rational]) -> Vec<Certified> {
    law.iter().map(Certified::rational).collect()
}

/// The Wasserstein distance W1, exactly.
pub fn wasserstein(
    p: &Distribution,
    q: &Distribution,
    metric: &Metric,
    options: &Options,
) -> Result<Number, Error> {
    let [p, q] = p.align(q)?.map(|law| certified(law.masses()));
    let metric = metric.clone().fitting(p.len())?;
    at_one_point(options, || Ok(Value::Finite(metric.wasserstein(&p, &q)?)))
}

/// The largest of `objective` over a finite class Γ.
fn over_class(
    class: &[&str],
    p: &Distribution,
    objective: impl Fn(&[Rational]) -> [Value<Certified>; 2],
) -> Result<[Value<Certified>; 2], Error> {
    let best = class
        .iter()
        .map(|g| function(g, p).map(|g| objective(&g)))
        .reduce(|a, b| {
            let ([a_lo, a_hi], [b_lo, b_hi]) = (a?, b?);
            Ok([a_lo.max(b_lo), a_hi.max(b_hi)])
        });
    best.unwrap_or_else(|| Err(Error::new("the class of functions is empty")))
}

fn mean(law: &Distribution, g: &[Rational]) -> Value<Certified> {
    let terms = law.masses().iter().zip(g).map(|(mass, g)| mass.clone() * g);
    Value::Finite(Certified::Exact(terms.sum()))
}

/// The Γ-IPM: the largest E_P g - E_Q g over a finite class, or equally over its convex hull.
pub fn ipm(
    p: &Distribution,
    q: &Distribution,
    class: &[&str],
    options: &Options,
) -> Result<Number, Error> {
    let [p, q] = p.align(q)?;
    options.run(|| {
        refined(options, || {
            over_class(class, &p, |g| [0, 1].map(|_| mean(&p, g) - mean(&q, g)))
        })
    })
}

/// The (f,Γ)-divergence: the largest E_P g - Λ(g) over a finite class.
pub fn f_gamma_divergence(
    generator: &str,
    p: &Distribution,
    q: &Distribution,
    class: &[&str],
    options: &Options,
) -> Result<Number, Error> {
    let [p, q] = p.align(q)?;
    options.run(|| {
        let generator = convex(generator, options)?;
        let objective = |g: &[Rational]| {
            // Λ is subtracted, so its upper end gives the lower end here.
            let [lo, hi] = divergence::cgf(&generator, q.masses(), g);
            [mean(&p, g) - hi, mean(&p, g) - lo]
        };
        refined(options, || over_class(class, &p, objective))
    })
}

/// The f-mutual information between an input with the law `input` and an output with a law for each
/// of its values.
pub fn mutual_information(
    generator: &str,
    input: &Distribution,
    rows: &[Distribution],
    options: &Options,
) -> Result<Number, Error> {
    if rows.len() != input.masses().len()
        || rows
            .iter()
            .any(|row| row.masses().len() != rows[0].masses().len())
    {
        return Err(Error::new(
            "the channel needs one row for each input, all of one length",
        ));
    }

    options.run(|| {
        let generator = convex(generator, options)?;
        refined(options, || {
            // I_f is the divergence of the joint law from the product of its marginals.
            let input = certified(input.masses());
            let rows: Vec<_> = rows.iter().map(|row| certified(row.masses())).collect();
            let [joint, independent] = channel(&input, &rows);
            let value = generator.divergence(joint, independent);
            Ok([value.clone(), value])
        })
    })
}

/// KL, χ² and H² of the normal law `p` from `q`, in that order.
pub fn gaussian_divergences(
    p: &Gaussian,
    q: &Gaussian,
    options: &Options,
) -> Result<[Number; 3], Error> {
    if p.dimension() != q.dimension() {
        return Err(Error::new(format!(
            "the dimensions differ: {} and {}",
            p.dimension(),
            q.dimension()
        )));
    }
    let [kl, chi2, hellinger] = [Gaussian::kl, Gaussian::chi2, Gaussian::hellinger]
        .map(|divergence| at_one_point(options, || Ok(divergence(p, q))));
    Ok([kl?, chi2?, hellinger?])
}
