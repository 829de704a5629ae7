//! Laws as terms: names, mixtures, products, images under channels, and families.
//!
//! A law is written with the operators of arithmetic, so it is parsed as an expression.
//! [`LawTerm::of`] reads that expression as a law. Each error is a sentence.

use std::fmt;

use super::names::builtin::Builtin;
use super::names::divergences::{OfPair, Pair};
use super::names::operations::{Family, OfLaws};
use super::names::setting::Setting;
use super::tree::{Expr, Kind, Name, Operator};

/// A power up to this one is the product that it stands for.
const WRITTEN_OUT: i64 = 4;

/// A law as a claim writes it, such as `t*P+(1-t)*Q`, `P^n` or `K(P)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LawTerm {
    Named(Name),
    /// A mixture with real weights, which are yet to be checked.
    Mixture(Vec<(Expr, LawTerm)>),
    /// A product of independent laws, none of which is itself a product.
    Product(Vec<LawTerm>),
    /// The law of a number of independent copies.
    Power(Box<LawTerm>, Expr),
    /// The output of a named channel, with this law as its input.
    Through(Name, Box<LawTerm>),
    Family(Family, Vec<Expr>),
}

/// Laws with weights. `None` is the weight 1.
type Weighted = Vec<(Option<Expr>, LawTerm)>;

impl LawTerm {
    pub fn of(expr: &Expr) -> Result<LawTerm, String> {
        weighted(expr).map(mixture)
    }

    pub fn named(name: &str) -> LawTerm {
        LawTerm::Named(name.into())
    }

    pub fn product(factors: impl IntoIterator<Item = LawTerm>) -> LawTerm {
        let factors = factors
            .into_iter()
            .flat_map(|factor| factor.factors().to_vec());
        match <[LawTerm; 1]>::try_from(Vec::from_iter(factors)) {
            Ok([only]) => only,
            Err(factors) => LawTerm::Product(factors),
        }
    }

    pub fn factors(&self) -> &[LawTerm] {
        match self {
            LawTerm::Product(factors) => factors,
            other => std::slice::from_ref(other),
        }
    }

    /// The law, and all those that it is made from.
    pub fn parts(&self) -> Vec<&LawTerm> {
        let inner: Vec<&LawTerm> = match self {
            LawTerm::Named(_) | LawTerm::Family(..) => Vec::new(),
            LawTerm::Mixture(parts) => parts.iter().map(|(_, law)| law).collect(),
            LawTerm::Product(factors) => factors.iter().collect(),
            LawTerm::Power(law, _) | LawTerm::Through(_, law) => vec![law],
        };
        let inner = inner.into_iter().flat_map(LawTerm::parts);
        [self].into_iter().chain(inner).collect()
    }

    pub fn written(&self) -> Expr {
        let some = "a mixture or a product has a part";
        match self {
            LawTerm::Named(name) => Expr::call(OfLaws::Named, [Expr::names([name.clone()])]),
            LawTerm::Mixture(parts) => (parts.iter())
                .map(|(weight, law)| weight.clone() * law.written())
                .reduce(|sum, part| sum + part)
                .expect(some),
            LawTerm::Product(factors) => (factors.iter().map(LawTerm::written))
                .reduce(|product, factor| product * factor)
                .expect(some),
            LawTerm::Power(law, copies) => law.written().pow(copies.clone()),
            LawTerm::Through(channel, law) => Expr::call(
                OfLaws::Through,
                [Expr::names([channel.clone()]), law.written()],
            ),
            LawTerm::Family(family, parameters) => {
                Expr::call(OfLaws::Family(*family), parameters.clone())
            }
        }
    }
}

impl fmt::Display for LawTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written().fmt(f)
    }
}

fn mixture(mut parts: Weighted) -> LawTerm {
    if let [(None, _)] = parts[..] {
        return parts.remove(0).1;
    }
    let with_weight = |(weight, law): (Option<Expr>, _)| (weight.unwrap_or(Expr::integer(1)), law);
    LawTerm::Mixture(parts.into_iter().map(with_weight).collect())
}

/// Reads an expression as a weighted sum of laws.
fn weighted(expr: &Expr) -> Result<Weighted, String> {
    let is_number = |expr: &Expr| expr.setting().is_real();
    let scaled = |law: &Expr, change: &dyn Fn(Option<Expr>) -> Expr| {
        let parts = weighted(law)?.into_iter();
        Ok(Vec::from_iter(
            parts.map(|(weight, law)| (Some(change(weight)), law)),
        ))
    };
    let times = |weight_so_far: Option<Expr>, factor: &Expr| {
        weight_so_far.map_or(factor.clone(), |weight| weight * factor.clone())
    };
    let or_one = |weight: Option<Expr>| weight.unwrap_or(Expr::integer(1));
    let alone = |law| Ok(vec![(None, law)]);

    match expr.kind() {
        Kind::Call(Builtin::OfLaws(operation), arguments) if operation.gives_law() => {
            match (operation, &arguments[..]) {
                (OfLaws::Family(family), _) => alone(LawTerm::Family(*family, arguments.clone())),
                (_, [channel, law]) => {
                    let channel = channel.as_names()[0].clone();
                    alone(LawTerm::Through(channel, Box::new(LawTerm::of(law)?)))
                }
                _ => alone(LawTerm::Named(arguments[0].as_names()[0].clone())),
            }
        }
        _ if is_number(expr) => Err(format!("`{expr}` is a number, and a law is needed here")),
        Kind::Binary(Operator::Add, left, right) => {
            Ok([weighted(left)?, weighted(right)?].concat())
        }
        Kind::Binary(Operator::Sub, left, right) => {
            Ok([weighted(left)?, scaled(right, &|weight| -or_one(weight))?].concat())
        }
        Kind::Binary(Operator::Mul, factor, law) | Kind::Binary(Operator::Mul, law, factor)
            if is_number(factor) =>
        {
            scaled(law, &|weight| times(weight, factor))
        }
        Kind::Binary(Operator::Div, law, divisor) if is_number(divisor) => {
            scaled(law, &|weight| or_one(weight) / divisor.clone())
        }
        // In `t*P1*P2`, the weight belongs to the product.
        Kind::Binary(Operator::Mul, left, right) => {
            let (mut weight, mut factors) = (None, Vec::new());
            for mut parts in [weighted(left)?, weighted(right)?] {
                if let [(weight_of_part, _)] = &mut parts[..]
                    && let Some(taken) = weight_of_part.take()
                {
                    weight = Some(times(weight, &taken));
                }
                factors.push(mixture(parts));
            }
            Ok(vec![(weight, LawTerm::product(factors))])
        }
        Kind::Binary(Operator::Pow, law, copies) if is_number(copies) => {
            alone(power(LawTerm::of(law)?, copies))
        }
        _ => Err(format!(
            "`{expr}` is not a law, and a weight cannot depend on one"
        )),
    }
}

/// P^(a+b) is P^a*P^b, and a small power is a product, so that one law has one term.
fn power(law: LawTerm, copies: &Expr) -> LawTerm {
    match copies.kind() {
        Kind::Number(count)
            if let Some(count @ 1..=WRITTEN_OUT) = count.to_i64()
                && law.factors().len() == 1 =>
        {
            LawTerm::product(vec![law; count as usize])
        }
        Kind::Binary(Operator::Add, first, rest) if matches!(law, LawTerm::Named(_)) => {
            LawTerm::product([power(law.clone(), first), power(law, rest)])
        }
        _ => LawTerm::Power(Box::new(law), copies.clone()),
    }
}

impl Builtin {
    /// Whether two laws may follow the name, as in `KL(P||R)`.
    pub fn compares_laws(self) -> bool {
        self.setting() == Setting::PAIR && self != OfPair::REVERSE.into()
    }
}

impl Expr {
    pub fn between(name: Expr, [first, second]: [&LawTerm; 2]) -> Expr {
        Expr::call(OfLaws::Between, [name, first.written(), second.written()])
    }

    /// The name of a pair and its two laws, if the expression is a well-formed `Between`.
    pub fn as_between(&self) -> Option<(&Expr, [LawTerm; 2])> {
        let (Builtin::OfLaws(OfLaws::Between), [name, first, second]) = self.as_call()? else {
            return None;
        };
        Some((name, [LawTerm::of(first).ok()?, LawTerm::of(second).ok()?]))
    }

    /// The law L, if the expression is `H(L)`.
    pub fn as_entropy(&self) -> Option<LawTerm> {
        let (Builtin::OfLaws(OfLaws::Entropy), [law]) = self.as_call()? else {
            return None;
        };
        LawTerm::of(law).ok()
    }

    /// Writes the laws out: `KL(P||Q)` for `KL`, `KL(Q||P)` for `rev(KL)`, and so on.
    pub fn with_explicit_laws(&self) -> Expr {
        fn explicit(expr: &Expr, pair: Pair) -> Expr {
            match expr.as_call() {
                _ if expr.setting().is_real() => expr.clone(),
                Some((Builtin::OfLaws(_) | Builtin::Information, _)) => expr.clone(),
                Some((Builtin::OfPair(OfPair::REVERSE), [inner])) => {
                    explicit(inner, pair.swapped())
                }
                Some((name, _)) if name.compares_laws() => {
                    let [p, q] = ["P", "Q"].map(LawTerm::named);
                    let laws = if pair == Pair::USUAL {
                        [&p, &q]
                    } else {
                        [&q, &p]
                    };
                    Expr::between(expr.clone(), laws)
                }
                _ => expr.map_children(|child| explicit(child, pair)),
            }
        }
        explicit(self, Pair::USUAL)
    }

    /// The laws whose divergences and entropies the expression takes, and all that they are made
    /// from.
    pub fn laws(&self) -> Vec<LawTerm> {
        let taken = self.descendants().flat_map(|part| {
            let compared = part.as_between().into_iter().flat_map(|(_, laws)| laws);
            compared.chain(part.as_entropy())
        });
        let parts = |law: LawTerm| Vec::from_iter(law.parts().into_iter().cloned());
        taken.flat_map(parts).collect()
    }
}
