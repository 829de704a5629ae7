//! Zeros of a term in one variable: rational ones found numerically, and others in closed form.

use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::Region;
use pinsker_kernel::exact::{Exhausted, Rat};
use pinsker_kernel::language::{Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use rug::Rational;

use super::grid;
use super::grid::Density;
use super::line::{bisect, minimise};
use super::probe::Probe;
use super::simple::{longest_part, simplifications};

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
    if !has_long_end(&range) {
        points.retain(|x| longest_part(x) < 100);
    }
    let values: Vec<f64> = points
        .iter()
        .map(|x| margin(x, 4))
        .collect::<Result<_, _>>()?;

    let mut roots = Vec::new();
    for i in 0..points.len() {
        let Some(near) = approximate_root(&probe, &points, &values, i)? else {
            continue;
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

/// A point near a root that the grid shows at its point `i`: as a zero, as a change of sign, or as
/// a dip that almost touches 0. `values` holds the margins at the `points`.
fn approximate_root(
    probe: &Probe,
    points: &[Rational],
    values: &[f64],
    i: usize,
) -> Result<Option<Rational>, Exhausted> {
    let margin = |x: &Rational, bits| probe.margin(std::slice::from_ref(x), bits);
    let value = values[i];
    if value == 0.0 {
        return Ok(Some(points[i].clone()));
    }
    let Some(&after) = values.get(i + 1) else {
        return Ok(None);
    };

    if after.signum() == -value.signum() && after != 0.0 {
        let has_same_sign = |x: &Rational| Ok(margin(x, 1)?.signum() == value.signum());
        let (near, _) = bisect(points[i].clone(), points[i + 1].clone(), 70, has_same_sign)?;
        return Ok(Some(near));
    }

    let is_dip = i > 0 && value.abs() < 0.05 && values[i - 1] / value > 1.0 && after / value > 1.0;
    if !is_dip {
        return Ok(None);
    }
    let bracket = [i - 1, i, i + 1].map(|j| (points[j].clone(), values[j].abs()));
    let (lowest, least) = minimise(bracket, 24, |x| margin(x, 20).map(f64::abs))?;
    Ok((least < 1e-6 * value.abs()).then_some(lowest))
}

fn has_long_end(range: &Range) -> bool {
    range
        .lower()
        .into_iter()
        .chain(range.upper())
        .any(|end| end.bits() > 40)
}

/// A value of `var` at which the term is 0, if `var` can be isolated by undoing one function at a
/// time.
pub fn solve(term: &Term, var: &Name, region: &Region) -> Option<Term> {
    if let Some(root) = isolate(term, var, region) {
        return Some(root);
    }
    let (_, core) = term.cleared().ok()?;
    isolate(&core, var, region)
}

/// The roots of a quadratic in `var`, if its discriminant is evidently nonnegative. They are written
/// as 2c/(-b ± √(b²-4ac)), which needs no case for a = 0.
pub fn quadratic_roots(term: &Term, var: &Name, region: &Region) -> Result<Vec<Term>, Exhausted> {
    let Some((twice, linear)) = term.derivative(var)?.linear_in(var) else {
        return Ok(Vec::new());
    };
    let x = Term::var(var);
    let constant = term - (&linear + twice.times(&x)?.scaled(&Rat::HALF)).times(&x)?;
    let discriminant = linear.times(&linear)? - twice.times(&constant)?.scaled(&2.into());

    let mut roots = Vec::new();
    if let Ok(root) = region.power(&discriminant, &Rat::HALF) {
        for divisor in [&root - &linear, -root - &linear] {
            roots.extend(region.quotient(&constant.scaled(&2.into()), &divisor));
        }
    }
    Ok(roots)
}

fn isolate(core: &Term, var: &Name, region: &Region) -> Option<Term> {
    let groups: Vec<_> = core
        .collect_by(|atom, _| atom.mentions(var))
        .into_iter()
        .collect();
    let [(low, constant), (high, slope)] = &groups[..] else {
        return solve_logarithms(core, var, region);
    };

    // The equation is constant·low + slope·high = 0, which gives high/low.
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

/// Solves `c log(a) - c log(b) + d = 0`, where only a and b mention `var`, by exponentiating.
fn solve_logarithms(core: &Term, var: &Name, region: &Region) -> Option<Term> {
    let groups = core.collect_by(|atom, _| atom.mentions(var));
    let is_log = |monomial: &Monomial| match monomial.factors() {
        [(Atom::Apply(Function::Log, _), exponent)] => *exponent == Rat::ONE,
        _ => false,
    };
    let (_, scale) = groups.iter().find(|(monomial, _)| is_log(monomial))?;
    for (monomial, coefficient) in &groups {
        let is_of_the_form = monomial.is_one()
            || (is_log(monomial) && (coefficient == scale || *coefficient == -scale));
        if !is_of_the_form {
            return None;
        }
    }

    let product = region.exp(&region.quotient(core, scale).ok()?).ok()?;
    let is_log_of_var =
        |atom: &Atom| matches!(atom, Atom::Apply(Function::Log, _)) && atom.mentions(var);
    if product.find_atom(&is_log_of_var).is_some() {
        return None;
    }
    solve(&(product - Term::one()), var, region)
}
