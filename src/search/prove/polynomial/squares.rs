//! Sums of squares, with multipliers for the ranges and the hypotheses.
//!
//! Each root, logarithm or other atom counts as one more variable, of which only its evident sign
//! is used, and for a root, its power.

use std::collections::BTreeMap;

use pinsker_evaluate::interval::{from_rug, to_rug};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Kind, Operator};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Squares, Step};

use crate::budget::THE_REST;
use crate::search::prove::forms::{has_variable, oriented, written_apart};
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::squares::{Identity, RationalPolynomial, SquaresProblem};

const MAX_VARIABLES: usize = 12;
const MAX_DEGREE: usize = 24;

/// The atoms that stand for the variables of a polynomial, each to the power that is one unit.
struct AtomTable {
    units: Vec<(Atom, Rat)>,
}

impl AtomTable {
    fn of<'a>(terms: impl IntoIterator<Item = &'a Term>) -> AtomTable {
        let mut units: BTreeMap<Atom, Rat> = BTreeMap::new();
        for (atom, exponent) in terms.into_iter().flat_map(Term::powers) {
            let unit = units.entry(atom.clone()).or_insert(Rat::ONE);
            *unit = unit.gcd(exponent);
        }
        AtomTable {
            units: units.into_iter().collect(),
        }
    }

    /// The term as a polynomial in the units. `None` for a negative or a very high power, or for an
    /// atom that is not in the table.
    fn encode(&self, term: &Term) -> Option<RationalPolynomial> {
        let mut polynomial = RationalPolynomial::default();
        for (monomial, coefficient) in term.summands() {
            let mut exponents = vec![0; self.units.len()];
            for (atom, exponent) in monomial.factors() {
                let place = self.units.iter().position(|(known, _)| known == atom)?;
                let (_, unit) = &self.units[place];
                let power = usize::try_from((exponent / unit).to_i64()?).ok()?;
                if power > MAX_DEGREE {
                    return None;
                }
                exponents[place] = power;
            }
            polynomial.add_multiple(
                &to_rug(coefficient),
                &RationalPolynomial::monomial(exponents),
            );
        }
        Some(polynomial)
    }

    fn decode(&self, polynomial: &RationalPolynomial) -> Result<Term, Stuck> {
        let mut summands = Vec::new();
        for (exponents, coefficient) in &polynomial.0 {
            let mut product = Term::from(from_rug(coefficient));
            for ((atom, unit), power) in self.units.iter().zip(exponents) {
                if *power == 0 {
                    continue;
                }
                let exponent = unit * Rat::from(*power as i64);
                product = product.times(&Term::atom_power(atom.clone(), &exponent)?)?;
            }
            summands.push(product);
        }
        Ok(summands.into_iter().sum())
    }

    /// The polynomials that vanish because (u^(1/n))^n = u and |u|² = u².
    fn relations(&self) -> Vec<RationalPolynomial> {
        let relation = |(place, (atom, unit)): (usize, &(Atom, Rat))| {
            let (value, exponent) = match atom {
                Atom::Base(inner) => (inner.clone(), unit.recip()),
                Atom::Abs(inner) => (inner.times(inner).ok()?, Rat::from(2) / unit),
                Atom::Var(_) | Atom::Pi | Atom::Apply(..) => return None,
            };
            let mut exponents = vec![0; self.units.len()];
            exponents[place] = usize::try_from(exponent.to_i64()?).ok()?;
            let mut relation = self.encode(&value)?;
            relation.add_multiple(&(-1).into(), &RationalPolynomial::monomial(exponents));
            Some(relation)
        };
        self.units.iter().enumerate().filter_map(relation).collect()
    }

    /// Terms that are evidently nonnegative, from the range or the sign of each atom.
    fn bounds(&self, region: &Region) -> Result<Vec<Term>, Stuck> {
        let mut bounds = Vec::new();
        for (atom, unit) in &self.units {
            let letter = Term::atom_power(atom.clone(), unit)?;
            let (lo, hi) = match atom {
                Atom::Var(name) => {
                    let range = region.range(name)?;
                    (range.lower().cloned(), range.upper().cloned())
                }
                _ if has_variable(atom) => (None, None),
                // A constant is known to a few digits.
                _ => region.enclose(&Term::atom(atom.clone()), 16)?.ends(),
            };

            let as_term = Term::atom(atom.clone());
            let has_lower_end = lo.is_some() && *unit == Rat::ONE;
            if let Some(lo) = lo
                && (has_lower_end || lo.is_positive())
            {
                bounds.push(&as_term - Term::from(lo));
            }
            if let Some(hi) = hi {
                bounds.push(Term::from(hi) - &as_term);
            }

            let sign = region.sign(&letter)?;
            if !has_lower_end
                && !sign.is_mixed()
                && (*unit != Rat::ONE || !matches!(atom, Atom::Var(_)))
            {
                bounds.push(if sign.includes(Signs::NEGATIVE) {
                    -letter
                } else {
                    letter
                });
            }
        }
        bounds.retain(|bound| bound.as_rat().is_none());
        Ok(bounds)
    }
}

fn has_no_divisor(term: &Term) -> bool {
    term.powers().all(|(_, exponent)| exponent.is_positive())
}

/// Multiplies the goal by its denominators, and goes on with `then`.
pub fn without_divisors(
    search: &Search,
    goal: &Goal,
    term: &Term,
    then: &dyn Fn(&Goal, &Term) -> Found,
) -> Found {
    let unit = goal.region.abs(&term.cleared()?.0)?;
    let clear = Step::Factor {
        factor: written_apart(&unit)?,
        power: 1,
    };
    search.by_then(goal, clear, &|index, subgoal| match subgoal.as_sign()?.0 {
        _ if index == 0 => search.prove(subgoal),
        core if has_no_divisor(core) => then(subgoal, core),
        _ => Err(Stuck::at(subgoal)),
    })
}

/// Proves the goal by a sum of squares, whose degree is at most `extra` above the least possible.
pub fn by_squares(search: &Search, goal: &Goal, term: &Term, extra: usize) -> Found {
    let region = &goal.region;
    if !has_no_divisor(term) {
        return without_divisors(search, goal, term, &|subgoal, core| {
            by_squares(search, subgoal, core, extra)
        });
    }

    let facts = region
        .facts()
        .iter()
        .filter(|fact| has_no_divisor(&fact.term));
    let (equations, inequalities): (Vec<_>, Vec<_>) =
        facts.partition(|fact| fact.signs == Signs::ZERO);
    let mut zero: Vec<Term> = equations.iter().map(|fact| fact.term.clone()).collect();
    let mut nonnegative: Vec<Term> = inequalities.into_iter().map(oriented).collect();
    zero.dedup();
    nonnegative.dedup();

    let outer = AtomTable::of(zero.iter().chain(&nonnegative).chain([term]));
    let radicands = outer.units.iter().filter_map(|(atom, _)| match atom {
        Atom::Base(inner) | Atom::Abs(inner) => Some(inner),
        Atom::Var(_) | Atom::Pi | Atom::Apply(..) => None,
    });
    let alphabet = AtomTable::of(
        zero.iter()
            .chain(&nonnegative)
            .chain([term])
            .chain(radicands),
    );
    let target = match alphabet.encode(term) {
        Some(target) if alphabet.units.len() <= MAX_VARIABLES => target,
        _ => return Err(Stuck::at(goal)),
    };

    nonnegative.extend(alphabet.bounds(region)?);
    for terms in [&mut zero, &mut nonnegative] {
        terms.retain(|term| alphabet.encode(term).is_some());
    }
    let encoded =
        |terms: &[Term]| Vec::from_iter(terms.iter().filter_map(|term| alphabet.encode(term)));
    let problem = SquaresProblem {
        variables: alphabet.units.len(),
        nonnegative: encoded(&nonnegative),
        zero: [encoded(&zero), alphabet.relations()].concat(),
        target,
    };

    let mut failure = Stuck::at(goal);
    let mut least = problem.target.degree();
    for equation in encoded(&zero) {
        least = least.max(equation.degree());
    }
    for degree in least..=(least + extra).min(MAX_DEGREE) {
        attempt!(failure, THE_REST, {
            let identity = problem.identity(degree)?.ok_or_else(Stuck::default)?;
            let parts = written(&identity, &alphabet, &nonnegative, &zero)?;
            search.by_then(goal, Step::Squares { parts }, &|_, rest| {
                Err(Stuck::at(rest))
            })
        });
        if failure.exhausted {
            break;
        }
    }
    Err(failure)
}

/// Takes out the summands that are typed as squares, times factors that are evidently
/// nonnegative. Multiplied out, they would be hard to recognise.
pub fn by_typed_squares(search: &Search, goal: &Goal, slack: &Expr) -> Found {
    let mut parts = Vec::new();
    for (summand, is_added) in operands(slack, [Operator::Add, Operator::Sub]) {
        let mut root = Expr::integer(1);
        let mut factors = Vec::new();
        if !is_added {
            factors.push(Expr::integer(-1));
        }
        for (factor, is_above) in operands(summand, [Operator::Mul, Operator::Div]) {
            match factor.kind() {
                Kind::Binary(Operator::Pow, base, power)
                    if is_above && matches!(power.kind(), Kind::Number(n) if n.is_even()) =>
                {
                    root = root * base.clone().pow(power.clone() / Expr::integer(2));
                }
                _ if is_above => factors.push(factor.clone()),
                _ => factors.push(Expr::integer(1) / factor.clone()),
            }
        }

        let mut signs = Signs::POSITIVE;
        for factor in &factors {
            let factor = goal.region.lower(factor)?;
            signs = signs.times(goal.region.sign(&factor)?);
        }
        let root = goal.region.lower(&root)?;
        if root.summands().len() > 1 && Signs::NONNEGATIVE.includes(signs) {
            let squares = vec![(Rat::ONE, root.written())];
            parts.push(Squares { factors, squares });
        }
    }

    if parts.is_empty() {
        return Err(Stuck::at(goal));
    }
    search.by_then(goal, Step::Squares { parts }, &|_, rest| {
        Err(Stuck::at(rest))
    })
}

/// The operands of a chain of one operator and its inverse, each with whether it is not inverted.
fn operands(expr: &Expr, [direct, inverse]: [Operator; 2]) -> Vec<(&Expr, bool)> {
    match expr.kind() {
        Kind::Binary(operator, left, right) if [direct, inverse].contains(operator) => {
            let on_right = operands(right, [direct, inverse]);
            let mut found = operands(left, [direct, inverse]);
            for (operand, is_direct) in on_right {
                found.push((operand, is_direct == (*operator == direct)));
            }
            found
        }
        _ => vec![(expr, true)],
    }
}

/// The identity as the parts of a step. The relations of the alphabet need no part: their multiples
/// vanish when they are multiplied out.
fn written(
    identity: &Identity,
    alphabet: &AtomTable,
    nonnegative: &[Term],
    zero: &[Term],
) -> Result<Vec<Squares>, Stuck> {
    let mut parts = Vec::new();
    for part in &identity.parts {
        let mut squares = Vec::new();
        for (weight, root) in &part.squares {
            let (content, root) = alphabet.decode(root)?.primitive();
            squares.push((from_rug(weight) * &content * &content, root.written()));
        }
        let factors = part
            .factors
            .iter()
            .map(|place| nonnegative[*place].written())
            .collect();
        parts.push(Squares { factors, squares });
    }

    for (zero, multiplier) in zero.iter().zip(&identity.multipliers) {
        if multiplier.len() == 0 {
            continue;
        }
        parts.push(Squares {
            factors: vec![zero.written(), alphabet.decode(multiplier)?.written()],
            squares: vec![(Rat::ONE, Expr::integer(1))],
        });
    }
    Ok(parts)
}
