//! Entropies, informations and Markov chains.

use pinsker_kernel::language::{is_channel_name, is_law_name, is_random_variable};

use super::marginals::{CONDITION_RULE, conditions_in};
use super::names::Meaning;
use super::text::{Level, Plain};
use super::translator::Translator;
use crate::notation::latex::tree::{Node, Read, split};
use crate::notation::spellings::unlowered;

impl Translator<'_> {
    /// `H(X|Y)`, `I(X;Y|Z)`, `I_f(X;Y)` and the entropy `H(P)` of a law.
    pub(super) fn information(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let Some(symbol) = node
            .symbol()
            .filter(|symbol| ["H", "I"].contains(&&*symbol.stem) && symbol.marks.is_empty())
        else {
            return Ok(None);
        };
        let mut after = *rest;
        let mut name = symbol.stem.clone();
        match (&node.lower[..], after) {
            ([f], _) if name == "I" && matches!(self.meaning(f), Some(Meaning::Generator)) => {
                name = format!("I(DF({}))", self.expression(&node.lower)?.text);
            }
            ([], [first, second, ..])
                if name == "I"
                    && second
                        .inside("(")
                        .is_some_and(|inside| inside.iter().any(|node| node.sign() == ";")) =>
            {
                name = format!(
                    "I({})",
                    self.nonempty(first.inside("(").unwrap_or_default(), first)?
                        .text
                );
                after = &after[1..];
            }
            ([], _) => {}
            _ => return Ok(None),
        }
        let Some((call, inside)) = after
            .first()
            .and_then(|call| Some((call, call.inside("([")?)))
        else {
            return Ok(None);
        };

        let is_of_pair = inside.iter().any(|node| [";", ":"].contains(&node.sign()));
        let fits_joint_law = name == if is_of_pair { "I" } else { "H" };
        let value = match self.random_variables(inside) {
            None if fits_joint_law && let Some(value) = self.given_values(inside, call)? => value,
            Some(variables)
                if fits_joint_law && let Some(value) = self.under_joint_law(&variables, &[]) =>
            {
                value
            }
            Some(variables) if symbol.font != Some("cal") => Plain::atom(variables).inside(&name),
            _ if name != "H" || symbol.font.is_some() => {
                let rule = "a random variable is a capital letter, with optional digits, and is \
                            not declared";
                return Err(call.fault(format!("expected `I(X;Y)` or `H(X|Y)`: {rule}")));
            }
            _ if inside
                .iter()
                .any(|node| ["|", ",", ";"].contains(&node.sign())) =>
            {
                return Err(call.fault(
                    "expected one law, or random variables: capital letters, with optional digits",
                ));
            }
            _ => {
                let argument = self.whole(|reader| reader.nonempty(inside, call))?;
                let is_number = argument.rank == 0
                    && !inside
                        .iter()
                        .any(|node| matches!(self.meaning(node), Some(Meaning::Parameter)));
                if is_number
                    && self.is_typeset()
                    && !self.conventions.standard_letters.contains(&"H")
                {
                    return Ok(None);
                }
                argument.inside("H")
            }
        };
        *rest = &after[1..];
        let value = if name.len() == 1 {
            self.in_units(value)
        } else {
            value
        };
        let value = self.raised(value, &node.upper)?;
        self.with_scripts(value, call).map(Some)
    }

    /// `H(X|Y=y)` or `I(X;Y|W,Z=z)`, from what the bracket holds, if it has such a condition.
    fn given_values(&mut self, inside: &[Node], call: &Node) -> Read<Option<Plain>> {
        let [before, after] = split(inside, &["|"])[..] else {
            return Ok(None);
        };
        let (varying, conditions) = conditions_in(after);
        if conditions.is_empty() {
            return Ok(None);
        }

        let unread = || call.fault(CONDITION_RULE);
        let joint = self.joint.clone().ok_or_else(unread)?;
        let fixed = self.fixed_by(&joint, &conditions)?;
        let mut variables = self.random_variables(before).ok_or_else(unread)?;
        if !varying.is_empty() {
            variables = format!(
                "{variables}|{}",
                self.random_variables(&varying).ok_or_else(unread)?
            );
        }
        self.under_joint_law(&variables, &fixed)
            .ok_or_else(unread)
            .map(Some)
    }

    /// The arguments of an entropy in the plain form, with `XY` as `X,Y`.
    pub(super) fn random_variables(&mut self, nodes: &[Node]) -> Option<String> {
        let mut text = String::new();
        let mut names: Vec<String> = Vec::new();
        for node in nodes {
            let parts = match node.sign() {
                mark @ ("," | ";" | "|" | ":") => {
                    text += if mark == ":" { ";" } else { mark };
                    continue;
                }
                // `K(P)` is the output of a channel.
                _ if node.inside("(").is_some() && text.ends_with(char::is_alphanumeric) => {
                    return None;
                }
                _ if let Some(inside) = node.inside("(").filter(|_| node.is_bare()) => {
                    vec![self.random_variables(inside)?]
                }
                _ => self.names_of_variables(node)?,
            };
            for part in parts {
                if text.ends_with(char::is_alphanumeric) {
                    // So may `KP` be, and `P Q` may be a product law.
                    let pair = [names.last()?, &part];
                    let is_table = |name: &&String| is_law_name(name) || is_channel_name(name);
                    if pair.iter().all(is_table) && pair.iter().any(|name| is_law_name(name)) {
                        return None;
                    }
                    text.push(',');
                }
                text += &part;
                names.push(part);
            }
        }
        self.used
            .extend(names.into_iter().map(|name| format!("~{name}")));
        Some(text).filter(|text| !text.is_empty())
    }

    fn names_of_variables(&self, node: &Node) -> Option<Vec<String>> {
        let name = self
            .new_name(node)
            .ok()
            .filter(|_| !node.lower.iter().any(|index| self.is_bound(index)))?;
        match self.find(node) {
            Some(found) if matches!(found.known.meaning, Meaning::Column) => {
                Some(vec![found.known.spelling])
            }
            Some(found) if found.has_lower || node.lower.is_empty() => None,
            _ if name.len() > 1 && name.chars().all(|letter| letter.is_ascii_uppercase()) => {
                Some(name.chars().map(String::from).collect())
            }
            _ => Some(unlowered(&name))
                .filter(|name| is_random_variable(name))
                .map(|name| vec![name]),
        }
    }

    pub(super) fn is_markov_chain(&self, nodes: &[Node]) -> bool {
        let is_part = |node: &Node| {
            ["->", ","].contains(&node.sign())
                || node.inside("(").is_some()
                || self.names_of_variables(node).is_some()
        };
        nodes.iter().all(is_part)
    }

    pub(super) fn markov_chain(&mut self, nodes: &[Node]) -> Read<Plain> {
        let mut groups = Vec::new();
        for group in split(nodes, &["->"]) {
            let names = self.random_variables(group);
            groups
                .push(names.ok_or_else(|| {
                    nodes[0].fault("a Markov chain reads like `X \\to Y \\to Z`")
                })?);
        }
        Ok(Plain::new(groups.join(" -> "), Level::Sum))
    }
}
