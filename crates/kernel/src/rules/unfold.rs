//! From a claim about an object to claims about sums over letters, with no zero mass.
//!
//! Mix each law of the object with a uniform one, with weight ε, or with weight ε^N for a large N.
//! Then every mass is positive, and either has a positive limit or behaves like a power of ε. The
//! term q f(p/q) of a letter tends to its value at the limit, infinite or not, unless p and q both
//! tend to 0. There it must tend to 0, and χ² shows that it need not: take p = ε and q = ε². It
//! does if f grows no faster than a logarithm allows, on the side to which p/q goes; see `Growth`.
//! Each operation is continuous where the instance counts, so a weak inequality passes to the
//! limit.

use super::Subgoals;
use super::divergence::{NormalisedGenerator, expand};
use super::statement::comparison;
use super::sums::Divergences;
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, End, Expr, Function, GENERATOR_VARIABLE, Kind, Laws, Meaning, Name,
    Object, Operator, Pair, Quantity, Range, Side, TRAINING_LAW,
};
use crate::real::extended::Extended;
use crate::real::indexed::{Indexed, Letters, Role};
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// `jointly` is for a learning problem: ν is then the sum that it is, and no law of its own.
pub fn unfold(goal: &Goal, jointly: bool) -> Subgoals {
    let claim = comparison(goal)?;
    let object = claim.setting().main_object();
    let object = object.ok_or(Rejection::NoLaws)?;
    ensure(
        !goal.region.is_of_laws() && goal.region.range(GENERATOR_VARIABLE).is_err(),
        Rejection::AlreadyApplied,
    )?;
    ensure(!claim.relation.is_strict(), Rejection::StrictAtLimit)?;
    let (smaller, larger) = claim.ordered();
    let slack = larger.clone() - smaller.clone();
    // With no zero mass, and without this one function, every value is finite.
    ensure(
        !slack.calls(|name| name == Function::BinaryKl.into()),
        Rejection::HasBinaryKl,
    )?;
    // A claim that holds for each sample holds for their mean, if it is affine in the means.
    ensure(
        is_affine(&slack, &is_over_samples),
        Rejection::NotAffineInGap,
    )?;

    // Below, `gap` and `mean` stand for their terms at the one sample.
    ensure(
        !(claim.is_of_one_sample() && slack.descendants().any(is_over_samples)),
        Rejection::MixedSamples,
    )?;
    ensure(
        !jointly || object == Object::Problem,
        Rejection::NotALearningProblem,
    )?;

    let mut unfolding = Unfolding::new(&goal.region, object, jointly)?;
    let mut at = |stage| {
        let mut side = |side| unfolding.expression(side, UnfoldPlace::top(stage));
        Ok::<_, Rejection>(Comparison::new(
            side(&claim.left)?,
            claim.relation,
            side(&claim.right)?,
        ))
    };
    let mut whole = at(Stage::After)?;
    let mut base = None;
    if object.grows() {
        // Induction: the claim holds with no node or step, and the last one does not lessen its
        // slack. For an identity, it does not change it.
        base = Some(at(Stage::Empty)?);
        let difference = |claim: Comparison| claim.left - claim.right;
        let (before, after) = (difference(at(Stage::Before)?), difference(whole));
        whole = Comparison::new(after, claim.relation, before);
    }
    let Unfolding { sums, .. } = unfolding;
    let mut goals = sums.convexity();
    goals.extend(base.map(|base| Goal::statement(&goal.region, Claim::Compare(base))));
    goals.push(Goal::statement(&sums.region, Claim::Compare(whole)));
    Ok(goals)
}

fn is_over_samples(expr: &Expr) -> bool {
    let name = expr.as_call().map(|(name, _)| name);
    matches!(
        name,
        Some(Builtin::Quantity(
            Quantity::Gap | Quantity::TrainLoss | Quantity::Mean
        ))
    )
}

/// Whether it is a sum of unknowns times coefficients, and of a constant, as it is written. No
/// unknown may have another inside it.
fn is_affine(expr: &Expr, is_unknown: &dyn Fn(&Expr) -> bool) -> bool {
    let is_constant = |expr: &Expr| !expr.descendants().any(is_unknown);
    let affine = |expr: &Expr| is_affine(expr, is_unknown);
    match expr.kind() {
        _ if is_unknown(expr) => expr.children().into_iter().all(is_constant),
        Kind::Neg(inner) => affine(inner),
        Kind::Binary(Operator::Add | Operator::Sub, left, right) => affine(left) && affine(right),
        Kind::Binary(Operator::Mul, left, right) if is_constant(left) => affine(right),
        Kind::Binary(Operator::Mul | Operator::Div, left, right) => {
            is_constant(right) && affine(left)
        }
        _ => is_constant(expr),
    }
}

/// How much of a net or a trajectory there is. Any other object is always whole, as `After`.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Empty,
    Before,
    After,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct UnfoldPlace<'a> {
    stage: Stage,
    /// The innermost quantity around it, with its meaning.
    inside: Option<&'a Meaning>,
}

impl UnfoldPlace<'_> {
    fn top(stage: Stage) -> Self {
        UnfoldPlace {
            stage,
            inside: None,
        }
    }
}

/// The side on which some generator grows too fast: faster than |log x| at 0, or x log x at inf.
///
/// A power of ε times a logarithm of it tends to 0. So the laws are mixed at such speeds that,
/// where both masses vanish, p/q goes to the other side. That needs laws that are separate.
#[derive(Default)]
struct Growth(Option<Side>);

impl Growth {
    fn allow(
        &mut self,
        region: &Region,
        f: &NormalisedGenerator,
        laws: &Laws,
    ) -> Result<(), Rejection> {
        let (x, region): (Name, _) = (GENERATOR_VARIABLE.into(), region.with_ratio());
        for side in Side::BOTH {
            // On each side of 1, the scale is not 0.
            let (half, power) = match side {
                Side::Lower => (Range::unit(), Term::one()),
                Side::Upper => (Range::open(Some(Rat::ONE), None), Term::var(&x)),
            };
            let region = region.narrowed(&x, &half);
            let scale = power.times(&region.log(&Term::var(&x))?)?;
            let relative = region.quotient(&f.term, &scale)?;
            match region.limit(&relative, &x, &Approach::end_of(&half, side)) {
                Ok(Extended::Finite(_)) => {}
                Err(exhausted @ Rejection::Exhausted(_)) => return Err(exhausted),
                _ if laws.is_separate && *self.0.get_or_insert(side) == side => {}
                Err(doubt) => return Err(doubt),
                Ok(Extended::Infinity | Extended::NegInfinity) => {
                    return Err(Rejection::MayJumpAtZeroMass(f.formula.clone()));
                }
            }
        }
        Ok(())
    }
}

struct Unfolding {
    object: Object,
    sums: Divergences,
    /// The variable of each table. A parameter may have taken the table's own name.
    tables: Vec<(Name, Expr)>,
    /// The variable for each sum over the nodes or steps before the last.
    running: Vec<(Expr, Name)>,
    growth: Growth,
}

impl Unfolding {
    fn new(parameters: &Region, object: Object, jointly: bool) -> Result<Unfolding, Rejection> {
        let (mut region, mut tables) = (parameters.clone(), Vec::new());
        for table in object.tables() {
            let name = region.fresh(table.name);
            tables.push((table.name.into(), Expr::var(&name)));
            if jointly && table.name == TRAINING_LAW[0] {
                let joint = region.lower(&object.formula(TRAINING_LAW[1]).substitute(&tables))?;
                region = region.with_sum(&name, Letters::from(['w']), joint, &Range::default())?;
                continue;
            }
            // A mass is positive, and it is 1 if its alphabet has one letter.
            let mut natural = Range::closed(Rat::ZERO, Rat::ONE);
            if table.law_of.is_some() {
                natural = natural.meet(&Range::positive());
            }
            region = region.with_indexed(Indexed {
                name,
                letters: table.letters.chars().collect(),
                natural,
                role: table.law_of.map_or(Role::Entry, Role::Mass),
            })?;
        }
        Ok(Unfolding {
            object,
            sums: Divergences::on(&region),
            tables,
            running: Vec::new(),
            growth: Growth::default(),
        })
    }

    fn formula(&self, text: &str) -> Expr {
        self.object.formula(text).substitute(&self.tables)
    }

    fn lower(&self, expr: &Expr) -> Result<Term, Rejection> {
        self.sums.region.lower(expr)
    }

    /// The expression, with a variable for each divergence and each sum.
    fn expression(&mut self, expr: &Expr, place: UnfoldPlace) -> Result<Expr, Rejection> {
        let parameters = self.sums.parameters.clone();
        let mut leaf = |leaf: &Expr, order| match leaf.as_call() {
            Some((Builtin::Quantity(quantity), _)) if order == Pair::USUAL => {
                self.quantity(leaf, quantity, place)
            }
            _ => self.divergence(leaf, order, place),
        };
        expand(&parameters, expr, Pair::USUAL, &mut leaf)
    }

    fn divergence(
        &mut self,
        expr: &Expr,
        order: Pair,
        place: UnfoldPlace,
    ) -> Result<Expr, Rejection> {
        let generator = self.sums.generator(expr, order)?;
        let of_object = self.object.own_laws();
        let laws = match place.inside.or(of_object.as_ref()) {
            // Two equal laws, on one letter or on the first state.
            Some(Meaning::OfWhole(_)) if place.stage == Stage::Empty => {
                return Ok(Expr::integer(0));
            }
            Some(Meaning::OfWhole([before, _])) if place.stage == Stage::Before => before,
            Some(
                Meaning::OfWhole([_, laws])
                | Meaning::Of(laws)
                | Meaning::Running(Some(laws))
                | Meaning::Conditional(_, laws),
            ) => laws,
            _ => return Err(misplaced(expr)),
        };
        self.growth.allow(&self.sums.parameters, &generator, laws)?;
        let cell =
            |[p, q]: &[&str; 2]| Ok([self.lower(&self.formula(p))?, self.lower(&self.formula(q))?]);
        let cells: Vec<_> = laws
            .cells
            .iter()
            .map(cell)
            .collect::<Result<_, Rejection>>()?;
        let over = laws.over.chars().collect();
        Ok(Expr::var(
            &self.sums.variable(expr, &generator, over, &cells)?,
        ))
    }

    fn quantity(
        &mut self,
        expr: &Expr,
        quantity: Quantity,
        place: UnfoldPlace,
    ) -> Result<Expr, Rejection> {
        let meaning = quantity
            .meaning()
            .filter(|_| quantity.object() == self.object);
        let meaning = meaning.ok_or_else(|| Rejection::NoRuleFor(quantity.name().into()))?;
        let is_allowed = match (place.inside, &meaning) {
            (Some(Meaning::Mean(_)), Meaning::Mean(_) | Meaning::Entry(_))
            | (Some(Meaning::Running(None)), Meaning::Conditional(..))
            | (Some(Meaning::OverSamples), Meaning::Of(_) | Meaning::Total(..)) => true,
            (None, Meaning::Entry(_) | Meaning::Conditional(..)) | (Some(_), _) => false,
            (None, _) => true,
        };
        if !is_allowed {
            return Err(misplaced(expr));
        }
        let inside = UnfoldPlace {
            inside: Some(&meaning),
            ..place
        };
        let mut argument = || self.expression(expr.children()[0], inside);
        let name = match &meaning {
            Meaning::Entry(table) => return Ok(self.formula(table)),
            Meaning::Of(_) | Meaning::OfWhole(_) | Meaning::OverSamples => return argument(),
            Meaning::Running(_) if place.stage == Stage::Empty => return Ok(Expr::integer(0)),
            Meaning::Running(_) => {
                let last = argument()?;
                let earlier = Expr::var(&self.running(expr, quantity, &last)?);
                return Ok(match place.stage {
                    Stage::After => earlier + last,
                    Stage::Before | Stage::Empty => earlier,
                });
            }
            Meaning::Total(over, summand) => {
                let summand = self.lower(&self.formula(summand))?;
                let over = over.chars().collect();
                self.sums
                    .sum(quantity.name(), over, summand, &Range::default())?
            }
            // The argument is defined on a closed box, so it is bounded where a mass vanishes.
            Meaning::Mean(law) => {
                let value = argument()?;
                self.mean(quantity, law, &value)?
            }
            // The argument grows like a logarithm at most, which a vanishing weight outdoes.
            Meaning::Conditional(law, _) => {
                let value = argument()?;
                let is_divergence = |expr: &Expr| matches!(expr.kind(), Kind::Var(name) if self.sums.region.indexed_as(name).is_some());
                ensure(
                    is_affine(&value, &is_divergence),
                    Rejection::ConditionalMeanNotAffine,
                )?;
                self.mean(quantity, law, &value)?
            }
        };
        Ok(Expr::var(&name))
    }

    fn mean(&mut self, quantity: Quantity, law: &str, value: &Expr) -> Result<Name, Rejection> {
        let (mass, value) = (self.lower(&self.formula(law))?, self.lower(value)?);
        let over: Letters = self.sums.region.letters_of(&mass);
        // A mean lies between the extremes of what it is a mean of, zero masses or not.
        let (lo, hi) = self.sums.region.enclose(&value, 32)?.ends();
        let closed = |value| End {
            value,
            closed: true,
        };
        let range = Range {
            lo: lo.map(closed),
            hi: hi.map(closed),
        };
        self.sums
            .sum(quantity.name(), over, mass.times(&value)?, &range)
    }

    /// The sum of the earlier terms, each of which was once the `last`, and has its signs.
    fn running(&mut self, expr: &Expr, quantity: Quantity, last: &Expr) -> Result<Name, Rejection> {
        if let Some((_, name)) = self.running.iter().find(|(known, _)| known == expr) {
            return Ok(name.clone());
        }
        let region = &self.sums.region;
        let signs = region.sign(&self.lower(last)?)?.join(Signs::ZERO);
        let name = region.fresh(&format!("{}_so_far", quantity.name()));
        self.sums.region = region.with_indexed(Indexed {
            name: name.clone(),
            letters: Letters::new(),
            natural: signs.range(),
            role: Role::Entry,
        })?;
        self.running.push((expr.clone(), name.clone()));
        Ok(name)
    }
}

fn misplaced(expr: &Expr) -> Rejection {
    Rejection::NoRuleHere(expr.clone())
}
