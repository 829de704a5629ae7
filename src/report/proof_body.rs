//! The sentences of a proof, for a document that has its own environment around them.

use crate::decide::Outcome;

impl Outcome {
    /// The proof in LaTeX, with no environment. Its equations are to be tagged with the prefix.
    pub(super) fn latex_proof(&self, _prefix: &str) -> Option<String> {
        let lemma = self.latex_explanation()?;
        let (_, proof) = lemma.split_once("\\begin{proof}")?;
        Some(proof.rsplit_once("\\end{proof}")?.0.trim().into())
    }
}
