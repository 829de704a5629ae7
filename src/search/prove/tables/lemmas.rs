//! Cites a lemma of the library, or of the user, for two laws that the goal compares.

use std::cmp::Reverse;

use pinsker_kernel::language::{Comparison, Expr, Name, Parsed, Relation};
use pinsker_kernel::logic::{Declaration, TableKind};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Choice, Goal, Invocation, NamedLetter, Region, Signs, Step, SymbolRole, elaborated, numerals,
    variable_name,
};

use super::bounds::by_facts;
use super::comparisons::by_comparisons;
use super::linear::termwise::{Sums, term_by_term};
use super::reals::as_real_numbers;
use super::roots::by_squaring_sum;
use super::shapes::{
    bound_alphabets, letterings, names_of, new_letters, relates_copies, sums_in, term_at,
};
use crate::budget::{HALF, MOST, THE_REST, THIRD};
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::{prove_lemma, relevant_lemmas};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most lemmas that are cited, one after another.
const MAX_CITED: usize = 3;
const MAX_INSTANCES: usize = 8;

/// Two laws on the same letters, by their masses there.
#[derive(Clone, PartialEq)]
struct Pair {
    letters: Vec<NamedLetter>,
    masses: [Term; 2],
    /// The number of their copies that the goal is about, if it is about copies.
    copies: Option<Term>,
}

/// The laws that the statement's divergences compare, at the goal's letters, and those that stand
/// together in one of its sums.
fn pairs_in(region: &Region, term: &Term, samples: &Samples) -> Result<Vec<Pair>, Stuck> {
    let symbols = region.symbols();
    let mut candidates = Vec::new();
    for (masses, scope) in &symbols.compared {
        let mut used = scope.clone();
        used.retain(|letter| {
            masses
                .iter()
                .any(|mass| symbols.letters_in(mass).contains(letter))
        });
        for count in 0..used.len() {
            let (given, drawn) = used.split_at(count);
            let alphabets = |letters: &[NamedLetter]| {
                Vec::from_iter(letters.iter().map(|letter| letter.alphabet.clone()))
            };
            let letters = new_letters(region, &alphabets(drawn));
            for at in letterings(region.letters(), &alphabets(given)) {
                let new = [at, names_of(&letters)].concat();
                let masses = masses
                    .each_ref()
                    .map(|mass| symbols.relettered(mass, &names_of(&used), &new));
                candidates.push((letters.clone(), masses));
            }
        }
    }

    let mut sums = sums_in(region, term);
    if sums.is_empty() {
        sums.extend(
            constraints(region)
                .iter()
                .flat_map(|(condition, _)| sums_in(region, condition)),
        );
    }
    for sum in &sums {
        let letters = new_letters(region, &bound_alphabets(region, sum));
        let mut masses = Vec::from_iter(term_at(region, sum, &names_of(&letters)).variables());
        masses.retain(|mass| matches!(symbols.role(mass), Some(SymbolRole::Mass { .. })));
        if let [first, second] = &masses[..] {
            candidates.push((letters, [first, second].map(Term::var)));
        }
    }

    let mut pairs: Vec<Pair> = Vec::new();
    for (letters, [p, q]) in candidates {
        let names = names_of(&letters);
        if !samples.sums_to_one(&p, &names, names.len())?
            || !samples.sums_to_one(&q, &names, names.len())?
        {
            continue;
        }
        for masses in [[p.clone(), q.clone()], [q, p]] {
            let pair = Pair {
                letters: letters.clone(),
                masses,
                copies: None,
            };
            for pair in of_one_copy(region, &pair).into_iter().chain([pair]) {
                if !pairs.contains(&pair) {
                    pairs.push(pair);
                }
            }
        }
    }
    Ok(pairs)
}

/// The two laws that these are the copies of, if they are.
fn of_one_copy(region: &Region, pair: &Pair) -> Option<Pair> {
    let symbols = region.symbols();
    let copies = |mass: &Term| {
        symbols
            .application(mass.as_variable()?)?
            .symbol
            .copies
            .clone()
    };
    let (p, q) = (copies(&pair.masses[0])?, copies(&pair.masses[1])?);
    let letters = new_letters(region, &p.alphabets);
    let names = names_of(&letters);
    Some(Pair {
        masses: [&p, &q]
            .map(|copies| symbols.relettered(&copies.mass, &numerals(names.len()), &names)),
        copies: Some(p.count),
        letters,
    })
}

/// The steps that cite a lemma for this pair: with each of the goal's functions for its function,
/// and each of the goal's parameters for its parameter.
fn invocations(region: &Region, lemma: &Parsed, pair: &Pair) -> Option<Vec<Step>> {
    let whole = lemma.whole_numbers();
    let comparisons = Vec::from_iter(lemma.claim.links().iter().chain(&lemma.given));
    let (context, _) = elaborated(&lemma.domain, &comparisons).ok()?;
    let alphabets = context
        .alphabets
        .iter()
        .filter(|alphabet| alphabet.value.is_none());
    if context.expansion.is_some()
        || alphabets.count() != 1
        || whole.is_empty() != pair.copies.is_none()
    {
        return None;
    }

    let names = names_of(&pair.letters);
    let factors = Vec::from_iter(pair.letters.iter().map(|letter| letter.alphabet.clone()));
    let table = |entry: Expr| Choice::Table {
        letters: names.clone(),
        entry,
    };
    let (mut lists, mut masses) = (vec![Vec::new()], pair.masses.iter());
    for declared in &context.declarations {
        let options = match &declared.declaration {
            Declaration::Real(_) if whole.contains(&declared.name) => {
                vec![Choice::Number(pair.copies.as_ref()?.written())]
            }
            Declaration::Real(_) => parameters_for(region, &declared.name),
            Declaration::Table(of) if of.is_law() => vec![table(masses.next()?.written())],
            Declaration::Table(of) if of.kind != TableKind::Law => {
                let is_function =
                    |role: &SymbolRole| matches!(role, SymbolRole::Function | SymbolRole::Event);
                let functions = region
                    .symbols()
                    .iter()
                    .filter(|(_, symbol)| is_function(&symbol.role) && symbol.alphabets == factors);
                functions
                    .map(|(name, _)| table(Expr::var(&variable_name(name, &names))))
                    .collect()
            }
            _ => return None,
        };
        lists = Vec::from_iter(lists.iter().flat_map(|list| {
            options
                .iter()
                .map(|option| [list, std::slice::from_ref(option)].concat())
        }));
        lists.truncate(MAX_INSTANCES);
    }

    let invoke = |values| {
        Step::Invoke(Invocation {
            lemma: lemma.clone(),
            alphabets: vec![factors.clone()],
            values,
        })
    };
    Some(lists.into_iter().map(invoke).collect())
}

/// The variable of the same name, or else each parameter of the goal and its negative.
fn parameters_for(region: &Region, name: &Name) -> Vec<Choice> {
    let mut parameters = Vec::from_iter(
        region
            .ranges()
            .keys()
            .filter(|var| region.symbols().role(var).is_none()),
    );
    if parameters.contains(&name) {
        parameters = vec![name];
    }
    let both = parameters
        .into_iter()
        .flat_map(|var| [Expr::var(var), -Expr::var(var)]);
    both.map(Choice::Number).collect()
}

/// Which lemmas are tried, and how they are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cited {
    /// Those about copies of laws, which nothing else ties to those laws.
    OfCopies,
    /// The others, each as a bound that replaces a sum. The samples rule out most of them at once.
    AsBounds,
    AsFacts,
}

pub fn by_lemmas(search: &Search, goal: &Goal, how: Cited) -> Found {
    let is_wanted = match how {
        Cited::OfCopies => relates_copies(goal),
        Cited::AsBounds => search.denials.get() == 0,
        Cited::AsFacts => search.denials.get() == 0 && search.cited.get() == 0,
    };
    if !is_wanted {
        return Err(Stuck::default());
    }
    nested(&search.cited, MAX_CITED, || {
        by_each_lemma(search, goal, how)
    })
}

fn by_each_lemma(search: &Search, goal: &Goal, how: Cited) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let stated = search
        .statements
        .borrow()
        .last()
        .cloned()
        .unwrap_or_default();
    let sides = Vec::from_iter(stated.iter().flat_map(Comparison::sides).cloned());
    let pairs = pairs_in(region, term, &Samples::of(goal)?)?;
    let known = constraints(region);

    let mut lemmas = Vec::from_iter(relevant_lemmas(search, &sides));
    lemmas.retain(|lemma| lemma.whole_numbers().is_empty() != (how == Cited::OfCopies));
    let new_facts = |case: &Goal| {
        let mut facts = constraints(&case.region);
        facts.retain(|fact| !known.contains(fact) && fact.0.summands().len() > 1);
        facts
    };

    // The lemma is proved last, and so only if it has helped.
    let (mut useful, mut seen) = (Vec::new(), Vec::new());
    for lemma in lemmas {
        let steps = pairs
            .iter()
            .filter_map(|pair| invocations(region, lemma, pair));
        for step in steps.flatten() {
            let Ok(mut cases) = apply(goal, &step) else {
                continue;
            };
            cases.remove(0);
            if cases.is_empty() {
                attempt!(
                    failure,
                    MOST,
                    Ok([vec![step], prove_lemma(search, lemma)?].concat())
                );
                continue;
            }

            let facts = Vec::from_iter(cases.iter().flat_map(new_facts));
            let sums = sums_in(region, term);
            let shared_with = |fact: &Term| sums.iter().filter(|sum| fact.mentions(sum)).count();
            let shared = facts
                .iter()
                .map(|(fact, _)| shared_with(fact))
                .max()
                .unwrap_or(0);
            if shared > 0 && !seen.contains(&facts) {
                useful.push((Reverse(shared), lemma, step, cases));
                seen.push(facts);
            }
        }
    }

    // An equation loses nothing.
    let is_bound = |lemma: &Parsed| lemma.claim.links()[0].relation != Relation::Equal;
    useful.sort_by_key(|(shared, lemma, _, cases)| (*shared, is_bound(lemma), cases.len()));
    for (_, lemma, step, cases) in useful {
        attempt!(failure, MOST, {
            // The cases in which the lemma says something are the likeliest to fail.
            let mut proofs = vec![Vec::new(); cases.len()];
            for is_informed in [true, false] {
                for (case, proof) in cases.iter().zip(&mut proofs) {
                    let facts = new_facts(case);
                    if facts.is_empty() != is_informed {
                        *proof = with_facts(search, case, &facts, how)?;
                    }
                }
            }
            Ok([vec![step], prove_lemma(search, lemma)?, proofs.concat()].concat())
        });
    }
    Err(failure)
}

fn with_facts(search: &Search, goal: &Goal, facts: &[(Term, Signs)], how: Cited) -> Found {
    let samples = Samples::of(goal)?;
    if facts.is_empty() || samples.points.is_empty() {
        return search.prove(goal);
    }

    let mut failure = Stuck::at(goal);
    if how != Cited::AsFacts {
        attempt!(failure, THE_REST, by_facts(search, goal, facts, &samples));
    }
    attempt!(failure, THIRD, as_real_numbers(search, goal));
    let by_same_facts = |squares: &Goal| by_facts(search, squares, facts, &samples);
    attempt!(
        failure,
        MOST,
        by_squaring_sum(search, goal, facts, &by_same_facts)
    );
    if how != Cited::AsBounds {
        attempt!(
            failure,
            HALF,
            term_by_term(search, goal, &samples, Sums::AreAnyNumbers)
        );
        attempt!(failure, HALF, by_comparisons(search, goal, &samples));
    }
    Err(failure)
}
