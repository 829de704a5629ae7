//! Finds the abbreviations of a statement in its expressions, and lays them out by name.

use std::collections::BTreeSet;

use pinsker_kernel::language::{
    Comparison, Definition, Expr, Form, Kind, Link, Name, Parsed, Statement,
};

use super::forms::{sign_of, with_users_name};
use super::layout::Layout::{Row, Sign};
use super::layout::{COMMA, Layout};
use super::names::variable;
use crate::suite::{SharedDefinition, defined_name};

/// A shorter abbreviation is clearer written out, unless a whole file shares it.
const SHORTEST_FOLDED: usize = 6;

/// Folds abbreviations back into expressions, and records which of them are used.
pub struct Folder<'a> {
    definitions: &'a [Definition],
    /// The tables and letters of the domain.
    pub declared: Vec<Name>,
    /// Those of the definitions that are shown once for all claims.
    shared: Vec<&'a SharedDefinition>,
    /// The indices of the others that have been folded.
    pub used: BTreeSet<usize>,
    is_closed: bool,
}

impl<'a> Folder<'a> {
    pub fn new(parsed: &Parsed, definitions: &'a [Definition]) -> Folder<'a> {
        Folder {
            definitions,
            declared: parsed.domain.declared_names().collect(),
            shared: Vec::new(),
            used: BTreeSet::new(),
            is_closed: false,
        }
    }

    pub fn sharing(mut self, statement: &Statement, shared: &'a [SharedDefinition]) -> Folder<'a> {
        let is_used = |shared: &&SharedDefinition| statement.definitions.contains(&shared.text);
        self.shared = shared.iter().filter(is_used).collect();
        self
    }

    fn shared(&self, name: &str) -> Option<&SharedDefinition> {
        let mut shared = self.shared.iter().copied();
        shared.find(|shared| defined_name(&shared.text) == name)
    }

    fn applied(&self, name: &str, arguments: Vec<Layout>) -> Layout {
        match self.shared(name).and_then(|shared| shared.latex.as_deref()) {
            Some(latex) => Layout::of_template(latex, &arguments),
            None if arguments.is_empty() => variable(name),
            None if let Some(stem) = name.strip_suffix('_') => {
                variable(stem).lowered(Layout::joined(arguments, &COMMA))
            }
            None => Row(vec![
                variable(name),
                Layout::joined(arguments, &COMMA).fenced(['(', ')']),
            ]),
        }
    }

    /// "g(s) = …" for the abbreviation with this index. From here on, only earlier ones are
    /// folded.
    pub fn definition(&mut self, index: usize, equals: Layout) -> Layout {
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
        let head = self.applied(name, arguments.collect());

        self.definitions = &self.definitions[..index];
        let body = self.layout(&body.substitute(&values));
        Row(vec![head, equals, body])
    }

    /// The definitions of the abbreviations that have been folded, each after those that it uses.
    pub fn definitions_used(mut self) -> Vec<Layout> {
        let mut definitions = Vec::new();
        while let Some(index) = self.used.pop_last() {
            definitions.insert(0, self.definition(index, Sign("=", "=")));
        }
        definitions
    }

    /// One condition, or several comparisons that share their sides.
    pub fn chain(&mut self, links: &[Comparison]) -> Layout {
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

    pub fn layout(&mut self, expr: &Expr) -> Layout {
        let abbreviated = self.abbreviated(expr);
        self.typeset(&abbreviated)
    }

    /// From here on, only the abbreviations that the statement shows are folded.
    pub fn closed(mut self, parsed: &Parsed) -> Folder<'a> {
        for expr in parsed.expressions() {
            self.abbreviated(expr);
        }
        let all = self.definitions;
        for index in (0..all.len()).rev() {
            self.definitions = &all[..index];
            if self.used.contains(&index) {
                self.abbreviated(&all[index].body);
            }
        }
        Folder {
            definitions: all,
            is_closed: true,
            ..self
        }
    }

    /// The expression with the name of an abbreviation, as a variable, for each of its instances.
    pub fn abbreviated(&mut self, expr: &Expr) -> Expr {
        let instance = |(index, definition): (usize, &Definition)| {
            let is_shared = self.shared(&definition.name).is_some();
            let is_known = is_shared || !self.is_closed || self.used.contains(&index);
            let shortest = if is_shared { 2 } else { SHORTEST_FOLDED };
            (is_known && definition.body.size() >= shortest).then_some(())?;
            Some((index, arguments_of(definition, expr)?))
        };
        let Some((index, arguments)) = self.definitions.iter().enumerate().rev().find_map(instance)
        else {
            return expr.map_children(|child| self.abbreviated(child));
        };

        let name = &self.definitions[index].name;
        if self.shared(name).is_none() {
            self.used.insert(index);
        }
        let arguments = Vec::from_iter(arguments.iter().map(|argument| self.abbreviated(argument)));
        match arguments.is_empty() {
            true => Expr::var(name),
            false => Expr::var(name).applied_to(arguments),
        }
    }

    /// The layout of an expression that has been abbreviated.
    pub fn typeset(&self, expr: &Expr) -> Layout {
        let mut calls = Vec::new();
        let mut marked = self.marked(expr, &mut calls);
        for name in &self.declared {
            marked = with_users_name(&marked, name);
        }

        let mut layout = Layout::of_expression(&marked);
        layout.replace(&|name| {
            calls
                .get(name.strip_prefix('@')?.parse::<usize>().ok()?)
                .cloned()
        });
        layout
    }

    /// Puts the variable `@k` for each use of an abbreviation, whose layout is the k-th of `calls`.
    fn marked(&self, expr: &Expr, calls: &mut Vec<Layout>) -> Expr {
        let (head, arguments) = match expr.kind() {
            Kind::Form(Form::Apply(_), children) => (&children[0], &children[1..]),
            _ => (expr, &[][..]),
        };
        let is_it = |definition: &&Definition| {
            *head == Expr::var(&definition.name) && definition.parameters.len() == arguments.len()
        };
        let Some(definition) = self.definitions.iter().find(is_it) else {
            return expr.map_children(|child| self.marked(child, calls));
        };

        let arguments = arguments.iter().map(|argument| self.typeset(argument));
        calls.push(self.applied(&definition.name, arguments.collect()));
        Expr::var(&format!("@{}", calls.len() - 1))
    }
}

/// The arguments at which the abbreviation is this expression.
fn arguments_of(definition: &Definition, expr: &Expr) -> Option<Vec<Expr>> {
    let mut values = vec![None; definition.parameters.len()];
    if !is_instance(&definition.body, expr, &definition.parameters, &mut values) {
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
