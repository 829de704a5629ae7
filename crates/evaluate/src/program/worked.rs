//! The numbers that the kernel works out: the limits of a generator, and calls such as `f2(G)`.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Domain, Expr, Name};
use pinsker_kernel::{Extended, Region};

use super::compile::Style;
use super::inputs::Inputs;
use super::machine::{Arithmetic, Machine, Valued};
use super::node::{Program, Shared, Worked};
use crate::interval::{Fault, Value, from_rug};

impl Worked {
    /// The answer for this expression, compiled. It may be kept, so it must not depend on how much
    /// work was left when it was asked for.
    fn answer(&self, expr: &Expr) -> Option<Box<(Program, Shared)>> {
        let region = Region::default();
        let found = meter::aside(|| match self.limit {
            Some(side) => region.generator_limit(&region.generator(expr)?, side),
            None => region.lower(expr).map(Extended::Finite),
        });

        let answer = match found.ok()? {
            Extended::Finite(value) => Expr::from(&value),
            Extended::Infinity => Expr::named("inf"),
            _ => -Expr::named("inf"),
        };
        let (program, node, _) =
            Program::of_expression(&answer, &Domain::default(), Style::default()).ok()?;
        Some(Box::new((program, node)))
    }

    /// The value, if it is the same for all values of the variables.
    pub fn value<N: Arithmetic>(&self) -> Value<N> {
        value_of(
            self.general
                .get_or_init(|| self.answer(&self.expr))
                .as_deref(),
        )
    }
}

fn value_of<N: Arithmetic>(answer: Option<&(Program, Shared)>) -> Value<N> {
    let value = answer.and_then(|(program, node)| {
        program
            .run(&Inputs::of(&[]), |machine| machine.value(node))
            .ok()
    });
    value.unwrap_or(Value::Fault(Fault::Undecided))
}

impl<N: Arithmetic> Machine<'_, N> {
    pub(super) fn worked(&mut self, worked: &Worked, variables: &[(Name, Shared)]) -> Valued<N> {
        let mut values = Vec::new();
        for (name, variable) in variables {
            if let Some(value) = self.value(variable)?.finite().and_then(N::exact) {
                values.push((name.clone(), Expr::rational(&from_rug(value))));
            }
        }

        Ok(
            if variables.is_empty() || (values.len() < variables.len() && worked.limit.is_some()) {
                worked.value()
            } else if values.len() == variables.len() {
                value_of(worked.answer(&worked.expr.substitute(&values)).as_deref())
            } else {
                Value::Fault(Fault::Undecided)
            },
        )
    }
}
