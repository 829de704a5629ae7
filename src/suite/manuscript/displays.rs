//! Turns each link of each display into a claim, and each definition into an abbreviation.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::Statement;

use super::comments::{Comment, Keyword};
use super::conventions::{conventions, with_settled_base};
use super::document::{Display, Document, Item};
use super::scope::{Addition, Entry, Scope};
use crate::notation::latex::{
    Assertion, Conventions, Kind, Meaning, Node, Read, Translator, Vocabulary, assertions,
    descendants, place_of,
};
use crate::notation::{parse, parse_question};
use crate::suite::file::ClaimEntry;
use crate::suite::labels::{Location, Unread};
use crate::tex::{Fault, Place, Token, written};

/// An error without the excerpt of its text.
pub fn in_one_line(error: &Error) -> String {
    match error {
        Error::Syntax(syntax) => syntax.message().into(),
        other => other.to_string().lines().next().unwrap_or_default().into(),
    }
}

struct Reader<'a> {
    document: &'a Document,
    /// The conventions of the displays, and those of the comments, which are typed text.
    typeset: Conventions,
    typed: Conventions,
    base: Option<&'static str>,
    vocabulary: Vocabulary,
    scope: Scope,
    claims: Vec<ClaimEntry>,
    unread: Vec<Unread>,
    ids: HashSet<String>,
    /// The index of the item that is being read.
    rank: usize,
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
            base: None,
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
                Item::Inline(tokens) => self.inline(tokens),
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

        let read = || {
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
            Ok(hypotheses
                .into_iter()
                .fold(Addition::of(translator), Addition::with_hypothesis))
        };

        // A block of declarations may have more names than one statement may.
        let addition = read()?;
        if comment.keyword != Keyword::For {
            let alone = self.scope.completed("0 <= 1".into(), read()?);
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

        let mut defined = Vec::new();
        for assertion in &all {
            self.assertion(assertion, display, &mut defined);
        }
        Ok(())
    }

    /// A definition in the prose counts too, or an earlier one of its name would seem to hold.
    fn inline(&mut self, tokens: &[Token]) {
        let may_define = |token: &Token| {
            token.is(':')
                || token.command().is_some_and(|name| {
                    name.contains("eq") && name.len() > 4 || ["stackrel", "overset"].contains(&name)
                })
        };
        if !tokens.iter().any(may_define) {
            return;
        }
        match self
            .vocabulary
            .nodes(tokens, true)
            .and_then(|nodes| assertions(&nodes))
        {
            Ok(all) => all
                .iter()
                .for_each(|assertion| _ = self.definition(assertion, &mut Vec::new())),
            Err(fault) => self.lose_head(tokens, &fault),
        }
    }

    /// If a formula that cannot even be laid out starts as a definition, its name is lost.
    fn lose_head(&mut self, tokens: &[Token], fault: &Fault) {
        for length in 1..tokens.len().min(60) {
            if let Ok(mut nodes) = self.vocabulary.nodes(&tokens[..length], true)
                && nodes.last().is_some_and(|last| last.sign() == ":=")
            {
                nodes.retain(|node| node.sign() != "tab");
                nodes.push(Node::new(Kind::Unknown(fault.message.clone()), fault.place));
                _ = self.definition(
                    &Assertion {
                        chain: nodes,
                        ..Assertion::default()
                    },
                    &mut Vec::new(),
                );
                return;
            }
        }
    }

    /// Carries out the definition at either end of a chain. It returns the index of its sign, unless
    /// the chain has none that defines a name.
    fn definition(
        &mut self,
        assertion: &Assertion,
        defined: &mut Vec<String>,
    ) -> Option<(usize, Read<()>)> {
        let chain = &assertion.chain;
        let signs = Vec::from_iter((0..chain.len()).filter(|at| chain[*at].is_relation()));
        let (at, nodes) = match signs[..] {
            [first, ..] if chain[first].sign() == ":=" => (
                first,
                chain[..*signs.get(1).unwrap_or(&chain.len())].to_vec(),
            ),
            [.., last] if chain[last].sign() == "=:" => {
                let start = signs
                    .len()
                    .checked_sub(2)
                    .map_or(0, |before| signs[before] + 1);
                (
                    last,
                    [
                        &chain[last + 1..],
                        &[Node::new(Kind::Sign(":="), chain[last].place)],
                        &chain[start..last],
                    ]
                    .concat(),
                )
            }
            _ => return None,
        };

        // A comment's abbreviation stands, and the paper's formula for it is then a claim.
        let mut translator = Translator::new(&self.typeset, &self.scope.names);
        let key = translator
            .defined_name(&nodes)
            .ok()
            .filter(|_| !translator.is_recalled(&nodes))?;
        let earlier = self
            .scope
            .entry(&key)
            .filter(|entry| entry.is_declared)
            .map(|_| &self.scope.names[&key].meaning);
        if matches!(earlier, Some(Meaning::Abbreviation { .. })) {
            return None;
        }

        let read = match defined.contains(&key) {
            true => Err(nodes[0].fault("it is defined by cases, in several formulas")),
            false => translator
                .abbreviations_beside(assertion)
                .and_then(|()| translator.define(&nodes)),
        };
        defined.push(key.clone());

        // The relative entropy has one meaning, and a declaration says all that is known of its name.
        let is_kept = earlier.is_some() || key.ends_with("KL");
        match &read {
            Ok(()) => self.scope.define(Addition::of(translator)),
            Err(_) if is_kept => {}
            Err(_) => {
                let location = self.location(nodes[0].place);
                let reason = format!(
                    "the definition of `{}` at {location} was not read; a `% pinsker let:` can give it",
                    key.trim_end_matches('_')
                );
                self.scope.lose(&key, reason);
            }
        }
        Some((at, read))
    }

    fn assertion(&mut self, assertion: &Assertion, display: &Display, defined: &mut Vec<String>) {
        let chain = &assertion.chain;
        let mut faults = Vec::new();
        let definition = self.definition(assertion, defined);
        let defining_sign = definition.as_ref().map(|(at, _)| *at);
        faults.extend(definition.and_then(|(_, read)| read.err()));

        let is_whole =
            assertion.property.is_some() || ["forall", "exists"].contains(&chain[0].sign());
        let signs =
            Vec::from_iter((0..chain.len()).filter(|at| chain[*at].is_relation() && !is_whole));
        let mut links = Vec::from_iter(is_whole.then(|| (chain.clone(), chain[0].place)));
        for (index, &at) in signs
            .iter()
            .enumerate()
            .filter(|(_, at)| Some(**at) != defining_sign)
        {
            let start = index.checked_sub(1).map_or(0, |before| signs[before] + 1);
            let mut link = chain[start..*signs.get(index + 1).unwrap_or(&chain.len())].to_vec();
            if [":=", "=:"].contains(&chain[at].sign()) {
                link[at - start].kind = Kind::Sign("==");
            }
            links.push((link, chain[at].place));
        }

        for (link, place) in links {
            if link.iter().any(|node| node.sign() == "->") && !is_whole {
                faults
                    .push(place.fault("an arrow is read only in a hypothesis, as a Markov chain"));
                continue;
            }
            match self.statement(assertion, link, place) {
                Ok(statement) => self.add_claim(statement, display, place),
                Err(fault) => faults.push(if fault.place.line == 0 {
                    place.fault(fault.message)
                } else {
                    fault
                }),
            }
        }
        faults.into_iter().for_each(|fault| self.give_up(fault));
    }

    /// One link of an assertion, as a statement that stands alone.
    fn statement(&self, assertion: &Assertion, link: Vec<Node>, place: Place) -> Read<Statement> {
        for node in descendants(&assertion.chain) {
            if let Kind::Unknown(reason) = &node.kind {
                return Err(node.fault(reason));
            }
        }

        let mut translator = Translator::new(&self.typeset, &self.scope.names);
        let hypotheses = translator.clauses(assertion)?;
        translator.infer(&[&[&assertion.chain[..]], &hypotheses[..]].concat())?;
        let claim = translator.claim(&Assertion {
            chain: link,
            property: assertion.property,
            clauses: Vec::new(),
        })?;
        for nodes in hypotheses {
            let text = translator.formula(nodes)?;
            translator.added.given.push(text);
        }

        let statement = self.scope.completed(claim, Addition::of(translator));
        let statement =
            with_settled_base(statement, self.base).map_err(|cause| place.fault(cause))?;
        match parse_question(&statement) {
            Ok(_) => Ok(statement),
            Err(error) => Err(place.fault(format!(
                "as `{statement}`, it is in error: {}",
                error.message()
            ))),
        }
    }

    fn location(&self, place: Place) -> Location {
        Location {
            file: self.document.files[place.file].clone(),
            line: place.line,
            rank: self.rank,
        }
    }

    fn add_claim(&mut self, statement: Statement, display: &Display, place: Place) {
        let mut entry =
            ClaimEntry::of_link(statement, printed(&display.tokens), self.location(place));
        let (stem, mut count) = (entry.id.clone(), 1);
        while !self.ids.insert(entry.id.clone()) {
            count += 1;
            entry.id = format!("{stem}.{count}");
        }
        self.claims.push(entry);
    }

    fn give_up(&mut self, Fault { place, message }: Fault) {
        let location = self.location(place);
        let unread = Unread {
            location,
            reason: message,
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

/// A display as one formula, for the report: without its environment, its labels and its tags.
fn printed(tokens: &[Token]) -> String {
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
