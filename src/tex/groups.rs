//! Braces, groups and environments, which end the definitions inside them.

use std::sync::Arc;

use super::expander::{Expander, Expansion};
use super::macros::{Definition, Meaning};
use super::tokens::{Kind, Token};

/// The environments whose text is not typeset as TeX.
const VERBATIM: [&str; 6] = [
    "verbatim",
    "Verbatim",
    "comment",
    "lstlisting",
    "minted",
    "filecontents",
];

impl Expander {
    /// Makes a definition doubtful if it replaces another.
    pub(super) fn add_with_doubt(&mut self, definition: Arc<Definition>) {
        let name = definition.name.clone();
        let is_other = |earlier: &Arc<Definition>| earlier.meaning != definition.meaning;
        if !self.macros.get(&name).is_some_and(is_other) {
            return self.macros.add(definition);
        }
        self.macros.add(Arc::new(Definition {
            source: format!("\\let\\{name}\\undefined"),
            name,
            meaning: Meaning::Doubtful,
            is_global: false,
        }));
    }

    /// Braces end the definitions inside them if they are a group, and not if they are the argument
    /// of a command such as `\AtBeginDocument`. That cannot be told here.
    pub(super) fn follow_braces(&mut self, token: &Token) {
        if token.is('{') {
            self.braces.push(self.macros.count());
        } else if token.is('}')
            && let Some(count) = self.braces.pop()
        {
            for definition in self.macros.split_off(count) {
                match definition.is_global {
                    true => self.macros.add(definition),
                    false => self.add_with_doubt(definition),
                }
            }
        }
    }

    /// A definition ends with its group, unless it is global.
    fn follow_group(&mut self, is_start: bool) {
        if is_start {
            self.environments.push(self.macros.count());
        } else if let Some(count) = self.environments.pop() {
            let inside = self.macros.split_off(count);
            for definition in inside.into_iter().filter(|definition| definition.is_global) {
                self.macros.add(definition);
            }
        }
    }

    /// Follows `\begin` and `\end`, and says whether `name` has been replaced or dropped.
    pub(super) fn follow_environments(&mut self, name: &str, token: &Token) -> Expansion<bool> {
        match name {
            "begin" | "end" => {}
            "begingroup" | "endgroup" => {
                self.follow_group(name == "begingroup");
                return Ok(true);
            }
            _ => return Ok(false),
        }
        let letters = self.argument(token)?;
        let environment: String = letters.iter().filter_map(Token::character).collect();

        if VERBATIM.contains(&environment.trim_end_matches('*')) && name == "begin" {
            if let Some(source) = self.sources.last_mut() {
                source.lexer.skip_past(&format!("\\end{{{environment}}}"));
            }
            return Ok(true);
        }
        // The caller sees the environment unless the user's own stands for it.
        if let Some(definition) = self.macros.get(&format!("{name} {environment}")) {
            self.apply(&definition.clone(), token)?;
            return Ok(true);
        }

        if environment != "document" {
            self.follow_group(name == "begin");
        }
        let [open, close] = ['{', '}'].map(|brace| Token::new(Kind::Character(brace), token.place));
        self.put_back([vec![open], letters, vec![close]].concat());
        Ok(false)
    }
}
