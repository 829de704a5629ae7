//! Sums, extremes and quantifiers, and how far each reaches.

use crate::notation::latex::plain::text::{Level, Plain};
use crate::notation::latex::plain::translator::{Translator, two_readings};
use crate::notation::latex::tree::{Node, Read, descendants, split};

const OPERATORS: [&str; 5] = ["∑", "max", "min", "sup", "inf"];

/// The number of nodes in the term that starts the list.
pub fn length_of_term(nodes: &[Node]) -> usize {
    let ends = |pair: &[Node]| {
        pair[0].is_operand() && ["+", "-"].contains(&pair[1].sign()) && !is_operator(&pair[0])
    };
    nodes
        .windows(2)
        .position(ends)
        .map_or(nodes.len(), |at| at + 1)
}

pub fn is_operator(node: &Node) -> bool {
    OPERATORS.contains(&node.plain_stem()) && (node.plain_stem() == "∑" || !node.lower.is_empty())
}

impl Translator<'_> {
    /// Whether one of these names stands in the nodes, outside any operator that binds it anew.
    pub fn is_free(&self, names: &[String], nodes: &[Node]) -> bool {
        let is_it = |node: &Node| {
            let bare = node.without_upper();
            self.new_name(&bare).is_ok_and(|name| names.contains(&name))
        };
        let mut rest = nodes;
        while let Some(node) = rest.split_off_first() {
            let binds = is_operator(node) || node.lower.iter().any(|item| item.sign() == "~");
            let is_table = node.inside("(").is_some() && node.lower.iter().any(is_it);
            if is_table {
                continue;
            }
            if binds
                && node
                    .lower
                    .iter()
                    .take_while(|item| item.symbol().is_some() || item.sign() == ",")
                    .any(is_it)
            {
                rest = &rest[length_of_term(rest)..];
            } else if node.symbol().is_some() && is_it(node)
                || node.lists().iter().any(|list| self.is_free(names, list))
            {
                return true;
            }
        }
        false
    }

    /// A binder with these items and this body. `upper` is the n of `\sum_{i=1}^n`.
    pub fn bound(
        &mut self,
        binder: &str,
        items: &[Node],
        upper: &[Node],
        body: &[Node],
    ) -> Read<Plain> {
        self.scoped(|reader| {
            let items = reader.items(binder, items, upper, body)?;
            Ok(reader
                .operand(body)?
                .under(items.binder(binder), &items.text))
        })
    }

    /// `\forall x \in X : …`.
    pub fn quantifier(&mut self, nodes: &[Node]) -> Read<Plain> {
        let colon = nodes.iter().position(|node| node.sign() == ":");
        let Some(colon) = colon.filter(|colon| *colon > 1 && colon + 1 < nodes.len()) else {
            return Err(nodes[0].fault("a quantifier reads like `\\forall x \\in X : …`"));
        };
        // Each quantifier costs a level, though it has no bracket.
        if nodes.iter().filter(|node| node.sign() == ":").count() > 50 {
            return Err(nodes[0].fault("the quantifiers are beyond the limit of 50"));
        }
        self.bound(nodes[0].sign(), &nodes[1..colon], &[], &nodes[colon + 1..])
    }

    /// Reads `\sum`, `\max`, `\min`, `\sup` or `\inf` with all that it reaches.
    pub fn big_operator(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let stem = node.plain_stem();
        if stem == "law"
            && !node.lower.is_empty()
            && let Some(body) = rest.first().and_then(|next| next.inside("["))
        {
            *rest = &rest[1..];
            return Ok(Some(self.bound("law", &node.lower, &[], body)?.of_rank(1)));
        }
        if !is_operator(node) {
            return self.extreme_of_set(node, rest);
        }
        if rest.is_empty() {
            return Err(node.fault("a formula is missing after this"));
        }

        let (binder, is_leading) = (if stem == "∑" { "sum" } else { stem }, self.is_leading);
        let all = *rest;
        let value = self.scoped(|reader| {
            let items = reader.items(
                binder,
                &node.lower,
                &node.upper,
                &all[..length_of_term(all)],
            )?;
            let (length, doubt) = reader.reach(binder, &items.names, all, is_leading);
            *rest = &all[length..];
            let value = reader
                .expression(&all[..length])?
                .under(items.binder(binder), &items.text);
            match doubt {
                false => Ok(value),
                true => {
                    let whole = reader
                        .expression(all)?
                        .under(items.binder(binder), &items.text);
                    let tail = reader.expression(&all[length + 1..])?;
                    let sign = all[length].sign();
                    Err(two_readings(
                        &[node.clone(), all[all.len() - 1].clone()],
                        &format!("{}{sign}{}", value.text, tail.at(Level::Sum)),
                        &whole.text,
                    ))
                }
            }
        })?;
        Ok(Some(value))
    }

    /// The number of nodes that an operator reaches, and whether it may as well reach further.
    ///
    /// A sum ends with its term only if the next term is a sum of its own. An extreme reaches to
    /// the last term that has its variable. What follows that changes nothing, unless the extreme
    /// has a factor or a minus before it.
    fn reach(
        &self,
        binder: &str,
        names: &[String],
        nodes: &[Node],
        is_leading: bool,
    ) -> (usize, bool) {
        let mut length = length_of_term(nodes);
        if binder != "sum" {
            // In `\max_x f(x) \min_y g(y)`, the first has ended.
            let is_factor = |node: &Node| {
                node.is_operand()
                    && !is_operator(node)
                    && !["log", "ln", "exp"].contains(&node.plain_stem())
            };
            let ends = |at: &usize| is_operator(&nodes[*at]) && !self.is_free(names, &nodes[*at..]);
            if let Some(last) = (1..length)
                .find(ends)
                .and_then(|at| nodes[..at].iter().rposition(is_factor))
            {
                return (last + 1, false);
            }
            while length < nodes.len() && self.is_free(names, &nodes[length..]) {
                length += 1 + length_of_term(&nodes[length + 1..]);
            }
        }
        if length + 1 >= nodes.len() {
            return (length, false);
        }

        let after = &nodes[length + 1..];
        let next_term = &after[..length_of_term(after)];
        let is_of_its_own = descendants(next_term)
            .any(|node| is_operator(node) && (binder == "sum") == (node.plain_stem() == "∑"));
        let is_harmless = binder != "sum" && is_leading;
        (
            length,
            self.is_free(names, after) || !(is_of_its_own || is_harmless),
        )
    }

    /// `\max\{f(x) : x \in X\}`.
    fn extreme_of_set(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let inside = rest
            .first()
            .and_then(|next| next.inside("{"))
            .unwrap_or_default();
        let parts = split(inside, &[":", "|"]);
        let ([body, items], true) = (
            &parts[..],
            OPERATORS.contains(&node.plain_stem()) && node.is_bare(),
        ) else {
            return Ok(None);
        };
        let call = &rest[0];
        *rest = &rest[1..];

        // `\inf\{t > 0 : c\}` is the infimum of t itself.
        let value = match body.iter().position(Node::is_relation) {
            Some(1) => self.bound(node.plain_stem(), inside, &[], &body[..1])?,
            _ => self.bound(node.plain_stem(), items, &[], body)?,
        };
        self.with_scripts(value, call).map(Some)
    }
}
