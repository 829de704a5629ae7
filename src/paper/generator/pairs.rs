//! The pairs of laws at which a ratio of divergences is extreme.
//!
//! By data processing, the least D_f at the total variation v is that of some pair on two letters,
//! P = (q+v, 1-q-v) and Q = (q, 1-q). Its divergence is convex in q. This file guesses the curves
//! q(v) along which it is least, and works out D_f on them exactly.

use pinsker_evaluate::Witness;
use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Extended, Region};

use crate::search::numeric::{Probe, float, from_float, simplest_between};

/// The variable for the total variation.
pub const TV: &str = "v";

/// The pairs that attain a value, or come arbitrarily near it.
#[derive(Clone, Debug)]
pub(crate) enum Pairs {
    /// On two letters, of which one has a mass that tends to 0, and a ratio that tends to this.
    RatioTendsTo(String),
    /// The same, with a fixed ratio.
    RareLetter(Rat),
    Disjoint,
    /// P tends to Q = (1/2, 1/2), so that D_f/TV² tends to 2 f''(1).
    NearUniform,
    /// P tends to a Q on two letters. Then D_f/TV² comes near (√f''(1-) + √f''(1+))²/2.
    NearEachOther,
    /// The masses of P and of Q, which may mention the total variation.
    OnTwoLetters([[Expr; 2]; 2]),
    Witness(Box<Witness>),
}

impl Pairs {
    /// Whether they are laws, and not a limit of laws.
    pub fn are_fixed(&self) -> bool {
        matches!(
            self,
            Pairs::Disjoint | Pairs::OnTwoLetters(_) | Pairs::Witness(_)
        )
    }
}

/// The pairs with q = offset + slope·v, for v in an open range.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    offset: Rat,
    slope: Rat,
    pub variations: Range,
}

impl Curve {
    fn whole(offset: Rat, slope: Rat) -> Curve {
        Curve {
            offset,
            slope,
            variations: Range::unit(),
        }
    }

    /// Q is the mirror image of P.
    fn mirrored() -> Curve {
        Curve::whole(Rat::HALF, -Rat::HALF)
    }

    /// q is at an end of its range, so one law has a zero mass.
    fn one_sided(end: Side) -> Curve {
        match end {
            Side::Lower => Curve::whole(Rat::ZERO, Rat::ZERO),
            Side::Upper => Curve::whole(Rat::ONE, -Rat::ONE),
        }
    }

    pub fn region(&self) -> Region {
        Region::default().with_variable(&TV.into(), self.variations.clone())
    }

    /// P and Q at a total variation.
    pub fn laws(&self, variation: &Term) -> [[Term; 2]; 2] {
        let q = variation.scaled(&self.slope) + Term::from(self.offset.clone());
        [&q + variation, q].map(|mass| [mass.clone(), Term::one() - mass])
    }

    /// The curve until it leaves 0 <= q <= 1-v, and then the one-sided pairs on that side.
    fn continued(self) -> Vec<Curve> {
        let mut exits = Vec::new();
        if self.slope.is_negative() {
            exits.push((-&self.offset / &self.slope, Side::Lower));
        }
        if self.slope > -Rat::ONE {
            let room = Rat::ONE - &self.offset;
            exits.push((room / (Rat::ONE + &self.slope), Side::Upper));
        }
        let first = exits.into_iter().min_by_key(|(exit, _)| exit.clone());
        let Some((exit, side)) = first.filter(|(exit, _)| *exit < Rat::ONE) else {
            return vec![self];
        };

        let before = Curve {
            variations: Range::open(Some(Rat::ZERO), Some(exit.clone())),
            ..self
        };
        let after = Curve {
            variations: Range::open(Some(exit), Some(Rat::ONE)),
            ..Curve::one_sided(side)
        };
        vec![before, after]
    }
}

/// The divergences of one generator on two letters.
pub struct TwoLetters<'a> {
    generator: &'a Term,
    probe: Probe,
}

impl<'a> TwoLetters<'a> {
    pub fn of(generator: &'a Term) -> TwoLetters<'a> {
        let probe = Probe::new(generator, &[GENERATOR_VARIABLE.into()]);
        TwoLetters { generator, probe }
    }

    /// q f(p/q), for masses that are each positive on the region or identically 0. `None` if it is
    /// infinite.
    pub fn letter(&self, region: &Region, p: &Term, q: &Term) -> Option<Term> {
        let limit = |side| match region.generator_limit(self.generator, side) {
            Ok(Extended::Finite(limit)) => Some(limit),
            _ => None,
        };
        let product = match (p.is_empty(), q.is_empty()) {
            (true, true) => return Some(Term::zero()),
            (true, false) => q.times(&limit(Side::Lower)?),
            (false, true) => p.times(&limit(Side::Upper)?),
            (false, false) => {
                let ratio = [(GENERATOR_VARIABLE.into(), region.quotient(p, q).ok()?)];
                q.times(&region.substitute_checked(self.generator, &ratio).ok()?)
            }
        };
        product.ok()?.reduced().ok()
    }

    /// D_f along a curve, as a term in the total variation.
    pub fn along(&self, curve: &Curve) -> Option<Term> {
        let region = curve.region();
        let [p, q] = curve.laws(&Term::var(&TV.into()));
        let sum = self.letter(&region, &p[0], &q[0])? + self.letter(&region, &p[1], &q[1])?;
        sum.reduced().ok()
    }

    /// The candidates for the least D_f. Each is a list of curves that covers all the variations.
    pub fn paths(&self) -> Vec<Vec<Curve>> {
        let mut paths = vec![
            vec![Curve::mirrored()],
            vec![Curve::one_sided(Side::Lower)],
            vec![Curve::one_sided(Side::Upper)],
        ];
        if let Some(path) = self.fitted().map(Curve::continued)
            && !paths.contains(&path)
        {
            paths.push(path);
        }
        paths
    }

    /// The one-sided pairs from some simple variation on, with the longest ranges first.
    pub fn tails() -> Vec<Curve> {
        let mut tails = Vec::new();
        for (numer, denom) in [(1, 4), (1, 3), (1, 2), (2, 3), (3, 4)] {
            tails.extend(Side::BOTH.map(|side| Curve {
                variations: Range::open(Some(Rat::new(numer, denom)), Some(Rat::ONE)),
                ..Curve::one_sided(side)
            }));
        }
        tails
    }

    /// The line through the best q at two small variations, if its coefficients are simple.
    fn fitted(&self) -> Option<Curve> {
        let step = 1.0 / 16.0;
        let [first, second] = [step, 2.0 * step].map(|variation| self.least(variation).0);
        let simple = |value: f64| {
            let [lo, hi] = [value - 1e-4, value + 1e-4].map(from_float);
            let near = simplest_between(&lo, &hi);
            (*near.denom() <= 24).then(|| from_rug(&near))
        };

        let offset = simple(2.0 * first - second)?;
        let slope = simple((second - first) / step)?;
        Range::unit()
            .contains(&offset)
            .then(|| Curve::whole(offset, slope))
    }

    /// The best q at a variation and its divergence, roughly, by golden sections.
    fn least(&self, variation: f64) -> (f64, f64) {
        let letter = |p: f64, q: f64| {
            let value = self.probe.value(&[from_float(p / q)], 44);
            q * value.unwrap_or(f64::NAN)
        };
        let room = 1.0 - variation;
        let divergence = |q: f64| letter(q + variation, q) + letter(room - q, room - q + variation);

        let golden = (5f64.sqrt() - 1.0) / 2.0;
        let (mut lo, mut hi) = (0.0, room);
        for _ in 0..50 {
            let reach = golden * (hi - lo);
            if divergence(hi - reach) < divergence(lo + reach) {
                hi = lo + reach;
            } else {
                lo = hi - reach;
            }
        }
        let best = (lo + hi) / 2.0;
        (best, divergence(best))
    }

    /// Whether no sample shows a pair below this function of the total variation, on its range.
    pub fn seems_a_bound(&self, bound: &Term, variations: &Range) -> bool {
        let probe = Probe::new(bound, &[Name::from(TV)]);
        let [lo, hi] = [variations.lower(), variations.upper()].map(|end| end.map_or(0.0, float));
        for share in [0.03, 0.2, 0.4, 0.6, 0.8, 0.97] {
            let variation = lo + share * (hi - lo);
            let value = probe.value(&[from_float(variation)], 44);
            let (_, least) = self.least(variation);
            if value.is_ok_and(|value| value > least + 1e-8 * least.abs() + 1e-13) {
                return false;
            }
        }
        true
    }
}
