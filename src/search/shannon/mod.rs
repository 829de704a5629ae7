//! Linear inequalities between entropies, as sums of informations.
//!
//! A linear form goes in, and exact multipliers come out, which the kernel adds up. The cone of
//! Shannon's inequalities has 2^n dimensions, so small parts of it are tried first.

mod cones;
mod copies;
mod program;

use std::collections::BTreeMap;

pub use program::{LinearColumn, LinearForm, LinearRow, add, exactly, form_of, separating};

use pinsker_kernel::exact::{Exhausted, Rat};
use pinsker_kernel::language::{Measure, Name, Subset};
use pinsker_kernel::{Extension, Replica};

/// The target is the sum of these informations and of the further columns, with their weights.
pub struct ShannonCombination {
    pub informations: Vec<(Rat, Measure)>,
    pub weights: Vec<Rat>,
}

fn measure([a, b, given]: [Subset; 3], variables: &[Name]) -> Measure {
    let names = |set: Subset| {
        let places = (0..variables.len()).filter(|place| set >> place & 1 == 1);
        places.map(|place| variables[place].clone()).collect()
    };
    Measure {
        of: names(a),
        with: names(if a == b { 0 } else { b }),
        given: names(given),
        divergence: None,
    }
}

/// The informations as columns, and then those that the copies make 0, and then the `others`.
fn columns(
    extension: &Extension,
    cone: &[[Subset; 3]],
    others: &[LinearColumn],
) -> Vec<LinearColumn> {
    let column = |sets: [Subset; 3], is_free| {
        let mut form = BTreeMap::new();
        for (row, weight) in form_of(sets, &Rat::ONE) {
            let row = match row {
                LinearRow::Entropy(set) => LinearRow::Entropy(extension.original(set)),
                other => other,
            };
            add(&mut form, row, &weight);
        }
        LinearColumn {
            form,
            is_free,
            cost: if is_free { 0.0 } else { 1.0 },
        }
    };

    let cone = cone.iter().map(|sets| column(*sets, false));
    let independences = extension.independences().map(|sets| column(sets, true));
    cone.chain(independences)
        .chain(others.iter().cloned())
        .collect()
}

/// The target as a combination of this cone, the copies' independences and the `others`.
fn within(
    extension: &Extension,
    cone: Vec<[Subset; 3]>,
    target: &LinearForm,
    others: &[LinearColumn],
) -> Result<Option<ShannonCombination>, Exhausted> {
    let Some(mut weights) = program::exactly(target, &columns(extension, &cone, others))? else {
        return Ok(None);
    };
    let further = weights.split_off(weights.len() - others.len());

    let mut informations = Vec::new();
    let all_sets = cone.into_iter().chain(extension.independences());
    for (weight, sets) in weights.into_iter().zip(all_sets) {
        if !weight.is_zero() {
            informations.push((weight, measure(sets, &extension.variables)));
        }
    }
    Ok(Some(ShannonCombination {
        informations,
        weights: further,
    }))
}

/// The target as a combination of Shannon's inequalities and the `others`, which are hypotheses
/// and forms that are known to have a sign.
pub fn combination(
    extension: &Extension,
    target: &LinearForm,
    others: &[LinearColumn],
) -> Result<Option<ShannonCombination>, Exhausted> {
    let forms = others.iter().map(|column| &column.form).chain([target]);
    let mut sets = Vec::new();
    for row in forms.flat_map(LinearForm::keys) {
        if let LinearRow::Entropy(set) = row {
            sets.push(*set);
        }
    }

    for stage in cones::STAGES {
        if let Some(cone) = stage(&sets, extension.variables.len())?
            && let Some(found) = within(extension, cone, target, others)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// A combination for the target after one or two uses of the copy lemma, with those copies.
pub fn with_copies(
    variables: &[Name],
    target: &LinearForm,
    others: &[LinearColumn],
) -> Result<Option<(Vec<Replica>, ShannonCombination)>, Exhausted> {
    let whole_cone = |copies: &[Replica]| {
        let extension = Extension::new(variables, copies).ok()?;
        let cone = cones::elemental(extension.variables.len());
        Some((extension, cone))
    };
    let shortfall = |copies: &[Replica]| match whole_cone(copies) {
        Some((extension, cone)) => {
            program::shortfall(target, &columns(&extension, &cone, others), variables.len())
        }
        None => Ok(f64::INFINITY),
    };

    let Some(copies) = copies::search(variables, &shortfall)? else {
        return Ok(None);
    };
    let Some((extension, cone)) = whole_cone(&copies) else {
        return Ok(None);
    };
    Ok(within(&extension, cone, target, others)?.map(|found| (copies, found)))
}

/// The columns of all of Shannon's inequalities, if they are few enough for many programs.
pub fn whole_cone(extension: &Extension, others: &[LinearColumn]) -> Option<Vec<LinearColumn>> {
    let count = extension.variables.len();
    (count <= 8).then(|| columns(extension, &cones::elemental(count), others))
}
