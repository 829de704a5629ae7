//! Runs each command, through the library's public interface.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::CommandFactory;
use pinsker_error::printable;

use super::answer::{Answer, BAD_INPUT, OutputForm, shown, status};
use super::arguments::{Arguments, Command, Context};
use super::distributions::{alone, distributions};
use super::failure::Failure;
use super::files::Files;
use super::output;
use crate::{
    At, Catalogue, Distribution, Entries, Error, Expression, Figure, Law, Number, Observations,
    Options, Outcome, Problem, Replay, Statement, Suite, Verdict,
};

pub fn run(arguments: &Arguments, files: &mut Files) -> Answer {
    let form = arguments.form();
    let options = &arguments.options();

    match &arguments.command {
        Command::Prove {
            claim,
            context,
            best,
            witness,
            ..
        } => match best {
            None => prove(claim, context, witness, form, options, files),
            Some(name) => best_constant(claim, name, context, form, options, files),
        },
        Command::Check {
            generator,
            context,
            full,
            ..
        } => check(generator, *full, context, arguments, files),
        Command::Bounds(bounds) => bounds.run(arguments, files),
        Command::Sgld(sgld) => sgld.run(arguments, files),

        Command::Eval {
            expression,
            p,
            q,
            reading,
            problem,
            at,
            domain,
            definitions,
        } => {
            let laws = given_laws(p.as_deref(), q.as_deref(), reading.entries())?;
            let problem = problem.as_ref().map(Problem::open).transpose()?;
            let observations = given_observations(at.as_deref(), expression, definitions)?;
            let at = match (&laws[..], &problem, at) {
                _ if let Some(table) = &observations => At::Observations(table),
                ([p, q], ..) => At::Pair(p, q),
                ([only], ..) => At::One(if p.is_some() { Law::P } else { Law::Q }, only),
                (_, Some(problem), _) => At::Problem(problem),
                (_, _, Some(witness)) => at_witness(witness),
                _ => At::Nothing,
            };
            // Reading the laws took time, so the options are made afresh.
            let evaluated = Expression::evaluated_for(
                expression,
                &domain.join(", "),
                definitions,
                at,
                &arguments.options(),
            )?;
            shown_value(expression, evaluated, form)
        }

        Command::Verify {
            targets,
            shared,
            details,
            html,
            ..
        } => verify(
            suite(targets, &shared.statement(""))?,
            *details,
            html,
            arguments,
            options,
            files,
        ),
        Command::Recheck { file, explain } => recheck(file, *explain, form, options),
        Command::List { name: None } => Ok((shown!(form, Catalogue::new()), 0)),
        Command::List { name: Some(name) } => {
            Ok((shown!(form, Catalogue::new().definition(name)?), 0))
        }
        Command::Figure { .. } | Command::Completions { .. } if form != OutputForm::Text => {
            Err("this command has no --json or --latex form".into())
        }
        Command::Figure { label, plot } => figure(label, plot, files),
        Command::Completions { shell } => Ok((completions(*shell), 0)),
    }
}

fn prove(
    claim: &str,
    context: &Context,
    witness_path: &Option<PathBuf>,
    form: OutputForm,
    options: &Options,
    files: &mut Files,
) -> Answer {
    let mut outcome = output::patiently("searching", || {
        crate::prove(context.statement(claim)?, options)
    })?;
    if context.explain {
        outcome = outcome.shortened(options);
    }

    let witness = outcome
        .witness()
        .map(|witness| match witness.to_problem_file() {
            Some(problem) => problem,
            None => witness.to_json() + "\n",
        });
    files.add_if_found(witness_path, witness, "witness");

    let text = shown!(form, outcome, context.explain);
    let text = with_proof(text, Some(&outcome), context, form, files);
    let status = status(outcome.verdict());
    files.add(&context.plot, move || Ok(outcome.plot()?.to_svg()));
    Ok((text, status))
}

/// `prove --best NAME`.
fn best_constant(
    claim: &str,
    name: &str,
    context: &Context,
    form: OutputForm,
    options: &Options,
    files: &mut Files,
) -> Answer {
    let best = output::patiently("searching", || {
        crate::best(context.statement(claim)?, name, options)
    })?;
    let proved = best.proved().map(|(_, outcome)| outcome);
    let refuted = best.refuted().map(|(_, outcome)| outcome);

    let drawn = proved.or(refuted).cloned();
    files.add(&context.plot, || {
        let outcome = drawn.ok_or("no value was proved or refuted")?;
        Ok(outcome.plot()?.to_svg())
    });

    let text = with_proof(shown!(form, best), proved, context, form, files);
    Ok((text, status(best.verdict())))
}

fn check(
    generator: &str,
    full: bool,
    context: &Context,
    arguments: &Arguments,
    files: &mut Files,
) -> Answer {
    let (form, options) = (arguments.form(), &arguments.options());
    let examine = if full {
        crate::check_full
    } else {
        crate::check
    };
    let report = output::patiently("examining", || {
        examine(context.statement(generator)?, options)
    })?;
    let outcome = report.condition34();
    let verdict = outcome.verdict();
    save_certificate(Some(outcome), context, files);

    // The search took time, so the options are made afresh.
    let options = &arguments.options();
    let text = match form {
        _ if !context.explain => shown!(form, report),
        OutputForm::Latex if full => report.latex_explanation(options),
        OutputForm::Text if full => format!("{report}\n\n{}", report.explanation(options)),
        _ => {
            let of_generator = report.shifted().unwrap_or(&report).condition34();
            explained(shown!(form, report), Some(of_generator), form)
        }
    };

    if verdict != Verdict::NotApplicable {
        files.add(&context.plot, move || Ok(report.plot()?.to_svg()));
    } else if context.plot.is_some() {
        let svg = report.plot().ok().map(|figure| figure.to_svg());
        files.add_if_found(&context.plot, svg, "(34) to draw");
    }
    Ok((text, status(verdict)))
}

fn verify(
    (suite, is_paper): (Suite, bool),
    details: bool,
    html: &Option<PathBuf>,
    arguments: &Arguments,
    options: &Options,
    files: &mut Files,
) -> Answer {
    let form = arguments.form();
    let report = output::patiently("verifying", || suite.verify(options))?;
    let text = if details && form == OutputForm::Text {
        format!("{report:#}")
    } else {
        shown!(form, report)
    };

    let mut status = u8::from(!report.passed());
    for checked in report.claims() {
        if let Some(error) = checked.refusal() {
            output::complain(&format!("claim `{}`: {error}", printable(checked.id())));
            status = BAD_INPUT;
        }
    }

    let has_figures = is_paper && suite.ids().any(|id| id.starts_with("fig-"));
    let deadline = arguments.deadline();
    files.add(html, move || {
        let figures = if has_figures {
            figures_until(deadline)?
        } else {
            Vec::new()
        };
        Ok(report.to_html(&figures))
    });
    Ok((text, status))
}

fn recheck(file: &Path, explain: bool, form: OutputForm, options: &Options) -> Answer {
    let replay = crate::recheck_file(file, options)?;
    let proof = match &replay {
        Replay::Valid(outcome) => Some(&**outcome),
        _ => None,
    };

    let shortened = proof
        .filter(|_| explain)
        .map(|outcome| outcome.clone().shortened(options));
    let to_explain = shortened.as_ref();
    let text = match (form, proof) {
        (OutputForm::Json, _) => replay.to_json(),
        (OutputForm::Latex, Some(outcome)) => explained(outcome.to_latex(), to_explain, form),
        _ => explained(replay.to_string(), to_explain, form),
    };
    Ok((text, u8::from(proof.is_none())))
}

fn figure(label: &str, plot: &Option<PathBuf>, files: &mut Files) -> Answer {
    let figure = Figure::of_paper(label)?;
    let text = if plot.is_some() {
        figure.caption().into()
    } else {
        figure.to_svg().trim_end().into()
    };
    files.add(plot, move || Ok(figure.to_svg()));
    Ok((text, 0))
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "pinsker", &mut script);
    String::from_utf8_lossy(&script).into()
}

/// The laws that `--p` and `--q` give: both, one or none.
fn given_laws(
    p: Option<&str>,
    q: Option<&str>,
    entries: Entries,
) -> Result<Vec<Distribution>, Failure> {
    match (p, q) {
        (Some(p), Some(q)) => Ok(Vec::from(distributions(p, q, entries)?)),
        (Some(p), None) => Ok(vec![alone("--p", p, entries)?]),
        (None, Some(q)) => Ok(vec![alone("--q", q, entries)?]),
        (None, None) if entries == Entries::Masses => Ok(Vec::new()),
        (None, None) => Err(
            "--normalize and --labels are for --p and --q; the laws of a witness or \
             a problem must sum to 1"
                .into(),
        ),
    }
}

/// The columns that the expression names, if `--at` is a table. How it was read goes to standard
/// error.
fn given_observations(
    at: Option<&str>,
    expression: &str,
    definitions: &[String],
) -> Result<Option<Observations>, Failure> {
    let Some(path) = at.filter(|path| Observations::is_table(path)) else {
        return Ok(None);
    };
    let table = Observations::open_for(path, expression, definitions)?;
    for note in table.notes() {
        output::warn(note);
    }
    Ok(Some(table))
}

/// The argument of `--at`, which is JSON or the name of a file.
fn at_witness(text: &str) -> At<'_> {
    if text.trim_start().starts_with('{') {
        At::Json(text)
    } else {
        At::JsonFile(text.as_ref())
    }
}

/// The paper's figures, as many as there is time for.
fn figures_until(deadline: Option<Instant>) -> Result<Vec<Figure>, Error> {
    let in_time = Figure::OF_PAPER
        .iter()
        .take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline));
    let figures: Vec<Figure> = in_time
        .map(|label| Figure::of_paper(label))
        .collect::<Result<_, _>>()?;

    if figures.len() < Figure::OF_PAPER.len() {
        output::warn(&format!(
            "the time ran out, so the page has {} of the {} figures",
            figures.len(),
            Figure::OF_PAPER.len()
        ));
    }
    Ok(figures)
}

/// `typed` is the text of the expression.
fn shown_value(
    typed: &str,
    (expression, number): (Expression, Number),
    form: OutputForm,
) -> Answer {
    // The plain form has no names of columns, which are read just as they are typed.
    let is_as_typed = expression.is_plain() || expression.to_string() == typed;
    if !is_as_typed && form == OutputForm::Text {
        output::warn(&format!("read as {expression}"));
    }
    if number.skips_points() {
        output::warn(
            "a binder over reals or tables has skipped points at which its body has no value",
        );
    }
    if !number.is_accurate() {
        output::warn(
            "the enclosure is wider than was asked: more precision or time did not narrow it",
        );
    }

    let text = match form {
        OutputForm::Text => number.to_string(),
        OutputForm::Json if expression.is_plain() => number.to_json(),
        OutputForm::Json => expression.to_json(&number),
        OutputForm::Latex => expression.to_latex(&number),
    };
    Ok((text, 0))
}

/// Adds the proof or the counterexample in words. In LaTeX, the words replace the bare claim.
fn explained(text: String, outcome: Option<&Outcome>, form: OutputForm) -> String {
    let words = outcome.and_then(|outcome| match form {
        OutputForm::Text => outcome.explanation().or_else(|| outcome.example()),
        OutputForm::Latex => outcome.latex_explanation(),
        OutputForm::Json => None,
    });

    match words {
        Some(words) if text.starts_with('%') => {
            let comments = text.lines().filter(|line| line.starts_with('%'));
            Vec::from_iter(comments.chain([&*words])).join("\n")
        }
        Some(words) => format!("{text}\n\n{words}"),
        None => text,
    }
}

/// Saves the certificate and adds the explanation, where there is a proof and they are asked for.
fn with_proof(
    text: String,
    outcome: Option<&Outcome>,
    context: &Context,
    form: OutputForm,
    files: &mut Files,
) -> String {
    save_certificate(outcome, context, files);
    let to_explain = if context.explain { outcome } else { None };
    explained(text, to_explain, form)
}

fn save_certificate(outcome: Option<&Outcome>, context: &Context, files: &mut Files) {
    // Writing the steps as text takes a tenth of the time of a short proof.
    let wanted = outcome.filter(|_| context.certificate.is_some());
    let certificate = wanted.and_then(Outcome::certificate);
    let json = certificate.map(|certificate| certificate.to_json());
    files.add_if_found(&context.certificate, json, "proof");
}

/// The files among `targets`, or else the paper, narrowed to the ids among them; and whether it is
/// the paper.
fn suite(targets: &[String], shared: &Statement) -> Result<(Suite, bool), Error> {
    let (files, ids): (Vec<&String>, Vec<&String>) = targets.iter().partition(|target| {
        target.ends_with(".toml") || target.ends_with(".tex") || Path::new(target).is_file()
    });
    let is_paper = files.is_empty();
    if is_paper && *shared != Statement::default() {
        return Err(Error::new(
            "--for, --given and --let are for a manuscript, and none is named",
        ));
    }

    let mut suite = if is_paper {
        Suite::paper()
    } else {
        Suite::default()
    };
    for file in &files {
        suite = suite.join(Suite::open_with(file, shared)?)?;
    }
    if !ids.is_empty() {
        suite = suite.select(&ids)?;
    }
    Ok((suite, is_paper))
}
