//! The objects that a claim can range over, and the quantities of each.
//!
//! The prelude defines each of them.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use crate::language::prelude::{self, Entry};

/// Something that a claim ranges over, besides its real variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// Two laws, P and Q, on one finite alphabet.
    Laws,
    Net,
    Function,
    Trajectory,
    Problem,
    /// Any number of laws and channels, and perhaps a function on the letters of P and Q.
    Several,
    /// Random variables, with one joint law.
    Variables,
    /// A learning problem whose hypothesis is a function of the iterates of noisy gradient descent.
    Langevin,
    /// Declared alphabets and tables, or whatever else a binder or a condition is about.
    Declared,
}

impl Object {
    pub const ALL: [Object; 9] = [
        Object::Laws,
        Object::Net,
        Object::Function,
        Object::Trajectory,
        Object::Problem,
        Object::Langevin,
        Object::Several,
        Object::Variables,
        Object::Declared,
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Object::Laws => "a pair of distributions",
            Object::Net => "a Bayes net",
            Object::Function => "a function under two laws",
            Object::Trajectory => "a trajectory",
            Object::Problem => "a learning problem",
            Object::Langevin => "a run of SGLD",
            Object::Several => "several laws",
            Object::Variables => "random variables",
            Object::Declared => "declared tables",
        }
    }

    /// Its name in the prelude, under `object` or `expansion`.
    pub fn key(self) -> &'static str {
        match self {
            Object::Laws => "pair",
            Object::Net => "net",
            Object::Function => "function",
            Object::Trajectory => "trajectory",
            Object::Problem => "sample",
            Object::Langevin => "langevin",
            Object::Several => "laws",
            Object::Variables => "variables",
            Object::Declared => "declared",
        }
    }

    /// Whether it has two laws of its own, which a bare divergence compares.
    pub fn has_pair(self) -> bool {
        match self {
            Object::Laws | Object::Net | Object::Function | Object::Several => true,
            Object::Trajectory
            | Object::Problem
            | Object::Langevin
            | Object::Variables
            | Object::Declared => false,
        }
    }

    /// Whether the names of the `other` object have a value in this one.
    pub fn includes(self, other: Object) -> bool {
        self == other
            || matches!(
                (self, other),
                (Object::Several, Object::Function) | (Object::Langevin, Object::Problem)
            )
    }
}

/// What an enclosing name provides to those inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Nothing,
    /// Two laws, for the divergences.
    Pair,
    /// The letter of this name, such as the sample `i` of a learning problem.
    Letter(&'static str),
}

/// A name of the prelude that belongs to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quantity(&'static str);

struct QuantityRow {
    entry: &'static Entry,
    object: Object,
    binds: Binding,
}

impl QuantityRow {
    fn of(entry: &'static Entry) -> Option<QuantityRow> {
        let section = entry.section;
        let key = (entry.field("object"))
            .or(section.field("object"))
            .or(section.field("expansion"))?;
        let object = Object::ALL.into_iter().find(|object| object.key() == key)?;

        let binds = match entry.parameters()[..] {
            ["D(P||Q)"] => Binding::Pair,
            [parameter] if let Some(letter) = parameter.strip_prefix("e(") => {
                Binding::Letter(letter.trim_end_matches(')'))
            }
            _ => Binding::Nothing,
        };
        (!entry.is_private()).then_some(QuantityRow {
            entry,
            object,
            binds,
        })
    }
}

static ROWS: LazyLock<HashMap<&str, QuantityRow>> = LazyLock::new(|| {
    let rows = prelude::built_in().filter_map(QuantityRow::of);
    rows.map(|row| (row.entry.name, row)).collect()
});

impl Quantity {
    /// The prelude must have this name, in the section of an object.
    pub const fn new(name: &'static str) -> Quantity {
        Quantity(name)
    }

    pub fn all() -> impl Iterator<Item = Quantity> {
        let names = prelude::built_in().map(|entry| entry.name);
        names.filter(|name| ROWS.contains_key(name)).map(Quantity)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn entry(self) -> &'static Entry {
        ROWS[self.0].entry
    }

    pub fn object(self) -> Object {
        ROWS[self.0].object
    }

    /// What must enclose it.
    pub fn needs(self) -> Binding {
        let letter = self.entry().field("inside");
        letter.map_or(Binding::Nothing, Binding::Letter)
    }

    /// What it provides to its argument.
    pub fn binds(self) -> Binding {
        ROWS[self.0].binds
    }

    pub fn takes_argument(self) -> bool {
        self.entry().groups() > 0
    }

    /// The names inside which some tables depend on the letter that they bind.
    pub fn with_varying_tables() -> impl Iterator<Item = Quantity> {
        static NAMES: LazyLock<Vec<Quantity>> = LazyLock::new(|| {
            Quantity::all()
                .filter(|name| name.entry().field("varies").is_some())
                .collect()
        });
        NAMES.iter().copied()
    }

    /// Whether this field of its entry lists the table.
    pub fn lists(self, field: &str, table: &str) -> bool {
        let tables = self.entry().field(field).unwrap_or_default();
        tables.split_whitespace().any(|listed| listed == table)
    }

    /// Whether it is its argument at the first letter.
    pub fn is_at_first_letter(self) -> bool {
        self.entry().body.as_deref() == Some("e(0)")
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
