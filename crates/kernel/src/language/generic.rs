//! A generator as a variable: any convex function on (0,inf) that is 0 at 1.

use super::claim::{CLAIM_WORDS, Comparison};
use super::domain::check_variable_name;
use super::names::builtin::Builtin;
use super::names::divergences::{Divergence, GENERATOR_VARIABLE, Generic};
use super::names::forms::Relation;
use super::names::operations::{Family, is_channel_name, is_law_name};
use super::tree::{Expr, Name};

/// What a domain says of such a variable, after its name.
const MEMBERSHIP: &str = "in generators";

impl Generic {
    pub fn of(self, generator: &Name, point: Option<Expr>) -> Expr {
        let arguments = [Expr::names([generator.clone()])].into_iter().chain(point);
        Expr::call(Builtin::Generic(self), Vec::from_iter(arguments))
    }
}

impl Expr {
    /// `f(x)`, which is what a bare `f` stands for in `DF(f)` and `f2(f)`.
    pub fn generic_formula(generator: &Name) -> Expr {
        Generic::Value.of(generator, Some(Expr::var(GENERATOR_VARIABLE)))
    }

    /// Whether a formula in `x` is the generator variable itself.
    pub fn is_generic_formula(&self) -> bool {
        self.as_generic()
            .is_some_and(|(_, name, _)| *self == Expr::generic_formula(name))
    }

    pub fn generic_divergence(generator: &Name) -> Expr {
        Expr::divergence(Divergence::CUSTOM, [Expr::generic_formula(generator)])
    }

    /// Whether this is `DF(f)` itself. A formula that merely has f need not be a generator.
    pub fn is_generic_divergence(&self) -> bool {
        self.generators()
            .any(|name| *self == Expr::generic_divergence(name))
    }

    /// The kind of a call on a generator variable, the name of the generator, and the point if any.
    pub fn as_generic(&self) -> Option<(Generic, &Name, Option<&Expr>)> {
        match self.as_call()? {
            (Builtin::Generic(generic), [name, point @ ..]) => {
                Some((generic, name.as_names().first()?, point.first()))
            }
            _ => None,
        }
    }

    /// The generator variables in the expression, with repeats.
    pub fn generators(&self) -> impl Iterator<Item = &Name> {
        self.descendants()
            .filter_map(|part| Some(part.as_generic()?.1))
    }
}

impl Comparison {
    /// The hypothesis `condition34(f)`.
    pub fn meets_condition34(generator: &Name) -> Comparison {
        Comparison::new(
            Generic::Condition34.of(generator, None),
            Relation::AtLeast,
            Expr::integer(1),
        )
    }

    /// `y < recession(f)`, under which the conjugate at y is finite and attained.
    pub fn below_recession(generator: &Name, slope: &Expr) -> Comparison {
        Comparison::new(
            slope.clone(),
            Relation::Below,
            Generic::Recession.of(generator, None),
        )
    }

    pub fn generator(&self) -> Option<&Name> {
        self.left.generators().chain(self.right.generators()).next()
    }

    pub fn is_condition34(&self) -> bool {
        self.generator()
            .is_some_and(|generator| *self == Comparison::meets_condition34(generator))
    }
}

/// A generator is called like a function, so it cannot share the name of anything that is.
pub fn is_generator_name(name: &str) -> bool {
    let is_taken = Builtin::named(name).is_some()
        || Generic::named(name).is_some()
        || Family::named(name).is_some()
        || CLAIM_WORDS.contains(&name)
        || [GENERATOR_VARIABLE, "H", "I"].contains(&name)
        || is_law_name(name)
        || is_channel_name(name);
    check_variable_name(name).is_ok() && !is_taken
}

pub fn declaration(generator: &Name) -> String {
    format!("{generator} {MEMBERSHIP}")
}

/// The generator that a domain declares, and the rest of the domain. The error is a sentence.
pub fn split_domain(text: &str) -> Result<(Option<Name>, String), String> {
    let declared = |item: &str| {
        let words = Vec::from_iter(item.split_whitespace());
        let (name, rest) = words.split_first()?;
        (rest.join(" ") == MEMBERSHIP).then(|| Name::from(*name))
    };

    let items = Vec::from_iter(text.split(','));
    let Some((place, name)) = (0..)
        .zip(&items)
        .find_map(|(at, item)| Some((at, declared(item)?)))
    else {
        return Ok((None, text.into()));
    };

    let rest = [&items[..place], &items[place + 1..]].concat();
    // In `f, k in generators`, the first name waits for the range.
    let is_shared = items[..place]
        .last()
        .is_some_and(|item| check_variable_name(item.trim()).is_ok());
    if is_shared || rest.iter().copied().any(|item| declared(item).is_some()) {
        return Err("a statement has at most one generator variable".into());
    }
    if rest
        .iter()
        .any(|item| item.split_whitespace().next() == Some(&name))
    {
        return Err(format!("`{name}` has two ranges"));
    }

    if !is_generator_name(&name) {
        return Err(format!("`{name}` cannot name a generator; `f` can"));
    }
    Ok((Some(name), rest.join(",")))
}
