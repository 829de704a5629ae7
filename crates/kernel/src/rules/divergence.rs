//! What the rules about laws share: a claim in terms of f-divergences, and their generators.

use crate::exact::Rat;
use crate::language::{
    Builtin, Divergence, Expr, Function, GENERATOR_VARIABLE, Kind, OfPair, Operator, Pair, Side,
};
use crate::real::extended::Extended;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// What to put for a divergence, an extreme of p/q or a quantity, given the order of the laws.
pub(super) type Leaf<'a> = dyn FnMut(&Expr, Pair) -> Result<Expr, Rejection> + 'a;

/// Rewrites an expression by the definitions of `rev`, `BC` and `RENYI`, and by `leaf`. It refuses
/// the operations that are not continuous on the extended reals.
pub(super) fn expand(
    parameters: &Region,
    expr: &Expr,
    laws: Pair,
    leaf: &mut Leaf,
) -> Result<Expr, Rejection> {
    let varies = |expr: &Expr| !expr.setting().is_real();
    if !varies(expr) {
        return Ok(expr.clone());
    }
    let one = || Expr::integer(1);
    let mut again = |expr: &Expr| expand(parameters, expr, laws, leaf);
    match expr.kind() {
        Kind::Call(
            Builtin::Divergence(_)
            | Builtin::OfPair(OfPair::RatioMax | OfPair::RatioMin)
            | Builtin::Quantity(_)
            | Builtin::OfLaws(_)
            | Builtin::Generic(_)
            | Builtin::Information,
            _,
        ) => return leaf(expr, laws),
        Kind::Call(Builtin::OfPair(OfPair::Reverse), inner) => {
            return expand(parameters, &inner[0], laws.swapped(), leaf);
        }
        Kind::Call(Builtin::OfPair(OfPair::Bhattacharyya), _) => {
            return again(
                &(one() - Expr::divergence(Divergence::Hellinger, []) / Expr::integer(2)),
            );
        }
        Kind::Call(Builtin::OfPair(OfPair::Renyi), order) => {
            // Rényi's divergence is KL at order 1, and otherwise log(1 + a(a-1) ALPHA(a))/(a-1).
            // At order 0 it jumps where a mass vanishes.
            let value = parameters.lower(&order[0])?;
            parameters.require(&value, Signs::POSITIVE)?;
            if value == Term::one() {
                return again(&Expr::divergence(Divergence::Kl, []));
            }
            let (a, below) = (order[0].clone(), order[0].clone() - one());
            let integral =
                one() + a.clone() * below.clone() * Expr::divergence(Divergence::Alpha, [a]);
            return again(&(Expr::call(Function::Log, [integral]) / below));
        }
        Kind::Binary(Operator::Pow, base, exponent) if varies(exponent) => {
            // 0^D jumps at D = 0, so the base must be a positive constant.
            ensure(!varies(base), Rejection::DiscontinuousPower)?;
            parameters.require(&parameters.lower(base)?, Signs::POSITIVE)?;
        }
        Kind::Call(Builtin::Real(Function::BinaryKl), arguments) if varies(&arguments[0]) => {
            // kl(D,q) jumps at the corners, where q is 0 or 1.
            ensure(!varies(&arguments[1]), Rejection::DiscontinuousKl)?;
            let q = parameters.lower(&arguments[1])?;
            parameters.require(&q, Signs::POSITIVE)?;
            parameters.require(&(Term::one() - q), Signs::POSITIVE)?;
        }
        // The domain of the first is open at 0, which the limit may reach, and the second jumps.
        Kind::Call(Builtin::Real(function @ (Function::LambertWm1 | Function::Floor)), _) => {
            let name = function.name();
            return Err(Rejection::Discontinuous(name));
        }
        Kind::Call(Builtin::Real(_) | Builtin::OfGenerator(_), _)
        | Kind::Number(_)
        | Kind::Var(_)
        | Kind::Names(_)
        | Kind::Form(..)
        | Kind::Neg(_)
        | Kind::Binary(..) => {}
    }
    expr.try_map_children(again)
}

/// A generator that is 0 at 1. The caller leaves its convexity as a goal.
pub(super) struct NormalisedGenerator {
    pub formula: Expr,
    pub term: Term,
}

impl NormalisedGenerator {
    /// That of a divergence, or of the same with its laws swapped.
    pub fn of(parameters: &Region, divergence: &Expr, reversed: bool) -> Result<Self, Rejection> {
        let (x, formula) = (
            Expr::var(GENERATOR_VARIABLE),
            parameters.formula_of(divergence)?,
        );
        // Swapping the laws turns f(x) into x f(1/x).
        let formula = if reversed {
            x.clone() * formula.at(Expr::integer(1) / x)
        } else {
            formula
        };
        let term = parameters.generator(&formula)?;
        let at_one = parameters.substitute(&term, &[(GENERATOR_VARIABLE.into(), Term::one())])?;
        ensure(at_one.vanishes()?, Rejection::NotZeroAtOne)?;
        Ok(NormalisedGenerator { formula, term })
    }

    /// f(0+) + f'(inf), or a number above it, if that is finite and positive. The divergence is at
    /// most this times TV.
    pub fn bound(&self, parameters: &Region) -> Result<Option<Rat>, Rejection> {
        let [Ok(Extended::Finite(at_zero)), Ok(Extended::Finite(slope))] =
            Side::BOTH.map(|side| parameters.generator_limit(&self.term, side))
        else {
            return Ok(None);
        };
        let most = at_zero + slope;
        let rounded_up =
            |bound: Rat| (bound * Rat::from(1000) + Rat::ONE).floor() / Rat::from(1000);
        let above = parameters.enclose(&most, 64)?.ends().1.map(rounded_up);
        Ok(most.as_rat().or(above).filter(Rat::is_positive))
    }
}

/// The term of one letter in a divergence: q f(p/q), for positive masses.
pub(super) fn perspective(
    region: &Region,
    generator: &Term,
    p: &Term,
    q: &Term,
) -> Result<Term, Rejection> {
    let ratio = [(GENERATOR_VARIABLE.into(), region.quotient(p, q)?)];
    Ok(q.times(&region.substitute(generator, &ratio)?)?)
}
