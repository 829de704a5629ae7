//! A goal from the known facts, by adding multiples of them or by putting a bound for a variable.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Region, Signs};

use crate::report::proof::goals::Place;

/// The most facts that a reader puts together unaided.
const MOST_FACTS: usize = 6;
/// The most terms that the search looks at.
const MOST_TRIALS: usize = 300;
/// What is left at the end has no more summands than this, unless each has the right sign.
const MOST_LEFT: usize = 4;

/// That a term is not negative.
struct Known {
    term: Term,
    is_strict: bool,
    /// The fact of the region. There is none for |u| ≥ ±u.
    fact: Option<(Term, Signs)>,
}

struct Search<'a> {
    /// The region without its facts.
    region: &'a Region,
    known: Vec<Known>,
    trials: usize,
}

/// The facts from which the goal follows, as terms with their signs.
pub fn from_facts(place: &Place) -> Option<Vec<(Term, Signs)>> {
    let known = known(place);
    if known.iter().all(|known| known.fact.is_none()) {
        return None;
    }

    let region = place.region().unconditional();
    let mut search = Search {
        region: &region,
        known,
        trials: 0,
    };
    let mut used = Vec::new();
    (1..=MOST_FACTS)
        .find(|&most| search.proves(&place.term(), place.is_strict(), most, &mut used))?;
    Some(
        used.iter()
            .filter_map(|&index| search.known[index].fact.clone())
            .collect(),
    )
}

/// The facts about the factors of the goal's term.
pub fn among_factors(place: &Place) -> Vec<(Term, Signs)> {
    let factors = place.term().cleared().and_then(|(_, core)| core.factors());
    let factors = factors.unwrap_or_default();
    let mut found: Vec<(Term, Signs)> = Vec::new();
    for fact in place.region().facts() {
        let is_factor = factors
            .iter()
            .any(|(factor, _)| factor.primitive().1 == fact.term);
        if is_factor && found.iter().all(|(term, _)| *term != fact.term) {
            found.push((fact.term.clone(), fact.signs));
        }
    }
    found
}

fn known(place: &Place) -> Vec<Known> {
    let mut known = Vec::new();
    let mut terms = vec![place.term()];
    for fact in place.region().facts() {
        for (side, term) in [
            (Signs::NONNEGATIVE, fact.term.clone()),
            (Signs::NONPOSITIVE, -&fact.term),
        ] {
            if side.includes(fact.signs) {
                known.push(Known {
                    term,
                    is_strict: fact.signs.is_strict(),
                    fact: Some((fact.term.clone(), fact.signs)),
                });
            }
        }
        terms.push(fact.term.clone());
    }

    let mut atoms = Vec::from_iter(terms.iter().flat_map(Term::atoms));
    atoms.sort();
    atoms.dedup();
    for atom in atoms {
        if let Atom::Abs(inner) = atom {
            let size = Term::atom(atom.clone());
            known.extend([&size - inner, &size + inner].map(|term| Known {
                term,
                is_strict: false,
                fact: None,
            }));
        }
    }
    known
}

impl Search<'_> {
    fn has_sign(&self, term: &Term, signs: Signs) -> bool {
        self.region.require(term, signs).is_ok()
    }

    /// The summands whose sign is not evidently right.
    fn doubtful(&self, term: &Term) -> Vec<Term> {
        let summands = term.summands().iter().cloned();
        let summands = summands.map(|(monomial, number)| Term::single(monomial, number));
        summands
            .filter(|summand| !self.has_sign(summand, Signs::NONNEGATIVE))
            .collect()
    }

    /// Whether the term is not negative by `most` more facts, which are then added to those `used`.
    fn proves(&mut self, term: &Term, is_strict: bool, most: usize, used: &mut Vec<usize>) -> bool {
        let doubtful = self.doubtful(term);
        let is_short = doubtful.is_empty() || term.summands().len() <= MOST_LEFT;
        if (!is_strict && term.vanishes() == Ok(true))
            || (is_short && self.has_sign(term, Signs::above_zero(is_strict)))
        {
            return true;
        }
        if most == 0 {
            return false;
        }

        for index in 0..self.known.len() {
            if used.contains(&index) || self.trials > MOST_TRIALS {
                continue;
            }
            let known = &self.known[index];
            let mut rests = self.by_adding(term, doubtful.first(), known);
            for variable in known.term.variables().intersection(&term.variables()) {
                rests.extend(self.by_bound(term, variable, known));
            }
            rests.dedup();

            used.push(index);
            for (rest, is_less) in rests {
                self.trials += 1;
                if self.proves(&rest, is_strict && !is_less, most - 1, used) {
                    return true;
                }
            }
            used.pop();
        }
        false
    }

    /// The term less each multiple of the fact that cancels the `doubtful` summand, and whether that
    /// is strictly less.
    fn by_adding(&self, term: &Term, doubtful: Option<&Term>, known: &Known) -> Vec<(Term, bool)> {
        let mut rests = Vec::new();
        let Some(doubtful) = doubtful else {
            return rests;
        };
        for (monomial, coefficient) in known.term.summands() {
            let multiple = doubtful
                .over_monomial(monomial)
                .scaled(&coefficient.recip());
            let is_new_divisor = |(atom, power): &(Atom, Rat)| {
                power.is_negative() && doubtful.powers().all(|(known, _)| known != atom)
            };
            if !multiple.powers().any(is_new_divisor)
                && self.region.require_defined(&multiple).is_ok()
                && self.has_sign(&multiple, Signs::NONNEGATIVE)
                && let Ok(part) = multiple.times(&known.term)
            {
                let is_less = known.is_strict && self.has_sign(&multiple, Signs::POSITIVE);
                rests.push((term - &part, is_less));
            }
        }
        rests
    }

    /// The term at the bound that the fact puts on a variable, if it is monotone on the way there.
    fn by_bound(&self, term: &Term, variable: &Name, known: &Known) -> Option<(Term, bool)> {
        let (slope, offset) = known.term.linear_in(variable)?;
        let direction = self
            .region
            .sign(&slope)
            .ok()
            .filter(|signs| signs.is_strict())?;
        let bound = self.region.quotient(&-offset, &slope).ok()?;
        let side = if direction == Signs::POSITIVE {
            Side::Lower
        } else {
            Side::Upper
        };

        // The way may leave the variable's range on that side.
        let mut range = self.region.range(variable).ok()?.clone();
        if self
            .region
            .require_within(&bound, &closure(&range))
            .is_err()
        {
            match side {
                Side::Lower => range.lo = None,
                Side::Upper => range.hi = None,
            }
        }
        let on_the_way = self.region.with_variable(variable, range.clone());
        let inside = self.region.with_variable(variable, range.interior());
        on_the_way.require_defined(term).ok()?;
        inside.require_smooth(term, variable).ok()?;

        let rate = term.derivative(variable).ok()?;
        let rate = inside.sign(&rate).ok()?.times(direction);
        let rest = self
            .region
            .substitute_checked(term, &[(variable.clone(), bound)])
            .ok()?;
        let is_less = known.is_strict && rate == Signs::POSITIVE;
        Signs::NONNEGATIVE.includes(rate).then_some((rest, is_less))
    }
}

fn closure(range: &Range) -> Range {
    let mut closed = range.clone();
    for end in [&mut closed.lo, &mut closed.hi].into_iter().flatten() {
        end.closed = true;
    }
    closed
}
