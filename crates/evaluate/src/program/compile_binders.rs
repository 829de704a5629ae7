//! Compiles binders, and the laws that are built from others.

use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Range};
use pinsker_kernel::logic::{Declaration, Gather, Item, Sort, Table, TableKind, Term};

use super::compile::{Binding, Compiler, Meaning, Names};
use super::node::{
    BuiltLaw, Cell, LawRecipe, LetterIndex, LetterNode, Loop, NodeKind, Optimum, Shared, Size,
    TableNode, Unknown,
};
use crate::row::{RowKind, Span};

/// How a bound variable goes through its values.
enum Variation {
    Finite(Loop),
    Infinite(Unknown),
}

fn held<'a>(meaning: Meaning<'a>, cell: Cell) -> Binding<'a> {
    let reads = vec![cell];
    Binding { meaning, reads }
}

fn values_in(range: &Range) -> RowKind {
    RowKind::Values(Span::new(range).into())
}

impl Compiler {
    fn bound_letter<'a>(
        &mut self,
        sort: &'a Sort,
        names: &Names<'a>,
    ) -> Result<(Binding<'a>, Loop), Error> {
        let (among, cell) = (self.known_size(sort, names)?, self.new_cell());
        self.loops.push((cell, among.clone()));

        let letter = LetterNode {
            index: LetterIndex::Held(cell),
            among: among.clone(),
        };
        Ok((
            held(Meaning::Letter(letter), cell),
            Loop::Letters(cell, among),
        ))
    }

    fn bound<'a>(
        &mut self,
        declaration: &'a Declaration,
        names: &Names<'a>,
    ) -> Result<(Binding<'a>, Variation), Error> {
        if let Declaration::Letter(sort) = declaration {
            let (binding, letters) = self.bound_letter(sort, names)?;
            return Ok((binding, Variation::Finite(letters)));
        }

        let cell = self.new_cell();
        let Declaration::Table(table) = declaration else {
            let from_one = Range {
                lo: Some(End {
                    value: Rat::ONE,
                    closed: true,
                }),
                hi: None,
            };
            let (kind, is_whole) = match declaration {
                Declaration::Real(range) => (values_in(range), false),
                _ => (values_in(&from_one), true),
            };
            self.loops.push((cell, Size::Fixed(1)));
            let number = Meaning::Number(self.node(NodeKind::Bound(cell)), None);
            return Ok((
                held(number, cell),
                Variation::Infinite(Unknown {
                    cell,
                    kind,
                    sizes: None,
                    is_whole,
                }),
            ));
        };

        let binding = held(Meaning::Table(TableNode::Held(cell).into()), cell);
        let (rows, length) = (
            self.product(&table.inputs, names)?,
            self.product(&table.outputs, names)?,
        );
        let kind = match &table.kind {
            TableKind::Law => RowKind::Law,
            TableKind::Function(range) => values_in(range),
            TableKind::Event => {
                self.loops
                    .push((cell, Size::Subsets(length.clone().into())));
                return Ok((binding, Variation::Finite(Loop::Events(cell, length))));
            }
        };

        // A search moves each entry of the table.
        self.loops
            .push((cell, Size::Product(vec![rows.clone(), length.clone()])));
        let sizes = Some([rows, length]);
        Ok((
            binding,
            Variation::Infinite(Unknown {
                cell,
                kind,
                sizes,
                is_whole: false,
            }),
        ))
    }

    pub(super) fn binder<'a>(
        &mut self,
        gather: Gather,
        items: &'a [Item],
        names: &Names<'a>,
        body: impl FnOnce(&mut Self, &Names<'a>) -> Result<Shared, Error>,
    ) -> Result<Shared, Error> {
        // The letters and the events are the outer loops, so they get the earlier cells.
        let depth = self.loops.len();
        let mut variables = Vec::from_iter(items.iter().map(|_| None));
        for is_finite in [true, false] {
            for (item, variable) in items.iter().zip(&mut variables) {
                if let Item::Declare(_, declaration) = item
                    && declaration.is_finite() == is_finite
                {
                    *variable = Some(self.bound(declaration, names)?);
                }
            }
        }
        self.nests.push(self.loops.clone());

        let is_optimum = variables
            .iter()
            .flatten()
            .any(|(_, variation)| matches!(variation, Variation::Infinite(_)));
        let has_earlier_optimum = std::mem::take(&mut self.program.has_optimum);
        let mut names = names.clone();
        let (mut loops, mut unknowns, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        for (item, variable) in items.iter().zip(variables) {
            match (item, variable) {
                (_, Some((binding, variation))) => {
                    names.bound.push(binding);
                    match variation {
                        Variation::Finite(values) => loops.push(values),
                        Variation::Infinite(unknown) => unknowns.push(unknown),
                    }
                }
                (Item::Condition(formula), None) if is_optimum => {
                    conditions.push(self.condition(formula, &names)?)
                }
                (Item::Condition(formula), None) => {
                    loops.push(Loop::Condition(self.condition(formula, &names)?))
                }
                (Item::Declare(..), None) => unreachable!("each variable has been bound"),
            }
        }
        let mut body = body(self, &names)?;
        self.loops.truncate(depth);
        let has_inner_optimum = self.program.has_optimum;
        self.program.has_optimum |= has_earlier_optimum;

        if is_optimum {
            // An infimum is the negative of the supremum of the negative.
            let signed = |node| {
                if gather == Gather::Inf {
                    self.node(NodeKind::Neg(node))
                } else {
                    node
                }
            };
            let optimum = Optimum {
                unknowns,
                conditions,
                body: signed(body),
                has_inner_optimum,
            };
            body = signed(self.node(NodeKind::Supremum(optimum)));
            self.program.has_optimum = true;
        }
        Ok(if loops.is_empty() && is_optimum {
            body
        } else {
            self.node(NodeKind::Gather(gather, loops, body))
        })
    }

    pub(super) fn table<'a>(
        &mut self,
        table: &'a Table,
        names: &Names<'a>,
    ) -> Result<Arc<TableNode>, Error> {
        match table {
            Table::Variable(variable) => {
                let Meaning::Table(table) = self.meaning(*variable, names) else {
                    unreachable!("the variable is a table")
                };
                if let TableNode::Held(cell) = *table
                    && let Some(input) = self
                        .program
                        .tables
                        .iter_mut()
                        .find(|input| input.cell == cell)
                {
                    input.place.get_or_insert_with(|| self.place.clone());
                }
                Ok(table)
            }
            Table::Rows(channel, inputs) => Ok(TableNode::Rows(
                self.table(channel, names)?,
                self.letters(inputs, names)?,
            )
            .into()),
            Table::Defined(call, source) => {
                self.at(source.as_ref(), |inner| inner.defined_law(call, names))
            }

            Table::Law {
                sorts,
                mass,
                is_normalised,
                source,
            } => self.built(source.as_ref(), *is_normalised, |inner| {
                let (loops, mass) = inner.at_each_letter(sorts, mass, names)?;
                Ok(LawRecipe::Masses(loops, mass))
            }),
            Table::Function {
                sorts,
                value,
                source,
            } => self.built(source.as_ref(), true, |inner| {
                let (loops, value) = inner.at_each_letter(sorts, value, names)?;
                Ok(LawRecipe::Values(loops, value))
            }),
            Table::Mixture(parts, source) => {
                self.built(source.as_ref(), !self.style.is_declared, |inner| {
                    let mut compiled = Vec::new();
                    for (weight, law) in parts {
                        compiled.push((inner.number(weight, names)?, inner.table(law, names)?));
                    }
                    Ok(LawRecipe::Mixture(compiled))
                })
            }
            Table::Product(factors, source) => self.built(source.as_ref(), true, |inner| {
                let factors = factors.iter().map(|factor| inner.table(factor, names));
                Ok(LawRecipe::Product(factors.collect::<Result<_, _>>()?))
            }),
            Table::Power(law, copies, source) => self.built(source.as_ref(), true, |inner| {
                inner.program.has_powers = true;
                Ok(LawRecipe::Power(
                    inner.table(law, names)?,
                    inner.number(copies, names)?,
                ))
            }),
        }
    }

    fn at_each_letter(
        &mut self,
        sorts: &[Sort],
        entry: &Term,
        names: &Names,
    ) -> Result<(Vec<Loop>, Shared), Error> {
        let (depth, mut inside, mut loops) = (self.loops.len(), names.clone(), Vec::new());
        for sort in sorts {
            let (binding, letters) = self.bound_letter(sort, names)?;
            inside.bound.push(binding);
            loops.push(letters);
        }
        self.nests.push(self.loops.clone());

        let entry = self.number(entry, &inside)?;
        self.loops.truncate(depth);
        Ok((loops, entry))
    }

    fn built(
        &mut self,
        source: Option<&Expr>,
        is_normalised: bool,
        recipe: impl FnOnce(&mut Self) -> Result<LawRecipe, Error>,
    ) -> Result<Arc<TableNode>, Error> {
        let (recipe, trace) = self.traced(|inner| inner.at(source, recipe))?;
        let law = BuiltLaw {
            recipe,
            place: source.unwrap_or(&self.place).clone(),
            is_written: source.is_some(),
            is_normalised,
        };
        Ok(TableNode::Built(self.cache(&trace), law).into())
    }
}
