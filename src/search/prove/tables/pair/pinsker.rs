//! Inequalities of Pinsker's kind, D >= 2 f''(1) TV², for a generator that meets condition (34).
//!
//! Let c = f''(1), and B(x) = 1 - (x-1) f'''(1)/(3c). The condition says that f'' >= c/B³, so f is
//! above its tangent at 1 by at least c (x-1)²/(2B). With t = 2 TV, that is at least
//! c (t |x-1| - t² B/2), since the difference is a square over B. The mean of this under Q is c t²/2.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Signs, Squares, Step};

use super::leaves::{Plane, Ratios, at_ratio, by_part, by_summand};
use super::members::{Member, Pair, ratio_variable};
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::apart_from_zero;

/// The bound for one member, whose generator times `sign` is convex.
struct Quadratic<'a> {
    pair: &'a Pair,
    variation: &'a Member,
    /// The member, less its value for equal laws.
    divergence: Plane<'a>,
    /// f'(1), f''(1), and the slope of B.
    slope: Term,
    curvature: Term,
    tilt: Term,
}

/// Puts the bound for a member in which the term is linear, with this weight.
pub fn by_quadratic_bound(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    (member, weight): &(&Member, Term),
) -> Found {
    let sign = if goal.region.is_nonpositive(weight) {
        -Rat::ONE
    } else {
        Rat::ONE
    };
    let bound = Quadratic::of(pair, member, &sign)?;
    let slack = bound.slack()?.value()?;
    let part = weight.scaled(&sign).times(&slack)?;

    // What is left may be false at a sample, if it is about TV alone.
    let rest = &pair.term - &part;
    let is_plain = pair
        .mentioned(&rest)
        .iter()
        .all(|left| pair.is_variation(left));
    if is_plain && Survey::of(&rest, &pair.bounding_box)?.negative.is_some() {
        return Err(Stuck::at(goal));
    }

    let of_part = |part: &Goal| {
        let factor = weight.scaled(&sign);
        if factor == Term::one() {
            return bound.prove(search, part);
        }
        let (factor, power) = (factor.written(), 1);
        search.by_then(
            part,
            Step::Factor { factor, power },
            &|index, subgoal| match index {
                0 => as_real_numbers(search, subgoal),
                _ => bound.prove(search, subgoal),
            },
        )
    };
    by_part(search, goal, &part, &of_part)
}

impl<'a> Quadratic<'a> {
    fn of(pair: &'a Pair, member: &'a Member, sign: &Rat) -> Result<Quadratic<'a>, Stuck> {
        let region = pair.bounding_box.unconditional();
        let generator = member.generator.scaled(sign);
        let derivatives = region.derivatives(&generator, &Rat::ONE, 3)?.coefficients;
        let variation = pair.members.iter().find(|other| pair.is_variation(other));
        let ([value, slope, curvature, third], Some(variation)) = (&derivatives[..], variation)
        else {
            return Err(Stuck::default());
        };
        region.require(curvature, Signs::POSITIVE)?;
        let tilt = region
            .quotient(third, curvature)?
            .scaled(&Rat::new(-1, 3))
            .reduced()?;

        let x = ratio_variable();
        let bracket = Term::one() + tilt.times(&(Term::var(&x) - Term::one()))?;
        let second = generator.derivative(&x)?.derivative(&x)?;
        let margin = second.times(&bracket.integer_power(&Rat::from(3))?)? - curvature;
        if Survey::of(&margin, &region.with_ratio())?
            .negative
            .is_some()
        {
            return Err(Stuck::default());
        }

        Ok(Quadratic {
            pair,
            variation,
            divergence: Plane {
                weights: vec![(member, sign.clone().into())],
                constant: -value,
            },
            slope: slope.clone(),
            curvature: curvature.clone(),
            tilt,
        })
    }

    /// D - c t²/2, as its tangent plane in t.
    fn slack(&self) -> Result<Plane<'a>, Stuck> {
        let t = Term::var(&self.variation.name);
        let mut slack = self.divergence.clone();
        slack
            .weights
            .push((self.variation, -self.curvature.times(&t)?));
        slack.constant = slack.constant + self.half_square()?;
        Ok(slack)
    }

    /// c t²/2.
    fn half_square(&self) -> Result<Term, Stuck> {
        let t = Term::var(&self.variation.name);
        Ok(self.curvature.times(&t)?.times(&t)?.scaled(&Rat::HALF))
    }

    fn prove(&self, search: &Search, goal: &Goal) -> Found {
        let slope = &self.slope - self.half_square()?.times(&self.tilt)?;
        let summand = self.slack()?.summand(self.pair, &slope)?;
        by_summand(search, goal, self.pair, &summand, &|case| {
            self.at_letter(search, case)
        })
    }

    /// Takes the square from the term, which leaves one without TV.
    fn at_letter(&self, search: &Search, goal: &Goal) -> Found {
        let region = &goal.region;
        let masses: Term = self.pair.masses.iter().map(Term::var).sum();
        if let Some(split) = apart_from_zero(region, &masses) {
            return search.by_then(goal, split, &|_, case| self.at_letter(search, case));
        }

        let [p, q] = self
            .pair
            .masses
            .each_ref()
            .map(|mass| region.variable(mass));
        let (p, q) = (p?, q?);
        let bracket = &q + self.tilt.times(&(&p - &q))?;
        let in_ratio = |plain: &Goal| self.by_condition(search, plain, goal);
        if region.require(&bracket, Signs::POSITIVE).is_err() {
            return at_ratio(search, goal, self.pair, Ratios::OfTheCase, &|plain| {
                search.prove_screened(plain)
            });
        }

        let t = region.variable(&self.variation.name)?;
        let root = region.abs(&(&p - &q))? - t.times(&bracket)?;
        let weight = region.quotient(&self.curvature.scaled(&Rat::HALF), &bracket)?;
        let square = Step::Squares {
            parts: vec![Squares {
                factors: vec![weight.written()],
                squares: vec![(Rat::ONE, root.written())],
            }],
        };
        search.by_then(goal, square, &|_, rest| {
            at_ratio(search, rest, self.pair, Ratios::All, &in_ratio)
        })
    }

    /// The term is least at the ratio 1, since by the condition it is convex.
    fn by_condition(&self, search: &Search, goal: &Goal, outer: &Goal) -> Found {
        let is_new = |name: &Name| outer.region.range(name).is_err();
        let ratio = goal.as_sign()?.0.variables().into_iter().find(is_new);
        let convex = ratio.map(|var| Step::Convex {
            var,
            at: Expr::integer(1),
        });
        match convex.filter(|step| apply(goal, step).is_ok()) {
            Some(convex) => search.by(goal, convex),
            None => search.prove_screened(goal),
        }
    }
}
