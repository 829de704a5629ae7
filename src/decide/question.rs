//! Reads an expression that is to be evaluated, with the names that a witness gives it.

use pinsker_error::Error;
use pinsker_evaluate::interval::Number;
use pinsker_evaluate::names;
use pinsker_evaluate::{Evaluator, Finding, Instance, StoredWitness};
use pinsker_kernel::language::{
    Builtin, Domain, Expr, Function, Law, LawTerm, Name, Object, Set, Setting, Statement,
    is_channel_name, is_law_name,
};
use serde_json::Value as Json;

use super::at::{At, SortedWitness};
use super::evaluate::value_of;
use super::inference::{Readings, Role};
use super::options::Options;
use crate::notation::{self, Parser, ensure_no_entropy_of_two_laws};

/// Evaluates an expression.
///
/// ```
/// use pinsker::{At, Options, eval};
///
/// let (p, q) = ("1/2,1/2".parse()?, "1/4,3/4".parse()?);
/// assert_eq!(eval("CHI2", At::Pair(&p, &q), &Options::default())?.exact(), Some("1/3"));
/// assert_eq!(eval("log(2)", At::Nothing, &Options::default().digits(5))?.to_string(), "0.69314…");
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn eval(expression: &str, at: At, options: &Options) -> Result<Number, Error> {
    let question = Question {
        text: expression,
        domain: "",
        definitions: &[],
    };
    read_and_evaluate(question, at, options).map(|(.., number)| number)
}

/// An expression, with the declarations and the abbreviations that it may use.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub text: &'a str,
    pub domain: &'a str,
    pub definitions: &'a [&'a str],
}

/// The expression as it was read, its parser, and its value.
type Evaluated = (Expr, Parser, Number);

pub(crate) fn read_and_evaluate(
    question: Question,
    at: At,
    options: &Options,
) -> Result<Evaluated, Error> {
    options.run(|| {
        let point = SortedWitness::read(at)?;
        let (domain, _) = notation::parser(&Statement::new("").domain(question.domain))?;
        match point {
            Some(point) if domain == Domain::default() => {
                at_undeclared_witness(question, at, &point, options)
            }
            Some(point) => {
                let point = declared_by(question.domain, &point)?;
                at_witness(question.read(at, Some(&point))?, at, &point, options)
            }
            None if domain == Domain::default() => without_witness(question, at, options),
            None => Err(Error::new(
                "declarations need a witness that gives their values, as with --at",
            )),
        }
    })
}

impl Question<'_> {
    fn read(self, at: At, point: Option<&SortedWitness>) -> Result<(Expr, Parser), Error> {
        let mut parser = match point {
            Some(point) => {
                let generator = point.generator.as_ref().map(|(name, _)| name);
                Parser::of(&point.domain())
                    .with_generator(generator)
                    .with_columns(point.columns.clone())
            }
            None => Parser::default(),
        };
        if matches!(at, At::Problem(_)) || point.is_some_and(SortedWitness::is_problem) {
            parser.setting = Setting::of(Object::Problem);
        }

        let domain = point.map(SortedWitness::domain).unwrap_or_default();
        let expr = notation::lone_expression(self.text, self.definitions, &domain, &mut parser)?;
        Ok((expr, parser))
    }
}

fn without_witness(question: Question, at: At, options: &Options) -> Result<Evaluated, Error> {
    let (expr, parser) = question.read(at, None)?;
    ensure_no_entropy_of_two_laws(question.text, &expr)?;

    let number = match at {
        At::One(law, masses) if !expr.has_forms() => {
            ensure_only_about(law, &expr)?;
            value_of(&expr, At::Pair(masses, masses), None, options)?
        }
        _ => value_of(&expr, at, None, options)?,
    };
    Ok((expr, parser, number))
}

fn at_witness(
    (expr, parser): (Expr, Parser),
    at: At,
    point: &SortedWitness,
    options: &Options,
) -> Result<Evaluated, Error> {
    point.ensure_has_columns(&expr)?;
    let number = value_of(&point.put_in(&expr), at, Some(point), options)?;
    Ok((expr, parser, number))
}

/// The witness under these declarations, if its real variables meet them.
fn declared_by(declarations: &str, point: &SortedWitness) -> Result<SortedWitness, Error> {
    let mut statement = notation::parse(&Statement::new("0 <= 1").domain(declarations))?;
    let domain = &mut statement.domain;

    // A range on `g` is that of the function, if the witness has one.
    if let Some(range) = domain.range("g").cloned()
        && point.fields.get("g").is_some_and(Json::is_array)
    {
        domain.ranges.retain(|(name, _)| **name != *"g");
        domain
            .declared
            .push(("g".into(), Set::Functions(vec!["".into()], range)));
    }

    let (reals, stored) = (
        Domain::of_reals(domain.ranges.clone()),
        StoredWitness::new(point.fields.clone(), domain),
    );
    let values = reals
        .names()
        .map(|name| stored.variable(&name))
        .collect::<Result<_, _>>()?;
    let evaluator = Evaluator::new(&statement.claim.links()[0], &statement.given, &reals)?;
    if !matches!(
        evaluator.find(&Instance::point(values))?,
        Finding::Holds { .. }
    ) {
        return Err(Error::new("the witness is outside the domain"));
    }

    let declared = statement.domain.declared;
    let alphabets = Vec::from_iter(declared.iter().flat_map(|(_, set)| set.alphabets()));
    Ok(point.declaring(declared, &alphabets))
}

/// The keys are those of the short forms, if the expression can be read so. Otherwise their numbers
/// and their uses say what they are.
fn at_undeclared_witness(
    question: Question,
    at: At,
    point: &SortedWitness,
    options: &Options,
) -> Result<Evaluated, Error> {
    let texts = [&[question.text], question.definitions].concat();
    let readings = Readings::of(&point.fields, &texts, point.keys_of_expansion());

    let is_short_form = |name: &Name| is_law_name(name) || is_channel_name(name) || **name == *"g";
    let mut failure = None;
    if readings.tables().all(is_short_form) {
        let read = question.read(at, Some(point));
        let is_read = read.is_ok();
        match read.and_then(|read| at_witness(read, at, point, options)) {
            Err(error) if !readings.is_empty() => failure = is_read.then_some(error),
            result => return result,
        }
    }

    let mut candidates = Vec::new();
    let mut misreading = None;
    for reading in readings.all() {
        let (mut declared, mut alphabets) = (Vec::new(), Vec::new());
        for (name, role) in reading {
            match role {
                Role::Number => {}
                Role::Alphabet => alphabets.push(name),
                Role::Member(set) => declared.push((name, set)),
            }
        }

        let point = point.declaring(declared, &alphabets).naming(&alphabets);
        match question.read(at, Some(&point)) {
            Ok(read) => {
                // `H` of a number is read as `h`, so a reading in which that is a law comes first.
                let calls = read.0.descendants().filter_map(Expr::as_call);
                let binary_entropies = calls
                    .filter(|(name, _)| *name == Function::BinaryEntropy.into())
                    .count();
                candidates.push((binary_entropies, read, point));
                if binary_entropies == 0 {
                    break;
                }
            }
            Err(error) => misreading = misreading.or(Some(error)),
        }
    }

    match candidates
        .into_iter()
        .min_by_key(|(binary_entropies, ..)| *binary_entropies)
    {
        Some((_, read, point)) => match at_witness(read, at, &point, options) {
            Err(error) if !matches!(error, Error::Undefined { .. }) => {
                Err(failure.unwrap_or(error))
            }
            result => result,
        },
        None => Err(failure.or(misreading).expect("there is a reading")),
    }
}

/// Refuses an expression that needs the other law of the pair.
fn ensure_only_about(law: Law, expr: &Expr) -> Result<(), Error> {
    let (other, flag, of_other) = if law == Law::P {
        ("Q", "--q", &[names::MASS_UNDER_Q, names::LEAST_MASS][..])
    } else {
        ("P", "--p", &[names::MASS_UNDER_P][..])
    };
    let is_of_other =
        |name: Builtin| matches!(name, Builtin::Quantity(quantity) if of_other.contains(&quantity));
    let explicit = expr.with_explicit_laws();
    if explicit.laws().contains(&LawTerm::named(other)) || expr.calls(is_of_other) {
        return Err(Error::new(format!(
            "the expression needs the law {other} too; give it with {flag}"
        )));
    }
    Ok(())
}
