//! The root of a product, as the best of a family of sums: √(AB) is the infimum of kA + B/(4k).
//!
//! A bound such as √(2 V KL) comes from one that is linear in the sums and has a free rate, and
//! that one can be taken term by term. Nothing is lost on the way.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Step};

use super::shapes::{extremes_in, sums_in};
use crate::search::prove::facts::product_of;
use crate::search::prove::search::{Search, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The two roots whose product is a positive summand of the goal. The first has a sum.
fn roots(goal: &Goal) -> Option<[Term; 2]> {
    let (region, term) = (&goal.region, goal.as_sign().ok()?.0);
    let has_sums =
        |term: &Term| !sums_in(region, term).is_empty() || !extremes_in(region, term).is_empty();
    for summand @ (monomial, coefficient) in term.summands() {
        let product = Term::from_iter([summand.clone()]);
        if coefficient.is_negative() || !region.is_nonpositive(&-&product) {
            continue;
        }

        // A sum that stands alone is the likeliest to be a divergence.
        let mut factors = Vec::from_iter(monomial.factors());
        factors.sort_by_key(|(atom, _)| !matches!(atom, Atom::Var(_)));
        for (atom, power) in factors {
            let first = Term::atom_power(atom.clone(), power).ok()?;
            let (_, others) = monomial.partition(|other, _| other == atom);
            let is_root = |(atom, power): &(Atom, Rat)| {
                *power == Rat::HALF || !has_sums(&Term::atom(atom.clone()))
            };
            if *power == Rat::HALF && has_sums(&first) && others.factors().iter().all(is_root) {
                let second = Term::single(others, coefficient.clone());
                if !second.variables().is_empty()
                    && second.variables().is_disjoint(&first.variables())
                {
                    return Some([first, second]);
                }
            }
        }
    }
    None
}

pub fn by_free_rate(search: &Search, goal: &Goal) -> Found {
    let (region, (term, strict)) = (&goal.region, goal.as_sign()?);
    let Some([first, second]) = roots(goal).filter(|_| !strict) else {
        return Err(Stuck::at(goal));
    };
    let rest = (term - first.times(&second)?).written();

    // A root may be 0, so each is raised by ε. The best rate is then half their ratio.
    let (shift, rate) = (region.fresh("eps"), region.fresh("k"));
    let (eps, k) = (Expr::var(&shift), Expr::var(&rate));
    let [a, b] = [&first, &second].map(|root| root.written() + eps.clone());
    let perturb = Step::Perturb {
        var: shift,
        term: rest.clone() + a.clone() * b.clone(),
    };
    let family = rest
        + k.clone() * first.times(&first)?.expanded()?.written()
        + second.times(&second)?.expanded()?.written() / (Expr::integer(4) * k);
    let best = b.clone() / (Expr::integer(2) * a.clone());
    let at_best = family.substitute(&[(rate.clone(), best.clone())]);
    let parameter = Step::Parameter {
        binding: Instantiation {
            var: rate,
            range: Range::positive(),
            value: best,
        },
        lemma: family,
    };

    let mut parts = vec![product_of([at_best])];
    for (root, raised, other) in [(&first, &a, &b), (&second, &b, &a)] {
        let excess = eps.clone() * (root.written() + raised.clone());
        parts.push(product_of([
            excess,
            other.clone() / (Expr::integer(2) * raised.clone()),
        ]));
    }
    let in_family = |index, premise: &Goal| match index {
        0 => search.prove_screened(premise),
        _ => search.by(
            premise,
            Step::Squares {
                parts: parts.clone(),
            },
        ),
    };
    nested(&search.rates, 1, || {
        search.by_all(goal, perturb, &|raised| {
            search.by_then(raised, parameter.clone(), &in_family)
        })
    })
}
