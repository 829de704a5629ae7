//! Draws a figure.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::combinators::LogCoord;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::element::{DashedPathElement, DynElement};
use plotters::prelude::*;

use super::region::{clipped_area, clipped_curve};
use super::{Axis, Figure, PlotSeries, Point, Style};

/// Plotters rounds to whole units, so a pixel is this many of them.
const SCALE: i32 = 8;
/// In pixels.
const WIDTH: i32 = 560;
const CHART_HEIGHT: i32 = 376;
const LEGEND_LINE: i32 = 20;
const LONGEST_LABEL: usize = 64;

/// Okabe and Ito's colours, without the yellow, which is faint on white.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 0, 0),
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];
/// The length of a dash and of a gap, for each curve after the first, which is solid. No two curves
/// differ by colour alone until there are more than these.
const DASHES: [(i32, i32); 8] = [
    (9, 3),
    (2, 2),
    (14, 6),
    (5, 3),
    (22, 3),
    (5, 7),
    (2, 5),
    (10, 9),
];

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Shape<'a> = DynElement<'static, SVGBackend<'a>, (i32, i32)>;

/// The coordinates on a logarithmic axis are exponents, which reach beyond the range of `f64`.
impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn range(&self) -> Range<f64> {
        self.range[0]..self.range[1]
    }

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let [lo, hi] = self.range;
        let values = 10f64.powf(lo)..10f64.powf(hi);
        let round_values = match hi - lo {
            _ if !self.is_log || lo < -300.0 || hi > 300.0 => None,
            ..1.5 => Some(RangedCoordf64::from(values).key_points(hint.max_num_points())),
            ..5.0 => Some(LogCoord::from(values.log_scale()).key_points(hint.max_num_points())),
            _ => None,
        };
        match round_values {
            Some(values) => values.into_iter().map(f64::log10).collect(),
            None => RangedCoordf64::from(self.range()).key_points(hint),
        }
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, coordinate: &f64) -> String {
        if self.is_log && coordinate.abs() > 300.0 {
            return format!("1e{}", coordinate.round());
        }
        let value = if self.is_log {
            10f64.powf(*coordinate)
        } else {
            *coordinate
        };
        // Twelve digits hide the rounding in a tick's position, which is relative to the whole
        // axis.
        let is_zero = !self.is_log && value.abs() < 1e-9 * (self.range[1] - self.range[0]);
        let round: f64 = if is_zero {
            0.0
        } else {
            format!("{value:.11e}").parse().unwrap_or(value)
        };
        if is_zero || (1e-3..1e5).contains(&round.abs()) {
            round.to_string()
        } else {
            format!("{round:e}")
        }
    }
}

fn shortened(text: &str) -> String {
    let mut kept: String = text
        .chars()
        .take(LONGEST_LABEL)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    if text.chars().count() > LONGEST_LABEL {
        kept.push('…');
    }
    kept
}

fn font(pixels: i32) -> (&'static str, i32) {
    ("sans-serif", pixels * SCALE)
}

/// A part of a series, at these points of the canvas.
fn shapes<'a>(style: Style, points: Vec<(i32, i32)>) -> Vec<Shape<'a>> {
    let colour = |index: usize| COLOURS[index % COLOURS.len()];
    let discs = |radius: i32, fill: RGBColor| -> Vec<Shape<'a>> {
        points
            .iter()
            .map(|at| Circle::new(*at, radius * SCALE, fill.filled()).into_dyn())
            .collect()
    };
    match style {
        _ if points.is_empty() => Vec::new(),
        Style::Curve(index) if points.len() == 1 => discs(2, colour(index)),
        Style::Curve(index) => {
            let stroke = colour(index).stroke_width(2 * SCALE as u32);
            if index == 0 {
                return vec![PathElement::new(points, stroke).into_dyn()];
            }
            let (dash, gap) = DASHES[(index - 1) % DASHES.len()];
            vec![DashedPathElement::new(points, dash * SCALE, gap * SCALE, stroke).into_dyn()]
        }
        Style::Area(index) => vec![Polygon::new(points, colour(index).mix(0.25)).into_dyn()],
        Style::Dots(index) => discs(1, colour(index)),
        Style::Marker => discs(6, BLACK).into_iter().chain(discs(3, WHITE)).collect(),
    }
}

/// What the legend shows of a series, to the right of the point `(x, y)`.
fn sample<'a>(style: Style, (x, y): (i32, i32)) -> Shape<'a> {
    let half = 6 * SCALE;
    let length = 36 * SCALE;
    let points = match style {
        Style::Curve(_) => vec![(x, y), (x + length, y)],
        Style::Area(_) => vec![
            (x, y - half),
            (x + length, y - half),
            (x + length, y + half),
            (x, y + half),
        ],
        Style::Dots(index) => {
            return Circle::new(
                (x + length / 2, y),
                2 * SCALE,
                COLOURS[index % COLOURS.len()].filled(),
            )
            .into_dyn();
        }
        Style::Marker => {
            return Circle::new(
                (x + length / 2, y),
                9 * SCALE / 2,
                BLACK.stroke_width(3 * SCALE as u32),
            )
            .into_dyn();
        }
    };
    shapes(style, points).swap_remove(0)
}

impl Figure {
    /// A standalone SVG image.
    pub fn to_svg(&self) -> String {
        let widest = self
            .series
            .iter()
            .map(|series| series.label.chars().count())
            .max()
            .unwrap_or(0) as i32;
        let columns = ((WIDTH - 40) / (56 + 7 * widest)).clamp(1, 4) as usize;
        let rows = self.series.len().div_ceil(columns).max(1);
        let height = CHART_HEIGHT + LEGEND_LINE * rows as i32 + 12;
        let (full_width, full_height) = ((WIDTH * SCALE) as u32, (height * SCALE) as u32);

        let mut drawing = String::new();
        self.paint(
            &SVGBackend::with_string(&mut drawing, (full_width, full_height)).into_drawing_area(),
            [rows, columns],
        )
        .expect("a string takes any drawing");

        // The opening tag is replaced by one that scales the drawing down to pixels.
        let body = drawing.split_once('>').map_or("", |(_, body)| body);
        let title = maud::html!(title { (shortened(&self.title)) }).into_string();
        let frame = format!(
            r#"width="{WIDTH}" height="{height}" viewBox="0 0 {full_width} {full_height}""#
        );
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame}>{title}{body}"#)
    }

    /// The legend goes below the chart, where it hides nothing, in this many rows and columns.
    fn paint(&self, canvas: &Canvas, [rows, columns]: [usize; 2]) -> Drawn {
        canvas.fill(&WHITE)?;
        let (above, below) = canvas.split_vertically(CHART_HEIGHT * SCALE);
        self.paint_chart(&above)?;
        let areas = below.margin(0, 0, 24 * SCALE, 0).split_evenly((1, columns));
        for (area, series) in areas.iter().zip(self.series.chunks(rows)) {
            paint_legend(area, series)?;
        }
        canvas.present()
    }

    fn paint_chart(&self, canvas: &Canvas) -> Drawn {
        let mut chart = ChartBuilder::on(canvas)
            .caption(shortened(&self.title), font(18))
            .margin_top(8 * SCALE)
            .margin_left(4 * SCALE)
            .margin_right(24 * SCALE)
            .x_label_area_size(48 * SCALE)
            .y_label_area_size(74 * SCALE)
            .build_cartesian_2d(self.axes[0].clone(), self.axes[1].clone())?;
        chart
            .configure_mesh()
            .x_labels(9)
            .y_labels(9)
            .max_light_lines(0)
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(225, 225, 225).stroke_width(SCALE as u32))
            .axis_style(BLACK.stroke_width(SCALE as u32))
            .set_all_tick_mark_size(3 * SCALE)
            .label_style(font(16))
            .axis_desc_style(font(17))
            .x_desc(shortened(&self.axes[0].label))
            .y_desc(shortened(&self.axes[1].label))
            .draw()?;

        for series in &self.series {
            for part in self.visible(series) {
                let mut points =
                    Vec::from_iter(part.iter().map(|[x, y]| chart.backend_coord(&(*x, *y))));
                points.dedup();
                for shape in shapes(series.style, points) {
                    canvas.draw(&shape)?;
                }
            }
        }
        Ok(())
    }

    /// The parts of a series that are inside the frame.
    fn visible(&self, series: &PlotSeries) -> Vec<Vec<Point>> {
        let view = [self.axes[0].range, self.axes[1].range];
        let inside = |point: &Point| {
            (0..2).all(|axis| (view[axis][0]..=view[axis][1]).contains(&point[axis]))
        };
        let clip = |part: &Vec<Point>| match series.style {
            Style::Curve(_) => clipped_curve(part, view),
            Style::Area(_) => vec![clipped_area(part, view)],
            Style::Dots(_) | Style::Marker => vec![part.iter().copied().filter(inside).collect()],
        };
        series.parts.iter().flat_map(clip).collect()
    }
}

/// The legend of a chart that is otherwise empty.
fn paint_legend(canvas: &Canvas, series: &[PlotSeries]) -> Drawn {
    let mut chart = ChartBuilder::on(canvas).build_cartesian_2d(0..1, 0..1)?;
    for &PlotSeries {
        ref label, style, ..
    } in series
    {
        let nothing = std::iter::empty::<Circle<(i32, i32), i32>>();
        chart
            .draw_series(nothing)?
            .label(shortened(label))
            .legend(move |at| sample(style, at));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .margin(6 * SCALE)
        .legend_area_size(42 * SCALE)
        .label_font(font(16))
        .draw()
}
