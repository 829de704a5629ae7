//! A layout as MathML Core.

use maud::{Markup, html};

use super::layout::Layout;

/// A row of more characters than this may be broken.
const WIDEST_RUN: usize = 24;

impl Layout {
    pub fn mathml(&self) -> Markup {
        match self {
            Layout::Number(digits) => html!(mn { (digits) }),
            Layout::Letter(letter) => html!(mi { (letter) }),
            Layout::Barred(letter) => html!(mover accent="true" { mi { (letter) } mo { "¯" } }),
            Layout::Name { text, .. } => html!(mi mathvariant="normal" { (text) }),
            Layout::Words(words) => html!(mtext { (words.replace(' ', "\u{a0}")) }),
            Layout::Text(words) => html!(mtext { (words.replace(' ', "\u{a0}")) }),
            Layout::Sign(sign @ "\u{2062}", _) => html!(mo rspace="0.17em" { (sign) }),
            Layout::Sign(sign @ ("(" | ")" | "[" | "]" | "′" | "|" | "/"), _) => {
                html!(mo stretchy="false" lspace="0" rspace="0" { (sign) })
            }
            Layout::Sign(sign, _) => html!(mo { (sign) }),
            Layout::Row(items) => html!(mrow { @for item in items { (item.mathml()) } }),
            Layout::Fenced([open, close], inside) => {
                let stretchy = inside.is_tall().to_string();
                let fence =
                    |sign: &char| html!(mo stretchy=(stretchy) lspace="0" rspace="0" { (sign) });
                html!(mrow { (fence(open)) (inside.mathml()) (fence(close)) })
            }
            Layout::Fraction(parts) => html!(mfrac { (parts[0].mathml()) (parts[1].mathml()) }),
            Layout::Root(inside) => html!(msqrt { (inside.mathml()) }),
            Layout::Raised(parts) => html!(msup { (parts[0].mathml()) (parts[1].mathml()) }),
            Layout::Lowered(parts) => html!(msub { (parts[0].mathml()) (parts[1].mathml()) }),
            Layout::Scoped(parts) => {
                let [sign, items, body] = parts.each_ref().map(Layout::mathml);
                html!(mrow { munder { (sign) (items) } mspace width="0.17em" {} (body) })
            }
        }
    }

    /// The layout in pieces, between which a line may break.
    pub fn runs(&self) -> Vec<Layout> {
        let mut items = Vec::new();
        self.open_into(&mut items);

        // A row of a sign and one item would be spaced as a leading minus is.
        let mut runs = Vec::new();
        for run in items.chunk_by(|last, next| !next.may_start_a_line() && !last.ends_a_run()) {
            let before = (!runs.is_empty()).then(|| Layout::Row(Vec::new()));
            runs.push(Layout::Row(
                before.into_iter().chain(run.to_vec()).collect(),
            ));
        }
        runs
    }

    fn ends_a_run(&self) -> bool {
        matches!(self, Layout::Words(words) if words.ends_with(", "))
    }

    fn open_into(&self, items: &mut Vec<Layout>) {
        match self {
            Layout::Row(row) if self.width() > WIDEST_RUN => {
                for item in row {
                    item.open_into(items);
                }
            }
            _ => items.push(self.clone()),
        }
    }

    /// Whether brackets around it must grow.
    pub fn is_tall(&self) -> bool {
        match self {
            Layout::Fraction(_) | Layout::Scoped(_) => true,
            Layout::Row(items) => items.iter().any(Layout::is_tall),
            Layout::Fenced(_, inside) | Layout::Root(inside) => inside.is_tall(),
            Layout::Raised(parts) => parts[0].is_tall(),
            _ => false,
        }
    }
}
