//! Verdicts, and the evidence behind them.

use serde::Deserialize;

use crate::expr::{Claim, Expr, Function, Kind, Operator, Parsed, Setting, Statement};
use crate::interval::Number;
use crate::kernel::{Certificate, Proved, Theorem};
use crate::refute::Tally;
use crate::setting::{Judge, Violation, Witness};

/// What is known of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The kernel accepted a certificate for the whole domain.
    Proved,
    /// The claim is certainly false at an exact witness.
    Refuted,
    /// There is no proof. The claim certainly holds on some instances, and none was found to violate it.
    Tested,
    /// Nothing is known.
    Unknown,
    /// Condition (34) says nothing about this generator. Only [`check`](crate::check) gives this.
    #[serde(skip)]
    NotApplicable,
}

impl Verdict {
    /// The word that commands print.
    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Refuted => "refuted",
            Verdict::Tested => "tested",
            Verdict::Unknown => "unknown",
            Verdict::NotApplicable => "not-applicable",
        }
    }
}

/// A counterexample. It is made from a certified [`Violation`], or from an exact fact of the kernel.
#[derive(Clone, Debug)]
pub(crate) struct Refutation {
    pub witness: Witness,
    /// The values of the left and the right side.
    pub sides: Option<[Number; 2]>,
    /// What fails at the witness, where that is not the claim as it stands.
    pub reason: Option<String>,
    /// Whether the generator fails a hypothesis of (34), and not its inequality.
    pub inapplicable: bool,
}

impl Refutation {
    pub fn new(judge: &Judge, violation: &Violation, digits: usize) -> Refutation {
        let witness = violation.instance().witness(judge.domain.names());
        Refutation { witness, sides: judge.sides(violation, digits), reason: None, inapplicable: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Evidence {
    Proved(Proved),
    Refuted(Refutation),
    NotApplicable(String),
    /// `reason` says why there is no proof.
    Open {
        tally: Tally,
        least_slack: Option<Number>,
        reason: String,
    },
}

impl Evidence {
    pub fn unknown(reason: impl Into<String>) -> Evidence {
        Evidence::Open { tally: Tally::default(), least_slack: None, reason: reason.into() }
    }
}

/// A verdict with its evidence. It prints as the `prove` command does.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) statement: Statement,
    pub(crate) evidence: Evidence,
    pub(crate) setting: Setting,
    /// Whether some pairs may meet an operation that has no value, and so not count.
    pub(crate) leaves_out: bool,
}

impl Outcome {
    pub(crate) fn new(statement: &Statement, parsed: &Parsed, evidence: Evidence) -> Outcome {
        let setting = parsed.setting();
        let leaves_out = matches!(parsed.claim, Claim::Compare(_))
            && parsed.expressions().flat_map(Expr::descendants).any(may_have_no_value);
        Outcome { statement: statement.clone(), evidence, setting, leaves_out }
    }

    /// What is known.
    pub fn verdict(&self) -> Verdict {
        match &self.evidence {
            Evidence::Proved(_) => Verdict::Proved,
            Evidence::Refuted(_) => Verdict::Refuted,
            Evidence::NotApplicable(_) => Verdict::NotApplicable,
            Evidence::Open { tally, .. } if tally.held > 0 => Verdict::Tested,
            Evidence::Open { .. } => Verdict::Unknown,
        }
    }

    /// The statement that the verdict is about.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The certificate of a proved claim.
    pub fn certificate(&self) -> Option<&Certificate> {
        if let Evidence::Proved(proved) = &self.evidence { Some(proved.certificate()) } else { None }
    }

    /// The published theorems that a proof takes on trust.
    pub fn trusted(&self) -> Vec<Theorem> {
        if let Evidence::Proved(proved) = &self.evidence { proved.trusted() } else { Vec::new() }
    }

    /// The counterexample to a refuted claim.
    pub fn witness(&self) -> Option<&Witness> {
        if let Evidence::Refuted(refutation) = &self.evidence { Some(&refutation.witness) } else { None }
    }

    /// The number of random instances on which a claim that is only tested certainly holds.
    pub fn instances(&self) -> u64 {
        if let Evidence::Open { tally, .. } = &self.evidence { tally.held } else { 0 }
    }
}

/// Whether this operation could be a division by zero, `log(0)`, `inf-inf` or `0*inf` on some pair.
fn may_have_no_value(expr: &Expr) -> bool {
    use crate::expr::Divergence::{Hellinger, HockeyStick, JensenShannon, LeCam, Tv};
    let varies = |expr: &Expr| expr.setting() > Setting::Reals;
    let is_bounded = |f| {
        matches!(
            f,
            Function::Divergence(Tv | Hellinger | LeCam | JensenShannon | HockeyStick)
                | Function::Bhattacharyya
                | Function::RatioMin
        )
    };
    let unbounded = |expr: &Expr| {
        varies(expr)
            && expr.calls(|f| {
                matches!(f, Function::Divergence(_) | Function::Renyi | Function::RatioMax) && !is_bounded(f)
            })
    };
    let is_one_plus = |expr: &Expr| matches!(expr.kind(), Kind::Binary(Operator::Add, one, rest) if *one == Expr::integer(1) && rest.as_call().is_some());
    match expr.kind() {
        Kind::Binary(Operator::Div, _, divisor) => varies(divisor) && !is_one_plus(divisor),
        Kind::Binary(Operator::Sub, a, b) => unbounded(a) && unbounded(b),
        Kind::Binary(Operator::Mul, a, b) => (unbounded(a) && varies(b)) || (unbounded(b) && varies(a)),
        Kind::Binary(Operator::Pow, base, exponent) => {
            varies(base) && !matches!(exponent.kind(), Kind::Number(_) | Kind::Binary(Operator::Div, ..))
        }
        Kind::Call(Function::Log, argument) => varies(&argument[0]) && !is_one_plus(&argument[0]),
        _ => false,
    }
}
