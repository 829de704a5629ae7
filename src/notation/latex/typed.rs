//! The texts of a statement that have LaTeX in them, into the plain form.

use std::path::Path;

use pinsker_error::{Error, SyntaxError};
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{Set, Statement};

use super::plain::{Conventions, Known, Meaning, Names, Translator};
use super::tree::{Assertion, Node, Read, assertions, place_of};
use super::vocabulary::Vocabulary;
use crate::notation::lexer::check_length;
use crate::notation::parser::{Parse, Parser};
use crate::tex::{Expander, Fault, Token};

pub fn is_latex(text: &str) -> bool {
    text.contains(['\\', '$', '&', '\'', '′'])
        || ["_{", "^{", "^*"]
            .iter()
            .any(|script| text.contains(script))
}

/// Reads the texts of one statement. A `Place` has the index of its text.
struct Texts<'a> {
    texts: Vec<&'a str>,
    expander: Expander,
    vocabulary: Vocabulary,
    conventions: Conventions,
}

impl<'a> Texts<'a> {
    fn new(macros: &'a str) -> Parse<Texts<'a>> {
        let mut texts = Texts {
            texts: vec![macros],
            expander: Expander::default(),
            vocabulary: Vocabulary::default(),
            conventions: Conventions::default(),
        };
        texts.expander.push_text(&format!("{macros}\n"), 0);
        texts
            .expander
            .read_definitions()
            .map_err(|fault| texts.error(fault))?;
        texts.expander.is_in_math = true;
        Ok(texts)
    }

    fn tokens(&mut self, text: &'a str) -> Parse<Vec<Token>> {
        check_length(text)?;
        self.texts.push(text);
        let tokens = self
            .expander
            .expand(text, self.texts.len() - 1)
            .map_err(|fault| self.error(fault))?;
        self.conventions
            .commands
            .extend(tokens.iter().filter_map(Token::command).map(String::from));
        Ok(tokens)
    }

    fn error(&self, Fault { place, message }: Fault) -> SyntaxError {
        // A fault with no place is about the last text, which is the claim.
        let text = self.texts[if place.line == 0 {
            self.texts.len() - 1
        } else {
            place.file
        }];
        let span = place.start.min(text.len())..place.end.min(text.len());
        SyntaxError::new(text, span, message)
    }
}

fn texts_of(statement: &Statement) -> impl Iterator<Item = &str> {
    let others = statement.definitions.iter().chain(&statement.given);
    [&statement.domain]
        .into_iter()
        .chain(others)
        .chain([&statement.claim])
        .map(String::as_str)
}

/// The macros that a LaTeX file defines, itself or through `\input`, for [`Statement::macros`].
pub fn macros_in(path: impl AsRef<Path>) -> Result<String, Error> {
    Expander::definitions_in(path.as_ref())
}

/// The definitions of the macros that the statement uses.
pub fn macros_used(statement: &Statement) -> Vec<String> {
    if statement.macros.is_empty() {
        return Vec::new();
    }
    let texts = Texts::new(&statement.macros);
    texts.map_or(Vec::new(), |texts| {
        texts.expander.macros.used_by(texts_of(statement))
    })
}

/// The one thing that a text asserts.
fn only_assertion(nodes: &[Node]) -> Read<Assertion> {
    let mut all = assertions(nodes)?;
    match all.get(1) {
        Some(second) => {
            Err(place_of(&second.chain).fault("this is a second claim; give one at a time"))
        }
        None => Ok(all.remove(0)),
    }
}

/// The statement with no LaTeX, or `None` if it has none. A text that has none stays as it is.
pub fn plain_statement(statement: &Statement) -> Parse<Option<Statement>> {
    if !texts_of(statement).any(is_latex) {
        return Ok(None);
    }

    let mut texts = Texts::new(&statement.macros)?;
    let mut all = Vec::new();
    for (index, text) in texts_of(statement).enumerate() {
        let tokens = texts.tokens(text)?;
        match index {
            0 => texts.vocabulary.add_all(&tokens),
            _ if index <= statement.definitions.len() => texts.vocabulary.add_head(&tokens),
            _ => {}
        }
        all.push(tokens);
    }
    // A declared `varphi` keeps its name.
    let words = statement
        .domain
        .split(|c: char| !c.is_alphabetic() && c != '\\');
    texts.conventions.commands.extend(
        words
            .filter_map(|word| word.strip_prefix("var"))
            .map(String::from),
    );

    let plain = with_room(|| translated(statement, &all, &texts));
    plain.map(Some).map_err(|fault| texts.error(fault))
}

/// `tokens` has those of each text, in the order of `texts_of`.
fn translated(statement: &Statement, tokens: &[Vec<Token>], texts: &Texts) -> Read<Statement> {
    let names = Names::new();
    let mut translator = Translator::new(&texts.conventions, &names);
    let nodes = |index: usize| texts.vocabulary.nodes(&tokens[index], false);

    // A plain text is read here only for the names that it gives. The plain reader finds its
    // faults.
    let declared = nodes(0).and_then(|nodes| translator.declare(&nodes));
    match is_latex(&statement.domain) {
        true => declared?,
        false => translator.added.domain.clone_from(&statement.domain),
    }
    for (index, text) in (1..).zip(&statement.definitions) {
        let count = translator.added.definitions.len();
        let defined =
            nodes(index).and_then(|nodes| translator.define(&only_assertion(&nodes)?.chain));
        if is_latex(text) {
            defined?;
        } else {
            translator.keep_definition(count, text);
        }
    }

    let first = 1 + statement.definitions.len();
    let mut formulas = Vec::new();
    for (index, text) in (first..).zip(statement.given.iter().chain([&statement.claim])) {
        formulas.push(if is_latex(text) {
            Some(only_assertion(&nodes(index)?)?)
        } else {
            None
        });
    }
    let mut hypotheses = Vec::new();
    for assertion in formulas.iter().flatten() {
        hypotheses.extend(translator.clauses(assertion)?);
    }
    let chains = formulas
        .iter()
        .flatten()
        .map(|assertion| &assertion.chain[..]);
    translator.infer(&Vec::from_iter(chains.chain(hypotheses.iter().copied())))?;

    let mut given = Vec::new();
    for (assertion, text) in formulas
        .iter()
        .zip(statement.given.iter().chain([&statement.claim]))
    {
        given.push(match assertion {
            Some(assertion) => translator.claim(assertion)?,
            None => text.clone(),
        });
    }
    let claim = given.pop().unwrap_or_default();
    for nodes in hypotheses {
        given.push(translator.formula(nodes)?);
    }

    let mut plain = translator.added;
    plain.claim = claim;
    plain.given.splice(..0, given);
    plain.hides_built_in_names = statement.hides_built_in_names;
    Ok(plain)
}

/// A domain with no LaTeX.
pub fn plain_domain(text: &str) -> Parse<String> {
    let plain = plain_statement(&Statement::new("").domain(text))?;
    Ok(plain.map_or(text.into(), |plain| plain.domain))
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextRole {
    Formula,
    Definition,
    /// An expression, or a definition such as `f(t) = t \log t`.
    Generator,
}

/// One text in the plain form, given the names that a parser knows.
pub fn plain_text(parser: &Parser, text: &str, role: TextRole) -> Parse<String> {
    let mut texts = Texts::new(&parser.macros)?;
    let tokens = texts.tokens(text)?;
    let names = names_of(parser);
    for known in names.values() {
        texts.vocabulary.add(&known.spelling);
    }
    if role != TextRole::Formula && tokens.iter().any(|token| token.is('=')) {
        texts.vocabulary.add_head(&tokens);
    }

    let read = || {
        let mut translator = Translator::new(&texts.conventions, &names);
        let assertion = only_assertion(&texts.vocabulary.nodes(&tokens, false)?)?;
        if let Some((_, nodes)) = assertion.clauses.first() {
            return Err(place_of(nodes).fault("a range or a condition cannot stand here"));
        }
        let is_definition = Translator::head_and_body(&assertion.chain, true).is_some();
        if role == TextRole::Formula || role == TextRole::Generator && !is_definition {
            return translator.claim(&assertion);
        }
        translator.define(&assertion.chain)?;
        Ok(translator.added.definitions.concat())
    };
    with_room(read).map_err(|fault| texts.error(fault))
}

fn names_of(parser: &Parser) -> Names {
    let mut meanings = Vec::new();
    meanings.extend(
        parser
            .variables
            .iter()
            .map(|name| (name, Meaning::Number(None))),
    );
    meanings.extend(
        parser
            .declared
            .iter()
            .map(|(name, set): &(_, Set)| (name, Meaning::of(set))),
    );
    meanings.extend(
        parser
            .generator
            .iter()
            .map(|name| (name, Meaning::Generator)),
    );
    meanings.extend(parser.columns.iter().map(|name| (name, Meaning::Column)));
    for definition in &parser.definitions {
        let (name, count) = (&definition.name, definition.parameters.len());
        let takes_tables = !definition.body.setting().is_real();
        meanings.push((
            name,
            Meaning::of_plain_definition(name, count, 0, takes_tables),
        ));
    }
    meanings
        .into_iter()
        .map(|(name, meaning)| Known::entry(name, meaning))
        .collect()
}
