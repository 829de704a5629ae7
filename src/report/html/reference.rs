//! What a reader of a page looks up: the definitions, the axioms and the counts.

use std::collections::BTreeSet;

use maud::{Markup, html};
use pinsker_error::printable;
use pinsker_kernel::{Theorem, axioms};

use super::formulas::{self, side_by_side};
use crate::report::typeset::Layout;
use crate::suite::Report;

fn anchor(theorem: Theorem) -> String {
    format!("theorem-{}", theorem.name().replace(' ', "-"))
}

pub(super) fn links_to_theorems(theorems: &[Theorem]) -> Markup {
    html!(@for (place, theorem) in theorems.iter().enumerate() {
        @if place > 0 { ", " }
        a href={ "#" (anchor(*theorem)) } title=(theorem.source()) { (theorem.name()) }
    })
}

impl Report {
    /// The shared definitions that some claim uses. That claim declares the names in them.
    pub(super) fn html_definitions(&self) -> Option<Markup> {
        let shared = &self.head.definitions;
        let mut shown = Vec::new();
        for (place, definition) in shared.iter().enumerate() {
            let mut statements = self.claims.iter().map(|checked| &checked.entry.statement);
            let user =
                statements.find(|statement| statement.definitions.contains(&definition.text));
            let is_repeat = shared[..place]
                .iter()
                .any(|other| other.text == definition.text);
            if let Some(user) = user.filter(|_| !is_repeat) {
                shown.push((definition, Layout::of_shared(definition, user, shared)));
            }
        }
        shown.first()?;

        Some(html!(@for (definition, layout) in shown {
            article {
                @if !definition.title.is_empty() { h4 { (printable(&definition.title)) } }
                @let ours = formulas::statement(layout.as_slice());
                (side_by_side(definition.printed.as_deref(), "Here", ours))
                details { summary { "As typed" } pre { (printable(&definition.text)) } }
            }
        }))
    }

    pub(super) fn html_axioms(&self) -> Option<Markup> {
        let trusted = self
            .claims
            .iter()
            .flat_map(|checked| checked.outcome.trusted());
        let trusted = BTreeSet::from_iter(trusted);
        trusted.first()?;

        Some(html! {
            p {
                "The kernel checks the hypotheses of these published theorems, and not their \
                 proofs."
            }
            @for theorem in trusted {
                article id=(anchor(theorem)) {
                    h4 { (theorem.name()) }
                    p.legend { (theorem.source()) }
                    @for axiom in axioms().iter().filter(|axiom| axiom.theorem == theorem) {
                        (formulas::statement(&Layout::of_parsed(&axiom.statement, &[])))
                    }
                }
            }
        })
    }

    pub(super) fn html_counts(&self) -> Option<Markup> {
        let rows = self.is_labelled().then(|| self.table_of_counts())?;
        Some(html! {
            p.legend { "A claim that is the same as another is counted once." }
            table.counts {
                tr { @for name in &rows[0] { th { (name) } } }
                @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
            }
        })
    }
}
