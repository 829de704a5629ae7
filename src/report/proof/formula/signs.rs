//! A form of a term in which a reader sees that it is not negative.

use pinsker_kernel::Signs;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Expr;
use pinsker_kernel::terms::{Atom, Term};

use super::logarithms::gathered;
use super::printer::{Printer, divisions};
use super::product::{Summand, cost, total};

/// A term of degree 1 in each variable has its sign at the corners. So many summands are checked.
const MOST_AFFINE: usize = 5;
const MOST_DEPTH: usize = 3;
const MOST_SUMMANDS: usize = 24;

impl Printer<'_> {
    /// A sum of products, each factor of which is a square or has an obvious sign.
    pub fn showing_sign(&self, term: &Term) -> Option<Expr> {
        if term.summands().len() > MOST_SUMMANDS {
            return None;
        }
        self.shown(term, MOST_DEPTH).map(|parts| total(&parts))
    }

    fn is_nonnegative(&self, term: &Term) -> bool {
        Signs::NONNEGATIVE.includes((self.signs)(term))
    }

    /// Whether the sign shows in the summands, or by comparing two, or at the corners of a box.
    pub fn is_obvious(&self, term: &Term) -> bool {
        let summands = term.summands();
        let is_linear = |(atom, power): &(Atom, Rat)| {
            (matches!(atom, Atom::Var(_)) && *power == Rat::ONE)
                || Term::atom(atom.clone()).variables().is_empty()
        };
        let is_short =
            summands.len() <= 2 || (summands.len() <= MOST_AFFINE && term.powers().all(is_linear));
        let mut each = summands.iter().cloned();
        each.all(|(monomial, number)| self.is_nonnegative(&Term::single(monomial, number)))
            || (is_short && self.is_nonnegative(term))
    }

    fn shown(&self, term: &Term, depth: usize) -> Option<Vec<Summand>> {
        let mut forms = Vec::new();
        if self.is_obvious(term) {
            forms.push(self.as_sum(term));
        }
        if let Some(depth) = depth.checked_sub(1) {
            forms.extend(self.shown_as_product(term, depth));
            if forms.is_empty() {
                forms.extend(self.shown_as_logarithm(term));
                forms.extend(self.shown_as_sum(term, depth));
            }
            if forms.is_empty() {
                forms.extend(self.with_completed_square(term, depth));
            }
        }
        forms.into_iter().min_by_key(|form| cost(&total(form)))
    }

    fn shown_as_product(&self, term: &Term, depth: usize) -> Option<Vec<Summand>> {
        let (mut unit, factors) = self.factors(term)?;
        if unit == Term::one() && matches!(factors[..], [(_, 1)]) {
            return None;
        }

        let mut powers = Vec::new();
        for (factor, count) in factors {
            let form = if count % 2 == 0 {
                self.as_sum(&factor)
            } else if let Some(form) = self.shown(&factor, depth) {
                form
            } else {
                unit = -unit;
                self.shown(&-factor, depth)?
            };
            powers.push((total(&form), Rat::from(i64::from(count))));
        }

        let ([(monomial, number)], true) = (unit.summands(), self.is_nonnegative(&unit)) else {
            return None;
        };
        let mut product = self.monomial(monomial, number);
        for (base, exponent) in powers {
            product.push(base, exponent);
        }
        Some(vec![product.summand()])
    }

    fn shown_as_sum(&self, term: &Term, depth: usize) -> Option<Vec<Summand>> {
        let all_shown = |parts: Vec<Term>| {
            let forms = parts.iter().map(|part| self.shown(part, depth));
            Some(forms.collect::<Option<Vec<_>>>()?.concat())
        };
        divisions(term).into_iter().find_map(all_shown)
    }

    /// w log(a/b), where w and a - b are obviously not negative.
    fn shown_as_logarithm(&self, term: &Term) -> Option<Vec<Summand>> {
        let (mut groupings, rest) = gathered(term)?;
        let [mut logarithm] = <[_; 1]>::try_from(groupings.pop()?).ok()?;
        if self.is_negative(&logarithm.weight) {
            logarithm = logarithm.turned();
        }

        let [mut above, mut below] = [Term::one(), Term::one()];
        for (base, power) in &logarithm.powers {
            let side = if power.is_negative() {
                &mut below
            } else {
                &mut above
            };
            *side = side.times(&base.integer_power(&power.abs()).ok()?).ok()?;
        }
        let is_shown = [&logarithm.weight, &(above - below), &rest]
            .into_iter()
            .all(|part| self.is_obvious(part));
        is_shown.then(|| [vec![self.logarithm(logarithm)], self.as_sum(&rest)].concat())
    }

    /// a u² + b u + c as a (u + b/2a)² + the rest, where u is a power of an atom and a divides b.
    fn with_completed_square(&self, term: &Term, depth: usize) -> Option<Vec<Summand>> {
        term.atoms().into_iter().find_map(|atom| {
            let parts = Vec::from_iter(term.collect_by(|other, _| other == atom));
            let mut parts = Vec::from_iter(parts.iter().filter(|(power, _)| !power.is_one()));
            parts.sort_by_key(|(power, _)| power.exponent(atom));
            let [(root, linear), (square, leading)] = parts[..] else {
                return None;
            };
            if root.times(root).0 != *square {
                return None;
            }

            let ((unit, core), (divisor_unit, divisor)) =
                (linear.cleared().ok()?, leading.cleared().ok()?);
            let quotient = core.divide_exactly(&divisor).ok()??;
            let shift = unit
                .times(&divisor_unit.integer_power(&-Rat::ONE).ok()?)
                .ok()?;
            let shift = shift.times(&quotient).ok()?.scaled(&Rat::HALF);
            if shift.powers().any(|(_, power)| power.is_negative()) {
                return None;
            }

            let base = Term::single(root.clone(), Rat::ONE) + shift;
            let completed = leading.times(&base.times(&base).ok()?).ok()?;
            let rest = self.shown(&(term - &completed), depth)?;
            Some([self.shown_as_product(&completed, depth)?, rest].concat())
        })
    }
}
