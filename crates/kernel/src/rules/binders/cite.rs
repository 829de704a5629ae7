//! A lemma, a hypothesis or an optimum at chosen values: `cite`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::stated::{
    Stated, at_values, bind, conditions_in, explicit, has_value, is_of_reals, links_of,
};
use crate::goal::Goal;
use crate::language::{
    Binder, Claim, Comparison, Expr, Form, Kind, Link, Name, OfLaws, Parsed, Range, Relation, Set,
    is_name, unused,
};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::letters::expansion::elaborated;
use crate::rules::letters::instances::ensure_well_formed;
use crate::rules::values::Extent;

/// What is known for all values of some names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Premise {
    Lemma(Box<Parsed>),
    /// The hypothesis with this number, which is a `forall`.
    Hypothesis(usize),
    /// The optimum with this text, which bounds its body at each point of its range.
    Optimum(String),
}

/// A premise, and the values at which it is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    pub of: Premise,
    /// The factors that stand for some alphabets of a lemma. The others keep their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alphabets: Vec<(Name, Vec<Name>)>,
    /// In the order of `Universe::variables`, in the plain form.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

/// A premise, taken apart. No bound name in it is a name of the goal, or one of its variables.
pub struct Universe {
    /// Each variable as it stands in the comparisons, with its set.
    pub variables: Vec<(Expr, Set)>,
    pub conditions: Vec<Comparison>,
    pub conclusions: Vec<Comparison>,
}

impl Universe {
    pub fn of(premise: &Premise, stated: &Stated) -> Result<Universe, Rejection> {
        match premise {
            Premise::Lemma(lemma) => Universe::of_lemma(lemma, stated),
            Premise::Hypothesis(index) => {
                let known = stated
                    .given
                    .get(*index)
                    .ok_or(Rejection::NoSuchHypothesis)?;
                let condition = known
                    .as_condition()
                    .map(|condition| condition.bound_apart(&stated.names()));
                let Some((Binder::ForAll, items, body)) =
                    condition.as_ref().and_then(Expr::as_binder)
                else {
                    return Err(Rejection::NoSuchBinder);
                };
                Universe::of_items(stated, items, body, links_of(body)?)
            }
            Premise::Optimum(text) => {
                let optimum = stated.term(text)?.bound_apart(&stated.names());
                let (binder, items, body) = optimum.as_binder().ok_or(Rejection::NoSuchBinder)?;
                let relation = match binder {
                    Binder::Inf | Binder::Min => Relation::AtMost,
                    Binder::Sup | Binder::Max => Relation::AtLeast,
                    _ => return Err(Rejection::NoSuchBinder),
                };

                // In the conclusion the optimum binds other names than those of its body.
                let mut taken = stated.names();
                taken.extend(
                    stated
                        .sets_of(items, &has_value(body))?
                        .into_iter()
                        .map(|(name, _)| name),
                );
                let bound = Comparison::new(optimum.bound_apart(&taken), relation, body.clone());
                Universe::of_items(stated, items, &has_value(body), vec![bound])
            }
        }
    }

    /// A comparison of a hypothesis or an optimum, under the binder of its variables.
    fn for_all(&self, comparison: &Comparison) -> Comparison {
        let mut items = Vec::new();
        for (variable, set) in &self.variables {
            let name = variable.as_named().expect("a binder's variable is a name");
            items.push(Expr::form(
                Form::Member(name.clone(), Some(set.clone())),
                [],
            ));
        }
        let body = comparison.as_condition().cloned().unwrap_or_else(|| {
            let link = Form::Chain(vec![Link::Is(comparison.relation)]);
            Expr::form(link, comparison.sides().map(Expr::clone))
        });
        Comparison::that(bind(Binder::ForAll, &items, body))
    }

    fn has_operand(&self, variable: &Expr) -> bool {
        let comparisons = self.conditions.iter().chain(&self.conclusions);
        let sides = comparisons.flat_map(Comparison::sides);
        sides
            .flat_map(Expr::descendants)
            .any(|part| part.is_operation() && part.children().contains(&variable))
    }

    fn of_items(
        stated: &Stated,
        items: &[Expr],
        condition: &Expr,
        conclusions: Vec<Comparison>,
    ) -> Result<Universe, Rejection> {
        let sets = stated.sets_of(items, condition)?.into_iter();
        Ok(Universe {
            variables: sets.map(|(name, set)| (Expr::named(&name), set)).collect(),
            conditions: conditions_in(items)?,
            conclusions,
        })
    }

    fn of_lemma(lemma: &Parsed, stated: &Stated) -> Result<Universe, Rejection> {
        ensure_well_formed(lemma)?;
        ensure(
            !lemma.claim.is_of_generator(),
            Rejection::LemmaNotAComparison,
        )?;
        let comparisons = Vec::from_iter(lemma.claim.links().iter().chain(&lemma.given));
        explicit(&lemma.domain, &comparisons)?;

        let mut variables = Vec::new();
        for (name, set) in &lemma.domain.declared {
            variables.push((Expr::named(name), set.clone()));
        }
        for (name, range) in &lemma.domain.ranges {
            variables.push((Expr::var(name), Set::Reals(range.clone())));
        }

        // A statement has one generator variable, whatever its name.
        let mut generator = Vec::new();
        if let Some((old, new)) = lemma.generator().zip(stated.generator()) {
            generator.push((Expr::names([old.clone()]), Expr::names([new.clone()])));
        }
        let mut taken = stated.names();
        taken.extend(lemma.domain.names().chain(lemma.domain.declared_names()));
        let apart = |comparison: &Comparison| {
            comparison.map(|side| at_values(&side.bound_apart(&taken), &generator))
        };
        Ok(Universe {
            variables,
            conditions: lemma.given.iter().map(apart).collect(),
            conclusions: lemma.claim.links().iter().map(apart).collect(),
        })
    }
}

/// The claim is what the premise says at the values. The goals are a lemma itself, that each value
/// is in its set, and each condition that is no hypothesis.
pub fn cite(goal: &Goal, reference: &Reference) -> Subgoals {
    let stated = Stated::of(goal)?;
    let Reference {
        of,
        alphabets,
        values: texts,
    } = reference;
    let universe = Universe::of(of, &stated)?;
    ensure(
        texts.len() == universe.variables.len(),
        Rejection::ChoiceMismatch,
    )?;

    let mut goals = Vec::new();
    match of {
        Premise::Lemma(lemma) => {
            if !is_of_reals(
                &lemma.domain,
                lemma.claim.links().iter().chain(&lemma.given),
            ) {
                stated.ensure_defined_if_real()?;
            }
            goals.push(Goal::root(lemma));
        }
        // A binder over reals or tables says nothing of a point at which its body is in error.
        _ => {
            ensure(alphabets.is_empty(), Rejection::ChoiceMismatch)?;
            stated.ensure_no_error(&stated.claim)?;
        }
    }
    for (alphabet, image) in alphabets {
        let is_product = !image.is_empty() && image.iter().all(|name| is_name(name));
        ensure(
            is_product && **alphabet != *"Bit",
            Rejection::NoSuchAlphabet,
        )?;
    }

    let (mut values, mut conditions) = (Vec::new(), Vec::new());
    for ((variable, set), text) in universe.variables.iter().zip(texts) {
        let value = stated.term(text)?;
        let set = set.on(alphabets).ok_or(Rejection::ChoiceMismatch)?;
        conditions.extend(membership(&stated, &value, &set)?);
        // A law may stand for a function, but not in arithmetic: `P*Q` is not pointwise.
        if matches!(set, Set::Functions(..)) && universe.has_operand(variable) {
            let as_function = membership(&stated, &-value.clone(), &set);
            as_function.map_err(|cause| match cause {
                Rejection::IllFormed(_) => Rejection::ChoiceMismatch,
                other => other,
            })?;
        }
        values.push((variable.clone(), value));
    }

    // A value may have a built-in name that the premise uses as a bound one.
    let mut taken = stated.names();
    for (variable, value) in &values {
        taken.extend(
            value
                .built_in_names()
                .into_iter()
                .chain(variable.as_named().cloned()),
        );
    }
    let instance = |comparison: &Comparison| {
        comparison.try_map(|side| {
            let instance = side.bound_apart(&taken).instance(&values, alphabets);
            instance.ok_or(Rejection::ChoiceMismatch)
        })
    };
    let links = universe.conclusions.iter().map(instance);
    let links = links.collect::<Result<Vec<_>, _>>()?;
    let is_instance = links.iter().any(|link| stated.claim.is_implied_by(link));
    ensure(is_instance, Rejection::NotTheInstance)?;
    ensure_letters_stay(&stated, reference, &universe, &values, taken.clone())?;

    // A binder over reals or tables skips a point at which any link of its chain has no value.
    let may_skip = universe.variables.iter().any(|(_, set)| !set.is_finite());
    if may_skip && matches!(of, Premise::Hypothesis(_)) {
        let claimed = stated.claim.sides();
        for side in links.iter().flat_map(Comparison::sides) {
            if !claimed
                .iter()
                .any(|own| own.is_same_up_to_bound_names(side))
            {
                stated.total(side)?;
            }
        }
    }

    for condition in &universe.conditions {
        conditions.push(instance(condition)?);
    }
    for condition in conditions {
        if stated
            .given
            .iter()
            .any(|known| condition.is_implied_by(known))
        {
            continue;
        }
        // A goal is shown only to be true where it has a value.
        stated.total(&condition.left)?;
        stated.total(&condition.right)?;
        goals.push(stated.leaving(Claim::Compare(condition))?);
    }
    Ok(goals)
}

/// An instance is read afresh, and a letter with no set takes its alphabet from its uses. That must
/// be the image of the alphabet that it has in the premise.
fn ensure_letters_stay(
    stated: &Stated,
    reference: &Reference,
    universe: &Universe,
    values: &[(Expr, Expr)],
    mut taken: BTreeSet<Name>,
) -> Result<(), Rejection> {
    // The letters that the values bind are told from the premise's by their names.
    let mut of_values = Vec::new();
    for part in values.iter().flat_map(|(_, value)| value.descendants()) {
        if let Kind::Form(form, _) = part.kind() {
            of_values.extend_from_slice(form.bound_names());
        }
    }
    taken.extend(of_values.iter().cloned());

    let (domain, alphabets) = (stated.region.domain(), &reference.alphabets);
    for comparison in universe.conclusions.iter().chain(&universe.conditions) {
        let general = comparison.map(|side| side.bound_apart(&taken));
        let instance = general.try_map(|side| {
            side.instance(values, alphabets)
                .ok_or(Rejection::ChoiceMismatch)
        })?;
        let (of_premise, _) = match &reference.of {
            Premise::Lemma(lemma) => elaborated(&lemma.domain, &[&general])?,
            _ => elaborated(&domain, &[&universe.for_all(&general)])?,
        };
        let (of_instance, _) = elaborated(&domain, &[&instance])?;

        let mut expected = of_premise.alphabets_of_letters();
        for (_, factors) in &mut expected {
            // An alphabet of words has no name, and so no image that could be compared.
            let has_names = factors.iter().all(|factor| is_name(factor));
            ensure(has_names, Rejection::ShiftsAlphabets)?;
            let image = Set::Laws(factors.clone()).on(alphabets);
            *factors = image.ok_or(Rejection::ChoiceMismatch)?.alphabets();
        }
        let mut found = of_instance.alphabets_of_letters();
        found.retain(|(letter, _)| !of_values.contains(letter));
        ensure(found == expected, Rejection::ShiftsAlphabets)?;
    }
    Ok(())
}

/// The comparisons that put a value in a set, if its form does not.
fn membership(stated: &Stated, value: &Expr, set: &Set) -> Result<Vec<Comparison>, Rejection> {
    let domain = stated.region.domain();
    if value.as_named().and_then(|name| domain.set(name)) == Some(set) {
        return Ok(Vec::new());
    }

    // A table is tried on new letters, which also checks its kind and its alphabets.
    let mut taken = stated.names();
    let mut new_name = |stem: &str| {
        let name = unused(stem, |name| taken.contains(name) || value.mentions(name));
        taken.insert(name.clone());
        name
    };
    let mut letters_of = |alphabets: &[Name]| {
        let (mut items, mut letters) = (Vec::new(), Vec::new());
        for alphabet in alphabets {
            let name = new_name("x");
            letters.push(Expr::named(&name));
            items.push(Expr::form(
                Form::Member(name, Some(Set::Letters(alphabet.clone()))),
                [],
            ));
        }
        (items, letters)
    };

    let (inputs, outputs) = match set {
        Set::Reals(range) => return Ok(within(value, stated.total(value)?, range)),
        Set::Functions(over, range) => {
            let (items, letters) = letters_of(over);
            let entry = value.clone().applied_to(letters);
            let extent = stated.total(&bind(Binder::Max, &items, entry.clone()))?;

            let mut conditions = Vec::new();
            for Comparison {
                left,
                relation,
                right,
            } in within(&entry, extent, range)
            {
                let link = Form::Chain(vec![Link::Is(relation)]);
                let everywhere = bind(Binder::ForAll, &items, Expr::form(link, [left, right]));
                conditions.push(Comparison::that(everywhere));
            }
            return Ok(conditions);
        }
        Set::Laws(over) => (&[][..], over),
        Set::Channels(inputs, outputs) => (&inputs[..], outputs),
        _ => return Err(Rejection::ChoiceMismatch),
    };

    // Each row must be a law that can be compared with one on these alphabets.
    let (mut items, letters) = letters_of(inputs);
    let row = if letters.is_empty() {
        value.clone()
    } else {
        value.clone().applied_to(letters)
    };
    let other = new_name("P");
    items.push(Expr::form(
        Form::Member(other.clone(), Some(Set::Laws(outputs.clone()))),
        [],
    ));
    let divergence = Expr::generic_divergence(stated.generator().unwrap_or(&"f".into()));
    let divergence = Expr::call(OfLaws::Between, [divergence, row, Expr::named(&other)]);
    stated.total(&bind(Binder::Sup, &items, divergence))?;
    ensure(
        is_built_from_tables(value),
        Rejection::MayLackValue(value.clone()),
    )?;
    Ok(Vec::new())
}

/// Whether a law has no number in it, and so has a value wherever its tables and letters do.
fn is_built_from_tables(law: &Expr) -> bool {
    law.descendants().all(|part| {
        matches!(
            part.kind(),
            Kind::Binary(..) | Kind::Form(Form::Named(_) | Form::Apply(_), _)
        )
    })
}

/// What puts a term in a range, besides its extent.
fn within(term: &Expr, extent: Extent, range: &Range) -> Vec<Comparison> {
    let infinity = Expr::named("inf");
    let evident = extent.signs.range();
    let mut conditions = Vec::new();
    for (end, evident, may_be_infinite, weak, strict, beyond) in [
        (
            &range.lo,
            &evident.lo,
            extent.falls,
            Relation::AtLeast,
            Relation::Above,
            -infinity.clone(),
        ),
        (
            &range.hi,
            &evident.hi,
            extent.rises,
            Relation::AtMost,
            Relation::Below,
            infinity.clone(),
        ),
    ] {
        let (relation, bound) = match end {
            Some(end)
                if evident.as_ref().is_some_and(|known| {
                    known.value == end.value && (end.closed || !known.closed)
                }) =>
            {
                continue;
            }
            Some(end) => (
                if end.closed { weak } else { strict },
                Expr::rational(&end.value),
            ),
            None if may_be_infinite => (strict, beyond),
            None => continue,
        };
        conditions.push(Comparison::new(term.clone(), relation, bound));
    }
    conditions
}
