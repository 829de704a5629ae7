//! What the variables of a statement or of a definition stand for, in terms of a goal's symbols.

use std::rc::Rc;
use std::sync::Arc;

use super::extended::Extended;
use super::symbols::{BIT, NamedLetter};
use crate::language::Name;
use crate::logic::{self, Context, Formula, Item, Sort, TermKind, Variable};
use crate::rejection::Rejection;
use crate::terms::Term;

#[derive(Clone, Debug)]
pub struct Environment {
    pub context: Arc<Context>,
    /// The factors of each alphabet of the context. None of them is a product.
    pub alphabets: Rc<Vec<Vec<Name>>>,
    /// The alphabets whose first letter the goal has. Of any other, a binder could take its name.
    pub with_first_letter: Rc<[Name]>,
    pub declared: Rc<Vec<Value>>,
    /// The innermost is the last.
    pub bound: Vec<Value>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(Extended),
    /// One letter for each factor of its alphabet.
    Letter(Vec<Name>),
    Table(Rc<TableValue>),
    /// A term that is worked out where it is used: a generator, an expression in a letter, or the
    /// other side of a comparison.
    Delayed(Rc<(logic::Term, Environment)>),
    /// An expression in two laws, which are on this alphabet of its context.
    OfPair(usize, Rc<(logic::Term, Environment)>),
    Condition(Rc<(Formula, Environment)>),
}

/// How to find the entry of a table, given a letter for each factor of its inputs and outputs.
#[derive(Debug)]
pub enum TableValue {
    Symbol(Name),
    /// A total term in these letters.
    Total(Vec<NamedLetter>, Term),
    /// A channel with its first inputs fixed.
    Rows(Rc<TableValue>, Vec<Name>),
    /// A term that binds letters on alphabets with these factors.
    Masses(Vec<Vec<Name>>, logic::Term, Environment),
    Mixture(Vec<(Term, Rc<TableValue>)>),
    Product(Vec<Rc<TableValue>>),
    /// One table for each value of the bit that is the letter in this place.
    ByBit(usize, [Rc<TableValue>; 2]),
}

/// The knowledge that a formula holds at each point of a range, if it has a value there.
#[derive(Debug)]
pub struct Universal {
    pub items: Vec<Item>,
    pub body: Formula,
    pub environment: Environment,
    pub text: String,
}

/// Only the search compares goals, so the text is enough.
impl PartialEq for Universal {
    fn eq(&self, other: &Universal) -> bool {
        self.text == other.text
    }
}

/// The number of copies in a power of a law, which must be a variable or a number.
pub fn count_of_copies(count: &logic::Term, environment: &Environment) -> Result<Term, Rejection> {
    let value = match &*count.kind {
        TermKind::Number(value) => Some(value.clone().into()),
        TermKind::Variable(variable @ Variable::Declared(_)) => {
            match environment.value(*variable) {
                Value::Number(Extended::Finite(term)) => Some(term.clone()),
                _ => None,
            }
        }
        _ => None,
    };
    let is_simple =
        |term: &Term| term.as_variable().is_some() || term.as_rat().is_some_and(|n| n.is_integer());
    value
        .filter(is_simple)
        .ok_or_else(|| Rejection::NoRuleFor("this number of copies".into()))
}

/// The name of the alphabet of words. No other has it: each part stands after its length.
pub fn words(factors: &[Name], count: &Term) -> Name {
    let mut name = "W".to_owned();
    for part in factors
        .iter()
        .map(ToString::to_string)
        .chain([count.to_string()])
    {
        // No name is empty, so that stands for {0,1}.
        let part = if part == BIT { "" } else { &part };
        name += &format!("_{}_{part}", part.len());
    }
    name.into()
}

/// The name of the first letter of an alphabet. A proof knows nothing more of it than of any other.
pub fn first_letter(alphabet: &str) -> Name {
    alphabet.to_lowercase().into()
}

impl Environment {
    pub fn value(&self, variable: Variable) -> &Value {
        match variable {
            Variable::Declared(index) => &self.declared[index],
            Variable::Bound(index) => &self.bound[self.bound.len() - 1 - index],
        }
    }

    pub fn with(&self, value: Value) -> Environment {
        let mut inner = self.clone();
        inner.bound.push(value);
        inner
    }

    /// A declared variable is not counted from a binder, so it can stand under any.
    pub fn declare(&mut self, value: Value) -> Variable {
        Rc::make_mut(&mut self.declared).push(value);
        Variable::Declared(self.declared.len() - 1)
    }

    /// The factors of a product of sorts.
    pub fn factors(&self, sorts: &[Sort]) -> Result<Vec<Name>, Rejection> {
        let mut factors = Vec::new();
        for sort in self.context.factors(sorts) {
            match sort {
                Sort::Alphabet(index) => factors.extend_from_slice(&self.alphabets[index]),
                Sort::Bit => factors.push(BIT.into()),
                Sort::Product(inner) => factors.extend(self.factors(&inner)?),
                Sort::Power(base, count) => {
                    factors.push(words(
                        &self.factors(&[*base])?,
                        &count_of_copies(&count, self)?,
                    ));
                }
            }
        }
        Ok(factors)
    }
}
