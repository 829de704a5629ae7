//! The commands and the environments that lay out a display.

use super::builder::Builder;
use super::fences::paired;
use super::node::{Kind, Node, Read};
use super::remarks::qualifies;
use crate::tex::{self, Token};

/// The environments that only align, by the number of their arguments.
const ALIGNING: [&str; 2] = [
    "aligned multlined gathered split align equation gather multline eqnarray flalign displaymath \
     subequations subeqnarray dmath",
    "alignat xalignat alignedat IEEEeqnarray subarray array empheq",
];

impl Builder<'_> {
    /// Passes over a length such as `-3mu`, which ends in a unit of two letters.
    pub(super) fn skip_length(&mut self) {
        let is_digit = |token: &Token| {
            token
                .character()
                .is_some_and(|c| "+-.0123456789".contains(c))
        };
        while self.rest.first().is_some_and(is_digit) {
            self.take();
        }
        self.skip_spaces();
        if self.take().is_some_and(|unit| unit.command().is_none()) {
            self.take();
        }
    }

    /// Reads what may follow `\\`: a star, and a length in square brackets.
    pub(super) fn row_break(&mut self) -> Read<Option<Kind>> {
        self.eat('*');
        if self.eat('[') {
            self.enclosed(['[', ']'])?;
        }
        Ok(Some(Kind::Sign("row")).filter(|_| !self.is_one_formula))
    }

    /// Reads the commands that lay out a display, and says whether `name` is one.
    pub(super) fn layout(&mut self, name: &str, list: &mut Vec<Node>) -> Read<bool> {
        let start = self.place;
        let kind = match name {
            "begin" | "end" => match self.environment(name == "begin", list)? {
                Some(kind) => kind,
                None => return Ok(true),
            },
            "intertext" | "shortintertext" | "tag" => {
                self.eat('*');
                let words = tex::written(self.argument_tokens()?).to_lowercase();
                match words.contains('$') && qualifies(&words.replace(['{', '}'], " "), true) {
                    true => Kind::Unknown(format!("the words in `\\{name}` may be a condition")),
                    false if name == "tag" => return Ok(true),
                    false => Kind::Sign("row"),
                }
            }
            // What follows is the number of the equation.
            "eqno" | "leqno" => {
                self.rest = &[];
                return Ok(true);
            }
            "hspace" => {
                self.eat('*');
                let length = tex::written(self.argument_tokens()?);
                if length.starts_with(['-', '.']) || length.starts_with("0.") {
                    return Ok(true);
                }
                Kind::Sign("gap")
            }
            // Two spaces in a row set things apart, as `\quad` does.
            " " | ";" if self.rest.first().and_then(Token::command) == Some(name) => {
                Kind::Sign("gap")
            }
            "not" => {
                self.skip_spaces();
                match self.take() {
                    Some(next) if next.is('=') => Kind::Sign("!="),
                    Some(next) if next.command() == Some("in") => Kind::Sign("notin"),
                    _ => Kind::Sign("≈"),
                }
            }
            "xrightarrow" => {
                if self.eat('[') {
                    self.enclosed(['[', ']'])?;
                }
                self.argument_tokens().map(|_| Kind::Sign("≈"))?
            }
            // The script of a brace is a remark.
            "underbrace" | "overbrace" => {
                let inside = self.argument()?;
                self.skip_spaces();
                if self.eat(if name == "underbrace" { '_' } else { '^' }) {
                    self.argument_tokens()?;
                }
                self.add_group(inside, start, list)?;
                return Ok(true);
            }
            "ref" | "eqref" | "cref" | "Cref" | "autoref" | "cite" => self
                .argument_tokens()
                .map(|_| Kind::Text("by reference".into()))?,
            _ => return Ok(false),
        };
        list.push(Node::new(kind, start.to(self.place)));
        Ok(true)
    }

    /// Reads what follows `\begin` or `\end`. An environment that only aligns gives no node.
    fn environment(&mut self, is_begin: bool, list: &mut Vec<Node>) -> Read<Option<Kind>> {
        let name = tex::written(self.argument_tokens()?);
        let name = name.trim_end_matches('*');
        if name.starts_with("multline") || name == "dmath" {
            self.is_one_formula = is_begin;
        }

        // An array after `\left\{` has cases too.
        let is_braced = name == "array"
            && is_begin
            && list.pop_if(|last| last.kind == Kind::Open('{')).is_some();
        let has_cases = is_braced || ["cases", "dcases"].contains(&name);
        let count = ALIGNING
            .iter()
            .position(|names| names.split(' ').any(|aligning| aligning == name));
        if !has_cases && count.is_none() {
            return Ok(Some(Kind::Unknown(format!(
                "the environment `{name}` is not read"
            ))));
        }
        if !is_begin {
            return Ok(None);
        }

        let has_option = ["aligned", "multlined", "gathered", "empheq", "array"].contains(&name);
        if has_option && self.eat('[') {
            self.enclosed(['[', ']'])?;
        }
        if count == Some(1) {
            self.argument_tokens()?;
        }
        if !has_cases {
            return Ok(None);
        }

        let all = self.rest;
        let length = all
            .iter()
            .take_while(|token| token.command() != Some("end"))
            .count();
        self.rest = &all[length..];
        let was_one_formula = std::mem::take(&mut self.is_one_formula);
        let rows = self.list_of(&all[..length], self.font)?;
        self.is_one_formula = was_one_formula;
        Ok(Some(Kind::Cases(paired(rows)?)))
    }
}
