//! Rules that restate a claim about a learning problem as one about laws or random variables.
//!
//! A goal may have `joint(…)` and its like outside `mean(…)`. It is then about each sample.

pub mod informations;
pub mod langevin;
pub mod risks;
pub mod samples;
mod translation;
pub mod views;

use super::statement::comparison;
use crate::goal::Goal;
use crate::language::{Builtin, Comparison, Expr, GENERATOR_VARIABLE, Name, Object, Range};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};

/// The claim of a goal about a learning problem.
fn claim_of(goal: &Goal) -> Result<&Comparison, Rejection> {
    let claim = comparison(goal)?;
    let object = claim.setting().main_object();
    ensure(
        object.is_some_and(|object| object.includes(Object::Problem))
            && !goal.region.is_of_laws()
            && goal.region.range(GENERATOR_VARIABLE).is_err(),
        Rejection::NotALearningProblem,
    )?;
    Ok(claim)
}

/// The numbers of a problem that a restatement leaves free, as new variables.
struct Free {
    region: Region,
    variables: Vec<(Expr, Name)>,
}

impl Free {
    fn new(region: &Region) -> Free {
        let (region, variables) = (region.clone(), Vec::new());
        Free { region, variables }
    }

    fn variable(&mut self, number: &Expr, stem: &str, range: Range) -> Result<Expr, Rejection> {
        if let Some((_, name)) = self.variables.iter().find(|(known, _)| known == number) {
            return Ok(Expr::var(name));
        }
        let name = self.region.fresh(stem);
        self.region = self.region.extended(&name, range)?;
        self.variables.push((number.clone(), name.clone()));
        Ok(Expr::var(&name))
    }

    /// For a constant of the problem, such as `n` or `loss_var`.
    fn constant(&mut self, expr: &Expr) -> Result<Expr, Rejection> {
        match expr.as_call() {
            Some((Builtin::Quantity(quantity), arguments)) if quantity.is_constant() => {
                for argument in arguments {
                    self.region.lower(argument)?;
                }
                self.variable(expr, quantity.name(), quantity.range())
            }
            _ => Err(no_place_for(expr)),
        }
    }
}

fn no_place_for(expr: &Expr) -> Rejection {
    Rejection::NotRestated(expr.clone())
}
