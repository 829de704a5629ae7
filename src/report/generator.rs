//! The report on a generator as text.

use std::fmt;

use pinsker_error::printable;
use pinsker_kernel::exact::Rat;

use super::outcome::counted;
use crate::decide::{Best, Grounds, Outcome, Verdict};
use crate::paper::generator::{
    Conjugate, Extreme, Full, GeneratorConstant, GeneratorReport, Pinsker, Property, Ranges, Span,
};

/// Longer formulas are left to the number.
const LONGEST_FORMULA: usize = 40;

impl fmt::Display for GeneratorConstant {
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

/// Writes the `lines`, with the `label` beside the first. Without lines it writes nothing.
fn row(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    lines: impl IntoIterator<Item = String>,
) -> fmt::Result {
    for (index, line) in lines.into_iter().enumerate() {
        let label = if index == 0 { label } else { "" };
        write!(f, "\n{label:19}{line}")?;
    }
    Ok(())
}

fn verdict(outcome: &Outcome) -> Vec<String> {
    [vec![outcome.verdict().to_string()], outcome.details()].concat()
}

/// The verdict on a property that gets only a short search. `refuted` says what a witness shows.
fn searched(outcome: &Outcome, refuted: &str) -> Vec<String> {
    match outcome.evidence() {
        Grounds::Open { tally, .. } if tally.held > 0 => {
            vec![format!(
                "tested: no counterexample in a search, nor on {}",
                counted(tally.held, "certified instance")
            )]
        }
        Grounds::Open { reason, .. } => vec![format!("unknown: {reason}")],
        Grounds::Proved(_) | Grounds::NotApplicable(_) => verdict(outcome),
        Grounds::Refuted(_) => [vec![format!("refuted: {refuted}")], outcome.details()].concat(),
    }
}

/// One line with `name = value` for each constant that is known, or `None` if none is.
fn known_constants(constants: &[(&str, Option<&GeneratorConstant>)]) -> Option<String> {
    let mut known = Vec::new();
    for (name, constant) in constants {
        if let Some(constant) = constant {
            known.push(format!("{name} = {constant}"));
        }
    }
    (!known.is_empty()).then(|| known.join(", "))
}

fn conjugate_lines(conjugate: &Conjugate) -> Vec<String> {
    let values = conjugate
        .values
        .iter()
        .map(|(y, value)| format!("f*({y}) = {value}"));
    let values = Vec::from_iter(values).join(", ");
    let mut lines = vec![conjugate.to_string()];
    if !values.is_empty() {
        lines.push(values);
    }
    lines
}

fn pinsker_lines(pinsker: &Pinsker) -> Vec<String> {
    match pinsker {
        Pinsker::Local(value, reason) => {
            vec![format!("inf D_f/TV² = 2 f''(1) = {value}, {reason}")]
        }
        Pinsker::Enclosed(best) => {
            let mut lines = vec![format!("inf D_f/TV² is in {}", best.ends())];
            if let Some((_, outcome)) = best.refuted()
                && let Some(witness) = outcome.witness()
            {
                lines.push(format!("nearly attained at {witness}"));
            }
            lines
        }
    }
}

impl fmt::Display for GeneratorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "f(x) = {}", self.formula)?;
        if !self.statement.domain.trim().is_empty() {
            write!(f, " for {}", printable(&self.statement.domain))?;
        }
        let singular = |divisor| format!("the members with {divisor} = 0, which have no formula");
        row(f, "left out", self.left_out.iter().map(singular))?;
        row(f, "standard form", self.standard_form.clone())?;
        let disguised = self.known.iter().filter(|known| known.proof.is_some());
        row(
            f,
            "known as",
            disguised.map(|known| format!("D_f = {}, proved", known.formula)),
        )?;

        let at_one = [
            ("f(1)", self.at_one.first()),
            ("f''(1)", self.at_one.get(2)),
            ("f'''(1)", self.at_one.get(3)),
        ];
        let [at_zero, slope_at_infinity] = self.limits.each_ref().map(Option::as_ref);
        let limits = [("f(0+)", at_zero), ("f'(inf)", slope_at_infinity)];
        row(f, "at 1", known_constants(&at_one))?;
        row(f, "limits", known_constants(&limits))?;

        row(f, "convex", verdict(&self.convex))?;
        let mut condition = verdict(&self.condition34);
        if self.condition34.verdict() == Verdict::Proved {
            let sigma = self
                .sigma
                .as_ref()
                .map_or("1/(2*sqrt(f''(1)))".into(), GeneratorConstant::to_string);
            condition.push(format!("σ_f/(b-a) = {sigma}"));
            condition.push("gap <= mean of sqrt(2 σ_f² D_f(P_i‖Q)), for Q_W = P_W".into());
        }
        row(f, "condition (34)", condition)?;

        let refuted = "on this problem, the gap exceeds sqrt(2 σ_f² D_f)";
        row(f, "Lemma 3, any prior", searched(&self.lemma3, refuted))?;
        row(
            f,
            "conjugate",
            self.conjugate.iter().flat_map(conjugate_lines),
        )?;
        row(
            f,
            "Pinsker constant",
            self.pinsker.iter().flat_map(pinsker_lines),
        )?;
        let refuted = "on this Bayes net, D_f exceeds its sum over the families";
        row(f, "sub-additive", searched(&self.subadditive, refuted))?;

        if let Some(full) = &self.full {
            full.fmt(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = &self.ends;
        let open = if self.is_closed[0] { '[' } else { '(' };
        let close = if self.is_closed[1] { ']' } else { ')' };
        write!(f, "{open}{from}, {to}{close}")
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.exact {
            Some(exact) => write!(f, "is {exact}")?,
            None => write!(f, "is in [{}, {}]", self.number.lo(), self.number.hi())?,
        }
        if self.proof.is_some() {
            f.write_str(", proved")?;
        }
        if let Some(near) = &self.near {
            write!(f, "; approached {near}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed =
            |spans: Vec<Span>| Vec::from_iter(spans.iter().map(Span::to_string)).join(" or ");
        let name = &self.parameter;
        let holding = listed(self.holding());
        let undecided = listed(self.undecided());
        match (holding.is_empty(), undecided.is_empty()) {
            (true, true) => write!(f, "for no {name}"),
            (false, true) => write!(f, "exactly for {name} in {holding}"),
            (true, false) => write!(
                f,
                "undecided for {name} in {undecided}; it holds for no other {name}"
            ),
            (false, false) => write!(f, "for {name} in {holding}; undecided in {undecided}"),
        }
    }
}

/// The rows that follow those of the quick report.
impl fmt::Display for Full {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for comparison in &self.comparisons {
            let name = comparison.name;
            let [lower, upper] = &comparison.extremes;
            let lines = [
                format!("inf D_f/{name} {lower}"),
                format!("sup D_f/{name} {upper}"),
            ];
            row(f, &format!("against {name}"), lines)?;
        }

        let mut given_tv = Vec::new();
        if let Some((proof, is_sharp)) = &self.bound_in_tv {
            let claim = &proof.statement().claim;
            let bound = claim
                .split_once(" >= ")
                .map_or(&claim[..], |(_, bound)| bound);
            let sharp = if *is_sharp {
                ", and attained at each TV"
            } else {
                ""
            };
            given_tv.push(format!("D_f >= {bound}, proved{sharp}"));
        }
        for (tv, best) in &self.least_at_tv {
            given_tv.push(format!("at TV = {tv}, the least D_f is in {}", best.ends()));
        }
        row(f, "given TV", given_tv)?;

        let range = |ranges: &Ranges| {
            let property = match ranges.property {
                Property::Convex => "convex",
                Property::Condition34 => "condition (34)",
                Property::Subadditive => "sub-additive",
            };
            format!("{property} {ranges}")
        };
        row(f, "ranges", self.ranges.iter().map(range))?;

        let member = |(value, best): &(Rat, Best)| {
            let name = &self.ranges[0].parameter;
            format!("for {name} = {value}, inf D_f/TV² is in {}", best.ends())
        };
        row(f, "without (34)", self.pinsker.iter().map(member))
    }
}
