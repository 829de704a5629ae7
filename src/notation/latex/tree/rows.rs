//! Cuts a display into what it asserts: chains over several rows, each with the ranges and the
//! conditions that stand beside it. Labels and reasons are dropped.

use super::node::{Kind, Node, Read, descendants, place_of};
use crate::tex::Place;

/// What the words before a formula make of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clause {
    /// A range, after "for all" or ∀.
    For,
    /// A range that stands beside the claim with no word.
    Beside,
    Given,
    /// A definition, a range or a condition.
    Where,
    Generator,
    Whole,
    Condition34,
    Learning,
}

#[derive(Clone, Debug, Default)]
pub struct Assertion {
    pub chain: Vec<Node>,
    /// `convex` or `condition34`, if the chain is a generator that is said to be so.
    pub property: Option<&'static str>,
    pub clauses: Vec<(Clause, Vec<Node>)>,
}

/// What sets a piece apart from the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Pause {
    Space,
    Column,
    Row,
    /// A new row that goes on with the chain.
    Continuation,
}

struct Piece {
    pause: Pause,
    nodes: Vec<Node>,
}

impl Piece {
    fn words(&self) -> Option<String> {
        match &self.nodes[0].kind {
            Kind::Text(words) => Some(words.to_lowercase()),
            _ => None,
        }
    }
}

const PAUSES: [&str; 6] = ["row", "tab", "gap", ",", ";", "."];

/// Words after which a claim holds only sometimes, so that they are no mere reason.
const QUALIFIERS: &str = "if iff when whenever provided unless otherwise only some exists almost a.s \
                          a.e w.p probability sufficiently enough large small assuming eventually";
const REASONS: &str = "by since because using from see due";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether the signs in `between` part the nodes before them from the `next` one, and how.
fn pause(before: &[Node], between: &[&str], next: &Node, after: &[Node]) -> Option<Pause> {
    let has = |sign| between.contains(&sign);
    let is_punctuated = has(",") || has(";") || has(".");
    let last = before.last()?;
    let is_text = |node: &Node| matches!(node.kind, Kind::Text(_));
    if between.is_empty() && !is_text(last) && !is_text(next) {
        return None;
    }
    let row = after
        .split(|node| node.sign() == "row")
        .next()
        .unwrap_or_default();
    let has_relation = |nodes: &[Node]| nodes.iter().any(Node::is_relation);

    // In `-H(X) &\le 0`, the minus starts a new formula, and in `&- H(X)` it goes on with one.
    let is_aligned_later = row.iter().any(|node| node.sign() == "tab") || !has("tab");
    let starts_negative = next.sign() == "-"
        && (is_punctuated
            || is_text(last) && !has("row")
            || has_relation(row)
                && has_relation(before)
                && if has("row") {
                    is_aligned_later
                } else {
                    has("gap")
                });
    let goes_on =
        !next.is_operand() && !is_text(next) && !["forall", "exists"].contains(&next.sign());

    if goes_on && !starts_negative {
        return has("row")
            .then_some(Pause::Continuation)
            .or(is_text(last).then_some(Pause::Space));
    }
    let is_apart = is_text(last) || is_text(next) || is_punctuated;
    if !is_apart && (!last.is_operand() || !has("row") && !has_relation(before)) {
        return None;
    }
    Some(match () {
        _ if has("row") => Pause::Row,
        _ if has("tab") => Pause::Column,
        _ => Pause::Space,
    })
}

/// The formulas and the texts of a display, without the signs that lay them out.
fn pieces(nodes: &[Node]) -> Vec<Piece> {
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
            .take_while(|later| !matches!(later.kind, Kind::Text(_)));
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
        let apart = pause(before, &between, &node, &nodes[at + 1..]);
        match (pieces.last_mut(), apart) {
            (Some(piece), None) => piece.nodes.push(node),
            (_, pause) => pieces.push(Piece {
                pause: pause.unwrap_or(Pause::Row),
                nodes: vec![node],
            }),
        }
        between.clear();
    }
    pieces
}

/// Whether the nodes may be a range, such as `x > -1`, `|t| < 1` or `p \in (0,1)`, or one of
/// several names before a range.
fn is_range(nodes: &[Node]) -> bool {
    let is_name = |side: &[Node]| match side {
        [only] => {
            matches!(only.inside("|").unwrap_or(side), [name] if name.symbol().is_some() && name.upper.is_empty())
        }
        _ => false,
    };
    let is_short = |side: &[Node]| {
        descendants(side).count() <= 4 && side.iter().all(|node| node.inside("([").is_none())
    };

    if let Some(at) = nodes
        .iter()
        .position(|node| ["in", "subset", ":"].contains(&node.sign()))
    {
        return is_name(&nodes[..at]);
    }
    let sides = Vec::from_iter(nodes.split(Node::is_comparison));
    sides.iter().any(|side| is_name(side))
        && sides.iter().all(|side| is_short(side))
        && nodes.iter().all(|node| node.sign() != "==")
}

/// Whether the nodes are the label of a row, such as `(3)` or `(a)`, or a reason in brackets.
fn is_label(nodes: &[Node]) -> bool {
    let [only] = nodes else { return false };
    let inside = only.inside("([").unwrap_or_default();
    let is_short = inside.len() <= 3
        && inside
            .iter()
            .all(|node| node.is_operand() || node.sign() == "*");
    let is_qualified = |node: &Node| matches!(&node.kind, Kind::Text(words) if qualifies(&words.to_lowercase(), true));
    let is_reason = matches!(
        inside.first(),
        Some(Node {
            kind: Kind::Text(_),
            ..
        })
    );
    !inside.is_empty() && (is_short || is_reason) && !inside.iter().any(is_qualified)
}

fn qualifies(words: &str, has_formula: bool) -> bool {
    let mut words = words
        .split([' ', '(', ')', ','])
        .map(|word| word.trim_end_matches('.'));
    words.any(|word| is_among(word, QUALIFIERS) || has_formula && is_among(word, "for where with"))
}

#[derive(Default)]
struct Reader {
    done: Vec<Assertion>,
    current: Assertion,
    /// The clause that the next formula may belong to, and whether it has a formula yet.
    clause: Option<(Clause, bool)>,
}

/// What a display asserts, in order.
pub fn assertions(nodes: &[Node]) -> Read<Vec<Assertion>> {
    let mut reader = Reader::default();
    let pieces = pieces(nodes);
    let mut rest = &pieces[..];
    while let Some(piece) = rest.split_off_first() {
        let Some(words) = piece.words() else {
            reader.formula(piece)?;
            continue;
        };
        if !reader.keyword(&words, piece)? {
            rest = after_reason(&words, piece, rest)?;
        }
    }
    reader.finish(place_of(nodes))?;

    // A range at the end is also that of the earlier claims which have none.
    let last = reader.done.last().map(|last| last.clauses.clone());
    for assertion in reader
        .done
        .iter_mut()
        .filter(|assertion| assertion.clauses.is_empty())
    {
        assertion.clauses = last.clone().unwrap_or_default();
    }
    Ok(reader.done)
}

/// Passes over a reason, which runs to the end of its bracket or of its row.
fn after_reason<'a>(words: &str, first: &Piece, rest: &'a [Piece]) -> Read<&'a [Piece]> {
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

impl Reader {
    /// Follows words that join formulas, and says whether these are such.
    fn keyword(&mut self, words: &str, piece: &Piece) -> Read<bool> {
        let place = piece.nodes[0].place;
        let last_clause = self
            .current
            .clauses
            .last_mut()
            .filter(|_| self.clause.is_some());
        let words = words.strip_suffix("(34)").map_or(
            words.trim_matches(['(', ')', ',', '.', ';', ':', ' ']),
            str::trim,
        );

        let clause = match (words.strip_prefix("and ").unwrap_or(words), last_clause) {
            ("" | "and", _) => return Ok(true),
            ("for" | "for all" | "for every" | "for any" | "for each" | "all", _) => Clause::For,
            (
                "if" | "when" | "whenever" | "provided" | "provided that" | "given" | "given that"
                | "assuming" | "as long as",
                _,
            ) => Clause::Given,
            ("where" | "with" | "such that" | "s.t", _) => Clause::Where,
            ("for every generator", _) => Clause::Generator,
            ("for every learning problem", _) => {
                self.current.clauses.push((Clause::Learning, Vec::new()));
                self.clause = None;
                return Ok(true);
            }
            (property @ ("an integer" | "satisfies"), Some((clause, _))) => {
                *clause = if property == "satisfies" {
                    Clause::Condition34
                } else {
                    Clause::Whole
                };
                return Ok(true);
            }
            (property @ ("is convex" | "satisfies"), None) => {
                self.current.property = Some(if property == "satisfies" {
                    "condition34"
                } else {
                    "convex"
                });
                return Ok(true);
            }
            ("then", _) if self.current.chain.is_empty() => {
                self.clause = None;
                return Ok(true);
            }
            ("implies", _) => {
                let is_first = self.done.is_empty()
                    && self
                        .current
                        .clauses
                        .iter()
                        .all(|(clause, _)| *clause == Clause::For);
                if !is_first || self.current.chain.is_empty() {
                    return Err(place.fault("an implication is read only between two comparisons"));
                }
                let premise = std::mem::take(&mut self.current.chain);
                self.current.clauses.push((Clause::Given, premise));
                self.clause = None;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.clause = Some((clause, false));
        Ok(true)
    }

    fn formula(&mut self, piece: &Piece) -> Read<()> {
        let Piece { pause, nodes } = piece;
        let chain = &mut self.current.chain;
        let is_open = chain.last().is_some_and(|last| !last.is_operand());

        // A range may stand in brackets, as in `(x > 0)`.
        let enclosed = nodes[0]
            .inside("(")
            .filter(|inside| nodes.len() == 1 && inside.iter().any(Node::is_relation));
        if let Some(inside) = enclosed.filter(|_| !chain.is_empty() && !is_label(nodes)) {
            self.clause = Some((Clause::For, false));
            for mut part in pieces(inside) {
                part.pause = Pause::Space;
                match part.words() {
                    Some(words) if self.keyword(&words, &part)? => {}
                    Some(_) => return Err(part.nodes[0].fault("these words are not understood")),
                    None => self.formula(&part)?,
                }
            }
            return Ok(());
        }

        match self.clause {
            _ if *pause == Pause::Continuation
                || nodes[0].is_relation()
                || is_open && self.clause.is_none() =>
            {
                chain.extend_from_slice(nodes);
                self.clause = None;
            }
            Some((clause, false)) => self.add(clause, nodes),
            _ if !chain.is_empty() && *pause != Pause::Row && is_label(nodes) => {}
            Some((clause @ (Clause::Given | Clause::Where), true))
                if *pause != Pause::Row && !chain.is_empty() =>
            {
                self.add(clause, nodes);
            }
            Some((clause, true)) if *pause != Pause::Row && is_range(nodes) => {
                self.add(clause, nodes)
            }
            _ if chain.is_empty() => {
                chain.clone_from(nodes);
                self.clause = None;
            }
            _ if *pause != Pause::Row
                && is_range(nodes)
                && !is_range(chain)
                && shares_symbol(nodes, chain) =>
            {
                self.add(Clause::Beside, nodes);
            }
            _ => {
                self.finish(place_of(nodes))?;
                self.current.chain.clone_from(nodes);
            }
        }
        Ok(())
    }

    fn add(&mut self, clause: Clause, nodes: &[Node]) {
        self.current.clauses.push((clause, nodes.into()));
        self.clause = Some((clause, true));
    }

    fn finish(&mut self, place: Place) -> Read<()> {
        let assertion = std::mem::take(&mut self.current);
        if assertion.chain.is_empty() || matches!(self.clause.take(), Some((_, false))) {
            return Err(place.fault("a formula is missing here"));
        }
        self.done.push(assertion);
        Ok(())
    }
}

fn shares_symbol(range: &[Node], chain: &[Node]) -> bool {
    let symbols = Vec::from_iter(descendants(range).filter_map(Node::symbol));
    descendants(chain)
        .filter_map(Node::symbol)
        .any(|symbol| symbols.contains(&symbol))
}
