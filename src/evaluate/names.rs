//! The values of the names that belong to nets, functions, trajectories and learning problems.

use super::Graph;
use super::formula::{Formula, Scope, Trouble, World};
use super::learning::{Laws, Learning, channel, product};
use crate::evaluate::interval::{Fault, Real, Value};
use crate::exact::meter;
use crate::language::Quantity;

type Valued<N> = Result<Value<N>, Trouble>;

/// The argument of a name, and the scope in which the name stands.
struct Call<'a, 'b, N> {
    argument: Option<&'a Formula>,
    scope: &'a Scope<'b, N>,
}

impl<N: Real> Call<'_, '_, N> {
    fn within(&self, scope: &Scope<N>) -> Valued<N> {
        self.argument.map_or(Ok(Value::Fault(Fault::Undecided)), |argument| argument.value(scope))
    }

    fn of(&self, p: &[N], q: &[N]) -> Valued<N> {
        // The caller stops at its own next charge.
        let _ = meter::charge((4 + p.len() as u64) * 2 * N::LETTER_COST);
        self.within(&Scope { pair: [p, q], ..self.scope.clone() })
    }

    fn at(&self, index: usize) -> Valued<N> {
        self.within(&Scope { index, ..self.scope.clone() })
    }

    /// The mean over some pairs of laws. A pair with weight 0 is not looked at.
    fn mean_over(&self, pairs: impl Iterator<Item = (N, Laws<N>)>) -> Valued<N> {
        pairs
            .filter(|(weight, _)| !weight.is_zero())
            .map(|(weight, [p, q])| Ok(Value::Finite(weight) * self.of(&p, &q)?))
            .sum()
    }

    fn learning(&self, quantity: Quantity, laws: &Learning<N>) -> Valued<N> {
        let sample = self.scope.index;
        let too_large = || Ok(Value::Fault(Fault::OutOfDomain("a sum over too many samples")));
        let posteriors = || laws.train.iter().zip(&laws.posteriors[sample]).filter(|(weight, _)| !weight.is_zero());
        Ok(Value::Finite(match quantity {
            Quantity::Gap => laws.gap(),
            Quantity::PpGap => laws.pp_gap(),
            Quantity::SampleSize => N::integer(laws.n as i64),
            Quantity::LossVariance => laws.loss_variance(),
            Quantity::LossDrop => laws.loss_drop(),
            Quantity::LossSpread => laws.loss_spread(),
            Quantity::LossJump => laws.loss_jump(sample),
            Quantity::LipschitzInData => laws.hamming_lipschitz(true),
            Quantity::LipschitzInHypothesis => laws.hamming_lipschitz(false),
            Quantity::Mean => {
                let count = laws.posteriors.len();
                return Ok((0..count).map(|sample| self.at(sample)).sum::<Valued<N>>()? / Value::integer(count as i64));
            }
            Quantity::Joint => return self.of(&laws.joint(sample), &product(&laws.output, &laws.test)),
            Quantity::Prior => return self.of(&laws.joint(sample), &product(&laws.prior, &laws.test)),
            Quantity::Info => return self.of(&laws.joint(sample), &product(&laws.output, &laws.train)),
            Quantity::Shift => return self.of(&laws.train, &laws.test),
            Quantity::Marginal => return self.of(&laws.output, &laws.prior),
            Quantity::Posterior => {
                return self
                    .mean_over(posteriors().map(|(weight, row)| (weight.clone(), [row.clone(), laws.output.clone()])));
            }
            Quantity::WorstPosterior => {
                return posteriors()
                    .try_fold(-Value::INFINITY, |most, (_, row)| Ok(most.max(self.of(row, &laws.prior)?)));
            }
            Quantity::SampleInfo => return laws.whole().map_or_else(too_large, |[p, q]| self.of(&p, &q)),
            Quantity::ConditionalInfo => return self.mean_over(laws.given_own_pair(sample)),
            Quantity::ConditionalInfoGivenAll => {
                return laws.given_all_pairs(Some(sample)).map_or_else(too_large, |pairs| self.mean_over(pairs));
            }
            _ => return laws.given_all_pairs(None).map_or_else(too_large, |pairs| self.mean_over(pairs)),
        }))
    }

    fn net(&self, quantity: Quantity, graph: &Graph) -> Valued<N> {
        let ([p, q], nodes) = (self.scope.pair, 0..graph.sizes.len());
        match quantity {
            Quantity::Families => nodes.map(|node| self.of(&graph.family(p, node), &graph.family(q, node))).sum(),
            Quantity::Nodes => nodes.map(|node| self.at(node)).sum(),
            _ => {
                let World::Net(_, [p_rows, q_rows]) = self.scope.world else { unreachable!("the world is a net") };
                let node = self.scope.index;
                let first: usize = (0..node).map(|earlier| graph.rows(earlier)).sum();
                let parents = graph.marginal(&graph.joint(p_rows), &graph.parents[node]);
                self.mean_over(
                    parents
                        .into_iter()
                        .zip(first..)
                        .map(|(weight, row)| (weight, [p_rows[row].clone(), q_rows[row].clone()])),
                )
            }
        }
    }

    fn function(&self, quantity: Quantity, values: &[N]) -> Valued<N> {
        let [p, q] = self.scope.pair;
        let support = |law| (0..values.len()).zip(law).filter(|(_, mass): &(usize, &N)| !mass.is_zero());
        let mean = |law| support(law).map(|(letter, mass)| Ok(Value::Finite(mass.clone()) * self.at(letter)?)).sum();
        let largest = |letters: Vec<usize>| {
            letters.into_iter().try_fold(-Value::INFINITY, |most, letter| Ok(most.max(self.at(letter)?)))
        };
        match quantity {
            Quantity::MeanUnderP => mean(p),
            Quantity::MeanUnderQ => mean(q),
            Quantity::Supremum => largest((0..values.len()).collect()),
            Quantity::SupremumUnderQ => largest(support(q).map(|(letter, _)| letter).collect()),
            _ => Ok(Value::Finite(values[self.scope.index].clone())),
        }
    }

    /// Node 0 of the graph is the bit R, and node t + 1 is the state W_t.
    fn trajectory(&self, quantity: Quantity, graph: &Graph, joint: &[N], kernels: &[Vec<N>]) -> Valued<N> {
        let states: Vec<usize> = (1..graph.sizes.len()).collect();
        let information = |nodes: &[usize]| {
            let law = graph.marginal(joint, &[&[0], nodes].concat());
            let rows: Vec<Vec<N>> =
                law.chunks(law.len() / 2).map(|row| row.iter().map(|mass| mass.add(mass)).collect()).collect();
            let [p, q] = channel(&vec![N::integer(1).div(&N::integer(2)); 2], &rows);
            self.of(&p, &q)
        };
        match quantity {
            Quantity::Kernels => {
                let step = |(rows, from): (&[Vec<N>], &usize)| {
                    let (start, (first, second)) = (graph.marginal(joint, &[*from]), rows.split_at(rows.len() / 2));
                    self.of(&channel(&start, first)[0], &channel(&start, second)[0])
                };
                kernels.chunks(2 * graph.sizes[1]).zip(&states).map(step).sum()
            }
            Quantity::Path => information(&states),
            Quantity::Steps => states.windows(2).map(information).sum(),
            Quantity::Starts => states.windows(2).map(|step| information(&step[..1])).sum(),
            _ => {
                let size = graph.sizes[1];
                let chain = states.windows(2).fold(graph.marginal(joint, &states[..1]), |chain, step| {
                    let (from, both) = (graph.marginal(joint, &step[..1]), graph.marginal(joint, step));
                    let next = |path: usize, state: usize| match &from[path % size] {
                        never if never.is_zero() => never.clone(),
                        start => chain[path].mul(&both[path % size * size + state]).div(start),
                    };
                    (0..chain.len())
                        .flat_map(|path| (0..size).map(move |state| (path, state)))
                        .map(|(path, state)| next(path, state))
                        .collect()
                });
                self.of(&graph.marginal(joint, &states), &chain)
            }
        }
    }
}

/// `expr::check_scopes` has seen to it that the name belongs to the world of the scope.
pub(super) fn value<N: Real>(quantity: Quantity, argument: Option<&Formula>, scope: &Scope<N>) -> Valued<N> {
    let call = Call { argument, scope };
    match scope.world {
        World::Plain | World::Blocks(..) => Ok(Value::Fault(Fault::Undecided)),
        World::Net(graph, _) => call.net(quantity, graph),
        World::Function(values) => call.function(quantity, values),
        World::Trajectory(graph, joint, kernels) => call.trajectory(quantity, graph, joint, kernels),
        World::Learning(laws) => call.learning(quantity, laws),
    }
}
