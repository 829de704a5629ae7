//! A statement about every generator or every real function, at formulas that are put for those.

use pinsker_kernel::Proved;
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, Form, Function, GENERATOR_VARIABLE, Grammar, Kind, Link, Name,
    Operator, Parsed, Range, Relation, Set,
};

use crate::specimens::{SPECIMENS, Specimen};

/// The formulas in `x` that are put for a real function: convex, concave, rising and falling ones.
const FORMULAS: [&str; 11] = [
    "x^2/2",
    "x^2",
    "exp(x)-1-x",
    "x^2/16",
    "x",
    "0",
    "1-exp(-x)",
    "-x",
    "exp(x)",
    "x^3",
    "1/(1+x^2)",
];

/// What stands for the generator variable and for each real function.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub generator: Option<&'static Specimen>,
    pub functions: Vec<(Name, Expr)>,
}

/// A special case. What refutes it refutes the general statement.
pub struct Case {
    pub(crate) general: Parsed,
    pub(crate) choices: Choices,
    statement: Parsed,
}

/// The real functions that a statement declares, each with its domain and its range.
pub fn real_functions(statement: &Parsed) -> Vec<(&Name, &Range, &Range)> {
    let mut functions = Vec::new();
    for (name, set) in &statement.domain.declared {
        if let Set::RealFunctions(over, values) = set {
            functions.push((name, over, values));
        }
    }
    functions
}

impl Choices {
    /// The choices at which a statement is tested. There are none if it needs no formula.
    pub fn all_for(statement: &Parsed) -> Vec<Choices> {
        let (functions, has_generator) =
            (real_functions(statement), statement.generator().is_some());
        let count = match (has_generator, functions.is_empty()) {
            (false, true) => 0,
            (true, true) => SPECIMENS.len(),
            (false, false) => FORMULAS.len() * functions.len().min(3),
            (true, false) => 2 * SPECIMENS.len(),
        };

        // Later rounds pair the formulas in other ways.
        let grammar = Grammar::new([GENERATOR_VARIABLE.into()]);
        let mut all = Vec::new();
        for index in 0..count {
            let mut choices = Choices {
                generator: has_generator.then(|| &SPECIMENS[index % SPECIMENS.len()]),
                functions: Vec::new(),
            };
            for (place, (name, ..)) in functions.iter().enumerate() {
                let text = FORMULAS[(index + place * (index / FORMULAS.len())) % FORMULAS.len()];
                let formula = grammar.expression(text).expect("the table is well formed");
                choices.functions.push(((*name).clone(), formula));
            }
            all.push(choices);
        }
        all
    }
}

impl Case {
    /// `None` unless each formula is in its set, and the generator meets what is asked of it.
    ///
    /// No enclosure can show that a formula is convex. So `prove` is asked for each hypothesis that
    /// is about the formulas and real variables alone. One that it proves for all values of those
    /// variables is left out.
    pub fn new(
        general: &Parsed,
        choices: Choices,
        prove: &dyn Fn(&Parsed) -> Option<Proved>,
    ) -> Option<Case> {
        let is_proved = |claim: Claim, domain: Domain| {
            let wanted = Parsed {
                claim,
                domain,
                given: Vec::new(),
            };
            prove(&wanted).is_some_and(|proved| *proved.statement() == wanted)
        };
        let mut statement = match choices.generator {
            Some(specimen) => specimen.case_of(general)?,
            None => general.generator().is_none().then(|| general.clone())?,
        };

        for (name, over, values) in real_functions(general) {
            let (_, formula) = choices.functions.iter().find(|(other, _)| other == name)?;
            let domain = Domain::of_reals(vec![(GENERATOR_VARIABLE.into(), over.clone())]);
            // A formula that is proved to be below itself plus 1 is defined and finite.
            let is_finite = Comparison::new(
                formula.clone(),
                Relation::Below,
                formula.clone() + Expr::integer(1),
            );
            for claim in [is_finite].into_iter().chain(within(formula, values)) {
                is_proved(Claim::Compare(claim), domain.clone()).then_some(())?;
            }

            let put = |comparison: &Comparison| {
                comparison.map(|side| with_formula(side, name, over, formula))
            };
            statement.claim = Claim::of_links(statement.claim.links().iter().map(put).collect());
            statement.given = statement.given.iter().map(put).collect();
            statement.domain.declared.retain(|(other, _)| other != name);
        }

        if !choices.functions.is_empty() {
            let domain = statement.domain.clone();
            statement.given.retain(|hypothesis| {
                let mut reals = domain.ranges.clone();
                reals.retain(|(name, _)| hypothesis.sides().iter().any(|side| side.mentions(name)));
                !(is_sentence(hypothesis, &domain)
                    && is_proved(Claim::Compare(hypothesis.clone()), Domain::of_reals(reals)))
            });
        }
        Some(Case {
            general: general.clone(),
            choices,
            statement,
        })
    }

    pub fn statement(&self) -> &Parsed {
        &self.statement
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }
}

/// Whether the hypothesis has no table or letter, and always has a value: each side is a literal,
/// or is a binder over reals, which skips the points with none.
fn is_sentence(hypothesis: &Comparison, domain: &Domain) -> bool {
    let has_value = |side: &Expr| match side.as_binder() {
        Some((_, items, _)) => items.iter().any(Expr::is_infinite_range),
        None => matches!(side.kind(), Kind::Number(_)),
    };
    let is_closed = |side: &Expr| {
        let has_alphabet = |part: &Expr| match part.kind() {
            Kind::Form(Form::Member(_, set), _) => !matches!(set, Some(Set::Reals(_))),
            _ => false,
        };
        let mut names = domain.declared_names();
        !names.any(|name| side.mentions(&name)) && !side.descendants().any(has_alphabet)
    };
    hypothesis
        .sides()
        .into_iter()
        .all(|side| has_value(side) && is_closed(side))
}

fn within(term: &Expr, range: &Range) -> Vec<Comparison> {
    let mut conditions = Vec::new();
    for (end, weak, strict) in [
        (&range.lo, Relation::AtLeast, Relation::Above),
        (&range.hi, Relation::AtMost, Relation::Below),
    ] {
        if let Some(end) = end {
            let relation = if end.closed { weak } else { strict };
            conditions.push(Comparison::new(
                term.clone(),
                relation,
                Expr::rational(&end.value),
            ));
        }
    }
    conditions
}

/// A term that is made of such parts alone is a real number everywhere.
fn is_polynomial_part(part: &Expr) -> bool {
    match part.kind() {
        Kind::Neg(_) | Kind::Binary(Operator::Add | Operator::Sub | Operator::Mul, ..) => true,
        Kind::Number(_) | Kind::Var(_) => true,
        Kind::Binary(Operator::Div, _, divisor) => {
            matches!(divisor.kind(), Kind::Number(value) if !value.is_zero())
        }
        Kind::Binary(Operator::Pow, _, exponent) => *exponent == Expr::integer(2),
        _ => part.as_named().is_some_and(|name| **name != *"inf"),
    }
}

/// Outside its domain, the function is in error, as the root of a negative number is. Where
/// its argument has no value it has none, even if the formula ignores the argument.
fn with_formula(expr: &Expr, name: &Name, over: &Range, formula: &Expr) -> Expr {
    let expr = expr.map_children(|child| with_formula(child, name, over, formula));
    let Kind::Form(Form::Apply(_), children) = expr.kind() else {
        return expr;
    };
    let ([_, point], true) = (&children[..], children[0].as_named() == Some(name)) else {
        return expr;
    };

    let mut conditions = within(point, over);
    if !point.descendants().all(is_polynomial_part) {
        let size = Expr::call(Function::Abs, [point.clone()]);
        conditions.push(Comparison::new(size, Relation::Below, Expr::named("inf")));
    }
    let mut value = formula.at(point.clone());
    for Comparison {
        left,
        relation,
        right,
    } in conditions
    {
        let error = Expr::call(Function::Sqrt, [-Expr::integer(1)]);
        let is_inside = Expr::form(Form::Chain(vec![Link::Is(relation)]), [left, right]);
        value = Expr::named("if").applied_to([is_inside, value, error]);
    }
    value
}
