//! Finds the statements that are in error: an operation that is undefined, or a generator that is
//! not one.

use pinsker_error::Error;
use pinsker_evaluate::interval::to_rug;
use pinsker_evaluate::{Evaluator, Finding, Instance, LocatedFault, Violation};
use pinsker_kernel::Region;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{
    ArgumentSet, Binder, Builtin, Claim, Comparison, Divergence, Domain, Expr, Form,
    GENERATOR_VARIABLE, Kind, LawTerm, OfPair, Operator, Parsed, Range, Relation, Setting,
    Statement,
};
use rug::Rational;

use super::decision::{Decision, try_proof};
use super::outcome::Grounds;
use crate::budget::HALF;
use crate::notation;
use crate::search::numeric::rational_roots;
use crate::search::refute::{Refuter, Stop, literals, shrink};

/// The work spent on each side condition.
const WORK: u64 = 400_000;

/// The instances at which a claim with binders is seen to be defined.
const SAMPLES: u64 = 40;

pub fn undefined_at(
    evaluator: &Evaluator,
    located: &LocatedFault,
    instance: &Instance<Rational>,
) -> Error {
    let error = Error::from(located.clone());
    if instance.numbers().next().is_none() {
        error
    } else {
        error.within(format!("at {}", instance.witness(&evaluator.domain)))
    }
}

/// The error with a caret under the `law(…)` that it is about, if it is about one.
pub fn pointing_at_law(error: Error, statement: &Statement, parsed: &Parsed) -> Error {
    let Error::Undefined { term, reason, .. } = error.innermost() else {
        return error;
    };
    let is_it = |part: &&Expr| {
        matches!(part.kind(), Kind::Form(Form::Bind(Binder::Law), _)) && part.to_string() == *term
    };
    let law = parsed.expressions().flat_map(Expr::descendants).find(is_it);

    let message = match &error {
        Error::Within { place, .. } => format!("{place}, this is {reason}"),
        _ => format!("this is {reason}"),
    };
    law.and_then(|law| notation::locate(statement, law, message))
        .map_or(error, Error::from)
}

/// A condition on a generator that could not be decided.
pub struct UnprovedCondition {
    pub reason: String,
    /// Whether no value can be trusted. Evaluation takes f(1) to be 0. It does not rely on
    /// convexity, but the search for a failure of that is blind to the points that an equation
    /// picks out.
    pub affects_value: bool,
}

enum SideCondition {
    Holds,
    Fails(Box<Evaluator>, Violation),
    Open,
}

impl Decision<'_> {
    /// A quick decision of another claim, on the same domain and with the hypotheses that apply to
    /// it.
    fn side_claim(
        &self,
        left: &Expr,
        relation: Relation,
        right: i64,
    ) -> Result<SideCondition, Error> {
        let claim = Comparison::new(left.clone(), relation, Expr::integer(right));
        if claim.setting().has_structure()
            || (claim.setting() == Setting::PAIR && self.parsed.setting().has_structure())
        {
            // The main search looks for these itself.
            return Ok(SideCondition::Open);
        }

        let given = self
            .parsed
            .given
            .iter()
            .filter(|hypothesis| hypothesis.setting().is_within(claim.setting()));
        let parsed = Parsed {
            claim: Claim::Compare(claim.clone()),
            domain: Domain::of_reals(self.parsed.domain.ranges.clone()),
            given: given.cloned().collect(),
        };

        // A proof settles it. Otherwise a short search may find where it fails.
        if try_proof(&parsed, WORK).is_ok() {
            return Ok(SideCondition::Holds);
        }
        let evaluator = Evaluator::new(&claim, &parsed.given, &parsed.domain)?;
        let mut refuter = Refuter::new(&evaluator, literals([left]), self.options.seed);
        let searched = meter::within(WORK, None, || {
            refuter.try_simplest()?;
            refuter.search(0)
        });
        match searched {
            Err(Stop::Violated(violation)) => {
                let violation = meter::within(WORK, None, || shrink(&evaluator, *violation));
                Ok(SideCondition::Fails(Box::new(evaluator), violation))
            }
            Err(Stop::Undefined(undefined)) => {
                let (located, instance) = *undefined;
                Err(undefined_at(&evaluator, &located, &instance))
            }
            Ok(()) | Err(Stop::Exhausted) => Ok(SideCondition::Open),
        }
    }

    /// Decides whether `value` stays in `range`, whose ends are whole numbers.
    fn within(&self, value: &Expr, range: &Range) -> Result<SideCondition, Error> {
        let mut outcome = SideCondition::Holds;
        for (end, [strict, weak]) in [
            (&range.lo, [Relation::Above, Relation::AtLeast]),
            (&range.hi, [Relation::Below, Relation::AtMost]),
        ] {
            let Some(end) = end else { continue };
            let bound = end.value.to_i64().unwrap_or(0);
            let relation = if end.closed { weak } else { strict };
            match self.side_claim(value, relation, bound)? {
                SideCondition::Holds => {}
                SideCondition::Open => outcome = SideCondition::Open,
                failure @ SideCondition::Fails(..) => return Ok(failure),
            }
        }
        Ok(outcome)
    }
}

/// Checks the weights of each mixture, and the parameters of each member of a family.
fn laws(decision: &Decision) -> Result<Option<UnprovedCondition>, Error> {
    let mut seen = Vec::new();
    let mut unproved = None;
    for law in decision.parsed.expressions().flat_map(Expr::laws) {
        if seen.contains(&law) {
            continue;
        }
        let refuse = |side: SideCondition, fault: String| match side {
            SideCondition::Fails(evaluator, at) => Err(Error::new(format!(
                "`{law}` is not a law: {fault}{}",
                place(&evaluator, &at)
            ))),
            side => Ok(side),
        };

        if let LawTerm::Family(family, parameters) = &law {
            for (value, range) in parameters.iter().zip(family.ranges()) {
                let side = decision.within(value, &range)?;
                refuse(side, format!("`{value}` is outside {range}"))?;
            }
        }

        if let LawTerm::Mixture(parts) = &law {
            let mut total = Expr::integer(0);
            for (weight, _) in parts {
                let side = decision.side_claim(weight, Relation::AtLeast, 0)?;
                refuse(side, format!("the weight `{weight}` is negative"))?;
                total = total + weight.clone();
            }
            let side = decision.side_claim(&total, Relation::Equal, 1)?;
            if let SideCondition::Open = refuse(side, "its weights do not sum to 1".into())? {
                let reason = format!("it could not be shown that the weights of `{law}` sum to 1");
                unproved = Some(UnprovedCondition {
                    reason,
                    affects_value: true,
                });
            }
        }

        seen.push(law);
    }
    Ok(unproved)
}

fn place(evaluator: &Evaluator, violation: &Violation) -> String {
    let witness = violation.instance().witness(&evaluator.domain).to_string();
    if witness.is_empty() {
        witness
    } else {
        format!(" at {witness}")
    }
}

/// Checks each law, each parameter against its range, and each `DF` for f(1) = 0 and convexity.
/// Returns a condition that could not be decided, if there is one.
pub fn divergences(decision: &Decision) -> Result<Option<UnprovedCondition>, Error> {
    let mut seen = Vec::new();
    let mut unproved = laws(decision)?;
    let of_generator = decision.parsed.claim.is_of_generator();

    for expr in decision.parsed.expressions().flat_map(Expr::descendants) {
        let Some((function, [argument])) = expr.as_call() else {
            continue;
        };
        if seen.contains(&expr) {
            continue;
        }
        seen.push(expr);

        if let Some(range) = function.parameter_range()
            && let SideCondition::Fails(evaluator, at) = decision.within(argument, &range)?
        {
            let (name, place) = (function.name(), place(&evaluator, &at));
            let reason = format!("the argument of `{name}` is outside {range}{place}");
            return Err(Error::not_a_divergence(expr, reason));
        }

        if function == Builtin::Divergence(Divergence::CUSTOM) && !of_generator {
            let found = match custom_generator(decision, expr, argument) {
                Ok(found) => found,
                Err(error @ Error::NotADivergence { .. }) => return Err(error),
                Err(error) => return Err(error.within(format!("`{expr}`"))),
            };
            // The latest condition is reported, unless only an earlier one affects the value.
            unproved = match (unproved, found) {
                (Some(old), Some(new)) if old.affects_value && !new.affects_value => Some(old),
                (old, new) => new.or(old),
            };
        }
    }
    Ok(unproved)
}

fn custom_generator(
    decision: &Decision,
    divergence: &Expr,
    generator: &Expr,
) -> Result<Option<UnprovedCondition>, Error> {
    // A condition that is refuted is an error. One that is undecided only keeps the claim from
    // being proved.
    let at_one = decision.side_claim(&generator.at(Expr::integer(1)), Relation::Equal, 0)?;
    if let SideCondition::Fails(evaluator, at) = &at_one {
        return Err(Error::not_a_divergence(
            divergence,
            format!("f(1) is not 0{}", place(evaluator, at)),
        ));
    }

    let given = decision
        .parsed
        .given
        .iter()
        .filter(|hypothesis| hypothesis.setting().is_real())
        .cloned()
        .collect();
    let parsed = Parsed {
        claim: Claim::Convex(generator.clone()),
        domain: Domain::of_reals(decision.parsed.domain.ranges.clone()),
        given,
    };
    let convexity = Decision {
        parsed: &parsed,
        ..*decision
    };

    match HALF.of_work_and_time(|| convexity.generator(generator, None))? {
        Grounds::Refuted(refutation) => Err(Error::not_a_divergence(
            divergence,
            format!(
                "f is not convex: it is above its chord midway between {}",
                refutation.witness()
            ),
        )),
        _ if !matches!(at_one, SideCondition::Holds) => Ok(Some(UnprovedCondition {
            affects_value: true,
            reason: format!("it could not be shown that `{generator}` is 0 at 1"),
        })),
        Grounds::Proved(_) => Ok(None),
        Grounds::NotApplicable(_) | Grounds::Open { .. } => {
            let variables = generator.free_variables();
            let has_parameter = variables.iter().any(|name| **name != *GENERATOR_VARIABLE);
            let is_equation = |hypothesis: &Comparison| {
                hypothesis.relation == Relation::Equal && hypothesis.whole_variable().is_none()
            };
            Ok(Some(UnprovedCondition {
                affects_value: has_parameter && parsed.given.iter().any(is_equation),
                reason: format!("it could not be shown that `{generator}` is convex"),
            }))
        }
    }
}

/// Adds to `found` the subexpressions outside generators, inner ones first.
fn operations(expr: &Expr, found: &mut Vec<Expr>) {
    let is_opaque = expr.as_call().is_some_and(|(function, _)| {
        function.takes_generator()
            || function.setting().has_structure()
            || function == Builtin::OfPair(OfPair::REVERSE)
    });
    if !is_opaque {
        for child in expr.children() {
            operations(child, found);
        }
    }
    if !found.contains(expr) {
        found.push(expr.clone());
    }
}

/// Looks for a point of the domain at which the statement is undefined.
pub fn definedness(decision: &Decision, evaluator: &Evaluator) -> Result<(), Error> {
    if !decision.parsed.setting().is_declared() {
        return undefined_among(decision, evaluator, decision.parsed.expressions());
    }

    // No side condition can be taken out from under a binder, so the whole claim is sampled.
    let mut refuter = Refuter::new(evaluator, Vec::new(), decision.options.seed).exhaustive();
    match meter::within(WORK, None, || refuter.sample(SAMPLES)) {
        Err(Stop::Undefined(undefined)) => Err(undefined_at(evaluator, &undefined.0, &undefined.1)),
        _ => Ok(()),
    }
}

/// The kernel has seen that a proved claim is defined, but it may have left hypotheses unused.
pub fn hypotheses(decision: &Decision, evaluator: &Evaluator) -> Result<(), Error> {
    let given = decision.parsed.given.iter();
    let sides = given.flat_map(Comparison::sides);
    undefined_among(decision, evaluator, sides)
}

fn undefined_among<'a>(
    decision: &Decision,
    evaluator: &Evaluator,
    expressions: impl Iterator<Item = &'a Expr>,
) -> Result<(), Error> {
    let region = Region::new(&decision.parsed.domain);
    // What the kernel can lower is defined on the whole domain, and needs no search.
    let mut all = Vec::new();
    for expr in expressions {
        if meter::within(WORK, None, || region.lower_extended(expr)).is_err() {
            operations(expr, &mut all);
        }
    }

    // A side condition may fail where a hypothesis does too, so the claim itself must be undefined
    // there.
    let confirm = |instance: &Instance<Rational>| match evaluator.find(instance) {
        Ok(Finding::Undefined(located)) => Err(undefined_at(evaluator, &located, instance)),
        _ => Ok(()),
    };
    // Says where `argument relation bound` fails, if such a place is found.
    let require =
        |argument: &Expr, relation, bound| match decision.side_claim(argument, relation, bound)? {
            SideCondition::Fails(side_evaluator, violation)
                if side_evaluator.layout == evaluator.layout =>
            {
                confirm(violation.instance())?;
                Ok::<_, Error>(Some(place(&side_evaluator, &violation)))
            }
            SideCondition::Fails(..) | SideCondition::Open | SideCondition::Holds => Ok(None),
        };

    let reals = decision.parsed.setting().is_real();
    for expr in all.iter().take(200) {
        if expr.free_variables().is_empty() && expr.setting().is_real() {
            continue;
        }

        // Each operation's own conditions are checked here. What is left is a divisor, which must
        // not be 0.
        let divisor = match expr.kind() {
            Kind::Call(Builtin::Real(function), arguments) => {
                let bounds: &[(Relation, i64)] = match function.arguments() {
                    ArgumentSet::Real => &[],
                    ArgumentSet::Positive if reals => &[(Relation::Above, 0)],
                    // A pair at which a logarithm meets 0 is left out, and is no error.
                    ArgumentSet::Positive | ArgumentSet::Nonnegative => &[(Relation::AtLeast, 0)],
                    ArgumentSet::Signed => &[(Relation::AtLeast, -1), (Relation::AtMost, 1)],
                    ArgumentSet::Probabilities => &[(Relation::AtLeast, 0), (Relation::AtMost, 1)],
                };
                for argument in arguments {
                    for &(relation, bound) in bounds {
                        require(argument, relation, bound)?;
                    }
                }
                None
            }
            Kind::Binary(Operator::Pow, base, exponent) => {
                let power = region.lower(exponent).ok().and_then(|term| term.as_rat());
                let is_whole = power.as_ref().is_some_and(|power| power.is_integer());
                if !is_whole {
                    require(base, Relation::AtLeast, 0)?;
                }
                let divides = power.is_some_and(|power| power.is_negative());
                if divides { Some(base) } else { None }
            }
            Kind::Binary(Operator::Div, _, divisor) => Some(divisor),
            Kind::Number(_)
            | Kind::Var(_)
            | Kind::Names(_)
            | Kind::Neg(_)
            | Kind::Binary(..)
            | Kind::Call(..)
            | Kind::Form(..) => None,
        };
        let Some(divisor) = divisor else { continue };
        if !reals || divisor.free_variables().is_empty() {
            continue;
        }

        // A search would hardly hit a root exactly, so the rational ones are tried.
        if let ([(var, _)], Ok(term)) = (&evaluator.domain.ranges[..], region.lower(divisor)) {
            let roots = meter::within(WORK, None, || rational_roots(&term, var, &region))
                .unwrap_or_default();
            for root in &roots {
                confirm(&Instance::point(vec![to_rug(root)]))?;
            }
        }

        // A box is connected, so a divisor that takes both signs is 0, or undefined, somewhere
        // between.
        if let Some(negative) = require(divisor, Relation::Above, 0)?
            && let Some(positive) = require(divisor, Relation::Below, 0)?
            && decision.parsed.given.is_empty()
        {
            return Err(Error::new(format!(
                "`{expr}` is undefined where `{divisor}` is 0: that is negative{negative}, and \
                 positive{positive}"
            )));
        }
    }
    Ok(())
}
