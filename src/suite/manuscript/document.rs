//! Finds the displays of a manuscript, and the theorems, proofs and comments around them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use pinsker_error::Error;
use pinsker_kernel::language::Statement;

use super::comments::{Comment, Keyword};
use crate::tex::{Expander, Failure, Fault, Kind, Place, Token, written};

const DISPLAYS: &str = "equation align gather multline eqnarray flalign alignat displaymath \
    IEEEeqnarray dmath xalignat xxalignat subeqnarray empheq numcases subnumcases dgroup darray \
    dseries";
/// In these, `:=` is an assignment.
const ALGORITHMS: [&str; 2] = ["algorithm", "algorithmic"];
const HEADINGS: [&str; 4] = ["chapter", "section", "subsection", "subsubsection"];

pub struct Display {
    pub tokens: Vec<Token>,
    pub place: Place,
    pub comments: Vec<Comment>,
    /// A macro in it that could not be expanded.
    pub fault: Option<Fault>,
}

pub struct Inline {
    pub tokens: Vec<Token>,
    /// Where it stands in the prose.
    pub span: Range<usize>,
}

pub enum Item {
    Display(Display),
    /// A formula in the prose, which matters only if it is a definition.
    Inline(Inline),
    /// The start of the theorem with this index, or of a proof of it.
    Theorem(usize),
    Proof(Option<usize>),
    /// The end of a theorem or a proof.
    End,
    Heading,
    /// A file that is not there.
    Missing(Fault),
}

#[derive(Default)]
pub struct Theorem {
    pub comments: Vec<Comment>,
    /// Whether what it defines holds for the rest of the paper.
    pub is_definition: bool,
    labels: Vec<String>,
    /// The first letter of its environment.
    initial: char,
}

#[derive(Default)]
pub struct Document {
    pub files: Vec<PathBuf>,
    /// The comments for the whole paper.
    pub preamble: Vec<Comment>,
    pub items: Vec<Item>,
    pub theorems: Vec<Theorem>,
    /// The text outside the displays, in lower case and without braces, `$` or `\`.
    pub prose: String,
    pub redefines_log: bool,
}

struct Scanner {
    expander: Expander,
    document: Document,
    /// The comments that wait for the next display.
    waiting: Vec<Comment>,
    /// Whether any text has come yet, in a file that has no `\begin{document}` so far.
    has_text: bool,
    is_in_body: bool,
    /// The open theorems, by index, and the open proofs, as `None`.
    open: Vec<Option<usize>>,
    /// The theorem that the next proof is of, unless it names another.
    unproved: Option<usize>,
    /// The open display, with what closes it.
    display: Option<(Display, String)>,
    inline: Option<Inline>,
    is_in_algorithm: bool,
    /// The number of open braces in the open footnote.
    footnote: Option<i32>,
}

impl Document {
    pub fn read(path: &Path, shared: &Statement) -> Result<Document, Error> {
        let mut scanner = Scanner {
            expander: Expander::open(path)?,
            document: Document::default(),
            waiting: Vec::new(),
            has_text: false,
            is_in_body: false,
            open: Vec::new(),
            unproved: None,
            display: None,
            inline: None,
            is_in_algorithm: false,
            footnote: None,
        };

        let mut options = vec![(Keyword::For, &shared.domain)];
        options.extend(shared.definitions.iter().map(|text| (Keyword::Let, text)));
        options.extend(shared.given.iter().map(|text| (Keyword::Given, text)));
        let options = options
            .into_iter()
            .filter(|(_, text)| !text.trim().is_empty());
        let options = Vec::from_iter(
            options.map(|(keyword, text)| Comment::new(keyword, text, Place::default())),
        );

        let scanned = scanner.scan(options);
        scanner.document.redefines_log = scanner.expander.macros.has("log");
        scanner.document.files = scanner.expander.files;
        scanned.map_err(|fault| scanner.document.located(fault))?;
        Ok(scanner.document)
    }

    /// The fault with its file and its line, as a compiler gives them.
    pub fn located(&self, Fault { place, message }: Fault) -> Error {
        match place.line {
            0 => Error::new(message).within("--for, --given or --let"),
            line => {
                Error::new(message).within(format!("{}:{line}", self.files[place.file].display()))
            }
        }
    }
}

impl Scanner {
    fn scan(&mut self, options: Vec<Comment>) -> Result<(), Fault> {
        self.document.preamble = options;
        loop {
            self.expander.is_in_math = self.display.is_some() || self.inline.is_some();
            let step = self.expander.next();
            self.take_comments()?;
            let is_over = match step {
                Ok(Some(token)) => self.token(token),
                Ok(None) => Ok(true),
                Err(failure) => Err(failure),
            };

            match (is_over, &mut self.display) {
                (Ok(true), _) => break,
                (Err(Failure::Fatal(fault)), _) => return Err(fault),
                (Err(Failure::Local(fault)), Some((display, _))) => {
                    _ = display.fault.get_or_insert(fault)
                }
                (Err(Failure::Missing(fault)), _) => self.document.items.push(Item::Missing(fault)),
                (Ok(false) | Err(Failure::Local(_)), _) => {}
            }
        }

        if let Some((display, _)) = &self.display {
            return Err(display.place.fault("this display is never closed"));
        }
        self.expand_preamble()
    }

    /// This waits until the preamble's macros are all defined.
    fn expand_preamble(&mut self) -> Result<(), Fault> {
        for comment in self
            .document
            .preamble
            .iter_mut()
            .filter(|comment| comment.tokens.is_empty())
        {
            comment.expand(&mut self.expander)?;
        }
        Ok(())
    }

    fn take_comments(&mut self) -> Result<(), Fault> {
        for (place, words) in std::mem::take(&mut self.expander.comments) {
            let Some(mut comment) = Comment::read(&words, place)? else {
                continue;
            };
            if !self.is_in_body && !self.has_text || comment.keyword == Keyword::Log {
                self.document.preamble.push(comment);
                continue;
            }

            comment.expand(&mut self.expander)?;
            match (&mut self.display, self.open.last()) {
                (Some((display, _)), _) => display.comments.push(comment),
                (None, Some(Some(theorem))) => {
                    self.document.theorems[*theorem].comments.push(comment)
                }
                (None, _) => self.waiting.push(comment),
            }
        }
        Ok(())
    }

    /// Follows one token, and says whether the document has ended.
    fn token(&mut self, token: Token) -> Result<bool, Failure> {
        let mut tokens = vec![token];
        let token = &tokens[0].clone();
        let mark = match token.command() {
            Some(side @ ("begin" | "end")) => {
                let name = self.expander.argument(token)?;
                let brace = |brace| Token::new(Kind::Character(brace), token.place);
                let mark = format!("{side} {}", written(&name));
                tokens.extend([vec![brace('{')], name, vec![brace('}')]].concat());
                mark
            }
            Some(name) => format!("\\{name}"),
            None if token.is('$') && self.inline.is_none() && self.expander.eat_adjacent('$') => {
                "$$".into()
            }
            None if token.is('$') => "$".into(),
            None => String::new(),
        };

        match (&*mark, &mut self.display) {
            ("begin document", _) => self.begin_body(),
            ("end document", _) => return Ok(self.expander.is_in_main_file()),
            (_, Some((_, closing))) if *closing == mark => {
                self.document.items.extend(
                    self.display
                        .take()
                        .map(|(display, _)| Item::Display(display)),
                );
            }
            (_, Some((display, _))) => display.tokens.extend(tokens),
            (_, None) => self.outside_displays(&mark, tokens)?,
        }
        Ok(false)
    }

    /// What came before was the preamble, whatever it seemed to be.
    fn begin_body(&mut self) {
        if std::mem::replace(&mut self.is_in_body, true) {
            return;
        }
        let document = &mut self.document;
        let displays = document.items.iter_mut().filter_map(|item| match item {
            Item::Display(display) => Some(display),
            _ => None,
        });
        for display in displays.chain(self.display.iter_mut().map(|(display, _)| display)) {
            document.preamble.append(&mut display.comments);
        }
        document.preamble.append(&mut self.waiting);
        document
            .preamble
            .iter_mut()
            .for_each(|comment| comment.tokens.clear());

        document
            .items
            .retain(|item| matches!(item, Item::Missing(_)));
        document.prose.clear();
        (self.display, self.inline, self.footnote) = (None, None, None);
        self.open.clear();
    }

    fn outside_displays(&mut self, mark: &str, tokens: Vec<Token>) -> Result<(), Failure> {
        let token = &tokens[0];
        self.follow_footnote(token);
        let (side, environment) = mark.split_once(' ').unwrap_or_default();
        let is_display = DISPLAYS
            .split(' ')
            .any(|name| name == environment.trim_end_matches('*'));
        let is_proof = environment.to_lowercase().ends_with("proof") || environment == "pf";
        self.has_text |= token.character().is_some_and(char::is_alphabetic) || side == "begin";

        match (mark, side) {
            ("$$", _) => self.begin_display(mark.into(), token.place, Vec::new()),
            ("\\[", _) => self.begin_display("\\]".into(), token.place, Vec::new()),
            (_, "begin") if is_display => {
                self.begin_display(format!("end {environment}"), token.place, tokens)
            }
            ("$" | "\\(" | "\\)", _) => match self.inline.take() {
                Some(_) if self.is_in_algorithm => {}
                Some(mut formula) => {
                    formula.span.end = self.document.prose.len();
                    self.document.items.push(Item::Inline(formula));
                }
                None => {
                    let start = self.document.prose.len();
                    self.inline = Some(Inline {
                        tokens: Vec::new(),
                        span: start..start,
                    });
                }
            },
            _ if ALGORITHMS.contains(&environment.trim_end_matches('*')) => {
                self.is_in_algorithm = side == "begin"
            }
            // What a footnote defines ends with it, as in a proof.
            ("\\footnote", _) if self.footnote.is_none() => {
                self.footnote = Some(0);
                self.document.items.push(Item::Proof(None));
            }
            (_, "begin") if is_proof => {
                let title = written(&self.expander.optional(token)?.unwrap_or_default());
                let next = self.unproved.take();
                let theorem = self.subject(&title, next);
                self.begin(Item::Proof(theorem), None);
            }
            (_, "begin") if self.expander.is_theorem(environment) => {
                let index = self.document.theorems.len();
                let is_definition = ["def", "not", "dfn"]
                    .iter()
                    .any(|start| environment.to_lowercase().contains(start));
                self.document.theorems.push(Theorem {
                    is_definition,
                    initial: environment.chars().next().unwrap_or_default(),
                    ..Theorem::default()
                });
                self.begin(Item::Theorem(index), Some(index));
            }
            (_, "end") if is_proof || self.expander.is_theorem(environment) => {
                if let Some(closed) = self.open.pop() {
                    // A remark may stand between a theorem and its proof.
                    let is_aside = ["rem", "ex", "def", "not"]
                        .iter()
                        .any(|start| environment.starts_with(start));
                    self.unproved = if is_aside {
                        self.unproved.or(closed)
                    } else {
                        closed
                    };
                    self.document.items.push(Item::End);
                }
            }
            ("\\label", _) => {
                let label = written(&self.expander.argument(token)?);
                if let Some(Some(theorem)) = self.open.last() {
                    self.document.theorems[*theorem].labels.push(label);
                }
            }
            _ if token.command().is_some_and(|name| HEADINGS.contains(&name)) => {
                self.expander.eat_adjacent('*');
                self.expander.optional(token)?;
                let title = written(&self.expander.argument(token)?);
                self.unproved = self
                    .subject(&title, None)
                    .filter(|_| title.contains("roof"));
                self.document.items.push(Item::Heading);
            }
            _ => self.prose(tokens),
        }
        Ok(())
    }

    fn follow_footnote(&mut self, token: &Token) {
        let Some(depth) = &mut self.footnote else {
            return;
        };
        *depth += i32::from(token.is('{')) - i32::from(token.is('}'));
        if *depth <= 0 && token.is('}') {
            self.footnote = None;
            self.document.items.push(Item::End);
        }
    }

    /// The theorem that a proof with this title is of. Without "of", it is the `next` one.
    fn subject(&self, title: &str, next: Option<usize>) -> Option<usize> {
        let Some((_, named)) = title
            .split_once("of ")
            .filter(|_| title.contains(" of ") || title.starts_with("of "))
        else {
            return next;
        };
        let named = named
            .strip_prefix("of ")
            .unwrap_or(named)
            .trim_start_matches("the ");
        let theorems = &self.document.theorems;
        match named
            .split_once("ref{")
            .and_then(|(_, rest)| rest.split_once('}'))
        {
            Some((label, _)) => theorems
                .iter()
                .position(|theorem| theorem.labels.iter().any(|known| known == label)),
            // "Theorem 1" is not the lemma before it.
            None => next.filter(|index| named.to_lowercase().starts_with(theorems[*index].initial)),
        }
    }

    fn begin(&mut self, item: Item, theorem: Option<usize>) {
        self.inline = None;
        self.document.items.push(item);
        self.open.push(theorem);
    }

    fn begin_display(&mut self, closing: String, place: Place, tokens: Vec<Token>) {
        let comments = std::mem::take(&mut self.waiting);
        self.display = Some((
            Display {
                tokens,
                place,
                comments,
                fault: None,
            },
            closing,
        ));
        (self.inline, self.has_text) = (None, true);
    }

    fn prose(&mut self, tokens: Vec<Token>) {
        let prose = &mut self.document.prose;
        match &tokens[0].kind {
            Kind::Command(name) => prose.push_str(name),
            Kind::Character('{' | '}') | Kind::Comment(_) => {}
            Kind::Character('~' | '-') | Kind::Space => prose.push(' '),
            Kind::Character(character) => prose.extend(character.to_lowercase()),
        }
        if let Some(formula) = &mut self.inline {
            formula.tokens.extend(tokens);
        }
    }
}
