//! Lower bounds on D_f in terms of the total variation.
//!
//! The divergence along a curve of pairs is the least at each TV, once the kernel has proved it a
//! bound. Where no curve is known, the bound is of Bretagnolle and Huber's type.

use pinsker_error::Error;
use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Range, Statement};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Region, Signs};

use super::pairs::{Curve, Pairs, TV, TwoLetters};
use super::pinsker::{Infimum, LowerBound};
use super::subject::Examined;
use crate::budget::{HALF, THIRD};
use crate::decide::Outcome;
use crate::notation;

const WORK: u64 = 20_000_000;

/// A proved inequality D_f >= formula.
#[derive(Clone, Debug)]
pub(crate) struct BoundInTv {
    /// An expression in `TV`.
    pub formula: Expr,
    /// Its hypotheses, if it has any, confine TV to the range on which the bound is attained.
    pub proof: Outcome,
    pub attained: Option<Attained>,
}

/// The pairs at which a bound is an equation.
#[derive(Clone, Debug)]
pub(crate) struct Attained {
    curve: Curve,
    /// The divergence along the curve.
    divergence: Term,
    pub pairs: Pairs,
}

impl Attained {
    /// The least and the greatest TV of the pairs.
    pub fn ends(&self) -> (&Rat, &Rat) {
        let variations = &self.curve.variations;
        variations.bounds().expect("TV is between 0 and 1")
    }

    pub fn is_everywhere(&self) -> bool {
        self.curve.variations == Range::unit()
    }
}

impl BoundInTv {
    pub fn is_conditional(&self) -> bool {
        !self.proof.statement().given.is_empty()
    }
}

pub fn bounds(subject: &Examined, generator: &Term) -> Result<Vec<BoundInTv>, Error> {
    let two_letters = TwoLetters::of(generator);
    let (mut bounds, mut is_complete) = (Vec::new(), false);
    for path in two_letters.paths() {
        for curve in &path {
            let Some(divergence) = two_letters.along(curve) else {
                break;
            };
            if !two_letters.seems_a_bound(&divergence, &curve.variations) {
                break;
            }
            bounds.extend(HALF.of_work_and_time(|| sharp_bound(subject, curve, divergence))?);
        }
        if !bounds.is_empty() {
            is_complete = bounds.len() == path.len();
            break;
        }
    }

    if !is_complete || bounds.iter().all(BoundInTv::is_conditional) {
        bounds.extend(classical_bound(subject, &two_letters)?);
    }
    Ok(bounds)
}

/// The divergence along a curve, as a bound for every TV if it starts at 0 and is one, and
/// otherwise on the curve's range.
fn sharp_bound(
    subject: &Examined,
    curve: &Curve,
    divergence: Term,
) -> Result<Option<BoundInTv>, Error> {
    let formula = in_tv(&curve.region(), &divergence);
    let laws = curve.laws(&Term::var(&TV.into()));
    let attained = Attained {
        pairs: Pairs::OnTwoLetters(laws.map(|law| law.map(|mass| in_tv(&curve.region(), &mass)))),
        curve: curve.clone(),
        divergence,
    };

    let (from, to) = attained.ends();
    let everywhere = claim(subject, &formula);
    let statements = match (from.is_zero(), *to == Rat::ONE) {
        (true, true) => vec![everywhere],
        (true, false) => vec![everywhere.clone(), everywhere.given(format!("TV <= {to}"))],
        (false, _) => vec![everywhere.given(format!("TV >= {from}")).given("TV < 1")],
    };
    for (index, statement) in statements.iter().enumerate() {
        let prove = || subject.prove_statement(statement, WORK);
        let is_last = index + 1 == statements.len();
        let proof = if is_last {
            prove()?
        } else {
            THIRD.of_work_and_time(prove)?
        };
        if let Some(proof) = proof {
            let attained = Some(attained);
            return Ok(Some(BoundInTv {
                formula,
                proof,
                attained,
            }));
        }
    }
    Ok(None)
}

/// f°(1+TV) + f°(1-TV) with f°(t) = t f(1/t), which for KL is Bretagnolle and Huber's bound.
fn classical_bound(
    subject: &Examined,
    two_letters: &TwoLetters,
) -> Result<Option<BoundInTv>, Error> {
    let region = Region::default().with_variable(&TV.into(), Range::unit());
    let (one, variation) = (Term::one(), Term::var(&TV.into()));
    let letters = [&one + &variation, &one - &variation];
    let [Some(above), Some(below)] = letters.map(|q| two_letters.letter(&region, &one, &q)) else {
        return Ok(None);
    };

    let formula = in_tv(&region, &(above + below));
    let proof = subject.prove_statement(&claim(subject, &formula), WORK)?;
    Ok(proof.map(|proof| BoundInTv {
        formula,
        proof,
        attained: None,
    }))
}

fn claim(subject: &Examined, formula: &Expr) -> Statement {
    Statement::new(format!(
        "{} >= {formula}",
        subject.generator.as_divergence()
    ))
}

/// The shortest form of a term in the total variation, with `TV` for that.
fn in_tv(region: &Region, term: &Term) -> Expr {
    let formula = as_maximum(region, term).unwrap_or_else(|| shortest(region, term));
    formula.substitute(&[(TV.into(), Expr::divergence(names::TV, []))])
}

fn shortest(region: &Region, term: &Term) -> Expr {
    let factored = |form: &Term| notation::factored(form, |factor| region.is_nonpositive(factor));
    let over_one_denominator = term
        .cleared()
        .and_then(|(unit, core)| unit.times(&core)?.reduced());
    match over_one_denominator.map(|form| factored(&form)) {
        Ok(form) if form.size() < factored(term).size() => form,
        _ => factored(term),
    }
}

/// a + b|u| as max(a + bu, a - bu), where b is not negative.
fn as_maximum(region: &Region, term: &Term) -> Option<Expr> {
    let parts = Vec::from_iter(term.collect_by(|atom, _| matches!(atom, Atom::Abs(_))));
    let (kink, weight) = parts.iter().find(|(kink, _)| !kink.is_one())?;
    let [(Atom::Abs(inner), power)] = kink.factors() else {
        return None;
    };
    region.require(weight, Signs::NONNEGATIVE).ok()?;
    if *power != Rat::ONE {
        return None;
    }

    let smooth = term - weight.times(&Term::single(kink.clone(), Rat::ONE)).ok()?;
    let swing = weight.times(inner).ok()?;
    let branches = [&smooth + &swing, smooth - swing].map(|branch| shortest(region, &branch));
    Some(Expr::call(Function::Max, branches))
}

/// The least D_f at a total variation: the value of a bound that is attained there, or else an
/// enclosure.
pub fn least_at(subject: &Examined, bounds: &[BoundInTv], tv: &Rat) -> Result<Infimum, Error> {
    let point = [(Name::from(TV), Term::from(tv.clone()))];
    for bound in bounds {
        if let Some(attained) = &bound.attained
            && let (from, to) = attained.ends()
            && (from..=to).contains(&tv)
            && let Ok(value) = Region::default().substitute_checked(&attained.divergence, &point)
        {
            let laws = attained.curve.laws(&tv.clone().into());
            return Ok(Infimum::Closed {
                value: subject.quantity(&value),
                bound: LowerBound::Proved(Box::new(bound.proof.clone())),
                pairs: Pairs::OnTwoLetters(laws.map(|law| law.map(|mass| mass.written()))),
            });
        }
    }

    let claim = Statement::new(format!("{} >= c", subject.generator.as_divergence()));
    Infimum::enclosed(claim.given(format!("TV >= {tv}")), subject.options)
}
