//! A layout, text and tables as LaTeX that needs only `amsmath`.

use super::layout::Layout;
use crate::notation::GREEK;

pub(super) const SYMBOLS: [(char, &str); 24] = [
    ('²', "{}^2"),
    ('³', "{}^3"),
    ('⁴', "{}^4"),
    ('⁻', "{}^-"),
    ('¹', "{}^1"),
    ('…', "\\ldots"),
    ('∞', "\\infty"),
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('≪', "\\ll"),
    ('×', "\\times"),
    ('−', "-"),
    ('±', "\\pm"),
    ('‖', "\\|"),
    ('ℓ', "\\ell"),
    ('ℕ', "\\mathbf{N}"),
    ('𝟏', "\\mathbf{1}"),
    ('Σ', "\\Sigma"),
    ('√', "\\surd"),
    ('<', "<"),
    ('>', ">"),
    ('|', "|"),
    ('\\', "\\backslash"),
];

/// The command for a character that LaTeX has only in mathematics.
fn math_symbol(character: char) -> Option<String> {
    if let Some((name, _)) = GREEK.iter().find(|(_, letter)| *letter == character) {
        return Some(format!("\\{name}"));
    }
    let (_, command) = SYMBOLS.iter().find(|(symbol, _)| *symbol == character)?;
    Some((*command).into())
}

/// Plain text, escaped for LaTeX.
pub fn text(plain: &str) -> String {
    let escaped = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '^' | '~' => format!("\\{character}{{}}"),
        // After `\\`, a bracket or a star would be taken for an option.
        '[' | '*' => format!("{{{character}}}"),
        _ if character.is_control() => " ".into(),
        _ => math_symbol(character).map_or(character.into(), |command| format!("${command}$")),
    };
    plain
        .chars()
        .map(escaped)
        .collect::<String>()
        .replace("\\$$", "\\${}$")
        .replace("$$", " ")
}

/// A `tabular` whose first row is its heading. The cells are LaTeX already.
pub fn table(columns: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut lines: Vec<String> = rows
        .into_iter()
        .map(|row| format!("{} \\\\", row.join(" & ")))
        .collect();
    lines.insert(lines.len().min(1), "\\hline".into());
    format!(
        "\\begin{{tabular}}{{{columns}}}\n\\hline\n{}\n\\hline\n\\end{{tabular}}",
        lines.join("\n")
    )
}

/// A letter must not run into the command before it.
pub(super) fn joined(before: String, after: String) -> String {
    let is_command = before
        .trim_end_matches(|c: char| c.is_ascii_alphabetic())
        .ends_with('\\')
        && !before.ends_with('\\');
    let space = if is_command && after.starts_with(|c: char| c.is_ascii_alphabetic()) {
        " "
    } else {
        ""
    };
    before + space + &after
}

/// A word, escaped for math mode.
fn in_math(word: &str) -> String {
    let mut latex = String::new();
    for character in word.chars() {
        latex += &match math_symbol(character) {
            Some(command) => command + " ",
            None => text(&character.to_string()),
        };
    }
    latex
}

impl Layout {
    pub fn latex(&self) -> String {
        match self {
            Layout::Number(digits) => in_math(digits).trim_end().into(),
            Layout::Letter(letter) => math_symbol(*letter).unwrap_or(letter.to_string()),
            Layout::Name {
                text,
                is_function: true,
            } if ["log", "exp", "min", "max", "inf", "sup"].contains(&&**text) => {
                format!("\\{text}")
            }
            Layout::Name {
                text,
                is_function: true,
            } => format!("\\operatorname{{{}}}", in_math(text)),
            Layout::Name { text, .. } => format!("\\mathrm{{{}}}", in_math(text)),
            Layout::Barred(letter) => format!("\\bar{{{}}}", Layout::Letter(*letter).latex()),
            Layout::Text(words) => format!("\\text{{{}}}", text(words)),
            Layout::Words(words) => format!("\\text{{{words}}}"),

            Layout::Sign(_, command @ ("\\," | "," | ",\\," | "'" | "(" | ")" | "/")) => {
                (*command).into()
            }
            Layout::Sign(_, command) => format!(" {command} "),
            Layout::Row(items) => match &items[..] {
                [Layout::Sign(_, sign), only] => joined((*sign).into(), only.latex()),
                _ => items.iter().map(Layout::latex).fold(String::new(), joined),
            },

            Layout::Fenced([open, close], inside) if inside.is_tall() || *open == '|' => {
                format!("\\left{open}{}\\right{close}", inside.latex())
            }
            Layout::Fenced([open, close], inside) => format!("{open}{}{close}", inside.latex()),
            Layout::Fraction(parts) => {
                format!("\\frac{{{}}}{{{}}}", parts[0].latex(), parts[1].latex())
            }
            Layout::Root(inside) => format!("\\sqrt{{{}}}", inside.latex()),
            Layout::Raised(parts) => format!("{}^{{{}}}", parts[0].latex(), parts[1].latex()),
            Layout::Lowered(parts) => format!("{}_{{{}}}", parts[0].latex(), parts[1].latex()),
            Layout::Scoped(parts) => {
                let [sign, items, body] = parts.each_ref().map(Layout::latex);
                format!("{}_{{{items}}} {body}", sign.trim())
            }
        }
    }
}
