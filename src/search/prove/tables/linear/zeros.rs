//! Summands whose sum is 0: differences of two laws, and deviations from a mean.
//!
//! They can be added to any summand. The multiples that help are most often those that make it
//! stationary where the laws agree and a function is at its mean, as in Jensen's inequality.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{NamedLetter, Region, SymbolRole};

use super::summands::{Piece, Summation};
use crate::search::prove::stuck::Stuck;
use crate::search::prove::tables::shapes::{generic_box, mean_of, names_of};

const MAX_MULTIPLIERS: usize = 6;

/// `firsts` add up to one summand for the goal's `term`, and `all` are the others that it may have.
pub fn zero_sums(
    summation: &Summation,
    term: &Term,
    parts: &[Vec<Piece>],
    firsts: &[&Term],
    all: &[&Term],
) -> Result<Vec<Term>, Stuck> {
    let region = summation.region;
    let symbols = region.symbols();
    let is_constant = |term: &Term| !symbols.depends_on(term, &summation.letters);
    let laws = summation.laws(&names_of(&summation.letters))?;
    let mut zeros = Vec::from_iter(laws.iter().skip(1).map(|law| law - &laws[0]));

    let mut constants: Vec<Name> = Vec::new();
    for name in all.iter().flat_map(|summand| summand.variables()) {
        if is_constant(&Term::var(&name)) && !constants.contains(&name) {
            constants.push(name);
        }
    }
    for name in &constants {
        if matches!(symbols.role(name), Some(SymbolRole::Moment { .. })) && !term.mentions(name) {
            let (coefficient, opened) = (Term::one(), vec![name.clone()]);
            for way in summation
                .ways(&Piece {
                    coefficient,
                    opened,
                })?
                .iter()
                .take(1)
            {
                for law in &laws {
                    zeros.push(&way.term - law.times(&Term::var(name))?);
                }
            }
        }
    }

    // The multipliers are 1, the coefficients of the sums, and the other constants.
    let mut multipliers = vec![Term::one()];
    for piece in parts
        .iter()
        .flatten()
        .filter(|piece| !piece.opened.is_empty())
    {
        let coefficient = piece.coefficient.primitive().1;
        if !multipliers.contains(&coefficient) {
            multipliers.push(coefficient);
        }
    }
    for constant in constants.iter().map(Term::var) {
        if !multipliers.contains(&constant) {
            multipliers.push(constant);
        }
    }

    let summand: Term = firsts.iter().copied().cloned().sum();
    let mut multiples = Vec::new();
    for choice in 0..2 {
        if let Ok(correction) = to_stationary(summation, &summand, choice)
            && !correction.is_empty()
            && !multiples.contains(&correction)
        {
            multiples.push(correction);
        }
    }
    if let ([law], [letter]) = (&laws[..], &summation.letters[..]) {
        multiples.extend(to_square(region, letter, &summand, law).ok());
    }
    for multiplier in multipliers.iter().take(MAX_MULTIPLIERS) {
        for zero in &zeros {
            multiples.push(zero.times(multiplier)?);
        }
    }
    Ok(multiples)
}

/// What makes the summand stationary at each letter in turn. The multiples for one letter may
/// depend on the others. `choice` counts the laws from the last, to find the one that the others
/// are put equal to.
fn to_stationary(summation: &Summation, summand: &Term, choice: usize) -> Result<Term, Stuck> {
    let mut correction = Term::zero();
    for letter in &summation.letters {
        let letters = std::slice::from_ref(letter);
        let laws = summation.laws(&names_of(letters))?;
        let reference = laws.iter().rev().nth(choice).ok_or_else(Stuck::default)?;
        correction = &correction
            + at_one_letter(
                summation.region,
                letters,
                &(summand + &correction),
                &laws,
                reference,
            )?;
    }
    Ok(correction)
}

/// What makes the summand stationary where all the laws are the `reference`, and each function is
/// at its mean under that.
fn at_one_letter(
    region: &Region,
    letters: &[NamedLetter],
    summand: &Term,
    laws: &[Term],
    reference: &Term,
) -> Result<Term, Stuck> {
    let mut point = Vec::new();
    for law in laws {
        point.push((
            law.as_variable().ok_or_else(Stuck::default)?.clone(),
            Term::one(),
        ));
    }
    let mut functions = Vec::new();
    for name in summand.variables() {
        if region.symbols().role(&name) == Some(&SymbolRole::Function)
            && let Some(mean) = mean_of(region, &Term::var(&name), reference, letters)
        {
            point.push((name.clone(), mean.clone()));
            functions.push((name, mean));
        }
    }

    // A kink has no slope there, and is taken to have the mean of its two.
    let is_smooth = |(monomial, _): &&(Monomial, Rat)| {
        monomial
            .factors()
            .iter()
            .all(|(atom, _)| !matches!(atom, Atom::Abs(_)))
    };
    let smooth: Term = summand
        .summands()
        .iter()
        .filter(is_smooth)
        .cloned()
        .collect();
    let values = point.iter().map(|(_, value)| value);
    let generic = generic_box(region, &Vec::from_iter(values.chain([summand]).chain(laws)));
    let slope = |term: &Term, var: &Name| -> Result<Term, Stuck> {
        let slope = generic.substitute_checked(&term.derivative(var)?, &point)?;
        match region.symbols().depends_on(&slope, letters) {
            true => Err(Stuck::default()),
            false => Ok(slope),
        }
    };

    let mut correction = Term::zero();
    for (function, mean) in &functions {
        let deviation = (Term::var(function) - mean).times(reference)?;
        correction = correction - slope(&smooth, function)?.times(&deviation)?;
    }
    for (law, _) in point.iter().take(laws.len()) {
        correction = correction - slope(&smooth, law)?.times(&(Term::var(law) - reference))?;
    }
    Ok(correction)
}

/// An indicator has a quadratic majorant that is a square, as in Cantelli's inequality. Beside it,
/// a summand a(u-m)² + c for a function u with the mean m becomes one by a multiple of 2√(ac) (u-m).
fn to_square(
    region: &Region,
    letter: &NamedLetter,
    summand: &Term,
    law: &Term,
) -> Result<Term, Stuck> {
    let with_role = |wanted: &dyn Fn(&SymbolRole) -> bool| {
        let mut variables = summand.variables().into_iter();
        variables
            .find(|name| region.symbols().role(name).is_some_and(wanted))
            .ok_or_else(Stuck::default)
    };
    let indicator = with_role(&|role| matches!(role, SymbolRole::Indicator { .. }))?;
    let function = with_role(&|role| *role == SymbolRole::Function)?;
    let mean = mean_of(
        region,
        &Term::var(&function),
        law,
        std::slice::from_ref(letter),
    );
    let mean = mean.ok_or_else(Stuck::default)?;

    let generic = generic_box(region, &[summand, &mean]);
    let outside = generic.quotient(
        &generic.substitute(summand, &[(indicator, Term::zero())])?,
        law,
    )?;
    let (twice, _) =
        (outside.derivative(&function)?.linear_in(&function)).ok_or_else(Stuck::default)?;
    let at_mean = generic.substitute(&outside, &[(function.clone(), mean.clone())])?;

    let square = twice.times(&at_mean)?.scaled(&2.into());
    let slope = exact_root(&square)?.ok_or_else(Stuck::default)?;
    Ok(slope.times(&(Term::var(&function) - mean))?.times(law)?)
}

/// A term whose square is this one, up to a rational factor.
fn exact_root(square: &Term) -> Result<Option<Term>, Stuck> {
    let (unit, core) = square.reduced()?.cleared()?;
    let mut powers = Vec::new();
    for (atom, power) in unit.powers() {
        powers.push((
            Term::atom_power(atom.clone(), &(power * Rat::HALF).floor())?,
            power.is_even(),
        ));
    }
    for (factor, count) in if core.as_rat().is_some() {
        Vec::new()
    } else {
        core.factors()?
    } {
        powers.push((
            factor.integer_power(&i64::from(count / 2).into())?,
            count % 2 == 0,
        ));
    }

    let mut root = Term::one();
    for (half, is_even) in powers {
        if !is_even {
            return Ok(None);
        }
        root = root.times(&half)?;
    }
    Ok(Some(root))
}
