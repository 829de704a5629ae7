//! A claim about all or some of the points of a range, which the kernel opens as it reads it.

use pinsker_kernel::SymbolRole;
use pinsker_kernel::language::{Binder, Comparison, Expr, Form, Kind, Relation, Set};
use pinsker_kernel::terms::Term;

use super::cases::Case;
use super::writer::Writer;
use crate::report::proof::goals::{Place, Sense, Target};
use crate::report::proof::text::{Math, Phrase, say};

/// Whether the kernel reads the claim as one about all, or some, of the points of a range.
pub fn is_quantified(claim: &Comparison) -> bool {
    let is_quantifier = claim
        .as_condition()
        .is_some_and(|condition| condition.as_binder().is_some());
    let is_over_events = |part: &Expr| {
        matches!(
            part.kind(),
            Kind::Form(Form::Member(_, Some(Set::Events(_))), _)
        )
    };
    let has_optimum = |side: &&Expr| side.has_optimum() || side.descendants().any(is_over_events);
    is_quantifier || claim.sides().iter().any(has_optimum)
}

/// The goals that are left of a quantifier or an optimum: one at any point of its range, or one
/// about any bound on its values.
pub fn opened(writer: Writer, place: &Place, cases: Vec<Case>) -> Phrase {
    let claim = place.comparison().expect("the claim is a comparison");
    let binders = claim
        .sides()
        .into_iter()
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_binder);
    let (binders, mut said) = (Vec::from_iter(binders), Phrase::default());
    let outer = place.region().domain();

    if claim.relation == Relation::Equal && cases.len() == 1 && cases[0].place.twin.is_none() {
        said.push(
            "One of the two inequalities holds by a machine check. We prove the other. ".into(),
        );
    }

    for case in cases {
        let (mut next, term) = (case.place.clone(), case.place.term());
        let mut new = Vec::from_iter(
            term.variables()
                .into_iter()
                .filter(|name| !next.is_symbol(name)),
        );
        new.extend(
            next.speller
                .symbols
                .used_by(&[&term])
                .into_iter()
                .filter(|(_, symbol)| {
                    symbol.role.terms().is_empty()
                        && !matches!(symbol.role, SymbolRole::Size(_) | SymbolRole::Same)
                })
                .map(|(name, _)| name.clone()),
        );
        for (_, symbol) in next.speller.symbols.used_by(&[&term]) {
            let inside = symbol.role.terms().into_iter().flat_map(Term::variables);
            new.extend(inside.filter(|name| next.speller.symbols.application(name).is_none()));
        }
        new.extend(
            next.region()
                .letters()
                .iter()
                .map(|letter| letter.name.clone()),
        );
        new.retain(|name| {
            outer
                .names()
                .chain(outer.declared_names())
                .all(|known| known.replace('_', "") != name.replace('_', ""))
        });

        new.sort();
        new.dedup();

        // The kernel has numbered the name of a bound variable.
        let (mut points, mut bound) = (Vec::new(), None);
        for name in new {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let items = binders.iter().flat_map(|(_, items, _)| *items);
            let binds = |item: &&Expr| matches!(item.kind(), Kind::Form(form, _) if form.bound_names().iter().any(|known| **known == *stem));
            match items.clone().find(binds) {
                Some(item) => {
                    next.speller
                        .aliases
                        .extend((!next.is_symbol(&name)).then(|| (name.clone(), Expr::var(stem))));
                    next.speller.tables.push((name.clone(), stem.into()));
                    points.push(Math::of(item));
                }
                None => bound = Some(name),
            }
        }

        let is_denied = binders
            .first()
            .is_some_and(|(binder, ..)| *binder == Binder::Exists)
            && claim.as_condition().is_some();
        let opening = match bound {
            _ if is_denied => {
                said.push(say!(
                    "Suppose that there is no such point. {}",
                    writer.prove(&next.drifted(), Target::claim(place))
                ));
                continue;
            }
            Some(name) => {
                let is_upper = term
                    .linear_in(&name)
                    .is_some_and(|(slope, _)| !next.region().is_nonpositive(&slope));
                let words = match is_upper {
                    true => "Let {} be an upper bound on all the values that are maximised. ",
                    false => "Let {} be a lower bound on all the values that are minimised. ",
                };
                say!(words, Math::name(&name))
            }
            None => {
                let mut items = binders.iter().flat_map(|(_, items, _)| *items);
                Phrase::listed(points, "and").within(match items.any(Expr::is_condition) {
                    true => "Fix any {} that the claim allows. ",
                    false => "Fix {}. ",
                })
            }
        };
        let conditions = next.conditions(place);
        let conditions = conditions.iter().filter(|known| {
            matches!(
                known.sense,
                Sense::Finite { is_named: true } | Sense::Degenerate
            )
        });
        let conditions =
            Phrase::listed(conditions.map(|known| known.math.clone()), "and").within(" when {}");
        let lead = say!("¶{}We must show that", opening);
        said.push(writer.reduce(lead, &next, Target::of(&next).under(conditions)));
    }
    said
}
