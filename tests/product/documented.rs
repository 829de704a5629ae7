//! The names that the manual and the crate's front page show, and that no example in them calls.

use pinsker::{
    At, Options, Outcome, Replay, Sampling, Schedule, Sgld, Statement, Suite, Verdict, eval,
    gaussian_bounds, prove, recheck_file, shift_bounds,
};

#[test]
fn a_program_that_follows_the_manual_runs() -> Result<(), pinsker::Error> {
    let options = Options::default().steps(60_000_000);

    let claim = Statement::new("exp(x)+exp(y) >= 2+x+y").domain("x, y in R");
    let outcome: Outcome = prove(claim, &options.clone().using("exp(x) >= 1+x"))?;
    assert_eq!(outcome.shortened(&options).verdict(), Verdict::Proved);
    let replay = recheck_file("proofs/certificates/pinsker.json", &options)?;
    assert!(matches!(replay, Replay::Valid(_)));

    let witness = At::Json(r#"{"P": ["1/2", "1/2"], "Q": ["1/4", "3/4"]}"#);
    assert_eq!(eval("TV", witness, &options)?.exact(), Some("1/4"));

    let shift = shift_bounds(&"1/2,1/2".parse()?, &"1/4,3/4".parse()?, None, &options)?;
    assert_eq!(shift.get("tv").unwrap().exact(), Some("1/4"));
    // With no shift, the gap of the mean of n samples of variance 1 is 2/n.
    let gaussian = gaussian_bounds(10, 1, ["0", "1"], ["0", "1"], &options)?;
    assert_eq!(gaussian.gap().unwrap().exact(), Some("1/5"));

    let run = Sgld::new(
        5,
        5,
        "1",
        Schedule::with_noise("1", "1")?,
        Sampling::Shuffle,
    )?;
    assert_eq!(run.simulate(&run.clipped_linear(), 30, 0)?.trials, 30);
    let bounds = run.bounds(&options)?;
    let claim = bounds.bounds()[0].claim().unwrap();
    assert!(Suite::paper().ids().any(|id| id == claim));
    Ok(())
}
