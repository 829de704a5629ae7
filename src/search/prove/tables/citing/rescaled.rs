//! A function u with any bounds a and b, as (u-a)/(b-a), whose values are in [0,1].

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, NamedLetter, Region, Signs, Step, SymbolRole, Zeros, numerals};

use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::shapes::{
    bound_alphabets, extremes_in, names_of, new_letters, one_sum, sums_in, term_at,
};

/// A function at new letters, with a lower and an upper bound.
#[derive(Clone)]
pub struct Bounded {
    pub entry: Term,
    pub lower: Term,
    pub upper: Term,
}

impl Bounded {
    /// The first function that has other bounds than 0 and 1, in a summand that is `wanted`.
    pub fn in_goal(goal: &Goal, wanted: fn(&Term) -> bool) -> Option<Bounded> {
        let (region, term) = (&goal.region, goal.as_sign().ok()?.0);
        for sum in sums_in(region, term) {
            let letters = new_letters(region, &bound_alphabets(region, &sum));
            let summand = term_at(region, &sum, &names_of(&letters));
            for name in summand.variables() {
                if region.symbols().role(&name) == Some(&SymbolRole::Function)
                    && wanted(&summand)
                    && let Some([lower, upper]) = bounds_of(goal, &name, &letters)
                    && !(lower.is_empty() && upper == Term::one())
                {
                    let entry = Term::var(&name);
                    return Some(Bounded {
                        entry,
                        lower,
                        upper,
                    });
                }
            }
        }
        None
    }

    fn width(&self) -> Term {
        &self.upper - &self.lower
    }

    pub fn rescaled(&self, region: &Region) -> Option<Term> {
        region
            .quotient(&(&self.entry - &self.lower), &self.width())
            .ok()
    }

    /// Goes on with bounds that differ. If these may not, the goal is a limit of goals with wider
    /// ones.
    pub fn with_width(
        &self,
        search: &Search,
        goal: &Goal,
        then: &dyn Fn(&Goal, &Bounded) -> Found,
    ) -> Found {
        let (region, term) = (&goal.region, goal.as_sign()?.0);
        if region.require(&self.width(), Signs::POSITIVE).is_ok() {
            return then(goal, self);
        }

        let moved = self
            .upper
            .variables()
            .pop_first()
            .ok_or_else(Stuck::default)?;
        let shift = region.fresh("eps");
        let extended = region.extended(&shift, Range::closed(Rat::ZERO, Rat::ONE))?;
        let values = [(moved.clone(), Term::var(&moved) + Term::var(&shift))];
        let wider = Bounded {
            entry: self.entry.clone(),
            lower: extended.substitute(&self.lower, &values)?,
            upper: extended.substitute(&self.upper, &values)?,
        };
        let term = extended.substitute(term, &values)?.written();
        search.by_all(goal, Step::Perturb { var: shift, term }, &|widened| {
            search.by_then(
                widened,
                wider.width_as_lemma(true),
                &|index, premise| match index {
                    0 => search.prove_screened(premise),
                    _ => then(premise, &wider),
                },
            )
        })
    }

    fn width_as_lemma(&self, strict: bool) -> Step {
        let (term, everywhere) = (self.width().written(), false);
        Step::Lemma {
            term,
            strict,
            everywhere,
        }
    }
}

/// The step that makes a fact of the order of a function's two bounds, if that is not evident.
pub fn order_of_bounds(goal: &Goal) -> Option<Step> {
    let bounded = Bounded::in_goal(goal, |_| true)?;
    let is_known = goal
        .region
        .require(&bounded.width(), Signs::NONNEGATIVE)
        .is_ok();
    (!is_known).then(|| bounded.width_as_lemma(false))
}

/// Each bound is the extreme that the goal has, or else what a hypothesis gives, or else an end of
/// the function's range.
fn bounds_of(goal: &Goal, function: &Name, letters: &[NamedLetter]) -> Option<[Term; 2]> {
    let (region, symbols, entry) = (&goal.region, goal.region.symbols(), Term::var(function));
    let mut bounds = [None, None];
    for extreme in extremes_in(region, goal.as_sign().ok()?.0) {
        if let Some(SymbolRole::Extreme { side, .. }) = symbols.role(&extreme)
            && term_at(region, &extreme, &names_of(letters)) == entry
        {
            bounds[*side as usize] = Some(Term::var(&extreme));
        }
    }

    for threshold in thresholds(region, &entry, letters) {
        let rooms = [&entry - &threshold, &threshold - &entry];
        for (bound, room) in bounds.iter_mut().zip(rooms) {
            if bound.is_none() && holds_at_each_letter(goal, letters, &room) {
                *bound = Some(threshold.clone());
            }
        }
    }

    let natural = &symbols.application(function)?.symbol.natural;
    let [lower, upper] = bounds;
    let number = |end: Option<&Rat>| end.cloned().map(Term::from);
    Some([
        lower.or(number(natural.lower()))?,
        upper.or(number(natural.upper()))?,
    ])
}

/// The constants that some condition compares an entry, or its absolute value, with.
fn thresholds(region: &Region, entry: &Term, letters: &[NamedLetter]) -> Vec<Term> {
    let symbols = region.symbols();
    let mut found = Vec::new();
    for (_, symbol) in symbols.iter() {
        let SymbolRole::Indicator { term, .. } = &symbol.role else {
            continue;
        };
        if symbol.alphabets.len() != letters.len() {
            continue;
        }
        let condition = symbols.relettered(term, &numerals(letters.len()), &names_of(letters));
        let size = Term::atom(Atom::Abs(entry.clone()));
        for side in [entry, &size, &-&size] {
            let both = [side + &condition, side - &condition];
            found.extend(
                both.into_iter()
                    .filter(|term| !symbols.depends_on(term, letters)),
            );
        }
    }
    found
}

fn holds_at_each_letter(goal: &Goal, letters: &[NamedLetter], room: &Term) -> bool {
    let Ok(premises) = apply(goal, &one_sum(letters, &[], room, Zeros::Divided)) else {
        return false;
    };
    let is_at_letter = |case: &&Goal| case.region.letters().len() > goal.region.letters().len();
    let is_met = |case: &Goal| {
        let survey = Survey::of(room, &case.region);
        survey.is_ok_and(|survey| survey.negative.is_none())
    };
    premises.iter().filter(is_at_letter).all(is_met)
}
