//! The values of conditions, and of binders over letters and events.
//!
//! Where enclosures cannot decide a condition, the result holds the values for both answers.

use std::cmp::Ordering;

use pinsker_kernel::language::{Expr, Relation};
use pinsker_kernel::logic::Gather;

use super::machine::{Arithmetic, Held, Machine, Valued, between, located};
use super::node::{Condition, Loop, Node, Shared};
use super::operations::ordered;
use crate::fault::LocatedFault;
use crate::interval::{Fault, Value};

/// On more letters, the events alone are beyond the limit on terms.
const MAX_LETTERS_OF_EVENTS: usize = 27;

/// A fault on one side of an undecided condition may not be met at all.
fn in_doubt(fault: LocatedFault) -> LocatedFault {
    located(Fault::Undecided, &fault.place)
}

/// The value of a binder with an empty range.
pub(super) fn of_nothing<N: Arithmetic>(gather: Gather) -> Value<N> {
    match gather {
        Gather::Sum => Value::integer(0),
        Gather::Sup => -Value::INFINITY,
        Gather::Inf => Value::INFINITY,
    }
}

pub(super) fn joined<N: Arithmetic>(gather: Gather, so_far: Value<N>, term: Value<N>) -> Value<N> {
    match gather {
        Gather::Sum => so_far + term,
        Gather::Sup => so_far.max(term),
        Gather::Inf => so_far.min(term),
    }
}

/// larger - smaller, which is 0 for two equal infinities.
fn difference<N: Arithmetic>(smaller: Value<N>, larger: Value<N>) -> Value<N> {
    match larger - smaller {
        Value::Fault(_) => Value::integer(0),
        difference => difference,
    }
}

/// The slack of `difference > 0`. It is -1 at 0, where the condition fails.
fn strictly<N: Arithmetic>(difference: Value<N>) -> Value<N> {
    match difference.sign() {
        Some(Ordering::Equal) => Value::integer(-1),
        Some(_) => difference,
        None => between(&difference, &Value::integer(-1)),
    }
}

impl<N: Arithmetic> Machine<'_, N> {
    /// Calls `visit` at each point of a range, and tells it whether the point is certainly in it.
    pub(super) fn each<F>(
        &mut self,
        loops: &[Loop],
        is_sure: bool,
        place: &Expr,
        visit: &mut F,
    ) -> Result<(), LocatedFault>
    where
        F: FnMut(&mut Self, bool) -> Result<(), LocatedFault>,
    {
        let Some((first, inner)) = loops.split_first() else {
            return visit(self, is_sure);
        };

        match first {
            Loop::Letters(cell, size) => {
                for letter in 0..self.size(size, place)? {
                    self.count(1, place)?;
                    self.assign(*cell, Held::Letter(letter));
                    match inner {
                        [] => visit(self, is_sure)?,
                        _ => self.each(inner, is_sure, place, visit)?,
                    }
                }
                Ok(())
            }
            Loop::Events(cell, size) => {
                let letters = self.size(size, place)?;
                if letters > MAX_LETTERS_OF_EVENTS {
                    return Err(located(Fault::Undecided, place));
                }
                for event in 0..1i64 << letters {
                    self.count(1, place)?;
                    let row = (0..letters)
                        .map(|letter| N::integer(event >> letter & 1))
                        .collect();
                    self.assign(*cell, Held::Rows(vec![row].into()));
                    self.each(inner, is_sure, place, visit)?;
                }
                Ok(())
            }
            Loop::Condition(condition) => match self.holds(condition)? {
                Some(true) => self.each(inner, is_sure, place, visit),
                Some(false) => Ok(()),
                None => self.each(inner, false, place, visit).map_err(in_doubt),
            },
        }
    }

    pub(super) fn gather(
        &mut self,
        gather: Gather,
        loops: &[Loop],
        body: &Node,
        place: &Expr,
    ) -> Valued<N> {
        // For an extreme, `doubtful` is that of the terms that may not be in the range.
        let (mut total, mut doubtful) = (of_nothing(gather), None);
        self.each(loops, true, place, &mut |machine, is_sure| {
            let mut term = machine.value(body)?;
            if !is_sure && gather != Gather::Sum {
                let so_far = doubtful.take().unwrap_or(of_nothing(gather));
                doubtful = Some(joined(gather, so_far, term));
                return Ok(());
            }

            if !is_sure {
                term = between(&term, &Value::integer(0));
            }
            total = joined(gather, std::mem::replace(&mut total, Value::INFINITY), term);
            Ok(())
        })?;

        if let Some(doubtful) = doubtful {
            return Ok(between(&total, &joined(gather, total.clone(), doubtful)));
        }
        Ok(self.repeated(total, gather, loops))
    }

    /// The value of a binder, given that over one letter of each kind.
    pub(super) fn repeated(&self, mut total: Value<N>, gather: Gather, loops: &[Loop]) -> Value<N> {
        for variable in loops {
            if let (Gather::Sum, Loop::Letters(_, size)) = (gather, variable)
                && let repeats @ 2.. = self.repeats(size)
            {
                total = total * Value::integer(repeats as i64);
            }
        }
        total
    }

    /// `None` if the enclosures cannot tell.
    pub(super) fn holds(&mut self, condition: &Condition) -> Result<Option<bool>, LocatedFault> {
        let answer = match condition {
            Condition::Compare(left, relation, right) => {
                let [smaller, larger] = ordered([left, right], *relation);
                self.compare(smaller, *relation, larger)?
            }
            Condition::Same([first, second]) => Some(self.letter(first) == self.letter(second)),
            Condition::Not(inner) => self.holds(inner)?.map(|holds| !holds),
            Condition::And(parts) => {
                // Each part must have a value, even if another is false.
                let mut answer = Some(true);
                for part in parts {
                    answer = match (answer, self.holds(part)?) {
                        (Some(false), _) | (_, Some(false)) => Some(false),
                        (so_far, next) => so_far.and(next),
                    };
                }
                answer
            }
        };
        self.has_hedged |= answer.is_none();
        Ok(answer)
    }

    fn compare(
        &mut self,
        smaller: &Node,
        relation: Relation,
        larger: &Node,
    ) -> Result<Option<bool>, LocatedFault> {
        if self.needs_bounds([smaller, larger]) {
            return Ok(self.compare_by_bounds(smaller, relation, larger)?.0);
        }

        // An enclosure that ends at 0 has no sign, and may yet settle the relation.
        let slack = difference(self.value(smaller)?, self.value(larger)?);
        Ok(match (slack.sign(), slack.finite(), relation) {
            (Some(order), ..) => Some(relation.allows(order)),
            (_, Some(slack), Relation::AtMost | Relation::AtLeast) if slack.is_nonnegative() => {
                Some(true)
            }
            (_, Some(slack), Relation::Below | Relation::Above) if slack.neg().is_nonnegative() => {
                Some(false)
            }
            _ => None,
        })
    }

    /// A number that is at least 0 if the condition holds, and is negative if it does not.
    pub(super) fn slack(&mut self, condition: &Condition) -> Valued<N> {
        Ok(match condition {
            Condition::Compare(left, relation, right) if !self.needs_bounds([left, right]) => {
                let [smaller, larger] = ordered([left, right], *relation);
                let difference = difference(self.value(smaller)?, self.value(larger)?);
                match relation {
                    Relation::AtMost | Relation::AtLeast => difference,
                    Relation::Below | Relation::Above => strictly(difference),
                    Relation::Equal => -difference.abs(),
                }
            }
            Condition::And(parts) => {
                let mut least = Value::INFINITY;
                for part in parts {
                    least = least.min(self.slack(part)?);
                }
                least
            }
            Condition::Compare(..) | Condition::Same(_) | Condition::Not(_) => {
                match self.holds(condition)? {
                    Some(holds) => Value::integer(if holds { 1 } else { -1 }),
                    None => between(&Value::integer(-1), &Value::integer(1)),
                }
            }
        })
    }

    pub(super) fn branch(
        &mut self,
        condition: &Condition,
        [first, second]: &[Shared; 2],
    ) -> Valued<N> {
        match self.holds(condition)? {
            Some(holds) => self.value(if holds { first } else { second }),
            None => Ok(between(
                &self.value(first).map_err(in_doubt)?,
                &self.value(second).map_err(in_doubt)?,
            )),
        }
    }

    /// Where the condition fails, the input is in error for this reason.
    pub(super) fn require(
        &mut self,
        condition: &Condition,
        reason: &'static str,
        place: &Expr,
    ) -> Result<(), LocatedFault> {
        match self.holds(condition)? {
            Some(false) => Err(located(Fault::OutOfDomain(reason), place)),
            None if !N::IS_GUESS => Err(located(Fault::Undecided, place)),
            Some(true) | None => Ok(()),
        }
    }
}
