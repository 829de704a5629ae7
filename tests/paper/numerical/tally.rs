//! Runs one result on its instances, and counts the counterexamples to its overstated forms.

use std::collections::BTreeMap;

use fastrand::Rng;
use libtest_mimic::Failed;

/// The error allowed for rounding and for a search over one real, relative to 1 + |left side|.
pub const TOLERANCE: f64 = 1e-9;

/// The excess that refutes an overstated form, on the same scale. Rounding cannot reach it.
const MARGIN: f64 = 1e-6;

/// Draws one instance of a result, and enters its comparisons in the tally.
pub type Experiment = fn(&mut Rng, &mut Tally);

#[derive(Default)]
pub struct Tally {
    seed: u64,
    /// Whether the present instance met the hypotheses, with a finite bound.
    is_informative: bool,
    counterexamples: BTreeMap<&'static str, u64>,
}

impl Tally {
    /// Requires a statement that the caller has decided.
    #[track_caller]
    pub fn require(&mut self, holds: bool, statement: &str) {
        assert!(holds, "seed {}: {statement} fails", self.seed);
        self.is_informative = true;
    }

    /// Requires left ≤ right, to within the tolerance. A NaN fails.
    #[track_caller]
    pub fn at_most(&mut self, left: f64, right: f64) {
        if right == f64::INFINITY && !left.is_nan() {
            return;
        }
        let holds = left.is_finite() && left <= right + TOLERANCE * (1.0 + left.abs());
        self.require(holds, &format!("{left} <= {right}"));
    }

    #[track_caller]
    pub fn equal(&mut self, left: f64, right: f64) {
        self.at_most(left, right);
        self.at_most(right, left);
    }

    /// Enters whether this instance refutes an overstated form, as the caller has decided.
    pub fn refutes(&mut self, form: &'static str, is_counterexample: bool) {
        *self.counterexamples.entry(form).or_default() += u64::from(is_counterexample);
    }

    /// Enters the overstated form left ≤ right, which some instance must refute.
    pub fn overstated(&mut self, form: &'static str, left: f64, right: f64) {
        self.refutes(form, left > right + MARGIN * (1.0 + left.abs()));
    }
}

pub fn run(instances: u64, experiment: Experiment) -> Result<(), Failed> {
    let mut tally = Tally::default();
    let mut informative = 0;
    for seed in 0..instances {
        tally.seed = seed;
        tally.is_informative = false;
        experiment(&mut Rng::with_seed(seed), &mut tally);
        informative += u64::from(tally.is_informative);
    }

    if 3 * informative < instances {
        return Err(format!("only {informative} of {instances} instances are informative").into());
    }
    if tally.counterexamples.is_empty() {
        return Err("the test has no overstated form".into());
    }
    for (form, count) in tally.counterexamples {
        if count == 0 {
            return Err(format!("no instance refutes the overstated form: {form}").into());
        }
    }
    Ok(())
}
