//! The layout of variables, and of real functions with their arguments.

use pinsker_kernel::language::{Builtin, Expr, Printed};

use super::layout::Layout::{self, Letter};
use super::layout::{COMMA, upright};
use crate::notation::GREEK;

pub fn variable(name: &str) -> Layout {
    let greek = GREEK
        .iter()
        .find(|(spelt, _)| *spelt == name)
        .map(|(_, letter)| *letter);
    match name.split_once('_') {
        _ if let Some(stem) = name.strip_suffix('\'') => {
            Layout::Row(vec![variable(stem), Layout::of_symbols("'")])
        }
        Some(_) if Builtin::named(name).is_some() => upright(name),
        Some((stem, index)) if !index.is_empty() && !index.contains('_') => {
            variable(stem).lowered(variable(index))
        }
        // These stand for divergences, and no user's variable has their names.
        _ if let Some(divergence @ Builtin::Divergence(_)) =
            Builtin::reserved(name).filter(|builtin| builtin.arity().contains(&0)) =>
        {
            Layout::of_expression(&Expr::call(divergence, []))
        }
        _ if let (stem, digits) =
            name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
            && stem.parse().is_ok_and(char::is_alphabetic)
            && !digits.is_empty() =>
        {
            variable(stem).lowered(variable(digits))
        }
        _ if name.bytes().all(|byte| byte.is_ascii_digit()) => Layout::Number(name.into()),
        _ => greek
            .or(name.parse().ok())
            .map_or_else(|| upright(name), Letter),
    }
}

/// A letter, with its digits below it. Any other name is that of a column, and is kept as it is.
pub fn random_variable(name: &str) -> Layout {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &name[stem.len()..];
    match stem.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() && digits.is_empty() => variable(stem),
        [letter] if letter.is_ascii_alphabetic() => variable(&format!("{stem}_{digits}")),
        // A law whose index names its variables.
        _ if let Some((law @ ("P" | "Q" | "M" | "C"), index)) = name.split_once('_')
            && !index.is_empty()
            && index.bytes().all(|byte| byte.is_ascii_uppercase()) =>
        {
            variable(law).lowered(Layout::of_symbols(index))
        }
        _ => upright(name),
    }
}

/// A call of a name that has no entry in the prelude, such as a real function.
pub fn call(function: Builtin, arguments: &[Expr]) -> Layout {
    let arguments = Vec::from_iter(arguments.iter().map(Layout::of_expression));
    let printed = if let Builtin::Real(function) = function {
        function.printed()
    } else {
        Printed::ByName
    };
    match printed {
        Printed::Root => Layout::Root(Box::new(Layout::joined(arguments, &COMMA))),
        Printed::Bars => Layout::joined(arguments, &COMMA).fenced(['|', '|']),
        Printed::Letter(letter) => Letter(letter),
        Printed::ByName => Layout::by_name(function.name(), &arguments),
    }
}
