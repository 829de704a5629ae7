//! The report on a generator as text.

use std::fmt;

use super::outcome::counted;
use crate::decide::{Evidence, Outcome, Verdict};
use crate::paper::generator::{Conjugate, GeneratorReport, Pinsker, Quantity};
use crate::printable::printable;

/// Longer formulas are left to the number.
const LONGEST_FORMULA: usize = 40;

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.number {
            None => f.write_str(&self.formula),
            Some(number)
                if number.exact().is_some()
                    || self.formula.len() > LONGEST_FORMULA
                    || self.formula.ends_with("inf") =>
            {
                number.fmt(f)
            }
            Some(number) => write!(f, "{} = {number}", self.formula),
        }
    }
}

impl fmt::Display for Conjugate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let y = &self.variable;
        match &self.formula {
            Some(formula) => write!(f, "f*({y}) = {formula}")?,
            None => write!(f, "no closed form was found for f*({y})")?,
        }
        if let Some((lowest, value)) = &self.flat {
            write!(f, "; it is {value} for {y} <= {lowest}")?;
        }
        match &self.upper {
            None => write!(f, "; it is finite for all {y}"),
            Some((highest, Some(closed))) => {
                write!(
                    f,
                    "; it is finite exactly for {y} {} {highest}",
                    if *closed { "<=" } else { "<" }
                )
            }
            Some((highest, None)) => write!(
                f,
                "; it is finite for {y} < {highest}, and infinite for {y} > {highest}"
            ),
        }
    }
}

fn row(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    lines: impl IntoIterator<Item = String>,
) -> fmt::Result {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .try_for_each(|(label, line)| write!(f, "\n{label:19}{line}"))
}

fn verdict(outcome: &Outcome) -> Vec<String> {
    [outcome.verdict().to_string()]
        .into_iter()
        .chain(outcome.details())
        .collect()
}

/// For a property that is only ever searched.
fn searched(outcome: &Outcome, refuted: &str) -> Vec<String> {
    match outcome.evidence() {
        Evidence::Open { tally, .. } if tally.held > 0 => {
            vec![format!(
                "tested: no counterexample in a search, nor on {}",
                counted(tally.held, "certified instance")
            )]
        }
        Evidence::Open { reason, .. } => vec![format!("unknown: {reason}")],
        Evidence::Proved(_) | Evidence::Refuted(_) | Evidence::NotApplicable(_) => {
            [format!("refuted: {refuted}")]
                .into_iter()
                .chain(outcome.details())
                .collect()
        }
    }
}

impl fmt::Display for GeneratorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "f(x) = {}", self.formula)?;
        if !self.statement.domain.trim().is_empty() {
            write!(f, " for {}", printable(&self.statement.domain))?;
        }
        row(f, "standard form", self.standard_form.clone())?;
        let named = |name: &str, quantity: Option<&Quantity>| {
            quantity.map(|quantity| format!("{name} = {quantity}"))
        };
        let at_one = [("f(1)", 0), ("f''(1)", 2), ("f'''(1)", 3)]
            .map(|(name, order)| named(name, self.at_one.get(order)));
        let limits = [("f(0+)", 0), ("f'(inf)", 1)]
            .map(|(name, side)| named(name, self.limits[side].as_ref()));
        for (label, parts) in [("at 1", &at_one[..]), ("limits", &limits[..])] {
            let known: Vec<&str> = parts.iter().flatten().map(String::as_str).collect();
            row(f, label, (!known.is_empty()).then(|| known.join(", ")))?;
        }
        row(f, "convex", verdict(&self.convex))?;
        let mut condition = verdict(&self.condition34);
        if self.condition34.verdict() == Verdict::Proved {
            let sigma = self
                .sigma
                .as_ref()
                .map_or("1/(2*sqrt(f''(1)))".into(), Quantity::to_string);
            condition.push(format!("σ_f/(b-a) = {sigma}"));
            condition.push("gap <= mean of sqrt(2 σ_f² D_f(P_i‖Q)), for Q_W = P_W".into());
        }
        row(f, "condition (34)", condition)?;
        row(
            f,
            "Lemma 3, any prior",
            searched(
                &self.lemma3,
                "on this problem, the gap exceeds sqrt(2 σ_f² D_f)",
            ),
        )?;
        row(
            f,
            "conjugate",
            self.conjugate.as_ref().map(Conjugate::to_string),
        )?;
        let pinsker = self.pinsker.iter().flat_map(|pinsker| match pinsker {
            Pinsker::Local(value, reason) => {
                vec![format!("inf D_f/TV² = 2 f''(1) = {value}, {reason}")]
            }
            Pinsker::Enclosed(best) => {
                let pair = best
                    .refuted()
                    .and_then(|(_, outcome)| outcome.witness())
                    .map(|witness| format!("nearly attained at {witness}"));
                [format!(
                    "inf D_f/TV² is in [{}, {}]",
                    best.enclosure().lo(),
                    best.enclosure().hi()
                )]
                .into_iter()
                .chain(pair)
                .collect()
            }
        });
        row(f, "Pinsker constant", pinsker)?;
        let known = self
            .known_subadditive
            .map(|reason| format!("it is known to hold, by {reason}"));
        row(
            f,
            "sub-additive",
            searched(
                &self.subadditive,
                "on this Bayes net, D_f exceeds its sum over the families",
            )
            .into_iter()
            .chain(known),
        )
    }
}
