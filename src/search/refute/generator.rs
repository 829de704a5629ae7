//! Counterexamples to convexity and to condition (34), for a generator without parameters.

use rug::Rational;

use super::hunt::settled;
use super::{Hunt, Stop, Tally, literals, shrink};
use crate::evaluate::interval::{to_rug, with_precision};
use crate::evaluate::{FamilyMember, Instance, Judge, constant_value, smooth_at_x};
use crate::exact::{Rat, meter};
use crate::kernel::terms::Term;
use crate::kernel::{Region, singular_where_zero};
use crate::language::{Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Relation};
use crate::search::numeric::rational_roots;

/// The search in one member of a family.
pub struct GeneratorHunt<'a> {
    member: &'a FamilyMember,
    anchors: Vec<Rational>,
    seed: u64,
}

impl GeneratorHunt<'_> {
    pub fn new(member: &FamilyMember, seed: u64) -> GeneratorHunt<'_> {
        GeneratorHunt { anchors: literals([member.formula()]), member, seed }
    }

    pub fn follow(&mut self, lead: &[(Name, Rational)]) {
        self.anchors
            .extend(lead.iter().filter(|(name, _)| **name == *GENERATOR_VARIABLE).map(|(_, value)| value.clone()));
    }

    /// The rational points at which the generator may not be smooth.
    pub fn joints(&self) -> Vec<Rat> {
        let region = Region::default().with_ratio();
        let singular =
            self.member.symbolic().into_iter().flat_map(|(term, _)| singular_where_zero(term, GENERATOR_VARIABLE));
        let doubtful = singular.filter(|(term, wanted)| region.require(term, *wanted).is_err());
        doubtful
            .flat_map(|(term, _)| rational_roots(&term, &GENERATOR_VARIABLE.into(), &region).unwrap_or_default())
            .collect()
    }

    fn run(&self, judge: &Judge, anchors: &[Rational], thorough: bool) -> Result<(), Stop> {
        let mut hunt = Hunt::new(judge, [anchors, &self.anchors].concat(), self.seed);
        settled(hunt.glance().and_then(|()| if thorough { hunt.search(0) } else { Ok(()) }))
    }

    /// Looks for a chord below the graph, around each joint and each point where f'' seems negative.
    pub fn convexity(&self, midpoint: &Judge, thorough: bool) -> Result<(), Stop> {
        let mut centres: Vec<Rational> = self.joints().iter().map(to_rug).collect();
        let curvature = self.member.symbolic().and_then(|(_, second)| {
            // The two sides give the margin a scale.
            let negative: Term = second.summands().iter().filter(|(_, c)| c.is_negative()).cloned().collect();
            let claim = Comparison::new((&(second - &negative)).into(), Relation::AtLeast, (&-negative).into());
            Judge::new(&claim, &[smooth_at_x(second)], &Domain::positive(&["x"])).ok()
        });
        if let Some(judge) = &curvature
            && let Err(Stop::Violated(violation)) = self.run(judge, &[], thorough)
        {
            centres.splice(
                0..0,
                [shrink(judge, (*violation).clone()), *violation].map(|v| v.instance().variables[0].clone()),
            );
        }
        let mut hunt = Hunt::new(midpoint, self.anchors.clone(), self.seed);
        let mut around = |centre: &Rational| {
            (1..400).step_by(3).take(if thorough { 60 } else { 16 }).try_for_each(|halvings| {
                let radius = centre.clone() >> halvings;
                hunt.margin(&Instance::point(vec![centre.clone() - &radius, radius + centre])).map(drop)
            })
        };
        settled(centres.iter().try_for_each(&mut around))?;
        // This also finds the points at which the generator is undefined.
        if self.member.symbolic().is_none() || thorough {
            settled(meter::share(2, || hunt.glance().and_then(|()| hunt.climb(8, 60))))
        } else {
            Ok(())
        }
    }

    /// Looks at simple points, and close to the `pole` at which the bracket of (34) is 0.
    pub fn condition_34(&self, judge: &Judge, pole: &Expr, thorough: bool) -> Result<(), Stop> {
        let pole = with_precision(256, || constant_value(pole).finite()?.interval().lo().to_rational());
        let pole = pole.as_slice();
        let mut hunt = Hunt::new(judge, Vec::new(), self.seed);
        let near_pole = pole
            .iter()
            .flat_map(|pole| [2, 5, 10, 20, 40, 80, 160].map(|k| pole.clone() - ((pole.clone() - 1u8) >> k)));
        let simple = [2, 3, 10].into_iter().flat_map(|n| [Rational::from(n), Rational::from((1, n))]);
        let result = simple.chain(near_pole).try_for_each(|x| hunt.margin(&Instance::point(vec![x])).map(drop));
        match settled(result).and_then(|()| self.run(judge, pole, thorough)) {
            Err(Stop::Undefined(_)) => Ok(()),
            result => result,
        }
    }

    /// Certifies `judge` at random points, and adds them to the `tally`.
    pub fn sample(&self, judge: &Judge, cases: u64, tally: &mut Tally) -> Result<(), Stop> {
        let mut hunt = Hunt::new(judge, Vec::new(), self.seed);
        let result = hunt.sample(cases);
        tally.held += hunt.tally.held;
        tally.undecided += hunt.tally.undecided;
        result.or_else(|stop| if matches!(stop, Stop::Violated(_)) { Err(stop) } else { Ok(()) })
    }
}
