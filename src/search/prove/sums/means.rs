//! Change of measure: the methods for a goal in the means of a function with values in [0, 1].

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Indexed, Instantiation, Region, Role, Signs, Squares, Step};

use super::abstraction::abstractly;
use super::facts::replacing;
use super::multipliers::{letter_by_letter, with_weights};
use crate::budget::HALF;
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::{Plane, letters_in_order, mean_of_function, quantities_in};

fn function(region: &Region) -> Result<&Name, Stuck> {
    let found = region
        .indexed()
        .iter()
        .find(|own| matches!(own.role, Role::Entry));
    found.map(|own| &own.name).ok_or_else(Stuck::default)
}

fn masses_in(region: &Region, summand: &Term) -> Vec<Name> {
    let masses = region
        .indexed_in(summand)
        .filter(|own| matches!(own.role, Role::Mass(_)));
    masses.map(|own| own.name.clone()).collect()
}

/// Data processing by the channel that gives 1 with chance g. If the goal has no mean but those
/// of g, each divergence may be taken to be that of the two laws of this bit.
pub fn on_two_letters(search: &Search, goal: &Goal, term: &Term) -> Found {
    let (region, g) = (&goal.region, function(&goal.region)?);
    let sums = quantities_in(region, term)
        .into_iter()
        .filter_map(|own| Some((own, own.as_sum()?.1)));
    let (means, divergences): (Vec<_>, Vec<_>) = sums.partition(|(_, summand)| summand.mentions(g));
    let (divergence, summand) = *divergences.first().ok_or_else(Stuck::default)?;
    let [p, q] = <[Name; 2]>::try_from(masses_in(region, summand)).map_err(|_| Stuck::default())?;
    let (Some(a), Some(b)) = (mean_of_function(region, &p), mean_of_function(region, &q)) else {
        return Err(Stuck::default());
    };
    if means.iter().any(|(own, _)| ![a, b].contains(&&own.name)) {
        return Err(Stuck::default());
    }
    let at = |first: Term, second: Term| {
        region.substitute_checked(summand, &[(p.clone(), first), (q.clone(), second)])
    };
    let at_zero = at(Term::one() - Term::var(a), Term::one() - Term::var(b))?;
    let bound = &at_zero + at(Term::var(a), Term::var(b))?;
    if let Some(kink) = bound
        .find_atom(&|atom| matches!(atom, Atom::Abs(_)))
        .and_then(Atom::argument)
    {
        let cases = Step::Cases {
            term: kink.written(),
        };
        return nested(&search.kinks, 6, || {
            search.by_then(goal, cases, &|_, own| {
                on_two_letters(search, own, own.as_sign()?.0)
            })
        });
    }
    // A sum of p^a q^(1-a) with a in (0,1) is concave, and the inequality is reversed.
    let is_concave =
        !divergence.natural.contains(&Rat::ZERO) && divergence.natural.upper().is_some();
    let sign = Rat::from(if is_concave { -1 } else { 1 });
    let weights = [
        (&divergence.name, Term::one()),
        (a, -bound.derivative(a)?),
        (b, -bound.derivative(b)?),
        (&p, at_zero.derivative(a)?),
        (&q, at_zero.derivative(b)?),
    ];
    let weights = weights
        .map(|(name, own)| (name.clone(), own.scaled(&sign)))
        .to_vec();
    let tangents = |own: &Goal| {
        with_weights(
            search,
            own,
            &letters_in_order(region),
            &Plane {
                weights: weights.clone(),
                rest: Term::zero(),
            },
        )
    };
    bounding(search, goal, divergence, &bound, &sign, &tangents)
}

/// Replaces a quantity by a lower bound, or for the `sign` -1 by an upper one, which `shown`
/// proves. That proof comes last, since the bound may well be of no use.
fn bounding(
    search: &Search,
    goal: &Goal,
    of: &Indexed,
    bound: &Term,
    sign: &Rat,
    shown: &dyn Fn(&Goal) -> Found,
) -> Found {
    let excess = (Term::var(&of.name) - bound).scaled(sign).written();
    let lemma = Step::Lemma {
        term: excess,
        strict: false,
        everywhere: false,
    };
    let goals = apply(goal, &lemma)?;
    let rest = replacing(search, &goals[1], goals[1].as_sign()?.0, &of.name, bound)?;
    Ok([vec![lemma], shown(&goals[0])?, rest].concat())
}

/// The mean of a convex function of g is between its value at the mean of g, and its chord there.
pub fn by_jensen(search: &Search, goal: &Goal, term: &Term) -> Found {
    let (region, g) = (&goal.region, function(&goal.region)?);
    let mut failure = Stuck::at(goal);
    for own in quantities_in(region, term) {
        let Some((_, summand)) = own.as_sum().filter(|(_, summand)| summand.mentions(g)) else {
            continue;
        };
        let [law] = &masses_in(region, summand)[..] else {
            continue;
        };
        let Some(mean) = mean_of_function(region, law)
            .filter(|mean| **mean != own.name)
            .map(Term::var)
        else {
            continue;
        };
        let at = |value: Term| {
            region.substitute_checked(summand, &[(law.clone(), Term::one()), (g.clone(), value)])
        };
        let curvature = summand.derivative(g)?.derivative(g)?;
        let is_concave = !Survey::of(&curvature, &region.for_all_letters())?.positive;
        let sign = Rat::from(if is_concave { -1 } else { 1 });
        let shown = |own: &Goal| letter_by_letter(search, own, &letters_in_order(region));
        if let (Ok(left), Ok(right)) = (at(Term::zero()), at(Term::one())) {
            let chord = &left + mean.times(&(right - &left))?;
            attempt!(
                failure,
                HALF,
                bounding(search, goal, own, &chord, &-&sign, &shown)
            );
        }
        attempt!(
            failure,
            HALF,
            bounding(search, goal, own, &at(mean)?, &sign, &shown)
        );
    }
    Err(failure)
}

/// W D >= Δ², as in Cauchy and Schwarz's inequality, follows if D - 2tΔ + t²W >= 0 for every t.
/// That is linear in the sums. D is a divergence, or 1 more.
pub fn by_discriminant(search: &Search, goal: &Goal, term: &Term) -> Found {
    let (region, mut failure) = (&goal.region, Stuck::at(goal));
    let is_divergence = |own: &&Indexed| {
        let is_mean = |summand: &Term| function(region).is_ok_and(|g| summand.mentions(g));
        own.as_sum().is_some_and(|(_, summand)| !is_mean(summand))
    };
    for own in quantities_in(region, term)
        .into_iter()
        .filter(is_divergence)
    {
        let Some((weight, rest)) = term.linear_in(&own.name) else {
            continue;
        };
        for shift in [Term::zero(), Term::one()]
            .into_iter()
            .filter(|_| !quantities_in(region, &weight).is_empty())
        {
            let square = shift.times(&weight)? - &rest;
            if let Some((scale, root)) = as_square(region, &square)? {
                let parts = [
                    Term::var(&own.name) + shift,
                    root,
                    weight.scaled(&scale.recip()),
                ];
                attempt!(
                    failure,
                    HALF,
                    nested(&search.discriminants, 1, || with_discriminant(
                        search, goal, &scale, &parts
                    ))
                );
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
        return search.by_then(goal, lemma, &|index, own| match index {
            0 => search.prove(own),
            _ => with_discriminant(search, own, scale, parts),
        });
    }
    // W may be 0, so t is Δ/(W + ε).
    let (shift, var) = (region.fresh("eps"), region.fresh("t"));
    let (raised, t) = (weight + Term::var(&shift), Term::var(&var));
    let perturbed = (raised.times(divergence)? - root.times(root)?).scaled(scale);
    let quadratic = divergence - t.times(root)?.scaled(&2.into()) + t.times(&t)?.times(weight)?;
    let at_shift = |own: &Goal| {
        let (positive, value) = (&own.region, root.written() / raised.written());
        let known = Step::Lemma {
            term: raised.written(),
            strict: true,
            everywhere: false,
        };
        let is_signed = positive.require(root, Signs::NONNEGATIVE).is_ok();
        // If W has a multiple cΔ among its summands, t is at most 1/c.
        let leading = root.summands().iter().find(|(_, own)| own.is_positive());
        let multiple = leading.and_then(|(monomial, own)| {
            Some(
                &weight
                    .summands()
                    .iter()
                    .find(|(other, _)| other == monomial)?
                    .1
                    / own,
            )
        });
        let range = match multiple.filter(|own| own.is_positive() && is_signed) {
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
        search.by_then(own, known, &|index, informed| match index {
            0 => abstractly(search, informed, &[]),
            _ => search.by_then(informed, step.clone(), &|index, last| match index {
                0 => letter_by_letter(search, last, &letters_in_order(region)),
                _ => finish(last),
            }),
        })
    };
    let perturb = Step::Perturb {
        var: shift.clone(),
        term: perturbed.written(),
    };
    search.by_then(goal, perturb, &|_, own| at_shift(own))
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
    let (Some((_, own)), Some((_, other))) = (term.summands().last(), square.summands().last())
    else {
        return Ok(None);
    };
    let scale = own / other;
    let is_square = scale.is_positive()
        && root.as_rat().is_none()
        && (term - square.scaled(&scale)).vanishes()?;
    let is_negative = Signs::NONPOSITIVE.includes(region.sign(&root)?);
    Ok(is_square.then(|| (scale, if is_negative { -root } else { root })))
}
