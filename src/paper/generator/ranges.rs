//! The values of a family's parameter for which a property holds.
//!
//! The range is cut at simple numbers. Each cut is a member, which is decided by itself. Between
//! two cuts the kernel is asked for one proof: of the property, or that the counterexample of a
//! neighbouring member is one throughout. A part that neither settles is cut again.

use std::collections::VecDeque;

use pinsker_error::Error;
use pinsker_evaluate::FamilyMember;
use pinsker_evaluate::interval::{Certified, Number, Value, from_rug, to_rug};
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Claim, Domain, End, Expr, Name, Parsed, Range, Side};
use pinsker_kernel::{Goal, Step, apply};

use super::failure::GeneratorFailure;
use super::subadditivity;
use super::subject::Examined;
use crate::budget::{QUARTER, THIRD};
use crate::decide::{Grounds, Outcome, Verdict, decide, try_proof};
use crate::notation;
use crate::search::numeric::{middle, simplest_between};

/// The work for one member, or for one part of the range.
const WORK: u64 = 3_000_000;
const MAX_CUTS: usize = 100;
/// A part this narrow is not cut, and may stand as the enclosure of an end.
const DIGITS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Convex,
    Condition34,
    Subadditive,
}

impl Property {
    pub const ALL: [Property; 3] = [
        Property::Convex,
        Property::Condition34,
        Property::Subadditive,
    ];

    pub(super) fn claim(self, generator: &Expr) -> Claim {
        match self {
            Property::Convex => Claim::Convex(generator.clone()),
            Property::Condition34 => Claim::Condition34(generator.clone()),
            Property::Subadditive => Claim::Compare(subadditivity::claim(generator)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum PropertyStatus {
    Holds,
    /// The property is refuted, or is not applicable.
    Fails,
    Undecided,
}

/// A partition of the parameter's range, in increasing order. Neighbours differ in their status.
#[derive(Clone, Debug)]
pub(crate) struct Ranges {
    pub property: Property,
    pub parameter: Name,
    parts: Vec<(Range, PropertyStatus)>,
    /// A proof for each part on which the property holds, or none if some part has no single proof.
    pub proofs: Vec<(Span, Outcome)>,
}

/// A range whose ends may be known only to lie in narrow enclosures.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub ends: [Number; 2],
    pub is_closed: [bool; 2],
}

/// What is known of the member at a cut.
#[derive(Clone)]
enum MemberAtCut {
    Holds,
    Fails(Option<GeneratorFailure>),
    /// There is no such member: the hypotheses exclude it, or the end is open.
    Absent,
    Undecided,
}

struct GeneratorFamily<'a> {
    subject: &'a Examined<'a>,
    parameter: &'a Name,
    property: Property,
    /// The property, for the whole family.
    parsed: Parsed,
}

impl Ranges {
    /// `of_all` is the result for the whole family.
    pub(super) fn of(
        subject: &Examined,
        parameter: &Name,
        property: Property,
        of_all: &Outcome,
        is_zero_at_one: bool,
    ) -> Result<Ranges, Error> {
        let mut parsed = notation::parse(&subject.without_abbreviations()?)?;
        parsed.claim = property.claim(&subject.generator);
        let whole = assumed_range(&parsed, parameter);
        if of_all.verdict() == Verdict::Proved {
            return Ok(Ranges {
                property,
                parameter: parameter.clone(),
                proofs: vec![(Span::of(&whole, [None, None]), of_all.clone())],
                parts: vec![(whole, PropertyStatus::Holds)],
            });
        }
        let family = GeneratorFamily {
            subject,
            parameter,
            property,
            parsed,
        };

        // The other two are properties of a divergence.
        let mut found = if property == Property::Convex || is_zero_at_one {
            family.partition(&whole)?
        } else {
            vec![(whole, PropertyStatus::Undecided)]
        };

        found.sort_by_key(|(range, _)| range.lo.clone().map(|end| (end.value, !end.closed)));
        let parts = merged(without_isolated_members(merged(found)));

        let holding = parts
            .iter()
            .filter(|(_, status)| *status == PropertyStatus::Holds);
        let proofs: Option<Vec<_>> = holding
            .map(|(range, _)| Some((Span::of(range, [None, None]), family.proof_on(range)?)))
            .collect();
        Ok(Ranges {
            property,
            parameter: parameter.clone(),
            proofs: proofs.unwrap_or_default(),
            parts,
        })
    }

    fn with(&self, status: PropertyStatus) -> impl Iterator<Item = (usize, &Range)> {
        let parts = self.parts.iter().enumerate();
        parts
            .filter_map(move |(index, (range, found))| (*found == status).then_some((index, range)))
    }

    /// A narrow undecided part between one that holds and one that fails encloses an end.
    fn enclosure_at(&self, index: usize) -> Option<&Range> {
        let [(_, before), (range, PropertyStatus::Undecided), (_, after)] =
            self.parts.get(index.checked_sub(1)?..index + 2)?
        else {
            return None;
        };
        (before != after && is_narrow(range)).then_some(range)
    }

    /// The spans on which the property is proved.
    pub fn holding(&self) -> Vec<Span> {
        let span = |(index, range): (usize, &Range)| {
            let neighbours = [index.checked_sub(1), Some(index + 1)];
            Span::of(range, neighbours.map(|index| self.enclosure_at(index?)))
        };
        self.with(PropertyStatus::Holds).map(span).collect()
    }

    pub fn undecided(&self) -> Vec<Span> {
        let wide = self
            .with(PropertyStatus::Undecided)
            .filter(|(index, _)| self.enclosure_at(*index).is_none());
        wide.map(|(_, range)| Span::of(range, [None, None]))
            .collect()
    }

    pub(super) fn holds_at(&self, value: &Rat) -> bool {
        self.with(PropertyStatus::Holds)
            .any(|(_, range)| range.contains(value))
    }

    /// Some values at which the property fails: the small whole numbers, and the middle of a part
    /// with none.
    pub(super) fn simplest_failures(&self) -> Vec<Rat> {
        let mut values = Vec::new();
        for (_, range) in self.with(PropertyStatus::Fails) {
            let whole: Vec<Rat> = (-9..=9)
                .map(Rat::from)
                .filter(|n| range.contains(n))
                .collect();
            if whole.is_empty() {
                values.push(range.as_point().cloned().unwrap_or_else(|| middle(range)));
            }
            values.extend(whole);
        }
        values.sort_by_key(Rat::abs);
        values
    }
}

impl Span {
    pub fn brackets(&self) -> [char; 2] {
        let open = if self.is_closed[0] { '[' } else { '(' };
        let close = if self.is_closed[1] { ']' } else { ')' };
        [open, close]
    }

    /// Its one value, if it has only one.
    pub fn as_point(&self) -> Option<&Number> {
        let [from, to] = &self.ends;
        (from.exact().is_some() && from.exact() == to.exact()).then_some(from)
    }

    /// `doubts` are the ranges in which its ends lie, where those are not its own.
    fn of(range: &Range, doubts: [Option<&Range>; 2]) -> Span {
        let value = |range: &Range, side: Side| match side.of(range) {
            Some(end) => Value::Finite(Certified::Exact(to_rug(&end.value))),
            None => Value::Infinite {
                positive: side == Side::Upper,
            },
        };
        let end = |side: Side| match doubts[side as usize] {
            Some(doubt) => Number::between(
                &value(doubt, Side::Lower),
                &value(doubt, Side::Upper),
                DIGITS as usize,
            ),
            None => Number::between(&value(range, side), &value(range, side), 15),
        };
        Span {
            ends: Side::BOTH.map(end),
            is_closed: Side::BOTH.map(|side| side.of(range).is_some_and(|end| end.closed)),
        }
    }
}

/// Joins the neighbours that have one status.
fn merged(parts: Vec<(Range, PropertyStatus)>) -> Vec<(Range, PropertyStatus)> {
    let mut joined: Vec<(Range, PropertyStatus)> = Vec::new();
    for (range, status) in parts {
        match joined.last_mut() {
            Some((last, last_status)) if *last_status == status => last.hi = range.hi,
            _ => joined.push((range, status)),
        }
    }
    joined
}

/// Where members are decided and the ranges between them are not, each cut would be listed. So a
/// member between two undecided parts counts as undecided, unless it is an exception: the decided
/// parts before and after it both differ from it.
fn without_isolated_members(parts: Vec<(Range, PropertyStatus)>) -> Vec<(Range, PropertyStatus)> {
    let status = |index: Option<usize>| Some(parts.get(index?)?.1);
    let mut kept = parts.clone();
    for (index, (range, own)) in parts.iter().enumerate() {
        let around = |step| [index.checked_sub(step), Some(index + step)].map(status);
        let is_isolated = around(1) == [Some(PropertyStatus::Undecided); 2];
        if range.as_point().is_some() && is_isolated && around(2).contains(&Some(*own)) {
            kept[index].1 = PropertyStatus::Undecided;
        }
    }
    kept
}

fn is_narrow(range: &Range) -> bool {
    range.bounds().is_some_and(|(lo, hi)| {
        (hi - lo) * Rat::from(10i64.pow(DIGITS + 1)) <= lo.abs().max(hi.abs()).max(Rat::new(1, 100))
    })
}

/// The range of the parameter, cut down by the hypotheses that are bounds on it.
fn assumed_range(parsed: &Parsed, parameter: &Name) -> Range {
    let mut goal = Goal::root(parsed);
    for hypothesis in 0..parsed.given.len() {
        if let Ok(mut goals) = apply(&goal, &Step::Assume { hypothesis })
            && let Some(assumed) = goals.pop()
        {
            goal = assumed;
        }
    }
    goal.region.ranges()[parameter].clone()
}

/// A simple number that is not very near either end.
fn cut_of(range: &Range) -> Rat {
    let Some((lo, hi)) = range.bounds() else {
        return middle(range);
    };
    let margin = (hi - lo) * Rat::new(1, 5);
    let (from, to) = (to_rug(&(lo + &margin)), to_rug(&(hi - &margin)));
    from_rug(&simplest_between(&from, &to))
}

impl GeneratorFamily<'_> {
    fn partition(&self, whole: &Range) -> Result<Vec<(Range, PropertyStatus)>, Error> {
        if self.proof_on(whole).is_some() {
            return Ok(vec![(whole.clone(), PropertyStatus::Holds)]);
        }

        let mut parts = Vec::new();
        let mut member_at = |end: Option<&End>| {
            let Some(end) = end.filter(|end| end.closed) else {
                return Ok(MemberAtCut::Absent);
            };
            let member = QUARTER.of_work_and_time(|| self.member(&end.value))?;
            let status = match member {
                MemberAtCut::Holds => Some(PropertyStatus::Holds),
                MemberAtCut::Fails(_) => Some(PropertyStatus::Fails),
                MemberAtCut::Undecided => Some(PropertyStatus::Undecided),
                MemberAtCut::Absent => None,
            };
            if let Some(status) = status {
                parts.push((Range::point(end.value.clone()), status));
            }
            Ok::<_, Error>(member)
        };
        let ends = [member_at(whole.lo.as_ref())?, member_at(whole.hi.as_ref())?];

        // The widest parts come first, so that what is left when the time is up is small.
        let mut open = VecDeque::from([(whole.interior(), ends)]);
        open.retain(|(range, _)| !range.is_empty());
        let mut between = Vec::new();
        let mut cuts = 0;
        while let Some((range, ends)) = open.pop_front() {
            let status = THIRD.of_work_and_time(|| self.status_on(&range, &ends));
            let is_hopeless = matches!(ends, [MemberAtCut::Undecided, MemberAtCut::Undecided]);
            let is_late = meter::remaining() < WORK / 10 || meter::is_late();
            if status != PropertyStatus::Undecided
                || is_narrow(&range)
                || is_hopeless
                || is_late
                || cuts == MAX_CUTS
            {
                between.push((range, status));
                continue;
            }

            cuts += 1;
            let cut = cut_of(&range);
            let member = member_at(Range::point(cut.clone()).lo.as_ref())?;
            let [first, last] = ends;
            let below = Range::open(range.lower().cloned(), Some(cut.clone()));
            let above = Range::open(Some(cut), range.upper().cloned());
            open.push_back((below, [first, member.clone()]));
            open.push_back((above, [member, last]));
        }
        Ok([parts, between].concat())
    }

    fn narrowed(&self, range: &Range) -> Parsed {
        Parsed {
            domain: Domain::of_reals(vec![(self.parameter.clone(), range.clone())]),
            ..self.parsed.clone()
        }
    }

    fn proof_on(&self, range: &Range) -> Option<Outcome> {
        let parsed = self.narrowed(range);
        let proved = THIRD.of_work_and_time(|| try_proof(&parsed, WORK)).ok()?;
        Some(Outcome::new(
            &parsed.text(),
            &parsed,
            Grounds::Proved(proved),
        ))
    }

    /// The status of the property on an open range, given the members at its ends.
    fn status_on(&self, range: &Range, ends: &[MemberAtCut; 2]) -> PropertyStatus {
        let mut failures = ends.iter().filter_map(|member| match member {
            MemberAtCut::Fails(failure) => failure.as_ref(),
            MemberAtCut::Holds | MemberAtCut::Absent | MemberAtCut::Undecided => None,
        });
        let narrowed = self.narrowed(range);
        if failures.any(|failure| failure.persists(&self.subject.generator, &narrowed, WORK)) {
            PropertyStatus::Fails
        } else if !matches!(ends, [MemberAtCut::Fails(_), MemberAtCut::Fails(_)])
            && self.proof_on(range).is_some()
        {
            PropertyStatus::Holds
        } else {
            PropertyStatus::Undecided
        }
    }

    fn member(&self, value: &Rat) -> Result<MemberAtCut, Error> {
        if !FamilyMember::exists(&self.parsed, &[to_rug(value)])? {
            return Ok(MemberAtCut::Absent);
        }
        let family = self.parsed.with(self.parameter, &Expr::rational(value));
        let decided = |claim: &Claim| {
            let mut member = family.clone();
            member.claim = claim.clone();
            member.given = Vec::new();
            meter::within(WORK, None, || {
                decide(&member.text(), None, self.subject.options)
            })
        };

        // A member that is not convex has no divergence, so that is asked first.
        let generator = self
            .subject
            .generator
            .substitute(&[(self.parameter.clone(), Expr::rational(value))]);
        let mut outcome = decided(&Property::Convex.claim(&generator))?;
        if self.property != Property::Convex && outcome.verdict() != Verdict::Refuted {
            outcome = decided(&family.claim)?;
        }

        Ok(match outcome.verdict() {
            Verdict::Proved => MemberAtCut::Holds,
            Verdict::Refuted => MemberAtCut::Fails(GeneratorFailure::of(&outcome)),
            Verdict::Tested | Verdict::Unknown | Verdict::NotApplicable => MemberAtCut::Undecided,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::PropertyStatus::{Fails, Holds, Undecided};
    use super::*;

    #[test]
    fn a_run_of_members_between_undecided_ranges_is_one_span() {
        let point = |n: i64| Range::point(n.into());
        let open = |from: i64, to: i64| Range::open(Some(from.into()), Some(to.into()));
        let mut parts = vec![(point(0), Fails)];
        for (n, status) in (1..).zip([Fails, Fails, Holds, Fails, Fails]) {
            parts.extend([(open(n - 1, n), Undecided), (point(n), status)]);
        }

        let expected = [
            (point(0), Fails),
            (open(0, 3), Undecided),
            (point(3), Holds),
            (open(3, 5), Undecided),
            (point(5), Fails),
        ];
        assert_eq!(merged(without_isolated_members(parts)), expected);
    }
}
