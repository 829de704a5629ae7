//! Lemmas about ratios, which are often convex in each, and stationary where it is 1.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Instantiation, Region, Step};

use crate::budget::{HALF, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// A lemma in the making: its variables, and what each is to stand for.
pub struct Lemma {
    /// The goal's region, with those variables too.
    pub region: Region,
    bindings: Vec<Instantiation>,
}

impl Lemma {
    pub fn on(goal: &Goal) -> Lemma {
        Lemma {
            region: goal.region.clone(),
            bindings: Vec::new(),
        }
    }

    /// A new positive variable, for a positive value.
    pub fn bind(&mut self, stem: &str, value: Expr) -> Result<Name, Stuck> {
        self.bind_within(stem, Range::positive(), value)
    }

    pub fn bind_within(&mut self, stem: &str, range: Range, value: Expr) -> Result<Name, Stuck> {
        let var = self.region.fresh(stem);
        self.region = self.region.extended(&var, range.clone())?;
        self.bindings.push(Instantiation {
            var: var.clone(),
            range,
            value,
        });
        Ok(var)
    }

    pub fn step(self, lemma: Expr, weight: &Term) -> Step {
        Step::Instance {
            lemma,
            bindings: self.bindings,
            weight: weight.written(),
        }
    }
}

/// In a ratio at which it is stationary at 1, the term is likely to be convex. The first `open`
/// ratios are yet to be tried, and in those that are `done` it is a second derivative.
pub fn by_convexity(
    search: &Search,
    goal: &Goal,
    ratios: &[Name],
    open: usize,
    done: &[Name],
) -> Found {
    let term = goal.as_sign()?.0;
    let mut failure = Stuck::at(goal);
    let Some(var) = ratios[..open].last() else {
        let outer = ratios
            .iter()
            .find(|var| term.mentions(var) && !done.contains(var));
        if let Some(outer) = outer.filter(|_| !done.is_empty()) {
            attempt!(failure, HALF, in_product(search, goal, outer, done));
        }
        attempt!(failure, THE_REST, search.prove(goal));
        return Err(failure);
    };
    let step = Step::Convex {
        var: var.clone(),
        at: Expr::integer(1),
    };
    if term.mentions(var) && apply(goal, &step).is_ok() {
        let with_var = [done, std::slice::from_ref(var)].concat();
        let next = |index, subgoal: &Goal| {
            let done = if index == 0 { done } else { &with_var };
            by_convexity(search, subgoal, ratios, open - 1, done)
        };
        attempt!(failure, HALF, search.by_then(goal, step, &next));
    }
    attempt!(
        failure,
        THE_REST,
        by_convexity(search, goal, ratios, open - 1, done)
    );
    Err(failure)
}

/// The derivative of f(rab), twice in a and twice in b, is a function of x = rab over (ab)².
fn in_product(search: &Search, goal: &Goal, outer: &Name, inner: &[Name]) -> Found {
    let mut factors = Term::one();
    for var in inner {
        factors = factors.times(&Term::var(var))?;
    }
    let mut lemma = Lemma::on(goal);
    let product = lemma.bind("x", factors.times(&Term::var(outer))?.written())?;
    let ones = inner.iter().map(|var| (var.clone(), Term::one()));
    let values: Vec<_> = ones.chain([(outer.clone(), Term::var(&product))]).collect();
    let written = lemma
        .region
        .substitute(goal.as_sign()?.0, &values)?
        .written();
    let step = lemma.step(written, &factors.integer_power(&Rat::from(-2))?);
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => search.prove(subgoal),
        _ => Err(Stuck::at(subgoal)),
    })
}
