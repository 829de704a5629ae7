//! The report on one generator, or on a family of them.
//!
//! A generator goes in. Each property is put to `decide` as a claim, or is read off the kernel's
//! expansions.

mod conjugate;
mod lemma3;
mod subadditivity;

pub(crate) use conjugate::Conjugate;

use crate::decide::{Best, Evidence, Options, Outcome, Verdict, best_constant, decide, number_of};
use crate::error::Error;
use crate::evaluate::interval::{Certified, Number, Value};
use crate::exact::{Rat, meter};
use crate::kernel::terms::Term;
use crate::kernel::{Extended, Region};
use crate::language::{
    Builtin, Divergence, Expr, GENERATOR_VARIABLE, Grammar, Range, Side, Statement,
};

/// A property of a generator: a formula, and its value unless it depends on parameters.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    pub formula: String,
    pub number: Option<Number>,
}

/// The sharp constant inf D_f/TV².
#[derive(Clone, Debug)]
pub(crate) enum Pinsker {
    /// It is 2 f''(1), the limit of the ratio as P tends to Q = (1/2, 1/2), for this reason.
    Local(Quantity, &'static str),
    Enclosed(Box<Best>),
}

/// All that [`check`] finds out about a generator. It prints as the `check` command does.
#[derive(Clone, Debug)]
pub struct GeneratorReport {
    pub(crate) statement: Statement,
    pub(crate) formula: String,
    /// f and its first three derivatives at 1, as far as they exist.
    pub(crate) at_one: Vec<Quantity>,
    /// f(0+) and f'(inf).
    pub(crate) limits: [Option<Quantity>; 2],
    pub(crate) standard_form: Option<String>,
    pub(crate) convex: Outcome,
    pub(crate) condition34: Outcome,
    pub(crate) sigma: Option<Quantity>,
    pub(crate) lemma3: Outcome,
    pub(crate) conjugate: Option<Conjugate>,
    pub(crate) pinsker: Option<Pinsker>,
    pub(crate) subadditive: Outcome,
    pub(crate) known_subadditive: Option<&'static str>,
}

impl GeneratorReport {
    /// Whether f is convex on (0, inf).
    pub fn convex(&self) -> &Outcome {
        &self.convex
    }

    /// Whether f satisfies condition (34).
    pub fn condition34(&self) -> &Outcome {
        &self.condition34
    }

    /// Whether the conclusion of Lemma 3 holds for every prior.
    pub fn lemma3(&self) -> &Outcome {
        &self.lemma3
    }

    /// Whether D_f is sub-additive on Bayes nets.
    pub fn subadditive(&self) -> &Outcome {
        &self.subadditive
    }

    /// f''(1).
    pub fn f2(&self) -> Option<&Number> {
        self.at_one.get(2)?.number.as_ref()
    }

    /// f'''(1).
    pub fn f3(&self) -> Option<&Number> {
        self.at_one.get(3)?.number.as_ref()
    }

    /// The limit of f at 0.
    pub fn f_at_0(&self) -> Option<&Number> {
        self.limits[0].as_ref()?.number.as_ref()
    }

    /// The limit of f(x)/x at infinity.
    pub fn slope_at_inf(&self) -> Option<&Number> {
        self.limits[1].as_ref()?.number.as_ref()
    }

    /// σ_f = 1/(2 sqrt(f''(1))), for a loss in [0, 1].
    pub fn sigma(&self) -> Option<&Number> {
        self.sigma.as_ref()?.number.as_ref()
    }

    /// The sharp constant inf D_f/TV².
    pub fn pinsker_constant(&self) -> Option<&Number> {
        match self.pinsker.as_ref()? {
            Pinsker::Local(quantity, _) => quantity.number.as_ref(),
            Pinsker::Enclosed(best) => Some(best.enclosure()),
        }
    }
}

/// Examines a generator: an expression in `x`, or the name of a divergence. For a family, pass a
/// [`Statement`] whose claim is the generator and whose domain has the parameters.
///
/// ```
/// use pinsker::{Options, Verdict, check};
///
/// let report = check("(x-1)*log(x)", &Options::default())?;
/// assert_eq!(report.condition34().verdict(), Verdict::Proved);
/// assert_eq!(report.pinsker_constant().unwrap().exact(), Some("4"));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn check(generator: impl Into<Statement>, options: &Options) -> Result<GeneratorReport, Error> {
    let statement = generator.into();
    options.run(|| examine(&statement, options))
}

fn examine(statement: &Statement, options: &Options) -> Result<GeneratorReport, Error> {
    let (domain, parser) = statement.parser()?;
    let generator = parser.generator(&statement.claim)?;
    if !generator.free_variables().is_empty()
        && generator.as_divergence() != generator
        && !generator.free_variables().contains(GENERATOR_VARIABLE)
    {
        return Err(Error::new(format!(
            "`{generator}` has only parameters; the variable of a generator takes no range"
        )));
    }
    let about = |claim: String| Statement {
        claim,
        ..statement.clone()
    };
    let mut condition34 = meter::time_share(2, || {
        decide(
            &about(format!("condition34({})", statement.claim)),
            None,
            options,
        )
    })?;
    let mut convex = meter::time_share(2, || {
        decide(
            &about(format!("convex({})", statement.claim)),
            None,
            options,
        )
    })?;
    // (34) includes convexity.
    if condition34.verdict() == Verdict::Proved && convex.verdict() != Verdict::Proved {
        convex = condition34.clone();
    }

    // A family whose formula is singular for some members, as ALPHA is, has no single term.
    let region = Region::new(&domain);
    let term = region.generator(&generator).ok();
    let digits = options.value_digits();
    let quantity = |term: &Term| Quantity {
        formula: term
            .factored(|factor| region.is_negative(factor))
            .to_string(),
        number: term
            .variables()
            .is_empty()
            .then(|| number_of(&term.into(), digits).ok())
            .flatten(),
    };
    let at_one = term
        .as_ref()
        .and_then(|term| region.derivatives(term, &Rat::ONE, 3).ok())
        .map_or(Vec::new(), |taylor| taylor.coefficients);
    let at_one = if term.is_none() {
        alpha_at_one(&region, &generator).unwrap_or_default()
    } else {
        at_one
    };
    let limits = Side::BOTH.map(|side| region.generator_limit(term.as_ref()?, side).ok());
    let limit = |limit: &Extended| match limit {
        Extended::Finite(value) => quantity(value),
        _ => {
            let value: Value<Certified> = Value::Infinite {
                positive: *limit == Extended::Infinity,
            };
            let number = Number::between(&value, &value, digits);
            Quantity {
                formula: number.to_string(),
                number: Some(number),
            }
        }
    };

    let zero_at_one = meter::time_share(4, || {
        decide(
            &about(format!(
                "{} == 0",
                formula(&region, &generator).at(Expr::integer(1))
            )),
            None,
            options,
        )
    });
    let is_named =
        generator.as_divergence() == generator && !generator.calls(|f| f.takes_generator());
    let zero_at_one = if is_named { None } else { Some(zero_at_one?) };
    // If f is not a generator at all, (34) says nothing about it.
    let obstacle = (zero_at_one
        .as_ref()
        .and_then(|outcome| failure(outcome, "f(1) is not 0")))
    .or_else(|| failure(&convex, "f is not convex"));
    let obstacle = obstacle.as_deref();
    let zero_at_one = zero_at_one.map_or(Verdict::Proved, |outcome| outcome.verdict());
    let failed_hypothesis = match &condition34.evidence {
        Evidence::Refuted(refutation) if refutation.is_of_hypothesis() => refutation
            .reason()
            .and_then(|reason| failure(&condition34, reason)),
        _ => None,
    };
    if let Some(reason) = obstacle.map(String::from).or(failed_hypothesis) {
        condition34.evidence = Evidence::NotApplicable(reason);
    } else if zero_at_one != Verdict::Proved && condition34.verdict() == Verdict::Proved {
        condition34.evidence = Evidence::unknown("it could not be shown that f(1) = 0");
    }

    let second = at_one.get(2);
    let curved = second.filter(|second| {
        region
            .sign(second)
            .is_ok_and(|signs| signs == crate::kernel::Signs::POSITIVE)
    });
    let divergence = generator.as_divergence();
    // The claims that follow use built-in names, which the user's abbreviations must not hide.
    let expanded = about("0 <= 1".into()).parse()?.text();
    let skipped = |what: &str, reason: &str| Outcome {
        statement: about(what.into()),
        evidence: Evidence::unknown(reason),
        ..convex.clone()
    };
    // As P tends to Q = (1/2, 1/2), D_f/TV² tends to 2 f''(1). So a lower bound with that constant
    // is sharp.
    let pinsker = match second {
        _ if obstacle.is_some() => None,
        Some(second) if condition34.verdict() == Verdict::Proved => Some(Pinsker::Local(
            quantity(&second.scaled(&2.into())),
            "by (34) and Gilardoni's theorem",
        )),
        Some(second) if second.is_empty() && convex.verdict() == Verdict::Proved => {
            Some(Pinsker::Local(quantity(second), "since f''(1) = 0"))
        }
        _ if !domain.0.is_empty() || zero_at_one != Verdict::Proved => None,
        _ => {
            let best = meter::time_share(1, || {
                best_constant(
                    &Statement::new(format!("{divergence} >= c*TV^2")),
                    "c",
                    options,
                )
            })?;
            let proves_local = |second: &&Term| {
                let value = best
                    .proved()
                    .and_then(|(value, _)| Grammar::new([]).expression(value).ok());
                value.is_some_and(|value| {
                    region
                        .lower(&value)
                        .is_ok_and(|c| c == second.scaled(&2.into()))
                })
            };
            Some(match second.filter(proves_local) {
                Some(second) => Pinsker::Local(
                    quantity(&second.scaled(&2.into())),
                    "by a direct proof, without (34)",
                ),
                None => Pinsker::Enclosed(Box::new(best)),
            })
        }
    };
    let curved = curved.filter(|_| obstacle.is_none());
    let x = Term::var(&GENERATOR_VARIABLE.into());
    let standard = |(term, slope): (&Term, &Term)| {
        Some((term - slope.times(&(x - Term::one())).ok()?).to_string())
    };
    Ok(GeneratorReport {
        statement: statement.clone(),
        formula: formula(&region, &generator).to_string(),
        standard_form: term
            .as_ref()
            .zip(
                at_one
                    .get(1)
                    .filter(|slope| !slope.is_empty() && obstacle.is_none()),
            )
            .and_then(standard),
        sigma: curved
            .and_then(|second| region.power(second, &-Rat::HALF).ok())
            .map(|root| quantity(&root.scaled(&Rat::HALF))),
        lemma3: match curved {
            Some(_) if domain.range("gap").is_some() => {
                skipped("Lemma 3", "the parameter `gap` hides the gap; rename it")
            }
            Some(second) => lemma3::examine(&expanded, &generator, second, options)?,
            None => skipped("Lemma 3", obstacle.unwrap_or("σ_f needs f''(1) > 0")),
        },
        subadditive: match obstacle {
            None => {
                let claim = format!("{divergence} <= families({divergence})");
                subadditivity::examine(&Statement { claim, ..expanded }, options)?
            }
            Some(reason) => skipped("sub-additivity", reason),
        },
        known_subadditive: term
            .as_ref()
            .filter(|_| obstacle.is_none())
            .and_then(|term| subadditivity::known_theorem(&region, term, &at_one)),
        conjugate: term
            .as_ref()
            .filter(|_| obstacle.is_none())
            .and_then(|term| Conjugate::of(&region, term, &at_one, &limits)),
        limits: limits.map(|found| found.as_ref().map(limit)),
        at_one: at_one.iter().map(quantity).collect(),
        pinsker,
        convex,
        condition34,
    })
}

/// `what` fails, if the outcome is a refutation. In a family that is known of one member only, so
/// it is named.
fn failure(outcome: &Outcome, what: &str) -> Option<String> {
    let member = outcome.witness()?.member();
    Some(if member.is_empty() {
        what.to_owned()
    } else {
        format!("for {member}, {what}")
    })
}

/// The formula in `x`. That of a named family is the one for its ordinary members.
fn formula(region: &Region, generator: &Expr) -> Expr {
    region
        .formula_of(generator)
        .unwrap_or_else(|_| match generator.as_call() {
            Some((Builtin::Divergence(named), arguments)) => {
                named.generator(arguments.first(), None)
            }
            _ => generator.clone(),
        })
}

/// The derivatives at 1 of `ALPHA(a)` are polynomials in a, which hold at a = 0 and 1 by
/// continuity.
fn alpha_at_one(region: &Region, generator: &Expr) -> Option<Vec<Term>> {
    let (Builtin::Divergence(Divergence::Alpha), [order]) = generator.as_call()? else {
        return None;
    };
    // They are worked out for an order above 1, where the formula is regular.
    let (name, ordinary) = ("a".into(), Range::open(Some(Rat::ONE), None));
    let generic = Region::default().with_variable(&name, ordinary);
    let term = generic
        .generator(&Expr::divergence(Divergence::Alpha, [Expr::var(&name)]))
        .ok()?;
    let values = [(name, region.lower(order).ok()?)];
    generic
        .derivatives(&term, &Rat::ONE, 3)
        .ok()?
        .coefficients
        .iter()
        .map(|value| region.substitute_checked(value, &values).ok())
        .collect()
}
