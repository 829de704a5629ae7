//! Encloses a supremum over one or two reals, by branch and bound.
//!
//! The range is covered by closed boxes. The body is bounded on each by its enclosure, by the mean
//! value theorem, and next to an end of the range by its growth there. The box with the largest
//! bound is split, until that bound meets the best value that a point has.

use std::collections::BTreeMap;

use pinsker_kernel::language::Range;
use rug::Rational;
use rug::float::OrdFloat;

use super::ascent::TERMS_OF_A_POINT;
use super::bounds::is_at_most;
use super::machine::{Arithmetic, Held, Machine};
use super::node::Optimum;
use crate::fault::LocatedFault;
use crate::interval::{Certified, Fault, Growth, Real, Sloped, Value, from_rug, precision, to_rug};
use crate::row::RowKind;

/// The most boxes for each bit of precision, in one dimension and in two.
const BOXES_PER_BIT: [u32; 2] = [8, 40];

/// Nested optima are sought to this many times fewer bits, since their numbers of boxes multiply.
const NESTED_COARSENESS: u32 = 16;

/// A box on which nothing is known after this many splits has a pole, or a jump, in it.
const MOST_BLIND_SPLITS: u32 = 60;

/// The lower and the upper end of one side of a box. A missing end is infinite.
type Side = [Option<Rational>; 2];

struct Region {
    sides: Vec<Side>,
    upper: Value<Certified>,
    splits: u32,
}

struct BranchAndBound<'a, 'b> {
    machine: &'a mut Machine<'b, Certified>,
    /// The machine for enclosures on a box, which passes over the points that have no value.
    lenient: Machine<'static, Certified>,
    sloped: Machine<'static, Sloped>,
    growing: Machine<'static, Growth>,
    optimum: &'a Optimum,
    ranges: Vec<&'a Range>,
    /// The largest value that a point is known to have.
    best: Value<Certified>,
}

/// Whether every point of a box meets the fault, and is skipped.
fn is_skipped(located: &LocatedFault) -> bool {
    matches!(located.fault, Fault::NoValue(_) | Fault::OutOfDomain(_))
}

fn enclosure([lo, hi]: &Side) -> Certified {
    Certified::from_ends([lo.as_ref(), hi.as_ref()])
}

/// A point inside. An unbounded side is cut ever further out.
fn middle(side: &Side) -> Rational {
    match side {
        [Some(lo), Some(hi)] => (lo.clone() + hi) / 2u8,
        [Some(lo), None] if *lo >= 0 => lo.clone() * 4u8 + 1u8,
        [None, Some(hi)] if *hi <= 0 => hi.clone() * 4u8 - 1u8,
        _ => Rational::new(),
    }
}

/// The upper end of a bound, by which the boxes are ordered.
fn rank(bound: &Value<Certified>) -> OrdFloat {
    match bound {
        Value::Finite(number) => number.interval().hi().clone().into(),
        _ => rug::Float::with_val(2, f64::INFINITY).into(),
    }
}

/// The lesser of two upper bounds.
fn sharper(first: Value<Certified>, second: Value<Certified>) -> Value<Certified> {
    let is_nothing = matches!(second, Value::Infinite { positive: false });
    if is_nothing || is_at_most(&second, &first) || rank(&second) < rank(&first) {
        second
    } else {
        first
    }
}

impl<N: Arithmetic> Machine<'_, N> {
    fn assign_reals(&mut self, optimum: &Optimum, values: impl IntoIterator<Item = N>) {
        for (unknown, value) in optimum.unknowns.iter().zip(values) {
            self.assign(unknown.cell, Held::Number(Value::Finite(value)));
        }
    }
}

impl<'b> Machine<'b, Certified> {
    /// Improves on the bounds `best` and inf, if the optimum is over one or two reals.
    pub(super) fn enclose(
        &mut self,
        optimum: &Optimum,
        best: Value<Certified>,
    ) -> [Value<Certified>; 2] {
        let mut ranges = Vec::new();
        for unknown in &optimum.unknowns {
            match (&unknown.kind, &unknown.sizes) {
                (RowKind::Values(span), None) if ranges.len() < 2 => ranges.push(&span.range),
                _ => return [best, Value::INFINITY],
            }
        }

        let (sloped, growing) = (self.converted(Sloped::fixed), self.converted(Growth::fixed));
        let mut lenient = self.converted(Certified::clone);
        lenient.is_lenient = true;
        let mut search = BranchAndBound {
            machine: self,
            lenient,
            sloped,
            growing,
            optimum,
            ranges,
            best,
        };
        let mut upper = search.run();

        // An unbounded enclosure holds real numbers, and their supremum may be infinite.
        if upper
            .finite()
            .is_some_and(|bound| bound.interval().hi().is_infinite())
        {
            upper = Value::INFINITY;
        }
        [search.best.clone(), upper.max(search.best)]
    }
}

impl BranchAndBound<'_, '_> {
    /// An upper bound on the body, wherever it may be above the best value.
    fn run(&mut self) -> Value<Certified> {
        let side = |range: &&Range| [range.lower(), range.upper()].map(|end| end.map(to_rug));
        let sides = Vec::from_iter(self.ranges.iter().map(side));
        let mut parts = vec![Region {
            sides,
            upper: Value::INFINITY,
            splits: 0,
        }];

        // Among equal bounds the latest box is taken, so that a pole is found soon.
        let (mut regions, mut count) = (BTreeMap::new(), 0);
        loop {
            for mut region in parts {
                count += 1;
                region.upper = sharper(region.upper, self.upper_bound(&region.sides));
                if !is_at_most(&region.upper, &self.best) {
                    regions.insert((rank(&region.upper), count), region);
                }
            }

            let Some((_, highest)) = regions.pop_last() else {
                return -Value::INFINITY;
            };
            let is_blind = rank(&highest.upper).as_float().is_infinite()
                && highest.splits >= MOST_BLIND_SPLITS;
            let is_spent = count >= BOXES_PER_BIT[self.ranges.len() - 1] * self.bits()
                || self
                    .machine
                    .count(TERMS_OF_A_POINT, &self.optimum.body.place)
                    .is_err();
            parts = self.halves(&highest);
            if is_blind
                || is_spent
                || parts.is_empty()
                || self.machine.no_law.is_some()
                || self.is_close_to_best(&highest.upper)
            {
                // Its upper end bounds every box that is left.
                return match regions.is_empty() {
                    true => highest.upper,
                    false => highest
                        .upper
                        .converted(|bound| Certified::Within(bound.interval().into_owned())),
                };
            }
        }
    }

    /// The precision that is aimed at.
    fn bits(&self) -> u32 {
        match self.machine.is_nested {
            true => precision() / NESTED_COARSENESS,
            false => precision(),
        }
    }

    /// Whether the two agree to three quarters of the precision.
    fn is_close_to_best(&self, upper: &Value<Certified>) -> bool {
        let Value::Finite(best) = &self.best else {
            return is_at_most(upper, &self.best);
        };
        let (upper, best) = (rank(upper), best.interval().hi().clone());
        let bits = self.bits() / 4 * 3;
        let scale = best
            .clone()
            .abs()
            .max(&(rug::Float::with_val(2, 1) >> bits));
        upper.as_float().clone() - best <= scale >> bits
    }

    /// The two halves of a box, or none if it is a point. The sides are split in turn.
    fn halves(&self, region: &Region) -> Vec<Region> {
        let count = region.sides.len();
        let mut axes = (0..count).map(|turn| (turn + region.splits as usize) % count);
        let is_wide =
            |&axis: &usize| matches!(&region.sides[axis], [lo, hi] if lo != hi || lo.is_none());
        let Some(axis) = axes.find(is_wide) else {
            return Vec::new();
        };

        let cut = middle(&region.sides[axis]);
        let ends = match self.optimum.unknowns[axis].is_whole {
            true => [cut.clone().floor(), cut.floor() + 1u8],
            false => [cut.clone(), cut],
        };
        let mut halves = Vec::new();
        for (half, end) in ends.into_iter().enumerate() {
            let mut sides = region.sides.clone();
            sides[axis][1 - half] = Some(end);
            halves.push(Region {
                sides,
                upper: region.upper.clone(),
                splits: region.splits + 1,
            });
        }
        halves
    }

    /// The bound from the enclosure of the body, and whether the conditions hold on all the box.
    fn enclosed(&mut self, sides: &[Side]) -> (Value<Certified>, bool) {
        self.lenient
            .assign_reals(self.optimum, sides.iter().map(enclosure));
        self.lenient.has_hedged = false;

        let mut is_inside = true;
        for condition in &self.optimum.conditions {
            match self.lenient.holds(condition) {
                Ok(Some(true)) => is_inside &= !self.lenient.has_hedged,
                Ok(Some(false)) => return (-Value::INFINITY, false),
                Err(fault) if is_skipped(&fault) => return self.skipped(fault),
                Ok(None) | Err(_) => is_inside = false,
            }
        }

        // A term that is infinite on a part of the box has no enclosure, and still has bounds.
        let mut bounds = self.lenient.bounds(&self.optimum.body);
        if bounds
            .as_ref()
            .is_err_and(|located| located.fault == Fault::Undecided)
        {
            self.lenient.splits_at_infinity = true;
            bounds = self.lenient.bounds(&self.optimum.body);
            self.lenient.splits_at_infinity = false;
        }
        match bounds {
            Ok([_, upper]) => (upper, is_inside),
            Err(fault) if is_skipped(&fault) => self.skipped(fault),
            Err(_) => (Value::INFINITY, is_inside),
        }
    }

    fn skipped(&mut self, fault: LocatedFault) -> (Value<Certified>, bool) {
        self.machine.skip(fault);
        (-Value::INFINITY, false)
    }

    fn upper_bound(&mut self, sides: &[Side]) -> Value<Certified> {
        let (mut upper, is_inside) = self.enclosed(sides);
        if is_at_most(&upper, &self.best) {
            return upper;
        }

        upper = sharper(upper, self.by_slopes(sides));
        for axis in 0..sides.len() {
            for end in 0..2 {
                if !is_at_most(&upper, &self.best)
                    && let Some(bound) = self.by_growth(sides, axis, end, is_inside)
                {
                    upper = sharper(upper, bound);
                }
            }
        }
        upper
    }

    fn try_point(&mut self, mut point: Vec<Rational>) {
        for (value, unknown) in point.iter_mut().zip(&self.optimum.unknowns) {
            if unknown.is_whole {
                value.floor_mut();
            }
        }
        if !self
            .ranges
            .iter()
            .zip(&point)
            .all(|(range, value)| range.contains(&from_rug(value)))
        {
            return;
        }

        self.machine
            .assign_reals(self.optimum, point.into_iter().map(Certified::Exact));
        if let Some(value) = self.machine.attained(self.optimum) {
            self.best = self.best.clone().max(value);
        }
    }

    /// f(x) <= f(c) + Σ slope_i (x_i - c_i). Where f is monotone, c is on the face that it rises to.
    fn by_slopes(&mut self, sides: &[Side]) -> Value<Certified> {
        let variable = |(axis, side)| Sloped::variable(enclosure(side), axis);
        self.sloped
            .assign_reals(self.optimum, sides.iter().enumerate().map(variable));
        let centre = Vec::from_iter(sides.iter().map(middle));
        let Ok(Value::Finite(body)) = self.sloped.value(&self.optimum.body) else {
            self.try_point(centre);
            return Value::INFINITY;
        };

        let (mut point, mut rise) = (centre.clone(), Certified::integer(0));
        for (axis, (side, slope)) in sides.iter().zip(&body.slopes).enumerate() {
            match side {
                [_, Some(hi)] if slope.is_nonnegative() => point[axis] = hi.clone(),
                [Some(lo), _] if slope.neg().is_nonnegative() => point[axis] = lo.clone(),
                _ => {
                    rise = rise
                        .add(&slope.mul(&enclosure(side).sub(&Certified::rational(&point[axis]))))
                }
            }
        }

        self.machine
            .assign_reals(self.optimum, point.iter().map(Certified::rational));
        let bound = match self.machine.value(&self.optimum.body) {
            Ok(at_point) => at_point + Value::Finite(rise),
            Err(_) => Value::INFINITY,
        };
        if !is_at_most(&bound, &self.best) {
            if point != centre {
                self.try_point(centre);
            }
            self.try_point(point);
        }
        bound
    }

    /// The bound on a box that reaches one end of a range. The variable is ±s, or the end ± 1/s.
    fn by_growth(
        &mut self,
        sides: &[Side],
        axis: usize,
        end: usize,
        is_inside: bool,
    ) -> Option<Value<Certified>> {
        let (side, range) = (&sides[axis], self.ranges[axis]);
        let of_range = [&range.lo, &range.hi][end].as_ref();
        (side[end] == of_range.map(|end| to_rug(&end.value))).then_some(())?;

        let (inner, outward) = (side[1 - end].clone()?, if end == 0 { -1 } else { 1 });
        let variable = match &side[end] {
            None => Growth::tail(inner * outward)?.mul(&Growth::integer(outward)),
            Some(outer) if *outer == inner || self.optimum.unknowns[axis].is_whole => return None,
            Some(outer) => {
                let nearness = Growth::tail((inner - outer).abs().recip())?;
                Growth::rational(outer).sub(&Growth::integer(outward).div(&nearness))
            }
        };
        let mut values = Vec::from_iter(sides.iter().map(|side| Growth::fixed(&enclosure(side))));
        values[axis] = variable;
        self.growing.assign_reals(self.optimum, values);

        let body = self.growing.value(&self.optimum.body).ok()?;
        if is_inside && body.finite().is_some_and(Growth::tends_to_infinity) {
            self.best = Value::INFINITY;
        }
        let mut bound = body.converted(Growth::enclosure);

        // A closed end itself is no value of s.
        if of_range.is_some_and(|end| end.closed) {
            let mut face = sides.to_vec();
            face[axis][1 - end] = side[end].clone();
            bound = bound.max(self.enclosed(&face).0);
        }
        Some(bound)
    }
}
