//! Errors that point at a place in the text.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::printable::printable;

/// Characters shown on each side of the place.
const CONTEXT: usize = 60;

/// What is wrong at one place in a text. It prints with that place underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    message: String,
    text: String,
    span: Range<usize>,
    line: usize,
}

impl SyntaxError {
    #[doc(hidden)]
    pub fn new(text: &str, span: Range<usize>, message: impl Into<String>) -> SyntaxError {
        SyntaxError {
            message: printable(&message.into()).into(),
            text: text.to_owned(),
            span,
            line: 1,
        }
    }

    /// For a text that is this line of a file.
    #[doc(hidden)]
    pub fn on_line(self, line: usize) -> SyntaxError {
        SyntaxError {
            message: format!("line {line}: {}", self.message),
            line,
            ..self
        }
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The expression, domain or line of a file that has the fault.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of [`text`](SyntaxError::text) that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The text around the fault, on one line, and the bytes of it that are at fault.
    fn excerpt(&self) -> (String, Range<usize>) {
        let clean = |c: char| {
            if c.is_control() || c.is_whitespace() {
                ' '
            } else {
                c
            }
        };
        let before: Vec<char> = self.text[..self.span.start]
            .chars()
            .rev()
            .take(CONTEXT)
            .map(clean)
            .collect();
        let mut excerpt: String = before.into_iter().rev().collect();
        let (start, mut rest) = (
            excerpt.len(),
            self.text[self.span.start..].chars().map(clean),
        );
        excerpt.extend(
            rest.by_ref()
                .take(self.text[self.span()].chars().count().min(CONTEXT)),
        );
        let end = excerpt.len();
        excerpt.extend(rest.take(CONTEXT));
        (excerpt, start..end)
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (excerpt, span) = self.excerpt();
        let place = Snippet::source(&excerpt)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(span));
        let report = [Level::ERROR
            .no_name()
            .primary_title(&self.message)
            .element(place)];
        f.write_str(&Renderer::plain().render(&report))
    }
}

impl std::error::Error for SyntaxError {}
