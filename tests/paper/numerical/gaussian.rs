//! Lemmas 9 and 11, which are about normal laws. The instances are exact, and interval arithmetic
//! certifies each comparison. That settles the instances drawn, and no others.

use fastrand::Rng;
use pinsker::{At, Options, eval};

use super::tally::Tally;

/// Whether left < right is certain.
fn is_below(left: &str, right: &str) -> bool {
    let difference = format!("({left})-({right})");
    let enclosure = eval(&difference, At::Nothing, &Options::default().digits(3));
    enclosure.unwrap().hi().starts_with('-')
}

fn random_vector(rng: &mut Rng, dimension: usize, low: i64, high: i64) -> Vec<i64> {
    (0..dimension).map(|_| rng.i64(low..=high)).collect()
}

/// One value of a datum: its probability given W_{t-1}, and the mean of W_t - W_{t-1} given it.
struct Datum {
    mass: String,
    step: Vec<String>,
}

/// An upper bound on I(W_t;Z). By (104), E KL(P_{W_t|Z}‖Q) is one for every Q. This Q is the
/// product of normal laws with the means and variances of the coordinates of W_t.
fn information_from_above(data: &[Datum], noise: &str) -> String {
    let mean = |term: &dyn Fn(&Datum) -> String| {
        let terms = data
            .iter()
            .map(|datum| format!("{}*({})", datum.mass, term(datum)));
        format!("({})", Vec::from_iter(terms).join("+"))
    };

    let mut coordinates = Vec::new();
    for axis in 0..data[0].step.len() {
        let centre = mean(&|datum| datum.step[axis].clone());
        let variance = mean(&|datum| format!("{noise}^2+({}-{centre})^2", datum.step[axis]));
        let reference = format!("Normal({centre},{variance})");
        coordinates.push(mean(&|datum| {
            format!("KL(Normal({},{noise}^2)||{reference})", datum.step[axis])
        }));
    }
    coordinates.join("+")
}

/// A lower bound on I(W_t;Z), by data processing: the information in the first coordinate of W_t,
/// quantised to eight cells.
fn information_from_below(data: &[Datum], noise: &str) -> String {
    let distribution = |datum: &Datum, edge: i32| match edge {
        -4 => "0".to_string(),
        4 => "1".to_string(),
        _ => format!("Phi(0.6*({edge})-{}/{noise})", datum.step[0]),
    };

    // H(cell) - H(cell|Z).
    let mut terms = Vec::new();
    for edge in -4..4 {
        let mut joint_masses = Vec::new();
        for datum in data {
            let (above, below) = (distribution(datum, edge + 1), distribution(datum, edge));
            let joint_mass = format!("{}*({above}-{below})", datum.mass);
            terms.push(format!("{joint_mass}*log({above}-{below})"));
            joint_masses.push(joint_mass);
        }
        let cell_mass = joint_masses.join("+");
        terms.push(format!("(-({cell_mass})*log({cell_mass}))"));
    }
    terms.join("+")
}

/// (117), in up to three dimensions. Its left side is a mean over W_{t-1}, so an instance is one
/// state, with any law of Z_i given that state.
pub fn lemma_9(rng: &mut Rng, tally: &mut Tally) {
    let (letters, dimension) = (rng.usize(2..=3), [1, 1, 2, 3][rng.usize(..4)]);
    let rate = format!("({}/40)", rng.u8(1..=12));
    let noise = format!("({}/2)", rng.u8(1..=4));
    let mut weights = random_vector(rng, letters, 0, 4);
    weights[0] += 1;
    let mut gradients = Vec::from_iter((0..letters).map(|_| random_vector(rng, dimension, -3, 3)));
    gradients[0][0] = rng.i64(1..=4);

    // The bound is tight only for opposite gradients of equal mass.
    if rng.bool() {
        gradients[1] = gradients[0].iter().map(|entry| -entry).collect();
        weights = vec![1, 1];
        gradients.truncate(2);
    }

    let total_weight: i64 = weights.iter().sum();
    let mut lipschitz_squared = 0;
    let mut data = Vec::new();
    for (gradient, &weight) in gradients.iter().zip(&weights) {
        lipschitz_squared = lipschitz_squared.max(dot(gradient, gradient));
        if weight > 0 {
            data.push(Datum {
                mass: format!("({weight}/{total_weight})"),
                step: gradient
                    .iter()
                    .map(|entry| format!("(-{rate}*({entry}))"))
                    .collect(),
            });
        }
    }

    let upper = information_from_above(&data, &noise);
    let lower = information_from_below(&data, &noise);
    let bound = format!("{rate}^2*{lipschitz_squared}/(2*{noise}^2)");
    tally.require(is_below(&upper, &bound), "(117)");
    tally.refutes(
        "0.9 times the bound",
        is_below(&format!("0.9*{bound}"), &lower),
    );

    // Both are 0 if the gradient is constant, and intervals decide only a strict comparison.
    let are_ordered = is_below(&lower, &format!("{upper}+1e-12"));
    tally.require(are_ordered, "the lower bound ≤ the upper bound");
}

type Matrix = Vec<Vec<i64>>;

fn dot(first: &[i64], second: &[i64]) -> i64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// The exact determinant, by expansion along the first row.
fn determinant(matrix: &[Vec<i64>]) -> i64 {
    let Some((first_row, other_rows)) = matrix.split_first() else {
        return 1;
    };
    let (mut total, mut sign) = (0, 1);
    for (column, entry) in first_row.iter().enumerate() {
        let mut minor = other_rows.to_vec();
        for row in &mut minor {
            row.remove(column);
        }
        total += sign * entry * determinant(&minor);
        sign = -sign;
    }
    total
}

fn matrix_of(dimension: usize, entry: impl Fn(usize, usize) -> i64) -> Matrix {
    let row = |i| (0..dimension).map(|j| entry(i, j)).collect();
    (0..dimension).map(row).collect()
}

/// The covariance of AX, where X has independent coordinates with these variances.
fn covariance(map: &[Vec<i64>], variances: &[i64]) -> Matrix {
    matrix_of(map.len(), |i, j| {
        (0..map.len())
            .map(|k| map[i][k] * variances[k] * map[j][k])
            .sum()
    })
}

/// (129), to within 1e-40, in up to four dimensions. P and Q are the images of two product laws
/// under one invertible map, as any two normal laws are. The map keeps H², and the Bhattacharyya
/// coefficient of product laws is a product. So the left side needs no matrix.
pub fn lemma_11(rng: &mut Rng, tally: &mut Tally) {
    let dimension = rng.usize(1..=4);
    let map = loop {
        let map = Vec::from_iter((0..dimension).map(|_| random_vector(rng, dimension, -3, 3)));
        if determinant(&map) != 0 {
            break map;
        }
    };
    let [p_means, q_means] = [(); 2].map(|()| random_vector(rng, dimension, -2, 2));
    let [p_variances, q_variances] = [(); 2].map(|()| random_vector(rng, dimension, 1, 9));

    let mut coefficients = Vec::new();
    for axis in 0..dimension {
        let p = format!("Normal({},{})", p_means[axis], p_variances[axis]);
        let q = format!("Normal({},{})", q_means[axis], q_variances[axis]);
        coefficients.push(format!("BC({p}||{q})"));
    }
    let hellinger = format!("2-2*{}", coefficients.join("*"));

    let p_covariance = covariance(&map, &p_variances);
    let q_covariance = covariance(&map, &q_variances);
    let sum = matrix_of(dimension, |i, j| p_covariance[i][j] + q_covariance[i][j]);
    let (p_det, q_det) = (determinant(&p_covariance), determinant(&q_covariance));
    let sum_det = determinant(&sum);
    let prefactor = format!("{p_det}^(1/4)*{q_det}^(1/4)/sqrt({sum_det}/2^{dimension})");

    // With S = Σ₁ + Σ₂ and d = μ₁ - μ₂, the determinant lemma gives dᵀS⁻¹d = det(S + ddᵀ)/det S -
    // 1.
    let shift = Vec::from_iter(
        map.iter()
            .map(|row| dot(row, &p_means) - dot(row, &q_means)),
    );
    let updated_det = determinant(&matrix_of(dimension, |i, j| {
        sum[i][j] + shift[i] * shift[j]
    }));
    let exponent = format!("(2*({updated_det}/{sum_det}-1)/8)");

    let formula = format!("2-2*{prefactor}*exp(-{exponent})");
    let error = format!("abs({hellinger}-({formula}))");
    tally.require(is_below(&error, "1e-40"), "(129)");

    for (form, smaller) in [
        (
            "0.95 times the exponent",
            format!("2-2*{prefactor}*exp(-0.95*{exponent})"),
        ),
        ("without the determinants", format!("2-2*exp(-{exponent})")),
    ] {
        tally.refutes(form, is_below(&format!("{smaller}+1e-40"), &hellinger));
    }
}
