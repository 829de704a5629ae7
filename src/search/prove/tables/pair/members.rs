//! Recognises a goal whose sums are all of the form Σ q g(p/q), for the masses p and q of two laws.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{GENERATOR_VARIABLE, Name, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, NamedLetter, Region, Signs, SymbolRole};

use crate::search::numeric::{constraints, solve};
use crate::search::prove::stuck::Stuck;
use crate::search::prove::tables::shapes::{bound_alphabets, names_of, new_letters, term_at};

/// The sum of q g(p/q). An f-divergence is one, and so is Σ p^a q^(1-a).
#[derive(Clone)]
pub struct Member {
    pub name: Name,
    /// The function g of `x`.
    pub generator: Term,
    /// The total term that is summed, at the pair's letters.
    pub summand: Term,
}

/// The greatest or the least ratio of the two laws, in either order.
#[derive(Clone)]
pub struct Extreme {
    pub name: Name,
    /// The side from which it bounds p/q.
    pub side: Side,
    /// Whether it is an extreme of q/p, so that its reciprocal is the bound.
    pub is_reversed: bool,
}

#[derive(Clone)]
pub struct Pair {
    /// What the goal says is nonnegative. It may mention a sum that has one value on the region.
    pub term: Term,
    /// New letters, and the masses p and q at them.
    pub letters: Vec<NamedLetter>,
    pub masses: [Name; 2],
    /// The sums of the term and of the conditions.
    pub members: Vec<Member>,
    /// Σ |p-q|, which is 2 TV, if it is among them.
    pub variation: Option<Name>,
    pub extremes: Vec<Extreme>,
    /// The box of these and of the real variables, with the conditions among them.
    pub bounding_box: Region,
}

pub fn ratio_variable() -> Name {
    GENERATOR_VARIABLE.into()
}

impl Extreme {
    /// The bound on p/q, if the extreme has this value.
    pub fn bound_at(&self, region: &Region, value: Term) -> Option<Term> {
        match self.is_reversed {
            true => region.quotient(&Term::one(), &value).ok(),
            false => Some(value),
        }
    }
}

impl Pair {
    /// `None` unless each symbol of the term is a member or an extreme of one pair.
    pub fn of(goal: &Goal) -> Option<Pair> {
        let (region, term) = (&goal.region, goal.as_sign().ok()?.0);
        let is_symbol = |name: &Name| region.symbols().role(name).is_some();
        let mut names = Vec::from_iter(term.variables().into_iter().filter(is_symbol));
        let in_term = names.len();
        for (condition, _) in constraints(region) {
            for name in condition.variables() {
                if is_symbol(&name) && !names.contains(&name) {
                    names.push(name);
                }
            }
        }

        let (letters, masses) = names.iter().find_map(|name| masses_of(region, name))?;
        let mut pair = Pair {
            term: term.clone(),
            letters,
            masses,
            members: Vec::new(),
            variation: None,
            extremes: Vec::new(),
            bounding_box: Region::default(),
        };
        for (place, name) in names.iter().enumerate() {
            if pair.admit(region, name).is_none() && place < in_term {
                return None;
            }
        }

        let is_known = |name: &str| pair.is_member(name) || pair.extreme(name).is_some();
        pair.bounding_box =
            region.without(|name| region.symbols().role(name).is_some() && !is_known(name));
        Some(pair)
    }

    /// Adds a variable as a member or as an extreme, if it is one.
    fn admit(&mut self, region: &Region, name: &Name) -> Option<()> {
        let alphabets = Vec::from_iter(self.letters.iter().map(|letter| letter.alphabet.clone()));
        if bound_alphabets(region, name) != alphabets {
            return None;
        }
        let summand = term_at(region, name, &names_of(&self.letters));
        let [p, q] = self.masses.each_ref().map(Term::var);

        if let SymbolRole::Extreme { side, .. } = region.symbols().role(name)? {
            let over = |above: &Term, below: &Term| above.times(&below.integer_power(&-Rat::ONE)?);
            let is_reversed = summand == over(&q, &p).ok()?;
            if !is_reversed && summand != over(&p, &q).ok()? {
                return None;
            }
            let is_upper = (*side == Side::Upper) != is_reversed;
            self.extremes.push(Extreme {
                name: name.clone(),
                side: if is_upper { Side::Upper } else { Side::Lower },
                is_reversed,
            });
            return Some(());
        }

        let generator = self.generator_of(region, &summand)?;
        if let [(monomial, _)] = summand.summands()
            && let [(Atom::Abs(inner), exponent)] = monomial.factors()
            && *exponent == Rat::ONE
            && (*inner == &p - &q || *inner == &q - &p)
        {
            self.variation = Some(name.clone());
        }
        self.members.push(Member {
            name: name.clone(),
            generator,
            summand,
        });
        Some(())
    }

    /// The g for which a summand is q g(p/q) wherever both masses are positive.
    fn generator_of(&self, region: &Region, summand: &Term) -> Option<Term> {
        let symbols = region.symbols();
        let mut scope = region.without(|name| symbols.role(name).is_some());
        for mass in &self.masses {
            scope = scope.with_variable(mass, pinsker_kernel::language::Range::positive());
        }

        let mut indicators = Vec::new();
        for name in summand.variables() {
            match symbols.role(&name) {
                None => {}
                Some(_) if self.masses.contains(&name) => {}
                Some(SymbolRole::Indicator { term, signs }) => {
                    symbols.role(term.as_variable()?)?;
                    let is_one = signs.includes(Signs::POSITIVE);
                    indicators.push((name, Rat::from(i64::from(is_one)).into()));
                }
                Some(_) => return None,
            }
        }
        let inside = scope.substitute(summand, &indicators).ok()?;

        // Euler's identity says that it is homogeneous.
        let mut excess = -&inside;
        for mass in &self.masses {
            excess = excess + inside.derivative(mass).ok()?.times(&Term::var(mass)).ok()?;
        }
        if !excess.vanishes().ok()? {
            return None;
        }
        let [p, q] = self.masses.clone();
        let at_ratio = [(p, Term::var(&ratio_variable())), (q, Term::one())];
        scope.with_ratio().substitute(&inside, &at_ratio).ok()
    }

    /// The same laws at letters that the region lacks. It has no members.
    pub fn at_new_letters(&self, region: &Region) -> Pair {
        let alphabets = Vec::from_iter(self.letters.iter().map(|letter| letter.alphabet.clone()));
        let letters = new_letters(region, &alphabets);
        let [old, new] = [&self.letters, &letters].map(|letters| names_of(letters));
        let reletter = |mass| region.symbols().relettered_variable(mass, &old, &new);
        Pair {
            masses: self.masses.each_ref().map(reletter),
            letters,
            members: Vec::new(),
            ..self.clone()
        }
    }

    pub fn is_member(&self, name: &str) -> bool {
        self.members.iter().any(|member| *member.name == *name)
    }

    pub fn extreme(&self, name: &str) -> Option<&Extreme> {
        self.extremes.iter().find(|extreme| *extreme.name == *name)
    }

    pub fn is_variation(&self, member: &Member) -> bool {
        self.variation.as_ref() == Some(&member.name)
    }

    pub fn has_variation(&self, term: &Term) -> bool {
        self.variation.iter().any(|name| term.mentions(name))
    }

    pub fn has_extreme(&self, term: &Term) -> bool {
        (self.extremes.iter()).any(|extreme| term.mentions(&extreme.name))
    }

    pub fn mentioned(&self, term: &Term) -> Vec<&Member> {
        Vec::from_iter((self.members.iter()).filter(|member| term.mentions(&member.name)))
    }

    /// The term as weights for the members other than Σ |p-q|, and a rest. None of these mentions
    /// those members.
    pub fn linear_part(&self) -> Option<(Vec<(&Member, Term)>, Term)> {
        let mut others = self.mentioned(&self.term);
        others.retain(|member| !self.is_variation(member));

        let (mut weights, mut rest) = (Vec::new(), self.term.clone());
        for &member in &others {
            let (weight, remainder) = rest.linear_in(&member.name)?;
            if others.iter().any(|other| weight.mentions(&other.name)) {
                return None;
            }
            weights.push((member, weight));
            rest = remainder;
        }
        Some((weights, rest))
    }

    /// The bound on p/q from one side: the extreme itself if the term mentions it, and otherwise
    /// what the conditions say of that.
    pub fn ratio_bound(&self, region: &Region, side: Side) -> Option<(&Extreme, Term)> {
        let on_side = Vec::from_iter(self.extremes.iter().filter(|extreme| extreme.side == side));
        let in_term = on_side
            .iter()
            .find(|extreme| self.term.mentions(&extreme.name));
        if let Some(extreme) = in_term {
            return Some((extreme, extreme.bound_at(region, Term::var(&extreme.name))?));
        }

        for &extreme in &on_side {
            let outward = if (side == Side::Upper) != extreme.is_reversed {
                Signs::NEGATIVE
            } else {
                Signs::POSITIVE
            };
            for (condition, signs) in constraints(region) {
                let Ok(slope) = condition.derivative(&extreme.name) else {
                    continue;
                };
                let is_bound = signs == Signs::ZERO
                    || (region.sign(&slope).ok()?.times(signs)).meet(Signs::NONZERO) == outward;
                if is_bound
                    && let Some(value) = solve(&condition, &extreme.name, region)
                    && !value.is_empty()
                {
                    let value = match self.has_extreme(&value) {
                        true => Term::var(&extreme.name),
                        false => value,
                    };
                    return Some((extreme, extreme.bound_at(region, value)?));
                }
            }
        }
        None
    }
}

/// The generator of a weighted sum of members.
pub fn combined_generator(weights: &[(&Member, Term)]) -> Result<Term, Stuck> {
    let mut sum = Term::zero();
    for (member, weight) in weights {
        sum = sum + weight.times(&member.generator)?;
    }
    Ok(sum)
}

/// New letters for a sum or an extreme, and the two masses that its term is about.
fn masses_of(region: &Region, name: &Name) -> Option<(Vec<NamedLetter>, [Name; 2])> {
    let letters = new_letters(region, &bound_alphabets(region, name));
    let bound = names_of(&letters);
    let mut masses = Vec::new();
    for variable in term_at(region, name, &bound).variables() {
        if let Some(applied) = region.symbols().application(&variable)
            && let SymbolRole::Mass { inputs } = applied.symbol.role
        {
            if applied.letters[inputs..] != bound[..] || applied.symbol.copies.is_some() {
                return None;
            }
            masses.push(variable);
        }
    }
    Some((letters, masses.try_into().ok()?))
}
