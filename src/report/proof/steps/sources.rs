//! The names under which a reader knows a statement: a theorem, or a classical lemma.

use pinsker_evaluate::names;
use pinsker_kernel::language::Expr;
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::{Step, Theorem, gathering};

use crate::report::proof::goals::Place;
use crate::report::proof::text::Phrase;
use crate::search::library::title_of;

const CHAIN_RULE: &str = "the chain rule, as the hypothesis depends on the pairs and the signs only \
    through the training set";

/// A theorem in the words that a paper would use, with its source.
pub fn cited(theorem: Theorem) -> Phrase {
    let name = match theorem {
        Theorem::HarremoesVajda => "Harremoës and Vajda's theorem",
        Theorem::Gilardoni => "Gilardoni's theorem",
        Theorem::GaussianChannel => "the bound of Bu, Zou and Veeravalli for a Gaussian channel",
        Theorem::FenchelYoung => return "the Fenchel-Young inequality".into(),
        Theorem::FenchelMoreau => return "the Fenchel-Moreau theorem".into(),
        Theorem::BenTalTeboulle => "Ben-Tal and Teboulle's duality theorem",
        Theorem::DataProcessing => return "the data-processing inequality".into(),
        Theorem::ChainRule => return CHAIN_RULE.into(),
        other => other.name(),
    };
    format!("{name} ({})", theorem.source()).into()
}

/// Where the reader finds a statement, if it needs no proof here.
pub fn source(place: &Place) -> Option<Phrase> {
    place.goal().as_statement().ok()?;
    let mut known = place.proof.known.iter();
    if let Some((_, name)) = known.find(|(goal, _)| goal == place.goal()) {
        return Some(name.as_str().into());
    }

    if is_jensen(place) {
        return Some("Jensen's inequality".into());
    }

    // A proof of a classical lemma may restate it.
    let title =
        title_of(place.goal()).filter(|title| Some(*title) != title_of(&place.proof.nodes[0].goal));
    let title = title.map(|title| Phrase::from(title.replacen("The ", "the ", 1)));
    title
        .or_else(|| as_axiom(place))
        .or_else(|| restated(place))
}

/// The theorem that a statement is taken from, if it is an axiom.
pub fn as_axiom(place: &Place) -> Option<Phrase> {
    let settled = place.settled();
    let Step::Axiom { name } = settled.step() else {
        return None;
    };
    Some(match &name[..] {
        "samples/chain-rule" => chain_rule("sample").into(),
        "signs/chain-rule" => chain_rule("sign").into(),
        _ => cited(settled.step().theorem()?),
    })
}

fn chain_rule(noun: &str) -> String {
    format!(
        "the chain rule, as conditioning on the earlier {noun}s, which are independent of the next, \
         cannot lower the information about that {noun}"
    )
}

/// The known lemma that settles each case of a statement by itself.
fn restated(place: &Place) -> Option<Phrase> {
    let mut lemmas = Vec::new();
    for case in place.premises() {
        match (place.step(), case.step(), &case.premises()[..]) {
            (Step::Expand(_), Step::Invoke(_), [lemma]) => lemmas.push(lemma.clone()),
            _ => return None,
        }
    }
    let first = lemmas.first()?;
    source(first).filter(|_| lemmas.iter().all(|lemma| lemma.goal() == first.goal()))
}

/// Whether the goal compares the mean of F(e) with F of the mean of e, and is proved by a tangent.
fn is_jensen(place: &Place) -> bool {
    let (Some(claim), Step::Combine(step)) = (place.comparison(), place.step()) else {
        return false;
    };
    let is_inside = |mean: &Expr, outside: &Expr| {
        let mut parts = outside.parts();
        parts.retain(|part| part.as_quantity() != Some(names::SAMPLE_SIZE));
        let (Some(name), [inner]) = (mean.as_quantity(), &parts[..]) else {
            return false;
        };
        let ([whole], [part]) = (&mean.children()[..], &inner.children()[..]) else {
            return false;
        };
        gathering(name) == Some(Gathering::Mean)
            && inner.as_quantity() == Some(name)
            && outside.replaced(inner, part) == **whole
    };
    !step.instances.is_empty()
        && (is_inside(&claim.left, &claim.right) || is_inside(&claim.right, &claim.left))
}
