//! The formula of a generator, also for a family in which some members have none.

use crate::exact::Rat;
use crate::kernel::Region;
use crate::kernel::terms::Term;
use crate::language::{Builtin, Divergence, Expr, Range};

/// The formula in `x`. That of a named family is the one for its ordinary members.
pub fn formula(region: &Region, generator: &Expr) -> Expr {
    region
        .formula_of(generator)
        .unwrap_or_else(|_| match generator.as_call() {
            Some((Builtin::Divergence(named), arguments)) => {
                named.generator(arguments.first(), None)
            }
            _ => generator.clone(),
        })
}

/// The derivatives at 1 of `ALPHA(a)` are polynomials in a, which hold at a = 0 and 1 by
/// continuity.
pub fn alpha_at_one(region: &Region, generator: &Expr) -> Option<Vec<Term>> {
    let (Builtin::Divergence(Divergence::Alpha), [order]) = generator.as_call()? else {
        return None;
    };
    // They are worked out for an order above 1, where the formula is regular.
    let (name, ordinary) = ("a".into(), Range::open(Some(Rat::ONE), None));
    let generic = Region::default().with_variable(&name, ordinary);
    let term = generic
        .generator(&Expr::divergence(Divergence::Alpha, [Expr::var(&name)]))
        .ok()?;
    let values = [(name, region.lower(order).ok()?)];
    generic
        .derivatives(&term, &Rat::ONE, 3)
        .ok()?
        .coefficients
        .iter()
        .map(|value| region.substitute_checked(value, &values).ok())
        .collect()
}
