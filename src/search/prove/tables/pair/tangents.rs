//! Lower bounds on divergences in terms of TV, by two tangents on each of several ranges of TV.

use std::cell::OnceCell;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Choice, Goal, Region, Signs, Step};

use super::lemmas::{Classical, tangents_at};
use super::members::{Member, Pair, combined_generator, ratio_variable};
use super::ranges::apart_from_end;
use super::tangent_points::{TV, TangentPoints};
use crate::budget::{HALF, THIRD};
use crate::search::numeric::{Survey, middle};
use crate::search::prove::attempt::apply;
use crate::search::prove::cuts::split_at;
use crate::search::prove::forms::oriented;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::real::whole_box::on_whole_box;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{IN_MOMENTS, in_moments, sums_in};

const MAX_HALVINGS: usize = 44;
const SERIES_DEGREES: [usize; 4] = [2, 4, 7, 10];

/// The goal is that the sum of q F(p/q), plus a rest in TV, is nonnegative.
struct Cover<'a> {
    search: &'a Search,
    /// Σ |p-q|, which is 2 TV.
    variation: &'a Name,
    generator: Term,
    rest: Term,
    /// `None` if the generator has parameters.
    points: Option<TangentPoints>,
    series: [OnceCell<Option<[Term; 2]>>; 4],
}

pub fn by_two_tangents(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    (weights, rest): (&[(&Member, Term)], &Term),
) -> Found {
    let variation = pair.variation.as_ref().ok_or_else(Stuck::default)?;

    // The best tangents run off to 0 and to infinity as TV tends to 1.
    let again = |below: &Goal| by_two_tangents(search, below, pair, (weights, rest));
    if goal.region.range(variation)?.contains(&Rat::from(2))
        && let Some(found) = apart_from_end(search, goal, variation, Side::Upper, &again)
    {
        return found;
    }

    let region = pair.bounding_box.unconditional();
    let combined = combined_generator(weights)?;
    let at_one = region.substitute(&combined, &[(ratio_variable(), Term::one())])?;
    let generator = combined - &at_one;

    let twice = Term::var(&TV.into()).scaled(&Rat::from(2));
    let with_tv = region.with_ratio().with_variable(&TV.into(), Range::unit());
    let in_tv = with_tv.substitute(&generator, &[(variation.clone(), twice)])?;
    let is_fixed =
        (in_tv.variables().iter()).all(|name| *name == ratio_variable() || **name == *TV);
    let cover = Cover {
        search,
        variation,
        generator,
        rest: rest + at_one,
        points: is_fixed.then(|| TangentPoints::new(in_tv)).transpose()?,
        series: Default::default(),
    };
    Classical::TwoTangents(weights).cite(search, goal, pair, &|informed| match informed
        .region
        .universals()
        .len()
        > goal.region.universals().len()
    {
        true => cover.run(informed, 0),
        false => search.prove(informed),
    })
}

impl Cover<'_> {
    /// Proves the goal by one pair of tangents on the whole range of TV, or else halves the range.
    fn run(&self, goal: &Goal, depth: usize) -> Found {
        let range = goal.region.range(self.variation)?;
        let mut failure = Stuck::at(goal);
        let (lo, hi) = range.bounds().ok_or_else(Stuck::default)?;
        let [lo, hi, centre] = [lo, hi, &middle(range)].map(|twice| twice * Rat::HALF);
        let twice_centre = &centre * Rat::from(2);

        if let Some(points) = &self.points
            && centre.is_positive()
            && centre < Rat::ONE
        {
            // A shorter range needs tangent points that are nearer to the best.
            let digits = if lo == hi { 12 } else { 5 + depth as u32 / 2 };
            let best = points.at(&centre, digits)?.map(Term::from);
            attempt!(failure, THIRD, self.by_points(goal, &best));

            // Where the best tangents fail at the point they were made for, the goal is false or
            // tight there.
            if depth > 0 && depth.is_multiple_of(4) {
                let there =
                    (goal.region).narrowed(self.variation, &Range::point(twice_centre.clone()));
                let precise = points.at(&centre, 16)?.map(Term::from);
                if self.bounds(&there, &precise)?.is_none() {
                    return Err(failure);
                }
            }
        }

        for points in self.curves(goal, &lo, &hi, depth)? {
            attempt!(failure, HALF, self.by_points(goal, &points));
        }
        if self.points.is_none() || depth == MAX_HALVINGS || lo == hi || meter::remaining() < 1000 {
            return Err(failure);
        }

        let split = split_at(self.variation, range, &[twice_centre], false);
        let halves = apply(goal, &split)?;
        let lower = self.run(&halves[0], depth + 1)?;
        let upper = self.run(&halves[1], depth + 1)?;
        Ok([vec![split], lower, upper].concat())
    }

    /// The box of TV and of the real variables.
    fn plain(&self, region: &Region) -> Region {
        region.without(|name| name != &**self.variation && region.symbols().role(name).is_some())
    }

    /// The intercept of each tangent, with the lower bound on the term if the vertex is at that
    /// height. `None` if a tangent is undefined, or a sample contradicts a bound.
    fn bounds(&self, region: &Region, points: &[Term; 2]) -> Result<Option<[[Term; 2]; 2]>, Stuck> {
        let region = self.plain(region);
        let tangents = tangents_at(&region, &self.generator, points.each_ref());
        let Ok([[a_low, b_low], [a_high, b_high]]) = tangents else {
            return Ok(None);
        };

        let tv = Term::var(self.variation).scaled(&Rat::HALF);
        let value = [(self.variation.clone(), region.variable(self.variation)?)];
        let width = b_high - b_low + &a_low;
        let mut bounds = Vec::new();
        for vertex in [a_high, a_low] {
            let bound = &self.rest + &vertex + (&width - &vertex).times(&tv)?;
            let bound = region.substitute(&bound.reduced()?, &value)?;
            if Survey::of(&bound, &region)?.negative.is_some() {
                return Ok(None);
            }
            bounds.push([region.substitute(&vertex, &value)?, bound]);
        }
        Ok(bounds.try_into().ok())
    }

    /// The vertex is at the lower of the two intercepts.
    fn by_points(&self, goal: &Goal, points: &[Term; 2]) -> Found {
        let [high, low] = self
            .bounds(&goal.region, points)?
            .ok_or_else(Stuck::default)?;
        let excess = &high[0] - &low[0];
        let with_vertex = |case: &Goal, is_low: bool| {
            self.by_vertex(case, points, if is_low { &low } else { &high })
        };

        match goal.region.sign(&excess)? {
            signs if signs.is_mixed() => {
                let term = excess.written();
                let cases = Step::Cases { term };
                (self.search).by_then(goal, cases, &|index, case| with_vertex(case, index == 0))
            }
            signs => with_vertex(goal, Signs::NONNEGATIVE.includes(signs)),
        }
    }

    fn by_vertex(&self, goal: &Goal, points: &[Term; 2], [vertex, bound]: &[Term; 2]) -> Found {
        let search = self.search;
        let values = points.iter().chain([vertex]);
        let take = Step::Take {
            universal: goal.region.universals().len() - 1,
            values: values
                .map(|value| Choice::Number(value.written()))
                .collect(),
        };

        // The bound holds on the whole range, whichever intercept is the lower.
        let next = |index, subgoal: &Goal| match index {
            0 => on_whole_box(search, subgoal, subgoal.as_sign()?.0),
            _ => as_multiple_of_last_fact(search, subgoal),
        };
        search.by_then(goal, take, &|_, informed| {
            search.by_then(informed, self.in_total_variation(informed, bound)?, &next)
        })
    }

    /// The step that takes a bound from the goal, as a lemma about a new variable for TV.
    fn in_total_variation(&self, goal: &Goal, bound: &Term) -> Result<Step, Stuck> {
        let mut lemma = Lemma::on(goal);
        if !bound.mentions(self.variation) {
            return Ok(lemma.step(bound.written(), &Term::one()));
        }

        let mut range = goal.region.range(self.variation)?.clone();
        for end in range.lo.iter_mut().chain(&mut range.hi) {
            end.value = &end.value * Rat::HALF;
        }
        let half = Term::var(self.variation).scaled(&Rat::HALF).written();
        let twice = Term::var(&lemma.bind_within("V", range, half)?).scaled(&Rat::from(2));
        let in_tv = lemma
            .region
            .substitute(bound, &[(self.variation.clone(), twice)])?;
        Ok(lemma.step(in_tv.written(), &Term::one()))
    }

    /// Tangent points that move with TV: for equality along a curve, and for the two ends of its
    /// range.
    fn curves(
        &self,
        goal: &Goal,
        lo: &Rat,
        hi: &Rat,
        depth: usize,
    ) -> Result<Vec<[Term; 2]>, Stuck> {
        let region = &goal.region;
        let tv = region.variable(self.variation)?.scaled(&Rat::HALF);
        let (one, two) = (Term::one(), Rat::from(2));
        let (below, above) = (&one - &tv, &one + &tv);
        let mut curves = Vec::new();

        // These are the ratios of the symmetric pair on two letters.
        if depth <= 2 || lo.is_zero() {
            curves.push([
                region.quotient(&below, &above)?,
                region.quotient(&above, &below)?,
            ]);
        }

        if let Some(points) = &self.points
            && *hi <= Rat::HALF
            && (lo.is_zero() || depth <= 3)
        {
            curves.push([&one - tv.scaled(&two), &one + tv.scaled(&two)]);
            let count = if depth > 1 { 4 } else { 2 };
            for (cell, degree) in self.series.iter().zip(SERIES_DEGREES).take(count) {
                if cell.get().is_none() {
                    let _ = cell.set(points.series(degree, &tv)?);
                }
                curves.extend(cell.get().cloned().flatten());
            }
        }

        // As TV tends to 1, the low ratio tends to 0 and the high one to infinity.
        if *hi == Rat::ONE || depth <= 3 {
            let inverse = region.quotient(&one, &below)?;
            for low in [Term::zero(), below.clone(), below.times(&below)?] {
                curves.push([low, inverse.clone()]);
            }
            for high in [
                inverse.times(&inverse)?,
                Rat::from(1_000_000_000_000).into(),
            ] {
                curves.push([below.clone(), high]);
            }
        }
        curves.dedup();
        Ok(curves)
    }
}

/// Proves a goal that is a multiple of the newest fact, perhaps once their sums are multiplied out.
pub fn as_multiple_of_last_fact(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    // A term that is evidently nonnegative would have no normal form, so its negative is taken.
    let normal = |term: &Term| Ok::<_, Stuck>(-in_moments(region, &-term)?.as_sign()?.0);
    let ratio = |term: &Term, slack: &Term| {
        sums_in(region, slack).iter().rev().find_map(|sum| {
            let (above, below) = (term.linear_in(sum)?.0, slack.linear_in(sum)?.0);
            let is_weight = !above.is_empty() && sums_in(region, &below).is_empty();
            region
                .quotient(&above, &below)
                .ok()?
                .reduced()
                .ok()
                .filter(|_| is_weight)
        })
    };

    let mut newest = Vec::from_iter(region.facts().iter().rev().take(2).map(oriented));
    newest.reverse();
    for slack in newest {
        let mut multiples = Vec::from_iter(ratio(term, &slack));
        multiples.extend(ratio(&normal(term)?, &normal(&slack)?));
        multiples.dedup();
        for multiple in multiples {
            let part = slack.times(&multiple)?;
            if !in_moments(region, &(term - &part))?
                .as_sign()?
                .0
                .vanishes()?
            {
                continue;
            }
            let next = |index, subgoal: &Goal| match index {
                0 => as_real_numbers(search, subgoal),
                _ => search.by(subgoal, IN_MOMENTS),
            };
            let part = part.written();
            attempt!(
                failure,
                HALF,
                search.by_then(goal, Step::Sum { part }, &next)
            );
        }
    }
    as_real_numbers(search, goal).map_err(|_| failure)
}
