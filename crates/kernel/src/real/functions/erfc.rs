//! The complementary error function, from which `erf` and `Phi` are defined.

use super::calculus::Calculus;
use crate::exact::{Exhausted, Rat};
use crate::language::Function;
use crate::real::bounds::Enclosure;
use crate::real::extended::Extended::Finite;
use crate::real::region::Region;
use crate::real::series::{Expander, Series};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Term};

pub const ERFC: Calculus = Calculus {
    margins: |_| Ok(Vec::new()),
    is_inside: |_| true,
    at: value,
    at_infinity: |is_positive| Some(Finite(Rat::from(if is_positive { 0 } else { 2 }).into())),
    signs: |_, _| Ok(Signs::POSITIVE),
    derivative: slope,
    taylor: coefficients,
    series,
};

/// erfc(u) in normal form, by erfc(-u) = 2 - erfc(u). The positive argument is kept, since its
/// value can be tiny.
fn value(region: &Region, u: &Term) -> Result<Term, Rejection> {
    if u.vanishes()? {
        return Ok(Term::one());
    }
    let is_negative = match region.sign(u)? {
        signs if signs.is_mixed() => u.primitive().0.is_negative(),
        signs => signs.includes(Signs::NEGATIVE),
    };
    let erfc = |u: Term| Term::atom(Atom::Apply(Function::Erfc, u));
    Ok(if is_negative {
        Term::from(Rat::from(2)) - erfc(-u)
    } else {
        erfc(u.clone())
    })
}

fn over_root_of_pi() -> Result<Term, Exhausted> {
    Term::atom_power(Atom::Pi, &-Rat::HALF)
}

/// erfc'(u) = -2 exp(-u²) / sqrt(π), with one exponential for each summand, as in the normal form.
fn slope(u: &Term) -> Result<Term, Exhausted> {
    let mut product = over_root_of_pi()?.scaled(&Rat::from(-2));
    for (monomial, coefficient) in u.times(u)?.expanded()?.summands() {
        let atom = Atom::Apply(Function::Exp, Term::single(monomial.clone(), Rat::ONE));
        product = product.times(&Term::atom_power(atom, &-coefficient)?)?;
    }
    Ok(product)
}

/// The Taylor coefficients of erfc at u. The coefficients g of erfc'(u + d), in powers of d, have
/// k g_k = -2 (u g_k-1 + g_k-2).
fn coefficients(u: &Enclosure, order: usize) -> Vec<Enclosure> {
    let density = u
        .power(&2.into())
        .neg()
        .exp()
        .mul(&Enclosure::pi(u.bits()).power(&-Rat::HALF));
    let (mut previous, mut current) = (Enclosure::zero(u.bits()), density.scaled(&Rat::from(-2)));
    let mut coefficients = vec![u.erfc()];
    for k in 1..=order as i64 {
        coefficients.push(current.scaled(&Rat::new(1, k)));
        let next = u.mul(&current).add(&previous).scaled(&Rat::new(-2, k));
        (previous, current) = (current, next);
    }
    coefficients
}

/// As u tends to inf, erfc(u) is exp(-u²) / (u sqrt(π)) times the asymptotic series in 1/u² whose
/// coefficients are (-1/2)^k (2k-1)!!. Toward -inf it is 2 more than the same formula.
fn series(expander: &Expander, u: Series) -> Result<Series, Rejection> {
    let Some(direction) = expander.infinity_of(&u)? else {
        return expander.analytic(Function::Erfc, u);
    };

    let mut coefficient = Rat::ONE;
    let near_one = expander.compose(&expander.power(&u, &Rat::from(-2))?, |k| {
        if k.is_positive() {
            coefficient = &coefficient * (Rat::HALF - k);
        }
        coefficient.clone()
    })?;

    let exponent = expander.product(&expander.product(&u, &u)?, &Series::constant(-Term::one()))?;
    let factors = [
        expander.exp(exponent)?,
        expander.power(&u, &-Rat::ONE)?,
        Series::constant(over_root_of_pi()?),
    ];
    let tail = factors.iter().try_fold(near_one, |product, factor| {
        expander.product(&product, factor)
    })?;

    let limit = Rat::from(if direction.is_lt() { 2 } else { 0 });
    expander.sum([Series::constant(limit.into()), tail])
}
