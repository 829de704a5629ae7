//! Terms, tables and formulas, and the declarations that their variables refer to.

use std::sync::Arc;

use crate::exact::Rat;
use crate::language::prelude::Entry;
use crate::language::{Expr, Function, Generic, Measure, Name, Operator, Range, Relation};

/// The alphabet of a letter.
#[derive(Clone, Debug)]
pub enum Sort {
    /// One of the context's alphabets.
    Alphabet(usize),
    /// The letters 0 and 1.
    Bit,
    /// The first factor is the most significant in the order of the letters.
    Product(Vec<Sort>),
    /// The words of a given length, which depends on declared variables alone.
    Power(Box<Sort>, Term),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TableKind {
    /// A law for each input: one law if there is no input, and otherwise a channel.
    Law,
    Function(Range),
    Event,
}

/// What a table is. It has a row for each input, and a row has an entry for each output.
#[derive(Clone, Debug)]
pub struct TableType {
    pub kind: TableKind,
    pub inputs: Vec<Sort>,
    pub outputs: Vec<Sort>,
}

/// What a variable stands for. The last four are parameters of the prelude's definitions alone.
#[derive(Clone, Debug)]
pub enum Declaration {
    Real(Range),
    /// A whole number from 1.
    Whole,
    Letter(Sort),
    Table(TableType),
    /// A function of a real number. Only a domain declares one.
    RealFunction,
    Generator,
    Condition,
    /// An expression in a letter, which the short forms inside it know by this name.
    OfLetter(Name, Sort),
    /// An expression in the divergences of two laws, on any alphabet.
    OfPair,
}

/// A bound variable is an index and not a name, so nothing can be captured.
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    /// A place in the context's declarations.
    Declared(usize),
    /// The number of variables that were bound after it.
    Bound(usize),
}

#[derive(Clone, Debug)]
pub enum Letter {
    Variable(Variable),
    /// The letter with this index, from 0.
    Index(usize, Sort),
}

/// A term whose value is an extended real number, if it has one.
#[derive(Clone, Debug)]
pub struct Term {
    pub kind: Arc<TermKind>,
    /// What the user wrote for it, for the sake of errors.
    pub source: Option<Expr>,
}

#[derive(Debug)]
pub enum TermKind {
    Number(Rat),
    Infinity,
    Variable(Variable),
    Size(Sort),
    /// The entry of a table that has no input.
    Entry(Table, Vec<Letter>),
    Neg(Term),
    Binary(Operator, Term, Term),
    Apply(Function, Vec<Term>),
    /// q f(p/q), with q f(0+) where p = 0, p f'(inf) where q = 0, and 0 where both are 0.
    Perspective {
        generator: Variable,
        p: Term,
        q: Term,
    },
    /// A call such as `f2(G)`, with the values of its variables.
    OfGenerator(Expr, Vec<(Name, Term)>),
    /// A call such as `conjugate(f)(y)` on the generator variable, with its point if it takes one.
    Generic(Generic, Option<Term>),
    /// The value of a real function that is a variable. It is never worked out: a proof takes it
    /// for a number, and a test first puts a formula for the function.
    OfRealFunction(Name),
    Bind(Gather, Vec<Item>, Term),
    /// The value of the branch that is taken. The other need have none.
    If(Formula, Term, Term),
    /// The value of the term. Where the formula fails, the input is in error for this reason.
    Requires(Formula, &'static str, Term),
    Defined(Call),
    /// A parameter that is an expression in a letter, at this letter.
    AtLetter(Variable, Letter),
    /// A parameter that is an expression in two laws, at these, which are on this alphabet.
    AtPair(Variable, Sort, [Table; 2]),
}

/// What a binder makes of the values of its body. On a finite range the extremes are attained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    Sum,
    Sup,
    Inf,
}

/// A part of a binder's range. It applies to all that follows it.
#[derive(Clone, Debug)]
pub enum Item {
    /// Binds one variable. The name is for witnesses.
    Declare(Name, Declaration),
    Condition(Formula),
}

/// A law, a channel, a function or an event.
#[derive(Clone, Debug)]
pub enum Table {
    Variable(Variable),
    /// A channel with its first inputs fixed.
    Rows(Box<Table>, Vec<Letter>),
    /// Binds a letter of each sort in `mass`.
    Law {
        sorts: Vec<Sort>,
        mass: Term,
        /// Whether the masses are known to sum to 1, wherever they have values.
        is_normalised: bool,
        source: Option<Expr>,
    },
    /// Binds a letter of each sort in `value`, which must be finite.
    Function {
        sorts: Vec<Sort>,
        value: Term,
        source: Option<Expr>,
    },
    Mixture(Vec<(Term, Table)>, Option<Expr>),
    Product(Vec<Table>, Option<Expr>),
    /// The law of a number of independent copies.
    Power(Box<Table>, Term, Option<Expr>),
    Defined(Call, Option<Expr>),
}

#[derive(Clone, Debug)]
pub enum Formula {
    Compare(Term, Relation, Term),
    Same(Letter, Letter),
    Not(Box<Formula>),
    And(Vec<Formula>),
    All(Vec<Item>, Box<Formula>),
    Some(Vec<Item>, Box<Formula>),
    /// A parameter that is a condition.
    Variable(Variable),
}

/// A convex function f on (0,inf) with f(1) = 0.
#[derive(Clone, Debug)]
pub struct Generator {
    /// The formula in `x`, from which the limits at 0 and at infinity are found.
    pub formula: Expr,
    /// The values of its other variables.
    pub parameters: Vec<(Name, Term)>,
    /// The formula as a term, which binds `x`.
    pub body: Term,
}

/// A use of one of the prelude's definitions.
#[derive(Clone, Debug)]
pub struct Call {
    pub definition: &'static Definition,
    /// What stands for each alphabet of the definition's context.
    pub sorts: Vec<Sort>,
    /// What stands for each of its declarations, the implicit ones too.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Number(Term),
    Letter(Letter),
    Table(Table),
    Generator(Generator),
    Condition(Formula),
    /// Binds the letter.
    OfLetter(Term),
    /// Binds the two laws, and this alphabet of the context, which they are on.
    OfPair(usize, Term),
}

/// An entry of the prelude, as a term in its own context.
#[derive(Debug)]
pub struct Definition {
    pub entry: &'static Entry,
    pub context: Arc<Context>,
    pub body: Body,
    /// Whether its value stays when letters of equal likelihood ratio are merged, as that of an
    /// f-divergence does. The laws that an expansion derives have their letters merged so.
    pub is_divergence: bool,
}

#[derive(Debug)]
pub enum Body {
    Number(Term),
    Law(Table, Vec<Sort>),
}

/// The alphabets and the variables that terms refer to.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub alphabets: Vec<Alphabet>,
    pub declarations: Vec<Declared>,
    /// The name of the expansion that derives some of the tables, if one does.
    pub expansion: Option<&'static str>,
    /// The alphabets whose first letters are spoken of.
    pub with_first_letter: Vec<Sort>,
    /// Each bound letter of the user's that has no set, with the sort that its uses have given it.
    pub inferred: Vec<(Name, Sort)>,
    /// The alphabets without names that were matched by their position in a product, beside
    /// another such. They would be matched differently if a factor became several.
    pub by_position: Vec<Sort>,
    /// Whether several such alphabets have shared out a longer product, which could be done in
    /// another way.
    pub has_guessed: bool,
    /// Whether a name such as `KL` has been given a table that is not written beside it.
    pub has_short_forms: bool,
    /// Whether there is a `law(…)`, a mixture or a power, which may turn out to be no law.
    pub has_written_laws: bool,
}

#[derive(Clone, Debug)]
pub struct Alphabet {
    /// One without a name is whatever its uses call for.
    pub name: Option<Name>,
    pub origin: Origin,
    /// What such an alphabet has been found to be.
    pub value: Option<Sort>,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub name: Name,
    pub declaration: Declaration,
    pub origin: Origin,
}

/// What declared a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The domain, a binder, or the head of a definition.
    Explicit,
    /// A short form, as `KL` declares P and Q.
    Implicit,
    /// An expansion. Each information of random variables has tables of its own.
    Expansion(Option<Measure>),
}
