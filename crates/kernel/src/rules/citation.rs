//! A lemma that a step cites, under a substitution. Its proof is one of the step's goals.

use serde::{Deserialize, Serialize};

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Claim, Comparison, Expr, Name, Parsed, Relation, is_law_name, is_whole};
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub lemma: Parsed,
    /// What stands for each of its variables, in the order of its domain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Expr>,
}

/// The claim holds wherever it has a value, if the conditions do.
pub(super) struct Cited {
    pub lemma: Goal,
    pub claim: Comparison,
    pub conditions: Vec<Comparison>,
}

/// The variables that the hypotheses of a statement make whole numbers from 1.
pub(super) fn whole_variables(goal: &Goal) -> Result<Vec<&Name>, Rejection> {
    let is_positive = |name: &&Name| {
        let range = goal.region.range(name);
        range.is_ok_and(|range| range.lower().is_some_and(Rat::is_positive))
    };
    let whole = goal
        .as_statement()?
        .1
        .iter()
        .filter_map(Comparison::whole_variable);
    Ok(whole.filter(is_positive).collect())
}

/// The rules are for the short forms. None may take a binder or a declared table for a quantity
/// that it knows.
fn ensure_no_binders(statement: &Parsed) -> Result<(), Rejection> {
    let no_rule = Rejection::NoRuleFor("declarations and binders".into());
    ensure(!statement.setting().is_declared(), no_rule)
}

impl Citation {
    /// The values are in the variables of `goal`, which is a statement.
    pub(super) fn instance(&self, goal: &Goal) -> Result<Cited, Rejection> {
        let Citation { lemma, values } = self;
        lemma
            .check()
            .map_err(|(_, cause)| Rejection::IllFormed(cause))?;
        ensure_no_binders(lemma)?;
        lemma.expressions().try_for_each(ensure_well_formed)?;
        let Claim::Compare(claim) = &lemma.claim else {
            return Err(Rejection::LemmaNotAComparison);
        };
        ensure(
            values.len() == lemma.domain.ranges.len(),
            Rejection::LemmaValuesMismatch,
        )?;
        // A certificate could not tell such a variable from a law.
        ensure(
            !goal.region.ranges().keys().any(|name| is_law_name(name)),
            Rejection::VariableNamedAsLaw,
        )?;
        for ((_, range), value) in lemma.domain.ranges.iter().zip(values) {
            goal.region
                .require_within(&goal.region.read(value)?, range)?;
        }
        let values: Vec<(Name, Expr)> = lemma.domain.names().zip(values.clone()).collect();
        let instance =
            |stated: &Comparison| stated.map(|side| side.with_explicit_laws().substitute(&values));
        let (whole, mut conditions) = (whole_variables(goal)?, Vec::new());
        for hypothesis in &lemma.given {
            if hypothesis.whole_variable().is_none() {
                conditions.push(instance(hypothesis));
            } else {
                ensure(
                    is_whole(&instance(hypothesis).right, &whole),
                    Rejection::LemmaNeedsWholeNumbers,
                )?;
            }
        }
        let claim = instance(claim);
        for stated in conditions.iter().chain([&claim]) {
            stated.slacks().iter().try_for_each(ensure_well_formed)?;
        }
        Ok(Cited {
            lemma: Goal::root(lemma),
            claim,
            conditions,
        })
    }
}

/// The larger side of a comparison less the smaller, and the signs that it is said to have.
pub(super) fn slack(region: &Region, comparison: &Comparison) -> Result<(Term, Signs), Rejection> {
    let (smaller, larger) = comparison.ordered();
    let signs = match comparison.relation {
        Relation::Equal => Signs::ZERO,
        relation => Signs::above_zero(relation.is_strict()),
    };
    Ok((region.lower(larger)? - region.lower(smaller)?, signs))
}

/// The points of the region at which a comparison, which must be defined on it, holds.
pub(super) fn informed(region: &Region, comparison: &Comparison) -> Result<Region, Rejection> {
    let (term, signs) = slack(region, comparison)?;
    if term.is_empty() {
        Ok(region.clone())
    } else {
        region.knowing(&term, signs, false)
    }
}
