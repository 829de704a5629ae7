//! Pairs the brackets and the bars of one list of nodes.

use super::node::{Kind, Node, Read};
use crate::tex::{Fault, Place};

pub const MAX_NESTING: usize = 100;

pub fn too_deep(place: Place) -> Fault {
    place.fault(format!(
        "the nesting is beyond the limit of {MAX_NESTING} levels"
    ))
}

/// Whether each bracket of the list has a partner in it.
pub fn is_balanced(nodes: &[Node]) -> bool {
    let mut depth = 0;
    for node in nodes {
        match node.kind {
            Kind::Open(_) => depth += 1,
            Kind::Close(_) if depth == 0 => return false,
            Kind::Close(_) => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

/// The list with each pair of brackets or bars as one node. The two brackets of a range such as
/// `[0,1)` are a pair too.
pub fn paired(nodes: Vec<Node>) -> Read<Vec<Node>> {
    let mut open: Vec<(Node, Vec<Node>)> = Vec::new();
    let mut list = Vec::new();
    for node in nodes {
        match node.kind {
            Kind::Open(_) if open.len() == MAX_NESTING => return Err(too_deep(node.place)),
            Kind::Open(_) => open.push((node, std::mem::take(&mut list))),
            Kind::Close(_) => {
                let unopened = || node.fault("this bracket closes nothing");
                let (opening, outer) = open.pop().ok_or_else(unopened)?;
                let inside = with_paired_bars(std::mem::replace(&mut list, outer))?;
                list.push(bracket(opening, inside, node)?);
            }
            _ => list.push(node),
        }
    }
    match open.pop() {
        Some((opening, _)) => Err(opening.fault("this bracket is never closed")),
        None => with_paired_bars(list),
    }
}

/// The two ends and what is between them as one node, which has the scripts of the closing end.
fn bracket(opening: Node, mut inside: Vec<Node>, closing: Node) -> Read<Node> {
    let character = |end: &Node| match end.kind {
        Kind::Open(character) | Kind::Close(character) | Kind::Bar(character) => character,
        _ => ' ',
    };
    let mut ends = [character(&opening), character(&closing)];
    if !["()", "[]", "(]", "[)", "{}", "||", "‖‖", "⌊⌋", "⌈⌉", "⟨⟩"]
        .contains(&&*String::from_iter(ends))
    {
        return Err(closing.fault(format!("`{}` cannot close `{}`", ends[1], ends[0])));
    }
    if !opening.is_bare() {
        return Err(opening.fault("an opening bracket has a subscript or a superscript"));
    }

    // A line may break inside a bracket.
    inside.retain(|node| !["row", "tab", "gap"].contains(&node.sign()));
    if let [only] = &inside[..]
        && only.is_bare()
    {
        match &only.kind {
            Kind::Group(group) => inside = group.clone(),
            // `||x||_1` is a norm.
            Kind::Bracket(['|', _], norm) if ends[0] == '|' && !closing.lower.is_empty() => {
                (ends, inside) = (['‖'; 2], norm.clone());
            }
            _ => {}
        }
    }
    Ok(Node {
        kind: Kind::Bracket(ends, inside),
        place: opening.place.to(closing.place),
        ..closing
    })
}

/// A bar opens where an operand must come, and closes after one. Otherwise it starts a factor if a
/// partner is left for it, and else it is the bar of `K(y|x)` or `P\|Q`.
fn with_paired_bars(nodes: Vec<Node>) -> Read<Vec<Node>> {
    let count = |bar| {
        nodes
            .iter()
            .filter(|node| node.kind == Kind::Bar(bar))
            .count()
    };
    let mut remaining = [count('|'), count('‖')];

    let mut open: Vec<(Node, Vec<Node>)> = Vec::new();
    let mut list: Vec<Node> = Vec::new();
    let mut nodes = nodes.into_iter().peekable();
    while let Some(mut node) = nodes.next() {
        let Kind::Bar(bar) = node.kind else {
            list.push(node);
            continue;
        };
        let later = &mut remaining[usize::from(bar == '‖')];
        *later -= 1;
        // The dot of `K(\cdot|x)` is an operand.
        let is_after_dot = matches!(&list[..], [dot] if dot.sign() == "*");
        let follows_operand = is_after_dot || list.last().is_some_and(ends_operand);
        let next = nodes.peek();

        if follows_operand
            && let Some((opening, outer)) = open.pop_if(|(end, _)| end.kind == node.kind)
        {
            let inside = std::mem::replace(&mut list, outer);
            list.push(bracket(opening, inside, node)?);
        } else if follows_operand && *later == 1 && next.is_some_and(|next| next.kind == node.kind)
        {
            nodes.next();
            node.kind = Kind::Sign("||");
            list.push(node);
        } else if follows_operand && *later % 2 == 0 {
            node.kind = Kind::Sign(if bar == '|' { "|" } else { "||" });
            list.push(node);
        } else if follows_operand
            && next.is_some_and(|next| ["+", "-"].contains(&next.sign()))
            && list.iter().any(|earlier| earlier.inside("|").is_some())
        {
            return Err(
                node.fault("it is not clear how these bars pair up; write `\\lvert` and `\\rvert`")
            );
        } else if open.len() == MAX_NESTING {
            return Err(too_deep(node.place));
        } else {
            open.push((node, std::mem::take(&mut list)));
        }
    }
    match open.pop() {
        Some((opening, _)) => Err(opening.fault("this bar is never closed")),
        None => Ok(list),
    }
}

/// In `|\sum_x |u(x)||` and `|\log|x||`, the bar after the operator opens.
fn ends_operand(node: &Node) -> bool {
    let operators = [
        "∑", "∫", "max", "min", "sup", "inf", "log", "ln", "exp", "sqrt",
    ];
    node.is_operand() && !operators.contains(&node.plain_stem())
}
