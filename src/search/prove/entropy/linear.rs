//! A statement about random variables as linear forms in their joint entropies.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Measure, Name, Relation};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Abstraction, Extension, Goal, Inequality, Region, Signs, Step};

use crate::search::prove::attempt::apply;
use crate::search::prove::forms::hypotheses_about_object;
use crate::search::prove::stuck::Stuck;
use crate::search::shannon::{
    LinearColumn, LinearForm, LinearRow, ShannonCombination, add, form_of,
};

/// A hypothesis, in the variables of the measures.
pub struct Hypothesis {
    pub index: usize,
    pub slack: Term,
    is_equation: bool,
}

pub struct Linear {
    pub extension: Extension,
    pub measures: Vec<(Name, Measure)>,
    pub region: Region,
    /// The claim, in the variables of the measures.
    pub claim: Comparison,
    /// The hypotheses that have a value wherever the measures are in their ranges.
    pub hypotheses: Vec<Hypothesis>,
    /// The summands that are no Shannon measures, in the order of their rows.
    others: Vec<Monomial>,
}

impl Linear {
    pub fn of(
        goal: &Goal,
        measures: Vec<(Name, Measure)>,
        variables: &[Name],
    ) -> Result<Linear, Stuck> {
        let abstracted = |kept: Vec<usize>| {
            let step = Step::Entropies(Abstraction {
                measures: measures.clone(),
                kept,
                ..Abstraction::default()
            });
            apply(goal, &step)?.pop().ok_or_else(Stuck::default)
        };
        let (_, given) = goal.as_statement()?;
        let mut kept = Vec::from_iter(hypotheses_about_object(given));
        if abstracted(kept.clone()).is_err() {
            kept.retain(|&index| abstracted(vec![index]).is_ok());
        }

        let last = abstracted(kept.clone())?;
        let (claim, given) = last.as_statement()?;
        let hypothesis = |(&index, stated): (&usize, &Comparison)| {
            let slack = last.region.lower(&stated.slacks()[0]).ok()?;
            Some(Hypothesis {
                index,
                slack,
                is_equation: stated.relation == Relation::Equal,
            })
        };
        Ok(Linear {
            extension: Extension::new(variables, &[])?,
            claim: claim.links()[0].clone(),
            hypotheses: kept
                .iter()
                .zip(given.iter())
                .filter_map(hypothesis)
                .collect(),
            region: last.region.clone(),
            measures,
            others: vec![Monomial::ONE],
        })
    }

    pub fn shannon(&self, name: &str) -> Option<&Measure> {
        let found = self
            .measures
            .iter()
            .find(|(known, measure)| **known == *name && measure.divergence.is_none());
        found.map(|(_, measure)| measure)
    }

    /// The name of the Shannon measure that a summand is a multiple of.
    fn name_of<'a>(&self, monomial: &'a Monomial) -> Option<&'a Name> {
        match monomial.factors() {
            [(Atom::Var(name), power)] if *power == Rat::ONE => self.shannon(name).map(|_| name),
            _ => None,
        }
    }

    /// Whether a term is a rational combination of Shannon measures, plus a constant.
    pub fn is_linear(&self, term: &Term) -> bool {
        term.summands()
            .iter()
            .all(|(monomial, _)| monomial.is_one() || self.name_of(monomial).is_some())
    }

    /// A term as a linear form in the joint entropies. Each other summand gets a row of its own.
    pub fn form(&mut self, term: &Term) -> LinearForm {
        let mut form = LinearForm::new();
        for (monomial, weight) in term.summands() {
            let measure = self.name_of(monomial).and_then(|name| self.shannon(name));
            if let Some(sets) =
                measure.and_then(|measure| measure.subsets(&self.extension.variables))
            {
                for (row, entry) in &form_of(sets, weight) {
                    add(&mut form, *row, entry);
                }
                continue;
            }

            let known = self.others.iter().position(|other| other == monomial);
            let row = known.unwrap_or(self.others.len());
            if known.is_none() {
                self.others.push(monomial.clone());
            }
            add(&mut form, LinearRow::Other(row), weight);
        }
        form
    }

    /// The hypotheses, and then each other summand so far that has an evident sign.
    pub fn columns(&mut self) -> Result<Vec<LinearColumn>, Stuck> {
        let mut columns = Vec::new();
        for place in 0..self.hypotheses.len() {
            let slack = self.hypotheses[place].slack.clone();
            let is_free = self.hypotheses[place].is_equation;
            columns.push(LinearColumn {
                form: self.form(&slack),
                is_free,
                cost: if is_free { 0.0 } else { 0.5 },
            });
        }

        for (place, monomial) in self.others.iter().enumerate() {
            let signs = self
                .region
                .sign(&Term::single(monomial.clone(), Rat::ONE))?;
            let sign = Rat::from(if signs.includes(Signs::NEGATIVE) {
                -1
            } else {
                1
            });
            let form = LinearForm::from([(LinearRow::Other(place), sign)]);
            if !signs.is_mixed() {
                columns.push(LinearColumn {
                    form,
                    is_free: false,
                    cost: 0.0,
                });
            }
        }
        Ok(columns)
    }

    /// The inequality that shows the term to be nonnegative, but for summands that evidently are.
    pub fn inequality(&self, term: &Term, found: ShannonCombination) -> Inequality {
        let mut rest = term.clone();
        let mut plus = Vec::new();
        for (hypothesis, weight) in self.hypotheses.iter().zip(found.weights) {
            if weight.is_zero() {
                continue;
            }
            rest = rest - hypothesis.slack.scaled(&weight);
            plus.push((weight, hypothesis.index));
        }

        let named = |(monomial, weight): &(Monomial, Rat)| {
            Some((weight.clone(), self.name_of(monomial)?.clone()))
        };
        Inequality {
            sum: rest.summands().iter().filter_map(named).collect(),
            by: found.informations,
            plus,
        }
    }
}
