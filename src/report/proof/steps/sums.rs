//! The steps that take a sum from the goal: an inequality at each letter, which is then summed.

use super::summands::{Pointwise, common_masses, is_partial, listed, summand};
use crate::report::proof::formula::sum_over;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Kind, Name, Operator, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step, SymbolRole, Zeros, apply};

use super::cases::{Case, in_turn, is_empty, without_degenerate};
use super::identities::{expansion, sums_of_logarithms};
use super::writer::Writer;
use crate::report::proof::goals::{Place, Sense, Target, spoken};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

/// A longer summand is shown once, as the inequality at a letter.
const LONGEST_SUMMAND: usize = 130;

pub fn termwise(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let Step::Termwise {
        letters,
        parts,
        at,
        zeros,
    } = place.step()
    else {
        unreachable!("the step is `termwise`")
    };
    let mut at_letter = place.clone();
    at_letter.speller = place.speller.with_letters(letters);

    let (mut cases, mut rests) = (Vec::new(), Vec::new());
    for (index, (inner, outer)) in at_letter
        .premises()
        .into_iter()
        .zip(place.premises())
        .enumerate()
    {
        let is_generic = *zeros == Zeros::Limits && index == 0;
        if is_generic || inner.region().letters().len() > place.region().letters().len() {
            cases.push(Case::new(inner, place));
        } else {
            rests.push(outer);
        }
    }
    target.put_off();
    let whole = summand(&at_letter, parts);
    if whole.as_ref().is_some_and(Term::is_empty) {
        let said = expansion(&place.speller, &place.term());
        return say!(
            "{}{}",
            said,
            conclusion(writer, place, "Putting these in".into(), rests, target)
        );
    }

    cases.retain(|case| !is_empty(&case.place));
    without_degenerate(&mut cases);
    for case in &mut cases {
        case.conditions.retain(|condition| {
            !matches!(
                condition.sense,
                Sense::Positive | Sense::Finite { .. } | Sense::Hypothesis
            )
        });
    }
    let is_bit = |name: Name| {
        place
            .speller
            .symbols
            .role(&name)
            .is_some_and(SymbolRole::is_zero_or_one)
    };
    let has_indicator = parts
        .iter()
        .flat_map(|part| part.term.free_variables())
        .any(is_bit);

    let pointwise = match (&mut cases[..], &whole) {
        ([only], _) if !has_indicator => {
            only.place.told.clone_from(&place.told);
            Pointwise::of_case(writer, letters, &only.place, Phrase::default())
        }
        ([only], _) => Pointwise::of_case(writer, letters, &only.place, only.spoken()),
        (_, Some(whole)) => Pointwise::of_summand(writer, &at_letter, letters, whole, cases),
        ([], None) => Pointwise::of_sums(&at_letter, letters, parts),
        (_, None) => {
            let each = cases
                .iter()
                .map(|case| Pointwise::of_case(writer, letters, &case.place, case.spoken()));
            let joined = each.reduce(|a, b| Pointwise {
                said: say!("{}{}", a.said, b.said),
                reference: None,
                ..b
            });
            joined.expect("there are several cases")
        }
    };

    let others = Phrase::listed(at.iter().flatten().map(|name| Math::name(name)), "and");
    let summing = say!(
        "summing{} over {}{}",
        pointwise.reference.unwrap_or_default().within(" {}"),
        listed(letters),
        others.within(" other than {}")
    );
    let mut actions = Vec::new();
    if !pointwise.weight.is_one() {
        let weight = Term::single(pointwise.weight, Rat::ONE);
        actions.push(say!("multiplying by {}", at_letter.written(&weight)));
    }
    if at_letter.sides_of(&pointwise.term)[1] == Expr::integer(0)
        && at_letter
            .speller
            .showing_sign(&pointwise.term)
            .is_some_and(|form| form.descendants().any(is_power_of_sum))
    {
        actions.insert(0, "expanding".into());
    }
    actions.push(summing);
    let doing = Phrase::listed(actions, "and").capitalised();
    if is_partial(&at_letter, &pointwise.term) {
        place.proof.has_zero_masses.set(true);
    }
    // The reader must be shown what is left when several sums cancel.
    let is_one_product = whole
        .as_ref()
        .is_some_and(|whole| whole.summands().len() == 1);
    let mut said = Phrase::default();
    if let Some(whole) =
        whole.filter(|_| at.is_none() && place.twin.is_none() && !place.has_drifted)
        && (is_one_product || sums_of_logarithms(&place.speller, &place.term()) > 1)
        && remainder(place).is_some_and(|rest| rest.vanishes() == Ok(true))
        && let sum = as_difference(&at_letter, &whole.scaled(&place.scale()))
        && sum.to_string().len() <= LONGEST_SUMMAND
    {
        said = say!(
            "{}Writing out the sums and cancelling, the larger side less the smaller is {}. ",
            target.announce(),
            Math::of(&sum_over(letters, sum))
        );
        if is_one_product && at_letter.speller.is_obvious(&whole) && rests.is_empty() {
            return say!("{}No term of this is negative.", said);
        }
    }
    say!(
        "{}{}{}",
        said,
        pointwise.said,
        conclusion(writer, place, doing, rests, target)
    )
}

/// The term as its common masses, times its larger side less its smaller.
fn as_difference(place: &Place, term: &Term) -> Expr {
    let masses = common_masses(place, term);
    let [larger, smaller] = place.speller.sides(&term.over_monomial(&masses));
    match (smaller == Expr::integer(0), masses.is_one()) {
        (true, _) => place.speller.term(term),
        (false, true) => larger - smaller,
        (false, false) => place.speller.term(&Term::single(masses, Rat::ONE)) * (larger - smaller),
    }
}

fn is_power_of_sum(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Binary(Operator::Pow, base, _) if base.is_operation())
}

/// The goal less the sum. The kernel leaves no goal for that if its sign is evident, so it is asked
/// about a goal with one more variable.
fn remainder(place: &Place) -> Option<Term> {
    let extra = place.region().fresh("extra");
    let region = place.region().extended(&extra, Range::default()).ok()?;
    let goal = Goal::sign(&region, place.term() + Term::var(&extra), false);
    let mut goals = apply(&goal, place.step()).ok()?;
    goals.retain(|goal| goal.as_sign().is_ok_and(|(term, _)| term.mentions(&extra)));

    let (term, _) = goals.last()?.as_sign().ok()?;
    // A sum such as S/S has several values.
    if goals
        .iter()
        .any(|case| case.as_sign().is_ok_and(|(other, _)| other != term))
    {
        return None;
    }
    let (slope, rest) = term.linear_in(&extra)?;
    let is_known = |name: &Name| place.region().range(name).is_ok();
    let rest = rest.scaled(&slope.as_rat()?.recip());
    rest.variables().iter().all(is_known).then_some(rest)
}

/// "Summing over x gives …. This gives the claim, since …", if the sum is not the whole goal.
fn with_remainder(place: &Place, doing: Phrase, target: &Target) -> Phrase {
    let shown = |term: &Term, is_strict| {
        place.inequality(&term.scaled(&place.speller.scale(term)), is_strict)
    };
    match remainder(place).map(|rest| (place.term() - &rest, rest)) {
        Some((summed, rest)) if rest.vanishes() == Ok(false) && summed.vanishes() == Ok(false) => {
            let since = match rest.as_rat() {
                Some(_) => Phrase::default(),
                None => say!("since {}", shown(&rest, place.is_strict())),
            };
            say!(
                "{} gives {}. {}",
                doing,
                shown(&summed, false),
                target.follows(since)
            )
        }
        _ => say!("{} gives {}.", doing, target.name()),
    }
}

/// "Summing over x gives the claim", or what is left after that.
fn conclusion(
    writer: Writer,
    place: &Place,
    doing: Phrase,
    mut rests: Vec<Place>,
    target: Target,
) -> Phrase {
    let is_obvious = |rest: &Place| {
        let mut in_box = rest.speller.clone();
        in_box.region = rest.region().unconditional();
        in_box.is_obvious(&rest.term())
    };
    rests.retain(|rest| !is_empty(rest) && !is_obvious(rest));
    let mut cases = Vec::from_iter(rests.into_iter().map(|rest| Case::new(rest, place)));
    for case in &mut cases {
        case.place.has_drifted = false;
    }
    without_degenerate(&mut cases);
    match &cases[..] {
        [] => with_remainder(place, doing, &target),
        [only] if matches!(reason(&only.place), Some(Reason::Told)) => {
            with_remainder(place, doing, &target)
        }
        [only] if let Some(fact) = as_fact(&only.place) => {
            say!("{} gives {}, since {}.", doing, target.name(), fact)
        }
        [only] => {
            let lead = say!("{} reduces {} to", doing, target.name());
            writer.reduce(lead, &only.place, Target::of(&only.place))
        }
        _ => say!(
            "{} leaves these cases. {}",
            doing,
            in_turn(writer, &place.clone().drifted(), cases, target)
        ),
    }
}

/// The goal, if it is a multiple of a fact.
fn as_fact(place: &Place) -> Option<Math> {
    let mut facts = place.region().facts().iter();
    let fact = facts.find(|fact| fact.term == place.term().primitive().1)?;
    Some(spoken(place, &fact.term, fact.signs))
}
