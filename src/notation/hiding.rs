//! Refuses a statement that has a plain reading, but not the one that its author is likely to mean.
//!
//! In `sum(p*q) >= 0` for `p, q in (0,1)`, the ranges make p and q constants, and the claim
//! trivial. A verdict on that would answer a question that nobody asked.

use std::collections::{BTreeMap, BTreeSet};

use pinsker_error::SyntaxError;
use pinsker_evaluate::names;
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{
    Binding, Builtin, Claim, Comparison, Domain, Expr, Kind, Measure, Name, Object, OfLaws, Parsed,
    Quantity, Setting, Statement, is_law_name,
};

use super::latex::plain_statement;
use super::parser::Parser;
use super::reading;
use super::spellings::builtin_spelt;

/// What makes a statement read as another.
enum Doubt {
    /// A variable or an abbreviation stands where this built-in name has a meaning.
    Hides(Name, &'static str),
    /// A mean or a sum is of variables alone, and so of a constant.
    OfConstant(Expr),
    /// An entropy of two random variables that have the names of laws.
    OfTwoLaws(Measure),
}

/// Reads a statement that a user asks about.
pub fn parse_question(statement: &Statement) -> Result<Parsed, SyntaxError> {
    let parsed = reading::parse(statement)?;
    let plain = plain_statement(statement)?;
    let statement = plain.as_ref().unwrap_or(statement);
    match with_room(|| doubts(statement, &parsed)).first() {
        None => Ok(parsed),
        Some(doubt) => Err(refusal(statement, doubt)),
    }
}

/// The plain form, under names that hide nothing, of a stored statement that `parse_question`
/// refuses; and each old name with its new one.
pub fn renamed(statement: &Statement, parsed: &Parsed) -> Option<(Statement, Vec<[Name; 2]>)> {
    let plain = plain_statement(statement).ok()?;
    let doubts = with_room(|| doubts(plain.as_ref().unwrap_or(statement), parsed));
    let measures = parsed.expressions().flat_map(Expr::descendants);
    let mut taken: BTreeSet<Name> = parsed.domain.names().collect();
    for measure in measures.filter_map(Expr::as_measure) {
        taken.extend(measure.names().cloned());
    }

    // An abbreviation needs no new name, since the plain form has it expanded.
    let mut new_names = BTreeMap::new();
    for doubt in &doubts {
        let (old_names, stem) = match doubt {
            Doubt::Hides(name, _) if parsed.domain.range(name).is_some() => {
                (vec![name.clone()], format!("{name}_"))
            }
            Doubt::OfTwoLaws(measure) => (measure.names().cloned().collect(), "X".into()),
            Doubt::Hides(..) | Doubt::OfConstant(_) => continue,
        };
        for old in old_names {
            let mut numbered = (1..).map(|number| Name::from(format!("{stem}{number}")));
            let unused = || numbered.find(|name| taken.insert(name.clone()));
            new_names.entry(old).or_insert_with(unused);
        }
    }

    if doubts.is_empty() {
        return None;
    }
    let pairs: Vec<_> = new_names
        .into_iter()
        .filter_map(|(old, new)| Some([old, new?]))
        .collect();
    Some((with_names(parsed, &pairs).text(), pairs))
}

/// The statement has no LaTeX.
fn doubts(statement: &Statement, parsed: &Parsed) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let parser = reading::parser(statement)
        .map(|(_, parser)| parser)
        .unwrap_or_default();
    let constants: Vec<Name> = parser
        .definitions
        .iter()
        .filter(|definition| definition.parameters.is_empty())
        .map(|definition| definition.name.clone())
        .collect();
    for name in parsed.domain.names().chain(constants.iter().cloned()) {
        doubts.extend(call_read_as_product(statement, &name));
    }

    let setting = parsed.setting();
    if setting.is_real() {
        return doubts;
    }
    let search = HidingSearch { parsed, setting };

    // A name with a meaning everywhere is hidden even if it is only declared, as by `gap > 0`.
    for name in parsed.domain.names().chain(constants.iter().cloned()) {
        doubts.extend(search.hidden_by(&name, &[]));
    }
    for name in constants {
        if let Some(law) = search.implicit_law(&name) {
            doubts.push(Doubt::Hides(name, law));
        }
    }
    for (place, definition) in parser.definitions.iter().enumerate() {
        let later_texts = statement.definitions[place + 1..]
            .iter()
            .chain(&statement.given);
        let mut later_texts = later_texts.chain([&statement.claim]);
        if let Some(quantity) = search.quantity_named(&definition.name)
            && quantity.takes_argument()
            && definition.parameters.len() <= 1
            && later_texts.any(|text| is_called_in(text, &definition.name))
        {
            doubts.push(Doubt::Hides(definition.name.clone(), quantity.name()));
        }
    }

    for side in marked_sides(statement, parsed) {
        search.inside(&side, &[], &mut doubts);
    }
    // A variable that was read as the built-in name hides nothing.
    doubts.retain(|doubt| match doubt {
        Doubt::Hides(name, _) => {
            !parser.variables.contains(name) || parsed.domain.range(name).is_some()
        }
        Doubt::OfConstant(_) | Doubt::OfTwoLaws(_) => true,
    });

    doubts.extend(mean_of_constant(parsed).map(Doubt::OfConstant));
    doubts.extend(entropies_of_two_laws(parsed.expressions()).map(Doubt::OfTwoLaws));
    doubts
}

/// Finds a call that reads as a product, as `Phi(x)` or `H(p)` does beside a number of that name.
fn call_read_as_product(statement: &Statement, name: &Name) -> Option<Doubt> {
    let function = match Builtin::named(name) {
        _ if **name == *"H" => "H",
        Some(function @ Builtin::Real(_)) if Builtin::reserved(name).is_none() => function.name(),
        _ => return None,
    };
    let mut texts = statement
        .definitions
        .iter()
        .chain(&statement.given)
        .chain([&statement.claim]);
    let is_called = texts.any(|text| is_called_in(text, name));
    is_called.then(|| Doubt::Hides(name.clone(), function))
}

/// The sides of all comparisons. Where an abbreviation such as `g=1/2` was expanded, its name
/// stands as a variable beside its value.
fn marked_sides(statement: &Statement, parsed: &Parsed) -> Vec<Expr> {
    if !statement.definitions.is_empty()
        && let Some(sides) = read_with_marks(statement, parsed)
    {
        return sides;
    }
    parsed.expressions().cloned().collect()
}

/// Reads the sides again, with each constant abbreviation of a built-in name as name × value.
fn read_with_marks(statement: &Statement, parsed: &Parsed) -> Option<Vec<Expr>> {
    let (_, mut parser) = reading::parser(statement).ok()?;
    parser.definitions.clear();
    parser.setting = parsed.setting();
    for text in &statement.definitions {
        parser.define(text).ok()?;
        let definition = parser.definitions.last_mut()?;
        if definition.parameters.is_empty() && Builtin::named(&definition.name).is_some() {
            definition.body = Expr::var(&definition.name) * definition.body.clone();
        }
    }

    let mut sides = Vec::new();
    for text in statement.given.iter().chain([&statement.claim]) {
        let links = Parser::links(&parser, text).ok()?;
        sides.extend(links.into_iter().flat_map(|link| [link.left, link.right]));
    }
    Some(sides)
}

fn refusal(statement: &Statement, doubt: &Doubt) -> SyntaxError {
    let whole = |text: &str, message| SyntaxError::new(text, 0..text.len(), message);
    match doubt {
        Doubt::Hides(name, builtin) => {
            let meaning = match *builtin {
                "g" => ", which is any function with values in [0,1]",
                "n" => ", which is the number of samples",
                "p" | "q" => ", which is a mass",
                _ => "",
            };
            let message = format!(
                "your `{name}` hides the built-in `{builtin}`{meaning}; if you mean that one, \
                 do not declare it, and otherwise rename yours"
            );

            // The error points at the declaration.
            for text in [&statement.domain]
                .into_iter()
                .chain(&statement.definitions)
            {
                if let Some(start) = places_of(text, name).next() {
                    return SyntaxError::new(text, start..start + name.len(), message);
                }
            }
            whole(&statement.claim, message)
        }
        Doubt::OfConstant(mean) => {
            let varying = match mean.as_quantity() {
                Some(names::SUM) => "the masses `p` and `q`",
                Some(names::MEAN | names::FIRST) => "a sample, as `info(KL)` is",
                _ => "`g`, which is any function with values in [0,1]",
            };
            let message = format!(
                "a variable with a range is one number, so `{mean}` is taken of a constant; \
                 its argument should be an expression in {varying}"
            );
            whole(&statement.claim, message)
        }
        Doubt::OfTwoLaws(measure) => whole(&statement.claim, two_readings(measure)),
    }
}

/// Refuses `H(P,Q)` and `H(P|Q)` in an expression that is to be evaluated at laws.
pub fn ensure_no_entropy_of_two_laws(text: &str, expr: &Expr) -> Result<(), SyntaxError> {
    match entropies_of_two_laws([expr].into_iter()).next() {
        Some(measure) => Err(SyntaxError::new(
            text,
            0..text.len(),
            two_readings(&measure),
        )),
        None => Ok(()),
    }
}

fn two_readings(measure: &Measure) -> String {
    let names = Vec::from_iter(measure.names());
    let (first, second) = (names[0], names[1]);
    let (of_laws, of_variables) = match measure.given.is_empty() {
        true => (
            format!("the cross-entropy `H({first})+KL({first}||{second})`"),
            "a joint entropy `H(X,Y)`",
        ),
        false => (
            format!("the relative entropy `KL({first}||{second})`"),
            "a conditional entropy `H(X|Y)`",
        ),
    };
    format!(
        "`{measure}` can be read as {of_laws} or as {of_variables} of random variables; write the \
         one that you mean"
    )
}

struct HidingSearch<'a> {
    parsed: &'a Parsed,
    setting: Setting,
}

impl HidingSearch<'_> {
    /// The quantity of this name, if the statement ranges over its object.
    fn quantity_named(&self, name: &str) -> Option<Quantity> {
        let Builtin::Quantity(quantity) = builtin_spelt(name, false)? else {
            return None;
        };
        let is_present = match quantity {
            names::LEAST_MASS => self.has_pair(),
            _ if quantity.object() == Object::Problem => {
                self.setting.has(Object::Problem) || self.setting.has(Object::Langevin)
            }
            _ => self.setting.has(quantity.object()),
        };
        is_present.then_some(quantity)
    }

    fn has_pair(&self) -> bool {
        self.setting.main_object().is_some_and(Object::has_pair)
    }

    /// What a user's `name` hides, at a place where the enclosing names provide these bindings.
    fn hidden_by(&self, name: &Name, bound: &[Binding]) -> Option<Doubt> {
        let builtin = builtin_spelt(name, false).filter(|found| found.arity().contains(&0))?;
        let is_hidden = match builtin {
            Builtin::Quantity(quantity) => {
                let needs = quantity.needs();
                self.quantity_named(name).is_some()
                    && (needs == Binding::Nothing || bound.contains(&needs))
            }
            Builtin::Divergence(_) | Builtin::OfPair(_) => {
                self.has_pair() || bound.contains(&Binding::Pair)
            }
            _ => false,
        };

        // Whoever writes both `kl` and `KL` tells them apart.
        let mut sides = self.parsed.expressions();
        let is_told_apart =
            **name != *builtin.name() && sides.any(|side| side.calls(|called| called == builtin));
        (is_hidden && !is_told_apart).then(|| Doubt::Hides(name.clone(), builtin.name()))
    }

    fn inside(&self, expr: &Expr, bound: &[Binding], doubts: &mut Vec<Doubt>) {
        if let Kind::Var(name) = expr.kind() {
            doubts.extend(self.hidden_by(name, bound));
        }
        let mut bound = bound.to_vec();
        bound.extend(expr.as_quantity().map(Quantity::binds));
        for child in expr.children() {
            self.inside(child, &bound, doubts);
        }
    }

    /// `P` or `Q`, if an abbreviation has that name, and a bare `TV` or `EP` is still about the
    /// built-in law.
    fn implicit_law(&self, name: &str) -> Option<&'static str> {
        let law = ["P", "Q"].into_iter().find(|law| *law == name)?;
        if self.setting.is_declared() {
            return self
                .parsed
                .expressions()
                .any(has_implicit_pair)
                .then_some(law);
        }

        let mut parts = self.parsed.expressions().flat_map(Expr::parts);
        let is_implicit = |part: &Expr| part.as_between().is_none() && part.as_entropy().is_none();
        (self.has_pair() && parts.any(is_implicit)).then_some(law)
    }
}

/// Whether a name in the expression is about P and Q without naming them.
fn has_implicit_pair(expr: &Expr) -> bool {
    match expr.as_call() {
        Some((Builtin::OfLaws(OfLaws::Between), [_, laws @ ..])) => {
            laws.iter().any(has_implicit_pair)
        }
        Some((Builtin::Divergence(_) | Builtin::OfPair(_), _)) => true,
        Some((Builtin::Quantity(quantity), _)) => quantity.object().has_pair(),
        Some((Builtin::OfGenerator(_) | Builtin::Information, _)) => false,
        _ => expr.children().into_iter().any(has_implicit_pair),
    }
}

/// A mean or a sum of variables alone, if nothing in the statement varies with its index.
fn mean_of_constant(parsed: &Parsed) -> Option<Expr> {
    let all = || parsed.expressions().flat_map(Expr::descendants);
    let is_needed = |binding| {
        // A declared function varies with the letter too.
        let is_of_table = |expr: &Expr| {
            let binds_letter = expr.as_quantity().map(Quantity::binds) == Some(names::SUM.binds());
            binding == names::SUM.binds() && binds_letter && expr.setting().is_declared()
        };
        let mut quantities = all().filter_map(Expr::as_quantity);
        quantities.any(|quantity| quantity.needs() == binding) || all().any(is_of_table)
    };
    let is_of_constant = |expr: &&Expr| {
        expr.as_quantity().is_some_and(|quantity| {
            let is_mean = quantity.binds() == names::SUM.binds()
                || matches!(quantity, names::MEAN | names::FIRST);
            is_mean && !expr.free_variables().is_empty() && !is_needed(quantity.binds())
        })
    };
    all().find(is_of_constant).cloned()
}

/// Each `H(P,Q)` or `H(P|Q)` whose names are not plainly random variables elsewhere.
fn entropies_of_two_laws<'a>(
    sides: impl Iterator<Item = &'a Expr>,
) -> impl Iterator<Item = Measure> {
    let may_be_of_laws = |measure: &Measure| {
        measure.with.is_empty()
            && measure.names().count() <= 2
            && measure.names().all(|name| is_law_name(name))
    };

    let measures = sides.flat_map(Expr::descendants);
    let (doubtful, plain): (Vec<_>, Vec<_>) = measures
        .filter_map(Expr::as_measure)
        .partition(may_be_of_laws);
    let random: BTreeSet<Name> = plain.iter().flat_map(Measure::names).cloned().collect();
    doubtful.into_iter().filter(move |measure| {
        let names = BTreeSet::from_iter(measure.names().cloned());
        names.len() == 2 && names.is_disjoint(&random)
    })
}

/// The offsets at which the word stands whole in a text.
fn places_of<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.match_indices(word).map(|(start, _)| start);
    starts.filter(move |&start| {
        !text[..start].ends_with(is_in_word) && !text[start + word.len()..].starts_with(is_in_word)
    })
}

fn is_called_in(text: &str, word: &str) -> bool {
    places_of(text, word).any(|start| text[start + word.len()..].trim_start().starts_with('('))
}

/// The statement with each old name of a variable, real or random, changed to its new one.
fn with_names(parsed: &Parsed, pairs: &[[Name; 2]]) -> Parsed {
    fn name_for(name: &Name, pairs: &[[Name; 2]]) -> Name {
        let pair = pairs.iter().find(|[old, _]| old == name);
        pair.map_or(name, |[_, new]| new).clone()
    }
    fn renamed(expr: &Expr, pairs: &[[Name; 2]]) -> Expr {
        match expr.kind() {
            Kind::Var(name) => Expr::var(&name_for(name, pairs)),
            Kind::Names(names) => {
                let mut names = Vec::from_iter(names.iter().map(|name| name_for(name, pairs)));
                // `H(P,P)` is how the entropy of one such random variable is written.
                names.dedup();
                Expr::names(names)
            }
            _ => expr.map_children(|child| renamed(child, pairs)),
        }
    }

    let comparison = |link: &Comparison| link.map(|side| renamed(side, pairs));
    let ranges = parsed.domain.ranges.iter();
    let ranges = ranges.map(|(name, range)| (name_for(name, pairs), range.clone()));
    Parsed {
        claim: Claim::of_links(parsed.claim.links().iter().map(comparison).collect()),
        domain: Domain {
            ranges: ranges.collect(),
            declared: parsed.domain.declared.clone(),
        },
        given: parsed.given.iter().map(comparison).collect(),
    }
}
