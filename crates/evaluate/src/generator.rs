//! A generator without parameters, as a function that can be evaluated.

use pinsker_error::Error;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Side};
use pinsker_kernel::{Region, Rejection};

use crate::divergence::Generator;
use crate::formula::Formula;
use crate::interval::{Certified, Fault, Value};
use crate::program::Worked;
use crate::tables::Instance;

/// A generator f, with its limits f(0+) and f'(inf), which are found when first needed.
#[derive(Debug)]
pub struct CompiledGenerator {
    function: Formula,
    limits: [Worked; 2],
    divergence: Formula,
}

/// The formula of a generator whose parameters, if it has any, are numbers.
pub fn formula_of(divergence: &Expr) -> Result<Expr, Error> {
    meter::aside(|| Region::default().formula_of(divergence)).map_err(|rejection| {
        let range = divergence
            .as_call()
            .and_then(|(function, _)| Some((function.name(), function.parameter_range()?)));
        let reason = match (rejection, range) {
            (Rejection::NeedsSign { .. }, Some((name, range))) => {
                format!("the argument of `{name}` must be in {range}")
            }
            (rejection, _) => rejection.to_string(),
        };
        Error::not_a_divergence(divergence, reason)
    })
}

impl CompiledGenerator {
    pub fn new(divergence: &Expr) -> Result<CompiledGenerator, Error> {
        let formula = formula_of(divergence)?;
        Ok(CompiledGenerator {
            function: Formula::new(&formula, &[GENERATOR_VARIABLE.into()])?,
            divergence: Formula::new(divergence, &[])?,
            limits: Side::BOTH.map(|side| Worked::limit_of(divergence, side)),
        })
    }
}

impl Generator<Certified> for CompiledGenerator {
    fn at(&self, ratio: Certified) -> Value<Certified> {
        match self.function.at(&Instance::point(vec![ratio])) {
            Ok(value) => value,
            Err(located) if located.fault == Fault::Undecided => Value::Fault(Fault::Undecided),
            Err(_) => Value::Fault(Fault::OutOfDomain(
                "a generator that is not defined at one of the ratios p/q",
            )),
        }
    }

    fn limit(&self, side: Side) -> Value<Certified> {
        self.limits[side as usize].value()
    }

    fn divergence(&self, p: Vec<Certified>, q: Vec<Certified>) -> Value<Certified> {
        let value = self.divergence.at(&Instance::pair(Vec::new(), p, q));
        value.unwrap_or_else(|located| Value::Fault(located.fault))
    }
}
