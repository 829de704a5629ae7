//! Puts one of the library's bounds on `exp` or `log` for a value of that function.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Instantiation, Region, Signs, Step};

use crate::budget::HALF;
use crate::search::library;
use crate::search::prove::forms::{has_variable, is_exponential};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most bounds that are used, one after another.
const MAX_BOUNDS: usize = 2;
const MAX_VALUES: usize = 10;

/// A lemma of the library that compares f(z) with a rational function of z.
struct Bound {
    function: Function,
    var: Name,
    range: Range,
    slack: Expr,
    is_lower: bool,
}

/// The term has the summand `weight`·f(`argument`).
struct Value {
    function: Function,
    argument: Term,
    weight: Term,
}

fn bounds(search: &Search) -> Vec<Bound> {
    let mut found = Vec::new();
    for lemma in library::before(&search.citing) {
        let ([(var, range)], [claim]) = (&lemma.domain.ranges[..], lemma.claim.links()) else {
            continue;
        };
        let (smaller, larger) = claim.ordered();
        for function in [Function::Exp, Function::Log] {
            let value = Expr::call(function, [Expr::var(var)]);
            if lemma.setting().is_real() && (*smaller == value || *larger == value) {
                found.push(Bound {
                    function,
                    var: var.clone(),
                    range: range.clone(),
                    slack: claim.slacks()[0].clone(),
                    is_lower: *larger == value,
                });
            }
        }
    }
    found
}

/// Each product of exponentials, whole or without one factor, as one exponential.
fn exponentials(region: &Region, term: &Term) -> Result<Vec<Value>, Stuck> {
    let mut values = Vec::new();
    for (product, weight) in term.collect_by(|atom, _| is_exponential(atom) && has_variable(atom)) {
        let kept = product.factors().iter().map(|(atom, _)| Some(atom));
        for kept in [None].into_iter().chain(kept) {
            let (outside, inside) = product.partition(|atom, _| Some(atom) == kept);
            if !inside.is_one() {
                values.push(Value {
                    function: Function::Exp,
                    argument: region.log(&Term::single(inside, Rat::ONE))?,
                    weight: weight.times(&Term::single(outside, Rat::ONE))?,
                });
            }
        }
    }
    Ok(values)
}

/// Each difference of two logarithms as that of a ratio, and each logarithm, alone or with a summand.
fn logarithms(region: &Region, term: &Term) -> Result<Vec<Value>, Stuck> {
    let is_logarithm =
        |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(Function::Log, _)) && has_variable(atom);
    let argument_of = |shape: &Monomial| match shape.factors() {
        [(atom, power)] if *power == Rat::ONE => atom.argument().cloned(),
        _ => None,
    };
    let value = |argument: Term, weight: &Term| Value {
        function: Function::Log,
        argument,
        weight: weight.clone(),
    };

    let mut single = Vec::new();
    for (shape, weight) in term.collect_by(is_logarithm) {
        single.extend(argument_of(&shape).map(|argument| value(argument, &weight)));
    }
    let mut values = Vec::new();
    for above in &single {
        for below in &single {
            if (&above.weight + &below.weight).vanishes()? {
                let ratio = region.quotient(&above.argument, &below.argument)?;
                values.push(value(ratio, &above.weight));
            }
        }
    }
    // With another summand m, w log u + m is w log(u exp(m/w)).
    let mut shifted = Vec::new();
    if let [only] = &single[..] {
        for summand in term.summands() {
            let summand = Term::from_iter([summand.clone()]);
            if summand
                .find_atom(&|atom| matches!(atom, Atom::Apply(..)))
                .is_none()
                && let Ok(shift) = region.quotient(&summand, &only.weight)
            {
                shifted.push(value(
                    only.argument.times(&region.exp(&shift)?)?,
                    &only.weight,
                ));
            }
        }
    }
    values.extend(single.into_iter().chain(shifted));
    Ok(values)
}

/// Bounds a function of a `wanted` variable. `holds` says whether a term seems to be nonnegative.
pub fn by_bounding_function(
    search: &Search,
    goal: &Goal,
    is_wanted: &dyn Fn(&Name) -> bool,
    holds: &dyn Fn(&Term) -> Result<bool, Stuck>,
) -> Found {
    let (region, (term, strict)) = (&goal.region, goal.as_sign()?);
    let mut failure = Stuck::at(goal);
    if strict || search.function_bounds.get() >= MAX_BOUNDS {
        return Err(failure);
    }

    let mut values = exponentials(region, term)?;
    values.extend(logarithms(region, term)?);
    values.retain(|value| value.argument.variables().iter().any(is_wanted));
    values.truncate(MAX_VALUES);

    for bound in bounds(search) {
        for value in values
            .iter()
            .filter(|value| value.function == bound.function)
        {
            let weight = if bound.is_lower {
                value.weight.clone()
            } else {
                -&value.weight
            };
            if region.require(&weight, Signs::NONNEGATIVE).is_ok()
                && let Some(step) = bound.at(goal, &value.argument, &weight, holds)?
            {
                let take = || search.by(goal, step);
                attempt!(
                    failure,
                    HALF,
                    nested(&search.function_bounds, MAX_BOUNDS, take)
                );
            }
        }
    }
    Err(failure)
}

impl Bound {
    /// The step that takes a multiple of the lemma from the goal, if what is left seems to hold.
    fn at(
        &self,
        goal: &Goal,
        argument: &Term,
        weight: &Term,
        holds: &dyn Fn(&Term) -> Result<bool, Stuck>,
    ) -> Result<Option<Step>, Stuck> {
        let (region, term) = (&goal.region, goal.as_sign()?.0);
        let mut informed = region.clone();
        for (end, direction) in [(&self.range.lo, Rat::ONE), (&self.range.hi, -Rat::ONE)] {
            let Some(end) = end else { continue };
            let distance = (argument - Term::from(end.value.clone())).scaled(&direction);
            let signs = Signs::above_zero(!end.closed);
            if region.require(&distance, signs).is_err() {
                if distance.as_rat().is_some() || !holds(&distance)? {
                    return Ok(None);
                }
                informed = informed.knowing(&distance, signs, false)?;
            }
        }

        let at = |value: Expr| self.slack.substitute(&[(self.var.clone(), value)]);
        let Ok(instance) = informed.read(&at(argument.written())) else {
            return Ok(None);
        };
        let rest = term - weight.times(&instance)?;
        if !rest.vanishes()? && !holds(&rest)? {
            return Ok(None);
        }

        let var = region.fresh("z");
        Ok(Some(Step::Instance {
            lemma: at(Expr::var(&var)),
            bindings: vec![Instantiation {
                var,
                range: self.range.clone(),
                value: argument.written(),
            }],
            weight: weight.written(),
        }))
    }
}
