//! Goals with absolute values: the triangle inequality, and the two signs of an argument.

use std::cmp::min_by_key;

use pinsker_kernel::Signs;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function};
use pinsker_kernel::terms::{Atom, Term};

use crate::report::proof::formula::is_long;
use crate::report::proof::goals::{Place, spoken};
use crate::report::proof::text::{Math, Phrase, say};

const MOST_SIDES: usize = 4;

/// Each u and w with w |u| among the summands, and the rest of the term.
fn kinks(term: &Term) -> Option<(Vec<(Term, Term)>, Term)> {
    let (mut kinks, mut rest) = (Vec::new(), Term::zero());
    for (monomial, weight) in term.collect_by(|atom, _| matches!(atom, Atom::Abs(_))) {
        match monomial.factors() {
            [] => rest = weight,
            [(Atom::Abs(inner), power)] if *power == Rat::ONE => {
                kinks.push((inner.clone(), weight))
            }
            _ => return None,
        }
    }
    Some((kinks, rest))
}

/// For a goal c |Σ ±wᵢuᵢ + e| ≤ Σ wᵢ |uᵢ| + r, in which r ≥ |e| is obvious.
pub fn by_triangle(place: &Place) -> Option<Phrase> {
    let is_obvious = |term: &Term| place.speller.is_obvious(term);
    let (kinks, rest) = kinks(&place.term())?;
    let (sides, longest): (Vec<_>, Vec<_>) = kinks.into_iter().partition(|(_, w)| is_obvious(w));
    let ([(longest, weight)], 1..=MOST_SIDES) = (&longest[..], sides.len()) else {
        return None;
    };
    if !is_obvious(&-weight) {
        return None;
    }

    for turns in 0..1usize << sides.len() {
        let mut parts = Vec::new();
        for (index, (side, weight)) in sides.iter().enumerate() {
            let part = side.times(weight).ok()?;
            parts.push(if turns >> index & 1 == 1 { -part } else { part });
        }
        let whole = longest.times(&-weight).ok()?;
        let excess = parts.iter().fold(whole, |left, part| left - part);
        if is_obvious(&(&rest - &excess)) && is_obvious(&(&rest + &excess)) {
            return Some(match sides.len() == 1 && excess.is_empty() {
                true => say!("since $|uv| = |u| |v|$"),
                false => "by the triangle inequality".into(),
            });
        }
    }
    None
}

/// For a goal with one absolute value, whose sign shows once that is taken off.
pub fn by_cases(place: &Place) -> Option<Phrase> {
    let term = place.term().scaled(&place.scale());
    let mut inners = term.atoms().into_iter().filter_map(|atom| match atom {
        Atom::Abs(inner) => Some(inner),
        _ => None,
    });
    let (inner, None) = (inners.next()?, inners.next()) else {
        return None;
    };

    let mut forms = Vec::new();
    for signs in [Signs::NONNEGATIVE, Signs::NONPOSITIVE] {
        let mut speller = place.speller.clone();
        speller.region = place.region().knowing(inner, signs, false).ok()?;
        let value = speller.region.substitute(&term, &[]).ok()?;
        forms.push(match value.vanishes() {
            Ok(true) => Expr::integer(0),
            _ => speller.showing_sign(&value).filter(|form| !is_long(form))?,
        });
    }

    // The goal w |u| + c u ≥ 0 says that |c| ≤ w.
    if let Some((kinks, rest)) = kinks(&term)
        && let [(_, weight)] = &kinks[..]
        && let Some(factor) = quotient(&rest, inner)
        && [weight - &factor, weight + &factor]
            .iter()
            .all(|part| place.speller.is_obvious(part))
    {
        let size = |expr: Expr| Math::of(&Expr::call(Function::Abs, [expr]));
        return Some(
            match (weight - &factor).is_empty() || (weight + &factor).is_empty() {
                true => say!(
                    "since {}",
                    Math::symbols("±u <= ").and(size(Expr::var("u")))
                ),
                false => say!(
                    "since {}",
                    size(min_by_key(
                        place.speller.term(&factor),
                        place.speller.term(&-&factor),
                        Expr::size
                    ))
                    .then(" <= ")
                    .and(place.written(weight))
                ),
            },
        );
    }
    Some(say!(
        "since the difference is {} if {}, and {} otherwise",
        Math::of(&forms[0]),
        spoken(place, inner, Signs::NONNEGATIVE),
        Math::of(&forms[1])
    ))
}

fn quotient(term: &Term, divisor: &Term) -> Option<Term> {
    let ((unit, core), (divisor_unit, divisor)) = (term.cleared().ok()?, divisor.cleared().ok()?);
    let units = unit
        .times(&divisor_unit.integer_power(&-Rat::ONE).ok()?)
        .ok()?;
    units.times(&core.divide_exactly(&divisor).ok()??).ok()
}

/// Whether the goal compares |uv| with |u| |v|: two products that have one square.
pub fn is_product_rule(place: &Place) -> bool {
    let term = place.term();
    let [first, second] = term.summands() else {
        return false;
    };
    let [first, second] =
        [first, second].map(|(part, number)| Term::single(part.clone(), number.clone()));
    let has_sign = |term: &Term, signs| place.region().require(term, signs).is_ok();
    let are_opposite = |a, b| has_sign(a, Signs::NONNEGATIVE) && has_sign(b, Signs::NONPOSITIVE);
    let product = (&first + &second).times(&(&first - &second));
    count(&term) > 0
        && (are_opposite(&first, &second) || are_opposite(&second, &first))
        && product.is_ok_and(|product| product.vanishes() == Ok(true))
}

/// The number of different absolute values in the term.
pub fn count(term: &Term) -> usize {
    let atoms = term.powers().map(|(atom, _)| atom);
    std::collections::BTreeSet::from_iter(atoms.filter(|atom| matches!(atom, Atom::Abs(_)))).len()
}
