//! What the names in a statement mean, for a reader who has not seen the manual.

use pinsker_kernel::language::{
    Builtin, Divergence, Expr, Function, OfGenerator, OfLaws, OfPair, Parsed, Quantity,
};

use super::prose::{Math, Phrase, say};

/// A sentence about the names that are not standard, or that books normalise in several ways.
pub fn glossary(statement: &Parsed) -> Phrase {
    let mut seen = Vec::new();
    let mut meanings = Vec::new();
    for part in statement.expressions().flat_map(Expr::descendants) {
        if let Some((name, _)) = part.as_call()
            && !seen.contains(&name)
        {
            seen.push(name);
            meanings.extend(meaning(part, name));
        }
    }
    match meanings.is_empty() {
        true => Phrase::default(),
        false => say!("Here {}.", Phrase::listed(meanings, "and")),
    }
}

fn meaning(expr: &Expr, name: Builtin) -> Option<Phrase> {
    let words = match name {
        Builtin::Divergence(Divergence::Kl | Divergence::Chi2) => return None,
        Builtin::Divergence(Divergence::Custom) if expr.generators().next().is_some() => {
            return None;
        }
        Builtin::Divergence(Divergence::Custom) => "is the $f$-divergence with that generator",
        Builtin::Divergence(named) => {
            let argument = expr.children().first().copied();
            // At the orders 0 and 1, the formula for ALPHA is a limit.
            let order = argument
                .and_then(|order| order.to_string().parse::<i64>().ok())
                .map(Into::into);
            let generator =
                Math::symbols("f(x) = ").and(Math::of(&named.generator(argument, order.as_ref())));
            return Some(say!("{} has the generator {}", Math::of(expr), generator));
        }

        Builtin::OfGenerator(_) if expr.generators().next().is_some() => return None,
        Builtin::OfGenerator(OfGenerator::F2) => "is $f''(1)$",
        Builtin::OfGenerator(OfGenerator::Sigma) => "is $(4 f''(1))^{-1/2}$",

        Builtin::OfPair(OfPair::Renyi) => "is Rényi's divergence of that order",
        Builtin::OfPair(OfPair::Bhattacharyya) => "is the Bhattacharyya coefficient",
        Builtin::OfPair(OfPair::RatioMax) => {
            "is the largest ratio of the first law's mass to the second's"
        }
        Builtin::OfPair(OfPair::RatioMin) => {
            "is the least ratio of the first law's mass to the second's"
        }
        Builtin::OfPair(OfPair::Reverse) => "has the two laws swapped",

        Builtin::OfLaws(OfLaws::Through) => "is the output law of a channel",
        Builtin::Information if expr.children().len() > 3 => {
            "is that divergence of the joint law from the independent one"
        }
        Builtin::Real(Function::BinaryEntropy) => return Some(say!("$h$ is the binary entropy")),
        Builtin::Real(Function::BinaryKl) => {
            return Some("kl is the binary relative entropy".into());
        }

        Builtin::Quantity(quantity) => match quantity {
            Quantity::Sum => "is the sum over the letters, with masses $p$ and $q$",
            Quantity::LeastMass => "is the least mass of $Q$",
            Quantity::Families => "is its sum over each node together with its parents",

            Quantity::Gap => "is the test loss less the training loss",
            Quantity::PpGap => {
                "is the mean loss under the test law $μ$ less that under the training law $ν$"
            }
            Quantity::Joint | Quantity::Prior => {
                return Some(say!(
                    "$P_i$ is the law of the hypothesis $W$ and the sample $Z_i$"
                ));
            }

            Quantity::LossVariance => "is the largest variance of a hypothesis's loss under $μ$",
            Quantity::LossSpread => {
                "is the largest range of a hypothesis's loss on the support of $μ$"
            }
            Quantity::LossDrop => {
                "is the most by which a hypothesis's loss falls below its mean under $μ$"
            }
            Quantity::LossCumulant => {
                "is the largest cumulant generating function of a hypothesis's mean loss less its \
                 loss, under $μ$"
            }
            Quantity::LipschitzInData => {
                "is the loss's Lipschitz constant in the data, for the Hamming metric"
            }
            Quantity::LipschitzInHypothesis => {
                "is the loss's Lipschitz constant in the hypothesis, for the Hamming metric"
            }
            Quantity::Updates => {
                return Some(say!(
                    "$T_i$ is the set of updates that use the sample $Z_i$"
                ));
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(say!("{} {}", Math::of(expr), say!(words)))
}
