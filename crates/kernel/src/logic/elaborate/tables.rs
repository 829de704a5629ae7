//! Tables: their entries and rows, and the arithmetic of laws.

use super::{Checked, Elaborator, Meaning, Misuse, WeightedProduct};
use crate::language::{Expr, Kind, Mark, Operator, is_whole};
use crate::logic::term::{Argument, Letter, Sort, Table, TableKind, TableType, Term, TermKind};

/// A power up to this one is the product that it stands for.
const WRITTEN_OUT: i64 = 4;

fn times(weight: Option<Term>, factor: Term) -> Term {
    match weight {
        Some(weight) => TermKind::Binary(Operator::Mul, weight, factor).into(),
        None => factor,
    }
}

fn or_one(weight: Option<Term>) -> Term {
    weight.unwrap_or(Term::integer(1))
}

/// The sorts of those arguments that are letters.
fn sorts_of_letters(arguments: &[(&Expr, Meaning)]) -> Vec<Sort> {
    let mut sorts = Vec::new();
    for (_, meaning) in arguments {
        if let Meaning::Letter(_, sort) = meaning {
            sorts.push(sort.clone());
        }
    }
    sorts
}

impl Elaborator {
    /// A law, and the sorts that it is on.
    pub(super) fn law(&mut self, expr: &Expr) -> Checked<(Table, Vec<Sort>)> {
        match self.table(expr, "a law")? {
            (law, of) if of.is_law() => Ok((law, of.outputs)),
            (table, of) => Err(self.mismatch(expr, &Meaning::Table(table, of), "a law")),
        }
    }

    pub(super) fn table(&mut self, expr: &Expr, wanted: &str) -> Checked<(Table, TableType)> {
        let meaning = self.meaning(expr)?;
        self.as_table(expr, meaning, wanted)
    }

    pub(super) fn as_table(
        &mut self,
        expr: &Expr,
        meaning: Meaning,
        wanted: &str,
    ) -> Checked<(Table, TableType)> {
        match meaning {
            Meaning::Table(table, of) => Ok((table, of)),
            Meaning::Weighted(parts) => {
                let (law, sorts) = self.mixture(parts, expr)?;
                Ok((law, TableType::law(sorts)))
            }
            other => Err(self.mismatch(expr, &other, wanted)),
        }
    }

    fn product(&self, mut factors: Vec<(Table, Vec<Sort>)>, expr: &Expr) -> (Table, Vec<Sort>) {
        if factors.len() == 1 {
            return factors.remove(0);
        }
        let (laws, sorts): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
        (Table::Product(laws, self.source(expr)), sorts.concat())
    }

    fn mixture(
        &mut self,
        mut parts: Vec<WeightedProduct>,
        expr: &Expr,
    ) -> Checked<(Table, Vec<Sort>)> {
        if let [WeightedProduct { weight: None, .. }] = parts[..] {
            return Ok(self.product(parts.remove(0).factors, expr));
        }

        self.context.has_written_laws = true;
        let mut mixed = Vec::new();
        let mut common: Option<Vec<Sort>> = None;
        for WeightedProduct { weight, factors } in parts {
            let (law, sorts) = self.product(factors, expr);
            let first = common.get_or_insert_with(|| sorts.clone());
            let [first, other] = [first, &sorts].map(|sorts| Sort::product(sorts));
            if !self.context.unify(&first, &other) {
                let [first, other] = [first, other].map(|sort| self.context.describe(&sort));
                return Err(Misuse::at(
                    expr,
                    format!("`{expr}` mixes laws on {first} and on {other}"),
                ));
            }
            mixed.push((or_one(weight), law));
        }
        Ok((
            Table::Mixture(mixed, self.source(expr)),
            common.unwrap_or_default(),
        ))
    }

    fn weighted(&self, expr: &Expr, meaning: Meaning) -> Checked<Vec<WeightedProduct>> {
        match meaning {
            Meaning::Weighted(parts) => Ok(parts),
            Meaning::Table(law, of) if of.is_law() => Ok(vec![WeightedProduct {
                weight: None,
                factors: vec![(law, of.outputs)],
            }]),
            other => Err(self.mismatch(expr, &other, "a law")),
        }
    }

    /// The operators act on numbers, and make mixtures, products and powers of laws.
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [&Expr; 2],
        expr: &Expr,
    ) -> Checked<Meaning> {
        let (first, second) = (self.meaning(left)?, self.meaning(right)?);
        let scaled = |mut parts: Vec<WeightedProduct>, change: &dyn Fn(Option<Term>) -> Term| {
            for part in &mut parts {
                part.weight = Some(change(part.weight.take()));
            }
            parts
        };

        Ok(Meaning::Weighted(
            match (operator, first.is_law(), second.is_law()) {
                (Operator::Add | Operator::Sub, true, true) => {
                    let (mut parts, mut others) =
                        (self.weighted(left, first)?, self.weighted(right, second)?);
                    if operator == Operator::Sub {
                        others = scaled(others, &|weight| TermKind::Neg(or_one(weight)).into());
                    }
                    parts.extend(others);
                    parts
                }
                (Operator::Mul, true, true) => {
                    vec![self.independent([(left, first), (right, second)])?]
                }
                (Operator::Mul, false, true) => {
                    let factor = self.as_number(left, first)?;
                    scaled(self.weighted(right, second)?, &|weight| {
                        times(weight, factor.clone())
                    })
                }
                (Operator::Mul | Operator::Div, true, false) => {
                    let number = self.as_number(right, second)?;
                    let change =
                        |weight| TermKind::Binary(operator, or_one(weight), number.clone()).into();
                    scaled(self.weighted(left, first)?, &change)
                }
                (Operator::Pow, true, false) => {
                    let is_single = !matches!(&first, Meaning::Weighted(parts) if parts[0].factors.len() > 1 && parts.len() == 1);
                    let (law, of) = self.as_table(left, first, "a law")?;
                    let factors = self.power((&law, &of.outputs), is_single, right, expr)?;
                    vec![WeightedProduct {
                        weight: None,
                        factors,
                    }]
                }
                _ => {
                    let (first, second) =
                        (self.as_number(left, first)?, self.as_number(right, second)?);
                    return Ok(TermKind::Binary(operator, first, second).into());
                }
            },
        ))
    }

    /// The product of two laws. In `t*P1*P2`, the weight belongs to the product.
    fn independent(&mut self, operands: [(&Expr, Meaning); 2]) -> Checked<WeightedProduct> {
        let (mut weight, mut factors) = (None, Vec::new());
        for (expr, meaning) in operands {
            let mut parts = self.weighted(expr, meaning)?;
            if parts.len() > 1 {
                factors.push(self.mixture(parts, expr)?);
                continue;
            }

            let part = parts.remove(0);
            if let Some(factor) = part.weight {
                weight = Some(times(weight, factor));
            }
            factors.extend(part.factors);
        }
        Ok(WeightedProduct { weight, factors })
    }

    /// The factors of a power. A small power of a `single` factor is a product, and P^(a+b) is
    /// P^a*P^b, so that they can be matched with products factor by factor.
    fn power(
        &mut self,
        (law, sorts): (&Table, &[Sort]),
        is_single: bool,
        copies: &Expr,
        expr: &Expr,
    ) -> Checked<Vec<(Table, Vec<Sort>)>> {
        let is_allowed = match &self.whole {
            Some(whole) => is_whole(copies, &Vec::from_iter(whole)),
            None => copies.is_number(),
        };
        if !is_allowed {
            let rule = match copies.has_forms() {
                true => {
                    "the number of copies cannot depend on a bound name; declare `n in N` in the domain"
                }
                false => {
                    "the number of copies must be a whole number from 1, as with `n in N` in the domain"
                }
            };
            return Err(format!("in `{expr}`, {rule}").into());
        }

        match copies.kind() {
            Kind::Number(count)
                if is_single && let Some(count @ 1..=WRITTEN_OUT) = count.to_i64() =>
            {
                Ok(vec![(law.clone(), sorts.to_vec()); count as usize])
            }
            Kind::Binary(Operator::Add, first, rest) if matches!(law, Table::Variable(_)) => {
                let mut factors = self.power((law, sorts), is_single, first, expr)?;
                factors.extend(self.power((law, sorts), is_single, rest, expr)?);
                Ok(factors)
            }
            _ => {
                self.context.has_written_laws = true;
                let copies = self.number(copies)?;
                let words = Sort::Power(Sort::product(sorts).into(), copies.clone());
                Ok(vec![(
                    Table::Power(law.clone().into(), copies, self.source(expr)),
                    vec![words],
                )])
            }
        }
    }

    /// A table at its arguments: an entry, a row, the output of a channel, or a probability.
    pub(super) fn table_at(
        &mut self,
        (table, of): (Table, TableType),
        marks: &[Mark],
        arguments: &[Expr],
        expr: &Expr,
    ) -> Checked<Meaning> {
        self.looks_at_letters = true;
        let is_channel = !of.inputs.is_empty();
        let mut given = Vec::new();
        for argument in arguments {
            given.push((argument, self.meaning(argument)?));
        }

        if let [(_, Meaning::Table(..) | Meaning::Weighted(_))] = given[..] {
            let (argument, meaning) = given.remove(0);
            return self.table_at_table((table, of), argument, meaning, expr);
        }

        let bars = Vec::from_iter((0..marks.len()).filter(|&place| marks[place] != Mark::Comma));
        match bars[..] {
            [] if is_channel => {
                let inputs = self.context.factors(&of.inputs);
                if given.len() > inputs.len() {
                    return Err(
                        "a channel's mass is written with its output first, as in `K(y|x)`".into(),
                    );
                }

                // One letter may be a tuple, and then stands for all the inputs.
                let is_tuple = matches!(&given[..], [(_, Meaning::Letter(_, sort))]
                    if matches!(self.context.resolved(sort), Sort::Product(_)));
                let (fixed, open) =
                    inputs.split_at(if is_tuple { inputs.len() } else { given.len() });
                // Each letter that has no alphabet yet takes the next input, however many follow.
                let unknown = self.context.open_in(&sorts_of_letters(&given));
                self.context.by_position.extend(unknown);
                let rows = Table::Rows(table.into(), self.letters(given, fixed)?);
                Ok(Meaning::Table(
                    rows,
                    TableType {
                        inputs: open.to_vec(),
                        ..of
                    },
                ))
            }
            [] => Ok(TermKind::Entry(table, self.letters(given, &of.outputs)?).into()),
            [bar] if is_channel && marks[bar] == Mark::Given => {
                let inputs = given.split_off(bar + 1);
                let outputs = self.letters(given, &of.outputs)?;
                let row = Table::Rows(table.into(), self.letters(inputs, &of.inputs)?);
                Ok(TermKind::Entry(row, outputs).into())
            }
            _ if is_channel => Err("a channel's mass has one bar, as in `K(y|x)`".into()),
            _ => Err(format!("this is {}, and only a channel's mass has a bar", of.noun()).into()),
        }
    }

    /// `K(P)` or `P(A)`.
    fn table_at_table(
        &mut self,
        (table, of): (Table, TableType),
        argument: &Expr,
        meaning: Meaning,
        expr: &Expr,
    ) -> Checked<Meaning> {
        let (inner, inner_type) = self.as_table(argument, meaning, "a letter")?;
        let (name, wanted) = match inner_type.kind {
            _ if !of.inputs.is_empty() && inner_type.is_law() => ("output_", &of.inputs),
            TableKind::Event if of.is_law() => ("chance_", &of.outputs),
            _ => {
                return Err(self.mismatch(
                    argument,
                    &Meaning::Table(inner, inner_type),
                    "a letter",
                ));
            }
        };

        let [wanted, found] = [wanted, &inner_type.outputs].map(|sorts| Sort::product(sorts));
        if !self.context.unify(&wanted, &found) {
            let [wanted, found] = [&wanted, &found].map(|sort| self.context.describe(sort));
            let message = format!("`{argument}` is on {found}, and {wanted} is needed here");
            return Err(Misuse::at(argument, message));
        }

        let given = [(table, of), (inner, inner_type)];
        let given = given.map(|(table, of)| (Argument::Table(table), of));
        self.call_on_tables(name, given, expr)
    }

    /// Letters that together are one of this product of sorts.
    fn letters(&mut self, given: Vec<(&Expr, Meaning)>, sorts: &[Sort]) -> Checked<Vec<Letter>> {
        let mut wanted = self.context.factors(sorts);
        let found = sorts_of_letters(&given);
        if given.len() == wanted.len() {
            self.context.note_positions(&wanted, &found);
        } else {
            // Then some of the letters are tuples, or the table's alphabet is not yet known.
            let found = (found.len() == given.len()).then_some(found);
            let whole = Sort::product(sorts);

            // If one letter alone has no alphabet yet, it takes those that the others leave.
            if let Some(found) = &found
                && let [open] =
                    Vec::from_iter((0..found.len()).filter(|at| self.context.is_open(&found[*at])))
                        [..]
            {
                let [before, after] = [&found[..open], &found[open + 1..]]
                    .map(|others| self.context.factors(others).len());
                if before + after < wanted.len() {
                    self.context.note_positions(found, &wanted);
                    let left = Sort::product(&wanted[before..wanted.len() - after]);
                    self.context.unify(&found[open], &left);
                }
            }
            match found {
                Some(found) if self.context.unify(&Sort::product(&found), &whole) => wanted = found,
                _ => {
                    let (whole, count) = (self.context.describe(&whole), wanted.len());
                    let letters = if count == 1 { "letter" } else { "letters" };
                    return Err(
                        format!("this table is on {whole}, and needs {count} {letters}").into(),
                    );
                }
            }
        }

        let pairs = given.into_iter().zip(&wanted);
        pairs
            .map(|((expr, meaning), sort)| self.as_letter(expr, meaning, sort))
            .collect()
    }
}
