//! One formula of a sentence.

use pinsker_evaluate::interval::Number;
use pinsker_kernel::language::{Comparison, Expr, Grammar, Range};

use crate::report::typeset::Layout;

/// A formula keeps its expressions until the text is complete, so that their parts can be named.
#[derive(Clone, Default)]
pub struct Math(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Expression(Expr),
    Bracketed(Math),
    /// As plain text, and typeset.
    Fixed(String, Layout),
}

impl Math {
    pub fn fixed(plain: impl Into<String>, layout: Layout) -> Math {
        Math(vec![Piece::Fixed(plain.into(), layout)])
    }

    pub fn of(expr: &Expr) -> Math {
        Math(vec![Piece::Expression(expr.clone())])
    }

    pub fn name(name: &str) -> Math {
        Math::of(&Expr::var(name))
    }

    pub fn comparison(comparison: &Comparison) -> Math {
        if comparison.is_condition34()
            && let Some(name) = comparison.left.generators().next()
        {
            return Math::name(name).and(Math::words(" meets Gilardoni's condition"));
        }
        if let Some(condition) = comparison.as_condition() {
            return Math::of(condition);
        }

        let sign = comparison.relation.symbol().replace("==", "=");
        Math::of(&comparison.left)
            .then(&format!(" {sign} "))
            .and(Math::of(&comparison.right))
    }

    /// Letters and signs that are no expression, such as `φ''(x) = `.
    pub fn symbols(plain: &str) -> Math {
        Math::spelt(plain, plain)
    }

    /// A name that has a symbol when it is typeset.
    pub fn spelt(name: &str, symbols: &str) -> Math {
        Math::fixed(name, Layout::of_symbols(symbols))
    }

    pub fn words(words: &'static str) -> Math {
        Math::fixed(words, Layout::Words(words))
    }

    pub fn infinity(sign: &str) -> Math {
        Math::symbols(sign).and(Math::fixed("inf", Layout::Number("∞".into())))
    }

    pub fn number(value: &Number) -> Math {
        let plain = format!("{value:#}");
        let layout = match Grammar::OPEN.expression(&plain) {
            Ok(exact) => Layout::of_expression(&exact),
            Err(_) => Layout::of_symbols(&with_powers_of_ten(&plain).replace("inf", "∞")),
        };
        Math::fixed(plain, layout)
    }

    pub fn range(range: &Range) -> Math {
        Math::fixed(range.to_string(), Layout::of_range(range))
    }

    pub fn within(self, range: &Range) -> Math {
        self.and(Math::fixed(format!(" in {range}"), Layout::within(range)))
    }

    pub fn and(mut self, next: Math) -> Math {
        self.0.extend(next.0);
        self
    }

    pub fn then(self, symbols: &str) -> Math {
        self.and(Math::symbols(symbols))
    }

    pub fn equals(self, value: Math) -> Math {
        self.then(" = ").and(value)
    }

    pub fn bracketed(self) -> Math {
        Math(vec![Piece::Bracketed(self)])
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        let mut found = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Expression(expr) => found.push(expr),
                Piece::Bracketed(inside) => found.extend(inside.expressions()),
                Piece::Fixed(..) => {}
            }
        }
        found
    }

    /// The formula with another in the place of each expression.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Math) -> Math {
        let mut changed = Math::default();
        for piece in &self.0 {
            changed = changed.and(match piece {
                Piece::Expression(expr) => change(expr),
                Piece::Bracketed(inside) => inside.map(change).bracketed(),
                Piece::Fixed(..) => Math(vec![piece.clone()]),
            });
        }
        changed
    }

    pub fn plain(&self) -> String {
        let plain = |piece: &Piece| match piece {
            Piece::Expression(expr) => expr.to_string().replace(" == ", " = "),
            Piece::Bracketed(inside) => format!("({})", inside.plain()),
            Piece::Fixed(plain, _) => plain.clone(),
        };
        self.0.iter().map(plain).collect()
    }

    pub fn layout(&self) -> Layout {
        let layout = |piece: &Piece| match piece {
            Piece::Expression(expr) => {
                let mut layout = Layout::of_expression(expr);
                layout.spell_greek(&|name| expr.mentions(name));
                layout
            }
            Piece::Bracketed(inside) => inside.layout().fenced(['(', ')']),
            Piece::Fixed(_, layout) => layout.clone(),
        };
        Layout::Row(self.0.iter().map(layout).collect())
    }

    pub fn length(&self) -> usize {
        self.plain().chars().count()
    }
}

/// `9.6…*10^{-9}` for `9.6…e-9`, whose `e` would be typeset as Euler's number.
fn with_powers_of_ten(numbers: &str) -> String {
    let mut parts = numbers.split('e');
    let mut written = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (exponent, rest) = part.split_at(part.find([',', ']']).unwrap_or(part.len()));
        written += &format!("*10^{{{exponent}}}{rest}");
    }
    written
}
