//! A goal as a reader would write it, with its term factored and only the ranges that matter.

use std::fmt;

use crate::kernel::terms::Term;
use crate::kernel::{Goal, Signs, Subject};
use crate::language::{Domain, Expr};

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |term: &Term| term.factored(|factor| self.region.is_negative(factor));
        let mut variables = match &self.subject {
            Subject::Statement { claim, .. } => {
                write!(f, "{claim}")?;
                claim
                    .expressions()
                    .into_iter()
                    .flat_map(Expr::free_variables)
                    .collect()
            }
            Subject::Sign { term, strict } => {
                write!(f, "{} {}", shown(term), Signs::above_zero(*strict))?;
                term.variables()
            }
            Subject::Curvature {
                generator,
                weight,
                offset,
            } => {
                let weighted = if *weight == Term::one() {
                    String::new()
                } else {
                    format!("*({})", shown(weight))
                };
                write!(
                    f,
                    "f''(x){weighted} >= {}, where f(x) = {},",
                    shown(offset),
                    shown(generator)
                )?;
                generator.variables()
            }
        };
        let mut conditions: Vec<_> = self
            .region
            .facts()
            .iter()
            .filter(|fact| !fact.everywhere)
            .collect();
        conditions.retain(|fact| {
            fact.term
                .variables()
                .iter()
                .any(|name| variables.contains(name))
        });
        variables.extend(conditions.iter().flat_map(|fact| fact.term.variables()));
        let ranges = self
            .region
            .ranges()
            .iter()
            .filter(|(name, _)| variables.contains(*name));
        let domain = Domain(
            ranges
                .map(|(name, range)| (name.clone(), range.clone()))
                .collect(),
        );
        if !domain.0.is_empty() {
            write!(f, " for {domain}")?;
        }
        conditions
            .iter()
            .try_for_each(|fact| write!(f, ", given {} {}", fact.term, fact.signs))
    }
}
