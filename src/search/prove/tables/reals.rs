//! Hands a goal about tables to the methods for real numbers, with the facts that it needs.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Instantiation, Region, Signs, Step, SymbolRole};

use crate::budget::{HALF, THE_REST, THIRD};
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{is_polynomial, oriented};
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// Takes the entries and sums for any numbers that meet the facts.
pub fn as_real_numbers(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    if let Some(side) = side_of_absolute_bound(region)? {
        let lemma = Step::Lemma {
            term: side.0.written(),
            strict: false,
            everywhere: false,
        };
        return search.by_then(goal, lemma, &|index, subgoal| match index {
            0 => search.by_then(
                subgoal,
                Step::Sum {
                    part: side.1.written(),
                },
                &|_, rest| search.by(rest, Step::Abstract { kept: Vec::new() }),
            ),
            _ => as_real_numbers(search, subgoal),
        });
    }

    // Each round keeps the facts about the variables that are kept so far.
    let mut kept: Vec<Name> = Vec::new();
    for round in 0..4 {
        let step = Step::Abstract { kept: kept.clone() };
        let abstracted = apply(goal, &step)?.remove(0);
        if Survey::of(term, &abstracted.region)?.negative.is_none() {
            if round == 0 && term.variables().len() > 2 {
                attempt!(failure, THIRD, by_tangent_lines(search, goal, term));
                attempt!(failure, HALF, in_ratios(search, goal, term));
            }
            attempt!(failure, HALF, search.by(goal, step));
        }

        let mut more = Vec::new();
        for fact in region.facts() {
            let variables = fact.term.variables();
            let is_kept = |name: &Name| term.mentions(name) || kept.contains(name);
            if term.as_rat().is_some() || variables.iter().any(is_kept) {
                more.extend(variables.into_iter().filter(|name| !is_kept(name)));
            }
        }
        if more.is_empty() {
            break;
        }
        kept.extend(more);
        kept.sort();
        kept.dedup();
    }

    // A point of the box need not come from any tables.
    Err(Stuck {
        lead: None,
        ..failure
    })
}

/// From a fact that |z| <= b: b - z or b + z, if that is not yet known to be nonnegative, and b - |z|.
fn side_of_absolute_bound(region: &Region) -> Result<Option<(Term, Term)>, Stuck> {
    for fact in region.facts().iter().filter(|fact| !fact.signs.is_mixed()) {
        let slack = oriented(fact);
        for (monomial, coefficient) in slack.summands() {
            if let [(Atom::Abs(inner), exponent)] = monomial.factors()
                && *exponent == Rat::ONE
                && coefficient.is_negative()
            {
                let bound = &slack - Term::single(monomial.clone(), coefficient.clone());
                for side in [
                    &bound + inner.scaled(coefficient),
                    &bound - inner.scaled(coefficient),
                ] {
                    if !Signs::NONNEGATIVE.includes(region.sign(&side)?) {
                        return Ok(Some((side, slack)));
                    }
                }
            }
        }
    }
    Ok(None)
}

/// The step that gives a variable's value 0 a case of its own, if the term has one that may be 0.
pub fn apart_from_zero(region: &Region, term: &Term) -> Option<Step> {
    term.variables().into_iter().find_map(|var| {
        let range = region.range(&var).ok()?;
        let ranges = vec![Range::point(Rat::ZERO), range.meet(&Range::positive())];
        (Signs::of_range(range) == Signs::NONNEGATIVE).then_some(Step::Split { var, ranges })
    })
}

/// Bounds each positive summand below by log y <= y - 1, at its ratio y to one other summand. That
/// proves Gibbs' inequality and the weighted inequality of the means at one letter.
fn by_tangent_lines(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let negatives = term
        .summands()
        .iter()
        .filter(|(_, weight)| weight.is_negative());
    if is_polynomial(term) && (negatives.count() > 1 || term.summands().len() < 4) {
        return Err(Stuck::at(goal));
    }

    // The weights are in the plain variables, and the shapes in the entries and the sums.
    let is_shape = |atom: &Atom, _: &Rat| {
        let variables = Term::single(Monomial::of(atom.clone()), Rat::ONE).variables();
        matches!(atom, Atom::Apply(Function::Exp, _))
            || variables
                .iter()
                .any(|name| region.symbols().role(name).is_some())
    };
    let (mut positive, mut negative) = (Vec::new(), Vec::new());
    for (shape, weight) in term.collect_by(is_shape) {
        let (logarithms, plain) =
            shape.partition(|atom, _| matches!(atom, Atom::Apply(Function::Log, _)));
        let plain = Term::single(plain, Rat::ONE);
        let sign = region.sign(&weight)?;
        let size = if Signs::NONPOSITIVE.includes(sign) {
            -weight
        } else {
            weight
        };
        match sign {
            _ if region.sign(&plain)?.is_mixed() => {}
            Signs::POSITIVE | Signs::NONNEGATIVE if logarithms.is_one() => {
                positive.push((size, plain))
            }
            _ => negative.push((size, plain)),
        }
    }

    let shapes = positive
        .iter()
        .chain(&negative)
        .map(|(_, shape)| shape.clone());
    if let Some(split) = apart_from_zero(region, &shapes.sum()) {
        return search.by_then(goal, split, &|index, case| match index {
            0 => as_real_numbers(search, case),
            _ => by_tangent_lines(search, case, case.as_sign()?.0),
        });
    }

    let mut failure = Stuck::at(goal);
    negative.dedup();
    for (size, base) in negative.iter().take(3) {
        let others = Vec::from_iter(positive.iter().filter(|(_, shape)| shape != base));
        let mut tangents = Vec::new();
        for (weight, shape) in &others {
            // With one summand to bound, its weight may belong to the ratio.
            let mut ratio = region.quotient(shape, base)?;
            if others.len() == 1 {
                ratio = region.quotient(&ratio.times(weight)?, size)?;
            }
            tangents.push((
                ratio,
                if others.len() == 1 { size } else { weight }.times(base)?,
            ));
        }
        attempt!(failure, HALF, with_tangents(search, goal, &tangents));
    }
    Err(failure)
}

/// Takes scale (y - 1 - log y) from the term, for each ratio y and its scale.
fn with_tangents(search: &Search, goal: &Goal, tangents: &[(Term, Term)]) -> Found {
    let Some(((ratio, scale), others)) = tangents.split_first() else {
        return Err(Stuck::at(goal));
    };
    let var = goal.region.fresh("y");
    let y = Expr::var(&var);
    let step = Step::Instance {
        lemma: y.clone() - Expr::integer(1) - Expr::call(Function::Log, [y]),
        bindings: vec![Instantiation {
            var,
            range: Range::positive(),
            value: ratio.written(),
        }],
        weight: scale.written(),
    };

    let [lemma, rest] = &apply(goal, &step)?[..] else {
        return Err(Stuck::at(goal));
    };
    let of_rest = match others {
        [] if apply(rest, &Step::EVIDENT).is_ok() => vec![Step::EVIDENT],
        [] => search.by(rest, Step::Abstract { kept: Vec::new() })?,
        _ => with_tangents(search, rest, others)?,
    };
    Ok([vec![step], search.prove(lemma)?, of_rest].concat())
}

/// If the term is homogeneous in the masses at some letters, it is a lemma about their ratios.
fn in_ratios(search: &Search, goal: &Goal, term: &Term) -> Found {
    let (region, symbols) = (&goal.region, goal.region.symbols());
    let is_free_mass = |name: &Name| {
        matches!(
            symbols.role(name),
            Some(SymbolRole::Mass { .. } | SymbolRole::Moment { .. })
        ) && region
            .range(name)
            .is_ok_and(|range| Signs::NONNEGATIVE.includes(Signs::of_range(range)))
            && region.facts().iter().all(|fact| !fact.term.mentions(name))
    };
    let mut families: Vec<Vec<Name>> = Vec::new();
    for mass in term.variables().into_iter().filter(is_free_mass) {
        let letters = |name: &Name| symbols.letters_in(&Term::var(name));
        match families
            .iter_mut()
            .find(|family| letters(&family[0]) == letters(&mass))
        {
            Some(family) => family.push(mass),
            None => families.push(vec![mass]),
        }
    }

    let (mut wider, mut lemma, mut weight) = (region.clone(), term.clone(), Term::one());
    let mut bindings = Vec::new();
    for family in families {
        let Some(degree) = degree_in(region, term, &family)? else {
            continue;
        };
        let masses = family.iter().map(Term::var).sum();
        if let Some(split) = apart_from_zero(region, &masses) {
            return search.by(goal, split);
        }

        let (reference, others) = family.split_last().expect("a family has a mass");
        let mut values = vec![(reference.clone(), Term::one())];
        for mass in others {
            let var = wider.fresh("r");
            wider = wider.extended(&var, Range::positive())?;
            values.push((mass.clone(), Term::var(&var)));
            bindings.push(Instantiation {
                var,
                range: Range::positive(),
                value: Expr::var(mass) / Expr::var(reference),
            });
        }
        lemma = wider.substitute(&lemma, &values)?;
        weight = weight.times(&region.power(&Term::var(reference), &degree)?)?;
    }

    if bindings.is_empty() {
        return Err(Stuck::at(goal));
    }
    let (lemma, weight) = (lemma.written(), weight.written());
    let mut failure = Stuck::at(goal);
    let next = |index, subgoal: &Goal| match index {
        0 => search.prove_screened(subgoal),
        // An absolute value may be written in two ways.
        _ => search.by(subgoal, Step::Abstract { kept: Vec::new() }),
    };
    attempt!(
        failure,
        THE_REST,
        search.by_then(
            goal,
            Step::Instance {
                lemma,
                bindings,
                weight
            },
            &next
        )
    );
    Err(failure)
}

/// The degree of a term that is homogeneous in these variables.
fn degree_in(region: &Region, term: &Term, variables: &[Name]) -> Result<Option<Rat>, Stuck> {
    let scaled = |name: &Name| (name.clone(), Term::var(name).scaled(&Rat::from(4)));
    let larger = region.substitute(term, &Vec::from_iter(variables.iter().map(scaled)))?;
    for (degree, factor) in [(0, 1), (1, 4), (2, 16)] {
        if (&larger - term.scaled(&Rat::from(factor))).vanishes()? {
            return Ok(Some(Rat::from(degree)));
        }
    }
    Ok(None)
}
