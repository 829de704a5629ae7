//! The lemmas that may bear on a claim about laws, and the proof of one that is cited.

use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Divergence, Domain, Expr, LawTerm, Name, OfPair, Parsed, Quantity,
    Relation, Setting,
};
use pinsker_kernel::{Citation, Goal};

use super::search::{Search, search_within};
use super::stuck::{Found, Stuck};
use crate::search::library::{self, instances, quantities};

/// The most lemmas that are cited, one in the proof of another.
const MAX_NESTING: usize = 4;
/// The most quantities that the schemes are tried on.
const MAX_TARGETS: usize = 12;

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
        laws: Vec::new(),
    }
}

/// The f-divergence that a name of a pair increases or decreases with.
pub fn f_divergence(name: &Expr) -> Option<Expr> {
    match name.as_call()? {
        (Builtin::Divergence(_), _) => Some(name.clone()),
        (Builtin::OfPair(OfPair::Renyi), order) => Some(Expr::divergence(Divergence::Alpha, order)),
        (Builtin::OfPair(OfPair::Bhattacharyya), _) => {
            Some(Expr::divergence(Divergence::Hellinger, []))
        }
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

/// What holds for every f-divergence, or for many: data processing, and for a product, that it is
/// at least that of each factor, and at most their sum. The kernel expands the additive ones.
fn schemes(divergence: &Expr) -> Vec<Comparison> {
    let factors = [["P1", "Q1"], ["P2", "Q2"]].map(|names| names.map(LawTerm::named));
    let [p, q] = [0, 1].map(|law| LawTerm::product(factors.iter().map(|pair| pair[law].clone())));
    let whole = Expr::between(divergence.clone(), [&p, &q]);
    let [first, second] = factors.map(|pair| Expr::between(divergence.clone(), pair.each_ref()));
    let at_most = |a: &Expr, b: &Expr| Comparison::new(a.clone(), Relation::AtMost, b.clone());

    let mut schemes = vec![data_processing(divergence)];
    use Divergence::{Alpha, Chi2, Hellinger, Kl};
    if !divergence.calls(|name| matches!(name, Builtin::Divergence(Alpha | Chi2 | Hellinger | Kl)))
    {
        schemes.extend([
            at_most(&first, &whole),
            at_most(&second, &whole),
            at_most(&whole, &(first + second)),
        ]);
    }
    schemes
}

/// The names of pairs and of objects in some expressions.
fn vocabulary<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Builtin> {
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
    let mut known = vocabulary(expressions.iter().chain(&quantities(expressions)));
    known.push(Builtin::Divergence(Divergence::Tv));
    if known.contains(&Builtin::Divergence(Divergence::Hellinger)) {
        known.push(OfPair::Bhattacharyya.into());
    }
    // The least mass bounds a sum of squares.
    if known.contains(&Builtin::Quantity(Quantity::LeastMass)) {
        known.extend(
            [Quantity::Sum, Quantity::MassUnderP, Quantity::MassUnderQ].map(Builtin::Quantity),
        );
    }

    let classical = library::lemmas()
        .iter()
        .take_while(|lemma| !search.citing.contains(lemma));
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

/// The quantities that a cited lemma speaks of, at the laws that it is cited for.
fn quantities_of(citation: &Citation) -> Vec<Expr> {
    let sides = citation.lemma.expressions();
    let instance = sides.map(|side| side.with_explicit_laws().with_laws(&citation.laws));
    quantities(&Vec::from_iter(instance))
}

/// The instances of the schemes that take a target apart. The parts become targets too: what a
/// channel is applied to, and the factors of a product, may be made so in turn.
fn cite_schemes(goal: &Goal, targets: &mut Vec<Expr>) -> Vec<Citation> {
    let mut cites = Vec::new();
    for next in 0..MAX_TARGETS {
        let Some(target) = targets.get(next).cloned() else {
            break;
        };
        let Some((name, [p, q])) = target.as_between() else {
            continue;
        };
        let Some(divergence) = f_divergence(name) else {
            continue;
        };

        for scheme in schemes(&divergence) {
            let general = as_lemma(goal, scheme, Vec::new());
            let target = Expr::between(divergence.clone(), [&p, &q]);
            let size = target.size();
            let Some(citation) = instances(&general.lemma, &[target]).into_iter().next() else {
                continue;
            };
            // The scheme must take the target apart, and not build on it.
            let mut parts = quantities_of(&citation);
            if parts.iter().all(|part| part.size() <= size) {
                parts.retain(|part| !targets.contains(part));
                targets.extend(parts);
                cites.push(citation);
            }
        }
    }
    cites
}

/// The instances of lemmas that may bear on the comparisons that are `stated` in a goal.
pub fn citations_for(search: &Search, goal: &Goal, stated: &[Comparison]) -> Vec<Citation> {
    let sides = Vec::from_iter(
        stated
            .iter()
            .flat_map(|comparison| [comparison.left.clone(), comparison.right.clone()]),
    );
    let mut targets = quantities(&sides);
    let mut cites = cite_schemes(goal, &mut targets);

    let longest = targets.iter().map(Expr::size).max().unwrap_or(0);
    for lemma in relevant_lemmas(search, &sides) {
        for citation in instances(lemma, &targets) {
            let parts = quantities_of(&citation);
            if parts.iter().all(|part| part.size() <= longest + 2) {
                cites.push(citation);
            }
        }
    }

    let mut distinct = Vec::new();
    for citation in cites {
        if !search.citing.contains(&citation.lemma) && !distinct.contains(&citation) {
            distinct.push(citation);
        }
    }
    distinct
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
    search_within(
        search.methods,
        lemma,
        &earlier,
        &search.citing,
        &search.memory,
    )
}
