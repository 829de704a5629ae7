//! Replays a certificate from the text of its statement.

use std::collections::BTreeSet;

use super::{Certificate, Goal, Rejection, Step, apply};
use crate::exact::{Exhausted, meter};

/// Work is drawn from a credit that each step tops up, so a short certificate cannot take long.
const MAX_CREDIT: u64 = 10_000_000;
const CREDIT_PER_STEP: u64 = 400_000;
/// The most that the open goals may weigh together.
const MAX_HELD: u64 = 1_000_000;

/// A published theorem that a proof relies on. The kernel checks its hypotheses, not the theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Theorem {
    /// Merging letters does not increase an f-divergence.
    DataProcessing,
    /// The joint range of f-divergences is the convex hull of its two-point part.
    HarremoesVajda,
    /// Condition (34) implies D_f >= 2 f''(1) TV².
    Gilardoni,
}

impl Theorem {
    /// Its usual name.
    pub fn name(self) -> &'static str {
        match self {
            Theorem::DataProcessing => "data processing",
            Theorem::HarremoesVajda => "Harremoës-Vajda",
            Theorem::Gilardoni => "Gilardoni",
        }
    }

    fn behind(step: &Step) -> Option<Theorem> {
        match step {
            Step::DataProcessing => Some(Theorem::DataProcessing),
            Step::ConvexHull => Some(Theorem::HarremoesVajda),
            Step::Gilardoni { .. } => Some(Theorem::Gilardoni),
            _ => None,
        }
    }
}

/// Evidence that the kernel accepted a certificate. Nothing else can make one.
#[derive(Clone, Debug)]
pub struct Proved {
    certificate: Certificate,
}

impl Proved {
    /// The certificate that was accepted.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// The theorems that were taken on trust.
    pub fn trusted(&self) -> Vec<Theorem> {
        self.certificate.steps.iter().filter_map(Theorem::behind).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

pub fn replay(certificate: Certificate) -> Result<Proved, Rejection> {
    walk(&certificate, |_, _, _| {})?;
    Ok(Proved { certificate })
}

/// Checks every step, and shows `visit` its goal and the goals that it leaves.
pub fn walk(certificate: &Certificate, mut visit: impl FnMut(&Goal, &Step, &[Goal])) -> Result<(), Rejection> {
    let statement = certificate.statement().parse().map_err(|error| Rejection::invalid(error.message()))?;
    let mut open = vec![Goal::root(&statement)];
    let (mut credit, mut held) = (MAX_CREDIT, open[0].weight());
    for (number, step) in (1..).zip(&certificate.steps) {
        let goal = open.pop().ok_or_else(|| Rejection::invalid(format!("step {number} has no goal left")))?;
        let before = meter::spent();
        let subgoals = meter::within(credit, None, || apply(&goal, step)).map_err(|rejection| match rejection {
            Rejection::Exhausted(_) => rejection,
            _ => Rejection::invalid(format!("step {number}: {rejection}")),
        })?;
        credit = (credit.saturating_sub(meter::spent() - before) + CREDIT_PER_STEP).min(MAX_CREDIT);
        held = held - goal.weight() + subgoals.iter().map(Goal::weight).sum::<u64>();
        if held > MAX_HELD {
            return Err(Exhausted.into());
        }
        visit(&goal, step, &subgoals);
        open.extend(subgoals.into_iter().rev());
    }
    if open.is_empty() {
        Ok(())
    } else {
        Err(Rejection::invalid(format!("the steps end with {} goals open", open.len())))
    }
}
