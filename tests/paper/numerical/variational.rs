//! The results of convex duality: Lemmas 1, 2, 6 and 7, and the kernel's axiom `duality`.

use fastrand::Rng;

use super::generator::Generator;
use super::law::{
    ipm, is_dominated, log_uniform, mean, random_class, random_dominated, random_function,
    random_law, scaled, uniform,
};
use super::optimum::{alphabet, minimum, minimum_over_laws, support, threshold};
use super::tally::Tally;

/// (8), corrected by P ≪ Q: no g exceeds the divergence, and g = f'(dP/dQ) reaches it.
pub fn lemma_1(rng: &mut Rng, tally: &mut Tally) {
    let (f, letters) = (Generator::random(rng), rng.usize(2..=5));
    let q = random_law(rng, letters);
    let p = random_dominated(rng, &q);
    let divergence = f.divergence(&p, &q);

    let g = random_function(rng, letters, -3.0, 3.0);
    let cgf = f.cgf(&q, &g);
    tally.at_most(mean(&p, &g) - cgf, divergence);

    // Where P has no mass, the supremum may be a limit: f'(0) can be -∞.
    let mut best = Vec::new();
    for (&p, &q) in p.iter().zip(&q) {
        best.push(f.derivative(if p > 0.0 { p / q } else { 1e-30 }));
    }
    let reached = mean(&p, &best) - f.cgf(&q, &best);
    if divergence.is_finite() {
        tally.equal(reached, divergence);
    }
    tally.overstated("0.95 D_f", reached, 0.95 * divergence);

    let any_law = random_law(rng, letters);
    if !is_dominated(&any_law, &q) {
        let value = mean(&any_law, &g) - cgf;
        tally.overstated(
            "as printed, without P ≪ Q",
            value,
            f.divergence(&any_law, &q),
        );
    }
}

/// (21), for ψ(λ) = vλ²/2 + cλ^p. Each side is computed from its own definition.
pub fn lemma_2(rng: &mut Rng, tally: &mut Tally) {
    let (v, c, power) = (rng.f64(), uniform(rng, 0.1, 2.0), uniform(rng, 2.0, 5.0));
    let psi = |lambda: f64| v * lambda * lambda / 2.0 + c * lambda.powf(power);
    let b = if rng.bool() {
        log_uniform(rng, 0.1, 10.0)
    } else {
        f64::INFINITY
    };
    let y = if rng.u8(..6) == 0 {
        0.0
    } else {
        log_uniform(rng, 1e-3, 10.0)
    };

    // The searches are over log λ. For these ψ and y, the λ that attains (21) is far below 1000.
    let minimum_below = |end: f64, cost: &dyn Fn(f64) -> f64| {
        minimum(-28.0, end.min(1e3).ln(), |log| cost(log.exp()))
    };
    let dual = |t: f64| -minimum_below(b, &|lambda| psi(lambda) - lambda * t);
    let inverse = threshold(0.0, 1e3, |t| dual(t) > y);

    let quotient = |lambda: f64| (y + psi(lambda)) / lambda;
    tally.equal(inverse, minimum_below(b, &quotient));
    tally.overstated("λ beyond b", inverse, minimum_below(2.0 * b, &quotient));
}

/// (75), corrected by η ≪ Q. The class is finite, so the supremum of (74) is a maximum.
pub fn lemma_6(rng: &mut Rng, tally: &mut Tally) {
    let (f, letters) = (Generator::random(rng), rng.usize(2..=4));
    let (p, q) = (random_law(rng, letters), random_law(rng, letters));
    let member = random_function(rng, letters, -2.0, 2.0);
    let class = random_class(rng, &[&member]);

    let mut class_divergence = f64::NEG_INFINITY;
    for g in &class {
        class_divergence = class_divergence.max(mean(&p, g) - f.cgf(&q, g));
    }

    let cost = |eta: &[f64]| ipm(&class, &p, eta) + f.divergence(eta, &q);
    tally.at_most(
        class_divergence,
        minimum_over_laws(rng, &q, &support(&q), cost),
    );

    let unrestricted = minimum_over_laws(rng, &q, &alphabet(&q), cost);
    tally.overstated("as printed, without η ≪ Q", class_divergence, unrestricted);

    let smaller_cost = |eta: &[f64]| ipm(&class, &p, eta) + 0.95 * f.divergence(eta, &q);
    let smaller = minimum_over_laws(rng, &q, &support(&q), smaller_cost);
    tally.overstated("0.95 D_f", class_divergence, smaller);
}

/// (86), with f* from its definition (7). This also checks the closed forms of f* and its slope.
pub fn lemma_7(rng: &mut Rng, tally: &mut Tally) {
    let f = Generator::random(rng);
    let y = uniform(rng, -4.0, f.recession().min(3.0) - 0.05);

    let conjugate = -minimum(0.0, 500.0, |x| f.at(x) - x * y);
    let slope = f.conjugate_slope(y);
    tally.equal(f.at(slope), y * slope - conjugate);
    tally.equal(f.conjugate(y), conjugate);

    let step = 1e-6;
    let quotient = (f.conjugate(y + step) - f.conjugate(y - step)) / (2.0 * step);
    tally.require(
        (quotient - slope).abs() < 1e-5,
        "(f*)' ≈ the difference quotient of f*",
    );

    let other = 0.95 * slope;
    tally.overstated("0.95 (f*)' for (f*)'", f.at(other), y * other - conjugate);
}

/// Λ(g) ≤ sup_P E_P g - D_f(P‖Q). The infimum errs upwards and the supremum downwards, so both
/// errors count against the axiom.
pub fn duality(rng: &mut Rng, tally: &mut Tally) {
    let (f, letters) = (Generator::random(rng), rng.usize(2..=5));
    let q = random_law(rng, letters);
    let size = log_uniform(rng, 0.1, 10.0);
    let g = random_function(rng, letters, -size, size);

    let p = f.tilted(&q, &g);
    tally.at_most(
        f.cgf_from_above(&q, &g),
        mean(&p, &g) - f.divergence(&p, &q),
    );

    // A refutation needs the supremum from above. With full support, Fenchel-Young gives
    // E_P g - c D_f(P‖Q) ≤ c Λ(g/c) for every P.
    if q.iter().all(|&mass| mass > 0.0) {
        let supremum = 1.05 * f.cgf_from_above(&q, &scaled(1.0 / 1.05, &g));
        tally.overstated("1.05 D_f", f.cgf(&q, &g), supremum);
    }
}
