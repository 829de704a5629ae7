//! Figures. They illustrate a result, and are no evidence for it.
//!
//! Outcomes and tables go in, and SVG comes out. This is the only part of `report` that uses
//! floats.

mod claim;
mod generator;
mod paper;
mod region;
mod svg;
mod sweep;

use pinsker_evaluate::interval::{Certified, Real, Value, with_precision};
use pinsker_evaluate::{Formula, Instance};
use rug::Rational;

type Point = [f64; 2];

/// A chart with labelled axes and a legend.
///
/// ```
/// let figure = pinsker::Figure::of_paper("4")?;
/// assert!(figure.to_svg().starts_with("<svg"));
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Figure {
    title: String,
    caption: String,
    axes: [Axis; 2],
    series: Vec<PlotSeries>,
}

/// On a logarithmic axis, the range and every coordinate is an exponent of ten.
#[derive(Clone, Debug)]
struct Axis {
    label: String,
    range: [f64; 2],
    is_log: bool,
}

#[derive(Clone, Debug)]
struct PlotSeries {
    label: String,
    style: Style,
    /// A curve is broken at each point that is not finite.
    parts: Vec<Vec<Point>>,
}

/// The number picks a colour, and for a curve also its dashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Curve(usize),
    Area(usize),
    Dots(usize),
    Marker,
}

impl Figure {
    /// What the figure shows, in a sentence or two.
    pub fn caption(&self) -> &str {
        &self.caption
    }
}

impl Axis {
    fn linear(label: impl Into<String>, range: [f64; 2]) -> Axis {
        Axis {
            label: label.into(),
            range,
            is_log: false,
        }
    }

    /// An axis that holds the finite `values`, with this share of its length to spare at each end.
    fn around(
        label: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
        spare: f64,
        is_log: bool,
    ) -> Axis {
        let mut values = values.into_iter().filter(|value| value.abs() < 1e300);
        let first = values.next().unwrap_or(0.0);
        let (mut lo, mut hi) = (first, first);
        for value in values {
            lo = value.min(lo);
            hi = value.max(hi);
        }

        let room = if hi - lo > 1e-9 * hi.abs() + 1e-200 {
            spare * (hi - lo)
        } else {
            (hi.abs() / 10.0).max(0.5)
        };
        Axis {
            label: label.into(),
            range: [if lo == 0.0 && !is_log { lo } else { lo - room }, hi + room],
            is_log,
        }
    }

    /// `count + 1` evenly spaced coordinates.
    fn steps(&self, count: u32) -> impl Iterator<Item = f64> + use<> {
        let [lo, hi] = self.range;
        (0..=count).map(move |k| lo + (hi - lo) * f64::from(k) / f64::from(count))
    }
}

impl PlotSeries {
    fn new(
        label: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) -> PlotSeries {
        PlotSeries {
            label: label.into(),
            style,
            parts: vec![points.into_iter().collect()],
        }
    }
}

fn coordinates(series: &[PlotSeries], axis: usize) -> impl Iterator<Item = f64> {
    series
        .iter()
        .flat_map(|curve| curve.parts.iter().flatten())
        .map(move |point| point[axis])
}

/// The formula's value at a point, or NaN where it has none or the digits are in doubt.
fn value_at(formula: &Formula, point: &[Rational]) -> f64 {
    let instance = Instance::point(point.iter().map(Certified::rational).collect());
    let at = |bits| match with_precision(bits, || formula.at(&instance)) {
        Ok(Value::Finite(value)) => {
            let rough = value.rough();
            let is_reliable = value.is_accurate(20) || value.abs().float_bounds()[1] < 1e-60;
            is_reliable.then_some(rough)
        }
        _ => None,
    };
    at(64).or_else(|| at(1024)).unwrap_or(f64::NAN)
}
