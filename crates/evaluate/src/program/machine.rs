//! The memory of one evaluation, and the value of a node.

use std::borrow::Cow;
use std::cmp::Ordering;

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Function, Kind, Operator};

use super::node::{Cache, Cell, GeneratorNode, Node, NodeKind, Optimum, Shared};
use super::operations::operate;
use crate::fault::LocatedFault;
use crate::interval::{Fault, Real, Value};

/// A value. A fault is an error, and never a `Value::Fault`.
pub type Valued<N> = Result<Value<N>, LocatedFault>;

/// The meter is paid, or the clock is read, once in this many terms.
const TERMS_PER_PAYMENT: u64 = 256;

/// What the machine needs of numbers, besides their operations.
pub trait Arithmetic: Real {
    /// Whether it only steers a search, so that what is in doubt may be taken to hold.
    const IS_GUESS: bool = false;

    /// A number of which it is known only that it is one of these two, or between them.
    fn hull(&self, _other: &Self) -> Option<Self> {
        None
    }

    fn is_nonnegative(&self) -> bool {
        self.sign().is_some_and(Ordering::is_ge)
    }

    /// A function at its `count` arguments.
    fn call(
        function: Function,
        count: usize,
        argument: impl FnMut(usize) -> Valued<Self>,
    ) -> Valued<Self> {
        Value::call(function, count, argument)
    }

    /// A lower and an upper bound. Some point has a value that is at least the lower one.
    fn supremum(_machine: &mut Machine<Self>, _optimum: &Optimum) -> [Value<Self>; 2] {
        [-Value::INFINITY, Value::INFINITY]
    }
}

pub struct Machine<'a, N: Clone> {
    pub(super) variables: Cow<'a, [N]>,
    pub(super) cells: Vec<Stamped<'a, N>>,
    /// The number of assignments so far.
    clock: u64,
    /// The terms that have not been paid for, and whether they must be.
    terms: u64,
    is_metered: bool,
    /// Whether it has met an optimum, or a condition that it could not decide. If it has not, the
    /// values so far are continuous in the enclosures of the instance, but for `floor`.
    pub has_hedged: bool,
    /// Whether a value need only hold for the points of an enclosure that have one. A root or a
    /// logarithm then passes over the part of its argument that is below 0.
    pub(super) is_lenient: bool,
    /// Whether it is inside an optimum that has another in it, where the costs multiply.
    pub(super) is_nested: bool,
    /// Whether each term gets two bounds, so that one may be infinite where the other is not.
    pub(super) splits_at_infinity: bool,
    /// Whether an optimum has met a point at which its body or a condition has no value.
    pub has_skipped: bool,
    /// The fault, if it has met one at which masses or weights are no law.
    pub(super) no_law: Option<LocatedFault>,
}

pub(super) struct Stamped<'a, N: Clone> {
    /// For a variable, the time of its assignment. For a cache, that of the variable it depends on.
    stamp: u64,
    pub held: Held<'a, N>,
}

pub(super) enum Held<'a, N: Clone> {
    Nothing,
    Letter(usize),
    /// Each of the letters stands for `repeats` that are alike.
    Alphabet {
        letters: usize,
        repeats: usize,
    },
    Number(Value<N>),
    Rows(Cow<'a, [Vec<N>]>),
    /// A law of this length, too long to be held whole.
    Streamed(usize, &'a dyn Fn(usize) -> N),
}

pub(super) fn located(fault: Fault, place: &Expr) -> LocatedFault {
    let place = place.clone();
    LocatedFault { fault, place }
}

/// A value that is one of these two, or between them.
pub(super) fn between<N: Arithmetic>(first: &Value<N>, second: &Value<N>) -> Value<N> {
    match (first, second) {
        (Value::Finite(a), Value::Finite(b)) if let Some(hull) = a.hull(b) => Value::Finite(hull),
        (Value::Infinite { positive: a }, Value::Infinite { positive: b }) if a == b => {
            first.clone()
        }
        _ => Value::Fault(Fault::Undecided),
    }
}

impl<'a, N: Arithmetic> Machine<'a, N> {
    pub(super) fn new(variables: Cow<'a, [N]>, cells: usize, is_metered: bool) -> Machine<'a, N> {
        let empty = |_| Stamped {
            stamp: 0,
            held: Held::Nothing,
        };
        Machine {
            variables,
            cells: (0..cells).map(empty).collect(),
            clock: 1,
            terms: 0,
            is_metered,
            has_hedged: false,
            is_lenient: false,
            is_nested: false,
            splits_at_infinity: false,
            has_skipped: false,
            no_law: None,
        }
    }

    /// The same memory, in another arithmetic.
    pub(super) fn converted<M: Arithmetic>(
        &self,
        convert: impl Fn(&N) -> M,
    ) -> Machine<'static, M> {
        let row = |numbers: &[N]| Vec::from_iter(numbers.iter().map(&convert));
        let mut machine = Machine::new(row(&self.variables).into(), 0, true);
        machine.clock = self.clock;
        machine.is_nested = self.is_nested;

        for Stamped { stamp, held } in &self.cells {
            let held = match held {
                Held::Nothing => Held::Nothing,
                Held::Letter(letter) => Held::Letter(*letter),
                &Held::Alphabet { letters, repeats } => Held::Alphabet { letters, repeats },
                Held::Number(value) => Held::Number(value.converted(&convert)),
                Held::Rows(rows) => Held::Rows(rows.iter().map(|numbers| row(numbers)).collect()),
                Held::Streamed(length, mass) => Held::Rows(
                    vec![(0..*length).map(|letter| convert(&mass(letter))).collect()].into(),
                ),
            };
            machine.cells.push(Stamped {
                stamp: *stamp,
                held,
            });
        }
        machine
    }

    #[inline]
    pub(super) fn assign(&mut self, cell: Cell, held: Held<'a, N>) {
        self.clock += 1;
        self.cells[cell] = Stamped {
            stamp: self.clock,
            held,
        };
    }

    #[inline]
    fn stamp_for(&self, cache: Cache) -> u64 {
        cache
            .depends_on
            .map_or(1, |variable| self.cells[variable].stamp)
    }

    #[inline]
    pub(super) fn is_fresh(&self, cache: Cache) -> bool {
        self.cells[cache.cell].stamp == self.stamp_for(cache)
    }

    pub(super) fn keep(&mut self, cache: Cache, held: Held<'a, N>) {
        self.cells[cache.cell] = Stamped {
            stamp: self.stamp_for(cache),
            held,
        };
    }

    /// Counts some terms, and fails once the work or the time has run out.
    #[inline]
    pub(super) fn count(&mut self, terms: u64, place: &Expr) -> Result<(), LocatedFault> {
        self.terms += terms;
        if self.terms < TERMS_PER_PAYMENT || self.pay() {
            return Ok(());
        }
        Err(located(Fault::Undecided, place))
    }

    /// Pays for the terms so far, and says whether the evaluation may go on.
    pub(super) fn pay(&mut self) -> bool {
        let may_go_on = match self.is_metered {
            true => meter::charge(self.terms * N::LETTER_COST).is_ok(),
            false => self.terms < TERMS_PER_PAYMENT || !meter::is_late(),
        };
        if may_go_on {
            self.terms = 0;
        }
        may_go_on
    }

    pub fn value(&mut self, node: &Node) -> Valued<N> {
        let value = match &node.kind {
            NodeKind::Apply(..) | NodeKind::Binary(..) if N::is_slow() && meter::is_late() => {
                Value::Fault(Fault::Undecided)
            }

            NodeKind::Constant(value) => Value::Finite(N::constant(value)),
            NodeKind::Infinity => Value::INFINITY,
            NodeKind::Variable(index) => match self.variables.get(*index) {
                Some(value) => Value::Finite(value.clone()),
                None => Value::Fault(Fault::Undecided),
            },
            NodeKind::Bound(cell) => self.number_in(*cell),
            NodeKind::Size(size) => {
                Value::integer((self.size(size, &node.place)? * self.repeats(size)) as i64)
            }
            NodeKind::Entry(table, letters) => {
                Value::Finite(self.entry(table, letters, &node.place)?)
            }

            NodeKind::Neg(inner) => -self.value(inner)?,
            NodeKind::Root(inner) => self.value(inner)?.root(),
            NodeKind::Binary(Operator::Pow, [base, exponent]) if self.is_lenient => {
                let (base, exponent) = (self.value(base)?, self.value(exponent)?);
                self.lenient_power(base, exponent)
            }
            NodeKind::Apply(function, arguments) if self.is_lenient => {
                self.lenient_call(*function, arguments)?
            }
            NodeKind::Apply(Function::Sqrt, arguments) => match self.value(&arguments[0])? {
                Value::Finite(inner) if inner.sign().is_none() && inner.is_nonnegative() => {
                    Value::Finite(inner).root()
                }
                inner => N::call(Function::Sqrt, 1, |_| Ok(inner.clone()))?,
            },
            NodeKind::Binary(operator, [left, right]) => {
                operate(*operator, self.value(left)?, self.value(right)?)
            }
            NodeKind::Apply(function, arguments) => N::call(*function, arguments.len(), |place| {
                self.value(&arguments[place])
            })?,
            NodeKind::Perspective(generator, masses) => self.perspective(generator, masses)?,
            NodeKind::Worked(worked, variables) => self.worked(worked, variables)?,

            NodeKind::Gather(gather, loops, body) => {
                self.gather(*gather, loops, body, &node.place)?
            }
            NodeKind::LogOfPowers(sum) => self.log_of_powers(sum, &node.place)?,
            NodeKind::Supremum(_) => {
                let [lower, upper] = self.bounds(node)?;
                between(&lower, &upper)
            }
            NodeKind::Slack(condition) => self.slack(condition)?,
            NodeKind::If(condition, branches) => self.branch(condition, branches)?,
            NodeKind::Requires(condition, reason, inner) => {
                self.require(condition, reason, &node.place)?;
                self.value(inner)?
            }

            NodeKind::Cached(cache, inner) => {
                if !self.is_fresh(*cache) {
                    let value = self.value(inner)?;
                    self.keep(*cache, Held::Number(value));
                }
                self.number_in(cache.cell)
            }
        };

        match value {
            Value::Fault(fault) => Err(located(fault, &node.place)),
            value => Ok(value),
        }
    }

    #[inline]
    fn number_in(&self, cell: Cell) -> Value<N> {
        match &self.cells[cell].held {
            Held::Number(value) => value.clone(),
            _ => unreachable!("the cell holds a number"),
        }
    }

    /// q f(p/q), with q f(0+) where p = 0, p f'(inf) where q = 0, and 0 where both are.
    fn perspective(&mut self, generator: &GeneratorNode, [p, q]: &[Shared; 2]) -> Valued<N> {
        let (Value::Finite(p), Value::Finite(q)) = (self.value(p)?, self.value(q)?) else {
            return Ok(Value::Fault(Fault::OutOfDomain("an infinite mass")));
        };

        // f(1) = 0, also when its terms cancel only in exact arithmetic.
        if p.sub(&q).is_zero() {
            return Ok(Value::integer(0));
        }
        if p.is_zero() {
            return Ok(Value::Finite(q) * self.value(&generator.limits[0])?);
        }
        if q.is_zero() {
            return Ok(Value::Finite(p) * self.value(&generator.limits[1])?);
        }

        // Where q may be 0, the value may be infinite. Where p may be, the formula must reach to 0.
        if q.sign().is_none() && !N::IS_GUESS {
            return Ok(Value::Fault(Fault::Undecided));
        }
        self.assign(generator.ratio, Held::Number(Value::Finite(p.div(&q))));
        let was_lenient = std::mem::take(&mut self.is_lenient);
        let at_ratio = self.value(&generator.body);
        self.is_lenient = was_lenient;

        Ok(match at_ratio {
            Ok(value) => Value::Finite(q) * value,
            Err(located) if located.fault == Fault::Undecided => Value::Fault(Fault::Undecided),
            Err(_) => Value::Fault(Fault::OutOfDomain(
                "a generator that is not defined at one of the ratios p/q",
            )),
        })
    }

    /// The value, and the sum of the sizes of the summands that it is written with.
    pub fn value_and_size(&mut self, node: &Node) -> Result<(Value<N>, Value<N>), LocatedFault> {
        let (
            NodeKind::Binary(operator @ (Operator::Add | Operator::Sub), [left, right]),
            Kind::Binary(..),
        ) = (&node.kind, node.place.kind())
        else {
            return self.value(node).map(|value| (value.clone(), value.abs()));
        };

        let (left, left_size) = self.value_and_size(left)?;
        let (right, right_size) = self.value_and_size(right)?;
        match operate(*operator, left, right) {
            Value::Fault(fault) => Err(located(fault, &node.place)),
            value => Ok((value, left_size + right_size)),
        }
    }
}
