//! The ways to gather a term's logarithms, so that each group is one logarithm.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Function;
use pinsker_kernel::terms::{Atom, Term};

use crate::notation;

/// No higher power stands inside a logarithm.
const HIGHEST_POWER: i64 = 4;

/// The term `weight` · log Π aᵢ^mᵢ, for the `powers` (aᵢ, mᵢ). The mᵢ are whole, and coprime.
pub struct Logarithm {
    pub weight: Term,
    pub powers: Vec<(Term, Rat)>,
}

fn is_logarithm(atom: &Atom) -> bool {
    matches!(atom, Atom::Apply(Function::Log, _))
}

impl Logarithm {
    /// For the term `weight` · Σ m log a, over the `members` (m, a).
    fn of(weight: &Term, members: &[(Rat, Term)]) -> Logarithm {
        let mut unit = members[0].0.abs();
        for (multiple, _) in members {
            unit = unit.gcd(multiple);
        }
        if members.iter().all(|(multiple, _)| multiple.is_negative()) {
            unit = -unit;
        }

        let power = |(multiple, base): &(Rat, Term)| (base.clone(), multiple * &unit.recip());
        Logarithm {
            weight: weight.scaled(&unit),
            powers: members.iter().map(power).collect(),
        }
    }

    pub fn turned(self) -> Logarithm {
        let powers = self.powers.into_iter().map(|(base, power)| (base, -power));
        Logarithm {
            weight: -self.weight,
            powers: powers.collect(),
        }
    }

    fn is_small(&self) -> bool {
        let is_small = |(_, power): &(Term, Rat)| power.abs() <= Rat::from(HIGHEST_POWER);
        self.powers.iter().all(is_small)
    }
}

/// The part of the term that is linear in logarithms, in each of two groupings, and the rest.
pub fn gathered(term: &Term) -> Option<(Vec<Vec<Logarithm>>, Term)> {
    let (mut linear, mut rest) = (Term::zero(), Term::zero());
    for (monomial, coefficient) in term.summands() {
        let summand = Term::single(monomial.clone(), coefficient.clone());
        match monomial.partition(|atom, _| is_logarithm(atom)).0.factors() {
            [(_, power)] if *power == Rat::ONE => linear = linear + summand,
            _ => rest = rest + summand,
        }
    }
    if linear.is_empty() {
        return None;
    }

    // Logarithms whose weights are proportional.
    let groups = notation::logarithms(&linear, |_| false);
    let by_weight = groups
        .iter()
        .map(|(weight, members)| Logarithm::of(weight, members));

    // Weights whose logarithms are proportional, as in p log(2p/(p+q)) + q log(2q/(p+q)).
    let mut groups: Vec<(Term, Term)> = Vec::new();
    for (monomial, logarithms) in linear.collect_by(|atom, _| !is_logarithm(atom)) {
        let (multiple, logarithms) = logarithms.primitive();
        let weight = Term::single(monomial, multiple);
        match groups.iter_mut().find(|(_, known)| *known == logarithms) {
            Some((known, _)) => *known = &*known + &weight,
            None => groups.push((weight, logarithms)),
        }
    }
    let mut by_logarithm = Vec::new();
    for (weight, logarithms) in groups {
        let mut members = Vec::new();
        for (monomial, multiple) in logarithms.summands() {
            members.push((
                multiple.clone(),
                monomial.factors()[0].0.argument()?.clone(),
            ));
        }
        by_logarithm.push(Logarithm::of(&weight, &members));
    }

    let mut groupings = vec![by_logarithm, by_weight.collect()];
    groupings.retain(|grouping| grouping.iter().all(Logarithm::is_small));
    Some((groupings, rest))
}
