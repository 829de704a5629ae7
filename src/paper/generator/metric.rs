//! Whether D_f is symmetric, and whether its root is a metric.

use pinsker_error::Error;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Extended, Signs};

use super::formula::limit;
use super::subject::Examined;
use crate::budget::{HALF, THIRD};
use crate::decide::{Outcome, Verdict, decide};
use crate::notation;

const WORK: u64 = 80_000_000;
/// The work for the triangle inequality if D_f is not symmetric, when only a witness is of use.
const BRIEF_WORK: u64 = 4_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Distance {
    pub symmetric: Outcome,
    /// The triangle inequality for √D_f. It is proved only if the other axioms of a metric hold
    /// too. If D_f is not symmetric, and no triangle was found, it is the refuted symmetry.
    pub metric: Outcome,
    pub criterion: Option<Criterion>,
}

/// Kafka, Österreicher and Vincze's condition: g(x)/(1-√x)² does not decrease on (0,1).
#[derive(Clone, Debug)]
pub(crate) struct Criterion {
    /// The generator of D_f with g(x) = x g(1/x), if that is not f.
    pub symmetric_form: Option<Expr>,
    /// g(x) + (√x - x) g'(x), which has the sign of the derivative.
    pub slope: Expr,
    /// The proof that this is not negative.
    pub proof: Outcome,
}

fn claims(subject: &Examined) -> [String; 2] {
    let d = subject.generator.as_divergence();
    [
        format!("{d}(P||Q) == {d}(Q||P)"),
        format!("sqrt({d}(P||R)) <= sqrt({d}(P||Q))+sqrt({d}(Q||R))"),
    ]
}

impl Distance {
    pub(super) fn skipped(subject: &Examined, reason: &str) -> Distance {
        let [symmetric, metric] =
            claims(subject).map(|claim| Outcome::skipped(&subject.about(claim), reason));
        Distance {
            symmetric,
            metric,
            criterion: None,
        }
    }

    pub(super) fn of(subject: &Examined) -> Result<Distance, Error> {
        let is_parameter = |name: &&str| subject.region.range(name).is_ok();
        if let Some(name) = ["P", "Q", "R"].into_iter().find(is_parameter) {
            let reason = format!("the parameter `{name}` hides a law; rename it");
            return Ok(Distance::skipped(subject, &reason));
        }

        let plain = subject.without_abbreviations()?;
        let decided = |claim: String, work| {
            let statement = plain.with_claim(claim);
            let outcome = meter::within(work, None, || decide(&statement, None, subject.options));
            // An error here is about one member of a family, and spoils no other result.
            outcome.unwrap_or_else(|error| Outcome::skipped(&statement, &error.to_string()))
        };

        let [symmetry, triangle] = claims(subject);
        let symmetric = THIRD.of_work_and_time(|| decided(symmetry, WORK / 4));
        let work = match symmetric.verdict() {
            Verdict::Proved => WORK,
            _ => BRIEF_WORK,
        };
        let metric = as_metric(
            subject,
            &symmetric,
            HALF.of_work_and_time(|| decided(triangle, work)),
        );

        let criterion = match metric.verdict() {
            Verdict::Proved => criterion(subject)?,
            _ => None,
        };
        Ok(Distance {
            symmetric,
            metric,
            criterion,
        })
    }
}

/// The verdict on all the axioms of a metric, given that on the triangle inequality.
///
/// The greatest value of D_f is f(0+) + f'(inf), which must be finite and positive. Then the
/// triangle inequality separates distinct laws. For if D_f(P‖Q) = 0 with P ≠ Q, then f is affine
/// near 1, so a chain of steps of length 0 joins any two positive laws, and D_f is always 0.
fn as_metric(subject: &Examined, symmetric: &Outcome, triangle: Outcome) -> Outcome {
    let statement = triangle.statement();
    match (triangle.verdict(), symmetric.verdict()) {
        (Verdict::Refuted, _) => return triangle,
        (_, Verdict::Refuted) => return symmetric.clone(),
        (_, Verdict::Proved) => {}
        _ => return Outcome::skipped(statement, "it could not be shown that D_f is symmetric"),
    }

    let is_infinite =
        |side| limit(&subject.region, &subject.generator, side) == Some(Extended::Infinity);
    if Side::BOTH.into_iter().any(is_infinite) {
        return Outcome::not_applicable(statement, "D_f is infinite on disjoint laws".into());
    }
    let greatest = finite_limits(subject).map(|[at_zero, at_infinity]| at_zero + at_infinity);
    let signs = greatest.and_then(|greatest| subject.region.sign(&greatest).ok());
    match signs {
        Some(Signs::ZERO) => Outcome::not_applicable(statement, "D_f is always 0".into()),
        Some(Signs::POSITIVE) => triangle,
        _ if triangle.verdict() != Verdict::Proved => triangle,
        _ => Outcome::skipped(
            statement,
            "the triangle inequality holds, but it could not be shown that D_f is finite and \
             positive on disjoint laws",
        ),
    }
}

/// f(0+) and f'(inf), if both are known to be finite.
fn finite_limits(subject: &Examined) -> Option<[Term; 2]> {
    match Side::BOTH.map(|side| limit(&subject.region, &subject.generator, side)) {
        [
            Some(Extended::Finite(at_zero)),
            Some(Extended::Finite(slope)),
        ] => Some([at_zero, slope]),
        _ => None,
    }
}

fn criterion(subject: &Examined) -> Result<Option<Criterion>, Error> {
    let Some((symmetric_form, slope)) = slope_of_quotient(subject) else {
        return Ok(None);
    };
    let mut parsed = notation::parse(&subject.without_abbreviations()?)?;
    let ratio = (GENERATOR_VARIABLE.into(), Range::unit());
    parsed.domain.ranges.push(ratio);

    let statement = parsed.text().with_claim(format!("{slope} >= 0"));
    let proof = subject.prove_statement(&statement, WORK / 4)?;
    Ok(proof.map(|proof| Criterion {
        symmetric_form,
        slope,
        proof,
    }))
}

/// The two formulas of a `Criterion`, if g is smooth on (0,1).
fn slope_of_quotient(subject: &Examined) -> Option<(Option<Expr>, Expr)> {
    let (f, name) = (subject.term.as_ref()?, Name::from(GENERATOR_VARIABLE));
    let x = Term::var(&name);

    // If f(x) = g(x) + c (x-1), then f'(inf) - f(0+) = 2c.
    let [at_zero, at_infinity] = finite_limits(subject)?;
    let tilt = (at_infinity - at_zero).scaled(&Rat::HALF);
    let g = f - tilt.times(&(&x - Term::one())).ok()?;
    let symmetric_form = (!tilt.vanishes().ok()?).then(|| notation::factored(&g, |_| false));

    let unit = subject.region.with_variable(&name, Range::unit());
    let g = unit.substitute(&g, &[]).ok()?;
    unit.require_smooth(&g, &name).ok()?;
    let weight = unit.power(&x, &Rat::HALF).ok()? - x;
    let slope = (weight.times(&g.derivative(&name).ok()?).ok()? + g)
        .reduced()
        .ok()?;
    Some((
        symmetric_form,
        notation::factored(&slope, |factor| unit.is_nonpositive(factor)),
    ))
}
