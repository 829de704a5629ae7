//! Short runs of letters and signs, such as `φ''(x) >= 0` or `P_{W|Z_i}`, that are no expressions.

use std::iter::Peekable;
use std::str::Chars;

use super::layout::Layout;
use super::layout::Layout::{Letter, Row, Sign};

/// Each sign as it is typed, as Unicode and as LaTeX.
pub const SIGNS: [(char, &str, &str); 29] = [
    ('≪', "≪", "\\ll"),
    ('≤', "≤", "\\le"),
    ('≥', "≥", "\\ge"),
    ('≠', "≠", "\\ne"),
    ('<', "<", "<"),
    ('>', ">", ">"),
    ('=', "=", "="),
    ('+', "+", "+"),
    ('-', "−", "-"),
    ('*', "⋅", "\\cdot"),
    ('/', "/", "/"),
    (',', ",", ","),
    (';', ";", ";"),
    ('|', "|", "|"),
    ('‖', "‖", "\\|"),
    ('⊗', "⊗", "\\otimes"),
    ('±', "±", "\\pm"),
    ('∈', "∈", "\\in"),
    ('∼', "∼", "\\sim"),
    ('∣', "∣", "\\mid"),
    ('×', "×", "\\times"),
    ('∑', "∑", "\\sum"),
    ('→', "→", "\\to"),
    ('…', "…", "\\ldots"),
    ('\'', "′", "'"),
    ('(', "(", "("),
    (')', ")", ")"),
    ('[', "[", "["),
    (']', "]", "]"),
];

impl Layout {
    /// `_` and `^` take one character, or a group in braces.
    pub fn of_symbols(text: &str) -> Layout {
        let text = text
            .replace(">=", "≥")
            .replace("<=", "≤")
            .replace("==", "=")
            .replace("!=", "≠");
        group(&mut text.chars().peekable())
    }
}

fn group(characters: &mut Peekable<Chars>) -> Layout {
    let mut row: Vec<Layout> = Vec::new();
    while let Some(character) = characters.next().filter(|character| *character != '}') {
        match (character, row.pop()) {
            (script @ ('_' | '^'), Some(base)) => {
                let index = match characters.next() {
                    Some(first) => item(first, characters),
                    None => Row(Vec::new()),
                };
                let parts = Box::new([base, index]);
                row.push(if script == '_' {
                    Layout::Lowered(parts)
                } else {
                    Layout::Raised(parts)
                });
            }
            (' ', last) => row.extend(last),
            (_, last) => {
                row.extend(last);
                row.push(item(character, characters));
            }
        }
    }
    Row(row)
}

fn item(first: char, characters: &mut Peekable<Chars>) -> Layout {
    match SIGNS.iter().find(|(sign, ..)| *sign == first) {
        Some((_, unicode, latex)) => Sign(unicode, latex),
        None if first == '{' => group(characters),
        None if first.is_alphabetic() => Letter(first),
        None => Layout::Number(first.into()),
    }
}
