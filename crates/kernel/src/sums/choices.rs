//! The values that a step chooses for the variables of a binder.

use serde::{Deserialize, Serialize};

use super::formulas::Source;
use super::meaning::require_within;
use super::tables::alphabets_of;
use super::totals::AS_WRITTEN;
use super::workspace::{Missing, Workspace};
use crate::exact::Rat;
use crate::language::{Expr, Name};
use crate::logic::{Declaration, Formula, Item};
use crate::real::environment::{Environment, TableValue, Value};
use crate::real::extended::Extended::Finite;
use crate::real::region::Region;
use crate::real::symbols::NamedLetter;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// The value of a variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Choice {
    Number(Expr),
    /// One of the goal's letters for each factor of the alphabet.
    Letter(Vec<Name>),
    /// The entry at some new letters, as a total term.
    Table {
        letters: Vec<Name>,
        entry: Expr,
    },
    /// A table that has the first value where a term is positive, and the second elsewhere.
    TwoValues {
        letters: Vec<Name>,
        positive: Expr,
        values: [Rat; 2],
    },
}

impl Workspace {
    /// The value of a number that a step has written. It is an `Error` where that is undefined.
    fn written(&self, region: &mut Region, expr: &Expr) -> Result<Term, Missing> {
        let term = self.read_total(region, expr)?;
        self.strict(region, &term, AS_WRITTEN)?
            .ok_or(Missing::Error)
    }

    /// The chosen value. It is an `Error` where that is outside the declared set.
    pub fn chosen(
        &mut self,
        region: &mut Region,
        declaration: &Declaration,
        choice: &Choice,
        environment: &Environment,
    ) -> Result<Value, Missing> {
        match (declaration, choice) {
            (Declaration::Real(range), Choice::Number(expr)) => {
                let value = Finite(self.written(region, expr)?);
                require_within(region, &value, range)?;
                Ok(Value::Number(value))
            }
            (Declaration::Whole, Choice::Number(expr)) => {
                let value = self.written(region, expr)?;
                match value.as_rat() {
                    Some(number) if number.is_integer() && number.is_positive() => {
                        Ok(Value::Number(Finite(value)))
                    }
                    _ => Err(Missing::Error),
                }
            }
            (Declaration::Letter(sort), Choice::Letter(names)) => {
                let alphabet =
                    |name: &Name| region.letter(name).map(|known| known.alphabet.clone());
                let found: Option<Vec<Name>> = names.iter().map(alphabet).collect();
                let wanted = environment.factors(std::slice::from_ref(sort))?;
                ensure(found == Some(wanted), Rejection::ChoiceMismatch)?;
                Ok(Value::Letter(names.clone()))
            }
            (
                Declaration::Table(of),
                Choice::Table {
                    letters: names,
                    entry: term,
                }
                | Choice::TwoValues {
                    letters: names,
                    positive: term,
                    ..
                },
            ) => {
                let (alphabets, inputs) = alphabets_of(of, environment)?;
                ensure(alphabets.len() == names.len(), Rejection::ChoiceMismatch)?;
                let mut letters = Vec::new();
                for (name, alphabet) in names.iter().cloned().zip(alphabets) {
                    letters.push(NamedLetter { name, alphabet });
                }
                let mut inner = region.clone();
                self.add_letters(&mut inner, &letters)?;

                let mut entry = self.read_total(&inner, term)?;
                if let Choice::TwoValues {
                    values: [first, second],
                    ..
                } = choice
                {
                    let is_positive = self.indicator(&entry, Signs::POSITIVE)?;
                    entry = is_positive.scaled(&(first - second)) + Term::from(second.clone());
                }
                let table = TableValue::Total(letters.clone(), entry);
                self.require_of_kind(region, &table, (&inner, &letters), (&of.kind, inputs))?;
                Ok(Value::Table(table.into()))
            }
            _ => Err(Rejection::ChoiceMismatch.into()),
        }
    }

    /// Regions that cover this one, in which the formula is learnt at the point that `choose`
    /// gives. Nothing is learnt where it gives none.
    pub fn learn_at(
        &mut self,
        region: Region,
        formula: &Formula,
        choose: &dyn Fn(&mut Workspace, &mut Region) -> Result<Environment, Missing>,
    ) -> Result<Vec<Region>, Rejection> {
        let mut informed = Vec::new();
        for (case, point) in self.cases(region, choose)? {
            match point {
                Ok(point) => {
                    informed.extend(self.learn(case, formula, &point, Source::Instance)?)
                }
                Err(_) => informed.push(case),
            }
        }
        Ok(informed)
    }

    /// The environment under a binder, at the chosen point of its range.
    pub fn point(
        &mut self,
        region: &mut Region,
        items: &[Item],
        choices: &[Choice],
        environment: &Environment,
    ) -> Result<Environment, Missing> {
        let declared = items
            .iter()
            .filter(|item| matches!(item, Item::Declare(..)));
        ensure(declared.count() == choices.len(), Rejection::ChoiceMismatch)?;

        let (mut inner, mut choices) = (environment.clone(), choices.iter());
        for item in items {
            match item {
                Item::Declare(_, declaration) => {
                    let choice = choices.next().expect("they have been counted");
                    let value = self.chosen(region, declaration, choice, &inner)?;
                    inner.bound.push(value);
                }
                Item::Condition(condition) if self.holds(region, condition, &inner)? => {}
                Item::Condition(_) => return Err(Missing::Error),
            }
        }
        Ok(inner)
    }
}
