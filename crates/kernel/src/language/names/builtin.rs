//! The built-in names, by the kind of thing that each is a function of.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::divergences::{Divergence, Generic, OfGenerator, OfPair};
use super::forms::PRIMITIVES;
use super::functions::Function;
use super::operations::{Family, OfLaws};
use super::quantities::{Binding, Object, Quantity};
use super::setting::Setting;
use crate::language::prelude::{self, Entry};
use crate::language::range::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Of real numbers.
    Real(Function),
    /// Of a generator, in which `x` is bound.
    OfGenerator(OfGenerator),
    /// Of two laws, and perhaps of a parameter or a generator.
    Divergence(Divergence),
    /// Of two laws, and not an f-divergence.
    OfPair(OfPair),
    /// Of a net, a function, a trajectory or a learning problem.
    Quantity(Quantity),
    /// Of laws that it names. This and the rest have a syntax of their own, and are not in `all`.
    OfLaws(OfLaws),
    /// Of random variables: a `Measure`.
    Information,
    /// Of a generator that is a variable.
    Generic(Generic),
}

impl Builtin {
    pub fn all() -> impl Iterator<Item = Builtin> {
        (Function::all().map(Builtin::Real))
            .chain([OfGenerator::F2, OfGenerator::Sigma].map(Builtin::OfGenerator))
            .chain(Divergence::all().map(Builtin::Divergence))
            .chain(OfPair::all().map(Builtin::OfPair))
            .chain(Quantity::all().map(Builtin::Quantity))
    }

    pub fn named(name: &str) -> Option<Builtin> {
        static NAMES: LazyLock<HashMap<&str, Builtin>> = LazyLock::new(|| {
            Builtin::all()
                .map(|builtin| (builtin.name(), builtin))
                .collect()
        });
        NAMES.get(name).copied()
    }

    /// A user's own name hides any other that is built in, so that adding one breaks no file.
    pub fn reserved(name: &str) -> Option<Builtin> {
        Builtin::named(name).filter(|builtin| match builtin {
            Builtin::Real(function) => function.is_reserved(),
            Builtin::Divergence(_) | Builtin::OfPair(_) => {
                let listed = builtin.entry().section.field("reserved");
                listed.is_some_and(|listed| listed.split(' ').any(|word| word == name))
            }
            Builtin::OfGenerator(_) => true,
            Builtin::Quantity(_)
            | Builtin::OfLaws(_)
            | Builtin::Information
            | Builtin::Generic(_) => false,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Builtin::Real(function) => function.name(),
            Builtin::OfGenerator(OfGenerator::F2) => "f2",
            Builtin::OfGenerator(OfGenerator::Sigma) => "sigma",
            Builtin::Divergence(divergence) => divergence.name(),
            Builtin::OfPair(of_pair) => of_pair.name(),
            Builtin::Quantity(quantity) => quantity.name(),
            Builtin::OfLaws(OfLaws::Family(family)) => family.name(),
            Builtin::OfLaws(OfLaws::Named) => "P",
            Builtin::OfLaws(OfLaws::Through) => "K",
            Builtin::OfLaws(OfLaws::Between) => "D",
            Builtin::OfLaws(OfLaws::Entropy) => "H",
            Builtin::Information => "I",
            Builtin::Generic(generic) => generic.name(),
        }
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        let exactly = |count: usize| count..=count;
        match self {
            Builtin::Real(function) => function.arity(),
            Builtin::OfGenerator(_) => exactly(1),
            Builtin::Divergence(_) | Builtin::OfPair(_) => {
                let entry = self.entry();
                let most = entry.groups() - usize::from(entry.compares_laws());
                most - usize::from(entry.field("default").is_some())..=most
            }
            Builtin::Quantity(quantity) => exactly(usize::from(quantity.takes_argument())),
            Builtin::OfLaws(OfLaws::Family(family)) => exactly(family.ranges().len()),
            Builtin::OfLaws(OfLaws::Named | OfLaws::Entropy) => exactly(1),
            Builtin::OfLaws(OfLaws::Through) => exactly(2),
            Builtin::OfLaws(OfLaws::Between) => exactly(3),
            Builtin::Information => 3..=4,
            Builtin::Generic(generic) => exactly(1 + usize::from(generic.takes_point())),
        }
    }

    /// What must enclose the name, and what it provides to its arguments.
    pub fn bindings(self) -> (Binding, Binding) {
        match self {
            Builtin::Real(_)
            | Builtin::OfGenerator(_)
            | Builtin::OfLaws(_)
            | Builtin::Information
            | Builtin::Generic(_) => (Binding::Nothing, Binding::Nothing),
            Builtin::Divergence(_) | Builtin::OfPair(_) => (Binding::Pair, Binding::Nothing),
            Builtin::Quantity(quantity) => (quantity.needs(), quantity.binds()),
        }
    }

    /// Whether the argument is a generator, with `x` bound.
    pub fn takes_generator(self) -> bool {
        matches!(
            self,
            Builtin::OfGenerator(_) | Builtin::Divergence(Divergence::CUSTOM)
        )
    }

    /// What the name needs for its value.
    pub fn setting(self) -> Setting {
        match self {
            Builtin::Real(_) | Builtin::OfGenerator(_) | Builtin::Generic(_) => Setting::REALS,
            Builtin::Divergence(_) | Builtin::OfPair(_) => Setting::PAIR,
            Builtin::Quantity(quantity) => Setting::of(quantity.object()),
            Builtin::OfLaws(_) => Setting::of(Object::Several),
            Builtin::Information => Setting::of(Object::Variables),
        }
    }

    /// What its arguments may depend on.
    pub fn argument_setting(self) -> Setting {
        match self {
            Builtin::OfPair(OfPair::REVERSE) => Setting::PAIR,
            Builtin::OfLaws(OfLaws::Family(_)) => Setting::REALS,
            Builtin::Quantity(quantity) => match (quantity.binds(), quantity.object()) {
                (Binding::Nothing, _) => Setting::REALS,
                // A bare divergence would be of the two laws that it provides, or of the object's.
                (Binding::Pair, object) if object.has_pair() => Setting::PAIR,
                (_, Object::Langevin) if quantity.entry().field("varies").is_none() => {
                    Setting::of(Object::Langevin)
                }
                _ => Setting::EVERYTHING,
            },
            Builtin::Information => Setting::PAIR,
            Builtin::Real(_) | Builtin::OfLaws(_) | Builtin::Generic(_) => Setting::EVERYTHING,
            Builtin::OfGenerator(_) | Builtin::Divergence(_) | Builtin::OfPair(_) => Setting::REALS,
        }
    }

    /// The values that the parameter of a name of two laws may take, if not all may be taken.
    pub fn parameter_range(self) -> Option<Range> {
        if !matches!(self, Builtin::Divergence(_) | Builtin::OfPair(_)) {
            return None;
        }
        let (_, range) = self.entry().field("for")?.split_once(" in ")?;
        Range::parse(range)
            .ok()
            .filter(|range| *range != Range::default())
    }

    /// That of a name of two laws.
    pub(crate) fn entry(self) -> &'static Entry {
        prelude::entry(self.name()).expect("the names of two laws are read from the prelude")
    }
}

/// Whether a text may use this name although it is no `Builtin`: whether it is a primitive, or
/// an entry with no syntax of its own.
pub fn is_word_of_prelude(name: &str) -> bool {
    let is_in_rust = name == "H" || Builtin::named(name).is_some() || Family::named(name).is_some();
    !is_in_rust && (PRIMITIVES.contains(&name) || prelude::defined(name).is_some())
}

impl From<Function> for Builtin {
    fn from(function: Function) -> Builtin {
        Builtin::Real(function)
    }
}

impl From<OfGenerator> for Builtin {
    fn from(number: OfGenerator) -> Builtin {
        Builtin::OfGenerator(number)
    }
}

impl From<OfPair> for Builtin {
    fn from(of_pair: OfPair) -> Builtin {
        Builtin::OfPair(of_pair)
    }
}

impl From<OfLaws> for Builtin {
    fn from(operation: OfLaws) -> Builtin {
        Builtin::OfLaws(operation)
    }
}
