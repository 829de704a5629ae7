//! The instances of lemmas, hypotheses and optima that bear on a goal.

use std::mem::discriminant;

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Binder, Comparison, Domain, Expr, Kind, Name, Parsed, Set};
use pinsker_kernel::{Premise, Reference, Stated, Universe, axioms};

use super::matching::Matching;
use crate::search::library;
use crate::search::prove::search::Search;

/// The most instances of one premise for the same terms, and of all premises.
const MAX_OF_ONE: usize = 4;
const MAX_INSTANCES: usize = 12;
/// An instance brings new terms, for which more instances are sought this many times.
const ROUNDS: usize = 3;

/// A comparison, and the step that shows it.
#[derive(Clone)]
pub struct Instance {
    pub comparison: Comparison,
    pub reference: Reference,
}

struct Source {
    premise: Premise,
    universe: Universe,
    is_axiom: bool,
}

pub struct Premises<'a> {
    search: &'a Search,
    stated: &'a Stated,
    domain: Domain,
    sources: Vec<Source>,
}

/// Whether it is an optimum over reals or tables, or a quantifier over those.
pub fn is_infinite_binder(expr: &Expr) -> bool {
    expr.as_binder()
        .is_some_and(|(_, items, _)| items.iter().any(Expr::is_infinite_range))
}

fn is_among(term: &Expr, terms: &[Expr]) -> bool {
    terms
        .iter()
        .any(|other| other.is_same_up_to_bound_names(term))
}

/// Adds the terms of a comparison, outside which it has only arithmetic.
pub fn add_terms(comparison: &Comparison, terms: &mut Vec<Expr>) {
    for part in comparison.parts() {
        if part.as_named().is_none()
            && !part.is_condition()
            && !comparison.is_condition34()
            && !is_among(part, terms)
        {
            terms.push(part.clone());
        }
    }
}

impl<'a> Premises<'a> {
    pub fn of(search: &'a Search, stated: &'a Stated) -> Premises<'a> {
        let mut premises = Premises {
            search,
            stated,
            domain: stated.region.domain(),
            sources: Vec::new(),
        };
        for (index, hypothesis) in stated.given.iter().enumerate() {
            if matches!(hypothesis.left.as_binder(), Some((Binder::ForAll, ..))) {
                premises.add(Premise::Hypothesis(index), false);
            }
        }
        for lemma in &search.offered {
            if search.memory.is_cited(lemma) {
                premises.add(Premise::Lemma(lemma.clone().into()), false);
            }
        }
        for lemma in argued_lemmas(search, stated) {
            premises.add(Premise::Lemma(lemma.clone().into()), false);
        }
        for axiom in axioms().iter().filter(|_| stated.generator().is_some()) {
            if axiom.statement.setting().is_declared() || axiom.statement.setting().is_real() {
                premises.add(Premise::Lemma(axiom.statement.clone().into()), true);
            }
        }
        premises
    }

    fn add(&mut self, premise: Premise, is_axiom: bool) {
        if let Ok(universe) = Universe::of(&premise, self.stated) {
            self.sources.push(Source {
                premise,
                universe,
                is_axiom,
            });
        }
    }

    pub fn has_lemma_about(&self, term: &Expr) -> bool {
        let mut lemmas = self
            .sources
            .iter()
            .filter(|source| !source.is_axiom && matches!(source.premise, Premise::Lemma(_)));
        lemmas.any(|Source { universe, .. }| {
            let mut patterns = universe.conclusions.iter().flat_map(Comparison::parts);
            patterns.any(|pattern| {
                Matching::new(&universe.variables)
                    .with(pattern, term)
                    .is_some()
            })
        })
    }

    /// The steps that may show the claim at once.
    pub fn for_claim(&self) -> Vec<Reference> {
        let mut found = Vec::new();
        for source in &self.sources {
            for conclusion in &source.universe.conclusions {
                let start = Matching::new(&source.universe.variables);
                for matching in start.implying(conclusion, &self.stated.claim, true) {
                    let instances = self.completed(source, conclusion, matching);
                    found.extend(instances.into_iter().map(|instance| instance.reference));
                }
            }
        }
        found
    }

    /// What the premises say of these terms, and of the terms that this brings in.
    pub fn for_terms(&mut self, mut terms: Vec<Expr>) -> Vec<Instance> {
        let (mut found, mut seen): (Vec<Instance>, usize) = (Vec::new(), 0);
        for _ in 0..ROUNDS {
            for term in &terms[seen..] {
                if term.as_binder().is_some() {
                    self.add(Premise::Optimum(term.to_string()), false);
                }
            }
            seen = terms.len();

            let before = found.len();
            for source in &self.sources {
                self.add_triggered(source, &terms, &mut found);
            }
            for instance in &found[before..] {
                add_terms(&instance.comparison, &mut terms);
            }
            if terms.len() == seen {
                break;
            }
        }
        found
    }

    /// Adds the new instances that have as many of the terms as any has.
    fn add_triggered(&self, source: &Source, terms: &[Expr], found: &mut Vec<Instance>) {
        for conclusion in &source.universe.conclusions {
            let mut patterns = Vec::new();
            add_terms(conclusion, &mut patterns);
            if conclusion.as_condition().is_some() {
                continue;
            }
            if source.is_axiom {
                patterns.retain(is_infinite_binder);
            }

            let mut matchings = vec![(0, Matching::new(&source.universe.variables))];
            for pattern in &patterns {
                for (size, matching) in matchings.clone() {
                    if meter::charge((terms.len() * pattern.size()) as u64 / 8).is_err() {
                        return;
                    }
                    let longer = terms.iter().filter_map(|term| matching.with(pattern, term));
                    matchings.extend(longer.map(|longer| (size + pattern.size(), longer)));
                }
            }

            // An axiom must have all its optima among the terms. A hypothesis may be wanted at an
            // offered value, even with none of them.
            let is_hypothesis = matches!(source.premise, Premise::Hypothesis(_));
            let least = match source.is_axiom {
                true => patterns.iter().map(Expr::size).sum::<usize>().max(1),
                false => usize::from(!is_hypothesis),
            };
            matchings.retain(|(size, matching)| *size >= least && !matching.repeats_a_law());
            matchings.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
            let (mut best, start) = (0, found.len());
            for (size, matching) in matchings {
                if size < best || found.len() >= start + MAX_OF_ONE {
                    break;
                }
                for instance in self.completed(source, conclusion, matching) {
                    let is_new =
                        |other: &Instance| !instance.comparison.is_implied_by(&other.comparison);
                    if found.len() < MAX_INSTANCES && found.iter().all(is_new) {
                        found.push(instance);
                        best = size;
                    }
                }
            }
        }
    }

    /// The instances in which the other variables come from the hypotheses, or else are guessed.
    fn completed(
        &self,
        source: &Source,
        conclusion: &Comparison,
        matching: Matching,
    ) -> Vec<Instance> {
        let mut matchings = vec![matching];
        for condition in &source.universe.conditions {
            let mut next = Vec::new();
            for matching in matchings {
                let before = next.len();
                if condition
                    .sides()
                    .into_iter()
                    .any(|side| matching.is_open(side))
                {
                    for known in &self.stated.given {
                        next.extend(matching.implying(known, condition, false));
                    }
                }
                if next.len() == before {
                    next.push(matching);
                }
            }
            next.truncate(MAX_OF_ONE);
            matchings = next;
        }

        for (place, (variable, set)) in source.universe.variables.iter().enumerate() {
            let mut next = Vec::new();
            for matching in matchings {
                if matching.values[place].is_some() {
                    next.push(matching);
                    continue;
                }
                for guess in self.guesses(source, variable, set) {
                    next.extend(matching.with(variable, &guess));
                }
            }
            next.truncate(MAX_OF_ONE);
            matchings = next;
        }

        let instances = matchings.into_iter();
        Vec::from_iter(instances.filter_map(|matching| self.instance(source, conclusion, matching)))
    }

    /// The offered values, or else the goal's variable of that name, or else those of that set.
    fn guesses(&self, source: &Source, variable: &Expr, set: &Set) -> Vec<Expr> {
        let name = match variable.kind() {
            Kind::Var(name) => name,
            _ => variable.as_named().expect("a variable is a name"),
        };
        let stem = |name: &Name| name.split('_').next().map(String::from);
        let offered = self
            .search
            .offered_values
            .iter()
            .filter(|(other, _)| stem(other) == stem(name));
        let mut guesses = Vec::from_iter(offered.map(|(_, value)| value.clone()));
        if !guesses.is_empty() {
            return guesses;
        }

        let is_lemma = matches!(source.premise, Premise::Lemma(_));
        for other in self
            .domain
            .names()
            .filter(|other| stem(other) == stem(name))
        {
            guesses.extend(matches!(set, Set::Reals(_)).then(|| Expr::var(&other)));
        }
        for (other, of_other) in &self.domain.declared {
            match (set, of_other) {
                // A number may be the entry of a function of that name, at the goal's letter.
                (Set::Reals(_), Set::Functions(over, _)) if other == name => {
                    let mut letters = self.domain.declared.iter().filter(|(_, set)| {
                        matches!(set, Set::Letters(_)) && set.alphabets() == *over
                    });
                    guesses.extend(
                        letters.next().map(|(letter, _)| {
                            Expr::named(other).applied_to([Expr::named(letter)])
                        }),
                    );
                }
                (Set::Reals(_), _) => {}
                _ if is_lemma && other == name || !is_lemma && of_other == set => {
                    guesses.push(Expr::named(other))
                }
                _ => {}
            }
        }
        guesses
    }

    fn instance(
        &self,
        source: &Source,
        conclusion: &Comparison,
        matching: Matching,
    ) -> Option<Instance> {
        let matching = matching.with_alphabets_of_values(&self.domain)?;
        let (mut values, mut taken) = (Vec::new(), self.stated.names());
        for ((variable, _), value) in matching.variables.iter().zip(&matching.values) {
            taken.extend(variable.as_named().cloned());
            values.push((variable.clone(), value.clone()?));
        }

        let at_values = |side: &Expr| {
            side.bound_apart(&taken)
                .instance(&values, &matching.alphabets)
                .ok_or(())
        };
        Some(Instance {
            comparison: conclusion.try_map(at_values).ok()?,
            reference: Reference {
                of: source.premise.clone(),
                values: Vec::from_iter(values.iter().map(|(_, value)| value.to_string())),
                alphabets: matching.alphabets,
            },
        })
    }
}

/// The lemmas of the library that may bear on the claim, and that the search would not find by
/// itself.
pub fn argued_lemmas<'a>(
    search: &'a Search,
    stated: &'a Stated,
) -> impl Iterator<Item = &'a Parsed> {
    let is_argued = |lemma: &&Parsed| !library::steps_of(lemma).is_empty();
    library::before(&search.citing)
        .filter(is_argued)
        .filter(|lemma| may_match(lemma, stated))
}

/// Whether a claim calls each function that the lemma does, and declares each kind of table.
fn may_match(lemma: &Parsed, stated: &Stated) -> bool {
    let calls = |comparison: &Comparison| {
        let parts = comparison.sides().into_iter().flat_map(Expr::descendants);
        Vec::from_iter(parts.filter_map(Expr::as_call).map(|(name, _)| name))
    };
    let (known, declared) = (calls(&stated.claim), stated.region.domain().declared);
    let is_declared = |(_, set): &(Name, Set)| {
        declared
            .iter()
            .any(|(_, other)| discriminant(set) == discriminant(other))
    };
    lemma.domain.declared.iter().all(is_declared)
        && lemma
            .claim
            .links()
            .iter()
            .flat_map(calls)
            .all(|name| known.contains(&name))
}
