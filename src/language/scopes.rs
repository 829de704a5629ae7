//! Checks that each name has arguments of the right kind, and stands where it has a value:
//! `joint(…)` inside `mean(…)`, `g` inside `EP(…)`. Each error is a sentence.

use super::builtin::Builtin;
use super::divergences::GENERATOR_VARIABLE;
use super::quantities::{Binding, Object};
use super::setting::Setting;
use super::tree::Expr;

/// A divergence cannot stand inside a generator or a parameter, nor `families` inside itself.
pub fn check_call(builtin: Builtin, arguments: &[Expr]) -> Result<(), String> {
    let (name, arity, given) = (builtin.name(), builtin.arity(), arguments.len());
    if !arity.contains(&given) {
        let bound = match given {
            _ if arity.start() == arity.end() => "",
            _ if given < *arity.start() => "at least ",
            _ => "at most ",
        };
        let expected = count_of_arguments(given.clamp(*arity.start(), *arity.end()));
        return Err(format!("`{name}` takes {bound}{expected}, not {given}"));
    }
    let fits = |argument: &Expr| match builtin {
        Builtin::OfGenerator(_) => check_generator(argument).is_ok(),
        Builtin::Real(_) | Builtin::Divergence(_) | Builtin::OfPair(_) | Builtin::Quantity(_) => {
            argument.setting().is_within(builtin.argument_setting())
        }
    };
    if arguments.iter().all(fits) {
        Ok(())
    } else {
        Err(format!(
            "`{name}` cannot be applied to this kind of quantity"
        ))
    }
}

/// A generator is an expression in `x` and the variables, or the name of one divergence.
pub fn check_generator(generator: &Expr) -> Result<(), String> {
    let is_named = matches!(generator.as_call(), Some((Builtin::Divergence(_), _)));
    if is_named && generator.free_variables().contains(GENERATOR_VARIABLE) {
        return Err("`x` is the generator's variable, and cannot be its parameter".into());
    }
    if !is_named && !generator.setting().is_real() {
        return Err("a generator is an expression in `x`, or the name of one divergence".into());
    }
    Ok(())
}

pub fn count_of_arguments(count: usize) -> String {
    match count {
        0 => "no argument".into(),
        1 => "1 argument".into(),
        _ => format!("{count} arguments"),
    }
}

/// `setting` is that of the whole statement.
pub fn check_scopes(expr: &Expr, setting: Setting) -> Result<(), String> {
    match setting.main_object() {
        Some(object) => check(
            expr,
            object,
            if object.has_pair() {
                &[Binding::Pair]
            } else {
                &[]
            },
        ),
        None => Ok(()),
    }
}

/// `bound` is what the enclosing names provide.
fn check(expr: &Expr, object: Object, bound: &[Binding]) -> Result<(), String> {
    if expr.setting().is_real() {
        return Ok(());
    }
    let Some((builtin, arguments)) = expr.as_call() else {
        return expr
            .children()
            .into_iter()
            .try_for_each(|child| check(child, object, bound));
    };
    let (name, (needs, binds)) = (builtin.name(), builtin.bindings());
    if let Builtin::Quantity(quantity) = builtin
        && quantity.object() != object
    {
        let (own, other) = (quantity.object().noun(), object.noun());
        return Err(format!(
            "`{name}` is about {own}, and the rest of the statement is about {other}"
        ));
    }
    if needs != Binding::Nothing && !bound.contains(&needs) {
        let provides = |other: &Builtin| other.setting().has(object) && other.bindings().1 == needs;
        let binders = Builtin::all().filter(provides).take(4);
        let binders: Vec<String> = binders
            .map(|binder| format!("`{}(…)`", binder.name()))
            .collect();
        return Err(format!(
            "`{name}` has a value here only inside {}",
            binders.join(" or ")
        ));
    }
    arguments
        .iter()
        .try_for_each(|argument| check(argument, object, &[bound, &[binds]].concat()))
}
