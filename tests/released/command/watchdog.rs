//! Ends a command that is stuck past its time in something that cannot be interrupted: one operation
//! of MPFR on millions of digits, or a read from a pipe.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use super::arguments::{Arguments, Command, Form};
use super::{BAD_INPUT, output};

/// What the command is given to end by itself.
const GRACE: Duration = Duration::from_millis(700);
const REASON: &str = "the time ran out before there was a result; allow more with --timeout";

static ANSWERED: AtomicBool = AtomicBool::new(false);

pub fn start(arguments: &Arguments) {
    let Some(limit) = arguments.time_limit() else { return };
    let unknown = json!({ "verdict": "unknown", "witness": null, "reason": REASON });
    let (document, word, status) = match arguments.command {
        Command::Prove { .. } => (unknown, Some("unknown"), 3),
        Command::Check { .. } => {
            let results = ["convex", "condition34", "lemma3", "subadditive"].map(|key| (key, unknown.clone()));
            let numbers =
                ["f2", "f3", "f_at_0", "slope_at_inf", "sigma", "pinsker_constant"].map(|key| (key, json!(null)));
            (results.into_iter().chain(numbers).collect(), Some("unknown"), 3)
        }
        Command::Recheck { .. } => (json!({ "valid": false, "reason": REASON }), Some("invalid certificate"), 1),
        _ => (json!({ "error": REASON }), None, BAD_INPUT),
    };
    let text = match arguments.form() {
        Form::Json => format!("{document:#}"),
        Form::Latex => word.map_or(String::new(), |word| format!("% {word}: {REASON}")),
        Form::Text => word.map_or(String::new(), |word| format!("{word}: {REASON}")),
    };
    std::thread::spawn(move || {
        std::thread::sleep(limit.saturating_add(GRACE));
        if !ANSWERED.swap(true, Ordering::SeqCst) {
            if word.is_none() {
                output::complain(&REASON);
            }
            std::process::exit(output::print(&text, false).map_or(BAD_INPUT, |()| status).into());
        }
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
