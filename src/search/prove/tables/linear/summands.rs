//! The ways to write each part of a goal as a sum over the same letters.

use pinsker_kernel::exact::{Exhausted, Rat};
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{NamedLetter, Region, Signs, SymbolRole, variable_name};

use crate::search::numeric::Samples;
use crate::search::prove::tables::shapes::{
    bound_alphabets, is_sum, letterings, names_of, sums_in, term_at,
};

const MAX_LAWS: usize = 8;
const MAX_WAYS: usize = 16;

/// How a product or a function of sums becomes a sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// One factor is opened, and the others are its coefficient.
    OneFactor,
    /// Each factor is opened at letters of its own, as in Lagrange's identity.
    AllFactors,
    /// By its tangent plane at the sums themselves, as in Jensen's and Hölder's inequalities.
    Tangent,
}

/// A coefficient times some sums, which are to be opened.
#[derive(Clone)]
pub struct Piece {
    pub coefficient: Term,
    pub opened: Vec<Name>,
}

impl Piece {
    pub fn whole(coefficient: Term) -> Piece {
        let opened = Vec::new();
        Piece {
            coefficient,
            opened,
        }
    }

    pub fn alphabets(&self, region: &Region) -> Vec<Name> {
        Vec::from_iter(
            self.opened
                .iter()
                .flat_map(|sum| bound_alphabets(region, sum)),
        )
    }
}

/// The sums that are factors of a monomial, with repeats.
fn sum_factors(region: &Region, monomial: &Monomial) -> Vec<Name> {
    let mut factors = Vec::new();
    for (atom, exponent) in monomial.factors() {
        if let Atom::Var(name) = atom
            && is_sum(region, name)
            && let Some(count @ 1..=4) = exponent.to_i64()
        {
            factors.extend(vec![name.clone(); count as usize]);
        }
    }
    factors
}

fn opening(product: &Term, opened: Vec<Name>) -> Piece {
    let mut coefficient = product.clone();
    for name in &opened {
        coefficient = coefficient.over_monomial(&Monomial::of(Atom::Var(name.clone())));
    }
    Piece {
        coefficient,
        opened,
    }
}

/// The parts of a term. Each has one or more pieces, any of which is equal to it.
pub fn parts(region: &Region, term: &Term, how: Opening) -> Result<Vec<Vec<Piece>>, Exhausted> {
    let mut parts = Vec::new();
    let mut rest = term.clone();
    if how == Opening::Tangent {
        for sum in sums_in(region, term) {
            let coefficient = term.derivative(&sum)?;
            rest = rest - coefficient.times(&Term::var(&sum))?;
            let opened = vec![sum];
            parts.push(vec![Piece {
                coefficient,
                opened,
            }]);
        }
        rest = if rest.vanishes()? {
            Term::zero()
        } else {
            rest.reduced()?
        };
    }

    for (monomial, coefficient) in rest.summands() {
        let product = Term::single(monomial.clone(), coefficient.clone());
        let mut factors = sum_factors(region, monomial);
        parts.push(match how {
            Opening::AllFactors => vec![opening(&product, factors)],
            Opening::OneFactor if !factors.is_empty() => {
                factors.dedup();
                let mut pieces =
                    Vec::from_iter(factors.into_iter().map(|sum| opening(&product, vec![sum])));
                // A mean that is an event's threshold is the same number at each letter.
                if sums_in(region, &product)
                    .iter()
                    .all(|sum| is_threshold(region, sum))
                {
                    pieces.push(Piece::whole(product));
                }
                pieces
            }
            _ => vec![Piece::whole(product)],
        });
    }
    Ok(parts)
}

/// A summand. `absent` has a bit for each of the letters that it is not summed over.
#[derive(Clone, PartialEq)]
pub struct Way {
    pub term: Term,
    pub absent: u32,
}

/// A function that sums to 1 over its `drawn` letters, whatever the `given` ones are.
struct Kernel {
    mass: Term,
    drawn: Vec<Name>,
    given: Vec<Name>,
}

/// The letters of a summand, and the laws that they can be drawn from.
pub struct Summation<'a> {
    pub region: &'a Region,
    pub letters: Vec<NamedLetter>,
    kernels: Vec<Kernel>,
}

impl<'a> Summation<'a> {
    /// The laws are those among the symbols that `terms` are written in.
    pub fn new(
        region: &'a Region,
        letters: Vec<NamedLetter>,
        terms: &[&Term],
        samples: &Samples,
    ) -> Result<Summation<'a>, Exhausted> {
        let (names, known) = (names_of(&letters), [region.letters(), &letters].concat());
        let mut kernels = Vec::new();
        for (name, symbol) in region.symbols().used_by(terms) {
            if let SymbolRole::Size(alphabet) = &symbol.role {
                for letter in letters.iter().filter(|letter| letter.alphabet == *alphabet) {
                    kernels.push(Kernel {
                        mass: Term::var(name).integer_power(&-Rat::ONE)?,
                        drawn: vec![letter.name.clone()],
                        given: Vec::new(),
                    });
                }
            }

            // The terms of a positive sum, over that sum, are a law.
            let is_positive = region
                .range(name)
                .is_ok_and(|range| Signs::of_range(range) == Signs::POSITIVE);
            if is_positive
                && symbol.nonnegative_summand().is_some()
                && terms.iter().all(|term| is_only_in_functions(term, name))
            {
                for drawn in letterings(&letters, symbol.role.over()).into_iter().take(1) {
                    let mass = term_at(region, name, &drawn)
                        .over_monomial(&Monomial::of(Atom::Var(name.clone())));
                    kernels.push(Kernel {
                        mass,
                        drawn,
                        given: Vec::new(),
                    });
                }
            }

            for arguments in letterings(&known, &symbol.alphabets) {
                let mass = Term::var(&variable_name(name, &arguments));
                let outputs = match symbol.role {
                    SymbolRole::Mass { inputs } => vec![arguments[inputs..].to_vec()],
                    SymbolRole::Moment { .. } => {
                        Vec::from_iter(arguments.iter().map(|letter| vec![letter.clone()]))
                    }
                    _ => Vec::new(),
                };
                for drawn in outputs {
                    let mut given = arguments.clone();
                    given.retain(|letter| !drawn.contains(letter));
                    let is_law = drawn.iter().all(|letter| names.contains(letter))
                        && given.len() + drawn.len() == arguments.len()
                        && (1..drawn.len()).all(|end| !drawn[..end].contains(&drawn[end]))
                        && (symbol.role.summand().is_none()
                            || samples.sums_to_one(&mass, &last(&names, &drawn[0]), 1)?);
                    if is_law {
                        let mass = mass.clone();
                        kernels.push(Kernel { mass, drawn, given });
                    }
                }
            }
        }
        Ok(Summation {
            region,
            letters,
            kernels,
        })
    }

    /// Products of kernels that sum to 1 over the `undrawn` letters.
    pub fn laws(&self, undrawn: &[Name]) -> Result<Vec<Term>, Exhausted> {
        if undrawn.is_empty() {
            return Ok(vec![Term::one()]);
        }
        let mut laws = Vec::new();
        for Kernel { mass, drawn, given } in &self.kernels {
            let fits = drawn.iter().all(|letter| undrawn.contains(letter))
                && !given.iter().any(|letter| undrawn.contains(letter));
            if !fits {
                continue;
            }
            let mut others = undrawn.to_vec();
            others.retain(|letter| !drawn.contains(letter));
            for rest in self.laws(&others)? {
                let law = mass.times(&rest)?;
                if !laws.contains(&law) && laws.len() < MAX_LAWS {
                    laws.push(law);
                }
            }
        }
        Ok(laws)
    }

    /// Summands whose sum is the piece.
    pub fn ways(&self, piece: &Piece) -> Result<Vec<Way>, Exhausted> {
        let names = names_of(&self.letters);
        let mut ways = Vec::new();
        for places in letterings(&self.letters, &piece.alphabets(self.region)) {
            if (1..places.len()).any(|end| places[..end].contains(&places[end])) {
                continue;
            }

            let (mut product, mut unused) = (piece.coefficient.clone(), &places[..]);
            for sum in &piece.opened {
                let (first, rest) = unused.split_at(bound_alphabets(self.region, sum).len());
                product = product.times(&term_at(self.region, sum, first))?;
                unused = rest;
            }

            // Each letter that the piece lacks is drawn from a law, or is not summed over.
            for absent in 0..1u32 << names.len() {
                let (mut undrawn, mut is_possible) = (Vec::new(), true);
                for (place, name) in names.iter().enumerate() {
                    match (places.contains(name), absent >> place & 1 == 1) {
                        (true, true) => is_possible = false,
                        (false, false) => undrawn.push(name.clone()),
                        _ => {}
                    }
                }
                if is_possible && absent + 1 < 1 << names.len() {
                    self.add_ways(&mut ways, &product, &undrawn, absent)?;
                }
            }
        }
        Ok(ways)
    }

    fn add_ways(
        &self,
        ways: &mut Vec<Way>,
        product: &Term,
        undrawn: &[Name],
        absent: u32,
    ) -> Result<(), Exhausted> {
        let mut left_out = self.letters.clone();
        let mut places = 0..;
        left_out.retain(|_| places.next().is_some_and(|place| absent >> place & 1 == 1));

        for law in self.laws(undrawn)? {
            let way = Way {
                term: product.times(&law)?,
                absent,
            };
            let count = ways.iter().filter(|known| known.absent == absent).count();
            if count < MAX_WAYS
                && !ways.contains(&way)
                && !self.region.symbols().depends_on(&law, &left_out)
            {
                ways.push(way);
            }
        }
        Ok(())
    }
}

/// The letters, with this one at the end.
fn last(letters: &[Name], last: &Name) -> Vec<Name> {
    let mut order = letters.to_vec();
    order.sort_by_key(|letter| letter == last);
    order
}

/// Whether the sum is no factor of a summand, so that no opening has its terms.
fn is_only_in_functions(term: &Term, sum: &Name) -> bool {
    let is_sum = |(atom, _): &(Atom, Rat)| matches!(atom, Atom::Var(name) if name == sum);
    !term.powers().any(is_sum)
}

/// Whether the sum stands in the condition of an indicator.
fn is_threshold(region: &Region, sum: &Name) -> bool {
    let mut symbols = region.symbols().iter();
    symbols.any(|(_, symbol)| {
        matches!(&symbol.role, SymbolRole::Indicator { term, .. } if term.mentions(sum))
    })
}
