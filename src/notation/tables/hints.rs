//! What to say of an unknown word that may be meant as a table, a letter or a binder.

use pinsker_kernel::language::{Binder, Set};

use crate::notation::cursor::Cursor;
use crate::notation::lexer::Token;

impl Cursor<'_> {
    /// The error for `word`, the next token, if it is an alphabet, or a binder without its items.
    pub fn hint_about_binders(&self, word: &str) -> Option<String> {
        let bound = self.members.iter().filter_map(|member| member.set.as_ref());
        let sets = self.parser.declared.iter().map(|(_, set)| set).chain(bound);
        if sets.flat_map(Set::alphabets).any(|name| *name == *word) {
            return Some(format!(
                "`{word}` is an alphabet; the number of its letters is `size({word})`"
            ));
        }

        let item = match Binder::named(word)? {
            Binder::Mean | Binder::Variance | Binder::Probability => "x ~ P",
            Binder::Law | Binder::Function | Binder::ForAll | Binder::Exists => "x in X",
            Binder::Sum | Binder::Max | Binder::Min | Binder::Sup | Binder::Inf => return None,
        };
        (*self.peek_at(1) == Token::Symbol('(')).then(|| {
            format!("`{word}` names its variable before a colon, as in `{word}({item}: …)`")
        })
    }

    /// The error for `word`, the next token, in a statement that has tables.
    pub fn hint_to_declare(&self, word: &str) -> String {
        let advice = if *self.peek_at(1) != Token::Symbol('(') {
            format!(
                "declare it, as in `{word} in (0,inf)`, `{word} in X` or `{word} in laws(X)`, or \
                 bind it, as in `sum({word} in X: …)`"
            )
        } else if *self.peek_at(3) == Token::Symbol('|') && *self.peek_at(4) != Token::Symbol('|') {
            format!("a channel needs a declaration, such as `{word} in channels(X,Y)`")
        } else {
            format!(
                "a table needs a declaration, such as `{word} in functions(X)` or `{word} in \
                 laws(X)`, and a formula an abbreviation, as in --let '{word}(t)=…'"
            )
        };
        format!("unknown name `{word}`; {advice}")
    }
}
