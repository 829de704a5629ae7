//! Linear identities between entropies, and the copy lemma.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::exact::{Rat, meter};
use crate::language::{Measure, Name, Subset, is_random_variable, joint_entropies, subset};
use crate::rejection::{Rejection, ensure};

/// New variables. Given `over`, they have the law that `of` has, and are independent of all the
/// earlier variables. Every joint law can be extended so.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replica {
    pub new: Vec<Name>,
    pub of: Vec<Name>,
    pub over: Vec<Name>,
}

/// Random variables, of which the last are copies.
#[derive(Clone, Debug)]
pub struct Extension {
    pub variables: Vec<Name>,
    copies: Vec<Copied>,
}

#[derive(Clone, Debug)]
struct Copied {
    /// Each new variable, with the one that it is a copy of.
    twins: Vec<[Subset; 2]>,
    new: Subset,
    over: Subset,
    earlier: Subset,
}

fn is_within(set: Subset, other: Subset) -> bool {
    set & !other == 0
}

impl Extension {
    pub fn new(variables: &[Name], copies: &[Replica]) -> Result<Extension, Rejection> {
        let mut extension = Extension {
            variables: variables.to_vec(),
            copies: Vec::new(),
        };
        for Replica { new, of, over } in copies {
            let known = |names: &[Name], among: &[Name]| {
                subset(names, among).ok_or(Rejection::CopyOutOfOrder)
            };
            let before = extension.variables.clone();
            let mut copied = Copied {
                twins: Vec::new(),
                new: 0,
                over: known(over, &before)?,
                earlier: known(&before, &before)?,
            };
            ensure(new.len() == of.len(), Rejection::CopyMismatch)?;
            for (new, of) in new.chunks(1).zip(of.chunks(1)) {
                ensure(
                    is_random_variable(&new[0]) && !extension.variables.contains(&new[0]),
                    Rejection::CopyNameTaken,
                )?;
                extension.variables.push(new[0].clone());
                let new = known(new, &extension.variables)?;
                copied.twins.push([new, known(of, &before)?]);
                copied.new |= new;
            }
            extension.copies.push(copied);
        }
        Ok(extension)
    }

    /// A set with the same entropy, in which copies stand for their originals where they can.
    pub fn original(&self, mut set: Subset) -> Subset {
        for Copied {
            twins, new, over, ..
        } in self.copies.iter().rev()
        {
            if is_within(set, new | over) {
                let present = twins.iter().filter(|[new, _]| set & new != 0);
                set = present.fold(set & over, |set, [_, of]| set | of);
            }
        }
        set
    }

    /// The informations that the copies make 0.
    pub fn independences(&self) -> impl Iterator<Item = [Subset; 3]> {
        self.copies
            .iter()
            .map(|copy| [copy.new, copy.earlier & !copy.over, copy.over])
    }

    /// Requires that the first sum is the second, as a combination of joint entropies, and that no
    /// summand of the second is negative. No Shannon information is.
    pub(super) fn check(
        &self,
        sum: &[(Rat, &Measure)],
        by: &[(Rat, Measure)],
    ) -> Result<(), Rejection> {
        meter::charge(16 * (sum.len() + by.len()) as u64)?;
        let mut difference: BTreeMap<Subset, Rat> = BTreeMap::new();
        let mut add = |weight: &Rat, measure: &Measure| {
            let sets = measure
                .subsets(&self.variables)
                .filter(|_| measure.divergence.is_none());
            let sets = sets.ok_or_else(|| Rejection::NotShannon(measure.written()))?;
            for (set, sign) in joint_entropies(sets) {
                let entry = difference.entry(self.original(set)).or_insert(Rat::ZERO);
                *entry = &*entry + weight * Rat::from(sign);
                meter::charge((entry.bits() / 64).pow(2))?;
            }
            Ok::<_, Rejection>(sets)
        };
        for (weight, measure) in sum {
            add(&-weight, measure)?;
        }
        for (weight, measure) in by {
            let sets = add(weight, measure)?;
            ensure(
                !weight.is_negative()
                    || self
                        .independences()
                        .any(|independence| independence == sets),
                Rejection::NegativeInformationWeight,
            )?;
        }
        // The entropy of no variable is 0.
        ensure(
            difference
                .iter()
                .all(|(set, weight)| *set == 0 || weight.is_zero()),
            Rejection::EntropiesDiffer,
        )
    }
}
