//! The order of a proof's sentences. Each goal is stated, and then reduced to later ones.

use std::collections::HashMap;

use pinsker_kernel::Step;
use pinsker_kernel::exact::with_room;

use super::goals::{Place, Reason};
use super::prose::{Phrase, say};
use super::reasons::reason;
use super::tables::definitions;
use crate::certificate::ProofNode;
use crate::search::library::title_of;

#[derive(Default)]
struct Writer {
    paragraphs: Vec<Phrase>,
    /// How many goals have been given a number.
    numbered: usize,
    /// The number of each goal that has been proved, by its `key`.
    proved: HashMap<String, usize>,
}

pub fn write(nodes: &[ProofNode]) -> Vec<Phrase> {
    let mut writer = Writer::default();
    writer.prove(Place::root(nodes), Phrase::default());
    writer.paragraphs
}

/// A text that tells apart any two goals that differ.
fn key(place: &Place) -> String {
    let region = place.region();
    format!(
        "{:?} {:?} {:?} {:?}",
        place.goal().subject,
        region.ranges(),
        region.facts(),
        place.aliases
    )
}

/// Divides the premises into those that a phrase settles, in words, and those that need a proof.
/// Trivial premises are dropped.
fn plain_and_open<'a>(place: &Place, premises: Vec<Place<'a>>) -> (Vec<Phrase>, Vec<Place<'a>>) {
    let cites = matches!(
        place.step(),
        Step::Combine(_) | Step::Entropies(_) | Step::Pointwise { .. } | Step::Invoke(_)
    );
    let stated = |premise: &Place| say!("{}{}", premise.claim(), premise.novelties(place));

    let mut plain = Vec::new();
    let mut open = Vec::new();
    for premise in premises {
        if premise.is_trivial() {
            continue;
        }
        match (title_of(premise.goal()), premise.plainly()) {
            (Some(title), _) if cites => {
                plain.push(say!("{}, which is classical ({})", stated(&premise), title))
            }
            (_, Some(why)) if premise.has_positive_term() => {
                plain.push(say!("no point{}, {}", premise.novelties(place), why))
            }
            (_, Some(why)) => plain.push(say!(
                "{}, {}",
                stated(&premise.clone().settled()),
                premise.because(why)
            )),
            _ => open.push(premise),
        }
    }
    (plain, open)
}

impl Writer {
    /// Writes the proof of a goal that the reader has just been told. `opening` starts the first
    /// sentence's line.
    fn prove(&mut self, place: Place, mut opening: Phrase) {
        let place = place.settled();
        let Reason {
            said,
            left,
            next,
            is_brief,
        } = reason(&place);
        opening.push(said);
        opening.push(definitions(&place));

        let (plain, mut open) = plain_and_open(&place, left);
        // After other goals, the next one must be stated again.
        let is_interrupted = !plain.is_empty() || !open.is_empty();
        if is_interrupted {
            open.extend(next.clone());
        }
        if !plain.is_empty() {
            let count = plain.len();
            opening.push(" This leaves ".into());
            for (index, premise) in plain.into_iter().enumerate() {
                let template = if index + 1 == count {
                    "{}."
                } else {
                    "{}; and "
                };
                opening.push(say!(template, premise));
            }
        }

        match (next, &open[..]) {
            (Some(next), []) if is_brief => {
                opening.push(" ".into());
                with_room(|| self.prove(next, opening));
            }
            (Some(next), []) => self.then(opening, next),
            (_, []) => self.paragraphs.push(opening),
            (_, [only]) => {
                opening.push(say!(
                    " It remains to show that {}{}.",
                    only.claim(),
                    only.novelties(&place)
                ));
                self.then(opening, only.clone());
            }
            _ => self.each(opening, &place, open),
        }
    }

    fn then(&mut self, paragraph: Phrase, next: Place) {
        self.paragraphs.push(paragraph);
        with_room(|| self.prove(next, Phrase::default()));
    }

    /// Several goals get numbers, and are proved in turn.
    fn each(&mut self, mut paragraph: Phrase, place: &Place, open: Vec<Place>) {
        let numbers = self.numbered + 1..;
        self.numbered += open.len();
        paragraph.push(" It remains to show".into());
        for (index, (number, premise)) in numbers.clone().zip(&open).enumerate() {
            let ending = if index + 1 == open.len() { "." } else { ";" };
            paragraph.push(say!(
                "{}{}{}",
                Phrase::displayed(premise.claim(), Some(number)),
                premise.novelties(place),
                ending
            ));
        }
        self.paragraphs.push(paragraph);

        for (number, premise) in numbers.zip(open) {
            let key = key(&premise);
            match self.proved.get(&key) {
                Some(first) => self
                    .paragraphs
                    .push(format!("Claim ({number}) is the same as ({first}).").into()),
                None => with_room(|| self.prove(premise, format!("Proof of ({number}). ").into())),
            }
            self.proved.entry(key).or_insert(number);
        }
    }
}
