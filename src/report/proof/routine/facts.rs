//! A goal from the known facts, by adding multiples of them or by putting a bound for a variable.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Function, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Region, Signs, Step};

use crate::report::proof::goals::Place;

/// The most facts that a reader puts together unaided.
const MOST_FACTS: usize = 6;
/// The most terms that the search looks at.
const MOST_TRIALS: usize = 300;
/// What is left at the end has no more summands than this, unless each has the right sign.
const MOST_LEFT: usize = 4;

/// That a term is not negative.
struct Known {
    term: Term,
    is_strict: bool,
    /// The fact of the region that says so.
    fact: (Term, Signs),
}

struct Search<'a> {
    region: &'a Region,
    /// The region without its facts, on which what is left must have its sign.
    whole_box: Region,
    known: Vec<Known>,
    trials: usize,
    /// What was left at the end, if its sign takes a thought.
    left: Option<Term>,
}

/// The facts from which the goal follows, as terms with their signs.
pub fn from_facts(place: &Place) -> Option<Vec<(Term, Signs)>> {
    let mut search = Search {
        region: place.region(),
        whole_box: place.region().unconditional(),
        known: known(place),
        trials: 0,
        left: None,
    };
    let term = exponents(&place.term()).unwrap_or_else(|| place.term());

    let (mut used, most) = (Vec::new(), MOST_FACTS.min(search.known.len()));
    (1..=most).find(|&most| search.proves(&term, place.is_strict(), most, &mut used))?;
    let facts = used.iter().map(|&index| search.known[index].fact.clone());
    let left = search.left.clone().filter(|_| !used.is_empty());
    Some(
        facts
            .chain(left.map(|term| (term, Signs::NONNEGATIVE)))
            .collect(),
    )
}

/// The facts that are factors of the parts of a `squares` step, if there are any.
pub fn in_parts(place: &Place) -> Option<Vec<(Term, Signs)>> {
    let Step::Squares { parts } = place.step() else {
        return None;
    };
    let factors = parts
        .iter()
        .flat_map(|part| &part.factors)
        .filter_map(|factor| place.read(factor));
    let factors = Vec::from_iter(factors.map(|factor| factor.primitive().1));
    let facts = place
        .region()
        .facts()
        .iter()
        .filter(|fact| factors.contains(&fact.term));
    let used = Vec::from_iter(facts.map(|fact| (fact.term.clone(), fact.signs)));
    (!used.is_empty()).then_some(used)
}

/// The facts about the factors of the goal's term.
pub fn among_factors(place: &Place) -> Vec<(Term, Signs)> {
    let factors = place.term().cleared().and_then(|(_, core)| core.factors());
    let factors = factors.unwrap_or_default();
    let mut found: Vec<(Term, Signs)> = Vec::new();
    for fact in place.region().facts() {
        let is_factor = factors
            .iter()
            .any(|(factor, _)| factor.primitive().1 == fact.term);
        if is_factor && found.iter().all(|(term, _)| *term != fact.term) {
            found.push((fact.term.clone(), fact.signs));
        }
    }
    found
}

/// Each fact as one or two terms that are not negative. A bound on |u| is also one on u and on -u.
fn known(place: &Place) -> Vec<Known> {
    let mut known = Vec::new();
    for fact in place.region().facts() {
        let sides = [
            (Signs::NONNEGATIVE, fact.term.clone()),
            (Signs::NONPOSITIVE, -&fact.term),
        ];
        for (_, term) in sides
            .into_iter()
            .filter(|(side, _)| side.includes(fact.signs))
        {
            let mut forms = vec![term.clone()];
            if let Some((is_added, signed)) = without_kink(place.region(), &term) {
                forms.extend(signed.into_iter().filter(|_| !is_added));
            }
            forms.extend(squared(place, &term));
            known.extend(forms.into_iter().map(|term| Known {
                term,
                is_strict: fact.signs.is_strict(),
                fact: (fact.term.clone(), fact.signs),
            }));
        }
    }
    known
}

/// a² - b² for a fact a - b ≥ 0, if b is one summand that is not negative and the goal has b².
fn squared(place: &Place, fact: &Term) -> Option<Term> {
    let goal = place.term();
    fact.summands().iter().find_map(|(monomial, number)| {
        let smaller = -Term::single(monomial.clone(), number.clone());
        place.region().require(&smaller, Signs::NONNEGATIVE).ok()?;
        let (square, larger) = (smaller.times(&smaller).ok()?, fact + &smaller);
        let is_square = |(part, _): &(Monomial, Rat)| *part == square.summands()[0].0;
        (!monomial.is_one() && goal.summands().iter().any(is_square)).then_some(())?;
        Some(larger.times(&larger).ok()? - square)
    })
}

/// The term with u and with -u for its first summand w |u|, and whether w is positive.
fn without_kink(region: &Region, term: &Term) -> Option<(bool, [Term; 2])> {
    let parts = term.collect_by(|atom, _| matches!(atom, Atom::Abs(_)));
    parts.into_iter().find_map(|(monomial, weight)| {
        let [(Atom::Abs(inner), power)] = monomial.factors() else {
            return None;
        };
        let signs = region
            .sign(&weight)
            .ok()
            .filter(|signs| !signs.is_mixed() && *power == Rat::ONE)?;
        let rest = term
            - &weight
                .times(&Term::single(monomial.clone(), Rat::ONE))
                .ok()?;
        let signed = weight.times(inner).ok()?;
        Some((
            Signs::NONNEGATIVE.includes(signs),
            [&rest + &signed, &rest - &signed],
        ))
    })
}

/// b - a, for a goal exp(b) - exp(a) ≥ 0.
pub fn exponents(term: &Term) -> Option<Term> {
    let [(first, a), (second, b)] = term.summands() else {
        return None;
    };
    let (quotient, number) = first.over(second);
    let mut exponent = Term::zero();
    for (atom, power) in quotient.factors() {
        let Atom::Apply(Function::Exp, inner) = atom else {
            return None;
        };
        exponent = exponent + inner.scaled(power);
    }
    let is_plain = second
        .factors()
        .iter()
        .all(|(atom, _)| matches!(atom, Atom::Apply(Function::Exp, _)));
    (is_plain && a * &number == -b).then(|| if a.is_positive() { exponent } else { -exponent })
}

impl Search<'_> {
    fn has_sign(&self, term: &Term, signs: Signs) -> bool {
        self.region.require(term, signs).is_ok()
    }

    /// The summands whose sign is not evidently right.
    fn doubtful(&self, term: &Term) -> Vec<Term> {
        let summands = term.summands().iter().cloned();
        let summands = summands.map(|(monomial, number)| Term::single(monomial, number));
        let is_right = |summand: &Term| self.whole_box.require(summand, Signs::NONNEGATIVE).is_ok();
        summands.filter(|summand| !is_right(summand)).collect()
    }

    /// Whether the term is not negative by `most` more facts, which are then added to those `used`.
    fn proves(&mut self, term: &Term, is_strict: bool, most: usize, used: &mut Vec<usize>) -> bool {
        let doubtful = self.doubtful(term);
        let is_algebraic = term.summands().len() <= 2
            || !term
                .powers()
                .any(|(atom, _)| matches!(atom, Atom::Apply(..)));
        let is_short = doubtful.is_empty() || (is_algebraic && term.summands().len() <= MOST_LEFT);
        if (!is_strict && term.vanishes() == Ok(true))
            || (is_short
                && self
                    .whole_box
                    .require(term, Signs::above_zero(is_strict))
                    .is_ok())
        {
            let is_plain =
                doubtful.is_empty() || term.summands().len() < 3 || term.vanishes() == Ok(true);
            self.left = (!is_plain).then(|| term.clone());
            return true;
        }
        // An absolute value is at least u and -u, and is one of them.
        if let Some((is_added, signed)) = without_kink(self.region, term) {
            let mut found = used.clone();
            let mut proves = |term: &Term| {
                let mut more = used.clone();
                let is_proved = self.proves(term, is_strict, most, &mut more);
                found.extend(more.into_iter().skip(used.len()).filter(|_| is_proved));
                is_proved
            };
            let [first, second] = &signed;
            if (is_added && (proves(first) || proves(second)))
                || (!is_added && proves(first) && proves(second))
            {
                *used = found;
                return true;
            }
        }
        if most == 0 {
            return false;
        }

        for index in 0..self.known.len() {
            if used.contains(&index) || self.trials > MOST_TRIALS {
                continue;
            }
            let known = &self.known[index];
            let mut rests = self.by_adding(term, doubtful.first(), known);
            for variable in known.term.variables().intersection(&term.variables()) {
                rests.extend(self.by_bound(term, variable, known));
            }
            rests.dedup();

            used.push(index);
            for (rest, is_less) in rests {
                self.trials += 1;
                if self.proves(&rest, is_strict && !is_less, most - 1, used) {
                    return true;
                }
            }
            used.pop();
        }
        false
    }

    /// The term less each multiple of the fact that cancels the `doubtful` summand, and whether that
    /// is strictly less.
    fn by_adding(&self, term: &Term, doubtful: Option<&Term>, known: &Known) -> Vec<(Term, bool)> {
        let mut rests = Vec::new();
        let Some(doubtful) = doubtful else {
            return rests;
        };
        for (monomial, coefficient) in known.term.summands() {
            let multiple = doubtful
                .over_monomial(monomial)
                .scaled(&coefficient.recip());
            let is_new_divisor = |(atom, power): &(Atom, Rat)| {
                power.is_negative() && doubtful.powers().all(|(known, _)| known != atom)
            };
            if !multiple.powers().any(is_new_divisor)
                && self.region.require_defined(&multiple).is_ok()
                && (known.fact.1 == Signs::ZERO || self.has_sign(&multiple, Signs::NONNEGATIVE))
                && let Ok(part) = multiple.times(&known.term)
            {
                let is_less = known.is_strict && self.has_sign(&multiple, Signs::POSITIVE);
                rests.push((term - &part, is_less));
            }
        }
        rests
    }

    /// The term at the bound that the fact puts on a variable, if it is monotone on the way there.
    fn by_bound(&self, term: &Term, variable: &Name, known: &Known) -> Option<(Term, bool)> {
        let (slope, offset) = known.term.linear_in(variable)?;
        let direction = self
            .region
            .sign(&slope)
            .ok()
            .filter(|signs| signs.is_strict())?;
        let bound = self.region.quotient(&-offset, &slope).ok()?;
        let side = if direction == Signs::POSITIVE {
            Side::Lower
        } else {
            Side::Upper
        };

        // The way may leave the variable's range on that side.
        let mut range = self.region.range(variable).ok()?.clone();
        if self
            .region
            .require_within(&bound, &closure(&range))
            .is_err()
        {
            match side {
                Side::Lower => range.lo = None,
                Side::Upper => range.hi = None,
            }
        }
        let on_the_way = self
            .region
            .along(variable)
            .with_variable(variable, range.clone());
        let inside = on_the_way.with_variable(variable, range.interior());
        on_the_way.require_defined(term).ok()?;
        inside.require_smooth(term, variable).ok()?;

        let slope = term.derivative(variable).ok()?;
        let outward = if side == Side::Lower { slope } else { -slope };
        let rate = inside.sign(&outward).ok()?;
        let is_right = |(monomial, number): &(Monomial, Rat)| {
            let summand = Term::single(monomial.clone(), number.clone());
            inside.require(&summand, Signs::NONNEGATIVE).is_ok()
        };
        let is_linear = !outward.mentions(variable) && outward.summands().len() <= 2;
        // A reader does not differentiate unasked.
        if !is_linear && !outward.summands().iter().all(is_right) {
            return None;
        }
        let rest = self
            .region
            .substitute_checked(term, &[(variable.clone(), bound)])
            .ok()?;
        let is_less = known.is_strict && rate == Signs::POSITIVE;
        Signs::NONNEGATIVE.includes(rate).then_some((rest, is_less))
    }
}

fn closure(range: &Range) -> Range {
    let mut closed = range.clone();
    for end in [&mut closed.lo, &mut closed.hi].into_iter().flatten() {
        end.closed = true;
    }
    closed
}
