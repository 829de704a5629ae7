//! The terms that a step writes, and the values that it chooses for the variables of a binder.

use serde::{Deserialize, Serialize};

use super::formulas::Source;
use super::meaning::require_within;
use super::operations::{finite, lowered};
use super::tables::alphabets_of;
use super::workspace::{Missing, Workspace, has_sign};
use crate::exact::Rat;
use crate::language::{Expr, Kind, Name, Operator};
use crate::logic::{Declaration, Formula, Item};
use crate::real::environment::{Environment, TableValue, Value};
use crate::real::extended::Extended::Finite;
use crate::real::lower::ensure_well_formed;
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
    /// The entry at some new letters, as a total term. It is 0 where `positive` is not.
    Table {
        letters: Vec<Name>,
        entry: Expr,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        positive: Option<Expr>,
    },
}

/// The summands of an expression, each with its sign.
fn summands(expr: &Expr, sign: Rat, found: &mut Vec<(Expr, Rat)>) {
    match expr.kind() {
        Kind::Binary(operator @ (Operator::Add | Operator::Sub), left, right) => {
            summands(left, sign.clone(), found);
            summands(
                right,
                if *operator == Operator::Sub {
                    -sign
                } else {
                    sign
                },
                found,
            );
        }
        Kind::Neg(inner) => summands(inner, -sign, found),
        _ => found.push((expr.clone(), sign)),
    }
}

impl Workspace {
    /// A variable that a step names must be a symbol at the goal's letters, or a plain one.
    pub fn ensure_in_scope(&self, region: &Region, variable: &Name) -> Result<(), Rejection> {
        let Some(applied) = self.symbols.application(variable) else {
            return region.range(variable).map(drop);
        };
        let alphabet = |name: &Name| region.letter(name).map(|letter| letter.alphabet.clone());
        let alphabets: Option<Vec<Name>> = applied.letters.iter().map(alphabet).collect();
        ensure(
            alphabets.as_ref() == Some(&applied.symbol.alphabets),
            Rejection::NotAtItsLetters(variable.clone()),
        )
    }

    /// The value of an expression that a step has written.
    fn written(&self, region: &mut Region, expr: &Expr) -> Result<Term, Missing> {
        ensure_well_formed(expr)?;
        ensure(expr.setting().is_real(), Rejection::NotATerm(expr.clone()))?;

        let mut values = Vec::new();
        for name in expr.free_variables() {
            self.ensure_in_scope(region, &name)?;
            values.push((name.clone(), self.variable(region, &name)?.written()));
        }
        finite(lowered(region, &expr.substitute(&values))?)
    }

    /// As `written`, where a summand that is undefined counts as 0.
    pub fn written_total(&self, region: &mut Region, expr: &Expr) -> Result<Term, Missing> {
        let mut parts = Vec::new();
        summands(expr, Rat::ONE, &mut parts);

        let mut total = Term::zero();
        for (part, sign) in parts {
            match self.written(region, &part) {
                Ok(value) => total = total + value.scaled(&sign),
                Err(Missing::Error) => {}
                Err(other) => return Err(other),
            }
        }
        Ok(total)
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
                    entry,
                    positive,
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

                let entries = self.tabulate(&inner, &letters, &|workspace, region| {
                    if let Some(positive) = positive {
                        let positive = workspace.written_total(region, positive)?;
                        if !has_sign(region, &positive, Signs::POSITIVE)? {
                            return Ok(Some(Finite(Term::zero())));
                        }
                    }
                    Ok(Some(Finite(workspace.written_total(region, entry)?)))
                })?;
                let table = TableValue::Total(names.clone(), entries.total);
                self.require_of_kind(region, &table, (&inner, &letters), (&of.kind, inputs))?;
                Ok(Value::Table(table.into()))
            }
            _ => Err(Rejection::ChoiceMismatch.into()),
        }
    }

    /// Regions that cover this one, in which the formula is learnt at the point that `choose` gives.
    /// Nothing is learnt where it gives none.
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
