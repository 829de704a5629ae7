//! Powers, logarithms and substitution: the identities that depend on signs, with their conditions.

use std::collections::BTreeMap;

use super::functions::Calculus;
use super::region::Region;
use crate::exact::Rat;
use crate::language::{Branch, Function, Name};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Term};

type BuiltTerm = Result<Term, Rejection>;

impl Region {
    /// `base^exponent`, which must evidently be defined. 0^0 is 1.
    pub fn power(&self, base: &Term, exponent: &Rat) -> BuiltTerm {
        if is_too_long(base, exponent) {
            return self.exp(&self.log(base)?.scaled(exponent));
        }
        // A whole power that is not negative is defined everywhere.
        if exponent.is_integer() && !exponent.is_negative() {
            return Ok(base.integer_power(exponent)?);
        }

        // A negative whole power needs a base that is not 0. A root needs one that is at least 0,
        // and above 0 if it divides.
        let wanted = if exponent.is_integer() {
            Signs::NONZERO
        } else {
            Signs::above_zero(exponent.is_negative())
        };
        self.power_with(base, exponent, self.require(base, wanted)?)
    }

    /// `numer / denom`, where `denom` must be evidently nonzero.
    pub fn quotient(&self, numer: &Term, denom: &Term) -> BuiltTerm {
        Ok(numer.times(&self.power(denom, &-Rat::ONE)?)?.reduced()?)
    }

    /// `base^exponent`, where `base` is known to have `signs`, and these make it defined.
    fn power_with(&self, base: &Term, exponent: &Rat, signs: Signs) -> BuiltTerm {
        if exponent.is_integer() && (exponent.is_positive() || base.summands().len() == 1) {
            return Ok(base.integer_power(exponent)?);
        }
        if base.vanishes()? {
            return if exponent.is_positive() {
                Ok(Term::zero())
            } else {
                Err(needs(base, Signs::NONZERO))
            };
        }
        if exponent.is_integer() && !signs.is_strict() {
            return Err(needs(base, Signs::NONZERO));
        }

        // The power is taken factor by factor, which is valid since each factor is nonnegative.
        let (content, powers) = self.magnitude(base, signs)?;
        let mut product = if exponent.is_integer() {
            Term::from(
                if signs == Signs::NEGATIVE {
                    -content
                } else {
                    content
                }
                .pow(exponent)?,
            )
        } else {
            self.product_of_powers(numbers(&content)?, exponent, Term::one())?
        };
        product = self.product_of_powers(powers, exponent, product)?;
        Ok(product)
    }

    /// `start` times the product of atom^(e·exponent), over each (atom, e) of `powers`.
    fn product_of_powers(
        &self,
        powers: Vec<(Atom, Rat)>,
        exponent: &Rat,
        start: Term,
    ) -> BuiltTerm {
        powers.into_iter().try_fold(start, |product, (atom, e)| {
            Ok(product.times(&Term::atom_power(atom, &(e * exponent))?)?)
        })
    }

    /// Writes |term| as a positive rational times powers of nonnegative atoms. The term is not
    /// identically zero, and `signs` is known of it: one strict sign, or nonnegative.
    fn magnitude(&self, term: &Term, signs: Signs) -> Result<(Rat, Vec<(Atom, Rat)>), Rejection> {
        let (unit, core) = term.cleared()?;
        let ([(monomial, content)], false) = (unit.summands(), core.is_empty()) else {
            return Err(needs(term, Signs::NONZERO));
        };

        // No factor of a nonzero term is 0.
        let nonzero = if signs.is_strict() {
            Signs::NONZERO
        } else {
            Signs::ANY
        };
        let mut powers = Vec::new();
        let mut unsigned = Vec::new();
        // The sign of `content` times the factors that have one. Those of a nonzero term are
        // nonzero.
        let mut known = Signs::of(content.sign());

        let mut sort = |factor: Term, atom: Atom, exponent: Rat, signs: Signs| {
            let signs = signs.meet(nonzero);
            // An odd power of a factor that takes both signs has no size of its own. Such factors
            // stay together.
            if signs.includes(Signs::NONZERO) && !exponent.is_even() {
                return unsigned.push((factor, exponent));
            }
            known = known.times(if exponent.is_even() {
                signs.times(signs).meet(Signs::NONNEGATIVE)
            } else {
                signs
            });
            let atom = match signs {
                _ if Signs::NONNEGATIVE.includes(signs) => atom,
                _ if Signs::NONPOSITIVE.includes(signs) => Atom::Base(-factor),
                _ => Atom::Abs(factor),
            };
            powers.push((atom, exponent));
        };

        // The factors are the atoms of the unit, and then the factors of the core.
        for (atom, exponent) in monomial.factors() {
            let signs = self
                .sign_of_atom(atom)?
                .meet(Signs::required_by(atom, exponent));
            sort(
                Term::atom(atom.clone()),
                atom.clone(),
                exponent.clone(),
                signs,
            );
        }
        for (factor, count) in if core.as_rat().is_some() {
            Vec::new()
        } else {
            core.factors()?
        } {
            let signs = self.sign(&factor)?;
            sort(
                factor.clone(),
                Atom::Base(factor),
                i64::from(count).into(),
                signs,
            );
        }

        if !unsigned.is_empty() {
            // Each unsigned factor has an odd exponent: all but one power of it is a square.
            let mut product = Term::one();
            for (factor, exponent) in unsigned {
                product = product.times(&factor)?;
                powers.extend(
                    (exponent != Rat::ONE).then(|| (Atom::Abs(factor), exponent - Rat::ONE)),
                );
            }

            // The sign of their product follows from that of the term, if all the other factors are
            // nonzero.
            let squares_are_positive =
                signs.is_strict() || !powers.iter().any(|(atom, _)| matches!(atom, Atom::Abs(_)));
            let atom = match signs.times(known) {
                _ if !(known.is_strict() && squares_are_positive) => Atom::Abs(product),
                Signs::POSITIVE | Signs::NONNEGATIVE => Atom::Base(product),
                Signs::NEGATIVE | Signs::NONPOSITIVE => Atom::Base(-product),
                _ => Atom::Abs(product),
            };
            powers.push((atom, Rat::ONE));
        }

        Ok((content.abs(), powers))
    }

    /// A function at a term that must evidently be in its domain.
    pub(crate) fn apply(&self, calculus: &Calculus, term: &Term) -> BuiltTerm {
        self.require_in_domain(calculus, term)?;
        (calculus.at)(self, term)
    }

    fn require_in_domain(&self, calculus: &Calculus, term: &Term) -> Result<(), Rejection> {
        let margins = (calculus.margins)(term)?;
        let require = |margin| self.require(margin, Signs::POSITIVE).map(drop);
        margins.iter().try_for_each(require)
    }

    /// The logarithm of an evidently positive term.
    pub fn log(&self, term: &Term) -> BuiltTerm {
        self.apply(Calculus::of_atom(Function::Log), term)
    }

    /// The logarithm of a term that the caller knows to be positive.
    pub(crate) fn log_of_positive(&self, term: &Term) -> BuiltTerm {
        // The logarithm of a product of positive factors is the sum of their logarithms.
        let (content, powers) = self.magnitude(term, Signs::POSITIVE)?;
        let log = |(atom, exponent): (Atom, Rat)| Ok(self.log_of_atom(atom)?.scaled(&exponent));
        numbers(&content)?.into_iter().chain(powers).map(log).sum()
    }

    /// The logarithm of an atom that is positive.
    fn log_of_atom(&self, atom: Atom) -> BuiltTerm {
        let size = Term::atom(atom);
        if let [(monomial, scale)] = size.summands()
            && let [(inner @ Atom::Apply(function, z), one)] = monomial.factors()
            && *one == Rat::ONE
        {
            if *function == Function::Exp && *scale == Rat::ONE {
                return Ok(z.clone());
            }
            // c W(z) = c z exp(-W(z)), so c z is positive too.
            if Branch::of(*function).is_some() {
                return Ok(self.log_of_positive(&z.scaled(scale))? - Term::atom(inner.clone()));
            }
        }
        Ok(Term::atom(Atom::Apply(Function::Log, size)))
    }

    /// e^term in normal form, with one factor for each summand.
    pub fn exp(&self, term: &Term) -> BuiltTerm {
        let mut product = Term::one();
        // The exponential of a sum is a product, and exp(c log b) is b^c.
        for (monomial, coefficient) in term.expanded()?.summands() {
            product = product.times(&match monomial.factors() {
                [(Atom::Apply(Function::Log, base), one)]
                    if *one == Rat::ONE && !is_too_long(base, coefficient) =>
                {
                    self.power_with(base, coefficient, Signs::POSITIVE)?
                }
                // W(z) exp(W(z)) = z, and W(z) is 0 only where z is.
                [(w @ Atom::Apply(function, z), one)]
                    if *one == Rat::ONE
                        && Branch::of(*function).is_some()
                        && self.sign(z)?.is_strict() =>
                {
                    let ratio = self.quotient(z, &Term::atom(w.clone()))?;
                    self.power_with(&ratio, coefficient, Signs::POSITIVE)?
                }
                _ => Term::atom_power(
                    Atom::Apply(Function::Exp, Term::single(monomial.clone(), Rat::ONE)),
                    coefficient,
                )?,
            })?;
        }
        Ok(product)
    }

    /// |term|, which is ±term if its sign is evident.
    pub fn abs(&self, term: &Term) -> BuiltTerm {
        Ok(match self.sign(term)? {
            signs if Signs::NONNEGATIVE.includes(signs) => term.clone(),
            signs if Signs::NONPOSITIVE.includes(signs) => -term,
            _ => {
                let (content, primitive) = term.primitive();
                Term::atom(Atom::Abs(primitive)).scaled(&content.abs())
            }
        })
    }

    /// Puts `values`, which are terms over this region, in place of variables, and resolves each
    /// `Abs` that now has a sign. The caller knows that `term` is defined at those values.
    pub fn substitute(&self, term: &Term, values: &[(Name, Term)]) -> BuiltTerm {
        Substitution {
            region: self,
            values,
            checked: false,
            done: BTreeMap::new(),
        }
        .reduced(term)
    }

    /// As `substitute`, but the result must evidently be defined.
    pub fn substitute_checked(&self, term: &Term, values: &[(Name, Term)]) -> BuiltTerm {
        Substitution {
            region: self,
            values,
            checked: true,
            done: BTreeMap::new(),
        }
        .reduced(term)
    }

    /// Requires `term` to be defined on the whole region.
    pub fn require_defined(&self, term: &Term) -> Result<(), Rejection> {
        // Each atom must meet what all of its powers ask of it.
        let mut wanted: BTreeMap<&Atom, Signs> = BTreeMap::new();
        for (atom, exponent) in term.powers() {
            let signs = wanted.entry(atom).or_insert(Signs::ANY);
            *signs = signs.meet(Signs::required_by(atom, exponent));
        }

        for (atom, signs) in wanted {
            atom.argument()
                .map_or(Ok(()), |inner| self.require_defined(inner))?;
            if let Atom::Apply(function, inner) = atom {
                self.require_in_domain(Calculus::of_atom(*function), inner)?;
            }
            if signs != Signs::ANY {
                self.require(&Term::atom(atom.clone()), signs)?;
            }
        }
        Ok(())
    }

    /// Requires a defined `term` to be analytic in `var` on the whole region.
    pub fn require_smooth(&self, term: &Term, var: &str) -> Result<(), Rejection> {
        singular_where_zero(term, var)
            .into_iter()
            .try_for_each(|(term, wanted)| self.require(&term, wanted).map(drop))
    }
}

/// The terms at whose zeros a defined `term` may fail to be analytic in `var`, each with the signs
/// that exclude them.
pub fn singular_where_zero(term: &Term, var: &str) -> Vec<(Term, Signs)> {
    let mut found = Vec::new();
    for atom in term.atoms().into_iter().filter(|atom| atom.mentions(var)) {
        found.extend(
            atom.argument()
                .into_iter()
                .flat_map(|inner| singular_where_zero(inner, var)),
        );
        match atom {
            // `abs` has a kink at 0. A root or a reciprocal is singular there.
            Atom::Abs(inner) => found.push((inner.clone(), Signs::NONZERO)),
            Atom::Base(inner) => found.push((inner.clone(), Signs::POSITIVE)),
            _ if term
                .powers()
                .any(|(other, e)| other == atom && !e.is_integer()) =>
            {
                found.push((Term::atom(atom.clone()), Signs::POSITIVE));
            }
            Atom::Var(_) | Atom::Pi | Atom::Apply(..) => {}
        }
    }
    found
}

/// Whether the power is too high to multiply out, and so is kept as an exponential.
fn is_too_long(base: &Term, exponent: &Rat) -> bool {
    base.summands().len() > 1 && exponent.is_integer() && *exponent > Rat::from(Term::MAX_POWER)
}

fn needs(term: &Term, wanted: Signs) -> Rejection {
    Rejection::NeedsSign {
        term: term.clone(),
        wanted,
    }
}

/// A positive rational as powers of atoms.
fn numbers(value: &Rat) -> Result<Vec<(Atom, Rat)>, Rejection> {
    Ok(value
        .prime_powers()?
        .into_iter()
        .map(|(base, count)| (Atom::Base(base.into()), count.into()))
        .collect())
}

/// A simultaneous substitution, which rebuilds each affected atom on the region.
struct Substitution<'a> {
    region: &'a Region,
    values: &'a [(Name, Term)],
    /// Whether each rebuilt power and function must evidently be defined.
    checked: bool,
    /// The image of each power of an atom that has been met.
    done: BTreeMap<(Atom, Rat), Term>,
}

impl Substitution<'_> {
    /// Whether the atom has to be rebuilt.
    fn affects(&self, atom: &Atom) -> bool {
        // An absolute value may have a sign on this region, even if no variable in it changes.
        matches!(atom, Atom::Abs(_))
            || self.values.iter().any(|(name, _)| atom.mentions(name))
            || atom
                .argument()
                .is_some_and(|inner| inner.find_atom(&|a| matches!(a, Atom::Abs(_))).is_some())
    }

    fn reduced(&mut self, term: &Term) -> BuiltTerm {
        let result = self.term(term)?;
        Ok(if result == *term {
            result
        } else {
            result.reduced()?
        })
    }

    fn term(&mut self, term: &Term) -> BuiltTerm {
        let affected: Vec<&Atom> = term
            .atoms()
            .into_iter()
            .filter(|atom| self.affects(atom))
            .collect();
        if affected.is_empty() {
            return Ok(term.clone());
        }

        let mut summands = Vec::new();
        for (monomial, mut product) in term.collect_by(|atom, _| affected.contains(&atom)) {
            for (atom, exponent) in monomial.factors() {
                product = product.times(&self.power(atom, exponent)?)?;
            }
            summands.push(product);
        }
        Ok(summands.into_iter().sum())
    }

    /// The image of `atom^exponent`.
    fn power(&mut self, atom: &Atom, exponent: &Rat) -> BuiltTerm {
        let key = (atom.clone(), exponent.clone());
        if let Some(done) = self.done.get(&key) {
            return Ok(done.clone());
        }

        let region = self.region;
        let power = match atom {
            Atom::Apply(Function::Exp, inner) => region.exp(&self.term(inner)?.scaled(exponent))?,
            _ if *exponent != Rat::ONE => {
                let base = self.power(atom, &Rat::ONE)?;
                let required = Signs::required_by(atom, exponent);
                if self.checked || required == Signs::ANY {
                    region.power(&base, exponent)?
                } else {
                    // The caller vouches that the power is defined, so the base has the signs that
                    // it requires.
                    let signs = if required.is_strict() {
                        required
                    } else {
                        region.sign(&base)?.meet(required)
                    };
                    region.power_with(&base, exponent, signs)?
                }
            }
            Atom::Var(name) => self
                .values
                .iter()
                .find(|(var, _)| var == name)
                .map_or_else(|| Term::var(name), |(_, v)| v.clone()),
            Atom::Pi => Term::atom(Atom::Pi),
            Atom::Base(inner) => self.term(inner)?,
            Atom::Abs(inner) => region.abs(&self.term(inner)?)?,
            Atom::Apply(function, inner) => {
                let (calculus, argument) = (Calculus::of_atom(*function), self.term(inner)?);
                if self.checked {
                    region.apply(calculus, &argument)?
                } else {
                    (calculus.at)(region, &argument)?
                }
            }
        };

        self.done.insert(key, power.clone());
        Ok(power)
    }
}
