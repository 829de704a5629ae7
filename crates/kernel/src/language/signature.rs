//! The laws, channels and random variables of a statement, and the alphabets that they are on.
//!
//! Laws that are compared or mixed share an alphabet. The alphabets are the most general ones for
//! which that is so, and are found by unification. Two products are matched factor by factor as
//! they are written, so the result does not depend on the order of the expressions. Each error is a
//! sentence.

use std::collections::{BTreeMap, BTreeSet};

use super::information::MAX_RANDOM_VARIABLES;
use super::laws::LawTerm;
use super::names::builtin::Builtin;
use super::names::operations::Family;
use super::names::quantities::Object;
use super::names::setting::Setting;
use super::tree::{Expr, Name};

/// The most factors that an alphabet may have.
const MAX_FACTORS: usize = 64;

/// One factor of a product alphabet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Factor {
    /// Any finite alphabet. Those of a statement are numbered from 0.
    Free(usize),
    /// The two letters of Bernoulli's laws.
    Binary,
    Power(Alphabet, Expr),
}

/// A product, whose first factor is the most significant in the order of its letters.
pub type Alphabet = Vec<Factor>;

/// What a statement ranges over: its laws and channels with their alphabets, and its random
/// variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub setting: Setting,
    pub laws: BTreeMap<Name, Alphabet>,
    /// The input and the output alphabet of each channel.
    pub channels: BTreeMap<Name, [Alphabet; 2]>,
    /// The number of free alphabets.
    pub free: usize,
    pub variables: Vec<Name>,
}

impl Signature {
    /// The signature of some expressions that have passed `check_scopes`.
    pub fn of<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Result<Signature, String> {
        let expressions = Vec::from_iter(expressions);
        let setting: Setting = expressions.iter().map(|expr| expr.setting()).collect();
        let mut unifier = Unifier::default();
        let mut variables = BTreeSet::new();
        for expr in expressions {
            if setting.has(Object::Several) || setting.has(Object::Function) {
                let explicit = expr.with_explicit_laws();
                explicit
                    .descendants()
                    .try_for_each(|part| unifier.meet(part))?;
            }
            for measure in expr.descendants().filter_map(Expr::as_measure) {
                variables.extend(measure.names().cloned());
            }
        }

        if variables.len() > MAX_RANDOM_VARIABLES {
            return Err(format!(
                "{} random variables are beyond the limit of {MAX_RANDOM_VARIABLES}",
                variables.len()
            ));
        }

        let mut variables = Vec::from_iter(variables);
        variables.sort_by_key(|name| (name.bytes().next(), name.len()));
        Ok(Signature {
            setting,
            variables,
            ..unifier.finished()?
        })
    }

    /// The alphabet of a law that is made from those of the statement.
    pub fn alphabet(&self, law: &LawTerm) -> Option<Alphabet> {
        Some(match law {
            LawTerm::Named(name) => self.laws.get(name)?.clone(),
            LawTerm::Mixture(parts) => self.alphabet(&parts[0].1)?,
            LawTerm::Product(factors) => {
                let alphabets = factors.iter().map(|factor| self.alphabet(factor));
                alphabets.collect::<Option<Vec<_>>>()?.concat()
            }
            LawTerm::Power(law, copies) => vec![Factor::Power(self.alphabet(law)?, copies.clone())],
            LawTerm::Through(channel, _) => self.channels.get(channel)?[1].clone(),
            LawTerm::Family(Family::Bernoulli, _) => vec![Factor::Binary],
            LawTerm::Family(..) => return None,
        })
    }

    /// Whether the laws and channels of a lemma can be those of this signature that stand for them:
    /// that is, whether they share all that the lemma has them share.
    pub fn fits(&self, lemma: &Signature, laws: &[(Name, LawTerm)]) -> bool {
        let image = |name: &Name| {
            let found = laws.iter().find(|(known, _)| known == name);
            found.map_or(LawTerm::Named(name.clone()), |(_, law)| law.clone())
        };

        let mut pairs = Vec::from_iter(
            lemma
                .laws
                .iter()
                .map(|(name, alphabet)| (alphabet, self.alphabet(&image(name)))),
        );
        for (name, ends) in &lemma.channels {
            let LawTerm::Named(channel) = image(name) else {
                return false;
            };
            pairs.extend((0..2).map(|end| {
                (
                    &ends[end],
                    self.channels
                        .get(&channel)
                        .map(|known_ends| known_ends[end].clone()),
                )
            }));
        }

        // Each free alphabet of the lemma is that of one of its laws, or of an end of a channel.
        let value = |factor: &Factor| match factor {
            Factor::Free(_) => pairs
                .iter()
                .find(|(written, _)| written[..] == [factor.clone()])?
                .1
                .clone(),
            Factor::Binary | Factor::Power(..) => None,
        };

        pairs.iter().all(|(written, image)| {
            let wanted = written.iter().map(value).collect::<Option<Vec<_>>>();
            wanted.is_some_and(|wanted| Some(wanted.concat()) == *image)
        })
    }
}

/// The free alphabets in a product, in order and with repeats.
fn free_factors(alphabet: &[Factor]) -> Vec<usize> {
    let inside = |factor: &Factor| match factor {
        Factor::Free(index) => vec![*index],
        Factor::Binary => Vec::new(),
        Factor::Power(base, _) => free_factors(base),
    };
    alphabet.iter().flat_map(inside).collect()
}

/// An alphabet that is being found, with its products as they are written.
#[derive(Clone, PartialEq)]
enum DraftAlphabet {
    Unknown(usize),
    Binary,
    Product(Vec<DraftAlphabet>),
    Power(Box<DraftAlphabet>, Expr),
}

#[derive(Default)]
struct Unifier {
    laws: BTreeMap<Name, DraftAlphabet>,
    channels: BTreeMap<Name, [DraftAlphabet; 2]>,
    /// The value that has been found for each unknown, if any.
    values: Vec<Option<DraftAlphabet>>,
}

impl Unifier {
    fn fresh(&mut self) -> DraftAlphabet {
        self.values.push(None);
        DraftAlphabet::Unknown(self.values.len() - 1)
    }

    /// Records what one node of an expression requires of the alphabets.
    fn meet(&mut self, expr: &Expr) -> Result<(), String> {
        if let Some((name, [first, second])) = expr.as_between() {
            if let (LawTerm::Family(family, a), LawTerm::Family(other, b)) = (&first, &second)
                && family == other
                && *family != Family::Bernoulli
            {
                return family.closed_form(name, [a, b]).map(drop);
            }
            self.share(&first, &second)?;
        } else if let Some(law) = expr.as_entropy() {
            self.alphabet(&law)?;
        } else if let Some((Builtin::Quantity(_), _)) = expr.as_call() {
            // Means and sums are over the letters of P and Q.
            self.share(&LawTerm::named("P"), &LawTerm::named("Q"))?;
        }
        Ok(())
    }

    fn share(&mut self, first: &LawTerm, second: &LawTerm) -> Result<(), String> {
        let (first_alphabet, other) = (self.alphabet(first)?, self.alphabet(second)?);
        self.unify(&first_alphabet, &other).ok_or_else(|| {
            format!("`{first}` and `{second}` need one alphabet, and theirs cannot be matched")
        })
    }

    fn alphabet(&mut self, law: &LawTerm) -> Result<DraftAlphabet, String> {
        Ok(match law {
            LawTerm::Named(name) => {
                let fresh = self.fresh();
                self.laws.entry(name.clone()).or_insert(fresh).clone()
            }
            LawTerm::Mixture(parts) => {
                let (first, alphabet) = (&parts[0].1, self.alphabet(&parts[0].1)?);
                for (_, part) in &parts[1..] {
                    let other = self.alphabet(part)?;
                    self.unify(&alphabet, &other).ok_or_else(|| {
                        format!("`{first}` and `{part}` are mixed, and their alphabets cannot be matched")
                    })?;
                }
                alphabet
            }
            LawTerm::Product(factors) => DraftAlphabet::Product(
                factors
                    .iter()
                    .map(|factor| self.alphabet(factor))
                    .collect::<Result<_, _>>()?,
            ),
            LawTerm::Power(law, copies) => {
                DraftAlphabet::Power(Box::new(self.alphabet(law)?), copies.clone())
            }
            LawTerm::Through(channel, input) => {
                let fresh = [self.fresh(), self.fresh()];
                let [from, to] = self
                    .channels
                    .entry(channel.clone())
                    .or_insert(fresh)
                    .clone();
                let of_input = self.alphabet(input)?;
                self.unify(&from, &of_input).ok_or_else(|| {
                    format!(
                        "the alphabet of `{input}` cannot be matched with the input of `{channel}`"
                    )
                })?;
                to
            }
            LawTerm::Family(Family::Bernoulli, _) => DraftAlphabet::Binary,
            LawTerm::Family(family, _) => {
                return Err(format!(
                    "`{law}` is on no finite alphabet, and can only be compared with another `{}`",
                    family.name()
                ));
            }
        })
    }

    /// The factors of an alphabet, with all that is known put in. `None` if they are too many.
    fn flattened(&self, alphabet: &DraftAlphabet) -> Option<Alphabet> {
        match alphabet {
            DraftAlphabet::Unknown(index) => match &self.values[*index] {
                Some(value) => self.flattened(value),
                None => Some(vec![Factor::Free(*index)]),
            },
            DraftAlphabet::Binary => Some(vec![Factor::Binary]),
            DraftAlphabet::Power(base, copies) => {
                Some(vec![Factor::Power(self.flattened(base)?, copies.clone())])
            }
            DraftAlphabet::Product(factors) => {
                factors.iter().try_fold(Vec::new(), |whole, factor| {
                    Some([whole, self.flattened(factor)?].concat())
                        .filter(|longer| length(longer) <= MAX_FACTORS)
                })
            }
        }
    }

    /// Makes two alphabets equal, by giving values to unknowns. `None` if that cannot be done.
    fn unify(&mut self, first: &DraftAlphabet, second: &DraftAlphabet) -> Option<()> {
        // This also stops where either has grown beyond the limit.
        let (first_factors, second_factors) = (self.flattened(first)?, self.flattened(second)?);

        match (first, second) {
            (DraftAlphabet::Unknown(index), rest) | (rest, DraftAlphabet::Unknown(index))
                if let Some(value) = self.values[*index].clone() =>
            {
                self.unify(&value, rest)
            }
            _ if first == second => Some(()),
            (DraftAlphabet::Unknown(index), value) | (value, DraftAlphabet::Unknown(index)) => {
                // No alphabet is a factor of itself.
                let inside = free_factors(if value == first {
                    &first_factors
                } else {
                    &second_factors
                });
                (!inside.contains(index)).then(|| self.values[*index] = Some(value.clone()))
            }
            (DraftAlphabet::Power(base, copies), DraftAlphabet::Power(other, same))
                if copies == same =>
            {
                self.unify(base, other)
            }
            (DraftAlphabet::Product(factors), DraftAlphabet::Product(other))
                if factors.len() == other.len() =>
            {
                factors
                    .iter()
                    .zip(other)
                    .try_for_each(|(a, b)| self.unify(a, b))
            }
            _ => None,
        }
    }

    /// The free alphabets that are left are numbered in the order in which they are first met.
    fn finished(self) -> Result<Signature, String> {
        fn renumber(alphabet: &mut [Factor], met: &mut Vec<usize>) {
            for factor in alphabet {
                match factor {
                    Factor::Free(index) => {
                        let place = met
                            .iter()
                            .position(|seen| seen == index)
                            .unwrap_or(met.len());
                        met.extend((place == met.len()).then_some(*index));
                        *index = place;
                    }
                    Factor::Power(base, _) => renumber(base, met),
                    Factor::Binary => {}
                }
            }
        }

        let (mut signature, mut met) = (Signature::default(), Vec::new());
        let mut found = |written: &DraftAlphabet| {
            let too_long = || format!("an alphabet is beyond the limit of {MAX_FACTORS} factors");
            let mut alphabet = self.flattened(written).ok_or_else(too_long)?;
            renumber(&mut alphabet, &mut met);
            Ok::<_, String>(alphabet)
        };

        for (name, alphabet) in &self.laws {
            signature.laws.insert(name.clone(), found(alphabet)?);
        }
        for (name, [input, output]) in &self.channels {
            signature
                .channels
                .insert(name.clone(), [found(input)?, found(output)?]);
        }

        Ok(Signature {
            free: met.len(),
            ..signature
        })
    }
}

/// The number of factors, with each power as its base.
fn length(alphabet: &[Factor]) -> usize {
    let of_factor = |factor: &Factor| {
        if let Factor::Power(base, _) = factor {
            length(base)
        } else {
            1
        }
    };
    alphabet.iter().map(of_factor).sum()
}
