//! Bounds on problems. The expected values were computed independently, exactly or to 30 digits.

use pinsker::measure::{self, Gaussian, Metric, Tail};
use pinsker::{
    At, Bounds, Distribution, Number, Problem, Sampling, Schedule, Sgld, bernoulli_bounds, eval,
    gaussian_bounds, problem_bounds, shift_bounds,
};
use proptest::prelude::*;

use crate::common::{law, list, options, seeded};

fn ends(number: &Number) -> [f64; 2] {
    [number.lo(), number.hi()].map(|end| end.parse().unwrap())
}

#[track_caller]
fn near<'a>(number: impl Into<Option<&'a Number>>, value: f64, tolerance: f64) {
    let number = number.into().unwrap();
    assert!(
        ends(number)
            .iter()
            .all(|end| (end - value).abs() <= tolerance),
        "{number} is not {value}"
    );
}

fn value(bounds: &Bounds, name: &str) -> f64 {
    bounds.get(name).unwrap().to_f64()
}

fn bernoulli(n: u64, p: &str, p_test: &str) -> Bounds {
    bernoulli_bounds(n, p, p_test, None, &options()).unwrap()
}

fn of(text: &str) -> Bounds {
    problem_bounds(&Problem::parse(text).unwrap(), None, &options()).unwrap()
}

#[test]
fn the_gaussian_example() {
    let gaussian =
        |n, d, test: &str| gaussian_bounds(n, d, ["1", "1"], ["1", test], &options()).unwrap();
    let shifted = gaussian(100, 1, "2");
    assert_eq!(shifted.gap().unwrap().exact(), Some("51/50"));
    near(shifted.get("kl"), 1.28135731633449, 1e-13);
    near(shifted.get("chi2"), 1.14572380770987, 1e-13);
    assert_eq!(gaussian(1, 1, "1").get("kl").unwrap().lo(), "inf");
    let wins = |bounds: Bounds, name| value(&bounds, name) < value(&bounds, "kl");
    assert!(!wins(gaussian(50, 1, "1"), "chi2") && wins(gaussian(2, 1, "2"), "chi2"));
    assert!(!wins(gaussian(51, 8, "9/8"), "chi2") && wins(gaussian(52, 8, "9/8"), "chi2"));
    assert!(
        !wins(gaussian(50, 8, "9/8"), "chi2-variance")
            && wins(gaussian(51, 8, "9/8"), "chi2-variance")
    );
    assert!(
        !wins(gaussian(116, 8, "1.353553390593274"), "chi2")
            && wins(gaussian(117, 8, "1.353553390593274"), "chi2")
    );
}

#[test]
fn the_bernoulli_example() {
    let is_increasing =
        |bounds: &Bounds, names: &[&str]| names.iter().map(|name| value(bounds, name)).is_sorted();
    for n in [1, 3, 4, 6, 7, 39, 40] {
        let (a, b) = (bernoulli(n, "0.3", "0.1"), bernoulli(n, "0.3", "0.5"));
        near(a.gap(), -0.08 + 0.42 / n as f64, 1e-15);
        assert!(
            is_increasing(&a, &["tv", "le-cam", "js", "kl", "alpha-3/2", "chi2"]),
            "{a}"
        );
        assert!(
            is_increasing(&b, &["tv", "chi2", "alpha-3/2", "kl", "hellinger"]),
            "{b}"
        );
        assert_eq!(is_increasing(&a, &["hellinger", "kl"]), n >= 4);
        assert_eq!(is_increasing(&a, &["tv-split", "le-cam"]), n >= 40);
        assert_eq!(is_increasing(&b, &["le-cam", "kl"]), n <= 6);
        near(a.get("wasserstein"), value(&a, "tv-split"), 1e-14);
    }
    assert_eq!(
        bernoulli(10, "0.6", "2/25").get("chi2").unwrap().exact(),
        Some("1")
    );
    near(
        bernoulli(10, "0.6", "0.012810906032999").get("kl"),
        1.0,
        1e-12,
    );
    let extreme = bernoulli(10, "0.6", "0");
    for (name, limit) in [
        ("hellinger", 0.873980056837338),
        ("js", 0.756640200483423),
        ("le-cam", 0.668147703119165),
        ("tv", 0.6),
    ] {
        near(extreme.get(name), limit, 1e-13);
    }
}

#[test]
fn an_interior_eta_wins() {
    let problem = |test: &str| {
        of(&format!(
            "n = 1\ntrain = [0, 0.75, 0.25]\ntest = {test}\nloss = [[1, 0.75, 0]]\nalgorithm = 'erm'"
        ))
    };
    let singular = problem("[0.5, 0.5, 0]");
    near(singular.get("interpolated"), 5.0 / 16.0, 1e-12);
    near(singular.get("interpolated-kl"), 0.313936500710944, 1e-13);
    assert_eq!(
        (
            singular.get("chi2-variance").unwrap().lo(),
            singular.get("tv").unwrap().exact()
        ),
        ("inf".into(), Some("1/2"))
    );
    // Here η = μ (1 + a ℓ̄), with its middle mass 3/4, makes both TV and Cauchy-Schwarz tight.
    let regular = problem("[0.495, 0.495, 0.01]");
    assert_eq!(regular.gap().unwrap().exact(), Some("243/800"));
    near(regular.get("interpolated"), 243.0 / 800.0, 1e-12);
    near(regular.get("chi2-variance"), 0.383660922071821, 1e-13);
}

#[test]
fn types_and_sequences_give_the_same_bounds() {
    let head = "n = 2\ntrain = [0.2, 0.8]\ntest = [0.5, 0.5]\nloss = [[0, 1], [1, 0]]\n";
    let (by_types, by_sequences) = (
        of(&format!("{head}algorithm = 'erm'")),
        of(&format!(
            "{head}algorithm = [[1, 0], [0.5, 0.5], [0.5, 0.5], [0, 1]]"
        )),
    );
    for bound in by_types.bounds() {
        near(bound.value(), value(&by_sequences, bound.name()), 1e-12);
    }
    // With n = 1 and β = 1, Gibbs picks the right hypothesis with probability e/(1+e).
    let gibbs = Problem::parse(&format!(
        "{}algorithm = {{ gibbs = 1 }}",
        head.replace("n = 2", "n = 1")
    ))
    .unwrap();
    near(
        &eval("gap", At::Problem(&gibbs), &options()).unwrap(),
        0.5 - 1.0 / (1.0 + 1f64.exp()),
        1e-15,
    );
}

#[test]
fn no_invalid_bound_is_printed_for_a_prior() {
    let bounds = of(
        "n = 1\ntrain = [0.5, 0.5, 0]\ntest = [0, 0.5, 0.5]\nloss = [[0, 1, 1], [1, 0, 1]]\nalgorithm = [[1, 0], [0, 1], [0, 1]]\nprior = [0, 1]",
    );
    assert_eq!(bounds.gap().unwrap().exact(), Some("3/4"));
    assert!(
        bounds.get("le-cam-prior").is_none()
            && value(&bounds, "le-cam") >= 0.75
            && value(&bounds, "hellinger-prior") >= 0.75
    );
}

#[test]
fn a_users_generator_gets_its_proved_constant() {
    let (p, q): (Distribution, Distribution) =
        ("1/2,1/2".parse().unwrap(), "1/4,3/4".parse().unwrap());
    let with_generator = |generator| shift_bounds(&p, &q, Some(generator), &options()).unwrap();
    near(
        with_generator("(x-1)*log(x)").get("f"),
        (3f64.ln() / 4.0 / 4.0).sqrt(),
        1e-14,
    );
    near(
        with_generator("ALPHA(3)").get("f"),
        (11.0 / 54.0 * 12.0 / (11.0 + 5.0 * 5f64.sqrt())).sqrt(),
        1e-6,
    );
    assert!(with_generator("(x-1)^4").get("f").is_none());
}

fn problem() -> impl Strategy<Value = String> {
    (1..=2usize, 2..=3usize, 1..=3usize).prop_flat_map(|(n, values, hypotheses)| {
        let quoted = |law: Vec<_>| format!("['{}']", list(&law).replace(',', "','"));
        let table = prop::collection::vec(law(hypotheses).prop_map(quoted), values.pow(n as u32)).prop_map(|rows| format!("[{}]", rows.join(",")));
        let algorithm = prop_oneof![3 => table, 1 => Just("'erm'".to_owned()), 1 => (0..30).prop_map(|beta| format!("{{ gibbs = {beta} }}"))];
        let loss = prop::collection::vec(prop::collection::vec(prop_oneof![Just(-1), Just(3), -1..=3], values), hypotheses);
        let places = prop::option::of(prop::collection::vec(1..5i32, values));
        let laws = (law(values).prop_map(quoted), law(values).prop_map(quoted), prop::option::of(law(hypotheses).prop_map(quoted)));
        (laws, algorithm, loss, places).prop_map(move |((train, test, prior), algorithm, loss, places)| {
            let prior = prior.map_or(String::new(), |prior| format!("prior = {prior}"));
            let star = |arms: Vec<i32>| (0..values).map(|a| (0..values).map(|b| if a == b { 0 } else { arms[a] + arms[b] }).collect::<Vec<_>>()).collect::<Vec<_>>();
            let metric = places.map_or(String::new(), |arms| format!("data_metric = {:?}", star(arms)));
            format!("n = {n}\ntrain = {train}\ntest = {test}\nloss = {loss:?}\nrange = [-1, 3]\nalgorithm = {algorithm}\n{prior}\n{metric}")
        })
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_bound_is_at_least_its_gap(text in problem()) {
        let bounds = of(&text);
        for (gap, column) in [(bounds.gap(), bounds.bounds()), (bounds.pp_gap(), bounds.pp_bounds())] {
            let with_value: Vec<_> = column.iter().filter(|bound| bound.value().is_some()).collect();
            prop_assert!(with_value.len() >= 8, "{bounds}");
            for bound in with_value {
                prop_assert!(ends(bound.value().unwrap())[1] >= ends(gap.unwrap())[0], "{} in\n{bounds}", bound.name());
            }
        }
        let [lo, hi] = ends(bounds.get("interpolated").unwrap());
        let least_end = ["tv", "chi2-variance"].iter().filter_map(|name| bounds.get(name)).map(|end| ends(end)[1]).fold(f64::MAX, f64::min);
        prop_assert!(hi <= least_end * (1.0 + 1e-14) && lo <= hi && hi - lo < 1e-6, "{bounds}");
    }
}

fn sgld(n: u64, steps: u64, eta: &str, sampling: Sampling) -> Sgld {
    Sgld::new(
        n,
        steps,
        "1",
        Schedule::with_noise(eta, "1").unwrap(),
        sampling,
    )
    .unwrap()
}

#[test]
fn sgld_with_one_use_of_each_sample() {
    for (eta, expected) in [
        (
            "1",
            [0.5, 0.5, 0.492288278091, 0.492288278091, 0.485566792473],
        ),
        (
            "2",
            [
                1.0,
                0.929873495032,
                0.940636416324,
                0.940636416324,
                0.865151453232,
            ],
        ),
    ] {
        let bounds = sgld(7, 7, eta, Sampling::Shuffle)
            .bounds(&options())
            .unwrap();
        bounds
            .bounds()
            .iter()
            .zip(expected)
            .for_each(|(bound, expected)| near(bound.value(), expected, 1e-12));
        assert!(
            bounds
                .bounds()
                .iter()
                .all(|bound| bound.is_tightest() == (bound.name() == "sharp"))
        );
    }
}

#[test]
fn the_mean_over_paths_agrees_with_enumeration() {
    let imi = |uses: &dyn Fn(u32) -> bool| {
        (1..=8)
            .filter(|t| uses(*t))
            .map(|t| 1.0 / f64::from(t * t))
            .sum::<f64>()
            .sqrt()
            / 2.0
    };
    let weight = |set: u32| {
        (1.0f64 / 3.0).powi(set.count_ones() as i32)
            * (2.0f64 / 3.0).powi(8 - set.count_ones() as i32)
    };
    let replacement: f64 = (0..256)
        .map(|set| weight(set) * imi(&|t| set >> (t - 1) & 1 == 1))
        .sum();
    // The ninth step is never taken, so the last pass is partial.
    let shuffle: f64 = (0..27)
        .map(|places: u32| imi(&|t| places / 3u32.pow((t - 1) / 3) % 3 == (t - 1) % 3) / 27.0)
        .sum();
    let path = vec![1, 2, 1, 1, 2, 2, 1, 2];
    let along = (1..=3)
        .map(|sample| imi(&|t| path[t as usize - 1] == sample) / 3.0)
        .sum();
    for (sampling, mean) in [
        (Sampling::Replacement, replacement),
        (Sampling::Shuffle, shuffle),
        (Sampling::Path(path.clone()), along),
    ] {
        let [lo, hi] = ends(
            sgld(3, 8, "1/t", sampling)
                .bounds(&options())
                .unwrap()
                .get("imi")
                .unwrap(),
        );
        assert!(
            lo <= mean && mean <= hi && hi <= 1.01 * lo,
            "{mean} against [{lo}, {hi}]"
        );
    }
    let constant: f64 = (0..256u32)
        .map(|set| weight(set) * f64::from(set.count_ones()).sqrt() / 2.0)
        .sum();
    near(
        sgld(3, 8, "1", Sampling::Replacement)
            .bounds(&options())
            .unwrap()
            .get("imi"),
        constant,
        1e-14,
    );
}

/// Theorem 5's bound with replacement, as a sum over the sets of steps that may use one sample.
fn theorem_5_by_enumeration(n: u64, etas: &[f64]) -> f64 {
    let share = 1.0 / n as f64;
    let of_set = |set: u32| {
        let used = etas
            .iter()
            .enumerate()
            .filter(|(step, _)| set >> step & 1 == 1);
        let sum: f64 = used.map(|(_, eta)| -(-eta * eta / 16.0).exp_m1()).sum();
        let count = set.count_ones() as i32;
        share.powi(count) * (1.0 - share).powi(etas.len() as i32 - count) * 2.0 * sum.sqrt()
    };
    (0..1 << etas.len()).map(of_set).sum()
}

#[test]
fn a_listed_schedule_is_enclosed_to_one_percent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("eta.csv").display().to_string();
    let mut rng = fastrand::Rng::with_seed(34);
    let mut schedules = vec![(3, vec![1.0, 0.0, 0.0, 0.5])];
    for _ in 0..60 {
        let (n, steps) = (rng.u64(2..40), rng.usize(2..8));
        let sizes = [0.0, 0.0, 1.0, 0.5, 0.25, 0.1, 0.03, 3.0, 1e-4];
        schedules.push((
            n,
            (0..steps)
                .map(|_| sizes[rng.usize(..sizes.len())])
                .collect(),
        ));
    }
    for (n, etas) in schedules {
        std::fs::write(
            &path,
            etas.iter()
                .map(|eta| format!("{eta:?}\n"))
                .collect::<String>(),
        )
        .unwrap();
        for sampling in [Sampling::Replacement, Sampling::Shuffle] {
            let bounds = sgld(n, etas.len() as u64, &path, sampling.clone())
                .bounds(&options())
                .unwrap();
            for [lo, hi] in bounds
                .bounds()
                .iter()
                .map(|bound| ends(bound.value().unwrap()))
            {
                assert!(hi <= 1.01 * lo, "{etas:?} gives\n{bounds}");
            }
            if sampling == Sampling::Replacement {
                let ([lo, hi], mean) = (
                    ends(bounds.get("theorem-5").unwrap()),
                    theorem_5_by_enumeration(n, &etas),
                );
                assert!(
                    lo <= mean * (1.0 + 1e-12) && mean <= hi * (1.0 + 1e-12),
                    "{mean} for {etas:?} in\n{bounds}"
                );
            }
        }
    }
}

#[test]
fn one_percent_is_promised_only_where_it_is_met() {
    // These weights are below the range of the floats in which the paths are summed.
    let bounds = sgld(3, 4, "1e-200/t", Sampling::Replacement)
        .bounds(&options())
        .unwrap();
    let [lo, hi] = ends(bounds.get("imi").unwrap());
    assert!(
        hi > 1.01 * lo && !bounds.to_string().contains("1%"),
        "{bounds}"
    );
}

#[test]
fn the_simulation_matches_the_closed_form_for_one_step() {
    let run = sgld(1, 1, "1", Sampling::Shuffle);
    let simulation = run.simulate(&run.clipped_linear(), 20_000, 5).unwrap();
    // The mean of N(1,1) clipped to [-1/2, 1/2].
    assert!(
        (simulation.gap - 0.331_510_236).abs() < 2.0 * simulation.half_width
            && simulation.half_width < 0.01,
        "{simulation}"
    );
    assert_eq!(
        run.simulate(&run.clipped_linear(), 20_000, 5).unwrap(),
        simulation
    );
}

#[test]
fn the_quantities_behind_the_bounds() {
    let (options, law) = (options().digits(10), |text: &str| {
        text.parse::<Distribution>().unwrap()
    });
    near(
        &measure::conjugate("KL", "2", &options).unwrap(),
        2f64.exp() - 1.0,
        1e-9,
    );
    near(
        &measure::conjugate("CHI2", "-3", &options).unwrap(),
        -1.0,
        1e-9,
    );
    near(
        &measure::conjugate("TV", "1/4", &options).unwrap(),
        0.25,
        1e-9,
    );
    assert_eq!(measure::conjugate("H2", "2", &options).unwrap().lo(), "inf");
    near(
        &measure::cgf("KL", &law("1/4,3/4"), "2,-1", &options).unwrap(),
        (2f64.exp() / 4.0 + 0.75 / 1f64.exp()).ln(),
        1e-9,
    );
    // Outside the support, λ >= 4 - 1, where λ + f*(-λ) = 3 - 3/4. The paper's (6) would give 0.
    near(
        &measure::cgf("H2", &law("1,0"), "0,4", &options).unwrap(),
        2.25,
        1e-9,
    );
    assert_eq!(
        Tail::SubGamma("4", "3")
            .inverse_dual("1/2", &options)
            .unwrap()
            .exact(),
        Some("7/2")
    );
    assert_eq!(
        Tail::Bounded("LC", "2").psi("3", &options).unwrap().exact(),
        Some("18")
    );
    assert!(Tail::Bounded("ALPHA(3)", "1").psi("1", &options).is_err());

    // On a line, W1 is the area between the two distribution functions.
    let line = Metric::new(&["0,1,3,4", "1,0,2,3", "3,2,0,1", "4,3,1,0"]).unwrap();
    let (p, q) = (law("0.4,0.1,0.5,0"), law("0.1,0.6,0,0.3"));
    assert_eq!(
        measure::wasserstein(&p, &q, &line, &options)
            .unwrap()
            .exact(),
        Some("1")
    );
    assert!(Metric::new(&["0,1,3", "1,0,1", "3,1,0"]).is_err());
    assert_eq!(
        measure::ipm(&p, &q, &["1,0,0,0", "1,0,1,0"], &options)
            .unwrap()
            .exact(),
        Some("4/5")
    );
    near(
        &measure::f_gamma_divergence(
            "KL",
            &law("1,0"),
            &law("1/2,1/2"),
            &["1,0", "0,1"],
            &options,
        )
        .unwrap(),
        1.0 - ((1.0 + 1f64.exp()) / 2.0).ln(),
        1e-9,
    );
    near(
        &measure::mutual_information("KL", &law("1/2,1/2"), &[law("1,0"), law("0,1")], &options)
            .unwrap(),
        2f64.ln(),
        1e-9,
    );

    let (correlated, standard) = (
        Gaussian::new("1,0", &["1,1/2", "1/2,1"]).unwrap(),
        Gaussian::new("0,0", &["1,0", "0,1"]).unwrap(),
    );
    let [kl, chi2, hellinger] =
        measure::gaussian_divergences(&correlated, &standard, &options).unwrap();
    near(&kl, (1.0 - 0.75f64.ln()) / 2.0, 1e-9);
    near(&chi2, (4.0f64 / 3.0).exp() / 0.75 - 1.0, 1e-9);
    near(
        &hellinger,
        2.0 - 2.0 * 0.75f64.powf(0.25) / (15.0f64 / 16.0).sqrt() * (-2.0f64 / 15.0).exp(),
        1e-9,
    );
}

/// Every thread of rayon's pool waits for a result here, so none of them can help to compute it.
#[test]
fn bounds_may_be_computed_from_every_thread_of_the_global_pool() {
    let gaps = rayon::broadcast(|_| {
        pinsker::bernoulli_bounds(2, "1/2", "1/2", None, &options())
            .unwrap()
            .gap()
            .cloned()
    });
    assert!(
        gaps.iter()
            .all(|gap| gap.as_ref().and_then(|gap| gap.exact()) == Some("1/4"))
    );
}
