//! An expression as it was read.

use std::fmt;

use crate::error::Error;
use crate::evaluate::interval::Number;
use crate::language::{Expr, Grammar, Object, Setting};
use crate::notation::Parser;

/// An expression without variables. It prints in the plain form, whatever form it was typed in.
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
        let mut parser = Parser::default();
        parser.setting = Setting::of(Object::Problem);
        let expr = parser.expression(text)?;
        let is_plain =
            !parser.met_informal() && Grammar::new([]).expression(text).as_ref() == Ok(&expr);
        Ok(Expression { expr, is_plain })
    }
}

impl Expression {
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
        super::json::text(
            &serde_json::json!({ "value": super::json::number(value), "read_as": self.to_string() }),
        )
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}
