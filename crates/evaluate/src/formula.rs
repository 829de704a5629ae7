//! Expressions compiled for evaluation at many instances, in either kind of arithmetic.

use std::ops::Add;

use pinsker_error::Error;
use pinsker_kernel::Region;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{
    Builtin, Divergence, Expr, Function, Kind, Measure, Name, OfPair, Operator,
};

use crate::divergence::{MergedLetters, ratios};
use crate::fault::LocatedFault;
use crate::generator::{CompiledGenerator, specialised};
use crate::instance::Instance;
use crate::interval::{Certified, Constant, Fault, Number, Real, Value, to_rug};
use crate::laws::LawQuantity;
use crate::learning::Learning;
use crate::renyi::renyi;
use crate::scope::{Call, Environment, Evaluable, PairMasses};

/// An expression that is compiled for evaluation.
#[derive(Debug)]
pub struct Formula {
    source: Expr,
    node: FormulaNode,
}

#[derive(Debug)]
enum FormulaNode {
    Constant(Constant),
    /// An index one past the claim's variables is a generator's `x`.
    Variable(usize),
    Neg(Box<Formula>),
    /// The square root of what is known not to be negative.
    Root(Box<Formula>),
    Binary(Operator, Box<[Formula; 2]>),
    Call(Builtin, Vec<Formula>),
    Divergence(Box<CompiledGenerator<Formula>>),
    /// A number such as `f2(JS(t))`, which the kernel works out once these variables have values.
    Symbolic(Vec<Name>),
    OfLaws(Box<LawQuantity<Formula>>),
    /// An entropy or an information, with its divergence if it has one.
    Information(Measure, Option<Box<Formula>>),
}

impl Formula {
    /// Compiles an expression. `names` are the variables, in the order of their values.
    pub fn new(expr: &Expr, names: &[Name]) -> Result<Formula, Error> {
        let compile = |expr: &Expr| Formula::new(expr, names);
        let node = match expr.kind() {
            Kind::Number(value) => FormulaNode::Constant(to_rug(value).into()),
            Kind::Var(name) => FormulaNode::Variable(
                names
                    .iter()
                    .rposition(|known| known == name)
                    .ok_or_else(|| Error::new(format!("`{name}` has no value")))?,
            ),
            Kind::Names(_) | Kind::Form(..) => {
                return Err(Error::new(format!("`{expr}` is not a number")));
            }
            Kind::Call(Builtin::Generic(_), _) => {
                return Err(Error::new(format!(
                    "`{expr}` has no one value, since its generator is a variable"
                )));
            }

            Kind::Call(Builtin::OfLaws(_), _) => {
                FormulaNode::OfLaws(Box::new(LawQuantity::new(expr, names)?))
            }
            Kind::Call(..) if let Some(measure) = expr.as_measure() => {
                let divergence = measure.divergence.as_ref().map(compile).transpose()?;
                FormulaNode::Information(measure, divergence.map(Box::new))
            }

            Kind::Neg(inner) => FormulaNode::Neg(Box::new(compile(inner)?)),
            Kind::Binary(operator, left, right) => {
                FormulaNode::Binary(*operator, Box::new([compile(left)?, compile(right)?]))
            }

            Kind::Call(Builtin::Divergence(_), _) => {
                FormulaNode::Divergence(Box::new(CompiledGenerator::new(expr, names)?))
            }
            // With parameters, f''(1) may exist for some members only, so it waits for their
            // values.
            Kind::Call(Builtin::OfGenerator(_), _) if !expr.free_variables().is_empty() => {
                FormulaNode::Symbolic(names.to_vec())
            }
            Kind::Call(Builtin::OfGenerator(_), _) => {
                let term = meter::aside(|| Region::default().lower(expr))
                    .map_err(|cause| Error::new(format!("`{expr}` has no value: {cause}")))?;
                compile(&(&term).into())?.node
            }

            // The Bhattacharyya coefficient is Σ sqrt(pq) = 1 - H²/2.
            Kind::Call(Builtin::OfPair(OfPair::Bhattacharyya), _) => {
                compile(
                    &(Expr::integer(1)
                        - Expr::divergence(Divergence::Hellinger, []) / Expr::integer(2)),
                )?
                .node
            }

            // RENYI(a) is log(1 + a(a-1) ALPHA(a))/(a-1), so ALPHA(a) is its second argument.
            Kind::Call(Builtin::OfPair(OfPair::Renyi), order) => FormulaNode::Call(
                Builtin::OfPair(OfPair::Renyi),
                vec![
                    compile(&order[0])?,
                    compile(&Expr::divergence(Divergence::Alpha, order.clone()))?,
                ],
            ),
            Kind::Call(function, arguments) => FormulaNode::Call(
                *function,
                arguments.iter().map(compile).collect::<Result<_, _>>()?,
            ),
        };

        Ok(Formula {
            source: expr.clone(),
            node,
        }
        .folded())
    }

    /// Folds an operation on constants into one constant.
    fn folded(self) -> Formula {
        let is_constant = |formula: &Formula| matches!(formula.node, FormulaNode::Constant(_));
        let foldable = match &self.node {
            FormulaNode::Neg(inner) => is_constant(inner),
            FormulaNode::Binary(_, operands) => operands.iter().all(is_constant),
            _ => false,
        };
        // Only an exact result is kept, since an enclosure depends on the precision.
        match foldable.then(|| self.value::<Certified>(&Environment::of(&[]))) {
            Some(Ok(Value::Finite(Certified::Exact(value)))) => Formula {
                node: FormulaNode::Constant(value.into()),
                ..self
            },
            _ => self,
        }
    }

    pub fn at<N: Real>(&self, instance: &Instance<N>) -> Result<Value<N>, LocatedFault> {
        instance.enter(|scope| self.value(scope))
    }

    pub fn on_letters(&self, letters: &MergedLetters) -> Result<Value<Certified>, LocatedFault> {
        self.value(&Environment {
            masses: PairMasses::Blocks(&|index| letters.block(index)),
            ..Environment::of(&[])
        })
    }

    pub fn on_problem<N: Real>(
        &self,
        variables: &[N],
        laws: &Learning<N>,
    ) -> Result<Value<N>, LocatedFault> {
        self.value(&Environment::of(variables).with_world(laws))
    }

    /// Takes the argument of each `sqrt` to be nonnegative, so that an enclosure which reaches
    /// below 0 is no reason to give up. The caller has a theorem that says so.
    pub fn with_nonnegative_roots(mut self) -> Formula {
        self.trust_roots();
        self
    }

    fn trust_roots(&mut self) {
        match &mut self.node {
            FormulaNode::Neg(inner) => inner.trust_roots(),
            FormulaNode::Binary(_, operands) => operands.iter_mut().for_each(Formula::trust_roots),
            FormulaNode::Call(function, arguments) => {
                arguments.iter_mut().for_each(Formula::trust_roots);
                if *function == Builtin::Real(Function::Sqrt) {
                    self.node = FormulaNode::Root(Box::new(arguments.swap_remove(0)));
                }
            }
            _ => {}
        }
    }

    /// The value, and the sum of the sizes of the summands that it is written with.
    pub(super) fn value_and_size<N: Real>(
        &self,
        scope: &Environment<N>,
    ) -> Result<(Value<N>, Value<N>), LocatedFault> {
        let FormulaNode::Binary(operator @ (Operator::Add | Operator::Sub), operands) = &self.node
        else {
            return self.value(scope).map(|value| (value.clone(), value.abs()));
        };

        let ((left, left_size), (right, right_size)) = (
            operands[0].value_and_size(scope)?,
            operands[1].value_and_size(scope)?,
        );
        match if *operator == Operator::Add {
            left + right
        } else {
            left - right
        } {
            Value::Fault(fault) => Err(LocatedFault {
                fault,
                place: self.source.clone(),
            }),
            value => Ok((value, left_size + right_size)),
        }
    }

    /// The value to `digits` digits, or as near as the cap on precision and `go_on` allow.
    pub fn number(
        &self,
        instance: &Instance<Certified>,
        digits: usize,
        go_on: impl Fn() -> bool,
    ) -> Result<Number, LocatedFault> {
        self.refined(digits, go_on, || self.at(instance))
    }

    /// As `number`, where `value` evaluates the formula at the precision in force.
    pub fn refined(
        &self,
        digits: usize,
        go_on: impl Fn() -> bool,
        value: impl Fn() -> Result<Value<Certified>, LocatedFault>,
    ) -> Result<Number, LocatedFault> {
        let mut undecided = LocatedFault {
            fault: Fault::Undecided,
            place: self.source.clone(),
        };

        let compute = || match value() {
            Err(located) if located.fault == Fault::Undecided => {
                undecided = located;
                Ok(None)
            }
            result => result.map(|value| Some([value.clone(), value])),
        };
        Number::refine_bounds(digits, go_on, compute)?.ok_or(undecided)
    }
}

impl Evaluable for Formula {
    fn compile(expr: &Expr, names: &[Name]) -> Result<Formula, Error> {
        Formula::new(expr, names)
    }

    fn value<N: Real>(&self, scope: &Environment<N>) -> Result<Value<N>, LocatedFault> {
        let value = match &self.node {
            FormulaNode::Call(..) | FormulaNode::Binary(..) if N::is_slow() && meter::is_late() => {
                Value::Fault(Fault::Undecided)
            }
            FormulaNode::Constant(value) => Value::Finite(N::constant(value)),
            FormulaNode::Variable(index) => scope
                .variables
                .get(*index)
                .or(scope.ratio)
                .cloned()
                .map_or(Value::Fault(Fault::Undecided), Value::Finite),
            FormulaNode::Neg(inner) => -inner.value(scope)?,
            FormulaNode::Root(inner) => inner.value(scope)?.root(),
            FormulaNode::Binary(operator, operands) => {
                let (left, right) = (operands[0].value(scope)?, operands[1].value(scope)?);
                match operator {
                    Operator::Add => left + right,
                    Operator::Sub => left - right,
                    Operator::Mul => left * right,
                    Operator::Div => left / right,
                    Operator::Pow => left.pow(right),
                }
            }
            FormulaNode::Call(function, arguments) => call(*function, arguments, scope)?,
            FormulaNode::Divergence(generator) => scope.over_letters(
                |p, q| generator.divergence(scope.variables, p, q),
                Value::add,
            ),

            FormulaNode::OfLaws(inner) => inner.value(scope)?,
            FormulaNode::Information(measure, divergence) => {
                let joint = scope.world.and_then(|world| world.joint());
                let value = match divergence {
                    None => joint.and_then(|joint| joint.shannon(measure)),
                    Some(divergence) => (joint.and_then(|joint| joint.laws(measure)))
                        .map(|[p, q]| divergence.value(&scope.with_laws(&p, &q)))
                        .transpose()?,
                };
                value.unwrap_or(Value::Fault(Fault::Undecided))
            }
            FormulaNode::Symbolic(names) => {
                match specialised(&self.source, names, scope.variables)
                    .map(|fixed| Formula::new(&fixed, &[]))
                {
                    Some(Ok(fixed)) => fixed.value(&Environment::of(&[]))?,
                    _ => Value::Fault(Fault::Undecided),
                }
            }
        };

        if let Value::Fault(fault) = value {
            Err(LocatedFault {
                fault,
                place: self.source.clone(),
            })
        } else {
            Ok(value)
        }
    }
}

/// The value of an expression with no variables, at the precision in force.
pub fn constant_value(expr: &Expr) -> Value<Certified> {
    let value = Formula::new(expr, &[])
        .ok()
        .map(|formula| formula.value(&Environment::of(&[])));
    value.map_or(Value::Fault(Fault::Undecided), |value| {
        value.unwrap_or_else(|located| Value::Fault(located.fault))
    })
}

fn call<N: Real>(
    builtin: Builtin,
    arguments: &[Formula],
    scope: &Environment<N>,
) -> Result<Value<N>, LocatedFault> {
    let argument = |index: usize| arguments[index].value(scope);
    // Both laws sum to 1, so 1 lies between the extremes, and can start the fold.
    let extreme_ratio =
        |join| scope.over_letters(|p, q| ratios(p, q).fold(Value::integer(1), join), join);

    Ok(match builtin {
        Builtin::Real(function) => Value::call(function, arguments.len(), argument)?,
        Builtin::OfPair(OfPair::Renyi) => renyi(argument(0)?, || argument(1), scope)?,
        Builtin::OfPair(OfPair::RatioMax) => extreme_ratio(Value::max),
        Builtin::OfPair(OfPair::RatioMin) => extreme_ratio(Value::min),
        Builtin::OfPair(OfPair::Reverse) => arguments[0].value(&Environment {
            pair: scope.pair.swapped(),
            ..scope.clone()
        })?,
        Builtin::Quantity(quantity) => match scope.world {
            Some(world) => world.value(
                quantity,
                &Call {
                    argument: &|inner| arguments[0].value(inner),
                    scope,
                },
            )?,
            None => Value::Fault(Fault::Undecided),
        },
        Builtin::OfGenerator(_)
        | Builtin::Divergence(_)
        | Builtin::OfLaws(_)
        | Builtin::Information
        | Builtin::Generic(_)
        | Builtin::OfPair(OfPair::Bhattacharyya) => {
            unreachable!("`{}` is compiled to a node of its own", builtin.name())
        }
    })
}
