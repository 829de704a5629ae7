//! Uniform laws on small linear codes, at which most false claims about entropies fail.
//!
//! Each variable is a few linear forms in some fair bits. An entropy is then a rank, in bits, and
//! an equation among the hypotheses can hold exactly. A random walk on the forms lessens the
//! amount by which the hypotheses fail and the claim holds.

use std::f64::consts::LN_2;

use pinsker_evaluate::interval::{Estimate, Real};
use pinsker_evaluate::{Formula, Instance, Shape, VariablesShape};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Comparison, Expr, Name, Relation, Subset, joint_entropies};
use rug::Rational;

use super::refuter::{Refuter, Stop};

const MAX_BITS: u32 = 4;
const MOVES: usize = 150;
const ROUNDING: f64 = 1e-9;

/// For each variable, two linear forms as masks of bits. The form 0 says nothing.
type Code = Vec<[u32; 2]>;

fn rank(code: &Code, set: Subset) -> i64 {
    let mut basis = Vec::new();
    for place in (0..code.len()).filter(|place| set >> place & 1 == 1) {
        for form in code[place] {
            let reduced = basis
                .iter()
                .fold(form, |rest: u32, other| rest.min(rest ^ other));
            basis.extend((reduced != 0).then_some(reduced));
        }
    }
    basis.len() as i64
}

/// The comparisons, with a variable for each measure. An f-information counts as Shannon's.
struct Ranked {
    measures: Vec<[Subset; 3]>,
    /// The claim, and then the hypotheses.
    slacks: Vec<(Formula, Relation)>,
}

impl Ranked {
    fn of(refuter: &Refuter) -> Option<Ranked> {
        let evaluator = refuter.evaluator;
        let comparisons = [&evaluator.comparison]
            .into_iter()
            .chain(evaluator.hypotheses());
        let (mut names, mut measures) = (Vec::from_iter(evaluator.domain.names()), Vec::new());
        let mut compile = |comparison: &Comparison| {
            let whole = comparison.slacks().swap_remove(0);
            let mut slack = whole.clone();
            for (part, measure) in whole
                .descendants()
                .filter_map(|part| Some((part, part.as_measure()?)))
            {
                let name: Name = format!("#{}", names.len()).into();
                slack = slack.replaced(part, &Expr::var(&name));
                measures.push(measure.subsets(&evaluator.signature.variables)?);
                names.push(name);
            }
            Some((Formula::new(&slack, &names).ok()?, comparison.relation))
        };
        let slacks = comparisons.map(&mut compile).collect::<Option<_>>()?;
        Some(Ranked { measures, slacks })
    }

    /// How far the hypotheses are from holding, and the claim from failing.
    fn distances(&self, code: &Code, parameters: &[Estimate]) -> [f64; 2] {
        let value = |sets: &[Subset; 3]| {
            let bits: i64 = joint_entropies(*sets)
                .iter()
                .map(|&(set, sign)| sign * rank(code, set))
                .sum();
            if bits == 0 {
                Estimate::integer(0)
            } else {
                Estimate::of(bits as f64 * LN_2)
            }
        };
        let point = Instance::point(
            parameters
                .iter()
                .copied()
                .chain(self.measures.iter().map(value))
                .collect(),
        );
        let mut margins = self.slacks.iter().map(|(slack, relation)| {
            let slack = slack
                .at(&point)
                .ok()
                .and_then(|value| Some(value.finite()?.value));
            match (slack.unwrap_or(f64::NAN), relation) {
                (slack, Relation::Equal) => -slack.abs(),
                (slack, _) if relation.is_strict() => slack - 2.0 * ROUNDING,
                (slack, _) => slack,
            }
        });
        let claim = margins.next().unwrap_or_default();
        [margins.map(|margin| (-margin).max(0.0)).sum(), claim]
    }
}

impl Refuter<'_> {
    pub(super) fn search_codes(&mut self, starts: usize) -> Result<(), Stop> {
        let Some(ranked) = Ranked::of(self) else {
            return Ok(());
        };
        let count = self.evaluator.signature.variables.len();
        for start in 0..starts as u32 {
            let bits = 1 + start % MAX_BITS;
            let parameters = self.draw().exact(&self.evaluator.domain, 4).variables;
            let rough = Vec::from_iter(parameters.iter().map(Estimate::rational));
            let (mut code, mut height) = (vec![[0; 2]; count], f64::INFINITY);
            for _ in 0..MOVES * count {
                meter::charge(2 + 2 * ranked.measures.len() as u64)?;
                let mut moved = code.clone();
                for _ in 0..self.rng.usize(1..=3) {
                    let second = if self.rng.usize(..4) == 0 {
                        self.rng.u32(..1 << bits)
                    } else {
                        0
                    };
                    moved[self.rng.usize(..count)] = [self.rng.u32(..1 << bits), second];
                }
                let [hypotheses, claim] = ranked.distances(&moved, &rough);
                if hypotheses < ROUNDING && claim < -ROUNDING {
                    self.certify(&self.uniform_on(&moved, bits, parameters))?;
                    break;
                }
                // A failing claim is worth a little more than one failing hypothesis, so that the
                // walk does not rest where all variables are constant.
                let penalty = hypotheses + 1.5 * claim.max(-LN_2);
                if penalty <= height - 0.2 * self.rng.f64().ln() {
                    (code, height) = (moved, penalty);
                }
            }
        }
        Ok(())
    }

    fn uniform_on(&self, code: &Code, bits: u32, variables: Vec<Rational>) -> Instance<Rational> {
        let shape = VariablesShape::new(
            &self.evaluator.signature,
            vec![2; bits as usize],
            |letters| {
                let word = letters.iter().fold(0, |word, bit| 2 * word + bit);
                let parity = |form: u32| (form & word).count_ones() % 2;
                code.iter()
                    .map(|&[first, second]| parity(first) + 2 * parity(second))
                    .collect()
            },
        );
        let laws = vec![vec![Rational::from((1, 2)); 2]; bits as usize];
        Instance {
            variables,
            shape: Shape::Variables(shape),
            laws,
        }
    }
}
