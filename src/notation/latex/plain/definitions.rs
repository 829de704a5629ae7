//! Definitions, such as `R_\alpha(P,Q) := …`, as abbreviations.

use std::collections::BTreeSet;

use pinsker_kernel::language::{Builtin, Set};

use super::binding::binder_of;
use super::names::{Known, Meaning, index_of, key, latex_of, name_of};
use super::symbols::has_bar;
use super::text::Plain;
use super::translator::Translator;
use crate::notation::latex::tree::{Assertion, Clause, Node, Read, descendants, place_of, split};
use crate::notation::spellings::builtin_spelt;

/// What the left side of a definition says.
struct Head<'n> {
    name: String,
    lowered: Vec<&'n Node>,
    bracketed: Vec<&'n Node>,
}

/// The parameters in a list, if it has nothing else.
fn parameters(list: &[Node]) -> Option<Vec<&Node>> {
    let parameter = |part: &[Node]| matches!(part, [only] if only.is_name());
    let parts = split(list, &[",", ";", "||", "|"]);
    parts
        .iter()
        .all(|part| parameter(part))
        .then(|| parts.iter().map(|part| &part[0]).collect())
}

impl Translator<'_> {
    /// The two sides, if the nodes define a symbol. A plain `=` does so only if that `is_expected`.
    pub fn head_and_body(nodes: &[Node], is_expected: bool) -> Option<(&[Node], &[Node])> {
        let at = nodes.iter().position(Node::is_relation)?;
        let (head, body) = (&nodes[..at], &nodes[at + 1..]);
        let is_head = match head {
            [name] => name.symbol().is_some(),
            [name, call] => {
                name.symbol().is_some()
                    && call.is_bare()
                    && call.inside("([").and_then(parameters).is_some()
            }
            _ => false,
        };
        let is_defining = nodes[at].sign() == ":=" || is_expected && nodes[at].sign() == "==";
        (is_head && is_defining && !body.is_empty()).then_some((head, body))
    }

    fn head<'n>(&self, nodes: &'n [Node]) -> Read<(Head<'n>, &'n [Node])> {
        let Some((head, body)) = Self::head_and_body(nodes, true) else {
            return Err(
                place_of(nodes).fault("a definition reads like `c = 1/2` or `g(x) = x \\log x`")
            );
        };
        let symbol = &head[0];
        let bracketed = head
            .get(1)
            .and_then(|call| parameters(call.inside("([")?))
            .unwrap_or_default();

        // A subscript is a parameter if the body has it, as in `R_\alpha`, and else a part of the
        // name.
        let varies = |index: &&Node| {
            let is_fixed = matches!(
                self.meaning(index),
                Some(Meaning::Generator | Meaning::Table(Set::RealFunctions(..)))
            );
            let is_alphabet = self.is_known_alphabet(std::slice::from_ref(index));
            let is_in_body = self
                .new_name(index)
                .is_ok_and(|name| self.is_free(&[name], body));
            is_in_body
                && !is_fixed
                && !is_alphabet
                && !bracketed.contains(index)
                && builtin_spelt(index.plain_stem(), false).is_none_or(|_| {
                    index.plain_stem().len() == 1
                        || ["alpha", "sigma", "pi"].contains(&index.plain_stem())
                })
        };
        let lowered = parameters(&symbol.lower)
            .filter(|indices| indices.iter().all(varies))
            .unwrap_or_default();

        let mut bare = symbol.without_upper();
        bare.lower.retain(|_| lowered.is_empty());
        let name = self.new_name(&bare)? + if lowered.is_empty() { "" } else { "_" };
        let name = match &symbol.upper[..] {
            [] => name,
            [two] if two.is_number("2") => name + "_sq",
            _ => return Err(symbol.fault("a name that is defined has no superscript but 2")),
        };
        Ok((
            Head {
                name,
                lowered,
                bracketed,
            },
            body,
        ))
    }

    /// The key of the name that the nodes define.
    pub fn defined_name(&self, nodes: &[Node]) -> Read<String> {
        Ok(key(&self.head(nodes)?.0.name))
    }

    /// Whether the nodes only recall what a mean, an entropy or a declared law is. They are then a
    /// claim, since no abbreviation could take the place of these.
    pub fn is_recalled(&self, nodes: &[Node]) -> bool {
        let first = nodes
            .get(1)
            .and_then(|call| call.inside("([")?.first()?.symbol());
        let is_of_capital = first.is_some_and(|first| first.stem.starts_with(char::is_uppercase));
        match self.find_whole(&nodes[0]).map(|found| found.known.meaning) {
            Some(Meaning::Table(set)) => {
                matches!(set, Set::Laws(_) | Set::Channels(..)) && first.is_some()
            }
            Some(_) => false,
            None if self.joint_of(&nodes[0]).is_some() => true,
            None if ["H", "I"].contains(&nodes[0].plain_stem()) => {
                is_of_capital && nodes[0].is_bare()
            }
            None => binder_of(&nodes[0], nodes.get(1)).is_some() && first.is_some(),
        }
    }

    /// Reads the abbreviations that stand beside a definition, as in "where c = …".
    pub fn abbreviations_beside(&mut self, assertion: &Assertion) -> Read<()> {
        let mut beside = assertion.clone();
        beside.clauses.retain(|(clause, nodes)| {
            *clause == Clause::Where && Self::head_and_body(nodes, true).is_some()
        });
        self.clauses(&beside).map(drop)
    }

    /// Whether the body of a definition has a symbol with one of these keys.
    pub(super) fn mentions_any(&self, keys: &[String], definition: &[Node]) -> bool {
        let body = Self::head_and_body(definition, true).map_or(definition, |(_, body)| body);
        descendants(body)
            .filter_map(|node| Some((node.symbol()?, node)))
            .any(|(symbol, node)| {
                let index = index_of(&node.lower).unwrap_or_default();
                let names = [&*index, ""].map(|index| name_of(symbol, &symbol.stem, index));
                keys.iter()
                    .any(|key| names.iter().any(|name| name == key.trim_end_matches('_')))
            })
    }

    /// Reads a definition, and adds its abbreviation.
    pub fn define(&mut self, nodes: &[Node]) -> Read<()> {
        let (
            Head {
                name,
                lowered,
                bracketed,
            },
            body,
        ) = self.head(nodes)?;
        self.infer_sizes(&[body])?;
        let used_before = std::mem::take(&mut self.used);
        let (spellings, value) = self.scoped(|reader| {
            let mut spellings = Vec::new();
            for parameter in lowered.iter().chain(&bracketed) {
                let meaning = reader.meaning_of_parameter(parameter, body);
                let name = reader.new_name(parameter)?;

                spellings.push(reader.introduce(&name, meaning));
            }
            if !spellings.is_empty() || !reader.is_typeset() {
                return Ok((spellings, reader.operand(body)?));
            }
            reader.random_variable(body)
        })?;

        // `H(X) := \sum_x P_X(x) …` is no formula in X.
        let is_unused = |spelling: &&String| !self.used.contains(&format!("#{}", key(spelling)));
        if let Some(unused) = spellings
            .iter()
            .take(lowered.len() + bracketed.len())
            .find(is_unused)
            .filter(|_| self.is_typeset())
        {
            return Err(nodes[0].fault(format!(
                "the definition of `{}` is no formula in `{unused}`",
                latex_of(&nodes[0])
            )));
        }

        let (mut variables, inner_takes_tables) = self.dependencies();
        if !self.conventions.is_of_manuscript {
            variables.clear();
        }
        self.used.extend(used_before);

        let is_built_in = if self.is_typeset() {
            Builtin::named(&name)
        } else {
            Builtin::reserved(&name)
        }
        .is_some();
        let mut spelling = if is_built_in {
            format!("{name}_def")
        } else {
            name.clone()
        };
        // The body may use an earlier name that is spelt alike.
        let (stem, mut count) = (spelling.clone(), 0);
        while self.is_spelt(&spelling) {
            count += 1;
            spelling = format!("{stem}_{count}");
        }

        let parameters = if spellings.is_empty() {
            String::new()
        } else {
            format!("({})", spellings.join(","))
        };
        self.added
            .definitions
            .push(format!("{spelling}{parameters}={}", value.text));
        let meaning = Meaning::Abbreviation {
            lowered: lowered.len(),
            bracketed: spellings.len() - lowered.len(),
            has_bar: self.is_typeset().then(|| has_bar(nodes.get(1))),
            rank: value.rank,
            takes_tables: value.text.contains([':', '|'])
                || ["H(", "joint_law"]
                    .iter()
                    .any(|name| value.text.contains(name))
                || inner_takes_tables,
            variables,
        };
        self.local.push((key(&name), Known { spelling, meaning }));
        Ok(())
    }

    /// The names that have been used, with those behind the abbreviations among them; and whether
    /// one of these takes tables.
    fn dependencies(&self) -> (BTreeSet<String>, bool) {
        let mut all = self.used.clone();
        let mut takes_any = false;
        for known in self.used.iter().filter_map(|key| self.known(key)) {
            if let Meaning::Abbreviation {
                variables,
                takes_tables,
                ..
            } = &known.meaning
            {
                all.extend(variables.iter().cloned());
                takes_any |= takes_tables;
            }
        }
        (all, takes_any)
    }

    /// Puts a definition in the plain form in place of those after the first `count`.
    pub fn keep_definition(&mut self, count: usize, text: &str) {
        let (head, _) = text.split_once('=').unwrap_or_default();
        let name = head.split('(').next().unwrap_or_default().trim();
        let parameters = if head.contains('(') {
            head.split(',').count()
        } else {
            0
        };

        let was_read = self.added.definitions.len() > count;
        let (rank, takes_tables) = match self.local.pop_if(|_| was_read) {
            Some((
                _,
                Known {
                    meaning:
                        Meaning::Abbreviation {
                            rank, takes_tables, ..
                        },
                    ..
                },
            )) => (rank, takes_tables),
            _ => (0, true),
        };
        let meaning = Meaning::of_plain_definition(name, parameters, rank, takes_tables);
        self.local.push(Known::entry(name, meaning));
        self.added.definitions.truncate(count);
        self.added.definitions.push(text.into());
    }

    /// The body of a definition without parameters. In `U := Q(X)/P(X)` and `V := (U-1)_+`, it is a
    /// function of one letter, which becomes the parameter.
    fn random_variable(&mut self, body: &[Node]) -> Read<(Vec<String>, Plain)> {
        let letters = self.unbound_letters(body);
        let has_function = descendants(body).any(|node| {
            matches!(
                self.meaning(node),
                Some(
                    Meaning::Table(Set::Functions(..)) | Meaning::Abbreviation { bracketed: 1, .. }
                )
            )
        });

        if letters.len() == 1 && self.find(&letters[0]).is_none()
            || letters.is_empty() && has_function
        {
            let mut pointwise = self.clone();
            let spelling = pointwise.fresh_letter();
            pointwise.point = vec![spelling.clone()];
            for letter in &letters {
                let known = Known {
                    spelling: spelling.clone(),
                    meaning: Meaning::Letter,
                };
                pointwise.local.push((key(&self.new_name(letter)?), known));
            }
            if let Ok(value) = pointwise.operand(body)
                && pointwise.ensure_varies(&value, &body[0]).is_ok()
            {
                *self = pointwise;
                return Ok((vec![spelling], value));
            }
        }
        Ok((Vec::new(), self.operand(body)?))
    }

    /// A parameter is of the kind that its name has been declared to be, if its uses agree.
    fn meaning_of_parameter(&self, parameter: &Node, body: &[Node]) -> Meaning {
        let is_letter = self
            .letter_places(body)
            .iter()
            .any(|place| place.is_certain && place.letter == parameter);
        match self
            .meaning(parameter)
            .filter(|_| self.is_typeset() || is_letter)
        {
            _ if is_letter => Meaning::Letter,
            Some(meaning @ (Meaning::Table(_) | Meaning::Number(_))) => meaning,
            _ => Meaning::Parameter,
        }
    }
}
