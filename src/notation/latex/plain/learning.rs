//! The quantities of a learning problem, in the notation that the prelude gives them.
//!
//! `I(W;Z_i)` and `\mathrm{KL}(\nu\|\mu)` have other meanings elsewhere, so this is read only in a
//! statement that says "for every learning problem", as ours do.

use std::sync::LazyLock;

use pinsker_kernel::language::prelude::{self, Entry};
use pinsker_kernel::language::{Builtin, Object};

use super::text::Plain;
use super::translator::Translator;
use crate::notation::latex::tree::{Kind, Lexing, Node, Read, build, descendants};
use crate::tex::Expander;

/// A quantity with the fields of its entry as nodes. Its argument is the symbol `HOLE`.
struct Template {
    name: &'static str,
    latex: Vec<Node>,
    laws: Vec<Node>,
    shannon: Vec<Node>,
}

const HOLE: &str = "Λ";

static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let nodes = |entry: &Entry, field| {
        let text = entry.field(field).unwrap_or_default().replace("#1", HOLE);
        let lexing = Lexing {
            is_word: &|_| false,
            is_typeset: true,
        };
        let tokens = Expander::default().expand(&text, 0);
        tokens
            .and_then(|tokens| build(&tokens, lexing))
            .expect("the prelude's LaTeX is well formed")
    };
    let is_of_learning = |entry: &&Entry| {
        let setting = Builtin::named(entry.name).map(Builtin::setting);
        setting.is_some_and(|setting| setting.has(Object::Problem) || setting.has(Object::Langevin))
    };
    let template = |entry: &'static Entry| Template {
        name: entry.name,
        latex: nodes(entry, "latex"),
        laws: nodes(entry, "laws"),
        shannon: nodes(entry, "shannon"),
    };
    prelude::entries()
        .filter(is_of_learning)
        .map(template)
        .collect()
});

fn is_hole(nodes: &[Node]) -> bool {
    matches!(nodes, [only] if only.plain_stem() == HOLE)
}

/// The argument, which may be empty, if the nodes start with the template. The last node may have a
/// power of its own.
fn matched<'n>(template: &[Node], nodes: &'n [Node]) -> Option<&'n [Node]> {
    let mut argument = &nodes[..0];
    for (at, (wanted, node)) in template
        .iter()
        .zip(nodes.get(..template.len())?)
        .enumerate()
    {
        let has_power = at + 1 == template.len() && wanted.upper.is_empty();
        match (&wanted.kind, &node.kind) {
            _ if wanted.lower != node.lower || wanted.upper != node.upper && !has_power => {
                return None;
            }
            (Kind::Bracket(ends, hole), Kind::Bracket(same, inside))
                if is_hole(hole) && ends == same =>
            {
                argument = inside
            }
            (wanted, kind) if wanted == kind => {}
            _ => return None,
        }
    }
    (!template.is_empty() && !is_hole(template)).then_some(argument)
}

impl Translator<'_> {
    pub(super) fn of_learning_problem(&mut self, rest: &mut &[Node]) -> Read<Option<Plain>> {
        if self.provided.is_none() {
            return Ok(None);
        }

        let all = *rest;
        for Template {
            name,
            latex,
            laws,
            shannon,
        } in TEMPLATES.iter()
        {
            let (value, length) = if matched(shannon, all).is_some() {
                (Plain::atom("KL").inside(name), shannon.len())
            } else if let Some(argument) = matched(latex, all) {
                // Two names may differ only in the laws of the divergences inside them.
                let has_its_laws = descendants(argument).any(|node| node.inside("(") == Some(laws));
                if !laws.is_empty() && !has_its_laws {
                    continue;
                }
                let outer = self.provided.replace(laws.clone());
                let inside = if argument.is_empty() {
                    None
                } else {
                    Some(self.expression(argument)?)
                };
                self.provided = outer;
                (
                    inside.map_or(Plain::atom(*name), |inside| inside.inside(name)),
                    latex.len(),
                )
            } else {
                continue;
            };
            *rest = &all[length..];
            return self.raised(value, &all[length - 1].upper).map(Some);
        }
        Ok(None)
    }

    /// The divergence `name`, if the bracket has two laws of the learning problem.
    pub(super) fn of_provided_laws(&self, name: &str, call: &Node) -> Option<Plain> {
        let laws = call.inside("(")?;
        if self.provided.as_deref()? == laws {
            return Some(Plain::atom(name));
        }
        let template = TEMPLATES
            .iter()
            .find(|template| template.laws == laws && is_hole(&template.latex))?;
        Some(Plain::atom(name).inside(template.name))
    }
}
