//! Equality of irrational values, which no enclosure can show: `log(125)` and `3*log(5)`.
//!
//! At a rational instance, a divergence or an entropy is a finite sum of real functions of
//! fractions. The kernel's normal form shows when these cancel.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Builtin, Domain, Expr, Function, LawTerm, OfPair, Side};
use pinsker_kernel::{Extended, Region};
use rug::Rational;

use crate::formula::Formula;
use crate::generator::{formula_of, specialised};
use crate::instance::Instance;
use crate::interval::{Certified, Real, Value, from_rug};
use crate::objects::Shape;

const WORK: u64 = 100_000;
/// An instance with longer numbers has a tie only by design, and then its ratios are exactly 1.
const MAX_BITS: u32 = 400;

/// Whether the expression is exactly 0 at the instance, if that can be told.
pub fn vanishes(expr: &Expr, domain: &Domain, instance: &Instance<Rational>) -> Option<bool> {
    (instance.bits() <= MAX_BITS).then_some(())?;
    let exact = instance.map(Certified::rational);
    let fixed = specialised(expr, &Vec::from_iter(domain.names()), &exact.variables)?;
    meter::within(WORK, None, || {
        let number = fixed.try_map_parts(&mut |part| written_out(part, &exact).ok_or(()));
        Region::default().lower(&number.ok()?).ok()?.vanishes().ok()
    })
}

fn fraction(value: &Certified) -> Option<Expr> {
    Some(Expr::rational(&from_rug(value.exact()?)))
}

/// A quantity as an expression in numbers.
fn written_out(part: &Expr, instance: &Instance<Certified>) -> Option<Expr> {
    if let Ok(Value::Finite(value @ Certified::Exact(_))) =
        Formula::new(part, &[]).ok()?.at(instance)
    {
        return fraction(&value);
    }

    let log = |argument| Expr::call(Function::Log, [argument]);
    let mut sum = Expr::integer(0);
    match &instance.shape {
        Shape::Variables(shape) => {
            let measure = part.as_measure().filter(|m| m.divergence.is_none())?;
            for [mass, ratio] in shape.joint(&instance.laws).densities(&measure)? {
                sum = sum + fraction(&mass)? * log(fraction(&ratio)?);
            }
        }
        _ if let Some(law) = part.as_entropy() => {
            for mass in masses(&law, instance)?
                .iter()
                .filter(|mass| !mass.is_zero())
            {
                sum = sum - fraction(mass)? * log(fraction(mass)?);
            }
        }
        Shape::Pair(_) | Shape::Function(_) | Shape::Several(_) => {
            let explicit = part.with_explicit_laws();
            let of_two_laws = &mut |between: &Expr| {
                let (name, [first, second]) = between.as_between().ok_or(())?;
                let laws = masses(&first, instance).zip(masses(&second, instance));
                laws.and_then(|(p, q)| divergence(name, &p, &q)).ok_or(())
            };
            return explicit.try_map_parts(of_two_laws).ok();
        }
        _ => return None,
    }
    Some(sum)
}

/// The masses of a named law.
fn masses(law: &LawTerm, instance: &Instance<Certified>) -> Option<Vec<Certified>> {
    let LawTerm::Named(name) = law else {
        return None;
    };
    match &instance.shape {
        Shape::Pair(_) | Shape::Function(_) => {
            let place = ["P", "Q"].iter().position(|other| **other == **name)?;
            Some(instance.laws[place].clone())
        }
        _ => instance.enter(|scope| Some(scope.world?.law(name)?.to_vec())),
    }
}

/// The sum of q f(p/q), with its limits at zero masses, if it is finite.
fn divergence(name: &Expr, p: &[Certified], q: &[Certified]) -> Option<Expr> {
    if name.as_call()?.0 == OfPair::Bhattacharyya.into() {
        let mut roots = p.iter().zip(q).map(|(p, q)| fraction(&p.mul(q)));
        let add = |sum, root: Option<Expr>| Some(sum + Expr::call(Function::Sqrt, [root?]));
        return roots.try_fold(Expr::integer(0), add);
    }

    matches!(name.as_call()?.0, Builtin::Divergence(_)).then_some(())?;
    let (formula, region) = (formula_of(name).ok()?, Region::default());
    let limit = |side| match region.generator_limit(&region.generator(name).ok()?, side) {
        Ok(Extended::Finite(value)) => Some(Expr::from(&value)),
        _ => None,
    };

    let mut sum = Expr::integer(0);
    for (p, q) in p.iter().zip(q) {
        sum = match (p.is_zero(), q.is_zero()) {
            (true, true) => sum,
            (true, false) => sum + fraction(q)? * limit(Side::Lower)?,
            (false, true) => sum + fraction(p)? * limit(Side::Upper)?,
            (false, false) => sum + fraction(q)? * formula.at(fraction(&p.div(q))?),
        };
    }
    Some(sum)
}
