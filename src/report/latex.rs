//! Results as LaTeX, to paste into a paper.

use pinsker_evaluate::interval::Number;
use pinsker_kernel::language::{Expr, Statement};

use super::bounds::{Sweep, is_headline};
use super::typeset::{Layout, table, text};
use crate::decide::{Best, Outcome};
use crate::paper::bounds::{Bound, Bounds};
use crate::paper::generator::GeneratorReport;
use crate::suite::{Checked, Report};

/// A table of claims is cut after this many rows, so that each part fits on a page.
const ROWS_TO_A_PAGE: usize = 20;

fn statement(statement: &Statement) -> String {
    match &Layout::standing_alone(statement)[..] {
        [] => format!("\\text{{{}}}", text(&statement.to_string())),
        parts => parts
            .iter()
            .map(Layout::latex)
            .collect::<Vec<_>>()
            .join(" \\quad "),
    }
}

/// A number as it prints, for math mode.
pub(super) fn digits(shown: &str) -> String {
    let one = |number: &str| match number.split_once('e') {
        Some((digits, exponent)) if !digits.is_empty() => {
            format!("{digits} \\cdot 10^{{{exponent}}}")
        }
        _ => number.replace("inf", "\\infty"),
    };
    match shown
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']')?.split_once(", "))
    {
        Some((lo, hi)) => format!("[{}, {}]", one(lo), one(hi)),
        None => one(shown).replace('…', "\\ldots"),
    }
}

fn cell(number: Option<&Number>) -> String {
    number.map_or("--".into(), |number| {
        format!("${}$", digits(&format!("{number:#}")))
    })
}

fn commented(comment: &str, display: &str) -> String {
    let lines: String = comment
        .lines()
        .map(|line| format!("% {}\n", line.replace(char::is_control, " ")))
        .collect();
    format!("{lines}\\[ {display} \\]")
}

pub(super) fn equation(expr: &Expr, value: &Number) -> String {
    let value = digits(&value.to_string());
    let sign = if value.starts_with('[') { "\\in" } else { "=" };
    format!(
        "\\[ {} {sign} {value} \\]",
        Layout::of_expression(expr).latex()
    )
}

impl Outcome {
    /// The statement as displayed LaTeX, under a comment with the verdict and its evidence.
    ///
    /// ```
    /// let latex = pinsker::prove("KL >= 2*TV^2", &pinsker::Options::default())?.to_latex();
    /// assert!(latex.ends_with(r"\[ \mathrm{KL} \ge 2\,\mathrm{TV}^{2} \]"));
    /// # Ok::<(), pinsker::Error>(())
    /// ```
    pub fn to_latex(&self) -> String {
        commented(&self.to_string(), &statement(self.statement()))
    }
}

impl Best {
    /// The statement with the best value that was proved, or else with one that is refuted, as
    /// displayed LaTeX.
    pub fn to_latex(&self) -> String {
        let shown = self
            .proved()
            .or(self.refuted())
            .map_or(&self.statement, |(_, outcome)| outcome.statement());
        commented(&self.to_string(), &statement(shown))
    }
}

impl GeneratorReport {
    /// The main findings as a LaTeX `tabular`. After [`check_full`](crate::check_full), all the
    /// findings as a proposition, which needs `amsmath` and `amsthm`.
    pub fn to_latex(&self) -> String {
        match (&self.full, &self.shifted) {
            (Some(_), _) => self.bare_proposition(),
            (None, None) => self.tabular(),
            (None, Some(shifted)) => format!(
                "{}\n\nSince $f(1) \\ne 0$, the next table is about $f$ plus ${}$.\n\n{}",
                self.tabular(),
                Layout::of_expression(&shifted.constant).latex(),
                shifted.report.tabular()
            ),
        }
    }

    fn tabular(&self) -> String {
        let formula = |expr: &Expr| format!("${}$", Layout::of_expression(expr).latex());
        let quantities = [
            ("$f''(1)$", self.at_one.get(2)),
            ("$f'''(1)$", self.at_one.get(3)),
            ("$f(0+)$", self.limits[0].as_ref()),
            ("$f'(\\infty)$", self.limits[1].as_ref()),
            ("$\\sigma_f/(b-a)$", self.sigma.as_ref()),
        ];
        let outcomes = [
            ("convex", &self.convex),
            ("condition (34)", &self.condition34),
            ("Lemma 3, any prior", &self.lemma3),
            ("sub-additive", &self.subadditive),
        ];

        let mut rows = vec![("$f(x)$", formula(&self.formula))];
        if !self.statement.domain.trim().is_empty() {
            rows.push(("for", text(&self.statement.domain)));
        }
        for (label, quantity) in quantities {
            if let Some(quantity) = quantity {
                let value = quantity.formula.as_ref().map(formula);
                rows.push((
                    label,
                    value.unwrap_or_else(|| cell(quantity.number.as_ref())),
                ));
            }
        }
        if let Some(constant) = self.pinsker_constant() {
            rows.push(("$\\inf D_f/\\mathrm{TV}^2$", cell(Some(constant))));
        }
        for (label, outcome) in outcomes {
            rows.push((label, outcome.verdict().to_string()));
        }
        table(
            "ll",
            rows.into_iter()
                .map(|(label, value)| vec![label.into(), value]),
        )
    }
}

fn row_of_claim(checked: &Checked) -> Vec<String> {
    let claim = format!("${}$", statement(checked.outcome.statement()));
    let mut verdict = checked.outcome.verdict().to_string();
    let labels = checked.labels().join(", ");
    if !labels.is_empty() {
        verdict += &format!(" ({labels})");
    }
    vec![text(checked.id()), verdict, claim]
}

impl Report {
    /// The claims with their verdicts, as one LaTeX `tabular` for each page.
    pub fn to_latex(&self) -> String {
        let columns = if self.is_labelled() {
            "lp{0.17\\linewidth}p{0.45\\linewidth}"
        } else {
            "llp{0.55\\linewidth}"
        };
        let mut pages = Vec::new();
        for claims in self.claims.chunks(ROWS_TO_A_PAGE) {
            let mut rows = vec![["claim", "verdict", "statement"].map(String::from).to_vec()];
            rows.extend(claims.iter().map(row_of_claim));
            pages.push(table(columns, rows));
        }
        pages.join("\n\n")
    }
}

/// The row of a bound, or `None` if it has no value.
fn row_of_bound(bound: &Bound) -> Option<Vec<String>> {
    let value = bound.value()?;
    let name = if bound.tightest {
        format!("\\textbf{{{}}}", bound.name)
    } else {
        bound.name.into()
    };
    Some(vec![name, cell(Some(value)), text(&bound.source)])
}

impl Bounds {
    /// The gaps and the bounds that have a value, as a LaTeX `tabular`.
    pub fn to_latex(&self) -> String {
        let mut rows = vec![["bound", "value", "source"].map(String::from).to_vec()];
        for (label, gap, bounds) in [
            ("\\emph{gap (2)}", self.gap(), &self.bounds),
            ("\\hline \\emph{gap (3)}", self.pp_gap(), &self.pp_bounds),
        ] {
            if gap.is_some() {
                rows.push(vec![label.into(), cell(gap), "the true value".into()]);
            }
            rows.extend(bounds.iter().filter_map(row_of_bound));
        }
        table("lll", rows)
    }
}

impl Sweep {
    /// The main bounds, each rounded up, as a LaTeX `tabular`.
    pub fn to_latex(&self) -> String {
        let mut rows = self.cells(is_headline, |number| {
            format!("${}$", digits(&number.rounded_up(4)))
        });
        // The heading and the first column are text. The other cells are LaTeX already.
        for (index, row) in rows.iter_mut().enumerate() {
            for (column, cell) in row.iter_mut().enumerate() {
                if index == 0 || column == 0 {
                    *cell = text(cell);
                }
            }
        }
        table(&"l".repeat(rows.first().map_or(1, Vec::len)), rows)
    }
}
