//! The lemmas that may bear on a claim about laws, and the proof of one that is cited.

use pinsker_evaluate::names;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Divergence, Domain, Expr, LawTerm, Name, Object, Parsed, Relation,
    Setting,
};
use pinsker_kernel::{Citation, Goal};

use super::search::{Search, search_within};
use super::stuck::{Found, Stuck};
use crate::budget::HALF;
use crate::certificate::prove_by;
use crate::search::library;

/// The most lemmas that are cited, one in the proof of another.
const MAX_NESTING: usize = 4;

/// A claim in the variables of a statement, as a lemma that is cited at those variables.
pub fn as_lemma(goal: &Goal, claim: Comparison, mut given: Vec<Comparison>) -> Citation {
    let sides = given.iter().chain([&claim]).flat_map(Comparison::sides);
    let names: Vec<Name> = sides.flat_map(Expr::free_variables).collect();

    let hypotheses = goal
        .as_statement()
        .map(|(_, stated)| stated.to_vec())
        .unwrap_or_default();
    for hypothesis in hypotheses {
        if !hypothesis.setting().is_real() {
            continue;
        }
        let variables = hypothesis.slacks()[0].free_variables();
        if variables.iter().all(|name| names.contains(name)) {
            given.push(hypothesis);
        }
    }

    let ranges = goal
        .region
        .ranges()
        .iter()
        .filter(|(name, _)| names.contains(name));
    let domain = Domain::of_reals(
        ranges
            .map(|(name, range)| (name.clone(), range.clone()))
            .collect(),
    );
    Citation {
        values: domain.names().map(|name| Expr::var(&name)).collect(),
        lemma: Parsed {
            claim: Claim::Compare(claim),
            domain,
            given,
        },
    }
}

/// The f-divergence that a name of a pair increases or decreases with.
pub fn f_divergence(name: &Expr) -> Option<Expr> {
    match name.as_call()? {
        (Builtin::Divergence(_), _) => Some(name.clone()),
        (Builtin::OfPair(names::RENYI), order) => Some(Expr::divergence(names::ALPHA, order)),
        (Builtin::OfPair(names::BC), _) => Some(Expr::divergence(names::H2, [])),
        _ => None,
    }
}

pub fn data_processing(divergence: &Expr) -> Comparison {
    let [p, q] =
        ["P", "Q"].map(|name| LawTerm::Through("K".into(), Box::new(LawTerm::named(name))));
    Comparison::new(
        Expr::between(divergence.clone(), [&p, &q]),
        Relation::AtMost,
        divergence.clone(),
    )
}

/// The names of pairs and of objects in some expressions.
pub fn vocabulary<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Builtin> {
    let calls = expressions
        .into_iter()
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_call);
    let is_word = |name: &Builtin| name.compares_laws() || matches!(name, Builtin::Quantity(_));
    calls.map(|(name, _)| name).filter(is_word).collect()
}

/// The user's lemmas, and those of the library that have no name but TV and those of the claim.
pub fn relevant_lemmas<'a>(
    search: &'a Search,
    expressions: &[Expr],
) -> impl Iterator<Item = &'a Parsed> {
    let mut known = vocabulary(expressions);
    known.push(Builtin::Divergence(names::TV));
    if known.contains(&Builtin::Divergence(names::RKL)) {
        known.push(Builtin::Divergence(Divergence::KL));
    }
    let affinities = [Builtin::Divergence(names::H2), names::BC.into()];
    if affinities.iter().any(|name| known.contains(name)) {
        known.extend(affinities);
    }
    // The least mass bounds a sum of squares.
    if known.contains(&Builtin::Quantity(names::LEAST_MASS)) {
        known.extend([names::SUM, names::MASS_UNDER_P, names::MASS_UNDER_Q].map(Builtin::Quantity));
    }

    let classical =
        library::before(&search.citing).filter(|lemma| is_of_short_forms(lemma.setting()));
    let is_relevant = move |lemma: &&Parsed| {
        vocabulary(lemma.expressions())
            .iter()
            .all(|name| known.contains(name))
    };
    let offered = search
        .offered
        .iter()
        .filter(|lemma| !lemma.setting().is_real());
    offered.chain(classical.filter(is_relevant))
}

fn is_of_short_forms(setting: Setting) -> bool {
    !setting.is_real() && !setting.is_declared() && !setting.has(Object::Variables)
}

/// Proves a cited lemma by a search of its own, which may cite what comes before that lemma.
pub fn prove_lemma(search: &Search, lemma: &Parsed) -> Found {
    if search.citing.len() > MAX_NESTING {
        return Err(Stuck::default());
    }

    let mut earlier = Vec::new();
    if search.offered.contains(lemma) || !lemma.setting().is_within(Setting::PAIR) {
        earlier.extend(
            search
                .offered
                .iter()
                .take_while(|offered| *offered != lemma)
                .cloned(),
        );
    }
    for step in library::steps_of(lemma) {
        let proof = search_within(
            search.methods,
            step,
            &earlier,
            &search.citing,
            &search.memory,
            Search::prove,
        )?;
        search
            .memory
            .learn(&prove_by(step.clone(), proof).map_err(|_| Stuck::default())?);
        earlier.push(step.clone());
    }

    let found = search_within(
        search.methods,
        lemma,
        &earlier,
        &search.citing,
        &search.memory,
        Search::prove,
    );
    let mut wanted = search.memory.wanted.borrow_mut();
    if found.as_ref().is_err_and(|stuck| stuck.exhausted) && !wanted.contains(lemma) {
        wanted.push(lemma.clone());
    }
    found
}

/// Deep in a search a lemma gets a small share of the work. So one that has run out of it there is
/// proved at the start of the next round, and the memory keeps its proof.
pub fn prove_wanted_lemmas(search: &Search) {
    if search.citing.len() <= 1 {
        for lemma in search.memory.wanted.take() {
            let _ = HALF.of_work(|| prove_lemma(search, &lemma));
        }
    }
}
