//! The named divergences and the entropies of one pair of long laws.

use std::cmp::Ordering::Greater;

use crate::names;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Builtin, Divergence, Expr, OfPair};
use rug::Rational;

use super::blocks::Scaled;
use super::float::{Double, power_of_2};
use super::fractions::{FEW_KINDS, chi_squared, have_floats};
use super::selection::{hockey_stick, largest_ratios, unshared};
use super::sum::{Partial, sum};
use super::terms::{
    Alpha, ChiSquared, Entropy, FloatTerm, Hellinger, JensenShannon, KullbackLeibler, LeCam,
};
use crate::divergence::{Distribution, MergedLetters};
use crate::formula::{Formula, constant_value};
use crate::interval::{Certified, Interval, Real, Value};
use crate::tables::Instance;

/// The arithmetic of the terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Single,
    Double,
    /// A logarithm in 128-bit fixed point for KL and its reverse, and MPFR for entropy.
    Wide,
}

impl Tier {
    /// The tiers that may give so many digits, the quickest first. The last is always among them,
    /// since some sums are exact.
    pub fn for_digits(digits: usize) -> &'static [Tier] {
        let all = &[Tier::Single, Tier::Double, Tier::Wide];
        match digits {
            ..=12 => all,
            13..=27 => &all[1..],
            _ => &all[2..],
        }
    }
}

/// Two long laws on one alphabet. Each method gives `None` where only the general sum will do.
#[derive(Clone)]
pub struct LongPair<'a> {
    laws: [Scaled<'a>; 2],
    /// The mass that each law has where the other has none.
    unshared: [Rational; 2],
    are_equal: bool,
    pub tier: Tier,
    pub digits: usize,
}

impl<'a> LongPair<'a> {
    pub fn new([p, q]: [&'a Distribution; 2], digits: usize) -> Option<LongPair<'a>> {
        let laws = [Scaled::of(p)?, Scaled::of(q)?];
        Some(LongPair {
            laws,
            unshared: unshared(laws),
            are_equal: p.weights() == q.weights(),
            tier: Tier::Single,
            digits,
        })
    }

    pub fn swapped(&self) -> LongPair<'a> {
        let mut swapped = self.clone();
        swapped.laws.reverse();
        swapped.unshared.reverse();
        swapped
    }

    /// The pair on three letters: where only P has mass, where only Q has, and where both have. It
    /// has the same infinite divergences as the long pair, and the same Rényi divergence of order
    /// 0.
    pub fn coarse(&self, variables: Vec<Certified>) -> Instance<Certified> {
        let [only_p, only_q] = self.unshared.clone();
        let (both_p, both_q) = (1u8 - only_p.clone(), 1u8 - only_q.clone());
        let p = [only_p, Rational::new(), both_p].map(Certified::Exact);
        let q = [Rational::new(), only_q, both_q].map(Certified::Exact);
        Instance::pair(variables, p.into(), q.into())
    }

    /// Whether a divergence or a ratio has the same value on the `coarse` pair.
    pub fn is_settled_by_supports(&self, name: &Expr) -> Option<bool> {
        let value = Formula::new(name, &[]).ok()?.at(&self.coarse(Vec::new()));
        let are_disjoint = self.unshared[0] == 1;
        Some(self.are_equal || are_disjoint || value.ok()?.finite().is_none())
    }

    fn distributions(&self) -> [&'a Distribution; 2] {
        self.laws.map(|side| side.law)
    }

    /// The general sum, or extreme, over some letters and those at which a mass is 0. A divergence
    /// is homogeneous, so the latter count as two letters.
    fn on_the_rest(&self, name: &Expr, left_out: Vec<u32>) -> Option<Certified> {
        let letters =
            MergedLetters::among(self.distributions(), left_out).with_unshared(&self.unshared);
        general(name, &letters)
    }

    fn sum(&self, term: &impl FloatTerm) -> Option<Partial> {
        match self.tier {
            Tier::Single => Some(sum::<f64>(term, self.laws)),
            Tier::Double => Some(sum::<Double>(term, self.laws)),
            Tier::Wide => None,
        }
    }

    /// A divergence that is finite, and whose parameter is in its range.
    pub fn divergence(&self, named: Divergence, arguments: &[Expr]) -> Option<Certified> {
        let name = Expr::divergence(named, arguments);
        let parameter = || constant_value(arguments.first()?).finite().cloned();
        let (one, has_floats) = (Certified::integer(1), have_floats(self.distributions()));

        let partial = match named {
            // Both laws sum to 1, so half the sum of |p - q| is the sum of its positive part.
            names::TV => return self.divergence(names::EGAMMA, &[Expr::integer(1)]),
            names::RKL => return self.swapped().divergence(Divergence::KL, &[]),
            Divergence::KL if self.tier == Tier::Wide => return self.kl_in_fixed_point(),
            Divergence::KL => self.sum(&KullbackLeibler)?,

            names::CHI2 if !has_floats && let Some(value) = chi_squared(self.distributions()) => {
                // A sum encloses a fraction that is too long to keep.
                return Some(Certified::Exact(value).add(&Certified::integer(0)));
            }
            names::LC
                if !has_floats
                    && let Some(letters) = MergedLetters::few(self.distributions(), FEW_KINDS) =>
            {
                return general(&name, &letters);
            }

            names::CHI2 => self.sum(&ChiSquared)?,
            names::LC => self.sum(&LeCam)?,
            names::H2 => self.sum(&Hellinger)?,
            names::JS => {
                let weight = match arguments {
                    [] => one.div(&Certified::integer(2)),
                    _ => parameter()?,
                };
                let weights = [moderate(&weight)?, moderate(&one.sub(&weight))?];
                (weights[0].hi > 0.0 && weights[1].hi > 0.0).then_some(())?;
                self.sum(&JensenShannon { weights })?
            }

            names::ALPHA => {
                let order = parameter()?;
                if order.is_zero() {
                    return self.divergence(names::RKL, &[]);
                }
                if order.as_integer() == Some(2) {
                    return Some(self.divergence(names::CHI2, &[])?.div(&order));
                }
                // Swapping the laws takes the order a to 1 - a.
                if order.add(&order).sub(&one).sign()? == Greater {
                    let mirrored = Expr::integer(1) - arguments[0].clone();
                    return self.swapped().divergence(named, &[mirrored]);
                }
                self.sum(&Alpha {
                    order: moderate(&order).filter(|order| order.hi >= -1000.0)?,
                    factor: moderate(&one.div(&order.mul(&order.sub(&one))))?,
                })?
            }

            names::EGAMMA => {
                let gamma = parameter().filter(|gamma| gamma.float_bounds()[0] >= 1.0)?;
                hockey_stick(&gamma, moderate(&gamma)?, self.laws)
            }
            _ => return None,
        };

        Some(partial.sum.add(&self.on_the_rest(&name, partial.left_out)?))
    }

    fn kl_in_fixed_point(&self) -> Option<Certified> {
        (self.digits <= 37).then_some(())?;
        let [p, q] = self.distributions();
        let mut blocks = p.blocks().zip(q.blocks());
        blocks.try_fold(Certified::integer(0), |sum, (p, q)| {
            let part = (!meter::is_late()).then(|| Interval::relative_entropy(&p, &q))?;
            Some(sum.add(&Certified::Within(part)))
        })
    }

    /// `RMAX` or `RMIN`, where it is finite.
    pub fn extreme_ratio(&self, extreme: OfPair) -> Option<Certified> {
        let laws = match extreme {
            names::RMAX => self.laws,
            _ => [self.laws[1], self.laws[0]],
        };
        let name = Expr::call(Builtin::OfPair(extreme), []);
        self.on_the_rest(&name, largest_ratios(laws))
    }

    /// The entropy of the first law.
    pub fn entropy(&self) -> Option<Certified> {
        let law = self.laws[0];
        let alone = LongPair {
            laws: [law, law],
            ..self.clone()
        };
        let Partial { sum, left_out } = alone.sum(&Entropy).unwrap_or_else(|| {
            let is_possible = |letter: &u32| !law.law.weights().is_zero_at(*letter as usize);
            Partial {
                sum: Certified::integer(0),
                left_out: (0..law.law.len() as u32).filter(is_possible).collect(),
            }
        });
        left_out.into_iter().try_fold(sum, |sum, letter| {
            let mass = Certified::Exact(law.law.mass(letter as usize));
            (!meter::is_late()).then(|| sum.sub(&mass.mul(&mass.log())))
        })
    }
}

fn general(name: &Expr, letters: &MergedLetters) -> Option<Certified> {
    match Formula::new(name, &[]).ok()?.on_letters(letters) {
        Ok(Value::Finite(value)) => Some(value),
        _ => None,
    }
}

/// A parameter to within 2^-104, if its size is within 2^±60.
fn moderate(parameter: &Certified) -> Option<Double> {
    let rough = Double::of(&parameter.nearby());
    let is_moderate = (power_of_2(-60)..=power_of_2(60)).contains(&rough.hi.abs());
    (is_moderate && parameter.is_accurate(120)).then_some(rough)
}
