//! Terms as a reader would write them: collected, factored, and with x^a for exp(a log x).

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Builtin, Expr, Function, Kind, Operator};
use pinsker_kernel::terms::{Atom, Term};

/// Larger terms are printed as they are.
const MAX_WEIGHT: u64 = 400;

/// The shortest of a few equal forms. A factor is turned round if `is_negative` says so.
pub fn factored(term: &Term, is_negative: impl Fn(&Term) -> bool) -> Expr {
    let is_rational = |atom: &Atom, exponent: &Rat| {
        matches!(atom, Atom::Var(_) | Atom::Base(_)) && exponent.is_integer()
    };
    let collected = || {
        let mut parts = Vec::new();
        for (shape, coefficient) in term.collect_by(|atom, exponent| !is_rational(atom, exponent)) {
            parts.push(shortest_product(
                &coefficient.times(&Term::single(shape, Rat::ONE)).ok()?,
                &is_negative,
            ));
        }
        parts.sort_by_key(|(negative, _)| *negative);
        let signed = |(negative, part): (bool, Expr)| if negative { -part } else { part };
        let mut parts = parts.into_iter();
        let first = signed(parts.next()?);
        Some(parts.fold(
            first,
            |sum, (negative, part)| if negative { sum - part } else { sum + part },
        ))
    };
    let as_product = || {
        product(term, &is_negative)
            .map(|(negative, product)| if negative { -product } else { product })
    };
    let forms = [
        Some(term.into()),
        (term.weight() <= MAX_WEIGHT).then(as_product).flatten(),
        (term.weight() <= MAX_WEIGHT).then(collected).flatten(),
    ];
    forms
        .into_iter()
        .flatten()
        .map(|form| with_powers(&form))
        .min_by_key(|form| form.to_string().len())
        .unwrap_or_else(|| term.into())
}

/// Its logarithms, in groups whose coefficients are rational multiples of one weight: each
/// weight, with the multiples and the arguments. A weight is turned round if `is_negative`.
pub fn logarithms(
    term: &Term,
    is_negative: impl Fn(&Term) -> bool,
) -> Vec<(Term, Vec<(Rat, Term)>)> {
    let mut groups: Vec<(Term, Vec<_>)> = Vec::new();
    for (monomial, coefficient) in
        term.collect_by(|atom, _| matches!(atom, Atom::Apply(Function::Log, _)))
    {
        if let [(Atom::Apply(_, argument), power)] = monomial.factors()
            && *power == Rat::ONE
        {
            let (mut multiple, mut weight) = coefficient.primitive();
            if is_negative(&weight) {
                (multiple, weight) = (-multiple, -weight);
            }
            let member = (multiple, argument.clone());
            match groups.iter_mut().find(|(known, _)| *known == weight) {
                Some((_, members)) => members.push(member),
                None => groups.push((weight, vec![member])),
            }
        }
    }
    groups
}

fn shortest_product(term: &Term, is_negative: &impl Fn(&Term) -> bool) -> (bool, Expr) {
    let negative = term.summands().iter().all(|(_, c)| c.is_negative());
    let plain = (
        negative,
        Expr::from(&if negative { -term } else { term.clone() }),
    );
    product(term, is_negative)
        .filter(|(_, product)| product.to_string().len() < plain.1.to_string().len())
        .unwrap_or(plain)
}

/// Whether a minus sign goes in front, and the product.
pub fn product(term: &Term, is_negative: &impl Fn(&Term) -> bool) -> Option<(bool, Expr)> {
    let (mut unit, core) = term.cleared().ok()?;
    if core.is_empty() {
        return Some((false, Expr::integer(0)));
    }
    for (factor, count) in if core.as_rat().is_some() {
        Vec::new()
    } else {
        core.factors().ok()?
    } {
        // A factor that is negative on the region is written as its negative: 1-x, and not x-1.
        let turned = is_negative(&factor) || unit.atoms().contains(&Atom::Base(-&factor));
        let power = Term::atom_power(
            Atom::Base(if turned { -factor } else { factor }),
            &i64::from(count).into(),
        )
        .ok()?;
        unit = unit
            .times(&power)
            .ok()?
            .scaled(&Rat::from(if turned && count % 2 == 1 { -1 } else { 1 }));
    }
    let negative = unit.summands().iter().all(|(_, c)| c.is_negative());
    Some((
        negative,
        with_powers(&Expr::from(&if negative { -unit } else { unit })),
    ))
}

fn with_powers(expr: &Expr) -> Expr {
    if let Some((Builtin::Real(Function::Exp), [argument])) = expr.as_call()
        && let Kind::Binary(Operator::Mul, exponent, logarithm) = argument.kind()
        && let Some((Builtin::Real(Function::Log), [base])) = logarithm.as_call()
    {
        return base.clone().pow(exponent.clone());
    }
    expr.map_children(with_powers)
}
