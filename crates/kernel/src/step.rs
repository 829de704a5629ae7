//! The steps that a proof may take, and the rule that checks each.

use serde::{Deserialize, Serialize};

use crate::exact::{Exhausted, Rat, meter};
use crate::goal::Goal;
use crate::language::axioms::{Theorem, axiom_named};
use crate::language::{Comparison, Expr, Name, Quantity, Range, Side};
use crate::real::evidence::Evidence;
use crate::real::symbols::NamedLetter;
use crate::rejection::{Rejection, ensure};
use crate::rules::binders::{Generalisation, Reference, cite, facts, fix, letterwise};
use crate::rules::letters::{chords, expansion, induction, instances, terms, two_letters};
use crate::rules::real::{algebraic, calculus, generalise, numeric, structure};
use crate::rules::{
    Abstraction, Chords, Combination, Expansion, Instantiation, Invocation, Part, Piece, Squares,
    Through, Zeros, axiom, combine, entropies, generator, pointwise, statement,
};
use crate::sums::Choice;

/// The most work that one step may take, so that a hostile certificate is refused quickly.
pub const MAX_STEP_WORK: u64 = 8_000_000;
const MAX_LIST: usize = 1000;

/// Each step replaces a goal by goals that imply it. Nothing in a step is taken on trust.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Step {
    // On any goal.
    Split {
        var: Name,
        ranges: Vec<Range>,
    },
    Cases {
        term: Expr,
    },
    Trichotomy {
        term: Expr,
    },
    Lemma {
        term: Expr,
        strict: bool,
        everywhere: bool,
    },
    Absurd {
        term: Expr,
    },

    // On a statement.
    Assume {
        hypothesis: usize,
    },
    Links,
    Invert {
        of: Expr,
        var: Name,
    },
    Subtract,
    Maximum,
    Pieces {
        joints: Vec<Rat>,
    },
    Differentiate,

    // On the sign of a term.
    Evident {
        #[serde(default)]
        by: Vec<Evidence>,
    },
    Sum {
        part: Expr,
    },
    Squares {
        parts: Vec<Squares>,
    },
    Solve {
        var: Name,
        value: Expr,
        new: Option<Instantiation>,
    },
    Factor {
        factor: Expr,
        power: u32,
    },
    Compare {
        smaller: Expr,
        through: Through,
    },
    Lambert {
        of: Expr,
        bound: Side,
    },
    Substitute {
        var: Name,
        new: Name,
        pieces: Vec<Piece>,
    },
    Monotone {
        var: Name,
        from: Side,
        strictly: bool,
    },
    Concave {
        var: Name,
    },
    Convex {
        var: Name,
        at: Expr,
    },
    Instance {
        lemma: Expr,
        bindings: Vec<Instantiation>,
        weight: Expr,
    },
    Perturb {
        var: Name,
        term: Expr,
    },
    Enclose {
        order: usize,
        bits: u32,
    },
    Hessian {
        at: Vec<(Name, Rat)>,
        bits: u32,
    },
    Taylor {
        var: Name,
        from: Side,
        zeros: usize,
        order: usize,
        bits: u32,
    },

    // For tables.
    Expand(Expansion),
    Induct {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        var: Option<Name>,
        using: Expansion,
    },
    Termwise {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        letters: Vec<NamedLetter>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        parts: Vec<Part>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Vec<Name>>,
        #[serde(default, skip_serializing_if = "Zeros::is_divided")]
        zeros: Zeros,
    },
    Member {
        of: Name,
        at: Vec<Name>,
    },
    Obtain {
        of: Name,
        letters: Vec<NamedLetter>,
    },
    Take {
        universal: usize,
        values: Vec<Choice>,
    },
    Invoke(Invocation),
    TwoLetters {
        laws: [Name; 2],
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ranges: Vec<(Name, Range)>,
    },
    Chords(Chords),
    Abstract {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        kept: Vec<Name>,
    },
    Parameter {
        binding: Instantiation,
        lemma: Expr,
    },

    // For a statement with declarations or binders.
    Fix {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hypothesis: Option<usize>,
        place: usize,
    },
    Letterwise {
        place: usize,
    },
    Cite(Reference),
    Deny,
    Generalise(Generalisation),

    // For random variables.
    Entropies(Abstraction),
    // For a statement about any one object.
    Combine(Combination),
    Rewrite {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        as_mean: Option<Quantity>,
    },
    Pointwise {
        of: Quantity,
    },
    // For a statement that is taken on trust.
    Axiom {
        name: String,
    },
}

impl Step {
    /// An evident sign whose evidence is yet to be found. The kernel rejects it as it stands.
    pub const EVIDENT: Step = Step::Evident { by: Vec::new() };

    pub const REWRITE: Step = Step::Rewrite { as_mean: None };

    /// The theorem that the step's rule takes on trust, if any.
    pub fn theorem(&self) -> Option<Theorem> {
        match self {
            Step::TwoLetters { .. } => Some(Theorem::HarremoesVajda),
            Step::Axiom { name } => Some(axiom_named(name)?.theorem),
            _ => None,
        }
    }

    /// The length of the step's longest list, to compare with `MAX_LIST`.
    fn longest_list(&self) -> usize {
        match self {
            Step::Split { ranges, .. } => ranges.len(),
            Step::Pieces { joints } => joints.len(),
            Step::Evident { by } => by.len(),
            Step::Substitute { pieces, .. } => pieces.len(),
            Step::Squares { parts } => parts.len(),
            Step::Hessian { at, .. } => at.len(),
            Step::Instance { bindings, .. } => bindings.len(),
            Step::TwoLetters { ranges, .. } => ranges.len(),
            Step::Abstract { kept } => kept.len(),
            Step::Entropies(abstraction) => abstraction
                .measures
                .len()
                .max(abstraction.inequalities.len())
                .max(abstraction.cites.len())
                .max(abstraction.kept.len()),
            Step::Combine(combination) => combination
                .terms
                .len()
                .max(combination.hypotheses.len())
                .max(combination.lemmas.len())
                .max(combination.instances.len()),
            Step::Expand(using) | Step::Induct { using, .. } => {
                using.hypotheses.len().max(using.nonnegative.len())
            }
            Step::Generalise(step) => (step.terms.len())
                .max(step.lemmas.len())
                .max(step.hypotheses.len()),
            Step::Cite(step) => step.values.len().max(step.alphabets.len()),
            Step::Termwise { parts, .. } => parts.len(),
            Step::Take { values, .. } | Step::Invoke(Invocation { values, .. }) => values.len(),
            _ => 0,
        }
    }
}

/// The goals that together imply `goal`, if the step's rule applies to it.
pub fn apply(goal: &Goal, step: &Step) -> Result<Vec<Goal>, Rejection> {
    meter::within(MAX_STEP_WORK, None, || {
        charge_for_step(goal)?;
        ensure(step.longest_list() <= MAX_LIST, Rejection::ListTooLong)?;
        ensure_fits(goal, step)?;
        dispatch(goal, step)
    })
}

/// A rule for a short form must not take a binder or a declared table for a quantity that it knows.
fn ensure_fits(goal: &Goal, step: &Step) -> Result<(), Rejection> {
    let Ok((claim, given)) = goal.as_statement() else {
        return Ok(());
    };

    let mut sides = claim
        .expressions()
        .into_iter()
        .chain(given.iter().flat_map(Comparison::sides));
    let is_declared =
        !goal.region.scope.declared.is_empty() || sides.any(|side| side.setting().is_declared());
    let is_general = matches!(
        step,
        Step::Expand { .. }
            | Step::Induct { .. }
            | Step::Links
            | Step::Split { .. }
            | Step::Cases { .. }
            | Step::Trichotomy { .. }
            | Step::Lemma { .. }
            | Step::Absurd { .. }
            | Step::Assume { .. }
            | Step::Axiom { .. }
            | Step::Fix { .. }
            | Step::Letterwise { .. }
            | Step::Cite(_)
            | Step::Deny
            | Step::Generalise(_)
    );
    let no_rule = Rejection::NoRuleFor("declarations and binders".into());
    ensure(is_general || !is_declared, no_rule)
}

/// Charges the meter for copying the goal, which most rules do.
pub fn charge_for_step(goal: &Goal) -> Result<(), Exhausted> {
    let entries = goal.region.facts().len() + goal.region.ranges().len();
    meter::charge(20 + 4 * entries as u64 + goal.weight() / 1024 * 4096)
}

/// Calls the function that checks the step's rule.
fn dispatch(goal: &Goal, step: &Step) -> Result<Vec<Goal>, Rejection> {
    match step {
        Step::Split { var, ranges } => structure::split(goal, var, ranges),
        Step::Trichotomy { term } => structure::trichotomy(goal, term),
        Step::Cases { term } => structure::cases(goal, term),
        Step::Lemma {
            term,
            strict,
            everywhere,
        } => structure::lemma(goal, term, *strict, *everywhere),
        Step::Substitute { var, new, pieces } => structure::substitute(goal, var, new, pieces),
        Step::Absurd { term } => structure::absurd(goal, term),
        Step::Assume { hypothesis } => statement::assume(goal, *hypothesis),
        Step::Links => statement::links(goal),
        Step::Invert { of, var } => statement::invert(goal, of, var),
        Step::Squares { parts } => algebraic::squares(goal, parts),
        Step::Solve { var, value, new } => structure::solve(goal, var, value, new.as_ref()),
        Step::Subtract => statement::subtract(goal),
        Step::Maximum => generator::maximum(goal),
        Step::Pieces { joints } => generator::pieces(goal, joints),
        Step::Differentiate => generator::differentiate(goal),
        Step::Evident { by } => algebraic::evident(goal, by),
        Step::Sum { part } => algebraic::sum(goal, part),
        Step::Factor { factor, power } => algebraic::factor(goal, factor, *power),
        Step::Compare { smaller, through } => algebraic::compare(goal, smaller, *through),
        Step::Lambert { of, bound } => algebraic::lambert(goal, of, *bound),
        Step::Monotone {
            var,
            from,
            strictly,
        } => calculus::monotone(goal, var, *from, *strictly),
        Step::Concave { var } => calculus::concave(goal, var),
        Step::Convex { var, at } => calculus::convex(goal, var, at),
        Step::Instance {
            lemma,
            bindings,
            weight,
        } => generalise::instance(goal, lemma, bindings, weight),
        Step::Perturb { var, term } => generalise::perturb(goal, var, term),
        Step::Hessian { at, bits } => numeric::hessian(goal, at, *bits),
        Step::Enclose { order, bits } => numeric::enclose(goal, *order, *bits),
        Step::Taylor {
            var,
            from,
            zeros,
            order,
            bits,
        } => numeric::taylor(goal, var, *from, *zeros, *order, *bits),
        Step::Induct { var, using } => match var {
            Some(var) => induction::on_whole_number(goal, var, using),
            None => induction::on_growth(goal, using),
        },
        Step::Expand(using) => expansion::expand(goal, using),
        Step::Termwise {
            letters,
            parts,
            at,
            zeros,
        } => terms::termwise(goal, letters, parts, at.as_deref(), *zeros),
        Step::Member { of, at } => terms::member(goal, of, at),
        Step::Obtain { of, letters } => terms::obtain(goal, of, letters),
        Step::Take { universal, values } => instances::take(goal, *universal, values),
        Step::Invoke(invocation) => instances::invoke(goal, invocation),
        Step::TwoLetters { laws, ranges } => two_letters::two_letters(goal, laws, ranges),
        Step::Chords(step) => chords::chords(goal, step),
        Step::Abstract { kept } => generalise::abstracted(goal, kept),
        Step::Parameter { binding, lemma } => generalise::parameter(goal, binding, lemma),
        Step::Fix { hypothesis, place } => fix::fix(goal, *hypothesis, *place),
        Step::Letterwise { place } => letterwise::letterwise(goal, *place),
        Step::Cite(reference) => cite::cite(goal, reference),
        Step::Deny => facts::deny(goal),
        Step::Generalise(step) => facts::generalise(goal, step),
        Step::Entropies(abstraction) => entropies::entropies(goal, abstraction),
        Step::Combine(combination) => combine::combine(goal, combination),
        Step::Rewrite { as_mean } => pointwise::rewrite(goal, *as_mean),
        Step::Pointwise { of } => pointwise::pointwise(goal, *of),
        Step::Axiom { name } => axiom::axiom(goal, name),
    }
}
