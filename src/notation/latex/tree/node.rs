//! One item of a formula.

use crate::tex::{Fault, Place};

pub type Read<T> = Result<T, Fault>;

/// A letter or a word, such as `\hat{p}`, `\mathcal{X}`, `\log` or `\sum`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbol {
    /// The letters, or the name of a Greek letter.
    pub stem: String,
    /// `bf`, `cal`, `bb` or `frak`. Upright and italic letters are not told apart.
    pub font: Option<&'static str>,
    /// Whether it is in a variant of that font, as `\mathsf` and `\mathscr` are.
    pub is_variant: bool,
    /// Its accents, primes and stars, by name.
    pub marks: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(String),
    Symbol(Symbol),
    /// An operator, a relation or a mark of punctuation, as `commands.rs` spells it.
    Sign(&'static str),
    Bracket([char; 2], Vec<Node>),
    /// What braces hold together without printing a bracket.
    Group(Vec<Node>),
    Fraction([Vec<Node>; 2]),
    /// The degree, which may be empty, and the radicand.
    Root([Vec<Node>; 2]),
    Cases(Vec<Node>),
    Text(String),
    /// A bracket or a bar, before it is paired.
    Open(char),
    Close(char),
    Bar(char),
    /// Mathematics that the language lacks, with the reason. Only its own side is lost.
    Lacking(String),
    /// A command that may mean anything, such as a condition on the whole line.
    Unknown(String),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// The subscript and the superscript. Each is empty if there is none.
    pub lower: Vec<Node>,
    pub upper: Vec<Node>,
    pub place: Place,
}

/// Two nodes are equal if they print alike.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        (&self.kind, &self.lower, &self.upper) == (&other.kind, &other.lower, &other.upper)
    }
}

const COMPARISONS: [&str; 6] = ["<=", "<", ">=", ">", "==", "!="];
const OTHER_RELATIONS: [&str; 9] = [":=", "=:", "in", "notin", "subset", "~", "->", "≪", "≈"];

impl Node {
    pub fn new(kind: Kind, place: Place) -> Node {
        Node {
            kind,
            lower: Vec::new(),
            upper: Vec::new(),
            place,
        }
    }

    pub fn word(stem: &str, place: Place) -> Node {
        let symbol = Symbol {
            stem: stem.into(),
            ..Symbol::default()
        };
        Node::new(Kind::Symbol(symbol), place)
    }

    /// The nodes in square brackets.
    pub fn bracket(inside: &[Node], place: Place) -> Node {
        Node::new(Kind::Bracket(['[', ']'], inside.into()), place)
    }

    /// `[first] \cdot [second]`.
    pub fn product(first: &[Node], second: &[Node], place: Place) -> [Node; 3] {
        [
            Node::bracket(first, place),
            Node::new(Kind::Sign("*"), place),
            Node::bracket(second, place),
        ]
    }

    pub fn without_upper(&self) -> Node {
        Node {
            upper: Vec::new(),
            ..self.clone()
        }
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        self.place.fault(message)
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match &self.kind {
            Kind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The stem of a symbol that has no font and no mark, or else the empty string.
    pub fn plain_stem(&self) -> &str {
        let is_plain = |symbol: &&Symbol| symbol.font.is_none() && symbol.marks.is_empty();
        self.symbol()
            .filter(is_plain)
            .map_or("", |symbol| &symbol.stem)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(words) => Some(words),
            _ => None,
        }
    }

    /// The sign, or else the empty string.
    pub fn sign(&self) -> &'static str {
        match self.kind {
            Kind::Sign(sign) => sign,
            _ => "",
        }
    }

    pub fn is_number(&self, digits: &str) -> bool {
        matches!(&self.kind, Kind::Number(own_digits) if own_digits == digits) && self.is_bare()
    }

    /// Whether this is a symbol with no superscript.
    pub fn is_name(&self) -> bool {
        self.symbol().is_some() && self.upper.is_empty()
    }

    pub fn is_bare(&self) -> bool {
        self.lower.is_empty() && self.upper.is_empty()
    }

    pub fn is_comparison(&self) -> bool {
        COMPARISONS.contains(&self.sign())
    }

    pub fn is_relation(&self) -> bool {
        self.is_comparison() || OTHER_RELATIONS.contains(&self.sign())
    }

    pub fn is_operand(&self) -> bool {
        !matches!(self.kind, Kind::Sign(_) | Kind::Text(_) | Kind::Bar(_))
    }

    /// What it encloses, if it is a bracket that opens with one of these characters.
    pub fn inside(&self, openings: &str) -> Option<&[Node]> {
        match &self.kind {
            Kind::Bracket([open, _], inside) if openings.contains(*open) => Some(inside),
            _ => None,
        }
    }

    /// The lists of nodes directly in it, with its scripts.
    pub fn lists(&self) -> Vec<&[Node]> {
        let mut lists = vec![&self.lower[..], &self.upper];
        match &self.kind {
            Kind::Bracket(_, inside) | Kind::Group(inside) | Kind::Cases(inside) => {
                lists.push(inside);
            }
            Kind::Fraction([first, second]) | Kind::Root([first, second]) => {
                lists.extend([&first[..], second]);
            }
            _ => {}
        }
        lists
    }
}

/// The nodes, and all that is in them.
pub fn descendants(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    let mut pending = Vec::from_iter(nodes.iter().rev());
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.lists().into_iter().flatten().rev());
        Some(node)
    })
}

pub fn place_of(nodes: &[Node]) -> Place {
    match (nodes.first(), nodes.last()) {
        (Some(first), Some(last)) => first.place.to(last.place),
        _ => Place::default(),
    }
}

/// The parts between these signs.
pub fn split<'a>(nodes: &'a [Node], signs: &[&str]) -> Vec<&'a [Node]> {
    nodes.split(|node| signs.contains(&node.sign())).collect()
}
