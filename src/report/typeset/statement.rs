//! Lays out a whole statement, with its abbreviations folded back in.

use std::collections::BTreeSet;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Definition, Expr, Object, Parsed, Range, Statement};

use super::folding::Folder;
use super::layout::Layout;
use super::layout::Layout::{Row, Sign, Words};
use super::names::variable;
use super::sets::of_domain;
use crate::notation;
use crate::suite::{SharedDefinition, defined_name};

impl Layout {
    /// The claim, then its domain, hypotheses and abbreviations. A line may break between these.
    pub fn of_statement(statement: &Statement) -> Vec<Layout> {
        Layout::with_shared(statement, &[])
    }

    /// The same, and then what its short forms range over, for a display that no prose goes with.
    pub fn standing_alone(statement: &Statement) -> Vec<Layout> {
        let mut parts = Layout::of_statement(statement);
        let Ok(parsed) = notation::parse(statement) else {
            return parts;
        };

        let is_g = |expr: &Expr| {
            expr.as_quantity()
                .is_some_and(|quantity| quantity.name() == "g")
        };
        if parsed.expressions().flat_map(Expr::descendants).any(is_g)
            && parsed.domain.set("g").is_none()
        {
            parts.insert(
                1,
                Row(vec![
                    Words("for "),
                    variable("g"),
                    Layout::within(&Range::closed(Rat::ZERO, Rat::ONE)),
                ]),
            );
        }
        if [Object::Problem, Object::Langevin]
            .into_iter()
            .any(|object| parsed.setting().has(object))
        {
            parts.push(Words("for every learning problem"));
        }
        parts
    }

    /// As `of_statement`, with the `shared` definitions in their own notation, and not spelt out.
    pub fn with_shared(statement: &Statement, shared: &[SharedDefinition]) -> Vec<Layout> {
        let (Ok(parsed), Ok((_, parser))) =
            (notation::parse(statement), notation::parser(statement))
        else {
            return Vec::new();
        };
        let folder = Folder::new(&parsed, parser.definitions()).sharing(statement, shared);
        Layout::folded(&parsed, folder)
    }

    /// One of the `shared` definitions, with the names in it as its `user` declares them.
    pub fn of_shared(
        definition: &SharedDefinition,
        user: &Statement,
        shared: &[SharedDefinition],
    ) -> Option<Layout> {
        let (parsed, (_, parser)) = (notation::parse(user).ok()?, notation::parser(user).ok()?);
        let mut names = parser.definitions().iter().map(|known| &*known.name);
        let index = names.position(|name| name == defined_name(&definition.text))?;

        let mut folder = Folder::new(&parsed, parser.definitions()).sharing(user, shared);
        let mut layout = folder.definition(index, Sign("≔", ":="));
        layout.spell_greek(&|_| false);
        Some(layout)
    }

    pub fn of_parsed(parsed: &Parsed, definitions: &[Definition]) -> Vec<Layout> {
        Layout::folded(parsed, Folder::new(parsed, definitions))
    }

    fn folded(parsed: &Parsed, mut folder: Folder) -> Vec<Layout> {
        let mut parts = vec![match &parsed.claim {
            Claim::Compare(_) | Claim::Chain(_) => folder.chain(parsed.claim.links()),
            Claim::Convex(generator) => Row(vec![folder.layout(generator), Words(" is convex")]),
            Claim::Condition34(generator) => {
                Row(vec![folder.layout(generator), Words(" satisfies (34)")])
            }
        }];

        parts.extend(of_domain(&parsed.domain));
        let generator = parsed.generator();
        if let Some(name) = generator {
            parts.push(Row(vec![Words("for every generator "), variable(name)]));
        }
        for given in parsed.given.iter() {
            parts.push(if let Some(name) = given.whole_variable() {
                Row(vec![Words("with "), variable(name), Words(" an integer")])
            } else if given.is_condition34()
                && let Some(name) = generator
            {
                Row(vec![
                    Words("given that "),
                    variable(name),
                    Words(" satisfies (34)"),
                ])
            } else {
                Row(vec![
                    Words("given "),
                    folder.chain(std::slice::from_ref(given)),
                ])
            });
        }

        let mut names = BTreeSet::from_iter(parsed.domain.names().chain(folder.declared.clone()));

        // The latest abbreviation comes first, since its body may use earlier ones.
        for definition in folder.definitions_used().into_iter().rev() {
            parts.push(Row(vec![Words("where "), definition]));
        }

        for expr in parsed.expressions() {
            names.extend(expr.descendants().filter_map(Expr::as_named).cloned());
        }
        for part in &mut parts {
            part.spell_greek(&|name| names.contains(name));
        }
        parts
    }

    /// `lam` and `eps` are Greek letters, unless another variable is that letter.
    pub fn spell_greek(&mut self, is_variable: &dyn Fn(&str) -> bool) {
        for (short, long, letter) in [("lam", "lambda", 'λ'), ("eps", "epsilon", 'ε')] {
            if !is_variable(long) && !is_variable(&letter.to_string()) {
                self.replace(&|name| (name == short).then_some(Layout::Letter(letter)));
            }
        }
    }

    pub(super) fn replace(&mut self, by: &impl Fn(&str) -> Option<Layout>) {
        match self {
            Layout::Name { text, .. } if let Some(replacement) = by(text) => *self = replacement,
            Row(items) => {
                for item in items {
                    item.replace(by);
                }
            }
            Layout::Fenced(_, inside) | Layout::Root(inside) => inside.replace(by),
            Layout::Fraction(parts) | Layout::Raised(parts) | Layout::Lowered(parts) => {
                for part in parts.iter_mut() {
                    part.replace(by);
                }
            }
            Layout::Scoped(parts) => {
                for part in parts.iter_mut() {
                    part.replace(by);
                }
            }
            _ => {}
        }
    }
}
