//! From a claim about several laws to one about sums over letters, with no zero mass.
//!
//! Let T be the channel that mixes a letter with a uniform one, with a weight ε for each alphabet.
//! Pass every named law, and the output of every channel, through T. The laws that a divergence
//! compares are then the images of two laws under one channel. So it is no larger than theirs, by
//! data processing, and tends to it, since it is lower semicontinuous. The inputs of a channel go to
//! the limit before its output does, while all the masses of the output are still positive. Last, g
//! is brought back from (1-δ)g + δc. Each operation is continuous where the instance counts, so a
//! weak inequality passes to the limit.

use super::Subgoals;
use super::citation::{Citation, Cited, informed, whole_variables};
use super::masses::MassVariables;
use super::statement::{comparison, hypothesis};
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Expr, Function, GENERATOR_VARIABLE, LawTerm, Name, Object, OfPair,
    Quantity, Range, Relation, Setting, Signature,
};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};

pub fn laws(
    goal: &Goal,
    hypotheses: &[usize],
    cites: &[Citation],
    induct: Option<&Name>,
) -> Subgoals {
    let (claim, parameters) = (
        comparison(goal)?.map(Expr::with_explicit_laws),
        &goal.region,
    );
    ensure(
        !parameters.is_of_laws() && parameters.range(GENERATOR_VARIABLE).is_err(),
        Rejection::AlreadyApplied,
    )?;
    ensure(!claim.relation.is_strict(), Rejection::StrictAtLimit)?;
    let mut given = Vec::new();
    for &index in hypotheses {
        given.push(preserved(parameters, hypothesis(goal, index)?)?);
    }
    ensure(
        given
            .iter()
            .filter(|own| own.setting().has(Object::Function))
            .count()
            <= 1,
        Rejection::TwoFixedMeans,
    )?;
    let stages = induct
        .map(|var| stages(goal, &claim, &given, var))
        .transpose()?;
    let cited: Vec<Cited> = cites
        .iter()
        .map(|own| own.instance(goal))
        .collect::<Result<_, _>>()?;

    // What is cited must need no more laws than the claim has, and no more of their alphabets.
    let stated = Vec::from_iter(given.iter().chain([&claim]));
    let derived = cited
        .iter()
        .flat_map(|own| own.conditions.iter().chain([&own.claim]));
    let all = stated
        .iter()
        .copied()
        .chain(derived)
        .chain(stages.iter().flatten());
    let (own, signature) = (signature_of(stated.iter().copied())?, signature_of(all)?);
    ensure(
        own.laws == signature.laws && own.channels == signature.channels,
        Rejection::OtherAlphabets,
    )?;

    for Citation { lemma, laws, .. } in cites {
        let explicit = Vec::from_iter(lemma.expressions().map(Expr::with_explicit_laws));
        let own = Signature::of(&explicit).map_err(Rejection::IllFormed)?;
        ensure(signature.fits(&own, laws), Rejection::AlphabetsNotShared)?;
    }

    // The claim is unfolded before any fact is known, since none need hold on the way to the limit.
    let mut masses = MassVariables::new(parameters, signature, whole_variables(goal)?)?;
    // In an instance, weights that miss 1 could be hidden in a larger mixture.
    let mut substituted = cites.iter().flat_map(|own| &own.laws);
    substituted.try_for_each(|(_, law)| masses.check(law))?;
    let unfolded = masses.comparison(&with_two_letters(&claim))?;
    let mut unfold = |own: &Comparison| masses.comparison(&with_two_letters(own));
    let (mut facts, mut conditions, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    for own in &given {
        facts.push(unfold(own)?);
    }
    let mut lemmas = Vec::new();
    for own in cited {
        for condition in &own.conditions {
            conditions.push(unfold(condition)?);
        }
        lemmas.push(unfold(&own.claim)?);
        goals.push(own.lemma);
    }
    let stages = stages
        .map(|[base, step]| Ok::<_, Rejection>([unfold(&base)?, unfold(&step)?]))
        .transpose()?;

    let statement = |region: &Region, claim| Goal::statement(region, Claim::Compare(claim));
    let region = facts
        .iter()
        .try_fold(masses.region().clone(), |region, fact| {
            informed(&region, fact)
        })?;
    goals.extend(masses.convexity());
    goals.extend(
        conditions
            .into_iter()
            .map(|condition| statement(&region, condition)),
    );
    let region = lemmas
        .iter()
        .try_fold(region, |region, fact| informed(&region, fact))?;
    match stages {
        None => goals.push(statement(&region, unfolded)),
        Some([base, step]) => goals.extend([
            statement(&region, base),
            statement(&informed(&region, &unfolded)?, step),
        ]),
    }
    Ok(goals)
}

fn signature_of<'a>(
    comparisons: impl Iterator<Item = &'a Comparison>,
) -> Result<Signature, Rejection> {
    let signature = Signature::of(comparisons.flat_map(Comparison::sides));
    let signature = signature.map_err(Rejection::IllFormed)?;
    let objects = [Object::Laws, Object::Function, Object::Several].map(Setting::of);
    ensure(
        signature.setting.is_within(objects.into_iter().collect()),
        Rejection::NotAboutLaws,
    )?;
    Ok(signature)
}

/// The claim for the least value of a whole variable, and for the one after the present.
fn stages(
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
    var: &Name,
) -> Result<[Comparison; 2], Rejection> {
    let range = goal.region.range(var)?;
    let least = range
        .lo
        .as_ref()
        .filter(|end| end.closed && end.value.is_integer());
    let (Some(least), true) = (least, whole_variables(goal)?.contains(&var)) else {
        return Err(Rejection::InductionNotOnWholeNumbers);
    };
    let mentions = |own: &Comparison| own.slacks()[0].free_variables().contains(var);
    ensure(
        !given.iter().any(mentions)
            && !goal
                .region
                .facts()
                .iter()
                .any(|fact| fact.term.mentions(var)),
        Rejection::HypothesisVariesInInduction,
    )?;
    let values = [
        Expr::rational(&least.value),
        Expr::var(var) + Expr::integer(1),
    ];
    Ok(values.map(|value| claim.substitute(&[(var.clone(), value)])))
}

fn mean_of_g(mean: Quantity) -> Expr {
    let g = Expr::call(Builtin::Quantity(Quantity::FunctionValue), []);
    Expr::call(Builtin::Quantity(mean), [g])
}

/// `kl` jumps at its corners. But mixing g with a constant passes both its means through one channel,
/// so their `kl` converges all the same, and may be written out.
fn with_two_letters(claim: &Comparison) -> Comparison {
    let [a, b] = [Quantity::MeanUnderP, Quantity::MeanUnderQ].map(mean_of_g);
    let letter = |p: Expr, q: Expr| p.clone() * Expr::call(Function::Log, [p / q]);
    let rest = |mean: &Expr| Expr::integer(1) - mean.clone();
    let written_out = |side: Expr, [p, q]: [&Expr; 2]| {
        let sum = letter(p.clone(), q.clone()) + letter(rest(p), rest(q));
        side.replaced(
            &Expr::call(Function::BinaryKl, [p.clone(), q.clone()]),
            &sum,
        )
    };
    claim.map(|side| {
        [[&a, &b], [&b, &a]]
            .into_iter()
            .fold(side.clone(), written_out)
    })
}

/// As much of a hypothesis as the approximations keep. T lessens a divergence of laws that pass
/// through no other channel, and moves each mass and each ratio toward the middle. The mean of g
/// keeps its side of a number c inside (0,1), if g is mixed with c and then shifted slightly.
fn preserved(parameters: &Region, hypothesis: &Comparison) -> Result<Comparison, Rejection> {
    let hypothesis = hypothesis.map(Expr::with_explicit_laws);
    let (smaller, larger) = hypothesis.ordered();
    let is_equation = hypothesis.relation == Relation::Equal;
    let at_most = |a: &Expr, b: &Expr| Comparison::new(a.clone(), Relation::AtMost, b.clone());
    let means = [Quantity::MeanUnderP, Quantity::MeanUnderQ].map(mean_of_g);
    for (quantity, bound, is_above) in [(smaller, larger, true), (larger, smaller, false)] {
        if !bound.setting().is_real() {
            continue;
        }
        if means.contains(quantity) {
            parameters.require_within(&parameters.lower(bound)?, &Range::unit())?;
            return Ok(if is_equation {
                hypothesis.clone()
            } else {
                at_most(smaller, larger)
            });
        }
        let has_channel = quantity
            .laws()
            .iter()
            .any(|law| matches!(law, LawTerm::Through(..)));
        let name = quantity.as_between().map_or(quantity, |(name, _)| name);
        let falls = match name.as_call().map(|(own, _)| own) {
            Some(Builtin::Divergence(_) | Builtin::OfPair(OfPair::Renyi | OfPair::RatioMax)) => {
                true
            }
            Some(
                Builtin::OfPair(OfPair::Bhattacharyya | OfPair::RatioMin)
                | Builtin::Quantity(Quantity::LeastMass),
            ) => false,
            _ => continue,
        };
        if !has_channel && (is_equation || falls == is_above) {
            return Ok(if falls {
                at_most(quantity, bound)
            } else {
                at_most(bound, quantity)
            });
        }
    }
    Err(Rejection::HypothesisLostAtLimit)
}
