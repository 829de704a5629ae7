//! The steps that a certificate may take. Terms, numbers and ranges are text in the language.

use serde::{Deserialize, Serialize};

use crate::language::Side;

/// An increasing function that is applied to both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Through {
    Power(u32),
    Log,
    Exp,
}

/// The old variable is `value`, as the new one runs through `range`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub value: String,
    pub range: String,
}

/// Each step replaces the first open goal by the goals that imply it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Step {
    Split { var: String, ranges: Vec<String> },
    Cases { term: String },
    Lemma { term: String, strict: bool, everywhere: bool },

    Assume { hypothesis: usize },
    Subtract,
    Maximum,
    Pieces { joints: Vec<String> },
    Differentiate,

    Evident,
    Absurd { term: String },
    Sum { part: String },
    Factor { factor: String, power: u32 },
    Compare { smaller: String, through: Through },
    Substitute { var: String, new: String, pieces: Vec<Piece> },
    Monotone { var: String, from: Side, strictly: bool },
    Concave { var: String },
    Enclose { order: usize, bits: u32 },
    Taylor { var: String, from: Side, zeros: usize, order: usize, bits: u32 },

    Margin { margin: String, bounded: Side, bound: String },
    Pair { hypotheses: Vec<usize>, interior: Option<[String; 2]> },
    Pointwise { weights: Vec<[String; 2]>, constant: String, slope: String, ratio: [Option<String>; 2] },
    Tangents { low: String, high: String },
    Gilardoni { divergence: String },
    DataProcessing,
    ConvexHull,
}
