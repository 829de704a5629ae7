//! Divides a region until a job no longer lacks a sign, and drops the parts that have no point.

use std::slice::from_ref;

use super::totals::AS_WRITTEN;
use super::workspace::{Missing, Workspace};
use crate::exact::{Exhausted, Rat, meter, with_room};
use crate::language::{Name, Range};
use crate::real::region::Region;
use crate::real::symbols::{NamedLetter, Symbol, SymbolRole, numerals};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::{Atom, Monomial, Term};

/// The most divisions, one inside another.
pub const MAX_DEPTH: usize = 40;

/// A term that is defined on a region, and sets of signs of which it has exactly one at each point.
pub struct Fork {
    pub term: Term,
    pub branches: Vec<Signs>,
}

/// Something that is worked out in a case, and may ask for the case to be divided.
pub type Job<'a, T> = &'a dyn Fn(&mut Workspace, &mut Region) -> Result<T, Missing>;

/// A case, and what the job gave there. That is never a rejection.
pub type Case<T> = (Region, Result<T, Missing>);

/// Each list of letters from `known` that is on these alphabets.
pub fn assignments(known: &[NamedLetter], alphabets: &[Name]) -> Result<Vec<Vec<Name>>, Exhausted> {
    let mut lists = vec![Vec::new()];
    for alphabet in alphabets {
        let mut longer = Vec::new();
        for letter in known.iter().filter(|letter| letter.alphabet == *alphabet) {
            meter::charge(lists.len() as u64)?;
            for list in &lists {
                longer.push([list, from_ref(&letter.name)].concat());
            }
        }
        lists = longer;
    }
    Ok(lists)
}

impl Workspace {
    /// Regions that cover this one, each with the result of the job on it.
    pub fn cases<T>(&mut self, region: Region, job: Job<T>) -> Result<Vec<Case<T>>, Rejection> {
        let mut done = Vec::new();
        let mut pending = vec![(region, 0)];
        while let Some((mut region, depth)) = pending.pop() {
            ensure(depth < MAX_DEPTH, Exhausted.into())?;
            match job(self, &mut region) {
                Err(Missing::Rejected(Rejection::NeedsSign { term, wanted })) => {
                    let fork = self.fork(&mut region, &term, wanted, &[])?;
                    for signs in fork.branches.into_iter().rev() {
                        let case = self.restricted(&region, &fork.term, signs)?;
                        pending.extend(case.map(|case| (case, depth + 1)));
                    }
                }
                Err(Missing::Rejected(rejection)) => return Err(rejection),
                result => done.push((region, result)),
            }
        }
        Ok(done)
    }

    /// A division that helps to tell whether the term has one of the `wanted` signs. One that does
    /// not depend on the `bound` letters comes first, since it belongs outside their binder.
    pub(super) fn fork(
        &self,
        region: &mut Region,
        term: &Term,
        wanted: Signs,
        bound: &[NamedLetter],
    ) -> Result<Fork, Rejection> {
        let unmet = || Rejection::SignUnsettled(term.clone());
        let is_positive_or_zero = |name: &Name| Fork {
            term: Term::var(name),
            branches: vec![Signs::POSITIVE, Signs::ZERO],
        };
        for name in term.variables() {
            if let Some(applied) = self.symbols.application(&name)
                && matches!(applied.symbol.role, SymbolRole::Event | SymbolRole::Same)
            {
                region.mention(&name, &applied.symbol.natural);
                return Ok(is_positive_or_zero(&name));
            }
        }

        if wanted == Signs::POSITIVE && self.is_count(region, term) {
            let (term, branches) = (term.clone(), vec![Signs::POSITIVE, Signs::ZERO]);
            return Ok(Fork { term, branches });
        }

        // The term may come from a smaller case, and so may be undefined in parts of this one.
        let term = match self.strict(region, term, AS_WRITTEN) {
            Ok(value) => value.ok_or_else(unmet)?,
            Err(Rejection::NeedsSign { term, wanted }) => {
                return with_room(|| self.fork(region, &term, wanted, bound));
            }
            Err(rejection) => return Err(rejection),
        };

        // Whether a term of one sign is 0 often depends only on which masses are.
        let (unit, core) = term.cleared()?;
        let signs = region.sign(&term)?;
        let mut doubtful = Vec::from_iter(if signs.is_mixed() { &unit } else { &term }.variables());
        doubtful.retain(|name| {
            let may_vanish = |range: &Range| Signs::of_range(range) == Signs::NONNEGATIVE;
            region.range(name).is_ok_and(may_vanish)
        });
        let is_weak = matches!(wanted, Signs::NONNEGATIVE | Signs::NONPOSITIVE);
        if is_weak
            && region.sign(&core)?.is_mixed()
            && region.require_defined(&core).is_ok()
            && !region.sign(&unit)?.is_mixed()
        {
            let first = wanted.times(region.sign(&unit)?);
            if first != Signs::ZERO {
                return Ok(Fork {
                    term: core,
                    branches: vec![first, first.complement()],
                });
            }
        }
        let mut inside = region.clone();
        for name in &doubtful {
            inside = inside.narrowed(name, &Range::positive());
        }
        if !inside.sign(&term)?.is_strict() {
            doubtful.retain(|name| unit.mentions(name));
        }
        doubtful.sort_by_key(|name| {
            let variable = Term::var(name);
            (
                self.symbols.depends_on(&variable, bound),
                self.symbols.letters_in(&variable).len(),
            )
        });
        if let Some(name) = doubtful.first() {
            return Ok(is_positive_or_zero(name));
        }

        let term = match region.sign(&unit)? {
            Signs::POSITIVE => core,
            Signs::NEGATIVE => -core,
            _ => term,
        };
        let mut branches = match wanted {
            Signs::ZERO | Signs::NONZERO => vec![Signs::POSITIVE, Signs::ZERO, Signs::NEGATIVE],
            _ => vec![wanted, wanted.complement()],
        };
        let evident = region.sign(&term)?;
        branches.retain(|branch| branch.meet(evident) != Signs::NONE);
        Ok(Fork { term, branches })
    }

    /// The points at which a defined term has one of the signs. `None` if there is evidently none.
    pub fn restricted(
        &self,
        region: &Region,
        term: &Term,
        signs: Signs,
    ) -> Result<Option<Region>, Rejection> {
        meter::charge(20 + 2 * (region.ranges().len() + region.facts().len()) as u64)?;
        match self.assuming(region, term, signs)? {
            Some(region) => self.with_consequences(region),
            None => Ok(None),
        }
    }

    fn assuming(
        &self,
        region: &Region,
        term: &Term,
        signs: Signs,
    ) -> Result<Option<Region>, Rejection> {
        let evident = region.sign(term)?;
        let signs = signs.meet(evident);
        if signs == Signs::NONE || signs == evident {
            return Ok((signs != Signs::NONE).then(|| region.clone()));
        }

        if let ([(monomial, _)], Signs::ZERO) = (term.summands(), signs)
            && let [(Atom::Abs(inner), _)] = monomial.factors()
        {
            return self.assuming(region, inner, signs);
        }

        if signs == Signs::ZERO && self.is_count(region, term) {
            let mut smaller = Some(region.clone());
            for moment in term.variables() {
                let Some(so_far) = smaller else { break };
                smaller = self.assuming(&so_far, &Term::var(&moment), signs)?;
            }
            return Ok(smaller);
        }

        let (unit, core) = term.cleared()?;
        let Some((name, root)) = root_of(term) else {
            let of_unit = region.sign(&unit)?;
            return match root_of(&core) {
                Some(_) if of_unit.is_strict() => {
                    self.assuming(region, &core, signs.times(of_unit))
                }
                _ => region.knowing(term, signs, false).map(Some),
            };
        };
        let is_zero_or_one = self
            .symbols
            .role(&name)
            .is_some_and(SymbolRole::is_zero_or_one);
        let value = match signs {
            Signs::ZERO => root,
            Signs::POSITIVE if is_zero_or_one && *term == Term::var(&name) => Rat::ONE,
            _ => return region.assuming(term, signs).map(Some),
        };
        if !region.range(&name)?.contains(&value) {
            return Ok(None);
        }

        // The facts about the variable are restated with its value.
        let point = Range::point(value.clone());
        let values = [(name.clone(), Term::from(value))];
        let mut restated = region.narrowed(&name, &point).without_facts_about(&name);
        for fact in region
            .facts()
            .iter()
            .filter(|fact| fact.term.mentions(&name))
        {
            // Dropping a fact only enlarges the region.
            let Ok(term) = restated.substitute_checked(&fact.term, &values) else {
                continue;
            };
            match self.assuming(&restated, &term, fact.signs)? {
                Some(smaller) => restated = smaller,
                None => return Ok(None),
            }
        }

        // The normal form of a sum has its value too.
        let is_whole = matches!(self.symbols.role(&name), Some(SymbolRole::Sum { .. }));
        match self.in_moments(&mut restated, &Term::var(&name)) {
            Ok(normal) if is_whole => {
                self.assuming(&restated, &(normal - &values[0].1), Signs::ZERO)
            }
            _ => Ok(Some(restated)),
        }
    }

    /// A sum that is 0, and has no negative term, has the term 0 at all letters.
    pub fn with_consequences(&self, mut region: Region) -> Result<Option<Region>, Rejection> {
        for _ in 0..MAX_DEPTH {
            let Some((term, signs)) = self.next_consequence(&mut region)? else {
                break;
            };
            match self.assuming(&region, &term, signs)? {
                Some(smaller) => region = smaller,
                None => return Ok(None),
            }
        }
        Ok(Some(region))
    }

    /// A superset of the region in which no sum is known to have one value, if some are.
    pub(super) fn without_fixed_sums(&self, region: &Region) -> Option<Region> {
        let mut wider = None;
        for (name, range) in region.ranges() {
            if let Some(applied) = self.symbols.application(name)
                && range.as_point().is_some()
                && self.is_sum(name)
            {
                let so_far = wider.as_ref().unwrap_or(region);
                wider = Some(so_far.widened(name, &applied.symbol.natural));
            }
        }
        wider
    }

    fn next_consequence(&self, region: &mut Region) -> Result<Option<(Term, Signs)>, Rejection> {
        let mut fixed = Vec::new();
        for (name, range) in region.ranges() {
            fixed.extend(
                self.symbols
                    .application(name)
                    .zip(range.as_point().cloned()),
            );
        }

        for (applied, value) in fixed {
            let Some(summand) = self.vanishing_summand(applied.symbol, &value)? else {
                continue;
            };

            let over = applied.symbol.role.over();
            let formal = numerals(applied.letters.len() + over.len());
            for bound in assignments(region.letters(), over)? {
                let letters = [&applied.letters[..], &bound].concat();
                let found = match summand.summands() {
                    [(monomial, _)] => self.of_zero_product(region, monomial, &formal, &letters)?,
                    _ => match self.total(region, &summand, (&formal, &letters)) {
                        Ok(value) => {
                            let (unit, core) = value.cleared()?;
                            let zero = if region.sign(&unit)?.is_strict() {
                                core
                            } else {
                                value
                            };
                            (region.sign(&zero)? != Signs::ZERO).then_some((zero, Signs::ZERO))
                        }
                        Err(Rejection::NeedsSign { .. }) => None,
                        Err(rejection) => return Err(rejection),
                    },
                };
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    /// A term that is 0 at all letters if the sum has this value: the summand itself, or for a mean
    /// at the top of its range, the law times the distance from that.
    fn vanishing_summand(&self, symbol: &Symbol, value: &Rat) -> Result<Option<Term>, Rejection> {
        let SymbolRole::Moment { over, monomial } = &symbol.role else {
            return Ok(symbol
                .nonnegative_summand()
                .filter(|_| value.is_zero())
                .cloned());
        };
        if value.is_zero() {
            return Ok(symbol.nonnegative_summand().cloned());
        }

        let names = numerals(symbol.alphabets.len() + over.len()).split_off(symbol.alphabets.len());
        let bound = names.into_iter().zip(over.iter().cloned());
        let bound = Vec::from_iter(bound.map(|(name, alphabet)| NamedLetter { name, alphabet }));
        match self.averaged(&bound, monomial) {
            Some(averaged) if self.natural_range(&averaged)?.upper() == Some(value) => {
                let law = monomial.over_monomial(&averaged.summands()[0].0);
                Ok(Some(law.scaled(value) - monomial))
            }
            _ => Ok(None),
        }
    }

    /// What is new if a total monomial is 0: the one factor that may be 0 is. If none may, 1 is 0.
    fn of_zero_product(
        &self,
        region: &mut Region,
        monomial: &Monomial,
        formal: &[Name],
        letters: &[Name],
    ) -> Result<Option<(Term, Signs)>, Rejection> {
        let mut doubtful = Vec::new();
        for (atom, exponent) in monomial.factors() {
            match self.factor(region, atom, exponent, (formal, letters)) {
                Ok(Some(value)) if !region.sign(&value)?.includes(Signs::ZERO) => {}
                Ok(Some(value)) if region.sign(&value)? == Signs::ZERO => return Ok(None),
                Ok(None) => return Ok(None),
                Ok(Some(value)) => doubtful.push((atom, exponent, Some(value))),
                Err(Rejection::NeedsSign { .. }) => doubtful.push((atom, exponent, None)),
                Err(rejection) => return Err(rejection),
            }
        }

        Ok(match &doubtful[..] {
            [] => Some((Term::one(), Signs::ZERO)),
            [(Atom::Var(name), exponent, _)] if **exponent == Rat::ONE => {
                let name = self.symbols.relettered_variable(name, formal, letters);
                self.of_zero_variable(region, &name)
            }
            [(Atom::Var(name), _, Some(_))] => {
                let name = self.symbols.relettered_variable(name, formal, letters);
                Some((Term::var(&name), Signs::ZERO))
            }
            [(_, _, Some(value))] => Some((value.clone(), Signs::ZERO)),
            _ => None,
        })
    }

    /// An indicator is 0 where its term, if that is defined, has one of the other signs.
    fn of_zero_variable(&self, region: &mut Region, name: &Name) -> Option<(Term, Signs)> {
        let Some(applied) = self.symbols.application(name) else {
            return Some((Term::var(name), Signs::ZERO));
        };
        let SymbolRole::Indicator { term, signs } = &applied.symbol.role else {
            return Some((Term::var(name), Signs::ZERO));
        };
        let formal = numerals(applied.letters.len());
        let value = self.strict(region, term, (&formal, &applied.letters));
        Some((value.ok()??, signs.complement()))
    }
}

/// The variable of a term that is affine in it alone, and the value at which the term is 0.
fn root_of(term: &Term) -> Option<(Name, Rat)> {
    let name = term.variables().pop_first()?;
    let (slope, constant) = term.linear_in(&name)?;
    Some((name, -constant.as_rat()? / slope.as_rat()?))
}
