//! Several logarithms, taken together as one and bounded by its tangent at 1.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Step};

use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// A longer term is unlikely to have this form, and is slow to check.
const MAX_SUMMANDS: usize = 10;

/// Proves y - 1 - log y >= 0, where y is a product of the arguments of the term's logarithms.
pub fn by_tangent_of_logarithm(search: &Search, goal: &Goal, term: &Term) -> Found {
    if term.summands().len() > MAX_SUMMANDS {
        return Err(Stuck::at(goal));
    }

    let mut product = Term::one();
    let mut rest = term.clone();
    for (monomial, coefficient) in term.summands() {
        if let [(Atom::Apply(Function::Log, argument), power)] = monomial.factors()
            && *power == Rat::ONE
            && coefficient.abs() == Rat::ONE
        {
            product = product.times(&goal.region.power(argument, &-coefficient)?)?;
            rest = rest - Term::single(monomial.clone(), coefficient.clone());
        }
    }
    if rest == *term || !(rest - &product + Term::one()).vanishes()? {
        return Err(Stuck::at(goal));
    }

    let (var, range) = (goal.region.fresh("y"), Range::positive());
    let y = Expr::var(&var);
    let step = Step::Instance {
        lemma: y.clone() - Expr::integer(1) - Expr::call(Function::Log, [y]),
        bindings: vec![Instantiation {
            var,
            range,
            value: product.written(),
        }],
        weight: Expr::integer(1),
    };
    search.by(goal, step)
}
