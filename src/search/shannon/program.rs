//! Linear programs in floats, and the exact solution on the columns that they pick.

use std::collections::BTreeMap;
use std::time::Instant;

use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem, Solution, Variable};
use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::{Exhausted, Rat, meter};
use pinsker_kernel::language::{Subset, joint_entropies};

use crate::search::numeric::{float, from_float, simplest_between};

const ROUNDING: f64 = 1e-9;
/// One refinement is needed for each scale of the coefficients, as in 1 + 1e-20.
const MAX_REFINEMENTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinearRow {
    Entropy(Subset),
    /// Any other summand, by a number that the caller gives it.
    Other(usize),
}

/// A linear form, by its coefficients. None of them is 0.
pub type LinearForm = BTreeMap<LinearRow, Rat>;

#[derive(Clone, Debug)]
pub struct LinearColumn {
    pub form: LinearForm,
    /// Whether its weight may be negative.
    pub is_free: bool,
    pub cost: f64,
}

pub fn add(form: &mut LinearForm, row: LinearRow, weight: &Rat) {
    let sum = form.remove(&row).map_or(weight.clone(), |old| old + weight);
    if !sum.is_zero() && row != LinearRow::Entropy(0) {
        form.insert(row, sum);
    }
}

/// The linear form of `weight`·I(A;B|C), in joint entropies.
pub fn form_of(sets: [Subset; 3], weight: &Rat) -> LinearForm {
    let mut form = LinearForm::new();
    for (set, sign) in joint_entropies(sets) {
        add(
            &mut form,
            LinearRow::Entropy(set),
            &(weight * Rat::from(sign)),
        );
    }
    form
}

/// Weights of least cost, with which some columns sum to a target.
struct LinearProgram {
    problem: Problem,
    rows: BTreeMap<LinearRow, LinearExpr>,
    variables: Vec<Variable>,
}

impl LinearProgram {
    /// Each cost is multiplied by `scale`.
    fn of(columns: &[LinearColumn], scale: f64) -> LinearProgram {
        let problem = Problem::new(OptimizationDirection::Minimize);
        let mut program = LinearProgram {
            problem,
            rows: BTreeMap::new(),
            variables: Vec::new(),
        };
        for column in columns {
            let least = if column.is_free {
                f64::NEG_INFINITY
            } else {
                0.0
            };
            program.push(&column.form, column.cost * scale, (least, f64::INFINITY));
        }
        program
    }

    fn push(&mut self, form: &LinearForm, cost: f64, bounds: (f64, f64)) -> Variable {
        let variable = self.problem.add_var(cost, bounds);
        for (row, coefficient) in form {
            self.rows
                .entry(*row)
                .or_insert_with(LinearExpr::empty)
                .add(variable, float(coefficient));
        }
        self.variables.push(variable);
        variable
    }

    fn solve(&mut self, target: &LinearForm) -> Result<Option<Solution>, Exhausted> {
        if target.keys().any(|row| !self.rows.contains_key(row)) {
            return Ok(None);
        }

        // The solver cannot be metered, so its likely work is paid for in advance.
        meter::charge(2000 + (self.rows.len() * self.variables.len()) as u64 * 4)?;
        for (row, sum) in std::mem::take(&mut self.rows) {
            self.problem
                .add_constraint(sum, ComparisonOp::Eq, target.get(&row).map_or(0.0, float));
        }

        if let Some(deadline) = meter::deadline() {
            self.problem
                .set_time_limit(deadline.saturating_duration_since(Instant::now()));
        }
        match self.problem.solve() {
            Ok(outcome) => outcome.into_solution().map(Some).map_err(|_| Exhausted),
            Err(_) => Ok(None),
        }
    }
}

/// Exact weights with which the columns sum to the target. What is below the solver's tolerance is
/// left over, and is solved for in turn.
pub fn exactly(
    target: &LinearForm,
    columns: &[LinearColumn],
) -> Result<Option<Vec<Rat>>, Exhausted> {
    let mut weights = vec![Rat::ZERO; columns.len()];
    let mut left = target.clone();
    let mut columns = columns.to_vec();
    let has_sign = Vec::from_iter(columns.iter().map(|column| !column.is_free));

    for _ in 0..MAX_REFINEMENTS {
        let Some(size) = left.values().map(Rat::abs).max() else {
            break;
        };

        // The solver's tolerances are absolute, so it is given a target of size 1.
        let scaled = left
            .iter()
            .map(|(row, entry)| (*row, entry / &size))
            .collect();
        let mut program = LinearProgram::of(&columns, 1.0);
        let Some(solution) = program.solve(&scaled)? else {
            return Ok(None);
        };

        let is_used =
            |place: &usize| solution.var_value(program.variables[*place]).abs() > ROUNDING;
        let support = Vec::from_iter((0..columns.len()).filter(is_used));
        for (place, mut change) in eliminated(&left, &columns, &support)? {
            if has_sign[place] {
                change = change.max(-&weights[place]);
            }
            weights[place] = &weights[place] + &change;
            let column = &mut columns[place];
            for (row, entry) in &column.form {
                add(&mut left, *row, &-(entry * &change));
            }
            // A weight that is positive has room for a small correction of either sign.
            column.is_free = !has_sign[place] || weights[place].is_positive();
            column.cost = if column.is_free { 0.0 } else { 1.0 };
        }
    }
    Ok(left.is_empty().then_some(weights))
}

/// The form, with the row of each pivot cleared.
fn reduced(
    mut form: LinearForm,
    pivots: &BTreeMap<LinearRow, LinearForm>,
) -> Result<LinearForm, Exhausted> {
    // Each pivot is the first row of its form, so no earlier row comes back.
    for (row, pivot) in pivots {
        let Some(entry) = form.get(row) else {
            continue;
        };
        let multiple = -(entry / &pivot[row]);
        meter::charge(4 * pivot.len() as u64)?;
        for (row, entry) in pivot {
            add(&mut form, *row, &(entry * &multiple));
        }
    }
    Ok(form)
}

/// Weights on the `support` that give as many rows of the target as they can. The solver's
/// solution is a vertex, so these columns are independent.
fn eliminated(
    target: &LinearForm,
    columns: &[LinearColumn],
    support: &[usize],
) -> Result<Vec<(usize, Rat)>, Exhausted> {
    // Gaussian elimination, in which a further row for each column keeps track of its weight.
    let tally = |place: usize| LinearRow::Other(usize::MAX - place);
    let mut pivots: BTreeMap<LinearRow, LinearForm> = BTreeMap::new();

    for &place in support {
        let mut form = columns[place].form.clone();
        form.insert(tally(place), -Rat::ONE);
        let form = reduced(form, &pivots)?;
        if let Some(&row) = form.keys().next()
            && row < tally(columns.len())
        {
            pivots.insert(row, form);
        }
    }

    let left = reduced(target.clone(), &pivots)?;
    let weight = |&place: &usize| Some((place, left.get(&tally(place))?.clone()));
    Ok(support.iter().filter_map(weight).collect())
}

/// The least multiple of the entropy of the first `count` variables that the target must be raised
/// by, to be a combination of the columns.
pub fn shortfall(
    target: &LinearForm,
    columns: &[LinearColumn],
    count: usize,
) -> Result<f64, Exhausted> {
    let mut program = LinearProgram::of(columns, 0.0);
    let joint_entropy = LinearRow::Entropy((1 << count) - 1);
    let raise = LinearForm::from([(joint_entropy, -Rat::ONE)]);
    program.push(&raise, 1.0, (0.0, f64::INFINITY));
    Ok(program
        .solve(target)?
        .map_or(f64::INFINITY, |solution| solution.objective()))
}

/// Coefficients for some forms, whose combination is a combination of the columns, and is negative
/// where the forms have the values that are given with them.
pub fn separating(
    forms: &[(LinearForm, f64)],
    columns: &[LinearColumn],
) -> Result<Option<Vec<Rat>>, Exhausted> {
    // A small cost for each coefficient keeps the inequality short.
    const THRIFT: f64 = 1e-5;
    let size = forms
        .iter()
        .map(|(_, value)| value.abs())
        .fold(f64::MIN_POSITIVE, f64::max);

    // Each coefficient is its part above 0 plus its part below. The program has their negatives.
    let mut program = LinearProgram::of(columns, 0.0);
    let mut parts = Vec::new();
    for (form, value) in forms {
        let above = program.push(form, -value / size - THRIFT, (-1.0, 0.0));
        let below = program.push(form, -value / size + THRIFT, (0.0, 1.0));
        parts.push([above, below]);
    }

    let Some(solution) = program
        .solve(&LinearForm::new())?
        .filter(|solution| solution.objective() < -ROUNDING)
    else {
        return Ok(None);
    };

    let coefficient = |parts: [Variable; 2]| {
        let value = -parts
            .map(|variable| solution.var_value(variable))
            .iter()
            .sum::<f64>();
        from_rug(&simplest_between(
            &from_float(value - 1e-7),
            &from_float(value + 1e-7),
        ))
    };
    Ok(Some(parts.into_iter().map(coefficient).collect()))
}
