//! The formula of a generator, also for a family in which some members have none.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Expr, GENERATOR_VARIABLE, Kind, Name, Operator, Range, Side,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Extended, Region, Signs, singular_where_zero};

use crate::search::numeric::rational_roots;

/// The formula in `x`. That of a named family is the one for its ordinary members.
pub fn formula(region: &Region, generator: &Expr) -> Expr {
    if let Ok(formula) = region.formula_of(generator) {
        return formula;
    }
    match generator.as_call() {
        Some((Builtin::Divergence(named), arguments)) => named.generator(arguments.first(), None),
        _ => generator.clone(),
    }
}

/// A multiple of an expression, with no factor 1.
pub fn multiple(constant: Expr, of: Expr) -> Expr {
    if constant == Expr::integer(1) {
        of
    } else {
        constant * of
    }
}

/// The generator on a range of `x`. A formula such as `abs(x-1)^k` is a term only away from 1.
pub fn term_on(region: &Region, generator: &Expr, range: Range) -> Option<Term> {
    let piece = region.with_variable(&GENERATOR_VARIABLE.into(), range);
    let on_piece = || piece.lower(&region.formula_of(generator)?);
    region.generator(generator).or_else(|_| on_piece()).ok()
}

/// The open ranges of a variable between the kinks of a term, each with the term's form there.
/// `None` unless the kinks are rational. One may stand in another.
pub fn smooth_pieces(
    region: &Region,
    term: &Term,
    var: &Name,
    range: Range,
) -> Option<Vec<(Range, Term)>> {
    let inside = region.with_variable(var, range.clone());
    let term = inside.substitute(term, &[]).ok()?;
    // The innermost kinks are listed first.
    let mut singular = singular_where_zero(&term, var).into_iter();
    let Some((kink, _)) = singular.find(|(kink, wanted)| inside.require(kink, *wanted).is_err())
    else {
        return Some(vec![(range, term)]);
    };
    if kink.variables().len() > 1 {
        return None;
    }

    let joint = rational_roots(&kink, var, &inside).ok()?.pop()?;
    let below = Range::open(range.lower().cloned(), Some(joint.clone()));
    let above = Range::open(Some(joint), range.upper().cloned());
    let [below, above] = [below, above].map(|part| smooth_pieces(region, &term, var, part));
    Some([below?, above?].concat())
}

/// f(0+) for the lower side, and f'(inf) for the upper.
pub fn limit(region: &Region, generator: &Expr, side: Side) -> Option<Extended> {
    let far = Rat::from(1 << 20);
    let near_end = match side {
        Side::Lower => Range::open(Some(Rat::ZERO), Some(far.recip())),
        Side::Upper => Range::open(Some(far), None),
    };
    let term = term_on(region, generator, near_end)?;
    region.generator_limit(&term, side).ok()
}

/// The derivatives at 1 of `ALPHA(a)` are polynomials in a, which hold at a = 0 and 1 by
/// continuity.
pub fn alpha_at_one(region: &Region, generator: &Expr) -> Option<Vec<Term>> {
    let (Builtin::Divergence(names::ALPHA), [order]) = generator.as_call()? else {
        return None;
    };

    // They are worked out for an order above 1, where the formula is regular.
    let name = "a".into();
    let ordinary = Range::open(Some(Rat::ONE), None);
    let generic = Region::default().with_variable(&name, ordinary);
    let term = generic
        .generator(&Expr::divergence(names::ALPHA, [Expr::var(&name)]))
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

/// The derivatives at 1 of a family whose formula is singular at the roots of some divisors, if
/// they are the same on every range between those roots.
pub fn between_roots_at_one(region: &Region, generator: &Expr) -> Option<Vec<Term>> {
    let mut ranges = region.ranges().iter();
    let ((parameter, whole), None) = (ranges.next()?, ranges.next()) else {
        return None;
    };

    let mut cuts = vec![whole.lower().cloned()];
    for divisor in singular_divisors(region, generator) {
        let roots = rational_roots(&region.lower(&divisor).ok()?, parameter, region).ok()?;
        cuts.extend(roots.into_iter().map(Some));
    }
    cuts[1..].sort();
    cuts.dedup();
    cuts.push(whole.upper().cloned());

    let mut pieces = Vec::new();
    for [lower, upper] in cuts.array_windows() {
        let piece = region.narrowed(parameter, &Range::open(lower.clone(), upper.clone()));
        let taylor = piece.derivatives(&piece.generator(generator).ok()?, &Rat::ONE, 3);
        pieces.push(taylor.ok()?.coefficients);
    }
    pieces.dedup();

    let terms = pieces.pop()?;
    let is_defined = |term: &Term| region.require_defined(term).is_ok();
    if pieces.is_empty() && terms.iter().all(is_defined) {
        Some(terms)
    } else {
        None
    }
}

/// The divisors in a typed formula that depend on the parameters alone, and may be 0.
pub fn singular_divisors(region: &Region, generator: &Expr) -> Vec<Expr> {
    let divisors = generator
        .descendants()
        .filter_map(|part| match part.kind() {
            Kind::Binary(Operator::Div, _, divisor) => Some(divisor.clone()),
            _ => None,
        });
    let may_vanish = |divisor: &Expr| {
        region.lower(divisor).is_ok_and(|term| {
            !term.variables().is_empty() && region.require(&term, Signs::NONZERO).is_err()
        })
    };
    let mut singular: Vec<Expr> = divisors.filter(may_vanish).collect();
    singular.dedup();
    singular
}
