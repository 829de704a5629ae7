//! Numbers, words and text: the runs of characters that make one node.

use pinsker_kernel::language::literal_length;

use super::builder::Builder;
use super::commands::Font;
use super::node::{Kind, Node, Read, Symbol};
use crate::notation::elementary::ELEMENTARY;
use crate::notation::symbols::{GREEK, superscript, symbol};
use crate::tex::{self, Token};

/// The longest name that is sought among letters that stand together.
const LONGEST_WORD: usize = 64;

/// Words that join formulas, and so name nothing even if they stand alone in `\text`.
const JOINING: &str =
    "and or if iff for where when whenever with given then otherwise else since by provided";

fn is_letter(character: char) -> bool {
    character.is_alphabetic() && superscript(character).is_none() && !"ℝℕ".contains(character)
}

impl<'a> Builder<'a> {
    /// The characters that come next, as long as they are `wanted`. An upright `\_` is `_`.
    fn run(&self, limit: usize, wanted: impl Fn(char) -> bool) -> String {
        let character = |token: &Token| match token.command() {
            Some("_") if matches!(self.font, Font::Upright | Font::Sans) => Some('‗'),
            _ => token.character().filter(|character| wanted(*character)),
        };
        self.rest.iter().take(limit).map_while(character).collect()
    }

    fn skip(&mut self, text: &str) {
        for _ in text.chars() {
            self.take();
        }
    }

    pub(super) fn symbol(&self, stem: &str) -> Kind {
        // Any other Greek letter names a variable, which keeps the spelling that was typed.
        let greek = GREEK
            .iter()
            .find(|(_, letter)| stem.chars().eq([*letter]) && "χπΔ".contains(*letter));
        Kind::Symbol(Symbol {
            stem: greek.map_or(stem, |(name, _)| name).replace('‗', "_"),
            font: match self.font {
                Font::Named(font) => Some(font),
                Font::Script => Some("cal"),
                _ => None,
            },
            is_variant: matches!(self.font, Font::Sans | Font::Script),
            marks: Vec::new(),
        })
    }

    /// The number that comes next, or the empty string.
    fn literal(&self) -> String {
        let mut literal = self.run(usize::MAX, |c| c.is_ascii_digit() || c == '.');
        if !self.lexing.is_typeset && !literal.is_empty() {
            literal = self.run(literal.len() + 10, |c| {
                c.is_ascii_digit() || ".eE+-".contains(c)
            });
            literal.truncate(literal_length(&literal));
        }
        literal.trim_end_matches('.').into()
    }

    /// The name that comes next: a known one, or else a single letter.
    fn name(&self) -> String {
        let is_part = |c: char| is_letter(c) || c.is_ascii_digit() || ('₀'..='₉').contains(&c);
        if matches!(self.font, Font::Upright | Font::Sans) {
            return self.run(LONGEST_WORD, is_part);
        }

        let whole = self.run(LONGEST_WORD, |c| is_part(c) || c == '_');
        let letters = self.run(LONGEST_WORD, is_letter);
        for word in [
            whole.trim_end_matches('_'),
            &self.run(LONGEST_WORD, is_part),
            &letters,
        ] {
            if word.chars().count() > 1 && (self.lexing.is_word)(word) {
                return word.into();
            }
        }
        let functions = ELEMENTARY
            .into_iter()
            .filter(|name| letters.starts_with(name));
        match functions
            .max_by_key(|name| name.len())
            .filter(|name| (self.lexing.is_word)(name))
        {
            Some(function) => function.into(),
            None => letters.chars().take(1).collect(),
        }
    }

    pub(super) fn number_or_word(&mut self) -> Read<Option<Node>> {
        let Some((first, start)) = self
            .rest
            .first()
            .and_then(|token| Some((token.character()?, token.place)))
        else {
            return Ok(None);
        };
        let (text, kind) = match self.literal() {
            _ if is_letter(first) => match self.name() {
                word if word == "in" && !self.lexing.is_typeset && self.font == Font::Italic => {
                    (word, Kind::Sign("in"))
                }
                word if word == "and" => (word.clone(), Kind::Text(word)),
                // A word is the same in any font.
                word if word.is_ascii() && word.len() > 1 => {
                    (word.clone(), Node::word(&word, start).kind)
                }
                word => (word.clone(), self.symbol(&word)),
            },
            _ if "½¼¾".contains(first) => (
                first.into(),
                Kind::Number(symbol(first).unwrap_or_default().into()),
            ),
            digits if digits.is_empty() => return Ok(None),
            // A bold 1 is the sign of an indicator.
            digits if digits == "1" && matches!(self.font, Font::Named(_)) => {
                (digits, self.symbol("1"))
            }
            digits => (digits.clone(), Kind::Number(digits)),
        };
        self.skip(&text);
        Ok(Some(Node::new(kind, start.to(self.place))))
    }

    /// The script that comes next, if it is typed as in a program, where TeX would take one
    /// character: `x^10`, `x^-1`, `x^(a+b)` or `x^rate`.
    pub(super) fn typed_script(&mut self, base: Option<&Node>) -> Read<Option<&'a [Token]>> {
        let (all, start) = (self.rest, self.place);
        let two_readings = |first: &str, second: &str| {
            let readings = format!("`{{{first}}}{second}` or as `{{{first}{second}}}`");
            start.fault(format!(
                "this script can be read as {readings}; write its braces"
            ))
        };
        let touching = self.run(2, |c| c.is_ascii_alphanumeric());
        let (first, second) = touching.split_at(touching.len().min(1));

        if self.lexing.is_typeset {
            let is_long_number = touching.len() == 2 && touching.parse::<u8>().is_ok();
            return if is_long_number {
                Err(two_readings(first, second))
            } else {
                Ok(None)
            };
        }

        let is_operand =
            |token: &Token| token.is('(') || token.character().is_some_and(char::is_alphanumeric);
        let has_sign = all.get(1).is_some_and(is_operand) && (self.eat('-') || self.eat('+'));
        let text = match self.literal() {
            _ if self.eat('(') => self.enclosed(['(', ')']).map(|_| String::new())?,
            digits if !digits.is_empty() => digits,
            _ if self
                .rest
                .first()
                .and_then(Token::character)
                .is_some_and(is_letter) =>
            {
                self.name()
            }
            _ => return Ok(None),
        };
        self.skip(&text);

        let is_exponential = base.is_some_and(|base| base.plain_stem() == "e");
        if is_exponential && !has_sign && text.len() == 1 && second.starts_with(is_letter) {
            return Err(two_readings(first, second));
        }
        Ok(Some(&all[..all.len() - self.rest.len()]))
    }

    /// Reads the argument of `\text`: one upright name, or words with formulas among them.
    pub(super) fn text(&mut self, list: &mut Vec<Node>) -> Read<()> {
        let start = self.place;
        let tokens = self.argument_tokens()?;
        let place = start.to(self.place);

        let is_shift = |token: &Token| token.is('$') || matches!(token.command(), Some("(" | ")"));
        for (index, part) in tokens.split(is_shift).enumerate() {
            if index % 2 == 1 {
                list.extend(self.list_of(part, Font::Italic)?);
                continue;
            }

            let words = String::from_iter(part.iter().filter_map(|token| match &token.kind {
                tex::Kind::Character('{' | '}') => None,
                tex::Kind::Character('~') | tex::Kind::Space => Some(' '),
                tex::Kind::Character(character) => Some(*character),
                _ if token.command() == Some("_") => Some('_'),
                _ => token.command().filter(|name| name.len() == 1).map(|_| ' '),
            }));
            let is_name = words.starts_with(is_letter)
                && words.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !JOINING.split(' ').any(|word| word == words);
            match words.trim() {
                "" => {}
                name if is_name && part.len() == tokens.len() => list.push(Node::word(name, place)),
                words => list.push(Node::new(Kind::Text(words.into()), place)),
            }
        }
        Ok(())
    }
}
