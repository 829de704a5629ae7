//! Random expressions and long laws, against MPFR at a far higher precision with no enclosures.

use fastrand::Rng;
use pinsker::{At, Distribution, Number, Options, eval};
use rug::ops::Pow;
use rug::{Float, Rational};

const BITS: u32 = 2000;

/// An expression with its value, which is NaN if it has none, or if rounding could decide that.
fn expression(rng: &mut Rng, depth: u32) -> (String, Float) {
    if depth == 0 {
        let fraction = Rational::from((rng.i32(-8..30), rng.u32(1..24)));
        let near = fraction.clone() / Rational::from(10).pow(rng.u32(2..40)) + rng.i32(-1..2);
        let value = if rng.u8(..3) == 0 { near } else { fraction };
        return (format!("({value})"), Float::with_val(BITS, value));
    }
    let depths = [depth - 1, rng.u32(..depth)];
    let [(a, x), (b, y)] = depths.map(|depth| expression(rng, depth));
    let (text, value) = match rng.u8(..12) {
        _ if x.is_nan() || y.is_nan() => (a, x + y),
        0 => (format!("({a}+{b})"), x + y),
        1 => (format!("({a}-{b})"), x - y),
        2 => (format!("({a}*{b})"), x * y),
        3 => (format!("({a}/{b})"), x / y),
        4 => (format!("({a}^{b})"), (x.ln() * y).exp()),
        5 => (format!("({a}^-3)"), x.pow(-3)),
        6 => (format!("log({a})"), x.ln()),
        7 => (format!("exp({a})"), x.exp()),
        8 => (format!("sqrt({a})"), x.sqrt()),
        9 => (format!("erf({a})"), x.erf()),
        10 => (format!("max({a},abs({b}))"), x.max(&y.abs())),
        // At the branch point, no precision shows that W is defined.
        _ if x == -1 => (a, x),
        _ => (
            format!("lambertw{}({a}*exp({a}))", if x < -1 { "m1" } else { "" }),
            x,
        ),
    };
    let is_tame = value
        .get_exp()
        .is_some_and(|exponent| (-300..9).contains(&exponent));
    (text, if is_tame { value } else { value * f64::NAN })
}

fn assert_holds(number: &Number, value: &Float, case: &str) {
    let [lo, hi] =
        [number.lo(), number.hi()].map(|end| Float::with_val(BITS, Float::parse(end).unwrap()));
    let rounding = value.clone().abs() >> 1000;
    assert!(
        lo <= value.clone() + &rounding && value.clone() - rounding <= hi,
        "{case} is {value:.40}, not {number}"
    );
}

#[test]
fn enclosures_hold_the_values_of_random_expressions() {
    let (mut rng, mut accurate) = (Rng::with_seed(34), 0);
    for (text, value) in (0..6000)
        .map(|case| expression(&mut rng, 1 + case % 3))
        .filter(|(_, value)| !value.is_nan())
    {
        let options = Options::default()
            .steps(1_000_000)
            .digits([1, 15, 40, 100][text.len() % 4]);
        let number =
            eval(&text, At::Nothing, &options).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_holds(&number, &value, &text);
        accurate += u32::from(number.is_accurate());
    }
    assert!(accurate > 3000, "only {accurate} values had their digits");
}

/// The closer P is to Q, the more digits cancel, until the quick logarithm has too few.
#[test]
fn long_laws_get_every_digit_however_close_they_are() {
    let mut rng = Rng::with_seed(34);
    let mut law = || {
        let weights: Vec<u64> = (0..300).map(|_| rng.u64(1..1 << 40)).collect();
        let total: u64 = weights.iter().sum();
        weights
            .into_iter()
            .map(|weight| Rational::from((weight, total)))
            .collect::<Vec<_>>()
    };
    let (far, q) = (law(), law());
    let parsed = |law: &[Rational]| {
        law.iter()
            .map(Rational::to_string)
            .collect::<Vec<_>>()
            .join(",")
            .parse::<Distribution>()
            .unwrap()
    };
    let kl = |p: &[Rational], q: &[Rational]| {
        p.iter().zip(q).fold(Float::new(BITS), |sum, (p, q)| {
            sum + Float::with_val(BITS, p.clone() / q).ln() * p
        })
    };
    for halvings in [0u32, 5, 30, 100] {
        let p: Vec<Rational> = far
            .iter()
            .zip(&q)
            .map(|(far, q)| ((far.clone() - q) >> halvings) + q)
            .collect();
        let (forward, reverse) = (kl(&p, &q), kl(&q, &p));
        for (text, value) in [
            ("KL", forward.clone()),
            ("rev(KL)", reverse.clone()),
            ("rev(RKL)+2*RKL", forward + reverse * 2u8),
        ] {
            let number = eval(
                text,
                At::Pair(&parsed(&p), &parsed(&q)),
                &Options::default().steps(u64::MAX).digits(30),
            )
            .unwrap();
            assert_holds(&number, &value, text);
            assert!(number.is_accurate());
        }
    }
    let mut singular = q.clone();
    singular[0] = std::mem::take(&mut singular[1]) + &q[0];
    assert_eq!(
        eval(
            "KL",
            At::Pair(&parsed(&q), &parsed(&singular)),
            &Options::default()
        )
        .unwrap()
        .lo(),
        "inf"
    );
}

#[test]
fn ten_thousand_digits_agree_with_mpfr() {
    let bits = 40_000;
    let value = |text| {
        eval(
            text,
            At::Nothing,
            &Options::default().steps(u64::MAX).digits(10_000),
        )
        .unwrap()
    };
    let ends = |number: Number| {
        [number.lo(), number.hi()].map(|end| Float::with_val(bits, Float::parse(end).unwrap()))
    };
    let (power, delta) = (value("exp(-sqrt(7))"), value("4+2*lambertw(-2/e^2)"));
    assert!(power.is_accurate() && delta.is_accurate());
    let ([lo, hi], exact) = (ends(power), (-Float::with_val(bits, 7).sqrt()).exp());
    assert!(lo < exact && exact < hi);
    // x/4 - 1 + exp(-x/2) rises through 0 at δ.
    let [below, above] = ends(delta).map(|x| x.clone() / 4u8 - 1u8 + (-x / 2u8).exp());
    assert!(below < 0 && above > 0);
}

/// P is 3/2 of Q on half the letters, and 1/2 of it on the others.
#[test]
fn long_laws_have_the_divergences_of_the_two_letters_that_they_merge_into() {
    let law = |heavy: f64| {
        let weights =
            (0..70_000).map(|letter| f64::from(letter / 2 + 1) * [heavy, 1.0][letter as usize % 2]);
        Distribution::from_weights(&Vec::from_iter(weights)).unwrap()
    };
    let (long, short) = (
        [law(3.0), law(1.0)],
        ["3/4,1/4", "1/2,1/2"].map(|masses| masses.parse().unwrap()),
    );
    let names = "TV KL RKL CHI2 H2 LC JS(1/3) ALPHA(3/2) EGAMMA(5/4) RENYI(1/2) \
                 BC RMAX RMIN KL(Q||P) H(Q)-H(P)";
    for name in names.split(' ') {
        let value = |[p, q]: &[Distribution; 2], digits| {
            eval(
                name,
                At::Pair(p, q),
                &Options::default().digits(digits).steps(u64::MAX),
            )
            .unwrap()
        };
        let truth = Float::with_val(BITS, Float::parse(value(&short, 60).lo()).unwrap());
        for digits in [9, 20] {
            let number = value(&long, digits);
            assert!(number.is_accurate(), "{name}");
            let [lo, hi] = [number.lo(), number.hi()]
                .map(|end| Float::with_val(BITS, Float::parse(end).unwrap()));
            assert!(lo <= truth && truth <= hi, "{name}: {number}");
        }
    }
}
