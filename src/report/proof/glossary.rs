//! What a statement ranges over and what its names mean, for a reader who has not seen the manual.

use pinsker_evaluate::names;
use pinsker_kernel::Region;
use pinsker_kernel::language::{
    Binding, Builtin, Divergence, Expr, Function, Generic, Object, OfGenerator, OfLaws, OfPair,
    Parsed, Setting,
};

use super::text::{Math, Phrase, say};

/// The words before the claim of a counterexample.
pub fn denial(setting: Setting) -> Phrase {
    let over = match setting.main_object() {
        None => return "It is not always true that".into(),
        Some(Object::Laws) => "all laws $P$ and $Q$ on a finite alphabet",
        Some(Object::Function) => {
            "all laws $P$ and $Q$ on a finite alphabet, and every function $g$ from it to $[0,1]$"
        }
        Some(Object::Several) => "all laws on finite alphabets",
        Some(Object::Declared) => "all finite alphabets",
        Some(Object::Variables) => "all random variables with finitely many values",
        Some(Object::Net) => "all laws $P$ and $Q$ that are Markov on one finite Bayes net",
        Some(Object::Trajectory) => {
            "every finite Markov chain whose steps depend on a fair bit $R$"
        }
        Some(Object::Problem) => {
            "every learning problem on finite alphabets, with a loss in $[0,1]$"
        }
        Some(Object::Langevin) => "every run of SGLD, with a loss in $[0,1]$",
    };
    say!("It is not true for {}, that", say!(over))
}

/// The sentence that introduces what a claim is about, other than its declared names.
pub fn objects(setting: Setting) -> Phrase {
    say!(match setting.main_object() {
        None => "",
        Some(Object::Laws) => "Let $P$ and $Q$ be laws on a finite alphabet. ",
        Some(Object::Function) => {
            "Let $P$ and $Q$ be laws on a finite alphabet, and let $g$ map it to $[0,1]$. "
        }
        Some(Object::Several) => "Take any laws and channels on finite alphabets. ",
        Some(Object::Declared) => "All alphabets are finite. ",
        Some(Object::Variables) => "Let each random variable have finitely many values. ",
        Some(Object::Net) => "Let $P$ and $Q$ be Markov on one finite Bayes net. ",
        Some(Object::Trajectory) =>
            "Take a finite Markov chain whose steps depend on a fair bit $R$. ",
        Some(Object::Problem) =>
            "Take a learning problem on finite alphabets, with a loss in $[0,1]$. ",
        Some(Object::Langevin) => "Take a run of SGLD, with a loss in $[0,1]$. ",
    })
}

/// A sentence about the names that are not standard, or that books normalise in several ways.
pub fn glossary(statement: &Parsed) -> Phrase {
    Phrase::listed(meanings(statement.expressions(), &mut Vec::new()), "and").within("Here {}.")
}

/// A sentence about the names that a proof has, and its statement has not.
pub fn further_meanings<'a>(
    of_proof: impl Iterator<Item = &'a Expr>,
    of_statement: Vec<&Expr>,
) -> Phrase {
    // The usual divergences need no words in a proof.
    let mut seen = Vec::from_iter([names::TV, names::H2].map(Builtin::Divergence));
    meanings(of_statement.into_iter(), &mut seen);
    Phrase::listed(meanings(of_proof, &mut seen), "and").within("Below, {}.")
}

/// What the names in the expressions mean, but for those that have been `seen`.
fn meanings<'a>(
    expressions: impl Iterator<Item = &'a Expr>,
    seen: &mut Vec<Builtin>,
) -> Vec<Phrase> {
    let mut found = Vec::new();
    for part in expressions.flat_map(Expr::descendants) {
        if let Some((name, _)) = part.as_call()
            && !seen.contains(&name)
        {
            seen.push(name);
            found.extend(meaning(&at_one_divergence(part), name));
        }
    }
    found
}

/// `info(KL)` for `info(sqrt(KL/2))`: a name that provides laws is explained at one divergence.
fn at_one_divergence(expr: &Expr) -> Expr {
    let is_divergence = |part: &&Expr| matches!(part.as_call(), Some((Builtin::Divergence(_), _)));
    match (expr.as_quantity(), expr.descendants().find(is_divergence)) {
        (Some(name), Some(divergence)) if name.binds() == Binding::Pair => {
            Expr::call(Builtin::Quantity(name), [divergence.clone()])
        }
        _ => expr.clone(),
    }
}

fn meaning(expr: &Expr, name: Builtin) -> Option<Phrase> {
    let words = match name {
        Builtin::Divergence(Divergence::KL | names::CHI2) => return None,
        Builtin::Divergence(Divergence::CUSTOM) if expr.generators().next().is_some() => {
            return None;
        }
        Builtin::Divergence(Divergence::CUSTOM) => "is the $f$-divergence with that generator",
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
        Builtin::OfGenerator(of @ (OfGenerator::F2 | OfGenerator::Sigma))
            if let Ok(value) = Region::default().lower(expr) =>
        {
            let formula = if of == OfGenerator::F2 {
                "f''(1)"
            } else {
                "(4 f''(1))^{-1/2}"
            };
            let equation = Math::of(expr).equals(Math::symbols(formula));
            let equation = equation.equals(Math::of(&value.written()));
            return Some(say!(
                "{} for the generator $f$ of that divergence",
                equation
            ));
        }
        Builtin::OfGenerator(OfGenerator::F2) => "is $f''(1)$",
        Builtin::OfGenerator(OfGenerator::Sigma) => "is $(4 f''(1))^{-1/2}$",

        Builtin::Generic(Generic::Recession) => {
            "is the limit of $f(x)/x$ at infinity, $f(0)$ is the limit of $f$ at 0"
        }
        Builtin::Generic(Generic::Conjugate) => "is a value of the convex conjugate",
        Builtin::Real(Function::LambertW0 | Function::LambertWm1) => {
            "is a value of Lambert's function $W$"
        }

        Builtin::OfPair(names::RENYI) => "is Rényi's divergence of that order",
        Builtin::OfPair(names::BC) => "is the Bhattacharyya coefficient, or affinity",
        Builtin::OfPair(names::RMAX) => {
            "is the largest ratio of the first law's mass to the second's"
        }
        Builtin::OfPair(names::RMIN) => {
            "is the least ratio of the first law's mass to the second's"
        }
        Builtin::OfPair(OfPair::REVERSE) => "has the two laws swapped",

        Builtin::OfLaws(OfLaws::Through) => "is the output law of a channel",
        Builtin::Information if expr.children().len() > 3 => {
            "is that divergence of the joint law from the independent one"
        }
        Builtin::Real(Function::BinaryEntropy) => return Some(say!("$h$ is the binary entropy")),
        Builtin::Real(Function::BinaryKl) => {
            return Some("kl is the binary relative entropy".into());
        }

        Builtin::Quantity(quantity) => match quantity {
            names::SUM => {
                "is the sum over the letters $x$, with $p = P(x)$ and $q = Q(x)$ for two laws $P$ and $Q$"
            }
            names::LEAST_MASS => "is the least mass of $Q$",
            names::FAMILIES => "is its sum over each node together with its parents",

            names::GAP => "is the test loss less the training loss",
            names::PP_GAP => {
                "is the mean loss under the test law $μ$ less that under the training law $ν$"
            }

            names::LOSS_VARIANCE => "is the largest variance of a hypothesis's loss under $μ$",
            names::LOSS_SPREAD => {
                "is the largest range of a hypothesis's loss on the support of $μ$"
            }
            names::LOSS_DROP => {
                "is the most by which a hypothesis's loss falls below its mean under $μ$"
            }
            names::LOSS_CUMULANT => {
                "is the largest cumulant generating function of a hypothesis's mean loss less its \
                 loss, under $μ$"
            }
            names::LIPSCHITZ_IN_DATA => {
                "is the loss's Lipschitz constant in the data, for the Hamming metric"
            }
            names::LIPSCHITZ_IN_HYPOTHESIS => {
                "is the loss's Lipschitz constant in the hypothesis, for the Hamming metric"
            }
            names::UPDATES => {
                return Some(say!(
                    "$T_i$ is the set of updates that use the sample $Z_i$"
                ));
            }
            _ => return of_process(expr, name.name()),
        },
        _ => return None,
    };
    Some(say!("{} {}", Math::of(expr), say!(words)))
}

/// The names of nets, of trajectories, of a random path, and of the laws of a learning problem.
fn of_process(expr: &Expr, name: &str) -> Option<Phrase> {
    let words = match name {
        "supQ" => "is the largest value of its argument on the support of $Q$",
        "test_loss" => "is the mean loss of the hypothesis $W$ under the test law $μ$",
        "train_loss" => "is the mean loss of the hypothesis $W$ on its samples",
        "sample_loss" => "is the mean loss of the hypothesis $W$ on the sample $Z_i$",
        "shift" => "compares the training law $ν$ with the test law $μ$",
        "marginal" => "compares the law $P_W$ of the hypothesis with the prior $Q_W$",
        "joint" => "compares the law $P_i$ of $(W,Z_i)$ with $P_W ⊗ μ$",
        "prior" => "compares the law $P_i$ of $(W,Z_i)$ with $Q_W ⊗ μ$, for a prior $Q_W$",
        "info" => "compares the law $P_i$ of $(W,Z_i)$ with the product of its marginals",
        "posterior" => "compares the law of $W$ given $Z_i$ with that of $W$, on average",
        "cond_info" => {
            "is the information between $W$ and the fair sign $R_i$ that picks $Z_i$ from an \
             independent pair $Z_i^±$, given that pair"
        }
        "cond_info_all" => {
            "is the information between $W$ and the fair sign $R_i$ that picks $Z_i$ from an \
             independent pair, given all the pairs $Z^±$"
        }
        "super_info" => {
            "is the information between $W$ and all the signs, given all the pairs $Z^±$"
        }
        "sample_info" => "is the information between $W$ and the whole sample",
        "loss_info" => {
            "is the information between $R_i$ and the difference $Δ_i$ of the losses on the pair"
        }
        "snr" => "has the step size $η_t$, the noise $σ_t$ and the Lipschitz constant $L$",
        "nodes" => "is the sum over the nodes",
        "given_parents" => "is the mean under $P$ of the divergence of a node given its parents",
        "path" => {
            "is that information between a fair bit $R$ and the whole path of a Markov chain \
             $W_0, …, W_T$ whose kernels depend on $R$"
        }
        "steps" => "is the sum over $t$ of that information between $R$ and $(W_{t-1}, W_t)$",
        "starts" => "is the sum over $t$ of that information between $R$ and $W_{t-1}$",
        "kernels" => {
            "is the sum over $t$ of the mean divergence between the two kernels of step $t$"
        }
        "markov" => {
            "is the divergence of the path's law, with $R$ unknown, from the Markov chain that has \
             its transitions"
        }
        "path_mean" => {
            return Some(say!(
                "the path $U$ is the random choice of a sample for each update"
            ));
        }
        _ => return None,
    };
    Some(say!("{} {}", Math::of(expr), say!(words)))
}
