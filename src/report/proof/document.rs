//! A whole proof: its lemmas as numbered steps, and then the argument for the claim.

use std::collections::BTreeSet;

use pinsker_kernel::Goal;
use pinsker_kernel::language::{Definition, Expr, Name};

use super::formula::{Constant, tidied};
use super::goals::{Place, Proof, Target};
use super::steps::WRITER;
use super::text::{Math, Phrase, name_what_recurs, names_in, say};
use crate::certificate::ProofNode;
use crate::report::typeset::Folder;

/// The proof, in the abbreviations that the `folder` has. It cites the `known` claims by name.
pub fn write(
    nodes: &[ProofNode],
    definitions: &[Definition],
    mut folder: Folder,
    known: &[(Goal, String)],
) -> Phrase {
    let constants = definitions.iter().filter_map(Constant::of).collect();
    let proof = Proof::new(nodes, constants, known);
    let root = Place::at(&proof, 0);
    let main = WRITER.prove(&root, Target::claim(&root));

    let mut sections = Vec::new();
    for (index, (_, lemma)) in proof.lemmas.take().into_iter().enumerate() {
        sections.push((format!("Step {}. ", index + 1), lemma));
    }
    let heading = if sections.is_empty() {
        ""
    } else {
        "Conclusion. "
    };
    sections.push((heading.into(), main));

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
    taken.extend(root.region().domain().names());
    taken.extend(definitions.iter().map(|definition| definition.name.clone()));
    taken.extend(["P", "Q", "R", "A", "W", "Z", "L"].map(Name::from));

    let mut whole = Phrase::default();
    for (heading, mut text) in sections {
        text.change(&mut |expr: &Expr| Math::of(&tidied(&folder.abbreviated(expr))));
        whole.push(say!(
            "{}{}",
            heading,
            name_what_recurs(&text, &letters, &taken)
        ));
    }
    whole.change(&mut |expr: &Expr| {
        let mut layout = folder.typeset(expr);
        layout.spell_greek(&|name| taken.contains(name));
        Math::fixed(Math::of(expr).plain(), layout)
    });
    whole
}
