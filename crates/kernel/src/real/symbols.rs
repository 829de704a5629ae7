//! Symbols: the tables of a statement, and the sums and extremes that are built from them.
//!
//! A symbol is a real function of letters. Its value at some letters is a variable of the region,
//! whose name says so: `K_x_y` is the symbol `K` at the letters x and y. So the rules for real
//! numbers apply to entries and sums as they do to any variable.
//!
//! The terms in a definition are *total*: a monomial counts as 0 wherever it is undefined. So
//! `P_x*log(P_x)` has a value at a zero mass, and a symbol has one at all letters.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::language::{Expr, Form, Generic, Link, Name, OfGenerator, Range, Relation, Side};
use crate::signs::Signs;

use crate::terms::Term;

/// A letter that a goal speaks of, or that a sum binds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedLetter {
    #[serde(rename = "letter")]
    pub name: Name,
    #[serde(rename = "in")]
    pub alphabet: Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// The alphabet of each argument.
    pub alphabets: Vec<Name>,
    /// A range that holds the value at all letters.
    pub natural: Range,
    pub role: SymbolRole,
    /// For a law on words, what it is the copies of.
    pub copies: Option<Copies>,
}

/// The alphabet {0,1} and its letters. No text can name them.
pub const BIT: &str = "{0,1}";
pub const BITS: [&str; 2] = ["#0", "#1"];

#[derive(Clone, Debug, PartialEq)]
pub struct Copies {
    pub alphabets: Vec<Name>,
    /// The mass of one copy, as a total term in letters on those alphabets. For a coin, it is the
    /// mass at 1.
    pub mass: Term,
    pub count: Term,
}

impl Copies {
    /// Whether the law that is copied is on {0,1}.
    pub fn are_of_coin(&self) -> bool {
        self.alphabets == [BIT.into()]
    }
}

/// What a symbol is. In a definition the letters are numerals: the arguments from 0, and after
/// them the letters that it binds, which are on the alphabets `over`.
#[derive(Clone, Debug, PartialEq)]
pub enum SymbolRole {
    /// It sums to 1 over the arguments that follow the inputs.
    Mass {
        inputs: usize,
    },
    Function,
    /// A function whose values are 0 and 1.
    Event,
    /// The number of letters in an alphabet.
    Size(Name),
    /// 1 if its two arguments are one letter, and otherwise 0.
    Same,
    /// 1 where the term is defined and has one of the signs, and otherwise 0.
    Indicator {
        term: Term,
        signs: Signs,
    },
    /// A sum of one monomial, in normal form. These are the *moments*.
    Moment {
        over: Vec<Name>,
        monomial: Term,
    },
    /// Any other sum, and its normal form, which is a polynomial in moments.
    Sum {
        over: Vec<Name>,
        summand: Term,
        normal: Term,
    },
    /// The least or the greatest value of the term, at the letters where the guard is positive.
    /// The guard is never negative. Where it is 0 throughout, the value is any in the natural
    /// range.
    Extreme {
        side: Side,
        over: Vec<Name>,
        guard: Term,
        term: Term,
    },
    /// A number that the statement's generator variable has at a point, which is a total term.
    /// Where that number is infinite or does not exist, the value is 1.
    OfGenerator {
        what: Unknown,
        point: Term,
    },
}

/// What is asked of a generator that is a variable. A truth value is 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    Value(Generic),
    IsInfinite(Generic),
    /// f''(1), under condition (34).
    Curvature,
}

impl Unknown {
    /// The value, in the language of claims.
    pub fn written(self, generator: &Name, point: Expr) -> Expr {
        let of = |name: Generic| name.of(generator, name.takes_point().then_some(point));
        match self {
            Unknown::Value(name) => of(name),
            Unknown::IsInfinite(name) => {
                let is_equal = Form::Chain(vec![Link::Is(Relation::Equal)]);
                let condition = Expr::form(is_equal, [of(name), Expr::named("inf")]);
                Expr::named("ind").applied_to([condition])
            }
            Unknown::Curvature => Expr::call(OfGenerator::F2, [Expr::generic_formula(generator)]),
        }
    }
}

impl SymbolRole {
    pub fn is_zero_or_one(&self) -> bool {
        use SymbolRole::{Event, Indicator, Same};
        matches!(self, Event | Same | Indicator { .. })
    }

    /// The alphabets of the letters that the definition binds.
    pub fn over(&self) -> &[Name] {
        use SymbolRole::{Extreme, Moment, Sum};
        match self {
            Moment { over, .. } | Sum { over, .. } | Extreme { over, .. } => over,
            _ => &[],
        }
    }

    pub fn summand(&self) -> Option<&Term> {
        match self {
            SymbolRole::Moment { monomial: term, .. } | SymbolRole::Sum { summand: term, .. } => {
                Some(term)
            }
            _ => None,
        }
    }

    /// The terms that the definition is written in.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            SymbolRole::Indicator { term, .. } => vec![term],
            SymbolRole::OfGenerator { point, .. } => vec![point],
            SymbolRole::Moment { monomial, .. } => vec![monomial],
            SymbolRole::Sum { summand, .. } => vec![summand],
            SymbolRole::Extreme { guard, term, .. } => vec![guard, term],
            _ => Vec::new(),
        }
    }
}

impl Symbol {
    /// The summand of a sum that has no negative term. A sum's natural range is bounded below by 0
    /// only for that reason.
    pub fn nonnegative_summand(&self) -> Option<&Term> {
        let is_nonnegative = Signs::NONNEGATIVE.includes(Signs::of_range(&self.natural));
        self.role.summand().filter(|_| is_nonnegative)
    }
}

/// A symbol at some letters.
pub struct Application<'a> {
    pub name: &'a Name,
    pub symbol: &'a Symbol,
    pub letters: Vec<Name>,
}

impl Application<'_> {
    /// Whether each argument is one of these letters, and on the symbol's alphabet.
    pub fn is_at(&self, known: &[NamedLetter]) -> bool {
        let is_known = |(name, alphabet): (&Name, &Name)| {
            known
                .iter()
                .any(|letter| letter.name == *name && letter.alphabet == *alphabet)
        };
        let alphabets = &self.symbol.alphabets;
        self.letters.len() == alphabets.len() && self.letters.iter().zip(alphabets).all(is_known)
    }
}

/// The symbols by name. No name has a `_`, and none is the stem of a variable that is no symbol's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    pub(crate) by_name: BTreeMap<Name, Symbol>,
    /// The plain variables that a definition may mention. A goal may lack some of them, and must
    /// not give their names another meaning.
    pub(crate) reals: BTreeSet<Name>,
    /// Generators in `x` that the step which expanded the statement has shown to be nonnegative.
    pub(crate) nonnegative: Vec<Term>,
    /// Each quantity of the statement with its value. No rule reads this: it is for the proof's
    /// text.
    pub quantities: Vec<(Expr, Term)>,
    /// The name of the generator variable. No rule reads this, since a statement has at most one.
    pub generator: Option<Name>,
    /// The masses p and q of each perspective that was worked out, and the letters that were in
    /// scope there. No rule reads this: it tells the search which laws a lemma may be cited for.
    pub compared: Vec<([Term; 2], Vec<NamedLetter>)>,
}

/// A variable's name up to its first `_`.
pub fn stem(variable: &str) -> &str {
    variable.split('_').next().unwrap_or_default()
}

/// The name of the variable for a symbol at some letters.
pub fn variable_name(symbol: &str, letters: &[Name]) -> Name {
    let mut name = symbol.to_owned();
    for letter in letters {
        name.push('_');
        name.push_str(letter);
    }
    name.into()
}

/// The letters of a definition.
pub fn numerals(count: usize) -> Vec<Name> {
    Vec::from_iter((0..count).map(|index| index.to_string().into()))
}

impl Symbols {
    /// Whether a new variable with this name would be taken for a symbol, or be captured by one.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.role(name).is_some() || self.reals.contains(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Symbol)> {
        self.by_name.iter()
    }

    /// What a variable stands for. `None` if it is a plain real variable.
    pub fn application(&self, variable: &str) -> Option<Application<'_>> {
        let (name, symbol) = self.by_name.get_key_value(stem(variable))?;
        let letters = variable.split('_').skip(1).map(Name::from).collect();
        Some(Application {
            name,
            symbol,
            letters,
        })
    }

    pub fn role(&self, variable: &str) -> Option<&SymbolRole> {
        self.by_name.get(stem(variable)).map(|symbol| &symbol.role)
    }

    /// The letters that the value of a term depends on, in the order of their names.
    pub fn letters_in(&self, term: &Term) -> Vec<NamedLetter> {
        let mut found = Vec::new();
        for variable in term.variables() {
            let Some(applied) = self.application(&variable) else {
                continue;
            };
            for (name, alphabet) in applied.letters.into_iter().zip(&applied.symbol.alphabets) {
                let alphabet = alphabet.clone();
                found.push(NamedLetter { name, alphabet });
            }
        }
        found.sort();
        found.dedup();
        found
    }

    pub fn depends_on(&self, term: &Term, letters: &[NamedLetter]) -> bool {
        let used = self.letters_in(term);
        letters.iter().any(|letter| used.contains(letter))
    }

    /// The variable with each of the letters `old` replaced by the one in its place in `new`.
    pub fn relettered_variable(&self, variable: &Name, old: &[Name], new: &[Name]) -> Name {
        let Some(mut applied) = self.application(variable) else {
            return variable.clone();
        };
        for letter in &mut applied.letters {
            if let Some(place) = old.iter().position(|known| known == letter) {
                *letter = new[place].clone();
            }
        }
        if applied.symbol.role == SymbolRole::Same {
            applied.letters.sort();
        }
        variable_name(applied.name, &applied.letters)
    }

    /// The term in other letters. If two become one, factors may cancel, and a total term may then
    /// change where it was undefined.
    pub fn relettered(&self, term: &Term, old: &[Name], new: &[Name]) -> Term {
        term.renamed(&|variable| self.relettered_variable(variable, old, new))
    }

    /// The symbols that the terms are written in, each after those in its own definition.
    pub fn used_by<'a>(&'a self, terms: &[&Term]) -> Vec<(&'a Name, &'a Symbol)> {
        let mut used = Vec::new();
        for term in terms {
            self.collect(term, &mut used);
        }
        used
    }

    fn collect<'a>(&'a self, term: &Term, used: &mut Vec<(&'a Name, &'a Symbol)>) {
        for variable in term.variables() {
            let Some((name, symbol)) = self.by_name.get_key_value(stem(&variable)) else {
                continue;
            };
            if used.iter().all(|(known, _)| *known != name) {
                for inner in symbol.role.terms() {
                    self.collect(inner, used);
                }
                used.push((name, symbol));
            }
        }
    }
}

/// The definition, as a certificate states it after the symbol's name.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |alphabets: &[Name], first: usize| {
            let letters = (first..).zip(alphabets);
            Vec::from_iter(letters.map(|(index, alphabet)| format!("{index} in {alphabet}")))
                .join(", ")
        };
        if !self.alphabets.is_empty() {
            write!(f, "({})", listed(&self.alphabets, 0))?;
        }

        let over = listed(self.role.over(), self.alphabets.len());
        match &self.role {
            _ if let Some(Copies { mass, count, .. }) = &self.copies => {
                write!(f, " is the law of {count} copies of {mass}")
            }
            SymbolRole::Mass { inputs: 0 } => write!(f, " is a law"),
            SymbolRole::Mass { inputs } => write!(f, " is a channel from its first {inputs}"),
            SymbolRole::Function => write!(f, " is a function"),
            SymbolRole::Event => write!(f, " is an event"),
            SymbolRole::Size(alphabet) => write!(f, " = size({alphabet})"),
            SymbolRole::OfGenerator { what, point } => {
                write!(f, " = {}", what.written(&"f".into(), point.written()))
            }
            SymbolRole::Same => write!(f, " = ind(0 is 1)"),
            SymbolRole::Indicator { term, signs } => write!(f, " = ind({term} {signs})"),
            SymbolRole::Moment { monomial: term, .. } | SymbolRole::Sum { summand: term, .. } => {
                write!(f, " = sum({over}: {term})")
            }
            SymbolRole::Extreme {
                side, guard, term, ..
            } => {
                let name = if *side == Side::Upper { "max" } else { "min" };
                write!(f, " = {name}({over}, {guard} > 0: {term})")
            }
        }
    }
}
