//! Sets of Shannon's inequalities, each given as the sets A, B and C of I(A;B|C) >= 0.

use std::collections::BTreeSet;

use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::Subset;

/// Up to this many variables, the whole cone is within reach.
const MAX_ELEMENTAL: usize = 12;
/// The most sets among which all inequalities are sought.
const MAX_FAMILY: usize = 700;

type Cone = Vec<[Subset; 3]>;
/// Builds a cone from the sets that a problem mentions, and the number of variables.
type ConeBuilder = fn(&[Subset], usize) -> Result<Option<Cone>, Exhausted>;

/// The cones to try, from the smallest. The first give the short proofs that people write.
pub const STAGES: [ConeBuilder; 4] = [
    |sets, _| among(sets.iter().copied().collect()),
    |sets, count| among(prefixes(sets, count)),
    |sets, count| {
        if count <= 5 {
            Ok(None)
        } else {
            among(closure(sets)?)
        }
    },
    |_, count| Ok((count <= MAX_ELEMENTAL).then(|| elemental(count))),
];

/// The elemental inequalities, H(X_i | all others) >= 0 and I(X_i;X_j | X_K) >= 0. Every
/// Shannon-type inequality is a sum of these.
pub fn elemental(count: usize) -> Cone {
    let all: Subset = (1 << count) - 1;
    let mut cone =
        Vec::from_iter((0..count).map(|place| [1 << place, 1 << place, all ^ 1 << place]));
    for second in 0..count {
        for first in 0..second {
            let (a, b) = (1 << first, 1 << second);
            for given in (0..=all).filter(|given| given & (a | b) == 0) {
                cone.push([a, b, given]);
            }
        }
    }
    cone
}

/// The sets that the chain rule passes through, with the variables in their order.
fn prefixes(sets: &[Subset], count: usize) -> BTreeSet<Subset> {
    sets.iter()
        .flat_map(|set| (1..=count).map(move |length| set & ((1 << length) - 1)))
        .collect()
}

/// The unions and intersections of two sets.
fn closure(sets: &[Subset]) -> Result<BTreeSet<Subset>, Exhausted> {
    let sets = BTreeSet::from_iter(sets);
    meter::charge((sets.len() * sets.len()) as u64)?;
    let mut family = BTreeSet::new();
    for &a in &sets {
        for &b in &sets {
            family.extend([a | b, a & b]);
        }
    }
    Ok(family)
}

/// Monotonicity and submodularity within a family, without what is a sum of two others.
fn among(mut family: BTreeSet<Subset>) -> Result<Option<Cone>, Exhausted> {
    family.insert(0);
    if family.len() > MAX_FAMILY {
        return Ok(None);
    }
    meter::charge((family.len() as u64).pow(2) * 4)?;

    // The sets of the family that are strictly between two others.
    let between = |low: Subset, high: Subset| {
        let is_inside = move |set: &Subset| set & low == low && set & !high == 0 && *set != high;
        family.range(low + 1..=high).copied().filter(is_inside)
    };

    let mut cone = Vec::new();
    for &a in &family {
        for &b in family.range(a + 1..) {
            let common = a & b;
            let splits = |set: Subset, other: Subset| {
                between(common, set).any(|part| family.contains(&(part | other)))
            };
            if common == a {
                if between(a, b).next().is_none() {
                    cone.push([b ^ a, b ^ a, a]);
                }
            } else if family.contains(&common)
                && family.contains(&(a | b))
                && !splits(a, b)
                && !splits(b, a)
            {
                cone.push([a ^ common, b ^ common, common]);
            }
        }
    }
    Ok(Some(cone))
}
