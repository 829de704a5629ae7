//! The Wasserstein distance W1 on a finite metric space, exactly, with its dual as the check.

use pinsker_error::Error;
use pinsker_kernel::exact::{Exhausted, meter};
use rug::Rational;

use crate::interval::{Certified, Real};

/// The triangle inequality and the transport problem both take cubic time.
const MAX_POINTS: usize = 150;

/// A metric on a finite set.
#[derive(Clone, Debug)]
pub struct Metric(Option<Vec<Vec<Rational>>>);

impl Metric {
    /// Distance 1 between any two points, on a set of any size.
    pub fn hamming() -> Metric {
        Metric(None)
    }

    /// The metric with these rows of distances, each a list such as `0,1,1/2`.
    pub fn new(rows: &[&str]) -> Result<Metric, Error> {
        Metric::from_rows(
            rows.iter()
                .map(|row| super::list(row))
                .collect::<Result<_, _>>()?,
            None,
        )
    }

    #[doc(hidden)]
    pub fn from_rows(rows: Vec<Vec<Rational>>, labels: Option<&[String]>) -> Result<Metric, Error> {
        let size = rows.len();
        if size > MAX_POINTS || rows.iter().any(|row| row.len() != size) {
            return Err(Error::new(format!(
                "a metric is a square table, of at most {MAX_POINTS} points"
            )));
        }

        let name = |point: usize| {
            labels.and_then(|labels| labels.get(point)).map_or_else(
                || format!("point {}", point + 1),
                |label| format!("`{label}`"),
            )
        };
        for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
            let fault = if rows[a][b] != rows[b][a] {
                "differs from that in the other direction".into()
            } else if (a == b) != rows[a][b].is_zero() || rows[a][b].is_negative() {
                "must be 0 between a point and itself, and positive otherwise".into()
            } else if let Some(via) =
                (0..size).find(|&via| a < b && rows[a][via].clone() + &rows[via][b] < rows[a][b])
            {
                format!("is longer than the way through {}", name(via))
            } else {
                continue;
            };
            return Err(Error::new(format!(
                "the distance from {} to {} {fault}",
                name(a),
                name(b)
            )));
        }

        Ok(Metric(Some(rows)))
    }

    #[doc(hidden)]
    pub fn fitting(self, size: usize) -> Result<Metric, Error> {
        match &self.0 {
            Some(rows) if rows.len() != size => Err(Error::new(format!(
                "the metric has {} points, and the space has {size}",
                rows.len()
            ))),
            _ => Ok(self),
        }
    }

    /// The least Lipschitz constant of a function.
    #[doc(hidden)]
    pub fn lipschitz(&self, values: &[&Rational]) -> Rational {
        let Some(rows) = &self.0 else {
            return values
                .iter()
                .max()
                .zip(values.iter().min())
                .map(|(most, least)| (*most).clone() - *least)
                .unwrap_or_default();
        };
        let slopes = (0..values.len())
            .flat_map(|a| (0..a).map(move |b| (values[a].clone() - values[b]).abs() / &rows[a][b]));
        slopes.max().unwrap_or_default()
    }

    /// W1 of two laws that may be only enclosed. Moving a mass m changes it by at most m times the
    /// diameter.
    #[doc(hidden)]
    pub fn wasserstein(&self, p: &[Certified], q: &[Certified]) -> Result<Certified, Exhausted> {
        let size = |values: Vec<Certified>| {
            values
                .iter()
                .fold(Certified::integer(0), |sum, value| sum.add(&value.abs()))
        };
        let excess: Vec<Certified> = p.iter().zip(q).map(|(p, q)| p.sub(q)).collect();
        let Some(rows) = &self.0 else {
            // Under the Hamming metric, W1 is the total variation.
            return Ok(size(excess).div(&Certified::integer(2)));
        };

        // The plan is exact for a rational excess that sums to 0. What that moves is paid for at
        // the diameter.
        let mut rounded: Vec<Rational> = excess.iter().map(Certified::nearby).collect();
        rounded[0] = -rounded[1..].iter().sum::<Rational>();
        let moved = size(
            excess
                .iter()
                .zip(&rounded)
                .map(|(excess, rounded)| excess.sub(&Certified::rational(rounded)))
                .collect(),
        );
        let error = moved.mul(&Certified::rational(
            &rows.iter().flatten().max().cloned().unwrap_or_default(),
        ));

        let cost = Certified::Exact(transport(rows, rounded)?);
        Ok(cost
            .sub(&error)
            .max(&Certified::integer(0))
            .up_to(&cost.add(&error)))
    }
}

/// The least cost of moving the positive `excess` onto the negative, by successive shortest paths.
fn transport(distance: &[Vec<Rational>], excess: Vec<Rational>) -> Result<Rational, Exhausted> {
    let size = excess.len();
    let sources: Vec<usize> = (0..size).filter(|&point| excess[point] > 0).collect();
    let sinks: Vec<usize> = (0..size).filter(|&point| excess[point] < 0).collect();
    let mut flow = vec![vec![Rational::new(); size]; size];
    let mut left = excess.clone();

    // The cost of reaching each point from a source, along new moves and against those made so far.
    let shortest = |flow: &[Vec<Rational>], starts: &dyn Fn(usize) -> bool| {
        let mut reach: Vec<Option<(Rational, usize)>> = (0..size)
            .map(|point| starts(point).then(|| (Rational::new(), point)))
            .collect();
        // Bellman and Ford's method, since undoing a move has a negative cost.
        let mut improved = true;
        while std::mem::take(&mut improved) {
            meter::charge(4 * (sources.len() * sinks.len()) as u64)?;
            for (a, b) in sources
                .iter()
                .flat_map(|&a| sinks.iter().map(move |&b| (a, b)))
            {
                for (from, to, sign) in [(a, b, 1), (b, a, -1)]
                    .into_iter()
                    .take(if flow[a][b] > 0 { 2 } else { 1 })
                {
                    let cost = reach[from]
                        .as_ref()
                        .map(|(cost, _)| distance[a][b].clone() * sign + cost);
                    if let Some(cost) =
                        cost.filter(|cost| reach[to].as_ref().is_none_or(|(known, _)| cost < known))
                    {
                        (reach[to], improved) = (Some((cost, from)), true);
                    }
                }
            }
        }
        Ok::<_, Exhausted>(reach)
    };

    // Mass is sent along a cheapest path, until every sink is filled.
    while sinks.iter().any(|&sink| left[sink] < 0) {
        let reach = shortest(&flow, &|point| left[point] > 0)?;
        // The path runs back from the nearest sink that still needs mass, through sources and sinks
        // in turn.
        let mut path = Vec::from_iter(
            sinks
                .iter()
                .copied()
                .filter(|&sink| left[sink] < 0)
                .min_by_key(|&sink| &reach[sink]),
        );
        while let Some((_, previous)) = path.last().and_then(|&point| {
            reach[point]
                .as_ref()
                .filter(|(_, previous)| *previous != point)
        }) {
            path.push(*previous);
        }

        let (sink, source) = (path[0], path[path.len() - 1]);
        // No more can be sent than the source has, the sink needs, or any undone move carried.
        let undone = path[1..]
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b]| flow[a][b].clone());
        let amount = undone.fold(left[source].clone().min(-left[sink].clone()), Rational::min);

        path.as_chunks()
            .0
            .iter()
            .for_each(|&[b, a]| flow[a][b] += &amount);
        path[1..]
            .as_chunks()
            .0
            .iter()
            .for_each(|&[a, b]| flow[a][b] -= &amount);
        left[source] -= &amount;
        left[sink] += amount;
    }

    let cost: Rational = flow
        .iter()
        .flatten()
        .zip(distance.iter().flatten())
        .map(|(mass, length)| mass.clone() * length)
        .sum();

    // Kantorovich's dual: a minimum of distance functions is 1-Lipschitz, so it bounds every plan's
    // cost below.
    let reach = shortest(&flow, &|_| true)?;
    let potential = |point: usize| {
        sources
            .iter()
            .filter_map(|&a| Some(distance[a][point].clone() + &reach[a].as_ref()?.0))
            .min()
            .unwrap_or_default()
    };
    let dual: Rational = (0..size)
        .map(|point| -potential(point) * &excess[point])
        .sum();
    assert_eq!(cost, dual, "the transport plan and its dual disagree");
    Ok(cost)
}
