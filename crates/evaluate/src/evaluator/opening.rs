//! The bound variables that a claim is about for all their values.
//!
//! `a <= inf(t in T: e)` says that `a <= e` for every t in T. So t joins the domain, the search moves
//! it like any other variable, and one value of it refutes the claim.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Binder, Builtin, Comparison, End, Expr, Form, Kind, Name, Operator, Parsed, Range, Relation,
    Set, prelude,
};

use crate::tables::Layout;

/// One link of a claim, with its universal variables in the domain.
pub struct Opened {
    /// The hypotheses are followed by the conditions of the binders.
    pub statement: Parsed,
    pub link: Comparison,
    pub names: Vec<Name>,
    /// The binders over reals or tables, which skip the points where their bodies have no value.
    pub skipping: Vec<Expr>,
    /// Whether a binder over letters is among them. It has no value unless each term has one.
    pub has_letters: bool,
    taken: Vec<Name>,
}

fn is_positive_number(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Number(value) if value.is_positive())
}

impl Opened {
    /// The link as it stands.
    pub fn closed(statement: &Parsed, link: usize) -> Opened {
        Opened {
            statement: statement.clone(),
            link: statement.claim.links()[link].clone(),
            names: Vec::new(),
            skipping: Vec::new(),
            has_letters: false,
            taken: Vec::new(),
        }
    }

    /// `layout` is that of the statement, whose names no bound variable may take.
    pub fn new(statement: &Parsed, link: usize, layout: &Layout) -> Opened {
        let mut opened = Opened::closed(statement, link);
        opened.taken = statement
            .domain
            .names()
            .chain(layout.names().cloned())
            .collect();
        opened
            .taken
            .extend(layout.keys_of_expansion().iter().map(|&key| key.into()));

        // As a key of the witness, the name would hide a built-in one that the statement uses.
        let calls = statement
            .expressions()
            .flat_map(Expr::descendants)
            .filter_map(Expr::as_call);
        opened
            .taken
            .extend(calls.map(|(builtin, _)| builtin.name().into()));

        while let Some(quantifier) = opened.link.as_condition().cloned()
            && let Kind::Form(Form::Bind(Binder::ForAll), _) = quantifier.kind()
            && let Some(body) = opened.open(&quantifier)
        {
            opened.link = match Comparison::links_of(&body).as_deref() {
                Ok([only]) => only.clone(),
                _ => Comparison::that(body),
            };
        }

        // An infimum may be 0 though all its terms are positive, so a strict claim says more.
        let Comparison {
            left,
            relation,
            right,
        } = opened.link.clone();
        if matches!(relation, Relation::AtMost | Relation::AtLeast)
            && opened.link.as_condition().is_none()
        {
            let left = opened.side(&left, relation == Relation::AtLeast);
            let right = opened.side(&right, relation == Relation::AtMost);
            opened.link = Comparison::new(left, relation, right);
        }
        opened
    }

    /// The expression, with the bodies for its infima if it `is_larger`, and else for its suprema.
    fn side(&mut self, expr: &Expr, is_larger: bool) -> Expr {
        match expr.kind() {
            Kind::Neg(inner) => -self.side(inner, !is_larger),
            Kind::Binary(Operator::Add, left, right) => {
                self.side(left, is_larger) + self.side(right, is_larger)
            }
            Kind::Binary(Operator::Sub, left, right) => {
                self.side(left, is_larger) - self.side(right, !is_larger)
            }
            Kind::Binary(Operator::Mul, factor, inner) if is_positive_number(factor) => {
                factor.clone() * self.side(inner, is_larger)
            }
            Kind::Binary(operator @ (Operator::Mul | Operator::Div), inner, factor)
                if is_positive_number(factor) =>
            {
                Expr::new(Kind::Binary(
                    *operator,
                    self.side(inner, is_larger),
                    factor.clone(),
                ))
            }
            Kind::Form(Form::Bind(binder), _)
                if *binder == if is_larger { Binder::Inf } else { Binder::Sup }
                    && expr.has_optimum()
                    && let Some(body) = self.open(expr) =>
            {
                self.side(&body, is_larger)
            }
            _ => expr.clone(),
        }
    }

    /// Moves the items of a binder to the statement, and returns its body. Nothing changes if a name
    /// is taken, or if it is not plain which points the binder skips.
    fn open(&mut self, binder: &Expr) -> Option<Expr> {
        let children = binder.children();
        let (body, items) = children.split_last()?;

        let (mut statement, mut names, mut finite) =
            (self.statement.clone(), Vec::new(), Vec::new());
        for item in items {
            let Kind::Form(Form::Member(name, set), _) = item.kind() else {
                statement.given.extend(Comparison::links_of(item).ok()?);
                continue;
            };
            let hides_an_entry = prelude::entry(name).is_some() && Builtin::named(name).is_none();
            let is_an_alphabet = set.as_ref()?.alphabets().contains(name);
            if hides_an_entry || is_an_alphabet || self.taken.contains(name) || names.contains(name)
            {
                return None;
            }

            match set.clone()? {
                Set::Reals(range) => statement.domain.ranges.push((name.clone(), range)),
                Set::Whole => {
                    let lo = Some(End {
                        value: Rat::ONE,
                        closed: true,
                    });
                    statement
                        .domain
                        .ranges
                        .push((name.clone(), Range { lo, hi: None }));
                    statement.given.push(Comparison::is_whole(name));
                }
                tables => statement.domain.declared.push((name.clone(), tables)),
            }
            names.push(name.clone());
            finite.push(!item.is_infinite_range());
        }

        if finite.iter().all(|is_finite| *is_finite) {
            (!binder.has_optimum() && self.skipping.is_empty()).then_some(())?;
            self.has_letters = true;
        } else {
            self.skipping.push(binder.clone());
        }
        self.statement = statement;
        self.taken.extend(names.iter().cloned());
        self.names.extend(names);
        Some((*body).clone())
    }
}
