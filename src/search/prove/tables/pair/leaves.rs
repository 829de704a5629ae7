//! Takes a sum over the pair's letters from the goal, and reads its term as one in the ratio p/q.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Part, Signs, Squares, Step};

use super::members::{Extreme, Member, Pair};
use crate::budget::HALF;
use crate::search::numeric::solve;
use crate::search::prove::attempt::apply;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::{Search, Then, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::degenerate::emptiness::against_a_fact;
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{apart_from_zero, names_of};

/// `Σ weight·member + constant`, which is the sum of `Σ weight·summand + constant·q`.
#[derive(Clone)]
pub struct Plane<'a> {
    pub weights: Vec<(&'a Member, Term)>,
    pub constant: Term,
}

impl Plane<'_> {
    pub fn value(&self) -> Result<Term, Stuck> {
        let mut value = self.constant.clone();
        for (member, weight) in &self.weights {
            value = value + weight.times(&Term::var(&member.name))?;
        }
        Ok(value)
    }

    /// The summand, less `slope` times p - q, which sums to 0.
    pub fn summand(&self, pair: &Pair, slope: &Term) -> Result<Term, Stuck> {
        let [p, q] = pair.masses.each_ref().map(Term::var);
        let mut summand = self.constant.times(&q)? - slope.times(&(p - &q))?;
        for (member, weight) in &self.weights {
            summand = summand + weight.times(&member.summand)?;
        }
        Ok(summand)
    }
}

/// Takes the sum of a term from the goal. `at_letter` shows that the term is not negative.
pub fn by_summand(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    summand: &Term,
    at_letter: Then,
) -> Found {
    let step = Step::Termwise {
        letters: pair.letters.clone(),
        parts: vec![Part {
            over: Vec::new(),
            term: summand.written(),
        }],
        at: None,
        zeros: Zeros::Divided,
    };
    let next = |_, subgoal: &Goal| {
        if subgoal.region.letters().len() > goal.region.letters().len() {
            at_letter(subgoal)
        } else {
            as_real_numbers(search, subgoal)
        }
    };
    derived(search, || search.by_then(goal, step, &next))
}

/// Runs a derivation whose goals about tables are known to hold.
pub fn derived(search: &Search, derivation: impl FnOnce() -> Found) -> Found {
    nested(&search.derivations, usize::MAX, derivation)
}

/// Proves `part >= 0` by `then`, and what is left of the goal by the whole search.
pub fn by_part(search: &Search, goal: &Goal, part: &Term, then: Then) -> Found {
    let part = goal.region.read(&part.written())?;
    let rest = goal.as_sign()?.0 - &part;
    if rest.vanishes()? && !goal.as_sign()?.1 {
        return then(goal);
    }

    // The first premise has the strictness of the goal.
    let step = Step::Sum {
        part: rest.written(),
    };
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => search.prove_screened(subgoal),
        _ => then(subgoal),
    })
}

/// Compares p/q with each extreme, and with its bound, and goes on.
pub fn within_bounds(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    bounds: &[(&Extreme, Term)],
    then: Then,
) -> Found {
    let Some(((extreme, bound), others)) = bounds.split_first() else {
        return then(goal);
    };
    let go_on = |case: &Goal| within_bounds(search, case, pair, others, then);
    let member = Step::Member {
        of: extreme.name.clone(),
        at: names_of(&pair.letters),
    };

    search.by_then(goal, member, &|_, case| {
        let [p, q] = pair
            .masses
            .each_ref()
            .map(|mass| case.region.variable(mass));
        let (p, q) = (p?, q?);
        let mut room = bound.times(&q)? - &p;
        if extreme.side == Side::Lower {
            room = -room;
        }
        if p.is_empty() || q.is_empty() || case.region.require(&room, Signs::NONNEGATIVE).is_ok() {
            return go_on(case);
        }

        let lemma = Step::Lemma {
            term: room.written(),
            strict: false,
            everywhere: false,
        };
        search.by_then(case, lemma, &|index, subgoal| match index {
            0 => through_extreme(search, subgoal, extreme, &(p.clone(), q.clone())),
            _ => go_on(subgoal),
        })
    })
}

/// p/q is within a bound because it is within the extreme, and the extreme is within the bound.
fn through_extreme(
    search: &Search,
    goal: &Goal,
    extreme: &Extreme,
    (p, q): &(Term, Term),
) -> Found {
    let mut failure = Stuck::at(goal);
    if let Some(value) = extreme.bound_at(&goal.region, Term::var(&extreme.name)) {
        let room = value.times(q)? - p;
        let part = if extreme.side == Side::Upper {
            room
        } else {
            -room
        }
        .written();
        let next = |_, subgoal: &Goal| as_real_numbers(search, subgoal);
        attempt!(
            failure,
            HALF,
            search.by_then(goal, Step::Sum { part }, &next)
        );
    }
    as_real_numbers(search, goal)
}

/// How the goal in the ratio is to be stated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ratios {
    /// On the range to which the case confines the ratio.
    OfTheCase,
    /// On (0,inf), where a tangent point may lie outside that range.
    All,
}

/// Proves a goal at the pair's letters. Where both masses are positive, `in_ratio` gets its
/// quotient by q, as a term in p/q.
pub fn at_ratio(search: &Search, goal: &Goal, pair: &Pair, how: Ratios, in_ratio: Then) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let again = |_, case: &Goal| at_ratio(search, case, pair, how, in_ratio);
    let [p, q] = &pair.masses;
    let is_zero = |mass| region.variable(mass).is_ok_and(|value| value.is_empty());
    if is_zero(p) || is_zero(q) || !(term.mentions(p) || term.mentions(q)) {
        return at_zero_mass(search, goal, pair);
    }
    if let Some(split) = apart_from_zero(region, &(Term::var(p) + Term::var(q))) {
        return search.by_then(goal, split, &again);
    }

    if let Some(squares) = as_squares(goal, pair) {
        return search.by(goal, squares);
    }
    let is_kink = |atom: &Atom| matches!(atom, Atom::Abs(inner) if inner.mentions(p));
    if let Some(kink) = term.find_atom(&is_kink).and_then(Atom::argument) {
        let term = kink.written();
        return search.by_then(goal, Step::Cases { term }, &again);
    }
    in_one_ratio(search, goal, pair, how, in_ratio)
}

/// The step that writes the term as a sum of squares, if completing one for each member in turn
/// leaves nothing.
fn as_squares(goal: &Goal, pair: &Pair) -> Option<Step> {
    let (region, term) = (&goal.region, goal.as_sign().ok()?.0);
    let (mut rest, mut parts) = (term.clone(), Vec::new());
    for member in pair.mentioned(term) {
        let slope = rest.derivative(&member.name).ok()?.reduced().ok()?;
        if slope.vanishes().ok()? {
            continue;
        }
        let (curvature, _) = slope.linear_in(&member.name)?;
        region.require(&curvature, Signs::POSITIVE).ok()?;

        let square = region
            .quotient(&slope.times(&slope).ok()?, &curvature)
            .ok()?;
        rest = rest - square.scaled(&Rat::HALF);
        parts.push(Squares {
            factors: vec![Expr::integer(1) / curvature.written()],
            squares: vec![(Rat::HALF, slope.written())],
        });
    }
    rest.vanishes().ok()?.then_some(Step::Squares { parts })
}

/// The other mass is then a factor of the term.
fn at_zero_mass(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let term = goal.as_sign()?.0;
    let Some(mass) = pair.masses.iter().find(|mass| term.mentions(mass)) else {
        return as_real_numbers(search, goal);
    };
    let (factor, power) = (Expr::var(mass), 1);
    search.by_then(goal, Step::Factor { factor, power }, &|_, quotient| {
        as_real_numbers(search, quotient)
    })
}

fn in_one_ratio(search: &Search, goal: &Goal, pair: &Pair, how: Ratios, then: Then) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let [p, q] = &pair.masses;
    let value = Expr::var(p) / Expr::var(q);
    let ratio = region.read(&value)?;

    // A condition on the ratio narrows its range if it compares it with a number.
    let (mut range, mut has_conditions) = (Range::positive(), false);
    for fact in region.facts().iter().filter(|fact| fact.term.mentions(p)) {
        let at_one = region.substitute(&fact.term, &[(q.clone(), Term::one())])?;
        let end = solve(&at_one, p, region).and_then(|root| root.as_rat());
        match end.filter(|_| how == Ratios::OfTheCase) {
            Some(end) => range = range.meet(&side_of(goal, &ratio, end)?),
            None if how == Ratios::All && at_one.variables().len() == 1 => {
                has_conditions |= at_one
                    .primitive()
                    .1
                    .linear_in(p)
                    .is_none_or(|(slope, rest)| slope + rest != Term::zero());
            }
            None => {
                let is_needed = |name: &Name| term.mentions(name) || pair.extreme(name).is_none();
                has_conditions |= at_one.variables().iter().all(is_needed);
            }
        }
    }

    if range.is_empty() {
        return against_a_fact(search, goal);
    }
    if !has_conditions {
        let mut lemma = Lemma::on(goal);
        let var = lemma.bind_within("r", range, value)?;
        let in_ratio = [(p.clone(), Term::var(&var)), (q.clone(), Term::one())];
        let quotient = lemma.region.substitute(term, &in_ratio)?.written();
        let step = lemma.step(quotient, &Term::var(q));
        return search.by_then(goal, step, &|index, subgoal| match index {
            0 => then(subgoal),
            _ => as_real_numbers(search, subgoal),
        });
    }

    solved_for_ratio(search, goal, pair, range, then)
}

/// Puts r·q for p, and divides by q. Unlike a lemma, this carries the conditions over to r, and
/// resolves each absolute value that has a sign on its range.
fn solved_for_ratio(search: &Search, goal: &Goal, pair: &Pair, range: Range, then: Then) -> Found {
    let [p, q] = &pair.masses;
    let (var, value) = (goal.region.fresh("r"), Expr::var(p) / Expr::var(q));
    let step = Step::Solve {
        var: p.clone(),
        value: Expr::var(&var) * Expr::var(q),
        new: Some(Instantiation { var, range, value }),
    };
    let (factor, power) = (Expr::var(q), 1);
    search.by_then(goal, step, &|_, scaled| {
        let factor = factor.clone();
        search.by_then(scaled, Step::Factor { factor, power }, &|_, quotient| {
            let forget = Step::Abstract { kept: Vec::new() };
            search.by_then(quotient, forget, &|_, plain| then(plain))
        })
    })
}

/// The numbers on the side of `end` on which the ratio evidently is.
fn side_of(goal: &Goal, ratio: &Term, end: Rat) -> Result<Range, Stuck> {
    let signs = goal.region.sign(&(ratio - Term::from(end.clone())))?;
    let end = End {
        value: end,
        closed: signs.includes(Signs::ZERO),
    };
    Ok(Range {
        lo: Some(end.clone()).filter(|_| !signs.includes(Signs::NEGATIVE)),
        hi: Some(end).filter(|_| !signs.includes(Signs::POSITIVE)),
    })
}

/// Proves that a summand is above its tangent at the ratio `contact`.
pub fn above_tangent(search: &Search, goal: &Goal, pair: &Pair, contact: &Term) -> Found {
    at_ratio(search, goal, pair, Ratios::All, &|plain| {
        let mut variables = plain.as_sign()?.0.variables().into_iter();
        match variables.find(|name| goal.region.range(name).is_err()) {
            Some(ratio) => least_at(search, plain, &ratio, contact),
            None => search.prove_screened(plain),
        }
    })
}

/// As `above_tangent`, where the case puts the ratio on the side of 1 that has the contact.
pub fn above_tangent_on_side(search: &Search, goal: &Goal, pair: &Pair, contact: &Term) -> Found {
    let (region, [p, q]) = (&goal.region, &pair.masses);
    let is_zero = |mass| region.variable(mass).is_ok_and(|value| value.is_empty());
    if is_zero(p) || is_zero(q) {
        return at_zero_mass(search, goal, pair);
    }
    if let Some(split) = apart_from_zero(region, &(Term::var(p) + Term::var(q))) {
        let again = |_, case: &Goal| above_tangent_on_side(search, case, pair, contact);
        return search.by_then(goal, split, &again);
    }

    let ratio = region.read(&(Expr::var(p) / Expr::var(q)))?;
    let range = Range::positive().meet(&side_of(goal, &ratio, Rat::ONE)?);
    let var = region.fresh("r");
    solved_for_ratio(search, goal, pair, range, &|plain| {
        least_at(search, plain, &var, contact)
    })
}

/// The gap between a convex function and its tangent is least at the point of contact.
fn least_at(search: &Search, goal: &Goal, var: &Name, contact: &Term) -> Found {
    if let Some(split) = apart_from_zero(&goal.region, contact) {
        return search.by_then(goal, split, &|index, case| match index {
            0 => search.prove_screened(case),
            _ => least_at(search, case, var, contact),
        });
    }

    let mut failure = Stuck::at(goal);
    let convex = Step::Convex {
        var: var.clone(),
        at: contact.written(),
    };
    if apply(goal, &convex).is_ok() {
        attempt!(failure, HALF, search.by(goal, convex));
    }
    search.prove_screened(goal)
}
