//! The two inequalities that every reader knows.

use pinsker_kernel::language::{Comparison, Expr, Function, Range, Relation};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Instantiation, Step};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tangent {
    /// log y <= y - 1.
    Logarithm,
    /// 1 + y <= exp y.
    Exponential,
}

impl Tangent {
    /// The tangent inequality of which the step is an instance.
    pub fn used_by(step: &Step) -> Option<Tangent> {
        let Step::Instance {
            lemma, bindings, ..
        } = step
        else {
            return None;
        };
        let [only] = &bindings[..] else {
            return None;
        };
        [Tangent::Logarithm, Tangent::Exponential]
            .into_iter()
            .find(|tangent| tangent.at(Expr::var(&only.var)).slacks()[0] == *lemma)
    }

    pub fn at(self, y: Expr) -> Comparison {
        let one = Expr::integer(1);
        match self {
            Tangent::Logarithm => Comparison::new(
                Expr::call(Function::Log, [y.clone()]),
                Relation::AtMost,
                y - one,
            ),
            Tangent::Exponential => Comparison::new(
                one + y.clone(),
                Relation::AtMost,
                Expr::call(Function::Exp, [y]),
            ),
        }
    }

    pub(super) fn step(self, goal: &Goal, point: &Term, weight: &Term) -> Step {
        let var = goal.region.fresh("y");
        let range = if self == Tangent::Logarithm {
            Range::positive()
        } else {
            Range::default()
        };
        Step::Instance {
            lemma: self.at(Expr::var(&var)).slacks().remove(0),
            bindings: vec![Instantiation {
                var,
                range,
                value: point.written(),
            }],
            weight: weight.written(),
        }
    }
}
