//! Every enclosure is compared with the general sum in MPFR, from the generator as it is written.

use fastrand::Rng;
use pinsker_kernel::language::{Expr, Grammar, parse_rational};
use rug::Rational;

use super::blocks::BLOCK;
use super::elementary::MassPair;
use super::float::{Double, Float};
use super::pair::{LongPair, Tier};
use super::terms::{
    Alpha, ChiSquared, FloatTerm, Hellinger, JensenShannon, KullbackLeibler, LeCam, TERM_ROUNDINGS,
};
use super::{LONG_LAW, enclosed, quick_value};
use crate::divergence::{Distribution, Entries, MergedLetters};
use crate::interval::{Certified, Real, Value, to_rug, with_precision};
use crate::{Formula, Instance};

fn parsed(text: &str) -> Expr {
    Grammar::new([]).expression(text).unwrap()
}

fn fraction(numer: i32, denom: i32) -> Double {
    Double::of(&(numer, denom).into())
}

/// Its logarithm to the base 2 is uniform between the ends.
fn spread(rng: &mut Rng, least: f64, most: f64) -> f64 {
    (least + rng.f64() * (most - least)).exp2()
}

/// A mass with all the bits of a `Double`.
fn with_tail(rng: &mut Rng, mass: Double) -> Double {
    mass + Double::exactly(mass.hi * (rng.f64() - 0.5) * f64::UNIT)
}

fn random_letter(rng: &mut Rng) -> [Double; 2] {
    let q = Double::exactly(spread(rng, -800.0, -2.0));
    let ratio = match rng.u8(..4) {
        0 => Double::exactly(1.0) + Double::exactly(spread(rng, -90.0, -1.0)),
        // Where the reduction of the logarithm changes, and its parts cancel most.
        1 => Double::exactly(1.3 + 0.25 * rng.f64()),
        2 => Double::exactly(spread(rng, 0.0, 2.0)),
        _ => Double::exactly(spread(rng, 0.0, -q.hi.log2())),
    };
    let mut masses = [with_tail(rng, q * ratio), with_tail(rng, q)];
    rng.shuffle(&mut masses);
    masses
}

fn assert_within_its_roundings<N: Float>(term: &impl FloatTerm, name: &str) {
    let (formula, mut rng) = (Formula::new(&parsed(name), &[]).unwrap(), Rng::with_seed(1));
    let mut finite = 0;
    for _ in 0..1500 {
        let [p, q] = random_letter(&mut rng);
        let summand = term.at(MassPair {
            p: N::nearest(p),
            q: N::nearest(q),
            excess: N::difference(p, q),
        });
        let Some(value) = summand.value.widened().to_rational() else {
            continue;
        };
        let [p, q] = [p, q].map(|mass| vec![Certified::Exact(mass.to_rational().unwrap())]);
        let error = with_precision(1400, || {
            let truth = formula.at(&Instance::pair(Vec::new(), p, q)).unwrap();
            let error = truth.finite().unwrap().sub(&Certified::Exact(value));
            error.abs().float_bounds()[1]
        });
        let allowed = TERM_ROUNDINGS * N::UNIT * summand.size + 1e-315;
        assert!(error <= allowed, "{name}: {error:e} > {allowed:e}");
        finite += 1;
    }
    assert!(finite > 1000, "{name}");
}

#[test]
fn each_term_is_within_its_roundings() {
    fn in_both(term: impl FloatTerm, name: &str) {
        assert_within_its_roundings::<f64>(&term, name);
        assert_within_its_roundings::<Double>(&term, name);
    }
    in_both(KullbackLeibler, "KL");
    in_both(ChiSquared, "CHI2");
    in_both(Hellinger, "H2");
    in_both(LeCam, "LC");
    let weights = [fraction(1, 7), fraction(6, 7)];
    in_both(JensenShannon { weights }, "JS(1/7)");
    for (numer, denom) in [(1, 2), (1, 3), (1, 1000), (-1, 1), (-22, 7)] {
        let alpha = Alpha {
            order: fraction(numer, denom),
            factor: fraction(denom * denom, numer * (numer - denom)),
        };
        in_both(alpha, &format!("ALPHA({numer}/{denom})"));
    }
}

#[test]
fn the_logarithm_of_2_is_right_to_the_last_bit() {
    let truth = with_precision(256, || Certified::integer(2).log());
    let nearest = Double::of(&truth.nearby());
    assert_eq!(
        [nearest.hi, nearest.lo],
        [Double::LOG_2.hi, Double::LOG_2.lo]
    );
}

/// Weights of two laws, with zeros, subnormals, huge ratios or nearly equal masses.
fn random_weights(rng: &mut Rng) -> [Vec<f64>; 2] {
    let (least, scale) = (
        [-8.0, -80.0, -1074.0][rng.usize(..3)],
        [1.0, 1e300][rng.usize(..2)],
    );
    let apart = rng.bool().then(|| spread(rng, -54.0, -4.0));
    let has_zeros = [rng.u8(..3) == 0, rng.u8(..3) == 0];
    let mut laws = [Vec::new(), Vec::new()];
    for _ in 0..LONG_LAW + rng.usize(..100) {
        let p = spread(rng, least, 0.0);
        let q = match apart {
            Some(apart) => p * (1.0 + apart * (rng.f64() - 0.5)),
            None => spread(rng, least, 0.0),
        };
        for (side, weight) in [p * scale, q].into_iter().enumerate() {
            let is_zero = has_zeros[side] && rng.u8(..10) == 0;
            laws[side].push(if is_zero { 0.0 } else { weight });
        }
    }
    laws
}

/// As floats, as decimals or as fractions.
fn packed(rng: &mut Rng, weights: &[f64]) -> Distribution {
    let written = |rng: &mut Rng, form: fn(f64, u8) -> String| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let denom = rng.u8(1..);
        let lines = Vec::from_iter(weights.iter().map(|weight| form(*weight, denom)));
        std::io::Write::write_all(&mut file, lines.join("\n").as_bytes()).unwrap();
        Distribution::read(
            &format!("{}:total=no", file.path().display()),
            Entries::Counts,
        )
    };
    let law = match rng.u8(..3) {
        0 => Distribution::from_weights(weights),
        1 => written(rng, |weight, _| format!("{weight:.18e}")),
        _ => written(rng, |weight, denom| format!("{weight:.9e}/{denom}")),
    };
    law.unwrap()
}

const NAMES: &str = "TV KL RKL CHI2 H2 LC JS JS(1/100) JS(1/pi) ALPHA(0) ALPHA(1) ALPHA(1/2) \
    ALPHA(-3) ALPHA(5/2) ALPHA(0.999) EGAMMA(1.01) EGAMMA(exp(2)) RENYI(0) RENYI(1/3) RENYI(1) \
    RENYI(2) log(RMAX) BC RMAX RMIN rev(CHI2) rev(RENYI(0)) min(KL,rev(KL))+rev(rev(JS(1/3)))";

#[test]
fn each_enclosure_has_the_general_sum() {
    let (mut rng, mut accurate, mut all) = (Rng::with_seed(2), 0, 0);
    for _ in 0..24 {
        let [p, q] = random_weights(&mut rng).map(|weights| packed(&mut rng, &weights));
        let letters = MergedLetters::new([&p, &q]);
        for name in NAMES.split_whitespace() {
            let formula = Formula::new(&parsed(name), &[]).unwrap();
            let truth = with_precision(512, || formula.on_letters(&letters)).unwrap();
            for (tier, digits) in [(Tier::Single, 12), (Tier::Double, 24)] {
                let mut pair = LongPair::new([&p, &q], 40).unwrap();
                pair.tier = tier;
                all += 1;
                let Some(number) = enclosed(&parsed(name), &pair) else {
                    continue;
                };
                let Value::Finite(truth) = &truth else {
                    assert_eq!(number.lo(), "inf", "{name}");
                    accurate += 1;
                    continue;
                };
                let [lo, hi] =
                    [number.lo(), number.hi()].map(|end| to_rug(&parse_rational(&end).unwrap()));
                let truth = with_precision(512, || truth.interval().into_owned());
                assert!(*truth.hi() >= lo && *truth.lo() <= hi, "{name}, {tier:?}");
                let allowed = lo.clone().abs() / rug::Integer::from(10u128.pow(digits));
                accurate += usize::from(hi - lo <= allowed);
            }
        }
    }
    // An enclosure that is always wide would pass the rest.
    assert!(10 * accurate >= 8 * all, "{accurate} of {all}");
}

#[test]
fn a_hockey_stick_is_exact_where_masses_differ_in_their_last_bits() {
    let mut rng = Rng::with_seed(3);
    for (gamma, name) in [((1, 1), "TV"), ((4, 3), "EGAMMA(4/3)")] {
        let gamma = Rational::from(gamma);
        // Half the letters are about at the threshold: some bits from it, on either side.
        for distance in [0, 2, 30, 1 << 20] {
            let q = Vec::from_iter((0..4 * BLOCK).map(|_| 1.0 + rng.f64()));
            let (near, far) = q.split_at(2 * BLOCK);
            let spare = 1.0 - (gamma.to_f64() - 1.0) * sum_of(near) / sum_of(far);
            let mut p = Vec::new();
            for weight in near {
                let bits = (3.0 * gamma.to_f64() * weight).to_bits();
                p.push(f64::from_bits(bits - distance + rng.u64(..=2 * distance)));
            }
            p.extend(far.iter().map(|weight| 3.0 * spare * weight));

            let [p, q] = [p, q].map(|weights| Distribution::from_weights(&weights).unwrap());
            let excesses = (0..4 * BLOCK).map(|letter| p.mass(letter) - q.mass(letter) * &gamma);
            let truth: Rational = excesses.filter(|excess| *excess > 0).sum();
            let number = quick_value(&parsed(name), [&p, &q], 60).unwrap();
            let [lo, hi] =
                [number.lo(), number.hi()].map(|end| to_rug(&parse_rational(&end).unwrap()));
            assert!(number.is_accurate(), "{name}, {distance}");
            assert!(lo <= truth && truth <= hi, "{name}, {distance}");
        }
    }
}

/// The sum, rounded once.
fn sum_of(floats: &[f64]) -> f64 {
    let exact = floats
        .iter()
        .map(|float| Rational::from_f64(*float).unwrap());
    exact.sum::<Rational>().to_f64()
}
