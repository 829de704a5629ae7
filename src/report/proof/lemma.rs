//! The statement of a proved claim, as the text of a lemma.

use pinsker_kernel::language::{Claim, Expr, Parsed, Range, Setting};

use super::glossary::{glossary, objects};
use super::goals::declarations;
use super::text::{Math, Phrase, say};
use crate::report::typeset::{Folder, Layout};

/// What is fixed, the abbreviations, the hypotheses and the claim, in that order. The result is only
/// for typesetting. If `leaves_out`, the claim says nothing where it has no value.
pub fn statement(
    parsed: &Parsed,
    setting: Setting,
    mut folder: Folder,
    leaves_out: bool,
) -> Phrase {
    let is_variable = |name: &str| parsed.expressions().any(|side| side.mentions(name));
    let typeset = |mut layout: Layout| {
        layout.spell_greek(&is_variable);
        Math::fixed("", layout)
    };

    let mut said = objects(setting);
    if let Some(name) = parsed.generator() {
        let words = "Let {} be convex on {}, with {}, and extend it to 0 by its limit. ";
        let at_one = Math::of(&Expr::var(name).applied_to([Expr::integer(1)])).then(" = 0");
        said.push(say!(
            words,
            Math::name(name),
            Math::range(&Range::positive()),
            at_one
        ));
    }
    said.push(
        declarations(&parsed.domain, |_| true)
            .capitalised()
            .within("{}. "),
    );

    let mut hypotheses = Vec::new();
    for given in &parsed.given {
        hypotheses.push(match (given.whole_variable(), parsed.generator()) {
            (Some(name), _) => say!("{} is an integer", Math::name(name)),
            (_, Some(name)) if given.is_condition34() => {
                say!(
                    "{} meets Gilardoni's condition {}",
                    Math::name(name),
                    condition(name)
                )
            }
            _ => typeset(folder.chain(std::slice::from_ref(given))).into(),
        });
    }
    let claim = match &parsed.claim {
        Claim::Convex(generator) => say!(
            "{} is convex for $x > 0$",
            typeset(folder.layout(generator))
        ),
        Claim::Condition34(generator) => say!(
            "the generator $f$ of {} is convex, has $f''(1) > 0$, and meets Gilardoni's condition {}",
            typeset(folder.layout(&generator.as_divergence())),
            condition("f")
        ),
        _ => Phrase::displayed(typeset(folder.chain(parsed.claim.links()))),
    };

    let definitions = folder.definitions_used().into_iter().map(typeset);
    said.push(Phrase::listed(definitions, "and").within("Write {}. "));
    said.push(Phrase::listed(hypotheses, "and").within("Suppose that {}. "));
    let template = match (said.is_empty(), leaves_out) {
        (true, _) if matches!(parsed.claim, Claim::Condition34(_)) => {
            return say!("{}. {}", claim.capitalised(), glossary(parsed));
        }
        (true, _) => "{}We have {}. {}",
        (false, false) => "{}Then {}. {}",
        (false, true) => "{}Then, wherever both sides are defined, {}. {}",
    };
    say!(template, said, claim, glossary(parsed))
}

fn condition(f: &str) -> Phrase {
    let formula = "f''(x) (3-(x-1) f'''(1)/f''(1))^3 >= 27 f''(1)".replace('f', f);
    say!("{} for all $x > 0$", Math::symbols(&formula))
}
