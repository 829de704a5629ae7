//! Entropy and information of random variables.

use std::fmt;

use super::names::builtin::Builtin;
use super::names::divergences::Divergence;
use super::names::operations::is_law_name;
use super::tree::{Expr, Name};

/// The most random variables in one statement.
pub const MAX_RANDOM_VARIABLES: usize = 16;

/// An entropy or an information: H(of | given) if `with` is empty, and otherwise I(of ; with |
/// given). A `divergence` takes the place of KL: it compares the joint law with the one under which
/// `of` and `with` are independent given `given`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    pub of: Vec<Name>,
    pub with: Vec<Name>,
    pub given: Vec<Name>,
    pub divergence: Option<Expr>,
}

/// A set of random variables: bit i is the one in place i of a list.
pub type Subset = u32;

/// The set of `names`, by their places in `among`. `None` if one is not there.
pub fn subset(names: &[Name], among: &[Name]) -> Option<Subset> {
    names.iter().try_fold(0, |set, name| {
        let place = among.iter().position(|known| known == name)?;
        Some(set | Subset::checked_shl(1, place as u32)?)
    })
}

impl Measure {
    /// The sets `of`, `with` and `given`. An entropy is the information of `of` with itself.
    pub fn subsets(&self, among: &[Name]) -> Option<[Subset; 3]> {
        let with = if self.with.is_empty() {
            &self.of
        } else {
            &self.with
        };
        Some([
            subset(&self.of, among)?,
            subset(with, among)?,
            subset(&self.given, among)?,
        ])
    }

    /// A key that is the same for two ways to write one measure. An information is symmetric in its
    /// two groups, and Shannon's is that of KL.
    pub fn key(&self, among: &[Name]) -> Option<([Subset; 3], Expr)> {
        let [a, b, c] = self.subsets(among)?;
        let divergence = self
            .divergence
            .clone()
            .unwrap_or(Expr::divergence(Divergence::KL, []));
        Some(([a.min(b), a.max(b), c], divergence))
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.of.iter().chain(&self.with).chain(&self.given)
    }

    pub fn written(&self) -> Expr {
        let mut of = self.of.clone();
        // `H(R)` is the entropy of a law, and `H(R,R)` that of a random variable.
        if self.names().count() == 1 && of.iter().all(|name| is_law_name(name)) {
            of.extend(self.of.clone());
        }
        let groups = [of, self.with.clone(), self.given.clone()].map(Expr::names);
        let arguments = groups.into_iter().chain(self.divergence.clone());
        Expr::call(Builtin::Information, Vec::from_iter(arguments))
    }
}

/// I(A;B|C) = H(A,C) + H(B,C) - H(A,B,C) - H(C), as sets with their signs.
pub fn joint_entropies([a, b, c]: [Subset; 3]) -> [(Subset, i64); 4] {
    [(a | c, 1), (b | c, 1), (a | b | c, -1), (c, -1)]
}

impl Expr {
    pub fn as_measure(&self) -> Option<Measure> {
        let (Builtin::Information, [of, with, given, divergence @ ..]) = self.as_call()? else {
            return None;
        };
        Some(Measure {
            of: of.as_names().to_vec(),
            with: with.as_names().to_vec(),
            given: given.as_names().to_vec(),
            divergence: divergence.first().cloned(),
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.with.is_empty() { "H" } else { "I" })?;
        self.divergence
            .iter()
            .try_for_each(|divergence| write!(f, "({divergence})"))?;
        write!(f, "({}", self.of.join(","))?;
        for (mark, names) in [(';', &self.with), ('|', &self.given)] {
            if !names.is_empty() {
                write!(f, "{mark}{}", names.join(","))?;
            }
        }
        f.write_str(")")
    }
}

/// The random variables of some expressions, in the order X, X1, X2, X10, Y.
pub fn random_variables<'a>(
    expressions: impl IntoIterator<Item = &'a Expr>,
) -> Result<Vec<Name>, String> {
    let mut variables = Vec::new();
    let parts = expressions.into_iter().flat_map(Expr::descendants);
    for measure in parts.filter_map(Expr::as_measure) {
        variables.extend(measure.names().cloned());
    }
    variables.sort_by_key(|name| (name.bytes().next(), name.len(), name.clone()));
    variables.dedup();

    let count = variables.len();
    if count > MAX_RANDOM_VARIABLES {
        return Err(format!(
            "{count} random variables are beyond the limit of {MAX_RANDOM_VARIABLES}"
        ));
    }
    Ok(variables)
}
