//! Terms in the user's language: by the statement's own quantities where they can be, and
//! otherwise with each symbol written as a sum or an extreme.

use std::collections::BTreeSet;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Binder, Comparison, Expr, Form, Link, Mark, Name, Relation, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Copies, NamedLetter, Region, Signs, SymbolRole, Symbols, numerals, variable_name,
};

use super::printer::Printer;
use super::product::{Product, total};
use super::quantities::{Constant, Quantity};
use crate::search::prove::letter_for;

/// The work that one formula may take. Past it, a term is printed as it stands.
const WORK: u64 = 1_500_000;

#[derive(Clone)]
pub struct Speller<'a> {
    pub region: Region,
    /// A rule for real numbers forgets these, but the reader does not.
    pub symbols: &'a Symbols,
    pub quantities: Vec<Quantity>,
    pub constants: &'a [Constant],
    /// What is written for some variables, whatever they are to the kernel.
    pub aliases: Vec<(Name, Expr)>,
    /// The letters that a sum must not hide.
    pub letters: Vec<Name>,
    /// What is written for some tables, and for some output laws such as `A(nu)`.
    pub tables: Vec<(Name, Name)>,
}

fn bound(binder: Binder, letters: &[NamedLetter], rest: Vec<Expr>) -> Expr {
    let member = |letter: &NamedLetter| Expr::form(Form::Member(letter.name.clone(), None), []);
    let children = letters.iter().map(member).chain(rest);
    Expr::form(Form::Bind(binder), Vec::from_iter(children))
}

pub fn sum_over(letters: &[NamedLetter], summand: Expr) -> Expr {
    bound(Binder::Sum, letters, vec![summand])
}

fn indicator(left: Expr, link: Link, right: Expr) -> Expr {
    Expr::named("ind").applied_to([Expr::form(Form::Chain(vec![link]), [left, right])])
}

impl Speller<'_> {
    pub fn with_letters(&self, letters: &[NamedLetter]) -> Self {
        let mut speller = self.clone();
        (speller.letters).extend(letters.iter().map(|letter| letter.name.clone()));
        speller
    }

    /// The region, with each symbol among the `variables` that it lacks, in its natural range.
    pub fn region_with(&self, variables: BTreeSet<Name>, is_interior: bool) -> Region {
        let mut region = self.region.clone();
        for name in variables {
            let known = region.range(&name).ok().cloned();
            let natural = self
                .symbols
                .application(&name)
                .map(|at| at.symbol.natural.clone());
            match (known, natural) {
                (None, Some(range)) if !is_interior => region = region.with_variable(&name, range),
                (_, Some(range)) if is_interior => {
                    region = region.with_variable(&name, range.interior())
                }
                _ => {}
            }
        }
        region
    }

    /// Does a `job` on the term as it is in the user's quantities, and gives the speller for what
    /// the job prints.
    fn printing<T>(&self, term: &Term, job: impl FnOnce(&Printer, &Term) -> T) -> (T, Self) {
        let original = self.region_with(term.variables(), false);
        let (mut region, mut term) = (original.clone(), term.clone());
        let (mut speller, mut values) = (self.clone(), Vec::new());
        for quantity in &self.quantities {
            let is_renamed = self
                .aliases
                .iter()
                .any(|(name, _)| *name == quantity.variable);
            if !is_renamed && let Some(rewritten) = quantity.put_into(&region, &term) {
                (region, term) = rewritten;
                values.push((quantity.variable.clone(), quantity.value()));
                let written = self.apart(&quantity.written);
                speller.aliases.push((quantity.variable.clone(), written));
            }
        }
        for constant in self.constants {
            if let Some(rewritten) = constant.put_into(&region, &term) {
                (region, term) = rewritten;
                values.push((constant.name.clone(), constant.value.clone()));
            }
        }

        let signs = |part: &Term| {
            let part = original.substitute(part, &values);
            part.and_then(|part| original.sign(&part))
                .unwrap_or(Signs::ANY)
        };
        let done = meter::within(WORK, None, || job(&Printer::new(&signs), &term));
        (done, speller)
    }

    pub fn term(&self, term: &Term) -> Expr {
        let (term, joined) = self.with_joined_sums(term);
        let (printed, speller) = joined.printing(&term, |printer, term| printer.expr(term));
        speller.expr(&printed)
    }

    /// The two sides of the comparison of the term with 0.
    pub fn sides(&self, term: &Term) -> [Expr; 2] {
        let (term, joined) = self.with_joined_sums(term);
        let (sides, speller) = joined.printing(&term, |printer, term| printer.sides(term));
        sides.map(|side| speller.expr(&side))
    }

    /// The multiple of the term that has whole coefficients in the user's quantities, unless these
    /// are large.
    pub fn scale(&self, term: &Term) -> Rat {
        let (scale, _) = self.printing(term, |_, term| {
            let mut sizes = Vec::from_iter(term.summands().iter().map(|(_, size)| size.abs()));
            sizes.sort();
            let commonest = sizes.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
            let has_unit = sizes.contains(&Rat::ONE);
            let common = term.primitive().0.abs();
            match commonest {
                Some(run) if run[0] == common || (!has_unit && sizes.contains(&common)) => {
                    common.recip()
                }
                _ => Rat::ONE,
            }
        });
        scale
    }

    pub fn showing_sign(&self, term: &Term) -> Option<Expr> {
        let (shown, speller) = self.printing(term, |printer, term| printer.showing_sign(term));
        Some(speller.expr(&shown?))
    }

    /// A number times some whole powers, with nothing multiplied out.
    pub fn product(&self, number: &Rat, powers: &[(Term, i64)]) -> Expr {
        let (mut product, mut aliases) = (Product::of(number.clone()), self.clone());
        for (term, count) in powers {
            let (factor, speller) = self.printing(term, |printer, term| printer.as_product(term));
            for _ in 0..*count {
                product.coefficient = product.coefficient * &factor.coefficient;
            }
            for (base, exponent) in factor.powers {
                product.push(base, exponent * Rat::from(*count));
            }
            aliases.aliases.extend(speller.aliases);
        }
        aliases.expr(&total(&[product.summand()]))
    }

    pub fn is_obvious(&self, term: &Term) -> bool {
        self.printing(term, |printer, term| printer.is_obvious(term))
            .0
    }

    /// The condition that a term has one of the signs.
    pub fn condition(&self, term: &Term, signs: Signs) -> (Expr, Link, Expr) {
        let [added, subtracted] = self.sides(&term.scaled(&self.scale(term)));
        let (left, signs, right) = match added.is_number() && added.free_variables().is_empty() {
            true => (subtracted, signs.times(Signs::NEGATIVE), added),
            false => (added, signs, subtracted),
        };
        let link = match signs {
            Signs::POSITIVE => Link::Is(Relation::Above),
            Signs::NONNEGATIVE => Link::Is(Relation::AtLeast),
            Signs::NEGATIVE => Link::Is(Relation::Below),
            Signs::NONPOSITIVE => Link::Is(Relation::AtMost),
            Signs::ZERO => Link::Is(Relation::Equal),
            _ => Link::Differs,
        };
        (left, link, right)
    }

    /// Sums over the same letters become one sum, where that joins their logarithms or has a factor.
    fn with_joined_sums(&self, term: &Term) -> (Term, Self) {
        let mut groups: Vec<(Vec<NamedLetter>, Term, Term)> = Vec::new();
        for variable in term.variables() {
            let is_named = self
                .quantities
                .iter()
                .any(|known| known.value().mentions(&variable))
                || self.aliases.iter().any(|(known, _)| *known == variable);
            if !is_named
                && let Some((letters, summand)) = self.summand(&variable)
                && let Some(weight) = term.linear_in(&variable).and_then(|(a, _)| a.as_rat())
            {
                let (part, summand) = (
                    Term::var(&variable).scaled(&weight),
                    summand.scaled(&weight),
                );
                match groups.iter_mut().find(|(known, ..)| *known == letters) {
                    Some((_, parts, sum)) => (*parts, *sum) = (&*parts + &part, &*sum + &summand),
                    None => groups.push((letters, part, summand)),
                }
            }
        }

        let (mut term, mut speller) = (term.clone(), self.clone());
        for (letters, parts, summand) in groups {
            let inside = self.with_letters(&letters);
            let (printed, _) = inside.printing(&summand, |printer, term| printer.summands(term));
            if printed.len() < parts.summands().len() {
                let name = parts
                    .variables()
                    .pop_first()
                    .expect("there are several sums");
                let is_negative = printed.iter().all(|(is_subtracted, _)| *is_subtracted);
                let sign = if is_negative { -Rat::ONE } else { Rat::ONE };
                let joined = sum_over(&letters, inside.term(&summand.scaled(&sign)));
                term = term - parts + Term::var(&name).scaled(&sign);
                speller.region = speller.region.with_variable(&name, Default::default());
                speller.aliases.push((name, joined));
            }
        }
        (term, speller)
    }

    fn apart(&self, expr: &Expr) -> Expr {
        expr.bound_apart(&self.letters.iter().cloned().collect())
    }

    pub fn expr(&self, expr: &Expr) -> Expr {
        let alias = |name: Name| Some((name.clone(), self.variable(&name)?));
        expr.substitute(&Vec::from_iter(
            expr.free_variables().into_iter().filter_map(alias),
        ))
    }

    pub fn comparison(&self, comparison: &Comparison) -> Comparison {
        comparison.map(|side| self.expr(side))
    }

    /// `None` for a variable that is written as it is.
    fn variable(&self, variable: &Name) -> Option<Expr> {
        if let Some((_, alias)) = self.aliases.iter().rev().find(|(name, _)| name == variable) {
            return Some(alias.clone());
        }
        let is_it =
            |known: &&Quantity| known.variable == *variable && known.value().variables().len() == 1;
        match self.quantities.iter().find(is_it) {
            Some(quantity) => {
                let value = [(variable.clone(), self.apart(&quantity.written))];
                Some(quantity.inverse().written().substitute(&value))
            }
            None => self.definition(variable),
        }
    }

    fn new_letters(&self, alphabets: &[Name]) -> Vec<NamedLetter> {
        let mut letters: Vec<NamedLetter> = Vec::new();
        for alphabet in alphabets.iter().cloned() {
            let is_taken = |name: &Name| {
                self.letters.contains(name)
                    || self.region.range(name).is_ok()
                    || self.symbols.role(name).is_some()
                    || letters.iter().any(|letter| letter.name == *name)
            };
            let name = letter_for(&alphabet, is_taken);
            letters.push(NamedLetter { name, alphabet });
        }
        letters
    }

    /// The letters that a symbol binds, and a term of its definition at those and at its arguments.
    fn opened(&self, variable: &str, term: &Term) -> Option<(Vec<NamedLetter>, Term)> {
        let applied = self.symbols.application(variable)?;
        let mut outer = self.clone();
        outer.letters.extend(applied.letters.iter().cloned());
        let letters = outer.new_letters(applied.symbol.role.over());

        let mut names = applied.letters;
        names.extend(letters.iter().map(|letter| letter.name.clone()));
        let term = self
            .symbols
            .relettered(term, &numerals(names.len()), &names);
        Some((letters, term))
    }

    /// The letters and the summand of a variable that is a sum.
    pub fn summand(&self, variable: &str) -> Option<(Vec<NamedLetter>, Term)> {
        self.opened(variable, self.symbols.role(variable)?.summand()?)
    }

    /// The term of a sum or an extreme at some letters.
    pub fn term_at(&self, variable: &str, letters: &[Name]) -> Option<Term> {
        let applied = self.symbols.application(variable)?;
        let term = applied.symbol.role.terms().pop()?;
        let names = [&applied.letters[..], letters].concat();
        Some(
            self.symbols
                .relettered(term, &numerals(names.len()), &names),
        )
    }

    /// The law P^n.
    fn copies(&self, copies: &Copies) -> Expr {
        if copies.are_of_coin() {
            let coin = Expr::named("Ber").applied_to([self.term(&copies.mass)]);
            return coin.pow(copies.count.written());
        }

        let letters = self.new_letters(&copies.alphabets);
        let names = Vec::from_iter(letters.iter().map(|letter| letter.name.clone()));
        let mass = (self.symbols).relettered(&copies.mass, &numerals(names.len()), &names);

        let applied = mass
            .as_variable()
            .and_then(|name| self.symbols.application(name));
        let law = match applied {
            Some(law) if law.letters == names && self.is_law(law.name) => Expr::named(law.name),
            _ => bound(
                Binder::Law,
                &letters,
                vec![self.with_letters(&letters).term(&mass)],
            ),
        };
        law.pow(copies.count.written())
    }

    fn is_law(&self, variable: &str) -> bool {
        self.symbols.role(variable) == Some(&SymbolRole::Mass { inputs: 0 })
    }

    fn table(&self, name: &Name) -> Expr {
        let renamed = self.tables.iter().find(|(known, _)| known == name);
        Expr::named(renamed.map_or(name, |(_, written)| written))
    }

    /// K(P)(y), for the sum over x of P(x) K(y|x). The channel may have earlier inputs.
    fn output_mass(&self, letters: &[NamedLetter], summand: &Term) -> Option<Expr> {
        let ([letter], [first, second]) = (letters, &Vec::from_iter(summand.variables())[..])
        else {
            return None;
        };
        let (law, channel) = if self.is_law(first) {
            (first, second)
        } else {
            (second, first)
        };
        let is_product = Term::var(law).times(&Term::var(channel)).ok()? == *summand;
        let (input, channel) = (
            self.symbols.application(law)?,
            self.symbols.application(channel)?,
        );
        let SymbolRole::Mass {
            inputs: count @ 1..,
        } = channel.symbol.role
        else {
            return None;
        };

        let (inputs, outputs) = channel.letters.split_at(count);
        let (last, earlier) = inputs.split_last()?;
        let is_output = is_product
            && self.is_law(law)
            && *law == variable_name(input.name, std::slice::from_ref(&letter.name))
            && *last == letter.name
            && !earlier.contains(last)
            && !outputs.contains(last);

        let named =
            |letters: &[Name]| Vec::from_iter(letters.iter().map(|letter| Expr::named(letter)));
        let whole = Name::from(format!("{}({})", channel.name, input.name));
        let head = match self.tables.iter().find(|(known, _)| *known == whole) {
            Some((_, written)) => Expr::named(written),
            None if self.tables.iter().any(|(known, _)| known == channel.name) => return None,
            None if earlier.is_empty() => {
                Expr::named(channel.name).applied_to([self.table(input.name)])
            }
            None => Expr::named(channel.name)
                .applied_to(named(earlier))
                .applied_to([self.table(input.name)]),
        };
        (is_output && !outputs.is_empty()).then(|| head.applied_to(named(outputs)))
    }

    /// What a symbol is, whatever the user calls it.
    pub fn definition(&self, variable: &str) -> Option<Expr> {
        let applied = self.symbols.application(variable)?;
        let spell = |term: &Term| {
            let (letters, term) = self.opened(variable, term)?;
            Some((self.with_letters(&letters), letters, term))
        };
        let head = self.table(applied.name);
        let at = Vec::from_iter(applied.letters.iter().map(|letter| Expr::named(letter)));

        Some(match &applied.symbol.role {
            _ if let Some(copies) = &applied.symbol.copies => self.copies(copies).applied_to(at),
            SymbolRole::Mass { inputs } if *inputs > 0 && at.len() > *inputs => {
                let mut marks = vec![Mark::Comma; at.len() - 1];
                marks[at.len() - inputs - 1] = Mark::Given;
                let children = [&[head], &at[*inputs..], &at[..*inputs]].concat();
                Expr::form(Form::Apply(marks), children)
            }
            SymbolRole::Mass { .. } | SymbolRole::Function | SymbolRole::Event if at.is_empty() => {
                head
            }
            SymbolRole::Mass { .. } | SymbolRole::Function | SymbolRole::Event => {
                head.applied_to(at)
            }
            SymbolRole::Size(alphabet) => Expr::named("size").applied_to([Expr::named(alphabet)]),
            SymbolRole::Same => indicator(at[0].clone(), Link::Is(Relation::Equal), at[1].clone()),

            SymbolRole::OfGenerator { what, point } => {
                let (inside, _, point) = spell(point)?;
                what.written(&self.generator(), inside.term(&point))
            }
            SymbolRole::Indicator { term, signs } => {
                let (inside, _, term) = spell(term)?;
                let (left, link, right) = inside.condition(&term, *signs);
                indicator(left, link, right)
            }
            SymbolRole::Moment { monomial: term, .. } | SymbolRole::Sum { summand: term, .. } => {
                let (inside, letters, summand) = spell(term)?;
                (self.output_mass(&letters, &summand))
                    .unwrap_or_else(|| sum_over(&letters, inside.term(&summand)))
            }
            SymbolRole::Extreme {
                side, guard, term, ..
            } => {
                let ((inside, letters, term), (.., guard)) = (spell(term)?, spell(guard)?);
                let mut rest = vec![inside.term(&term)];
                if guard != Term::one() {
                    let (left, link, right) = inside.condition(&guard, Signs::POSITIVE);
                    rest.insert(0, Expr::form(Form::Chain(vec![link]), [left, right]));
                }
                let binder = if *side == Side::Upper {
                    Binder::Max
                } else {
                    Binder::Min
                };
                bound(binder, &letters, rest)
            }
        })
    }

    pub fn generator(&self) -> Name {
        self.symbols.generator.clone().unwrap_or("f".into())
    }
}
