//! A mean difference against a divergence, over two letters: Pinsker's inequality for the laws of
//! the inner letter given the outer, and then a square is completed.
//!
//! Given the outer letter, with masses p and q, let D and δ be the divergence and the total
//! variation of the two conditional laws. Then the divergence's summand is at least F(p,q) + ρ(p,q)
//! D, with equality for a power of x, and the mean difference of a function in [0, 1] is at most
//! σ(p,q) δ.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Divergence, Expr, GENERATOR_VARIABLE, Letter, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Role, Step};

use super::ratios::in_ratios;
use crate::budget::HALF;
use crate::search::prove::attempt::apply;
use crate::search::prove::real::whole_box::on_whole_box;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::{
    Plane, equality_at, flattened, laws_of, letterwise_step, slope_at_equality,
};

/// The parts of the summand, in the masses of the outer letter.
struct Parts {
    /// The laws of the inner letter.
    laws: [Name; 2],
    /// The generator of D, scaled so that 2 f''(1) is 1.
    generator: Term,
    /// F, ρ and σ, each with the weight of its sum. That of σ is negative.
    floor: Term,
    scale: Term,
    spread: Term,
}

/// A lemma δ² <= D - bend D², and the multiple of it that is used.
struct ConditionalBound {
    bend: Rat,
    multiple: Term,
}

impl Parts {
    fn of(region: &Region, [outer, inner]: [Letter; 2], plane: &Plane) -> Result<Parts, Stuck> {
        let laws = <[Name; 2]>::try_from(laws_of(region, plane, inner));
        let laws = laws.map_err(|_| Stuck::default())?;
        let mut summand = Term::zero();
        for (name, weight) in &plane.weights {
            summand = summand + weight.times(&flattened(region, name)?.1)?;
        }
        let is_function = |role: &Role| matches!(role, Role::Entry);
        let mut functions = region
            .indexed_in(&summand)
            .filter(|variable| is_function(&variable.role));
        let function = functions.next().ok_or_else(Stuck::default)?;
        let (difference, divergence) = summand
            .linear_in(&function.name)
            .ok_or_else(Stuck::default)?;

        let at_equality =
            |term: &Term| region.substitute_checked(term, &equality_at(region, inner));
        let curvature = at_equality(&divergence.derivative(&laws[0])?.derivative(&laws[0])?)?;
        let scale = curvature.scaled(&2.into());
        // With the outer masses at 1 too, the summand is the generator.
        let mut point = equality_at(region, outer);
        let size = region.substitute_checked(&scale, &point)?;
        point.retain(|(name, _)| *name != laws[0]);
        point.push((laws[0].clone(), Term::var(&GENERATOR_VARIABLE.into())));
        let ratios = region.with_ratio();
        Ok(Parts {
            generator: ratios.quotient(&ratios.substitute_checked(&divergence, &point)?, &size)?,
            floor: at_equality(&divergence)?,
            spread: -at_equality(&difference.derivative(&laws[0])?)?,
            scale,
            laws,
        })
    }

    /// Pinsker's inequality takes up all of ρ D. Le Cam's is sharper, for the Hellinger distance.
    fn bounds(&self, region: &Region, outer: Letter) -> Result<[ConditionalBound; 2], Stuck> {
        let at_equality =
            |term: &Term| region.substitute_checked(term, &equality_at(region, outer));
        let shape = self.spread.cleared()?.0.collect_by(|atom, _| {
            region
                .letters_of(&Term::atom(atom.clone()))
                .contains(&outer)
        });
        let shape = shape.into_keys().next().ok_or_else(Stuck::default)?;
        Ok([
            ConditionalBound {
                bend: Rat::ZERO,
                multiple: self.scale.clone(),
            },
            ConditionalBound {
                bend: Rat::new(1, 4),
                multiple: at_equality(&self.scale)?.times(&Term::single(shape, Rat::ONE))?,
            },
        ])
    }

    /// The δ at which `multiple δ² + σ δ` is least.
    fn centre(&self, region: &Region, bound: &ConditionalBound) -> Result<Term, Stuck> {
        let twice = bound.multiple.scaled(&2.into());
        Ok(region.quotient(&-&self.spread, &twice)?)
    }
}

pub fn conditionally(search: &Search, goal: &Goal, letters: [Letter; 2], plane: &Plane) -> Found {
    let (region, [outer, inner]) = (&goal.region, letters);
    let parts = Parts::of(region, letters, plane)?;
    let laws = laws_of(region, plane, outer);
    let (reference, others) = laws.split_last().ok_or_else(Stuck::default)?;
    let mut failure = Stuck::at(goal);
    for bound in parts.bounds(region, outer)? {
        // What the square leaves at D = 0 is made stationary at p = q.
        let gain = parts.spread.times(&parts.centre(region, &bound)?)?;
        let least = &parts.floor + gain.scaled(&Rat::HALF);
        let (mut multiples, mut of_reference) = (Vec::new(), plane.rest.clone());
        for law in others {
            let slope =
                region.substitute_checked(&least.derivative(law)?, &equality_at(region, outer))?;
            of_reference = of_reference + &slope;
            multiples.push((law.clone(), -slope));
        }
        multiples.push((reference.clone(), of_reference));
        let step = letterwise_step(outer, plane, &multiples);
        let next = |_, subgoal: &Goal| given_outer(search, subgoal, inner, &parts, &bound);
        attempt!(failure, HALF, search.by_then(goal, step, &next));
    }
    Err(failure)
}

/// Cites the bound for the conditional laws.
fn given_outer(
    search: &Search,
    goal: &Goal,
    inner: Letter,
    parts: &Parts,
    bound: &ConditionalBound,
) -> Found {
    let divergence = Expr::divergence(Divergence::Custom, [parts.generator.written()]);
    let square = |expr: Expr| expr.pow(Expr::integer(2));
    let mut lemma = divergence.clone();
    if !bound.bend.is_zero() {
        lemma = lemma - Expr::rational(&bound.bend) * square(divergence);
    }
    let cite = Step::Cite {
        lemma: lemma - square(Expr::divergence(Divergence::Tv, [])),
        laws: parts.laws.clone(),
    };
    let mut goals = apply(goal, &cite)?;
    let informed = goals.pop().ok_or_else(Stuck::default)?;
    // The lemma takes longest, so it is proved only once it is known to be enough.
    let known = goal.region.indexed().len();
    let [divergence, variation] = &informed.region.indexed()[known..] else {
        return Err(Stuck::at(goal));
    };
    let names = [divergence.name.clone(), variation.name.clone()];
    let last = with_conditional_sums(search, &informed, inner, parts, bound, &names)?;
    let mut steps = vec![cite];
    for lemma in &goals {
        steps.extend(search.prove(lemma)?);
    }
    steps.extend(last);
    Ok(steps)
}

/// Bounds the sums over the inner letter by ρ D + σ δ, and goes on with D and δ as variables.
fn with_conditional_sums(
    search: &Search,
    goal: &Goal,
    inner: Letter,
    parts: &Parts,
    bound: &ConditionalBound,
    names: &[Name; 2],
) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let [divergence, variation] = names.each_ref().map(Term::var);
    let lower = parts.scale.times(&divergence)? + parts.spread.times(&variation)?;
    let plane = Plane::of(region, &(term - lower), &[inner])?;
    let [law, reference] = &parts.laws;
    let slope: Term = slope_at_equality(region, &plane, inner, law)?
        .into_values()
        .sum();
    let multiples = [
        (law.clone(), -&slope),
        (reference.clone(), slope - &parts.floor),
    ];

    let square = |term: &Term| term.times(term);
    let slack = &divergence - square(&divergence)?.scaled(&bound.bend) - square(&variation)?;
    let distance = variation - parts.centre(region, bound)?;
    let take = |goal: &Goal, part: &Term, then: &dyn Fn(&Goal) -> Found| {
        let part = bound.multiple.times(part)?.written();
        search.by_then(goal, Step::Sum { part }, &|index, subgoal| match index {
            0 => on_whole_box(search, subgoal, subgoal.as_sign()?.0),
            _ => then(subgoal),
        })
    };
    let finish = |goal: &Goal| in_ratios(search, goal, goal.as_sign()?.0);
    let step = letterwise_step(inner, &plane, &multiples);
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => finish(subgoal),
        _ => take(subgoal, &slack, &|rest| {
            take(rest, &square(&distance)?, &finish)
        }),
    })
}
