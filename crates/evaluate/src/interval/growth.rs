//! A function of s on a tail [S, inf), as c exp(ks) s^a log(s)^b, where c stays in an enclosure.
//!
//! An interval cannot tell what s - log(s) or s²/s does on a tail, and this arithmetic can.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use pinsker_kernel::language::Branch;
use rug::Rational;

use super::certified::Certified;
use super::real::{Constant, Real, SpecialFunction};

/// From here on, 1 <= log(s) <= s and 0 <= log(log(s)) <= log(s).
const LEAST_START: u8 = 3;

/// The exponents [k, a, b]. Their lexicographic order is the order of growth.
type Order = [Rational; 3];

#[derive(Clone, Debug)]
pub struct Growth {
    coefficient: Certified,
    order: Order,
    /// S. It is 0 for a number that does not depend on s.
    start: Rational,
}

fn order(exponents: [i64; 3]) -> Order {
    exponents.map(Rational::from)
}

/// The largest u^power exp(rate u) for u from `start` on, if the rate is negative. It rises up to
/// u = -power/rate, and then falls.
fn peak(start: &Certified, power: &Rational, rate: &Rational) -> Certified {
    let u = start.max(&Certified::Exact(-power.clone() / rate));
    u.log()
        .mul(&Certified::rational(power))
        .add(&u.mul(&Certified::rational(rate)))
        .exp()
}

/// The values of exp(ks) s^a log(s)^b on the tail.
fn values_of(exponents: &Order, start: &Rational) -> Certified {
    let largest = |[rate, power, logarithms]: &Order| {
        let start = Certified::rational(start);
        if rate.is_negative() {
            peak(
                &start,
                &(logarithms.clone().max(Rational::new()) + power),
                rate,
            )
        } else if power.is_negative() {
            peak(&start.log(), logarithms, power)
        } else {
            start.log().pow(&Certified::rational(logarithms))
        }
    };

    match exponents.cmp(&Order::default()) {
        Equal => Certified::integer(1),
        Less => Certified::integer(0).up_to(&largest(exponents)),
        Greater => {
            let least =
                Certified::integer(1).div(&largest(&exponents.clone().map(|exponent| -exponent)));
            least
                .abs()
                .add(&Certified::from_ends([Some(&Rational::new()), None]))
        }
    }
}

impl Growth {
    pub fn fixed(value: &Certified) -> Growth {
        Growth {
            coefficient: value.clone(),
            order: Order::default(),
            start: Rational::new(),
        }
    }

    /// The function s, on the tail from `start` on. `None` if that is too early.
    pub fn tail(start: Rational) -> Option<Growth> {
        (start >= LEAST_START).then(|| Growth {
            coefficient: Certified::integer(1),
            order: order([0, 1, 0]),
            start,
        })
    }

    pub fn enclosure(&self) -> Certified {
        self.coefficient_of(&Order::default())
    }

    pub fn tends_to_infinity(&self) -> bool {
        self.order > Order::default() && self.sign() == Some(Greater)
    }

    /// Another function on the same tail.
    fn like(&self, coefficient: Certified, order: Order) -> Growth {
        let order = if coefficient.is_zero() {
            Order::default()
        } else {
            order
        };
        Growth {
            coefficient,
            order,
            start: self.start.clone(),
        }
    }

    /// The enclosure of c, if the function is written with these exponents.
    fn coefficient_of(&self, order: &Order) -> Certified {
        let rest = [0, 1, 2].map(|place| self.order[place].clone() - &order[place]);
        self.coefficient.mul(&values_of(&rest, &self.start))
    }

    /// The one of the two that has the later start, which is a tail of both.
    fn later<'a>(&'a self, other: &'a Growth) -> &'a Growth {
        if self.start < other.start {
            other
        } else {
            self
        }
    }

    /// A sum or a maximum, with both functions written in the exponents of the larger.
    fn joined(&self, other: &Growth, join: fn(&Certified, &Certified) -> Certified) -> Growth {
        let tail = self.later(other);
        let order = match (self.is_zero(), other.is_zero()) {
            (true, _) => &other.order,
            (_, true) => &self.order,
            _ => std::cmp::max(&self.order, &other.order),
        };
        let [first, second] = [self, other].map(|part| {
            tail.like(part.coefficient.clone(), part.order.clone())
                .coefficient_of(order)
        });
        tail.like(join(&first, &second), order.clone())
    }

    fn raised(&self, coefficient: Certified, exponent: &Rational) -> Growth {
        self.like(coefficient, self.order.clone().map(|each| each * exponent))
    }

    /// What is known only by its enclosure.
    fn bounded(&self, values: Certified) -> Growth {
        self.like(values, Order::default())
    }
}

impl Real for Growth {
    const LETTER_COST: u64 = 4 * Certified::LETTER_COST;

    fn integer(value: i64) -> Growth {
        Growth::fixed(&Certified::integer(value))
    }

    fn constant(value: &Constant) -> Growth {
        Growth::rational(&value.exact)
    }

    fn rational(value: &Rational) -> Growth {
        Growth::fixed(&Certified::rational(value))
    }

    fn pi() -> Growth {
        Growth::fixed(&Certified::pi())
    }

    fn sign(&self) -> Option<Ordering> {
        self.coefficient.sign()
    }

    fn exact(&self) -> Option<&Rational> {
        self.coefficient
            .exact()
            .filter(|_| self.order == Order::default())
    }

    fn as_integer(&self) -> Option<i64> {
        self.exact().and(self.coefficient.as_integer())
    }

    fn may_be_integer(&self) -> bool {
        self.enclosure().may_be_integer()
    }

    fn neg(&self) -> Growth {
        self.like(self.coefficient.neg(), self.order.clone())
    }

    fn add(&self, other: &Growth) -> Growth {
        self.joined(other, Certified::add)
    }

    fn mul(&self, other: &Growth) -> Growth {
        let order = [0, 1, 2].map(|place| self.order[place].clone() + &other.order[place]);
        self.later(other)
            .like(self.coefficient.mul(&other.coefficient), order)
    }

    fn div(&self, other: &Growth) -> Growth {
        let order = [0, 1, 2].map(|place| self.order[place].clone() - &other.order[place]);
        self.later(other)
            .like(self.coefficient.div(&other.coefficient), order)
    }

    fn abs(&self) -> Growth {
        self.like(self.coefficient.abs(), self.order.clone())
    }

    fn max(&self, other: &Growth) -> Growth {
        match self.sub(other).sign() {
            Some(Less) => other.clone(),
            Some(_) => self.clone(),
            None => self.joined(other, Certified::max),
        }
    }

    fn powi(&self, exponent: i64) -> Growth {
        self.raised(self.coefficient.powi(exponent), &exponent.into())
    }

    fn pow(&self, exponent: &Growth) -> Growth {
        match exponent.exact() {
            Some(exact) => self.raised(self.coefficient.pow(&exponent.coefficient), exact),
            None => self.log().mul(exponent).exp(),
        }
    }

    fn sqrt(&self) -> Growth {
        self.raised(self.coefficient.sqrt(), &Rational::from((1, 2)))
    }

    /// log c + ks + a log s + b log log s.
    fn log(&self) -> Growth {
        let [rate, power, logarithms] = self.order.clone().map(Certified::Exact);
        let share = Certified::integer(0).up_to(&Certified::integer(1));
        self.bounded(self.coefficient.log())
            .add(&self.like(rate, order([0, 1, 0])))
            .add(&self.like(power.add(&logarithms.mul(&share)), order([0, 0, 1])))
    }

    fn exp(&self) -> Growth {
        // The exponential of c s is exp(ks), and that of c log(s) is s^a.
        let place = match &self.order {
            large if *large >= order([0, 1, 0]) => 0,
            large if *large >= order([0, 0, 1]) => 1,
            _ => return self.bounded(self.enclosure().exp()),
        };
        let factor = self.coefficient_of(&order([0, 1 - place as i64, place as i64]));

        // If the factor is not exact, the exponent is its end that is nearer to 0.
        let (zero, one) = (Rational::new(), Rational::from(1));
        let (exponent, rest) = match (&factor, factor.sign()) {
            (Certified::Exact(exact), _) => (exact.clone(), Certified::integer(1)),
            (_, Some(Greater)) => (factor.nearby(), Certified::from_ends([Some(&one), None])),
            (_, Some(Less)) => (
                -factor.neg().nearby(),
                Certified::from_ends([Some(&zero), Some(&one)]),
            ),
            _ => return self.bounded(self.enclosure().exp()),
        };
        let mut exponents = Order::default();
        exponents[place] = exponent;
        self.like(rest, exponents)
    }

    fn floor(&self) -> Growth {
        self.bounded(self.enclosure().floor())
    }

    fn special(&self, function: &SpecialFunction) -> Growth {
        self.bounded(self.enclosure().special(function))
    }

    fn lambert(&self, branch: Branch) -> Growth {
        self.bounded(self.enclosure().lambert(branch))
    }

    fn kl_inverse(&self, level: &Growth) -> Growth {
        self.later(level)
            .bounded(self.enclosure().kl_inverse(&level.enclosure()))
    }
}
