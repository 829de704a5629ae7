//! From a claim about random variables to one about real numbers, with what is known of these.

use serde::{Deserialize, Serialize};

use super::Subgoals;
use super::citation::{Citation, informed, slack};
use super::divergence::Generators;
use super::divergence::expand;
use super::shannon::{Extension, Replica};
use super::statement::{comparison, hypothesis, restated};
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Divergence, End, Expr, Function, GENERATOR_VARIABLE, Kind, LawTerm,
    Measure, Name, Operator, Pair, Range, Relation, Side, Subset, random_variables,
};
use crate::real::extended::Extended;
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// The sum of some of the measures is that of the informations in `by`, so it is nonnegative. It
/// stays so when multiples of hypotheses are added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inequality {
    pub sum: Vec<(Rat, Name)>,
    pub by: Vec<(Rat, Measure)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plus: Vec<(Rat, usize)>,
}

/// A lemma about P and Q, for the two laws that the information I(A;B|C) compares. If it has K(P)
/// and K(Q), these are the laws of I(A;Z|C), where Z is `processed` from B and C.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OfInformation {
    pub citation: Citation,
    pub of: Measure,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub processed: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Abstraction {
    /// The new variables, and what each stands for.
    pub measures: Vec<(Name, Measure)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<Replica>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inequalities: Vec<Inequality>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<OfInformation>,
    /// The hypotheses that the last goal has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<usize>,
    /// Whether the last goal is told that no divisor is 0, and not only those that are one measure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub divisors: bool,
}

pub fn entropies(goal: &Goal, step: &Abstraction) -> Subgoals {
    let (claim, given, parameters) = (comparison(goal)?, goal.as_statement()?.1, &goal.region);
    ensure(
        !parameters.has_symbols() && parameters.range(GENERATOR_VARIABLE).is_err(),
        Rejection::AlreadyApplied,
    )?;
    let sides = given.iter().chain([claim]).flat_map(Comparison::sides);
    let variables = random_variables(sides).map_err(Rejection::IllFormed)?;
    let names = Names {
        parameters,
        variables: &variables,
        measures: &step.measures,
    };
    let (mut region, mut goals) = names.region()?;
    let natural = region.clone();

    let extension = Extension::new(&variables, &step.copies)?;
    for Inequality { sum, by, plus } in &step.inequalities {
        let (mut term, mut measures) = (Term::zero(), Vec::new());
        for (weight, name) in sum {
            let found = step.measures.iter().find(|(known, _)| known == name);
            let (_, measure) = found.ok_or_else(|| Rejection::NotAMeasure(name.clone()))?;
            measures.push((weight.clone(), measure));
            term = term + Term::var(name).scaled(weight);
        }
        extension.check(&measures, by)?;
        for (weight, index) in plus {
            let (slack, signs) = slack(&natural, &names.comparison(hypothesis(goal, *index)?)?)?;
            ensure(
                signs == Signs::ZERO || !weight.is_negative(),
                Rejection::NegativeWeight,
            )?;
            term = term + slack.scaled(weight);
        }
        region = region.knowing(&term, Signs::NONNEGATIVE, false)?;
    }

    for OfInformation {
        citation,
        of,
        processed,
    } in &step.cites
    {
        let cited = citation.instance(goal)?;
        ensure(!of.with.is_empty(), Rejection::LemmaNotOfAnInformation)?;
        let output = Measure {
            with: processed.clone(),
            ..of.clone()
        };
        let at_laws = |stated: &Comparison| stated.try_map(|side| names.of_laws(side, of, &output));
        goals.push(cited.lemma);
        if !processed.is_empty() {
            // Then Z is drawn from B and C by one channel, under both laws.
            let condition = [&of.with[..], &of.given].concat();
            let leak = Measure {
                given: condition,
                divergence: None,
                ..output.clone()
            }
            .written();
            names.key(&output)?;
            goals.push(restated(
                parameters,
                &Comparison::new(leak, Relation::AtMost, Expr::integer(0)),
                given.clone(),
            ));
        }
        for condition in &cited.conditions {
            goals.push(Goal::statement(
                &region,
                Claim::Compare(at_laws(condition)?),
            ));
        }
        region = informed(&region, &at_laws(&cited.claim)?)?;
    }

    // A joint law at which the claim divides by zero does not count.
    let claim = names.comparison(claim)?;
    for part in claim.left.descendants().chain(claim.right.descendants()) {
        let Kind::Binary(Operator::Div, _, divisor) = part.kind() else {
            continue;
        };
        let is_measure = |name: &Name| step.measures.iter().any(|(measure, _)| measure == name);
        match divisor.kind() {
            Kind::Var(name) if is_measure(name) => {
                region = region.narrowed(name, &Range::positive())
            }
            _ if step.divisors && divisor.free_variables().iter().any(is_measure) => {
                region = apart_from_zero(region, divisor)?;
            }
            _ => {}
        }
    }
    let kept = step
        .kept
        .iter()
        .map(|&index| names.comparison(hypothesis(goal, index)?));
    goals.push(restated(&region, &claim, kept.collect::<Result<_, _>>()?));
    Ok(goals)
}

/// Assumes that an expression is not 0. Then neither is a factor of it, the argument of a root, or
/// an argument of a minimum of nonnegative numbers.
fn apart_from_zero(region: Region, expr: &Expr) -> Result<Region, Rejection> {
    let is_nonnegative = |part: &Expr| {
        let term = region.read(part);
        term.is_ok_and(|term| region.is_nonpositive(&-term))
    };
    let is_inherited = match expr.kind() {
        Kind::Binary(Operator::Mul, ..) | Kind::Call(Builtin::Real(Function::Sqrt), _) => true,
        Kind::Call(Builtin::Real(Function::Min), parts) => parts.iter().all(is_nonnegative),
        _ => false,
    };

    if is_inherited {
        expr.children()
            .into_iter()
            .try_fold(region, apart_from_zero)
    } else if is_nonnegative(expr) && !expr.free_variables().is_empty() {
        region.assuming(&region.read(expr)?, Signs::POSITIVE)
    } else {
        Ok(region)
    }
}

struct Names<'a> {
    parameters: &'a Region,
    variables: &'a [Name],
    measures: &'a [(Name, Measure)],
}

impl Names<'_> {
    /// With the convexity of each generator, on which the ranges rest.
    fn region(&self) -> Result<(Region, Vec<Goal>), Rejection> {
        let (mut region, mut generators) =
            (self.parameters.clone(), Generators::on(self.parameters));
        for (name, measure) in self.measures {
            ensure_well_formed(&measure.written())?;
            self.key(measure)?;
            let mut range = Range::nonnegative();
            if let Some(divergence) = &measure.divergence {
                // The joint law is 0 wherever the other is, so only f(0+) could make it infinite.
                let generator = generators.generator(divergence, Pair::USUAL)?;
                let at_zero = self
                    .parameters
                    .generator_limit(&generator.term, Side::Lower)?;
                ensure(
                    matches!(at_zero, Extended::Finite(_)),
                    Rejection::MayBeInfinite(measure.written()),
                )?;
                range.hi = generator.bound(self.parameters)?.map(|value| End {
                    value,
                    closed: true,
                });
            }
            ensure(**name != *GENERATOR_VARIABLE, Rejection::CapturesRatio)?;
            region = region.extended(name, range)?;
        }
        Ok((region, generators.convexity()))
    }

    fn key(&self, measure: &Measure) -> Result<([Subset; 3], Expr), Rejection> {
        let key = measure.key(self.variables);
        key.ok_or_else(|| Rejection::OfOtherVariables(measure.written()))
    }

    fn variable(&self, measure: &Measure) -> Result<Expr, Rejection> {
        let mut measure = measure.clone();
        measure
            .divergence
            .take_if(|divergence| *divergence == Expr::divergence(Divergence::KL, []));
        let measure = &measure;
        let key = self.key(measure)?;
        let found = self
            .measures
            .iter()
            .find(|(_, measure)| self.key(measure).is_ok_and(|measure| measure == key));
        let (name, _) = found.ok_or_else(|| Rejection::NotAbstracted(measure.written()))?;
        Ok(Expr::var(name))
    }

    /// For a name of a pair, at the laws that an information compares.
    fn between(&self, name: &Expr, groups: &Measure) -> Result<Expr, Rejection> {
        expand(self.parameters, name, &mut |divergence| {
            self.variable(&Measure {
                divergence: Some(divergence.clone()),
                ..groups.clone()
            })
        })
    }

    fn comparison(&self, stated: &Comparison) -> Result<Comparison, Rejection> {
        stated.try_map(|side| self.expression(side))
    }

    fn expression(&self, expr: &Expr) -> Result<Expr, Rejection> {
        match expr.as_measure() {
            _ if expr.setting().is_real() => Ok(expr.clone()),
            Some(measure) => {
                let name = measure
                    .divergence
                    .clone()
                    .unwrap_or(Expr::divergence(Divergence::KL, []));
                self.between(&name, &measure)
            }
            None if expr
                .as_call()
                .is_some_and(|(name, _)| !name.setting().is_real()) =>
            {
                Err(Rejection::NotOfRandomVariables(expr.clone()))
            }
            None => expr.try_map_children(|child| self.expression(child)),
        }
    }

    /// A side of a lemma, with the laws of `input` for P and Q, and those of `output` for their
    /// images.
    fn of_laws(&self, side: &Expr, input: &Measure, output: &Measure) -> Result<Expr, Rejection> {
        let pair = ["P", "Q"].map(LawTerm::named);
        let images = pair
            .clone()
            .map(|law| LawTerm::Through("K".into(), Box::new(law)));
        expand(self.parameters, side, &mut |leaf| match leaf.as_between() {
            Some((name, laws)) if laws == pair => self.between(name, input),
            Some((name, laws)) if laws == images && !output.with.is_empty() => {
                self.between(name, output)
            }
            _ => Err(Rejection::NotAnInformation(leaf.clone())),
        })
    }
}
