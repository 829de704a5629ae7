//! Tells a table's arguments from a factor: `K(x)(y)` is a mass, and `P(x)(1-P(x))` a product.

use pinsker_kernel::language::is_word_of_prelude;
use pinsker_kernel::language::prelude::{self, Entry};
use pinsker_kernel::language::{Binder, Builtin, Expr, Form, Kind, Mark, Set};
use pinsker_kernel::logic::{Body, Definition};

use crate::notation::cursor::Cursor;
use crate::notation::lexer::Token;
use crate::notation::parser::Parse;

/// A parameter may stand for a channel with any number of inputs.
const ANY_NUMBER: usize = usize::MAX;

fn is_law(entry: &'static Entry) -> bool {
    Definition::of(entry).is_ok_and(|definition| matches!(definition.body, Body::Law(..)))
}

impl Cursor<'_> {
    /// A primary, with the brackets that apply it to arguments.
    pub fn applied(&mut self) -> Parse<Expr> {
        let start = self.start();
        let primary = self.primary()?;
        let mut head = self.placed(start, primary);

        while self.at_arguments_of(&head) {
            // A bar then ends an argument, and opens no absolute value.
            let has_bars = self
                .entry(&head)
                .is_none_or(|entry| entry.head.contains('|'));
            let applied = self.bracketed(|inside| inside.arguments_of(head, has_bars))?;
            head = self.limited(self.placed(start, applied))?;
        }
        Ok(head)
    }

    fn at_arguments_of(&self, head: &Expr) -> bool {
        let is_expected = self.expects_tables || head.setting().is_declared();
        if !(self.at('(') && is_expected && head.may_be_table()) {
            return false;
        }

        // No letter and no law starts as the bracket of `t(1-t)` does.
        let is_factor = matches!(self.peek_at(1), Token::Number(_))
            && matches!(self.peek_at(2), Token::Symbol('+' | '-'))
            && self.entry(head).is_none();
        !is_factor && self.brackets(head) > 0
    }

    fn arguments_of(&mut self, head: Expr, has_bars: bool) -> Parse<Expr> {
        self.in_bars = has_bars;
        let mut children = vec![head, self.operand()?];
        let mut marks = Vec::new();
        while let Some(mark) = self.mark() {
            marks.push(mark);
            children.push(self.operand()?);
        }
        Ok(Expr::form(Form::Apply(marks), children))
    }

    fn mark(&mut self) -> Option<Mark> {
        if self.eat(',') {
            Some(Mark::Comma)
        } else if !self.eat('|') {
            None
        } else if self.eat('|') {
            Some(Mark::Against)
        } else {
            Some(Mark::Given)
        }
    }

    /// The most brackets of arguments that may follow the expression: 0 for a number, 1 for a law
    /// or a function, and more for a channel. It is never too small.
    pub fn brackets(&self, expr: &Expr) -> usize {
        match expr.kind() {
            Kind::Var(name) if name.starts_with('#') => ANY_NUMBER,
            Kind::Binary(_, left, right) => self.brackets(left).max(self.brackets(right)).min(1),
            Kind::Call(Builtin::OfLaws(operation), _) => operation.gives_law().into(),
            Kind::Form(Form::Bind(Binder::Law | Binder::Function), _) => 1,
            Kind::Neg(inner) => self.brackets(inner).min(1),
            Kind::Form(Form::Apply(marks), _) if marks.contains(&Mark::Given) => 0,
            Kind::Form(Form::Apply(_), children) => self.brackets(&children[0]).saturating_sub(1),
            Kind::Form(Form::Named(_), _) if let Some(entry) = self.entry(expr) => {
                entry.groups() + usize::from(entry.body.is_some() && is_law(entry))
            }
            Kind::Form(Form::Named(name), _) => match self.set_of(name) {
                Some(Some(Set::Channels(inputs, _))) => inputs.len() + 1,
                Some(Some(
                    Set::Laws(_) | Set::Functions(..) | Set::Events(_) | Set::RealFunctions(..),
                )) => 1,
                _ => 0,
            },
            _ => 0,
        }
    }

    /// Whether the expression has a binder or a declared name, and may be a law.
    pub fn is_declared_law(&self, expr: &Expr) -> bool {
        expr.setting().is_declared() && self.brackets(expr) > 0
    }

    pub fn is_law_of_prelude(&self, word: &str) -> bool {
        is_word_of_prelude(word) && prelude::defined(word).is_some_and(is_law)
    }

    /// `None` if the name in the tree is neither bound nor declared, and otherwise its written set.
    fn set_of(&self, name: &str) -> Option<Option<&Set>> {
        if let Some(member) = self.members.iter().rfind(|member| *member.name == *name) {
            return Some(member.set.as_ref());
        }
        let mut declared = self.parser.declared.iter();
        let (_, set) = declared.find(|(other, _)| **other == *name)?;
        Some(Some(set))
    }

    /// The entry of the prelude that the expression names, perhaps with some arguments.
    fn entry(&self, expr: &Expr) -> Option<&'static Entry> {
        match expr.kind() {
            Kind::Form(Form::Apply(_), children) => self.entry(&children[0]),
            Kind::Form(Form::Named(name), _) if self.set_of(name).is_none() => prelude::entry(name),
            _ => None,
        }
    }
}
