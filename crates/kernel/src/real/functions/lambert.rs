//! Both real branches of Lambert's W.

use super::calculus::Calculus;
use crate::exact::{Exhausted, Rat};
use crate::language::{Branch, Function};
use crate::real::bounds::Enclosure;
use crate::real::extended::Extended::Infinity;
use crate::real::region::Region;
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Term};

/// The branch point -1/e is left out of both domains, since W is not analytic there.
pub const LAMBERT_W0: Calculus = Calculus {
    margins: |u| Ok(vec![past_branch_point(u)?]),
    is_inside: is_past_branch_point,
    at: |region, u| lambert(region, Branch::Principal, u),
    at_infinity: |is_positive| is_positive.then_some(Infinity),
    signs: Region::sign,
    derivative: |u| lambert_slope(Branch::Principal, u),
    taylor: |u, order| u.lambert_coefficients(Branch::Principal, order),
    series: |expander, u| expander.analytic(Function::LambertW0, u),
};

pub const LAMBERT_WM1: Calculus = Calculus {
    margins: |u| Ok(vec![past_branch_point(u)?, -u]),
    is_inside: |u| is_past_branch_point(u) && u.neg().is_positive(),
    at: |region, u| lambert(region, Branch::Lower, u),
    at_infinity: |_| None,
    signs: |_, _| Ok(Signs::NEGATIVE),
    derivative: |u| lambert_slope(Branch::Lower, u),
    taylor: |u, order| u.lambert_coefficients(Branch::Lower, order),
    series: |expander, u| expander.analytic(Function::LambertWm1, u),
};

/// u + 1/e.
pub fn past_branch_point(u: &Term) -> Result<Term, Exhausted> {
    Ok(u + Term::atom_power(Atom::Apply(Function::Exp, Term::one()), &-Rat::ONE)?)
}

fn is_past_branch_point(u: &Enclosure) -> bool {
    let minus_one = Enclosure::rational(&-Rat::ONE, u.bits());
    u.add(&minus_one.exp()).is_positive()
}

/// The distance from -1 of a w that is on the branch.
pub fn along_branch(branch: Branch, w: &Term) -> Term {
    match branch {
        Branch::Principal => w + Term::one(),
        Branch::Lower => -(w + Term::one()),
    }
}

/// W(u) in normal form: W(w e^w) is w, for a w on the branch.
fn lambert(region: &Region, branch: Branch, u: &Term) -> Result<Term, Rejection> {
    // If u has that form, w is the exponent in each of its summands.
    let factors = u
        .summands()
        .first()
        .map(|(first, _)| first.with_one_exponential());
    let w = match factors.unwrap_or_default().pop() {
        Some((Atom::Apply(Function::Exp, exponent), _)) => exponent,
        _ => Term::zero(),
    };

    let is_value = (u - w.times(&region.exp(&w)?)?).vanishes()?
        && Signs::NONNEGATIVE.includes(region.sign(&along_branch(branch, &w))?);
    Ok(if is_value {
        w
    } else {
        Term::atom(Atom::Apply(branch.function(), u.clone()))
    })
}

/// W' is e^-W / (1+W).
fn lambert_slope(branch: Branch, u: &Term) -> Result<Term, Exhausted> {
    let w = Term::atom(Atom::Apply(branch.function(), u.clone()));
    let reciprocal = |atom| Term::atom_power(atom, &-Rat::ONE);
    let size = reciprocal(Atom::Base(along_branch(branch, &w)))?
        .times(&reciprocal(Atom::Apply(Function::Exp, w))?)?;
    Ok(if branch == Branch::Lower { -size } else { size })
}
