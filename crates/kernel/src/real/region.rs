//! The set of points that a goal is about.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::environment::Universal;
use super::symbols::{NamedLetter, Symbols};
use crate::exact::meter;
use crate::language::{
    Domain, End, Expr, GENERATOR_VARIABLE, Name, Range, Set, check_variable_name,
};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// The points of a box that satisfy some facts.
#[derive(Clone, Debug, Default)]
pub struct Region {
    ranges: BTreeMap<Name, Range>,
    facts: Vec<Fact>,
    pub(crate) scope: Scope,
    /// Signs worked out so far. A region that differs gets a new one.
    pub(crate) memo: Rc<RefCell<HashMap<Term, Signs>>>,
}

/// What a goal knows of tables. With symbols, the region has only the points that come from some
/// tables on finite alphabets, none of them empty, and from one value of each letter.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scope {
    /// The tables and letters that a statement declares.
    pub declared: Rc<[(Name, Set)]>,
    pub symbols: Rc<Symbols>,
    pub letters: Vec<NamedLetter>,
    pub universals: Vec<Rc<Universal>>,
    /// The variables that are whole numbers.
    pub whole: Vec<Name>,
}

/// The signs that have been worked out make no difference.
impl PartialEq for Region {
    fn eq(&self, other: &Region) -> bool {
        let Region {
            ranges,
            facts,
            scope,
            memo: _,
        } = other;
        (&self.ranges, &self.facts, &self.scope) == (ranges, facts, scope)
    }
}

/// A constraint of a region: that `term` has one of `signs`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// A primitive term, so that its multiples are recognised.
    pub term: Term,
    pub signs: Signs,
    /// Whether the fact holds on the whole box, and so excludes no point.
    pub everywhere: bool,
}

impl Region {
    pub fn new(domain: &Domain) -> Region {
        Region {
            ranges: domain.ranges.iter().cloned().collect(),
            scope: Scope {
                declared: domain.declared.as_slice().into(),
                ..Scope::default()
            },
            ..Region::default()
        }
    }

    /// A changed copy, with an empty memo of signs.
    fn changed(&self, change: impl FnOnce(&mut Region)) -> Region {
        let mut region = Region {
            memo: Rc::default(),
            ..self.clone()
        };
        change(&mut region);
        region
    }

    pub fn ranges(&self) -> &BTreeMap<Name, Range> {
        &self.ranges
    }

    pub fn facts(&self) -> &[Fact] {
        &self.facts
    }

    /// The declarations of a statement on this region.
    pub fn domain(&self) -> Domain {
        Domain {
            ranges: self.ranges.clone().into_iter().collect(),
            declared: self.scope.declared.to_vec(),
        }
    }

    pub fn symbols(&self) -> &Symbols {
        &self.scope.symbols
    }

    pub fn letters(&self) -> &[NamedLetter] {
        &self.scope.letters
    }

    pub fn letter(&self, name: &str) -> Option<&NamedLetter> {
        self.letters().iter().find(|letter| *letter.name == *name)
    }

    /// What is known for all values of some reals or tables.
    pub fn universals(&self) -> &[Rc<Universal>] {
        &self.scope.universals
    }

    /// Gives a variable this range, unless it has one. The caller knows that the range holds it.
    pub(crate) fn mention(&mut self, var: &Name, range: &Range) {
        if !self.ranges.contains_key(var) {
            self.ranges.insert(var.clone(), range.clone());
        }
    }

    /// The same points, with a variable for each sum that the expression names at the region's
    /// letters.
    pub(crate) fn meeting(&self, expr: &Expr) -> Region {
        let mut region = self.clone();
        for name in expr.free_variables() {
            if let Some(applied) = self.symbols().application(&name)
                && applied.is_at(self.letters())
                && !applied.symbol.role.is_zero_or_one()
            {
                region.mention(&name, &applied.symbol.natural);
            }
        }
        region
    }

    pub(crate) fn with_no_signs_remembered(&self) -> Region {
        self.changed(|_| {})
    }

    pub(crate) fn without_facts_about(&self, var: &str) -> Region {
        self.changed(|region| region.facts.retain(|fact| !fact.term.mentions(var)))
    }

    pub fn range(&self, var: &str) -> Result<&Range, Rejection> {
        self.ranges
            .get(var)
            .ok_or_else(|| Rejection::NoRange(Expr::var(var)))
    }

    /// The variable as a term: a number, if its range is one point.
    pub fn variable(&self, var: &str) -> Result<Term, Rejection> {
        Ok(self
            .range(var)?
            .as_point()
            .map_or_else(|| Term::var(&var.into()), |point| point.clone().into()))
    }

    /// `stem`, with a number after it if that name is taken.
    pub fn fresh(&self, stem: &str) -> Name {
        let names = (0..).map(|n| {
            if n == 0 {
                stem.to_owned()
            } else {
                format!("{stem}{n}")
            }
        });
        names
            .map(Name::from)
            .find(|name| !self.ranges.contains_key(name) && !self.symbols().has_name(name))
            .expect("the names do not run out")
    }

    /// A superset, in which `var` has a range that holds its present one.
    pub(crate) fn widened(&self, var: &Name, range: &Range) -> Region {
        self.changed(|region| drop(region.ranges.insert(var.clone(), range.clone())))
    }

    /// The points at which `var` is also in `range`.
    pub fn narrowed(&self, var: &str, range: &Range) -> Region {
        self.changed(|region| {
            region
                .ranges
                .get_mut(var)
                .into_iter()
                .for_each(|old| *old = old.meet(range))
        })
    }

    /// A superset of the projection that forgets the chosen variables.
    pub fn without(&self, gone: impl Fn(&str) -> bool) -> Region {
        self.changed(|region| {
            region.ranges.retain(|name, _| !gone(name));
            region
                .facts
                .retain(|fact| !fact.term.variables().iter().any(|name| gone(name)));
            region.scope = Scope::default();
        })
    }

    /// A region in which `var` is a new variable, free in `range`.
    pub fn with_variable(&self, var: &Name, range: Range) -> Region {
        let mut region = self.without(|name| name == &**var);
        region.ranges.insert(var.clone(), range);
        region
    }

    pub(crate) fn ensure_new(&self, var: &str) -> Result<(), Rejection> {
        ensure(
            check_variable_name(var).is_ok()
                && !self.ranges.contains_key(var)
                && !self.symbols().has_name(var),
            Rejection::NameTaken,
        )
    }

    /// The product of this region and the range of a new variable. Nothing is forgotten.
    pub fn extended(&self, var: &Name, range: Range) -> Result<Region, Rejection> {
        self.ensure_new(var)?;
        ensure(!range.is_empty(), Rejection::EmptyNewRange)?;
        // The rules about laws put generators into the goal, which would capture it.
        ensure(
            !(self.has_symbols() && **var == *GENERATOR_VARIABLE),
            Rejection::CapturesRatio,
        )?;
        meter::charge(8 * (self.ranges.len() + self.facts.len()) as u64)?;
        Ok(self.changed(|region| drop(region.ranges.insert(var.clone(), range))))
    }

    /// The same points, with no fact said to hold on the whole box.
    pub(crate) fn with_conditions_only(&self) -> Region {
        self.changed(|region| {
            region
                .facts
                .iter_mut()
                .for_each(|fact| fact.everywhere = false)
        })
    }

    /// The whole box.
    pub fn unconditional(&self) -> Region {
        self.keeping(|fact| fact.everywhere)
    }

    /// A superset in which `var` moves through its range without leaving it.
    pub fn along(&self, var: &str) -> Region {
        self.keeping(|fact| fact.everywhere || !fact.term.mentions(var))
    }

    /// Whether the region may be smaller than its box.
    pub fn is_conditional(&self) -> bool {
        self.has_symbols()
            || !self.scope.whole.is_empty()
            || self.facts.iter().any(|fact| !fact.everywhere)
    }

    /// Whether the region comes from a statement whose names have been expanded.
    pub fn has_symbols(&self) -> bool {
        let Scope {
            symbols,
            letters,
            universals,
            ..
        } = &self.scope;
        symbols.iter().next().is_some() || !letters.is_empty() || !universals.is_empty()
    }

    /// A superset that has only the chosen facts, and forgets what the variables stand for.
    fn keeping(&self, keep: impl Fn(&Fact) -> bool) -> Region {
        if !self.has_symbols() && self.scope.whole.is_empty() && self.facts.iter().all(&keep) {
            return self.clone();
        }
        self.changed(|region| {
            region.facts.retain(keep);
            region.scope = Scope::default();
        })
    }

    /// The points at which `term` has one of `signs`. A bound on one variable narrows its range.
    pub fn assuming(&self, term: &Term, signs: Signs) -> Result<Region, Rejection> {
        if let Some(var) = term.variables().first()
            && let Some((slope, constant)) = term.linear_in(var)
            && let (Some(slope), Some(constant)) = (slope.as_rat(), constant.as_rat())
        {
            // These are the signs of var minus the root.
            let signs = signs.times(Signs::of(slope.sign()));
            let end = End {
                value: -constant / slope,
                closed: signs.includes(Signs::ZERO),
            };
            let bound = |side: Signs| (!signs.includes(side)).then(|| end.clone());
            let range = self.range(var)?.meet(&Range {
                lo: bound(Signs::NEGATIVE),
                hi: bound(Signs::POSITIVE),
            });

            // An empty range or a single point is recorded as a fact instead.
            if !range.is_empty() && range.as_point().is_none() {
                return Ok(self.narrowed(var, &range));
            }
        }

        self.knowing(term, signs, false)
    }

    /// Records that `term` has one of `signs`.
    pub fn knowing(
        &self,
        term: &Term,
        signs: Signs,
        everywhere: bool,
    ) -> Result<Region, Rejection> {
        let (content, primitive) = term.primitive();
        let mut facts = vec![Fact {
            term: primitive,
            signs: signs.times(Signs::of(content.sign())),
            everywhere,
        }];

        // The fact is recorded for the core too, if the factor that was cleared has one strict
        // sign.
        let (unit, core) = term.cleared()?;
        if core != facts[0].term {
            // A fact about the whole box may rest only on facts about the whole box.
            let scope = if everywhere {
                self.unconditional()
            } else {
                self.clone()
            };
            let unit = scope.sign(&unit)?.meet(if signs.includes(Signs::ZERO) {
                Signs::ANY
            } else {
                Signs::NONZERO
            });
            if unit.is_strict() {
                facts.push(Fact {
                    term: core,
                    signs: signs.times(unit),
                    everywhere,
                });
            }
        }

        Ok(self.changed(|region| region.facts.extend(facts)))
    }
}
