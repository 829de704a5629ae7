//! The time to decide typical claims, kernel replay included.

use criterion::{Criterion, criterion_group, criterion_main};
use pinsker::{Options, Suite, Verdict, check, prove};

fn decisions(criterion: &mut Criterion) {
    let options = Options::default();
    let decide =
        |claim: &str, verdict| assert_eq!(prove(claim, &options).unwrap().verdict(), verdict);
    criterion.bench_function("Bretagnolle-Huber", |b| {
        b.iter(|| decide("TV <= sqrt(1-exp(-KL))", Verdict::Proved))
    });
    criterion.bench_function("Pinsker + 1e-12", |b| {
        b.iter(|| decide("KL >= (2+1e-12)*TV^2", Verdict::Refuted))
    });
    criterion.bench_function("check Jeffreys", |b| {
        b.iter(|| check("(x-1)*log(x)", &options).unwrap())
    });
    criterion.bench_function("verify", |b| {
        b.iter(|| assert!(Suite::paper().verify(&options).unwrap().passed()))
    });
}

/// 100 pages of 4,000 characters, with 500 displays of two links and 100 definitions.
fn long_manuscript() -> String {
    let mut text = String::from(
        r"\newcommand{\kl}[2]{\operatorname{KL}\left(#1 \,\middle\|\, #2\right)}
\newcommand{\E}[2][]{\mathbb{E}_{#1}\left[#2\right]}
% pinsker for: P, Q in laws(X), f in functions(X), t > 0
\begin{document}
",
    );
    for page in 1..=100 {
        text += &format!("\\section{{Page}} Let $c_{{{page}}} := {page} t$.\n");
        for _ in 0..5 {
            text += &r"For laws $P$ and $Q$, this is \emph{prose}. ".repeat(15);
            text += &format!(
                r"\begin{{align}} \E[x \sim P]{{f(x)}} &\le \kl{{P}}{{Q}} + \log \E[Q]{{e^f}} \\
&\le c_{{{page}}} + \kl{{P}}{{Q}} + \max_x f(x) \,. \end{{align}}
"
            );
        }
    }
    text + r"\end{document}"
}

fn reading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.tex");
    std::fs::write(&path, long_manuscript()).unwrap();
    criterion.bench_function("read a manuscript", |b| {
        b.iter(|| assert_eq!(Suite::open(&path).unwrap().ids().count(), 1000))
    });
}

criterion_group!(name = benches; config = Criterion::default().sample_size(10); targets = decisions, reading);
criterion_main!(benches);
