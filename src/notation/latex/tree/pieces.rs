//! Cuts a display at its rows, columns, gaps and punctuation, into formulas and texts.

use super::node::{Kind, Node, Read};

const PAUSES: [&str; 6] = ["row", "tab", "gap", ",", ";", "."];

/// What sets a piece apart from the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    Space,
    Column,
    Row,
    /// A new row that goes on with the chain.
    Continuation,
}

pub struct Piece {
    pub pause: Pause,
    pub nodes: Vec<Node>,
}

impl Piece {
    /// Its words in lower case, if it is a text.
    pub fn words(&self) -> Option<String> {
        self.nodes[0].text().map(str::to_lowercase)
    }
}

fn has_relation(nodes: &[Node]) -> bool {
    nodes.iter().any(Node::is_relation)
}

/// Whether a minus starts a new formula, and is no subtraction. The signs `between` come before it,
/// and the rest of its `row` after it.
fn starts_formula(minus: &Node, before: &[Node], between: &[&str], row: &[Node]) -> Read<bool> {
    let has = |sign| between.contains(&sign);
    if has(",") || has(";") || has(".") {
        return Ok(true);
    }
    if before[0].text().is_some() {
        return Ok(!has("row") || !has("tab"));
    }
    if !has_relation(row) || !has_relation(before) || !before[before.len() - 1].is_operand() {
        return Ok(false);
    }

    // In `-H(X) &\le 0`, the row is aligned after the minus, and in `&\quad - H(X)` before it.
    match (has("row"), has("gap")) {
        (false, is_apart) => Ok(is_apart),
        (true, true) => Ok(false),
        _ if row.iter().any(|node| node.sign() == "tab") => Ok(true),
        _ => Err(minus.fault(
            "this row can be read as a new formula or as the rest of the last one; end that with \
             a comma, or indent this with `\\quad`",
        )),
    }
}

/// How the signs `between` part the nodes before them from the `next` one, if they do.
fn pause(before: &[Node], between: &[&str], next: &Node, after: &[Node]) -> Read<Option<Pause>> {
    let has = |sign| between.contains(&sign);
    let Some(last) = before.last() else {
        return Ok(Some(Pause::Row));
    };
    let is_at_text = last.text().is_some() || next.text().is_some();
    if between.is_empty() && !is_at_text {
        return Ok(None);
    }

    let row = after
        .split(|node| node.sign() == "row")
        .next()
        .unwrap_or_default();
    let goes_on = match next.sign() {
        "" | "forall" | "exists" => false,
        "-" => !starts_formula(next, before, between, row)?,
        _ => true,
    };
    let is_punctuated = has(",") || has(";") || has(".");
    let is_complete = last.is_operand() && (has("row") || has_relation(before));

    Ok(match () {
        _ if goes_on && has("row") => Some(Pause::Continuation),
        _ if goes_on => is_at_text.then_some(Pause::Space),
        _ if !(is_at_text || is_punctuated || is_complete) => None,
        _ if has("row") => Some(Pause::Row),
        _ if has("tab") => Some(Pause::Column),
        _ => Some(Pause::Space),
    })
}

/// The formulas and the texts of a display, without the signs that lay them out.
pub fn pieces(nodes: &[Node]) -> Read<Vec<Piece>> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut between = Vec::new();
    // The items of `\forall x, y : …` belong to its formula.
    let mut items_end = 0;
    for (at, node) in nodes.iter().enumerate() {
        if PAUSES.contains(&node.sign()) && (at >= items_end || node.sign() != ",") {
            between.push(node.sign());
            continue;
        }

        let mut node = node.clone();
        let mut clause = nodes[at..]
            .iter()
            .take_while(|later| later.text().is_none());
        match node.sign() {
            "forall" | "exists"
                if let Some(colon) = clause.position(|later| later.sign() == ":") =>
            {
                items_end = items_end.max(at + colon);
            }
            "forall" => node.kind = Kind::Text("for all".into()),
            "implies" => node.kind = Kind::Text("implies".into()),
            _ => {}
        }

        let before = pieces.last().map_or(&[][..], |piece| &piece.nodes);
        match pause(before, &between, &node, &nodes[at + 1..])? {
            Some(pause) => pieces.push(Piece {
                pause,
                nodes: vec![node],
            }),
            None => pieces
                .last_mut()
                .expect("the first node has a pause")
                .nodes
                .push(node),
        }
        between.clear();
    }
    Ok(pieces)
}
