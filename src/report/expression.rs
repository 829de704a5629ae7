//! An expression as it was read.

use std::fmt;

use pinsker_error::Error;
use pinsker_evaluate::interval::Number;
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{Expr, Object, Setting};

use crate::decide::{At, Options, Question, read_and_evaluate};
use crate::notation::Parser;

/// An expression as it was read. It prints in the plain form, whatever form it was typed in.
///
/// ```
/// let expression: pinsker::Expression = r"2\sqrt{χ²}".parse()?;
/// assert_eq!((expression.to_string().as_str(), expression.is_plain()), ("2*sqrt(CHI2)", false));
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expression {
    expr: Expr,
    is_plain: bool,
}

impl std::str::FromStr for Expression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Expression, Error> {
        Expression::with(text, &[""; 0])
    }
}

impl Expression {
    /// Reads an expression that may use abbreviations, such as `g(x)=x*log(x)`. It prints with them
    /// expanded, as text for [`eval`](crate::eval).
    pub fn with(text: &str, definitions: &[impl AsRef<str>]) -> Result<Expression, Error> {
        let definitions = Vec::from_iter(definitions.iter().map(AsRef::as_ref));
        let mut parser = Parser::default();
        parser.setting = Setting::of(Object::Problem);
        for definition in &definitions {
            parser.define(definition)?;
        }
        let expr = parser.expression(text)?;
        Ok(Expression::read_as(expr, text, &definitions, &parser))
    }

    /// Reads an expression with abbreviations, and gives it with its value, as
    /// [`eval`](crate::eval) does. It may use the variables of a witness.
    pub fn evaluated(
        text: &str,
        definitions: &[impl AsRef<str>],
        at: At,
        options: &Options,
    ) -> Result<(Expression, Number), Error> {
        Expression::evaluated_for(text, "", definitions, at, options)
    }

    /// As [`evaluated`](Expression::evaluated), for a witness that has what `domain` declares.
    ///
    /// ```
    /// use pinsker::{At, Expression, Options};
    ///
    /// let at = At::Json(r#"{"X": 2, "P": ["1/4", "3/4"], "u": [0, 4]}"#);
    /// let domain = "P in laws(X), u in functions(X)";
    /// let (_, variance) = Expression::evaluated_for("Var(x ~ P: u(x))", domain, &[""; 0], at, &Options::default())?;
    /// assert_eq!(variance.exact(), Some("3"));
    /// # Ok::<(), pinsker::Error>(())
    /// ```
    pub fn evaluated_for(
        text: &str,
        domain: &str,
        definitions: &[impl AsRef<str>],
        at: At,
        options: &Options,
    ) -> Result<(Expression, Number), Error> {
        let definitions = Vec::from_iter(definitions.iter().map(AsRef::as_ref));
        let (expr, parser, number) = read_and_evaluate(
            Question {
                text,
                domain,
                definitions: &definitions,
            },
            at,
            options,
        )?;
        let expression = with_room(|| Expression::read_as(expr, text, &definitions, &parser));
        Ok((expression, number))
    }

    fn read_as(expr: Expr, text: &str, definitions: &[&str], parser: &Parser) -> Expression {
        let mut grammar = parser.grammar();
        let defined = definitions
            .iter()
            .try_for_each(|definition| grammar.define(definition));
        let strictly = defined.and_then(|()| grammar.expression(text));
        let is_plain = !parser.met_informal() && strictly.as_ref() == Ok(&expr);
        Expression { expr, is_plain }
    }

    /// Whether it was typed in the plain form.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// The displayed LaTeX equation that gives it this `value`.
    pub fn to_latex(&self, value: &Number) -> String {
        super::latex::equation(&self.expr, value)
    }

    /// The document that `eval --json` prints for its `value`.
    pub fn to_json(&self, value: &Number) -> String {
        let value = super::json::number(value);
        super::json::text(&serde_json::json!({ "value": value, "read_as": self.to_string() }))
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}
