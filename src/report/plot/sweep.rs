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

impl Sweep {
    /// The gap and the main bounds against the argument.
    pub fn plot(&self) -> Result<Figure, Error> {
        let title = self.rows.first().map_or("", |(_, bounds)| {
            bounds.title.split(':').next().unwrap_or_default()
        });
        let names = self
            .rows
            .first()
            .map_or(Vec::new(), |(_, bounds)| bounds.named());
        let names = names
            .iter()
            .map(|(name, _)| (name.as_str(), name.as_str()))
            .filter(|(name, _)| is_headline(name));
        // One loose bound must not flatten the others.
        let values = |bounds: &Bounds| {
            bounds
                .bounds
                .iter()
                .filter_map(Bound::value)
                .map(Number::to_f64)
                .collect::<Vec<_>>()
        };
        let least = self
            .rows
            .iter()
            .filter_map(|(_, bounds)| values(bounds).into_iter().reduce(f64::min));
        let ceiling = least
            .filter(|value| value.is_finite())
            .reduce(f64::max)
            .filter(|most| *most > 0.0);
        self.figure(
            title,
            &names.collect::<Vec<_>>(),
            ceiling.map(|most| 2.5 * most),
        )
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
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let has_gap = curves.first().is_some_and(|(name, _)| *name == "gap");
        let curve = |(index, (name, label)): (usize, &(&str, &str))| {
            let value = |row: &[(String, Option<&Number>)]| {
                row.iter()
                    .find(|cell| cell.0 == *name)?
                    .1
                    .map(Number::to_f64)
            };
            let points = rows
                .iter()
                .map(|(x, row)| [*x, value(row).unwrap_or(f64::NAN)]);
            PlotSeries::new(*label, Style::Curve(index + usize::from(!has_gap)), points)
        };
        let mut series: Vec<PlotSeries> = curves.iter().enumerate().map(curve).collect();
        let axes = [
            (0, self.argument.as_str(), 0.0),
            (1, "generalization gap", 0.04),
        ]
        .map(|(axis, label, spare)| {
            let [lo, hi] = Axis::around("", coordinates(&series, axis), 0.0, false).range;
            let top = ceiling.filter(|_| axis == 1).unwrap_or(f64::INFINITY);
            let is_log = lo > 0.0 && hi.min(top) > WIDE * lo;
            let points = series
                .iter_mut()
                .flat_map(|curve| curve.parts.iter_mut().flatten());
            points
                .filter(|_| is_log)
                .for_each(|point| point[axis] = point[axis].log10());
            let top = if is_log { top.log10() } else { top };
            let floor = (axis == 1 && !is_log && lo < hi / 4.0).then_some(0.0);
            Axis::around(
                label,
                coordinates(&series, axis)
                    .filter(|v| v.is_finite())
                    .map(|v| v.min(top))
                    .chain(floor),
                spare,
                is_log,
            )
        });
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
