//! Harremoës and Vajda's reduction: from all pairs of laws to those on two letters.
//!
//! Let each sum be that of h(p,q), where h is homogeneous of degree 1. Match a letter where p > q
//! with one where p < q, take out as much as possible of the pair on those two letters, and repeat;
//! what is left has p = q. So the vector of the sums is a convex combination of those of pairs on
//! two letters. Each of these is a limit of pairs with no zero mass and with p > q at the first
//! letter, since h is continuous at the letters that occur.

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Name, Range, Side};
use crate::real::extended::Extended::Finite;
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::real::symbols::{SymbolRole, numerals, variable_name};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;
use crate::sums::{Workspace, has_sign};
use crate::terms::Term;

/// The term is concave on a box of its sums, which holds their values on two letters. Its premises
/// are those bounds, the concavity, and the goal on two letters.
pub fn two_letters(goal: &Goal, laws: &[Name; 2], ranges: &[(Name, Range)]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    ensure(!strict, Rejection::StrictAtLimit)?;
    let is_symbol = |name: &str| goal.region.symbols().role(name).is_some();
    let parameters = goal.region.without(is_symbol);
    let mut sums = Vec::from_iter(term.variables().into_iter().filter(|name| is_symbol(name)));
    sums.sort_by_key(|sum| ranges.iter().position(|(name, _)| name == sum));

    let mut on_two = parameters.clone();
    let [p, q] = ["p", "q"].map(|stem| {
        let name = goal.region.fresh(stem);
        on_two = on_two.with_variable(&name, Range::unit());
        Term::var(&name)
    });
    let on_two = on_two.assuming(&(&p - &q), Signs::POSITIVE)?;

    let (mut goals, mut values, mut on_box) = (Vec::new(), Vec::new(), parameters.clone());
    for sum in &sums {
        let (masses, summand) = homogeneous_summand(&goal.region, sum, laws)?;
        let at = |p: Term, q: Term| {
            let [first, second] = masses.clone();
            on_two.substitute_checked(&summand, &[(first, p), (second, q)])
        };
        let value =
            (at(p.clone(), q.clone())? + at(Term::one() - &p, Term::one() - &q)?).reduced()?;

        let range = ranges.iter().find(|(name, _)| name == sum);
        let range = range.map(|(_, range)| range.clone()).unwrap_or_default();
        for (end, direction) in [(&range.lo, Rat::ONE), (&range.hi, -Rat::ONE)] {
            if let Some(end) = end {
                let distance = (&value - Term::from(end.value.clone())).scaled(&direction);
                goals.push(Goal::sign(&on_two, distance, !end.closed));
            }
        }
        ensure(!range.interior().is_empty(), Rejection::EmptyNewRange)?;
        on_box = on_box.with_variable(sum, range);
        values.push((sum.clone(), value));
    }

    goals.push(concavity(on_box, term, &sums)?);
    goals.push(Goal::sign(
        &on_two,
        on_two.substitute(term, &values)?,
        false,
    ));
    Ok(goals)
}

/// The names of the two masses at a new letter, and the sum's term where both are positive. At each
/// other letter that can occur, the term is checked to be the limit of that.
fn homogeneous_summand(
    region: &Region,
    sum: &Name,
    laws: &[Name; 2],
) -> Result<([Name; 2], Term), Rejection> {
    let refused = || Rejection::NotAPerspective;
    let (mut workspace, mut inner) = Workspace::on(region);
    let applied = region.symbols().application(sum).ok_or_else(refused)?;
    let (over, total) = (applied.symbol.role.over(), applied.symbol.role.summand());
    let total = total
        .filter(|_| applied.letters.is_empty())
        .ok_or_else(refused)?;

    let mut letters = Vec::new();
    for alphabet in over {
        letters.push(workspace.new_letter(&mut inner, "", alphabet)?.name);
    }
    for law in laws {
        let symbol = region.symbols().by_name.get(law).ok_or_else(refused)?;
        let is_law = symbol.role == SymbolRole::Mass { inputs: 0 } && symbol.alphabets == over;
        ensure(is_law && laws[0] != laws[1], refused())?;
    }
    let masses = laws.each_ref().map(|law| variable_name(law, &letters));

    // The summand is worked out on the box of the real variables, whatever the other sums are.
    let is_symbol = |name: &str| region.symbols().role(name).is_some();
    let mut positive = region.without(is_symbol);
    for mass in &masses {
        positive = positive.with_variable(mass, Range::positive());
    }
    let lettering = (&numerals(letters.len())[..], &letters[..]);
    let summand = workspace.total(&mut positive.clone(), total, lettering)?;
    let is_plain = |name: &Name| positive.range(name).is_ok();
    ensure(summand.variables().iter().all(is_plain), refused())?;

    // Euler's identity.
    let mut excess = -&summand;
    for mass in &masses {
        excess = excess + summand.derivative(mass)?.times(&Term::var(mass))?;
    }
    ensure(excess.vanishes()?, refused())?;

    let inner = workspace.with_consequences(inner)?.ok_or_else(refused)?;
    let cases = workspace.cases(inner, &|workspace, case| {
        let mut is_positive = Vec::new();
        for mass in &masses {
            let value = workspace.variable(case, mass)?;
            is_positive.push(has_sign(case, &value, Signs::POSITIVE)?);
        }
        Ok((is_positive, workspace.total(case, total, lettering)?))
    })?;
    for (case, found) in cases {
        let (is_positive, value) = found.map_err(|_| refused())?;
        let expected = match is_positive[..] {
            [true, true] => continue,
            [false, false] => Term::zero(),
            [is_first, _] => {
                let vanishing = &masses[usize::from(is_first)];
                let to_zero = Approach::end_of(&Range::positive(), Side::Lower);
                match positive.limit(&summand, vanishing, &to_zero)? {
                    Finite(limit) => case.substitute(&limit, &[])?,
                    _ => return Err(refused()),
                }
            }
            _ => unreachable!("there are two masses"),
        };
        ensure((value - expected).vanishes()?, refused())?;
    }
    Ok((masses, summand))
}

/// The second derivative in every direction v is at most 0. By continuity, the first coordinate of
/// v can be taken as 1.
fn concavity(mut region: Region, term: &Term, sums: &[Name]) -> Result<Goal, Rejection> {
    region.require_defined(term)?;
    for sum in sums {
        region = region.narrowed(sum, &region.range(sum)?.interior());
    }

    let mut curved = Vec::new();
    for sum in sums {
        region.require_smooth(term, sum)?;
        let slope = term.derivative(sum)?;
        // A sum in which the term is affine adds nothing to the second derivative.
        if sums.iter().any(|other| slope.mentions(other)) {
            curved.push((sum, slope));
        }
    }

    let mut directions = vec![Term::one()];
    for _ in curved.iter().skip(1) {
        let name = region.fresh("v");
        region = region.with_variable(&name, Range::default());
        directions.push(Term::var(&name));
    }
    let mut curvature = Term::zero();
    for ((_, slope), first) in curved.iter().zip(&directions) {
        for ((sum, _), second) in curved.iter().zip(&directions) {
            curvature = curvature + slope.derivative(sum)?.times(first)?.times(second)?;
        }
    }
    Ok(Goal::sign(&region, -curvature, false))
}
