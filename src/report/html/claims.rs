//! The claims of a page, result by result, each with its evidence.

use maud::{Markup, html};
use pinsker_error::printable;

use super::formulas::{self, side_by_side};
use super::link;
use super::overview::correction_link;
use super::reference::links_to_theorems;
use crate::decide::{Grounds, Verdict};
use crate::report::outcome::{TRUSTED, counted};
use crate::report::proof::Surroundings;
use crate::report::results::ResultRow;
use crate::report::typeset::Layout;
use crate::suite::{Checked, Report, Scope};
use pinsker_kernel::Goal;
use pinsker_kernel::language::Object;

const LEGEND: &str = "A verdict is about the claim as it is stated here. A claim is proved when \
    the kernel has accepted a certificate for its whole domain. It is refuted when it certainly \
    fails at an exact witness that meets its hypotheses. A tested claim is not proved.";

const LABELS: &str = "A claim's origin is the paper, a correction of the paper, a classical \
    result, or a control, which the paper does not claim. A refuted control is no error of the \
    paper. A claim's scope is the full result, an instance of it, a step of its proof or a \
    stand-in, or an encoding, which gives the result only by an argument in its note.";

const NOTATION: &str = "In a learning problem, ν is the training law and μ the test law. Pᵢ is \
    the law of the hypothesis W and the sample Zᵢ, and Q with the subscript W is a prior. The gap \
    gen is the test loss less the training loss; with the subscript PP, it is the loss under μ \
    less that under ν. Lᵢ is the mean loss on Zᵢ. A witness gives ν as train, μ as test, a row of \
    losses for each hypothesis, and the law of W for each sequence of samples as algorithm.";

impl Report {
    pub(super) fn html_claims(&self) -> Markup {
        let has_problem = |checked: &Checked| checked.outcome.setting.has(Object::Problem);
        html! {
            p.legend { (LEGEND) }
            @if self.is_labelled() { p.legend { (LABELS) } }
            @if self.claims.iter().any(has_problem) { p.legend { (NOTATION) } }
            @for row in self.results() { (self.html_result(&row)) }
        }
    }

    /// The claim that decides a result and its correction come first. Proved steps are folded.
    fn html_result(&self, row: &ResultRow) -> Markup {
        let mut shown = Vec::from_iter([row.main].into_iter().chain(row.correction));
        let mut steps = Vec::new();
        for &checked in &row.claims {
            let is_routine = checked.scope() == Some(Scope::Step)
                && checked.outcome.verdict() == Verdict::Proved
                && checked.passed()
                && row.main.scope() != Some(Scope::Step)
                && !self.is_highlighted(checked);
            match shown.iter().any(|other| other.id() == checked.id()) {
                true => {}
                false if is_routine => steps.push(checked),
                false => shown.push(checked),
            }
        }

        html! {
            @if row.claims.len() > 1 || self.is_labelled() { h3.result { (row.name()) } }
            @for checked in shown { (self.article(checked)) }
            @if !steps.is_empty() {
                details.steps {
                    summary { (counted(steps.len() as u64, "intermediate claim")) ", proved" }
                    @for checked in steps { (self.article(checked)) }
                }
            }
        }
    }

    fn is_highlighted(&self, checked: &Checked) -> bool {
        let mut highlights = self.head.highlights.iter();
        highlights.any(|highlight| highlight.claims.contains(&checked.entry.id))
    }

    fn article(&self, checked: &Checked) -> Markup {
        let Checked { entry, outcome, .. } = checked;
        let parts = Layout::with_shared(outcome.statement(), &self.head.definitions);
        let mut details = outcome.details();
        details.retain(|line| !line.starts_with(TRUSTED));
        let is_proved = matches!(outcome.evidence(), Grounds::Proved(_));
        let (trusted, cited) = (outcome.trusted(), &entry.cited);
        let is_cited = |other: &&Checked| cited.contains(&other.entry.id);

        let mut around = Surroundings {
            is_of_generator: false,
            definitions: &self.head.definitions,
            claims: Vec::new(),
        };
        for other in self.claims.iter().filter(is_cited) {
            if let Grounds::Proved(proved) = other.outcome.evidence() {
                let name = format!("claim {}", printable(&other.entry.id));
                around.claims.push((Goal::root(proved.statement()), name));
            }
        }

        html!(article.(outcome.verdict()) id={ "claim-" (entry.id) } {
            h4 {
                span.verdict.(outcome.verdict()) { (outcome.verdict()) } " "
                @for label in checked.labels() { span.label { (label) } " " }
                (printable(&entry.title)) " " code { (printable(&entry.id)) }
            }
            @if let Some(first) = &entry.same_as {
                p { "It is the same as " code { (printable(first)) } "." }
            }

            (side_by_side(entry.printed.as_deref(), "Claim", formulas::statement(&parts)))
            @if let Some(glossary) = outcome.html_glossary() { (glossary) }
            @for caution in checked.cautions() { p.failed { "Note that " (caution) "." } }
            @if !checked.passed() && entry.location.is_none() {
                p.failed { "It was expected to be " (entry.expected) "." }
            }
            ul {
                @for line in details { li { (line) } }
                @if is_proved { li {
                    (TRUSTED) @if trusted.is_empty() { "none" } (links_to_theorems(&trusted))
                } }
            }
            @if !entry.note.is_empty() { p.note { (printable(&entry.note)) } }
            @if let Some(correction) = self.correction_of(checked) {
                p { "Correction: " (correction_link(correction)) "." }
            }

            details { summary { "As typed" } pre { (outcome.statement()) } }
            @if let Some(words) = outcome.html_explanation(&around) {
                details {
                    summary { @if is_proved { "Proof" } @else { "Worked example" } }
                    @if !cited.is_empty() { p.legend {
                        "It may cite:"
                        @for other in self.claims.iter().filter(is_cited) {
                            " " (link(other))
                        }
                    } }
                    (words)
                }
            }
        })
    }
}
