//! The tables of an instance as a witness writes them: sizes, indices and nested lists.

use std::sync::Arc;

use pinsker_error::Error;
use rug::Rational;
use serde_json::Value as Json;

use super::instance::Instance;
use super::layout::{Axis, Layout, StoredTable};
use super::shape::{Shape, Sizes};
use crate::divergence::checked_law;
use crate::expansions::{MAX_STATES, Structure};
use crate::files::{json_items, json_number};
use crate::row::RowKind;
use crate::stored::StoredWitness;

/// With two letters, a longer word would be beyond the limit on a table's entries.
const MAX_COPIES: u32 = 16;

impl Instance<Rational> {
    /// The keys and the values of all but the real variables.
    pub(crate) fn parts(&self) -> Vec<(&str, Json)> {
        let sizes = &self.shape.0.sizes;
        let mut parts = Vec::new();
        for (name, &letters) in self.shape.layout().alphabets.iter().zip(&sizes.letters) {
            parts.extend(name.as_deref().map(|name| (name, letters.into())));
        }

        for (table, places) in self.shape.tables() {
            let entries = self.rows[places].iter().flatten();
            let mut level: Vec<Json> = match table.kind {
                RowKind::Letter => {
                    parts.push((
                        &table.name,
                        entries.take_while(|mass| mass.is_zero()).count().into(),
                    ));
                    continue;
                }
                RowKind::Event => entries.map(|bit| u8::from(*bit == 1).into()).collect(),
                _ => entries.map(|entry| entry.to_string().into()).collect(),
            };
            for axis in Vec::from_iter(table.axes()).into_iter().rev() {
                level = level.chunks(sizes.of_axis(axis)).map(Json::from).collect();
            }
            parts.push((&table.name, level.swap_remove(0)));
        }

        if let Some(structure) = self.shape.structure() {
            parts.extend(structure.parts(&self.rows[self.shape.start_of_structure()..]));
        }
        parts
    }

    /// Reads the tables alone, without the real variables. What else is stored is passed over.
    pub fn read_parts(
        stored: &StoredWitness,
        layout: &Arc<Layout>,
    ) -> Result<Instance<Rational>, Error> {
        let mut lists = Vec::new();
        for table in &layout.tables {
            let within = |error: Error| error.within(format!("`{}`", table.name));
            lists.push(NestedList::read(stored.field(&table.name)?, table).map_err(within)?);
        }

        let sizes = read_sizes(stored, layout, &lists)?;
        let mut rows = Vec::new();
        for (table, list) in layout.tables.iter().zip(&lists) {
            let within = |error: Error| error.within(format!("`{}`", table.name));
            rows.extend(list.rows(table, sizes.of(&table.outputs)).map_err(within)?);
        }

        let mut structure = None;
        if let Some(name) = layout.expansion {
            let (found, its_rows) = Structure::read(name, &layout.random_variables, stored)?;
            structure = Some(found);
            rows.extend(its_rows);
        }

        let instance = Instance {
            variables: Vec::new(),
            shape: Shape::new(layout, sizes, structure),
            rows,
        };
        if !instance.has_the_lengths_of_its_shape() {
            return Err(Error::new(
                "its distributions do not have the lengths that it calls for",
            ));
        }
        if !instance.is_of(layout) {
            return Err(Error::new("it is outside the domain"));
        }
        Ok(instance)
    }
}

/// A table as it is stored. A letter is one number, in no list.
struct NestedList {
    /// The common length of the lists at each depth.
    lengths: Vec<usize>,
    numbers: Vec<Rational>,
}

impl NestedList {
    fn read(json: &Json, table: &StoredTable) -> Result<NestedList, Error> {
        let depth = if table.kind == RowKind::Letter {
            0
        } else {
            table.axes().count()
        };
        let (mut level, mut lengths) = (vec![json], Vec::new());
        for _ in 0..depth {
            let lists = level
                .into_iter()
                .map(json_items)
                .collect::<Result<Vec<_>, _>>()?;
            let length = lists[0].len();
            if length == 0 {
                return Err(Error::new(
                    "a list is empty, and an alphabet has at least one letter",
                ));
            }
            if lists.iter().any(|list| list.len() != length) {
                return Err(Error::new("its rows need the same number of letters"));
            }
            lengths.push(length);
            level = lists.into_iter().flatten().collect();
        }

        let numbers = level
            .into_iter()
            .map(json_number)
            .collect::<Result<_, _>>()?;
        Ok(NestedList { lengths, numbers })
    }

    /// The rows, which have this length.
    fn rows(&self, table: &StoredTable, length: usize) -> Result<Vec<Vec<Rational>>, Error> {
        if table.kind == RowKind::Letter {
            let point_mass = Vec::from_iter(
                (0..length).map(|letter| u8::from(self.numbers[0] == letter).into()),
            );
            return match table.kind.admits(&point_mass) {
                true => Ok(vec![point_mass]),
                false => Err(Error::new(format!(
                    "a letter is its index, from 0 to {}",
                    length - 1
                ))),
            };
        }

        let mut rows = Vec::new();
        for row in self.numbers.chunks(length) {
            rows.push(match &table.kind {
                kind if kind.is_law() => checked_law(row.to_vec())?,
                kind if kind.admits(row) => row.to_vec(),
                RowKind::Values(span) => {
                    return Err(Error::new(format!(
                        "it is outside the domain: its values are in {}",
                        span.range
                    )));
                }
                _ => return Err(Error::new("an event is a list of 0 and 1")),
            });
        }
        Ok(rows)
    }
}

/// An alphabet's size is its key's value, or else the length of a list on it.
fn read_sizes(
    stored: &StoredWitness,
    layout: &Layout,
    lists: &[NestedList],
) -> Result<Sizes, Error> {
    let measured = || {
        let tables = layout.tables.iter().zip(lists);
        tables.flat_map(|(table, list)| {
            table
                .axes()
                .zip(&list.lengths)
                .map(move |level| (table, level))
        })
    };

    let mut letters = Vec::new();
    for (index, name) in layout.alphabets.iter().enumerate() {
        let on_it = measured().find(|(_, (axis, _))| **axis == Axis::Free(index));
        letters.push(match (name, on_it) {
            (Some(name), _) if on_it.is_none() || stored.field(name).is_ok() => {
                read_size(stored, name)?
            }
            (_, Some((_, (_, &length)))) => length,
            (_, None) => {
                return Err(Error::new(
                    "the size of an alphabet cannot be told; declare the tables",
                ));
            }
        });
    }

    let mut sizes = Sizes { letters, copies: 1 };
    let misfit =
        |sizes: &Sizes| measured().find(|(_, (axis, length))| sizes.of_axis(axis) != **length);
    let first_misfit = misfit(&sizes);
    while misfit(&sizes).is_some() && sizes.copies < MAX_COPIES {
        sizes.copies += 1;
    }

    match first_misfit {
        _ if misfit(&sizes).is_none() && sizes.allow(layout, MAX_STATES) => Ok(sizes),
        Some((table, (Axis::Free(index), length)))
            if let Some(alphabet) = &layout.alphabets[*index] =>
        {
            Err(Error::new(format!(
                "`{}` has a list of length {length}, and the size of its alphabet {alphabet} is {}",
                table.name, sizes.letters[*index]
            )))
        }
        Some(_) => Err(Error::new(
            "laws that are compared or mixed need the same number of letters, and a channel needs \
             a row for each letter of its input",
        )),
        None => Err(Error::beyond_limit(format!(
            "a table is beyond the limit of {MAX_STATES} entries"
        ))),
    }
}

fn read_size(stored: &StoredWitness, alphabet: &str) -> Result<usize, Error> {
    let size = json_number(stored.field(alphabet)?)
        .ok()
        .filter(Rational::is_integer);
    match size.and_then(|size| size.numer().to_usize()) {
        Some(size @ 1..=MAX_STATES) => Ok(size),
        _ => Err(Error::new(format!(
            "`{alphabet}` is an alphabet, whose size is a whole number from 1 to {MAX_STATES}"
        ))),
    }
}
