//! Reads `\newcommand`, `\def` and the other commands that define a macro.

use std::sync::Arc;

use super::expander::{Expander, Expansion, from_body, local};
use super::macros::{Definition, Meaning, Parameter};
use super::tokens::{Kind, Lexer, Token, written};

/// The environments that classes and packages provide for theorems.
const THEOREMS: &str = "theorem thm lemma lem proposition prop corollary cor claim fact conjecture \
                        remark rem example exercise problem observation definition defn";

/// Reads what follows a defining command. It gives each name that is defined, with its meaning.
type Reader = fn(&mut Expander, &Token) -> Expansion<Vec<(Arc<str>, Meaning)>>;

fn reader_of(command: &str) -> Option<Reader> {
    Some(match command {
        "newcommand"
        | "renewcommand"
        | "providecommand"
        | "DeclareRobustCommand"
        | "newrobustcmd"
        | "renewrobustcmd" => Expander::new_command,
        "NewDocumentCommand"
        | "RenewDocumentCommand"
        | "ProvideDocumentCommand"
        | "DeclareDocumentCommand" => Expander::document_command,
        "def" | "gdef" | "edef" | "xdef" => Expander::def,
        "let" | "LetLtxMacro" | "NewCommandCopy" => Expander::copy,
        "DeclareMathOperator" => Expander::operator,
        "DeclarePairedDelimiter" | "DeclarePairedDelimiterX" | "DeclarePairedDelimiterXPP" => {
            Expander::paired_delimiter
        }
        "newenvironment" | "renewenvironment" => Expander::environment,
        "newif" => Expander::switch,
        "newtheorem" | "declaretheorem" | "spnewtheorem" | "newmdtheoremenv" | "newtcbtheorem" => {
            Expander::theorem
        }
        _ => return None,
    })
}

fn kinds(tokens: Vec<Token>) -> Vec<Kind> {
    tokens.into_iter().map(|token| token.kind).collect()
}

fn lexed(text: &str) -> Vec<Kind> {
    kinds(Lexer::new(text, 0).collect())
}

impl Expander {
    pub fn is_theorem(&self, environment: &str) -> bool {
        let mut names = THEOREMS
            .split(' ')
            .chain(self.theorems.iter().map(String::as_str));
        names.any(|name| name.trim_end_matches('*') == environment.trim_end_matches('*'))
    }

    /// Carries out the definition that `token` starts, and says whether it starts one.
    pub(super) fn define(&mut self, command: &str, token: &Token) -> Expansion<bool> {
        let Some(read) = reader_of(command) else {
            return Ok(false);
        };
        self.recording = Some(vec![token.clone()]);
        let defined = read(self, token);
        let source = written(&self.recording.take().unwrap_or_default());

        for (name, meaning) in defined? {
            let is_provided = command.to_lowercase().starts_with("provide");
            if is_provided && self.macros.get(&name).is_some() {
                continue;
            }
            let definition = Arc::new(Definition {
                name,
                meaning,
                source: source.clone(),
                is_global: ["gdef", "xdef"].contains(&command),
            });
            match self.conditionals.contains(&true) {
                true => self.add_with_doubt(definition),
                false => self.macros.add(definition),
            }
        }
        Ok(true)
    }

    /// The command that is being defined, with or without braces around it.
    fn defined_name(&mut self, user: &Token) -> Expansion<Arc<str>> {
        self.eat('*');
        let mut tokens = self.argument(user)?;
        tokens.retain(|token| token.kind != Kind::Space);
        match &kinds(tokens)[..] {
            [Kind::Command(name)] if &**name != "csname" => Ok(name.clone()),
            _ => Err(local(user.place, "this definition names no command")),
        }
    }

    /// Reads `[2][default]`, of which either part may be missing.
    fn counted_parameters(&mut self, user: &Token) -> Expansion<Vec<Parameter>> {
        let count = self
            .optional(user)?
            .map_or("0".into(), |count| written(&count));
        let Ok(count @ 0..=9) = count.trim().parse::<usize>() else {
            return Err(local(user.place, "a macro has from 0 to 9 arguments"));
        };

        let mut parameters = vec![Parameter::Required; count];
        if count > 0
            && let Some(default) = self.optional(user)?
        {
            parameters[0] = Parameter::Optional(kinds(default));
        }
        Ok(parameters)
    }

    fn new_command(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let name = self.defined_name(user)?;
        let parameters = self.counted_parameters(user)?;
        let body = kinds(self.argument(user)?);
        Ok(vec![(name, Meaning::Macro(parameters, body))])
    }

    /// Reads a definition whose arguments have the letters of `xparse`.
    fn document_command(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let name = self.defined_name(user)?;
        let mut letters = kinds(self.argument(user)?).into_iter();
        let body = kinds(self.argument(user)?);

        let mut parameters = Vec::new();
        while let Some(letter) = letters.next() {
            parameters.push(match letter {
                Kind::Space | Kind::Character('+') => continue,
                Kind::Character('m') => Parameter::Required,
                Kind::Character('s') => Parameter::Star,
                Kind::Character('o') => Parameter::Optional(lexed("\\NoValue")),
                Kind::Character('O') => {
                    let mut depth = 0;
                    let braced = letters.by_ref().take_while(|kind| {
                        depth += i32::from(*kind == Kind::Character('{'));
                        depth -= i32::from(*kind == Kind::Character('}'));
                        depth > 0
                    });
                    Parameter::Optional(braced.skip(1).collect())
                }
                _ => return Ok(vec![(name, Meaning::Doubtful)]),
            });
        }
        Ok(vec![(name, Meaning::Macro(parameters, body))])
    }

    fn def(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let name = self.defined_name(user)?;
        let pattern = kinds(self.until(&[Kind::Character('{')], user)?);
        let mut body = kinds(self.until(&[Kind::Character('}')], user)?);

        // In `\def\f(#1,#2)`, each argument ends at what follows its digit.
        let mut parts = pattern.split(|kind| *kind == Kind::Character('#'));
        let prefix = parts.next().filter(|prefix| !prefix.is_empty());
        let mut parameters = Vec::from_iter(prefix.map(|prefix| Parameter::Literal(prefix.into())));
        for part in parts {
            parameters.push(match part {
                [] | [_] => Parameter::Required,
                [_, closing @ ..] => Parameter::Until(closing.into()),
            });
        }

        // These two fix the present meaning of each macro in the body.
        if matches!(user.command(), Some("edef" | "xdef")) {
            let mut fixed = Vec::new();
            for token in from_body(&body, user) {
                let definition = token.command().and_then(|name| self.macros.get(name));
                match definition.map(|definition| &definition.meaning) {
                    None => fixed.push(token.kind),
                    Some(Meaning::Macro(none, text)) if none.is_empty() && text.len() < 100 => {
                        fixed.extend_from_slice(text);
                    }
                    Some(_) => return Ok(vec![(name, Meaning::Doubtful)]),
                }
            }
            body = fixed;
        }
        Ok(vec![(name, Meaning::Macro(parameters, body))])
    }

    /// Reads `\let\new\old`.
    fn copy(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let name = self.defined_name(user)?;
        self.eat('=');
        let old = match user.command() {
            Some("let") => self.raw_after_spaces(),
            _ => self.argument(user)?.pop(),
        };

        let meaning = match old.map(|old| old.kind) {
            Some(Kind::Command(old)) => match self.macros.get(&old) {
                Some(definition) => definition.meaning.clone(),
                None => Meaning::Standard(old),
            },
            other => Meaning::Macro(Vec::new(), Vec::from_iter(other)),
        };
        Ok(vec![(name, meaning)])
    }

    fn operator(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let name = self.defined_name(user)?;
        let body = [
            lexed("\\operatorname{"),
            kinds(self.argument(user)?),
            lexed("}"),
        ];
        Ok(vec![(name, Meaning::Macro(Vec::new(), body.concat()))])
    }

    /// Reads the three forms of `mathtools`: with two delimiters, with a body too, and with text
    /// before and after as well.
    fn paired_delimiter(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let command = user.command().unwrap_or_default();
        let (has_body, has_ends) = (command.contains('X'), command.ends_with("PP"));
        let name = self.defined_name(user)?;
        let mut parameters = vec![Parameter::Size];
        match has_body {
            true => parameters.extend(self.counted_parameters(user)?),
            false => parameters.push(Parameter::Required),
        }

        let mut part = |is_there: bool| match is_there {
            true => self.argument(user).map(kinds),
            false => Ok(Vec::new()),
        };
        let (before, open, close) = (part(has_ends)?, part(true)?, part(true)?);
        let (after, inside) = (part(has_ends)?, part(has_body)?);
        let inside = if has_body { inside } else { lexed("#1") };
        let body = [
            before,
            lexed("\\left"),
            open,
            inside,
            lexed("\\right"),
            close,
            after,
        ];
        Ok(vec![(name, Meaning::Macro(parameters, body.concat()))])
    }

    /// An environment is replaced by its two texts only if it may stand for a display, a theorem or
    /// a proof. A proof of the user's own is still a proof.
    fn environment(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        self.eat('*');
        let name = written(&self.argument(user)?);
        let parameters = self.counted_parameters(user)?;
        let (begin, end) = (kinds(self.argument(user)?), kinds(self.argument(user)?));

        let opens =
            |kind: &Kind| matches!(kind, Kind::Command(name) if ["begin", "["].contains(&&**name));
        let is_standard = name == "proof" || THEOREMS.split(' ').any(|theorem| theorem == name);
        if is_standard || user.command() == Some("renewenvironment") || !begin.iter().any(opens) {
            return Ok(Vec::new());
        }
        Ok(vec![
            (
                format!("begin {name}").into(),
                Meaning::Macro(parameters, begin),
            ),
            (
                format!("end {name}").into(),
                Meaning::Macro(Vec::new(), end),
            ),
        ])
    }

    /// `\newif\ifdraft` also defines `\drafttrue` and `\draftfalse`.
    fn switch(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        let name = self.defined_name(user)?;
        let stem = name.strip_prefix("if").unwrap_or(&name);

        let mut defined = vec![(name.clone(), Meaning::Standard("iffalse".into()))];
        for value in ["true", "false"] {
            let body = lexed(&format!("\\let\\{name}\\if{value}"));
            defined.push((
                format!("{stem}{value}").into(),
                Meaning::Macro(Vec::new(), body),
            ));
        }
        Ok(defined)
    }

    fn theorem(&mut self, user: &Token) -> Expansion<Vec<(Arc<str>, Meaning)>> {
        self.eat('*');
        self.optional(user)?;
        let name = written(&self.argument(user)?);
        self.theorems.push(name);
        Ok(Vec::new())
    }
}
