//! The named f-divergences and their generators.

use std::sync::LazyLock;

use super::{Expr, Function, Parser};
use crate::exact::Rat;

/// The variable of every generator.
pub const GENERATOR_VARIABLE: &str = "x";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Divergence {
    Tv,
    Kl,
    ReverseKl,
    Chi2,
    Hellinger,
    LeCam,
    JensenShannon,
    Alpha,
    HockeyStick,
    /// `DF(f)`.
    Custom,
}

/// In the order of `Divergence`; `t` stands for the argument.
const GENERATORS: [&str; 10] = [
    "abs(x-1)/2",
    "x*log(x)-x+1",
    "x-1-log(x)",
    "(x-1)^2",
    "(sqrt(x)-1)^2",
    "(x-1)^2/(4*(x+1))",
    "t*x*log(x)-(t*x+1-t)*log(t*x+1-t)",
    "(x^t-t*x+t-1)/(t*(t-1))",
    "max(x-t,0)",
    "t",
];

impl Divergence {
    /// The generator. `value` is that of the argument, where it is a known rational: the formula
    /// for `ALPHA` divides by zero at 0 and 1, where the name means its limits.
    pub fn generator(self, argument: Option<&Expr>, value: Option<&Rat>) -> Expr {
        static PARSED: LazyLock<[Expr; 10]> = LazyLock::new(|| {
            let parser = Parser::new(["x".into(), "t".into()]);
            GENERATORS.map(|text| parser.expression(text).expect("the catalogue is well formed"))
        });
        let named = match (self, value) {
            (Divergence::Alpha, Some(a)) if a.is_zero() => Divergence::ReverseKl,
            (Divergence::Alpha, Some(a)) if *a == Rat::ONE => Divergence::Kl,
            _ => self,
        };
        let argument = argument.cloned().unwrap_or_else(|| Expr::rational(&Rat::HALF));
        PARSED[named as usize].substitute(&[("t".into(), argument)])
    }

    /// Whether the divergence is positive whenever P differs from Q.
    pub fn separates(self) -> bool {
        !matches!(self, Divergence::HockeyStick | Divergence::Custom)
    }

    /// Whether swapping P and Q never changes the value.
    pub fn is_symmetric(self) -> bool {
        matches!(self, Divergence::Tv | Divergence::Hellinger | Divergence::LeCam)
    }
}

impl Function {
    /// The values that the argument may take, in words and as a domain's range.
    pub fn parameter_range(self) -> Option<&'static str> {
        match self {
            Function::Divergence(Divergence::JensenShannon) => Some("(0,1)"),
            Function::Divergence(Divergence::HockeyStick) => Some("[1,inf)"),
            Function::Renyi => Some("(0,inf)"),
            _ => None,
        }
    }
}

impl Expr {
    pub fn divergence(divergence: Divergence, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::call(Function::Divergence(divergence), arguments)
    }

    /// The divergence that a generator stands for: itself if it is a name, else `DF` of it.
    pub fn as_divergence(&self) -> Expr {
        match self.as_call() {
            Some((Function::Divergence(_), _)) => self.clone(),
            _ => Expr::divergence(Divergence::Custom, [self.clone()]),
        }
    }
}
