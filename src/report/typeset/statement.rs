//! Lays out a whole statement, with its abbreviations folded back in.

use std::collections::BTreeSet;

use pinsker_kernel::language::{
    Claim, Comparison, Definition, Expr, Form, Kind, Link, Name, Parsed, Statement,
};

use super::forms::{sign_of, with_users_name};
use super::layout::Layout::{Row, Sign, Words};
use super::layout::{COMMA, Layout};
use super::names::variable;
use super::sets::of_domain;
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
        Layout::of_parsed(&parsed, parser.definitions())
    }

    pub(super) fn of_parsed(parsed: &Parsed, definitions: &[Definition]) -> Vec<Layout> {
        let mut folder = Folder {
            definitions,
            declared: parsed.domain.declared_names().collect(),
            used: BTreeSet::new(),
        };
        let mut parts = vec![match &parsed.claim {
            Claim::Compare(_) | Claim::Chain(_) => folder.chain(parsed.claim.links()),
            Claim::Convex(generator) => Row(vec![folder.layout(generator), Words(" is convex")]),
            Claim::Condition34(generator) => {
                Row(vec![folder.layout(generator), Words(" satisfies (34)")])
            }
        }];

        parts.extend(of_domain(&parsed.domain));
        let generator = parsed.generator();
        if let Some(name) = generator {
            parts.push(Row(vec![Words("for every generator "), variable(name)]));
        }
        for given in parsed.given.iter() {
            parts.push(if let Some(name) = given.whole_variable() {
                Row(vec![Words("with "), variable(name), Words(" an integer")])
            } else if given.is_condition34()
                && let Some(name) = generator
            {
                Row(vec![
                    Words("given that "),
                    variable(name),
                    Words(" satisfies (34)"),
                ])
            } else {
                Row(vec![
                    Words("given "),
                    folder.chain(std::slice::from_ref(given)),
                ])
            });
        }

        // The latest abbreviation comes first, since its body may use earlier ones.
        while let Some(index) = folder.used.pop_last() {
            parts.push(folder.definition(index));
        }

        let mut names = BTreeSet::from_iter(parsed.domain.names().chain(folder.declared));
        for expr in parsed.expressions() {
            names.extend(expr.descendants().filter_map(Expr::as_named).cloned());
        }
        for part in &mut parts {
            part.spell_greek(&|name| names.contains(name));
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

    pub(super) fn replace(&mut self, by: &impl Fn(&str) -> Option<Layout>) {
        match self {
            Layout::Name { text, .. } if let Some(replacement) = by(text) => *self = replacement,
            Row(items) => {
                for item in items {
                    item.replace(by);
                }
            }
            Layout::Fenced(_, inside) | Layout::Root(inside) => inside.replace(by),
            Layout::Fraction(parts) | Layout::Raised(parts) | Layout::Lowered(parts) => {
                for part in parts.iter_mut() {
                    part.replace(by);
                }
            }
            Layout::Scoped(parts) => {
                for part in parts.iter_mut() {
                    part.replace(by);
                }
            }
            _ => {}
        }
    }
}

/// Folds abbreviations back into expressions, and records which of them are used.
struct Folder<'a> {
    definitions: &'a [Definition],
    /// The tables and letters of the domain.
    declared: Vec<Name>,
    used: BTreeSet<usize>,
}

impl Folder<'_> {
    /// "where g(s) = …" for the abbreviation with this index. From here on, only earlier ones are
    /// folded.
    fn definition(&mut self, index: usize) -> Layout {
        let Definition {
            name,
            parameters,
            spellings,
            body,
            ..
        } = &self.definitions[index];
        let mut values: Vec<(Name, Expr)> = Vec::new();
        for (parameter, spelling) in parameters.iter().zip(spellings.iter()) {
            // A parameter that is spelt like a variable of the body needs a prime.
            let mut typed = Expr::var(spelling);
            let names_it = |part: &Expr| part.as_named() == Some(spelling);
            if body.free_variables().contains(spelling) || body.descendants().any(names_it) {
                typed = Expr::var(&format!("{typed}'"));
            }
            values.push((parameter.clone(), typed));
        }
        let arguments = values.iter().map(|(_, value)| Layout::of_expression(value));
        let head = applied(name, arguments.collect());

        self.definitions = &self.definitions[..index];
        let body = self.layout(&body.substitute(&values));
        Row(vec![Words("where "), head, Sign("=", "="), body])
    }

    /// One condition, or several comparisons that share their sides.
    fn chain(&mut self, links: &[Comparison]) -> Layout {
        let mut row = Vec::new();
        for comparison in links {
            let (left, link, right) = match comparison.as_condition().map(Expr::kind) {
                None => (
                    &comparison.left,
                    Link::Is(comparison.relation),
                    &comparison.right,
                ),
                Some(Kind::Form(Form::Chain(signs), sides)) if signs.len() == 1 => {
                    (&sides[0], signs[0], &sides[1])
                }
                Some(_) => return self.layout(&comparison.left),
            };

            if row.is_empty() {
                row.push(self.layout(left));
            }
            row.extend([sign_of(link), self.layout(right)]);
        }
        Row(row)
    }

    fn layout(&mut self, expr: &Expr) -> Layout {
        let mut calls = Vec::new();
        let mut folded = self.fold(expr, &mut calls);
        for name in &self.declared {
            folded = with_users_name(&folded, name);
        }

        let mut layout = Layout::of_expression(&folded);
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
        let instance = |(index, definition)| Some((index, arguments_of(definition, expr)?));
        let Some((index, arguments)) = self.definitions.iter().enumerate().rev().find_map(instance)
        else {
            return expr.map_children(|child| self.fold(child, calls));
        };

        self.used.insert(index);
        let arguments = arguments
            .iter()
            .map(|argument| self.layout(argument))
            .collect();
        calls.push(applied(&self.definitions[index].name, arguments));
        Expr::var(&format!("@{}", calls.len() - 1))
    }
}

/// The arguments at which the abbreviation is this expression, if it is long enough to fold.
fn arguments_of(definition: &Definition, expr: &Expr) -> Option<Vec<Expr>> {
    let mut values = vec![None; definition.parameters.len()];
    if definition.body.size() < SHORTEST_FOLDED
        || !is_instance(&definition.body, expr, &definition.parameters, &mut values)
    {
        return None;
    }
    let arguments: Vec<Expr> = values.into_iter().collect::<Option<_>>()?;

    // The match ignores bound names, and no argument may mention one that the body binds.
    if definition.body.setting().is_declared() {
        let expanded = definition.apply(arguments.clone(), |_| false).ok()?;
        return expanded
            .is_same_up_to_bound_names(expr)
            .then_some(arguments);
    }
    Some(arguments)
}

/// Whether `expr` is the `pattern` at some values of its `parameters`, which go into `values`.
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
        (Kind::Form(a, first), Kind::Form(b, second)) => {
            is_same_but_for_names(a, b) && first.len() == second.len()
        }
        _ => return pattern == expr,
    };
    has_same_head
        && pattern
            .children()
            .iter()
            .zip(expr.children())
            .all(|(a, b)| is_instance(a, b, parameters, values))
}

fn is_same_but_for_names(first: &Form, second: &Form) -> bool {
    match (first, second) {
        (Form::Named(_), Form::Named(_))
        | (Form::Member(..), Form::Member(..))
        | (Form::Drawn(_), Form::Drawn(_)) => true,
        _ => first == second,
    }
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
