//! Checks that each name has arguments of the right kind, and stands where it has a value:
//! `joint(…)` inside `mean(…)`, `g` inside `EP(…)`. Each error is a sentence.

use super::generic::is_generator_name;
use super::laws::LawTerm;
use super::names::builtin::Builtin;
use super::names::divergences::GENERATOR_VARIABLE;
use super::names::forms::Form;
use super::names::operations::OfLaws;
use super::names::quantities::{Binding, Object};
use super::names::setting::Setting;
use super::prelude;
use super::tree::{Expr, Kind, Name, Operator};

/// Checks the number and the kinds of a call's arguments. A divergence cannot stand inside a
/// generator or a parameter, nor `families` inside itself.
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

    check_own_syntax(builtin, arguments)?;
    if let Builtin::Quantity(quantity) = builtin
        && quantity.object() == Object::Langevin
        && quantity.entry().field("varies").is_none()
        && let Some(argument) = arguments.first()
    {
        let is_its_own = |called: Builtin| called.bindings().0 == quantity.binds();
        if argument.calls(|called| !is_its_own(called) && !called.setting().is_real()) {
            let allowed = Builtin::all().filter(|other| is_its_own(*other));
            let allowed = Vec::from_iter(allowed.map(Builtin::name)).join("`, `");
            return Err(format!(
                "the argument of `{name}` may have only `{allowed}` and real variables"
            ));
        }
    }

    let fits = |argument: &Expr| match builtin {
        Builtin::OfGenerator(_) => check_generator(argument).is_ok(),
        _ if builtin.takes_generator() => argument.setting().is_real(),
        _ => {
            let allowed = builtin.argument_setting().union(Setting::DECLARED);
            argument.setting().is_within(allowed)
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

/// Checks the arguments that are not numbers. Laws are checked with the scopes, since in an
/// abbreviation they may be parameters.
fn check_own_syntax(builtin: Builtin, arguments: &[Expr]) -> Result<(), String> {
    let compares = |name: &Expr| {
        name.as_call()
            .is_some_and(|(called, _)| called.compares_laws())
    };
    let is_list = |expr: &Expr| matches!(expr.kind(), Kind::Names(_));
    let is_well_formed = match (builtin, arguments) {
        (Builtin::OfLaws(OfLaws::Named | OfLaws::Through), [name, ..]) => {
            name.as_names().len() == 1
        }
        (Builtin::OfLaws(OfLaws::Between), [name, ..]) => compares(name),
        (Builtin::Generic(_), [name, point @ ..]) => {
            matches!(name.as_names(), [generator] if is_generator_name(generator))
                && !point.iter().any(is_list)
        }
        (Builtin::Information, [of, with, given, divergence @ ..]) => {
            [of, with, given].into_iter().all(is_list)
                && !of.as_names().is_empty()
                && divergence.iter().all(|name| {
                    (compares(name) || is_divergence_of_prelude(name))
                        && !with.as_names().is_empty()
                })
        }
        _ => !arguments.iter().any(is_list),
    };

    let name = builtin.name();
    let cause = || format!("`{name}` needs the name of one divergence, and then what that is of");
    is_well_formed.then_some(()).ok_or_else(cause)
}

/// Whether the expression names an entry of the prelude that compares two laws, and omits them.
fn is_divergence_of_prelude(expr: &Expr) -> bool {
    let (head, brackets) = match expr.kind() {
        Kind::Form(Form::Apply(_), children) => (&children[0], 1),
        _ => (expr, 0),
    };
    let entry = head.as_named().and_then(|name| prelude::defined(name));
    entry.is_some_and(|entry| entry.compares_laws() && brackets < entry.groups())
}

/// Whether `expr` is made of whole numbers from 1, and of these variables, by sums and products.
pub fn is_whole(expr: &Expr, whole: &[&Name]) -> bool {
    match expr.kind() {
        Kind::Number(value) => value.is_integer() && value.is_positive(),
        Kind::Var(name) => whole.contains(&name),
        Kind::Binary(Operator::Add | Operator::Mul, left, right) => {
            is_whole(left, whole) && is_whole(right, whole)
        }
        _ => false,
    }
}

/// A generator is an expression in `x` and the variables, or the name of one divergence.
pub fn check_generator(generator: &Expr) -> Result<(), String> {
    let is_named = matches!(generator.as_call(), Some((Builtin::Divergence(_), _)));
    if is_named && generator.free_variables().contains(GENERATOR_VARIABLE) {
        return Err("`x` is the generator's variable, and cannot be its parameter".into());
    }
    if !is_named && generator.has_forms() {
        return Err(
            "a generator may have parameters from the domain, and no bound name or binder".into(),
        );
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

/// Checks that each name stands where it has a value. `setting` is that of the whole statement.
pub fn check_scopes(expr: &Expr, setting: Setting) -> Result<(), String> {
    check_scopes_under(expr, setting, Vec::new())
}

/// The same for a goal inside a proof, where a letter that nothing binds is the first.
pub fn check_scopes_of_goal(expr: &Expr, setting: Setting) -> Result<(), String> {
    let calls = expr.descendants().filter_map(Expr::as_quantity);
    check_scopes_under(expr, setting, calls.map(|name| name.needs()).collect())
}

fn check_scopes_under(
    expr: &Expr,
    setting: Setting,
    mut bound: Vec<Binding>,
) -> Result<(), String> {
    match setting.main_object() {
        // Such a statement has its scopes checked when it is turned into terms.
        Some(Object::Declared) => Ok(()),
        Some(object) => {
            bound.extend(object.has_pair().then_some(Binding::Pair));
            check(expr, object, &bound)
        }
        None => Ok(()),
    }
}

/// Checks the scopes in `expr`, where `bound` is what the enclosing names provide.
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

    // The name must be about the statement's object.
    let (name, (needs, binds)) = (builtin.name(), builtin.bindings());
    let is_foreign =
        |candidate: &Object| *candidate != Object::Laws && !object.includes(*candidate);
    if let Some(foreign) = builtin.setting().main_object().filter(is_foreign) {
        let (foreign_noun, other) = (foreign.noun(), object.noun());
        let name = if matches!(builtin, Builtin::Quantity(_)) {
            name.into()
        } else {
            expr.to_string()
        };
        return Err(format!(
            "`{name}` is about {foreign_noun}, and the rest of the statement is about {other}"
        ));
    }

    match builtin {
        Builtin::OfLaws(OfLaws::Between | OfLaws::Entropy) => {
            let mut laws = arguments.iter().skip(arguments.len() / 2);
            return laws.try_for_each(|law| LawTerm::of(law).map(drop));
        }
        Builtin::OfLaws(_) => {
            return Err(format!(
                "`{expr}` is a law, and a number is needed here, such as `H({expr})`; if it is a \
                 real variable, it needs a range"
            ));
        }
        Builtin::Information => return Ok(()),
        _ if needs == Binding::Pair && object == Object::Variables => {
            return Err(format!(
                "`{name}` is of two laws; for random variables, write `I({expr})(X;Y)`"
            ));
        }
        _ => {}
    }

    // An enclosing name must provide what this one needs.
    if needs != Binding::Nothing && !bound.contains(&needs) {
        let provides = |other: &Builtin| {
            other
                .setting()
                .main_object()
                .is_some_and(|main| main != Object::Laws && object.includes(main))
                && other.bindings().1 == needs
        };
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
