//! Counterexamples to convexity and to condition (34), for a generator without parameters.

use rug::Rational;

use super::hunt::settled;
use super::{Hunt, Stop, Tally, literals, shrink};
use crate::evaluate::interval::{to_rug, with_precision};
use crate::evaluate::{Instance, Judge, constant_value};
use crate::exact::{Rat, meter};
use crate::kernel::terms::Term;
use crate::kernel::{Region, singular_where_zero};
use crate::language::{Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Range, Relation};
use crate::search::numeric::rational_roots;

/// A generator, and the comparisons that its properties come down to.
pub struct GeneratorHunt {
    formula: Expr,
    /// The generator and its formal second derivative, if the kernel can see that it is defined.
    symbolic: Option<(Term, Term)>,
    anchors: Vec<Rational>,
    seed: u64,
}

fn positive(names: &[&str]) -> Domain {
    Domain(names.iter().map(|&name| (name.into(), Range::positive())).collect())
}

impl GeneratorHunt {
    pub fn new(formula: Expr, seed: u64) -> GeneratorHunt {
        let x = GENERATOR_VARIABLE;
        let term = Region::default().generator(&formula).ok();
        let symbolic = term.and_then(|term| Some((term.clone(), term.derivative(x).ok()?.derivative(x).ok()?)));
        GeneratorHunt { anchors: literals([&formula]), formula, symbolic, seed }
    }

    pub fn term(&self) -> Option<&Term> {
        self.symbolic.as_ref().map(|(term, _)| term)
    }

    pub fn follow(&mut self, lead: &[(Name, Rational)]) {
        self.anchors
            .extend(lead.iter().filter(|(name, _)| **name == *GENERATOR_VARIABLE).map(|(_, value)| value.clone()));
    }

    /// The rational points at which the generator may not be smooth.
    pub fn joints(&self) -> Vec<Rat> {
        let region = Region::default().with_ratio();
        let singular = self.symbolic.iter().flat_map(|(term, _)| singular_where_zero(term, GENERATOR_VARIABLE));
        let doubtful = singular.filter(|(term, wanted)| region.require(term, *wanted).is_err());
        doubtful
            .flat_map(|(term, _)| rational_roots(&term, &GENERATOR_VARIABLE.into(), &region).unwrap_or_default())
            .collect()
    }

    fn run(&self, judge: &Judge, anchors: &[Rational], thorough: bool) -> Result<(), Stop> {
        let mut hunt = Hunt::new(judge, [anchors, &self.anchors].concat(), self.seed);
        settled(hunt.glance().and_then(|()| if thorough { hunt.search(0) } else { Ok(()) }))
    }

    /// `f((x+y)/2) <= (f(x)+f(y))/2`, which for a continuous f is convexity.
    pub fn midpoint(&self) -> Option<Judge> {
        let (x, y, two) = (Expr::var("x"), Expr::var("y"), Expr::integer(2));
        let (middle, chord) =
            (self.formula.at((x + y.clone()) / two.clone()), (self.formula.clone() + self.formula.at(y)) / two);
        Judge::new(&Comparison::new(middle, Relation::AtMost, chord), &[], &positive(&["x", "y"])).ok()
    }

    /// Looks for a chord below the graph, around each joint and each point where f'' seems negative.
    pub fn convexity(&self, midpoint: &Judge, thorough: bool) -> Result<(), Stop> {
        let mut centres: Vec<Rational> = self.joints().iter().map(to_rug).collect();
        let curvature = self.symbolic.as_ref().and_then(|(_, second)| {
            // The two sides give the margin a scale.
            let negative: Term = second.summands().iter().filter(|(_, c)| c.is_negative()).cloned().collect();
            let claim = Comparison::new((&(second - &negative)).into(), Relation::AtLeast, (&-negative).into());
            Judge::new(&claim, &[smooth_at_x(second)], &positive(&["x"])).ok()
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
        if self.symbolic.is_none() || thorough {
            settled(meter::share(2, || hunt.glance().and_then(|()| hunt.climb(8, 60))))
        } else {
            Ok(())
        }
    }

    /// The inequality in (34) where its bracket is positive, and the point at which the bracket is 0.
    pub fn inequality_34(&self) -> Option<(Judge, Vec<Rational>)> {
        let (term, second) = self.symbolic.as_ref()?;
        let [_, _, f2, f3] = &Region::default().derivatives(term, &Rat::ONE, 3).ok()?.coefficients[..] else {
            return None;
        };
        let (f2, f3, x) = (Expr::from(f2), Expr::from(f3), Expr::var("x"));
        let bracket = Expr::integer(3) - (x - Expr::integer(1)) * (f3.clone() / f2.clone());
        let claim = Comparison::new(
            Expr::from(second) * bracket.clone().pow(Expr::integer(3)),
            Relation::AtLeast,
            Expr::integer(27) * f2.clone(),
        );
        let given = [Comparison::new(bracket, Relation::Above, Expr::integer(0)), smooth_at_x(second)];
        let pole = with_precision(256, || {
            constant_value(&(Expr::integer(1) + Expr::integer(3) * f2 / f3)).finite()?.interval().lo().to_rational()
        });
        Some((Judge::new(&claim, &given, &positive(&["x"])).ok()?, pole.into_iter().collect()))
    }

    pub fn condition_34(&self, judge: &Judge, pole: &[Rational], thorough: bool) -> Result<(), Stop> {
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

/// The hypothesis that `x` is not a joint, so that a formal derivative is the true one there.
fn smooth_at_x(term: &Term) -> Comparison {
    let factors =
        singular_where_zero(term, GENERATOR_VARIABLE).into_iter().filter(|(term, _)| term.summands().len() > 1);
    let product = factors.map(|(term, _)| Expr::from(&term).pow(Expr::integer(2))).fold(Expr::integer(1), |a, b| a * b);
    Comparison::new(product, Relation::Above, Expr::integer(0))
}
