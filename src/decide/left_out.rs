//! Whether a claim leaves out some pairs, because an operation has no value at them.
//!
//! Those operations are division by zero, log(0), inf - inf, 0 * inf and inf/inf. For each
//! expression we bound the signs and the infinities that it can take. The bounds err on one side
//! only: a claim is said to leave nothing out only when that is certain.

use pinsker_evaluate::names;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::gathering;
use pinsker_kernel::language::{
    Binder, Builtin, Expr, Form, Function, Kind, Name, OfGenerator, OfLaws, OfPair, Operator,
    Parsed, Quantity, Range, Side, prelude,
};
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::{Extended, Region, Signs};

/// The work that the kernel may spend on sharper signs.
const WORK: u64 = 200_000;

pub fn may_leave_out_pairs(parsed: &Parsed) -> bool {
    // A claim about real numbers alone is in error where it is undefined.
    if parsed.setting().is_real() {
        return false;
    }
    // What is known of `g` here is for its usual range.
    if parsed.domain.set("g").is_some() {
        return true;
    }

    let parameters = Parameters {
        region: Region::new(&parsed.domain),
    };

    // Under condition (34), f''(1) is a positive number.
    let smooth = parsed
        .given
        .iter()
        .find(|hypothesis| hypothesis.is_condition34())
        .and_then(|hypothesis| hypothesis.generator());
    let with_curvature = |expr: &Expr| match smooth {
        Some(name) => expr.replaced(
            &Expr::call(OfGenerator::F2, [Expr::generic_formula(name)]),
            &Expr::integer(1),
        ),
        None => expr.clone(),
    };

    let may_fail = || {
        parsed
            .expressions()
            .any(|expr| parameters.values(&with_curvature(expr)).is_none())
    };
    meter::aside(|| meter::within(WORK, None, may_fail))
}

/// Whether the quantity is a sum that may have no term: no update need use a sample, and a
/// trajectory or a net need have no step or node.
fn may_be_empty(quantity: Quantity) -> bool {
    gathering(quantity) == Some(Gathering::Sum) && quantity != names::SUM
}

/// A superset of the values of an expression, on the extended real line.
#[derive(Clone, Copy)]
struct Values {
    /// The signs of all the values.
    signs: Signs,
    /// The signs of the infinite values.
    infinities: Signs,
}

impl Values {
    fn finite(signs: Signs) -> Values {
        Values {
            signs,
            infinities: Signs::NONE,
        }
    }

    /// Values of these signs, with +inf among them if `may_be_infinite`.
    fn up_to_infinity(signs: Signs, may_be_infinite: bool) -> Values {
        Values {
            signs,
            infinities: if may_be_infinite {
                Signs::POSITIVE
            } else {
                Signs::NONE
            },
        }
    }

    fn may_be_zero(self) -> bool {
        self.signs.includes(Signs::ZERO)
    }

    fn may_be_infinite(self) -> bool {
        self.infinities != Signs::NONE
    }

    fn negated(self) -> Values {
        Values {
            signs: self.signs.times(Signs::NEGATIVE),
            infinities: self.infinities.times(Signs::NEGATIVE),
        }
    }

    /// `None`, here and below, if the operation may have no value.
    fn plus(self, other: Values) -> Option<Values> {
        let may_cancel = self
            .infinities
            .times(other.infinities)
            .includes(Signs::NEGATIVE);
        let sum = Values {
            signs: self.signs.plus(other.signs),
            infinities: self.infinities.join(other.infinities),
        };
        if may_cancel { None } else { Some(sum) }
    }

    fn times(self, other: Values) -> Option<Values> {
        let infinities = self
            .infinities
            .times(other.signs)
            .join(other.infinities.times(self.signs));
        // A zero among these is 0 * inf.
        if infinities.includes(Signs::ZERO) {
            return None;
        }
        let signs = self.signs.times(other.signs);
        Some(Values { signs, infinities })
    }

    /// The reciprocal of an infinity is 0, so inf/inf fails as 0 * inf does.
    fn reciprocal(self) -> Option<Values> {
        if self.may_be_zero() {
            return None;
        }
        let zero = if self.may_be_infinite() {
            Signs::ZERO
        } else {
            Signs::NONE
        };
        Some(Values::finite(self.signs.join(zero)))
    }

    fn abs(self) -> Values {
        Values::up_to_infinity(
            self.signs.times(self.signs).meet(Signs::NONNEGATIVE),
            self.may_be_infinite(),
        )
    }

    fn max(self, other: Values) -> Values {
        let at_least = |signs: Signs| {
            let floors = [Signs::POSITIVE, Signs::NONNEGATIVE];
            floors
                .into_iter()
                .find(|floor| floor.includes(signs))
                .unwrap_or(Signs::ANY)
        };
        Values {
            signs: self
                .signs
                .join(other.signs)
                .meet(at_least(self.signs))
                .meet(at_least(other.signs)),
            // It is +inf if either is, and -inf if both are.
            infinities: (self.infinities.join(other.infinities).meet(Signs::POSITIVE))
                .join(self.infinities.meet(other.infinities)),
        }
    }

    fn power(self, exponent: Values) -> Option<Values> {
        let may_divide = exponent.signs.includes(Signs::NEGATIVE);
        let may_multiply = exponent.signs.includes(Signs::POSITIVE);
        if self.may_be_zero() && may_divide {
            return None;
        }

        let may_vanish = self.may_be_zero()
            || exponent.may_be_infinite()
            || (self.may_be_infinite() && may_divide);
        let may_be_infinite =
            exponent.may_be_infinite() || (self.may_be_infinite() && may_multiply);
        let size = Values::up_to_infinity(Signs::above_zero(!may_vanish), may_be_infinite);

        // A whole power of a negative base has either sign.
        let sign = if self.signs.includes(Signs::NEGATIVE) {
            Signs::NONZERO
        } else {
            Signs::POSITIVE
        };
        size.times(Values::finite(sign))
    }
}

/// The region of the claim's real variables.
struct Parameters {
    region: Region,
}

impl Parameters {
    fn values(&self, expr: &Expr) -> Option<Values> {
        match expr.kind() {
            Kind::Number(value) => Some(Values::finite(Signs::of(value.sign()))),
            Kind::Var(_) => Some(self.sharpened(expr, Values::finite(Signs::ANY))),
            Kind::Names(_) => None,
            Kind::Form(form, children) => self.form(form, children),
            Kind::Neg(inner) => Some(self.values(inner)?.negated()),
            Kind::Binary(Operator::Add, left, right) => {
                self.values(left)?.plus(self.values(right)?)
            }
            Kind::Binary(Operator::Sub, left, right) => {
                self.values(left)?.plus(self.values(right)?.negated())
            }
            Kind::Binary(Operator::Mul, left, right) => {
                let (first, second) = (self.values(left)?, self.values(right)?);
                first.times(second).or_else(|| {
                    self.sharpened(left, first)
                        .times(self.sharpened(right, second))
                })
            }
            Kind::Binary(Operator::Div, left, right) => self
                .values(left)?
                .times(self.sharp_values(right)?.reciprocal()?),
            Kind::Binary(Operator::Pow, base, exponent) => {
                let is_even = matches!(exponent.kind(), Kind::Number(value) if value.is_even());
                let base = self.sharp_values(base)?;
                let base = if is_even { base.abs() } else { base };
                base.power(self.sharp_values(exponent)?)
            }
            Kind::Call(function, arguments) => self.call(expr, *function, arguments),
        }
    }

    fn form(&self, form: &Form, children: &[Expr]) -> Option<Values> {
        let finite = Values::finite(Signs::ANY);
        let head = children
            .first()
            .and_then(Expr::as_named)
            .map(|name| &**name);

        Some(match form {
            Form::Named(name) if **name == *"inf" => Values::up_to_infinity(Signs::POSITIVE, true),
            Form::Named(name)
                if Builtin::named(name).is_none() && prelude::defined(name).is_some() =>
            {
                return None;
            }
            // Such a binder skips the points at which its body has no value.
            Form::Bind(_) if children.iter().any(Expr::is_infinite_range) => Values {
                signs: Signs::ANY,
                infinities: Signs::NONZERO,
            },

            Form::Apply(_) if head == Some("size") => Values::finite(Signs::POSITIVE),
            Form::Apply(_) if head == Some("ind") => self
                .values(&children[1])
                .map(|_| Values::finite(Signs::NONNEGATIVE))?,
            Form::Apply(_) if head == Some("if") => {
                let [_, first, second] = self.values_of_all(&children[1..])?[..] else {
                    return None;
                };
                Values {
                    signs: first.signs.join(second.signs),
                    infinities: first.infinities.join(second.infinities),
                }
            }

            Form::Bind(binder) => {
                let body = self.values_of_all(children)?.pop()?;
                let may_be_empty = children.iter().rev().skip(1).any(Expr::is_condition);
                let (mut total, empty) = match binder {
                    Binder::Sum | Binder::Mean => (body.plus(body)?, Values::finite(Signs::ZERO)),
                    Binder::Max | Binder::Sup => (
                        body,
                        Values::up_to_infinity(Signs::POSITIVE, true).negated(),
                    ),
                    Binder::Min | Binder::Inf => {
                        (body, Values::up_to_infinity(Signs::POSITIVE, true))
                    }
                    Binder::Variance if body.may_be_infinite() => return None,
                    Binder::Variance | Binder::Probability => {
                        return Some(Values::finite(Signs::NONNEGATIVE));
                    }
                    Binder::Law | Binder::Function | Binder::ForAll | Binder::Exists => {
                        return Some(finite);
                    }
                };
                if may_be_empty {
                    total.signs = total.signs.join(empty.signs);
                    total.infinities = total.infinities.join(empty.infinities);
                }
                total
            }

            // Entries are finite, and the others are no numbers.
            Form::Named(_)
            | Form::Apply(_)
            | Form::Chain(_)
            | Form::Member(..)
            | Form::Drawn(_) => self.values_of_all(children).map(|_| finite)?,
        })
    }

    fn call(&self, expr: &Expr, builtin: Builtin, arguments: &[Expr]) -> Option<Values> {
        if let Builtin::OfLaws(_) = builtin {
            for law in arguments.iter().filter(|law| law.has_forms()) {
                self.values(law)?;
            }
        }

        Some(match builtin {
            Builtin::Real(function) => self.function(function, arguments)?,
            Builtin::OfGenerator(OfGenerator::Sigma) => Values::finite(Signs::POSITIVE),
            Builtin::OfGenerator(OfGenerator::F2) => Values::finite(Signs::ANY),
            Builtin::OfPair(OfPair::REVERSE) => self.values(&arguments[0])?,
            Builtin::OfPair(names::RMAX) => Values::up_to_infinity(Signs::POSITIVE, true),
            Builtin::Divergence(_) | Builtin::OfPair(_) => {
                // The argument of `DF` is a generator, and any other is a number.
                if !builtin.takes_generator() {
                    self.values_of_all(arguments)?;
                }
                Values::up_to_infinity(Signs::NONNEGATIVE, self.upper_bound(expr).is_none())
            }
            Builtin::Generic(_) => Values::up_to_infinity(Signs::ANY, true),
            Builtin::OfLaws(OfLaws::Between) => self.values(&arguments[0])?,
            Builtin::Information if let [_, _, _, divergence] = arguments => {
                self.values(divergence)?
            }
            Builtin::OfLaws(_) | Builtin::Information => Values::finite(Signs::NONNEGATIVE),
            Builtin::Quantity(quantity) => match quantity.entry().range() {
                Some((range, _)) => {
                    self.values_of_all(arguments)?;
                    Values::finite(Signs::of_range(&range))
                }
                // A sum, a mean with positive weights, or a maximum, of values of the argument.
                None => {
                    let summands = self.values(&arguments[0])?;
                    let mut total = summands.plus(summands)?;
                    if may_be_empty(quantity) {
                        total.signs = total.signs.join(Signs::ZERO);
                    }
                    total
                }
            },
        })
    }

    fn values_of_all(&self, arguments: &[Expr]) -> Option<Vec<Values>> {
        arguments
            .iter()
            .map(|argument| self.values(argument))
            .collect()
    }

    fn function(&self, function: Function, arguments: &[Expr]) -> Option<Values> {
        let argument = || self.values(&arguments[0]);
        let all = || self.values_of_all(arguments);
        let reaches_infinity = |values: Values| values.infinities.includes(Signs::POSITIVE);

        Some(match function {
            Function::E | Function::Pi => Values::finite(Signs::POSITIVE),
            Function::Log => {
                let argument = self.sharp_values(&arguments[0])?;
                if argument.may_be_zero() {
                    return None;
                }
                Values::up_to_infinity(Signs::ANY, reaches_infinity(argument))
            }
            Function::Exp => {
                let argument = argument()?;
                let may_vanish = argument.infinities.includes(Signs::NEGATIVE);
                Values::up_to_infinity(Signs::above_zero(!may_vanish), reaches_infinity(argument))
            }
            Function::Sqrt | Function::Abs => argument()?.abs(),
            Function::Max => all()?.into_iter().reduce(Values::max)?,
            Function::Min => all()?
                .into_iter()
                .map(Values::negated)
                .reduce(Values::max)?
                .negated(),
            Function::Erf | Function::Tanh | Function::Atan => Values::finite(argument()?.signs),
            Function::Erfc | Function::Phi | Function::KlInverse => {
                all()?;
                Values::finite(Signs::NONNEGATIVE)
            }
            Function::LambertW0 | Function::Sinh | Function::Asinh => argument()?,
            Function::Tan | Function::Atanh | Function::Log1p | Function::Expm1 => {
                self.values(&function.definition(&arguments[0])?)?
            }
            Function::BinaryEntropy => {
                argument()?;
                Values::finite(Signs::NONNEGATIVE)
            }
            Function::BinaryKl => {
                all()?;
                // It is infinite only where q is 0 or 1.
                let variance = arguments[1].clone() * (Expr::integer(1) - arguments[1].clone());
                let variance = self.sharpened(&variance, Values::finite(Signs::ANY));
                Values::up_to_infinity(Signs::NONNEGATIVE, variance.may_be_zero())
            }
            // Of any other function we use only that it is finite at the finite points of its
            // domain.
            _ if all()?.iter().any(|values| values.may_be_infinite()) => return None,
            _ => Values::finite(Signs::ANY),
        })
    }

    /// A bound on a quantity of the pair, if it is known to have one.
    fn upper_bound(&self, quantity: &Expr) -> Option<Rat> {
        let (builtin, _) = quantity.as_call()?;
        match builtin {
            Builtin::OfPair(names::BC | names::RMIN) => Some(Rat::ONE),
            // D_f is at most f(0+) + f'(inf), its value on disjoint laws.
            Builtin::Divergence(_) => {
                let generator = self.region.generator(quantity).ok()?;
                let [Ok(Extended::Finite(at_zero)), Ok(Extended::Finite(slope))] =
                    Side::BOTH.map(|side| self.region.generator_limit(&generator, side))
                else {
                    return None;
                };
                let most = at_zero + slope;
                if let Some(exact) = most.as_rat() {
                    return Some(exact);
                }
                let (_, upper) = self.region.enclose(&most, 64).ok()?.ends();
                upper
            }
            Builtin::Real(_)
            | Builtin::OfGenerator(_)
            | Builtin::OfPair(_)
            | Builtin::Quantity(_)
            | Builtin::OfLaws(_)
            | Builtin::Generic(_)
            | Builtin::Information => None,
        }
    }

    fn sharp_values(&self, expr: &Expr) -> Option<Values> {
        Some(self.sharpened(expr, self.values(expr)?))
    }

    /// Asks the kernel for the sign, if every quantity in the expression is bounded: `2-TV` is
    /// positive.
    fn sharpened(&self, expr: &Expr, values: Values) -> Values {
        let evident = || {
            let mut region = self.region.clone();
            let of_reals = self.with_variables(expr, &mut region)?;
            region.sign(&region.lower(&of_reals).ok()?).ok()
        };
        let is_open = !values.signs.is_strict() && meter::remaining() > 0;
        let known = if is_open { evident() } else { None };
        let signs = values.signs.meet(known.unwrap_or(Signs::ANY));
        Values { signs, ..values }
    }

    /// The expression with a new variable of `region` for each quantity, which is between 0 and its
    /// bound.
    fn with_variables(&self, expr: &Expr, region: &mut Region) -> Option<Expr> {
        meter::charge(expr.size() as u64).ok()?;
        if expr.setting().is_real() {
            return Some(expr.clone());
        }
        if expr
            .as_call()
            .is_some_and(|(function, _)| !function.setting().is_real())
        {
            let name: Name = region.fresh("quantity");
            *region =
                region.with_variable(&name, Range::closed(Rat::ZERO, self.upper_bound(expr)?));
            return Some(Expr::var(&name));
        }
        expr.try_map_children(|child| self.with_variables(child, region).ok_or(()))
            .ok()
    }
}
