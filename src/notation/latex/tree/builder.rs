//! Reads the tokens of a formula into nodes.

use super::commands::{Command, Font, character, command};
use super::fences::{MAX_NESTING, is_balanced, paired, too_deep};
use super::node::{Kind, Node, Read};
use super::remarks::labelled;
use crate::notation::symbols::superscript;
use crate::tex::{self, Place, Token};

/// How letters that stand together are split.
#[derive(Clone, Copy)]
pub struct Lexing<'a> {
    /// Whether a run of letters, digits and `_` is one name, and no product.
    pub is_word: &'a dyn Fn(&str) -> bool,
    /// Whether the text is a paper's. It is then read just as TeX prints it, while typed text may
    /// mix LaTeX with the plain form.
    pub is_typeset: bool,
}

pub(super) struct Builder<'a> {
    /// The tokens that are left.
    pub rest: &'a [Token],
    pub lexing: Lexing<'a>,
    pub font: Font,
    /// The place of the last token that was taken.
    pub place: Place,
    /// Whether a new row only goes on with the last, as in `multline`.
    pub is_one_formula: bool,
    nesting: usize,
}

/// The most tokens in one formula, after its macros have been expanded.
const MAX_TOKENS: usize = 10_000;

pub fn build(tokens: &[Token], lexing: Lexing) -> Read<Vec<Node>> {
    if tokens.len() > MAX_TOKENS {
        let limit = format!("the formula is beyond the limit of {MAX_TOKENS} tokens of LaTeX");
        return Err(tokens[0].place.fault(limit));
    }
    let mut builder = Builder {
        rest: tokens,
        lexing,
        font: Font::Italic,
        place: tokens.first().map_or(Place::default(), |first| first.place),
        is_one_formula: false,
        nesting: 0,
    };
    paired(builder.list_of(tokens, Font::Italic)?)
}

impl<'a> Builder<'a> {
    pub fn take(&mut self) -> Option<&'a Token> {
        let token = self.rest.split_off_first()?;
        self.place = token.place;
        Some(token)
    }

    pub fn skip_spaces(&mut self) {
        while self
            .rest
            .first()
            .is_some_and(|token| token.kind == tex::Kind::Space)
        {
            self.take();
        }
    }

    pub fn eat(&mut self, character: char) -> bool {
        let is_next = self.rest.first().is_some_and(|token| token.is(character));
        is_next && self.take().is_some()
    }

    /// The tokens before the partner of the bracket that has just been taken.
    pub fn enclosed(&mut self, [open, close]: [char; 2]) -> Read<&'a [Token]> {
        let (all, opening) = (self.rest, self.place);
        let mut depth = 1;
        while let Some(token) = self.take() {
            depth += i64::from(token.is(open)) - i64::from(token.is(close));
            if depth == 0 {
                return Ok(&all[..all.len() - self.rest.len() - 1]);
            }
        }
        Err(opening.fault(format!("this `{open}` is never closed")))
    }

    /// The tokens of a group in braces, or else one token, with its own argument if it has one.
    pub fn argument_tokens(&mut self) -> Read<&'a [Token]> {
        self.skip_spaces();
        let all = self.rest;
        let Some(first) = self.take() else {
            return Err(self.place.fault("an argument is missing after this"));
        };
        if first.is('{') {
            return self.enclosed(['{', '}']);
        }

        let mut missing = count_of_arguments(first);
        while missing > 0 {
            self.skip_spaces();
            let Some(next) = self.take() else { break };
            if next.is('{') {
                self.enclosed(['{', '}'])?;
            }
            missing = missing - 1 + count_of_arguments(next);
        }
        Ok(&all[..all.len() - self.rest.len()])
    }

    pub fn argument(&mut self) -> Read<Vec<Node>> {
        let tokens = self.argument_tokens()?;
        self.paired_list(tokens)
    }

    fn paired_list(&mut self, tokens: &'a [Token]) -> Read<Vec<Node>> {
        let mut nodes = paired(self.list_of(tokens, self.font)?)?;
        while let [
            Node {
                kind: Kind::Group(inside),
                ..
            },
        ] = &nodes[..]
            && nodes[0].is_bare()
        {
            nodes = inside.clone();
        }
        Ok(nodes)
    }

    /// The nodes of these tokens, with their brackets not yet paired.
    pub fn list_of(&mut self, tokens: &'a [Token], font: Font) -> Read<Vec<Node>> {
        if self.nesting == MAX_NESTING {
            return Err(too_deep(self.place));
        }
        let mut inner = Builder {
            rest: tokens,
            font,
            nesting: self.nesting + 1,
            ..*self
        };
        let mut list = Vec::new();
        while !inner.rest.is_empty() {
            inner.item(&mut list)?;
        }

        // `\over` makes a fraction of its whole group.
        if let Some(at) = list.iter().position(|node| node.sign() == "over") {
            let denominator = paired(list.split_off(at + 1))?;
            let place = list.remove(at).place;
            list = vec![Node::new(
                Kind::Fraction([paired(list)?, denominator]),
                place,
            )];
        }
        Ok(list)
    }

    /// Reads what starts with the next token, and adds it to the list.
    fn item(&mut self, list: &mut Vec<Node>) -> Read<()> {
        if let Some(node) = self.number_or_word()? {
            list.push(node);
            return Ok(());
        }
        let Some(token) = self.take() else {
            return Ok(());
        };
        let unknown = |reason| Node::new(Kind::Unknown(reason), token.place);

        match &token.kind {
            tex::Kind::Space | tex::Kind::Comment(_) => {}
            tex::Kind::Character('{') => {
                let tokens = self.enclosed(['{', '}'])?;
                let inside = self.list_of(tokens, self.font)?;
                self.add_group(inside, token.place, list)?;
            }
            tex::Kind::Character('_') => self.script(false, list)?,
            tex::Kind::Character('^') => self.script(true, list)?,
            tex::Kind::Character('*') if self.eat('*') => self.script(true, list)?,
            tex::Kind::Character('₊') => {
                attach(
                    list,
                    true,
                    vec![Node::new(Kind::Sign("+"), token.place)],
                    token.place,
                )?;
            }
            tex::Kind::Character(raised) if let Some(first) = superscript(*raised) => {
                let script = self.raised_digits(first)?;
                attach(list, true, script, self.place)?;
            }
            tex::Kind::Character(first) if let Some(sign) = self.compound_sign(*first) => {
                list.push(Node::new(Kind::Sign(sign), token.place.to(self.place)));
            }
            tex::Kind::Character(typed) => match character(*typed) {
                Some(known) => self.command(known, list)?,
                None => list.push(unknown(format!("{typed:?} has no meaning here"))),
            },
            tex::Kind::Command(name) if self.layout(name, list)? => {}
            tex::Kind::Command(name) => match command(name) {
                Some(known) => self.command(known, list)?,
                None => list.push(unknown(format!("the command `\\{name}` is not known"))),
            },
        }
        Ok(())
    }

    /// Takes the rest of a sign of two characters, such as `<=`.
    fn compound_sign(&mut self, first: char) -> Option<&'static str> {
        // Outside a plain binder, `~` is TeX's space.
        if first == '~' {
            let has_binder = self.rest.iter().take(200).any(|token| token.is(':'));
            return (has_binder && !self.lexing.is_typeset).then_some("~");
        }
        let sign = match (first, self.rest.first()?.character()?) {
            ('<', '=') | ('=', '<') => "<=",
            ('>', '=') => ">=",
            ('=', '=') => "==",
            (':', '=') => ":=",
            ('=', ':') => "=:",
            ('-', '>') => "->",
            ('!', '=') if !self.lexing.is_typeset => "!=",
            _ => return None,
        };
        self.take();
        Some(sign)
    }

    fn raised_digits(&mut self, first: char) -> Read<Vec<Node>> {
        let mut tokens = vec![Token::new(tex::Kind::Character(first), self.place)];
        while let Some(next) = self
            .rest
            .first()
            .and_then(|next| superscript(next.character()?))
        {
            self.take();
            tokens.push(Token::new(tex::Kind::Character(next), self.place));
        }
        build(&tokens, self.lexing)
    }

    /// Reads what follows `_` or `^`, and gives it to the last node.
    fn script(&mut self, is_upper: bool, list: &mut [Node]) -> Read<()> {
        let start = self.place;
        self.skip_spaces();
        let script = match self.typed_script(list.last())? {
            Some(tokens) => self.paired_list(tokens)?,
            None => {
                let tokens = self.argument_tokens()?;
                if is_upper && tokens.iter().all(|token| token.command() == Some("prime")) {
                    return tokens
                        .iter()
                        .try_for_each(|_| mark(list.last_mut(), "prime", self.place));
                }
                self.paired_list(tokens)?
            }
        };
        attach(list, is_upper, script, start.to(self.place))
    }

    /// Adds what braces enclose. They print nothing, so they hold together only what they must.
    pub fn add_group(&mut self, inside: Vec<Node>, start: Place, list: &mut Vec<Node>) -> Read<()> {
        if inside.len() <= 1 || !is_balanced(&inside) {
            list.extend(inside);
            return Ok(());
        }

        let inside = paired(inside)?;
        self.skip_spaces();
        let has_script = self
            .rest
            .first()
            .is_some_and(|next| next.is('^') || next.is('_'));
        let is_sum = inside[1..]
            .iter()
            .any(|node| ["+", "-"].contains(&node.sign()));
        let is_parted = |node: &Node| {
            node.is_relation() || [",", "||", "|", "tab", "row"].contains(&node.sign())
        };
        let is_term = !inside.iter().any(is_parted) && inside[0].sign() != "+";

        if inside.len() > 1 && (has_script || is_term && (is_sum || !self.lexing.is_typeset)) {
            list.push(Node::new(Kind::Group(inside), start.to(self.place)));
        } else {
            list.extend(inside);
        }
        Ok(())
    }

    fn command(&mut self, known: Command, list: &mut Vec<Node>) -> Read<()> {
        let start = self.place;
        let kind = match known {
            Command::Sign("'") => return mark(list.last_mut(), "prime", start),
            Command::Sign("row") => match self.row_break()? {
                Some(kind) => kind,
                None => return Ok(()),
            },
            Command::Sign("==") if let Some(colon) = list.pop_if(|last| last.sign() == ":") => {
                list.push(Node::new(Kind::Sign(":="), colon.place.to(start)));
                return Ok(());
            }
            Command::Sign(sign) => Kind::Sign(sign),
            Command::Word("√") if self.rest.first().is_some_and(|next| next.is('[')) => {
                self.take();
                let degree = self.enclosed(['[', ']'])?;
                let radicand = if self.eat('(') {
                    self.enclosed(['(', ')'])?
                } else {
                    self.argument_tokens()?
                };
                Kind::Root([self.paired_list(degree)?, self.paired_list(radicand)?])
            }
            Command::Word("√") => self.symbol("sqrt"),
            Command::Word(stem) => self.symbol(stem),
            Command::Open(character) => Kind::Open(character),
            Command::Close(character) => Kind::Close(character),
            Command::Bar(character) => Kind::Bar(character),
            Command::Left | Command::Right | Command::Middle => match self.delimiter(known) {
                Some(kind) => kind,
                None => return Ok(()),
            },
            Command::Fraction => Kind::Fraction([self.argument()?, self.argument()?]),
            Command::Root => {
                let degree = if self.eat('[') {
                    self.enclosed(['[', ']'])?
                } else {
                    &[]
                };
                Kind::Root([self.paired_list(degree)?, self.argument()?])
            }
            Command::Lacking(what) => Kind::Lacking(format!("the language has no {what}")),
            Command::Text => return self.text(list),
            Command::Over | Command::Under => return self.stacked(known == Command::Over, list),
            Command::Accent(name) => {
                let mut inside = self.argument()?;
                mark(inside.first_mut(), name, start)?;
                if inside.len() > 1 {
                    return Err(start.to(self.place).fault("an accent stands on one symbol"));
                }
                inside[0].place = start.to(self.place);
                list.extend(inside);
                return Ok(());
            }
            _ => return self.invisible(known, list),
        };
        list.push(Node::new(kind, start.to(self.place)));
        Ok(())
    }

    /// Reads a command that prints nothing of its own.
    fn invisible(&mut self, known: Command, list: &mut Vec<Node>) -> Read<()> {
        let start = self.place;
        let (dropped, font) = match known {
            Command::Switch(font) => {
                self.font = font;
                return Ok(());
            }
            Command::Kern => {
                self.skip_length();
                return Ok(());
            }
            Command::Silent(count) => (count, None),
            Command::Wrapper(count) => (count, Some(self.font)),
            Command::Font(font) => (0, Some(font)),
            _ => (0, None),
        };

        if dropped > 0 || font.is_some() {
            self.eat('*');
        }
        for _ in 0..dropped {
            self.argument_tokens()?;
        }
        if let Some(font) = font {
            let tokens = self.argument_tokens()?;
            let mut inside = self.list_of(tokens, font)?;
            if let [only] = &mut inside[..] {
                only.place = start.to(self.place);
            }
            self.add_group(inside, start, list)?;
        }
        Ok(())
    }

    /// The bar after `\left`, `\right` or `\middle`. Any other delimiter shows its own side.
    fn delimiter(&mut self, side: Command) -> Option<Kind> {
        self.skip_spaces();
        if self.eat('.') {
            return None;
        }
        let next = self.rest.first()?;
        let printed = next
            .command()
            .map_or_else(|| character(next.character()?), command);
        let Some(Command::Bar(bar)) = printed else {
            return None;
        };

        self.take();
        Some(match side {
            Command::Left => Kind::Open(bar),
            Command::Right => Kind::Close(bar),
            _ => Kind::Sign(if bar == '|' { "|" } else { "||" }),
        })
    }

    /// Reads `\overset{(a)}{\le}`, `\stackrel{def}{=}` or `\underset{x}{\max}`.
    fn stacked(&mut self, is_over: bool, list: &mut Vec<Node>) -> Read<()> {
        let start = self.place;
        let label = self.argument_tokens()?;
        let mut base = self.argument()?;
        let [only] = &mut base[..] else {
            return Err(start.to(self.place).fault("a label stands on one sign"));
        };

        if only.is_relation() {
            only.kind = Kind::Sign(labelled(only.sign(), &tex::written(label)));
        } else {
            attach(&mut base, is_over, self.paired_list(label)?, self.place)?;
        }
        list.extend(base);
        Ok(())
    }
}

/// The number of arguments of a command that may stand as a script without braces.
fn count_of_arguments(token: &Token) -> usize {
    match token.command().and_then(command) {
        Some(Command::Fraction) => 2,
        Some(Command::Font(_) | Command::Accent(_) | Command::Text | Command::Root) => 1,
        Some(Command::Wrapper(dropped)) => dropped + 1,
        _ => 0,
    }
}

/// Puts an accent, a prime or a star on a symbol.
fn mark(node: Option<&mut Node>, name: &'static str, place: Place) -> Read<()> {
    let Some(Node {
        kind: Kind::Symbol(symbol),
        place: whole,
        ..
    }) = node
    else {
        return Err(place.fault(format!("a {name} is read only on a symbol")));
    };
    symbol.marks.push(name);
    *whole = whole.to(place);
    Ok(())
}

fn attach(list: &mut [Node], is_upper: bool, script: Vec<Node>, place: Place) -> Read<()> {
    let Some(base) = list.last_mut() else {
        return Err(place.fault("this subscript or superscript stands on nothing"));
    };
    if is_upper && base.symbol().is_some() && matches!(&script[..], [only] if only.sign() == "star")
    {
        return mark(Some(base), "star", place);
    }
    if base.is_relation() && !script.is_empty() {
        base.kind = Kind::Sign("≈");
    }

    let is_taken = !if is_upper { &base.upper } else { &base.lower }.is_empty();
    if is_taken && !script.is_empty() {
        return Err(place.fault("this is a second script on one symbol; write brackets"));
    }
    base.place = base.place.to(place);
    match is_upper {
        true => base.upper.extend(script),
        false => base.lower.extend(script),
    }
    Ok(())
}
