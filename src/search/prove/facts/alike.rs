//! A claim F(a) ≤ F(b), as it was typed. The normal form may hide F, as it does a cube.

use pinsker_kernel::language::{Comparison, Expr, Kind, Operator, Range, Relation};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Signs, Step};

use crate::search::prove::attempt::apply;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// The variable of F. No user can type this name.
const ARGUMENT: &str = "#";

/// The two sides of a weak inequality, as one function of two arguments. It is not affine.
pub struct Alike<'a> {
    pub arguments: [&'a Expr; 2],
    function: Expr,
}

impl<'a> Alike<'a> {
    pub fn of(claim: &'a Comparison) -> Option<Alike<'a>> {
        let is_weak = claim.relation != Relation::Equal && !claim.relation.is_strict();
        is_weak.then(|| Alike::of_sides(claim.ordered().into()))?
    }

    fn of_sides([smaller, larger]: [&'a Expr; 2]) -> Option<Alike<'a>> {
        let (first, second) = (smaller.children(), larger.children());
        let mut differing =
            (0..first.len()).filter(|&place| second.get(place) != Some(&first[place]));
        let place = differing.next().filter(|_| differing.next().is_none())?;
        let arguments = [first[place], *second.get(place)?];

        let with = |inner: &Expr| {
            let mut places = 0..;
            smaller.map_children(|child| {
                if places.next() == Some(place) {
                    inner.clone()
                } else {
                    child.clone()
                }
            })
        };
        let variable = Expr::var(ARGUMENT);
        if !smaller.is_operation() || with(arguments[1]) != *larger || !with(&variable).is_number()
        {
            return None;
        }

        let inner = match smaller.kind() {
            Kind::Call(..) | Kind::Binary(Operator::Pow, ..) => Alike {
                arguments,
                function: variable,
            },
            _ => Alike::of_sides(arguments)?,
        };
        Some(Alike {
            function: with(&inner.function),
            ..inner
        })
    }

    /// Proves the goal F(b) - F(a) ≥ 0 from b - a ≥ 0, and from F(u+d) ≥ F(u) for d ≥ 0. `in_goal`
    /// writes an argument in the goal's variables.
    pub fn prove(&self, search: &Search, goal: &Goal, in_goal: &dyn Fn(&Expr) -> Expr) -> Found {
        let [below, above] = self.arguments.map(in_goal);
        let difference = above - below.clone();
        let ordered = Step::Lemma {
            term: difference.clone(),
            strict: false,
            everywhere: false,
        };
        let [of_arguments, informed] = &apply(goal, &ordered)?[..] else {
            return Err(Stuck::default());
        };

        let range = match goal.region.sign(&goal.region.read(&below)?)? {
            Signs::POSITIVE => Range::positive(),
            Signs::NONNEGATIVE => Range::nonnegative(),
            _ => Range::default(),
        };
        let mut lemma = Lemma::on(informed);
        let start = Expr::var(&lemma.bind_within("u", range, below)?);
        let distance = Expr::var(&lemma.bind_within("d", Range::nonnegative(), difference)?);
        let at = |point: Expr| self.function.substitute(&[(ARGUMENT.into(), point)]);
        let increases = lemma.step(at(start.clone() + distance) - at(start), &Term::one());

        // That F increases is the quicker to show, or to see fail.
        let ending = search.by(informed, increases)?;
        Ok([vec![ordered], search.prove(of_arguments)?, ending].concat())
    }
}
