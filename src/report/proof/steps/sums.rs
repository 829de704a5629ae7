//! The steps that take a sum from the goal: an inequality at each letter, which is then summed.

use super::facts::keeps_its_goal;
use crate::report::proof::formula::sum_over;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Chords, NamedLetter, Part, Step, SymbolRole, Theorem, Zeros};

use super::cases::{Case, has_zero, in_turn, is_empty, without_degenerate};
use super::identities::expansion;
use super::lemmas::cited;
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Sense, Target, spoken};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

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
            sums.extend((!summed.is_empty()).then(|| sum_over(over, inside.speller.term(&summed))));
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
        let formula = Math::of(&left).then(sign).and(at_letter.written(&-&rest));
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
        && at_letter.speller.showing_sign(&pointwise.term).is_some()
    {
        actions.insert(0, "expanding".into());
    }
    actions.push(summing);
    let doing = Phrase::listed(actions, "and").capitalised();
    if is_partial(&at_letter, &pointwise.term) {
        place.proof.has_zero_masses.set(true);
    }
    say!(
        "{}{}",
        pointwise.said,
        conclusion(writer, place, doing, rests, target)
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
        [] => say!("{} gives {}.", doing, target.name()),
        [only] if matches!(reason(&only.place), Some(Reason::Told)) => {
            say!("{} gives {}, by the above.", doing, target.name())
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
