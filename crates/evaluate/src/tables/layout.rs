//! The alphabets and the tables that a witness of a statement consists of.

use std::sync::{Arc, LazyLock};

use pinsker_error::Error;
use pinsker_kernel::language::{MAX_RANDOM_VARIABLES, Name};
use pinsker_kernel::logic::{Context, Declaration, Declared, Origin, Sort, TableKind, TermKind};

use crate::expansions::keys_of;
use crate::row::{RowKind, Span};

/// Two statements about the same tables have equal layouts, and so share their instances.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The alphabets whose sizes are free. Those of the short forms have no names.
    pub(super) alphabets: Vec<Option<Name>>,
    pub(super) tables: Vec<StoredTable>,
    /// The name of the expansion that derives the other tables.
    pub expansion: Option<&'static str>,
    pub random_variables: Arc<[Name]>,
}

/// A table or a letter. It has a row for each input, and a row has an entry for each output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StoredTable {
    pub name: Name,
    pub kind: RowKind,
    pub inputs: Vec<Axis>,
    pub outputs: Vec<Axis>,
}

/// The alphabet of one level of a table's nested lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Free(usize),
    Bit,
    Product(Vec<Axis>),
    /// The number of copies is `None` if it is a variable.
    Power(Box<Axis>, Option<u32>),
}

impl Layout {
    /// P and Q, on one alphabet.
    pub(super) fn pair() -> &'static Arc<Layout> {
        static PAIR: LazyLock<Arc<Layout>> = LazyLock::new(|| {
            let law = |name: &str| StoredTable {
                name: name.into(),
                kind: RowKind::Law,
                inputs: Vec::new(),
                outputs: vec![Axis::Free(0)],
            };
            Arc::new(Layout {
                alphabets: vec![None],
                tables: vec![law("P"), law("Q")],
                ..Layout::default()
            })
        });
        &PAIR
    }

    /// The declared tables come first. Those of the short forms follow: the laws, the channels and
    /// the function, each in the order of their names.
    pub fn of(context: &Context) -> Result<Layout, Error> {
        let is_stored = |declared: &&Declared| !matches!(declared.origin, Origin::Expansion(_));
        let mut stored = Vec::from_iter(context.declarations.iter().filter(is_stored));
        stored.sort_by_key(|declared| match (&declared.origin, &declared.declaration) {
            (Origin::Implicit, Declaration::Table(table)) => {
                let is_function = table.kind != TableKind::Law;
                Some((is_function, table.inputs.len(), &declared.name))
            }
            _ => None,
        });

        let mut met = Vec::new();
        let mut tables = Vec::new();
        for declared in stored {
            tables.extend(StoredTable::of(declared, context, &mut met));
        }

        // An alphabet that only a binder names has a size too.
        for (index, alphabet) in context.alphabets.iter().enumerate() {
            if alphabet.name.is_some()
                && alphabet.origin == Origin::Explicit
                && !met.contains(&index)
            {
                met.push(index);
            }
        }

        let name = |&index: &usize| context.alphabets[index].name.clone();
        let layout = Layout {
            alphabets: met.iter().map(name).collect(),
            tables,
            expansion: context.expansion,
            random_variables: random_variables(context)?,
        };
        layout.ensure_keys_are_distinct()?;
        Ok(layout)
    }

    fn ensure_keys_are_distinct(&self) -> Result<(), Error> {
        let mut keys = self.keys_of_expansion().to_vec();
        for name in self.names() {
            if keys.contains(&&**name) {
                return Err(Error::new(format!(
                    "`{name}` would be the name of two parts of a witness; rename yours"
                )));
            }
            keys.push(name);
        }
        Ok(())
    }

    pub fn keys_of_expansion(&self) -> &'static [&'static str] {
        keys_of(self.expansion)
    }

    /// The names of the alphabets that have one, and of the tables and the letters.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let tables = self.tables.iter().map(|table| &table.name);
        self.alphabets.iter().flatten().chain(tables)
    }

    /// Whether an instance is its real variables and nothing else.
    pub fn is_empty(&self) -> bool {
        self.alphabets.is_empty() && self.tables.is_empty() && self.expansion.is_none()
    }

    /// Whether it is P and Q on one alphabet, and nothing else.
    pub fn is_pair(&self) -> bool {
        *self == **Layout::pair()
    }
}

impl StoredTable {
    /// `None` for a real variable. `met` lists the context's free alphabets, as they are met.
    fn of(declared: &Declared, context: &Context, met: &mut Vec<usize>) -> Option<StoredTable> {
        let (kind, inputs, outputs) = match &declared.declaration {
            Declaration::Letter(sort) => (RowKind::Letter, &[][..], std::slice::from_ref(sort)),
            Declaration::Table(table) => {
                let kind = match &table.kind {
                    TableKind::Law if table.inputs.is_empty() => RowKind::Law,
                    TableKind::Law => RowKind::ConditionalLaw,
                    TableKind::Function(range) => RowKind::Values(Span::new(range).into()),
                    TableKind::Event => RowKind::Event,
                };
                (kind, &table.inputs[..], &table.outputs[..])
            }
            _ => return None,
        };

        let mut axes = |sorts: &[Sort]| {
            sorts
                .iter()
                .map(|sort| Axis::of(sort, context, met))
                .collect()
        };
        Some(StoredTable {
            name: declared.name.clone(),
            kind,
            inputs: axes(inputs),
            outputs: axes(outputs),
        })
    }

    pub fn axes(&self) -> impl Iterator<Item = &Axis> {
        self.inputs.iter().chain(&self.outputs)
    }
}

impl Axis {
    fn of(sort: &Sort, context: &Context, met: &mut Vec<usize>) -> Axis {
        match context.resolved(sort) {
            Sort::Alphabet(index) => {
                if !met.contains(index) {
                    met.push(*index);
                }
                Axis::Free(met.iter().take_while(|known| *known != index).count())
            }
            Sort::Bit => Axis::Bit,
            Sort::Product(factors) => Axis::Product(
                factors
                    .iter()
                    .map(|factor| Axis::of(factor, context, met))
                    .collect(),
            ),
            Sort::Power(base, copies) => {
                let copies = match &*copies.kind {
                    TermKind::Number(count) => Some(
                        count
                            .to_i64()
                            .and_then(|count| count.try_into().ok())
                            .unwrap_or(u32::MAX),
                    ),
                    _ => None,
                };
                Axis::Power(Axis::of(base, context, met).into(), copies)
            }
        }
    }
}

fn random_variables(context: &Context) -> Result<Arc<[Name]>, Error> {
    let mut names = Vec::new();
    for declared in &context.declarations {
        if let Origin::Expansion(Some(measure)) = &declared.origin {
            names.extend(measure.names().cloned());
        }
    }

    // X2 comes before X10.
    names.sort_by_key(|name: &Name| (name.bytes().next(), name.len(), name.clone()));
    names.dedup();
    if names.len() > MAX_RANDOM_VARIABLES {
        return Err(Error::new(format!(
            "{} random variables are beyond the limit of {MAX_RANDOM_VARIABLES}",
            names.len()
        )));
    }
    Ok(names.into())
}
