//! A statement whose tables all have names, as a rule changes it.

use std::collections::BTreeSet;
use std::slice::from_ref;

use crate::exact::meter;
use crate::goal::{Goal, Subject};
use crate::language::{
    Binder, Claim, Comparison, Domain, Expr, Form, GENERATOR_VARIABLE, GoalScope, Kind, Link, Name,
    PRIMITIVES, Parsed, Range, Relation, Set,
};
use crate::logic::{Context, Declaration, Formula, Item, Origin, Sort};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::rules::letters::expansion::elaborated;
use crate::rules::statement::comparison;

/// The parts of a goal that is a statement.
#[derive(Clone)]
pub struct Stated {
    pub region: Region,
    pub claim: Comparison,
    pub given: Vec<Comparison>,
}

/// What some comparisons mean, if that does not depend on what else is in their statement. It
/// would if a short form or a letter took its alphabet from another comparison.
pub(super) fn explicit(
    domain: &Domain,
    comparisons: &[&Comparison],
) -> Result<(Context, Vec<Formula>), Rejection> {
    let sides = comparisons.iter().flat_map(|stated| stated.sides());
    meter::charge(sides.map(|side| side.size() as u64).sum())?;
    let (context, formulas) = elaborated(domain, comparisons)?;

    // The rules write `if` and read `size`, so neither may be a user's name.
    let mut names = Vec::from_iter(domain.declared_names());
    for side in comparisons.iter().flat_map(|stated| stated.sides()) {
        for part in side.descendants() {
            if let Kind::Form(form, _) = part.kind() {
                names.extend_from_slice(form.bound_names());
            }
        }
    }
    let hides_a_primitive = names.iter().any(|name| PRIMITIVES.contains(&&**name));

    let mut open = context.alphabets.iter().filter(|one| one.value.is_none());
    let is_explicit = !context.has_short_forms
        && !hides_a_primitive
        && !context.has_guessed
        && context.expansion.is_none()
        && open.all(|one| one.name.is_some() && one.origin == Origin::Explicit);
    ensure(is_explicit, Rejection::NotExplicit)?;
    Ok((context, formulas))
}

/// Whether every instance counts, so that a claim with no value at one is in error.
pub(super) fn is_of_reals<'a>(
    domain: &Domain,
    comparisons: impl IntoIterator<Item = &'a Comparison>,
) -> bool {
    let is_real = |comparison: &Comparison| comparison.setting().is_real();
    domain.declared.is_empty() && comparisons.into_iter().all(is_real)
}

/// The condition `term <= inf`, which says no more than that the term has a value.
pub(super) fn has_value(term: &Expr) -> Expr {
    let at_most = Form::Chain(vec![Link::Is(Relation::AtMost)]);
    Expr::form(at_most, [term.clone(), Expr::named("inf")])
}

pub(super) fn bind(binder: Binder, items: &[Expr], body: Expr) -> Expr {
    Expr::form(Form::Bind(binder), [items, from_ref(&body)].concat())
}

pub(super) fn links_of(condition: &Expr) -> Result<Vec<Comparison>, Rejection> {
    Comparison::links_of(condition).map_err(|cause| Rejection::IllFormed(cause.into()))
}

/// The conditions among some items, where `x ~ P` says that P(x) > 0.
pub(super) fn conditions_in(items: &[Expr]) -> Result<Vec<Comparison>, Rejection> {
    let mut conditions = Vec::new();
    for item in items {
        match item.kind() {
            Kind::Form(Form::Member(..), _) => {}
            Kind::Form(Form::Drawn(names), law) => {
                let letters = names.iter().map(|name| Expr::named(name));
                let mass = law[0].clone().applied_to(letters);
                conditions.push(Comparison::new(mass, Relation::Above, Expr::integer(0)));
            }
            _ => conditions.extend(links_of(item)?),
        }
    }
    Ok(conditions)
}

/// The expression with values for some names that no binder in it hides.
pub(super) fn at_values(expr: &Expr, values: &[(Expr, Expr)]) -> Expr {
    expr.instance(values, &[]).expect("no alphabet changes")
}

impl Stated {
    pub fn of(goal: &Goal) -> Result<Stated, Rejection> {
        ensure(!goal.region.has_symbols(), Rejection::NotTheTypedStatement)?;
        let stated = Stated {
            region: goal.region.clone(),
            claim: comparison(goal)?.clone(),
            given: goal.as_statement()?.1.to_vec(),
        };
        explicit(&stated.region.domain(), &stated.comparisons())?;
        Ok(stated)
    }

    pub fn comparisons(&self) -> Vec<&Comparison> {
        Vec::from_iter([&self.claim].into_iter().chain(&self.given))
    }

    pub fn generator(&self) -> Option<&Name> {
        self.comparisons()
            .into_iter()
            .find_map(Comparison::generator)
    }

    /// A statement that has no generator variable holds for every one, so a step may bring in `f`.
    fn scope(&self) -> GoalScope {
        let unused = Some(Name::from("f")).filter(|name| !self.names().contains(name));
        GoalScope::new(&self.region.domain(), self.generator().cloned().or(unused))
    }

    pub fn term(&self, text: &str) -> Result<Expr, Rejection> {
        meter::charge(text.len() as u64)?;
        self.scope().term(text).map_err(Rejection::IllFormed)
    }

    pub(super) fn lemma(&self, text: &str) -> Result<Comparison, Rejection> {
        meter::charge(text.len() as u64)?;
        self.scope().comparison(text).map_err(Rejection::IllFormed)
    }

    /// The names that a new bound name must not hide.
    pub fn names(&self) -> BTreeSet<Name> {
        let domain = self.region.domain();
        let mut names = BTreeSet::from_iter(domain.names().chain(domain.declared_names()));
        names.extend(domain.declared.iter().flat_map(|(_, set)| set.alphabets()));

        for side in self.comparisons().into_iter().flat_map(Comparison::sides) {
            names.extend(side.built_in_names());
            for part in side.descendants() {
                if let Kind::Form(Form::Member(_, Some(set)), _) = part.kind() {
                    names.extend(set.alphabets());
                }
            }
        }
        names
    }

    /// The goal of a claim under these hypotheses, if that is a well-formed statement.
    pub(super) fn leaving(&self, claim: Claim) -> Result<Goal, Rejection> {
        let statement = Parsed {
            claim,
            domain: self.region.domain(),
            given: self.given.clone(),
        };
        let is_small = statement.expressions().all(Expr::reads_back);
        ensure(is_small, Rejection::TermTooLarge)?;
        let checked = statement.check();
        checked.map_err(|(_, cause)| Rejection::IllFormed(cause))?;
        let links = statement.claim.links().iter().chain(&statement.given);
        explicit(&statement.domain, &Vec::from_iter(links))?;

        let (claim, given) = (statement.claim, statement.given.into());
        Ok(Goal {
            region: self.region.clone(),
            subject: Subject::Statement { claim, given },
        })
    }

    /// Each name that the items bind, with its set. A letter is given as its alphabets, which its
    /// uses in the items and in the `condition` may decide.
    pub fn sets_of(&self, items: &[Expr], condition: &Expr) -> Result<Vec<(Name, Set)>, Rejection> {
        let whole = Comparison::that(bind(Binder::ForAll, items, condition.clone()));
        let comparisons = [vec![&whole], self.comparisons()].concat();
        let (context, formulas) = explicit(&self.region.domain(), &comparisons)?;
        let Formula::All(read, _) = &formulas[0] else {
            unreachable!("it is a quantifier")
        };

        let mut written = Vec::new();
        for item in items {
            match item.kind() {
                Kind::Form(Form::Member(_, set), _) => written.push(set.clone()),
                Kind::Form(Form::Drawn(names), _) => written.extend(names.iter().map(|_| None)),
                _ => {}
            }
        }

        let (mut sets, mut written) = (Vec::new(), written.into_iter());
        for item in read {
            let Item::Declare(name, declaration) = item else {
                continue;
            };
            let set = match (written.next().flatten(), declaration) {
                (Some(set), _) => set,
                (None, Declaration::Letter(sort)) => match context.factors(from_ref(sort))[..] {
                    [Sort::Alphabet(index)] if let Some(name) = &context.alphabets[index].name => {
                        Set::Letters(name.clone())
                    }
                    _ => return Err(Rejection::NoRuleFor("a letter of a product".into())),
                },
                _ => unreachable!("only a letter may lack its set"),
            };
            sets.push((name.clone(), set));
        }
        Ok(sets)
    }

    /// Declares a name that is not in use, and returns what stands for it.
    pub(super) fn declare(&mut self, name: &Name, set: Set) -> Result<Expr, Rejection> {
        let range = match set {
            Set::Reals(range) => range,
            Set::Whole => Range::positive(),
            tables => {
                let declared = [&self.region.scope.declared[..], &[(name.clone(), tables)]];
                self.region.scope.declared = declared.concat().into();
                return Ok(Expr::named(name));
            }
        };

        // A real variable cannot be called `x`, which generators bind.
        let name = match **name == *GENERATOR_VARIABLE {
            true => self.region.fresh("r"),
            false => name.clone(),
        };
        self.region = self.region.extended(&name, range)?;
        Ok(Expr::var(&name))
    }

    /// Declares the names of some items, which are apart from all others, and assumes their
    /// conditions. Returns what stands for each name.
    pub(super) fn enter(
        &mut self,
        items: &[Expr],
        condition: &Expr,
    ) -> Result<Vec<(Expr, Expr)>, Rejection> {
        let mut values = Vec::new();
        for (name, set) in self.sets_of(items, condition)? {
            values.push((Expr::named(&name), self.declare(&name, set)?));
        }
        for stated in conditions_in(items)? {
            self.given.push(stated.map(|side| at_values(side, &values)));
        }
        Ok(values)
    }
}
