//! Calls of built-in names, each in the notation that its entry in the prelude gives it.

use pinsker_kernel::language::prelude::{self, Entry};
use pinsker_kernel::language::{
    Builtin, Divergence, Expr, Form, Generic, Kind, OfGenerator, OfPair, Operator, PRIMITIVES,
};

use super::layout::Layout::{Letter, Row};
use super::layout::{AGAINST, Layout};
use super::names::variable;

impl Layout {
    /// An entry's name at its parameters, as the left side of its definition.
    pub fn of_head(entry: &'static Entry) -> Layout {
        let mut arguments = Vec::new();
        for parameter in entry.parameters() {
            // The parameters `e(x)` and `D(P||Q)` are shown as e and D.
            let mut name = variable(parameter.split('(').next().unwrap_or_default());
            if let Some(laws) = entry.field("laws") {
                name = Row(vec![
                    name,
                    Layout::of_template(laws, &[]).fenced(['(', ')']),
                ]);
            }
            arguments.push(name);
        }
        at_arguments(entry, &arguments)
    }
}

/// The entry that a `Form::Named` stands for, unless the user's own name hides it. A name that is
/// in a table in Rust is parsed as a call, and so is always the user's here.
pub fn entry_of_name(name: &str) -> Option<&'static Entry> {
    let entry = prelude::entry(name).filter(|_| Builtin::named(name).is_none())?;
    (entry.body.is_some() || PRIMITIVES.contains(&name)).then_some(entry)
}

/// The entry that an expression calls, and the arguments in all its brackets.
pub fn as_call_of_entry(expr: &Expr) -> Option<(&'static Entry, Vec<Expr>)> {
    if let Some((builtin, arguments)) = expr.as_call() {
        let has_entry = matches!(
            builtin,
            Builtin::Divergence(_) | Builtin::OfPair(_) | Builtin::Quantity(_)
        );
        let entry = prelude::entry(builtin.name()).filter(|_| has_entry)?;
        return Some((entry, arguments.to_vec()));
    }

    let (mut head, mut arguments, mut groups) = (expr, Vec::new(), 0);
    while let Kind::Form(Form::Apply(_), children) = head.kind() {
        arguments.splice(..0, children[1..].iter().cloned());
        (head, groups) = (&children[0], groups + 1);
    }
    let entry = entry_of_name(head.as_named()?)?;

    // In `size(H)`, a name without the arguments that its entry takes is the user's.
    let needed = entry.parameters().len() - 2 * usize::from(entry.compares_laws());
    let given = count_before_laws(entry, arguments.len());
    let is_complete = given == needed || (given + 1 == needed && entry.field("default").is_some());
    (is_complete && groups <= entry.groups()).then_some((entry, arguments))
}

/// `D_f`, `f''(1)` or `σ_f`, if the call is one of these for a generator that is a variable.
pub fn of_generator_variable(expr: &Expr) -> Option<Layout> {
    let (name, [formula]) = expr.as_call()? else {
        return None;
    };
    let (Generic::Value, f, _) = formula.as_generic()? else {
        return None;
    };
    if *formula != Expr::generic_formula(f) {
        return None;
    }

    let f = variable(f);
    match name {
        Builtin::Divergence(Divergence::CUSTOM) => Some(Letter('D').lowered(f)),
        Builtin::OfGenerator(OfGenerator::F2) => Some(Row(vec![f, Layout::of_symbols("''(1)")])),
        Builtin::OfGenerator(OfGenerator::Sigma) => Some(Letter('σ').lowered(f)),
        _ => None,
    }
}

pub fn of_call(entry: &'static Entry, arguments: &[Expr]) -> Layout {
    if let (Some(laws), [argument]) = (entry.field("laws"), arguments) {
        return of_provided_laws(entry, laws, argument);
    }

    let (parameters, laws) = arguments.split_at(count_before_laws(entry, arguments.len()));
    let parameters = parameters.iter().map(Layout::of_expression);
    at_arguments(
        entry,
        &Vec::from_iter(parameters.chain(laws.iter().map(Layout::of_law))),
    )
}

/// The entry's notation, and after it the two last laws if they are among the arguments.
fn at_arguments(entry: &'static Entry, arguments: &[Layout]) -> Layout {
    let (parameters, laws) = arguments.split_at(count_before_laws(entry, arguments.len()));
    let name = Layout::of_entry(entry, parameters);
    if laws.is_empty() {
        return name;
    }
    let laws = Layout::joined(laws.iter().cloned(), &AGAINST);
    Row(vec![name, laws.fenced(['(', ')'])])
}

/// How many of the `written` arguments come before the two last laws, which may be left out.
fn count_before_laws(entry: &Entry, written: usize) -> usize {
    let all = entry.parameters().len();
    let lacks_first = entry.field("default").is_some() && written + 1 == all;
    if entry.compares_laws() && (written == all || lacks_first) {
        written - 2
    } else {
        written
    }
}

/// A name such as `info`, which provides the two `laws` for each divergence in its argument.
fn of_provided_laws(entry: &'static Entry, laws: &'static str, argument: &Expr) -> Layout {
    let shannon = entry.field("shannon");
    if let Some(information) = shannon
        && is_kl(argument)
    {
        return Layout::of_template(information, &[]);
    }

    // Under a mean, as in `cond_info`, the KL inside a larger expression is not the information.
    let shannon = shannon.filter(|_| entry.field("latex") == Some("#1"));
    match with_laws(argument, laws, shannon) {
        Some(inside) => Layout::of_entry(entry, &[inside]),
        None => Layout::by_name(entry.name, &[Layout::of_expression(argument)]),
    }
}

fn is_kl(expr: &Expr) -> bool {
    *expr == Expr::divergence(Divergence::KL, [])
}

/// Whether the expression is a divergence whose two laws are left out.
fn lacks_its_laws(expr: &Expr) -> bool {
    as_call_of_entry(expr).is_some_and(|(entry, arguments)| {
        entry.compares_laws() && count_before_laws(entry, arguments.len()) == arguments.len()
    })
}

/// The expression with these `laws` after each divergence. KL is written as the mutual
/// `information`, if one is given.
fn with_laws(expr: &Expr, laws: &'static str, information: Option<&'static str>) -> Option<Layout> {
    // An abbreviation may hide a divergence, and `rev` swaps the laws.
    let is_folded = expr
        .free_variables()
        .iter()
        .any(|name| name.starts_with('@'));
    if is_folded || expr.calls(|name| name == OfPair::REVERSE.into()) {
        return None;
    }

    // The variable `§k` holds the place of the k-th divergence while the rest is laid out.
    let mut divergences = Vec::new();
    let marked = expr.try_map_parts(&mut |part| {
        if !lacks_its_laws(part) {
            // A divergence under a binder would be shown without its laws.
            let is_form = matches!(part.kind(), Kind::Form(..));
            let hides_one = is_form && part.descendants().any(lacks_its_laws);
            return if hides_one { Err(()) } else { Ok(part.clone()) };
        }
        divergences.push(match information {
            Some(notation) if is_kl(part) => Layout::of_template(notation, &[]),
            _ => Row(vec![
                Layout::of_expression(part),
                Layout::of_template(laws, &[]).fenced(['(', ')']),
            ]),
        });
        Ok(Expr::var(&format!("§{}", divergences.len() - 1)))
    });

    let mut layout = Layout::of_expression(&marked.ok()?);
    layout.replace(&|name| {
        divergences
            .get(name.strip_prefix('§')?.parse::<usize>().ok()?)
            .cloned()
    });
    Some(match expr.kind() {
        Kind::Neg(_) | Kind::Binary(Operator::Add | Operator::Sub, ..) => layout.fenced(['(', ')']),
        _ => layout,
    })
}
