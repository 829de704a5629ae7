//! Sentences with formulas in them, as plain text, LaTeX or HTML.

use maud::{Markup, html};
use pinsker_evaluate::interval::Number;
use pinsker_kernel::language::{Comparison, Expr, Grammar, Range};

use crate::report::typeset::{Layout, text};

/// A formula that is longer than this as text, or wider than the next when typeset, is displayed.
const LONGEST_INLINE: usize = 70;
const WIDEST_INLINE: usize = 36;
/// A longer formula is left out.
const LONGEST: usize = 1500;

#[derive(Clone)]
pub struct Math {
    plain: String,
    layout: Layout,
}

impl Math {
    fn new(plain: String, layout: Layout) -> Math {
        Math { plain, layout }
    }

    pub fn of(expr: &Expr) -> Math {
        let mut layout = Layout::of_expression(expr);
        let mut names = expr.free_variables();
        names.extend(expr.descendants().filter_map(Expr::as_named).cloned());
        layout.spell_greek(&|name| names.contains(name));
        Math::new(expr.to_string(), layout)
    }

    pub fn comparison(comparison: &Comparison) -> Math {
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
        Math::new(plain.into(), Layout::of_symbols(plain))
    }

    /// A name that has a symbol when it is typeset.
    pub fn spelt(name: &str, symbols: &str) -> Math {
        Math::new(name.into(), Layout::of_symbols(symbols))
    }

    pub fn words(words: &'static str) -> Math {
        Math::new(words.into(), Layout::Words(words))
    }

    pub fn infinity(sign: &str) -> Math {
        Math::symbols(sign).and(Math::new("inf".into(), Layout::Number("∞".into())))
    }

    pub fn arrow() -> Math {
        Math::symbols(" → ")
    }

    pub fn sum(over: &str) -> Math {
        let index = if over.len() == 1 {
            over.into()
        } else {
            format!("{{{over}}}")
        };
        Math::new(format!("Σ_{index} "), Layout::sum(over))
    }

    pub fn number(value: &Number) -> Math {
        let plain = format!("{value:#}");
        let layout = match Grammar::OPEN.expression(&plain) {
            Ok(exact) => Layout::of_expression(&exact),
            Err(_) => Layout::of_symbols(&with_powers_of_ten(&plain).replace("inf", "∞")),
        };
        Math::new(plain, layout)
    }

    pub fn membership(variable: Math, range: &Range) -> Math {
        variable.and(Math::new(format!(" in {range}"), Layout::within(range)))
    }

    pub fn and(self, next: Math) -> Math {
        Math::new(
            self.plain + &next.plain,
            Layout::Row(vec![self.layout, next.layout]),
        )
    }

    pub fn then(self, symbols: &str) -> Math {
        self.and(Math::symbols(symbols))
    }

    pub fn bracketed(self) -> Math {
        Math::new(format!("({})", self.plain), self.layout.fenced(['(', ')']))
    }

    pub fn length(&self) -> usize {
        self.plain.chars().count()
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

#[derive(Clone)]
enum Fragment {
    Words(String),
    Inline(Math),
    /// A displayed formula, its number if it is referred to, and the punctuation after it.
    Display(Math, Option<usize>, String),
}

/// Part of a sentence, or some sentences.
#[derive(Clone, Default)]
pub struct Phrase(Vec<Fragment>);

impl From<Math> for Phrase {
    fn from(math: Math) -> Phrase {
        if math.length() > LONGEST_INLINE
            || math.layout.width() * (1 + usize::from(math.layout.is_tall())) > WIDEST_INLINE
        {
            return Phrase::displayed(math, None);
        }
        Phrase(vec![Fragment::Inline(math)])
    }
}

impl From<&str> for Phrase {
    /// Text that stays text.
    fn from(words: &str) -> Phrase {
        Phrase(vec![Fragment::Words(words.into())])
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Phrase {
        words.as_str().into()
    }
}

/// A phrase from a template, in which each `{}` is the next argument, and `$…$` is `Math::symbols`.
macro_rules! say {
    ($template:expr $(, $part:expr)* $(,)?) => {
        $crate::report::proof::prose::Phrase::filled($template, vec![$($part.into()),*])
    };
}
pub(super) use say;

impl Phrase {
    pub fn filled(template: &str, parts: Vec<Phrase>) -> Phrase {
        let mut phrase = Phrase::default();
        let mut parts = parts.into_iter();
        for between in template.split("{}") {
            for (index, fragment) in between.split('$').enumerate() {
                phrase.push(if index % 2 == 0 {
                    fragment.into()
                } else {
                    Math::symbols(fragment).into()
                });
            }
            phrase.push(parts.next().unwrap_or_default());
        }
        phrase
    }

    pub fn displayed(math: Math, number: Option<usize>) -> Phrase {
        let shown = if math.length() > LONGEST {
            Math::words("[a long formula: see the certificate]")
        } else {
            math
        };
        Phrase(vec![Fragment::Display(shown, number, String::new())])
    }

    pub fn push(&mut self, next: Phrase) {
        for fragment in next.0 {
            match (self.0.last_mut(), fragment) {
                (_, Fragment::Words(words)) if words.is_empty() => {}
                (Some(Fragment::Words(before)), Fragment::Words(words)) => *before += &words,
                // Punctuation stays with its display.
                (Some(Fragment::Display(_, _, marks)), Fragment::Words(words)) => {
                    let rest = words.trim_start_matches([',', '.', ';', ':']);
                    *marks += &words[..words.len() - rest.len()];
                    if !rest.trim().is_empty() {
                        self.0.push(Fragment::Words(rest.trim_start().into()));
                    }
                }
                (_, fragment) => self.0.push(fragment),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A list such as "a, b and c", with this `word` for "and".
    pub fn listed(items: impl IntoIterator<Item = Phrase>, word: &str) -> Phrase {
        let items = Vec::from_iter(items);
        let mut list = Phrase::default();
        let count = items.len();
        for (index, item) in items.into_iter().enumerate() {
            match index {
                0 => {}
                _ if index + 1 == count => list.push(format!(" {word} ").into()),
                _ => list.push(", ".into()),
            }
            list.push(item);
        }
        list
    }

    pub fn text(&self) -> String {
        let written = |fragment: &Fragment| match fragment {
            Fragment::Words(words) => words.clone(),
            Fragment::Inline(math) => math.plain.clone(),
            Fragment::Display(math, None, marks) if math.length() <= LONGEST_INLINE => {
                format!("{}{marks} ", math.plain)
            }
            Fragment::Display(math, number, marks) => {
                let label = number.map_or(String::new(), |number| format!("({number})"));
                // Its conditions stay on its line.
                let ending = if marks.is_empty() { " " } else { "\n" };
                format!("\n{label:6}{}{marks}{ending}", math.plain)
            }
        };
        let whole: String = self.0.iter().map(written).collect();
        Vec::from_iter(
            whole
                .lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty()),
        )
        .join("\n")
    }

    pub fn latex(&self) -> String {
        let written = |fragment: &Fragment| match fragment {
            Fragment::Words(words) => text(words),
            Fragment::Inline(math) => format!("\\({}\\)", math.layout.latex()),
            Fragment::Display(math, number, marks) => {
                format!("\n{}\n", math.layout.display(*number, marks))
            }
        };
        let whole: String = self.0.iter().map(written).collect();
        Vec::from_iter(whole.lines().map(str::trim).filter(|line| !line.is_empty())).join("\n")
    }

    pub fn html(&self) -> Markup {
        html!(@for fragment in &self.0 {
            @match fragment {
                Fragment::Words(words) => (words),
                Fragment::Inline(math) => math { (math.layout.mathml()) },
                Fragment::Display(math, number, marks) => span.display {
                    @if let Some(number) = number { "(" (number) ") " }
                    math displaystyle="true" { (math.layout.mathml()) } (marks)
                },
            }
        })
    }
}
