//! The report on a generator as text.

use std::fmt;

use pinsker_error::printable;
use pinsker_kernel::exact::Rat;

use crate::decide::{Grounds, Outcome, Verdict};
use crate::paper::generator::{
    BoundInTv, Conjugate, Extreme, Full, GeneratorConstant, GeneratorReport, Infimum, LowerBound,
    Pairs, Property, Ranges, Span,
};
use crate::report::outcome::counted;

/// What the two numbers from the paper stand for.
const CONDITION_34: [&str; 2] = [
    "f''(x) (3-(x-1) f'''(1)/f''(1))³ >= 27 f''(1) wherever the bracket is positive;",
    "this is Gilardoni's sufficient condition for D_f >= 2 f''(1) TV²",
];
const LEMMA_3: [&str; 2] = [
    "for a loss in [a,b] and any prior Q_W, the generalization gap is at most the mean",
    "over the samples of sqrt(2 σ_f² D_f(P_{W,Z_i}‖Q_W×μ)), where σ_f² = (b-a)²/(4 f''(1))",
];

/// Longer formulas are left to the number.
const LONGEST_FORMULA: usize = 40;

impl fmt::Display for GeneratorConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.formula, &self.number) {
            (Some(formula), None) => formula.fmt(f),
            (Some(formula), Some(number))
                if number.exact().is_none() && formula.to_string().len() <= LONGEST_FORMULA =>
            {
                write!(f, "{formula} = {number}")
            }
            (_, number) => number.iter().try_for_each(|number| number.fmt(f)),
        }
    }
}

impl fmt::Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Pairs::RatioTendsTo(point) => write!(f, "as p/q → {point}"),
            Pairs::RareLetter(ratio) => write!(f, "on a rare letter with p/q = {ratio}"),
            Pairs::Disjoint => f.write_str("on disjoint laws"),
            Pairs::NearUniform => f.write_str("as P → Q = [1/2, 1/2]"),
            Pairs::NearEachOther => f.write_str("as P → Q"),
            Pairs::OnTwoLetters([[p0, p1], [q0, q1]]) => {
                write!(f, "at P = [{p0}, {p1}], Q = [{q0}, {q1}]")
            }
            Pairs::Witness(witness) => write!(f, "at {witness}"),
        }
    }
}

impl fmt::Display for Infimum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Infimum::Closed { value, .. } => write!(f, "is {value}"),
            Infimum::Enclosed(best) => write!(f, "is in {}", best.ends()),
        }
    }
}

impl fmt::Display for Conjugate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let y = &self.variable;
        if self.branches.is_empty() {
            write!(f, "no closed form was found for f*({y})")?;
        }
        for (index, branch) in self.branches.iter().enumerate() {
            let formula = &branch.formula;
            match (index, &branch.end) {
                (0, None) => write!(f, "f*({y}) = {formula}")?,
                (0, Some(end)) => write!(f, "f*({y}) = {formula} up to {y} = {end}")?,
                (_, Some(end)) => write!(f, ", then {formula} up to {y} = {end}")?,
                (_, None) => write!(f, ", and then {formula}")?,
            }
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

fn pinsker_lines(pinsker: &Infimum) -> Vec<String> {
    let (value, bound, pairs) = match pinsker {
        Infimum::Closed {
            value,
            bound,
            pairs,
        } => (value, bound, pairs),
        Infimum::Enclosed(best) => {
            let mut lines = vec![format!("inf D_f/TV² {pinsker}")];
            let witness = best.refuted().and_then(|(_, outcome)| outcome.witness());
            lines.extend(witness.map(|witness| format!("nearly attained at {witness}")));
            return lines;
        }
    };

    let local = format!("inf D_f/TV² = 2 f''(1) = {value}");
    let verb = if pairs.are_fixed() {
        "attained"
    } else {
        "approached"
    };
    vec![match (pairs, bound) {
        (_, LowerBound::Gilardoni) => format!("{local}, by (34) and Gilardoni's theorem"),
        (Pairs::NearUniform, LowerBound::Zero) => format!("{local}, since f''(1) = 0"),
        (Pairs::NearUniform, _) => format!("{local}, by a direct proof, without (34)"),
        (_, LowerBound::Zero) => format!("inf D_f/TV² = 0; {verb} {pairs}"),
        (_, LowerBound::Proved(_)) => format!("inf D_f/TV² = {value}, proved; {verb} {pairs}"),
    }]
}

fn bound_lines(bound: &BoundInTv) -> Vec<String> {
    let inequality = format!("D_f >= {}", bound.formula);
    let Some(attained) = &bound.attained else {
        return vec![format!("{inequality}, proved")];
    };
    let range = match attained.ends() {
        (from, to) if from.is_zero() => format!("TV <= {to}"),
        (from, _) => format!("{from} <= TV < 1"),
    };
    let verdict = match (bound.is_conditional(), attained.is_everywhere()) {
        (true, _) => format!("{inequality} for {range}, proved, and attained at each such TV"),
        (false, true) => format!("{inequality}, proved, and attained at each TV"),
        (false, false) => format!("{inequality}, proved, and attained for {range}"),
    };
    vec![verdict, format!("  {}", attained.pairs)]
}

impl fmt::Display for GeneratorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "f(x) = {}", self.formula)?;
        if !self.statement.domain.trim().is_empty() {
            write!(f, " for {}", printable(&self.statement.domain))?;
        }
        if let Some(shifted) = &self.shifted {
            row(f, "at 1", known_constants(&[("f(1)", self.at_one.first())]))?;
            row(f, "condition (34)", verdict(&self.condition34))?;
            let constant = &shifted.constant;
            return write!(
                f,
                "\n\nA generator is 0 at 1, so add {constant} to f. That adds the same to Σ q \
                 f(p/q).\n\
                 All that follows is about this new f, and not the one that was typed.\n\n{}",
                shifted.report
            );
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
        row(f, "(34) says", CONDITION_34.map(String::from))?;
        row(f, "Lemma 3 says", LEMMA_3.map(String::from))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([from, to], [open, close]) = (&self.ends, self.brackets());
        match self.as_point() {
            Some(point) => write!(f, "{{{point}}}"),
            None => write!(f, "{open}{from}, {to}{close}"),
        }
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
        let name = &self.parameter;
        let members = |spans: Vec<Span>| match &spans[..] {
            [] => None,
            [only] if let Some(point) = only.as_point() => Some(format!("{name} = {point}")),
            _ => {
                let sets = Vec::from_iter(spans.iter().map(Span::to_string));
                Some(format!("{name} in {}", sets.join(" or ")))
            }
        };
        match (members(self.holding()), members(self.undecided())) {
            (None, None) => write!(f, "for no {name}"),
            (Some(holding), None) => write!(f, "exactly for {holding}"),
            (None, Some(open)) => write!(f, "undecided for {open}; it holds for no other {name}"),
            (Some(holding), Some(open)) => write!(f, "for {holding}; undecided for {open}"),
        }
    }
}

/// The rows that follow those of the quick report.
impl fmt::Display for Full {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (symmetric, metric) = (&self.distance.symmetric, &self.distance.metric);
        let mut lines = searched(symmetric, "D_f(P‖Q) is not D_f(Q‖P)");
        if symmetric.verdict() == Verdict::Proved {
            lines.truncate(1);
        }
        row(f, "symmetric", lines)?;
        let lines = match metric.verdict() {
            Verdict::Refuted if metric.statement() == symmetric.statement() => {
                vec!["refuted: D_f is not symmetric".into()]
            }
            _ => searched(
                metric,
                "sqrt(D_f(P‖R)) exceeds sqrt(D_f(P‖Q))+sqrt(D_f(Q‖R))",
            ),
        };
        row(f, "sqrt is a metric", lines)?;

        for comparison in &self.comparisons {
            let name = comparison.other.name();
            let [lower, upper] = &comparison.extremes;
            let lines = [
                format!("inf D_f/{name} {lower}"),
                format!("sup D_f/{name} {upper}"),
            ];
            row(f, &format!("against {name}"), lines)?;
        }

        let mut given_tv = Vec::from_iter(self.bounds_in_tv.iter().flat_map(bound_lines));
        for (tv, least) in &self.least_at_tv {
            given_tv.push(format!("at TV = {tv}, the least D_f {least}"));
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

        let member = |(value, constant): &(Rat, Infimum)| {
            let name = &self.ranges[0].parameter;
            format!("for {name} = {value}, inf D_f/TV² {constant}")
        };
        row(f, "without (34)", self.pinsker.iter().map(member))
    }
}
