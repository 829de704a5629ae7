//! Tables and their entries. A law that a statement writes out is checked to be one.

use std::rc::Rc;

use super::binders::Outcome;
use super::meaning::{each, letters_of, refreshed, require_within};
use super::operations::finite;
use super::totals::AS_WRITTEN;
use super::workspace::{Missing, Workspace, has_sign};
use crate::exact::{Rat, meter};
use crate::language::{Name, Range};
use crate::logic::{Body, Table, TableKind, TableType};
use crate::real::environment::{Environment, TableValue, Value};
use crate::real::extended::Extended::{Finite, Infinity};
use crate::real::region::Region;
use crate::real::symbols::{BIT, BITS, NamedLetter, Symbol, SymbolRole, numerals, variable_name};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// The alphabets of a table's inputs and then of its outputs, and the number of the former.
pub fn alphabets_of(of: &TableType, within: &Environment) -> Result<(Vec<Name>, usize), Rejection> {
    let (inputs, outputs) = (within.factors(&of.inputs)?, within.factors(&of.outputs)?);
    let alphabets = [&inputs[..], &outputs].concat();
    let is_named = alphabets.iter().all(|alphabet| **alphabet != *BIT);
    ensure(is_named, Rejection::NoRuleFor("a table on {0,1}".into()))?;
    Ok((alphabets, inputs.len()))
}

impl Workspace {
    /// A table of this type, about which nothing else is known.
    pub(super) fn any_table(
        &mut self,
        name: &str,
        of: &TableType,
        environment: &Environment,
    ) -> Result<Rc<TableValue>, Rejection> {
        let (inputs, outputs) = (
            environment.factors(&of.inputs)?,
            environment.factors(&of.outputs)?,
        );
        self.any_table_on(
            name,
            &of.kind,
            [&inputs[..], &outputs].concat(),
            inputs.len(),
        )
    }

    /// No symbol has a bit for an argument, so each value of a bit gets a table of its own.
    fn any_table_on(
        &mut self,
        name: &str,
        kind: &TableKind,
        mut alphabets: Vec<Name>,
        inputs: usize,
    ) -> Result<Rc<TableValue>, Rejection> {
        meter::charge(100)?;
        let unit = Range::closed(Rat::ZERO, Rat::ONE);
        if let Some(place) = alphabets.iter().position(|alphabet| **alphabet == *BIT) {
            alphabets.remove(place);
            if *kind != TableKind::Law || place < inputs {
                let inputs = inputs - usize::from(place < inputs);
                let mut at = |bit: u8| {
                    self.any_table_on(&format!("{name}{bit}"), kind, alphabets.clone(), inputs)
                };
                return Ok(TableValue::ByBit(place, [at(0)?, at(1)?]).into());
            }

            // A law on {0,1} is its mass at 1.
            ensure(
                alphabets.len() == inputs,
                Rejection::NoRuleFor("a law on a product with {0,1}".into()),
            )?;
            let one = self.any_table_on(
                &format!("{name}1"),
                &TableKind::Function(unit),
                alphabets.clone(),
                0,
            )?;
            let TableValue::Symbol(symbol) = &*one else {
                unreachable!("no other letter is a bit")
            };
            let formal = numerals(inputs);
            let rest = Term::one() - Term::var(&variable_name(symbol, &formal));
            let letters = formal.into_iter().zip(alphabets);
            let letters = letters.map(|(name, alphabet)| NamedLetter { name, alphabet });
            let zero = TableValue::Total(letters.collect(), rest);
            return Ok(TableValue::ByBit(place, [zero.into(), one]).into());
        }

        let (natural, role) = match kind {
            TableKind::Law => (unit, SymbolRole::Mass { inputs }),
            TableKind::Function(range) => (range.clone(), SymbolRole::Function),
            TableKind::Event => (unit, SymbolRole::Event),
        };
        let symbol = Symbol {
            alphabets,
            natural,
            role,
            copies: None,
        };
        Ok(TableValue::Symbol(self.new_table(name, symbol)).into())
    }

    pub(super) fn table(
        &mut self,
        region: &mut Region,
        table: &Table,
        environment: &Environment,
    ) -> Result<Rc<TableValue>, Missing> {
        Ok(match table {
            Table::Variable(variable) => match environment.value(*variable) {
                Value::Table(table) => table.clone(),
                _ => return Err(Rejection::IllFormed("expected a table".into()).into()),
            },
            Table::Rows(channel, inputs) => {
                let channel = self.table(region, channel, environment)?;
                TableValue::Rows(channel, letters_of(inputs, environment)?).into()
            }
            Table::Defined(call, _) => {
                let Body::Law(body, _) = &call.definition.body else {
                    return Err(Rejection::IllFormed("expected a law".into()).into());
                };
                let inside = self.enter(region, call, environment)?;
                self.table(region, body, &inside)?
            }
            Table::Law {
                sorts,
                mass: entry,
                source,
                ..
            }
            | Table::Function {
                sorts,
                value: entry,
                source,
            } => {
                let mut factors = Vec::new();
                for sort in sorts {
                    factors.push(environment.factors(std::slice::from_ref(sort))?);
                }
                let written = TableValue::Masses(factors, entry.clone(), environment.clone());

                // A law of the prelude is one by its definition.
                let mut of = TableType::law(sorts.clone());
                if matches!(table, Table::Function { .. }) {
                    of.kind = TableKind::Function(Range::default());
                }
                if source.is_some() {
                    self.require_written(region, &written, &of, environment)?;
                }
                written.into()
            }
            Table::Mixture(parts, _) => {
                let weights = each(parts, |(weight, _)| {
                    let weight = self.number(region, weight, environment)?;
                    require_within(region, &weight, &Range::nonnegative())?;
                    finite(weight)
                });
                let weights = weights.and_then(|weights| {
                    let total: Term = weights.iter().cloned().sum();
                    self.require_zero(region, &(total - Term::one()))
                        .map(|()| weights)
                });
                let laws = each(parts, |(_, law)| self.table(region, law, environment));
                let mixed = match (weights, laws) {
                    (Ok(weights), Ok(laws)) => weights.into_iter().zip(laws).collect(),
                    (Err(Missing::NoValue) | Ok(_), Err(missing)) | (Err(missing), _) => {
                        return Err(missing);
                    }
                };
                TableValue::Mixture(mixed).into()
            }
            Table::Product(factors, _) => {
                let laws = each(factors, |factor| self.table(region, factor, environment))?;
                TableValue::Product(laws).into()
            }
            Table::Power(law, count, _) => {
                let law = self.table(region, law, environment)?;
                self.copies(region, (&law, &self.alphabets(&law)), count, environment)?
                    .into()
            }
        })
    }

    /// The alphabets of the letters that an entry takes.
    fn alphabets(&self, table: &TableValue) -> Vec<Name> {
        match table {
            TableValue::Symbol(name) => self.symbols.by_name[name].alphabets.clone(),
            TableValue::Total(letters, _) => letters
                .iter()
                .map(|letter| letter.alphabet.clone())
                .collect(),
            TableValue::Rows(channel, inputs) => self.alphabets(channel).split_off(inputs.len()),
            TableValue::Masses(factors, ..) => factors.concat(),
            TableValue::Mixture(parts) => self.alphabets(&parts[0].1),
            TableValue::Product(laws) => laws.iter().flat_map(|law| self.alphabets(law)).collect(),
            TableValue::ByBit(place, [part, _]) => {
                let mut alphabets = self.alphabets(part);
                alphabets.insert(*place, BIT.into());
                alphabets
            }
        }
    }

    pub(super) fn entry(
        &mut self,
        region: &mut Region,
        table: &TableValue,
        mut letters: &[Name],
    ) -> Result<Term, Missing> {
        let alphabet = |name: &Name| {
            region
                .letter(name)
                .map_or(BIT.into(), |known| known.alphabet.clone())
        };
        if Vec::from_iter(letters.iter().map(alphabet)) != self.alphabets(table) {
            return Err(Rejection::IllFormed("a table is on other alphabets".into()).into());
        }

        Ok(match table {
            TableValue::Symbol(name) => self.variable(region, &variable_name(name, letters))?,
            TableValue::Total(formal, term) => {
                let formal = Vec::from_iter(formal.iter().map(|letter| letter.name.clone()));
                self.total(region, term, (&formal, letters))?
            }
            TableValue::Rows(channel, inputs) => {
                self.entry(region, channel, &[inputs, letters].concat())?
            }
            TableValue::Masses(factors, mass, environment) => {
                let mut inside = environment.clone();
                for alphabets in factors {
                    let (first, rest) = letters.split_at(alphabets.len());
                    inside.bound.push(Value::Letter(first.to_vec()));
                    letters = rest;
                }
                let mass = finite(self.number(region, mass, &inside)?)?;
                self.in_moments(region, &mass)?
            }
            TableValue::Mixture(parts) => {
                let mut mass = Term::zero();
                for (weight, law) in parts {
                    let part = self.entry(region, law, letters)?;
                    mass = mass + refreshed(region, weight)?.times(&part)?;
                }
                mass
            }
            TableValue::Product(factors) => {
                let mut mass = Term::one();
                for law in factors {
                    let (first, rest) = letters.split_at(self.alphabets(law).len());
                    mass = mass.times(&self.entry(region, law, first)?)?;
                    letters = rest;
                }
                mass
            }
            TableValue::ByBit(place, [at_zero, at_one]) => {
                let mut others = letters.to_vec();
                let part = if *others.remove(*place) == *BITS[0] {
                    at_zero
                } else {
                    at_one
                };
                self.entry(region, part, &others)?
            }
        })
    }

    fn require_zero(&self, region: &mut Region, term: &Term) -> Result<(), Missing> {
        let term = self.in_moments(region, term)?;
        match term.vanishes()? || has_sign(region, &term, Signs::ZERO)? {
            true => Ok(()),
            false => Err(Missing::Error),
        }
    }

    fn require_written(
        &mut self,
        region: &mut Region,
        table: &TableValue,
        of: &TableType,
        environment: &Environment,
    ) -> Result<(), Missing> {
        let (mut inner, mut letters) = (region.clone(), Vec::new());
        for alphabet in alphabets_of(of, environment)?.0 {
            letters.push(self.new_letter(&mut inner, "", &alphabet)?);
        }
        self.require_of_kind(region, table, (&inner, &letters), (&of.kind, 0))
    }

    /// A table must be of its kind at all letters. `inner` is the region with new ones for it, of
    /// which the first `inputs` are those of a channel.
    pub(super) fn require_of_kind(
        &mut self,
        region: &mut Region,
        table: &TableValue,
        (inner, letters): (&Region, &[NamedLetter]),
        (kind, inputs): (&TableKind, usize),
    ) -> Result<(), Missing> {
        let names = Vec::from_iter(letters.iter().map(|letter| letter.name.clone()));
        let entries = self.tabulate(inner, letters, &|workspace, region| {
            let entry = Finite(workspace.entry(region, table, &names)?);
            match (kind, &entry) {
                (TableKind::Function(range), _) => require_within(region, &entry, range)?,
                (TableKind::Law, _) => require_within(region, &entry, &Range::nonnegative())?,
                (_, Finite(term)) if term.is_empty() || *term == Term::one() => {}
                _ => return Ok(Some(Infinity)),
            }
            Ok(Some(entry))
        })?;
        self.ensure_valued(region, &entries)?;
        if self.occurs(region, &entries, Outcome::Infinity)? {
            return Err(Missing::Error);
        }
        if *kind != TableKind::Law {
            return Ok(());
        }

        // Each row sums to 1.
        let excess = self.sum(&letters[inputs..], &entries.total)? - Term::one();
        let rows = self.tabulate(inner, &letters[..inputs], &|workspace, region| {
            let excess = workspace.total(region, &excess, AS_WRITTEN)?;
            workspace.require_zero(region, &excess).map(|()| None)
        })?;
        self.ensure_valued(region, &rows)
    }
}
