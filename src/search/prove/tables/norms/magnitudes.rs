//! A goal at one letter that has powers of |u|, as one in the magnitudes of its functions alone.
//!
//! This takes Hölder's and Minkowski's inequalities from positive functions to all: uv ≤ |u||v|,
//! and |u+v| ≤ |u|+|v|.

use std::collections::BTreeSet;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Region, Signs, Step};

use crate::budget::{HALF, THE_REST};
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::degenerate::emptiness::sums_with;
use crate::search::prove::tables::reals::{as_real_numbers, by_tangent_lines};
use crate::search::prove::tables::shapes::{bound_alphabets, letterings, term_at};

pub fn by_magnitudes(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let entries = signed_entries(region, term);
    // Where no magnitude is under a power, cases are quick.
    let is_in_power = |(monomial, _): &(Monomial, Rat)| {
        let has_entry = |atom: &Atom, _: &Rat| entries.iter().any(|entry| atom.mentions(entry));
        match monomial.partition(has_entry).0.factors() {
            [(Atom::Var(_) | Atom::Abs(_), power)] => *power != Rat::ONE,
            factors => !factors.is_empty(),
        }
    };
    if !term.summands().iter().any(is_in_power) {
        return Err(Stuck::default());
    }

    if let Some(found) = where_entry_vanishes(search, goal, &entries) {
        return found;
    }

    let harder = at_worst_signs(region, term, &entries)?;

    if harder == *term {
        return in_magnitudes(search, goal, &entries);
    }
    let plain = apply(goal, &Step::Abstract { kept: Vec::new() })?.remove(0);
    for part in [&harder, &(term - &harder)] {
        if Survey::of(part, &plain.region)?.negative.is_some() {
            return Err(Stuck::default());
        }
    }

    let part = harder.written();
    search.by_all(
        goal,
        Step::Sum { part },
        &|premise| match *premise.as_sign()?.0 == harder {
            true => in_magnitudes(search, premise, &entries),
            false => search.by(premise, Step::Abstract { kept: Vec::new() }),
        },
    )
}

/// If the sum of a power of |u| is 0, then so is u at the goal's letters.
fn where_entry_vanishes(search: &Search, goal: &Goal, entries: &[Name]) -> Option<Found> {
    let region = &goal.region;
    for of in sums_with(region, Signs::ZERO) {
        let at = letterings(region.letters(), &bound_alphabets(region, &of)).pop()?;
        let member = term_at(region, &of, &at);
        let Some(entry) = entries.iter().find(|entry| member.mentions(entry)) else {
            continue;
        };

        let step = Step::Member { of, at };
        let next = |index, case: &Goal| match index {
            1 => search.prove_screened(case),
            _ => search.by_all(case, step.clone(), &|left| as_real_numbers(search, left)),
        };
        let ranges = vec![
            Range::open(None, Some(Rat::ZERO)),
            Range::point(Rat::ZERO),
            Range::positive(),
        ];
        return Some(search.by_then(
            goal,
            Step::Split {
                var: entry.clone(),
                ranges,
            },
            &next,
        ));
    }
    None
}

/// What stands in an absolute value, at any depth.
fn inside_absolute_values(term: &Term) -> BTreeSet<&Term> {
    let mut found = BTreeSet::new();
    for atom in term.atoms() {
        match (atom, atom.argument()) {
            (Atom::Abs(inner), _) => drop(found.insert(inner)),
            (_, Some(inner)) => found.extend(inside_absolute_values(inner)),
            _ => {}
        }
    }
    found
}

/// The variables that depend on a letter, and whose absolute values stand in the term.
fn signed_entries(region: &Region, term: &Term) -> Vec<Name> {
    let mut entries = Vec::new();
    for inner in inside_absolute_values(term) {
        if let Some(entry) = inner.as_variable()
            && !region.symbols().letters_in(inner).is_empty()
        {
            entries.push(entry.clone());
        }
    }
    entries
}

/// The term with -|c||u| for each multiple cu of an entry, and with each other absolute value
/// bounded by the triangle inequality.
fn at_worst_signs(region: &Region, term: &Term, entries: &[Name]) -> Result<Term, Stuck> {
    let has_entry = |inner: &Term| entries.iter().any(|entry| inner.mentions(entry));

    // In |u+v|³, which is (u+v)²|u+v|, the triangle inequality deals with the product uv.
    let is_sum = |inner: &&Term| inner.summands().len() > 1 && has_entry(inner);
    let has_powers_of_sum = inside_absolute_values(term).iter().any(is_sum);
    let mut term = term.clone();
    for entry in entries.iter().filter(|_| !has_powers_of_sum) {
        let signed = Atom::Var(entry.clone());
        let mut parts = term.collect_by(|atom, _| *atom == signed);
        if let Some(factor) = parts.remove(&Monomial::of(signed.clone())) {
            let entry = Term::atom(signed);
            term =
                term - factor.times(&entry)? - region.abs(&factor)?.times(&region.abs(&entry)?)?;
        }
    }

    let mut written = term.written();
    for inner in inside_absolute_values(&term) {
        if has_entry(inner) && is_polynomial(inner) {
            let mut bound = Term::zero();
            for (monomial, coefficient) in inner.summands() {
                bound = bound + magnitude(region, monomial, entries)?.scaled(&coefficient.abs());
            }
            written = written.replaced(
                &Term::atom(Atom::Abs(inner.clone())).written(),
                &bound.written(),
            );
        }
    }

    let mut worst = Term::zero();
    for (monomial, coefficient) in region.read(&written)?.summands() {
        worst = worst + magnitude(region, monomial, entries)?.scaled(coefficient);
    }
    Ok(worst)
}

/// The monomial with the absolute value of each entry that is a factor of it.
fn magnitude(region: &Region, monomial: &Monomial, entries: &[Name]) -> Result<Term, Stuck> {
    let is_entry = |atom: &Atom, _: &Rat| matches!(atom, Atom::Var(name) if entries.contains(name));
    let (signed, others) = monomial.partition(is_entry);
    let mut product = Term::single(others, Rat::ONE);
    for (atom, power) in signed.factors() {
        let size = region.abs(&Term::atom(atom.clone()))?;
        product = product.times(&size.integer_power(power)?)?;
    }
    Ok(product)
}

/// Proves a goal that does not depend on the signs of the entries, with no case for a sign.
fn in_magnitudes(search: &Search, goal: &Goal, entries: &[Name]) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    attempt!(failure, HALF, by_tangent_lines(search, goal));

    let (mut lemma, mut written) = (Lemma::on(goal), term.written());
    for entry in entries {
        let size = region.abs(&Term::var(entry))?;
        let range = match region.sign(&size)? {
            Signs::POSITIVE => Range::positive(),
            _ => Range::nonnegative(),
        };
        let name = Expr::var(&lemma.bind_within("w", range, size.written())?);
        written = written.replaced(&size.written(), &name);
        written = written.substitute(&[(entry.clone(), name)]);
    }
    attempt!(
        failure,
        THE_REST,
        search.by(goal, lemma.step(written, &Term::one()))
    );
    Err(failure)
}
