//! An expression as real operations on its *parts*: its numbers, divergences and quantities.

use super::claim::Comparison;
use super::names::builtin::Builtin;
use super::names::forms::Form;
use super::names::quantities::{Binding, Quantity};
use super::tree::{Expr, Kind};

impl Quantity {
    /// The expression for a quantity that takes no argument.
    pub fn value(self) -> Expr {
        Expr::call(Builtin::Quantity(self), [])
    }

    pub fn of(self, argument: Expr) -> Expr {
        Expr::call(Builtin::Quantity(self), [argument])
    }
}

impl Expr {
    /// Whether the real variables alone fix the expression's value.
    pub fn is_number(&self) -> bool {
        self.setting().is_real() && self.generators().next().is_none()
    }

    /// Whether it has a declared name, a binder or a condition.
    pub fn has_forms(&self) -> bool {
        self.setting().is_declared()
    }

    /// Whether it is the item of a binder over reals, whole numbers, laws or functions.
    pub fn is_infinite_range(&self) -> bool {
        matches!(self.kind(), Kind::Form(Form::Member(_, Some(set)), _) if !set.is_finite())
    }

    /// Whether the expression has a binder over reals, whole numbers, laws or functions.
    pub fn has_optimum(&self) -> bool {
        self.descendants().any(Expr::is_infinite_range)
    }

    /// Whether the expression applies an operator or a real function to its children.
    pub fn is_operation(&self) -> bool {
        matches!(
            self.kind(),
            Kind::Neg(_) | Kind::Binary(..) | Kind::Call(Builtin::Real(_), _)
        )
    }

    pub fn as_quantity(&self) -> Option<Quantity> {
        match self.as_call()? {
            (Builtin::Quantity(quantity), _) => Some(quantity),
            _ => None,
        }
    }

    /// Whether its value may change with a pair or a letter that nothing in it binds.
    pub fn depends_on(&self, binding: Binding) -> bool {
        let (needs, binds) = match self.as_call() {
            _ if self.setting().is_real() => return false,
            Some((name, _)) => name.bindings(),
            None => (Binding::Nothing, Binding::Nothing),
        };
        let mut children = self.children().into_iter();
        match binds == binding {
            true => binding != Binding::Pair && self.has_first_letter(),
            false => needs == binding || children.any(|child| child.depends_on(binding)),
        }
    }

    /// Whether a name in it is its argument at the first letter, whatever encloses it.
    pub fn has_first_letter(&self) -> bool {
        let mut names = self.descendants().filter_map(Expr::as_quantity);
        names.any(Quantity::is_at_first_letter)
    }

    /// The parts that are not numbers, from left to right and with repeats.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            _ if self.is_number() => Vec::new(),
            _ if self.is_operation() => self.children().into_iter().flat_map(Expr::parts).collect(),
            _ => vec![self],
        }
    }

    /// The expression with each of its `parts` changed.
    pub fn try_map_parts<E>(
        &self,
        change: &mut dyn FnMut(&Expr) -> Result<Expr, E>,
    ) -> Result<Expr, E> {
        match self {
            _ if self.is_number() => Ok(self.clone()),
            _ if self.is_operation() => self.try_map_children(|child| child.try_map_parts(change)),
            _ => change(self),
        }
    }

    pub fn map_parts(&self, change: &dyn Fn(&Expr) -> Expr) -> Expr {
        let Ok::<_, std::convert::Infallible>(changed) =
            self.try_map_parts(&mut |part| Ok(change(part)));
        changed
    }
}

impl Comparison {
    pub fn parts(&self) -> Vec<&Expr> {
        [self.left.parts(), self.right.parts()].concat()
    }
}
