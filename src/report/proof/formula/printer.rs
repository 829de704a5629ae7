//! The shortest of several equal forms of a term: factored, collected, or with joined logarithms.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use pinsker_kernel::Signs;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Kind};
use pinsker_kernel::terms::{Atom, Monomial, Term};

use super::logarithms::{Logarithm, gathered};
use super::product::{Product, Summand, cost, total};

/// A longer term is neither factored nor collected.
const MOST_SUMMANDS: usize = 40;
/// Up to this length, a term is collected by each of several atoms.
const FEW_SUMMANDS: usize = 8;
const MOST_DEPTH: usize = 6;

/// Whether a formula is past checking by hand, for its length or its digits. A sum over letters
/// counts as one name.
pub fn is_long(expr: &Expr) -> bool {
    const MOST_OPERATIONS: usize = 70;
    const MOST_DIGITS: usize = 4;

    let (mut operations, mut pending) = (0, vec![expr]);
    while let Some(part) = pending.pop() {
        match part.kind() {
            Kind::Number(value) if value.numer().to_string().len() > MOST_DIGITS => return true,
            _ if part.is_operation() => {
                operations += 1;
                pending.extend(part.children());
            }
            _ => {}
        }
    }
    operations > MOST_OPERATIONS
}

pub struct Printer<'a> {
    /// The evident signs of a term. A factor is written with the sign that makes it positive.
    pub(super) signs: &'a dyn Fn(&Term) -> Signs,
    sums: RefCell<BTreeMap<Term, Vec<Summand>>>,
    depth: Cell<usize>,
}

fn shortest(forms: impl IntoIterator<Item = Vec<Summand>>) -> Vec<Summand> {
    let by_cost = |form: &Vec<Summand>| cost(&total(form));
    forms.into_iter().min_by_key(by_cost).unwrap_or_default()
}

impl<'a> Printer<'a> {
    pub fn new(signs: &'a dyn Fn(&Term) -> Signs) -> Printer<'a> {
        Printer {
            signs,
            sums: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn expr(&self, term: &Term) -> Expr {
        total(&self.summands(term))
    }

    pub fn summands(&self, term: &Term) -> Vec<Summand> {
        let has_factor = self.factors(term).is_some_and(|(unit, factors)| {
            let is_bare = unit.as_rat().is_some_and(|number| number.abs() == Rat::ONE);
            factors.len() > 1 || !is_bare || factors.iter().any(|(_, count)| *count > 1)
        });
        let product = self.factored(term).filter(|_| has_factor);
        let product = product.map(|product| vec![product.summand()]);
        shortest([self.as_sum(term)].into_iter().chain(product))
    }

    /// The shortest form that is not factored as a whole.
    pub fn as_sum(&self, term: &Term) -> Vec<Summand> {
        if let Some(known) = self.sums.borrow().get(term) {
            return known.clone();
        }

        let expanded = term.summands().iter().rev();
        let expanded = expanded.map(|(monomial, number)| self.monomial(monomial, number).summand());
        let mut forms = vec![Vec::from_iter(expanded)];
        let depth = self.depth.get();
        if (2..=MOST_SUMMANDS).contains(&term.summands().len()) && depth < MOST_DEPTH {
            self.depth.set(depth + 1);
            // A logarithm is easiest to read in a summand of its own.
            forms.extend(self.with_joined_logarithms(term));
            let ways = if forms.len() > 1 {
                Vec::new()
            } else {
                divisions(term)
            };
            for parts in ways {
                forms.push(parts.iter().flat_map(|part| self.summands(part)).collect());
            }
            self.depth.set(depth);
        }

        let best = shortest(forms);
        self.sums.borrow_mut().insert(term.clone(), best.clone());
        best
    }

    /// What the term adds, and what it subtracts. If it subtracts nothing, its absolute values or its
    /// logarithms are set against the rest.
    pub fn sides(&self, term: &Term) -> [Expr; 2] {
        let summands = self.as_sum(term);
        let [added, subtracted] = [false, true].map(|wanted| {
            let chosen = summands
                .iter()
                .filter(|(is_subtracted, _)| *is_subtracted == wanted);
            Vec::from_iter(chosen.map(|(_, part)| (false, part.clone())))
        });

        let kinds: [fn(&Atom) -> bool; 2] = [
            |atom| matches!(atom, Atom::Abs(_)),
            |atom| matches!(atom, Atom::Apply(Function::Log, _)),
        ];
        for is_chosen in kinds
            .into_iter()
            .filter(|_| subtracted.is_empty() && !self.is_obvious(term))
        {
            let has_it = |(monomial, _): &(Monomial, Rat)| {
                monomial.factors().iter().any(|(atom, _)| is_chosen(atom))
            };
            let chosen: Term = term
                .summands()
                .iter()
                .filter(|&summand| has_it(summand))
                .cloned()
                .collect();
            let rest = term - &chosen;
            for (larger, smaller) in [(&chosen, -&rest), (&rest, -&chosen)] {
                let sides = [larger, &smaller].map(|side| self.summands(side));
                let adds =
                    |side: &Vec<Summand>| side.iter().any(|(is_subtracted, _)| !is_subtracted);
                if sides.iter().all(adds) {
                    return sides.map(|side| total(&side));
                }
            }
        }
        [total(&added), total(&subtracted)]
    }

    fn with_joined_logarithms(&self, term: &Term) -> Vec<Vec<Summand>> {
        let Some((groupings, rest)) = gathered(term) else {
            return Vec::new();
        };
        let mut forms = Vec::new();
        for grouping in groupings {
            let joined = grouping.into_iter().map(|group| self.logarithm(group));
            forms.push(
                joined
                    .chain(self.summands(&rest.reduced().unwrap_or(rest.clone())))
                    .collect(),
            );
        }
        forms
    }

    pub(super) fn logarithm(&self, mut logarithm: Logarithm) -> Summand {
        let has_divisor = logarithm
            .powers
            .iter()
            .any(|(_, power)| power.is_negative());
        if has_divisor && self.is_negative(&logarithm.weight) {
            logarithm = logarithm.turned();
        }

        let mut argument = Product::of(Rat::ONE);
        for (base, power) in &logarithm.powers {
            match Term::from(base.as_rat().unwrap_or(Rat::ZERO)).integer_power(power) {
                Ok(number) if base.as_rat().is_some() => {
                    argument.coefficient =
                        argument.coefficient * number.as_rat().unwrap_or(Rat::ONE)
                }
                _ => argument.push(self.expr(base), power.clone()),
            }
        }

        let mut product = self.as_product(&logarithm.weight);
        product.push(Expr::call(Function::Log, [argument.summand().1]), Rat::ONE);
        product.summand()
    }

    pub(super) fn is_negative(&self, term: &Term) -> bool {
        let signs = (self.signs)(term);
        let is_subtracted = |(_, coefficient): &(Monomial, Rat)| coefficient.is_negative();
        (signs != Signs::ZERO && Signs::NONPOSITIVE.includes(signs))
            || (signs.is_mixed() && term.summands().iter().all(is_subtracted))
    }

    pub(super) fn as_product(&self, term: &Term) -> Product {
        self.factored(term).unwrap_or_else(|| Product {
            coefficient: Rat::ONE,
            powers: vec![(total(&self.as_sum(term)), Rat::ONE)],
        })
    }

    /// The term as one summand times the powers of some sums, each of which is turned round if it
    /// is negative.
    pub(super) fn factors(&self, term: &Term) -> Option<(Term, Vec<(Term, u32)>)> {
        if term.summands().len() == 1 {
            return Some((term.clone(), Vec::new()));
        }
        if term.is_empty() || term.summands().len() > MOST_SUMMANDS {
            return None;
        }
        let (mut unit, core) = term.cleared().ok()?;
        if core.as_rat().is_some() {
            return Some((unit.times(&core).ok()?, Vec::new()));
        }

        let mut factors = Vec::new();
        for (mut factor, count) in core.factors().ok()? {
            // Another sign is taken by the factor, so that the number in front is positive.
            let is_free = (self.signs)(&factor).is_mixed() && self.is_negative(&unit);
            if self.is_negative(&factor)
                || unit.atoms().contains(&Atom::Base(-&factor))
                || (is_free && count % 2 == 1 && factor.summands().len() == 2)
            {
                factor = -factor;
                unit = if count % 2 == 1 { -unit } else { unit };
            }
            factors.push((factor, count));
        }
        Some((unit, factors))
    }

    fn factored(&self, term: &Term) -> Option<Product> {
        let (unit, factors) = self.factors(term)?;
        let [(monomial, coefficient)] = unit.summands() else {
            return None;
        };
        let mut product = self.monomial(monomial, coefficient);
        for (factor, count) in factors {
            product.push(total(&self.as_sum(&factor)), i64::from(count).into());
        }
        Some(product)
    }

    pub(super) fn monomial(&self, monomial: &Monomial, coefficient: &Rat) -> Product {
        let mut product = Product::of(coefficient.clone());
        let is_exponential = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(Function::Exp, _));
        let (exponentials, others) = monomial.partition(is_exponential);
        let mut exponentials = exponentials.factors().to_vec();

        for (atom, power) in others.factors() {
            let base = match atom {
                Atom::Base(inner) => self.expr(&absorbing(inner, power, &mut exponentials)),
                Atom::Abs(inner) if (power * &Rat::HALF).is_integer() => self.expr(inner),
                Atom::Abs(inner) => Expr::call(Function::Abs, [self.expr(inner)]),
                Atom::Apply(function, inner) => Expr::call(*function, [self.expr(inner)]),
                Atom::Var(name) => Expr::var(name),
                Atom::Pi => Expr::call(Function::Pi, []),
            };
            product.push(base, power.clone());
        }

        let mut exponent = Term::zero();
        for (atom, power) in &exponentials {
            exponent = exponent + atom.argument().cloned().unwrap_or_default().scaled(power);
        }
        self.multiply_by_exponential(&mut product, &exponent);
        product
    }

    /// Writes exp(a log x) as x^a, which takes in any other power of x.
    fn multiply_by_exponential(&self, product: &mut Product, exponent: &Term) {
        let is_logarithm = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(Function::Log, _));
        let mut rest = exponent.clone();
        for (monomial, mut power) in exponent.collect_by(is_logarithm) {
            let [(Atom::Apply(_, base), degree)] = monomial.factors() else {
                continue;
            };
            let part = power.times(&Term::single(monomial.clone(), Rat::ONE));
            let (Ok(part), true) = (part, *degree == Rat::ONE) else {
                continue;
            };
            rest = rest - part;

            let base = self.expr(base);
            if let Some(place) = product.powers.iter().position(|(known, _)| *known == base) {
                power = power + Term::from(product.powers.remove(place).1);
            }
            let is_divisor = power.summands().len() == 1 && power.summands()[0].1.is_negative();
            match is_divisor {
                true => product.push(base.pow(self.expr(&-power)), -Rat::ONE),
                false => product.push(base.pow(self.expr(&power)), Rat::ONE),
            }
        }

        if rest == Term::one() {
            product.push(Expr::call(Function::E, []), Rat::ONE);
        } else if !rest.is_empty() {
            product.push(Expr::call(Function::Exp, [self.expr(&rest)]), Rat::ONE);
        }
    }
}

/// The base of a root, which takes in each of the `exponentials` that cancels one of its own. The
/// kernel writes sqrt(1 - exp(-u)) as sqrt(exp(u) - 1) exp(-u/2).
fn absorbing(base: &Term, power: &Rat, exponentials: &mut Vec<(Atom, Rat)>) -> Term {
    let mut base = base.clone();
    exponentials.retain(|(atom, exponent)| {
        let inside = exponent * &power.recip();
        let cancels = base
            .powers()
            .any(|known| *known == (atom.clone(), -&inside));
        let product =
            Term::atom_power(atom.clone(), &inside).and_then(|factor| base.times(&factor));
        match product {
            Ok(product) if cancels && !power.is_integer() => base = product,
            _ => return true,
        }
        false
    });
    base
}

/// Some ways to divide a term into parts that may each have a factor.
pub(super) fn divisions(term: &Term) -> Vec<Vec<Term>> {
    let by = |keep: &dyn Fn(&Atom, &Rat) -> bool| {
        let parts = term.collect_by(keep).into_iter().rev();
        let part =
            |(monomial, rest): (Monomial, Term)| rest.times(&Term::single(monomial, Rat::ONE));
        parts.map(part).collect::<Result<Vec<Term>, _>>().ok()
    };

    // By what is not a rational function, and then by the powers of the commonest atoms.
    let is_rational = |atom: &Atom, exponent: &Rat| {
        matches!(atom, Atom::Var(_) | Atom::Base(_)) && exponent.is_integer()
    };
    let mut found = Vec::from_iter(by(&|atom, exponent| !is_rational(atom, exponent)));

    let count = |atom: &Atom| term.powers().filter(|(known, _)| known == atom).count();
    let mut atoms = Vec::from_iter(term.atoms().into_iter().filter(|atom| count(atom) > 1));
    atoms.sort_by_key(|atom| std::cmp::Reverse(count(atom)));
    atoms.truncate(if term.summands().len() <= FEW_SUMMANDS {
        4
    } else {
        2
    });
    for atom in atoms {
        found.extend(by(&|other, _| other == atom));
    }

    found.retain(|parts| (2..term.summands().len()).contains(&parts.len()));
    found.dedup();
    found
}
