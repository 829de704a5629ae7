//! The normal form: a sum of monomials with rational coefficients.
//!
//! Every operation here is an identity at each point where its operands are defined.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

use super::monomial::{Atom, Monomial};
use crate::exact::{Exhausted, Rat, meter, owned_operators};
use crate::language::{Function, Name};

/// No single product may take more than this many multiplications of words.
const MAX_PRODUCT_COST: u64 = 4_000_000;
/// No product may have more summands than this.
const MAX_SUMMANDS: usize = 100_000;

/// A real function in normal form: distinct monomials in increasing order, each with a nonzero
/// coefficient.
#[derive(Clone, Debug, Default, Eq)]
pub struct Term(Arc<Vec<(Monomial, Rat)>>);

impl Term {
    /// No higher power of a sum is multiplied out.
    pub const MAX_POWER: i64 = 1000;

    pub fn zero() -> Term {
        Term::default()
    }

    pub fn one() -> Term {
        Rat::ONE.into()
    }

    pub fn var(name: &Name) -> Term {
        Term::atom(Atom::Var(name.clone()))
    }

    pub fn atom(atom: Atom) -> Term {
        match atom {
            Atom::Base(inner) => inner,
            _ => Term::single(Monomial::of(atom), Rat::ONE),
        }
    }

    /// `atom^exponent`. The caller knows that it is defined.
    pub fn atom_power(atom: Atom, exponent: &Rat) -> Result<Term, Exhausted> {
        if let Atom::Base(inner) = &atom
            && inner.0.len() == 1
            && exponent.is_integer()
        {
            return inner.integer_power(exponent);
        }
        let (monomial, scale) = Monomial::power(atom, exponent)?;
        Ok(Term::single(monomial, scale))
    }

    pub fn single(monomial: Monomial, coefficient: Rat) -> Term {
        if coefficient.is_zero() {
            Term::zero()
        } else {
            Term(Arc::new(vec![(monomial, coefficient)]))
        }
    }

    pub fn summands(&self) -> &[(Monomial, Rat)] {
        &self.0
    }

    /// Whether no summand is left. `vanishes` finds more zeros.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the term is zero once its denominators are cleared.
    pub fn vanishes(&self) -> Result<bool, Exhausted> {
        Ok(self.0.len() != 1 && self.cleared()?.1.is_empty())
    }

    pub fn as_rat(&self) -> Option<Rat> {
        match self.summands() {
            [] => Some(Rat::ZERO),
            [(monomial, coefficient)] if monomial.is_one() => Some(coefficient.clone()),
            _ => None,
        }
    }

    /// The name of the variable that the term is, if it is one.
    pub fn as_variable(&self) -> Option<&Name> {
        match self.summands() {
            [(monomial, coefficient)] if *coefficient == Rat::ONE => match monomial.factors() {
                [(Atom::Var(name), exponent)] if *exponent == Rat::ONE => Some(name),
                _ => None,
            },
            _ => None,
        }
    }

    /// The term with other names for its variables.
    pub fn renamed(&self, new_name: &dyn Fn(&Name) -> Name) -> Term {
        let mut summands = Vec::new();
        for (monomial, coefficient) in self.summands() {
            let mut product = Monomial::ONE;
            for (atom, exponent) in monomial.factors() {
                let atom = match atom {
                    Atom::Var(name) => Atom::Var(new_name(name)),
                    Atom::Pi => Atom::Pi,
                    Atom::Base(inner) => Atom::Base(inner.renamed(new_name)),
                    Atom::Apply(function, inner) => Atom::Apply(*function, inner.renamed(new_name)),
                    // The sign inside the bars depends on the order of the names.
                    Atom::Abs(inner) => {
                        let inner = inner.renamed(new_name);
                        Atom::Abs(if inner.primitive().0.is_negative() {
                            -inner
                        } else {
                            inner
                        })
                    }
                };
                // The roots of numbers are distinct and keep their names, so no scale comes out.
                product = product
                    .times(&Monomial::raw_power(atom, exponent.clone()))
                    .0;
            }
            summands.push((product, coefficient.clone()));
        }
        summands.into_iter().collect()
    }

    /// Each outermost atom with its exponent, once for every summand that has it.
    pub fn powers(&self) -> impl Iterator<Item = &(Atom, Rat)> {
        self.0.iter().flat_map(|(monomial, _)| monomial.factors())
    }

    /// The distinct outermost atoms.
    pub fn atoms(&self) -> BTreeSet<&Atom> {
        self.powers().map(|(atom, _)| atom).collect()
    }

    /// The first atom that `wanted` accepts, inner atoms before those that contain them.
    pub fn find_atom(&self, wanted: &impl Fn(&Atom) -> bool) -> Option<&Atom> {
        self.atoms().into_iter().find_map(|atom| {
            atom.argument()
                .and_then(|inner| inner.find_atom(wanted))
                .or_else(|| wanted(atom).then_some(atom))
        })
    }

    pub fn mentions(&self, var: &str) -> bool {
        self.powers().any(|(atom, _)| atom.mentions(var))
    }

    pub fn variables(&self) -> BTreeSet<Name> {
        let of_atom = |atom: &Atom| match atom {
            Atom::Var(name) => BTreeSet::from([name.clone()]),
            _ => atom.argument().map(Term::variables).unwrap_or_default(),
        };
        self.atoms().into_iter().flat_map(of_atom).collect()
    }

    /// The length in machine words, as a measure of cost.
    pub fn weight(&self) -> u64 {
        self.0
            .iter()
            .map(|(_, coefficient)| 1 + coefficient.bits() / 64)
            .sum()
    }

    pub fn scaled(&self, scale: &Rat) -> Term {
        if scale.is_zero() {
            return Term::zero();
        }
        Term(Arc::new(
            self.0
                .iter()
                .map(|(monomial, c)| (monomial.clone(), c * scale))
                .collect(),
        ))
    }

    /// The product, multiplied out.
    pub fn times(&self, other: &Term) -> Result<Term, Exhausted> {
        let longest = |term: &Term| {
            term.0
                .iter()
                .map(|(monomial, _)| monomial.factors().len() as u64)
                .max()
                .unwrap_or(0)
        };
        let atoms = longest(self) + longest(other);
        let cost = self
            .weight()
            .saturating_mul(other.weight())
            .saturating_mul(if atoms < 12 { 1 } else { atoms });
        // The cost is known in advance, so a product that is too large is refused before it is
        // begun.
        if cost > MAX_PRODUCT_COST {
            return Err(Exhausted);
        }
        meter::charge(2 + 3 * cost)?;

        let mut sums: BTreeMap<Monomial, Rat> = BTreeMap::new();
        for (left, a) in self.summands() {
            for (right, b) in other.summands() {
                let (monomial, scale) = left.times(right);
                let sum = sums.entry(monomial).or_insert(Rat::ZERO);
                *sum = &*sum + a * b * scale;
            }
            if sums.len() > MAX_SUMMANDS {
                return Err(Exhausted);
            }
        }
        Ok(Term(Arc::new(
            sums.into_iter().filter(|(_, c)| !c.is_zero()).collect(),
        )))
    }

    /// The formal quotient. It is the true one where `divisor` is not zero.
    pub fn over_monomial(&self, divisor: &Monomial) -> Term {
        let divide = |(monomial, c): &(Monomial, Rat)| {
            let (quotient, scale) = monomial.over(divisor);
            (quotient, c * scale)
        };
        self.0.iter().map(divide).collect()
    }

    /// An integer power. A negative one is for a single summand that is not zero anywhere.
    pub fn integer_power(&self, exponent: &Rat) -> Result<Term, Exhausted> {
        if let [(monomial, coefficient)] = self.summands() {
            return monomial.factors().iter().try_fold(
                Term::from(coefficient.pow(exponent)?),
                |product, (atom, e)| {
                    product.times(&Term::atom_power(atom.clone(), &(e * exponent))?)
                },
            );
        }

        if self.is_empty() && exponent.is_positive() {
            return Ok(Term::zero());
        }
        let count = exponent
            .to_i64()
            .filter(|n| (0..=Term::MAX_POWER).contains(n))
            .ok_or(Exhausted)?;
        (0..count).try_fold(Term::one(), |product, _| product.times(self))
    }

    /// Multiplies out the whole powers of each `Base`, and the even powers of each `Abs` and each
    /// cosine.
    pub fn expanded(&self) -> Result<Term, Exhausted> {
        let whole_part = |atom: &Atom, exponent: &Rat| match atom {
            Atom::Base(_) if *exponent >= Rat::ONE => Some(exponent.floor()),
            Atom::Abs(_) | Atom::Apply(Function::Cos, _) if *exponent >= Rat::from(2) => {
                Some((exponent * Rat::HALF).floor() * Rat::from(2))
            }
            Atom::Var(_) | Atom::Pi | Atom::Base(_) | Atom::Abs(_) | Atom::Apply(..) => None,
        };

        let mut term = self.clone();
        // One atom at a time, until none is left with a whole power to multiply out.
        while let Some(atom) = term
            .powers()
            .filter(|(a, e)| whole_part(a, e).is_some())
            .map(|(a, _)| a)
            .max()
        {
            let inner = atom.argument().expect("these atoms have an argument");

            // Group the summands by the power that is to be multiplied out of each.
            let mut by_power: BTreeMap<Rat, Vec<(Monomial, Rat)>> = BTreeMap::new();
            for (monomial, coefficient) in term.summands() {
                let whole = whole_part(atom, &monomial.exponent(atom)).unwrap_or(Rat::ZERO);
                let rest = monomial.over(&Monomial::power(atom.clone(), &whole)?.0).0;
                by_power
                    .entry(whole)
                    .or_default()
                    .push((rest, coefficient.clone()));
            }

            let mut sum = Term::zero();
            for (whole, rest) in by_power {
                let power = if matches!(atom, Atom::Apply(..)) {
                    // cos² is 1 - sin².
                    let sine = Term::atom(Atom::Apply(Function::Sin, inner.clone()));
                    (Term::one() - sine.times(&sine)?).integer_power(&(whole * Rat::HALF))?
                } else {
                    inner.integer_power(&whole)?
                };
                sum = sum + power.times(&rest.into_iter().collect())?;
            }
            term = sum;
        }
        Ok(term)
    }

    /// Writes the term as one summand times a *core*. The core is expanded, has no negative
    /// exponent and no atom common to all summands, and is `primitive`.
    pub fn cleared(&self) -> Result<(Term, Term), Exhausted> {
        let (mut unit, mut core) = (Term::one(), self.clone());
        loop {
            meter::charge(1 + 2 * core.weight())?;
            // The least exponent of each atom. Dividing by it clears denominators and common
            // factors alike.
            let common = core
                .0
                .iter()
                .map(|(m, _)| m.clone())
                .reduce(|a, b| a.meet(&b))
                .unwrap_or_default();

            let reduced = if common.is_one() {
                core
            } else {
                core.over_monomial(&common)
            };
            unit = unit.times(&Term::single(common, Rat::ONE))?;
            core = reduced.expanded()?;

            // Expanding may bring out new denominators, so this repeats until it changes nothing.
            if Arc::ptr_eq(&core.0, &reduced.0) {
                let (content, core) = core.primitive();
                return Ok((unit.scaled(&content), core));
            }
        }
    }

    /// The content and the primitive part: a rational, and a term with coprime integer coefficients
    /// of which the last is positive. Their product is the term.
    pub fn primitive(&self) -> (Rat, Term) {
        let Some((_, last)) = self.0.last() else {
            return (Rat::ONE, Term::zero());
        };
        let size = self.0.iter().fold(Rat::ZERO, |gcd, (_, c)| gcd.gcd(c));
        let content = if last.is_negative() { -size } else { size };
        if content == Rat::ONE {
            (content, self.clone())
        } else {
            (content.clone(), self.scaled(&content.recip()))
        }
    }

    /// Collects the summands by their part that `keep` accepts; the rest becomes its coefficient.
    pub fn collect_by(&self, keep: impl Fn(&Atom, &Rat) -> bool) -> BTreeMap<Monomial, Term> {
        let mut groups: BTreeMap<Monomial, Vec<(Monomial, Rat)>> = BTreeMap::new();
        for (monomial, coefficient) in self.summands() {
            let (kept, rest) = monomial.partition(&keep);
            groups
                .entry(kept)
                .or_default()
                .push((rest, coefficient.clone()));
        }
        groups
            .into_iter()
            .map(|(kept, rest)| (kept, rest.into_iter().collect()))
            .collect()
    }

    /// `(a, b)` with the term equal to `a*var + b`, where neither mentions `var`.
    pub fn linear_in(&self, var: &Name) -> Option<(Term, Term)> {
        let mut groups = self.collect_by(|atom, _| atom.mentions(var));
        let slope = groups
            .remove(&Monomial::of(Atom::Var(var.clone())))
            .unwrap_or_default();
        let constant = groups.remove(&Monomial::ONE).unwrap_or_default();
        groups.is_empty().then_some((slope, constant))
    }
}

impl FromIterator<(Monomial, Rat)> for Term {
    fn from_iter<I: IntoIterator<Item = (Monomial, Rat)>>(summands: I) -> Term {
        let mut sorted: Vec<_> = summands.into_iter().collect();
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        sorted.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = &kept.1 + &next.1;
            }
            same
        });
        sorted.retain(|(_, c)| !c.is_zero());
        Term(Arc::new(sorted))
    }
}

impl std::iter::Sum for Term {
    fn sum<I: Iterator<Item = Term>>(terms: I) -> Term {
        terms
            .flat_map(|term| Arc::unwrap_or_clone(term.0))
            .collect()
    }
}

impl From<Rat> for Term {
    fn from(value: Rat) -> Term {
        Term::single(Monomial::ONE, value)
    }
}

impl Add for &Term {
    type Output = Term;
    fn add(self, other: &Term) -> Term {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => self.0.iter().chain(other.summands()).cloned().collect(),
        }
    }
}

impl Neg for &Term {
    type Output = Term;
    fn neg(self) -> Term {
        self.scaled(&-Rat::ONE)
    }
}

impl Sub for &Term {
    type Output = Term;
    fn sub(self, other: &Term) -> Term {
        self.add(&other.neg())
    }
}

owned_operators!(Term: Add add, Sub sub);

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.0 == other.0
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.0
            .len()
            .cmp(&other.0.len())
            .then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
