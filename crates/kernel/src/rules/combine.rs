//! From a claim about an object to one about real numbers, with lemmas about that same object.

use serde::{Deserialize, Serialize};

use super::Subgoals;
use super::citation::{informed, slack};
use super::extent::Extents;
use super::real::generalise::Instantiation;
use super::statement::{comparison, hypothesis, restated};
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Expr, Function, GENERATOR_VARIABLE, Kind, Name, Object, Operator,
    Relation, Setting, check_scopes_of_goal,
};
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Combination {
    /// The new variables, and what each stands for.
    pub terms: Vec<(Name, Expr)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hypotheses: Vec<usize>,
    /// Each has the variables and the hypotheses of the goal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lemmas: Vec<Comparison>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<LemmaAt>,
}

/// A lemma that has more real variables. It is used at values that the terms give.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LemmaAt {
    pub lemma: Comparison,
    pub at: Vec<Instantiation>,
}

/// The last goal covers the instances at which every term is finite. At any other, the claim
/// holds with an infinite side: a term is finite by its form, or takes a side to infinity, or is
/// the smaller side of a hypothesis or a lemma whose other terms are finite.
pub fn combine(goal: &Goal, step: &Combination) -> Subgoals {
    let (claim, given, parameters) = (comparison(goal)?, goal.as_statement()?.1, &goal.region);
    ensure(!parameters.has_symbols(), Rejection::NotTheTypedStatement)?;
    let mut facts = Vec::new();
    for &index in &step.hypotheses {
        facts.push(hypothesis(goal, index)?.clone());
    }
    let setting: Setting = given
        .iter()
        .chain([claim])
        .map(Comparison::setting)
        .collect();
    let read = |expr: &Expr| read(parameters, setting, expr);
    let lemmas = step.lemmas.iter().map(|lemma| lemma.try_map(read));
    let lemmas = lemmas.collect::<Result<Vec<_>, _>>()?;
    let terms = step
        .terms
        .iter()
        .map(|(name, term)| Ok((name.clone(), read(term)?)));
    let terms = Terms(terms.collect::<Result<_, Rejection>>()?);

    // What stands in the claim or in a hypothesis has a value, at an instance that counts. Of real
    // numbers alone, every instance counts.
    let stated = terms.in_all(facts.iter().chain([claim]).filter(|_| !setting.is_real()));
    // The proof of a lemma shows that nothing in it is in error.
    let checked = terms.in_all(lemmas.iter());
    let is_weak = matches!(claim.relation, Relation::AtMost | Relation::AtLeast);
    let (mut extents, mut region) = (Extents::new(parameters, given), parameters.clone());
    // The terms that may be infinite, and those of them that are yet to be bounded.
    let (mut rising, mut unbounded) = (Vec::new(), Vec::new());
    for (name, term) in &terms.0 {
        let extent = extents.of(term)?;
        ensure(
            !extent.falls
                && (!extent.has_gaps || stated.contains(&term))
                && (!extent.may_err || checked.contains(&term)),
            Rejection::MayHaveNoValue(term.clone()),
        )?;
        rising.extend(extent.rises.then_some(term));
        let is_bounded = |fact: &Comparison| terms.within(fact.ordered().0).contains(&term);
        let settles_claim = extent.rises
            && is_weak
            && (extents.rises_with(claim.ordered().1, term)?
                || (!facts.iter().chain(&lemmas).any(is_bounded)
                    && falls_with(&mut extents, claim.ordered().0, term)?));
        if extent.rises && !settles_claim {
            unbounded.push(term);
        }
        ensure(**name != *GENERATOR_VARIABLE, Rejection::CapturesRatio)?;
        let mut range = extent.signs.join(Signs::POSITIVE).range();
        if let Some((Builtin::Quantity(quantity), [])) = term.as_call()
            && let Some((listed, _)) = quantity.entry().range()
        {
            range = range.meet(&listed);
        }
        region = region.extended(name, range)?;
    }
    let named = claim.try_map(|side| terms.named(side))?;
    if rising.len() > unbounded.len() {
        // Where a term is infinite, the claim must still be in no error. A fact about a term that
        // may be infinite is not known to help there.
        let is_of_finite = |fact: &&Comparison| {
            !terms
                .in_all([*fact].into_iter())
                .iter()
                .any(|term| rising.contains(term))
        };
        let mut sure = region.clone();
        for fact in facts.iter().chain(&lemmas).filter(is_of_finite) {
            sure = informed(&sure, &fact.try_map(|side| terms.named(side))?)?;
        }
        slack(&sure, &named)?;

        // That covers the finite values. It passes to the infinite ones by continuity.
        let is_infinite = |term: &&Expr| rising.contains(term) && !unbounded.contains(term);
        let reaches_infinity = |expr: &Expr| terms.within(expr).iter().any(is_infinite);
        for side in claim.sides() {
            ensure_continuous(side, &terms, &reaches_infinity)?;
            if setting.is_real() && reaches_infinity(side) {
                ensure(
                    !extents.of(side)?.has_gaps,
                    Rejection::NoValueAtInfinity(side.clone()),
                )?;
            }
        }
    }
    for (index, fact) in facts.iter().chain(&lemmas).enumerate() {
        let (smaller, larger) = fact.ordered();
        let may_be_infinite = || Rejection::FactMayBeInfinite(Box::new(Comparison::clone(fact)));
        ensure(
            !terms
                .within(larger)
                .iter()
                .any(|term| unbounded.contains(term)),
            may_be_infinite(),
        )?;
        for term in terms.within(smaller) {
            // A hypothesis has a value. A lemma may have none, and then it bounds nothing.
            let is_bounded =
                term == smaller || (index < facts.len() && extents.rises_with(smaller, term)?);
            ensure(is_bounded || !unbounded.contains(&term), may_be_infinite())?;
            unbounded.retain(|other| *other != term);
        }
        region = informed(&region, &fact.try_map(|side| terms.named(side))?)?;
    }
    if let Some(term) = unbounded.first() {
        return Err(Rejection::MayBeInfinite((*term).clone()));
    }
    let mut goals = extents.convexity();
    goals.extend(
        lemmas
            .iter()
            .map(|lemma| restated(parameters, lemma, given.clone())),
    );

    // These facts are of use only where every term is finite.
    for LemmaAt { lemma, at } in &step.instances {
        let (mut wider, mut values) = (parameters.clone(), Vec::new());
        for Instantiation { var, range, value } in at {
            region.ensure_new(var)?;
            ensure(**var != *GENERATOR_VARIABLE, Rejection::CapturesRatio)?;
            wider = wider.extended(var, range.clone())?;
            region.require_within(&region.read(value)?, range)?;
            values.push((var.clone(), value.clone()));
        }

        let lemma = lemma.try_map(|side| self::read(&wider, setting, side))?;
        goals.push(restated(&wider, &lemma, given.clone()));
        let fact = lemma.try_map(|side| terms.named(side))?;
        region = informed(&region, &fact.substitute(&values))?;
    }
    goals.push(Goal::statement(&region, Claim::Compare(named)));
    Ok(goals)
}

/// Whether a side is -inf, or has no value, wherever the term is +inf.
fn falls_with(extents: &mut Extents, side: &Expr, term: &Expr) -> Result<bool, Rejection> {
    let Kind::Binary(Operator::Sub, rest, subtracted) = side.kind() else {
        return Ok(false);
    };
    Ok(extents.rises_with(subtracted, term)? || falls_with(extents, rest, term)?)
}

/// Refuses an operation that may jump, or leave its domain, as a term tends to infinity.
fn ensure_continuous(
    expr: &Expr,
    terms: &Terms,
    reaches_infinity: &dyn Fn(&Expr) -> bool,
) -> Result<(), Rejection> {
    if terms.find(expr).is_some() || !reaches_infinity(expr) {
        return Ok(());
    }
    let operands = expr.children();
    let may_jump = match expr.kind() {
        // The domain of the lower branch of W is open at 0.
        Kind::Call(Builtin::Real(Function::LambertWm1 | Function::Floor), _) => true,
        // These jump where both operands tend to 0.
        Kind::Binary(Operator::Pow, ..) | Kind::Call(Builtin::Real(Function::BinaryKl), _) => {
            operands.iter().all(|operand| reaches_infinity(operand))
        }
        _ => false,
    };
    ensure(!may_jump, Rejection::UndefinedAtInfinity(expr.clone()))?;
    let mut operands = operands.into_iter();
    operands.try_for_each(|operand| ensure_continuous(operand, terms, reaches_infinity))
}

/// An expression of a step, about the object of a statement with this `setting`. A name such as
/// `gap` is the built-in one unless the goal has that variable.
pub(super) fn read(region: &Region, setting: Setting, expr: &Expr) -> Result<Expr, Rejection> {
    ensure_well_formed(expr)?;
    let is_variable = |name: &str| region.range(name).is_ok();
    ensure(
        !expr.calls(|name| name.arity().contains(&0) && is_variable(name.name())),
        Rejection::HidesBuiltin,
    )?;
    let binds_x = |name: Builtin| name.takes_generator() || !name.setting().is_real();
    ensure(
        !(is_variable(GENERATOR_VARIABLE) && expr.calls(binds_x)),
        Rejection::GeneratorCapturesRatio,
    )?;
    let mut built_in = Vec::new();
    for name in expr
        .free_variables()
        .into_iter()
        .filter(|name| !is_variable(name))
    {
        let quantity = Builtin::named(&name).filter(|builtin| builtin.arity().contains(&0));
        let quantity = quantity.ok_or_else(|| Rejection::NoRange(Expr::var(&name)))?;
        built_in.push((name, Expr::call(quantity, [])));
    }
    let expr = expr.substitute(&built_in);
    ensure_well_formed(&expr)?;
    // A lemma could give a law or a random variable another alphabet.
    let has_names = setting.has(Object::Several) || setting.has(Object::Variables);
    ensure(
        expr.setting().is_real() || !(has_names || setting.is_real()),
        Rejection::NoObjectToCombine,
    )?;
    check_scopes_of_goal(&expr, setting).map_err(Rejection::IllFormed)?;
    Ok(expr)
}

struct Terms(Vec<(Name, Expr)>);

impl Terms {
    fn find(&self, expr: &Expr) -> Option<&(Name, Expr)> {
        self.0.iter().find(|(_, term)| term == expr)
    }

    /// The outermost terms in it. What is inside a quantity has another meaning there.
    fn within(&self, expr: &Expr) -> Vec<&Expr> {
        match self.find(expr) {
            Some((_, term)) => vec![term],
            None if expr.is_operation() => Vec::from_iter(
                expr.children()
                    .into_iter()
                    .flat_map(|child| self.within(child)),
            ),
            None => Vec::new(),
        }
    }

    fn in_all<'a>(&self, comparisons: impl Iterator<Item = &'a Comparison>) -> Vec<&Expr> {
        let sides = comparisons.flat_map(Comparison::sides);
        sides.flat_map(|side| self.within(side)).collect()
    }

    /// With the variable of each term in its place.
    fn named(&self, expr: &Expr) -> Result<Expr, Rejection> {
        match (self.find(expr), expr.kind()) {
            (Some((name, _)), _) => Ok(Expr::var(name)),
            _ if expr.is_number() => Ok(expr.clone()),
            (_, Kind::Call(..)) if !expr.is_operation() => {
                Err(Rejection::NotAbstracted(expr.clone()))
            }
            _ => expr.try_map_children(|child| self.named(child)),
        }
    }
}
