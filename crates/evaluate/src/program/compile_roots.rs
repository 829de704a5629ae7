//! Starts a program: gives the statement's alphabets and tables their cells, and compiles its
//! terms.

use pinsker_error::Error;
use pinsker_kernel::language::{Domain, Expr};
use pinsker_kernel::logic::{Context, Declaration, Elaborator, Formula, Origin, Sort, Term};

use super::compile::{Binding, Compiler, Meaning, Names, Style};
use super::node::{
    AlphabetInput, Cell, LetterIndex, LetterNode, NodeKind, Program, Shared, Size, TableInput,
    TableNode,
};

/// Something to be compiled.
pub enum Root<'a> {
    Number(&'a Term),
    /// A number that is at least 0 exactly where the formula holds. The expression is its text.
    Slack(&'a Formula, &'a Expr),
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
            is_under_root: false,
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

impl Compiler {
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
}
