//! A claim about two divergences against their joint range, or both sides of one about a real
//! variable.

use pinsker_error::Error;
use pinsker_evaluate::interval::{Certified, Estimate, Real, Value};
use pinsker_evaluate::{Evaluator, Finding, Formula, Instance, Witness};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Divergence, Expr, Name, OfPair, Parsed, Range, Relation, Setting,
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
    /// For a claim about two divergences, their joint range against the claim. For one about a real
    /// variable, its two sides. Any other claim is an error.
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
            series.extend(
                witness
                    .iter()
                    .filter(|_| index > 0)
                    .map(|x| PlotSeries::new(self.witness_label(), Style::Marker, [at(x)])),
            );
        }
        Ok((
            [
                across,
                Axis::around("value", coordinates(&series, 1), 0.04, false),
            ],
            series,
            "The two sides of the claim.",
        ))
    }

    fn joint_range(
        &self,
        claim: &Comparison,
        parsed: &Parsed,
    ) -> Result<([Axis; 2], Vec<PlotSeries>, &str), Error> {
        let mut names = Vec::new();
        let [left, right] =
            [&claim.left, &claim.right].map(|side| abstracted(side, false, &mut names));
        // TV, if it is there, goes on the horizontal axis.
        let bounded_first = |name: &Expr| !name.calls(|f| f == Builtin::Divergence(Divergence::Tv));
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&index| bounded_first(&names[index]));
        let (&[first, second], false) = (
            &order[..],
            names.iter().any(|name| {
                name.calls(|f| matches!(f, Builtin::OfPair(OfPair::RatioMax | OfPair::RatioMin)))
            }),
        ) else {
            let names: Vec<String> = names.iter().map(Expr::to_string).collect();
            return Err(Error::new(format!(
                "a plot needs exactly two divergences, without RMAX or RMIN, and the claim has {}",
                names.join(", ")
            )));
        };
        let quantities = [
            AxisQuantity::new(&names[first])?,
            AxisQuantity::new(&names[second])?,
        ];
        let shown = |point: Point| [0, 1].map(|axis| quantities[axis].shown(point[axis]));
        let values = |pair: &Instance<Estimate>| {
            quantities
                .each_ref()
                .map(|quantity| estimate(&quantity.linear, pair))
        };

        let hypotheses = hypotheses(parsed)?;
        let is_allowed = |pair: &Instance<Estimate>| {
            hypotheses
                .estimate(pair)
                .is_ok_and(|margin| margin.is_some_and(|m| m.value < 1.5))
        };
        let pairs: Vec<Point> = two_letter_pairs()
            .filter(is_allowed)
            .map(|pair| values(&pair))
            .filter(|point| point.iter().all(|v| v.abs() < 1e100))
            .collect();
        // Harremoës and Vajda: the joint range is the convex hull of its part on two letters.
        let hull = convex_hull(pairs.clone());
        // An edge is straight in the f-divergences, and may bend on the axes.
        let shares = || (0..=40).map(|k| (f64::from(k) / 40.0).powi(4));
        let edge = |ends: &[Point]| -> Vec<Point> {
            let (a, b) = (ends[0], ends[1]);
            let half = |from, to| shares().map(move |share| shown(between(from, to, share / 2.0)));
            if quantities.iter().all(|quantity| quantity.order.is_none()) {
                vec![shown(a)]
            } else {
                half(a, b)
                    .chain(half(b, a).collect::<Vec<_>>().into_iter().rev())
                    .collect()
            }
        };
        let range: Vec<Point> = hull
            .windows(2)
            .flat_map(edge)
            .filter(|point| point.iter().all(|v| v.is_finite()))
            .collect();

        let witness = self.witness().map(Witness::instance);
        let witness = witness.map(|pair| {
            let exact = |quantity: &AxisQuantity| {
                quantity
                    .linear
                    .number(&pair.map(Certified::rational), 6, || meter::remaining() > 0)
            };
            shown(
                quantities
                    .each_ref()
                    .map(|quantity| exact(quantity).map_or(f64::NAN, |number| number.to_f64())),
            )
        });
        // An unbounded divergence is shown up to `REACH`, or a little past the witness.
        let axes = [0, 1].map(|axis| {
            let most = range.iter().map(|point| point[axis]).fold(0.0, f64::max);
            let marked = witness
                .map(|point| 1.1 * point[axis])
                .filter(|value| value.is_finite())
                .unwrap_or(0.0);
            Axis::around(
                quantities[axis].label.clone(),
                [0.0, most.min(REACH.max(marked))],
                0.03,
                false,
            )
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
            let (smaller, larger) = if claim.ordered().0 == &claim.left {
                (left, right)
            } else {
                (right, left)
            };
            larger
                .partial_cmp(&smaller)
                .is_some_and(|order| !claim.relation.allows(order))
        };
        // One dot for each cell of a 50 by 50 grid keeps the file small.
        let mut cells = std::collections::BTreeSet::new();
        let is_new = |point: &Point| {
            cells.insert([0, 1].map(|axis| (50.0 * point[axis] / axes[axis].range[1]) as i64))
        };
        let mut series = vec![
            PlotSeries::new(
                if parsed.given.is_empty() {
                    "all pairs"
                } else {
                    "mixtures of the pairs below"
                },
                Style::Area(6),
                range,
            ),
            PlotSeries::new(
                "pairs on two letters",
                Style::Dots(1),
                pairs.into_iter().map(shown).filter(is_new),
            ),
            PlotSeries {
                label: "the claim is false here".into(),
                style: Style::Area(2),
                parts: outline(&axes, is_false),
            },
        ];
        series.extend(witness.map(|point| {
            let off = if point.iter().all(|value| value.is_finite()) {
                ""
            } else {
                "at infinity, the "
            };
            PlotSeries::new(
                format!("{off}{}", self.witness_label()),
                Style::Marker,
                [point],
            )
        }));
        Ok((
            axes,
            series,
            "The joint range is the convex hull of its part on two letters. A true claim keeps \
             clear of it.",
        ))
    }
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
        Some((Builtin::OfPair(OfPair::Reverse), [inner])) => abstracted(inner, !reversed, names),
        Some((function, _)) if function.setting() == Setting::PAIR => {
            let name = if reversed {
                Expr::call(OfPair::Reverse, [expr.clone()])
            } else {
                expr.clone()
            };
            let index = names
                .iter()
                .position(|known| *known == name)
                .unwrap_or(names.len());
            names.extend((index == names.len()).then_some(name));
            Expr::var(&format!("#{index}"))
        }
        _ => expr.map_children(|child| abstracted(child, reversed, names)),
    }
}

/// One axis. The hull is taken in a quantity that is linear in mixtures, which Rényi's is not.
struct AxisQuantity {
    label: String,
    linear: Formula,
    /// That of a Rényi divergence, unless it is 1.
    order: Option<f64>,
}

impl AxisQuantity {
    fn new(name: &Expr) -> Result<AxisQuantity, Error> {
        fn linear(expr: &Expr) -> Expr {
            match expr.as_call() {
                Some((Builtin::OfPair(OfPair::Renyi), order)) => {
                    Expr::divergence(Divergence::Alpha, order)
                }
                _ => expr.map_children(linear),
            }
        }
        let renyi = name
            .descendants()
            .filter_map(Expr::as_call)
            .find(|(function, _)| *function == Builtin::OfPair(OfPair::Renyi));
        let order = renyi
            .map(|(_, order)| Formula::new(&order[0], &[]).map(|order| value_at(&order, &[])))
            .transpose()?;
        Ok(AxisQuantity {
            label: name.to_string(),
            linear: Formula::new(&linear(name), &[])?,
            order: order.filter(|a| *a != 1.0),
        })
    }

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
