//! `induct`: on a whole variable, or by the prelude's scheme on the nodes or the steps.

use super::expansion::{Expansion, Opened, elaborated, in_cases, of_generators, opened};
use crate::goal::Goal;
use crate::language::{
    Binding, Builtin, Comparison, Expr, Family, Kind, Name, OfLaws, Operator, Relation, Setting,
    prelude,
};
use crate::logic::Gathering;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::extent::{Extents, gathering};
use crate::rules::statement::{comparison, hypothesis, restated};
use crate::signs::Signs;
use crate::sums::{Compared, Missing};

/// The most sums in one claim. Each may double the number of cases.
const MAX_SUMS: usize = 8;

/// The claim holds at the least value of a whole variable, and at n + 1 wherever it does at n.
pub fn on_whole_number(goal: &Goal, var: &Name, using: &Expansion) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let range = goal.region.range(var)?;
    let least = range
        .lo
        .as_ref()
        .filter(|end| end.closed && end.value.is_integer());
    let (Some(least), true) = (least, given.contains(&Comparison::is_whole(var))) else {
        return Err(Rejection::InductionNotOnWholeNumbers);
    };

    let mut varies = goal
        .region
        .facts()
        .iter()
        .any(|fact| fact.term.mentions(var));
    for index in &using.hypotheses {
        let sides = hypothesis(goal, *index)?.sides();
        varies |= sides.iter().any(|side| side.free_variables().contains(var));
    }
    ensure(!varies, Rejection::HypothesisVariesInInduction)?;

    // A power of a law has more factors at n + 1, and may have at the start.
    let at_least = claim.substitute(&[(var.clone(), Expr::rational(&least.value))]);
    let at_next = claim.map(|side| with_one_more(side, var));
    for stage in [claim, &at_least, &at_next] {
        let comparisons = Vec::from_iter([stage].into_iter().chain(given.iter()));
        let (context, _) = elaborated(&goal.region.domain(), &comparisons)?;
        ensure(context.keeps_positions(), Rejection::ShiftsAlphabets)?;
    }

    let start = in_cases(goal, using, &[], &at_least)?;
    let step = in_cases(goal, using, std::slice::from_ref(claim), &at_next)?;
    Ok([of_generators(goal, using)?, start, step].concat())
}

/// The expression at n + 1. The last copy of a coin is written out, as a statement does that of a
/// named law.
fn with_one_more(expr: &Expr, var: &Name) -> Expr {
    let next = Expr::var(var) + Expr::integer(1);
    let mut result = expr.substitute(&[(var.clone(), next.clone())]);
    for part in result.clone().descendants() {
        if let Kind::Binary(Operator::Pow, coin, count) = part.kind()
            && let Some((Builtin::OfLaws(OfLaws::Family(Family::Bernoulli)), _)) = coin.as_call()
            && *count == next
        {
            result = result.replaced(part, &(coin.clone().pow(Expr::var(var)) * coin.clone()));
        }
    }
    result
}

/// A sum over the nodes or the steps.
struct Running {
    sum: Expr,
    /// What the last one adds to it.
    term: Expr,
    /// Its value so far, where that is finite.
    variable: Name,
    /// The infinite value that it may have.
    infinity: Option<Expr>,
}

/// The claim holds with no node or step, and with one more wherever it does without it.
pub fn on_growth(goal: &Goal, using: &Expansion) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    ensure(
        using.hypotheses.is_empty() && goal.region.domain().declared.is_empty(),
        Rejection::HypothesisVariesInInduction,
    )?;
    let mut goals = of_generators(goal, using)?;
    let is_real = |stated: &&Comparison| stated.setting().is_real();
    let mut goal = restated(
        &goal.region,
        claim,
        given.iter().filter(is_real).cloned().collect(),
    );

    let mut sums: Vec<Running> = Vec::new();
    let (mut region, mut extents) = (goal.region.clone(), Extents::new(&goal.region, given));
    for part in claim.parts() {
        let is_sum = part.as_quantity().and_then(gathering) == Some(Gathering::Sum);
        if is_sum && sums.iter().all(|known| known.sum != *part) {
            let term = last_term(part)?;
            let (signs, mut infinity) = values_of(&goal, using, &term)?;
            if infinity == Some(Expr::named("inf")) && holds_at_infinity(&mut extents, claim, part)?
            {
                infinity = None;
            }
            let variable = region.fresh("s");
            region = region.extended(&variable, signs.join(Signs::POSITIVE).range())?;
            sums.push(Running {
                sum: part.clone(),
                term,
                variable,
                infinity,
            });
        }
    }
    ensure(sums.len() <= MAX_SUMS, Rejection::ListTooLong)?;

    goals.extend(
        extents
            .convexity()
            .into_iter()
            .filter(|convex| !goals.contains(convex))
            .collect::<Vec<_>>(),
    );
    let zeros = vec![Expr::integer(0); sums.len()];
    goals.extend(in_cases(
        &goal,
        using,
        &[],
        &at_stage(claim, "start", &sums, &zeros)?,
    )?);

    goal.region = region;
    for so_far in values_so_far(&sums) {
        let terms = sums.iter().map(|running| running.term.clone());
        let with_last = Vec::from_iter(so_far.iter().cloned().zip(terms).map(|(a, b)| a + b));
        let before = at_stage(claim, "before", &sums, &so_far)?;
        let after = at_stage(claim, "after", &sums, &with_last)?;
        goals.extend(in_cases(
            &goal,
            using,
            std::slice::from_ref(&before),
            &after,
        )?);
    }
    Ok(goals)
}

/// Whether the form of the claim shows that it is true, or has no value, where a sum is infinite.
fn holds_at_infinity(
    extents: &mut Extents,
    claim: &Comparison,
    sum: &Expr,
) -> Result<bool, Rejection> {
    Ok(
        matches!(claim.relation, Relation::AtMost | Relation::AtLeast)
            && extents.rises_with(claim.ordered().1, sum)?
            && !extents.of(&claim.left)?.may_err
            && !extents.of(&claim.right)?.may_err,
    )
}

/// Each way for the sums to be finite or infinite.
fn values_so_far(sums: &[Running]) -> Vec<Vec<Expr>> {
    let mut lists = vec![Vec::new()];
    for running in sums {
        let mut longer = Vec::new();
        for value in [Expr::var(&running.variable)]
            .iter()
            .chain(&running.infinity)
        {
            for list in &lists {
                longer.push([list, std::slice::from_ref(value)].concat());
            }
        }
        lists = longer;
    }
    lists
}

/// The claim with these `values` for its sums, and with its other names at this stage.
fn at_stage(
    claim: &Comparison,
    stage: &str,
    sums: &[Running],
    values: &[Expr],
) -> Result<Comparison, Rejection> {
    claim.try_map(|side| {
        side.try_map_parts(
            &mut |part| match sums.iter().position(|known| known.sum == *part) {
                Some(place) => Ok(values[place].clone()),
                None => in_scheme(part, stage),
            },
        )
    })
}

fn last_term(sum: &Expr) -> Result<Expr, Rejection> {
    match sum.as_quantity() {
        Some(name) if name.binds() != Binding::Pair && name.entry().field("grows").is_some() => {
            sum.children()[0].try_map_parts(&mut |part| match part.as_quantity() {
                Some(inner) if inner.needs() == name.binds() => in_scheme(part, "last"),
                _ => Err(Rejection::NoScheme(part.clone())),
            })
        }
        _ => in_scheme(sum, "last"),
    }
}

/// The scheme's name for a part at some stage. It takes an expression in the divergences of a pair.
fn in_scheme(part: &Expr, stage: &str) -> Result<Expr, Rejection> {
    let (name, argument) = match (part.as_quantity(), &part.children()[..]) {
        _ if part.setting().is_real() => return Ok(part.clone()),
        (Some(name), [argument]) => (name.name(), *argument),
        _ => ("pair", part),
    };
    let name = format!("{name}_{stage}_");
    ensure(
        prelude::entry(&name).is_some() && argument.setting().is_within(Setting::PAIR),
        Rejection::NoScheme(part.clone()),
    )?;
    Ok(Expr::named(&name).applied_to([argument.clone()]))
}

/// The signs that a sum of such terms has where it is finite, and the infinite value that it may
/// have. It must always have a value, so that the smaller objects count.
fn values_of(
    goal: &Goal,
    using: &Expansion,
    term: &Expr,
) -> Result<(Signs, Option<Expr>), Rejection> {
    let from_zero = Comparison::new(Expr::integer(0), Relation::AtMost, term.clone());
    let mut step: Opened = opened(goal, using, &[&from_zero])?;
    let cases = (step.workspace).read(step.region, &step.formulas[0], &step.environment)?;

    let (mut signs, mut infinities) = (Signs::ZERO, Signs::NONE);
    for (case, compared) in cases {
        match compared.as_deref() {
            Ok([Compared::Sign(value, _)]) => signs = signs.join(case.sign(value)?),
            Ok([Compared::Decided(true)]) => infinities = infinities.join(Signs::POSITIVE),
            Ok(_) => infinities = infinities.join(Signs::NEGATIVE),
            Err(Missing::NoValue) => infinities = Signs::NONZERO,
            // The step of the induction must exclude this case.
            Err(_) => {}
        }
    }

    let infinity = match infinities {
        Signs::NONE => None,
        Signs::POSITIVE => Some(Expr::named("inf")),
        Signs::NEGATIVE => Some(-Expr::named("inf")),
        _ => return Err(Rejection::MayHaveNoValue(term.clone())),
    };
    Ok((signs, infinity))
}
