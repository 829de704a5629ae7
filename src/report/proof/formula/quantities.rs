//! The user's names for what the kernel has as symbols and numbers.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Definition, End, Expr, Form, Function, Kind, LawTerm, Name, Parsed, Range, prelude,
};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Region, Signs, SymbolRole, Symbols, stem};

/// A quantity of the statement that is `slope` times a symbol, plus an `offset` that is a number or
/// a combination of other sums. TV is half of a sum.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub variable: Name,
    pub written: Expr,
    slope: Rat,
    offset: Term,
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
                && let Some(slope) = slope.as_rat()
                && (offset.as_rat().is_some() || is_combination(symbols, value))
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

    /// Names the sums that a cited lemma has brought in, if it speaks of TV, H² or BC.
    pub fn add_cited(all: &mut Vec<Quantity>, symbols: &Symbols, lemma: &Parsed) {
        let is_law = |mass: &Name| {
            symbols.application(mass).is_some_and(|at| {
                let is_plain = at.symbol.copies.is_none() && at.letters.len() == 1;
                is_plain && at.symbol.role == SymbolRole::Mass { inputs: 0 }
            })
        };
        for (variable, symbol) in symbols
            .iter()
            .filter(|(_, symbol)| symbol.alphabets.is_empty())
        {
            let summand = symbol.role.summand().cloned().unwrap_or_default();
            let masses = Vec::from_iter(summand.variables());
            let ([p, q], true) = (&masses[..], masses.iter().all(is_law)) else {
                continue;
            };

            let (variation, hellinger) = (
                format!("abs({p}-{q})"),
                format!("{p}+{q}-2*sqrt({p})*sqrt({q})"),
            );
            for (text, name, slope, offset) in [
                (
                    &variation,
                    Builtin::Divergence(names::TV),
                    Rat::HALF,
                    Term::zero(),
                ),
                (
                    &hellinger,
                    Builtin::Divergence(names::H2),
                    Rat::ONE,
                    Term::zero(),
                ),
                (&hellinger, names::BC.into(), -Rat::HALF, Term::one()),
            ] {
                let is_cited = lemma
                    .expressions()
                    .any(|side| side.calls(|known| known == name));
                if !is_cited
                    || summand.to_string() != *text
                    || all.iter().any(|known| known.variable == *variable)
                {
                    continue;
                }
                let (bare, laws) = (Expr::call(name, []), [p, q].map(|mass| stem(mass)));
                let written = match laws {
                    ["P", "Q"]
                        if !symbols
                            .quantities
                            .iter()
                            .any(|(written, _)| written.to_string().contains("||")) =>
                    {
                        bare
                    }
                    _ => Expr::between(bare, laws.map(LawTerm::named).each_ref()),
                };
                let variable = variable.clone();
                all.push(Quantity {
                    variable,
                    written,
                    slope,
                    offset,
                });
            }
        }
    }

    /// The symbol as a term in the quantity, for which the symbol's own name stands.
    pub fn inverse(&self) -> Term {
        (Term::var(&self.variable) - &self.offset).scaled(&self.slope.recip())
    }

    /// The quantity as a term in the symbol.
    pub fn value(&self) -> Term {
        Term::var(&self.variable).scaled(&self.slope) + &self.offset
    }

    /// The values of the quantity, where the symbol is in this range.
    pub fn range(&self, of_symbol: &Range) -> Range {
        let Some(offset) = self.offset.as_rat() else {
            return Range::default();
        };
        let image = |end: &End| End {
            value: &end.value * &self.slope + &offset,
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
        if self.inverse().as_variable().is_some()
            || !self.value().variables().is_subset(&term.variables())
        {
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

/// Whether the term is a combination of sums that are not in normal form, with rational weights.
fn is_combination(symbols: &Symbols, term: &Term) -> bool {
    term.variables().iter().all(|name| {
        matches!(symbols.role(name), Some(SymbolRole::Sum { .. }))
            && term
                .linear_in(name)
                .is_some_and(|(slope, _)| slope.as_rat().is_some())
    })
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
    pub body: Expr,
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
            body: definition.body.clone(),
            number: [number.written(), solved.written()],
            value,
        })
    }

    /// The sides of exp(-c/k) = …, which is w exp(w) = z in terms of the constant c = k w + b.
    pub fn equation(&self) -> Option<[Expr; 2]> {
        let [number, solved] = &self.number;
        let region = Region::default().with_variable(&self.name, Range::default());
        let (w, z) = (region.lower(solved).ok()?, number.children()[0].clone());
        let (slope, offset) = w.linear_in(&self.name)?;

        let exponent = -slope.times(&Term::var(&self.name)).ok()?;
        let value = solved.clone() * Expr::call(Function::Exp, [offset.written()]) / z;
        let value = region.lower(&value).ok()?.written();
        Some([Expr::call(Function::Exp, [exponent.written()]), value])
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
