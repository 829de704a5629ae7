//! Errors that point at a place in the text.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::printable::printable;

/// Characters shown on each side of the place.
const CONTEXT: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    message: String,
    excerpt: String,
    span: Range<usize>,
    line: usize,
}

impl SyntaxError {
    pub fn new(text: &str, span: Range<usize>, message: impl Into<String>) -> SyntaxError {
        let clean = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
        let mut before: Vec<char> = text[..span.start].chars().rev().take(CONTEXT).map(clean).collect();
        before.reverse();
        let mut excerpt: String = before.into_iter().collect();
        let start = excerpt.len();
        excerpt.extend(text[span.clone()].chars().take(CONTEXT).map(clean));
        let end = excerpt.len();
        excerpt.extend(text[span.start..].chars().skip(excerpt[start..].chars().count()).take(CONTEXT).map(clean));
        SyntaxError { message: printable(&message.into()).into(), excerpt, span: start..end, line: 1 }
    }

    /// For a text that is this line of a file.
    pub fn on_line(self, line: usize) -> SyntaxError {
        SyntaxError { message: format!("line {line}: {}", self.message), line, ..self }
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = Snippet::source(&self.excerpt)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.span.clone()));
        let report = [Level::ERROR.no_name().primary_title(&self.message).element(place)];
        f.write_str(&Renderer::plain().render(&report))
    }
}

impl std::error::Error for SyntaxError {}
