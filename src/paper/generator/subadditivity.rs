//! Sub-additivity on Bayes nets: a search for a counterexample, and the cases that are known.

use crate::decide::{Evidence, Options, Outcome};
use crate::error::Error;
use crate::evaluate::{Evaluator, Refutation};
use crate::exact::{Rat, meter};
use crate::kernel::Region;
use crate::kernel::terms::Term;
use crate::language::{
    Claim, Comparison, Divergence, Expr, GENERATOR_VARIABLE, OfGenerator, Parsed, Statement,
};
use crate::search::refute::{Refuter, Stop};

/// The report is meant to be quick; `prove` searches for longer.
const WORK: u64 = 1_000_000;
const MAX_CASES: u64 = 100;

/// A short search for a counterexample, by climbing from `starts` points.
pub(super) fn search(
    claim: &Comparison,
    parsed: &Parsed,
    starts: usize,
    options: &Options,
) -> Result<(Evidence, Option<crate::evaluate::Violation>), Error> {
    let evaluator = Evaluator::new(claim, &parsed.given, &parsed.domain)?;
    let mut refuter = Refuter::new(&evaluator, Vec::new(), options.seed);
    let mut stop = meter::within(WORK, None, || refuter.sample(options.cases.min(MAX_CASES)));
    if matches!(stop, Ok(()) | Err(Stop::Exhausted)) {
        stop = meter::within(WORK, None, || refuter.climb(starts, 120));
    }
    Ok(match stop {
        Err(Stop::Violated(violation)) => {
            let violation = refuter.plainest(*violation, starts, WORK / 2);
            (
                Evidence::Refuted(Refutation::new(
                    &evaluator,
                    &violation,
                    options.value_digits(),
                )),
                Some(violation),
            )
        }
        _ => (
            Evidence::Open {
                tally: refuter.tally,
                least_slack: None,
                reason: "the kernel has no rule for this setting".into(),
            },
            None,
        ),
    })
}

pub(super) fn examine(statement: &Statement, options: &Options) -> Result<Outcome, Error> {
    let parsed = statement.parse()?;
    let Claim::Compare(claim) = &parsed.claim else {
        unreachable!("the statement is a comparison")
    };
    Ok(Outcome::new(
        statement,
        &parsed,
        search(claim, &parsed, 40, options)?.0,
    ))
}

/// The reason for which D_f is sub-additive, if f'' is a multiple of that of a known case.
pub(super) fn known_theorem(
    region: &Region,
    generator: &Term,
    at_one: &[Term],
) -> Option<&'static str> {
    let [_, _, second, third] = at_one else {
        return None;
    };
    let skew = region.quotient(third, second).ok()?;
    let curvature = |term: &Term| {
        term.derivative(GENERATOR_VARIABLE)
            .ok()?
            .derivative(GENERATOR_VARIABLE)
            .ok()
    };
    let own = curvature(generator)?;
    let is = |divergence: Divergence, argument: &Term| {
        let named = Expr::divergence(divergence, [argument.into()]);
        let scale = region
            .lower(&Expr::call(OfGenerator::F2, [named.clone()]))
            .ok()?;
        (own.times(&scale).ok()?
            - curvature(&region.generator(&named).ok()?)?
                .times(second)
                .ok()?)
        .vanishes()
        .ok()
    };
    // f'''(1)/f''(1) is a - 2 for ALPHA(a), and -1 - t for JS(t).
    let order = &skew + Term::from(Rat::from(2));
    let inside = |value: &Term| {
        region
            .require(value, crate::kernel::Signs::NONNEGATIVE)
            .is_ok()
    };
    if is(Divergence::Alpha, &order) == Some(true)
        && inside(&order)
        && inside(&(Term::one() - &order))
    {
        return Some(match order.as_rat() {
            Some(a) if a.is_integer() => "the chain rule for KL",
            Some(a) if a == Rat::HALF => "the paper's Lemma 4",
            _ => "ab >= a + b - 1, applied to the conditional Hellinger integrals",
        });
    }
    (is(Divergence::JensenShannon, &(-skew - Term::one())) == Some(true))
        .then_some("the chain rule for mutual information")
}
