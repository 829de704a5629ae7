//! Induction on a whole number, on the nodes of a net or on the steps of a chain.

use pinsker_kernel::gathering;
use pinsker_kernel::language::{Expr, Name, Object};
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::{Expansion, Step};

use super::cases::{Case, without_degenerate};
use super::definitions::{ASSUMPTION, common_ground, generators, setting, without_routine};
use super::identities::paired;
use super::writer::Writer;
use crate::report::proof::goals::{Place, Sense, Target, new_facts, spoken};
use crate::report::proof::routine::reason;
use crate::report::proof::text::{Math, Phrase, say};

/// The tables of the last node or step, as a paper writes them.
const GROWING: [(&str, &str); 7] = [
    ("PY", "P"),
    ("PX", "P"),
    ("PZ", "P"),
    ("QY", "Q"),
    ("QX", "Q"),
    ("QZ", "Q"),
    ("CX", "C"),
];

fn growth(place: &Place) -> Phrase {
    say!(match setting(place).main_object() {
        Some(Object::Trajectory) =>
            "Use induction on the steps. Let $z$ be the last state, $y$ the one before it and $x$ \
             the earlier ones. Given $R = 0$ the path has the law $P(y) P(x|y) P(z|y)$; given \
             $R = 1$, write $Q$ for $P$. A subscript names the variables of a law, and one with $R$ a joint law with the bit. ",
        _ =>
            "Use induction on the nodes. Let $z$ be the last node, $y$ its parents and $x$ the \
             other nodes, so that the first law is $P(y) P(x|y) P(z|y)$, and likewise for $Q$. ",
    })
}

pub fn induct(
    writer: Writer,
    place: &Place,
    var: &Option<Name>,
    using: &Expansion,
    mut target: Target,
) -> Phrase {
    let (mut said, mut premises) = generators(writer, place, using);
    said.push(target.announce());
    match var {
        Some(var) => said.push(say!("Use induction on {}. ", Math::name(var))),
        None => {
            said.push(growth(place));
            let has = |name: &str| {
                place
                    .comparison()
                    .is_some_and(|claim| claim.to_string().contains(name))
            };
            if has("markov(") || has("kernels(") {
                said.push(say!("Write $M = (P+Q)/2$. "));
            }
            if has("markov(") {
                said.push(say!("Let $C(x|y)$ be the law of $x$ given $y$ in the Markov chain that has the transitions of $M$. "));
            }
            for premise in &mut premises {
                premise.speller.tables =
                    Vec::from_iter(GROWING.map(|(old, new)| (old.into(), new.into())));
            }
        }
    }

    let mut cases = Vec::from_iter(
        paired(premises)
            .into_iter()
            .map(|case| Case::new(case, place)),
    );
    without_routine(&mut cases);
    without_degenerate(&mut cases);
    let is_step = |case: &Case| !new_facts(&case.place, place).is_empty();
    if cases.iter().all(is_step) {
        said.push("The base case is immediate. ".into());
    }

    for case in &mut cases {
        let facts = new_facts(&case.place, place);
        let hypothesis = facts
            .iter()
            .map(|fact| spoken(&case.place, &fact.term, fact.signs));
        let is_sum =
            |name: &&Name| place.region().range(name).is_err() && !case.place.is_symbol(name);
        let sums = Vec::from_iter(
            case.place
                .term()
                .variables()
                .iter()
                .filter(is_sum)
                .map(|name| Math::name(name)),
        );
        let meaning = match &sums[..] {
            [] => Phrase::default(),
            [only] => say!(", where {} is the sum so far", only.clone()),
            _ => say!(
                ", where {} are the sums {} so far",
                Phrase::listed(sums, "and"),
                Phrase::listed(
                    running_sums(place).into_iter().map(|sum| place.math(sum)),
                    "and"
                )
            ),
        };
        case.learnt = say!("{}{}", Phrase::listed(hypothesis, "and"), meaning);
        case.conditions
            .retain(|condition| !matches!(condition.sense, Sense::Fact | Sense::Range));
    }
    said.push(common_ground(&mut cases, false).within(ASSUMPTION));

    for case in &cases {
        let conditions = Phrase::listed(
            case.conditions.iter().map(|known| known.math.clone()),
            "and",
        );
        said.push(say!("¶{}", conditions.within("Let {}. ")));
        said.push(
            case.learnt
                .clone()
                .within("The induction hypothesis is {}. "),
        );
        let mut step = Target::of(&case.place);
        said.push(say!("We must show that {}. ", step.state()));
        step.put_off();
        let by_hypothesis =
            matches!(case.place.step(), Step::Sum { .. }) && !case.learnt.is_empty();
        match case
            .place
            .premises()
            .iter()
            .find(|part| by_hypothesis && reason(part).is_none())
        {
            Some(part)
                if case
                    .place
                    .premises()
                    .iter()
                    .any(|other| reason(other).is_some()) =>
            {
                let lead = "By the induction hypothesis, it is enough to show that".into();
                said.push(writer.reduce(lead, part, Target::of(part)));
            }
            _ => said.push(writer.prove(&case.place, step)),
        }
    }
    said
}

/// The claim's sums over nodes or steps, in the order in which the kernel names them.
fn running_sums<'a>(place: &'a Place) -> Vec<&'a Expr> {
    let mut sums = Vec::new();
    for part in place.comparison().iter().flat_map(|claim| claim.parts()) {
        if part.as_quantity().and_then(gathering) == Some(Gathering::Sum) && !sums.contains(&part) {
            sums.push(part);
        }
    }
    sums
}
