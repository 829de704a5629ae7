//! The layout of declared names, binders and conditions.

use pinsker_kernel::language::{Binder, Expr, Form, Kind, Link, Mark, Name, Operator, Relation};

use super::layout::Layout::{Row, Sign};
use super::layout::{AGAINST, COMMA, GIVEN, Layout, SUM, operator_name, upright};
use super::names::variable;
use super::notation::entry_of_name;
use super::sets::membership;

const BETWEEN_ITEMS: Layout = Sign(",", ",\\,");

pub fn of_form(form: &Form, children: &[Expr]) -> Layout {
    match form {
        Form::Named(name) if **name == *"inf" => Layout::Number("∞".into()),
        Form::Named(name) | Form::Member(name, None) => variable(name),
        Form::Member(name, Some(set)) => membership([name], set),
        Form::Drawn(names) => drawn(names, &children[0]),
        Form::Apply(marks) => applied(marks, children),
        Form::Bind(binder) => bound(*binder, children),
        Form::Chain(links) => {
            let mut row = vec![Layout::of_expression(&children[0])];
            for (link, side) in links.iter().zip(&children[1..]) {
                row.extend([sign_of(*link), Layout::of_expression(side)]);
            }
            Row(row)
        }
    }
}

pub fn sign_of(link: Link) -> Layout {
    match link {
        Link::Is(Relation::AtMost) => Sign("≤", "\\le"),
        Link::Is(Relation::Below) => Sign("<", "<"),
        Link::Is(Relation::AtLeast) => Sign("≥", "\\ge"),
        Link::Is(Relation::Above) => Sign(">", ">"),
        Link::Is(Relation::Equal) => Sign("=", "="),
        Link::Differs => Sign("≠", "\\ne"),
    }
}

/// The expression with the user's `name` made a variable, if that name hides one of the prelude's.
/// A table that is called `size` must not get the bars of an alphabet's size.
pub fn with_users_name(expr: &Expr, name: &str) -> Expr {
    match entry_of_name(name) {
        Some(_) => expr.replaced(&Expr::named(name), &Expr::var(name)),
        None => expr.clone(),
    }
}

/// `x ∼ P`, or `(x,y) ∼ J`.
fn drawn(names: &[Name], law: &Expr) -> Layout {
    let letters = match names {
        [only] => variable(only),
        _ => Layout::joined(names.iter().map(|name| variable(name)), &COMMA).fenced(['(', ')']),
    };
    Row(vec![letters, Sign("∼", "\\sim"), Layout::of_law(law)])
}

/// A table at its arguments, as in `K(y ∣ x)`.
fn applied(marks: &[Mark], children: &[Expr]) -> Layout {
    let mut head = Layout::of_expression(&children[0]);
    if children[0].is_operation() || matches!(head, Layout::Scoped(_)) {
        head = head.fenced(['(', ')']);
    }

    let mut inside = vec![Layout::of_expression(&children[1])];
    for (mark, argument) in marks.iter().zip(&children[2..]) {
        inside.push(match mark {
            Mark::Comma => COMMA,
            Mark::Given => GIVEN,
            Mark::Against => AGAINST,
        });
        inside.push(Layout::of_expression(argument));
    }
    Row(vec![head, Row(inside).fenced(['(', ')'])])
}

fn bound(binder: Binder, children: &[Expr]) -> Layout {
    // Each item's names are bound for all that follows it.
    let mut children = children.to_vec();
    for place in 0..children.len() {
        let (earlier, later) = children.split_at_mut(place + 1);
        if let Kind::Form(item, _) = earlier[place].kind() {
            for name in item.bound_names() {
                for child in later.iter_mut() {
                    *child = with_users_name(child, name);
                }
            }
        }
    }

    let (body, items) = children.split_last().expect("a binder has a body");
    let (items, inside) = (of_items(items), Layout::of_expression(body));
    let sign = match binder {
        Binder::Mean | Binder::Variance | Binder::Probability | Binder::Law => {
            let sign = upright(binder.name()).lowered(items);
            return Row(vec![sign, inside.fenced(['[', ']'])]);
        }
        Binder::Function => return inside.fenced(['(', ')']).lowered(items),
        Binder::ForAll => return quantified(Sign("∀", "\\forall"), items, inside),
        Binder::Exists => return quantified(Sign("∃", "\\exists"), items, inside),
        Binder::Sum => SUM,
        Binder::Max | Binder::Min | Binder::Sup | Binder::Inf => operator_name(binder.name()),
    };

    // The scope of the sign is one product.
    let is_sum = matches!(body.kind(), Kind::Binary(Operator::Add | Operator::Sub, ..));
    let inside = if is_sum || matches!(inside.edge(false), Sign(..)) {
        inside.fenced(['(', ')'])
    } else {
        inside
    };
    Layout::Scoped(Box::new([sign, items, inside]))
}

fn quantified(sign: Layout, items: Layout, claim: Layout) -> Layout {
    Row(vec![sign, items, Sign(":", ":"), claim])
}

/// The items of a binder. Neighbours in the same set share it.
fn of_items(items: &[Expr]) -> Layout {
    let set_of = |item: &Expr| match item.kind() {
        Kind::Form(Form::Member(_, set), _) => set.clone(),
        _ => None,
    };

    let mut groups = Vec::new();
    for run in items.chunk_by(|a, b| set_of(a).is_some() && set_of(a) == set_of(b)) {
        let mut names = Vec::new();
        for item in run {
            if let Kind::Form(form, _) = item.kind() {
                names.extend(form.bound_names());
            }
        }

        groups.push(match (set_of(&run[0]), run[0].kind()) {
            (Some(set), _) => membership(names, &set),
            // A quantifier would take in the items after it.
            (None, Kind::Form(Form::Bind(_), _)) => {
                Layout::of_expression(&run[0]).fenced(['(', ')'])
            }
            (None, _) => Layout::of_expression(&run[0]),
        });
    }
    Layout::joined(groups, &BETWEEN_ITEMS)
}
