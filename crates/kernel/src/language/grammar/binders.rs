//! The productions for declared names, binders and conditions.
//!
//! ```text
//! binder    = word "(" item {"," item} ":" operand ")"
//! item      = name {"," name} ["in" set] | (name | "(" name {"," name} ")") "~" sum | operand
//! operand   = sum {(relation | "!=") sum}
//! applied   = primary {"(" operand {("," | "|" | "||") operand} ")"}
//! ```

use super::{PlainParse, Reader};
use crate::language::brackets::split_outside_brackets;
use crate::language::claim::MAX_LINKS;
use crate::language::domain::check_variable_name;
use crate::language::names::builtin::is_word_of_prelude;
use crate::language::names::forms::{Binder, Form, Link, Mark};
use crate::language::names::sets::Set;
use crate::language::tree::{Expr, Name};

impl<'a> Reader<'a> {
    /// Reads the binder that `word` starts, if its bracket has a colon.
    pub(super) fn binder(&mut self, word: &str) -> PlainParse<Option<Expr>> {
        let inside = self.rest.trim_start().strip_prefix('(');
        let (Some(binder), Some(inside)) = (Binder::named(word), inside) else {
            return Ok(None);
        };
        let items = split_outside_brackets(inside, ":").next();
        if !inside[items.unwrap_or_default().len()..].starts_with(':') {
            return Ok(None);
        }

        self.rest = inside;
        let depth = self.bound.depth();
        let mut children = Vec::new();
        while children.is_empty() || self.eat(",") {
            children.extend(self.items()?);
        }

        self.expect(":")?;
        children.push(self.operand()?);
        self.expect(")")?;
        self.bound.leave(depth);
        Ok(Some(Expr::form(Form::Bind(binder), children)))
    }

    /// One item, or several that share a set.
    fn items(&mut self) -> PlainParse<Vec<Expr>> {
        let start = self.rest;
        let is_tuple = self.eat("(");
        let mut names = Vec::from_iter(self.name());
        while !names.is_empty() && self.eat(",") {
            match self.name() {
                Some(name) => names.push(name),
                None => names.clear(),
            }
        }

        if !names.is_empty() && (!is_tuple || self.eat(")")) && self.eat("~") {
            if !is_tuple && names.len() > 1 {
                return Err(self.error("several letters from one law stand in brackets"));
            }
            let law = self.sum()?;
            let names = names.iter().map(|name| self.bind(name));
            let names = names.collect::<PlainParse<_>>()?;
            return Ok(vec![Expr::form(Form::Drawn(names), [law])]);
        }

        if !is_tuple && !names.is_empty() && self.name() == Some("in") {
            let text = split_outside_brackets(self.rest, ",:").next();
            let text = text.unwrap_or_default();
            let set = Set::parse(text).map_err(|cause| self.error(cause))?;
            self.rest = &self.rest[text.len()..];
            let members = names
                .iter()
                .map(|name| self.member(name, Some(set.clone())));
            return members.collect();
        }

        self.rest = start;
        match self.name() {
            Some(name) if self.rest.trim_start().starts_with([',', ':']) => {
                Ok(vec![self.member(name, None)?])
            }
            _ => {
                self.rest = start;
                Ok(vec![self.operand()?])
            }
        }
    }

    fn member(&mut self, name: &str, set: Option<Set>) -> PlainParse<Expr> {
        Ok(Expr::form(Form::Member(self.bind(name)?, set), []))
    }

    fn bind(&mut self, name: &str) -> PlainParse<Name> {
        check_variable_name(name).map_err(|cause| self.error(cause))?;
        let grammar = self.grammar;
        let is_taken = |other: &str| {
            let mut definitions = grammar.definitions.iter();
            grammar.is_declared(other) || definitions.any(|definition| definition.relies_on(other))
        };
        Ok(self.bound.bind(name, is_taken))
    }

    /// A sum, or a condition if a relation follows it.
    pub(super) fn operand(&mut self) -> PlainParse<Expr> {
        let mut sides = vec![self.sum()?];
        let mut links = Vec::new();
        while links.len() < MAX_LINKS {
            match self.relation() {
                Some(relation) => links.push(Link::Is(relation)),
                None if self.eat("!=") => links.push(Link::Differs),
                None => break,
            }
            sides.push(self.sum()?);
        }

        if links.is_empty() {
            return Ok(sides.remove(0));
        }
        Ok(Expr::form(Form::Chain(links), sides))
    }

    /// A primary, with the brackets that apply it to arguments.
    pub(super) fn applied(&mut self) -> PlainParse<Expr> {
        let mut head = self.primary()?;
        while head.may_be_table() && self.grammar.has_binders() && self.eat("(") {
            let mut children = vec![head, self.operand()?];
            let mut marks = Vec::new();
            while let Some(mark) = Mark::ALL.into_iter().find(|mark| self.eat(mark.symbol())) {
                marks.push(mark);
                children.push(self.operand()?);
            }
            self.expect(")")?;
            head = self.limited(Expr::form(Form::Apply(marks), children))?;
        }
        Ok(head)
    }

    /// Reads a name that no table in Rust has: a primitive, or an entry of the prelude.
    pub(super) fn of_prelude(&mut self, word: &str) -> PlainParse<Option<Expr>> {
        if !self.grammar.has_binders() || self.grammar.is_declared(word) {
            return Ok(None);
        }

        if word == "size" {
            self.expect("(")?;
            let alphabet = self
                .name()
                .ok_or_else(|| self.error("expected an alphabet"))?;
            self.expect(")")?;
            return Ok(Some(Expr::named(word).applied_to([Expr::named(alphabet)])));
        }
        Ok((word == "inf" || is_word_of_prelude(word)).then(|| Expr::named(word)))
    }
}
