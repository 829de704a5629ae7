//! Positive semidefinite matrices that meet linear equations, by a primal-dual interior-point
//! method.
//!
//! There is no objective, so the path leads to the middle of the solutions, where the rank is
//! greatest. The direction is that of Helmberg, Kojima and Monteiro.

use nalgebra::{DMatrix, DVector};
use pinsker_kernel::exact::{Exhausted, meter};

pub type FloatMatrix = DMatrix<f64>;

const MAX_ITERATIONS: usize = 70;
/// The residual at which the search stops, and the most that is still taken for a solution.
const SOLVED: f64 = 1e-14;
const NEARLY_SOLVED: f64 = 1e-7;
/// About so many multiplications are one unit of work.
const FLOPS_PER_UNIT: usize = 100;

/// The equations say that the entries of all the blocks, times `coefficients`, are `constants`.
pub struct SemidefiniteProgram {
    pub sizes: Vec<usize>,
    /// A column for each equation, with each block's symmetric matrix of coefficients in turn.
    pub coefficients: FloatMatrix,
    pub constants: DVector<f64>,
}

impl SemidefiniteProgram {
    fn blocks(&self, entries: &[f64]) -> Vec<FloatMatrix> {
        let mut rest = entries;
        let block = |&size: &usize| {
            let of_block = rest.split_off(..size * size).unwrap_or_default();
            FloatMatrix::from_column_slice(size, size, of_block)
        };
        self.sizes.iter().map(block).collect()
    }

    /// A(X), the left side of each equation.
    fn left_sides(&self, blocks: &[FloatMatrix]) -> DVector<f64> {
        self.coefficients.tr_mul(&flattened(blocks))
    }

    /// A*(y), the combination of the equations' matrices.
    fn combination(&self, multipliers: &DVector<f64>) -> Vec<FloatMatrix> {
        self.blocks((&self.coefficients * multipliers).as_slice())
    }

    /// Makes the equations orthonormal, so that the residual is a distance.
    fn orthonormal(self) -> Option<SemidefiniteProgram> {
        let (basis, triangle) = self.coefficients.qr().unpack();
        Some(SemidefiniteProgram {
            constants: triangle.tr_solve_upper_triangular(&self.constants)?,
            coefficients: basis,
            sizes: self.sizes,
        })
    }

    /// The blocks of a solution, or `None` if there seems to be none.
    pub fn solve(self) -> Result<Option<Vec<FloatMatrix>>, Exhausted> {
        let (entries, equations) = self.coefficients.shape();
        let cubes: usize = self.sizes.iter().map(|size| 4 * size.pow(3) + 1500).sum();
        let cost = ((entries * equations + cubes) * (equations + 20) / FLOPS_PER_UNIT) as u64;
        meter::charge(4 * cost)?;

        let Some(mut program) = self.orthonormal() else {
            return Ok(None);
        };
        let scale = program.constants.norm().max(f64::MIN_POSITIVE);
        program.constants /= scale;

        let identity = |&size: &usize| FloatMatrix::identity(size, size);
        let mut primal: Vec<FloatMatrix> = program.sizes.iter().map(identity).collect();
        let mut dual = primal.clone();
        let mut multipliers = DVector::zeros(equations);
        let (mut best, mut least) = (None, NEARLY_SOLVED);

        for _ in 0..MAX_ITERATIONS {
            meter::charge(cost)?;
            let residual = (&program.constants - program.left_sides(&primal)).norm();
            if residual < least {
                (best, least) = (Some(primal.clone()), residual);
            }

            // A dual solution that grows without bound shows that the equations cannot be met.
            let is_infeasible = program.constants.dot(&multipliers) > 1e4;
            if residual < SOLVED
                || is_infeasible
                || program
                    .step(&mut primal, &mut dual, &mut multipliers)
                    .is_none()
            {
                break;
            }
        }

        Ok(best.map(|blocks| blocks.into_iter().map(|block| block * scale).collect()))
    }

    /// One step of Newton's method toward X Z = μ I, with A(X) = b and A*(y) + Z = 0.
    fn step(
        &self,
        primal: &mut [FloatMatrix],
        dual: &mut [FloatMatrix],
        multipliers: &mut DVector<f64>,
    ) -> Option<()> {
        let inverses: Vec<FloatMatrix> = dual
            .iter()
            .map(|z| Some(z.clone().cholesky()?.inverse()))
            .collect::<Option<_>>()?;
        let sandwiched = |blocks: Vec<FloatMatrix>| {
            let products = blocks.into_iter().zip(primal.iter().zip(&inverses));
            Vec::from_iter(products.map(|(block, (x, inverse))| x * block * inverse))
        };

        // The Schur complement is the matrix of y ↦ A(X A*(y) Z⁻¹).
        let columns = self.coefficients.column_iter();
        let columns: Vec<_> = columns
            .map(|column| flattened(&sandwiched(self.blocks(column.as_slice()))))
            .collect();
        let schur = (self.coefficients.transpose() * FloatMatrix::from_columns(&columns)).lu();

        // The aim is a fifth of the present μ. The excess is A*(y) + Z.
        let size = self.sizes.iter().sum::<usize>() as f64;
        let mu = 0.2 * flattened(primal).dot(&flattened(dual)) / size;
        let excess: Vec<FloatMatrix> = self
            .combination(multipliers)
            .into_iter()
            .zip(&*dual)
            .map(|(a, z)| a + z)
            .collect();
        let right = &self.constants
            - self.left_sides(&inverses) * mu
            - self.left_sides(&sandwiched(excess.clone()));
        let change = schur.solve(&right)?;

        // The change in y gives those in Z and in X.
        let of_dual: Vec<FloatMatrix> = self
            .combination(&change)
            .into_iter()
            .zip(excess)
            .map(|(a, r)| -a - r)
            .collect();
        let of_primal = sandwiched(of_dual.clone())
            .into_iter()
            .zip(primal.iter().zip(&inverses));
        let of_primal: Vec<FloatMatrix> = of_primal
            .map(|(product, (x, inverse))| inverse * mu - x - product.symmetric_part())
            .collect();

        advance(primal, &of_primal)?;
        *multipliers += change * advance(dual, &of_dual)?;
        Some(())
    }
}

fn flattened(blocks: &[FloatMatrix]) -> DVector<f64> {
    DVector::from_vec(blocks.iter().flatten().copied().collect())
}

/// Moves the blocks as far toward a full step as keeps them well inside the cone, and gives that
/// share.
fn advance(blocks: &mut [FloatMatrix], changes: &[FloatMatrix]) -> Option<f64> {
    let is_inside = |share: &f64| {
        let mut moves = blocks.iter().zip(changes);
        moves.all(|(block, change)| (block + change * (share * 1.1)).cholesky().is_some())
    };
    let share = (0..60).map(|k| 0.85f64.powi(k)).find(is_inside)?;
    for (block, change) in blocks.iter_mut().zip(changes) {
        *block += change * share;
    }
    Some(share)
}
