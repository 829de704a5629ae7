//! One point of a setting, and its form as a witness.

use std::fmt;

use rug::Rational;
use serde_json::{Map, Value as Json, json};

use super::Graph;
use crate::algebra::Name;
use crate::divergence::Distribution;
use crate::error::Error;
use crate::expr::{Domain, Setting, parse_rational};
use crate::interval::{from_rug, to_rug};

/// The most states that the joint law of a net may have.
const MAX_STATES: usize = 1 << 16;

/// The discrete part of an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// No laws.
    Reals,
    /// The laws are P and Q, on this many letters.
    Pair(usize),
    /// The laws are the rows of all the tables of P, then those of Q.
    Net(Graph),
}

impl Shape {
    /// The length of each probability vector of an instance.
    pub fn law_sizes(&self) -> Vec<usize> {
        match self {
            Shape::Reals => Vec::new(),
            Shape::Pair(letters) => vec![*letters; 2],
            Shape::Net(graph) => graph.row_sizes().chain(graph.row_sizes()).collect(),
        }
    }

    /// The indices of the laws that are compared with each other.
    pub fn twins(&self) -> Vec<(usize, usize)> {
        let half = self.law_sizes().len() / 2;
        (0..half).map(|row| (row, half + row)).collect()
    }
}

/// Values for the variables of the domain, and some probability vectors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance<N> {
    pub variables: Vec<N>,
    pub shape: Shape,
    pub laws: Vec<Vec<N>>,
}

impl<N> Instance<N> {
    pub fn point(variables: Vec<N>) -> Instance<N> {
        Instance { variables, shape: Shape::Reals, laws: Vec::new() }
    }

    pub fn pair(variables: Vec<N>, p: Vec<N>, q: Vec<N>) -> Instance<N> {
        Instance { variables, shape: Shape::Pair(p.len()), laws: vec![p, q] }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        self.variables.iter().chain(self.laws.iter().flatten())
    }

    pub fn map<M>(&self, convert: impl Fn(&N) -> M) -> Instance<M> {
        let all = |numbers: &Vec<N>| numbers.iter().map(&convert).collect();
        Instance {
            variables: all(&self.variables),
            shape: self.shape.clone(),
            laws: self.laws.iter().map(all).collect(),
        }
    }
}

impl Instance<Rational> {
    /// The total length of its numbers in bits.
    pub fn bits(&self) -> u32 {
        self.numbers().map(|n| n.numer().significant_bits() + n.denom().significant_bits()).sum()
    }

    /// Instances like this one, with two letters merged or with a node fixed to one value.
    pub fn smaller_shapes(&self) -> Vec<Instance<Rational>> {
        let with = |shape, laws| Instance { variables: self.variables.clone(), shape, laws };
        match &self.shape {
            Shape::Reals | Shape::Pair(..=2) => Vec::new(),
            Shape::Pair(letters) => {
                let merged = |(kept, gone): (usize, usize)| {
                    let merge = |law: &Vec<Rational>| {
                        let mut law = law.clone();
                        let mass = law.remove(gone);
                        law[kept] += mass;
                        law
                    };
                    with(Shape::Pair(letters - 1), self.laws.iter().map(merge).collect())
                };
                (0..*letters).flat_map(|gone| (0..gone).map(move |kept| (kept, gone))).map(merged).collect()
            }
            Shape::Net(graph) => {
                let smaller = |(graph, rows): (Graph, Vec<usize>)| {
                    let halves = self.laws.chunks(self.laws.len() / 2);
                    with(Shape::Net(graph), halves.flat_map(|half| rows.iter().map(|&row| half[row].clone())).collect())
                };
                graph.smaller().into_iter().map(smaller).collect()
            }
        }
    }

    pub fn is_in(&self, domain: &Domain) -> bool {
        domain.0.iter().zip(&self.variables).all(|((_, range), value)| range.contains(&from_rug(value)))
    }

    pub fn witness(&self, names: impl Iterator<Item = Name>) -> Witness {
        let list = |law: &Vec<Rational>| law.iter().map(Rational::to_string).collect::<Json>();
        let mut fields: Map<String, Json> =
            names.zip(&self.variables).map(|(name, v)| (name.to_string(), v.to_string().into())).collect();
        let halves = ["P", "Q"].map(String::from).into_iter().zip(self.laws.chunks(self.laws.len().max(2) / 2));
        match &self.shape {
            Shape::Reals => {}
            Shape::Pair(_) => fields.extend(halves.map(|(key, law)| (key, list(&law[0])))),
            Shape::Net(graph) => {
                fields.extend([("sizes".into(), json!(graph.sizes)), ("parents".into(), json!(graph.parents))]);
                for (key, rows) in halves {
                    let mut rows = rows.iter().map(list);
                    fields.insert(
                        key,
                        (0..graph.sizes.len())
                            .map(|node| rows.by_ref().take(graph.rows(node)).collect::<Json>())
                            .collect(),
                    );
                }
            }
        }
        Witness(fields)
    }
}

/// The exact point at which a claim is false: its variables, `P` and `Q`, or a Bayes net.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness(pub(crate) Map<String, Json>);

impl Witness {
    /// The value of a real variable, as a fraction.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// The witness as a JSON object, with its rationals as strings.
    pub fn to_json(&self) -> String {
        Json::from(self.0.clone()).to_string()
    }

    fn field(&self, key: &str) -> Result<&Json, Error> {
        self.0.get(key).ok_or_else(|| Error::new(format!("`{key}` is missing")))
    }

    /// Reads a stored witness, which must be a point of the setting and of the domain.
    pub(crate) fn instance(&self, domain: &Domain, setting: Setting) -> Result<Instance<Rational>, Error> {
        let variables = domain.names().map(|name| number(self.field(&name)?)).collect::<Result<_, _>>()?;
        let instance = match setting {
            Setting::Reals => Instance::point(variables),
            Setting::Pair => Instance::pair(variables, law(self.field("P")?)?, law(self.field("Q")?)?),
            Setting::BayesNet => {
                let tables = [items(self.field("P")?)?, items(self.field("Q")?)?].concat();
                let rows = tables.iter().map(items).collect::<Result<Vec<_>, _>>()?.concat();
                Instance {
                    variables,
                    shape: Shape::Net(self.graph()?),
                    laws: rows.iter().map(law).collect::<Result<_, _>>()?,
                }
            }
        };
        if !instance.laws.iter().map(Vec::len).eq(instance.shape.law_sizes()) {
            return Err(Error::new("its distributions do not have the lengths that it calls for"));
        }
        let expected = instance.witness(domain.names());
        if let Some(key) = self.0.keys().find(|key| !expected.0.contains_key(*key)) {
            return Err(Error::new(format!("`{key}` is no part of this claim's witness")));
        }
        if instance.is_in(domain) { Ok(instance) } else { Err(Error::new("it is outside the domain")) }
    }

    fn graph(&self) -> Result<Graph, Error> {
        let shape =
            |error: serde_json::Error| Error::new(format!("`sizes` and `parents` are lists of whole numbers: {error}"));
        let sizes: Vec<usize> = serde_json::from_value(self.field("sizes")?.clone()).map_err(shape)?;
        let parents: Vec<Vec<usize>> = serde_json::from_value(self.field("parents")?.clone()).map_err(shape)?;
        let ordered = |(node, parents): (usize, &Vec<usize>)| parents.iter().chain([&node]).is_sorted_by(|a, b| a < b);
        if sizes.len() != parents.len() || !parents.iter().enumerate().all(ordered) {
            return Err(Error::new("each node needs a list of parents, which are earlier nodes in increasing order"));
        }
        match sizes.iter().try_fold(1usize, |states, &size| states.checked_mul(size)) {
            Some(1..=MAX_STATES) if !sizes.is_empty() => Ok(Graph { sizes, parents }),
            _ => Err(Error::new(format!("a net has from 1 to {MAX_STATES} states"))),
        }
    }
}

fn items(json: &Json) -> Result<&[Json], Error> {
    json.as_array().map(Vec::as_slice).ok_or_else(|| Error::new(format!("expected a list, not {json}")))
}

fn number(json: &Json) -> Result<Rational, Error> {
    let text = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
    parse_rational(&text).map(|value| to_rug(&value)).map_err(Error::new)
}

fn law(json: &Json) -> Result<Vec<Rational>, Error> {
    Ok(Distribution::new(items(json)?.iter().map(number).collect::<Result<_, _>>()?)?.masses().to_vec())
}

/// A fraction, with its long runs of zeros or nines written as a power of ten.
fn readable(fraction: &str) -> String {
    let scientific = |digits: &str| match digits.trim_end_matches('0') {
        kept if digits.len() - kept.len() >= 9 => format!("{kept}e{}", digits.len() - kept.len()),
        _ => digits.to_owned(),
    };
    let short = match fraction.split_once('/') {
        Some((numer, denom)) if scientific(denom).starts_with("1e") => format!("{numer}e-{}", denom.len() - 1),
        Some((numer, denom)) => format!("{}/{}", scientific(numer), scientific(denom)),
        None => scientific(fraction),
    };
    match fraction.parse::<Rational>() {
        Ok(value) if short.len() > 24 && (value.clone() - 1u8).abs() < 0.001 => {
            format!("1{}{}", if value > 1 { '+' } else { '-' }, readable(&(value - 1u8).abs().to_string()))
        }
        _ => short,
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn show(json: &Json) -> String {
            match json {
                Json::String(fraction) => readable(fraction),
                Json::Array(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", ")),
                other => other.to_string(),
            }
        }
        f.write_str(
            &self.0.iter().map(|(key, value)| format!("{key} = {}", show(value))).collect::<Vec<_>>().join(", "),
        )
    }
}
