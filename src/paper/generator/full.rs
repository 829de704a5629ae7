//! The parts of the report that take longer, which `check --full` adds.

use pinsker_error::Error;
use pinsker_evaluate::names;
use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Statement};
use pinsker_kernel::terms::Term;

use super::comparisons::{BestConstants, comparisons};
use super::formula::formula;
use super::ranges::{Property, Ranges};
use super::subject::Examined;
use crate::budget::{HALF, QUARTER, Share, THIRD};
use crate::decide::{Best, Outcome, best_constant};
use crate::notation;

const WORK: u64 = 3_000_000;
/// The total variations at which the least divergence is given, in tenths.
const TENTHS: [i64; 5] = [1, 3, 5, 7, 9];
const MAX_MEMBERS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Full {
    // For one generator.
    pub comparisons: Vec<BestConstants>,
    /// A lower bound in terms of TV, with whether it is the least D_f at each TV.
    pub bound_in_tv: Option<(Outcome, bool)>,
    /// The least D_f at some values of TV.
    pub least_at_tv: Vec<(Rat, Best)>,

    // For a family with one parameter.
    pub ranges: Vec<Ranges>,
    /// The Pinsker constants of some members that fail (34).
    pub pinsker: Vec<(Rat, Best)>,
}

impl Full {
    pub(super) fn of(
        subject: &Examined,
        is_generator: bool,
        is_zero_at_one: bool,
    ) -> Result<Full, Error> {
        let parameters = Vec::from_iter(subject.region.ranges().keys());
        match (&parameters[..], &subject.term) {
            ([], Some(term)) if is_generator => Full::of_one(subject, term),
            ([parameter], _) => Full::of_family(subject, parameter, is_zero_at_one),
            _ => Ok(Full::default()),
        }
    }

    fn of_one(subject: &Examined, term: &Term) -> Result<Full, Error> {
        let comparisons = HALF.of_work_and_time(|| comparisons(subject, term))?;
        let bound_in_tv = THIRD.of_work_and_time(|| bound_in_tv(subject))?;
        let divergence = subject.generator.as_divergence();
        let least =
            |tv: &Rat| Statement::new(format!("{divergence} >= c")).given(format!("TV >= {tv}"));
        let variations = TENTHS.map(|tenths| Rat::new(tenths, 10));
        Ok(Full {
            comparisons,
            bound_in_tv,
            least_at_tv: best_constants(subject, &variations, least)?,
            ..Full::default()
        })
    }

    fn of_family(
        subject: &Examined,
        parameter: &Name,
        is_zero_at_one: bool,
    ) -> Result<Full, Error> {
        let mut ranges = Vec::new();
        for (property, share) in Property::ALL.into_iter().zip([QUARTER, THIRD, HALF]) {
            let of_property = || Ranges::of(subject, parameter, property, is_zero_at_one);
            ranges.push(share.of_work_and_time(of_property)?);
        }

        // The Pinsker constant is that of a divergence, so the member must be convex.
        let [convex, condition34, _] = &ranges[..] else {
            unreachable!("there are three properties")
        };
        let mut members = condition34.simplest_failures();
        members.retain(|value| convex.holds_at(value));
        members.truncate(MAX_MEMBERS);
        members.sort();

        let pinsker = |value: &Rat| {
            let member = subject
                .generator
                .substitute(&[(parameter.clone(), Expr::rational(value))]);
            Statement::new(format!("{} >= c*TV^2", member.as_divergence()))
        };
        Ok(Full {
            pinsker: best_constants(subject, &members, pinsker)?,
            ranges,
            ..Full::default()
        })
    }
}

/// The best `c` in a statement for each value. They share the time that is left.
fn best_constants(
    subject: &Examined,
    values: &[Rat],
    statement: impl Fn(&Rat) -> Statement,
) -> Result<Vec<(Rat, Best)>, Error> {
    let mut found = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let share = Share::one_in(values.len() - index);
        let search = || best_constant(&statement(value), "c", subject.options);
        found.push((value.clone(), share.of_work_and_time(search)?));
    }
    Ok(found)
}

/// The divergence of ((1+TV)/2, (1-TV)/2) from its mirror image, which is sharp where it is a
/// bound. Failing that, f°(1+TV) + f°(1-TV) with f°(t) = t f(1/t), which for KL is Bretagnolle and
/// Huber's.
fn bound_in_tv(subject: &Examined) -> Result<Option<(Outcome, bool)>, Error> {
    let one = Expr::integer(1);
    let tv = Expr::var("v");
    let (above, below) = (one.clone() + tv.clone(), one.clone() - tv);
    let f = formula(&subject.region, &subject.generator);
    let letter = |p: &Expr, q: &Expr| {
        q.clone() * f.substitute(&[(GENERATOR_VARIABLE.into(), p.clone() / q.clone())])
    };
    let mirrored = (letter(&above, &below) + letter(&below, &above)) / Expr::integer(2);
    let classical = letter(&one, &above) + letter(&one, &below);
    let region = Region::default().with_variable(&"v".into(), Range::unit());

    for (bound, is_sharp) in [(mirrored, true), (classical, false)] {
        let Ok(term) = region.lower(&bound) else {
            continue;
        };
        let over_one_denominator = term
            .cleared()
            .and_then(|(unit, core)| unit.times(&core)?.reduced());
        let forms = [Some(term), over_one_denominator.ok()]
            .into_iter()
            .flatten();
        let shortest = forms
            .map(|form| notation::factored(&form, |factor| region.is_nonpositive(factor)))
            .min_by_key(Expr::size);
        let bound = shortest
            .unwrap_or(bound)
            .substitute(&[("v".into(), Expr::divergence(names::TV, []))]);

        let claim = format!("{} >= {bound}", subject.generator.as_divergence());
        if let Some(proof) = HALF.of_work_and_time(|| subject.prove(claim, WORK))? {
            return Ok(Some((proof, is_sharp)));
        }
    }
    Ok(None)
}
