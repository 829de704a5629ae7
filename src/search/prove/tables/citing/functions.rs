//! The instances of a lemma about any functions, such as Hölder's inequality.
//!
//! Each summand of the lemma is put equal to one of the goal's, and solved for a function or a
//! parameter. So the goal's sums may be written in any way that has the same normal form.

use pinsker_kernel::language::{Binder, Expr, Name, Parsed, Range};
use pinsker_kernel::logic::{Declaration, TableKind};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{
    Choice, Invocation, NamedLetter, Region, Step, SymbolRole, Symbols, elaborated, variable_name,
};

use super::pairs::{extended, parameters_for};
use super::rescaled::Bounded;
use crate::search::numeric::{constraints, solve};
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::stuck::Stuck;
use crate::search::prove::tables::shapes::{
    bound_alphabets, generic_box, names_of, new_letters, sums_in, term_at,
};

const MAX_SUMMANDS: usize = 6;
const MAX_INSTANCES: usize = 4;

/// A name of the lemma, with the variable that stands for it while it is solved for.
struct Unknown {
    name: Name,
    var: Name,
    declaration: Declaration,
}

type Values = Vec<(Name, Term)>;

struct Matching<'a> {
    /// The goal's variables, and the unknowns.
    generic: Region,
    symbols: &'a Symbols,
    letters: &'a [NamedLetter],
    unknowns: Vec<Unknown>,
    /// The summands of the goal. A law counts as one, with the sum 1.
    summands: Vec<Term>,
    laws: Vec<Term>,
    found: Vec<Values>,
}

/// With a `bounded` function, only a lemma about a bounded function has instances.
pub fn invocations(
    region: &Region,
    term: &Term,
    lemma: &Parsed,
    bounded: Option<&Bounded>,
) -> Result<Vec<Step>, Stuck> {
    let mut sums = sums_in(region, term);
    for (fact, _) in constraints(region) {
        sums.extend(
            sums_in(region, &fact)
                .into_iter()
                .filter(|sum| !term.mentions(sum)),
        );
    }
    let (Some(first), Some(unknowns)) = (sums.first(), unknowns_of(region, lemma)) else {
        return Ok(Vec::new());
    };

    let alphabets = bound_alphabets(region, first);
    let letters = new_letters(region, &alphabets);
    let names = names_of(&letters);
    let mut summands = Vec::new();
    for sum in sums
        .iter()
        .filter(|sum| bound_alphabets(region, sum) == alphabets)
    {
        let summand = term_at(region, sum, &names);
        summands.extend((!summands.contains(&summand)).then_some(summand));
    }
    let mut laws = Vec::new();
    for (name, symbol) in region.symbols().iter() {
        if symbol.role == (SymbolRole::Mass { inputs: 0 }) && symbol.alphabets == alphabets {
            laws.push(Term::var(&variable_name(name, &names)));
        }
    }
    summands.truncate(MAX_SUMMANDS);
    summands.extend(laws.iter().cloned());

    let mut generic = generic_box(region, &Vec::from_iter(&summands));
    for unknown in &unknowns {
        generic = generic.with_variable(&unknown.var, unknown.range().interior());
    }
    let mut matching = Matching {
        generic,
        symbols: region.symbols(),
        letters: &letters,
        unknowns,
        summands,
        laws,
        found: Vec::new(),
    };
    if let Some(patterns) = matching
        .patterns(lemma)
        .filter(|patterns| patterns.len() > 1)
    {
        match bounded {
            None if lemma.given.is_empty() => matching.with_laws(&patterns, Vec::new())?,
            Some(bounded) if let Some(values) = matching.within_bounds(lemma, bounded) => {
                // The mean of the function need not be a sum of the goal.
                let mut others = patterns;
                others.retain(|pattern| !is_polynomial(pattern));
                matching.with_laws(&others, values)?
            }
            _ => {}
        }
    }

    let mut steps = Vec::new();
    for values in &matching.found {
        for values in matching.choices(region, values) {
            let (lemma, alphabets) = (lemma.clone(), vec![alphabets.clone()]);
            steps.push(Step::Invoke(Invocation {
                lemma,
                alphabets,
                values,
            }));
        }
    }
    Ok(steps)
}

/// `None` unless the lemma declares a function, and has one alphabet and no generator.
fn unknowns_of(region: &Region, lemma: &Parsed) -> Option<Vec<Unknown>> {
    if lemma.domain.declared.is_empty() || lemma.generator().is_some() {
        return None;
    }
    let (context, _) = elaborated(
        &lemma.domain,
        &Vec::from_iter(lemma.claim.links().iter().chain(&lemma.given)),
    )
    .ok()?;
    let alphabets = context
        .alphabets
        .iter()
        .filter(|alphabet| alphabet.value.is_none());

    let unknowns = Vec::from_iter(context.declarations.iter().map(|declared| Unknown {
        name: declared.name.clone(),
        var: region.fresh(&format!("any{}", declared.name)),
        declaration: declared.declaration.clone(),
    }));
    let is_function = |unknown: &Unknown| matches!(&unknown.declaration, Declaration::Table(of) if matches!(of.kind, TableKind::Function(_)));
    (alphabets.count() == 1 && unknowns.iter().any(is_function)).then_some(unknowns)
}

impl Unknown {
    fn range(&self) -> Range {
        match &self.declaration {
            Declaration::Real(range) => range.clone(),
            Declaration::Table(of) if let TableKind::Function(range) = &of.kind => range.clone(),
            _ => Range::unit(),
        }
    }

    fn is_law(&self) -> bool {
        matches!(&self.declaration, Declaration::Table(of) if of.is_law())
    }

    fn is_number(&self) -> bool {
        matches!(self.declaration, Declaration::Real(_))
    }
}

impl Matching<'_> {
    /// The summands of the lemma's sums and means, in the unknowns. The lemma calls its letter x.
    fn patterns(&self, lemma: &Parsed) -> Option<Vec<Term>> {
        let mut patterns = Vec::new();
        for part in lemma.expressions().flat_map(Expr::descendants) {
            let Some((binder @ (Binder::Sum | Binder::Mean), items, body)) = part.as_binder()
            else {
                continue;
            };
            let mut summand = body.clone();
            for Unknown { name, var, .. } in &self.unknowns {
                let is_it = |inner: &&Expr| {
                    [name.to_string(), format!("{name}(x)")].contains(&inner.to_string())
                };
                if let Some(old) = body.descendants().find(is_it) {
                    summand = summand.replaced(old, &Expr::var(var));
                }
                if binder == Binder::Mean && items[0].mentions(name) {
                    summand = summand * Expr::var(var);
                }
            }

            let pattern = self.generic.read(&summand).ok()?;
            patterns.extend((!patterns.contains(&pattern)).then_some(pattern));
        }
        Some(patterns)
    }

    /// The values with which the lemma's function is the bounded one. If a hypothesis gives the
    /// lemma's bounds, they are solved for. If they are 0 and 1, the function is rescaled.
    fn within_bounds(&self, lemma: &Parsed, bounded: &Bounded) -> Option<Values> {
        let is_function = |unknown: &&Unknown| !unknown.is_law() && !unknown.is_number();
        let function = self.unknowns.iter().find(is_function)?;
        let [hypothesis] = &lemma.given[..] else {
            let is_in_unit = function.range().interior() == Range::unit();
            let rescaled = bounded.rescaled(&self.generic).filter(|_| is_in_unit)?;
            return Some(vec![(function.var.clone(), rescaled)]);
        };

        let (_, _, chain) = hypothesis.left.as_binder()?;
        let [lower, _, upper] = chain.children()[..] else {
            return None;
        };
        let in_unknowns = Vec::from_iter(
            self.unknowns
                .iter()
                .map(|unknown| (unknown.name.clone(), Expr::var(&unknown.var))),
        );
        let mut values = vec![(function.var.clone(), bounded.entry.clone())];
        for (stated, bound) in [(lower, &bounded.lower), (upper, &bounded.upper)] {
            let stated = self.generic.read(&stated.substitute(&in_unknowns)).ok()?;
            let equation = self.generic.substitute(&stated, &values).ok()? - bound;
            let var = self.unknowns_in(&equation).pop()?.var.clone();
            values.push((var.clone(), solve(&equation, &var, &self.generic)?));
        }
        Some(values)
    }

    /// Gives each law of the lemma one of the goal's, and then solves for the other unknowns.
    fn with_laws(&mut self, patterns: &[Term], values: Values) -> Result<(), Stuck> {
        let is_open = |unknown: &&Unknown| values.iter().all(|(var, _)| *var != unknown.var);
        let mut laws = self.unknowns.iter().filter(|unknown| unknown.is_law());
        let Some(var) = laws.find(is_open).map(|law| law.var.clone()) else {
            return self.complete(patterns, &[], values);
        };
        for law in self.laws.clone() {
            if values.iter().all(|(_, taken)| *taken != law) {
                self.with_laws(patterns, [&values[..], &[(var.clone(), law)]].concat())?;
            }
        }
        Ok(())
    }

    /// Matches the pattern with the fewest unknowns to each summand that is not `taken`, and goes
    /// on.
    fn complete(
        &mut self,
        patterns: &[Term],
        taken: &[usize],
        values: Values,
    ) -> Result<(), Stuck> {
        let mut open = Vec::new();
        for pattern in patterns {
            match self.generic.substitute(pattern, &values) {
                Ok(known) => open.push(known),
                Err(_) => return Ok(()),
            }
        }
        open.sort_by_key(|pattern| std::cmp::Reverse(self.unknowns_in(pattern).len()));
        let Some(pattern) = open.pop() else {
            self.found
                .extend((self.found.len() < MAX_INSTANCES).then_some(values));
            return Ok(());
        };

        for place in (0..self.summands.len()).filter(|place| !taken.contains(place)) {
            let (summand, mut more) = (&self.summands[place], values.clone());
            match self.unknowns_in(&pattern)[..] {
                [] if self
                    .generic
                    .quotient(&pattern, summand)
                    .is_ok_and(|ratio| self.is_constant(&ratio)) => {}
                [unknown] if let Some(value) = self.solved(&pattern, summand, unknown) => {
                    more.push((unknown.var.clone(), value))
                }
                _ => continue,
            }
            self.complete(&open, &[taken, &[place]].concat(), more)?;
        }
        Ok(())
    }

    fn unknowns_in(&self, pattern: &Term) -> Vec<&Unknown> {
        Vec::from_iter(
            self.unknowns
                .iter()
                .filter(|unknown| pattern.mentions(&unknown.var)),
        )
    }

    fn is_constant(&self, term: &Term) -> bool {
        !self.symbols.depends_on(term, self.letters)
    }

    fn solved(&self, pattern: &Term, summand: &Term, unknown: &Unknown) -> Option<Term> {
        if !unknown.is_number() {
            let value = solve(&(pattern - summand), &unknown.var, &self.generic)?;
            return without_absolute_values(&value);
        }

        // A parameter is an exponent, and so is read from the logarithms.
        let equation = self.generic.log(pattern).ok()? - self.generic.log(summand).ok()?;
        let (slope, rest) = equation.linear_in(&unknown.var)?;
        let is_varying = |atom: &Atom, _: &_| !self.is_constant(&Term::atom(atom.clone()));
        let (shape, weight) = slope
            .collect_by(is_varying)
            .into_iter()
            .find(|(shape, _)| !shape.is_one())?;
        let value = self
            .generic
            .quotient(&-rest.collect_by(is_varying).remove(&shape)?, &weight)
            .ok()?;

        let left = (slope.times(&value).ok()? + rest).collect_by(is_varying);
        let is_gone =
            |(shape, weight): (&_, &Term)| Monomial::is_one(shape) || weight.vanishes() == Ok(true);
        left.iter().all(is_gone).then_some(value)
    }

    /// The values in the order of the lemma's names. A parameter that no summand has may be any of
    /// the goal's.
    fn choices(&self, region: &Region, values: &Values) -> Vec<Vec<Choice>> {
        let mut lists = vec![Vec::new()];
        for unknown in &self.unknowns {
            let value = values.iter().find(|(var, _)| *var == unknown.var);
            let options = match value.map(|(_, value)| value.written()) {
                Some(number) if unknown.is_number() => vec![Choice::Number(number)],
                Some(entry) => vec![Choice::Table {
                    letters: names_of(self.letters),
                    entry,
                }],
                None if unknown.is_number() => parameters_for(region, &unknown.name),
                None => Vec::new(),
            };
            lists = extended(&lists, &options);
        }
        lists
    }
}

/// The root of u² is taken to be u, whose sign another summand may need.
fn without_absolute_values(value: &Term) -> Option<Term> {
    let [(monomial, coefficient)] = value.summands() else {
        return Some(value.clone());
    };
    let (kinks, others) =
        monomial.partition(|atom, power| matches!(atom, Atom::Abs(_)) && power.is_integer());
    let mut plain = Term::single(others, coefficient.clone());
    for (atom, power) in kinks.factors() {
        plain = plain
            .times(&atom.argument()?.integer_power(power).ok()?)
            .ok()?;
    }
    Some(plain)
}
