//! A whole proof: its lemmas as numbered steps, and then the argument for the claim.

use std::collections::BTreeSet;

use pinsker_kernel::language::{Binder, Definition, Domain, Expr, Form, Kind, Name, Operator, Set};
use pinsker_kernel::{Goal, Step};

use super::formula::{Constant, as_typed, tidied};
use super::glossary::further_meanings;
use super::goals::{Place, Proof, Target};
use super::steps::WRITER;
use super::text::{Math, Phrase, name_what_recurs, names_in, say};
use crate::certificate::ProofNode;
use crate::decide::number_of;
use crate::report::typeset::Folder;

pub const ZERO_MASSES: &str =
    "Throughout, a term with a zero mass is checked directly, or as a limit.";

/// The proof, in the abbreviations that the `folder` has. It cites the `known` claims by name. One
/// of several proofs about a generator leaves out what is said once for all.
pub fn write(
    nodes: &[ProofNode],
    definitions: &[Definition],
    mut folder: Folder,
    known: &[(Goal, String)],
    is_of_generator: bool,
) -> Phrase {
    let constants = definitions.iter().filter_map(Constant::of).collect();
    let mut proof = Proof::new(nodes, constants, known);
    proof.is_convexity_known = is_of_generator;
    let mut root = Place::at(&proof, 0);

    // No sum that the text writes out binds a letter that the proof chooses.
    let mut chosen = BTreeSet::new();
    for node in nodes {
        if let Step::Obtain { letters, .. } = &node.step {
            chosen.extend(letters.iter().map(|letter| letter.name.clone()));
        }
    }
    root.speller.letters.extend(chosen.iter().cloned());
    let main = WRITER.prove(&root, Target::claim(&root));

    let mut sections = Vec::new();
    for (number, lemma) in (1..).zip(proof.lemmas.take()) {
        let [step, of_step] = [
            format!("Step {number}."),
            format!("Proof of Step {number}."),
        ]
        .map(Phrase::heading);
        sections.push((
            say!("{} {}¶{} ", step, lemma.statement, of_step),
            lemma.proof,
        ));
    }
    let heading = match sections.is_empty() {
        true => Phrase::default(),
        false => say!("{} ", Phrase::heading("Proof of the main claim.".into())),
    };
    let remark = if proof.has_zero_masses.get() && !is_of_generator {
        ZERO_MASSES
    } else {
        ""
    };
    sections.push((heading, say!("{}¶{}", main, remark)));

    let (mut letters, mut taken) = (BTreeSet::new(), BTreeSet::<Name>::new());
    for node in nodes {
        letters.extend(
            node.goal
                .region
                .letters()
                .iter()
                .map(|letter| letter.name.clone()),
        );
    }
    if let Ok((claim, given)) = root.goal().as_statement() {
        let hypotheses = given.iter().flat_map(|known| known.sides());
        taken.extend(
            claim
                .expressions()
                .into_iter()
                .chain(hypotheses)
                .flat_map(names_in),
        );
    }
    let domain = root.region().domain();
    let mut fixed = BTreeSet::from_iter(domain.names().chain(domain.declared_names()));
    if root
        .comparison()
        .is_some_and(|claim| !claim.setting().is_declared())
    {
        // The first sample.
        fixed.insert("i".into());
    }
    taken.extend(fixed.iter().cloned());
    taken.extend(definitions.iter().map(|definition| definition.name.clone()));
    taken.extend(["P", "Q", "R", "A", "W", "Z", "L"].map(Name::from));

    let mut whole = Phrase::default();
    for (_, sentence) in proof.introduction.take() {
        whole.push(sentence);
    }
    whole.push(say!("¶"));
    for (mut heading, mut text) in sections {
        let mut abbreviated = |expr: &Expr| {
            let named = with_named_means(expr, &mut folder);
            Math::of(&tidied(&folder.abbreviated(&named)))
        };
        heading.change(&mut abbreviated);
        text.change(&mut abbreviated);

        let mut taken = taken.clone();
        taken.extend(heading.expressions().flat_map(names_in));
        whole.push(say!(
            "{}{}¶",
            heading,
            name_what_recurs(
                &without_reminders(&text),
                [&letters, &fixed, &chosen, &taken]
            )
        ));
    }
    let mut stated = Vec::new();
    if let Ok((claim, given)) = root.goal().as_statement() {
        stated.extend(claim.expressions());
        stated.extend(given.iter().flat_map(|known| known.sides()));
    }
    let meanings = further_meanings(whole.expressions(), stated);
    let mut whole = say!(
        "{} {}{}¶{}",
        meanings,
        indicators(&domain, &whole),
        equations(&proof.constants, &whole),
        whole
    );

    whole.change(&mut |expr: &Expr| {
        let mut layout = folder.typeset(expr);
        layout.spell_greek(&|name| taken.contains(name));
        Math::fixed(Math::of(&as_typed(expr)).plain(), layout)
    });
    whole
}

/// A sentence about the events that the text takes as functions.
fn indicators(domain: &Domain, text: &Phrase) -> Phrase {
    let is_applied = |name: &Name| {
        let mut parts = text.expressions().flat_map(Expr::descendants);
        parts.any(|part| match part.kind() {
            Kind::Form(Form::Apply(_), children) => children[0].to_string() == **name,
            _ => false,
        })
    };
    let mut declared = domain.declared.iter();
    match declared.any(|(name, set)| matches!(set, Set::Events(_)) && is_applied(name)) {
        true => "We identify an event with its indicator function.".into(),
        false => Phrase::default(),
    }
}

/// The equation that each of the user's constants solves, which the kernel uses without a step.
fn equations(constants: &[Constant], text: &Phrase) -> Phrase {
    let mut said = Phrase::default();
    for constant in constants {
        if text.expressions().any(|expr| expr.mentions(&constant.name))
            && let Some([left, right]) = constant.equation()
            && let Ok(value) = number_of(&constant.value.written(), 3)
        {
            let words = "Recall that {}, and that {}, since $W(z) e^{W(z)} = z$. ";
            let value = Math::name(&constant.name).equals(Math::number(&value));
            said.push(say!(words, value, Math::of(&left).equals(Math::of(&right))));
        }
    }
    said
}

/// The text with each hypothesis recalled only once.
fn without_reminders(text: &Phrase) -> Phrase {
    let (mut kept, mut recalled) = (Phrase::default(), BTreeSet::new());
    for sentence in text.sentences() {
        let formulas = Vec::from_iter(sentence.formulas().map(Math::plain));
        let is_reminder =
            sentence.starts_with("By hypothesis, ") && formulas.concat().contains('≪');
        if !is_reminder || recalled.insert(formulas) {
            kept.push(sentence);
        }
    }
    kept
}

/// The expression with a mean for each sum of P(x) e(x) that the user has a name for.
fn with_named_means(expr: &Expr, folder: &mut Folder) -> Expr {
    if let Some((Binder::Sum, [item], body)) = expr.as_binder()
        && let (Kind::Form(Form::Member(letter, _), _), Kind::Binary(Operator::Mul, mass, rest)) =
            (item.kind(), body.kind())
        && let Kind::Form(Form::Apply(_), parts) = mass.kind()
        && let [law, at] = &parts[..]
        && at.as_named() == Some(letter)
    {
        let drawn = Expr::form(Form::Drawn(vec![letter.clone()]), [law.clone()]);
        let mean = Expr::form(Form::Bind(Binder::Mean), [drawn, rest.clone()]);
        if matches!(folder.abbreviated(&mean).kind(), Kind::Var(_)) {
            return mean;
        }
    }
    expr.map_children(|child| with_named_means(child, folder))
}
