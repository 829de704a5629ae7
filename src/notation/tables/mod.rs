//! Declared tables and letters, binders, and the errors of a name that stands in the wrong place.

mod applications;
mod binders;
mod declarations;
mod hints;
mod places;
mod short_forms;
mod words;

pub use declarations::{Declarations, read_domain};
pub use places::{check_kinds, place_like};
pub use short_forms::{has_range_on_built_in, restated};
