//! The functions of real numbers: their names, domains and printing.
//!
//! `kernel/functions.rs` has their calculus, and `evaluate/interval/functions.rs` their values.

use std::ops::RangeInclusive;

/// The order of the variants is part of the normal form of terms, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    E,
    Pi,
    Log,
    Exp,
    Sqrt,
    Abs,
    Min,
    Max,
    Erf,
    LambertW0,
    LambertWm1,
    BinaryEntropy,
    BinaryKl,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Atanh,
    Log1p,
    Expm1,
    Erfc,
    /// The distribution function of the standard normal law.
    Phi,
    /// `klinv(p,c)` is the largest q with kl(p,q) <= c.
    KlInverse,
    Floor,
}

/// A real branch of Lambert's W, the inverse of w e^w.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// W ≥ -1, for x ≥ -1/e.
    Principal,
    /// W ≤ -1, for -1/e ≤ x < 0.
    Lower,
}

impl Branch {
    pub fn of(function: Function) -> Option<Branch> {
        let mut branches = [Branch::Principal, Branch::Lower].into_iter();
        branches.find(|branch| branch.function() == function)
    }

    pub fn function(self) -> Function {
        match self {
            Branch::Principal => Function::LambertW0,
            Branch::Lower => Function::LambertWm1,
        }
    }
}

/// A set that must hold each argument. Evaluation knows the domain exactly, and that may be
/// smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentSet {
    Real,
    Positive,
    Nonnegative,
    Probabilities,
    /// From -1 to 1.
    Signed,
}

/// How a call is typeset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printed {
    ByName,
    Letter(char),
    Root,
    Bars,
}

struct FunctionRow {
    function: Function,
    name: &'static str,
    arity: RangeInclusive<usize>,
    arguments: ArgumentSet,
    printed: Printed,
}

const fn row(
    function: Function,
    name: &'static str,
    arity: RangeInclusive<usize>,
    arguments: ArgumentSet,
    printed: Printed,
) -> FunctionRow {
    FunctionRow {
        function,
        name,
        arity,
        arguments,
        printed,
    }
}

const MANY: usize = usize::MAX;

/// Each function with its name, its number of arguments, their domain, and its printing.
const TABLE: &[FunctionRow] = {
    use ArgumentSet::{Nonnegative, Positive, Probabilities, Real, Signed};
    use Printed::{Bars, ByName, Letter, Root};
    &[
        row(Function::E, "e", 0..=0, Real, Letter('e')),
        row(Function::Pi, "pi", 0..=0, Real, Letter('π')),
        row(Function::Log, "log", 1..=1, Positive, ByName),
        row(Function::Exp, "exp", 1..=1, Real, ByName),
        row(Function::Sqrt, "sqrt", 1..=1, Nonnegative, Root),
        row(Function::Abs, "abs", 1..=1, Real, Bars),
        row(Function::Min, "min", 2..=MANY, Real, ByName),
        row(Function::Max, "max", 2..=MANY, Real, ByName),
        row(Function::Erf, "erf", 1..=1, Real, ByName),
        row(Function::LambertW0, "lambertw", 1..=1, Real, ByName),
        row(Function::LambertWm1, "lambertwm1", 1..=1, Real, ByName),
        row(Function::BinaryEntropy, "h", 1..=1, Probabilities, ByName),
        row(Function::BinaryKl, "kl", 2..=2, Probabilities, ByName),
        row(Function::Sin, "sin", 1..=1, Real, ByName),
        row(Function::Cos, "cos", 1..=1, Real, ByName),
        row(Function::Tan, "tan", 1..=1, Real, ByName),
        row(Function::Asin, "asin", 1..=1, Signed, ByName),
        row(Function::Acos, "acos", 1..=1, Signed, ByName),
        row(Function::Atan, "atan", 1..=1, Real, ByName),
        row(Function::Sinh, "sinh", 1..=1, Real, ByName),
        row(Function::Cosh, "cosh", 1..=1, Real, ByName),
        row(Function::Tanh, "tanh", 1..=1, Real, ByName),
        row(Function::Asinh, "asinh", 1..=1, Real, ByName),
        row(Function::Atanh, "atanh", 1..=1, Signed, ByName),
        row(Function::Log1p, "log1p", 1..=1, Real, ByName),
        row(Function::Expm1, "expm1", 1..=1, Real, ByName),
        row(Function::Erfc, "erfc", 1..=1, Real, ByName),
        row(Function::Phi, "Phi", 1..=1, Real, ByName),
        row(Function::KlInverse, "klinv", 2..=2, Nonnegative, ByName),
        row(Function::Floor, "floor", 1..=1, Real, ByName),
    ]
};

impl Function {
    pub fn all() -> impl Iterator<Item = Function> {
        TABLE.iter().map(|row| row.function)
    }

    fn row(self) -> &'static FunctionRow {
        TABLE
            .iter()
            .find(|row| row.function == self)
            .expect("every function is in the table")
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        self.row().arity.clone()
    }

    pub fn arguments(self) -> ArgumentSet {
        self.row().arguments
    }

    pub fn printed(self) -> Printed {
        self.row().printed
    }

    /// Its value at `t`, if proofs take it to be defined from other functions.
    pub(crate) fn written_definition(self) -> Option<&'static str> {
        Some(match self {
            Function::Tan => "sin(t)/cos(t)",
            // The half-angle formula is defined at the ends too.
            Function::Asin => "2*atan(t/(1+sqrt(1-t^2)))",
            Function::Acos => "pi/2-asin(t)",
            Function::Sinh => "(exp(t)-exp(-t))/2",
            Function::Cosh => "(exp(t)+exp(-t))/2",
            Function::Tanh => "1-2/(exp(2*t)+1)",
            Function::Asinh => "log(t+sqrt(t^2+1))",
            Function::Atanh => "(log(1+t)-log(1-t))/2",
            Function::Log1p => "log(1+t)",
            Function::Expm1 => "exp(t)-1",
            Function::Erf => "1-erfc(t)",
            Function::Phi => "erfc(-t/sqrt(2))/2",
            _ => return None,
        })
    }

    /// Whether no abbreviation may have this name. A name that is added after these is hidden by
    /// the user's own, so that stored claims keep their meaning.
    pub fn is_reserved(self) -> bool {
        self <= Function::BinaryKl
    }
}
