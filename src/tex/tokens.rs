//! Splits TeX's text into commands and characters.

use std::sync::Arc;

/// Where a token stands. A token from the body of a macro has the place of the macro's use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The index of the file, or of the text of a statement.
    pub file: usize,
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

/// Why something cannot be read.
#[derive(Clone, Debug)]
pub struct Fault {
    pub place: Place,
    pub message: String,
}

impl Place {
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault {
            place: self,
            message: message.into(),
        }
    }

    /// From here to the end of `last`.
    pub fn to(self, last: Place) -> Place {
        if last.file != self.file {
            return self;
        }
        Place {
            end: self.end.max(last.end),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A command, without its backslash.
    Command(Arc<str>),
    Character(char),
    Space,
    /// What follows the word in a comment that starts with `pinsker`.
    Comment(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub place: Place,
    /// The number of macros, each inside the last, that gave this token.
    pub(super) depth: usize,
    /// Whether the command has its standard meaning, whatever macro now has its name.
    pub(super) is_standard: bool,
}

impl Token {
    pub fn new(kind: Kind, place: Place) -> Token {
        Token {
            kind,
            place,
            depth: 0,
            is_standard: false,
        }
    }

    pub fn command(&self) -> Option<&str> {
        match &self.kind {
            Kind::Command(name) => Some(name),
            _ => None,
        }
    }

    pub fn character(&self) -> Option<char> {
        match self.kind {
            Kind::Character(character) => Some(character),
            _ => None,
        }
    }

    pub fn is(&self, character: char) -> bool {
        self.kind == Kind::Character(character)
    }
}

/// Packages use `@` in the names of their commands.
fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '@'
}

/// The text of the tokens, which splits into the same tokens again.
pub fn written(tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut is_after_word = false;
    for token in tokens {
        match &token.kind {
            Kind::Command(name) => text.extend(["\\", name]),
            Kind::Character(letter) if is_after_word && letter.is_alphanumeric() => {
                text.extend([' ', *letter]);
            }
            Kind::Character(character) => text.push(*character),
            Kind::Space if !text.ends_with(' ') || text.ends_with("\\ ") => text.push(' '),
            Kind::Space | Kind::Comment(_) => {}
        }
        is_after_word = token
            .command()
            .is_some_and(|name| name.starts_with(is_letter));
    }
    text
}

/// The tokens of one text, one at a time.
pub struct Lexer {
    text: Arc<str>,
    /// The place of the next token, which starts at `end`.
    place: Place,
}

impl Lexer {
    pub fn new(text: &str, file: usize) -> Lexer {
        Lexer {
            text: text.into(),
            place: Place {
                file,
                line: 1,
                ..Place::default()
            },
        }
    }

    fn rest(&self) -> &str {
        &self.text[self.place.end..]
    }

    fn advance(&mut self, length: usize) -> Place {
        let start = self.place.end;
        let place = Place {
            start,
            end: start + length,
            ..self.place
        };
        self.place.line += self.rest()[..length].matches('\n').count();
        self.place.end += length;
        place
    }

    fn skip_spaces(&mut self) {
        self.advance(self.rest().len() - self.rest().trim_start().len());
    }

    /// Passes over text that is not TeX, up to the end of `closing`.
    pub fn skip_past(&mut self, closing: &str) {
        let found = self.rest().find(closing);
        self.advance(found.map_or(self.rest().len(), |at| at + closing.len()));
    }

    /// Reads what starts with a backslash.
    fn command(&mut self) -> Option<Token> {
        let after = &self.rest()[1..];
        let letters = after.find(|c| !is_letter(c)).unwrap_or(after.len());
        let first = after.chars().next().unwrap_or(' ');
        let name: Arc<str> = match letters {
            0 if first.is_whitespace() => " ".into(),
            0 => after[..first.len_utf8()].into(),
            _ => after[..letters].into(),
        };
        let length = if letters > 0 {
            letters
        } else {
            first.len_utf8()
        };
        let place = self.advance(1 + length.min(after.len()));

        // What these two quote may have any character.
        match (&*name, self.rest().trim_start_matches('*').chars().next()) {
            ("verb", Some(mark)) => {
                self.skip_past(&mark.to_string());
                self.skip_past(&mark.to_string());
                return None;
            }
            ("url" | "href", Some('{')) => {
                self.skip_past("}");
                return None;
            }
            _ if letters > 0 => self.skip_spaces(),
            _ => {}
        }
        Some(Token::new(Kind::Command(name), place))
    }

    /// Reads a comment of this length, which is a token only if it speaks to us.
    fn comment(&mut self, length: usize) -> Option<Token> {
        let words = self.rest()[..length].trim_start_matches('%').trim();
        let ours = words.strip_prefix("pinsker").map(Arc::from);
        let place = self.advance(length);
        self.skip_spaces();
        Some(Token::new(Kind::Comment(ours?), place))
    }
}

impl Iterator for Lexer {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            let found = match self.rest().chars().next()? {
                '\\' => self.command(),
                // On one typed line, `%` is more likely a percentage, and is refused later.
                '%' if let Some(length) = self.rest().find('\n') => self.comment(length),
                first if first.is_whitespace() => {
                    let place = self.advance(first.len_utf8());
                    self.skip_spaces();
                    Some(Token::new(Kind::Space, place))
                }
                first => {
                    let place = self.advance(first.len_utf8());
                    Some(Token::new(Kind::Character(first), place))
                }
            };
            if found.is_some() {
                return found;
            }
        }
    }
}
