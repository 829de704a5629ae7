//! The names of a statement, and what each ranges over, in words.

use pinsker_kernel::language::{Domain, Expr, Name, Range, Set};

use crate::report::proof::text::{Math, Phrase, say};

fn product(alphabets: &[Name]) -> Math {
    let factors = alphabets.iter().map(|name| Math::name(name));
    factors
        .reduce(|a, b| a.then(" × ").and(b))
        .unwrap_or_default()
}

fn with_commas(names: &[&Name]) -> Math {
    let each = names.iter().map(|name| Math::name(name));
    each.reduce(|a, b| a.then(", ").and(b)).unwrap_or_default()
}

fn with_values(function: Phrase, values: &Range) -> Phrase {
    match *values == Range::default() {
        true => function,
        false => say!("{} with values in {}", function, Math::range(values)),
    }
}

/// "P and Q be laws on X", as it follows "let".
fn declaration(names: &[&Name], set: &Set) -> Phrase {
    let subject = Phrase::listed(names.iter().map(|name| Math::name(name)), "and");
    let noun = |one: &str, several: &str| match names.len() {
        1 => say!("{} be {}", subject.clone(), one),
        _ => say!("{} be {}", subject.clone(), several),
    };
    match set {
        Set::Reals(range) if *range == Range::default() => noun("real", "real"),
        Set::Reals(range) if let Some(value) = range.as_point() => with_commas(names)
            .equals(Math::of(&Expr::rational(value)))
            .into(),
        Set::Reals(range) => with_commas(names).within(range).into(),
        Set::Whole => noun("a positive integer", "positive integers"),
        Set::Letters(alphabet) => {
            let sign = Math::spelt(" in ", "∈");
            with_commas(names)
                .and(sign)
                .and(Math::name(alphabet))
                .into()
        }
        Set::Laws(over) => say!("{} on {}", noun("a law", "laws"), product(over)),
        Set::Events(over) => say!("{} in {}", noun("an event", "events"), product(over)),
        Set::Channels(inputs, outputs) => {
            let channel = noun("a channel", "channels");
            say!(
                "{} from {} to {}",
                channel,
                product(inputs),
                product(outputs)
            )
        }
        Set::Functions(over, values) => {
            let function = noun("a real function", "real functions");
            with_values(say!("{} on {}", function, product(over)), values)
        }
        Set::RealFunctions(over, values) => {
            let function = noun("a real function", "real functions");
            with_values(say!("{} on {}", function, Math::range(over)), values)
        }
    }
}

/// "let P and Q be laws on X, and let t in (0,1)", for the names of the domain that are `wanted`.
pub fn declarations(domain: &Domain, wanted: impl Fn(&Name) -> bool) -> Phrase {
    let mut declared = domain.declared.clone();
    let reals = domain.ranges.iter();
    declared.extend(reals.map(|(name, range)| (name.clone(), Set::Reals(range.clone()))));

    let mut groups: Vec<(Vec<&Name>, &Set)> = Vec::new();
    for (name, set) in declared.iter().filter(|(name, _)| wanted(name)) {
        match groups.iter_mut().find(|(_, known)| *known == set) {
            Some((names, _)) => names.push(name),
            None => groups.push((vec![name], set)),
        }
    }

    let mut said = Phrase::default();
    for (index, (names, set)) in groups.iter().enumerate() {
        let link = match index {
            0 => "let ",
            _ if index + 1 == groups.len() => ", and let ",
            _ => ", let ",
        };
        said.push(say!("{}{}", link, declaration(names, set)));
    }
    said
}
