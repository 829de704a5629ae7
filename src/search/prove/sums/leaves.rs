//! A goal at one letter of each alphabet, as a lemma about real numbers.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Indexed, Region, Role, Signs, Step};

use super::abstraction::abstractly;
use super::ratios::constant_roots;
use crate::budget::{HALF, THE_REST};
use crate::search::numeric::{Survey, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::real::ratios::{Lemma, by_convexity};
use crate::search::prove::real::slopes::by_concavity;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::letters_in_order;

/// A term in the variables of a lemma, which is the goal's term over `weight`.
struct LemmaTerm {
    lemma: Lemma,
    term: Term,
    weight: Term,
    /// The new variables for ratios of masses.
    ratios: Vec<Name>,
}

impl LemmaTerm {
    fn put(&mut self, var: &Name, value: Term) -> Result<(), Stuck> {
        self.term = self
            .lemma
            .region
            .substitute(&self.term, &[(var.clone(), value)])?;
        Ok(())
    }

    /// Where an extreme bounds each letter, what it bounds is a share of that bound.
    fn within(&mut self, region: &Region, bound: &Term) -> Result<(), Stuck> {
        for own in region.indexed_in(bound) {
            if let Some((slope, most)) = bound.linear_in(&own.name)
                && slope.as_rat() == Some(-Rat::ONE)
                && self.term.mentions(&own.name)
            {
                let share = Range::positive().meet(&Range::closed(Rat::ZERO, Rat::ONE));
                let share =
                    self.lemma
                        .bind_within("u", share, Expr::var(&own.name) / most.written())?;
                self.ratios.push(share.clone());
                return self.put(&own.name, most.times(&Term::var(&share))?);
            }
        }
        Ok(())
    }

    /// If the term is homogeneous in some masses, the last is a factor.
    fn in_ratios(&mut self, masses: &[Name]) -> Result<(), Stuck> {
        let Some((reference, others)) = masses.split_last() else {
            return Ok(());
        };
        let region = &self.lemma.region;
        let doubled = Vec::from_iter(
            masses
                .iter()
                .map(|own| (own.clone(), Term::var(own).scaled(&4.into()))),
        );
        if !(region.substitute(&self.term, &doubled)? - self.term.scaled(&4.into())).vanishes()? {
            return Ok(());
        }
        self.weight = self.weight.times(&Term::var(reference))?;
        for mass in others {
            // A case may have fixed the order of the two masses.
            let one = Some(End {
                value: Rat::ONE,
                closed: true,
            });
            let range = match self
                .lemma
                .region
                .sign(&(Term::var(mass) - Term::var(reference)))?
            {
                Signs::NONNEGATIVE => Range { lo: one, hi: None },
                Signs::NONPOSITIVE => Range {
                    hi: one,
                    ..Range::positive()
                },
                _ => Range::positive(),
            };
            let ratio =
                self.lemma
                    .bind_within("r", range, Expr::var(mass) / Expr::var(reference))?;
            self.put(mass, Term::var(&ratio))?;
            self.ratios.push(ratio);
        }
        self.put(reference, Term::one())
    }

    /// If the term depends on a function and a parameter in (0,1) only through their product.
    fn scaled(&mut self, function: &Name, parameter: &Name) -> Result<(), Stuck> {
        let stretch = |var: &Name| self.term.derivative(var)?.times(&Term::var(var));
        if (stretch(function)? - stretch(parameter)?).vanishes()? {
            let unit = Range::closed(Rat::ZERO, Rat::ONE);
            let product =
                self.lemma
                    .bind_within("u", unit, Expr::var(function) * Expr::var(parameter))?;
            let values = [
                (function.clone(), Term::var(&product)),
                (parameter.clone(), Term::one()),
            ];
            self.term = self.lemma.region.substitute(&self.term, &values)?;
        }
        Ok(())
    }

    /// If the term depends on a function and its mean only through their difference.
    fn centred(&mut self, function: &Name, mean: &Name) -> Result<(), Stuck> {
        if self.term.mentions(mean)
            && (self.term.derivative(function)? + self.term.derivative(mean)?).vanishes()?
        {
            let range = Range::open(Some(-Rat::ONE), Some(Rat::ONE));
            let deviation =
                self.lemma
                    .bind_within("u", range, Expr::var(function) - Expr::var(mean))?;
            let values = [
                (function.clone(), Term::var(&deviation)),
                (mean.clone(), Term::zero()),
            ];
            self.term = self.lemma.region.substitute(&self.term, &values)?;
        }
        Ok(())
    }
}

/// Points at which the slope in `var` may be 0: its root, and the simple ratios of other variables.
fn stationary_points(region: &Region, term: &Term, var: &Name) -> Result<Vec<Term>, Stuck> {
    let slope = term.derivative(var)?;
    let is_positive = |own: &Term| region.require(own, Signs::POSITIVE).is_ok();
    let others = slope
        .variables()
        .into_iter()
        .filter(|own| own != var)
        .map(|own| Term::var(&own));
    let others = Vec::from_iter(others.filter(is_positive));
    let mut guesses = vec![Term::one()];
    guesses.extend(others.iter().cloned());
    for (a, b) in others
        .iter()
        .flat_map(|a| others.iter().map(move |b| (a, b)))
        .filter(|(a, b)| a != b)
    {
        guesses.extend([a.times(b)?, region.quotient(a, b)?]);
        guesses.extend(region.quotient(&(Term::one() - a), &(Term::one() - b)));
    }
    let is_root = |own: &Term| {
        let value = region.substitute_checked(&slope, &[(var.clone(), own.clone())]);
        value.is_ok_and(|value| value.vanishes() == Ok(true))
    };
    let solved = solve(&slope, var, region);
    Ok(Vec::from_iter(
        solved.or_else(|| guesses.into_iter().find(is_root)),
    ))
}

pub fn at_one_letter(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let mut leaf = LemmaTerm {
        lemma: Lemma::on(goal),
        term: term.clone(),
        weight: Term::one(),
        ratios: Vec::new(),
    };
    for (name, range) in region
        .ranges()
        .iter()
        .filter(|(name, _)| term.mentions(name))
    {
        if let Some(point) = range.as_point() {
            let step = Step::Solve {
                var: name.clone(),
                value: Expr::rational(point),
                new: None,
            };
            return search.by_then(goal, step, &|_, own| {
                at_one_letter(search, own, own.as_sign()?.0)
            });
        }
    }
    // One bound may bring in the mass that another is about, so each has a second turn.
    let matters = |own: &&Indexed| {
        term.mentions(&own.name)
            || region.facts().iter().any(|fact| {
                fact.term.mentions(&own.name) && region.letters_of(&fact.term).is_empty()
            })
    };
    let bounds = Vec::from_iter(
        region
            .indexed()
            .iter()
            .filter(matters)
            .filter_map(Indexed::bound),
    );
    for bound in bounds.repeat(bounds.len().min(2)) {
        leaf.within(region, bound)?;
    }
    for letter in letters_in_order(region) {
        let masses = region
            .indexed_in(&leaf.term)
            .filter(|own| own.is_mass_of(letter));
        leaf.in_ratios(&Vec::from_iter(masses.map(|own| own.name.clone())))?;
    }
    let mentioned = Vec::from_iter(region.indexed_in(&leaf.term));
    if let Some(function) = mentioned.iter().find(|own| matches!(own.role, Role::Entry)) {
        for mean in mentioned
            .iter()
            .filter(|own| own.as_sum().is_some() && own.natural == Range::unit())
        {
            leaf.centred(&function.name, &mean.name)?;
        }
        for (name, range) in region.parameters().ranges() {
            if leaf.term.mentions(name) && range.meet(&Range::closed(Rat::ZERO, Rat::ONE)) == *range
            {
                leaf.scaled(&function.name, name)?;
            }
        }
    }
    // The root of a constant is as good as any positive number.
    let mut written = leaf.term.written();
    let has_root = leaf
        .term
        .powers()
        .any(|(atom, power)| matches!(atom, Atom::Base(_)) && !power.is_integer());
    for (root, inner) in constant_roots(region, &leaf.term) {
        let is_hidden = |name: &Name| {
            !written
                .replaced(&inner, &Expr::integer(1))
                .free_variables()
                .contains(name)
        };
        if !has_root || !inner.free_variables().iter().any(is_hidden) {
            continue;
        }
        let square = Expr::var(&leaf.lemma.bind("k", root)?).pow(Expr::integer(2));
        written = written.replaced(&inner, &square);
    }
    let next = |index, subgoal: &Goal| match index {
        0 => at_least_point(search, subgoal, &leaf.ratios),
        // An absolute value may be written in two ways.
        _ => abstractly(search, subgoal, &[]),
    };
    search.by_then(goal, leaf.lemma.step(written, &leaf.weight), &next)
}

/// A term that is convex in a ratio is least where its slope is 0, and one that is linear in a
/// variable is least at an end.
fn at_least_point(search: &Search, goal: &Goal, ratios: &[Name]) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let has_kink = term
        .find_atom(&|atom| matches!(atom, Atom::Abs(_)))
        .is_some();
    if has_kink || is_polynomial(term) || term.variables().len() < 2 {
        return search.prove_screened(goal);
    }
    let has_exponential = term
        .find_atom(&|atom| matches!(atom, Atom::Apply(Function::Exp, _)))
        .is_some();
    for var in term
        .variables()
        .into_iter()
        .filter(|own| !ratios.contains(own))
    {
        let is_linear = term.linear_in(&var).is_some() && *region.range(&var)? == Range::unit();
        if is_linear
            && region.facts().iter().all(|fact| !fact.term.mentions(&var))
            && !has_exponential
        {
            let ends = Step::Concave { var };
            attempt!(
                failure,
                HALF,
                search.by_then(goal, ends, &|_, own| at_least_point(search, own, ratios))
            );
            break;
        }
    }
    for var in ratios.iter().filter(|own| term.mentions(own)) {
        let curvature = term.derivative(var)?.derivative(var)?;
        if Survey::of(&curvature, region)?.negative.is_some() {
            continue;
        }
        for point in stationary_points(region, term, var)? {
            let step = Step::Convex {
                var: var.clone(),
                at: point.written(),
            };
            attempt!(
                failure,
                HALF,
                search.by_then(goal, step, &|_, own| at_least_point(search, own, ratios))
            );
        }
    }
    // The weight of a mixture.
    for var in term
        .variables()
        .into_iter()
        .filter(|own| !ratios.contains(own))
    {
        let vanishes = |end: i64| {
            let value = region.substitute_checked(term, &[(var.clone(), Rat::from(end).into())]);
            value.is_ok_and(|own| own.vanishes() == Ok(true))
        };
        if region.range(&var)?.interior() == Range::unit() && vanishes(0) && vanishes(1) {
            attempt!(failure, HALF, by_concavity(search, goal, term, &var));
        }
    }
    let is_stationary = |var: &Name| {
        apply(
            goal,
            &Step::Convex {
                var: var.clone(),
                at: Expr::integer(1),
            },
        )
        .is_ok()
    };
    if ratios.len() > 1 && ratios.iter().all(is_stationary) {
        attempt!(
            failure,
            HALF,
            by_convexity(search, goal, ratios, ratios.len(), &[])
        );
    }
    attempt!(failure, THE_REST, search.prove_screened(goal));
    Err(failure)
}
