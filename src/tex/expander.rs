//! Replaces each use of a macro by its body.

use std::path::PathBuf;
use std::sync::Arc;

use super::macros::{Definition, Macros, Meaning, Parameter};
use super::tokens::{Fault, Kind, Lexer, Place, Token};

/// The most macros inside each other.
const MAX_DEPTH: usize = 100;
/// The most tokens from one use of a macro in the text, and from all uses.
const MAX_TOKENS_OF_USE: usize = 100_000;
const MAX_TOKENS: usize = 10_000_000;

/// Why the next token cannot be given.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The text uses more of TeX than is followed here. Reading may go on after it.
    Local(Fault),
    /// A file that it takes in is not there. Reading may go on after it.
    Missing(Fault),
    /// The text is refused.
    Fatal(Fault),
}

impl Failure {
    pub fn into_fault(self) -> Fault {
        let (Failure::Local(fault) | Failure::Missing(fault) | Failure::Fatal(fault)) = self;
        fault
    }
}

pub(super) type Expansion<T> = Result<T, Failure>;

pub(super) fn local(place: Place, message: impl Into<String>) -> Failure {
    Failure::Local(place.fault(message))
}

/// An open text, with the tokens that come before the rest of it, the next one last.
pub(super) struct Source {
    pub lexer: Lexer,
    pub pending: Vec<Token>,
}

/// The tokens of a text, with its macros expanded and its definitions carried out.
#[derive(Default)]
pub struct Expander {
    /// The text, and the files that it is now inside of.
    pub(super) sources: Vec<Source>,
    pub macros: Macros,
    /// The files that have been opened. A `Place` has an index into them.
    pub files: Vec<PathBuf>,
    pub(super) bytes_read: u64,
    /// The comments for us that have been passed, for the caller to take.
    pub comments: Vec<(Place, Arc<str>)>,
    /// What `\ifmmode` answers.
    pub is_in_math: bool,
    /// The environments that the text declares as theorems.
    pub(super) theorems: Vec<String>,
    /// The tokens of the definition that is being read.
    pub(super) recording: Option<Vec<Token>>,
    /// For each open conditional, whether both of its branches are being read.
    pub(super) conditionals: Vec<bool>,
    /// For each open brace and each open environment, the number of definitions before it.
    pub(super) braces: Vec<usize>,
    pub(super) environments: Vec<usize>,
    /// Whether the latest use of a macro in the text has met a command that may end a recursion.
    pub(super) has_met_program: bool,
    tokens_of_use: usize,
    tokens_in_all: usize,
}

impl Expander {
    /// Goes on with this text, whose tokens have the index `file`.
    pub fn push_text(&mut self, text: &str, file: usize) {
        self.sources.push(Source {
            lexer: Lexer::new(text, file),
            pending: Vec::new(),
        });
    }

    /// All the tokens of a text. The macros that it defines stay in force.
    pub fn expand(&mut self, text: &str, file: usize) -> Result<Vec<Token>, Fault> {
        let outer = std::mem::take(&mut self.sources);
        self.push_text(text, file);
        let tokens = std::iter::from_fn(|| self.next().transpose()).collect::<Expansion<_>>();
        self.sources = outer;
        tokens.map_err(Failure::into_fault)
    }

    /// Carries out the definitions in the rest of the text, and passes over all else.
    pub fn read_definitions(&mut self) -> Result<(), Fault> {
        loop {
            match self.next() {
                Ok(None) => return Ok(()),
                Ok(Some(_)) | Err(Failure::Local(_) | Failure::Missing(_)) => {}
                Err(Failure::Fatal(fault)) => return Err(fault),
            }
        }
    }

    /// The next token that is no macro, definition or conditional.
    pub fn next(&mut self) -> Expansion<Option<Token>> {
        loop {
            if self.sources.iter().all(|source| source.pending.is_empty()) {
                (self.tokens_of_use, self.has_met_program) = (0, false);
            }
            let Some(token) = self.raw() else {
                return Ok(None);
            };
            let Kind::Command(name) = &token.kind else {
                self.follow_braces(&token);
                return Ok(Some(token));
            };
            if let Some(definition) = self.macros.get(name).filter(|_| !token.is_standard) {
                self.apply(&definition.clone(), &token)?;
            } else if !(self.define(name, &token)?
                || self.branch(name, &token)?
                || self.include(name, &token)?
                || self.follow_environments(name, &token)?)
            {
                self.has_met_program |= name.contains('@') || name.starts_with("if");
                return Ok(Some(token));
            }
        }
    }

    /// The next token as it stands.
    pub(super) fn raw(&mut self) -> Option<Token> {
        loop {
            let source = self.sources.last_mut()?;
            let Some(token) = source.pending.pop().or_else(|| source.lexer.next()) else {
                self.sources.pop();
                continue;
            };
            if let Kind::Comment(words) = &token.kind {
                self.comments.push((token.place, words.clone()));
                continue;
            }
            if let Some(recorded) = &mut self.recording {
                recorded.push(token.clone());
            }
            return Some(token);
        }
    }

    /// Makes these the next tokens.
    pub(super) fn put_back(&mut self, tokens: Vec<Token>) {
        if let Some(recorded) = &mut self.recording {
            recorded.truncate(recorded.len().saturating_sub(tokens.len()));
        }
        if self.sources.is_empty() {
            self.push_text("", 0);
        }
        let last = self.sources.len() - 1;
        self.sources[last].pending.extend(tokens.into_iter().rev());
    }

    pub(super) fn raw_after_spaces(&mut self) -> Option<Token> {
        std::iter::from_fn(|| self.raw()).find(|token| token.kind != Kind::Space)
    }

    /// Takes the character if it comes next, with no space before it.
    pub fn eat_adjacent(&mut self, character: char) -> bool {
        let next = self.raw();
        let is_found = next.as_ref().is_some_and(|token| token.is(character));
        self.put_back(Vec::from_iter(next.filter(|_| !is_found)));
        is_found
    }

    pub(super) fn eat(&mut self, character: char) -> bool {
        let next = self.raw_after_spaces();
        self.put_back(Vec::from_iter(next));
        self.eat_adjacent(character)
    }

    /// The tokens before `closing`, which is sought outside braces and is dropped.
    pub(super) fn until(&mut self, closing: &[Kind], user: &Token) -> Expansion<Vec<Token>> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut depth = 0;
        while let Some(token) = self.raw() {
            let is_outside = depth == 0;
            depth += i64::from(token.is('{')) - i64::from(token.is('}'));
            tokens.push(token);

            let start = tokens.len().saturating_sub(closing.len());
            if is_outside && tokens[start..].iter().map(|token| &token.kind).eq(closing) {
                tokens.truncate(start);
                return Ok(tokens);
            }
            if depth < 0 {
                self.put_back(tokens);
                return Err(local(user.place, "a macro lacks an argument"));
            }
        }
        let name = user.command().unwrap_or_default();
        Err(Failure::Fatal(user.place.fault(format!(
            "an argument of `\\{name}` is never closed"
        ))))
    }

    /// One token, or what a group has between its braces, not yet expanded.
    pub fn argument(&mut self, user: &Token) -> Expansion<Vec<Token>> {
        match self.raw_after_spaces() {
            Some(token) if token.is('{') => self.until(&[Kind::Character('}')], user),
            Some(token) if !token.is('}') => Ok(vec![token]),
            other => {
                self.put_back(Vec::from_iter(other));
                let name = user.command().unwrap_or_default();
                Err(local(user.place, format!("`\\{name}` lacks an argument")))
            }
        }
    }

    /// What stands in square brackets, if they come next.
    pub fn optional(&mut self, user: &Token) -> Expansion<Option<Vec<Token>>> {
        if !self.eat('[') {
            return Ok(None);
        }
        self.until(&[Kind::Character(']')], user).map(Some)
    }

    fn arguments(&mut self, parameters: &[Parameter], user: &Token) -> Expansion<Vec<Vec<Token>>> {
        let mut arguments = Vec::new();
        for parameter in parameters {
            match parameter {
                Parameter::Required => arguments.push(self.argument(user)?),
                Parameter::Until(closing) => arguments.push(self.until(closing, user)?),
                Parameter::Optional(default) => {
                    let given = self.optional(user)?;
                    arguments.push(given.unwrap_or_else(|| from_body(default, user)));
                }
                Parameter::Star => {
                    let answer = if self.eat('*') {
                        "BooleanTrue"
                    } else {
                        "BooleanFalse"
                    };
                    arguments.push(from_body(&[Kind::Command(answer.into())], user));
                }
                Parameter::Size if self.eat('*') => {}
                Parameter::Size => _ = self.optional(user)?,
                Parameter::Literal(expected) => {
                    if !self.until(expected, user)?.is_empty() {
                        return Err(local(user.place, "this use does not match its definition"));
                    }
                }
            }
        }
        Ok(arguments)
    }

    /// Puts the meaning of a definition in place of `user` and its arguments.
    pub(super) fn apply(&mut self, definition: &Definition, user: &Token) -> Expansion<()> {
        let name = &definition.name;
        let (parameters, body) = match &definition.meaning {
            Meaning::Macro(parameters, body) => (parameters, body),
            Meaning::Standard(command) => {
                let mut token = user.clone();
                (token.kind, token.is_standard) = (Kind::Command(command.clone()), true);
                self.put_back(vec![token]);
                return Ok(());
            }
            Meaning::Doubtful => {
                let cause = "has two definitions, and only TeX can tell which is in force";
                return Err(local(user.place, format!("`\\{name}` {cause}")));
            }
        };

        let arguments = self.arguments(parameters, user)?;
        let mut tokens = Vec::new();
        let mut body = from_body(body, user).into_iter();
        while let Some(token) = body.next().filter(|_| tokens.len() <= MAX_TOKENS_OF_USE) {
            // `#1` is an argument, and `##` is `#`.
            let after = if token.is('#') { body.next() } else { None };
            let digit = after
                .as_ref()
                .and_then(|after| after.character()?.to_digit(10));
            match digit.and_then(|digit| arguments.get((digit as usize).checked_sub(1)?)) {
                Some(argument) => tokens.extend_from_slice(argument),
                None => tokens.push(after.unwrap_or(token)),
            }
        }

        self.tokens_of_use += 1 + tokens.len();
        self.tokens_in_all += 1 + tokens.len();
        self.ensure_within_limits(name, user)?;
        self.put_back(tokens);
        Ok(())
    }

    fn ensure_within_limits(&mut self, name: &str, user: &Token) -> Expansion<()> {
        let limit = if user.depth >= MAX_DEPTH {
            format!("calls itself, or is beyond the limit of {MAX_DEPTH} macros inside each other")
        } else if self.tokens_of_use > MAX_TOKENS_OF_USE {
            format!(
                "calls itself, or is beyond the limit of {MAX_TOKENS_OF_USE} tokens for one use"
            )
        } else if self.tokens_in_all > MAX_TOKENS {
            self.has_met_program = false;
            format!("takes the macros beyond the limit of {MAX_TOKENS} tokens in all")
        } else {
            return Ok(());
        };

        let fault = user.place.fault(format!("the macro `\\{name}` {limit}"));
        if !self.has_met_program {
            return Err(Failure::Fatal(fault));
        }
        // TeX may end this recursion by a test that is not followed here.
        for source in &mut self.sources {
            source.pending.retain(|token| token.depth == 0);
        }
        self.tokens_of_use = 0;
        Err(Failure::Local(fault))
    }
}

/// Tokens from the body of the macro that `user` calls.
pub(super) fn from_body(body: &[Kind], user: &Token) -> Vec<Token> {
    let token = |kind: &Kind| Token {
        depth: user.depth + 1,
        ..Token::new(kind.clone(), user.place)
    };
    body.iter().map(token).collect()
}
