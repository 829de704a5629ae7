//! Tells a word from a product of letters: `KL` and a declared `rate` are words, and `xy` is not.

use std::collections::BTreeSet;

use pinsker_kernel::language::{Binder, CLAIM_WORDS, is_word_of_prelude};

use super::tree::{Lexing, Node, Read, build};
use crate::notation::elementary::{ELEMENTARY, base_of_logarithm};
use crate::notation::spellings::builtin_spelt;
use crate::tex::Token;

/// The words that a paper may set in italics.
const STANDARD: &str = "KL TV JS kl Var Pr Ber Bern log ln exp max min sup inf";

/// The names that the user has declared or defined, as they were typed.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    pub fn add(&mut self, word: &str) {
        self.0.insert(word.into());
    }

    /// Adds each run of letters, digits and `_`.
    pub fn add_all(&mut self, tokens: &[Token]) {
        let text = String::from_iter(tokens.iter().map(|token| token.character().unwrap_or(' ')));
        for run in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            // TeX reads `C_a` in the same way, and then the subscript may be a parameter.
            let word = run
                .trim_start_matches(|c: char| !c.is_alphabetic())
                .trim_end_matches('_');
            if !matches!(word.as_bytes(), [_, b'_', _]) {
                self.add(word);
            }
        }
    }

    /// Adds the name that a definition gives, and its parameters.
    pub fn add_head(&mut self, definition: &[Token]) {
        let head = definition.split(|token| token.is('=')).next();
        self.add_all(head.unwrap_or_default());
    }

    fn is_word(&self, word: &str, is_typeset: bool) -> bool {
        let is_product = word
            .chars()
            .all(|letter| self.0.contains(&letter.to_string()));
        if self.0.contains(word) {
            return true;
        }
        if is_typeset {
            return STANDARD.split(' ').any(|standard| standard == word) && !is_product;
        }

        // A longer word that is not known is left whole, for the error to name it.
        let is_unknown = word.len() > 2
            && word.chars().all(char::is_alphabetic)
            && !is_product
            && !ELEMENTARY.iter().any(|function| word.contains(function));
        is_unknown
            || word == "in"
            || CLAIM_WORDS.contains(&word)
            || builtin_spelt(word, false).is_some()
            || base_of_logarithm(word).is_some()
            || Binder::named(word).is_some()
            || is_word_of_prelude(word)
            || word.starts_with(|first: char| first.is_ascii_uppercase())
                && word[1..].parse::<u16>().is_ok()
    }

    pub fn nodes(&self, tokens: &[Token], is_typeset: bool) -> Read<Vec<Node>> {
        let is_word = |word: &str| self.is_word(word, is_typeset);
        build(
            tokens,
            Lexing {
                is_word: &is_word,
                is_typeset,
            },
        )
    }
}
