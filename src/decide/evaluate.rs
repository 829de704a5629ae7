//! The value of an expression, to any number of digits.

use pinsker_error::Error;
use pinsker_evaluate::divergence::{Distribution, MergedLetters};
use pinsker_evaluate::interval::{Certified, Fault, Number, Real, Value, to_rug};
use pinsker_evaluate::{
    Evaluator, Finding, Formula, Instance, LocatedFault, StoredWitness, quick_value,
};
use pinsker_kernel::Region;
use pinsker_kernel::exact::{Exhausted, Rat, meter};
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Domain, Expr, Function, Law, LawTerm, Name, Object, Parsed,
    Quantity, Relation, Set, Setting, Statement, check_scopes, is_channel_name, is_law_name,
};
use serde_json::{Map, Value as Json};

use super::at::{At, SortedWitness};
use super::decision::Decision;
use super::inference::{Readings, Role};
use super::options::Options;
use super::validate;
use crate::budget::HALF;
use crate::notation::{self, Parser, ensure_no_entropy_of_two_laws};

/// The work allowed for showing that a constant is exactly rational.
const SIMPLIFYING: u64 = 200_000;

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
        Some((_, read, point)) => {
            at_witness(read, at, &point, options).map_err(|error| failure.unwrap_or(error))
        }
        None => Err(failure.or(misreading).expect("there is a reading")),
    }
}

/// Refuses an expression that needs the other law of the pair.
fn ensure_only_about(law: Law, expr: &Expr) -> Result<(), Error> {
    let (other, flag, of_other) = if law == Law::P {
        ("Q", "--q", &[Quantity::MassUnderQ, Quantity::LeastMass][..])
    } else {
        ("P", "--p", &[Quantity::MassUnderP][..])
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

/// The value of `expr` at `at`. `point` is the witness that `at` names, if it names one.
fn value_of(
    expr: &Expr,
    at: At,
    point: Option<&SortedWitness>,
    options: &Options,
) -> Result<Number, Error> {
    let realigned = match at {
        At::Pair(p, q) if !p.is_aligned_with(q) => Some(p.align(q)?),
        _ => None,
    };
    let at = realigned.as_ref().map_or(at, |[p, q]| At::Pair(p, q));

    // `at` must give a value to each name in the expression.
    let claim = Claim::Compare(Comparison::new(expr.clone(), Relation::Equal, expr.clone()));
    let parsed = Parsed {
        claim,
        domain: Domain {
            ranges: Vec::new(),
            ..point.map(SortedWitness::domain).unwrap_or_default()
        },
        given: Vec::new(),
    };
    let mut has_instance = false;
    match (expr.setting().main_object(), at) {
        (None, _) => return number_of(expr, options.value_digits()),
        (Some(Object::Declared), At::Problem(_)) => {
            let layout = Formula::new(expr, &[])?.layout()?;
            if layout.names().next().is_some()
                || layout.expansion.is_some_and(|name| name != "sample")
            {
                return Err(Error::new(
                    "a problem file has no tables but those of the learning setting",
                ));
            }
        }
        (Some(Object::Several | Object::Variables | Object::Function | Object::Declared), _)
        | (_, At::Json(_) | At::JsonFile(_) | At::Observations(_)) => {
            parsed.check().map_err(|(_, cause)| Error::new(cause))?;
            has_instance = true;
        }
        (Some(Object::Laws), At::Pair(..)) => {}
        (Some(Object::Laws | Object::Problem), At::Problem(_)) => {
            check_scopes(expr, Setting::of(Object::Problem)).map_err(Error::new)?
        }
        (Some(Object::Laws), _) => {
            return Err(Error::new(
                "a divergence needs the two distributions P and Q",
            ));
        }
        (Some(Object::Problem), _) => {
            return Err(Error::new(
                "the names of a learning problem need a problem file",
            ));
        }
        (Some(_), _) => {
            return Err(Error::new(
                "the names of nets, trajectories and SGLD need a witness, as with --at",
            ));
        }
    }

    // The divergences are checked as they would be in a claim.
    let decision = Decision {
        parsed: &parsed,
        options,
    };
    let unproved = HALF.of_work_and_time(|| validate::divergences(&decision))?;
    if let Some(unproved) = unproved
        && unproved.affects_value
    {
        return Err(Error::new(unproved.reason));
    }

    let digits = options.value_digits();
    let quick = match at {
        At::Pair(p, q) if !expr.has_forms() => quick_value(expr, [p, q], digits),
        _ => None,
    };
    if let Some(number) = &quick
        && number.is_accurate()
    {
        return Ok(number.clone());
    }

    let formula = Formula::under(expr, &parsed.domain)?;
    let instance = if has_instance {
        Some(instance_of(&formula, at, point)?)
    } else {
        None
    };
    if let Some(instance) = &instance {
        formula.ensure_affordable_at(instance)?;
    }
    let go_on = || meter::remaining() > 0;
    let number = match at {
        _ if let Some(instance) = &instance => formula.number(instance, digits, go_on),
        At::Problem(problem) => {
            let exhausted = LocatedFault {
                fault: Fault::Undecided,
                place: expr.clone(),
            };
            formula.refined(digits, go_on, || {
                formula.on_problem(&[], &problem.laws().map_err(|_| exhausted.clone())?)
            })
        }
        At::Pair(p, q) => {
            let letters = MergedLetters::new([p, q]);
            formula.refined(digits, go_on, || formula.on_letters(&letters))
        }
        At::Nothing | At::One(..) | At::Json(_) | At::JsonFile(_) | At::Observations(_) => {
            unreachable!("a constant or an instance has been evaluated")
        }
    };

    // When the time runs out, a wide enclosure is better than none.
    match (number, quick) {
        (Ok(number), _) | (Err(_), Some(number)) => Ok(number),
        (Err(located), None) => Err(failure(located)),
    }
}

/// The instance at which an expression in several laws, or in random variables, is evaluated.
fn instance_of(
    formula: &Formula,
    at: At,
    point: Option<&SortedWitness>,
) -> Result<Instance<Certified>, Error> {
    let listed = |law: &Distribution| law.masses().iter().map(ToString::to_string).collect();
    let fields = match at {
        At::Pair(p, q) => Map::from_iter([("P".into(), listed(p)), ("Q".into(), listed(q))]),
        At::One(Law::P, p) => Map::from_iter([("P".into(), listed(p))]),
        At::One(_, q) => Map::from_iter([("Q".into(), listed(q))]),
        _ => Map::new(),
    };
    let stored = match point {
        Some(point) => point.stored(),
        None => StoredWitness::new(fields, &Domain::default()),
    };

    let hint = "laws other than P and Q, channels, g and random variables are given as in a \
                witness, with --at";
    match Instance::read_parts(&stored, &formula.layout()?) {
        Ok(instance) => Ok(instance.map(Certified::rational)),
        Err(error) if point.is_some() => Err(error),
        Err(error) => Err(Error::new(format!("{error}; {hint}"))),
    }
}

fn failure(located: LocatedFault) -> Error {
    if located.fault == Fault::Undecided && meter::remaining() == 0 {
        Exhausted.into()
    } else if located.fault == Fault::Undecided
        && let Ok(law @ (LawTerm::Power(..) | LawTerm::Product(_))) = LawTerm::of(&located.place)
    {
        Error::new(format!(
            "`{law}` is beyond the limit of 65,536 letters or types"
        ))
    } else {
        located.into()
    }
}

/// The value of a constant. No precision shows that `log(4)-2*log(2)` is 0, but its normal form
/// does.
pub(crate) fn number_of(expr: &Expr, digits: usize) -> Result<Number, Error> {
    let go_on = || meter::remaining() > 0;
    let evaluate = |expr: &Expr| {
        let number = Formula::new(expr, &[])?.number(&Instance::point(Vec::new()), digits, go_on);
        number.map_err(failure)
    };

    let Ok(term) = meter::within(SIMPLIFYING, None, || Region::default().lower(expr)) else {
        return evaluate(expr);
    };
    let exact = match term.as_rat() {
        None if term.vanishes() == Ok(true) => Some(Rat::ZERO),
        rational => rational,
    };
    match exact {
        Some(value) => {
            let value = Value::Finite(Certified::Exact(to_rug(&value)));
            Ok(Number::between(&value, &value, digits))
        }
        // The normal form may avoid an operation whose domain no precision can decide.
        None => evaluate(expr).or_else(|_| evaluate(&Expr::from(&term))),
    }
}
