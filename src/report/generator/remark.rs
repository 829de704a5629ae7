//! The remark after the proposition: what is neither proved nor refuted, and is no part of it.

use pinsker_kernel::language::Expr;

use super::math::{decimal, listed, math, membership, reason};
use super::properties::{GAP, LEARNING};
use crate::decide::{Grounds, Outcome, Verdict};
use crate::paper::generator::{GeneratorReport, Property};
use crate::report::outcome::counted;

const NUMBERING: &str = "The number (34) is that of Gilardoni's condition in W. Liu, G. Yu, L. \
    Wang and R. Liao, \\emph{An Information-Theoretic Framework for Out-of-Distribution \
    Generalization with Applications to Stochastic Gradient Langevin Dynamics}.";

const GILARDONI: &str = "Gilardoni's sufficient condition for a Pinsker inequality";
const SUBADDITIVITY: &str = r"sub-additivity of \(D_f\) on Bayes nets";
const GENERALIZATION: &str = "a bound on the generalization gap for every prior";

/// What is known of a property that is neither proved nor refuted.
fn open(subject: &str, outcome: &Outcome) -> Option<String> {
    Some(match outcome.evidence() {
        Grounds::Proved(_) | Grounds::Refuted(_) => return None,
        Grounds::NotApplicable(why) => {
            format!("The question of {subject} does not arise: {}.", reason(why))
        }
        Grounds::Open { tally, .. } if tally.held > 0 => format!(
            "We have no proof of {subject}. It was only tested, on {}.",
            counted(tally.held, "instance")
        ),
        Grounds::Open { .. } => format!("Nothing is claimed about {subject}."),
    })
}

impl GeneratorReport {
    /// Sentences in LaTeX. There may be none.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let with_ranges = [
            (r"the convexity of \(f\)", Property::Convex, &self.convex),
            (GILARDONI, Property::Condition34, &self.condition34),
            (SUBADDITIVITY, Property::Subadditive, &self.subadditive),
        ];
        for (subject, property, outcome) in with_ranges {
            let ranges = self
                .ranges_of(property)
                .filter(|_| outcome.verdict() != Verdict::Proved);
            match ranges {
                Some(ranges) if !ranges.undecided().is_empty() => {
                    let members = membership(&ranges.parameter, &ranges.undecided());
                    sentences.push(format!("Nothing is claimed about {subject} for {members}."));
                }
                Some(ranges) if !ranges.holding().is_empty() => {}
                _ => sentences.extend(open(subject, outcome)),
            }
        }

        // Without f''(1) > 0, the bound cannot even be written.
        if let Some(sentence) = open(GENERALIZATION, &self.lemma3).filter(|_| self.sigma.is_some())
        {
            sentences.push(format!(
                "{sentence} It says that if {LEARNING}, then\n{GAP}. \\]"
            ));
        }
        if let Some(full) = &self.full {
            sentences.extend(open(r"the symmetry of \(D_f\)", &full.distance.symmetric));
            sentences.extend(open(
                r"the metric property of \(\sqrt{D_f}\)",
                &full.distance.metric,
            ));
        }
        sentences.extend(self.values_of_conjugate());

        if self.gilardoni().is_some() {
            sentences.push(NUMBERING.into());
            if self.generalization().is_some() || self.lemma3.verdict() == Verdict::Tested {
                sentences
                    .push("The generalization bound is the conclusion of their Lemma 3.".into());
            }
        }
        sentences
    }

    fn values_of_conjugate(&self) -> Option<String> {
        let conjugate = self
            .conjugate
            .as_ref()
            .filter(|conjugate| conjugate.branches.is_empty())?;
        let y = math(&Expr::var(&conjugate.variable));
        let mut values = Vec::new();
        for (point, value) in &conjugate.values {
            let value = decimal(value);
            let relation = if value.starts_with('[') { r"\in" } else { "=" };
            values.push(format!(r"\(f^{{*}}({point}) {relation} {value}\)"));
        }

        let sentence = format!(
            "No closed form was found for the conjugate \
             \\(f^{{*}}({y}) = \\sup_{{x>0}} (x{y} - f(x))\\)."
        );
        Some(match values.is_empty() {
            true => sentence,
            false => format!("{sentence} Interval arithmetic gives {}.", listed(&values)),
        })
    }
}
