//! The best constant in D_f >= c TV².
//!
//! Each value that pairs approach is an upper bound on the constant. The least of those that have a
//! closed form is the constant, once the kernel has proved it a lower bound too.

use pinsker_error::Error;
use pinsker_evaluate::interval::Number;
use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Side, Statement};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Extended, Region, singular_where_zero};

use super::formula::multiple;
use super::pairs::{Curve, Pairs, TV, TwoLetters};
use super::quantity::GeneratorConstant;
use super::subject::Examined;
use crate::budget::HALF;
use crate::decide::{Best, Options, Outcome, best_constant, number_of};
use crate::search::numeric::{rational_roots, solve};

const WORK: u64 = 30_000_000;

/// The infimum of a nonnegative quantity over some pairs of laws.
#[derive(Clone, Debug)]
pub(crate) enum Infimum {
    Closed {
        value: GeneratorConstant,
        bound: LowerBound,
        pairs: Pairs,
    },
    Enclosed(Box<Best>),
}

/// Why no pair is below a value.
#[derive(Clone, Debug)]
pub(crate) enum LowerBound {
    /// The generator meets condition (34).
    Gilardoni,
    /// The value is 0, and no divergence is negative.
    Zero,
    Proved(Box<Outcome>),
}

impl Infimum {
    /// Encloses the greatest `c` in a statement that holds for c = 0.
    pub(super) fn enclosed(statement: Statement, options: &Options) -> Result<Infimum, Error> {
        let best = best_constant(&statement.domain("c in [0,inf)"), "c", options)?;
        Ok(Infimum::Enclosed(Box::new(best)))
    }

    /// `None` if it depends on a parameter.
    pub fn number(&self) -> Option<&Number> {
        match self {
            Infimum::Closed { value, .. } => value.number.as_ref(),
            Infimum::Enclosed(best) => Some(best.enclosure()),
        }
    }
}

/// The smaller side of a Pinsker inequality.
pub(crate) fn times_square_of_tv(constant: Expr) -> Expr {
    multiple(
        constant,
        Expr::divergence(names::TV, []).pow(Expr::integer(2)),
    )
}

/// The constant 2 f''(1), which P approaches as it tends to Q = (1/2, 1/2).
pub fn local(subject: &Examined, bound: LowerBound) -> Option<Infimum> {
    Some(Infimum::Closed {
        value: subject.quantity(&subject.at_one.get(2)?.scaled(&2.into())),
        bound,
        pairs: Pairs::NearUniform,
    })
}

/// The constant of a convex generator that has no parameter.
pub fn of_one(subject: &Examined) -> Result<Infimum, Error> {
    if let Some(generator) = &subject.term
        && let Some(closed) = HALF.of_work_and_time(|| in_closed_form(subject, generator))?
    {
        return Ok(closed);
    }
    let claim = format!("{} >= c*TV^2", subject.generator.as_divergence());
    Infimum::enclosed(Statement::new(claim), subject.options)
}

fn in_closed_form(subject: &Examined, generator: &Term) -> Result<Option<Infimum>, Error> {
    let two_letters = TwoLetters::of(generator);
    let mut candidates = Vec::new();
    candidates.extend(on_disjoint_laws(generator).map(|value| (value, Pairs::Disjoint)));
    candidates.extend(at_equal_laws(subject, generator));
    for curve in two_letters.paths().concat() {
        candidates.extend(along(&two_letters, &curve).unwrap_or_default());
    }

    // The first of equal values is kept, since its pairs are the simplest.
    let mut least: Option<(f64, Term, Pairs)> = None;
    for (value, pairs) in candidates {
        let Ok(rough) = number_of(&value.written(), 15).map(|number| number.to_f64()) else {
            continue;
        };
        if (least.as_ref()).is_none_or(|(old, ..)| rough < old * (1.0 - 1e-11)) {
            least = Some((rough, value, pairs));
        }
    }
    let Some((_, constant, pairs)) = least else {
        return Ok(None);
    };

    let value = subject.quantity(&constant);
    if constant.is_empty() {
        let bound = LowerBound::Zero;
        return Ok(Some(Infimum::Closed {
            value,
            bound,
            pairs,
        }));
    }
    let variation = Term::var(&TV.into());
    let parabola = constant
        .times(&variation)
        .and_then(|line| line.times(&variation));
    if !parabola.is_ok_and(|parabola| two_letters.seems_a_bound(&parabola, &Range::unit())) {
        return Ok(None);
    }

    let claim = format!(
        "{} >= {}",
        subject.generator.as_divergence(),
        times_square_of_tv(constant.written())
    );
    Ok(subject.prove(claim, WORK)?.map(|proof| Infimum::Closed {
        value,
        bound: LowerBound::Proved(Box::new(proof)),
        pairs,
    }))
}

/// As P tends to Q = (q, 1-q), the ratio tends to f''(1+)/(2q) + f''(1-)/(2(1-q)), unless f has a
/// kink at 1. The infimum of that over q is (√f''(1+) + √f''(1-))²/2.
fn at_equal_laws(subject: &Examined, generator: &Term) -> Option<(Term, Pairs)> {
    if let Some(second) = subject.at_one.get(2) {
        return Some((second.scaled(&2.into()), Pairs::NearUniform));
    }
    subject.at_one.get(1)?;

    let region = Region::default();
    let mut roots = Term::zero();
    for side in Side::BOTH {
        let taylor = region.taylor(generator, &GENERATOR_VARIABLE.into(), &Rat::ONE, side, 2);
        // The coefficient is half the second derivative.
        roots = roots + (region.power(taylor.ok()?.coefficients.get(2)?, &Rat::HALF)).ok()?;
    }
    Some((roots.times(&roots).ok()?, Pairs::NearEachOther))
}

/// The divergence of disjoint laws, f(0+) + f'(inf), if it is finite.
pub fn on_disjoint_laws(generator: &Term) -> Option<Term> {
    match Side::BOTH.map(|side| Region::default().generator_limit(generator, side)) {
        [Ok(Extended::Finite(at_zero)), Ok(Extended::Finite(slope))] => Some(at_zero + slope),
        _ => None,
    }
}

/// The values of D_f/TV² at those stationary points and kinks on a curve that have a closed form.
fn along(two_letters: &TwoLetters, curve: &Curve) -> Option<Vec<(Term, Pairs)>> {
    let (region, v) = (curve.region(), Name::from(TV));
    let square = Term::var(&v).times(&Term::var(&v)).ok()?;
    let ratio = region.quotient(&two_letters.along(curve)?, &square).ok()?;

    let mut equations = vec![ratio.derivative(&v).ok()?.reduced().ok()?];
    equations.extend(
        singular_where_zero(&ratio, &v)
            .into_iter()
            .map(|(kink, _)| kink),
    );
    let mut points = Vec::new();
    for equation in equations {
        if equation.vanishes().ok()? {
            continue;
        }
        let roots = rational_roots(&equation, &v, &region).ok()?;
        points.extend(roots.into_iter().map(Term::from));
        points.extend(solve(&equation, &v, &region));
        points.extend(quadratic_roots(&equation, &v).unwrap_or_default());
    }

    let constants = Region::default();
    let mut values = Vec::new();
    for point in points {
        if constants.require_within(&point, &curve.variations).is_ok()
            && let Ok(value) = constants.substitute_checked(&ratio, &[(v.clone(), point.clone())])
        {
            let laws = curve.laws(&point).map(|law| law.map(|mass| mass.written()));
            values.push((rationalised(&value)?, Pairs::OnTwoLetters(laws)));
        }
    }
    Some(values)
}

/// The real roots of the quadratic factors of a term in one variable.
fn quadratic_roots(term: &Term, var: &Name) -> Option<Vec<Term>> {
    let (constants, at_zero) = (Region::default(), [(var.clone(), Term::zero())]);
    let mut roots = Vec::new();
    for (factor, _) in term.cleared().ok()?.1.factors().ok()? {
        // The factor is a v² + b v + c, whose slope is 2a v + b.
        let Some((twice_a, b)) = factor.derivative(var).ok()?.linear_in(var) else {
            continue;
        };
        let c = constants.substitute_checked(&factor, &at_zero).ok()?;
        let discriminant = b.times(&b).ok()? - twice_a.times(&c).ok()?.scaled(&2.into());
        if let Ok(root) = constants.power(&discriminant, &Rat::HALF) {
            roots.extend(constants.quotient(&(&root - &b), &twice_a));
            roots.extend(constants.quotient(&(-root - &b), &twice_a));
        }
    }
    Some(roots)
}

/// A constant without the denominators a + b√d, each of which is (a² - b²d)/(a - b√d).
fn rationalised(constant: &Term) -> Option<Term> {
    let mut sum = Term::zero();
    for (monomial, coefficient) in constant.summands() {
        let mut product = Term::from(coefficient.clone());
        for (atom, exponent) in monomial.factors() {
            let mut power = Term::atom_power(atom.clone(), exponent).ok()?;
            if let Atom::Base(inner) = atom
                && let [first, _] = inner.summands()
                && exponent.is_integer()
                && exponent.is_negative()
                && let conjugate = Term::from_iter([first.clone()]).scaled(&2.into()) - inner
                && let Some(norm) = inner
                    .times(&conjugate)
                    .ok()?
                    .as_rat()
                    .filter(|norm| !norm.is_zero())
            {
                power = conjugate
                    .scaled(&norm.recip())
                    .integer_power(&-exponent)
                    .ok()?;
            }
            product = product.times(&power).ok()?;
        }
        sum = sum + product;
    }
    Some(sum)
}
