//! A new divergence or quantity is one entry of the prelude, and no Rust.

use pinsker::{At, Catalogue, Expression, Options, Statement, Verdict, prove};
use pinsker_kernel::language::prelude;

const ENTRIES: &str = r"
[More]
  for: P, Q in laws(X), K in channels(X,Y)

VAJDA(k)(P||Q) = DF(abs(x-1)^k)(P||Q)
  for: k in [1,inf)
  about: Vajda's divergence of order k.
  latex: \chi^{#1}

leakage(K) = log(sum(y in Y: max(x in X: K(y|x))))
  about: The maximal leakage of a channel.
  latex: \mathrm{L}(#1)
";

fn options() -> Options {
    Options::default().steps(8_000_000).cases(100)
}

#[test]
fn a_new_entry_is_evaluated_refuted_and_typeset() {
    assert!("VAJDA(3)".parse::<Expression>().is_err());
    prelude::append(ENTRIES);

    // The ratios are 2 and 2/3, so the divergence is 1/4 + (3/4)/27.
    let at = At::Json(r#"{"P": ["1/2", "1/2"], "Q": ["1/4", "3/4"], "K": [[1, 0], [0.5, 0.5]]}"#);
    let evaluated = |text| Expression::evaluated(text, &[""; 0], at, &options()).unwrap();
    let (divergence, value) = evaluated("VAJDA(3)(P||Q)");
    assert_eq!(value.exact(), Some("5/18"));
    assert!(
        divergence.to_latex(&value).contains(r"\chi^{3}"),
        "{}",
        divergence.to_latex(&value)
    );
    let (leakage, value) = evaluated("leakage(K)");
    assert!((value.to_f64() - 1.5f64.ln()).abs() < 1e-14);
    assert!(
        leakage.to_latex(&value).contains(r"\mathrm{L}(K)"),
        "{}",
        leakage.to_latex(&value)
    );

    for (claim, domain, expected) in [
        ("VAJDA(3) >= 8*TV^3", "", Verdict::Proved),
        ("VAJDA(3) >= 9*TV^3", "", Verdict::Refuted),
        ("shift(VAJDA(k)) <= 2", "k in [1,2]", Verdict::Refuted),
        (
            "leakage(K) <= log(size(Y))",
            "K in channels(X,Y)",
            Verdict::Proved,
        ),
        (
            "leakage(K) <= log(2)",
            "K in channels(X,Y)",
            Verdict::Refuted,
        ),
    ] {
        let outcome = prove(Statement::new(claim).domain(domain), &options()).unwrap();
        assert_eq!(outcome.verdict(), expected, "{outcome}");
    }

    let definition = Catalogue::new().definition("leakage").unwrap();
    assert!(definition.to_string().contains("maximal leakage"));
}
