//! Keeps a user's text from passing for our own output.

use std::borrow::Cow;

/// Whether a terminal would act on the character, or reorder the text around it.
fn is_command(character: char) -> bool {
    let is_separator = matches!(character, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_separator || sets_direction
}

/// The text on one line. A line break or a tab becomes a space, and any other command is spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        match (is_command(character), character.is_whitespace()) {
            (false, _) => shown.push(character),
            (true, true) => shown.push(' '),
            (true, false) => shown.extend(character.escape_unicode()),
        }
    }
    shown.into()
}
