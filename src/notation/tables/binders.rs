//! Binders and their items: `sum(x in X, P(x) > 0: …)` and `E((x,y) ~ J: …)`.

use std::ops::Range;

use pinsker_kernel::language::{Binder, Expr, Form, Name, Set};

use crate::notation::cursor::{Cursor, Member};
use crate::notation::domains::plain_set;
use crate::notation::lexer::Token;
use crate::notation::parser::Parse;

/// The most names that may be bound at one place.
const MAX_BOUND: usize = 200;

impl Cursor<'_> {
    /// Reads the binder that `word`, the next token, starts, if its bracket has a colon.
    pub fn binder(&mut self, word: &str) -> Parse<Option<Expr>> {
        let Some(binder) = Binder::named(word) else {
            return Ok(None);
        };
        let mut inside = self.directly_in_bracket(1).into_iter();
        if !inside.any(|at| *self.peek_at(at) == Token::Symbol(':')) {
            return Ok(None);
        }

        self.skip(1);
        let depth = self.members.len();
        let children = self.bracketed(Self::items_and_body)?;
        self.members.truncate(depth);
        self.bound.leave(depth);
        Ok(Some(Expr::form(Form::Bind(binder), children)))
    }

    fn items_and_body(&mut self) -> Parse<Vec<Expr>> {
        let mut children = Vec::new();
        while children.is_empty() || self.eat(',') {
            let start = self.start();
            for item in self.items()? {
                children.push(self.placed(start, item));
            }
        }

        self.expect(':')?;
        children.push(self.operand()?);
        Ok(children)
    }

    /// One item, or several that share a set.
    fn items(&mut self) -> Parse<Vec<Expr>> {
        let is_tuple = self.at('(');
        let words = self.list_of_words(usize::from(is_tuple));
        let is = |offset, symbol| *self.peek_at(offset) == Token::Symbol(symbol);

        if words.is_empty() {
            Ok(vec![self.operand()?])
        } else if is_tuple && is(words.end, ')') && is(words.end + 1, '~') {
            let names = self.bracketed(Self::new_names)?;
            Ok(vec![self.drawn(names)?])
        } else if !is_tuple && is(words.end, '~') {
            let start = self.start();
            let names = self.new_names()?;
            if let [first, .., last] = &names[..] {
                let together = format!("({}) ~ …", names.join(","));
                return Err(self.ambiguous(start, [format!("{first} ~ …, {last} ~ …"), together]));
            }
            Ok(vec![self.drawn(names)?])
        } else if !is_tuple && self.peek_at(words.end).word() == Some("in") {
            self.members_of_set()
        } else if !is_tuple && (is(1, ',') || is(1, ':')) {
            let spelling = self.new_name()?;
            let name = self.bind(spelling, None)?;
            Ok(vec![Expr::form(Form::Member(name, None), [])])
        } else {
            Ok(vec![self.operand()?])
        }
    }

    /// The offsets of the words from `offset` on, and of the commas between them.
    fn list_of_words(&self, offset: usize) -> Range<usize> {
        let mut end = offset;
        for at in (offset..).step_by(2).take(MAX_BOUND) {
            let is_in_list = at == offset || *self.peek_at(at - 1) == Token::Symbol(',');
            if !is_in_list || self.peek_at(at).word().is_none() {
                break;
            }
            end = at + 1;
        }
        offset..end
    }

    fn new_names(&mut self) -> Parse<Vec<Name>> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat(',') {
            let start = self.start();
            let name = self.new_name()?;
            if names.contains(&name) {
                return Err(self.error_since(start, format!("`{name}` is bound twice")));
            }
            names.push(name);
        }
        Ok(names)
    }

    /// Reads the `~ J` after some letters. The law cannot mention them.
    fn drawn(&mut self, spellings: Vec<Name>) -> Parse<Expr> {
        self.expect('~')?;
        let law = self.sum()?;

        let mut names = Vec::new();
        for spelling in spellings {
            names.push(self.bind(spelling, None)?);
        }
        Ok(Expr::form(Form::Drawn(names), [law]))
    }

    /// Reads `x, y in X`.
    fn members_of_set(&mut self) -> Parse<Vec<Expr>> {
        let spellings = self.new_names()?;
        self.skip(1);
        let set = self.set()?;

        let mut members = Vec::new();
        for spelling in spellings {
            let name = self.bind(spelling, Some(set.clone()))?;
            members.push(Expr::form(Form::Member(name, Some(set.clone())), []));
        }
        Ok(members)
    }

    fn set(&mut self) -> Parse<Set> {
        let Token::Set(typed) = self.peek() else {
            return Err(self.error(Set::EXPECTED));
        };
        let plain = plain_set(typed);
        if plain != *typed {
            self.mark_informal();
        }

        let hint = if plain.starts_with(['(', '[']) {
            "; any other bound is a condition, as in `t in (0,inf), t < 1/c`"
        } else {
            ""
        };
        let set = Set::parse(&plain).map_err(|cause| self.error(cause + hint))?;
        self.skip(1);
        Ok(set)
    }

    /// Binds a name, and returns the one that stands for it in the tree.
    fn bind(&mut self, spelling: Name, set: Option<Set>) -> Parse<Name> {
        if self.members.len() == MAX_BOUND {
            return Err(self.error(format!(
                "the bound names are beyond the limit of {MAX_BOUND}"
            )));
        }

        let parser = self.parser;
        let is_taken = |other: &str| {
            let mut definitions = parser.definitions.iter();
            parser.is_declared(other) || definitions.any(|definition| definition.relies_on(other))
        };
        let name = self.bound.bind(&spelling, is_taken);
        self.members.push(Member {
            spelling,
            name: name.clone(),
            set,
        });
        Ok(name)
    }
}
