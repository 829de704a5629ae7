//! A claim about a learning problem: which laws it is about, or which simpler claims give it.

use pinsker_kernel::language::{
    Binding, Comparison, Divergence, Expr, GENERATOR_VARIABLE, Grammar, Quantity, Relation,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Loss, Step, View};

use super::combining::{
    CombinePlan, at_most, by_bounded, by_halves, by_lemmas, by_lowering, by_offered,
    is_plainly_false, replaced, scaled, slope, summands, total,
};
use crate::budget::{HALF, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::hypotheses_about_object;
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};

/// Informations that are at most others. The larger one in a claim may give way to the smaller.
const ORDER: [&str; 12] = [
    "mean(info(KL)) <= sample_info(KL)/n",
    "mean(cond_info_all(KL)) <= super_info(KL)/n",
    "mean(joint(KL)) <= mean(prior(KL))",
    "joint(KL) <= prior(KL)",
    "n*mean(info(KL)) <= sample_info(KL)",
    "n*mean(cond_info_all(KL)) <= super_info(KL)",
    "super_info(KL) <= sample_info(KL)",
    "joint(KL) <= info(KL)+shift(KL)",
    "joint(KL) <= shift(KL)+info(KL)",
    "mean(joint(KL)) <= mean(info(KL))+shift(KL)",
    "mean(joint(KL)) <= shift(KL)+mean(info(KL))",
    "cond_info(KL) <= info(KL)",
];

fn quantities<'a>(sides: impl IntoIterator<Item = &'a Expr>) -> Vec<Quantity> {
    let mut names = Vec::new();
    for quantity in sides
        .into_iter()
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_quantity)
    {
        names.extend((!names.contains(&quantity)).then_some(quantity));
    }
    names
}

/// The names that compare two laws.
fn pairs(names: &[Quantity]) -> Vec<Quantity> {
    Vec::from_iter(
        names
            .iter()
            .copied()
            .filter(|quantity| quantity.binds() == Binding::Pair),
    )
}

/// The ways to see the claim as one about two laws and a function. The kernel refuses the wrong ones.
fn views(goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Vec<Step> {
    let names = quantities(claim.sides());
    let has = |quantity| names.contains(&quantity);
    let mut compared = pairs(&names);
    if compared.is_empty() {
        compared = pairs(&quantities(given.iter().flat_map(Comparison::sides)));
        compared.push(Quantity::Joint);
    }
    let function = match compared[0] {
        _ if has(Quantity::LossVariance) || has(Quantity::LossCumulant) => Loss::Centred,
        _ if has(Quantity::LossSpread) => Loss::OnSupport,
        _ if has(Quantity::LipschitzInData) => Loss::PerHypothesis,
        _ if has(Quantity::LipschitzInHypothesis) => Loss::PerValue,
        Quantity::Prior => Loss::Centred,
        _ => Loss::Plain,
    };
    let applies = |view: &View| apply(goal, &Step::View(view.clone())).is_ok();
    let mut steps = Vec::new();
    for of in compared {
        let view = |conditional| View {
            of,
            function,
            conditional,
            hypotheses: Vec::new(),
        };
        let Some(mut view) = [false, true].map(view).into_iter().find(applies) else {
            continue;
        };
        for index in hypotheses_about_object(given) {
            view.hypotheses.push(index);
            if !applies(&view) {
                view.hypotheses.pop();
            }
        }
        steps.push(Step::View(view));
    }
    steps
}

/// The restatements in which the problem is gone, the likeliest first.
fn restatements(goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Vec<Step> {
    let names = quantities(claim.sides());
    let mut steps = views(goal, claim, given);
    if let Some(average) = claim
        .ordered()
        .1
        .parts()
        .into_iter()
        .find(|part| part.as_quantity().is_some_and(Quantity::is_average))
    {
        let shape = replaced(claim.ordered().1, average, &Expr::var(GENERATOR_VARIABLE));
        steps.insert(0, Step::Jensen { shape });
    }
    if !names.iter().any(|quantity| quantity.is_risk()) && pairs(&names).len() > 1 {
        steps.extend([Step::Informations, Step::FourLaws, Step::UnfoldJointly]);
    }
    // The sums over letters know that the loss of each hypothesis has a range of 1.
    if names.contains(&Quantity::Prior) && !names.iter().any(|quantity| quantity.is_constant()) {
        steps.push(Step::Unfold);
    }
    let name = "gaussian-channel".into();
    steps.extend([Step::Axiom { name }, Step::EachUpdate]);
    steps.retain(|step| apply(goal, step).is_ok());
    steps
}

/// A sum over the updates may give way to one term at the total `snr`, and that to the information.
fn of_updates(claim: &Comparison) -> Option<Comparison> {
    let (snr, parts) = (Quantity::SignalToNoise.value(), claim.ordered().1.parts());
    let total = Quantity::Updates.of(snr.clone());
    let mut sums = parts
        .into_iter()
        .filter(|part| part.as_quantity() == Some(Quantity::Updates));
    match sums.clone().find(|sum| **sum != total) {
        Some(sum) => Some(at_most(&replaced(sum.children()[0], &snr, &total), sum)),
        None => {
            let information = Quantity::Info.of(Expr::divergence(Divergence::Kl, []));
            sums.next()
                .map(|_| at_most(&(Expr::integer(2) * information), &total))
        }
    }
}

pub fn of_learning_problem(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let mut failure = Stuck::at(goal);
    if apply(goal, &Step::AnySample).is_ok() {
        attempt!(
            failure,
            THE_REST,
            mostly(|| search.by(goal, Step::AnySample))
        );
    }
    // A restatement forgets how the problem's constants are tied, and so may be false.
    let unless_false = |_, restated: &Goal| match is_plainly_false(restated) {
        true => Err(Stuck::at(restated)),
        false => search.prove_screened(restated),
    };
    let by = |step: &Step| match step {
        Step::View(_) => search.by_then(goal, step.clone(), &unless_false),
        _ => search.by(goal, step.clone()),
    };
    let steps = restatements(goal, claim, given);
    for step in &steps {
        match steps.len() {
            1 => attempt!(failure, THE_REST, mostly(|| by(step))),
            _ => attempt!(failure, HALF, by(step)),
        }
    }
    if claim.relation != Relation::Equal {
        attempt!(failure, THE_REST, mostly(|| by_halves(search, goal, claim)));
        attempt!(
            failure,
            THE_REST,
            mostly(|| apart_from_shift(search, goal, claim, given))
        );
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_cumulants(search, goal, claim, given))
        );
        for lemma in orders(search, claim) {
            attempt!(
                failure,
                THE_REST,
                mostly(|| by_lowering(search, goal, claim, &lemma))
            );
        }
    }
    for (index, hypothesis) in given.iter().enumerate() {
        attempt!(
            failure,
            HALF,
            by_bounded(search, goal, claim, index, hypothesis)
        );
    }
    attempt!(failure, HALF, by_offered(search, goal, claim, given));
    if steps.is_empty() && apply(goal, &Step::EachSample).is_ok() {
        attempt!(
            failure,
            THE_REST,
            mostly(|| search.by(goal, Step::EachSample))
        );
    }
    if !steps.contains(&Step::Unfold) {
        attempt!(failure, THE_REST, by(&Step::Unfold));
    }
    Err(failure)
}

/// The user's lemmas, also as they would be for one sample, and then the known orders.
fn orders(search: &Search, claim: &Comparison) -> Vec<Comparison> {
    let offered = search.offered.iter().flat_map(|lemma| lemma.claim.links());
    let offered = offered
        .filter(|lemma| lemma.relation != Relation::Equal && lemma.setting().has_structure());
    let for_sample =
        |side: &Expr| side.map_parts(&|part| part.for_one_sample().unwrap_or(part.clone()));
    let offered = offered.map(|lemma| {
        if claim.is_of_one_sample() {
            lemma.map(for_sample)
        } else {
            lemma.clone()
        }
    });
    let known = ORDER.map(|text| {
        Grammar::new([])
            .comparison(text)
            .expect("the table is well formed")
    });
    offered.chain(known).chain(of_updates(claim)).collect()
}

/// The gap is the gap in distribution plus `pp_gap`, which the terms in the shift must bound.
fn apart_from_shift(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let (smaller, larger) = claim.ordered();
    let is_of_shift = |piece: &Expr| pairs(&quantities([piece])) == [Quantity::Shift];
    let (shifted, others): (Vec<Expr>, Vec<Expr>) =
        summands(larger).into_iter().partition(is_of_shift);
    let is_bounded = !shifted.is_empty()
        || given
            .iter()
            .any(|hypothesis| is_of_shift(&hypothesis.slacks()[0]));
    // This is how much the claim depends on μ.
    let difference = smaller.clone() - total(others.clone());
    let slopes = [Quantity::Gap, Quantity::PpGap, Quantity::TestLoss]
        .map(|risk| slope(&goal.region, &difference, &risk.value()));
    let weight = slopes
        .into_iter()
        .sum::<Option<Term>>()
        .filter(|weight| !weight.is_empty());
    let (Some(weight), true) = (
        weight,
        is_bounded
            && quantities(&others)
                .iter()
                .any(|quantity| quantity.binds() != Binding::Nothing),
    ) else {
        return Err(Stuck::default());
    };
    let between_laws = scaled(&weight, &Quantity::PpGap.value());
    let lemmas = vec![
        at_most(&between_laws, &total(shifted.clone())),
        at_most(&(smaller.clone() - between_laws), &total(others.clone())),
    ];
    by_lemmas(
        search,
        goal,
        &CombinePlan::of(lemmas, [vec![smaller.clone()], shifted, others].concat()),
    )
}

/// Donsker and Varadhan's inequality, at each point where a hypothesis bounds `loss_cgf`.
fn by_cumulants(search: &Search, goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Found {
    let bounded = |wanted: &dyn Fn(&Expr) -> bool| {
        let mut sides = given
            .iter()
            .map(|hypothesis| hypothesis.ordered().0)
            .enumerate();
        sides
            .find(|(_, side)| wanted(side))
            .ok_or_else(Stuck::default)
    };
    let kl = Expr::divergence(Divergence::Kl, []);
    let (first, cumulant) = bounded(&|side| side.as_quantity() == Some(Quantity::LossCumulant))?;
    let (second, information) = bounded(&|side| side.descendants().any(|part| *part == kl))?;
    let (smaller, larger) = claim.ordered();
    if !larger.is_number() {
        return Err(Stuck::default());
    }
    let tilted = cumulant.children()[0].clone() * smaller.clone();
    let lemma = at_most(&tilted, &(information.clone() + cumulant.clone()));
    let plan = CombinePlan {
        hypotheses: vec![first, second],
        ..CombinePlan::of(vec![lemma], [smaller.clone(), information.clone()])
    };
    by_lemmas(search, goal, &plan)
}
