//! How one passage hands its goals on to others.

use pinsker_kernel::language::Expr;

use crate::report::proof::goals::{Place, Sense, Target, are_proportional};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Phrase, say};

const MOST_IN_A_SENTENCE: usize = 6;
const LONGEST_CONDITION: usize = 30;

/// Writes the proof of any goal. Each kind of passage gets it, so that none imports the others.
#[derive(Clone, Copy)]
pub struct Writer(pub fn(Writer, &Place, Target) -> Phrase);

impl Writer {
    pub fn prove(self, place: &Place, target: Target) -> Phrase {
        self.0(self, place, target)
    }

    /// States a goal and proves it, in either order. What is obvious is not said.
    pub fn establish(self, place: &Place, earlier: &Place) -> Phrase {
        match reason(place) {
            Some(Reason::Obvious | Reason::Told) => Phrase::default(),
            Some(why) => say!("{} ", new_target(place, earlier).holds(why.words())),
            None => say!("{}¶", self.prove(place, new_target(place, earlier))),
        }
    }

    /// Proves some lemmas in turn, and gives what refers to them if all are stated.
    pub fn prove_each(self, lemmas: &[Place]) -> (Phrase, Option<Phrase>) {
        let (mut said, mut references) = (Phrase::default(), Vec::new());
        let mut is_long = false;
        let is_empty = |lemma: &&Place| {
            lemma
                .comparison()
                .is_some_and(|claim| claim.left == claim.right)
        };
        for lemma in lemmas.iter().filter(|lemma| !is_empty(lemma)) {
            let target = Target::of(lemma);
            let passage = self.prove(lemma, target.clone());
            references.push(target.reference_in(&passage));

            let is_sentence =
                passage.formulas().count() <= MOST_IN_A_SENTENCE && passage.paragraphs().len() == 1;
            is_long |= !is_sentence;
            said.push(say!(if is_sentence { "{} " } else { "¶{}¶" }, passage));
        }

        // The reader has just seen a single lemma, or a few short ones.
        let references = references.into_iter().collect::<Option<Vec<_>>>();
        let references = references.filter(|all| is_long && all.len() > 1);
        (said, references.map(|all| Phrase::listed(all, "and")))
    }

    /// Ends a sentence that has begun with `lead` by stating a goal, and proves that goal.
    pub fn reduce(self, lead: Phrase, place: &Place, mut target: Target) -> Phrase {
        let stated = say!("{} {}", lead, target.state());
        match reason(&target.seen(place)) {
            Some(Reason::Obvious) => say!("{}, which is clear.", stated),
            Some(Reason::Told) => say!("{}, which is now clear.", stated),
            Some(why) => say!("{}, which holds {}.", stated, why.words()),
            None => say!("{}.¶{}", stated, self.prove(place, target)),
        }
    }

    /// Proves a goal that is the `target` with a real variable for each of its quantities.
    pub fn conclude(self, place: &Place, target: Target) -> Phrase {
        match reason(&target.seen(place)) {
            Some(why) => target.follows(why.further_words()),
            None => self.prove(place, target),
        }
    }

    /// Goes on from the `earlier` goal to one that implies it, which is stated if it is another.
    pub fn go_on(self, place: &Place, earlier: &Place, target: Target) -> Phrase {
        let is_same = !place.is_sign()
            || !earlier.is_sign()
            || are_proportional(&place.term(), &earlier.term());
        match is_same && !earlier.has_drifted {
            true => self.prove(place, target),
            false => self.prove(&place.clone().drifted(), target),
        }
    }
}

/// A goal, with the ranges and conditions of the variables that the `earlier` one did not have.
pub fn new_target(place: &Place, earlier: &Place) -> Target {
    let mut conditions = place.conditions(earlier);
    let is_new = |name: &str| {
        place.region().range(name).is_ok()
            && earlier.region().range(name).is_err()
            && !place.is_symbol(name)
    };
    conditions.retain(|condition| match condition.sense {
        Sense::Range => condition.variable.as_deref().is_some_and(is_new),
        // A hypothesis of the claim is known, however the new variables write it.
        Sense::Fact if condition.math.length() <= LONGEST_CONDITION => {
            let mut names = condition
                .math
                .expressions()
                .into_iter()
                .flat_map(Expr::free_variables);
            names.any(|name| is_new(&name))
        }
        _ => false,
    });
    let ranges = Phrase::listed(
        conditions.into_iter().map(|condition| condition.math),
        "and",
    );
    Target::of(place).under(ranges.within(" for {}"))
}
