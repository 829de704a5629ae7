//! The value of an expression, to any number of digits.

use pinsker_error::Error;
use pinsker_evaluate::divergence::{Distribution, MergedLetters};
use pinsker_evaluate::interval::{Certified, Fault, Number, Real, Value, to_rug};
use pinsker_evaluate::{Formula, Instance, LocatedFault, StoredWitness, quick_value};
use pinsker_kernel::Region;
use pinsker_kernel::exact::{Exhausted, Rat, meter};
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, Law, LawTerm, Object, Parsed, Relation, Setting, check_scopes,
};
use serde_json::Map;

use super::at::{At, SortedWitness};
use super::decision::Decision;
use super::options::Options;
use super::validate;
use crate::budget::HALF;

/// The work allowed for showing that a constant is exactly rational.
const SIMPLIFYING: u64 = 200_000;

/// The value of `expr` at `at`. `point` is the witness that `at` names, if it names one.
pub(super) fn value_of(
    expr: &Expr,
    at: At,
    point: Option<&SortedWitness>,
    options: &Options,
) -> Result<Number, Error> {
    let realigned = match at {
        At::Pair(p, q) if !p.is_aligned_with(q) => Some(p.align(q)?),
        _ => None,
    };
    let at = realigned.as_ref().map_or(at, |[p, q]| At::Pair(p, q));

    // `at` must give a value to each name in the expression.
    let claim = Claim::Compare(Comparison::new(expr.clone(), Relation::Equal, expr.clone()));
    let parsed = Parsed {
        claim,
        domain: Domain {
            ranges: Vec::new(),
            ..point.map(SortedWitness::domain).unwrap_or_default()
        },
        given: Vec::new(),
    };
    let mut has_instance = false;
    match (expr.setting().main_object(), at) {
        (None, _) => return number_of(expr, options.value_digits()),
        (Some(Object::Declared), At::Problem(_)) => {
            let layout = Formula::new(expr, &[])?.layout()?;
            if layout.names().next().is_some()
                || layout.expansion.is_some_and(|name| name != "sample")
            {
                return Err(Error::new(
                    "a problem file has no tables but those of the learning setting",
                ));
            }
        }
        (Some(Object::Several | Object::Variables | Object::Function | Object::Declared), _)
        | (_, At::Json(_) | At::JsonFile(_) | At::Observations(_)) => {
            parsed.check().map_err(|(_, cause)| Error::new(cause))?;
            has_instance = true;
        }
        (Some(Object::Laws), At::Pair(..)) => {}
        (Some(Object::Laws | Object::Problem), At::Problem(_)) => {
            check_scopes(expr, Setting::of(Object::Problem)).map_err(Error::new)?
        }
        (Some(Object::Laws), _) => {
            return Err(Error::new(
                "a divergence needs the two distributions P and Q",
            ));
        }
        (Some(Object::Problem), _) => {
            return Err(Error::new(
                "the names of a learning problem need a problem file",
            ));
        }
        (Some(_), _) => {
            return Err(Error::new(
                "the names of nets, trajectories and SGLD need a witness, as with --at",
            ));
        }
    }

    // The divergences are checked as they would be in a claim.
    let decision = Decision {
        parsed: &parsed,
        options,
    };
    let unproved = HALF.of_work_and_time(|| validate::divergences(&decision))?;
    if let Some(unproved) = unproved
        && unproved.affects_value
    {
        return Err(Error::new(unproved.reason));
    }

    let digits = options.value_digits();
    let quick = match at {
        At::Pair(p, q) if !expr.has_forms() => quick_value(expr, [p, q], digits),
        _ => None,
    };
    if let Some(number) = &quick
        && number.is_accurate()
    {
        return Ok(number.clone());
    }

    let formula = Formula::under(expr, &parsed.domain)?;
    let instance = if has_instance {
        Some(instance_of(&formula, at, point)?)
    } else {
        None
    };
    if let Some(instance) = &instance {
        formula.ensure_affordable_at(instance)?;
    }
    let go_on = || meter::remaining() > 0;
    let number = match at {
        _ if let Some(instance) = &instance => formula.number(instance, digits, go_on),
        At::Problem(problem) => {
            let exhausted = LocatedFault {
                fault: Fault::Undecided,
                place: expr.clone(),
            };
            formula.refined(digits, go_on, || {
                formula.on_problem(&[], &problem.laws().map_err(|_| exhausted.clone())?)
            })
        }
        At::Pair(p, q) => {
            let letters = MergedLetters::new([p, q]);
            formula.refined(digits, go_on, || formula.on_letters(&letters))
        }
        At::Nothing | At::One(..) | At::Json(_) | At::JsonFile(_) | At::Observations(_) => {
            unreachable!("a constant or an instance has been evaluated")
        }
    };

    // When the time runs out, a wide enclosure is better than none.
    match (number, quick) {
        (Ok(number), _) | (Err(_), Some(number)) => Ok(number),
        (Err(located), None) => Err(failure(located)),
    }
}

/// The instance at which an expression in several laws, or in random variables, is evaluated.
fn instance_of(
    formula: &Formula,
    at: At,
    point: Option<&SortedWitness>,
) -> Result<Instance<Certified>, Error> {
    let listed = |law: &Distribution| law.masses().iter().map(ToString::to_string).collect();
    let fields = match at {
        At::Pair(p, q) => Map::from_iter([("P".into(), listed(p)), ("Q".into(), listed(q))]),
        At::One(Law::P, p) => Map::from_iter([("P".into(), listed(p))]),
        At::One(_, q) => Map::from_iter([("Q".into(), listed(q))]),
        _ => Map::new(),
    };
    let stored = match point {
        Some(point) => point.stored(),
        None => StoredWitness::new(fields, &Domain::default()),
    };

    let hint = "laws other than P and Q, channels, g and random variables are given as in a \
                witness, with --at";
    match Instance::read_parts(&stored, &formula.layout()?) {
        Ok(instance) => Ok(instance.map(Certified::rational)),
        Err(error) if point.is_some() => Err(error),
        Err(error) => Err(Error::new(format!("{error}; {hint}"))),
    }
}

fn failure(located: LocatedFault) -> Error {
    if located.fault == Fault::Undecided && meter::remaining() == 0 {
        Exhausted.into()
    } else if located.fault == Fault::Undecided
        && let Ok(law @ (LawTerm::Power(..) | LawTerm::Product(_))) = LawTerm::of(&located.place)
    {
        Error::new(format!(
            "`{law}` is beyond the limit of 65,536 letters or types"
        ))
    } else {
        located.into()
    }
}

/// The value of a constant. No precision shows that `log(4)-2*log(2)` is 0, but its normal form
/// does.
pub(crate) fn number_of(expr: &Expr, digits: usize) -> Result<Number, Error> {
    let go_on = || meter::remaining() > 0;
    let evaluate = |expr: &Expr| {
        let number = Formula::new(expr, &[])?.number(&Instance::point(Vec::new()), digits, go_on);
        number.map_err(failure)
    };

    let Ok(term) = meter::within(SIMPLIFYING, None, || Region::default().lower(expr)) else {
        return evaluate(expr);
    };
    let exact = match term.as_rat() {
        None if term.vanishes() == Ok(true) => Some(Rat::ZERO),
        rational => rational,
    };
    match exact {
        Some(value) => {
            let value = Value::Finite(Certified::Exact(to_rug(&value)));
            Ok(Number::between(&value, &value, digits))
        }
        // The normal form may avoid an operation whose domain no precision can decide.
        None => evaluate(expr).or_else(|_| evaluate(&Expr::from(&term))),
    }
}
