//! The state of one step about tables: its symbols, and the goals that it has left so far.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::exact::{Exhausted, meter};
use crate::goal::Goal;
use crate::language::{Domain, Name, Range, Side, check_variable_name, is_name};
use crate::logic::Context;
use crate::real::extended::Extended;
use crate::real::region::Region;
use crate::real::symbols::{NamedLetter, Symbol, SymbolRole, Symbols, stem};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::{Atom, Term};

const MAX_SYMBOLS: usize = 1000;
const MAX_GOALS: usize = 1000;
/// The most letters that a goal may speak of at once, those of its sums included.
const MAX_LETTERS: usize = 16;

/// Why an expression has not been given a value in a case.
#[derive(Clone, Debug)]
pub enum Missing {
    /// It certainly has none, so the instance does not count.
    NoValue,
    /// It may be in error, as the root of a negative number is. A proof must exclude the case.
    Error,
    /// `NeedsSign` asks for the case to be divided. Any other rejection ends the step.
    Rejected(Rejection),
}

impl From<Rejection> for Missing {
    fn from(rejection: Rejection) -> Missing {
        Missing::Rejected(rejection)
    }
}

impl From<Exhausted> for Missing {
    fn from(exhausted: Exhausted) -> Missing {
        Missing::Rejected(exhausted.into())
    }
}

pub struct Workspace {
    pub symbols: Symbols,
    /// The ranges of the plain real variables, which hold in every case of the step.
    parameters: Vec<(Name, Range)>,
    goals: Vec<Goal>,
    /// That of the statement which is being expanded, if one is.
    pub(super) context: Option<Arc<Context>>,
    /// The number of letters that this statement speaks of outside its binders.
    pub(super) letters_of_statement: Option<usize>,
    /// Whether a case in which the claim has no value must be excluded, as one in error is.
    pub needs_value: bool,
    /// The limits of the generators that have no parameter.
    pub(super) limits: HashMap<(Term, bool), Extended>,
}

/// Whether the term has one of the `wanted` signs, if that is evident.
pub fn has_sign(region: &Region, term: &Term, wanted: Signs) -> Result<bool, Rejection> {
    let signs = region.sign(term)?;
    if wanted.includes(signs) || signs.meet(wanted) == Signs::NONE {
        return Ok(wanted.includes(signs));
    }
    let term = term.clone();
    Err(Rejection::NeedsSign { term, wanted })
}

/// The sign of the term, if it evidently has only one.
pub(super) fn sign_of(region: &Region, term: &Term) -> Result<Ordering, Rejection> {
    let signs = region.sign(term)?;
    let all = [Ordering::Greater, Ordering::Equal, Ordering::Less];
    let only = all
        .into_iter()
        .find(|sign| Signs::of(*sign).includes(signs));
    only.ok_or_else(|| Rejection::NeedsSign {
        term: term.clone(),
        wanted: Signs::NONZERO,
    })
}

impl Workspace {
    /// Starts a step on a region, and returns the copy of it that the step works on.
    pub fn on(region: &Region) -> (Workspace, Region) {
        let mut symbols = region.symbols().clone();
        let mut parameters = Vec::new();
        for (name, range) in region.ranges() {
            if symbols.role(name).is_none() {
                parameters.push((name.clone(), range.clone()));
                symbols.reals.insert(name.clone());
            }
        }

        let workspace = Workspace {
            symbols,
            parameters,
            goals: Vec::new(),
            context: None,
            letters_of_statement: None,
            needs_value: false,
            limits: HashMap::new(),
        };
        // Another step on this goal may have given the new names other meanings.
        (workspace, region.with_no_signs_remembered())
    }

    /// Leaves the sign of a term as a goal, unless it is evident.
    pub fn leave(&mut self, region: &Region, term: Term, strict: bool) -> Result<(), Rejection> {
        ensure(self.goals.len() < MAX_GOALS, Exhausted.into())?;
        if !Signs::above_zero(strict).includes(region.sign(&term)?) {
            self.goals.push(Goal::sign(region, term, strict));
        }
        Ok(())
    }

    /// Leaves the goal that the region has no point.
    pub fn leave_empty(&mut self, region: &Region) -> Result<(), Rejection> {
        self.leave(region, -Term::one(), false)
    }

    pub fn finish(mut self) -> Vec<Goal> {
        let symbols = Rc::new(self.symbols);
        for goal in &mut self.goals {
            goal.region.scope.symbols = symbols.clone();
        }
        self.goals
    }

    pub fn is_sum(&self, variable: &str) -> bool {
        self.symbols
            .role(variable)
            .is_some_and(|role| role.summand().is_some())
    }

    /// A name like `wish` that is the stem of no variable.
    fn new_name(&self, wish: &str, is_numbered: bool) -> Name {
        let wish = wish.replace('_', "");
        for number in usize::from(is_numbered).. {
            let name = match number {
                0 => wish.clone(),
                _ => format!("{wish}{number}"),
            };
            let is_taken = self.symbols.role(&name).is_some()
                || self.symbols.reals.iter().any(|used| stem(used) == name);
            if !is_taken && name != "x" && check_variable_name(&name).is_ok() {
                return name.into();
            }
        }
        unreachable!("the names do not run out")
    }

    /// A new real variable, which is free in its range.
    pub(super) fn new_real(&mut self, region: &mut Region, wish: &str, range: Range) -> Name {
        let name = self.new_name(wish, false);
        self.parameters.push((name.clone(), range.clone()));
        self.symbols.reals.insert(name.clone());
        region.mention(&name, &range);
        name
    }

    /// A new table, about which nothing is known but its kind.
    pub(super) fn new_table(&mut self, wish: &str, symbol: Symbol) -> Name {
        let name = self.new_name(wish, false);
        self.symbols.by_name.insert(name.clone(), symbol);
        name
    }

    /// The name of the symbol that has this definition. It is a new one unless there is one.
    pub(super) fn defined(&mut self, wish: &str, symbol: Symbol) -> Result<Name, Rejection> {
        meter::charge(4 + self.symbols.by_name.len() as u64 / 8)?;
        for (name, known) in self.symbols.iter() {
            // Two sums are one function if they have one normal form.
            let is_same = match (&known.role, &symbol.role) {
                (SymbolRole::Sum { normal, .. }, SymbolRole::Sum { normal: other, .. }) => {
                    normal == other
                }
                (role, other) => role == other,
            };
            if is_same && known.alphabets == symbol.alphabets && known.copies == symbol.copies {
                return Ok(name.clone());
            }
        }

        ensure(self.symbols.by_name.len() < MAX_SYMBOLS, Exhausted.into())?;
        let name = self.new_name(wish, true);
        self.symbols.by_name.insert(name.clone(), symbol);
        Ok(name)
    }

    /// Adds a letter that nothing in the region depends on, with a name like `wish`.
    pub fn new_letter(
        &self,
        region: &mut Region,
        wish: &str,
        alphabet: &Name,
    ) -> Result<NamedLetter, Rejection> {
        let wish = wish.replace('_', "");
        let wish = if is_name(&wish) { &wish } else { "x" };
        let mut name = Name::from(wish);
        for number in 1.. {
            if region.letters().iter().all(|known| known.name != name) {
                break;
            }
            name = format!("{wish}{number}").into();
        }

        let alphabet = alphabet.clone();
        let letter = NamedLetter { name, alphabet };
        self.add_letters(region, std::slice::from_ref(&letter))?;
        Ok(letter)
    }

    /// Adds letters that a step has named. Nothing in the region may depend on them.
    pub fn add_letters(
        &self,
        region: &mut Region,
        letters: &[NamedLetter],
    ) -> Result<(), Rejection> {
        for letter in letters {
            let is_new = region.letters().iter().all(|old| old.name != letter.name);
            let is_plain = is_name(&letter.name) && !letter.name.contains('_');
            ensure(
                is_new && is_plain,
                Rejection::LetterNotFresh(letter.name.clone()),
            )?;
            ensure(is_name(&letter.alphabet), Rejection::NoSuchAlphabet)?;
            ensure(region.letters().len() < MAX_LETTERS, Exhausted.into())?;
            region.scope.letters.push(letter.clone());
        }
        Ok(())
    }

    /// The box in which the variables of a term are at all letters, and in every case of the step.
    pub(super) fn natural_box(&self, term: &Term) -> Region {
        let mut ranges = Vec::new();
        for name in term.variables() {
            let parameter = self.parameters.iter().find(|(known, _)| *known == name);
            let range = match self.symbols.application(&name) {
                Some(applied) => applied.symbol.natural.clone(),
                None => parameter
                    .map(|(_, range)| range.clone())
                    .unwrap_or_default(),
            };
            ranges.push((name, range));
        }
        Region::new(&Domain::of_reals(ranges))
    }

    /// A range that holds the value of a total term at all letters.
    pub(super) fn natural_range(&self, term: &Term) -> Result<Range, Rejection> {
        let natural = self.natural_box(term);
        if natural.require_defined(term).is_err() {
            // Each monomial has its sign where it is defined, and is 0 elsewhere.
            return Ok(natural.sign_of_summands(term)?.join(Signs::ZERO).range());
        }

        let mut signs = natural.sign(term)?;
        if let Some(kink) = term
            .find_atom(&|atom| matches!(atom, Atom::Abs(_)))
            .and_then(Atom::argument)
        {
            // On each side of its kink, max(p-q,0) has an evident sign.
            let mut on_both = Signs::NONE;
            for side in [Signs::NONNEGATIVE, Signs::NONPOSITIVE] {
                let half = natural.assuming(kink, side)?;
                on_both = on_both.join(half.sign(&half.substitute(term, &[])?)?);
            }
            signs = signs.meet(on_both);
        }

        let mut range = signs.range();
        let is_polynomial = term.powers().all(|(atom, _)| atom.argument().is_none());
        if let [(monomial, _)] = term.summands()
            && is_polynomial
            && monomial
                .factors()
                .iter()
                .all(|(_, power)| power.is_positive())
        {
            // A bound of one of its variables often bounds a monomial too.
            for known in natural.ranges().values() {
                for side in Side::BOTH {
                    let mut half = Range::default();
                    match side {
                        Side::Lower => half.lo = known.lo.clone(),
                        Side::Upper => half.hi = known.hi.clone(),
                    }
                    if natural.require_within(term, &half).is_ok() {
                        range = range.meet(&half);
                    }
                }
            }
        }
        Ok(range)
    }
}
