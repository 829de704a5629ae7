//! Rewrites domains as people type them, for `Domain::parse` to read.

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Domain, Range, parse_rational};

use super::symbols::{command, symbol};

pub fn read_domain(text: &str) -> Result<Domain, SyntaxError> {
    Domain::parse(
        &plain_domain(text).map_err(|cause| SyntaxError::new(text, 0..text.len(), cause))?,
    )
}

pub fn read_range(text: &str) -> Option<Range> {
    Range::parse(&with_plain_infinities(&without_notation(text))).ok()
}

/// `inf` for `oo`, `Infinity`, `+inf` and the like, where they end a range.
fn with_plain_infinities(text: &str) -> String {
    let mut is_inside = false;
    let respell = |part: &str| {
        let word = part.trim_end_matches(['(', '[', ',', ')', ']']);
        let bare = word.trim().trim_start_matches(['+', '-']);
        let is_infinite = is_inside && ["inf", "infinity", "oo"].contains(&&*bare.to_lowercase());
        is_inside = part.ends_with(['(', '[']) || (is_inside && part.ends_with(','));
        match word.trim().strip_suffix(bare) {
            Some("" | "+") if is_infinite => part.replace(word.trim(), "inf"),
            Some("-") if is_infinite => part.replace(word.trim(), "-inf"),
            _ => part.to_owned(),
        }
    };
    text.split_inclusive(['(', '[', ',', ')', ']'])
        .map(respell)
        .collect()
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
    for (start, first) in items
        .iter()
        .enumerate()
        .filter(|(_, item)| sides(item) == [true, false])
    {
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

fn without_notation(text: &str) -> String {
    if text.is_ascii() && !text.contains(['\\', '$', '{']) {
        return text.to_owned();
    }
    let words = [
        ("\\infty", "inf"),
        ("\\in", " in "),
        ("∈", " in "),
        ("∞", "inf"),
        ("\\mathbb{R}", "R"),
        ("ℝ", "R"),
        ("\\mathbb{N}", "N"),
        ("ℕ", "N"),
    ];
    let typed = words
        .into_iter()
        .fold(text.to_owned(), |text, (typed, plain)| {
            text.replace(typed, plain)
        });
    // The space keeps `2½` from becoming one number.
    let plain = |c: char| {
        symbol(c).map_or(c.to_string(), |plain| {
            if c.is_numeric() {
                format!(" {plain} ")
            } else {
                plain.into()
            }
        })
    };
    let typed: String = typed.chars().map(plain).collect();
    let mut parts = typed.split('\\');
    let head = parts.next().unwrap_or_default().to_owned();
    let text = parts
        .map(|part| format!("\\{part}"))
        .fold(head, |text, part| match command(&part) {
            Ok(("frac", length)) if let Some(fraction) = fraction(&part[length..], &text) => {
                text + &fraction
            }
            Ok((plain, length)) => text + plain + &part[length..],
            Err(_) => text + &part,
        });
    let subscript = |part: &str| format!("_{}", part.replacen('}', "", 1));
    text.split("_{")
        .enumerate()
        .map(|(index, part)| {
            if index == 0 {
                part.into()
            } else {
                subscript(part)
            }
        })
        .collect()
}

/// `1/2…` for the `{1}{2}…` or `12…` after a `\frac`, unless a digit stands next to it.
fn fraction(arguments: &str, before: &str) -> Option<String> {
    let ((numer, denom), rest) = match arguments.strip_prefix('{') {
        Some(braced) => braced.split_once("}{").and_then(|(numer, rest)| {
            rest.split_once('}')
                .map(|(denom, rest)| ((numer, denom), rest))
        })?,
        None => arguments
            .split_at_checked(2)
            .and_then(|(both, rest)| Some((both.split_at_checked(1)?, rest)))?,
    };
    let is_apart = !before.ends_with(|c: char| c.is_alphanumeric() || c == '.')
        && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '.');
    is_apart.then(|| format!("{numer}/{denom}{rest}"))
}

/// `x in (0,1]` for `0 < x <= 1`, and likewise for `x > 0` and `x in R`. Anything else is left as
/// it is.
fn as_membership(item: &str) -> String {
    let mut parts: Vec<&str> = item.split(['<', '>']).collect();
    let mut closed: Vec<bool> = parts[1..]
        .iter()
        .map(|part| part.starts_with('='))
        .collect();
    parts[1..]
        .iter_mut()
        .for_each(|part| *part = part.strip_prefix('=').unwrap_or(part));
    if item.contains('>') {
        parts.reverse();
        closed.reverse();
    }
    let (open, close) = (
        |closed| if closed { '[' } else { '(' },
        |closed| if closed { ']' } else { ')' },
    );
    match (&parts[..], &closed[..]) {
        _ if item.contains('<') && item.contains('>') => item.into(),
        ([lo, name, hi], &[first, last]) => {
            format!("{name} in {}{lo},{hi}{}", open(first), close(last))
        }
        ([lo, name], &[only]) if parse_rational(lo).is_ok() => {
            format!("{name} in {}{lo},inf)", open(only))
        }
        ([name, hi], &[only]) if parse_rational(hi).is_ok() => {
            format!("{name} in (-inf,{hi}{}", close(only))
        }
        _ => match item
            .trim_end()
            .strip_suffix(" R")
            .filter(|head| head.trim_end().ends_with(" in"))
        {
            Some(head) => format!("{head} (-inf,inf)"),
            None => item.into(),
        },
    }
}
