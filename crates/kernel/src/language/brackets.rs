//! Text that has brackets.

/// The parts of a text between those of its `separators` that no bracket encloses. A range may open
/// and close with different brackets.
pub fn split_outside_brackets<'a>(
    text: &'a str,
    separators: &'a str,
) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    text.split(move |c: char| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        depth < 0 || (depth == 0 && separators.contains(c))
    })
}
