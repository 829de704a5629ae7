//! The steps that write a statement's names out, in each case of what is infinite.

use pinsker_kernel::Expansion;
use pinsker_kernel::language::{Claim, Expr, Name, Object, Setting};

use super::cases::{Case, in_turn, is_bound_on_sum, is_empty, without_degenerate};
use super::identities::{by_definitions, paired};
use super::writer::Writer;
use crate::report::proof::goals::{Condition, Place, Sense, Target, new_facts, spoken};
use crate::report::proof::text::{Math, Phrase, say};

const ASSUMPTION: &str = "We may assume that {}, as the other cases are immediate. ";
const OF_A_PROBLEM: &str = "Let $A(w|i,z)$ be the law of the hypothesis $W$ given that the sample \
    $Z_i$ is $z$, and let $ν$ and $μ$ be the training and test laws. ";
const OF_SGLD: &str =
    "Here {} is 1 if update $t$ uses sample $i$ and 0 otherwise, and {} is $η_t L/σ_t$. ";

fn setting(place: &Place) -> Setting {
    let statement = place.goal().as_statement().into_iter();
    let sides = statement.flat_map(|(claim, _)| claim.expressions());
    sides.map(Expr::setting).collect()
}

/// The convexity of each generator that the user has typed, and the other premises.
fn generators<'a>(
    writer: Writer,
    place: &Place<'a>,
    using: &Expansion,
) -> (Phrase, Vec<Place<'a>>) {
    let mut premises = place.premises();
    let is_convexity =
        |premise: &Place| matches!(premise.goal().as_statement(), Ok((Claim::Convex(_), _)));
    let count = premises
        .iter()
        .take_while(|premise| is_convexity(premise))
        .count();

    let mut said = Phrase::default();
    for convexity in premises.drain(..count) {
        if is_typed(&convexity) {
            said.push(writer.establish(&convexity, place));
        }
    }
    // That no f-divergence is negative is well known.
    premises.drain(..using.nonnegative.len());
    (said, premises)
}

/// Whether a claim of convexity is about a formula, and not about a named divergence.
pub fn is_typed(convexity: &Place) -> bool {
    match convexity.goal().as_statement() {
        Ok((Claim::Convex(generator), _)) => generator.as_divergence() != *generator,
        _ => true,
    }
}

pub fn expand(writer: Writer, place: &Place, using: &Expansion, target: Target) -> Phrase {
    let (said, premises) = generators(writer, place, using);
    if premises.is_empty() && using.hypotheses.is_empty() {
        return say!("{}{}", said, by_definitions(place, &target));
    }
    say!("{}{}", said, in_cases(writer, place, premises, target))
}

/// What the tables of a learning problem are, if the case has them.
fn tables(place: &Place, case: &Place) -> Phrase {
    let has = |name: &str| case.region().symbols().role(name).is_some();
    match setting(place).main_object() {
        Some(Object::Langevin) if has("ratio") => {
            let at = |name: &str, letters: &[&str]| {
                Math::of(
                    &Expr::named(name).applied_to(letters.iter().map(|letter| Expr::named(letter))),
                )
            };
            match place.proof.once(OF_SGLD).is_empty() {
                true => Phrase::default(),
                false => say!(OF_SGLD, at("uses", &["t", "i"]), at("ratio", &["t"])),
            }
        }
        Some(Object::Problem | Object::Langevin) if has("nu") => place.proof.once(OF_A_PROBLEM),
        _ => Phrase::default(),
    }
}

/// The quantities that the case has in another form, as Rényi's divergence is a logarithm of a sum.
fn other_forms(case: &Place) -> Phrase {
    let (speller, variables) = (&case.speller, case.term().variables());
    let mut equations = Vec::new();
    for (written, value) in &speller.symbols.quantities {
        let is_named = speller
            .quantities
            .iter()
            .any(|known| known.value() == *value);
        let is_used = !value.variables().is_empty() && value.variables().is_subset(&variables);
        let is_private = written.to_string().contains("_(");
        let others = speller.symbols.quantities.iter().filter(|(other, value)| {
            other == written && value.variables().is_subset(&variables) && value.as_rat().is_none()
        });
        let has_symbol = value.variables().iter().any(|name| case.is_symbol(name));
        if !is_named && is_used && has_symbol && !is_private && others.count() == 1 {
            equations.push(Math::of(written).equals(case.written(value)));
        }
    }
    Phrase::listed(equations, "and").within("By definition, {}. ")
}

fn without_routine(cases: &mut Vec<Case>) {
    if cases.iter().any(|case| !is_empty(&case.place)) {
        cases.retain(|case| !is_empty(&case.place));
    }
    if cases.iter().any(|case| !is_bound_on_sum(&case.place)) {
        cases.retain(|case| !is_bound_on_sum(&case.place));
    }
}

/// Takes out the conditions that all the cases have, and says those that the reader must assume.
fn common_ground(cases: &mut [Case], has_hypotheses: bool) -> Phrase {
    let Some(first) = cases.first() else {
        return Phrase::default();
    };
    let is_in = |case: &Case, wanted: &Condition| {
        case.conditions
            .iter()
            .any(|known| known.math.plain() == wanted.math.plain())
    };
    let mut common = first.conditions.clone();
    common.retain(|condition| cases.iter().all(|case| is_in(case, condition)));
    let common_case = Case {
        conditions: common.clone(),
        ..first.clone()
    };
    for case in cases.iter_mut() {
        case.conditions
            .retain(|condition| !is_in(&common_case, condition));
    }

    let mut assumed = Vec::new();
    for condition in &common {
        match condition.sense {
            Sense::Finite { is_named: true } | Sense::Degenerate => {
                assumed.push(Phrase::from(condition.math.clone()))
            }
            Sense::Positive if !has_hypotheses && cases.len() == 1 => {
                assumed.push(condition.math.clone().into())
            }
            _ => {}
        }
    }
    if common_case.has(Sense::Finite { is_named: false })
        && !common_case.has(Sense::Finite { is_named: true })
    {
        assumed.insert(0, "each quantity is finite".into());
    }
    Phrase::listed(assumed, "and")
}

/// The goals that the definitions leave of the statement at `place`.
pub fn in_cases(writer: Writer, place: &Place, premises: Vec<Place>, mut target: Target) -> Phrase {
    let has_hypotheses = place
        .goal()
        .as_statement()
        .is_ok_and(|(_, given)| !given.is_empty());
    let mut cases = Vec::from_iter(
        paired(premises)
            .into_iter()
            .map(|case| Case::new(case, place)),
    );
    without_routine(&mut cases);
    let count = cases.len();
    without_degenerate(&mut cases);
    let has_limits = cases.len() < count;

    let Some(first) = cases.first().map(|case| case.place.clone()) else {
        let hypotheses = if has_hypotheses {
            " and the hypotheses"
        } else {
            ""
        };
        return target.holds(say!("by the definitions{}", hypotheses));
    };
    let template = match has_limits {
        true => "We may assume that {}, as the other cases are immediate or are limits. ",
        false => ASSUMPTION,
    };
    let assumed = common_ground(&mut cases, has_hypotheses).within(template);
    let mut said = say!(
        "{}{}{}",
        tables(place, &first),
        assumed,
        other_forms(&first)
    );
    if !said.is_empty() {
        said = say!("{}{}", target.announce(), said);
    }
    for case in &mut cases {
        case.place.told.clear();
    }

    match &cases[..] {
        [only] => say!("{}{}", said, writer.prove(&only.place, target)),
        _ if cases.iter().all(|case| case.conditions.is_empty()) => {
            said.push(say!(
                "{}We prove an inequality in each direction.¶",
                target.announce()
            ));
            for case in &cases {
                said.push(say!(
                    "{}¶",
                    writer.prove(&case.place, Target::of(&case.place))
                ));
            }
            said
        }
        _ => say!("{}{}", said, in_turn(writer, place, cases, target)),
    }
}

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
             $R = 1$, write $Q$ for $P$. ",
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
        said.push("The first case is immediate. ".into());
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
        let words = match sums.len() {
            0 => "{}",
            1 => ", where {} is the sum so far",
            _ => ", where {} are the sums so far",
        };
        case.learnt = say!(
            "{}{}",
            Phrase::listed(hypothesis, "and"),
            say!(words, Phrase::listed(sums, "and"))
        );
        case.conditions
            .retain(|condition| !matches!(condition.sense, Sense::Fact | Sense::Range));
    }
    said.push(common_ground(&mut cases, true).within(ASSUMPTION));

    for case in &cases {
        let conditions = Phrase::listed(
            case.conditions.iter().map(|known| known.math.clone()),
            "and",
        );
        said.push(say!("¶{}", conditions.within("Let {}. ")));
        said.push(
            case.learnt
                .clone()
                .within("By the induction hypothesis, {}. "),
        );
        said.push(writer.reduce(
            "We must show that".into(),
            &case.place,
            Target::of(&case.place),
        ));
    }
    said
}
