//! A proof by cases. Those that cannot occur, that are immediate, that are limits of another or
//! that repeat another get a phrase or nothing.

use std::collections::HashSet;
use std::mem::discriminant;

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Builtin, Expr, Function, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Approach, Extended, Step, SymbolRole};

use super::writer::Writer;
use crate::report::proof::goals::{Condition, Place, Sense, Target, are_proportional};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Phrase, say};

#[derive(Clone)]
pub struct Case<'a> {
    pub place: Place<'a>,
    pub conditions: Vec<Condition>,
    /// What is said after the conditions, such as a lemma's conclusion.
    pub learnt: Phrase,
}

impl<'a> Case<'a> {
    pub fn new(place: Place<'a>, earlier: &Place) -> Case<'a> {
        Case {
            conditions: place.conditions(earlier),
            place: place.informed(earlier),
            learnt: Phrase::default(),
        }
    }

    pub fn has(&self, sense: Sense) -> bool {
        self.conditions
            .iter()
            .any(|condition| condition.sense == sense)
    }

    pub fn says(&self, wanted: &Condition) -> bool {
        self.conditions
            .iter()
            .any(|known| known.math.plain() == wanted.math.plain())
    }

    pub fn spoken(&self) -> Phrase {
        Phrase::listed(
            self.conditions
                .iter()
                .map(|condition| condition.math.clone()),
            "and",
        )
    }
}

/// Whether some mass or sum is 0. The kernel draws conclusions from that about the terms of the
/// sum.
pub fn has_zero(place: &Place) -> bool {
    let is_zero = |range: &Range| range.as_point().is_some_and(Rat::is_zero);
    place.region().ranges().values().any(is_zero)
}

/// Whether the proof shows that no point is in the region.
pub fn is_empty(place: &Place) -> bool {
    let premises = place.premises();
    match place.step() {
        Step::Absurd { .. } => true,
        Step::Obtain { of, .. } => {
            let is_extreme = matches!(
                place.region().symbols().role(of),
                Some(SymbolRole::Extreme { .. })
            );
            let is_at_letter =
                |next: &&Place| next.region().letters().len() > place.region().letters().len();
            !is_extreme && has_zero(place) && premises.iter().filter(is_at_letter).all(is_empty)
        }
        Step::Lemma { .. } => premises.last().is_some_and(is_empty),
        _ => place
            .term()
            .as_rat()
            .is_some_and(|value| value.is_negative()),
    }
}

/// Whether the goal bounds one sum or extreme by a number, term by term, as TV ≤ 1 does.
pub fn is_bound_on_sum(place: &Place) -> bool {
    let term = place.term();
    let is_bound = match &Vec::from_iter(term.variables())[..] {
        [only] => term.linear_in(only).is_some() && place.is_symbol(only),
        _ => false,
    };
    let is_by_terms = match place.step() {
        Step::Termwise { at: None, .. } => {
            let mut premises = place.premises().into_iter();
            premises.all(|case| !case.region().letters().is_empty())
        }
        step => matches!(step, Step::Evident { .. }),
    };
    is_bound && is_by_terms
}

/// Whether two proofs have the same rules, and their goals' terms are `alike`.
fn are_parallel(first: &Place, second: &Place, alike: &dyn Fn(&Term, &Term) -> bool) -> bool {
    let (first, second) = (first.subproof(), second.subproof());
    first.len() == second.len()
        && first.iter().zip(second).all(|(a, b)| {
            discriminant(&a.step) == discriminant(&b.step)
                && match (a.goal.as_sign(), b.goal.as_sign()) {
                    (Ok((a, _)), Ok((b, _))) => alike(a, b),
                    _ => true,
                }
        })
}

fn are_equal(first: &Term, second: &Term) -> bool {
    (first - second).vanishes() == Ok(true)
}

/// Whether the second case has the goal and the proof of the first.
fn is_repeated(first: &Place, second: &Place) -> bool {
    let is_obvious = |place: &Place| reason(place).is_some_and(|why| why.is_obvious());
    are_parallel(first, second, &are_equal)
        || (first.is_sign()
            && are_equal(&first.term(), &second.term())
            && is_obvious(first)
            && is_obvious(second))
}

/// Whether the second goal is the first with some variables exchanged in pairs.
fn is_mirrored(first: &Place, second: &Place) -> bool {
    let names = Vec::from_iter(&first.term().variables() | &second.term().variables());
    let mut pairs = Vec::new();
    for (index, later) in names.iter().enumerate().take(8) {
        pairs.extend(names[..index].iter().map(|earlier| [earlier, later]));
    }

    let is_image = |swaps: [&[&Name; 2]; 2]| {
        let image = |name: &Name| {
            let swap = swaps.iter().find(|swap| swap.contains(&name));
            swap.map_or(name, |[a, b]| if *a == name { b } else { a })
                .clone()
        };
        let renamed = first.term().renamed(&image);
        let renamed = second.region().substitute(&renamed, &[]);
        renamed.is_ok_and(|renamed| are_proportional(&renamed, &second.term()))
    };
    let is_apart =
        |a: &[&Name; 2], b: &[&Name; 2]| a == b || !a.iter().any(|name| b.contains(name));
    first.is_sign()
        && !are_proportional(&first.term(), &second.term())
        && pairs
            .iter()
            .any(|a| pairs.iter().any(|b| is_apart(a, b) && is_image([a, b])))
}

/// Whether a case in which some variables are at an end is the limit of the `main` one.
fn is_limit(main: &Place, case: &Place) -> bool {
    let mut limit = main.term();
    for name in main.term().variables() {
        let (Ok(range), Ok(narrow)) = (main.region().range(&name), case.region().range(&name))
        else {
            continue;
        };
        let (Some(point), None) = (narrow.as_point(), range.as_point()) else {
            continue;
        };
        let side = if range.lower() == Some(point) {
            Side::Lower
        } else {
            Side::Upper
        };
        if side.of(range).map(|end| &end.value) != Some(point) {
            return false;
        }
        match main
            .region()
            .unconditional()
            .limit(&limit, &name, &Approach::end_of(range, side))
        {
            Ok(Extended::Finite(nearer)) => limit = nearer,
            _ => return false,
        }
    }
    limit != main.term() && are_equal(&limit, &case.term())
}

/// Drops the cases that a reader does not think of: those at a zero mass or sum that cannot occur,
/// are routine, or are limits of another.
pub fn without_degenerate(cases: &mut Vec<Case>) {
    let others = cases.clone();
    cases.retain(|case| {
        let is_routine = || {
            is_empty(&case.place)
                || reason(&case.place).is_some()
                || others.iter().any(|main| is_limit(&main.place, &case.place))
        };
        let has_main = others.iter().any(|main| !main.has(Sense::Degenerate));
        !(case.has(Sense::Degenerate) && has_main && is_routine())
    });
}

/// The parts into which a step divides the region, with nested divisions of one range flattened.
fn parts<'a>(place: &Place<'a>) -> Vec<Place<'a>> {
    let mut found = Vec::new();
    for part in place.premises() {
        match (place.step(), part.step()) {
            (Step::Split { var, .. }, Step::Split { var: again, .. })
                if var == again && reason(&part).is_none() =>
            {
                found.extend(parts(&part));
            }
            _ => found.push(part),
        }
    }
    found
}

/// For `split`, `cases` and `trichotomy`.
pub fn divide(writer: Writer, place: &Place, target: Target) -> Phrase {
    let mut cases = Vec::from_iter(parts(place).into_iter().map(|part| Case::new(part, place)));
    let Step::Split { var, .. } = place.step() else {
        return in_turn(writer, place, cases, target);
    };

    // The reader knows the range of a sum, and that a zero mass is a limit.
    let count = cases.len();
    let is_out_of_range = |case: &Case| match (case.place.step(), &case.place.premises()[..]) {
        (Step::Absurd { .. }, [denial]) => is_bound_on_sum(denial),
        _ => false,
    };
    cases.retain(|case| !is_out_of_range(case));
    if is_an_order(place, var) {
        return in_regular_orders(writer, place, var, cases, target);
    }
    let is_at_letter = place
        .speller
        .symbols
        .application(var)
        .is_some_and(|at| !at.letters.is_empty());
    if is_at_letter {
        without_degenerate(&mut cases);
    }
    match &cases[..] {
        [only] if count > 1 => writer.go_on(&only.place, place, target),
        _ => in_turn(writer, place, cases, target),
    }
}

/// Whether the variable is the order of a divergence, in a weak inequality that is continuous in
/// it.
fn is_an_order(place: &Place, var: &Name) -> bool {
    let (Some(claim), Ok((_, given))) = (place.comparison(), place.goal().as_statement()) else {
        return false;
    };
    let is_order = |part: &Expr| match part.as_call() {
        Some((name, [order])) => {
            [Builtin::Divergence(names::ALPHA), names::RENYI.into()].contains(&name)
                && *order == Expr::var(var)
        }
        _ => false,
    };
    let may_jump =
        |side: &Expr| side.has_forms() || side.calls(|name| name == Function::Floor.into());
    given.is_empty()
        && !claim.relation.is_strict()
        && !claim.sides().into_iter().any(may_jump)
        && claim
            .sides()
            .into_iter()
            .flat_map(Expr::descendants)
            .any(is_order)
}

/// The orders 0 and 1 have formulas of their own, which are limits from between them.
fn in_regular_orders(
    writer: Writer,
    place: &Place,
    var: &Name,
    mut cases: Vec<Case>,
    target: Target,
) -> Phrase {
    let range = |case: &Case| case.place.region().range(var).cloned().unwrap_or_default();
    let mut limits = Vec::new();
    if cases.iter().any(|case| range(case) == Range::unit()) {
        let is_limit = |case: &mut Case| {
            [Rat::ZERO, Rat::ONE]
                .map(Range::point)
                .contains(&range(case))
        };
        limits.extend(cases.extract_if(.., is_limit).map(|case| case.spoken()));
    }
    let limits =
        Phrase::listed(limits, "and for").within("¶The claim for {} follows by continuity.");
    say!("{}{}", in_turn(writer, place, cases, target), limits)
}

/// Joins the cases that have one proof.
fn merged<'a>(cases: Vec<Case<'a>>) -> Vec<(Case<'a>, Vec<Phrase>)> {
    let mut groups: Vec<(Case, Vec<Phrase>)> = Vec::new();
    for case in cases {
        let spoken = case.spoken();
        match groups
            .iter_mut()
            .find(|(first, _)| is_repeated(&first.place, &case.place))
        {
            Some((first, conditions)) => {
                first.place.is_for_several = true;
                conditions.push(spoken);
            }
            None => groups.push((case, vec![spoken])),
        }
    }
    groups
}

/// The cases of the goal at `place`, one after another.
pub fn in_turn(writer: Writer, place: &Place, cases: Vec<Case>, mut target: Target) -> Phrase {
    if cases.iter().all(|case| case.conditions.is_empty())
        && let [only] = &cases[..]
    {
        target.put_off();
        return say!(
            "{}{}",
            only.learnt.clone().within("Then {}. "),
            writer.go_on(&only.place, place, target)
        );
    }

    let is_immediate = |case: &Case| {
        let is_same = are_proportional(&case.place.term(), &place.term());
        match reason(&case.place) {
            Some(Reason::Obvious) => case.learnt.is_empty(),
            Some(Reason::Told) => case.learnt.is_empty() && is_same,
            _ => false,
        }
    };
    if let Step::Cases { term } = place.step()
        && !place.has_drifted
        && let Some(words) = common_reason(&cases)
    {
        let kink = place.tidy(term);
        return target.holds(say!(
            "{} applied in each of the two cases for the sign of {}",
            words,
            kink
        ));
    }

    let is_impossible = |case: &Case| case.has(Sense::Degenerate) && is_empty(&case.place);
    let count = cases.len();
    let (immediate, cases): (Vec<_>, Vec<_>) = cases.into_iter().partition(is_immediate);
    let (impossible, cases): (Vec<_>, Vec<_>) = cases.into_iter().partition(is_impossible);
    let groups = merged(cases);
    if let [(only, conditions)] = &groups[..]
        && conditions.len() == count
        && count > 1
        && only.place.is_sign()
    {
        return writer.go_on(&only.place, place, target);
    }

    let either = |cases: &[Case]| Phrase::listed(cases.iter().map(Case::spoken), "or");
    let mut said = target.announce();
    if groups.is_empty() {
        let each = Phrase::listed(immediate.iter().map(|case| case.place.claim()), "and");
        let words = "In the cases {}, {} reads {}, which is then clear.";
        return match immediate.is_empty() {
            true => target.holds("in each case".into()),
            false => say!(
                "{}{}",
                said,
                say!(
                    words,
                    Phrase::listed(immediate.iter().map(Case::spoken), "and"),
                    target.name(),
                    each
                )
            ),
        };
    }
    said.push(either(&immediate).within("The case {} is immediate. "));
    said.push(either(&impossible).within("The case {} does not arise. "));

    let is_alone = groups.len() == 1;
    for (index, (case, conditions)) in groups.iter().enumerate() {
        let conditions = Phrase::listed(conditions.clone(), "or");
        let is_image = |(earlier, _): &(Case, _)| is_mirrored(&earlier.place, &case.place);
        let is_finiteness = case.has(Sense::Finite { is_named: true });
        if case.learnt.is_empty() && !is_finiteness && groups[..index].iter().any(is_image) {
            said.push(say!("¶The case {} is symmetric.", conditions));
        } else if groups[..index]
            .iter()
            .any(|(earlier, _)| is_alike(earlier, case))
        {
            said.push(say!("¶The case {} is proved in the same way.", conditions));
        } else {
            said.push(say!(
                if is_alone { "{}" } else { "¶{}" },
                one_case(writer, place, case, conditions, &target)
            ));
        }
    }
    said
}

/// The classical inequality that settles each of the cases, if one does.
fn common_reason(cases: &[Case]) -> Option<Phrase> {
    let named = |case: &Case| match reason(&case.place) {
        Some(Reason::Because(words)) if words.starts_with("by the triangle") => Some(words),
        _ => None,
    };
    let all: Vec<Phrase> = cases.iter().map(named).collect::<Option<_>>()?;
    let is_plain = all.iter().all(|words| words.formulas().count() == 0);
    all.into_iter().next().filter(|_| is_plain)
}

/// Whether a case differs from an earlier one only in what is finite, and starts with the same
/// step.
pub fn is_alike(earlier: &Case, case: &Case) -> bool {
    let is_finiteness = |condition: &Condition| {
        matches!(
            condition.sense,
            Sense::Finite { .. } | Sense::Degenerate | Sense::Positive
        )
    };
    let rules = |case: &Case| {
        let steps = case
            .place
            .subproof()
            .iter()
            .map(|node| discriminant(&node.step));
        steps.collect::<HashSet<_>>()
    };
    [earlier, case]
        .iter()
        .all(|case| case.conditions.iter().all(is_finiteness))
        && discriminant(earlier.place.step()) == discriminant(case.place.step())
        && rules(case).is_subset(&rules(earlier))
        && (case.has(Sense::Finite { is_named: true })
            || case.place.subproof().len() < earlier.place.subproof().len())
}

fn one_case(
    writer: Writer,
    place: &Place,
    case: &Case,
    conditions: Phrase,
    target: &Target,
) -> Phrase {
    let is_same = match case.place.is_sign() {
        true => are_proportional(&case.place.term(), &place.term()) && !place.has_drifted,
        false => true,
    };
    let learnt = case.learnt.clone().within(" Then {}.");
    if is_same || is_empty(&case.place) || !learnt.is_empty() {
        let proof = match is_empty(&case.place) {
            true => writer.prove(&case.place, target.clone()),
            false => writer.go_on(&case.place, place, target.clone()),
        };
        return say!(
            "{}{} {}",
            conditions.within("Suppose that {}."),
            learnt,
            proof
        );
    }

    let lead = say!(
        "{}{} reads",
        conditions.within("If {}, then "),
        target.name()
    )
    .capitalised();
    let mut next = case.place.clone();
    next.has_drifted = false;
    writer.reduce(lead, &next, Target::of(&next))
}
