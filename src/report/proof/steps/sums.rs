//! The steps that take a sum from the goal: an inequality at each letter, which is then summed.

use super::facts::keeps_its_goal;
use crate::report::proof::formula::sum_over;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Kind, Name, Operator, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Chords, Goal, NamedLetter, Part, Step, SymbolRole, Theorem, Zeros, apply};

use super::cases::{Case, has_zero, in_turn, is_empty, without_degenerate};
use super::identities::{expansion, sums_of_logarithms};
use super::lemmas::cited;
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Sense, Target, spoken};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

/// A longer summand is shown once, as the inequality at a letter.
const LONGEST_SUMMAND: usize = 130;

fn listed(letters: &[NamedLetter]) -> Phrase {
    Phrase::listed(letters.iter().map(|letter| Math::name(&letter.name)), "and")
}

/// The summand, if no part of it is summed over letters of its own.
fn summand(place: &Place, parts: &[Part]) -> Option<Term> {
    let mut sum = Term::zero();
    for part in parts {
        sum = sum + place.read(&part.term).filter(|_| part.over.is_empty())?;
    }
    Some(sum)
}

/// Whether the term has no value at some zero mass.
fn is_partial(place: &Place, term: &Term) -> bool {
    let is_mass = |name: &str| {
        let applied = place.speller.symbols.application(name);
        applied.is_some_and(|at| {
            !at.letters.is_empty()
                && at.symbol.natural.contains(&Rat::ZERO)
                && at.symbol.natural.lower().is_some()
        })
    };
    term.powers().any(|(atom, power)| {
        let variables = Term::atom(atom.clone()).variables();
        let is_divisor = power.is_negative() && !matches!(atom, Atom::Apply(Function::Exp, _));
        (is_divisor || matches!(atom, Atom::Apply(Function::Log, _)))
            && variables.iter().any(|name| is_mass(name))
    })
}

/// Why a summand has its sign, if the kernel leaves no case of it.
fn in_every_case(place: &Place, term: &Term) -> Phrase {
    let roles = term.variables();
    let mut roles = roles
        .iter()
        .filter_map(|name| place.speller.symbols.role(name));

    let shown = place
        .speller
        .showing_sign(term)
        .filter(|_| place.twin.is_none());
    if let Some(form) = shown {
        return match place.sides_of(term) == [form.clone(), Expr::integer(0)]
            || place.speller.is_obvious(term)
        {
            true => Phrase::default(),
            false => say!("since the difference is {}", Math::of(&form)),
        };
    }
    let has_indicator = roles.any(SymbolRole::is_zero_or_one);
    if has_indicator && has_zero(place) {
        "as one checks in each case of the indicators that our assumptions allow".into()
    } else if has_indicator {
        "as one checks in each case of the indicators".into()
    } else if has_hypotheses(place) {
        "by hypothesis".into()
    } else {
        Phrase::default()
    }
}

fn has_hypotheses(place: &Place) -> bool {
    let mut steps = place.ancestors().into_iter().map(|node| &node.step);
    steps.find_map(|step| match step {
        Step::Expand(using) | Step::Induct { using, .. } => Some(!using.hypotheses.is_empty()),
        Step::Generalise(step) => Some(!step.hypotheses.is_empty()),
        _ => None,
    }) == Some(true)
}

/// The product of the masses that every summand of the term has.
fn common_masses(place: &Place, term: &Term) -> Monomial {
    let Some((first, _)) = term.summands().first() else {
        return Monomial::ONE;
    };
    let is_common = |atom: &Atom, power: &Rat| {
        let is_mass = |name| {
            matches!(
                place.speller.symbols.role(name),
                Some(SymbolRole::Mass { .. })
            )
        };
        matches!(atom, Atom::Var(name) if is_mass(name))
            && *power == Rat::ONE
            && term
                .summands()
                .iter()
                .all(|(other, _)| other.exponent(atom) == Rat::ONE)
    };
    first.partition(is_common).0
}

/// The passage that proves an inequality at the letters.
struct Pointwise {
    said: Phrase,
    /// What refers to the inequality, if the reader has not just seen it.
    reference: Option<Phrase>,
    /// The masses that it is to be multiplied by.
    weight: Monomial,
    term: Term,
}

impl Pointwise {
    fn in_a_sentence(
        letters: Phrase,
        formula: Math,
        why: Phrase,
        weight: Monomial,
        term: Term,
    ) -> Pointwise {
        Pointwise {
            said: say!(
                "For each {}, we have {}{}. ",
                letters,
                formula,
                why.within(", {}")
            ),
            reference: None,
            weight,
            term,
        }
    }

    /// For the one case that matters, whose `conditions` may be empty.
    fn of_case(
        writer: Writer,
        letters: &[NamedLetter],
        case: &Place,
        conditions: Phrase,
    ) -> Pointwise {
        let others = if conditions.is_empty() {
            ""
        } else {
            " (the other terms are immediate)"
        };
        let letters = say!(
            "{}{}{}",
            listed(letters),
            conditions.clone().within(" with {}"),
            others
        );

        let mut bare = case.clone();
        bare.weight = common_masses(case, &case.term());
        for place in [&bare, case] {
            if let Some(why) = reason(place) {
                // A hypothesis may be about the letters that have mass.
                let is_restricted =
                    !place.weight.is_one() && !place.region().facts().is_empty() && has_zero(place);
                let weight = place.written(&Term::single(place.weight.clone(), Rat::ONE));
                let letters = match is_restricted && conditions.is_empty() {
                    true => say!("{} with {}", letters, weight.then(" > 0")),
                    false => letters,
                };
                let why = if conditions.is_empty() {
                    why.words()
                } else {
                    why.further_words()
                };
                return Pointwise::in_a_sentence(
                    letters,
                    place.claim(),
                    why,
                    place.weight.clone(),
                    place.term(),
                );
            }
        }

        let target = Target::of(case);
        let proof = writer.prove(case, target.clone());
        Pointwise {
            reference: target
                .reference_in(&proof)
                .filter(|_| !keeps_its_goal(case)),
            said: say!("Fix {}. {}¶", letters, proof),
            weight: Monomial::ONE,
            term: case.term(),
        }
    }

    /// For a summand that has several cases, or none that the kernel leaves.
    fn of_summand(
        writer: Writer,
        at_letter: &Place,
        letters: &[NamedLetter],
        summand: &Term,
        cases: Vec<Case>,
    ) -> Pointwise {
        let is_weighted = cases.is_empty()
            && (!has_zero(at_letter) || at_letter.speller.showing_sign(summand).is_some());
        let weight = if is_weighted {
            common_masses(at_letter, summand)
        } else {
            Monomial::ONE
        };
        let term = summand.over_monomial(&weight);
        let term = term.scaled(&at_letter.speller.scale(&term));
        let formula = at_letter.inequality(&term, false);
        if cases.is_empty() {
            let why = in_every_case(at_letter, &term);
            return Pointwise::in_a_sentence(listed(letters), formula, why, weight, term);
        }

        let target = Target::new(at_letter, formula);
        let proof = in_turn(writer, &at_letter.clone().drifted(), cases, target.clone());
        Pointwise {
            reference: target.reference_in(&proof),
            said: say!("Fix {}. {}¶", listed(letters), proof),
            weight,
            term,
        }
    }

    /// For a summand that is itself a sum, and that the kernel leaves no case of.
    fn of_sums(at_letter: &Place, letters: &[NamedLetter], parts: &[Part]) -> Pointwise {
        // An equation is shown with a positive first sum.
        let mut orientation = at_letter.twin.is_none().then_some(Rat::ONE);
        let (mut sums, mut rest) = (Vec::new(), Term::zero());
        for Part { over, term } in parts {
            let mut inside = at_letter.clone();
            inside.speller = at_letter.speller.with_letters(over);
            let mut summed = Term::zero();
            for (monomial, number) in inside.read(term).unwrap_or_default().summands() {
                let is_inner = |atom: &Atom, _: &Rat| {
                    inside
                        .speller
                        .symbols
                        .depends_on(&Term::atom(atom.clone()), over)
                };
                let (inner, outer) = monomial.partition(is_inner);
                match over.is_empty() || is_a_law(&inside, &inner, over) {
                    true => rest = rest + Term::single(outer, number.clone()),
                    false => summed = summed + Term::single(monomial.clone(), number.clone()),
                }
            }
            if let Some((_, first)) = summed.summands().first() {
                let sign = orientation.get_or_insert(if first.is_negative() {
                    -Rat::ONE
                } else {
                    Rat::ONE
                });
                sums.push(sum_over(over, inside.speller.term(&summed.scaled(sign))));
            }
        }

        let left = sums
            .into_iter()
            .reduce(|a, b| a + b)
            .unwrap_or(Expr::integer(0));
        let sign = if at_letter.twin.is_some() {
            " = "
        } else {
            " >= "
        };
        let formula = Math::of(&left)
            .then(sign)
            .and(at_letter.written(&-rest.scaled(&orientation.unwrap_or(Rat::ONE))));
        let why = if has_hypotheses(at_letter) {
            "by hypothesis"
        } else {
            ""
        };
        Pointwise::in_a_sentence(listed(letters), formula, why.into(), Monomial::ONE, rest)
    }
}

/// Whether the monomial is one mass, whose sum over these letters is 1.
fn is_a_law(place: &Place, monomial: &Monomial, over: &[NamedLetter]) -> bool {
    let term = Term::single(monomial.clone(), Rat::ONE);
    let applied = term
        .as_variable()
        .and_then(|name| place.speller.symbols.application(name));
    applied.is_some_and(|at| match at.symbol.role {
        SymbolRole::Mass { inputs } => at.letters[inputs..]
            .iter()
            .eq(over.iter().map(|letter| &letter.name)),
        _ => false,
    })
}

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

pub fn two_letters(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let mut premises = place.premises();
    let Some(last) = premises.pop() else {
        return target.holds(say!("by {}", cited(Theorem::HarremoesVajda)));
    };
    let mut said = target.announce();
    let is_affine = premises.iter().all(|side| reason(side).is_some());
    for side in premises.iter().filter(|_| !is_affine) {
        said.push(writer.establish(side, place));
    }

    let lead = say!(
        "{}The difference between the sides is concave in the divergences. So by {} we may take \
         $P = (p,1-p)$ and $Q = (q,1-q)$, and it remains to show that",
        said,
        cited(Theorem::HarremoesVajda)
    );
    writer.reduce(lead, &last, new_target(&last, place))
}

pub fn chords(writer: Writer, place: &Place, step: &Chords, mut target: Target) -> Phrase {
    let is_chord = |premise: &Place| premise.region().range(&step.ends[0]).is_ok();
    let (chords, rests): (Vec<_>, Vec<_>) = place.premises().into_iter().partition(is_chord);
    let mut at_letter = place.clone();
    at_letter.speller = place
        .speller
        .with_letters(std::slice::from_ref(&step.letter));
    let [p, q] = step.laws.each_ref().map(|law| at_letter.variable(law));
    let [below, above] = step.ends.each_ref().map(|end| Math::name(end));

    let mut said = say!(
        "{}The difference between the sides is a mean, under {}, of a function of the ratio {}, \
         whose own mean is 1. So we may take this ratio to have two values, {} and {}.¶",
        target.announce(),
        q.clone(),
        p.then("/").and(q),
        below.then(" < 1"),
        above.then(" > 1"),
    );
    for chord in &chords {
        let lead = "It remains to show that".into();
        said.push(say!(
            "{}¶",
            writer.reduce(lead, chord, new_target(chord, place))
        ));
    }
    for rest in &rests {
        said.push(writer.establish(rest, place));
    }
    said
}
