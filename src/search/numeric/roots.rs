//! Zeros of a term in one variable: rational ones found numerically, and others in closed form.

use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::Region;
use pinsker_kernel::exact::{Exhausted, Rat};
use pinsker_kernel::language::{Function, Name};
use pinsker_kernel::terms::{Atom, Term};
use rug::Rational;

use super::grid;
use super::grid::Density;
use super::line::{bisect, minimise};
use super::probe::Probe;
use super::simple::simplifications;

/// The rational points inside the range of `var`, the term's only variable, at which it is exactly
/// 0.
pub fn rational_roots(term: &Term, var: &Name, region: &Region) -> Result<Vec<Rat>, Exhausted> {
    let range = region.ranges()[var].interior();
    if let Some((slope, constant)) = term.linear_in(var)
        && let (Some(slope), Some(constant)) =
            (slope.as_rat().filter(|s| !s.is_zero()), constant.as_rat())
    {
        return Ok([-constant / slope]
            .into_iter()
            .filter(|root| range.contains(root))
            .collect());
    }
    let probe = Probe::new(term, std::slice::from_ref(var));
    let margin = |x: &Rational, bits| probe.margin(std::slice::from_ref(x), bits);
    let is_root = |x: &Rational| -> Result<bool, Exhausted> {
        let exact = || region.substitute_checked(term, &[(var.clone(), from_rug(x).into())]);
        Ok(margin(x, 1)? == 0.0 && exact().is_ok_and(|value| value.vanishes() == Ok(true)))
    };
    let mut points = grid(&range, Density::Medium, &[]);
    points.retain(|x| {
        x.numer()
            .significant_bits()
            .max(x.denom().significant_bits())
            < 100
            || points_are_long(&range)
    });
    let values: Vec<f64> = points
        .iter()
        .map(|x| margin(x, 4))
        .collect::<Result<_, _>>()?;
    let mut roots = Vec::new();
    for (i, (x, &value)) in points.iter().zip(&values).enumerate() {
        let (before, after) = (
            i.checked_sub(1).map(|j| values[j]),
            values.get(i + 1).copied(),
        );
        // A root shows as a change of sign, or as a dip that almost touches 0.
        let near = match (before, after) {
            _ if value == 0.0 => x.clone(),
            (_, Some(after)) if after.signum() == -value.signum() && after != 0.0 => {
                bisect(x.clone(), points[i + 1].clone(), 70, |x| {
                    Ok(margin(x, 1)?.signum() == value.signum())
                })?
                .0
            }
            (Some(before), Some(after))
                if value.abs() < 0.05 && before / value > 1.0 && after / value > 1.0 =>
            {
                let bracket = [i - 1, i, i + 1].map(|j| (points[j].clone(), values[j].abs()));
                match minimise(bracket, 24, |x| margin(x, 20).map(f64::abs))? {
                    (x, least) if least < 1e-6 * value.abs() => x,
                    _ => continue,
                }
            }
            _ => continue,
        };
        // The simplest fractions near it are then checked exactly.
        let mut candidates: Vec<Rational> = [10, 16, 24, 36, 50]
            .into_iter()
            .flat_map(|bits| simplifications(&near, bits))
            .collect();
        candidates.push(near);
        candidates.dedup();
        for candidate in candidates {
            if range.contains(&from_rug(&candidate)) && is_root(&candidate)? {
                roots.push(from_rug(&candidate));
                break;
            }
        }
    }
    roots.sort();
    roots.dedup();
    Ok(roots)
}

fn points_are_long(range: &pinsker_kernel::language::Range) -> bool {
    range
        .lower()
        .into_iter()
        .chain(range.upper())
        .any(|end| end.bits() > 40)
}

/// A value of `var` at which the term is 0, if `var` can be isolated by undoing one function at a
/// time.
pub fn solve(term: &Term, var: &Name, region: &Region) -> Option<Term> {
    isolate(term, var, region).or_else(|| isolate(&term.cleared().ok()?.1, var, region))
}

fn isolate(core: &Term, var: &Name, region: &Region) -> Option<Term> {
    let groups: Vec<_> = core
        .collect_by(|atom, _| atom.mentions(var))
        .into_iter()
        .collect();
    let [(low, constant), (high, slope)] = &groups[..] else {
        return solve_logarithms(core, var, region);
    };
    let (ratio, scale) = high.over(low);
    let target = region.quotient(&-constant, &slope.scaled(&scale)).ok()?;
    let root = |exponent: &Rat| region.power(&target, &exponent.recip()).ok();
    match ratio.factors() {
        [(Atom::Var(_), exponent)] => root(exponent),
        [(Atom::Base(inner), exponent)] => solve(&(inner - root(exponent)?), var, region),
        [(Atom::Apply(Function::Log, inner), exponent)] => {
            solve(&(inner - region.exp(&root(exponent)?).ok()?), var, region)
        }
        factors
            if factors
                .iter()
                .all(|(atom, _)| matches!(atom, Atom::Apply(Function::Exp, _))) =>
        {
            let exponent: Term = factors
                .iter()
                .filter_map(|(atom, e)| Some(atom.argument()?.scaled(e)))
                .sum();
            solve(&(exponent - region.log(&target).ok()?), var, region)
        }
        _ => solve_logarithms(core, var, region),
    }
}

/// For `c log(a) - c log(b) + d`, where only a and b mention `var`.
fn solve_logarithms(core: &Term, var: &Name, region: &Region) -> Option<Term> {
    let groups = core.collect_by(|atom, _| atom.mentions(var));
    let is_log = |m: &pinsker_kernel::terms::Monomial| matches!(m.factors(), [(Atom::Apply(Function::Log, _), one)] if *one == Rat::ONE);
    let scale = groups.iter().find(|(m, _)| is_log(m)).map(|(_, c)| c)?;
    groups
        .iter()
        .all(|(m, c)| m.is_one() || (is_log(m) && (c == scale || *c == -scale)))
        .then_some(())?;
    let product = region.exp(&region.quotient(core, scale).ok()?).ok()?;
    product
        .find_atom(&|atom| matches!(atom, Atom::Apply(Function::Log, _)) && atom.mentions(var))
        .is_none()
        .then_some(())?;
    solve(&(product - Term::one()), var, region)
}
