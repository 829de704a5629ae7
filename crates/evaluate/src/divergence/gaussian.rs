//! KL, χ² and H² between multivariate normal laws with rational parameters.

use pinsker_error::Error;
use rug::Rational;

use crate::interval::{Certified, Real, Value};

type Matrix = Vec<Vec<Rational>>;

/// A normal law with a positive definite covariance matrix.
#[derive(Clone, Debug)]
pub struct Gaussian {
    mean: Vec<Rational>,
    covariance: Matrix,
}

/// A positive definite matrix as L D Lᵀ: the columns of L below the diagonal, and D on it.
struct Factored(Matrix);

impl Factored {
    /// `None` if the matrix is not positive definite.
    fn new(mut matrix: Matrix) -> Option<Factored> {
        for pivot in 0..matrix.len() {
            let (above, below) = matrix.split_at_mut(pivot + 1);
            // A symmetric matrix is positive definite exactly if every pivot is positive.
            let top = Some(&above[pivot]).filter(|top| top[pivot] > 0)?;
            for row in below {
                row[pivot] /= &top[pivot];
                let (left, right) = row.split_at_mut(pivot + 1);
                right
                    .iter_mut()
                    .zip(&top[pivot + 1..])
                    .for_each(|(entry, upper)| *entry -= left[pivot].clone() * upper);
            }
        }
        Some(Factored(matrix))
    }

    fn determinant(&self) -> Rational {
        self.0.iter().enumerate().map(|(i, row)| &row[i]).product()
    }

    /// aᵀ M⁻¹ b.
    fn form(&self, a: &[Rational], b: &[Rational]) -> Rational {
        // Forward substitution gives L⁻¹a and L⁻¹b, and the form is their product under D⁻¹.
        let solved = |vector: &[Rational]| {
            self.0
                .iter()
                .zip(vector)
                .fold(Vec::new(), |mut done: Vec<Rational>, (row, value)| {
                    done.push(
                        done.iter()
                            .zip(row)
                            .fold(value.clone(), |rest, (known, entry)| {
                                rest - known.clone() * entry
                            }),
                    );
                    done
                })
        };
        solved(a)
            .into_iter()
            .zip(solved(b))
            .enumerate()
            .map(|(i, (a, b))| a * b / &self.0[i][i])
            .sum()
    }
}

fn exact(value: Rational) -> Value<Certified> {
    Value::Finite(Certified::rational(&value))
}

impl Gaussian {
    /// The law with this mean and these rows of the covariance matrix, each a list such as `1,1/2`.
    pub fn new(mean: &str, covariance: &[&str]) -> Result<Gaussian, Error> {
        Gaussian::from_parts(
            super::list(mean)?,
            covariance
                .iter()
                .map(|row| super::list(row))
                .collect::<Result<_, _>>()?,
        )
    }

    #[doc(hidden)]
    pub fn from_parts(mean: Vec<Rational>, covariance: Matrix) -> Result<Gaussian, Error> {
        let size = mean.len();
        let is_square = covariance.len() == size && covariance.iter().all(|row| row.len() == size);
        if !is_square || (0..size).any(|i| (0..i).any(|j| covariance[i][j] != covariance[j][i])) {
            return Err(Error::new(format!(
                "the covariance must be a symmetric {size} by {size} matrix"
            )));
        }
        Factored::new(covariance.clone())
            .ok_or_else(|| Error::new("the covariance is not positive definite"))?;
        Ok(Gaussian { mean, covariance })
    }

    #[doc(hidden)]
    pub fn dimension(&self) -> usize {
        self.mean.len()
    }

    /// The determinant of a Σ_P + b Σ_Q and the squared distance of the means under it, if it is
    /// positive definite.
    fn blend(&self, q: &Gaussian, a: Rational, b: Rational) -> Option<(Rational, Rational)> {
        let row = |(p, q): (&Vec<Rational>, &Vec<Rational>)| {
            p.iter()
                .zip(q)
                .map(|(p, q)| a.clone() * p + b.clone() * q)
                .collect()
        };
        let factored = Factored::new(self.covariance.iter().zip(&q.covariance).map(row).collect())?;
        let shift: Vec<Rational> = self
            .mean
            .iter()
            .zip(&q.mean)
            .map(|(p, q)| p.clone() - q)
            .collect();
        Some((factored.determinant(), factored.form(&shift, &shift)))
    }

    fn factored(&self) -> Factored {
        Factored::new(self.covariance.clone()).expect("the covariance is positive definite")
    }

    /// (log(det Σ_Q / det Σ_P) - k + tr(Σ_Q⁻¹ Σ_P) + Δᵀ Σ_Q⁻¹ Δ) / 2.
    #[doc(hidden)]
    pub fn kl(&self, q: &Gaussian) -> Value<Certified> {
        let (size, inverse) = (self.dimension(), q.factored());
        let unit = |i: usize| {
            (0..size)
                .map(|j| Rational::from(u8::from(i == j)))
                .collect::<Vec<_>>()
        };
        // The i-th diagonal entry of Σ_Q⁻¹ Σ_P.
        let trace: Rational = (0..size)
            .map(|i| inverse.form(&unit(i), &self.covariance[i]))
            .sum();
        let (determinant, distance) = self
            .blend(q, 0.into(), 1.into())
            .expect("the covariance is positive definite");
        (exact(determinant / self.factored().determinant()).log() + exact(trace + distance - size))
            / Value::integer(2)
    }

    /// The paper's (112), which is infinite unless 2Σ_Q - Σ_P is positive definite.
    #[doc(hidden)]
    pub fn chi2(&self, q: &Gaussian) -> Value<Certified> {
        let Some((determinant, distance)) = self.blend(q, (-1).into(), 2.into()) else {
            return Value::INFINITY;
        };
        exact(q.factored().determinant())
            / exact(determinant * self.factored().determinant()).sqrt()
            * exact(distance).exp()
            - Value::integer(1)
    }

    /// The paper's Lemma 11.
    #[doc(hidden)]
    pub fn hellinger(&self, q: &Gaussian) -> Value<Certified> {
        let (determinant, distance) = self
            .blend(q, (1, 2).into(), (1, 2).into())
            .expect("a mean of covariances is positive definite");
        let ratio =
            self.factored().determinant() * q.factored().determinant() / determinant.square();
        Value::integer(2)
            * (Value::integer(1) - exact(ratio).sqrt().sqrt() * exact(-distance / 8u8).exp())
    }
}
