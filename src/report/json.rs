//! The JSON that commands print. Keys may be added, but none changes its meaning.

use pinsker_evaluate::Witness;
use pinsker_evaluate::interval::Number;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Setting, Statement};
use serde_json::{Value as Json, json};

use super::counts::VERDICTS;
use super::reach;
use crate::decide::{Best, Beyond, Grounds, Outcome, Replay, Verdict};
use crate::paper::generator::{
    BoundInTv, Conjugate, Extreme, Full, GeneratorConstant, GeneratorReport, Infimum, LowerBound,
    Property, Ranges, Span,
};
use crate::suite::{Checked, Location, Origin, Report, Scope, Unread};

pub(super) fn text(json: &Json) -> String {
    format!("{json:#}")
}

/// The `object` with the keys of `more` added. `Json::Null` adds nothing.
pub(super) fn merged(mut object: Json, more: Json) -> Json {
    if let (Some(object), Json::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
    object
}

pub(super) fn number(number: &Number) -> Json {
    number.fields()
}

fn statement(typed: &Statement, reading: Option<&Statement>) -> Json {
    let mut fields = json!({
        "claim": typed.claim,
        "for": typed.domain,
        "given": typed.given,
        "let": typed.definitions,
    });
    if let Some(plain) = reading {
        fields["read_as"] = json!(plain.to_string());
    }
    fields
}

/// The verdict, its evidence and the statement.
fn result(outcome: &Outcome) -> Json {
    let head = json!({ "verdict": outcome.verdict().as_str(), "witness": null });
    let mut fields = merged(head, evidence(outcome));
    if outcome.skips_points {
        fields["undefined_points_skipped"] = json!(true);
    }
    if outcome.leaves_out {
        fields["undefined_pairs_left_out"] = json!(true);
    }
    merged(fields, statement(outcome.statement(), outcome.reading()))
}

fn evidence(outcome: &Outcome) -> Json {
    match outcome.evidence() {
        Grounds::Proved(proved) => {
            let trusted: Json = proved
                .trusted()
                .iter()
                .map(|theorem| theorem.name())
                .collect();
            let mut fields = json!({ "trusted": trusted });
            if let Some(instance) = &outcome.met {
                fields["met"] = json!(instance.as_ref().map(Witness::fields));
            }
            if outcome.setting == Setting::PAIR {
                fields["beyond_finite_alphabets"] =
                    json!(reach::obstacle(proved.statement()).is_none());
            }
            fields
        }

        Grounds::Refuted(refutation) => {
            let side = |index: usize| refutation.sides().map(|sides| number(&sides[index]));
            json!({
                "witness": refutation.witness().fields(),
                "left": side(0),
                "right": side(1),
                "reason": refutation.reason(),
            })
        }

        Grounds::NotApplicable(reason) => json!({ "reason": reason }),
        Grounds::Open {
            tally,
            least_slack,
            reason,
        } => json!({
            "instances": tally.held,
            "within_1e-100": tally.tied,
            "undecided": tally.undecided,
            "left_out": tally.left_out,
            "sizes": tally.sizes,
            "least_slack": least_slack.as_ref().map(number),
            "reason": reason,
        }),
    }
}

impl Outcome {
    /// The document that `prove --json` prints. `explain` adds the proof in words.
    pub fn to_json(&self, explain: bool) -> String {
        let words = match explain {
            true if let Some(proof) = self.explanation() => json!({ "explanation": proof }),
            true if let Some(example) = self.example() => json!({ "example": example }),
            _ => Json::Null,
        };
        text(&merged(result(self), words))
    }
}

impl Best {
    /// The document that `prove --best --json` prints.
    pub fn to_json(&self) -> String {
        text(&merged(
            self.json(),
            statement(&self.statement, self.reading.as_ref()),
        ))
    }

    fn json(&self) -> Json {
        let end = |end: Option<(&str, &Outcome)>| {
            end.map(|(value, outcome)| merged(json!({ "value": value }), result(outcome)))
        };
        let holds_again = match &self.beyond {
            Beyond::HoldsAgain(value) => Some(value),
            _ => None,
        };
        let witness = self.refuted().and_then(|(_, outcome)| outcome.witness());
        json!({
            "verdict": self.verdict().as_str(),
            "witness": witness.map(Witness::fields),
            "best": number(&self.enclosure),
            "name": self.name,
            "proved": end(self.proved()),
            "refuted": end(self.refuted()),
            "refuted_beyond": self.beyond == Beyond::Fail,
            "proved_beyond": holds_again,
            "other_end": self.other_end().map(Best::json),
        })
    }
}

impl Replay {
    /// The document that `recheck --json` prints.
    pub fn to_json(&self) -> String {
        text(&match self {
            Replay::Valid(outcome) => {
                let proved_again = !outcome.retired_rules.is_empty();
                merged(
                    json!({ "valid": true, "proved_again": proved_again }),
                    result(outcome),
                )
            }
            Replay::Invalid(reason) => json!({ "valid": false, "reason": reason }),
        })
    }
}

impl GeneratorReport {
    /// The document that `check --json` prints.
    pub fn to_json(&self) -> String {
        text(&self.json())
    }

    fn json(&self) -> Json {
        let shifted = self.shifted.as_ref().map(|shifted| {
            merged(
                json!({ "added": shifted.constant.to_string() }),
                shifted.report.json(),
            )
        });
        let conjugate = self.conjugate.as_ref().map(Conjugate::json);
        let known_by = self.known.as_ref().and_then(|known| known.subadditive_by);
        let quick = json!({
            "generator": self.statement.claim,
            "formula": self.formula.to_string(),
            "standard_form": self.standard_form,
            "known_as": self.known.as_ref().map(|known| known.formula.to_string()),
            "left_out_at_zeros_of": self.left_out,
            "convex": result(&self.convex),
            "condition34": result(&self.condition34),
            "lemma3": result(&self.lemma3),
            "subadditive": merged(result(&self.subadditive), json!({ "known_by": known_by })),
            "f2": self.f2().map(number),
            "f3": self.f3().map(number),
            "f_at_0": self.f_at_0().map(number),
            "slope_at_inf": self.slope_at_inf().map(number),
            "sigma": self.sigma().map(number),
            "pinsker_constant": self.pinsker.as_ref().and_then(Infimum::number_json),
            "conjugate": conjugate,
            "shifted": shifted,
        });
        merged(quick, self.full.as_ref().map_or(Json::Null, Full::json))
    }
}

/// A best constant, with its closed form if that is proved and finite.
fn best_constant(value: &Number, exact: Option<&GeneratorConstant>) -> Json {
    let formula = exact.and_then(|exact| exact.formula.as_ref());
    let closed = formula.map(|formula| json!({ "formula": formula.to_string() }));
    merged(number(value), closed.unwrap_or_default())
}

impl Infimum {
    fn number_json(&self) -> Option<Json> {
        Some(match self {
            Infimum::Closed { value, .. } => best_constant(value.number.as_ref()?, Some(value)),
            Infimum::Enclosed(best) => number(best.enclosure()),
        })
    }

    /// In the form of `prove --best`. A closed form has the pairs that reach it in place of a
    /// refuted value.
    fn json(&self) -> Json {
        let (value, bound, pairs) = match self {
            Infimum::Closed {
                value,
                bound,
                pairs,
            } => (value, bound, pairs),
            Infimum::Enclosed(best) => return best.json(),
        };
        let formula = value.formula.as_ref().map(ToString::to_string);
        let proved = match bound {
            LowerBound::Proved(proof) => merged(json!({ "value": formula }), result(proof)),
            LowerBound::Gilardoni | LowerBound::Zero => Json::Null,
        };
        json!({
            "verdict": Verdict::Proved.as_str(),
            "witness": null,
            "best": self.number_json(),
            "name": "c",
            "proved": proved,
            "refuted": null,
            "refuted_beyond": true,
            "proved_beyond": null,
            "other_end": null,
            "approached": pairs.to_string(),
        })
    }
}

impl BoundInTv {
    fn json(&self) -> Json {
        let attained = self.attained.as_ref().map(|attained| {
            let (from, to) = attained.ends();
            let pairs = attained.pairs.to_string();
            json!({ "from": from.to_string(), "to": to.to_string(), "pairs": pairs })
        });
        let is_sharp = (self.attained.as_ref()).is_some_and(|attained| attained.is_everywhere());
        let formula = self.formula.to_string();
        let bound = json!({ "formula": formula, "sharp": is_sharp, "attained": attained });
        merged(result(&self.proof), bound)
    }
}

impl Conjugate {
    fn json(&self) -> Json {
        let values: Json = self
            .values
            .iter()
            .map(|(y, value)| json!({ "y": y.to_string(), "value": number(value) }))
            .collect();
        json!({ "formula": self.formula(), "text": self.to_string(), "values": values })
    }
}

impl Extreme {
    fn evidence_json(&self) -> Json {
        let near = self.near.as_ref().map(ToString::to_string);
        json!({ "proof": self.proof.as_ref().map(result), "approached": near })
    }
}

/// A list of best constants, each under `key` with the value at which it was found.
fn constants(key: &str, found: &[(Rat, Infimum)]) -> Json {
    found
        .iter()
        .map(|(at, best)| merged(json!({ key: at.to_string() }), best.json()))
        .collect()
}

impl Full {
    fn json(&self) -> Json {
        let comparisons = self.comparisons.iter().map(|comparison| {
            let [lower, upper] = &comparison.extremes;
            let both = json!({
                "lower": best_constant(&lower.number, lower.exact.as_ref()),
                "upper": best_constant(&upper.number, upper.exact.as_ref()),
                "lower_evidence": lower.evidence_json(),
                "upper_evidence": upper.evidence_json(),
            });
            (comparison.other.name(), both)
        });
        let for_every_tv = self
            .bounds_in_tv
            .iter()
            .find(|bound| !bound.is_conditional());

        json!({
            "symmetric": result(&self.distance.symmetric),
            "metric": result(&self.distance.metric),
            "comparisons": (!self.comparisons.is_empty()).then(|| comparisons.collect::<Json>()),
            "bound_in_tv": for_every_tv.map(BoundInTv::json),
            "bounds_in_tv": self.bounds_in_tv.iter().map(BoundInTv::json).collect::<Json>(),
            "least_at_tv": constants("tv", &self.least_at_tv),
            "ranges": (!self.ranges.is_empty()).then(|| self.ranges_json()),
            "pinsker_constants": constants("member", &self.pinsker),
        })
    }

    fn ranges_json(&self) -> Json {
        let key = |ranges: &Ranges| match ranges.property {
            Property::Convex => "convex",
            Property::Condition34 => "condition34",
            Property::Subadditive => "subadditive",
        };
        let span = |span: Span| {
            let [from, to] = span.ends.each_ref().map(number);
            json!({ "from": from, "to": to, "closed": span.is_closed })
        };

        let mut undecided = Vec::new();
        for ranges in &self.ranges {
            for part in ranges.undecided() {
                undecided.push(merged(json!({ "property": key(ranges) }), span(part)));
            }
        }

        let mut fields = json!({});
        for ranges in &self.ranges {
            fields[key(ranges)] = ranges.holding().into_iter().map(span).collect();
        }
        merged(fields, json!({ "undecided": undecided }))
    }
}

fn located(location: &Location) -> Json {
    json!({ "file": location.file.to_string_lossy(), "line": location.line })
}

impl Checked {
    fn json(&self) -> Json {
        let entry = &self.entry;
        let head = json!({
            "id": entry.id,
            "title": entry.title,
            "origin": entry.origin.map(Origin::as_str),
            "scope": entry.scope.map(Scope::as_str),
            "same_as": entry.same_as,
            "expected": entry.expected.as_str(),
            "passed": self.passed(),
        });
        let mut fields = merged(head, result(&self.outcome));
        fields["note"] = json!(entry.note);
        if let Some(location) = self.location() {
            fields["expected"] = Json::Null;
            fields["note"] = json!(self.cautions().join(". "));
            fields = merged(located(location), fields);
        }
        if let Some(error) = self.refusal() {
            fields["error"] = json!(error.to_string());
        }
        fields
    }
}

impl Report {
    /// The document that `verify --json` prints.
    pub fn to_json(&self) -> String {
        let mut counts = Vec::new();
        for count in self.counts() {
            let mut fields = json!({
                "origin": count.origin.map(Origin::as_str),
                "scope": count.scope.map(Scope::as_str),
            });
            for (verdict, total) in VERDICTS.into_iter().zip(count.verdicts) {
                fields[verdict.as_str()] = json!(total);
            }
            counts.push(fields);
        }

        let results = self.results().into_iter();
        let results = results.map(|row| json!({ "id": row.stem, "status": row.status().as_str() }));
        let mut fields = json!({
            "claims": self.claims.iter().map(Checked::json).collect::<Json>(),
            "results": results.collect::<Json>(),
            "counts": counts,
            "passed": self.passed(),
        });
        if let Some(unread) = &self.unread {
            let entry = |unread: &Unread| {
                merged(
                    located(&unread.location),
                    json!({ "reason": unread.reason }),
                )
            };
            fields["unread"] = unread.iter().map(entry).collect();
        }
        text(&fields)
    }
}
