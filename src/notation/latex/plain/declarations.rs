//! Declarations, and the ranges and the conditions that stand beside a claim.

use pinsker_kernel::language::{Range, Set, check_variable_name};

use super::names::{Meaning, key};
use super::sets::{bounded, narrows};
use super::translator::{Found, Translator};
use crate::notation::latex::tree::{Assertion, Clause, Kind, Node, Read, place_of};

impl Translator<'_> {
    /// Reads a domain, such as `P, Q \in laws(X), 0 < t < 1`.
    pub fn declare(&mut self, nodes: &[Node]) -> Read<()> {
        let is_between = |node: &Node| {
            [",", "gap", "."].contains(&node.sign())
                || matches!(&node.kind, Kind::Text(word) if ["and", ","].contains(&&**word))
        };
        let mut waiting = Vec::new();
        let items = Vec::from_iter(nodes.split(is_between).filter(|item| !item.is_empty()));
        ensure_one_reading(&items)?;
        for item in items {
            self.declaration(item, &mut waiting)?;
        }
        match waiting.first() {
            Some(name) => Err(self.undeclared(name, "(0,inf)")),
            None => Ok(()),
        }
    }

    /// Reads one item of a domain. A bare name waits for the next set.
    fn declaration<'n>(&mut self, item: &'n [Node], waiting: &mut Vec<&'n Node>) -> Read<()> {
        let is_first_range =
            |name: &Node| self.find(name).is_none_or(|found| !self.is_local(&found));
        let (name, meaning, set) = match item {
            [name] => {
                waiting.push(name);
                return Ok(());
            }
            [name, member, word] if member.sign() == "in" && word.plain_stem() == "generators" => {
                (name, Meaning::Generator, "generators".into())
            }
            [name, relation, set @ ..] if ["in", "subset", ":"].contains(&relation.sign()) => {
                match self.set(relation, set) {
                    Ok(set) => (name, Meaning::of(&set), set.to_string()),
                    // An end of the range is irrational, or mentions a variable.
                    Err(_)
                        if let [
                            Node {
                                kind: Kind::Bracket([open, close], ends),
                                ..
                            },
                        ] = set =>
                    {
                        (
                            name,
                            Meaning::Number(None),
                            format!("{open}{}{close}", self.arguments(ends, relation)?),
                        )
                    }
                    Err(fault) => return Err(fault),
                }
            }
            _ if let Some((name, range)) =
                bounded(item).filter(|(name, _)| is_first_range(name)) =>
            {
                (
                    name,
                    Meaning::Number(Some(Set::Reals(range.clone()))),
                    range.to_string(),
                )
            }
            _ => return self.comparison_of_domain(item, waiting),
        };

        for name in waiting.drain(..).chain([name]) {
            self.add_member(&self.new_name(name)?, meaning.clone(), &set);
        }
        Ok(())
    }

    /// Reads `0 < p < q`, which declares the names in it that are new.
    fn comparison_of_domain(&mut self, item: &[Node], waiting: &mut Vec<&Node>) -> Read<()> {
        let mut parts = Vec::new();
        let mut keys = Vec::new();
        let shared = waiting.len();
        for name in waiting.drain(..).chain(self.new_variables(item)) {
            let name = self.new_name(name)?;
            parts.push(self.introduce(&name, Meaning::Number(None)));
            keys.push(key(&name));
        }

        parts.truncate(shared);
        parts.push(self.formula(item)?);
        self.add_declaration(keys, parts.join(", "));
        Ok(())
    }

    /// The unknown symbols that are sides of a comparison, alone or between bars.
    fn new_variables<'n>(&self, nodes: &'n [Node]) -> Vec<&'n Node> {
        let is_in_interval =
            nodes.len() == 3 && nodes[1].sign() == "in" && nodes[2].inside("([").is_some();
        let sides = if is_in_interval {
            vec![&nodes[..1]]
        } else {
            nodes.split(Node::is_comparison).collect()
        };

        let mut names = Vec::new();
        for side in sides
            .into_iter()
            .filter(|side| side.len() == 1 && nodes.len() > 1)
        {
            if let [name] = side[0].inside("|").unwrap_or(side)
                && self.find_whole(name).is_none()
                && self
                    .new_name(name)
                    .is_ok_and(|name| check_variable_name(&name).is_ok())
                && self.head_of_divergence(name, None).is_none()
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        names
    }

    fn is_local(&self, found: &Found) -> bool {
        self.local.iter().any(|(key, _)| *key == found.key)
    }

    /// Reads what stands beside a claim. It returns the hypotheses, which are read with the claim.
    pub fn clauses<'n>(&mut self, assertion: &'n Assertion) -> Read<Vec<&'n [Node]>> {
        let ranges = assertion
            .clauses
            .iter()
            .filter(|(clause, _)| *clause != Clause::Given);
        ensure_one_reading(&Vec::from_iter(ranges.map(|(_, nodes)| &nodes[..])))?;

        let mut hypotheses = Vec::new();
        let mut waiting: Vec<&Node> = Vec::new();
        let mut definitions = Vec::new();
        for (at, (clause, nodes)) in assertion.clauses.iter().enumerate() {
            match (clause, &nodes[..]) {
                (Clause::Learning, _) => self.provided = Some(Vec::new()),
                (Clause::Generator, [name]) => {
                    self.add_member(&self.new_name(name)?, Meaning::Generator, &"generators");
                }
                (Clause::Whole | Clause::Condition34, _) => {
                    let name = self.formula(nodes)?;
                    let text = if *clause == Clause::Whole {
                        format!("floor({name}) == {name}")
                    } else {
                        format!("condition34({name})")
                    };
                    self.add_hypothesis(text);
                }
                (Clause::Where, _) if Self::head_and_body(nodes, true).is_some() => {
                    definitions.push(&nodes[..])
                }
                // A name after "given" may be an abbreviation for a condition.
                (_, [name])
                    if name.symbol().is_some()
                        && (*clause != Clause::Given || self.is_typeset()) =>
                {
                    let is_last = assertion
                        .clauses
                        .get(at + 1)
                        .is_none_or(|(next, _)| next != clause);
                    waiting.push(name);
                    if is_last {
                        self.ensure_declared(*clause, &waiting)?;
                        waiting.clear();
                    }
                }
                _ if self.stated_range(*clause, nodes, &mut waiting)? => {}
                _ if !waiting.is_empty() => {
                    return Err(waiting[0].fault("give this variable its range by itself"));
                }
                _ => hypotheses.push(&nodes[..]),
            }
        }

        // A paper gives its abbreviations in any order.
        while !definitions.is_empty() {
            let mut heads = Vec::new();
            for nodes in &definitions {
                heads.push(self.defined_name(nodes)?);
            }
            let is_ready = |at: &usize| {
                let others = Vec::from_iter(
                    heads
                        .iter()
                        .enumerate()
                        .filter(|(other, _)| other != at)
                        .map(|(_, head)| head.clone()),
                );
                !self.mentions_any(&others, definitions[*at])
            };
            let next = (0..definitions.len())
                .rfind(is_ready)
                .unwrap_or(definitions.len() - 1);
            self.define(definitions.remove(next))?;
        }
        Ok(hypotheses)
    }

    /// "For all x" says nothing new of a declared x.
    fn ensure_declared(&self, clause: Clause, names: &[&Node]) -> Read<()> {
        match names.iter().find(|name| self.find(name).is_none()) {
            _ if clause != Clause::For => {
                Err(names[0].fault("this is neither a claim nor a range"))
            }
            Some(name) => Err(self.undeclared(name, "(0,inf)")),
            None => Ok(()),
        }
    }

    /// Reads the range that a display gives some names, and says whether the nodes are one.
    fn stated_range<'n>(
        &mut self,
        clause: Clause,
        nodes: &'n [Node],
        waiting: &mut Vec<&'n Node>,
    ) -> Read<bool> {
        let is_comparison = nodes.iter().any(Node::is_comparison);
        let (name, set) = match (nodes, bounded(nodes)) {
            // Typed text has its declarations apart, so this may be about a built-in name.
            _ if clause == Clause::Given && !self.is_typeset() && is_comparison => {
                return Ok(false);
            }
            (_, Some((name, _))) if self.head_of_divergence(name, None).is_some() => {
                return Ok(false);
            }
            (_, Some((name, range))) => (name, self.range_of_bound(name, range)?),
            ([name, relation, set @ ..], _) if name.symbol().is_some() => {
                match self.set(relation, set) {
                    Ok(set) => (name, set),
                    Err(fault)
                        if relation.sign() == "in"
                            && set
                                .first()
                                .and_then(Node::symbol)
                                .is_some_and(|set| set.font == Some("bb")) =>
                    {
                        return Err(fault);
                    }
                    Err(_) => return self.declare_for_condition(clause, nodes).map(|()| false),
                }
            }
            _ => return self.declare_for_condition(clause, nodes).map(|()| false),
        };

        for each in std::mem::take(waiting).into_iter().chain([name]) {
            let bound = bounded(nodes).map(|(_, range)| range);
            self.stated_set(clause, each, &set, bound)?;
        }
        Ok(true)
    }

    /// Puts a name in the set that a display states, perhaps by a `bound`.
    ///
    /// A paper's declarations are defaults, so the set takes the place of one that lacks a part of
    /// it. Those of typed text always hold, so that is then an error.
    fn stated_set(
        &mut self,
        clause: Clause,
        name: &Node,
        set: &Set,
        bound: Option<Range>,
    ) -> Read<()> {
        let Some(found) = self.find_whole(name) else {
            self.add_member(&self.new_name(name)?, Meaning::of(set), set);
            return Ok(());
        };
        let is_wider = match (&found.known.meaning, set) {
            (Meaning::Number(Some(Set::Reals(declared))), Set::Reals(stated)) => {
                let is_condition =
                    clause == Clause::Given || bound.is_some() && narrows(stated, declared);
                !is_condition && stated.meet(declared) != *stated
            }
            (
                Meaning::Number(Some(Set::Whole)) | Meaning::Abbreviation { .. } | Meaning::Size(_),
                _,
            ) => false,
            (Meaning::Number(_), Set::Reals(_) | Set::Whole) => {
                bound.is_none() && self.is_typeset()
            }
            (Meaning::Table(declared), _) if bound.is_none() => declared != set,
            (Meaning::Letter, Set::Letters(_)) => self.is_typeset(),
            _ => true,
        };

        if is_wider && self.is_local(&found) {
            return Err(name.fault(format!(
                "`{}` is also declared, in a set that lacks a part of this one",
                found.known.spelling
            )));
        }
        if is_wider {
            self.add_member(&self.new_name(name)?, Meaning::of(set), set);
            return Ok(());
        }

        let value = self.formula(std::slice::from_ref(name))?;
        match (bound.as_ref(), set) {
            (Some(range), _) | (None, Set::Reals(range)) if *range != Range::default() => {
                self.add_hypothesis(within(&value, range))
            }
            (None, Set::Whole)
                if !matches!(found.known.meaning, Meaning::Number(Some(Set::Whole))) =>
            {
                self.add_hypothesis(format!("{value} >= 1"));
                self.add_hypothesis(format!("floor({value}) == {value}"));
            }
            _ => {}
        }
        Ok(())
    }

    /// In "for 0 < p < q", a new variable ranges over the reals that meet the condition. In a
    /// paper, so does the t of "for |t| < 1", whatever its declaration.
    fn declare_for_condition(&mut self, clause: Clause, nodes: &[Node]) -> Read<()> {
        let mut names = self.new_variables(nodes);
        if let Some([name]) = nodes[0]
            .inside("|")
            .filter(|_| clause != Clause::Given && self.is_typeset())
            && self.find_whole(name).is_some_and(|found| {
                matches!(found.known.meaning, Meaning::Number(Some(Set::Reals(_))))
                    && !self.is_local(&found)
            })
        {
            names.push(name);
        }
        for name in names {
            let set = self.range_of_bound(name, Range::default())?;
            self.add_member(&self.new_name(name)?, Meaning::of(&set), &set);
        }
        Ok(())
    }
}

/// The condition that a value is in a range that has an end.
fn within(value: &str, range: &Range) -> String {
    let sign = |closed| if closed { "<=" } else { "<" };
    let least = range
        .lo
        .iter()
        .map(|end| format!("{} {} ", end.value, sign(end.closed)));
    let most = range
        .hi
        .iter()
        .map(|end| format!(" {} {}", sign(end.closed), end.value));
    least.chain([value.into()]).chain(most).collect()
}

/// Refuses `0 < x, y < 1`.
fn ensure_one_reading(items: &[&[Node]]) -> Read<()> {
    let one_sided = |item: &[Node], at: usize| {
        let is_single = item.iter().filter(|node| node.is_comparison()).count() == 1;
        is_single && bounded(item).is_some_and(|(name, _)| std::ptr::eq(name, &item[at]))
    };
    let comparisons = Vec::from_iter(items.iter().filter(|item| item.len() > 1));
    for pair in comparisons.windows(2) {
        if one_sided(pair[0], pair[0].len() - 1) && one_sided(pair[1], 0) {
            return Err(place_of(pair[0]).to(place_of(pair[1])).fault(
                "this can be read as one range for both variables or as two conditions; write it \
                 like `x, y \\in (0,1)` or `x > 0, y < 1`",
            ));
        }
    }
    Ok(())
}
