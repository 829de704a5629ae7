//! What it takes to prove a formula, and what is learnt from one.
//!
//! A supremum over reals or tables is a least upper bound, and nothing more: `sup(t: e) <= b` says
//! that e <= b for all t, and `a <= sup(t: e)` that a is at most each upper bound. So it need not
//! be attained, and its range may be empty.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::slice::from_ref;

use super::binders::is_over_letters;
use super::meaning::{Compared, each};
use super::workspace::{Missing, Workspace, has_sign};
use crate::exact::{Rat, with_room};
use crate::language::{End, Expr, Name, Operator, Range, Relation};
use crate::logic::{self, Context, Declaration, Formula, Gather, Item, TermKind};
use crate::real::environment::{Environment, Universal, Value, first_letter};
use crate::real::extended::Extended::Finite;
use crate::real::region::Region;
use crate::real::symbols::{BIT, NamedLetter};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// What follows where a formula that is known has no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// It is a hypothesis or a condition, so the point does not count.
    Assumed,
    /// It is an instance of a universal statement, which then says nothing.
    Instance,
}

/// A side of a comparison, in the environment that it was written in.
type Operand = (logic::Term, Environment);

fn operand(term: &logic::Term, environment: &Environment) -> Operand {
    if let TermKind::Variable(variable) = &*term.kind
        && let Value::Delayed(delayed) = environment.value(*variable)
    {
        return operand(&delayed.0, &delayed.1);
    }

    // A positive number may be taken inside an optimum.
    if let TermKind::Binary(Operator::Mul, factor, inner) = &*term.kind
        && matches!(&*factor.kind, TermKind::Number(value) if value.is_positive())
        && let TermKind::Bind(gather, items, body) = &*inner.kind
        && optimum(inner).is_some()
    {
        let body = TermKind::Binary(Operator::Mul, factor.clone(), body.clone()).into();
        let kind = TermKind::Bind(*gather, items.clone(), body).into();
        return (
            logic::Term {
                kind,
                ..term.clone()
            },
            environment.clone(),
        );
    }
    (term.clone(), environment.clone())
}

/// The kind of an optimum over reals or tables.
fn optimum(term: &logic::Term) -> Option<Gather> {
    match &*term.kind {
        TermKind::Bind(gather, items, _) if !is_over_letters(items) => Some(*gather),
        _ => None,
    }
}

/// `smaller <= larger`, as one formula.
fn at_most(smaller: &Operand, larger: &Operand) -> (Formula, Environment) {
    // The binder of a supremum on the left, or of an infimum on the right, goes outside.
    let is_left =
        optimum(&smaller.0) == Some(Gather::Sup) || optimum(&larger.0) != Some(Gather::Inf);
    let ((near, environment), far) = if is_left {
        (smaller, larger)
    } else {
        (larger, smaller)
    };
    let mut environment = environment.clone();
    let other = logic::Term {
        kind: TermKind::Variable(environment.declare(Value::Delayed(far.clone().into()))).into(),
        source: far.0.source.clone(),
    };

    let relation = if is_left {
        Relation::AtMost
    } else {
        Relation::AtLeast
    };
    let outward = if is_left { Gather::Sup } else { Gather::Inf };
    let formula = match &*near.kind {
        TermKind::Bind(_, items, body) if optimum(near) == Some(outward) => Formula::All(
            items.clone(),
            Formula::Compare(body.clone(), relation, other).into(),
        ),
        _ => Formula::Compare(near.clone(), relation, other),
    };
    (formula, environment)
}

/// The weak inequalities that a comparison with an optimum on one side implies.
fn bounds_of_optimum(formula: &Formula, environment: &Environment) -> Option<Vec<[Operand; 2]>> {
    let Formula::Compare(left, relation, right) = formula else {
        return None;
    };
    let [left, right] = [left, right].map(|side| operand(side, environment));
    optimum(&left.0).or(optimum(&right.0))?;
    Some(match relation {
        Relation::AtMost | Relation::Below => vec![[left, right]],
        Relation::AtLeast | Relation::Above => vec![[right, left]],
        Relation::Equal => vec![[left.clone(), right.clone()], [right, left]],
    })
}

fn described(formula: &Formula) -> String {
    let side = |term: &logic::Term| term.source.as_ref().map_or("…".into(), Expr::to_string);
    let quantified = |word: &str, items: &[Item], body: &Formula| {
        let item = |item: &Item| match item {
            Item::Declare(name, _) => name.to_string(),
            Item::Condition(condition) => described(condition),
        };
        let items = Vec::from_iter(items.iter().map(item)).join(", ");
        format!("{word}({items}: {})", described(body))
    };
    match formula {
        Formula::Compare(left, relation, right) => {
            format!("{} {} {}", side(left), relation.symbol(), side(right))
        }
        Formula::Not(inner) => format!("not {}", described(inner)),
        Formula::And(parts) => Vec::from_iter(parts.iter().map(described)).join(" and "),
        Formula::All(items, body) => quantified("forall", items, body),
        Formula::Some(items, body) => quantified("exists", items, body),
        Formula::Same(..) | Formula::Variable(_) => "…".into(),
    }
}

impl Workspace {
    /// The environment of a statement, whose real variables are those of the region.
    pub fn environment(
        &mut self,
        region: &mut Region,
        context: Context,
    ) -> Result<Environment, Rejection> {
        // An alphabet that has been found to be another is never looked up, and needs no name.
        let mut names: Vec<Name> = Vec::new();
        for alphabet in &context.alphabets {
            let stated = alphabet.name.iter().map(|name| name.replace('_', ""));
            let spare = ["X", "Y", "Z"].map(String::from).into_iter();
            let mut candidates = stated
                .chain(spare)
                .chain((1..).map(|number| format!("X{number}")));
            let is_free = |name: &String| !names.iter().any(|taken| **taken == *name);
            let name = candidates
                .find(is_free)
                .filter(|_| alphabet.value.is_none());
            names.push(name.unwrap_or_default().into());
        }

        let mut environment = Environment {
            context: context.into(),
            alphabets: Rc::new(names.into_iter().map(|name| vec![name]).collect()),
            with_first_letter: Rc::default(),
            declared: Rc::default(),
            bound: Vec::new(),
        };
        self.context = Some(environment.context.clone());
        let mut alphabets = environment.factors(&environment.context.with_first_letter)?;
        alphabets.retain(|alphabet| **alphabet != *BIT);
        environment.with_first_letter = alphabets.clone().into();
        for alphabet in BTreeSet::from_iter(alphabets) {
            let name = first_letter(&alphabet);
            self.add_letters(region, &[NamedLetter { name, alphabet }])?;
        }

        for declared in &environment.context.clone().declarations {
            let value = match &declared.declaration {
                Declaration::Real(_) => Value::Number(Finite(region.variable(&declared.name)?)),
                other => self.any_value(region, &declared.name, other, &environment)?,
            };
            environment.declare(value);
        }
        self.letters_of_statement = Some(region.letters().len());
        Ok(environment)
    }

    /// A new variable, letter or table. A whole number is taken to be any real from 1.
    fn any_value(
        &mut self,
        region: &mut Region,
        name: &str,
        declaration: &Declaration,
        environment: &Environment,
    ) -> Result<Value, Rejection> {
        let range = match declaration {
            Declaration::Real(range) => range.clone(),
            Declaration::Whole => {
                let (value, closed) = (Rat::ONE, true);
                let lo = Some(End { value, closed });
                Range { lo, hi: None }
            }
            Declaration::Table(of) => {
                return self.any_table(name, of, environment).map(Value::Table);
            }
            Declaration::Letter(sort) => {
                let mut letters = Vec::new();
                for alphabet in environment.factors(from_ref(sort))? {
                    ensure(
                        *alphabet != *BIT,
                        Rejection::NoRuleFor("a letter of {0,1}".into()),
                    )?;
                    letters.push(self.new_letter(region, name, &alphabet)?.name);
                }
                return Ok(Value::Letter(letters));
            }
            _ => return Err(Rejection::NoRuleFor(name.into())),
        };
        let name = self.new_real(region, name, range);
        Ok(Value::Number(Finite(region.variable(&name)?)))
    }

    /// The cases of a new point in the range of a binder, each with the environment under it.
    pub fn at_any_point(
        &mut self,
        region: Region,
        items: &[Item],
        environment: &Environment,
    ) -> Result<Vec<(Region, Environment)>, Rejection> {
        let mut cases = vec![(region, environment.clone())];
        for item in items {
            let mut next = Vec::new();
            for (mut region, inner) in cases {
                match item {
                    Item::Declare(name, declaration) => {
                        let value = self.any_value(&mut region, name, declaration, &inner)?;
                        let case = self.with_consequences(region)?;
                        next.extend(case.map(|case| (case, inner.with(value))));
                    }
                    Item::Condition(condition) => {
                        for case in self.learn(region, condition, &inner, Source::Assumed)? {
                            next.push((case, inner.clone()));
                        }
                    }
                }
            }
            cases = next;
        }
        Ok(cases)
    }

    /// Leaves goals which imply that the formula is in no error, and is true if it has a value.
    pub fn prove(
        &mut self,
        region: Region,
        formula: &Formula,
        environment: &Environment,
    ) -> Result<(), Rejection> {
        if let Some(bounds) = bounds_of_optimum(formula, environment) {
            let is_strict =
                matches!(formula, Formula::Compare(_, relation, _) if relation.is_strict());
            ensure(!is_strict, Rejection::StrictAtLimit)?;
            for [smaller, larger] in &bounds {
                with_room(|| self.prove_bound(region.clone(), smaller, larger))?;
            }
            return Ok(());
        }

        match formula {
            Formula::And(parts) => {
                for part in parts {
                    self.prove(region.clone(), part, environment)?;
                }
            }
            Formula::All(items, body) => {
                for (case, inner) in self.at_any_point(region, items, environment)? {
                    self.prove(case, body, &inner)?;
                }
            }
            // If no point of the range met the formula, there would be a contradiction.
            Formula::Some(items, body) if !is_over_letters(items) => {
                for (case, inner) in self.at_any_point(region.clone(), items, environment)? {
                    self.learn(case, body, &inner, Source::Assumed)?;
                }
                let none = Formula::All(items.clone(), Formula::Not(body.clone()).into());
                for case in self.learn(region, &none, environment, Source::Assumed)? {
                    self.leave_empty(&case)?;
                }
            }
            _ => {
                for (case, compared) in self.read(region, formula, environment)? {
                    match compared.as_deref() {
                        Ok([Compared::Decided(true)]) | Err(Missing::NoValue) => {}
                        Ok([Compared::Sign(term, Signs::ZERO)]) => {
                            self.leave(&case, term.clone(), false)?;
                            self.leave(&case, -term, false)?;
                        }
                        Ok([Compared::Sign(term, signs)]) => {
                            self.leave(&case, term.clone(), signs.is_strict())?;
                        }
                        _ => self.leave_empty(&case)?,
                    }
                }
            }
        }
        Ok(())
    }

    /// Proves `smaller <= larger`, of which one at least is an optimum.
    fn prove_bound(
        &mut self,
        mut region: Region,
        smaller: &Operand,
        larger: &Operand,
    ) -> Result<(), Rejection> {
        let constant = |kind: TermKind| (logic::Term::from(kind), smaller.1.clone());
        let infinity = constant(TermKind::Infinity);
        let is_infinite = |side: &Operand| match &*side.0.kind {
            TermKind::Neg(inner) => matches!(*inner.kind, TermKind::Infinity),
            kind => matches!(kind, TermKind::Infinity),
        };

        // Each side is compared with an infinity too, which shows that it is in no error.
        if !is_infinite(smaller) && !is_infinite(larger) {
            for side in [smaller, larger] {
                let (formula, environment) = match optimum(&side.0) {
                    Some(Gather::Inf) => {
                        at_most(&constant(TermKind::Neg(infinity.0.clone())), side)
                    }
                    _ => at_most(side, &infinity),
                };
                self.prove(region.clone(), &formula, &environment)?;
            }
        }

        if optimum(&smaller.0) == Some(Gather::Sup) || optimum(&larger.0) == Some(Gather::Inf) {
            let (formula, environment) = at_most(smaller, larger);
            return self.prove(region, &formula, &environment);
        }

        // A new variable is any upper bound of the supremum, or any lower bound of the infimum.
        ensure(
            [smaller, larger]
                .iter()
                .all(|side| optimum(&side.0) != Some(Gather::Sum)),
            Rejection::NoRuleFor("a sum over events".into()),
        )?;
        let name = self.new_real(&mut region, "b", Range::default());
        let mut environment = smaller.1.clone();
        let variable = environment.declare(Value::Number(Finite(Term::var(&name))));
        let term = logic::Term {
            kind: TermKind::Variable(variable).into(),
            source: Some(Expr::var(&name)),
        };
        let bound = (term, environment);

        let (known, wanted) = match optimum(&larger.0) {
            Some(_) => (at_most(larger, &bound), at_most(smaller, &bound)),
            None => (at_most(&bound, smaller), at_most(&bound, larger)),
        };
        for case in self.learn(region, &known.0, &known.1, Source::Assumed)? {
            self.prove(case, &wanted.0, &wanted.1)?;
        }
        Ok(())
    }

    /// The comparisons that make up a formula, in each case. Any other part is decided.
    #[expect(clippy::type_complexity, reason = "it is a list of `Case`")]
    pub fn read(
        &mut self,
        region: Region,
        formula: &Formula,
        environment: &Environment,
    ) -> Result<Vec<(Region, Result<Vec<Compared>, Missing>)>, Rejection> {
        let parts = match formula {
            Formula::And(parts) => parts,
            _ => from_ref(formula),
        };
        let is_settled = |compared: &Result<Vec<Compared>, Missing>| {
            matches!(
                compared.as_deref(),
                Err(Missing::NoValue) | Ok([Compared::Decided(true)])
            )
        };
        let cases = self.cases(region, &|workspace, region| {
            let mut compared = each(parts, |part| match part {
                Formula::Compare(left, relation, right) => {
                    workspace.compare(region, (left, *relation, right), environment)
                }
                _ => workspace
                    .holds(region, part, environment)
                    .map(Compared::Decided),
            });
            if workspace.needs_value && matches!(compared, Err(Missing::NoValue)) {
                compared = Err(Missing::Error);
            }

            // A case that is left to the proof says which of the moments in a count is positive.
            if !is_settled(&compared) && !matches!(compared, Err(Missing::Rejected(_))) {
                for fact in region
                    .facts()
                    .iter()
                    .filter(|fact| workspace.is_count(region, &fact.term))
                {
                    for moment in fact.term.variables() {
                        if has_sign(region, &Term::var(&moment), Signs::POSITIVE)? {
                            break;
                        }
                    }
                }
            }
            compared
        })?;

        let mut possible = Vec::new();
        for (case, compared) in cases {
            if is_settled(&compared) || !self.is_contradictory(&case)? {
                possible.push((case, compared));
            }
        }
        Ok(possible)
    }

    /// Regions that cover the points at which the formula is true, and for an instance also those
    /// at which it has no value.
    pub fn learn(
        &mut self,
        mut region: Region,
        formula: &Formula,
        environment: &Environment,
        source: Source,
    ) -> Result<Vec<Region>, Rejection> {
        // Under a binder over events, one term with no value leaves the whole instance without one.
        let has_events_only = |items: &[Item]| {
            items
                .iter()
                .all(|item| !matches!(item, Item::Declare(_, kind) if !kind.is_finite()))
        };

        if let Some(bounds) = bounds_of_optimum(formula, environment) {
            let mut cases = vec![region];
            for [smaller, larger] in &bounds {
                let (formula, environment) = at_most(smaller, larger);
                if source == Source::Assumed && matches!(formula, Formula::All(..)) {
                    let mut next = Vec::new();
                    for case in cases {
                        next.extend(self.learn(case, &formula, &environment, source)?);
                    }
                    cases = next;
                }
            }
            return Ok(cases);
        }

        match formula {
            Formula::All(items, body) if !is_over_letters(items) => {
                if source == Source::Assumed || !has_events_only(items) {
                    region.scope.universals.push(Rc::new(Universal {
                        items: items.clone(),
                        body: (**body).clone(),
                        environment: environment.clone(),
                        text: described(formula),
                    }));
                }
                return Ok(vec![region]);
            }
            Formula::Some(items, body) if source == Source::Assumed => {
                let mut cases = Vec::new();
                for (case, inner) in self.at_any_point(region, items, environment)? {
                    cases.extend(self.learn(case, body, &inner, source)?);
                }
                return Ok(cases);
            }
            _ => {}
        }

        let mut cases = Vec::new();
        for (case, compared) in self.read(region, formula, environment)? {
            match (compared, source) {
                (Ok(compared), _) => cases.extend(self.where_all_hold(case, compared)?),
                (Err(_), Source::Instance) => cases.push(case),
                (Err(Missing::NoValue), Source::Assumed) => {}
                (Err(_), Source::Assumed) => self.leave_empty(&case)?,
            }
        }
        Ok(cases)
    }

    fn where_all_hold(
        &self,
        mut region: Region,
        compared: Vec<Compared>,
    ) -> Result<Option<Region>, Rejection> {
        for comparison in compared {
            let smaller = match comparison {
                Compared::Decided(holds) => holds.then_some(region),
                Compared::Sign(term, signs) => self.restricted(&region, &term, signs)?,
            };
            match smaller {
                Some(smaller) => region = smaller,
                None => return Ok(None),
            }
        }
        Ok(Some(region))
    }
}
