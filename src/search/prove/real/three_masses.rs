//! The triangle inequality at one letter, by the argument of Kafka, Österreicher and Vincze.
//!
//! Let φ(p,q) = q f(p/q) be symmetric, and F(s) = f(s²). The goal is that
//! (1+t) φ(p,q) + (1+1/t) φ(q,r) >= φ(p,r) for all t > 0, which says that √φ is a metric.
//! Scale the three masses to a²b² <= b² <= 1. If q is not the middle one, then one side of the
//! detour is longer than the direct way, since F decreases on (0,1). If it is, write
//! F(s) = (1-s)² h(s). Where h increases, both sides of the detour have a larger h than the direct
//! way, and what is left is the triangle inequality for |√p - √q|.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Piece, Region, Squares, Step};

use super::ratios::Lemma;
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, Then};
use crate::search::prove::stuck::{Found, Stuck};

/// The goal above, for one generator.
pub struct Detour<'a> {
    search: &'a Search,
    /// p, q and r.
    masses: [Name; 3],
    /// The variable t.
    balance: Name,
    /// F and h, as terms in x = s². Roots and logarithms then split over the same factors, wherever
    /// a square is put for x.
    profile: Term,
    excess: Term,
}

/// The places of p, q and r among the masses.
const START: usize = 0;
const VIA: usize = 1;
const END: usize = 2;

fn up_to_one() -> Range {
    Range::closed(Rat::ZERO, Rat::ONE).meet(&Range::positive())
}

/// A term in x, at the square of a point of (0,1).
fn at(region: &Region, function: &Term, point: &Term) -> Result<Term, Stuck> {
    Ok(region.substitute(
        function,
        &[(GENERATOR_VARIABLE.into(), point.times(point)?)],
    )?)
}

impl<'a> Detour<'a> {
    /// It fails if a sample shows that h decreases somewhere. `parameters` is the region of the
    /// generator's other variables.
    pub fn new(
        search: &'a Search,
        parameters: &Region,
        generator: &Term,
        masses: [Name; 3],
        balance: Name,
    ) -> Result<Detour<'a>, Stuck> {
        let x: Name = GENERATOR_VARIABLE.into();
        let unit = parameters.with_variable(&x, Range::unit());
        let profile = unit.substitute(generator, &[])?;
        let distance = Term::one() - unit.power(&Term::var(&x), &Rat::HALF)?;
        let excess = profile.times(&unit.power(&distance, &Rat::from(-2))?)?;

        if Survey::of(&excess.derivative(&x)?, &unit)?
            .negative
            .is_some()
        {
            return Err(Stuck::default());
        }
        Ok(Detour {
            search,
            masses,
            balance,
            profile,
            excess,
        })
    }

    /// Whether F is a rational function.
    pub fn is_rational(&self) -> bool {
        let mut powers = self.profile.powers();
        powers.all(|(atom, exponent)| match atom {
            Atom::Var(_) => (exponent + exponent).is_integer(),
            Atom::Base(_) if exponent.is_integer() => true,
            _ => !atom.mentions(GENERATOR_VARIABLE),
        })
    }

    /// Proves the goal for positive masses, in each of their six orders.
    pub fn prove(&self, goal: &Goal) -> Found {
        let in_order = |order: [usize; 3]| move |case: &Goal| self.in_order(case, order);
        let via_above_start = |case: &Goal| {
            let via_greatest = |case: &Goal| {
                let (first, second) = (in_order([START, END, VIA]), in_order([END, START, VIA]));
                self.compare(case, [START, END], &first, &second)
            };
            let rising = in_order([START, VIA, END]);
            self.compare(case, [VIA, END], &rising, &via_greatest)
        };
        let via_below_start = |case: &Goal| {
            let via_least = |case: &Goal| {
                let (first, second) = (in_order([VIA, START, END]), in_order([VIA, END, START]));
                self.compare(case, [START, END], &first, &second)
            };
            let falling = in_order([END, VIA, START]);
            self.compare(case, [VIA, END], &via_least, &falling)
        };
        self.compare(goal, [START, VIA], &via_above_start, &via_below_start)
    }

    /// Takes a step that leaves two goals. None is sampled, since the argument shows them true.
    fn fork(&self, goal: &Goal, step: Step, first: Then, second: Then) -> Found {
        let subgoals = apply(goal, &step)?;
        let mut steps = vec![step];
        for (subgoal, prove) in subgoals.iter().zip([first, second]) {
            match apply(subgoal, &Step::EVIDENT) {
                Ok(_) => steps.push(Step::EVIDENT),
                Err(_) => steps.extend(prove(subgoal)?),
            }
        }
        Ok(steps)
    }

    /// Goes on with `below` where the first mass is at most the second, and with `above` elsewhere.
    fn compare(&self, goal: &Goal, places: [usize; 2], below: Then, above: Then) -> Found {
        let [first, second] = places.map(|place| Expr::var(&self.masses[place]));
        let term = second - first;
        self.fork(goal, Step::Cases { term }, below, above)
    }

    /// Scales the masses, whose places are given from the least to the greatest.
    fn in_order(&self, goal: &Goal, order: [usize; 3]) -> Found {
        let mut goal = goal.clone();
        let (mut steps, mut ratios) = (Vec::new(), Vec::new());
        for neighbours in order.array_windows() {
            let [lesser, greater] = neighbours.map(|place| &self.masses[place]);
            let ratio = goal.region.fresh("u");
            let step = Step::Solve {
                var: lesser.clone(),
                value: Expr::var(&ratio) * Expr::var(greater),
                new: Some(Instantiation {
                    var: ratio.clone(),
                    range: up_to_one(),
                    value: Expr::var(lesser) / Expr::var(greater),
                }),
            };
            goal = apply(&goal, &step)?.pop().ok_or_else(Stuck::default)?;
            steps.push(step);
            ratios.push(ratio);
        }

        let greatest = &self.masses[order[2]];
        let mut lemma = Lemma::on(&goal);
        let (mut roots, mut values) = (Vec::new(), vec![(greatest.clone(), Term::one())]);
        for (ratio, stem) in ratios.into_iter().zip(["a", "b"]) {
            let root = goal.region.power(&Term::var(&ratio), &Rat::HALF)?;
            let root = lemma.bind_within(stem, up_to_one(), root.written())?;
            values.push((ratio, Term::var(&root).times(&Term::var(&root))?));
            roots.push(root);
        }
        let scaled = lemma.region.substitute(goal.as_sign()?.0, &values)?;
        let step = lemma.step(scaled.written(), &Term::var(greatest));

        let scaled = |case: &Goal| self.of_scaled_masses(case, order, &roots);
        steps.extend(self.fork(&goal, step, &scaled, &|rest| self.search.prove(rest))?);
        Ok(steps)
    }

    /// Goes on with `below` where a root of a ratio is below 1, and with `equal` where it is 1.
    fn apart_from_one(&self, goal: &Goal, root: &Name, below: Then, equal: Then) -> Found {
        let step = Step::Split {
            var: root.clone(),
            ranges: vec![Range::unit(), Range::point(Rat::ONE)],
        };
        self.fork(goal, step, below, equal)
    }

    fn of_scaled_masses(&self, goal: &Goal, order: [usize; 3], roots: &[Name]) -> Found {
        let (a, b) = (&roots[0], &roots[1]);
        let lower_apart = |case: &Goal| {
            let distinct = |case: &Goal| self.of_distinct_masses(case, order, roots);
            let upper_equal = |case: &Goal| self.of_two_equal_masses(case, order[0], a);
            self.apart_from_one(case, b, &distinct, &upper_equal)
        };
        let lower_equal = |case: &Goal| {
            let upper_apart = |case: &Goal| self.of_two_equal_masses(case, order[2], b);
            self.apart_from_one(case, b, &upper_apart, &|all| self.search.prove(all))
        };
        self.apart_from_one(goal, a, &lower_apart, &lower_equal)
    }

    /// The odds of a side of the detour are t if its end is p, and 1/t if that is r.
    fn odds(&self, end: usize) -> Result<Term, Stuck> {
        let exponent = if end == START { Rat::ONE } else { -Rat::ONE };
        Ok(Term::var(&self.balance).integer_power(&exponent)?)
    }

    /// Only the two sides at the `other` mass are left, and they have one length.
    fn of_two_equal_masses(&self, goal: &Goal, other: usize, root: &Name) -> Found {
        let weight = match other {
            VIA => self.odds(START)? + self.odds(END)? + Term::from(Rat::from(2)),
            end => self.odds(end)?,
        };
        self.less_profiles(goal, &[(Term::var(root), weight)])
    }

    fn of_distinct_masses(&self, goal: &Goal, order: [usize; 3], roots: &[Name]) -> Found {
        let [a, b] = [0, 1].map(|index| Term::var(&roots[index]));
        match order {
            [least, VIA, _] => self.through_the_middle(goal, [&a, &b], &self.odds(least)?),
            // The term is F(ab) - F(b), and multiples of F(ab) and F(a).
            [VIA, middle, greatest] => {
                let shorter = (Term::one() + self.odds(middle)?).times(&b.times(&b)?)?;
                let rest = [(a.times(&b)?, self.odds(greatest)?), (a.clone(), shorter)];
                let then = |case: &Goal| self.less_profiles(case, &rest);
                self.less_rise(goal, &-&self.profile, [&b, &a], &Term::one(), &then)
            }
            // The term is b² (F(ab) - F(a)), and multiples of F(ab) and F(b).
            [least, middle, _] => {
                let scale = b.times(&b)?;
                let longer = Term::one() + self.odds(least)? - &scale;
                let shorter = Term::one() + self.odds(middle)?;
                let rest = [(a.times(&b)?, longer), (b.clone(), shorter)];
                let then = |case: &Goal| self.less_profiles(case, &rest);
                self.less_rise(goal, &-&self.profile, [&a, &b], &scale, &then)
            }
        }
    }

    /// With the distances l = b - ab and u = 1 - b, and the odds t of the lower side, the term is
    /// (1+t) l² (h(a) - h(ab)) + (1+1/t) u² (h(b) - h(ab)) + h(ab) (tl - u)²/t.
    fn through_the_middle(&self, goal: &Goal, [a, b]: [&Term; 2], odds: &Term) -> Found {
        let region = &goal.region;
        let product = a.times(b)?;
        let (lower, upper) = (b - &product, Term::one() - b);
        let inverse = region.power(odds, &-Rat::ONE)?;
        let lower_weight = (Term::one() + odds).times(&lower.times(&lower)?)?;
        let upper_weight = (Term::one() + &inverse).times(&upper.times(&upper)?)?;

        let direct = at(region, &self.profile, &product)?.written();
        let whole = (Term::one() - &product).written();
        let square = Step::Squares {
            parts: vec![Squares {
                factors: vec![direct.clone(), inverse.written()],
                squares: vec![(Rat::ONE, (odds.times(&lower)? - upper).written() / whole)],
            }],
        };
        let nonnegative = Step::Lemma {
            term: direct,
            strict: false,
            everywhere: false,
        };

        let of_profile = |case: &Goal| self.less_profiles(case, &[(product.clone(), Term::one())]);
        let of_square = |case: &Goal| self.search.by(case, square.clone());
        let last = |case: &Goal| self.fork(case, nonnegative.clone(), &of_profile, &of_square);
        let second = |case: &Goal| self.less_rise(case, &self.excess, [b, a], &upper_weight, &last);
        self.less_rise(goal, &self.excess, [a, b], &lower_weight, &second)
    }

    /// Takes from the goal each weight times F at its point, which leaves nothing.
    fn less_profiles(&self, goal: &Goal, multiples: &[(Term, Term)]) -> Found {
        let Some(((point, weight), others)) = multiples.split_first() else {
            return self.search.prove(goal);
        };
        let then = |rest: &Goal| self.less_profiles(rest, others);
        self.less_value(goal, &self.profile, point, weight, &then)
    }

    /// Takes from the goal a multiple of a function that is nonnegative on (0,1), at a point.
    fn less_value(
        &self,
        goal: &Goal,
        function: &Term,
        point: &Term,
        weight: &Term,
        then: Then,
    ) -> Found {
        let mut lemma = Lemma::on(goal);
        let var = lemma.bind_within("y", Range::unit(), point.times(point)?.written())?;
        let value = lemma
            .region
            .substitute(function, &[(GENERATOR_VARIABLE.into(), Term::var(&var))])?;
        let root = lemma.region.fresh("z");
        let step = lemma.step(value.written(), weight);

        // The search does better without the square root of the variable.
        let in_root = Step::Substitute {
            pieces: vec![Piece {
                value: Expr::var(&root).pow(Expr::integer(2)),
                range: Range::unit(),
            }],
            var,
            new: root,
        };
        self.fork(
            goal,
            step,
            &|sign| self.search.by(sign, in_root.clone()),
            then,
        )
    }

    /// Takes from the goal a multiple of g(s) - g(sw), for a function g that increases on (0,1).
    fn less_rise(
        &self,
        goal: &Goal,
        function: &Term,
        [point, share]: [&Term; 2],
        weight: &Term,
        then: Then,
    ) -> Found {
        let mut lemma = Lemma::on(goal);
        let top = Term::var(&lemma.bind_within("s", Range::unit(), point.written())?);
        let share = lemma.bind_within("w", Range::unit(), share.written())?;
        let bottom = top.times(&Term::var(&share))?;
        let rise = at(&lemma.region, function, &top)? - at(&lemma.region, function, &bottom)?;

        let monotone = Step::Monotone {
            var: share,
            from: Side::Upper,
            strictly: false,
        };
        // The lemma is the numerator of the slope, since a power of 1 - √x has no evident sign once
        // it is multiplied out.
        let (mut unit, mut slope) = function.derivative(GENERATOR_VARIABLE)?.cleared()?;
        if lemma
            .region
            .is_nonpositive(&at(&lemma.region, &unit, &bottom)?)
        {
            (unit, slope) = (-unit, -slope);
        }
        let speed = top.times(&bottom)?.scaled(&Rat::from(2));
        let speed = speed.times(&at(&lemma.region, &unit, &bottom)?)?;

        let by_search = |rest: &Goal| self.search.prove(rest);
        let of_slope = |case: &Goal| self.less_value(case, &slope, &bottom, &speed, &by_search);
        let of_rise = |case: &Goal| self.fork(case, monotone.clone(), &by_search, &of_slope);
        self.fork(goal, lemma.step(rise.written(), weight), &of_rise, then)
    }
}
