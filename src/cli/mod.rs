//! Runs one command, prints its result, and picks the exit status.

mod arguments;
mod bounds;
mod output;
mod sweep;

use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Command, Context};
use clap::Parser;
use pinsker::{At, Distribution, Entries, Options, Outcome, Problem, Replay, Suite, Verdict};

const BAD_INPUT: u8 = 2;

/// What to print, and the exit status.
type Answer = Result<(String, u8), Failure>;
type Failure = Box<dyn std::error::Error>;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let (text, status) = run(&arguments, &arguments.options()).unwrap_or_else(|error| {
        output::complain(&error);
        (
            if arguments.json { serde_json::json!({ "error": error.to_string() }).to_string() } else { String::new() },
            BAD_INPUT,
        )
    });
    ExitCode::from(output::print(&text).map_or(BAD_INPUT, |()| status))
}

fn status(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Proved => 0,
        Verdict::Refuted | Verdict::NotApplicable => 1,
        _ => 3,
    }
}

fn run(arguments: &Arguments, options: &Options) -> Answer {
    let json = arguments.json;
    match &arguments.command {
        Command::Prove { claim, context, best: None, witness, .. } => {
            let outcome = pinsker::prove(context.statement(claim), options)?;
            match (witness, outcome.witness()) {
                (Some(path), Some(found)) => {
                    output::write_whole(path, &found.to_problem_file().unwrap_or_else(|| found.to_json() + "\n"))?
                }
                (Some(path), None) => {
                    output::warn(&format!("there is no witness, so {} was not written", path.display()))
                }
                (None, _) => {}
            }
            let text = if json { outcome.to_json(context.explain) } else { outcome.to_string() };
            Ok((with_proof(text, Some(&outcome), context, json)?, status(outcome.verdict())))
        }
        Command::Prove { claim, context, best: Some(name), .. } => {
            let best = pinsker::best(context.statement(claim), name, options)?;
            let text = if json { best.to_json() } else { best.to_string() };
            Ok((with_proof(text, best.proved().map(|(_, outcome)| outcome), context, json)?, status(best.verdict())))
        }
        Command::Check { generator, context, .. } => {
            let report = pinsker::check(context.statement(generator), options)?;
            let text = if json { report.to_json() } else { report.to_string() };
            Ok((with_proof(text, Some(report.condition34()), context, json)?, status(report.condition34().verdict())))
        }
        Command::Bounds(arguments) => arguments.run(json, options),
        Command::Sgld(arguments) => arguments.run(json, options),
        Command::Eval { expression, p, q, reading, problem } => {
            let laws = p.as_ref().zip(q.as_ref()).map(|(p, q)| distributions(p, q, reading.entries())).transpose()?;
            let problem = problem.as_ref().map(Problem::open).transpose()?;
            let at = laws.as_ref().map(|[p, q]| At::Pair(p, q)).or(problem.as_ref().map(At::Problem));
            let number = pinsker::eval(expression, at.unwrap_or(At::Nothing), options)?;
            if !number.is_accurate() {
                output::warn("the enclosure is wider than was asked: more precision or time did not narrow it");
            }
            Ok((if json { number.to_json() } else { number.to_string() }, 0))
        }
        Command::Verify { targets, details, .. } => {
            let report = suite(targets)?.verify(options)?;
            let text = if json {
                report.to_json()
            } else if *details {
                format!("{report:#}")
            } else {
                report.to_string()
            };
            Ok((text, u8::from(!report.passed())))
        }
        Command::Recheck { file, explain } => {
            let at_file = |cause: &dyn std::fmt::Display| format!("{}: {cause}", file.display());
            let replay = pinsker::recheck(&std::fs::read_to_string(file).map_err(|e| at_file(&e))?, options)
                .map_err(|e| at_file(&e))?;
            let proof = if let Replay::Valid(outcome) = &replay { Some(&**outcome) } else { None };
            let text = if json { replay.to_json() } else { explained(replay.to_string(), proof.filter(|_| *explain)) };
            Ok((text, u8::from(proof.is_none())))
        }
    }
}

fn explained(text: String, outcome: Option<&Outcome>) -> String {
    outcome.and_then(Outcome::explanation).map_or_else(|| text.clone(), |steps| format!("{text}\n\n{steps}"))
}

/// Writes the certificate and adds the explanation, where there is a proof and they are asked for.
fn with_proof(text: String, outcome: Option<&Outcome>, context: &Context, json: bool) -> Result<String, String> {
    match (&context.certificate, outcome.and_then(Outcome::certificate)) {
        (Some(path), Some(certificate)) => output::write_whole(path, &certificate.to_json())?,
        (Some(path), None) => output::warn(&format!("there is no proof, so {} was not written", path.display())),
        (None, _) => {}
    }
    Ok(explained(text, outcome.filter(|_| context.explain && !json)))
}

/// P and Q on one alphabet. What was done to them goes to standard error.
fn distributions(p: &str, q: &str, entries: Entries) -> Result<[Distribution; 2], Failure> {
    let read =
        |flag: &str, source: &str| Distribution::read(source, entries).map_err(|error| format!("{flag}: {error}"));
    let laws = read("--p", p)?.align(&read("--q", q)?)?;
    laws.iter().flat_map(Distribution::notes).for_each(|note| output::warn(note));
    Ok(laws)
}

/// The files among `targets`, or else the paper, narrowed to the ids among them.
fn suite(targets: &[String]) -> Result<Suite, pinsker::Error> {
    let (files, ids): (Vec<&String>, Vec<&String>) =
        targets.iter().partition(|target| target.ends_with(".toml") || Path::new(target).is_file());
    let suite = if files.is_empty() {
        Suite::paper()
    } else {
        files.iter().try_fold(Suite::default(), |suite, file| suite.join(Suite::open(file)?))?
    };
    if ids.is_empty() { Ok(suite) } else { suite.select(&ids) }
}
