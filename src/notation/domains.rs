//! Rewrites domains as people type them, for `Domain::parse` to read.

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Domain, Range, parse_rational};

use super::symbols::symbol;

/// Reads a domain of real variables alone.
pub(super) fn read_ranges(text: &str) -> Result<Domain, SyntaxError> {
    let plain = plain_domain(text).map_err(|cause| SyntaxError::new(text, 0..text.len(), cause))?;
    Domain::parse(&plain)
}

pub fn read_range(text: &str) -> Option<Range> {
    Range::parse(&plain_set(text)).ok()
}

/// A range or another set, in the plain form.
pub(super) fn plain_set(text: &str) -> String {
    with_plain_infinities(&without_notation(text))
}

/// The items between the commas that no bracket encloses. A range may open and close differently.
pub(super) fn items(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        c == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).collect()
}

/// `inf` for `oo`, `Infinity`, `+inf` and the like, where they end a range.
fn with_plain_infinities(text: &str) -> String {
    let mut plain = String::new();
    let mut is_inside = false;
    for part in text.split_inclusive(['(', '[', ',', ')', ']']) {
        let word = part.trim_end_matches(['(', '[', ',', ')', ']']).trim();
        let bare = word.trim_start_matches(['+', '-']);
        let is_infinite = is_inside && ["inf", "infinity", "oo"].contains(&&*bare.to_lowercase());
        match word.strip_suffix(bare) {
            Some("" | "+") if is_infinite => plain += &part.replace(word, "inf"),
            Some("-") if is_infinite => plain += &part.replace(word, "-inf"),
            _ => plain += part,
        }
        is_inside = part.ends_with(['(', '[']) || (is_inside && part.ends_with(','));
    }
    plain
}

/// The domain as a list of `x in (0,1]`. The error is a sentence.
fn plain_domain(text: &str) -> Result<String, String> {
    let text = as_list(text);
    let items: Vec<&str> = text.split(',').collect();
    ensure_one_reading(&items)?;
    let items: Vec<String> = items.into_iter().map(as_membership).collect();
    Ok(with_plain_infinities(&items.join(",")))
}

/// The domain in plain symbols, with commas between its items.
pub(super) fn as_list(text: &str) -> String {
    without_notation(text)
        .replace(", and ", ", ")
        .replace(" and ", ", ")
}

/// Refuses `0 < x, y < 1`.
pub(super) fn ensure_one_reading(items: &[&str]) -> Result<(), String> {
    // Which parts of a chain of comparisons are numbers.
    let sides = |item: &str| {
        item.split(['<', '>'])
            .map(|part| parse_rational(part.trim_start_matches('=')).is_ok())
            .collect::<Vec<_>>()
    };

    for (start, first) in items.iter().enumerate() {
        if sides(first) != [true, false] {
            continue;
        }
        let next = items[start + 1..]
            .iter()
            .take(64)
            .find(|item| sides(item).len() > 1);
        if let Some(last) = next.filter(|item| sides(item) == [false, true]) {
            let (first, last) = (first.trim(), last.trim());
            return Err(format!(
                "`{first}, {last}` can be read as one range for both variables or as two \
                 conditions; write it like `x, y in (0,1)` or `x > 0, y < 1`"
            ));
        }
    }
    Ok(())
}

/// The text with its Unicode symbols in the plain form.
fn without_notation(text: &str) -> String {
    let mut result = String::new();
    for character in text.chars() {
        match symbol(character) {
            Some("in") => result += " in ",
            None if character == 'ℝ' => result.push('R'),
            None if character == 'ℕ' => result.push('N'),
            // The space keeps `2½` from becoming one number.
            Some(plain) if character.is_numeric() => result.extend([" ", plain, " "]),
            Some(plain) => result += plain,
            None => result.push(character),
        }
    }
    result
}

/// `x in (0,1]` for `0 < x <= 1`, and likewise for `x > 0` and `x in R`. Anything else is left as
/// it is.
fn as_membership(item: &str) -> String {
    if item.contains('<') && item.contains('>') {
        return item.into();
    }

    // The parts of the chain in rising order, and whether each comparison allows equality.
    let mut parts: Vec<&str> = item.split(['<', '>']).collect();
    let mut closed = Vec::new();
    for part in &mut parts[1..] {
        closed.push(part.starts_with('='));
        *part = part.strip_prefix('=').unwrap_or(part);
    }
    if item.contains('>') {
        parts.reverse();
        closed.reverse();
    }

    let open = |closed| if closed { '[' } else { '(' };
    let close = |closed| if closed { ']' } else { ')' };
    match (&parts[..], &closed[..]) {
        ([lo, name, hi], &[first, last]) => {
            format!("{name} in {}{lo},{hi}{}", open(first), close(last))
        }
        ([lo, name], &[only]) if parse_rational(lo).is_ok() => {
            format!("{name} in {}{lo},inf)", open(only))
        }
        ([name, hi], &[only]) if parse_rational(hi).is_ok() => {
            format!("{name} in (-inf,{hi}{}", close(only))
        }
        _ => match item.trim_end().strip_suffix(" R") {
            Some(head) if head.trim_end().ends_with(" in") => format!("{head} (-inf,inf)"),
            _ => item.into(),
        },
    }
}
