//! The order of a proof's sentences. Each goal is stated, and then reduced to later ones.

use std::collections::HashMap;

use pinsker_kernel::Step;
use pinsker_kernel::exact::with_room;

use super::goals::{Place, Reason};
use super::prose::{Phrase, say};
use super::reasons::reason;
use crate::certificate::ProofNode;
use crate::search::library::title_of;

#[derive(Default)]
struct Writer {
    paragraphs: Vec<Phrase>,
    /// The goals that have been given a number.
    numbered: usize,
    /// The numbers of those that have been proved.
    proved: HashMap<String, usize>,
}

pub fn write(nodes: &[ProofNode]) -> Vec<Phrase> {
    let mut writer = Writer::default();
    writer.prove(Place::root(nodes), Phrase::default());
    writer.paragraphs
}

/// Tells apart any two goals that differ.
fn key(place: &Place) -> String {
    let region = place.region();
    let indexed = Vec::from_iter(region.indexed().iter().map(ToString::to_string));
    format!(
        "{:?} {:?} {:?} {indexed:?} {:?}",
        place.goal().subject,
        region.ranges(),
        region.facts(),
        place.aliases
    )
}

impl Writer {
    /// For a goal that the reader has just been told. `opening` starts the first sentence's line.
    fn prove(&mut self, place: Place, mut opening: Phrase) {
        let place = place.settled();
        let Reason { said, left, next } = reason(&place);
        opening.push(said);
        let (mut plain, mut open) = (Vec::new(), Vec::new());
        for premise in left.into_iter().filter(|premise| !premise.is_trivial()) {
            let cites = matches!(
                place.step(),
                Step::Combine(_) | Step::Laws { .. } | Step::Entropies(_) | Step::View(_)
            );
            let stated = |premise: &Place| say!("{}{}", premise.claim(), premise.novelties(&place));
            match (
                title_of(premise.goal()).filter(|_| cites),
                premise.plainly(),
            ) {
                (Some(title), _) => {
                    plain.push(say!("{}, which is classical ({})", stated(&premise), title))
                }
                (_, Some(why)) => plain.push(say!(
                    "{}, {}",
                    stated(&premise.clone().settled()),
                    premise.because(why)
                )),
                _ => open.push(premise),
            }
        }
        // After other goals, the next one must be stated again.
        let is_interrupted = !plain.is_empty() || !open.is_empty();
        if !plain.is_empty() {
            let count = plain.len();
            opening.push(" This leaves ".into());
            for (index, premise) in plain.into_iter().enumerate() {
                opening.push(say!(
                    if index + 1 == count {
                        "{}."
                    } else {
                        "{}; and "
                    },
                    premise
                ));
            }
        }
        open.extend(next.clone().filter(|_| is_interrupted));
        match (next, &open[..]) {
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
