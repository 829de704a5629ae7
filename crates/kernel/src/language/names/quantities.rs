//! The objects that a claim can range over, and the quantities of each.
//!
//! The prelude defines each of them.

use std::fmt;

use crate::exact::Rat;
use crate::language::range::{End, Range};

/// Something that a claim ranges over, besides its real variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// Two laws, P and Q, on one finite alphabet.
    Laws,
    Net,
    Function,
    Trajectory,
    Problem,
    /// Any number of laws and channels, and perhaps a function on the letters of P and Q.
    Several,
    /// Random variables, with one joint law.
    Variables,
    /// A learning problem whose hypothesis is a function of the iterates of noisy gradient descent.
    Langevin,
    /// Declared alphabets and tables, or whatever else a binder or a condition is about.
    Declared,
}

impl Object {
    pub const ALL: [Object; 9] = [
        Object::Laws,
        Object::Net,
        Object::Function,
        Object::Trajectory,
        Object::Problem,
        Object::Langevin,
        Object::Several,
        Object::Variables,
        Object::Declared,
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Object::Laws => "a pair of distributions",
            Object::Net => "a Bayes net",
            Object::Function => "a function under two laws",
            Object::Trajectory => "a trajectory",
            Object::Problem => "a learning problem",
            Object::Langevin => "a run of SGLD",
            Object::Several => "several laws",
            Object::Variables => "random variables",
            Object::Declared => "declared tables",
        }
    }

    /// Whether it has two laws of its own, which a bare divergence compares.
    pub fn has_pair(self) -> bool {
        match self {
            Object::Laws | Object::Net | Object::Function | Object::Several => true,
            Object::Trajectory
            | Object::Problem
            | Object::Langevin
            | Object::Variables
            | Object::Declared => false,
        }
    }

    /// Whether the names of the `other` object have a value in this one.
    pub fn includes(self, other: Object) -> bool {
        self == other
            || matches!(
                (self, other),
                (Object::Several, Object::Function) | (Object::Langevin, Object::Problem)
            )
    }
}

/// What an enclosing name provides to those inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Nothing,
    /// Two laws, for the divergences.
    Pair,
    /// One sample of a learning problem, or one node of a net.
    Index,
    /// One letter, for `g`, `p` and `q`.
    Letter,
    /// One update of SGLD.
    Update,
}

/// What is known of the sign of a quantity that has no argument. Each such quantity is finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Any,
    Nonnegative,
    Positive,
}

/// The names that belong to an object. The prelude says what each one means.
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
    Sum,
    MassUnderP,
    MassUnderQ,
    LeastMass,
    Path,
    Steps,
    Starts,
    Kernels,
    Markov,
    Gap,
    PpGap,
    TrainLoss,
    TestLoss,
    SampleLoss,
    SampleSize,
    LossVariance,
    LossDrop,
    LossSpread,
    LossJump,
    LossCumulant,
    LipschitzInData,
    LipschitzInHypothesis,
    Mean,
    First,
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
    LossInfo,
    Updates,
    SignalToNoise,
}

#[derive(Clone, Copy)]
enum QuantityForm {
    Number(Sign),
    /// A finite function of one real number.
    OfNumber,
    /// A sum, a mean with positive weights, or a maximum, of its argument under this binding.
    Binds(Binding),
}

struct QuantityRow(Quantity, &'static str, Object, Binding, QuantityForm);

/// Each quantity with its name, its object, what must enclose it, and its form.
const TABLE: &[QuantityRow] = {
    use Binding::{Index, Letter, Nothing, Pair, Update};
    use Object::{Function, Langevin, Net, Problem, Several, Trajectory};
    use Quantity as Q;
    use QuantityForm::{Binds, Number, OfNumber};
    use Sign::{Any, Nonnegative, Positive};
    &[
        QuantityRow(Q::Families, "families", Net, Nothing, Binds(Pair)),
        QuantityRow(Q::Nodes, "nodes", Net, Nothing, Binds(Index)),
        QuantityRow(Q::GivenParents, "given_parents", Net, Index, Binds(Pair)),
        QuantityRow(Q::MeanUnderP, "EP", Function, Nothing, Binds(Letter)),
        QuantityRow(Q::MeanUnderQ, "EQ", Function, Nothing, Binds(Letter)),
        QuantityRow(Q::Supremum, "sup", Function, Nothing, Binds(Letter)),
        QuantityRow(Q::SupremumUnderQ, "supQ", Function, Nothing, Binds(Letter)),
        QuantityRow(Q::FunctionValue, "g", Function, Letter, Number(Nonnegative)),
        QuantityRow(Q::Sum, "sum", Several, Nothing, Binds(Letter)),
        QuantityRow(Q::MassUnderP, "p", Several, Letter, Number(Nonnegative)),
        QuantityRow(Q::MassUnderQ, "q", Several, Letter, Number(Nonnegative)),
        QuantityRow(Q::LeastMass, "QMIN", Several, Nothing, Number(Nonnegative)),
        QuantityRow(Q::Path, "path", Trajectory, Nothing, Binds(Pair)),
        QuantityRow(Q::Steps, "steps", Trajectory, Nothing, Binds(Pair)),
        QuantityRow(Q::Starts, "starts", Trajectory, Nothing, Binds(Pair)),
        QuantityRow(Q::Kernels, "kernels", Trajectory, Nothing, Binds(Pair)),
        QuantityRow(Q::Markov, "markov", Trajectory, Nothing, Binds(Pair)),
        QuantityRow(Q::Gap, "gap", Problem, Nothing, Number(Any)),
        QuantityRow(Q::PpGap, "pp_gap", Problem, Nothing, Number(Any)),
        QuantityRow(
            Q::TrainLoss,
            "train_loss",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::TestLoss,
            "test_loss",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::SampleLoss,
            "sample_loss",
            Problem,
            Index,
            Number(Nonnegative),
        ),
        QuantityRow(Q::LossCumulant, "loss_cgf", Problem, Nothing, OfNumber),
        QuantityRow(Q::SampleSize, "n", Problem, Nothing, Number(Positive)),
        QuantityRow(
            Q::LossVariance,
            "loss_var",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::LossDrop,
            "loss_drop",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::LossSpread,
            "loss_spread",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::LipschitzInData,
            "lip_z",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::LipschitzInHypothesis,
            "lip_w",
            Problem,
            Nothing,
            Number(Nonnegative),
        ),
        QuantityRow(
            Q::LossJump,
            "loss_jump",
            Problem,
            Index,
            Number(Nonnegative),
        ),
        QuantityRow(Q::Mean, "mean", Problem, Nothing, Binds(Index)),
        QuantityRow(Q::First, "first", Problem, Nothing, Binds(Index)),
        QuantityRow(Q::Joint, "joint", Problem, Index, Binds(Pair)),
        QuantityRow(Q::Prior, "prior", Problem, Index, Binds(Pair)),
        QuantityRow(Q::Info, "info", Problem, Index, Binds(Pair)),
        QuantityRow(Q::Posterior, "posterior", Problem, Index, Binds(Pair)),
        QuantityRow(
            Q::WorstPosterior,
            "worst_posterior",
            Problem,
            Index,
            Binds(Pair),
        ),
        QuantityRow(Q::ConditionalInfo, "cond_info", Problem, Index, Binds(Pair)),
        QuantityRow(
            Q::ConditionalInfoGivenAll,
            "cond_info_all",
            Problem,
            Index,
            Binds(Pair),
        ),
        QuantityRow(Q::LossInfo, "loss_info", Problem, Index, Binds(Pair)),
        QuantityRow(Q::Shift, "shift", Problem, Nothing, Binds(Pair)),
        QuantityRow(Q::Marginal, "marginal", Problem, Nothing, Binds(Pair)),
        QuantityRow(Q::SampleInfo, "sample_info", Problem, Nothing, Binds(Pair)),
        QuantityRow(Q::SuperInfo, "super_info", Problem, Nothing, Binds(Pair)),
        QuantityRow(Q::Updates, "updates", Langevin, Index, Binds(Update)),
        QuantityRow(
            Q::SignalToNoise,
            "snr",
            Langevin,
            Update,
            Number(Nonnegative),
        ),
    ]
};

impl Quantity {
    pub fn all() -> impl Iterator<Item = Quantity> {
        TABLE.iter().map(|row| row.0)
    }

    fn row(self) -> &'static QuantityRow {
        TABLE
            .iter()
            .find(|row| row.0 == self)
            .expect("every quantity is in the table")
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub fn object(self) -> Object {
        self.row().2
    }

    /// What must enclose it.
    pub fn needs(self) -> Binding {
        self.row().3
    }

    /// What it provides to its argument.
    pub fn binds(self) -> Binding {
        match self.row().4 {
            QuantityForm::Binds(binding) => binding,
            QuantityForm::Number(_) | QuantityForm::OfNumber => Binding::Nothing,
        }
    }

    /// `None` if it takes an argument.
    pub fn sign(self) -> Option<Sign> {
        match self.row().4 {
            QuantityForm::Number(sign) => Some(sign),
            QuantityForm::Binds(_) | QuantityForm::OfNumber => None,
        }
    }

    /// For one that binds nothing, a range that holds its values.
    pub fn range(self) -> Range {
        use Quantity::{SampleLoss, SampleSize, TestLoss, TrainLoss};
        match (self, self.sign()) {
            (TrainLoss | TestLoss | SampleLoss, _) => Range::closed(Rat::ZERO, Rat::ONE),
            (SampleSize, _) => Range {
                lo: Some(End {
                    value: Rat::ONE,
                    closed: true,
                }),
                hi: None,
            },
            (_, Some(Sign::Nonnegative)) | (Quantity::LossCumulant, _) => Range::nonnegative(),
            _ => Range::default(),
        }
    }

    /// Whether its argument is about the two laws that it provides, and about no other object.
    pub fn hides_its_object(self) -> bool {
        matches!(self, Quantity::Families | Quantity::GivenParents)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
