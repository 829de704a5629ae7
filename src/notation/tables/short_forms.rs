//! A range on a built-in name: `g in [-1,1]` beside `EP(g)`, and `n >= 100` beside `gap`.
//!
//! The statement is first read with a real variable of that name. Its text is then read again
//! without the variable, so that the name has its built-in meaning.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Comparison, Domain, End, Expr, Kind, Name, Object, Parsed, Quantity, Range, Relation, Set,
};

const FUNCTION: &str = "g";
const SAMPLES: &str = "n";

/// Whether the domain gives a range to a name that `restated` may take for the built-in one.
pub fn has_range_on_built_in(domain: &Domain) -> bool {
    domain.range(FUNCTION).is_some() || domain.range(SAMPLES).is_some()
}

/// The statement about the built-in name, if a real variable of `parsed` is plainly meant as one.
pub fn restated(parsed: &Parsed) -> Option<Parsed> {
    let changed = about_function(parsed).or_else(|| about_samples(parsed))?;
    changed.text().parse_plain().ok()
}

fn without_range(parsed: &Parsed, name: &str) -> Parsed {
    let mut changed = parsed.clone();
    changed.domain.ranges.retain(|(other, _)| **other != *name);
    changed
}

/// Declares the function g, if `g` stands only inside `EP(…)` and its like. The built-in one has
/// values in [0,1], and needs no declaration.
fn about_function(parsed: &Parsed) -> Option<Parsed> {
    let range = parsed.domain.range(FUNCTION)?;
    let is_used = |side: &Expr| side.free_variables().contains(FUNCTION);
    if !parsed.setting().has(Object::Function)
        || !parsed.expressions().any(is_used)
        || parsed.expressions().any(has_function_outside_means)
    {
        return None;
    }

    let mut changed = without_range(parsed, FUNCTION);
    if *range == Range::closed(Rat::ZERO, Rat::ONE) {
        return Some(changed);
    }

    let alphabets = match parsed.domain.set("P").or(parsed.domain.set("Q")) {
        Some(set) => set.alphabets(),
        None => vec![new_alphabet(parsed)],
    };
    let declared = &mut changed.domain.declared;
    for law in ["P", "Q"] {
        if parsed.domain.set(law).is_none() {
            declared.push((law.into(), Set::Laws(alphabets.clone())));
        }
    }
    declared.push((FUNCTION.into(), Set::Functions(alphabets, range.clone())));
    Some(changed)
}

fn has_function_outside_means(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Var(name) => **name == *FUNCTION,
        _ if expr.as_quantity().map(Quantity::binds) == Some(names::SUM.binds()) => false,
        _ => expr.children().into_iter().any(has_function_outside_means),
    }
}

/// The first of `X`, `X1`, `X2` and so on that the statement does not mention.
fn new_alphabet(parsed: &Parsed) -> Name {
    let text = parsed.text().to_string();
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));

    let numbered = (1..).map(|number| format!("X{number}"));
    let mut names = ["X".to_owned()].into_iter().chain(numbered);
    let name = names.find(|name| !words.contains(&name.as_str()));
    name.expect("there is no end to the names").into()
}

/// Turns the range of `n` into hypotheses, beside a learning problem. That n is a whole number from
/// 1 goes without saying.
fn about_samples(parsed: &Parsed) -> Option<Parsed> {
    let range = parsed.domain.range(SAMPLES)?;
    let setting = parsed.setting();
    let is_learning = setting.has(Object::Problem) || setting.has(Object::Langevin);
    // No number of samples ranges over all reals, so such an `n` is the user's own.
    if !is_learning || *range == Range::default() {
        return None;
    }

    let bound = |end: &End, [closed, open]: [Relation; 2]| {
        let relation = if end.closed { closed } else { open };
        Comparison::new(Expr::var(SAMPLES), relation, Expr::rational(&end.value))
    };
    let excludes_one = |end: &&End| end.value > Rat::ONE || (end.value == Rat::ONE && !end.closed);
    let mut bounds = Vec::new();
    if let Some(end) = range.lo.as_ref().filter(excludes_one) {
        bounds.push(bound(end, [Relation::AtLeast, Relation::Above]));
    }
    if let Some(end) = &range.hi {
        bounds.push(bound(end, [Relation::AtMost, Relation::Below]));
    }

    let mut changed = without_range(parsed, SAMPLES);
    let is_whole = Comparison::is_whole(SAMPLES);
    changed.given.retain(|hypothesis| *hypothesis != is_whole);
    changed.given.splice(..0, bounds);
    Some(changed)
}
