//! Instances as they are printed and stored.

use std::fmt;

use rug::Rational;
use serde_json::{Map, Value as Json, json};

use super::instance::firsts;
use super::{Graph, Instance, Problem, Shape};
use crate::error::Error;
use crate::evaluate::divergence::checked_law;
use crate::files::{json_items, json_number, json_numbers};
use crate::language::{Domain, Name, Object, Setting};

/// The most states that the joint law of a net or a trajectory may have.
const MAX_STATES: usize = 1 << 16;
const PROBLEM_KEYS: [&str; 6] = ["n", "train", "test", "loss", "algorithm", "prior"];

/// The exact point at which a claim is false: its variables, and its distributions, net or problem.
///
/// A variable always has its own name as its key. If that is also the key of a part, such as `P` or
/// `n`, the part gives way, and is written `P_` or `n_`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The variables of the domain.
    variables: Map<String, Json>,
    /// What else the claim ranges over, under the usual keys.
    parts: Map<String, Json>,
}

fn list(numbers: &[Rational]) -> Json {
    numbers.iter().map(Rational::to_string).collect()
}

fn table(rows: &[Vec<Rational>]) -> Json {
    rows.iter().map(|row| list(row)).collect()
}

impl Instance<Rational> {
    pub fn witness(&self, names: impl Iterator<Item = Name>) -> Witness {
        let laws = &self.laws[..];
        let fields = match self.shape {
            Shape::Reals => Vec::new(),
            Shape::Pair(_) => vec![("P", list(&laws[0])), ("Q", list(&laws[1]))],
            Shape::Function(_) => vec![("P", list(&laws[0])), ("Q", list(&laws[1])), ("g", list(&firsts(&laws[2..])))],
            Shape::Net(ref graph) => {
                let mut rest = laws;
                let mut tables = || {
                    (0..graph.sizes.len())
                        .map(|node| table(rest.split_off(..graph.rows(node)).unwrap_or_default()))
                        .collect()
                };
                vec![("sizes", json!(graph.sizes)), ("parents", json!(graph.parents)), ("P", tables()), ("Q", tables())]
            }
            Shape::Trajectory { states, .. } => {
                let kernels =
                    laws[1..].chunks(2 * states).map(|step| step.chunks(states).map(table).collect::<Json>()).collect();
                vec![("start", list(&laws[0])), ("kernels", kernels)]
            }
            Shape::Learning { n, values, .. } => {
                let (algorithm, loss) = laws[3..].split_at(values.pow(n as u32));
                let loss: Vec<_> = loss.chunks(values).map(firsts).collect();
                PROBLEM_KEYS
                    .into_iter()
                    .zip([json!(n), list(&laws[0]), list(&laws[1]), table(&loss), table(algorithm), list(&laws[2])])
                    .collect()
            }
        };
        let variables = names.zip(&self.variables).map(|(name, value)| (name.to_string(), value.to_string().into()));
        let parts = fields.into_iter().map(|(key, value)| (key.to_owned(), value));
        Witness { variables: variables.collect(), parts: parts.collect() }
    }
}

impl Witness {
    /// Sorts the fields of a stored witness into variables and parts.
    pub(crate) fn stored(fields: Map<String, Json>, domain: &Domain) -> Witness {
        let (variables, others): (Map<_, _>, Map<_, _>) =
            fields.into_iter().partition(|(key, _)| domain.range(key).is_some());
        let mut witness = Witness { variables, parts: Map::new() };
        for (key, value) in others {
            let usual = key.trim_end_matches('_');
            let part = if witness.key(usual) == key { usual.to_owned() } else { key };
            witness.parts.insert(part, value);
        }
        witness
    }

    /// The same variables, with other parts.
    pub(crate) fn with_parts(self, parts: Map<String, Json>) -> Witness {
        Witness { parts, ..self }
    }

    /// The witness for a family of generators: these parameters, and a `point` at which that member fails.
    pub(crate) fn at(self, point: Witness) -> Witness {
        self.with_parts(point.variables)
    }

    /// The parameters and the point that `at` joined.
    pub(crate) fn split(&self) -> [Witness; 2] {
        [&self.variables, &self.parts].map(|fields| Witness { variables: fields.clone(), parts: Map::new() })
    }

    /// The key under which a part is written.
    pub(crate) fn key(&self, part: &str) -> String {
        let mut key = part.to_owned();
        while self.variables.contains_key(&key) {
            key.push('_');
        }
        key
    }

    /// The variables and then the parts, as they are written.
    pub(crate) fn fields(&self) -> Map<String, Json> {
        let parts = self.parts.iter().map(|(part, value)| (self.key(part), value.clone()));
        self.variables.clone().into_iter().chain(parts).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.variables.is_empty() && self.parts.is_empty()
    }

    /// The value of a real variable, as a fraction.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let part = || self.parts.iter().find(|(part, _)| self.key(part) == name).map(|(_, value)| value);
        self.variables.get(name).or_else(part)?.as_str()
    }

    /// The witness as a JSON object, with its rationals as strings.
    pub fn to_json(&self) -> String {
        Json::from(self.fields()).to_string()
    }

    /// The text of a problem file, if the witness is a learning problem. The variables are comments in it.
    pub fn to_problem_file(&self) -> Option<String> {
        let line = |key: &str, value: &Json| format!("{key} = {}\n", value.to_string().replace(',', ", "));
        let variables = self.variables.iter().map(|(name, value)| Some(format!("# {}", line(name, value))));
        variables.chain(PROBLEM_KEYS.map(|key| Some(line(key, self.parts.get(key)?)))).collect()
    }

    /// In a stored witness, one key may serve for a variable and a part that have the same value.
    fn field(&self, part: &str) -> Result<&Json, Error> {
        let found = self.parts.get(part).or_else(|| self.variables.get(part));
        found.ok_or_else(|| Error::new(format!("`{part}` is missing")))
    }

    /// The probability vectors that lie `depth` lists deep under a key.
    fn laws(&self, key: &str, depth: usize) -> Result<Vec<Vec<Rational>>, Error> {
        let mut lists = vec![self.field(key)?];
        for _ in 0..depth {
            lists = lists.into_iter().map(json_items).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        }
        let law = |json| checked_law(json_numbers(json)?);
        lists.into_iter().map(law).collect::<Result<_, Error>>().map_err(|error| error.within(format!("`{key}`")))
    }

    /// Reads a stored witness, which must be a point of the setting and of the domain.
    pub(crate) fn instance(&self, domain: &Domain, setting: Setting) -> Result<Instance<Rational>, Error> {
        let value = |name: Name| match self.variables.get(&*name) {
            Some(value) => json_number(value).map_err(|error| error.within(format!("`{name}`"))),
            None => Err(Error::new(format!("`{name}` is missing"))),
        };
        let variables = domain.names().map(value).collect::<Result<_, _>>()?;
        let both = |depth| Ok::<_, Error>([self.laws("P", depth)?, self.laws("Q", depth)?].concat());
        let (shape, laws) = match setting.main_object() {
            None => (Shape::Reals, Vec::new()),
            Some(Object::Laws) => both(0).map(|laws| (Shape::Pair(laws[0].len()), laws))?,
            Some(Object::Net) => (Shape::Net(self.graph()?), both(2)?),
            Some(Object::Function) => {
                let values = json_numbers(self.field("g")?)?;
                (
                    Shape::Function(values.len()),
                    both(0)?.into_iter().chain(values.into_iter().map(|g| vec![g.clone(), 1u8 - g])).collect(),
                )
            }
            Some(Object::Trajectory) => {
                let laws = [self.laws("start", 0)?, self.laws("kernels", 3)?].concat();
                let (states, steps) = (laws[0].len(), json_items(self.field("kernels")?)?.len());
                if steps == 0 || states.checked_pow(steps as u32 + 1).is_none_or(|paths| paths > MAX_STATES / 2) {
                    return Err(Error::new(format!("a trajectory has a step, and at most {} paths", MAX_STATES / 2)));
                }
                (Shape::Trajectory { states, steps }, laws)
            }
            Some(Object::Problem) => {
                let field = |key: &str| Some((key.to_owned(), self.field(key).ok()?.clone()));
                let fields = PROBLEM_KEYS.into_iter().filter_map(field).collect();
                let problem = Problem::from_fields(&fields).map_err(|(key, error)| error.within(format!("`{key}`")))?;
                let ([n, values, hypotheses], laws) =
                    problem.into_laws().ok_or_else(|| Error::new("its algorithm must be a table"))?;
                (Shape::Learning { n, values, hypotheses }, laws)
            }
        };
        let instance = Instance { variables, shape, laws };
        if !instance.laws.iter().map(Vec::len).eq(instance.shape.law_sizes()) {
            return Err(Error::new("its distributions do not have the lengths that it calls for"));
        }
        let expected = instance.witness(domain.names()).fields();
        if let Some(key) = self.fields().keys().find(|key| !expected.contains_key(*key)) {
            return Err(Error::new(format!("`{key}` is no part of this claim's witness")));
        }
        let inside = instance.is_in(domain) && !instance.laws.iter().flatten().any(Rational::is_negative);
        if inside { Ok(instance) } else { Err(Error::new("it is outside the domain")) }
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
        let fields: Vec<String> = self.fields().iter().map(|(key, value)| format!("{key} = {}", show(value))).collect();
        f.write_str(&fields.join(", "))
    }
}
