//! The result of a suite as one page, with no script and nothing to fetch.

mod claims;
mod formulas;
mod overview;
mod reference;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pinsker_error::printable;
use pinsker_evaluate::processor::parallel::on_own_threads;
use pinsker_kernel::exact::with_room;
use rayon::prelude::*;

use super::plot::Figure;
use crate::decide::Options;
use crate::suite::{Checked, Report};

fn link(checked: &Checked) -> Markup {
    html!(a href={ "#claim-" (checked.id()) } { (printable(checked.id())) })
}

/// A link that shows the claim's title, if it has one.
fn titled_link(checked: &Checked) -> Markup {
    match checked.entry.title.as_str() {
        "" => link(checked),
        title => html!(a href={ "#claim-" (checked.id()) } { (printable(title)) }),
    }
}

/// A user's text, in which an empty line ends a paragraph.
fn paragraphs(text: &str) -> Markup {
    let paragraphs = text.split("\n\n").map(str::trim);
    html!(@for paragraph in paragraphs.filter(|paragraph| !paragraph.is_empty()) {
        p { (printable(&paragraph.replace('\n', " "))) }
    })
}

fn html_figures(figures: &[Figure]) -> Option<Markup> {
    figures.first()?;
    Some(html!(div.figures {
        @for drawing in figures {
            figure { (PreEscaped(drawing.to_svg())) figcaption { (drawing.caption()) } }
        }
    }))
}

impl Report {
    /// A self-contained HTML page: what holds, what is false and why, the definitions, each claim,
    /// the axioms and the `figures`.
    pub fn to_html(&self, figures: &[Figure]) -> String {
        let shortened = |checked: &Checked| {
            let mut checked = checked.clone();
            checked.outcome = checked.outcome.shortened(&Options::default());
            checked
        };
        on_own_threads(|| {
            let report = Report {
                claims: self.claims.par_iter().map(shortened).collect(),
                head: self.head.clone(),
                is_whole_paper: self.is_whole_paper,
                unread: self.unread.clone(),
            };
            with_room(|| report.page(figures))
        })
    }

    fn page(&self, figures: &[Figure]) -> String {
        let failed = Vec::from_iter(self.claims.iter().filter(|checked| !checked.passed()));
        let (title, source) = (printable(&self.head.title), &self.head.source);

        // A section with nothing to show is left out.
        let mut sections = Vec::new();
        for (anchor, heading, body) in [
            ("results", "Results", Some(self.html_overview())),
            (
                "faults",
                "False statements, and gaps in proofs",
                self.html_faults(),
            ),
            ("unread", "What was not checked", self.html_unread()),
            ("definitions", "Definitions", self.html_definitions()),
            ("claims", "The claims", Some(self.html_claims())),
            ("axioms", "Theorems taken on trust", self.html_axioms()),
            ("figures", "Figures", html_figures(figures)),
            ("counts", "Counts", self.html_counts()),
        ] {
            sections.extend(body.map(|body| (anchor, heading, body)));
        }

        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'";
                    title { "Verification report" @if !title.is_empty() { ": " (title) } }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { "Verification report" }
                    @if !title.is_empty() { p.subject { (title) } }
                    (paragraphs(source))
                    nav { @for (anchor, heading, _) in &sections {
                        a href={ "#" (anchor) } { (heading) }
                    } }
                    @if !failed.is_empty() {
                        p.failed {
                            @if self.unread.is_some() { "False as they stand:" } @else { "Not as expected:" }
                            @for checked in failed { " " (link(checked)) }
                        }
                    }

                    @for (anchor, heading, body) in sections {
                        section id=(anchor) { h2 { (heading) } (body) }
                    }
                    footer { "Made by pinsker " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        page.into_string() + "\n"
    }
}
