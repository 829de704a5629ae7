//! The logarithm and the exponential function.

use super::calculus::Calculus;
use crate::exact::Rat;
use crate::language::Function;
use crate::real::bounds::Enclosure;
use crate::real::extended::Extended::{Finite, Infinity};
use crate::real::region::Region;
use crate::signs::Signs;
use crate::terms::{Atom, Term};

pub const LOG: Calculus = Calculus {
    margins: |u| Ok(vec![u.clone()]),
    is_inside: Enclosure::is_positive,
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

pub const EXP: Calculus = Calculus {
    margins: |_| Ok(Vec::new()),
    is_inside: |_| true,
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
