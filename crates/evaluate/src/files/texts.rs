//! Very many short strings, in one allocation.

use foldhash::HashSet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    joined: String,
    /// Where each one ends. The limit on files keeps these far below 2^32.
    ends: Vec<u32>,
}

impl Texts {
    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(
            u32::try_from(self.joined.len()).expect("the texts come from files within the limit"),
        );
    }

    /// Room for so many more, of up to twice the mean length so far.
    pub fn reserve(&mut self, more: usize) {
        let length = 2 * self.joined.len().div_ceil(self.len().max(1));
        self.joined.reserve_exact((more * length).min(1 << 28));
        self.ends.reserve_exact(more);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> &str {
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        &self.joined[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Texts {
        let mut texts = Texts::default();
        for text in all {
            texts.push(text.as_ref());
        }
        texts
    }
}

/// The place of the first text that repeats an earlier one.
pub(super) fn first_repeat<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let mut seen = HashSet::default();
    texts.into_iter().position(|text| !seen.insert(text))
}

/// A user's text in backquotes, cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
