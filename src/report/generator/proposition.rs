//! The report as one proposition that stands alone, with its proof if that is asked for.

use super::explanation::Shortener;
use super::item::{Item, Passage};
use super::math::{constant, display, listed, math};
use crate::decide::{Options, Verdict};
use crate::paper::generator::GeneratorReport;
use crate::report::proof::ZERO_MASSES;
use crate::report::typeset::Layout;

/// The characters of LaTeX in the longest proof of one claim that is printed, about three pages.
const LONGEST_PROOF: usize = 8000;
const UNPRINTED: &str = "This has a proof that was checked by computer, and is too long to print.";

/// A document that has such an environment keeps its own.
fn environment(name: &str, heading: &str, body: &str) -> String {
    format!(
        "\\ifdefined\\{name}\\else\\newtheorem{{{name}}}{{{heading}}}\\fi\n\
         \\begin{{{name}}}\n{body}\n\\end{{{name}}}"
    )
}

fn label(index: usize) -> char {
    char::from(b'a' + index as u8)
}

impl GeneratorReport {
    /// The report as a proposition with its proof, as `check --full --latex --explain` prints it.
    /// It needs `amsmath` and `amsthm`.
    pub fn latex_explanation(&self, options: &Options) -> String {
        self.proposition(Some(&Shortener::new(options)))
    }

    /// The proposition, for `to_latex`.
    pub(in crate::report) fn bare_proposition(&self) -> String {
        self.proposition(None)
    }

    /// It has its proof if there is a `shortener`.
    fn proposition(&self, shortener: Option<&Shortener>) -> String {
        let report = self.shifted().unwrap_or(self);
        let items = report.items();
        let mut lines = vec![self.definitions()];
        if !items.is_empty() {
            lines.push("\\begin{enumerate}".into());
            for (index, item) in items.iter().enumerate() {
                let label = label(index);
                lines.push(format!("\\item[\\textup{{({label})}}] {}", item.statement));
            }
            lines.push("\\end{enumerate}".into());
        }

        let mut parts = vec![environment("proposition", "Proposition", &lines.join("\n"))];
        if let Some(shortener) = shortener.filter(|_| !items.is_empty()) {
            parts.push(report.proof(&items, shortener));
        }
        let remarks = report.remarks();
        if !remarks.is_empty() {
            parts.push(environment("remark", "Remark", &remarks.join("\n")));
        }
        parts.join("\n")
    }

    fn items(&self) -> Vec<Item<'_>> {
        let mut items = Vec::from_iter(self.convexity());
        items.extend(self.known_as());
        if self.convex.verdict() == Verdict::Proved {
            items.extend(
                self.conjugate
                    .as_ref()
                    .and_then(|conjugate| conjugate.item()),
            );
        }
        items.extend(self.gilardoni());
        let above_parabola = self
            .full
            .as_ref()
            .and_then(|full| full.above_parabola.as_ref());
        items.extend((self.pinsker.as_ref()).map(|constant| constant.pinsker(above_parabola)));

        if let Some(full) = &self.full {
            items.extend(full.pinsker_constants());
            items.extend(full.bounds_in_tv.iter().map(|bound| bound.item()));
            items.extend(full.least_values());
            items.extend(full.comparison_table());
            items.extend(full.distance.symmetry(self.is_family()));
            items.extend(full.distance.triangle(self.is_family()));
        }
        items.extend(self.subadditivity());
        items.extend(self.generalization());
        items
    }

    /// The sentences that define f, D_f and TV.
    fn definitions(&self) -> String {
        let report = self.shifted().unwrap_or(self);
        let mut sentences = vec![format!(
            "For \\(x > 0\\), let\n{}",
            display(
                "f(x) =",
                &report.formula,
                if report.is_family() { "" } else { "." }
            )
        )];

        let about_members = Layout::of_statement(&report.statement.with_claim("0 <= 1"));
        let conditions = about_members.iter().skip(1);
        let conditions = Vec::from_iter(conditions.map(|part| format!(r"\({}\)", part.latex())));
        if !conditions.is_empty() {
            sentences.push(conditions.join(", ") + ".");
        }
        if let Some(shifted) = &self.shifted {
            sentences.push(format!(
                "This is \\({}\\) plus the constant \\({}\\), which is added so that \\(f(1) = \
                 0\\).",
                math(&self.formula),
                math(&shifted.constant)
            ));
        }

        let names = [
            r"f(0+) = \lim_{x \to 0} f(x)",
            r"f'(\infty) = \lim_{x \to \infty} f(x)/x",
        ];
        let mut limits = Vec::new();
        for (name, limit) in names.into_iter().zip(&report.limits) {
            let value = limit
                .as_ref()
                .map(|limit| format!(" = {}", constant(limit)));
            limits.push(format!(r"\({name}{}\)", value.unwrap_or_default()));
        }
        sentences.push(format!(
            "For laws \\(P\\) and \\(Q\\) on a finite alphabet, let\n\
             \\[ D_f = D_f(P\\|Q) = \\sum_{{x}} Q(x)\\,f\\left(\\frac{{P(x)}}{{Q(x)}}\\right), \
             \\qquad \\mathrm{{TV}} = \\frac{{1}}{{2}} \\sum_{{x}} |P(x) - Q(x)|. \\]\n\
             A letter with no mass adds 0 to \\(D_f\\). Otherwise it adds \\(Q(x)\\,f(0+)\\) if \
             \\(P(x) = 0\\), and \\(P(x)\\,f'(\\infty)\\) if \\(Q(x) = 0\\), where {}. Logarithms \
             are natural.",
            listed(&limits)
        ));
        sentences.join("\n")
    }

    fn proof(&self, items: &[Item], shortener: &Shortener) -> String {
        let mut paragraphs = vec![ZERO_MASSES.to_owned()];
        for (index, item) in items.iter().enumerate() {
            paragraphs.push(proof_of_item(item, label(index), shortener));
        }
        let body = paragraphs.join("\n\n\\smallskip\n");

        // The kernel's proofs spell the divergence out.
        let body = body.replace(&math(&self.divergence), "D_f");
        format!("\\begin{{proof}}\n{body}\n\\end{{proof}}")
    }
}

fn proof_of_item(item: &Item, label: char, shortener: &Shortener) -> String {
    let is_kernels = |passage: &&Passage| matches!(passage, Passage::Proof(_));
    let has_several = item.proof.iter().filter(is_kernels).count() > 1;

    let (mut lines, mut count) = (vec![format!("({label})")], 0);
    for passage in &item.proof {
        lines.push(match passage {
            Passage::Words(words) => words.clone(),
            Passage::NewParagraph => String::new(),
            Passage::Proof(outcome) => {
                // Each of the kernel's proofs numbers its equations from 1.
                count += 1;
                let prefix = match has_several {
                    true => format!("{label}{count}."),
                    false => label.to_string(),
                };
                let words = shortener.shortened(outcome).latex_in_proposition(&prefix);
                let printable = words.filter(|words| words.len() <= LONGEST_PROOF);
                printable.unwrap_or_else(|| UNPRINTED.into())
            }
        });
    }
    lines.join("\n").trim_end().into()
}
