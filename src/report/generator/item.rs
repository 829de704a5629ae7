//! One item of the proposition, with its proof.

use crate::decide::Outcome;

pub struct Item<'a> {
    /// Sentences in LaTeX.
    pub statement: String,
    pub proof: Vec<Passage<'a>>,
}

pub enum Passage<'a> {
    /// Sentences in LaTeX.
    Words(String),
    /// The kernel's proof of a claim, which is put into words only if it is printed.
    Proof(&'a Outcome),
    NewParagraph,
}

impl<'a> Item<'a> {
    pub fn new(statement: impl Into<String>) -> Item<'a> {
        Item {
            statement: statement.into(),
            proof: Vec::new(),
        }
    }

    /// Adds sentences to the proof.
    pub fn since(mut self, words: impl Into<String>) -> Item<'a> {
        self.proof.push(Passage::Words(words.into()));
        self
    }

    /// Adds the kernel's proof of a claim.
    pub fn by(mut self, outcome: &'a Outcome) -> Item<'a> {
        self.proof.push(Passage::Proof(outcome));
        self
    }

    pub fn new_paragraph(mut self) -> Item<'a> {
        self.proof.push(Passage::NewParagraph);
        self
    }
}
