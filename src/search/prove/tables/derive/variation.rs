//! A difference of two means is at most the range of the function times the total variation.
//!
//! Let d be the difference of the masses, and let the function be `above` its least value and
//! `below` its greatest. The summand is above·(|d| + d) + below·(|d| - d).

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Quantity, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step, SymbolRole};

use super::problem::{
    Compared, Problem, W, Y, Z, by_instance, letters, nothing_more, product, take_sum,
};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, Then};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::shapes::{generic_box, term_at};

/// The constant of the problem that bounds the range of the loss, if that is not 1.
pub type Spread = Option<Quantity>;

/// A function that is between two bounds.
struct Between {
    above: Term,
    below: Term,
    /// The steps that make the bounds facts, and then the one fact that is a sum of two of those.
    members: Vec<Step>,
    through: Option<Term>,
}

impl Between {
    fn plain(above: Term, width: i64) -> Between {
        Between {
            below: Term::from(Rat::from(width)) - &above,
            above,
            members: Vec::new(),
            through: None,
        }
    }

    /// The constant is the largest, over one letter, of the range of the loss over the other.
    fn within(problem: &Problem, constant: Quantity) -> Result<Between, Stuck> {
        let [outer, inner] = match constant {
            names::LIPSCHITZ_IN_HYPOTHESIS => [Z, W],
            _ => [W, Z],
        };
        let (region, widest) = (problem.0, problem.variable_for(constant)?);
        let extremes = term_at(region, &widest, &[outer.into()]).variables();
        let extreme = |wanted: Side| {
            let is_it = |name: &&Name| match region.symbols().role(name) {
                Some(SymbolRole::Extreme { side, .. }) => *side == wanted,
                _ => false,
            };
            extremes
                .iter()
                .find(is_it)
                .cloned()
                .ok_or_else(Stuck::default)
        };
        let (least, most, loss) = (
            extreme(Side::Lower)?,
            extreme(Side::Upper)?,
            problem.loss(Z)?,
        );

        let member = |of: &Name, at: &str| Step::Member {
            of: of.clone(),
            at: vec![at.into()],
        };
        Ok(Between {
            above: &loss - Term::var(&least),
            below: Term::var(&least) + Term::var(&widest) - &loss,
            members: vec![
                member(&least, inner),
                member(&most, inner),
                member(&widest, outer),
            ],
            through: Some(Term::var(&most) - loss),
        })
    }

    /// Goes on where both distances are evidently nonnegative.
    fn known(&self, search: &Search, goal: &Goal, members: &[Step], then: Then) -> Found {
        if let Some((first, rest)) = members.split_first() {
            return search.by_all(goal, first.clone(), &|case| {
                self.known(search, case, rest, then)
            });
        }
        let Some(part) = &self.through else {
            return then(goal);
        };

        let lemma = Step::Lemma {
            term: self.below.written(),
            strict: false,
            everywhere: false,
        };
        let [bound, informed] = &apply(goal, &lemma)?[..] else {
            return Err(Stuck::at(goal));
        };
        let of_bound = search.by_all(
            bound,
            Step::Sum {
                part: part.written(),
            },
            &nothing_more,
        )?;
        Ok([vec![lemma], of_bound, then(informed)?].concat())
    }
}

/// The goal is that `slope` times the difference of the risks that `name` tells apart is at most
/// its bound in the total variation.
pub fn by_variation(
    search: &Search,
    goal: &Goal,
    name: Quantity,
    spread: Spread,
    slope: &Rat,
) -> Found {
    let problem = Problem(&goal.region);
    let (laws, between) = match (name, spread) {
        (_, Some(constant)) => (
            problem.compared(name)?,
            Between::within(&problem, constant)?,
        ),
        (names::PRIOR | names::CONDITIONAL_INFO, None) => {
            let change = problem.loss(Z)? - problem.loss(Y)?;
            (
                with_second_value(&problem, name)?,
                Between::plain(change + Term::one(), 2),
            )
        }
        _ => (problem.compared(name)?, Between::plain(problem.loss(Z)?, 1)),
    };

    let weight = laws.weight.scaled(&(slope.abs() * Rat::HALF));
    let difference = (laws.p - laws.q).scaled(&(slope / slope.abs()));
    let size = generic_box(&goal.region, &[&difference]).abs(&difference)?;
    let summand = product(&[&weight, &between.above, &(&size + &difference)])?
        + product(&[&weight, &between.below, &(&size - &difference)])?;

    let lemma = |v: &[Expr]| {
        let size = || Expr::call(Function::Abs, [v[2].clone()]);
        v[0].clone() * (size() + v[2].clone()) + v[1].clone() * (size() - v[2].clone())
    };
    let values = [
        (Range::nonnegative(), &between.above),
        (Range::nonnegative(), &between.below),
        (Range::default(), &difference),
    ];
    let at_letters = |case: &Goal| {
        let by_lemma =
            |known: &Goal| by_instance(search, known, &values, &lemma, (&weight, &nothing_more));
        between.known(search, case, &between.members, &by_lemma)
    };
    take_sum(
        search,
        goal,
        (&laws.letters, &[], &summand),
        &at_letters,
        &nothing_more,
    )
}

/// For the names whose function is the change in the loss from y to z.
fn with_second_value(problem: &Problem, name: Quantity) -> Result<Compared, Stuck> {
    let letters = letters(&[W, Y, Z]);
    if name == names::PRIOR {
        let weight = problem.test(Y)?;
        return Ok(Compared {
            letters,
            weight,
            ..problem.compared(name)?
        });
    }

    Ok(Compared {
        letters,
        weight: product(&[&problem.train(Y)?, &problem.train(Z)?])?.scaled(&Rat::HALF),
        p: problem.posterior(Z)?,
        q: problem.posterior(Y)?,
    })
}
