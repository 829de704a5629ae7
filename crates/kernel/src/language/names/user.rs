//! The names that users choose.

use std::sync::Arc;

/// The name of a variable, an alphabet or a table.
pub type Name = Arc<str>;

/// Whether the word is a letter, and then letters, digits or `_`.
pub fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}
