//! The bounds on a finite problem. Most are expressions of the learning setting, with `w` for the
//! width b - a.

use pinsker_error::Error;
use pinsker_evaluate::divergence::Metric;
use pinsker_evaluate::interval::{Certified, Fault, Real, Value, precision, with_precision};
use pinsker_evaluate::names;
use pinsker_evaluate::processor::parallel::on_all_cores;
use pinsker_evaluate::{Formula, Learning, Problem, dot};
use pinsker_kernel::exact::{Exhausted, meter};
use rayon::prelude::*;
use rug::Rational;

use super::added::AddedGenerator;
use super::table::{BoundRow, BoundValue, Bounds, GapColumn};
use super::{claims, interpolate};
use crate::decide::Options;
use crate::notation::Parser;

/// A name, its place in the paper, and its formula.
type NamedFormula = (&'static str, &'static str, &'static str);

/// The Pinsker-type bound of each generator in Table I on the total variation of a pair.
const ON_TV: [NamedFormula; 8] = [
    ("tv", "total variation", "TV"),
    ("kl", "KL", "sqrt(KL/2)"),
    ("reverse-kl", "reverse KL", "sqrt(RKL/2)"),
    ("chi2", "χ²", "sqrt(CHI2/4)"),
    ("hellinger", "H²", "sqrt(H2)"),
    ("js", "Jensen-Shannon", "sqrt(2*JS)"),
    ("le-cam", "Le Cam", "sqrt(2*LC)"),
    ("alpha-3/2", "α = 3/2", "sqrt(ALPHA(3/2)/2)"),
];

/// The bounds that the interpolated one is never above. All but the first two are `ABOVE_TV`.
const ABOVE_INTERPOLATED: &[&str] = &[
    "tv",
    "chi2-variance",
    "tv-split",
    "kl",
    "reverse-kl",
    "chi2",
    "hellinger",
    "js",
    "le-cam",
    "alpha-3/2",
    "f",
];

/// By the corrected (36), and by (28) against (29).
const ABOVE_TV: &[&str] = ABOVE_INTERPOLATED.split_at(2).1;

/// A centred variable that is at most M is sub-gamma with its variance and c = M/3, by Bernstein's
/// inequality.
const ON_TAILS: [NamedFormula; 3] = [
    (
        "kl-sub-gaussian",
        "Corollary 4, σ from the loss's range under μ",
        "loss_spread*sqrt(KL/2)",
    ),
    (
        "kl-sub-gamma",
        "Corollary 5, by Bernstein's inequality",
        "sqrt(2*loss_var*KL)+loss_drop/3*KL",
    ),
    ("chi2-variance", "Corollary 6, (32)", "sqrt(loss_var*CHI2)"),
];

/// Bounds that hold in distribution, so that (44) adds the shift.
const IN_DISTRIBUTION: [NamedFormula; 9] = [
    ("tv-split", "(29)", "mean(info(TV))"),
    ("mi", "mutual information", "sqrt(sample_info(KL)/(2*n))"),
    ("imi", "(42)", "mean(info(sqrt(KL/2)))"),
    ("cmi", "(39)", "sqrt(2*super_info(KL)/n)"),
    ("cimi", "(40)", "mean(sqrt(2*cond_info_all(KL)))"),
    (
        "icimi-kl",
        "(41), and Theorem 2, (46)",
        "mean(sqrt(2*cond_info(KL)))",
    ),
    (
        "icimi-hellinger",
        "Theorem 2, (46), with H²",
        "mean(sqrt(4*cond_info(H2)))",
    ),
    (
        "icimi-kl-disintegrated",
        "Theorem 2, (45)",
        "mean(cond_info(sqrt(2*KL)))",
    ),
    (
        "icimi-hellinger-disintegrated",
        "Theorem 2, (45), with H²",
        "mean(cond_info(sqrt(4*H2)))",
    ),
];

/// Lemma 3 holds for every prior only for some generators.
const WITH_PRIOR: [NamedFormula; 6] = [
    (
        "kl-prior",
        "(35) with the prior",
        "w*mean(prior(sqrt(KL/2)))",
    ),
    (
        "chi2-prior",
        "(35) with the prior",
        "w*mean(prior(sqrt(CHI2/4)))",
    ),
    (
        "hellinger-prior",
        "(35) with the prior",
        "w*mean(prior(sqrt(H2)))",
    ),
    (
        "alpha-3/2-prior",
        "(35) with the prior",
        "w*mean(prior(sqrt(ALPHA(3/2)/2)))",
    ),
    (
        "chi2-variance-prior",
        "(32) with the prior",
        "mean(prior(sqrt(loss_var*CHI2)))",
    ),
    (
        "chi2-chain-prior",
        "(33) with the prior",
        "mean(sqrt(loss_var*((1+worst_posterior(CHI2))*(1+shift(CHI2))-1)))",
    ),
];

const NOT_WITH_PRIOR: [(&str, &str); 4] = [
    ("tv-prior", "(28) is false for a prior other than P_W"),
    (
        "le-cam-prior",
        "(35) for Le Cam is false for a prior other than P_W",
    ),
    (
        "js-prior",
        "(35) for Jensen-Shannon is not known to hold for a prior other than P_W",
    ),
    (
        "reverse-kl-prior",
        "(35) for reverse KL is not known to hold for a prior other than P_W",
    ),
];

/// The rows of `ON_TV`, and then the user's: a name, a label, and a formula or why there is none.
pub(super) fn bounds_on_tv(
    added: Option<&AddedGenerator>,
) -> Vec<(&'static str, &str, Result<String, String>)> {
    let mut rows = Vec::new();
    for (name, label, text) in ON_TV {
        rows.push((name, label, Ok(text.to_owned())));
    }
    if let Some(added) = added {
        rows.push(("f", added.source.as_str(), added.on_tv.clone()));
    }
    rows
}

/// What a table needs to know of a problem besides its laws.
pub(super) struct Finite {
    pub width: Rational,
    /// On the data, and on the hypotheses.
    pub metrics: [Metric; 2],
    pub lipschitz: [Rational; 2],
    pub has_prior: bool,
    pub added: Option<AddedGenerator>,
}

/// A row that is still to be computed.
pub(super) type PendingRow<'a> = (
    BoundRow,
    Box<dyn Fn() -> Result<BoundValue, Exhausted> + Sync + 'a>,
);

/// Computes the rows on all cores, at the precision and with the deadline of this thread.
pub(super) fn run(tasks: Vec<PendingRow>) -> Vec<BoundRow> {
    let (bits, cutoff) = (precision(), meter::cutoff());
    let compute = |(row, task): &PendingRow| {
        let entry = meter::start(u64::MAX, &cutoff, || {
            meter::charge(1 << 12).and_then(|()| with_precision(bits, task))
        });
        BoundRow {
            entry: entry
                .unwrap_or_else(|_| BoundValue::Omitted("left out: the time ran out".into())),
            ..row.clone()
        }
    };
    on_all_cores(|| tasks.par_iter().with_max_len(1).map(compute).collect())
}

pub(super) fn pending(name: &'static str, source: impl Into<String>) -> BoundRow {
    let if_infinite = match name {
        "reverse-kl" => "Q has mass where P has none",
        "f" | "icimi-f" => "one law has mass where the other has none",
        _ => "P has mass where Q has none",
    };
    let below = match name {
        "tv" => ABOVE_TV,
        "interpolated" => ABOVE_INTERPOLATED,
        _ => &[],
    };
    BoundRow {
        if_infinite,
        below,
        ..BoundRow::new(name, source, BoundValue::Omitted(String::new()))
    }
}

impl Finite {
    fn written<'a>(
        &'a self,
        laws: &'a Learning<Certified>,
        row: BoundRow,
        formula: Result<String, String>,
    ) -> Result<PendingRow<'a>, Error> {
        let formula = match formula {
            Ok(text) => Formula::with_nonnegative_roots(
                &Parser::new(["w".into()]).expression(&text)?,
                &["w".into()],
            )?,
            Err(reason) => {
                return Ok((
                    row,
                    Box::new(move || Ok(BoundValue::Omitted(reason.clone()))),
                ));
            }
        };

        let entry = move || {
            let width = Certified::rational(&self.width);
            let fault = match formula.on_problem(&[width], laws) {
                Ok(value) => return Ok(BoundValue::Value(value)),
                Err(located) => located.fault,
            };
            Ok(match fault {
                Fault::OutOfDomain(reason) | Fault::NoLaw(reason) => {
                    BoundValue::Omitted(format!("left out: it is {reason}"))
                }
                Fault::NoValue(_) => BoundValue::Omitted(
                    "it does not apply: the loss is constant under μ, and the divergence is \
                     infinite"
                        .into(),
                ),
                Fault::Undecided => BoundValue::Value(Value::Fault(Fault::Undecided)),
            })
        };
        Ok((row, Box::new(entry)))
    }

    pub fn columns(&self, laws: &Learning<Certified>) -> Result<[GapColumn; 2], Error> {
        let [on_data, on_hypotheses] = &self.metrics;
        let [in_data, in_hypothesis] = &self.lipschitz;
        fn scaled(constant: &Rational, distance: Certified) -> Certified {
            Certified::rational(constant).mul(&distance)
        }

        // By Kantorovich duality, the shift costs at most L_Z W1(ν, μ).
        let shift = move || {
            let distance = on_data.wasserstein(&laws.train, &laws.test);
            distance.map(|distance| scaled(in_data, distance))
        };

        // Corollary 2 adds L_W times the mean distance of the posterior from P_W.
        let wasserstein = move || {
            let mut total = Certified::integer(0);
            for rows in &laws.posteriors {
                let distances: Vec<Certified> = rows
                    .iter()
                    .map(|row| on_hypotheses.wasserstein(row, &laws.output))
                    .collect::<Result<_, _>>()?;
                total = total.add(&dot(&laws.train, &distances));
            }
            let mean = total.div(&Certified::integer(laws.posteriors.len() as i64));
            let stability = scaled(in_hypothesis, mean);
            Ok(BoundValue::Value(Value::Finite(shift()?.add(&stability))))
        };

        let mut main: Vec<PendingRow> = Vec::new();
        let mut pp: Vec<PendingRow> = Vec::new();
        main.push((
            pending("interpolated", "Theorem 1, TV and χ², at the best η"),
            Box::new(|| Ok(interpolate::tv_and_chi2(laws, &self.width))),
        ));
        main.push((
            pending(
                "interpolated-kl",
                "Theorem 1, W1 and KL, at the best η found",
            ),
            Box::new(|| interpolate::wasserstein_and_kl(laws, on_data, in_data)),
        ));
        main.push((pending("wasserstein", "Corollary 2"), Box::new(wasserstein)));
        pp.push((
            pending("wasserstein", "Kantorovich duality"),
            Box::new(move || Ok(BoundValue::Value(Value::Finite(shift()?)))),
        ));

        for (name, label, on_tv) in bounds_on_tv(self.added.as_ref()) {
            let (source, pp_source) = if name == "tv" {
                ("(28)".into(), label.into())
            } else {
                (format!("(35), {label}"), format!("Table III, {label}"))
            };
            let formula = on_tv.clone().map(|text| format!("w*mean(joint({text}))"));
            main.push(self.written(laws, pending(name, source), formula)?);
            let formula = on_tv.map(|text| format!("w*shift({text})"));
            pp.push(self.written(laws, pending(name, pp_source), formula)?);
        }

        for (name, source, text) in ON_TAILS {
            let formula = format!("mean(joint({text}))");
            main.push(self.written(laws, pending(name, source), Ok(formula))?);
            let formula = format!("shift({text})");
            pp.push(self.written(laws, pending(name, "Corollary 8"), Ok(formula))?);
        }

        let chain = "mean(sqrt(loss_var*((1+worst_posterior(CHI2))*(1+shift(CHI2))-1)))";
        // With a prior, the same formula is among `WITH_PRIOR`.
        if !self.has_prior {
            let row = pending("chi2-chain", "Corollary 6, (33)");
            main.push(self.written(laws, row, Ok(chain.into()))?);
        }

        // Each of these is for a loss in [0,1] and no shift, so it is scaled by b - a, and TV(ν, μ)
        // is added.
        for (name, source, text) in IN_DISTRIBUTION {
            let formula = format!("w*(shift(TV)+{text})");
            main.push(self.written(laws, pending(name, source), Ok(formula))?);
        }
        if let Some(added) = &self.added {
            let formula = added
                .on_tv
                .clone()
                .map(|text| format!("w*(shift(TV)+2*mean(cond_info({text})))"));
            let row = pending("icimi-f", format!("Theorem 2, (45), {}", added.source));
            main.push(self.written(laws, row, formula)?);
        }

        if self.has_prior {
            for (name, source, text) in WITH_PRIOR {
                main.push(self.written(laws, pending(name, source), Ok(text.to_owned()))?);
            }
            for (name, reason) in NOT_WITH_PRIOR {
                let reason = format!("it does not apply: {reason}");
                main.push(self.written(laws, pending(name, ""), Err(reason))?);
            }
        }

        let column = |gap, tasks, claims| GapColumn {
            claims,
            gap: Some(gap),
            rows: run(tasks),
        };
        let (gap, pp_gap) = (laws.quantity(names::GAP), laws.quantity(names::PP_GAP));
        Ok([
            column(gap, main, claims::ON_GAP),
            column(pp_gap, pp, claims::ON_SHIFT),
        ])
    }

    /// The table of bounds. `laws` gives the problem's laws at the precision in force.
    pub fn bounds(
        &self,
        title: String,
        options: &Options,
        laws: impl Fn() -> Result<Learning<Certified>, Exhausted>,
    ) -> Result<Bounds, Error> {
        let width = Value::Finite(Certified::rational(&self.width));
        Bounds::compute(title, Some(width), options, || {
            let mut laws = laws()?;
            if !self.has_prior {
                // Without a prior of the user's, Q_W is P_W, for which every bound is valid.
                laws.prior = laws.output.clone();
            }
            self.columns(&laws)
        })
    }
}

/// The least Lipschitz constants of the loss in the data and in the hypothesis.
pub(super) fn lipschitz(loss: &[Vec<Rational>], metrics: &[Metric; 2]) -> [Rational; 2] {
    let [on_data, on_hypotheses] = metrics;
    let column = |z: usize| -> Vec<&Rational> { loss.iter().map(|row| &row[z]).collect() };
    let in_data = loss
        .iter()
        .map(|row| on_data.lipschitz(&Vec::from_iter(row)));
    let in_hypothesis = (0..loss[0].len()).map(|z| on_hypotheses.lipschitz(&column(z)));
    [
        in_data.max().unwrap_or_default(),
        in_hypothesis.max().unwrap_or_default(),
    ]
}

/// Every bound on a problem. `generator` adds one of the user's own, with the Pinsker constant that
/// can be proved for it.
///
/// ```
/// use pinsker::{Options, Problem, problem_bounds};
///
/// let text = "n = 1\ntrain = [0, 0.75, 0.25]\ntest = [0.5, 0.5, 0]\nloss = [[1, 0.75, 0]]\nalgorithm = 'erm'";
/// let bounds = problem_bounds(&Problem::parse(text)?, None, &Options::default())?;
/// assert_eq!(bounds.gap().unwrap().exact(), Some("5/16"));
/// assert_eq!(bounds.get("tv").unwrap().exact(), Some("1/2"));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn problem_bounds(
    problem: &Problem,
    generator: Option<&str>,
    options: &Options,
) -> Result<Bounds, Error> {
    options.run_patiently(|| {
        let metrics = problem.metrics.clone();
        let added = AddedGenerator::new(generator, options)?;
        let finite = Finite {
            width: problem.width.clone(),
            lipschitz: lipschitz(problem.loss(), &metrics),
            metrics,
            has_prior: problem.prior.is_some(),
            added,
        };
        finite.bounds(problem.summary(), options, || problem.laws())
    })
}
