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
            let over = Vec::from_iter(inside.iter().map(|&place| variables[place].clone()));
            for place in outside {
                found.push(Replica {
                    new: new.clone(),
                    of: vec![variables[place].clone()],
                    over: over.clone(),
                });
            }
        }
    }
    found
}

/// The ways to copy one more variable after the `first`.
fn with_second_copy(variables: &[Name], first: &Replica) -> Vec<Vec<Replica>> {
    let seconds = replicas(&[variables, &first.new].concat());

    // The two may be copied together, which keeps their joint law.
    let mut ways = Vec::new();
    for second in &seconds {
        if second.over == first.over && second.of != first.of && second.of != first.new {
            ways.push(vec![Replica {
                new: [&first.new[..], &second.new].concat(),
                of: [&first.of[..], &second.of].concat(),
                over: first.over.clone(),
            }]);
        }
    }

    for second in seconds {
        ways.push(vec![first.clone(), second]);
    }
    ways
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

    if variables.len() + 2 > MAX_VARIABLES {
        return Ok(None);
    }
    firsts.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    for (_, first) in firsts {
        for copies in with_second_copy(variables, &first) {
            if shortfall(&copies)? < ROUNDING {
                return Ok(Some(copies));
            }
        }
    }
    Ok(None)
}
