//! The words for the steps that turn a claim about laws, or their like, into simpler ones.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Binding, Builtin, Claim, Comparison, Divergence, Expr, Object, Quantity, Relation, Setting,
};
use pinsker_kernel::logic::Gathering;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Abstraction, Citation, Combination, Inequality, Replica, Subject, gathering};

use super::goals::{Place, Reason};
use super::prose::{Math, Phrase, say};

/// A term that is no larger than this is written out, and gets no letter.
const SMALL_TERM: usize = 3;

/// The words before the claim of a lemma, or of a counterexample.
pub fn opening(setting: Setting, is_true: bool) -> Phrase {
    let over = match setting.main_object() {
        None => {
            return if is_true {
                "We have"
            } else {
                "It is not always true that"
            }
            .into();
        }
        Some(Object::Laws) => "all laws $P$ and $Q$ on a finite alphabet",
        Some(Object::Function) => {
            "all laws $P$ and $Q$ on a finite alphabet, and every function $g$ from it to $[0,1]$"
        }
        Some(Object::Several) => "all laws on finite alphabets",
        Some(Object::Declared) => "all finite alphabets",
        Some(Object::Variables) => "all random variables with finitely many values",
        Some(Object::Net) => "all laws $P$ and $Q$ that are Markov on one finite Bayes net",
        Some(Object::Trajectory) => {
            "every finite Markov chain whose steps depend on a fair bit $R$"
        }
        Some(Object::Problem) => {
            "every learning problem on finite alphabets, with a loss in $[0,1]$"
        }
        Some(Object::Langevin) => "every run of SGLD, with a loss in $[0,1]$",
    };
    say!(
        if is_true {
            "For {},"
        } else {
            "It is not true for {}, that"
        },
        say!(over)
    )
}

/// The sides of the claim. There are none where the goal is the sign of a term.
fn sides<'a>(place: &Place<'a>) -> impl Iterator<Item = &'a Expr> {
    let statement = place.goal().as_statement().into_iter();
    statement.flat_map(|(claim, _)| claim.expressions())
}

fn setting(place: &Place) -> Setting {
    sides(place).map(Expr::setting).collect()
}

/// Without the convexity of the named generators, which is well known.
pub fn premises<'a>(place: &Place<'a>) -> Vec<Place<'a>> {
    let has_typed_generator = has(place, |part| match part.as_call() {
        Some((Builtin::Divergence(Divergence::CUSTOM), [formula])) => {
            formula.as_generic().is_none()
        }
        _ => false,
    });
    let is_convexity = |premise: &Place| {
        matches!(
            premise.goal().subject,
            Subject::Statement {
                claim: Claim::Convex(_),
                ..
            }
        )
    };
    Vec::from_iter(
        place
            .premises()
            .into_iter()
            .filter(|premise| has_typed_generator || !is_convexity(premise)),
    )
}

fn has(place: &Place, wanted: impl Fn(&Expr) -> bool) -> bool {
    sides(place).flat_map(Expr::descendants).any(wanted)
}

/// What the tables are, in an induction on the nodes or the steps.
pub fn growth(place: &Place) -> Phrase {
    say!(match setting(place).main_object() {
        Some(Object::Trajectory) =>
            "Use induction on the steps. Let $z$ be the last state, $y$ the one before it and $x$ \
             the earlier ones. Given $R = 0$ the path has the law $PY(y) PX(x|y) PZ(z|y)$; given \
             $R = 1$, write $Q$ for $P$. A subscript names the variables of a law, and $s$ is a sum \
             over the earlier steps.",
        _ =>
            "Use induction on the nodes. Let $z$ be the last, $y$ its parents and $x$ the others, \
             so that $P = PY(y) PX(x|y) PZ(z|y)$, and likewise for $Q$. A subscript names the \
             variables of a law, and $s$ is a sum over the other nodes.",
    })
}

fn cited(place: &Place, citation: &Citation) -> Phrase {
    let values = citation
        .lemma
        .domain
        .names()
        .zip(citation.values.iter().cloned());
    let changed = values.filter(|(name, value)| **name != *value.to_string());
    let changes =
        Vec::from_iter(changed.map(|(name, value)| {
            say!("{} for {}", place.math(&value), Math::of(&Expr::var(&name)))
        }));
    let lemma = Phrase::listed(
        citation
            .lemma
            .claim
            .links()
            .iter()
            .map(|link| Math::comparison(link).into()),
        "and",
    );
    match changes.is_empty() {
        true => say!(" Use {}", lemma),
        false => say!(" Use {}, with {}", lemma, Phrase::listed(changes, "and")),
    }
}

fn combination(parts: impl Iterator<Item = (Rat, Expr)>) -> Expr {
    let add = |sum: Option<Expr>, (weight, part): (Rat, Expr)| {
        let scaled = if weight.abs() == Rat::ONE {
            part
        } else {
            Expr::rational(&weight.abs()) * part
        };
        Some(match (sum, weight.is_negative()) {
            (None, false) => scaled,
            (None, true) => -scaled,
            (Some(sum), false) => sum + scaled,
            (Some(sum), true) => sum - scaled,
        })
    };
    parts.fold(None, add).unwrap_or(Expr::integer(0))
}

pub fn entropies<'a>(place: &Place<'a>, step: &Abstraction) -> Reason<'a> {
    let aliases = Vec::from_iter(
        step.measures
            .iter()
            .map(|(name, measure)| (name.clone(), measure.written())),
    );
    let mut said = Phrase::from("Each information is finite and not negative.");
    for Replica { new, of, over } in &step.copies {
        let [new, of, over] = [new, of, over].map(|names| Math::of(&Expr::names(names.clone())));
        said.push(say!(
            " Given {}, draw {} with the law of {}, independently of all else (the copy lemma).",
            over,
            new,
            of
        ));
    }
    let given = place
        .goal()
        .as_statement()
        .map(|(_, given)| given.to_vec())
        .unwrap_or_default();
    for Inequality { sum, by, plus } in &step.inequalities {
        let sum = combination(
            sum.iter()
                .map(|(weight, name)| (weight.clone(), Expr::var(name).substitute(&aliases))),
        );
        let by = combination(
            by.iter()
                .map(|(weight, measure)| (weight.clone(), measure.written())),
        );
        said.push(say!(
            " By the chain rule, {}.",
            Math::comparison(&Comparison::new(sum, Relation::Equal, by)).then(" >= 0")
        ));
        let used = Vec::from_iter(
            plus.iter()
                .filter_map(|(_, index)| Some(Math::comparison(given.get(*index)?).into())),
        );
        if !used.is_empty() {
            said.push(say!(" Now use {}.", Phrase::listed(used, "and")));
        }
    }
    for cited_step in &step.cites {
        said.push(say!(
            "{}, for the two laws that {} compares",
            cited(place, &cited_step.citation),
            Math::of(&cited_step.of.written())
        ));
        if !cited_step.processed.is_empty() {
            said.push(say!(
                ", and the channel that draws {}",
                Math::of(&Expr::names(cited_step.processed.clone()))
            ));
        }
        said.push(".".into());
    }
    let mut left = premises(place);
    if let Some(last) = left.last_mut() {
        last.aliases = aliases;
    }
    by_arithmetic(said, left)
}

/// Whether the goal follows from its facts by adding them, or is evident.
fn is_linear(place: &Place) -> bool {
    let settled = place.clone().settled();
    let is_affine = |term: &Term| {
        let names = || place.aliases.iter().map(|(name, _)| name);
        names().all(|name| {
            term.linear_in(name)
                .is_some_and(|(slope, _)| slope.as_rat().is_some())
        }) && term
            .variables()
            .iter()
            .all(|var| names().any(|name| name == var))
    };
    settled.plainly().is_some()
        || (settled
            .goal()
            .as_sign()
            .is_ok_and(|(term, _)| is_affine(term))
            && settled
                .region()
                .facts()
                .iter()
                .all(|fact| is_affine(&fact.term)))
}

/// The last premise is the claim about real numbers. A reader needs no proof of a linear one.
fn by_arithmetic<'a>(mut said: Phrase, mut left: Vec<Place<'a>>) -> Reason<'a> {
    if left.last().is_some_and(is_linear) {
        left.pop();
        said.push(
            if left.is_empty() {
                " The claim follows."
            } else {
                " The claim is a sum of simpler ones."
            }
            .into(),
        );
    }
    Reason::leaving(said, left)
}

/// If the claim is F(a) <= F(b), for a lemma a <= b and a b that stands once, that b.
fn monotone_in<'a>(place: &Place, step: &'a Combination) -> Option<&'a Expr> {
    let ([lemma], [claim]) = (
        &step.lemmas[..],
        place.goal().as_statement().ok()?.0.links(),
    ) else {
        return None;
    };
    let stands_once = claim
        .right
        .descendants()
        .filter(|part| **part == lemma.right)
        .count()
        == 1;
    let are_weak = [claim, lemma]
        .iter()
        .all(|comparison| comparison.relation == Relation::AtMost);
    (are_weak
        && stands_once
        && step.hypotheses.is_empty()
        && claim.right.replaced(&lemma.right, &lemma.left) == claim.left)
        .then_some(&lemma.right)
}

pub fn combine<'a>(place: &Place<'a>, step: &Combination) -> Reason<'a> {
    let mut left = premises(place);
    if let Some(part) = monotone_in(place, step) {
        left.pop();
        return Reason::leaving(
            say!("The right side increases with {}.", Math::of(part)),
            left,
        );
    }
    let mut said = Phrase::from("We may assume that each quantity is finite.");
    for at in step.instances.iter().flat_map(|instance| &instance.at) {
        let value = Math::of(&at.value.substitute(&step.terms));
        said.push(say!(
            " Use a lemma at {}.",
            Math::of(&Expr::var(&at.var)).then(" = ").and(value)
        ));
    }
    if let Some(last) = left.last_mut() {
        last.aliases = step.terms.clone();
        if !is_linear(last) {
            let (short, long): (Vec<_>, Vec<_>) = step
                .terms
                .iter()
                .cloned()
                .partition(|(_, term)| term.size() <= SMALL_TERM);
            let names = Vec::from_iter(long.iter().map(|(name, term)| {
                Math::of(&Expr::var(name))
                    .then(" = ")
                    .and(Math::of(term))
                    .into()
            }));
            if !names.is_empty() {
                said.push(say!(" Write {}.", Phrase::listed(names, "and")));
            }
            last.aliases = short;
        }
    }
    by_arithmetic(said, left)
}

pub fn pointwise<'a>(place: &Place<'a>, of: Quantity) -> Reason<'a> {
    let said = match (of.binds(), gathering(of)) {
        (Binding::Pair, Some(Gathering::OneValue)) => {
            say!("Call the two laws $P$ and $Q$.")
        }
        (Binding::Pair, _) => {
            say!("Argue term by term, and call the two laws of a term $P$ and $Q$.")
        }
        _ if of == names::MEAN => {
            "Both sides are means over the samples, so it is enough to take one sample.".into()
        }
        _ if of == names::PATH_MEAN => {
            "Both sides are means over the path, so it is enough to fix one.".into()
        }
        _ => "Argue term by term.".into(),
    };
    Reason::leaving(said, premises(place))
}
