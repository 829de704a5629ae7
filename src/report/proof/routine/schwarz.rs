//! The Cauchy-Schwarz inequality, which the kernel derives from a quadratic with no negative value.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Expr, Name, Relation};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{NamedLetter, Step};

use crate::report::proof::formula::sum_over;
use crate::report::proof::goals::Place;
use crate::report::proof::text::{Math, Phrase, say};

/// For a goal that is perturbed, and then follows from one sum of squares (α - tβ)².
pub fn by_schwarz(place: &Place) -> Option<Phrase> {
    let var = match place.step() {
        Step::Perturb { var, .. } => var,
        Step::Lemma { .. } => return by_schwarz(&place.premises().pop()?),
        _ => return None,
    };
    let [perturbed, rest] = &place.premises()[..] else {
        return None;
    };

    // Lemmas on the way give the sign of a denominator.
    let (mut inner, mut parameter) = (perturbed.clone(), var);
    let (letters, parts) = loop {
        let mut premises = inner.premises();
        inner = match inner.step() {
            Step::Lemma { .. } => premises.pop()?,
            Step::Sum { .. } => premises.swap_remove(0),
            Step::Parameter { binding, .. } => {
                parameter = &binding.var;
                premises.swap_remove(0)
            }
            Step::Termwise {
                letters,
                parts,
                at: None,
                ..
            } => break (letters, parts),
            _ => return None,
        };
    };
    let mut summand = Term::zero();
    for part in parts {
        summand = summand + inner.read(&part.term).filter(|_| part.over.is_empty())?;
    }

    let inequality = schwarz(&inner, letters, &summand, parameter)?;
    let remainder = match rest.term().vanishes() {
        Ok(true) => Phrase::default(),
        _ => say!(
            ", and since {}",
            Math::of(&rest.speller.showing_sign(&rest.term())?).then(" >= 0")
        ),
    };
    Some(say!(
        "by the Cauchy-Schwarz inequality {}{}",
        inequality,
        remainder
    ))
}

/// (Σc)² ≤ Σa Σb, for a summand a k - 2c + b/k times a power of k, where k has the parameter.
fn schwarz(
    place: &Place,
    letters: &[NamedLetter],
    summand: &Term,
    parameter: &Name,
) -> Option<Math> {
    let groups = Vec::from_iter(summand.collect_by(|atom, _| atom.mentions(parameter)));
    if groups.len() != 3 {
        return None;
    }
    let [first, middle, last] = (0..3).find_map(|turn| {
        let [first, middle, last] = [0, 1, 2].map(|offset| &groups[(turn + offset) % 3]);
        (first.0.times(&last.0) == middle.0.times(&middle.0)).then_some([first, middle, last])
    })?;
    let [a, b, c] = [
        first.1.clone(),
        last.1.clone(),
        middle.1.scaled(&-Rat::HALF),
    ];

    let defect = a.times(&b).ok()? - c.times(&c).ok()?;
    if !without_squares(place, &defect)?.vanishes().ok()? {
        return None;
    }

    let speller = place.speller.with_letters(letters);
    let [a, b, c] = [a, b, c].map(|term| sum_over(letters, speller.term(&term)));
    let comparison = Comparison::new(c.pow(Expr::integer(2)), Relation::AtMost, a * b);
    Some(Math::comparison(&comparison))
}

/// The term with u² for |u|², and with χ for χ² if χ is 0 or 1.
fn without_squares(place: &Place, term: &Term) -> Option<Term> {
    let mut sum = Term::zero();
    for (monomial, coefficient) in term.summands() {
        let mut product = Term::from(coefficient.clone());
        for (atom, power) in monomial.factors() {
            let is_bit = |name| {
                place
                    .speller
                    .symbols
                    .role(name)
                    .is_some_and(|role| role.is_zero_or_one())
            };
            let factor = match atom {
                Atom::Abs(inner) if *power == Rat::from(2) => inner.times(inner),
                Atom::Var(name) if is_bit(name) && power.is_positive() => Ok(Term::var(name)),
                _ => Term::atom_power(atom.clone(), power),
            };
            product = product.times(&factor.ok()?).ok()?;
        }
        sum = sum + product;
    }
    Some(sum)
}
