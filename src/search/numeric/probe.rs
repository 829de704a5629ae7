//! Evaluates a term at sample points, to guess its sign before a proof is tried.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::convert::Infallible;

use pinsker_evaluate::interval::{
    Certified, Constant, Estimate, Real, Value, to_rug, with_precision,
};
use pinsker_kernel::exact::{Exhausted, Rat, meter};
use pinsker_kernel::language::{Function, Name};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Region, Signs};
use rug::Rational;

use super::grid::{Axis, Density};
use super::simple::longest_part;

/// Samples taken in three or more variables.
const SCATTERED: usize = 400;

/// Summands, as a coefficient and the indices of the slots that it multiplies.
type Summands = Vec<(Constant, Vec<usize>)>;

/// The value of each summand, from the `values` of the slots.
fn summands<'a, N: Real>(sum: &'a Summands, values: &'a [N]) -> impl Iterator<Item = N> + 'a {
    sum.iter().map(|(coefficient, slots)| {
        let mut product = N::constant(coefficient);
        for &slot in slots {
            product = product.mul(&values[slot]);
        }
        product
    })
}

/// One instruction of a probe: an atom, or a power of an earlier slot.
enum Slot {
    Variable(usize),
    Pi,
    Base(Summands),
    Abs(Summands),
    Apply(Function, Summands),
    Power(usize, Constant),
}

/// A term as a straight-line program, in which each atom is computed once.
pub struct Probe {
    slots: Vec<Slot>,
    sum: Summands,
    cost: u64,
}

impl Probe {
    /// The term mentions only `variables`.
    pub fn new(term: &Term, variables: &[Name]) -> Probe {
        let mut probe = Probe {
            slots: Vec::new(),
            sum: Vec::new(),
            cost: 2,
        };
        probe.sum = probe.compile(term, variables, &mut BTreeMap::new());
        probe
    }

    fn compile(
        &mut self,
        term: &Term,
        variables: &[Name],
        known: &mut BTreeMap<(Atom, Rat), usize>,
    ) -> Summands {
        self.cost += term.summands().len() as u64 / 2;

        let mut compiled = Vec::new();
        for (monomial, coefficient) in term.summands() {
            // The exponents are added first, since each exponential may overflow where their
            // product does not.
            let factors = monomial.with_one_exponential();
            let slots = factors
                .iter()
                .map(|key| self.slot(key, variables, known))
                .collect();
            compiled.push((to_rug(coefficient).into(), slots));
        }
        compiled
    }

    /// The index of the slot for a power of an atom, which is added unless it is `known`.
    fn slot(
        &mut self,
        key: &(Atom, Rat),
        variables: &[Name],
        known: &mut BTreeMap<(Atom, Rat), usize>,
    ) -> usize {
        if let Some(index) = known.get(key) {
            return *index;
        }

        let (atom, exponent) = key;
        let slot = match atom {
            _ if *exponent != Rat::ONE => {
                let base = self.slot(&(atom.clone(), Rat::ONE), variables, known);
                Slot::Power(base, to_rug(exponent).into())
            }
            Atom::Var(name) => {
                let index = variables.iter().position(|variable| variable == name);
                Slot::Variable(index.expect("the variable is listed"))
            }
            Atom::Pi => Slot::Pi,
            Atom::Base(inner) => Slot::Base(self.compile(inner, variables, known)),
            Atom::Abs(inner) => Slot::Abs(self.compile(inner, variables, known)),
            Atom::Apply(function, inner) => {
                Slot::Apply(*function, self.compile(inner, variables, known))
            }
        };

        self.cost += 1;
        self.slots.push(slot);
        known.insert(key.clone(), self.slots.len() - 1);
        self.slots.len() - 1
    }

    /// The value, and the sum of the sizes of the summands.
    fn run<N: Real>(&self, point: &[N]) -> (N, N) {
        self.run_in(point, &mut Vec::with_capacity(self.slots.len()))
    }

    /// As `run`, with room for the `values` of the slots that the caller can use again.
    fn run_in<N: Real>(&self, point: &[N], values: &mut Vec<N>) -> (N, N) {
        values.clear();
        for slot in &self.slots {
            let total = |sum| summands(sum, values).fold(N::integer(0), |a, b| a.add(&b));

            let value = match slot {
                Slot::Variable(index) => point[*index].clone(),
                Slot::Pi => N::pi(),
                Slot::Base(sum) => total(sum),
                Slot::Abs(sum) => total(sum).abs(),
                // These two are the most of the work, so they skip the checks on the domain.
                Slot::Apply(Function::Log, sum) => total(sum).log(),
                Slot::Apply(Function::Exp, sum) => total(sum).exp(),
                Slot::Apply(function, sum) => {
                    let Ok(value) = Value::call(*function, 1, |_| {
                        Ok::<_, Infallible>(Value::Finite(total(sum)))
                    });
                    // 0/0 is a number of which nothing is known.
                    value
                        .finite()
                        .cloned()
                        .unwrap_or_else(|| N::integer(0).div(&N::integer(0)))
                }
                Slot::Power(base, exponent) => {
                    match (&values[*base], exponent.exact.numer().to_i64()) {
                        (base, Some(whole)) if exponent.exact.is_integer() => base.powi(whole),
                        (base, _) if base.is_zero() && exponent.nearest > 0.0 => base.clone(),
                        (base, _) => base.pow(&N::constant(exponent)),
                    }
                }
            };
            values.push(value);
        }

        let (mut sum, mut size) = (N::integer(0), N::integer(0));
        for summand in summands(&self.sum, values) {
            sum = sum.add(&summand);
            size = size.add(&summand.abs());
        }
        (sum, size)
    }

    /// The value, or if `relative` its ratio to the size: in `f64` if that gives it to `bits` bits,
    /// else on MPFR. It is 0 if it cannot be told from 0, and NaN if the term seems undefined.
    fn measure(&self, point: &[Rational], bits: u32, relative: bool) -> Result<f64, Exhausted> {
        fn read<N: Real>((value, size): (N, N), relative: bool) -> N {
            if relative && !value.is_zero() {
                value.div(&size)
            } else {
                value
            }
        }

        meter::charge(self.cost)?;
        let rough: Vec<Estimate> = point.iter().map(Estimate::rational).collect();
        let estimate = read(self.run(&rough), relative);
        if estimate.value.is_finite()
            && estimate.error * f64::from(bits).exp2() <= estimate.value.abs()
        {
            return Ok(estimate.value);
        }

        // Rounding has swamped the value, so MPFR takes over. Near a double zero, that takes twice
        // the bits of the point.
        let longest = point.iter().map(longest_part).max().unwrap_or(0);
        let mut last = f64::NAN;
        for precision in [128 + 2 * longest.min(600), 512 + 6 * longest.min(600)] {
            meter::charge(self.cost * (20 + u64::from(precision) / 12))?;
            let (value, accurate) = with_precision(precision, || {
                let enclosed: Vec<_> = point
                    .iter()
                    .map(|v| Certified::Within(Certified::rational(v).interval().into_owned()))
                    .collect();
                let value = read(self.run(&enclosed), relative);
                let accurate = value.is_accurate(bits);
                (value, accurate)
            });

            match value.sign() {
                // A value too small for `f64` keeps its sign.
                Some(sign) if accurate => {
                    return Ok(if value.rough() == 0.0 {
                        f64::from(sign as i8) * 1e-320
                    } else {
                        value.rough()
                    });
                }
                _ if value.rough().is_finite() => last = 0.0,
                _ => last = f64::NAN,
            }
        }
        Ok(last)
    }

    pub fn value(&self, point: &[Rational], bits: u32) -> Result<f64, Exhausted> {
        self.measure(point, bits, false)
    }

    /// The value as a share of the sizes of its summands.
    pub fn margin(&self, point: &[Rational], bits: u32) -> Result<f64, Exhausted> {
        self.measure(point, bits, true)
    }

    fn rough_sign(
        &self,
        point: &[Estimate],
        room: &mut Vec<Estimate>,
    ) -> Result<Option<Ordering>, Exhausted> {
        meter::charge(self.cost)?;
        let (estimate, _) = self.run_in(point, room);
        if !estimate.value.is_finite() {
            return Ok(None);
        }
        Ok(estimate.sign())
    }
}

/// The signs that a term was seen to take on a region.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub positive: bool,
    /// A point at which it was negative.
    pub negative: Option<Vec<(Name, Rational)>>,
    pub zero: bool,
    /// Whether any sample met the conditions of the region.
    pub inhabited: bool,
}

impl Survey {
    pub fn is_mixed(&self) -> bool {
        self.positive && self.negative.is_some()
    }

    /// Samples the box under its conditions. The joint range of divergences is not taken into
    /// account.
    pub fn of(term: &Term, region: &Region) -> Result<Survey, Exhausted> {
        let conditions = region.facts().iter().filter(|fact| !fact.everywhere);
        let mut names = term.variables();
        names.extend(conditions.clone().flat_map(|fact| fact.term.variables()));
        let names: Vec<Name> = names.into_iter().collect();
        let conditions: Vec<(Probe, Signs)> = conditions
            .map(|fact| (Probe::new(&fact.term, &names), fact.signs))
            .collect();
        let probe = Probe::new(term, &names);

        let density = if names.len() == 1 {
            Density::Medium
        } else {
            Density::Sparse
        };
        meter::charge(600 * names.len() as u64)?;
        let axes = Vec::from_iter(
            names
                .iter()
                .map(|name| Axis::of(&region.ranges()[name], density)),
        );

        let mut survey = Survey::default();
        let mut unclear = Vec::new();
        let mut clear = 0;
        let exact = |indices: &[usize]| -> Vec<Rational> {
            indices
                .iter()
                .zip(&axes)
                .map(|(&i, axis)| axis.points[i].clone())
                .collect()
        };
        let note = |survey: &mut Survey, sign: Ordering, indices: &[usize]| match sign {
            Ordering::Less if survey.negative.is_none() => {
                survey.negative = Some(names.iter().cloned().zip(exact(indices)).collect());
            }
            Ordering::Less => {}
            Ordering::Equal => survey.zero = true,
            Ordering::Greater => survey.positive = true,
        };

        let (mut point, mut room) = (Vec::new(), Vec::new());
        let (count, all_indices) =
            samples(&Vec::from_iter(axes.iter().map(|axis| axis.points.len())));
        for sample in 0..count {
            let indices = &all_indices[sample * axes.len()..][..axes.len()];
            point.clear();
            point.extend(
                indices
                    .iter()
                    .zip(&axes)
                    .map(|(&i, axis)| axis.estimates[i]),
            );
            if !seems_to_meet(&conditions, &point, &mut room)? {
                continue;
            }
            survey.inhabited = true;
            match probe.rough_sign(&point, &mut room)? {
                Some(sign) => {
                    clear += 1;
                    note(&mut survey, sign, indices);
                }
                None => unclear.push(indices),
            }
        }

        // Where `f64` cannot tell, some of the samples are taken again on MPFR.
        let wanted = if names.len() == 1 || unclear.len() > clear {
            16
        } else {
            4
        };
        let stride = unclear.len().div_ceil(wanted).max(1);
        for indices in unclear.iter().step_by(stride) {
            if survey.is_mixed() {
                break;
            }
            if let Some(sign) = probe.margin(&exact(indices), 1)?.partial_cmp(&0.0) {
                note(&mut survey, sign, indices);
            }
        }
        Ok(survey)
    }
}

/// Whether each condition has one of its signs at the point, as far as `f64` can tell.
fn seems_to_meet(
    conditions: &[(Probe, Signs)],
    point: &[Estimate],
    room: &mut Vec<Estimate>,
) -> Result<bool, Exhausted> {
    for (condition, signs) in conditions {
        let sign = condition.rough_sign(point, room)?;
        if !sign.is_some_and(|sign| signs.includes(Signs::of(sign))) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The number of samples, and their indices into axes of these lengths, one sample after another.
/// They are the whole grid if it is small, and otherwise a fixed scattering.
fn samples(lengths: &[usize]) -> (usize, Vec<usize>) {
    let whole_grid = lengths
        .iter()
        .try_fold(1usize, |count, &length| count.checked_mul(length))
        .filter(|count| *count <= SCATTERED);

    let mut indices = Vec::new();
    if let Some(count) = whole_grid {
        // The digits of each number, in the mixed radix of the lengths.
        for mut number in 0..count {
            for length in lengths {
                indices.push(number % length);
                number /= length;
            }
        }
        return (count, indices);
    }

    // A linear congruential generator, so that the samples are the same on every run.
    let mut state = 1u64;
    for _ in 0..SCATTERED {
        for length in lengths {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            indices.push((state >> 33) as usize % length);
        }
    }
    (SCATTERED, indices)
}
