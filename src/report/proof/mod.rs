//! A proof or a counterexample, as a mathematician would write it.
//!
//! The steps that the kernel accepted go in, and sentences come out. Each formula in them is a goal
//! that the kernel worked out, or a part of a step, so the text cannot drift from the certificate.

mod binders;
mod calculus;
mod example;
mod glossary;
mod goals;
mod objects;
mod plainness;
mod prose;
mod readable;
mod reasons;
mod sentences;
mod symbols;
mod tables;
mod writer;

use maud::{Markup, html};
use pinsker_kernel::language::Expr;

use super::typeset::Layout;
use crate::certificate::nodes_of;
use crate::decide::{Outcome, Verdict};
use crate::notation;
use prose::{Math, Phrase, say};

/// A longer proof would make a page slow to lay out, and is given there as text.
const MOST_TYPESET: usize = 40;

fn as_text(paragraphs: Vec<Phrase>) -> String {
    Vec::from_iter(paragraphs.iter().map(Phrase::text)).join("\n")
}

impl Outcome {
    fn proof(&self) -> Option<Vec<Phrase>> {
        let proof = self.with_proof(|proved| Ok(writer::write(&nodes_of(proved)?)))?;
        // The steps of a stored proof keep the names that they were written with.
        let mut paragraphs = Vec::new();
        for names in self.renaming.iter().flat_map(|renaming| &renaming.names) {
            let [old, new] = names.each_ref().map(|name| Math::of(&Expr::var(name)));
            paragraphs.push(say!("Write {} for {}.", old, new));
        }
        Some([paragraphs, proof].concat())
    }

    /// The proof of a proved claim, in words. It follows the certificate, so it is shorter after
    /// [`Outcome::shortened`].
    ///
    /// ```
    /// let options = pinsker::Options::default();
    /// let proof = pinsker::prove("H2 <= KL", &options)?.shortened(&options).explanation().unwrap();
    /// assert!(proof.contains("log(y) <= y-1"));
    /// # Ok::<(), pinsker::Error>(())
    /// ```
    pub fn explanation(&self) -> Option<String> {
        self.proof().map(as_text)
    }

    /// The counterexample to a refuted claim, in words, with both sides worked out.
    pub fn example(&self) -> Option<String> {
        example::write(self).map(as_text)
    }

    /// A lemma with its proof, or a counterexample, as LaTeX that needs `amsmath` and `amsthm`.
    pub fn latex_explanation(&self) -> Option<String> {
        let (paragraphs, is_proof) = match self.verdict() {
            Verdict::Proved => (self.proof()?, true),
            _ => (example::write(self)?, false),
        };
        let body = Vec::from_iter(paragraphs.iter().map(Phrase::latex))
            .join("\n")
            .replace("\nProof of (", "\n\nProof of (");

        let statement = self.in_a_sentence(is_proof);
        // A document that has such an environment keeps its own.
        let environment = |name: &str, heading: &str, body: &str| {
            format!(
                "\\ifdefined\\{name}\\else\\newtheorem{{{name}}}{{{heading}}}\\fi\n\
                 \\begin{{{name}}}\n{body}\n\\end{{{name}}}"
            )
        };
        Some(match is_proof {
            true => format!(
                "{}\n\\begin{{proof}}\n{body}\n\\end{{proof}}",
                environment("lemma", "Lemma", &statement)
            ),
            false => environment("example", "Example", &format!("{statement}\n{body}")),
        })
    }

    /// The statement in LaTeX prose: what it ranges over, the claim on display, and its conditions.
    fn in_a_sentence(&self, is_true: bool) -> String {
        let parts = Layout::of_statement(self.statement());
        let Some((claim, conditions)) = parts.split_first() else {
            return String::new();
        };
        let opening = objects::opening(self.setting, is_true).latex();
        let display = claim.display(None, if conditions.is_empty() { "." } else { "" });

        let conditions = Vec::from_iter(
            conditions
                .iter()
                .map(|condition| format!("\\({}\\)", condition.latex())),
        );
        let ending = if conditions.is_empty() {
            String::new()
        } else {
            format!("\n{}.", conditions.join(",\n"))
        };
        let proviso = if is_true && self.leaves_out {
            "\nThis is wherever both sides have a value."
        } else {
            ""
        };

        let sentences = format!(
            "{opening}\n{display}{ending}{proviso}\n{}",
            self.glossary().latex()
        );
        sentences.trim_end().into()
    }

    fn glossary(&self) -> Phrase {
        notation::parse(self.statement())
            .map(|parsed| glossary::glossary(&parsed))
            .unwrap_or_default()
    }

    pub(super) fn html_glossary(&self) -> Option<Markup> {
        let glossary = self.glossary();
        if glossary.is_empty() {
            return None;
        }
        Some(html!(p.prose.legend { (glossary.html()) }))
    }

    /// The proof or the counterexample, for a page.
    pub(super) fn html_explanation(&self) -> Option<Markup> {
        let paragraphs = self.proof().or_else(|| example::write(self))?;
        Some(if paragraphs.len() > MOST_TYPESET {
            html!(pre { (as_text(paragraphs)) })
        } else {
            html!(div.prose { @for paragraph in paragraphs { p { (paragraph.html()) } } })
        })
    }
}
