//! The LaTeX that is printed for a stored claim reads back as the same statement.
//!
//! Two statements count as the same if they differ only in what mathematical notation does not
//! show: the spelling of names, the grouping of a product, and the order of the hypotheses.

use std::collections::BTreeSet;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Expr, Form, Kind, Name, OfLaws, Operator, Parsed, Statement,
    parse_rational, prelude,
};

use crate::decide::Outcome;
use crate::notation;
use crate::suite::Suite;

/// `P1` and `P_1` print alike, and so do `lam` and `lambda`.
fn spelt(name: &str) -> String {
    let greek = |part| match part {
        "lam" => "lambda",
        "eps" => "epsilon",
        other => other,
    };
    name.split('_').map(greek).collect()
}

#[derive(Default)]
struct Canonical {
    bound: Vec<Name>,
    /// The name, such as `joint`, that gives its laws to each divergence inside it.
    provider: Option<&'static str>,
}

#[derive(Default)]
struct Product {
    numbers: Vec<(Rat, bool)>,
    above: Vec<String>,
    below: Vec<String>,
}

impl Canonical {
    fn factors(&mut self, expr: &Expr, is_above: bool, product: &mut Product) {
        match expr.kind() {
            Kind::Number(value) if !value.is_zero() => {
                product.numbers.push((value.clone(), is_above))
            }
            Kind::Neg(inner) => {
                product.numbers.push((-Rat::ONE, true));
                self.factors(inner, is_above, product);
            }
            Kind::Binary(operator @ (Operator::Mul | Operator::Div), left, right) => {
                self.factors(left, is_above, product);
                self.factors(right, is_above == (*operator == Operator::Mul), product);
            }
            Kind::Binary(Operator::Pow, ten, exponent)
                if *ten == Expr::integer(10)
                    && let Ok(value) = parse_rational(&format!("1e{exponent}")) =>
            {
                product.numbers.push((value, is_above));
            }
            _ if let Some((name, inside)) = provided(expr) => {
                let outer = self.provider.replace(name);
                self.factors(inside, is_above, product);
                self.provider = outer;
            }
            _ if is_above => product.above.push(self.factor(expr)),
            _ => product.below.push(self.factor(expr)),
        }
    }

    fn of(&mut self, expr: &Expr) -> String {
        let mut product = Product::default();
        self.factors(expr, true, &mut product);
        let times = |value: Rat, (number, is_above): &(Rat, bool)| {
            if *is_above {
                &value * number
            } else {
                &value / number
            }
        };
        let coefficient = product.numbers.iter().fold(Rat::ONE, times);
        match (
            &product.above[..],
            coefficient == Rat::ONE && product.below.is_empty(),
        ) {
            ([only], true) => only.clone(),
            _ => format!(
                "[{coefficient} {} / {}]",
                product.above.join(" "),
                product.below.join(" ")
            ),
        }
    }

    fn name(&self, name: &Name) -> String {
        match self.bound.iter().rposition(|bound| bound == name) {
            Some(index) => format!("#{index}"),
            None => spelt(name),
        }
    }

    fn factor(&mut self, expr: &Expr) -> String {
        let count = self.bound.len();
        let parts =
            Vec::from_iter(expr.children().into_iter().map(|child| self.of(child))).join(", ");
        let head = match expr.kind() {
            Kind::Number(value) => value.to_string(),
            Kind::Var(name) | Kind::Form(Form::Named(name), _) => self.name(name),
            Kind::Names(names) => names.join(","),
            Kind::Binary(operator, ..) => format!("{operator:?}"),
            Kind::Call(builtin, _) if builtin.compares_laws() => {
                format!("{}@{:?}", builtin.name(), self.provider)
            }
            Kind::Call(Builtin::OfLaws(OfLaws::Between), _) => "between".into(),
            Kind::Call(builtin, _) => builtin.name().into(),
            Kind::Form(item @ (Form::Member(..) | Form::Drawn(_)), _) => {
                self.bound.extend_from_slice(item.bound_names());
                let set = if let Form::Member(_, Some(set)) = item {
                    spelt(&set.to_string())
                } else {
                    String::new()
                };
                return format!("item {} {set} {parts}", item.bound_names().len());
            }
            other => format!(
                "{:?}",
                if let Kind::Form(form, _) = other {
                    Some(form)
                } else {
                    None
                }
            ),
        };
        self.bound.truncate(count);
        format!("{head}({parts})")
    }
}

/// The name and the argument of `joint(…)` and its like, which print as their argument alone.
fn provided(expr: &Expr) -> Option<(&'static str, &Expr)> {
    let (builtin, [argument]) = expr.as_call()? else {
        return None;
    };
    let entry = prelude::entry(builtin.name())?;
    (entry.field("latex") == Some("#1")).then_some((entry.name, argument))
}

fn canonical(parsed: &Parsed) -> (Vec<String>, BTreeSet<String>, BTreeSet<String>) {
    let side = |expr: &Expr| Canonical::default().of(expr);
    let link = |link: &Comparison| {
        format!(
            "{} {} {}",
            side(&link.left),
            link.relation.symbol(),
            side(&link.right)
        )
    };
    let claim = match &parsed.claim {
        Claim::Convex(generator) => vec!["convex".into(), side(generator)],
        Claim::Condition34(generator) => vec!["condition34".into(), side(generator)],
        claim => claim.links().iter().map(link).collect(),
    };

    let domain = &parsed.domain;
    let tables = domain
        .declared
        .iter()
        .map(|(name, set)| format!("{name} in {set}"));
    let reals = domain
        .ranges
        .iter()
        .map(|(name, range)| format!("{} in {range}", spelt(name)));
    let declarations = tables.chain(reals).map(|text| spelt(&text)).collect();
    (claim, declarations, parsed.given.iter().map(link).collect())
}

/// What is wrong with the reading of a statement's LaTeX, if anything.
fn fault(statement: &Statement) -> Option<String> {
    let printed = Outcome::skipped(statement, "").to_latex();
    let latex = printed.lines().last().unwrap();
    let meant = canonical(&notation::parse(statement).unwrap());
    match notation::parse_question(&Statement::new(latex)) {
        Ok(read) if canonical(&read) == meant => None,
        Ok(read) => Some(format!(
            "{latex}\n    read as {}\n    and not {}",
            read.text(),
            notation::parse(statement).unwrap().text()
        )),
        Err(error) => Some(format!("{latex}\n    {error}")),
    }
}

#[test]
fn every_stored_claim_reads_back() {
    let mut suites = vec![
        Suite::paper(),
        Suite::library(),
        Suite::open("proofs/classical.toml").unwrap(),
    ];
    for release in ["419b56b", "7d8fed4"] {
        for file in std::fs::read_dir(format!("tests/released/{release}/claims")).unwrap() {
            suites.push(Suite::open(file.unwrap().path()).unwrap());
        }
    }
    let entries = Vec::from_iter(suites.iter().flat_map(Suite::entries));
    assert!(entries.len() > 700);

    let faults = entries
        .iter()
        .filter_map(|entry| Some(format!("{}: {}", entry.id, fault(&entry.statement)?)));
    let faults = Vec::from_iter(faults);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

#[test]
fn statements_that_differ_are_told_apart() {
    let of = |claim: &str| {
        let statement = Statement::new(claim).domain("a, b in (0,1), u in functions((X,X))");
        canonical(&notation::parse(&statement).unwrap())
    };
    assert_eq!(
        of("a*(b/2) <= sum(x,y: u(x,y))"),
        of("a*b/2 <= sum(y,z: u(y,z))")
    );
    for other in [
        "a/b/2 <= sum(x,y: u(x,y))",
        "-a*b/2 <= sum(x,y: u(x,y))",
        "a*b/2 < sum(x,y: u(x,y))",
        "a*b/2 <= sum(x,y: u(y,x))",
    ] {
        assert_ne!(of("a*b/2 <= sum(x,y: u(x,y))"), of(other), "{other}");
    }
}
