//! Plane geometry for figures: clipping, convex hulls, and the outline of a set.

use super::{Axis, Point};

/// The range of each coordinate.
type Viewport = [[f64; 2]; 2];

pub fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]))
}

/// The depth of a point inside each side of the view. It is negative outside.
fn sides(view: Viewport) -> [impl Fn(Point) -> f64; 4] {
    [(0, 0, 1.0), (0, 1, -1.0), (1, 0, 1.0), (1, 1, -1.0)].map(
        |(axis, end, sign): (usize, usize, f64)| {
            move |point: Point| sign * (point[axis] - view[axis][end])
        },
    )
}

/// Where the segment crosses a side. It is measured from the inner end, since the other may be
/// huge.
fn crossing(a: Point, b: Point, depth: impl Fn(Point) -> f64) -> Point {
    let (inner, outer) = if depth(a) >= 0.0 { (a, b) } else { (b, a) };
    between(inner, outer, depth(inner) / (depth(inner) - depth(outer)))
}

/// The part of a polygon inside the view, by Sutherland and Hodgman's method.
pub fn clipped_area(polygon: &[Point], view: Viewport) -> Vec<Point> {
    let mut polygon = polygon.to_vec();
    for depth in &sides(view) {
        let mut kept = Vec::new();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if depth(a) >= 0.0 {
                kept.push(a);
            }
            if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
                kept.push(crossing(a, b, depth));
            }
        }
        polygon = kept;
    }
    polygon
}

/// The pieces of a curve inside the view. The curve also breaks at each point that is not finite.
pub fn clipped_curve(curve: &[Point], view: Viewport) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = curve
        .split(|point| !point.iter().all(|value| value.abs() < 1e300))
        .map(<[Point]>::to_vec)
        .collect();
    for depth in &sides(view) {
        pieces = pieces
            .iter()
            .flat_map(|piece| clipped_at_side(piece, depth))
            .collect();
    }
    pieces
}

/// The pieces of a curve on which `depth` is not negative.
fn clipped_at_side(curve: &[Point], depth: &impl Fn(Point) -> f64) -> Vec<Vec<Point>> {
    let mut pieces = Vec::new();
    let mut piece = Vec::new();
    for (index, &point) in curve.iter().enumerate() {
        let last = curve[index.saturating_sub(1)];
        if (depth(last) >= 0.0) != (depth(point) >= 0.0) {
            piece.push(crossing(last, point, depth));
        }
        if depth(point) >= 0.0 {
            piece.push(point)
        } else {
            pieces.push(std::mem::take(&mut piece))
        }
    }
    pieces.push(piece);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The convex hull, by Andrew's monotone chain.
pub fn convex_hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    [half_hull(points.iter()), half_hull(points.iter().rev())].concat()
}

/// The chain through sorted points that turns only left. A turn is measured between the two edges,
/// which stays accurate when one is tiny.
fn half_hull<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    let mut chain: Vec<Point> = Vec::new();
    for &c in points {
        while let [.., a, b] = chain[..]
            && (b[0] - a[0]) * (c[1] - b[1]) <= (b[1] - a[1]) * (c[0] - b[0])
        {
            chain.pop();
        }
        chain.push(c);
    }
    chain
}

/// Polygons that cover the points of the view at which `is_in` holds.
pub fn outline([across, up]: &[Axis; 2], is_in: impl Fn(Point) -> bool) -> Vec<Vec<Point>> {
    let columns = Vec::from_iter(across.steps(470).map(|x| runs_at(x, up, &is_in)));

    // Neighbouring columns with as many runs are joined, run by run.
    let mut polygons = Vec::new();
    for group in columns.chunk_by(|a, b| a.len() == b.len()) {
        for run in 0..group[0].len() {
            let bottoms = group.iter().map(|runs| runs[run][0]);
            let tops = group.iter().rev().map(|runs| runs[run][1]);
            polygons.push(bottoms.chain(tops).collect());
        }
    }
    polygons
}

/// The bottom and the top of each segment of the vertical line at `x` on which `is_in` holds.
fn runs_at(x: f64, up: &Axis, is_in: &impl Fn(Point) -> bool) -> Vec<[Point; 2]> {
    let heights: Vec<f64> = up.steps(120).collect();
    let inside: Vec<bool> = heights.iter().map(|&y| is_in([x, y])).collect();

    let mut ends = Vec::new();
    if inside[0] {
        ends.push([x, up.range[0]]);
    }
    for row in 0..heights.len() - 1 {
        if inside[row] == inside[row + 1] {
            continue;
        }
        // Bisection finds the boundary between the two rows.
        let (mut lo, mut hi) = (heights[row], heights[row + 1]);
        for _ in 0..8 {
            let middle = lo.midpoint(hi);
            if is_in([x, middle]) == inside[row] {
                lo = middle;
            } else {
                hi = middle;
            }
        }
        ends.push([x, lo]);
    }

    // The top of the view ends a run that is still open, and is otherwise left over.
    ends.push([x, up.range[1]]);
    ends.chunks_exact(2).map(|run| [run[0], run[1]]).collect()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn area(polygon: &[Point]) -> f64 {
        polygon
            .iter()
            .zip(polygon.iter().cycle().skip(1))
            .map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0)
            .sum()
    }

    #[test]
    fn areas_are_those_of_geometry() {
        let triangle = convex_hull(vec![[0.0, 0.0], [0.5, 0.5], [0.0, 3.0], [3.0, 0.0]]);
        assert_eq!(
            (
                area(&triangle),
                area(&clipped_area(&triangle, [[0.0, 2.0]; 2]))
            ),
            (4.5, 3.5)
        );
        let disc = outline(&[0, 1].map(|_| Axis::linear("", [-2.0, 2.0])), |[x, y]| {
            x.hypot(y) < 1.0
        });
        assert!(
            (disc.iter().map(|part| area(part)).sum::<f64>() - std::f64::consts::PI).abs() < 0.01
        );
    }

    #[test]
    fn a_curve_breaks_where_it_leaves_the_view() {
        let curve = [
            [0.0, 0.0],
            [1.0, 4.0],
            [2.0, 0.0],
            [2.0, f64::NAN],
            [1.0, 1.0],
        ];
        let pieces = [
            vec![[0.0, 0.0], [0.5, 2.0]],
            vec![[1.5, 2.0], [2.0, 0.0]],
            vec![[1.0, 1.0]],
        ];
        assert_eq!(clipped_curve(&curve, [[0.0, 2.0]; 2]), pieces);
    }
}
