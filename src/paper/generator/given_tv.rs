//! Lower bounds on D_f in terms of the total variation.
//!
//! The divergence along a curve of pairs is the least at each TV, once the kernel has proved it a
//! bound. Where no curve is known, the bound is of Bretagnolle and Huber's type.

use super::formula::multiple;
use pinsker_error::Error;
use pinsker_evaluate::names;
use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Range, Statement};
use pinsker_kernel::terms::Term;

use super::formula::smooth_pieces;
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
            match HALF.of_work_and_time(|| sharp_bound(subject, &two_letters, curve))? {
                Some(bound) => bounds.push(bound),
                None => break,
            }
        }
        if !bounds.is_empty() {
            is_complete = bounds.len() == path.len();
            break;
        }
    }

    // The best pair may have no closed form for small TV, and be one-sided for large.
    for tail in TwoLetters::tails() {
        if bounds.is_empty() {
            bounds.extend(THIRD.of_work_and_time(|| sharp_bound(subject, &two_letters, &tail))?);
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
    two_letters: &TwoLetters,
    curve: &Curve,
) -> Result<Option<BoundInTv>, Error> {
    let is_bound = |divergence: &Term| two_letters.seems_a_bound(divergence, &curve.variations);
    let Some(divergence) = two_letters.along(curve).filter(is_bound) else {
        return Ok(None);
    };

    let formula = as_maximum(two_letters, &curve.variations, &divergence)
        .unwrap_or_else(|| in_tv(&curve.region(), &divergence));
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

    let sum = above + below;
    let formula =
        as_maximum(two_letters, &Range::unit(), &sum).unwrap_or_else(|| in_tv(&region, &sum));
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
    let formula = shortest(region, term);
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

/// A term with kinks, as the maximum of its smooth pieces, if each of those seems a bound on the
/// whole range. The maximum is nowhere below the term, so as a bound it is attained where the term
/// is.
fn as_maximum(two_letters: &TwoLetters, range: &Range, term: &Term) -> Option<Expr> {
    let whole = Region::default().with_variable(&TV.into(), range.clone());
    let mut branches = Vec::new();
    for (_, piece) in smooth_pieces(&Region::default(), term, &TV.into(), range.clone())? {
        if whole.require_defined(&piece).is_err() || !two_letters.seems_a_bound(&piece, range) {
            return None;
        }
        branches.push(in_tv(&whole, &piece));
    }

    branches.dedup();
    match branches.len() {
        1 => branches.pop(),
        _ => Some(Expr::call(Function::Max, branches)),
    }
}

/// That the first bound is at least the parabola of the Pinsker inequality, for v in [0,1]. For a
/// reader, this is shorter than the proof of that inequality by itself.
pub fn above_parabola(
    subject: &Examined,
    bounds: &[BoundInTv],
    pinsker: Option<&Infimum>,
) -> Result<Option<Outcome>, Error> {
    let (
        Some(bound),
        Some(Infimum::Closed {
            value,
            bound: LowerBound::Proved(_),
            ..
        }),
    ) = (bounds.first(), pinsker)
    else {
        return Ok(None);
    };
    let Some(constant) = value.formula.as_ref().filter(|_| !bound.is_conditional()) else {
        return Ok(None);
    };

    let variation = Expr::var(TV);
    let curve = (bound.formula).replaced(&Expr::divergence(names::TV, []), &variation);
    let parabola = multiple(constant.clone(), variation.pow(Expr::integer(2)));
    let statement =
        Statement::new(format!("{curve} >= {parabola}")).domain(format!("{TV} in [0,1]"));
    subject.prove_statement(&statement, WORK / 10)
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
