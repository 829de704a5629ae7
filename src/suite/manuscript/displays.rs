//! Goes through the displays of a manuscript, with the comments that hold at each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::Statement;

use super::comments::{Comment, Keyword};
use super::conventions::{conventions, in_nats};
use super::document::{Display, Document, Item};
use super::printed::printed;
use super::scope::{Addition, Entry, Scope};
use crate::notation::latex::{
    Assertion, Conventions, Node, Read, Translator, Vocabulary, assertions, place_of,
};
use crate::notation::parse;
use crate::suite::file::ClaimEntry;
use crate::suite::labels::{Location, Unread};
use crate::tex::{Fault, Place};

/// The most links in one display.
const MAX_LINKS: usize = 200;

/// An error without the excerpt of its text.
pub fn in_one_line(error: &Error) -> String {
    match error {
        Error::Syntax(syntax) => syntax.message().into(),
        other => other.to_string().lines().next().unwrap_or_default().into(),
    }
}

pub(super) struct Reader<'a> {
    pub document: &'a Document,
    /// The conventions of the displays, and those of the comments, which are typed text.
    pub typeset: Conventions,
    typed: Conventions,
    pub base: Option<&'static str>,
    pub vocabulary: Vocabulary,
    pub scope: Scope,
    claims: Vec<ClaimEntry>,
    unread: Vec<Unread>,
    ids: HashSet<String>,
    /// The index of the item that is being read.
    rank: usize,
    /// The key that the prose has defined last, and where that formula ends in it.
    pub last_inline: Option<(String, usize)>,
}

/// An open theorem or proof.
struct Part {
    /// The number of entries of the scope before it.
    start: usize,
    theorem: Option<usize>,
    is_skipped: bool,
}

fn says_skip(comments: &[Comment]) -> bool {
    comments
        .iter()
        .any(|comment| comment.keyword == Keyword::Skip)
}

pub fn claims_of(document: &Document) -> Result<(Vec<ClaimEntry>, Vec<Unread>), Error> {
    let (typeset, base) = conventions(document).map_err(|fault| document.located(fault))?;
    let mut reader = Reader {
        document,
        typed: Conventions {
            is_typeset: false,
            ..typeset.clone()
        },
        typeset,
        base,
        vocabulary: Vocabulary::default(),
        scope: Scope::default(),
        claims: Vec::new(),
        unread: Vec::new(),
        ids: HashSet::new(),
        rank: 0,
        last_inline: None,
    };
    reader
        .read_items()
        .map_err(|fault| document.located(fault))?;
    Ok((reader.claims, reader.unread))
}

impl Reader<'_> {
    /// Only a faulty comment is an error.
    fn read_items(&mut self) -> Read<()> {
        let document = self.document;
        self.follow(&document.preamble)?;

        let mut open: Vec<Part> = Vec::new();
        let mut of_theorems: HashMap<usize, Vec<Arc<Entry>>> = HashMap::new();
        for item in &document.items {
            self.rank += 1;
            let is_skipped =
                says_skip(&document.preamble) || open.iter().any(|part| part.is_skipped);
            let start = self.scope.len();
            match item {
                Item::Display(display) if is_skipped || says_skip(&display.comments) => {}
                Item::Display(display) => self.display_with_comments(display)?,
                Item::Inline(_) if is_skipped => {}
                Item::Inline(formula) => self.inline(formula),
                Item::Theorem(index) => {
                    let comments = &document.theorems[*index].comments;
                    open.push(Part {
                        start,
                        theorem: Some(*index),
                        is_skipped: says_skip(comments),
                    });
                    self.follow(comments)?;
                }
                Item::Proof(theorem) => {
                    let is_skipped =
                        theorem.is_some_and(|index| says_skip(&document.theorems[index].comments));
                    open.push(Part {
                        start,
                        theorem: None,
                        is_skipped,
                    });
                    for entry in theorem
                        .and_then(|index| of_theorems.get(&index))
                        .into_iter()
                        .flatten()
                    {
                        self.scope.push(entry.clone());
                    }
                }
                Item::End => {
                    let Some(part) = open.pop() else { continue };
                    let ended = self.scope.split_off(part.start);
                    if let Some(index) = part.theorem {
                        let lasts = |entry: &&Arc<Entry>| {
                            document.theorems[index].is_definition && !entry.is_declared
                        };
                        ended
                            .iter()
                            .filter(lasts)
                            .for_each(|entry| self.scope.push(entry.clone()));
                        of_theorems.insert(index, ended);
                    }
                }
                Item::Heading if open.is_empty() => self.scope.end_substitutions(),
                Item::Heading => {}
                Item::Missing(fault) => self.give_up(fault.clone()),
            }
        }
        Ok(())
    }

    /// Adds what the comments say: first the declarations, since the others may use them.
    fn follow(&mut self, comments: &[Comment]) -> Read<()> {
        let mut faults = Vec::new();
        for keyword in [Keyword::For, Keyword::Let, Keyword::Given] {
            for comment in comments.iter().filter(|comment| comment.keyword == keyword) {
                faults.extend(
                    self.follow_one(comment)
                        .err()
                        .map(|fault| comment.place.fault(fault.message)),
                );
            }
        }
        faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn follow_one(&mut self, comment: &Comment) -> Read<()> {
        match comment.keyword {
            Keyword::For => self.vocabulary.add_all(&comment.tokens),
            Keyword::Let => self.vocabulary.add_head(&comment.tokens),
            _ => {}
        }
        let nodes = self.vocabulary.nodes(&comment.tokens, false)?;
        if nodes.is_empty() {
            return Err(comment.place.fault("nothing follows the colon"));
        }

        let mut translator = Translator::new(&self.typed, &self.scope.names);
        let mut hypotheses = Vec::new();
        match comment.keyword {
            Keyword::For => translator.declare(&nodes)?,
            Keyword::Let => translator.define(&nodes)?,
            _ => {
                translator.infer(&[&nodes])?;
                for assertion in assertions(&nodes)? {
                    hypotheses.push(translator.claim(&assertion)?);
                    for (_, condition) in &assertion.clauses {
                        hypotheses.push(translator.formula(condition)?);
                    }
                }
            }
        }
        let addition = hypotheses
            .into_iter()
            .fold(Addition::of(translator), Addition::with_hypothesis);

        // A block of declarations may have more names than one statement may.
        if comment.keyword != Keyword::For {
            let mut alone = self.scope.completed("0 <= 1".into(), addition.clone());
            for text in alone.given.iter_mut().chain(&mut alone.definitions) {
                *text = in_nats(text);
            }
            parse(&alone).map_err(|error| comment.place.fault(error.message()))?;
        }
        self.scope.declare(addition);
        Ok(())
    }

    /// The comments before a display end with it, and its definitions last.
    fn display_with_comments(&mut self, display: &Display) -> Read<()> {
        let start = self.scope.len();
        self.follow(&display.comments)?;
        let count = self.scope.len() - start;
        if let Err(fault) = self.display(display) {
            let place = if fault.place.line == 0 {
                display.place
            } else {
                fault.place
            };
            self.give_up(place.fault(fault.message));
        }
        for entry in self.scope.split_off(start).into_iter().skip(count) {
            self.scope.push(entry);
        }
        Ok(())
    }

    fn display(&mut self, display: &Display) -> Read<()> {
        let nodes = match &display.fault {
            Some(fault) => Err(fault.clone()),
            None => self.vocabulary.nodes(&display.tokens, true),
        };
        let all = nodes.and_then(|nodes| {
            if nodes.is_empty() {
                Ok(Vec::new())
            } else {
                assertions(&nodes)
            }
        });
        let all = all.inspect_err(|fault| self.lose_head(&display.tokens, fault))?;

        // What stands apart and says nothing may belong to its neighbour, as the 5 of `0,5` does.
        let is_fragment = |assertion: &&Assertion| {
            assertion.property.is_none() && !assertion.chain.iter().any(Node::is_relation)
        };
        if let Some(fragment) = all.iter().find(is_fragment) {
            return Err(place_of(&fragment.chain).fault("it has a formula that compares nothing"));
        }

        let signs = all
            .iter()
            .flat_map(|assertion| &assertion.chain)
            .filter(|node| node.is_relation());
        if signs.count() > MAX_LINKS {
            return Err(display.place.fault(format!(
                "the display is beyond the limit of {MAX_LINKS} links"
            )));
        }

        let mut defined = Vec::new();
        for assertion in &all {
            self.assertion(assertion, display, &mut defined);
        }
        Ok(())
    }

    pub fn location(&self, place: Place) -> Location {
        Location {
            file: self.document.files[place.file].clone(),
            line: place.line,
            rank: self.rank,
        }
    }

    pub fn add_claim(&mut self, statement: Statement, display: &Display, place: Place) {
        let mut entry =
            ClaimEntry::of_link(statement, printed(&display.tokens), self.location(place));
        let (stem, mut count) = (entry.id.clone(), 1);
        while !self.ids.insert(entry.id.clone()) {
            count += 1;
            entry.id = format!("{stem}.{count}");
        }
        self.claims.push(entry);
    }

    pub fn give_up(&mut self, Fault { place, message }: Fault) {
        let location = self.location(place);
        let unread = Unread {
            location,
            reason: in_nats(&message),
        };
        let of_display = self
            .unread
            .iter()
            .rev()
            .take_while(|earlier| earlier.location.rank == self.rank);
        if of_display
            .into_iter()
            .all(|earlier| earlier.reason != unread.reason)
        {
            self.unread.push(unread);
        }
    }
}
