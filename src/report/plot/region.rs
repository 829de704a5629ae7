//! Plane geometry for figures: clipping, convex hulls, and the outline of a set.

use super::{Axis, Point};

/// The range of each coordinate.
type Viewport = [[f64; 2]; 2];

pub fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]))
}

/// For each side of the view: how far inside it a point is.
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

/// Sutherland and Hodgman's method.
pub fn clipped_area(polygon: &[Point], view: Viewport) -> Vec<Point> {
    sides(view).iter().fold(polygon.to_vec(), |polygon, depth| {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&a, &b)| {
            [
                (depth(a) >= 0.0).then_some(a),
                ((depth(a) >= 0.0) != (depth(b) >= 0.0)).then(|| crossing(a, b, depth)),
            ]
        });
        kept.flatten().collect()
    })
}

pub fn clipped_curve(curve: &[Point], view: Viewport) -> Vec<Vec<Point>> {
    let finite = curve
        .split(|point| !point.iter().all(|value| value.abs() < 1e300))
        .map(<[Point]>::to_vec)
        .collect();
    sides(view)
        .iter()
        .fold(finite, |curves: Vec<Vec<Point>>, depth| {
            let mut pieces = Vec::new();
            for curve in curves {
                let mut piece = Vec::new();
                for (index, &point) in curve.iter().enumerate() {
                    let last = curve[index.saturating_sub(1)];
                    piece.extend(
                        ((depth(last) >= 0.0) != (depth(point) >= 0.0))
                            .then(|| crossing(last, point, depth)),
                    );
                    if depth(point) >= 0.0 {
                        piece.push(point)
                    } else {
                        pieces.push(std::mem::take(&mut piece))
                    }
                }
                pieces.push(piece);
            }
            pieces.retain(|piece| !piece.is_empty());
            pieces
        })
}

/// Andrew's monotone chain. A turn is measured between the two edges, which stays accurate when one
/// is tiny.
pub fn convex_hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        points.fold(Vec::new(), |mut chain: Vec<Point>, c| {
            while matches!(chain[..], [.., a, b] if (b[0] - a[0]) * (c[1] - b[1]) <= (b[1] - a[1]) * (c[0] - b[0])) {
                chain.pop();
            }
            chain.push(*c);
            chain
        })
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// Polygons that cover the points of the view at which `is_in` holds.
pub fn outline([across, up]: &[Axis; 2], is_in: impl Fn(Point) -> bool) -> Vec<Vec<Point>> {
    let heights: Vec<f64> = up.steps(120).collect();
    let column = |x: f64| {
        let inside: Vec<bool> = heights.iter().map(|&y| is_in([x, y])).collect();
        let edge = |row: usize| {
            let halve = |(lo, hi): (f64, f64), _| match lo.midpoint(hi) {
                middle if is_in([x, middle]) == inside[row] => (middle, hi),
                middle => (lo, middle),
            };
            (0..8).fold((heights[row], heights[row + 1]), halve).0
        };
        let changes = (0..heights.len() - 1)
            .filter(|&row| inside[row] != inside[row + 1])
            .map(edge);
        let ends = inside[0]
            .then_some(up.range[0])
            .into_iter()
            .chain(changes)
            .chain([up.range[1]]);
        ends.map(|y| [x, y])
            .collect::<Vec<_>>()
            .chunks_exact(2)
            .map(|run| [run[0], run[1]])
            .collect::<Vec<_>>()
    };
    let columns: Vec<Vec<[Point; 2]>> = across.steps(470).map(column).collect();
    let polygon = |group: &[Vec<[Point; 2]>], run: usize| {
        group
            .iter()
            .map(|runs| runs[run][0])
            .chain(group.iter().rev().map(|runs| runs[run][1]))
            .collect()
    };
    let groups = columns.chunk_by(|a, b| a.len() == b.len());
    groups
        .flat_map(|group| (0..group[0].len()).map(move |run| polygon(group, run)))
        .collect()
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
