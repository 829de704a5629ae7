//! From all pairs (P, Q) to those with P ≠ Q and no zero mass, by continuity.
//!
//! Along P_ε = (1-ε)P + εQ, Q_ε = (1-ε)Q + εP, every f-divergence and both extremes of p/q tend to
//! their values at (P, Q), infinite ones included. Each operation of the language is continuous on
//! the extended reals wherever the pair counts. So a weak inequality passes to the limit.

use super::Subgoals;
use super::divergence::{NormalisedGenerator, expand, perspective};
use super::statement::{comparison, hypothesis};
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Divergence, Expr, GENERATOR_VARIABLE, Name, OfPair, Pair, Range,
    Relation,
};
use crate::real::lower::ensure_well_formed;
use crate::real::region::{Member, Region};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

pub(super) const TV: &str = "TV";
pub(super) const RATIO_MIN: &str = "RMIN";
pub(super) const RATIO_MAX: &str = "RMAX";

pub fn pair(
    goal: &Goal,
    hypotheses: &[usize],
    interior: Option<&[Rat; 2]>,
    lemmas: &[Expr],
) -> Subgoals {
    let claim = comparison(goal)?;
    let parameters = &goal.region;
    ensure(
        parameters.range(TV).is_err() && parameters.range(GENERATOR_VARIABLE).is_err(),
        Rejection::AlreadyApplied,
    )?;
    ensure(!claim.relation.is_strict(), Rejection::StrictAtLimit)?;
    let mut comparisons = vec![claim];
    for &index in hypotheses {
        comparisons.push(hypothesis(goal, index)?);
    }
    // A variable that is not declared could be taken for a divergence, or be captured as `x`.
    let mut names = lemmas.iter().flat_map(Expr::free_variables);
    names.try_for_each(|name| parameters.range(&name).map(drop))?;
    let mut members = Vec::new();
    let mut leaf = |expr: &Expr, laws| name_of(parameters, expr, laws, &mut members);
    let mut expand = |expr: &Expr| expand(parameters, expr, Pair::USUAL, &mut leaf);
    // TV is always a member, since the other rules speak of it.
    expand(&Expr::divergence(Divergence::Tv, []))?;
    let expanded = comparisons.into_iter().map(|c| {
        Ok(Comparison::new(
            expand(&c.left)?,
            c.relation,
            expand(&c.right)?,
        ))
    });
    let comparisons: Vec<Comparison> = expanded.collect::<Result<_, Rejection>>()?;
    let lemmas = lemmas
        .iter()
        .map(|lemma| ensure_well_formed(lemma).and_then(|()| expand(lemma)));
    let lemmas: Vec<Expr> = lemmas.collect::<Result<_, _>>()?;

    // With P != Q and no zero mass, RMIN is in (0,1) and RMAX is above 1.
    let ranges = members
        .iter()
        .map(|member| (member.name.clone(), member.natural.clone()));
    let ratios = [
        (RATIO_MIN.into(), Range::unit()),
        (RATIO_MAX.into(), Range::open(Some(Rat::ONE), None)),
    ];
    let extremes = [(OfPair::RatioMin, RATIO_MIN), (OfPair::RatioMax, RATIO_MAX)]
        .map(|(extreme, name)| (Expr::call(extreme, []), name.into()));
    let natural = ranges
        .chain(ratios)
        .fold(parameters.clone(), |region, (name, range)| {
            region.with_variable(&name, range)
        });
    let natural = natural.of_a_pair(members, extremes);
    // Joining another pair on new letters would change the extremes of p/q, however small its
    // weight.
    let has_ratio = claim.left.calls(is_ratio) || claim.right.calls(is_ratio);
    ensure(
        !(has_ratio && interior.is_some()),
        Rejection::RatioNeedsEqualLaws,
    )?;
    let inner_values = interior_values(parameters, natural.members(), interior)?;

    let convex =
        |member: &Member| Goal::statement(parameters, Claim::Convex(member.generator.clone()));
    let mut goals: Vec<Goal> = natural.members().iter().map(convex).collect();
    let mut region = natural.clone();
    for hypothesis in &comparisons[1..] {
        let slack = convex_constraint(&natural, hypothesis)?;
        // The interior pair satisfies each hypothesis strictly.
        goals.push(Goal::sign(
            parameters,
            parameters.substitute(&slack, &inner_values)?,
            true,
        ));
        region = region.assuming(&slack, Signs::NONNEGATIVE)?;
    }
    // Each lemma is proved on these pairs, and is then a fact about them.
    for lemma in lemmas {
        let term = region.lower(&lemma)?;
        goals.push(Goal::sign(&region, term.clone(), false));
        region = region.knowing(&term, Signs::NONNEGATIVE, false)?;
    }
    goals.push(Goal::statement(
        &region,
        Claim::Compare(comparisons[0].clone()),
    ));
    Ok(goals)
}

fn is_ratio(function: Builtin) -> bool {
    matches!(
        function,
        Builtin::OfPair(OfPair::RatioMax | OfPair::RatioMin)
    )
}

/// A divergence becomes one of the `members`, which it extends. RMAX and RMIN are of P and Q.
fn name_of(
    parameters: &Region,
    expr: &Expr,
    laws: Pair,
    members: &mut Vec<Member>,
) -> Result<Expr, Rejection> {
    let reversed = laws != Pair::USUAL;
    let reciprocal = |extreme| Expr::integer(1) / Expr::call(extreme, []);
    match expr.as_call().map(|(builtin, _)| builtin) {
        Some(Builtin::Divergence(named)) => {
            let reversed = reversed && !named.is_symmetric();
            add_member(parameters, expr, named, reversed, members)
        }
        // The largest q/p is the reciprocal of the smallest p/q.
        Some(Builtin::OfPair(OfPair::RatioMax)) if reversed => Ok(reciprocal(OfPair::RatioMin)),
        Some(Builtin::OfPair(OfPair::RatioMin)) if reversed => Ok(reciprocal(OfPair::RatioMax)),
        Some(builtin) if is_ratio(builtin) => Ok(expr.clone()),
        _ => Err(Rejection::NotAboutOnePair),
    }
}

fn add_member(
    parameters: &Region,
    expr: &Expr,
    named: Divergence,
    reversed: bool,
    members: &mut Vec<Member>,
) -> Result<Expr, Rejection> {
    let written = if reversed {
        Expr::call(OfPair::Reverse, [expr.clone()])
    } else {
        expr.clone()
    };
    if members.iter().any(|member| member.divergence == written) {
        return Ok(written);
    }
    // The variable is labelled with the divergence's own text, so that goals read well.
    let name: Name = written.to_string().into();
    let is_fresh =
        parameters.range(&name).is_err() && members.iter().all(|member| member.name != name);
    ensure(is_fresh, Rejection::DivergenceNamedAsVariable)?;
    let generator = NormalisedGenerator::of(parameters, expr, reversed)?;
    // 0 <= D <= (f(0+) + f'(inf)) TV, and TV < 1.
    let mut natural = Range::open(Some(Rat::ZERO), generator.bound(parameters)?);
    // For P != Q, a divergence that separates laws is not 0.
    natural
        .lo
        .iter_mut()
        .for_each(|end| end.closed = !named.separates());
    members.push(Member {
        name,
        divergence: written.clone(),
        generator: generator.formula,
        natural,
    });
    Ok(written)
}

/// The slack of a hypothesis that the approximating pairs can be made to satisfy. They are joined,
/// on new letters and with a small weight, to a pair that satisfies it strictly. That helps if the
/// hypothesis is affine in the divergences with one side bounded, or keeps p/q in an interval.
fn convex_constraint(natural: &Region, hypothesis: &Comparison) -> Result<Term, Rejection> {
    ensure(
        hypothesis.relation != Relation::Equal,
        Rejection::IdentityWithInteriorPoint,
    )?;
    let (smaller, larger) = hypothesis.ordered();
    let sides = [natural.lower(smaller)?, natural.lower(larger)?];
    let slack = &sides[1] - &sides[0];
    let varying = |term: &Term| -> Vec<Name> {
        let is_varying = |name: &Name| {
            [RATIO_MIN, RATIO_MAX].contains(&&**name)
                || natural.members().iter().any(|m| m.name == *name)
        };
        term.variables().into_iter().filter(is_varying).collect()
    };
    let affine = |side: &Term| {
        varying(side).iter().all(|name| {
            side.linear_in(name)
                .is_some_and(|(slope, _)| varying(&slope).is_empty())
        })
    };
    let bounded = |side: &Term| {
        varying(side)
            .iter()
            .all(|name| natural.range(name).is_ok_and(|range| range.hi.is_some()))
    };
    ensure(
        sides.iter().all(affine) && sides.iter().any(bounded),
        Rejection::HypothesisNotAffine,
    )?;
    // Mixing the laws pulls p/q toward 1, which keeps an upper bound on RMAX and a lower bound on
    // RMIN.
    for (ratio, wanted) in [(RATIO_MAX, Signs::NEGATIVE), (RATIO_MIN, Signs::POSITIVE)] {
        if let Some((slope, rest)) = slack
            .linear_in(&ratio.into())
            .filter(|(slope, _)| !slope.is_empty())
        {
            ensure(
                varying(&rest).is_empty(),
                Rejection::RatioBoundDependsOnPair,
            )?;
            natural.require(&slope, wanted)?;
        }
    }
    Ok(slack)
}

/// The value of each name at the two-point pair `(p, q)`, or at P = Q.
fn interior_values(
    parameters: &Region,
    members: &[Member],
    interior: Option<&[Rat; 2]>,
) -> Result<Vec<(Name, Term)>, Rejection> {
    let (p, q) = match interior {
        Some([p, q]) => (p.clone(), q.clone()),
        None => (Rat::HALF, Rat::HALF),
    };
    ensure(
        q.is_positive() && q <= p && p < Rat::ONE,
        Rejection::InteriorPointOutOfRange,
    )?;
    let mut values = vec![
        (RATIO_MAX.into(), (&p / &q).into()),
        (RATIO_MIN.into(), ((Rat::ONE - &p) / (Rat::ONE - &q)).into()),
    ];
    for member in members {
        let value = if p == q {
            Term::zero()
        } else {
            two_point(parameters, member, &p.clone().into(), &q.clone().into())?
        };
        values.push((member.name.clone(), value));
    }
    Ok(values)
}

/// The divergence of (p, 1-p) from (q, 1-q), for p and q inside (0, 1).
pub(super) fn two_point(
    region: &Region,
    member: &Member,
    p: &Term,
    q: &Term,
) -> Result<Term, Rejection> {
    let generator = region.generator(&member.generator)?;
    let letter = |p: &Term, q: &Term| perspective(region, &generator, p, q);
    Ok((letter(p, q)? + letter(&(Term::one() - p), &(Term::one() - q))?).reduced()?)
}
