//! Runs each command, through the library's public interface.

use std::path::Path;
use std::time::Instant;

use clap::CommandFactory;
use pinsker_error::printable;

use super::answer::{Answer, BAD_INPUT, OutputForm, shown, status};
use super::arguments::{Arguments, Command, Context};
use super::distributions::{alone, distributions};
use super::files::Files;
use super::output;
use crate::{
    At, Catalogue, Entries, Error, Expression, Figure, Law, Options, Outcome, Problem, Replay,
    Suite, Verdict,
};

pub fn run(arguments: &Arguments, files: &mut Files) -> Answer {
    let (form, options) = (arguments.form(), &arguments.options());
    match &arguments.command {
        Command::Prove {
            claim,
            context,
            best: None,
            witness,
            ..
        } => {
            let outcome = output::patiently("searching", || {
                crate::prove(context.statement(claim), options)
            })?;
            let outcome = if context.explain {
                outcome.shortened(options)
            } else {
                outcome
            };
            let found = outcome.witness().map(|found| {
                found
                    .to_problem_file()
                    .unwrap_or_else(|| found.to_json() + "\n")
            });
            files.add_if_found(witness, found, "witness");
            let text = shown!(form, outcome, context.explain);
            let answer = (
                with_proof(text, Some(&outcome), context, form, files),
                status(outcome.verdict()),
            );
            files.add(&context.plot, move || Ok(outcome.plot()?.to_svg()));
            Ok(answer)
        }
        Command::Prove {
            claim,
            context,
            best: Some(name),
            ..
        } => {
            let best = output::patiently("searching", || {
                crate::best(context.statement(claim), name, options)
            })?;
            let [proved, refuted] =
                [best.proved(), best.refuted()].map(|end| end.map(|(_, outcome)| outcome));
            let drawn = proved.or(refuted).cloned();
            files.add(&context.plot, || {
                Ok(drawn
                    .ok_or("no value was proved or refuted")?
                    .plot()?
                    .to_svg())
            });
            Ok((
                with_proof(shown!(form, best), proved, context, form, files),
                status(best.verdict()),
            ))
        }
        Command::Check {
            generator,
            context,
            full,
            ..
        } => {
            let check = if *full {
                crate::check_full
            } else {
                crate::check
            };
            let report =
                output::patiently("examining", || check(context.statement(generator), options))?;
            let outcome = report.condition34();
            let answer = (
                with_proof(shown!(form, report), Some(outcome), context, form, files),
                status(outcome.verdict()),
            );
            if outcome.verdict() == Verdict::NotApplicable {
                let figure = context.plot.as_ref().and_then(|_| report.plot().ok());
                files.add_if_found(
                    &context.plot,
                    figure.map(|figure| figure.to_svg()),
                    "(34) to draw",
                );
            } else {
                files.add(&context.plot, move || Ok(report.plot()?.to_svg()));
            }
            Ok(answer)
        }
        Command::Bounds(bounds) => bounds.run(arguments, files),
        Command::Sgld(sgld) => sgld.run(arguments, files),
        Command::Eval {
            expression,
            p,
            q,
            reading,
            problem,
            at,
            definitions,
        } => {
            let witness = at
                .as_deref()
                .map(|text| match text.trim_start().starts_with('{') {
                    true => At::Json(text),
                    false => At::JsonFile(text.as_ref()),
                });
            let entries = reading.entries();
            if entries != Entries::Masses && p.is_none() && q.is_none() {
                return Err(
                    "--normalize and --labels are for --p and --q; the laws of a witness or \
                            a problem must sum to 1"
                        .into(),
                );
            }
            let laws = match (p, q) {
                (Some(p), Some(q)) => Vec::from(distributions(p, q, entries)?),
                (Some(p), None) => vec![alone("--p", p, entries)?],
                (None, Some(q)) => vec![alone("--q", q, entries)?],
                (None, None) => Vec::new(),
            };
            let problem = problem.as_ref().map(Problem::open).transpose()?;
            let at = match &laws[..] {
                [p, q] => Some(At::Pair(p, q)),
                [only] => Some(At::One(if p.is_some() { Law::P } else { Law::Q }, only)),
                _ => problem.as_ref().map(At::Problem).or(witness),
            };
            evaluated(
                expression,
                definitions,
                at.unwrap_or(At::Nothing),
                form,
                &arguments.options(),
            )
        }
        Command::Verify {
            targets,
            details,
            html,
            ..
        } => {
            let (suite, is_paper) = suite(targets)?;
            let report = output::patiently("verifying", || suite.verify(options))?;
            let text = if *details && form == OutputForm::Text {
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
            let answer = (text, status);
            let (has_figures, deadline) = (
                is_paper && suite.ids().any(|id| id.starts_with("fig-")),
                arguments.deadline(),
            );
            files.add(html, move || {
                Ok(report.to_html(&if has_figures {
                    figures_until(deadline)?
                } else {
                    Vec::new()
                }))
            });
            Ok(answer)
        }
        Command::Recheck { file, explain } => {
            let replay = crate::recheck_file(file, options)?;
            let proof = if let Replay::Valid(outcome) = &replay {
                Some(&**outcome)
            } else {
                None
            };
            let text = match (form, proof) {
                (OutputForm::Json, _) => replay.to_json(),
                (OutputForm::Latex, Some(outcome)) => {
                    explained(outcome.to_latex(), proof.filter(|_| *explain), form)
                }
                _ => explained(replay.to_string(), proof.filter(|_| *explain), form),
            };
            Ok((text, u8::from(proof.is_none())))
        }
        Command::List => Ok((shown!(form, Catalogue::new()), 0)),
        Command::Figure { .. } | Command::Completions { .. } if form != OutputForm::Text => {
            Err("this command has no --json or --latex form".into())
        }
        Command::Figure { label, plot } => {
            let figure = Figure::of_paper(label)?;
            let text = if plot.is_some() {
                figure.caption().into()
            } else {
                figure.to_svg().trim_end().into()
            };
            files.add(plot, move || Ok(figure.to_svg()));
            Ok((text, 0))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "pinsker", &mut script);
            Ok((String::from_utf8_lossy(&script).into(), 0))
        }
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

fn evaluated(
    text: &str,
    definitions: &[String],
    at: At,
    form: OutputForm,
    options: &Options,
) -> Answer {
    let (expression, number) = Expression::evaluated(text, definitions, at, options)?;
    if !expression.is_plain() && form == OutputForm::Text {
        output::warn(&format!("read as {expression}"));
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

/// With the proof or the counterexample in words. In LaTeX, that takes the place of the bare claim.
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
    files.add_if_found(
        &context.certificate,
        outcome.and_then(Outcome::certificate).map(|c| c.to_json()),
        "proof",
    );
    explained(text, outcome.filter(|_| context.explain), form)
}

/// The files among `targets`, or else the paper, narrowed to the ids among them; and whether it is
/// the paper.
fn suite(targets: &[String]) -> Result<(Suite, bool), Error> {
    let (files, ids): (Vec<&String>, Vec<&String>) = targets
        .iter()
        .partition(|target| target.ends_with(".toml") || Path::new(target).is_file());
    let suite = if files.is_empty() {
        Suite::paper()
    } else {
        files.iter().try_fold(Suite::default(), |suite, file| {
            suite.join(Suite::open(file)?)
        })?
    };
    Ok((
        if ids.is_empty() {
            suite
        } else {
            suite.select(&ids)?
        },
        files.is_empty(),
    ))
}
