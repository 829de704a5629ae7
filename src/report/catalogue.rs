//! The named divergences, with the normalisation of each.

use std::fmt;

use pinsker_kernel::language::{Builtin, Divergence, Expr, OfPair};
use serde_json::{Value as Json, json};

use super::typeset::{Layout, table, text};
use crate::suite::{ClaimEntry, Suite};

struct CatalogueRow {
    name: Builtin,
    parameter: Option<&'static str>,
    title: &'static str,
    /// The formula, in the masses of the letters.
    sum: &'static str,
    range: &'static str,
    /// Other normalisations in the literature, and related divergences.
    note: &'static str,
}

const fn named(divergence: Divergence) -> Builtin {
    Builtin::Divergence(divergence)
}

const ROWS: [CatalogueRow; 13] = [
    CatalogueRow {
        name: named(Divergence::Tv),
        parameter: None,
        title: "total variation",
        sum: "Σ |p-q|/2",
        range: "[0,1]",
        note: "the L1 distance, often called V, is 2*TV",
    },
    CatalogueRow {
        name: named(Divergence::Kl),
        parameter: None,
        title: "Kullback-Leibler",
        sum: "Σ p log(p/q)",
        range: "[0,inf]",
        note: "in bits it is KL/log(2)",
    },
    CatalogueRow {
        name: named(Divergence::ReverseKl),
        parameter: None,
        title: "reverse KL",
        sum: "Σ q log(q/p)",
        range: "[0,inf]",
        note: "Jeffreys' divergence is KL+RKL",
    },
    CatalogueRow {
        name: named(Divergence::Chi2),
        parameter: None,
        title: "Pearson's χ²",
        sum: "Σ (p-q)²/q",
        range: "[0,inf]",
        note: "Neyman's is rev(CHI2)",
    },
    CatalogueRow {
        name: named(Divergence::Hellinger),
        parameter: None,
        title: "squared Hellinger",
        sum: "Σ (√p-√q)²",
        range: "[0,2]",
        note: "many books halve it, which is H2/2; the distance is sqrt(H2)",
    },
    CatalogueRow {
        name: named(Divergence::LeCam),
        parameter: None,
        title: "Le Cam",
        sum: "Σ (p-q)²/(4(p+q))",
        range: "[0,1/2]",
        note: "many books have 2*LC; triangular discrimination is 4*LC",
    },
    CatalogueRow {
        name: named(Divergence::JensenShannon),
        parameter: Some("t"),
        title: "Jensen-Shannon",
        sum: "t KL(P‖M) + (1-t) KL(Q‖M), M = tP + (1-t)Q",
        range: "[0,h(t)]",
        note: "JS is JS(1/2); without the two halves it is 2*JS",
    },
    CatalogueRow {
        name: named(Divergence::Alpha),
        parameter: Some("a"),
        title: "α-divergence",
        sum: "(Σ p^a q^(1-a) - 1)/(a(a-1))",
        range: "[0,inf]",
        note: "RKL at 0, KL at 1, and at most 1/(a(1-a)) between; Tsallis' divergence is \
               a*ALPHA(a)",
    },
    CatalogueRow {
        name: named(Divergence::HockeyStick),
        parameter: Some("g"),
        title: "hockey stick",
        sum: "Σ max(p-gq,0), for g ≥ 1",
        range: "[0,1]",
        note: "at g = exp(ε) it is the δ of differential privacy",
    },
    CatalogueRow {
        name: Builtin::OfPair(OfPair::Renyi),
        parameter: Some("a"),
        title: "Rényi",
        sum: "log(Σ p^a q^(1-a))/(a-1)",
        range: "[0,inf]",
        note: "KL at 1",
    },
    CatalogueRow {
        name: Builtin::OfPair(OfPair::Bhattacharyya),
        parameter: None,
        title: "Bhattacharyya coefficient",
        sum: "Σ √(pq)",
        range: "[0,1]",
        note: "the distance is -log(BC)",
    },
    CatalogueRow {
        name: Builtin::OfPair(OfPair::RatioMax),
        parameter: None,
        title: "largest ratio",
        sum: "max p/q",
        range: "[1,inf]",
        note: "the max-divergence is log(RMAX)",
    },
    CatalogueRow {
        name: Builtin::OfPair(OfPair::RatioMin),
        parameter: None,
        title: "smallest ratio",
        sum: "min p/q",
        range: "[0,1]",
        note: "it is 1/rev(RMAX)",
    },
];

/// The named divergences, and the library of lemmas. It prints as the `list` command does.
///
/// ```
/// assert!(pinsker::Catalogue::new().to_string().contains("(sqrt(x)-1)^2"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Catalogue;

/// The name with its parameter, and the generator if it has one.
fn definition(row: &CatalogueRow) -> (Expr, Option<Expr>) {
    let parameter = row.parameter.map(Expr::var);
    let generator = if let Builtin::Divergence(divergence) = row.name {
        Some(divergence.generator(parameter.as_ref(), None))
    } else {
        None
    };
    (Expr::call(row.name, Vec::from_iter(parameter)), generator)
}

impl Catalogue {
    /// The catalogue of this release.
    pub fn new() -> Catalogue {
        Catalogue
    }

    /// The document that `list --json` prints.
    pub fn to_json(&self) -> String {
        let entry = |row: &CatalogueRow| {
            let (name, generator) = definition(row);
            json!({
                "name": name.to_string(),
                "title": row.title,
                "generator": generator.map(|f| f.to_string()),
                "definition": row.sum,
                "range": row.range,
                "note": row.note,
            })
        };
        let lemma = |entry: &ClaimEntry| {
            let ClaimEntry {
                id,
                title,
                statement,
                ..
            } = entry;
            json!({
                "id": id,
                "title": title,
                "statement": statement.claim,
                "for": statement.domain,
            })
        };

        let lemmas: Json = Suite::library().entries().iter().map(lemma).collect();
        let divergences: Json = ROWS.iter().map(entry).collect();
        super::json::text(&json!({ "divergences": divergences, "lemmas": lemmas }))
    }

    /// The f-divergences with their generators, as a LaTeX `tabular`.
    pub fn to_latex(&self) -> String {
        let math = |expr: &Expr| format!("${}$", Layout::of_expression(expr).latex());
        let mut rows = vec![["divergence", "name", "$f(x)$"].map(String::from).to_vec()];
        for row in &ROWS {
            if let (name, Some(generator)) = definition(row) {
                rows.push(vec![text(row.title), math(&name), math(&generator)]);
            }
        }
        table("lll", rows)
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in &ROWS {
            let CatalogueRow {
                title,
                sum,
                range,
                note,
                ..
            } = row;
            let (name, generator) = definition(row);
            writeln!(f, "{:11}{title}: {sum}, in {range}", name.to_string())?;
            if let Some(generator) = generator {
                writeln!(f, "{:11}f(x) = {generator}", "")?;
            }
            writeln!(f, "{:11}{note}", "")?;
        }

        write!(
            f,
            "\nLogarithms are natural. DF(f) is Σ q f(p/q) for any convex f with f(1) = 0, and \
             rev(…) swaps P and Q.\n\nLemmas that a proof may cite:"
        )?;
        for lemma in Suite::library().entries() {
            write!(f, "\n  {}: {}", lemma.title, lemma.statement)?;
        }
        Ok(())
    }
}
