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
    #[serde(default)]
    given: Vec<String>,
    /// Claims on the same domain, which are the steps of its proof.
    #[serde(default)]
    using: Vec<String>,
}

struct Lemma {
    title: String,
    statement: Parsed,
    steps: Vec<Parsed>,
}

/// The lemmas, in the order of the file.
static LIBRARY: LazyLock<Vec<Lemma>> = LazyLock::new(|| {
    let LibraryFile { claim: entries } = from_toml(TEXT).expect("the library is a claim file");
    let parse =
        |statement: &Statement| notation::parse(statement).expect("the lemmas are well formed");

    let mut lemmas = Vec::new();
    for entry in entries {
        let stated = Statement::new(entry.statement).domain(entry.domain);
        let stated = entry.given.into_iter().fold(stated, Statement::given);
        lemmas.push(Lemma {
            title: entry.title,
            statement: parse(&stated),
            steps: Vec::from_iter(
                entry
                    .using
                    .iter()
                    .map(|step| parse(&stated.with_claim(step))),
            ),
        });
    }
    lemmas
});

pub fn lemmas<'a>() -> impl Iterator<Item = &'a Parsed> {
    LIBRARY.iter().map(|lemma| &lemma.statement)
}

/// The lemmas that a proof may cite while those that are `citing` are being proved.
pub fn before(citing: &[Parsed]) -> impl Iterator<Item = &Parsed> {
    lemmas().take_while(|lemma| !citing.contains(lemma))
}

/// The steps that the library gives for the proof of a lemma. Most need none.
pub fn steps_of(statement: &Parsed) -> &'static [Parsed] {
    let lemma = LIBRARY.iter().find(|lemma| lemma.statement == *statement);
    lemma.map_or(&[], |lemma| &lemma.steps)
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

    for Lemma {
        title,
        statement: lemma,
        ..
    } in LIBRARY.iter()
    {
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
