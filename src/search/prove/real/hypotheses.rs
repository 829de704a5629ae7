//! Goals on a region that hypotheses have cut out of its box.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Fact, Goal, Instantiation, Signs, Step};

use super::algebraic::{compare_sides, factorise};
use super::boxes::subdivide;
use super::slopes::by_concavity;

use super::whole_box::on_whole_box;
use crate::budget::{A_GLANCE, HALF, QUARTER, SIXTH, THE_REST, THIRD};
use crate::search::numeric::{Survey, solve};
use crate::search::prove::conditions::with_lemma;
use crate::search::prove::cuts::{Closed, MAX_CUTS, cut_at};
use crate::search::prove::forms::{conditions, is_polynomial, is_transcendental, oriented};
use crate::search::prove::polynomial::cones::homogenise;
use crate::search::prove::polynomial::squares::by_squares;
use crate::search::prove::search::{Search, Then, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// Solving for a variable removes a condition, so a long chain of such steps is cheap.
const MAX_SOLVED: usize = 12;
/// No more conditions than these are tried in each way.
const MAX_TRIED: usize = 3;

/// Tries the methods for a region with conditions in turn, and ends with those for a box.
pub fn under_hypotheses(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let whole = region.unconditional();
    let mut failure = Stuck::at(goal);

    // A variable that has been fixed is still in the conditions, which may now be false.
    for var in conditions(region).flat_map(|fact| fact.term.variables()) {
        if let Some(point) = region.range(&var)?.as_point() {
            return by_solving(search, goal, &var, &point.clone().into());
        }
    }

    let on_box = Survey::of(term, &whole)?;
    let (_, strict) = goal.as_sign()?;
    let needs_conditions = on_box.negative.is_some() || (strict && on_box.zero);
    if !needs_conditions && whole.require_defined(term).is_ok() {
        let then = |informed: &Goal| search.prove(informed);
        attempt!(
            failure,
            THIRD,
            with_lemma(search, goal, term, strict, &then)
        );
    }

    // The conditions that say something, those about the term's own variables first.
    let mut open = Vec::new();
    for fact in conditions(region).rev() {
        if !fact.signs.includes(whole.sign(&fact.term)?) {
            open.push(fact);
        }
    }
    let is_related = |fact: &Fact| fact.term.variables().iter().any(|var| term.mentions(var));
    open.sort_by_key(|fact| !is_related(fact));

    if strict && region.sign(term)? == Signs::NONNEGATIVE {
        // It remains to see that the conditions fail where the term is 0.
        attempt!(failure, THIRD, search.dissect(goal, term, true));
    }

    let equation = open.iter().find(|fact| fact.signs == Signs::ZERO);
    // With roots or functions, squares know little, and get only a glance at first.
    let (_, core) = term.cleared()?;
    let is_rational = is_polynomial(&core);

    let share = if is_rational { SIXTH } else { A_GLANCE };
    attempt!(failure, share, by_squares(search, goal, term, 0));

    if let Some(fact) = equation {
        // Solving such an equation would bring its functions into the goal.
        if is_transcendental(&fact.term) && !is_transcendental(term) {
            attempt!(failure, THIRD, contrapositive(search, goal, term));
        }
        attempt!(failure, HALF, homogenise(search, goal, term, &fact.term));
        if !is_rational && !is_transcendental(term) {
            attempt!(failure, QUARTER, compare_sides(search, goal, term, false));
        }
        if is_rational {
            attempt!(failure, QUARTER, by_squares(search, goal, term, 2));
        }
        attempt!(failure, HALF, eliminate(search, goal, fact));
    }

    for var in term.variables() {
        if open.iter().all(|fact| !fact.term.mentions(&var))
            && region.range(&var)?.bounds().is_some()
        {
            attempt!(failure, THIRD, by_concavity(search, goal, term, &var));
        }
    }
    for fact in conditions(region) {
        attempt!(failure, QUARTER, contradict(search, goal, fact));
    }

    if let Some(found) = factorise(search, goal, term)?
        && !is_transcendental(term)
    {
        attempt!(failure, THIRD, found);
    }
    if is_rational && equation.is_none() {
        attempt!(failure, THIRD, by_squares(search, goal, term, 2));
    }

    if needs_conditions && equation.is_none() && !is_transcendental(term) {
        attempt!(failure, QUARTER, contrapositive(search, goal, term));
    }
    for fact in open.iter().filter(|fact| is_related(fact)).take(MAX_TRIED) {
        attempt!(failure, HALF, along_boundary(search, goal, term, fact));
    }
    if !is_rational {
        attempt!(failure, THIRD, by_squares(search, goal, term, 2));
    }

    let inequalities = open.iter().filter(|fact| fact.signs != Signs::ZERO);
    for fact in inequalities.take(MAX_TRIED) {
        let then = |informed: &Goal| search.prove_screened(informed);
        attempt!(failure, HALF, with_slack(search, goal, &fact.term, &then));
    }

    if needs_conditions {
        // Where the term is negative, the conditions may be seen to fail.
        attempt!(failure, HALF, search.dissect(goal, term, true));
    }

    let last = if needs_conditions {
        subdivide(search, goal)
    } else {
        on_whole_box(search, goal, term)
    };
    last.map_err(|stuck| Stuck {
        exhausted: stuck.exhausted || failure.exhausted,
        // A point of the box need not be one of the region.
        lead: stuck.lead,
        ..failure
    })
}

/// Puts `value` for `var`, in the goal and in its conditions.
pub fn by_solving(search: &Search, goal: &Goal, var: &Name, value: &Term) -> Found {
    let step = Step::Solve {
        var: var.clone(),
        value: value.written(),
        new: None,
    };
    nested(&search.solved, MAX_SOLVED, || search.by(goal, step))
}

/// The variables that a condition can be solved for, with the simplest values first.
fn solutions(goal: &Goal, condition: &Term) -> Vec<(Name, Term)> {
    let mut roots = Vec::new();
    for var in condition.variables().into_iter().rev() {
        if let Some(root) = solve(condition, &var, &goal.region) {
            roots.push((var, root));
        }
    }

    // Functions count against a value, and so do those of the goal that it would go into.
    roots.sort_by_key(|(var, root)| {
        let in_root = count_functions(root, None);
        let in_goal = goal
            .as_sign()
            .map_or(0, |(term, _)| count_functions(term, Some(var)));
        (in_root, in_goal)
    });
    roots
}

/// The number of atoms that have an argument, which must mention `var` if that is given.
fn count_functions(term: &Term, var: Option<&Name>) -> usize {
    let arguments = term.atoms().into_iter().filter_map(Atom::argument);
    arguments
        .filter(|argument| var.is_none_or(|var| argument.mentions(var)))
        .count()
}

/// Solves an equation for one variable, which then leaves the goal.
fn eliminate(search: &Search, goal: &Goal, fact: &Fact) -> Found {
    let mut failure = Stuck::at(goal);
    for (var, root) in solutions(goal, &fact.term).into_iter().take(2) {
        let excess = Term::var(&var) - &root;
        let solved = |goal: &Goal| by_solving(search, goal, &var, &root);
        let other_half = |half: &Goal| with_side_of_equation(search, half, &-&excess, &solved);
        attempt!(
            failure,
            THE_REST,
            with_side_of_equation(search, goal, &excess, &other_half)
        );
    }
    Err(failure)
}

/// Shows that `side` >= 0, and goes on with `then`. The sign follows from an equation, by taking a
/// power if the equation was solved by a root.
fn with_side_of_equation(search: &Search, goal: &Goal, side: &Term, then: Then) -> Found {
    if goal.region.require(side, Signs::NONNEGATIVE).is_ok() {
        return then(goal);
    }
    let step = Step::Lemma {
        term: side.written(),
        strict: false,
        everywhere: false,
    };
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => compare_sides(search, subgoal, side, is_transcendental(side)),
        _ => then(subgoal),
    })
}

/// Puts var = root ± s for an inequality that is linear in the variable, with s >= 0.
fn with_slack(
    search: &Search,
    goal: &Goal,
    condition: &Term,
    then: &dyn Fn(&Goal) -> Found,
) -> Found {
    let region = &goal.region;
    let mut failure = Stuck::at(goal);
    for (var, root) in solutions(goal, condition) {
        let excess = Term::var(&var) - &root;
        let signs = region.sign(&excess)?;
        if signs.is_mixed() || !goal.as_sign()?.0.mentions(&var) {
            continue;
        }

        let name = region.fresh("s");
        let is_below = signs.includes(Signs::NEGATIVE);
        let oriented = |term: Term| if is_below { -term } else { term };
        let slack = Instantiation {
            var: name.clone(),
            range: if signs.is_strict() {
                Range::positive()
            } else {
                Range::nonnegative()
            },
            value: oriented(excess).written(),
        };
        let value = (root + oriented(Term::var(&name))).written();

        let step = Step::Solve {
            var,
            value,
            new: Some(slack),
        };
        let solve = || search.by_then(goal, step, &|_, subgoal| then(subgoal));
        attempt!(failure, HALF, nested(&search.cuts, MAX_CUTS, solve));
    }
    Err(failure)
}

/// Supposes that the term is -s for some s > 0, and looks for a condition that then fails.
fn contrapositive(search: &Search, goal: &Goal, term: &Term) -> Found {
    let absurd = |goal: &Goal| {
        let mut failure = Stuck::at(goal);
        for fact in conditions(&goal.region).rev() {
            attempt!(failure, HALF, contradict(search, goal, fact));
        }
        Err(failure)
    };
    let beyond = |goal: &Goal| match &Vec::from_iter(goal.as_sign()?.0.variables())[..] {
        [slack] => {
            let ranges = vec![Range::point(Rat::ZERO), Range::positive()];
            let var = slack.clone();
            search.by_then(goal, Step::Split { var, ranges }, &|_, piece| absurd(piece))
        }
        _ => Err(Stuck::at(goal)),
    };

    let cases = Step::Cases {
        term: term.written(),
    };
    search.by_then(goal, cases, &|index, case| match index {
        0 => Err(Stuck::at(case)),
        _ => with_slack(search, case, term, &beyond),
    })
}

/// If no sample meets the conditions, the condition `fact` may fail on the whole box.
fn contradict(search: &Search, goal: &Goal, fact: &Fact) -> Found {
    let whole = goal.region.unconditional();
    let mut failure = Stuck::at(goal);
    let is_false = whole.sign(&fact.term)?.meet(fact.signs) == Signs::NONE;
    if !is_false && Survey::of(&fact.term, &goal.region)?.inhabited {
        return Err(failure);
    }

    let sides = [oriented(fact), -oriented(fact)].into_iter();
    for side in sides.take(if fact.signs == Signs::ZERO { 2 } else { 1 }) {
        let survey = Survey::of(&side, &whole)?;
        if survey.positive || (survey.zero && !fact.signs.is_strict()) {
            continue;
        }
        // It is refuted on the whole box, where it no longer gets in the way.
        let refute = |_, subgoal: &Goal| {
            let (opposite, strict) = subgoal.as_sign()?;
            with_lemma(search, subgoal, opposite, strict, &|informed| {
                search.prove(informed)
            })
        };
        let term = side.written();
        attempt!(
            failure,
            THE_REST,
            search.by_then(goal, Step::Absurd { term }, &refute)
        );
    }
    Err(failure)
}

/// Cutting along the boundary of a condition makes it a matter of ranges. Failing that, the
/// term may be a multiple of the condition, plus a rest.
fn along_boundary(search: &Search, goal: &Goal, term: &Term, fact: &Fact) -> Found {
    let slack = oriented(fact);
    let mut failure = Stuck::at(goal);
    for (var, root) in solutions(goal, &fact.term) {
        let rising = Survey::of(&slack.derivative(&var)?, &goal.region)?.positive;
        let weak = fact.signs.includes(Signs::ZERO) && fact.signs != Signs::ZERO;
        let closed = Closed {
            below: weak && !rising,
            above: weak && rising,
        };
        attempt!(failure, HALF, cut_at(search, goal, &var, &root, closed));
    }

    let leading = term.summands().last().zip(slack.summands().last());
    let mut multiples = Vec::new();
    if let Some(((_, in_term), (_, in_slack))) = leading {
        let cancelling = (in_term / in_slack).abs();
        if cancelling != Rat::ONE {
            multiples.push(cancelling);
        }
    }
    multiples.push(Rat::ONE);
    for multiple in multiples {
        let part = slack.scaled(&multiple).written();
        let subtract = || search.by(goal, Step::Sum { part });
        attempt!(failure, THIRD, nested(&search.hypotheses, 2, subtract));
    }
    Err(failure)
}
