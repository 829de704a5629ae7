//! The exact point at which a claim is false.

use std::fmt;
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::{Domain, Expr, Law, Name};
use rug::Rational;
use serde_json::{Map, Value as Json};

use crate::case::Choices;
use crate::divergence::Distribution;
use crate::expansions::Structure;
use crate::interval::{Fraction, to_fraction};

use crate::problem::Problem;
use crate::row::RowKind;
use crate::specimens::Specimen;
use crate::stored::{BETWEEN, StoredWitness, key_of};
use crate::tables::{Instance, Layout};

/// The exact point at which a claim is false: its variables, and its distributions, net or problem.
///
/// A variable always has its own name as its key. If that is also the key of a part, such as `P` or
/// `n`, the part gives way, and is written `P_` or `n_`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The names of the instance's variables.
    names: Vec<Name>,
    instance: Instance<Rational>,
    /// The text of each variable, which `variable` lends.
    written: Vec<String>,
    /// The number of parameters, for a family of generators. The variables after these are the
    /// point at which that member fails.
    parameters: usize,
    /// If there is one, the counterexample is on the segment from this witness to that.
    other_end: Option<Box<Witness>>,
    /// The generator variable, and what stands for it.
    generator: Option<(Name, &'static Specimen)>,
    /// Each real function that is a variable, and the formula in `x` that stands for it.
    functions: Vec<(Name, Expr)>,
}

impl Instance<Rational> {
    pub fn witness(&self, domain: &Domain) -> Witness {
        Witness::new(domain.names().collect(), self.clone(), domain.ranges.len())
    }

    /// Reads a stored witness, which must be a point of the domain, with the tables of the layout.
    pub fn read(
        stored: &StoredWitness,
        domain: &Domain,
        layout: &Arc<Layout>,
    ) -> Result<Instance<Rational>, Error> {
        let variables = domain
            .names()
            .map(|name| stored.variable(&name))
            .collect::<Result<_, _>>()?;
        let instance = Instance {
            variables,
            ..Instance::read_parts(stored, layout)?
        };

        let expected = instance.witness(domain).fields();
        if let Some(key) = stored.keys().find(|key| !expected.contains_key(key)) {
            return Err(Error::new(format!(
                "`{key}` is no part of this claim's witness"
            )));
        }

        instance
            .is_in(domain)
            .then_some(instance)
            .ok_or_else(|| Error::new("it is outside the domain"))
    }
}

impl Witness {
    fn new(names: Vec<Name>, instance: Instance<Rational>, parameters: usize) -> Witness {
        Witness {
            written: instance.variables.iter().map(Rational::to_string).collect(),
            names,
            instance,
            parameters,
            other_end: None,
            generator: None,
            functions: Vec::new(),
        }
    }

    pub(super) fn with_choices(self, generator: Option<&Name>, choices: &Choices) -> Witness {
        Witness {
            generator: generator.cloned().zip(choices.generator),
            functions: choices.functions.clone(),
            ..self
        }
    }

    /// What stands for the generator variable, as an expression in `x`, if the claim has one.
    pub fn generator(&self) -> Option<&str> {
        Some(self.generator.as_ref()?.1.formula)
    }

    pub(super) fn up_to(self, other_end: Option<Witness>) -> Witness {
        Witness {
            other_end: other_end.map(Box::new),
            ..self
        }
    }

    /// If no rational point meets an equation among the hypotheses, the counterexample is between
    /// two points. The other methods then describe the first of them, and this is the second.
    pub fn other_end(&self) -> Option<&Witness> {
        self.other_end.as_deref()
    }

    /// The witness for a family of generators: these parameters, and a `point` at which that member
    /// fails.
    pub(super) fn at(&self, point: &Witness) -> Witness {
        let keys = point.names.iter().map(|name| self.key(name).into());
        let values = [&self.instance.variables[..], &point.instance.variables].concat();
        Witness::new(
            self.names.iter().cloned().chain(keys).collect(),
            Instance::point(values),
            self.names.len(),
        )
    }

    /// The member of a family that the witness is about.
    #[doc(hidden)]
    pub fn member(&self) -> Witness {
        let values = self.instance.variables[..self.parameters].to_vec();
        Witness::new(
            self.names[..self.parameters].to_vec(),
            Instance::point(values),
            self.parameters,
        )
    }

    #[doc(hidden)]
    pub fn instance(&self) -> &Instance<Rational> {
        &self.instance
    }

    /// The key under which a part is written.
    pub(super) fn key(&self, part: &str) -> String {
        key_of(part, |key| self.place(key).is_some())
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| **known == *name)
    }

    fn variable_fields(&self) -> impl Iterator<Item = (String, Json)> {
        self.names
            .iter()
            .zip(&self.written)
            .map(|(name, value)| (name.to_string(), value.as_str().into()))
    }

    fn parts(&self) -> Vec<(&str, Json)> {
        self.instance.parts()
    }

    /// The variables and then the parts, as they are written.
    #[doc(hidden)]
    pub fn fields(&self) -> Map<String, Json> {
        let fields = match self.other_end() {
            Some(other) => {
                let ends = [self, other].map(|end| Json::from(end.own_fields()));
                Map::from_iter([(BETWEEN.into(), Json::from(&ends[..]))])
            }
            None => self.own_fields(),
        };
        let generator = self
            .generator
            .iter()
            .map(|(name, specimen)| (name.to_string(), specimen.formula.into()));
        let functions = self.functions.iter();
        let functions =
            functions.map(|(name, formula)| (name.to_string(), formula.to_string().into()));
        generator.chain(functions).chain(fields).collect()
    }

    fn own_fields(&self) -> Map<String, Json> {
        self.variable_fields()
            .chain(
                self.parts()
                    .into_iter()
                    .map(|(part, value)| (self.key(part), value)),
            )
            .collect()
    }

    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.own_fields().is_empty() && self.generator.is_none() && self.functions.is_empty()
    }

    /// The value of a real variable, as the text of a fraction.
    pub fn variable(&self, name: &str) -> Option<&str> {
        Some(&self.written[self.place(name)?])
    }

    #[doc(hidden)]
    pub fn exact(&self, name: &str) -> Option<&Rational> {
        Some(&self.instance.variables[self.place(name)?])
    }

    /// The real variables, with their values.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Fraction)> {
        self.names
            .iter()
            .map(|name| &**name)
            .zip(self.instance.variables.iter().map(to_fraction))
    }

    /// One of the two laws P and Q, unless they are those of a net.
    pub fn law(&self, law: Law) -> Option<Distribution> {
        self.named_law(if law == Law::P { "P" } else { "Q" })
    }

    /// A law by its name in the claim, such as `R` or `mu`. One on several alphabets has its masses
    /// in one list, with the first alphabet the most significant.
    pub fn named_law(&self, name: &str) -> Option<Distribution> {
        let place = self.instance.shape.rows_of(name)?.start;
        let is_law = self.instance.shape.rows()[place].kind == RowKind::Law;
        let masses = is_law.then(|| &self.instance.rows[place])?;
        Distribution::from_fractions(masses.iter().map(to_fraction)).ok()
    }

    /// The learning problem, if the claim is about one.
    pub fn problem(&self) -> Option<Problem> {
        let fields = self
            .problem_parts()?
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value));
        Problem::from_fields(&fields.collect()).ok()
    }

    fn problem_parts(&self) -> Option<Vec<(&str, Json)>> {
        let shape = &self.instance.shape;
        let is_alone = shape.layout().names().next().is_none();
        (is_alone && matches!(shape.structure(), Some(Structure::Problem(_)))).then(|| self.parts())
    }

    /// The witness as a JSON object, with its rationals as strings.
    pub fn to_json(&self) -> String {
        Json::from(self.fields()).to_string()
    }

    /// The text of a problem file, if the witness is a learning problem. The variables are comments
    /// in it.
    pub fn to_problem_file(&self) -> Option<String> {
        let line =
            |key: &str, value: &Json| format!("{key} = {}\n", value.to_string().replace(',', ", "));
        let variables = self
            .variable_fields()
            .map(|(name, value)| format!("# {}", line(&name, &value)));
        Some(
            variables
                .chain(
                    self.problem_parts()?
                        .iter()
                        .map(|(key, value)| line(key, value)),
                )
                .collect(),
        )
    }
}

/// A fraction, with its long runs of zeros or nines written as a power of ten.
fn readable(fraction: &str) -> String {
    let scientific = |digits: &str| match digits.trim_end_matches('0') {
        kept if digits.len() - kept.len() >= 9 => format!("{kept}e{}", digits.len() - kept.len()),
        _ => digits.to_owned(),
    };
    let short = match fraction.split_once('/') {
        Some((numer, denom)) if scientific(denom).starts_with("1e") => {
            format!("{numer}e-{}", denom.len() - 1)
        }
        Some((numer, denom)) => format!("{}/{}", scientific(numer), scientific(denom)),
        None => scientific(fraction),
    };

    match fraction.parse::<Rational>() {
        Ok(value) if short.len() > 24 && (value.clone() - 1u8).abs() < 0.001 => {
            format!(
                "1{}{}",
                if value > 1 { '+' } else { '-' },
                readable(&(value - 1u8).abs().to_string())
            )
        }
        _ => short,
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn show(json: &Json) -> String {
            match json {
                Json::String(fraction) => readable(fraction),
                Json::Array(items) => format!(
                    "[{}]",
                    items.iter().map(show).collect::<Vec<_>>().join(", ")
                ),
                other => other.to_string(),
            }
        }

        let listed = |end: &Witness| {
            let fields = end.own_fields().into_iter();
            Vec::from_iter(fields.map(|(key, value)| format!("{key} = {}", show(&value))))
                .join(", ")
        };

        let mut formulas = Vec::new();
        if let Some((name, specimen)) = &self.generator {
            formulas.push(format!("{name}(x) = {}", specimen.formula));
        }
        for (name, formula) in &self.functions {
            formulas.push(format!("{name}(x) = {formula}"));
        }
        if !formulas.is_empty() {
            let comma = if self.own_fields().is_empty() {
                ""
            } else {
                ", "
            };
            write!(f, "{}{comma}", formulas.join(", "))?;
        }
        match self.other_end() {
            Some(other) => write!(f, "between ({}) and ({})", listed(self), listed(other)),
            None => f.write_str(&listed(self)),
        }
    }
}
