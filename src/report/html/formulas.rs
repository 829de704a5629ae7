//! Formulas on a page: ours, and those that a source prints.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use maud::{Markup, PreEscaped, html};
use pinsker_error::printable;

use crate::report::typeset::Layout;

/// A browser does not break a formula, so each run of it is a formula of its own.
pub(super) fn statement(parts: &[Layout]) -> Markup {
    html!(div.statement { @for part in parts {
        span { @for run in part.runs() { math displaystyle="true" { (run.mathml()) } } }
    } })
}

/// LaTeX that cannot be typeset is shown as it was typed, with the reason.
fn of_latex(latex: &str) -> Markup {
    static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
        // Papers use wide accents, which some browsers draw narrow.
        let config = MathCoreConfig {
            allow_unreliable_rendering: true,
            ..MathCoreConfig::default()
        };
        LatexToMathML::new(config).expect("it has no macros")
    });

    match CONVERTER.convert_with_local_state(latex, MathDisplay::Block) {
        Ok(converted) => html!(div.printed { (PreEscaped(converted.mathml)) }),
        Err(error) => html!(div {
            pre { (printable(latex)) }
            p.failed { "This LaTeX cannot be typeset: " (printable(&error.to_string())) }
        }),
    }
}

/// Our formula under its `label`, after the printed one if there is one.
pub(super) fn side_by_side(printed: Option<&str>, label: &str, ours: Markup) -> Markup {
    let Some(printed) = printed else {
        return ours;
    };
    html!(dl.compared {
        dt { "Printed" } dd { (of_latex(printed)) }
        dt { (label) } dd { (ours) }
    })
}
