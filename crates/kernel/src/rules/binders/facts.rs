//! A claim from other claims: `generalise`, and `deny`.

use serde::{Deserialize, Serialize};

use super::stated::{Stated, is_of_reals};
use crate::goal::Goal;
use crate::language::{Claim, Comparison, Expr, Form, Link, Name, Range, Relation, Set, unused};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::letters::expansion::{Expansion, in_cases, of_generators};
use crate::rules::statement::restated;
use crate::signs::Signs;

/// The terms that become numbers, and what is known of them. The texts are in the plain form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generalisation {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hypotheses: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lemmas: Vec<String>,
}

/// A claim need only be shown where it has a value and is false.
pub fn deny(goal: &Goal) -> Subgoals {
    let mut stated = Stated::of(goal)?;
    let is_inequality = stated.claim.as_condition().is_none();
    let ([denial], true) = (&stated.claim.denials()[..], is_inequality) else {
        return Err(Rejection::NotWeak);
    };
    stated.ensure_no_error(&stated.claim)?;
    stated.ensure_defined_if_real()?;

    stated.given.push(denial.clone());
    Ok(vec![stated.leaving(Claim::Compare(stated.claim.clone()))?])
}

/// The goals are the lemmas, and those of `expand` once each of the terms is any extended real
/// number that its form allows. A lemma says nothing where it has no value.
pub fn generalise(goal: &Goal, step: &Generalisation) -> Subgoals {
    let stated = Stated::of(goal)?;
    let (mut goals, mut lemmas, mut given) = (Vec::new(), Vec::new(), Vec::new());
    for text in &step.lemmas {
        let lemma = stated.lemma(text)?;
        goals.push(stated.leaving(Claim::Compare(lemma.clone()))?);
        lemmas.push(lemma);
    }
    if !is_of_reals(&stated.region.domain(), &lemmas) {
        stated.ensure_defined_if_real()?;
    }
    for index in &step.hypotheses {
        given.push(
            stated
                .given
                .get(*index)
                .ok_or(Rejection::NoSuchHypothesis)?
                .clone(),
        );
    }

    let (mut general, mut numbers) = (stated.clone(), Vec::new());
    for (text, name) in step
        .terms
        .iter()
        .zip(stated.names_of_numbers(step.terms.len()))
    {
        let term = stated.term(text)?;
        let stands_in = |comparison: &Comparison| {
            comparison
                .parts()
                .into_iter()
                .any(|part| part.is_same_up_to_bound_names(&term))
        };

        // Where a term of the claim has no value the instance does not count. A term of a true
        // hypothesis has one, and a term of a lemma is in no error.
        let extent = stated.extent(&term)?;
        let is_assumed = given.iter().any(stands_in);
        let has_value = !extent.has_gaps || is_assumed || stands_in(&stated.claim);
        let is_sound = !extent.may_err || is_assumed || lemmas.iter().any(stands_in);
        ensure(
            has_value && is_sound && !term.is_condition(),
            Rejection::MayLackValue(term.clone()),
        )?;

        let mut number = general.declare(
            &name,
            Set::Reals(extent.signs.join(Signs::POSITIVE).range()),
        )?;
        let infinity = Expr::named("inf");
        for (may_be, value) in [(extent.rises, infinity.clone()), (extent.falls, -infinity)] {
            if may_be {
                let taken = general.names();
                let switch = unused("s", |name| taken.contains(name));
                let switch = general.declare(&switch, Set::Reals(Range::default()))?;
                let is_on = Form::Chain(vec![Link::Is(Relation::Above)]);
                let is_on = Expr::form(is_on, [switch, Expr::integer(0)]);
                number = Expr::named("if").applied_to([is_on, value, number]);
            }
        }
        numbers.push((term, number));
    }

    let as_number = |part: &Expr| {
        let found = numbers
            .iter()
            .find(|(term, _)| term.is_same_up_to_bound_names(part));
        found.map_or(part, |(_, number)| number).clone()
    };
    let in_numbers = |comparison: &Comparison| comparison.map(|side| side.map_parts(&as_number));
    general.claim = in_numbers(&stated.claim);
    general.given = given.iter().chain(&lemmas).map(in_numbers).collect();
    general.forget_unused_tables();

    // The generators of the lemmas are checked with the lemmas.
    let lemmas = general.given.split_off(given.len());
    let general = restated(&general.region, &general.claim, general.given.into());
    let using = Expansion {
        hypotheses: Vec::from_iter(0..given.len()),
        nonnegative: Vec::new(),
    };
    goals.extend(of_generators(&general, &using)?);
    goals.extend(in_cases(
        &general,
        &using,
        &lemmas,
        &in_numbers(&stated.claim),
    )?);
    Ok(goals)
}

impl Stated {
    /// The variables that `generalise` gives to its terms.
    pub fn names_of_numbers(&self, count: usize) -> Vec<Name> {
        let taken = self.names();
        let names = (1..).map(|number| Name::from(format!("v{number}")));
        Vec::from_iter(names.filter(|name| !taken.contains(name)).take(count))
    }

    /// No set is empty, so a table that nothing mentions makes no difference.
    fn forget_unused_tables(&mut self) {
        let sides = Vec::from_iter(self.comparisons().into_iter().flat_map(Comparison::sides));
        let is_used = |name: &str| sides.iter().any(|side| side.mentions(name));
        let mut declared = self.region.scope.declared.to_vec();
        declared.retain(|(name, set)| {
            is_used(name) || set.alphabets().iter().any(|name| is_used(name))
        });
        self.region.scope.declared = declared.into();
    }
}
