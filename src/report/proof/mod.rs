//! A proof or a counterexample, as a mathematician would write it.
//!
//! The steps that the kernel accepted go in, and sentences come out. Each formula in them is a goal
//! that the kernel worked out, or a part of a step, so the text cannot drift from the certificate.

mod document;
mod example;
mod formula;
mod glossary;
mod goals;
mod lemma;
mod routine;
mod steps;
mod text;

use maud::{Markup, html};
use pinsker_kernel::Goal;

use super::typeset::{Folder, Layout};
use crate::certificate::nodes_of;
use crate::decide::{Outcome, Verdict};
use crate::notation;
use crate::suite::SharedDefinition;
pub(super) use document::ZERO_MASSES;
use text::{Math, Phrase, Prose, say};

/// A longer proof would make a page slow to lay out, and is given there as text.
const MOST_TYPESET: usize = 60;

/// What the reader of a proof has besides its statement.
#[derive(Default)]
pub(super) struct Surroundings<'a> {
    pub definitions: &'a [SharedDefinition],
    /// Proved claims, with what each is called.
    pub claims: Vec<(Goal, String)>,
    /// Whether the proof is one of several about a generator, whose convexity has been proved.
    pub is_of_generator: bool,
}

impl Outcome {
    fn proof(&self, around: &Surroundings) -> Option<Phrase> {
        let parser = notation::parser(self.statement()).ok();
        let definitions = parser
            .as_ref()
            .map_or(&[][..], |(_, parser)| parser.definitions());
        let proof = self.with_proof(|proved| {
            let folder = Folder::new(proved.statement(), definitions);
            let folder = folder.sharing(self.statement(), around.definitions);
            let folder = folder.closed(proved.statement());
            Ok(document::write(
                &nodes_of(proved)?,
                definitions,
                folder,
                &around.claims,
                around.is_of_generator,
            ))
        })?;

        // The steps of a stored proof keep the names that they were written with.
        let mut opening = Phrase::default();
        for names in self.renaming.iter().flat_map(|renaming| &renaming.names) {
            let [old, new] = names.each_ref().map(|name| Math::name(name));
            opening.push(say!("Write {} for {}.¶", old, new));
        }
        Some(say!("{}{}", opening, proof))
    }

    fn worked_example(&self) -> Option<Phrase> {
        let paragraphs = example::write(self)?.into_iter();
        paragraphs.reduce(|before, next| say!("{}¶{}", before, next))
    }

    /// The proof as LaTeX, for a proposition about a generator. The numbers of its formulas start
    /// with the `prefix`.
    pub(super) fn latex_in_proposition(&self, prefix: &str) -> Option<String> {
        let around = Surroundings {
            is_of_generator: true,
            ..Surroundings::default()
        };
        Some(Prose::numbered(&self.proof(&around)?, prefix).latex())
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
        Some(Prose::from(self.proof(&Surroundings::default())?).text())
    }

    /// The counterexample to a refuted claim, in words, with both sides worked out.
    pub fn example(&self) -> Option<String> {
        Some(Prose::from(self.worked_example()?).text())
    }

    /// A lemma with its proof, or a counterexample, as LaTeX that needs `amsmath` and `amsthm`.
    pub fn latex_explanation(&self) -> Option<String> {
        let is_proof = self.verdict() == Verdict::Proved;
        let body = match is_proof {
            true => Prose::from(self.proof(&Surroundings::default())?).latex(),
            false => Prose::from(self.worked_example()?).latex(),
        };

        let statement = if is_proof {
            self.as_a_lemma()?
        } else {
            self.as_a_falsehood()
        };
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

    fn as_a_lemma(&self) -> Option<String> {
        let parsed = notation::parse(self.statement()).ok()?;
        let (_, parser) = notation::parser(self.statement()).ok()?;
        let folder = Folder::new(&parsed, parser.definitions());
        Some(
            Prose::from(lemma::statement(
                &parsed,
                self.setting,
                folder,
                self.leaves_out,
            ))
            .latex(),
        )
    }

    /// A refuted statement in LaTeX prose: what it ranges over, the claim on display, and its
    /// conditions.
    fn as_a_falsehood(&self) -> String {
        let mut parts = Layout::of_statement(self.statement())
            .into_iter()
            .map(|part| Math::fixed("", part));
        let claim = parts.next().map(Phrase::displayed).unwrap_or_default();
        let conditions = parts.map(Phrase::from).reduce(|a, b| say!("{}, {}", a, b));
        let sentence = say!(
            "{} {}{}. {}",
            glossary::denial(self.setting),
            claim,
            conditions.unwrap_or_default().within(" {}"),
            self.glossary()
        );
        Prose::from(sentence).latex()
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
        Some(html!(@for sentence in Prose::from(glossary).html() { p.prose.legend { (sentence) } }))
    }

    /// The proof or the counterexample, for a page.
    pub(super) fn html_explanation(&self, around: &Surroundings) -> Option<Markup> {
        let prose = Prose::from(self.proof(around).or_else(|| self.worked_example())?);
        Some(if prose.paragraphs() > MOST_TYPESET {
            html!(pre { (prose.text()) })
        } else {
            html!(div.prose { @for paragraph in prose.html() { p { (paragraph) } } })
        })
    }
}
