//! Bound names in syntax trees: how they are chosen, and changed so that they capture nothing.

use std::collections::BTreeSet;

use super::domain::check_variable_name;
use super::names::builtin::Builtin;
use super::names::builtin::is_word_of_prelude;
use super::names::forms::{Binder, Form};
use super::names::operations::OfLaws;
use super::names::sets::Set;
use super::tree::{Expr, Kind, Name};

/// The names that the binders around a place have bound, the innermost last. Each is kept as it was
/// typed, and as it stands in the tree.
#[derive(Clone, Debug, Default)]
pub struct BoundNames(Vec<[Name; 2]>);

/// The first of `x`, `x_1`, `x_2` and so on that is not taken.
pub fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let numbered = (1..).map(|number| format!("{stem}_{number}"));
    let mut names = [stem.to_owned()].into_iter().chain(numbered);
    let name = names.find(|name| !is_taken(name));
    name.expect("there is no end to the names").into()
}

impl BoundNames {
    /// Binds a name, and returns the one that stands for it in the tree. That is never a name
    /// that `is_taken`: one that the body of an abbreviation may mention.
    pub fn bind(&mut self, typed: &str, is_taken: impl Fn(&str) -> bool) -> Name {
        let stands_for_another = |name: &str| {
            let mut bound = self.0.iter();
            bound.any(|[other, chosen]| **chosen == *name && **other != *typed)
        };
        let name = unused(typed, |name| is_taken(name) || stands_for_another(name));
        self.0.push([typed.into(), name.clone()]);
        name
    }

    pub fn get(&self, typed: &str) -> Option<&Name> {
        let [_, name] = self.0.iter().rfind(|[other, _]| **other == *typed)?;
        Some(name)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Forgets the names that were bound after the first `depth`.
    pub fn leave(&mut self, depth: usize) {
        self.0.truncate(depth);
    }
}

impl Expr {
    /// The words in its text that need no declaration, such as `log`, `ind` and an implicit `P`.
    pub fn built_in_names(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        for part in self.descendants() {
            match part.kind() {
                Kind::Names(list) => names.extend(list.iter().cloned()),
                // These are written with the names of their children alone.
                Kind::Call(
                    Builtin::OfLaws(OfLaws::Named | OfLaws::Through | OfLaws::Between),
                    _,
                ) => {}
                Kind::Call(Builtin::Information, _) => names.extend(["H".into(), "I".into()]),
                Kind::Call(builtin, _) => names.extend([builtin.name().into()]),
                Kind::Form(Form::Named(name), _) if is_word_of_prelude(name) => {
                    names.extend([name.clone()]);
                }
                _ => {}
            }
        }
        names
    }

    /// All the names in its text, whether they are bound, declared or built in.
    fn all_names(&self) -> BTreeSet<Name> {
        let mut names = self.built_in_names();
        for part in self.descendants() {
            match part.kind() {
                Kind::Var(name) | Kind::Form(Form::Named(name), _) => names.extend([name.clone()]),
                Kind::Form(form, _) => names.extend(form.bound_names().iter().cloned()),
                _ => {}
            }
        }
        names
    }

    /// The same expression, with no bound name that one of the `others` has.
    pub(super) fn bound_apart_from(
        &self,
        others: &[Expr],
        is_declared: impl Fn(&str) -> bool,
    ) -> Expr {
        if !self.setting().is_declared() {
            return self.clone();
        }

        let avoided = BTreeSet::from_iter(others.iter().flat_map(Expr::all_names));
        let mut taken = &self.all_names() | &avoided;
        self.renamed(&mut BoundNames::default(), &mut |name, _| {
            if !avoided.contains(name) {
                return name.clone();
            }
            let new = unused(name, |other| taken.contains(other) || is_declared(other));
            taken.insert(new.clone());
            new
        })
    }

    /// The same expression, in which no bound name is `taken` or hides another.
    pub fn bound_apart(&self, taken: &BTreeSet<Name>) -> Expr {
        let (built_in, mut around) = (self.built_in_names(), Vec::new());
        self.renamed(&mut BoundNames::default(), &mut |name, depth| {
            around.truncate(depth);
            let stem = name.split('_').next().unwrap_or(name);
            let new = unused(stem, |other| {
                let other = Name::from(other);
                check_variable_name(&other).is_err()
                    || taken.contains(&other)
                    || built_in.contains(&other)
                    || around.contains(&other)
            });
            around.push(new.clone());
            new
        })
    }

    /// Replaces some names and alphabets, all at once. The caller has made the bound names differ
    /// from those and from the free names of the values. `None` if a letter or a size would be of
    /// several alphabets.
    pub fn instance(
        &self,
        values: &[(Expr, Expr)],
        alphabets: &[(Name, Vec<Name>)],
    ) -> Option<Expr> {
        if let Some((_, value)) = values.iter().find(|(name, _)| name == self) {
            return Some(value.clone());
        }
        if let Some(alphabet) = self.as_size() {
            let [image] = &Set::Letters(alphabet.clone()).on(alphabets)?.alphabets()[..] else {
                return None;
            };
            return Some(Expr::named("size").applied_to([Expr::named(image)]));
        }
        match self.kind() {
            Kind::Form(Form::Member(name, Some(set)), _) => {
                let member = Form::Member(name.clone(), Some(set.on(alphabets)?));
                Some(Expr::form(member, []))
            }
            _ => self
                .try_map_children(|child| child.instance(values, alphabets).ok_or(()))
                .ok(),
        }
    }

    /// The alphabet X, if this is `size(X)`.
    pub fn as_size(&self) -> Option<&Name> {
        match self.kind() {
            Kind::Form(Form::Apply(_), children)
                if let [head, alphabet] = &children[..]
                    && head.as_named().is_some_and(|name| **name == *"size") =>
            {
                alphabet.as_named()
            }
            _ => None,
        }
    }

    /// The kind of a binder, its items and its body.
    pub fn as_binder(&self) -> Option<(Binder, &[Expr], &Expr)> {
        let Kind::Form(Form::Bind(binder), children) = self.kind() else {
            return None;
        };
        let (body, items) = children.split_last()?;
        Some((*binder, items, body))
    }

    /// Whether the name stands in the expression, bound or not.
    pub fn mentions(&self, name: &str) -> bool {
        self.descendants().any(|part| match part.kind() {
            Kind::Var(other) | Kind::Form(Form::Named(other), _) => **other == *name,
            _ => false,
        })
    }

    /// Whether the two differ at most in their bound names.
    pub fn is_same_up_to_bound_names(&self, other: &Expr) -> bool {
        let by_depth = |expr: &Expr| {
            let mut number = |_: &Name, depth: usize| Name::from(format!("'{depth}"));
            expr.renamed(&mut BoundNames::default(), &mut number)
        };
        self.size() == other.size() && by_depth(self) == by_depth(other)
    }

    /// Changes each bound name to the one that `choose` gives for it and for its depth.
    fn renamed(
        &self,
        bound: &mut BoundNames,
        choose: &mut dyn FnMut(&Name, usize) -> Name,
    ) -> Expr {
        let depth = bound.depth();
        let expr = self.map_children(|child| child.renamed(bound, choose));
        let Kind::Form(form, children) = expr.kind() else {
            return expr;
        };

        // An item's names stay bound until its binder ends.
        let mut bind = |name: &Name| {
            let new = choose(name, bound.depth());
            bound.0.push([name.clone(), new.clone()]);
            new
        };
        let form = match form {
            Form::Member(name, set) => Form::Member(bind(name), set.clone()),
            Form::Drawn(names) => Form::Drawn(names.iter().map(bind).collect()),
            Form::Named(name) => Form::Named(bound.get(name).unwrap_or(name).clone()),
            Form::Bind(_) => {
                bound.leave(depth);
                return expr;
            }
            Form::Apply(_) | Form::Chain(_) => return expr,
        };
        Expr::form(form, children.clone())
    }
}
