//! What a definition makes of the values of its argument, as its form shows.

use std::sync::Arc;

use super::term::{
    Argument, Body, Declaration, Definition, Formula, Gather, Item, Sort, Term, TermKind,
};
use crate::language::{Operator, Relation};

/// The argument is an expression in a letter or in two laws. It is taken at finitely many of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gathering {
    OneValue,
    /// With positive weights that sum to 1.
    Mean,
    /// With positive weights. There may be no term.
    Sum,
    /// Of one value or more.
    Maximum,
}

impl Gathering {
    /// This of values that are each the `inner` one.
    fn of(self, inner: Gathering) -> Option<Gathering> {
        match (self, inner) {
            (Gathering::OneValue, only) | (only, Gathering::OneValue) => Some(only),
            (outer @ (Gathering::Mean | Gathering::Sum), Gathering::Mean) => Some(outer),
            (Gathering::Mean | Gathering::Sum, Gathering::Sum) => Some(Gathering::Sum),
            _ => None,
        }
    }
}

impl Definition {
    pub fn gathering(&self) -> Option<Gathering> {
        match &self.body {
            Body::Number(body) => gathering(body),
            Body::Law(..) => None,
        }
    }
}

fn gathering(term: &Term) -> Option<Gathering> {
    match &*term.kind {
        TermKind::AtLetter(..) | TermKind::AtPair(..) => Some(Gathering::OneValue),
        TermKind::Defined(call) => match call.arguments.first()? {
            Argument::OfLetter(body) | Argument::OfPair(_, body) => {
                call.definition.gathering()?.of(gathering(body)?)
            }
            _ => None,
        },

        TermKind::Bind(Gather::Sum, items, body) => match (&*body.kind, mass_drawn_by(items)) {
            (TermKind::Binary(Operator::Mul, weight, inner), Some(mass))
                if Arc::ptr_eq(&weight.kind, &mass.kind) =>
            {
                Gathering::Mean.of(gathering(inner)?)
            }
            _ => Gathering::Sum.of(gathering(body)?),
        },
        TermKind::Bind(Gather::Sup, items, body)
            if mass_drawn_by(items).is_some() || matches!(items[..], [Item::Declare(..)]) =>
        {
            Gathering::Maximum.of(gathering(body)?)
        }

        // A sum over an alphabet, divided by the size of that.
        TermKind::Binary(Operator::Div, sum, size) => match (&*sum.kind, &*size.kind) {
            (TermKind::Bind(Gather::Sum, items, body), TermKind::Size(Sort::Alphabet(size)))
                if let [Item::Declare(_, Declaration::Letter(Sort::Alphabet(over)))] =
                    items[..]
                    && over == *size =>
            {
                Gathering::Mean.of(gathering(body)?)
            }
            _ => None,
        },
        _ => None,
    }
}

/// If the items are `x ~ P` and no more, P(x). Only `E` shares that term with the binder's body.
fn mass_drawn_by(items: &[Item]) -> Option<&Term> {
    let [
        Item::Declare(..),
        Item::Condition(Formula::Compare(mass, Relation::Above, zero)),
    ] = items
    else {
        return None;
    };
    let is_zero = matches!(&*zero.kind, TermKind::Number(value) if value.is_zero());
    (is_zero && matches!(*mass.kind, TermKind::Entry(..))).then_some(mass)
}
