//! The steps that take a sum from the goal: an inequality at each letter, which is then summed.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Form, Kind, Name, Operator, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Step, SymbolRole, Zeros, apply};

use super::cases::{Case, in_turn, is_empty, without_degenerate};
use super::identities::{depth, expansion, quantities_with_logarithms, sums_of_logarithms};
use super::summands::{Pointwise, common_masses, is_partial, listed, summand};
use super::writer::Writer;
use crate::report::proof::formula::sum_over;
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
        return by_expanding(writer, place, rests, target);
    }

    let has_zero_test = whole
        .as_ref()
        .is_some_and(|whole| tests_for_zero(&at_letter, whole));
    cases.retain(|case| !is_empty(&case.place));
    without_degenerate(&mut cases);
    for case in &mut cases {
        case.conditions.retain(|condition| match condition.sense {
            Sense::Positive => has_zero_test,
            sense => !matches!(sense, Sense::Finite { .. } | Sense::Hypothesis),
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
                is_restricted: false,
                ..b
            });
            joined.expect("there are several cases")
        }
    };

    let others = Phrase::listed(at.iter().flatten().map(|name| Math::name(name)), "and");
    let summing = say!(
        if pointwise.is_restricted {
            "summing{} over these {}{} (the other terms are immediate)"
        } else {
            "summing{} over {}{}"
        },
        pointwise.reference.unwrap_or_default().within(" {}"),
        listed(letters),
        others.within(" other than {}")
    );
    let mut actions = Vec::new();
    if pointwise.weight.as_rat().is_none() {
        actions.push(say!(
            "multiplying by {}",
            at_letter.written(&pointwise.weight)
        ));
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
    if is_partial(&at_letter, &pointwise.term) || divides_by_mass(place, &pointwise.said) {
        place.proof.has_zero_masses.set(true);
    }
    let whole = whole.filter(|_| at.is_none() && !place.has_drifted);
    let is_sum_alone = rests.is_empty();
    let said = link(place, &at_letter, whole.as_ref(), is_sum_alone, &mut target);
    let is_plain =
        |whole: &Term| whole.summands().len() == 1 && at_letter.speller.is_obvious(whole);
    if is_sum_alone
        && place.twin.is_none()
        && whole.as_ref().is_some_and(is_plain)
        && !said.is_empty()
        && is_whole_goal(place)
    {
        return say!("{}No term of this is negative.", said);
    }
    let conclusion = conclusion(writer, place, doing, rests, target);
    say!("{}{}{}", said, pointwise.said, conclusion)
}

/// Whether the summand has an indicator that a mass is 0.
fn tests_for_zero(at_letter: &Place, summand: &Term) -> bool {
    at_letter
        .speller
        .term(summand)
        .to_string()
        .contains("== 0)")
}

/// What ties the goal to the sum of the `summand`, where sums cancel or are nested so that the
/// reader would not see it. If `is_sum_alone`, nothing else is left to prove.
fn link(
    place: &Place,
    at_letter: &Place,
    summand: Option<&Term>,
    is_sum_alone: bool,
    target: &mut Target,
) -> Phrase {
    let Step::Termwise { letters, .. } = place.step() else {
        unreachable!("the step is `termwise`")
    };
    let (speller, term) = (&place.speller, place.term());
    let has_logarithms = match target.is_claim() {
        true => quantities_with_logarithms(speller) > 1,
        false => sums_of_logarithms(speller, &term) > 1,
    };
    let is_nested = target.is_claim() && depth(speller, &term) > letters.len();
    let is_slight = summand.is_some_and(|summand| {
        summand.summands().len() == 1
            || (place.twin.is_some() && tests_for_zero(at_letter, summand))
    });
    if !has_logarithms && !is_nested && !is_slight {
        return Phrase::default();
    }

    let sum = summand
        .map(|summand| as_difference(at_letter, &summand.scaled(&place.scale())))
        .filter(|summand| summand.to_string().len() <= LONGEST_SUMMAND)
        .map(|summand| Math::of(&sum_over(letters, summand)));
    match sum {
        Some(sum) if is_whole_goal(place) => {
            let subject = match place.twin {
                Some(_) => "the two sides differ by",
                None => "the larger side less the smaller is",
            };
            say!(
                "{}Writing out the sums and cancelling, {} {}. ",
                target.announce(),
                subject,
                sum
            )
        }
        _ if !target.is_claim() || !(has_logarithms || is_nested) => Phrase::default(),
        Some(sum) if has_logarithms && is_sum_alone && place.twin.is_none() => {
            let words = "{}Subtracting, the larger side less the smaller is at least {}. ";
            say!(words, expansion(speller, &term), sum)
        }
        _ => expansion(speller, &term),
    }
}

/// For a step that sums nothing, and so only writes the goal's sums out.
fn by_expanding(writer: Writer, place: &Place, rests: Vec<Place>, target: Target) -> Phrase {
    let said = expansion(&place.speller, &place.term());
    if said.is_empty() {
        let doing = "A machine check, which writes out all the sums and cancels their terms,";
        return conclusion(writer, place, doing.into(), rests, target);
    }

    // As one of two parts of a goal, this is the equation that has just been given.
    let is_part = place
        .ancestors()
        .first()
        .is_some_and(|parent| matches!(parent.step, Step::Sum { .. } | Step::Lemma { .. }));

    if is_part && is_whole_goal(place) && !target.is_stated() && said.formulas().count() == 1 {
        return said;
    }
    say!(
        "{}{}",
        said,
        conclusion(writer, place, "Putting these in".into(), rests, target)
    )
}

/// Whether a formula of the passage divides by a mass.
fn divides_by_mass(place: &Place, passage: &Phrase) -> bool {
    let is_mass = |part: &Expr| match part.kind() {
        Kind::Form(Form::Apply(_), children) => {
            let role = place.speller.symbols.role(&children[0].to_string());
            matches!(role, Some(SymbolRole::Mass { .. }))
        }
        _ => false,
    };
    let mut parts = passage.expressions().flat_map(Expr::descendants);
    parts.any(|part| match part.kind() {
        Kind::Binary(Operator::Div, _, divisor) => divisor.descendants().any(is_mass),
        _ => false,
    })
}

/// The term as its common masses, times its larger side less its smaller.
fn as_difference(place: &Place, term: &Term) -> Expr {
    let masses = common_masses(place, term);
    let [larger, smaller] = place.speller.sides(&term.over_monomial(&masses));
    let is_one_sided = [&larger, &smaller].contains(&&Expr::integer(0));
    match (is_one_sided || place.twin.is_some(), masses.is_one()) {
        (true, _) => place.speller.term(term),
        (false, true) => larger - smaller,
        (false, false) => place.speller.term(&Term::single(masses, Rat::ONE)) * (larger - smaller),
    }
}

fn is_power_of_sum(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Binary(Operator::Pow, base, _) if base.is_operation())
}

/// The goal less the sum, and its region. The kernel leaves no goal for that if its sign is
/// evident, so it is asked about a goal with one more variable.
fn remainder(place: &Place) -> Option<(Region, Term)> {
    let extra = place.region().fresh("extra");
    let region = place.region().extended(&extra, Range::default()).ok()?;
    let goal = Goal::sign(&region, place.term() + Term::var(&extra), false);
    let mut goals = apply(&goal, place.step()).ok()?;
    goals.retain(|goal| goal.as_sign().is_ok_and(|(term, _)| term.mentions(&extra)));

    // A sum such as S/S has several values.
    let last = goals.pop()?;
    let (term, _) = last.as_sign().ok()?;
    if goals
        .iter()
        .any(|case| case.as_sign().is_ok_and(|(other, _)| other != term))
    {
        return None;
    }
    Some((last.region.clone(), term - &Term::var(&extra)))
}

fn is_whole_goal(place: &Place) -> bool {
    remainder(place).is_some_and(|(_, rest)| rest.vanishes() == Ok(true))
}

/// "Summing over x gives …. This gives the claim, since …", if the sum is not the whole goal.
fn with_remainder(place: &Place, doing: Phrase, target: &Target) -> Phrase {
    let plainly = || say!("{} gives {}.", doing.clone(), target.name());
    let Some((region, rest)) = remainder(place).filter(|(_, rest)| rest.vanishes() == Ok(false))
    else {
        return plainly();
    };
    let mut after = place.clone();
    (after.speller.region, after.speller.symbols) = (region.clone(), region.symbols());
    let shown = |term: &Term, is_strict| {
        after.inequality(&term.scaled(&after.speller.scale(term)), is_strict)
    };

    let is_told = place
        .told
        .iter()
        .any(|told| told.primitive().1 == rest.primitive().1);
    let since = match rest.as_rat() {
        Some(_) => Phrase::default(),
        None if is_told => "by the above".into(),
        None => say!("since {}", shown(&rest, place.is_strict())),
    };
    let summed = place.term() - &rest;
    let sums_nothing = matches!(place.step(), Step::Termwise { parts, .. } if summand(place, parts).is_some_and(|whole| whole.is_empty()));
    if sums_nothing || summed.vanishes() != Ok(false) {
        return say!("{} gives {}{}.", doing, target.name(), since.within(", {}"));
    }
    say!(
        "{} gives {}. {}",
        doing,
        shown(&summed, false),
        target.follows(since)
    )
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
