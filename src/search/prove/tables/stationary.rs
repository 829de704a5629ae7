//! Sums over letters that are drawn one after another, as in a net: Jensen's inequality at each.
//!
//! The goal is one sum, with each of its sums spread over the letters that it lacks. At a letter on
//! which no other is conditional, multiples of p - q make the summand stationary where the laws
//! agree. It is then most often convex in each ratio p/q.

use std::cmp::Ordering;
use std::slice::from_ref;

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Chords, Goal, NamedLetter, Region, Signs, Step, SymbolRole, numerals};

use super::reals::as_real_numbers;
use super::shapes::{
    apart_from_zero, bound_alphabets, generic_box, names_of, new_letters, one_sum, sums_in, term_at,
};
use crate::search::numeric::Samples;
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::real::ratios::{Lemma, by_convexity};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// The names of the ratios at the first letter, the second and the third.
const RATIOS: [&str; 3] = ["r", "a", "b"];

/// A letter, and the masses that laws give it. The last is the reference.
struct Drawn {
    letter: NamedLetter,
    masses: Vec<Name>,
}

/// A goal that is affine in its sums, as one sum.
struct OneSum {
    /// Each letter comes after those that it is conditional on.
    drawn: Vec<Drawn>,
    summand: Term,
}

/// The letters that the masses in a term draw, among these.
fn drawn_in(region: &Region, term: &Term, letters: &[NamedLetter]) -> Vec<Drawn> {
    let symbols = region.symbols();
    let mut drawn = Vec::new();
    for letter in letters {
        let draws_it = |name: &Name| {
            symbols.application(name).is_some_and(|applied| {
                matches!(applied.symbol.role, SymbolRole::Mass { inputs }
                    if applied.letters[inputs..] == [letter.name.clone()])
            })
        };
        let masses = Vec::from_iter(term.variables().into_iter().filter(draws_it));
        drawn.extend((!masses.is_empty()).then(|| Drawn {
            letter: letter.clone(),
            masses,
        }));
    }
    drawn.sort_by_key(|drawn| symbols.letters_in(&Term::var(&drawn.masses[0])).len());
    drawn
}

impl OneSum {
    fn of(region: &Region, term: &Term) -> Option<OneSum> {
        let sums = sums_in(region, term);
        let mut alphabets =
            Vec::from_iter(sums.iter().flat_map(|sum| bound_alphabets(region, sum)));
        alphabets.sort();
        alphabets.dedup();
        let letters = new_letters(region, &alphabets);

        // Each part has its own letters, and its term at those.
        let (mut parts, mut constant) = (Vec::new(), term.clone());
        for sum in &sums {
            let (weight, rest) = constant.linear_in(sum)?;
            let mut over = Vec::new();
            for alphabet in bound_alphabets(region, sum) {
                let letter = letters.iter().find(|letter| letter.alphabet == alphabet)?;
                (!over.contains(letter) && sums_in(region, &weight).is_empty()).then_some(())?;
                over.push(letter.clone());
            }
            parts.push((
                weight.times(&term_at(region, sum, &names_of(&over))).ok()?,
                over,
            ));
            constant = rest;
        }
        parts.push((constant, Vec::new()));

        let mut variables = Vec::from_iter(parts.iter().flat_map(|(term, _)| term.variables()));
        variables.sort();
        variables.dedup();
        let drawn = drawn_in(region, &variables.iter().map(Term::var).sum(), &letters);
        (drawn.len() == letters.len() && (1..=RATIOS.len()).contains(&drawn.len())).then_some(())?;

        let mut summand = Term::zero();
        for (mut term, over) in parts {
            for lacking in drawn.iter().filter(|drawn| !over.contains(&drawn.letter)) {
                term = term.times(&Term::var(lacking.masses.last()?)).ok()?;
            }
            summand = summand + term;
        }
        Some(OneSum { drawn, summand })
    }

    fn letters(&self) -> Vec<NamedLetter> {
        Vec::from_iter(self.drawn.iter().map(|drawn| drawn.letter.clone()))
    }

    /// The letters on which no other is conditional.
    fn last_drawn(&self, region: &Region) -> Vec<&Drawn> {
        let is_last = |drawn: &&Drawn| {
            let mut others = self
                .drawn
                .iter()
                .filter(|other| other.letter != drawn.letter);
            let letter = from_ref(&drawn.letter);
            others.all(|other| {
                !region
                    .symbols()
                    .depends_on(&Term::var(&other.masses[0]), letter)
            })
        };
        self.drawn.iter().filter(is_last).collect()
    }

    /// The tangent, at each of those letters, of the absolute values that are not 0 where its laws
    /// agree. It sums to 0.
    fn tangent_of_kinks(&self, region: &Region) -> Result<Term, Stuck> {
        let is_kink = |atom: &Atom, power: &Rat| matches!(atom, Atom::Abs(_)) && *power == Rat::ONE;
        let (generic, mut tangent) = (generic_box(region, &[&self.summand]), Term::zero());
        for (kink, weight) in self.summand.collect_by(is_kink) {
            for drawn in self.last_drawn(region) {
                let ([(Atom::Abs(inner), _)], [p, q]) = (kink.factors(), &drawn.masses[..]) else {
                    continue;
                };
                let equal = [p, q].map(|mass| (mass.clone(), Term::one()));
                let there = generic.substitute(inner, &equal)?;
                if there.is_empty() {
                    continue;
                }

                let size = generic.abs(&there)?;
                let apart = generic.assuming(&there, Signs::NONZERO)?;
                let slope = weight.times(&inner.derivative(p)?)?;
                let slope = generic
                    .substitute(&slope, &equal)?
                    .times(&apart.quotient(&there, &size)?)?;
                tangent = tangent + slope.times(&(Term::var(p) - Term::var(q)))?;
            }
        }
        Ok(tangent)
    }

    /// The summand less its tangent at each of those letters, which sums to 0.
    fn stationary(&self, region: &Region) -> Result<Term, Stuck> {
        let mut summand = self.summand.clone();
        let last = self.last_drawn(region);
        let first = self
            .drawn
            .iter()
            .filter(|drawn| last.iter().all(|other| other.letter != drawn.letter));
        for (place, Drawn { masses, .. }) in last.iter().copied().chain(first).enumerate() {
            let generic = generic_box(region, &[&summand]);
            let formula = with_no_zero_mass(region, &generic, &summand)?;

            // At a letter that others are conditional on, their laws agree too.
            let (mut agreeing, mut spread) = (masses.clone(), Term::one());
            for later in last.iter().filter(|_| place >= last.len()) {
                agreeing.extend(later.masses.iter().cloned());
                spread = spread.times(&Term::var(&later.masses[later.masses.len() - 1]))?;
            }
            let equal = Vec::from_iter(agreeing.into_iter().map(|mass| (mass, Term::one())));

            let (reference, others) = masses.split_last().expect("the letter has a law");
            for mass in others {
                // A kink has no slope there, and is taken to have the mean of its two.
                let mut slope = Term::zero();
                for (monomial, coefficient) in formula.derivative(mass)?.summands() {
                    let part = Term::single(monomial.clone(), coefficient.clone());
                    slope = slope
                        + generic
                            .substitute_checked(&part, &equal)
                            .unwrap_or_default();
                }
                summand = summand
                    - slope
                        .times(&spread)?
                        .times(&(Term::var(mass) - Term::var(reference)))?;
            }
        }
        Ok(summand)
    }
}

/// A total term with the value that each indicator has where no mass is 0.
fn with_no_zero_mass(region: &Region, generic: &Region, total: &Term) -> Result<Term, Stuck> {
    let (symbols, mut values) = (region.symbols(), Vec::new());
    for name in total.variables() {
        if let Some(applied) = symbols.application(&name)
            && let SymbolRole::Indicator { term, signs } = &applied.symbol.role
        {
            let term = symbols.relettered(term, &numerals(applied.letters.len()), &applied.letters);
            let holds = signs.includes(generic_box(region, &[&term]).sign(&term)?);
            values.push((name, Rat::from(i64::from(holds)).into()));
        }
    }
    Ok(generic.substitute(total, &values)?)
}

pub fn by_stationary_summand(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let sum = OneSum::of(region, term).filter(|sum| sum.drawn.len() > 1);
    let sum = sum.ok_or_else(Stuck::default)?;
    let (summand, letters) = (sum.stationary(region)?, sum.letters());

    let samples = Samples::of(goal)?;
    if samples.points.is_empty() {
        return Err(Stuck::at(goal));
    }
    if !samples.is_nonnegative(&summand, &names_of(&letters))? {
        // Beside a kink at which the laws agree, half of the others' tangent may do.
        let partial = &sum.summand - sum.tangent_of_kinks(region)?.scaled(&Rat::HALF);
        if partial != sum.summand && samples.is_nonnegative(&partial, &names_of(&letters))? {
            let step = one_sum(&letters, &[], &partial, Zeros::Undivided);
            return search.by_all(goal, step, &|case| as_real_numbers(search, case));
        }
        return by_chords(search, goal, &sum);
    }

    let step = one_sum(&letters, &[], &summand, Zeros::Limits);
    search.by_all(
        goal,
        step,
        &|case| match case.region.letters().len().cmp(&region.letters().len()) {
            _ if !case.region.has_symbols() => with_ratios(search, case, &sum.drawn),
            Ordering::Greater => in_ratios(search, case),
            _ => search.prove(case),
        },
    )
}

fn in_ratios(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let drawn = drawn_in(region, term, region.letters());
    let masses = drawn
        .iter()
        .flat_map(|drawn| &drawn.masses)
        .map(Term::var)
        .sum();
    match apart_from_zero(region, &masses) {
        Some(split) => search.by_all(goal, split, &|case| in_ratios(search, case)),
        None => with_ratios(search, goal, &drawn),
    }
}

/// The term is homogeneous in the masses of each letter, so the reference mass is a factor.
fn with_ratios(search: &Search, goal: &Goal, drawn: &[Drawn]) -> Found {
    let term = goal.as_sign()?.0;
    let (mut lemma, mut weight) = (Lemma::on(goal), Term::one());
    let (mut values, mut ratios) = (Vec::new(), Vec::new());
    for (Drawn { masses, .. }, stem) in drawn.iter().zip(RATIOS) {
        let (reference, others) = masses.split_last().expect("the letter has a law");
        weight = weight.times(&Term::var(reference))?;
        values.push((reference.clone(), Term::one()));
        for mass in others {
            let ratio = lemma.bind(stem, Expr::var(mass) / Expr::var(reference))?;
            values.push((mass.clone(), Term::var(&ratio)));
            ratios.push(ratio);
        }
    }

    let written = lemma.region.substitute(term, &values)?.written();
    search.by_then(
        goal,
        lemma.step(written, &weight),
        &|index, lemma| match index {
            0 => search.remembering(lemma, &|| {
                by_convexity(search, lemma, &ratios, ratios.len(), &[])
            }),
            _ => Err(Stuck::at(lemma)),
        },
    )
}

/// Where no tangent will do, the ratio at each last letter may be taken to have two values. That
/// costs two variables, and is within reach only for a rational summand.
fn by_chords(search: &Search, goal: &Goal, sum: &OneSum) -> Found {
    let region = &goal.region;
    let is_rational = sum.summand.powers().all(|(atom, power)| {
        power.is_integer()
            && match atom {
                Atom::Base(inner) => is_polynomial(inner),
                _ => matches!(atom, Atom::Var(_)),
            }
    });
    let (first, inner) = sum.drawn.split_first().ok_or_else(Stuck::default)?;
    let over = Vec::from_iter(inner.iter().map(|drawn| drawn.letter.clone()));
    if !is_rational {
        return Err(Stuck::at(goal));
    }

    let step = match &first.masses[..] {
        [p, q] if sum.last_drawn(region).len() == sum.drawn.len() => Step::Chords(Chords {
            letter: first.letter.clone(),
            laws: [p.clone(), q.clone()],
            term: sum.summand.written(),
            over,
            ends: ["low", "high"].map(|stem| region.fresh(stem)),
        }),
        _ => one_sum(
            from_ref(&first.letter),
            &over,
            &sum.summand,
            Zeros::Undivided,
        ),
    };
    search.by_all(goal, step, &|case| {
        with_fewer_letters(search, case, sum.drawn.len())
    })
}

/// Goes on with the letters that are left, in each case of the masses that have been drawn.
fn with_fewer_letters(search: &Search, goal: &Goal, before: usize) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let Some(sum) = OneSum::of(region, term) else {
        return in_ratios(search, goal);
    };

    let known = drawn_in(region, &sum.summand, region.letters());
    let masses = known
        .iter()
        .flat_map(|drawn| &drawn.masses)
        .map(Term::var)
        .sum();
    if let Some(split) = apart_from_zero(region, &masses) {
        return search.by_all(goal, split, &|case| {
            with_fewer_letters(search, case, before)
        });
    }
    match sum.drawn.len() < before {
        true => by_chords(search, goal, &sum),
        false => Err(Stuck::at(goal)),
    }
}
