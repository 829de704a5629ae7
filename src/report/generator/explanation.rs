//! The proofs behind a report, made short and put into words.

use std::time::Instant;

use crate::decide::{Limit, Options, Outcome, Verdict};
use crate::paper::generator::{GeneratorReport, Infimum, LowerBound};

const CRITERION: &str = "So sqrt(D_f) is a metric, by the criterion of Kafka, Österreicher and \
    Vincze. For the generator g of D_f with g(x) = x g(1/x), the left side above is \
    g(x)+(sqrt(x)-x) g'(x). It has the sign of the derivative of g(x)/(1-sqrt(x))², which is not \
    to decrease on (0,1).";

/// Shortens proofs while there is time.
pub struct Shortener<'a> {
    options: &'a Options,
    started: Instant,
}

impl<'a> Shortener<'a> {
    pub fn new(options: &'a Options) -> Shortener<'a> {
        Shortener {
            options,
            started: Instant::now(),
        }
    }

    /// One search may take a second or two, and the proofs must still be written after the last.
    pub fn shortened(&self, outcome: &Outcome) -> Outcome {
        match self.options.limit {
            Some(Limit::Time(left))
                if 2 * self.started.elapsed().as_secs() + 4 > left.as_secs() =>
            {
                outcome.clone()
            }
            _ => outcome.clone().shortened(self.options),
        }
    }
}

impl GeneratorReport {
    /// The proof or the counterexample for each result, in words, as `check --full --explain`
    /// prints them. If f(1) is not 0, they are about f - f(1).
    pub fn explanation(&self, options: &Options) -> String {
        if let Some(shifted) = self.shifted() {
            return shifted.explanation(options);
        }

        let criterion = self
            .full
            .as_ref()
            .and_then(|full| full.distance.criterion.as_ref());
        let shortener = Shortener::new(options);
        let (mut seen, mut passages) = (Vec::new(), Vec::new());
        for outcome in self.outcomes() {
            if seen.contains(&outcome.statement()) {
                continue;
            }
            seen.push(outcome.statement());

            let words = match outcome.verdict() {
                Verdict::Proved => shortener.shortened(outcome).explanation(),
                _ => outcome.example(),
            };
            if let Some(words) = words {
                passages.push(format!(
                    "{}: {}\n{words}",
                    outcome.verdict(),
                    outcome.statement()
                ));
            }
            if criterion.is_some_and(|criterion| criterion.proof.statement() == outcome.statement())
            {
                passages.push(CRITERION.into());
            }
        }
        passages.join("\n\n")
    }

    /// The claims behind the rows of the report, in their order.
    fn outcomes(&self) -> Vec<&Outcome> {
        let mut outcomes = vec![&self.convex];
        outcomes.extend(self.known.as_ref().and_then(|known| known.proof.as_ref()));
        outcomes.extend([&self.condition34, &self.lemma3]);
        match &self.pinsker {
            Some(Infimum::Closed {
                bound: LowerBound::Proved(proof),
                ..
            }) => outcomes.push(proof),
            Some(Infimum::Enclosed(best)) => outcomes.extend(best.proved().map(|(_, proof)| proof)),
            Some(Infimum::Closed { .. }) | None => {}
        }
        outcomes.push(&self.subadditive);

        let Some(full) = &self.full else {
            return outcomes;
        };
        let distance = &full.distance;
        let criterion = distance
            .criterion
            .as_ref()
            .map(|criterion| &criterion.proof);
        outcomes.extend([&distance.symmetric, criterion.unwrap_or(&distance.metric)]);
        for comparison in &full.comparisons {
            outcomes.extend(
                comparison
                    .extremes
                    .iter()
                    .flat_map(|extreme| &extreme.proof),
            );
        }
        outcomes.extend(full.bounds_in_tv.iter().map(|bound| &bound.proof));
        for ranges in &full.ranges {
            outcomes.extend(ranges.proofs.iter().map(|(_, proof)| proof));
        }
        outcomes
    }
}
