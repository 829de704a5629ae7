//! Our side of `peers.py` and `entropies.py`: does one job in process, and prints its times and result as JSON.

use std::time::Instant;

use cpu_time::ProcessTime;
use pinsker::{At, Distribution, Options, Replay, Statement, Verdict, eval, prove, recheck};
use serde_json::json;

/// Prints the quickest run.
fn measure(runs: usize, job: impl Fn() -> String) {
    let run = |_| {
        let (wall, cpu) = (Instant::now(), ProcessTime::now());
        let result = job();
        (wall.elapsed(), cpu.elapsed(), result)
    };
    let (wall, cpu, result) = (0..runs).map(run).min().unwrap();
    println!(
        "{}",
        json!({ "wall": wall.as_secs_f64(), "cpu": cpu.as_secs_f64(), "result": result })
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let options = Options::default().timeout(std::time::Duration::from_secs(600));
    let with_digits = |digits: &str| options.clone().digits(digits.parse().unwrap());
    let value = |expression: &str, at: At, options: &Options| {
        let number = eval(expression, at, options).unwrap();
        assert!(number.is_accurate());
        format!("{} {}", number.lo(), number.hi())
    };
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["condition34", runs, ref generators @ ..] => measure(runs.parse().unwrap(), || {
            let verdict = |generator| {
                prove(format!("condition34({generator})"), &options)
                    .unwrap()
                    .verdict()
            };
            generators
                .iter()
                .map(verdict)
                .filter(|verdict| *verdict == Verdict::Proved)
                .count()
                .to_string()
        }),
        ["kl", runs, digits, p, q] => {
            let [p, q] = [p, q].map(|path| Distribution::open(path).unwrap());
            measure(runs.parse().unwrap(), || {
                value("KL", At::Pair(&p, &q), &with_digits(digits))
            });
        }
        ["entropies", claim, ref given @ ..] => measure(1, || {
            let statement = given.iter().fold(Statement::new(claim), |statement, text| {
                statement.given(*text)
            });
            let options = options.clone().timeout(std::time::Duration::from_secs(30));
            let outcome = prove(statement, &options).unwrap();
            if let Some(certificate) = outcome.certificate() {
                let replay = recheck(&certificate.to_json(), &options).unwrap();
                assert!(matches!(replay, Replay::Valid(_)), "{replay}");
            }
            outcome.verdict().as_str().into()
        }),
        ["delta", runs, digits] => {
            measure(runs.parse().unwrap(), || {
                value("4+2*lambertw(-2/e^2)", At::Nothing, &with_digits(digits))
            });
        }
        _ => eprintln!("`make peers` runs this benchmark"),
    }
}
