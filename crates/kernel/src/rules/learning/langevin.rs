//! Rules for the updates of noisy gradient descent that use one sample.

use super::{claim_of, no_place_for};
use crate::goal::Goal;
use crate::language::{Claim, Expr, Quantity, Range};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::citation::informed;
use crate::rules::extent::Extents;
use crate::signs::Signs;

/// Induction on the number of updates, for a claim about sums over them and nothing else. It holds
/// when the sums are empty; and if it holds for some values, it holds with one more term in each.
pub fn induct(goal: &Goal) -> Subgoals {
    let claim = claim_of(goal)?;
    let mut extents = Extents::new(&goal.region, &[]);
    let snr = goal.region.fresh("s");
    let mut region = goal.region.extended(&snr, Range::nonnegative())?;
    let mut sums: Vec<(&Expr, Expr, Expr)> = Vec::new();
    for sum in claim.parts() {
        ensure(
            sum.as_quantity() == Some(Quantity::Updates),
            Rejection::NotAboutUpdates,
        )?;
        if sums.iter().all(|(known, ..)| *known != sum) {
            let summand = at_update(sum.children()[0], &Expr::var(&snr))?;
            // Each summand is finite, so each sum is.
            region.lower(&summand)?;
            let name = region.fresh("S");
            region =
                region.extended(&name, extents.of(sum)?.signs.join(Signs::POSITIVE).range())?;
            sums.push((sum, Expr::var(&name), summand));
        }
    }
    let with = |value: &dyn Fn(&Expr, &Expr) -> Expr| {
        let found = |part: &Expr| {
            sums.iter()
                .find(|(known, ..)| *known == part)
                .map(|(_, sum, next)| value(sum, next))
        };
        claim.map(|side| side.map_parts(&|part| found(part).expect("each part is a sum")))
    };
    let (empty, present) = (with(&|_, _| Expr::integer(0)), with(&|sum, _| sum.clone()));
    let longer = with(&|sum, next| sum.clone() + next.clone());
    Ok(vec![
        Goal::statement(&goal.region, Claim::Compare(empty)),
        Goal::statement(&informed(&region, &present)?, Claim::Compare(longer)),
    ])
}

fn at_update(summand: &Expr, snr: &Expr) -> Result<Expr, Rejection> {
    summand.try_map_parts(&mut |part| match part.as_quantity() {
        Some(Quantity::SignalToNoise) => Ok(snr.clone()),
        _ => Err(no_place_for(part)),
    })
}
