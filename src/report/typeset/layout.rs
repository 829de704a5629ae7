//! Mathematics as nested boxes, and the layout of numbers.

use Layout::{Row, Sign};

#[derive(Clone, Debug)]
pub enum Layout {
    Number(String),
    /// A letter in italics.
    Letter(char),
    /// A letter with a bar over it.
    Barred(char),
    /// An upright name, spaced as `log` is if it is a function.
    Name {
        text: String,
        is_function: bool,
    },
    Words(&'static str),
    /// The words of a template, which may be a user's.
    Text(String),
    /// A sign, as Unicode and as LaTeX.
    Sign(&'static str, &'static str),
    Row(Vec<Layout>),
    Fenced([char; 2], Box<Layout>),
    Fraction(Box<[Layout; 2]>),
    Root(Box<Layout>),
    Raised(Box<[Layout; 2]>),
    Lowered(Box<[Layout; 2]>),
    /// A sign such as ∑ or max, the items under it, and its body. Nothing marks the body's end.
    Scoped(Box<[Layout; 3]>),
}

pub const MINUS: Layout = Sign("−", "-");
pub const COMMA: Layout = Sign(",", ",");
pub const THIN_SPACE: Layout = Sign("\u{2062}", "\\,");
pub const GIVEN: Layout = Sign("∣", "\\mid");
pub const AGAINST: Layout = Sign("‖", "\\|");
pub const SUM: Layout = Sign("∑", "\\sum");

impl Layout {
    pub fn fenced(self, brackets: [char; 2]) -> Layout {
        Layout::Fenced(brackets, Box::new(self))
    }

    pub fn raised(self, exponent: Layout) -> Layout {
        Layout::Raised(Box::new([self, exponent]))
    }

    /// A second index joins the first, since TeX refuses a double subscript.
    pub fn lowered(self, index: Layout) -> Layout {
        let parts = match self {
            Layout::Lowered(parts) => {
                let [base, first] = *parts;
                [base, Layout::Row(vec![first, COMMA, index])]
            }
            base => [base, index],
        };
        Layout::Lowered(Box::new(parts))
    }

    /// The layout with brackets around a sum or an extreme at its end, which would otherwise seem
    /// to take in what follows.
    pub fn with_scope_closed(self) -> Layout {
        match self {
            Layout::Scoped(_) => self.fenced(['(', ')']),
            Row(mut items) => {
                let last = items.pop().map(Layout::with_scope_closed);
                items.extend(last);
                Row(items)
            }
            _ => self,
        }
    }

    pub fn joined(parts: impl IntoIterator<Item = Layout>, between: &Layout) -> Layout {
        let mut row = Vec::new();
        for part in parts {
            if !row.is_empty() {
                row.push(between.clone());
            }
            row.push(part);
        }
        Row(row)
    }

    /// The first or the last item of a row.
    pub fn edge(&self, last: bool) -> &Layout {
        match self {
            Row(items) => (if last { items.last() } else { items.first() })
                .map_or(self, |item| item.edge(last)),
            Layout::Raised(parts) if !last => parts[0].edge(last),
            _ => self,
        }
    }
}

/// A literal without a sign, perhaps with an exponent.
pub fn number(text: &str) -> Layout {
    let Some((digits, exponent)) = text.split_once('e') else {
        return Layout::Number(text.into());
    };
    let size = Layout::Number(exponent.trim_start_matches('-').into());
    let power = Layout::Number("10".into()).raised(if exponent.starts_with('-') {
        Row(vec![MINUS, size])
    } else {
        size
    });
    if digits == "1" {
        power
    } else {
        Row(vec![
            Layout::Number(digits.into()),
            Sign("⋅", "\\cdot"),
            power,
        ])
    }
}

/// A name that is spaced as `log` is.
pub fn operator_name(text: &str) -> Layout {
    Layout::Name {
        text: text.into(),
        is_function: true,
    }
}

pub fn upright(text: &str) -> Layout {
    Layout::Name {
        text: text.into(),
        is_function: false,
    }
}
