//! Tries each routine argument in turn.

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Expr, Kind, Operator, Range};
use pinsker_kernel::terms::{Monomial, Term};
use pinsker_kernel::{Evidence, Signs, Squares, Step, SymbolRole, Through};

use super::{facts, kinks, machine, schwarz, squares, tangents};
use crate::certificate::ProofNode;
use crate::decide::number_of;
use crate::report::proof::formula::is_long;
use crate::report::proof::goals::{Place, spoken};
use crate::report::proof::text::{Math, Phrase, say};

/// The most multiples of facts that a reader adds unaided.
const MOST_PARTS: usize = 4;
/// The work for one goal.
const WORK: u64 = 3_000_000;

#[derive(Clone)]
pub enum Reason {
    Obvious,
    /// The facts that have just been stated.
    Told,
    /// A clause that starts with "by" or "since".
    Because(Phrase),
}

impl Reason {
    /// The clause, for a sentence that says nothing else of what it rests on.
    pub fn words(self) -> Phrase {
        match self {
            Reason::Obvious => Phrase::default(),
            Reason::Told => "by the above".into(),
            Reason::Because(words) => words,
        }
    }

    /// The clause, for a sentence that follows from those before it.
    pub fn further_words(self) -> Phrase {
        match self {
            Reason::Because(words) => words,
            Reason::Obvious | Reason::Told => Phrase::default(),
        }
    }

    pub fn is_obvious(&self) -> bool {
        matches!(self, Reason::Obvious)
    }
}

/// Why the goal holds, if a clause can say that.
pub fn reason(place: &Place) -> Option<Reason> {
    let place = place.settled();
    if let Some(twin) = place.twin {
        let mut opposite = place.clone();
        (opposite.index, opposite.twin) = (twin, None);
        reason(&opposite)?;
    }
    if !place.is_sign() {
        return None;
    }
    meter::within(WORK, None, || of_sign(&place))
}

fn of_sign(place: &Place) -> Option<Reason> {
    let term = place.term().scaled(&place.scale());

    if term.vanishes() == Ok(true) {
        return (!place.is_strict()).then_some(Reason::Obvious);
    }
    if term.variables().is_empty() {
        return of_number(place, &term);
    }

    // A form may show that the term is not negative, and not that it is positive.
    let is_factored =
        |node: &ProofNode| matches!(node.step, Step::Factor { .. } | Step::Evident { .. });
    let is_weak = !place.is_strict() || place.subproof().iter().all(is_factored);
    let mut in_box = place.speller.clone();
    in_box.region = place.region().unconditional();
    let shown = |form: Expr| match place.sides_of(&term) == [form.clone(), Expr::integer(0)] {
        true => Phrase::default(),
        false => say!("the difference is {}", Math::of(&form)),
    };
    if is_weak
        && let Some(exponent) = facts::exponents(&term)
            .filter(|exponent| in_box.region.require(exponent, Signs::NONNEGATIVE).is_ok())
    {
        let comparison = place.inequality(&exponent, place.is_strict());
        return Some(Reason::Because(say!(
            "since exp is increasing and {}",
            comparison
        )));
    }
    if !place.is_strict() && kinks::is_product_rule(place) {
        return Some(Reason::Because(say!("since $|uv| = |u| |v|$")));
    }
    if is_weak && in_box.is_obvious(&term) {
        return Some(since(constants_in(place, &term), Reason::Obvious));
    }
    if is_weak && let Some(form) = in_box.showing_sign(&term).filter(|form| !is_long(form)) {
        let clauses = [vec![shown(form)], constants_in(place, &term)].concat();
        return Some(since(clauses, Reason::Obvious));
    }

    if is_weak && let Some(words) = kinks::by_triangle(place) {
        return Some(Reason::Because(words));
    }

    let untold = |used: Vec<(Term, Signs)>| {
        let is_told = |term: &Term| {
            place
                .told
                .iter()
                .any(|told| told.primitive().1 == term.primitive().1)
        };
        let mut new = Vec::from_iter(used.into_iter().filter(|(term, _)| !is_told(term)));
        new.sort_by(|(a, _), (b, _)| a.cmp(b));
        new.dedup_by(|(a, _), (b, _)| a == b);
        Vec::from_iter(
            new.iter()
                .map(|(term, signs)| Phrase::from(spoken(place, term, *signs))),
        )
    };
    if let Some(used) = facts::from_facts(place).filter(|used| !used.is_empty()) {
        let is_given =
            |node: &&ProofNode| matches!(node.step, Step::Subtract | Step::Assume { .. });
        if let [(only, _)] = &used[..]
            && only.primitive().1 == term.primitive().1
            && place.ancestors().iter().all(is_given)
        {
            return Some(Reason::Because("by simplifying the hypothesis".into()));
        }
        let used = [used, facts::among_factors(place)].concat();
        let has_kinks = |(fact, _): &(Term, Signs)| kinks::count(fact) > 0;
        let otherwise = match kinks::count(&term) > 1 && !used.iter().any(has_kinks) {
            true => Reason::Because("by the triangle inequality".into()),
            false => Reason::Told,
        };
        return Some(since(
            [untold(used), ranges_of_extremes(place)].concat(),
            otherwise,
        ));
    }

    let classical = (tangents::by_means(place).filter(|_| is_weak))
        .or_else(|| tangents::by_tangents(place))
        .or_else(|| schwarz::by_schwarz(place));
    if let Some(words) = classical {
        return Some(Reason::Because(words));
    }

    if is_weak
        && let Some(form) = place
            .speller
            .showing_sign(&term)
            .filter(|form| !is_long(form))
    {
        let mut clauses = untold(facts::among_factors(place));
        clauses.extend(
            (form != place.speller.term(&term)
                || !matches!(form.kind(), Kind::Binary(Operator::Add | Operator::Sub, ..)))
            .then(|| shown(form)),
        );
        return Some(since(clauses, Reason::Told));
    }

    if is_sum_of_facts(place)
        && let Some(used) = facts::in_parts(place)
    {
        return Some(since(untold(used), Reason::Told));
    }

    if let Step::Compare { through, .. } = place.step()
        && let Some((last, signs)) = place.premises().split_last()
        && signs
            .iter()
            .all(|sign| matches!(reason(sign), Some(Reason::Obvious)))
        && matches!(reason(last), Some(Reason::Told))
    {
        return Some(Reason::Because(match through {
            Through::Power(2) => "as squaring shows".into(),
            Through::Power(_) => "as taking powers shows".into(),
            Through::Log | Through::Exp => "since exp and log are increasing".into(),
        }));
    }

    let words = (kinks::by_cases(place).filter(|_| is_weak)).or_else(|| of_step(place, &term));
    words.map(|words| {
        if words.is_empty() {
            Reason::Obvious
        } else {
            Reason::Because(words)
        }
    })
}

/// Whether the kernel adds products of facts, and no square, and is left with an evident sign.
fn is_sum_of_facts(place: &Place) -> bool {
    let is_linear = |part: &Squares| {
        part.squares
            .iter()
            .all(|(_, root)| root.free_variables().is_empty() || root.size() == 1)
    };
    match (place.step(), &place.premises()[..]) {
        (Step::Squares { parts }, [rest]) => {
            parts.len() <= MOST_PARTS
                && parts.iter().all(is_linear)
                && reason(rest).is_some_and(|why| !matches!(why, Reason::Because(_)))
        }
        _ => false,
    }
}

/// The range of each extreme of the goal, if the kernel has narrowed it to one side of 1.
fn ranges_of_extremes(place: &Place) -> Vec<Phrase> {
    let has_end_at_one = |range: &Range| [range.lower(), range.upper()].contains(&Some(&Rat::ONE));
    let mut ranges = Vec::new();
    for name in place.term().variables() {
        if let Some(applied) = place.speller.symbols.application(&name)
            && matches!(applied.symbol.role, SymbolRole::Extreme { .. })
            && let Ok(range) = place.region().range(&name)
            && has_end_at_one(range)
            && !has_end_at_one(&applied.symbol.natural)
        {
            ranges.push(place.variable(&name).within(range).into());
        }
    }
    ranges
}

/// "since a and b", or the reason that needs no words.
fn since(mut clauses: Vec<Phrase>, otherwise: Reason) -> Reason {
    clauses.retain(|clause| !clause.is_empty());
    match clauses.is_empty() {
        true => otherwise,
        false => Reason::Because(say!("since {}", Phrase::listed(clauses, "and"))),
    }
}

/// The values of the user's constants, on which the sign of a term may rest.
pub fn constants_in(place: &Place, term: &Term) -> Vec<Phrase> {
    let mut values = Vec::new();
    for constant in &place.proof.constants {
        let is_in_difference = |part: &Expr| {
            matches!(part.kind(), Kind::Binary(Operator::Sub, ..)) && part.mentions(&constant.name)
        };
        let form = place
            .speller
            .showing_sign(term)
            .unwrap_or_else(|| place.speller.term(term));
        if form.descendants().any(is_in_difference)
            && let Ok(value) = number_of(&constant.value.written(), 3)
        {
            values.push(
                Math::name(&constant.name)
                    .equals(Math::number(&value))
                    .into(),
            );
        }
    }
    values
}

fn of_number(place: &Place, term: &Term) -> Option<Reason> {
    place.region().require(term, Signs::POSITIVE).ok()?;
    let is_positive = |(monomial, coefficient): &(Monomial, Rat)| {
        let summand = Term::single(monomial.clone(), coefficient.clone());
        place.region().require(&summand, Signs::POSITIVE).is_ok()
    };
    if term.summands().iter().all(is_positive) {
        return Some(Reason::Obvious);
    }

    let value = number_of(&place.term().written(), 3).ok()?;
    let words = "by evaluating it on a machine, in interval arithmetic: the margin is {}";
    Some(Reason::Because(say!(words, Math::number(&value))))
}

/// The reason that the kernel had, if it is one step.
fn of_step(place: &Place, term: &Term) -> Option<Phrase> {
    match place.step() {
        Step::Evident { by } => Some(match by.last()? {
            Evidence::Summands | Evidence::Exponents | Evidence::Fact => Phrase::default(),
            Evidence::Discriminant(var) => {
                say!(
                    "by its discriminant as a quadratic in {}",
                    place.variable(var)
                )
            }
            Evidence::Basis(var) if term.linear_in(var).is_some() => {
                say!(
                    "since it is linear in {}, and so least at an end",
                    place.variable(var)
                )
            }
            _ => machine::by_machine(place),
        }),
        Step::Squares { parts } if place.premises()[0].term().vanishes() == Ok(true) => {
            let sum = squares::sum_of_squares(place, parts, &place.scale());
            if sum == place.speller.term(term) {
                return Some(Phrase::default());
            }
            (!is_long(&sum)).then(|| say!("since the difference is {}", Math::of(&sum)))
        }
        _ => machine::is_bisection(place).then(|| machine::by_machine(place)),
    }
}
