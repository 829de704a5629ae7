//! The conditionals that need no typesetting. Of any other, both branches are read.

use super::expander::{Expander, Expansion, Failure};
use super::macros::Meaning;
use super::tokens::{Kind, Token, written};

/// Commands that start as TeX's conditionals do, and have no `\fi`.
const WITHOUT_FI: &str = "iff ifthenelse ifstrempty ifblank ifstrequal ifdef ifundef ifcsdef \
                          ifbool iftoggle ifdefempty ifnumcomp ifoot";

fn is_conditional(name: &str) -> bool {
    name.starts_with("if") && !WITHOUT_FI.split(' ').any(|other| other == name)
}

impl Expander {
    /// Follows the conditional that `token` starts or ends, and says whether the token is used up.
    pub(super) fn branch(&mut self, name: &str, token: &Token) -> Expansion<bool> {
        let answer = self.test_of_arguments(name, token)?;
        if answer.is_some() || name == "@ifstar" {
            let (yes, no) = (self.argument(token)?, self.argument(token)?);
            let holds = answer.unwrap_or_else(|| self.eat('*'));
            self.put_back(if holds { yes } else { no });
            return Ok(true);
        }

        let holds = match name {
            "fi" => return Ok(self.conditionals.pop() == Some(false)),
            "else" if self.conditionals.last() == Some(&false) => {
                self.conditionals.pop();
                self.skip_branch(token)?;
                return Ok(true);
            }
            "iftrue" | "iffalse" => Some(name == "iftrue"),
            "ifmmode" => Some(self.is_in_math),
            "ifnum" => self.comparison_of_numbers(),
            "ifx" => self.comparison_of_tokens(),
            "ifdefined" => self
                .raw()
                .and_then(|other| self.macros.get(other.command()?))
                .map(|_| true),
            _ if is_conditional(name) => None,
            _ => return Ok(false),
        };

        if holds != Some(false) || self.skip_branch(token)? {
            self.conditionals.push(holds.is_none());
        }
        Ok(holds.is_some())
    }

    /// The answer of a test that chooses between the two arguments after it.
    fn test_of_arguments(&mut self, name: &str, token: &Token) -> Expansion<Option<bool>> {
        Ok(Some(match name {
            "IfBooleanTF" => self.text_of_argument(token)? == "\\BooleanTrue",
            "IfNoValueTF" => self.text_of_argument(token)? == "\\NoValue",
            "IfValueTF" => self.text_of_argument(token)? != "\\NoValue",
            "ifstrempty" | "ifblank" => self.text_of_argument(token)?.is_empty(),
            "ifthenelse" => {
                let test = self.text_of_argument(token)?;
                let compared = test
                    .strip_prefix("\\equal{")
                    .and_then(|rest| rest.strip_suffix("}{}"));
                let tested = test
                    .strip_prefix("\\isempty{")
                    .and_then(|rest| rest.strip_suffix('}'));
                match compared.or(tested) {
                    Some(text) => text.is_empty(),
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn text_of_argument(&mut self, user: &Token) -> Expansion<String> {
        Ok(written(&self.argument(user)?).trim().into())
    }

    /// Reads `\level>1`, where each side is digits or a macro that stands for digits.
    fn comparison_of_numbers(&mut self) -> Option<bool> {
        let left = self.number()?;
        let sign = self.raw_after_spaces()?.character()?;
        let order = left.cmp(&self.number()?);
        Some([order.is_lt(), order.is_eq(), order.is_gt()]["<=>".find(sign)?])
    }

    fn number(&mut self) -> Option<u64> {
        let mut next = self.raw_after_spaces();
        if let Some(name) = next.as_ref()?.command() {
            let Meaning::Macro(_, body) = &self.macros.get(name)?.meaning else {
                return None;
            };
            let digit = |kind: &Kind| {
                if let Kind::Character(digit) = kind {
                    *digit
                } else {
                    '?'
                }
            };
            return String::from_iter(body.iter().map(digit)).parse().ok();
        }

        let mut digits = String::new();
        while let Some(digit @ '0'..='9') = next.as_ref().and_then(Token::character) {
            digits.push(digit);
            next = self.raw();
        }
        self.put_back(Vec::from_iter(next));
        digits.parse().ok()
    }

    /// Whether the next two tokens have one meaning. A command that is no macro of the user's may
    /// be a package's, and so may have any.
    fn comparison_of_tokens(&mut self) -> Option<bool> {
        let (first, second) = (self.raw()?, self.raw()?);
        if first.kind == second.kind {
            return Some(true);
        }
        let (Some(first), Some(second)) = (first.command(), second.command()) else {
            return Some(false);
        };
        match (self.macros.get(first), self.macros.get(second)) {
            (Some(first), Some(second)) => Some(first.meaning == second.meaning),
            (Some(_), None) if second.ends_with("undefined") => Some(false),
            _ => None,
        }
    }

    /// Passes over a branch, and says whether it ends at an `\else`.
    fn skip_branch(&mut self, opening: &Token) -> Expansion<bool> {
        let mut depth = 0;
        let comments = self.comments.len();
        while let Some(token) = self.raw() {
            let mut name = token.command().unwrap_or_default();
            match self.macros.get(name).map(|definition| &definition.meaning) {
                Some(Meaning::Standard(standard)) => name = standard,
                Some(Meaning::Macro(..)) => continue,
                _ => {}
            }
            match name {
                "else" | "fi" if depth == 0 => {
                    self.comments.truncate(comments);
                    return Ok(name == "else");
                }
                "fi" => depth -= 1,
                _ if is_conditional(name) => depth += 1,
                _ => {}
            }
        }
        Err(Failure::Fatal(
            opening.place.fault("this conditional has no `\\fi`"),
        ))
    }
}
