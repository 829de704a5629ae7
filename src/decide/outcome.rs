//! Verdicts, and the evidence behind them.

use std::sync::OnceLock;

use pinsker_error::Error;
use pinsker_evaluate::interval::Number;
use pinsker_evaluate::{Refutation, Witness};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Name, Parsed, Setting, Statement};
use pinsker_kernel::{Proved, Rejection, Theorem};
use serde::Deserialize;

use super::hypotheses;
use super::left_out::may_leave_out_pairs;
use super::options::Options;
use crate::certificate::{Certificate, ProofStep, prove_by, steps_of};
use crate::notation;
use crate::search::refute::Tally;
use crate::search::shorten::shorten;

/// The work of the search for a shorter proof: a few tenths of a second.
const SHORTENING: u64 = 30_000_000;

pub(super) const NO_VALUE: &str = "no instance was found at which it has a value";

/// What is known of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The kernel accepted a certificate for the whole domain.
    Proved,
    /// The claim is certainly false at an exact witness.
    Refuted,
    /// There is no proof. The claim certainly holds on some instances, and none was found to
    /// violate it.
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

#[derive(Clone, Debug)]
pub(crate) enum Grounds {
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

impl Grounds {
    /// The number of instances on which a claim with no proof certainly holds.
    pub fn instances(&self) -> u64 {
        match self {
            Grounds::Open { tally, .. } => tally.held,
            Grounds::Proved(_) | Grounds::Refuted(_) | Grounds::NotApplicable(_) => 0,
        }
    }

    pub fn unknown(reason: impl Into<String>) -> Grounds {
        Grounds::Open {
            tally: Tally::default(),
            least_slack: None,
            reason: reason.into(),
        }
    }
}

/// A verdict with its evidence. It prints as the `prove` command does.
#[derive(Clone, Debug)]
pub struct Outcome {
    // These three are private, so that no other file can join a statement to another's evidence.
    statement: Statement,
    evidence: Grounds,
    /// The plain form that the verdict is about, if the statement was typed in another.
    reading: Option<Statement>,
    pub(crate) setting: Setting,
    /// Whether some pairs may meet an operation that has no value, and so not count.
    pub(crate) leaves_out: bool,
    /// Whether it has a binder over reals or tables, which skips the points that have no value.
    pub(crate) skips_points: bool,
    /// An instance that meets the hypotheses of a proved claim. `Some(None)` if none was found.
    pub(crate) met: Option<Option<Witness>>,
    /// The new names of a stored proof whose statement would now be refused.
    pub(crate) renaming: Option<Renaming>,
    /// The rules of a stored proof that the kernel no longer has. Their goals were proved again.
    pub(crate) retired_rules: Vec<&'static str>,
    /// The certificate, which is written when it is first asked for.
    certificate: OnceLock<Option<Certificate>>,
}

/// A stored statement under names that hide no built-in one.
#[derive(Clone, Debug)]
pub(crate) struct Renaming {
    pub statement: Statement,
    /// Each stored name, with its new one.
    pub names: Vec<[Name; 2]>,
    /// Why the stored statement is refused.
    pub cause: String,
}

impl Outcome {
    pub(crate) fn new(statement: &Statement, parsed: &Parsed, evidence: Grounds) -> Outcome {
        let subject = match &evidence {
            Grounds::Proved(proved) => Some(proved.statement()),
            Grounds::Refuted(refutation) => Some(refutation.statement()),
            Grounds::NotApplicable(_) | Grounds::Open { .. } => None,
        };
        // This ties a proof or a counterexample to the text that is printed beside its verdict.
        let (read, reading) = match notation::read(statement) {
            Ok((read, plain)) => (Some(read), plain),
            Err(_) => (None, None),
        };
        let is_misplaced = subject.is_some() && subject != read.as_ref();
        let evidence = if is_misplaced {
            Grounds::unknown("what was found is about another statement")
        } else {
            evidence
        };

        let setting = parsed.setting();
        let leaves_out = may_leave_out_pairs(parsed);
        Outcome {
            statement: statement.clone(),
            evidence,
            reading,
            setting,
            leaves_out,
            skips_points: parsed.expressions().any(Expr::has_optimum),
            met: None,
            renaming: None,
            retired_rules: Vec::new(),
            certificate: OnceLock::new(),
        }
    }

    /// The outcome of a certificate that has been replayed, whatever its names and hypotheses are.
    pub(super) fn replayed(statement: &Statement, proved: Proved, options: &Options) -> Outcome {
        let parsed = proved.statement().clone();
        let mut outcome = Outcome::new(statement, &parsed, Grounds::Proved(proved));
        if let Err(refusal) = notation::parse_question(statement)
            && let Some((renamed, names)) = notation::renamed(statement, &parsed)
        {
            outcome.renaming = Some(Renaming {
                statement: renamed,
                names,
                cause: refusal.message().into(),
            });
        }

        if !parsed.given.is_empty() {
            let shown = notation::parse(outcome.statement()).unwrap_or(parsed);
            outcome.met = Some(hypotheses::find_instance(&shown, options));
        }
        outcome
    }

    /// Adds an instance that meets the hypotheses, where the verdict does not rest on one. It is an
    /// error if there is provably none.
    pub(crate) fn with_hypotheses_examined(mut self, options: &Options) -> Result<Outcome, Error> {
        match &self.evidence {
            Grounds::Proved(proved) if !proved.statement().given.is_empty() => {
                self.met = Some(hypotheses::examine(proved.statement(), options)?);
            }
            Grounds::Open { tally, .. } if tally.held == 0 => {
                let parsed = notation::parse(&self.statement)?;
                if !parsed.given.is_empty() {
                    hypotheses::examine(&parsed, options)?;
                }
            }
            _ => {}
        }

        if self.seems_vacuous(options) {
            self.evidence = Grounds::unknown(NO_VALUE);
            self.met = None;
        }
        Ok(self)
    }

    /// A proof leaves out the instances at which the claim has no value, which may be all.
    pub(super) fn seems_vacuous(&self, options: &Options) -> bool {
        matches!(&self.evidence, Grounds::Proved(proved)
            if self.leaves_out
                && !matches!(self.met, Some(Some(_)))
                && hypotheses::seems_to_have_no_value(proved.statement(), options))
    }

    /// The outcome of a statement that is not decided at all, for this reason.
    pub(crate) fn skipped(statement: &Statement, reason: &str) -> Outcome {
        Outcome {
            statement: statement.clone(),
            evidence: Grounds::unknown(reason),
            reading: notation::reading(statement),
            setting: Setting::REALS,
            leaves_out: false,
            skips_points: false,
            met: None,
            renaming: None,
            retired_rules: Vec::new(),
            certificate: OnceLock::new(),
        }
    }

    pub(crate) fn not_applicable(statement: &Statement, reason: String) -> Outcome {
        Outcome {
            evidence: Grounds::NotApplicable(reason),
            ..Outcome::skipped(statement, "")
        }
    }

    pub(crate) fn reading(&self) -> Option<&Statement> {
        if self.renaming.is_some() {
            return None;
        }
        self.reading.as_ref()
    }

    pub(crate) fn evidence(&self) -> &Grounds {
        &self.evidence
    }

    /// What is known.
    pub fn verdict(&self) -> Verdict {
        match &self.evidence {
            Grounds::Proved(_) => Verdict::Proved,
            Grounds::Refuted(_) => Verdict::Refuted,
            Grounds::NotApplicable(_) => Verdict::NotApplicable,
            Grounds::Open { tally, .. } if tally.held > 0 => Verdict::Tested,
            Grounds::Open { .. } => Verdict::Unknown,
        }
    }

    /// The statement that the verdict is about.
    pub fn statement(&self) -> &Statement {
        let renamed = self.renaming.as_ref().map(|renaming| &renaming.statement);
        renamed.unwrap_or(&self.statement)
    }

    /// The certificate of a proved claim.
    pub fn certificate(&self) -> Option<&Certificate> {
        if self.verdict() != Verdict::Proved {
            return None;
        }
        let write = || self.with_proof(|proved| Certificate::of(&self.statement, proved));
        self.certificate.get_or_init(write).as_ref()
    }

    /// The steps of its proof, each before those that it rests on. There are none unless it is
    /// proved.
    pub fn steps(&self) -> Vec<ProofStep> {
        self.with_proof(steps_of).unwrap_or_default()
    }

    /// Goes over an accepted proof again. That ends, so it needs no limit.
    pub(crate) fn with_proof<T>(
        &self,
        job: impl FnOnce(&Proved) -> Result<T, Rejection>,
    ) -> Option<T> {
        let Grounds::Proved(proved) = &self.evidence else {
            return None;
        };
        Options::default()
            .steps(u64::MAX)
            .run(|| Ok(job(proved).ok()))
            .ok()
            .flatten()
    }

    /// The same verdict, with a proof that is quicker to read if a brief search finds one. The
    /// kernel checks the new proof, and the certificate is then of that.
    #[must_use]
    pub fn shortened(self, options: &Options) -> Outcome {
        let Grounds::Proved(proved) = &self.evidence else {
            return self;
        };
        let search = || {
            let steps = meter::within(SHORTENING, None, || {
                shorten(proved.statement(), proved.steps())
            })?;
            prove_by(proved.statement().clone(), steps).ok()
        };
        match options.clone().steps(u64::MAX).run(|| Ok(search())) {
            Ok(Some(shorter)) => Outcome {
                met: self.met.clone(),
                renaming: self.renaming.clone(),
                retired_rules: self.retired_rules.clone(),
                ..Outcome::new(
                    &self.statement,
                    proved.statement(),
                    Grounds::Proved(shorter),
                )
            },
            _ => self,
        }
    }

    /// The published theorems that a proof takes on trust.
    pub fn trusted(&self) -> Vec<Theorem> {
        if let Grounds::Proved(proved) = &self.evidence {
            proved.trusted()
        } else {
            Vec::new()
        }
    }

    /// The counterexample to a refuted claim.
    pub fn witness(&self) -> Option<&Witness> {
        if let Grounds::Refuted(refutation) = &self.evidence {
            Some(refutation.witness())
        } else {
            None
        }
    }

    /// An instance that meets the hypotheses of a proved claim, if one was found.
    pub fn met(&self) -> Option<&Witness> {
        self.met.as_ref()?.as_ref()
    }

    /// The number of random instances on which a claim that is only tested certainly holds.
    pub fn instances(&self) -> u64 {
        self.evidence.instances()
    }
}
