//! Compiles numbers, letters and conditions.
//!
//! Whatever does not depend on the innermost binder is cached. So the mean inside a variance, or a
//! law whose entries are read one by one, is computed once.

use std::rc::Rc;
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::{Builtin, Domain, Expr, Function, Name, Operator, Relation};
use pinsker_kernel::logic::{
    Context, Declaration, Elaborator, Formula, Gather, Letter, Origin, Sort, Term, TermKind,
    Variable,
};

use super::node::{
    AlphabetInput, Cache, Cell, Condition, GeneratorNode, LetterIndex, LetterNode, Node, NodeKind,
    Program, Shared, Size, TableInput, TableNode,
};
use crate::interval::{Certified, Real, Value, to_rug};

/// The most nodes that a statement may have, with its definitions written out.
const MAX_NODES: usize = 2_000_000;

/// Something to be compiled.
pub enum Root<'a> {
    Number(&'a Term),
    /// A number that is at least 0 exactly where the formula holds. The expression is its text.
    Slack(&'a Formula, &'a Expr),
}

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
    reads: Vec<Cell>,
    nodes: usize,
}

/// What was met while one part of a term was compiled.
pub(super) struct Trace {
    /// Its free bound variables, in order.
    pub reads: Vec<Cell>,
    first_cell: Cell,
    first_nest: usize,
}

impl Program {
    /// Compiles some terms of one context. `place` is the text of the first.
    pub fn compile(
        context: &Context,
        roots: &[Root],
        place: &Expr,
        style: Style,
    ) -> Result<(Program, Vec<Shared>), Error> {
        let program = Program {
            cells: 0,
            alphabets: Vec::new(),
            tables: Vec::new(),
            nests: Vec::new(),
            is_metered: style.is_declared
                || context.expansion.is_some_and(|name| name != "variables"),
            place: place.clone(),
            has_optimum: false,
            has_powers: false,
        };
        let mut compiler = Compiler {
            program,
            style,
            reals: Vec::new(),
            place: place.clone(),
            loops: Vec::new(),
            nests: Vec::new(),
            reads: Vec::new(),
            nodes: 0,
        };
        let names = compiler.declare(context)?;

        let mut nodes = Vec::new();
        for root in roots {
            nodes.push(match root {
                Root::Number(term) => compiler.number(term, &names)?,
                Root::Slack(formula, text) => {
                    compiler.place = (*text).clone();
                    let condition = compiler.condition(formula, &names)?;
                    compiler.slack(condition)
                }
            });
        }

        let sizes = |nest: Vec<(Cell, Size)>| nest.into_iter().map(|(_, size)| size).collect();
        compiler.program.nests = compiler.nests.into_iter().map(sizes).collect();
        Ok((compiler.program, nodes))
    }

    /// Compiles one expression, and also gives the context that it declares.
    pub fn of_expression(
        expr: &Expr,
        domain: &Domain,
        style: Style,
    ) -> Result<(Program, Shared, Context), Error> {
        let mut elaborator = Elaborator::new(domain, [expr]);
        let term = elaborator
            .number(expr)
            .map_err(|misuse| Error::new(misuse.message))?;
        let context = elaborator
            .finish()
            .map_err(|misuse| Error::new(misuse.message))?;

        let (program, mut nodes) = Program::compile(&context, &[Root::Number(&term)], expr, style)?;
        Ok((program, nodes.remove(0), context))
    }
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

    /// Gives each alphabet and each table of the statement a cell.
    fn declare<'a>(&mut self, context: &'a Context) -> Result<Names<'a>, Error> {
        let mut sizes = vec![Size::Unknown; context.alphabets.len()];
        for (alphabet, size) in context.alphabets.iter().zip(&mut sizes) {
            if let Some(name) = &alphabet.name
                && alphabet.origin != Origin::Implicit
            {
                let (name, cell) = (name.clone(), self.new_cell());
                let is_derived = alphabet.origin != Origin::Explicit;
                self.program.alphabets.push(AlphabetInput {
                    name,
                    cell,
                    is_derived,
                });
                *size = Size::Alphabet(cell);
            }
        }

        // An alphabet without a name is measured by the first table that is on it.
        let mut declared = Vec::new();
        let mut tables = Vec::new();
        for variable in &context.declarations {
            let sorts = match &variable.declaration {
                Declaration::Table(table) => [&table.inputs[..], &table.outputs],
                Declaration::Letter(sort) => [&[], std::slice::from_ref(sort)],
                _ => {
                    let node = self.node(NodeKind::Variable(self.reals.len()));
                    let meaning = Meaning::Number(node, Some(Expr::var(&variable.name)));
                    self.reals.push(variable.name.clone());
                    declared.push(Binding {
                        meaning,
                        reads: Vec::new(),
                    });
                    continue;
                }
            };
            let mut measures = Vec::new();
            for (axis, sort) in sorts.iter().copied().flatten().enumerate() {
                if let Sort::Alphabet(index) = context.resolved(sort)
                    && !sizes[*index].is_known()
                {
                    let cell = self.new_cell();
                    sizes[*index] = Size::Alphabet(cell);
                    measures.push((cell, axis));
                }
            }

            let cell = self.new_cell();
            let meaning = Meaning::Table(TableNode::Held(cell).into());
            tables.push((declared.len(), variable, cell, sorts, measures));
            declared.push(Binding {
                meaning,
                reads: Vec::new(),
            });
        }

        let mut names = Names {
            context,
            declared: declared.clone().into(),
            bound: Vec::new(),
            sizes: sizes.into(),
        };
        for (index, variable, cell, [inputs, outputs], measures) in tables {
            let sizes = [
                self.product(inputs, &names)?,
                self.product(outputs, &names)?,
            ];
            if !sizes.iter().all(Size::is_known) {
                let name = &variable.name;
                return Err(Error::new(format!(
                    "the alphabets of `{name}` cannot be told; declare it"
                )));
            }

            let is_letter = matches!(variable.declaration, Declaration::Letter(_));
            if is_letter {
                let (index_of_letter, among) = (LetterIndex::Held(cell), sizes[1].clone());
                declared[index].meaning = Meaning::Letter(LetterNode {
                    index: index_of_letter,
                    among,
                });
            }
            let (is_derived, measure) = match &variable.origin {
                Origin::Expansion(measure) => (true, measure.clone()),
                Origin::Explicit | Origin::Implicit => (false, None),
            };
            let name = variable.name.clone();
            self.program.tables.push(TableInput {
                name,
                cell,
                is_letter,
                is_derived,
                measure,
                sizes,
                measures,
                place: None,
            });
        }
        names.declared = declared.into();
        Ok(names)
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
                let arguments = arguments
                    .iter()
                    .map(|argument| self.number(argument, names));
                let mut arguments = arguments.collect::<Result<Vec<_>, _>>()?;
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

    fn slack(&self, condition: Condition) -> Shared {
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

impl Node {
    /// Its value, if that is a rational or is infinite whatever the instance.
    pub(super) fn as_fixed(&self) -> Option<Value<Certified>> {
        match &self.kind {
            NodeKind::Constant(value) => Some(Value::Finite(Certified::constant(value))),
            NodeKind::Infinity => Some(Value::INFINITY),
            NodeKind::Neg(inner) if matches!(inner.kind, NodeKind::Infinity) => {
                Some(-Value::INFINITY)
            }
            _ => None,
        }
    }
}

impl Condition {
    pub(super) fn as_fixed(&self) -> Option<bool> {
        let Condition::Compare(left, relation, right) = self else {
            return None;
        };
        let [smaller, larger] = ordered([left, right], *relation);
        Some(relation.allows(larger.as_fixed()?.compare(&smaller.as_fixed()?)?))
    }
}

/// The side that the relation says is smaller, and then the other.
pub(super) fn ordered<T>([left, right]: [T; 2], relation: Relation) -> [T; 2] {
    match relation {
        Relation::AtLeast | Relation::Above => [right, left],
        Relation::AtMost | Relation::Below | Relation::Equal => [left, right],
    }
}

pub(super) fn operate<N: Real>(operator: Operator, left: Value<N>, right: Value<N>) -> Value<N> {
    match operator {
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mul => left * right,
        Operator::Div => left / right,
        Operator::Pow => left.pow(right),
    }
}

/// Folds an operation on constants into one constant. Only an exact result is kept, since an
/// enclosure depends on the precision.
fn folded(kind: NodeKind) -> NodeKind {
    let value = match &kind {
        NodeKind::Neg(inner) => inner.as_fixed().map(|value| -value),
        NodeKind::Binary(operator, [left, right]) => left
            .as_fixed()
            .zip(right.as_fixed())
            .map(|(left, right)| operate(*operator, left, right)),
        _ => None,
    };
    match value {
        Some(Value::Finite(Certified::Exact(value))) => NodeKind::Constant(value.into()),
        _ => kind,
    }
}
