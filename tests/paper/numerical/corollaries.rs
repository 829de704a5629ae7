//! The bounds in closed form: Corollaries 2 to 7, Lemma 3 and Theorem 2.

use fastrand::Rng;

use super::generator::Generator::{self, ChiSquared, Kl};
use super::law::{
    log_uniform, mean, mixture, product, random_function, random_law, scaled, total_variation,
    uniform,
};
use super::problem::Problem;
use super::tally::Tally;

/// W₁ on the real line, where it is the area between the distribution functions. `spacings` are the
/// distances between consecutive letters.
fn wasserstein(spacings: &[f64], p: &[f64], q: &[f64]) -> f64 {
    let (mut area, mut excess) = (0.0, 0.0);
    for (x, spacing) in spacings.iter().enumerate() {
        excess += p[x] - q[x];
        area += spacing * f64::abs(excess);
    }
    area
}

/// (27), for letters at random places on the line, with the least Lipschitz constants.
pub fn corollary_2(rng: &mut Rng, tally: &mut Tally) {
    let problem = Problem::random(rng);
    let Problem {
        train,
        test,
        loss,
        marginal,
        ..
    } = &problem;
    let data_spacings = random_function(rng, train.len() - 1, 0.2, 2.0);
    let hypothesis_spacings = random_function(rng, marginal.len() - 1, 0.2, 2.0);

    let (mut lipschitz_z, mut lipschitz_w) = (0f64, 0f64);
    for row in loss {
        for (pair, spacing) in row.windows(2).zip(&data_spacings) {
            lipschitz_z = lipschitz_z.max((pair[1] - pair[0]).abs() / spacing);
        }
    }
    for (rows, spacing) in loss.windows(2).zip(&hypothesis_spacings) {
        for (first, second) in rows[0].iter().zip(&rows[1]) {
            lipschitz_w = lipschitz_w.max((second - first).abs() / spacing);
        }
    }

    let shift = lipschitz_z * wasserstein(&data_spacings, train, test);
    let mut dependence = 0.0;
    for posterior in &problem.posteriors {
        for (row, mass) in posterior.iter().zip(train) {
            let distance = wasserstein(&hypothesis_spacings, row, marginal);
            dependence += lipschitz_w * mass * distance / problem.n;
        }
    }

    tally.at_most(problem.gap, shift + dependence);
    tally.overstated("0.95 L_Z", problem.gap, 0.95 * shift + dependence);
    tally.overstated("0.95 L_W", problem.gap, shift + 0.95 * dependence);
}

/// (28) and (29).
pub fn corollary_3(rng: &mut Rng, tally: &mut Tally) {
    let problem = Problem::random(rng);
    let Problem {
        train,
        test,
        marginal,
        width,
        n,
        ..
    } = &problem;
    let q = product(marginal, test);

    let mut joint_bound = 0.0;
    let mut split_bound = width * total_variation(train, test);
    for (joint, posterior) in problem.joints().iter().zip(&problem.posteriors) {
        joint_bound += width * total_variation(joint, &q) / n;
        for (row, mass) in posterior.iter().zip(train) {
            split_bound += width * mass * total_variation(row, marginal) / n;
        }
    }

    tally.at_most(problem.gap, joint_bound);
    tally.at_most(joint_bound, split_bound);
    tally.overstated("0.95 times (28)", problem.gap, 0.95 * joint_bound);
    tally.overstated("0.95 times (29)", problem.gap, 0.95 * split_bound);
}

/// The least σ² with log E_μ exp(t ℓ̄) ≤ σ²t²/(2(1 - ct)) for each hypothesis and 0 < t < 1/c.
/// Only t → 0 and a grid are tried, so σ² errs downwards, which counts against the bound.
fn variance_factor(problem: &Problem, c: f64) -> f64 {
    let mut largest = problem.variance();
    for row in problem.centred().chunks(problem.test.len()) {
        let mut t = 0.01;
        while t < 100.0 && c * t < 1.0 {
            let growth = Vec::from_iter(row.iter().map(|value| (t * value).exp_m1()));
            let cgf = mean(&problem.test, &growth).ln_1p();
            largest = largest.max(2.0 * (1.0 - c * t) * cgf / (t * t));
            t *= 1.05;
        }
    }
    largest
}

/// The two terms of (31): the means over i of sqrt(2σ²y) and of cy, for y = I(W;Z_i) + KL(ν‖μ).
/// There are none if y is infinite.
fn sub_gamma_terms(problem: &Problem, c: f64) -> Option<(f64, f64)> {
    let shift = Kl.divergence(&problem.train, &problem.test);
    if shift.is_infinite() {
        return None;
    }
    let variance_factor = variance_factor(problem, c);
    let independent = product(&problem.marginal, &problem.train);

    let (mut root, mut linear) = (0.0, 0.0);
    for joint in problem.joints() {
        let y = Kl.divergence(&joint, &independent) + shift;
        root += (2.0 * variance_factor * y).sqrt() / problem.n;
        linear += c * y / problem.n;
    }
    Some((root, linear))
}

/// (30). The hypothesis is used in one tail only, which can only make σ smaller.
pub fn corollary_4(rng: &mut Rng, tally: &mut Tally) {
    let problem = Problem::random(rng);
    if let Some((bound, _)) = sub_gamma_terms(&problem, 0.0) {
        tally.at_most(problem.gap, bound);
        tally.overstated("0.95 σ", problem.gap, 0.95 * bound);
    }
}

/// (31), for a loss whose lower tail is sub-gamma.
pub fn corollary_5(rng: &mut Rng, tally: &mut Tally) {
    let (problem, c) = (Problem::random(rng), log_uniform(rng, 0.02, 2.0));
    if let Some((root, linear)) = sub_gamma_terms(&problem, c) {
        tally.at_most(problem.gap, root + linear);
        tally.overstated("0.95 times the bound", problem.gap, 0.95 * (root + linear));
        tally.overstated("without the term in c", problem.gap, root);
    }
}

/// (32) and (33), for any prior.
pub fn corollary_6(rng: &mut Rng, tally: &mut Tally) {
    let problem = Problem::random(rng);
    let (q, sigma) = (problem.reference(), problem.variance().sqrt());
    let shift = ChiSquared.divergence(&problem.train, &problem.test);

    let (mut joint_root, mut split_root) = (0.0, 0.0);
    for (joint, posterior) in problem.joints().iter().zip(&problem.posteriors) {
        let mut largest: f64 = 0.0;
        for row in posterior {
            largest = largest.max(ChiSquared.divergence(row, &problem.prior));
        }
        joint_root += ChiSquared.divergence(joint, &q).sqrt() / problem.n;
        split_root += ((1.0 + largest) * (1.0 + shift) - 1.0).sqrt() / problem.n;
    }

    tally.at_most(joint_root, split_root);
    if joint_root.is_finite() {
        tally.at_most(problem.gap, sigma * joint_root);
        tally.overstated("0.95 times (32)", problem.gap, 0.95 * sigma * joint_root);
        tally.overstated("0.95 times (33)", problem.gap, 0.95 * sigma * split_root);
    }
}

/// σ_f², as Lemma 3 prints it, for a loss whose range has this width.
fn sigma_squared(f: Generator, width: f64) -> f64 {
    width * width / (4.0 * f.curvature())
}

/// Q and ℓ̄ for two hypotheses, each with loss 0 on a rare datum of its own and loss 1 elsewhere.
/// The printed Lemma 3 fails near such problems, and `Problem::random` almost never draws one.
fn rarely_right(rng: &mut Rng) -> (Vec<f64>, Vec<f64>) {
    let (first, second) = (uniform(rng, 0.0, 0.3), uniform(rng, 0.0, 0.3));
    let q = product(&random_law(rng, 2), &[first, second, 1.0 - first - second]);
    let centred = [
        [1.0 - first, -first, -first],
        [-second, 1.0 - second, -second],
    ];
    (q, centred.concat())
}

/// Λ(t ℓ̄) ≤ σ_f² t²/2, corrected by doubling σ_f: the centred loss has twice the range of the
/// loss.
pub fn lemma_3(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let t = log_uniform(rng, 0.1, 5.0) * if rng.bool() { 1.0 } else { -1.0 };
    let general = (problem.reference(), problem.centred());

    for ((q, centred), width) in [(general, problem.width), (rarely_right(rng), 1.0)] {
        let cgf = f.cgf(&q, &scaled(t, &centred));
        let printed = sigma_squared(f, width) * t * t / 2.0;
        tally.at_most(cgf, 4.0 * printed);
        tally.overstated("as printed", cgf, printed);
    }
}

/// (35), corrected by Q_W = P_W.
pub fn corollary_7(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let q = product(&problem.marginal, &problem.test);

    let mut bound = 0.0;
    for joint in problem.joints() {
        bound +=
            (2.0 * sigma_squared(f, problem.width) * f.divergence(&joint, &q)).sqrt() / problem.n;
    }

    tally.at_most(problem.gap, bound);
    tally.overstated("0.95 σ_f", problem.gap, 0.95 * bound);
}

/// (45) and (46).
pub fn theorem_2(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let Problem {
        train,
        test,
        width,
        n,
        ..
    } = &problem;

    let (mut disintegrated, mut averaged) = (0.0, 0.0);
    for posterior in &problem.posteriors {
        // I_f(W;R_i) given each super-sample, where R_i picks the sample that trains.
        let mut informations = Vec::new();
        for plus in posterior {
            for minus in posterior {
                let either = mixture(plus, minus, 0.5);
                informations
                    .push((f.divergence(plus, &either) + f.divergence(minus, &either)) / 2.0);
            }
        }
        let pairs = product(train, train);
        let term = |information: &f64| width * (2.0 * information / f.curvature()).sqrt() / n;
        disintegrated += mean(&pairs, &Vec::from_iter(informations.iter().map(term)));
        averaged += term(&mean(&pairs, &informations));
    }

    let shift = width * total_variation(train, test);
    tally.at_most(problem.gap, shift + disintegrated);
    tally.at_most(disintegrated, averaged);
    tally.overstated(
        "0.95 times the shift",
        problem.gap,
        0.95 * shift + disintegrated,
    );
    tally.overstated(
        "0.9 times the sum",
        problem.gap,
        shift + 0.9 * disintegrated,
    );
}
