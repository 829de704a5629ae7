//! Cuts a display into what it asserts: chains over several rows, each with the ranges and the
//! conditions that stand beside it. Labels and reasons are dropped.

use super::node::{Kind, Node, Read, descendants, place_of, split};
use super::pieces::{Pause, Piece, pieces};
use super::remarks::{after_reason, is_label};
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

/// Whether the nodes may be a range, such as `x > -1`, `|t| < 1` or `p \in (0,1)`, or one of
/// several names before a range.
fn is_range(nodes: &[Node]) -> bool {
    let is_name = |side: &[Node]| match side {
        [only] => {
            matches!(only.inside("|").unwrap_or(side), [name] if name.is_name())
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

#[derive(Default)]
struct Reader {
    done: Vec<Assertion>,
    current: Assertion,
    /// The clause that the next formula may belong to, and whether it has a formula yet.
    clause: Option<(Clause, bool)>,
    /// The number of clauses that came before the chain.
    leading: usize,
    /// Whether the present row has several chains side by side.
    has_columns: bool,
}

/// What a display asserts, in order.
pub fn assertions(nodes: &[Node]) -> Read<Vec<Assertion>> {
    let mut reader = Reader::default();
    let pieces = pieces(nodes)?;
    let mut rest = &pieces[..];
    while let Some(piece) = rest.split_off_first() {
        let Some(words) = piece.words() else {
            // In `a < b if c, a > b if d`, the comma ends the first condition.
            let has_condition = rest
                .first()
                .and_then(Piece::words)
                .is_some_and(|words| ["if", "when"].contains(&&*words));
            if has_condition && matches!(reader.clause, Some((Clause::Given, true))) {
                reader.clause = None;
            }
            reader.formula(piece)?;
            continue;
        };
        if words.starts_with("iff") || words.starts_with("if and only if") {
            let lost = Kind::Unknown("the language has no \"if and only if\"".into());
            reader
                .current
                .chain
                .push(Node::new(lost, piece.nodes[0].place));
            rest = &rest[rest
                .iter()
                .take_while(|later| later.pause != Pause::Row)
                .count()..];
        } else if !reader.keyword(&words, piece)? {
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
            (
                "for" | "for all" | "for every" | "for any" | "for each" | "for all real" | "all",
                _,
            ) => Clause::For,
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
            ("implies", _) => return self.implication(place).map(|()| true),
            _ => return Ok(false),
        };
        self.clause = Some((clause, false));
        Ok(true)
    }

    /// Makes a hypothesis of the chain so far. A quantifier before it covers the conclusion too,
    /// and one after it does not.
    fn implication(&mut self, place: Place) -> Read<()> {
        let Assertion { chain, clauses, .. } = &mut self.current;
        let is_first =
            self.done.is_empty() && clauses.iter().all(|(clause, _)| *clause == Clause::For);
        if !is_first || chain.first().is_none_or(|first| first.sign() == "exists") {
            return Err(place.fault("an implication is read only between two comparisons"));
        }

        let mut premise = std::mem::take(chain);
        let trailing = clauses.split_off(self.leading);
        while premise
            .first()
            .is_some_and(|first| first.sign() == "forall")
        {
            let colon = premise
                .iter()
                .position(|node| node.sign() == ":")
                .unwrap_or(0);
            let items = Vec::from_iter(premise.drain(..=colon));
            let items = split(items.get(1..colon).unwrap_or_default(), &[","]).into_iter();
            clauses.extend(
                items
                    .filter(|item| !item.is_empty())
                    .map(|item| (Clause::For, item.into())),
            );
        }
        if premise.is_empty() {
            return Err(place.fault("a formula is missing before this"));
        }
        clauses.push((Clause::Given, quantified(&trailing, premise)));
        self.clause = None;
        Ok(())
    }

    fn formula(&mut self, piece: &Piece) -> Read<()> {
        let Piece { pause, nodes } = piece;
        self.has_columns &= *pause != Pause::Row;
        if self.has_columns && *pause == Pause::Continuation {
            return Err(
                nodes[0].fault("it is not clear which of the columns above this row goes on with")
            );
        }
        let chain = &mut self.current.chain;
        let is_open = chain.last().is_some_and(|last| !last.is_operand());

        // A range may stand in brackets, as in `(x > 0)`.
        let enclosed = nodes[0]
            .inside("(")
            .filter(|inside| nodes.len() == 1 && inside.iter().any(Node::is_relation));
        if let Some(inside) = enclosed.filter(|_| !chain.is_empty() && !is_label(nodes)) {
            self.clause = Some((Clause::For, false));
            for mut part in pieces(inside)? {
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
                (self.clause, self.leading) = (None, self.current.clauses.len());
            }
            _ if *pause != Pause::Row
                && is_range(nodes)
                && !chain
                    .split(Node::is_relation)
                    .all(|side| matches!(side, [only] if only.lists().concat().is_empty()))
                && shares_symbol(nodes, chain) =>
            {
                self.add(Clause::Beside, nodes);
            }
            _ => {
                self.finish(place_of(nodes))?;
                self.current.chain.clone_from(nodes);
                (self.leading, self.has_columns) = (0, *pause != Pause::Row);
            }
        }
        Ok(())
    }

    fn add(&mut self, clause: Clause, nodes: &[Node]) {
        self.current.clauses.push((clause, nodes.into()));
        self.clause = Some((clause, true));
    }

    fn finish(&mut self, place: Place) -> Read<()> {
        let mut assertion = std::mem::take(&mut self.current);
        if assertion.chain.is_empty() || matches!(self.clause.take(), Some((_, false))) {
            return Err(place.fault("a formula is missing here"));
        }
        quantify_hypotheses(&mut assertion)?;
        ensure_no_connective(&assertion.chain)?;
        self.done.push(assertion);
        Ok(())
    }
}

/// Refuses `a < b \wedge c < d`, which is either a conjunction or a chain through a minimum.
pub fn ensure_no_connective(chain: &[Node]) -> Read<()> {
    let sides = Vec::from_iter(chain.split(Node::is_relation));
    let mut inner = sides
        .iter()
        .skip(1)
        .take(sides.len().saturating_sub(2))
        .flat_map(|side| *side);
    match inner.find(|node| ["wedge", "vee"].contains(&node.sign())) {
        Some(sign) => Err(sign
            .fault("this can be read as a connective or as a minimum or maximum; write brackets")),
        None => Ok(()),
    }
}

/// The formula for all values of the names that these ranges are about.
fn quantified(ranges: &[(Clause, Vec<Node>)], formula: Vec<Node>) -> Vec<Node> {
    let sign = |sign| Node::new(Kind::Sign(sign), place_of(&formula));
    let mut nodes = Vec::new();
    for (_, range) in ranges {
        nodes.push(sign(if nodes.is_empty() { "forall" } else { "," }));
        nodes.extend_from_slice(range);
    }
    nodes.extend(ranges.first().map(|_| sign(":")));
    [nodes, formula].concat()
}

/// In `claim if P(x) < Q(x) for all x`, the quantifier is the hypothesis's own.
fn quantify_hypotheses(assertion: &mut Assertion) -> Read<()> {
    let Assertion { chain, clauses, .. } = assertion;
    for at in (0..clauses.len()).rev().skip(1) {
        let count = clauses[at + 1..]
            .iter()
            .take_while(|(clause, _)| *clause == Clause::For)
            .count();
        let (clause, hypothesis) = &clauses[at];
        let name = clauses
            .get(at + 1)
            .and_then(|(_, range)| range.iter().find(|node| node.symbol().is_some()));
        let Some(name) = name.filter(|_| *clause == Clause::Given && count > 0) else {
            continue;
        };

        let has_name = |nodes: &[Node]| descendants(nodes).any(|node| node.kind == name.kind);
        if has_name(hypothesis) && has_name(chain) {
            return Err(
                name.fault("this quantifier can be read as that of the hypothesis or of the whole")
            );
        }
        if has_name(hypothesis) {
            let ranges = Vec::from_iter(clauses.drain(at + 1..=at + count));
            clauses[at].1 = quantified(&ranges, std::mem::take(&mut clauses[at].1));
        }
    }
    Ok(())
}

fn shares_symbol(range: &[Node], chain: &[Node]) -> bool {
    let symbols = Vec::from_iter(descendants(range).filter_map(Node::symbol));
    descendants(chain)
        .filter_map(Node::symbol)
        .any(|symbol| symbols.contains(&symbol))
}
