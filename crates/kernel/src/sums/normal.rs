//! The normal form of a sum over letters, and the symbols for sums, extremes and indicators.
//!
//! A sum is taken monomial by monomial, since a total term is the sum of its total monomials. Each
//! step below keeps the value of a total monomial at all letters.

use super::workspace::Workspace;
use crate::exact::{Rat, meter};
use crate::language::{End, Name, Range, Side};
use crate::real::symbols::{NamedLetter, Symbol, SymbolRole, Unknown, numerals, variable_name};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Monomial, Term};

/// An inner sum is written out only while a monomial then binds no more letters than this.
const MAX_BOUND: usize = 5;
/// No more orders of the letters than these are compared. Any order is sound.
const MAX_ORDERS: usize = 120;

fn names(letters: &[NamedLetter]) -> Vec<Name> {
    Vec::from_iter(letters.iter().map(|letter| letter.name.clone()))
}

fn alphabets(letters: &[NamedLetter]) -> Vec<Name> {
    Vec::from_iter(letters.iter().map(|letter| letter.alphabet.clone()))
}

fn as_term(monomial: Monomial) -> Term {
    Term::single(monomial, Rat::ONE)
}

/// The orders of the letters in which their alphabets are sorted.
fn orders(letters: &[NamedLetter]) -> Vec<Vec<NamedLetter>> {
    let Some(least) = letters.iter().map(|letter| &letter.alphabet).min() else {
        return vec![Vec::new()];
    };
    let mut found = Vec::new();
    for (place, first) in letters.iter().enumerate() {
        if first.alphabet == *least && found.len() < MAX_ORDERS {
            let others = [&letters[..place], &letters[place + 1..]].concat();
            for mut order in orders(&others) {
                order.insert(0, first.clone());
                found.push(order);
            }
        }
    }
    found
}

/// Some terms in the letters of a definition.
struct Canonical {
    arguments: Vec<NamedLetter>,
    over: Vec<Name>,
    terms: Vec<Term>,
}

impl Workspace {
    /// Orders the free letters, and then the `bound` ones, so that the terms are least.
    fn canonical(&self, bound: &[NamedLetter], terms: &[&Term]) -> Result<Canonical, Rejection> {
        let mut free = Vec::from_iter(terms.iter().flat_map(|term| self.symbols.letters_in(term)));
        free.retain(|letter| !bound.contains(letter));
        free.sort();
        free.dedup();

        let formal = numerals(free.len() + bound.len());
        let mut least: Option<Canonical> = None;
        for arguments in orders(&free) {
            for over in orders(bound) {
                meter::charge(4 + 4 * terms.iter().map(|term| term.weight()).sum::<u64>())?;
                let letters = [names(&arguments), names(&over)].concat();
                let reletter = |term: &&Term| self.symbols.relettered(term, &letters, &formal);
                let terms = Vec::from_iter(terms.iter().map(reletter));
                if least.as_ref().is_none_or(|known| terms < known.terms) {
                    let (arguments, over) = (arguments.clone(), alphabets(&over));
                    least = Some(Canonical {
                        arguments,
                        over,
                        terms,
                    });
                }
            }
        }
        Ok(least.expect("any letters have an order"))
    }

    /// The variable for a symbol at its arguments.
    fn applied(
        &mut self,
        stem: &str,
        arguments: &[NamedLetter],
        natural: Range,
        role: SymbolRole,
    ) -> Result<Term, Rejection> {
        let symbol = Symbol {
            alphabets: alphabets(arguments),
            natural,
            role,
            copies: None,
        };
        let name = self.defined(stem, symbol)?;
        Ok(Term::var(&variable_name(&name, &names(arguments))))
    }

    pub(super) fn size(&mut self, alphabet: &Name) -> Result<Term, Rejection> {
        let (value, closed) = (Rat::ONE, true);
        let from_one = Range {
            lo: Some(End { value, closed }),
            hi: None,
        };
        self.applied("N", &[], from_one, SymbolRole::Size(alphabet.clone()))
    }

    pub(super) fn same(&mut self, mut letters: [NamedLetter; 2]) -> Result<Term, Rejection> {
        letters.sort();
        let unit = Range::closed(Rat::ZERO, Rat::ONE);
        self.applied("D", &letters, unit, SymbolRole::Same)
    }

    /// The variable that is 1 where the term has one of the signs.
    pub(super) fn indicator(&mut self, term: &Term, signs: Signs) -> Result<Term, Rejection> {
        let Canonical {
            arguments, terms, ..
        } = self.canonical(&[], &[term])?;
        let (content, term) = terms[0].primitive();
        let signs = signs.times(Signs::of(content.sign()));

        let unit = Range::closed(Rat::ZERO, Rat::ONE);
        self.applied("I", &arguments, unit, SymbolRole::Indicator { term, signs })
    }

    pub(super) fn of_generator(
        &mut self,
        what: Unknown,
        point: &Term,
        natural: Range,
    ) -> Result<Term, Rejection> {
        let Canonical {
            arguments,
            mut terms,
            ..
        } = self.canonical(&[], &[point])?;
        let point = terms.remove(0);
        self.applied(
            "F",
            &arguments,
            natural,
            SymbolRole::OfGenerator { what, point },
        )
    }

    pub(super) fn extreme(
        &mut self,
        side: Side,
        bound: &[NamedLetter],
        guard: &Term,
        term: &Term,
    ) -> Result<Term, Rejection> {
        let natural = self.natural_range(term)?;
        let Canonical {
            arguments,
            over,
            terms,
        } = self.canonical(bound, &[term, guard])?;

        let role = SymbolRole::Extreme {
            side,
            over,
            guard: terms[1].clone(),
            term: terms[0].clone(),
        };
        self.applied("M", &arguments, natural, role)
    }

    /// One variable for a sum that has this normal form, unless that is short.
    pub(super) fn whole_sum(
        &mut self,
        bound: &[NamedLetter],
        summand: &Term,
        normal: Term,
    ) -> Result<Term, Rejection> {
        let arguments = self.symbols.letters_in(&normal);
        let is_known = |letter: &NamedLetter| bound.contains(letter) || arguments.contains(letter);
        if bound.is_empty()
            || normal.summands().len() < 2
            || !self.symbols.letters_in(summand).iter().all(is_known)
        {
            return Ok(normal);
        }

        // No alphabet is empty, so a sum of numbers of one sign has that sign.
        let natural = Signs::of_range(&self.natural_range(summand)?).range();
        let Canonical {
            arguments,
            over,
            terms,
        } = self.canonical(bound, &[&normal, summand])?;

        let role = SymbolRole::Sum {
            over,
            normal: terms[0].clone(),
            summand: terms[1].clone(),
        };
        self.applied("T", &arguments, natural, role)
    }

    /// The sum of a total term over some letters, as a total term in moments.
    pub fn sum(&mut self, bound: &[NamedLetter], summand: &Term) -> Result<Term, Rejection> {
        let mut sums = Vec::new();
        for (monomial, coefficient) in summand.summands() {
            let mut bound = bound.to_vec();
            let mut product = Term::single(monomial.clone(), coefficient.clone());
            while let Some(simpler) = self.simplified(&mut bound, &product)? {
                product = simpler;
            }
            sums.push(self.separated(bound, &product)?);
        }
        Ok(sums.into_iter().sum())
    }

    /// Whether each factor of a product that depends on a letter is a whole power of a symbol.
    fn is_polynomial_in_letters(&self, product: &Term) -> bool {
        let has_letters = |atom: &Atom, _: &Rat| {
            !self
                .symbols
                .letters_in(&Term::atom(atom.clone()))
                .is_empty()
        };
        let (varying, _) = product.summands()[0].0.partition(has_letters);
        is_polynomial(&as_term(varying))
    }

    /// One step towards the normal form of a product that is summed, which may change the letters.
    fn simplified(
        &self,
        bound: &mut Vec<NamedLetter>,
        product: &Term,
    ) -> Result<Option<Term>, Rejection> {
        meter::charge(8)?;
        let monomial = &product.summands()[0].0;
        for (atom, exponent) in monomial.factors() {
            let Atom::Var(name) = atom else { continue };
            let Some(applied) = self.symbols.application(name) else {
                continue;
            };
            if !exponent.is_integer() || !exponent.is_positive() {
                continue;
            }

            let letters = &applied.letters;
            let others = product.over_monomial(&Monomial::power(atom.clone(), exponent)?.0);
            let is_bound = |letter: &Name| bound.iter().any(|known| known.name == *letter);
            let is_distinct = (1..letters.len()).all(|end| !letters[..end].contains(&letters[end]));

            match &applied.symbol.role {
                role if role.is_zero_or_one() && *exponent != Rat::ONE => {
                    return Ok(Some(others.times(&Term::var(name))?));
                }
                SymbolRole::Same if !is_distinct => return Ok(Some(others)),

                // The sum over y of [x = y] f(y) is f(x). In a polynomial, nothing can cancel.
                SymbolRole::Same
                    if letters.iter().any(is_bound) && self.is_polynomial_in_letters(&others) =>
                {
                    let gone = usize::from(is_bound(&letters[1]));
                    bound.retain(|known| known.name != letters[gone]);
                    let (old, new) = (&letters[gone..=gone], &letters[1 - gone..=1 - gone]);
                    return Ok(Some(self.symbols.relettered(&others, old, new)));
                }

                // A law sums to 1 over letters that nothing else depends on.
                SymbolRole::Mass { inputs } if *exponent == Rat::ONE && is_distinct => {
                    let (outputs, used) = (&letters[*inputs..], self.symbols.letters_in(&others));
                    if outputs.iter().all(is_bound)
                        && !used.iter().any(|letter| outputs.contains(&letter.name))
                    {
                        bound.retain(|known| !outputs.contains(&known.name));
                        return Ok(Some(others));
                    }
                }

                // An inner sum is written out in new letters, which each of its factors has.
                SymbolRole::Moment { over, monomial } if is_distinct => {
                    let copies = exponent.to_i64().unwrap_or(i64::MAX).min(MAX_BOUND as i64);
                    let count = bound.len() + copies as usize * over.len();
                    if letters.iter().any(is_bound) && count <= MAX_BOUND {
                        let mut letters = letters.clone();
                        for alphabet in over {
                            letters.push(new_letter(bound, alphabet));
                        }
                        let formal = numerals(letters.len());
                        let term = self.symbols.relettered(monomial, &formal, &letters);
                        let fewer = product.over_monomial(&Monomial::of(atom.clone()));
                        return Ok(Some(fewer.times(&term)?));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// A sum is the product of those over groups of letters that no factor joins.
    fn separated(
        &mut self,
        mut bound: Vec<NamedLetter>,
        product: &Term,
    ) -> Result<Term, Rejection> {
        let (mut rest, coefficient) = product.summands()[0].clone();
        let mut sums = Term::from(coefficient);

        while let Some(first) = bound.pop() {
            let mut group = vec![first];
            let (inside, outside) = loop {
                let (inside, outside) = rest.partition(|atom, _| {
                    self.symbols
                        .depends_on(&as_term(Monomial::of(atom.clone())), &group)
                });
                let inside = as_term(inside);
                let used = self.symbols.letters_in(&inside);
                let before = group.len();
                group.extend(bound.extract_if(.., |letter| used.contains(letter)));
                if group.len() == before {
                    break (inside, outside);
                }
            };

            let sum = match inside == Term::one() {
                true => self.size(&group[0].alphabet)?,
                false => self.moment(&group, &inside)?,
            };
            (rest, sums) = (outside, sums.times(&sum)?);
        }

        // Where a moment is 0, its quotient by itself is undefined, and so is 0 and not 1.
        let mut value = sums.times(&as_term(rest.clone()))?;
        for (atom, exponent) in sums.powers() {
            if (exponent + rest.exponent(atom)).is_zero() {
                let is_zero = self.indicator(&Term::atom(atom.clone()), Signs::ZERO)?;
                value = value.times(&(Term::one() - is_zero))?;
            }
        }
        Ok(value)
    }

    fn moment(&mut self, bound: &[NamedLetter], monomial: &Term) -> Result<Term, Rejection> {
        // A mean is between the bounds of what it is a mean of. Any sum has the signs of its terms.
        let mut natural = Signs::of_range(&self.natural_range(monomial)?).range();
        if let Some(averaged) = self.averaged(bound, monomial) {
            natural = natural.meet(&self.natural_range(&averaged)?);
        }

        let Canonical {
            arguments,
            over,
            mut terms,
        } = self.canonical(bound, &[monomial])?;
        let monomial = terms.remove(0);
        self.applied(
            "S",
            &arguments,
            natural,
            SymbolRole::Moment { over, monomial },
        )
    }

    /// What is left of a monomial without masses that make a law of the bound letters, if it has
    /// those. The inputs of each are fixed, or have been drawn by the masses before it.
    pub(super) fn averaged(&self, bound: &[NamedLetter], monomial: &Term) -> Option<Term> {
        let mut undrawn = names(bound);
        let mut rest = monomial.clone();
        while !undrawn.is_empty() {
            let (mass, outputs) = rest.powers().find_map(|(atom, exponent)| {
                let Atom::Var(name) = atom else { return None };
                let applied = self.symbols.application(name)?;
                let SymbolRole::Mass { inputs } = applied.symbol.role else {
                    return None;
                };
                let (inputs, outputs) = applied.letters.split_at(inputs);
                let drawn = undrawn.iter().filter(|letter| outputs.contains(letter));
                let fits = drawn.count() == outputs.len()
                    && !inputs.iter().any(|letter| undrawn.contains(letter));
                (fits && *exponent >= Rat::ONE).then(|| (atom.clone(), outputs.to_vec()))
            })?;
            undrawn.retain(|letter| !outputs.contains(letter));
            rest = rest.over_monomial(&Monomial::of(mass));
        }
        Some(rest)
    }
}

/// Adds a bound letter whose name no text can have.
fn new_letter(bound: &mut Vec<NamedLetter>, alphabet: &Name) -> Name {
    let is_new = |name: &Name| bound.iter().all(|known| known.name != *name);
    let mut names = (0..).map(|number| Name::from(format!("'{number}")));
    let name = names.find(is_new).expect("the names do not run out");
    bound.push(NamedLetter {
        name: name.clone(),
        alphabet: alphabet.clone(),
    });
    name
}

fn is_polynomial(term: &Term) -> bool {
    term.powers().all(|(atom, exponent)| {
        matches!(atom, Atom::Var(_)) && exponent.is_integer() && exponent.is_positive()
    })
}
