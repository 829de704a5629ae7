//! What a goal about tables is made of: its sums and extremes, their terms, and its letters.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Goal, NamedLetter, Part, Region, Signs, Step, SymbolRole, numerals, variable_name,
};

use crate::search::numeric::has_copies;
use crate::search::prove::attempt::apply;
use crate::search::prove::stuck::Stuck;

/// Whether the variable is a sum over letters. The size of an alphabet is the sum of 1.
pub fn is_sum(region: &Region, variable: &str) -> bool {
    let role = region.symbols().role(variable);
    role.is_some_and(|role| role.summand().is_some() || matches!(role, SymbolRole::Size(_)))
}

pub fn is_extreme(region: &Region, variable: &str) -> bool {
    matches!(
        region.symbols().role(variable),
        Some(SymbolRole::Extreme { .. })
    )
}

pub fn sums_in(region: &Region, term: &Term) -> Vec<Name> {
    Vec::from_iter(
        term.variables()
            .into_iter()
            .filter(|name| is_sum(region, name)),
    )
}

pub fn extremes_in(region: &Region, term: &Term) -> Vec<Name> {
    Vec::from_iter(
        term.variables()
            .into_iter()
            .filter(|name| is_extreme(region, name)),
    )
}

/// The alphabets of the letters that a sum or an extreme binds.
pub fn bound_alphabets(region: &Region, variable: &str) -> Vec<Name> {
    match region.symbols().role(variable) {
        Some(SymbolRole::Size(alphabet)) => vec![alphabet.clone()],
        Some(role) => role.over().to_vec(),
        None => Vec::new(),
    }
}

/// The term of a sum or an extreme at some letters.
pub fn term_at(region: &Region, variable: &str, letters: &[Name]) -> Term {
    let symbols = region.symbols();
    let Some(applied) = symbols.application(variable) else {
        return Term::one();
    };
    let all = [&applied.letters, letters].concat();
    match applied.symbol.role.terms().last() {
        Some(term) => symbols.relettered(term, &numerals(all.len()), &all),
        None => Term::one(),
    }
}

/// A name for a letter, after its alphabet: x for X, and then x1.
pub fn letter_for(alphabet: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let stem: String = alphabet
        .chars()
        .take(1)
        .flat_map(char::to_lowercase)
        .collect();
    let numbered = (1..).map(|number| format!("{stem}{number}"));
    let mut names = [stem.clone()].into_iter().chain(numbered).map(Name::from);
    names
        .find(|name| !is_taken(name))
        .expect("the names do not run out")
}

/// New letters on these alphabets.
pub fn new_letters(region: &Region, alphabets: &[Name]) -> Vec<NamedLetter> {
    let mut letters: Vec<NamedLetter> = Vec::new();
    for alphabet in alphabets {
        let is_taken = |name: &Name| {
            region.letter(name).is_some() || letters.iter().any(|letter| letter.name == *name)
        };
        let name = letter_for(alphabet, is_taken);
        let alphabet = alphabet.clone();
        letters.push(NamedLetter { name, alphabet });
    }
    letters
}

pub fn names_of(letters: &[NamedLetter]) -> Vec<Name> {
    Vec::from_iter(letters.iter().map(|letter| letter.name.clone()))
}

/// Each list of the `known` letters that is on these alphabets.
pub fn letterings(known: &[NamedLetter], alphabets: &[Name]) -> Vec<Vec<Name>> {
    let mut lists = vec![Vec::new()];
    for alphabet in alphabets {
        let mut longer = Vec::new();
        for list in &lists {
            for letter in known.iter().filter(|letter| letter.alphabet == *alphabet) {
                longer.push([list, std::slice::from_ref(&letter.name)].concat());
            }
        }
        lists = longer;
    }
    lists
}

/// For each sum that is positive in this case alone, the step that names a letter with a positive
/// term.
pub fn witnesses(region: &Region) -> Vec<Step> {
    let mut steps = Vec::new();
    for (of, range) in region.ranges() {
        if let Some(applied) = region.symbols().application(of)
            && applied.symbol.role.summand().is_some()
            && applied.symbol.natural != *range
            && Signs::of_range(range) == Signs::POSITIVE
        {
            let letters = new_letters(region, applied.symbol.role.over());
            steps.push(Step::Obtain {
                of: of.clone(),
                letters,
            });
        }
    }
    steps
}

/// The step that puts each sum of a goal in normal form, and does nothing else.
pub const IN_MOMENTS: Step = Step::Termwise {
    letters: Vec::new(),
    parts: Vec::new(),
    at: None,
    zeros: Zeros::Divided,
};

/// The step that takes one sum from the goal. At each of the `letters`, the summand is first summed
/// `over` some more.
pub fn one_sum(
    letters: &[NamedLetter],
    over: &[NamedLetter],
    summand: &Term,
    zeros: Zeros,
) -> Step {
    Step::Termwise {
        letters: letters.to_vec(),
        parts: vec![Part {
            over: over.to_vec(),
            term: summand.written(),
        }],
        at: None,
        zeros,
    }
}

/// A term with its sums in normal form, and a region that has their variables. The term is 0 if it
/// is evidently nonnegative.
pub fn in_moments(region: &Region, term: &Term) -> Result<Goal, Stuck> {
    let mut goals = apply(&Goal::sign(region, term.clone(), false), &IN_MOMENTS)?;
    match goals.len() {
        0 => Ok(Goal::sign(region, Term::zero(), false)),
        1 => Ok(goals.remove(0)),
        _ => Err(Stuck::default()),
    }
}

/// The step that gives a variable's value 0 a case of its own, if the term has one that may be 0.
pub fn apart_from_zero(region: &Region, term: &Term) -> Option<Step> {
    term.variables().into_iter().find_map(|var| {
        let range = region.range(&var).ok()?;
        let ranges = vec![Range::point(Rat::ZERO), range.meet(&Range::positive())];
        (Signs::of_range(range) == Signs::NONNEGATIVE).then_some(Step::Split { var, ranges })
    })
}

/// A box in which each variable of the terms is inside its range, so that formulas in them can be
/// worked out as they are where no mass is 0.
pub fn generic_box(region: &Region, terms: &[&Term]) -> Region {
    let mut generic = region.without(|_| false);
    for name in terms.iter().flat_map(|term| term.variables()) {
        let natural = region
            .symbols()
            .application(&name)
            .map(|applied| &applied.symbol.natural);
        match (region.range(&name), natural) {
            (Ok(range), _) if range.as_point().is_none() => {
                generic = generic.narrowed(&name, &range.interior());
            }
            (Err(_), Some(natural)) => generic = generic.with_variable(&name, natural.interior()),
            _ => {}
        }
    }
    generic
}

/// The mean of a function under a law, if the goal has a symbol for it. Both are at one letter.
pub fn mean_of(
    region: &Region,
    function: &Term,
    law: &Term,
    letters: &[NamedLetter],
) -> Option<Term> {
    let (summand, names) = (function.times(law).ok()?, names_of(letters));
    let alphabets = Vec::from_iter(letters.iter().map(|letter| letter.alphabet.clone()));
    for (name, symbol) in region
        .symbols()
        .iter()
        .filter(|(_, symbol)| symbol.role.over() == alphabets)
    {
        for arguments in letterings(region.letters(), &symbol.alphabets) {
            let mean = variable_name(name, &arguments);
            if is_sum(region, &mean) && term_at(region, &mean, &names) == summand {
                return Some(Term::var(&mean));
            }
        }
    }
    None
}

/// Whether the goal is about the copies of some laws, or their number, and it or a fact
/// is about something else too.
pub fn relates_copies(goal: &Goal) -> bool {
    let (symbols, Ok((term, _))) = (goal.region.symbols(), goal.as_sign()) else {
        return false;
    };
    let counts = Vec::from_iter(
        symbols
            .iter()
            .filter_map(|(_, symbol)| Some(&symbol.copies.as_ref()?.count)),
    );

    let (mut is_about_copies, mut has_others) = (false, false);
    for variable in term.variables().iter().map(Term::var) {
        let is_of_copies = has_copies(symbols, &variable);
        is_about_copies |= is_of_copies || counts.contains(&&variable);
        has_others |= !is_of_copies;
    }
    for fact in goal.region.facts() {
        let sums = sums_in(&goal.region, &fact.term);
        has_others |= sums.iter().any(|sum| !has_copies(symbols, &Term::var(sum)));
    }
    (is_about_copies && has_others) || (!counts.is_empty() && term.as_rat().is_some())
}

/// Whether a sum of the term is over copies and over another law, as one in a step of an induction
/// is.
pub fn has_one_more_copy(region: &Region, term: &Term) -> bool {
    sums_in(region, term).iter().any(|sum| {
        let mut used = region.symbols().used_by(&[&Term::var(sum)]);
        used.retain(|(_, symbol)| matches!(symbol.role, SymbolRole::Mass { .. }));
        let copies = used
            .iter()
            .filter(|(_, symbol)| symbol.copies.is_some())
            .count();
        0 < copies && copies < used.len()
    })
}
