//! What the names in an expression refer to: laws, a problem, a witness, or observations.

use std::path::Path;

use pinsker_error::Error;
use pinsker_evaluate::divergence::Distribution;
use pinsker_evaluate::files::{exact_json, exact_toml, json_number, read_text};
use pinsker_evaluate::interval::from_rug;
use pinsker_evaluate::specimens::{SPECIMENS, Specimen};
use pinsker_evaluate::{Problem, StoredWitness, WITNESS_KEYS};
use pinsker_kernel::language::{
    Domain, Expr, Law, Name, Range, Set, check_variable_name, is_generator_name, random_variables,
};
use serde_json::{Map, Value as Json};

use super::observations::Observations;

/// What the names in an expression refer to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum At<'a> {
    /// The expression is a constant.
    Nothing,
    /// It is about this law alone, as `H(P)` is.
    One(Law, &'a Distribution),
    /// Divergences are those of P from Q.
    Pair(&'a Distribution, &'a Distribution),
    /// The names of the learning setting are those of this problem.
    Problem(&'a Problem),
    /// The variables, laws, channels or random variables are those of this JSON, in the form of a
    /// witness.
    Json(&'a str),
    /// The same, from a file of any witness that `prove --witness` writes.
    JsonFile(&'a Path),
    /// The random variables are these columns, under the empirical law of the rows.
    Observations(&'a Observations),
}

/// A witness, with its keys sorted by what they give a value to.
#[derive(Clone, Default)]
pub(super) struct SortedWitness {
    pub variables: Vec<(Name, Expr)>,
    pub generator: Option<(Name, &'static Specimen)>,
    /// The names of the random variables, if they are the columns of a table.
    pub columns: Vec<Name>,
    /// The tables and the letters that are declared.
    pub declared: Vec<(Name, Set)>,
    pub fields: Map<String, Json>,
}

impl SortedWitness {
    /// Reads the witness that `at` names. `None` if it names none.
    pub fn read(at: At) -> Result<Option<SortedWitness>, Error> {
        match at {
            At::Json(text) => SortedWitness::of(exact_json(text)?).map(Some),
            At::JsonFile(path) => {
                let text = read_text(path)?;
                let fields = match text.trim_start().starts_with(['{', '[']) {
                    true => exact_json(&text),
                    false if path.is_file() => problem_fields(&text),
                    false => problem_fields(&text).map_err(|error| {
                        error.within("a pipe is read as a witness, and never as observations")
                    }),
                };
                let point = fields.and_then(SortedWitness::of).map(Some);
                point.map_err(|error| error.within(path.display()))
            }
            At::Observations(table) => Ok(Some(SortedWitness {
                columns: table.names().collect(),
                fields: table.witness_fields(),
                ..SortedWitness::default()
            })),
            At::Nothing | At::One(..) | At::Pair(..) | At::Problem(_) => Ok(None),
        }
    }

    fn of(fields: Map<String, Json>) -> Result<SortedWitness, Error> {
        if fields.get("between").is_some_and(Json::is_array) {
            return Err(Error::new(
                "this witness is a segment, and no one point; give one of its two ends",
            ));
        }

        // In a learning problem, the number of samples is the last of `n`, `n_`, and so on.
        let is_problem = is_problem(&fields);
        let is_size = |key: &&String| is_problem && key.trim_end_matches('_') == "n";
        let size = fields.keys().filter(is_size).max();

        let mut point = SortedWitness::default();
        for (key, value) in &fields {
            let is_part = Some(key) == size || (is_problem && key == "algorithm");
            if is_part || !(value.is_string() || value.is_number()) {
                continue;
            }
            let specimen = SPECIMENS.iter().find(|known| *value == known.formula);
            if let Some(specimen) = specimen
                && is_generator_name(key)
            {
                point.generator = Some((key.as_str().into(), specimen));
                continue;
            }

            check_variable_name(key).map_err(Error::new)?;
            let number = json_number(value).map_err(|error| error.within(format!("`{key}`")))?;
            let value = Expr::rational(&from_rug(&number));
            point.variables.push((key.as_str().into(), value));
        }
        Ok(SortedWitness { fields, ..point })
    }

    /// The witness with these tables and letters. They and their alphabets are no real variables.
    pub fn declaring(&self, declared: Vec<(Name, Set)>, alphabets: &[Name]) -> SortedWitness {
        let mut point = self.clone();
        point.variables.retain(|(name, _)| {
            !alphabets.contains(name) && !declared.iter().any(|(other, _)| other == name)
        });
        SortedWitness { declared, ..point }
    }

    /// The witness with a letter of each of these alphabets, which makes their names known.
    pub fn naming(mut self, alphabets: &[Name]) -> SortedWitness {
        for alphabet in alphabets {
            let letter = format!("first_letter_of_{alphabet}");
            self.declared
                .push((letter.as_str().into(), Set::Letters(alphabet.clone())));
            self.fields.insert(letter, 0.into());
        }
        self
    }

    /// The keys that belong to a net, a learning problem or the like.
    pub fn keys_of_expansion(&self) -> &'static [&'static str] {
        pinsker_evaluate::keys_among(|key| self.fields.contains_key(key))
    }

    /// The real variables, with no ranges, and the tables.
    pub fn domain(&self) -> Domain {
        let ranges = self
            .variables
            .iter()
            .map(|(name, _)| (name.clone(), Range::default()));
        Domain {
            ranges: ranges.collect(),
            declared: self.declared.clone(),
        }
    }

    pub fn is_problem(&self) -> bool {
        is_problem(&self.fields)
    }

    /// Refuses a random variable that is none of the columns, if the witness is of a table.
    pub fn ensure_has_columns(&self, expr: &Expr) -> Result<(), Error> {
        if self.columns.is_empty() {
            return Ok(());
        }
        let variables = random_variables([expr]).map_err(Error::new)?;
        match variables.iter().find(|name| !self.columns.contains(name)) {
            None => Ok(()),
            Some(name) => Err(Error::new(format!(
                "there is no column `{name}`; the observations have `{}`",
                self.columns.join("`, `")
            ))),
        }
    }

    /// The expression with the values of the variables and the generator in it.
    pub fn put_in(&self, expr: &Expr) -> Expr {
        let fixed = expr.substitute(&self.variables);
        match &self.generator {
            Some((_, specimen)) => specimen.put_in(&fixed),
            None => fixed,
        }
    }

    pub fn stored(&self) -> StoredWitness {
        StoredWitness::new(self.fields.clone(), &self.domain())
    }
}

fn is_problem(fields: &Map<String, Json>) -> bool {
    fields.get("train").is_some_and(Json::is_array)
}

/// The fields of a problem file, in which a witness has its variables as comments: `# t = "1/2"`.
fn problem_fields(text: &str) -> Result<Map<String, Json>, Error> {
    let mut fields = exact_toml(text)?;
    if let Some(key) = fields
        .keys()
        .find(|key| !WITNESS_KEYS.contains(&key.as_str()))
    {
        return Err(Error::new(format!(
            "`{key}` is no part of a witness; for a problem file, use --problem"
        )));
    }

    for comment in text.lines().filter_map(|line| line.strip_prefix("# ")) {
        for (name, value) in exact_toml(comment).unwrap_or_default() {
            if let Some(part) = fields.insert(name.clone(), value) {
                fields.insert(format!("{name}_"), part);
            }
        }
    }
    Ok(fields)
}
