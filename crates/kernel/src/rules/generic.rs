//! Rules for a generator f of which nothing is known but its hypotheses.

use super::Subgoals;
use super::citation::informed;
use super::extent::{Extents, is_affine};
use super::statement::{comparison, hypothesis};
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{
    Claim, Comparison, Divergence, Expr, Generic, Name, Object, OfGenerator, Quantity, Range,
    Relation,
};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;

fn at_most(smaller: Expr, larger: Expr) -> Comparison {
    Comparison::new(smaller, Relation::AtMost, larger)
}

fn generator_of(claim: &Comparison) -> Result<&Name, Rejection> {
    claim.generator().ok_or(Rejection::NoGeneratorVariable)
}

/// Gilardoni's inequality, as the rule `quadratic` takes it: with f''(1), or with σ² = 1/(4 f''(1)).
pub fn quadratic_bounds(generator: &Name) -> [Comparison; 2] {
    let [second, sigma] = [OfGenerator::F2, OfGenerator::Sigma]
        .map(|own| Expr::call(own, [Expr::generic_formula(generator)]));
    let (two, divergence) = (|| Expr::integer(2), Expr::generic_divergence(generator));
    let squared = Expr::divergence(Divergence::Tv, []).pow(two());
    [
        at_most(two() * second * squared.clone(), divergence.clone()),
        at_most(squared, two() * sigma.pow(two()) * divergence),
    ]
}

/// The Fenchel-Young inequality, as the rule `young` takes it.
pub fn young_bound(generator: &Name, point: &Expr, slope: &Expr) -> Comparison {
    let value = Generic::Value.of(generator, Some(point.clone()));
    let conjugate = Generic::Conjugate.of(generator, Some(slope.clone()));
    at_most(point.clone() * slope.clone(), value + conjugate)
}

/// Gilardoni's theorem: condition (34) gives D >= 2 f''(1) TV².
pub fn quadratic(goal: &Goal) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let generator = generator_of(claim)?;
    ensure(
        quadratic_bounds(generator).contains(claim)
            && given.contains(&Comparison::meets_condition34(generator)),
        Rejection::NotGilardoni,
    )?;
    Ok(Vec::new())
}

/// The conjugate is the supremum of xy - f(x).
pub fn young(goal: &Goal, point: &Expr, slope: &Expr) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let generator = generator_of(claim)?;
    ensure(
        *claim == young_bound(generator, point, slope),
        Rejection::NotFenchelYoung,
    )?;
    goal.region.read(slope)?;
    match point.as_generic() {
        Some((Generic::Maximiser, _, Some(at))) => ensure_attained(goal, given, generator, at)?,
        _ => drop(
            goal.region
                .require(&goal.region.read(point)?, Signs::POSITIVE)?,
        ),
    }
    Ok(Vec::new())
}

/// That `argmax` attains the supremum, as the rule `maximiser` takes it.
pub fn young_equality(generator: &Name, slope: &Expr) -> Comparison {
    let point = Generic::Maximiser.of(generator, Some(slope.clone()));
    Comparison {
        relation: Relation::Equal,
        ..young_bound(generator, &point, slope)
    }
}

/// Below `recession(f)`, xy - f(x) tends to -inf with x, and so has a largest value on [0, inf).
pub fn maximiser(goal: &Goal, slope: &Expr) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let generator = generator_of(claim)?;
    ensure(
        *claim == young_equality(generator, slope),
        Rejection::NotTheMaximiser,
    )?;
    ensure_attained(goal, given, generator, slope).map(|()| Vec::new())
}

fn ensure_attained(
    goal: &Goal,
    given: &[Comparison],
    generator: &Name,
    slope: &Expr,
) -> Result<(), Rejection> {
    goal.region.read(slope)?;
    let needed = Comparison::below_recession(generator, slope);
    ensure(
        given.contains(&needed),
        Rejection::MissingHypothesis(Box::new(needed)),
    )
}

/// A claim that is affine in sums over the letters is the sum of one claim for each letter.
///
/// The hypothesis is `sup(h) <= recession(f)`. Let a letter add F to `DF(f)`, and C to
/// `EQ(conjugate(f)(h))`. Then p h <= F + C: if q > 0, that is q times the Fenchel-Young inequality
/// at p/q, and if q = 0, then F is p times `recession(f)` and C is 0. If the hypothesis is strict,
/// the conjugate is attained at every letter.
pub fn young_at_letters(goal: &Goal, index: usize) -> Subgoals {
    let (claim, given, hypothesis) = (
        comparison(goal)?,
        goal.as_statement()?.1,
        hypothesis(goal, index)?,
    );
    let (generator, (bounded, bound)) = (generator_of(claim)?, hypothesis.ordered());
    ensure(
        bounded.as_quantity() == Some(Quantity::Supremum)
            && *bound == Generic::Recession.of(generator, None),
        Rejection::NotBoundedByRecession,
    )?;
    ensure(
        !claim.relation.is_strict()
            && claim.setting().main_object() == Some(Object::Function)
            && !goal.region.is_of_laws(),
        Rejection::NotWeakAboutFunction,
    )?;
    let (slope, (smaller, larger)) = (bounded.children()[0], claim.ordered());
    let letter = OneLetter::new(
        &goal.region,
        generator,
        slope,
        hypothesis.relation.is_strict(),
    )?;
    let mut extents = Extents::new(&goal.region, given);
    for (sum, _) in letter
        .unbounded
        .iter()
        .filter(|(sum, _)| claim.parts().contains(&sum))
    {
        ensure(
            claim.relation != Relation::Equal && extents.rises_with(larger, sum)?,
            Rejection::UnsettledAtInfinity(sum.clone()),
        )?;
    }
    let slack = larger.clone() - smaller.clone();
    let is_sum = |own: &Expr| !own.is_number() && !own.is_operation() && !letter.is_mean_of_g(own);
    ensure(
        is_affine(&mut extents, &slack, &is_sum)?,
        Rejection::NotAffineInSums,
    )?;
    let with_sums = |value: &dyn Fn(&Expr) -> Result<Expr, Rejection>| {
        slack.try_map_parts(&mut |part| {
            if is_sum(part) {
                value(part)
            } else {
                letter.at(part)
            }
        })
    };
    let (whole, constant) = (
        with_sums(&|sum| letter.summand(sum))?,
        with_sums(&|_| Ok(Expr::integer(0)))?,
    );
    // The constant is shared out among the letters, as P is.
    let share = whole - constant.clone() + letter.p.clone() * constant;
    let relation = if claim.relation == Relation::Equal {
        Relation::Equal
    } else {
        Relation::AtMost
    };
    let claim = Claim::Compare(Comparison::new(Expr::integer(0), relation, share));
    Ok([
        extents.convexity(),
        vec![Goal::statement(&letter.region, claim)],
    ]
    .concat())
}

/// The variables for one letter, and what is known of them.
struct OneLetter {
    region: Region,
    p: Expr,
    q: Expr,
    /// For what has a value at the letter.
    values: Vec<(Expr, Expr)>,
    /// For what the letter adds to each sum that may be infinite.
    unbounded: Vec<(Expr, Expr)>,
}

impl OneLetter {
    fn new(
        parameters: &Region,
        generator: &Name,
        slope: &Expr,
        is_attained: bool,
    ) -> Result<OneLetter, Rejection> {
        let mut region = parameters.clone();
        let mut variable = |stem: &str, range: Range| {
            let name = region.fresh(stem);
            region = region.extended(&name, range)?;
            Ok::<_, Rejection>(Expr::var(&name))
        };
        let (unit, g) = (
            || Range::closed(Rat::ZERO, Rat::ONE),
            Quantity::FunctionValue.value(),
        );
        let (p, q) = (variable("p", unit())?, variable("q", unit())?);
        let mut values = vec![(g.clone(), variable("g", unit())?)];
        for mean in [Quantity::MeanUnderP, Quantity::MeanUnderQ].map(|own| own.of(g.clone())) {
            if slope.parts().contains(&&mean) {
                values.push((mean, variable("m", unit())?));
            }
        }
        let (divergence, conjugate) = (
            Expr::generic_divergence(generator),
            Generic::Conjugate.of(generator, Some(slope.clone())),
        );
        let mut unbounded = vec![(divergence.clone(), variable("F", Range::default())?)];
        let mean_of_conjugate = Quantity::MeanUnderQ.of(conjugate.clone());
        if is_attained {
            let maximiser = Generic::Maximiser.of(generator, Some(slope.clone()));
            values.push((
                Generic::Value.of(generator, Some(maximiser.clone())),
                variable("v", Range::default())?,
            ));
            values.push((maximiser, variable("r", Range::nonnegative())?));
            values.push((conjugate, variable("c", Range::default())?));
        } else {
            unbounded.push((mean_of_conjugate.clone(), variable("C", Range::default())?));
        }
        let mut letter = OneLetter {
            region,
            p,
            q,
            values,
            unbounded,
        };
        let added = letter.summand(&divergence)? + letter.summand(&mean_of_conjugate)?;
        let mut facts = vec![at_most(letter.p.clone() * letter.at(slope)?, added)];
        if is_attained {
            facts.push(young_equality(generator, slope).try_map(|side| letter.at(side))?);
        }
        for fact in facts {
            letter.region = informed(&letter.region, &fact)?;
        }
        Ok(letter)
    }

    /// A mean of g that stands in h is a number to every letter, and is not taken apart.
    fn is_mean_of_g(&self, part: &Expr) -> bool {
        part.as_quantity().is_some() && self.values.iter().any(|(own, _)| own == part)
    }

    /// The value of an expression at the letter.
    fn at(&self, expr: &Expr) -> Result<Expr, Rejection> {
        expr.try_map_parts(&mut |part| {
            let found = self.values.iter().find(|(own, _)| own == part);
            found
                .map(|(_, value)| value.clone())
                .ok_or_else(|| no_place_for(part))
        })
    }

    /// What the letter adds to a sum.
    fn summand(&self, sum: &Expr) -> Result<Expr, Rejection> {
        let mass = match (
            self.unbounded.iter().find(|(own, _)| own == sum),
            sum.as_quantity(),
        ) {
            (Some((_, summand)), _) => return Ok(summand.clone()),
            (_, Some(Quantity::MeanUnderP)) => &self.p,
            (_, Some(Quantity::MeanUnderQ)) => &self.q,
            _ => return Err(no_place_for(sum)),
        };
        Ok(mass.clone() * self.at(sum.children()[0])?)
    }
}

fn no_place_for(part: &Expr) -> Rejection {
    Rejection::NoValueAtOneLetter(part.clone())
}
