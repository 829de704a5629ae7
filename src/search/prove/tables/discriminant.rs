//! Inequalities of Cauchy and Schwarz's kind: W D >= Δ² follows if D - 2tΔ + t²W >= 0 for every t,
//! and that is linear in the sums.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Instantiation, Region, Signs, Squares, Step};

use super::linear::termwise::{Sums, term_by_term};
use super::reals::as_real_numbers;
use super::shapes::sums_in;
use crate::budget::MOST;
use crate::search::numeric::Samples;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

pub fn by_discriminant(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);

    // D is one of the sums, or 1 more.
    for sum in sums_in(region, term) {
        let Some((weight, rest)) = term.linear_in(&sum) else {
            continue;
        };
        if sums_in(region, &weight).is_empty() {
            continue;
        }
        for shift in [Term::zero(), Term::one()] {
            if let Some((scale, root)) = as_square(region, &(shift.times(&weight)? - &rest))? {
                let parts = [Term::var(&sum) + shift, root, weight.scaled(&scale.recip())];
                let prove = || with_discriminant(search, goal, &scale, &parts);
                attempt!(failure, MOST, nested(&search.discriminants, 1, prove));
            }
        }
    }
    Err(failure)
}

/// The goal's term is `scale` times W D - Δ².
fn with_discriminant(
    search: &Search,
    goal: &Goal,
    scale: &Rat,
    parts @ [divergence, root, weight]: &[Term; 3],
) -> Found {
    let region = &goal.region;
    if region.require(weight, Signs::NONNEGATIVE).is_err() {
        let lemma = Step::Lemma {
            term: weight.written(),
            strict: false,
            everywhere: false,
        };
        return search.by_then(goal, lemma, &|index, subgoal| match index {
            0 => search.prove(subgoal),
            _ => with_discriminant(search, subgoal, scale, parts),
        });
    }
    // W may be 0, so t is Δ/(W + ε).
    let (shift, var) = (region.fresh("eps"), region.fresh("t"));
    let (raised, t) = (weight + Term::var(&shift), Term::var(&var));
    let perturbed = (raised.times(divergence)? - root.times(root)?).scaled(scale);
    let quadratic = divergence - t.times(root)?.scaled(&2.into()) + t.times(&t)?.times(weight)?;
    let at_shift = |shifted: &Goal| {
        let (positive, value) = (&shifted.region, root.written() / raised.written());
        let known = Step::Lemma {
            term: raised.written(),
            strict: true,
            everywhere: false,
        };
        let is_signed = positive.require(root, Signs::NONNEGATIVE).is_ok();
        // If W has a multiple cΔ among its summands, t is at most 1/c.
        let leading = root
            .summands()
            .iter()
            .find(|(_, coefficient)| coefficient.is_positive());
        let multiple = leading.and_then(|(monomial, coefficient)| {
            Some(
                &weight
                    .summands()
                    .iter()
                    .find(|(other, _)| other == monomial)?
                    .1
                    / coefficient,
            )
        });
        let range = match multiple.filter(|coefficient| coefficient.is_positive() && is_signed) {
            Some(multiple) => Range::closed(Rat::ZERO, multiple.recip()),
            None if is_signed => Range::nonnegative(),
            None => Range::default(),
        };
        let step = Step::Parameter {
            binding: Instantiation {
                var: var.clone(),
                range,
                value,
            },
            lemma: quadratic.written(),
        };
        let finish = |last: &Goal| {
            // This is the lemma at that t, times (W + ε)².
            let square = root.times(root)?;
            let cleared = divergence.times(&raised)?.times(&raised)?
                - square.times(&(&raised + Term::var(&shift)))?;
            let part = |factor: &Term, root: Expr| Squares {
                factors: vec![factor.written(), Expr::integer(1) / raised.written()],
                squares: vec![(scale.clone(), root)],
            };
            let parts = vec![
                part(&cleared, Expr::integer(1)),
                part(&Term::var(&shift), root.written()),
            ];
            search.by(last, Step::Squares { parts })
        };
        search.by_then(shifted, known, &|index, informed| match index {
            0 => as_real_numbers(search, informed),
            _ => search.by_then(informed, step.clone(), &|index, last| match index {
                0 => term_by_term(search, last, &Samples::of(last)?, Sums::AreAnyNumbers),
                _ => finish(last),
            }),
        })
    };
    let perturb = Step::Perturb {
        var: shift.clone(),
        term: perturbed.written(),
    };
    search.by_then(goal, perturb, &|_, shifted| at_shift(shifted))
}

/// As a positive rational times a square. The root is not one that is known to be negative.
fn as_square(region: &Region, term: &Term) -> Result<Option<(Rat, Term)>, Stuck> {
    let (unit, core) = term.cleared()?;
    let mut root = Term::one();
    for (atom, exponent) in unit.powers() {
        root = root.times(&Term::atom_power(
            atom.clone(),
            &(exponent * Rat::HALF).floor(),
        )?)?;
    }
    for (factor, count) in if core.is_empty() {
        Vec::new()
    } else {
        core.factors()?
    } {
        root = root.times(&factor.integer_power(&i64::from(count / 2).into())?)?;
    }
    let (root, square) = (root.expanded()?, root.times(&root)?.expanded()?);
    let (Some((_, coefficient)), Some((_, other))) =
        (term.summands().last(), square.summands().last())
    else {
        return Ok(None);
    };
    let scale = coefficient / other;
    let is_square = scale.is_positive()
        && root.as_rat().is_none()
        && (term - square.scaled(&scale)).vanishes()?;
    let is_negative = Signs::NONPOSITIVE.includes(region.sign(&root)?);
    Ok(is_square.then(|| (scale, if is_negative { -root } else { root })))
}
