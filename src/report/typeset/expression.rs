//! The layout of an expression.

use pinsker_kernel::language::{Builtin, Expr, Form, Generic, Kind, OfLaws, Operator, prelude};

use super::forms::of_form;
use super::layout::Layout::{self, Letter, Row, Sign};
use super::layout::{AGAINST, COMMA, MINUS, THIN_SPACE, number, upright};
use super::names::{call, random_variable, variable};
use super::notation::{self, as_call_of_entry};

impl Layout {
    /// The layout of an expression that stands for a law. A product there is one of independent laws.
    pub fn of_law(expr: &Expr) -> Layout {
        let is_factor = |part: &Expr| !matches!(part.kind(), Kind::Number(_));
        match expr.kind() {
            Kind::Binary(Operator::Mul, a, b) if is_factor(a) && is_factor(b) => {
                let left = match a.kind() {
                    Kind::Binary(Operator::Mul, ..) => Layout::of_law(a),
                    _ => operand(a),
                };
                Row(vec![left, Sign("⊗", "\\otimes"), operand(b)])
            }
            _ => Layout::of_expression(expr),
        }
    }

    pub fn of_expression(expr: &Expr) -> Layout {
        match expr.kind() {
            Kind::Number(_) => number(&expr.to_string()),
            Kind::Var(name) => variable(name),
            Kind::Names(names) => {
                Layout::joined(names.iter().map(|name| random_variable(name)), &COMMA)
            }

            Kind::Neg(inner) => Row(vec![MINUS, after_sign(inner)]),
            Kind::Binary(Operator::Add, a, b) => sum(a, Sign("+", "+"), b),
            Kind::Binary(Operator::Sub, a, b) => sum(a, MINUS, b),
            Kind::Binary(Operator::Mul, a, b) => product(a, b),
            Kind::Binary(Operator::Div, a, b) => quotient(a, b),
            Kind::Binary(Operator::Pow, base, exponent) => power(base, exponent),

            Kind::Call(..) if let Some(layout) = notation::of_generator_variable(expr) => layout,
            _ if let Some((entry, arguments)) = as_call_of_entry(expr) => {
                notation::of_call(entry, &arguments)
            }
            Kind::Form(form, children) => of_form(form, children),
            Kind::Call(Builtin::OfLaws(operation), arguments) => of_laws(*operation, arguments),
            Kind::Call(Builtin::Information, arguments) => information(arguments),
            Kind::Call(..) if let Some((generic, name, point)) = expr.as_generic() => {
                let head = match generic {
                    Generic::Value => variable(name),
                    Generic::Recession => Row(vec![variable(name), Layout::of_symbols("'(∞)")]),
                    Generic::Conjugate => variable(name).raised(Sign("∗", "*")),
                    _ => Row(vec![
                        upright(generic.name()),
                        variable(name).fenced(['(', ')']),
                    ]),
                };
                let point = point.map(|point| Layout::of_expression(point).fenced(['(', ')']));
                Row([head].into_iter().chain(point).collect())
            }
            Kind::Call(function, arguments) => call(*function, arguments),
        }
    }
}

/// The layout of a factor, in brackets if it is a sum.
fn operand(expr: &Expr) -> Layout {
    let layout = Layout::of_expression(expr);
    match expr.kind() {
        Kind::Binary(Operator::Add | Operator::Sub, ..) => layout.fenced(['(', ')']),
        _ => layout,
    }
}

/// The layout of an operand that follows a sign, in brackets if it starts with another.
fn after_sign(expr: &Expr) -> Layout {
    match operand(expr) {
        layout if matches!(layout.edge(false), Sign(..)) => layout.fenced(['(', ')']),
        layout => layout,
    }
}

fn sum(a: &Expr, sign: Layout, b: &Expr) -> Layout {
    let (mut left, right) = (Layout::of_expression(a), after_sign(b));
    // In ∑a + ∑b, the second sign shows that the first sum has ended.
    if !matches!(right, Layout::Scoped(_)) {
        left = left.with_scope_closed();
    }
    Row(vec![left, sign, right])
}

fn product(a: &Expr, b: &Expr) -> Layout {
    let (left, right) = (operand(a).with_scope_closed(), after_sign(b));
    // Without a dot, these would read as one number, a mixed fraction or a call.
    let needs_dot = matches!(
        (left.edge(true), right.edge(false)),
        (_, Layout::Number(_) | Layout::Fenced(['|', _], _))
            | (Layout::Number(_), Layout::Fraction(_))
            | (
                Layout::Name { .. } | Layout::Raised(_) | Letter('h' | 'σ' | 'α'),
                Layout::Fenced(..)
            )
    );
    let times = if needs_dot {
        Sign("⋅", "\\cdot")
    } else {
        THIN_SPACE
    };
    Row(vec![left, times, right])
}

/// A sum over letters stands beside its factor, as in (1/n) ∑.
fn quotient(a: &Expr, b: &Expr) -> Layout {
    match [a, b].map(Layout::of_expression) {
        [sum @ Layout::Scoped(_), count] if count.width() <= 3 => {
            let factor = Layout::Fraction(Box::new([number("1"), count]));
            Row(vec![factor, THIN_SPACE, sum])
        }
        parts => Layout::Fraction(Box::new(parts)),
    }
}

fn power(base: &Expr, exponent: &Expr) -> Layout {
    // The square of a mass is P(x)².
    let is_entry_of_table =
        matches!(base.kind(), Kind::Form(Form::Apply(_), _)) && as_call_of_entry(base).is_none();

    let mut base = Layout::of_expression(base);
    let is_compound = matches!(
        base,
        Row(_) | Layout::Fraction(_) | Layout::Raised(_) | Layout::Root(_) | Layout::Scoped(_)
    );
    if is_compound && !is_entry_of_table {
        base = base.fenced(['(', ')']);
    }
    base.raised(Layout::of_expression(exponent))
}

fn of_laws(operation: OfLaws, arguments: &[Expr]) -> Layout {
    let part = |index: usize| Layout::of_expression(&arguments[index]);
    let (head, inside) = match operation {
        OfLaws::Named => return part(0),
        OfLaws::Family(_) | OfLaws::Entropy => {
            let entry = prelude::entry(Builtin::from(operation).name());
            return notation::of_call(entry.expect("the prelude has these names"), arguments);
        }
        OfLaws::Through => (part(0), part(1)),
        OfLaws::Between => {
            let [first, second] = [1, 2].map(|index| Layout::of_law(&arguments[index]));
            (part(0), Row(vec![first, AGAINST, second]))
        }
    };
    Row(vec![head, inside.fenced(['(', ')'])])
}

/// The arguments are three groups of variables, and perhaps a divergence.
fn information(arguments: &[Expr]) -> Layout {
    let part = |index: usize| Layout::of_expression(&arguments[index]);
    let has = |index: usize| !arguments[index].as_names().is_empty();
    let mut row = vec![Letter(if has(1) { 'I' } else { 'H' })];
    if arguments.len() > 3 {
        row.push(part(3).fenced(['(', ')']));
    }

    let mut inside = vec![part(0)];
    for (index, mark) in [(1, Sign(";", ";")), (2, Sign("∣", "\\mid "))] {
        if has(index) {
            inside.push(Row(vec![mark, part(index)]));
        }
    }
    row.push(Row(inside).fenced(['(', ')']));
    Row(row)
}

#[cfg(test)]
mod tests {
    use super::Layout;
    use crate::notation::Parser;

    #[test]
    fn an_abbreviation_keeps_its_name() {
        let statement = pinsker_kernel::language::Statement::new("g(2*y) <= c")
            .domain("y in (0.01,1/3]")
            .define("c=1")
            .define("g(s)=s*log(s)-s");
        let parts: Vec<String> = Layout::of_statement(&statement)
            .iter()
            .map(Layout::latex)
            .collect();
        assert_eq!(
            parts,
            [
                r"g(2\,y) \le 1",
                r"\text{for }y \in \left(0.01,\frac{1}{3}\right]",
                r"\text{where }g(s) = s\,\log(s) - s"
            ]
        );
    }

    #[test]
    fn latex_reads_back_as_the_same_expression() {
        let parser = Parser::new(["x", "y", "theta", "s_1", "rate"].map(Into::into));
        for text in [
            "x-(y-1)+(-x)*2*3",
            "(x/y)^2*(x^y)^2/(-x)^3",
            "-(x+y)*log(x)^2*exp(-x)",
            "2*(1/2)*abs(abs(x)-1)*abs(y)",
            "sqrt(CHI2^2)^3*H2*(1+TV)*JS*(1-x)",
            "theta*s_1*rate*(x+1)*pi*e",
            "I(X1;Y,Z|W)+H(X|Y)+I(TV)(X;Y)",
            "KL(P1*P2||K(Q))+H((P+Q)/2)",
            "max(kl(x,y),h(x),rev(RENYI(1/2)))*lambertw(x)",
        ] {
            let expr = parser.expression(text).unwrap();
            let latex = Layout::of_expression(&expr).latex();
            assert_eq!(
                parser.expression(&latex).map(|read| read.to_string()),
                Ok(expr.to_string()),
                "{latex}"
            );
        }
    }
}
