//! Whether a generator is that of a named divergence in disguise.

use pinsker_error::Error;
use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Divergence, Expr, GENERATOR_VARIABLE, Name, OfPair, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Signs, singular_where_zero};

use super::formula::multiple;
use super::subject::Examined;
use crate::decide::Outcome;
use crate::notation;
use crate::search::numeric::solve;

const WORK: u64 = 500_000;

/// D_f as a multiple of a named divergence. A linear term in f changes nothing.
#[derive(Clone, Debug)]
pub(crate) struct KnownDivergence {
    pub formula: Expr,
    /// The proof of that identity. A generator that was given by its name needs none.
    pub proof: Option<Outcome>,
    /// The classical reason for which it is sub-additive, if there is one.
    pub subadditive_by: Option<&'static str>,
}

struct Candidate {
    divergence: Expr,
    generator: Expr,
    subadditive_by: Option<&'static str>,
}

impl KnownDivergence {
    pub(super) fn of(subject: &Examined, term: &Term) -> Result<Option<KnownDivergence>, Error> {
        let divergence = subject.generator.as_divergence();
        for candidate in candidates(subject, term) {
            let Some(scale) = scale(subject, term, &candidate.generator) else {
                continue;
            };
            let multiple = multiple(notation::factored(&scale, |_| false), candidate.divergence);
            let proof = if multiple == divergence {
                None
            } else {
                match subject.prove(format!("{divergence} == {multiple}"), WORK)? {
                    None => continue,
                    proof => proof,
                }
            };
            return Ok(Some(KnownDivergence {
                formula: multiple,
                proof,
                subadditive_by: candidate.subadditive_by,
            }));
        }
        Ok(None)
    }
}

/// The named divergences, with the members of each family that have the generator's shape.
fn candidates(subject: &Examined, term: &Term) -> Vec<Candidate> {
    let region = &subject.region;
    let named = |divergence: Divergence, argument: Option<&Term>, subadditive_by| {
        let divergence = Expr::divergence(divergence, Vec::from_iter(argument.map(Term::written)));
        Candidate {
            generator: divergence.clone(),
            divergence,
            subadditive_by,
        }
    };
    let formula = |candidate: &Candidate| region.formula_of(&candidate.generator).ok();
    let x = || Expr::var(GENERATOR_VARIABLE);
    let reversed = |candidate: Candidate| {
        Some(Candidate {
            generator: x() * formula(&candidate)?.at(Expr::integer(1) / x()),
            divergence: Expr::call(OfPair::REVERSE, [candidate.divergence]),
            subadditive_by: None,
        })
    };

    let chain_rule = Some("the chain rule for KL");
    let mut all = vec![
        named(Divergence::KL, None, chain_rule),
        named(names::RKL, None, chain_rule),
        named(names::H2, None, Some("the paper's Lemma 4")),
        named(names::CHI2, None, None),
        named(names::LC, None, None),
        named(names::TV, None, None),
    ];

    // Jeffreys' divergence.
    let (kl, reverse_kl) = (&all[0], &all[1]);
    if let (Some(f), Some(g)) = (formula(kl), formula(reverse_kl)) {
        let divergence = kl.divergence.clone() + reverse_kl.divergence.clone();
        all.push(Candidate {
            divergence,
            generator: f + g,
            subadditive_by: None,
        });
    }
    all.extend(reversed(named(names::CHI2, None, None)));

    // f'''(1)/f''(1) is a - 2 for ALPHA(a), and -1 - t for JS(t). Reversed, each is in its family.
    if let [_, _, second, third] = &subject.at_one[..]
        && let Ok(skew) = region.quotient(third, second)
    {
        let order = &skew + Term::from(Rat::from(2));
        let is_in_unit = region.require_within(&order, &Range::closed(Rat::ZERO, Rat::ONE));
        let hellinger = "ab >= a + b - 1, applied to the conditional Hellinger integrals";
        let subadditive_by = is_in_unit.is_ok().then_some(hellinger);
        all.push(named(names::ALPHA, Some(&order), subadditive_by));

        let weight = Some(-skew - Term::one()).filter(|t| t.as_rat() != Some(Rat::HALF));
        let information = Some("the chain rule for mutual information");
        all.push(named(names::JS, weight.as_ref(), information));
    }

    // A hockey-stick divergence has its kink at its parameter.
    for (kink, wanted) in singular_where_zero(term, GENERATOR_VARIABLE) {
        if wanted != Signs::NONZERO {
            continue;
        }
        if let Some(joint) = solve(&kink, &GENERATOR_VARIABLE.into(), &region.with_ratio()) {
            all.push(named(names::EGAMMA, Some(&joint), None));
            if let Ok(gamma) = region.power(&joint, &-Rat::ONE) {
                all.extend(reversed(named(names::EGAMMA, Some(&gamma), None)));
            }
        }
    }
    all
}

/// The c for which f - c g is linear, if it seems to be so at a few points.
fn scale(subject: &Examined, f: &Term, generator: &Expr) -> Option<Term> {
    let region = &subject.region;
    let g = region.generator(generator).ok()?;
    let x: Name = GENERATOR_VARIABLE.into();
    // k f(1/k) + f(k) is 0 for a multiple of x - 1.
    let bend = |term: &Term, k: i64| {
        let at = |point: Rat| region.substitute(term, &[(x.clone(), point.into())]).ok();
        Some(at(Rat::new(1, k))?.scaled(&k.into()) + at(k.into())?)
    };

    let of_curvature = subject
        .at_one
        .get(2)
        .filter(|second| !second.is_empty())
        .and_then(|second| {
            let at_one = region.derivatives(&g, &Rat::ONE, 2).ok()?.coefficients;
            region.quotient(second, at_one.get(2)?).ok()
        });

    let far = 1 << 20;
    let scale = of_curvature.or_else(|| region.quotient(&bend(f, far)?, &bend(&g, far)?).ok())?;
    let rest = f - scale.times(&g).ok()?;
    let is_flat = |k| bend(&rest, k).is_some_and(|bend| bend.vanishes() == Ok(true));
    (!scale.is_empty() && [2, 3, far].into_iter().all(is_flat)).then_some(scale)
}
