//! Tables of bounds as text, JSON and CSV.

use std::fmt;

use pinsker_error::printable;
use pinsker_evaluate::interval::Number;
use serde_json::{Map, Value as Json, json};

use super::json::{merged, number, text};
use super::outcome::padded;
use crate::paper::bounds::{Bound, Bounds};
use crate::paper::sgld::Simulation;

/// The bounds for each value of one argument. It prints as a table.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub(super) argument: String,
    pub(super) rows: Vec<(String, Bounds)>,
}

/// Writes a gap and its bounds: the tightest first, and then by increasing value.
fn column(
    f: &mut fmt::Formatter<'_>,
    heading: Option<(&str, &Number)>,
    bounds: &[Bound],
) -> fmt::Result {
    let mut sorted: Vec<&Bound> = bounds.iter().collect();
    let key = |bound: &Bound| bound.value.as_ref().map_or(f64::NAN, Number::to_f64);
    sorted.sort_by(|a, b| b.tightest.cmp(&a.tightest).then(key(a).total_cmp(&key(b))));

    let shown = |bound: &Bound| {
        bound
            .value
            .as_ref()
            .map_or("-".into(), |value| format!("{value:#}"))
    };
    let name_width = bounds
        .iter()
        .map(|bound| bound.name.len())
        .max()
        .unwrap_or(0);
    let value_width = bounds
        .iter()
        .map(|bound| shown(bound).chars().count())
        .max()
        .unwrap_or(0);

    writeln!(f)?;
    if let Some((label, gap)) = heading {
        write!(f, "\n{label} = {gap}")?;
    }
    for bound in sorted {
        let mut remarks = Vec::new();
        if !bound.source.is_empty() {
            remarks.push(bound.source.as_str());
        }
        remarks.extend(bound.note.as_deref());
        if bound.tightest {
            remarks.push("tightest");
        }
        write!(
            f,
            "\n{} {:name_width$}  {}  {}",
            if bound.tightest { '*' } else { ' ' },
            bound.name,
            padded(&shown(bound), value_width),
            remarks.join("; ")
        )?;
    }
    Ok(())
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)?;
        column(
            f,
            self.gap.as_ref().map(|gap| ("gap (2)", gap)),
            &self.bounds,
        )?;
        if !self.pp_bounds.is_empty() {
            column(
                f,
                self.pp_gap.as_ref().map(|gap| ("population gap (3)", gap)),
                &self.pp_bounds,
            )?;
        }

        for note in &self.notes {
            write!(f, "\nnote: {}", printable(note))?;
        }
        if !self.bounds.iter().any(|bound| bound.tightest) {
            f.write_str(
                "\nnote: no bound is marked as the tightest, since the least are infinite or their \
                 enclosures overlap",
            )?;
        }
        Ok(())
    }
}

/// A JSON object from the name of each bound to its `field`, where it has one.
fn by_name(bounds: &[Bound], field: fn(&Bound) -> Option<Json>) -> Json {
    let mut object = Map::new();
    for bound in bounds {
        if let Some(value) = field(bound) {
            object.insert(bound.name.to_owned(), value);
        }
    }
    object.into()
}

impl Bounds {
    fn json(&self) -> Json {
        let mut fields = Map::new();
        for (prefix, gap, bounds) in [
            ("", &self.gap, &self.bounds),
            ("pp_", &self.pp_gap, &self.pp_bounds),
        ] {
            if bounds.is_empty() {
                continue;
            }
            if let Some(gap) = gap {
                fields.insert(format!("{prefix}gap"), number(gap));
            }

            let values = by_name(bounds, |bound| bound.value.as_ref().map(number));
            let tightest = bounds
                .iter()
                .filter(|bound| bound.tightest)
                .map(|bound| bound.name)
                .collect();
            let claims = by_name(bounds, |bound| bound.claim().map(Json::from));
            let reasons = by_name(bounds, |bound| bound.note.as_deref().map(Json::from));
            fields.insert(format!("{prefix}bounds"), values);
            fields.insert(format!("{prefix}tightest"), tightest);
            fields.insert(format!("{prefix}claims"), claims);
            fields.insert(format!("{prefix}reasons"), reasons);
        }
        merged(fields.into(), json!({ "notes": self.notes }))
    }

    /// The document that `bounds --json` and `sgld --json` print.
    pub fn to_json(&self, simulation: Option<&Simulation>) -> String {
        let mut document = self.json();
        if let Some(simulation) = simulation {
            document["simulation"] = json!({
                "gap": simulation.gap,
                "lo": simulation.gap - simulation.half_width,
                "hi": simulation.gap + simulation.half_width,
                "confidence": 0.95,
                "trials": simulation.trials,
            });
        }
        text(&document)
    }

    /// The gaps and the bounds by name, with `pp_` before those about the gap (3).
    pub(super) fn named(&self) -> Vec<(String, Option<&Number>)> {
        let mut named = Vec::new();
        for (prefix, gap, bounds) in [
            ("", &self.gap, &self.bounds),
            ("pp_", &self.pp_gap, &self.pp_bounds),
        ] {
            if gap.is_some() {
                named.push((format!("{prefix}gap"), gap.as_ref()));
            }
            for bound in bounds {
                named.push((format!("{prefix}{}", bound.name), bound.value()));
            }
        }
        named
    }
}

impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "simulated gap {:.3e} ± {:.1e}: a Monte Carlo estimate from {} trials, with its 95% \
             confidence interval",
            self.gap, self.half_width, self.trials
        )
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless it is a number.
pub(super) fn csv_cell(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
    if is_formula {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

pub(super) fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.iter().map(|cell| csv_cell(cell)))
            .expect("a vector takes any bytes");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default())
        .trim_end()
        .to_owned()
}

impl Sweep {
    /// The table for `rows`, each with its value of `argument`.
    pub fn new(argument: impl Into<String>, rows: Vec<(String, Bounds)>) -> Sweep {
        Sweep {
            argument: argument.into(),
            rows,
        }
    }

    /// The heading, and then a row for each value.
    pub(super) fn cells(
        &self,
        keep: impl Fn(&str) -> bool,
        show: impl Fn(&Number) -> String,
    ) -> Vec<Vec<String>> {
        let Some((_, first)) = self.rows.first() else {
            return Vec::new();
        };
        let mut heading = vec![printable(&self.argument).into()];
        for (name, _) in first.named() {
            if keep(&name) {
                heading.push(name);
            }
        }

        let mut table = vec![heading];
        for (value, bounds) in &self.rows {
            let mut row = vec![printable(value).into()];
            for (name, number) in bounds.named() {
                if keep(&name) {
                    row.push(number.map(&show).unwrap_or_default());
                }
            }
            table.push(row);
        }
        table
    }

    /// Every gap and bound. Each cell is the upper end of its enclosure, so a bound stays a bound.
    pub fn to_csv(&self) -> String {
        csv(self.cells(|_| true, Number::hi))
    }

    /// The document that `--json` prints for a range.
    pub fn to_json(&self) -> String {
        let rows = self
            .rows
            .iter()
            .map(|(value, bounds)| merged(json!({ &self.argument: value }), bounds.json()));
        text(&json!({ "argument": self.argument, "rows": rows.collect::<Json>() }))
    }
}

/// Whether this is one of the main bounds, which together fit across a terminal.
pub(super) fn is_headline(name: &str) -> bool {
    let crowded = name.starts_with("pp_")
        || name.ends_with("mi") && name != "imi"
        || name.starts_with("icimi")
        || name.starts_with("kl-")
        || name.starts_with("chi2-");
    !crowded && !["wasserstein", "interpolated-kl", "reverse-kl"].contains(&name)
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.cells(is_headline, |number| number.rounded_up(5));
        let width = |column: usize| {
            cells
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..cells.iter().map(Vec::len).max().unwrap_or(0))
            .map(width)
            .collect();

        for row in &cells {
            let line: Vec<String> = row
                .iter()
                .enumerate()
                .map(|(column, cell)| padded(cell, widths[column]))
                .collect();
            writeln!(f, "{}", line.join("  ").trim_end())?;
        }

        if let Some((_, first)) = self.rows.first() {
            for note in &first.notes {
                writeln!(f, "note: {}", printable(note))?;
            }
        }
        write!(
            f,
            "each value is rounded up; --csv and --json have every bound, with more digits"
        )
    }
}
