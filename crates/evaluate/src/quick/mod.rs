//! Divergences and entropies of long laws, in floating point with a proved bound on the error.
//!
//! An expression and two laws go in. Each named quantity in it is enclosed, and the expression is
//! then evaluated at these enclosures as usual.
//!
//! | Module | Job |
//! |---|---|
//! | `float` | `f64` and pairs of `f64`, with the error of one operation |
//! | `elementary` | the logarithm and the exponential |
//! | `terms` | the term of each divergence, and its error |
//! | `blocks` | the masses in floating point, and which letters are safe |
//! | `sum` | the sum of the terms, and its error |
//! | `selection` | total variation and the extreme ratios, which are exact |
//! | `fractions` | χ² of counts, where it is a short fraction |
//! | `pair` | each named quantity, with the unsafe letters in MPFR |

mod blocks;
mod elementary;
mod float;
mod fractions;
mod pair;
mod selection;
mod sum;
mod terms;
#[cfg(test)]
mod tests;

use crate::names;
use pinsker_kernel::language::{Builtin, Expr, Function, LawTerm, Name, OfPair};

use crate::divergence::Distribution;
use crate::formula::{Formula, constant_value};
use crate::interval::{Certified, Number, Real, precision_for, with_precision};
use crate::processor::float_mode;
use pair::{LongPair, Tier};

/// On fewer letters the general sum is quick, and it keeps a rational value as a fraction.
const LONG_LAW: usize = 200;

/// The narrowest enclosure that is quick to find, which may have fewer digits than were asked for.
/// It is `None` if the laws are short, the processor is not in its standard mode, or the expression
/// has more in it than named quantities of P and Q. The divergences must have been validated.
pub fn quick_value(expr: &Expr, laws: [&Distribution; 2], digits: usize) -> Option<Number> {
    (laws[0].len() >= LONG_LAW && float_mode::is_standard()).then_some(())?;
    let (mut pair, mut best) = (LongPair::new(laws, digits)?, None);
    for tier in Tier::for_digits(digits) {
        pair.tier = *tier;
        best = enclosed(expr, &pair).or(best);
        if best.as_ref().is_some_and(Number::is_accurate) {
            break;
        }
    }
    best
}

fn enclosed(expr: &Expr, pair: &LongPair) -> Option<Number> {
    let mut known = EnclosedQuantities::default();
    let precision = precision_for(pair.digits).max(256);
    let expr = with_precision(precision, || known.abstracted(expr, pair))?;
    let formula = Formula::new(&expr, &known.names).ok()?;
    let number = formula.number(&pair.coarse(known.values), pair.digits, || false);
    number.ok()
}

/// The quantities that have been enclosed, as variables.
#[derive(Default)]
struct EnclosedQuantities {
    names: Vec<Name>,
    values: Vec<Certified>,
}

impl EnclosedQuantities {
    fn variable(&mut self, value: Certified) -> Expr {
        let name = format!("#{}", self.names.len());
        self.names.push(name.as_str().into());
        self.values.push(value);
        Expr::var(&name)
    }

    /// An expression whose value on the coarse pair is that of `expr` on the long one.
    fn abstracted(&mut self, expr: &Expr, pair: &LongPair) -> Option<Expr> {
        if let Some(law) = expr.as_entropy() {
            let entropy = match side_of(&law)? {
                0 => pair.entropy(),
                _ => pair.swapped().entropy(),
            };
            return Some(self.variable(entropy?));
        }

        if let Some((name, [first, second])) = expr.as_between() {
            return match [side_of(&first)?, side_of(&second)?] {
                [0, 1] => self.abstracted(name, pair),
                [1, 0] => self.reversed(name, pair),
                _ => None,
            };
        }

        let one = || Expr::integer(1);
        match expr.as_call() {
            _ if expr.is_number() => Some(expr.clone()),
            None | Some((Builtin::Real(_), _)) => expr
                .try_map_children(|child| self.abstracted(child, pair).ok_or(()))
                .ok(),

            // Inside `rev`, the names P and Q keep their meaning.
            Some((Builtin::OfPair(OfPair::REVERSE), [inner])) if !names_laws(inner) => {
                self.reversed(inner, pair)
            }
            Some((Builtin::Divergence(_) | Builtin::OfPair(_), arguments))
                if arguments.iter().all(|argument| argument.is_number())
                    && pair.is_settled_by_supports(expr)? =>
            {
                Some(expr.clone())
            }

            Some((Builtin::Divergence(named), arguments)) => {
                Some(self.variable(pair.divergence(named, arguments)?))
            }
            Some((Builtin::OfPair(extreme @ (names::RMAX | names::RMIN)), _)) => {
                Some(self.variable(pair.extreme_ratio(extreme)?))
            }
            Some((Builtin::OfPair(names::BC), _)) => {
                let hellinger = self.variable(pair.divergence(names::H2, &[])?);
                Some(one() - hellinger / Expr::integer(2))
            }
            Some((Builtin::OfPair(names::RENYI), arguments @ [order])) => {
                let whole = constant_value(order).finite()?.as_integer();
                if whole == Some(0) {
                    return Some(expr.clone());
                }
                let alpha = self.variable(pair.divergence(names::ALPHA, arguments)?);
                if whole == Some(1) {
                    return Some(alpha);
                }
                let below = order.clone() - one();
                let integral = one() + order.clone() * below.clone() * alpha;
                Some(Expr::call(Builtin::Real(Function::Log), [integral]) / below)
            }
            Some(_) => None,
        }
    }

    /// As `abstracted`, for `rev(expr)`.
    fn reversed(&mut self, expr: &Expr, pair: &LongPair) -> Option<Expr> {
        let inner = self.abstracted(expr, &pair.swapped())?;
        Some(Expr::call(Builtin::OfPair(OfPair::REVERSE), [inner]))
    }
}

fn names_laws(expr: &Expr) -> bool {
    expr.calls(|builtin| matches!(builtin, Builtin::OfLaws(_)))
}

/// 0 for P, and 1 for Q.
fn side_of(law: &LawTerm) -> Option<usize> {
    ["P", "Q"]
        .iter()
        .position(|name| *law == LawTerm::named(name))
}
