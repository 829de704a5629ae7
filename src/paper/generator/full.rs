//! The parts of the report that take longer, which `check --full` adds.

use pinsker_error::Error;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Statement};
use pinsker_kernel::terms::Term;

use super::comparisons::{BestConstants, comparisons};
use super::given_tv::{self, BoundInTv};
use super::metric::Distance;
use super::pinsker::{self, Infimum};
use super::ranges::{Property, Ranges};
use super::subject::Examined;
use crate::budget::{HALF, QUARTER, Share, THIRD};
use crate::decide::Outcome;

/// The total variations at which the least divergence is given, in tenths.
const TENTHS: [i64; 5] = [1, 3, 5, 7, 9];
const MAX_MEMBERS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Full {
    pub distance: Distance,

    // For one generator.
    pub comparisons: Vec<BestConstants>,
    /// Lower bounds in terms of TV. Those that are attained come first, from small TV to large.
    pub bounds_in_tv: Vec<BoundInTv>,
    /// The proof that the first of them implies the Pinsker inequality.
    pub above_parabola: Option<Outcome>,
    /// The least D_f at some values of TV.
    pub least_at_tv: Vec<(Rat, Infimum)>,

    // For a family with one parameter.
    pub ranges: Vec<Ranges>,
    /// The Pinsker constants of some members that fail (34).
    pub pinsker: Vec<(Rat, Infimum)>,
}

/// What the quick report has found, which the rest builds on.
pub(super) struct Known<'a> {
    /// Why f is not known to be a generator, for every member if it is a family.
    pub doubt: Option<&'a str>,
    pub is_zero_at_one: bool,
    /// The results on each of `Property::ALL`.
    pub properties: [&'a Outcome; 3],
    pub pinsker: Option<&'a Infimum>,
}

impl Full {
    pub(super) fn of(subject: &Examined, known: &Known) -> Result<Full, Error> {
        let mut full = Full {
            distance: match known.doubt {
                Some(reason) => Distance::skipped(subject, reason),
                None => THIRD.of_work_and_time(|| Distance::of(subject))?,
            },
            comparisons: Vec::new(),
            bounds_in_tv: Vec::new(),
            above_parabola: None,
            least_at_tv: Vec::new(),
            ranges: Vec::new(),
            pinsker: Vec::new(),
        };

        let parameters = Vec::from_iter(subject.region.ranges().keys());
        match (&parameters[..], &subject.term) {
            ([], Some(term)) if known.doubt.is_none() => {
                full.add_constants(subject, term, known.pinsker)?
            }
            ([parameter], _) => full.add_ranges(subject, parameter, known)?,
            _ => {}
        }
        Ok(full)
    }

    fn add_constants(
        &mut self,
        subject: &Examined,
        term: &Term,
        pinsker: Option<&Infimum>,
    ) -> Result<(), Error> {
        self.comparisons = HALF.of_work_and_time(|| comparisons(subject, term))?;
        self.bounds_in_tv = HALF.of_work_and_time(|| given_tv::bounds(subject, term))?;
        self.above_parabola = given_tv::above_parabola(subject, &self.bounds_in_tv, pinsker)?;

        let variations = TENTHS.map(|tenths| Rat::new(tenths, 10));
        let least = |tv: &Rat| given_tv::least_at(subject, &self.bounds_in_tv, tv);
        self.least_at_tv = at_each(&variations, least)?;
        Ok(())
    }

    fn add_ranges(
        &mut self,
        subject: &Examined,
        parameter: &Name,
        known: &Known,
    ) -> Result<(), Error> {
        for (index, share) in [QUARTER, THIRD, HALF].into_iter().enumerate() {
            let (property, of_all) = (Property::ALL[index], known.properties[index]);
            let of_property =
                || Ranges::of(subject, parameter, property, of_all, known.is_zero_at_one);
            self.ranges.push(share.of_work_and_time(of_property)?);
        }

        // The Pinsker constant is that of a divergence, so the member must be convex.
        let [convex, condition34, _] = &self.ranges[..] else {
            unreachable!("there are three properties")
        };
        let mut members = condition34.simplest_failures();
        members.retain(|value| convex.holds_at(value));
        members.truncate(MAX_MEMBERS);
        members.sort();

        let of_member = |value: &Rat| {
            let values = [(parameter.clone(), Expr::rational(value))];
            let member = Statement::new(subject.generator.substitute(&values).to_string());
            pinsker::of_one(&Examined::new(&member, subject.options)?)
        };
        self.pinsker = at_each(&members, of_member)?;
        Ok(())
    }
}

/// An infimum for each value. They share the time that is left.
fn at_each(
    values: &[Rat],
    infimum: impl Fn(&Rat) -> Result<Infimum, Error>,
) -> Result<Vec<(Rat, Infimum)>, Error> {
    let mut found = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let share = Share::one_in(values.len() - index);
        found.push((value.clone(), share.of_work_and_time(|| infimum(value))?));
    }
    Ok(found)
}
