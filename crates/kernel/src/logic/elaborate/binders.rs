//! Binders: sums, extremes, means, laws and quantifiers.

use super::{Checked, Elaborator, Meaning, Misuse};
use crate::language::{Binder, Expr, Form, Kind, Name, Operator, Range, Relation, Set};
use crate::logic::term::{
    Declaration, Formula, Gather, Item, Letter, Sort, Table, TableKind, TableType, Term, TermKind,
    Variable,
};

fn binary(operator: Operator, left: Term, right: Term) -> Term {
    TermKind::Binary(operator, left, right).into()
}

/// Whether a law's masses are written as e/sum(e), over the law's own letters.
fn is_divided_by_its_sum(items: &[Expr], mass: &Expr) -> bool {
    let Kind::Binary(Operator::Div, weight, total) = mass.kind() else {
        return false;
    };
    let sum = Expr::form(
        Form::Bind(Binder::Sum),
        [items, std::slice::from_ref(weight)].concat(),
    );
    sum.is_same_up_to_bound_names(total)
}

impl Elaborator {
    pub(super) fn binder(
        &mut self,
        binder: Binder,
        children: &[Expr],
        expr: &Expr,
    ) -> Checked<Meaning> {
        self.looks_at_letters = true;
        let (body, items) = children.split_last().expect("a binder has a body");
        check_items(binder, items)?;
        check_letters_are_used(children)?;

        let gather = match binder {
            Binder::Max | Binder::Sup => Gather::Sup,
            Binder::Min | Binder::Inf => Gather::Inf,
            Binder::Sum => Gather::Sum,
            Binder::Law => return self.law_of_masses(items, body, expr),
            Binder::Function => return self.function_of_values(items, body, expr),
            Binder::Variance => return self.variance(items, body).map(Meaning::Number),
            Binder::Probability => {
                let indicator = |inside: &mut Self| {
                    let condition = inside.formula(body)?;
                    Ok(TermKind::If(condition, Term::integer(1), Term::integer(0)).into())
                };
                return self.mean(items, &indicator).map(Meaning::Number);
            }
            _ => {
                return self
                    .mean(items, &|inside| inside.number(body))
                    .map(Meaning::Number);
            }
        };

        let (items, body) = self.within(items, |inside| inside.number(body))?;
        Ok(TermKind::Bind(gather, items, body).into())
    }

    pub(super) fn quantifier(&mut self, binder: Binder, children: &[Expr]) -> Checked<Formula> {
        self.looks_at_letters = true;
        let (body, items) = children.split_last().expect("a binder has a body");
        check_letters_are_used(children)?;

        let (items, body) = self.within(items, |inside| inside.formula(body))?;
        Ok(match binder {
            Binder::ForAll => Formula::All(items, body.into()),
            _ => Formula::Some(items, body.into()),
        })
    }

    /// Reads the items, and runs `job` with their names bound.
    fn within<T>(
        &mut self,
        items: &[Expr],
        job: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(Vec<Item>, T)> {
        let depth = self.scope.len();
        let mut read = Vec::new();
        for item in items {
            self.item(item, &mut read)?;
        }

        let result = job(self)?;
        self.scope.truncate(depth);
        Ok((read, result))
    }

    /// Adds what one item stands for to those that are `read`. For `x ~ P`, it returns P(x).
    fn item(&mut self, item: &Expr, read: &mut Vec<Item>) -> Checked<Option<Term>> {
        match item.kind() {
            Kind::Form(Form::Member(_, Some(Set::RealFunctions(..))), _) => {
                let message = "a function of a real number is declared in the domain alone";
                Err(Misuse::at(item, message.into()))
            }
            Kind::Form(Form::Member(name, set), _) => {
                for alphabet in set.iter().flat_map(Set::alphabets) {
                    self.ensure_may_be_alphabet(&alphabet, item)?;
                }
                let declaration = match set {
                    Some(set) => self.declaration(set),
                    None => Declaration::Letter(self.sort_to_infer(name)),
                };
                self.scope.push((name.clone(), declaration.clone()));
                read.push(Item::Declare(name.clone(), declaration));
                Ok(None)
            }
            Kind::Form(Form::Drawn(names), law) => self.drawn(names, &law[0], read).map(Some),
            _ => {
                read.push(Item::Condition(self.formula(item)?));
                Ok(None)
            }
        }
    }

    fn sort_to_infer(&mut self, letter: &Name) -> Sort {
        let sort = self.context.unknown_sort();
        if !self.is_in_prelude() {
            self.context.inferred.push((letter.clone(), sort.clone()));
        }
        sort
    }

    /// `x in A`, for an event A, must not introduce an alphabet of that name.
    fn ensure_may_be_alphabet(&mut self, name: &Name, item: &Expr) -> Checked<()> {
        if self.is_in_prelude() {
            return Ok(());
        }
        let hint = match self.variable(name) {
            None => return Ok(()),
            Some((_, Declaration::Table(of))) if of.kind == TableKind::Event => {
                format!("; for the letters of an event, add the condition `{name}(x) == 1`")
            }
            Some(_) => String::new(),
        };
        let message = format!("`{name}` is declared, and cannot name an alphabet{hint}");
        Err(Misuse::at(item, message))
    }

    /// Binds the letters of `(x,y) ~ J` where their mass is positive, and returns that mass.
    fn drawn(&mut self, names: &[Name], law: &Expr, read: &mut Vec<Item>) -> Checked<Term> {
        // The law stands under the new letters, and cannot see their names.
        let depth = self.scope.len();
        let sorts = Vec::from_iter(names.iter().map(|name| self.sort_to_infer(name)));
        for sort in &sorts {
            self.scope
                .push(("".into(), Declaration::Letter(sort.clone())));
        }
        let (table, on) = self.law(law)?;

        let on = Sort::product(&on);
        if !self.context.unify(&Sort::product(&sorts), &on) {
            let (on, count) = (self.context.describe(&on), names.len());
            return Err(Misuse::at(
                law,
                format!("`{law}` is on {on}, and not on {count} alphabets"),
            ));
        }
        for ((bound, declaration), name) in self.scope[depth..].iter_mut().zip(names) {
            *bound = name.clone();
            read.push(Item::Declare(name.clone(), declaration.clone()));
        }

        let letters = (0..names.len())
            .rev()
            .map(|index| Letter::Variable(Variable::Bound(index)));
        let mass = Term::from(TermKind::Entry(table, letters.collect()));
        let is_positive = Formula::Compare(mass.clone(), Relation::Above, Term::integer(0));
        read.push(Item::Condition(is_positive));
        Ok(mass)
    }

    /// E(x ~ P, …: e) is sum(x, P(x) > 0: P(x)*E(…: e)).
    fn mean(&mut self, items: &[Expr], body: &dyn Fn(&mut Self) -> Checked<Term>) -> Checked<Term> {
        let Some((first, mut rest)) = items.split_first() else {
            return body(self);
        };

        let depth = self.scope.len();
        let mut read = Vec::new();
        let mass = self.item(first, &mut read)?;
        while let Some((condition, others)) = rest.split_first()
            && condition.is_condition()
        {
            self.item(condition, &mut read)?;
            rest = others;
        }

        let mut inner = self.mean(rest, body)?;
        if let Some(mass) = mass {
            inner = binary(Operator::Mul, mass, inner);
        }
        self.scope.truncate(depth);
        Ok(TermKind::Bind(Gather::Sum, read, inner).into())
    }

    fn variance(&mut self, items: &[Expr], body: &Expr) -> Checked<Term> {
        let depth = self.scope.len();
        self.mean(items, &|inside| {
            let value = inside.number(body)?;

            // The mean stands under the same letters, and cannot see them.
            for (name, _) in &mut inside.scope[depth..] {
                *name = "".into();
            }
            let mean = inside.mean(items, &|inner| inner.number(body))?;
            let deviation = binary(Operator::Sub, value, mean);
            Ok(binary(Operator::Pow, deviation, Term::integer(2)))
        })
    }

    /// The sorts of the letters of `law(…)` or `function(…)`, and the entry at them.
    fn entry_at_letters(&mut self, items: &[Expr], body: &Expr) -> Checked<(Vec<Sort>, Term)> {
        let (read, entry) = self.within(items, |inside| inside.number(body))?;
        let mut sorts = Vec::new();
        for item in read {
            if let Item::Declare(_, Declaration::Letter(sort)) = item {
                sorts.push(sort);
            }
        }
        Ok((sorts, entry))
    }

    fn function_of_values(&mut self, items: &[Expr], body: &Expr, expr: &Expr) -> Checked<Meaning> {
        let (sorts, value) = self.entry_at_letters(items, body)?;
        let of = TableType {
            kind: TableKind::Function(Range::default()),
            ..TableType::law(sorts.clone())
        };
        let source = self.source(expr);
        Ok(Meaning::Table(
            Table::Function {
                sorts,
                value,
                source,
            },
            of,
        ))
    }

    fn law_of_masses(&mut self, items: &[Expr], body: &Expr, expr: &Expr) -> Checked<Meaning> {
        self.context.has_written_laws = true;
        let (sorts, mass) = self.entry_at_letters(items, body)?;
        let law = Table::Law {
            sorts: sorts.clone(),
            mass,
            is_normalised: self.is_in_prelude() || is_divided_by_its_sum(items, body),
            source: self.source(expr),
        };
        Ok(Meaning::law(law, sorts))
    }
}

/// A letter without a set takes its alphabet from its uses, so it must have one.
fn check_letters_are_used(children: &[Expr]) -> Checked<()> {
    for (place, item) in children.iter().enumerate() {
        let Kind::Form(Form::Member(name, None), _) = item.kind() else {
            continue;
        };
        let mut later = children[place + 1..].iter().flat_map(Expr::descendants);
        if !later.any(|part| part.as_named() == Some(name)) {
            let message = format!("nothing shows the alphabet of `{name}`; write `{name} in X`");
            return Err(Misuse::at(item, message));
        }
    }
    Ok(())
}

/// Checks that each item is of a kind that the binder takes.
fn check_items(binder: Binder, items: &[Expr]) -> Checked<()> {
    use Binder::{Function, Inf, Law, Max, Mean, Min, Probability, Sum, Sup, Variance};
    let name = binder.name();

    for item in items {
        let (is_letter, is_drawn, is_event) = match item.kind() {
            Kind::Form(Form::Member(_, set), _) => (
                matches!(set, None | Some(Set::Letters(_))),
                false,
                matches!(set, Some(Set::Events(_))),
            ),
            Kind::Form(Form::Drawn(_), _) => (false, true, false),
            _ => (false, false, false),
        };
        let is_member = matches!(item.kind(), Kind::Form(Form::Member(..), _));

        let rule = match binder {
            Sup | Inf => continue,
            Max | Min if is_member && !is_letter && !is_event => {
                "is over letters or events; an extreme that need not be attained is `sup` or `inf`"
            }
            Sum if is_drawn => "has no weights; a mean is `E(x ~ P: …)`",
            Sum if is_member && !is_letter && !is_event => "is over letters or events",
            Mean | Probability if is_member => "takes its letters from laws, as in `x ~ P`",
            Variance if !is_drawn => "takes its letters from laws, as in `x ~ P`, and no condition",
            Law if !is_letter => "has a mass for every letter, as in `law(x in X: …)`",
            Function if !is_letter => "has a value at every letter, as in `function(x in X: …)`",
            _ => continue,
        };
        return Err(Misuse::at(item, format!("`{name}` {rule}")));
    }

    if items.iter().all(Expr::is_condition) {
        return Err(format!("`{name}` binds no name here").into());
    }
    Ok(())
}
