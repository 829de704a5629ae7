//! Splits text into tokens.

use std::ops::Range;

use pinsker_error::SyntaxError;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{MAX_LITERAL_BITS, Relation, literal_length, parse_decimal};

use super::parser::Parse;
use super::symbols::{superscript, symbol};

/// The most bytes in an expression.
const MAX_LENGTH: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Rat),
    Word(String),
    /// One of `+ - * / ^ ( ) , ; = | : ~`. Every kind of bracket is round here.
    Symbol(char),
    Relation(Relation),
    /// `!=`.
    Differs,
    /// What follows the `in` of a binder's item, as it was typed. Its brackets need not match, as
    /// in `[0,1)`.
    Set(String),
    /// `->`, in a Markov chain.
    Arrow,
    End,
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        if let Token::Word(word) = self {
            Some(word)
        } else {
            None
        }
    }
}

type Tokens = Vec<(Token, Range<usize>)>;

/// The words of a text as a parser reads them, so that `2λ²` has `lambda`. A text that cannot be
/// split has none.
pub fn words_of(text: &str) -> Vec<String> {
    let (found, _) = tokens(text).unwrap_or_default();
    Vec::from_iter(
        found
            .iter()
            .filter_map(|(token, _)| token.word().map(String::from)),
    )
}

pub fn check_length(text: &str) -> Parse<()> {
    if text.len() > MAX_LENGTH {
        return Err(SyntaxError::new(
            text,
            0..0,
            format!("the text is longer than the limit of {MAX_LENGTH} bytes"),
        ));
    }
    Ok(())
}

/// The tokens, and whether any of them was not in the plain form.
pub fn tokens(text: &str) -> Parse<(Tokens, bool)> {
    check_length(text)?;

    let mut tokens = Tokens::new();
    let mut informal = false;
    let mut open_brackets = Vec::new();
    let mut bits = 0;
    let mut start = 0;
    let last_colon = last_colon(text);
    while let Some(first) = text[start..].chars().next() {
        let fail = |(length, message)| SyntaxError::new(text, start..start + length, message);
        let (found, length) = match informal_token(&text[start..]).map_err(fail)? {
            Some(found) => {
                informal = true;
                found
            }
            None => plain_token(&text[start..], first).map_err(fail)?,
        };

        let span = start..start + length;
        for token in found {
            let token = with_round_bracket(token, &mut open_brackets)
                .map_err(|cause| fail((length, cause)))?;
            // A short literal such as 1e20000 is a long number, so the total is bounded.
            if let Token::Number(value) = &token {
                bits += value.bits();
                if bits > MAX_LITERAL_BITS {
                    let cause =
                        "written out, the numbers are beyond the limit of 1,000,000 digits in all";
                    return Err(fail((length, cause.into())));
                }
            }
            tokens.push((token, span.clone()));
        }
        start += length;

        let is_in_item = !open_brackets.is_empty() && start < last_colon.unwrap_or(0);
        if is_in_item && tokens.last().and_then(|(token, _)| token.word()) == Some("in") {
            let written = &text[start..start + set_length(&text[start..])];
            let end = start + written.trim_end().len();
            let set = written.trim();
            tokens.push((Token::Set(set.into()), end - set.len()..end));
            start += written.len();
        }
    }

    tokens.push((Token::End, start..start));
    Ok((tokens, informal))
}

/// Where the last colon stands that is no part of `:=`.
fn last_colon(text: &str) -> Option<usize> {
    let mut colons = text.rmatch_indices(':').map(|(at, _)| at);
    colons.find(|&at| !text[at..].starts_with(":="))
}

/// Whether the text has a binder, judging by its colon.
pub fn has_binder(text: &str) -> bool {
    last_colon(text).is_some()
}

/// The length of the set that starts `text`. It ends with its item.
fn set_length(text: &str) -> usize {
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        match character {
            ':' => return at,
            ',' | ')' | ']' | '}' if depth == 0 => return at,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// Makes every kind of bracket round, once it is seen to match its partner among those `open`.
fn with_round_bracket(token: Token, open: &mut Vec<char>) -> Result<Token, String> {
    match token {
        Token::Symbol(opening @ ('(' | '[' | '{')) => {
            open.push(opening);
            Ok(Token::Symbol('('))
        }
        Token::Symbol(closing @ (')' | ']' | '}')) => {
            if let Some(opening) = open.pop()
                && !matches!((opening, closing), ('(', ')') | ('[', ']') | ('{', '}'))
            {
                return Err(format!("`{closing}` cannot close `{opening}`"));
            }
            Ok(Token::Symbol(')'))
        }
        other => Ok(other),
    }
}

/// Some tokens, or else a sentence, with the length of the text that they are about.
type Lexed<T> = Result<T, (usize, String)>;

fn word_length(text: &str) -> usize {
    let is_part = |c: char| {
        (c.is_alphanumeric() || c == '_') && superscript(c).is_none() && symbol(c).is_none()
    };
    text.find(|c| !is_part(c)).unwrap_or(text.len())
}

fn plain_token(rest: &str, first: char) -> Lexed<(Vec<Token>, usize)> {
    if first.is_whitespace() {
        return Ok((Vec::new(), first.len_utf8()));
    }

    let (token, length) = if first.is_ascii_digit() || first == '.' {
        let length = literal_length(rest);
        let value = parse_decimal(&rest[..length]).map_err(|cause| (length, cause))?;
        (Token::Number(value), length)
    } else if first.is_alphabetic() {
        let length = word_length(rest);
        (Token::Word(rest[..length].to_owned()), length)
    } else if let Some(arrow) = ["->", "<->"]
        .into_iter()
        .find(|arrow| rest.starts_with(arrow))
    {
        (Token::Arrow, arrow.len())
    } else if let Some(relation) = Relation::ALL
        .into_iter()
        .find(|relation| rest.starts_with(relation.symbol()))
    {
        (Token::Relation(relation), relation.symbol().len())
    } else if rest.starts_with("!=") {
        (Token::Differs, "!=".len())
    } else if "+-*/^(),;=[]{}|:~".contains(first) {
        (Token::Symbol(first), 1)
    } else {
        return Err((first.len_utf8(), format!("{first:?} has no meaning here")));
    };
    Ok((vec![token], length))
}

/// The tokens of a replacement from the tables of notation.
fn replaced(mut plain: &str, length: usize) -> Lexed<Option<(Vec<Token>, usize)>> {
    let mut all = Vec::new();
    while let Some(first) = plain.chars().next() {
        let (found, used) = plain_token(plain, first).map_err(|(_, cause)| (length, cause))?;
        all.extend(found);
        plain = &plain[used..];
    }
    Ok(Some((all, length)))
}

/// The tokens for the informal notation that starts `rest`, if any does, and its length.
fn informal_token(rest: &str) -> Lexed<Option<(Vec<Token>, usize)>> {
    let Some(first) = rest.chars().next() else {
        return Ok(None);
    };

    let pairs = [
        ("**", "^"),
        (":=", "="),
        ("_+", "^(+)"),
        ("=>", ">="),
        ("=<", "<="),
        ("np.", ""),
        ("numpy.", ""),
        ("math.", ""),
    ];
    if let Some((typed, plain)) = pairs.into_iter().find(|(typed, _)| rest.starts_with(typed)) {
        return replaced(plain, typed.len());
    }

    if superscript(first).is_some() {
        let length = rest
            .find(|c| superscript(c).is_none())
            .unwrap_or(rest.len());
        let exponent: String = rest[..length].chars().filter_map(superscript).collect();
        return replaced(&format!("^({exponent})"), length);
    }

    // `2e-1` is a literal, but may be meant as a product.
    if first.is_ascii_digit() {
        let literal = &rest[..literal_length(rest)];
        if literal.ends_with("e-1") || literal.ends_with("e+1") {
            return replaced(literal, literal.len());
        }
    }

    // The full stop of a sentence that a formula ended.
    let is_closing = |c: char| c.is_whitespace() || ")]".contains(c);
    if rest
        .strip_prefix('.')
        .is_some_and(|after| after.len() < 20 && after.chars().all(is_closing))
    {
        return replaced("", 1);
    }

    if "[]{}".contains(first) {
        return replaced(&rest[..1], 1);
    }
    symbol(first).map_or(Ok(None), |plain| replaced(plain, first.len_utf8()))
}
