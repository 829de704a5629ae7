//! The kernel's operations on terms, against tables from calculus and against MPFR.

mod enclosures;
mod jets;
mod limits;
mod regions;
mod terms;

use pinsker_evaluate::interval::to_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Builtin, Domain, Expr, Function, Grammar, Kind, Operator};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Region, Rejection};
use rug::Float;
use rug::ops::Pow;

const BITS: u32 = 400;

fn region(domain: &str) -> Region {
    Region::new(&Domain::parse(domain).unwrap())
}

/// Reads a term on a region.
pub trait ParseTerm {
    fn parse(&self, text: &str) -> Result<Term, Rejection>;
}

impl ParseTerm for Region {
    fn parse(&self, text: &str) -> Result<Term, Rejection> {
        self.read(&Grammar::OPEN.expression(text).unwrap())
    }
}

fn float(value: &Rat) -> Float {
    Float::with_val(BITS, to_rug(value))
}

/// The value at `x` and `y`, by MPFR alone. It is not finite where the expression is undefined.
fn value(expr: &Expr, point: &[Float; 2]) -> Float {
    let parts: Vec<Float> = expr
        .children()
        .into_iter()
        .map(|child| value(child, point))
        .collect();
    let part = |index: usize| parts[index].clone();
    match expr.kind() {
        _ if !parts.iter().all(Float::is_finite) => Float::with_val(BITS, f64::NAN),
        Kind::Number(number) => float(number),
        Kind::Var(name) => point[usize::from(&**name == "y")].clone(),
        Kind::Names(_) | Kind::Form(..) => unreachable!("no law is drawn"),
        Kind::Neg(_) => -part(0),
        Kind::Binary(Operator::Add, ..) => part(0) + part(1),
        Kind::Binary(Operator::Sub, ..) => part(0) - part(1),
        Kind::Binary(Operator::Mul, ..) => part(0) * part(1),
        Kind::Binary(Operator::Div, ..) => part(0) / part(1),
        Kind::Binary(Operator::Pow, ..) => part(0).pow(part(1)),
        Kind::Call(Builtin::Real(Function::E), _) => Float::with_val(BITS, 1).exp(),
        Kind::Call(Builtin::Real(Function::Pi), _) => {
            Float::with_val(BITS, rug::float::Constant::Pi)
        }
        Kind::Call(Builtin::Real(Function::Log), _) => part(0).ln(),
        Kind::Call(Builtin::Real(Function::Exp), _) => part(0).exp(),
        Kind::Call(Builtin::Real(Function::Sqrt), _) => part(0).sqrt(),
        Kind::Call(Builtin::Real(Function::Abs), _) => part(0).abs(),
        Kind::Call(Builtin::Real(Function::Max), _) => part(0).max(&part(1)),
        Kind::Call(Builtin::Real(Function::Min), _) => part(0).min(&part(1)),
        Kind::Call(function, _) => panic!("no test evaluates `{}`", function.name()),
    }
}

fn is_near(a: &Float, b: &Float) -> bool {
    (a.clone() - b).abs() < (b.clone().abs() + 1u8) >> 100
}

pub fn is_same(a: &Term, b: &Term) -> bool {
    (a - b).vanishes().unwrap()
}
