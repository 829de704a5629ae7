//! Verdicts as text.

use std::fmt;

use pinsker_error::printable;
use pinsker_evaluate::TIE_WIDTH;
use pinsker_kernel::language::{Parsed, Setting};

use super::reach;
use crate::decide::{Best, Beyond, Grounds, Outcome, Replay, Verdict};

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) const TRUSTED: &str = "theorems taken on trust: ";

/// `format!` panics on a width beyond 65,535, and a number may have more digits than that.
pub(super) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count()))
}

fn reach_in_words(statement: &Parsed) -> String {
    let beyond = match reach::obstacle(statement) {
        None => ", and so by finite partitions on every measurable space".into(),
        Some(why) => format!("; {why}, nothing is said beyond those"),
    };
    format!("it holds on every finite alphabet{beyond}")
}

impl Outcome {
    /// The evidence, a sentence to a line.
    pub(super) fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for rule in &self.retired_rules {
            lines.push(format!(
                "proved again: the rule `{rule}` is retired, so the stored steps from there on \
                 were not checked, and the kernel has accepted a new proof"
            ));
        }
        if let Some(renaming) = &self.renaming {
            for [old, new] in &renaming.names {
                lines.push(format!("the certificate's variable {old} is renamed {new}"));
            }
            lines.push(format!(
                "as it is stored, `prove` refuses it: {}",
                renaming.cause
            ));
        }

        match self.evidence() {
            Grounds::Proved(proved) => {
                let trusted: Vec<&str> = proved
                    .trusted()
                    .iter()
                    .map(|theorem| theorem.name())
                    .collect();
                if !trusted.is_empty() {
                    lines.push(format!("{TRUSTED}{}", trusted.join(", ")));
                }
                if self.setting == Setting::PAIR {
                    lines.push(reach_in_words(proved.statement()));
                }
                if self.met == Some(None) {
                    lines.push("no instance that meets the hypotheses was found".into());
                }
            }

            Grounds::Refuted(refutation) => {
                if !refutation.witness().is_empty() {
                    lines.push(format!("witness: {}", refutation.witness()));
                }
                lines.extend(refutation.reason().map(String::from));
                if let Some([left, right]) = refutation.sides() {
                    lines.push(format!("left side {left:#}, right side {right:#}"));
                }
            }

            Grounds::NotApplicable(reason) => lines.push(reason.clone()),
            Grounds::Open {
                tally,
                least_slack,
                reason,
            } => {
                if tally.held + tally.undecided > 0 {
                    let undecided = if tally.undecided > 0 {
                        format!(", with {} more undecided", tally.undecided)
                    } else {
                        String::new()
                    };
                    let slack = least_slack.as_ref().map_or(String::new(), |slack| {
                        format!("; the tightest has slack {slack}")
                    });
                    lines.push(format!(
                        "it holds on {}{undecided}{slack}",
                        counted(tally.held, "certified instance")
                    ));
                }

                if !tally.sizes.is_empty() {
                    let sizes = tally
                        .sizes
                        .iter()
                        .map(|(name, size)| format!("{name} = {size}"));
                    let sizes = Vec::from_iter(sizes).join(", ");
                    lines.push(format!("the largest sizes among them: {sizes}"));
                }
                if tally.tied > 0 {
                    lines.push(format!(
                        "on {} of them, the sides are only known to agree to within {TIE_WIDTH:e}",
                        tally.tied
                    ));
                }
                lines.push(format!("no proof: {reason}"));
            }
        }

        if self.leaves_out && self.verdict() != Verdict::Refuted {
            let instances = if self.setting.is_declared() {
                "instances"
            } else {
                "pairs"
            };
            lines.push(format!("{instances} that meet division by zero, log(0), inf-inf, 0*inf or inf/inf are left out"));
        }
        if self.skips_points {
            lines.push(
                "a binder over reals or tables skips any point at which its body has no value"
                    .into(),
            );
        }
        lines
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict(), self.statement())?;
        if let Some(plain) = self.reading() {
            write!(f, "\n  read as: {plain}")?;
        }
        for line in self.details() {
            write!(f, "\n  {line}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Replay::Valid(outcome) => outcome.fmt(f),
            Replay::Invalid(reason) => write!(f, "invalid certificate: {}", printable(reason)),
        }
    }
}

impl Best {
    /// The value that is proved and the one that is refuted, each with its evidence, and what lies
    /// beyond.
    fn evidence(&self) -> Vec<String> {
        let name = &self.name;
        let mut lines = Vec::new();
        for (value, outcome) in self.proved().into_iter().chain(self.refuted()) {
            let even = if self.verdict() == Verdict::Refuted {
                "even "
            } else {
                ""
            };
            lines.push(format!("{} {even}for {name} = {value}", outcome.verdict()));
            lines.extend(outcome.details().iter().map(|line| format!("  {line}")));
        }
        if self.proved.is_none() && !self.found_none {
            lines.push("no value was proved".into());
        }
        lines.extend(self.beyond_in_words());
        lines
    }

    /// A sentence on the values beyond the best one, unless all of them are refuted.
    fn beyond_in_words(&self) -> Option<String> {
        let name = &self.name;
        let side = if self.is_greatest {
            "larger"
        } else {
            "smaller"
        };
        match &self.beyond {
            _ if self.is_end_of_range => Some(format!(
                "no value was refuted, and the range of {name} ends here"
            )),
            _ if self.refuted.is_none() => Some("no value was refuted".into()),
            Beyond::Fail => None,
            Beyond::FailWithin([least, most]) => Some(format!(
                "the values from {least} to {most} fail, but those beyond them or next to 0 were \
                 not all refuted"
            )),
            Beyond::HoldsAgain(value) => Some(format!(
                "the claim is not monotone in {name}: it is proved again for {name} = {value}"
            )),
            Beyond::Unknown if self.found_none => Some(format!(
                "not every value was refuted, and the claim may not be monotone in {name}"
            )),
            Beyond::Unknown => Some(format!(
                "not every {side} value was refuted; this is the best if the claim is monotone in \
                 {name}"
            )),
        }
    }

    pub(super) fn ends(&self) -> String {
        format!("[{}, {}]", self.enclosure.lo(), self.enclosure.hi())
    }
}

impl fmt::Display for Best {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, statement) = (&self.name, &self.statement);
        match (&self.other_end, &self.beyond) {
            _ if self.found_none => write!(f, "no {name} was found that works in {statement}")?,
            (Some(_), _) if self.refuted.is_none() => write!(
                f,
                "no {name} was found that fails in {statement}, and neither end is the stronger"
            )?,
            (Some(_), _) => write!(
                f,
                "{statement} is not monotone in {name}: the values that work have two ends"
            )?,
            (None, Beyond::HoldsAgain(_)) => write!(
                f,
                "one end of the values of {name} that work in {statement} is in {}",
                self.ends()
            )?,
            (None, _) => write!(f, "the best {name} in {statement} is in {}", self.ends())?,
        }
        if let Some(plain) = &self.reading {
            write!(f, "\n  read as: {plain}")?;
        }

        let Some(other) = self.other_end() else {
            for line in self.evidence() {
                write!(f, "\n  {line}")?;
            }
            return Ok(());
        };

        let lower_then_upper = if self.is_greatest {
            [other, self]
        } else {
            [self, other]
        };
        for end in lower_then_upper {
            let which = if end.is_greatest { "upper" } else { "lower" };
            write!(f, "\n  the {which} end is in {}", end.ends())?;
            for line in end.evidence() {
                write!(f, "\n    {line}")?;
            }
        }
        Ok(())
    }
}
