//! All that is found out about a generator.

use pinsker_evaluate::interval::Number;
use pinsker_kernel::language::{Expr, Statement};

use super::conjugate::Conjugate;
use super::full::Full;
use super::known::KnownDivergence;
use super::pinsker::Infimum;
use super::quantity::GeneratorConstant;
use crate::decide::Outcome;

/// The generator f - f(1), for a function that is not 0 at 1.
#[derive(Clone, Debug)]
pub(crate) struct Shifted {
    /// The constant that is added, -f(1).
    pub constant: Expr,
    pub report: GeneratorReport,
}

/// All that [`check`](crate::check) finds out about a generator. It prints as the `check` command
/// does.
#[derive(Clone, Debug)]
pub struct GeneratorReport {
    pub(crate) statement: Statement,
    pub(crate) formula: Expr,
    /// D_f, as the claims name it.
    pub(crate) divergence: Expr,
    /// The divisors in the formula at whose zeros the members of a family are left out.
    pub(crate) left_out: Vec<String>,
    /// f and its first three derivatives at 1, as far as they exist.
    pub(crate) at_one: Vec<GeneratorConstant>,
    /// f(0+) and f'(inf).
    pub(crate) limits: [Option<GeneratorConstant>; 2],
    pub(crate) standard_form: Option<String>,
    pub(crate) convex: Outcome,
    pub(crate) condition34: Outcome,
    pub(crate) sigma: Option<GeneratorConstant>,
    pub(crate) lemma3: Outcome,
    pub(crate) conjugate: Option<Conjugate>,
    /// The sharp constant inf D_f/TV².
    pub(crate) pinsker: Option<Infimum>,
    pub(crate) subadditive: Outcome,
    pub(crate) known: Option<KnownDivergence>,
    pub(crate) full: Option<Full>,
    pub(crate) shifted: Option<Box<Shifted>>,
}

impl GeneratorReport {
    /// Whether f is convex on (0, inf).
    pub fn convex(&self) -> &Outcome {
        &self.convex
    }

    /// Whether f satisfies condition (34).
    pub fn condition34(&self) -> &Outcome {
        &self.condition34
    }

    /// Whether the conclusion of Lemma 3 holds for every prior.
    pub fn lemma3(&self) -> &Outcome {
        &self.lemma3
    }

    /// Whether D_f is sub-additive on Bayes nets.
    pub fn subadditive(&self) -> &Outcome {
        &self.subadditive
    }

    /// After [`check_full`](crate::check_full): whether D_f(P‖Q) = D_f(Q‖P).
    pub fn symmetric(&self) -> Option<&Outcome> {
        Some(&self.full.as_ref()?.distance.symmetric)
    }

    /// After [`check_full`](crate::check_full): whether √D_f is a metric. The claim is the triangle
    /// inequality, or else the symmetry if only that was refuted.
    pub fn metric(&self) -> Option<&Outcome> {
        Some(&self.full.as_ref()?.distance.metric)
    }

    /// If f(1) is not 0, the report on the generator f - f(1). All other results are about f.
    ///
    /// ```
    /// use pinsker::{Options, Verdict, check};
    ///
    /// let report = check("x^2", &Options::default())?;
    /// assert_eq!(report.condition34().verdict(), Verdict::NotApplicable);
    /// assert_eq!(report.shifted().unwrap().condition34().verdict(), Verdict::Proved);
    /// # Ok::<(), pinsker::Error>(())
    /// ```
    pub fn shifted(&self) -> Option<&GeneratorReport> {
        Some(&self.shifted.as_ref()?.report)
    }

    /// f''(1).
    pub fn f2(&self) -> Option<&Number> {
        self.at_one.get(2)?.number.as_ref()
    }

    /// f'''(1).
    pub fn f3(&self) -> Option<&Number> {
        self.at_one.get(3)?.number.as_ref()
    }

    /// The limit of f at 0.
    pub fn f_at_0(&self) -> Option<&Number> {
        let [at_zero, _] = &self.limits;
        at_zero.as_ref()?.number.as_ref()
    }

    /// The limit of f(x)/x at infinity.
    pub fn slope_at_inf(&self) -> Option<&Number> {
        let [_, slope] = &self.limits;
        slope.as_ref()?.number.as_ref()
    }

    /// σ_f = 1/(2 sqrt(f''(1))), for a loss in [0, 1].
    pub fn sigma(&self) -> Option<&Number> {
        self.sigma.as_ref()?.number.as_ref()
    }

    /// After [`check_full`](crate::check_full): the infimum and the supremum of D_f/D, where D is
    /// `TV`, `H2`, `KL`, `RKL` or `CHI2`.
    pub fn comparison(&self, name: &str) -> Option<[&Number; 2]> {
        let mut comparisons = self.full.as_ref()?.comparisons.iter();
        let found = comparisons.find(|comparison| comparison.other.name() == name)?;
        Some(found.extremes.each_ref().map(|extreme| &extreme.number))
    }

    /// The sharp constant inf D_f/TV².
    pub fn pinsker_constant(&self) -> Option<&Number> {
        self.pinsker.as_ref()?.number()
    }
}
