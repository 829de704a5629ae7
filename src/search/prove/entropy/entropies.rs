//! A claim about random variables.
//!
//! A linear one is a combination of informations and hypotheses, perhaps after copies. Any other is
//! a claim about real numbers, which `cuts` proves. An f-information is a divergence of two laws,
//! so the lemmas on pairs apply.

use pinsker_kernel::language::{
    Claim, Comparison, Divergence, Expr, Measure, Name, Parsed, Setting, random_variables,
};
use pinsker_kernel::{Abstraction, Citation, Goal, OfInformation, Rejection, Step};

use super::cuts::with_cuts;
use super::linear::Linear;
use crate::budget::{HALF, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::{as_lemma, data_processing, f_divergence, relevant_lemmas};
use crate::search::prove::facts::Alike;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::shannon;

fn name_of_pair(measure: &Measure) -> Expr {
    measure
        .divergence
        .clone()
        .unwrap_or(Expr::divergence(Divergence::KL, []))
}

fn measures_in<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> Vec<Measure> {
    let sides = comparisons.into_iter().flat_map(Comparison::sides);
    sides
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_measure)
        .collect()
}

/// A variable for each distinct measure, named after it: `I_X_YZ` for I(X;Y,Z), and `H_X__Y` for
/// H(X|Y).
fn named(goal: &Goal, measures: Vec<Measure>, variables: &[Name]) -> Vec<(Name, Measure)> {
    let mut found: Vec<(Name, Measure)> = Vec::new();
    for mut measure in measures {
        measure.divergence = measure.divergence.as_ref().and_then(f_divergence);
        measure
            .divergence
            .take_if(|named| *named == Expr::divergence(Divergence::KL, []));
        if found
            .iter()
            .any(|(_, known)| known.key(variables) == measure.key(variables))
        {
            continue;
        }

        let letter = if measure.with.is_empty() { "H" } else { "I" };
        let head = measure
            .divergence
            .as_ref()
            .and_then(Expr::as_call)
            .map_or(letter, |(builtin, _)| builtin.name());
        let mut stem = head.to_owned();
        for (mark, names) in [
            ("_", &measure.of),
            ("_", &measure.with),
            ("__", &measure.given),
        ] {
            if !names.is_empty() {
                stem.push_str(mark);
                stem.push_str(&names.concat());
            }
        }
        while goal.region.range(&stem).is_ok() || found.iter().any(|(name, _)| **name == *stem) {
            stem.push('_');
        }
        found.push((stem.into(), measure));
    }
    found
}

/// The informations that a lemma speaks of.
fn brought_in(cited: &OfInformation) -> Vec<Measure> {
    let calls = cited
        .citation
        .lemma
        .expressions()
        .flat_map(Expr::descendants);
    let names = calls.filter(|call| call.as_call().is_some_and(|(name, _)| name.compares_laws()));

    let mut measures = Vec::new();
    for name in names {
        for group in [&cited.of.with, &cited.processed] {
            if !group.is_empty() {
                measures.push(Measure {
                    with: group.clone(),
                    divergence: Some(name.clone()),
                    ..cited.of.clone()
                });
            }
        }
    }
    measures
}

pub fn of_random_variables(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let sides = given.iter().chain([claim]).flat_map(Comparison::sides);
    let variables = random_variables(sides).map_err(Rejection::IllFormed)?;
    let stated = measures_in([claim].into_iter().chain(given));
    let linear = |cites: &[OfInformation]| {
        let measures = stated
            .iter()
            .cloned()
            .chain(cites.iter().flat_map(brought_in));
        Linear::of(
            goal,
            named(goal, measures.collect(), &variables),
            &variables,
        )
    };

    let bare = Abstraction {
        measures: named(goal, stated.clone(), &variables),
        ..Abstraction::default()
    };
    if let Err(Rejection::NeedsSign { term, wanted }) = apply(goal, &Step::Entropies(bare)) {
        let again = |informed: &Goal| of_random_variables(search, informed, claim, given);
        return nested(&search.cases, 8, || {
            search.supply(goal, &term, wanted, &again)
        });
    }
    for measure in measures_in([claim]) {
        if f_divergence(&name_of_pair(&measure)).is_none() {
            return Err(Rejection::NoRuleFor(measure.to_string()).into());
        }
    }

    let mut plain = linear(&[])?;
    let mut failure = Stuck::at(goal);
    attempt!(failure, THE_REST, linearly(search, goal, &mut plain, false));
    let slack = plain.region.lower(&plain.claim.slacks()[0]);
    let is_linear = slack.is_ok_and(|slack| plain.is_linear(&slack)) && !claim.relation.is_strict();
    if !is_linear
        || plain
            .hypotheses
            .iter()
            .any(|hypothesis| !plain.is_linear(&hypothesis.slack))
    {
        for cites in ways_to_cite(search, goal, claim, &stated, &variables) {
            attempt!(
                failure,
                HALF,
                with_cuts(search, goal, linear(&cites)?, cites)
            );
        }
    }

    attempt!(failure, THE_REST, linearly(search, goal, &mut plain, true));
    Err(failure)
}

/// Writes each slack of the claim as a sum of Shannon's inequalities and of hypotheses.
fn linearly(search: &Search, goal: &Goal, linear: &mut Linear, may_copy: bool) -> Found {
    let mut step = Abstraction {
        measures: linear.measures.clone(),
        ..Abstraction::default()
    };

    // An increasing function on both sides is left to the last goal.
    let slacks = match Alike::of(&linear.claim) {
        Some(Alike {
            arguments: [below, above],
            ..
        }) => vec![above.clone() - below.clone()],
        None => linear.claim.slacks(),
    };
    for slack in slacks {
        let term = linear.region.lower(&slack)?;
        let target = linear.form(&term);
        let others = linear.columns()?;
        // Only one half of an identity is given copies.
        let mut found = None;
        if may_copy
            && step.copies.is_empty()
            && let Some((copies, found_combination)) =
                shannon::with_copies(&linear.extension.variables, &target, &others)?
        {
            (step.copies, found) = (copies, Some(found_combination));
        } else if !may_copy || !step.copies.is_empty() {
            found = shannon::combination(&linear.extension, &target, &others)?;
        }

        let reason = "it is no sum of Shannon's inequalities and the hypotheses";
        let found = found.ok_or_else(|| Stuck {
            reason: Some(reason.into()),
            ..Stuck::at(goal)
        })?;
        step.inequalities.push(linear.inequality(&term, found));
    }

    // A measure that only an unused hypothesis has is left out.
    let (claim, given) = goal.as_statement()?;
    let used = step
        .inequalities
        .iter()
        .flat_map(|inequality| &inequality.plus)
        .map(|(_, index)| &given[*index]);
    let used = named(
        goal,
        measures_in(claim.links().iter().chain(used)),
        &linear.extension.variables,
    );
    let key = |measure: &Measure| measure.key(&linear.extension.variables);
    step.measures
        .retain(|(_, measure)| used.iter().any(|(_, other)| key(measure) == key(other)));
    search.by(goal, Step::Entropies(step))
}

/// The groups of variables of a measure, without its divergence.
fn groups(measure: &Measure) -> Measure {
    Measure {
        divergence: None,
        ..measure.clone()
    }
}

/// The groups of I(X;Y|Z), and those of I(Y;X|Z).
fn both_ways(measure: &Measure) -> [Measure; 2] {
    let swapped = Measure {
        of: measure.with.clone(),
        with: measure.of.clone(),
        ..groups(measure)
    };
    [groups(measure), swapped]
}

/// A lemma on pairs of laws, cited for the pair that an information compares.
fn cite(citation: Citation, of: &Measure) -> OfInformation {
    OfInformation {
        citation,
        of: groups(of),
        processed: Vec::new(),
    }
}

/// The instances of data processing from the information `input` to `output`: one for each way in
/// which they share one group and the condition, and differ in the other group.
fn processings(goal: &Goal, output: &Measure, input: &Measure) -> Vec<OfInformation> {
    let mut found = Vec::new();
    for to in both_ways(output) {
        for from in both_ways(input) {
            if let Some(divergence) = f_divergence(&name_of_pair(output))
                && (&to.of, &to.given) == (&from.of, &from.given)
                && to.with != from.with
                && !from.with.is_empty()
            {
                let lemma = as_lemma(goal, data_processing(&divergence), Vec::new());
                found.push(OfInformation {
                    processed: to.with.clone(),
                    ..cite(lemma, &from)
                });
            }
        }
    }
    found
}

/// The sets of lemmas to try, the likeliest first.
fn ways_to_cite(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    stated: &[Measure],
    variables: &[Name],
) -> Vec<Vec<OfInformation>> {
    let mut informations: Vec<&Measure> = Vec::new();
    for measure in stated.iter().filter(|measure| measure.divergence.is_some()) {
        if !informations.contains(&measure) {
            informations.push(measure);
        }
    }
    let Some(&first) = informations.first() else {
        return vec![Vec::new()];
    };

    // The claim itself may hold for every pair of laws.
    let in_claim = measures_in([claim]);
    let of_pair = claim.map(|side| {
        let mut side = side.clone();
        for measure in &in_claim {
            side = side.replaced(&measure.written(), &name_of_pair(measure));
        }
        side
    });
    let mut ways = Vec::new();
    let whole = |of: &Measure| cite(as_lemma(goal, of_pair.clone(), Vec::new()), of);
    if in_claim
        .iter()
        .all(|measure| groups(measure).key(variables) == groups(first).key(variables))
    {
        ways.push(vec![whole(first)]);
    }

    // Data processing, from each information to each other that shares a group with it.
    for output in &informations {
        for input in &in_claim {
            for processing in processings(goal, output, input) {
                let at_input = whole(&processing.of);
                ways.extend([vec![processing.clone()], vec![processing, at_input]]);
            }
        }
    }

    // No lemma, and then each relevant one, cited at every information.
    ways.push(Vec::new());
    let mut names = Vec::from_iter(informations.iter().map(|measure| name_of_pair(measure)));
    names.push(Expr::divergence(Divergence::KL, []));
    let is_of_pair = |lemma: &&Parsed| {
        lemma.setting() == Setting::PAIR
            && lemma.domain.ranges.is_empty()
            && matches!(lemma.claim, Claim::Compare(_))
    };
    for lemma in relevant_lemmas(search, &names).filter(is_of_pair) {
        let citation = Citation {
            lemma: lemma.clone(),
            values: Vec::new(),
        };
        let at_each = informations
            .iter()
            .map(|measure| cite(citation.clone(), measure));
        ways.push(at_each.collect());
    }
    ways
}
