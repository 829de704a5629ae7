//! The inequality at a letter that a step sums, and its proof.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{NamedLetter, Part, Signs, Step, SymbolRole};

use super::cases::{Case, has_zero, in_turn};
use super::facts::keeps_its_goal;
use super::writer::Writer;
use crate::report::proof::formula::sum_over;
use crate::report::proof::goals::{Place, Target, spoken};
use crate::report::proof::routine::reason;
use crate::report::proof::text::{Math, Phrase, say};

pub fn listed(letters: &[NamedLetter]) -> Phrase {
    Phrase::listed(letters.iter().map(|letter| Math::name(&letter.name)), "and")
}

/// The summand, if no part of it is summed over letters of its own.
pub fn summand(place: &Place, parts: &[Part]) -> Option<Term> {
    let mut sum = Term::zero();
    for part in parts {
        sum = sum + place.read(&part.term).filter(|_| part.over.is_empty())?;
    }
    Some(sum)
}

/// Whether the term has no value at some zero mass.
pub fn is_partial(place: &Place, term: &Term) -> bool {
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
    let is_of_zero_mass = place.speller.term(term).to_string().contains("== 0)");
    if has_indicator && has_zero(place) && is_of_zero_mass {
        "by absolute continuity".into()
    } else if has_indicator && has_zero(place) {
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
pub fn common_masses(place: &Place, term: &Term) -> Monomial {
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

/// The known equation of which the goal is a multiple, and that multiple.
fn as_multiple_of_equation(place: &Place) -> Option<(Term, Term)> {
    let term = place.term();
    let mut equations = place
        .region()
        .facts()
        .iter()
        .filter(|fact| fact.signs == Signs::ZERO);
    equations.find_map(|fact| {
        let name = fact.term.variables().pop_first()?;
        let slope = fact.term.linear_in(&name)?.0.as_rat()?;
        let multiple = term.linear_in(&name)?.0.scaled(&slope.recip());
        let is_it = (&term - &multiple.times(&fact.term).ok()?).vanishes() == Ok(true);
        (is_it && !multiple.is_empty()).then(|| (fact.term.clone(), multiple.primitive().1))
    })
}

/// The passage that proves an inequality at the letters.
pub struct Pointwise {
    pub said: Phrase,
    /// What refers to the inequality, if the reader has not just seen it.
    pub reference: Option<Phrase>,
    /// What it is to be multiplied by.
    pub weight: Term,
    /// Whether it is stated only for some of the letters.
    pub is_restricted: bool,
    pub term: Term,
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
            weight: Term::single(weight, Rat::ONE),
            is_restricted: false,
            term,
        }
    }

    /// For the one case that matters, whose `conditions` may be empty.
    pub fn of_case(
        writer: Writer,
        letters: &[NamedLetter],
        case: &Place,
        conditions: Phrase,
    ) -> Pointwise {
        let letters = say!(
            "{}{}",
            listed(letters),
            conditions.clone().within(" with {}")
        );
        if conditions.is_empty()
            && let Some((equation, weight)) = as_multiple_of_equation(case)
        {
            let formula = spoken(case, &equation, Signs::ZERO);
            let plain = Pointwise::in_a_sentence(
                letters,
                formula,
                "by hypothesis".into(),
                Monomial::ONE,
                equation,
            );
            return Pointwise { weight, ..plain };
        }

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
                let plain = Pointwise::in_a_sentence(
                    letters,
                    place.claim(),
                    why,
                    place.weight.clone(),
                    place.term(),
                );
                return Pointwise {
                    is_restricted: !conditions.is_empty(),
                    ..plain
                };
            }
        }

        let target = Target::of(case);
        let proof = writer.prove(case, target.clone());
        Pointwise {
            reference: target
                .reference_in(&proof)
                .filter(|_| !keeps_its_goal(case)),
            said: say!("Fix {}. {}¶", letters, proof),
            weight: Term::one(),
            is_restricted: !conditions.is_empty(),
            term: case.term(),
        }
    }

    /// For a summand that has several cases, or none that the kernel leaves.
    pub fn of_summand(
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
            weight: Term::single(weight, Rat::ONE),
            is_restricted: false,
            term,
        }
    }

    /// For a summand that is itself a sum, and that the kernel leaves no case of.
    pub fn of_sums(at_letter: &Place, letters: &[NamedLetter], parts: &[Part]) -> Pointwise {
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
