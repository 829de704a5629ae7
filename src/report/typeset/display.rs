//! A layout as a LaTeX display, on as many lines as it needs.

use super::latex::joined;
use super::layout::Layout;

/// The characters that fit on a line, roughly.
const WIDTH: usize = 56;

/// A part of a formula that stays on one line.
struct Item {
    latex: String,
    width: usize,
    may_start_a_line: bool,
    is_relation: bool,
}

impl Item {
    fn new(latex: String, width: usize, may_start_a_line: bool) -> Item {
        Item {
            latex,
            width,
            may_start_a_line,
            is_relation: false,
        }
    }
}

/// The width of a sign such as ∑, with the items that stand under it in smaller type.
fn width_of_sign([sign, items, _]: &[Layout; 3]) -> usize {
    1 + sign.width().max(items.width().div_ceil(2))
}

impl Layout {
    pub fn width(&self) -> usize {
        match self {
            Layout::Number(text) | Layout::Text(text) | Layout::Name { text, .. } => {
                text.chars().count()
            }
            Layout::Words(text) => text.len(),
            Layout::Letter(_) | Layout::Barred(_) => 1,
            Layout::Sign(..) => 1 + usize::from(self.may_start_a_line()),
            Layout::Row(items) => items.iter().map(Layout::width).sum(),
            Layout::Fenced(_, inside) | Layout::Root(inside) => 2 + inside.width(),
            Layout::Fraction(parts) => 1 + parts[0].width().max(parts[1].width()),
            Layout::Raised(parts) | Layout::Lowered(parts) => {
                parts[0].width() + parts[1].width().div_ceil(2)
            }
            Layout::Scoped(parts) => width_of_sign(parts) + parts[2].width(),
        }
    }

    pub(super) fn may_start_a_line(&self) -> bool {
        matches!(
            self,
            Layout::Sign("+" | "−" | "=" | "≠" | "≤" | "≥" | "<" | ">" | "⋅", _)
        )
    }

    fn has_relation(&self) -> bool {
        match self {
            Layout::Row(row) => row.iter().any(Layout::has_relation),
            _ => matches!(self, Layout::Sign("=" | "≤" | "≥" | "<" | ">", _)),
        }
    }

    /// Appends the layout's items. What is too wide is opened up.
    fn items(&self, items: &mut Vec<Item>) {
        let bracketed = |inside: &Layout, [open, close]: [char; 2], items: &mut Vec<_>| {
            items.push(Item::new(format!("\\Bigl{open}"), 1, false));
            inside.items(items);
            items.push(Item::new(format!("\\Bigr{close}"), 1, false));
        };
        let is_wide = self.width() > WIDTH * 2 / 3;
        match self {
            Layout::Row(row) if self.width() > WIDTH / 3 || self.has_relation() => {
                for item in row {
                    item.items(items);
                }
            }
            Layout::Fenced(brackets, inside) if is_wide => bracketed(inside, *brackets, items),
            Layout::Scoped(parts) if is_wide => {
                let [sign, below, body] = &**parts;
                let latex = format!("{}_{{{}}} ", sign.latex().trim(), below.latex());
                items.push(Item::new(latex, width_of_sign(parts), false));
                body.items(items);
            }
            Layout::Lowered(parts)
                if is_wide && matches!(parts[0], Layout::Fenced(['(', _], _)) =>
            {
                parts[0].items(items);
                let index = format!("_{{{}}}", parts[1].latex());
                items.push(Item::new(index, parts[1].width().div_ceil(2), false));
            }
            Layout::Root(inside) if self.width() > WIDTH => {
                bracketed(inside, ['(', ')'], items);
                items.push(Item::new("^{1/2}".into(), 2, false));
            }
            Layout::Fraction(parts) if self.width() > WIDTH => {
                bracketed(&parts[0], ['(', ')'], items);
                items.push(Item::new("\\Big/".into(), 1, true));
                match &parts[1] {
                    Layout::Number(_) | Layout::Letter(_) => parts[1].items(items),
                    divisor => bracketed(divisor, ['(', ')'], items),
                }
            }
            _ => items.push(Item {
                is_relation: self.has_relation(),
                ..Item::new(self.latex(), self.width(), self.may_start_a_line())
            }),
        }
    }

    /// The LaTeX display, with its `number` if it has one, and the punctuation that follows it.
    pub fn display(&self, number: Option<&str>, marks: &str) -> String {
        let tag = number.map_or(String::new(), |number| format!(" \\tag{{{number}}}"));
        if self.width() <= WIDTH {
            return format!("\\[ {}{marks}{tag} \\]", self.latex());
        }

        let mut items = Vec::new();
        self.items(&mut items);
        let width = |run: &[Item]| run.iter().map(|item| item.width).sum::<usize>();

        // A line ends before a side, or else a summand, that would not fit on it.
        let mut lines = vec![String::new()];
        let mut used = 0;
        for side in items.chunk_by(|_, next| !next.is_relation) {
            if used > WIDTH / 4 && used + width(side) > WIDTH - 6 {
                lines.push("\\quad {}".into());
                used = 0;
            }
            for run in side.chunk_by(|_, next| !next.may_start_a_line) {
                if used > 0 && used + width(run) > WIDTH - 6 {
                    lines.push("\\qquad {}".into());
                    used = 0;
                }
                used += width(run);
                let line = lines.pop().unwrap_or_default();
                lines.push(run.iter().map(|item| item.latex.clone()).fold(line, joined));
            }
        }
        format!(
            "\\begin{{align*}}\n& {}{marks}{tag}\n\\end{{align*}}",
            lines.join(" \\\\\n& ")
        )
    }
}
