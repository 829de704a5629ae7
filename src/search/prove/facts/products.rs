//! A polynomial as a sum of products of facts, as in Handelman's theorem. A linear program finds
//! the weights.

use std::collections::BTreeMap;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::Expr;
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Signs, Step};

use super::linear::product_of;
use super::sides::Route;
use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::shannon::{LinearColumn, LinearForm, LinearRow, exactly};

const MAX_DEGREE: i64 = 4;
const MAX_PRODUCTS: usize = 2500;

/// A nonnegative polynomial, with its degree.
struct Factor {
    term: Term,
    degree: i64,
}

/// The degree of a polynomial in the variables, with rational coefficients.
fn degree(term: &Term) -> Option<i64> {
    let mut most = 0;
    for (monomial, _) in term.summands() {
        let mut degree = 0;
        for (atom, power) in monomial.factors() {
            let power = power.to_i64().filter(|power| *power > 0)?;
            degree += matches!(atom, Atom::Var(_)).then_some(power)?;
        }
        most = most.max(degree);
    }
    Some(most)
}

/// The conditions that are polynomials, and the ends of the ranges of their variables.
fn factors(goal: &Goal, term: &Term) -> Result<Vec<Factor>, Stuck> {
    let (mut slacks, mut variables) = (Vec::new(), term.variables());
    for fact in conditions(&goal.region).filter(|fact| !fact.signs.is_mixed()) {
        if degree(&fact.term).is_some() {
            slacks.push(oriented(fact));
            slacks.extend((fact.signs == Signs::ZERO).then(|| -oriented(fact)));
            variables.extend(fact.term.variables());
        }
    }
    for var in &variables {
        let range = goal.region.range(var)?;
        slacks.extend(
            range
                .lower()
                .map(|lo| Term::var(var) - Term::from(lo.clone())),
        );
        slacks.extend(
            range
                .upper()
                .map(|hi| Term::from(hi.clone()) - Term::var(var)),
        );
    }

    let mut factors: Vec<Factor> = Vec::new();
    for term in slacks {
        if let Some(degree @ 1..) = degree(&term)
            && factors.iter().all(|known| known.term != term)
        {
            factors.push(Factor { term, degree });
        }
    }
    Ok(factors)
}

/// Each product of at most this degree, with the places of its factors.
fn products(factors: &[Factor], most: i64) -> Result<Vec<(Vec<usize>, Term)>, Stuck> {
    let mut all = vec![(Vec::new(), Term::one(), 0)];
    let mut next = 0;
    while let Some((places, product, degree)) = all.get(next).cloned() {
        let first = places.last().copied().unwrap_or(0);
        for (place, factor) in factors.iter().enumerate().skip(first) {
            if degree + factor.degree <= most {
                let longer = [&places[..], &[place]].concat();
                all.push((longer, product.times(&factor.term)?, degree + factor.degree));
            }
        }
        if all.len() > MAX_PRODUCTS {
            return Err(Stuck::default());
        }
        next += 1;
    }
    Ok(Vec::from_iter(
        all.into_iter()
            .map(|(places, product, _)| (places, product)),
    ))
}

pub fn by_products(search: &Search, goal: &Goal) -> Found {
    let (unit, _) = goal.as_sign()?.0.cleared()?;
    let mut route = Route::at(goal);
    if degree(goal.as_sign()?.0).is_none() {
        let factor = goal.region.abs(&unit)?.written();
        route = (route.then(Step::Factor { factor, power: 1 })).ok_or_else(Stuck::default)?;
    }
    let term = route.goal.as_sign()?.0;
    let most = degree(term).filter(|degree| *degree <= MAX_DEGREE);
    let factors = factors(goal, term)?;
    let products = products(&factors, most.ok_or_else(Stuck::default)?)?;

    let mut rows: BTreeMap<Monomial, usize> = BTreeMap::new();
    let mut form_of = |term: &Term| {
        let mut form = LinearForm::new();
        for (monomial, weight) in term.summands() {
            let count = rows.len();
            let row = *rows.entry(monomial.clone()).or_insert(count);
            form.insert(LinearRow::Other(row), weight.clone());
        }
        form
    };
    let mut columns = Vec::new();
    for (places, product) in &products {
        meter::charge(10)?;
        columns.push(LinearColumn {
            form: form_of(product),
            is_free: false,
            cost: places.len() as f64,
        });
    }
    let weights = exactly(&form_of(term), &columns)?.ok_or_else(|| Stuck::at(goal))?;

    let mut parts = Vec::new();
    for ((places, _), weight) in products.iter().zip(weights) {
        if weight != Rat::ZERO {
            let written = places.iter().map(|place| factors[*place].term.written());
            parts.push(product_of(written.chain([Expr::rational(&weight)])));
        }
    }
    route.ending(
        search.by_all(&route.goal, Step::Squares { parts }, &|rest| {
            Err(Stuck::at(rest))
        }),
    )
}
