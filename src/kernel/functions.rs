//! The calculus of each function that stays in a term as an atom.
//!
//! The other functions of the language are defined from these, in `lower.rs`. A function here is
//! analytic on its domain, which is open; every rule relies on that. Besides its row, `log` and
//! `exp` have the identities that turn products into sums, in `build.rs`.

use super::bounds::Enclosure;
use super::limit::Extended::{self, Finite, Infinity};
use super::region::Region;
use super::rejection::Rejection;
use super::series::{Expander, Series};
use super::sign::Signs;
use super::terms::{Atom, Term};
use crate::exact::{Exhausted, Rat};
use crate::language::Function;

/// What the kernel knows of a function f. Each argument u is in its domain.
pub struct Calculus {
    /// The signs that u may have.
    pub domain: Signs,
    /// f(u), in normal form.
    pub at: fn(&Region, &Term) -> Result<Term, Rejection>,
    /// The limit of f at `inf` for `true`, and at `-inf` for `false`, if it has one.
    pub at_infinity: fn(bool) -> Option<Extended>,
    /// Every sign that f(u) can take on the region.
    pub signs: fn(&Region, &Term) -> Result<Signs, Rejection>,
    /// f'(u).
    pub derivative: fn(&Term) -> Result<Term, Exhausted>,
    /// Enclosures of the k-th derivative over k!, at all the values of u, for k from 0 to an order.
    pub taylor: fn(&Enclosure, usize) -> Vec<Enclosure>,
    /// The asymptotic expansion of f(u), from that of u.
    pub series: fn(&Expander, Series) -> Result<Series, Rejection>,
}

impl Calculus {
    /// `None` if the function is defined from others, or is only evaluated.
    pub fn of(function: Function) -> Option<&'static Calculus> {
        match function {
            Function::Log => Some(&LOG),
            Function::Exp => Some(&EXP),
            _ => None,
        }
    }

    pub fn of_atom(function: Function) -> &'static Calculus {
        Calculus::of(function).expect("only a function in this table becomes an atom")
    }
}

const LOG: Calculus = Calculus {
    domain: Signs::POSITIVE,
    at: Region::log_of_positive,
    at_infinity: |is_positive| is_positive.then_some(Infinity),
    signs: |region, u| region.sign(&(u - Term::one())),
    derivative: |u| match u.summands() {
        [_] => u.integer_power(&-Rat::ONE),
        // A sum is kept whole under a negative power.
        _ => Term::atom_power(Atom::Base(u.clone()), &-Rat::ONE),
    },
    taylor: |u, order| {
        // From k = 1, the coefficient is -(-u)^-k / k.
        let coefficient = |k: Rat| u.neg().power(&-&k).scaled(&-k.recip());
        [u.log()]
            .into_iter()
            .chain((1..=order as i64).map(|k| coefficient(k.into())))
            .collect()
    },
    series: |expander, u| expander.log(&u),
};

const EXP: Calculus = Calculus {
    domain: Signs::ANY,
    at: Region::exp,
    at_infinity: |is_positive| {
        Some(if is_positive {
            Infinity
        } else {
            Finite(Term::zero())
        })
    },
    signs: |_, _| Ok(Signs::POSITIVE),
    derivative: |u| Ok(Term::atom(Atom::Apply(Function::Exp, u.clone()))),
    taylor: |u, order| {
        // Each coefficient is the one before it, over k.
        let mut coefficients = vec![u.exp()];
        for k in 1..=order {
            coefficients.push(coefficients[k - 1].scaled(&Rat::new(1, k as i64)));
        }
        coefficients
    },
    series: |expander, u| expander.exp(u),
};
