//! Numbers, letters, conditions and names.

use super::{Checked, Elaborator, Meaning, Misuse};
use crate::language::{
    Binder, Expr, Form, GENERATOR_VARIABLE, Kind, Link, Name, Range, Relation, prelude,
};
use crate::logic::term::{
    Declaration, Formula, Generator, Letter, Origin, Sort, Table, Term, TermKind, Variable,
};

/// The name under which a generator binds its `x`.
const RATIO: &str = "#ratio";

impl Elaborator {
    pub fn number(&mut self, expr: &Expr) -> Checked<Term> {
        let meaning = self.meaning(expr)?;
        self.as_number(expr, meaning)
    }

    pub(super) fn as_number(&mut self, expr: &Expr, meaning: Meaning) -> Checked<Term> {
        match meaning {
            Meaning::Number(term) => Ok(term),
            Meaning::Letter(letter, sort) if matches!(self.context.resolved(&sort), Sort::Bit) => {
                let is_one = Formula::Same(letter, Letter::Index(1, Sort::Bit));
                Ok(TermKind::If(is_one, Term::integer(1), Term::integer(0)).into())
            }
            // Inside `EP(…)` and its like, a function stands for its value at the letter.
            Meaning::Table(table, of)
                if !of.is_law()
                    && of.inputs.is_empty()
                    && let Some((letter, Declaration::Letter(sort))) = self.bound("#x") =>
            {
                if !self.context.unify(&sort, &Sort::product(&of.outputs)) {
                    return Err(Misuse::at(
                        expr,
                        format!("`{expr}` is not on the alphabet of P and Q"),
                    ));
                }
                Ok(TermKind::Entry(table, vec![Letter::Variable(letter)]).into())
            }
            other => Err(self.mismatch(expr, &other, "a number")),
        }
    }

    pub(super) fn letter(&mut self, expr: &Expr, wanted: &Sort) -> Checked<Letter> {
        let meaning = self.meaning(expr)?;
        self.as_letter(expr, meaning, wanted)
    }

    pub(super) fn as_letter(
        &mut self,
        expr: &Expr,
        meaning: Meaning,
        wanted: &Sort,
    ) -> Checked<Letter> {
        let is_bit = matches!(self.context.resolved(wanted), Sort::Bit);
        match meaning {
            Meaning::Letter(letter, sort) if self.context.unify(&sort, wanted) => Ok(letter),
            _ if *expr == Expr::integer(0) && (is_bit || self.is_in_prelude()) => {
                self.context.with_first_letter.push(wanted.clone());
                Ok(Letter::Index(0, wanted.clone()))
            }
            _ if *expr == Expr::integer(1) && is_bit => Ok(Letter::Index(1, Sort::Bit)),
            other => {
                let wanted = format!("a letter of {}", self.context.describe(wanted));
                Err(self.mismatch(expr, &other, &wanted))
            }
        }
    }

    pub(super) fn real_variable(&self, name: &str) -> Checked<Term> {
        let ratio = self.bound(RATIO).filter(|_| name == GENERATOR_VARIABLE);
        let is_real =
            |declaration: &Declaration, _: &Origin| matches!(declaration, Declaration::Real(_));
        match ratio.or_else(|| self.declared(name, is_real)) {
            Some((variable, _)) => Ok(TermKind::Variable(variable).into()),
            None => Err(format!("`{name}` has no value").into()),
        }
    }

    /// The variable that a `Form::Named` stands for, unless it is an entry of the prelude.
    pub(super) fn variable(&mut self, name: &Name) -> Option<(Variable, Declaration)> {
        let explicit = |_: &Declaration, origin: &Origin| *origin == Origin::Explicit;
        let found = self.bound(name).or_else(|| self.declared(name, explicit));
        found.or_else(|| self.of_section(name))
    }

    pub(super) fn named(&mut self, name: &Name, expr: &Expr) -> Checked<Meaning> {
        match self.variable(name) {
            Some((parameter, Declaration::OfPair)) => {
                let laws = ["P", "Q"].map(|law| self.bound(&format!("#{law}")));
                let [Some((p, Declaration::Table(of))), Some((q, _))] = laws else {
                    return Err(format!("`{name}` needs two laws").into());
                };
                let laws = [p, q].map(Table::Variable);
                Ok(TermKind::AtPair(parameter, Sort::product(&of.outputs), laws).into())
            }
            Some((variable, declaration)) => {
                if matches!(declaration, Declaration::Table(_)) {
                    self.ensure_tables_may_be_named()?;
                }
                let meaning = Meaning::of(variable, declaration);
                meaning.ok_or_else(|| format!("`{name}` is not a number").into())
            }
            None if **name == *"inf" => Ok(TermKind::Infinity.into()),
            None if let Some(entry) = prelude::entry(name) => self.call(entry, &[], expr),
            None => Err(format!("`{name}` is not declared").into()),
        }
    }

    /// Reads `if(c,a,b)`, `size(X)` or `perspective(f,p,q)`.
    pub(super) fn primitive(&mut self, word: &str, arguments: &[Expr]) -> Checked<Meaning> {
        let kind = match (word, arguments) {
            ("if", [condition, first, second]) => TermKind::If(
                self.formula(condition)?,
                self.number(first)?,
                self.number(second)?,
            ),
            ("size", [alphabet]) if let Some(name) = alphabet.as_named() => {
                self.looks_at_letters = true;
                let known = self.context.find_alphabet(name, &Origin::Explicit);
                match known {
                    _ if self.is_in_prelude() || **name == *"Bit" => {
                        TermKind::Size(self.sort(name))
                    }
                    Some(sort) => TermKind::Size(sort),
                    None => {
                        let message = format!("`{name}` is no alphabet: no declaration names it");
                        return Err(Misuse::at(alphabet, message));
                    }
                }
            }
            ("perspective", [generator, p, q])
                if let Some(name) = generator.as_named()
                    && let Some((generator, Declaration::Generator)) = self.variable(name) =>
            {
                let (p, q) = (self.number(p)?, self.number(q)?);
                TermKind::Perspective { generator, p, q }
            }
            ("perspective", _) => return Err("`perspective` is for the prelude; use `DF`".into()),
            _ => {
                let head = prelude::entry(word).map_or(word, |entry| entry.head);
                return Err(format!("`{word}` is called as in `{head}`").into());
            }
        };
        Ok(kind.into())
    }

    /// The values of an expression's real variables.
    pub(super) fn parameters(&self, expr: &Expr) -> Checked<Vec<(Name, Term)>> {
        let mut parameters = Vec::new();
        for name in expr.free_variables() {
            parameters.push((name.clone(), self.real_variable(&name)?));
        }
        Ok(parameters)
    }

    pub fn generator(&mut self, formula: &Expr) -> Checked<Generator> {
        let ratio = Declaration::Real(Range::positive());
        Ok(Generator {
            formula: formula.clone(),
            parameters: self.parameters(&formula.at(Expr::integer(1)))?,
            body: self.under(RATIO, ratio, |inside| inside.number(formula))?,
        })
    }

    pub(super) fn formula(&mut self, expr: &Expr) -> Checked<Formula> {
        let formula = match expr.kind() {
            Kind::Form(Form::Chain(links), sides) => self.chain(links, sides),
            Kind::Form(Form::Bind(binder @ (Binder::ForAll | Binder::Exists)), children) => {
                self.quantifier(*binder, children)
            }
            Kind::Form(Form::Named(name), _)
                if let Some((parameter, Declaration::Condition)) = self.variable(name) =>
            {
                Ok(Formula::Variable(parameter))
            }
            _ => Err(format!("`{expr}` is no condition; compare it, as in `{expr} > 0`").into()),
        };

        formula.map_err(|mut misuse| {
            misuse.places.push(expr.clone());
            misuse
        })
    }

    fn chain(&mut self, links: &[Link], sides: &[Expr]) -> Checked<Formula> {
        let mut formulas = Vec::new();
        for (link, sides) in links.iter().zip(sides.windows(2)) {
            formulas.push(match link {
                Link::Is(relation) => self.compare(&sides[0], *relation, &sides[1])?,
                Link::Differs => {
                    Formula::Not(self.compare(&sides[0], Relation::Equal, &sides[1])?.into())
                }
            });
        }

        Ok(match formulas.len() {
            1 => formulas.remove(0),
            _ => Formula::And(formulas),
        })
    }

    pub(super) fn compare(
        &mut self,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> Checked<Formula> {
        let (first, second) = (self.meaning(left)?, self.meaning(right)?);
        match (first, second) {
            (Meaning::Letter(letter, sort), other)
                if relation == Relation::Equal
                    && (matches!(other, Meaning::Letter(..))
                        || matches!(right.kind(), Kind::Number(_))) =>
            {
                Ok(Formula::Same(letter, self.as_letter(right, other, &sort)?))
            }
            (first, second) => Ok(Formula::Compare(
                self.as_number(left, first)?,
                relation,
                self.as_number(right, second)?,
            )),
        }
    }
}
