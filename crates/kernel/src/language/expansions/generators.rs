//! The generators of the named divergences, and the definitions of functions, as expressions.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::exact::Rat;
use crate::language::grammar::Grammar;
use crate::language::names::divergences::{Divergence, GENERATOR_VARIABLE};
use crate::language::names::functions::Function;
use crate::language::tree::Expr;

/// What stands for the argument in the table.
const ARGUMENT: &str = "t";

impl Divergence {
    /// The generator. `value` is that of the argument, where it is a known rational: the formula
    /// for `ALPHA` divides by zero at 0 and 1, where the name means its limits.
    pub fn generator(self, argument: Option<&Expr>, value: Option<&Rat>) -> Expr {
        static GENERATORS: LazyLock<HashMap<Divergence, Expr>> = LazyLock::new(|| {
            let grammar = Grammar::new([GENERATOR_VARIABLE.into(), ARGUMENT.into()]);
            let read = |named: Divergence| grammar.expression(named.written_generator());
            Divergence::all()
                .map(|named| (named, read(named).expect("the table is well formed")))
                .collect()
        });
        let named = match (self, value) {
            (Divergence::Alpha, Some(order)) if order.is_zero() => Divergence::ReverseKl,
            (Divergence::Alpha, Some(order)) if *order == Rat::ONE => Divergence::Kl,
            _ => self,
        };
        // A bare `JS` is `JS(1/2)`.
        let argument = argument
            .cloned()
            .unwrap_or_else(|| Expr::rational(&Rat::HALF));
        GENERATORS[&named].substitute(&[(ARGUMENT.into(), argument)])
    }
}

impl Function {
    /// Its value in terms of other functions, if it is defined so.
    pub fn definition(self, argument: &Expr) -> Option<Expr> {
        let body = Grammar::new([ARGUMENT.into()]).expression(self.written_definition()?);
        let body = body.expect("the definitions are well formed");
        Some(body.substitute(&[(ARGUMENT.into(), argument.clone())]))
    }
}
