//! Bisection, for a term that stays away from zero, or for a polynomial.

use std::collections::BTreeSet;

use pinsker_evaluate::interval::to_rug;
use pinsker_kernel::exact::{Rat, with_room};
use pinsker_kernel::language::{Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Rejection, Signs, Step};
use rug::Rational;

use crate::search::numeric::{Probe, middle};
use crate::search::prove::attempt::apply;
use crate::search::prove::cuts::split_at;
use crate::search::prove::forms::{is_polynomial, oriented};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

const MAX_TOUCHING_VARIABLES: usize = 3;
const SIMPLE_VALUES: [(i64, i64); 7] = [(-1, 1), (0, 1), (1, 4), (1, 3), (1, 2), (1, 1), (2, 1)];

/// The precision that survives the cancellation which a margin shows.
pub fn bits_for(margin: f64) -> u32 {
    (56.0 - 1.2 * margin.abs().max(1e-300).log2())
        .max(64.0)
        .ceil()
        .min(4096.0) as u32
}

struct Bisection {
    variables: Vec<Name>,
    probe: Probe,
    polynomial: bool,
    /// The conditions that make up the region, each as a term that is nonnegative on it.
    conditions: Vec<Term>,
    /// The steps that may settle a box around a point where the term touches 0.
    touches: Vec<Step>,
}

/// The simple points of the box at which a term in a few variables is 0, if they are few.
fn touching_points(goal: &Goal, term: &Term) -> Result<Vec<Step>, Stuck> {
    let variables = Vec::from_iter(term.variables());
    if variables.len() > MAX_TOUCHING_VARIABLES {
        return Ok(Vec::new());
    }

    let mut points = vec![Vec::new()];
    for var in &variables {
        let Some((lo, hi)) = goal.region.range(var)?.bounds() else {
            return Ok(Vec::new());
        };
        let values = SIMPLE_VALUES.map(|(numer, denom)| Rat::new(numer, denom));
        let mut longer = Vec::new();
        for value in values.iter().filter(|value| lo <= *value && *value <= hi) {
            for point in &points {
                longer.push([point, &[value.clone()][..]].concat());
            }
        }
        points = longer;
    }

    let probe = Probe::new(term, &variables);
    let mut touches = Vec::new();
    for point in points {
        if probe.margin(&Vec::from_iter(point.iter().map(to_rug)), 1)? == 0.0 {
            let at = variables.iter().cloned().zip(point).collect();
            touches.push(Step::Hessian { at, bits: 64 });
        }
    }

    // More would be a curve of zeros, along which the Hessian is singular.
    if touches.len() > 2 {
        return Ok(Vec::new());
    }
    Ok(touches)
}

pub fn subdivide(search: &Search, goal: &Goal) -> Found {
    subdivide_around(search, goal, Vec::new())
}

/// Taylor's theorem at each point where the term touches 0, and bisection elsewhere.
pub fn around_touching_points(search: &Search, goal: &Goal, term: &Term) -> Found {
    let touches = touching_points(goal, term)?;
    let settles_point = |step: &Step| {
        let Step::Hessian { at, .. } = step else {
            return false;
        };
        let mut at_point = goal.clone();
        for (var, value) in at {
            at_point.region = at_point.region.narrowed(var, &Range::point(value.clone()));
        }
        apply(&at_point, step).is_ok()
    };

    if touches.is_empty() || !touches.iter().all(settles_point) {
        return Err(Stuck::at(goal));
    }
    subdivide_around(search, goal, touches)
}

fn subdivide_around(_search: &Search, goal: &Goal, touches: Vec<Step>) -> Found {
    let term = goal.as_sign()?.0;
    let mut conditions = Vec::new();
    for fact in goal.region.facts() {
        if fact.everywhere || !fact.term.variables().iter().any(|var| term.mentions(var)) {
            continue;
        }
        conditions.push(oriented(fact));
        // An equation is two conditions.
        if fact.signs == Signs::ZERO {
            conditions.push(-&fact.term);
        }
    }

    let terms = conditions.iter().chain([term]);
    let variables: BTreeSet<Name> = terms.flat_map(Term::variables).collect();
    let variables = Vec::from_iter(variables);
    if variables.is_empty() {
        return Err(Stuck::at(goal));
    }

    let bisection = Bisection {
        probe: Probe::new(term, &variables),
        polynomial: is_polynomial(term),
        variables,
        conditions,
        touches,
    };
    let mut steps = Vec::new();
    bisection.run(goal, 0, &mut steps)?;
    Ok(steps)
}

impl Bisection {
    /// The steps that may settle a box, in the order to try them, given the margin at its centre.
    fn closing_steps(&self, margin: f64, is_unbounded: bool) -> Vec<Step> {
        let mut steps = Vec::new();
        if self.polynomial || margin > 0.2 || is_unbounded {
            steps.push(Step::EVIDENT);
        }
        if !self.polynomial {
            // A smaller margin needs a higher order, or the pieces would be too many.
            let order = match (self.variables.len(), margin) {
                (2.., _) => 2,
                (_, 0.05..) => 3,
                (_, 1e-4..) => 6,
                _ => 10,
            };
            let bits = bits_for(margin);
            steps.push(Step::Enclose { order, bits });
        }
        steps.extend(self.touches.iter().cloned());
        steps
    }

    /// Settles the goal's box, or else each half of it, and adds the proof to `steps`.
    fn run(&self, goal: &Goal, depth: usize, steps: &mut Vec<Step>) -> Result<(), Stuck> {
        let ranges: Vec<_> = self
            .variables
            .iter()
            .map(|var| goal.region.range(var))
            .collect::<Result<_, _>>()?;
        let centre: Vec<Rat> = ranges.iter().map(|range| middle(range)).collect();
        let point: Vec<Rational> = centre.iter().map(to_rug).collect();
        let margin = self.probe.margin(&point, 2)?;
        if margin < 0.0 && self.conditions.is_empty() {
            return Err(Stuck::false_at(
                goal,
                self.variables.iter().cloned().zip(point).collect(),
            ));
        }

        let is_unbounded = ranges.iter().any(|range| range.bounds().is_none());
        if margin >= 0.0 {
            for step in self.closing_steps(margin, is_unbounded) {
                match apply(goal, &step) {
                    Ok(_) => {
                        steps.push(step);
                        return Ok(());
                    }
                    Err(Rejection::Exhausted(exhausted)) => return Err(exhausted.into()),
                    Err(_) => {}
                }
            }
        }

        // A box on which a condition fails holds no point of the region.
        for condition in &self.conditions {
            let absurd = Step::Absurd {
                term: condition.written(),
            };
            if apply(goal, &absurd)
                .is_ok_and(|goals| goals.iter().all(|goal| apply(goal, &Step::EVIDENT).is_ok()))
            {
                steps.extend([absurd, Step::EVIDENT]);
                return Ok(());
            }
        }

        // Pieces this small mean that the term touches 0, which is a lead for the other search.
        let dimension = self.variables.len();
        let max_depth = if is_unbounded {
            11 * dimension
        } else {
            90 + 20 * dimension
        };
        if depth > max_depth || centre.iter().any(|value| value.bits() > 2000) {
            return Err(Stuck {
                lead: Some(self.variables.iter().cloned().zip(point).collect()),
                ..Stuck::at(goal)
            });
        }

        let axis = depth % dimension;
        let step = split_at(
            &self.variables[axis],
            ranges[axis],
            &centre[axis..=axis],
            false,
        );
        let halves = apply(goal, &step)?;
        steps.push(step);
        for half in &halves {
            with_room(|| self.run(half, depth + 1, steps))?;
        }
        Ok(())
    }
}
