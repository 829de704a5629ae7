//! Random, large and smaller shapes. They only steer the search, and no verdict trusts them.

use std::sync::Arc;

use fastrand::Rng;
use rug::Rational;

use super::instance::Instance;
use super::layout::{Axis, Layout, StoredTable};
use super::shape::{Shape, Sizes};
use crate::expansions::{MAX_STATES, Structure, merges, small};
use crate::row::RowKind;

/// The most letters that are drawn for a pair of laws, for one alphabet, and for each of several.
const MOST_LETTERS: [usize; 3] = [7, 5, 4];

/// The most entries of a table, where alphabets of two letters allow so few.
const MAX_DRAWN_ENTRIES: usize = 1024;

impl Sizes {
    fn draw(layout: &Layout, most_letters: usize, rng: &mut Rng) -> Sizes {
        let [of_pair, of_one, of_several] = MOST_LETTERS.map(|most| most.min(most_letters));
        if layout.tables.is_empty() && layout.alphabets.is_empty() {
            return Sizes::uniform(layout, 0);
        }
        if layout.is_pair() {
            return Sizes::uniform(layout, small(rng, 2, of_pair));
        }

        let most = if layout.alphabets.len() == 1 {
            of_one
        } else {
            of_several
        };
        let mut letters = Vec::new();
        for _ in &layout.alphabets {
            letters.push(if rng.usize(..40) == 0 {
                1
            } else {
                small(rng, 2, most)
            });
        }
        let copies = rng.u32(1..=3);
        let mut sizes = Sizes { letters, copies };
        if sizes.allow(layout, MAX_DRAWN_ENTRIES) {
            return sizes;
        }

        // Each alphabet gets a second letter if the limit allows it.
        sizes = Sizes::uniform(layout, 1);
        for alphabet in 0..layout.alphabets.len() {
            sizes.letters[alphabet] = 2;
            if !sizes.allow(layout, MAX_STATES) {
                sizes.letters[alphabet] = 1;
            }
        }
        sizes
    }

    /// The letter that stands for `letter` in a product of alphabets, once the letter `gone` of the
    /// free `alphabet` is merged into `kept`; and whether it had no such factor.
    fn merged(
        &self,
        axes: &[Axis],
        mut letter: usize,
        alphabet: usize,
        (kept, gone): (usize, usize),
    ) -> (usize, bool) {
        let (mut image, mut stride, mut stays) = (0, 1, true);
        let mut factors = axes.to_vec();

        // The last factor is the least significant.
        while let Some(factor) = factors.pop() {
            match factor {
                Axis::Product(inner) => factors.extend(inner),
                Axis::Power(base, copies) => {
                    // A base of one letter may have any number of copies, which change nothing.
                    let copies = copies.unwrap_or(self.copies).min(usize::BITS);
                    factors.extend(std::iter::repeat_n(*base, copies as usize));
                }
                Axis::Free(_) | Axis::Bit => {
                    let mut size = self.of_axis(&factor);
                    let mut digit = letter % size;
                    letter /= size;

                    if factor == Axis::Free(alphabet) {
                        stays &= digit != gone;
                        digit = if digit == gone { kept } else { digit };
                        digit -= usize::from(digit > gone);
                        size -= 1;
                    }
                    image += digit * stride;
                    stride *= size;
                }
            }
        }
        (image, stays)
    }
}

impl Shape {
    /// A small random shape, with at most `most_letters` in an alphabet.
    pub fn draw(layout: &Arc<Layout>, most_letters: usize, rng: &mut Rng) -> Shape {
        if layout.is_empty() {
            return Shape::empty();
        }

        let sizes = Sizes::draw(layout, most_letters, rng);
        let structure = layout
            .expansion
            .map(|name| Structure::draw(name, &layout.random_variables, rng));
        Shape::new(layout, sizes, structure)
    }

    /// One with about this many letters or states, if that is not too large to evaluate.
    pub fn large(layout: &Arc<Layout>, size: usize) -> Option<Shape> {
        if let Some(name) = layout.expansion {
            let structure = Structure::large(name, size)?;
            return Some(Shape::with_letters(layout, 2, Some(structure)));
        }

        let sizes = Sizes::uniform(layout, size);
        let is_possible = !sizes.letters.is_empty() && sizes.allow(layout, MAX_DRAWN_ENTRIES);
        is_possible.then(|| Shape::new(layout, sizes, None))
    }

    /// The pairs of rows whose difference is what a divergence or a distance sees.
    pub fn twins(&self) -> Vec<(usize, usize)> {
        let mut twins = Vec::new();
        for (place, (table, rows)) in self.tables().enumerate() {
            for (earlier, earlier_rows) in self.tables().take(place) {
                if earlier.kind == table.kind && earlier.axes().eq(table.axes()) {
                    twins.extend(earlier_rows.zip(rows.clone()));
                }
            }
        }

        let start = self.start_of_structure();
        let of_structure = self.structure().into_iter().flat_map(Structure::twins);
        twins.extend(of_structure.map(|(first, second)| (start + first, start + second)));
        twins
    }
}

impl Instance<Rational> {
    /// Instances like this one, with one letter, node, edge, step, sample or hypothesis less.
    pub fn smaller_shapes(&self) -> Vec<Instance<Rational>> {
        let (layout, sizes) = (self.shape.layout(), &self.shape.0.sizes);
        let mut smaller = Vec::new();

        for (alphabet, &letters) in sizes.letters.iter().enumerate() {
            // Two laws are equal on one letter, and a reader expects two for the short forms.
            let has_values = |table: &StoredTable| !table.kind.is_law();
            let may_be_one =
                layout.alphabets[alphabet].is_some() || layout.tables.iter().any(has_values);
            if letters <= 2 && !may_be_one {
                continue;
            }

            // Masses add up, so in laws alone the two ways to merge two letters are alike.
            let has_only_laws = layout.tables.iter().all(|table| table.kind == RowKind::Law);
            for merge in merges(letters).filter(|(kept, gone)| kept < gone || !has_only_laws) {
                smaller.push(self.merged(alphabet, merge));
            }
        }

        let start = self.shape.start_of_structure();
        for (structure, recipes) in self
            .shape
            .structure()
            .into_iter()
            .flat_map(Structure::smaller)
        {
            let mut rows = self.rows[..start].to_vec();
            for (place, merge) in recipes {
                let mut row = self.rows[start + place].clone();
                if let Some((kept, gone)) = merge {
                    if self.shape.rows()[start + place].kind.has_masses() {
                        row[kept] = row[kept].clone() + &row[gone];
                    }
                    row.remove(gone);
                }
                rows.push(row);
            }
            smaller.push(self.reshaped(Shape::new(layout, sizes.clone(), Some(structure)), rows));
        }
        smaller
    }

    fn reshaped(&self, shape: Shape, rows: Vec<Vec<Rational>>) -> Instance<Rational> {
        let variables = self.variables.clone();
        Instance {
            variables,
            shape,
            rows,
        }
    }

    /// The instance with one letter merged into another. Its masses go to that letter, and its rows
    /// and values are dropped.
    fn merged(&self, alphabet: usize, merge: (usize, usize)) -> Instance<Rational> {
        let sizes = &self.shape.0.sizes;
        let mut fewer = sizes.clone();
        fewer.letters[alphabet] -= 1;

        let mut rows = Vec::new();
        for (table, places) in self.shape.tables() {
            for (input, row) in self.rows[places].iter().enumerate() {
                let (_, input_stays) = sizes.merged(&table.inputs, input, alphabet, merge);
                if !input_stays {
                    continue;
                }

                let mut shorter = vec![Rational::new(); fewer.of(&table.outputs)];
                for (output, entry) in row.iter().enumerate() {
                    let (image, stays) = sizes.merged(&table.outputs, output, alphabet, merge);
                    if stays || table.kind.has_masses() {
                        shorter[image] += entry;
                    }
                }
                rows.push(shorter);
            }
        }

        rows.extend_from_slice(&self.rows[self.shape.start_of_structure()..]);
        let structure = self.shape.structure().cloned();
        self.reshaped(Shape::new(self.shape.layout(), fewer, structure), rows)
    }
}
