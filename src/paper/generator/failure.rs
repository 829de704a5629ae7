//! A counterexample to one member of a family, and the proof that it is one to its neighbours too.

use pinsker_evaluate::interval::{Certified, Real, from_rug};
use pinsker_evaluate::{Graph, Structure};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Claim, Comparison, Expr, GENERATOR_VARIABLE, Parsed, Range, Relation, Side,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Extended, Region};

use super::formula::{formula, limit, term_on};
use crate::decide::{Grounds, Outcome, try_proof};

/// Two laws, as the two masses of each letter.
type LetterMasses = Vec<[Rat; 2]>;

#[derive(Clone)]
pub enum GeneratorFailure {
    /// f is above its chord midway between these points.
    Chord([Rat; 2]),
    /// f lacks a hypothesis of (34) at this point.
    Hypothesis(Rat),
    /// The inequality of (34) fails at this point.
    Inequality(Rat),
    /// The divergence of the joint laws exceeds its sum over the families.
    Net {
        joint: LetterMasses,
        families: Vec<LetterMasses>,
    },
}

impl GeneratorFailure {
    /// The failure in an outcome on one member: on its convexity, on (34) or on sub-additivity.
    pub fn of(outcome: &Outcome) -> Option<GeneratorFailure> {
        let Grounds::Refuted(refutation) = outcome.evidence() else {
            return None;
        };
        let witness = refutation.witness();
        let point = |name| witness.exact(name).map(from_rug);
        let instance = witness.instance();

        Some(
            match (
                point(GENERATOR_VARIABLE),
                point("y"),
                instance.shape.structure(),
            ) {
                (Some(x), Some(y), _) => GeneratorFailure::Chord([x, y]),
                (Some(x), None, _) if refutation.is_of_hypothesis() => {
                    GeneratorFailure::Hypothesis(x)
                }
                (Some(x), None, _) => GeneratorFailure::Inequality(x),
                (None, _, Some(Structure::Net(graph))) => {
                    GeneratorFailure::of_net(graph, &instance.map(Certified::rational).rows)?
                }
                (None, ..) => return None,
            },
        )
    }

    fn of_net(graph: &Graph, rows: &[Vec<Certified>]) -> Option<GeneratorFailure> {
        let (p_rows, q_rows) = rows.split_at(rows.len() / 2);
        let (p, q) = (graph.joint(p_rows), graph.joint(q_rows));
        let exact = |p: &[Certified], q: &[Certified]| -> Option<LetterMasses> {
            let masses = |(p, q): (&Certified, &Certified)| {
                Some([from_rug(p.exact()?), from_rug(q.exact()?)])
            };
            p.iter().zip(q).map(masses).collect()
        };
        let family = |node| exact(&graph.family(&p, node), &graph.family(&q, node));
        Some(GeneratorFailure::Net {
            joint: exact(&p, &q)?,
            families: (0..graph.sizes.len()).map(family).collect::<Option<_>>()?,
        })
    }

    /// Whether the kernel shows it to be a counterexample for every member in the domain of
    /// `family`.
    pub fn persists(&self, generator: &Expr, family: &Parsed, work: u64) -> bool {
        let region = Region::new(&family.domain);
        let is_positive = |excess: Expr| {
            let claim = Comparison::new(excess, Relation::Above, Expr::integer(0));
            let parsed = Parsed {
                claim: Claim::Compare(claim),
                ..family.clone()
            };
            try_proof(&parsed, work).is_ok()
        };
        let excesses = self.excesses(&region, generator);
        excesses.is_some_and(|excesses| excesses.into_iter().all(is_positive))
    }

    /// Expressions in the parameter. Where all are positive, this is a counterexample.
    fn excesses(&self, region: &Region, generator: &Expr) -> Option<Vec<Expr>> {
        let f = formula(region, generator);
        let at = |x: &Rat| f.at(Expr::rational(x));
        let reach = |x: &Rat, sign: i64| Some(x + x * Rat::new(sign, 1 << 10));
        let derivatives = |x: &Rat, order| {
            let term = term_on(region, generator, Range::open(reach(x, -1), reach(x, 1)))?;
            region.derivatives(&term, x, order).ok()
        };

        match self {
            GeneratorFailure::Chord([x, y]) => {
                let middle = at(&((x + y) * Rat::HALF));
                Some(vec![Expr::integer(2) * middle - at(x) - at(y)])
            }
            // (34) needs three derivatives at 1, with f''(1) > 0, and two everywhere else.
            GeneratorFailure::Hypothesis(x) => {
                let is_one = *x == Rat::ONE;
                let order = if is_one { 3 } else { 2 };
                // What fails from one side fails for the two together.
                let from = |side, range| {
                    let term = term_on(region, generator, range)?;
                    region
                        .taylor(&term, &GENERATOR_VARIABLE.into(), x, side, order)
                        .ok()
                };
                let expansions = [
                    derivatives(x, order),
                    from(Side::Lower, Range::open(Some(x.clone()), reach(x, 1))),
                    from(Side::Upper, Range::open(reach(x, -1), Some(x.clone()))),
                ];
                for taylor in expansions.into_iter().flatten() {
                    let is_flat = is_one && taylor.coefficients.get(2).is_some_and(Term::is_empty);
                    if taylor.broken || is_flat {
                        return Some(Vec::new());
                    }
                }
                None
            }
            // The bracket is positive, and f''(x) times its cube is below 27 f''(1).
            GeneratorFailure::Inequality(x) => {
                let (at_one, at_x) = (derivatives(&Rat::ONE, 3)?, derivatives(x, 2)?);
                let [second, third] = [2, 3].map(|k| at_one.coefficients.get(k).map(Term::written));
                let second = second?;
                let there = at_x.coefficients.get(2)?.written();
                let bracket =
                    Expr::integer(3) - Expr::rational(&(x - Rat::ONE)) * third? / second.clone();
                let product = there * bracket.clone().pow(Expr::integer(3));
                Some(vec![bracket, Expr::integer(27) * second - product])
            }
            GeneratorFailure::Net { joint, families } => {
                let limit = |side| match limit(region, generator, side) {
                    Some(Extended::Finite(limit)) => Some(limit.written()),
                    _ => None,
                };
                let letter = |[p, q]: &[Rat; 2]| match (p.is_zero(), q.is_zero()) {
                    (true, true) => Some(Expr::integer(0)),
                    (true, false) => Some(Expr::rational(q) * limit(Side::Lower)?),
                    (false, true) => Some(Expr::rational(p) * limit(Side::Upper)?),
                    (false, false) => Some(Expr::rational(q) * at(&(p / q))),
                };

                let mut whole = Expr::integer(0);
                for masses in joint {
                    whole = whole + letter(masses)?;
                }
                let mut parts = Expr::integer(0);
                for masses in families.iter().flatten() {
                    parts = parts + letter(masses)?;
                }
                Some(vec![whole - parts])
            }
        }
    }
}
