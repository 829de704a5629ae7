//! The words for sums over letters: what each stands for, and how they are taken term by term.

use pinsker_kernel::language::{Builtin, Expr, LawTerm, Letter, Name, Quantity};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Indexed, Letters, Step};

use super::goals::{CLEAR, Place, Reason};
use super::prose::{Math, Phrase, say};
use crate::search::shorten::Tangent;

fn letters(over: impl IntoIterator<Item = Letter>) -> String {
    Vec::from_iter(over.into_iter().map(String::from)).join(",")
}

/// What the user would write for a variable: `EP(g)`, or `H2(P||R)` for a sum in p and r alone.
fn alias(variable: &Indexed) -> Option<Expr> {
    let (_, summand) = variable.as_sum()?;
    for (mean, mass) in [(Quantity::MeanUnderP, "p"), (Quantity::MeanUnderQ, "q")] {
        if let Some((function, rest)) = summand.linear_in(&mass.into())
            && rest.is_empty()
            && function.variables() == [Name::from("g")].into()
        {
            let g = [("g".into(), Quantity::FunctionValue.value())];
            return Some(mean.of(function.written().substitute(&g)));
        }
    }
    let (name, laws) = variable.name.rsplit_once('_')?;
    let divergence = Builtin::named(name).filter(|builtin| {
        matches!(builtin, Builtin::Divergence(_)) && builtin.arity() == (0..=0)
    })?;
    let (first, second) = laws.split_at_checked(1)?;
    let masses = [first, second].map(|law| Name::from(law.to_lowercase()));
    let laws = [first, second].map(LawTerm::named);
    let is_plain = [first, second]
        .iter()
        .all(|law| ["P", "Q", "R"].contains(law))
        && summand.variables() == masses.into();
    is_plain.then(|| Expr::between(Expr::call(divergence, []), [&laws[0], &laws[1]]))
}

/// Gives the sums of a premise their usual names, and says what the others are.
pub fn introduce(place: &Place, premise: &mut Place) -> Phrase {
    let region = premise.region();
    let new = Vec::from_iter(
        region
            .indexed()
            .iter()
            .filter(|variable| place.region().indexed_as(&variable.name).is_none()),
    );
    premise.aliases.extend(
        new.iter()
            .filter_map(|variable| Some((variable.name.clone(), alias(variable)?))),
    );
    // Of a net or a trajectory, `objects.rs` says what the letters and the tables are.
    let sums = new
        .iter()
        .filter(|variable| alias(variable).is_none())
        .filter_map(|variable| definition(premise, variable));
    match Vec::from_iter(sums) {
        sums if sums.is_empty() => Phrase::default(),
        sums => say!(" Write {}.", Phrase::listed(sums, "and")),
    }
}

fn sum_over(over: &str, summand: Math) -> Math {
    Math::sum(over).and(summand.bracketed())
}

fn definition(place: &Place, variable: &Indexed) -> Option<Phrase> {
    let (over, summand) = variable.as_sum()?;
    let sum = sum_over(&letters(over.iter().copied()), place.written(summand));
    Some(place.variable(&variable.name).then(" = ").and(sum).into())
}

/// The sums in a term that came after the `earlier` goal, and those that they are made of.
fn where_clause(earlier: &Place, place: &Place, term: &Term) -> Vec<Phrase> {
    let (mut needed, mut clauses) = (term.variables(), Vec::new());
    for variable in place.region().indexed().iter().rev() {
        if let Some((_, summand)) = variable.as_sum()
            && needed.contains(&variable.name)
            && earlier.region().indexed_as(&variable.name).is_none()
        {
            needed.extend(summand.variables());
            clauses.extend(definition(place, variable));
        }
    }
    clauses
}

/// The step that names a sum is silent, so the sum is defined where it is first seen.
pub fn with_definitions(earlier: &Place, place: &Place) -> Phrase {
    match where_clause(earlier, place, &place.term()) {
        clauses if clauses.is_empty() => Phrase::default(),
        clauses => say!(" Here {}.", Phrase::listed(clauses, "and")),
    }
}

/// A run of sums, each taken term by term, is one sum over all their letters.
pub fn term_by_term<'a>(place: &Place<'a>) -> Reason<'a> {
    let (mut inner, mut over, mut left) = (place.clone(), Letters::new(), Vec::new());
    let mut is_exact = true;
    while let (Step::Letterwise { letter, .. }, [summand, rest]) =
        (inner.step(), &inner.premises()[..])
    {
        let is_zero = rest.term().vanishes() == Ok(true);
        if !over.is_empty() && !is_zero {
            break;
        }
        is_exact &= is_zero;
        left.extend((!is_zero).then(|| rest.clone()));
        over.insert(*letter);
        inner = summand.clone().settled();
    }
    let mut clauses = where_clause(place, &inner, &inner.term());
    let mut summand = inner.plain_form();
    // In the ratios of the masses, the summand is easier to see.
    if let (
        Step::Instance {
            bindings, weight, ..
        },
        [lemma, rest],
    ) = (inner.step(), &inner.premises()[..])
        && rest.term().vanishes() == Ok(true)
        && Tangent::used_by(inner.step()).is_none()
    {
        let lemma = lemma.clone().settled();
        let form = lemma.plain_form();
        summand = inner.tidy(weight).then("*").and(form.bracketed());
        clauses.splice(
            0..0,
            bindings.iter().map(|binding| {
                Math::of(&Expr::var(&binding.var))
                    .then(" = ")
                    .and(inner.math(&binding.value))
                    .into()
            }),
        );
        inner = lemma;
    }
    let rest = left.first().map(Place::term).unwrap_or_default();
    let total = place.written(&(place.term() - rest));
    let mut said = match inner.term().is_empty() {
        true => say!(
            "Summing term by term, and since each law has mass 1, we find {}",
            total.then(" = 0")
        ),
        false => say!(
            "Since each law has mass 1, we have {}",
            total.then(" = ").and(sum_over(&letters(over), summand))
        ),
    };
    if !clauses.is_empty() {
        said.push(say!(", where {}", Phrase::listed(clauses, "and")));
    }
    said.push(".".into());
    match inner.plainly() {
        _ if inner.term().is_empty() => {}
        Some(CLEAR) => said.push(" No term is negative.".into()),
        Some(why) => said.push(say!(" No term is negative, {}.", inner.because(why))),
        None => said.push(say!(
            " We show that {}{}.",
            inner.claim(),
            inner.novelties(place)
        )),
    }
    if !is_exact {
        said.push(" Take this sum away.".into());
    }
    Reason {
        is_brief: false,
        said,
        left,
        next: inner.plainly().is_none().then_some(inner),
    }
}
