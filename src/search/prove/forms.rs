//! The form of a term, from which the methods of proof tell whether they apply.

use std::collections::BTreeMap;

use pinsker_evaluate::names;
use pinsker_kernel::exact::{Exhausted, Rat};
use pinsker_kernel::language::{Branch, Comparison, Expr, Function, Name};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Fact, Goal, Region, Signs};

use super::stuck::Stuck;

/// Beyond this size, a chain of derivatives costs more than Taylor's theorem.
pub const SMALL: u64 = 30;

pub fn is_polynomial(term: &Term) -> bool {
    term.powers().all(|(atom, exponent)| match atom {
        Atom::Var(_) => exponent.is_integer() && exponent.is_positive(),
        _ => !has_variable(atom),
    })
}

pub fn is_transcendental(term: &Term) -> bool {
    term.find_atom(&|atom| matches!(atom, Atom::Apply(_, inner) if !inner.variables().is_empty()))
        .is_some()
}

/// A core as a sum of polynomials times *shapes*: products of the roots, logarithms and
/// exponentials that `varies` accepts.
pub fn shapes(
    core: &Term,
    varies: impl Fn(&Atom) -> bool,
) -> Result<BTreeMap<Monomial, Term>, Exhausted> {
    let mut groups: BTreeMap<Monomial, Term> = BTreeMap::new();
    for (part, coefficient) in core.collect_by(|atom, _| varies(atom)) {
        let mut whole = Monomial::ONE;
        for (atom, exponent) in part.factors() {
            if matches!(atom, Atom::Var(_)) {
                let (power, _) = Monomial::power(atom.clone(), &exponent.floor())?;
                (whole, _) = whole.times(&power);
            }
        }
        let (shape, _) = part.over(&whole);
        let group = groups.entry(shape).or_default();
        *group = &*group + coefficient.times(&Term::single(whole, Rat::ONE))?;
    }
    Ok(groups)
}

pub fn is_exponential(atom: &Atom) -> bool {
    matches!(atom, Atom::Apply(Function::Exp, _))
}

pub fn has_variable(atom: &Atom) -> bool {
    !Term::atom(atom.clone()).variables().is_empty()
}

/// A value of W that varies. A constant one is a number like any other.
pub fn varying_lambert(term: &Term) -> Option<&Atom> {
    term.find_atom(&|atom| {
        matches!(atom, Atom::Apply(function, _) if Branch::of(*function).is_some())
            && has_variable(atom)
    })
}

/// The term of a fact, with the sign that makes it nonnegative.
pub fn oriented(fact: &Fact) -> Term {
    if fact.signs.includes(Signs::NEGATIVE) {
        -&fact.term
    } else {
        fact.term.clone()
    }
}

/// The facts that exclude some points of the box.
pub fn conditions(region: &Region) -> impl DoubleEndedIterator<Item = &Fact> {
    region.facts().iter().filter(|fact| !fact.everywhere)
}

/// The indices of the hypotheses that are about laws or another object, and not about reals alone.
pub fn hypotheses_about_object(given: &[Comparison]) -> impl Iterator<Item = usize> {
    (0..given.len()).filter(|&index| !given[index].setting().is_real())
}

/// The term without its positive numerical factor.
pub fn without_content(term: &Term) -> Term {
    let (content, primitive) = term.primitive();
    if content.is_negative() {
        -primitive
    } else {
        primitive
    }
}

/// A product, written so that the kernel need not factor it again when it reads it.
pub fn written_apart(product: &Term) -> Result<Expr, Stuck> {
    let is_sum = |atom: &Atom| matches!(atom, Atom::Base(_));
    let atoms = product.atoms().into_iter();
    let sum_count = atoms.filter(|atom| is_sum(atom)).count();
    let ([(monomial, coefficient)], 2..) = (product.summands(), sum_count) else {
        return Ok(product.written());
    };

    let (sums, others) = monomial.partition(|atom, _| is_sum(atom));
    let mut written = Term::single(others, coefficient.clone()).written();
    for (atom, exponent) in sums.factors() {
        written = written * Term::atom_power(atom.clone(), exponent)?.written();
    }
    Ok(written)
}

/// The factors of a term that depend on a variable, each with whether its power is odd.
pub fn factors_of(term: &Term) -> Result<Vec<(Term, bool)>, Stuck> {
    let (unit, core) = term.cleared()?;
    let atoms = unit
        .powers()
        .map(|(atom, exponent)| (Term::atom(atom.clone()), !exponent.is_even()));
    let mut factors = Vec::new();
    for (factor, count) in core.factors()? {
        for part in with_diagonals_apart(factor)? {
            factors.push((part, count % 2 == 1));
        }
    }
    Ok(atoms
        .chain(factors)
        .filter(|(factor, _)| !factor.variables().is_empty())
        .collect())
}

/// Whether the term has sums or extremes over all the letters, whose joint range is less than their
/// box.
pub fn has_whole_sums(goal: &Goal, term: &Term) -> bool {
    let region = &goal.region;
    let is_symbol = |name: &Name| region.symbols().role(name).is_some();
    region.letters().is_empty() && term.variables().iter().any(is_symbol)
}

/// `EP(g)` and `EQ(g)`.
pub fn means_of_function() -> [Expr; 2] {
    [names::MEAN_UNDER_P, names::MEAN_UNDER_Q].map(|mean| mean.of(names::FUNCTION_VALUE.value()))
}

/// A factor x - y or x + y - 1 and its cofactor, or else the term. The kernel finds no factor that
/// has all the variables.
fn with_diagonals_apart(term: Term) -> Result<Vec<Term>, Exhausted> {
    if let [x, y] = &Vec::from_iter(term.variables().iter().map(Term::var))[..]
        && is_polynomial(&term)
    {
        for line in [x - y, x + y - Term::one()] {
            if let Some(cofactor) = term.divide_exactly(&line)?
                && cofactor.as_rat().is_none()
            {
                return Ok(vec![line, cofactor]);
            }
        }
    }
    Ok(vec![term])
}
