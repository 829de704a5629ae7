//! A position among the tokens, and what is in scope there.

use std::ops::Range;

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Builtin, Expr, MAX_HEIGHT, MAX_SIZE, Name, Setting};

use super::lexer::{Token, tokens};
use super::parser::{Parse, Parser};

const MAX_NESTING: usize = 100;
const MAX_WORK: usize = 2_000_000;

pub struct Cursor<'a> {
    pub parser: &'a Parser,
    text: &'a str,
    /// The tokens that are left, the next one last. `End` is never taken.
    ahead: Vec<(Token, Range<usize>)>,
    /// Where the last token that was taken ends.
    end: usize,
    nesting: usize,
    /// The objects whose longer names appear in the text.
    pub mentioned: Setting,
    /// The parameters of the enclosing definition, if there is one.
    pub parameters: Option<Vec<Name>>,
    /// How the variable of the innermost generator is spelt.
    pub ratio: Option<Name>,
    /// Whether the next `|` closes an absolute value.
    pub in_bars: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(parser: &'a Parser, text: &'a str) -> Parse<Cursor<'a>> {
        let (mut ahead, informal) = tokens(text)?;
        ahead.reverse();
        parser.informal.set(parser.informal.get() || informal);

        let mentioned = ahead
            .iter()
            .filter_map(|(token, _)| token.word())
            .filter(|word| word.len() > 1)
            .filter_map(Builtin::named)
            .map(Builtin::setting)
            .collect();

        let mut work = 2000 + text.len();
        for (token, _) in &ahead {
            if let Token::Number(value) = token {
                work += value.bits() as usize / 8;
            }
        }

        let cursor = Cursor {
            parser,
            text,
            ahead,
            end: 0,
            nesting: 0,
            mentioned,
            parameters: None,
            ratio: None,
            in_bars: false,
        };
        cursor.charge(work)?;
        Ok(cursor)
    }

    /// Many texts, or many uses of an abbreviation, must not add up to what one text may not be.
    pub fn charge(&self, work: usize) -> Parse<()> {
        self.parser
            .work
            .set(self.parser.work.get().saturating_add(work));
        if self.parser.work.get() > MAX_WORK {
            return Err(self.error(
                "with its hypotheses and abbreviations, the statement is beyond the limit on size",
            ));
        }
        Ok(())
    }

    pub fn mark_informal(&self) {
        self.parser.informal.set(true);
    }

    /// The tokens from the next one on, without end.
    pub fn upcoming(&self) -> impl Iterator<Item = &Token> {
        self.ahead
            .iter()
            .rev()
            .map(|(token, _)| token)
            .chain(std::iter::repeat(&Token::End))
    }

    pub fn peek(&self) -> &Token {
        self.peek_at(0)
    }

    pub fn peek_at(&self, offset: usize) -> &Token {
        let (token, _) = &self.ahead[self.ahead.len().saturating_sub(offset + 1)];
        token
    }

    fn span(&self) -> Range<usize> {
        let (_, span) = &self.ahead[self.ahead.len() - 1];
        span.clone()
    }

    /// Where the next token starts.
    pub fn start(&self) -> usize {
        self.span().start
    }

    /// The next token as it was typed.
    pub fn typed(&self) -> &'a str {
        &self.text[self.span()]
    }

    /// What was typed from `start` on.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..]
    }

    /// Whether the next token follows the last with no space between.
    pub fn is_adjacent(&self) -> bool {
        self.start() <= self.end
    }

    pub fn skip(&mut self, count: usize) {
        for _ in 0..count.min(self.ahead.len() - 1) {
            self.end = self.span().end;
            self.ahead.pop();
        }
    }

    /// Puts `parts` in place of the next token.
    pub fn respell(&mut self, parts: Vec<Token>) {
        let span = self.span();
        self.ahead.pop();
        self.ahead
            .extend(parts.into_iter().rev().map(|part| (part, span.clone())));
        self.mark_informal();
    }

    pub fn at(&self, symbol: char) -> bool {
        *self.peek() == Token::Symbol(symbol)
    }

    pub fn eat(&mut self, symbol: char) -> bool {
        let found = self.at(symbol);
        self.skip(found.into());
        found
    }

    pub fn expect(&mut self, symbol: char) -> Parse<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.error(format!("expected `{symbol}`")))
        }
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, self.span(), message)
    }

    /// An error about everything read since `start`.
    pub fn error_since(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, start..self.end.max(start), message)
    }

    pub fn ambiguous(&self, start: usize, [first, second]: [String; 2]) -> SyntaxError {
        self.error_since(
            start,
            format!("this can be read as `{first}` or as `{second}`; write the one that you mean"),
        )
    }

    pub fn limited(&self, expr: Expr) -> Parse<Expr> {
        if !expr.is_within_limits() {
            let limits = format!("{MAX_HEIGHT} operations in a chain, or {MAX_SIZE} in all");
            return Err(self.error(format!("the expression is beyond the limit of {limits}")));
        }
        Ok(expr)
    }

    /// Every cycle of the grammar passes through here.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parse<Expr>) -> Parse<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!(
                "the nesting is beyond the limit of {MAX_NESTING} levels"
            )));
        }
        self.nesting += 1;
        let expr = read(self)?;
        self.nesting -= 1;
        self.limited(expr)
    }

    /// Reads what is between the next `(` and its `)`.
    pub fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.expect('(')?;
        let outer = std::mem::take(&mut self.in_bars);
        let inside = read(self)?;
        self.in_bars = outer;
        self.expect(')')?;
        Ok(inside)
    }
}
