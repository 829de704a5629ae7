//! Words and formulas, as they are put together.

use pinsker_kernel::language::Expr;

use super::math::Math;

/// What a formula is known by. It gets a number only if the text refers to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub usize);

#[derive(Clone)]
pub(super) enum Fragment {
    Words(String),
    Formula(Math, Option<Label>),
    /// A formula that is displayed, however short.
    Displayed(Math),
    Reference(Label),
    Paragraph,
    /// Words such as "Step 1.", which are set apart.
    Heading(String),
}

/// Part of a sentence, some sentences, or some paragraphs.
#[derive(Clone, Default)]
pub struct Phrase(pub(super) Vec<Fragment>);

impl From<Math> for Phrase {
    fn from(math: Math) -> Phrase {
        Phrase(vec![Fragment::Formula(math, None)])
    }
}

impl From<&str> for Phrase {
    /// Text that stays text.
    fn from(words: &str) -> Phrase {
        let mut phrase = Phrase::default();
        phrase.push(Phrase(vec![Fragment::Words(words.into())]));
        phrase
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Phrase {
        words.as_str().into()
    }
}

/// A phrase from a template, in which each `{}` is the next argument, `$…$` is `Math::symbols`, and
/// `¶` starts a paragraph.
macro_rules! say {
    ($template:expr $(, $part:expr)* $(,)?) => {
        $crate::report::proof::text::Phrase::filled($template, vec![$($part.into()),*])
    };
}
pub(crate) use say;

impl Phrase {
    pub fn filled(template: &str, parts: Vec<Phrase>) -> Phrase {
        let mut phrase = Phrase::default();
        let mut parts = parts.into_iter();
        for between in template.split("{}") {
            for (index, fragment) in between.split('$').enumerate() {
                if index % 2 == 1 {
                    phrase.push(Math::symbols(fragment).into());
                    continue;
                }
                for (count, words) in fragment.split('¶').enumerate() {
                    if count > 0 {
                        phrase.0.push(Fragment::Paragraph);
                    }
                    phrase.push(words.into());
                }
            }
            phrase.push(parts.next().unwrap_or_default());
        }
        phrase
    }

    pub fn labelled(math: Math, label: Label) -> Phrase {
        Phrase(vec![Fragment::Formula(math, Some(label))])
    }

    pub fn heading(words: String) -> Phrase {
        Phrase(vec![Fragment::Heading(words)])
    }

    pub fn displayed(math: Math) -> Phrase {
        Phrase(vec![Fragment::Displayed(math)])
    }

    pub fn reference(label: Label) -> Phrase {
        Phrase(vec![Fragment::Reference(label)])
    }

    pub fn push(&mut self, next: Phrase) {
        for fragment in next.0 {
            match (self.0.last_mut(), fragment) {
                (_, Fragment::Words(words)) if words.is_empty() => {}
                (Some(Fragment::Words(before)), Fragment::Words(words)) => *before += &words,
                (_, fragment) => self.0.push(fragment),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The phrase in this template, or nothing if it is empty.
    pub fn within(self, template: &str) -> Phrase {
        match self.is_empty() {
            true => self,
            false => say!(template, self),
        }
    }

    /// The phrase with more at the start of its first formula.
    pub fn after(mut self, start: Math) -> Phrase {
        if let Some(Fragment::Formula(math, _)) = self.0.first_mut() {
            *math = start.and(math.clone());
        }
        self
    }

    pub fn starts_with(&self, start: &str) -> bool {
        matches!(self.0.first(), Some(Fragment::Words(words)) if words.starts_with(start))
    }

    /// Whether the sentence starts as "Let J be …" does.
    pub fn declares(&self) -> bool {
        matches!(&self.0[..], [Fragment::Words(first), _, Fragment::Words(verb), ..]
            if first.trim() == "Let" && verb.starts_with(" be a"))
    }

    /// The phrase as the start of a sentence.
    pub fn capitalised(mut self) -> Phrase {
        if let Some(Fragment::Words(words)) = self.0.first_mut()
            && let Some(initial) = words.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        self
    }

    /// A list such as "a, b and c", with this `word` for "and".
    pub fn listed(items: impl IntoIterator<Item = impl Into<Phrase>>, word: &str) -> Phrase {
        let items = Vec::from_iter(items);
        let mut list = Phrase::default();
        let count = items.len();
        for (index, item) in items.into_iter().enumerate() {
            match index {
                0 => {}
                _ if index + 1 == count => list.push(format!(" {word} ").into()),
                _ => list.push(", ".into()),
            }
            list.push(item.into());
        }
        list
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Math> {
        self.0.iter().filter_map(|fragment| match fragment {
            Fragment::Formula(math, _) => Some(math),
            _ => None,
        })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.formulas().flat_map(Math::expressions)
    }

    /// Puts a formula in the place of each expression.
    pub fn change(&mut self, change: &mut dyn FnMut(&Expr) -> Math) {
        for fragment in &mut self.0 {
            if let Fragment::Formula(math, _) = fragment {
                *math = math.map(change);
            }
        }
    }

    pub fn has_label(&self, label: Label) -> bool {
        let has_it = |fragment: &Fragment| matches!(fragment, Fragment::Formula(_, Some(known)) if *known == label);
        self.0.iter().any(has_it)
    }

    /// The phrase, cut after each sentence. A full stop in brackets is one of a citation.
    pub fn sentences(&self) -> Vec<Phrase> {
        let (mut sentences, mut last) = (Vec::new(), Phrase::default());
        for fragment in &self.0 {
            let Fragment::Words(words) = fragment else {
                last.0.push(fragment.clone());
                if matches!(fragment, Fragment::Paragraph) {
                    sentences.push(std::mem::take(&mut last));
                }
                continue;
            };
            let mut is_in_brackets = false;
            for run in words.split_inclusive(". ") {
                last.push(run.into());
                is_in_brackets = run
                    .rfind(['(', ')'])
                    .map_or(is_in_brackets, |at| run[at..].starts_with('('));
                if run.ends_with(". ") && !is_in_brackets {
                    sentences.push(std::mem::take(&mut last));
                }
            }
        }
        sentences.push(last);
        sentences
    }

    /// The paragraphs that are not empty.
    pub fn paragraphs(&self) -> Vec<Phrase> {
        let is_break = |fragment: &Fragment| matches!(fragment, Fragment::Paragraph);
        let is_blank = |fragment: &Fragment| match fragment {
            Fragment::Words(words) => words.trim().is_empty(),
            _ => false,
        };
        let runs = self.0.split(is_break);
        runs.filter(|run| !run.iter().all(is_blank))
            .map(|run| Phrase(run.to_vec()))
            .collect()
    }
}
