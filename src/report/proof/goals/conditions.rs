//! What a goal assumes that an earlier one did not.

use pinsker_kernel::language::{Expr, Form, Generic, Link, Name, Range, Relation};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Fact, Signs, SymbolRole, Unknown, numerals};

use super::place::Place;
use crate::report::proof::text::Math;

/// What kind of thing a condition says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// A mass, or a sum of nonnegative terms, is positive.
    Positive,
    /// Such a number is 0, or is at its upper bound.
    Degenerate,
    /// No letter makes a term infinite. The reader knows the condition as P ≪ Q, or not at all.
    Finite {
        is_named: bool,
    },
    /// No letter breaks a hypothesis.
    Hypothesis,
    Range,
    Fact,
}

#[derive(Clone)]
pub struct Condition {
    pub math: Math,
    pub sense: Sense,
    /// The variable whose range it gives, if it is of that kind.
    pub variable: Option<Name>,
}

fn core(term: &Term) -> Term {
    term.cleared()
        .map_or_else(|_| term.clone(), |(_, core)| core)
}

/// The facts that the `earlier` goal did not have. The kernel records each in two forms.
pub fn new_facts<'a>(place: &Place<'a>, earlier: &Place) -> Vec<&'a Fact> {
    let is_known = |fact: &Fact| {
        let mut known = earlier.region().facts().iter();
        known.any(|known| known.term == fact.term && fact.signs.includes(known.signs))
    };

    let mut facts: Vec<&Fact> = Vec::new();
    for fact in place.region().facts().iter().filter(|fact| !is_known(fact)) {
        match facts
            .iter_mut()
            .find(|other| core(&other.term) == core(&fact.term))
        {
            Some(other) if fact.signs == Signs::ZERO && other.signs != Signs::ZERO => *other = fact,
            Some(other) if fact.term.weight() < other.term.weight() => *other = fact,
            Some(_) => {}
            None => facts.push(fact),
        }
    }
    facts
}

/// That a term has one of the signs.
pub fn spoken(place: &Place, term: &Term, signs: Signs) -> Math {
    // A factor of one strict sign says nothing.
    let (mut term, mut signs) = (term.clone(), signs);
    if let Ok((unit, core)) = term.cleared()
        && core.weight() < term.weight()
        && let Ok(of_unit) = place.region().unconditional().sign(&unit)
        && of_unit.is_strict()
    {
        (term, signs) = (core, signs.times(of_unit));
    }

    let (left, link, right) = place.speller.condition(&term, signs);
    Math::of(&Expr::form(Form::Chain(vec![link]), [left, right]))
}

impl Place<'_> {
    /// The ranges and the facts that the `earlier` goal did not have.
    pub fn conditions(&self, earlier: &Place) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for (name, range) in self.region().ranges() {
            let natural = self
                .speller
                .symbols
                .application(name)
                .map(|at| &at.symbol.natural);
            let before = earlier.region().range(name).ok();
            let before = before.or(natural.filter(|_| self.is_symbol(name)));
            let is_alias = self.speller.aliases.iter().any(|(alias, _)| alias == name);
            let matters = before.is_some() || (self.term().mentions(name) && !is_alias);
            if matters && before != Some(range) {
                conditions.extend(self.of_range(name, range, before));
            }
        }

        for fact in new_facts(self, earlier)
            .into_iter()
            .filter(|fact| !fact.everywhere)
        {
            conditions.push(Condition {
                math: spoken(self, &fact.term, fact.signs),
                sense: Sense::Fact,
                variable: None,
            });
        }
        conditions
    }

    /// `None` if the reader knows the range of that quantity.
    fn of_range(&self, name: &Name, range: &Range, before: Option<&Range>) -> Option<Condition> {
        let condition = |math, sense| {
            let variable = Some(name.clone());
            Some(Condition {
                math,
                sense,
                variable,
            })
        };
        if let Some((math, sense)) = self.as_case(name, range) {
            return condition(math, sense);
        }

        let mut quantities = self.speller.quantities.iter();
        let quantity = quantities
            .find(|known| known.variable == *name && known.value().variables().len() == 1);
        let (variable, range, before) = match quantity {
            Some(quantity) => (
                self.written(&quantity.value()),
                quantity.range(range),
                before.map(|before| quantity.range(before)),
            ),
            None => (self.variable(name), range.clone(), before.cloned()),
        };
        let before = before.unwrap_or_default();

        let is_symbol = self.is_symbol(name);
        let sense = match range.as_point() {
            Some(_) if is_symbol => Sense::Degenerate,
            None if is_symbol && range.interior() == before.interior() => Sense::Positive,
            _ => Sense::Range,
        };
        if quantity.is_some() && range == Range::nonnegative() {
            return None;
        }
        condition(bounds(variable, &range, &before), sense)
    }

    /// What it means that a variable is in this range, if the variable only tells cases apart: that
    /// one law is absolutely continuous with respect to another, or that a value is infinite.
    fn as_case(&self, variable: &Name, range: &Range) -> Option<(Math, Sense)> {
        let is_zero = match Signs::of_range(range) {
            Signs::ZERO => true,
            Signs::POSITIVE => false,
            _ => return None,
        };

        let symbols = self.speller.symbols;
        let applied = symbols.application(variable)?;
        let generator = self.speller.generator();
        match &applied.symbol.role {
            SymbolRole::OfGenerator {
                what: Unknown::IsInfinite(name),
                point,
            } => {
                let point =
                    symbols.relettered(point, &numerals(applied.letters.len()), &applied.letters);
                let value = Unknown::Value(*name).written(&generator, self.speller.term(&point));
                let sign = if is_zero { " < " } else { " = " };
                let math = Math::of(&value).then(sign).and(Math::infinity(""));
                Some((math, Sense::Finite { is_named: true }))
            }
            SymbolRole::OfGenerator {
                what: Unknown::Value(Generic::Condition34),
                ..
            } => {
                let (verb, sense) = match is_zero {
                    true => (" fails Gilardoni's condition", Sense::Range),
                    false => (" meets Gilardoni's condition", Sense::Hypothesis),
                };
                Some((Math::name(&generator).and(Math::words(verb)), sense))
            }
            SymbolRole::Same => {
                let [first, second] = [0, 1].map(|place| Expr::named(&applied.letters[place]));
                let link = if is_zero {
                    Link::Differs
                } else {
                    Link::Is(Relation::Equal)
                };
                Some((
                    Math::of(&Expr::form(Form::Chain(vec![link]), [first, second])),
                    Sense::Range,
                ))
            }
            SymbolRole::Moment { monomial, .. } if is_zero => {
                if applied.letters.is_empty()
                    && let Some([law, reference]) = self.mass_outside_support(monomial)
                {
                    let math = Math::name(&law).then(" ≪ ").and(Math::name(&reference));
                    return Some((math, Sense::Finite { is_named: true }));
                }

                let roles = monomial.variables();
                let roles = Vec::from_iter(roles.iter().filter_map(|name| symbols.role(name)));
                let is_indicator = |role: &&SymbolRole| {
                    matches!(
                        role,
                        SymbolRole::Indicator { .. }
                            | SymbolRole::OfGenerator {
                                what: Unknown::IsInfinite(_),
                                ..
                            }
                    )
                };
                let is_named = self
                    .speller
                    .quantities
                    .iter()
                    .any(|known| known.variable == *variable);
                let sense = match roles.iter().filter(|role| is_indicator(role)).count() {
                    0 => return None,
                    _ if is_named => return None,
                    count if count == roles.len() => Sense::Hypothesis,
                    _ => Sense::Finite { is_named: false },
                };
                Some((self.variable(variable).then(" = 0"), sense))
            }
            _ => None,
        }
    }

    /// The laws P and Q of a summand P(x) ind(Q(x) = 0).
    fn mass_outside_support(&self, summand: &Term) -> Option<[Name; 2]> {
        let symbols = self.speller.symbols;
        let law_of = |variable: &Name| {
            let applied = symbols.application(variable)?;
            let is_law = applied.symbol.role == SymbolRole::Mass { inputs: 0 }
                && applied.symbol.copies.is_none()
                && self
                    .speller
                    .tables
                    .iter()
                    .all(|(known, _)| known != applied.name);
            (is_law && applied.letters == numerals(1)).then(|| applied.name.clone())
        };

        let [first, second] = <[Name; 2]>::try_from(Vec::from_iter(summand.variables())).ok()?;
        for (mass, indicator) in [(&first, &second), (&second, &first)] {
            if let Some(SymbolRole::Indicator {
                term,
                signs: Signs::ZERO,
            }) = symbols.role(indicator)
                && indicator.ends_with("_0")
                && Term::var(mass).times(&Term::var(indicator)).as_ref() == Ok(summand)
            {
                return Some([law_of(mass)?, law_of(term.as_variable()?)?]);
            }
        }
        None
    }
}

/// That a variable is in a range, by the ends that it did not have `before`.
fn bounds(variable: Math, range: &Range, before: &Range) -> Math {
    let number = |value| Math::of(&Expr::rational(value));
    if let Some(value) = range.as_point() {
        return variable.equals(number(value));
    }
    match (&range.lo, &range.hi) {
        (Some(end), upper) if *upper == before.hi => {
            let sign = if end.closed { " >= " } else { " > " };
            variable.then(sign).and(number(&end.value))
        }
        (lower, Some(end)) if *lower == before.lo => {
            let sign = if end.closed { " <= " } else { " < " };
            variable.then(sign).and(number(&end.value))
        }
        _ => variable.within(range),
    }
}
