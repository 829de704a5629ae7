//! The paper's two examples, with its formulas corrected, and a shift between two laws alone.

use pinsker_error::Error;
use pinsker_evaluate::divergence::{Distribution, Gaussian, MergedLetters, Metric};
use pinsker_evaluate::files::json_number;
use pinsker_evaluate::interval::{Certified, Real, Value};
use pinsker_evaluate::{Formula, Learning};
use pinsker_kernel::exact::{Exhausted, meter};
use rug::Rational;

use super::added::AddedGenerator;
use super::claims;
use super::finite::{Finite, PendingRow, bounds_on_tv, lipschitz, pending, run};
use super::table::{BoundRow, BoundValue, Bounds, GapColumn};
use crate::decide::Options;
use crate::notation::Parser;

const MAX_BERNOULLI_SAMPLES: u64 = 200_000;

fn parameter(
    name: &str,
    text: &str,
    wanted: &str,
    fits: impl Fn(&Rational) -> bool,
) -> Result<Rational, Error> {
    let value = json_number(&text.into()).map_err(|error| error.within(name))?;
    if fits(&value) {
        Ok(value)
    } else {
        Err(Error::new(format!("{name} must be {wanted}, not {text}")))
    }
}

fn count(name: &str, value: u64, most: u64) -> Result<u64, Error> {
    if (1..=most).contains(&value) {
        Ok(value)
    } else {
        Err(Error::beyond_limit(format!(
            "{name} must be from 1 to the limit of {most}, not {value}"
        )))
    }
}

fn exact(value: Rational) -> Value<Certified> {
    Value::Finite(Certified::Exact(value))
}

/// The binomial law with `n` trials.
fn binomial(n: usize, p: &Certified) -> Vec<Certified> {
    let one = Certified::integer(1);
    let powers = |base: Certified| -> Vec<Certified> {
        std::iter::successors(Some(one.clone()), |power| Some(power.mul(&base)))
            .take(n + 1)
            .collect()
    };
    let of_p = powers(p.clone());
    let of_q = powers(one.sub(p));

    let mut coefficient = one.clone();
    let mut masses = Vec::with_capacity(n + 1);
    for k in 0..=n {
        masses.push(coefficient.mul(&of_p[k]).mul(&of_q[n - k]));
        coefficient = coefficient.mul(&Certified::rational(&(n - k, k + 1).into()));
    }
    masses
}

/// Estimating the mean of Bern(`p`) by the sample mean of `n` draws, with squared loss, tested on
/// Bern(`p_test`).
///
/// ```
/// let bounds = pinsker::bernoulli_bounds(2, "1/2", "1/2", None, &pinsker::Options::default())?;
/// assert_eq!(bounds.gap().unwrap().exact(), Some("1/4"));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn bernoulli_bounds(
    n: u64,
    p: &str,
    p_test: &str,
    generator: Option<&str>,
    options: &Options,
) -> Result<Bounds, Error> {
    let n = count("n", n, MAX_BERNOULLI_SAMPLES)? as usize;
    let probability = |name, text| {
        parameter(name, text, "in [0,1]", |p| (0..=1).contains(p)).map(Certified::Exact)
    };
    let title = format!("Bernoulli mean: n = {n}, p = {p}, test p = {p_test}");
    let p = probability("p", p)?;
    let p_test = probability("the test p", p_test)?;

    // The hypothesis k/n has the loss (k/n - z)² at z = 0 and at z = 1.
    let squared = |distance: usize| Rational::from((distance, n)).square();
    let loss: Vec<Vec<Rational>> = (0..=n).map(|k| vec![squared(k), squared(n - k)]).collect();

    let laws = || -> Result<Learning<Certified>, Exhausted> {
        meter::charge(100 * n as u64)?;
        let (zero, one) = (Certified::integer(0), Certified::integer(1));
        let train = vec![one.sub(&p), p.clone()];
        let test = vec![one.sub(&p_test), p_test.clone()];

        // Given Z_i, the count is Z_i plus that of the other n - 1 samples.
        let others = binomial(n - 1, &p);
        let posterior = vec![
            [&others[..], std::slice::from_ref(&zero)].concat(),
            [std::slice::from_ref(&zero), &others[..]].concat(),
        ];
        let output = pinsker_evaluate::mixture(&train, &posterior);

        // W is a function of the sample, so all the mass off the diagonal can be one letter.
        let squares: Vec<Certified> = output.iter().map(|mass| mass.powi(2)).collect();
        let mut rest = zero.clone();
        for mass in &output {
            rest = rest.add(&mass.mul(&one.sub(mass)));
        }
        let whole = Some([
            [output.clone(), vec![zero]].concat(),
            [squares, vec![rest]].concat(),
        ]);

        let row = |sequence: usize| {
            (0..=n)
                .map(|k| Certified::integer((k == sequence.count_ones() as usize).into()))
                .collect()
        };
        let algorithm = if Learning::<Certified>::has_small_super_sample(n, 2, n + 1) {
            Some((0..1 << n).map(row).collect())
        } else {
            None
        };
        let loss = loss
            .iter()
            .map(|row| row.iter().map(Certified::rational).collect())
            .collect();

        Ok(Learning {
            n,
            train,
            test,
            prior: Vec::new(),
            loss,
            output,
            posteriors: vec![posterior],
            algorithm,
            whole,
        })
    };

    options.run_patiently(|| {
        let metrics = [Metric::hamming(), Metric::hamming()];
        let finite = Finite {
            width: 1.into(),
            lipschitz: lipschitz(&loss, &metrics),
            metrics,
            has_prior: false,
            added: AddedGenerator::new(generator, options)?,
        };
        finite.bounds(title, options, laws)
    })
}

/// Estimating the mean of N(m, σ² I) in `dimension` coordinates by the sample mean, with squared
/// loss. `train` and `test` are each the mean of every coordinate, and the variance.
///
/// The loss is not sub-Gaussian, so the paper's parameter does not apply. Its lower tail under Q
/// is, with v = Var_Q ℓ, and with Q_W = P_W only that tail matters.
pub fn gaussian_bounds(
    n: u64,
    dimension: u64,
    train: [&str; 2],
    test: [&str; 2],
    options: &Options,
) -> Result<Bounds, Error> {
    let ([train_mean, train_variance], [test_mean, test_variance]) = (train, test);
    let title = format!(
        "Gaussian mean: n = {n}, d = {dimension}, training N({train_mean}, {train_variance}), \
         test N({test_mean}, {test_variance})"
    );
    let n = count("n", n, 1 << 60)?;
    let d = count("the dimension", dimension, 1 << 40)?;
    let read = |[mean, variance]: [&str; 2]| {
        Ok::<_, Error>((
            parameter("a mean", mean, "", |_| true)?,
            parameter("a variance", variance, "positive", |v| *v > 0)?,
        ))
    };
    let (mean, variance) = read(train)?;
    let (test_mean, test_variance) = read(test)?;

    let of_mean = variance.clone() / n;
    let shift = (mean.clone() - &test_mean).square() * d;
    let spread = test_variance.clone() + &of_mean;
    let v = spread.clone().square() * 2u8 * d + spread * &shift * 4u8;
    let centred = test_variance.clone().square() * 2u8 * d
        + (of_mean.clone() * d + &shift) * &test_variance * 4u8;
    let pp_gap = (test_variance.clone() - &variance) * d + shift;

    // One coordinate of (Z_i, W) and of Z; the d coordinates are independent. At n = 1, P_i is
    // singular.
    let zero = Rational::new;
    let joint = Gaussian::from_parts(
        vec![mean.clone(); 2],
        vec![
            vec![variance.clone(), of_mean.clone()],
            vec![of_mean.clone(); 2],
        ],
    )
    .ok();
    let product = Gaussian::from_parts(
        vec![test_mean.clone(), mean.clone()],
        vec![
            vec![test_variance.clone(), zero()],
            vec![zero(), of_mean.clone()],
        ],
    )?;
    let data = [(mean, variance), (test_mean, test_variance)]
        .map(|(mean, variance)| Gaussian::from_parts(vec![mean], vec![vec![variance]]));
    let [nu, mu] = data;
    let (nu, mu) = (nu?, mu?);

    let column = |gap: Rational, p: Option<&Gaussian>, q: &Gaussian, claims| {
        let kl = p.map_or(Value::INFINITY, |p| p.kl(q) * exact(d.into()));
        let chi2 = p.map_or(Value::INFINITY, |p| {
            (p.chi2(q) + Value::integer(1)).pow(exact(d.into())) - Value::integer(1)
        });
        let if_infinite = if p.is_none() {
            "with one sample, W equals Z_i"
        } else {
            "2Σ_Q - Σ_P is not positive definite"
        };

        let row = |name, source: &str, value: Value<Certified>| BoundRow {
            if_infinite,
            ..BoundRow::new(name, source, BoundValue::Value(value.root()))
        };
        let rows = vec![
            row(
                "kl",
                "sqrt(2v KL), with v = Var_Q ℓ",
                exact(v.clone() * 2u8) * kl,
            ),
            row("chi2", "sqrt(v χ²)", exact(v.clone()) * chi2.clone()),
            row(
                "chi2-variance",
                "sqrt(v' χ²), with v' the mean variance of the loss given W",
                exact(centred.clone()) * chi2,
            ),
        ];
        GapColumn {
            gap: Some(exact(gap)),
            claims,
            rows,
        }
    };

    let gap = of_mean * 2u8 * d + &pp_gap;
    options.run(|| {
        Bounds::compute(title, None, options, || {
            Ok([
                column(gap.clone(), joint.as_ref(), &product, claims::GAUSSIAN),
                column(pp_gap.clone(), Some(&nu), &mu, claims::GAUSSIAN_SHIFT),
            ])
        })
    })
}

/// The bounds of Table III on the gap (3), for any algorithm and any loss in [0, 1].
pub fn shift_bounds(
    train: &Distribution,
    test: &Distribution,
    generator: Option<&str>,
    options: &Options,
) -> Result<Bounds, Error> {
    let realigned = if train.is_aligned_with(test) {
        None
    } else {
        Some(train.align(test)?)
    };
    let [p, q] = realigned.as_ref().map_or([train, test], |[p, q]| [p, q]);
    let title = format!(
        "shift between two laws on {} values, for a loss in [0,1]",
        p.len()
    );
    let letters = MergedLetters::new([p, q]);

    options.run_patiently(|| {
        let added = AddedGenerator::new(generator, options)?;
        let mut bounds = Bounds::compute(title, Some(Value::integer(1)), options, || {
            let mut tasks: Vec<PendingRow> = Vec::new();
            for (name, label, text) in bounds_on_tv(added.as_ref()) {
                let formula = match text {
                    Ok(text) => {
                        let expr = Parser::default().expression(&text)?;
                        Ok(Formula::with_nonnegative_roots(&expr, &[])?)
                    }
                    Err(reason) => Err(reason),
                };
                let letters = &letters;
                let entry = move || match &formula {
                    Ok(formula) => Ok(BoundValue::Value(match formula.on_letters(letters) {
                        Ok(value) => value,
                        Err(located) => Value::Fault(located.fault),
                    })),
                    Err(reason) => Ok(BoundValue::Omitted(reason.clone())),
                };
                let row = pending(name, format!("Table III, {label}"));
                tasks.push((row, Box::new(entry)));
            }

            Ok([
                GapColumn {
                    gap: None,
                    rows: run(tasks),
                    claims: claims::ON_SHIFT,
                },
                GapColumn::default(),
            ])
        })?;

        bounds.notes.push(
            "these bound the gap (3) between the two laws as given; for counts or labels those \
             are the empirical laws, and sampling error is not included"
                .into(),
        );
        Ok(bounds)
    })
}
