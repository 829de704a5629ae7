//! What a proof may take on trust: the claims of `axioms.toml`, and the names of their theorems.

use std::sync::LazyLock;

use serde::Deserialize;

use super::statement::{Parsed, Statement};
use crate::exact::meter;

/// A published theorem that a proof relies on. The kernel checks its hypotheses, not the theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[non_exhaustive]
pub enum Theorem {
    /// Merging letters does not increase an f-divergence. It is taken on trust only for the laws of
    /// a whole sample.
    #[serde(rename = "data processing")]
    DataProcessing,
    /// The joint range of f-divergences is the convex hull of its two-point part.
    HarremoesVajda,
    /// Condition (34) implies D_f >= 2 f''(1) TV².
    Gilardoni,
    /// Noisy gradient descent learns at most η²L²/(2σ²) nats of a sample in each update that uses
    /// it.
    #[serde(rename = "Bu-Zou-Veeravalli")]
    GaussianChannel,
    /// xy <= f(x) + f*(y), with equality where x attains the conjugate.
    #[serde(rename = "Fenchel-Young")]
    FenchelYoung,
    /// The chain rule of mutual information, for the laws of a whole sample.
    #[serde(rename = "chain rule")]
    ChainRule,
    /// A generator is the conjugate of its conjugate.
    #[serde(rename = "Fenchel-Moreau")]
    FenchelMoreau,
    /// The generalized cumulant generating function is the conjugate of the f-divergence.
    #[serde(rename = "Ben-Tal-Teboulle")]
    BenTalTeboulle,
}

impl Theorem {
    /// The usual name of the theorem.
    pub fn name(self) -> &'static str {
        match self {
            Theorem::DataProcessing => "data processing",
            Theorem::HarremoesVajda => "Harremoës-Vajda",
            Theorem::Gilardoni => "Gilardoni",
            Theorem::GaussianChannel => "Bu-Zou-Veeravalli",
            Theorem::FenchelYoung => "Fenchel-Young",
            Theorem::ChainRule => "chain rule",
            Theorem::FenchelMoreau => "Fenchel-Moreau",
            Theorem::BenTalTeboulle => "Ben-Tal-Teboulle",
        }
    }

    /// Where the theorem is published.
    pub fn source(self) -> &'static str {
        match axioms().iter().find(|axiom| axiom.theorem == self) {
            Some(axiom) => &axiom.source,
            None => "Joint range of f-divergences, arXiv:1001.4432",
        }
    }
}

pub struct Axiom {
    pub id: String,
    pub theorem: Theorem,
    pub source: String,
    pub statement: Parsed,
}

#[derive(Deserialize)]
struct AxiomFile {
    axiom: Vec<AxiomEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AxiomEntry {
    id: String,
    theorem: Theorem,
    source: String,
    statement: String,
    #[serde(default, rename = "for")]
    domain: String,
    #[serde(default)]
    given: Vec<String>,
}

static AXIOMS: LazyLock<Vec<Axiom>> = LazyLock::new(|| {
    let file: AxiomFile =
        toml::from_str(include_str!("../../axioms.toml")).expect("the file is TOML");

    let mut axioms = Vec::new();
    for entry in file.axiom {
        let mut statement = Statement::new(entry.statement).domain(entry.domain);
        statement.given = entry.given;
        axioms.push(Axiom {
            id: entry.id,
            theorem: entry.theorem,
            source: entry.source,
            statement: statement.parse_plain().expect("each axiom is well formed"),
        });
    }
    axioms
});

pub fn axioms() -> &'static [Axiom] {
    // The first use may come at any point of a search, whose course must not depend on it.
    meter::aside(|| &*AXIOMS)
}

pub fn axiom_named(id: &str) -> Option<&'static Axiom> {
    axioms().iter().find(|axiom| axiom.id == id)
}
