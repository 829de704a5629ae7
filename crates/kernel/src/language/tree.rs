//! Syntax trees of expressions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::literal::{MAX_DIGITS, MAX_LITERAL_BITS};
use super::names::builtin::Builtin;
use super::names::divergences::{Divergence, GENERATOR_VARIABLE};
use super::names::forms::{Form, Mark};
use super::names::quantities::Object;
use super::names::setting::Setting;
pub use super::names::user::Name;
use crate::exact::Rat;

/// The most operations in one chain, and in all, that a text may stand for.
pub const MAX_HEIGHT: usize = 400;
pub const MAX_SIZE: usize = 200_000;

/// An immutable expression that is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr(Arc<Node>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Node {
    kind: Kind,
    size: usize,
    height: usize,
    setting: Setting,
}

/// The outermost node of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A literal: not negative, with a finite decimal expansion.
    Number(Rat),
    Var(Name),
    /// The names of a law, a channel or some random variables. The enclosing call says which.
    Names(Vec<Name>),
    Neg(Expr),
    Binary(Operator, Expr, Expr),
    Call(Builtin, Vec<Expr>),
    Form(Form, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
}

impl Kind {
    fn children(&self) -> Vec<&Expr> {
        match self {
            Kind::Number(_) | Kind::Var(_) | Kind::Names(_) => Vec::new(),
            Kind::Neg(inner) => vec![inner],
            Kind::Binary(_, left, right) => vec![left, right],
            Kind::Call(_, arguments) | Kind::Form(_, arguments) => arguments.iter().collect(),
        }
    }
}

impl Expr {
    pub fn new(kind: Kind) -> Expr {
        let children = kind.children();
        let size = children
            .iter()
            .fold(1usize, |size, child| size.saturating_add(child.size()));
        let height = 1 + children
            .iter()
            .map(|child| child.height())
            .max()
            .unwrap_or(0);

        let inside: Setting = children.iter().map(|child| child.setting()).collect();
        let setting = match &kind {
            // In `f2(KL)`, the name stands for its generator, and for no divergence of two laws.
            Kind::Call(Builtin::OfGenerator(_), _) if !inside.is_declared() => Setting::REALS,
            Kind::Form(..) => Setting::DECLARED.union(inside),
            Kind::Call(builtin, _) => builtin.setting().union(inside),
            Kind::Number(_) | Kind::Var(_) | Kind::Names(_) | Kind::Neg(_) | Kind::Binary(..) => {
                inside
            }
        };

        Expr(Arc::new(Node {
            kind,
            size,
            height,
            setting,
        }))
    }

    pub fn var(name: &str) -> Expr {
        Expr::new(Kind::Var(name.into()))
    }

    pub fn names(names: impl Into<Vec<Name>>) -> Expr {
        Expr::new(Kind::Names(names.into()))
    }

    pub fn form(form: Form, children: impl Into<Vec<Expr>>) -> Expr {
        Expr::new(Kind::Form(form, children.into()))
    }

    pub fn named(name: &str) -> Expr {
        Expr::form(Form::Named(name.into()), [])
    }

    /// The expression with these arguments after it, and commas between them.
    pub fn applied_to(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        let children = Vec::from_iter([self].into_iter().chain(arguments));
        Expr::form(Form::Apply(vec![Mark::Comma; children.len() - 2]), children)
    }

    pub fn as_named(&self) -> Option<&Name> {
        match self.kind() {
            Kind::Form(Form::Named(name), _) => Some(name),
            _ => None,
        }
    }

    /// Whether it is a chain of comparisons, or a quantifier.
    pub fn is_condition(&self) -> bool {
        match self.kind() {
            Kind::Form(Form::Bind(binder), _) => binder.is_quantifier(),
            kind => matches!(kind, Kind::Form(Form::Chain(_), _)),
        }
    }

    /// Whether a bracket after it may hold its arguments. A parameter may stand for a table.
    pub fn may_be_table(&self) -> bool {
        let is_parameter =
            |part: &Expr| matches!(part.kind(), Kind::Var(name) if name.starts_with('#'));
        let is_of_parameters = match self.kind() {
            Kind::Neg(_) | Kind::Binary(..) => self.descendants().any(is_parameter),
            _ => is_parameter(self),
        };
        is_of_parameters || self.setting().is_declared() || self.setting().has(Object::Several)
    }

    /// Whether the two are one node, and not merely equal.
    pub fn is_same_node(&self, other: &Expr) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn as_names(&self) -> &[Name] {
        match self.kind() {
            Kind::Names(names) => names,
            _ => &[],
        }
    }

    pub fn call(builtin: impl Into<Builtin>, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::new(Kind::Call(builtin.into(), arguments.into()))
    }

    pub fn divergence(divergence: Divergence, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::call(Builtin::Divergence(divergence), arguments)
    }

    /// The divergence that a generator stands for: itself if it is a name, else `DF` of it.
    pub fn as_divergence(&self) -> Expr {
        match self.as_call() {
            Some((Builtin::Divergence(_), _)) => self.clone(),
            _ => Expr::divergence(Divergence::CUSTOM, [self.clone()]),
        }
    }

    pub fn rational(value: &Rat) -> Expr {
        let integer = |n| Expr::new(Kind::Number(Rat::from(n)));
        let numer = integer(value.abs().numer());
        let signed = if value.is_negative() { -numer } else { numer };
        if value.is_integer() {
            signed
        } else {
            signed / integer(value.denom())
        }
    }

    pub fn integer(value: i64) -> Expr {
        Expr::rational(&value.into())
    }

    pub fn pow(self, exponent: Expr) -> Expr {
        Expr::new(Kind::Binary(Operator::Pow, self, exponent))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// The number of nodes, shared ones counted each time.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn height(&self) -> usize {
        self.0.height
    }

    pub fn is_within_limits(&self) -> bool {
        self.height() <= MAX_HEIGHT && self.size() <= MAX_SIZE
    }

    /// Whether the expression's text is within the limits of the grammar.
    pub fn reads_back(&self) -> bool {
        let bits = |expr: &Expr| {
            if let Kind::Number(value) = expr.kind() {
                value.bits()
            } else {
                0
            }
        };
        // A digit is more than 3 bits.
        self.is_within_limits()
            && self
                .descendants()
                .all(|expr| bits(expr) <= 3 * MAX_DIGITS as u64)
            && self.descendants().map(bits).sum::<u64>() <= MAX_LITERAL_BITS
    }

    /// What the expression's value depends on, besides real variables.
    pub fn setting(&self) -> Setting {
        self.0.setting
    }

    pub fn children(&self) -> Vec<&Expr> {
        self.kind().children()
    }

    /// The expression and all those inside it, outermost first.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    pub fn as_call(&self) -> Option<(Builtin, &[Expr])> {
        if let Kind::Call(function, arguments) = self.kind() {
            Some((*function, arguments))
        } else {
            None
        }
    }

    /// Whether a built-in name that `wanted` accepts occurs anywhere in the expression.
    pub fn calls(&self, wanted: impl Fn(Builtin) -> bool) -> bool {
        self.descendants()
            .any(|e| e.as_call().is_some_and(|(function, _)| wanted(function)))
    }

    pub fn map_children(&self, mut change: impl FnMut(&Expr) -> Expr) -> Expr {
        Expr::new(match self.kind() {
            Kind::Number(_) | Kind::Var(_) | Kind::Names(_) => return self.clone(),
            Kind::Form(_, children) if children.is_empty() => return self.clone(),
            Kind::Form(form, children) => {
                Kind::Form(form.clone(), children.iter().map(change).collect())
            }
            Kind::Neg(inner) => Kind::Neg(change(inner)),
            Kind::Binary(operator, left, right) => {
                Kind::Binary(*operator, change(left), change(right))
            }
            Kind::Call(function, arguments) => {
                Kind::Call(*function, arguments.iter().map(change).collect())
            }
        })
    }

    pub fn try_map_children<E>(
        &self,
        change: impl FnMut(&Expr) -> Result<Expr, E>,
    ) -> Result<Expr, E> {
        let children = self.children().into_iter().map(change);
        let mut children = children.collect::<Result<Vec<_>, E>>()?.into_iter();
        Ok(self.map_children(|_| children.next().expect("there is one for each child")))
    }

    /// Whether this is a call such as `DF(…)`, inside which `x` is the generator's own variable.
    fn binds_x(&self) -> bool {
        self.as_call()
            .is_some_and(|(function, _)| function.takes_generator())
    }

    pub fn free_variables(&self) -> BTreeSet<Name> {
        if let Kind::Var(name) = self.kind() {
            return BTreeSet::from([name.clone()]);
        }
        let mut names: BTreeSet<Name> = self
            .children()
            .into_iter()
            .flat_map(Expr::free_variables)
            .collect();
        if self.binds_x() {
            names.remove(GENERATOR_VARIABLE);
        }
        names
    }

    /// Replaces free variables, all at once.
    pub fn substitute(&self, values: &[(Name, Expr)]) -> Expr {
        if let Kind::Var(name) = self.kind() {
            return values
                .iter()
                .find(|(var, _)| var == name)
                .map_or(self, |(_, value)| value)
                .clone();
        }
        if self.binds_x() {
            let free: Vec<_> = values
                .iter()
                .filter(|(var, _)| **var != *GENERATOR_VARIABLE)
                .cloned()
                .collect();
            return self.map_children(|child| child.substitute(&free));
        }
        self.map_children(|child| child.substitute(values))
    }

    /// The expression with `new` in each place where `old` stands.
    pub fn replaced(&self, old: &Expr, new: &Expr) -> Expr {
        if self == old {
            new.clone()
        } else {
            self.map_children(|child| child.replaced(old, new))
        }
    }

    /// A generator's value at `point`.
    pub fn at(&self, point: Expr) -> Expr {
        self.substitute(&[(GENERATOR_VARIABLE.into(), point)])
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl std::ops::$trait for Expr {
            type Output = Expr;
            fn $method(self, other: Expr) -> Expr {
                Expr::new(Kind::Binary(Operator::$trait, self, other))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl std::ops::Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        Expr::new(Kind::Neg(self))
    }
}
