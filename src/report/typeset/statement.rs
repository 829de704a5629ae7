//! Lays out a whole statement, with its abbreviations folded back in.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_traits::Zero;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Claim, Comparison, Definition, Expr, Kind, Name, Range, Relation, Statement,
};

use super::layout::Layout::{Row, Sign, Words};
use super::layout::{COMMA, Layout, MINUS};
use super::names::variable;
use crate::notation;

/// A shorter abbreviation is clearer written out.
const SHORTEST_FOLDED: usize = 6;

impl Layout {
    /// The claim, then its domain, hypotheses and abbreviations. A line may break between these.
    pub fn of_statement(statement: &Statement) -> Vec<Layout> {
        let (Ok(parsed), Ok((_, parser))) =
            (notation::parse(statement), notation::parser(statement))
        else {
            return Vec::new();
        };
        let mut folder = Folder {
            definitions: parser.definitions(),
            used: BTreeSet::new(),
        };
        let mut parts = vec![match &parsed.claim {
            Claim::Compare(_) | Claim::Chain(_) => folder.chain(parsed.claim.links()),
            Claim::Convex(generator) => Row(vec![folder.layout(generator), Words(" is convex")]),
            Claim::Condition34(generator) => {
                Row(vec![folder.layout(generator), Words(" satisfies (34)")])
            }
        }];
        let with_one_range = |run: &[(Name, Range)]| {
            let names = Layout::joined(run.iter().map(|(name, _)| variable(name)), &COMMA);
            Row(vec![names, Layout::within(&run[0].1)])
        };
        let ranges = Vec::from_iter(
            parsed
                .domain
                .ranges
                .chunk_by(|a, b| a.1 == b.1)
                .map(with_one_range),
        );
        parts.extend(
            (!ranges.is_empty())
                .then(|| Row(vec![Words("for "), Layout::joined(ranges, &Words(", "))])),
        );
        let generator = parsed.generator();
        parts
            .extend(generator.map(|name| Row(vec![Words("for every generator "), variable(name)])));
        parts.extend(parsed.given.iter().map(|given| {
            if let Some(name) = given.whole_variable() {
                return Row(vec![Words("with "), variable(name), Words(" an integer")]);
            }
            if let Some(name) = generator.filter(|_| given.is_condition34()) {
                return Row(vec![
                    Words("given that "),
                    variable(name),
                    Words(" satisfies (34)"),
                ]);
            }
            Row(vec![
                Words("given "),
                folder.chain(std::slice::from_ref(given)),
            ])
        }));
        while let Some(index) = folder.used.pop_last() {
            let Definition {
                name,
                parameters,
                spellings,
                body,
            } = &folder.definitions[index];
            let values: Vec<(Name, Expr)> = parameters
                .iter()
                .cloned()
                .zip(spellings.iter().map(|s| Expr::var(s)))
                .collect();
            // A parameter may be spelt like a variable that the body uses, and then it needs a
            // prime.
            let primed = |(parameter, typed): (Name, Expr)| match body
                .free_variables()
                .contains(&*typed.to_string())
            {
                true => (parameter, Expr::var(&format!("{typed}'"))),
                false => (parameter, typed),
            };
            let values: Vec<(Name, Expr)> = values.into_iter().map(primed).collect();
            let head = applied(
                name,
                values
                    .iter()
                    .map(|(_, value)| Layout::of_expression(value))
                    .collect(),
            );
            folder.definitions = &folder.definitions[..index];
            parts.push(Row(vec![
                Words("where "),
                head,
                Sign("=", "="),
                folder.layout(&body.substitute(&values)),
            ]));
        }
        for part in &mut parts {
            part.spell_greek(&|name| parsed.domain.range(name).is_some());
        }
        parts
    }

    /// `lam` and `eps` are Greek letters, unless another variable is that letter.
    pub fn spell_greek(&mut self, is_variable: &dyn Fn(&str) -> bool) {
        for (short, long, letter) in [("lam", "lambda", 'λ'), ("eps", "epsilon", 'ε')] {
            if !is_variable(long) && !is_variable(&letter.to_string()) {
                self.replace(&|name| (name == short).then_some(Layout::Letter(letter)));
            }
        }
    }

    /// `∈` and the range.
    pub fn within(interval: &Range) -> Layout {
        // A row of a sign and one item would be spaced as a leading minus is.
        Row(vec![Row(Vec::new()), Sign("∈", "\\in"), range(interval)])
    }

    pub(super) fn replace(&mut self, by: &impl Fn(&str) -> Option<Layout>) {
        match self {
            Layout::Name { text, .. } if let Some(replacement) = by(text) => *self = replacement,
            Row(items) => items.iter_mut().for_each(|item| item.replace(by)),
            Layout::Fenced(_, inside) | Layout::Root(inside) => inside.replace(by),
            Layout::Fraction(parts) | Layout::Raised(parts) | Layout::Lowered(parts) => {
                parts.iter_mut().for_each(|part| part.replace(by))
            }
            _ => {}
        }
    }
}

struct Folder<'a> {
    definitions: &'a [Definition],
    used: BTreeSet<usize>,
}

impl Folder<'_> {
    /// One comparison, or several that share their sides.
    fn chain(&mut self, links: &[Comparison]) -> Layout {
        let mut row = vec![self.layout(&links[0].left)];
        for link in links {
            row.push(match link.relation {
                Relation::AtMost => Sign("≤", "\\le"),
                Relation::Below => Sign("<", "<"),
                Relation::AtLeast => Sign("≥", "\\ge"),
                Relation::Above => Sign(">", ">"),
                Relation::Equal => Sign("=", "="),
            });
            row.push(self.layout(&link.right));
        }
        Row(row)
    }

    fn layout(&mut self, expr: &Expr) -> Layout {
        let mut calls = Vec::new();
        let mut layout = Layout::of_expression(&self.fold(expr, &mut calls));
        layout.replace(&|name| {
            calls
                .get(name.strip_prefix('@')?.parse::<usize>().ok()?)
                .cloned()
        });
        layout
    }

    /// Puts the variable `@k` for each instance of an abbreviation, whose layout is the k-th of
    /// `calls`.
    fn fold(&mut self, expr: &Expr, calls: &mut Vec<Layout>) -> Expr {
        let instance = |(index, definition): (usize, &Definition)| {
            let mut values = vec![None; definition.parameters.len()];
            let fits = definition.body.size() >= SHORTEST_FOLDED
                && is_instance(&definition.body, expr, &definition.parameters, &mut values);
            Some((
                index,
                values
                    .into_iter()
                    .collect::<Option<Vec<Expr>>>()
                    .filter(|_| fits)?,
            ))
        };
        let Some((index, arguments)) = self.definitions.iter().enumerate().rev().find_map(instance)
        else {
            return expr.map_children(|child| self.fold(child, calls));
        };
        self.used.insert(index);
        calls.push(applied(
            &self.definitions[index].name,
            arguments
                .iter()
                .map(|argument| self.layout(argument))
                .collect(),
        ));
        Expr::var(&format!("@{}", calls.len() - 1))
    }
}

fn is_instance(
    pattern: &Expr,
    expr: &Expr,
    parameters: &[Name],
    values: &mut [Option<Expr>],
) -> bool {
    let has_same_head = match (pattern.kind(), expr.kind()) {
        (Kind::Var(name), _)
            if let Some(index) = parameters.iter().position(|parameter| parameter == name) =>
        {
            return values[index].get_or_insert_with(|| expr.clone()) == expr;
        }
        (Kind::Neg(_), Kind::Neg(_)) => true,
        (Kind::Binary(a, ..), Kind::Binary(b, ..)) => a == b,
        (Kind::Call(a, first), Kind::Call(b, second)) => a == b && first.len() == second.len(),
        _ => return pattern == expr,
    };
    has_same_head
        && pattern
            .children()
            .iter()
            .zip(expr.children())
            .all(|(a, b)| is_instance(a, b, parameters, values))
}

fn applied(name: &str, arguments: Vec<Layout>) -> Layout {
    if arguments.is_empty() {
        variable(name)
    } else {
        Row(vec![
            variable(name),
            Layout::joined(arguments, &COMMA).fenced(['(', ')']),
        ])
    }
}

fn range(range: &Range) -> Layout {
    let end = |value: &Rat| {
        let is_decimal =
            (BigInt::from(10).pow(40) % value.denom()).is_zero() && value.denom() > BigInt::from(4);
        let size = if is_decimal {
            Expr::new(Kind::Number(value.abs()))
        } else {
            Expr::rational(&value.abs())
        };
        Layout::of_expression(&if value.is_negative() { -size } else { size })
    };
    let infinity = || Layout::Number("∞".into());
    let [lower, upper] =
        [&range.lo, &range.hi].map(|end| end.as_ref().is_some_and(|end| end.closed));
    Row(vec![
        range.lower().map_or(Row(vec![MINUS, infinity()]), end),
        COMMA,
        range.upper().map_or(infinity(), end),
    ])
    .fenced([if lower { '[' } else { '(' }, if upper { ']' } else { ')' }])
}
