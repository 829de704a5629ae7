//! What a passage proves, and how it speaks of that.
//!
//! A passage that reasons forwards ends with its conclusion, and one that reasons backwards must
//! state it first. So a goal is handed on before it is stated.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::terms::Term;

use super::place::{Place, are_proportional};
use crate::report::proof::text::{Label, Math, Phrase, say};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// The claim of the proof, or of one of its lemmas.
    Claim,
    Unstated,
    /// It ends the last sentence.
    JustStated,
    Stated,
}

#[derive(Clone)]
pub struct Target {
    formula: Math,
    /// The words after the formula, such as " for r > 0".
    conditions: Phrase,
    label: Label,
    standing: Standing,
    /// The difference between the sides of the formula, if the kernel has worked it out.
    pub difference: Option<Term>,
    /// Whether the formula is made from that difference, and is not the user's.
    pub is_from_kernel: bool,
}

impl Target {
    pub fn new(place: &Place, formula: Math) -> Target {
        Target {
            formula,
            conditions: Phrase::default(),
            label: place.proof.label(),
            standing: Standing::Unstated,
            difference: None,
            is_from_kernel: false,
        }
    }

    /// The goal of a place, which the reader has not seen.
    pub fn of(place: &Place) -> Target {
        Target {
            difference: place.is_sign().then(|| place.term().scaled(&place.scale())),
            is_from_kernel: place.is_sign(),
            ..Target::new(place, place.claim())
        }
    }

    pub fn claim(place: &Place) -> Target {
        Target {
            standing: Standing::Claim,
            ..Target::new(place, Math::default())
        }
    }

    pub fn under(self, conditions: Phrase) -> Target {
        Target { conditions, ..self }
    }

    /// The place of this goal, with its term as large as the reader sees it.
    pub fn seen<'a>(&self, place: &Place<'a>) -> Place<'a> {
        let mut place = place.settled();
        let term = place.term();
        place.stated_scale = match &self.difference {
            _ if place.has_drifted || term.is_empty() => None,
            None => Some(Rat::ONE),
            Some(seen) if are_proportional(seen, &term) => {
                Some(seen.primitive().0 / term.primitive().0)
            }
            Some(_) => None,
        };
        place
    }

    /// Notes the difference between the sides of a goal in the user's form, at its first sign.
    pub fn meet(&mut self, place: &Place) {
        if self.difference.is_none() && place.is_sign() && !place.has_drifted {
            self.difference = Some(place.term());
        }
    }

    /// What refers to the goal, if this passage has stated it.
    pub fn reference_in(&self, passage: &Phrase) -> Option<Phrase> {
        passage
            .has_label(self.label)
            .then(|| Phrase::reference(self.label))
    }

    /// Another formula that says the same, such as a chain of equalities.
    pub fn stated_as(&self, formula: Math) -> Phrase {
        match self.standing {
            Standing::Unstated => Phrase::labelled(formula, self.label),
            _ => formula.into(),
        }
    }

    pub fn is(&self, formula: &Math) -> bool {
        self.formula.plain() == formula.plain()
    }

    /// Whether the goal at `place` is this one, with a value put in from a known equation.
    pub fn is_but_for_an_equation(&self, place: &Place) -> bool {
        let Some(difference) = &self.difference else {
            return false;
        };
        let mut gone = &difference.variables() - &place.term().variables();
        let (Some(name), true) = (gone.pop_first(), gone.is_empty()) else {
            return false;
        };
        place.told.iter().any(|equation| {
            let value = equation.linear_in(&name).and_then(|(slope, offset)| {
                Some(offset.scaled(&-slope.as_rat().filter(|slope| !slope.is_zero())?.recip()))
            });
            let region = place.speller.region_with(difference.variables(), true);
            let changed = value
                .and_then(|value| region.substitute(difference, &[(name.clone(), value)]).ok());
            changed.is_some_and(|changed| are_proportional(&changed, &place.term()))
        })
    }

    pub fn is_stated(&self) -> bool {
        self.standing != Standing::Unstated
    }

    pub fn is_claim(&self) -> bool {
        self.standing == Standing::Claim
    }

    /// The formula, or what refers to it.
    pub fn name(&self) -> Phrase {
        match self.standing {
            Standing::Claim => "the claim".into(),
            Standing::Unstated => {
                let formula = Phrase::labelled(self.formula.clone(), self.label);
                say!("{}{}", formula, self.conditions.clone())
            }
            Standing::JustStated | Standing::Stated => Phrase::reference(self.label),
        }
    }

    /// The formula, for the end of a sentence.
    pub fn state(&mut self) -> Phrase {
        let formula = self.name();
        if self.standing == Standing::Unstated {
            self.standing = Standing::JustStated;
        }
        formula
    }

    /// Notes that other sentences come between the goal and its proof.
    pub fn put_off(&mut self) {
        if self.standing == Standing::JustStated {
            self.standing = Standing::Stated;
        }
    }

    /// A sentence that states the goal, if none has. Other sentences are to follow.
    pub fn announce(&mut self) -> Phrase {
        let sentence = match self.standing {
            Standing::Unstated => say!("We show that {}. ", self.state()),
            _ => Phrase::default(),
        };
        self.put_off();
        sentence
    }

    /// The sentence that the goal holds for this reason, which may be empty.
    pub fn holds(&self, reason: Phrase) -> Phrase {
        match self.standing {
            Standing::Unstated if reason.starts_with("by ") => {
                say!("{}, {}.", reason.capitalised(), self.name())
            }
            Standing::Unstated => say!("We have {}{}.", self.name(), reason.within(", {}")),
            Standing::JustStated if reason.is_empty() => "This is clear.".into(),
            Standing::JustStated => say!("This holds {}.", reason),
            Standing::Claim if reason.is_empty() => "The claim is then clear.".into(),
            Standing::Claim => say!("The claim holds {}.", reason),
            Standing::Stated if reason.is_empty() => say!("Then {} is clear.", self.name()),
            Standing::Stated => say!("Then {} holds {}.", self.name(), reason),
        }
    }

    /// The sentence that the goal follows from these formulas.
    pub fn follows_from(&self, references: Phrase, reason: Phrase) -> Phrase {
        say!(
            "From {} we get {}{}.",
            references,
            self.name(),
            reason.within(", {}")
        )
    }

    /// The sentence that the goal follows from what has just been said, and from this reason.
    pub fn follows(&self, reason: Phrase) -> Phrase {
        let template = match self.standing {
            Standing::Unstated => "Hence {}{}.",
            _ => "This gives {}{}.",
        };
        say!(template, self.name(), reason.within(", {}"))
    }
}
