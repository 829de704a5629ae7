//! Uniform laws on small linear codes, at which most false claims about entropies fail.
//!
//! Each variable is a few linear forms in some fair bits. An entropy is then a rank, in bits, and
//! an equation among the hypotheses can hold exactly. A random walk on the forms lessens the
//! amount by which the hypotheses fail and the claim holds.

use std::f64::consts::LN_2;

use pinsker_evaluate::interval::{Estimate, Real};
use pinsker_evaluate::{Formula, Instance, Structure, VariablesShape};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Name, Relation, Subset, joint_entropies};
use rug::Rational;

use super::refuter::{Refuter, Stop};

const MAX_BITS: u32 = 4;
const MOVES: usize = 150;
const ROUNDING: f64 = 1e-9;

/// Two linear forms for each variable, as masks of bits. The form 0 says nothing.
type Code = Vec<[u32; 2]>;

/// The rank over GF(2) of the forms of these variables, which is their joint entropy in bits.
fn rank(code: &Code, set: Subset) -> i64 {
    let mut basis: Vec<u32> = Vec::new();
    for place in (0..code.len()).filter(|place| set >> place & 1 == 1) {
        for form in code[place] {
            let mut reduced = form;
            for other in &basis {
                reduced = reduced.min(reduced ^ other);
            }
            if reduced != 0 {
                basis.push(reduced);
            }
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

        let mut names = Vec::from_iter(evaluator.domain.names());
        if evaluator.layout.names().next().is_some() {
            return None;
        }
        let mut measures = Vec::new();
        let mut slacks = Vec::new();
        for comparison in comparisons {
            let whole = comparison.slacks().swap_remove(0);
            let mut slack = whole.clone();
            for part in whole.descendants() {
                let Some(measure) = part.as_measure() else {
                    continue;
                };
                let name: Name = format!("#{}", names.len()).into();
                slack = slack.replaced(part, &Expr::var(&name));
                measures.push(measure.subsets(&evaluator.layout.random_variables)?);
                names.push(name);
            }
            slacks.push((Formula::new(&slack, &names).ok()?, comparison.relation));
        }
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
        let mut values = parameters.to_vec();
        values.extend(self.measures.iter().map(value));
        let point = Instance::point(values);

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
        let count = self.evaluator.layout.random_variables.len();

        for start in 0..starts as u32 {
            let bits = 1 + start % MAX_BITS;
            let drawn = self.draw().exact(&self.evaluator.domain, 4);
            let rough = Vec::from_iter(drawn.variables.iter().map(Estimate::rational));

            let mut code = vec![[0; 2]; count];
            let mut height = f64::INFINITY;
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
                    self.certify(&self.uniform_on(&moved, bits, drawn))?;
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

    /// The joint law of the code's variables, as functions of so many fair `bits`.
    fn uniform_on(&self, code: &Code, bits: u32, rest: Instance<Rational>) -> Instance<Rational> {
        let values = |letters: &[u32]| {
            let word = letters.iter().fold(0, |word, bit| 2 * word + bit);
            let parity = |form: u32| (form & word).count_ones() % 2;
            code.iter()
                .map(|&[first, second]| parity(first) + 2 * parity(second))
                .collect()
        };
        let shape = VariablesShape::new(
            &self.evaluator.layout.random_variables,
            vec![2; bits as usize],
            values,
        );

        let laws = vec![vec![Rational::from((1, 2)); 2]; bits as usize];
        rest.with_structure(Structure::Variables(shape), laws)
    }
}
