//! The gap against a divergence from the prior: Pinsker's inequality given the hypothesis.
//!
//! Let the hypothesis have the masses p and q. Given it, let D be the divergence of the sample's
//! law from the test law, and Δ the difference of the two mean losses. For the generator of order
//! a, the divergence has the term F(p,q) + p^a q^(1-a) D there. The goal is 2 s E_p[Δ] - s² <= k
//! times that divergence, and follows from Δ² <= k D by completing a square.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Comparison, Domain, Expr, Parsed, Range, Relation};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Choice, Goal, Invocation, Signs, Step};

use super::problem::{
    Problem, W, Z, by_instance, by_invoking, letters, nothing_more, product, take_sum,
};
use crate::search::prove::forms::{means_of_function, oriented};
use crate::search::prove::real::ratios::{Lemma, by_convexity};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{IN_MOMENTS, apart_from_zero, generic_box};

struct Conditional<'a> {
    /// k D, for two laws P and Q.
    bound: &'a Expr,
    /// That of the multiple p^a q^(1-a) of the square.
    order: Term,
    /// Whether Le Cam's sharper bound is used, with the multiple p.
    is_hellinger: bool,
    point: &'a Term,
    /// The summand at w and z.
    summand: Term,
}

/// `bound` is k D, for a divergence of this `order`, and `point` is s.
pub fn given_hypothesis(
    search: &Search,
    goal: &Goal,
    bound: &Expr,
    order: &Expr,
    point: &Term,
) -> Found {
    let problem = Problem(&goal.region);
    let order = goal.region.lower(order)?;
    let is_hellinger = order == Rat::HALF.into();
    let order = if is_hellinger { Term::one() } else { order };

    // The square leaves -s² p^(2-a) q^(a-1), and s² is shared out as the tangent of that.
    let (p, q, test) = (problem.marginal()?, problem.prior()?, problem.test(Z)?);
    let share = &q + (Term::from(Rat::from(2)) - &order).times(&(&p - &q))?;
    let (scale, divergence) = problem.divergence_in(goal.as_sign()?.0)?;
    let gap = (p.times(&test)? - problem.joint(Z)?).times(&problem.loss(Z)?)?;
    let summand = scale.times(&divergence)? - gap.times(point)?.scaled(&2.into())
        + product(&[point, point, &share, &test])?;

    let conditional = Conditional {
        bound,
        order,
        is_hellinger,
        point,
        summand,
    };
    let at_hypothesis = |case: &Goal| conditional.at_hypothesis(search, case);
    let sum = (&letters(&[W])[..], &letters(&[Z])[..], &conditional.summand);
    take_sum(search, goal, sum, &at_hypothesis, &nothing_more)
}

impl Conditional<'_> {
    fn at_hypothesis(&self, search: &Search, goal: &Goal) -> Found {
        let problem = Problem(&goal.region);
        let (p, q) = (problem.marginal()?, problem.prior()?);
        if let Some(split) = apart_from_zero(&goal.region, &(&p + &q)) {
            return search.by_all(goal, split, &|case| self.at_hypothesis(search, case));
        }

        let is_zero = |mass: &Term| goal.region.sign(mass).is_ok_and(|sign| sign == Signs::ZERO);
        if is_zero(&p) {
            let by_sign = |case: &Goal| as_real_numbers(search, case);
            let sum = (&letters(&[Z])[..], &[][..], &self.summand);
            return take_sum(search, goal, sum, &by_sign, &by_sign);
        }
        if is_zero(&q) && !self.is_hellinger {
            // The divergence is finite, so no letter has mass here.
            let of = p.as_variable().ok_or_else(Stuck::default)?.clone();
            return search.by_all(
                goal,
                Step::Obtain {
                    of,
                    letters: letters(&[Z]),
                },
                &nothing_more,
            );
        }

        by_invoking(search, goal, self.pinsker(goal)?, &|case| {
            self.complete_square(search, case)
        })
    }

    /// The bound on Δ², for the two laws of the sample given the hypothesis.
    fn pinsker(&self, goal: &Goal) -> Result<Invocation, Stuck> {
        let problem = Problem(&goal.region);
        let square = |expr: Expr| expr.pow(Expr::integer(2));
        let [first, second] = means_of_function();
        let mut bound = self.bound.clone();
        if self.is_hellinger {
            bound = bound.clone() - square(bound) / Expr::integer(4);
        }

        let (mut ranges, mut values) = (Vec::new(), Vec::new());
        for name in bound.free_variables() {
            ranges.push((name.clone(), goal.region.range(&name)?.clone()));
            values.push(Choice::Number(Expr::var(&name)));
        }
        let conditional = problem.joint(Z)?.written() / problem.marginal()?.written();
        for entry in [
            conditional,
            problem.test(Z)?.written(),
            problem.loss(Z)?.written(),
        ] {
            values.push(Choice::Table {
                letters: vec![Z.into()],
                entry,
            });
        }

        let claim = Comparison::new(square(second - first), Relation::AtMost, bound);
        let lemma = Parsed {
            claim: Claim::Compare(claim),
            domain: Domain::of_reals(ranges),
            given: Vec::new(),
        };
        Ok(Invocation {
            lemma,
            alphabets: vec![vec!["Z".into()]],
            values,
        })
    }

    /// Takes away a multiple of the bound's slack, and of (Δ - centre)².
    fn complete_square(&self, search: &Search, goal: &Goal) -> Found {
        let (region, problem) = (&goal.region, Problem(&goal.region));
        let (p, q, risk) = (problem.marginal()?, problem.prior()?, problem.risk()?);
        let generic = generic_box(region, &[&p]);
        let mut multiple = p.clone();
        if self.order != Term::one() {
            let logarithm = generic.log(&generic.quotient(&p, &q)?)?;
            multiple = q.times(&generic.exp(&self.order.times(&logarithm)?)?)?;
        }

        // The fact is the slack up to a number, which the square of the risk shows.
        let name = risk.as_variable().ok_or_else(Stuck::default)?;
        let fact = region.facts().iter().find(|fact| fact.term.mentions(name));
        let fact = oriented(fact.ok_or_else(|| Stuck::at(goal))?);
        let square = Monomial::power(Atom::Var(name.clone()), &2.into())?.0;
        let found = fact
            .summands()
            .iter()
            .find(|(monomial, _)| *monomial == square);
        let slack = fact.scaled(&-found.ok_or_else(|| Stuck::at(goal))?.1.recip());

        let own_loss = problem.summed(&problem.joint(Z)?.times(&problem.loss(Z)?)?)?;
        let difference = risk - region.quotient(&own_loss, &p)?;
        let distance = difference - region.quotient(&self.point.times(&p)?, &multiple)?;
        let values = [
            (Range::nonnegative(), &slack),
            (Range::default(), &distance),
        ];
        let lemma = |v: &[Expr]| v[0].clone() + v[1].clone().pow(Expr::integer(2));
        let rest =
            |rest: &Goal| search.by_all(rest, IN_MOMENTS, &|rest| self.in_ratio(search, rest));
        by_instance(search, goal, &values, &lemma, (&multiple, &rest))
    }

    /// What is left is about p and q alone, or else is a square.
    fn in_ratio(&self, search: &Search, goal: &Goal) -> Found {
        if self.is_hellinger {
            return as_real_numbers(search, goal);
        }
        let problem = Problem(&goal.region);
        let (p, q) = (problem.marginal()?, problem.prior()?);
        let mut lemma = Lemma::on(goal);
        let ratio = lemma.bind("r", p.written() / q.written())?;

        let name = |mass: &Term| mass.as_variable().cloned().ok_or_else(Stuck::default);
        let values = [(name(&p)?, Term::var(&ratio)), (name(&q)?, Term::one())];
        let written = lemma
            .region
            .substitute(goal.as_sign()?.0, &values)?
            .written();
        let ratios = [ratio];
        search.by_all(goal, lemma.step(written, &q), &|lemma| {
            by_convexity(search, lemma, &ratios, 1, &[])
        })
    }
}
