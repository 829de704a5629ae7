//! The symbols of a goal in the user's language: by the statement's own quantities where they can
//! be, and otherwise as sums and extremes.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Binder, End, Expr, Form, Generic, Kind, LawTerm, Link, Mark, Name, Range, Relation, Set, Side,
    prelude,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Copies, NamedLetter, Region, Signs, SymbolRole, Symbols, Unknown, numerals};

use super::prose::Math;
use crate::search::prove::letter_for;

/// A quantity of the statement that is `slope` times a symbol, plus `offset`. TV is half of a sum.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub variable: Name,
    pub written: Expr,
    slope: Rat,
    offset: Rat,
}

impl Quantity {
    /// The quantities that have one formula in every case, but for those in which they are numbers.
    pub fn all_of(symbols: &Symbols) -> Vec<Quantity> {
        let mut all: Vec<Quantity> = Vec::new();
        for (written, value) in &symbols.quantities {
            let values = symbols
                .quantities
                .iter()
                .filter(|(other, value)| other == written && value.as_rat().is_none());
            if values.count() == 1
                && let Some(variable) = value.variables().pop_first()
                && symbols.role(&variable).is_some()
                && let Some((slope, offset)) = value.linear_in(&variable)
                && let (Some(slope), Some(offset)) = (slope.as_rat(), offset.as_rat())
                && all.iter().all(|known| known.variable != variable)
            {
                let written = as_shown(written).unwrap_or_else(|| written.clone());
                all.push(Quantity {
                    variable,
                    written,
                    slope,
                    offset,
                });
            }
        }
        all
    }

    /// The symbol as a term in the quantity, for which the symbol's own name stands.
    fn inverse(&self) -> Term {
        (Term::var(&self.variable) - Term::from(self.offset.clone())).scaled(&self.slope.recip())
    }

    fn solved(&self) -> Expr {
        self.inverse()
            .written()
            .substitute(&[(self.variable.clone(), self.written.clone())])
    }

    /// The values of the quantity, where the symbol is in this range.
    pub fn range(&self, of_symbol: &Range) -> Range {
        let image = |end: &End| End {
            value: &end.value * &self.slope + &self.offset,
            closed: end.closed,
        };
        let (lo, hi) = (
            of_symbol.lo.as_ref().map(image),
            of_symbol.hi.as_ref().map(image),
        );
        match self.slope.is_negative() {
            true => Range { lo: hi, hi: lo },
            false => Range { lo, hi },
        }
    }

    /// The same term, and its region, if the symbol's name stood for the quantity.
    pub fn put_into(&self, region: &Region, term: &Term) -> Option<(Region, Term)> {
        if self.inverse().as_variable().is_some() || !term.mentions(&self.variable) {
            return None;
        }
        let range = self.range(region.range(&self.variable).ok()?);
        let region = region.with_variable(&self.variable, range);
        let term = region
            .substitute(term, &[(self.variable.clone(), self.inverse())])
            .ok()?;
        Some((region, term))
    }
}

/// A private name of the prelude, at one divergence, in the words that the user has.
fn as_shown(quantity: &Expr) -> Option<Expr> {
    let Kind::Form(Form::Apply(_), children) = quantity.kind() else {
        return None;
    };
    let [head, divergence] = &children[..] else {
        return None;
    };
    let shown = prelude::entry(head.as_named()?)?.field("shown")?;
    let law = |text: &str| LawTerm::product(text.split('*').map(LawTerm::named));
    let (first, second) = shown.split_once("||")?;
    let (name, _) = divergence.as_call()?;
    (name.compares_laws()).then(|| Expr::between(divergence.clone(), [&law(first), &law(second)]))
}

/// Writes symbols out, with letters for their sums that hide none of those in use.
pub struct Speller<'a> {
    symbols: &'a Symbols,
    quantities: &'a [Quantity],
    /// The symbols that the reader has been given by name.
    named: &'a [Name],
    in_use: Vec<Name>,
}

pub fn binder(binder: Binder, letters: &[NamedLetter], rest: Vec<Expr>) -> Expr {
    let member = |letter: &NamedLetter| {
        // An alphabet of words has no name that the reader knows, and the letter's use tells it.
        let set = (!letter.alphabet.contains('_')).then(|| Set::Letters(letter.alphabet.clone()));
        Expr::form(Form::Member(letter.name.clone(), set), [])
    };
    Expr::form(
        Form::Bind(binder),
        Vec::from_iter(letters.iter().map(member).chain(rest)),
    )
}

fn condition(left: Expr, link: Link, right: Expr) -> Expr {
    Expr::form(Form::Chain(vec![link]), [left, right])
}

/// The condition that a term has one of the signs, with its negative summands on the right.
fn has_sign(term: &Term, signs: Signs, spell: impl Fn(&Term) -> Expr) -> Expr {
    let link = match signs {
        Signs::POSITIVE => Link::Is(Relation::Above),
        Signs::NONNEGATIVE => Link::Is(Relation::AtLeast),
        Signs::NEGATIVE => Link::Is(Relation::Below),
        Signs::NONPOSITIVE => Link::Is(Relation::AtMost),
        Signs::ZERO => Link::Is(Relation::Equal),
        _ => Link::Differs,
    };
    let summands = term.summands().iter().cloned();
    let positive: Term = summands.filter(|(_, weight)| *weight > Rat::ZERO).collect();
    condition(spell(&positive), link, spell(&(&positive - term)))
}

impl<'a> Speller<'a> {
    pub fn new(region: &'a Region, quantities: &'a [Quantity], named: &'a [Name]) -> Speller<'a> {
        let in_use = region
            .letters()
            .iter()
            .map(|letter| letter.name.clone())
            .collect();
        Speller {
            symbols: region.symbols(),
            quantities,
            named,
            in_use,
        }
    }

    pub fn with_letters(mut self, letters: &[NamedLetter]) -> Speller<'a> {
        self.in_use
            .extend(letters.iter().map(|letter| letter.name.clone()));
        self
    }

    /// What is written for each of these variables, unless that is its own name.
    pub fn aliases<'n>(&self, variables: impl Iterator<Item = &'n Name>) -> Vec<(Name, Expr)> {
        let alias = |name: &Name| Some((name.clone(), self.variable(name)?));
        variables.filter_map(alias).collect()
    }

    pub fn expr(&self, expr: &Expr) -> Expr {
        expr.substitute(&self.aliases(expr.free_variables().iter()))
    }

    /// `None` for a variable that is written as it is.
    fn variable(&self, variable: &str) -> Option<Expr> {
        if let Some(quantity) = self
            .quantities
            .iter()
            .find(|known| *known.variable == *variable)
        {
            return Some(quantity.solved());
        }
        if self.named.iter().any(|name| **name == *variable) {
            return None;
        }
        self.definition(variable)
    }

    fn generator(&self) -> Name {
        self.symbols.generator.clone().unwrap_or("f".into())
    }

    /// What it means that a variable is in this range, if the variable only tells cases apart: that
    /// one law is absolutely continuous with respect to another, or that a value is infinite.
    pub fn as_condition(&self, variable: &str, range: &Range) -> Option<Math> {
        let is_zero = match Signs::of_range(range) {
            Signs::ZERO => true,
            Signs::POSITIVE => false,
            _ => return None,
        };

        let applied = self.symbols.application(variable)?;
        match &applied.symbol.role {
            SymbolRole::OfGenerator {
                what: Unknown::IsInfinite(name),
                point,
            } => {
                let point = self.symbols.relettered(
                    point,
                    &numerals(applied.letters.len()),
                    &applied.letters,
                );
                let value =
                    Unknown::Value(*name).written(&self.generator(), self.expr(&point.written()));
                Some(
                    Math::of(&value)
                        .then(if is_zero { " < " } else { " = " })
                        .and(Math::infinity("")),
                )
            }
            SymbolRole::OfGenerator {
                what: Unknown::Value(Generic::Condition34),
                ..
            } => {
                let verb = if is_zero {
                    " failing Gilardoni's condition"
                } else {
                    " meeting Gilardoni's condition"
                };
                Some(Math::of(&Expr::named(&self.generator())).and(Math::words(verb)))
            }
            SymbolRole::Moment { monomial, .. } if is_zero && applied.letters.is_empty() => {
                let [law, reference] = self
                    .mass_outside_support(monomial)?
                    .map(|name| Math::of(&Expr::named(&name)));
                Some(law.then(" ≪ ").and(reference))
            }
            _ => None,
        }
    }

    /// The laws P and Q of a summand P(x) ind(Q(x) = 0).
    fn mass_outside_support(&self, summand: &Term) -> Option<[Name; 2]> {
        let law_of = |variable: &Name| {
            let applied = self.symbols.application(variable)?;
            let is_law = applied.symbol.role == SymbolRole::Mass { inputs: 0 }
                && applied.symbol.copies.is_none();
            (is_law && applied.letters == numerals(1)).then(|| applied.name.clone())
        };

        let [first, second] = <[Name; 2]>::try_from(Vec::from_iter(summand.variables())).ok()?;
        for (mass, indicator) in [(&first, &second), (&second, &first)] {
            if let Some(SymbolRole::Indicator {
                term,
                signs: Signs::ZERO,
            }) = self.symbols.role(indicator)
                && indicator.ends_with("_0")
                && Term::var(mass).times(&Term::var(indicator)).as_ref() == Ok(summand)
            {
                return Some([law_of(mass)?, law_of(term.as_variable()?)?]);
            }
        }
        None
    }

    /// The law P^n.
    fn copies(
        &self,
        Copies {
            alphabets,
            mass,
            count,
        }: &Copies,
    ) -> Expr {
        let (mut in_use, mut letters) = (self.in_use.clone(), Vec::new());
        for alphabet in alphabets.iter().cloned() {
            let name = letter_for(&alphabet, |name| in_use.contains(name));
            in_use.push(name.clone());
            letters.push(NamedLetter { name, alphabet });
        }

        let names = &in_use[self.in_use.len()..];
        let mass = self.symbols.relettered(mass, &numerals(names.len()), names);
        let applied = mass
            .as_variable()
            .and_then(|name| self.symbols.application(name));
        let law = match applied {
            Some(law)
                if law.letters == names && law.symbol.role == (SymbolRole::Mass { inputs: 0 }) =>
            {
                Expr::named(law.name)
            }
            _ => binder(
                Binder::Law,
                &letters,
                vec![Speller { in_use, ..*self }.expr(&mass.written())],
            ),
        };
        law.pow(count.written())
    }

    pub fn definition(&self, variable: &str) -> Option<Expr> {
        let applied = self.symbols.application(variable)?;
        let role = &applied.symbol.role;
        let (mut in_use, mut bound) = (self.in_use.clone(), Vec::new());
        for alphabet in role.over() {
            let name = letter_for(alphabet, |name| in_use.contains(name));
            in_use.push(name.clone());
            let alphabet = alphabet.clone();
            bound.push(NamedLetter { name, alphabet });
        }

        let inside = Speller { in_use, ..*self };
        let mut letters = applied.letters.clone();
        letters.extend(bound.iter().map(|letter| letter.name.clone()));
        let spell = |term: &Term| {
            inside.expr(
                &self
                    .symbols
                    .relettered(term, &numerals(letters.len()), &letters)
                    .written(),
            )
        };

        let (head, at) = (
            Expr::named(applied.name),
            Vec::from_iter(letters.iter().map(|letter| Expr::named(letter))),
        );
        let indicator = |condition: Expr| Expr::named("ind").applied_to([condition]);
        Some(match role {
            _ if let Some(copies) = &applied.symbol.copies => inside.copies(copies).applied_to(at),
            SymbolRole::Mass { inputs } if *inputs > 0 => {
                let mut marks = vec![Mark::Comma; at.len() - 1];
                marks[at.len() - inputs - 1] = Mark::Given;
                Expr::form(
                    Form::Apply(marks),
                    [&[head], &at[*inputs..], &at[..*inputs]].concat(),
                )
            }
            SymbolRole::Mass { .. } | SymbolRole::Function | SymbolRole::Event => {
                head.applied_to(at)
            }
            SymbolRole::Size(alphabet) => Expr::named("size").applied_to([Expr::named(alphabet)]),
            SymbolRole::Same => indicator(condition(
                at[0].clone(),
                Link::Is(Relation::Equal),
                at[1].clone(),
            )),
            SymbolRole::OfGenerator { what, point } => {
                what.written(&self.generator(), spell(point))
            }
            SymbolRole::Indicator { term, signs } => indicator(has_sign(term, *signs, spell)),
            SymbolRole::Moment { monomial: term, .. } | SymbolRole::Sum { summand: term, .. } => {
                binder(Binder::Sum, &bound, vec![spell(term)])
            }
            SymbolRole::Extreme {
                side, guard, term, ..
            } => {
                let guard =
                    (*guard != Term::one()).then(|| has_sign(guard, Signs::POSITIVE, spell));
                let kind = if *side == Side::Upper {
                    Binder::Max
                } else {
                    Binder::Min
                };
                binder(
                    kind,
                    &bound,
                    Vec::from_iter(guard.into_iter().chain([spell(term)])),
                )
            }
        })
    }
}
