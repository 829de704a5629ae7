//! Which variables to copy, and over which others.

use pinsker_kernel::Replica;
use pinsker_kernel::exact::Exhausted;
use pinsker_kernel::language::Name;

/// The most variables, copies included, for which many programs can be solved.
const MAX_VARIABLES: usize = 7;
const ROUNDING: f64 = 1e-7;

/// Copies of one variable, over two or three others.
fn replicas(variables: &[Name]) -> Vec<Replica> {
    let mut names = (1..).map(|number| Name::from(format!("Z{number}")));
    let new = Vec::from_iter(names.find(|name| !variables.contains(name)));
    let mut found = Vec::new();
    for size in [2, 3] {
        for over in (0u32..1 << variables.len()).filter(|set| set.count_ones() == size) {
            let (inside, outside): (Vec<_>, Vec<_>) =
                (0..variables.len()).partition(|place| over >> place & 1 == 1);
            found.extend(outside.into_iter().map(|of| {
                Replica {
                    new: new.clone(),
                    of: vec![variables[of].clone()],
                    over: inside
                        .iter()
                        .map(|&index| variables[index].clone())
                        .collect(),
                }
            }));
        }
    }
    found
}

/// `shortfall` says how far some copies leave the claim from a proof. A second copy is tried first
/// after those that came nearest.
pub fn search(
    variables: &[Name],
    shortfall: &dyn Fn(&[Replica]) -> Result<f64, Exhausted>,
) -> Result<Option<Vec<Replica>>, Exhausted> {
    if !(4..MAX_VARIABLES).contains(&variables.len()) {
        return Ok(None);
    }
    let mut firsts = Vec::new();
    for first in replicas(variables) {
        let left = shortfall(std::slice::from_ref(&first))?;
        if left < ROUNDING {
            return Ok(Some(vec![first]));
        }
        firsts.push(((left / ROUNDING).round(), first));
    }
    firsts.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, first) in firsts
        .into_iter()
        .filter(|_| variables.len() + 2 <= MAX_VARIABLES)
    {
        let mut seconds = replicas(&[variables, &first.new].concat());
        // The two may also be copied together, which keeps their joint law.
        let together = seconds
            .iter()
            .filter(|copy| copy.over == first.over && copy.of != first.of && copy.of != first.new);
        let together = together.map(|copy| Replica {
            new: [&first.new[..], &copy.new].concat(),
            of: [&first.of[..], &copy.of].concat(),
            over: first.over.clone(),
        });
        let together = Vec::from_iter(together.map(|copy| vec![copy]));
        for copies in together
            .into_iter()
            .chain(seconds.drain(..).map(|second| vec![first.clone(), second]))
        {
            if shortfall(&copies)? < ROUNDING {
                return Ok(Some(copies));
            }
        }
    }
    Ok(None)
}
