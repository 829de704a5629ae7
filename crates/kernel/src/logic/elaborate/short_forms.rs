//! The short forms: built-in names whose tables are not declared, such as `KL`, `EP(g)` and `gap`.

use super::{Checked, Elaborator, Meaning};
use crate::exact::Rat;
use crate::language::prelude::{self, Entry};
use crate::language::{
    Binding, Builtin, Expr, Family, Kind, LawTerm, Name, Object, OfLaws, Operator, Quantity, Range,
    Relation, Setting,
};
use crate::logic::term::{
    Declaration, Declared, Definition, Formula, Letter, Origin, Sort, Table, TableKind, TableType,
    Term, TermKind, Variable,
};

fn entry(name: &str) -> Checked<&'static Entry> {
    prelude::entry(name).ok_or_else(|| format!("the prelude has no `{name}`").into())
}

impl Elaborator {
    /// Declares what a statement is about even if no name in it looks at that. The witness of a
    /// claim about `EP(g)` has Q too, and beside `families`, a bare `KL` is that of the net.
    pub(super) fn declare_short_forms(&mut self, setting: Setting, has_sums: bool) {
        use Object::{Langevin, Net, Problem, Trajectory, Variables};
        let derived = [Net, Trajectory, Problem, Langevin, Variables].into_iter();
        let mut present = derived.filter(|object| setting.has(*object));
        self.context.expansion = present.next_back().map(Object::key);

        let has_function = setting.has(Object::Function);
        if (has_function || has_sums) && !setting.is_declared() {
            let on = vec![self.context.unknown_sort()];
            let unit = TableKind::Function(Range::closed(Rat::ZERO, Rat::ONE));
            let function = has_function.then_some(("g", unit));
            for (name, kind) in [("P", TableKind::Law), ("Q", TableKind::Law)]
                .into_iter()
                .chain(function)
            {
                let table = TableType {
                    kind,
                    ..TableType::law(on.clone())
                };
                self.context
                    .declare(&name.into(), Declaration::Table(table), Origin::Implicit);
            }
        }
    }

    /// The letters of `sum(1)`, which no table in it determines, are those of P.
    pub(super) fn take_to_be_of_the_pair(&mut self, sort: &Sort) {
        if self.context.is_open(sort)
            && !self.is_in_prelude()
            && let Some((_, Declaration::Table(law))) = self.declared("P", |_, _| true)
        {
            self.context.unify(sort, &Sort::product(&law.outputs));
        }
    }

    /// A statement has at most one expansion, but a run of SGLD is also a learning problem.
    pub(super) fn use_expansion(&mut self, expansion: &'static str, name: &str) -> Checked<()> {
        self.context.expansion = Some(match (self.context.expansion, expansion) {
            (Some("langevin"), "sample") | (Some("sample"), "langevin") => "langevin",
            (Some(other), _) if other != expansion => {
                return Err(format!(
                    "`{name}` is about another object than the rest of the statement"
                )
                .into());
            }
            _ => expansion,
        });
        Ok(())
    }

    /// Beside a learning problem, a bare `KL` would be of two laws that have nothing to do with it.
    pub(super) fn check_short_forms(&self) -> Checked<()> {
        let mut declarations = self.context.declarations.iter();
        let stray = declarations.find(|declared| declared.origin == Origin::Implicit);
        match (stray, self.context.expansion) {
            (Some(stray), Some(_)) => Err(format!(
                "a divergence or a mean here is about a law `{}` that is not declared; name its laws",
                stray.name
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// Inside `rev(…)` or `shift(…)`, a table with a name would not be the one that is swapped or
    /// picked.
    pub(super) fn ensure_tables_may_be_named(&self) -> Checked<()> {
        match self.bound("#P") {
            Some(_) if !self.is_in_prelude() => {
                Err("the enclosing name provides the two laws, so a divergence here is written without them".into())
            }
            _ => Ok(()),
        }
    }

    /// The table of this name that the statement declares, or else a new one of the `wanted` kind.
    fn statements_table(&mut self, name: &Name, wanted: Declaration) -> (Variable, Declaration) {
        self.context.has_short_forms = true;
        if self.context.expansion == Some("net") && ["P", "Q"].contains(&&**name) {
            let states = self.context.alphabet(&"X".into(), Origin::Expansion(None));
            return self.of_expansion(name, Declaration::Table(TableType::law(vec![states])));
        }

        let is_table = |found: &Declaration, origin: &Origin| {
            !matches!(found, Declaration::Real(_)) && !matches!(origin, Origin::Expansion(_))
        };
        self.declared(name, is_table).unwrap_or_else(|| {
            let index = self.context.declare(name, wanted.clone(), Origin::Implicit);
            (Variable::Declared(index), wanted)
        })
    }

    pub(super) fn of_expansion(
        &mut self,
        name: &Name,
        wanted: Declaration,
    ) -> (Variable, Declaration) {
        let origin = Origin::Expansion(self.measure.clone());
        self.declared(name, |_, found| *found == origin)
            .unwrap_or_else(|| {
                let index = self.context.declare(name, wanted.clone(), origin);
                (Variable::Declared(index), wanted)
            })
    }

    /// Inside a name such as `path_mean`, a table that `varies` is one row of a larger table.
    pub(super) fn row_at_bound_letter(
        &mut self,
        definition: &Definition,
        declared: &Declared,
        of: &TableType,
    ) -> Checked<Option<Table>> {
        let is_of_expansion =
            matches!(declared.origin, Origin::Expansion(_)) && !self.is_in_prelude();
        for outer in Quantity::with_varying_tables().filter(|_| is_of_expansion) {
            let Binding::Letter(letter) = outer.binds() else {
                continue;
            };
            let Some((letter, Declaration::Letter(sort))) = self.bound(&format!("#{letter}"))
            else {
                continue;
            };
            if outer.lists("fixed", &declared.name) {
                continue;
            }
            if !outer.lists("varies", &declared.name) {
                return Err(
                    format!("`{}` has no value inside `{outer}`", definition.entry.name).into(),
                );
            }

            let mut larger = of.clone();
            larger.inputs.insert(0, sort);
            let name = format!("{}_{outer}", declared.name).into();
            let (table, _) = self.of_expansion(&name, Declaration::Table(larger));
            return Ok(Some(Table::Rows(
                Table::Variable(table).into(),
                vec![Letter::Variable(letter)],
            )));
        }
        Ok(None)
    }

    /// What an implicit parameter is taken from: an enclosing short form, or else the statement.
    pub(super) fn implicit_variable(
        &mut self,
        definition: &Definition,
        declared: &Declared,
        wanted: &Declaration,
    ) -> Checked<(Variable, Declaration)> {
        let (name, caller) = (&declared.name, definition.entry.name);
        let is_of_expansion = matches!(declared.origin, Origin::Expansion(_));
        let is_letter = matches!(wanted, Declaration::Letter(_));

        if let Some(found) = self
            .bound(&format!("#{name}"))
            .filter(|_| is_letter || !is_of_expansion)
        {
            if !is_letter && !definition.is_divergence {
                return Err(format!(
                    "`{caller}` is no f-divergence, and needs laws that have names"
                )
                .into());
            }
            return Ok(found);
        }
        if is_of_expansion {
            return Ok(self.of_expansion(name, wanted.clone()));
        }
        if self.is_in_prelude() {
            let found = self.variable(name);
            return found.ok_or_else(|| format!("`{caller}` needs `{name}`").into());
        }

        // A bound P, or the `P_1` that it has been renamed to, may be the one that is meant.
        let is_like_it = |(bound, _): &(Name, _)| bound.split('_').next() == Some(name);
        if self.scope.iter().any(is_like_it) {
            return Err(
                format!("under a binder of `{name}`, `{caller}` must name its laws").into(),
            );
        }
        if self.context.expansion == Some("net")
            && self
                .declared(name, |_, origin| *origin == Origin::Explicit)
                .is_some_and(|(_, found)| matches!(found, Declaration::Table(_)))
        {
            return Err(format!(
                "`{caller}` may be about your `{name}` or about the net's; rename yours"
            )
            .into());
        }
        Ok(self.statements_table(name, wanted.clone()))
    }

    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        expr: &Expr,
    ) -> Checked<Meaning> {
        match builtin {
            Builtin::Real(function) => {
                let arguments = arguments.iter().map(|argument| self.number(argument));
                Ok(TermKind::Apply(function, arguments.collect::<Checked<_>>()?).into())
            }
            Builtin::Generic(name) => {
                let point = arguments
                    .get(1)
                    .map(|point| self.number(point))
                    .transpose()?;
                Ok(TermKind::Generic(name, point).into())
            }
            Builtin::OfGenerator(_) if expr.setting().is_declared() => {
                Err("a generator may have parameters from the domain, and no bound name".into())
            }
            Builtin::OfGenerator(_) => {
                Ok(TermKind::OfGenerator(expr.clone(), self.parameters(expr)?).into())
            }
            Builtin::Divergence(_) | Builtin::OfPair(_) | Builtin::Quantity(_) => {
                self.call(entry(builtin.name())?, arguments, expr)
            }
            Builtin::OfLaws(operation) => self.of_laws(operation, arguments, expr),
            Builtin::Information => self.information(expr),
        }
    }

    fn of_laws(&mut self, operation: OfLaws, arguments: &[Expr], expr: &Expr) -> Checked<Meaning> {
        match operation {
            OfLaws::Named | OfLaws::Through => {
                self.ensure_tables_may_be_named()?;
                let mut wanted = TableType::law(vec![self.context.unknown_sort()]);
                if operation == OfLaws::Through {
                    wanted.inputs.push(self.context.unknown_sort());
                }

                let name = &arguments[0].as_names()[0];
                match self.statements_table(name, Declaration::Table(wanted)) {
                    (channel, Declaration::Table(of)) if operation == OfLaws::Through => {
                        self.table_at((Table::Variable(channel), of), &[], &arguments[1..], expr)
                    }
                    (law, declaration) => Meaning::of(law, declaration)
                        .ok_or_else(|| format!("`{name}` is no law").into()),
                }
            }
            OfLaws::Family(Family::Bernoulli) => self.call(entry("Ber")?, arguments, expr),
            OfLaws::Family(family) => Err(format!(
                "`{expr}` is on no finite alphabet, and can only be compared with another `{}`",
                family.name()
            )
            .into()),
            OfLaws::Entropy => self.entropy(&arguments[0], expr).map(Meaning::Number),
            OfLaws::Between => {
                if let Some((
                    name,
                    [
                        LawTerm::Family(family, first),
                        LawTerm::Family(other, second),
                    ],
                )) = expr.as_between()
                    && family == other
                    && family != Family::Bernoulli
                {
                    return self
                        .closed_form(family, name, [&first, &second])
                        .map(Meaning::Number);
                }

                let (name, parameters) = arguments[0].as_call().ok_or("expected a divergence")?;
                self.call(
                    entry(name.name())?,
                    &[parameters, &arguments[1..]].concat(),
                    expr,
                )
            }
        }
    }

    /// Entropy is additive, so the copies in `H(P^n)` need not be written out.
    fn entropy(&mut self, law: &Expr, expr: &Expr) -> Checked<Term> {
        let whole = self.call(entry("H")?, std::slice::from_ref(law), expr)?;
        match law.kind() {
            Kind::Binary(Operator::Pow, base, copies) => {
                let (copies, of_one) = (self.number(copies)?, self.entropy(base, expr)?);
                Ok(TermKind::Binary(Operator::Mul, copies, of_one).into())
            }
            _ => self.as_number(expr, whole),
        }
    }

    fn closed_form(&mut self, family: Family, name: &Expr, laws: [&[Expr]; 2]) -> Checked<Term> {
        let value = self.number(&family.closed_form(name, laws)?)?;
        let zero = Expr::integer(0);

        // The last parameter is a variance or a rate.
        let mut positive = Vec::new();
        for parameters in laws {
            positive.push(self.compare(
                &parameters[parameters.len() - 1],
                Relation::Above,
                &zero,
            )?);
        }
        let reason = "a variance or a rate that is not positive";
        Ok(TermKind::Requires(Formula::And(positive), reason, value).into())
    }

    fn information(&mut self, expr: &Expr) -> Checked<Meaning> {
        let mut measure = expr.as_measure().ok_or("expected an information")?;
        for name in measure.names() {
            if self
                .context
                .find_alphabet(name, &Origin::Explicit)
                .is_some()
            {
                return Err(format!(
                    "`{name}` is an alphabet, and no random variable; for a declared law J, write `H(J)`"
                )
                .into());
            }
        }

        let divergence = Vec::from_iter(measure.divergence.take());
        let name = if divergence.is_empty() {
            "shannon_"
        } else {
            "information_"
        };
        self.measure = Some(measure);
        let meaning = self.call(entry(name)?, &divergence, expr);
        self.measure = None;
        meaning
    }
}
