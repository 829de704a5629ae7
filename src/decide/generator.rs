//! Decides `convex(G)` and `condition34(G)`. A family is refuted one member at a time.

use rug::Rational;

use super::comparison::{FIRST_ROUND, GROWTH};
use super::validate::{self, undefined_at};
use super::{Decision, Evidence, Refutation, try_proof};
use crate::error::Error;
use crate::evaluate::interval::{from_rug, to_rug};
use crate::evaluate::{Finding, Instance, Judge, Witness, formula_of};
use crate::exact::{Rat, meter};
use crate::kernel::Region;
use crate::kernel::terms::Term;
use crate::language::{Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Parsed, Range, Relation, Setting};
use crate::search::numeric::{Density, grid};
use crate::search::prove::Stuck;
use crate::search::refute::{GeneratorHunt, Stop, Tally, shrink};

/// Members of a family that are examined.
const MAX_MEMBERS: usize = 80;

impl Decision<'_> {
    pub(crate) fn generator(&self, generator: &Expr, stored: Option<&Witness>) -> Result<Evidence, Error> {
        if let Some(witness) = stored {
            return self.stored(generator, witness).map_err(|error| error.within("the witness"));
        }
        if generator.as_divergence() != *generator {
            let identity = Comparison::new(generator.clone(), Relation::Equal, generator.clone());
            let mut parsed = Parsed { claim: Claim::Compare(identity.clone()), ..self.parsed.clone() };
            parsed.domain.0.push((GENERATOR_VARIABLE.into(), Range::positive()));
            validate::definedness(
                &Decision { parsed: &parsed, ..*self },
                &Judge::new(&identity, &parsed.given, &parsed.domain)?,
            )?;
        }
        let mut stuck = Stuck { exhausted: true, ..Stuck::default() };
        let mut tally = Tally::default();
        for round in 0..8 {
            if (round > 1 && !stuck.exhausted) || meter::remaining() < 10_000 {
                break;
            }
            if stuck.exhausted {
                stuck = match meter::time_share(if round == 0 { 2 } else { 1 }, || {
                    try_proof(self.parsed, FIRST_ROUND * GROWTH.pow(round))
                }) {
                    Ok(proved) => return Ok(Evidence::Proved(proved)),
                    Err(stuck) => stuck,
                };
            }
            let lead = stuck.lead.clone().unwrap_or_default();
            let members = if round < 2 { self.members(&lead)? } else { Vec::new() };
            for values in &members {
                let mut hunt = self.member(generator, values)?;
                hunt.follow(&lead);
                let thorough = round > 0 || members.len() == 1;
                let cases = if round == 0 { self.options.cases.div_ceil(members.len() as u64) } else { 0 };
                if let Some(refutation) = meter::time_share(2, || self.examine(&hunt, thorough, cases, &mut tally))? {
                    return Ok(self.refuted(values, refutation));
                }
            }
        }
        Ok(Evidence::Open { tally, least_slack: None, reason: stuck.to_string() })
    }

    /// From the refutation of the member with these `values` of the parameters, to that of the family.
    fn refuted(&self, values: &[Rational], mut refutation: Refutation) -> Evidence {
        let is_chord = refutation.witness.variable("y").is_some();
        refutation.witness =
            Instance::point(values.to_vec()).witness(self.parsed.domain.names()).at(refutation.witness);
        if is_chord {
            let y = refutation.witness.key("y");
            refutation.reason = Some(format!("f is above its chord midway between x and {y}, so it is not convex"));
        }
        Evidence::Refuted(refutation)
    }

    fn member(&self, generator: &Expr, values: &[Rational]) -> Result<GeneratorHunt, Error> {
        let values: Vec<(Name, Expr)> =
            self.parsed.domain.names().zip(values).map(|(name, v)| (name, Expr::rational(&from_rug(v)))).collect();
        Ok(GeneratorHunt::new(formula_of(&generator.substitute(&values))?, self.options.seed))
    }

    /// The values of the parameters that meet the hypotheses, if they are among `candidates`.
    fn allowed(&self, mut candidates: Vec<Vec<Rational>>) -> Result<Vec<Vec<Rational>>, Error> {
        let always = Comparison::new(Expr::integer(0), Relation::AtMost, Expr::integer(1));
        let judge = Judge::new(&always, &self.parsed.given, &self.parsed.domain)?;
        candidates.retain(|values| matches!(judge.find(&Instance::point(values.clone())), Ok(Finding::Holds { .. })));
        Ok(candidates)
    }

    /// Values of the parameters, the simplest first.
    fn members(&self, lead: &[(Name, Rational)]) -> Result<Vec<Vec<Rational>>, Error> {
        let domain = &self.parsed.domain.0;
        let size = |values: &Vec<Rational>| Instance::point(values.clone()).bits();
        let mut members = vec![Vec::new()];
        for (name, range) in domain {
            let mut axis = grid(range, if domain.len() == 1 { Density::Medium } else { Density::Sparse }, &[]);
            axis.extend(lead.iter().filter(|(var, _)| var == name).map(|(_, value)| value.clone()));
            members = members
                .iter()
                .flat_map(|head| axis.iter().map(move |value| [&head[..], std::slice::from_ref(value)].concat()))
                .collect();
            members.sort_by_cached_key(size);
            members.truncate(MAX_MEMBERS);
        }
        self.allowed(members)
    }

    /// Looks for a counterexample in one member, and then certifies it at `cases` random points.
    fn examine(
        &self,
        hunt: &GeneratorHunt,
        thorough: bool,
        cases: u64,
        tally: &mut Tally,
    ) -> Result<Option<Refutation>, Error> {
        let of_34 = matches!(self.parsed.claim, Claim::Condition34(_));
        let Some(midpoint) = hunt.midpoint() else { return Ok(None) };
        let inequality = hunt.inequality_34().filter(|_| of_34);
        let found = |judge: &Judge, stop: Result<(), Stop>| match stop {
            Err(Stop::Violated(violation)) => Ok(Some(self.refutation(judge, &shrink(judge, *violation)))),
            Err(Stop::Undefined(found)) => Err(undefined_at(judge, &found.0, &found.1)),
            _ => Ok(None),
        };
        let mut refutation = found(&midpoint, hunt.convexity(&midpoint, thorough && !of_34))?;
        refutation = refutation.or_else(|| missing_hypotheses(hunt).next().filter(|_| of_34).map(inapplicable));
        if let Some((judge, pole)) = inequality.as_ref().filter(|_| refutation.is_none()) {
            refutation = found(judge, hunt.condition_34(judge, pole, thorough))?;
        }
        let sampled = if of_34 { inequality.as_ref().map(|(judge, _)| judge) } else { Some(&midpoint) };
        if let Some(judge) = sampled.filter(|_| refutation.is_none()) {
            refutation = found(judge, hunt.sample(judge, cases, tally))?;
        }
        Ok(refutation)
    }

    fn refutation(&self, judge: &Judge, violation: &crate::evaluate::Violation) -> Refutation {
        let is_chord = judge.domain.0.len() == 2;
        let of_34 = "the bracket in (34) is positive, and f''(x) times its cube is below 27 f''(1)";
        Refutation {
            reason: (!is_chord).then(|| of_34.into()),
            inapplicable: is_chord,
            ..Refutation::new(judge, violation, self.options.value_digits())
        }
    }

    fn stored(&self, generator: &Expr, witness: &Witness) -> Result<Evidence, Error> {
        let [parameters, point] = witness.split();
        let values = parameters.instance(&self.parsed.domain, Setting::REALS)?.variables;
        let hunt = self.member(generator, &values)?;
        let is_chord = point.fields().contains_key("y") || matches!(self.parsed.claim, Claim::Convex(_));
        let refutation = if is_chord {
            self.violation_at(hunt.midpoint(), &point)?
        } else {
            // A witness may also be the point at which a hypothesis of (34) fails.
            let x = point.instance(&Domain(vec![(GENERATOR_VARIABLE.into(), Range::positive())]), Setting::REALS)?;
            let missing = missing_hypotheses(&hunt).find(|(point, _)| to_rug(point) == x.variables[0]);
            match missing {
                Some(missing) => Some(inapplicable(missing)),
                None => self.violation_at(hunt.inequality_34().map(|(judge, _)| judge), &point)?,
            }
        };
        if let Some(refutation) = refutation
            && !self.allowed(vec![values.clone()])?.is_empty()
        {
            return Ok(self.refuted(&values, refutation));
        }
        Ok(Evidence::unknown("the stored witness is not a counterexample"))
    }

    fn violation_at(&self, judge: Option<Judge>, point: &Witness) -> Result<Option<Refutation>, Error> {
        let Some(judge) = judge else { return Ok(None) };
        Ok(match judge.find(&point.instance(&judge.domain, Setting::REALS)?) {
            Ok(Finding::Violated { violation, .. }) => Some(self.refutation(&judge, &violation)),
            _ => None,
        })
    }
}

/// The points at which the kernel's exact expansions show that a hypothesis of (34) fails, each with what fails.
fn missing_hypotheses(hunt: &GeneratorHunt) -> impl Iterator<Item = (Rat, String)> {
    let derivatives = |point: &Rat, order| Region::default().derivatives(hunt.term()?, point, order).ok();
    let is_flat =
        derivatives(&Rat::ONE, 2).is_some_and(|taylor| taylor.coefficients.get(2).is_some_and(Term::is_empty));
    let missing = move |(point, order): (Rat, usize)| {
        let existing = derivatives(&point, order).filter(|taylor| taylor.broken)?.coefficients.len();
        let reason = format!("f{}({point}) does not exist", "'".repeat(existing));
        Some((point, reason))
    };
    // (34) needs three derivatives at 1, and two everywhere else.
    let joints = std::iter::once_with(|| hunt.joints()).flatten().map(|joint| (joint, 2));
    let not_smooth = [(Rat::ONE, 3)].into_iter().chain(joints).filter_map(missing);
    is_flat.then(|| (Rat::ONE, "f''(1) = 0".into())).into_iter().chain(not_smooth)
}

fn inapplicable((point, reason): (Rat, String)) -> Refutation {
    let witness = Instance::point(vec![to_rug(&point)]).witness([GENERATOR_VARIABLE.into()].into_iter());
    Refutation { witness, sides: None, reason: Some(reason), inapplicable: true }
}
