//! An increasing function on both sides of a goal or a fact. These steps lose nothing.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Region, Signs, Step, Through};

use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{conditions, is_transcendental, oriented};
use crate::search::prove::stuck::Found;

const MAX_STEPS: usize = 6;

/// Some steps, and the one goal that they leave.
#[derive(Clone)]
pub struct Route {
    steps: Vec<Step>,
    pub goal: Goal,
    /// The proofs of the premises that come after the goal.
    later: Vec<Step>,
    /// The steps that lead back, the last first. A power has none.
    back: Option<Vec<Step>>,
}

impl Route {
    pub fn at(goal: &Goal) -> Route {
        Route {
            steps: Vec::new(),
            goal: goal.clone(),
            later: Vec::new(),
            back: Some(Vec::new()),
        }
    }

    /// One step more, if each of its premises but the last is evident.
    pub fn then(mut self, step: Step) -> Option<Route> {
        let mut premises = apply(&self.goal, &step).ok()?;
        self.goal = premises.pop()?;
        self.steps.push(step);
        for premise in &premises {
            apply(premise, &Step::EVIDENT).ok()?;
            self.steps.push(Step::EVIDENT);
        }
        Some(self)
    }

    /// A step with two premises. The first is the new goal, and `proof` takes the second to an
    /// evident one.
    pub fn beside(mut self, step: Step, mut proof: Vec<Step>) -> Option<Route> {
        let [first, second] = apply(&self.goal, &step).ok()?.try_into().ok()?;
        if proof.is_empty() {
            apply(&second, &Step::EVIDENT).ok()?;
        }
        proof.push(Step::EVIDENT);
        self.steps.push(step);
        self.later.splice(..0, proof);
        self.goal = first;
        Some(self)
    }

    /// Makes a fact of a nonnegative term, which `proof` takes to an evident one.
    pub fn knowing(mut self, term: &Term, strict: bool, proof: &[Step]) -> Option<Route> {
        let lemma = Step::Lemma {
            term: term.written(),
            strict,
            everywhere: false,
        };
        let [claim, informed] = apply(&self.goal, &lemma).ok()?.try_into().ok()?;

        let mut shown = Route::at(&claim);
        for step in proof {
            shown = shown.then(step.clone())?;
        }
        apply(&shown.goal, &Step::EVIDENT).ok()?;

        self.steps.push(lemma);
        self.steps.extend(shown.steps);
        self.steps.push(Step::EVIDENT);
        self.goal = informed;
        Some(self)
    }

    pub fn ending(&self, proof: Found) -> Found {
        Ok([self.steps.clone(), proof?, self.later.clone()].concat())
    }

    fn term(&self) -> Option<&Term> {
        Some(self.goal.as_sign().ok()?.0)
    }

    fn divided_by(mut self, positive: &Term) -> Option<Route> {
        if *positive == Term::one() {
            return Some(self);
        }
        let divide = |factor: Expr| Step::Factor { factor, power: 1 };
        if let Some(back) = &mut self.back {
            back.insert(0, divide(Expr::integer(1) / positive.written()));
        }
        self.then(divide(positive.written()))
    }

    fn compared(mut self, smaller: &Term, through: Through) -> Option<Route> {
        let region = &self.goal.region;
        let inverse = match through {
            Through::Exp => Some((region.exp(smaller).ok()?, Through::Log)),
            Through::Log => Some((region.log(smaller).ok()?, Through::Exp)),
            Through::Power(_) => None,
        };
        self.back = self.back.zip(inverse).map(|(back, (smaller, through))| {
            let smaller = smaller.written();
            [vec![Step::Compare { smaller, through }], back].concat()
        });

        let smaller = smaller.written();
        self.then(Step::Compare { smaller, through })
    }
}

type Wanted<'a> = &'a dyn Fn(&Name) -> bool;

/// The term as a sum of products of the atoms that have a wanted variable, each with its weight.
fn by_wanted(term: &Term, is_wanted: Wanted) -> Vec<(Monomial, Term)> {
    let has_wanted = |atom: &Atom, _: &Rat| {
        let mut variables = Term::atom(atom.clone()).variables().into_iter();
        variables.any(|name| is_wanted(&name))
    };
    Vec::from_iter(term.collect_by(has_wanted))
}

fn is_linear(term: &Term, is_wanted: Wanted) -> bool {
    let is_plain = |shape: &Monomial| match shape.factors() {
        [] => true,
        [(Atom::Var(_), power)] => *power == Rat::ONE,
        _ => false,
    };
    let parts = by_wanted(term, is_wanted);
    parts.iter().all(|(shape, _)| is_plain(shape))
}

/// The sum of the parts with a negative weight, negated. `None` unless every sign is evident.
fn smaller_side(region: &Region, parts: &[(Monomial, Term)]) -> Option<Term> {
    let mut smaller = Term::zero();
    for (shape, weight) in parts {
        let part = weight.times(&Term::single(shape.clone(), Rat::ONE)).ok()?;
        match region.sign(&part).ok()? {
            signs if signs.is_mixed() => return None,
            signs if signs.includes(Signs::NEGATIVE) => smaller = smaller - part,
            _ => {}
        }
    }
    Some(smaller)
}

/// Takes the logarithms of both sides, if the goal compares two of these parts.
pub fn with_logarithms(route: Route, parts: &[(Monomial, Term)]) -> Option<Route> {
    let smaller = smaller_side(&route.goal.region, parts).filter(|_| parts.len() == 2)?;
    route.compared(&smaller, Through::Log)
}

/// Exponentiates both sides, if the wanted variables stand only in logarithms of one weight.
fn without_logarithms(route: Route, parts: &[(Monomial, Term)]) -> Option<Route> {
    let region = &route.goal.region;
    let (mut size, mut smaller) = (None, Term::zero());
    for (shape, weight) in parts.iter().filter(|(shape, _)| !shape.is_one()) {
        let [(logarithm @ Atom::Apply(Function::Log, _), power)] = shape.factors() else {
            return None;
        };
        let signs = region.sign(weight).ok()?;
        if *power != Rat::ONE || !signs.is_strict() {
            return None;
        }

        let size = size.get_or_insert(region.abs(weight).ok()?);
        let multiple = region.quotient(weight, size).ok()?.as_rat()?;
        if signs == Signs::NEGATIVE {
            smaller = smaller - Term::atom(logarithm.clone()).scaled(&multiple);
        }
    }
    route.divided_by(&size?)?.compared(&smaller, Through::Exp)
}

fn squared(route: Route, parts: &[(Monomial, Term)]) -> Option<Route> {
    let is_root = |(_, power): &(Atom, Rat)| *power == Rat::HALF;
    let has_root = (parts.iter()).any(|(shape, _)| shape.factors().iter().any(is_root));
    let smaller = smaller_side(&route.goal.region, parts)?;
    (has_root && parts.len() == 2).then(|| route.compared(&smaller, Through::Power(2)))?
}

fn cleared(route: Route, is_wanted: Wanted) -> Option<Route> {
    let (unit, _) = route.term()?.cleared().ok()?;
    let size = route.goal.region.abs(&unit).ok()?;
    let is_positive = route.goal.region.sign(&size).ok()? == Signs::POSITIVE;
    (is_positive && size.variables().iter().any(is_wanted)).then(|| route.divided_by(&size))?
}

fn toward_linear(route: Route, is_wanted: Wanted, steps_left: usize) -> Option<Route> {
    let term = route.term()?;
    if is_linear(term, is_wanted) {
        return Some(route);
    }

    let (parts, steps_left) = (by_wanted(term, is_wanted), steps_left.checked_sub(1)?);
    let next = without_logarithms(route.clone(), &parts)
        .or_else(|| squared(route.clone(), &parts))
        .or_else(|| cleared(route.clone(), is_wanted))
        .or_else(|| with_logarithms(route, &parts))?;
    toward_linear(next, is_wanted, steps_left)
}

/// The steps after which the goal is linear in the wanted variables, unless it already is.
pub fn made_linear(goal: &Goal, is_wanted: Wanted) -> Option<Route> {
    toward_linear(Route::at(goal), is_wanted, MAX_STEPS).filter(|route| !route.steps.is_empty())
}

/// Adds the linear form of each fact that has one, unless there is nothing to add.
pub fn with_facts_made_linear(goal: &Goal, is_wanted: Wanted) -> Option<Route> {
    let mut route = Route::at(goal);
    for fact in conditions(&goal.region).filter(|fact| !fact.signs.is_mixed()) {
        let strict = fact.signs.is_strict();
        let stated = Goal::sign(&route.goal.region, oriented(fact), strict);
        if let Some(linear) = made_linear(&stated, is_wanted)
            && apply(&linear.goal, &Step::EVIDENT).is_err()
            && let Some(back) = &linear.back
            && let Some(informed) = route.clone().knowing(linear.term()?, strict, back)
        {
            route = informed;
        }
    }
    Some(route).filter(|route| !route.steps.is_empty())
}

/// Squares both sides, if one is the root of a term with logarithms or exponentials.
pub fn without_root(goal: &Goal) -> Option<Route> {
    let is_root = |atom: &Atom, power: &Rat| {
        *power == Rat::HALF && matches!(atom, Atom::Base(inner) if is_transcendental(inner))
    };
    let parts = Vec::from_iter(goal.as_sign().ok()?.0.collect_by(is_root));
    squared(Route::at(goal), &parts)
}

/// Exponentiates both sides, if the goal is a sum of logarithms whose sign is then evident.
pub fn by_exponentiating(goal: &Goal) -> Option<Vec<Step>> {
    let is_logarithm = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(Function::Log, _));
    let parts = Vec::from_iter(goal.as_sign().ok()?.0.collect_by(is_logarithm));
    let route = without_logarithms(Route::at(goal), &parts)?;
    apply(&route.goal, &Step::EVIDENT).ok()?;
    route.ending(Ok(vec![Step::EVIDENT])).ok()
}
