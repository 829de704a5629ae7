//! The comments in which an author declares what the prose says, such as `% pinsker for: x > 0`.

use crate::tex::{Expander, Fault, Place, Token};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    For,
    Given,
    Let,
    Log,
    Skip,
}

const KEYWORDS: [(&str, Keyword); 5] = [
    ("for", Keyword::For),
    ("given", Keyword::Given),
    ("let", Keyword::Let),
    ("log", Keyword::Log),
    ("skip", Keyword::Skip),
];

#[derive(Clone, Debug)]
pub struct Comment {
    pub keyword: Keyword,
    /// What follows the colon.
    pub text: String,
    /// The same with its macros expanded. A comment in the preamble may precede their definitions.
    pub tokens: Vec<Token>,
    /// The line is 0 if it comes from the command line.
    pub place: Place,
}

impl Comment {
    pub fn new(keyword: Keyword, text: &str, place: Place) -> Comment {
        Comment {
            keyword,
            text: text.trim().into(),
            tokens: Vec::new(),
            place,
        }
    }

    /// Reads what follows `% pinsker`. In this field that may well be prose, which gives `None`.
    pub fn read(words: &str, place: Place) -> Result<Option<Comment>, Fault> {
        let words = words.trim_start_matches([' ', '\t', ':']);
        let (word, rest) = words.split_at(
            words
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(words.len()),
        );
        let text = rest.trim_start().strip_prefix(':');
        let is_formula = rest.contains(['<', '>', '=', '\\']) || rest.contains(" in ");

        for (name, keyword) in KEYWORDS {
            let is_near = strsim::damerau_levenshtein(&word.to_lowercase(), name) <= 1;
            match (word == name, text) {
                (true, _) if keyword == Keyword::Skip => {
                    return Ok(Some(Comment::new(keyword, "", place)));
                }
                (true, Some(text)) => return Ok(Some(Comment::new(keyword, text, place))),
                (true, None) if is_formula => {
                    return Err(place.fault(format!("a colon is missing after `% pinsker {name}`")));
                }
                (false, _) if is_near && (text.is_some() || rest.is_empty()) => {
                    return Err(place.fault(format!(
                        "unknown comment `% pinsker {word}`; did you mean `{name}`?"
                    )));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn expand(&mut self, expander: &mut Expander) -> Result<(), Fault> {
        let was_in_math = std::mem::replace(&mut expander.is_in_math, true);
        let tokens = expander.expand(&format!("{}\n", self.text), 0);
        expander.is_in_math = was_in_math;

        self.tokens = tokens.map_err(|fault| self.place.fault(fault.message))?;
        for token in &mut self.tokens {
            token.place = self.place;
        }
        Ok(())
    }
}
