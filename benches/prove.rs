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

criterion_group!(name = benches; config = Criterion::default().sample_size(10); targets = decisions);
criterion_main!(benches);
