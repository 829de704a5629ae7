//! A claim about two divergences against their joint range, or both sides of one about a real
//! variable.

use pinsker_error::Error;
use pinsker_evaluate::interval::{Certified, Estimate, Real, Value};
use pinsker_evaluate::names;
use pinsker_evaluate::{Evaluator, Finding, Formula, Instance, Witness};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Expr, Name, OfPair, Parsed, Range, Relation, Setting,
};
use rug::Rational;

use super::region::{between, convex_hull, outline};
use super::{Axis, Figure, PlotSeries, Point, Style, coordinates, value_at};
use crate::decide::{Options, Outcome};
use crate::notation;
use crate::search::numeric::{float, from_float};

/// How far an axis goes when its divergence is unbounded.
const REACH: f64 = 4.0;

impl Outcome {
    /// A figure of the claim: against the joint range if it is about two divergences, or its two
    /// sides if it is about a real variable. Any other claim is an error.
    pub fn plot(&self) -> Result<Figure, Error> {
        Options::default().steps(u64::MAX).run(|| {
            let parsed = notation::parse(self.statement())?;
            let (axes, series, caption) =
                match (&parsed.claim, parsed.setting(), &parsed.domain.ranges[..]) {
                    (Claim::Compare(claim), Setting::PAIR, []) => {
                        self.joint_range(claim, &parsed)?
                    }
                    (Claim::Compare(claim), Setting::REALS, [(name, range)]) => {
                        self.sides(claim, name, range, &hypotheses(&parsed)?)?
                    }
                    _ => {
                        return Err(Error::new(
                            "a plot needs a comparison of two divergences, or one with a single \
                             real variable",
                        ));
                    }
                };
            Ok(Figure {
                title: format!("{}: {}", self.verdict(), parsed.text()),
                caption: caption.into(),
                axes,
                series,
            })
        })
    }

    fn witness_label(&self) -> String {
        self.witness()
            .map_or(String::new(), |witness| format!("witness: {witness}"))
    }

    fn sides(
        &self,
        claim: &Comparison,
        name: &Name,
        range: &Range,
        given: &Evaluator,
    ) -> Result<([Axis; 2], Vec<PlotSeries>, &str), Error> {
        let witness = self
            .witness()
            .and_then(|witness| witness.exact(name).cloned());
        let (lo, hi) = (range.lower().map(float), range.upper().map(float));
        // An infinite end is cut off at a distance that suits the other end.
        let lo = lo.unwrap_or(hi.map_or(-REACH, |hi| hi - REACH.max(hi.abs())));
        let hi = hi.unwrap_or(lo.abs().max(lo + REACH).max(2.0 * lo));
        let across = Axis::around(
            &**name,
            [lo, hi]
                .into_iter()
                .chain(witness.iter().map(Rational::to_f64)),
            0.02,
            false,
        );

        let in_range = |x: &Rational| range.contains(&pinsker_evaluate::interval::from_rug(x));
        // The witness is among the points, so that the curves pass through its marker.
        let mut points: Vec<Rational> = across
            .steps(300)
            .map(from_float)
            .filter(in_range)
            .chain(witness.clone())
            .collect();
        points.sort();

        let mut series = Vec::new();
        for (index, side) in [(0, &claim.left), (2, &claim.right)] {
            let formula = Formula::new(side, std::slice::from_ref(name))?;
            // Where a hypothesis fails, NaN leaves a gap in the curve.
            let at = |x: &Rational| match given.find(&Instance::point(vec![x.clone()])) {
                Ok(Finding::Holds { .. }) => {
                    [x.to_f64(), value_at(&formula, std::slice::from_ref(x))]
                }
                _ => [x.to_f64(), f64::NAN],
            };
            series.push(PlotSeries::new(
                side.to_string(),
                Style::Curve(index),
                points.iter().map(at),
            ));
            if index > 0
                && let Some(x) = &witness
            {
                series.push(PlotSeries::new(
                    self.witness_label(),
                    Style::Marker,
                    [at(x)],
                ));
            }
        }

        let up = Axis::around("value", coordinates(&series, 1), 0.04, false);
        Ok(([across, up], series, "The two sides of the claim."))
    }

    fn joint_range(
        &self,
        claim: &Comparison,
        parsed: &Parsed,
    ) -> Result<([Axis; 2], Vec<PlotSeries>, &str), Error> {
        let mut names = Vec::new();
        let [left, right] = claim
            .sides()
            .map(|side| abstracted(side, false, &mut names));
        let [first, second] = order_of_axes(&names)?;
        let quantities = [
            AxisQuantity::new(&names[first])?,
            AxisQuantity::new(&names[second])?,
        ];

        // Harremoës and Vajda: the joint range is the convex hull of its part on two letters.
        let pairs = on_two_letters(&quantities, &hypotheses(parsed)?);
        let range = boundary(&quantities, &convex_hull(pairs.clone()));
        let witness = self.witness().map(|witness| point_of(&quantities, witness));
        let axes = [0, 1].map(|axis| {
            let top = top_of_axis(axis, &range, witness);
            Axis::around(quantities[axis].label.clone(), [0.0, top], 0.03, false)
        });

        // With its two divergences as variables, the claim can be tried at any point of the plane.
        let variables = [first, second].map(|index| Name::from(format!("#{index}")));
        let [left, right] = [
            Formula::new(&left, &variables)?,
            Formula::new(&right, &variables)?,
        ];
        let is_false = |point: Point| {
            let at = Instance::point(point.map(Estimate::of).into());
            let (left, right) = (estimate(&left, &at), estimate(&right, &at));
            let (lesser_side, _) = claim.ordered();
            let (smaller, larger) = if lesser_side == &claim.left {
                (left, right)
            } else {
                (right, left)
            };
            larger
                .partial_cmp(&smaller)
                .is_some_and(|order| !claim.relation.allows(order))
        };

        let label = if parsed.given.is_empty() {
            "all pairs"
        } else {
            "mixtures of the pairs below"
        };
        let dots = thinned(
            pairs.into_iter().map(|point| shown(&quantities, point)),
            &axes,
        );
        let mut series = vec![
            PlotSeries::new(label, Style::Area(6), range),
            PlotSeries::new("pairs on two letters", Style::Dots(1), dots),
            PlotSeries {
                label: "the claim is false here".into(),
                style: Style::Area(2),
                parts: outline(&axes, is_false),
            },
        ];
        if let Some(point) = witness {
            let off = if point.iter().all(|value| value.is_finite()) {
                ""
            } else {
                "at infinity, the "
            };
            let label = format!("{off}{}", self.witness_label());
            series.push(PlotSeries::new(label, Style::Marker, [point]));
        }
        Ok((
            axes,
            series,
            "The joint range is the convex hull of its part on two letters. A true claim keeps \
             clear of it.",
        ))
    }
}

/// The indices of the divergences on the horizontal and the vertical axis. TV, if it is there, goes
/// on the horizontal one.
fn order_of_axes(names: &[Expr]) -> Result<[usize; 2], Error> {
    let is_tv = |builtin| builtin == Builtin::Divergence(names::TV);
    let is_ratio = |builtin| matches!(builtin, Builtin::OfPair(names::RMAX | names::RMIN));
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| !names[index].calls(is_tv));

    let has_ratio = names.iter().any(|name| name.calls(is_ratio));
    if let [first, second] = order[..]
        && !has_ratio
    {
        return Ok([first, second]);
    }
    let names: Vec<String> = names.iter().map(Expr::to_string).collect();
    Err(Error::new(format!(
        "a plot needs exactly two divergences, without RMAX or RMIN, and the claim has {}",
        names.join(", ")
    )))
}

/// A point in the coordinates of the axes, from its quantities that are linear in mixtures.
fn shown(quantities: &[AxisQuantity; 2], linear: Point) -> Point {
    [0, 1].map(|axis| quantities[axis].shown(linear[axis]))
}

/// The linear quantities of the pairs on two letters that the hypotheses allow.
fn on_two_letters(quantities: &[AxisQuantity; 2], hypotheses: &Evaluator) -> Vec<Point> {
    let mut points = Vec::new();
    for pair in two_letter_pairs() {
        if let Ok(Some(margin)) = hypotheses.estimate(&pair)
            && margin.value < 1.5
        {
            let point = quantities
                .each_ref()
                .map(|quantity| estimate(&quantity.linear, &pair));
            if point.iter().all(|value| value.abs() < 1e100) {
                points.push(point);
            }
        }
    }
    points
}

/// The boundary of the `hull`, in the coordinates of the axes. An edge is straight in the
/// f-divergences, and may bend on an axis for Rényi's.
fn boundary(quantities: &[AxisQuantity; 2], hull: &[Point]) -> Vec<Point> {
    let is_straight = quantities.iter().all(|quantity| quantity.order.is_none());
    let shares = Vec::from_iter((0..=40).map(|k| (f64::from(k) / 40.0).powi(4)));

    let mut points = Vec::new();
    for edge in hull.windows(2) {
        let (a, b) = (edge[0], edge[1]);
        if is_straight {
            points.push(shown(quantities, a));
            continue;
        }
        // The points crowd at both ends of the edge.
        for share in &shares {
            points.push(shown(quantities, between(a, b, share / 2.0)));
        }
        for share in shares.iter().rev() {
            points.push(shown(quantities, between(b, a, share / 2.0)));
        }
    }
    points.retain(|point| point.iter().all(|value| value.is_finite()));
    points
}

fn point_of(quantities: &[AxisQuantity; 2], witness: &Witness) -> Point {
    let pair = witness.instance();
    let has_work_left = || meter::remaining() > 0;
    let linear = quantities.each_ref().map(|quantity| {
        let exact = quantity
            .linear
            .number(&pair.map(Certified::rational), 6, has_work_left);
        exact.map_or(f64::NAN, |number| number.to_f64())
    });
    shown(quantities, linear)
}

/// An unbounded divergence is shown up to `REACH`, or a little past the witness.
fn top_of_axis(axis: usize, range: &[Point], witness: Option<Point>) -> f64 {
    let most = range.iter().map(|point| point[axis]).fold(0.0, f64::max);
    let marked = witness
        .map(|point| 1.1 * point[axis])
        .filter(|value| value.is_finite())
        .unwrap_or(0.0);
    most.min(REACH.max(marked))
}

/// The first point in each cell of a 50 by 50 grid, which keeps the file small.
fn thinned(points: impl Iterator<Item = Point>, axes: &[Axis; 2]) -> Vec<Point> {
    let mut cells = std::collections::BTreeSet::new();
    let mut kept = Vec::new();
    for point in points {
        let cell = [0, 1].map(|axis| (50.0 * point[axis] / axes[axis].range[1]) as i64);
        if cells.insert(cell) {
            kept.push(point);
        }
    }
    kept
}

/// A claim that holds exactly where the hypotheses do.
fn hypotheses(parsed: &Parsed) -> Result<Evaluator, Error> {
    Evaluator::new(
        &Comparison::new(Expr::integer(0), Relation::AtMost, Expr::integer(1)),
        &parsed.given,
        &parsed.domain,
    )
}

/// The expression with `#k` for the k-th of its `names`, each of which takes in any `rev` around
/// it.
fn abstracted(expr: &Expr, reversed: bool, names: &mut Vec<Expr>) -> Expr {
    match expr.as_call() {
        _ if expr.setting().is_real() => expr.clone(),
        Some((Builtin::OfPair(OfPair::REVERSE), [inner])) => abstracted(inner, !reversed, names),
        Some((function, _)) if function.setting() == Setting::PAIR => {
            let name = if reversed {
                Expr::call(OfPair::REVERSE, [expr.clone()])
            } else {
                expr.clone()
            };
            let index = names
                .iter()
                .position(|known| *known == name)
                .unwrap_or(names.len());
            if index == names.len() {
                names.push(name);
            }
            Expr::var(&format!("#{index}"))
        }
        _ => expr.map_children(|child| abstracted(child, reversed, names)),
    }
}

/// One axis. The hull is taken in a quantity that is linear in mixtures, which Rényi's is not.
struct AxisQuantity {
    label: String,
    linear: Formula,
    /// The order of a Rényi divergence, unless it is 1.
    order: Option<f64>,
}

impl AxisQuantity {
    fn new(name: &Expr) -> Result<AxisQuantity, Error> {
        fn linear(expr: &Expr) -> Expr {
            match expr.as_call() {
                Some((Builtin::OfPair(names::RENYI), order)) => {
                    Expr::divergence(names::ALPHA, order)
                }
                _ => expr.map_children(linear),
            }
        }
        let renyi = name
            .descendants()
            .filter_map(Expr::as_call)
            .find(|(function, _)| *function == Builtin::OfPair(names::RENYI));
        let order = match renyi {
            Some((_, arguments)) => Some(value_at(&Formula::new(&arguments[0], &[])?, &[])),
            None => None,
        };
        Ok(AxisQuantity {
            label: name.to_string(),
            linear: Formula::new(&linear(name), &[])?,
            order: order.filter(|a| *a != 1.0),
        })
    }

    /// Rényi's divergence of order a is log(1 + a(a-1) ALPHA(a))/(a-1).
    fn shown(&self, linear: f64) -> f64 {
        self.order
            .map_or(linear, |a| (a * (a - 1.0) * linear).ln_1p() / (a - 1.0))
    }
}

fn estimate(formula: &Formula, at: &Instance<Estimate>) -> f64 {
    if let Ok(Value::Finite(number)) = formula.at(at) {
        number.value
    } else {
        f64::NAN
    }
}

/// Masses are evenly spread, and also very close to 0 and 1, where divergences grow without bound.
fn two_letter_pairs() -> impl Iterator<Item = Instance<Estimate>> {
    let tiny = (0..70).map(|k| (-5.0 * 1.07f64.powi(k)).exp());
    let small: Vec<f64> = (0..=80).map(|k| f64::from(k) / 160.0).chain(tiny).collect();
    let law = |mass: f64| {
        vec![
            Estimate::of(mass),
            Estimate::integer(1).sub(&Estimate::of(mass)),
        ]
    };
    let masses: Vec<(f64, f64)> = small
        .iter()
        .flat_map(|&p| small.iter().map(move |&q| (p, q)))
        .collect();
    masses.into_iter().flat_map(move |(p, q)| {
        [law(q), law(q).into_iter().rev().collect()].map(|q| Instance::pair(Vec::new(), law(p), q))
    })
}

#[cfg(test)]
mod tests {
    use super::super::region::tests::area;
    use super::*;

    /// H² is between 2 - 2 sqrt(1 - TV²) and 2 TV, and on two letters it is at most 2 - 2 sqrt(1 -
    /// TV).
    #[test]
    fn the_joint_range_of_tv_and_h2_has_its_known_area() {
        let outcome = crate::decide::prove(
            "H2 <= 2-2*sqrt(1-TV)",
            &Options::default().steps(10_000_000),
        )
        .unwrap();
        let series = outcome.plot().unwrap().series;
        assert!((area(&series[0].parts[0]) - (std::f64::consts::FRAC_PI_2 - 1.0)).abs() < 1e-3);
        assert!(
            series[1].parts[0]
                .iter()
                .all(|[tv, h2]| *h2 <= 2.0 - 2.0 * (1.0 - tv).max(0.0).sqrt() + 1e-6)
        );
        assert_eq!(series[3].parts, [[[0.5, 1.0]]]);
    }
}
