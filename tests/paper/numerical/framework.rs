//! The general bounds: Propositions 1 and 2, Theorem 1, and Corollaries 1 and 8.

use fastrand::Rng;

use super::generator::Generator;
use super::law::{
    ipm, is_dominated, log_uniform, mean, mixture, product, random_class, random_dominated,
    random_law, scaled,
};
use super::optimum::{alphabet, minimum_over_laws, support};
use super::problem::Problem;
use super::tally::Tally;

/// ψ(t) = Λ(t ℓ̄), on a grid in (0,b). It is the least ψ that meets the hypothesis of Theorem 1 for
/// all t, so it gives the strongest case of each bound.
struct Psi {
    grid: Vec<(f64, f64)>,
}

impl Psi {
    fn least(rng: &mut Rng, f: Generator, q: &[f64], centred: &[f64]) -> Self {
        let b = log_uniform(rng, 1.0, 30.0);
        let mut grid = Vec::new();
        let mut t = 0.999 * b;
        while t > 0.01 {
            grid.push((t, f.cgf(q, &scaled(t, centred))));
            t /= 1.2;
        }
        Self { grid }
    }

    /// The inverse of (factor ψ)* at y, by (21). It errs upwards, by under 1% for a quadratic ψ
    /// whose best t is within the grid. So a counterexample is a true one.
    fn inverse_dual(&self, factor: f64, y: f64) -> f64 {
        let mut least = f64::INFINITY;
        for (t, psi) in &self.grid {
            least = least.min((y + factor * psi) / t);
        }
        least
    }
}

/// (13), corrected by η_i ≪ Q.
pub fn proposition_1(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let (q, centred) = (problem.reference(), problem.centred());
    let class = random_class(rng, &[&centred]);

    let (mut bound, mut smaller, mut unrestricted) = (0.0, 0.0, 0.0);
    for joint in problem.joints() {
        let t = log_uniform(rng, 0.1, 10.0);
        let g = scaled(t, &centred);
        let cgf = f.cgf(&q, &g);
        let term = |eta: &[f64], cgf: f64| {
            (ipm(&class, &joint, eta) + (f.divergence(eta, &q) + cgf) / t) / problem.n
        };

        // The bound is tight only near the tilted law.
        let distance = log_uniform(rng, 0.01, 1.0);
        let eta = mixture(&f.tilted(&q, &g), &random_dominated(rng, &q), distance);
        bound += term(&eta, cgf);
        smaller += term(&eta, 0.95 * cgf);
        unrestricted += term(&random_law(rng, q.len()), cgf);
    }

    tally.at_most(problem.gap, bound);
    tally.overstated("0.95 Λ", problem.gap, smaller);
    tally.overstated("as printed, without η ≪ Q", problem.gap, unrestricted);
}

/// Equality in (13), for Γ = {ℓ̄} and the tilted laws (80).
pub fn proposition_2(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let (q, centred) = (problem.reference(), problem.centred());
    let singleton = [centred.clone()];
    let larger_class = random_class(rng, &[&centred]);

    let (mut bound, mut with_larger_class, mut with_other_tilt) = (0.0, 0.0, 0.0);
    for joint in problem.joints() {
        let t = log_uniform(rng, 0.1, 10.0);
        let g = scaled(t, &centred);
        let cgf = f.cgf_from_above(&q, &g);
        let term = |class: &[Vec<f64>], eta: &[f64]| {
            (ipm(class, &joint, eta) + (f.divergence(eta, &q) + cgf) / t) / problem.n
        };

        let eta = f.tilted(&q, &g);
        bound += term(&singleton, &eta);
        with_larger_class += term(&larger_class, &eta);
        with_other_tilt += term(&singleton, &f.tilted(&q, &scaled(0.95, &g)));
    }

    tally.equal(problem.gap, bound);
    tally.overstated("Γ not a singleton", with_larger_class, problem.gap);
    tally.overstated("η tilted by 0.95 t", with_other_tilt, problem.gap);
}

/// (20), corrected by η_i ≪ Q.
pub fn theorem_1(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let (q, centred) = (problem.reference(), problem.centred());
    let class = random_class(rng, &[&centred]);
    let psi = Psi::least(rng, f, &q, &centred);

    let mut bound = |blocks: &[Vec<usize>], factor: f64| {
        let mut total = 0.0;
        for joint in problem.joints() {
            total += minimum_over_laws(rng, &q, blocks, |eta| {
                ipm(&class, &joint, eta) + psi.inverse_dual(factor, f.divergence(eta, &q))
            });
        }
        total / problem.n
    };

    tally.at_most(problem.gap, bound(&support(&q), 1.0));
    tally.overstated("ψ = 0.95 Λ", problem.gap, bound(&support(&q), 0.95));
    tally.overstated(
        "as printed, without η ≪ Q",
        problem.gap,
        bound(&alphabet(&q), 1.0),
    );
}

/// (25), corrected by η_i ≪ Q.
pub fn corollary_1(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    if !is_dominated(&problem.marginal, &problem.prior) {
        // No η ≪ Q has the marginal P_W, so the bound is infinite.
        return;
    }
    let (q, centred) = (problem.reference(), problem.centred());
    let psi = Psi::least(rng, f, &q, &centred);

    let one_sided = random_class(rng, &[&problem.loss.concat()]);
    let mut symmetric = one_sided.clone();
    symmetric.extend(one_sided.iter().map(|g| scaled(-1.0, g)));

    // Mass that stays with its hypothesis leaves the marginal at P_W.
    let start = product(&problem.marginal, &problem.test);
    let letters = Vec::from_iter(0..q.len());
    let rows = Vec::from_iter(letters.chunks(problem.test.len()).map(<[usize]>::to_vec));
    let mut supported_rows = rows.clone();
    for row in &mut supported_rows {
        row.retain(|&x| q[x] > 0.0);
    }
    supported_rows.retain(|row| !row.is_empty());

    let mut bound = |class: &[Vec<f64>], blocks: &[Vec<usize>], factor: f64| {
        let mut total = 0.0;
        for joint in problem.joints() {
            total += minimum_over_laws(rng, &start, blocks, |eta| {
                ipm(class, &joint, eta) + psi.inverse_dual(factor, f.divergence(eta, &q))
            });
        }
        total / problem.n
    };

    let gap = problem.gap;
    tally.at_most(gap, bound(&symmetric, &supported_rows, 1.0));
    tally.overstated("ψ = 0.95 Λ", gap, bound(&symmetric, &supported_rows, 0.95));
    tally.overstated(
        "Γ not symmetric",
        gap,
        bound(&one_sided, &supported_rows, 1.0),
    );
    tally.overstated(
        "as printed, without η ≪ Q",
        gap,
        bound(&symmetric, &rows, 1.0),
    );
}

/// (37), corrected by ν ≪ μ.
pub fn corollary_8(rng: &mut Rng, tally: &mut Tally) {
    let (f, problem) = (Generator::random(rng), Problem::random(rng));
    let Problem {
        train,
        test,
        marginal,
        ..
    } = &problem;
    let q = product(marginal, test);
    let psi = Psi::least(rng, f, &q, &problem.centred());

    let loss = problem.loss.concat();
    let population_gap = mean(&q, &loss) - mean(&product(marginal, train), &loss);
    let bound = psi.inverse_dual(1.0, f.divergence(train, test));

    if is_dominated(train, test) {
        tally.at_most(population_gap, bound);
        tally.overstated("0.95 times the bound", population_gap, 0.95 * bound);
    } else {
        tally.overstated("as printed, without ν ≪ μ", population_gap, bound);
    }
}
