//! The steps that write a statement's names out, in each case of what is infinite.

use crate::report::proof::routine::reason;
use pinsker_kernel::language::{
    Binder, Builtin, Claim, Comparison, Expr, Function, Kind, Name, Object, Setting,
};
use pinsker_kernel::{Expansion, NamedLetter, Step, SymbolRole};

use super::cases::{Case, in_turn, is_alike, is_bound_on_sum, is_empty, without_degenerate};
use super::identities::{by_definitions, paired};
use super::writer::Writer;
use crate::report::proof::goals::{Condition, Place, Sense, Target, new_facts, spoken};
use crate::report::proof::text::{Math, Phrase, say};

const ASSUMPTION: &str = "We may assume that {}, as the other cases are immediate. ";
const OF_A_PROBLEM: &str = "Let $ℓ$ be the loss, {} the training law and {} the test law. \
    Let $A(w|i,z)$ be the law of the hypothesis given that the sample $Z_i$ is $z$, and $P_W$ its \
    marginal law. {}";
const OF_AN_OUTPUT: &str = "We write a sum over $w$ for an integral over the output. ";
/// What is written for the tables of a learning problem.
const LEARNING: [(&str, &str); 3] = [("A(nu)", "P_W"), ("QW", "Q_W"), ("loss", "ℓ")];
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
    divergence != *generator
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
        Some(Object::Problem | Object::Langevin)
            if has("nu") && !place.proof.once(OF_A_PROBLEM).is_empty() =>
        {
            let is_of_sgld =
                setting(&Place::at(place.proof, 0)).main_object() == Some(Object::Langevin);
            let output = say!(if is_of_sgld { OF_AN_OUTPUT } else { "" });
            say!(OF_A_PROBLEM, Math::name("nu"), Math::name("mu"), output)
        }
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
fn common_ground(cases: &mut [Case], has_limits: bool) -> Phrase {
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
    let assumed = common_ground(&mut cases, has_limits).within(template);
    let is_cited = |case: &Case| {
        matches!(case.place.step(), Step::Invoke(_))
            && case.place.step() == first.step()
            && case.place.premises().len() == 1
    };
    if cases.iter().all(is_cited) {
        return writer.prove(&first, target);
    }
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

/// Whether the kernel reads the claim as one about all, or some, of the points of a range.
fn is_quantified(claim: &Comparison) -> bool {
    let is_quantifier = claim
        .as_condition()
        .is_some_and(|condition| condition.as_binder().is_some());
    is_quantifier || claim.sides().iter().any(|side| side.has_optimum())
}

/// The goals that are left of a quantifier or an optimum: one at any point of its range, or one
/// about any bound on its values.
fn opened(writer: Writer, place: &Place, cases: Vec<Case>) -> Phrase {
    let claim = place.comparison().expect("the claim is a comparison");
    let binders = claim
        .sides()
        .into_iter()
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_binder);
    let (binders, mut said) = (Vec::from_iter(binders), Phrase::default());
    let outer = place.region().domain();

    for case in cases {
        let (mut next, term) = (case.place.clone(), case.place.term());
        let mut new = Vec::from_iter(
            term.variables()
                .into_iter()
                .filter(|name| !next.is_symbol(name)),
        );
        new.extend(
            next.speller
                .symbols
                .used_by(&[&term])
                .into_iter()
                .filter(|(_, symbol)| {
                    symbol.role.terms().is_empty()
                        && !matches!(symbol.role, SymbolRole::Size(_) | SymbolRole::Same)
                })
                .map(|(name, _)| name.clone()),
        );
        new.extend(
            next.region()
                .letters()
                .iter()
                .map(|letter| letter.name.clone()),
        );
        new.retain(|name| {
            outer
                .names()
                .chain(outer.declared_names())
                .all(|known| known.replace('_', "") != name.replace('_', ""))
        });

        // The kernel has numbered the name of a bound variable.
        let (mut points, mut bound) = (Vec::new(), None);
        for name in new {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let items = binders.iter().flat_map(|(_, items, _)| *items);
            let binds = |item: &&Expr| matches!(item.kind(), Kind::Form(form, _) if form.bound_names().iter().any(|known| **known == *stem));
            match items.clone().find(binds) {
                Some(item) => {
                    next.speller
                        .aliases
                        .extend((!next.is_symbol(&name)).then(|| (name.clone(), Expr::var(stem))));
                    next.speller.tables.push((name.clone(), stem.into()));
                    points.push(Math::of(item));
                }
                None => bound = Some(name),
            }
        }

        let is_denied = binders
            .first()
            .is_some_and(|(binder, ..)| *binder == Binder::Exists)
            && claim.as_condition().is_some();
        let opening = match bound {
            _ if is_denied => {
                said.push(say!(
                    "Suppose that there is no such point. {}",
                    writer.prove(&next.drifted(), Target::claim(place))
                ));
                continue;
            }
            Some(name) => {
                let is_upper = term
                    .linear_in(&name)
                    .is_some_and(|(slope, _)| !next.region().is_nonpositive(&slope));
                let words = match is_upper {
                    true => "Let {} be an upper bound on all the values in the supremum. ",
                    false => "Let {} be a lower bound on all the values in the infimum. ",
                };
                say!(words, Math::name(&name))
            }
            None => {
                let mut items = binders.iter().flat_map(|(_, items, _)| *items);
                Phrase::listed(points, "and").within(match items.any(Expr::is_condition) {
                    true => "Fix any {} that the claim allows. ",
                    false => "Fix {}. ",
                })
            }
        };
        let conditions = case.conditions.iter().filter(|known| {
            matches!(
                known.sense,
                Sense::Finite { is_named: true } | Sense::Degenerate
            )
        });
        let conditions =
            Phrase::listed(conditions.map(|known| known.math.clone()), "and").within(" when {}");
        let lead = say!("¶{}We must show that", opening);
        said.push(writer.reduce(lead, &next, Target::of(&next).under(conditions)));
    }
    said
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
