//! A finished text, whose formulas are set in the line or displayed, and numbered.

use maud::{Markup, html};

use super::math::Math;
use super::phrase::{Fragment, Label, Phrase};
use crate::report::typeset::text;

/// A formula that is longer than this as text, or wider than the next when typeset, is displayed.
const LONGEST_INLINE: usize = 70;
const WIDEST_INLINE: usize = 36;
/// A formula that is no longer than this is repeated, and needs no number.
const LONGEST_REPEATED: usize = 20;

enum Item {
    Words(String),
    Heading(String),
    Inline(Math),
    /// A displayed formula, its number if it is referred to, and the punctuation after it.
    Display(Math, Option<String>, String),
}

pub struct Prose(Vec<Vec<Item>>);

impl From<Phrase> for Prose {
    fn from(phrase: Phrase) -> Prose {
        Prose::numbered(&phrase, "")
    }
}

fn formula(math: &Math, number: Option<String>) -> Item {
    let layout = math.layout();
    let is_wide = layout.width() * (1 + usize::from(layout.is_tall())) > WIDEST_INLINE;
    if number.is_some() || is_wide || math.length() > LONGEST_INLINE {
        Item::Display(math.clone(), number, String::new())
    } else {
        Item::Inline(math.clone())
    }
}

fn append(items: &mut Vec<Item>, item: Item) {
    match (items.last_mut(), item) {
        (None, Item::Words(words)) => items.push(Item::Words(words.trim_start().into())),
        (Some(Item::Words(before)), Item::Words(words)) => *before += &words,
        // Punctuation stays with its display.
        (Some(Item::Display(_, _, marks)), Item::Words(words)) => {
            let rest = words.trim_start_matches([',', '.', ';', ':']);
            *marks += &words[..words.len() - rest.len()];
            if !rest.trim().is_empty() {
                items.push(Item::Words(rest.trim_start().into()));
            }
        }
        (_, item) => items.push(item),
    }
}

impl Prose {
    /// The numbers of the formulas start with the `prefix`.
    pub fn numbered(phrase: &Phrase, prefix: &str) -> Prose {
        let is_cited = |label: Label| {
            let mut fragments = phrase.0.iter();
            fragments.any(|fragment| matches!(fragment, Fragment::Reference(to) if *to == label))
        };
        let mut known: Vec<(Label, &Math, Option<String>)> = Vec::new();
        let mut count = 0;
        for fragment in &phrase.0 {
            if let Fragment::Formula(math, Some(label)) = fragment {
                let is_numbered = math.length() > LONGEST_REPEATED && is_cited(*label);
                count += usize::from(is_numbered);
                known.push((
                    *label,
                    math,
                    is_numbered.then(|| format!("{prefix}{count}")),
                ));
            }
        }
        let find = |label: &Label| known.iter().find(|(known, ..)| known == label);

        let mut paragraphs = Vec::new();
        for paragraph in phrase.paragraphs() {
            let mut items = Vec::new();
            for fragment in &paragraph.0 {
                let item = match fragment {
                    Fragment::Words(words) => Item::Words(words.replace("  ", " ")),
                    Fragment::Formula(math, label) => {
                        let number = label.as_ref().and_then(find);
                        formula(math, number.and_then(|(.., number)| number.clone()))
                    }
                    Fragment::Reference(label) => match find(label) {
                        Some((.., Some(number))) => Item::Words(format!("({number})")),
                        Some((_, math, None)) => formula(math, None),
                        None => unreachable!("a formula is stated before it is referred to"),
                    },
                    Fragment::Displayed(math) => Item::Display(math.clone(), None, String::new()),
                    Fragment::Heading(words) => Item::Heading(words.clone()),
                    Fragment::Paragraph => continue,
                };
                append(&mut items, item);
            }
            paragraphs.push(items);
        }
        Prose(paragraphs)
    }

    pub fn paragraphs(&self) -> usize {
        self.0.len()
    }

    fn lines(&self, written: impl Fn(&Item) -> String, between: &str) -> String {
        let paragraph = |items: &Vec<Item>| {
            let whole: String = items.iter().map(&written).collect();
            let lines = whole.lines().map(str::trim_end);
            Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
        };
        Vec::from_iter(self.0.iter().map(paragraph)).join(between)
    }

    pub fn text(&self) -> String {
        let written = |item: &Item| match item {
            Item::Words(words) | Item::Heading(words) => words.clone(),
            Item::Inline(math) => math.plain(),
            Item::Display(math, None, marks) if math.length() <= LONGEST_INLINE => {
                format!("{}{marks} ", math.plain())
            }
            Item::Display(math, number, marks) => {
                let label = number
                    .as_ref()
                    .map_or(String::new(), |number| format!("({number})"));
                format!("\n{label:6}{}{marks}\n", math.plain())
            }
        };
        self.lines(written, "\n")
    }

    pub fn latex(&self) -> String {
        let written = |item: &Item| match item {
            Item::Words(words) => text(words),
            Item::Heading(words) => format!("\\emph{{{}}}", text(words)),
            Item::Inline(math) => format!("\\({}\\)", math.layout().latex()),
            Item::Display(math, number, marks) => {
                format!("\n{}\n", math.layout().display(number.as_deref(), marks))
            }
        };
        self.lines(written, "\n\n")
    }

    /// The sentences, with no element around them.
    pub fn html(&self) -> Vec<Markup> {
        let paragraph = |items: &Vec<Item>| {
            html!(@for item in items {
                @match item {
                    Item::Words(words) => (words),
                    Item::Heading(words) => em { (words) },
                    Item::Inline(math) => math { (math.layout().mathml()) },
                    Item::Display(math, number, marks) => span.display {
                        @if let Some(number) = number { "(" (number) ") " }
                        math displaystyle="true" { (math.layout().mathml()) } (marks)
                    },
                }
            })
        };
        self.0.iter().map(paragraph).collect()
    }
}
