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
    /// The sections before the figures, and those after.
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

    /// The section's anchor, its heading, and a sentence on what it means.
    fn words(self) -> [&'static str; 3] {
        match self {
            Section::FalseInPaper => [
                "false-in-paper",
                "False in the paper",
                "Each of these is certainly false at the exact witness shown. Several may refute \
                 one result.",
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
                "These are not proved. Each holds on the instances counted, and no search broke \
                 it.",
            ],
            Section::Unknown => ["unknown", "Unknown", "Nothing was established about these."],
            Section::Controls => [
                "controls",
                "Refuted controls",
                "The paper does not claim these, so they are no errors of it. They show where its \
                 results end.",
            ],
        }
    }

    /// The CSS class that colours the section's link.
    fn colour(self) -> &'static str {
        if self == Section::FalseInPaper {
            "refuted"
        } else {
            self.words()[0]
        }
    }
}

const LEGEND: &str = "A verdict is about the claim as it is stated here. Its origin is the paper, \
    a correction of the paper, a control that the paper does not claim, or a classical result. \
    Its scope is the full result; an encoding, which gives the result only by a step that is \
    argued in its note; an instance of it; or one step of its proof or a stand-in. A claim that \
    is the same as another is counted once.";

const NOTATION: &str = "In a learning problem, ν is the training law and μ the test law. Pᵢ is \
    the law of the hypothesis W and the sample Zᵢ, and Q with the subscript W is a prior. The gap \
    gen is the test loss less the training loss; with the subscript PP, it is the loss under μ \
    less that under ν. Lᵢ is the mean loss on Zᵢ. A witness gives ν as train, μ as test, a row of \
    losses for each hypothesis, and the law of W for each sequence of samples as algorithm.";

fn html_figures(figures: &[Figure]) -> Markup {
    html!(section #figures {
        h2 { "Figures" }
        div.figures {
            @for drawing in figures {
                figure { (PreEscaped(drawing.to_svg())) figcaption { (drawing.caption()) } }
            }
        }
    })
}

impl Report {
    /// A self-contained HTML page: a table of the results, what is false, the `figures`, and then
    /// the other claims.
    pub fn to_html(&self, figures: &[Figure]) -> String {
        let shortened = |checked: &Checked| {
            let mut checked = checked.clone();
            checked.outcome = checked.outcome.shortened(&Options::default());
            checked
        };
        let claims = self.claims.par_iter().map(shortened).collect();
        Report {
            claims,
            head: self.head.clone(),
            is_whole_paper: self.is_whole_paper,
        }
        .page(figures)
    }

    fn claims_in(&self, section: Section) -> impl Iterator<Item = &Checked> {
        self.claims
            .iter()
            .filter(move |checked| Section::of(checked) == section)
    }

    fn is_used(&self, section: Section) -> bool {
        self.claims_in(section).next().is_some()
    }

    fn page(&self, figures: &[Figure]) -> String {
        let failed = Vec::from_iter(self.claims.iter().filter(|checked| !checked.passed()));
        let has_learning_problem = self
            .claims
            .iter()
            .any(|checked| checked.outcome.setting.has(Object::Problem));

        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'";
                    title { "Verification report" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { "Verification report" }
                    @if self.is_whole_paper { p { (PAPER) } }
                    (self.html_results())
                    (self.navigation(!figures.is_empty()))
                    @if self.is_labelled() { (self.html_counts()) p.legend { (LEGEND) } }
                    @if has_learning_problem { p.legend { (NOTATION) } }
                    @if !failed.is_empty() {
                        p.failed {
                            "Not as expected:" @for checked in failed { " " (link(checked)) }
                        }
                    }

                    @for section in Section::OPENING { (self.html_section(section)) }
                    @if !figures.is_empty() { (html_figures(figures)) }
                    @for section in Section::CLOSING { (self.html_section(section)) }
                    footer { "Made by pinsker " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        page.into_string() + "\n"
    }

    /// A link to each section, with the number of its distinct claims.
    fn navigation(&self, has_figures: bool) -> Markup {
        let distinct = self.distinct();
        let count = |section: Section| {
            distinct
                .iter()
                .filter(|checked| Section::of(checked) == section)
                .count()
        };
        html!(nav {
            span { (counted(distinct.len() as u64, "claim")) ":" }
            @for section in Section::OPENING.into_iter().chain(Section::CLOSING) {
                @if self.is_used(section) {
                    @let [anchor, heading, _] = section.words();
                    a.verdict.(section.colour()) href={ "#" (anchor) } {
                        (count(section)) " " (heading.to_lowercase())
                    }
                }
            }
            @if has_figures { a href="#figures" { "figures" } }
        })
    }

    /// The section with its claims, or nothing if it has none.
    fn html_section(&self, section: Section) -> Markup {
        if !self.is_used(section) {
            return html!();
        }
        let [anchor, heading, meaning] = section.words();
        html!(section id=(anchor) {
            h2 { (heading) }
            p { (meaning) }
            @if Section::OPENING.contains(&section) && self.claims_in(section).count() > 3 {
                ul.index { @for checked in self.claims_in(section) { li { (link(checked)) } } }
            }
            @for checked in self.claims_in(section) { (self.article(checked)) }
        })
    }

    fn html_counts(&self) -> Markup {
        let rows = self.table_of_counts();
        html!(table.counts {
            tr { @for name in &rows[0] { th { (name) } } }
            @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
        })
    }

    /// The correction to show under a refuted claim, unless that is a control.
    fn linked_correction<'a>(&'a self, checked: &'a Checked) -> Option<&'a Checked> {
        if checked.outcome.verdict() != Verdict::Refuted
            || checked.origin() == Some(Origin::Control)
        {
            return None;
        }

        let id = checked.entry.id.as_str();
        for stem in [id, id.split('/').next().unwrap_or_default()] {
            let wanted = format!("{stem}/corrected");
            if let Some(correction) = self.claims.iter().find(|other| other.id() == wanted) {
                return Some(correction);
            }
        }
        self.correction_of(checked)
    }

    fn article(&self, checked: &Checked) -> Markup {
        let Checked { entry, outcome, .. } = checked;
        let parts = Layout::of_statement(outcome.statement());
        let correction = self.linked_correction(checked);
        let trusts_nothing =
            matches!(outcome.evidence(), Grounds::Proved(proved) if proved.trusted().is_empty());

        html!(article.(outcome.verdict()) id={ "claim-" (entry.id) } {
            h3 {
                span.verdict.(outcome.verdict()) { (outcome.verdict()) } " "
                @for label in checked.labels() { span.label { (label) } " " }
                (printable(&entry.title)) " " code { (printable(&entry.id)) }
            }
            @if let Some(first) = &entry.same_as {
                p { "It is the same as " code { (printable(first)) } "." }
            }

            div.statement {
                @for part in parts { math displaystyle="true" { (part.mathml()) } }
            }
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
                @let is_proof = outcome.verdict() == Verdict::Proved;
                details { summary { @if is_proof { "Proof" } @else { "Worked example" } } (words) }
            }
        })
    }
}
