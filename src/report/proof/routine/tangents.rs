//! Goals that are sums of instances of log y ≤ y - 1, or of 1 + y ≤ exp y.

use pinsker_kernel::Step;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function};
use pinsker_kernel::terms::{Atom, Monomial, Term};

use crate::report::proof::formula::is_long;
use crate::report::proof::goals::Place;
use crate::report::proof::text::{Math, Phrase, say};
use crate::search::shorten::Tangent;

/// The tangent inequality that the step uses, and "at y = …" for its point.
pub fn tangent_at(place: &Place) -> Option<(Math, Math)> {
    let (tangent, Step::Instance { bindings, .. }) =
        (Tangent::used_by(place.step())?, place.step())
    else {
        return None;
    };
    let is_free = |name: &&str| {
        place.region().range(name).is_err() && !place.speller.letters.iter().any(|l| **l == **name)
    };
    let name = ["y", "r", "s", "t"]
        .into_iter()
        .find(is_free)
        .unwrap_or(&bindings[0].var);
    let point = Math::name(name).equals(place.tidy(&bindings[0].value));
    Some((Math::comparison(&tangent.at(Expr::var(name))), point))
}

pub fn by_tangents(place: &Place) -> Option<Phrase> {
    let (mut uses, mut rest) = (Vec::new(), place.clone());
    let mut weights = Vec::new();
    while let (Some(used), Step::Instance { weight, .. }) = (tangent_at(&rest), rest.step()) {
        uses.push(used);
        weights.push(rest.read(weight)?);
        rest = rest.premises().pop()?;
    }
    let ((inequality, _), left) = (uses.first()?, rest.term());
    if uses
        .iter()
        .any(|(other, _)| other.plain() != inequality.plain())
    {
        return None;
    }

    // If the logarithms cancel, the points have the geometric mean 1.
    let is_logarithm = |atom: &&Atom| matches!(atom, Atom::Apply(Function::Log, _));
    let is_exact = left.vanishes() == Ok(true);
    if is_exact && uses.len() > 1 && !place.term().atoms().iter().any(is_logarithm) {
        let total = weights
            .iter()
            .fold(Term::zero(), |sum, weight| sum + weight);
        let mut shares = Vec::new();
        for weight in &weights {
            shares.push(place.written(&share(weight, &total)?));
        }
        let words = "by the inequality of the arithmetic and geometric means, with the weights {}";
        return Some(say!(words, Phrase::listed(shares, "and")));
    }

    let remainder = match is_exact || place.speller.is_obvious(&left) {
        true => Phrase::default(),
        false => {
            let scaled = left.scaled(&place.scale());
            let form = place
                .speller
                .showing_sign(&scaled)
                .filter(|form| !is_long(form))?;
            say!(", which leaves {}", Math::of(&form).then(" >= 0"))
        }
    };
    let points = Phrase::listed(uses.iter().map(|(_, point)| point.clone()), "and at");
    Some(say!("by {} at {}{}", inequality.clone(), points, remainder))
}

/// The quotient, if the total is one summand.
fn share(weight: &Term, total: &Term) -> Option<Term> {
    let [(monomial, coefficient)] = total.summands() else {
        return None;
    };
    Some(weight.over_monomial(monomial).scaled(&coefficient.recip()))
}

/// For a goal Σ cᵢ mᵢ ≥ c m, where c = Σ cᵢ and m is the geometric mean of the monomials mᵢ with the
/// weights cᵢ/c.
pub fn by_means(place: &Place) -> Option<Phrase> {
    let term = place.term();
    let (added, subtracted): (Vec<_>, Vec<_>) =
        term.summands().iter().partition(|(_, c)| c.is_positive());
    let ([(mean, total)], 3..) = (&subtracted[..], added.len()) else {
        return None;
    };

    let is_nonnegative = |monomial: &Monomial| {
        place
            .speller
            .is_obvious(&Term::single(monomial.clone(), Rat::ONE))
    };
    let weights = added
        .iter()
        .fold(Rat::ZERO, |sum, (_, weight)| sum + weight);
    let is_balanced = |atom: &Atom| {
        let exponents = term
            .summands()
            .iter()
            .map(|(monomial, weight)| monomial.exponent(atom) * weight);
        exponents
            .fold(Rat::ZERO, |sum, exponent| sum + exponent)
            .is_zero()
    };
    let is_mean = weights == -total
        && term.atoms().into_iter().all(is_balanced)
        && is_nonnegative(mean)
        && added.iter().all(|(monomial, _)| is_nonnegative(monomial));
    is_mean.then(|| "by the inequality of the arithmetic and geometric means".into())
}
