//! A claim about the risks and one pair of laws, as a claim about any function under two laws.

use pinsker_evaluate::names;
use pinsker_kernel::language::{Claim, Comparison, Expr, Parsed, Quantity};
use pinsker_kernel::{Goal, Step};

use super::combining::{is_plainly_false, slope};
use super::risks::{RISKS, pairs, quantities};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{hypotheses_about_object, means_of_function};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::by_derivation_given;
use crate::search::prove::tables::derive::by_pair_lemma;

pub fn as_two_laws(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let stated = quantities(claim.sides());
    let [name] = pairs(&stated)[..] else {
        return Err(Stuck::default());
    };
    let [seen, other] = means_of_function();
    let fresh = match name {
        names::JOINT | names::INFO | names::POSTERIOR => other,
        names::CONDITIONAL_INFO => Expr::integer(2) * other - seen.clone(),
        _ => return Err(Stuck::default()),
    };

    let lemma = claim.map(|side| for_any_function(side, name, &seen, &fresh));
    let used = Vec::from_iter(lemma.sides().into_iter().flat_map(Expr::free_variables));
    let mut domain = goal.region.domain();
    domain.ranges.retain(|(name, _)| used.contains(name));
    let lemma = Parsed {
        claim: Claim::Compare(lemma),
        domain,
        given: Vec::new(),
    };
    if lemma.check().is_err() || is_plainly_false(&Goal::root(&lemma)) {
        return Err(Stuck::default());
    }

    let is_pooled = [names::MEAN, names::GAP, names::TRAIN_LOSS]
        .iter()
        .any(|name| stated.contains(name));
    let by_lemma = |goal: &Goal| {
        let hypotheses = hypotheses_about_object(given).collect();
        let derive = |case: &Goal| by_pair_lemma(search, case, &lemma, name, is_pooled);
        by_derivation_given(search, goal, hypotheses, &derive)
    };
    let rewrite = Step::Rewrite {
        as_mean: Some(names::MEAN),
    };
    match is_pooled && apply(goal, &rewrite).is_ok() {
        true => search.by_all(goal, rewrite, &by_lemma),
        false => by_lemma(goal),
    }
}

/// With the two means of g for the risks. The shift is taken to cancel, or to be 0.
fn for_any_function(expr: &Expr, name: Quantity, seen: &Expr, fresh: &Expr) -> Expr {
    expr.map_parts(&|part| match part.as_quantity() {
        Some(names::TRAIN_LOSS | names::SAMPLE_LOSS) => seen.clone(),
        Some(names::TEST_LOSS) => fresh.clone(),
        Some(names::GAP) => fresh.clone() - seen.clone(),
        Some(names::PP_GAP) => Expr::integer(0),
        Some(found) if found == name || found == names::MEAN => {
            for_any_function(part.children()[0], name, seen, fresh)
        }
        _ => part.clone(),
    })
}

pub fn is_affine_in_risks(goal: &Goal, claim: &Comparison) -> bool {
    let excess = claim.left.clone() - claim.right.clone();
    RISKS
        .iter()
        .all(|risk| slope(&goal.region, &excess, &risk.value()).is_some())
}
