//! One comparison, compiled, and what it gives on a machine.

use pinsker_error::Error;
use pinsker_kernel::language::{Comparison, Domain, Expr, Kind, Operator, Relation};
use pinsker_kernel::logic::{Context, Elaborator, Formula, Term};

use crate::fault::LocatedFault;
use crate::interval::{Certified, Real, Value};
use crate::program::{Arithmetic, Machine, Program, Root, Shared, Style};

pub struct Test {
    pub smaller: Shared,
    pub larger: Shared,
    pub relation: Relation,
    /// Whether it is a quantifier or another condition, whose sides here are 0 and its slack.
    pub is_condition: bool,
    /// Whether one product is compared with 0, and so has no size to be measured by.
    is_bare: bool,
}

/// The formulas that some comparisons stand for, and the context that declares their names.
pub fn elaborate(
    comparisons: &[&Comparison],
    domain: &Domain,
) -> Result<(Vec<Formula>, Context), Error> {
    let mut elaborator = Elaborator::new(
        domain,
        comparisons.iter().flat_map(|comparison| comparison.sides()),
    )
    .with_free_letters();
    let formulas = comparisons
        .iter()
        .map(|comparison| elaborator.comparison(comparison));
    let formulas = formulas.collect::<Result<Vec<_>, _>>();
    let read = formulas.and_then(|formulas| Ok((formulas, elaborator.finish()?)));
    read.map_err(|misuse| Error::new(misuse.message))
}

fn is_bare(zero: &Expr, other: &Expr) -> bool {
    *zero == Expr::integer(0)
        && !matches!(
            other.kind(),
            Kind::Binary(Operator::Add | Operator::Sub, ..)
        )
}

impl Test {
    /// One program for all the comparisons, and the test of each.
    pub fn compile(
        comparisons: &[&Comparison],
        domain: &Domain,
        style: Style,
    ) -> Result<(Program, Vec<Test>, Context), Error> {
        let (formulas, context) = elaborate(comparisons, domain)?;
        let zero = Term::integer(0);

        let mut roots = Vec::new();
        for (formula, comparison) in formulas.iter().zip(comparisons) {
            roots.extend(match formula {
                Formula::Compare(left, Relation::AtLeast | Relation::Above, right) => {
                    [right, left].map(Root::Number)
                }
                Formula::Compare(left, _, right) => [left, right].map(Root::Number),
                _ => [Root::Number(&zero), Root::Slack(formula, &comparison.left)],
            });
        }
        let (program, nodes) = Program::compile(&context, &roots, &comparisons[0].left, style)?;

        let mut tests = Vec::new();
        for ((formula, comparison), sides) in formulas.iter().zip(comparisons).zip(nodes.chunks(2))
        {
            let (relation, is_condition) = match formula {
                Formula::Compare(_, relation, _) => (*relation, false),
                _ => (Relation::AtMost, true),
            };
            let [left, right] = comparison.sides();
            tests.push(Test {
                smaller: sides[0].clone(),
                larger: sides[1].clone(),
                relation,
                is_condition,
                is_bare: is_condition || is_bare(left, right) || is_bare(right, left),
            });
        }
        Ok((program, tests, context))
    }

    /// Whether the comparison holds, if that is certain; and the margin.
    pub fn run<N: Arithmetic>(
        &self,
        machine: &mut Machine<N>,
    ) -> Result<(Option<bool>, N), LocatedFault> {
        let (holds, slack, size) = if machine.needs_bounds([&self.smaller, &self.larger]) {
            // The margin is that of the bound which is nearer to 0.
            let (holds, [least, most]) =
                machine.compare_by_bounds(&self.smaller, self.relation, &self.larger)?;
            let slack = if most.sign().is_some_and(|sign| sign.is_le()) {
                most
            } else {
                least
            };
            (holds, slack.clone(), slack.abs() + Value::integer(1))
        } else {
            let (smaller, first) = machine.value_and_size(&self.smaller)?;
            let (larger, second) = machine.value_and_size(&self.larger)?;
            let holds = larger
                .compare(&smaller)
                .map(|order| self.relation.allows(order));
            (
                holds,
                larger - smaller,
                first + second + Value::integer(self.is_bare.into()),
            )
        };

        let margin = match (&slack, size) {
            (Value::Finite(slack), Value::Finite(size)) if !slack.is_zero() => slack.div(&size),
            _ => N::integer(slack.sign().map_or(0, |sign| sign as i64)),
        };
        Ok((
            holds,
            if self.relation == Relation::Equal {
                margin.abs().neg()
            } else {
                margin
            },
        ))
    }

    /// The most by which the two sides can differ, if that is finite.
    pub fn distance(&self, machine: &mut Machine<Certified>) -> Option<f64> {
        let (_, bounds) = machine
            .compare_by_bounds(&self.smaller, self.relation, &self.larger)
            .ok()?;
        let [least, most] = bounds.map(|bound| Some(bound.finite()?.abs().float_bounds()[1]));
        Some(least?.max(most?))
    }
}
