//! Ends a command that is stuck past its time in something that cannot be interrupted: one
//! operation of MPFR on millions of digits, or a read from a pipe.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use serde_json::json;

use super::answer::{BAD_INPUT, OutputForm};
use super::arguments::{Arguments, Command};
use super::failure::Failure;
use super::output;

/// The time beyond the limit that the command is given to end by itself.
const GRACE: Duration = Duration::from_millis(700);
const REASON: &str = "the time ran out before there was a result; allow more with --timeout";

/// The time beyond the limit that a page or a figure is given, once the result is printed.
const DRAWING: Duration = Duration::from_secs(5);

static ANSWERED: AtomicBool = AtomicBool::new(false);
/// The part of the result that is finished, and a note on what is not.
type Finished = Box<dyn FnOnce() -> (String, String) + Send>;
static FINISHED: Mutex<Option<Finished>> = Mutex::new(None);

/// If the time runs out from now on, this text and this note are the answer.
pub fn keep(finished: impl FnOnce() -> (String, String) + Send + 'static) {
    if let Ok(mut kept) = FINISHED.lock() {
        *kept = Some(Box::new(finished));
    }
}

/// Runs `draw`, and ends the process if that takes far longer than the time that is `left`.
pub fn while_drawing<T>(left: Option<Duration>, place: &str, draw: impl FnOnce() -> T) -> T {
    let (_running, ended) = mpsc::channel::<()>();
    if let Some(left) = left {
        let failure = Failure::from("the time ran out; allow more with --timeout").within(place);
        std::thread::spawn(move || {
            if ended.recv_timeout(left.saturating_add(DRAWING))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                output::complain(&failure);
                std::process::exit(BAD_INPUT.into());
            }
        });
    }
    draw()
}

/// The text and the exit status of a command that has no result when the time runs out.
fn answer_without_result(arguments: &Arguments) -> (String, u8) {
    let unknown = json!({ "verdict": "unknown", "witness": null, "reason": REASON });
    let (document, word, status) = match arguments.command {
        Command::Prove { .. } => (unknown, Some("unknown"), 3),
        Command::Check { full, .. } => {
            let mut keys = vec!["convex", "condition34", "lemma3", "subadditive"];
            if full {
                keys.extend(["symmetric", "metric"]);
            }
            let results = keys.into_iter().map(|key| (key, unknown.clone()));
            let numbers = [
                "f2",
                "f3",
                "f_at_0",
                "slope_at_inf",
                "sigma",
                "pinsker_constant",
            ]
            .map(|key| (key, json!(null)));
            let document = results.chain(numbers).collect();
            (document, Some("unknown"), 3)
        }
        Command::Recheck { .. } => (
            json!({ "valid": false, "reason": REASON }),
            Some("invalid certificate"),
            1,
        ),
        _ => (json!({ "error": REASON }), None, BAD_INPUT),
    };

    let text = match arguments.form() {
        OutputForm::Json => format!("{document:#}"),
        OutputForm::Latex => word.map_or(String::new(), |word| format!("% {word}: {REASON}")),
        OutputForm::Text => word.map_or(String::new(), |word| format!("{word}: {REASON}")),
    };
    (text, status)
}

/// Starts the thread that answers and ends the process, if the command overruns its limit.
pub fn start(arguments: &Arguments) {
    let Some(limit) = arguments.time_limit() else {
        return;
    };
    let (text, status) = answer_without_result(arguments);
    let unwritten = arguments
        .outputs()
        .first()
        .map(|(_, path)| path.to_path_buf());

    std::thread::spawn(move || {
        std::thread::sleep(limit.saturating_add(GRACE));
        if ANSWERED.swap(true, Ordering::SeqCst) {
            return;
        }

        let (text, mut status) = match FINISHED.lock().ok().and_then(|mut kept| kept.take()) {
            Some(finished) => {
                let (text, note) = finished();
                output::warn(&note);
                (text, 0)
            }
            None => (text, status),
        };

        if status == BAD_INPUT {
            output::complain(&REASON);
        }
        if status == 0
            && let Some(path) = unwritten
        {
            output::complain(&Failure::from(format!(
                "{} could not be written: the time ran out",
                path.display()
            )));
            status = BAD_INPUT;
        }

        if output::print(&text, false).is_err() {
            status = BAD_INPUT;
        }
        std::process::exit(status.into());
    });
}

/// Takes the right to answer. If the watchdog has it already, the process is about to end.
pub fn stop() {
    if ANSWERED.swap(true, Ordering::SeqCst) {
        loop {
            std::thread::park();
        }
    }
}
