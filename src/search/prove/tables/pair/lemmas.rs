//! The classical lemmas about two laws that hold for every generator, each with its derivation.
//!
//! A lemma is stated for the generator at hand, and proved from the rules for sums. So it is taken
//! on trust nowhere, and a reader can pass over its proof.

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Builtin, Divergence, Expr, Name, Parsed, Range, Side, Statement};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{
    Choice, Expansion, Extended, Goal, Invocation, Region, Signs, Step, SymbolRole,
    singular_where_zero, variable_name,
};

use super::leaves::{Plane, above_tangent, above_tangent_on_side, by_summand, derived};
use super::members::{Member, Pair, combined_generator, ratio_variable};
use crate::search::library;
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::prove_lemma;
use crate::search::prove::search::{Search, Then};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{mean_of, names_of, sums_in};

pub enum Classical<'a> {
    /// TV = P(p > q) - Q(p > q).
    Variation,
    /// A sum of divergences with nonnegative weights is above each V that is below two tangents.
    TwoTangents(&'a [(&'a Member, Term)]),
    /// Merging the letters of {p > q}, and the others, does not raise the divergence. The number is
    /// -1 for a member whose generator is concave.
    DataProcessing(&'a Member, Rat),
}

/// The real variables of a lemma, each with its range and with what stands for it.
#[derive(Default)]
struct Parameters(Vec<(Name, Range, Expr)>);

impl Parameters {
    /// Adds the goal's variables that a term mentions.
    fn add_those_of(&mut self, region: &Region, term: &Term) -> Result<(), Stuck> {
        for name in term.variables() {
            if name != ratio_variable() && self.0.iter().all(|(known, ..)| *known != name) {
                let range = region.range(&name)?.clone();
                self.0.push((name.clone(), range, Expr::var(&name)));
            }
        }
        Ok(())
    }

    fn declarations(&self) -> Vec<String> {
        Vec::from_iter(
            self.0
                .iter()
                .map(|(name, range, _)| format!("{name} in {range}")),
        )
    }
}

/// A member, times a sign, is a multiple of this divergence plus a constant. The divergence has the
/// name that the statement gives it, if it has one.
fn as_divergence(goal: &Goal, member: &Member, sign: &Rat) -> Result<(Expr, Term), Stuck> {
    let parameters = goal.region.without(|_| false);
    let at_one = parameters.substitute(&member.generator, &[(ratio_variable(), Term::one())])?;
    let generator = (&member.generator - at_one).scaled(sign);

    let quantities = goal.region.symbols().quantities.iter();
    for part in quantities.flat_map(|(quantity, _)| quantity.descendants()) {
        if matches!(part.as_call(), Some((Builtin::Divergence(_), _)))
            && parameters
                .generator(part)
                .is_ok_and(|named| (named - &generator).vanishes() == Ok(true))
        {
            return Ok((part.clone(), generator));
        }
    }
    Ok((
        Expr::divergence(Divergence::CUSTOM, [generator.written()]),
        generator,
    ))
}

/// The intercept a and the slope b of the tangent a + b(x-1) at a point, where the generator is
/// smooth.
pub fn tangent_at(region: &Region, generator: &Term, point: &Term) -> Result<[Term; 2], Stuck> {
    let x = ratio_variable();
    let slope = generator.derivative(&x)?;
    let intercept = generator + slope.times(&(Term::one() - Term::var(&x)))?;
    let at_point = |term: &Term| region.substitute_checked(term, &[(x.clone(), point.clone())]);
    for (term, wanted) in singular_where_zero(generator, &x) {
        if wanted != Signs::NONZERO || point.as_variable().is_none() {
            region.require(&at_point(&term)?, wanted)?;
        }
    }

    let formal = |term: &Term| region.substitute(term, &[(x.clone(), point.clone())]);
    Ok([formal(&intercept)?, formal(&slope)?])
}

/// The generator below 1 and above it, if its only kink is at 1. Each tangent is then needed only
/// on its own side, where the generator is smooth.
fn beside_one(region: &Region, generator: &Term) -> Option<[Term; 2]> {
    let x = ratio_variable();
    let is_kink = |atom: &Atom| matches!(atom, Atom::Abs(_)) && atom.mentions(&x);
    generator.find_atom(&is_kink)?;

    let [below, above] = [Range::unit(), Range::open(Some(Rat::ONE), None)].map(|range| {
        let branch = region.with_variable(&x, range).substitute(generator, &[]);
        branch
            .ok()
            .filter(|branch| branch.find_atom(&is_kink).is_none())
    });
    Some([below?, above?])
}

/// The tangents at a low point and at a high one, as `tangent_at` gives them.
pub fn tangents_at(
    region: &Region,
    generator: &Term,
    [low, high]: [&Term; 2],
) -> Result<[[Term; 2]; 2], Stuck> {
    let branches = beside_one(region, generator);
    let [below, above] = branches
        .as_ref()
        .map_or([generator; 2], <[Term; 2]>::each_ref);
    Ok([
        tangent_at(region, below, low)?,
        tangent_at(region, above, high)?,
    ])
}

/// A lemma, ready to be cited.
struct Stated {
    lemma: Parsed,
    values: Vec<Choice>,
    /// Its generator, in its own variables.
    generator: Term,
    /// The names of the two tangent points and of the vertex, if it has those.
    points: Vec<Name>,
}

impl Classical<'_> {
    /// Cites the lemma for the pair, and goes on in each case that this leaves.
    pub fn cite(&self, search: &Search, goal: &Goal, pair: &Pair, then: Then) -> Found {
        let stated = self.stated(goal, pair)?;
        let factors = pair.letters.iter().map(|letter| letter.alphabet.clone());
        let step = Step::Invoke(Invocation {
            lemma: stated.lemma.clone(),
            alphabets: vec![factors.collect()],
            values: stated.values.clone(),
        });

        // The lemma is proved last, and so only if it has helped.
        let mut cases = apply(goal, &step)?;
        let lemma = cases.remove(0);
        let mut proofs = Vec::new();
        for case in &cases {
            proofs.extend(then(case)?);
        }

        let before = meter::spent();
        let proof = match (search.memory.proof_of(&lemma), self) {
            (Some(known), _) => known,
            (_, Classical::Variation) => prove_lemma(search, &stated.lemma)?,
            (_, Classical::TwoTangents(_)) => {
                by_cases(search, &lemma, &|case| stated.by_tangents(search, case))?
            }
            (_, Classical::DataProcessing(..)) => {
                by_cases(search, &lemma, &|case| Stated::by_merging(search, case))?
            }
        };
        search.memory.keep(&lemma, &proof, meter::spent() - before);
        Ok([vec![step], proof, proofs].concat())
    }

    fn stated(&self, goal: &Goal, pair: &Pair) -> Result<Stated, Stuck> {
        let mut parameters = Parameters::default();
        let (mut generator, mut points, mut tables) = (Term::zero(), Vec::new(), Vec::new());
        let claim = match self {
            Classical::Variation => {
                tables = vec!["P, Q in laws(X)".to_owned()];
                library::VARIATION.to_owned()
            }
            Classical::TwoTangents(weights) => {
                let claim;
                (claim, generator, points) = two_tangents(goal, pair, weights, &mut parameters)?;
                claim
            }
            Classical::DataProcessing(member, sign) => {
                let divergence;
                (divergence, generator) = as_divergence(goal, member, sign)?;
                parameters.add_those_of(&goal.region, &generator)?;
                tables = vec!["P, Q in laws(X), A in events(X)".to_owned()];
                library::merging(&divergence)
            }
        };

        let domain = [parameters.declarations(), tables].concat().join(", ");
        let lemma = Statement::new(claim).domain(domain).parse_plain();
        let lemma = lemma.map_err(|_| Stuck::at(goal))?;

        let mut values = Vec::new();
        for name in lemma.domain.names() {
            let found = parameters.0.iter().find(|(known, ..)| *known == name);
            values.extend(found.map(|(.., value)| Choice::Number(value.clone())));
        }
        let letters = names_of(&pair.letters);
        let [p, q] = pair.masses.each_ref().map(|mass| Expr::var(mass));
        for entry in [p.clone(), q.clone()] {
            let letters = letters.clone();
            values.push(Choice::Table { letters, entry });
        }
        if let Classical::DataProcessing(..) = self {
            values.push(Choice::TwoValues {
                letters,
                positive: p - q,
                values: [Rat::ONE, Rat::ZERO],
            });
        }
        Ok(Stated {
            lemma,
            values,
            generator,
            points,
        })
    }
}

/// With the tangent at v where p > q, and that at u elsewhere, the generator F is above the V that
/// has its vertex at (1,c), meets the first tangent at x = 0, and has the slope of the second.
/// Gives the claim, F, and the names of u, v and c.
fn two_tangents(
    goal: &Goal,
    pair: &Pair,
    weights: &[(&Member, Term)],
    parameters: &mut Parameters,
) -> Result<(String, Term, Vec<Name>), Stuck> {
    let mut scope = pair.bounding_box.unconditional();
    let mut declare = |stem: &str, range: Range| -> Result<Name, Stuck> {
        let name = scope.fresh(stem);
        scope = scope.extended(&name, range)?;
        Ok(name)
    };

    let (mut generator, mut divergences) = (Term::zero(), Vec::new());
    for (member, weight) in weights {
        let is_concave = goal.region.is_nonpositive(weight);
        let sign = if is_concave { -Rat::ONE } else { Rat::ONE };
        let (divergence, of_member) = as_divergence(goal, member, &sign)?;
        parameters.add_those_of(&goal.region, &of_member)?;

        let mut size = weight.scaled(&sign);
        if size.as_rat().is_none() {
            let is_positive = goal.region.sign(&size)? == Signs::POSITIVE;
            let range = if is_positive {
                Range::positive()
            } else {
                Range::nonnegative()
            };
            let name = declare("w", range.clone())?;
            parameters.0.push((name.clone(), range, size.written()));
            size = Term::var(&name);
        }
        generator = generator + size.times(&of_member)?;
        divergences.push(match size == Term::one() {
            true => divergence.to_string(),
            false => (size.written() * divergence).to_string(),
        });
    }

    let branches = beside_one(&pair.bounding_box, &generator);
    let [low, high] = match branches {
        Some(_) => [Range::unit(), Range::open(Some(Rat::ONE), None)],
        None => [Range::positive(), Range::positive()],
    };
    let (u, v) = (declare("u", low.clone())?, declare("v", high.clone())?);
    let c = declare("c", Range::default())?;

    let mut low = low;
    let below = branches.as_ref().map_or(&generator, |[below, _]| below);
    if let Some(zero) = &mut low.lo {
        zero.closed = tangent_at(&scope, below, &Term::zero()).is_ok();
    }
    let points = [&u, &v].map(Term::var);
    let [[a_low, b_low], [a_high, b_high]] = tangents_at(&scope, &generator, points.each_ref())?;

    let width = b_high - b_low + &a_low - Term::var(&c);
    let claim = format!(
        "forall({u} in {low}, {v} in {high}, {c} in R, {c} <= {}, {c} <= {}: {} >= {c}+({})*TV)",
        a_low.written(),
        a_high.written(),
        divergences.join("+"),
        width.written()
    );
    Ok((claim, generator, vec![u, v, c]))
}

/// Expands a lemma. `derive` proves each case of it, and the search each generator's convexity.
fn by_cases(search: &Search, lemma: &Goal, derive: Then) -> Found {
    let expand = Step::Expand(Expansion::default());
    let next = |_, premise: &Goal| match premise.as_sign() {
        Ok((term, _)) if term.as_rat().is_none() => derive(premise),
        _ => search.prove_screened(premise),
    };
    derived(search, || search.by_then(lemma, expand, &next))
}

impl Stated {
    /// At each letter, the term is the gap above one tangent plus a multiple of that tangent's
    /// height above the vertex.
    fn by_tangents(&self, search: &Search, goal: &Goal) -> Found {
        let region = &goal.region;
        let pair = Pair::of(goal).ok_or_else(Stuck::default)?;
        let (mut weights, rest) = pair.linear_part().ok_or_else(Stuck::default)?;
        let [low, high, vertex] = [0, 1, 2].map(|place| region.variable(&self.points[place]));
        let (low, high, vertex) = (low?, high?, vertex?);
        let [[a_low, _], [a_high, b_high]] = tangents_at(region, &self.generator, [&low, &high])?;
        let has_kink = beside_one(region, &self.generator).is_some();

        // The slope that leaves the tangent at the high point where p > q.
        let mut constant = rest;
        let mut slope = b_high;
        if let Some(variation) = pair.members.iter().find(|member| pair.is_variation(member)) {
            let weight;
            (weight, constant) = constant
                .linear_in(&variation.name)
                .ok_or_else(Stuck::default)?;
            slope = slope + &weight;
            weights.push((variation, weight));
        }
        let summand = Plane { weights, constant }.summand(&pair, &slope)?;

        let [p, q] = pair.masses.each_ref().map(Term::var);
        let with_side = |case: &Goal| {
            let is_high = case.region.is_nonpositive(&(&q - &p));
            let (contact, height) = match is_high {
                true => (&high, (&a_high - &vertex).times(&q)?),
                false => (&low, (&a_low - &vertex).times(&p)?),
            };
            let part = height.written();
            search.by_then(case, Step::Sum { part }, &|index, subgoal| match index {
                0 => as_real_numbers(search, subgoal),
                _ if has_kink => above_tangent_on_side(search, subgoal, &pair, contact),
                _ => above_tangent(search, subgoal, &pair, contact),
            })
        };
        by_summand(search, goal, &pair, &summand, &|case| {
            let difference = case.region.read(&(&p - &q).written())?;
            if !case.region.sign(&difference)?.is_mixed() {
                return with_side(case);
            }
            let term = difference.written();
            search.by_then(case, Step::Cases { term }, &|_, side| with_side(side))
        })
    }

    /// On the event and on its complement, the summand is above its tangent plane at the two total
    /// masses.
    fn by_merging(search: &Search, goal: &Goal) -> Found {
        let (region, term) = (&goal.region, goal.as_sign()?.0);
        let is_whole = |sum: &Name| {
            let used = region.symbols().used_by(&[&Term::var(sum)]);
            used.iter()
                .all(|(_, symbol)| symbol.role != SymbolRole::Event)
        };
        let whole = sums_in(region, term).into_iter().find(is_whole);
        let whole = whole.ok_or_else(Stuck::default)?;
        let pair = Pair::of(&Goal::sign(region, Term::var(&whole), false));
        let pair = pair.ok_or_else(Stuck::default)?;
        let plane = Plane {
            weights: vec![(&pair.members[0], term.derivative(&whole)?)],
            constant: Term::zero(),
        };
        let generator = combined_generator(&plane.weights)?;

        let event = variable_name("A", &names_of(&pair.letters));
        let [p, q] = pair.masses.each_ref().map(Term::var);
        let chance = |law: &Term| -> Result<Term, Stuck> {
            let mean = mean_of(region, &Term::var(&event), law, &pair.letters);
            Ok(region.read(&mean.ok_or_else(Stuck::default)?.written())?)
        };
        let inside = [Term::var(&event), chance(&p)?, chance(&q)?];
        let outside = inside.each_ref().map(|value| Term::one() - value);

        let (mut summand, mut contacts) = (plane.summand(&pair, &Term::zero())?, Vec::new());
        for [side, above, below] in [outside, inside] {
            let contact = region
                .quotient(&above, &below)
                .ok()
                .filter(|ratio| !ratio.is_empty());
            let tangent = match &contact {
                Some(contact) => {
                    let [intercept, slope] = tangent_at(region, &generator, contact)?;
                    intercept.times(&q)? + slope.times(&(&p - &q))?
                }
                // One law has no mass on this side, so the summand is a multiple of the other.
                None => {
                    let (end, mass) = match above.is_empty() {
                        true => (Side::Lower, &q),
                        false => (Side::Upper, &p),
                    };
                    match region.generator_limit(&generator, end) {
                        Ok(Extended::Finite(limit)) => limit.times(mass)?,
                        _ => Term::zero(),
                    }
                }
            };
            summand = summand - side.times(&tangent)?;
            contacts.push(contact);
        }

        by_summand(search, goal, &pair, &summand, &|case| {
            let is_inside = case.region.variable(&event)? == Term::one();
            match &contacts[usize::from(is_inside)] {
                Some(contact) => above_tangent(search, case, &pair, contact),
                None => as_real_numbers(search, case),
            }
        })
    }
}
