//! The result of a suite as one page, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pinsker_error::printable;
use pinsker_kernel::language::Object;
use rayon::prelude::*;

use super::outcome::counted;
use super::plot::Figure;
use super::results::link;
use super::summary::PAPER;
use super::typeset::Layout;
use crate::decide::{Grounds, Options, Verdict};
use crate::suite::{Checked, Origin, Report};

/// The claims with one verdict. What is false is divided further, by who claims it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    FalseInPaper,
    False,
    Proved,
    Tested,
    Unknown,
    Controls,
}

impl Section {
    /// Those before the figures, and those after.
    const OPENING: [Section; 2] = [Section::FalseInPaper, Section::False];
    const CLOSING: [Section; 4] = [
        Section::Proved,
        Section::Tested,
        Section::Unknown,
        Section::Controls,
    ];

    fn of(checked: &Checked) -> Section {
        match (checked.outcome.verdict(), checked.origin()) {
            (Verdict::Refuted, Some(Origin::Paper)) => Section::FalseInPaper,
            (Verdict::Refuted, Some(Origin::Control)) => Section::Controls,
            (Verdict::Refuted, Some(Origin::Correction | Origin::Classical) | None) => {
                Section::False
            }
            (Verdict::Proved, _) => Section::Proved,
            (Verdict::Tested, _) => Section::Tested,
            (Verdict::Unknown | Verdict::NotApplicable, _) => Section::Unknown,
        }
    }

    /// Its anchor, its heading, and what it means.
    fn words(self) -> [&'static str; 3] {
        match self {
            Section::FalseInPaper => [
                "false-in-paper",
                "False in the paper",
                "Each of these is certainly false at the exact witness shown. Several may refute one result.",
            ],
            Section::False => [
                "refuted",
                "False",
                "Each of these is certainly false at the exact witness shown.",
            ],
            Section::Proved => [
                "proved",
                "Proved",
                "The kernel accepted a certificate for the whole domain of each.",
            ],
            Section::Tested => [
                "tested",
                "Tested",
                "These are not proved. Each holds on the instances counted, and no search broke it.",
            ],
            Section::Unknown => ["unknown", "Unknown", "Nothing was established about these."],
            Section::Controls => [
                "controls",
                "Refuted controls",
                "The paper does not claim these, so they are no errors of it. They show where its results end.",
            ],
        }
    }

    /// The class that colours it.
    fn colour(self) -> &'static str {
        if self == Section::FalseInPaper {
            "refuted"
        } else {
            self.words()[0]
        }
    }
}

const LEGEND: &str = "A verdict is about the claim as it is stated here. Its origin is the paper, a correction of the \
    paper, a control that the paper does not claim, or a classical result. Its scope is the full result; an \
    encoding, which gives the result only by a step that is argued in its note; an instance of it; or one step of \
    its proof or a stand-in. A claim that is the same as another is counted once.";

const NOTATION: &str = "In a learning problem, ν is the training law and μ the test law. Pᵢ is the law of the \
    hypothesis W and the sample Zᵢ, and Q with the subscript W is a prior. The gap gen is the test loss less the \
    training loss; with the subscript PP, it is the loss under μ less that under ν. Lᵢ is the mean loss on Zᵢ. \
    A witness gives ν as train, μ as test, a row of losses for each hypothesis, and the law of W for each sequence \
    of samples as algorithm.";

impl Report {
    /// A self-contained HTML page: a table of the results, what is false, the `figures`, and then the other claims.
    pub fn to_html(&self, figures: &[Figure]) -> String {
        let shortened = |checked: &Checked| {
            let mut checked = checked.clone();
            checked.outcome = checked.outcome.shortened(&Options::default());
            checked
        };
        let claims = self.claims.par_iter().map(shortened).collect();
        Report {
            claims,
            is_whole_paper: self.is_whole_paper,
        }
        .page(figures)
    }

    fn page(&self, figures: &[Figure]) -> String {
        let within = |section| {
            self.claims
                .iter()
                .filter(move |checked| Section::of(checked) == section)
        };
        let is_used = |section: &Section| within(*section).next().is_some();
        let section = |section: Section| {
            let [anchor, heading, meaning] = section.words();
            html!(section id=(anchor) {
                h2 { (heading) }
                p { (meaning) }
                @if Section::OPENING.contains(&section) && within(section).count() > 3 {
                    ul.index { @for checked in within(section) { li { (link(checked)) } } }
                }
                @for checked in within(section) { (self.article(checked)) }
            })
        };
        let distinct = self.distinct();
        let count = |section: Section| {
            distinct
                .iter()
                .filter(|checked| Section::of(checked) == section)
                .count()
        };
        let failed: Vec<&Checked> = self
            .claims
            .iter()
            .filter(|checked| !checked.passed())
            .collect();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { "Verification report" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { "Verification report" }
                    @if self.is_whole_paper { p { (PAPER) } }
                    (self.html_results())
                    nav {
                        span { (counted(distinct.len() as u64, "claim")) ":" }
                        @for kind in Section::OPENING.into_iter().chain(Section::CLOSING).filter(is_used) {
                            @let [anchor, heading, _] = kind.words();
                            a.verdict.(kind.colour()) href={ "#" (anchor) } { (count(kind)) " " (heading.to_lowercase()) }
                        }
                        @if !figures.is_empty() { a href="#figures" { "figures" } }
                    }
                    @if self.is_labelled() { (self.html_counts()) p.legend { (LEGEND) } }
                    @if self.claims.iter().any(|checked| checked.outcome.setting.has(Object::Problem)) { p.legend { (NOTATION) } }
                    @if !failed.is_empty() {
                        p.failed { "Not as expected:" @for checked in failed { " " (link(checked)) } }
                    }
                    @for kind in Section::OPENING.into_iter().filter(is_used) { (section(kind)) }
                    @if !figures.is_empty() {
                        section #figures {
                            h2 { "Figures" }
                            div.figures {
                                @for drawing in figures {
                                    figure { (PreEscaped(drawing.to_svg())) figcaption { (drawing.caption()) } }
                                }
                            }
                        }
                    }
                    @for kind in Section::CLOSING.into_iter().filter(is_used) { (section(kind)) }
                    footer { "Made by pinsker " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn html_counts(&self) -> Markup {
        let rows = self.table_of_counts();
        html!(table.counts {
            tr { @for name in &rows[0] { th { (name) } } }
            @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
        })
    }

    fn article(&self, checked: &Checked) -> Markup {
        let Checked { entry, outcome, .. } = checked;
        let parts = Layout::of_statement(outcome.statement());
        let stems = [
            entry.id.as_str(),
            entry.id.split('/').next().unwrap_or_default(),
        ];
        let corrections = stems.map(|stem| {
            self.claims
                .iter()
                .find(|other| other.id() == format!("{stem}/corrected"))
        });
        let correction = corrections
            .into_iter()
            .flatten()
            .next()
            .or_else(|| self.correction_of(checked))
            .filter(|_| outcome.verdict() == Verdict::Refuted)
            .filter(|_| checked.origin() != Some(Origin::Control));
        let trusts_nothing =
            matches!(outcome.evidence(), Grounds::Proved(proved) if proved.trusted().is_empty());
        html!(article.(outcome.verdict()) id={ "claim-" (entry.id) } {
            h3 {
                span.verdict.(outcome.verdict()) { (outcome.verdict()) } " "
                @for label in checked.labels() { span.label { (label) } " " }
                (printable(&entry.title)) " " code { (printable(&entry.id)) }
            }
            @if let Some(first) = &entry.same_as { p { "It is the same as " code { (printable(first)) } "." } }
            div.statement { @for part in parts { math displaystyle="true" { (part.mathml()) } } }
            @if let Some(glossary) = outcome.html_glossary() { (glossary) }
            @if !checked.passed() { p.failed { "It was expected to be " (entry.expected) "." } }
            ul {
                @for line in outcome.details() { li { (line) } }
                @if trusts_nothing { li { "theorems taken on trust: none" } }
            }
            @if !entry.note.is_empty() { p.note { (printable(&entry.note)) } }
            @if let Some(correction) = correction {
                p {
                    "Correction: " (link(correction)) ", " (correction.outcome.verdict())
                    @if let Some(scope) = correction.scope() { " (" (scope) ")" } "."
                }
            }
            details { summary { "As typed" } pre { (outcome.statement()) } }
            @if let Some(words) = outcome.html_explanation() {
                details { summary { @if outcome.verdict() == Verdict::Proved { "Proof" } @else { "Worked example" } } (words) }
            }
        })
    }
}
