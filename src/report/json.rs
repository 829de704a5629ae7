//! The JSON that commands print. Keys may be added, but none changes its meaning.

use pinsker_evaluate::Witness;
use pinsker_evaluate::interval::Number;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Setting, Statement};
use serde_json::{Value as Json, json};

use super::counts::VERDICTS;
use crate::decide::{Best, Beyond, Grounds, Outcome, Replay, Verdict};
use crate::paper::generator::{Extreme, Full, GeneratorReport, Property, Ranges, Span};
use crate::suite::{Origin, Report, Scope};

pub(super) fn text(json: &Json) -> String {
    format!("{json:#}")
}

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
    merged(
        json!({ "claim": typed.claim, "for": typed.domain, "given": typed.given, "let": typed.definitions }),
        reading.map_or(Json::Null, |plain| json!({ "read_as": plain.to_string() })),
    )
}

fn result(outcome: &Outcome) -> Json {
    let details = match outcome.evidence() {
        Grounds::Proved(proved) => {
            let trusted = json!({ "trusted": proved.trusted().iter().map(|theorem| theorem.name()).collect::<Json>() });
            let met = match &outcome.met {
                Some(instance) => json!({ "met": instance.as_ref().map(Witness::fields) }),
                None => Json::Null,
            };
            merged(
                merged(trusted, met),
                if outcome.setting == Setting::PAIR {
                    json!({ "beyond_finite_alphabets": outcome.reaches_beyond_finite() })
                } else {
                    Json::Null
                },
            )
        }
        Grounds::Refuted(refutation) => {
            let side = |index: usize| refutation.sides().map(|sides| number(&sides[index]));
            json!({ "witness": refutation.witness().fields(), "left": side(0), "right": side(1), "reason": refutation.reason() })
        }
        Grounds::NotApplicable(reason) => json!({ "reason": reason }),
        Grounds::Open {
            tally,
            least_slack,
            reason,
        } => json!({
            "instances": tally.held, "within_1e-100": tally.tied, "undecided": tally.undecided, "left_out": tally.left_out,
            "sizes": tally.sizes, "least_slack": least_slack.as_ref().map(number), "reason": reason,
        }),
    };
    let left_out = if outcome.leaves_out {
        json!({ "undefined_pairs_left_out": true })
    } else {
        Json::Null
    };
    merged(
        merged(
            merged(
                json!({ "verdict": outcome.verdict().as_str(), "witness": null }),
                details,
            ),
            left_out,
        ),
        statement(outcome.statement(), outcome.reading()),
    )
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
        let holds_again = if let Beyond::HoldsAgain(value) = &self.beyond {
            Some(value)
        } else {
            None
        };
        json!({
            "verdict": self.verdict().as_str(),
            "witness": self.refuted().and_then(|(_, outcome)| outcome.witness()).map(Witness::fields),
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
            Replay::Valid(outcome) => merged(json!({ "valid": true }), result(outcome)),
            Replay::Invalid(reason) => json!({ "valid": false, "reason": reason }),
        })
    }
}

impl GeneratorReport {
    /// The document that `check --json` prints.
    pub fn to_json(&self) -> String {
        let conjugate = self.conjugate.as_ref().map(|conjugate| {
            let values = conjugate.values.iter();
            let values =
                values.map(|(y, value)| json!({ "y": y.to_string(), "value": number(value) }));
            json!({
                "formula": conjugate.formula,
                "text": conjugate.to_string(),
                "values": values.collect::<Json>(),
            })
        });
        let known_by = self.known.as_ref().and_then(|known| known.subadditive_by);
        let quick = json!({
            "generator": self.statement.claim,
            "formula": self.formula,
            "standard_form": self.standard_form,
            "known_as": self.known.as_ref().map(|known| &known.formula),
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
            "pinsker_constant": self.pinsker_constant().map(number),
            "conjugate": conjugate,
        });
        text(&merged(
            quick,
            self.full.as_ref().map_or(Json::Null, Full::json),
        ))
    }
}

impl Full {
    fn json(&self) -> Json {
        let comparisons = self.comparisons.iter().map(|comparison| {
            let [lower, upper] = &comparison.extremes;
            let evidence = |extreme: &Extreme| {
                json!({ "proof": extreme.proof.as_ref().map(result), "approached": extreme.near })
            };
            let both = json!({
                "lower": number(&lower.number),
                "upper": number(&upper.number),
                "lower_evidence": evidence(lower),
                "upper_evidence": evidence(upper),
            });
            (comparison.name, both)
        });
        let constants = |key: &str, found: &[(Rat, Best)]| -> Json {
            let one =
                |(at, best): &(Rat, Best)| merged(json!({ key: at.to_string() }), best.json());
            found.iter().map(one).collect()
        };
        let bound = self.bound_in_tv.as_ref();
        json!({
            "comparisons": (!self.comparisons.is_empty()).then(|| comparisons.collect::<Json>()),
            "bound_in_tv": bound.map(|(proof, sharp)| merged(result(proof), json!({ "sharp": sharp }))),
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
        let holding = |ranges| {
            (
                key(ranges),
                Ranges::holding(ranges)
                    .into_iter()
                    .map(span)
                    .collect::<Json>(),
            )
        };
        let undecided = self.ranges.iter().flat_map(|ranges| {
            let part = move |part| merged(json!({ "property": key(ranges) }), span(part));
            ranges.undecided().into_iter().map(part)
        });
        let undecided = json!({ "undecided": undecided.collect::<Json>() });
        merged(self.ranges.iter().map(holding).collect(), undecided)
    }
}

impl Report {
    /// The document that `verify --json` prints.
    pub fn to_json(&self) -> String {
        let claims = self.claims.iter().map(|checked| {
            let entry = &checked.entry;
            let head = json!({
                "id": entry.id,
                "title": entry.title,
                "origin": entry.origin.map(Origin::as_str),
                "scope": entry.scope.map(Scope::as_str),
                "same_as": entry.same_as,
                "expected": entry.expected.as_str(),
                "passed": checked.passed(),
            });
            merged(
                merged(head, result(&checked.outcome)),
                merged(
                    json!({ "note": entry.note }),
                    (checked.refusal())
                        .map_or(Json::Null, |error| json!({ "error": error.to_string() })),
                ),
            )
        });
        let counts = self.counts().into_iter().map(|count| {
            let labels = json!({ "origin": count.origin.map(Origin::as_str), "scope": count.scope.map(Scope::as_str) });
            merged(labels, VERDICTS.map(Verdict::as_str).into_iter().zip(count.verdicts).collect())
        });
        let results = self.results().into_iter();
        let results = results.map(|row| json!({ "id": row.stem, "status": row.status().as_str() }));
        text(
            &json!({ "claims": claims.collect::<Json>(), "results": results.collect::<Json>(), "counts": counts.collect::<Json>(), "passed": self.passed() }),
        )
    }
}
