//! The words for the steps about tables, and the symbols of a goal in the user's language.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Binder, Expr, Form, Link, Mark, Name, Relation, Set, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Choice, NamedLetter, Part, Region, Signs, SymbolRole, Symbols, numerals};

use super::prose::{Math, Phrase, say};

/// Writes symbols out, with letters for their sums that hide none of those in use.
struct Speller<'a> {
    symbols: &'a Symbols,
    in_use: Vec<Name>,
}

fn binder(binder: Binder, letters: &[NamedLetter], rest: Vec<Expr>) -> Expr {
    let member = |letter: &NamedLetter| {
        let set = Set::Letters(letter.alphabet.clone());
        Expr::form(Form::Member(letter.name.clone(), Some(set)), [])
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

impl Speller<'_> {
    fn expr(&self, expr: &Expr) -> Expr {
        let spelt = |name: Name| Some((name.clone(), self.variable(&name)?));
        expr.substitute(&Vec::from_iter(
            expr.free_variables().into_iter().filter_map(spelt),
        ))
    }

    fn variable(&self, variable: &str) -> Option<Expr> {
        let applied = self.symbols.application(variable)?;
        let role = &applied.symbol.role;
        let (mut in_use, mut bound) = (self.in_use.clone(), Vec::new());
        for alphabet in role.over() {
            let stem: String = alphabet
                .chars()
                .take(1)
                .flat_map(char::to_lowercase)
                .collect();
            let numbered = (1..).map(|number| format!("{stem}{number}"));
            let mut names = [stem.clone()].into_iter().chain(numbered).map(Name::from);
            let name = names.find(|name| !in_use.contains(name))?;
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

fn speller<'a>(region: &'a Region, more: &[NamedLetter]) -> Speller<'a> {
    let letters = region.letters().iter().chain(more);
    Speller {
        symbols: region.symbols(),
        in_use: letters.map(|letter| letter.name.clone()).collect(),
    }
}

/// What is written for each variable of a region that stands for an entry or a sum.
pub fn aliases(region: &Region) -> Vec<(Name, Expr)> {
    let speller = speller(region, &[]);
    let alias = |name: &Name| Some((name.clone(), speller.variable(name)?));
    region.ranges().keys().filter_map(alias).collect()
}

fn listed(letters: impl IntoIterator<Item = Name>) -> Phrase {
    let letter = |name: Name| Math::of(&Expr::named(&name)).into();
    Phrase::listed(letters.into_iter().map(letter), "and")
}

fn names(letters: &[NamedLetter]) -> Vec<Name> {
    letters.iter().map(|letter| letter.name.clone()).collect()
}

pub fn expand(cases: usize) -> Phrase {
    match cases {
        0 => "This is immediate from the definitions.".into(),
        1 => "Write out the definitions. Where a sum is infinite, there is nothing to show.".into(),
        _ => "Write out the definitions, and take the cases that are not immediate.".into(),
    }
}

pub fn termwise(
    region: &Region,
    letters: &[NamedLetter],
    parts: &[Part],
    at: Option<&[Name]>,
) -> Phrase {
    let summand = |Part { over, term }: &Part| {
        let term = speller(region, &[letters, over].concat()).expr(term);
        if over.is_empty() {
            term
        } else {
            binder(Binder::Sum, over, vec![term])
        }
    };
    let Some(summand) = parts.iter().map(summand).reduce(|a, b| a + b) else {
        return "Multiply out the sums, exchange their order, and use that each law sums to 1."
            .into();
    };

    let sum = Math::of(&binder(Binder::Sum, letters, vec![summand]));
    match at {
        None => say!(
            "Take away {}, in which we show that no term is negative.",
            sum
        ),
        Some(at) => say!(
            "Take away {} without its term at {}. We show that no term is negative.",
            sum,
            listed(at.to_vec())
        ),
    }
}

pub fn member(region: &Region, of: &Name, at: &[Name]) -> Phrase {
    let whole = Math::of(&speller(region, &[]).expr(&Expr::var(of)));
    say!(
        "Compare {} with its term at {}.",
        whole,
        listed(at.to_vec())
    )
}

pub fn obtain(region: &Region, of: &Name, letters: &[NamedLetter]) -> Phrase {
    let whole = Math::of(&speller(region, &[]).expr(&Expr::var(of)));
    let template = match region.symbols().role(of) {
        Some(SymbolRole::Extreme { .. }) => "Choose {} at which {} is attained.",
        Some(SymbolRole::Mass { .. }) => "Choose {} at which {} is positive.",
        _ => "Choose {} at which the term of {} is positive.",
    };
    say!(template, listed(names(letters)), whole)
}

/// The values of a `take` or of an `invoke`.
pub fn choices(region: &Region, values: &[Choice]) -> Phrase {
    let spelt = |expr: &Expr| Math::of(&speller(region, &[]).expr(expr));
    let choice = |value: &Choice| match value {
        Choice::Number(expr) => spelt(expr).into(),
        Choice::Letter(letters) => listed(letters.clone()),
        Choice::Table { entry, .. } => say!("the table {}", spelt(entry)),
        Choice::TwoValues {
            positive,
            values: [first, second],
            ..
        } => say!(
            "the table that is {} where {}, and {} elsewhere",
            Math::of(&Expr::rational(first)),
            spelt(positive).then(" > 0"),
            Math::of(&Expr::rational(second))
        ),
    };
    Phrase::listed(values.iter().map(choice), "and")
}
