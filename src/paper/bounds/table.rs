//! A table of bounds, computed at rising precision.

use pinsker_error::Error;
use pinsker_evaluate::interval::{Certified, Fault, Number, Value, precision_for, with_precision};
use pinsker_kernel::exact::meter;

use super::claims::{Claims, behind};
use crate::decide::Options;

/// The precision is doubled at most this often.
const REFINEMENTS: u32 = 3;

/// One bound.
#[derive(Clone, Debug)]
pub struct Bound {
    pub(crate) name: &'static str,
    pub(crate) source: String,
    claim: Option<&'static str>,
    pub(crate) value: Option<Number>,
    pub(crate) note: Option<String>,
    pub(crate) tightest: bool,
}

impl Bound {
    /// Its key in JSON, such as `le-cam`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// `None` if the bound does not apply, or was left out.
    pub fn value(&self) -> Option<&Number> {
        self.value.as_ref()
    }

    /// The id of the proved claim that makes it a bound, in [`Suite::paper`](crate::Suite::paper).
    /// `None` for a row that is not known to be a bound, and so has no value.
    pub fn claim(&self) -> Option<&str> {
        self.claim
    }

    /// Why it has no value, or why it is vacuous.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Whether it is certain that no other bound in its table is smaller.
    pub fn is_tightest(&self) -> bool {
        self.tightest
    }
}

/// Bounds with the gaps that they are for. It prints as the `bounds` command does.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub(crate) title: String,
    pub(crate) gap: Option<Number>,
    pub(crate) bounds: Vec<Bound>,
    pub(crate) pp_gap: Option<Number>,
    pub(crate) pp_bounds: Vec<Bound>,
    pub(crate) notes: Vec<String>,
}

impl Bounds {
    /// The gap (2) between test risk and training loss, where it is known.
    pub fn gap(&self) -> Option<&Number> {
        self.gap.as_ref()
    }

    /// The main bounds: on that gap, or for a shift alone on the gap (3).
    pub fn bounds(&self) -> &[Bound] {
        &self.bounds
    }

    /// The value of the main bound with this name.
    pub fn get(&self, name: &str) -> Option<&Number> {
        self.bounds.iter().find(|bound| bound.name == name)?.value()
    }

    /// The gap (3) between the risks under the two laws, where it is known.
    pub fn pp_gap(&self) -> Option<&Number> {
        self.pp_gap.as_ref()
    }

    /// The bounds on that gap.
    pub fn pp_bounds(&self) -> &[Bound] {
        &self.pp_bounds
    }
}

/// A bound at the precision in force.
#[derive(Clone, Debug)]
pub(crate) enum BoundValue {
    Value(Value<Certified>),
    /// Between two values, which more precision would not bring closer.
    Between([Value<Certified>; 2]),
    Omitted(String),
}

#[derive(Clone, Debug)]
pub(crate) struct BoundRow {
    pub name: &'static str,
    pub source: String,
    pub entry: BoundValue,
    /// Why it would be infinite.
    pub if_infinite: &'static str,
    /// The bounds that it is never above, by a theorem.
    pub below: &'static [&'static str],
}

impl BoundRow {
    pub fn new(name: &'static str, source: impl Into<String>, entry: BoundValue) -> BoundRow {
        BoundRow {
            name,
            source: source.into(),
            entry,
            if_infinite: "the divergence is infinite",
            below: &[],
        }
    }

    fn ends(&self) -> Option<[&Value<Certified>; 2]> {
        match &self.entry {
            BoundValue::Value(Value::Fault(_)) | BoundValue::Omitted(_) => None,
            BoundValue::Value(value) => Some([value, value]),
            BoundValue::Between([lo, hi]) => Some([lo, hi]),
        }
    }
}

/// A gap and its bounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct GapColumn {
    pub gap: Option<Value<Certified>>,
    pub rows: Vec<BoundRow>,
    pub claims: Claims,
}

impl GapColumn {
    /// A value that is 0, and enclosed, never gets relative accuracy; it is done once it is far
    /// below the digits.
    fn is_settled(&self, digits: usize) -> bool {
        let values = self.rows.iter().filter_map(|row| {
            if let BoundValue::Value(value) = &row.entry {
                Some(value)
            } else {
                None
            }
        });
        let is_tiny = |number: &Number| {
            [number.lo(), number.hi()].iter().all(|end| {
                end.parse()
                    .is_ok_and(|end: f64| end.abs() < 0.1f64.powi(digits as i32))
            })
        };
        values.chain(&self.gap).all(|value| {
            let number = Number::between(value, value, digits);
            number.is_accurate()
                || is_tiny(&number)
                || matches!(value, Value::Fault(fault) if *fault != Fault::Undecided)
        })
    }

    /// A bound of `width` or more says nothing.
    fn finish(
        &self,
        width: Option<&Value<Certified>>,
        digits: usize,
    ) -> (Option<Number>, Vec<Bound>) {
        // Certain, by a theorem or because the enclosures are in order. A row with no value is no
        // rival.
        let is_at_most = |row: &BoundRow, other: &BoundRow| match (row.ends(), other.ends()) {
            (Some([_, hi]), Some([other_lo, _])) => {
                row.name == other.name
                    || row.below.contains(&other.name)
                    || hi.compare(other_lo).is_some_and(|order| order.is_le())
            }
            (first, _) => first.is_some(),
        };

        let bound = |row: &BoundRow| {
            let is_infinite = matches!(row.ends(), Some([Value::Infinite { .. }, _]));
            let note = match (&row.entry, row.ends()) {
                (BoundValue::Omitted(reason), _) => Some(reason.clone()),
                (_, None) => Some("it could not be evaluated".into()),
                _ if is_infinite => Some(format!("vacuous: {}", row.if_infinite)),
                (_, Some([lo, _])) => match width.and_then(|width| lo.compare(width)) {
                    Some(order) if order.is_ge() => Some("vacuous: no gap exceeds b - a".into()),
                    _ => None,
                },
            };

            let tightest = !is_infinite
                && row.ends().is_some()
                && self.rows.iter().all(|other| is_at_most(row, other));

            // A bound that is never below this one gives another upper end for its enclosure.
            let value = match &row.entry {
                BoundValue::Between([lo, hi]) => {
                    let mut least = hi.clone();
                    for other in &self.rows {
                        if row.below.contains(&other.name)
                            && let Some([_, other_hi]) = other.ends()
                        {
                            least = least.min(other_hi.clone());
                        }
                    }
                    Some(Number::between(lo, &least, digits))
                }
                BoundValue::Value(_) | BoundValue::Omitted(_) => {
                    row.ends().map(|[lo, hi]| Number::between(lo, hi, digits))
                }
            };

            Bound {
                name: row.name,
                source: row.source.clone(),
                claim: behind(self.claims, row.name),
                value,
                note,
                tightest,
            }
        };

        let gap = self
            .gap
            .as_ref()
            .map(|gap| Number::between(gap, gap, digits));
        (gap, self.rows.iter().map(bound).collect())
    }
}

impl Bounds {
    /// Runs `compute`, which gives the main column and the PP column, until they have the digits
    /// asked for.
    pub(crate) fn compute(
        title: String,
        width: Option<Value<Certified>>,
        options: &Options,
        compute: impl Fn() -> Result<[GapColumn; 2], Error>,
    ) -> Result<Bounds, Error> {
        let digits = options.value_digits();
        let table = || -> Result<(Bounds, bool), Error> {
            let [main, pp] = compute()?;
            let (gap, bounds) = main.finish(width.as_ref(), digits);
            let (pp_gap, pp_bounds) = pp.finish(width.as_ref(), digits);
            let table = Bounds {
                title: title.clone(),
                gap,
                bounds,
                pp_gap,
                pp_bounds,
                notes: Vec::new(),
            };
            Ok((table, main.is_settled(digits) && pp.is_settled(digits)))
        };
        let at = |doublings: u32| with_precision(precision_for(digits) << doublings, table);

        let (mut best, mut is_settled) = at(0)?;
        for doublings in 1..=REFINEMENTS {
            if is_settled || meter::remaining() == 0 {
                break;
            }
            // A round that ran out of steps may have left rows out, so the earlier table is kept.
            match at(doublings) {
                Ok(finer) if meter::remaining() > 0 => (best, is_settled) = finer,
                _ => break,
            }
        }
        Ok(best)
    }
}
