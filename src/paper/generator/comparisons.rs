//! The best constants in c·D ≤ D_f ≤ C·D, for the usual divergences D = D_g.
//!
//! Give one letter the ratio x and a mass that tends to 0. The ratio of the other letter then tends
//! to 1 from the opposite side, so D_f/D_g tends to f̂(x)/ĝ(x), where f̂ is f less its tangent at 1
//! on that side. So pairs approach each value of that quotient and each of its limits, and disjoint
//! laws give one more. The extreme of these is the best constant, once the kernel has proved it a
//! bound.

use pinsker_error::Error;
use pinsker_evaluate::constant_value;
use pinsker_evaluate::interval::{Number, from_rug, with_precision};
use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Divergence, Expr, GENERATOR_VARIABLE, Name, Range, Side, Statement,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Approach, Extended, Region, Rejection, Signs};
use rug::Rational;

use super::formula::multiple;
use super::pairs::Pairs;
use super::pinsker::on_disjoint_laws;
use super::quantity::GeneratorConstant;
use super::subject::Examined;
use crate::budget::{HALF, Share};
use crate::decide::{Outcome, best_constant, number_of};
use crate::search::numeric::{
    Density, Probe, decimal_near, from_float, grid, minimise, simplifications,
};

const WORK: u64 = 8_000_000;

/// The infimum and the supremum of D_f/D.
#[derive(Clone, Debug)]
pub(crate) struct BestConstants {
    pub other: Divergence,
    pub extremes: [Extreme; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Extreme {
    pub number: Number,
    /// The closed form, if it is known exactly.
    pub exact: Option<GeneratorConstant>,
    /// The pairs that come near it.
    pub near: Option<Pairs>,
    /// The proof that it bounds D_f/D. The bounds 0 and inf need no proof.
    pub proof: Option<Outcome>,
}

/// A value that D_f/D approaches.
struct Approached {
    value: Extended,
    rough: f64,
    near: Pairs,
}

pub(super) fn comparisons(subject: &Examined, f: &Term) -> Result<Vec<BestConstants>, Error> {
    let others = [
        names::TV,
        names::H2,
        Divergence::KL,
        names::RKL,
        names::CHI2,
    ];
    let mut left = 2 * others.len() + 1;

    let mut found = Vec::new();
    for other in others {
        let divergence = Expr::divergence(other, []);
        let [lower, upper] = Side::BOTH.map(|side| {
            left -= 1;
            let share = Share::one_in(left.div_ceil(3));
            share.of_work_and_time(|| extreme(subject, f, &divergence, side))
        });
        found.push(BestConstants {
            other,
            extremes: [lower?, upper?],
        });
    }
    Ok(found)
}

/// The infimum or the supremum of D_f/D, where D is `other`.
fn extreme(subject: &Examined, f: &Term, other: &Expr, side: Side) -> Result<Extreme, Error> {
    let (relation, outward) = if side == Side::Lower {
        (">=", -1.0)
    } else {
        ("<=", 1.0)
    };
    let claim = |constant: Expr| {
        let bound = multiple(constant, other.clone());
        format!("{} {relation} {bound}", subject.generator.as_divergence())
    };

    // The first of equal values is kept, since the limits come before the inner points.
    let is_beyond = |new: f64, old: f64| outward * (new - old) > 1e-11 * new.abs().min(old.abs());
    let mut farthest: Option<Approached> = None;
    for new in approached(f, other, outward) {
        if farthest
            .as_ref()
            .is_none_or(|old| is_beyond(new.rough, old.rough))
        {
            farthest = Some(new);
        }
    }

    if let Some(Approached { value, rough, near }) = farthest {
        // A value that pairs approach is sharp once it is proved a bound.
        let exact = subject.extended(&value);
        let near = Some(near);
        let found = |proof| {
            exact.number.clone().map(|number| Extreme {
                number,
                exact: Some(exact.clone()),
                near: near.clone(),
                proof,
            })
        };
        let sharp = match (&value, side) {
            (Extended::Infinity, Side::Upper) => found(None),
            (Extended::Finite(zero), Side::Lower) if zero.is_empty() => found(None),
            (Extended::Finite(value), _) => {
                let proof =
                    HALF.of_work_and_time(|| subject.prove(claim(value.written()), WORK))?;
                proof.and_then(|proof| found(Some(proof)))
            }
            (Extended::Infinity | Extended::NegInfinity, _) => None,
        };
        if let Some(sharp) = sharp {
            return Ok(sharp);
        }

        // An extreme at an irrational point is a little beyond the value at a rational one.
        if let Extended::Finite(value) = &value {
            let looser = decimal_near(&from_float(rough * (1.0 + outward * 3e-8)), 9);
            let looser = Expr::rational(&from_rug(&looser));
            if let Some(proof) =
                HALF.of_work_and_time(|| subject.prove(claim(looser.clone()), WORK))?
            {
                let (lower, upper) = match side {
                    Side::Lower => (looser, value.written()),
                    Side::Upper => (value.written(), looser),
                };
                let number = with_precision(256, || {
                    Number::between(&constant_value(&lower), &constant_value(&upper), 7)
                });
                return Ok(Extreme {
                    number,
                    exact: None,
                    near,
                    proof: Some(proof),
                });
            }
        }
    }

    // With a kink at 1, the worst pair may have two letters that both matter.
    let statement = Statement::new(claim(Expr::var("c"))).domain("c in [0,inf)");
    let best = best_constant(&statement, "c", subject.options)?;
    let witness = best.refuted().and_then(|(_, outcome)| outcome.witness());
    Ok(Extreme {
        number: best.enclosure().clone(),
        exact: None,
        near: witness.map(|witness| Pairs::Witness(Box::new(witness.clone()))),
        proof: best.proved().map(|(_, outcome)| outcome.clone()),
    })
}

/// The values that D_f/D approaches, as far as the kernel can work them out. `outward` is 1 if
/// large ones are sought, else -1.
fn approached(f: &Term, other: &Expr, outward: f64) -> Vec<Approached> {
    let x: Name = GENERATOR_VARIABLE.into();
    let Ok(g) = Region::default().generator(other) else {
        return Vec::new();
    };

    let mut limits = Vec::new();
    let mut inner = Vec::new();
    for side in Side::BOTH {
        let Ok((region, quotient)) = quotient(f, &g, side) else {
            continue;
        };
        let half = &region.ranges()[&x];
        for end in Side::BOTH {
            let point = end
                .of(half)
                .map_or("inf".into(), |end| end.value.to_string());
            let limit = region.limit(&quotient, &x, &Approach::end_of(half, end));
            if let Ok(value) = limit {
                limits.push((value, Pairs::RatioTendsTo(point)));
            }
        }

        if let Some(point) = peak(&quotient, half, outward) {
            let value = Region::default()
                .substitute_checked(&quotient, &[(x.clone(), from_rug(&point).into())]);
            if let Ok(value) = value {
                let near = Pairs::RareLetter(from_rug(&point));
                inner.push((Extended::Finite(value), near));
            }
        }
    }
    if let (Some(above), Some(below)) = (on_disjoint_laws(f), on_disjoint_laws(&g))
        && let Ok(value) = Region::default().quotient(&above, &below)
    {
        limits.push((Extended::Finite(value), Pairs::Disjoint));
    }

    let measured = |(value, near): (Extended, Pairs)| {
        let rough = match &value {
            Extended::Finite(term) => number_of(&term.written(), 15).ok()?.to_f64(),
            Extended::Infinity => f64::INFINITY,
            Extended::NegInfinity => return None,
        };
        Some(Approached { value, rough, near })
    };
    limits
        .into_iter()
        .chain(inner)
        .filter_map(measured)
        .collect()
}

/// f̂/ĝ for the x on one side of 1, with the region of those x.
fn quotient(f: &Term, g: &Term, side: Side) -> Result<(Region, Term), Rejection> {
    let x: Name = GENERATOR_VARIABLE.into();
    let half = match side {
        Side::Lower => Range::unit(),
        Side::Upper => Range::open(Some(Rat::ONE), None),
    };
    let region = Region::default().with_variable(&x, half);
    let above_tangent = |generator: &Term| {
        // For x below 1 the other ratio is above it, where 1 is the lower end of its range.
        let taylor = region.taylor(generator, &x, &Rat::ONE, side, 1)?;
        let slope = taylor.coefficients.get(1);
        let slope = slope.ok_or(Rejection::ExpansionTooShort)?;
        let tangent = slope.times(&(Term::var(&x) - Term::one()))?;
        region.substitute(&(generator - tangent), &[])
    };
    let (f, g) = (above_tangent(f)?, above_tangent(g)?);
    // Each of the usual generators is strictly convex at 1, or has a kink there.
    let quotient = region.assuming(&g, Signs::POSITIVE)?.quotient(&f, &g)?;
    Ok((region, quotient))
}

/// A simple point at which the quotient seems to be extreme, if that is inside the range.
fn peak(quotient: &Term, range: &Range, outward: f64) -> Option<Rational> {
    let probe = Probe::new(quotient, &[GENERATOR_VARIABLE.into()]);
    let depth = |x: &Rational| {
        probe
            .value(std::slice::from_ref(x), 44)
            .map(|value| -outward * value)
    };

    let mut samples = Vec::new();
    for point in grid(range, Density::Medium, &[]) {
        let value = depth(&point).ok()?;
        if value.is_normal() {
            samples.push((point, value));
        }
    }

    let is_dip = |[(_, left), (_, middle), (_, right)]: &&[(Rational, f64); 3]| {
        middle < left && middle <= right
    };
    let dips = samples.array_windows().filter(is_dip);
    let dip = dips.min_by(|[_, (_, first), _], [_, (_, second), _]| first.total_cmp(second))?;
    let (point, least) = minimise(dip.clone(), 60, depth).ok()?;

    let is_as_good =
        |near: &Rational| depth(near).is_ok_and(|value| value <= least + 1e-10 * least.abs());
    let mut nearby = [4, 10, 16, 24, 36]
        .into_iter()
        .flat_map(|bits| simplifications(&point, bits));
    Some(nearby.find(is_as_good).unwrap_or(point))
}
