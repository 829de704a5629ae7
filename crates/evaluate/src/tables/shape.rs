//! The discrete part of an instance: the sizes of its alphabets, and so the rows that it has.

use std::ops::Range;
use std::sync::Arc;

use super::layout::{Axis, Layout, StoredTable};
use crate::expansions::{MAX_STATES, Structure};
use crate::row::Row;

/// Every list of rows of the kinds and lengths that a shape calls for is one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape(pub(super) Arc<ShapeParts>);

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ShapeParts {
    pub layout: Arc<Layout>,
    pub sizes: Sizes,
    pub structure: Option<Structure>,
    /// The rows of each table in turn, and then those of the structure.
    rows: Vec<Row>,
    /// The first row of each table, and then that of the structure.
    starts: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sizes {
    /// The number of letters of each free alphabet.
    pub letters: Vec<usize>,
    /// What stands for n where a table is on an alphabet such as that of P^n.
    pub copies: u32,
}

impl Sizes {
    pub fn uniform(layout: &Layout, letters: usize) -> Sizes {
        Sizes {
            letters: vec![letters; layout.alphabets.len()],
            copies: 1,
        }
    }

    /// The number of letters in a product of alphabets.
    pub fn of<'a>(&self, axes: impl IntoIterator<Item = &'a Axis>) -> usize {
        let sizes = axes.into_iter().map(|axis| self.of_axis(axis));
        sizes.fold(1, usize::saturating_mul)
    }

    pub fn of_axis(&self, axis: &Axis) -> usize {
        match axis {
            Axis::Free(index) => self.letters[*index],
            Axis::Bit => 2,
            Axis::Product(factors) => self.of(factors),
            Axis::Power(base, copies) => self
                .of_axis(base)
                .saturating_pow(copies.unwrap_or(self.copies)),
        }
    }

    /// Whether no table has more entries than this.
    pub fn allow(&self, layout: &Layout, entries: usize) -> bool {
        layout
            .tables
            .iter()
            .all(|table| self.of(table.axes()) <= entries)
    }
}

impl Layout {
    /// Whether alphabets of this many letters keep each table within the limit on its entries.
    pub fn is_within_limit(&self, letters: usize) -> bool {
        Sizes::uniform(self, letters).allow(self, MAX_STATES)
    }
}

impl Shape {
    pub(super) fn new(
        layout: &Arc<Layout>,
        mut sizes: Sizes,
        structure: Option<Structure>,
    ) -> Shape {
        // Shapes with the same rows are equal, so a number of copies that nothing depends on is 1.
        let copies = std::mem::replace(&mut sizes.copies, 1);
        let mut axes = layout.tables.iter().flat_map(StoredTable::axes);
        if copies > 1
            && axes.any(|axis| {
                Sizes {
                    copies,
                    ..sizes.clone()
                }
                .of_axis(axis)
                    != sizes.of_axis(axis)
            })
        {
            sizes.copies = copies;
        }

        let (mut rows, mut starts) = (Vec::new(), vec![0]);
        for table in &layout.tables {
            let row = Row {
                length: sizes.of(&table.outputs),
                kind: table.kind.clone(),
            };
            rows.extend(std::iter::repeat_n(row, sizes.of(&table.inputs)));
            starts.push(rows.len());
        }
        rows.extend(structure.iter().flat_map(Structure::rows));

        Shape(Arc::new(ShapeParts {
            layout: layout.clone(),
            sizes,
            structure,
            rows,
            starts,
        }))
    }

    /// The shape of real variables alone.
    pub(super) fn empty() -> Shape {
        thread_local!(static EMPTY: Shape = Shape::with_letters(&Arc::default(), 0, None));
        EMPTY.with(Shape::clone)
    }

    /// The shape with this structure, and with this many letters in each free alphabet.
    pub(super) fn with_letters(
        layout: &Arc<Layout>,
        letters: usize,
        structure: Option<Structure>,
    ) -> Shape {
        Shape::new(layout, Sizes::uniform(layout, letters), structure)
    }

    /// The same alphabets, with another structure.
    pub fn with_structure(&self, structure: Structure) -> Shape {
        Shape::new(self.layout(), self.0.sizes.clone(), Some(structure))
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.0.layout
    }

    pub fn structure(&self) -> Option<&Structure> {
        self.0.structure.as_ref()
    }

    pub fn rows(&self) -> &[Row] {
        &self.0.rows
    }

    /// Each table, with the places of its rows.
    pub(super) fn tables(&self) -> impl Iterator<Item = (&StoredTable, Range<usize>)> {
        let places = self.0.starts.windows(2).map(|ends| ends[0]..ends[1]);
        self.layout().tables.iter().zip(places)
    }

    /// The places of the rows of a table or a letter.
    pub fn rows_of(&self, name: &str) -> Option<Range<usize>> {
        let (_, places) = self.tables().find(|(table, _)| *table.name == *name)?;
        Some(places)
    }

    /// The size of one of a table's alphabets, by its place among them.
    pub fn size_along(&self, name: &str, axis: usize) -> Option<usize> {
        let (table, _) = self.tables().find(|(table, _)| *table.name == *name)?;
        Some(self.0.sizes.of_axis(table.axes().nth(axis)?))
    }

    /// The place of the structure's first row.
    pub fn start_of_structure(&self) -> usize {
        self.0.starts[self.layout().tables.len()]
    }

    /// The number of letters of an alphabet that has a name.
    pub fn size_of(&self, alphabet: &str) -> Option<usize> {
        let mut names = self.layout().alphabets.iter();
        let index = names.position(|name| name.as_deref() == Some(alphabet))?;
        Some(self.0.sizes.letters[index])
    }

    /// Whether some alphabet has one letter, so that all laws on it are equal.
    pub fn is_trivial(&self) -> bool {
        self.0.sizes.letters.contains(&1)
    }

    /// Its numbers of letters, samples and so on, which a `tested` result reports.
    pub fn sizes(&self) -> Vec<(&'static str, usize)> {
        let most = self.0.sizes.letters.iter().max();
        let mut sizes = Vec::from_iter(most.map(|letters| ("letters", *letters)));
        sizes.extend(self.structure().into_iter().flat_map(Structure::sizes));
        sizes
    }
}
