//! Several laws and channels, and perhaps a function on the letters of P and Q.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Factor, Kind, Object, Quantity, Signature, free_factors};
use rug::Rational;
use serde_json::Value as Json;

use super::form::{
    Form, MAX_STATES, ProbabilityVectors, Recipe, firsts, keep, list, merges, small, table,
};
use super::function::FunctionUnder;
use crate::files::json_numbers;
use crate::interval::{Real, Value};
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;

const MAX_DRAWN_LETTERS: usize = 4;
/// The most entries of a law or a channel, where alphabets of two letters allow so few.
const MAX_DRAWN_ENTRIES: usize = 1024;

/// Its vectors are the laws, then the rows of the channels, and then (g, 1-g) for each letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeveralShape {
    signature: Arc<Signature>,
    /// The number of letters of each free alphabet.
    letters: Vec<usize>,
    /// What stands for n where a law or a channel is on an alphabet such as that of P^n.
    copies: u32,
}

impl SeveralShape {
    /// With this many letters in each alphabet.
    fn uniform(signature: &Arc<Signature>, letters: usize) -> SeveralShape {
        SeveralShape {
            signature: signature.clone(),
            letters: vec![letters; signature.free],
            copies: 1,
        }
    }

    /// Whether alphabets of this many letters keep each law and channel within the limit.
    pub fn is_within_limit(signature: &Arc<Signature>, letters: usize) -> bool {
        SeveralShape::uniform(signature, letters).has_at_most(MAX_STATES)
    }

    /// Whether some alphabet has one letter, so that all laws on it are equal.
    pub fn is_trivial(&self) -> bool {
        self.letters.contains(&1)
    }

    fn size(&self, alphabet: &[Factor]) -> usize {
        let size = |factor: &Factor| match factor {
            Factor::Free(index) => self.letters[*index],
            Factor::Binary => 2,
            Factor::Power(base, copies) => self.size(base).saturating_pow(match copies.kind() {
                Kind::Number(count) => count
                    .to_i64()
                    .and_then(|own| own.try_into().ok())
                    .unwrap_or(u32::MAX),
                _ => self.copies,
            }),
        };
        alphabet.iter().map(size).fold(1, usize::saturating_mul)
    }

    fn has_at_most(&self, entries: usize) -> bool {
        let Signature { laws, channels, .. } = &*self.signature;
        let cells =
            |[input, output]: &[Vec<Factor>; 2]| self.size(input).saturating_mul(self.size(output));
        let sizes = laws.values().map(|own| self.size(own));
        sizes
            .chain(channels.values().map(cells))
            .all(|size| size <= entries)
    }

    /// The alphabet of the function, if there is one.
    fn of_function(&self) -> Option<&[Factor]> {
        let alphabet = self.signature.laws.get("P")?;
        self.signature
            .setting
            .has(Object::Function)
            .then_some(alphabet)
    }

    /// The laws, the rows of each channel, and the values of the function.
    fn divided<'a, T>(&self, vectors: &'a [T]) -> (&'a [T], Vec<&'a [T]>, &'a [T]) {
        let (laws, mut rest) = vectors.split_at(self.signature.laws.len());
        let mut channels = Vec::new();
        for [input, _] in self.signature.channels.values() {
            let (rows, others) = rest.split_at(self.size(input));
            channels.push(rows);
            rest = others;
        }
        (laws, channels, rest)
    }
}

impl Form for SeveralShape {
    fn law_sizes(&self) -> Vec<usize> {
        let mut sizes = Vec::from_iter(self.signature.laws.values().map(|own| self.size(own)));
        for [input, output] in self.signature.channels.values() {
            sizes.extend(vec![self.size(output); self.size(input)]);
        }
        sizes.extend(vec![2; self.of_function().map_or(0, |own| self.size(own))]);
        sizes
    }

    fn enter<N: Real, T>(
        &self,
        vectors: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        let (laws, channels, values) = self.divided(vectors);
        let world = Several {
            signature: &self.signature,
            laws,
            channels,
            values,
        };
        let [p, q] = world.pair();
        job(&scope.with_laws(p, q).with_world(&world))
    }

    fn parts(&self, vectors: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        let (laws, channels, values) = self.divided(vectors);
        let names = self
            .signature
            .laws
            .keys()
            .chain(self.signature.channels.keys());
        let written = laws
            .iter()
            .map(|law| list(law))
            .chain(channels.into_iter().map(table));
        let function = self.of_function().map(|_| ("g", list(&firsts(values))));
        names
            .map(|name| &**name)
            .zip(written)
            .chain(function)
            .collect()
    }

    fn read(
        stored: &StoredWitness,
        signature: &Arc<Signature>,
    ) -> Result<(Self, ProbabilityVectors<Rational>), Error> {
        // Each free alphabet is that of some law, or of one end of a channel.
        let (mut vectors, mut letters) = (Vec::new(), vec![1; signature.free]);
        let mut measured = |alphabet: &[Factor], size: usize| {
            if let [Factor::Free(index)] = alphabet {
                letters[*index] = size.max(1);
            }
        };
        for (name, alphabet) in &signature.laws {
            let law = stored.laws(name, 0)?.remove(0);
            measured(alphabet, law.len());
            vectors.push(law);
        }
        let mut inputs = Vec::new();
        for (name, [input, output]) in &signature.channels {
            let rows = stored.laws(name, 1)?;
            measured(input, rows.len());
            measured(output, rows.first().map_or(0, Vec::len));
            inputs.push(rows.len());
            vectors.extend(rows);
        }
        let shape = |copies| SeveralShape {
            signature: signature.clone(),
            letters: letters.clone(),
            copies,
        };
        if shape(1).of_function().is_some() {
            let values = json_numbers(stored.field("g")?)?.into_iter();
            vectors.extend(values.map(|g| vec![g.clone(), 1u8 - g]));
        }
        let fits = |own: &SeveralShape| {
            let rows = signature
                .channels
                .values()
                .map(|[input, _]| own.size(input));
            own.has_at_most(MAX_STATES)
                && rows.eq(inputs.clone())
                && vectors.iter().map(Vec::len).eq(own.law_sizes())
        };
        let shape = (1..=16).map(shape).find(fits).ok_or_else(|| {
            Error::new(format!(
                "laws that are compared or mixed need the same number of letters, at most \
                 {MAX_STATES}, and a channel needs a row for each letter of its input"
            ))
        })?;
        Ok((shape, vectors))
    }

    fn is_for(&self, signature: &Signature) -> bool {
        *self.signature == *signature
    }

    fn draw(rng: &mut Rng, signature: &Arc<Signature>) -> SeveralShape {
        let mut shape = SeveralShape {
            signature: signature.clone(),
            letters: (0..signature.free)
                .map(|_| {
                    if rng.usize(..40) == 0 {
                        1
                    } else {
                        small(rng, 2, MAX_DRAWN_LETTERS)
                    }
                })
                .collect(),
            copies: rng.u32(1..=3),
        };
        if shape.has_at_most(MAX_DRAWN_ENTRIES) {
            return shape;
        }
        // Each alphabet gets a second letter if the limit allows it.
        shape = SeveralShape::uniform(signature, 1);
        for alphabet in 0..signature.free {
            shape.letters[alphabet] = 2;
            if !shape.has_at_most(MAX_STATES) {
                shape.letters[alphabet] = 1;
            }
        }
        shape
    }

    fn large(signature: &Arc<Signature>, letters: usize) -> Option<SeveralShape> {
        let shape = SeveralShape::uniform(signature, letters);
        (signature.free > 0 && shape.has_at_most(MAX_DRAWN_ENTRIES)).then_some(shape)
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        let letters = self.letters.iter().max();
        Vec::from_iter(letters.map(|most| ("letters", *most)))
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        let alphabets = Vec::from_iter(self.signature.laws.values());
        let pairs = (0..alphabets.len()).flat_map(|later| (0..later).map(move |own| (own, later)));
        pairs
            .filter(|&(a, b)| alphabets[a] == alphabets[b])
            .collect()
    }

    fn first_point_mass(&self) -> Option<usize> {
        Some(self.signature.laws.len())
    }

    fn smaller(&self) -> Vec<(SeveralShape, Vec<Recipe>)> {
        let Signature { laws, channels, .. } = &*self.signature;
        let indices = Vec::from_iter(0..self.law_sizes().len());
        let (_, rows, values) = self.divided(&indices);
        let mut smaller = Vec::new();
        for (free, &letters) in self.letters.iter().enumerate() {
            let is_it = |alphabet: &[Factor]| alphabet == [Factor::Free(free)];
            let mut alphabets = laws.values().chain(channels.values().flatten());
            if letters <= 2 || alphabets.any(|own| !is_it(own) && free_factors(own).contains(&free))
            {
                continue;
            }
            for merge @ (_, gone) in merges(letters) {
                let merged = |alphabet: &[Factor]| is_it(alphabet).then_some(merge);
                let left = |indices: &[usize], alphabet: &[Factor]| {
                    let places =
                        (0..indices.len()).filter(|place| !is_it(alphabet) || *place != gone);
                    Vec::from_iter(places.map(|place| indices[place]))
                };
                let mut recipes: Vec<Recipe> =
                    laws.values().map(|own| merged(own)).enumerate().collect();
                for (rows, [input, output]) in rows.iter().zip(channels.values()) {
                    recipes.extend(
                        left(rows, input)
                            .into_iter()
                            .map(|row| (row, merged(output))),
                    );
                }
                recipes.extend(keep(left(values, self.of_function().unwrap_or_default())));
                let mut shape = self.clone();
                shape.letters[free] -= 1;
                smaller.push((shape, recipes));
            }
        }
        smaller
    }
}

struct Several<'a, N> {
    signature: &'a Signature,
    laws: &'a [Vec<N>],
    channels: Vec<&'a [Vec<N>]>,
    values: &'a [Vec<N>],
}

impl<N: Real> Several<'_, N> {
    /// P and Q. They are on one alphabet if a name of the statement needs them both.
    fn pair(&self) -> [&[N]; 2] {
        ["P", "Q"].map(|name| self.law(name).unwrap_or_default())
    }
}

impl<N: Real> World<N> for Several<'_, N> {
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N> {
        let laws @ [p, q] = self.pair();
        match quantity {
            Quantity::Sum => (0..p.len()).map(|letter| call.at(letter)).sum(),
            Quantity::MassUnderP => Ok(Value::Finite(p[call.scope.index].clone())),
            Quantity::MassUnderQ => Ok(Value::Finite(q[call.scope.index].clone())),
            Quantity::LeastMass => Ok(q
                .iter()
                .cloned()
                .map(Value::Finite)
                .fold(Value::integer(1), Value::min)),
            _ => FunctionUnder {
                laws,
                values: firsts(self.values),
            }
            .value(quantity, call),
        }
    }

    fn law(&self, name: &str) -> Option<&[N]> {
        Some(&self.laws[self.signature.laws.keys().position(|own| **own == *name)?])
    }

    fn channel(&self, name: &str) -> Option<&[Vec<N>]> {
        Some(
            self.channels[self
                .signature
                .channels
                .keys()
                .position(|own| **own == *name)?],
        )
    }
}
