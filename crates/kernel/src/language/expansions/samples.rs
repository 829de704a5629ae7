//! How the quantities of a learning problem depend on its samples.

use crate::language::claim::Comparison;
use crate::language::grammar::Grammar;
use crate::language::names::builtin::Builtin;
use crate::language::names::quantities::{Binding, Object, Quantity};
use crate::language::tree::Expr;

/// What is known of the random variables that the rule `informations` names. Each is of use only if
/// a claim has the letter beside it.
const KNOWN: [(&str, &str); 7] = [
    ("R", "I(R;S) == 0"),
    ("R", "H(Z|R,S) == 0"),
    // The algorithm sees the pair and the sign only through the sample.
    ("R", "I(W;R,S|Z) == 0"),
    ("E", "I(E;Z) == 0"),
    ("O", "I(O;R,S) == 0"),
    ("B", "I(B,O;R,S) == 0"),
    ("D", "H(D|W,S) == 0"),
];

pub fn independences(is_mentioned: impl Fn(&str) -> bool) -> Vec<Comparison> {
    let known = KNOWN.iter().filter(|(letter, _)| is_mentioned(letter));
    known
        .map(|(_, text)| {
            Grammar::OF_LAWS
                .comparison(text)
                .expect("the table is well formed")
        })
        .collect()
}

impl Quantity {
    /// Whether it compares a joint law with the product of its marginals, perhaps given something.
    pub fn is_information(self) -> bool {
        self.is_conditional()
            || matches!(
                self,
                Quantity::Info | Quantity::LossInfo | Quantity::SampleInfo
            )
    }

    /// Whether it is the mean of its argument over some pairs of conditional laws.
    pub fn is_conditional(self) -> bool {
        use Quantity::{ConditionalInfo, ConditionalInfoGivenAll, Posterior, SuperInfo};
        matches!(
            self,
            Posterior | ConditionalInfo | ConditionalInfoGivenAll | SuperInfo
        )
    }

    /// Whether it is a mean of its argument, with positive weights.
    pub fn is_average(self) -> bool {
        self == Quantity::Mean || self.is_conditional()
    }

    /// Whether it is a mean loss, or a difference of two.
    pub fn is_risk(self) -> bool {
        use Quantity::{Gap, PpGap, SampleLoss, TestLoss, TrainLoss};
        matches!(self, Gap | PpGap | TrainLoss | TestLoss | SampleLoss)
    }

    /// Whether it is a finite number that depends on n, the loss and μ alone.
    pub fn is_constant(self) -> bool {
        use Quantity::{LipschitzInData, LipschitzInHypothesis, LossCumulant};
        use Quantity::{LossDrop, LossSpread, LossVariance, SampleSize};
        matches!(
            self,
            SampleSize
                | LossVariance
                | LossDrop
                | LossSpread
                | LossCumulant
                | LipschitzInData
                | LipschitzInHypothesis
        )
    }

    /// Whether it depends on how W depends on each of the samples.
    pub fn is_of_all_samples(self) -> bool {
        use Quantity::{Gap, Mean, SampleInfo, SuperInfo, TrainLoss};
        matches!(self, Gap | TrainLoss | Mean | SampleInfo | SuperInfo)
    }
}

impl Expr {
    pub fn is_of_all_samples(&self) -> bool {
        self.as_quantity().is_some_and(Quantity::is_of_all_samples)
    }

    /// Whether it has a quantity of one sample that stands in no `mean` and no `first`.
    pub fn is_of_one_sample(&self) -> bool {
        match self.as_call() {
            Some((Builtin::Quantity(Quantity::Mean | Quantity::First), _)) => false,
            Some((Builtin::Quantity(quantity), _)) if quantity.needs() == Binding::Index => {
                quantity.object().includes(Object::Problem)
            }
            _ => self.children().into_iter().any(Expr::is_of_one_sample),
        }
    }

    /// What it is the mean of over the samples, if it is such a mean.
    pub fn for_one_sample(&self) -> Option<Expr> {
        match self.as_quantity()? {
            Quantity::Mean => Some(self.children()[0].clone()),
            Quantity::TrainLoss => Some(Quantity::SampleLoss.value()),
            Quantity::Gap => Some(Quantity::TestLoss.value() - Quantity::SampleLoss.value()),
            _ => None,
        }
    }
}

impl Comparison {
    pub fn is_of_one_sample(&self) -> bool {
        self.left.is_of_one_sample() || self.right.is_of_one_sample()
    }
}
