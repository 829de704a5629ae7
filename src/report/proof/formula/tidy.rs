//! Takes out of an expression what only a substitution has put there.

use pinsker_evaluate::names;
use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Binder, Expr, Form, Kind, Name, Operator};

/// The expression with `DF(f)` for `DF(f(x))`, as a user types it.
pub fn as_typed(expr: &Expr) -> Expr {
    let mut expr = expr.map_children(as_typed);
    if expr
        .as_call()
        .is_some_and(|(name, _)| name.takes_generator())
    {
        expr = expr.map_children(|argument| match argument.generators().next() {
            Some(name) if *argument == Expr::generic_formula(name) => Expr::var(name),
            _ => argument.clone(),
        });
    }
    expr
}

/// The expression without a summand 0 or a factor 1 at its top, and with a for (2a)/2.
fn without_debris(expr: Expr) -> Expr {
    let Kind::Binary(operator, left, right) = expr.kind() else {
        return expr;
    };
    let (zero, one) = (Expr::integer(0), Expr::integer(1));
    match (operator, left.kind()) {
        (Operator::Add | Operator::Sub, _) if *right == zero => left.clone(),
        (Operator::Mul | Operator::Div, _) if *right == one => left.clone(),
        (Operator::Add, _) if *left == zero => right.clone(),
        (Operator::Mul, _) if *left == one => right.clone(),
        (Operator::Mul, _) if *left == zero => zero,
        (Operator::Sub, Kind::Binary(Operator::Add, rest, number))
            if let Ok(value) = Region::default().lower(&(number.clone() - right.clone()))
                && let Some(value) = value.as_rat().filter(Rat::is_positive) =>
        {
            rest.clone() + Expr::rational(&value)
        }
        (Operator::Div, Kind::Binary(Operator::Mul, number, rest))
            if number == right && matches!(number.kind(), Kind::Number(_)) && *number != zero =>
        {
            rest.clone()
        }
        (Operator::Div, Kind::Binary(Operator::Mul, ..))
            if let Some(rest) = cancelled(left, right) =>
        {
            rest
        }
        (Operator::Div, Kind::Neg(inner)) => match without_debris(inner.clone() / right.clone()) {
            rest if rest.size() < inner.size() => -rest,
            _ => expr,
        },
        _ => expr,
    }
}

/// A quotient of products without the variable, or the number of samples, that is a factor of both.
fn cancelled(numerator: &Expr, denominator: &Expr) -> Option<Expr> {
    let (mut above, mut below) = (factors(numerator), factors(denominator));
    let is_name = |factor: &&Expr| {
        matches!(factor.kind(), Kind::Var(_)) || factor.as_quantity() == Some(names::SAMPLE_SIZE)
    };
    let common = below
        .iter()
        .filter(is_name)
        .find(|factor| above.contains(factor))?
        .clone();

    let without_common = |factors: &mut Vec<Expr>| {
        let place = factors.iter().position(|factor| *factor == common)?;
        factors.remove(place);
        factors.drain(..).reduce(|product, factor| product * factor)
    };
    let numerator = without_common(&mut above)?;
    Some(match without_common(&mut below) {
        Some(denominator) => numerator / denominator,
        None => numerator,
    })
}

fn factors(product: &Expr) -> Vec<Expr> {
    match product.kind() {
        Kind::Binary(Operator::Mul, left, right) => [factors(left), factors(right)].concat(),
        _ => vec![product.clone()],
    }
}

/// The expression with each `function(x: e)(a)` worked out as e at a, and so for a law.
pub fn tidied(expr: &Expr) -> Expr {
    let expr = without_debris(expr.map_children(tidied));
    let Kind::Form(Form::Apply(_), children) = expr.kind() else {
        return expr;
    };
    let Some((Binder::Function | Binder::Law, items, _)) = children[0].as_binder() else {
        return expr;
    };
    let arguments: Option<Vec<&Name>> = children[1..].iter().map(Expr::as_named).collect();
    let Some(arguments) = arguments.filter(|arguments| arguments.len() == items.len()) else {
        return expr;
    };

    // No bound name may capture an argument.
    let table = children[0].bound_apart(&arguments.into_iter().cloned().collect());
    let Some((_, items, body)) = table.as_binder() else {
        return expr;
    };
    let mut value = body.clone();
    for (item, argument) in items.iter().zip(&children[1..]) {
        match item.kind() {
            Kind::Form(Form::Member(name, _), _) => {
                value = value.replaced(&Expr::named(name), argument)
            }
            _ => return expr,
        }
    }
    value
}
