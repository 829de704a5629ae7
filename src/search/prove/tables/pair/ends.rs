//! The cases in which a divergence is least or greatest.
//!
//! It is least where the laws are equal, and greatest where they have no common letter. Either way
//! each member has one value, since the summand of that bound is 0 at every letter.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Part, Signs, Step};

use super::leaves::{Plane, Ratios, at_ratio, by_part, by_summand, derived};
use super::members::Pair;
use super::ranges::{bounds_of_member, limits, tangent_at_one};
use crate::budget::HALF;
use crate::search::numeric::{constraints, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, Then, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;

use crate::search::prove::tables::shapes::{apart_from_zero, names_of, one_sum};

/// A summand that is never negative, and whose sum is 0 on the region.
struct Vanishing<'a> {
    search: &'a Search,
    pair: &'a Pair,
    summand: Term,
    /// Its sum, as the region writes it.
    slack: Term,
    /// Whether it is 0 where p = q. Otherwise it is 0 where a mass is.
    means_equal: bool,
}

pub fn at_an_end(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut failure = Stuck::at(goal);
    let conditions = constraints(&goal.region);
    for member in pair
        .members
        .iter()
        .filter(|member| !member.generator.is_empty())
    {
        let is_fixed = |(term, signs): &(Term, Signs)| {
            *signs == Signs::ZERO && term.mentions(&member.name) && term.variables().len() == 1
        };
        let Some((equation, _)) = conditions.iter().find(|condition| is_fixed(condition)) else {
            continue;
        };
        for (place, bound) in bounds_of_member(pair, member)?.into_iter().enumerate() {
            let slack = goal.region.read(&bound.slack().written())?;
            if goal.region.sign(&slack)? != Signs::ZERO {
                // An equation such as sqrt(2*LC) = 1 says so too.
                let roots = [equation, &slack].map(|term| solve(term, &member.name, &goal.region));
                if roots[0].is_some() && roots[0] == roots[1] && !goal.region.is_nonpositive(&slack)
                {
                    let (term, strict, everywhere) = ((-slack).written(), false, false);
                    return search.by_then(
                        goal,
                        Step::Lemma {
                            term,
                            strict,
                            everywhere,
                        },
                        &|index, premise| match index {
                            0 => as_real_numbers(search, premise),
                            _ => at_an_end(search, premise, pair),
                        },
                    );
                }
                continue;
            }
            let vanishing = Vanishing {
                search,
                pair,
                summand: bound.summand,
                slack,
                means_equal: place == 0,
            };
            if !vanishing.means_equal {
                attempt!(failure, HALF, vanishing.at_common_letter(goal));
            }
            attempt!(failure, HALF, vanishing.with_values(goal));
        }
    }
    Err(failure)
}

impl Vanishing<'_> {
    /// Where a divergence is known to be finite, one law has mass wherever the other has.
    fn at_common_letter(&self, goal: &Goal) -> Found {
        for mass in &self.pair.masses {
            let obtain = Step::Obtain {
                of: mass.clone(),
                letters: self.pair.letters.clone(),
            };
            let mut steps = vec![obtain.clone()];
            let cases = apply(goal, &obtain)?;
            if cases.iter().all(|case| self.has_both_masses(case)) {
                for case in &cases {
                    steps.extend(self.deny(case)?);
                }
                return Ok(steps);
            }
        }
        Err(Stuck::at(goal))
    }

    fn has_both_masses(&self, goal: &Goal) -> bool {
        let is_positive = |mass| {
            goal.region
                .sign(&Term::var(mass))
                .is_ok_and(Signs::is_strict)
        };
        self.pair.masses.iter().all(is_positive)
    }

    /// Closes a goal at letters where the summand is positive.
    fn deny(&self, goal: &Goal) -> Found {
        let (search, pair) = (self.search, self.pair);
        let in_ratio = |plain: &Goal| search.prove_screened(plain);
        let at_letter =
            |case: &Goal, pair: &Pair| at_ratio(search, case, pair, Ratios::OfTheCase, &in_ratio);

        let others = pair.at_new_letters(&goal.region);
        let [here, there] = [&pair.letters, &others.letters].map(|letters| names_of(letters));
        let summand = goal
            .region
            .symbols()
            .relettered(&self.summand, &here, &there);
        let one_term = Step::Termwise {
            letters: others.letters.clone(),
            parts: vec![Part {
                over: Vec::new(),
                term: summand.written(),
            }],
            at: Some(here),
            zeros: Zeros::Divided,
        };

        // The kernel tells the value of the total term at these letters.
        let bare = Goal::sign(&goal.region, &self.slack - Term::one(), false);
        let left_by = |step: &Step| {
            let rest = apply(&bare, step)?.pop().ok_or_else(Stuck::default)?;
            Ok::<_, Stuck>(rest.as_sign()?.0.clone())
        };
        let whole_sum = one_sum(&others.letters, &[], &summand, Zeros::Divided);
        let value = (left_by(&one_term)? - left_by(&whole_sum)?).reduced()?;

        let (mut steps, mut informed) = (Vec::new(), goal.clone());
        if goal.region.require(&value, Signs::POSITIVE).is_err() {
            let positive = Step::Lemma {
                term: value.written(),
                strict: true,
                everywhere: false,
            };
            let mut goals = apply(goal, &positive)?;
            informed = goals.remove(1);
            steps = [vec![positive], at_letter(&goals[0], pair)?].concat();
        }

        let absurd = Step::Absurd {
            term: value.written(),
        };
        let denial = apply(&informed, &absurd)?.remove(0);
        let of_denial = by_part(search, &denial, &(&self.slack - &value), &|part| {
            let next =
                |_, case: &Goal| match case.region.letters().len() > part.region.letters().len() {
                    true => at_letter(case, &others),
                    false => as_real_numbers(search, case),
                };
            derived(search, || search.by_then(part, one_term.clone(), &next))
        })?;
        Ok([steps, vec![absurd], of_denial].concat())
    }

    /// Proves a goal at the pair's letters whose term is 0 wherever the summand is.
    fn at_letter(&self, goal: &Goal) -> Found {
        let (search, region) = (self.search, &goal.region);
        let [p, q] = &self.pair.masses;
        if let Some(split) = apart_from_zero(region, &(Term::var(p) + Term::var(q))) {
            return search.by_then(goal, split, &|_, case| self.at_letter(case));
        }

        let difference = region.variable(p)? - region.variable(q)?;
        let signs = region.sign(&difference)?;
        if !self.means_equal || !signs.includes(Signs::ZERO) {
            return self.deny(goal);
        }
        let step = match signs {
            Signs::ZERO => Step::Solve {
                var: p.clone(),
                value: Term::var(q).written(),
                new: None,
            },
            _ => Step::Trichotomy {
                term: difference.written(),
            },
        };

        // Two of the three cases are empty, so none is screened.
        let mut steps = vec![step];
        for case in apply(goal, &steps[0])? {
            match apply(&case, &Step::EVIDENT) {
                Ok(_) => steps.push(Step::EVIDENT),
                Err(_) if signs == Signs::ZERO => return Err(Stuck::at(goal)),
                Err(_) => steps.extend(self.at_letter(&case)?),
            }
        }
        Ok(steps)
    }

    /// Puts its value for each member of the term, in turn.
    fn with_values(&self, goal: &Goal) -> Found {
        let (search, pair) = (self.search, self.pair);
        let mut failure = Stuck::at(goal);
        attempt!(failure, HALF, as_real_numbers(search, goal));

        // If the term has none, the case has a member that is said to have another value.
        let mut members = pair.mentioned(goal.as_sign()?.0);
        let is_free = members.is_empty();
        if is_free {
            members.extend(&pair.members);
        }

        let parameters = pair.bounding_box.unconditional();
        for member in members {
            let found = match self.means_equal {
                true => tangent_at_one(&parameters, &member.generator),
                false => limits(&parameters, &member.generator)
                    .map(|[at_zero, slope]| [at_zero + &slope, slope]),
            };
            let Some([value, slope]) = found else {
                continue;
            };
            let excess = Plane {
                weights: vec![(member, Term::one())],
                constant: -&value,
            };
            let (summand, excess) = (excess.summand(pair, &slope)?, excess.value()?);

            let signs = goal.region.sign(&excess)?;
            if signs.is_strict() {
                let sign = if signs == Signs::POSITIVE {
                    Rat::ONE
                } else {
                    -Rat::ONE
                };
                let absurd = Step::Absurd {
                    term: excess.scaled(&sign).written(),
                };
                let denial = apply(goal, &absurd)?.remove(0);
                return Ok([vec![absurd], self.by_sum(&denial, &summand.scaled(&-sign))?].concat());
            }
            if is_free {
                continue;
            }

            let solve = Step::Solve {
                var: member.name.clone(),
                value: value.written(),
                new: None,
            };
            return self.knowing(goal, &excess, &summand, &|half| {
                self.knowing(half, &-&excess, &-&summand, &|both| {
                    search.by_then(both, solve.clone(), &|_, solved| self.with_values(solved))
                })
            });
        }
        Err(failure)
    }

    fn by_sum(&self, goal: &Goal, summand: &Term) -> Found {
        by_summand(self.search, goal, self.pair, summand, &|case| {
            self.at_letter(case)
        })
    }

    /// Goes on with the fact that a term, which is the sum of `summand`, is nonnegative.
    fn knowing(&self, goal: &Goal, term: &Term, summand: &Term, then: Then) -> Found {
        if goal.region.require(term, Signs::NONNEGATIVE).is_ok() {
            return then(goal);
        }
        let lemma = Step::Lemma {
            term: term.written(),
            strict: false,
            everywhere: false,
        };
        let [claim, informed] = &apply(goal, &lemma)?[..] else {
            return Err(Stuck::at(goal));
        };
        Ok([vec![lemma], self.by_sum(claim, summand)?, then(informed)?].concat())
    }
}
