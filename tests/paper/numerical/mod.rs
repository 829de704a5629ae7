//! The paper's 27 numbered results on seeded random instances, each with overstated forms that the
//! same instances must refute. Sampling can find a false statement, and proves no true one.
//!
//! The formulas are the paper's, and share no code with the prover. Only `gaussian` calls the
//! library, for its interval arithmetic.

mod chains;
mod corollaries;
mod framework;
mod gaussian;
mod generator;
mod law;
mod optimum;
mod problem;
mod sgld;
mod tally;
mod variational;

use libtest_mimic::Trial;

use tally::Experiment;

/// Each test's name, its number of instances, and what it does with one instance.
const TESTS: [(&str, u64, Experiment); 28] = [
    ("sampled::theorem-1", 400, framework::theorem_1),
    ("sampled::theorem-2", 30000, corollaries::theorem_2),
    ("sampled::theorem-3", 300, sgld::theorem_3),
    ("sampled::theorem-4", 300, sgld::theorem_4),
    ("sampled::theorem-5", 300, sgld::theorem_5),
    ("sampled::proposition-1", 2000, framework::proposition_1),
    ("sampled::proposition-2", 2000, framework::proposition_2),
    ("sampled::lemma-1", 2000, variational::lemma_1),
    ("sampled::lemma-2", 300, variational::lemma_2),
    ("sampled::lemma-3", 20000, corollaries::lemma_3),
    ("sampled::lemma-4", 2000, chains::lemma_4),
    ("sampled::lemma-5", 2000, chains::lemma_5),
    ("sampled::lemma-6", 500, variational::lemma_6),
    ("sampled::lemma-7", 2000, variational::lemma_7),
    ("sampled::lemma-8", 2000, chains::lemma_8),
    ("certified::lemma-9", 20, gaussian::lemma_9),
    ("sampled::lemma-10", 2000, chains::lemma_10),
    ("certified::lemma-11", 100, gaussian::lemma_11),
    ("sampled::lemma-12", 20000, sgld::lemma_12),
    ("sampled::corollary-1", 600, framework::corollary_1),
    ("sampled::corollary-2", 10000, corollaries::corollary_2),
    ("sampled::corollary-3", 2000, corollaries::corollary_3),
    ("sampled::corollary-4", 2000, corollaries::corollary_4),
    ("sampled::corollary-5", 2000, corollaries::corollary_5),
    ("sampled::corollary-6", 2000, corollaries::corollary_6),
    ("sampled::corollary-7", 2000, corollaries::corollary_7),
    ("sampled::corollary-8", 2000, framework::corollary_8),
    ("sampled::axiom-duality", 2000, variational::duality),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, instances, experiment) in TESTS {
        trials.push(Trial::test(name, move || tally::run(instances, experiment)));
    }
    trials
}
