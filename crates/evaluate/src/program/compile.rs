//! Compiles numbers, letters and conditions.
//!
//! Whatever does not depend on the innermost binder is cached. So the mean inside a variance, or a
//! law whose entries are read one by one, is computed once.

use std::rc::Rc;
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::{Builtin, Expr, Function, Name, Relation};
use pinsker_kernel::logic::{Context, Formula, Gather, Letter, Sort, Term, TermKind, Variable};

use super::node::{
    Cache, Cell, Condition, GeneratorNode, LetterIndex, LetterNode, Node, NodeKind, Program,
    Shared, Size, TableNode,
};
use super::operations::folded;
use crate::interval::{Real, to_rug};

/// The most nodes that a statement may have, with its definitions written out.
const MAX_NODES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Whether the text has declarations or binders. If it has none, the weights of its mixtures
    /// have been proved to sum to 1.
    pub is_declared: bool,
    /// Whether the argument of each `sqrt` is known not to be negative.
    pub trusts_roots: bool,
}

/// What the variables and the alphabets of one term stand for.
#[derive(Clone)]
pub(super) struct Names<'a> {
    pub context: &'a Context,
    pub declared: Rc<[Binding<'a>]>,
    pub bound: Vec<Binding<'a>>,
    pub sizes: Rc<Vec<Size>>,
}

#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub meaning: Meaning<'a>,
    /// The bound variables that it depends on.
    pub reads: Vec<Cell>,
}

#[derive(Clone)]
pub(super) enum Meaning<'a> {
    /// With its expression in the domain's variables, if it has one.
    Number(Shared, Option<Expr>),
    Letter(LetterNode),
    Table(Arc<TableNode>),
    Generator(Arc<GeneratorNode>),
    Condition(Condition),
    /// An expression in a letter, or in two laws on this alphabet. It is compiled at each use.
    Template(Rc<Names<'a>>, &'a Term, Option<usize>),
}

pub(super) struct Compiler {
    pub program: Program,
    pub style: Style,
    /// The domain's real variables.
    pub reals: Vec<Name>,
    /// The innermost expression of the user's.
    pub place: Expr,
    /// The variables of the enclosing binders, the innermost last.
    pub loops: Vec<(Cell, Size)>,
    /// For each binder so far, those of the `loops` around its body that it is evaluated anew in.
    pub nests: Vec<Vec<(Cell, Size)>>,
    /// The bound variables that have been read.
    pub reads: Vec<Cell>,
    pub nodes: usize,
    /// Whether this is inside the argument of a square root.
    pub is_under_root: bool,
}

/// What was met while one part of a term was compiled.
pub(super) struct Trace {
    /// Its free bound variables, in order.
    pub reads: Vec<Cell>,
    first_cell: Cell,
    first_nest: usize,
}

impl<'a> Names<'a> {
    pub fn with(&self, meanings: impl IntoIterator<Item = Binding<'a>>) -> Names<'a> {
        let mut names = self.clone();
        names.bound.extend(meanings);
        names
    }
}

impl Compiler {
    pub fn new_cell(&mut self) -> Cell {
        self.program.cells += 1;
        self.program.cells - 1
    }

    pub fn node(&self, kind: NodeKind) -> Shared {
        Node::new(kind, &self.place)
    }

    pub fn integer(&self, value: i64) -> Shared {
        self.node(NodeKind::Constant(rug::Rational::from(value).into()))
    }

    pub fn meaning<'a>(&mut self, variable: Variable, names: &Names<'a>) -> Meaning<'a> {
        let binding = match variable {
            Variable::Declared(index) => &names.declared[index],
            Variable::Bound(later) => &names.bound[names.bound.len() - 1 - later],
        };
        self.reads.extend(&binding.reads);
        binding.meaning.clone()
    }

    /// Runs `job`, and finds the bound variables that its result depends on.
    pub fn traced<T>(
        &mut self,
        job: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<(T, Trace), Error> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(Error::beyond_limit(format!(
                "written out, it is beyond the limit of {MAX_NODES} operations"
            )));
        }
        let (start, first_cell, first_nest) =
            (self.reads.len(), self.program.cells, self.nests.len());
        let result = job(self)?;

        // The cells that the job has made are bound inside it.
        let mut reads = self.reads.split_off(start);
        reads.retain(|cell| *cell < first_cell);
        reads.sort_unstable();
        reads.dedup();
        self.reads.extend(&reads);
        Ok((
            result,
            Trace {
                reads,
                first_cell,
                first_nest,
            },
        ))
    }

    /// A cache for the traced part, whose binders are then not evaluated anew in the inner loops.
    pub fn cache(&mut self, trace: &Trace) -> Cache {
        let depends_on = trace.reads.last().copied();
        for nest in &mut self.nests[trace.first_nest..] {
            nest.retain(|&(cell, _)| Some(cell) <= depends_on || cell >= trace.first_cell);
        }
        Cache {
            cell: self.new_cell(),
            depends_on,
        }
    }

    /// The node with a cache, unless reading that would be no quicker.
    pub fn cached(&mut self, node: Shared, trace: &Trace) -> Shared {
        use NodeKind::{Bound, Cached, Constant, Entry, Infinity, Variable};
        if matches!(
            node.kind,
            Constant(_) | Infinity | Variable(_) | Bound(_) | Entry(..) | Cached(..)
        ) {
            return node;
        }
        let place = node.place.clone();
        Node::new(Cached(self.cache(trace), node), &place)
    }

    /// Runs `job` with the user's text for it, if there is one, as the place of its faults.
    pub fn at<T>(&mut self, source: Option<&Expr>, job: impl FnOnce(&mut Self) -> T) -> T {
        let Some(source) = source else {
            return job(self);
        };
        let outer = std::mem::replace(&mut self.place, source.clone());
        let result = job(self);
        self.place = outer;
        result
    }

    pub fn number<'a>(&mut self, term: &'a Term, names: &Names<'a>) -> Result<Shared, Error> {
        let compile =
            |inner: &mut Self| inner.at(term.source.as_ref(), |inner| inner.uncached(term, names));
        let (node, trace) = self.traced(compile)?;

        let is_invariant = self
            .loops
            .last()
            .is_some_and(|(cell, _)| trace.reads.last() < Some(cell));
        Ok(if is_invariant {
            self.cached(node, &trace)
        } else {
            node
        })
    }

    fn uncached<'a>(&mut self, term: &'a Term, names: &Names<'a>) -> Result<Shared, Error> {
        let kind = match &*term.kind {
            TermKind::Number(value) => NodeKind::Constant(to_rug(value).into()),
            TermKind::Infinity => NodeKind::Infinity,
            TermKind::Variable(variable) => match self.meaning(*variable, names) {
                Meaning::Number(node, _) => return Ok(node),
                _ => unreachable!("the variable is a number"),
            },
            TermKind::Size(sort) => NodeKind::Size(self.known_size(sort, names)?),
            TermKind::Entry(table, letters) => {
                NodeKind::Entry(self.table(table, names)?, self.letters(letters, names)?)
            }

            TermKind::Neg(inner) => folded(NodeKind::Neg(self.number(inner, names)?)),
            TermKind::Binary(operator, left, right) => {
                let operands = [self.number(left, names)?, self.number(right, names)?];
                folded(NodeKind::Binary(*operator, operands))
            }
            TermKind::Apply(function, arguments) => {
                let was_under_root = self.is_under_root;
                self.is_under_root |= *function == Function::Sqrt;
                let arguments = arguments
                    .iter()
                    .map(|argument| self.number(argument, names));
                let mut arguments = arguments.collect::<Result<Vec<_>, _>>()?;
                self.is_under_root = was_under_root;

                match function {
                    Function::Sqrt if self.style.trusts_roots => {
                        NodeKind::Root(arguments.remove(0))
                    }
                    Function::Log if let Some(sum) = arguments[0].as_power_sum() => {
                        NodeKind::LogOfPowers(sum)
                    }
                    _ => NodeKind::Apply(*function, arguments),
                }
            }

            TermKind::Perspective { generator, p, q } => match self.meaning(*generator, names) {
                Meaning::Generator(generator) => NodeKind::Perspective(
                    generator,
                    [self.number(p, names)?, self.number(q, names)?],
                ),
                _ => unreachable!("the variable is a generator"),
            },
            TermKind::OfRealFunction(name) => {
                return Err(Error::new(format!(
                    "`{name}` is any function, and has no one value"
                )));
            }
            TermKind::Generic(name, _) => {
                let call = term
                    .source
                    .as_ref()
                    .map_or(name.name().into(), Expr::to_string);
                return Err(Error::new(format!(
                    "`{call}` has no one value, since its generator is a variable"
                )));
            }
            TermKind::OfGenerator(expr, _)
                if expr.calls(|name| matches!(name, Builtin::Generic(_))) =>
            {
                return Err(Error::new(format!(
                    "`{expr}` has no one value, since its generator is a variable"
                )));
            }
            TermKind::OfGenerator(expr, parameters) => {
                return self.worked(expr, None, parameters, names);
            }

            TermKind::Bind(gather, items, body) => {
                return self.binder(*gather, items, names, |inner, names| {
                    inner.number(body, names)
                });
            }
            TermKind::If(condition, first, second) => {
                let condition = self.condition(condition, names)?;
                if let Some(holds) = condition.as_fixed() {
                    return self.number(if holds { first } else { second }, names);
                }
                NodeKind::If(
                    condition,
                    [self.number(first, names)?, self.number(second, names)?],
                )
            }
            TermKind::Requires(condition, reason, value) => NodeKind::Requires(
                self.condition(condition, names)?,
                reason,
                self.number(value, names)?,
            ),

            TermKind::Defined(call) => return self.defined_number(call, names),
            TermKind::AtLetter(template, letter) => {
                return self.at_letter(*template, letter, names);
            }
            TermKind::AtPair(template, sort, laws) => {
                return self.at_pair(*template, sort, laws, names);
            }
        };
        Ok(self.node(kind))
    }

    pub fn size<'a>(&mut self, sort: &'a Sort, names: &Names<'a>) -> Result<Size, Error> {
        Ok(match names.context.resolved(sort) {
            Sort::Alphabet(index) => names.sizes[*index].clone(),
            Sort::Bit => Size::Fixed(2),
            Sort::Product(factors) => self.product(factors, names)?,
            Sort::Power(base, copies) => {
                Size::Power(self.size(base, names)?.into(), self.number(copies, names)?)
            }
        })
    }

    pub fn product<'a>(&mut self, sorts: &'a [Sort], names: &Names<'a>) -> Result<Size, Error> {
        let sizes = sorts.iter().map(|sort| self.size(sort, names));
        let mut sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        Ok(if sizes.len() == 1 {
            sizes.remove(0)
        } else {
            Size::Product(sizes)
        })
    }

    pub fn known_size<'a>(&mut self, sort: &'a Sort, names: &Names<'a>) -> Result<Size, Error> {
        let size = self.size(sort, names)?;
        if !size.is_known() {
            let place = &self.place;
            return Err(Error::new(format!(
                "in `{place}`, the alphabet of a letter cannot be told; name it, as in `x in X`"
            )));
        }
        Ok(size)
    }

    pub fn letter<'a>(
        &mut self,
        letter: &'a Letter,
        names: &Names<'a>,
    ) -> Result<LetterNode, Error> {
        match letter {
            Letter::Index(index, sort) => Ok(LetterNode {
                index: LetterIndex::Fixed(*index),
                among: self.size(sort, names)?,
            }),
            Letter::Variable(variable) => match self.meaning(*variable, names) {
                Meaning::Letter(letter) => Ok(letter),
                _ => unreachable!("the variable is a letter"),
            },
        }
    }

    pub fn letters<'a>(
        &mut self,
        letters: &'a [Letter],
        names: &Names<'a>,
    ) -> Result<Vec<LetterNode>, Error> {
        letters
            .iter()
            .map(|letter| self.letter(letter, names))
            .collect()
    }

    pub fn condition<'a>(
        &mut self,
        formula: &'a Formula,
        names: &Names<'a>,
    ) -> Result<Condition, Error> {
        Ok(match formula {
            Formula::Compare(left, relation, right) => Condition::Compare(
                self.number(left, names)?,
                *relation,
                self.number(right, names)?,
            ),
            Formula::Same(first, second) => {
                Condition::Same([self.letter(first, names)?, self.letter(second, names)?])
            }
            Formula::Not(inner) => Condition::Not(self.condition(inner, names)?.into()),
            Formula::And(parts) => {
                let parts = parts.iter().map(|part| self.condition(part, names));
                Condition::And(parts.collect::<Result<_, _>>()?)
            }
            Formula::Variable(variable) => match self.meaning(*variable, names) {
                Meaning::Condition(condition) => condition,
                _ => unreachable!("the variable is a condition"),
            },

            // All points meet a condition if the least slack is at least 0, and some point does if
            // the greatest is. A lower bound on a supremum is always a value that is attained.
            Formula::All(items, body) | Formula::Some(items, body) => {
                let gather = if matches!(formula, Formula::All(..)) {
                    Gather::Inf
                } else {
                    Gather::Sup
                };
                let slack = |inner: &mut Self, names: &Names<'a>| {
                    let condition = inner.condition(body, names)?;
                    Ok(inner.slack(condition))
                };
                let (extreme, trace) =
                    self.traced(|inner| inner.binder(gather, items, names, slack))?;
                Condition::Compare(
                    self.cached(extreme, &trace),
                    Relation::AtLeast,
                    self.integer(0),
                )
            }
        })
    }

    pub fn slack(&self, condition: Condition) -> Shared {
        match condition {
            Condition::Compare(slack, Relation::AtLeast, zero)
                if zero
                    .as_fixed()
                    .is_some_and(|value| value.finite().is_some_and(Real::is_zero)) =>
            {
                slack
            }
            other => self.node(NodeKind::Slack(other)),
        }
    }
}
