//! Whether any instance meets the hypotheses. If none does, every claim follows from them, and
//! `proved` would say nothing.

use pinsker_error::Error;
use pinsker_evaluate::{Choices, Evaluator, Finding, Refutation, StoredWitness, Witness};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Builtin, Claim, Comparison, Expr, Function, Parsed, Relation};

use super::decision::{FIRST_ROUND, GROWTH, case_of, try_proof};
use super::options::{Limit, Options};
use crate::budget::HALF;
use crate::search::refute::{Refuter, Stop, literals, shrink};

/// The work of a first look for an instance, and of making it simple.
const QUICK_LOOK: u64 = 150_000;
/// The rounds in which the searches for a contradiction and for an instance take turns.
const ROUNDS: u32 = 2;

/// An instance that meets the hypotheses, if one is found. It is an error if they are proved to
/// contradict each other, unless the claim asks for exactly that.
pub(crate) fn examine(parsed: &Parsed, options: &Options) -> Result<Option<Witness>, Error> {
    // A stored instance and the quick look have allowances of their own, since a proof may have
    // used up the time.
    if let Some(stored) = &options.met {
        return meter::aside(|| stored_instance(parsed, stored)).map(Some);
    }
    if let Some(instance) = meter::aside(|| instance_meeting(parsed, None, options)) {
        return Ok(Some(instance));
    }

    // An optimum in a hypothesis makes each instance slow, and a suite may store one.
    let is_slow = parsed
        .given
        .iter()
        .flat_map(Comparison::sides)
        .any(Expr::has_optimum);
    let is_brief = is_slow && matches!(options.limit, Some(Limit::Steps(_)));
    for round in 0..ROUNDS {
        if !parsed.claim.has_no_name()
            && let Some(error) = HALF.of_work_and_time(|| contradiction(parsed, round))
        {
            return Err(error);
        }
        if is_brief {
            break;
        }
        let search = || instance_meeting(parsed, Some(round), options);
        if let Some(instance) = HALF.of_work_and_time(search) {
            return Ok(Some(instance));
        }
    }
    Ok(None)
}

fn stored_instance(parsed: &Parsed, stored: &StoredWitness) -> Result<Witness, Error> {
    let fails = || Error::new("`met` is not shown to meet the hypotheses");
    let absurd = with_falsehood(parsed);
    let (choices, rest) = stored.choices(&absurd)?;
    let case = case_of(&absurd, choices).ok_or_else(fails)?;

    let evaluator = Evaluator::for_witness(case.statement(), 0, &rest)?;
    let instance = evaluator
        .read(&rest)
        .map_err(|error| error.within("`met`"))?;
    let Ok(Finding::Violated { violation, .. }) = evaluator.find(&instance) else {
        return Err(fails());
    };
    let refutation = Refutation::without_sides(&evaluator, &violation).in_general(&case);
    Ok(refutation.ok_or_else(fails)?.witness().clone())
}

/// The search of `examine` for an instance, without the one for a contradiction.
pub(super) fn find_instance(parsed: &Parsed, options: &Options) -> Option<Witness> {
    let quick = meter::aside(|| instance_meeting(parsed, None, options));
    quick.or_else(|| instance_meeting(parsed, Some(0), options))
}

/// Whether instances are found at which the claim has no value, and none at which it has one.
pub(super) fn seems_to_have_no_value(parsed: &Parsed, options: &Options) -> bool {
    if parsed.claim.has_no_name() || find_instance(parsed, options).is_some() {
        return false;
    }
    let leaves_out_some = |case: &Parsed| {
        let Ok(evaluator) = Evaluator::of_link(case, 0) else {
            return false;
        };
        let mut refuter = Refuter::new(&evaluator, Vec::new(), options.seed);
        let _ = meter::aside(|| meter::within(FIRST_ROUND, None, || refuter.sample(20)));
        refuter.tally.left_out > 0
    };

    let absurd = with_falsehood(parsed);
    let all = Choices::all_for(&absurd);
    if all.is_empty() {
        return leaves_out_some(&absurd);
    }
    let mut cases = all
        .into_iter()
        .filter_map(|choices| case_of(&absurd, choices));
    cases.any(|case| leaves_out_some(case.statement()))
}

/// The statement with `1 <= 0` as its first link. The claim's links stay, so that an instance has
/// all that they are about, and counts.
fn with_falsehood(parsed: &Parsed) -> Parsed {
    Parsed {
        claim: Claim::of_links([&[falsehood()], parsed.claim.links()].concat()),
        ..parsed.clone()
    }
}

fn falsehood() -> Comparison {
    Comparison::new(Expr::integer(1), Relation::AtMost, Expr::integer(0))
}

/// An instance that meets the hypotheses, found as a counterexample to `1 <= 0`. With no `round`,
/// the look is a quick one.
fn instance_meeting(parsed: &Parsed, round: Option<u32>, options: &Options) -> Option<Witness> {
    let absurd = with_falsehood(parsed);
    let work = round.map_or(QUICK_LOOK, |round| FIRST_ROUND * GROWTH.pow(round) / 2);
    let all = Choices::all_for(&absurd);
    if all.is_empty() {
        let refutation = counterexample(&absurd, round, work, options)?;
        return Some(refutation.witness().clone());
    }
    all.into_iter().find_map(|choices| {
        let case = case_of(&absurd, choices)?;
        let refutation = counterexample(case.statement(), round, work / 4, options)?;
        let general = refutation.in_general(&case)?;
        Some(general.witness().clone())
    })
}

fn counterexample(
    absurd: &Parsed,
    round: Option<u32>,
    work: u64,
    options: &Options,
) -> Option<Refutation> {
    let evaluator = Evaluator::of_link(absurd, 0).ok()?;
    let anchors = literals(absurd.expressions());
    let mut refuter = Refuter::new(&evaluator, anchors, options.seed.wrapping_add(work));

    let searched = meter::within(work, None, || match round {
        None => refuter.try_simplest().and_then(|()| refuter.sample(2)),
        Some(round) => {
            HALF.of_work(|| refuter.try_large(0))?;
            refuter.search(round)
        }
    });

    let Err(Stop::Violated(violation)) = searched else {
        return None;
    };
    let violation = meter::within(QUICK_LOOK, None, || shrink(&evaluator, *violation));
    Some(Refutation::without_sides(&evaluator, &violation))
}

/// The error, if the kernel accepts a proof that some hypothesis fails wherever the others hold.
fn contradiction(parsed: &Parsed, round: u32) -> Option<Error> {
    // The kernel has rules for the hypotheses about reals, whatever else the statement declares.
    let mut parsed = parsed.clone();
    if parsed.setting().is_declared() {
        parsed
            .given
            .retain(|hypothesis| hypothesis.setting().is_real());
        parsed.domain.declared.clear();
    }

    let mut attempts = Vec::new();
    for (place, hypothesis) in parsed.given.iter().enumerate().rev() {
        if hypothesis.whole_variable().is_some() || hypothesis.is_condition34() {
            continue;
        }
        let mut others = parsed.given.clone();
        others.remove(place);
        for denial in hypothesis.denials() {
            attempts.push((Some(hypothesis), denial, others.clone()));
        }
    }
    attempts.push((None, falsehood(), parsed.given.clone()));

    let work = FIRST_ROUND * GROWTH.pow(round) / attempts.len().div_ceil(2) as u64;
    for (hypothesis, claim, given) in attempts {
        let statement = Parsed {
            claim: Claim::Compare(claim),
            domain: parsed.domain.clone(),
            given,
        };
        if try_proof(&statement, work).is_ok() {
            return Some(Error::no_instance(reason(hypothesis, &statement)));
        }
    }
    None
}

fn reason(hypothesis: Option<&Comparison>, proved: &Parsed) -> String {
    let Some(hypothesis) = hypothesis else {
        return "they are proved to contradict each other, or the domain".into();
    };
    let place = match (proved.given.is_empty(), proved.domain.ranges.is_empty()) {
        (true, true) => "",
        (true, false) => " on the domain",
        (false, _) => " wherever the others hold",
    };
    let is_entropy = |name: Builtin| name == Function::BinaryEntropy.into();
    let mut parts = hypothesis.parts().into_iter();
    let has_entropy = hypothesis.slacks()[0].calls(is_entropy)
        || parts.any(|part| part.as_entropy().is_some() || part.as_measure().is_some());
    let unit = match has_entropy {
        true => "; entropies are in nats, and one bit is log(2)",
        false => "",
    };
    format!("`{hypothesis}` is proved to fail{place}{unit}")
}
