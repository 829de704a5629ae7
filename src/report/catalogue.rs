//! The named divergences, with the normalisation of each.

use std::fmt;

use pinsker_kernel::language::{Builtin, Divergence, Expr, OfPair};
use serde_json::{Value as Json, json};

use super::typeset::{Layout, table, text};
use crate::suite::{Entry, Suite};

/// The name, its parameter, what it is called, its sum over the letters, its range, and what else
/// books mean by it.
type Row = (
    Builtin,
    Option<&'static str>,
    &'static str,
    &'static str,
    &'static str,
    &'static str,
);

const fn named(divergence: Divergence) -> Builtin {
    Builtin::Divergence(divergence)
}

const ROWS: [Row; 13] = [
    (
        named(Divergence::Tv),
        None,
        "total variation",
        "Σ |p-q|/2",
        "[0,1]",
        "the L1 distance, often called V, is 2*TV",
    ),
    (
        named(Divergence::Kl),
        None,
        "Kullback-Leibler",
        "Σ p log(p/q)",
        "[0,inf]",
        "in bits it is KL/log(2)",
    ),
    (
        named(Divergence::ReverseKl),
        None,
        "reverse KL",
        "Σ q log(q/p)",
        "[0,inf]",
        "Jeffreys' divergence is KL+RKL",
    ),
    (
        named(Divergence::Chi2),
        None,
        "Pearson's χ²",
        "Σ (p-q)²/q",
        "[0,inf]",
        "Neyman's is rev(CHI2)",
    ),
    (
        named(Divergence::Hellinger),
        None,
        "squared Hellinger",
        "Σ (√p-√q)²",
        "[0,2]",
        "many books halve it, which is H2/2; the distance is sqrt(H2)",
    ),
    (
        named(Divergence::LeCam),
        None,
        "Le Cam",
        "Σ (p-q)²/(4(p+q))",
        "[0,1/2]",
        "many books have 2*LC; triangular discrimination is 4*LC",
    ),
    (
        named(Divergence::JensenShannon),
        Some("t"),
        "Jensen-Shannon",
        "t KL(P‖M) + (1-t) KL(Q‖M), M = tP + (1-t)Q",
        "[0,h(t)]",
        "JS is JS(1/2); without the two halves it is 2*JS",
    ),
    (
        named(Divergence::Alpha),
        Some("a"),
        "α-divergence",
        "(Σ p^a q^(1-a) - 1)/(a(a-1))",
        "[0,inf]",
        "RKL at 0, KL at 1, and at most 1/(a(1-a)) between; Tsallis' divergence is a*ALPHA(a)",
    ),
    (
        named(Divergence::HockeyStick),
        Some("g"),
        "hockey stick",
        "Σ max(p-gq,0), for g ≥ 1",
        "[0,1]",
        "at g = exp(ε) it is the δ of differential privacy",
    ),
    (
        Builtin::OfPair(OfPair::Renyi),
        Some("a"),
        "Rényi",
        "log(Σ p^a q^(1-a))/(a-1)",
        "[0,inf]",
        "KL at 1",
    ),
    (
        Builtin::OfPair(OfPair::Bhattacharyya),
        None,
        "Bhattacharyya coefficient",
        "Σ √(pq)",
        "[0,1]",
        "the distance is -log(BC)",
    ),
    (
        Builtin::OfPair(OfPair::RatioMax),
        None,
        "largest ratio",
        "max p/q",
        "[1,inf]",
        "the max-divergence is log(RMAX)",
    ),
    (
        Builtin::OfPair(OfPair::RatioMin),
        None,
        "smallest ratio",
        "min p/q",
        "[0,1]",
        "it is 1/rev(RMAX)",
    ),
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
fn definition(&(function, parameter, ..): &Row) -> (Expr, Option<Expr>) {
    let parameter = parameter.map(Expr::var);
    let generator = if let Builtin::Divergence(own) = function {
        Some(own.generator(parameter.as_ref(), None))
    } else {
        None
    };
    (Expr::call(function, Vec::from_iter(parameter)), generator)
}

impl Catalogue {
    /// The catalogue of this release.
    pub fn new() -> Catalogue {
        Catalogue
    }

    /// The document that `list --json` prints.
    pub fn to_json(&self) -> String {
        let entry = |row: &Row| {
            let (name, generator) = definition(row);
            json!({
                "name": name.to_string(), "title": row.2, "generator": generator.map(|f| f.to_string()),
                "definition": row.3, "range": row.4, "note": row.5,
            })
        };
        let lemma = |Entry {
                         id,
                         title,
                         statement,
                         ..
                     }: &Entry| {
            json!({ "id": id, "title": title, "statement": statement.claim, "for": statement.domain })
        };
        let lemmas: Json = Suite::library().entries().iter().map(lemma).collect();
        super::json::text(
            &json!({ "divergences": ROWS.iter().map(entry).collect::<Json>(), "lemmas": lemmas }),
        )
    }

    /// The f-divergences with their generators, as a LaTeX `tabular`.
    pub fn to_latex(&self) -> String {
        let math = |expr: &Expr| format!("${}$", Layout::of_expression(expr).latex());
        let row = |row: &Row| {
            let (name, generator) = definition(row);
            Some(vec![text(row.2), math(&name), math(&generator?)])
        };
        table(
            "lll",
            [["divergence", "name", "$f(x)$"].map(String::from).to_vec()]
                .into_iter()
                .chain(ROWS.iter().filter_map(row)),
        )
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row @ (_, _, title, sum, range, note) in &ROWS {
            let (name, generator) = definition(row);
            writeln!(f, "{:11}{title}: {sum}, in {range}", name.to_string())?;
            generator
                .iter()
                .try_for_each(|generator| writeln!(f, "{:11}f(x) = {generator}", ""))?;
            writeln!(f, "{:11}{note}", "")?;
        }
        write!(
            f,
            "\nLogarithms are natural. DF(f) is Σ q f(p/q) for any convex f with f(1) = 0, and rev(…) swaps P and Q.\n\nLemmas that a proof may cite:"
        )?;
        let library = Suite::library();
        library
            .entries()
            .iter()
            .try_for_each(|own| write!(f, "\n  {}: {}", own.title, own.statement))
    }
}
