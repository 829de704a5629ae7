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

fn column(
    f: &mut fmt::Formatter<'_>,
    heading: Option<(&str, &Number)>,
    bounds: &[Bound],
) -> fmt::Result {
    let mut sorted: Vec<&Bound> = bounds.iter().collect();
    sorted.sort_by(|a, b| {
        let key = |bound: &Bound| bound.value.as_ref().map_or(f64::NAN, Number::to_f64);
        b.tightest.cmp(&a.tightest).then(key(a).total_cmp(&key(b)))
    });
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
    heading
        .iter()
        .try_for_each(|(label, gap)| write!(f, "\n{label} = {gap}"))?;
    sorted.into_iter().try_for_each(|bound| {
        let remarks = [
            Some(bound.source.as_str()).filter(|source| !source.is_empty()),
            bound.note.as_deref(),
            bound.tightest.then_some("tightest"),
        ];
        let remarks: Vec<&str> = remarks.into_iter().flatten().collect();
        write!(
            f,
            "\n{} {:name_width$}  {}  {}",
            if bound.tightest { '*' } else { ' ' },
            bound.name,
            padded(&shown(bound), value_width),
            remarks.join("; ")
        )
    })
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
        let undecided = (!self.bounds.iter().any(|bound| bound.tightest)).then_some(
            "no bound is marked as the tightest, since the least are infinite or their enclosures \
             overlap",
        );
        self.notes
            .iter()
            .map(String::as_str)
            .chain(undecided)
            .try_for_each(|note| write!(f, "\nnote: {}", printable(note)))
    }
}

impl Bounds {
    fn json(&self) -> Json {
        let mut fields = Map::new();
        for (prefix, gap, bounds) in [
            ("", &self.gap, &self.bounds),
            ("pp_", &self.pp_gap, &self.pp_bounds),
        ]
        .into_iter()
        .filter(|(.., bounds)| !bounds.is_empty())
        {
            let each = |read: fn(&Bound) -> Option<Json>| {
                bounds
                    .iter()
                    .filter_map(|bound| Some((bound.name.to_owned(), read(bound)?)))
                    .collect::<Map<_, _>>()
                    .into()
            };
            fields.extend(gap.iter().map(|gap| (format!("{prefix}gap"), number(gap))));
            fields.insert(
                format!("{prefix}bounds"),
                each(|bound| bound.value.as_ref().map(number)),
            );
            fields.insert(
                format!("{prefix}tightest"),
                bounds
                    .iter()
                    .filter(|bound| bound.tightest)
                    .map(|bound| bound.name)
                    .collect(),
            );
            fields.insert(
                format!("{prefix}claims"),
                each(|bound| bound.claim().map(Json::from)),
            );
            fields.insert(
                format!("{prefix}reasons"),
                each(|bound| bound.note.as_deref().map(Json::from)),
            );
        }
        merged(fields.into(), json!({ "notes": self.notes }))
    }

    /// The document that `bounds --json` and `sgld --json` print.
    pub fn to_json(&self, simulation: Option<&Simulation>) -> String {
        let simulated = |s: &Simulation| json!({ "simulation": { "gap": s.gap, "lo": s.gap - s.half_width, "hi": s.gap + s.half_width, "confidence": 0.95, "trials": s.trials } });
        text(&merged(
            self.json(),
            simulation.map_or(Json::Null, simulated),
        ))
    }

    /// The gaps and the bounds by name, with `pp_` before those about the gap (3).
    pub(super) fn named(&self) -> Vec<(String, Option<&Number>)> {
        let part = |prefix: &str, gap, bounds: &'_ [Bound]| -> Vec<(String, Option<usize>)> {
            let gap = Option::is_some(gap).then(|| (format!("{prefix}gap"), None));
            gap.into_iter()
                .chain(
                    bounds
                        .iter()
                        .enumerate()
                        .map(|(index, bound)| (format!("{prefix}{}", bound.name), Some(index))),
                )
                .collect()
        };
        let main = part("", &self.gap, &self.bounds)
            .into_iter()
            .map(|(name, index)| {
                (
                    name,
                    index.map_or(self.gap.as_ref(), |i| self.bounds[i].value()),
                )
            });
        let pp = part("pp_", &self.pp_gap, &self.pp_bounds)
            .into_iter()
            .map(|(name, index)| {
                (
                    name,
                    index.map_or(self.pp_gap.as_ref(), |i| self.pp_bounds[i].value()),
                )
            });
        main.chain(pp).collect()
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
    rows.into_iter().for_each(|row| {
        writer
            .write_record(row.iter().map(|cell| csv_cell(cell)))
            .expect("a vector takes any bytes")
    });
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
        let kept = |bounds| {
            Bounds::named(bounds)
                .into_iter()
                .filter(|(name, _)| keep(name))
        };
        let heading = self.rows.iter().take(1).map(|(_, bounds)| {
            [printable(&self.argument).into()]
                .into_iter()
                .chain(kept(bounds).map(|(name, _)| name))
                .collect()
        });
        let row = |(value, bounds): &'_ (String, Bounds)| {
            let numbers = bounds
                .named()
                .into_iter()
                .filter(|(name, _)| keep(name))
                .map(|(_, number)| number.map(&show).unwrap_or_default());
            [printable(value).into()]
                .into_iter()
                .chain(numbers)
                .collect()
        };
        heading.chain(self.rows.iter().map(row)).collect()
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

/// The bounds that fit across a terminal.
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
        self.rows
            .iter()
            .take(1)
            .flat_map(|(_, bounds)| &bounds.notes)
            .try_for_each(|note| writeln!(f, "note: {}", printable(note)))?;
        write!(
            f,
            "each value is rounded up; --csv and --json have every bound, with more digits"
        )
    }
}
