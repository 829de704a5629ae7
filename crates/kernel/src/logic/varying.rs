//! Which names change with the letter that a name such as `path_mean` binds.

use super::term::{Declaration, Definition, Origin};
use crate::language::{Expr, Quantity};

impl Expr {
    /// A name that stands outside each `outer`, and is not the same at all its letters.
    pub fn varying_outside(&self, outer: Quantity) -> Option<Quantity> {
        outer.entry().field("varies")?;
        if let Some(name) = self.as_quantity() {
            if name == outer {
                return None;
            }
            let Ok(definition) = Definition::of(name.entry()) else {
                return Some(name);
            };
            for declared in &definition.context.declarations {
                let is_table = matches!(
                    (&declared.declaration, &declared.origin),
                    (Declaration::Table(_), Origin::Expansion(_))
                );
                if is_table && !outer.lists("fixed", &declared.name) {
                    return Some(name);
                }
            }
        }
        self.children()
            .into_iter()
            .find_map(|child| child.varying_outside(outer))
    }
}
