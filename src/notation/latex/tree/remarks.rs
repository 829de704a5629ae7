//! The labels and the reasons in a display. They are dropped, unless they may be conditions.

use super::commands::{Command, command};
use super::node::{Node, Read};
use super::pieces::{Pause, Piece};

/// Words after which a claim holds only sometimes, so that they are no mere reason.
const QUALIFIERS: &str = "if iff when whenever provided unless otherwise only some exists almost \
    a.s a.e w.p probability sufficiently enough large small assuming eventually";
const REASONS: &str = "by since because using from see due";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether the nodes are the label of a row, such as `(3)` or `(a)`, or a reason in brackets.
pub fn is_label(nodes: &[Node]) -> bool {
    let [only] = nodes else { return false };
    let inside = only.inside("([").unwrap_or_default();
    let is_short = inside.len() <= 3
        && inside
            .iter()
            .all(|node| node.is_operand() || node.sign() == "star");
    let is_qualified = |node: &Node| {
        node.text()
            .is_some_and(|words| qualifies(&words.to_lowercase(), true))
    };
    let is_reason = inside.first().and_then(Node::text).is_some();
    !inside.is_empty() && (is_short || is_reason) && !inside.iter().any(is_qualified)
}

/// Whether words in lower case may restrict a claim. Some do so only beside a formula.
pub fn qualifies(words: &str, has_formula: bool) -> bool {
    let mut words = words
        .split([' ', '(', ')', ','])
        .map(|word| word.trim_end_matches('.'));
    words.any(|word| {
        is_among(word, QUALIFIERS) || has_formula && is_among(word, "for where with case as")
    })
}

/// Passes over a reason, which runs to the end of its bracket or of its row.
pub fn after_reason<'a>(words: &str, first: &Piece, rest: &'a [Piece]) -> Read<&'a [Piece]> {
    let mut text = words.to_owned();
    let mut length = 0;
    let mut has_formula = false;
    for piece in rest {
        let is_closed = words.starts_with(['(', '[']) && text.ends_with([')', ']']);
        if is_closed || matches!(piece.pause, Pause::Row | Pause::Continuation) {
            break;
        }
        has_formula |= piece.words().is_none();
        text.extend([" ", &piece.words().unwrap_or_default()]);
        length += 1;
    }

    let opening = words.split(' ').next().unwrap_or_default();
    let is_remark = words.starts_with(['(', '[']) || first.pause == Pause::Column && !has_formula;
    if qualifies(&text, has_formula) || !(is_remark || is_among(opening, REASONS)) {
        return Err(first.nodes[0].fault(format!("the words \"{words}\" are not understood")));
    }
    Ok(&rest[length..])
}

/// What a relation says with this label on it. A reason changes nothing, but a lone letter or a
/// sign may: `\overset{d}{=}` is equality in distribution.
pub fn labelled(relation: &'static str, label: &str) -> &'static str {
    let mut text = String::new();
    let mut has_sign = false;
    for (index, part) in label.split('\\').enumerate() {
        let length = part
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(part.len());
        let (name, rest) = part.split_at(if index == 0 { 0 } else { length });
        match command(name) {
            Some(Command::Font(_) | Command::Switch(_) | Command::Text | Command::Silent(_)) => {}
            Some(Command::Sign("<=" | ">=")) => text += "reason",
            Some(Command::Sign(_)) => has_sign = true,
            _ => text += name,
        }
        text.extend(rest.chars().filter(|c| c.is_alphanumeric() || *c == '('));
    }

    let is_initials = text.len() == 2 && text.chars().all(|c| c.is_ascii_uppercase());
    match &*text.to_lowercase() {
        "def" | "df" | "delta" | "triangle" | "vartriangle" if relation == "==" => ":=",
        word if word.starts_with('(') => relation,
        "law" | "dist" | "iid" | "whp" | "as" | "approx" => "≈",
        _ if has_sign => "≈",
        word if word.len() > 2 || is_initials || word.starts_with(char::is_numeric) => relation,
        _ => "≈",
    }
}
