//! A goal at single letters, as a lemma about fewer real numbers: ratios of masses, and deviations.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Kind, Name, Operator, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Step, SymbolRole};

use super::shapes::{apart_from_zero, is_extreme, is_sum};
use crate::search::numeric::solve;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_transcendental;
use crate::search::prove::real::least_point::at_least_point;
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// A term in the variables of a lemma, which is the goal's term over `weight`.
struct Reduced {
    lemma: Lemma,
    term: Term,
    weight: Term,
    /// The new variables for ratios of masses.
    ratios: Vec<Name>,
}

impl Reduced {
    fn of(goal: &Goal) -> Result<Reduced, Stuck> {
        Ok(Reduced {
            lemma: Lemma::on(goal),
            term: goal.as_sign()?.0.clone(),
            weight: Term::one(),
            ratios: Vec::new(),
        })
    }

    fn put(&mut self, values: &[(Name, Term)]) -> Result<(), Stuck> {
        self.term = self.lemma.region.substitute(&self.term, values)?;
        Ok(())
    }

    /// Where a fact bounds a mass by an extreme, the mass is a share of that bound.
    fn within(&mut self, region: &Region, fact: &Term) -> Result<(), Stuck> {
        for mass in fact
            .variables()
            .into_iter()
            .filter(|name| is_mass(region, name))
        {
            if self.term.mentions(&mass)
                && let Some(most) = solve(fact, &mass, region)
                && region.sign(&most)? == Signs::POSITIVE
                && region.is_nonpositive(&(Term::var(&mass) - &most))
            {
                let range = Range::positive().meet(&Range::closed(Rat::ZERO, Rat::ONE));
                let share =
                    self.lemma
                        .bind_within("u", range, Expr::var(&mass) / most.written())?;
                self.ratios.push(share.clone());
                return self.put(&[(mass, most.times(&Term::var(&share))?)]);
            }
        }
        Ok(())
    }

    /// If the term is homogeneous in some masses, a power of the last is a factor.
    fn in_ratios(&mut self, masses: &[Name]) -> Result<(), Stuck> {
        let (reference, others) = masses.split_last().expect("a family has a mass");
        let scaled = |name: &Name| (name.clone(), Term::var(name).scaled(&Rat::from(4)));
        let larger = self
            .lemma
            .region
            .substitute(&self.term, &Vec::from_iter(masses.iter().map(scaled)))?;
        let is_degree = |degree: &u32| {
            (&larger - self.term.scaled(&4i64.pow(*degree).into())).vanishes() == Ok(true)
        };
        let Some(degree) = (0..3).find(is_degree) else {
            return Ok(());
        };
        self.weight = self
            .weight
            .times(&Term::var(reference).integer_power(&i64::from(degree).into())?)?;

        let mut values = vec![(reference.clone(), Term::one())];
        for mass in others {
            // A case may have fixed the order of the two masses.
            let (value, closed) = (Rat::ONE, true);
            let mut range = Range::positive();
            match self
                .lemma
                .region
                .sign(&(Term::var(mass) - Term::var(reference)))?
            {
                Signs::NONNEGATIVE | Signs::POSITIVE => range.lo = Some(End { value, closed }),
                Signs::NONPOSITIVE | Signs::NEGATIVE => range.hi = Some(End { value, closed }),
                _ => {}
            }
            let ratio =
                self.lemma
                    .bind_within("r", range, Expr::var(mass) / Expr::var(reference))?;
            values.push((mass.clone(), Term::var(&ratio)));
            self.ratios.push(ratio);
        }
        self.put(&values)
    }

    /// If the term depends on a function and its mean only through their difference.
    fn centred(&mut self, function: &Name, mean: &Name) -> Result<Option<(Name, Expr)>, Stuck> {
        if !self.term.mentions(function)
            || !(self.term.derivative(function)? + self.term.derivative(mean)?).vanishes()?
        {
            return Ok(None);
        }
        let value = Expr::var(function) - Expr::var(mean);
        let deviation = self.bind_enclosed(value.clone())?;
        self.put(&[
            (function.clone(), Term::var(&deviation)),
            (mean.clone(), Term::zero()),
        ])?;
        Ok(Some((deviation, value)))
    }

    /// If the term depends on a variable, which has this value, and on a parameter only through
    /// their product.
    fn scaled(&mut self, (var, value): &(Name, Expr), parameter: &Name) -> Result<(), Stuck> {
        let stretch = |var: &Name| self.term.derivative(var)?.times(&Term::var(var));
        if !self.term.mentions(var) || !(stretch(var)? - stretch(parameter)?).vanishes()? {
            return Ok(());
        }
        let product = self.bind_enclosed(value.clone() * Expr::var(parameter))?;
        self.put(&[
            (var.clone(), Term::var(&product)),
            (parameter.clone(), Term::one()),
        ])
    }

    /// The term, with a new variable for each root of a positive sum of sums.
    fn with_roots_named(&mut self, region: &Region) -> Result<Expr, Stuck> {
        let is_constant = |name: &Name| is_sum(region, name) || is_parameter(region, name);
        let mut written = self.term.written();
        for (atom, _) in self.term.powers().filter(|(_, power)| !power.is_integer()) {
            if let Atom::Base(inner) = atom
                && !inner.variables().is_empty()
                && inner.variables().iter().all(is_constant)
                && region.sign(inner)? == Signs::POSITIVE
                && written.descendants().any(|part| *part == inner.written())
            {
                let root = Term::atom_power(atom.clone(), &Rat::HALF)?.written();
                let square = Expr::var(&self.lemma.bind("k", root)?).pow(Expr::integer(2));
                written = written.replaced(&inner.written(), &square);
            }
        }
        Ok(written)
    }

    /// A new variable for a value, on the least range that it is evidently in.
    fn bind_enclosed(&mut self, value: Expr) -> Result<Name, Stuck> {
        let region = &self.lemma.region;
        let enclosure = match value.kind() {
            // The factors of a product are enclosed apart, which is tighter.
            Kind::Binary(Operator::Mul, left, right) => region
                .enclose(&region.read(left)?, 64)?
                .mul(&region.enclose(&region.read(right)?, 64)?),
            _ => region.enclose(&region.read(&value)?, 64)?,
        };
        let (lo, hi) = enclosure.ends();
        let term = region.read(&value)?;
        let end = |value: Rat| {
            let closed = !region
                .sign(&(&term - Term::from(value.clone())))
                .is_ok_and(Signs::is_strict);
            End { value, closed }
        };
        let range = Range {
            lo: lo.map(end),
            hi: hi.map(end),
        };
        self.lemma.bind_within("u", range, value)
    }
}

fn is_parameter(region: &Region, name: &Name) -> bool {
    region.range(name).is_ok() && region.symbols().role(name).is_none()
}

/// Whether a variable is a mass, or a sum that depends on a letter and is not negative.
fn is_mass(region: &Region, name: &Name) -> bool {
    let symbols = region.symbols();
    matches!(
        symbols.role(name),
        Some(SymbolRole::Mass { .. } | SymbolRole::Moment { .. })
    ) && !symbols.letters_in(&Term::var(name)).is_empty()
        && region.is_nonpositive(&-Term::var(name))
}

/// The masses of a term, grouped by their letters.
fn families(region: &Region, term: &Term) -> Vec<Vec<Name>> {
    let letters = |name: &Name| region.symbols().letters_in(&Term::var(name));
    let mut families: Vec<Vec<Name>> = Vec::new();
    for mass in term
        .variables()
        .into_iter()
        .filter(|name| is_mass(region, name))
    {
        match families
            .iter_mut()
            .find(|family| letters(&family[0]) == letters(&mass))
        {
            Some(family) => family.push(mass),
            None => families.push(vec![mass]),
        }
    }
    families
}

/// A term that has a square for a factor, once its roots have names, needs no case for a zero mass.
fn as_square(search: &Search, goal: &Goal) -> Found {
    let mut leaf = Reduced::of(goal)?;
    if is_transcendental(&leaf.term) {
        return Err(Stuck::default());
    }

    let written = leaf.with_roots_named(&goal.region)?;
    match written == leaf.term.written() {
        true => without_squares(goal),
        false => search.by_then(goal, leaf.lemma.step(written, &leaf.weight), &|_, lemma| {
            without_squares(lemma)
        }),
    }
}

/// Takes out square factors until the sign is evident.
fn without_squares(goal: &Goal) -> Found {
    if apply(goal, &Step::EVIDENT).is_ok() {
        return Ok(vec![Step::EVIDENT]);
    }
    let factors = goal.as_sign()?.0.cleared()?.1.factors()?;
    let square = factors.iter().find(|(_, power)| *power == 2);
    let factor = square.ok_or_else(Stuck::default)?.0.written();

    let mut steps = vec![Step::Factor { factor, power: 2 }];
    for rest in apply(goal, &steps[0])? {
        steps.extend(without_squares(&rest)?);
    }
    Ok(steps)
}

/// Where a mean is at an end of its range, a fact fixes the function at each letter that has mass.
fn value_of_function(goal: &Goal, term: &Term) -> Option<Step> {
    let region = &goal.region;
    for fact in region
        .facts()
        .iter()
        .filter(|fact| fact.signs == Signs::ZERO)
    {
        for var in fact.term.variables() {
            if term.mentions(&var)
                && region.symbols().role(&var) == Some(&SymbolRole::Function)
                && let Some(value) = solve(&fact.term, &var, region)
                && value.as_rat().is_some()
            {
                let value = value.written();
                return Some(Step::Solve {
                    var,
                    value,
                    new: None,
                });
            }
        }
    }
    None
}

pub fn at_one_letter(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    if let Ok(steps) = as_square(search, goal) {
        return Ok(steps);
    }
    let masses = families(region, term).concat().iter().map(Term::var).sum();
    if let Some(split) = apart_from_zero(region, &masses) {
        return search.by_then(goal, split, &|index, case| match index {
            0 => search.prove_screened(case),
            _ => at_one_letter(search, case),
        });
    }

    if let Some(step) = value_of_function(goal, term) {
        return search.by(goal, step);
    }

    let mut leaf = Reduced::of(goal)?;
    // One bound may bring in the mass that another is about, so each has a second turn.
    let mut bounds = Vec::from_iter(region.facts().iter().map(|fact| &fact.term));
    bounds.retain(|fact| fact.variables().iter().any(|name| is_extreme(region, name)));
    for bound in bounds.repeat(2) {
        leaf.within(region, bound)?;
    }
    for family in families(region, &leaf.term) {
        leaf.in_ratios(&family)?;
    }

    let variables = leaf.term.variables();
    for function in variables
        .iter()
        .filter(|name| region.symbols().role(name) == Some(&SymbolRole::Function))
    {
        let mut centred = (function.clone(), Expr::var(function));
        for mean in variables.iter().filter(|name| is_sum(region, name)) {
            centred = leaf.centred(function, mean)?.unwrap_or(centred);
        }
        for parameter in variables
            .iter()
            .filter(|name| region.symbols().role(name).is_none())
        {
            leaf.scaled(&centred, parameter)?;
        }
    }
    if leaf.term == *term && leaf.ratios.is_empty() {
        return search.by_then(goal, Step::Abstract { kept: Vec::new() }, &|_, plain| {
            at_least_point(search, plain, &families(region, term).concat())
        });
    }

    let written = leaf.with_roots_named(region)?;
    let next = |index, subgoal: &Goal| match index {
        0 => at_least_point(search, subgoal, &leaf.ratios),
        // An absolute value may be written in two ways.
        _ => search.by(subgoal, Step::Abstract { kept: Vec::new() }),
    };
    search.by_then(goal, leaf.lemma.step(written, &leaf.weight), &next)
}
