//! The facts of a goal about real numbers, and the bounds on a variable that they give.

use pinsker_kernel::language::{Name, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Fact, Region, Signs};

use crate::search::numeric::{Survey, solve};
use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::stuck::Stuck;

pub struct Board {
    /// The conditions, as nonnegative terms. An equation gives two.
    pub slacks: Vec<Term>,
    /// Those of them that are not halves of an equation.
    pub inequalities: Vec<Term>,
    /// The box with the inequalities among them. No sample would meet an equation.
    pub sampled: Region,
}

/// A fact says that a variable is at least `value`, if the side is `Lower`, or else at most that.
pub struct Bound {
    pub side: Side,
    pub value: Term,
}

impl Bound {
    /// The distance of the variable from the bound, which is not negative.
    pub fn slack(&self, var: &Name) -> Term {
        match self.side {
            Side::Lower => Term::var(var) - &self.value,
            Side::Upper => &self.value - Term::var(var),
        }
    }
}

impl Board {
    /// The conditions of a region, except one that is being `denied`.
    pub fn of(region: &Region, denied: Option<&Fact>) -> Result<Board, Stuck> {
        let mut board = Board {
            slacks: Vec::new(),
            inequalities: Vec::new(),
            sampled: region.unconditional(),
        };

        // The kernel records a fact a second time, with its denominators cleared.
        let mut cores = Vec::new();
        if let Some(denied) = denied {
            cores.push((denied.term.cleared()?.1, None));
        }
        for fact in conditions(region).filter(|fact| !fact.signs.is_mixed()) {
            let (unit, core) = fact.term.cleared()?;
            let signs = Some(fact.signs.times(region.sign(&unit)?));
            if cores.contains(&(core.clone(), None)) || cores.contains(&(core.clone(), signs)) {
                continue;
            }
            cores.push((core, signs));

            board.slacks.push(oriented(fact));
            if fact.signs == Signs::ZERO {
                board.slacks.push(-oriented(fact));
            } else {
                board.inequalities.push(oriented(fact));
                board.sampled = board.sampled.knowing(&fact.term, fact.signs, false)?;
            }
        }
        Ok(board)
    }

    /// Whether some samples meet the inequalities, and the term is negative at none of them.
    pub fn seems_nonnegative(&self, term: &Term) -> Result<bool, Stuck> {
        let survey = Survey::of(term, &self.sampled)?;
        Ok(survey.inhabited && survey.negative.is_none())
    }

    /// The bounds that the facts give when they are solved for the variable.
    pub fn bounds_on(&self, var: &Name, region: &Region) -> Result<Vec<Bound>, Stuck> {
        let mut bounds = Vec::new();
        for slack in self.slacks.iter().filter(|slack| slack.mentions(var)) {
            let Some(value) = solve(slack, var, region) else {
                continue;
            };
            let slope = region.sign(&slack.derivative(var)?)?;
            if !slope.is_mixed() && region.require_defined(&value).is_ok() {
                let side = match slope.includes(Signs::POSITIVE) {
                    true => Side::Lower,
                    false => Side::Upper,
                };
                bounds.push(Bound { side, value });
            }
        }
        Ok(bounds)
    }
}
