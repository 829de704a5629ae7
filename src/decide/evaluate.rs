//! The value of an expression, to any number of digits.

use super::{Decision, Options, validate};
use crate::algebra::meter;
use crate::divergence::Distribution;
use crate::error::Error;
use crate::expr::{Claim, Comparison, Domain, Expr, Parsed, Parser, Relation, Setting, check_scopes};
use crate::interval::{Certified, Fault, Number, Real, Value, to_rug};
use crate::kernel::Region;
use crate::setting::{Formula, Instance, Problem, Trouble};

/// The work allowed for showing that a constant is exactly rational.
const SIMPLIFYING: u64 = 200_000;

/// What the names in an expression refer to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum At<'a> {
    /// The expression is a constant.
    Nothing,
    /// Divergences are those of P from Q.
    Pair(&'a Distribution, &'a Distribution),
    /// The names of the learning setting are those of this problem.
    Problem(&'a Problem),
}

/// Evaluates an expression.
///
/// ```
/// use pinsker::{At, Options, eval};
///
/// let (p, q) = ("1/2,1/2".parse()?, "1/4,3/4".parse()?);
/// assert_eq!(eval("CHI2", At::Pair(&p, &q), &Options::default())?.exact(), Some("1/3"));
/// assert_eq!(eval("log(2)", At::Nothing, &Options::default().digits(5))?.to_string(), "0.69314…");
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn eval(expression: &str, at: At, options: &Options) -> Result<Number, Error> {
    options.run(|| {
        let mut parser = Parser::default();
        parser.setting = matches!(at, At::Problem(_)).then_some(Setting::Learning);
        let expr = parser.expression(expression)?;
        let pair = if let At::Pair(p, q) = at { Some(p.align(q)?) } else { None };
        match (expr.setting(), at) {
            (Setting::Reals, _) => return number_of(&expr, options.value_digits()),
            (Setting::Pair, At::Pair(..)) => {}
            (Setting::Pair | Setting::Learning, At::Problem(_)) => {
                check_scopes(&expr, Setting::Learning).map_err(Error::new)?
            }
            (Setting::Pair, _) => return Err(Error::new("a divergence needs the two distributions P and Q")),
            (Setting::Learning, _) => return Err(Error::new("the names of a learning problem need a problem file")),
            _ => {
                return Err(Error::new("the names of nets, functions and trajectories have a meaning only in a claim"));
            }
        }
        let claim = Claim::Compare(Comparison::new(expr.clone(), Relation::Equal, expr.clone()));
        let parsed = Parsed { claim, domain: Domain::default(), given: Vec::new() };
        let doubt = meter::time_share(2, || {
            validate::divergences(&Decision { statement: &parsed.text(), parsed: &parsed, options })
        })?;
        if let Some(doubt) = doubt.filter(|doubt| doubt.affects_value) {
            return Err(Error::new(doubt.reason));
        }
        let (formula, go_on) = (Formula::new(&expr, &[])?, || meter::remaining() > 0);
        let number = match (at, pair) {
            (At::Problem(problem), _) => {
                let exhausted = Trouble { fault: Fault::Undecided, place: expr.clone() };
                formula.refined(options.value_digits(), go_on, || {
                    formula.on_problem(&[], &problem.laws().map_err(|_| exhausted.clone())?)
                })
            }
            (_, pair) => {
                let [p, q] = pair
                    .map(|pair| pair.map(|law| law.masses().iter().map(Certified::rational).collect()))
                    .unwrap_or_default();
                formula.number(&Instance::pair(Vec::new(), p, q), options.value_digits(), go_on)
            }
        };
        number.map_err(|trouble| Error::new(trouble.to_string()))
    })
}

/// The value of a constant. No precision shows that `log(4)-2*log(2)` is 0, but its normal form does.
pub(crate) fn number_of(expr: &Expr, digits: usize) -> Result<Number, Error> {
    let evaluate = |expr: &Expr| {
        let number = Formula::new(expr, &[])?.number(&Instance::point(Vec::new()), digits, || meter::remaining() > 0);
        number.map_err(|trouble| Error::new(trouble.to_string()))
    };
    let Ok(term) = meter::within(SIMPLIFYING, None, || Region::default().lower(expr)) else { return evaluate(expr) };
    match term.as_rat().or_else(|| (term.vanishes() == Ok(true)).then_some(crate::algebra::Rat::ZERO)) {
        Some(value) => {
            let value = Value::Finite(Certified::Exact(to_rug(&value)));
            Ok(Number::between(&value, &value, digits))
        }
        None => evaluate(expr).or_else(|_| evaluate(&Expr::from(&term))),
    }
}
