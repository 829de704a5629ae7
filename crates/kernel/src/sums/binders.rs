//! Sums, extremes and quantifiers over letters.
//!
//! The body is worked out at new letters, case by case. The finite values make one total term.
//! Whether some letter is in another case, such as an infinite one, is the sign of a sum: for a
//! divergence, that of the mass of P on the letters where Q is 0.

use super::cases::{Fork, MAX_DEPTH};
use super::meaning::each;
use super::operations::{Valued, binary, larger};
use super::totals::AS_WRITTEN;
use super::workspace::{Missing, Workspace, has_sign};
use crate::exact::{Exhausted, Rat, with_room};
use crate::language::{Operator, Side};
use crate::logic::{self, Declaration, Formula, Gather, Item};
use crate::real::environment::{Environment, Value};
use crate::real::extended::Extended::{self, Finite, Infinity, NegInfinity};
use crate::real::region::Region;
use crate::real::symbols::{BIT, BITS, NamedLetter, SymbolRole, numerals};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::{Monomial, Term};

/// What a body gives in one case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Finite,
    OutOfRange,
    Infinity,
    NegInfinity,
    NoValue,
    Error,
}

/// The value of a body, or `None` at letters that are out of the binder's range.
pub type Body<'a> = &'a dyn Fn(&mut Workspace, &mut Region) -> Result<Option<Extended>, Missing>;

/// A function of some letters.
pub struct Tabulated {
    letters: Vec<NamedLetter>,
    /// Its value, wherever that is finite.
    pub total: Term,
    /// The signs of its finite values, on the region that it was worked out on.
    signs: Signs,
    /// Each case: its outcome, and the signs that lead to it.
    cases: Vec<(Outcome, Vec<(Term, Signs)>)>,
}

impl Tabulated {
    fn is_finite(&self) -> bool {
        self.cases
            .iter()
            .all(|(outcome, _)| *outcome == Outcome::Finite)
    }
}

/// The letters of a binder, and one choice of its bits.
struct Opened {
    region: Region,
    letters: Vec<NamedLetter>,
    /// What stands for each name that the binder declares.
    values: Vec<Value>,
}

pub fn is_over_letters(items: &[Item]) -> bool {
    items.iter().all(|item| match item {
        Item::Declare(_, declaration) => matches!(declaration, Declaration::Letter(_)),
        Item::Condition(_) => true,
    })
}

impl Workspace {
    /// Works out a body on a region that has just been given these letters.
    pub fn tabulate(
        &mut self,
        region: &Region,
        letters: &[NamedLetter],
        body: Body,
    ) -> Result<Tabulated, Rejection> {
        let mut table = Tabulated {
            letters: letters.to_vec(),
            total: Term::zero(),
            signs: Signs::NONE,
            cases: Vec::new(),
        };
        if let Some(region) = self.with_consequences(region.clone())? {
            let total = self.correction(region, &Term::zero(), &[], body, &mut table)?;
            table.total = total.unwrap_or_default();
        }
        Ok(table)
    }

    /// A total term that makes `guess` the value of the body, wherever that is finite in this case.
    /// `None` if it is nowhere.
    fn correction(
        &mut self,
        mut region: Region,
        guess: &Term,
        path: &[(Term, Signs)],
        body: Body,
        table: &mut Tabulated,
    ) -> Result<Option<Term>, Rejection> {
        ensure(path.len() < MAX_DEPTH, Exhausted.into())?;
        let mut correction = None;
        let outcome = body(self, &mut region).and_then(|value| {
            Ok(match value {
                Some(Finite(value)) => {
                    let signs = region.sign(&value)?;
                    let value = self.in_moments(&mut region, &value.expanded()?)?;
                    let excess = value - self.total(&mut region, guess, AS_WRITTEN)?;
                    correction = Some(if excess.vanishes()? {
                        Term::zero()
                    } else {
                        excess
                    });
                    table.signs = table.signs.join(signs);
                    Outcome::Finite
                }
                Some(Infinity) => Outcome::Infinity,
                Some(NegInfinity) => Outcome::NegInfinity,
                None => Outcome::OutOfRange,
            })
        });

        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(Missing::NoValue) => Outcome::NoValue,
            Err(Missing::Error) => Outcome::Error,
            Err(Missing::Rejected(Rejection::NeedsSign { term, wanted })) => {
                let fork = self.fork(&mut region, &term, wanted, &table.letters)?;
                return with_room(|| self.across(&region, &fork, guess, path, body, table));
            }
            Err(Missing::Rejected(rejection)) => return Err(rejection),
        };
        table.cases.push((outcome, path.to_vec()));
        Ok(correction)
    }

    /// The first branch gives the formula, and each later one corrects it where it applies.
    fn across(
        &mut self,
        region: &Region,
        Fork { term, branches }: &Fork,
        guess: &Term,
        path: &[(Term, Signs)],
        body: Body,
        table: &mut Tabulated,
    ) -> Result<Option<Term>, Rejection> {
        // The division belongs outside the binder. It may already be decided here, by a consequence
        // of this case, and there are then no two branches.
        if !self.symbols.depends_on(term, &table.letters) && branches.len() > 1 {
            let wanted = if branches.len() == 2 {
                branches[0]
            } else {
                Signs::NONZERO
            };
            let term = term.clone();
            return Err(Rejection::NeedsSign { term, wanted });
        }

        let mut total: Option<Term> = None;
        for &signs in branches {
            let Some(case) = self.restricted(region, term, signs)? else {
                continue;
            };
            let guess = guess + &total.clone().unwrap_or_default();
            let path = [path, &[(term.clone(), signs)]].concat();
            let Some(correction) = self.correction(case, &guess, &path, body, table)? else {
                continue;
            };

            total = Some(match total {
                None => correction,
                Some(total) if correction.is_empty() => total,
                Some(total) => {
                    let applies = match branches[..] {
                        [first, _] if signs != Signs::ZERO => {
                            Term::one() - self.indicator(term, first)?
                        }
                        _ => self.where_it_has(term, signs)?,
                    };
                    total + applies.times(&correction)?
                }
            });
        }
        Ok(total)
    }

    /// The total term that is 1 where a term has one of the signs, and 0 elsewhere.
    fn where_it_has(&mut self, term: &Term, signs: Signs) -> Result<Term, Rejection> {
        let role = term.as_variable().and_then(|name| self.symbols.role(name));
        match signs {
            Signs::ZERO if role.is_some_and(SymbolRole::is_zero_or_one) => Ok(Term::one() - term),
            _ => self.indicator(term, signs),
        }
    }

    /// For each case with this outcome, a monomial that is positive in it and 0 outside it.
    fn weights(&mut self, table: &Tabulated, wanted: Outcome) -> Result<Vec<Term>, Rejection> {
        // A path ends as soon as its outcome is certain.
        let is_certain = |start: &&[(Term, Signs)]| {
            let mut cases = table.cases.iter();
            cases.all(|(outcome, path)| *outcome == wanted || !path.starts_with(start))
        };
        let mut paths = Vec::new();
        for (_, path) in table.cases.iter().filter(|(outcome, _)| *outcome == wanted) {
            let shortest = (1..path.len()).map(|end| &path[..end]).find(is_certain);
            paths.push(shortest.unwrap_or(path));
        }
        paths.dedup();

        let mut weights = Vec::new();
        for path in paths {
            let mut weight = Term::one();
            for (term, signs) in path {
                let weighs_itself = *signs == Signs::POSITIVE
                    && term.as_variable().is_some()
                    && Signs::NONNEGATIVE.includes(self.natural_box(term).sign(term)?);
                let factor = match weighs_itself {
                    true => term.clone(),
                    false => self.indicator(term, *signs)?,
                };
                weight = weight.times(&factor)?;
            }
            weights.push(weight);
        }
        Ok(weights)
    }

    /// Whether the body has this outcome at some letters.
    pub fn occurs(
        &mut self,
        region: &mut Region,
        table: &Tabulated,
        wanted: Outcome,
    ) -> Result<bool, Rejection> {
        let mut counts = Vec::new();
        for weight in self.weights(table, wanted)? {
            let count = self.sum(&table.letters, &weight)?;
            counts.push(self.total(region, &count, AS_WRITTEN)?);
        }

        // Which kind of letter it is most often makes no difference, so that is asked last.
        let all: Term = counts.iter().cloned().sum();
        if self.is_count(region, &all) {
            counts = vec![all];
        }
        for count in counts {
            if has_sign(region, &count, Signs::POSITIVE)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a term of the statement that is being expanded, under no binder, is a sum of several
    /// moments, none of which has a negative term.
    pub(super) fn is_count(&self, region: &Region, term: &Term) -> bool {
        let is_moment = |(monomial, weight): &(Monomial, Rat)| {
            let part = Term::single(monomial.clone(), Rat::ONE);
            let applied = part
                .as_variable()
                .and_then(|name| self.symbols.application(name));
            weight.is_positive()
                && applied.is_some_and(|applied| applied.symbol.nonnegative_summand().is_some())
        };
        self.letters_of_statement == Some(region.letters().len())
            && term.summands().len() > 1
            && term.summands().iter().all(is_moment)
    }

    /// Whether a moment is said to be positive, although the other facts make each of its terms 0.
    pub(super) fn is_contradictory(&mut self, region: &Region) -> Result<bool, Rejection> {
        for (name, range) in region.ranges() {
            let Some(applied) = self.symbols.application(name) else {
                continue;
            };
            let (SymbolRole::Moment { over, monomial }, mut names) =
                (applied.symbol.role.clone(), applied.letters)
            else {
                continue;
            };
            if Signs::of_range(range) != Signs::POSITIVE
                || !applied.symbol.natural.contains(&Rat::ZERO)
            {
                continue;
            }

            let (mut inner, mut letters) = (region.clone(), Vec::new());
            for alphabet in &over {
                letters.push(self.new_letter(&mut inner, "", alphabet)?);
            }
            names.extend(letters.iter().map(|letter| letter.name.clone()));
            let terms = self.tabulate(&inner, &letters, &|workspace, region| {
                let term = workspace.total(region, &monomial, (&numerals(names.len()), &names))?;
                Ok(has_sign(region, &term, Signs::POSITIVE)?.then_some(Infinity))
            });
            match terms {
                Ok(terms)
                    if terms
                        .cases
                        .iter()
                        .all(|(outcome, _)| *outcome == Outcome::OutOfRange) =>
                {
                    return Ok(true);
                }
                Err(exhausted @ Rejection::Exhausted(_)) => return Err(exhausted),
                _ => {}
            }
        }
        Ok(false)
    }

    /// A binder has a value only if its body has one at all letters of its range.
    pub fn ensure_valued(&mut self, region: &mut Region, table: &Tabulated) -> Result<(), Missing> {
        if self.occurs(region, table, Outcome::Error)? {
            return Err(Missing::Error);
        }
        if self.occurs(region, table, Outcome::NoValue)? {
            return Err(Missing::NoValue);
        }
        Ok(())
    }

    /// Gives the binder's names new letters. The alphabet {0,1} is written out.
    fn opened(
        &self,
        region: &Region,
        items: &[Item],
        environment: &Environment,
    ) -> Result<Vec<Opened>, Rejection> {
        let (mut region, mut letters) = (region.clone(), Vec::new());
        let mut choices: Vec<Vec<Value>> = vec![Vec::new()];
        for item in items {
            let Item::Declare(name, declaration) = item else {
                continue;
            };
            let Declaration::Letter(sort) = declaration else {
                let place = "an optimum or a quantifier over reals or tables, in this place";
                return Err(Rejection::NoRuleFor(place.into()));
            };

            let mut tuples = vec![Vec::new()];
            for alphabet in environment.factors(std::slice::from_ref(sort))? {
                let options = if *alphabet == *BIT {
                    BITS.map(Into::into).to_vec()
                } else {
                    letters.push(self.new_letter(&mut region, name, &alphabet)?);
                    vec![letters[letters.len() - 1].name.clone()]
                };
                tuples = extended(&tuples, &options)?;
            }
            choices = extended(
                &choices,
                &Vec::from_iter(tuples.into_iter().map(Value::Letter)),
            )?;
        }

        let open = |values| Opened {
            region: region.clone(),
            letters: letters.clone(),
            values,
        };
        Ok(choices.into_iter().map(open).collect())
    }

    /// Tabulates `job`, which gets the environment under the binder. At the letters that are not in
    /// its range, the value is `outside`.
    fn tabulate_under(
        &mut self,
        opened: &Opened,
        items: &[Item],
        environment: &Environment,
        job: &dyn Fn(&mut Workspace, &mut Region, &Environment) -> Valued,
        outside: Option<Extended>,
    ) -> Result<Tabulated, Rejection> {
        self.tabulate(&opened.region, &opened.letters, &|workspace, region| {
            let (mut inner, mut values) = (environment.clone(), opened.values.iter());
            for item in items {
                match item {
                    Item::Declare(..) => inner.bound.extend(values.next().cloned()),
                    Item::Condition(formula) if workspace.holds(region, formula, &inner)? => {}
                    Item::Condition(_) => return Ok(outside.clone()),
                }
            }
            job(workspace, region, &inner).map(Some)
        })
    }

    pub(super) fn gather(
        &mut self,
        region: &mut Region,
        (gather, items, body): (Gather, &[Item], &logic::Term),
        environment: &Environment,
    ) -> Valued {
        let binder = (items, body, environment);
        let parts = each(
            self.opened(region, items, environment)?,
            |opened| match gather {
                Gather::Sum => self.sum_over(region, &opened, binder),
                Gather::Sup => self.extreme_over(region, Side::Upper, &opened, binder),
                Gather::Inf => self.extreme_over(region, Side::Lower, &opened, binder),
            },
        )?;

        let mut so_far = match gather {
            Gather::Sum => Finite(Term::zero()),
            Gather::Sup => NegInfinity,
            Gather::Inf => Infinity,
        };
        for part in parts {
            so_far = match gather {
                Gather::Sum => binary(region, Operator::Add, so_far, part)?,
                Gather::Sup => larger(region, so_far, part)?,
                Gather::Inf => -larger(region, -so_far, -part)?,
            };
        }
        Ok(so_far)
    }

    fn sum_over(&mut self, region: &mut Region, opened: &Opened, binder: Binder) -> Valued {
        let (items, body, environment) = binder;
        let value = |workspace: &mut Workspace, region: &mut Region, inner: &Environment| {
            workspace.number(region, body, inner)
        };
        let outside = Some(Finite(Term::zero()));
        let mut table = self.tabulate_under(opened, items, environment, &value, outside.clone())?;

        // A summand that is finite whichever sums are 0 keeps one formula, and so one symbol, in
        // all the cases of a proof.
        if let Some(region) = self.without_fixed_sums(&opened.region) {
            let (letters, values) = (opened.letters.clone(), opened.values.clone());
            let wider = Opened {
                region,
                letters,
                values,
            };
            match self.tabulate_under(&wider, items, environment, &value, outside) {
                Ok(general) if general.is_finite() => table.total = general.total,
                Err(exhausted @ Rejection::Exhausted(_)) => return Err(exhausted.into()),
                _ => {}
            }
        }

        self.ensure_valued(region, &table)?;
        let rises = self.occurs(region, &table, Outcome::Infinity)?;
        match (rises, self.occurs(region, &table, Outcome::NegInfinity)?) {
            (true, true) => return Err(Missing::NoValue),
            (true, false) => return Ok(Infinity),
            (false, true) => return Ok(NegInfinity),
            (false, false) => {}
        }

        let normal = self.sum(&table.letters, &table.total)?;
        let sum = self.whole_sum(&table.letters, &table.total, normal)?;
        self.with_signs(region, &sum, table.signs)
    }

    fn extreme_over(
        &mut self,
        region: &mut Region,
        side: Side,
        opened: &Opened,
        (items, body, environment): Binder,
    ) -> Valued {
        let value = |workspace: &mut Workspace, region: &mut Region, inner: &Environment| {
            workspace.number(region, body, inner)
        };
        let table = self.tabulate_under(opened, items, environment, &value, None)?;
        self.ensure_valued(region, &table)?;

        let (reached, [towards, away]) = match side {
            Side::Upper => (Infinity, [Outcome::Infinity, Outcome::NegInfinity]),
            Side::Lower => (NegInfinity, [Outcome::NegInfinity, Outcome::Infinity]),
        };
        if self.occurs(region, &table, towards)? {
            return Ok(reached);
        }

        // A letter at the other infinity is as good as out of the range.
        let range = match self.occurs(region, &table, away)? {
            true => None,
            false => Some(self.tabulate_under(
                opened,
                items,
                environment,
                &|_, _, _| Ok(Finite(Term::zero())),
                None,
            )?),
        };
        let range = range.as_ref().unwrap_or(&table);
        if !self.occurs(region, range, Outcome::Finite)? {
            return Ok(-reached);
        }

        let mut extreme = table.total.clone();
        if self.symbols.depends_on(&extreme, &table.letters) {
            let guard: Term = self.weights(range, Outcome::Finite)?.into_iter().sum();
            extreme = self.extreme(side, &table.letters, &guard, &extreme)?;
        }
        self.with_signs(region, &extreme, table.signs)
    }

    /// The value of a sum or an extreme, which is not negative in this case if none of its terms
    /// is.
    fn with_signs(&self, region: &mut Region, total: &Term, of_terms: Signs) -> Valued {
        let value = self.total(region, total, AS_WRITTEN)?;
        if Signs::NONNEGATIVE.includes(of_terms) && region.sign(&value)?.is_mixed() {
            *region = region.assuming(&value, Signs::NONNEGATIVE)?;
        }
        Ok(Finite(value))
    }

    /// Whether a formula has this truth value at some letters of a range.
    pub(super) fn is_met(
        &mut self,
        region: &mut Region,
        (items, body, truth): (&[Item], &Formula, bool),
        environment: &Environment,
    ) -> Result<bool, Missing> {
        // The letters that are looked for are marked as infinite.
        let mark = |workspace: &mut Workspace, region: &mut Region, inner: &Environment| {
            let is_it = workspace.holds(region, body, inner)? == truth;
            Ok(if is_it { Infinity } else { NegInfinity })
        };

        let found = each(self.opened(region, items, environment)?, |opened| {
            let table = self.tabulate_under(&opened, items, environment, &mark, None)?;
            self.ensure_valued(region, &table)?;
            Ok(self.occurs(region, &table, Outcome::Infinity)?)
        })?;
        Ok(found.contains(&true))
    }
}

/// The range of a binder, its body, and the environment that it stands in.
type Binder<'a> = (&'a [Item], &'a logic::Term, &'a Environment);

/// Each list with each option after it.
fn extended<T: Clone>(lists: &[Vec<T>], options: &[T]) -> Result<Vec<Vec<T>>, Rejection> {
    const MAX_CHOICES: usize = 64;
    ensure(lists.len() * options.len() <= MAX_CHOICES, Exhausted.into())?;
    let mut longer = Vec::new();
    for list in lists {
        for option in options {
            longer.push([list, std::slice::from_ref(option)].concat());
        }
    }
    Ok(longer)
}
