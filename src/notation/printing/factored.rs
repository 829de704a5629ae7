//! Terms as a reader would write them: collected, factored, and with x^a for exp(a log x).

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Builtin, Expr, Function, Kind, Operator};
use pinsker_kernel::terms::{Atom, Term};

/// Larger terms are printed as they are.
const MAX_WEIGHT: u64 = 400;

/// The shortest of a few equal forms. A factor is turned round if `is_negative` says so.
pub fn factored(term: &Term, is_negative: impl Fn(&Term) -> bool) -> Expr {
    let mut forms = vec![Expr::from(term)];
    if term.weight() <= MAX_WEIGHT {
        if let Some((negative, product)) = product(term, &is_negative) {
            forms.push(if negative { -product } else { product });
        }
        forms.extend(collected(term, &is_negative));
    }

    forms
        .iter()
        .map(with_powers)
        .min_by_key(|form| form.to_string().len())
        .unwrap_or_else(|| term.into())
}

/// The term as a sum with one summand for each irrational monomial, those with a minus sign last.
fn collected(term: &Term, is_negative: &impl Fn(&Term) -> bool) -> Option<Expr> {
    let is_rational = |atom: &Atom, exponent: &Rat| {
        matches!(atom, Atom::Var(_) | Atom::Base(_)) && exponent.is_integer()
    };
    let mut parts = Vec::new();
    for (shape, coefficient) in term.collect_by(|atom, exponent| !is_rational(atom, exponent)) {
        let summand = coefficient.times(&Term::single(shape, Rat::ONE)).ok()?;
        parts.push(shortest_product(&summand, is_negative));
    }
    parts.sort_by_key(|(negative, _)| *negative);

    let mut parts = parts.into_iter();
    let (negative, first) = parts.next()?;
    let mut sum = if negative { -first } else { first };
    for (negative, part) in parts {
        sum = if negative { sum - part } else { sum + part };
    }
    Some(sum)
}

/// The logarithms of a term, grouped as Σ_k w_k Σ_j c_kj log(a_kj) with rational c_kj: each weight
/// w_k, with its pairs (c_kj, a_kj). A weight is turned round if `is_negative` says so.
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

/// Whether a minus sign goes in front, and the shorter of the factored and the expanded form.
fn shortest_product(term: &Term, is_negative: &impl Fn(&Term) -> bool) -> (bool, Expr) {
    let negative = term
        .summands()
        .iter()
        .all(|(_, coefficient)| coefficient.is_negative());
    let expanded = Expr::from(&if negative { -term } else { term.clone() });
    product(term, is_negative)
        .filter(|(_, product)| product.to_string().len() < expanded.to_string().len())
        .unwrap_or((negative, expanded))
}

/// Whether a minus sign goes in front, and the product.
fn product(term: &Term, is_negative: &impl Fn(&Term) -> bool) -> Option<(bool, Expr)> {
    let (mut unit, core) = term.cleared().ok()?;
    if core.is_empty() {
        return Some((false, Expr::integer(0)));
    }

    let factors = if core.as_rat().is_some() {
        Vec::new()
    } else {
        core.factors().ok()?
    };
    for (factor, count) in factors {
        // A factor that is negative on the region is written as its negative: 1-x, and not x-1.
        let turned = is_negative(&factor) || unit.atoms().contains(&Atom::Base(-&factor));
        let base = Atom::Base(if turned { -factor } else { factor });
        let power = Term::atom_power(base, &i64::from(count).into()).ok()?;
        let sign = if turned && count % 2 == 1 { -1 } else { 1 };
        unit = unit.times(&power).ok()?.scaled(&Rat::from(sign));
    }

    let negative = unit
        .summands()
        .iter()
        .all(|(_, coefficient)| coefficient.is_negative());
    let size = Expr::from(&if negative { -unit } else { unit });
    Some((negative, with_powers(&size)))
}

/// Rewrites each exp(a log x) as x^a.
fn with_powers(expr: &Expr) -> Expr {
    if let Some((Builtin::Real(Function::Exp), [argument])) = expr.as_call()
        && let Kind::Binary(Operator::Mul, exponent, logarithm) = argument.kind()
        && let Some((Builtin::Real(Function::Log), [base])) = logarithm.as_call()
    {
        return base.clone().pow(exponent.clone());
    }
    expr.map_children(with_powers)
}
