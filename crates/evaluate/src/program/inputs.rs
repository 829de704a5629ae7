//! Finds the tables and the sizes that a program reads, and counts its terms.

use pinsker_kernel::language::Expr;

use super::machine::{Arithmetic, Held, Machine, located};
use super::node::{Cell, NodeKind, Program, Size, TableInput};
use crate::expansions::Expansion;
use crate::fault::LocatedFault;
use crate::interval::Fault;
use crate::tables::{Instance, Shape};

/// The most terms that the binders of a statement may have, in one evaluation.
pub const MAX_TERMS: f64 = 1e8;

/// The mass of a letter, which is made when it is asked for.
type MassAt<'a, N> = &'a dyn Fn(usize) -> N;

/// Where a program finds its variables and its tables.
pub struct Inputs<'a, N> {
    variables: &'a [N],
    stored: Option<(&'a Shape, &'a [Vec<N>])>,
    /// The number of letters, and the masses of P and of Q at each.
    pub streamed: Option<(usize, [MassAt<'a, N>; 2])>,
    pub expansion: Option<&'a dyn Expansion<N>>,
}

impl<'a, N: Arithmetic> Inputs<'a, N> {
    pub fn of(variables: &'a [N]) -> Inputs<'a, N> {
        Inputs {
            variables,
            stored: None,
            streamed: None,
            expansion: None,
        }
    }

    /// A table by its name. A bare `KL` beside a net is about the net's own P and Q.
    fn table(&self, input: &TableInput) -> Result<Held<'a, N>, Fault> {
        if !input.is_derived
            && let Some((shape, rows)) = self.stored
            && let Some(places) = shape.rows_of(&input.name)
        {
            return Ok(Held::Rows(rows.get(places).ok_or(Fault::Undecided)?.into()));
        }

        let side = ["P", "Q"].iter().position(|law| **law == *input.name);
        let is_of_net = self
            .stored
            .is_some_and(|(shape, _)| shape.layout().expansion == Some("net"));
        match (self.streamed, self.expansion, side) {
            (Some((letters, masses)), _, Some(side)) => Ok(Held::Streamed(letters, masses[side])),
            (_, Some(expansion), _) if input.is_derived || (is_of_net && side.is_some()) => Ok(
                Held::Rows(expansion.table(&input.name, input.measure.as_ref())?),
            ),
            _ => Err(Fault::Undecided),
        }
    }
}

impl<N: Clone> Held<'_, N> {
    /// The number of a table's rows, and their length if they all have one.
    fn dimensions(&self) -> Option<[usize; 2]> {
        match self {
            Held::Streamed(length, _) => Some([1, *length]),
            Held::Rows(rows) => {
                let length = rows.first().map_or(0, Vec::len);
                rows.iter()
                    .all(|row| row.len() == length)
                    .then_some([rows.len(), length])
            }
            _ => None,
        }
    }
}

impl Program {
    /// Runs `job` on a machine that holds the tables of the instance, and those of its expansion.
    pub fn run_at<N: Arithmetic, T>(
        &self,
        instance: &Instance<N>,
        job: impl FnOnce(&mut Machine<N>) -> Result<T, LocatedFault>,
    ) -> Result<T, LocatedFault> {
        let mut expansion = None;
        if let Some(structure) = instance.shape.structure() {
            let rows = &instance.rows[instance.shape.start_of_structure()..];
            expansion = Some(
                structure
                    .expand(rows)
                    .map_err(|fault| located(fault, &self.place))?,
            );
        }

        let inputs = Inputs {
            stored: Some((&instance.shape, &instance.rows)),
            expansion: expansion.as_deref(),
            ..Inputs::of(&instance.variables)
        };
        self.run(&inputs, job)
    }

    pub fn run<N: Arithmetic, T>(
        &self,
        inputs: &Inputs<N>,
        job: impl FnOnce(&mut Machine<N>) -> Result<T, LocatedFault>,
    ) -> Result<T, LocatedFault> {
        let mut machine = Machine::new(inputs.variables.into(), self.cells, self.is_metered);
        if self.cells == 0 {
            return job(&mut machine);
        }
        self.load(inputs, &mut machine)?;

        let result = job(&mut machine);
        // If the work has run out, the caller stops at its own next charge.
        machine.pay();
        result
    }

    fn load<'a, N: Arithmetic>(
        &self,
        inputs: &Inputs<'a, N>,
        machine: &mut Machine<'a, N>,
    ) -> Result<(), LocatedFault> {
        for alphabet in &self.alphabets {
            let name = &alphabet.name;
            let sizes = match alphabet.is_derived {
                true => inputs
                    .expansion
                    .and_then(|expansion| Some((expansion.size(name)?, expansion.repeats(name)))),
                false => inputs
                    .stored
                    .and_then(|(shape, _)| Some((shape.size_of(name)?, 1))),
            };
            if let Some((letters, repeats)) = sizes {
                machine.cells[alphabet.cell].held = Held::Alphabet { letters, repeats };
            }
        }

        for input in &self.tables {
            let table = inputs
                .table(input)
                .map_err(|fault| located(fault, self.place_of(input)))?;
            machine.cells[input.cell].held = table;
        }

        // The other alphabets are measured by the tables that are on them.
        for input in &self.tables {
            let dimensions = machine.cells[input.cell]
                .held
                .dimensions()
                .unwrap_or_default();
            for (size, letters) in input.sizes.iter().zip(dimensions) {
                if let Size::Alphabet(cell) = size
                    && let unknown @ Held::Nothing = &mut machine.cells[*cell].held
                {
                    *unknown = Held::Alphabet {
                        letters,
                        repeats: 1,
                    };
                }
            }

            for &(cell, axis) in &input.measures {
                if let unknown @ Held::Nothing = &mut machine.cells[cell].held
                    && let Some(letters) = inputs
                        .stored
                        .and_then(|(shape, _)| shape.size_along(&input.name, axis))
                {
                    *unknown = Held::Alphabet {
                        letters,
                        repeats: 1,
                    };
                }
            }
        }

        for input in &self.tables {
            let place = self.place_of(input);
            let wanted = [
                machine.size(&input.sizes[0], place)?,
                machine.size(&input.sizes[1], place)?,
            ];
            let table = &mut machine.cells[input.cell].held;
            if table.dimensions() != Some(wanted) {
                return Err(located(Fault::Undecided, place));
            }

            if let (true, Held::Rows(point_mass)) = (input.is_letter, &*table) {
                let letter = point_mass[0].iter().position(|mass| !mass.is_zero());
                *table = Held::Letter(letter.ok_or_else(|| located(Fault::Undecided, place))?);
            }
        }
        Ok(())
    }

    fn place_of<'a>(&'a self, input: &'a TableInput) -> &'a Expr {
        input.place.as_ref().unwrap_or(&self.place)
    }

    /// The number of terms in one evaluation, if each alphabet has this many letters.
    pub fn terms_with(&self, letters: usize) -> f64 {
        self.terms(&|_| letters)
    }

    /// The number of terms in one evaluation on this machine.
    pub fn terms_on<N: Arithmetic>(&self, machine: &Machine<N>) -> f64 {
        self.terms(&|cell| match machine.cells[cell].held {
            Held::Alphabet { letters, .. } => letters,
            _ => 1,
        })
    }

    fn terms(&self, letters: &dyn Fn(Cell) -> usize) -> f64 {
        let of_nest = |nest: &Vec<Size>| {
            nest.iter()
                .map(|size| count(size, letters))
                .product::<f64>()
        };
        self.nests.iter().map(of_nest).sum()
    }
}

/// The size. A variable number of copies counts as 1, since a power has a limit of its own.
fn count(size: &Size, letters: &dyn Fn(Cell) -> usize) -> f64 {
    match size {
        Size::Fixed(size) => *size as f64,
        Size::Alphabet(cell) => letters(*cell) as f64,
        Size::Product(factors) => factors
            .iter()
            .map(|factor| count(factor, letters))
            .product(),
        Size::Power(base, copies) => match &copies.kind {
            NodeKind::Constant(copies) => count(base, letters).powf(copies.nearest),
            _ => count(base, letters),
        },
        Size::Subsets(base) => count(base, letters).exp2(),
        Size::Length(_) | Size::Unknown => 1.0,
    }
}
