//! The Gram matrices of the squares: from equations for them, to exact ones.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::DVector;
use pinsker_kernel::exact::{Exhausted, meter};
use rug::Rational;

use super::elimination::{Echelon, Equation};
use super::polynomial::{Exponents, RationalPolynomial};
use super::problem::{Identity, SquaresPart, SquaresProblem};
use super::semidefinite::{FloatMatrix, SemidefiniteProgram};
use crate::search::numeric::{from_float, simplest_between};

const MAX_REDUCTIONS: usize = 8;
/// The entries are rounded to this many bits below the largest. The coarsest that works is kept.
const ACCURACIES: [i32; 5] = [4, 8, 14, 22, 32];

/// A product of constraints, times a quadratic form in some polynomials.
pub struct GramBlock {
    pub factors: Vec<usize>,
    pub product: RationalPolynomial,
    pub basis: Vec<RationalPolynomial>,
}

/// The block, the row and the column of each unknown entry.
fn entries(blocks: &[GramBlock]) -> Vec<[usize; 3]> {
    let mut entries = Vec::new();
    for (place, block) in blocks.iter().enumerate() {
        for i in 0..block.basis.len() {
            entries.extend((0..=i).map(|j| [place, i, j]));
        }
    }
    entries
}

/// Each of the problem's `zero` may be multiplied by any combination of its `multiples`. Those
/// coefficients are the first unknowns, and the entries of the blocks follow.
pub fn solve(
    problem: &SquaresProblem,
    mut blocks: Vec<GramBlock>,
    multiples: &[Vec<RationalPolynomial>],
) -> Result<Option<Identity>, Exhausted> {
    let free = multiples.iter().map(Vec::len).sum();
    for _ in 0..MAX_REDUCTIONS {
        let equations = loop {
            blocks.retain(|block| !block.basis.is_empty());
            let equations = equations(problem, &blocks, multiples)?;
            if !remove_forced_zeros(&mut blocks, &equations, free) {
                break equations;
            }
        };
        let Some(echelon) = Echelon::of(equations, free)? else {
            return Ok(None);
        };
        let Some(matrices) = in_floats(&echelon, &blocks, free)? else {
            return Ok(None);
        };

        for bits in ACCURACIES {
            let mut values = vec![Rational::new(); free];
            values.extend(rounded(&matrices, &blocks, bits));
            meter::charge(100 * values.len() as u64)?;
            echelon.correct(&mut values);
            if let Some(identity) = identity(&values, &blocks, multiples) {
                return Ok(Some(identity));
            }
        }

        // No rounding is positive semidefinite, as happens where the matrices are singular.
        if !remove_kernels(&mut blocks, &matrices) {
            break;
        }
    }
    Ok(None)
}

/// The equations for the unknowns, one for each monomial of the identity.
fn equations(
    problem: &SquaresProblem,
    blocks: &[GramBlock],
    multiples: &[Vec<RationalPolynomial>],
) -> Result<Vec<Equation>, Exhausted> {
    let mut equations: BTreeMap<Exponents, Equation> = BTreeMap::new();
    let of_zero = problem.zero.iter().zip(multiples);
    let of_zero = of_zero
        .flat_map(|(zero, monomials)| monomials.iter().map(|multiple| (zero.times(multiple), 1)));
    let of_blocks = entries(blocks).into_iter().map(|[place, i, j]| {
        let GramBlock { product, basis, .. } = &blocks[place];
        // An entry off the diagonal stands twice.
        (
            basis[i].times(&basis[j]).times(product),
            if i == j { 1 } else { 2 },
        )
    });

    for (unknown, (polynomial, count)) in of_zero.chain(of_blocks).enumerate() {
        meter::charge(30 * polynomial.len() as u64)?;
        for (monomial, coefficient) in polynomial.0 {
            let equation = equations.entry(monomial).or_default();
            equation.coefficients.insert(unknown, coefficient * count);
        }
    }

    for (monomial, coefficient) in &problem.target.0 {
        equations.entry(monomial.clone()).or_default().constant = coefficient.clone();
    }
    Ok(equations.into_values().collect())
}

/// Entries of the diagonals are nonnegative, so if a positive combination of them is 0, each is,
/// and its row with it. Removes those rows, and says whether there were any.
fn remove_forced_zeros(blocks: &mut [GramBlock], equations: &[Equation], free: usize) -> bool {
    let places = entries(blocks);
    let mut zeros = BTreeSet::new();
    for equation in equations
        .iter()
        .filter(|equation| equation.constant.is_zero())
    {
        let diagonal_row = |(unknown, coefficient): (&usize, &Rational)| {
            let [block, i, j] = places[unknown.checked_sub(free)?];
            (i == j && coefficient.is_positive()).then_some((block, i))
        };
        let rows: Option<Vec<_>> = equation.coefficients.iter().map(diagonal_row).collect();
        if let Some(rows) = rows {
            zeros.extend(rows);
        }
    }

    for &(block, i) in zeros.iter().rev() {
        blocks[block].basis.remove(i);
    }
    !zeros.is_empty()
}

/// Solves the equations that the `free` unknowns cannot settle.
fn in_floats(
    echelon: &Echelon,
    blocks: &[GramBlock],
    free: usize,
) -> Result<Option<Vec<FloatMatrix>>, Exhausted> {
    let sizes: Vec<usize> = blocks.iter().map(|block| block.basis.len()).collect();
    let rows = echelon.0.iter().filter(|(pivot, _)| *pivot >= free);
    let rows: Vec<&Equation> = rows.map(|(_, equation)| equation).collect();
    if rows.is_empty() {
        let identity = |&size: &usize| FloatMatrix::identity(size, size);
        return Ok(Some(sizes.iter().map(identity).collect()));
    }

    // The blocks are laid end to end, and each starts at one of these places.
    let mut starts = Vec::new();
    let mut length = 0;
    for size in &sizes {
        starts.push(length);
        length += size * size;
    }

    let places = entries(blocks);
    let mut coefficients = FloatMatrix::zeros(length, rows.len());
    for (column, equation) in rows.iter().enumerate() {
        for (unknown, coefficient) in &equation.coefficients {
            let [block, i, j] = places[unknown - free];
            for (row, other) in [(i, j), (j, i)] {
                coefficients[(starts[block] + row * sizes[block] + other, column)] +=
                    coefficient.to_f64() / 2.0;
            }
        }
    }

    let constants =
        DVector::from_iterator(rows.len(), rows.iter().map(|row| row.constant.to_f64()));
    if !coefficients
        .iter()
        .chain(&constants)
        .all(|number| number.is_finite())
    {
        return Ok(None);
    }
    SemidefiniteProgram {
        sizes,
        coefficients,
        constants,
    }
    .solve()
}

fn largest_entry(matrices: &[FloatMatrix]) -> f64 {
    matrices
        .iter()
        .map(FloatMatrix::amax)
        .fold(f64::MIN_POSITIVE, f64::max)
}

fn rounded(matrices: &[FloatMatrix], blocks: &[GramBlock], bits: i32) -> Vec<Rational> {
    let unit = (largest_entry(matrices).log2().ceil() - f64::from(bits)).exp2();
    let entry =
        |[block, i, j]: [usize; 3]| from_float((matrices[block][(i, j)] / unit).round() * unit);
    entries(blocks).into_iter().map(entry).collect()
}

/// The identity that these values of the unknowns give. `None` unless every block is positive
/// semidefinite.
fn identity(
    values: &[Rational],
    blocks: &[GramBlock],
    multiples: &[Vec<RationalPolynomial>],
) -> Option<Identity> {
    let mut values = values.iter();
    let mut multipliers = Vec::new();
    for basis in multiples {
        let mut sum = RationalPolynomial::default();
        for (polynomial, value) in basis.iter().zip(values.by_ref()) {
            sum.add_multiple(value, polynomial);
        }
        multipliers.push(sum);
    }

    let mut parts = Vec::new();
    for block in blocks {
        let mut lower_triangle = Vec::new();
        for length in 1..=block.basis.len() {
            lower_triangle.push(values.by_ref().take(length).cloned().collect());
        }
        parts.push(SquaresPart {
            factors: block.factors.clone(),
            squares: completed_squares(lower_triangle, &block.basis)?,
        });
    }
    parts.retain(|part| !part.squares.is_empty());
    Some(Identity { parts, multipliers })
}

/// The form with this lower triangle, as a sum of squares: its LDLᵀ decomposition.
fn completed_squares(
    mut rows: Vec<Vec<Rational>>,
    basis: &[RationalPolynomial],
) -> Option<Vec<(Rational, RationalPolynomial)>> {
    let mut squares = Vec::new();
    for k in 0..rows.len() {
        let column: Vec<Rational> = rows[k..].iter().map(|row| row[k].clone()).collect();
        if column.iter().all(Rational::is_zero) {
            continue;
        }
        let weight = column[0].clone();
        if !weight.is_positive() {
            return None;
        }

        let mut root = RationalPolynomial::default();
        for (offset, entry) in column.iter().enumerate() {
            let share = entry.clone() / &weight;
            for (target, other) in rows[k + offset][k..].iter_mut().zip(&column) {
                *target -= share.clone() * other;
            }
            root.add_multiple(&share, &basis[k + offset]);
        }
        squares.push((weight, root));
    }
    Some(squares)
}

/// Narrows each basis to the range of its matrix, and says whether any changed. Rows that vanish
/// are surer than other parts of a kernel, so they go first, by themselves.
fn remove_kernels(blocks: &mut [GramBlock], matrices: &[FloatMatrix]) -> bool {
    let size = largest_entry(matrices);
    let count = |blocks: &[GramBlock]| blocks.iter().map(|block| block.basis.len()).sum::<usize>();
    let before = count(blocks);

    let diagonals = matrices
        .iter()
        .flat_map(|matrix| matrix.diagonal().data.as_vec().clone());
    let (negligible, _) = gap(diagonals.map(|entry| entry / size));
    for (block, matrix) in blocks.iter_mut().zip(matrices) {
        let mut diagonal = (0..).map(|i| matrix[(i, i)] / size);
        block.basis.retain(|_| diagonal.next() > Some(negligible));
    }
    if count(blocks) < before {
        return true;
    }

    let spectra = matrices
        .iter()
        .map(|matrix| (matrix / size).symmetric_eigen());
    let spectra: Vec<_> = spectra.collect();
    let (negligible, error) = gap(spectra
        .iter()
        .flat_map(|spectrum| spectrum.eigenvalues.iter().copied()));
    for (block, spectrum) in blocks.iter_mut().zip(&spectra) {
        let pairs = spectrum
            .eigenvalues
            .iter()
            .zip(spectrum.eigenvectors.column_iter());
        let kernel = pairs.filter(|(value, _)| **value <= negligible);
        let kernel = kernel.map(|(_, vector)| vector.into_owned()).collect();
        block.basis = orthogonal_to(kernel, &block.basis, error);
    }
    count(blocks) < before
}

/// The greatest of the numbers that seem to be 0, being small and far below the next, and the error
/// to be expected in their eigenvectors.
fn gap(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    let mut sorted: Vec<f64> = numbers.map(|number| number.max(1e-9)).collect();
    sorted.sort_by(f64::total_cmp);
    let steps = sorted
        .windows(2)
        .filter(|pair| pair[0] < 1e-4 && pair[1] > 300.0 * pair[0]);
    let widest = steps.max_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    match widest {
        Some(&[below, above]) => (below, (3.0 * (below / above).sqrt()).min(0.01)),
        _ => (f64::NEG_INFINITY, 0.0),
    }
}

/// A basis of the combinations that the kernel annuls, once that is rounded to simple fractions.
fn orthogonal_to(
    mut kernel: Vec<DVector<f64>>,
    basis: &[RationalPolynomial],
    error: f64,
) -> Vec<RationalPolynomial> {
    // In reduced echelon form, the kernel's entries no longer depend on the choice of its vectors.
    let mut pivots = Vec::new();
    for k in 0..kernel.len() {
        let pivot = kernel[k].iamax();
        let unit = &kernel[k] / kernel[k][pivot];
        for vector in &mut kernel {
            *vector -= &unit * vector[pivot];
        }
        kernel[k] = unit;
        pivots.push(pivot);
    }

    let combination = |place: usize| {
        let mut sum = basis[place].clone();
        for (vector, pivot) in kernel.iter().zip(&pivots) {
            let [lo, hi] = [-error, error].map(|shift| from_float(vector[place] + shift));
            sum.add_multiple(&-simplest_between(&lo, &hi), &basis[*pivot]);
        }
        sum
    };
    (0..basis.len())
        .filter(|place| !pivots.contains(place))
        .map(combination)
        .collect()
}
