//! The steps that turn a statement with binders into others.

use pinsker_kernel::language::{
    Binder, Comparison, Expr, Form, Kind, Name, Operator, Range, Relation, Set,
};
use pinsker_kernel::{Generalisation, Premise, Reference, Signs, Stated, Step, Universe, stem};

use super::cases::is_empty;
use super::definitions::in_cases;
use super::identities::by_definitions;
use super::lemmas::name_of;
use super::sources::source;
use super::writer::Writer;
use crate::report::proof::formula::tidied;
use crate::report::proof::goals::{Place, Target, declarations, spoken};
use crate::report::proof::routine::{Reason, reason};
use crate::report::proof::text::{Math, Phrase, say};

/// A lemma with no more steps than this is proved wherever it is used as it stands.
const SHORT: usize = 3;
/// A value with more characters than this keeps its name in a formula.
const LONGEST_VALUE: usize = 10;

fn stated(place: &Place) -> Stated {
    Stated::of(place.goal()).expect("the kernel has taken the step")
}

/// A text of a step, as the kernel has read it.
fn read(stated: &Stated, text: &str) -> Expr {
    stated.term(text).expect("the kernel has taken the step")
}

fn new_names(before: &Place, after: &Place) -> Vec<Name> {
    let (old, new) = (before.region().domain(), after.region().domain());
    let names = new.declared_names().chain(new.names());
    names
        .filter(|name| old.set(name).is_none() && old.range(name).is_none())
        .collect()
}

/// "let x in X, with P(x) > 0": the names that a step has declared, and the hypotheses that it has
/// added.
fn novelties(before: &Place, after: &Place) -> Phrase {
    let new = new_names(before, after);
    let domain = after.region().domain();

    // A lemma that is proved in its place of use calls its alphabet X, whatever it is called there.
    let is_letter =
        |name: &Name| matches!(domain.set(name), Some(Set::Letters(of)) if **of == *"X");
    let names = match new.iter().all(is_letter) {
        true => Phrase::listed(new.iter().map(|name| Math::name(name)), "and").within("fix {}"),
        false => declarations(&domain, |name| new.contains(name)),
    };
    say!(
        "{}{}",
        names,
        new_hypotheses(before, after).within(if new.iter().all(is_letter) {
            " with {}"
        } else {
            ", with {}"
        })
    )
}

fn new_hypotheses(before: &Place, after: &Place) -> Phrase {
    let given = |place: &Place| {
        let statement = place.goal().as_statement();
        statement
            .map(|(_, given)| given.to_vec())
            .unwrap_or_default()
    };
    let is_old = |new: &Comparison| given(before).iter().any(|known| new.is_implied_by(known));
    let added = given(after).into_iter().filter(|new| !is_old(new));
    Phrase::listed(added.map(|new| Math::comparison(&new)), "and")
}

pub fn fix(writer: Writer, place: &Place, hypothesis: Option<usize>, mut target: Target) -> Phrase {
    let next = &place.premises()[0];
    let stated = stated(place);
    if let Some(index) = hypothesis {
        let used = Math::comparison(&stated.given[index]);
        let with_range = |name: &Name| match next.region().range(name) {
            Ok(range) if *range != Range::default() => Math::name(name).within(range),
            _ => Math::name(name),
        };
        let names = Phrase::listed(new_names(place, next).iter().map(with_range), "and");
        let said = say!(
            "{}Since {}, we can choose {}{}. ",
            target.announce(),
            used,
            names,
            new_hypotheses(place, next).within(" with {}")
        );
        return say!("{}{}", said, writer.prove(next, target));
    }
    let new = novelties(place, next).capitalised();
    if stated.claim.as_condition().is_some() {
        return say!("{}. {}", new, writer.prove(next, Target::of(next)));
    }

    let names = new_names(place, next);
    let verb = if names.len() == 1 { "was" } else { "were" };

    // An optimum over one real inside a sum is opened at a function of the sum's letters.
    let is_function =
        |name: &Name| matches!(next.region().domain().set(name), Some(Set::Functions(..)));
    let is_over_a_real = |part: &Expr| match part.kind() {
        Kind::Form(Form::Member(name, Some(Set::Reals(_))), _) => {
            names.iter().any(|new| stem(new) == stem(name))
        }
        _ => false,
    };
    let mut parts = stated.claim.sides().into_iter().flat_map(Expr::descendants);
    let interchange = match names.iter().any(is_function) && parts.any(is_over_a_real) {
        true => ", and may be chosen nearly optimal at each of the finitely many letters",
        false => "",
    };
    say!(
        "{}. {}¶Since {} {} arbitrary{}, we get {}.",
        new,
        writer.prove(next, Target::of(next)),
        Phrase::listed(names.iter().map(|name| Math::name(name)), "and"),
        verb,
        interchange,
        target.name()
    )
}

pub fn letterwise(writer: Writer, place: &Place, target: Target) -> Phrase {
    let next = &place.premises()[0];
    let is_mean = |side: &Expr| {
        side.descendants()
            .any(|part| matches!(part.as_binder(), Some((Binder::Mean, ..))))
    };
    let is_weighted = place
        .comparison()
        .is_some_and(|claim| claim.sides().into_iter().any(is_mean))
        && stated(next).given.len() > stated(place).given.len();

    say!(
        "{}. {} {} over {} gives {}.",
        novelties(place, next).capitalised(),
        writer.prove(next, Target::of(next)),
        if is_weighted { "Averaging" } else { "Summing" },
        Phrase::listed(
            new_names(place, next).iter().map(|name| Math::name(name)),
            "and"
        ),
        target.name()
    )
}

/// The denial may serve only to show that the larger side is finite.
pub fn deny(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let next = &place.premises()[0];
    let denial = stated(next)
        .given
        .pop()
        .map(|denial| Math::comparison(&denial))
        .unwrap_or_default();
    let said = target.announce();
    let proof = writer.prove(next, target);

    let is_used = proof.formulas().any(|math| math.plain() == denial.plain());
    match is_used || !next.premises().iter().any(is_finiteness) {
        true => say!(
            "{}We may assume that {}, or there is nothing to show. {}",
            said,
            denial,
            proof
        ),
        false => say!(
            "{}We may assume that the larger side is finite. {}",
            said,
            proof
        ),
    }
}

fn is_finiteness(side: &Place) -> bool {
    let is_infinity = |side: &&Expr| side.to_string().trim_start_matches('-') == "inf";
    side.comparison()
        .is_some_and(|claim| claim.sides().iter().any(is_infinity))
}

/// Whether a condition of a lemma is one that the reader takes as met: a finite value, a sign or
/// a hypothesis.
fn is_routine(side: &Place) -> bool {
    let is_plain = |place: &Place| place.is_sign() && (is_empty(place) || reason(place).is_some());
    match side.step() {
        Step::Cite(Reference {
            of: Premise::Hypothesis(_),
            ..
        }) => side.premises().iter().all(is_routine),
        Step::Generalise(step) if step.lemmas.is_empty() => {
            is_finiteness(side) || side.premises().iter().all(is_plain)
        }
        Step::Generalise(step) if step.lemmas.len() == 1 => side
            .premises()
            .iter()
            .all(|part| is_routine(part) || is_plain(&part.clone().informed(side))),
        Step::Expand(_) => side.premises().is_empty(),
        Step::Fix {
            hypothesis: None, ..
        } => side.premises().iter().all(is_routine),
        _ => reason(side).is_some(),
    }
}

/// A product that stands for a law is one of independent laws.
fn as_law(law: &Expr) -> Math {
    match law.kind() {
        Kind::Binary(Operator::Mul, a, b) if !a.is_operation() && !b.is_operation() => {
            Math::of(a).and(Math::spelt("*", " ⊗ ")).and(Math::of(b))
        }
        _ => Math::of(law),
    }
}

pub fn cite(writer: Writer, place: &Place, reference: &Reference, mut target: Target) -> Phrase {
    let stated = stated(place);
    let universe = Universe::of(&reference.of, &stated).expect("the kernel has taken the step");
    let (domain, mut values, mut has_clash) = (place.region().domain(), Vec::new(), false);
    for ((variable, set), text) in universe.variables.iter().zip(&reference.values) {
        let name = variable.to_string();
        // The kernel has renamed a bound variable apart.
        let typed = match reference.of {
            Premise::Lemma(_) => &name[..],
            _ => name
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .strip_suffix('_')
                .unwrap_or(&name),
        };
        if typed != text {
            has_clash |= domain.set(typed).is_some() || domain.range(typed).is_some();
            let value = read(&stated, text);
            let value = if matches!(set, Set::Laws(_)) {
                as_law(&value)
            } else {
                Math::of(&value)
            };
            values.push((Math::name(typed), value));
        }
    }

    let mut sides = place.premises();
    let lemma = matches!(reference.of, Premise::Lemma(_)).then(|| sides.remove(0));
    let mut said = Phrase::default();
    for side in sides.iter().filter(|side| !is_routine(side)) {
        said.push(writer.establish(side, place));
    }
    if !said.is_empty() {
        target.put_off();
    }

    let what = match (&lemma, &reference.of) {
        (Some(lemma), _)
            if values.is_empty()
                && source(lemma).is_none()
                && !reuses_a_name(place, lemma)
                && (is_used_once(lemma)
                    || (lemma.subproof().len() <= SHORT && !is_a_step(lemma))) =>
        {
            return say!("{}{}", said, writer.prove(lemma, target));
        }
        (Some(lemma), _) => name_of(writer, lemma),
        (_, Premise::Optimum(text)) if text.starts_with("inf") => {
            "the definition of the infimum".into()
        }
        (_, Premise::Optimum(text)) if text.starts_with("sup") => {
            "the definition of the supremum".into()
        }
        (_, Premise::Optimum(text)) if text.starts_with("max") => {
            "the definition of the maximum".into()
        }
        (_, Premise::Optimum(_)) => "the definition of the minimum".into(),
        _ => "the hypothesis".into(),
    };
    // The names of a lemma that is cited have not been shown.
    if lemma.as_ref().is_some_and(|lemma| source(lemma).is_some()) {
        values.clear();
    }
    if let ([(name, value)], false, false) = (&values[..], has_clash, target.is_stated())
        && let Some(general) = at_variable(&universe, reference, &name.plain())
        && let Some(formula) = worked_out(place, &read(&stated, &reference.values[0]))
    {
        return say!(
            "{}Take {}. By {}, {}. Putting in this {} and simplifying gives {}.",
            said,
            name.clone().equals(value.clone()),
            what,
            general,
            name.clone(),
            target.stated_as(formula)
        );
    }

    let values = values.into_iter().map(|(name, value)| match has_clash {
        true => say!("{} in place of {}", value, name),
        false => name.equals(value).into(),
    });
    let values = Phrase::listed(values, "and").within(" with {}");
    let simplified = simplified(place).filter(|_| !target.is_stated());
    let simplified = simplified.map(|formula| say!(" This simplifies to {}.", formula));
    say!(
        "{}{}{}",
        said,
        target.holds(say!("by {}{}", what, values)),
        simplified.unwrap_or_default()
    )
}

/// A hypothesis in its one variable, if the value of that is long and would stand in several
/// places.
fn at_variable(universe: &Universe, reference: &Reference, name: &str) -> Option<Math> {
    let ([(variable, Set::Reals(_))], [conclusion]) =
        (&universe.variables[..], &universe.conclusions[..])
    else {
        return None;
    };
    let parts = conclusion.sides().into_iter().flat_map(Expr::descendants);
    let is_repeated = parts.filter(|part| *part == variable).count() > 1;
    let is_long = reference.values[0].len() > LONGEST_VALUE;
    let general = conclusion.map(|side| side.replaced(variable, &Expr::var(name)));
    (is_repeated && is_long && matches!(reference.of, Premise::Hypothesis(_)))
        .then(|| Math::comparison(&general))
}

/// A comparison of real numbers without its positive factors, of which the `value` may be one.
fn worked_out(place: &Place, value: &Expr) -> Option<Math> {
    let claim = place
        .comparison()
        .filter(|claim| claim.slacks().len() == 1)?;
    let (region, signs) = (
        place.region(),
        Signs::above_zero(claim.relation.is_strict()),
    );
    let (term, value) = (
        region.lower(&claim.slacks()[0]).ok()?,
        region.lower(value).ok()?,
    );

    let mut forms = vec![term.clone()];
    if region.require(&value, Signs::POSITIVE).is_ok() {
        forms.extend(region.quotient(&term, &value));
    }
    forms.extend(
        term.cleared()
            .ok()
            .filter(|(unit, _)| region.require(unit, Signs::POSITIVE).is_ok())
            .map(|(_, core)| core),
    );
    let formulas = forms
        .iter()
        .filter_map(|form| Some(spoken(place, &form.reduced().ok()?, signs)));
    let shortest = formulas.min_by_key(Math::length)?;
    (shortest.length() < place.claim().length()).then_some(shortest)
}

/// A comparison of real numbers in its normal form, if that is much the shorter.
fn simplified(place: &Place) -> Option<Math> {
    let claim = place
        .comparison()
        .filter(|claim| claim.slacks().len() == 1)?;
    let (smaller, larger) = claim.ordered();
    let difference = larger.clone() - smaller.clone();

    let term = place.region().lower(&difference).ok()?.reduced().ok()?;
    let formula = place.inequality(&term, claim.relation.is_strict());
    (3 * formula.length() < 2 * place.claim().length()).then_some(formula)
}

/// Whether the proof of a lemma gives a new meaning to a name that is in use at `place`.
fn reuses_a_name(place: &Place, lemma: &Place) -> bool {
    let is_in_use =
        |name: &Name| place.region().range(name).is_ok() && lemma.region().range(name).is_err();
    let mut fixed = lemma
        .subproof()
        .iter()
        .filter(|node| node.goal.as_statement().is_ok());
    fixed.any(|node| node.goal.region.ranges().keys().any(is_in_use))
}

fn is_a_step(lemma: &Place) -> bool {
    let steps = lemma.proof.lemmas.borrow();
    steps
        .iter()
        .any(|step| lemma.proof.nodes[step.index].goal == *lemma.goal())
}

/// A lemma that is proved again inside another lemma's repeated proof counts once.
fn is_used_once(lemma: &Place) -> bool {
    let nodes = lemma.proof.nodes;
    let mut users = Vec::new();
    for user in nodes {
        let is_user = user
            .children
            .first()
            .is_some_and(|&first| nodes[first].goal == *lemma.goal());
        if is_user && !users.contains(&&user.goal) {
            users.push(&user.goal);
        }
    }
    users.len() == 1
}

pub fn generalise(
    writer: Writer,
    place: &Place,
    step: &Generalisation,
    mut target: Target,
) -> Phrase {
    let stated = stated(place);
    let mut lemmas = place.premises();
    let mut cases = lemmas.split_off(step.lemmas.len());
    cases.retain(Place::is_sign);

    // The variables of the cases are the terms, in order.
    let names = stated.names_of_numbers(step.terms.len());
    for case in &mut cases {
        for (name, text) in names.iter().zip(&step.terms) {
            case.speller
                .aliases
                .push((name.clone(), read(&stated, text)));
        }
    }
    if step.terms.is_empty() && lemmas.is_empty() {
        return in_cases(writer, place, cases, target);
    }

    // An equation may have each of its two inequalities as a lemma.
    if let ([first, second], Some(claim)) = (&lemmas[..], place.comparison())
        && claim.relation == Relation::Equal
        && let (Step::Expand(using), Step::Expand(_)) = (first.step(), second.step())
        && lemmas.iter().all(|lemma| {
            lemma
                .comparison()
                .is_some_and(|half| half.is_implied_by(claim))
        })
    {
        let mut directions = [first.premises(), second.premises()].concat();
        directions.retain(|goal| goal.is_sign() && goal.region().has_symbols());
        return match directions.is_empty() {
            true => by_definitions(place, using, &target),
            false => in_cases(writer, place, directions, target),
        };
    }

    // A lemma may be the claim again, with a function of letters for its value.
    let tidy = |place: &Place| place.comparison().map(|claim| claim.map(tidied));
    if let [only] = &lemmas[..]
        && let (Some(lemma), Some(claim)) = (tidy(only), tidy(place))
        && claim.is_implied_by(&lemma)
    {
        return writer.prove(only, target);
    }

    let (said, references) = writer.prove_each(&lemmas);
    if !said.is_empty() {
        target.put_off();
    }
    let used = step
        .hypotheses
        .iter()
        .map(|index| Math::comparison(&stated.given[*index]));
    let used = Phrase::listed(used, "and").within("since {}");

    // The cases in which a term is infinite are settled by the form of the claim.
    let mut open = Vec::new();
    for case in cases.into_iter().map(|case| case.informed(place)) {
        let is_settled =
            is_empty(&case) || matches!(reason(&case), Some(Reason::Obvious | Reason::Told));
        if !is_settled {
            open.push(case);
        }
    }
    let rest = match (open.is_empty(), said.is_empty()) {
        (true, true) if used.is_empty() => target.holds("by the definitions".into()),
        (true, true) => target.holds(used),
        (true, false) => match references {
            Some(references) => target.follows_from(references, used),
            None => target.follows(used),
        },
        (false, _) => {
            let known = Phrase::listed(
                step.hypotheses
                    .iter()
                    .map(|index| Math::comparison(&stated.given[*index])),
                "and",
            );
            let main = open
                .into_iter()
                .max_by_key(|case| case.term().variables().len())
                .expect("a case is open");
            say!(
                "{}{}",
                known.within("By hypothesis, {}. "),
                writer.conclude(&main, target)
            )
        }
    };
    say!("{}{}", said, rest)
}
