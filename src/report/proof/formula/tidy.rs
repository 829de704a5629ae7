//! Takes out of an expression what only a substitution has put there.

use pinsker_kernel::language::{Binder, Expr, Form, Kind, Name};

/// The expression with each `function(x: e)(a)` worked out as e at a, and so for a law, and with
/// `DF(f)` for `DF(f(x))`.
pub fn tidied(expr: &Expr) -> Expr {
    let mut expr = expr.map_children(tidied);
    if expr
        .as_call()
        .is_some_and(|(name, _)| name.takes_generator())
    {
        expr = expr.map_children(|argument| match argument.generators().next() {
            Some(name) if *argument == Expr::generic_formula(name) => Expr::var(name),
            _ => argument.clone(),
        });
    }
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
