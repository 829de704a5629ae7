//! Which function of a learning problem has its risks as means, under which laws.

use serde::{Deserialize, Serialize};

use super::Free;
use crate::language::{Expr, Quantity};
use crate::rejection::Rejection;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct View {
    /// The name whose laws are P and Q.
    pub of: Quantity,
    pub function: Loss,
    /// Whether the laws are those for one value of what that name is conditional on.
    pub conditional: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hypotheses: Vec<usize>,
}

/// The function g, which has its values in [0, 1].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// The loss ℓ. For `loss_info`, it is (1 + R Δ)/2, where R Δ is ℓ on the unused value of the
    /// pair less ℓ on the used one.
    Plain,
    /// (1 + h)/2, where h(w,z) is the mean of ℓ(w,·) under μ, less ℓ(w,z).
    Centred,
    /// ℓ less the least loss of the hypothesis, over `lip_z`.
    PerHypothesis,
    /// ℓ less the least loss at the value, over `lip_w`.
    PerValue,
    /// ℓ less the least loss of the hypothesis under μ, over `loss_spread`; and 0 where μ is.
    OnSupport,
}

/// The mean loss of W on its own sample, on a fresh one from ν, and on one from μ.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Risk {
    Own,
    Fresh,
    Test,
}

pub(super) fn g() -> Expr {
    Quantity::FunctionValue.value()
}

/// The two risks that the laws of a name tell apart.
pub(super) fn risks_of(name: Quantity) -> Option<[Risk; 2]> {
    match name {
        Quantity::Joint | Quantity::Prior => Some([Risk::Own, Risk::Test]),
        Quantity::Shift => Some([Risk::Fresh, Risk::Test]),
        _ if name.is_information() => Some([Risk::Own, Risk::Fresh]),
        _ => None,
    }
}

/// How the means of g give the two risks.
pub(super) enum Means {
    Risks([Expr; 2]),
    /// The second risk less the first.
    Difference(Expr),
}

impl View {
    pub(super) fn means(&self, free: &mut Free) -> Result<Means, Rejection> {
        use Quantity::{ConditionalInfo, ConditionalInfoGivenAll, SuperInfo};
        use Quantity::{Info, Joint, LossInfo, Posterior, Prior, SampleInfo, Shift};
        let [first, second] = [Quantity::MeanUnderP, Quantity::MeanUnderQ].map(|mean| mean.of(g()));
        let twice = |value: Expr| Expr::integer(2) * value;
        Ok(match (self.function, self.of) {
            (Loss::Plain, Joint | Info | Posterior | SampleInfo | Shift) => {
                Means::Risks([first, second])
            }
            // Under Q the sign R is independent of W, so it picks the used value half of the time.
            (Loss::Plain, ConditionalInfo | ConditionalInfoGivenAll | SuperInfo) => {
                Means::Risks([first.clone(), twice(second) - first])
            }
            // Under Q, both R Δ and h have mean 0.
            (Loss::Plain, LossInfo) | (Loss::Centred, Joint | Prior | Shift) => {
                Means::Difference(twice(first - second))
            }
            // The two laws have one marginal of W, or one of Z, so what is taken off cancels.
            (Loss::PerHypothesis, Joint | Info | Shift) => Means::Difference(
                free.constant(&Quantity::LipschitzInData.value())? * (second - first),
            ),
            (Loss::OnSupport, Joint | Shift) => {
                Means::Difference(free.constant(&Quantity::LossSpread.value())? * (second - first))
            }
            (Loss::PerValue, Info | Posterior) => Means::Difference(
                free.constant(&Quantity::LipschitzInHypothesis.value())? * (second - first),
            ),
            _ => {
                return Err(Rejection::WrongRisks);
            }
        })
    }
}

/// The two risks that it is the difference of.
pub(super) fn as_difference(expr: &Expr) -> Option<[Risk; 2]> {
    let (gap, shifted) = (Quantity::Gap.value(), Quantity::PpGap.value());
    let gaps = [gap.for_one_sample()?, gap];
    if *expr == shifted {
        Some([Risk::Test, Risk::Fresh])
    } else if gaps.contains(expr) {
        Some([Risk::Test, Risk::Own])
    } else {
        let in_distribution = gaps.map(|gap| gap - shifted.clone());
        in_distribution
            .contains(expr)
            .then_some([Risk::Fresh, Risk::Own])
    }
}
