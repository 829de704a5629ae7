//! The paper's figures, recomputed with the corrected formulas.

use pinsker_error::Error;
use pinsker_evaluate::interval::Certified;
use pinsker_evaluate::{Formula, formula_of};

use super::{Axis, Figure, PlotSeries, Style, value_at};
use crate::decide::Options;
use crate::notation::Parser;
use crate::paper::bounds::{Bounds, bernoulli_bounds, gaussian_bounds};
use crate::paper::sgld::Curve;
use crate::report::bounds::Sweep;
use crate::search::numeric::from_float;

const GAUSSIAN: [(&str, &str); 3] = [
    ("gap", "true gap"),
    ("kl", "KL bound"),
    ("chi2", "χ² bound"),
];
const BERNOULLI: [(&str, &str); 8] = [
    ("gap", "true gap"),
    ("kl", "KL"),
    ("chi2", "χ²"),
    ("hellinger", "H²"),
    ("js", "Jensen-Shannon"),
    ("le-cam", "Le Cam"),
    ("alpha-3/2", "α = 3/2"),
    ("tv", "total variation"),
];
const GENERATORS: [(&str, &str); 6] = [
    ("KL", "KL"),
    ("CHI2", "χ²"),
    ("H2", "H²"),
    ("JS", "Jensen-Shannon"),
    ("LC", "Le Cam"),
    ("RKL", "reverse KL"),
];

impl Figure {
    /// The labels of the paper's figures.
    pub const OF_PAPER: &[&str] = &["1a", "1b", "1c", "2a", "2b", "2c", "3", "4"];

    /// The figure of the paper with this label.
    pub fn of_paper(label: &str) -> Result<Figure, Error> {
        let (mut figure, caption) = match label {
            "1a" => (
                gaussian("in distribution", 1, "1", 2)?,
                "Training and test laws N(1,1). The bounds fall like 1/√n and the gap like 1/n; \
                 KL is the tighter bound.",
            ),
            "1b" => (
                gaussian("test variance 2", 1, "2", 2)?,
                "Training law N(1,1), test law N(1,2). The χ² bound is the tighter one from n = 2.",
            ),
            // The variance is 1 + 1/√8, to 12 places.
            "1c" => (
                gaussian("d = 8, covariance error 1", 8, "1.353553390593", 20)?,
                "Eight dimensions, with test variance 1 + 1/√8, for a Frobenius error of 1. The \
                 χ² bound is the tighter one from n = 117.",
            ),

            "2a" => (
                bernoulli("0.1")?,
                "H², Jensen-Shannon and Le Cam beat KL, H² from n = 4. Total variation is the \
                 tightest.",
            ),
            "2b" => (
                bernoulli("0.5")?,
                "Here χ² and α = 3/2 beat KL. Total variation is again the tightest.",
            ),
            "2c" => (
                vanishing_support()?,
                "As the test probability falls to 0, the KL, α and χ² bounds pass 1 and say \
                 nothing. The others stay below it.",
            ),

            "3" => (
                generators()?,
                "Generators in standard form. A steeper one has a larger f-information, but also \
                 a larger f''(1) to divide it by.",
            ),
            "4" => (
                threshold()?,
                "Pinsker's term of (55) is the smaller up to δ = 4 + 2 W₀(-2/e²). The sharp curve \
                 is the largest total variation that the information allows.",
            ),
            _ => {
                return Err(Error::new(format!(
                    "the paper's figures are {}, and not `{label}`",
                    Figure::OF_PAPER.join(", ")
                )));
            }
        };

        figure.title = format!("Fig. {label}. {}", figure.title);
        figure.caption = caption.into();
        Ok(figure)
    }
}

fn sweep(
    argument: &str,
    values: impl IntoIterator<Item = String>,
    compute: impl Fn(&str, &Options) -> Result<Bounds, Error>,
) -> Result<Sweep, Error> {
    let options = Options::default().digits(5).steps(u64::MAX);
    let mut rows = Vec::new();
    for value in values {
        let bounds = compute(&value, &options)?;
        rows.push((value, bounds));
    }
    Ok(Sweep::new(argument, rows))
}

/// Bounds for sample sizes that are evenly spread on a logarithmic axis.
fn over_sizes(
    [first, last]: [u64; 2],
    compute: impl Fn(u64, &Options) -> Result<Bounds, Error>,
) -> Result<Sweep, Error> {
    let sizes = std::iter::successors(Some(first), |&n| {
        (n < last).then(|| (n + 1 + n / 5).min(last))
    });
    sweep(
        "number of samples n",
        sizes.map(|n| n.to_string()),
        |n, options| compute(n.parse().unwrap_or(0), options),
    )
}

fn gaussian(title: &str, dimension: u64, test_variance: &str, first: u64) -> Result<Figure, Error> {
    let compute = |n, options: &Options| {
        gaussian_bounds(n, dimension, ["1", "1"], ["1", test_variance], options)
    };
    over_sizes([first, 100 * first], compute)?.figure(
        &format!("Gaussian mean, {title}"),
        &GAUSSIAN,
        None,
    )
}

fn bernoulli(p_test: &str) -> Result<Figure, Error> {
    let title = format!("Bernoulli mean, p = 0.3, p' = {p_test}");
    over_sizes([1, 100], |n, options| {
        bernoulli_bounds(n, "0.3", p_test, None, options)
    })?
    .figure(&title, &BERNOULLI, Some(1.0))
}

fn vanishing_support() -> Result<Figure, Error> {
    let values = [
        1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 140, 200, 250, 300, 350, 400, 450, 500,
        550, 600,
    ];
    let compute =
        |p_test: &str, options: &Options| bernoulli_bounds(10, "0.6", p_test, None, options);
    sweep(
        "test probability p'",
        values.map(|thousandths| format!("{thousandths}/1000")),
        compute,
    )?
    .figure("Bernoulli mean, n = 10, p = 0.6", &BERNOULLI, Some(1.6))
}

fn generators() -> Result<Figure, Error> {
    let axes = [
        Axis::linear("x", [0.0, 4.0]),
        Axis::linear("f(x)", [0.0, 2.0]),
    ];
    let mut series = Vec::new();
    for (index, (name, label)) in (1..).zip(GENERATORS) {
        let formula = Formula::new(
            &formula_of(&Parser::default().generator(name)?)?,
            &["x".into()],
        )?;
        let points = axes[0]
            .steps(160)
            .map(|x| x.max(1e-6))
            .map(|x| [x, value_at(&formula, &[from_float(x)])]);
        series.push(PlotSeries::new(label, Style::Curve(index), points));
    }
    Ok(Figure {
        title: "Common generators".into(),
        caption: String::new(),
        axes,
        series,
    })
}

fn threshold() -> Result<Figure, Error> {
    let axes = [
        Axis::linear(
            "x, the sum of η²L²/σ² over the steps that use a sample",
            [0.0, 8.0],
        ),
        Axis::linear("bound on total variation", [0.0, 1.5]),
    ];
    let formula = |text| Formula::new(&Parser::new(["x".into()]).expression(text)?, &["x".into()]);
    let pinsker = formula("sqrt(x)/2")?;
    let bretagnolle_huber = formula("sqrt(1-exp(-x/2))")?;
    let curve = |label, index, value: &dyn Fn(f64) -> f64| {
        // The curves are steep at 0, so the points crowd there.
        PlotSeries::new(
            label,
            Style::Curve(index),
            axes[0]
                .steps(64)
                .map(|x| x * x / 8.0)
                .map(|x| [x, value(x)]),
        )
    };

    let delta = value_at(&formula("4+2*lambertw(-2/e^2)")?, &[]);
    let series = vec![
        curve("Pinsker: √x/2", 1, &|x| {
            value_at(&pinsker, &[from_float(x)])
        }),
        curve("Bretagnolle-Huber: √(1-exp(-x/2))", 2, &|x| {
            value_at(&bretagnolle_huber, &[from_float(x)])
        }),
        curve("sharp", 0, &|x| {
            Curve::Sharp
                .of_sum(&Certified::Exact(from_float(x)))
                .rough()
        }),
        PlotSeries::new("x = δ", Style::Curve(7), [[delta, 0.0], [delta, 1.5]]),
        PlotSeries::new(
            format!("δ = {}…", (delta * 1e4).floor() / 1e4),
            Style::Marker,
            [[delta, value_at(&pinsker, &[from_float(delta)])]],
        ),
    ];
    Ok(Figure {
        title: "The two terms of (55)".into(),
        caption: String::new(),
        axes,
        series,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sample sizes at which the curve `lower` is below the curve `upper`.
    fn below(label: &str, lower: usize, upper: usize) -> Vec<(f64, bool)> {
        let series = Figure::of_paper(label).unwrap().series;
        let points = series[lower].parts[0].iter().zip(&series[upper].parts[0]);
        points
            .map(|(a, b)| (10f64.powf(a[0]).round(), a[1] < b[1]))
            .collect()
    }

    #[test]
    fn the_curves_cross_where_the_captions_say() {
        for (label, lower, upper, from) in [
            ("1a", 1, 2, 2.0),
            ("1b", 2, 1, 2.0),
            ("1c", 2, 1, 117.0),
            ("2a", 3, 1, 4.0),
            ("2a", 4, 1, 1.0),
            ("2b", 6, 1, 1.0),
        ] {
            assert!(
                below(label, lower, upper)
                    .iter()
                    .all(|(n, is_below)| *is_below == (*n >= from)),
                "{label}"
            );
        }
        let exactly = |n| {
            gaussian_bounds(
                n,
                8,
                ["1", "1"],
                ["1", "1.353553390593"],
                &Options::default(),
            )
            .unwrap()
        };
        let chi2_wins = |bounds: Bounds| {
            bounds.get("chi2").unwrap().to_f64() < bounds.get("kl").unwrap().to_f64()
        };
        assert_eq!([116, 117].map(exactly).map(chi2_wins), [false, true]);
    }
}
