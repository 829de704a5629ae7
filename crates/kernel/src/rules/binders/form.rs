//! What the form of a term with binders says about its values, where the hypotheses hold.

use super::stated::{Stated, conditions_in, explicit, has_value, is_of_reals, links_of};
use crate::exact::with_room;
use crate::language::{
    Binder, Builtin, Comparison, Expr, Form, Generic, Kind, Name, OfLaws, Operator, Range,
    Relation, Set, prelude,
};
use crate::rejection::{Rejection, ensure};
use crate::rules::values::{Extent, of_function};
use crate::signs::Signs;

const REAL: Extent = Extent::finite(Signs::ANY);
const MASS: Extent = Extent::finite(Signs::NONNEGATIVE);

/// The names that are bound around a term, and the comparisons that hold there.
#[derive(Clone)]
struct Surroundings<'a> {
    stated: &'a Stated,
    bound: Vec<(Name, Option<Set>)>,
    known: Vec<Comparison>,
}

impl Stated {
    /// The extent of a term, of the entries of a table, or of a condition taken as 0 or 1.
    pub(super) fn extent(&self, expr: &Expr) -> Result<Extent, Rejection> {
        let condition = if expr.is_condition() {
            expr.clone()
        } else {
            has_value(expr)
        };
        let read = Comparison::that(condition);
        let mut comparisons = vec![&read];
        if expr.descendants().any(|part| part.as_size().is_some()) {
            comparisons.extend(self.comparisons());
        }
        let (context, _) = explicit(&self.region.domain(), &comparisons)?;

        // These are errors even under a binder that skips the points with no value.
        if context.has_written_laws || expr.descendants().any(has_parameter) {
            return Ok(Extent::UNKNOWN);
        }
        let surroundings = Surroundings {
            stated: self,
            bound: Vec::new(),
            known: self.given.clone(),
        };
        surroundings.of(expr)
    }

    /// The extent of a term that always has a value.
    pub(super) fn total(&self, expr: &Expr) -> Result<Extent, Rejection> {
        let extent = self.extent(expr)?;
        let is_total = !extent.has_gaps && !extent.may_err;
        ensure(is_total, Rejection::MayLackValue(expr.clone()))?;
        Ok(extent)
    }

    pub(super) fn ensure_no_error(&self, comparison: &Comparison) -> Result<(), Rejection> {
        for side in comparison.sides() {
            let may_err = self.extent(side)?.may_err;
            ensure(!may_err, Rejection::MayLackValue(side.clone()))?;
        }
        Ok(())
    }

    /// A statement of real numbers alone says that its claim is defined at every point. A step must
    /// show that itself if the goals that it leaves would not.
    pub(super) fn ensure_defined_if_real(&self) -> Result<(), Rejection> {
        if is_of_reals(&self.region.domain(), self.comparisons()) {
            for side in self.claim.sides() {
                self.total(side)?;
            }
        }
        Ok(())
    }

    /// Whether the form of the term shows that it is always a real number.
    pub fn is_real_number(&self, expr: &Expr) -> bool {
        self.total(expr).is_ok_and(Extent::is_finite)
    }
}

/// Whether it is a family of laws, or a divergence with a parameter or a generator that is written
/// out. Either may be outside its range.
fn has_parameter(expr: &Expr) -> bool {
    match expr.as_call() {
        Some((Builtin::OfLaws(OfLaws::Family(_)), _)) => true,
        Some((Builtin::Divergence(_) | Builtin::OfPair(_) | Builtin::OfGenerator(_), inside)) => {
            !inside.iter().all(Expr::is_generic_formula)
        }
        _ => false,
    }
}

/// The first extent, which has no value or is in error wherever the second has none or is.
fn after(extent: Extent, earlier: Extent) -> Extent {
    Extent {
        has_gaps: extent.has_gaps || earlier.has_gaps,
        may_err: extent.may_err || earlier.may_err,
        ..extent
    }
}

/// The first extent, which is in error unless the argument is a real number.
fn at_real(extent: Extent, argument: Extent) -> Extent {
    let may_err = extent.may_err || !argument.is_finite();
    after(Extent { may_err, ..extent }, argument)
}

/// The same for a call on a generator, whose formula may also give an infinite argument a value.
fn of_generator_at(mut extent: Extent, argument: Extent) -> Extent {
    if !argument.is_finite() {
        (extent.rises, extent.falls) = (true, true);
    }
    at_real(extent, argument)
}

impl Surroundings<'_> {
    fn of(&self, expr: &Expr) -> Result<Extent, Rejection> {
        let mut extent = with_room(|| self.by_form(expr))?;

        // A side of a comparison that holds has a value.
        for known in &self.known {
            let (smaller, larger) = known.ordered();
            let [is_smaller, is_larger] =
                [smaller, larger].map(|side| side.is_same_up_to_bound_names(expr));
            let is_strict = known.relation.is_strict();
            if is_smaller || is_larger {
                (extent.has_gaps, extent.may_err) = (false, false);
            }
            extent.rises &= !(is_smaller && is_strict);
            extent.falls &= !(is_larger && is_strict);
            if is_larger && matches!(smaller.kind(), Kind::Number(_)) {
                extent.signs = extent.signs.meet(Signs::above_zero(is_strict));
                extent.falls = false;
            }
        }
        Ok(extent)
    }

    /// An extent that holds for each of the terms.
    fn of_any<'e>(&self, terms: impl IntoIterator<Item = &'e Expr>) -> Result<Extent, Rejection> {
        let mut any = Extent::finite(Signs::NONE);
        for term in terms {
            any = any.or(self.of(term)?);
        }
        Ok(any)
    }

    fn set_of(&self, name: &Name) -> Option<Option<Set>> {
        match self.bound.iter().rfind(|(other, _)| other == name) {
            Some((_, set)) => Some(set.clone()),
            None => Some(Some(self.stated.region.domain().set(name)?.clone())),
        }
    }

    fn by_form(&self, expr: &Expr) -> Result<Extent, Rejection> {
        let region = &self.stated.region;
        if expr.is_number() && expr.generators().next().is_none() {
            match region.lower(expr) {
                Ok(term) => return Ok(Extent::finite(region.sign(&term)?)),
                Err(exhausted @ Rejection::Exhausted(_)) => return Err(exhausted),
                Err(_) => {}
            }
        }

        Ok(match expr.kind() {
            Kind::Neg(inner) => self.of(inner)?.negated(),
            Kind::Binary(operator, left, right) => {
                let (first, second) = (self.of(left)?, self.of(right)?);
                match operator {
                    Operator::Add => first.plus(second),
                    Operator::Sub => first.plus(second.negated()),
                    Operator::Mul => first.times(second),
                    Operator::Div => first.times(second.reciprocal()),
                    Operator::Pow if *right == Expr::integer(2) => {
                        let signs = Signs::above_zero(!first.signs.includes(Signs::ZERO));
                        after(
                            Extent {
                                rises: !first.is_finite(),
                                ..Extent::finite(signs)
                            },
                            first,
                        )
                    }
                    Operator::Pow => Extent::UNKNOWN,
                }
            }
            Kind::Call(builtin, arguments) => self.of_call(*builtin, arguments)?,
            Kind::Form(Form::Named(name), _) => match self.set_of(name) {
                Some(Some(Set::Reals(range) | Set::Functions(_, range))) => {
                    Extent::finite(Signs::of_range(&range))
                }
                Some(_) => MASS,
                None if **name == *"inf" => Extent::up_to_infinity(Signs::POSITIVE),
                None => Extent::UNKNOWN,
            },
            Kind::Form(Form::Apply(_), children) => self.of_application(expr, children)?,
            Kind::Form(Form::Chain(_), sides) => after(MASS, self.of_any(sides)?),
            Kind::Form(Form::Bind(_), _) => self.of_binder(expr)?,
            _ => Extent::UNKNOWN,
        })
    }

    fn of_call(&self, builtin: Builtin, arguments: &[Expr]) -> Result<Extent, Rejection> {
        Ok(match (builtin, arguments) {
            (Builtin::Real(function), _) => {
                let extents = arguments.iter().map(|argument| self.of(argument));
                of_function(function, &extents.collect::<Result<Vec<_>, _>>()?)
            }
            (Builtin::OfLaws(OfLaws::Between), [name, laws @ ..]) => {
                let range = match name.as_call() {
                    _ if name.is_generic_divergence() => Some((Range::nonnegative(), true)),
                    Some((name, _)) => prelude::entry(name.name()).and_then(|entry| entry.range()),
                    None => None,
                };
                let Some((range, rises)) = range else {
                    return Ok(Extent::UNKNOWN);
                };
                let divergence = Extent {
                    rises,
                    ..Extent::finite(Signs::of_range(&range))
                };
                after(divergence, self.of_any(laws)?)
            }

            (Builtin::OfGenerator(_), _) if self.known.iter().any(Comparison::is_condition34) => {
                Extent::finite(Signs::POSITIVE)
            }
            (Builtin::Generic(Generic::Condition34), _) => MASS,
            (Builtin::Generic(Generic::Recession), _) => Extent::up_to_infinity(Signs::ANY),
            (Builtin::Generic(Generic::Conjugate), [_, slope]) => {
                of_generator_at(Extent::up_to_infinity(Signs::ANY), self.of(slope)?)
            }
            (Builtin::Generic(Generic::Value), [_, point]) => {
                let point = self.of(point)?;
                let value = Extent {
                    rises: point.signs != Signs::POSITIVE,
                    may_err: !point.is_nonnegative(),
                    ..REAL
                };
                of_generator_at(value, point)
            }
            _ => Extent::UNKNOWN,
        })
    }

    fn of_application(&self, expr: &Expr, children: &[Expr]) -> Result<Extent, Rejection> {
        let (head, arguments) = children.split_first().expect("a call has a head");
        let Some(name) = head.as_named() else {
            return Ok(after(self.of(head)?, self.of_any(arguments)?));
        };

        Ok(match (self.set_of(name), &**name, arguments) {
            (Some(Some(Set::RealFunctions(over, values))), _, [point]) => {
                let (region, extent) = (&self.stated.region, self.of(point)?);
                let evident = extent.signs.range();
                let is_inside = evident.meet(&over) == evident
                    || region
                        .lower(point)
                        .is_ok_and(|term| region.require_within(&term, &over).is_ok());
                let value = Extent {
                    may_err: !is_inside,
                    ..Extent::finite(Signs::of_range(&values))
                };
                at_real(value, extent)
            }
            (Some(_), _, _) => after(self.of(head)?, self.of_any(arguments)?),
            (None, _, _) if expr.as_size().is_some() => Extent::finite(Signs::POSITIVE),
            (None, "if", [condition, branches @ ..]) => {
                after(self.of_any(branches)?, self.of(condition)?)
            }
            // Its value is a law or an indicator, if all its arguments are of their kinds.
            (None, _, _)
                if prelude::entry(name).is_some_and(|entry| entry.field("total").is_some()) =>
            {
                after(MASS, self.of_any(arguments)?)
            }
            _ => Extent::UNKNOWN,
        })
    }

    fn of_binder(&self, expr: &Expr) -> Result<Extent, Rejection> {
        let (binder, items, body) = expr.as_binder().expect("it is a binder");
        let (mut inside, mut of_items) = (self.clone(), Extent::finite(Signs::NONE));
        for item in items {
            match item.kind() {
                Kind::Form(Form::Member(..), _) => {}
                Kind::Form(Form::Drawn(_), law) => of_items = of_items.or(inside.of(&law[0])?),
                _ => of_items = of_items.or(inside.of(item)?),
            }
            inside.bind(item)?;
        }
        inside.known.extend(self.known_at_each(items)?);
        let term = after(inside.of(body)?, of_items);
        let may_be_empty = items.iter().any(Expr::is_condition);

        // The points with no value are skipped, and the others need not attain the optimum.
        if items.iter().any(Expr::is_infinite_range) {
            let is_nonnegative = binder == Binder::Inf && term.is_nonnegative();
            return Ok(match is_nonnegative {
                _ if binder.is_quantifier() => MASS,
                true => Extent::up_to_infinity(Signs::NONNEGATIVE),
                false => Extent {
                    rises: true,
                    falls: true,
                    ..REAL
                },
            });
        }

        let infinity = Extent::up_to_infinity(Signs::POSITIVE);
        Ok(match binder {
            Binder::Sum | Binder::Mean if may_be_empty => {
                term.plus(term).or(Extent::finite(Signs::ZERO))
            }
            Binder::Sum | Binder::Mean => term.plus(term),
            Binder::Max | Binder::Sup if may_be_empty => term.or(infinity.negated()),
            Binder::Min | Binder::Inf if may_be_empty => term.or(infinity),
            Binder::Max | Binder::Sup | Binder::Min | Binder::Inf => term,
            Binder::Function => at_real(Extent::finite(term.signs), term),
            // An infinite term meets inf-inf.
            Binder::Variance => {
                let has_gaps = !term.is_finite();
                after(Extent { has_gaps, ..MASS }, term)
            }
            Binder::Probability | Binder::ForAll | Binder::Exists => after(MASS, term),
            Binder::Law => Extent::UNKNOWN,
        })
    }

    /// What is known for each letter that one law draws, under the same name as in these items.
    fn known_at_each(&self, items: &[Expr]) -> Result<Vec<Comparison>, Rejection> {
        let mut known = Vec::new();
        for hypothesis in &self.known {
            if let Some((Binder::ForAll, [other], body)) =
                hypothesis.as_condition().and_then(Expr::as_binder)
                && let [item] = items
                && matches!(item.kind(), Kind::Form(Form::Drawn(_), _))
                && item == other
            {
                known.extend(links_of(body)?);
            }
        }
        Ok(known)
    }

    /// Goes past one item. What was known of a name that it hides is forgotten.
    fn bind(&mut self, item: &Expr) -> Result<(), Rejection> {
        let mut conditions = conditions_in(std::slice::from_ref(item))?;
        if let Kind::Form(form, law) = item.kind() {
            for name in form.bound_names() {
                let has_it =
                    |known: &Comparison| known.sides().iter().any(|side| side.mentions(name));
                self.known.retain(|known| !has_it(known));
                if law.iter().any(|law| law.mentions(name)) {
                    conditions.clear();
                }

                let set = match form {
                    Form::Member(_, set) => set.clone(),
                    _ => None,
                };
                self.bound.push((name.clone(), set));
            }
        }
        conditions.retain(|stated| stated.relation != Relation::Equal);
        self.known.extend(conditions);
        Ok(())
    }
}
