//! The conclusion of Lemma 3 for an arbitrary prior, which (34) does not imply.
//!
//! By duality, Λ(t ℓ̄) <= σ²t²/2 for all t says that gap <= sqrt(2σ² D_f(P‖Q_W × μ)) for all P ≪ Q.
//! By convex order the worst loss is 0 or 1, and by minimax two hypotheses are enough. That leaves
//! six numbers: the prior and the posterior of one hypothesis, and for each hypothesis the
//! probability of loss 1 under μ and under P.

use pinsker_error::Error;
use pinsker_evaluate::interval::{Estimate, Real};
use pinsker_evaluate::{
    Evaluator, Finding, Instance, ProblemShape, Refutation, Structure, Violation,
};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Claim, Comparison, Expr, Function, Range, Relation};
use pinsker_kernel::terms::Term;
use rug::Rational;

use super::formula::formula;
use super::sampling::{WORK, search};
use super::subject::Examined;
use crate::decide::{Grounds, Outcome};
use crate::notation;
use crate::search::refute::shrink;

/// Not names that a user can type, so they cannot clash with a parameter.
const UNKNOWNS: [&str; 6] = [
    "'prior",
    "'posterior",
    "'test0",
    "'test1",
    "'train0",
    "'train1",
];

pub(super) fn examine(subject: &Examined, second: &Term) -> Result<Outcome, Error> {
    let (generator, options) = (&subject.generator, subject.options);
    let statement = subject.without_abbreviations()?.with_claim(format!(
        "gap <= mean(prior(sqrt({}/(2*f2({generator})))))",
        generator.as_divergence()
    ));
    if let Some(proved) = subject.prove(statement.claim.clone(), 12 * WORK)? {
        return Ok(proved);
    }

    let mut parsed = notation::parse(&subject.without_abbreviations()?)?;
    let formula = formula(&subject.region, generator);
    let [prior, posterior, test0, test1, train0, train1] = UNKNOWNS.map(Expr::var);
    let not = |p: &Expr| Expr::integer(1) - p.clone();

    // The divergence is a sum over four cells: each hypothesis, with loss 1 and with loss 0.
    let cell = |p: Expr, q: Expr| q.clone() * formula.at(p / q);
    let row = |p: Expr, q: Expr, train: &Expr, test: &Expr| {
        cell(p.clone() * train.clone(), q.clone() * test.clone())
            + cell(p * not(train), q * not(test))
    };
    let divergence = row(posterior.clone(), prior.clone(), &train0, &test0)
        + row(not(&posterior), not(&prior), &train1, &test1);
    let gap = posterior.clone() * (test0 - train0) + not(&posterior) * (test1 - train1);
    let second = Expr::from(second);
    let claim = Comparison::new(
        gap,
        Relation::AtMost,
        Expr::call(Function::Sqrt, [divergence / (Expr::integer(2) * second)]),
    );

    let parameters = parsed.domain.ranges.len();
    parsed
        .domain
        .ranges
        .extend(UNKNOWNS.map(|name| (name.into(), Range::unit())));
    let (evidence, violation) = search(&claim, &parsed, 90, options)?;

    // The six numbers only suggest a problem. It is the claim about learning that is then
    // evaluated.
    let parsed = notation::parse(&statement)?;
    let (Some(violation), Claim::Compare(claim)) = (violation, &parsed.claim) else {
        return Ok(Outcome::new(&statement, &parsed, evidence));
    };

    let (values, unknowns) = violation.instance().variables.split_at(parameters);
    let evaluator = Evaluator::new(claim, &parsed.given, &parsed.domain)?;
    let simple = meter::within(5 * WORK, None, || in_small_fractions(&evaluator, values));
    let violation =
        simple.or_else(|| meter::aside(|| violation_at(&evaluator, &problem(values, unknowns))));
    let evidence = match violation {
        Some(violation) => {
            let violation = meter::within(WORK, None, || shrink(&evaluator, violation));
            let digits = options.value_digits();
            Grounds::Refuted(Refutation::new(&evaluator, &violation, digits))
        }
        None => Grounds::unknown("a likely counterexample could not be certified"),
    };
    Ok(Outcome::new(&statement, &parsed, evidence))
}

fn violation_at(evaluator: &Evaluator, problem: &Instance<Rational>) -> Option<Violation> {
    match evaluator.find(problem) {
        Ok(Finding::Violated { violation, .. }) => Some(violation),
        _ => None,
    }
}

/// A counterexample whose six numbers are halves, or else thirds or quarters.
fn in_small_fractions(evaluator: &Evaluator, parameters: &[Rational]) -> Option<Violation> {
    let fractions = [(0, 1), (1, 1), (1, 2), (1, 3), (2, 3), (1, 4), (3, 4)].map(Rational::from);
    for count in [3usize, 5, 7] {
        for index in 0..count.pow(6) {
            let digits = [0, 1, 2, 3, 4, 5].map(|place| index / count.pow(place) % count);
            let unknowns = digits.map(|digit| fractions[digit].clone());
            // Each hypothesis does better in training than in testing. The two may be swapped.
            let [prior, _, test0, test1, train0, train1] = &unknowns;
            if train0 >= test0 || train1 >= test1 || *prior > fractions[2] {
                continue;
            }
            let problem = problem(parameters, &unknowns);
            let margin = evaluator.estimate(&problem.map(Estimate::rational)).ok()?;
            if margin.is_some_and(|margin| margin.value + margin.error < 0.0)
                && let Some(violation) = violation_at(evaluator, &problem)
            {
                return Some(violation);
            }
        }
    }
    None
}

/// The learning problem with one sample in which the six numbers arise. The data are ordered so
/// that each hypothesis has loss 1 on an initial segment, and P is proportional to μ on each of its
/// two parts.
fn problem(parameters: &[Rational], unknowns: &[Rational]) -> Instance<Rational> {
    let [prior, posterior, test @ .., train0, train1] = unknowns else {
        unreachable!("there are six unknowns")
    };
    let not = |p: &Rational| 1u8 - p.clone();
    let least = test[0].clone().min(test[1].clone());
    let most = test[0].clone().max(test[1].clone());
    let mu = vec![least.clone(), most.clone() - least, not(&most)];
    let loses = |w: usize, z: usize| z == 0 || (z == 1 && test[w] > test[1 - w]);

    let joint = |w: usize, z: usize| {
        let (weight, train) = [(posterior.clone(), train0), (not(posterior), train1)][w].clone();
        let (p, q) = match loses(w, z) {
            true => (train.clone(), test[w].clone()),
            false => (not(train), not(&test[w])),
        };
        // A part that μ never produces has its mass under P on its outermost value.
        let share = match q.is_zero() {
            true => Rational::from(u8::from(z != 1)),
            false => mu[z].clone() / q,
        };
        weight * p * share
    };

    let nu: Vec<Rational> = (0..mu.len()).map(|z| joint(0, z) + joint(1, z)).collect();
    let mut algorithm = Vec::new();
    for (z, mass) in nu.iter().enumerate() {
        algorithm.push(match mass.is_zero() {
            // The algorithm never sees this value, so any row will do.
            true => vec![Rational::from(1), Rational::new()],
            false => vec![joint(0, z) / mass, joint(1, z) / mass],
        });
    }

    let mut loss = Vec::new();
    for w in 0..2 {
        loss.push(
            (0..mu.len())
                .map(|z| u8::from(loses(w, z)).into())
                .collect(),
        );
    }

    let marginals = [nu.clone(), mu.clone(), vec![prior.clone(), not(prior)]];
    let shape = ProblemShape {
        n: 1,
        values: mu.len(),
        hypotheses: 2,
        is_erm: false,
    };
    let rows = marginals.into_iter().chain(algorithm).chain(loss).collect();
    Instance::of_structure(parameters.to_vec(), Structure::Problem(shape), rows)
}
