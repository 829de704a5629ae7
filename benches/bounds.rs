//! The time to compute tables of bounds at the largest sizes in common use.

use criterion::{Criterion, criterion_group, criterion_main};
use pinsker::{
    Distribution, Entries, Options, Problem, Sampling, Schedule, Sgld, bernoulli_bounds,
    problem_bounds, shift_bounds,
};

const PROBLEM: &str = "n = 50
train = [0.1, 0.2, 0.3, 0.4]
test = [0.25, 0.25, 0.25, 0.25]
loss = [[0,1,1,1], [1,0,1,1], [1,1,0,1], [1,1,1,0], [0.5,0.5,0.7,0.6], [0,0.3,1,0.9], [1,0.9,0.2,0.4], [0.6,0.6,0.6,0.6]]
";

fn tables(criterion: &mut Criterion) {
    let options = Options::default();
    criterion.bench_function("bernoulli, n = 10,000", |b| {
        b.iter(|| bernoulli_bounds(10_000, "0.3", "0.1", None, &options).unwrap())
    });
    for (name, algorithm) in [
        ("ERM, n = 50", "'erm'"),
        ("Gibbs, n = 50", "{ gibbs = 20 }"),
    ] {
        let problem = Problem::parse(&format!("{PROBLEM}algorithm = {algorithm}")).unwrap();
        criterion.bench_function(name, |b| {
            b.iter(|| problem_bounds(&problem, None, &options).unwrap())
        });
    }
    let largest = PROBLEM.replace("n = 50", "n = 110") + "algorithm = 'erm'";
    let largest = Problem::parse(&largest).unwrap();
    criterion.bench_function("ERM, n = 110", |b| {
        b.iter(|| problem_bounds(&largest, None, &options).unwrap())
    });
    let folder = tempfile::tempdir().unwrap();
    for (name, classes) in [
        ("shift, 1,000,000 labels of 1,000 classes", 1000),
        ("shift, 1,000,000 labels of 1,000,000 classes", 1_000_000),
    ] {
        let paths = [1, 2].map(|seed| {
            let (path, mut rng) = (
                folder.path().join(format!("{seed}.csv")),
                fastrand::Rng::with_seed(seed),
            );
            std::fs::write(
                &path,
                (0..1_000_000)
                    .map(|_| format!("c{}\n", rng.u32(..classes)))
                    .collect::<String>(),
            )
            .unwrap();
            path.display().to_string()
        });
        let read = |index: usize| Distribution::read(&paths[index], Entries::Labels).unwrap();
        criterion.bench_function(name, |b| {
            b.iter(|| shift_bounds(&read(0), &read(1), None, &options).unwrap())
        });
    }
    let run = Sgld::new(
        50_000,
        1_000_000,
        "1",
        Schedule::with_noise("0.1/t", "0.01").unwrap(),
        Sampling::Replacement,
    )
    .unwrap();
    criterion.bench_function("sgld, 1,000,000 decaying steps", |b| {
        b.iter(|| run.bounds(&options).unwrap())
    });
}

criterion_group!(name = benches; config = Criterion::default().sample_size(10); targets = tables);
criterion_main!(benches);
