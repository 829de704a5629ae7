//! A claim about a learning problem: which laws it is about, or which simpler claims give it.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Comparison, Divergence, Expr, Function, GENERATOR_VARIABLE, Grammar, Quantity,
    Relation,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step};

use super::any_function::{as_two_laws, is_affine_in_risks};
use super::combining::{
    CombinePlan, at_most, by_arithmetic, by_bounded, by_halves, by_lemmas, by_lemmas_with,
    by_lowering, by_offered, is_plainly_false, replaced, scaled, slope, summands, through, total,
};
use super::gathered::{by_jensen, by_one_term, is_pointwise, pointwise};
use super::risks::{RISKS, by_change_of_measure, pairs, quantities};
use crate::budget::{HALF, MOST, THE_REST};
use crate::search::prove::attempt::{apply, with_claim};
use crate::search::prove::forms::hypotheses_about_object;
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::derive::{against_mixture, by_marginals};
use crate::search::prove::tables::{by_derivation, by_expanding};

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

/// Each information of the whole sample or of all the pairs, and the next that is no larger.
const FORGETTING: [(Quantity, Quantity); 4] = [
    (names::SAMPLE_INFO, names::INFO),
    (names::SUPER_INFO, names::CONDITIONAL_INFO_GIVEN_ALL),
    (names::CONDITIONAL_INFO_GIVEN_ALL, names::CONDITIONAL_INFO),
    (names::CONDITIONAL_INFO, names::LOSS_INFO),
];

/// For each information of a divergence on the larger side, the lemma that bounds it below.
fn forgetting(claim: &Comparison) -> Vec<Comparison> {
    let stated = quantities(claim.sides());
    let mut lemmas = Vec::new();
    for part in claim.ordered().1.parts() {
        let found = FORGETTING
            .iter()
            .find(|(name, _)| part.as_quantity() == Some(*name));
        let Some(&(name, less)) = found else { continue };
        let argument = part.children()[0];
        if !matches!(argument.as_call(), Some((Builtin::Divergence(_), _)))
            || (less == names::LOSS_INFO && !stated.contains(&less))
        {
            continue;
        }

        let mut smaller = less.of(argument.clone());
        let sample = names::MEAN.binds();
        if name.needs() != sample && !claim.ordered().0.depends_on(sample) {
            smaller = names::MEAN.of(smaller);
        }
        lemmas.push(at_most(&smaller, part));
    }
    lemmas
}

/// Under a prior, the proofs are for the α-divergences, so a typed one gives way to its name.
fn by_name(goal: &Goal, claim: &Comparison) -> Option<Comparison> {
    let mut parts = claim.ordered().1.parts().into_iter();
    let part = parts.find(|part| part.as_quantity() == Some(names::PRIOR))?;
    let (Builtin::Divergence(Divergence::CUSTOM), [formula]) = part.children()[0].as_call()? else {
        return None;
    };

    // Such a generator has f''(x) = c x^(a-2).
    let (region, x) = (goal.region.with_ratio(), GENERATOR_VARIABLE);
    let generator = goal.region.generator(formula).ok()?;
    let second = generator.derivative(x).ok()?.derivative(x).ok()?;
    let scaled_third = second
        .derivative(x)
        .ok()?
        .times(&Term::var(&x.into()))
        .ok()?;
    let order = region
        .quotient(&scaled_third, &second)
        .ok()?
        .reduced()
        .ok()?
        .as_rat()?
        + Rat::from(2);
    let factor = region
        .substitute(&second, &[(x.into(), Term::one())])
        .ok()?;

    let named = match order == Rat::ONE {
        true => Expr::divergence(Divergence::KL, []),
        false => Expr::divergence(names::ALPHA, [Expr::rational(&order)]),
    };
    Some(at_most(&scaled(&factor, &names::PRIOR.of(named)), part))
}

/// A sum over the updates may give way to one term at the total `snr`, and that to the information.
fn of_updates(claim: &Comparison) -> Option<Comparison> {
    let (snr, parts) = (names::SIGNAL_TO_NOISE.value(), claim.ordered().1.parts());
    let total = names::UPDATES.of(snr.clone());
    let mut sums = parts
        .into_iter()
        .filter(|part| part.as_quantity() == Some(names::UPDATES));
    match sums.clone().find(|sum| **sum != total) {
        Some(sum) => Some(at_most(&replaced(sum.children()[0], &snr, &total), sum)),
        None => {
            let information = names::INFO.of(Expr::divergence(Divergence::KL, []));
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
    let hides_mean = claim
        .parts()
        .iter()
        .any(|part| matches!(part.as_quantity(), Some(names::GAP | names::TRAIN_LOSS)));
    let has_first = claim.sides().into_iter().any(Expr::has_first_letter);
    if (has_first || !hides_mean) && apply(goal, &Step::REWRITE).is_ok() {
        return search.by(goal, Step::REWRITE);
    }

    let mut failure = Stuck::at(goal);
    let stated = quantities(claim.sides());
    let has = |name: Quantity| stated.contains(&name);
    let has_risks = RISKS.into_iter().any(has);
    let has_whole_sample = has(names::SAMPLE_INFO) || has(names::SUPER_INFO);
    let has_mean = [names::MEAN, names::GAP, names::TRAIN_LOSS]
        .into_iter()
        .any(has);

    if let Some(found) = of_two_divergences(search, goal, claim) {
        return found;
    }
    for (index, hypothesis) in given.iter().enumerate() {
        attempt!(
            failure,
            MOST,
            by_bounded(search, goal, claim, index, hypothesis)
        );
    }
    if !has_risks {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_one_term(search, goal, claim))
        );
    }

    // Unless it leaves a hypothesis or a whole sample behind, one sample says as much as all do.
    if has_mean && !has_whole_sample && is_pointwise(goal, names::MEAN) {
        if hypotheses_about_object(given).next().is_none() && search.lemmas.is_empty() {
            return pointwise(search, goal, names::MEAN);
        }
        attempt!(
            failure,
            THE_REST,
            mostly(|| pointwise(search, goal, names::MEAN))
        );
    }
    if has_exponential_of_mean(claim) {
        attempt!(failure, HALF, as_two_laws(search, goal, claim, given));
    }
    if claim.relation != Relation::Equal {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_simpler_claims(search, goal, claim, given))
        );
    }

    attempt!(failure, HALF, by_arithmetic(search, goal));
    attempt!(failure, HALF, by_offered(search, goal, claim, given));
    if has_mean && has_whole_sample {
        attempt!(failure, HALF, pointwise(search, goal, names::MEAN));
    }
    if has_risks && (search.reductions.get() == 0 || !is_affine_in_risks(goal, claim)) {
        attempt!(failure, THE_REST, as_two_laws(search, goal, claim, given));
    }

    // The search over sums does not find the functions that tie risks to divergences.
    if !has_risks || pairs(&stated).is_empty() {
        attempt!(failure, HALF, by_data_processing(search, goal, claim));
        attempt!(failure, THE_REST, by_expanding(search, goal, claim, given));
    }
    Err(failure)
}

/// A divergence of the laws of the sample alone, or of the hypothesis, is at most that of both.
fn by_data_processing(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let (smaller, larger) = claim.ordered();
    let (Some(part), Some(whole @ (names::JOINT | names::PRIOR))) =
        (smaller.as_quantity(), larger.as_quantity())
    else {
        return Err(Stuck::default());
    };
    if ![names::SHIFT, names::MARGINAL].contains(&part) || smaller.children() != larger.children() {
        return Err(Stuck::default());
    }
    let divergence = larger.children()[0];
    by_derivation(search, goal, &|case| {
        by_marginals(search, case, whole, divergence, part == names::SHIFT)
    })
}

/// The exponential of an infinite mean may be finite, and Jensen's inequality by tangents then
/// fails.
fn has_exponential_of_mean(claim: &Comparison) -> bool {
    let mut parts = claim.sides().into_iter().flat_map(Expr::descendants);
    parts.any(|part| match part.as_call() {
        Some((Builtin::Real(Function::Exp), [inner])) => quantities([inner]).contains(&names::MEAN),
        _ => false,
    })
}

/// Two of the known orders have proofs of their own.
fn of_two_divergences(search: &Search, goal: &Goal, claim: &Comparison) -> Option<Found> {
    let of = |name: Quantity| name.of(Expr::divergence(Divergence::KL, []));
    let is = |smaller, larger| {
        claim.ordered() == (&of(smaller), &of(larger)) && claim.relation != Relation::Equal
    };
    if is(names::CONDITIONAL_INFO, names::INFO) {
        return Some(by_derivation(search, goal, &|case| {
            against_mixture(search, case)
        }));
    }

    // The chain rule.
    let middle = of(names::JOINT) + of(names::MARGINAL);
    is(names::JOINT, names::PRIOR).then(|| {
        let lemmas = vec![
            at_most(&middle, &of(names::PRIOR)),
            at_most(&of(names::JOINT), &middle),
        ];
        by_lemmas_with(
            search,
            goal,
            &CombinePlan::of(lemmas, [middle.clone()]),
            &|index, lemma| match index {
                0 => by_derivation(search, lemma, &|case| search.prove(case)),
                _ => by_arithmetic(search, lemma),
            },
        )
    })
}

/// The ways to derive an inequality from others about the same problem, the likeliest first.
fn by_simpler_claims(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let mut failure = Stuck::default();
    attempt!(failure, THE_REST, mostly(|| by_halves(search, goal, claim)));
    if let Some(middle) = without_spare_summands(goal, claim) {
        attempt!(failure, MOST, through(search, goal, claim, &middle));
    }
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

    // With the number of samples beside it, an information of them all gives way to one of each.
    let stated = quantities(claim.sides());
    let is_per_sample = stated.contains(&names::SAMPLE_SIZE)
        && [names::SAMPLE_INFO, names::SUPER_INFO]
            .iter()
            .any(|name| stated.contains(name));
    if !is_per_sample {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_change_of_measure(search, goal, claim, given))
        );
    }
    for lemma in orders(search, claim, given)
        .into_iter()
        .chain(by_name(goal, claim))
    {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_lowering(search, goal, claim, &lemma))
        );
    }

    attempt!(failure, THE_REST, mostly(|| by_jensen(search, goal, claim)));
    if is_per_sample {
        attempt!(
            failure,
            HALF,
            by_change_of_measure(search, goal, claim, given)
        );
    }
    for lemma in forgetting(claim) {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_lowering(search, goal, claim, &lemma))
        );
    }
    Err(failure)
}

/// Where a hypothesis says that there is no shift, `joint` compares the same laws as `info`.
fn without_shift(claim: &Comparison, given: &[Comparison]) -> Option<Comparison> {
    let says_no_shift = |hypothesis: &Comparison| {
        let sides = hypothesis.sides();
        sides.contains(&&Expr::integer(0))
            && sides
                .iter()
                .any(|side| side.as_quantity() == Some(names::SHIFT))
    };
    let mut parts = claim.ordered().1.parts().into_iter();
    let information = parts.find(|part| part.as_quantity() == Some(names::INFO))?;
    let joint = names::JOINT.of(information.children()[0].clone());
    given
        .iter()
        .any(says_no_shift)
        .then(|| at_most(&joint, information))
}

/// The larger side without each summand, at any depth, that the claim seems not to need. A bound from
/// a paper often has terms that only a statement with high probability needs.
fn without_spare_summands(goal: &Goal, claim: &Comparison) -> Option<Expr> {
    let (smaller, larger) = claim.ordered();
    let is_spare = |summand: &Expr| {
        let names = quantities([summand]);
        let is_idle = |name: &Quantity| [names::MARGINAL, names::SAMPLE_SIZE].contains(name);
        names.iter().all(is_idle) && summand.free_variables().is_empty()
    };
    let middle = without_summands(larger, &is_spare);

    let weaker = with_claim(goal, &at_most(smaller, &middle));
    (middle != *larger && !is_plainly_false(&weaker)).then_some(middle)
}

fn without_summands(expr: &Expr, is_spare: &dyn Fn(&Expr) -> bool) -> Expr {
    let mut kept = summands(expr);
    match kept.len() {
        _ if is_spare(expr) || !expr.is_operation() => expr.clone(),
        1 => expr.map_children(|child| without_summands(child, is_spare)),
        _ => {
            kept.retain(|summand| !is_spare(summand));
            total(
                kept.iter()
                    .map(|summand| without_summands(summand, is_spare)),
            )
        }
    }
}

/// The user's lemmas, also as they would be for one sample, and then the known orders.
fn orders(search: &Search, claim: &Comparison, given: &[Comparison]) -> Vec<Comparison> {
    let offered = search.offered.iter().flat_map(|lemma| lemma.claim.links());
    let offered = offered
        .filter(|lemma| lemma.relation != Relation::Equal && lemma.setting().has_structure());
    let for_sample = |part: &Expr| match part.as_quantity() {
        Some(names::MEAN) => part.children()[0].clone(),
        Some(names::GAP) => names::TEST_LOSS.value() - names::SAMPLE_LOSS.value(),
        _ => part.clone(),
    };
    let is_of_one = claim
        .sides()
        .iter()
        .any(|side| side.depends_on(names::MEAN.binds()));
    let offered = offered.map(|lemma| match is_of_one {
        true => lemma.map(|side| side.map_parts(&for_sample)),
        false => lemma.clone(),
    });
    let known = ORDER.map(|text| {
        Grammar::new([])
            .comparison(text)
            .expect("the table is well formed")
    });
    // An information of a sign gives no better bound on a risk than that of a sample.
    let has_sign = quantities([claim.ordered().0]).contains(&names::CONDITIONAL_INFO);
    let is_useful =
        |lemma: &Comparison| has_sign || lemma.left.as_quantity() != Some(names::CONDITIONAL_INFO);
    offered
        .chain(known.into_iter().filter(is_useful))
        .chain(of_updates(claim))
        .chain(without_shift(claim, given))
        .collect()
}

/// The gap is the gap in distribution plus `pp_gap`, which the terms in the shift must bound.
fn apart_from_shift(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let (smaller, larger) = claim.ordered();
    let is_of_shift = |piece: &Expr| pairs(&quantities([piece])) == [names::SHIFT];
    let (shifted, others): (Vec<Expr>, Vec<Expr>) =
        summands(larger).into_iter().partition(is_of_shift);
    let is_bounded = !shifted.is_empty()
        || given
            .iter()
            .any(|hypothesis| is_of_shift(&hypothesis.slacks()[0]));
    // This is how much the claim depends on μ.
    let difference = smaller.clone() - total(others.clone());
    let slopes = [names::GAP, names::PP_GAP, names::TEST_LOSS]
        .map(|risk| slope(&goal.region, &difference, &risk.value()));
    let weight = slopes
        .into_iter()
        .sum::<Option<Term>>()
        .filter(|weight| !weight.is_empty());
    let Some(weight) = weight.filter(|_| is_bounded && !quantities(&others).is_empty()) else {
        return Err(Stuck::default());
    };

    let between_laws = scaled(&weight, &names::PP_GAP.value());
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
    let kl = Expr::divergence(Divergence::KL, []);
    let (first, cumulant) = bounded(&|side| side.as_quantity() == Some(names::LOSS_CUMULANT))?;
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
