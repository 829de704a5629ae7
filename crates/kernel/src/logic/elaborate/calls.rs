//! Calls of the prelude's definitions, with the arguments that are written and those that are not.

use super::{Checked, Elaborator, Meaning, Misuse};
use crate::language::prelude::{self, Entry};
use crate::language::{Expr, Form, Kind, Mark, PRIMITIVES};
use crate::logic::term::{
    Argument, Body, Call, Declaration, Declared, Definition, Letter, Origin, Sort, Table,
    TableKind, TableType, TermKind,
};

impl Elaborator {
    /// Reads `head(arguments)`.
    pub(super) fn applied(
        &mut self,
        marks: &[Mark],
        children: &[Expr],
        expr: &Expr,
    ) -> Checked<Meaning> {
        let (head, arguments) = children.split_first().expect("a call has a head");

        if let Some(name) = head.as_named() {
            match (self.variable(name), arguments) {
                (Some((parameter, Declaration::OfLetter(_, sort))), [letter]) => {
                    return Ok(TermKind::AtLetter(parameter, self.letter(letter, &sort)?).into());
                }
                (Some((parameter, Declaration::OfPair)), [first, second]) => {
                    let (laws, sort) = self.two_laws(first, second)?;
                    return Ok(TermKind::AtPair(parameter, sort, laws).into());
                }
                (Some((_, Declaration::RealFunction)), [point]) => {
                    self.number(point)?;
                    return Ok(TermKind::OfRealFunction(name.clone()).into());
                }
                (Some((_, Declaration::RealFunction)), _) => {
                    return Err(format!("`{name}` takes one number").into());
                }
                (None, _) if PRIMITIVES.contains(&&**name) => {
                    return self.primitive(name, arguments);
                }
                _ => {}
            }
        }

        if let Some((entry, written)) = self.as_entry(expr) {
            return self.call(entry, &written, expr);
        }
        if matches!(head.kind(), Kind::Neg(_) | Kind::Binary(..)) {
            let at_letters = self.distributed(head, marks, arguments)?;
            if at_letters != *head {
                return self.meaning(&at_letters);
            }
        }
        match self.meaning(head)? {
            Meaning::Number(_) => Err(format!(
                "`{head}` is a number, and takes no argument; for a product, write `*`"
            )
            .into()),
            meaning => {
                let table = self.as_table(head, meaning, "a table")?;
                self.table_at(table, marks, arguments, expr)
            }
        }
    }

    /// Arithmetic on functions is pointwise: `(t*g)(x)` is `t*g(x)`.
    fn distributed(&mut self, head: &Expr, marks: &[Mark], letters: &[Expr]) -> Checked<Expr> {
        if matches!(head.kind(), Kind::Neg(_) | Kind::Binary(..)) {
            return head.try_map_children(|operand| self.distributed(operand, marks, letters));
        }
        Ok(match self.meaning(head)? {
            Meaning::Table(_, of) if matches!(of.kind, TableKind::Function(_)) => {
                let children = [std::slice::from_ref(head), letters].concat();
                Expr::form(Form::Apply(marks.to_vec()), children)
            }
            _ => head.clone(),
        })
    }

    /// The entry that an expression calls, and the arguments in all its brackets.
    fn as_entry(&mut self, expr: &Expr) -> Option<(&'static Entry, Vec<Expr>)> {
        let (mut head, mut arguments, mut groups) = (expr, Vec::new(), 0);
        while let Kind::Form(Form::Apply(_), children) = head.kind() {
            arguments.splice(..0, children[1..].iter().cloned());
            (head, groups) = (&children[0], groups + 1);
        }

        let name = head
            .as_named()
            .filter(|name| self.variable(name).is_none())?;
        let entry = prelude::entry(name).filter(|entry| groups <= entry.groups())?;
        Some((entry, arguments))
    }

    fn two_laws(&mut self, first: &Expr, second: &Expr) -> Checked<([Table; 2], Sort)> {
        let ((p, on), (q, other)) = (self.law(first)?, self.law(second)?);
        let on = Sort::product(&on);
        self.ensure_on(second, &other, &on)?;
        Ok(([p, q], on))
    }

    fn ensure_on(&mut self, table: &Expr, found: &[Sort], wanted: &Sort) -> Checked<()> {
        let found = Sort::product(found);
        if self.context.unify(&found, wanted) {
            return Ok(());
        }
        let [found, wanted] = [&found, wanted].map(|sort| self.context.describe(sort));
        Err(Misuse::at(
            table,
            format!("`{table}` is on {found}, and {wanted} is needed here"),
        ))
    }

    /// A definition, with the arguments that are `written`. The others are implicit.
    pub(super) fn call(
        &mut self,
        entry: &'static Entry,
        written: &[Expr],
        expr: &Expr,
    ) -> Checked<Meaning> {
        let count = entry.parameters().len();

        // A first parameter may have a default, and two last laws may be left out.
        let mut written = written.to_vec();
        let is_complete =
            |given: usize| given == count || (entry.compares_laws() && given + 2 == count);
        if !is_complete(written.len())
            && let Some(default) = entry.default_argument()
        {
            written.insert(0, default?);
        }
        if !is_complete(written.len()) || entry.body.is_none() {
            return Err(format!("`{}` is called as in `{}`", entry.name, entry.head).into());
        }

        let definition = Definition::of(entry)?;

        let sorts = self.instantiate(definition)?;
        let (explicit, implicit) = definition.context.declarations.split_at(written.len());

        // The implicit arguments go first, since they fix the alphabets that the others are on.
        let mut last = Vec::new();
        for declared in implicit {
            last.push(self.implicit(definition, declared, &sorts)?);
        }
        let mut arguments = Vec::new();
        for (declared, argument) in explicit.iter().zip(&written) {
            arguments.push(self.argument(argument, declared.declaration.instance(&sorts))?);
        }

        arguments.extend(last);
        Ok(self.called(
            Call {
                definition,
                sorts,
                arguments,
            },
            expr,
        ))
    }

    /// A definition whose parameters are these two tables, which are known to fit.
    pub(super) fn call_on_tables(
        &mut self,
        name: &str,
        given: [(Argument, TableType); 2],
        expr: &Expr,
    ) -> Checked<Meaning> {
        let definition = Definition::named(name)?;
        let sorts = self.instantiate(definition)?;

        let mut arguments = Vec::new();
        for (declared, (argument, found)) in definition.context.declarations.iter().zip(given) {
            if let Declaration::Table(wanted) = declared.declaration.instance(&sorts) {
                self.ensure_of_type(expr, &found, &wanted)?;
            }
            arguments.push(argument);
        }
        Ok(self.called(
            Call {
                definition,
                sorts,
                arguments,
            },
            expr,
        ))
    }

    fn called(&mut self, call: Call, expr: &Expr) -> Meaning {
        self.looks_at_letters |= !call.definition.is_divergence;
        let inside = &call.definition.context.with_first_letter;
        (self.context.with_first_letter).extend(Sort::instances(inside, &call.sorts));
        match &call.definition.body {
            Body::Number(_) => TermKind::Defined(call).into(),
            Body::Law(_, on) => {
                let on = Sort::instances(on, &call.sorts);
                Meaning::law(Table::Defined(call, self.source(expr)), on)
            }
        }
    }

    /// What stands for each alphabet of a definition: the expansion's alphabet, or else a new one
    /// that the arguments will determine.
    fn instantiate(&mut self, definition: &Definition) -> Checked<Vec<Sort>> {
        if let Some(expansion) = definition.entry.section.field("expansion") {
            self.use_expansion(expansion, definition.entry.name)?;
        }

        let mut sorts = Vec::new();
        for alphabet in &definition.context.alphabets {
            sorts.push(match (&alphabet.name, &alphabet.origin) {
                (Some(name), Origin::Expansion(_)) => self
                    .context
                    .alphabet(name, Origin::Expansion(self.measure.clone())),
                (Some(_), Origin::Explicit) => self.context.unknown_sort(),
                // It is internal to the definition, which has found what it is.
                _ => Sort::Bit,
            });
        }

        // So that the sorts of its parameters and of its result are in terms of the images alone.
        for (index, alphabet) in definition.context.alphabets.iter().enumerate() {
            if alphabet.value.is_some() {
                let found = definition.context.factors(&[Sort::Alphabet(index)]);
                sorts[index] = Sort::product(&found).instance(&sorts);
            }
        }
        Ok(sorts)
    }

    fn ensure_of_type(
        &mut self,
        expr: &Expr,
        found: &TableType,
        wanted: &TableType,
    ) -> Checked<()> {
        let is_function = |of: &TableType| of.kind != TableKind::Law;
        let fits = match wanted.kind {
            TableKind::Function(_) => is_function(found),
            _ => found.noun() == wanted.noun(),
        };
        if !fits {
            let message = format!(
                "`{expr}` is {}, and {} is needed here",
                found.noun(),
                wanted.noun()
            );
            return Err(Misuse::at(expr, message));
        }

        if !wanted.inputs.is_empty() {
            self.ensure_on(expr, &found.inputs, &Sort::product(&wanted.inputs))?;
        }
        self.ensure_on(expr, &found.outputs, &Sort::product(&wanted.outputs))
    }

    fn argument(&mut self, expr: &Expr, wanted: Declaration) -> Checked<Argument> {
        Ok(match wanted {
            Declaration::Real(_) | Declaration::Whole => Argument::Number(self.number(expr)?),
            Declaration::Letter(sort) => Argument::Letter(self.letter(expr, &sort)?),
            Declaration::RealFunction => unreachable!("no definition takes one"),
            Declaration::Generator => Argument::Generator(self.generator(expr)?),
            Declaration::Condition => Argument::Condition(self.formula(expr)?),
            Declaration::Table(wanted) => {
                let (table, found) = self.table(expr, wanted.noun())?;
                self.ensure_of_type(expr, &found, &wanted)?;
                Argument::Table(table)
            }
            Declaration::OfLetter(name, sort) => {
                let letter = Declaration::Letter(sort.clone());
                let body = self.under(&format!("#{name}"), letter, |inside| inside.number(expr))?;
                self.take_to_be_of_the_pair(&sort);
                Argument::OfLetter(body)
            }
            Declaration::OfPair => {
                let alphabet = self
                    .context
                    .new_alphabet(Some("X".into()), Origin::Implicit);
                let law = Declaration::Table(TableType::law(vec![Sort::Alphabet(alphabet)]));
                let body = self.under("#P", law.clone(), |outer| {
                    outer.under("#Q", law, |inside| inside.number(expr))
                });
                Argument::OfPair(alphabet, body?)
            }
        })
    }

    /// The variable that stands for a parameter which is not written.
    fn implicit(
        &mut self,
        definition: &Definition,
        declared: &Declared,
        sorts: &[Sort],
    ) -> Checked<Argument> {
        let wanted = declared.declaration.instance(sorts);
        if let Declaration::Letter(sort) = &wanted
            && !self.is_in_prelude()
            && self.bound(&format!("#{}", declared.name)).is_none()
        {
            if definition.entry.field("inside").is_some() && !self.has_free_letters {
                let (caller, binders) = (definition.entry.name, providers(&declared.name));
                return Err(format!("`{caller}` has a value only inside {binders}").into());
            }
            self.context.with_first_letter.push(sort.clone());
            return Ok(Argument::Letter(Letter::Index(0, sort.clone())));
        }

        if let Declaration::Table(of) = &wanted
            && let Some(row) = self.row_at_bound_letter(definition, declared, of)?
        {
            return Ok(Argument::Table(row));
        }

        let (variable, found) = self.implicit_variable(definition, declared, &wanted)?;
        let name = Expr::named(&declared.name);

        match (found, wanted) {
            (Declaration::Table(found), Declaration::Table(wanted)) => {
                self.ensure_of_type(&name, &found, &wanted)?;
                Ok(Argument::Table(Table::Variable(variable)))
            }
            (Declaration::Letter(found), Declaration::Letter(wanted)) => {
                self.ensure_on(&name, &[found], &wanted)?;
                Ok(Argument::Letter(Letter::Variable(variable)))
            }
            _ => Err(format!("`{}` needs another kind of `{name}`", definition.entry.name).into()),
        }
    }
}

/// The names that bind the letter which the short forms know as `letter`, for an error.
fn providers(letter: &str) -> String {
    let binds_it = |entry: &&Entry| entry.head.ends_with(&format!("(e({letter}))"));
    let names = prelude::entries().filter(binds_it).take(4);
    Vec::from_iter(names.map(|entry| format!("`{}(…)`", entry.name))).join(" or ")
}
