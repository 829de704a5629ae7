//! The result of a suite as one page, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Figure;
use super::outcome::counted;
use super::typeset::Layout;
use crate::claims::{Checked, Report};
use crate::decide::{Evidence, Verdict};

const SECTIONS: [(Verdict, &str, &str); 4] = [
    (Verdict::Refuted, "False", "Each of these is certainly false at the exact witness shown."),
    (Verdict::Proved, "Proved", "The kernel accepted a certificate for the whole domain of each."),
    (Verdict::Tested, "Tested", "These are not proved. Each holds on the instances counted, and no search broke it."),
    (Verdict::Unknown, "Unknown", "Nothing was established about these."),
];

impl Report {
    /// A self-contained HTML page: what is false, the `figures`, and then the other claims.
    pub fn to_html(&self, figures: &[Figure]) -> String {
        let with = |verdict| self.claims.iter().filter(move |checked| checked.outcome.verdict() == verdict);
        let sections = SECTIONS.into_iter().filter(|(verdict, ..)| with(*verdict).next().is_some());
        let section = |(verdict, heading, meaning): (Verdict, &str, &str)| {
            html!(section id=(verdict) {
                h2 { (heading) }
                p { (meaning) }
                @if verdict == Verdict::Refuted && with(verdict).count() > 3 {
                    ul.index { @for checked in with(verdict) { li { (link(checked)) } } }
                }
                @for checked in with(verdict) { (self.article(checked)) }
            })
        };
        let failed: Vec<&Checked> = self.claims.iter().filter(|checked| !checked.passed()).collect();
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
                    nav {
                        span { (counted(self.claims.len() as u64, "claim")) ":" }
                        @for (verdict, ..) in sections.clone() {
                            a.verdict.(verdict) href={ "#" (verdict) } { (with(verdict).count()) " " (verdict) }
                        }
                        @if !figures.is_empty() { a href="#figures" { "figures" } }
                    }
                    @if !failed.is_empty() {
                        p.failed { "Not as expected:" @for checked in failed { " " (link(checked)) } }
                    }
                    @for own in sections.clone().filter(|own| own.0 == Verdict::Refuted) { (section(own)) }
                    @if !figures.is_empty() {
                        section #figures {
                            h2 { "Figures" }
                            div.figures {
                                @for own in figures {
                                    figure { (PreEscaped(own.to_svg())) figcaption { (own.caption()) } }
                                }
                            }
                        }
                    }
                    @for own in sections.filter(|own| own.0 != Verdict::Refuted) { (section(own)) }
                    footer { "Made by pinsker " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn article(&self, checked: &Checked) -> Markup {
        let Checked { entry, outcome } = checked;
        let parts = Layout::of_statement(&entry.statement);
        let stems = [entry.id.as_str(), entry.id.split('/').next().unwrap_or_default()];
        let corrections = stems.map(|stem| self.claims.iter().find(|other| other.id() == format!("{stem}/corrected")));
        let correction = corrections.into_iter().flatten().next().filter(|_| outcome.verdict() == Verdict::Refuted);
        let trusts_nothing = matches!(&outcome.evidence, Evidence::Proved(proved) if proved.trusted().is_empty());
        html!(article.(outcome.verdict()) id={ "claim-" (entry.id) } {
            h3 {
                span.verdict.(outcome.verdict()) { (outcome.verdict()) } " "
                (entry.title) " " code { (entry.id) }
            }
            div.statement { @for part in parts { math displaystyle="true" { (part.mathml()) } } }
            @if !checked.passed() { p.failed { "It was expected to be " (entry.expected) "." } }
            ul {
                @for line in outcome.details() { li { (line) } }
                @if trusts_nothing { li { "theorems taken on trust: none" } }
            }
            @if !entry.note.is_empty() { p.note { (entry.note) } }
            @if let Some(correction) = correction {
                p { "Correction: " (link(correction)) ", " (correction.outcome.verdict()) "." }
            }
            details { summary { "As typed" } pre { (entry.statement) } }
            @if let Some(steps) = outcome.explanation() { details { summary { "Proof" } pre { (steps) } } }
        })
    }
}

fn link(checked: &Checked) -> Markup {
    html!(a href={ "#claim-" (checked.id()) } { (checked.id()) })
}
