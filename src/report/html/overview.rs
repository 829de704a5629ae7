//! What a page opens with: the highlights, each result once, and the faults by their cause.

use std::collections::BTreeSet;

use maud::{Markup, html};
use pinsker_error::printable;

use super::reference::links_to_theorems;
use super::{link, paragraphs, titled_link};
use crate::decide::Verdict;
use crate::report::results::{ResultRow, Status, numbered};
use crate::suite::{Checked, Origin, Report, Scope};

/// A suite with more results than this has only its numbered ones in the table.
const MOST_ROWS: usize = 40;

/// How much of its result a claim settles.
fn extent(checked: &Checked) -> &'static str {
    match (checked.scope(), checked.outcome.verdict()) {
        (Some(Scope::Full), _) => "in full",
        (Some(Scope::Instance), Verdict::Refuted) => "by a special case",
        (Some(Scope::Instance), _) => "in a special case",
        (Some(Scope::Step), Verdict::Refuted) => "in a step or a stand-in",
        (Some(Scope::Step), _) => "in part",
        (Some(Scope::Encoding), _) => "in an encoding",
        (None, _) => "as stated",
    }
}

/// A link to a correction, with its verdict unless it is proved in full.
pub(super) fn correction_link(correction: &Checked) -> Markup {
    let verdict = correction.outcome.verdict();
    let is_whole = verdict == Verdict::Proved && correction.scope() == Some(Scope::Full);
    html!((titled_link(correction)) @if !is_whole { " (" (verdict) " " (extent(correction)) ")" })
}

fn html_row(row: &ResultRow) -> Markup {
    let verdict = row.main.outcome.verdict();
    let status = match (row.status(), row.main.scope()) {
        (Status::Corrected, _) => "corrected",
        (Status::Refuted, Some(Scope::Step)) => "open",
        (Status::Partial, Some(_)) if verdict == Verdict::Proved => "partial",
        _ => verdict.as_str(),
    };
    let trusted = row.correction.unwrap_or(row.main).outcome.trusted();

    html!(tr {
        td { a href={ "#claim-" (row.main.id()) } { (row.name()) } }
        td { span.verdict.(status) { (status) } }
        td {
            @match (row.status(), row.correction) {
                (Status::Corrected, Some(correction)) => (correction_link(correction)),
                (_, correction) => {
                    @if status != verdict.as_str() { (verdict) " " }
                    (extent(row.main))
                    @if let Some(correction) = correction { "; " (correction_link(correction)) }
                }
            }
        }
        td { (links_to_theorems(&trusted)) }
    })
}

impl Report {
    pub(super) fn html_overview(&self) -> Markup {
        // If some results are numbered, the equations and remarks are left to the list of claims.
        let mut rows = self.results();
        if rows.len() > MOST_ROWS && numbered(rows[0].stem).is_some() {
            rows.retain(|row| numbered(row.stem).is_some());
        }
        let standings = self.standings();

        html! {
            @if !self.head.highlights.is_empty() {
                ul.highlights { @for highlight in &self.head.highlights {
                    @let verdict = self.least_verdict(&highlight.claims);
                    li {
                        span.verdict.(verdict) { (verdict) } " "
                        a href={ "#claim-" (highlight.claims[0]) } { (printable(&highlight.title)) }
                    }
                } }
            }
            @if self.is_labelled() && !standings.is_empty() {
                p { "The numbered results:" }
                ul { @for line in standings { li { (line) } } }
            }
            (paragraphs(&self.head.note))

            table.results {
                thead { tr {
                    th { "Result" } th { "Status" } th { "Extent, or correction" }
                    th { "Taken on trust" }
                } }
                tbody { @for row in rows { (html_row(&row)) } }
            }
        }
    }

    /// The refuted claims under their causes. A control is no fault of the source.
    pub(super) fn html_faults(&self) -> Option<Markup> {
        let mut faults = self.distinct();
        faults.retain(|checked| {
            checked.outcome.verdict() == Verdict::Refuted
                && checked.origin() != Some(Origin::Control)
        });
        faults.first()?;

        // A cause that no file describes has its id for a title.
        let mut causes = Vec::new();
        for cause in &self.head.causes {
            causes.push((Some(&*cause.id), &*cause.title, &*cause.note));
        }
        let cited = faults.iter().map(|checked| checked.entry.cause.as_deref());
        for id in BTreeSet::from_iter(cited).into_iter().rev() {
            if causes.iter().all(|(known, ..)| *known != id) {
                causes.push((id, id.unwrap_or("Other claims"), ""));
            }
        }
        let has_causes = faults.iter().any(|checked| checked.entry.cause.is_some());

        Some(html! {
            p { "Each of these claims fails at an exact witness, which is shown with the claim." }
            @for (id, title, note) in causes {
                @let is_of_cause = |checked: &&&Checked| checked.entry.cause.as_deref() == id;
                @let members = Vec::from_iter(faults.iter().filter(is_of_cause));
                @if !members.is_empty() {
                    @if has_causes { h3.cause { (printable(title)) } }
                    (paragraphs(note))
                    ul { @for checked in members { (self.html_fault(checked)) } }
                }
            }
        })
    }

    pub(super) fn html_unread(&self) -> Option<Markup> {
        self.unread().first()?;
        Some(html!(ul { @for unread in self.unread() {
            li { code { (unread.location) } " " (printable(&unread.reason)) }
        } }))
    }

    fn html_fault(&self, checked: &Checked) -> Markup {
        html!(li {
            (titled_link(checked))
            @if let Some(correction) = self.correction_of(checked) {
                span.aside {
                    " → " (link(correction)) ", " (correction.outcome.verdict()) " "
                    (extent(correction))
                }
            }
        })
    }
}
