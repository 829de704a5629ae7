//! The user's names for what the kernel has as symbols and numbers.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Definition, End, Expr, Form, Function, Kind, LawTerm, Name, Range, prelude,
};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Region, Signs, Symbols};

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
                && let Some(written) = as_shown(written)
            {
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
    pub fn inverse(&self) -> Term {
        (Term::var(&self.variable) - Term::from(self.offset.clone())).scaled(&self.slope.recip())
    }

    /// The quantity as a term in the symbol.
    pub fn value(&self) -> Term {
        Term::var(&self.variable).scaled(&self.slope) + Term::from(self.offset.clone())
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

/// The quantity in words that the user has. A private name of the prelude may have none.
fn as_shown(quantity: &Expr) -> Option<Expr> {
    let Kind::Form(Form::Apply(_), children) = quantity.kind() else {
        return Some(quantity.clone());
    };
    let entry = children[0].as_named().filter(|name| name.ends_with('_'));
    let Some(entry) = entry.and_then(|name| prelude::entry(name)) else {
        return Some(quantity.clone());
    };

    let law = |text: &str| LawTerm::product(text.split('*').map(LawTerm::named));
    let (first, second) = entry.field("shown")?.split_once("||")?;
    let (name, _) = children.get(1)?.as_call()?;
    let laws = [&law(first), &law(second)];
    (name.compares_laws()).then(|| Expr::between(children[1].clone(), laws))
}

/// A constant that the user has named, which is an affine function of one irrational number. The
/// kernel has W where the user has δ = 4 + 2W.
#[derive(Clone)]
pub struct Constant {
    pub name: Name,
    /// That number, and the same in terms of the name.
    number: [Expr; 2],
    pub value: Term,
}

impl Constant {
    pub fn of(definition: &Definition) -> Option<Constant> {
        let value = Region::default().lower(&definition.body).ok()?;
        let mut irrational = value.summands().iter().filter(|(part, _)| !part.is_one());
        let ((monomial, slope), None) = (irrational.next()?, irrational.next()) else {
            return None;
        };
        let [(Atom::Apply(Function::LambertW0 | Function::LambertWm1, _), _)] = monomial.factors()
        else {
            return None;
        };

        let number = Term::single(monomial.clone(), Rat::ONE);
        let offset = &value - &number.scaled(slope);
        let solved = (Term::var(&definition.name) - offset).scaled(&slope.recip());
        Some(Constant {
            name: definition.name.clone(),
            number: [number.written(), solved.written()],
            value,
        })
    }

    /// The term in the constant's name, and its region.
    pub fn put_into(&self, region: &Region, term: &Term) -> Option<(Region, Term)> {
        let [number, solved] = &self.number;
        let (before, signs) = (term.written(), region.sign(&self.value).ok()?);
        let after = before.replaced(number, solved);
        if after == before {
            return None;
        }
        let range = if signs == Signs::POSITIVE {
            Range::positive()
        } else {
            Range::default()
        };
        let region = region.with_variable(&self.name, range);
        let term = region.lower(&after).ok()?;
        Some((region, term))
    }
}
