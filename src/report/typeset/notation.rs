//! The quantities of learning problems and of functions, in the notation of papers.

use pinsker_kernel::language::{
    Builtin, Divergence, Expr, Generic, Kind, OfGenerator, OfPair, Operator, Quantity,
};

use super::layout::Layout::{Letter, Row, Sign};
use super::layout::{Layout, upright};
use super::names::variable;

fn symbols(text: &str) -> Layout {
    Layout::of_symbols(text)
}

fn lowered(base: Layout, index: Layout) -> Layout {
    Layout::Lowered(Box::new([base, index]))
}

fn is_sum(expr: &Expr) -> bool {
    matches!(
        expr.kind(),
        Kind::Neg(_) | Kind::Binary(Operator::Add | Operator::Sub, ..)
    )
}

fn mean(over: &str, inside: Layout) -> Layout {
    Row(vec![
        lowered(upright("E"), symbols(over)),
        inside.fenced(['[', ']']),
    ])
}

impl Layout {
    pub fn mean_under_q(self) -> Layout {
        mean("Q", self)
    }

    pub fn sum(over: &str) -> Layout {
        lowered(Sign("∑", "\\sum"), symbols(over))
    }
}

/// The usual notation for a call, or `None` if it has none but its name.
pub fn of_call(expr: &Expr) -> Option<Layout> {
    let (quantity, arguments) = match expr.as_call()? {
        (Builtin::Quantity(quantity), arguments) => (quantity, arguments),
        (name, [formula])
            if let Some((Generic::Value, f, _)) = formula.as_generic()
                && *formula == Expr::generic_formula(f) =>
        {
            let f = variable(f);
            return match name {
                Builtin::Divergence(Divergence::Custom) => Some(lowered(Letter('D'), f)),
                Builtin::OfGenerator(OfGenerator::F2) => Some(Row(vec![f, symbols("''(1)")])),
                Builtin::OfGenerator(OfGenerator::Sigma) => Some(lowered(Letter('σ'), f)),
                _ => None,
            };
        }
        _ => return None,
    };
    match arguments.first() {
        Some(argument) => with_argument(quantity, argument),
        None => without_argument(quantity),
    }
}

fn without_argument(quantity: Quantity) -> Option<Layout> {
    let risk = |index| lowered(Letter('L'), index);
    Some(match quantity {
        Quantity::Gap => upright("gen"),
        Quantity::PpGap => lowered(upright("gen"), upright("PP")),
        Quantity::TrainLoss => risk(upright("train")),
        Quantity::TestLoss => risk(upright("test")),
        Quantity::SampleLoss => risk(Letter('i')),
        Quantity::SignalToNoise => {
            Layout::Fraction(Box::new([symbols("η_t^2 L^2"), symbols("σ_t^2")]))
        }
        _ => return None,
    })
}

fn with_argument(quantity: Quantity, argument: &Expr) -> Option<Layout> {
    let inside = || Layout::of_expression(argument);
    // The brackets keep what follows out of the sum.
    let summed = |sum: Layout| Row(vec![sum, inside().fenced(['[', ']'])]);
    let between = |laws: &str, information: Option<&str>| of_laws(argument, laws, information);
    let given = |condition: &str, laws: &str, information: &str| {
        let shannon = *argument == Expr::divergence(Divergence::Kl, []);
        Some(if shannon {
            symbols(information)
        } else {
            mean(condition, between(laws, None)?)
        })
    };

    Some(match quantity {
        Quantity::MeanUnderP => mean("P", inside()),
        Quantity::MeanUnderQ => mean("Q", inside()),
        Quantity::Mean => summed(Row(vec![
            Layout::Fraction(Box::new([symbols("1"), Letter('n')])),
            Layout::sum("i"),
        ])),
        Quantity::First => lowered(inside().fenced(['[', ']']), symbols("i=1")),
        Quantity::Updates => summed(Layout::sum("t∈T_i")),

        Quantity::Joint => between("P_i‖P_W⊗μ", None)?,
        Quantity::Prior => between("P_i‖Q_W⊗μ", None)?,
        Quantity::Info => between("P_i‖P_W⊗ν", Some("I(W;Z_i)"))?,
        Quantity::Shift => between("ν‖μ", None)?,
        Quantity::Marginal => between("P_W‖Q_W", None)?,
        Quantity::SampleInfo => between("P_{W,Z^n}‖P_W⊗ν^n", Some("I(W;Z^n)"))?,
        Quantity::LossInfo => between("P_{Δ_i,R_i}‖P_{Δ_i}⊗P_{R_i}", Some("I(Δ_i;R_i)"))?,

        Quantity::Posterior => given("Z_i", "P_{W|Z_i}‖P_W", "I(W;Z_i)")?,
        Quantity::ConditionalInfo => given(
            "Z_i^±",
            "P_{W,R_i|Z_i^±}‖P_{W|Z_i^±}⊗P_{R_i}",
            "I(W;R_i|Z_i^±)",
        )?,
        Quantity::ConditionalInfoGivenAll => {
            given("Z^±", "P_{W,R_i|Z^±}‖P_{W|Z^±}⊗P_{R_i}", "I(W;R_i|Z^±)")?
        }
        Quantity::SuperInfo => given("Z^±", "P_{W,R^n|Z^±}‖P_{W|Z^±}⊗P_{R^n}", "I(W;R^n|Z^±)")?,
        _ => return None,
    })
}

/// The expression with these `laws` after each divergence. KL is written as the mutual
/// `information`, if one is given.
fn of_laws(expr: &Expr, laws: &str, information: Option<&str>) -> Option<Layout> {
    // An abbreviation may hide a divergence, and `rev` swaps the laws.
    let is_folded = expr
        .free_variables()
        .iter()
        .any(|name| name.starts_with('@'));
    if is_folded || expr.calls(|name| name == OfPair::Reverse.into()) {
        return None;
    }

    // The variable `§k` holds the place of the k-th divergence while the rest is laid out.
    let mut divergences = Vec::new();
    let marked = expr.try_map_parts(&mut |part| {
        if !part.as_call().is_some_and(|(name, _)| name.compares_laws()) {
            return Ok::<_, ()>(part.clone());
        }
        divergences.push(match information {
            Some(notation) if *part == Expr::divergence(Divergence::Kl, []) => symbols(notation),
            _ => Row(vec![
                Layout::of_expression(part),
                symbols(laws).fenced(['(', ')']),
            ]),
        });
        Ok(Expr::var(&format!("§{}", divergences.len() - 1)))
    });

    let mut layout = Layout::of_expression(&marked.ok()?);
    layout.replace(&|name| {
        divergences
            .get(name.strip_prefix('§')?.parse::<usize>().ok()?)
            .cloned()
    });
    Some(if is_sum(expr) {
        layout.fenced(['(', ')'])
    } else {
        layout
    })
}
