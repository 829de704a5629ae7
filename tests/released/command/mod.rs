//! Runs one command, prints its result, and picks the exit status.

mod arguments;
mod bounds;
mod output;
mod sweep;
mod watchdog;

use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Command, Context, Form};
use clap::{CommandFactory, Parser};
use pinsker::{
    At, Catalogue, Distribution, Entries, Error, Expression, Figure, Options, Outcome, Problem, Replay, Suite, Verdict,
};

const BAD_INPUT: u8 = 2;

/// What to print, and the exit status.
type Answer = Result<(String, u8), Failure>;
type Failure = Box<dyn std::error::Error>;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut files = output::Files::default();
    watchdog::start(&arguments);
    let answer = run(&arguments, &mut files);
    watchdog::stop();
    let (text, status) = answer.unwrap_or_else(|error| {
        output::complain(&error);
        let json = serde_json::json!({ "error": error.to_string() });
        (if arguments.form() == Form::Json { json.to_string() } else { String::new() }, BAD_INPUT)
    });
    let printed = output::print(&text, arguments.form() == Form::Text).is_ok();
    ExitCode::from(if files.write() && printed { status } else { BAD_INPUT })
}

fn status(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Proved => 0,
        Verdict::Refuted | Verdict::NotApplicable => 1,
        _ => 3,
    }
}

/// A result in the form that was asked for.
macro_rules! shown {
    ($form:expr, $result:expr $(, $json_argument:expr)?) => {
        match $form {
            Form::Text => $result.to_string(),
            Form::Json => $result.to_json($($json_argument)?),
            Form::Latex => $result.to_latex(),
        }
    };
}
use shown;

fn run(arguments: &Arguments, files: &mut output::Files) -> Answer {
    let (form, options) = (arguments.form(), &arguments.options());
    match &arguments.command {
        Command::Prove { claim, context, best: None, witness, .. } => {
            let outcome = output::patiently("searching", || pinsker::prove(context.statement(claim), options))?;
            let found =
                outcome.witness().map(|found| found.to_problem_file().unwrap_or_else(|| found.to_json() + "\n"));
            files.add_if_found(witness, found, "witness");
            files.add(&context.plot, || Ok(outcome.plot()?.to_svg()));
            let text = shown!(form, outcome, context.explain);
            Ok((with_proof(text, Some(&outcome), context, form, files), status(outcome.verdict())))
        }
        Command::Prove { claim, context, best: Some(name), .. } => {
            let best = output::patiently("searching", || pinsker::best(context.statement(claim), name, options))?;
            let [proved, refuted] = [best.proved(), best.refuted()].map(|end| end.map(|(_, outcome)| outcome));
            files.add(&context.plot, || {
                Ok(proved.or(refuted).ok_or("no value was proved or refuted")?.plot()?.to_svg())
            });
            Ok((with_proof(shown!(form, best), proved, context, form, files), status(best.verdict())))
        }
        Command::Check { generator, context, .. } => {
            let report = output::patiently("examining", || pinsker::check(context.statement(generator), options))?;
            let outcome = report.condition34();
            match outcome.verdict() {
                Verdict::NotApplicable => {
                    let figure = context.plot.as_ref().and_then(|_| report.plot().ok());
                    files.add_if_found(&context.plot, figure.map(|f| f.to_svg()), "(34) to draw")
                }
                _ => files.add(&context.plot, || Ok(report.plot()?.to_svg())),
            }
            Ok((with_proof(shown!(form, report), Some(outcome), context, form, files), status(outcome.verdict())))
        }
        Command::Bounds(own) => own.run(arguments, files),
        Command::Sgld(own) => own.run(arguments, files),
        Command::Eval { expression, p, q, reading, problem } => {
            let laws = p.as_ref().zip(q.as_ref()).map(|(p, q)| distributions(p, q, reading.entries())).transpose()?;
            let problem = problem.as_ref().map(Problem::open).transpose()?;
            let at = laws.as_ref().map(|[p, q]| At::Pair(p, q)).or(problem.as_ref().map(At::Problem));
            evaluated(expression, at.unwrap_or(At::Nothing), form, &arguments.options())
        }
        Command::Verify { targets, details, html, .. } => {
            let (suite, is_paper) = suite(targets)?;
            let report = output::patiently("verifying", || suite.verify(options))?;
            files.add(html, || {
                let has_figures = is_paper && suite.ids().any(|id| id.starts_with("fig-"));
                let figures = Figure::OF_PAPER.iter().filter(|_| has_figures).map(|label| Figure::of_paper(label));
                Ok(report.to_html(&figures.collect::<Result<Vec<_>, Error>>()?))
            });
            let text = if *details && form == Form::Text { format!("{report:#}") } else { shown!(form, report) };
            Ok((text, u8::from(!report.passed())))
        }
        Command::Recheck { file, explain } => {
            let at_file = |cause: &dyn std::fmt::Display| format!("{}: {cause}", file.display());
            // More than a certificate may hold, so that the library names the limit.
            let text =
                std::fs::File::open(file).and_then(|file| std::io::read_to_string(std::io::Read::take(file, 64 << 20)));
            let replay = pinsker::recheck(&text.map_err(|e| at_file(&e))?, options).map_err(|e| at_file(&e))?;
            let proof = if let Replay::Valid(outcome) = &replay { Some(&**outcome) } else { None };
            let text = match (form, proof) {
                (Form::Json, _) => replay.to_json(),
                (Form::Latex, Some(outcome)) => outcome.to_latex(),
                _ => explained(replay.to_string(), proof.filter(|_| *explain)),
            };
            Ok((text, u8::from(proof.is_none())))
        }
        Command::List => Ok((shown!(form, Catalogue::new()), 0)),
        Command::Figure { .. } | Command::Completions { .. } if form != Form::Text => {
            Err("this command has no --json or --latex form".into())
        }
        Command::Figure { label, plot } => {
            let figure = Figure::of_paper(label)?;
            files.add(plot, || Ok(figure.to_svg()));
            Ok((if plot.is_some() { figure.caption().into() } else { figure.to_svg().trim_end().into() }, 0))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "pinsker", &mut script);
            Ok((String::from_utf8(script)?, 0))
        }
    }
}

fn evaluated(text: &str, at: At, form: Form, options: &Options) -> Answer {
    let (number, expression) = (pinsker::eval(text, at, options)?, text.parse::<Expression>()?);
    if !expression.is_plain() && form == Form::Text {
        output::warn(&format!("read as {expression}"));
    }
    if !number.is_accurate() {
        output::warn("the enclosure is wider than was asked: more precision or time did not narrow it");
    }
    let text = match form {
        Form::Text => number.to_string(),
        Form::Json if expression.is_plain() => number.to_json(),
        Form::Json => expression.to_json(&number),
        Form::Latex => expression.to_latex(&number),
    };
    Ok((text, 0))
}

fn explained(text: String, outcome: Option<&Outcome>) -> String {
    outcome.and_then(Outcome::explanation).map_or_else(|| text.clone(), |steps| format!("{text}\n\n{steps}"))
}

/// Saves the certificate and adds the explanation, where there is a proof and they are asked for.
fn with_proof(
    text: String,
    outcome: Option<&Outcome>,
    context: &Context,
    form: Form,
    files: &mut output::Files,
) -> String {
    files.add_if_found(&context.certificate, outcome.and_then(Outcome::certificate).map(|c| c.to_json()), "proof");
    explained(text, outcome.filter(|_| context.explain && form == Form::Text))
}

/// P and Q on one alphabet. What was done to them goes to standard error.
fn distributions(p: &str, q: &str, entries: Entries) -> Result<[Distribution; 2], Failure> {
    let read =
        |flag: &str, source: &str| Distribution::read(source, entries).map_err(|error| format!("{flag}: {error}"));
    let laws = read("--p", p)?.align(&read("--q", q)?)?;
    laws.iter().flat_map(Distribution::notes).for_each(|note| output::warn(note));
    Ok(laws)
}

/// The files among `targets`, or else the paper, narrowed to the ids among them; and whether it is the paper.
fn suite(targets: &[String]) -> Result<(Suite, bool), Error> {
    let (files, ids): (Vec<&String>, Vec<&String>) =
        targets.iter().partition(|target| target.ends_with(".toml") || Path::new(target).is_file());
    let suite = if files.is_empty() {
        Suite::paper()
    } else {
        files.iter().try_fold(Suite::default(), |suite, file| suite.join(Suite::open(file)?))?
    };
    Ok((if ids.is_empty() { suite } else { suite.select(&ids)? }, files.is_empty()))
}
