//! The value of a term, and the truth of a condition, in one case. A name is its definition.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::rc::Rc;
use std::sync::Arc;

use super::operations::{Valued, binary, call, finite, lowered};
use super::totals::AS_WRITTEN;
use super::workspace::{Missing, Workspace, has_sign, sign_of};
use crate::exact::{Rat, meter, with_room};
use crate::language::{
    Builtin, Expr, GENERATOR_VARIABLE, Generic, Name, Operator, Range, Relation, Side,
};
use crate::logic::{self, Argument, Body, Call, Context, Declaration, Formula, Letter, TermKind};
use crate::real::environment::{Environment, Value, first_letter};
use crate::real::extended::Extended::{self, Finite, Infinity, NegInfinity};
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::real::symbols::{BIT, BITS};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::Term;

/// What a comparison of two values comes to.
pub enum Compared {
    Decided(bool),
    /// It holds where the term has one of the signs.
    Sign(Term, Signs),
}

/// The elaborator has checked the kind of each variable.
fn ill_sorted() -> Missing {
    Rejection::IllFormed("a name stands for a value of another kind".into()).into()
}

/// Works out all the parts, so that one with no value does not hide an error in a later one.
pub fn each<Part, T>(
    parts: impl IntoIterator<Item = Part>,
    mut value_of: impl FnMut(Part) -> Result<T, Missing>,
) -> Result<Vec<T>, Missing> {
    let (mut values, mut has_value) = (Vec::new(), true);
    for part in parts {
        match value_of(part) {
            Err(Missing::NoValue) => has_value = false,
            other => values.push(other?),
        }
    }
    if has_value {
        Ok(values)
    } else {
        Err(Missing::NoValue)
    }
}

/// The value must be finite and in the range.
pub fn require_within(region: &Region, value: &Extended, range: &Range) -> Result<(), Missing> {
    let value = finite(value.clone())?;
    for (end, direction) in [(&range.lo, 1), (&range.hi, -1)] {
        if let Some(end) = end {
            let distance = (&value - Term::from(end.value.clone())).scaled(&direction.into());
            if !has_sign(region, &distance, Signs::above_zero(!end.closed))? {
                return Err(Missing::Error);
            }
        }
    }
    Ok(())
}

/// A term that was worked out in a larger case, with the value of each variable that now has one.
pub fn refreshed(region: &Region, term: &Term) -> Result<Term, Rejection> {
    let mut values = Vec::new();
    for name in term.variables() {
        if let Some(point) = region.range(&name)?.as_point() {
            values.push((name, point.clone().into()));
        }
    }
    region.substitute(term, &values)
}

impl Workspace {
    pub(super) fn number(
        &mut self,
        region: &mut Region,
        term: &logic::Term,
        environment: &Environment,
    ) -> Valued {
        meter::charge(6)?;
        let value = with_room(|| self.number_of_kind(region, &term.kind, environment))?;

        let is_of_statement = |context: &Arc<Context>| Arc::ptr_eq(context, &environment.context);
        if let (Some(source), Finite(value)) = (&term.source, &value)
            && matches!(*term.kind, TermKind::Defined(_) | TermKind::Bind(..))
            && environment.bound.is_empty()
            && self.context.as_ref().is_some_and(is_of_statement)
        {
            let quantity = (source.clone(), value.clone());
            if !self.symbols.quantities.contains(&quantity) {
                self.symbols.quantities.push(quantity);
            }
        }
        Ok(value)
    }

    fn both(
        &mut self,
        region: &mut Region,
        terms: [&logic::Term; 2],
        environment: &Environment,
    ) -> Result<[Extended; 2], Missing> {
        let values = each(terms, |term| self.number(region, term, environment))?;
        Ok(values.try_into().expect("there are two"))
    }

    fn number_of_kind(
        &mut self,
        region: &mut Region,
        kind: &TermKind,
        environment: &Environment,
    ) -> Valued {
        Ok(match kind {
            TermKind::Number(value) => Finite(value.clone().into()),
            TermKind::Infinity => Infinity,
            TermKind::Variable(variable) => match environment.value(*variable) {
                Value::Number(Finite(term)) => Finite(refreshed(region, term)?),
                Value::Number(infinite) => infinite.clone(),
                Value::Delayed(delayed) => self.number(region, &delayed.0, &delayed.1)?,
                _ => return Err(ill_sorted()),
            },
            TermKind::Size(sort) => {
                let mut size = Term::one();
                for alphabet in environment.factors(std::slice::from_ref(sort))? {
                    size = size.times(&match *alphabet == *BIT {
                        true => Rat::from(2).into(),
                        false => self.size(&alphabet)?,
                    })?;
                }
                Finite(self.total(region, &size, AS_WRITTEN)?)
            }
            TermKind::Entry(table, letters) => {
                let table = self.table(region, table, environment)?;
                Finite(self.entry(region, &table, &letters_of(letters, environment)?)?)
            }

            TermKind::Neg(inner) => -self.number(region, inner, environment)?,
            TermKind::Binary(operator, left, right) => {
                let [left, right] = self.both(region, [left, right], environment)?;
                binary(region, *operator, left, right)?
            }
            TermKind::Apply(function, arguments) => {
                let values = each(arguments, |argument| {
                    self.number(region, argument, environment)
                })?;
                call(region, *function, values)?
            }
            TermKind::Perspective { generator, p, q } => {
                let Value::Delayed(generator) = environment.value(*generator) else {
                    return Err(ill_sorted());
                };
                let p = finite(self.number(region, p, environment)?)?;
                let q = finite(self.number(region, q, environment)?)?;
                self.perspective(region, generator, p, q)?
            }
            TermKind::Generic(name, point) => {
                let point = match point {
                    Some(point) => finite(self.number(region, point, environment)?)?,
                    None => Term::zero(),
                };
                self.generic(region, *name, &point)?
            }
            TermKind::OfRealFunction(name) => {
                return Err(Rejection::NoRuleFor(name.to_string()).into());
            }
            TermKind::OfGenerator(expr, _)
                if let Some((Builtin::OfGenerator(name), [formula])) = expr.as_call()
                    && formula.is_generic_formula() =>
            {
                self.curvature(region, name)?
            }
            TermKind::OfGenerator(expr, parameters) => {
                let mut values = Vec::new();
                for (name, parameter) in parameters {
                    let value = finite(self.number(region, parameter, environment)?)?;
                    if value.mentions(GENERATOR_VARIABLE) {
                        return Err(Rejection::CapturesRatio.into());
                    }
                    values.push((name.clone(), value.written()));
                }
                lowered(region, &expr.substitute(&values))?
            }

            TermKind::Bind(gather, items, body) => {
                self.gather(region, (*gather, items, body), environment)?
            }
            TermKind::If(condition, first, second) => {
                let holds = self.holds(region, condition, environment)?;
                self.number(region, if holds { first } else { second }, environment)?
            }
            TermKind::Requires(condition, _, value) => {
                if !self.holds(region, condition, environment)? {
                    return Err(Missing::Error);
                }
                self.number(region, value, environment)?
            }

            TermKind::Defined(call) => {
                let Body::Number(body) = &call.definition.body else {
                    return Err(ill_sorted());
                };
                let inside = self.enter(region, call, environment)?;
                self.number(region, body, &inside)?
            }
            TermKind::AtLetter(variable, letter) => {
                let Value::Delayed(template) = environment.value(*variable) else {
                    return Err(ill_sorted());
                };
                let letter = letters_of(std::slice::from_ref(letter), environment)?;
                self.number(region, &template.0, &template.1.with(Value::Letter(letter)))?
            }
            TermKind::AtPair(variable, sort, laws) => {
                let Value::OfPair(alphabet, template) = environment.value(*variable) else {
                    return Err(ill_sorted());
                };
                let mut inside = template.1.clone();
                Rc::make_mut(&mut inside.alphabets)[*alphabet] =
                    environment.factors(std::slice::from_ref(sort))?;
                for law in laws {
                    inside
                        .bound
                        .push(Value::Table(self.table(region, law, environment)?));
                }
                self.number(region, &template.0, &inside)?
            }
        })
    }

    /// The environment inside a definition. Each number must be in its parameter's range.
    pub(super) fn enter(
        &mut self,
        region: &mut Region,
        call: &Call,
        outer: &Environment,
    ) -> Result<Environment, Missing> {
        let context = &call.definition.context;
        let mut alphabets = Vec::new();
        for sort in &call.sorts {
            alphabets.push(outer.factors(std::slice::from_ref(sort))?);
        }

        let delayed = |term: &logic::Term| Rc::new((term.clone(), outer.clone()));
        let arguments = call.arguments.iter().zip(&context.declarations);
        let declared = each(arguments, |(argument, parameter)| {
            Ok(match argument {
                Argument::Number(term) => {
                    let value = self.number(region, term, outer)?;
                    if let Declaration::Real(range) = &parameter.declaration {
                        require_within(region, &value, range)?;
                    }
                    Value::Number(value)
                }
                Argument::Letter(letter) => {
                    Value::Letter(letters_of(std::slice::from_ref(letter), outer)?)
                }
                Argument::Table(table) => Value::Table(self.table(region, table, outer)?),
                Argument::Generator(generator) => Value::Delayed(delayed(&generator.body)),
                Argument::OfLetter(body) => Value::Delayed(delayed(body)),
                Argument::OfPair(alphabet, body) => Value::OfPair(*alphabet, delayed(body)),
                Argument::Condition(formula) => {
                    Value::Condition(Rc::new((formula.clone(), outer.clone())))
                }
            })
        })?;

        Ok(Environment {
            context: context.clone(),
            alphabets: alphabets.into(),
            with_first_letter: outer.with_first_letter.clone(),
            declared: declared.into(),
            bound: Vec::new(),
        })
    }

    /// q f(p/q), with q f(0+) where p = 0, p f'(inf) where q = 0, and 0 where both are 0.
    fn perspective(
        &mut self,
        region: &mut Region,
        (body, environment): &(logic::Term, Environment),
        p: Term,
        q: Term,
    ) -> Valued {
        let (weight, side) = match [sign_of(region, &p)?, sign_of(region, &q)?] {
            [Less, _] | [_, Less] => return Err(Missing::Error),
            [Equal, Equal] => return Ok(Finite(Term::zero())),
            [Greater, Greater] => {
                let masses = [p.clone(), q.clone()];
                if self
                    .symbols
                    .compared
                    .iter()
                    .all(|(known, _)| *known != masses)
                {
                    self.symbols
                        .compared
                        .push((masses, region.letters().to_vec()));
                }

                let ratio = region.quotient(&p, &q)?;
                let inside = environment.with(Value::Number(Finite(ratio.clone())));
                let value = finite(self.number(region, body, &inside)?)?;
                let term = value.times(&q)?.reduced()?;
                for generator in &self.symbols.nonnegative {
                    let known =
                        region.substitute(generator, &[(GENERATOR_VARIABLE.into(), ratio.clone())]);
                    if known.is_ok_and(|known| (known - &value).vanishes() == Ok(true)) {
                        *region = region.knowing(&term, Signs::NONNEGATIVE, false)?;
                    }
                }
                return Ok(Finite(term));
            }
            [Equal, Greater] => (q, Side::Lower),
            [Greater, Equal] => (p, Side::Upper),
        };

        if body.source.as_ref().is_some_and(Expr::is_generic_formula) {
            let limit = match side {
                Side::Lower => Generic::Value,
                Side::Upper => Generic::Recession,
            };
            return self.at_zero_mass(region, weight, limit);
        }

        let (ratio, mut wider) = (Name::from("#ratio"), region.clone());
        wider.mention(&ratio, &Range::positive());
        let inside = environment.with(Value::Number(Finite(Term::var(&ratio))));
        let mut generator = match self.number(&mut wider, body, &inside) {
            Ok(Finite(term)) => term,
            Err(Missing::Rejected(Rejection::NeedsSign { term, .. })) if term.mentions(&ratio) => {
                return Err(Rejection::SignUnsettled(term).into());
            }
            Err(Missing::Rejected(rejection)) => return Err(rejection.into()),
            _ => return Err(Missing::Error),
        };
        if side == Side::Upper {
            generator = wider.quotient(&generator, &Term::var(&ratio))?;
        }

        let key = (generator, side == Side::Upper);
        let limit = match self.limits.get(&key) {
            Some(limit) => limit.clone(),
            None => wider.limit(&key.0, &ratio, &Approach::end_of(&Range::positive(), side))?,
        };
        if key.0.variables().iter().all(|name| *name == ratio) {
            self.limits.insert(key, limit.clone());
        }
        binary(region, Operator::Mul, Finite(weight), limit)
    }

    /// Compares two values. `inf <= inf` holds, and `inf < inf` does not.
    pub(super) fn compare(
        &mut self,
        region: &mut Region,
        (left, relation, right): (&logic::Term, Relation, &logic::Term),
        environment: &Environment,
    ) -> Result<Compared, Missing> {
        let [mut smaller, mut larger] = self.both(region, [left, right], environment)?;
        if matches!(relation, Relation::AtLeast | Relation::Above) {
            std::mem::swap(&mut smaller, &mut larger);
        }

        Ok(match (smaller, larger) {
            (Finite(a), Finite(b)) if relation == Relation::Equal => {
                Compared::Sign(b - a, Signs::ZERO)
            }
            (Finite(a), Finite(b)) => {
                Compared::Sign(b - a, Signs::above_zero(relation.is_strict()))
            }
            (a, b) if a == b => Compared::Decided(relation.allows(Equal)),
            (NegInfinity, _) | (_, Infinity) => Compared::Decided(relation.allows(Greater)),
            _ => Compared::Decided(false),
        })
    }

    pub fn holds(
        &mut self,
        region: &mut Region,
        formula: &Formula,
        environment: &Environment,
    ) -> Result<bool, Missing> {
        Ok(match formula {
            Formula::Compare(left, relation, right) => {
                match self.compare(region, (left, *relation, right), environment)? {
                    Compared::Decided(holds) => holds,
                    Compared::Sign(term, signs) => has_sign(region, &term, signs)?,
                }
            }
            Formula::Same(first, second) => {
                let first = letters_of(std::slice::from_ref(first), environment)?;
                let second = letters_of(std::slice::from_ref(second), environment)?;
                for (a, b) in first.iter().zip(&second).filter(|(a, b)| a != b) {
                    let [Some(a), Some(b)] = [a, b].map(|name| region.letter(name).cloned()) else {
                        return Ok(false); // They are the two bits.
                    };
                    let same = self.same([a, b])?;
                    if self.total(region, &same, AS_WRITTEN)?.is_empty() {
                        return Ok(false);
                    }
                }
                true
            }
            Formula::Not(inner) => !self.holds(region, inner, environment)?,
            Formula::And(parts) => {
                // Each part must have a value, even if another is false.
                !each(parts, |part| self.holds(region, part, environment))?.contains(&false)
            }
            Formula::All(items, body) => !self.is_met(region, (items, body, false), environment)?,
            Formula::Some(items, body) => self.is_met(region, (items, body, true), environment)?,
            Formula::Variable(variable) => {
                let Value::Condition(condition) = environment.value(*variable) else {
                    return Err(ill_sorted());
                };
                self.holds(region, &condition.0, &condition.1)?
            }
        })
    }
}

/// One letter for each factor of each of these.
pub fn letters_of(letters: &[Letter], environment: &Environment) -> Result<Vec<Name>, Missing> {
    let mut names = Vec::new();
    for letter in letters {
        match letter {
            Letter::Variable(variable) => match environment.value(*variable) {
                Value::Letter(factors) => names.extend_from_slice(factors),
                _ => return Err(ill_sorted()),
            },
            Letter::Index(index, sort) => {
                match &environment.factors(std::slice::from_ref(sort))?[..] {
                    [alphabet] if **alphabet == *BIT => names.push(BITS[*index].into()),
                    [alphabet]
                        if *index == 0 && environment.with_first_letter.contains(alphabet) =>
                    {
                        names.push(first_letter(alphabet))
                    }
                    _ => return Err(Rejection::NoRuleFor("a numbered letter".into()).into()),
                }
            }
        }
    }
    Ok(names)
}
