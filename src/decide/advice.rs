//! What a result with no proof says would help, in the user's own terms.

use std::collections::BTreeSet;

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Binder, Comparison, Expr, Grammar, Kind, Name, Parsed, Relation};

use crate::search::prove::{Stuck, as_claim, vocabulary};
use crate::search::refute::fails_soon;

/// The cause, the simplest open claim, and the variables that a proof must choose. `taken` already
/// have values on offer.
pub(super) fn reason(statement: &Parsed, stuck: &Stuck, taken: &[(Name, Expr)]) -> String {
    let mut reason = stuck.cause().to_owned();
    let mut open = stuck.open.iter().filter_map(as_claim);
    if let Some(claim) = meter::aside(|| open.find(|claim| is_worth_offering(statement, claim))) {
        reason += &format!("; the simplest step that was left open is --using '{claim}'");
    }

    let mut names = to_choose(statement);
    names.retain(|name| taken.iter().all(|(offered, _)| offered != name));
    if !names.is_empty() {
        let options = Vec::from_iter(names.iter().map(|name| format!("--take '{name}=VALUE'")));
        reason += &format!(
            "; a proof must choose a value, which may be offered by {}",
            options.join(" or ")
        );
    }
    reason
}

/// Whether a claim reads back on the statement's domain, has no name that the user did not write,
/// is not the statement again, and is not found to be false.
fn is_worth_offering(statement: &Parsed, open: &Comparison) -> bool {
    let grammar = Grammar::of(&statement.domain).with_generator(statement.generator().cloned());
    let variables = open.slacks()[0].free_variables();
    let is_declared = variables
        .iter()
        .all(|name| statement.domain.range(name).is_some());
    let (true, Ok(open)) = (is_declared, grammar.comparison(&open.to_string())) else {
        return false;
    };
    // A quick look meets no equation, and so would let a false claim through.
    let is_equation = |hypothesis: &Comparison| {
        hypothesis.relation == Relation::Equal
            && hypothesis.whole_variable().is_none()
            && hypothesis.setting().is_real()
    };
    if statement.given.iter().any(is_equation) {
        return false;
    }

    let links = statement.claim.links();
    let stated = links.iter().chain(&statement.given);
    let known = vocabulary(stated.flat_map(Comparison::sides));

    let is_simpler = |link: &Comparison| {
        let [whole, part] = [link, &open].map(|claim| claim.slacks().remove(0));
        let has_fewer_parts = whole
            .parts()
            .iter()
            .any(|other| !part.parts().contains(other));
        has_fewer_parts
            || part.free_variables().len() < whole.free_variables().len()
            || 3 * part.size() < 2 * whole.size()
    };
    vocabulary(open.sides())
        .iter()
        .all(|name| known.contains(name))
        && links.iter().all(is_simpler)
        && !fails_soon(&open, &statement.given, &statement.domain)
}

/// The variables of a `forall` hypothesis, and of an optimum that one value bounds in the direction
/// that is needed.
fn to_choose(statement: &Parsed) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    let mut add = |side: &Expr, wanted: Binder| {
        for (binder, items, _) in side.descendants().filter_map(Expr::as_binder) {
            for item in items
                .iter()
                .filter(|item| binder == wanted && item.is_infinite_range())
            {
                if let Kind::Form(form, _) = item.kind() {
                    names.extend(form.bound_names().iter().cloned());
                }
            }
        }
    };

    for link in statement.claim.links() {
        let (smaller, larger) = link.ordered();
        add(smaller, Binder::Inf);
        add(larger, Binder::Sup);
    }
    for hypothesis in &statement.given {
        let (smaller, larger) = hypothesis.ordered();
        add(&hypothesis.left, Binder::ForAll);
        add(smaller, Binder::Sup);
        add(larger, Binder::Inf);
    }
    names
}
