//! The triangle inequality for the root of a symmetric f-divergence.
//!
//! (√A + √B)² is the infimum over t > 0 of (1+t) A + (1+1/t) B, which is linear in the sums. So the
//! inequality for laws follows from that for three masses. This is Minkowski's inequality.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Extended, Goal, Instantiation, NamedLetter, Part, Region, Step, Zeros};

use crate::search::prove::attempt::apply;
use crate::search::prove::real::three_masses::Detour;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::pair::Pair;
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::roots::{smoothed, squared};

/// A sum that is a symmetric divergence of two laws.
struct Distance {
    sum: Name,
    letters: Vec<NamedLetter>,
    masses: [Name; 2],
    /// The generator and the summand, each less the linear term that makes it asymmetric.
    generator: Term,
    summand: Term,
}

impl Distance {
    fn of(region: &Region, sum: &Name) -> Option<Distance> {
        let pair = Pair::of(&Goal::sign(region, Term::var(sum), false))?;
        let member = pair.members.iter().find(|member| member.name == *sum)?;

        // If f(x) = g(x) + c (x-1) with g(x) = x g(1/x), then f'(inf) - f(0+) = 2c. The criterion
        // needs both to be finite.
        let limits =
            Side::BOTH.map(|side| pair.bounding_box.generator_limit(&member.generator, side));
        let [
            Ok(Extended::Finite(at_zero)),
            Ok(Extended::Finite(at_infinity)),
        ] = limits
        else {
            return None;
        };
        let slope = (at_infinity - at_zero).scaled(&Rat::HALF);

        let x = Name::from(GENERATOR_VARIABLE);
        let [p, q] = pair.masses.each_ref().map(Term::var);
        Some(Distance {
            sum: sum.clone(),
            generator: &member.generator - slope.times(&(Term::var(&x) - Term::one())).ok()?,
            summand: &member.summand - slope.times(&(p - q)).ok()?,
            letters: pair.letters,
            masses: pair.masses,
        })
    }

    /// Whether f(x) = x f(1/x). It is enough to check that below 1, where |x-1| has a sign.
    fn is_symmetric(&self, parameters: &Region) -> Result<bool, Stuck> {
        let x = Name::from(GENERATOR_VARIABLE);
        let unit = parameters.with_variable(&x, Range::unit());
        let inverse = unit.power(&Term::var(&x), &-Rat::ONE)?;
        let reversed = unit.substitute(&self.generator, &[(x.clone(), inverse)])?;
        let forward = unit.substitute(&self.generator, &[])?;
        Ok((reversed.times(&Term::var(&x))? - forward).vanishes()?)
    }

    /// The mass that is not `known`, if one is.
    fn other_end(&self, known: &Name) -> Option<&Name> {
        let place = self.masses.iter().position(|mass| mass == known)?;
        Some(&self.masses[1 - place])
    }
}

/// The sides of a goal c (√A + √B - √C) >= 0, in that order.
fn sides(region: &Region, term: &Term) -> Option<[Distance; 3]> {
    let is_variable = |atom: &Atom, _: &Rat| matches!(atom, Atom::Var(_));
    let (mut detour, mut direct) = (Vec::new(), Vec::new());
    for (root, weight) in term.collect_by(is_variable) {
        let [(Atom::Var(sum), exponent)] = root.factors() else {
            return None;
        };
        if *exponent != Rat::HALF {
            return None;
        }
        match region.is_nonpositive(&weight) {
            true => direct.push((sum.clone(), -weight)),
            false => detour.push((sum.clone(), weight)),
        }
    }

    let ([first, second], [third]) = (&detour[..], &direct[..]) else {
        return None;
    };
    if first.1 != third.1 || second.1 != third.1 {
        return None;
    }
    let [first, second, third] = [first, second, third].map(|(sum, _)| Distance::of(region, sum));
    Some([first?, second?, third?])
}

/// The masses p, q and r, if the sides join p to q, q to r, and p to r.
fn corners([first, second, direct]: &[Distance; 3]) -> Option<[Name; 3]> {
    let via = (first.masses.iter()).find(|mass| second.masses.contains(mass))?;
    let (start, end) = (first.other_end(via)?, second.other_end(via)?);
    (direct.other_end(start)? == end).then(|| [start, via, end].map(Name::clone))
}

/// Whether the summand is a rational function of the roots of the masses. If it is, the general
/// methods often find a shorter proof, and so they go first.
#[derive(Clone, Copy, PartialEq)]
pub enum Summand {
    Rational,
    Irrational,
}

pub fn by_minkowski(search: &Search, goal: &Goal, kind: Summand) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let sides = sides(region, term).ok_or_else(Stuck::default)?;
    let masses = corners(&sides).ok_or_else(Stuck::default)?;

    let parameters = region.without(|name| region.symbols().role(name).is_some());
    let direct = &sides[2];
    for side in &sides {
        if !(&side.generator - &direct.generator).vanishes()? {
            return Err(Stuck::default());
        }
    }
    if !direct.is_symmetric(&parameters)? {
        return Err(Stuck::default());
    }
    let balance = region.fresh("t");
    let detour = Detour::new(
        search,
        &parameters,
        &direct.generator,
        masses,
        balance.clone(),
    )?;
    if detour.is_rational() != (kind == Summand::Rational) {
        return Err(Stuck::default());
    }

    let roots = region.substitute(term, &[(direct.sum.clone(), Term::zero())])?;
    squared(search, goal, [&roots, &(&roots - term)], &|squares| {
        smoothed(search, squares, &|smooth| {
            at_best_balance(search, smooth, &sides, &balance, &detour)
        })
    })
}

/// The goal is a multiple of (√A' + √B')² - C, where A' and B' are a little above A and B. So the
/// linear bound is needed at t = √(B'/A'), for which 1 + t is the slope in A.
fn at_best_balance(
    search: &Search,
    goal: &Goal,
    sides: &[Distance; 3],
    balance: &Name,
    detour: &Detour,
) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let scale = -term.derivative(&sides[2].sum)?;
    let best = region.quotient(&term.derivative(&sides[0].sum)?, &scale)? - Term::one();

    let odds = Term::var(balance);
    let weights = [
        Term::one() + &odds,
        Term::one() + odds.integer_power(&-Rat::ONE)?,
        -Term::one(),
    ];
    let (mut linear, mut summand) = (Term::zero(), Term::zero());
    for (side, weight) in sides.iter().zip(&weights) {
        linear = linear + weight.times(&Term::var(&side.sum))?;
        summand = summand + weight.times(&side.summand)?;
    }

    let for_every_balance = Step::Parameter {
        binding: Instantiation {
            var: balance.clone(),
            range: Range::positive(),
            value: best.written(),
        },
        lemma: linear.written(),
    };
    let termwise = Step::Termwise {
        letters: sides[2].letters.clone(),
        parts: vec![Part {
            over: Vec::new(),
            term: summand.written(),
        }],
        at: None,
        zeros: Zeros::Limits,
    };
    let at_best = region.substitute(&linear, &[(balance.clone(), best)])?;
    let part = scale.times(&at_best)?.written();

    let [bound, informed] = &apply(goal, &for_every_balance)?[..] else {
        return Err(Stuck::at(goal));
    };
    // The goal for positive masses is the only one in which they have lost their meaning.
    let of_bound = search.by_all(bound, termwise, &|case| match case.region.has_symbols() {
        false => detour.prove(case),
        true => as_real_numbers(search, case),
    })?;
    let of_rest = search.by_all(informed, Step::Sum { part }, &|rest| {
        as_real_numbers(search, rest)
    })?;
    Ok([vec![for_every_balance], of_bound, of_rest].concat())
}
