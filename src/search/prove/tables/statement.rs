//! The first step for a statement about tables: its names become their definitions.

use pinsker_kernel::language::{
    Builtin, Comparison, Expr, Kind, Name, Object, Operator, Parsed, Relation,
};
use pinsker_kernel::{Expansion, Goal, Step};

use crate::budget::MOST;
use crate::search::library;
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::prove_wanted_lemmas;
use crate::search::prove::forms::hypotheses_about_object;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// Whether the statement has declarations or binders, or is about several laws or a function.
pub fn has_tables(goal: &Goal, claim: &Comparison, given: &[Comparison]) -> bool {
    let object = claim.setting().main_object();
    let is_short_form =
        claim.generator().is_none() && matches!(object, Some(Object::Several | Object::Function));
    let is_declared = |comparison: &Comparison| comparison.setting().is_declared();
    is_short_form
        || !goal.region.domain().declared.is_empty()
        || given.iter().chain([claim]).any(is_declared)
}

pub fn by_expanding(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    prove_wanted_lemmas(search);
    search
        .statements
        .borrow_mut()
        .push([given, std::slice::from_ref(claim)].concat());
    let found = with_hypotheses(search, goal, claim, given);
    search.statements.borrow_mut().pop();

    // The user has not seen the names of the sums, so a goal that is written in them tells nothing.
    found.map_err(|stuck| match &stuck.goal {
        Some(open) if open.region.has_symbols() => Stuck {
            goal: Some(Box::new(goal.clone())),
            ..stuck
        },
        _ => stuck,
    })
}

/// Uses each hypothesis that the kernel can read. Those about real variables have been assumed.
fn with_hypotheses(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let nonnegative = generators_with_signs(goal, given.iter().chain([claim]));
    let using = |hypotheses: &[usize]| Expansion {
        hypotheses: hypotheses.to_vec(),
        nonnegative: nonnegative.clone(),
    };
    let expand = |hypotheses: &[usize]| Step::Expand(using(hypotheses));
    let mut usable = Vec::from_iter(hypotheses_about_object(given));
    if !usable.is_empty() && apply(goal, &expand(&usable)).is_err() {
        for index in std::mem::take(&mut usable) {
            usable.push(index);
            if apply(goal, &expand(&usable)).is_err() {
                usable.pop();
            }
        }
    }

    let mut whole = given.iter().filter_map(Comparison::whole_variable);
    let Some(var) = whole.find(|var| claim.sides().into_iter().any(|side| has_copies(side, var)))
    else {
        return search.by(goal, expand(&usable));
    };

    // An equation, or a lemma of the library, is the first thing to be known of the copies. Another
    // claim most likely follows from those.
    let mut failure = Stuck::at(goal);
    let mut steps = [
        expand(&usable),
        Step::Induct {
            var: var.clone(),
            using: using(&usable),
        },
    ];
    let is_library = |lemma: &Parsed| lemma.claim.links().first() == Some(claim);
    if claim.relation == Relation::Equal || library::lemmas().iter().any(is_library) {
        steps.reverse();
    }
    for step in steps {
        attempt!(failure, MOST, search.by(goal, step));
    }
    Err(failure)
}

/// Whether a law is raised to a power that depends on the variable.
fn has_copies(expr: &Expr, var: &Name) -> bool {
    expr.descendants().any(|part| {
        matches!(part.kind(), Kind::Binary(Operator::Pow, base, count)
            if base.may_be_table() && count.free_variables().contains(var))
    })
}

/// The named divergences whose signs may matter: all of them, unless the statement is linear.
fn generators_with_signs<'a>(
    goal: &Goal,
    stated: impl Iterator<Item = &'a Comparison>,
) -> Vec<Expr> {
    let sides = Vec::from_iter(stated.flat_map(Comparison::sides));
    let mut generators = Vec::new();
    if sides.iter().all(|side| is_linear(side)) {
        return generators;
    }

    for part in sides.into_iter().flat_map(Expr::descendants) {
        if let Some((name @ Builtin::Divergence(_), _)) = part.as_call()
            && !name.takes_generator()
            && !generators.contains(part)
            && goal.region.generator(part).is_ok()
        {
            generators.push(part.clone());
        }
    }
    generators
}

fn is_linear(expr: &Expr) -> bool {
    let is_constant = |part: &Expr| part.setting().is_real();
    match expr.kind() {
        _ if is_constant(expr) => true,
        Kind::Neg(inner) => is_linear(inner),
        Kind::Binary(Operator::Add | Operator::Sub, left, right) => {
            is_linear(left) && is_linear(right)
        }
        Kind::Binary(Operator::Mul | Operator::Div, left, right) if is_constant(right) => {
            is_linear(left)
        }
        Kind::Binary(Operator::Mul, left, right) if is_constant(left) => is_linear(right),
        Kind::Binary(..) | Kind::Call(Builtin::Real(_), _) => false,
        _ => true,
    }
}
