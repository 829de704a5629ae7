//! Proves a goal from a few small facts about its sums, each of which holds term by term.
//!
//! The candidates are signs, comparisons of two or three sums, Cauchy and Schwarz's inequality, and
//! the normal forms of sums. Enough of them are chosen to exclude each sample at which the goal
//! would fail if its sums were any numbers.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, NamedLetter, Part, Region, Signs, Step, SymbolRole};

use super::linear::summands::Summation;
use super::reals::as_real_numbers;
use super::shapes::{bound_alphabets, in_moments, names_of, new_letters, sums_in, term_at};
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_SUMS: usize = 7;
const MAX_CHOSEN: usize = 4;
/// How far the sums are moved from their values, in each batch of samples.
const SPREADS: [f64; 6] = [0.02, 0.1, 0.3, 1.0, 1.0, 2.5];

/// A sum, or the number 1, and its term at some letters.
struct Summed {
    total: Term,
    letters: Vec<NamedLetter>,
    term: Term,
}

pub fn by_comparisons(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let conditions = constraints(region);
    let mut sums = sums_in(region, term);
    for (condition, _) in conditions
        .iter()
        .filter(|(condition, _)| condition.summands().len() > 1)
    {
        sums.extend(sums_in(region, condition));
    }

    let mut candidates = Vec::new();
    for sum in sums.clone() {
        let normal = in_moments(region, &-Term::var(&sum))?;
        let excess = Term::var(&sum) + normal.as_sign()?.0;
        if !excess.is_empty() && normal.as_sign()?.0.as_rat().is_none() {
            sums.extend(sums_in(region, &excess));
            candidates.extend([-&excess, excess]);
        }
    }
    let mut distinct = Vec::new();
    for sum in sums {
        if !distinct.contains(&sum) && distinct.len() < MAX_SUMS {
            distinct.push(sum);
        }
    }
    candidates.splice(..0, true_at_each_letter(region, &distinct, samples)?);
    candidates.retain(|candidate| {
        sums_in(region, candidate)
            .iter()
            .all(|sum| distinct.contains(sum))
    });

    let chosen = enough_of(candidates, term, &conditions, &distinct, samples)?;
    nested(&search.comparisons, 1, || with_facts(search, goal, &chosen))
}

/// The fewest candidates that exclude the samples where the term is negative, chosen greedily.
fn enough_of(
    candidates: Vec<Term>,
    term: &Term,
    conditions: &[(Term, Signs)],
    sums: &[Name],
    samples: &Samples,
) -> Result<Vec<Term>, Stuck> {
    let mut moved = samples.detached(sums, SPREADS[0], 0);
    for (seed, spread) in (1..).zip(&SPREADS[1..]) {
        moved
            .points
            .extend(samples.detached(sums, *spread, seed).points);
    }

    let mut open = Vec::from_iter(
        moved
            .each_sign(term)?
            .into_iter()
            .map(|sign| sign == Signs::NEGATIVE),
    );
    for (condition, signs) in conditions.iter().filter(|(_, signs)| *signs != Signs::ZERO) {
        for (is_open, sign) in open.iter_mut().zip(moved.each_sign(condition)?) {
            *is_open &= signs.includes(sign);
        }
    }

    let mut signs = Vec::new();
    for candidate in &candidates {
        signs.push(moved.each_sign(candidate)?);
    }
    let mut chosen = Vec::new();
    while open.contains(&true) && chosen.len() < MAX_CHOSEN {
        let excluded = |index: &usize| {
            let pairs = open.iter().zip(&signs[*index]);
            pairs
                .filter(|(is_open, sign)| **is_open && **sign == Signs::NEGATIVE)
                .count()
        };
        // A fact and its converse would exclude everything.
        let is_new = |index: &usize| !chosen.contains(&-&candidates[*index]) && excluded(index) > 0;
        let Some(best) = (0..candidates.len())
            .rev()
            .filter(is_new)
            .max_by_key(excluded)
        else {
            break;
        };
        for (is_open, sign) in open.iter_mut().zip(&signs[best]) {
            *is_open &= *sign != Signs::NEGATIVE;
        }
        chosen.push(candidates[best].clone());
    }

    if open.contains(&true)
        || chosen.is_empty()
        || chosen
            .iter()
            .any(|fact| fact.primitive().1 == term.primitive().1)
    {
        return Err(Stuck::default());
    }
    Ok(chosen)
}

/// The facts are proved last, and so only if they are enough.
fn with_facts(search: &Search, goal: &Goal, facts: &[Term]) -> Found {
    let Some((fact, others)) = facts.split_first() else {
        return as_real_numbers(search, goal);
    };
    let step = Step::Lemma {
        term: fact.written(),
        strict: false,
        everywhere: false,
    };
    let [lemma, informed] = &apply(goal, &step)?[..] else {
        return Err(Stuck::at(goal));
    };
    let rest = with_facts(search, informed, others)?;
    Ok([vec![step], search.prove(lemma)?, rest].concat())
}

/// Facts about the sums whose termwise forms hold on the samples.
fn true_at_each_letter(
    region: &Region,
    sums: &[Name],
    samples: &Samples,
) -> Result<Vec<Term>, Stuck> {
    let mut all = Vec::new();
    for sum in sums {
        let letters = new_letters(region, &bound_alphabets(region, sum));
        let (total, term) = (Term::var(sum), term_at(region, sum, &names_of(&letters)));
        if all.iter().all(|known: &Summed| known.letters != letters) {
            let totals = Vec::from_iter(sums.iter().map(Term::var));
            let summation =
                Summation::new(region, letters.clone(), &Vec::from_iter(&totals), samples)?;
            for term in summation.laws(&names_of(&letters))?.into_iter().take(3) {
                let (total, letters) = (Term::one(), letters.clone());
                all.push(Summed {
                    total,
                    letters,
                    term,
                });
            }
        }
        all.push(Summed {
            total,
            letters,
            term,
        });
    }

    let mut facts = Vec::new();
    let mut offer = |letters: &[NamedLetter], at_letter: Term, fact: Term| -> Result<(), Stuck> {
        let is_useful =
            !facts.contains(&fact) && fact.as_rat().is_none() && !region.is_nonpositive(&-&fact);
        if is_useful && samples.is_nonnegative(&at_letter, &names_of(letters))? {
            facts.push(fact);
        }
        Ok(())
    };
    for (index, a) in all.iter().enumerate() {
        offer(&a.letters, a.term.clone(), a.total.clone())?;
        for (other, b) in all
            .iter()
            .enumerate()
            .filter(|(other, b)| *other != index && b.letters == a.letters)
        {
            offer(&a.letters, &b.term - &a.term, &b.total - &a.total)?;
            for c in all[..other]
                .iter()
                .filter(|c| c.letters == a.letters && c.term != a.term)
            {
                let products = b.term.times(&c.term)? - a.term.times(&a.term)?;
                if samples.is_nonnegative(&b.term, &names_of(&a.letters))? {
                    offer(
                        &a.letters,
                        products,
                        b.total.times(&c.total)? - a.total.times(&a.total)?,
                    )?;
                }
                for law in all
                    .iter()
                    .filter(|law| law.letters == a.letters && law.total == Term::one())
                {
                    let [at_letter, total] = [
                        [&law.term, &a.term, &b.term, &c.term],
                        [&law.total, &a.total, &b.total, &c.total],
                    ]
                    .map(|[one, both, first, second]| one + both - first - second);
                    offer(&a.letters, at_letter, total)?;
                }
            }
        }
    }

    // Many divergences are at most 1 or 2.
    for sum in sums.iter().map(Term::var) {
        for most in [Rat::HALF, Rat::ONE, Rat::from(2)] {
            let room = Term::from(most) - &sum;
            if !facts.contains(&room)
                && !region.is_nonpositive(&-&room)
                && samples.is_nonnegative(&room, &[])?
            {
                facts.push(room);
                break;
            }
        }
    }

    for law in all.iter().filter(|law| law.total == Term::one()) {
        for product in products_of_bounds(region, &law.letters, &all)? {
            let part = Part {
                over: Vec::new(),
                term: product.times(&law.term)?.written(),
            };
            facts.extend(sum_of(region, &law.letters, part));
        }
    }
    Ok(facts)
}

/// (u - a)(b - u), for each function u of the summands that has the bounds a and b at every letter.
fn products_of_bounds(
    region: &Region,
    letters: &[NamedLetter],
    sums: &[Summed],
) -> Result<Vec<Term>, Stuck> {
    let mut products = Vec::new();
    for entry in sums
        .iter()
        .filter(|sum| sum.letters == letters)
        .flat_map(|sum| sum.term.variables())
    {
        if region.symbols().role(&entry) != Some(&SymbolRole::Function) {
            continue;
        }

        // A goal about the entry at a new letter has what is known of it there.
        let value = Term::var(&entry);
        let probe = Step::Termwise {
            letters: letters.to_vec(),
            parts: vec![Part {
                over: Vec::new(),
                term: (-value.times(&value)? - Term::one()).written(),
            }],
            at: None,
            zeros: Zeros::Divided,
        };
        let cases = apply(&Goal::sign(region, Term::zero(), false), &probe)?;
        let Some(at_letter) = cases.first().map(|case| &case.region) else {
            continue;
        };

        let range = at_letter.range(&entry)?;
        let mut bounds = Vec::from_iter(range.lower().map(|lo| &value - Term::from(lo.clone())));
        bounds.extend(range.upper().map(|hi| Term::from(hi.clone()) - &value));
        for fact in at_letter
            .facts()
            .iter()
            .filter(|fact| fact.term.linear_in(&entry).is_some() && fact.term.mentions(&entry))
        {
            let sign = if fact.signs.includes(Signs::NEGATIVE) {
                -Rat::ONE
            } else {
                Rat::ONE
            };
            bounds.push(fact.term.scaled(&sign));
        }
        for (index, first) in bounds.iter().enumerate() {
            for second in &bounds[..index] {
                let product = first.times(second)?;
                if !products.contains(&product) {
                    products.push(product);
                }
            }
        }
    }
    Ok(products)
}

/// The normal form of the sum of a part, which the kernel leaves when it is taken from 0.
fn sum_of(region: &Region, letters: &[NamedLetter], part: Part) -> Option<Term> {
    let step = Step::Termwise {
        letters: letters.to_vec(),
        parts: vec![part],
        at: None,
        zeros: Zeros::Divided,
    };
    let rest = apply(&Goal::sign(region, Term::zero(), false), &step)
        .ok()?
        .pop()?;
    (rest.region.letters() == region.letters()).then_some(-rest.as_sign().ok()?.0)
}
