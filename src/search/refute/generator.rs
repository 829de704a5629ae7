//! Counterexamples to convexity and to condition (34), for a generator without parameters.

use pinsker_evaluate::interval::{to_rug, with_precision};
use pinsker_evaluate::{Evaluator, FamilyMember, Instance, constant_value, smooth_at_x};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Relation};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Region, singular_where_zero};
use rug::Rational;

use super::refuter::{Refuter, Stop, Tally, literals, settled};
use super::shrink;
use crate::budget::HALF;
use crate::search::numeric::rational_roots;

/// The search in one member of a family.
pub struct GeneratorRefuter<'a> {
    member: &'a FamilyMember,
    anchors: Vec<Rational>,
    seed: u64,
}

impl GeneratorRefuter<'_> {
    pub fn new(member: &FamilyMember, seed: u64) -> GeneratorRefuter<'_> {
        GeneratorRefuter {
            anchors: literals([member.formula()]),
            member,
            seed,
        }
    }

    /// Makes an anchor of the value of x at which a proof failed.
    pub fn follow(&mut self, lead: &[(Name, Rational)]) {
        for (name, value) in lead {
            if **name == *GENERATOR_VARIABLE {
                self.anchors.push(value.clone());
            }
        }
    }

    /// The rational points at which the generator may not be smooth.
    pub fn joints(&self) -> Vec<Rat> {
        let region = Region::default().with_ratio();
        let Some((generator, _)) = self.member.symbolic() else {
            return Vec::new();
        };

        let mut joints = Vec::new();
        for (term, wanted) in singular_where_zero(generator, GENERATOR_VARIABLE) {
            if region.require(&term, wanted).is_err() {
                let roots = rational_roots(&term, &GENERATOR_VARIABLE.into(), &region);
                joints.extend(roots.unwrap_or_default());
            }
        }
        joints
    }

    fn run(&self, evaluator: &Evaluator, anchors: &[Rational], thorough: bool) -> Result<(), Stop> {
        let mut refuter = Refuter::new(evaluator, [anchors, &self.anchors].concat(), self.seed);
        let mut result = refuter.try_simplest();
        if thorough && result.is_ok() {
            result = refuter.search(0);
        }
        settled(result)
    }

    /// The claim f''(x) >= 0, with the negative summands on the right to give the margin a scale.
    fn curvature(&self) -> Option<Evaluator> {
        let (_, second) = self.member.symbolic()?;
        let negative: Term = second
            .summands()
            .iter()
            .filter(|(_, coefficient)| coefficient.is_negative())
            .cloned()
            .collect();
        let claim = Comparison::new(
            (&(second - &negative)).into(),
            Relation::AtLeast,
            (&-negative).into(),
        );
        Evaluator::new(&claim, &[smooth_at_x(second)], &Domain::positive(&["x"])).ok()
    }

    /// Looks for a chord below the graph, around each joint and each point where f'' seems
    /// negative.
    pub fn convexity(&self, midpoint: &Evaluator, thorough: bool) -> Result<(), Stop> {
        let mut centres: Vec<Rational> = self.joints().iter().map(to_rug).collect();
        let curvature = self.curvature();
        if let Some(evaluator) = &curvature
            && let Err(Stop::Violated(violation)) = self.run(evaluator, &[], thorough)
        {
            let shrunk = shrink(evaluator, (*violation).clone());
            let points = [shrunk, *violation].map(|found| found.instance().variables[0].clone());
            centres.splice(0..0, points);
        }

        let mut refuter = Refuter::new(midpoint, self.anchors.clone(), self.seed);
        let chords = if thorough { 60 } else { 16 };
        settled(try_chords(&mut refuter, &centres, chords))?;

        // This also finds the points at which the generator is undefined.
        if self.member.symbolic().is_none() || thorough {
            settled(HALF.of_work(|| refuter.try_simplest().and_then(|()| refuter.climb(8, 60))))
        } else {
            Ok(())
        }
    }

    /// Looks at simple points, and close to the `pole` at which the bracket of (34) is 0.
    pub fn condition_34(
        &self,
        evaluator: &Evaluator,
        pole: &Expr,
        thorough: bool,
    ) -> Result<(), Stop> {
        let pole = with_precision(256, || {
            constant_value(pole).finite()?.interval().lo().to_rational()
        });
        let pole = pole.as_slice();

        let mut refuter = Refuter::new(evaluator, Vec::new(), self.seed);
        let near_pole = pole.iter().flat_map(|pole| {
            [2, 5, 10, 20, 40, 80, 160].map(|k| pole.clone() - ((pole.clone() - 1u8) >> k))
        });
        let simple = [2, 3, 10]
            .into_iter()
            .flat_map(|n| [Rational::from(n), Rational::from((1, n))]);

        let result = simple
            .chain(near_pole)
            .try_for_each(|x| refuter.margin(&Instance::point(vec![x])).map(drop));
        match settled(result).and_then(|()| self.run(evaluator, pole, thorough)) {
            Err(Stop::Undefined(_)) => Ok(()),
            result => result,
        }
    }

    /// Certifies `evaluator` at random points, and adds them to the `tally`.
    pub fn sample(&self, evaluator: &Evaluator, cases: u64, tally: &mut Tally) -> Result<(), Stop> {
        let mut refuter = Refuter::new(evaluator, Vec::new(), self.seed);
        let result = refuter.sample(cases);
        tally.held += refuter.tally.held;
        tally.undecided += refuter.tally.undecided;

        match result {
            Err(Stop::Violated(_)) => result,
            _ => Ok(()),
        }
    }
}

/// Tests midpoint convexity on `count` chords around each centre, each an eighth of the last.
fn try_chords(refuter: &mut Refuter, centres: &[Rational], count: usize) -> Result<(), Stop> {
    for centre in centres {
        for halvings in (1..400).step_by(3).take(count) {
            let radius = centre.clone() >> halvings;
            let ends = vec![centre.clone() - &radius, radius + centre];
            refuter.margin(&Instance::point(ends))?;
        }
    }
    Ok(())
}
