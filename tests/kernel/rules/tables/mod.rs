//! The rules for tables. Each is given true goals, false ones, and random ones that the evaluator
//! then checks on tables with zero masses.

mod chords;
mod expansion;
mod generator;
mod instances;
mod random;
mod terms;
mod two_letters;

const LAW: &str = "P in laws(X)";
const LAWS: &str = "P, Q in laws(X)";

/// `termwise` at one new letter `x` of the alphabet `X`.
fn termwise(summand: &str) -> String {
    format!("termwise 'letters':[{{'letter':'x','in':'X'}}],'parts':[{{'term':'{summand}'}}]")
}

/// `obtain` with one new letter of the alphabet `X`.
fn obtain(of: &str, letter: &str) -> String {
    format!("obtain 'of':'{of}','letters':[{{'letter':'{letter}','in':'X'}}]")
}

/// `take` of the first universal fact, at one value.
fn take(value: &str) -> String {
    format!("take 'universal':0,'values':[{value}]")
}

fn number(value: &str) -> String {
    format!("{{'number':'{value}'}}")
}

/// The table that has this entry at the letter `y`.
fn table(entry: &str) -> String {
    format!("{{'table':{{'letters':['y'],'entry':'{entry}'}}}}")
}
