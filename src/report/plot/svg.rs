//! Draws a figure.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::region::{clipped_area, clipped_curve};
use super::{Axis, Figure, Point, Series, Style};

/// Plotters rounds to whole units, so a pixel is this many of them.
const SCALE: i32 = 8;
const WIDTH: i32 = 560;
/// The plotting area's left, top, right and bottom, in pixels.
const FRAME: [i32; 4] = [72, 36, 540, 326];
const LEGEND_TOP: i32 = 388;
const LINE_HEIGHT: i32 = 20;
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
/// The lengths of dashes and gaps. No two curves differ by colour alone until there are more than these.
const DASHES: [&[i32]; 9] =
    [&[], &[9, 3], &[2, 2], &[9, 3, 2, 3], &[5, 3], &[16, 4], &[7, 2, 2, 2, 2, 2], &[2, 5], &[13, 3, 5, 3]];

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Axis {
    /// Round coordinates, with their labels.
    fn ticks(&self) -> Vec<(f64, String)> {
        let [lo, hi] = self.range;
        if self.is_log && (1.0..2.9).contains(&(hi - lo)) && lo >= -3.0 && hi <= 4.0 {
            let round = (-3..=4).flat_map(|k| [1, 2, 5].map(|m| format!("{m}e{k}").parse().unwrap_or(f64::NAN)));
            let shown = round.filter(|value: &f64| (lo - 1e-9..=hi + 1e-9).contains(&value.log10()));
            return shown.map(|value| (value.log10(), value.to_string())).collect();
        }
        if self.is_log && hi - lo < 1.5 {
            let plain = Axis::linear("", self.range.map(|end| 10f64.powf(end))).ticks();
            return plain.into_iter().map(|(value, label)| (value.log10(), label)).collect();
        }
        let unit = 10f64.powf(((hi - lo) / 8.0).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * unit);
        let step = steps.into_iter().find(|step| (hi - lo) / step <= 8.0).unwrap_or(unit).max(self.is_log.into());
        let places = (-step.log10().floor()).max(0.0) as usize;
        let label = |value: f64| match value.abs() {
            ..3.5 if self.is_log => 10f64.powi(value as i32).to_string(),
            _ if self.is_log => format!("1e{value}"),
            0.0 => "0".into(),
            size if !(1e-4..1e6).contains(&size) => format!("{value:.0$e}", (size / step).log10().max(0.0) as usize),
            _ => format!("{value:.places$}"),
        };
        let multiples = (lo / step - 1e-9).ceil() as i64..=(hi / step + 1e-9).floor() as i64;
        multiples.take(20).map(|k| k as f64 * step).map(|value| (value, label(value))).collect()
    }

    fn place(&self, value: f64, [from, to]: [i32; 2]) -> i32 {
        let share = (value - self.range[0]) / (self.range[1] - self.range[0]);
        (f64::from(SCALE) * (f64::from(from) + share * f64::from(to - from))).round() as i32
    }
}

fn shortened(text: &str) -> String {
    let kept = text.chars().take(LONGEST_LABEL).map(|c| if c.is_control() { ' ' } else { c });
    kept.chain((text.chars().count() > LONGEST_LABEL).then_some('…')).collect()
}

fn write(canvas: &Canvas, text: &str, at: (i32, i32), size: i32, align: HPos) -> Drawn {
    let style = TextStyle::from(("sans-serif", size * SCALE).into_font()).pos(Pos::new(align, VPos::Center));
    canvas.draw_text(&shortened(text), &style, at)
}

/// The dashes of a path.
fn dashed(path: &[(i32, i32)], pattern: &[i32]) -> Vec<Vec<(i32, i32)>> {
    let mut lengths = pattern.iter().map(|length| f64::from(length * SCALE)).cycle();
    let (mut pieces, mut left) = (vec![path[..1].to_vec()], lengths.next().unwrap_or(f64::INFINITY));
    for pair in path.windows(2) {
        let (dx, dy) = (f64::from(pair[1].0 - pair[0].0), f64::from(pair[1].1 - pair[0].1));
        let length = dx.hypot(dy);
        while left < length {
            let cut = (pair[0].0 + (dx * left / length) as i32, pair[0].1 + (dy * left / length) as i32);
            pieces.last_mut().into_iter().for_each(|piece| piece.push(cut));
            pieces.push(vec![cut]);
            left += lengths.next().unwrap_or(f64::INFINITY);
        }
        left -= length;
        pieces.last_mut().into_iter().for_each(|piece| piece.push(pair[1]));
    }
    pieces.into_iter().step_by(2).collect()
}

fn draw(canvas: &Canvas, style: Style, points: &[(i32, i32)]) -> Drawn {
    let colour = |index: usize| COLOURS[index % COLOURS.len()];
    let discs =
        |radius: i32, style: ShapeStyle| points.iter().try_for_each(|at| canvas.draw(&Circle::new(*at, radius, style)));
    match style {
        _ if points.is_empty() => Ok(()),
        Style::Curve(index) if points.len() == 1 => discs(2 * SCALE, colour(index).filled()),
        Style::Curve(index) => dashed(points, DASHES[index % DASHES.len()])
            .into_iter()
            .try_for_each(|dash| canvas.draw(&PathElement::new(dash, colour(index).stroke_width(2 * SCALE as u32)))),
        Style::Area(index) => canvas.draw(&Polygon::new(points, colour(index).mix(0.25))),
        Style::Dots(index) => discs(SCALE, colour(index).filled()),
        Style::Marker => discs(6 * SCALE, BLACK.filled()).and(discs(3 * SCALE, WHITE.filled())),
    }
}

impl Figure {
    /// A standalone SVG image.
    pub fn to_svg(&self) -> String {
        let widest = self.series.iter().map(|series| series.label.chars().count()).max().unwrap_or(0) as i32;
        let columns = ((WIDTH - 40) / (56 + 7 * widest)).clamp(1, 4);
        let height = LEGEND_TOP + LINE_HEIGHT * (self.series.len() as i32 + columns - 1).div_euclid(columns);
        let mut drawing = String::new();
        let size = ((WIDTH * SCALE) as u32, (height * SCALE) as u32);
        self.paint(&SVGBackend::with_string(&mut drawing, size).into_drawing_area(), columns)
            .expect("a string takes any drawing");
        let body = drawing.split_once('>').map_or("", |(_, body)| body);
        let title = maud::html!(title { (shortened(&self.title)) }).into_string();
        let frame = format!(r#"width="{WIDTH}" height="{height}" viewBox="0 0 {} {}""#, size.0, size.1);
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame}>{title}{body}"#)
    }

    fn place(&self, [x, y]: Point) -> (i32, i32) {
        (self.axes[0].place(x, [FRAME[0], FRAME[2]]), self.axes[1].place(y, [FRAME[3], FRAME[1]]))
    }

    fn paint(&self, canvas: &Canvas, columns: i32) -> Drawn {
        let [left, top, right, bottom] = FRAME.map(|edge| edge * SCALE);
        let grid = RGBColor(225, 225, 225).stroke_width(SCALE as u32);
        canvas.fill(&WHITE)?;
        write(canvas, &self.title, (WIDTH * SCALE / 2, 18 * SCALE), 18, HPos::Center)?;
        for (value, label) in self.axes[0].ticks() {
            let x = self.place([value, 0.0]).0;
            canvas.draw(&PathElement::new([(x, top), (x, bottom)], grid))?;
            write(canvas, &label, (x, bottom + 14 * SCALE), 16, HPos::Center)?;
        }
        for (value, label) in self.axes[1].ticks() {
            let y = self.place([0.0, value]).1;
            canvas.draw(&PathElement::new([(left, y), (right, y)], grid))?;
            write(canvas, &label, (left - 6 * SCALE, y), 16, HPos::Right)?;
        }
        canvas.draw(&PathElement::new(
            [(left, top), (left, bottom), (right, bottom)],
            BLACK.stroke_width(SCALE as u32),
        ))?;
        write(canvas, &self.axes[0].label, ((left + right) / 2, bottom + 36 * SCALE), 17, HPos::Center)?;
        let turned = ("sans-serif", 17 * SCALE).into_font().transform(FontTransform::Rotate270);
        let turned = TextStyle::from(turned).pos(Pos::new(HPos::Center, VPos::Center));
        canvas.draw_text(&shortened(&self.axes[1].label), &turned, (13 * SCALE, (top + bottom) / 2))?;
        for (index, series) in (0..).zip(&self.series) {
            self.visible(series).iter().try_for_each(|part| draw(canvas, series.style, part))?;
            let x = (30 + index % columns * (WIDTH - 40) / columns) * SCALE;
            let (y, [near, far]) = ((LEGEND_TOP + index / columns * LINE_HEIGHT) * SCALE, [6 * SCALE, 36 * SCALE]);
            let sample = match series.style {
                Style::Curve(_) => vec![(x, y), (x + far, y)],
                Style::Area(_) => vec![(x, y - near), (x + far, y - near), (x + far, y + near), (x, y + near)],
                Style::Dots(_) => (1..6).map(|k| (x + k * near, y)).collect(),
                Style::Marker => vec![(x + far / 2, y)],
            };
            draw(canvas, series.style, &sample)?;
            write(canvas, &series.label, (x + far + near, y), 16, HPos::Left)?;
        }
        canvas.present()
    }

    /// The parts of a series that are inside the frame, in the canvas's units.
    fn visible(&self, series: &Series) -> Vec<Vec<(i32, i32)>> {
        let view = [self.axes[0].range, self.axes[1].range];
        let inside = |point: &Point| (0..2).all(|axis| (view[axis][0]..=view[axis][1]).contains(&point[axis]));
        let clip = |part: &Vec<Point>| match series.style {
            Style::Curve(_) => clipped_curve(part, view),
            Style::Area(_) => vec![clipped_area(part, view)],
            Style::Dots(_) | Style::Marker => vec![part.iter().copied().filter(inside).collect()],
        };
        let placed = |part: Vec<Point>| {
            let mut points: Vec<_> = part.into_iter().map(|point| self.place(point)).collect();
            points.dedup();
            points
        };
        series.parts.iter().flat_map(clip).map(placed).collect()
    }
}
