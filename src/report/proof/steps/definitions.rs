//! The steps that write a statement's names out, in each case of what is infinite.

use pinsker_kernel::language::{
    Binder, Builtin, Claim, Comparison, Expr, Function, Object, Setting,
};
use pinsker_kernel::{Expansion, NamedLetter, Step};

use super::cases::{Case, in_turn, is_alike, is_bound_on_sum, is_empty, without_degenerate};
use super::identities::{by_definitions, paired};
use super::quantifiers::{is_quantified, opened};
use super::writer::Writer;
use crate::report::proof::goals::{Condition, Place, Sense, Target};
use crate::report::proof::text::{Math, Phrase, say};

pub const ASSUMPTION: &str = "We may assume that {}, as the other cases are immediate. ";
const OF_A_PROBLEM: &str = "Let $ℓ$ be the loss, {} the training law and {} the test law. For a \
    sample $Z_i$, let $A(w|i,z)$ be the law of the hypothesis given $Z_i = z$, so that its marginal \
    law is $P_W(w) = ∑_z A(w|i,z) ν(z)$. ";
const OF_AN_OUTPUT: &str = "These laws are conditional on the choice of samples, and a sum over $w$ \
    stands for an integral. ";
/// What is written for the tables of a learning problem.
const LEARNING: [(&str, &str); 3] = [("A(nu)", "P_W"), ("QW", "Q_W"), ("loss", "ℓ")];
const OF_SGLD: &str =
    "Here {} is 1 if update $t$ uses sample $i$ and 0 otherwise, and {} is $η_t L/σ_t$. ";

pub fn setting(place: &Place) -> Setting {
    let statement = place.goal().as_statement().into_iter();
    let sides = statement.flat_map(|(claim, _)| claim.expressions());
    sides.map(Expr::setting).collect()
}

/// The convexity of each generator that the user has typed, and the other premises.
pub fn generators<'a>(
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
        if is_typed(place, &convexity) {
            said.push(writer.establish(&convexity, place));
        }
    }
    // That no f-divergence is negative is well known.
    premises.drain(..using.nonnegative.len());
    (said, premises)
}

/// Whether a claim of convexity is about a formula that the statement at `place` has. That the named
/// divergences have convex generators is well known.
pub fn is_typed(place: &Place, convexity: &Place) -> bool {
    let (Ok((claim, given)), Ok((Claim::Convex(generator), _))) =
        (place.goal().as_statement(), convexity.goal().as_statement())
    else {
        return true;
    };
    let sides = claim
        .expressions()
        .into_iter()
        .chain(given.iter().flat_map(|known| known.sides()));
    let divergence = generator.as_divergence();
    !place.proof.is_convexity_known
        && divergence != *generator
        && sides
            .flat_map(Expr::descendants)
            .any(|part| *part == divergence)
}

pub fn expand(writer: Writer, place: &Place, using: &Expansion, target: Target) -> Phrase {
    let (said, mut premises) = generators(writer, place, using);
    if matches!(
        setting(place).main_object(),
        Some(Object::Problem | Object::Langevin)
    ) {
        for premise in &mut premises {
            premise.speller.tables =
                Vec::from_iter(LEARNING.map(|(old, new)| (old.into(), new.into())));
        }
    }
    if premises.is_empty() {
        return say!("{}{}", said, by_definitions(place, using, &target));
    }
    say!("{}{}", said, in_cases(writer, place, premises, target))
}

/// Introduces the tables of a learning problem, if the case has them.
fn introduce_tables(place: &Place, case: &Place) {
    let has = |name: &str| case.region().symbols().role(name).is_some();
    let at = |name: &str, letters: &[&str]| {
        let letters = letters.iter().map(|letter| Expr::named(letter));
        Phrase::from(Math::of(&Expr::named(name).applied_to(letters)))
    };
    match setting(place).main_object() {
        Some(Object::Langevin) if has("ratio") => {
            let parts = vec![at("uses", &["t", "i"]), at("ratio", &["t"])];
            place.proof.introduce(OF_SGLD, parts);
        }
        Some(Object::Problem | Object::Langevin) if has("nu") => {
            let laws = ["nu", "mu"].map(|name| Math::name(name).into());
            place.proof.introduce(OF_A_PROBLEM, laws.into());
            if setting(&Place::at(place.proof, 0)).has(Object::Langevin) {
                place.proof.introduce(OF_AN_OUTPUT, Vec::new());
            }
        }
        _ => {}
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
        if !is_named
            && is_used
            && has_symbol
            && !is_private
            && written.as_binder().is_none()
            && others.count() == 1
        {
            equations.push(Math::of(written).equals(case.written(value)));
        }
    }
    Phrase::listed(equations, "and").within("By definition, {}. ")
}

pub fn without_routine(cases: &mut Vec<Case>) {
    if cases.iter().any(|case| !is_empty(&case.place)) {
        cases.retain(|case| !is_empty(&case.place));
    }
    if cases.iter().any(|case| !is_bound_on_sum(&case.place)) {
        cases.retain(|case| !is_bound_on_sum(&case.place));
    }
}

/// Takes out the conditions that all the cases have, and says those that the reader must assume.
pub fn common_ground(cases: &mut [Case], has_limits: bool) -> Phrase {
    let Some(first) = cases.first() else {
        return Phrase::default();
    };
    let may_be_infinite = first.place.ancestors().iter().take(1).any(|node| {
        let is_unbounded = |name| {
            matches!(name, Builtin::Divergence(_) | Builtin::Generic(_))
                || name == Function::Log.into()
        };
        let sides = node
            .goal
            .as_statement()
            .map(|(claim, _)| claim.expressions());
        sides.is_ok_and(|sides| sides.iter().any(|side| side.calls(is_unbounded)))
    });
    let (mut common, is_for_several) = (first.conditions.clone(), first.place.is_for_several);
    common.retain(|condition| cases.iter().all(|case| case.says(condition)));
    let common_case = Case {
        conditions: common.clone(),
        ..first.clone()
    };
    for case in cases.iter_mut() {
        case.conditions
            .retain(|condition| !common_case.says(condition));
    }

    let mut assumed = Vec::new();
    for condition in &common {
        match condition.sense {
            Sense::Finite { .. } if is_for_several => {}
            Sense::Finite { is_named: true } | Sense::Degenerate => {
                assumed.push(Phrase::from(condition.math.clone()))
            }
            Sense::Positive if has_limits => assumed.push(condition.math.clone().into()),
            _ => {}
        }
    }
    let [has_named, has_other] =
        [true, false].map(|is_named| common_case.has(Sense::Finite { is_named }));
    if (has_other && !has_named && may_be_infinite) || (has_named && is_for_several) {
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

    // For a generator that is a variable, these differ only in the value of a term with a zero mass.
    if let [first, others @ ..] = &cases[..]
        && !others.is_empty()
        && others
            .iter()
            .all(|case| is_alike(first, case) && case.has(Sense::Finite { is_named: true }))
    {
        let is_shared = |condition: &Condition| others.iter().all(|case| case.says(condition));
        let mut first = first.clone();
        first.conditions.retain(is_shared);
        place.proof.has_zero_masses.set(true);
        cases = vec![first];
    }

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
    let assumed = common_ground(&mut cases, has_limits);
    let is_given = !has_limits && is_dominated(place) && assumed.formulas().count() == 1;
    let assumed = assumed.within(if is_given {
        "By hypothesis, {}. "
    } else {
        template
    });
    let is_cited = |case: &Case| match (case.place.step(), first.step()) {
        (Step::Invoke(own), Step::Invoke(common)) => {
            own.lemma == common.lemma && case.place.premises().len() == 1
        }
        _ => false,
    };
    if cases.iter().all(is_cited) {
        return writer.prove(&first, target);
    }
    introduce_tables(place, &first);
    // A quantity may have another formula in each case.
    let forms = if cases.len() == 1 {
        other_forms(&first)
    } else {
        Phrase::default()
    };
    let mut said = say!("{}{}", assumed, forms);
    if !said.is_empty() {
        said = say!("{}{}", target.announce(), said);
    }
    for case in &mut cases {
        case.place.told.clear();
    }

    if place.comparison().is_some_and(is_quantified) {
        return say!(
            "{}{}{}",
            target.announce(),
            said,
            opened(writer, place, cases)
        );
    }
    let declared = place.region().domain();
    let is_new = |letter: &&NamedLetter| {
        declared.set(&letter.name).is_none() && has_hypotheses && !declared.declared.is_empty()
    };
    let promised = first
        .region()
        .letters()
        .iter()
        .filter(is_new)
        .map(|letter| Math::name(&letter.name));
    said.push(Phrase::listed(promised, "and").within("Take {} as in the hypothesis. "));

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

/// Whether a hypothesis says that one law gives no mass to the letters that another misses.
fn is_dominated(place: &Place) -> bool {
    let says_so = |known: &Comparison| {
        matches!(known.left.as_binder(), Some((Binder::Probability, _, event)) if event.to_string().ends_with("== 0"))
            && known.right == Expr::integer(0)
    };
    let statement = place.goal().as_statement();
    statement.is_ok_and(|(_, given)| given.iter().any(says_so))
}
