//! The first step for a statement about tables: its names become their definitions.

use pinsker_kernel::language::{
    Builtin, Comparison, Expr, Kind, Name, Object, Operator, Parsed, Relation,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Expansion, Goal, Rejection, Signs, Step};

use super::stationary::by_stationary_summand;
use crate::budget::{MOST, QUARTER, THE_REST};
use crate::search::library;
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::prove_wanted_lemmas;
use crate::search::prove::forms::{conditions, hypotheses_about_object, oriented};
use crate::search::prove::search::{Search, Then, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};

/// Whether the statement has declarations or binders, or is about laws or a function.
pub fn has_tables(goal: &Goal, claim: &Comparison, given: &[Comparison]) -> bool {
    let object = claim.setting().main_object();
    let is_short_form = claim.generator().is_none()
        && matches!(
            object,
            Some(Object::Laws | Object::Several | Object::Function)
        );
    let is_declared = |comparison: &Comparison| comparison.setting().is_declared();
    is_short_form
        || !goal.region.domain().declared.is_empty()
        || given.iter().chain([claim]).any(is_declared)
}

pub fn by_expanding(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let stated = [given, std::slice::from_ref(claim)].concat();
    expanding(search, stated, &|| {
        with_hypotheses(search, goal, claim, given)
    })
}

/// Runs a method that expands the names in some comparisons.
fn expanding(search: &Search, stated: Vec<Comparison>, method: &dyn Fn() -> Found) -> Found {
    prove_wanted_lemmas(search);
    search.statements.borrow_mut().push(stated);
    let found = method();
    search.statements.borrow_mut().pop();
    found
}

/// Uses each hypothesis that the kernel can read. Those about real variables have been assumed.
fn with_hypotheses(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let nonnegative = generators_with_signs(goal, given.iter().chain([claim]));
    let using = |hypotheses: &[usize]| Expansion {
        hypotheses: hypotheses.to_vec(),
        nonnegative: nonnegative.clone(),
    };
    let expand = |hypotheses: &[usize]| Step::Expand(using(hypotheses));
    let is_of_generator =
        |index: &usize| given[*index].setting().is_real() && given[*index].generator().is_some();
    let of_generator =
        (0..given.len()).filter(|index| claim.generator().is_some() && is_of_generator(index));
    let mut usable = Vec::from_iter(of_generator.chain(hypotheses_about_object(given)));
    if !usable.is_empty() && !may_apply(apply(goal, &expand(&usable))) {
        for index in std::mem::take(&mut usable) {
            usable.push(index);
            if !may_apply(apply(goal, &expand(&usable))) {
                usable.pop();
            }
        }
    }

    let mut whole = given.iter().filter_map(Comparison::whole_variable);
    let Some(var) = whole.find(|var| claim.sides().into_iter().any(|side| has_copies(side, var)))
    else {
        return with_signs_settled(search, goal, &expand(&usable));
    };

    // An equation, or a lemma of the library, is the first thing to be known of the copies. Another
    // claim most likely follows from those.
    let mut failure = Stuck::at(goal);
    let mut steps = [
        expand(&usable),
        Step::Induct {
            var: Some(var.clone()),
            using: using(&usable),
        },
    ];
    let is_library = |lemma: &Parsed| lemma.claim.links().first() == Some(claim);
    if claim.relation == Relation::Equal || library::lemmas().any(is_library) {
        steps.reverse();
    }
    for step in steps {
        attempt!(failure, MOST, search.by(goal, step));
    }
    Err(failure)
}

/// Expands a claim with no hypothesis, and has `derive` prove the cases in which it is finite.
pub fn by_derivation(search: &Search, goal: &Goal, derive: Then) -> Found {
    by_derivation_given(
        search,
        goal,
        Vec::new(),
        &|case| match case.as_sign()?.0.as_rat() {
            Some(_) => search.prove(case),
            None => derive(case),
        },
    )
}

/// With these hypotheses. `derive` also gets the cases that must be shown to be empty.
pub fn by_derivation_given(
    search: &Search,
    goal: &Goal,
    hypotheses: Vec<usize>,
    derive: Then,
) -> Found {
    let claim = goal.as_statement()?.0.links();
    let nonnegative = generators_with_signs(goal, claim.iter());
    let step = Step::Expand(Expansion {
        hypotheses,
        nonnegative,
    });
    expanding(search, claim.to_vec(), &|| {
        search.by_all(
            goal,
            step.clone(),
            &|case| match case.region.has_symbols() {
                true => derive(case),
                false => search.prove(case),
            },
        )
    })
}

/// Induction on the nodes of a net, or on the steps of a trajectory.
pub fn by_growing(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let using = Expansion {
        hypotheses: Vec::new(),
        nonnegative: generators_with_signs(goal, [claim].into_iter()),
    };
    let step = Step::Induct { var: None, using };
    expanding(search, vec![claim.clone()], &|| {
        search.by_then(goal, step.clone(), &|_, case| {
            without_running_sums(search, case)
        })
    })
}

/// The claim for the smaller object is taken from the goal. The sums so far then most often cancel.
fn without_running_sums(search: &Search, goal: &Goal) -> Found {
    let Ok((term, _)) = goal.as_sign() else {
        return search.prove_screened(goal);
    };
    let region = &goal.region;
    let is_plain = |name: &Name| region.symbols().role(name).is_none();
    let plain_in = |term: &Term| term.variables().into_iter().filter(is_plain).count();

    for fact in conditions(region).filter(|fact| !fact.signs.is_mixed()) {
        for var in fact.term.variables().into_iter().filter(is_plain) {
            let slope = |term: &Term| term.linear_in(&var)?.0.as_rat();
            let Some((wanted, known)) = slope(term).zip(slope(&fact.term)) else {
                continue;
            };
            let part = fact.term.scaled(&(wanted / known));
            if plain_in(&(term - &part)) < plain_in(term) && region.is_nonpositive(&-&part) {
                let part = part.written();
                return search.by_all(goal, Step::Sum { part }, &|rest| of_one_step(search, rest));
            }
        }
    }
    of_one_step(search, goal)
}

fn of_one_step(search: &Search, goal: &Goal) -> Found {
    let mut failure = Stuck::at(goal);
    attempt!(
        failure,
        THE_REST,
        mostly(|| by_stationary_summand(search, goal))
    );
    attempt!(failure, THE_REST, search.prove(goal));
    Err(failure)
}

/// Whether the kernel lacks no more than a sign, which the search can supply.
fn may_apply<T>(result: Result<T, Rejection>) -> bool {
    matches!(result, Ok(_) | Err(Rejection::NeedsSign { .. }))
}

/// The kernel divides by each sign that is not evident. One that the real variables always have is
/// proved first, so that it makes no empty case and is no condition in the others.
fn with_signs_settled(search: &Search, goal: &Goal, expand: &Step) -> Found {
    let has_reals = !goal.region.ranges().is_empty();
    let cases = if has_reals {
        apply(goal, expand).unwrap_or_default()
    } else {
        Vec::new()
    };
    let whole = goal.region.unconditional();

    let mut seen = Vec::new();
    for fact in cases.iter().flat_map(|case| conditions(&case.region)) {
        let term = oriented(fact);
        if fact.signs.is_mixed()
            || fact.signs == Signs::ZERO
            || seen.contains(&fact)
            || goal.region.facts().contains(fact)
            || !term
                .variables()
                .iter()
                .all(|name| whole.range(name).is_ok())
            || whole.require_defined(&term).is_err()
        {
            continue;
        }
        seen.push(fact);

        let (survey, strict) = (Survey::of(&term, &whole)?, fact.signs.is_strict());
        let is_new = goal
            .region
            .require(&term, Signs::above_zero(strict))
            .is_err();
        if is_new && survey.negative.is_none() && !(strict && survey.zero) {
            let lemma = Step::Lemma {
                term: term.written(),
                strict,
                everywhere: true,
            };
            let goals = apply(goal, &lemma)?;
            if let Ok(proof) = QUARTER.of_work(|| search.prove(&goals[0])) {
                let rest = with_signs_settled(search, &goals[1], expand)?;
                return Ok([vec![lemma], proof, rest].concat());
            }
        }
    }
    search.by(goal, expand.clone())
}

/// Whether a law is raised to a power that depends on the variable.
fn has_copies(expr: &Expr, var: &Name) -> bool {
    expr.descendants().any(|part| {
        matches!(part.kind(), Kind::Binary(Operator::Pow, base, count)
            if base.may_be_table() && count.free_variables().contains(var))
    })
}

/// The named divergences whose signs may matter: all of them, unless the statement is linear.
fn generators_with_signs<'a>(
    goal: &Goal,
    stated: impl Iterator<Item = &'a Comparison>,
) -> Vec<Expr> {
    let sides = Vec::from_iter(stated.flat_map(Comparison::sides));
    let mut generators = Vec::new();
    if sides.iter().all(|side| is_linear(side)) {
        return generators;
    }

    for part in sides.into_iter().flat_map(Expr::descendants) {
        if let Some((name @ Builtin::Divergence(_), _)) = part.as_call()
            && !name.takes_generator()
            && !generators.contains(part)
            && may_apply(goal.region.generator(part))
        {
            generators.push(part.clone());
        }
    }
    generators
}

fn is_linear(expr: &Expr) -> bool {
    let is_constant = |part: &Expr| part.setting().is_real();
    match expr.kind() {
        _ if is_constant(expr) => true,
        Kind::Neg(inner) => is_linear(inner),
        Kind::Binary(Operator::Add | Operator::Sub, left, right) => {
            is_linear(left) && is_linear(right)
        }
        Kind::Binary(Operator::Mul | Operator::Div, left, right) if is_constant(right) => {
            is_linear(left)
        }
        Kind::Binary(Operator::Mul, left, right) if is_constant(left) => is_linear(right),
        Kind::Binary(..) | Kind::Call(Builtin::Real(_), _) => false,
        Kind::Call(Builtin::Quantity(name), inner) if !name.object().includes(Object::Function) => {
            inner.iter().all(is_linear)
        }
        _ => true,
    }
}
