//! Bounds over a range of one argument.

use pinsker_error::Error;
use pinsker_evaluate::constant_value;
use pinsker_evaluate::interval::Number;

use super::{Axis, Figure, PlotSeries, Style, coordinates};
use crate::notation::Parser;
use crate::paper::bounds::{Bound, Bounds};
use crate::report::bounds::{Sweep, is_headline};

/// An axis is logarithmic if its values are positive and span more than this factor.
const WIDE: f64 = 60.0;

fn least_bound(bounds: &Bounds) -> Option<f64> {
    let values = bounds.bounds.iter().filter_map(Bound::value);
    values.map(Number::to_f64).reduce(f64::min)
}

/// The value with this name in a row, or NaN if there is none.
fn value_named(row: &[(String, Option<&Number>)], wanted: &str) -> f64 {
    match row.iter().find(|(name, _)| name == wanted) {
        Some((_, Some(number))) => number.to_f64(),
        _ => f64::NAN,
    }
}

/// The horizontal (0) or vertical (1) axis that holds the `series` up to `top`. If it is
/// logarithmic, their coordinates along it are replaced by exponents.
fn fit_axis(series: &mut [PlotSeries], axis: usize, label: &str, spare: f64, mut top: f64) -> Axis {
    let [lo, hi] = Axis::around("", coordinates(series, axis), 0.0, false).range;
    let is_log = lo > 0.0 && hi.min(top) > WIDE * lo;
    if is_log {
        for curve in series.iter_mut() {
            for point in curve.parts.iter_mut().flatten() {
                point[axis] = point[axis].log10();
            }
        }
        top = top.log10();
    }

    let floor = (axis == 1 && !is_log && lo < hi / 4.0).then_some(0.0);
    let shown = coordinates(series, axis)
        .filter(|value| value.is_finite())
        .map(|value| value.min(top));
    Axis::around(label, shown.chain(floor), spare, is_log)
}

impl Sweep {
    /// The gap and the main bounds against the argument.
    pub fn plot(&self) -> Result<Figure, Error> {
        let title = self.rows.first().map_or("", |(_, bounds)| {
            bounds.title.split(':').next().unwrap_or_default()
        });
        let named = self
            .rows
            .first()
            .map_or(Vec::new(), |(_, bounds)| bounds.named());
        let mut curves = Vec::new();
        for (name, _) in &named {
            if is_headline(name) {
                curves.push((name.as_str(), name.as_str()));
            }
        }

        // One loose bound must not flatten the others.
        let highest_least = self
            .rows
            .iter()
            .filter_map(|(_, bounds)| least_bound(bounds))
            .filter(|value| value.is_finite())
            .reduce(f64::max)
            .filter(|most| *most > 0.0);
        self.figure(title, &curves, highest_least.map(|most| 2.5 * most))
    }

    /// `curves` are names with their labels. Values above `ceiling` run off the top.
    pub(super) fn figure(
        &self,
        title: &str,
        curves: &[(&str, &str)],
        ceiling: Option<f64>,
    ) -> Result<Figure, Error> {
        let mut rows = Vec::new();
        for (value, bounds) in &self.rows {
            let x = constant_value(&Parser::default().expression(value)?)
                .finite()
                .map_or(f64::NAN, |x| x.rough());
            rows.push((x, bounds.named()));
        }
        rows.sort_by(|(a, _), (b, _)| a.total_cmp(b));

        // The first style, solid black, is kept for the gap.
        let has_gap = curves.first().is_some_and(|(name, _)| *name == "gap");
        let mut series = Vec::new();
        for (index, (name, label)) in curves.iter().enumerate() {
            let points = rows.iter().map(|(x, row)| [*x, value_named(row, name)]);
            let style = Style::Curve(index + usize::from(!has_gap));
            series.push(PlotSeries::new(*label, style, points));
        }

        let top = ceiling.unwrap_or(f64::INFINITY);
        let axes = [
            fit_axis(&mut series, 0, &self.argument, 0.0, f64::INFINITY),
            fit_axis(&mut series, 1, "generalization gap", 0.04, top),
        ];
        let caption = format!(
            "The bounds against {}. A curve stops where its bound is infinite.",
            self.argument
        );
        Ok(Figure {
            title: title.into(),
            caption,
            axes,
            series,
        })
    }
}
