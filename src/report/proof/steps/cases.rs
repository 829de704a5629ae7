//! A proof by cases. Those that cannot occur, that are immediate, that are limits of another or that
//! repeat another get a phrase or nothing.

use std::mem::discriminant;

use pinsker_kernel::language::{Name, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Approach, Extended, Step, SymbolRole};

use super::writer::Writer;
use crate::report::proof::goals::{Condition, Place, Sense, Target, are_proportional};
use crate::report::proof::routine::reason;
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

    fn spoken(&self) -> Phrase {
        Phrase::listed(
            self.conditions
                .iter()
                .map(|condition| condition.math.clone()),
            "and",
        )
    }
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
            !is_extreme && premises.iter().filter(is_at_letter).all(is_empty)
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

/// Joins the cases that have one proof.
fn merged<'a>(cases: Vec<Case<'a>>) -> Vec<(Case<'a>, Vec<Phrase>)> {
    let mut groups: Vec<(Case, Vec<Phrase>)> = Vec::new();
    for case in cases {
        let spoken = case.spoken();
        match groups
            .iter_mut()
            .find(|(first, _)| is_repeated(&first.place, &case.place))
        {
            Some((_, conditions)) => conditions.push(spoken),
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
        case.learnt.is_empty() && reason(&case.place).is_some_and(|why| why.is_obvious())
    };
    let is_impossible = |case: &Case| case.has(Sense::Degenerate) && is_empty(&case.place);
    let count = cases.len();
    let (immediate, cases): (Vec<_>, Vec<_>) = cases.into_iter().partition(is_immediate);
    let (impossible, cases): (Vec<_>, Vec<_>) = cases.into_iter().partition(is_impossible);
    let groups = merged(cases);
    if let [(only, conditions)] = &groups[..]
        && conditions.len() == count
        && count > 1
    {
        return writer.go_on(&only.place, place, target);
    }

    let either = |cases: &[Case]| Phrase::listed(cases.iter().map(Case::spoken), "or");
    let mut said = target.announce();
    if groups.is_empty() {
        let each = Phrase::listed(immediate.iter().map(|case| case.place.claim()), "and");
        let words = "In the cases {}, {} reads {}, which is clear.";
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
        if case.learnt.is_empty() && groups[..index].iter().any(is_image) {
            said.push(say!(" The case {} is symmetric.", conditions));
        } else if is_alone && said.is_empty() && count == 1 && case.learnt.is_empty() {
            let lead = say!("The other cases are immediate, so let {}. ", conditions);
            said.push(say!(
                "{}{}",
                lead,
                writer.go_on(&case.place, place, target.clone())
            ));
        } else {
            said.push(say!(
                if is_alone { "{}" } else { "¶{}" },
                one_case(writer, place, case, conditions, &target)
            ));
        }
    }
    said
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
        return say!("{}{} {}", conditions.within("Let {}."), learnt, proof);
    }

    let lead = say!(
        "{}{} reads",
        conditions.within("If {}, then "),
        target.name()
    )
    .capitalised();
    writer.reduce(lead, &case.place, Target::of(&case.place))
}
