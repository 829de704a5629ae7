//! The built-in names: spelling, number of arguments, and the setting that each needs.

use std::ops::RangeInclusive;

use super::scopes::Binding;
use super::{Divergence, Setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    E,
    Pi,
    Log,
    Exp,
    Sqrt,
    Abs,
    Min,
    Max,
    Erf,
    LambertW0,
    LambertWm1,
    BinaryEntropy,
    BinaryKl,
    /// f''(1) of a generator.
    F2,
    /// 1/(2 sqrt(f''(1))) of a generator.
    Sigma,
    Divergence(Divergence),
    Renyi,
    Bhattacharyya,
    RatioMax,
    RatioMin,
    Reverse,
    Quantity(Quantity),
}

/// The names of the settings beyond a pair. `docs/language.md` says what each one means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Families,
    Nodes,
    GivenParents,
    MeanUnderP,
    MeanUnderQ,
    Supremum,
    SupremumUnderQ,
    FunctionValue,
    Path,
    Steps,
    Starts,
    Kernels,
    Markov,
    Gap,
    PpGap,
    SampleSize,
    LossVariance,
    LossDrop,
    LossSpread,
    LossJump,
    LipschitzInData,
    LipschitzInHypothesis,
    Mean,
    Joint,
    Prior,
    Info,
    Shift,
    Marginal,
    Posterior,
    WorstPosterior,
    SampleInfo,
    ConditionalInfo,
    ConditionalInfoGivenAll,
    SuperInfo,
}
use {Function as F, Quantity as Q};

const MANY: usize = usize::MAX;

const NAMES: &[(&str, Function, RangeInclusive<usize>)] = &[
    ("e", F::E, 0..=0),
    ("pi", F::Pi, 0..=0),
    ("log", F::Log, 1..=1),
    ("exp", F::Exp, 1..=1),
    ("sqrt", F::Sqrt, 1..=1),
    ("abs", F::Abs, 1..=1),
    ("min", F::Min, 2..=MANY),
    ("max", F::Max, 2..=MANY),
    ("erf", F::Erf, 1..=1),
    ("lambertw", F::LambertW0, 1..=1),
    ("lambertwm1", F::LambertWm1, 1..=1),
    ("h", F::BinaryEntropy, 1..=1),
    ("kl", F::BinaryKl, 2..=2),
    ("f2", F::F2, 1..=1),
    ("sigma", F::Sigma, 1..=1),
    ("TV", F::Divergence(Divergence::Tv), 0..=0),
    ("KL", F::Divergence(Divergence::Kl), 0..=0),
    ("RKL", F::Divergence(Divergence::ReverseKl), 0..=0),
    ("CHI2", F::Divergence(Divergence::Chi2), 0..=0),
    ("H2", F::Divergence(Divergence::Hellinger), 0..=0),
    ("LC", F::Divergence(Divergence::LeCam), 0..=0),
    ("JS", F::Divergence(Divergence::JensenShannon), 0..=1),
    ("ALPHA", F::Divergence(Divergence::Alpha), 1..=1),
    ("EGAMMA", F::Divergence(Divergence::HockeyStick), 1..=1),
    ("DF", F::Divergence(Divergence::Custom), 1..=1),
    ("RENYI", F::Renyi, 1..=1),
    ("BC", F::Bhattacharyya, 0..=0),
    ("RMAX", F::RatioMax, 0..=0),
    ("RMIN", F::RatioMin, 0..=0),
    ("rev", F::Reverse, 1..=1),
];

/// Each with its setting, what must enclose it, and what it provides to its argument, if it has one.
const QUANTITIES: &[(&str, Quantity, Setting, Binding, Binding)] = &[
    ("families", Q::Families, Setting::BayesNet, Binding::Nothing, Binding::Pair),
    ("nodes", Q::Nodes, Setting::BayesNet, Binding::Nothing, Binding::Index),
    ("given_parents", Q::GivenParents, Setting::BayesNet, Binding::Index, Binding::Pair),
    ("EP", Q::MeanUnderP, Setting::Function, Binding::Nothing, Binding::Letter),
    ("EQ", Q::MeanUnderQ, Setting::Function, Binding::Nothing, Binding::Letter),
    ("sup", Q::Supremum, Setting::Function, Binding::Nothing, Binding::Letter),
    ("supQ", Q::SupremumUnderQ, Setting::Function, Binding::Nothing, Binding::Letter),
    ("g", Q::FunctionValue, Setting::Function, Binding::Letter, Binding::Nothing),
    ("path", Q::Path, Setting::Trajectory, Binding::Nothing, Binding::Pair),
    ("steps", Q::Steps, Setting::Trajectory, Binding::Nothing, Binding::Pair),
    ("starts", Q::Starts, Setting::Trajectory, Binding::Nothing, Binding::Pair),
    ("kernels", Q::Kernels, Setting::Trajectory, Binding::Nothing, Binding::Pair),
    ("markov", Q::Markov, Setting::Trajectory, Binding::Nothing, Binding::Pair),
    ("gap", Q::Gap, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("pp_gap", Q::PpGap, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("n", Q::SampleSize, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("loss_var", Q::LossVariance, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("loss_drop", Q::LossDrop, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("loss_spread", Q::LossSpread, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("lip_z", Q::LipschitzInData, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("lip_w", Q::LipschitzInHypothesis, Setting::Learning, Binding::Nothing, Binding::Nothing),
    ("loss_jump", Q::LossJump, Setting::Learning, Binding::Index, Binding::Nothing),
    ("mean", Q::Mean, Setting::Learning, Binding::Nothing, Binding::Index),
    ("joint", Q::Joint, Setting::Learning, Binding::Index, Binding::Pair),
    ("prior", Q::Prior, Setting::Learning, Binding::Index, Binding::Pair),
    ("info", Q::Info, Setting::Learning, Binding::Index, Binding::Pair),
    ("posterior", Q::Posterior, Setting::Learning, Binding::Index, Binding::Pair),
    ("worst_posterior", Q::WorstPosterior, Setting::Learning, Binding::Index, Binding::Pair),
    ("cond_info", Q::ConditionalInfo, Setting::Learning, Binding::Index, Binding::Pair),
    ("cond_info_all", Q::ConditionalInfoGivenAll, Setting::Learning, Binding::Index, Binding::Pair),
    ("shift", Q::Shift, Setting::Learning, Binding::Nothing, Binding::Pair),
    ("marginal", Q::Marginal, Setting::Learning, Binding::Nothing, Binding::Pair),
    ("sample_info", Q::SampleInfo, Setting::Learning, Binding::Nothing, Binding::Pair),
    ("super_info", Q::SuperInfo, Setting::Learning, Binding::Nothing, Binding::Pair),
];

impl Quantity {
    fn entry(self) -> &'static (&'static str, Quantity, Setting, Binding, Binding) {
        QUANTITIES.iter().find(|entry| entry.1 == self).expect("every quantity is in the table")
    }
}

impl Function {
    pub fn all() -> impl Iterator<Item = Function> {
        NAMES.iter().map(|entry| entry.1).chain(QUANTITIES.iter().map(|entry| F::Quantity(entry.1)))
    }

    pub fn named(name: &str) -> Option<Function> {
        let core = NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
        core.or_else(|| QUANTITIES.iter().find(|entry| entry.0 == name).map(|entry| F::Quantity(entry.1)))
    }

    /// A user's own name hides any other that is built in, so that adding one breaks no file.
    pub fn reserved(name: &str) -> Option<Function> {
        Function::named(name).filter(|function| function.setting() <= Setting::Pair)
    }

    fn entry(self) -> (&'static str, RangeInclusive<usize>) {
        if let F::Quantity(quantity) = self {
            let arguments = usize::from(quantity.entry().4 != Binding::Nothing);
            return (quantity.entry().0, arguments..=arguments);
        }
        NAMES
            .iter()
            .find(|entry| entry.1 == self)
            .map(|entry| (entry.0, entry.2.clone()))
            .expect("every function is in the table")
    }

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        self.entry().1
    }

    /// What must enclose the name, and what it provides to its arguments.
    pub fn bindings(self) -> (Binding, Binding) {
        match self {
            F::Quantity(quantity) => (quantity.entry().3, quantity.entry().4),
            _ if self.setting() == Setting::Pair => (Binding::Pair, Binding::Nothing),
            _ => (Binding::Nothing, Binding::Nothing),
        }
    }

    /// Whether the argument is a generator, with `x` bound.
    pub fn takes_generator(self) -> bool {
        matches!(self, F::F2 | F::Sigma | F::Divergence(Divergence::Custom))
    }

    /// The least setting that gives the name a value.
    pub fn setting(self) -> Setting {
        match self {
            F::Divergence(_) | F::Renyi | F::Bhattacharyya | F::RatioMax | F::RatioMin | F::Reverse => Setting::Pair,
            F::Quantity(quantity) => quantity.entry().2,
            _ => Setting::Reals,
        }
    }

    /// The richest setting whose names may appear in the arguments.
    pub fn argument_setting(self) -> Setting {
        match self {
            F::F2 | F::Sigma | F::Divergence(_) | F::Renyi => Setting::Reals,
            F::Reverse | F::Quantity(Q::Families | Q::GivenParents) => Setting::Pair,
            _ => Setting::Learning,
        }
    }
}
