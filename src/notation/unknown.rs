//! What to say of a word that has no meaning.

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Builtin, CLAIM_WORDS};

use super::cursor::Cursor;
use super::lexer::Token;
use super::spellings::two_meanings;
use super::symbols::GREEK;

/// Words of the sentence around a formula.
const PROSE: &str = "and or not if iff then else for all any every each where when whenever with \
                     given such that in";
/// Functions that mathematicians know and the language lacks. None of them is a misspelling.
const LACKING: &str =
    "cot sec csc coth acosh erfcx erfi erfinv logit sign sgn ceil mod det lim prod int var cov pow";
const INFINITY: &str = "inf infty infinity oo";

fn is_among(word: &str, words: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_infinity(word: &str) -> bool {
    is_among(word, INFINITY)
}

/// Whether the word has a meaning outside the language, and so is no product of variables.
pub(super) fn is_foreign(word: &str) -> bool {
    [PROSE, LACKING, INFINITY]
        .into_iter()
        .any(|words| is_among(word, words))
}

/// The number of slips by which `typed` misses `name`, if a person could well have made them.
fn slips(typed: &str, name: &str) -> Option<usize> {
    let [typed, name] =
        [typed, name].map(|word| word.to_lowercase().chars().collect::<Vec<char>>());
    let slips = strsim::generic_damerau_levenshtein(&typed, &name);

    let sorted = |word: &[char]| {
        let mut letters = word.to_vec();
        letters.sort_unstable();
        letters
    };
    let is_swap = slips == 1 && sorted(&typed) == sorted(&name);

    // In a short word, one letter for another makes a different word; and people get the first
    // letter right.
    let is_plausible = match typed.len() {
        _ if slips == 0 || is_swap => true,
        _ if typed.first() != name.first() || name.len() < 2 => false,
        ..=2 => false,
        3 => slips == 1 && name.len() != 3,
        4..=6 => slips == 1,
        7.. => slips <= 2,
    };
    is_plausible.then_some(slips)
}

impl Cursor<'_> {
    /// The name that was probably meant. A function or an abbreviation is offered only if it takes
    /// arguments and some follow, or takes none and none follow.
    fn meant(&self, word: &str, is_called: bool) -> Option<&str> {
        let mut names: Vec<&str> = self.variables().map(|(name, _)| &**name).collect();
        for definition in &self.parser.definitions {
            if definition.parameters.is_empty() != is_called {
                names.push(&definition.name);
            }
        }
        for function in Builtin::all() {
            let fits = if is_called {
                *function.arity().end() > 0
            } else {
                function.arity().contains(&0)
            };
            // A divergence may be followed by its two laws.
            if fits || matches!(function, Builtin::Divergence(_)) {
                names.push(function.name());
            }
        }
        if is_called {
            names.extend(CLAIM_WORDS);
        }

        let (fewest_slips, nearest) = names
            .into_iter()
            .filter(|name| *name != word)
            .filter_map(|name| Some((slips(word, name)?, name)))
            .min_by_key(|(slips, _)| *slips)?;
        // The name of a Greek letter is no misspelling, except in its case.
        let is_greek = GREEK.iter().any(|(name, _)| *name == word);
        (fewest_slips == 0 || !is_greek).then_some(nearest)
    }

    pub(super) fn unknown(&self, word: &str) -> SyntaxError {
        if let Some([first, second]) = two_meanings(word) {
            return self.error(format!(
                "`{word}` can be read as `{first}` or as `{second}`; write the one that you mean"
            ));
        }

        let word: String = word.chars().take(40).collect();
        let is_called = *self.peek_at(1) == Token::Symbol('(');
        let mentions = |wanted| {
            self.upcoming()
                .take(200)
                .any(|token| token.word() == Some(wanted))
        };
        let define = format!("an abbreviation can define it, as in --let '{word}(x)=…'");

        self.error(match self.meant(&word, is_called) {
            _ if let Some(hint) = self.hint_about_binders(&word) => hint,
            _ if word != "for" && is_among(&word, PROSE) => format!(
                "`{word}` is a word, and no part of a formula; give one claim at a time, its \
                 domain after --for, and each hypothesis after --given"
            ),
            _ if is_infinity(&word) => {
                format!("`{word}` is not a number; it can only end a range, as in `x in (0,inf)`")
            }
            _ if is_among(&word, LACKING) && (is_called || self.peek_at(1).word().is_some()) => {
                format!("unknown function `{word}`; the language does not have it")
            }
            Some(meant) if !is_foreign(&word) => {
                format!("unknown name `{word}`; did you mean `{meant}`?")
            }
            _ if CLAIM_WORDS.contains(&&*word) => {
                format!("`{word}(…)` is a whole claim, not a number")
            }
            _ if mentions("for") => {
                format!("unknown name `{word}`; the domain goes apart from the claim, after --for")
            }
            _ if self.expects_tables => self.hint_to_declare(&word),
            _ if is_called && word.chars().count() > 1 => {
                format!("unknown function `{word}`; {define}")
            }
            _ => format!(
                "unknown name `{word}`; a variable needs a range, such as `{word} in (0,inf)`"
            ),
        })
    }
}
