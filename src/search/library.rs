//! The classical lemmas. A lemma is proved afresh wherever it is cited.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::notation;

use pinsker_evaluate::files::from_toml;
use pinsker_kernel::Goal;
use pinsker_kernel::language::{Claim, Comparison, Expr, Parsed, Statement};

/// The claim file.
pub const TEXT: &str = include_str!("../../proofs/library.toml");

#[derive(Deserialize)]
struct LibraryFile {
    claim: Vec<LibraryLemma>,
}

#[derive(Deserialize)]
struct LibraryLemma {
    title: String,
    statement: String,
    #[serde(default, rename = "for")]
    domain: String,
}

/// The titles and the lemmas, in the order of the file.
static LIBRARY: LazyLock<(Vec<String>, Vec<Parsed>)> = LazyLock::new(|| {
    let LibraryFile { claim: lemmas } = from_toml(TEXT).expect("the library is a claim file");
    let read = |lemma: LibraryLemma| {
        let parsed = notation::parse(&Statement::new(lemma.statement).domain(lemma.domain));
        (lemma.title, parsed.expect("the lemmas are well formed"))
    };
    lemmas.into_iter().map(read).unzip()
});

pub fn lemmas() -> &'static [Parsed] {
    let (_, lemmas) = &*LIBRARY;
    lemmas
}

/// Whether two weak inequalities differ at most in which side is written first, and in naming P
/// and Q.
pub fn says_the_same(first: &Comparison, second: &Comparison) -> bool {
    // A declared law has the text of the short form that it stands for.
    let sides = |comparison: &Comparison| {
        <[&Expr; 2]>::from(comparison.ordered()).map(|side| side.with_explicit_laws().to_string())
    };
    let is_weak = |comparison: &Comparison| {
        !comparison.relation.is_strict() && comparison.slacks().len() == 1
    };
    is_weak(first) && is_weak(second) && sides(first) == sides(second)
}

/// The name of the lemma that a goal is, or is a case of.
pub fn title_of(goal: &Goal) -> Option<&'static str> {
    let (Claim::Compare(claim), _) = goal.as_statement().ok()? else {
        return None;
    };
    let is_within = |lemma: &Parsed| {
        lemma.domain.ranges.iter().all(|(name, range)| {
            goal.region
                .range(name)
                .is_ok_and(|in_goal| in_goal.meet(range) == *in_goal)
        })
    };

    if let Some(title) = title_of_scheme(claim) {
        return Some(title);
    }

    let (titles, lemmas) = &*LIBRARY;
    for (title, lemma) in titles.iter().zip(lemmas) {
        if says_the_same(&lemma.claim.links()[0], claim) && is_within(lemma) {
            return Some(title);
        }
    }
    None
}

/// That TV is the gap on the event where P is the larger.
pub const VARIATION: &str = "TV == sum(x, P(x) > Q(x): P(x))-sum(x, P(x) > Q(x): Q(x))";

/// That merging the letters of an event, and the others, does not raise a divergence.
pub fn merging(divergence: &Expr) -> String {
    format!("{divergence}(Ber(P(A))||Ber(Q(A))) <= {divergence}")
}

/// The name of a lemma that the search states anew for each generator.
fn title_of_scheme(claim: &Comparison) -> Option<&'static str> {
    let text = claim.to_string();
    if text == VARIATION {
        Some("the definition of the total variation")
    } else if text == merging(&claim.right) {
        Some("the data-processing inequality")
    } else {
        None
    }
}
