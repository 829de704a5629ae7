//! The words for the steps that turn a claim about laws, or their like, into simpler ones.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Divergence, Expr, Object, Quantity, Relation, Setting,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Abstraction, Citation, Combination, Inequality, Loss, Replica, Step, Subject, View,
};

use super::goals::{Place, Reason};
use super::prose::{Math, Phrase, say};
use super::sums::introduce;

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
        Some((Builtin::Divergence(Divergence::Custom), [formula])) => {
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

pub fn unfold<'a>(place: &Place<'a>) -> Reason<'a> {
    let letters = match setting(place).main_object() {
        Some(Object::Net) => {
            " Use induction on the nodes. Let $z$ be the last, $y$ its parents and $x$ the \
             others, so that $P = p_y p_x p_z$, where $p_x$ and $p_z$ are conditional on $y$; \
             and likewise for $Q$."
        }
        Some(Object::Trajectory) => {
            " Use induction on the steps. Let $z$ be the last state, $y$ the one before it and \
             $x$ the earlier ones. Given $R = 0$ the path has the law $p_y p_x p_z$, where $p_x$ \
             and $p_z$ are conditional on $y$; given $R = 1$, write $q$ for $p$."
        }
        Some(Object::Problem) => {
            " Take one sample $z$. With the hypothesis $w$ it has the law $p_w p_z$, where $p_z$ \
             is conditional on $w$, and the prior is $q_w$."
        }
        _ => " Let $p$ and $q$ be the masses of a letter $x$.",
    };
    let (mut said, mut left) = (
        say!(
            "By continuity, we may assume that no mass is 0.{}",
            say!(letters)
        ),
        premises(place),
    );
    if let Some(last) = left.last_mut() {
        let definitions = introduce(place, last);
        // On a net, each sum is a divergence of two marginals, which its letters name.
        let needs_no_definition = |part: &Expr| {
            part.as_quantity()
                .is_none_or(|name| name == Quantity::Families)
        };
        let is_plain = place.goal().as_statement().is_ok_and(|(claim, _)| {
            let parts = Vec::from_iter(claim.expressions().into_iter().flat_map(Expr::descendants));
            let mut divergences = parts.iter().filter(|part| part.is_f_divergence());
            let first = divergences.next();
            parts.iter().all(|part| needs_no_definition(part))
                && divergences.all(|part| Some(part) == first)
        });
        said.push(match setting(place).main_object() {
            Some(Object::Net) if is_plain => {
                " A subscript on the divergence names the nodes whose laws it compares.".into()
            }
            _ => definitions,
        });
        // After an induction the claim has changed, and is best seen with what cancels gone.
        if setting(place).main_object().is_some_and(Object::grows) {
            *last = last.clone().settled();
            said.push(" The claim must hold at the start, and the last addition must not lessen its slack.".into());
        }
    }
    Reason::leaving(said, left)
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

/// With `mean`, the laws are those of all the samples at once.
pub fn pooled(place: &Place) -> Phrase {
    let is_pooled = has(place, |part| {
        matches!(
            part.as_quantity(),
            Some(Quantity::Mean | Quantity::Gap | Quantity::TrainLoss)
        )
    });
    match is_pooled {
        true => say!(
            "Draw the index $i$ uniformly, and make it part of the letter, so that each mean and \
             each divergence is the mean of those given $i$. "
        ),
        false => Phrase::default(),
    }
}

pub fn view(view: &View) -> Phrase {
    let laws = match view.of {
        Quantity::Joint => "$P_i$ and $P_W ⊗ μ$",
        Quantity::Prior => "$P_i$ and $Q_W ⊗ μ$",
        Quantity::Info | Quantity::Posterior => "$P_i$ and $P_W ⊗ ν$",
        Quantity::Shift => "$P_W ⊗ ν$ and $P_W ⊗ μ$",
        Quantity::Marginal => "$P_W$ and $Q_W$",
        _ => "the joint law and the product law of this information",
    };
    let function = match view.function {
        Loss::Plain if view.of == Quantity::LossInfo => {
            "$(1+d)/2$, where $d$ is the loss on the unused value less that on the used one"
        }
        Loss::Plain => "the loss",
        Loss::Centred => {
            "$(1+h)/2$, where $h$ is the mean loss of the hypothesis under $μ$, less its loss"
        }
        Loss::PerHypothesis => {
            "the loss less the least loss of the hypothesis, divided by its Lipschitz constant \
             in the data"
        }
        Loss::PerValue => {
            "the loss less the least loss at the value, divided by its Lipschitz constant in the \
             hypothesis"
        }
        Loss::OnSupport => {
            "the loss less the least loss of the hypothesis on the support of $μ$, divided by \
             its spread there"
        }
    };
    let given = if view.conditional {
        ", for one value of what it is conditional on"
    } else if view.of.is_conditional() {
        ", with what it is conditional on as part of the letter"
    } else {
        ""
    };
    say!(
        "Let $P$ and $Q$ be {}{}, and let $g$ be {}.",
        say!(laws),
        given,
        say!(function)
    )
}

/// For the steps about a learning problem or a generator variable that have one wording.
pub fn fixed(step: &Step) -> Option<Phrase> {
    Some(say!(match step {
        Step::EachSample =>
            "Both sides are means over the samples, so it is enough to take one sample.",
        Step::AnySample => "Take any one sample.",
        Step::FourLaws => "Let $P = P_i$, $Q = P_W ⊗ ν$, $R = P_W ⊗ μ$ and $S = Q_W ⊗ μ$.",
        Step::Informations =>
            "Let $Z$ be the sample that the sign $R$ picks from the pair $S$. Let $E$ and $B$ be \
             the earlier samples and signs, $O$ the other pairs, and $D$ the difference of the \
             two losses.",
        Step::EachUpdate =>
            "Use induction on the updates. Write $S$ for a sum so far, and $s$ for the next \
             ratio of signal to noise.",
        _ => return None,
    }))
}
