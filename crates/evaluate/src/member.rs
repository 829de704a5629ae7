//! One member of a family of generators, and what refutes its convexity or condition (34).

use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Parsed, Relation,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Region, singular_where_zero};
use rug::Rational;

use crate::evaluator::{Evaluator, Finding, Violation};
use crate::generator::formula_of;
use crate::interval::{from_rug, to_rug};
use crate::refutation::Refutation;
use crate::tables::Instance;
use crate::witness::Witness;

/// A generator with a value for each parameter, and the tests that may refute a claim about it.
pub struct FamilyMember {
    /// `convex(G)` or `condition34(G)`, for the whole family.
    statement: Arc<Parsed>,
    parameters: Witness,
    formula: Expr,
    /// The generator and its formal second derivative, if the kernel can see that it is defined.
    symbolic: Option<(Term, Term)>,
    midpoint: Option<Evaluator>,
    /// The inequality of (34), and the point at which its bracket is 0.
    inequality_34: Option<(Evaluator, Expr)>,
}

impl FamilyMember {
    /// Whether these values of the parameters are in the domain, and certainly meet the hypotheses.
    pub fn exists(statement: &Parsed, values: &[Rational]) -> Result<bool, Error> {
        let always = Comparison::new(Expr::integer(0), Relation::AtMost, Expr::integer(1));
        let evaluator = Evaluator::new(&always, &statement.given, &statement.domain)?;
        Ok(matches!(
            evaluator.find(&Instance::point(values.to_vec())),
            Ok(Finding::Holds { .. })
        ))
    }

    /// `None` unless the statement is about a generator, and the member `exists`.
    pub fn new(statement: &Parsed, values: &[Rational]) -> Result<Option<FamilyMember>, Error> {
        let (Claim::Convex(generator) | Claim::Condition34(generator)) = &statement.claim else {
            return Ok(None);
        };
        if !meter::aside(|| FamilyMember::exists(statement, values))? {
            return Ok(None);
        }

        let fixed = |(name, value): (Name, &Rational)| (name, Expr::rational(&from_rug(value)));
        let formula = formula_of(&generator.substitute(&Vec::from_iter(
            statement.domain.names().zip(values).map(fixed),
        )))?;

        let second = |term: &Term| {
            term.derivative(GENERATOR_VARIABLE)
                .ok()?
                .derivative(GENERATOR_VARIABLE)
                .ok()
        };
        let symbolic = Region::default()
            .generator(&formula)
            .ok()
            .and_then(|term| Some((term.clone(), second(&term)?)));

        let is_of_34 = matches!(statement.claim, Claim::Condition34(_));
        Ok(Some(FamilyMember {
            statement: Arc::new(statement.clone()),
            parameters: Instance::point(values.to_vec()).witness(&statement.domain),
            midpoint: midpoint(&formula),
            inequality_34: symbolic
                .as_ref()
                .filter(|_| is_of_34)
                .and_then(|(term, second)| inequality_34(term, second)),
            formula,
            symbolic,
        }))
    }

    pub fn formula(&self) -> &Expr {
        &self.formula
    }

    pub fn symbolic(&self) -> Option<&(Term, Term)> {
        self.symbolic.as_ref()
    }

    /// `f((x+y)/2) <= (f(x)+f(y))/2`, which every convex f satisfies.
    pub fn midpoint(&self) -> Option<&Evaluator> {
        self.midpoint.as_ref()
    }

    /// The inequality of (34) where its bracket is positive, and the root of the bracket. `None`
    /// unless the claim is (34).
    pub fn inequality_34(&self) -> Option<&(Evaluator, Expr)> {
        self.inequality_34.as_ref()
    }

    /// A refutation of the whole family. `None` unless the violation is of `midpoint` or of
    /// `inequality_34`.
    pub fn refutation(&self, violation: &Violation, digits: usize) -> Option<Refutation> {
        let chord = self
            .midpoint()
            .filter(|evaluator| evaluator.has_found(violation));
        let evaluator = chord.or(self
            .inequality_34()
            .map(|(evaluator, _)| evaluator)
            .filter(|evaluator| evaluator.has_found(violation)))?;
        let reason = match chord {
            Some(_) => {
                format!(
                    "f is above its chord midway between x and {}, so it is not convex",
                    self.parameters.key("y")
                )
            }
            None => "the bracket in (34) is positive, and f''(x) times its cube is below 27 f''(1)"
                .into(),
        };

        let refutation = Refutation::new(evaluator, violation, digits);
        Some(Refutation {
            sides: refutation.sides,
            ..self.of_family(&refutation.witness, reason, chord.is_some())
        })
    }

    /// A refutation of (34), if that is the claim, and the kernel's exact expansions show that the
    /// generator fails one of its hypotheses at `point`.
    pub fn missing_hypothesis(&self, point: &Rat) -> Option<Refutation> {
        let is_of_34 = matches!(self.statement.claim, Claim::Condition34(_));
        let (term, _) = self
            .symbolic
            .as_ref()
            .filter(|_| is_of_34 && point.is_positive())?;
        let derivatives = |order| Region::default().derivatives(term, point, order).ok();
        let is_one = *point == Rat::ONE;

        // (34) needs f''(1) > 0. Only a coefficient that is identically 0 counts against it.
        let is_flat = is_one
            && derivatives(2)
                .is_some_and(|taylor| taylor.coefficients.get(2).is_some_and(Term::is_empty));
        let reason = if is_flat {
            "f''(1) = 0".into()
        } else {
            // (34) needs three derivatives at 1, and two everywhere else.
            let existing = derivatives(if is_one { 3 } else { 2 })
                .filter(|taylor| taylor.broken)?
                .coefficients
                .len();
            format!("f{}({point}) does not exist", "'".repeat(existing))
        };

        let place =
            Instance::point(vec![to_rug(point)]).witness(&Domain::positive(&[GENERATOR_VARIABLE]));
        Some(self.of_family(&place, reason, true))
    }

    fn of_family(&self, point: &Witness, reason: String, is_of_hypothesis: bool) -> Refutation {
        let (statement, witness) = (self.statement.clone(), self.parameters.at(point));
        Refutation {
            statement,
            witness,
            sides: None,
            reason: Some(reason),
            is_of_hypothesis,
        }
    }
}

fn midpoint(formula: &Expr) -> Option<Evaluator> {
    let (x, y, two) = (Expr::var("x"), Expr::var("y"), Expr::integer(2));
    let middle = formula.at((x + y.clone()) / two.clone());
    let chord = (formula.clone() + formula.at(y)) / two;
    Evaluator::new(
        &Comparison::new(middle, Relation::AtMost, chord),
        &[],
        &Domain::positive(&["x", "y"]),
    )
    .ok()
}

/// The test f''(x) B³ ≥ 27 f''(1) where B = 3 - (x-1) f'''(1)/f''(1) is positive, and the root of
/// B.
fn inequality_34(generator: &Term, second: &Term) -> Option<(Evaluator, Expr)> {
    // Without a third derivative at 1 there is no inequality; see `missing_hypothesis`.
    let [_, _, f2, f3] = &Region::default()
        .derivatives(generator, &Rat::ONE, 3)
        .ok()?
        .coefficients[..]
    else {
        return None;
    };

    let (f2, f3, x) = (Expr::from(f2), Expr::from(f3), Expr::var("x"));
    let bracket = Expr::integer(3) - (x - Expr::integer(1)) * (f3.clone() / f2.clone());
    let product = Expr::from(second) * bracket.clone().pow(Expr::integer(3));
    let claim = Comparison::new(product, Relation::AtLeast, Expr::integer(27) * f2.clone());
    let given = [
        Comparison::new(bracket, Relation::Above, Expr::integer(0)),
        smooth_at_x(second),
    ];

    // The root of the bracket. Near it the left side tends to 0, unless f'' grows.
    let root = Expr::integer(1) + Expr::integer(3) * f2 / f3;
    Some((
        Evaluator::new(&claim, &given, &Domain::positive(&["x"])).ok()?,
        root,
    ))
}

/// The hypothesis that `x` is not a joint, so that a formal derivative is the true one there.
pub fn smooth_at_x(term: &Term) -> Comparison {
    let factors = singular_where_zero(term, GENERATOR_VARIABLE)
        .into_iter()
        .filter(|(term, _)| term.summands().len() > 1);
    // The product of their squares is positive exactly where none of them is 0.
    let product = factors
        .map(|(term, _)| Expr::from(&term).pow(Expr::integer(2)))
        .fold(Expr::integer(1), |a, b| a * b);
    Comparison::new(product, Relation::Above, Expr::integer(0))
}
