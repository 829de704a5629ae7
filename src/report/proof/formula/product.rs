//! Products and sums of expressions, with no needless 1, sign or bracket.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Operator::{Div, Mul, Sub};
use pinsker_kernel::language::{Expr, Function, Kind, Name};

/// A summand, and whether it is subtracted.
pub type Summand = (bool, Expr);

/// A rational number times some powers.
#[derive(Clone)]
pub struct Product {
    pub coefficient: Rat,
    pub powers: Vec<(Expr, Rat)>,
}

/// What a reader must take in: a unit for each name and operation, and more for a long number or a
/// difference. A weight 1 - t is read at a glance.
pub fn cost(expr: &Expr) -> usize {
    match expr.kind() {
        Kind::Number(value) => 1 + value.to_string().len() / 2,
        Kind::Binary(Sub, left, right) if *left == Expr::integer(1) && right.size() == 1 => 2,
        Kind::Binary(Sub, left, right) => 2 + cost(left) + cost(right),
        _ => 1 + expr.children().into_iter().map(cost).sum::<usize>(),
    }
}

/// The sum, with what it subtracts at the end.
pub fn total(summands: &[Summand]) -> Expr {
    let mut summands = summands.to_vec();
    summands.sort_by_key(|(is_subtracted, _)| *is_subtracted);

    let mut sum = None;
    for (is_subtracted, summand) in summands {
        sum = Some(match (sum, is_subtracted) {
            (None, false) => summand,
            (None, true) => negated(&summand),
            (Some(sum), false) => sum + summand,
            (Some(sum), true) => sum - summand,
        });
    }
    sum.unwrap_or(Expr::integer(0))
}

/// The sign goes on the first factor, where it needs no brackets.
pub fn negated(expr: &Expr) -> Expr {
    match expr.kind() {
        Kind::Binary(Mul, left, right) => negated(left) * right.clone(),
        Kind::Binary(Div, left, right) => negated(left) / right.clone(),
        _ => -expr.clone(),
    }
}

fn fraction(above: Vec<Expr>, below: Vec<Expr>) -> Expr {
    let multiplied = |factors: Vec<Expr>| factors.into_iter().reduce(|a, b| a * b);
    let above = multiplied(above).unwrap_or(Expr::integer(1));
    match multiplied(below) {
        Some(below) => above / below,
        None => above,
    }
}

impl Product {
    pub fn of(coefficient: Rat) -> Product {
        Product {
            coefficient,
            powers: Vec::new(),
        }
    }

    /// Multiplies by a power. Its base is not negative, unless the exponent is whole.
    pub fn push(&mut self, base: Expr, exponent: Rat) {
        match self.powers.iter_mut().find(|(known, _)| *known == base) {
            Some((_, known)) => *known = &*known + &exponent,
            None => self.powers.push((base, exponent)),
        }
    }

    /// The square roots go under one sign, with the number if that is shorter.
    pub fn summand(&self) -> Summand {
        let (mut roots, mut others) = (Product::of(Rat::ONE), Vec::new());
        for (base, exponent) in &self.powers {
            let is_root = exponent.abs() == Rat::HALF;
            let doubled = exponent + exponent;
            match base.kind() {
                Kind::Number(value) if is_root && doubled.is_negative() => {
                    roots.coefficient = roots.coefficient / value.clone();
                }
                Kind::Number(value) if is_root => roots.coefficient = roots.coefficient * value,
                _ if is_root => roots.powers.push((base.clone(), doubled)),
                _ => others.push((base.clone(), exponent.clone())),
            }
        }

        let size = self.coefficient.abs();
        let with_root = |outside: Rat, inside: Rat| {
            let mut powers = others.clone();
            let is_below = roots.powers.iter().all(|(_, power)| power.is_negative());
            if !roots.powers.is_empty() && is_below {
                let turned = roots
                    .powers
                    .iter()
                    .map(|(base, power)| (base.clone(), -power));
                powers.push((
                    written(&inside.recip(), &Vec::from_iter(turned)),
                    -Rat::HALF,
                ));
            } else if !roots.powers.is_empty() || inside != Rat::ONE {
                let place = if roots.powers.is_empty() {
                    0
                } else {
                    powers.len()
                };
                powers.insert(place, (written(&inside, &roots.powers), Rat::HALF));
            }
            written(&outside, &powers)
        };

        let mut shortest = with_root(size.clone(), roots.coefficient.clone());
        if roots.coefficient != Rat::ONE && !roots.powers.is_empty() {
            let inside = with_root(Rat::ONE, &size * &size * &roots.coefficient);
            shortest = std::cmp::min_by_key(shortest, inside, cost);
        }
        (self.coefficient.is_negative(), shortest)
    }
}

/// A positive number times some powers, as one fraction. Parameters come first, and calls last.
fn written(size: &Rat, powers: &[(Expr, Rat)]) -> Expr {
    let (mut above, mut below) = (Vec::new(), Vec::new());
    for (number, side) in [(size.numer(), &mut above), (size.denom(), &mut below)] {
        let number = Rat::from(number);
        if number != Rat::ONE {
            side.push(Expr::rational(&number));
        }
    }

    let mut powers = Vec::from_iter(powers.iter().filter(|(_, exponent)| !exponent.is_zero()));
    let is_parameter = |name: &Name| name.starts_with(char::is_lowercase) && !name.contains('_');
    powers.sort_by_key(|(base, _)| {
        let has_table = !base.free_variables().iter().all(is_parameter);
        (base.as_call().is_some(), has_table, base.size() > 1)
    });
    for (base, exponent) in powers {
        let power = match exponent.abs() {
            size if size == Rat::ONE => base.clone(),
            size if size == Rat::HALF => Expr::call(Function::Sqrt, [base.clone()]),
            size => base.clone().pow(Expr::rational(&size)),
        };
        match exponent.is_negative() {
            true => below.push(power),
            false => above.push(power),
        }
    }
    fraction(above, below)
}
