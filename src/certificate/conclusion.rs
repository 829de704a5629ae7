//! What a step shows, as a certificate states it.

use pinsker_kernel::{Goal, Signs, Subject};

/// A goal in the plain form, with its terms in normal form. Unlike the wording for readers, this is
/// part of the format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    pub shows: String,
    pub domain: String,
    pub given: Vec<String>,
}

impl Conclusion {
    pub fn of(goal: &Goal) -> Conclusion {
        let mut given = Vec::new();
        let shows = match &goal.subject {
            Subject::Statement {
                claim,
                given: hypotheses,
            } => {
                given.extend(hypotheses.iter().map(ToString::to_string));
                claim.to_string()
            }
            Subject::Sign { term, strict } => format!("{term} {}", Signs::above_zero(*strict)),
            Subject::Curvature {
                generator,
                weight,
                offset,
            } => {
                format!("f''(x)*({weight}) >= {offset}, where f(x) = {generator}")
            }
        };

        let region = &goal.region;
        for fact in region.facts() {
            given.push(format!("{} {}", fact.term, fact.signs));
        }
        given.extend(about_tables(goal));

        let mut domain = region.domain();
        if goal.as_statement().is_err() {
            domain.declared.clear();
        }
        Conclusion {
            shows,
            domain: domain.to_string(),
            given,
        }
    }
}

/// The letters of a goal, what it knows for all values, and the symbols that it is written in.
fn about_tables(goal: &Goal) -> Vec<String> {
    let region = &goal.region;
    let mut lines = Vec::new();
    for letter in region.letters() {
        lines.push(format!("{} in {}", letter.name, letter.alphabet));
    }
    lines.extend(
        region
            .universals()
            .iter()
            .map(|universal| universal.text.clone()),
    );

    let mut terms = Vec::from_iter(region.facts().iter().map(|fact| &fact.term));
    terms.extend(goal.as_sign().map(|(term, _)| term));
    for (name, symbol) in region.symbols().used_by(&terms) {
        lines.push(format!("{name}{symbol}"));
    }
    lines
}
