//! The notation that the prelude or a claim file gives a name: a little LaTeX, with `#1`, `#2`
//! for the arguments.
//!
//! It has letters, digits, scripts, brackets, the signs of `symbols.rs`, Greek letters, `\frac`,
//! `\sqrt`, `\bar`, `\mathrm`, `\operatorname` and `\text`. Other fonts come out upright, since our
//! documents load only `amsmath`. Any other command is shown as its name.

use pinsker_kernel::language::prelude::Entry;

use super::latex::SYMBOLS;
use super::layout::Layout::{Letter, Row, Sign};
use super::layout::{COMMA, Layout, THIN_SPACE, operator_name, upright};
use super::symbols::SIGNS;
use crate::notation::GREEK;

impl Layout {
    /// The entry's notation, with these arguments. Its two last laws are not among them.
    pub fn of_entry(entry: &'static Entry, arguments: &[Layout]) -> Layout {
        let Some(latex) = entry.field("latex") else {
            return Layout::by_name(entry.name, arguments);
        };

        // A bare `JS` has nothing to put between the brackets of its notation.
        if arguments.is_empty()
            && let Some(default) = entry.field("default")
        {
            if latex == format!("\\operatorname{{{}}}(#1)", entry.name) {
                return upright(entry.name);
            }
            return Layout::of_template(latex, &[Layout::of_template(default, &[])]);
        }
        Layout::of_template(latex, arguments)
    }

    /// The name, and then its arguments in brackets if it has any.
    pub fn by_name(name: &str, arguments: &[Layout]) -> Layout {
        if arguments.is_empty() {
            return name.parse().map_or_else(|_| upright(name), Letter);
        }
        let inside = Layout::joined(arguments.iter().cloned(), &COMMA);
        Row(vec![operator_name(name), inside.fenced(['(', ')'])])
    }

    pub fn of_template(latex: &str, arguments: &[Layout]) -> Layout {
        let mut reader = TemplateReader {
            rest: latex,
            arguments,
        };
        reader.row_until("")
    }
}

struct TemplateReader<'a> {
    rest: &'a str,
    arguments: &'a [Layout],
}

impl<'a> TemplateReader<'a> {
    /// Consumes `symbol` if it comes next, and says whether it did.
    fn eat(&mut self, symbol: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(symbol);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Reads up to the `closing` symbol, or to the end if that is empty or missing.
    fn row_until(&mut self, closing: &str) -> Layout {
        let mut row = Vec::new();
        while !self.rest.trim_start().is_empty() && (closing.is_empty() || !self.eat(closing)) {
            row.push(self.with_scripts());
        }

        // A row would get brackets as the base of a power.
        if row.len() == 1 {
            return row.remove(0);
        }
        Row(row)
    }

    fn with_scripts(&mut self) -> Layout {
        let is_argument = self.rest.trim_start().starts_with('#');
        let mut base = self.item();

        // The script is on the whole argument, which may be a sum or have a script of its own.
        let is_simple = matches!(base, Letter(_) | Layout::Number(_) | Layout::Name { .. });
        if is_argument && !is_simple && self.rest.trim_start().starts_with(['_', '^']) {
            base = base.fenced(['(', ')']);
        }

        loop {
            if self.eat("_") {
                base = base.lowered(self.item());
            } else if self.eat("^") {
                base = base.raised(self.item());
            } else {
                return base;
            }
        }
    }

    fn item(&mut self) -> Layout {
        let mut characters = self.rest.trim_start().chars();
        let Some(first) = characters.next() else {
            return Row(Vec::new());
        };
        self.rest = characters.as_str();

        match first {
            '{' => self.row_until("}"),
            '(' => self.row_until(")").fenced(['(', ')']),
            '[' => self.row_until("]").fenced(['[', ']']),
            '#' => self.argument(),
            '\\' => self.command(),
            _ if let Some(sign) = sign(&first.to_string()) => sign,
            _ if first.is_alphabetic() => Letter(first),
            _ => Layout::Number(first.into()),
        }
    }

    /// Reads the digit after a `#`.
    fn argument(&mut self) -> Layout {
        for (index, argument) in self.arguments.iter().enumerate() {
            if self.eat(&(index + 1).to_string()) {
                return argument.clone();
            }
        }
        Layout::Number("#".into())
    }

    /// Reads what follows a backslash.
    fn command(&mut self) -> Layout {
        let letters = self.rest.find(|c: char| !c.is_ascii_alphabetic());
        let length = match letters.unwrap_or(self.rest.len()) {
            0 => self.rest.chars().next().map_or(0, char::len_utf8),
            length => length,
        };
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;

        let command = format!("\\{word}");
        match word {
            "frac" => Layout::Fraction(Box::new([self.item(), self.item()])),
            "sqrt" => Layout::Root(Box::new(self.item())),
            "mathrm" => upright(&self.braced().replace("\\_", "_")),
            "operatorname" => operator_name(&self.braced().replace("\\_", "_")),
            "text" => Layout::Text(self.braced().into()),
            "left" if self.eat("|") => self.row_until("\\right|").fenced(['|', '|']),
            // Other brackets grow by themselves.
            "left" | "right" => Row(Vec::new()),
            // Only a number can be the indicator's 1, since a product puts a dot before a number.
            "mathbf" if self.eat("{1}") => Layout::Number("𝟏".into()),
            "mathbf" | "mathbb" | "mathsf" | "mathcal" => upright(self.braced()),
            "bar" => match self.item() {
                Letter(letter) => Layout::Barred(letter),
                other => Row(vec![operator_name(word), other]),
            },
            "," => THIN_SPACE,
            _ if let Some(sign) = sign(&command) => sign,
            _ if let Some((_, letter)) = GREEK.iter().find(|(name, _)| *name == word) => {
                Letter(*letter)
            }
            _ if let Some((symbol, _)) = SYMBOLS.iter().find(|(_, known)| *known == command) => {
                Letter(*symbol)
            }
            _ => operator_name(word),
        }
    }

    /// The text between the braces that come next.
    fn braced(&mut self) -> &'a str {
        self.eat("{");
        let (inside, rest) = self.rest.split_once('}').unwrap_or((self.rest, ""));
        self.rest = rest;
        inside
    }
}

fn sign(latex: &str) -> Option<Layout> {
    let (_, unicode, latex) = SIGNS.iter().find(|(.., known)| *known == latex)?;
    Some(Sign(unicode, latex))
}
