//! The symbols of a region in floating point: random values for them, and the value of a term.

use std::cell::OnceCell;
use std::rc::Rc;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Function, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Region, Signs, Symbol, SymbolRole, numerals, stem};

use super::probe::Probe;
use super::simple::float;
use pinsker_kernel::Copies;

/// The spread that stands for a few round values. Inequalities are often tight where entries agree.
const TIES: f64 = 0.0;
/// A value that is this small beside its summands is taken for 0.
const ROUNDING: f64 = 1e-9;

/// A term whose variables are places in tables. A letter is an index into a list of values.
pub struct Compiled(Vec<(f64, Vec<(Factor, f64)>)>);

enum Factor {
    Real(usize),
    Entry(usize, Vec<usize>),
    Number(f64),
    Base(Compiled),
    Abs(Compiled),
    Apply(Function, Compiled),
}

/// The symbols and the real variables of a region.
pub struct Model {
    pub symbols: Vec<(Name, Symbol)>,
    definitions: Vec<OnceCell<Vec<Compiled>>>,
    reals: Vec<(Name, Range)>,
    pub letters: Vec<Name>,
}

/// One point of a region. Every alphabet has `size` letters.
#[derive(Clone)]
pub struct Sample {
    pub size: usize,
    pub tables: Vec<OnceCell<Rc<[f64]>>>,
    reals: Vec<f64>,
    pub letters: Vec<usize>,
}

/// Calls `visit` with each way to fill the last `count` places of `letters`.
pub fn each_lettering(
    letters: &mut Vec<usize>,
    count: usize,
    size: usize,
    visit: &mut dyn FnMut(&[usize]),
) {
    if count == 0 {
        return visit(letters);
    }
    for letter in 0..size {
        letters.push(letter);
        each_lettering(letters, count - 1, size, visit);
        letters.pop();
    }
}

/// The sign of a value, given the sum of the sizes of its summands.
pub fn sign((value, scale): (f64, f64)) -> Signs {
    match value {
        _ if value.is_nan() => Signs::NONE,
        _ if value.abs() <= ROUNDING * scale => Signs::ZERO,
        _ => Signs::of(value.total_cmp(&0.0)),
    }
}

fn draw_in(range: &Range, spread: f64, random: &mut fastrand::Rng) -> f64 {
    let size = match spread {
        TIES => [0.5, 1.0, 1.0, 2.0][random.usize(..4)],
        _ => (spread * (2.0 * random.f64() - 1.0)).exp(),
    };
    let ends = [&range.lo, &range.hi].map(|end| end.as_ref().map(|end| float(&end.value)));
    let closed = [&range.lo, &range.hi][random.usize(..2)]
        .as_ref()
        .filter(|end| end.closed);
    match ends {
        _ if (spread > 2.0 || spread == TIES)
            && random.f64() < 0.3
            && let Some(end) = closed =>
        {
            float(&end.value)
        }
        [Some(lo), Some(hi)] => lo + (hi - lo) * size / (1.0 + size),
        [Some(lo), None] => lo + size,
        [None, Some(hi)] => hi - size,
        [None, None] if random.bool() => size.min(8.0),
        [None, None] => -size.min(8.0),
    }
}

impl Model {
    pub fn of(region: &Region, needs_copies: bool) -> Model {
        let symbols = region.symbols();
        let copies = symbols
            .iter()
            .filter_map(|(_, symbol)| symbol.copies.as_ref());
        let counts = Vec::from_iter(copies.map(|copies| &copies.count));
        let mut reals = Vec::new();
        for (name, range) in region.ranges() {
            if symbols.role(name).is_none() {
                let is_count = needs_copies && counts.contains(&&Term::var(name));
                reals.push((
                    name.clone(),
                    if is_count {
                        Range::point(Rat::ONE)
                    } else {
                        range.clone()
                    },
                ));
            }
        }
        Model {
            symbols: symbols
                .iter()
                .map(|(name, symbol)| (name.clone(), symbol.clone()))
                .collect(),
            definitions: symbols.iter().map(|_| OnceCell::new()).collect(),
            reals,
            letters: region
                .letters()
                .iter()
                .map(|letter| letter.name.clone())
                .collect(),
        }
    }

    fn place_of(&self, variable: &str) -> Option<usize> {
        self.symbols
            .binary_search_by(|(name, _)| (**name).cmp(stem(variable)))
            .ok()
    }

    pub fn compile(&self, term: &Term, letters: &[Name]) -> Compiled {
        let mut summands = Vec::new();
        for (monomial, coefficient) in term.summands() {
            let mut factors = Vec::new();
            for (atom, exponent) in monomial.with_one_exponential() {
                let factor = match &atom {
                    Atom::Var(name) => self.compile_variable(name, letters),
                    Atom::Pi => Factor::Number(std::f64::consts::PI),
                    Atom::Base(inner) => Factor::Base(self.compile(inner, letters)),
                    Atom::Abs(inner) => Factor::Abs(self.compile(inner, letters)),
                    Atom::Apply(_, inner) if inner.variables().is_empty() => {
                        let constant = Probe::new(&Term::atom(atom.clone()), &[]);
                        Factor::Number(constant.value(&[], 50).unwrap_or(f64::NAN))
                    }
                    Atom::Apply(function, inner) => {
                        Factor::Apply(*function, self.compile(inner, letters))
                    }
                };
                factors.push((factor, float(&exponent)));
            }
            summands.push((float(coefficient), factors));
        }
        Compiled(summands)
    }

    fn compile_variable(&self, name: &Name, letters: &[Name]) -> Factor {
        let place = |letter: &str| letters.iter().position(|known| **known == *letter);
        let found = match self.place_of(name) {
            Some(symbol) => {
                let places: Option<Vec<usize>> = name.split('_').skip(1).map(place).collect();
                places.map(|places| Factor::Entry(symbol, places))
            }
            None => self
                .reals
                .iter()
                .position(|(known, _)| known == name)
                .map(Factor::Real),
        };
        found.unwrap_or(Factor::Number(f64::NAN))
    }

    /// The value and the sum of the sizes of the summands. In a total term, NaN counts as 0.
    pub fn run(
        &self,
        term: &Compiled,
        sample: &Sample,
        letters: &[usize],
        is_total: bool,
    ) -> (f64, f64) {
        let (mut sum, mut scale) = (0.0, 0.0);
        for (coefficient, factors) in &term.0 {
            let mut product = *coefficient;
            for (factor, exponent) in factors {
                let base = self.factor(factor, sample, letters);
                product *= match *exponent {
                    1.0 => base,
                    _ if base == 0.0 && *exponent < 0.0 => f64::NAN,
                    _ => base.powf(*exponent),
                };
            }
            if !(is_total && product.is_nan()) {
                (sum, scale) = (sum + product, scale + product.abs());
            }
        }
        (sum, scale)
    }

    fn factor(&self, factor: &Factor, sample: &Sample, letters: &[usize]) -> f64 {
        let inner = |term: &Compiled| {
            let value = self.run(term, sample, letters, false);
            if sign(value) == Signs::ZERO {
                0.0
            } else {
                value.0
            }
        };
        match factor {
            Factor::Real(index) => sample.reals[*index],
            Factor::Number(value) => *value,
            Factor::Entry(symbol, places) => {
                let index = places
                    .iter()
                    .fold(0, |index, &place| index * sample.size + letters[place]);
                self.table(*symbol, sample)[index]
            }
            Factor::Base(term) if inner(term) < 0.0 => f64::NAN,
            Factor::Base(term) => inner(term),
            Factor::Abs(term) => inner(term).abs(),
            Factor::Apply(function, term) => match (function, inner(term)) {
                (Function::Log, value) if (value - 1.0).abs() <= ROUNDING => 0.0,
                (Function::Log, value) if value > 0.0 => value.ln(),
                (Function::Log, _) => f64::NAN,
                (Function::Exp, value) => value.exp(),
                (Function::Sin, value) => value.sin(),
                (Function::Cos, value) => value.cos(),
                (Function::Atan, value) => value.atan(),
                // The value is unknown, and like one that overflows, it then decides nothing.
                _ => f64::INFINITY,
            },
        }
    }

    /// The values of a symbol at all letters, which are worked out when they are first needed.
    pub fn table<'a>(&self, index: usize, sample: &'a Sample) -> &'a Rc<[f64]> {
        sample.tables[index].get_or_init(|| {
            let symbol = &self.symbols[index].1;
            let count = symbol.alphabets.len() + symbol.role.over().len();
            let terms = self.definitions[index].get_or_init(|| {
                let compile = |term| self.compile(term, &numerals(count));
                let of_one_copy = symbol.copies.iter().map(|copies| &copies.mass);
                symbol
                    .role
                    .terms()
                    .into_iter()
                    .chain(of_one_copy)
                    .map(compile)
                    .collect()
            });
            let summands: usize = terms.iter().map(|term| term.0.len()).sum();
            // The search stops at its next charge.
            let _ = meter::charge(1 + (sample.size.pow(count as u32) * summands / 4) as u64);

            let mut values = Vec::new();
            each_lettering(
                &mut Vec::new(),
                symbol.alphabets.len(),
                sample.size,
                &mut |letters| {
                    values.push(self.defined_value(&symbol.role, terms, sample, letters));
                },
            );
            if symbol.copies.as_ref().is_some_and(Copies::are_of_coin) {
                let heads = values[0];
                values = vec![1.0 - heads, heads];
                values.resize(sample.size, 0.0);
            }
            values.into()
        })
    }

    fn defined_value(
        &self,
        role: &SymbolRole,
        terms: &[Compiled],
        sample: &Sample,
        letters: &[usize],
    ) -> f64 {
        let mut values = Vec::new();
        if !role.over().is_empty() {
            each_lettering(
                &mut letters.to_vec(),
                role.over().len(),
                sample.size,
                &mut |all| {
                    if terms.len() == 1 || self.run(&terms[0], sample, all, true).0 > 0.0 {
                        values.push(self.run(&terms[terms.len() - 1], sample, all, true));
                    }
                },
            );
        }

        let plain = values.iter().map(|(value, _)| *value);
        match role {
            // A sample has one copy of a law.
            SymbolRole::Mass { .. } => self.run(&terms[0], sample, letters, true).0,
            SymbolRole::Size(_) => sample.size as f64,
            SymbolRole::Same => f64::from(letters[0] == letters[1]),
            SymbolRole::Indicator { signs, .. } => f64::from(
                signs.meet(sign(self.run(&terms[0], sample, letters, false))) != Signs::NONE,
            ),
            SymbolRole::Extreme {
                side: Side::Upper, ..
            } => plain.reduce(f64::max).unwrap_or(0.0),
            SymbolRole::Extreme { .. } => plain.reduce(f64::min).unwrap_or(0.0),
            _ => {
                let sum = (plain.sum(), values.iter().map(|(_, scale)| scale).sum());
                if sign(sum) == Signs::ZERO { 0.0 } else { sum.0 }
            }
        }
    }

    /// The draws differ in their size, in how far their entries spread, and in having zeros.
    pub fn draw(&self, round: usize, random: &mut fastrand::Rng) -> Sample {
        let size = [2, 3, 2, 2, 3][round % 5];
        let spread = [1.0, 2.5, TIES, 0.3, 4.0, TIES, 1.5][round % 7];
        let mut tables = Vec::new();
        for (_, symbol) in &self.symbols {
            let length = size_of_table(size, symbol.alphabets.len());
            let mut entries = Vec::new();
            match symbol.role {
                SymbolRole::Function => {
                    entries.extend((0..length).map(|_| draw_in(&symbol.natural, spread, random)));
                }
                SymbolRole::Event => entries.extend((0..length).map(|_| f64::from(random.bool()))),
                SymbolRole::Mass { inputs } if symbol.copies.is_none() => {
                    for _ in 0..size_of_table(size, inputs) {
                        let width = size_of_table(size, symbol.alphabets.len() - inputs);
                        entries.extend(draw_law(
                            width,
                            spread,
                            round % 3 == 2 && (round.is_multiple_of(2) || random.bool()),
                            random,
                        ));
                    }
                }
                _ => {}
            }
            tables.push(match entries.is_empty() {
                true => OnceCell::new(),
                false => OnceCell::from(Rc::from(entries)),
            });
        }

        let reals = self.reals.iter().map(|(_, range)| {
            draw_in(
                range,
                if spread == TIES {
                    TIES
                } else {
                    spread.clamp(1.0, 2.0)
                },
                random,
            )
        });
        Sample {
            size,
            tables,
            reals: reals.collect(),
            letters: Vec::new(),
        }
    }
}

impl Model {
    /// A point near the sample, with the same zero masses and events.
    pub fn moved(&self, sample: &Sample, detached: &[usize], random: &mut fastrand::Rng) -> Sample {
        let mut moved = sample.clone();
        let spread = [0.1, 0.5, 1.5][random.usize(..3)];
        for (value, (_, range)) in moved.reals.iter_mut().zip(&self.reals) {
            *value = nudged(*value, range, spread, random);
        }

        for (index, (table, (_, symbol))) in moved.tables.iter_mut().zip(&self.symbols).enumerate()
        {
            let mut entries = table
                .take()
                .map(|entries| entries.to_vec())
                .unwrap_or_default();
            match symbol.role {
                SymbolRole::Event => {}
                _ if symbol.role == SymbolRole::Function
                    || (detached.contains(&index) && !entries.is_empty()) =>
                {
                    for entry in &mut entries {
                        *entry = nudged(*entry, &symbol.natural, spread, random);
                    }
                }
                SymbolRole::Mass { inputs } if symbol.copies.is_none() => {
                    let width = size_of_table(sample.size, symbol.alphabets.len() - inputs);
                    for row in entries.chunks_mut(width) {
                        for mass in row.iter_mut() {
                            *mass = nudged(*mass, &Range::positive(), spread, random);
                        }
                        let total: f64 = row.iter().sum();
                        row.iter_mut().for_each(|mass| *mass /= total);
                    }
                }
                // It is worked out again from the others.
                _ => continue,
            }
            *table = OnceCell::from(Rc::from(entries));
        }
        moved
    }
}

/// Half of the time, a value nearby. It keeps a distance from the ends at which floats would fail.
fn nudged(value: f64, range: &Range, spread: f64, random: &mut fastrand::Rng) -> f64 {
    let step = spread * (2.0 * random.f64() - 1.0);
    let scaled = |distance: f64| (distance * step.exp()).clamp(1e-3, 100.0);
    match [range.lower(), range.upper()].map(|end| end.map(float)) {
        ends if random.bool() || ends.contains(&Some(value)) => value,
        [Some(lo), Some(hi)] => {
            let odds = scaled((value - lo) / (hi - value));
            lo + (hi - lo) * odds / (1.0 + odds)
        }
        [Some(lo), None] => lo + scaled(value - lo),
        [None, Some(hi)] => hi - scaled(hi - value),
        [None, None] => (value + step).clamp(-8.0, 8.0),
    }
}

pub fn size_of_table(size: usize, letters: usize) -> usize {
    size.pow(letters as u32)
}

fn draw_law(width: usize, spread: f64, has_zeros: bool, random: &mut fastrand::Rng) -> Vec<f64> {
    let mut weights =
        Vec::from_iter((0..width).map(|_| draw_in(&Range::positive(), spread, random)));
    let kept = random.usize(..width);
    for (place, weight) in weights.iter_mut().enumerate() {
        if has_zeros && place != kept && random.f64() < 0.6 {
            *weight = 0.0;
        }
    }
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
