//! The paper's own definitions, with `:=`, in its displays and in its prose.
//!
//! A name whose definition is not understood is lost, so that neither an earlier nor a built-in
//! meaning stands in for it.

use super::displays::Reader;
use super::document::Inline;
use super::scope::Addition;
use crate::notation::latex::{
    Assertion, Clause, Kind, Meaning, Node, Read, Translator, as_call, assertions,
};
use crate::tex::{Fault, Place, Token};

/// Words after which a plain `=` gives a name a new value.
const SETTING: [&str; 7] = ["let", "set", "take", "put", "choose", "define", "with"];
/// Words after a formula that make it one case of a definition, or its first part.
const RESTRICTING: [&str; 5] = ["if ", "when", "otherwise", "else", "+"];

/// The index of the sign, and the definition with its name first, if one ends the chain.
fn definition_in(chain: &[Node]) -> Option<(usize, Vec<Node>)> {
    let signs = Vec::from_iter((0..chain.len()).filter(|at| chain[*at].is_relation()));
    let (first, last) = (*signs.first()?, *signs.last()?);
    let (at, head, body) = if chain[first].sign() == ":=" {
        (
            first,
            &chain[..first],
            &chain[first + 1..*signs.get(1).unwrap_or(&chain.len())],
        )
    } else if chain[last].sign() == "=:" {
        let start = signs.iter().rev().nth(1).map_or(0, |before| before + 1);
        (last, &chain[last + 1..], &chain[start..last])
    } else {
        return None;
    };

    let mut nodes = Vec::from_iter(head.iter().flat_map(as_call));
    nodes.push(Node::new(Kind::Sign(":="), chain[at].place));
    nodes.extend_from_slice(body);
    Some((at, nodes))
}

impl Reader<'_> {
    /// The key of the name that the nodes define. A comment's abbreviation stands, and so does a
    /// standard name that is only recalled. The paper's formula is then a claim.
    fn defined_key(&self, nodes: &[Node]) -> Option<String> {
        let translator = Translator::new(&self.typeset, &self.scope.names);
        // A norm that is defined for a difference is the paper's own all the same.
        let is_norm = |stem: &&str| {
            ["norm", "inner"]
                .iter()
                .any(|start| stem.starts_with(start))
        };
        let key = translator.defined_name(nodes).ok();
        let key = key.or(Some(nodes.first()?.plain_stem())
            .filter(is_norm)
            .map(String::from))?;
        let is_of_comment = self.is_declared(&key)
            && matches!(self.scope.names[&key].meaning, Meaning::Abbreviation { .. });
        (!is_of_comment && !translator.is_recalled(nodes)).then_some(key)
    }

    fn is_declared(&self, key: &str) -> bool {
        self.scope.entry(key).is_some_and(|entry| entry.is_declared)
    }

    /// Carries out the definition at either end of a chain, if it has one, and returns the index of
    /// its sign.
    pub(super) fn definition(
        &mut self,
        assertion: &Assertion,
        defined: &mut Vec<String>,
    ) -> Option<(usize, Read<()>)> {
        let (at, nodes) = definition_in(&assertion.chain)?;
        let key = self.defined_key(&nodes)?;
        let is_case = defined.contains(&key)
            || assertion
                .clauses
                .iter()
                .any(|(clause, _)| *clause == Clause::Given);

        let mut translator = Translator::new(&self.typeset, &self.scope.names);
        let read = match is_case {
            true => {
                Err(nodes[0].fault("a definition by cases is read only in the environment `cases`"))
            }
            false => translator
                .abbreviations_beside(assertion)
                .and_then(|()| translator.define(&nodes)),
        };
        match read {
            Ok(()) => self.scope.define(Addition::of(translator)),
            Err(_) => self.lose(&key, nodes[0].place),
        }
        defined.push(key);
        Some((at, read))
    }

    fn lose(&mut self, key: &str, place: Place) {
        // The relative entropy has one meaning, and a declaration is true of any value of its name.
        if !self.is_declared(key) && !key.ends_with("KL") {
            let (name, location) = (key.trim_end_matches('_'), self.location(place));
            let reason = format!("the definition of `{name}` at {location} was not read");
            self.scope
                .lose(key, reason + "; a `% pinsker let:` can give it");
        }
    }

    /// If a formula that cannot even be laid out starts as a definition, its name is lost.
    pub(super) fn lose_head(&mut self, tokens: &[Token], fault: &Fault) {
        for length in 1..tokens.len().min(60) {
            if let Ok(mut nodes) = self.vocabulary.nodes(&tokens[..length], true)
                && nodes.last().is_some_and(|last| last.sign() == ":=")
            {
                nodes.retain(|node| node.sign() != "tab");
                nodes.push(Node::new(Kind::Unknown(fault.message.clone()), fault.place));
                if let Some(key) = self.defined_key(&nodes) {
                    self.lose(&key, nodes[0].place);
                }
                return;
            }
        }
    }

    /// Follows a formula of the prose. It never replaces a declaration, since "with t := 1/2" may
    /// be about one sentence alone.
    pub(super) fn inline(&mut self, Inline { tokens, span }: &Inline) {
        let (before, after) = (
            &self.document.prose[..span.start],
            &self.document.prose[span.end..],
        );
        let word = before.trim_end().rsplit(' ').next().unwrap_or_default();
        let is_set = SETTING.contains(&word);
        let may_define = |token: &Token| {
            let is_long = |name: &str| name.contains("eq") && name.len() > 4;
            token.is(':')
                || token
                    .command()
                    .is_some_and(|name| is_long(name) || ["stackrel", "overset"].contains(&name))
        };
        if !is_set && !tokens.iter().any(may_define) {
            return;
        }

        let all = match self
            .vocabulary
            .nodes(tokens, true)
            .and_then(|nodes| assertions(&nodes))
        {
            Ok(all) => all,
            Err(fault) => return self.lose_head(tokens, &fault),
        };
        for assertion in &all {
            let definition = definition_in(&assertion.chain).map(|(_, nodes)| nodes);
            let key = self.defined_key(definition.as_ref().unwrap_or(&assertion.chain));
            let Some(key) = key.filter(|key| !self.is_declared(key)) else {
                continue;
            };

            let is_in_same_sentence = |(last, end): &(String, usize)| {
                *last == key && !before[(*end).min(span.start)..].contains(". ")
            };
            let is_part = RESTRICTING
                .iter()
                .any(|word| after.trim_start_matches([' ', ',']).starts_with(word));
            let is_case = is_part || self.last_inline.as_ref().is_some_and(is_in_same_sentence);
            match definition {
                Some(_) if !is_case => _ = self.definition(assertion, &mut Vec::new()),
                None if !is_set || self.scope.entry(&key).is_none() => continue,
                _ => self.lose(&key, assertion.chain[0].place),
            }
            self.last_inline = Some((key, span.end));
        }
    }
}
