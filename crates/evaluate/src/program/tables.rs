//! The entries of tables, the sizes of alphabets, and the laws that are built from others.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::Expr;

use super::machine::{Arithmetic, Held, Machine, located};
use super::node::{BuiltLaw, Cell, LawRecipe, LetterIndex, LetterNode, Node, Size, TableNode};
use crate::expansions::MAX_STATES;
use crate::fault::LocatedFault;
use crate::interval::{Fault, Value};
use crate::learning::{mixture, product};

/// Some consecutive rows of the table in a cell.
#[derive(Clone, Copy)]
struct RowSpan {
    cell: Cell,
    first: usize,
    count: usize,
}

impl BuiltLaw {
    pub(super) fn fault(&self, fault: Fault) -> LocatedFault {
        located(fault, &self.place)
    }

    /// Pays for this many letters, unless they are too many.
    pub(super) fn afford<N: Arithmetic>(&self, letters: usize) -> Result<(), LocatedFault> {
        let is_affordable = !self.is_written
            || (letters <= MAX_STATES
                && meter::charge(2 * letters as u64 * N::LETTER_COST).is_ok());
        is_affordable
            .then_some(())
            .ok_or_else(|| self.fault(Fault::Undecided))
    }

    /// A mass or a weight. One that is negative or infinite is the fault with this `reason`.
    fn share<N: Arithmetic>(
        &self,
        value: Value<N>,
        reason: &'static str,
    ) -> Result<N, LocatedFault> {
        match value {
            Value::Finite(share) if !self.is_written || share.is_nonnegative() => Ok(share),
            Value::Finite(share) if share.sign().is_none() && N::IS_GUESS => Ok(share),
            Value::Finite(share) if share.sign().is_none() => Err(self.fault(Fault::Undecided)),
            _ => Err(self.fault(Fault::NoLaw(reason))),
        }
    }

    fn ensure_sum_is_one<N: Arithmetic>(
        &self,
        shares: &[N],
        reason: &'static str,
    ) -> Result<(), LocatedFault> {
        if !self.is_written {
            return Ok(());
        }

        let excess = shares
            .iter()
            .fold(N::integer(-1), |sum, share| sum.add(share));
        match excess.sign() {
            Some(sign) if sign.is_ne() => Err(self.fault(Fault::NoLaw(reason))),
            None if !self.is_normalised && !N::IS_GUESS => Err(self.fault(Fault::Undecided)),
            Some(_) | None => Ok(()),
        }
    }
}

impl<N: Arithmetic> Machine<'_, N> {
    #[inline]
    pub(super) fn size(&mut self, size: &Size, place: &Expr) -> Result<usize, LocatedFault> {
        match size {
            Size::Alphabet(cell) if let Held::Alphabet { letters, .. } = self.cells[*cell].held => {
                Ok(letters)
            }
            Size::Fixed(letters) => Ok(*letters),
            _ => self.compound_size(size, place),
        }
    }

    fn compound_size(&mut self, size: &Size, place: &Expr) -> Result<usize, LocatedFault> {
        match size {
            Size::Product(factors) => {
                let mut letters = 1usize;
                for factor in factors {
                    letters = letters.saturating_mul(self.size(factor, place)?);
                }
                Ok(letters)
            }
            Size::Power(base, copies) => Ok(self
                .size(base, place)?
                .saturating_pow(self.copies(copies, place)? as u32)),
            Size::Length(table) => Ok(self.law(table, place)?.len()),
            _ => Err(located(Fault::Undecided, place)),
        }
    }

    /// How many letters each letter of an alphabet stands for.
    pub(super) fn repeats(&self, size: &Size) -> usize {
        match size {
            Size::Alphabet(cell) if let Held::Alphabet { repeats, .. } = self.cells[*cell].held => {
                repeats
            }
            _ => 1,
        }
    }

    /// The exponent of a power of a law.
    pub(super) fn copies(&mut self, copies: &Node, place: &Expr) -> Result<usize, LocatedFault> {
        let count = self.value(copies)?.finite().and_then(N::as_integer);
        let count = count.and_then(|whole| usize::try_from(whole).ok());
        count
            .filter(|whole| (1..MAX_STATES).contains(whole))
            .ok_or_else(|| located(Fault::Undecided, place))
    }

    #[inline]
    pub(super) fn letter(&self, letter: &LetterNode) -> usize {
        match letter.index {
            LetterIndex::Fixed(index) => index,
            LetterIndex::Held(cell) => match self.cells[cell].held {
                Held::Letter(index) => index,
                _ => unreachable!("the cell holds a letter"),
            },
        }
    }

    /// The index of some letters in the product of their alphabets, and the size of that.
    fn index(
        &mut self,
        letters: &[LetterNode],
        place: &Expr,
    ) -> Result<(usize, usize), LocatedFault> {
        let (mut index, mut among) = (0, 1);
        for letter in letters {
            let size = self.size(&letter.among, place)?;
            (index, among) = (index * size + self.letter(letter), among * size);
        }
        Ok((index, among))
    }

    #[inline]
    pub(super) fn entry(
        &mut self,
        table: &TableNode,
        letters: &[LetterNode],
        place: &Expr,
    ) -> Result<N, LocatedFault> {
        let (cell, row) = match table {
            TableNode::Held(cell) => (*cell, 0),
            _ => self
                .rows(table, place)
                .map(|span| (span.cell, span.first))?,
        };
        let index = match letters {
            [only] => self.letter(only),
            _ => self.index(letters, place)?.0,
        };

        Ok(match &self.cells[cell].held {
            Held::Rows(rows) => rows[row][index].clone(),
            Held::Streamed(_, mass) => mass(index),
            _ => unreachable!("the cell holds a table"),
        })
    }

    fn rows(&mut self, table: &TableNode, place: &Expr) -> Result<RowSpan, LocatedFault> {
        let cell = match table {
            TableNode::Held(cell) => *cell,
            TableNode::Rows(channel, inputs) => {
                let all = self.rows(channel, place)?;
                let (index, among) = self.index(inputs, place)?;
                let count = all.count / among;
                return Ok(RowSpan {
                    first: all.first + index * count,
                    count,
                    ..all
                });
            }
            TableNode::Requires(condition, reason, place, law) => {
                self.require(condition, reason, place)?;
                return self.rows(law, place);
            }
            TableNode::Built(cache, law) => {
                if !self.is_fresh(*cache) {
                    let rows = self.build(law)?;
                    self.keep(*cache, Held::Rows(rows.into()));
                }
                cache.cell
            }
        };

        let count = if let Held::Rows(rows) = &self.cells[cell].held {
            rows.len()
        } else {
            1
        };
        Ok(RowSpan {
            cell,
            first: 0,
            count,
        })
    }

    /// The masses of a law.
    pub(super) fn law(&mut self, table: &TableNode, place: &Expr) -> Result<Vec<N>, LocatedFault> {
        let span = self.rows(table, place)?;
        Ok(match &self.cells[span.cell].held {
            Held::Rows(rows) => rows[span.first].clone(),
            Held::Streamed(length, mass) => (0..*length).map(mass).collect(),
            _ => unreachable!("the cell holds a table"),
        })
    }

    fn build(&mut self, law: &BuiltLaw) -> Result<Vec<Vec<N>>, LocatedFault> {
        let place = &law.place;
        let times = |whole: &[N], factor: &[N]| {
            law.afford::<N>(whole.len().saturating_mul(factor.len()))?;
            Ok::<_, LocatedFault>(product(whole, factor))
        };

        let mut masses = Vec::new();
        match &law.recipe {
            LawRecipe::Masses(loops, mass) => {
                self.each(loops, true, place, &mut |machine, _| {
                    masses
                        .push(law.share(machine.value(mass)?, "a law with a mass outside [0,1]")?);
                    let is_too_long = law.is_written && masses.len() > MAX_STATES;
                    if is_too_long {
                        Err(law.fault(Fault::Undecided))
                    } else {
                        Ok(())
                    }
                })?;
                law.ensure_sum_is_one(&masses, "a law whose masses do not sum to 1")?;
            }
            LawRecipe::Values(loops, value) => {
                self.each(loops, true, place, &mut |machine, _| {
                    let Value::Finite(value) = machine.value(value)? else {
                        return Err(
                            law.fault(Fault::OutOfDomain("a function with an infinite value"))
                        );
                    };
                    masses.push(value);
                    (masses.len() <= MAX_STATES)
                        .then_some(())
                        .ok_or_else(|| law.fault(Fault::Undecided))
                })?;
            }
            LawRecipe::Mixture(parts) => {
                let (mut weights, mut rows) = (Vec::new(), Vec::new());
                for (weight, part) in parts {
                    weights
                        .push(law.share(self.value(weight)?, "a mixture with a negative weight")?);
                    rows.push(self.law(part, place)?);
                }
                law.ensure_sum_is_one(&weights, "a mixture whose weights do not sum to 1")?;
                masses = mixture(&weights, &rows);
            }
            LawRecipe::Product(factors) => {
                masses = self.law(&factors[0], place)?;
                for factor in &factors[1..] {
                    masses = times(&masses, &self.law(factor, place)?)?;
                }
            }
            LawRecipe::Power(factor, copies) => {
                let factor = self.law(factor, place)?;
                masses = factor.clone();
                for _ in 1..self.copies(copies, place)? {
                    masses = times(&masses, &factor)?;
                }
            }
            LawRecipe::Types(powers) => return self.types(powers, law),
        }
        Ok(vec![masses])
    }
}
