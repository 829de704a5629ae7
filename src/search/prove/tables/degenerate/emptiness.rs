//! Shows that a case cannot occur.

use pinsker_kernel::Zeros;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, NamedLetter, Part, Region, Signs, Step, SymbolRole, variable_name};

use crate::budget::{HALF, THIRD};
use crate::search::numeric::constraints;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{
    bound_alphabets, extremes_in, is_sum, letterings, names_of, new_letters, sums_in, witnesses,
};

const MAX_WITNESSES: usize = 2;

/// Tries to deny each condition of the region by the others.
pub fn by_emptiness(search: &Search, goal: &Goal) -> Found {
    nested(&search.denials, 1, || by_denial(search, goal))
}

fn by_denial(search: &Search, goal: &Goal) -> Found {
    let region = &goal.region;
    let mut failure = Stuck::at(goal);
    let conditions = constraints(region);
    attempt!(failure, THIRD, at_witnesses(goal, &[]));
    for step in witnesses(region) {
        attempt!(
            failure,
            THIRD,
            search.by_all(goal, step, &|case| against_a_kink(search, case))
        );
    }

    for (term, signs) in conditions.iter().rev() {
        let is_of_tables =
            !sums_in(region, term).is_empty() || !extremes_in(region, term).is_empty();
        // The sign of a sum that has no negative term cannot be denied.
        let is_natural = term.as_variable().is_some() && *signs == Signs::NONNEGATIVE;
        if is_of_tables && !is_natural && *signs != Signs::ZERO && !signs.is_mixed() {
            let term = if signs.includes(Signs::POSITIVE) {
                term.written()
            } else {
                (-term).written()
            };
            attempt!(failure, THIRD, search.by(goal, Step::Absurd { term }));
        }
    }

    if conditions
        .iter()
        .any(|(term, signs)| *signs == Signs::ZERO && term.as_variable().is_some())
    {
        attempt!(failure, HALF, at_a_letter_with_mass(search, goal));
    }
    attempt!(failure, HALF, as_real_numbers(search, goal));
    Err(failure)
}

/// Names a letter for each positive sum, and one with mass for each law, until a sum that is 0
/// would have a positive term. The kernel then leaves no goal. `named` have their letters already.
fn at_witnesses(goal: &Goal, named: &[Name]) -> Found {
    let region = &goal.region;
    let zero_sums = sums_with(region, Signs::ZERO);
    for of in &zero_sums {
        for at in letterings(region.letters(), &bound_alphabets(region, of)) {
            let step = Step::Member { of: of.clone(), at };
            if apply(goal, &step).is_ok_and(|cases| cases.is_empty()) {
                return Ok(vec![step]);
            }
        }
    }

    let mut failure = Stuck::at(goal);
    if zero_sums.is_empty() || named.len() == MAX_WITNESSES {
        return Err(failure);
    }
    let mut candidates = Vec::new();
    for sum in sums_with(region, Signs::POSITIVE) {
        let letters = new_letters(region, &bound_alphabets(region, &sum));
        candidates.push((sum, letters));
    }
    if !named.is_empty() {
        candidates.extend(masses_at_new_letters(region));
    }

    for (of, letters) in candidates.into_iter().filter(|(of, _)| !named.contains(of)) {
        let named = [named, std::slice::from_ref(&of)].concat();
        let step = Step::Obtain { of, letters };
        attempt!(failure, HALF, {
            let mut steps = vec![step.clone()];
            for case in apply(goal, &step)? {
                steps.extend(at_witnesses(&case, &named)?);
            }
            Ok(steps)
        });
    }
    Err(failure)
}

/// The sums whose ranges have exactly these signs.
pub fn sums_with(region: &Region, signs: Signs) -> Vec<Name> {
    let mut sums = Vec::new();
    for (name, range) in region.ranges() {
        if is_sum(region, name) && Signs::of_range(range) == signs {
            sums.push(name.clone());
        }
    }
    sums
}

/// The masses of laws, and of rows at the goal's letters, on alphabets of which it has no letter
/// yet.
fn masses_at_new_letters(region: &Region) -> Vec<(Name, Vec<NamedLetter>)> {
    let mut masses = Vec::new();
    for (name, symbol) in region.symbols().iter() {
        let SymbolRole::Mass { inputs } = symbol.role else {
            continue;
        };
        let (inputs, outputs) = symbol.alphabets.split_at(inputs);
        if letterings(region.letters(), outputs).is_empty() {
            let letters = new_letters(region, outputs);
            for given in letterings(region.letters(), inputs) {
                masses.push((
                    variable_name(name, &[given, names_of(&letters)].concat()),
                    letters.clone(),
                ));
            }
        }
    }
    masses
}

/// What holds at all letters may be impossible at one that a law gives mass to.
fn at_a_letter_with_mass(search: &Search, goal: &Goal) -> Found {
    let mut failure = Stuck::at(goal);
    for (name, symbol) in goal.region.symbols().iter() {
        if symbol.role != (SymbolRole::Mass { inputs: 0 }) {
            continue;
        }
        let letters = new_letters(&goal.region, &symbol.alphabets);
        let of = variable_name(name, &names_of(&letters));
        let (mass, step) = (
            Term::var(&of),
            Step::Obtain {
                of,
                letters: letters.clone(),
            },
        );
        let by_sum = |_, case: &Goal| by_positive_term(search, case, &letters, &mass);
        attempt!(failure, HALF, search.by_then(goal, step, &by_sum));
    }
    Err(failure)
}

/// A term that is positive at all letters cannot have the sum 0, or the mean 0 under this mass.
fn by_positive_term(search: &Search, goal: &Goal, letters: &[NamedLetter], mass: &Term) -> Found {
    let (region, names) = (&goal.region, names_of(letters));
    let others = new_letters(
        region,
        &Vec::from_iter(letters.iter().map(|letter| letter.alphabet.clone())),
    );
    let mut failure = Stuck::at(goal);
    for (term, signs) in constraints(region) {
        if !signs.is_strict() || !region.symbols().depends_on(&term, letters) {
            continue;
        }

        let positive = if signs == Signs::POSITIVE {
            term
        } else {
            -term
        };
        for here in [positive.times(mass)?, positive] {
            let term = region
                .symbols()
                .relettered(&here, &names, &names_of(&others))
                .written();
            let member = Step::Termwise {
                letters: others.clone(),
                parts: vec![Part {
                    over: Vec::new(),
                    term,
                }],
                at: Some(names.clone()),
                zeros: Zeros::Divided,
            };
            let absurd = Step::Absurd {
                term: here.written(),
            };
            let next = |_, denial: &Goal| search.by(denial, member.clone());
            attempt!(failure, HALF, search.by_then(goal, absurd, &next));
        }
    }
    Err(failure)
}

/// Shows that the region is empty, since its other facts deny one of them.
pub fn against_a_fact(search: &Search, goal: &Goal) -> Found {
    let mut failure = Stuck::at(goal);
    for fact in conditions(&goal.region).filter(|fact| !fact.signs.is_mixed()) {
        let step = Step::Absurd {
            term: oriented(fact).written(),
        };
        let next = |_, denial: &Goal| as_real_numbers(search, denial);
        attempt!(failure, HALF, search.by_then(goal, step, &next));
    }
    Err(failure)
}

/// The kernel does not see that a condition with an absolute value is false in each of its cases.
fn against_a_kink(search: &Search, goal: &Goal) -> Found {
    let is_kink = |atom: &Atom| matches!(atom, Atom::Abs(_));
    match conditions(&goal.region).any(|fact| fact.term.find_atom(&is_kink).is_some()) {
        true => against_a_fact(search, goal),
        false => Err(Stuck::at(goal)),
    }
}
