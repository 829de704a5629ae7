//! Rules that hold point by point, on any region.

use serde::{Deserialize, Serialize};

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Branch, Builtin, Expr, Side};
use crate::real::evidence::Evidence;
use crate::real::functions::along_branch;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;
use crate::terms::Term;

/// An increasing function that is applied to both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Through {
    Power(u32),
    Log,
    Exp,
}

/// Closes the goal, if the evidence shows its sign.
pub fn evident(goal: &Goal, evidence: &[Evidence]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    ensure(!evidence.is_empty(), Rejection::NoEvidence)?;
    goal.region
        .require_by(term, Signs::above_zero(strict), evidence)
        .map(|()| Vec::new())
}

/// The part has the goal's sign, and the rest is nonnegative.
pub fn sum(goal: &Goal, part: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let part = goal.region.read(part)?;
    let rest = term - &part;
    Ok(vec![
        Goal::sign(&goal.region, part, strict),
        Goal::sign(&goal.region, rest, false),
    ])
}

/// The term is `factor^power` times a quotient, and both have the goal's sign. An even power needs
/// no proof, unless the goal is strict.
pub fn factor(goal: &Goal, factor: &Expr, power: u32) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = &goal.region;
    let factor = region.read(factor)?;
    let (unit, core) = factor.integer_power(&i64::from(power).into())?.cleared()?;
    let ([(monomial, content)], false) = (unit.summands(), core.is_empty()) else {
        return ensure(false, Rejection::ZeroFactor).map(|()| Vec::new());
    };

    // Exact division is tried first, since it leaves no denominator that must be shown nonzero.
    let (term_unit, term_core) = term.cleared()?;
    let exact = if core == Term::one() {
        Some(term_core)
    } else {
        term_core.divide_exactly(&core)?
    };
    let quotient = match exact {
        Some(exact) if core != Term::one() => exact.times(&term_unit)?,
        Some(_) => term.clone(),
        None => region.quotient(term, &core)?,
    };
    let quotient = quotient.over_monomial(monomial).scaled(&content.recip());

    // Where all three are defined, the formal identity between them is a true one.
    region.require_defined(&quotient)?;
    let of_factor = (strict || power % 2 == 1).then(|| Goal::sign(region, factor, strict));
    Ok(of_factor
        .into_iter()
        .chain([Goal::sign(region, quotient.expanded()?.reduced()?, strict)])
        .collect())
}

/// Writes the term as a - b, and leaves g(a) - g(b), which has the same sign for an increasing g. A
/// power is increasing for a ≥ 0, and if b < 0 there is nothing to prove.
pub fn compare(goal: &Goal, smaller: &Expr, through: Through) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = &goal.region;
    let smaller = region.read(smaller)?;
    let larger = term + &smaller;
    let image = |side: &Term| match through {
        Through::Power(n) => Ok(side.integer_power(&Rat::from(i64::from(n)))?.expanded()?),
        Through::Log => region.log(side),
        Through::Exp => region.exp(side),
    };
    ensure(through != Through::Power(0), Rejection::PowerNotPositive)?;

    // `log` has required both sides to be positive. A power needs the larger to be nonnegative.
    let difference = Goal::sign(region, image(&larger)? - image(&smaller)?, strict);
    let nonnegative =
        matches!(through, Through::Power(_)).then(|| Goal::sign(region, larger, false));
    Ok(nonnegative.into_iter().chain([difference]).collect())
}

/// Writes the term as W(z) - b, or as b - W(z) if b is to be an upper `bound`. On the branch, w e^w
/// is strictly monotone, so b is compared with W(z) by comparing b e^b with z.
pub fn lambert(goal: &Goal, of: &Expr, bound: Side) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = &goal.region;
    let w = region.read(of)?;
    let (branch, z) = match of.as_call() {
        Some((Builtin::Real(function), [z])) if let Some(branch) = Branch::of(function) => {
            (branch, region.read(z)?)
        }
        _ => return Err(Rejection::NotLambert),
    };

    let b = if bound == Side::Lower {
        w - term
    } else {
        w + term
    };
    let excess = z - b.times(&region.exp(&b)?)?;
    // w e^w increases on the principal branch, and decreases on the lower one.
    let rises = (branch == Branch::Principal) == (bound == Side::Lower);
    Ok(vec![
        Goal::sign(region, along_branch(branch, &b), false),
        Goal::sign(region, if rises { excess } else { -excess }, strict),
    ])
}

/// The product of some factors, times a weighted sum of squares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Squares {
    pub factors: Vec<Expr>,
    /// Each weight, and what it multiplies the square of.
    pub squares: Vec<(Rat, Expr)>,
}

/// Takes from the term some parts whose sign is that of their evident factors. So a factor that is
/// 0 may have any other beside it. If a part is positive, what is left need not be.
pub fn squares(goal: &Goal, parts: &[Squares]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = &goal.region;
    let (mut rest, mut signs) = (term.clone(), Signs::ZERO);
    for part in parts {
        let (mut product, mut of_squares) = (Term::zero(), Signs::ZERO);
        for (weight, root) in &part.squares {
            let root = region.read(root)?;
            product = product + root.times(&root)?.scaled(weight);
            // Only a strict goal needs to know whether a square can be 0.
            let is_nonzero =
                strict && root.summands().len() == 1 && region.sign(&root)?.is_strict();
            of_squares =
                of_squares.plus(Signs::above_zero(is_nonzero).times(Signs::of(weight.sign())));
        }

        for factor in &part.factors {
            let factor = region.read(factor)?;
            product = product.times(&factor)?;
            if of_squares != Signs::ZERO {
                of_squares = of_squares.times(region.sign(&factor)?);
            }
        }

        ensure(
            Signs::NONNEGATIVE.includes(of_squares),
            Rejection::PartMayBeNegative,
        )?;
        (rest, signs) = (rest - product, signs.plus(of_squares));
    }

    Ok(vec![Goal::sign(
        region,
        rest,
        strict && signs != Signs::POSITIVE,
    )])
}
