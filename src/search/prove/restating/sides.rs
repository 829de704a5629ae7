//! Proves F(a) ≤ F(b) from a ≤ b for an increasing F, a - b ≤ 0 from a ≤ b, and a sum of inequalities
//! from each of them.

use pinsker_kernel::language::{Claim, Comparison, Expr, Kind, Object, Operator, Parsed, Relation};
use pinsker_kernel::{Generalisation, Goal, Stated, Step};

use crate::search::prove::attempt::apply;
use crate::search::prove::binders::add_terms;
use crate::search::prove::facts::Alike;
use crate::search::prove::objects::combining::{CombinePlan, at_most, by_lemmas, summands, total};
use crate::search::prove::objects::risks::{RISKS, quantities};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::refute::fails_at_once;

/// Fails at once unless the claim has one of these forms.
pub fn by_plainer_sides(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let (plainer, terms) = match Alike::of(claim) {
        Some(alike) if claim.setting().is_real() => {
            return search.by_then(goal, Step::Subtract, &|_, slack| {
                alike.prove(search, slack, &Expr::clone)
            });
        }
        Some(Alike {
            arguments: [below, above],
            ..
        }) => (at_most(below, above), vec![below.clone(), above.clone()]),
        None => with_terms_moved(claim).ok_or_else(Stuck::default)?,
    };

    let is_declared = claim.setting().is_declared() && Stated::of(goal).is_ok();
    match is_declared {
        true => of_terms(search, goal, &plainer),
        false => by_lemmas(search, goal, &CombinePlan::of(vec![plainer], terms)),
    }
}

/// The claim with each subtracted bound on the other side, and the terms that it is made of. Only the
/// methods for optima and for learning problems look at the sides as they are typed.
fn with_terms_moved(claim: &Comparison) -> Option<(Comparison, Vec<Expr>)> {
    let has_optimum = claim.slacks()[0].descendants().any(Expr::is_infinite_range);
    let is_weak = claim.relation != Relation::Equal && !claim.relation.is_strict();
    if !is_weak || !(has_optimum || claim.setting().has(Object::Problem)) {
        return None;
    }

    let is_zero = |side: &Expr| *side == Expr::integer(0);
    let has_risk = |part: &Expr| quantities([part]).iter().any(|name| RISKS.contains(name));
    let (mut smaller, mut larger) = claim.ordered();
    let (mut below, mut above) = (Vec::new(), Vec::new());
    while let Kind::Binary(Operator::Sub, rest, bound) = smaller.kind()
        && !has_risk(bound)
        && (!has_optimum || (is_zero(larger) && above.is_empty()))
    {
        above.insert(0, bound.clone());
        smaller = rest;
    }
    if let Kind::Binary(Operator::Sub, rest, bounded) = larger.kind()
        && is_zero(smaller)
    {
        below.push(bounded.clone());
        larger = rest;
    }
    if below.is_empty() && above.is_empty() {
        return None;
    }

    below.extend((!is_zero(smaller)).then(|| smaller.clone()));
    above.extend((!is_zero(larger)).then(|| larger.clone()));
    Some((
        at_most(&total(below.clone()), &total(above.clone())),
        [below, above].concat(),
    ))
}

/// For a statement with binders. The cases of the claim are quick, and so come before the lemma.
fn of_terms(search: &Search, goal: &Goal, plainer: &Comparison) -> Found {
    let mut terms = Vec::new();
    add_terms(plainer, &mut terms);
    let step = Step::Generalise(Generalisation {
        terms: Vec::from_iter(terms.iter().map(Expr::to_string)),
        hypotheses: Vec::new(),
        lemmas: vec![plainer.to_string()],
    });
    let premises = apply(goal, &step)?;

    let mut of_cases = Vec::new();
    for case in &premises[1..] {
        of_cases.extend(search.prove(case)?);
    }
    Ok([vec![step], search.prove(&premises[0])?, of_cases].concat())
}

/// For a + b ≤ c + d, the lemmas a ≤ c and b ≤ d, unless a quick look refutes one.
pub fn summand_by_summand(statement: &Parsed) -> Option<Vec<Parsed>> {
    let [claim] = statement.claim.links() else {
        return None;
    };
    let [smaller, larger] = <[&Expr; 2]>::from(claim.ordered()).map(summands);

    if smaller.len() < 2 || smaller.len() != larger.len() || claim.setting().is_real() {
        return None;
    }

    let mut lemmas = Vec::new();
    for (below, above) in smaller.iter().zip(&larger) {
        let lemma = at_most(below, above);
        if fails_at_once(&lemma, &statement.given, &statement.domain) {
            return None;
        }
        let claim = Claim::Compare(lemma);
        lemmas.push(Parsed {
            claim,
            ..statement.clone()
        });
    }
    Some(lemmas)
}
