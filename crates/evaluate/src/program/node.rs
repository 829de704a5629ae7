//! A term with its definitions written out, and with a cell of memory for each bound variable.

use std::sync::{Arc, OnceLock};

use pinsker_kernel::language::{Expr, Function, Measure, Name, Operator, Relation, Side};
use pinsker_kernel::logic::Gather;

use crate::interval::Constant;
use crate::row::RowKind;

/// A place in the machine's memory. A variable's cell comes after those of the binders around it.
pub type Cell = usize;

/// An argument is compiled once, however often its parameter stands in the definition.
pub type Shared = Arc<Node>;

/// What some compiled terms have in common: their memory, and what they read from an instance.
#[derive(Debug)]
pub struct Program {
    pub(super) cells: usize,
    pub(super) alphabets: Vec<AlphabetInput>,
    pub(super) tables: Vec<TableInput>,
    /// For each binder, the sizes whose product is the number of times that its body is evaluated.
    pub(super) nests: Vec<Vec<Size>>,
    /// Whether binders pay for their terms. For the short forms, the caller has paid beforehand.
    pub(super) is_metered: bool,
    /// What a fault is blamed on, if it belongs to no node.
    pub(super) place: Expr,
    pub has_optimum: bool,
    /// Whether it takes powers of laws, whose cost grows with the number of copies.
    pub has_powers: bool,
}

/// An alphabet that has a name.
#[derive(Debug)]
pub(super) struct AlphabetInput {
    pub name: Name,
    pub cell: Cell,
    pub is_derived: bool,
}

/// A table or a letter that an instance stores, or that its expansion derives.
#[derive(Debug)]
pub(super) struct TableInput {
    pub name: Name,
    pub cell: Cell,
    pub is_letter: bool,
    pub is_derived: bool,
    pub measure: Option<Measure>,
    /// The number of rows, and their length.
    pub sizes: [Size; 2],
    /// The alphabets without names that it measures, each with its place among its alphabets.
    pub measures: Vec<(Cell, usize)>,
    /// The first expression that needs it.
    pub place: Option<Expr>,
}

#[derive(Debug)]
pub struct Node {
    pub(super) kind: NodeKind,
    /// The innermost expression of the user's that it is part of.
    pub(super) place: Expr,
    /// Whether it is an optimum or has one as an operand, so that only bounds may be known.
    pub(super) has_optimum: bool,
}

#[derive(Debug)]
pub(super) enum NodeKind {
    Constant(Constant),
    Infinity,
    /// A real variable of the domain.
    Variable(usize),
    Bound(Cell),
    Size(Size),
    Entry(Arc<TableNode>, Vec<LetterNode>),
    Neg(Shared),
    /// The square root of what is known not to be negative.
    Root(Shared),
    Binary(Operator, [Shared; 2]),
    Apply(Function, Vec<Shared>),
    /// q f(p/q), for these p and q.
    Perspective(Arc<GeneratorNode>, [Shared; 2]),
    /// What the kernel works out, once these variables of its expression have values.
    Worked(Worked, Vec<(Name, Shared)>),
    Gather(Gather, Vec<Loop>, Shared),
    LogOfPowers(PowerSum),
    Supremum(Optimum),
    /// A number that is at least 0 if the condition holds, and is negative if it does not.
    Slack(Condition),
    If(Condition, [Shared; 2]),
    Requires(Condition, &'static str, Shared),
    Cached(Cache, Shared),
}

/// Keeps a value for as long as the innermost variable that it depends on keeps its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cache {
    pub cell: Cell,
    pub depends_on: Option<Cell>,
}

/// The number of letters of an alphabet.
#[derive(Clone, Debug)]
pub(super) enum Size {
    Fixed(usize),
    Alphabet(Cell),
    Product(Vec<Size>),
    Power(Box<Size>, Shared),
    /// The number of events on an alphabet.
    Subsets(Box<Size>),
    /// The length of a table's rows.
    Length(Arc<TableNode>),
    /// Nothing says what the alphabet is.
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct LetterNode {
    pub index: LetterIndex,
    pub among: Size,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LetterIndex {
    Fixed(usize),
    Held(Cell),
}

/// A part of the finite range of a binder.
#[derive(Clone, Debug)]
pub(super) enum Loop {
    Letters(Cell, Size),
    Events(Cell, Size),
    Condition(Condition),
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Compare(Shared, Relation, Shared),
    Same([LetterNode; 2]),
    Not(Box<Condition>),
    And(Vec<Condition>),
}

#[derive(Debug)]
pub(super) enum TableNode {
    Held(Cell),
    /// A channel with its first inputs fixed.
    Rows(Arc<TableNode>, Vec<LetterNode>),
    Requires(Condition, &'static str, Expr, Arc<TableNode>),
    Built(Cache, BuiltLaw),
}

/// A law that is computed from others.
#[derive(Debug)]
pub(super) struct BuiltLaw {
    pub recipe: LawRecipe,
    pub place: Expr,
    /// Whether the user wrote it. Those of the prelude are known to be laws, and have no limit.
    pub is_written: bool,
    /// Whether the masses or the weights are known to sum to 1, where no enclosure can tell.
    pub is_normalised: bool,
}

#[derive(Debug)]
pub(super) enum LawRecipe {
    Masses(Vec<Loop>, Shared),
    /// The entries of a function, which may have any sign and any sum.
    Values(Vec<Loop>, Shared),
    Mixture(Vec<(Shared, Arc<TableNode>)>),
    Product(Vec<Arc<TableNode>>),
    Power(Arc<TableNode>, Shared),
    /// Two rows: the laws of the type of a word, under each of these powers.
    Types([(Arc<TableNode>, Shared); 2]),
}

#[derive(Debug)]
pub(super) struct GeneratorNode {
    pub ratio: Cell,
    pub body: Shared,
    /// f(0+) and f'(inf).
    pub limits: [Shared; 2],
}

/// A number that the kernel works out from an expression: a generator's limit on one side, or else
/// a call such as `f2(G)`.
#[derive(Debug)]
pub struct Worked {
    pub(super) expr: Expr,
    pub(super) limit: Option<Side>,
    /// The answer without the values of the variables, when it has been asked for.
    pub(super) general: OnceLock<Option<Box<(Program, Shared)>>>,
}

/// The logarithm of the sum of `weight*base^exponent`, whose exponent is the same in every term.
#[derive(Debug)]
pub(super) struct PowerSum {
    pub loops: Vec<Loop>,
    pub weight: Shared,
    pub base: Shared,
    pub exponent: Shared,
    /// The sum as it is written.
    pub sum: Shared,
}

/// The supremum of `body` over reals, laws or functions, where the conditions hold.
#[derive(Debug)]
pub struct Optimum {
    pub(super) unknowns: Vec<Unknown>,
    pub(super) conditions: Vec<Condition>,
    pub(super) body: Shared,
    pub(super) has_inner_optimum: bool,
}

#[derive(Debug)]
pub(super) struct Unknown {
    pub cell: Cell,
    /// A real number is a function of one letter.
    pub kind: RowKind,
    /// For a table, the number of its rows, and their length.
    pub sizes: Option<[Size; 2]>,
    pub is_whole: bool,
}

impl Node {
    pub(super) fn new(kind: NodeKind, place: &Expr) -> Shared {
        let has_optimum = match &kind {
            NodeKind::Supremum(_) => true,
            NodeKind::Neg(inner) | NodeKind::Cached(_, inner) | NodeKind::Gather(_, _, inner) => {
                inner.has_optimum
            }
            NodeKind::Binary(_, operands) => operands.iter().any(|operand| operand.has_optimum),
            NodeKind::Apply(_, arguments) => arguments.iter().any(|argument| argument.has_optimum),
            _ => false,
        };
        let place = place.clone();
        Arc::new(Node {
            kind,
            place,
            has_optimum,
        })
    }

    /// The node itself, or the one whose value it keeps.
    pub(super) fn uncached(&self) -> &NodeKind {
        match &self.kind {
            NodeKind::Cached(_, inner) => inner.uncached(),
            kind => kind,
        }
    }
}

impl Size {
    pub fn is_known(&self) -> bool {
        match self {
            Size::Unknown => false,
            Size::Product(factors) => factors.iter().all(Size::is_known),
            Size::Power(base, _) | Size::Subsets(base) => base.is_known(),
            Size::Fixed(_) | Size::Alphabet(_) | Size::Length(_) => true,
        }
    }
}

impl Worked {
    pub(super) fn new(expr: Expr, limit: Option<Side>) -> Worked {
        let general = OnceLock::new();
        Worked {
            expr,
            limit,
            general,
        }
    }

    /// f(0+) for the lower side, and f'(inf) for the upper.
    pub fn limit_of(generator: &Expr, side: Side) -> Worked {
        Worked::new(generator.clone(), Some(side))
    }
}
