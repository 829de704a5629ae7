//! A difference of two risks against a divergence: through the total variation, or through a
//! moment of the loss.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Binding, Builtin, Comparison, Expr, Function, Kind, Operator, Quantity, Range,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Instantiation, LemmaAt, Step};

use super::combining::{
    CombinePlan, at_most, by_lemmas, by_lemmas_with, by_plan, replaced, scaled, slope,
};
use super::gathered::{by_one_term, pointwise, pointwise_then, under_root};
use crate::budget::THE_REST;
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::by_derivation;
use crate::search::prove::tables::derive::{
    Spread, by_cumulant, by_variance, by_variation, given_hypothesis,
};

pub const RISKS: [Quantity; 5] = [
    names::GAP,
    names::PP_GAP,
    names::TRAIN_LOSS,
    names::TEST_LOSS,
    names::SAMPLE_LOSS,
];

const SPREADS: [Quantity; 3] = [
    names::LIPSCHITZ_IN_DATA,
    names::LIPSCHITZ_IN_HYPOTHESIS,
    names::LOSS_SPREAD,
];

pub fn quantities<'a>(sides: impl IntoIterator<Item = &'a Expr>) -> Vec<Quantity> {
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
pub fn pairs(names: &[Quantity]) -> Vec<Quantity> {
    Vec::from_iter(
        names
            .iter()
            .copied()
            .filter(|name| name.binds() == Binding::Pair),
    )
}

/// A claim that has one name for two laws, and a multiple of the difference of their risks.
struct Shape<'a> {
    claim: &'a Comparison,
    stated: Vec<Quantity>,
    name: Quantity,
    /// The difference of the two risks, and its slope on the smaller side.
    difference: Expr,
    slope: Term,
}

impl Shape<'_> {
    fn of<'a>(goal: &Goal, claim: &'a Comparison, given: &[Comparison]) -> Option<Shape<'a>> {
        let (stated, (smaller, larger)) = (quantities(claim.sides()), claim.ordered());
        let mut compared = pairs(&stated);
        if compared.is_empty() {
            compared = pairs(&quantities(given.iter().flat_map(Comparison::sides)));
        }
        let [name] = compared[..] else {
            return None;
        };
        let has_all_samples = [names::GAP, names::TRAIN_LOSS, names::MEAN]
            .iter()
            .any(|name| stated.contains(name));
        let gap = match has_all_samples {
            true => names::GAP.value(),
            false => names::TEST_LOSS.value() - names::SAMPLE_LOSS.value(),
        };

        let excess = match smaller.kind() {
            Kind::Binary(Operator::Pow, risk, _) if stated.contains(&names::LOSS_VARIANCE) => {
                risk.clone()
            }
            _ => smaller.clone() - larger.clone(),
        };
        let slope_in = |risk: Quantity| slope(&goal.region, &excess, &risk.value());
        let (difference, slope) = match name {
            names::SHIFT => (names::PP_GAP.value(), slope_in(names::PP_GAP)?),
            names::JOINT | names::PRIOR => {
                (gap, slope_in(names::TEST_LOSS)? + slope_in(names::GAP)?)
            }
            _ => (
                gap - names::PP_GAP.value(),
                slope_in(names::TEST_LOSS)? + slope_in(names::GAP)?,
            ),
        };
        (!slope.is_empty()).then_some(Shape {
            claim,
            stated,
            name,
            difference,
            slope,
        })
    }

    fn spread(&self) -> Spread {
        SPREADS
            .into_iter()
            .find(|constant| self.stated.contains(constant))
    }

    /// The multiple of the total variation that bounds the difference.
    fn variation(&self) -> Expr {
        let mut bound = self.name.of(Expr::divergence(names::TV, []));
        if let Some(constant) = self.spread() {
            bound = constant.value() * bound;
        }

        // The laws of a sign, or of a prior, compare a change in the loss, whose range is 2.
        let of_loss = [
            names::JOINT,
            names::INFO,
            names::POSTERIOR,
            names::SHIFT,
            names::SAMPLE_INFO,
        ];
        if self.stated.contains(&names::MEAN) {
            bound = names::MEAN.of(bound);
        }
        match of_loss.contains(&self.name) {
            true => bound,
            false => Expr::integer(2) * bound,
        }
    }

    fn divergence(&self) -> Option<&Expr> {
        let mut parts = self.claim.parts().into_iter();
        parts.find(|part| part.as_quantity() == Some(self.name))
    }
}

pub fn by_change_of_measure(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    if let Some(found) = by_root(search, goal, claim) {
        return found;
    }
    let shape = Shape::of(goal, claim, given).ok_or_else(Stuck::default)?;
    let mut failure = Stuck::default();
    let is_of_one_pair = [names::JOINT, names::PRIOR, names::SHIFT].contains(&shape.name)
        && !shape.stated.contains(&names::MEAN);

    let cumulant = claim
        .parts()
        .into_iter()
        .find(|part| part.as_quantity() == Some(names::LOSS_CUMULANT));
    if let Some(cumulant) = cumulant.filter(|_| is_of_one_pair) {
        let tilt = goal.region.lower(cumulant.children()[0])?;
        return by_derivation(search, goal, &|case| {
            by_cumulant(search, case, shape.name, &tilt)
        });
    }
    if shape.stated.contains(&names::LOSS_VARIANCE) {
        return through_variance(search, goal, &shape);
    }
    if shape.name == names::PRIOR && is_of_one_pair {
        attempt!(
            failure,
            THE_REST,
            mostly(|| through_conditional_laws(search, goal, &shape))
        );
    }
    attempt!(failure, THE_REST, through_variation(search, goal, &shape));
    Err(failure)
}

/// A square of the risks is bounded through its root.
fn by_root(search: &Search, goal: &Goal, claim: &Comparison) -> Option<Found> {
    let (smaller, larger) = claim.ordered();
    let Kind::Binary(Operator::Pow, risk, exponent) = smaller.kind() else {
        return None;
    };
    let is_of_risks = quantities([risk]).iter().all(|name| RISKS.contains(name));
    let has_variance = quantities([larger]).contains(&names::LOSS_VARIANCE);
    (*exponent == Expr::integer(2) && is_of_risks && !has_variance && !risk.is_number()).then(
        || {
            let root = Expr::call(Function::Sqrt, [larger.clone()]);
            let lemmas = vec![at_most(&Expr::call(Function::Abs, [risk.clone()]), &root)];
            by_lemmas(
                search,
                goal,
                &CombinePlan::of(lemmas, [risk.clone(), larger.clone()]),
            )
        },
    )
}

fn through_variation(search: &Search, goal: &Goal, shape: &Shape) -> Found {
    let (smaller, larger) = shape.claim.ordered();
    let size = goal.region.abs(&shape.slope)?;
    let sign = goal
        .region
        .quotient(&shape.slope, &size)?
        .as_rat()
        .ok_or_else(Stuck::default)?;
    let (difference, bound) = (
        scaled(&sign.clone().into(), &shape.difference),
        shape.variation(),
    );

    // The bound on the range holds on the support alone, and so where the larger side is finite.
    let mut base = at_most(&difference, &bound);
    if shape.spread() == Some(names::LOSS_SPREAD) {
        base.right = base.right + Expr::integer(0) * larger.clone();
    }
    let of_base = |lemma: &Goal| match shape.name {
        _ if shape.stated.contains(&names::MEAN) => pointwise(search, lemma, names::MEAN),
        names::JOINT
        | names::PRIOR
        | names::SHIFT
        | names::INFO
        | names::POSTERIOR
        | names::CONDITIONAL_INFO => {
            let derive =
                |case: &Goal| by_variation(search, case, shape.name, shape.spread(), &sign);
            by_derivation(search, lemma, &derive)
        }
        names::LOSS_INFO => by_axiom_on_difference(search, lemma, shape),
        _ if lemma == goal => Err(Stuck::default()),
        _ => search.prove(lemma),
    };
    if *larger == bound && size == Term::one() {
        return of_base(goal);
    }

    // With no risk left, the rest is a claim about two laws.
    let without_risks = |side: &Expr| {
        let is_risk = |part: &Expr| part.as_quantity().is_some_and(|name| RISKS.contains(&name));
        side.map_parts(&|part| {
            if is_risk(part) {
                Expr::integer(0)
            } else {
                part.clone()
            }
        })
    };
    let mut rest = at_most(&scaled(&size, &bound), &without_risks(larger));
    let mut whole = vec![larger.clone()];
    if *larger == rest.left {
        whole.clear();
    }
    if *larger != rest.right
        || quantities([smaller])
            .iter()
            .any(|name| !RISKS.contains(name))
        || goal
            .region
            .lower(&without_risks(smaller))
            .is_ok_and(|constant| !constant.is_empty())
    {
        rest.left = rest.left + without_risks(smaller);
        whole.clear();
    }

    let plan = CombinePlan::of(vec![rest.clone(), base], whole);
    by_lemmas_with(search, goal, &plan, &|index, lemma| match index {
        0 if shape.stated.contains(&names::MEAN) => search.prove(lemma),
        0 => by_one_term(search, lemma, &rest),
        _ => of_base(lemma),
    })
}

fn by_axiom_on_difference(search: &Search, goal: &Goal, shape: &Shape) -> Found {
    let size = Expr::call(Function::Abs, [shape.difference.clone()]);
    let plan = CombinePlan::of(
        vec![at_most(&size, &shape.variation())],
        [shape.difference.clone()],
    );
    by_lemmas(search, goal, &plan)
}

/// The quadratic form a² χ² - 2abG + b² V is not negative. At a = V + G² and b = G (χ² + 1) it has
/// the sign of V χ² - G².
fn through_variance(search: &Search, goal: &Goal, shape: &Shape) -> Found {
    let square = |expr: &Expr| expr.clone().pow(Expr::integer(2));
    let (gap, variance) = (&shape.difference, names::LOSS_VARIANCE.value());
    let mut divergence = shape.name.of(Expr::divergence(names::CHI2, []));
    let has_mean = shape.stated.contains(&names::MEAN);
    if has_mean {
        divergence = names::MEAN.of(divergence);
    }
    if !shape.claim.parts().contains(&&divergence) {
        return Err(Stuck::default());
    }
    let squared = at_most(&square(gap), &(variance.clone() * divergence.clone()));
    let whole = [gap.clone()];
    if *shape.claim != squared {
        return by_lemmas_with(
            search,
            goal,
            &CombinePlan::of(vec![squared.clone()], whole),
            &|_, lemma| {
                through_variance(
                    search,
                    lemma,
                    &Shape {
                        claim: &squared,
                        stated: shape.stated.clone(),
                        difference: gap.clone(),
                        slope: Term::one(),
                        ..*shape
                    },
                )
            },
        );
    }

    let [a, b] = ["a", "b"].map(|stem| goal.region.fresh(stem));
    let values = [
        variance.clone() + square(gap),
        gap.clone() * (divergence.clone() + Expr::integer(1)),
    ];
    let at = [&a, &b].into_iter().zip(values);
    let at = at.map(|(var, value)| Instantiation {
        var: var.clone(),
        range: Range::default(),
        value,
    });
    let lemma = at_most(
        &(Expr::integer(2) * Expr::var(&a) * Expr::var(&b) * gap.clone()),
        &(square(&Expr::var(&a)) * divergence + square(&Expr::var(&b)) * variance),
    );

    let plan = CombinePlan {
        instance: Some(LemmaAt {
            lemma: lemma.clone(),
            at: at.collect(),
        }),
        ..CombinePlan::of(Vec::new(), whole)
    };
    let weights = [&a, &b].map(Term::var);
    let derive = |subgoal: &Goal| {
        by_derivation(search, subgoal, &|case| {
            by_variance(search, case, shape.name, &weights)
        })
    };
    let of_lemma = |_, subgoal: &Goal| match has_mean {
        true => pointwise_then(search, subgoal, names::MEAN, &derive),
        false => derive(subgoal),
    };
    by_plan(search, goal, &plan, &of_lemma, &|reals| {
        without_cofactor(search, reals)
    })
}

/// The fact is the slack of G² <= V χ² times V + G² (χ² + 2), which is positive unless G is 0.
fn without_cofactor(search: &Search, goal: &Goal) -> Found {
    let (square, product) = goal.as_statement()?.0.links()[0].ordered();
    let ([gap, _], [variance, divergence]) = (&square.children()[..], &product.children()[..])
    else {
        return Err(Stuck::at(goal));
    };
    let cofactor =
        (*variance).clone() + square.clone() * ((*divergence).clone() + Expr::integer(2));
    let divide = Step::Factor {
        factor: Expr::integer(1) / cofactor,
        power: 1,
    };

    let cases = Step::Trichotomy {
        term: (*gap).clone(),
    };
    search.by_all(goal, Step::Subtract, &|slack| {
        search.by_all(slack, cases.clone(), &|case| {
            search
                .by(case, divide.clone())
                .or_else(|_| search.prove(case))
        })
    })
}

/// For G <= sqrt(k D): 2sG - s² <= k D for every s, and so for s = G.
fn through_conditional_laws(search: &Search, goal: &Goal, shape: &Shape) -> Found {
    let larger = shape.claim.ordered().1;
    let (Some(square), Some(part)) = (under_root(larger), shape.divergence()) else {
        return Err(Stuck::default());
    };
    let divergence = part.children()[0];
    let order = match divergence.as_call() {
        Some((Builtin::Divergence(names::H2), _)) => Expr::rational(&Rat::HALF),
        Some((Builtin::Divergence(names::CHI2), _)) => Expr::integer(2),
        Some((Builtin::Divergence(names::ALPHA), [order])) => order.clone(),
        _ => return Err(Stuck::default()),
    };

    let (var, two) = (goal.region.fresh("s"), || Expr::integer(2));
    let (point, gap) = (Expr::var(&var), &shape.difference);
    let lemma = at_most(
        &(two() * point.clone() * gap.clone() - point.pow(two())),
        square,
    );
    let at = vec![Instantiation {
        var: var.clone(),
        range: Range::default(),
        value: gap.clone(),
    }];
    let plan = CombinePlan {
        instance: Some(LemmaAt {
            lemma: lemma.clone(),
            at,
        }),
        ..CombinePlan::of(Vec::new(), [gap.clone(), square.clone()])
    };

    let (bound, point) = (replaced(square, part, divergence), Term::var(&var));
    by_lemmas_with(search, goal, &plan, &|_, subgoal| {
        by_derivation(search, subgoal, &|case| {
            given_hypothesis(search, case, &bound, &order, &point)
        })
    })
}
