//! What the names in an expression stand for, at one place in it.

use pinsker_error::Error;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Law, Name, Pair, Quantity};

use crate::fault::LocatedFault;
use crate::information::Joint;
use crate::interval::{Fault, Real, Value};

pub type Valued<N> = Result<Value<N>, LocatedFault>;

/// An expression that is compiled for evaluation.
pub trait Evaluable: Sized {
    /// Compiles an expression. `names` are the variables, in the order of their values.
    fn compile(expr: &Expr, names: &[Name]) -> Result<Self, Error>;

    /// The value in this scope. A fault is an error, and never a `Value::Fault`.
    fn value<N: Real>(&self, scope: &Environment<N>) -> Valued<N>;
}

/// The values of the names at one place in an expression.
#[derive(Clone, Copy)]
pub struct Environment<'a, N> {
    pub variables: &'a [N],
    /// The `x` of a generator.
    pub ratio: Option<&'a N>,
    pub masses: PairMasses<'a, N>,
    /// The order in which a divergence takes the two laws.
    pub pair: Pair,
    /// The object that gives the quantities their values.
    pub world: Option<&'a dyn World<N>>,
    /// The sample, node or letter that an enclosing name has picked.
    pub index: usize,
}

/// The masses of P and of Q.
#[derive(Clone, Copy)]
pub enum PairMasses<'a, N> {
    Whole([&'a [N]; 2]),
    /// A block of letters at a time, so that a long pair is never held whole.
    Blocks(&'a dyn Fn(usize) -> Option<[Vec<N>; 2]>),
}

/// One object, such as a net or a learning problem.
pub trait World<N> {
    /// The value of a quantity, which `check_scopes` has seen to be one of this object's.
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N>;

    /// The masses of a named law.
    fn law(&self, _name: &str) -> Option<&[N]> {
        None
    }

    /// The rows of a named channel.
    fn channel(&self, _name: &str) -> Option<&[Vec<N>]> {
        None
    }

    fn joint(&self) -> Option<&Joint<'_, N>> {
        None
    }
}

impl<'a, N: Real> Environment<'a, N> {
    pub fn of(variables: &'a [N]) -> Environment<'a, N> {
        Environment {
            variables,
            ratio: None,
            masses: PairMasses::Whole([&[], &[]]),
            pair: Pair::USUAL,
            world: None,
            index: 0,
        }
    }

    pub fn with_laws<'b>(&'b self, p: &'b [N], q: &'b [N]) -> Environment<'b, N> {
        Environment {
            masses: PairMasses::Whole([p, q]),
            pair: Pair::USUAL,
            ..self.clone()
        }
    }

    pub fn with_world<'b>(&'b self, world: &'b dyn World<N>) -> Environment<'b, N> {
        Environment {
            world: Some(world),
            ..self.clone()
        }
    }

    /// A sum or an extreme over the letters of the pair, from its value on each part of them.
    pub fn over_letters(
        &self,
        of_part: impl Fn(&[N], &[N]) -> Value<N>,
        join: fn(Value<N>, Value<N>) -> Value<N>,
    ) -> Value<N> {
        let of_laws = |p: &[N], q: &[N]| {
            let [first, second] = self.pair.0.map(|law| if law == Law::P { p } else { q });
            of_part(first, second)
        };
        let block = match self.masses {
            PairMasses::Whole([p, q]) => return of_laws(p, q),
            PairMasses::Blocks(block) => block,
        };

        let mut parts = (0..).map_while(block).map(|[p, q]| of_laws(&p, &q));
        let mut whole = parts.next().expect("a pair has a letter");
        while !matches!(whole, Value::Fault(_))
            && let Some(part) = parts.next()
        {
            whole = if meter::is_late() {
                Value::Fault(Fault::Undecided)
            } else {
                join(whole, part)
            };
        }
        whole
    }
}

/// The argument of a quantity, and the scope in which the quantity stands.
pub struct Call<'a, 'b, N> {
    pub argument: &'a dyn Fn(&Environment<N>) -> Valued<N>,
    pub scope: &'a Environment<'b, N>,
}

impl<N: Real> Call<'_, '_, N> {
    /// The argument, for these two laws.
    pub fn of(&self, p: &[N], q: &[N]) -> Valued<N> {
        // The caller stops at its own next charge.
        let _ = meter::charge((4 + p.len() as u64) * 2 * N::LETTER_COST);
        (self.argument)(&self.scope.with_laws(p, q))
    }

    /// The argument, at this sample, node or letter.
    pub fn at(&self, index: usize) -> Valued<N> {
        (self.argument)(&Environment {
            index,
            ..self.scope.clone()
        })
    }

    /// The argument's mean over some pairs of laws. A pair with weight 0 is not looked at.
    pub fn mean_over(&self, pairs: impl Iterator<Item = (N, [Vec<N>; 2])>) -> Valued<N> {
        let possible = pairs.filter(|(weight, _)| !weight.is_zero());
        possible
            .map(|(weight, [p, q])| Ok(Value::Finite(weight) * self.of(&p, &q)?))
            .sum()
    }
}
