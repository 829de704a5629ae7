//! A position among the tokens, and what is in scope there.

use std::ops::Range;
use std::sync::Arc;

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{
    BoundNames, Builtin, Expr, MAX_HEIGHT, MAX_SIZE, Name, Set, Setting,
};

use super::lexer::{Token, has_binder, tokens};
use super::parser::{Parse, Parser, Place};

const MAX_NESTING: usize = 100;
const MAX_WORK: usize = 2_000_000;

/// A name that an enclosing binder has bound.
pub struct Member {
    pub spelling: Name,
    /// The name that stands for it in the tree.
    pub name: Name,
    /// `None` for a letter whose alphabet is not written.
    pub set: Option<Set>,
}

pub struct Cursor<'a> {
    pub parser: &'a Parser,
    text: &'a str,
    /// The text, for the places in it to share.
    shared_text: Arc<str>,
    /// The tokens that are left, the next one last. `End` is never taken.
    ahead: Vec<(Token, Range<usize>)>,
    /// Where the last token that was taken ends.
    end: usize,
    nesting: usize,
    /// The objects whose longer names appear in the text.
    pub mentioned: Setting,
    /// The parameters of the enclosing definition, if there is one.
    pub parameters: Option<Vec<Name>>,
    pub bound: BoundNames,
    /// The bound names with their sets, the innermost last.
    pub members: Vec<Member>,
    /// Whether the statement has declarations or binders. Without them, `a(b)` is a product even if
    /// `a` is a parameter or a law.
    pub expects_tables: bool,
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
            shared_text: parser.places.as_ref().map_or("", |_| text).into(),
            ahead,
            end: 0,
            nesting: 0,
            mentioned,
            parameters: None,
            bound: BoundNames::default(),
            members: Vec::new(),
            expects_tables: parser.has_binders || !parser.declared.is_empty() || has_binder(text),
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

    /// Records that the expression is what has been read since `start`.
    pub fn placed(&self, start: usize, expr: Expr) -> Expr {
        if let Some(places) = &self.parser.places {
            places.borrow_mut().push(Place {
                expr: expr.clone(),
                text: self.shared_text.clone(),
                span: start..self.end.max(start),
            });
        }
        expr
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
        let start = self.start();
        let expr = read(self)?;
        self.nesting -= 1;
        self.limited(self.placed(start, expr))
    }

    /// The offsets of the tokens in the bracket at `offset` that no further bracket encloses.
    pub fn directly_in_bracket(&self, offset: usize) -> Vec<usize> {
        let mut found = Vec::new();
        if *self.peek_at(offset) != Token::Symbol('(') {
            return found;
        }

        let mut depth = 0;
        for at in offset + 1.. {
            match self.peek_at(at) {
                Token::End => break,
                Token::Symbol(')') if depth == 0 => break,
                Token::Symbol(')') => depth -= 1,
                Token::Symbol('(') => depth += 1,
                _ if depth == 0 => found.push(at),
                _ => {}
            }
        }
        found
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
