//! Inequalities of Cauchy and Schwarz's kind: W D >= Δ² follows if D - 2tΔ + t²W >= 0 for every t,
//! and that is linear in the sums.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Region, Signs, Squares, Step, Through};

use super::reals::as_real_numbers;
use super::shapes::sums_in;
use super::summands::Opening;
use super::termwise::{Sums, by_openings, term_by_term};
use crate::budget::MOST;
use crate::search::numeric::Samples;
use crate::search::prove::search::{Search, Then, attempt, nested};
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

/// Squares away the roots of sums, and tries only the two methods that most often finish then.
pub fn by_squaring(search: &Search, goal: &Goal) -> Found {
    let term = goal.as_sign()?.0;
    let roots = added_roots(&goal.region, term);
    if roots.is_empty() {
        return Err(Stuck::default());
    }

    squared(search, goal, [&roots, &(&roots - term)], &|squares| {
        let mut failure = Stuck::at(squares);
        attempt!(failure, MOST, by_discriminant(search, squares));
        smoothed(search, squares, &|smooth| by_slopes(search, smooth))
    })
}

/// Takes the linear part of the tangent plane term by term, and the rest as real numbers.
fn by_slopes(search: &Search, goal: &Goal) -> Found {
    let term = goal.as_sign()?.0;
    let mut linear = Term::zero();
    for sum in sums_in(&goal.region, term) {
        linear = linear + term.derivative(&sum)?.times(&Term::var(&sum))?;
    }

    let part = linear.written();
    search.by_then(goal, Step::Sum { part }, &|index, subgoal| match index {
        0 => by_openings(
            search,
            subgoal,
            &Samples::of(subgoal)?,
            Sums::AreAnyNumbers,
            &[Opening::OneFactor],
        ),
        _ => as_real_numbers(search, subgoal),
    })
}

/// A root has no tangent at 0, so each sum under one is first moved away from 0.
fn smoothed(search: &Search, goal: &Goal, then: Then) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let shift = region.fresh("eps");
    let mut shifted = Vec::new();
    for sum in sums_in(region, term) {
        if region.require_smooth(term, &sum).is_err() {
            shifted.push((sum.clone(), Term::var(&sum) + Term::var(&shift)));
        }
    }
    if shifted.is_empty() {
        return then(goal);
    }

    let wider = region.extended(&shift, Range::closed(Rat::ZERO, Rat::ONE))?;
    let term = wider.substitute(term, &shifted)?.written();
    search.by_then(goal, Step::Perturb { var: shift, term }, &|_, smooth| {
        then(smooth)
    })
}

/// Squares away the roots of sums, or clears the denominators that have sums.
pub fn without_roots(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let roots = added_roots(region, term);
    if !roots.is_empty() {
        let any = |subgoal: &Goal| search.prove_screened(subgoal);
        let square = || squared(search, goal, [&roots, &(&roots - term)], &any);
        attempt!(failure, MOST, nested(&search.squarings, 2, square));
    }

    let (unit, core) = term.cleared()?;
    let below = unit
        .summands()
        .first()
        .map(|(monomial, _)| monomial.partition(|_, power| power.is_negative()).0);
    if !sums_in(region, &Term::single(below.unwrap_or_default(), Rat::ONE)).is_empty()
        && core.as_rat().is_none()
    {
        let factor = if region.is_nonpositive(&unit) {
            -unit
        } else {
            unit
        }
        .written();
        let clear = || search.by(goal, Step::Factor { factor, power: 1 });
        attempt!(failure, MOST, nested(&search.squarings, 1, clear));
    }
    Err(failure)
}

/// Compares two sums in place of their logarithms.
pub fn without_logarithms(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let is_logarithm = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(Function::Log, inner) if !sums_in(region, inner).is_empty());
    let logarithms = Vec::from_iter(term.collect_by(is_logarithm));
    let [(first, weight), (second, other)] = &logarithms[..] else {
        return Err(Stuck::default());
    };
    if first.is_one() || second.is_one() || !(weight + other).vanishes()? {
        return Err(Stuck::default());
    }

    let is_first_smaller = region.is_nonpositive(weight);
    let (smaller, factor) = if is_first_smaller {
        (first, other)
    } else {
        (second, weight)
    };
    let raise = Step::Compare {
        smaller: Term::single(smaller.clone(), Rat::ONE).written(),
        through: Through::Exp,
    };
    let divide = Step::Factor {
        factor: factor.written(),
        power: 1,
    };
    search.by_then(
        goal,
        divide,
        &|_, rest| match rest.as_sign()?.0.summands().len() {
            2 => search.by(rest, raise.clone()),
            _ => search.prove_screened(rest),
        },
    )
}

/// The positive summands that have a square root of sums.
fn added_roots(region: &Region, term: &Term) -> Term {
    let mut roots = Vec::new();
    for (monomial, coefficient) in term.summands() {
        let (under_root, _) = monomial.partition(|_, power| !power.is_integer());
        if coefficient.is_positive()
            && !sums_in(region, &Term::single(under_root, Rat::ONE)).is_empty()
        {
            roots.push((monomial.clone(), coefficient.clone()));
        }
    }
    roots.into_iter().collect()
}

/// Squares both sides of `larger >= smaller`. If the smaller is negative, there is nothing to show.
fn squared(search: &Search, goal: &Goal, [larger, smaller]: [&Term; 2], then: Then) -> Found {
    if goal.region.require(smaller, Signs::NONNEGATIVE).is_ok() {
        let (smaller, through) = (smaller.written(), Through::Power(2));
        let step = Step::Compare { smaller, through };
        return search.by_then(goal, step, &|index, subgoal| match index {
            0 => search.prove_screened(subgoal),
            _ => then(subgoal),
        });
    }

    let (term, part) = (smaller.written(), larger.written());
    search.by_then(goal, Step::Cases { term }, &|index, case| match index {
        0 => squared(search, case, [larger, smaller], then),
        _ => search.by(case, Step::Sum { part: part.clone() }),
    })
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
