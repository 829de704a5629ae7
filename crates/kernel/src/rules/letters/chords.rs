//! `chords`: a sum of q F(p/q) is nonnegative if it is where p/q has only two values.

use std::slice::from_ref;

use serde::{Deserialize, Serialize};

use super::terms::leave_in_cases;
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Expr, Name, Range, Side};
use crate::real::extended::Extended::Finite;
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::real::symbols::{NamedLetter, SymbolRole};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;
use crate::sums::{AS_WRITTEN, Missing, Workspace, has_sign, refreshed};
use crate::terms::Term;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chords {
    pub letter: NamedLetter,
    /// The variables for the masses p and q at that letter.
    pub laws: [Name; 2],
    /// A total term, which is first summed `over` some further letters.
    pub term: Expr,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub over: Vec<NamedLetter>,
    /// New variables, for a ratio below 1 and one above it.
    pub ends: [Name; 2],
}

/// If every chord of F from below 1 to above 1 is nonnegative at 1, then F is above a line through
/// (1,0), and the sum of q times that line is 0. By continuity that holds at the zero masses too.
pub fn chords(goal: &Goal, step: &Chords) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let Chords {
        letter,
        laws,
        over,
        ends,
        ..
    } = step;
    let wider = (goal.region.extended(&ends[0], Range::unit())?)
        .extended(&ends[1], Range::open(Some(Rat::ONE), None))?;
    let (mut workspace, region) = Workspace::on(&wider);

    let mut at_letter = region.clone();
    workspace.add_letters(&mut at_letter, from_ref(letter))?;
    ensure_two_laws(&workspace, &at_letter, laws, letter)?;
    let mut innermost = at_letter.clone();
    workspace.add_letters(&mut innermost, over)?;
    let summand = workspace.read_total(&innermost, &step.term)?;
    for name in summand
        .variables()
        .iter()
        .filter(|name| !laws.contains(name))
    {
        let is_at_letter = workspace
            .symbols
            .depends_on(&Term::var(name), from_ref(letter));
        ensure(
            !is_at_letter && !ends.contains(name),
            Rejection::NotAPerspective,
        )?;
    }

    // The height of the chord at 1, times the distance between its ends.
    let [below, above] = ends.each_ref().map(Term::var);
    let height = |workspace: &mut Workspace, case: &mut Region| {
        let (positive, value) = perspective(workspace, case, laws, &summand)?;
        let at = |ratio: &Term| {
            let masses = [
                (laws[0].clone(), ratio.clone()),
                (laws[1].clone(), Term::one()),
            ];
            positive
                .substitute_checked(&value, &masses)
                .map_err(settled)
        };
        let low = (&above - Term::one()).times(&at(&below)?)?;
        Ok(Some(Finite(
            low + (Term::one() - &below).times(&at(&above)?)?,
        )))
    };
    leave_in_cases(
        &mut workspace,
        region.clone(),
        false,
        &|workspace, region| {
            let mut inner = region.clone();
            workspace.add_letters(&mut inner, over)?;
            let heights = workspace.tabulate(&inner, over, &height)?;
            let sum = workspace.sum(over, &heights.total)?;
            Ok(workspace.total(region, &sum, AS_WRITTEN)?)
        },
    )?;

    let sum = workspace.sum(&[from_ref(letter), over].concat(), &summand)?;
    leave_in_cases(&mut workspace, region, strict, &|workspace, region| {
        let rest = refreshed(region, term)? - workspace.total(region, &sum, AS_WRITTEN)?;
        Ok(workspace.in_moments(region, &rest)?.reduced()?)
    })?;
    Ok(workspace.finish())
}

/// Each must sum to 1 over the letter, given letters of the goal.
fn ensure_two_laws(
    workspace: &Workspace,
    region: &Region,
    laws: &[Name; 2],
    letter: &NamedLetter,
) -> Result<(), Rejection> {
    ensure(laws[0] != laws[1], Rejection::NotTwoMasses)?;
    for law in laws {
        workspace.ensure_in_scope(region, law)?;
        let applied = workspace.symbols.application(law);
        let is_law = applied.is_some_and(|applied| {
            let place = applied.letters.iter().position(|name| *name == letter.name);
            let inputs = applied.letters.len().saturating_sub(1);
            applied.symbol.role == SymbolRole::Mass { inputs } && place == Some(inputs)
        });
        ensure(is_law, Rejection::NotTwoMasses)?;
    }
    Ok(())
}

/// A case may not be divided by a sign that depends on the two masses.
fn settled(rejection: Rejection) -> Rejection {
    match rejection {
        Rejection::NeedsSign { term, .. } => Rejection::SignUnsettled(term),
        other => other,
    }
}

/// The summand where the two masses are any positive numbers, with that region. It is checked to be
/// homogeneous in them, and to be its limit where one of them is 0.
fn perspective(
    workspace: &Workspace,
    case: &mut Region,
    laws: &[Name; 2],
    summand: &Term,
) -> Result<(Region, Term), Missing> {
    for name in summand
        .variables()
        .iter()
        .filter(|name| !laws.contains(name))
    {
        let value = workspace.variable(case, name)?;
        if case.sign(&value)? == Signs::NONNEGATIVE {
            has_sign(case, &value, Signs::POSITIVE)?;
        }
    }

    let at = |ranges: [Range; 2]| {
        let mut region = case.with_no_signs_remembered();
        for (law, range) in laws.iter().zip(&ranges) {
            region.mention(law, range);
        }
        let value = workspace.total(&mut region, summand, AS_WRITTEN);
        Ok::<_, Rejection>((region, value.map_err(settled)?))
    };
    let (zero, any) = (|| Range::point(Rat::ZERO), Range::positive);
    let (positive, value) = at([any(), any()])?;

    // Euler's identity.
    let mut excess = -&value;
    for law in laws {
        positive.require_smooth(&value, law).map_err(settled)?;
        excess = excess + value.derivative(law)?.times(&Term::var(law))?;
    }
    let mut fits = excess.vanishes()? && at([zero(), zero()])?.1.vanishes()?;

    let to_zero = Approach::end_of(&any(), Side::Lower);
    for (law, ranges) in laws.iter().zip([[zero(), any()], [any(), zero()]]) {
        fits &= match positive.limit(&value, law, &to_zero).map_err(settled)? {
            Finite(limit) => (limit - at(ranges)?.1).vanishes()?,
            _ => false,
        };
    }
    ensure(fits, Rejection::NotAPerspective)?;
    Ok((positive, value))
}
