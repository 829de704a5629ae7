//! Reads a whole text as an expression, a generator, a hypothesis, a claim or an abbreviation.

use pinsker_kernel::language::{Claim, Comparison, Expr};

use super::cursor::Cursor;
use super::latex::{TextRole, is_latex, plain_text};
use super::lexer::Token;
use super::parser::{Parse, Parser};

impl Parser {
    pub fn expression(&self, text: &str) -> Parse<Expr> {
        self.whole(text, TextRole::Formula, |cursor| cursor.sum())
    }

    /// A name from the catalogue, or an expression in `x`.
    pub fn generator(&self, text: &str) -> Parse<Expr> {
        self.whole(text, TextRole::Generator, |cursor| cursor.generator(true))
    }

    /// The comparisons of a hypothesis, which may be a chain.
    pub fn links(&self, text: &str) -> Parse<Vec<Comparison>> {
        self.whole(text, TextRole::Formula, |cursor| cursor.hypothesis())
    }

    pub fn claim(&self, text: &str) -> Parse<Claim> {
        self.whole(text, TextRole::Formula, |cursor| cursor.claim())
    }

    /// Adds an abbreviation such as `g(x)=x*log(x)` or `c=1/2`.
    pub fn define(&mut self, text: &str) -> Parse<()> {
        let definition = self.whole(text, TextRole::Definition, |cursor| cursor.definition())?;
        self.definitions.push(definition);
        Ok(())
    }

    fn whole<T>(
        &self,
        text: &str,
        role: TextRole,
        read: impl FnOnce(&mut Cursor) -> Parse<T>,
    ) -> Parse<T> {
        let plain = is_latex(text)
            .then(|| plain_text(self, text, role))
            .transpose()?;
        self.informal.set(self.informal.get() || plain.is_some());

        let mut cursor = Cursor::new(self, plain.as_deref().unwrap_or(text))?;
        let result = read(&mut cursor)?;
        match cursor.peek() {
            Token::End => Ok(result),
            Token::Symbol(')') => Err(cursor.error("this bracket closes nothing")),
            Token::Symbol(':' | '~') => {
                Err(cursor.error("this belongs in the bracket of a binder, as in `E(x ~ P: u(x))`"))
            }
            Token::Relation(_) | Token::Differs | Token::Symbol('=') => {
                Err(cursor.error("no further comparison can stand here"))
            }
            _ => Err(cursor.error("an operator is missing before this")),
        }
    }
}
