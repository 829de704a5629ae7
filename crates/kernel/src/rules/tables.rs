//! The masses of the laws of a statement, as terms in its tables. None of them is 0.
//!
//! Each free alphabet has one letter. A law on a product of different ones is a term in their
//! letters. Any other, such as P^n, has no such term, and only its divergences have variables.

use crate::exact::Rat;
use crate::language::{
    Factor, LawTerm, Letter, Name, Object, Range, Signature, free_factors, is_whole,
};
use crate::real::indexed::{Indexed, Letters, Role};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

const LETTERS: &str = "xyzuvwabcdef";

pub(super) struct Tables<'a> {
    pub signature: Signature,
    pub parameters: Region,
    whole: Vec<&'a Name>,
    /// The variable of each law and channel that has one, and of g.
    variables: Vec<(Name, Name)>,
}

pub(super) fn positive_mass() -> Range {
    Range::closed(Rat::ZERO, Rat::ONE).meet(&Range::positive())
}

fn letters(alphabet: &[Factor]) -> Option<Letters> {
    let letter = |factor: &Factor| match factor {
        Factor::Free(index) => LETTERS.chars().nth(*index),
        Factor::Binary | Factor::Power(..) => None,
    };
    let letters: Letters = alphabet.iter().map(letter).collect::<Option<_>>()?;
    (letters.len() == alphabet.len()).then_some(letters)
}

fn only(letters: &Letters) -> Option<Letter> {
    letters.first().copied().filter(|_| letters.len() == 1)
}

/// The alphabets can be ordered so that the input of each channel comes before its output.
fn is_acyclic(signature: &Signature) -> bool {
    let mut left = Vec::from_iter(
        signature
            .channels
            .values()
            .map(|ends| ends.each_ref().map(|end| free_factors(end))),
    );
    let is_first = |[input, _]: &[Vec<usize>; 2], left: &[[Vec<usize>; 2]]| {
        left.iter()
            .all(|[_, output]| input.iter().all(|own| !output.contains(own)))
    };
    while let Some(first) = left.iter().position(|own| is_first(own, &left)) {
        left.remove(first);
    }
    left.is_empty()
}

impl<'a> Tables<'a> {
    /// With the region that has their variables.
    pub fn new(
        parameters: &Region,
        signature: Signature,
        whole: Vec<&'a Name>,
    ) -> Result<(Self, Region), Rejection> {
        ensure(is_acyclic(&signature), Rejection::ChannelLoop)?;
        let mut rows: Vec<(Name, Letters, Role)> = Vec::new();
        let laws = signature
            .laws
            .iter()
            .map(|(name, own)| (name, &[][..], own));
        let channels = signature
            .channels
            .iter()
            .map(|(name, [input, output])| (name, &input[..], output));
        for (name, input, output) in laws.chain(channels) {
            if let (Some(given), Some(letter)) =
                (letters(input), letters(output).as_ref().and_then(only))
            {
                rows.push((
                    name.clone(),
                    &given | &Letters::from([letter]),
                    Role::Mass(letter),
                ));
            }
        }
        if signature.setting.has(Object::Function) {
            let letters = signature.laws.get("P").and_then(|own| letters(own));
            rows.extend(letters.map(|letters| ("g".into(), letters, Role::Entry)));
        }
        let (mut region, mut variables) = (parameters.clone(), Vec::new());
        for (table, letters, role) in rows {
            let name = region.fresh(&table.to_lowercase());
            variables.push((table, name.clone()));
            let natural = if matches!(role, Role::Entry) {
                Range::unit()
            } else {
                positive_mass()
            };
            region = region.with_indexed(Indexed {
                name,
                letters,
                natural,
                role,
            })?;
        }
        Ok((
            Tables {
                signature,
                parameters: parameters.clone(),
                whole,
                variables,
            },
            region,
        ))
    }

    pub fn variable(&self, table: &str) -> Option<Term> {
        let (_, name) = self.variables.iter().find(|(own, _)| **own == *table)?;
        Some(Term::var(name))
    }

    /// Requires it to be a law, and one for which the limit is taken in the right order.
    pub fn check(&self, law: &LawTerm) -> Result<(), Rejection> {
        let has_channel = |law: &LawTerm| {
            law.parts()
                .iter()
                .any(|own| matches!(own, LawTerm::Through(..)))
        };
        for part in law.parts() {
            match part {
                LawTerm::Named(_) | LawTerm::Through(..) => {}
                LawTerm::Family(..) => {
                    return Err(Rejection::NoClosedForm(part.written()));
                }
                LawTerm::Product(_) | LawTerm::Power(..) if has_channel(part) => {
                    return Err(Rejection::ChannelInProduct);
                }
                LawTerm::Product(_) => {}
                LawTerm::Power(_, copies) => {
                    ensure(is_whole(copies, &self.whole), Rejection::CopiesNotWhole)?
                }
                LawTerm::Mixture(parts) => {
                    let mut excess = -Term::one();
                    for (weight, _) in parts {
                        let weight = self.parameters.lower(weight)?;
                        self.parameters.require(&weight, Signs::NONNEGATIVE)?;
                        excess = excess + weight;
                    }
                    for excess in [-&excess, excess] {
                        self.parameters.require(&excess, Signs::NONNEGATIVE)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Those of its alphabet.
    pub fn letters(&self, law: &LawTerm) -> Option<Letters> {
        letters(&self.signature.alphabet(law)?)
    }

    /// Its mass at those letters. The region gets a variable for the output of each channel.
    pub fn mass(&self, region: &mut Region, law: &LawTerm) -> Result<Option<Term>, Rejection> {
        if self.letters(law).is_none() {
            return Ok(None);
        }
        let mut mass = Term::zero();
        match law {
            LawTerm::Named(name) => return Ok(self.variable(name)),
            LawTerm::Power(..) | LawTerm::Family(..) => return Ok(None),
            LawTerm::Mixture(parts) => {
                for (weight, part) in parts {
                    let Some(own) = self.mass(region, part)? else {
                        return Ok(None);
                    };
                    mass = mass + self.parameters.lower(weight)?.times(&own)?;
                }
            }
            LawTerm::Product(factors) => {
                mass = Term::one();
                for factor in factors {
                    let Some(own) = self.mass(region, factor)? else {
                        return Ok(None);
                    };
                    mass = mass.times(&own)?;
                }
            }
            LawTerm::Through(channel, input) => {
                let (Some(row), Some(own), Some(over)) = (
                    self.variable(channel),
                    self.mass(region, input)?,
                    self.letters(input),
                ) else {
                    return Ok(None);
                };
                let stem = label(law).to_lowercase();
                mass =
                    Term::var(&region.add_sum(&stem, over, row.times(&own)?, &positive_mass())?);
            }
        }
        Ok(Some(mass))
    }
}

/// A short name for a law, such as `KP` for K(P), in the names of variables.
pub(super) fn label(law: &LawTerm) -> String {
    match law {
        LawTerm::Named(name) => name.to_string(),
        LawTerm::Product(factors) => factors.iter().map(label).collect(),
        LawTerm::Power(law, _) => format!("{}n", label(law)),
        LawTerm::Through(channel, law) => format!("{channel}{}", label(law)),
        LawTerm::Mixture(_) | LawTerm::Family(..) => "M".into(),
    }
}
