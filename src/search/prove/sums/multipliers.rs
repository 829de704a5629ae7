//! The multiples of the laws that are added to a summand, so that it has one sign at every letter.
//!
//! Each law sums to 1, so the multiples may total the rest of the goal's tangent plane. They are
//! guessed from where the summand should vanish, and sampling discards the wrong guesses.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Letter, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Approach, Extended, Fact, Goal, Letters, Region, Role, Signs, Step};

use super::abstraction::abstractly;
use super::leaves::at_one_letter;
use super::letters::{by_chords, over_letters};
use crate::budget::{HALF, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::{
    Plane, equality_at, flattened, laws_of, letterwise_step, mean_of_function, value_or_midway,
};

type Multiples = Vec<(Name, Term)>;

/// The plane's summand at one letter.
struct Summand<'a> {
    region: Region,
    letter: Letter,
    laws: &'a [Name],
    term: Term,
}

impl Summand<'_> {
    fn each(&self, multiple: impl Fn(&Name) -> Result<Term, Stuck>) -> Result<Multiples, Stuck> {
        self.laws
            .iter()
            .map(|law| Ok((law.clone(), multiple(law)?)))
            .collect()
    }

    /// Those that make it stationary where the laws agree, and a function is at its mean. That the
    /// function less its mean sums to 0 gives one more multiplier.
    fn stationary(&self) -> Result<Multiples, Stuck> {
        let mut point = equality_at(&self.region, self.letter);
        let is_function = |name: &Name| {
            self.region
                .indexed_as(name)
                .is_some_and(|own| matches!(own.role, Role::Entry))
        };
        let function = point
            .iter()
            .position(|(name, _)| is_function(name) && self.term.mentions(name));
        let mean = self
            .laws
            .iter()
            .rev()
            .find_map(|law| Some((law, mean_of_function(&self.region, law)?)));
        let (mut term, mut more) = (self.term.clone(), Vec::new());
        if let (Some(place), Some((law, mean))) = (function, mean) {
            let is_fixed = |fact: &&Fact| fact.signs == Signs::ZERO;
            let fixed = self
                .region
                .facts()
                .iter()
                .filter(is_fixed)
                .find_map(|fact| {
                    let (slope, constant) = fact.term.linear_in(mean)?;
                    Some(constant.scaled(&-slope.as_rat().filter(|own| !own.is_zero())?.recip()))
                });
            point[place].1 = fixed.unwrap_or(Term::var(mean));
            let function = &point[place].0;
            let slope = -value_or_midway(&self.region, &term.derivative(function)?, &point)?;
            term = term + slope.times(&Term::var(law))?.times(&Term::var(function))?;
            more.push((mean.clone(), slope));
        }
        let slopes = self.each(|law| {
            Ok(-value_or_midway(
                &self.region,
                &term.derivative(law)?,
                &point,
            )?)
        })?;
        Ok([slopes, more].concat())
    }

    /// Those that remove its terms in one mass alone, which only normalise a generator.
    fn cancelling(&self) -> Result<Multiples, Stuck> {
        let varies = |atom: &Atom, _: &Rat| {
            self.region
                .letters_of(&Term::atom(atom.clone()))
                .contains(&self.letter)
        };
        let groups = self.term.collect_by(varies);
        self.each(|law| {
            Ok(-groups
                .get(&Monomial::of(Atom::Var(law.clone())))
                .cloned()
                .unwrap_or_default())
        })
    }

    /// Those that make it vanish at a letter that one law alone produces. A law is left out if the
    /// summand is infinite there.
    fn tight(&self) -> Result<Multiples, Stuck> {
        let small = self.region.fresh("small");
        let near = self.region.with_variable(&small, Range::unit());
        let mut multiples = Vec::new();
        for law in self.laws {
            let point = self.each(|own| {
                Ok(if own == law {
                    Term::one()
                } else {
                    Term::var(&small)
                })
            })?;
            let path = near.substitute(&self.term, &point)?;
            if let Extended::Finite(value) = near.limit(
                &path,
                &small,
                &Approach::end_of(&Range::unit(), Side::Lower),
            )? {
                multiples.push((law.clone(), -value));
            }
        }
        Ok(multiples)
    }

    /// If the rest is a divergence's term at an outer letter, its tangent there. Each outer mass
    /// goes with the law that it is multiplied by.
    fn along_outer(&self, rest: &Term) -> Result<Multiples, Stuck> {
        let outer = self
            .region
            .indexed_in(rest)
            .filter(|own| matches!(own.role, Role::Mass(_)));
        let outer = Vec::from_iter(outer.map(|own| &own.name));
        if outer.len() != self.laws.len() {
            return Err(Stuck::default());
        }
        let share = |(law, mass): (&Name, &Name)| {
            Ok((law.clone(), rest.derivative(mass)?.times(&Term::var(mass))?))
        };
        self.laws.iter().zip(outer).map(share).collect()
    }
}

fn is_smooth_product(region: &Region, name: &Name) -> bool {
    let sum = region.indexed_as(name).and_then(|own| own.as_sum());
    sum.is_some_and(|(over, summand)| {
        over.len() > 1
            && summand
                .find_atom(&|atom| matches!(atom, Atom::Abs(_)))
                .is_none()
    })
}

/// The sum over the letter of what the multiples add.
fn total(region: &Region, multiples: &Multiples) -> Result<Term, Stuck> {
    let of = |(name, multiple): &(Name, Term)| match region.indexed_as(name).map(|own| &own.role) {
        Some(Role::Mass(_)) => Ok(multiple.clone()),
        _ => Ok(multiple.times(&Term::var(name))?),
    };
    multiples.iter().map(of).sum()
}

/// The guesses, each as it is and with what is left of the rest given to one law, or to all alike.
fn candidates(region: &Region, plane: &Plane, letter: Letter) -> Result<Vec<Plane>, Stuck> {
    let (laws, mut term) = (laws_of(region, plane, letter), Term::zero());
    for (name, weight) in &plane.weights {
        term = term + weight.times(&flattened(region, name)?.1)?;
    }
    let summand = Summand {
        region: region.for_every(letter),
        letter,
        laws: &laws,
        term,
    };
    let guesses = [
        Ok(Vec::new()),
        summand.stationary(),
        summand.cancelling(),
        summand.tight(),
        summand.along_outer(&plane.rest),
    ];
    // A multiple cannot depend on a letter that is still being summed over.
    let mut summed = Letters::new();
    for (name, _) in &plane.weights {
        summed.extend(flattened(region, name)?.0);
    }
    let is_allowed = |own: &Multiples| {
        own.iter()
            .all(|(_, own)| region.letters_of(own).is_disjoint(&summed))
    };
    let mut planes: Vec<Plane> = Vec::new();
    for guess in guesses.into_iter().flatten().filter(is_allowed) {
        let left = (&plane.rest - total(region, &guess)?).reduced()?;
        let alike = left.scaled(&Rat::new(1, laws.len().max(1) as i64));
        let to_one = laws
            .iter()
            .rev()
            .map(|law| vec![(law.clone(), left.clone())]);
        let to_all = laws
            .iter()
            .map(|law| (law.clone(), alike.clone()))
            .collect();
        let may_stay = region.sign(&left)?.includes(Signs::POSITIVE) || left.is_empty();
        for more in may_stay
            .then(Vec::new)
            .into_iter()
            .chain(to_one)
            .chain([to_all])
        {
            let mut weights = plane.weights.clone();
            for (name, multiple) in guess.iter().chain(&more) {
                match weights.iter_mut().find(|(own, _)| own == name) {
                    Some((_, weight)) => *weight = (&*weight + multiple).reduced()?,
                    None => weights.push((name.clone(), multiple.reduced()?)),
                }
            }
            weights.retain(|(_, weight)| !weight.is_empty());
            weights.sort_by(|a, b| a.0.cmp(&b.0));
            if planes.iter().all(|own| own.weights != weights) {
                planes.push(Plane {
                    weights,
                    rest: if more.is_empty() {
                        left.clone()
                    } else {
                        Term::zero()
                    },
                });
            }
        }
    }
    // What is left over must be shown nonnegative by itself, which it seldom is.
    planes.sort_by_key(|own| region.require(&own.rest, Signs::NONNEGATIVE).is_err());
    Ok(planes)
}

/// Takes these letters in turn. A sum over any other letter is by now a constant.
pub fn letter_by_letter(search: &Search, goal: &Goal, letters: &[Letter]) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let Some((&letter, inner)) = letters.split_first() else {
        return at_one_letter(search, goal, term);
    };
    if Plane::of(region, term, letters)?.weights.is_empty() {
        return letter_by_letter(search, goal, inner);
    }
    // A tangent needs to know the side of a kink.
    if let Some(kink) = term
        .find_atom(&|atom| matches!(atom, Atom::Abs(_)))
        .and_then(Atom::argument)
    {
        let cases = Step::Cases {
            term: kink.written(),
        };
        return nested(&search.kinks, 6, || {
            search.by_then(goal, cases, &|_, own| {
                letter_by_letter(search, own, letters)
            })
        });
    }
    let (plane, mut failure) = (Plane::of(region, term, letters)?, Stuck::at(goal));
    // A smooth divergence of products is as that of a net with no edges.
    if plane
        .weights
        .iter()
        .any(|(name, _)| is_smooth_product(region, name))
    {
        attempt!(failure, HALF, over_letters(search, goal, letters));
    }
    for own in candidates(region, &plane, letter)? {
        attempt!(failure, HALF, with_weights(search, goal, letters, &own));
    }
    attempt!(
        failure,
        HALF,
        by_largest_difference(search, goal, letters, &plane)
    );
    if let Ok(laws) = <[Name; 2]>::try_from(laws_of(region, &plane, letter))
        && inner.is_empty()
    {
        attempt!(
            failure,
            THE_REST,
            by_chords(search, goal, inner, &plane, laws)
        );
    }
    Err(failure)
}

/// In a multiple of TV², one factor is summed, and the other bounds each |p - q|.
fn by_largest_difference(search: &Search, goal: &Goal, letters: &[Letter], plane: &Plane) -> Found {
    let (region, &[letter]) = (&goal.region, letters) else {
        return Err(Stuck::default());
    };
    let is_squared =
        |(name, weight): &(Name, Term)| name.starts_with("TV") && weight.mentions(name);
    let place = plane
        .weights
        .iter()
        .position(is_squared)
        .ok_or_else(Stuck::default)?;
    let (variation, mut weights) = (&plane.weights[place].0, plane.weights.clone());
    let [p, q] =
        <[Name; 2]>::try_from(laws_of(region, plane, letter)).map_err(|_| Stuck::default())?;
    weights[place].1 = weights[place].1.scaled(&Rat::HALF);
    // TV is the sum of the positive parts of p - q, and also of q - p.
    let positive_part = |sign: i64| {
        let weights = [
            (variation, Rat::ONE),
            (&p, Rat::new(sign, 2)),
            (&q, Rat::new(-sign, 2)),
        ];
        Step::Summand {
            letter,
            weights: weights
                .map(|(name, own)| (name.clone(), Expr::rational(&own)))
                .to_vec(),
        }
    };
    let kept = [variation.clone(), p.clone(), q.clone()];
    let bounded = |own: &Goal, sign: i64| {
        search.by_then(own, positive_part(sign), &|_, last| {
            abstractly(search, last, &kept)
        })
    };
    let order = Step::Cases {
        term: Expr::var(&p) - Expr::var(&q),
    };
    let step = letterwise_step(
        letter,
        &Plane {
            weights,
            rest: Term::zero(),
        },
        &[],
    );
    search.by_then(goal, step, &|index, own| match index {
        0 => search.by_then(own, order.clone(), &|case, own| {
            bounded(own, if case == 0 { 1 } else { -1 })
        }),
        _ => abstractly(search, own, &[]),
    })
}

/// The step for the first of `letters`, and what follows it.
pub fn with_weights(search: &Search, goal: &Goal, letters: &[Letter], plane: &Plane) -> Found {
    let step = letterwise_step(letters[0], plane, &[]);
    // What is left over is the quicker to fail, so it is tried first.
    let rest = apply(goal, &step)?.swap_remove(1);
    let last = match apply(&rest, &Step::EVIDENT) {
        Ok(_) => Vec::new(),
        Err(_) => abstractly(search, &rest, &[])?,
    };
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => letter_by_letter(search, subgoal, &letters[1..]),
        _ => Ok(last.clone()),
    })
}
