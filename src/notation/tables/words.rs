//! The words that no table in Rust has: `inf`, the primitives, and the prelude's other entries.

use pinsker_kernel::language::is_word_of_prelude;
use pinsker_kernel::language::{Expr, Setting};

use crate::notation::cursor::Cursor;
use crate::notation::lexer::Token;
use crate::notation::parser::Parse;
use crate::notation::spellings::builtin_spelt;
use crate::notation::unknown::{is_foreign, is_infinity};

/// How far ahead a word of the prelude is sought, for the sake of an `inf` before it.
const LOOKAHEAD: usize = 200;

impl Cursor<'_> {
    /// Reads `word`, the next token, if it is one of these.
    pub fn of_prelude(&mut self, word: &str) -> Parse<Option<Expr>> {
        if is_infinity(word) {
            return self.infinity(word);
        }
        if !self.is_word_of_prelude(word) {
            return Ok(None);
        }

        // Any other `if` is a word of prose.
        let is_called = *self.peek_at(1) == Token::Symbol('(');
        let has_commas = |at| *self.peek_at(at) == Token::Symbol(',');
        if word == "if" && !self.directly_in_bracket(1).into_iter().any(has_commas) {
            return Ok(None);
        }

        self.mentioned = self.mentioned.union(Setting::DECLARED);
        self.skip(1);
        if word == "size" && is_called {
            let alphabet = self.bracketed(Self::alphabet)?;
            return Ok(Some(Expr::named(word).applied_to([alphabet])));
        }
        Ok(Some(Expr::named(word)))
    }

    /// With no tables about, every other reading comes first: `ind` may be a product of variables.
    fn is_word_of_prelude(&self, word: &str) -> bool {
        if !is_word_of_prelude(word) {
            return false;
        }
        let is_product = !is_foreign(word) && self.run_together(word).is_some();
        self.expects_tables || !(is_product || builtin_spelt(word, true).is_some())
    }

    fn alphabet(&mut self) -> Parse<Expr> {
        let start = self.start();
        let name = self.peek().word().map(Expr::named);
        let name = name.ok_or_else(|| self.error("expected an alphabet, as in `size(X)`"))?;
        self.skip(1);
        Ok(self.placed(start, name))
    }

    /// Infinity is a value only in a statement with declarations, binders or conditions.
    fn infinity(&mut self, word: &str) -> Parse<Option<Expr>> {
        let is_condition = |token: &Token| match token.word() {
            Some(word) => !self.is_user_defined(word) && self.is_word_of_prelude(word),
            None => *token == Token::Differs,
        };
        let is_allowed = self.expects_tables
            || self.mentioned.union(self.parser.setting).is_declared()
            || self.upcoming().take(LOOKAHEAD).any(is_condition);
        if !is_allowed {
            return Ok(None);
        }

        if word != "inf" {
            self.mark_informal();
        }
        let start = self.start();
        self.skip(1);
        if self.at_factor() {
            let cause = "an infimum names its variable, as in `inf(t in (0,1): …)`";
            return Err(self.error_since(start, cause));
        }
        Ok(Some(Expr::named("inf")))
    }
}
