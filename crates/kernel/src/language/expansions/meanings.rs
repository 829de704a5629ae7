//! What each quantity is, in masses and sums over letters.
//!
//! A *letter*, such as `y`, ranges over a finite alphabet. A *table* has a number for each value of
//! some letters. The formulas here are in the names of an object's tables.
//!
//! - A net grows by one node at a time. `z` is the last node, `y` its parents and `x` the other
//!   nodes. Both laws are Markov on the graph, so each is a law of `y`, times one of `x` given `y`,
//!   times one of `z` given `y`.
//! - A trajectory grows by one step. `z` is the last state, `y` the one before it, and `x` all the
//!   earlier ones. P and Q are the laws of the path given R = 0 and R = 1, and factor in that way.
//! - In a learning problem, `w` is the hypothesis and `z` is any one of the samples.

use crate::language::grammar::Grammar;
use crate::language::names::quantities::{Object, Quantity};
use crate::language::tree::Expr;

pub type Letter = char;

pub struct NamedTable {
    pub name: &'static str,
    /// The letters that it depends on.
    pub letters: &'static str,
    /// If it is a law, the letter over which it sums to 1. Otherwise its values are in [0, 1].
    pub law_of: Option<Letter>,
}

/// Two laws on one alphabet, which a divergence compares.
pub struct Laws {
    /// The letters that make up the alphabet.
    pub over: &'static str,
    /// The two masses of each cell that one value of those letters has. A fair bit makes two cells.
    pub cells: &'static [[&'static str; 2]],
    /// Whether the two laws are made from different parts of the object, so that the zero masses of
    /// one can be filled in much faster than those of the other. The parts are the same for all
    /// such pairs: P and Q, or else ν with the algorithm, and μ with the prior.
    pub is_separate: bool,
}

pub enum Meaning {
    /// The value of a table.
    Entry(&'static str),
    /// The sum of a formula over these letters.
    Total(&'static str, &'static str),
    /// The mean of its argument under a law.
    Mean(&'static str),
    /// Its argument, for two laws.
    Of(Laws),
    /// The same, where the laws are these before the last node or step, and those after it.
    OfWhole([Laws; 2]),
    /// The sum of its argument over the nodes or steps, with the laws that the last one gives it.
    Running(Option<Laws>),
    /// The mean under a law of its argument, for two laws that are conditional on its letter.
    Conditional(&'static str, Laws),
    /// The mean of its argument over the samples.
    OverSamples,
}

const fn law(name: &'static str, of: Letter, letters: &'static str) -> NamedTable {
    NamedTable {
        name,
        letters,
        law_of: Some(of),
    }
}

const fn function(name: &'static str, letters: &'static str) -> NamedTable {
    NamedTable {
        name,
        letters,
        law_of: None,
    }
}

const fn separate(over: &'static str, cells: &'static [[&'static str; 2]]) -> Laws {
    Laws {
        over,
        cells,
        is_separate: true,
    }
}

const fn mixed(over: &'static str, cells: &'static [[&'static str; 2]]) -> Laws {
    Laws {
        over,
        cells,
        is_separate: false,
    }
}

/// `c_x` is for a trajectory alone: the law of `x` given `y` in the Markov chain that has the
/// transitions of the path.
const GROWING: &[NamedTable] = &[
    law("p_y", 'y', "y"),
    law("q_y", 'y', "y"),
    law("c_x", 'x', "xy"),
    law("p_x", 'x', "xy"),
    law("q_x", 'x', "xy"),
    law("p_z", 'z', "yz"),
    law("q_z", 'z', "yz"),
];

const FUNCTION: &[NamedTable] = &[law("p", 'x', "x"), law("q", 'x', "x"), function("g", "x")];

/// P_W, the prior, the law of the sample given W, ν, μ and the loss. That ν is a marginal of the
/// joint law may be forgotten, which only makes a claim more general.
const PROBLEM: &[NamedTable] = &[
    law("p_w", 'w', "w"),
    law("q_w", 'w', "w"),
    law("p_z", 'z', "wz"),
    law("nu", 'z', "z"),
    law("mu", 'z', "z"),
    function("loss", "wz"),
];

/// ν, and what it is the sum of over `w`.
pub const TRAINING_LAW: [&str; 2] = ["nu", "p_w*p_z"];

impl Object {
    /// A law comes after those of the letters that it is conditional on, and the reference law of
    /// a letter is its last.
    pub fn tables(self) -> &'static [NamedTable] {
        match self {
            Object::Laws | Object::Function => FUNCTION,
            Object::Net | Object::Trajectory => GROWING,
            Object::Problem => PROBLEM,
            // The statement says what these consist of, and each has a rule of its own.
            Object::Several | Object::Variables | Object::Langevin | Object::Declared => &[],
        }
    }

    /// Whether it is built up one node or step at a time.
    pub fn grows(self) -> bool {
        matches!(self, Object::Net | Object::Trajectory)
    }

    /// What a bare divergence is of.
    pub fn own_laws(self) -> Option<Meaning> {
        match self {
            Object::Laws | Object::Function => Some(Meaning::Of(separate("x", &[["p", "q"]]))),
            Object::Net => Some(Meaning::OfWhole([
                separate("xy", &[["p_y*p_x", "q_y*q_x"]]),
                separate("xyz", &[["p_y*p_x*p_z", "q_y*q_x*q_z"]]),
            ])),
            Object::Trajectory
            | Object::Problem
            | Object::Langevin
            | Object::Several
            | Object::Variables
            | Object::Declared => None,
        }
    }

    /// One of the formulas above, in the names of its tables.
    pub fn formula(self, text: &str) -> Expr {
        Grammar::new(self.tables().iter().map(|table| table.name.into()))
            .expression(text)
            .expect("the meanings are well formed")
    }
}

/// The law of a fair bit and of what has these laws given it, and the product of their laws.
macro_rules! information {
    ($over:literal, $p:literal, $q:literal) => {
        mixed(
            $over,
            &[
                [concat!($p, "/2"), concat!("(", $p, "+", $q, ")/4")],
                [concat!($q, "/2"), concat!("(", $p, "+", $q, ")/4")],
            ],
        )
    };
}

impl Quantity {
    /// `None` for a quantity that is only evaluated.
    pub fn meaning(self) -> Option<Meaning> {
        use Meaning::{Conditional, Entry, Mean, Of, OfWhole, OverSamples, Running, Total};
        Some(match self {
            Quantity::Families => Running(Some(separate("yz", &[["p_y*p_z", "q_y*q_z"]]))),
            Quantity::Nodes => Running(None),
            Quantity::GivenParents => Conditional("p_y", mixed("z", &[["p_z", "q_z"]])),

            Quantity::MeanUnderP => Mean("p"),
            Quantity::MeanUnderQ => Mean("q"),
            Quantity::FunctionValue => Entry("g"),

            Quantity::Path => OfWhole([
                information!("xy", "p_y*p_x", "q_y*q_x"),
                information!("xyz", "p_y*p_x*p_z", "q_y*q_x*q_z"),
            ]),
            Quantity::Steps => Running(Some(information!("yz", "p_y*p_z", "q_y*q_z"))),
            Quantity::Starts => Running(Some(information!("y", "p_y", "q_y"))),
            Quantity::Kernels => {
                Running(Some(mixed("yz", &[["(p_y+q_y)/2*p_z", "(p_y+q_y)/2*q_z"]])))
            }
            // The chain and the path have the same law of (y, z).
            Quantity::Markov => OfWhole([
                mixed("xy", &[["(p_y*p_x+q_y*q_x)/2", "c_x*(p_y+q_y)/2"]]),
                mixed(
                    "xyz",
                    &[["(p_y*p_x*p_z+q_y*q_x*q_z)/2", "c_x*(p_y*p_z+q_y*q_z)/2"]],
                ),
            ]),

            // The gap is the mean of this over the samples.
            Quantity::Gap => Total("wz", "p_w*(mu-p_z)*loss"),
            Quantity::PpGap => Total("wz", "p_w*(mu-nu)*loss"),
            Quantity::TrainLoss | Quantity::SampleLoss => Total("wz", "p_w*p_z*loss"),
            Quantity::TestLoss => Total("wz", "p_w*mu*loss"),
            Quantity::Mean => OverSamples,
            Quantity::Joint => Of(mixed("wz", &[["p_w*p_z", "p_w*mu"]])),
            Quantity::Prior => Of(separate("wz", &[["p_w*p_z", "q_w*mu"]])),
            Quantity::Info => Of(mixed("wz", &[["p_w*p_z", "p_w*nu"]])),
            Quantity::Shift => Of(separate("z", &[["nu", "mu"]])),
            Quantity::Marginal => Of(separate("w", &[["p_w", "q_w"]])),
            _ => return None,
        })
    }
}
