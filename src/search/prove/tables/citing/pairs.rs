//! The instances of a lemma about P and Q, at two laws that a goal compares.

use pinsker_kernel::language::{Expr, Name, Parsed};
use pinsker_kernel::logic::{Declaration, TableKind};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Choice, Invocation, NamedLetter, Region, Step, SymbolRole, elaborated, numerals, variable_name,
};

use crate::search::numeric::{Samples, constraints};
use crate::search::prove::stuck::Stuck;
use crate::search::prove::tables::shapes::{
    bound_alphabets, letterings, names_of, new_letters, sums_in, term_at,
};

const MAX_INSTANCES: usize = 8;

/// Two laws on the same letters, by their masses there.
#[derive(Clone, PartialEq)]
pub struct Pair {
    letters: Vec<NamedLetter>,
    masses: [Term; 2],
    /// The number of their copies that the goal is about, if it is about copies.
    copies: Option<Term>,
}

/// The laws that the statement's divergences compare, at the goal's letters, and those that stand
/// together in one of its sums.
pub fn pairs_in(region: &Region, term: &Term, samples: &Samples) -> Result<Vec<Pair>, Stuck> {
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
    if p.are_of_coin() {
        return None;
    }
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
pub fn invocations(region: &Region, lemma: &Parsed, pair: &Pair) -> Option<Vec<Step>> {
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
        lists = extended(&lists, &options);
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
pub fn parameters_for(region: &Region, name: &Name) -> Vec<Choice> {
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

/// Each list of values, with each option for the next name.
pub fn extended(lists: &[Vec<Choice>], options: &[Choice]) -> Vec<Vec<Choice>> {
    let mut longer = Vec::new();
    for list in lists {
        longer.extend(
            options
                .iter()
                .map(|option| [list, std::slice::from_ref(option)].concat()),
        );
    }
    longer.truncate(MAX_INSTANCES);
    longer
}
