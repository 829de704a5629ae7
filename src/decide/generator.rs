//! Decides `convex(G)` and `condition34(G)`. A family is refuted one member at a time.

use pinsker_error::Error;
use pinsker_evaluate::interval::from_rug;
use pinsker_evaluate::{Evaluator, FamilyMember, Finding, Instance, Refutation, StoredWitness};
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Parsed, Range, Relation,
};
use rug::Rational;

use super::decision::{Decision, FIRST_ROUND, GROWTH, try_proof};
use super::outcome::Grounds;
use super::validate::{self, undefined_at};
use crate::budget::{HALF, THE_REST};
use crate::search::numeric::{Density, grid};
use crate::search::prove::Stuck;
use crate::search::refute::{GeneratorRefuter, Stop, Tally, shrink};

/// Members of a family that are examined.
const MAX_MEMBERS: usize = 80;

impl Decision<'_> {
    pub(crate) fn generator(
        &self,
        generator: &Expr,
        stored: Option<&StoredWitness>,
    ) -> Result<Grounds, Error> {
        if let Some(witness) = stored {
            return self
                .stored(witness)
                .map_err(|error| error.within("the witness"));
        }

        if generator.as_divergence() != *generator {
            self.ensure_formula_is_defined(generator)?;
        }

        let mut stuck = Stuck {
            exhausted: true,
            ..Stuck::default()
        };
        let mut tally = Tally::default();
        // As in `schedule.rs`, the two searches take turns. Members are examined in the first two
        // rounds.
        for round in 0..8 {
            if (round > 1 && !stuck.exhausted) || meter::remaining() < 10_000 {
                break;
            }
            if stuck.exhausted {
                let share = if round == 0 { HALF } else { THE_REST };
                let work = FIRST_ROUND * GROWTH.pow(round);
                stuck = match share.of_work_and_time(|| try_proof(self.parsed, work)) {
                    Ok(proved) => return Ok(Grounds::Proved(proved)),
                    Err(stuck) => stuck,
                };
            }

            let lead = stuck.lead.clone().unwrap_or_default();
            let members = if round < 2 {
                self.members(&lead)?
            } else {
                Vec::new()
            };
            for values in &members {
                let Some(member) = FamilyMember::new(self.parsed, values)? else {
                    continue;
                };
                let mut refuter = GeneratorRefuter::new(&member, self.options.seed);
                refuter.follow(&lead);
                let thorough = round > 0 || members.len() == 1;
                let cases = if round == 0 {
                    self.options.cases.div_ceil(members.len() as u64)
                } else {
                    0
                };
                let search = || self.examine(&member, &refuter, thorough, cases, &mut tally);
                if let Some(refutation) = HALF.of_work_and_time(search)? {
                    return Ok(Grounds::Refuted(refutation));
                }
            }
        }

        Ok(Grounds::Open {
            tally,
            least_slack: None,
            reason: stuck.to_string(),
        })
    }

    /// A formula must be defined for every x > 0. That is checked as for the claim f(x) == f(x).
    fn ensure_formula_is_defined(&self, generator: &Expr) -> Result<(), Error> {
        let identity = Comparison::new(generator.clone(), Relation::Equal, generator.clone());
        let mut parsed = Parsed {
            claim: Claim::Compare(identity.clone()),
            ..self.parsed.clone()
        };
        let positive_x = (GENERATOR_VARIABLE.into(), Range::positive());
        parsed.domain.ranges.push(positive_x);

        let decision = Decision {
            parsed: &parsed,
            ..*self
        };
        let evaluator = Evaluator::new(&identity, &parsed.given, &parsed.domain)?;
        validate::definedness(&decision, &evaluator)
    }

    /// Values of the parameters, the simplest first.
    fn members(&self, lead: &[(Name, Rational)]) -> Result<Vec<Vec<Rational>>, Error> {
        let domain = &self.parsed.domain.ranges;
        let size = |values: &Vec<Rational>| Instance::point(values.clone()).bits();
        let density = if domain.len() == 1 {
            Density::Medium
        } else {
            Density::Sparse
        };

        let mut members = vec![Vec::new()];
        for (name, range) in domain {
            let mut axis = grid(range, density, &[]);
            for (variable, value) in lead {
                if variable == name {
                    axis.push(value.clone());
                }
            }

            let mut product = Vec::new();
            for head in &members {
                for value in &axis {
                    product.push([&head[..], std::slice::from_ref(value)].concat());
                }
            }
            // The product of the axes is cut back after each one, so that it stays small.
            members = product;
            members.sort_by_cached_key(size);
            members.truncate(MAX_MEMBERS);
        }

        let mut allowed = Vec::new();
        for values in members {
            if FamilyMember::exists(self.parsed, &values)? {
                allowed.push(values);
            }
        }
        Ok(allowed)
    }

    /// Looks for a counterexample in one member, and then certifies it at `cases` random points.
    fn examine(
        &self,
        member: &FamilyMember,
        refuter: &GeneratorRefuter,
        thorough: bool,
        cases: u64,
        tally: &mut Tally,
    ) -> Result<Option<Refutation>, Error> {
        let is_of_34 = matches!(self.parsed.claim, Claim::Condition34(_));
        let Some(midpoint) = member.midpoint() else {
            return Ok(None);
        };
        let found = |evaluator: &Evaluator, stop: Result<(), Stop>| match stop {
            Err(Stop::Violated(violation)) => {
                Ok(member.refutation(&shrink(evaluator, *violation), self.options.value_digits()))
            }
            Err(Stop::Undefined(undefined)) => {
                let (located, instance) = *undefined;
                Err(undefined_at(evaluator, &located, &instance))
            }
            Ok(()) | Err(Stop::Exhausted) => Ok(None),
        };

        // The hypotheses of (34) come before its inequality: convexity, and then smoothness.
        let mut refutation = found(midpoint, refuter.convexity(midpoint, thorough && !is_of_34))?;
        if is_of_34 && refutation.is_none() {
            refutation = member.missing_hypothesis(&Rat::ONE);
        }
        if is_of_34 && refutation.is_none() {
            let mut joints = refuter.joints().into_iter();
            refutation = joints.find_map(|joint| member.missing_hypothesis(&joint));
        }
        if let Some((evaluator, pole)) = member.inequality_34()
            && refutation.is_none()
        {
            refutation = found(evaluator, refuter.condition_34(evaluator, pole, thorough))?;
        }

        let sampled = if is_of_34 {
            member.inequality_34().map(|(evaluator, _)| evaluator)
        } else {
            Some(midpoint)
        };
        if let Some(evaluator) = sampled
            && refutation.is_none()
        {
            refutation = found(evaluator, refuter.sample(evaluator, cases, tally))?;
        }
        Ok(refutation)
    }

    fn stored(&self, witness: &StoredWitness) -> Result<Grounds, Error> {
        let [parameters, point] = witness.split();
        let values =
            Instance::read(&parameters, &self.parsed.domain, &Default::default())?.variables;
        let is_chord = point.has_variable("y") || matches!(self.parsed.claim, Claim::Convex(_));
        let domain = Domain::positive(if is_chord { &["x", "y"] } else { &["x"] });
        let point = Instance::read(&point, &domain, &Default::default())?;

        let refute = |member: FamilyMember| {
            let violated = |evaluator: &Evaluator| match evaluator.find(&point) {
                Ok(Finding::Violated { violation, .. }) => {
                    member.refutation(&violation, self.options.value_digits())
                }
                _ => None,
            };
            if is_chord {
                return violated(member.midpoint()?);
            }
            // A witness may also be the point at which a hypothesis of (34) fails.
            let x = from_rug(&point.variables[0]);
            if let Some(refutation) = member.missing_hypothesis(&x) {
                return Some(refutation);
            }
            let (inequality, _) = member.inequality_34()?;
            violated(inequality)
        };

        Ok(
            match FamilyMember::new(self.parsed, &values)?.and_then(refute) {
                Some(refutation) => Grounds::Refuted(refutation),
                None => Grounds::unknown("the stored witness is not a counterexample"),
            },
        )
    }
}
