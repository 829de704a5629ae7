//! Prints an expression so that parsing gives the same tree back.

use std::fmt;

use num_bigint::BigInt;

use super::names::builtin::Builtin;
use super::names::divergences::Generic;
use super::names::forms::Form;
use super::names::operations::OfLaws;
use super::tree::{Expr, Kind, Operator};
use crate::exact::Rat;

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Condition,
    Sum,
    Product,
    Signed,
    Power,
    Primary,
}

fn binding(expr: &Expr) -> Precedence {
    match expr.kind() {
        Kind::Binary(Operator::Add | Operator::Sub, ..) => Precedence::Sum,
        Kind::Binary(Operator::Mul | Operator::Div, ..) => Precedence::Product,
        Kind::Neg(_) => Precedence::Signed,
        Kind::Binary(Operator::Pow, ..) => Precedence::Power,
        Kind::Form(Form::Chain(_), _) => Precedence::Condition,
        Kind::Number(_) | Kind::Var(_) | Kind::Names(_) | Kind::Call(..) | Kind::Form(..) => {
            Precedence::Primary
        }
    }
}

fn starts_with_minus(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Binary(Operator::Mul | Operator::Div, left, _) => starts_with_minus(left),
        kind => matches!(kind, Kind::Neg(_)),
    }
}

fn operand(f: &mut fmt::Formatter<'_>, expr: &Expr, least: Precedence) -> fmt::Result {
    if binding(expr) < least {
        write!(f, "({expr})")
    } else {
        write!(f, "{expr}")
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::Number(value) => f.write_str(&decimal(value)),
            Kind::Var(name) => f.write_str(name),
            Kind::Names(names) => f.write_str(&names.join(",")),
            Kind::Neg(inner) => {
                f.write_str("-")?;
                operand(f, inner, Precedence::Power)
            }
            Kind::Binary(operator, left, right) => {
                let (symbol, least_left, least_right) = match operator {
                    Operator::Add => ("+", Precedence::Sum, Precedence::Product),
                    Operator::Sub => ("-", Precedence::Sum, Precedence::Product),
                    Operator::Mul => ("*", Precedence::Product, Precedence::Power),
                    Operator::Div => ("/", Precedence::Product, Precedence::Power),
                    Operator::Pow => ("^", Precedence::Primary, Precedence::Power),
                };

                operand(f, left, least_left)?;
                f.write_str(symbol)?;
                // `x-(-y)` and `x^(-1)` keep their brackets.
                operand(
                    f,
                    right,
                    if starts_with_minus(right) {
                        Precedence::Primary
                    } else {
                        least_right
                    },
                )
            }

            Kind::Form(form, children) => of_form(f, form, children),
            Kind::Call(..) if let Some(measure) = self.as_measure() => measure.fmt(f),
            Kind::Call(..) if let Some((generic, name, point)) = self.as_generic() => {
                match generic {
                    Generic::Value => f.write_str(name)?,
                    _ => write!(f, "{}({name})", generic.name())?,
                }
                point.map_or(Ok(()), |point| write!(f, "({point})"))
            }
            Kind::Call(Builtin::OfLaws(OfLaws::Named), arguments) => arguments[0].fmt(f),
            Kind::Call(Builtin::OfLaws(OfLaws::Through), arguments) => {
                write!(f, "{}({})", arguments[0], arguments[1])
            }
            Kind::Call(Builtin::OfLaws(OfLaws::Between), arguments) => {
                write!(f, "{}({}||{})", arguments[0], arguments[1], arguments[2])
            }
            Kind::Call(function, arguments) if arguments.is_empty() => f.write_str(function.name()),
            Kind::Call(function, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(Expr::to_string).collect();
                write!(f, "{}({})", function.name(), arguments.join(","))
            }
        }
    }
}

fn of_form(f: &mut fmt::Formatter<'_>, form: &Form, children: &[Expr]) -> fmt::Result {
    match form {
        Form::Named(name) | Form::Member(name, None) => f.write_str(name),
        Form::Member(name, Some(set)) => write!(f, "{name} in {set}"),
        Form::Drawn(names) if names.len() == 1 => write!(f, "{} ~ {}", names[0], children[0]),
        Form::Drawn(names) => write!(f, "({}) ~ {}", names.join(","), children[0]),
        Form::Apply(marks) => {
            operand(f, &children[0], Precedence::Primary)?;
            write!(f, "({}", children[1])?;
            for (mark, argument) in marks.iter().zip(&children[2..]) {
                write!(f, "{}{argument}", mark.symbol())?;
            }
            f.write_str(")")
        }
        Form::Chain(links) => {
            write!(f, "{}", children[0])?;
            for (link, side) in links.iter().zip(&children[1..]) {
                write!(f, " {} {side}", link.symbol())?;
            }
            Ok(())
        }
        Form::Bind(binder) => {
            let (body, items) = children.split_last().expect("a binder has a body");
            let items = Vec::from_iter(items.iter().map(Expr::to_string));
            write!(f, "{}({}: {body})", binder.name(), items.join(", "))
        }
    }
}

/// A literal, with an exponent where that saves many zeros.
fn decimal(value: &Rat) -> String {
    // The denominator is 2^a 5^b with a and b below its length in bits.
    let places = value.denom().bits() as usize - 1;
    let all = (value.numer() * BigInt::from(10).pow(places as u32) / value.denom()).to_string();
    let digits = all.trim_end_matches('0');
    let exponent = (all.len() - digits.len()) as i64 - places as i64;

    let zeros = |count: i64| "0".repeat(count as usize);
    // This is the number of digits before the point.
    match digits.len() as i64 + exponent {
        _ if digits.is_empty() => "0".into(),
        _ if (0..=9).contains(&exponent) => format!("{digits}{}", zeros(exponent)),
        whole @ 1.. if exponent < 0 => format!(
            "{}.{}",
            &digits[..whole as usize],
            &digits[whole as usize..]
        ),
        whole @ -6..=0 => format!("0.{}{digits}", zeros(-whole)),
        _ => format!("{digits}e{exponent}"),
    }
}
