//! The LaTeX of a display, for the report to typeset.

use crate::tex::{Token, written};

/// A display as one formula, for the report: without its environment, its labels and its tags.
pub fn printed(tokens: &[Token]) -> String {
    let mut kept = Vec::new();
    let mut rest = tokens;
    while let Some(token) = rest.split_off_first() {
        let is_outer =
            token.command() == Some("begin") && kept.is_empty() && rest.len() + 1 == tokens.len();
        match token.command() {
            Some("nonumber" | "notag" | "qedhere" | "xspace" | "ensuremath") => {}
            Some(name) if is_outer || ["label", "tag"].contains(&name) => {
                let mut depth = 0;
                let closes = |token: &Token| {
                    depth += i32::from(token.is('{')) - i32::from(token.is('}'));
                    depth == 0 && token.is('}')
                };
                rest = &rest[rest.iter().position(closes).map_or(rest.len(), |at| at + 1)..];
            }
            _ => kept.push(token.clone()),
        }
    }

    let latex = written(&kept)
        .replace("\\mleft", "\\left")
        .replace("\\mright", "\\right");
    match latex.contains('&') || latex.contains("\\\\") {
        true => format!("\\begin{{aligned}}{latex}\\end{{aligned}}"),
        false => latex,
    }
}
