//! A divergence's generator, ready to be evaluated. Its limits come from the kernel's rule.

use std::sync::OnceLock;

use pinsker_error::Error;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Builtin, Expr, GENERATOR_VARIABLE, Name, Side};
use pinsker_kernel::{Extended, Region, Rejection};

use crate::divergence::{Generator, f_divergence};
use crate::interval::{Fault, Real, Value, from_rug};
use crate::scope::{Environment, Evaluable};

/// A generator f, with its limits f(0+) and f'(inf), which are found when first needed. `F` is the
/// type of compiled expressions, which may in turn hold generators.
#[derive(Debug)]
pub struct CompiledGenerator<F> {
    divergence: Expr,
    /// The formula of f, in the variables of the claim and then `x`.
    body: F,
    names: Vec<Name>,
    has_parameters: bool,
    limits: [OnceLock<GeneratorLimit<F>>; 2],
}

#[derive(Debug)]
enum GeneratorLimit<F> {
    Finite(F),
    Infinite { positive: bool },
    Unknown,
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

/// The expression with the variables' values in it, if these are exact.
pub(super) fn specialised<N: Real>(expr: &Expr, names: &[Name], values: &[N]) -> Option<Expr> {
    let value = |(name, value): (&Name, &N)| {
        Some((name.clone(), Expr::rational(&from_rug(value.exact()?))))
    };
    Some(
        expr.substitute(
            &names
                .iter()
                .zip(values)
                .map(value)
                .collect::<Option<Vec<_>>>()?,
        ),
    )
}

impl<F: Evaluable> CompiledGenerator<F> {
    pub fn new(divergence: &Expr, names: &[Name]) -> Result<CompiledGenerator<F>, Error> {
        let has_parameters = !divergence.free_variables().is_empty();
        let body = match divergence.as_call() {
            Some((Builtin::Divergence(named), arguments)) if has_parameters => {
                named.generator(arguments.first(), None)
            }
            _ => formula_of(divergence)?,
        };
        let body = F::compile(&body, &[names, &[GENERATOR_VARIABLE.into()]].concat())?;
        Ok(CompiledGenerator {
            divergence: divergence.clone(),
            body,
            names: names.to_vec(),
            has_parameters,
            limits: Default::default(),
        })
    }

    /// D_f(P‖Q), at these values of the claim's variables.
    pub fn divergence<N: Real>(&self, variables: &[N], p: &[N], q: &[N]) -> Value<N> {
        // Limits, and the meaning of ALPHA at 0 and 1, need the parameters as numbers.
        match self
            .has_parameters
            .then(|| specialised(&self.divergence, &self.names, variables))
            .flatten()
        {
            Some(fixed) => match CompiledGenerator::<F>::new(&fixed, &[]) {
                Ok(fixed) => fixed.divergence(&[], p, q),
                Err(_) => Value::Fault(Fault::OutOfDomain("a parameter outside its range")),
            },
            None => f_divergence(
                &GeneratorInScope {
                    generator: self,
                    variables,
                },
                p,
                q,
            ),
        }
    }

    /// The function f, for a generator without parameters.
    pub fn fixed<N: Real + 'static>(&self) -> impl Generator<N> {
        GeneratorInScope {
            generator: self,
            variables: &[],
        }
    }

    fn find_limit(&self, side: Side) -> GeneratorLimit<F> {
        let region = Region::default();
        // The limit is cached, so it must not depend on how much work was left when it was first
        // needed.
        match meter::aside(|| {
            region
                .generator(&self.divergence)
                .and_then(|term| region.generator_limit(&term, side))
        }) {
            Ok(Extended::Finite(value)) => F::compile(&(&value).into(), &[])
                .map_or(GeneratorLimit::Unknown, GeneratorLimit::Finite),
            Ok(infinite) => GeneratorLimit::Infinite {
                positive: infinite == Extended::Infinity,
            },
            Err(_) => GeneratorLimit::Unknown,
        }
    }
}

struct GeneratorInScope<'a, F, N> {
    generator: &'a CompiledGenerator<F>,
    variables: &'a [N],
}

impl<F: Evaluable, N: Real> Generator<N> for GeneratorInScope<'_, F, N> {
    fn at(&self, ratio: N) -> Value<N> {
        match self.generator.body.value(&Environment {
            ratio: Some(&ratio),
            ..Environment::of(self.variables)
        }) {
            Err(located) if located.fault == Fault::Undecided => Value::Fault(Fault::Undecided),
            Err(_) => Value::Fault(Fault::OutOfDomain(
                "a generator that is not defined at one of the ratios p/q",
            )),
            Ok(value) => value,
        }
    }

    fn limit(&self, side: Side) -> Value<N> {
        match self.generator.limits[side as usize].get_or_init(|| self.generator.find_limit(side)) {
            GeneratorLimit::Finite(formula) => formula
                .value(&Environment::of(&[]))
                .unwrap_or(Value::Fault(Fault::Undecided)),
            GeneratorLimit::Infinite { positive } => Value::Infinite {
                positive: *positive,
            },
            GeneratorLimit::Unknown => Value::Fault(Fault::Undecided),
        }
    }
}
